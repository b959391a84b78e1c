# Prints what the sandboxes need to know of this machine, as lines of a name and a value.
# $1 starts the path of each copy, if there is room. The rest are names and texts of scripts to save.
# shellcheck shell=sh

# Not the account's PATH: a folder on it may be one that a command can write in.
PATH=/usr/bin:/bin:/usr/local/bin:/run/current-system/sw/bin
export LC_ALL=C
copies=$1
shift
while [ -n "$copies" ] && [ $# -gt 0 ]; do
  (umask 077 && printf %s "$2" >"$copies.$1") && echo "saved $copies.$1"
  shift 2
done
for program in bwrap perl sandbox-exec; do echo "program $program=$(command -v "$program")"; done
echo "uid $(id -u)"
[ -d /proc/self ] || exit 0
echo "landlock $(perl -e 'print syscall 444, 0, 0, 1')"
[ ! -w /proc/sys/kernel/core_pattern ] && [ ! -w /proc/sysrq-trigger ] || echo 'kernel writable'

# In a user namespace, root's files seem to be nobody's, and ssh refuses to include them.
[ -n "$copies" ] || exit 0
ssh -G -v -F /etc/ssh/ssh_config localhost 2>&1 >/dev/null | tr -d '\r' |
  sed -n 's/^debug1: Reading configuration data //p' | while read -r file; do
  # shellcheck disable=SC3067 # every sh in use has -O
  if [ "$file" = /etc/ssh/ssh_config ] || [ -O "$file" ]; then continue; fi
  count=$((${count-0} + 1))
  (umask 077 && cat "$file" >"$copies.ssh-config.$count") &&
    echo "copy $copies.ssh-config.$count/.$(readlink -f "$file")"
done
