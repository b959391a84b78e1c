# Joins this Windows machine to a farhand hub. For PowerShell 5.1 and 7; needs no administrator.
# The hub serves it as one block, and sets $Hub, $Base, $Token, $Pin, $CertificateHash and
# $MachineScript above it. The invitation's line checks its SHA-256 before it runs.
$ErrorActionPreference = 'Stop'
$Utf8 = New-Object Text.UTF8Encoding $false
$Root = Join-Path ([Environment]::GetFolderPath('LocalApplicationData', 'Create')) 'farhand-fleet'
$Dir = Join-Path $Root $Hub

function Find-OpenSsh([string] $Name) {
    $candidates = $Name, "$env:SystemRoot\System32\OpenSSH\$Name.exe", "$env:ProgramFiles\OpenSSH\$Name.exe"
    $found = Get-Command $candidates -CommandType Application -ErrorAction SilentlyContinue
    if ($found) { return @($found)[0].Source }
    throw "farhand: $Name is not installed. It need not run as a service. As administrator, run " +
        "Add-WindowsCapability -Online -Name OpenSSH.Server~~~~0.0.1.0, then the same line again."
}

function Get-Sha256([byte[]] $Bytes) {
    , [Security.Cryptography.SHA256]::Create().ComputeHash($Bytes)
}

function Write-Text([string] $Name, [string[]] $Lines) {
    [IO.File]::WriteAllText((Join-Path $Dir $Name), ($Lines -join "`n") + "`n", $Utf8)
}

function Read-PublicKey([string] $Folder, [string] $Name) {
    $path = Join-Path $Folder "$Name.pub"
    if (Test-Path -LiteralPath $path) { [IO.File]::ReadAllText($path).Trim().Split(' ')[1] } else { '' }
}

# By hand, because the web cmdlets of 5.1 cannot pin and the curl of older Windows only pretends to.
function Send-Request([string] $Route, [string] $Body) {
    $uri = [Uri] $Base
    $client = New-Object Net.Sockets.TcpClient $uri.DnsSafeHost, $uri.Port
    try {
        $client.ReceiveTimeout = 60000
        $tls = New-Object Net.Security.SslStream $client.GetStream(), $false, { $true }
        $tls.AuthenticateAsClient('farhand', $null, 'Tls12', $false)
        $seen = [Convert]::ToBase64String((Get-Sha256 $tls.RemoteCertificate.GetRawCertData()))
        if ($seen -cne $CertificateHash) {
            return 'refused the server that answered is not the hub that made this invitation.'
        }
        $request = $Utf8.GetBytes("POST /$Token/$Route HTTP/1.0`r`nContent-Length: $($Body.Length)`r`n`r`n$Body")
        $tls.Write($request, 0, $request.Length)
        $response = (New-Object IO.StreamReader $tls, $Utf8).ReadToEnd() -split "`r`n`r`n", 2
        $response[1].Trim()
    } finally {
        $client.Close()
    }
}

function Invoke-Hub([string] $Route, [hashtable] $Fields) {
    $body = ($Fields.GetEnumerator() | ForEach-Object { "$($_.Key)=$([Uri]::EscapeDataString($_.Value))" }) -join '&'
    # A request outlives a restart of the hub or the relay, so wait for as long as it does.
    $tries = if ($Route -eq 'wait') { 600 } else { 20 }
    foreach ($attempt in 1..$tries) {
        try {
            $answer = Send-Request $Route $body
        } catch {
            $problem = $_
            Start-Sleep 3
            continue
        }
        if ($answer.StartsWith('refused ')) { throw "farhand: $($answer.Substring(8))" }
        return $answer
    }
    throw "farhand: the hub does not answer: $problem"
}

function Initialize-Key([string] $Folder, [string] $Name) {
    # One string, since 5.1 drops an empty argument and 7.3 no longer does.
    $start = New-Object Diagnostics.ProcessStartInfo $SshKeygen, "-q -t ed25519 -N `"`" -C `"`" -f $Name"
    $start.WorkingDirectory = $Folder
    $start.UseShellExecute = $false
    [Diagnostics.Process]::Start($start).WaitForExit()
    Read-PublicKey $Folder $Name
}

function Get-PairingCode([string[]] $Parts) {
    $hex = [BitConverter]::ToString((Get-Sha256 $Utf8.GetBytes(($Parts -join "`n") + "`n"))) -replace '-'
    $hex.Substring(0, 5) + '-' + $hex.Substring(5, 5)
}

