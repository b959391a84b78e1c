# Tells the hub that PowerShell, not sh, is listening, and waits for a program that it can run.
# The hub sets $mark, $boot, and $bytesForSh.
$null = $reader.ReadBytes($bytesForSh)
$announcement = $text.GetBytes("$mark${mark}notice powershell`n$mark")
[Console]::OpenStandardOutput().Write($announcement, 0, $announcement.Length)
. ([scriptblock]::Create($boot))
