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

# The same for one path, with no name.
stamp_of() {
  if [ "$tools" = bsd ]; then stat -f "${bsd_format%|*}" "$@"; else stat -c "${gnu_format%|*}" "$@"; fi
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

# Three parts for each path (found, real path, has content), the descriptions, then the checksums
# where the clock is too coarse to show an edit, then the contents.
op_look() {
  eval "set -- $arg_with_content '' $arg_without_content"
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
  case $described in
    *'.000000000|'* | *'.000000000 +0000|'*) part "$(for path; do checksum "${path#yes}" || echo; done)" ;;
    *) part ;;
  esac
  for path; do
    case $path in yes*) in_bulk print_heads "$@" && break ;; esac
  done
}

print_heads() {
  for path; do
    case $path in yes*)
      open_part
      if head -c "$arg_max_bytes" "${path#yes}"; then part; else part failed; fi
      ;;
    esac
  done
}

op_lstat() {
  part "$(describe "$arg_path" 2>&1)"
}

op_read() {
  in_bulk print_blocks
  op_lstat
}

print_blocks() {
  open_part
  failure=''
  if [ -f "$arg_path" ]; then
    { failure=$(dd if="$arg_path" bs=65536 skip="$arg_first_block" count="$arg_blocks" 2>&1 >&3) &&
      failure=''; } 3>&1
  fi
  part "$failure"
}

# Sets the first two parts of a listing: what went wrong, and the real path.
enter() {
  if [ -d "$1" ] && [ -r "$1" ] && cd -P "$1"; then
    part
    part "$PWD"
  else
    part "$(ls "$1/." 2>&1 >/dev/null || true)"
    return 1
  fi
}

op_list() { ! enter "$arg_path" || in_bulk print_descriptions; }

# A name holds no slash, so "|./" can only be where a description meets its name.
print_descriptions() {
  open_part
  if [ "$tools" = bsd ]; then set -- -f "$bsd_format"; else set -- -c "$gnu_format"; fi
  find . ! -name . -prune -exec stat "$@" {} +
}

op_names() { ! enter "$arg_path" || in_bulk print_names; }

print_names() {
  open_part
  for name in .[!.]* ..?* *; do
    if [ -d "$name" ]; then
      printf 'd%s/' "$name"
    elif [ -e "$name" ] || [ -L "$name" ]; then
      printf 'f%s/' "$name"
    fi
  done
}

# A part for each name. A relative folder could hold anything, so it is skipped.
op_which() {
  eval "set -- $arg_names"
  for name; do
    case $name in /*) folders=/: ;; *) folders=$arg_search_path: ;; esac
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
  part "$(umask "${arg_umask:-$account_umask}" && mkdir -p "$arg_path" 2>&1)"
}
