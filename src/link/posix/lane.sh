# The lane: a resident sh that takes requests from its stdin. See docs/protocol.md.
# The hub sends this file after the ones that define the `op_` functions, with the marks set.
# A request sets its `arg_` variables, defines `followers`, and calls in_lane or in_worker.
# shellcheck shell=sh disable=SC2154,SC2034

no_process='no further process could be started; the account may be at its limit'

# id operation worker: for what cannot hang.
in_lane() {
  begin_request "$@"
  guarded run_operation "$2" </dev/null || fail "$no_process"
  send_reply
  drop_payload
}

# id operation worker: for all else. With no FIFO to give turns, one worker runs at a time.
in_worker() {
  begin_request "$@"
  if [ -z "$taking_turns" ]; then
    (work answer_all "$1" "$2") </dev/null
  elif ! guarded start_worker "$1" "$2"; then
    fail "$no_process" || send_reply
  fi
  drop_payload
}

begin_request() {
  request_id=$1 worker=$3 failed=''
  [ "$request_id" = none ] || remember_worker ''
  # The shell keeps an entry for each past worker until it has listed them.
  jobs
  guarded keep_state </dev/null
}

start_worker() {
  work answer_all "$1" "$2" &
  remember_worker "$!"
}

remember_worker() { eval "worker_$worker=\$1"; }

work() {
  is_worker=yes
  trap - TERM
  trap 'unsent=""; fail "$no_process" || send_reply' EXIT
  "$@"
  trap - EXIT
}

answer_all() { answer "$1" "$2" && followers; }

# id operation
answer() {
  request_id=$1 failed=''
  run_operation "$2"
  send_reply
  cd / && [ -z "$failed" ]
}

run_operation() {
  if command -v "op_$1" >/dev/null; then "op_$1"; else fail "there is no operation $1"; fi
  return 0
}

op_ping() { :; }

# A worker's PID counts only while it is in the lane's own process group.
op_cancel() {
  eval "set -- \"\${worker_$arg_worker-}\""
  [ -z "$1" ] || ! kill -0 "$1" || signal_tree TERM none "$1@$$"
}

# A large payload arrives in pieces, which wait in memory until the request that uses them.
op_hold() { eval "held_${arg_id}_$arg_index=\$arg_piece"; }

# Each request drops the pieces that it names.
op_release() { :; }

has_payload() { [ "$arg_held$arg_rest" != 0 ]; }

print_payload() {
  if [ -n "$arg_packed" ]; then print_pieces | base64 -d | gzip -d; else print_pieces; fi
}

print_pieces() {
  piece=0
  while [ "$piece" -lt "$arg_held" ]; do
    eval "printf %b \"\$held_${arg_id}_$piece\""
    piece=$((piece + 1))
  done
  printf %b "$arg_rest"
}

drop_payload() {
  while [ "$arg_held" -gt 0 ]; do unset "held_${arg_id}_$((arg_held -= 1))"; done
  arg_rest=''
}
