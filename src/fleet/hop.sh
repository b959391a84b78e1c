#!/bin/sh
# The hop through a relay, as a ProxyCommand: hop.sh -W ADDRESS:SLOT RELAY
# Before 10.1, sshd holds back small packets (Nagle) on a connection until it has run a command,
# which adds 40 ms or a round trip to many replies. So one is run beside the forward.
cd "$(dirname "$0")" || exit
socket=hop.$$
command="ssh -F /dev/null -S $socket -o ProxyCommand=false relay true; rm -f $socket"
SHELL=/bin/sh exec ssh -F ssh_config -M -S "$socket" -o PermitLocalCommand=yes \
  -o "LocalCommand=($command) </dev/null >/dev/null 2>&1 &" "$@"
