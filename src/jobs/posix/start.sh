# Starts a job, and keeps it: its log while it runs, and then its exit status.
# shellcheck shell=sh disable=SC2154

SEGMENT_BYTES=33554432
KEPT_DAYS=30

# name description command...
op_start() {
  job=$jobs/$1
  mkdir -p "$jobs" 2>&1 || exit
  [ ! -d "$job" ] || make_way
  mkdir "$job" 2>&1 || exit
  if ! { identity $$ >"$job/processes" && printf '%s\n' "$2" >"$job/job.json"; } 2>&1; then
    rm -rf "$job"
    exit 1
  fi
  shift 2
  # The keeper closes its output once it is on record.
  if [ "$(detach /bin/sh -c "$entry" farhand-job "$jobs" keep "$job" "$@")" != kept ]; then
    rm -rf "$job"
    echo 'its record could not be written'
    exit 1
  fi
  describe "$job"
  clear_old_jobs
}

# An earlier job of this name keeps its record, as "<name>.<number>".
make_way() {
  [ -e "$job/processes" ] && ! is_running "$job" || exit "$TAKEN"
  number=1
  while [ -e "$job.$number" ]; do number=$((number + 1)); done
  mv "$job" "$job.$number"
}

# Out of this command's session and tree. A plain & would leave INT and QUIT ignored for good.
detach() {
  setsid=$(command -v setsid)
  restore_environment
  # With this mark, the job would count as something that the command had left behind.
  unset FARHAND_COMMAND
  export FARHAND_JOBS_SCRIPT="$script"
  if [ -n "$setsid" ]; then
    "$setsid" "$setsid" "$@" </dev/null
  else
    set -m
    "$@" </dev/null &
  fi
}

clear_old_jobs() {
  find "$jobs/." ! -name . -prune -type d -mtime +"$KEPT_DAYS" | while read -r old; do
    [ -n "$(find "$old" -mtime -"$KEPT_DAYS")" ] || is_running "$old" || rm -rf "$old"
  done
}

# folder command...
# The job's parent, outside its sandbox. The job has ended when its output has.
op_keep() {
  job=$1
  shift
  trap : HUP INT QUIT TERM
  identity $$ >"$job/processes" && true >"$job/started.$(date +%s)" || exit
  echo kept
  exec >/dev/null
  status=$({ run_command "$@" | keep_log; } 3>&1)
  # The facts are in the name, which a full disk still has room for.
  true >"$job/exit.$status.$(date +%s)"
}

run_command() {
  trap : HUP INT QUIT TERM
  (
    exec 2>&1 3>&-
    # In a subshell $$ is still the keeper's, so a child has to tell.
    identity "$(exec /bin/sh -c 'echo $PPID')" >>"$job/processes"
    restore_environment
    exec "$@"
  )
  echo $? >&3
}

# Copies stdin to "log.<offset>", and keeps the first of those and the last two.
# dd writes each read at once, so a slow job's output is never held back.
keep_log() {
  trap '' HUP INT QUIT TERM
  cd "$job" || return
  offset=0 previous=0
  while :; do
    if ! report=$(dd bs=65536 count=256 2>&1 >>"log.$offset"); then
      # A full disk costs output, and not the job.
      true >lost
      report=$(dd bs=65536 count=16 2>&1 >/dev/null)
    fi
    case $report in '0+0 records in'*) return ;; esac
    size=$(wc -c <"log.$offset") || continue
    [ $((size)) -ge "$SEGMENT_BYTES" ] || continue
    [ "$previous" = 0 ] || rm -f "log.$previous"
    previous=$offset offset=$((offset + size))
  done
}

identity() { echo "$1 $(started "$1") $this_boot"; }

restore_environment() {
  umask "$own_umask"
  PATH=$own_path LC_ALL=$own_locale
  [ -n "$LC_ALL" ] || unset LC_ALL
}
