# Long scripts, such as a search. Each has a thread, so the lane stays free and no PowerShell starts.

$scripts = [Collections.ArrayList]::new()
$idleRunspaces = [Collections.Stack]::new()
# PowerShell speeds up a block that it has run before, and starts afresh with the same text.
$runCompiled = @'
if ("$compiled" -cne $scriptText) { $global:compiled = [scriptblock]::Create($scriptText) }
& $compiled
'@

# The script gets the variables and a stream, $reply. The reply and the followers wait for its end.
$operations.script = {
  param([string] $text, [string[]] $names, [string[]] $values)
  $runspace = if ($idleRunspaces.Count -gt 0) { $idleRunspaces.Pop() } else {
    [runspacefactory]::CreateRunspace([initialsessionstate]::CreateDefault2())
  }
  if ($runspace.RunspaceStateInfo.State -ne 'Opened') { $runspace.Open() }
  $reply = [IO.MemoryStream]::new()
  $runspace.SessionStateProxy.SetVariable('reply', $reply)
  for ($index = 0; $index -lt $names.Length; $index++) { $runspace.SessionStateProxy.SetVariable($names[$index], $values[$index]) }
  $runspace.SessionStateProxy.SetVariable('scriptText', $text)
  $shell = [powershell]::Create()
  $shell.Runspace = $runspace
  $running = $shell.AddScript($runCompiled, $true).BeginInvoke()
  $scripts.Add(@{
    Id = $keeper.Request.Id; Lane = $keeper.Lane; Followers = $keeper.Followers; Reply = $reply
    Shell = $shell; Running = $running; Age = [Diagnostics.Stopwatch]::StartNew()
  })
  $keeper.Reply = $keeper.Followers = $null
}

# Returns how long the loop may wait before it looks again.
function Watch-Script {
  $timeoutMs = 1000
  foreach ($entry in $scripts.ToArray()) {
    $wanted = $entry.Lane -and $entry.Lane -eq $keeper.Lane
    if (-not $entry.Running.IsCompleted) {
      if (-not $wanted) { $null = $entry.Shell.BeginStop($null, $null) }
      $timeoutMs = [Math]::Min($timeoutMs, [int] (1 + $entry.Age.ElapsedMilliseconds / 16))
      continue
    }
    $scripts.Remove($entry)
    $answered = $wanted -and (Send-Reply $entry.Id {
      $entry.Shell.EndInvoke($entry.Running)
      Add-BytePart $entry.Reply.ToArray()
    })
    if ($answered) { Invoke-Request $entry.Followers }
    $entry.Reply.SetLength(0)
    $entry.Reply.Capacity = 0
    $idleRunspaces.Push($entry.Shell.Runspace)
    $entry.Shell.Dispose()
  }
  $timeoutMs
}
