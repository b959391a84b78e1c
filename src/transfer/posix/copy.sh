#!/bin/sh
# The far side of a copy. Usage: copy.sh <gnu|busybox|bsd> <action> <path> ...
set -eu
export LC_ALL=C TZ=UTC0 COPYFILE_DISABLE=1
unset CDPATH GZIP TAR_OPTIONS
tools=$1 action=$2 root=$3
shift 3

fail() {
  printf '%s\n' "$1" >&2
  exit 1
}

# Sets $real to the real path of $1, which need not exist.
locate() {
  path=$1 rest='' hops=''
  until cd -P -- "${path:-/}" 2>/dev/null; do
    if [ -L "$path" ]; then
      hops=x$hops
      [ ${#hops} -le 40 ] || fail "$1: too many levels of symbolic links"
      target=$(readlink -- "$path")
      case $target in
        /*) path=$target ;;
        *) path=${path%/*}/$target ;;
      esac
    else
      case $path in
        */) ;;
        *) rest=/${path##*/}$rest ;;
      esac
      path=${path%/*}
    fi
  done
  real=${PWD%/}$rest
}

# Enters a folder by its real path, so that a link put in its way leads nowhere.
enter() {
  cd -P -- "$1" 2>/dev/null || fail "$1: cannot enter this folder"
  [ "$PWD" = "$1" ] || fail "$1 changed during the copy"
}

# Runs find with the given arguments and prints "<mode> <size> <mtime> <ctime> <path>//\n" for
# each match, then "<target>\n\0" if it is a link. No path holds "//", so any name is safe.
describe() {
  case $tools in
    gnu)
      find "$@" -printf '%M %s %.17T@ %.14C@ %p//\n' -type l -printf '%l\n\0'
      return
      ;;
    bsd) flag=-f format='%Sp %z %Fm %Fc %N//' ;;
    *) flag=-c format='%A %s %Y %Z %n//' ;;
  esac
  # shellcheck disable=SC2016
  links='for link; do stat "$flag" "$format" "$link" && { readlink "$link"; printf "\0"; }; done'
  export flag format
  # No parentheses here: BusyBox never runs an "-exec +" within them.
  find "$@" -type l -exec sh -c "$links" sh {} + -o -exec stat "$flag" "$format" {} +
}

# Arguments: the state folder, a child to prefer if the root is a folder, find's tests for excludes.
scan() {
  real=''
  [ -z "$1" ] || locate "$1"
  printf '%s\0' "$real" "$best_codec"
  [ -z "$2" ] || [ ! -d "$root" ] || root=${root%/}/$2
  shift 2
  locate "$root"
  # The nearest folder shows how fine this disk's times are.
  printf '%s\0' "${real:-/}" "$(describe . -prune 2>/dev/null)"
  if [ -d "$real/" ]; then
    enter "${real:-/}"
    describe . ! -name . \( "$@" \) -prune -o || [ $? = 1 ] || fail 'find was ended'
  elif [ -e "$real" ]; then
    describe "./${real##*/}"
  elif next=${rest#/} && [ -d "./${next%%/*}" ]; then
    fail "$real: permission denied"
  else
    printf absent
  fi
  printf '\0end %s' "$(date +%s)"
}

# Names arrive on stdin, each ending in NUL; the same goes for pack.
digest() {
  enter "$root"
  if command -v sha256sum >/dev/null; then xargs -0 sha256sum; else xargs -0 shasum -a 256; fi
}

# Prints one or more archives. What it could not read shows in them and on stderr.
archive() {
  case $(tar --version 2>/dev/null) in
    *GNU*)
      # A log that grows meanwhile is sent as far as it had got.
      tar -cf - -b 128 --format=gnu --warning=no-file-changed --quoting-style=literal \
        --no-recursion --no-unquote --null -T -
      ;;
    *bsdtar*) tar -cf - --format=gnutar -n --null -T - ;;
    *) xargs -0 tar -cf - ;;
  esac
}

