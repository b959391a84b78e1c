# Commands whose output is collected in files, so that they outlive the lane that started them.
# shellcheck shell=sh disable=SC2154

# file spillBytes keepBytes closedMarker
# Copies stdin to the file. Past the spill's size it goes on in "<file>.<offset>" segments and
# keeps the last two. dd writes each read at once, so a slow command's output is never held back.
capture() {
  trap '' HUP
  segment=$1 older='' offset=0 limit=$2
  while true >>"$segment"; do
    lost=0
    if copied=$(dd bs=65536 count=256 2>&1 >>"$segment"); then
      # Fewer reads than asked for means the end. They are counted as "whole+partial records in".
      reads=${copied%% records in*}
      [ $((${reads##*[!0-9+]})) -eq 256 ] || break
    else
      lost=1 # the disk is full: a gap in the offsets tells the hub
    fi
    size=$(wc -c <"$segment") || break
    [ "$lost" = 1 ] || [ "$((size))" -gt "$limit" ] || continue
    [ -z "$older" ] || rm -f "$older"
    older=$segment offset=$((offset + size + lost)) limit=$3
    segment=$1.$offset
  done
  [ -e "$segment" ] || cat
  true >"$4"
}

# Only exec really closes a descriptor: any other redirection keeps a copy to restore.
in_background() {
  exec 3<&0 >/dev/null 5>&- 8>&-
  "$@" <&3 &
}

# job outSpill outKeep errSpill errKeep cwd environment argv held stdin, then op_look's arguments.
# Replies with the supervisor's first line. Frames named after the job follow when it ends.
op_spawn() {
  # Something may have cleared out the temp folder.
  [ -z "$control" ] || [ -d "$control" ] || { claim_state && keep_warden; }
  if [ -n "$control" ] && echo >"$control/$1.job" && true >"$output/$1.stdout" 2>"$output/$1.stderr"; then
    # Nothing is written until it has started: on a cut link, a write ends the lane.
    start_job "$@" 6>&1 | {
      read -r news
      part "$output"
      part "$news"
      case $news in pid*) { watch_job "$@" <&3 3<&- & } 3<&0 ;; esac
    }
  else
    part
  fi
  drop_payload "$9"
}

start_job() {
  {
    if [ "$9${10}" = 0 ]; then
      launch_job "$@"
    else
      { (trap '' HUP && exec 5>&- 6>&- 8>&- && print_payload "$9" "${10}") & } | launch_job "$@"
    fi | in_background capture "$output/$1.stderr" "$4" "$5" "$control/$1.closed.stderr"
  } 5>&1 | in_background capture "$output/$1.stdout" "$2" "$3" "$control/$1.closed.stdout"
}

launch_job() {
  exec 2>&1 >&5 5>&- 8>&-
  umask "$account_umask"
  launch detached "$control/$1" '' "$6" "$7" "$8"
}

# Descriptor 6 ends when the supervisor and both captures have. The first frame matters only if a
# child keeps the pipes open after the command has gone.
watch_job() {
  read -r news && frame "$1" part "$news"
  read -r _
  frame "$1" op_job "$1" 0 "$3" 0 "$5" "${11}" "${12}" "${13}"
}

# job outFrom outKeep errFrom errKeep, then op_look's arguments.
# Parts: the job's records, its PID while its group lives, each stream, then the look.
op_job() {
  records=''
  for record in "$control/$1".*; do
    [ ! -e "$record" ] || records="$records ${record#"$control/$1."}"
  done
  part "$records"
  if read -r root <"$control/$1.pid" && kill -0 "-$root"; then part "$root"; else part; fi
  print_output "$output/$1.stdout" "$2" "$3"
  print_output "$output/$1.stderr" "$4" "$5"
  shift 5
  op_look "$@"
}

# For each segment: its offset, how much of it is skipped, and the rest. Then an empty part.
print_output() {
  for segment in "$1" "$1".*; do
    [ -f "$segment" ] || continue
    offset=${segment#"$1"} size=0
    offset=${offset#.}
    [ ! -s "$segment" ] || size=$(wc -c <"$segment") || continue
    skip=$(($2 - ${offset:=0}))
    [ "$skip" -ge $((size - $3)) ] || skip=$((size - $3))
    [ "$skip" -ge 0 ] || skip=0
    [ "$skip" -le "$((size))" ] || continue
    part "$offset"
    part "$skip"
    part
    if [ "$skip" -eq "$((size))" ]; then
      continue
    elif [ "$skip" -eq 0 ]; then
      head -c $((size)) "$segment"
    else
      tail -c +$((skip + 1)) "$segment" | head -c $((size - skip))
    fi
  done
  part
}

# jobs spills: removes all that the jobs left, but for the spills named.
op_forget() {
  spills=" $2 "
  [ -n "$control" ] || return 0
  # shellcheck disable=SC2086 # job names are plain words
  set -- $1
  for job; do
    shift
    for file in "$control/$job".* "$output/$job".*; do
      case $spills in *" ${file##*/} "*) ;; *) set -- "$@" "$file" ;; esac
    done
  done
  rm -f "$@"
}
