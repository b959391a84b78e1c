// Faults by code. Advice names the control on the page, and never a setting.
export const faultsEn = {
  'fault.unexpected': 'That did not work.',
  'fault.no-hub': 'dsh is not answering. This page will catch up when it is back.',
  'fault.http-400': 'dsh did not understand this page. Reload it, or shorten what you typed.',
  'fault.http-401': 'Open the address that dsh printed when it started, then try again.',
  'fault.http-403': 'This works only when dsh’s page is opened at localhost.',
  'fault.http-413': 'That is too much to send at once.',
  'fault.http-503': 'dsh is still starting. Try again in a moment.',
  'fault.damaged-file': '{path} is damaged. Mend it or restore it from a backup.',
  'fault.bad-secrets':
    '{name} in dsh’s credentials cannot be read. Delete it, or upgrade dsh-farhand.',

  'fault.no-ssh': 'OpenSSH is missing on this computer. Install its client.',
  'fault.old-ssh':
    'This computer’s OpenSSH ({version}) cannot pass its questions to this page. Upgrade it, or log in with a key.',
  'fault.bad-config':
    'ssh rejects the settings of {machine}. Check Host, “Other ssh options” and ~/.ssh/config.',
  'fault.unknown-host': 'The host of {machine} was not found. Check Host and your network.',
  'fault.unreachable':
    '{machine} cannot be reached. Check that it is on and, unless it is in Fleet, its Host and Port.',
  'fault.no-answer':
    '{machine} did not answer within {seconds} seconds. Check that it is on and, unless it is in Fleet, its Host and Port.',
  'fault.host-key-unknown':
    'The host key of {machine} is not trusted yet. Try again and choose “Trust and connect” if its fingerprint is right.',
  'fault.host-key-changed':
    'The host key of {machine} has changed, as after a reinstall or with an impostor. Check the new key with its owner, and only then delete the old one ({entry}).',
  'fault.needs-person':
    'The login to {machine} asked a question that was not answered. Connect again to answer it.',
  'fault.wrong-answer':
    '{machine} did not accept the password or code. Check it and User, then connect again.',
  'fault.password-expired':
    'The password on {machine} has expired. Choose a new one by logging in once with `ssh {login}`.',
  'fault.refused-login': '{machine} refused the login. Check User and “Key file”.',
  'fault.dropped-after-login': 'The connection to {machine} dropped just after the login.',
  'fault.connection-closed': 'The connection to {machine} has closed.',
  'fault.shell-hangs':
    'The shell on {machine} ran nothing within {seconds} seconds. A start-up file such as ~/.bashrc may be waiting for input.',
  'fault.shell-exited':
    'The shell on {machine} exited with status {status}. Check the account’s shell and its start-up files.',
  'fault.start-up': 'The login to {machine} worked, but its shell could not run our commands.',
  'fault.container-stopped':
    'The container of {machine} is not running. Start it, then connect again.',
  'fault.allocation-ended': 'The allocation of {machine} has ended. Add the next one as a machine.',
  'fault.enter-failed':
    '`{command}` failed on {machine}. Check “After logging in, enter” under Advanced.',
  'fault.enter-hangs':
    '`{command}` did not get in on {machine}. Check “After logging in, enter” under Advanced.',
  'fault.no-terminal': '{machine} needs the program `script` to give a terminal.',
  'fault.no-channel': '{machine} allows no further ssh session. Its owner can raise MaxSessions.',
  'fault.no-forward': 'ssh could not forward port {port}.',

  'fault.no-login': 'Fill in Host.',
  'fault.no-host': 'That ssh command names no host.',
  'fault.bad-login': 'Host takes a host name, an ssh alias, user@host or a whole ssh command.',
  'fault.no-key': 'There is no key file at {path} on this computer.',
  'fault.bad-sshArgs':
    '“Other ssh options” takes only options that reach a host, such as -J, -F and -o, with every quote closed.',
  'fault.bad-enter': '“After logging in, enter” takes one command, such as `docker exec -i app`.',
  'fault.bad-tags':
    'Tags are letters, digits, dots, dashes and underscores, with commas between them.',
  'fault.bad-writable':
    'Each of “Other writable folders” starts with / or ~/, with commas between them.',
  'fault.bad-passEnv': '“Secret variables for the agent” takes names only, such as HF_TOKEN.',
  'fault.bad-name':
    'A name has up to 64 letters, digits, dots, dashes and underscores, and starts with a letter or digit.',
  'fault.reserved-name':
    '“hub” and names that start with “fleet-” are reserved. Choose another Name.',
  'fault.name-taken': 'There is already a machine named {name}. Choose another Name.',
  'fault.no-machine': 'That machine has been removed.',
  'fault.machine-removed': '{machine} has been removed.',
  'fault.configured-machine': '{machine} comes from dsh’s configuration. Change it there.',
  'fault.other-place': 'That is another place than {machine}. Add it as a machine of its own.',
  'fault.command-too-long': 'The command is longer than {limit} characters.',
  'fault.unclosed-quote': 'The command has a {quote} that is never closed.',
  'fault.unknown-option': 'ssh has no option {option}.',
  'fault.option-needs-value': 'ssh’s {option} needs a value.',
  'fault.unfit-option': 'ssh’s {option} does not say how to reach a machine. Leave it out.',
  'fault.not-ssh':
    'That line starts `{program}`. Paste the plain ssh command that it stands for, and put any password in Password.',
  'fault.unclear-command':
    'It is not clear where `{program}` leads. Under Advanced, put the command that leads there in “After logging in, enter”, or `none` to stay at the login.',
  'fault.new-place-each-time':
    '`{program}` makes a new container or allocation each time. Start one first, and paste the command that enters it.',

  'fault.FS_NOT_FOUND': '{path} does not exist.',
  'fault.FS_NOT_DIRECTORY': '{path} is not a folder.',
  'fault.FS_NOT_REGULAR_FILE': '{path} is not an ordinary file.',
  'fault.FS_PERMISSION_DENIED': 'This account may not use {path}.',
  'fault.FS_IO_ERROR': 'The machine could not read or write that.',
  'fault.bad-folder-name': 'Give one folder name, with no slash in it.',
  'fault.directory-unreadable': 'This folder cannot be opened.',
  'fault.directory-exists': 'There is already something of that name here.',
  'fault.directory-create-failed': 'The folder could not be made.',

  'fault.exec-empty': 'Type a command first.',
  'fault.exec-not-reached': '{machine} had not answered yet, so nothing ran.',
  'fault.exec-unconfirmed':
    '{machine} stopped answering, so the command may still be running there.',
  'fault.job-missing': '{machine} no longer has a job named {name}.',
  'fault.job-running': '{name} is still running. Stop it first.',
  'fault.job-failed': 'The records of kept jobs on {machine} cannot be used.',
  'fault.sandbox-missing': '{runner}: `{program}` is not installed.',
  'fault.sandbox-failed': '{runner} did not start.',
  'fault.sandbox-leaks': '{runner} ran, but did not stop a write.',
  'fault.sandbox-state-exposed': '{runner} cannot protect {path}.',
  'fault.forward-bad-port': 'A port is a number from 1 to 65535.',
  'fault.forward-bad-destination':
    '“{destination}” is neither a host nor the full path of a socket.',
  'fault.forward-port-in-use':
    'Port {port} is in use on this computer. Choose another “Port here”.',
  'fault.forward-port-privileged':
    'Port {port} needs privileges on this computer. Choose another “Port here”.',
  'fault.forward-remote-port-in-use':
    'Port {port} is in use on {machine}. Choose another “Port there”.',
  'fault.forward-prohibited':
    'The sshd on {machine} does not allow this forward. Its owner can check AllowTcpForwarding, PermitOpen and PermitListen.',
  'fault.forward-exposed':
    'The sshd on {machine} would open port {port} to its whole network, so it was closed. Its owner can set GatewayPorts to no.',
  'fault.forward-other-network':
    '{machine} has a network of its own. Add its host as a machine too, and forward from there.',
  'fault.forward-too-many': 'There are already {limit} forwards. Stop one first.',
  'fault.forward-missing': 'That forward has already been stopped.',
  'fault.forward-proxy-settings': 'The proxy’s settings could not be written on {machine}.',
  'fault.link-dropped': 'The link to {machine} dropped.',
  'fault.link-disconnected': '{machine} was disconnected.',
  'fault.link-closed': 'The link to {machine} is closed.',
  'fault.path-hung':
    '{path} gave no answer for {seconds} seconds. The link works, so its file system may be hung.',
  'fault.request-failed': '{machine} could not do that.',
  'fault.command-not-sent': '{machine} could not be reached, so nothing ran.',
  'fault.command-outcome-unknown':
    'It is not known how the command on {machine} ended. It may still be running.',
  'fault.command-stop-pending':
    '{machine} is not answering, so the command may still be running. It is stopped once the link is back.',
}
