# Commands whose output the keeper collects, with the replies of jobs.sh.

$jobs = @{}
$refusals = @{}

function Open-Capture([IO.Stream] $source, [string] $file, [long] $spillBytes, [int] $keepBytes) {
  $buffer = [byte[]]::new(64KB)
  @{
    Source = $source; Buffer = $buffer; Reading = $source.ReadAsync($buffer, 0, $buffer.Length)
    Tail = [IO.MemoryStream]::new(); KeepBytes = $keepBytes; End = [long] 0
    File = $file; SpillBytes = $spillBytes; Whole = $true
  }
}

# The end stays in memory. Once there is more than the hub keeps, all goes to a file too.
function Read-Capture($capture) {
  $count = if ($capture.Reading.Status -eq 'RanToCompletion') { $capture.Reading.Result } else { 0 }
  if ($count -eq 0) { return Close-Capture $capture }
  $tail = $capture.Tail
  $tail.Write($capture.Buffer, 0, $count)
  $capture.End += $count
  if ($capture.End -gt $capture.SpillBytes) { $capture.Whole = $false }
  if ($capture.Whole -and $capture.End -gt $capture.KeepBytes) {
    try {
      if (-not $capture.Spill) { $capture.Spill = [IO.FileStream]::new($capture.File, 'Create', [IO.FileAccess]::Write, 'ReadWrite, Delete', 1) }
      $unwritten = $capture.End - $capture.Spill.Position
      $capture.Spill.Write($tail.GetBuffer(), $tail.Length - $unwritten, $unwritten)
    } catch { $capture.Whole = $false }
  }
  if ($tail.Length -gt 2 * $capture.KeepBytes) {
    [Buffer]::BlockCopy($tail.GetBuffer(), $tail.Length - $capture.KeepBytes, $tail.GetBuffer(), 0, $capture.KeepBytes)
    $tail.SetLength($capture.KeepBytes)
  }
  $capture.Reading = $capture.Source.ReadAsync($capture.Buffer, 0, $capture.Buffer.Length)
}

function Close-Capture($capture) {
  $capture.Reading = $null
  if ($capture.Spill) { $capture.Spill.Dispose() }
  $capture.Source.Dispose()
}

# One segment, which starts at 0 only while the file is whole. Then an empty part.
function Add-Capture($capture, [long] $from, [long] $keepBytes) {
  $count = [Math]::Min($capture.End - $from, [Math]::Min($keepBytes, $capture.Tail.Length))
  if ($capture.Whole) { Add-Part 0 $capture.End ($capture.End - $count) } else { Add-Part ($capture.End - $count) $count 0 }
  Add-BytePart $capture.Tail.GetBuffer() ($capture.Tail.Length - $count) $count
  Add-Part ''
}

# The job takes the request's followers, which run once its output has ended.
$operations.spawn = {
  param($job, $cwd, $environment, $argv, $outSpill, $outKeep, $errSpill, $errKeep)
  $payload = Get-Payload
  Add-Part 'yes'
  $process = Open-Command $cwd $environment $argv ($payload.Length -gt 0)
  if ($process -is [string]) { return $refusals[$job] = $process }
  $file = [IO.Path]::Combine($keeper.Output, $job)
  $entry = @{
    Name = $job; Process = $process; Quiet = [Diagnostics.Stopwatch]::StartNew()
    Lane = $keeper.Lane; Followers = @($keeper.Followers)
    Out = Open-Capture $process.StandardOutput.BaseStream "$file.stdout" $outSpill $outKeep
    Err = Open-Capture $process.StandardError.BaseStream "$file.stderr" $errSpill $errKeep
  }
  $keeper.Followers = $null
  $jobs[$job] = $entry
  if ($payload.Length -gt 0) {
    $entry.In = $process.StandardInput.BaseStream
    try { $entry.Feeding = $entry.In.WriteAsync($payload, 0, $payload.Length) } catch { Close-Input $entry }
  }
  Send-Notice $job "pid $($process.Id) $($process.Id)"
}

