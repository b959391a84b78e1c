# As much of a text file as it takes to show some of its lines.
# shellcheck shell=sh disable=SC2154

op_excerpt() {
  stamp=''
  [ ! -f "$arg_path" ] || [ ! -r "$arg_path" ] || stamp=$(stamp_of -L "$arg_path")
  size=${stamp%% *}
  if [ -z "$stamp" ] || [ "$stamp" = "$arg_known" ]; then
    part nothing
  elif [ "$size" -le "$arg_whole_bytes" ]; then
    part whole
    if [ "$size" -gt 0 ] && part_from_file "$arg_path" "$size"; then part ''; else in_bulk print_whole; fi
  elif [ "$arg_count" = 0 ]; then
    part nothing
  elif [ "$(head -c "$arg_sample_bytes" "$arg_path" | tr -dc '\000' | wc -c)" -gt 0 ]; then
    part binary
  else
    part lines
    part "$(tail -c 1 "$arg_path" | wc -l)"
    in_bulk print_lines_and_findings
  fi
}

print_whole() {
  open_part
  if head -c $((arg_whole_bytes + 1)) "$arg_path"; then part; else part failed; fi
}

# Each of these may read the whole file, so they run side by side.
print_lines_and_findings() {
  open_part
  { findings=$(wc -l <"$arg_path" & report_invalid_text & print_lines >&3; wait); } 3>&1
  part "$findings"
}

# NUL becomes a byte that every tool can carry and that UTF-8 never uses.
print_lines() {
  tail -n "+$arg_first" "$arg_path" | head -n "$arg_count" | tr '\000\377' '\377\376' |
    cut -b "1-$arg_line_bytes" | head -c "$arg_max_bytes"
}

# grep is everywhere, which iconv is not. But only GNU's is fast.
report_invalid_text() {
  [ "$tools" = gnu ] || arg_checked_bytes=$((arg_checked_bytes / 16))
  [ "$size" -le "$arg_checked_bytes" ] || return 0
  high=$(printf '\200-\377') next=$(printf '[\200-\277]')
  two=$(printf '[\302-\337]')
  three=$(printf '\340[\240-\277]|\355[\200-\237]|[\341-\354\356\357][\200-\277]')
  four=$(printf '\360[\220-\277]|\364[\200-\217]|[\361-\363][\200-\277]')
  ! grep -a "[$high]" "$arg_path" | grep -aqvxE "([^$high]|($two|$three|($four)$next)$next)*" || echo invalid
}
