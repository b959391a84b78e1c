# Ends a job's whole process tree, politely at first.
# shellcheck shell=sh disable=SC2154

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
