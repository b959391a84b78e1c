# Requests and replies, as in lane.sh and replies.sh. Frames queue, so a stalled link holds nothing up.

function Add-Part {
  foreach ($text in $args) { Write-Text $keeper.Reply "$($keeper.Lane.PartMark),$text" }
}

function Add-BytePart([byte[]] $bytes, [int] $from = 0, [int] $count = $bytes.Length) {
  Write-Text $keeper.Reply "$($keeper.Lane.PartMark),"
  $keeper.Reply.Write($bytes, $from, $count)
}

# Answers each in turn until one fails. An operation may take its followers, to run them later.
function Invoke-Request([object[]] $requests) {
  $request, $followers = $requests
  if (-not $request) { return }
  $keeper.Request, $keeper.Followers = $request, $followers
  $answered = Send-Reply $request.Id {
    $operation, $arguments = $operations[$request.Operation], $request.Arguments
    if (-not $operation) { throw "there is no operation $($request.Operation)" }
    & $operation @arguments
  }
  if ($answered) { Invoke-Request $keeper.Followers }
}

# An operation that replies later sets $keeper.Reply to nothing.
function Send-Reply([string] $replyId, [scriptblock] $addParts) {
  $keeper.Reply = [IO.MemoryStream]::new()
  $succeeded = $true
  try { $null = & $addParts } catch {
    $succeeded = $false
    $keeper.Reply = [IO.MemoryStream]::new()
    Write-Text $keeper.Reply "$($keeper.Lane.PartMark)!$($_.Exception.GetBaseException().Message)"
  }
  if ($keeper.Reply -and $replyId -ne 'none') {
    # Until the greeting has said so, the hub expects nothing packed.
    if ($keeper.Reply.Length -gt 8KB -and $replyId -ne '0') { Add-Bulk $replyId $keeper.Reply } else { Send-Frame "reply $replyId" $keeper.Reply.ToArray() }
  }
  $succeeded
}

function Send-Notice([string] $name, [string] $news) {
  if ($keeper.Lane) { Send-Frame "notice $name" $utf8.GetBytes("$($keeper.Lane.PartMark),$news") }
}

function Send-Frame([string] $header, [byte[]] $body) {
  $frame = [IO.MemoryStream]::new()
  Write-Text $frame "$($keeper.Lane.Mark)$header`n"
  $frame.Write($body, 0, $body.Length)
  Write-Text $frame $keeper.Lane.Mark
  $keeper.Lane.Outbox.Enqueue($frame)
}

function Add-Bulk([string] $id, [IO.MemoryStream] $reply) {
  $packed = [IO.MemoryStream]::new()
  $gzip = [IO.Compression.GZipStream]::new($packed, [IO.Compression.CompressionLevel]::Optimal, $true)
  $reply.WriteTo($gzip)
  $gzip.Dispose()
  $packed.Position = 0
  $null = $keeper.Lane.Bulk.Add(@{ Id = $id; Reader = [IO.BinaryReader]::new($packed) })
}

# Large replies take turns, a piece for each credit.
function Send-Outbox($lane) {
  while ($lane.Bulk.Count -gt 0 -and $lane.Credits -gt 0) {
    $bulk = $lane.Bulk[0]
    $lane.Bulk.RemoveAt(0)
    $lane.Credits--
    $piece = $bulk.Reader.ReadBytes(32KB)
    Send-Frame "paid $($bulk.Id)" $piece
    if ($piece.Length -eq 32KB) { $null = $lane.Bulk.Add($bulk) } else { Send-Frame "reply $($bulk.Id)" @() }
  }
  while ($lane.Outbox.Count -gt 0 -and (-not $lane.Writing -or $lane.Writing.IsCompleted)) {
    $frame = $lane.Outbox.Dequeue()
    # A broken pipe shows where it is read.
    try { $lane.Writing = $lane.Pipe.WriteAsync($frame.GetBuffer(), 0, $frame.Length) } catch { $lane.Outbox.Clear() }
  }
}

$operations.credit = {
  param($pieces)
  $keeper.Lane.Credits += $pieces
}

$operations.cancel = {
  param($ids)
  foreach ($bulk in $keeper.Lane.Bulk.ToArray()) { if ($bulk.Id -in $ids) { $keeper.Lane.Bulk.Remove($bulk) } }
  foreach ($job in $jobs.Values) { if ($job.Followers -and $job.Followers[0].Id -in $ids) { $job.Followers = $null } }
  foreach ($entry in $scripts) { if ($entry.Id -in $ids) { $entry.Lane = $null } }
}

# A large payload arrives in pieces, which wait in memory until the request that uses them.
$operations.hold = {
  param($id, $index, $piece)
  if ($index -eq 0) { $keeper.Lane.Held[$id] = [IO.MemoryStream]::new() }
  $keeper.Lane.Held[$id].Write($piece, 0, $piece.Length)
}

$operations.release = {
  param($id)
  $keeper.Lane.Held.Remove($id)
}

# Of the request that is being answered.
function Get-Payload {
  $arguments = $keeper.Request.Arguments
  $whole = if ($arguments.held) { $keeper.Lane.Held[$arguments.id] } else { [IO.MemoryStream]::new() }
  $keeper.Lane.Held.Remove($arguments.id)
  $whole.Write($arguments.rest, 0, $arguments.rest.Length)
  if (-not $arguments.packed) { return , $whole.ToArray() }
  $whole.Position = 0
  $unpacked = [IO.MemoryStream]::new()
  [IO.Compression.GZipStream]::new($whole, [IO.Compression.CompressionMode]::Decompress).CopyTo($unpacked)
  , $unpacked.ToArray()
}
