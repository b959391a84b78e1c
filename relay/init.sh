#!/bin/sh
# Makes this Linux machine a farhand relay: a second sshd with its own port, keys and accounts.
# The administrator's own sshd is never touched. Needs gate.sh and sshd_config beside it.
set -eu

usage() {
  cat <<'END'
usage: init.sh --hub-key 'ssh-ed25519 AAAA...' [--port 2222] [--join-port 8443] [--replace] [--dry-run]
       init.sh --uninstall [--dry-run]
`farhand relay add` runs this for you.
END
}

ETC=/etc/farhand-relay
STATE=/var/lib/farhand-relay
UNIT=/etc/systemd/system/farhand-relay.service
OPENRC=/etc/local.d/farhand-relay.start
CRON=/etc/cron.d/farhand-relay
PID_FILE=/run/farhand-relay.pid
PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin

# The hub words these for itself.
OTHER_HUB=3 PORT_IN_USE=4 JOIN_PORT_IN_USE=5 OLD_OPENSSH=6

fail() { # MESSAGE [STATUS]
  echo "farhand relay: $1" >&2
  exit "${2:-1}"
}

has() { command -v "$1" >/dev/null 2>&1; }
has_systemd() { [ -d /run/systemd/system ]; }

# Every change goes through these two, so that a dry run is complete.
change() {
  if [ "$dry_run" ]; then echo "would run: $*"; else "$@"; fi
}

install_text() { # PATH MODE TEXT
  [ "$(cat "$1" 2>/dev/null)" != "$3" ] || return 0
  changed=yes
  if [ "$dry_run" ]; then
    echo "would write: $1"
  else
    printf '%s\n' "$3" >"$1.new" && chmod "$2" "$1.new" && mv "$1.new" "$1"
  fi
}

parse_arguments() {
  hub_key='' port=2222 join_port=8443 replace='' uninstall='' dry_run='' changed=''
  while [ $# -gt 0 ]; do
    case $1 in
      --hub-key) hub_key=${2:?--hub-key needs a value} && shift ;;
      --port) port=${2:?--port needs a value} && shift ;;
      --join-port) join_port=${2:?--join-port needs a value} && shift ;;
      --replace) replace=yes ;;
      --uninstall) uninstall=yes ;;
      --dry-run) dry_run=yes ;;
      -h | --help) usage && exit ;;
      *) usage >&2 && fail "unknown argument $1" ;;
    esac
    shift
  done
  hub_key=${hub_key#ssh-ed25519 }
  hub_key=${hub_key%% *}
}

is_running() {
  pid=$(cat "$PID_FILE" 2>/dev/null) && grep -qs farhand-relay "/proc/$pid/cmdline"
}

is_listening() {
  cat /proc/net/tcp /proc/net/tcp6 2>/dev/null | grep -Eq ":$(printf %04X "$1") 0+:0000 0A"
}

check_hub() {
  HUB_KEY=$hub_key PORT='' JOIN_PORT=''
  # shellcheck source=/dev/null
  [ ! -f "$ETC/settings" ] || . "$ETC/settings"
  if [ "$hub_key" ] && [ "$HUB_KEY" != "$hub_key" ] && [ ! "$replace" ]; then
    fail 'this relay serves another hub. --replace takes it over' "$OTHER_HUB"
  fi
}

check() {
  case $hub_key in '' | *[!A-Za-z0-9+/]*) fail '--hub-key must be an ssh-ed25519 public key' ;; esac
  for number in "$port" "$join_port"; do
    case $number in 0* | *[!0-9]* | ??????*) fail "$number is not a port" ;; esac
    [ "$number" -lt 61000 ] || fail "choose a port under 61000: those above carry the tunnels"
  done
  [ "$join_port" -ge 1024 ] || fail 'the join port must be 1024 or above: it is opened without root'
  [ "$port" != "$join_port" ] || fail 'the two ports must differ'
  [ -r /proc/self/stat ] || fail 'a relay must run Linux'
  if grep -Eq '^proc /proc .*hidepid=[^0o]' /proc/mounts; then
    fail '/proc is mounted with hidepid, so revoked tunnels could not be found and ended'
  fi
  sshd=$(command -v sshd) || fail "OpenSSH's sshd is not installed"
  if "$sshd" -t -f /dev/null -o PermitListen=any 2>&1 | grep -q 'Bad configuration option'; then
    fail 'a relay needs OpenSSH 7.8 or later, for PermitListen' "$OLD_OPENSSH"
  fi
  has useradd || fail 'useradd is not installed (on Alpine: apk add shadow)'

  if [ "$port" != "$PORT" ] && [ -s "$STATE/slots" ] && [ ! "$replace" ]; then
    fail "machines look for this relay on port $PORT, so it cannot move"
  fi
  if { [ "$port" != "$PORT" ] || ! is_running; } && is_listening "$port"; then
    fail "port $port is in use. Choose another with --port" "$PORT_IN_USE"
  fi
  if [ "$join_port" != "$JOIN_PORT" ] && is_listening "$join_port"; then
    fail "port $join_port is in use. Choose another with --join-port" "$JOIN_PORT_IN_USE"
  fi
}

