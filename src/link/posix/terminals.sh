# What the lane does for a terminal, whose own channel carries only its keys and its screen.
# shellcheck shell=sh disable=SC2154

op_signal_group() {
  kill -"$arg_signal" "-$arg_group" || true
}

# Each member of a terminal's session, with the system call that it waits in if that can be read.
op_foreground() {
  part "$(members "$arg_session" '' | while read -r identity group foreground; do
    pid=${identity%.*} call=''
    [ "$group" != "$foreground" ] || read -r call <"/proc/$pid/syscall"
    echo "$pid $group $foreground $call"
  done)"
}

op_resize() {
  complaint=$(stty rows "$arg_rows" cols "$arg_cols" 2>&1 <"$arg_device") || fail "$complaint"
}
