import type { FleetErrorCode } from '../../fleet/errors.ts'

const faults = {
  'fault.fleet-closing': 'dsh is shutting down.',
  'fault.fleet-no-relay': 'There is no relay yet. Set one up first.',
  'fault.fleet-unknown-relay': 'Relay {relay} has been removed.',
  'fault.fleet-unknown-invitation': 'That invitation is gone.',
  'fault.fleet-unknown-machine': 'That machine has been revoked.',
  'fault.fleet-name-taken': 'There is already a machine named {machine}.',
  'fault.fleet-bad-expiry': 'An invitation must expire within 7 days.',
  'fault.fleet-too-many-invitations': '{count} invitations are open already. Withdraw some first.',
  'fault.fleet-invitation-ended': 'That invitation has already ended.',
  'fault.fleet-bad-code': 'A pairing code has ten letters and digits, such as 3F9A1-C07BE.',
  'fault.fleet-no-request': 'No machine is waiting for approval.',
  'fault.fleet-wrong-code':
    'No request has that code. If you typed it right, the waiting request is a stranger’s: deny it.',
  'fault.fleet-request-ended': 'That code belongs to a request that has ended.',
  'fault.fleet-request-abandoned': '{machine} was not approved, since it has stopped waiting.',
  'fault.fleet-key-in-use': 'Another machine has the key in that request. Deny it.',
  'fault.fleet-update-failed': '{machine} was not updated, and is as it was.',
  'fault.fleet-update-unconfirmed': '{machine} began its update, but has not come back yet.',
  'fault.fleet-bad-relay-name':
    '“{typed}” cannot name a relay. Use up to 40 letters, digits, dots, dashes and underscores.',
  'fault.fleet-bad-address': '“{typed}” is not a host name or an IP address.',
  'fault.fleet-bad-port': '“{typed}” is not a port from {first} to {last}.',
  'fault.fleet-bad-short-url':
    'The short address must be like https://join.example.com, not “{typed}”.',
  'fault.fleet-relay-has-command':
    'A relay is set up on the server itself, so leave out `{command}`.',
  'fault.fleet-relay-needs-name': 'Give this relay a name.',
  'fault.fleet-relay-name-taken':
    'Relay {relay} is another server, at {address}. Type another name, or remove that relay first.',
  'fault.fleet-relay-known': 'That server is already relay {relay}.',
  'fault.fleet-relay-cannot-move':
    'Machines look for relay {relay} at {address}, so it cannot move. Add another relay.',
  'fault.fleet-relay-in-use': '{machine} still uses relay {relay}. Revoke its machines first.',
  'fault.fleet-relay-full': 'Relay {relay} is full. Add another.',
  'fault.fleet-setup-failed': 'The work on {login} failed.',
  'fault.fleet-setup-port-in-use':
    'On {login}, port {port} is in use. Choose another under Advanced.',
  'fault.fleet-setup-other-hub':
    '{login} serves another hub. To cut off that hub’s machines, add it with “Take it over from another hub” under Advanced.',
  'fault.fleet-setup-old-openssh':
    'A relay needs OpenSSH 7.8 or later, and that of {login} is older.',
  'fault.fleet-relay-offline':
    'Relay {relay} does not answer. Check that it is up, and that its firewall and your provider’s let TCP port {port} in.',
  'fault.fleet-relay-refuses':
    'Relay {relay} no longer knows this hub. If the server was reinstalled, press Repair.',
  'fault.fleet-join-port-blocked':
    'No machine can join through relay {relay}. Open TCP port {port} in its firewall and your provider’s.',
  'fault.fleet-relay-no-boot': 'Relay {relay} will not start after a reboot.',
  'fault.fleet-relay-new-key':
    'Relay {relay} has a new key, so its machines ({count}) stay offline until each runs a new invitation. They keep their names and need no approval.',
} satisfies Record<`fault.${FleetErrorCode}`, string>

