# What runs in the ssh session. sshd on Windows ends all that a session started when it closes, so
# the work is done by a keeper outside it, and this only passes bytes between the two.
# The hub sets $mark, $keeperProgram, and $previousState, the folder of the last keeper.

function Open-Keeper {
  # No sandbox on Linux makes /var/tmp writable.
  $base = if ($onWindows) { [IO.Path]::GetTempPath() } else { '/var/tmp' }
  $state = [IO.Path]::Combine($base, "farhand-keeper-$([Guid]::NewGuid().ToString('N'))")
  Import-Native
  # These are too long for a command line.
  $env:FARHAND_KEEPER = $keeperProgram
  $env:FARHAND_NATIVE = $nativeSource
  $env:FARHAND_STATE = $state
  $powerShell = [Diagnostics.Process]::GetCurrentProcess().MainModule.FileName
  $command = '. ([scriptblock]::Create($env:FARHAND_KEEPER))'
  [Farhand.Native]::Detach($powerShell, "-NoProfile -NonInteractive -Command $command")
  $state
}

function Connect-Keeper([string] $state) {
  $pipe = [IO.Pipes.NamedPipeClientStream]::new('.', (Get-PipeName $state), [IO.Pipes.PipeDirection]::InOut, $pipeOptions)
  # Given time to wait, .NET Framework spins.
  for ($tries = 0; $tries -lt 800; $tries++) {
    try { $pipe.Connect(0); return $pipe } catch { [Threading.Thread]::Sleep(25) }
  }
  throw "a second PowerShell, which needs to write $state, did not answer"
}

$stdout = [Console]::OpenStandardOutput()
$variables = foreach ($entry in [Environment]::GetEnvironmentVariables().GetEnumerator()) {
  # Secrets stay here.
  "$($entry.Key)=$(if ($entry.Key -notmatch 'KEY|PASSWORD|SECRET|TOKEN') { $entry.Value })`0"
}
Write-Text $stdout "$mark${mark}notice environment`n$(Get-PartMark $mark),$(-join $variables)$mark"
try {
  $state = $previousState
  if (-not $state -or (Get-KeeperState $state) -ne 'alive') { $state = Open-Keeper }
  $pipe = Connect-Keeper $state
  Write-Text $pipe "$($mark.Substring(1)) $PID .`n"
  $copies = $stdin.CopyToAsync($pipe), $pipe.CopyToAsync($stdout)
  $null = [Threading.Tasks.Task]::WaitAny([Threading.Tasks.Task[]] $copies)
} catch {
  Write-Text $stdout "${mark}reply 0`n$(Get-PartMark $mark)!$($_.Exception.GetBaseException().Message)$mark"
}
[Environment]::Exit(0)
