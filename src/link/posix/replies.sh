# How replies leave the lane, on descriptor 9. Many workers write there, so they take turns: whoever
# holds the one token of the FIFO on descriptor 8. The FIFO on descriptor 7 holds the hub's credits.
# The marks never reach an argument list or an environment, so no file or process can imitate them.
# shellcheck shell=sh disable=SC2154,SC2034

part() { unsent=$unsent$part_mark,${1-}; }

# Makes the reply an error, in these words.
fail() {
  unsent="$unsent$part_mark!$1" failed=yes
  return 1
}

# Runs a function that may print much, or any bytes. Inside it, open_part starts a part that the
# function goes on to print.
in_bulk() {
  { send; "$@"; send; printf %s. "$part_mark"; } | $pack | send_pieces
  unsent=''
}

# path size: makes a part of a short text file, with fewer programs than in_bulk takes. Fails for
# any other file. A shell drops NUL, so the text counts only if it has that size.
part_from_file() {
  text=''
  if [ "$2" -le 2048 ]; then
    while IFS= read -r line && [ "${#text}" -le "$2" ]; do text=$text$line$newline; done <"$1" || return
    text=$text$line
  elif [ "$2" -le 8000 ]; then
    text=$(head -c $(($2 + 1)) "$1" && echo .) && text=${text%.}
  fi
  [ "${#text}" -eq "$2" ] && part "$text"
}

open_part() { part '' && send; }

send() {
  printf %s "$unsent"
  unsent=''
}

take_turn() { [ -z "$taking_turns" ] || read -r _ <&8; }
give_turn() { [ -z "$taking_turns" ] || echo >&8; }

# kind name body. A worker that was ended during its turn would take the token with it.
send_frame() {
  trap '' TERM
  take_turn
  printf '%s%s %s\n%s%s' "$mark" "$1" "$2" "$3" "$mark" >&9
  give_turn
  [ -z "$is_worker" ] || trap - TERM
}

send_reply() {
  [ -z "$is_worker" ] || [ "${#unsent}" -le 8192 ] || in_bulk true
  [ "$request_id" = none ] || send_frame reply "$request_id" "$unsent"
  unsent=''
}

# name news
notify() { send_frame notice "$1" "$part_mark,$2"; }

# tail holds each piece until its input ends, which is once the piece has its turn. So a worker
# never has the turn while it waits for a disk, or for a credit.
send_pieces() {
  trap '' TERM
  kind=piece reads=4 outcome=more
  while [ "$outcome" = more ]; do
    outcome=$({ fill_piece 3>&1 | tail -c 65536 >&9; } 4>&1)
    status=$?
    [ -z "$outcome" ] || give_turn
    [ "$status" = 0 ] || return
    kind=paid reads=8
  done
}

fill_piece() {
  copied=$(printf '%s%s %s\n' "$mark" "$kind" "$request_id" >&3 &&
    exec dd bs=4096 count="$reads" 2>&1 >&3)
  printf %s "$mark"
  [ "$kind" = piece ] || [ -z "$taking_turns" ] || read -r _ <&7
  take_turn
  if made_all_reads "$reads" "$copied"; then echo more >&4; else echo last >&4; fi
}

# count report: dd makes fewer reads than it was asked for only at the end of its input.
# It counts them as "whole+partial records in".
made_all_reads() {
  set -- "$1" "${2% records in*}"
  set -- "$1" "${2##*[!0-9+]}"
  [ $((${2:-0})) -eq "$1" ]
}

# A negative number takes credits back, as they come free.
op_credit() {
  [ -n "$taking_turns" ] || return 0
  if [ "$arg_pieces" -lt 0 ]; then take_credits & else give_credits; fi
}

take_credits() { while [ $((arg_pieces += 1)) -le 0 ]; do read -r _ <&7; done; }
give_credits() { while [ $((arg_pieces -= 1)) -ge 0 ]; do echo >&7; done; }
