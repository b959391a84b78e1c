# One command on a channel of its own, with its streams passed through raw.
# The hub sets the variables that launch.sh needs, with $arg_mark and $arg_record.
# shellcheck shell=sh disable=SC2154,SC2034

stream() {
  setsid=$(PATH=/usr/bin:/bin:$PATH command -v setsid)
  [ -n "$arg_has_input" ] || exec </dev/null
  exec 6>&2
  printf %s "$arg_mark"
  launch attached "$arg_record" "$arg_mark"
}

terminal() {
  setsid=''
  # Over a ControlMaster a terminal starts with every mode and control character cleared.
  stty sane intr '^C' quit "^\\" erase '^?' kill '^U' eof '^D' susp '^Z' rows "$arg_rows" cols "$arg_cols"
  stty iutf8 2>/dev/null
  exec 6>&1
  printf '%stty %s\n%s' "$arg_mark" "$(tty)" "$arg_mark"
  launch attached "$arg_record" "$arg_mark"
}