export const fleetEn = {
  'fleet.intro': 'Machines that dial in, even from behind NAT.',
  'fleet.back': 'Back to dsh',
  'fleet.otherLanguage': '中文',
  'fleet.step.relay': 'Set up a relay',
  'fleet.step.relay.hint': 'Any Linux server with OpenSSH. It cannot read your sessions.',
  'fleet.step.invite': 'Invite a machine',
  'fleet.step.invite.hint': 'Run one line on it. No root needed.',
  'fleet.step.approve': 'Approve it',
  'fleet.step.approve.hint': 'Type the code that it shows.',

  'fleet.requests': 'Waiting for approval',
  'fleet.code': 'Pairing code',
  'fleet.code.hint':
    'Type the code from the machine’s own screen. The names above are only what it claims.',
  'fleet.optionalName': 'Name (optional)',
  'fleet.approve': 'Approve',
  'fleet.approving': 'Checking that the machine is still waiting…',
  'fleet.joining': '{name} is approved. Waiting for it to come online…',
  'fleet.joined': '{name} is online. Choose it in dsh when you add a workspace.',
  'fleet.notJoined':
    '{name} is approved, but has not come online. See what its script printed. If that was interrupted, revoke the machine and invite it again.',
  'fleet.deny': 'Deny',
  'fleet.abandoned':
    'It has stopped waiting. If its script was interrupted, deny this request and invite it again.',

  'fleet.invite.title': 'Invite a machine',
  'fleet.validFor': 'Valid for',
  'fleet.minutes.10': '10 minutes',
  'fleet.minutes.60': '1 hour',
  'fleet.minutes.1440': '1 day',
  'fleet.minutes.10080': '7 days',
  'fleet.anyRelay': 'The least busy',
  'fleet.unusableRelay': '{name} (out of reach)',
  'fleet.preApprove': 'Pre-approve (for cloud-init)',
  'fleet.preApproved': 'Needs no approval: keep it secret',
  'fleet.invite': 'Create invitation',
  'fleet.inviting': 'Checking that a machine can reach the relay…',
  'fleet.invitation': 'Invitation {id}',
  'fleet.expiresIn': 'Expires in {time}',
  'fleet.expired': 'Expired ({when})',
  'fleet.withdraw': 'Withdraw',
  'fleet.dismiss': 'Dismiss',
  'fleet.runLine':
    'Run this on the machine (Linux or macOS, with curl 7.44 or later), as the user to work as. It works once, and is gone when you leave this page.',
  'fleet.lineGone':
    'Its line was shown only where it was made. If that is lost, withdraw it and create another.',
  'fleet.line.windows': 'Windows (PowerShell)',
  'fleet.line.short': 'Short address (trusts your domain’s server)',

  'fleet.onlineCount': '{online} of {all} online',
  'fleet.name': 'Name',
  'fleet.status': 'Status',
  'fleet.system': 'System',
  'fleet.relay': 'Relay',
  'fleet.unknown': 'Not known',
  'fleet.lastSeen': 'Last seen {when}',
  'fleet.neverSeen': 'Never seen',
  'fleet.duplicate': 'Two computers use this identity. Run “leave” on the copy.',
  'fleet.stranded': 'Its relay has a new key. Run a new invitation on it.',
  'fleet.outdated': 'Set up by an earlier release.',
  'fleet.update': 'Update',
  'fleet.updating': 'Updating. Its link drops for a moment…',
  'fleet.updated': '{name} is up to date.',
  'fleet.revoke': 'Revoke',
  'fleet.revoke.title': 'Revoke {name}?',
  'fleet.revoke.body':
    'Its tunnel and every session on it are cut. To come back, it must be invited again.',
  'fleet.revoke.commands':
    'Its commands end, at the latest when it next reaches its relay. Kept jobs run on, so stop them first if you want them gone.',
  'fleet.revoke.oldScripts':
    'Commands may run on for up to a day, unless you update it first. Kept jobs run on in any case.',
  'fleet.revoked': '{name} is revoked and cut off.',
  'fleet.revoking':
    '{name} is revoked here, but its relay has yet to cut the tunnel. That is retried until it does.',
  'fleet.include':
    'Let plain ssh, scp, rsync and editors reach these machines (adds one line to ~/.ssh/config)',

  'fleet.relays': 'Relays',
  'fleet.relayLoad': 'Machines: {count}',
  'fleet.blocked': 'Join port blocked',
  'fleet.troubled': 'Takes no invitations',
  'fleet.addRelay': 'Add a relay',
  'fleet.form.hint':
    'Farhand logs in as root, or as a user who may run sudo, and starts a second sshd. The server’s own is not touched. Open TCP ports 2222 and 8443 in its firewall.',
  'fleet.form.destination': 'SSH destination',
  'fleet.form.name': 'Name (optional)',
  'fleet.form.address': 'Address for machines',
  'fleet.form.address.placeholder': 'The host that ssh uses',
  'fleet.form.port': 'Tunnel port',
  'fleet.form.joinPort': 'Join port',
  'fleet.form.replace': 'Take it over from another hub',
  'fleet.setUp': 'Set up relay',
  'fleet.settingUp': 'Setting up the relay and checking its ports…',
  'fleet.relayReady': 'Relay {name} is ready.',
  'fleet.repair': 'Repair',
  'fleet.remove.title': 'Remove relay {name}?',
  'fleet.remove.body': 'Its sshd, accounts and files are deleted from the server.',
  'fleet.remove.invitations': 'Its open invitations and waiting requests ({count}) are withdrawn.',
  'fleet.remove.machines': 'Machines still use it ({count}). Revoke them first.',
  'fleet.removed': 'Relay {name} is removed.',
  'fleet.forget': 'Forget',
  'fleet.forget.label': 'The server is gone: only forget it',
  'fleet.forget.body': 'Nothing on the server is changed.',
  'fleet.forget.machines':
    'Its machines ({count}) are revoked, and must be invited again. If the relay is down, their commands may run on for up to a day.',

  'fleet.audit': 'Audit log',
  'fleet.event.relay-added': 'Relay set up',
  'fleet.event.relay-removed': 'Relay removed',
  'fleet.event.invited': 'Invitation made',
  'fleet.event.invited-pre-approved': 'Pre-approved invitation made',
  'fleet.event.cancelled': 'Invitation withdrawn',
  'fleet.event.expired': 'Invitation expired',
  'fleet.event.requested': 'Asked to join',
  'fleet.event.reuse-refused': 'Spent invitation tried again',
  'fleet.event.wrong-code': 'Wrong code typed',
  'fleet.event.approved': 'Approved',
  'fleet.event.denied': 'Denied',
  'fleet.event.joined': 'Joined',
  'fleet.event.renamed': 'Renamed',
  'fleet.event.updated': 'Updated',
  'fleet.event.revoked': 'Revoked',
  'fleet.event.revoke-confirmed': 'Relay cut the tunnel',

  'fault.fleet-bad-destination':
    'SSH destination takes user@host, an ssh alias or a whole ssh command.',
  'fault.fleet-server-unreachable':
    '{machine} cannot be reached. Check that the server is on, and the address.',
  'fault.fleet-login-refused':
    'The login to {machine} did not succeed. Check the user name, and try again.',
  'fault.fleet-no-sudo': '{machine} may not run sudo. Log in as root, or as a user who may.',
  ...faults,
}
