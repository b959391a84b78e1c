# Replaces this shell with a supervisor for one command. Lanes and streams both use it.
# shellcheck shell=sh disable=SC2154

# how record mark, with $arg_cwd, $arg_prelude, $arg_environment and $arg_argv set.
# "how" is detached or attached. Nothing here touches a path of the command's, which could hang.
launch() {
  # Unlike arguments, variables are hidden from other accounts.
  export FARHAND_SUPERVISOR="$supervisor" FARHAND_STARTER="$starter" FARHAND_CWD="$arg_cwd" \
    FARHAND_PRELUDE="$arg_prelude" FARHAND_ENVIRONMENT="$arg_environment" \
    FARHAND_LIMIT="${process_limit-}"
  how=$1
  eval "set -- \"\$2\" \"\$3\" \"\$setsid\" $arg_argv"
  # shellcheck disable=SC2016
  set -- /bin/sh -c 'eval "$FARHAND_SUPERVISOR"' "$@"
  trap - HUP TERM
  # A plain & would leave INT and QUIT ignored for good. The second setsid leads a group, so it forks.
  case $how:$setsid in
    attached:*) exec "$@" ;;
    *:)
      set -m 2>/dev/null
      { "$@" <&3 3<&- & } 3<&0
      ;;
    *) exec "$setsid" "$setsid" "$@" ;;
  esac
}
