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

# root known: a line "pid group foregroundGroup" for each live process of the tree.
members() {
  if [ -e /proc/self/stat ]; then
    printf '%s\n' /proc/[0-9]*/stat | xargs cat
  else
    ps -A -o pid= -o stat= -o ppid= -o pgid= -o pgid= -o tty= -o tpgid=
  fi | awk -v root="$1" -v known="$2" "$members_awk"
}

# signal root known: prints the PIDs that were there to be signalled.
signal_tree() {
  pids=$(members "$2" "$3" | while read -r pid group _; do
    echo "$pid"
    [ "$group" = "$2" ] || kill -"$1" "$pid"
  done)
  # Without awk, the group is all that can be seen.
  ! kill -"$1" "-$2" || command -v awk >/dev/null || pids=$2
  echo "$pids"
}

op_signal() {
  part
  signal_tree "$@"
}

op_signal_group() {
  part "$(kill -"$1" "-$2" 2>&1)"
}

# Each member of a terminal's session, with the system call that it waits in if that can be read.
op_foreground() {
  part
  members "$1" '' | while read -r pid group foreground; do
    call=''
    [ "$group" != "$foreground" ] || read -r call <"/proc/$pid/syscall"
    echo "$pid $group $foreground $call"
  done
}

op_resize() {
  part "$(stty rows "$2" cols "$3" 2>&1 <"$1")"
}
