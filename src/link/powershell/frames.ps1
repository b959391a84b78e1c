# Replies: raw bytes between marks, as in sh. They queue, so that a stalled link holds nothing up.

function Add-Part {
  foreach ($text in $args) { Write-Text $keeper.Frame "$($keeper.Lane.Mark),$text" }
}

function Add-BytePart([byte[]] $bytes, [int] $from = 0, [int] $count = $bytes.Length) {
  Write-Text $keeper.Frame "$($keeper.Lane.Mark),"
  $keeper.Frame.Write($bytes, $from, $count)
}

function Send-Frame([string] $name, [scriptblock] $body, [object[]] $arguments) {
  if (-not $keeper.Lane) { return }
  $mark = $keeper.Lane.Mark
  $keeper.Frame = [IO.MemoryStream]::new()
  Write-Text $keeper.Frame "$mark($name"
  try {
    $null = & $body @arguments
  } catch {
    $keeper.Frame.SetLength(0)
    Write-Text $keeper.Frame "$mark(!$name$mark,$($_.Exception.GetBaseException().Message)"
  }
  Write-Text $keeper.Frame "$mark)$mark"
  $keeper.Lane.Outbox.Enqueue($keeper.Frame)
}

function Send-Outbox($lane) {
  while ($lane.Outbox.Count -gt 0 -and (-not $lane.Writing -or $lane.Writing.IsCompleted)) {
    $frame = $lane.Outbox.Dequeue()
    # A broken pipe shows where it is read.
    try { $lane.Writing = $lane.Pipe.WriteAsync($frame.GetBuffer(), 0, $frame.Length) } catch { $lane.Outbox.Clear() }
  }
}

# A large payload arrives in pieces, which wait in memory until the request that uses them.
$operations.hold = {
  param($index, $piece)
  if ($index -eq 0) { $keeper.Held = [IO.MemoryStream]::new() }
  $keeper.Held.Write($piece, 0, $piece.Length)
}

function Get-Payload([int] $pieces, [byte[]] $rest) {
  if ($pieces -eq 0) { return , $rest }
  $whole = $keeper.Held
  $keeper.Held = $null
  $whole.Write($rest, 0, $rest.Length)
  , $whole.ToArray()
}
