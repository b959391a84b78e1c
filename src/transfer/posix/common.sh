# The far side of a copy. The hub sends this file after one of list.sh, read.sh and write.sh.
# Arguments: gnu, busybox or bsd; the codec of the input; the stripes' pipes, if it comes in stripes.
# The input is the length of a line of steps, then that line, then whatever the steps read.
# shellcheck shell=sh disable=SC2034
set -eu
export LC_ALL=C TZ=UTC0 COPYFILE_DISABLE=1
unset CDPATH GZIP TAR_OPTIONS PERL5OPT PERL_UNICODE
tools=$1 codec=$2
shift 2
# The steps spell a newline as $nl.
nl='
'

fail() {
  printf '%s\n' "$1" >&2
  exit 1
}

# Enters a folder by its real path, so that a link put in its way leads nowhere.
enter() {
  cd -P -- "$1" 2>/dev/null || fail "$1: cannot enter this folder"
  [ "$PWD" = "$1" ] || fail "$1 changed during the copy"
}

# Runs find with the given arguments. For each match it prints
# "<mode> <size> <mtime> <ctime> <uid> <gid> <inode> <path>//\n", then "<target>\n\0" if it is a
# link. No path holds "//", so any name is safe.
describe() {
  case $tools in
    gnu)
      find "$@" -printf '%M %s %.17T@ %.14C@ %U %G ' \( -type d -printf %i -o -printf 0 \) \
        -printf ' %p//\n' -type l -printf '%l\n\0'
      return
      ;;
    bsd) flag=-f format='%Sp %z %Fm %Fc %u %g %i %N//' ;;
    *) flag=-c format='%A %s %Y %Z %u %g %i %n//' ;;
  esac
  # shellcheck disable=SC2016
  links='for link; do stat "$flag" "$format" "$link" && { readlink "$link"; printf "\0"; }; done'
  export flag format
  # No parentheses here: BusyBox never runs an "-exec +" within them.
  find "$@" -type l -exec sh -c "$links" sh {} + -o -exec stat "$flag" "$format" {} +
}

# Copies a block of $1 bytes from stdin to descriptor 9, and fails if it was not a whole one.
pass_block() {
  case $(dd bs="$1" count=1 iflag=fullblock 2>&1 >&9) in
    1+0*) ;;
    *) return 1 ;;
  esac
}

# Joins this channel to a new named pipe. $2 is "up" or "down".
stripe() {
  pipe=$1
  trap 'rm -f -- "$pipe"' EXIT
  trap 'rm -f -- "$pipe"; exit 1' HUP INT PIPE TERM
  mkfifo -m 600 -- "$pipe"
  printf .
  if [ "$2" = up ]; then cat >"$pipe"; else cat "$pipe"; fi
}

gather() {
  exec 3<"$1" 4<"$2" 5<"$3" 9>&1
  while pass_block 1M <&3 && pass_block 1M <&4 && pass_block 1M <&5; do :; done
}

take_steps() {
  read -r length packed || fail 'the transfer was cut short'
  if [ -n "$packed" ]; then
    steps=$(pass_block "$length" 9>&1 | gzip -d)
  elif [ "$tools" = gnu ] && [ "$length" -gt 4000 ]; then
    # read takes one byte at a time.
    steps=$(pass_block "$length" 9>&1)
  else
    IFS= read -r steps
  fi
  # They stand in braces, so a cut line does nothing.
  eval "$steps"
}

decode_and_take_steps() {
  trap : HUP INT TERM
  if [ "$codec" = none ]; then take_steps; else "$codec" -d | take_steps; fi
}

for program in find gzip tar; do
  command -v $program >/dev/null || fail "copying needs $program, which is not installed"
done
# This shell, and the next, wait while the steps tidy up.
trap : HUP INT TERM
if [ $# = 0 ]; then decode_and_take_steps; else gather "$@" | decode_and_take_steps; fi
