#!/bin/sh
# Process 1 of a test machine: builds its root, then lives until its input closes.
# The root is an overlay of the hub's, so the machine has the hub's programs, and no change
# made there (a new user, a deleted program) reaches the hub.
# Usage: machine-init.sh FOLDER HOSTNAME CHECKOUT [HUB_PATH MACHINE_PATH]...
set -eu
folder=$1
hostname "$2"
checkout=$3
shift 3

layers=$folder/layers
root=$layers/root
mkdir "$layers"
mount -t tmpfs tmpfs "$layers"
mkdir "$layers/upper" "$layers/work" "$root"
mount -t overlay -o "lowerdir=/,upperdir=$layers/upper,workdir=$layers/work" overlay "$root"

empty() {
  mkdir -p "$root$1"
  mount -t tmpfs -o "mode=$2" tmpfs "$root$1"
}
for path in /home /root /srv /run /dev /etc/profile.d /usr/local/bin; do empty "$path" 755; done
for path in /tmp /var/tmp /dev/shm; do empty "$path" 1777; done
[ ! -d "$root$checkout" ] || empty "$checkout" 755

# Where set-up only unpacked sshd, the machine has it installed.
unpacked=$checkout/.cache/debian
if [ ! -e /usr/sbin/sshd ] && [ -d "$unpacked" ]; then
  for path in /usr/sbin /usr/lib /lib /etc/pam.d; do
    [ ! -d "$unpacked$path" ] || cp -R "$unpacked$path/." "$root$path/"
  done
fi
grep -q '^sshd:' /etc/passwd || echo 'sshd:x:4241:65534::/run/sshd:/bin/false' >>"$root/etc/passwd"

for device in null zero full random urandom tty; do
  touch "$root/dev/$device"
  mount --bind "/dev/$device" "$root/dev/$device"
done
mkdir "$root/dev/pts" "$root/run/sshd"
mount -t devpts -o newinstance,gid=5,mode=620,ptmxmode=666 devpts "$root/dev/pts"
mknod -m 666 "$root/dev/ptmx" c 5 2
ln -s /proc/self/fd "$root/dev/fd"
ln -s fd/0 "$root/dev/stdin"
ln -s fd/1 "$root/dev/stdout"
ln -s fd/2 "$root/dev/stderr"
mount -t proc proc "$root/proc"

# Tests make a user of this name, which the hub may have too.
sed -i '/^dev:/d' "$root/etc/passwd" "$root/etc/group" "$root/etc/shadow"

mkdir "$root/run/machine"
mount --bind "$folder/sshd" "$root/run/machine"
while [ $# -gt 0 ]; do
  mkdir -p "$(dirname "$root$2")"
  if [ -d "$1" ]; then mkdir -p "$root$2"; else touch "$root$2"; fi
  mount --bind -o ro "$1" "$root$2"
  # The checkout may lie in a private folder.
  parent=$2
  while parent=${parent%/*} && [ -n "$parent" ]; do chmod a+x "$root$parent" 2>/dev/null || :; done
  shift 2
done

# Not chroot: the kernel refuses user namespaces, and so bubblewrap, inside one.
cd "$root"
mkdir run/hub
pivot_root . run/hub
umount -l /run/hub
cd /

echo ready
# While the shell waits for cat it also reaps orphans.
cat >/dev/null
