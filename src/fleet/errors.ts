/** All that can go wrong in Fleet, worded for a terminal. The page has its own words for each code. */
import { CodedError, type FaultValues } from '../coded-error.ts'

const MESSAGES = {
  'fleet-closing': 'Fleet is shutting down.',
  'fleet-no-relay': 'There is no relay yet. Add one: farhand relay add root@my-vps',
  'fleet-unknown-relay': 'No relay is named {relay}. See: farhand relay list',
  'fleet-unknown-invitation': 'No invitation has the id {id}. See: farhand list',
  'fleet-unknown-machine': 'No enrolled machine is named {machine}. See: farhand list',
  'fleet-name-taken': 'There is already a machine named {machine}.',

  'fleet-bad-expiry': 'An invitation must expire within 7 days.',
  'fleet-too-many-invitations': '{count} invitations are open already. Withdraw some first.',
  'fleet-invitation-ended': 'Invitation {id} is not open any more ({state}).',
  'fleet-bad-code': 'A pairing code has ten letters and digits, such as 3F9A1-C07BE.',
  'fleet-no-request': 'No machine is waiting for approval.',
  'fleet-wrong-code':
    'No request has that code. If you typed it right, the waiting request is a stranger’s: deny it.',
  'fleet-request-ended': 'That request is not waiting any more ({state}).',
  'fleet-request-abandoned':
    '{machine} has stopped waiting, so it was not approved. If its script was interrupted, deny the request and invite it again.',
  'fleet-key-in-use': 'Another machine has the key in that request. Deny it.',
  'fleet-update-failed': '{machine} was not updated, and is as it was: {detail}',
  'fleet-update-unconfirmed':
    '{machine} began its update, but has not come back yet. See whether it does: farhand list',

  'fleet-bad-relay-name':
    '"{typed}" cannot name a relay. Use up to 40 letters, digits, ".", "_" and "-".',
  'fleet-bad-address': '"{typed}" is not a host name or an IP address.',
  'fleet-bad-port': '"{typed}" is not a port from {first} to {last}.',
  'fleet-bad-short-url': 'The short address must be like https://join.example.com, not "{typed}".',
  'fleet-relay-has-command': 'A relay is set up on the server itself, so leave out `{command}`.',
  'fleet-relay-needs-name': 'Give this relay a name of its own with --name.',
  'fleet-relay-name-taken':
    'Relay {relay} is another server, at {address}. Choose another --name, or remove that relay first.',
  'fleet-relay-known': 'That server is already relay {relay}.',
  'fleet-relay-cannot-move':
    'Machines look for relay {relay} at {address}, so it cannot move. Add another relay.',
  'fleet-relay-in-use': '{machine} still uses relay {relay}. Revoke its machines first.',
  'fleet-relay-full': 'Relay {relay} is full. Add another: farhand relay add',
  'fleet-setup-failed': 'Relay set-up on {login} failed: {detail}',
  'fleet-setup-port-in-use':
    'On {login}, port {port} is in use. Choose another with --port or --join-port.',
  'fleet-setup-other-hub':
    '{login} serves another hub. "relay add --replace" takes it over and cuts off that fleet.',
  'fleet-setup-old-openssh': 'A relay needs OpenSSH 7.8 or later, and that of {login} is older.',

  'fleet-relay-offline':
    'Relay {relay} failed: {detail}. Check that it is up, and that its firewall and your provider’s let TCP port {port} in.',
  'fleet-relay-refuses':
    'Relay {relay} failed: {detail}. If you reinstalled it, run "farhand relay add" again.',
  'fleet-join-port-blocked':
    'The join port of relay {relay} cannot be reached, so no machine can join through it. Open TCP port {port} in its firewall and your provider’s.',
  'fleet-relay-no-boot': 'Relay {relay} will not start after a reboot.',
  'fleet-relay-new-key':
    'Relay {relay} has a new key, so its machines ({count}) stay offline until each runs a new invitation. They keep their names and need no approval.',
}

export type FleetErrorCode = keyof typeof MESSAGES

export class FleetError extends CodedError<FleetErrorCode> {
  override readonly name = 'FleetError'

  constructor(code: FleetErrorCode, values: FaultValues = {}) {
    const message = MESSAGES[code].replaceAll(/\{(\w+)\}/g, (_, name: string) => `${values[name]}`)
    super(code, message, { values })
  }
}
