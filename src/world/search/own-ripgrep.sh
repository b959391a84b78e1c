# shellcheck shell=sh disable=SC2154,SC2317
# Runs the machine's ripgrep, $rg, with the arguments given. own-ripgrep.ts sets the variables.
# Prints "entered" or "stayed" on a line, and then the answer.

# Before version 15, ripgrep loses a first rule that follows a byte order mark, and knows neither
# a Jujutsu repository nor a global ignore file that is named in quotes.
rules() {
  first=
  [ ! -f "$1" ] || [ ! -r "$1" ] || read -r first <"$1"
  case $first in "$bom"[!\#]*) misread=yes ;; esac
  [ -n "$1" ] || misread=yes
}

has_rule_after_bom_below() {
  "$rg" --no-config --quiet --encoding=none --hidden --glob='!.*/' \
    --glob=.gitignore --glob=.ignore --glob=.rgignore '(?-u)^\xEF\xBB\xBF[^#\r\n]' ./
}

misreads_rules() {
  [ -z "$named_file" ] || return 1
  misread=
  rules_from_above
  case $global_as_written in \"*) misread=yes ;; esac
  [ -n "$misread" ] || has_rule_after_bom_below || return 1
  case $("$rg" --version) in 'ripgrep '[0-9].* | 'ripgrep 1'[0-4].*) ;; *) return 1 ;; esac
}

unset CDPATH answer named_file
LC_ALL=C
bom=$(printf '\357\273\277')
cd -P . || exit 2

# Those versions also misapply the parents' rules to a folder that is named, so it is entered.
if [ -z "$root" ]; then
  echo stayed
elif cd -P "$root" 2>/dev/null; then
  echo entered
  set -- "$@" -- ./
else
  echo stayed
  named_file=yes
  set -- "$@" -- "$path"
fi

misreads_rules >/dev/null 2>&1 &
# The status follows the answer, as a last line of one digit.
answer=$({ "$rg" "$@"; echo "$?"; } | head -c $((max_bytes + 3)))
! wait $! || exit "$status_unsure"
[ "${#answer}" -le $((max_bytes + 1)) ] || exit "$status_overflow"
if [ "${#answer}" -lt 8000 ]; then
  printf %s "${answer%?}"
else
  # dsh reads no `begin` or `end` record, and of a match only its path, text and line number.
  printf '%s\n' "$answer" |
    sed -e '$d' -e '/^{"type":"[be]/d' -e '/^{"type":"match"/s/,"absolute_offset":.*/}}/'
fi
case $answer in *0) exit 0 ;; *1) exit 1 ;; *) exit 2 ;; esac
