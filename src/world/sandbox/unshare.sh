# Runs as root of a new user and mount namespace: makes every mount read-only but for the folders
# given, then runs the command in a second namespace, which locks those mounts and restores its ids.
# Arguments: stateRoot outputFolder writableFolder... -- command...
# shellcheck shell=sh

confine() {
  PATH=/usr/bin:/bin:/usr/sbin:/sbin
  state_root=$1 output=$2 writable=''
  shift 2
  # One call does most of it. The loop below is what makes sure.
  mount --all -o remount,bind,ro 2>/dev/null
  while [ "$1" != -- ]; do
    mount --rbind "$1" "$1" || return
    writable="$writable
${1%/}/
"
    shift
  done
  if [ -d "$output" ]; then
    exec 7<"$output"
    mount -t tmpfs none "$state_root" && mkdir -p "$output" &&
      mount --no-canonicalize --bind /proc/self/fd/7 "$output" || return
  fi
  # The table is copied first, since the loop changes it.
  mounts=$(cat /proc/self/mountinfo) || return
  printf '%s\n' "$mounts" | while read -r _ _ _ _ point options _; do
    case $point in *\\*) point=$(printf %b "$(printf %s "$point" | sed 's/\\/\\0/g')") ;; esac
    case $(access_for "$point/"):${options%%,*} in
      rw:ro) mount -o remount,bind,rw "$point" 2>/dev/null || true ;;
      ro:rw) make_read_only "$point" || exit ;;
    esac
  done
}

# A mount that another has covered may be out of reach, or its path may now be a plain folder.
make_read_only() {
  mount -o remount,bind,ro "$1" 2>/dev/null || [ ! -e "$1" ] ||
    { mount --rbind "$1" "$1" && mount -o remount,bind,ro "$1"; }
}

access_for() {
  case $1 in /proc/) echo rw && return ;; "${state_root:-//}"/*) echo ro && return ;; esac
  folder=$1
  while [ -n "$folder" ]; do
    case $writable in *"
$folder
"*) echo rw && return ;; esac
    folder=${folder%/}
    folder=${folder%"${folder##*/}"}
  done
  echo ro
}

outer_id() { read -r _ id _ <"/proc/self/$1_map" && echo "$id"; }

(confine "$@") || { echo 'unshare: the mounts could not be made read-only' >&2 && exit 125; }
while [ "$1" != -- ]; do shift; done
# The old working directory is on a mount that has been covered since.
cd "$PWD" || exit 125
exec "$(command -pv unshare)" --map-user="$(outer_id uid)" --map-group="$(outer_id gid)" --mount "$@"
