# Keeps this Windows machine reachable from its hub: a private sshd on loopback, and a tunnel.
param([ValidateSet('install', 'run', 'start', 'stop', 'leave')] [string] $Action)
$ErrorActionPreference = 'Stop'
$Dir = $PSScriptRoot
$Settings = [IO.File]::ReadAllText((Join-Path $Dir 'settings.json')) | ConvertFrom-Json
$Task = "farhand-fleet-$(Split-Path -Leaf $Dir)"
$Shell = (Get-Process -Id $PID).Path
$RunArguments = "-NoProfile -NonInteractive -ExecutionPolicy Bypass -File `"$PSCommandPath`" run"
# The hub's ordinary commands run only while this file is there.
$Lease = Join-Path $Dir 'lease'
$HasTasks = [bool] (Get-Command Register-ScheduledTask -ErrorAction SilentlyContinue)

# With the start time, so that a number that has passed to another program is not mistaken for ours.
function Save-Process([string] $Name, [Diagnostics.Process] $Process) {
    # A process that has already ended may have no start time.
    $started = $Process.StartTime
    if (-not $started) { return }
    [IO.File]::WriteAllText((Join-Path $Dir "$Name.process"), "$($Process.Id) $($started.ToFileTimeUtc())")
}

function Find-Process([string] $Name) {
    $path = Join-Path $Dir "$Name.process"
    if (-not (Test-Path -LiteralPath $path)) { return }
    $id, $started = [IO.File]::ReadAllText($path).Split(' ')
    Get-Process -Id $id -ErrorAction SilentlyContinue |
        Where-Object { $_.StartTime -and [Math]::Abs($_.StartTime.ToFileTimeUtc() - $started) -lt 1e7 }
}

function Invoke-Hidden([string] $Name, [string] $Program, [string] $Arguments) {
    $start = New-Object Diagnostics.ProcessStartInfo $Program, $Arguments
    $start.WorkingDirectory = $Dir
    $start.UseShellExecute = $false
    $start.CreateNoWindow = $true
    # The relay holds the tunnel until this pipe closes.
    $start.RedirectStandardInput = $true
    $process = [Diagnostics.Process]::Start($start)
    Save-Process $Name $process
    $process
}

function Close-Process([string[]] $Names) {
    foreach ($name in $Names) {
        Find-Process $name | ForEach-Object { $_.Kill(); $null = $_.WaitForExit(5000) }
    }
}

function Get-FreePort {
    $listener = New-Object Net.Sockets.TcpListener ([Net.IPAddress]::Loopback), 0
    $listener.Start()
    $listener.LocalEndpoint.Port
    $listener.Stop()
}

function Invoke-Supervisor {
    if (Find-Process 'supervisor') { return }
    Save-Process 'supervisor' (Get-Process -Id $PID)
    Close-Process 'tunnel', 'sshd'
    $log = Join-Path $Dir 'tunnel.log'
    $run = Get-Random
    $limit = 1
    $refusals = 0
    $sshd = $null
    while ($true) {
        $began = Get-Date
        if (-not $sshd -or $sshd.HasExited) {
            $port = Get-FreePort
            $arguments = "-f `"$(Join-Path $Dir 'sshd_config')`" -p $port"
            # Every connection comes from loopback, so a penalty (9.8 on) would fall on all.
            foreach ($option in 'PerSourcePenalties=no', "SetEnv=\`"FARHAND_LEASE_FILE=$($Lease.Replace('\', '/'))\`"") {
                $test = Invoke-Hidden 'sshd' $Settings.sshd "$arguments -t -o `"$option`""
                $test.WaitForExit()
                if ($test.ExitCode -eq 0) { $arguments += " -o `"$option`"" }
            }
            $sshd = Invoke-Hidden 'sshd' $Settings.sshd "$arguments -D -E `"$(Join-Path $Dir 'sshd.log')`""
        }
        [IO.File]::WriteAllText($log, '')
        # Two logins, as Windows' ssh cannot share one. The first frees a slot held since a drop.
        # The second runs a command too: without one, older sshd holds back small packets.
        foreach ($arguments in "-n relay takeover $run", "-R 127.77.0.1:$($Settings.slot):127.0.0.1:$port relay hold") {
            $tunnel = Invoke-Hidden 'tunnel' $Settings.ssh "-F ssh_config -E tunnel.log $arguments"
            while (-not $tunnel.WaitForExit(1000)) { if ($sshd.HasExited) { $tunnel.Kill() } }
            if ($tunnel.ExitCode -ne 0) { break }
            [IO.File]::WriteAllText($Lease, '')
        }
        if (Select-String -LiteralPath $log -Pattern 'Permission denied \(' -Quiet) { $refusals++ } else { $refusals = 0 }
        if ($refusals -eq 1) {
            # A relay that is short of processes refuses too.
            Start-Sleep 3
        } elseif ($refusals -gt 1) {
            # Revoked. Quick retries could get every machine at this address banned.
            [IO.File]::Delete($Lease)
            Start-Sleep 300
        } elseif (((Get-Date) - $began).TotalSeconds -ge 10) {
            $limit = 1
        } else {
            Start-Sleep -Milliseconds (Get-Random -Minimum (500 * $limit) -Maximum (1500 * $limit))
            $limit = [Math]::Min(16, 2 * $limit)
        }
    }
}

function Invoke-Detached {
    $window = @{}
    if ($env:OS -eq 'Windows_NT') { $window.WindowStyle = 'Hidden' }
    Start-Process $Shell $RunArguments @window
}

# Only an administrator may have a task run at boot. Anyone may have one run at their own logon.
function Register-Task([switch] $AtBoot) {
    $account = "$([Environment]::UserDomainName)\$([Environment]::UserName)"
    if ($AtBoot) {
        $trigger = New-ScheduledTaskTrigger -AtStartup
        $principal = New-ScheduledTaskPrincipal -UserId $account -LogonType S4U
    } else {
        $trigger = New-ScheduledTaskTrigger -AtLogOn -User $account
        $principal = New-ScheduledTaskPrincipal -UserId $account -LogonType Interactive
    }
    # By default a task is ended after 72 hours or on battery, and runs below normal priority.
    $limits = New-ScheduledTaskSettingsSet -ExecutionTimeLimit ([TimeSpan]::Zero) -Priority 4 `
        -AllowStartIfOnBatteries -DontStopIfGoingOnBatteries -RestartCount 3 -RestartInterval (New-TimeSpan -Minutes 1)
    $run = New-ScheduledTaskAction -Execute $Shell -Argument "-WindowStyle Hidden $RunArguments"
    try {
        $null = Register-ScheduledTask -TaskName $Task -Action $run -Trigger $trigger -Principal $principal `
            -Settings $limits -Force -ErrorAction Stop
        Start-ScheduledTask -TaskName $Task -ErrorAction Stop
        $true
    } catch {
        $false
    }
}

function Install-Task {
    if ($HasTasks -and (Register-Task -AtBoot)) {
        'It starts at boot (scheduled task).'
    } elseif ($HasTasks -and (Register-Task)) {
        'It starts when you sign in (scheduled task), NOT at boot. For that, join again as administrator.'
    } else {
        Invoke-Detached
        "It will NOT start at boot: no task could be scheduled. After a reboot, run: $PSCommandPath start"
    }
}

function Uninstall-Machine {
    if ($HasTasks -and (Get-ScheduledTask -TaskName $Task -ErrorAction SilentlyContinue)) {
        Unregister-ScheduledTask -TaskName $Task -Confirm:$false
    }
    Close-Process 'supervisor', 'tunnel', 'sshd'
    $root = Split-Path $Dir
    # Windows will not remove a folder that a process stands in.
    Set-Location -LiteralPath (Split-Path $root)
    [Environment]::CurrentDirectory = Split-Path $root
    # Sessions hold the log open for a moment after their tunnel has gone.
    foreach ($attempt in 1..20) {
        Remove-Item -LiteralPath $Dir -Recurse -Force -ErrorAction SilentlyContinue
        if (-not (Test-Path -LiteralPath $Dir)) { break }
        Start-Sleep -Milliseconds 250
    }
    if (Test-Path -LiteralPath $Dir) { throw "farhand: a program still uses $Dir. End it, then delete that folder." }
    if (-not (Get-ChildItem -LiteralPath $root)) { Remove-Item -LiteralPath $root }
    'This machine has left. The commands that the hub ran here end now; its kept jobs run on.'
    "If the hub still lists it, run there: farhand revoke $($Settings.name)"
}

switch ($Action) {
    'install' { Install-Task }
    'run' { Invoke-Supervisor }
    'start' { Invoke-Detached }
    'stop' { Close-Process 'supervisor', 'tunnel', 'sshd' }
    'leave' { Uninstall-Machine }
}
