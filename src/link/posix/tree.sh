# Process trees, from /proc where there is one and from ps elsewhere.
# shellcheck shell=sh disable=SC2154

# When a process started, which with its PID is its identity. Nothing if it has ended.
started() {
  if [ -e /proc/self/stat ]; then
    read -r fields <"/proc/$1/stat" || return 0
    # shellcheck disable=SC2086
    set -- ${fields##*) }
    [ "$1" = Z ] || echo "${20}"
  else
    ps -o lstart= -p "$1" | tr -d ' '
  fi
}

# Differs after a restart, and between containers.
boot_id() {
  # On macOS the boot time moves whenever the clock is set, so it is the last resort.
  echo "$(cat /proc/sys/kernel/random/boot_id ||
    sysctl -n kern.bootsessionuuid || sysctl -n kern.boottime)$(started 1)"
}

# root known: a line "pid.start group foregroundGroup" for each live process of the tree.
members() {
  if [ -e /proc/self/stat ]; then
    printf '%s\n' /proc/[0-9]*/stat | xargs cat
  else
    ps -A -o pid= -o stat= -o ppid= -o pgid= -o pgid= -o tty= -o tpgid=
  fi | awk -v root="$1" -v known="$2" "$members_awk"
}

# signal root known: prints the processes that were there to be signalled.
signal_tree() {
  pids=$(members "$2" "$3" | while read -r identity group _; do
    echo "$identity"
    [ "$group" = "$2" ] || kill -"$1" "${identity%.*}"
  done)
  # Without awk, the group is all that can be seen.
  [ "$2" = none ] || ! kill -"$1" "-$2" || command -v awk >/dev/null || pids=$2
  echo "$pids"
}

# signal root known job
op_signal() {
  open_part
  # Once the root has exited, a process with its PID is a stranger, and so is that group.
  for record in "$control/$4".exit.*; do
    [ ! -e "$record" ] || [ -z "$(started "$2")" ] || set -- "$1" none "$3"
  done
  signal_tree "$@"
}

op_signal_group() {
  part "$(kill -"$1" "-$2" 2>&1)"
}

# Each member of a terminal's session, with the system call that it waits in if that can be read.
op_foreground() {
  open_part
  members "$1" '' | while read -r identity group foreground; do
    pid=${identity%.*} call=''
    [ "$group" != "$foreground" ] || read -r call <"/proc/$pid/syscall"
    echo "$pid $group $foreground $call"
  done
}

op_resize() {
  part "$(stty rows "$2" cols "$3" 2>&1 <"$1")"
}
