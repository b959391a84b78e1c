# The parent of one command. It stays outside any sandbox, and records how the command ended.
# $0 is the record's path, less its ending. Then: mark, setsid (or nothing), the command.
# shellcheck shell=sh

# On a terminal the command stays in this session, so that it can take the foreground.
[ -n "$2" ] || [ -t 0 ] || set -m 2>/dev/null
trap : HUP INT QUIT TERM
exec 4>&1 5>&2 >/dev/null 2>/dev/null
# A shell names the signal that ended its child, which tells that from an exit code above 128.
! true >"$0.signalled" || exec 2>"$0.signalled"
# shellcheck disable=SC2016
${2:+"$2"} /bin/sh -c 'eval "$FARHAND_STARTER"' "$0" "$@"
code=$?
[ "$code" -le 128 ] || [ ! -s "$0.signalled" ] || code=-$((code - 128))
trap '' PIPE
exec </dev/null 2>/dev/null 4>&- 5>&-
cd / || true

# The record holds a PID only while its group lives, so a reused PID is never signalled.
group_lives() { read -r group _ <"$0.pid" && [ "$group" != $$ ] && kill -0 "-$group"; }
group_lives || [ ! -e "$0.pid" ] || true >"$0.pid"
# The code is in the name, which a full disk still has room for.
true >"$0.exit.$code"
printf '%sexit %s\n%s' "$1" "$code" "$1" >&6
exec 6>&-
[ -s "$0.pid" ] || exit 0
while group_lives; do command -p sleep 1 || [ $? -gt 128 ] || break; done
[ ! -e "$0.pid" ] || true >"$0.pid"
