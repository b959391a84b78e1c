# Stands in for a job's command, and reads from its stdin what to become. $1 is the record
# "standby". It sets no variable, since that could change the command's environment.
# shellcheck shell=sh

become() {
  true >/proc/self/fd/4
  require_program '' "$1"
  echo "pid $$" >&6
  exec "$@" </dev/null 3>&- 4<&- 6>&-
}

# With both ends of each pipe held, its input never ends, and its news needs no listener.
exec 3>/proc/self/fd/0 4<"$1" 6<>"/proc/$PPID/fd/6"
echo waiting >&6
