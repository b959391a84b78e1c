# As much of a text file as it takes to show some of its lines, with the replies of excerpt.sh.

$operations.excerpt = {
  param($path, $known, $wholeBytes, $sampleBytes, $checkedBytes, $first, $count, $lineBytes, $maxBytes)
  $seen = [Farhand.Native]::Stat($path, $true)
  if (-not $seen.IsFile -or $seen.Stamp -eq $known) { return Add-Part 'nothing' }
  try {
    $start = Read-Range $path 0 ($wholeBytes + 1)
    if ($start.Length -le $wholeBytes) { Add-Part 'whole'; Add-BytePart $start; return Add-Part '' }
    if ($count -eq 0) { return Add-Part 'nothing' }
    if ([Array]::IndexOf($start, [byte] 0, 0, [int] $sampleBytes) -ge 0) { return Add-Part 'binary' }
  } catch { return Add-Part 'nothing' }
  # Counting takes long, so it gets a thread.
  $names = 'path', 'separator', 'checkedBytes', 'first', 'count', 'lineBytes', 'maxBytes'
  $values = [Farhand.Native]::Long($path), "$($keeper.Lane.PartMark),", $checkedBytes, $first, $count, $lineBytes, $maxBytes
  & $operations.script "$writeWindow" $names $values
}

# Text has one byte in each character.
$writeWindow = {
  $ErrorActionPreference = 'Stop'
  $checkedBytes, $first, $count, $lineBytes, $maxBytes = [long[]] ($checkedBytes, $first, $count, $lineBytes, $maxBytes)
  $latin1 = [Text.Encoding]::GetEncoding(28591)
  $file = [IO.File]::Open($path, 'Open', 'Read', 'ReadWrite, Delete')
  $decoder = if ($file.Length -le $checkedBytes) { [Text.UTF8Encoding]::new($false, $true).GetDecoder() }
  $buffer, $characters, $window = [byte[]]::new(1MB), [char[]]::new(1MB + 4), [Text.StringBuilder]::new()
  $newlines, $lineLength, $verdict = [long] 0, 0, ''
  try {
    while ($true) {
      $length = $file.Read($buffer, 0, $buffer.Length)
      try { if ($decoder) { $null = $decoder.GetChars($buffer, 0, $length, $characters, 0, $length -eq 0) } } catch { $verdict = 'invalid' }
      if ($length -eq 0 -or $verdict) { break }
      $block = $latin1.GetString($buffer, 0, $length)
      $inBlock = $length - $block.Replace("`n", '').Length
      # The block's pieces are counted from 0, and all but the last one end a line.
      $from = [Math]::Max([long] 0, $first - 1 - $newlines)
      $to = [Math]::Min([long] $inBlock, $first + $count - 2 - $newlines)
      $newlines += $inBlock
      if ($from -gt $to -or $window.Length -ge $maxBytes) { continue }
      $pieces = $block.Split([char] 10)
      for ($index = $from; $index -le $to; $index++) {
        $kept = [int] [Math]::Min([long] $pieces[$index].Length, $lineBytes - $lineLength)
        $null = $window.Append($pieces[$index], 0, $kept)
        $lineLength += $kept
        if ($index -lt $inBlock) { $null = $window.Append([char] 10); $lineLength = 0 }
      }
    }
  } finally { $file.Dispose() }
  $window.Length = [Math]::Min([long] $window.Length, $maxBytes)
  $endsInNewline = [int] ($block -and $block[-1] -eq [char] 10)
  $parts = 'lines', $endsInNewline, $window.Replace([char] 255, [char] 254).ToString(), "$newlines $verdict"
  $bytes = $latin1.GetBytes($parts -join $separator)
  $reply.Write($bytes, 0, $bytes.Length)
}