function Close-Input($job) {
  $job.Feeding = $null
  # A command is free to exit without reading its input.
  try { $job.In.Dispose() } catch { return }
}

# Adds what the jobs wait for, and returns how long that may take. .NET Framework has no task for a
# process's exit, but that mostly follows the end of its output at once.
function Add-JobWait($tasks) {
  $timeoutMs = 1000
  foreach ($job in $jobs.Values) {
    foreach ($task in $job.Out.Reading, $job.Err.Reading, $job.Feeding) { if ($task) { $tasks.Add($task) } }
    if ($null -ne $job.ExitCode) { continue }
    $patienceMs = if ($job.Out.Reading -or $job.Err.Reading) { 200 } else { 1 + $job.Quiet.ElapsedMilliseconds / 4 }
    $timeoutMs = [Math]::Min($timeoutMs, [int] $patienceMs)
  }
  $timeoutMs
}

function Watch-Job($job) {
  if ($job.Feeding.IsCompleted) { Close-Input $job }
  foreach ($capture in $job.Out, $job.Err) {
    if ($capture.Reading.IsCompleted) { Read-Capture $capture; $job.Quiet.Restart() }
  }
  if ($null -eq $job.ExitCode -and $job.Process.HasExited) {
    $job.ExitCode = Get-ExitCode $job.Process
    if ($job.Lane -eq $keeper.Lane) { Send-Notice $job.Name "exit $($job.ExitCode)" }
  }
  if ($null -eq $job.ExitCode -or $job.Out.Reading -or $job.Err.Reading) { return }
  if ($job.Lane -eq $keeper.Lane) { Invoke-Request $job.Followers }
  $job.Told = $true
  $job.Feeding = $null
}

# Parts: the job's records, its root while its tree lives, and each stream.
$operations.job = {
  param($job, $outFrom, $outKeep, $errFrom, $errKeep)
  $entry = $jobs[$job]
  if (-not $entry) { return Add-Part $(if ($refusals[$job]) { "refused.$($refusals[$job])" } else { '' }) '' '' '' '' }
  $records = 'job'
  if ($null -ne $entry.ExitCode) { $records += " exit.$($entry.ExitCode)" }
  if ($entry.Stopped) { $records += ' stopped' }
  if (-not $entry.Out.Reading) { $records += ' closed.stdout' }
  if (-not $entry.Err.Reading) { $records += ' closed.stderr' }
  $lives = $null -eq $entry.ExitCode -or [Farhand.Native]::Signal($entry.Process.Id, '0', '')
  Add-Part $records $(if ($lives) { $entry.Process.Id } else { '' }) ''
  Add-Capture $entry.Out $outFrom $outKeep
  Add-Capture $entry.Err $errFrom $errKeep
}

# Parts: whether the job was spared, and the processes that were there to be signalled.
$operations.signal = {
  param($job, $signal, $root, $known, $sparesExited)
  $entry = $jobs[$job]
  if ($entry -and $sparesExited -and $entry.Process.HasExited) { return Add-Part 'yes' '' }
  if ($entry -and $signal -ne '0' -and -not $entry.Process.HasExited) { $entry.Stopped = $true }
  Add-Part '' ([Farhand.Native]::Signal($root, $signal, $known))
}

function Close-Job($job, [switch] $Kill) {
  if ($Kill) { $null = [Farhand.Native]::Signal($job.Process.Id, 'KILL', '') }
  $jobs.Remove($job.Name)
  Close-Capture $job.Out
  Close-Capture $job.Err
  [Farhand.Native]::Release($job.Process)
}

# Removes all that the jobs left, but for the spills named.
$operations.forget = {
  param($names, $spills)
  foreach ($name in $names) {
    $refusals.Remove($name)
    if (-not $jobs[$name]) { continue }
    Close-Job $jobs[$name]
    foreach ($file in "$name.stdout", "$name.stderr") {
      if ($file -notin $spills) { Remove-File ([IO.Path]::Combine($keeper.Output, $file)) }
    }
  }
}
