#!/bin/sh
# Runs once as root inside a test machine. Its settings come from machine.ts, in the environment.
# shellcheck disable=SC2154
set -eu

echo "$user:x:$uid:$uid::$home:$shell" >>/etc/passwd
echo "$user:x:$uid:" >>/etc/group
echo "$user:*:20000::::::" >>/etc/shadow
[ -z "$password" ] || echo "$user:$password" | chpasswd --crypt-method SHA512
install -d -o "$uid" -g "$uid" "$home" "$workspace"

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
