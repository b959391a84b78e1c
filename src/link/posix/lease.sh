# The warden outlives the lane, and ends the commands of a hub that has been silent for the lease.
# shellcheck shell=sh disable=SC2154

op_lease() {
  lease_seconds=$arg_lease_seconds
  [ -z "$control" ] || start_warden
}

# The warden leaves a marker and any request removes it, which works on a full disk too.
renew_lease() { [ ! -e "$control/quiet" ] || rm -f "$control/quiet"; }

start_warden() {
  stop_warden
  warden &
  warden=$!
  warden_start=$(started "$warden")
  echo "$warden $warden_start" >"$control/warden"
  echo "$$ $(started "$$")" >"$control/lane" || true
}

stop_warden() {
  [ -n "$warden" ] || read -r warden warden_start <"$control/warden" || return 0
  [ "$(started "$warden")" != "$warden_start" ] || kill -USR1 "$warden"
}

warden() {
  exec 7>&- 8>&- 9>&-
  trap '' HUP
  trap 'kill -KILL $!; exit' USR1
  cd / || exit
  wait_out_lease
  signal_jobs TERM && sleep 3
  signal_jobs KILL
  # A lane whose link vanished without a word would wait for ever.
  read -r lane_pid lane_start <"$control/lane" && retire "$lane_pid" "$lane_start" ''
  remove_state
}

# A Fleet machine names a file that it removes when the machine leaves or is revoked.
wait_out_lease() {
  tick=$((lease_seconds < 1200 ? lease_seconds / 20 + 1 : 60))
  if [ -e "${FARHAND_LEASE_FILE-}" ]; then lease_file=$FARHAND_LEASE_FILE tick=2; else lease_file=/; fi
  now=$(date +%s)
  heard_at=$now
  while [ $((now - heard_at)) -lt "$lease_seconds" ]; do
    true >"$control/quiet"
    sleep "$tick" &
    wait $!
    # After the folder was cleared out, a later lane may have a warden of its own.
    [ -d "$control" ] && { ! read -r lane_pid _ <"$control/lane" || [ "$lane_pid" = $$ ]; } || exit
    # A home folder that is out of reach, as on NFS with a lapsed ticket, says nothing.
    [ -e "$lease_file" ] || [ ! -x "$HOME" ] || return
    now=$(date +%s)
    [ -e "$control/quiet" ] || heard_at=$now
  done
}

# Succeeds if any command was still running. What a command that finished by itself has left
# running stays, as it does over ssh.
signal_jobs() {
  none=1
  for record in "$control"/*.pid; do
    read -r root root_start <"$record" || continue
    job=${record##*/}
    job=${job%.pid}
    [ -e "$control/$job.stopped" ] || ! has_exited "$job" || continue
    is_root_of "$job" "$root" "$root_start" || continue
    true >"$control/$job.stopped"
    signal_tree "$1" "$root" ''
    none=0
  done
  return "$none"
}
