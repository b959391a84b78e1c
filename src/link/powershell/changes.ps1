# Writing and deleting, with the replies of changes.sh. The functions see the operations' arguments.

$statusDone, $statusFailed, $statusTorn, $statusChanged = 0, 1, 8, 9

$operations.put = {
  param($path, $real, $guard, $checksum, $temp, $spare, $size, $basis, $basisGuard, $keepHead, $keepFrom)
  $payload = Get-Payload
  Add-Change { Write-File }
}

$operations.delete = {
  param($path, $real, $guard, $checksum)
  $delete = { [IO.File]::Delete([Farhand.Native]::Long($real)) }
  Add-Change { if ($onWindows) { Use-WriteAccess $delete } else { & $delete }; $statusDone, '' }
}

# $change gives a status and its words.
function Add-Change([scriptblock] $change) {
  $status, $words = $statusChanged, ''
  try {
    if ((Find-Place $path).Real.Equals($real) -and (Test-Guard)) { $status, $words = & $change }
  } catch {
    $words = Get-Reason $_
    if ($words -ne 'File exists' -or $guard -ne 'absent') { $status = $statusFailed }
  }
  Add-Part $status $words
  & $operations.look @() @($path) 0
}

function Test-Guard {
  if ($basis -and -not $basis.Equals($real) -and [Farhand.Native]::Stat($basis, $true).Stamp -ne $basisGuard) { return $false }
  $seen = (Find-Place $real).Seen
  if (-not $seen) { return $guard -eq '' -or $guard -eq 'absent' }
  $seen.IsFile -and ($guard -eq '' -or ($guard -eq $seen.Stamp -and $checksum -ceq (Get-Checksum $seen)))
}

function Write-File {
  $replaces = $basis.Equals($real)
  $null = [IO.Directory]::CreateDirectory([Farhand.Native]::Long([Farhand.Native]::Stat($real, $false).Parent))
  $staged = $temp
  try { $file = Open-New $staged } catch {
    # A file may be ours to write in a folder that is not.
    if (-not $replaces -or -not $spare) { throw }
    $file = Open-New ($staged = $spare)
  }
  $isTorn = $false
  try {
    try { $written = Write-Staged $file $staged } finally { $file.Dispose() }
    if ($written -ne $size -or -not (Test-Guard)) { return $statusChanged, '' }
    if (-not $replaces) {
      [Farhand.Native]::Rename($staged, $real, $guard -ne 'absent')
    } elseif ($staged -ne $temp -or -not (Move-IfAllIsKept)) {
      $isTorn = -not (Use-WriteAccess { Copy-InPlace $staged })
      if ($isTorn) { return $statusTorn, $staged }
    }
    $statusDone, [Farhand.Native]::Stat($real, $false).Stamp
  } finally {
    if (-not $isTorn) { try { [IO.File]::Delete([Farhand.Native]::Long($staged)) } catch { $null = $_ } }
  }
}

function Open-New([string] $name) { [IO.File]::Open([Farhand.Native]::Long($name), 'CreateNew', 'Write', 'None') }

function Write-Staged([IO.FileStream] $file, [string] $staged) {
  # Before there is anything in it to read.
  if ($basis -and $staged -eq $temp) { [Farhand.Native]::CopyAccess($basis, $temp) }
  if ($keepHead) { $bytes = Read-Range $basis 0 $keepHead; $file.Write($bytes, 0, $bytes.Length) }
  $file.Write($payload, 0, $payload.Length)
  if ($keepFrom) { $bytes = Read-Range $basis ($keepFrom - 1) $size; $file.Write($bytes, 0, $bytes.Length) }
  $file.Flush($true)
  $file.Length
}

# A rename fails over a mount point, and over a file that another program holds open.
function Move-IfAllIsKept {
  if (-not [Farhand.Native]::RenameKeepsAll($real, $temp)) { return $false }
  try { [Farhand.Native]::Rename($temp, $real, $true); $true } catch { $false }
}

# False if it broke off. It grows the file first, so that a full disk can be undone.
function Copy-InPlace([string] $staged) {
  $from = [IO.File]::OpenRead([Farhand.Native]::Long($staged))
  try {
    $to = [IO.FileStream]::new([Farhand.Native]::Long($real), 'OpenOrCreate', 'Write', 'ReadWrite, Delete', 1)
    $from.Position = $to.Position = $oldSize = $to.Length
    try { $from.CopyTo($to) } catch { $to.SetLength($oldSize); throw }
    $from.Position = $to.Position = 0
    try { $from.CopyTo($to); $to.SetLength($size); $to.Flush($true); $true } catch { $false }
  } finally {
    $from.Dispose()
    if ($to) { $to.Dispose() }
  }
}

# dsh changes a read-only file of our own, and it stays read-only.
function Use-WriteAccess([scriptblock] $work) {
  $target = [IO.FileInfo]::new([Farhand.Native]::Long($real))
  if (-not $target.Exists -or -not $target.IsReadOnly) { return & $work }
  $target.IsReadOnly = $false
  try { & $work } finally {
    $target.Refresh()
    if ($target.Exists) { $target.IsReadOnly = $true }
  }
}
