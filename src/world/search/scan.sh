# shellcheck shell=sh disable=SC2154
# One scan. posix.ts sets the variables, calls main with find's tests, and reads the records:
# a separator, kind, space, name, a separator, newline, content. None holds a NUL.

record() { printf '\036%s%s %s\036%s\n' "$mark" "$1" "$2" "$mark"; }

# Sends file $1 as the ignore file $2. Builtins only: a tree may have hundreds.
rules() {
  text=
  if [ -f "$1" ] && [ -r "$1" ]; then
    while IFS= read -r line || [ -n "$line" ]; do text=$text$line$nl; done <"$1"
  fi
  record rules "$2"
  printf %s "$text"
  case $known in *"$mark$text$mark"*) ;; *) [ -z "$text" ] || fresh=1 ;; esac
}

has_nul() { tr -dc '\000' | tr '\000' '\n' | read -r _; }

# Swaps NUL for a byte that every tool can carry and that UTF-8 never uses.
without_nul() { tr '\000\377' '\377\376'; }

# Greps file $1, whatever its name and content, and reports it as $2.
grep_one() {
  if [ ! -r "$1" ]; then
    record unreadable-file "$2"
  elif head -c 2 <"$1" | grep -aqE "$utf16"; then
    tr -d '\000' <"$1" | grep -aqF -e "$literal" || return 0
    record utf16 "$2"
    base64 <"$1"
  elif [ "$2" = ./ ]; then
    record lines-of "$2"
    without_nul <"$1" | grep -anE -e "$expression"
  elif ! head -c 65536 <"$1" | has_nul && grep -aqE -e "$expression" <"$1"; then
    record lines-of "$2"
    without_nul <"$1" | sed -n "/$nul/q;p" | grep -anE -e "$expression"
  fi
}

# Greps files together, halving the list to single out those with a NUL, or a colon in the name.
grep_matching() {
  [ $# -gt 0 ] || return 0
  if case $* in *:*) false ;; esac && ! cat "$@" | has_nul; then
    record lines ''
    grep -anHE -e "$expression" "$@"
  elif [ $# -le 2 ]; then
    for file; do grep_one "$file" "$file"; done
  else
    # shellcheck disable=SC2046
    grep_matching $(printf '%s\n' "$@" | head -n $(($# / 2)))
    shift $(($# / 2))
    grep_matching "$@"
  fi
}

grep_many() {
  count=0
  for file; do
    record sample "$file"
    [ $((count += 1)) -lt 20 ] || break
  done
  # grep takes UTF-16 for binary, so each file's first two bytes are looked at too.
  for line in $(head -c 2 /dev/null "$@" | grep -a -B 1 -E "$utf16"); do
    file=${line#'==> '}
    [ "$file" = "$line" ] || grep_one "${file%' <=='}" "${file%' <=='}"
  done
  matching=$(grep -lIE -e "$expression" "$@") || [ $? = 1 ] ||
    for file; do [ -r "$file" ] || [ ! -e "$file" ] || record unreadable-file "$file"; done
  # shellcheck disable=SC2086
  grep_matching $matching
}

# No path holds `//`, so that can end one.
list() {
  record files ''
  if [ "$report" = names ]; then
    printf ' %s//\n' "$@"
  elif [ "$tools" = bsd ]; then
    stat -f '%Fm %N//' "$@"
  else
    stat -c '%y %n//' "$@"
  fi
}

odd_file() {
  if [ "$report" != lines ]; then list "$1"; else record sample "$1" && grep_one "$1" "$1"; fi
}

# Takes what find printed: ordinary files as they are, and all else as `kind//path`.
batch() {
  # When the reader has had enough, this status stops xargs, and so find.
  trap 'exit 255' PIPE
  case $* in *//*)
    for item; do
      file=${item#*//}
      case $item in
        rules//*) rule_file "$file" ;;
        skipped-*) record "${item%%//*}" "$file" ;;
        folder//*) if [ ! -r "$file" ] || [ ! -x "$file" ]; then record unreadable-folder "$file"; fi ;;
        odd//*) odd_file "$file" ;;
      esac
    done
    # shellcheck disable=SC2046
    set -- $(for item; do case $item in (./*) printf '%s\n' "$item" ;; esac; done)
    ;;
  esac
  [ $# -gt 0 ] || return 0
  if [ "$report" != lines ]; then list "$@"; else grep_many "$@"; fi
  return 0
}

# BusyBox find leaves only 2 KB for the environment when it fills a command line.
walk() {
  env -i PATH="$PATH" LC_ALL=C find . -mindepth 1 "$@" |
    xargs -0 -s 120000 sh -c "$library"'batch "$@"' sh
}

# Keeps about one line in $thin_by, and all that is not a line of a searched file.
thin() {
  record thinned ''
  awk -v mark="$mark" -v thin_by="$thin_by" '
    index($0, mark) { in_rules = index($0, mark "rules "); print; next }
    in_rules || rand() * thin_by < 1'
}

may_pass_answer_limit() {
  [ -n "$answer_bytes" ] && [ "${#found}" -gt $((answer_bytes / bytes_per_match)) ] &&
    [ $((${#found} + bytes_per_match * $(printf %s "$found" | wc -l))) -gt "$answer_bytes" ]
}

# Runs its arguments, and holds what they print until it is known to be worth sending.
deliver() {
  found=$({ "$@"; record end ''; } | head -c "$max_bytes")
  [ "${#found}" -lt "$max_bytes" ] || exit 0
  if may_pass_answer_limit; then printf '%s\n' "$found" | thin; else printf '%s\n' "$found"; fi
}

main() {
  cd -P . && record cwd "$PWD"
  if [ -d "$root" ]; then
    if [ -r "$root" ] && cd -P "$root" 2>/dev/null; then
      record root "$PWD"
      fresh=
      [ -z "$known" ] || rules_from_above
      if [ -n "$fresh" ]; then record new-rules ''; else deliver walk "$@"; fi
    else
      record unreadable-folder ./
    fi
  elif [ ! -e "$root" ]; then
    record missing ''
  elif [ "$report" != lines ]; then
    record sample ./
  elif [ -f "$root" ]; then
    deliver grep_one "$root" ./
  else
    record special ''
  fi
  record end ''
}

LC_ALL=C TZ=UTC0
export LC_ALL TZ
unset CDPATH GREP_OPTIONS
nl='
'
IFS=$nl
set -f
