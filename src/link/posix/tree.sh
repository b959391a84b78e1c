# Process trees, from /proc where there is one and from ps elsewhere.
# shellcheck shell=sh disable=SC2154,SC2016

# Runs a function, and fails where a fork that fails would end the shell. bash ends in any case,
# and can crash under eval.
guarded() {
  if [ -n "${BASH_VERSION-}" ]; then "$@"; else command eval '"$@"'; fi
}

# Sets $start to when a process started, which with its PID is its identity, or to nothing if it
# has ended. Where there is /proc, this needs no fork.
read_start() {
  start=''
  if [ -e /proc/self/stat ]; then
    read -r fields <"/proc/$1/stat" || return 0
    # shellcheck disable=SC2086
    set -- ${fields##*) }
    [ "$1" = Z ] || start=${20}
  else
    start=$(ps -o lstart= -p "$1" | tr -d ' ')
  fi
}

started() { read_start "$1" && echo "$start"; }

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

# signal root known: prints the processes that were there to be signalled, and leaves them in $pids.
# The root's group gets the signal even if nothing can be forked to find the others.
signal_tree() {
  pids='' pid_lines=unseen
  ! command -v awk >/dev/null || guarded list_members "$2" "$3"
  if [ "$pid_lines" = unseen ]; then
    [ "$2" = none ] || ! kill -"$1" "-$2" || pids=$2
  else
    # shellcheck disable=SC2086 # three words for each process
    signal_members "$1" "$2" $pid_lines
  fi
  echo "$pids"
}

list_members() { pid_lines=$(members "$1" "$2") || pid_lines=unseen; }

signal_members() {
  tree_signal=$1 tree_root=$2
  shift 2
  [ "$tree_root" = none ] || kill -"$tree_signal" "-$tree_root"
  while [ $# -ge 3 ]; do
    pids="$pids $1"
    [ "$2" = "$tree_root" ] || kill -"$tree_signal" "${1%.*}"
    shift 3
  done
}
