# The steps that list a tree. listing.ts reads what they print.
# shellcheck shell=sh disable=SC2154

# Sets $real to the real path of $1, which need not exist, and enters the nearest folder that does.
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

abilities() {
  ! command -v zstd >/dev/null || printf 'zstd '
  ! command -v perl >/dev/null || printf 'perl '
  [ "$tools" != gnu ] && ! echo | pass_block 1 9>/dev/null || printf blocks
}

# Arguments: the path, a child to prefer if that is a folder, the state folder, and then find's
# tests for the folders to skip.
list() {
  root=$1 real=''
  [ -z "$2" ] || [ ! -d "$root" ] || root=${root%/}/$2
  [ -z "$3" ] || locate "$3"
  shift 3
  printf '%s\0' "$real"
  abilities
  printf '\0%s\0' "$(date +%s) $(id -u) $(id -G)"
  locate "$root"
  printf '%s\0' "${real:-/}" "$PWD" "$(describe . -prune 2>/dev/null)"
  if [ -d "$real/" ]; then
    enter "${real:-/}"
    [ $# = 0 ] || set -- -type d ! -name . \( "$@" \) -prune -exec printf 'skipped %s//\n' {} + -o
    describe . "$@" || [ $? = 1 ] || fail 'find was ended'
  elif [ -e "$real" ]; then
    describe "./${real##*/}"
  elif next=${rest#/} && [ -d "./${next%%/*}" ]; then
    fail "$real: permission denied"
  else
    printf absent
  fi
  printf '\0end %s' "$(date +%s)"
}
