# What the relay, the keeper and streams share. All of it is for Windows PowerShell 5.1 too.
# The hub sets $nativeSources.
Set-StrictMode -Off
$ErrorActionPreference = 'Stop'
$ProgressPreference = 'SilentlyContinue'

$onWindows = [IO.Path]::DirectorySeparatorChar -eq '\'
# Only raw streams are used, so the console's code page never matters.
$utf8 = [Text.UTF8Encoding]::new($false)
$nativeSource = if ($onWindows) { $nativeSources.windows } else { $nativeSources.linux }
$pipeOptions = [IO.Pipes.PipeOptions]::Asynchronous
if (-not $onWindows) { $pipeOptions = [IO.Pipes.PipeOptions]'Asynchronous, CurrentUserOnly' }

function Import-Native {
  # The compiler of 5.1 fails on a missing folder in LIB, which uninstalled tools leave behind.
  $env:LIB = $null
  Add-Type -TypeDefinition $nativeSource
}

# One line: "id operation argument... .", each argument a letter for its kind and then base64.
# Nothing in it is evaluated, and without its last word it is nothing.
function Read-Request([string] $line) {
  $words = $line.Split(' ')
  if ($words.Length -lt 3 -or $words[-1] -ne '.') { return }
  $arguments = [object[]]::new($words.Length - 3)
  for ($index = 0; $index -lt $arguments.Length; $index++) {
    $word = $words[$index + 2]
    $value = $word.Substring(1)
    switch ($word.Substring(0, 1)) {
      'n' { $value = [long] $value }
      'b' { $value = [Convert]::FromBase64String($value) }
      's' { $value = $utf8.GetString([Convert]::FromBase64String($value)) }
      'l' { $value = $utf8.GetString([Convert]::FromBase64String($value)).Split([char] 0) }
      'e' { $value = @() }
    }
    $arguments[$index] = $value
  }
  @{ Id = $words[0]; Operation = $words[1]; Arguments = $arguments }
}

function Write-Text([IO.Stream] $stream, [string] $text) {
  $bytes = $utf8.GetBytes($text)
  $stream.Write($bytes, 0, $bytes.Length)
}

# Windows words its errors in the user's language. The hub reads those of the C library.
function Get-Reason([Management.Automation.ErrorRecord] $failure) {
  $cause = $failure.Exception.GetBaseException()
  if ($cause -is [ComponentModel.Win32Exception]) { return [Farhand.Native]::Reason($cause.NativeErrorCode) }
  if ($cause -is [UnauthorizedAccessException]) { return 'Permission denied' }
  if ($cause -is [IO.FileNotFoundException] -or $cause -is [IO.DirectoryNotFoundException]) {
    return 'No such file or directory'
  }
  if ($cause -is [IO.IOException]) { return [Farhand.Native]::Reason($cause.HResult -band 0xffff) }
  $cause.Message
}

function Get-PipeName([string] $state) {
  if ($onWindows) { [IO.Path]::GetFileName($state) } else { "$state/pipe" }
}

# A keeper holds the lock in its folder for as long as it lives.
function Get-KeeperState([string] $state) {
  $lock = [IO.Path]::Combine($state, 'lock')
  if (-not [IO.File]::Exists($lock)) { return 'none' }
  try { [IO.File]::Open($lock, 'Open', 'Read', 'None').Dispose() } catch { return 'alive' }
  'dead'
}
