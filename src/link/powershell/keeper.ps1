# The keeper: one for each hub process, outside any ssh session. It answers the requests of the
# newest relay, runs the commands, and holds the lease. Nothing in its one loop waits on a peer.

$operations.ping = { }

$operations.hello = {
  param($session, $leaseSeconds, $oldState, $oldBoot)
  $keeper.LeaseSeconds = $leaseSeconds
  $kept = $oldState -eq $keeper.State
  $uptime = [Diagnostics.Stopwatch]::GetTimestamp() / [Diagnostics.Stopwatch]::Frequency
  $boot = [long] ([DateTimeOffset]::UtcNow.ToUnixTimeSeconds() - $uptime)
  # Worked out from two clocks, it differs a little each time.
  if ($oldBoot -and ($kept -or [Math]::Abs($boot - $oldBoot) -lt 60)) { $boot = $oldBoot }
  $system = if ($onWindows) { 'Windows', $env:PROCESSOR_ARCHITECTURE } else { 'Linux', [Runtime.InteropServices.RuntimeInformation]::OSArchitecture }
  Add-Part $PID $session $boot $keeper.State $keeper.Output $(if ($kept) { 'yes' } else { '' }) 'packs'
  Add-Part $system[0] $system[1] ([Environment]::MachineName) ([Environment]::UserName) 'powershell'
  if ($onWindows) { Add-Part "$env:USERPROFILE" 'powershell' } else { Add-Part "$env:HOME" "$env:SHELL" }
  Add-Part ([Farhand.Native]::Stat([IO.Path]::GetTempPath(), $true).RealPath) ''
}

$operations.lease = {
  param($leaseSeconds)
  $keeper.LeaseSeconds = $leaseSeconds
}

$operations.goodbye = {
  Close-State
  # Time enough for the reply to leave.
  $keeper.LeaseSeconds = 2
}

function Open-State([string] $state) {
  $base = [IO.Path]::GetDirectoryName($state)
  foreach ($folder in [IO.Directory]::GetDirectories($base, 'farhand-keeper-*')) {
    if ((Get-KeeperState $folder) -eq 'dead') { Remove-Folder $folder }
  }
  [Farhand.Native]::MakePrivateFolder($state)
  $keeper.State = [Farhand.Native]::Stat($state, $true).RealPath
  $keeper.Lock = [IO.File]::Open([IO.Path]::Combine($state, 'lock'), 'CreateNew', 'Write', 'None')
  $keeper.Output = [IO.Directory]::CreateDirectory([IO.Path]::Combine($keeper.State, 'output')).FullName
}

function Close-State {
  foreach ($job in @($jobs.Values)) { Close-Job $job -Kill }
  $keeper.Lock.Dispose()
  $keeper.Closed = $true
  Remove-Folder $keeper.State
}

function Remove-Folder([string] $folder) {
  # A file in use stays, as in any temp folder.
  try { [IO.Directory]::Delete($folder, $true) } catch { return }
}

function Open-Listener {
  $pipe = [IO.Pipes.NamedPipeServerStream]::new((Get-PipeName $keeper.State), 'InOut', -1, 'Byte', $pipeOptions, 256KB, 256KB)
  @{ Pipe = $pipe; Waiting = $pipe.WaitForConnectionAsync(); Outbox = [Collections.Queue]::new(); Bulk = [Collections.ArrayList]::new(); Credits = 0; Held = @{} }
}

function Close-Caller($caller) {
  $callers.Remove($caller)
  $caller.Pipe.Dispose()
  if ($caller -eq $keeper.Lane) { $keeper.Lane = $null }
}

# Anyone on Windows may open the pipe, but only this account may write to it. So a caller is told
# nothing until it has written its mark.
function Read-Caller($caller) {
  $line = if ($caller.Waiting.Status -eq 'RanToCompletion') { $caller.Waiting.Result }
  $requests = @(Read-Request $line)
  if (-not $requests) { return Close-Caller $caller }
  $caller.Waiting = $caller.Reader.ReadLineAsync()
  $quiet.Restart()
  if ($caller.Mark) { return Invoke-Request $requests }
  # No request that stalled in the old lane may land late.
  if ($keeper.Lane) { Stop-Lane }
  $caller.Mark = [char] 0x1e + $requests[0].Id
  $caller.PartMark = Get-PartMark $caller.Mark
  $caller.RelayPid = [int] $requests[0].Operation
  $keeper.Lane = $caller
}

# A relay whose link vanished without a word would wait for ever.
function Stop-Lane {
  $lane = $keeper.Lane
  if (-not $lane.Waiting.IsCompleted) { Stop-Process -Id $lane.RelayPid -Force -ErrorAction Ignore }
  Close-Caller $lane
}

$state = $env:FARHAND_STATE
$env:FARHAND_KEEPER = $env:FARHAND_NATIVE = $env:FARHAND_STATE = $null
Import-Native
# On Windows each read of a command's output takes up a thread.
$null = [Threading.ThreadPool]::SetMinThreads(512, 8)
# A folder that a process is in cannot be removed.
[Environment]::CurrentDirectory = [IO.Path]::GetPathRoot($PSHOME)
Open-State $state
# A Fleet machine names a file that it removes when the machine leaves or is revoked.
$leaseFile = if ([IO.File]::Exists($env:FARHAND_LEASE_FILE)) { $env:FARHAND_LEASE_FILE }
$quiet = [Diagnostics.Stopwatch]::StartNew()
$callers = [Collections.ArrayList]::new()
$listener = Open-Listener
$timeoutMs = 1000
try {
  while ($quiet.Elapsed.TotalSeconds -lt $keeper.LeaseSeconds -and ($keeper.Lane -or -not $keeper.Closed)) {
    if ($leaseFile -and -not [IO.File]::Exists($leaseFile)) { break }
    $tasks = [Collections.Generic.List[Threading.Tasks.Task]]::new()
    $tasks.Add($listener.Waiting)
    foreach ($caller in $callers) { $tasks.Add($caller.Waiting) }
    if ($keeper.Lane -and $keeper.Lane.Outbox.Count -gt 0) { $tasks.Add($keeper.Lane.Writing) }
    $timeoutMs = [Math]::Min($timeoutMs, [int] (Add-JobWait $tasks))
    $null = [Threading.Tasks.Task]::WaitAny($tasks.ToArray(), $timeoutMs)

    if ($listener.Waiting.IsCompleted) {
      $caller = $listener
      $listener = Open-Listener
      $null = $callers.Add($caller)
      $caller.Reader = [IO.StreamReader]::new($caller.Pipe, $utf8, $false, 256KB)
      if (-not $caller.Waiting.IsFaulted) { $caller.Waiting = $caller.Reader.ReadLineAsync() }
    }
    foreach ($job in @($jobs.Values)) { if (-not $job.Told) { Watch-Job $job } }
    foreach ($caller in $callers.ToArray()) {
      if ($caller.Waiting.IsCompleted -and $callers.Contains($caller)) { Read-Caller $caller }
    }
    $timeoutMs = Watch-Script
    if ($keeper.Lane) { Send-Outbox $keeper.Lane }
  }
} finally {
  if ($keeper.Lane) { Stop-Lane }
  Close-State
}
[Environment]::Exit(0)
