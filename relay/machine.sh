#!/bin/sh
# Keeps this machine reachable from its hub: a private sshd on loopback, and a tunnel to the relay.
# usage: machine.sh status | start | stop | leave
set -u
cd "$(dirname "$0")" || exit
DIR=$PWD
# shellcheck source=/dev/null
. ./settings # NAME, SLOT, RELAY_HOST, RELAY_PORT, SSH, SSHD, UMASK

LONGEST_PAUSE=16
PAUSE_WHEN_REFUSED=300
STEADY_SECONDS=10

random() { od -An -N4 -tu4 /dev/urandom | tr -dc 0-9; }

relay() { "$SSH" -F ssh_config "$@"; }

# Prints the number in a pid file, unless it has passed to another program since.
running() {
  pid=$(cat "$1" 2>/dev/null) && kill -0 "$pid" 2>/dev/null || return 1
  { tr '\0' ' ' <"/proc/$pid/cmdline" || ps -ww -p "$pid" -o command=; } 2>/dev/null |
    grep -Fq "$DIR" && echo "$pid"
}

# Takes a free port at each start, since another program may have had the last one meanwhile.
start_sshd() {
  for _ in 1 2 3 4 5; do
    port=$((20000 + $(random) % 10000))
    rm -f sshd.pid
    # OpenSSH wants this folder when run by root, and a reboot empties /run.
    [ "$(id -u)" != 0 ] || mkdir -p /run/sshd 2>/dev/null
    (
      umask "$UMASK"
      "$SSHD" -D -e -f "$DIR/sshd_config" -p "$port" 2>sshd.log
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

# Runs once logged in. After a silent drop the relay still holds the slot for the old connection,
# so that is ended first, over the same login.
bind_slot() {
  if relay -n relay "takeover $2" &&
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
  run=$(random) child='' limit=1
  trap 'kill $child 2>/dev/null; end_children; exit 0' TERM INT
  trap : HUP
  while [ -f settings ]; do
    began=$(date +%s)
    if running sshd.pid >/dev/null || start_sshd; then hold_tunnel; fi
    if grep -qs 'Permission denied' tunnel.log; then
      # Revoked. Quick retries could get every machine at this address banned.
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
  cd / && rm -rf "$DIR"
  rmdir "${DIR%/*}" 2>/dev/null
  echo "This machine has left. If the hub still lists it, run there: farhand revoke $NAME"
}

case ${1:-} in
  run) supervise ;;
  bind) bind_slot "$2" "$3" ;;
  start | stop | status | leave) "$1" ;;
  *)
    echo 'usage: machine.sh status | start | stop | leave' >&2
    exit 2
    ;;
esac
