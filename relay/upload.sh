#!/bin/sh
# What `farhand relay` runs over the administrator's login. The hub sets INIT, GATE, SSHD_CONFIG
# and the arguments above it. Nothing is left behind but what init.sh installs.
set -eu
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
printf '%s' "$INIT" >"$folder/init.sh"
printf '%s' "$GATE" >"$folder/gate.sh"
printf '%s' "$SSHD_CONFIG" >"$folder/sshd_config"
if [ "$(id -u)" = 0 ]; then
  sh "$folder/init.sh" "$@"
elif command -v sudo >/dev/null 2>&1; then
  sudo sh "$folder/init.sh" "$@"
else
  echo 'farhand relay: log in as root, or as a user who may run sudo' >&2
  exit 1
fi
