# The far side of kept jobs. docs/jobs.md describes the records. $1 is the folder that holds them
# and $2 the operation. The hub puts the link's process-tree functions before this text.
# shellcheck shell=sh

TAKEN=3 MISSING=4
SEGMENT_BYTES=33554432
KEPT_DAYS=30

# folder: succeeds if the job's keeper or its command is alive, and sets $leader to the keeper.
# A process is known by boot, PID and start time, so a reused PID is never taken for the job.
is_running() {
  leader=''
  while read -r pid since process_boot; do
    leader=${leader:-$pid}
    [ "$process_boot" = "$this_boot" ] && [ "$(started "$pid")" = "$since" ] && return
  done <"$1/processes"
  return 1
}

identity() { echo "$1 $(started "$1") $this_boot"; }

# folder: one line of "name running marks description", with tabs between.
describe() {
  IFS= read -r description <"$1/job.json" || return 0
  running=no marks=''
  # Looked at before the marks, so that a job which ends meanwhile has left its own.
  for mark in "$1"/exit.*; do [ -e "$mark" ] || ! is_running "$1" || running=yes; done
  for mark in "$1"/started.* "$1"/stopped.* "$1"/exit.* "$1"/lost; do
    [ ! -e "$mark" ] || marks="$marks ${mark##*/}"
  done
  printf '%s\t%s\t%s\t%s\n' "${1##*/}" "$running" "$marks" "$description"
}

op_list() {
  for job in "$jobs"/*; do describe "$job"; done
}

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

# name from length: a negative "from" counts from the end.
op_log() {
  find_job "$1"
  describe "$job"
  print_log "$2" "$3" "$job"/log.*
}

# from length segment...
# For each segment, a line of "offset size skipped count" and then that many bytes.
print_log() {
  from=$1 length=$2 end=0
  shift 2
  if [ "$from" -lt 0 ]; then
    for segment; do
      measure_segment && [ $((offset + size)) -gt "$end" ] && end=$((offset + size))
    done
    from=$((end + from < 0 ? 0 : end + from))
  fi
  for segment; do print_segment 3<"$segment"; done
  return 0
}

measure_segment() {
  offset=${segment##*.}
  size=$(wc -c <"$segment")
}

# From descriptor 3, which stays good if the keeper removes the segment meanwhile.
print_segment() {
  measure_segment || return
  skipped=$((from > offset ? from - offset : 0))
  limit=$((from + length - offset < size ? from + length - offset : size))
  count=$((limit > skipped ? limit - skipped : 0))
  echo "$offset $((size)) $skipped $count"
  [ "$count" = 0 ] || tail -c +$((skipped + 1)) <&3 | head -c "$count"
}

# name graceSeconds
op_stop() {
  find_job "$1"
  if is_running "$job"; then
    now=$(date +%s)
    true >"$job/stopped.$now"
    deadline=$((now + $2))
    known=$(signal_tree TERM "$leader" '')
    while [ -n "$known" ] && [ "$(date +%s)" -le "$deadline" ]; do
      sleep 0.2 || sleep 1
      signal_job 0
    done
    for _ in 1 2 3 4 5; do
      [ -z "$known" ] || { signal_job KILL && sleep 0.2; }
    done
  fi
  describe "$job"
}

# Once the job is over its session's number may be reused, so only those seen before then count.
signal_job() {
  is_running "$job" || leader=none
  known=$(signal_tree "$1" "$leader" "$known")
}

# name
op_remove() {
  find_job "$1"
  ! is_running "$job" || exit "$TAKEN"
  rm -rf "$job" 2>&1
}

find_job() {
  job=$jobs/$1
  [ -d "$job" ] || exit "$MISSING"
}

# The command's PATH may lead into the workspace, and this script runs outside the sandbox.
use_system_tools() {
  own_path=$PATH own_umask=$(umask) own_locale=${LC_ALL-}
  export PATH="/usr/bin:/bin:/usr/sbin:/sbin:$PATH" LC_ALL=C
  umask 077
}

restore_environment() {
  umask "$own_umask"
  PATH=$own_path LC_ALL=$own_locale
  [ -n "$LC_ALL" ] || unset LC_ALL
}

main() {
  exec 2>/dev/null
  # shellcheck disable=SC2016
  entry='eval "$FARHAND_JOBS_SCRIPT"' script=$FARHAND_JOBS_SCRIPT
  unset FARHAND_JOBS_SCRIPT
  use_system_tools
  jobs=$1 operation=$2 this_boot=$(boot_id)
  shift 2
  "op_$operation" "$@"
}

main "$@"
