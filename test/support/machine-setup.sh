#!/bin/sh
# Runs once as root inside a test machine. Its settings come from machine.ts, in the environment.
# shellcheck disable=SC2154
set -eu

add_user() {
  sed -i "/^$1:/d" /etc/passwd /etc/group /etc/shadow
  echo "$1:x:$2:$2::$3:$shell" >>/etc/passwd
  echo "$1:x:$2:" >>/etc/group
  echo "$1:*:20000::::::" >>/etc/shadow
  install -d -o "$2" -g "$2" "$3"
}

if [ "$user" = root ]; then
  add_user root 0 "$home"
  home=/home/dev
fi
add_user dev "$uid" "$home"
[ -z "$password" ] || echo "$user:$password" | chpasswd --crypt-method SHA512
install -d -o "$uid" -g "$uid" "$workspace"

if [ -n "$busybox" ]; then
  tools=/run/busybox
  mkdir "$tools"
  cp "$busybox" "$tools/busybox"
  for applet in $("$busybox" --list); do
    [ "$applet" = busybox ] || ln -s busybox "$tools/$applet"
  done
  for program in $keep; do cp --remove-destination "$(command -v "$program")" "$tools/$program"; done
  [ -L /bin ] || mount --bind "$tools" /bin
  mount --bind "$tools" /usr/bin
  hash -r
fi

for program in $hide; do rm -f "/usr/bin/$program" "/bin/$program" "/usr/local/bin/$program"; done
