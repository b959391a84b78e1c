# Becomes the command. It has the supervisor's arguments, and what launch.sh put in the environment.
# News goes to descriptor 6, as lines between marks.
# shellcheck shell=sh

farhand_record=$0 farhand_mark=$1
shift 2

# A dropped link takes the listener away, and SIGPIPE must then end only a subshell.
announce() (printf '%s%s\n%s' "$farhand_mark" "$1" "$farhand_mark" >&6)

refuse() {
  true >"$farhand_record.refused.$1"
  announce "refused $1"
  exit 1
}

# The root leads the command's process group or, on a terminal, its session.
record_root() {
  if [ -t 0 ]; then farhand_root=$PPID; else farhand_root=$$; fi
  farhand_stat=''
  read -r farhand_stat <"/proc/$farhand_root/stat"
  # shellcheck disable=SC2086
  set -- ${farhand_stat##*) }
  echo "$farhand_root ${20-}" >"$farhand_record.pid"
  announce "pid $$ $farhand_root ${20-}"
}

# "NAME=value" sets a variable, and "NAME" removes it.
# shellcheck disable=SC2317 # eval calls it
adopt() {
  unset FARHAND_SUPERVISOR FARHAND_STARTER FARHAND_CWD FARHAND_PRELUDE FARHAND_ENVIRONMENT FARHAND_LIMIT
  while [ $# -gt 0 ]; do
    # shellcheck disable=SC2163 # the argument is NAME=value
    case $1 in *=*) command export "$1" ;; *) command unset "$1" ;; esac
    shift
  done
}

require_program() {
  case $1 in
    */*) [ -f "$1" ] && [ -x "$1" ] ;;
    *) command -v -- "$1" ;;
  esac && return
  if [ -e "$1" ]; then refuse not-executable; else refuse no-program; fi
}

exec 2>/dev/null
record_root
# shellcheck disable=SC2086,SC3045 # a flag and a number, which this very sh gave
[ -z "$FARHAND_LIMIT" ] || ulimit -S $FARHAND_LIMIT
cd -P "$FARHAND_CWD" || refuse no-cwd
eval "$FARHAND_PRELUDE" || refuse outdated
eval "adopt $FARHAND_ENVIRONMENT"
# By this, strays.sh finds whatever the command leaves running.
export FARHAND_COMMAND="$farhand_record"
require_program "$1"
announce runs
unset -f announce refuse record_root adopt require_program
# In one step, bash 3.2 would pass on its saved copies of these.
exec >&4 2>&5 4>&- 5>&- 6>&-
exec "$@"
