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

# One line: "id operation name=value... ; id operation name=value... .". A value is a letter for its
# kind, and then mostly base64. Nothing is evaluated, and without its last word the line is nothing.
function Read-Request([string] $line) {
  if (-not $line.EndsWith(' .')) { return }
  foreach ($text in $line.Substring(0, $line.Length - 2).Split(';')) {
    $id, $operation, $words = $text.Trim().Split(' ')
    $arguments = @{}
    foreach ($word in $words) {
      $equals = $word.IndexOf([char] '=')
      $value = $word.Substring($equals + 2)
      switch ($word.Substring($equals + 1, 1)) {
        'n' { $value = [long] $value }
        't' { $value = $value -eq '1' }
        'b' { $value = [Convert]::FromBase64String($value) }
        's' { $value = $utf8.GetString([Convert]::FromBase64String($value)) }
        'l' { $value = $utf8.GetString([Convert]::FromBase64String($value)).Split([char] 0) }
        'e' { $value = @() }
      }
      $arguments[$word.Substring(0, $equals)] = $value
    }
    @{ Id = $id; Operation = $operation; Arguments = $arguments }
  }
}

function Get-PartMark([string] $mark) { [char] 0x1f + $mark.Substring(1) }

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
