# Commands whose output is collected in files, so that they outlive the lane that started them.
# shellcheck shell=sh disable=SC2154

# Only exec really closes a descriptor: any other redirection keeps a copy to restore.
in_background() {
  exec 3<&0 >/dev/null 5>&-
  "$@" <&3 &
}

# The lane starts the job itself, since what a worker starts would ignore INT for good. A watcher
# passes on the supervisor's news, and runs the request's followers once the output has ended.
op_spawn() {
  record_job || { part && return; }
  [ -z "$arg_waits" ] || true >"$control/$arg_job.waits"
  # Not in $(…), where bash 5.2 would crash.
  start_fed_job 6>&1 | start_watcher
  read -r watcher <"$control/$arg_job.watcher" && remember_worker "$watcher"
  part yes
}

# Fails if nothing is writable, or the disk is full.
record_job() {
  [ -n "$control" ] && printf '%s\n' "$arg_cwd" >"$control/$arg_job.job" &&
    true >"$output/$arg_job.stdout" 2>"$output/$arg_job.stderr"
}

start_fed_job() {
  exec 7>&- 8>&- 9>&-
  trap '' HUP
  if has_payload; then { (exec 6>&- && print_payload) & } | start_job; else start_job; fi
}

start_job() {
  { launch_job | in_background capture stderr "$arg_err_spill" "$arg_err_keep"; } 5>&1 |
    in_background capture stdout "$arg_out_spill" "$arg_out_keep"
}

launch_job() {
  exec 2>&1 >&5 5>&-
  umask "$account_umask"
  launch detached "$control/$arg_job" ''
}

start_watcher() {
  exec 3<&0
  work watch_job &
  echo "$!" >"$control/$arg_job.watcher"
}

# The news ends when the supervisor and both captures have.
watch_job() {
  exec <&3 3<&-
  while read -r news; do notify "$arg_job" "$news"; done
  followers
}

has_exited() {
  set -- "$control/$1".exit.*
  [ -e "$1" ]
}

# job root start: false if the root's PID is now a stranger's, and so is that group.
is_root_of() {
  read_start "$2"
  [ -z "$start" ] || { ! has_exited "$1" && [ "$start" = "${3:-$start}" ]; }
}

# Parts: the job's records, its root while its group lives, and each stream.
op_job() {
  # If the records were cleared out, the hub still knows the root.
  read -r root root_start <"$control/$arg_job.pid" || root=$arg_root root_start=$arg_root_start
  if kill -0 "-$root" && is_root_of "$arg_job" "$root" "$root_start"; then
    [ -e "$control/$arg_job.pid" ] || echo "$root $root_start" >"$control/$arg_job.pid"
  else
    root='' root_start=''
  fi
  records=''
  for record in "$control/$arg_job".*; do
    [ ! -e "$record" ] || records="$records ${record#"$control/$arg_job."}"
  done
  part "$records"
  part "$root"
  part "$root_start"
  print_output stdout "$arg_out_from" "$arg_out_keep" "$arg_out_most"
  print_output stderr "$arg_err_from" "$arg_err_keep" "$arg_err_most"
}

# Parts: whether the job was spared, and the processes that were there to be signalled.
op_signal() {
  if has_exited "$arg_job"; then
    [ -z "$arg_spares_exited" ] || { part yes && part && return; }
  elif [ "$arg_signal" != 0 ] && [ -n "$control" ] && [ -n "$arg_job" ]; then
    true >"$control/$arg_job.stopped"
  fi
  [ -n "$arg_root" ] && is_root_of "$arg_job" "$arg_root" "$arg_root_start" || arg_root=none
  signal_tree "$arg_signal" "$arg_root" "$arg_known"
  part
  part "$pids"
}

# Removes all that the jobs left, but for the spills named.
op_forget() {
  [ -n "$control" ] || return 0
  eval "set -- $arg_names"
  for job; do
    shift
    for file in "$control/$job".* "$output/$job".*; do
      case $arg_spills in *"'${file##*/}'"*) ;; *) set -- "$@" "$file" ;; esac
    done
  done
  rm -f "$@"
}
