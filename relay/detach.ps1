# Runs an invitation outside this ssh session, since Windows ends all that a session started with it.
$line = "`"$((Get-Process -Id $PID).Path)`" -NoProfile -WindowStyle Hidden -EncodedCommand ENCODED_LINE"
$started = Invoke-CimMethod -ClassName Win32_Process -MethodName Create -Arguments @{ CommandLine = $line }
exit [int] ($started.ReturnValue -ne 0)
