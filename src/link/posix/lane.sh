# The lane: a resident sh that runs one request after another from its stdin.
# The hub sends this file after the ones that define the `op_` functions, with $mark set.
# shellcheck shell=sh disable=SC2154,SC2034

# Replies are raw bytes between marks. The mark never reaches an argument list or the
# environment, so no file or process can imitate it.
part() { unsent=$unsent$mark,${1-}; }

# Starts a part that the caller goes on to print.
open_part() { part && send; }

# Parts wait for this, since each write is a packet for sshd and ssh to handle.
send() {
  printf %s "$unsent"
  unsent=''
}

# Writes one frame. Job watchers write too, so a token in an unlinked FIFO gives turns.
frame() {
  [ -z "$taking_turns" ] || read -r _ <&8
  unsent="$mark($1"
  shift
  "$@" </dev/null
  cd / || true
  unsent="$unsent$mark)$mark"
  send
  [ -z "$taking_turns" ] || echo >&8
}

# A large payload arrives in pieces, which wait in memory until the request that uses them.
op_hold() { eval "held_$1=\$2"; }

print_payload() {
  piece=0
  while [ "$piece" -lt "$1" ]; do
    eval "printf %b \"\$held_$piece\""
    piece=$((piece + 1))
  done
  printf %b "$2"
}

drop_payload() {
  piece=0
  while [ "$piece" -lt "$1" ]; do
    unset "held_$piece"
    piece=$((piece + 1))
  done
}

request() {
  request_id=$1 operation=$2
  shift 2
  renew_lease
  frame "$request_id" "op_$operation" "$@"
}

op_ping() { :; }

# Ends the lane that a dropped link left behind, so that no stalled request lands late.
retire() {
  [ -n "$1" ] && [ "$3" = "$boot" ] || return 0
  case $(started "$1") in '' | "$2") ;; *) return 0 ;; esac
  kill -HUP "-$1" "$1"
  [ -z "$(started "$1")" ] || kill -KILL "$1"
}

# session tick ticks stateRoot oldPid oldStart oldBoot
op_hello() {
  session=$1 lease_tick=$2 lease_ticks=$3
  retire "$5" "$6" "$7"
  open_state "$4"
  part "$$"
  part "$(started "$$")"
  part "$boot"
  part "$state_root"
  part "$output"
  part "$state_kept"
  part "$(uname -s)"
  part "$(uname -m)"
  part "$(uname -n)"
  part "$(id -un || id -u)"
  part "$tools"
  part "$(cd -P /tmp && pwd)"
  part "$(cd -P "${TMPDIR:-/tmp}" && pwd)"
}

serve() {
  # Start-up files may have exported shell options and functions.
  set +aCefuvx
  # shellcheck disable=SC3045 # bash alone imports its options, and would pass on "posix"
  [ -z "${BASH_VERSION-}" ] || export -n SHELLOPTS BASHOPTS
  unset -f cd stat cat head tail dd mv rm ln mkdir chmod find wc env kill printf echo read sleep
  exec 2>/dev/null
  printf '%s(environment%s,' "$mark" "$mark"
  PATH=$PATH:/usr/bin:/bin env -0 || PATH=$PATH:/usr/bin:/bin env
  printf '%s)%s' "$mark" "$mark"

  taking_turns='' control='' output='' warden='' warden_start=''
  # Were $unsent exported, the mark would reach every process.
  unset CDPATH IFS QUOTING_STYLE POSIXLY_CORRECT unsent
  export LC_ALL=C TZ=UTC0 PATH="/usr/bin:/bin:/usr/sbin:/sbin:$PATH"
  account_umask=$(umask)
  umask 077
  setsid=$(command -v setsid)
  boot=$(boot_id)
  if ! stat -c %s / >/dev/null; then
    tools=bsd
  elif stat --version >/dev/null; then
    tools=gnu
  else
    tools=busybox
  fi
  # Watchers go with the lane. What must outlive it ignores HUP.
  trap 'kill -HUP "-$$"' EXIT
  trap exit PIPE
}
