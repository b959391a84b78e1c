# One command on a channel of its own, with its streams passed through raw.
# shellcheck shell=sh disable=SC2154,SC2034

# mark record cwd environment argv stdin
stream() {
  setsid=$(PATH=/usr/bin:/bin:$PATH command -v setsid)
  [ "$6" != ignore ] || exec </dev/null
  exec 6>&2
  printf %s "$1"
  launch attached "$2" "$1" "$3" "$4" "$5"
}

# mark record cwd environment argv rows columns.
terminal() {
  setsid=''
  # Over a ControlMaster a terminal starts with every mode and control character cleared.
  stty sane intr '^C' quit "^\\" erase '^?' kill '^U' eof '^D' susp '^Z' rows "$6" cols "$7"
  stty iutf8 2>/dev/null
  exec 6>&1
  printf '%stty %s\n%s' "$1" "$(tty)" "$1"
  launch attached "$2" "$1" "$3" "$4" "$5"
}
