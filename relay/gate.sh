#!/bin/sh
# All that a key can make the relay do. init.sh installs it and sshd runs it, unprivileged:
#   gate.sh keys USER KEY   as AuthorizedKeysCommand
#   gate.sh machine ID      as a machine's forced command
#   gate.sh hub             as the hub's
set -eu
# shellcheck source=/dev/null
. /etc/farhand-relay/settings # HUB_KEY, JOIN_PORT

GATE=/etc/farhand-relay/gate.sh
STATE=/var/lib/farhand-relay
SLOTS=$STATE/slots # a line for each machine: ID PORT KEY
TUNNELS=127.77.0.1 # not 127.0.0.1, so that the hub's key cannot reach the relay's own services

# Sets parent and started. The start time tells a process from a later one with its number.
inspect() {
  { read -r stat <"/proc/$1/stat"; } 2>/dev/null || return 1
  # shellcheck disable=SC2086
  set -- ${stat##*) }
  [ "$1" != Z ] && parent=$2 && started=${20}
}

# A login is recorded as logins/ID/PID.STARTED, after sshd's privileged process for it.
is_live() {
  set -- "${1##*/}"
  inspect "${1%.*}" && [ "$started" = "${1#*.}" ]
}

# Sets live to the numbers of the logins of ID, and forgets those that have ended.
find_logins() {
  live=
  for record in "$STATE/logins/$1"/*.*; do
    if is_live "$record"; then
      record=${record##*/}
      [ "${record%.*}" = "${own_login:-}" ] || live="$live ${record%.*}"
    else
      rm -f "$record"
    fi
  done
}

record_login() { # ID PID
  [ -d "$STATE/logins/$1" ] || mkdir -p "$STATE/logins/$1"
  find_logins "$1"
  inspect "$2"
  : >"$STATE/logins/$1/$2.$started"
}

# Ends the other connections of ID. Fails if one is left: it is still logging in, so not ours yet.
evict() {
  for _ in 1 2 3 4 5 6 7 8 9 10; do
    find_logins "$1"
    [ -n "$live" ] || return 0
    children=$(cat /proc/[0-9]*/stat 2>/dev/null |
      awk -v live="$live " '{ pid = $1; sub(/.*\) /, ""); if (index(live, " " $2 " ")) print pid }')
    # shellcheck disable=SC2086
    kill -KILL $children 2>/dev/null || true
    sleep 0.02
  done
  return 1
}

# After a silent drop the old connection still holds the port, so its owner ends it first.
take_over() {
  inspect "$PPID"
  own_login=$parent
  evict "$1" || true
}

slot_of() {
  awk -v key="$1" '$3 == key { print $1, $2; exit }' "$SLOTS"
}

# This runs before the signature is checked, so it may record but never evict.
print_keys() {
  if [ "$1" = farhand-hub ]; then
    [ "$2" = "$HUB_KEY" ] || return 0
    limits="permitopen=\"$TUNNELS:*\",permitlisten=\"*:$JOIN_PORT\",command=\"exec $GATE hub\""
  else
    slot=$(slot_of "$2")
    [ -n "$slot" ] || return 0
    record_login "${slot% *}" "$PPID"
    # Look again: a revoke that came before the record was made could not see it.
    [ "$(slot_of "$2")" = "$slot" ] || return 0
    limits="permitlisten=\"$TUNNELS:${slot#* }\",command=\"exec $GATE machine ${slot% *}\""
  fi
  echo "restrict,port-forwarding,$limits ssh-ed25519 $2"
}

# A machine names each run of its supervisor. Runs that take turns (A, B, A) are two copies of it.
serve_machine() {
  run=${SSH_ORIGINAL_COMMAND:-}
  [ "$run" != hold ] || hold
  run=${run#takeover }
  case $run in '' | *[!0-9]* | ?????????????????????*) refuse ;; esac
  take_over "$1"
  last='' before=''
  { read -r last before <"$STATE/logins/$1/runs"; } 2>/dev/null || true
  [ "$run" != "$last" ] || return 0
  [ "$run" != "$before" ] || touch "$STATE/logins/$1/duplicate"
  echo "$run $last" >"$STATE/logins/$1/runs"
}

# Takes the whole table on stdin, so a repeat is harmless and a reinstalled relay heals.
# Prints the revoked machines that are not cut off yet.
sync_slots() {
  incoming=$(mktemp "$STATE/slots.XXXXXX")
  trap 'rm -f "$incoming"' EXIT
  awk '/^[0-9a-f]+ [0-9]+ [A-Za-z0-9+\/]+$/ { print } { last = $0 } END { exit last != "end" }' \
    >"$incoming"
  mv "$incoming" "$SLOTS"
  # shellcheck disable=SC2012
  revoked=$(ls "$STATE/logins" | awk -v slots="$SLOTS" '
    BEGIN { while ((getline <slots) > 0) kept[$1] } $0 != "hub" && !($0 in kept)')
  for id in $revoked; do
    if evict "$id"; then rm -rf "$STATE/logins/$id"; else echo "$id"; fi
  done
}

# Keeps a connection open for as long as the process that holds its stdin lives.
hold() {
  echo ready
  exec cat >/dev/null
}

serve_hub() {
  case ${SSH_ORIGINAL_COMMAND:-} in
    sync) sync_slots ;;
    duplicates) find "$STATE/logins" -name duplicate -mmin -10 | awk -F/ '{ print $(NF - 1) }' ;;
    takeover) take_over hub ;;
    true) ;;
    hold) hold ;;
    # Only the connection with the join port is recorded: the others carry people's sessions.
    hold-join-port) inspect "$PPID" && record_login hub "$parent" && hold ;;
    *) refuse ;;
  esac
}

refuse() {
  echo 'farhand relay: this key has no shell here' >&2
  exit 1
}

case $1 in
  keys) print_keys "$2" "$3" ;;
  machine) serve_machine "$2" ;;
  hub) serve_hub ;;
esac
