# The private folder of one hub process on this machine, and its lease.
#   <state root>/<host>.<session>/control   PIDs and exit codes
#   <state root>/<host>.<session>/output    what commands printed, and spilled results
# shellcheck shell=sh disable=SC2154,SC2034

# /var/tmp comes first because no sandbox makes it writable.
open_state() {
  host=$(uname -n)
  for base in "${1%/*}" /var/tmp /tmp "${TMPDIR-}" /dev/shm "${HOME-}"; do
    { [ -n "$base" ] && cd -P "$base"; } || continue
    state_root=${PWD%/}/farhand-$(id -u)
    claim_state && keep_warden && return
  done
  state_root='' control='' output='' state_kept=''
  return 1
}

claim_state() {
  state_kept=''
  mkdir -p "$state_root"
  # Another account may have made this name first.
  # shellcheck disable=SC3067 # every sh in use has -O
  [ ! -L "$state_root" ] && [ -O "$state_root" ] && chmod 700 "$state_root" || return 1
  state=$state_root/$host.$session
  for folder in "$state_root/$host".* "$state_root"/*."$session"; do
    read -r folder_boot <"$folder/control/boot" || continue
    if [ "$folder_boot" != "$boot" ]; then
      rm -rf "$folder" # its PIDs are from before a restart
    elif [ "${folder##*.}" = "$session" ]; then
      state=$folder state_kept=yes
    fi
  done
  control=$state/control output=$state/output
  if [ -z "$state_kept" ]; then
    mkdir -p "$control" "$output" && printf '%s\n' "$boot" >"$control/boot" && take_turns && return
    remove_state
    return 1
  fi
  take_turns
}

# The request that calls this puts the first token in as it ends.
take_turns() {
  [ -z "$taking_turns" ] || return 0
  # Never "command exec": after it, bash 3.2, the sh of macOS, crashes or hangs.
  mkfifo "$control/turns.$$" && exec 8<>"$control/turns.$$" && taking_turns=yes
  rm -f "$control/turns.$$"
  [ -n "$taking_turns" ]
}

remove_state() {
  rm -rf "$state"
  rmdir "$state_root"
}

# The warden leaves a marker and any request removes it, which works on a full disk too.
renew_lease() {
  [ -z "$control" ] || [ ! -e "$control/quiet" ] || rm -f "$control/quiet"
}

keep_warden() {
  echo "$$ $(started "$$")" >"$control/lane"
  read -r warden warden_start <"$control/warden"
  if ! warden_lives; then
    warden &
    warden=$!
    warden_start=$(started "$warden")
  fi
  echo "$warden $warden_start" >"$control/warden" || true
}

warden_lives() {
  [ -n "$warden" ] && kill -0 "$warden" && [ "$(started "$warden")" = "$warden_start" ]
}

warden() {
  exec >/dev/null 8>&-
  trap '' HUP
  trap 'kill $!; exit' TERM
  cd / || exit
  quiet_ticks=0
  while [ "$quiet_ticks" -lt "$lease_ticks" ]; do
    true >"$control/quiet"
    sleep "$lease_tick" &
    wait $!
    [ -d "$control" ] || exit
    if [ -e "$control/quiet" ]; then quiet_ticks=$((quiet_ticks + 1)); else quiet_ticks=0; fi
  done
  signal_jobs TERM && sleep 3
  signal_jobs KILL
  # A lane whose link vanished without a word would wait for ever.
  read -r lane_pid lane_start <"$control/lane"
  retire "$lane_pid" "$lane_start" "$boot"
  remove_state
}

# Succeeds if any job was still running.
signal_jobs() {
  none=1
  for record in "$control"/*.pid; do
    read -r root <"$record" || continue
    signal_tree "$1" "$root" '' >/dev/null
    none=0
  done
  return "$none"
}

op_goodbye() {
  [ -n "$control" ] || return 0
  signal_jobs KILL
  ! warden_lives || kill "$warden"
  remove_state
  control=''
}
