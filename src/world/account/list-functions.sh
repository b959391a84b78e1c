# For bash: saves the functions that its start-up files defined, but for those that serve a prompt.
# shellcheck shell=sh disable=SC3044,SC2046

[ -z "$FARHAND_FUNCTIONS" ] || (
  set +Ceu
  unset IFS
  shopt -s extdebug
  declare -F $(compgen -A function) | while read -r name _ file; do
    case $name:$file in
      command_not_found_handle:* | farhand_*:* | *:*completion* | declare:*) ;;
      *) declare -fp "$name" ;;
    esac
  done | command -p sed 's/farhand_exec/exec/g' >"$FARHAND_FUNCTIONS.listed"
)
