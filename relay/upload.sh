#!/bin/sh
# What `farhand relay` runs as root. The hub sets INIT, GATE, SSHD_CONFIG and the arguments above
# it. Nothing is left behind but what init.sh installs.
folder=$(mktemp -d) || exit
trap 'rm -rf "$folder"' EXIT
printf '%s' "$INIT" >"$folder/init.sh" &&
  printf '%s' "$GATE" >"$folder/gate.sh" &&
  printf '%s' "$SSHD_CONFIG" >"$folder/sshd_config" &&
  sh "$folder/init.sh" "$@"
echo "farhand-relay-status $?"
