# How a lane starts, and takes over from the one before it.
# shellcheck shell=sh disable=SC2154,SC2034

serve() {
  # Start-up files may have exported shell options and functions.
  set +aCefuvx
  # shellcheck disable=SC3045 # bash alone imports its options, and would pass on "posix"
  [ -z "${BASH_VERSION-}" ] || export -n SHELLOPTS BASHOPTS
  unset -f cd stat cat head tail dd mv rm ln mkdir chmod find wc env kill printf echo read sleep
  exec 2>/dev/null
  printf '%snotice environment\n%s,' "$mark" "$part_mark"
  list_variables
  printf %s "$mark"
  exec 9>&1 >/dev/null

  taking_turns='' is_worker='' control='' output='' warden='' arg_held=0 arg_rest=''
  # Were $unsent exported, the mark would reach every process.
  unset CDPATH IFS QUOTING_STYLE POSIXLY_CORRECT GZIP unsent
  export LC_ALL=C TZ=UTC0 PATH="/usr/bin:/bin:/usr/sbin:/sbin:$PATH"
  account_umask=$(umask)
  umask 077
  boot=$(boot_id)
  find_tools
  cd / || exit
  # Workers go with the lane. What must outlive it ignores HUP.
  trap 'kill -HUP "-$$"' EXIT
  trap exit HUP PIPE
  # A command's "pkill sh" is not meant for us.
  trap '' TERM
}

# Most values could be secrets, and stay here. So does a line of one that looks like a variable.
list_variables() {
  command -p env | LC_ALL=C command -p sed -n 's/^\([A-Za-z_][A-Za-z0-9_]*\)=.*/\1/p' |
    while read -r variable; do
      eval "[ -n \"\${$variable+set}\" ]" || continue
      case $variable in
        PATH | TZ | LANG | LC_*) eval "printf '%s=%s\n' $variable \"\$$variable\"" ;;
        *) echo "$variable=" ;;
      esac
    done
}

find_tools() {
  setsid=$(command -v setsid)
  if ! stat -c %s /; then
    tools=bsd
  elif stat --version; then
    tools=gnu
  else
    tools=busybox
  fi
  packs=$(echo yes | gzip -3 | base64 | base64 -d | gzip -d)
  if [ -n "$packs" ]; then pack='gzip -3'; else pack='cat'; fi
  spare_processes
}

# Commands get a little less than the account's limit on processes. So one that forks until it
# cannot leaves room for the lane's own work, and for a new login. dash calls the limit -p.
spare_processes() {
  process_limit=''
  for flag in -u -p; do
    limit=$(ulimit "$flag") || continue
    [ "$limit" = unlimited ] || process_limit="$flag $((limit - (limit < 96 ? limit / 3 : 32)))"
    return
  done
}

op_hello() {
  session=$arg_session lease_seconds=$arg_lease_seconds
  [ "$arg_old_boot" != "$boot" ] || retire "$arg_old_pid" "$arg_old_start" "$arg_ends_old_login"
  open_state "$arg_old_state"
  cd / || true
  part "$$"
  part "$(started "$$")"
  part "$boot"
  part "$state_root"
  part "$output"
  part "$state_kept"
  part "$packs"
  part "$(uname -s)"
  part "$(uname -m)"
  part "$(uname -n)"
  part "$(id -un || id -u)"
  part "$tools"
  part "${HOME-}"
  part "$(printenv SHELL)"
  part "$(cd -P /tmp && pwd)"
  part "$(cd -P "${TMPDIR:-/tmp}" && pwd)"
}

# pid start endsLogin
# Ends the lane that a dropped link left behind, so that no stalled request lands late.
retire() {
  case $(started "$1") in
    '') ;;
    "$2") [ -z "$3" ] || end_login "$1" ;;
    *) return 0 ;;
  esac
  kill -HUP "-$1" "$1"
  [ -z "$(started "$1")" ] || kill -KILL "$1"
}

# The sshd of a link that vanished would keep its forwarded ports for minutes.
end_login() {
  read -r _ _ _ login _ <"/proc/$1/stat" && read -r program <"/proc/$login/comm" || return 0
  case $program in sshd | sshd-session) kill "$login" ;; esac
}
