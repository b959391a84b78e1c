# Long scripts, such as a search. Each has a thread, so the lane stays free and no PowerShell starts.

$scripts = @{}
$idleRunspaces = [Collections.Stack]::new()
# PowerShell speeds up a block that it has run before, and starts afresh with the same text.
$runCompiled = @'
if ("$compiled" -cne $scriptText) { $global:compiled = [scriptblock]::Create($scriptText) }
& $compiled
'@

# The script gets the variables and a stream, $reply. Its frame follows when it ends, with a look.
function Open-Script([string] $id, [string] $name, [string] $text, [string[]] $names, [string[]] $values) {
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
  $scripts[$name] = @{
    Id = $id; Lane = $keeper.Lane; Look = $args; Reply = $reply
    Shell = $shell; Running = $running; Age = [Diagnostics.Stopwatch]::StartNew()
  }
}

# Returns how long the loop may wait before it looks again.
function Watch-Script {
  $timeoutMs = 1000
  foreach ($name in @($scripts.Keys)) {
    $entry = $scripts[$name]
    $wanted = $entry.Lane -eq $keeper.Lane
    if (-not $entry.Running.IsCompleted) {
      if (-not $wanted) { & $operations.cancel $name }
      $timeoutMs = [Math]::Min($timeoutMs, [int] (1 + $entry.Age.ElapsedMilliseconds / 16))
      continue
    }
    $scripts.Remove($name)
    if ($wanted) {
      Send-Frame $entry.Id {
        $entry.Shell.EndInvoke($entry.Running)
        Add-BytePart $entry.Reply.ToArray()
        & $operations.look @args
      } $entry.Look
    }
    $entry.Reply.SetLength(0)
    $entry.Reply.Capacity = 0
    $idleRunspaces.Push($entry.Shell.Runspace)
    $entry.Shell.Dispose()
  }
  $timeoutMs
}

$operations.cancel = {
  param($name)
  if ($scripts[$name]) { $null = $scripts[$name].Shell.BeginStop($null, $null) }
}