# Prints the first $1 bytes of an archive of the files under 256 KiB.
sample() {
  locate "$root"
  if [ -d "$real/" ]; then enter "${real:-/}" && start=.; else start=./${real##*/}; fi
  find "$start" -type f -size -512 -print0 | archive | head -c "$1" | "$best_codec" -1
}

# Arguments: the codec, then the stripes' pipes if there are any.
pack() {
  enter "$root"
  codec=$1
  shift
  case $codec:$# in
    none:0) archive || : ;;
    none:*) archive | deal "$@" ;;
    *:0) archive | "$codec" -1 ;;
    *) archive | "$codec" -1 | deal "$@" ;;
  esac
}

# Stdin holds one line of steps, then (unless it is striped) an archive that ends with "whole".
# Arguments: the staging folder's name, the mode for a new root, then as for pack.
unpack() {
  IFS= read -r steps
  if [ ! -d "$root" ]; then
    mkdir -p -- "${root%/*}/"
    mkdir ${2:+-m "$2"} -- "$root"
  fi
  enter "$root"
  stage=${root%/}/$1 codec=$3
  shift 3
  [ -w . ] || fail "$root: this folder is not writable"
  trap unstage EXIT
  trap 'unstage; exit 1' HUP INT PIPE TERM
  mkdir -m 700 -- "$stage"
  if [ $# = 0 ]; then extract; else gather "$@" | extract; fi
  [ -e "$stage/whole" ] || fail 'the transfer was cut short'
  # shellcheck disable=SC2034 # The steps spell a newline as $nl.
  nl='
'
  # Stop must not cut a mv short, which into another disk is a copy.
  trap '' HUP INT PIPE TERM
  eval "$steps"
}

extract() {
  case $codec in
    none) tar -xpof - -C "$stage" ;;
    *) "$codec" -d | tar -xpof - -C "$stage" ;;
  esac
}

# Joins this channel to a new named pipe, at $root. $1 is "up" or "down".
stripe() {
  trap 'rm -f -- "$root"' EXIT
  trap 'exit 1' HUP INT PIPE TERM
  mkfifo -m 600 -- "$root"
  printf .
  if [ "$1" = up ]; then cat >"$root"; else cat "$root"; fi
}

deal() {
  exec 3>"$1" 4>"$2" 5>"$3"
  while pass_block 9>&3 && pass_block 9>&4 && pass_block 9>&5; do :; done
}

gather() {
  exec 3<"$1" 4<"$2" 5<"$3" 9>&1
  while pass_block <&3 && pass_block <&4 && pass_block <&5; do :; done
}

# Copies a block from stdin to descriptor 9, and fails if it was not a whole one.
pass_block() {
  case $(dd bs=1M count=1 iflag=fullblock 2>&1 >&9) in
    1+0*) ;;
    *) return 1 ;;
  esac
}

# The remaining functions are steps.

unchanged() {
  expected=$1
  shift
  [ "$(describe "$@" -prune 2>&1)" = "$expected" ] ||
    fail "a file in $root changed during the copy, and was kept; run it again"
}

absent() {
  for name; do
    if [ -e "$name" ] || [ -L "$name" ]; then
      fail "${PWD%/}/${name#./} is in the way: it is new, excluded, or spelt in another case"
    fi
  done
}

# GNU cp links a file under a spare name and renames that, so one process serves every folder.
# Whatever it cannot do, as on a disk without hard links, is left for place.
link_staged() {
  [ "$tools" != gnu ] || cp -RPlf "$stage/new/." . 2>/dev/null || :
}

# Renames the staged names that are not in the current folder yet.
place() {
  for name; do
    shift
    # shellcheck disable=SC3013 # Every sh has -ef.
    if [ -L "$name" ] || [ ! "$name" -ef "./${name##*/}" ]; then set -- "$@" "$name"; fi
  done
  [ $# = 0 ] || mv -f "$@" .
}

unstage() {
  trap '' HUP INT PIPE TERM
  rm -rf -- "$stage"
  trap - EXIT
}

for program in find gzip tar; do
  command -v $program >/dev/null || fail "copying needs $program, which is not installed"
done
command -v zstd >/dev/null && best_codec=zstd || best_codec=gzip
case $action in
  scan) scan "$@" | gzip -1 ;;
  sample) sample "$@" ;;
  digest) digest ;;
  pack) pack "$@" ;;
  unpack) unpack "$@" ;;
  stripe) stripe "$@" ;;
esac
