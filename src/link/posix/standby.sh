# A job started ahead of its command, which then has only itself to start. It takes Linux: there
# /proc lets the lane open a job's pipes, where a named one would let a sandboxed process in too.
# $standby is the job's name. Until it has a command, the record "standby" tells the next lane.
# shellcheck shell=sh disable=SC2154,SC3013 # every sh in use has -ef

op_stand_by() {
  # In a container, /proc may be missing or show the host's PIDs.
  [ /proc/self -ef "/proc/$$" ] && [ -n "$control" ] && [ "$1" != "$standby" ] || return 0
  dismiss
  # The shell keeps an entry for each past watcher until it has listed them.
  jobs >/dev/null
  echo "$1" >"$control/standby" || return 0
  # Its news is its PID, and then that it waits.
  printf '%s\n' "$waiter" | start_job "$1" / '' "/bin/sh -s \"\$control/standby\"" 6>&1 |
    { read -r _ && read -r _; }
  recall_standby
}

recall_standby() {
  read -r standby <"$control/standby" && read -r waiter_pid <"$control/$standby.pid"
}

is_undisturbed() {
  # Its PID, its signal and two outputs. A capture that was ended leaves one more.
  set -- "$control/$standby".* "$output/$standby".*
  # A stranger that has taken the PID does not hold the record open.
  [ $# = 4 ] && [ "/proc/$waiter_pid/fd/4" -ef "$control/standby" ]
}

# Takes op_spawn's arguments, in the command's folder. Without its closing brace, nothing runs.
hand_over() {
  standby=''
  {
    printf '{ cd -P /proc/%s/cwd || exit; set -- %s; adopt %s; become "$@"\n}\n' "$$" "$8" "$7" \
      >"/proc/$waiter_pid/fd/0"
    follow_job "$@"
  } <"/proc/$waiter_pid/fd/6"
}

# Leaves no trace of the job, so that a new one can have its name.
dismiss() {
  [ -n "$standby" ] || return 0
  # The link ends in " (deleted)" if the folder was cleared out.
  case $(readlink "/proc/$waiter_pid/fd/4") in "$control/standby"*)
    # The news ends when nothing is left that could write another record.
    { kill -KILL "$waiter_pid" && while read -r _; do :; done; } <"/proc/$waiter_pid/fd/6"
    ;;
  esac
  rm -f "$control/standby" "$control/$standby".* "$output/$standby".*
  standby=''
}
