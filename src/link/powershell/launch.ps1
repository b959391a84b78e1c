# Starts one command. The keeper and streams both use it.

# Unlike Windows itself, this never looks in the current folder, which could hold anything.
function Find-Program([string] $name, [string] $searchPath) {
  $endings = @('')
  if ($onWindows -and $name -notmatch '\.(com|exe|bat|cmd)$') { $endings = '.com', '.exe', '.bat', '.cmd' }
  $rooted = if ($onWindows) { '^([a-z]:|[\\/])[\\/]' } else { '^/' }
  $prefixes = @('')
  if ($name -notmatch $rooted) {
    $prefixes = foreach ($folder in $searchPath.Split([IO.Path]::PathSeparator)) {
      $folder = $folder.Trim('"')
      if ($folder -match $rooted) { $folder.TrimEnd([IO.Path]::DirectorySeparatorChar) + [IO.Path]::DirectorySeparatorChar }
    }
  }
  foreach ($prefix in $prefixes) {
    foreach ($ending in $endings) {
      if ([Farhand.Native]::IsProgram("$prefix$name$ending")) { return "$prefix$name$ending" }
    }
  }
}

# $command is the program and its command line. Returns the process, or a word for why there is none.
function Open-Command([string] $cwd, [string[]] $environment, [string[]] $command, [bool] $hasInput) {
  $name, $commandLine = $command
  if (-not [Farhand.Native]::Stat($cwd, $true).IsFolder) { return 'no-cwd' }
  $start = [Diagnostics.ProcessStartInfo]::new()
  $variables = $start.EnvironmentVariables
  foreach ($entry in $environment) {
    $equals = $entry.IndexOf([char] '=')
    if ($equals -gt 0) { $variables[$entry.Substring(0, $equals)] = $entry.Substring($equals + 1) } else { $variables.Remove($entry) }
  }
  $searchPath = if ($name.IndexOfAny([char[]] '/\') -ge 0) { $cwd } else { @($environment -match '^PATH=') -replace '^PATH=' }
  $program = Find-Program $name "$searchPath"
  if (-not $program) { return $(if ([IO.File]::Exists($name)) { 'not-executable' } else { 'no-program' }) }
  # cmd reads a batch file's arguments as commands, and no quoting stops all of that.
  if ($onWindows -and $program -match '\.(bat|cmd)$' -and $commandLine -match '[&|<>^%!\r\n]|\\"') { return 'batch-arguments' }

  $start.FileName = $program
  $start.Arguments = $commandLine
  $start.WorkingDirectory = $cwd
  $start.UseShellExecute = $false
  # With a console of its own, its Ctrl-C and its code page are its own too.
  $start.CreateNoWindow = $true
  # Even an empty pipe is input to some: ripgrep would search it, and not the folder.
  $start.RedirectStandardInput = $hasInput
  if (-not $hasInput) { [Farhand.Native]::PassOnNoInput() }
  $start.RedirectStandardOutput = $start.RedirectStandardError = $true
  try { [Farhand.Native]::Start($start, $name) } catch { 'failed' }
}

# As Node reports it. To the hub, a negative code is a signal.
function Get-ExitCode([Diagnostics.Process] $process) { [long] $process.ExitCode -band 4294967295 }
