# The records of kept jobs, which docs/formats.md describes. $1 is their folder and $2 the operation.
# Before this text the hub puts the link's process-tree functions, and the operation's own file.
# shellcheck shell=sh disable=SC2034

TAKEN=3 MISSING=4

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
