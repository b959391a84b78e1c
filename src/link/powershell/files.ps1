# File primitives, with the replies of files.sh. What the answers mean is decided on the hub.

$absent = 'No such file or directory'

# Found is yes, no, or the reason why neither can be said.
function Find-Place([string] $path) {
  $seen = [Farhand.Native]::Stat($path, $true)
  if (-not $seen.Reason) { return @{ Found = 'yes'; Real = $seen.RealPath; Seen = $seen } }
  $folder = $path
  $rest = ''
  while ($seen.Reason -eq $absent) {
    $missing = $folder
    $rest = [IO.Path]::DirectorySeparatorChar + $seen.Name + $rest
    $folder = $seen.Parent
    if (-not $folder) { return @{ Found = 'no'; Real = $path } }
    $seen = [Farhand.Native]::Stat($folder, $true)
  }
  if ($seen.Reason) { return @{ Found = $seen.Reason; Real = $path } }
  if (-not $seen.IsFolder) { return @{ Found = 'Not a directory'; Real = $path } }
  $found = if ([Farhand.Native]::Stat($missing, $false).Reason) { 'no' } else { "link: $absent" }
  @{ Found = $found; Real = $seen.RealPath.TrimEnd([IO.Path]::DirectorySeparatorChar) + $rest }
}

function Read-Range([string] $path, [long] $offset, [long] $count) {
  $file = [IO.File]::Open([Farhand.Native]::Long($path), 'Open', 'Read', 'ReadWrite, Delete')
  try {
    if ($file.Length -gt 0) { $count = [Math]::Max([long] 0, [Math]::Min($count, $file.Length - $offset)) }
    $file.Position = $offset
    , [IO.BinaryReader]::new($file).ReadBytes($count)
  } finally { $file.Dispose() }
}

# Only where the clock is too coarse to show an edit.
function Get-Checksum($seen) {
  if (-not $seen.IsFile -or -not $seen.Stamp.EndsWith('.000000000')) { return '' }
  try { $bytes = Read-Range $seen.RealPath 0 16MB } catch { return '' }
  [Convert]::ToBase64String([Security.Cryptography.SHA256]::Create().ComputeHash($bytes))
}

$operations.look = {
  param($withContent, $withoutContent, $maxBytes)
  $part = "$($keeper.Lane.PartMark),"
  $places, $stamps, $checksums = [Text.StringBuilder]::new(), [Text.StringBuilder]::new(), [Text.StringBuilder]::new()
  $wanted = $withContent.Length
  $toRead = foreach ($path in $withContent + $withoutContent) {
    $place = Find-Place $path
    $hasContent = if ($wanted-- -gt 0 -and $place.Seen.IsFile) { 'yes' }
    $null = $places.Append("$part$($place.Found)$part$($place.Real)$part$hasContent")
    if (-not $place.Seen) { continue }
    $null = $stamps.Append("$($place.Seen.Stamp)|$($place.Real)`n")
    $null = $checksums.Append("$(Get-Checksum $place.Seen)`n")
    if ($hasContent) { $place.Real }
  }
  Write-Text $keeper.Reply "$places$part$stamps$part$checksums"
  foreach ($path in $toRead) {
    try { Add-BytePart (Read-Range $path 0 $maxBytes); Add-Part '' } catch { Add-Part '' 'failed' }
  }
}

$operations.lstat = {
  param($path)
  $seen = [Farhand.Native]::Stat($path, $false)
  if ($seen.Reason) { Add-Part $seen.Reason } else { Add-Part "$($seen.Stamp)|$path" }
}

$operations.read = {
  param($path, $firstBlock, $blocks)
  try {
    $bytes = [byte[]]::new(0)
    if ([Farhand.Native]::Stat($path, $true).IsFile) { $bytes = Read-Range $path ($firstBlock * 64KB) ($blocks * 64KB) }
    Add-BytePart $bytes
    Add-Part ''
  } catch { Add-Part '' (Get-Reason $_) }
  & $operations.lstat $path
}

# What went wrong, the real path, and what $describe makes of the folder's entries.
function Add-Listing([string] $path, [scriptblock] $describe) {
  $seen = [Farhand.Native]::Stat($path, $true)
  if ($seen.Reason) { return Add-Part $seen.Reason }
  if (-not $seen.IsFolder) { return Add-Part 'Not a directory' }
  try {
    $entries = [IO.DirectoryInfo]::new([Farhand.Native]::Long($seen.RealPath)).GetFileSystemInfos()
  } catch { return Add-Part (Get-Reason $_) }
  Add-Part '' $seen.RealPath (-join (& $describe $entries $seen.RealPath))
}

$operations.list = {
  param($path)
  Add-Listing $path {
    param($entries, $folder)
    foreach ($entry in $entries) {
      $seen = [Farhand.Native]::Stat([IO.Path]::Combine($folder, $entry.Name), $false)
      # Such as pagefile.sys, which nobody may open.
      $stamp = if ($seen.Reason) { '0 0 0:0 0/0' } else { $seen.Stamp }
      "$stamp|./$($entry.Name)`n"
    }
  }
}

$operations.names = {
  param($path)
  Add-Listing $path {
    param($entries)
    foreach ($entry in $entries) {
      if ($entry -is [IO.DirectoryInfo]) { "d$($entry.Name)/" } else { "f$($entry.Name)/" }
    }
  }
}

$operations.which = {
  param($names, $searchPath)
  foreach ($name in $names) { Add-Part "$(Find-Program $name $searchPath)" }
}

$operations.mkdir = {
  param($path)
  try { [IO.Directory]::CreateDirectory([Farhand.Native]::Long($path)); Add-Part '' } catch { Add-Part (Get-Reason $_) }
}
