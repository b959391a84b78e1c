# Replaces this shell with a supervisor for one command. Lanes and streams both use it.
# shellcheck shell=sh disable=SC2154

# how record mark cwd environment argv
# "how" is detached or attached. News goes to descriptor 6, as lines between marks.
launch() {
  cd -P "$4" 2>/dev/null || { printf '%sno-cwd\n%s' "$3" "$3" >&6 && exit; }
  # Only positional parameters from here on: the command's variables may have any name.
  eval "set -- \"\$1\" \"\$supervisor\" \"\$2\" \"\$3\" \"\$setsid\" $6; adopt $5"
  require_program "$4" "$6"
  # A plain & would leave INT and QUIT ignored for good. The second setsid leads a group, so it forks.
  case $1:$5 in
    attached:*) shift && exec /bin/sh -c "$@" ;;
    *:)
      shift
      set -m 2>/dev/null
      { /bin/sh -c "$@" <&3 3<&- & } 3<&0
      ;;
    *) shift && exec "$4" "$4" /bin/sh -c "$@" ;;
  esac
}

# "NAME=value" sets a variable, and "NAME" removes it.
adopt() {
  while [ $# -gt 0 ]; do
    # shellcheck disable=SC2163 # the argument is NAME=value
    case $1 in *=*) command export "$1" ;; *) command unset "$1" ;; esac
    shift
  done 2>/dev/null
}

# mark program
require_program() {
  case $2 in
    */*) [ -f "$2" ] && [ -x "$2" ] ;;
    *) command -v -- "$2" >/dev/null ;;
  esac && return
  if [ -e "$2" ]; then set -- "$1" not-executable; else set -- "$1" no-program; fi
  printf '%s%s\n%s' "$1" "$2" "$1" >&6
  exit
}
