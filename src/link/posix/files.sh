# File primitives. What the answers mean is decided on the hub.
# shellcheck shell=sh disable=SC2154

newline='
'

# One line for each path that exists: "size mode device:inode mtime/ctime|path".
gnu_format='%s %f %d:%i %y/%z|%n'
# Without %n, BSD's stat would add no newline after a name that ends with one.
bsd_format='%z %Xp %d:%i %Fm/%Fc|%N%n'
describe() {
  if [ "$tools" = bsd ]; then stat -f "$bsd_format" "$@"; else stat -c "$gnu_format" "$@"; fi
}

checksum() { [ -f "$1" ] && head -c 16777216 "$1" | cksum; }

# Sets $real, and $found to yes, no, or the reason why neither can be said.
# Only a symlink costs a process.
locate() {
  real=$1 rest='' found=yes
  if [ -e "$1" ]; then
    while [ -L "$real" ]; do
      link=$(readlink "$real" && echo .) || break
      link=${link%"$newline."}
      case $link in /*) real=$link ;; *) real=${real%/*}/$link ;; esac
    done
    if [ -d "$real" ] && cd -P "$real"; then
      real=$PWD
    elif cd -P "${real%/*}/"; then
      real=${PWD%/}/${real##*/}
    fi
    return
  fi
  while [ ! -e "$real/" ] && [ ! -e "$real" ]; do
    missing=$real rest=/${real##*/}$rest real=${real%/*}
  done
  if [ ! -d "$real/" ]; then
    found='Not a directory'
  elif ! cd -P "$real/"; then
    found='Permission denied'
  else
    real=${PWD%/}$rest found=no
    name=${missing##*/}
    [ "${#name}" -le 255 ] || case $(ls -d "$missing" 2>&1) in *'too long') found='File name too long' ;; esac
    [ ! -L "$missing" ] || found="link: $(head -c 1 "$1" 2>&1)"
  fi
}

# withContent withoutContent maxBytes
# Three parts for each path (found, real path, has content), the descriptions, then the checksums
# where the clock is too coarse to show an edit, then the contents.
op_look() {
  max_bytes=$3
  eval "set -- $1 '' $2"
  count=$# wanted=yes
  for path; do
    [ -n "$path" ] || { wanted='' && continue; }
    locate "$path"
    readable=''
    [ -z "$wanted" ] || [ "$found" != yes ] || [ ! -f "$real" ] || [ ! -r "$real" ] || readable=yes
    part "$found"
    part "$real"
    part "$readable"
    [ "$found" != yes ] || set -- "$@" "$readable$real"
  done
  shift "$count"
  described=''
  [ $# = 0 ] || described=$(
    for path; do
      shift
      set -- "$@" "${path#yes}"
    done
    describe "$@"
    echo .
  )
  part "${described%.}"
  part
  case $described in *'.000000000|'* | *'.000000000 +0000|'*)
    send
    for path; do checksum "${path#yes}" || echo; done ;;
  esac
  for path; do
    case $path in yes*)
      open_part
      if head -c "$max_bytes" "${path#yes}"; then part; else part failed; fi
      ;;
    esac
  done
}

op_lstat() {
  open_part
  describe "$1" 2>&1
}

# path firstBlock blocks
op_read() {
  open_part
  failure=''
  if [ -f "$1" ]; then
    { failure=$(dd if="$1" bs=65536 skip="$2" count="$3" 2>&1 >&3) && failure=''; } 3>&1
  fi
  part "$failure"
  op_lstat "$1"
}

# Sets the first two parts of a listing: what went wrong, and the real path.
enter() {
  if [ -d "$1" ] && [ -r "$1" ] && cd -P "$1"; then
    part
    part "$PWD"
    open_part
  else
    part "$(ls "$1/." 2>&1 >/dev/null || true)"
    return 1
  fi
}

# A name holds no slash, so "|./" can only be where a description meets its name.
op_list() {
  enter "$1" || return
  if [ "$tools" = bsd ]; then set -- -f "$bsd_format"; else set -- -c "$gnu_format"; fi
  find . ! -name . -prune -exec stat "$@" {} +
}

op_names() {
  enter "$1" || return
  for name in .[!.]* ..?* *; do
    if [ -d "$name" ]; then
      printf 'd%s/' "$name"
    elif [ -e "$name" ] || [ -L "$name" ]; then
      printf 'f%s/' "$name"
    fi
  done
}

# names searchPath: a part for each name. A relative folder could hold anything, so it is skipped.
op_which() {
  search_path=$2
  eval "set -- $1"
  for name; do
    case $name in /*) folders=/: ;; *) folders=$search_path: ;; esac
    program=''
    while [ -n "$folders" ] && [ -z "$program" ]; do
      folder=${folders%%:*} folders=${folders#*:}
      path=${folder%/}/${name#/}
      case $folder in /*) [ ! -f "$path" ] || [ ! -x "$path" ] || program=$path ;; esac
    done
    part "$program"
  done
}

op_mkdir() {
  part "$(umask "$account_umask" && mkdir -p "$1" 2>&1)"
}

op_remove() {
  eval "set -- $1"
  rm -f "$@"
}

# path real guard checksum mode temp size keepHead keepFrom held payload, then op_look's arguments.
# The guard is empty, "absent", or the description that the file must still have.
op_put() {
  outcome=$(put "$@" 2>&1)
  status=$?
  [ "$status" = 0 ] || rm -f "$6"
  drop_payload "${10}"
  part "$status"
  part "$outcome"
  shift 11
  op_look "$@"
}

# Status 0: written, and prints the new file's description. 9: the file has moved or changed.
put() {
  locate "$1" 2>/dev/null
  [ "$real" = "$2" ] || return 9
  [ -n "$5" ] || umask "$account_umask"
  [ -d "${2%/*}/" ] || case $3 in
    '' | absent) (umask "$account_umask" && exec mkdir -p "${2%/*}") || return 1 ;;
    *) return 9 ;;
  esac
  set -C
  {
    [ "$8" = 0 ] || head -c "$8" "$2"
    print_payload "${10}" "${11}"
    [ "$9" = 0 ] || tail -c "+$9" "$2"
  } >"$6" || { [ -e "$2" ] || [ "$8$9" = 00 ] || return 9; return 1; }
  dd of="$6" conv=notrunc,fsync count=0 2>/dev/null || [ "$tools" != gnu ] || return 1
  [ -z "$5" ] || chmod "$5" "$6" || return 1
  [ -z "$4" ] || [ "$(checksum "$2")" = "$4" ] || return 9
  seen=$(describe "$6" "$2" 2>/dev/null)
  case $3 in
    '' | absent) ;;
    *) case $seen in *"|$6$newline$3|"*) ;; *) return 9 ;; esac ;;
  esac
  # A full disk can cut a write short without a word.
  [ "${seen%% *}" = "$7" ] || { echo 'No space left on device' && return 1; }
  if [ "$3" = absent ] && ln "$6" "$2" 2>/dev/null; then
    rm -f "$6"
  else
    [ "$3" != absent ] || { [ ! -e "$2" ] && [ ! -L "$2" ]; } || return 9
    [ ! -d "$2" ] || return 9
    mv -f "$6" "$2" || return 1
  fi
  printf %s "${seen%%|*}"
}
