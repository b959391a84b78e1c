# Replaces this shell with a supervisor for one command. Lanes and streams both use it.
# shellcheck shell=sh disable=SC2154

# how record mark cwd environment argv
# "how" is detached or attached. News goes to descriptor 6, as lines between marks.
launch() {
  cd -P "$4" 2>/dev/null || { printf '%sno-cwd\n%s' "$3" "$3" >&6 && exit; }
  # Only positional parameters from here on: the command's variables may have any name.
  eval "set -- $5 -- \"\$1\" \"\$supervisor\" \"\$2\" \"\$3\" \"\$setsid\" $6"
  while [ "$1" != -- ]; do
    # shellcheck disable=SC2163 # the argument is NAME=value
    case $1 in *=*) command export "$1" ;; *) command unset "$1" ;; esac 2>/dev/null
    shift
  done
  shift
  case $6 in
    */*) [ -f "$6" ] && [ -x "$6" ] ;;
    *) command -v -- "$6" >/dev/null ;;
  esac || {
    if [ -e "$6" ]; then set -- "$4" not-executable; else set -- "$4" no-program; fi
    printf '%s%s\n%s' "$1" "$2" "$1" >&6
    exit
  }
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
