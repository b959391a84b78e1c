# The private folder of one hub process on this machine.
#   <state root>/<host>.<session>/control   PIDs and exit codes
#   <state root>/<host>.<session>/output    what commands printed
# shellcheck shell=sh disable=SC2154,SC2034

# /var/tmp comes first because no sandbox makes it writable.
open_state() {
  host=$(uname -n)
  for base in "${1%/*}" /var/tmp /tmp "${TMPDIR-}" /dev/shm "${HOME-}"; do
    { [ -n "$base" ] && cd -P "$base"; } || continue
    state_root=${PWD%/}/farhand-$(id -u)
    claim_state && start_warden && return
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
  for folder in "$state_root"/*.*; do
    read -r folder_boot <"$folder/control/boot" || continue
    if [ "$folder_boot" = "$boot" ]; then
      [ "${folder##*.}" != "$session" ] || state=$folder state_kept=yes
    elif [ "${folder##*.}" = "$session" ] || is_abandoned "$folder"; then
      rm -rf "$folder" # its PIDs are from before a restart
    fi
  done
  control=$state/control output=$state/output
  if [ -z "$state_kept" ]; then
    mkdir -p "$control" "$output" && printf '%s\n' "$boot" >"$control/boot" && open_fifos && return
    remove_state
    return 1
  fi
  open_fifos
}

# Other PIDs may be those of another container that shares this folder, even under the same host
# name. Only the age tells: a warden touches its folder every minute.
is_abandoned() { recent=$(find "$1/control" -mtime -2) && [ -z "$recent" ]; }

open_fifos() {
  [ -z "$taking_turns" ] || return 0
  # Never "command exec": after it, bash 3.2, the sh of macOS, crashes or hangs.
  mkfifo "$control/credits.$$" "$control/turns.$$" &&
    exec 7<>"$control/credits.$$" 8<>"$control/turns.$$" && taking_turns=yes && give_turn
  rm -f "$control/credits.$$" "$control/turns.$$"
  [ -n "$taking_turns" ]
}

# Before each request. Something may have cleared out the temp folder, or killed the warden.
keep_state() {
  [ -n "$control" ] || return 0
  if [ ! -e "$control/boot" ]; then
    claim_state && start_warden
  elif ! kill -0 "$warden"; then
    start_warden
  fi
  renew_lease
}

remove_state() {
  # Under its old name, a command that is just ending could write a record behind rm.
  mv "$state" "$state-gone"
  rm -rf "$state" "$state-gone"
  # The sandboxes' own folders go with the last hub, if they are empty.
  set -- "$state_root"/*.*
  [ -e "$1" ] || rmdir "$state_root"/sandbox-*
  rmdir "$state_root"
}

op_goodbye() {
  [ -n "$control" ] || return 0
  signal_jobs KILL
  stop_warden
  remove_state
  control=''
}