# Two names let sshd give each its own limits. One user id lets the hub end a tunnel without root.
add_accounts() {
  # A forced command needs a real shell, and without PAM a "!" password would lock the account.
  set -- -r -M -d "$STATE" -s /bin/sh -p '*'
  id farhand-hub >/dev/null 2>&1 || change useradd "$@" -U farhand-hub
  id farhand-machine >/dev/null 2>&1 ||
    change useradd "$@" -g farhand-hub -o -u "$(id -u farhand-hub 2>/dev/null || echo UID)" \
      farhand-machine
}

install_files() {
  here=$(dirname "$0")
  change mkdir -p "$ETC" "$STATE/logins" /run/sshd
  change touch "$STATE/slots"
  change chown -h farhand-hub "$STATE" "$STATE/logins" "$STATE/slots"
  change chmod 700 "$STATE"
  [ -f "$ETC/host_key" ] || change ssh-keygen -q -t ed25519 -N '' -C '' -f "$ETC/host_key"
  install_text "$ETC/init.sh" 755 "$(cat "$0")"
  install_text "$ETC/gate.sh" 755 "$(cat "$here/gate.sh")"
  # Those two are read afresh at each use, so a new copy is no reason to cut the tunnels.
  changed=''
  install_text "$ETC/settings" 644 "HUB_KEY=$hub_key PORT=$port JOIN_PORT=$join_port"
  install_text "$ETC/sshd_config" 644 "$(cat "$here/sshd_config")"

  start="$sshd -f $ETC/sshd_config -p $port"
  [ ! "$dry_run" ] || return 0
  # From 9.8 on, one revoked machine would get all behind the same NAT locked out.
  if $start -t -o PerSourcePenalties=no 2>/dev/null; then
    start="$start -o PerSourcePenalties=no"
  fi
  $start -t
}

# As a plain service, sshd lands in SELinux's sshd_t, which can neither bind our port nor run the gate.
selinux_line() {
  selinuxenabled 2>/dev/null || return 0
  printf '\nSELinuxContext=-unconfined_u:unconfined_r:unconfined_t:s0-s0:c0.c1023'
}

start_at_boot() {
  if has_systemd; then
    boot=systemd
    install_text "$UNIT" 644 "[Unit]
Description=farhand relay
After=network.target

[Service]
ExecStartPre=/bin/mkdir -p /run/sshd
# sshd needs that folder at each login, and Debian deletes it when the server's own sshd stops.
ExecStart=/bin/sh -c 'while sleep 10; do mkdir -p /run/sshd; done & exec $start -D'
Restart=always
RestartSec=2
TasksMax=infinity$(selinux_line)

[Install]
WantedBy=multi-user.target"
    change systemctl daemon-reload
    change systemctl --quiet enable farhand-relay
  elif has rc-update; then
    boot=openrc
    install_text "$OPENRC" 755 "#!/bin/sh
mkdir -p /run/sshd && $start"
    change rc-update --quiet add local default
  elif [ -d /etc/cron.d ] && grep -qsxE 'crond?' /proc/[0-9]*/comm; then
    boot=cron
    install_text "$CRON" 644 "@reboot root mkdir -p /run/sshd && $start"
  else
    boot=none
    echo 'Warning: with no systemd, OpenRC or cron here, the relay will not start after a reboot.'
  fi
}

# Connections outlive the listener, so they are ended by their owner's id.
stop() {
  if has_systemd && [ -f "$UNIT" ]; then change systemctl stop farhand-relay; fi
  if is_running; then change kill "$pid"; fi
  uid=$(id -u farhand-hub 2>/dev/null) || return 0
  [ ! "$dry_run" ] || return 0
  for _ in $(seq 50); do
    pids=$(grep -ls "^Uid:[[:space:]]*${uid}[[:space:]]" /proc/[0-9]*/status | cut -d/ -f3)
    [ -n "$pids" ] || is_running || return 0
    # shellcheck disable=SC2086
    kill $pids 2>/dev/null || true
    sleep 0.1
  done
}

start() {
  if [ ! "$changed" ] && is_running; then return; fi
  stop
  # shellcheck disable=SC2086
  if has_systemd; then change systemctl start farhand-relay; else change $start </dev/null; fi
  [ ! "$dry_run" ] || return 0
  for _ in $(seq 100); do
    if is_running; then return; fi
    sleep 0.1
  done
  fail "sshd did not start. To see why, run: $start -De"
}

uninstall() {
  stop
  if has_systemd && [ -f "$UNIT" ]; then change systemctl --quiet disable farhand-relay; fi
  change rm -rf "$ETC" "$STATE" "$UNIT" "$OPENRC" "$CRON" "$PID_FILE"
  if has_systemd; then change systemctl daemon-reload; fi
  for account in farhand-machine farhand-hub; do
    if id "$account" >/dev/null 2>&1; then change userdel "$account"; fi
  done
  [ "$dry_run" ] || echo 'The relay is removed.'
}

main() {
  parse_arguments "$@"
  umask 022
  [ "$dry_run" ] || [ "$(id -u)" = 0 ] || fail 'run this as root'
  check_hub
  if [ "$uninstall" ]; then
    uninstall
    return
  fi
  check
  add_accounts
  install_files
  start_at_boot
  start
  [ "$dry_run" ] || echo "farhand-relay-ready $boot $(cat "$ETC/host_key.pub")"
}

main "$@"
