# What commands have left running, found through /proc.
# shellcheck shell=sh disable=SC2154

# Every process of a command inherits FARHAND_COMMAND, which names the command's records.
# Parts: the machine's uptime; for each process, six parts; an empty part.
op_strays() {
  read -r uptime _ </proc/uptime
  part "${uptime:-0}"
  marks=$(printf '%s\n' /proc/[0-9]*/environ | xargs grep -aos 'FARHAND_COMMAND=[^[:cntrl:]]*' /dev/null)
  [ -z "$marks" ] || in_bulk print_strays
  part
}

print_strays() {
  printf '%s\n' "$marks" | while IFS= read -r line; do
    record=${line#*=} folder=${line%%/environ:*} orphaned=''
    case $record in "$state_root"/*) ;; *) continue ;; esac
    if is_running "$record"; then
      read -r lane_pid lane_start <"${record%/*}/lane" && read_start "$lane_pid" &&
        [ "$start" = "$lane_start" ] && continue
      orphaned=yes
    fi
    read_start "${folder#/proc/}"
    [ -n "$start" ] || continue
    part "$record"
    part "$orphaned"
    part "${folder#/proc/}"
    part "$start"
    open_part
    head -c 65536 "$folder/cmdline"
    open_part
    for link in cwd fd/1 fd/2; do readlink "$folder/$link" || echo; done
  done
}

is_running() {
  set -- "$1" "$1".exit.*
  [ -s "$1.pid" ] && [ ! -e "$2" ]
}
