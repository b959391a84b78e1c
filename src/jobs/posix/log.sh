# A part of a job's log.
# shellcheck shell=sh disable=SC2154

# name from length: a negative "from" counts from the end.
op_log() {
  find_job "$1"
  describe "$job"
  print_log "$2" "$3" "$job"/log.*
}

# from length file...: the same for the first of these plain files that holds anything.
op_file() {
  from=$1 length=$2
  shift 2
  for file; do
    [ -f "$file" ] && [ -s "$file" ] && print_log "$from" "$length" "$file" && return
  done
  return 0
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
  case $operation in log) offset=${segment##*.} ;; *) offset=0 ;; esac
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
