#!/bin/sh
# Keeps this machine reachable from its hub: a private sshd on loopback, and a tunnel to the relay.
# usage: machine.sh status | start | stop | leave
set -u
cd "$(dirname "$0")" || exit
DIR=$PWD
# shellcheck source=/dev/null
. ./settings # NAME, SLOT, RELAY_HOST, RELAY_PORT, SSH, SSHD, UMASK

LONGEST_PAUSE=16
PAUSE_BEFORE_ASKING_AGAIN=3
PAUSE_WHEN_REFUSED=300
STEADY_SECONDS=10

random() { od -An -N4 -tu4 /dev/urandom | tr -dc 0-9; }

relay() { "$SSH" -F ssh_config "$@"; }

# Prints the number in a pid file, unless it has passed to another process since. Each boot hands
# out much the same numbers, so that may well be this very one.
running() {
  pid=$(cat "$1" 2>/dev/null) && [ "$pid" != $$ ] && kill -0 "$pid" 2>/dev/null || return 1
  if [ "$1" = supervisor.pid ]; then mark='machine.sh run'; else mark=ssh; fi
  { tr '\0' ' ' <"/proc/$pid/cmdline" || ps -ww -p "$pid" -o command=; } 2>/dev/null |
    grep -Fq "$DIR/$mark" && echo "$pid"
}

# Takes a free port at each start, since another program may have had the last one meanwhile.
start_sshd() { # [OPTION...]
  for _ in 1 2 3 4 5; do
    port=$((20000 + $(random) % 10000))
    rm -f sshd.pid
    (
      umask "$UMASK"
      "$SSHD" -D -e -f "$DIR/sshd_config" -p "$port" "$@" 2>sshd.log
      # A tunnel to nothing is of no use: ending it makes the loop start both again.
      relay -O exit relay 2>/dev/null
    ) &
    while kill -0 $! 2>/dev/null; do
      [ ! -s sshd.pid ] || return 0
      sleep 0.02
    done
  done
  return 1
}

# Logs in as the hub would, over a port: Apple's sshd turns away a peer that has no address.
try_login() { # -T | -tt
  trap '[ ! -s sshd.pid ] || { kill "$(cat sshd.pid)" && wait; }; cat sshd.log' EXIT
  start_sshd -o LogLevel=INFO &&
    "$SSH" -F /dev/null -n "$1" -i tunnel_key -o IdentitiesOnly=yes -o BatchMode=yes \
      -o UserKnownHostsFile=known_hosts -o HostKeyAlias=self -l "$(id -un)" -p "$port" 127.0.0.1 true
}

# Runs once logged in. After a silent drop the relay still holds the slot for the old connection,
# so that is ended first, over the same login.
bind_slot() {
  if relay -n relay "takeover $2" && touch lease &&
    relay -O forward -R "127.77.0.1:$SLOT:127.0.0.1:$1" relay; then
    : >bound
  else
    relay -O exit relay
  fi
}

hold_tunnel() {
  rm -f control bound
  SHELL=/bin/sh "$SSH" -F "$DIR/ssh_config" -M -N -o PermitLocalCommand=yes \
    -o "LocalCommand=/bin/sh ./machine.sh bind $port $run &" relay 2>tunnel.log &
  child=$!
  echo "$child" >tunnel.pid
  wait "$child"
  rm -f bound
}

# In the background, so that a signal is handled at once.
pause() {
  sleep "$1" &
  child=$!
  wait "$child"
}

# Root's sshd needs this folder at each login. A reboot removes it, and on Debian so does stopping
# the system's own sshd.
keep_run_folder() {
  trap 'kill $child; exit' TERM
  while kill -0 $$ && mkdir -p /run/sshd; do pause 10; done
}

end_children() {
  for file in tunnel.pid sshd.pid; do
    if pid=$(running "$file"); then kill "$pid"; fi
  done
}

supervise() {
  if running supervisor.pid >/dev/null; then return; fi
  echo $$ >supervisor.pid
  end_children
  rm -f sshd.pid
  run=$(random) child='' keeper='' limit=1 refusals=0
  if [ "$(id -u)" = 0 ]; then
    keep_run_folder 2>/dev/null &
    keeper=$!
  fi
  trap 'kill $child $keeper 2>/dev/null; end_children; exit 0' TERM INT
  trap : HUP
  while [ -f settings ]; do
    began=$(date +%s)
    if running sshd.pid >/dev/null || start_sshd; then hold_tunnel; fi
    if grep -qsF 'Permission denied (' tunnel.log; then refusals=$((refusals + 1)); else refusals=0; fi
    if [ "$refusals" = 1 ]; then
      # A relay that is short of processes refuses too.
      pause "$PAUSE_BEFORE_ASKING_AGAIN"
    elif [ "$refusals" -gt 1 ]; then
      # Revoked. The hub's ordinary commands run only while this file is there.
      rm -f lease
      # Quick retries could get every machine at this address banned.
      pause "$PAUSE_WHEN_REFUSED"
    elif [ $(($(date +%s) - began)) -ge "$STEADY_SECONDS" ]; then
      limit=1
    else
      pause $((limit / 2 + $(random) % limit)).$(($(random) % 10))
      [ "$limit" -ge "$LONGEST_PAUSE" ] || limit=$((limit * 2))
    fi
  done
  end_children
}

start() {
  if command -v setsid >/dev/null 2>&1; then
    setsid /bin/sh "$DIR/machine.sh" run </dev/null >/dev/null 2>&1 &
  else
    # Job control gives it a process group of its own, out of reach of this terminal's Ctrl-C.
    (
      set -m
      /bin/sh "$DIR/machine.sh" run </dev/null >/dev/null 2>&1 &
    ) 2>/dev/null
  fi
}

stop() {
  if pid=$(running supervisor.pid); then kill "$pid"; fi
  end_children 2>/dev/null
  for _ in 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20; do
    running supervisor.pid >/dev/null || running sshd.pid >/dev/null || return 0
    sleep 0.1
  done
}

status() {
  if ! running supervisor.pid >/dev/null; then
    echo "$NAME is stopped. Start it with: sh '$DIR/machine.sh' start"
  elif [ -f bound ]; then
    echo "$NAME holds a tunnel to $RELAY_HOST:$RELAY_PORT."
    return
  else
    echo "$NAME cannot reach its relay at $RELAY_HOST:$RELAY_PORT:"
    cat tunnel.log sshd.log 2>/dev/null
  fi
  return 1
}

leave() {
  # This may be running in a session that it is about to cut.
  trap '' HUP PIPE
  /bin/sh ./boot.sh remove
  stop
  # The tunnel to another hub needs linger just as much, and takes over the note.
  for other in ../*/settings; do
    [ "$other" = "../${DIR##*/}/settings" ] || mv enabled-linger "${other%/*}" 2>/dev/null
  done
  if [ -f enabled-linger ]; then lingers=yes; else lingers=''; fi
  cd / && rm -rf "$DIR"
  rmdir "${DIR%/*}" 2>/dev/null
  echo 'This machine has left. The commands that the hub ran here end now; its kept jobs run on.'
  echo "If the hub still lists it, run there: farhand revoke $NAME"
  # Last, since systemd may then end every process of this user.
  [ ! "$lingers" ] || loginctl --no-ask-password disable-linger "$(id -un)"
}

case ${1:-} in
  run) supervise ;;
  try) try_login "$2" ;;
  bind) bind_slot "$2" "$3" ;;
  start | stop | status | leave) "$1" ;;
  *)
    echo 'usage: machine.sh status | start | stop | leave' >&2
    exit 2
    ;;
esac
