# The two sides of `enter`. The hub sends this file to each, followed by one call.
# shellcheck shell=sh

# Tells the hub how far we are, and on which network.
report() {
  {
    echo "farhand-$1 $(cat /proc/sys/kernel/random/boot_id || uname -n)$(readlink /proc/self/ns/net)"
  } 2>/dev/null
}

# At the login. The words of `enter` lead to a shell that speaks first, and then runs one line.
# Until it has spoken, input may be taken for a password. `sudo -i` expands $line, but not ${line}.
leave() {
  report login
  # shellcheck disable=SC2016
  exec "$@" /bin/sh -c 'printf "farhand-%s\n" entered; read -r line; eval "$(printf %b "${line}")"'
}

# In the place. Runs a command as sshd would: at home, and leading a process group.
arrive() {
  report place
  cd 2>/dev/null || cd / || exit
  [ -z "${SLURM_STEP_ID-}" ] || outlast "$1"
  kill -0 "-$$" 2>/dev/null || ! command -v setsid >/dev/null || exec setsid /bin/sh -c "$1"
  exec /bin/sh -c "$1"
}

# Slurm kills all that a step started once this shell ends, which a dropped link must not bring about.
outlast() {
  FARHAND_STEP=step$$x setsid /bin/sh -c "$1"
  status=$?
  while grep -qs "FARHAND_STEP=step$$x" /proc/[0-9]*/environ; do sleep 2; done
  exit "$status"
}

# Runs a command on a terminal. One that sshd made would be outside a container, or another account's.
arrive_on_terminal() {
  command -v script >/dev/null || { report no-script && exit 1; }
  export TERM=xterm-256color
  [ "$(uname -s)" = Linux ] || exec script -q /dev/null /bin/sh -c "$1"
  # This `script` runs its command with $SHELL, which may be fish or nologin.
  export account_shell="${SHELL-/bin/sh}" SHELL=/bin/sh
  exec script -qc "SHELL=\$account_shell; unset account_shell; $1" /dev/null
}
