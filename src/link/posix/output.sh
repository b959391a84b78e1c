# A job's two streams, "stdout" and "stderr", as files in the output folder.
# shellcheck shell=sh disable=SC2154

# job stream
# Copies stdin to the stream's file. Past the spill's size it goes on in "<file>.<offset>" segments
# and keeps the last two. dd writes each read at once, so a slow command's output is never held back.
capture() {
  trap '' HUP
  segment=$output/$1.$2 older='' offset=0 one_dd=yes spill=0 keep=0
  while true >>"$segment"; do
    lost=0
    if copied=$(dd bs=65536 count=256 2>&1 >>"$segment"); then
      # Fewer reads than asked for means the end. They are counted as "whole+partial records in".
      reads=${copied% records in*}
      [ $((${reads##*[!0-9+]})) -eq 256 ] || break
    else
      lost=1 # the disk is full: a gap in the offsets tells the hub
    fi
    one_dd=''
    size=$(wc -c <"$segment") || break
    while read -r stream spill keep && [ "$stream" != "$2" ]; do :; done <"$control/$1.job"
    [ "$lost" = 1 ] || [ "$((size))" -gt "$((offset == 0 ? spill : keep))" ] || continue
    [ -z "$older" ] || rm -f "$older"
    older=$segment offset=$((offset + size + lost))
    segment=$output/$1.$2.$offset
  done
  [ -e "$segment" ] || cat
  # dd's last line starts with "<size> bytes".
  if [ -n "$one_dd" ]; then printf '%s\n' "${copied##*"$newline"}"; fi >"$control/$1.closed.$2"
}

# job stream from keepBytes
# For each segment: its offset, how much of it is skipped, and the rest. Then an empty part.
print_output() {
  for segment in "$output/$1.$2" "$output/$1.$2".*; do
    [ -f "$segment" ] || continue
    offset=${segment#"$output/$1.$2"} size=0 text=''
    offset=${offset#.}
    [ ! -s "$segment" ] || read_short "$1" "$2" || size=$(wc -c <"$segment") || continue
    skip=$(($3 - ${offset:=0}))
    [ "$skip" -ge $((size - $4)) ] || skip=$((size - $4))
    [ "$skip" -ge 0 ] || skip=0
    [ "$skip" -le "$((size))" ] || continue
    part "$offset"
    part "$skip"
    if [ "$skip" -eq "$((size))" ]; then
      part
    elif [ "$skip" -gt 0 ]; then
      open_part
      tail -c +$((skip + 1)) "$segment" | head -c $((size - skip))
    elif [ "${#text}" -eq "$((size))" ]; then
      part "$text"
    else
      open_part
      head -c $((size)) "$segment"
    fi
  done
  part
}

# job stream: sets $size if one dd copied all of it, and $text if it is short, which spares two
# programs. A shell drops NUL, so the text counts only if it has that size.
read_short() {
  read -r size unit _ <"$control/$1.closed.$2" && [ "$unit" = bytes ] || return 1
  [ "$size" -le 2048 ] || return 0
  while IFS= read -r line; do text=$text$line$newline; done <"$segment"
  text=$text$line
}