function Install-Machine([string[]] $Approval) {
    $null, $name, $slot, $relayHost, $relayPort, $relayKey, $hubKey = $Approval
    $folder = $Dir.Replace('\', '/')
    Write-Text 'authorized_keys' "ssh-ed25519 $hubKey"
    Write-Text 'known_hosts' "relay ssh-ed25519 $relayKey"
    Write-Text 'sshd_config' @(
        'ListenAddress 127.0.0.1', "HostKey `"$folder/host_key`"", "PidFile `"$folder/sshd.pid`""
        "AuthorizedKeysFile `"$($folder.Replace('%', '%%'))/authorized_keys`""
        'AuthenticationMethods publickey', 'StrictModes no', 'MaxSessions 100', 'MaxStartups 100'
        'Subsystem sftp sftp-server.exe', 'LogLevel FATAL'
    )
    Write-Text 'ssh_config' @(
        "HostName $relayHost", "Port $relayPort", 'User farhand-machine', 'IdentityFile tunnel_key'
        'IdentitiesOnly yes', 'IdentityAgent none', 'HostKeyAlias relay', 'UserKnownHostsFile known_hosts'
        'StrictHostKeyChecking yes', 'CheckHostIP no', 'BatchMode yes', 'ExitOnForwardFailure yes'
        'KexAlgorithms curve25519-sha256', 'ConnectTimeout 20', 'ServerAliveInterval 5', 'ServerAliveCountMax 2'
    )
    Write-Text 'settings.json' (@{ name = $name; slot = $slot; ssh = $Ssh; sshd = $Sshd } | ConvertTo-Json)
    Write-Text 'machine.ps1' $MachineScript
    Write-Text 'leave.cmd' '@powershell -NoProfile -ExecutionPolicy Bypass -File "%~dp0machine.ps1" leave & exit /b'
}

# A new process, because the execution policy may forbid this one to run a script file.
function Invoke-Machine([string] $Action) {
    & (Get-Process -Id $PID).Path -NoProfile -ExecutionPolicy Bypass -File (Join-Path $Dir 'machine.ps1') $Action
}

$Sshd = Find-OpenSsh 'sshd'
$Ssh = Find-OpenSsh 'ssh'
$SshKeygen = Find-OpenSsh 'ssh-keygen'
$user = [Environment]::UserName
# Not USERDOMAIN, which in an ssh session names the workgroup.
$domain = [Environment]::UserDomainName
if ($domain -ne [Environment]::MachineName) { $user = "$domain\$user" }

$new = [IO.Directory]::CreateDirectory("$Dir.$PID").FullName
try {
    $tunnelKey = Initialize-Key $new 'tunnel_key'
    $hostKey = Initialize-Key $new 'host_key'
    $enrolment, $nonce = (Invoke-Hub 'enrol' @{
        tunnelKey = $tunnelKey; hostKey = $hostKey; earlierKey = Read-PublicKey $Dir 'tunnel_key'
        user = $user; hostname = [Environment]::MachineName
        os = "$([Environment]::OSVersion.VersionString) $env:PROCESSOR_ARCHITECTURE"
    }).Split(' ')
    if ($enrolment -eq 'known') {
        'This machine has joined before, and keeps its identity. (On a copy, leave first.)'
    } elseif ($enrolment -eq 'pending') {
        "`n    Pairing code:  $(Get-PairingCode $Pin, $Token, $tunnelKey, $hostKey, $user, $nonce)`n"
        "Type it on the hub's Fleet page, or run there: farhand approve <code>"
        'Waiting for approval...'
    }
    do { $answer = Invoke-Hub 'wait' @{ tunnelKey = $tunnelKey } } while ($answer -eq 'waiting')
    $approval = $answer.Split(' ')

    if (Test-Path -LiteralPath (Join-Path $Dir 'settings.json')) { Invoke-Machine 'stop' }
    $null = [IO.Directory]::CreateDirectory($Dir)
    if ($enrolment -ne 'known') {
        Get-ChildItem -LiteralPath $new | Move-Item -Destination $Dir -Force
        # What the hub started under an identity that it has revoked must not live on under the new one.
        $lease = Join-Path $Dir 'lease'
        if (Test-Path -LiteralPath $lease) { Remove-Item -LiteralPath $lease; Start-Sleep 3 }
    }
    Install-Machine $approval
} finally {
    Remove-Item -LiteralPath $new -Recurse -Force
    if (-not (Get-ChildItem -LiteralPath $Root)) { Remove-Item -LiteralPath $Root }
}

Invoke-Machine 'install'
"To remove it all: $(Join-Path $Dir 'leave.cmd')"
if ((Invoke-Hub 'confirm' @{ tunnelKey = $tunnelKey }) -ne 'online') {
    throw "farhand: approved as $($approval[1]), but the hub cannot reach this machine yet. " +
        "It keeps trying; see the logs in $Dir."
}
"Joined as $($approval[1]). The hub can now log in here as $user."
