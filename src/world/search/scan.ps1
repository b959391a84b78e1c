# One scan, with the records of scan.sh. It never thins them.
# powershell.ts sets the variables. What is matched or sent has one byte in each character.

$ErrorActionPreference = 'Stop'
$onWindows = [IO.Path]::DirectorySeparatorChar -eq '\'
$utf8 = [Text.UTF8Encoding]::new($false)
$latin1 = [Text.Encoding]::GetEncoding(28591)
$out = [IO.StreamWriter]::new($reply, $latin1, 64KB)
$budget = @{ Bytes = [int] $maxBytes; Samples = 200; NewRules = $false }
$separator = "$([char] 30)$mark"
$reparsePoint = [int] [IO.FileAttributes]::ReparsePoint
$ruleNames = '.git', '.jj', '.gitignore', '.ignore', '.rgignore'

function ConvertTo-Byte([string] $text) { $latin1.GetString($utf8.GetBytes($text)) }

# C:\app goes as /C:/app, since the hub's ignore rules know one kind of path.
function ConvertTo-Slashed([string] $path) {
  ConvertTo-Byte $(if ($onWindows) { '/' + $path.Replace('\\?\UNC', '').Replace('\\?', '').Replace('\', '/').Trim('/') } else { $path })
}

function Write-Record([string] $kind, [string] $name, [string] $content) {
  $record = "$separator$kind $name$separator`n$content"
  $out.Write($record.Substring(0, [Math]::Min($record.Length, $budget.Bytes)))
  $budget.Bytes -= $record.Length
  if ($budget.Bytes -le 0) { $out.Flush(); exit }
}

function Read-Small([string] $path, [Text.Encoding] $encoding = $utf8) {
  try { if ([IO.FileInfo]::new($path).Length -gt 0) { return $encoding.GetString([IO.File]::ReadAllBytes($path)) } } catch { return '' }
  ''
}

function Write-Rule([string] $path, [string] $name) {
  $content = Read-Small $path $latin1
  Write-Record 'rules' $name $content
  if ($content -and -not $known.Contains($mark + $content.Replace("`0", '') + $mark)) { $budget.NewRules = $true }
}

function Write-RuleFile([string] $folder, [string] $name) {
  $path = [IO.Path]::Combine($folder, $name)
  if (-not [IO.File]::Exists($path) -and -not [IO.Directory]::Exists($path)) { return }
  if ($name -notin '.git', '.jj') { return Write-Rule $path (ConvertTo-Slashed $path) }
  $git = $common = [IO.Path]::Combine($folder, '.git')
  # A linked work tree shares the main one's excludes.
  if ((Read-Small $git) -match '^gitdir: (.*\S)') {
    $own = [IO.Path]::Combine($folder, $Matches[1])
    $common = [IO.Path]::Combine($own, (Read-Small "$own/commondir").Trim())
  }
  Write-Rule "$common/info/exclude" (ConvertTo-Slashed $git)
}

function Write-RuleAbove([string] $folder) {
  $config = if ($env:XDG_CONFIG_HOME) { "$env:XDG_CONFIG_HOME/git" } else { "$HOME/.config/git" }
  $settings = "$(Read-Small "$HOME/.gitconfig")`n$(Read-Small "$config/config")"
  $excludes = "$config/ignore"
  if ($settings -match '(?m)^\s*excludesfile\s*=[" \t]*(~?)(.*?)["\s]*$') { $excludes = "$(if ($Matches[1]) { $HOME })$($Matches[2])" }
  Write-Rule $excludes ''
  for (; $folder; $folder = [IO.Path]::GetDirectoryName($folder)) {
    foreach ($name in $ruleNames) { Write-RuleFile $folder $name }
  }
}

# Reads in blocks of whole lines, so that a file of any size fits.
function Search-File([IO.FileInfo] $entry, [string] $name) {
  if ($entry.Length -eq 0) { return }
  try { $file = $entry.Open('Open', 'Read', 'ReadWrite, Delete') } catch { return Write-Record 'unreadable-file' $name }
  try {
    $block = $latin1.GetString($buffer, 0, $file.Read($buffer, 0, 64KB))
    if ($utf16.IsMatch($block)) {
      $whole = $block + [IO.StreamReader]::new($file, $latin1, $false).ReadToEnd()
      if ($whole.Replace("`0", '').Contains($literal)) { Write-Record 'utf16' $name ([Convert]::ToBase64String($latin1.GetBytes($whole))) }
      return
    }
    $named = $name -eq './'
    if (-not $named -and $block.IndexOf([char] 0) -ge 0) { return }
    for ($linesBefore = 0; $block; $block = $rest) {
      $count = $file.Read($buffer, 0, $buffer.Length)
      $rest = ''
      if ($count -gt 0) {
        $block += $latin1.GetString($buffer, 0, $count)
        $end = $block.LastIndexOf([char] 10) + 1
        $block, $rest = $block.Substring(0, $end), ($block.Substring($end))
      }
      $nul = $block.IndexOf([char] 0)
      $binary = $nul -ge 0 -and -not $named
      if ($binary) { $block = $block.Substring(0, $block.LastIndexOf([char] 10, $nul) + 1) }
      $block = $block.Replace([char] 255, [char] 254).Replace([char] 0, [char] 255)
      if ($block) { Search-Block $block $name $linesBefore }
      if ($binary -or $count -eq 0) { return }
      $linesBefore += $block.Length - $block.Replace("`n", '').Length
      # The block ended with a line, and there may be more.
      if (-not $rest) { $rest = $latin1.GetString($buffer, 0, $file.Read($buffer, 0, 1)) }
    }
  } finally { $file.Dispose() }
}

function Search-Block([string] $block, [string] $name, [long] $number) {
  # .NET backtracks. Where that takes too long, the hub gets every line and decides alone.
  try { if (-not $filter.IsMatch($block)) { return } } catch { $filter = [regex] '' }
  $lines = $block.Split([char] 10)
  $count = $lines.Length - [int] ($block[-1] -eq [char] 10)
  $found = for ($index = 0; $index -lt $count; $index++) {
    try { if (-not $filter.IsMatch($lines[$index])) { continue } } catch { $filter = [regex] '' }
    "$($number + $index + 1):$($lines[$index])`n"
  }
  Write-Record 'lines-of' $name (-join $found)
}

function Search-Folder([IO.DirectoryInfo] $folder, [string] $prefix) {
  try { $entries = $folder.GetFileSystemInfos() } catch { return Write-Record 'unreadable-folder' "./$($prefix.TrimEnd('/'))" }
  $listed = foreach ($entry in $entries) {
    $name = $entry.Name
    $path = $prefix + $latin1.GetString($utf8.GetBytes($name))
    if ($prefix -and $known -and $name -cin $ruleNames) { Write-RuleFile $folder.FullName $name }
    # A link, or on Linux a FIFO, is neither a file nor a folder.
    if (([int] $entry.Attributes -band $reparsePoint) -or (-not $onWindows -and $entry.Length -eq 0)) {
      $seen = [Farhand.Native]::Stat($entry.FullName, $false)
      if (-not $seen.IsFile -and -not $seen.IsFolder) { continue }
    }
    if ($entry -is [IO.DirectoryInfo]) {
      if ($skippedFolder.IsMatch($path)) { Write-Record 'skipped-folder' "./$path" } else { $pending.Push(@([Farhand.Native]::Long($entry.FullName), "$path/")) }
    } elseif ($report -eq 'nothing' -or -not $wanted.IsMatch($path)) {
      continue
    } elseif ($report -ne 'lines') {
      "$(if ($report -eq 'times') { $entry.LastWriteTimeUtc.Ticks }) ./$path//`n"
    } elseif ($entry.Length -gt $smallFileBytes -and $skippedFile.IsMatch($path)) {
      Write-Record 'skipped-file' "./$path"
    } else {
      if ($budget.Samples-- -gt 0) { Write-Record 'sample' "./$path" }
      Search-File $entry "./$path"
    }
  }
  if ($listed) { Write-Record 'files' '' (-join $listed) }
}

$wanted, $skippedFolder, $skippedFile = [regex] $wanted, [regex] $skippedFolder, [regex] $skippedFile
$filter = [regex]::new($expression, 'Multiline', [TimeSpan]::FromSeconds(2))
$utf16 = [regex] '^(\xff\xfe|\xfe\xff)'
$buffer = [byte[]]::new(1MB)
$smallFileBytes = [long] $smallFileBytes
$seen = [Farhand.Native]::Stat($cwd, $true)
if (-not $seen.IsFolder) { return }
Write-Record 'cwd' (ConvertTo-Slashed $seen.RealPath)
$seen = [Farhand.Native]::Stat([IO.Path]::Combine($cwd, $root), $true)
if ($seen.IsFolder) {
  Write-Record 'root' (ConvertTo-Slashed $seen.RealPath)
  if ($known) { Write-RuleAbove $seen.RealPath }
  $pending = [Collections.Stack]::new()
  if ($budget.NewRules) { Write-Record 'new-rules' } else { $pending.Push(@($seen.RealPath, '')) }
  while ($pending.Count -gt 0) { $next = $pending.Pop(); Search-Folder $next[0] $next[1] }
} elseif ($seen.Reason) {
  Write-Record 'missing'
} elseif ($report -ne 'lines') {
  Write-Record 'sample' './'
} elseif ($seen.IsFile) {
  Search-File $seen.RealPath './'
} else {
  Write-Record 'special'
}
Write-Record 'end'
$out.Flush()
