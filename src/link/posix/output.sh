# A job's two streams, "stdout" and "stderr", as files in the output folder.
# shellcheck shell=sh disable=SC2154

# stream spillBytes keepBytes
# Copies stdin to the stream's file. Past the spill's size it goes on in "<file>.<offset>" segments
# and keeps the last two. dd writes each read at once, so a slow command's output is never held back.
capture() {
  file=$output/$arg_job.$1
  segment=$file older='' offset=0 one_dd=yes
  while true >>"$segment"; do
    copy_some 4<"$segment" || break
    one_dd=''
    size=$(wc -c <"$segment") || break
    [ "$lost" = 1 ] || [ "$((size))" -gt "$((offset == 0 ? $2 : $3))" ] || continue
    [ -z "$older" ] || { wait_for_reader "$1" && rm -f "$older"; }
    older=$segment offset=$((offset + size + lost))
    segment=$file.$offset
  done
  [ -e "$segment" ] || cat
  # dd's last line starts with "<size> bytes".
  if [ -n "$one_dd" ]; then printf '%s\n' "${copied##*"$newline"}"; fi >"$control/$arg_job.closed.$1"
}

# stream: if all of it is wanted, waits until the hub has asked for the newest segment.
wait_for_reader() {
  while [ -n "$arg_waits" ] && [ -e "$control/$arg_job.job" ] && [ ! -e "$control/$arg_job.stopped" ]; do
    read -r asked <"$control/$arg_job.asked.$1" && [ "$asked" -ge "$offset" ] && return
    sleep 0.2 || sleep 1
  done
  return 0
}

# Fails at the end of the stream. If the disk is full, a gap in the offsets tells the hub.
copy_some() {
  if copied=$(dd bs=65536 count=256 2>&1 >>"$segment"); then lost=0; else lost=1; fi
  # If the folder was cleared out meanwhile, descriptor 4 still has the file.
  # shellcheck disable=SC2094
  [ -e "$segment" ] || cat <&4 >"$segment"
  [ "$lost" = 1 ] || made_all_reads 256 "$copied"
}

# stream from keepBytes mostBytes
# For each segment: its offset, its size, how much of it is skipped, and the rest. Then an empty part.
print_output() {
  [ ! -e "$control/$arg_job.waits" ] || echo "$2" >"$control/$arg_job.asked.$1"
  for segment in "$output/$arg_job.$1" "$output/$arg_job.$1".*; do
    [ -f "$segment" ] || continue
    offset=${segment#"$output/$arg_job.$1"} size=0
    offset=${offset#.}
    [ ! -s "$segment" ] || read_size "$1" || size=$(wc -c <"$segment") || continue
    size=$((size))
    choose_range "$(($2 - ${offset:=0}))" "$3" "$4"
    part "$offset"
    part "$size"
    part "$skip"
    if [ "$count" -eq 0 ]; then
      part
    elif [ "$count" -lt "$size" ] || ! part_from_file "$segment" "$size"; then
      in_bulk print_segment
    fi
  done
  part
}

# from keepBytes mostBytes: sets $skip and $count, within a segment of $size bytes.
choose_range() {
  skip=$(($1 > size - $2 ? $1 : size - $2))
  skip=$((skip < 0 ? 0 : skip > size ? size : skip))
  count=$((size - skip < $3 ? size - skip : $3))
  # A reader that wants every byte gets to this segment later.
  [ "$1" -ge 0 ] || [ ! -e "$control/$arg_job.waits" ] || count=0
}

print_segment() {
  open_part
  tail -c +$((skip + 1)) "$segment" | head -c "$count"
}

# stream: sets $size if one dd copied all of it, which spares a program.
read_size() { read -r size unit _ <"$control/$arg_job.closed.$1" && [ "$unit" = bytes ]; }
