#!/bin/sh
# Runs as root in a test machine. Each wrapper shows where the BSD tool differs from GNU's.
# shellcheck disable=SC2016
mkdir /opt/gnu
wrap() {
  [ ! -e "$1" ] || mv "$1" /opt/gnu/
  printf '#!/bin/dash\n%s\n' "$2" >"$1"
  chmod 755 "$1"
}

wrap /usr/bin/stat '[ "$1" = -f ] || { echo "stat: illegal option" >&2; exit 1; }
format=$(printf %s "$2" | sed "s/%n\$//; s/%z/%s/; s/%Sp/%A/; s/%Xp/%f/; s/%Fm/%.9Y/; s/%Fc/%.9Z/; s/%N/%n/")
shift 2
exec /opt/gnu/stat -c "$format" "$@"'
wrap /usr/bin/head '[ "$1$2" != -c0 ] || { echo "head: illegal byte count -- 0" >&2; exit 1; }
exec /opt/gnu/head "$@"'
wrap /usr/bin/wc 'printf "%8s\n" "$(/opt/gnu/wc "$@")"'
# The boot time moves, as it does when the clock is set.
wrap /usr/sbin/sysctl 'case $2 in kern.bootsessionuuid) echo 1-2-3 ;; kern.boottime) date +%s.%N ;; esac'

# Only ps, which is setuid as on macOS, can still see the processes.
mkdir /run/with-proc
mount --rbind / /run/with-proc
install -m 4755 /usr/sbin/chroot /opt/gnu/
wrap /usr/bin/ps 'exec /opt/gnu/chroot /run/with-proc /opt/gnu/ps "$@"'
wrap /usr/sbin/sshd 'exec unshare -m dash -c "mount -t tmpfs none /proc
exec /opt/gnu/sshd \"\$@\"" sshd "$@"'

[ ! -d /opt/bsd ] || cp --remove-destination /opt/bsd/* /usr/bin/
ln -sf bash /bin/sh
