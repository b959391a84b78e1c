# One command on a channel of its own, with its streams passed through raw.
# The hub sets $mark and $launch. News goes to stderr, as lines between marks.

# CopyToAsync would leave a short message waiting in the buffer of the command's input.
function Copy-Input([Diagnostics.Process] $process) {
  $sink = $process.StandardInput.BaseStream
  $buffer = [byte[]]::new(64KB)
  try {
    do {
      $reading = $stdin.ReadAsync($buffer, 0, $buffer.Length)
      while (-not $reading.Wait(50)) { if ($process.HasExited) { return } }
      $sink.Write($buffer, 0, $reading.Result)
      $sink.Flush()
    } while ($reading.Result -gt 0)
    $sink.Dispose()
  } catch { return }
}

Import-Native
$arguments = (Read-Request $launch).Arguments
$stdout, $stderr = [Console]::OpenStandardOutput(), [Console]::OpenStandardError()
Write-Text $stdout $mark
$process = Open-Command $arguments.cwd $arguments.environment $arguments.argv $arguments.hasInput
if ($process -is [string]) {
  Write-Text $stderr "${mark}refused $process`n$mark"
  [Environment]::Exit(0)
}
Write-Text $stderr "${mark}pid $($process.Id) $($process.Id)`n$mark${mark}runs`n$mark"
$null = [Threading.ThreadPool]::SetMinThreads(8, 8)
$copies = $process.StandardOutput.BaseStream.CopyToAsync($stdout), $process.StandardError.BaseStream.CopyToAsync($stderr)

if ($arguments.hasInput) { Copy-Input $process }
$process.WaitForExit()
Write-Text $stderr "${mark}exit $(Get-ExitCode $process)`n$mark"
try { [Threading.Tasks.Task]::WaitAll([Threading.Tasks.Task[]] $copies) } finally { [Environment]::Exit(0) }
