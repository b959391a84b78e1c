# Goes before start-up files that end by replacing their shell, or by leaving it.
# shellcheck shell=sh

# Reads the first of these files that exists.
farhand_read() {
  while [ $# -gt 0 ] && [ ! -r "$1" ]; do shift; done
  # shellcheck disable=SC1090
  [ $# = 0 ] || . "$1"
}

farhand_finish() {
  trap - EXIT
  eval "${FARHAND_BEFORE_REPORT-}"
  /bin/sh -c "$FARHAND_REPORT"
  # Where chsh is not allowed, this is how a person gets her shell, so its own files count too.
  case ${1-} in *zsh | *fish) exec "$@" -i -c "exec $FARHAND_CALL" ;; esac
  exit
}

farhand_exec() { [ $# = 0 ] || farhand_finish "$@"; }

alias exec=farhand_exec
trap farhand_finish EXIT
