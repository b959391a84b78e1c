# Commands whose output is collected in files, so that they outlive the lane that started them.
# shellcheck shell=sh disable=SC2154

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
  if ! record_job "$@"; then
    part
  else
    # A pipeline cannot hand parts back, so it sends its own.
    send
    start_fed_job "$@" 6>&1 | { follow_job "$@" && send; }
  fi
  drop_payload "$9"
}

# Fails if nothing is writable, or the disk is full.
record_job() {
  [ -n "$control" ] && printf '%s\n' "stdout $2 $3" "stderr $4 $5" >"$control/$1.job" &&
    true >"$output/$1.stdout" 2>"$output/$1.stderr"
}

start_fed_job() {
  if [ "$9${10}" = 0 ]; then
    start_job "$1" "$6" "$7" "$8"
  else
    { (trap '' HUP && exec 6>&- 8>&- && print_payload "$9" "${10}") & } |
      start_job "$1" "$6" "$7" "$8"
  fi
}

# job cwd environment argv
start_job() {
  { launch_job "$@" | in_background capture "$1" stderr; } 5>&1 | in_background capture "$1" stdout
}

launch_job() {
  exec 2>&1 >&5 5>&- 8>&-
  umask "$account_umask"
  launch detached "$control/$1" '' "$2" "$3" "$4"
}

# Nothing is written until it has started: on a cut link, a write ends the lane.
follow_job() {
  read -r news
  part "$output"
  part "$news"
  case $news in pid*) { watch_job "$@" <&3 3<&- & } 3<&0 ;; esac
}

# Descriptor 6 ends when the supervisor and both captures have. The first frame matters only if a
# child keeps the pipes open after the command has gone.
watch_job() {
  read -r news && ! has_closed "$1" && frame "$1" part "$news"
  read -r _
  frame "$1" op_job "$1" 0 "$3" 0 "$5" "${11}" "${12}" "${13}"
}

has_closed() {
  [ -e "$control/$1.closed.stdout" ] && [ -e "$control/$1.closed.stderr" ]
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
  print_output "$1" stdout "$2" "$3"
  print_output "$1" stderr "$4" "$5"
  shift 5
  op_look "$@"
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
