#!/bin/sh
# Joins this machine to a farhand hub. It needs no root, and changes only ~/.farhand-fleet and one
# entry that starts it at boot. The hub serves it inside braces, so a cut download runs nothing,
# and sets HUB, BASE, TOKEN, PIN, MACHINE_SH and BOOT_SH above it.
set -eu

fail() {
  echo "farhand: $*" >&2
  exit 1
}

has() { command -v "$1" >/dev/null 2>&1; }

install_hint() {
  if has apt-get; then
    echo 'sudo apt-get install openssh-server openssh-client'
  elif has dnf || has yum; then
    echo 'sudo yum install openssh-server openssh-clients'
  elif has apk; then
    echo 'sudo apk add openssh'
  elif has pacman; then
    echo 'sudo pacman -S openssh'
  elif has zypper; then
    echo 'sudo zypper install openssh'
  else
    echo "your system's package manager (or, without root: conda install -c conda-forge openssh)"
  fi
}

find_folder() {
  # cloud-init runs its commands with no HOME.
  [ -n "${HOME:-}" ] || HOME=$(unset HOME && bash -c 'echo ~')
  export HOME
  DIR=$(cd "$HOME" && pwd)/.farhand-fleet/$HUB
  case $DIR in *[\"\'\\%\$\`\&\<\>]*)
    fail "$DIR has a character that sshd or the boot entry would misread. Set HOME to another folder." ;;
  esac
}

check() {
  PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin
  # An update runs in a bare session, whose PATH may lack the OpenSSH that the first join found.
  # shellcheck source=/dev/null
  [ ! -f "$DIR/settings" ] || PATH=$PATH:$(. "$DIR/settings" && echo "${SSH%/*}:${SSHD%/*}")
  for program in sshd ssh ssh-keygen; do
    has "$program" || fail "$program is not installed. It need not run as a service.
Install it with: $(install_hint)
Then run the same line again."
  done
  has sha256sum || has shasum || fail 'neither sha256sum nor shasum is installed.'
  SSH=$(command -v ssh) SSHD=$(command -v sshd) USER=$(id -un)
  "$SSH" -G -F /dev/null -o KexAlgorithms=curve25519-sha256 relay >/dev/null 2>&1 ||
    fail "joining needs OpenSSH 7.4 or later, and this is $("$SSH" -V 2>&1)."
  curl -V | awk -F '[ .]' '{ exit !($2 * 100 + $3 >= 744) }' ||
    fail "joining needs curl 7.44 or later, to check the hub's key."
}

write_sshd_config() { # FOLDER
  cat >"$1/sshd_config" <<END
ListenAddress 127.0.0.1
HostKey "$1/host_key"
PidFile "$1/sshd.pid"
AuthorizedKeysFile "$1/authorized_keys"
AuthenticationMethods publickey
PermitUserEnvironment yes
# The folder is private, and a group-writable home must not lock the hub out.
StrictModes no
MaxSessions 100
MaxStartups 100
Subsystem sftp internal-sftp
# The hub's status probes would fill the log.
LogLevel FATAL
END
  # Every connection comes from loopback, so a penalty (9.8 on) would fall on all.
  add_if_known "$1" 'PerSourcePenalties no'
}

# Silence is not the test: Red Hat's sshd warns about any config without PAM.
add_if_known() {
  said=$("$SSHD" -t -f "$1/sshd_config" -o "$2" 2>&1) || return 0
  case $said in *Unsupported\ option*) ;; *) echo "$2" >>"$1/sshd_config" ;; esac
}

# Logs in to a throwaway copy of the private sshd, so that the invitation is not spent in vain.
try_login() { /bin/sh "$new/machine.sh" try "$1" >"$new/login.log" 2>&1; }

make_keys() {
  mkdir -p "${DIR%/*}"
  new=$(mktemp -d "$DIR.XXXXXX")
  trap 'rm -rf "$new"; rmdir "${DIR%/*}" 2>/dev/null || true' EXIT
  trap 'exit 130' INT TERM HUP
  [ "$(id -u)" != 0 ] || (umask 022 && mkdir -p /run/sshd 2>/dev/null) || true
  for key in tunnel_key host_key; do ssh-keygen -q -t ed25519 -N '' -C '' -f "$new/$key"; done
  write_sshd_config "$new"
  cp "$new/tunnel_key.pub" "$new/authorized_keys"
  echo "self $(cat "$new/host_key.pub")" >"$new/known_hosts"
  printf '%s' "$MACHINE_SH" >"$new/machine.sh"
  echo "SSH='$SSH' SSHD='$SSHD' UMASK=$user_umask" >"$new/settings"
  if try_login -tt; then return; fi
  # Without PAM, sshd turns away a root account whose password is locked.
  [ "$(id -u)" != 0 ] || try_login -T || add_if_known "$new" 'UsePAM yes'
  try_login -T || fail "a private sshd does not let $USER in here:
$(cat "$new/login.log")"
  try_login -tt || echo 'Warning: terminals will not work on this machine. Commands and files will.'
}

public_key() { cut -d' ' -f2 "$1.pub"; }

# Sets answer. The address goes on stdin, to keep the token out of the process list.
call() {
  route=$1
  shift
  # A request outlives a restart of the hub or the relay, so wait for as long as it does.
  if [ "$route" = wait ]; then tries=600; else tries=20; fi
  while [ $((tries -= 1)) -ge 0 ]; do
    if answer=$(echo "url = \"$BASE/$TOKEN/$route\"" |
      curl -q -gsSk --pinnedpubkey "sha256//$PIN" -m 60 -K - -d '' "$@" 2>"$new/curl.log"); then
      case $answer in refused\ *) fail "${answer#refused }" ;; esac
      return
    elif [ $? = 90 ]; then
      fail 'the server that answered is not the hub that made this invitation.'
    fi
    [ "${warned:-}" ] || echo 'The hub does not answer. Trying again...' >&2
    warned=yes
    sleep 3
  done
  fail "the hub does not answer: $(cat "$new/curl.log")"
}

# The machine works it out for itself, so it matches only if the hub got these very keys.
pairing_code() {
  printf '%s\n' "$PIN" "$TOKEN" "$tunnel_key" "$host_key" "$USER" "$1" |
    if has sha256sum; then sha256sum; else shasum -a 256; fi |
    tr a-f A-F | sed 's/^\(.....\)\(.....\).*/\1-\2/'
}

enrol() {
  tunnel_key=$(public_key "$new/tunnel_key") host_key=$(public_key "$new/host_key")
  os=$(sed -n 's/^PRETTY_NAME="*\([^"]*\).*/\1/p' /etc/os-release 2>/dev/null) || true
  [ "$(uname -s)" != Darwin ] || os="macOS $(sw_vers -productVersion)"
  call enrol --data-urlencode "tunnelKey=$tunnel_key" --data-urlencode "hostKey=$host_key" \
    --data-urlencode "user=$USER" --data-urlencode "hostname=$(uname -n)" \
    --data-urlencode "os=${os:-$(uname -s)} $(uname -m)" \
    --data-urlencode "earlierKey=$(public_key "$DIR/tunnel_key" 2>/dev/null)"
  enrolment=${answer%% *}
  case $enrolment in
    known) echo 'This machine has joined before, and keeps its identity. (On a copy, leave first.)' ;;
    pending)
      printf '\n    Pairing code:  %s\n\n' "$(pairing_code "${answer#* }")"
      echo "Type it on the hub's Fleet page, or run there: farhand approve <code>"
      echo 'Waiting for approval...'
      ;;
  esac
  answer=waiting
  while [ "$answer" = waiting ]; do call wait --data-urlencode "tunnelKey=$tunnel_key"; done
  read -r verdict name slot relay_host relay_port relay_key hub_key <<END
$answer
END
  [ "$verdict" = approved ] || fail "the hub gave an answer that this script does not know: $answer"
}

install() {
  # When joining again, this may be running in a session that it is about to cut.
  trap '' HUP PIPE
  if [ -f "$DIR/settings" ]; then
    /bin/sh "$DIR/boot.sh" remove
    /bin/sh "$DIR/machine.sh" stop
  fi
  # What the hub started under an identity that it has revoked must not live on under the new one.
  if [ "$enrolment" != known ] && rm "$DIR/lease" 2>/dev/null; then sleep 3; fi
  mkdir -p "$DIR"
  [ "$enrolment" = known ] || mv "$new"/tunnel_key* "$new"/host_key* "$DIR"
  cd "$DIR"
  sed "s|$(basename "$new")/|$HUB/|" "$new/sshd_config" >sshd_config
  echo "environment=\"FARHAND_LEASE_FILE=$DIR/lease\" ssh-ed25519 $hub_key" >authorized_keys
  echo "relay ssh-ed25519 $relay_key" >known_hosts
  cat >ssh_config <<END
HostName $relay_host
Port $relay_port
User farhand-machine
IdentityFile tunnel_key
IdentitiesOnly yes
IdentityAgent none
HostKeyAlias relay
UserKnownHostsFile known_hosts
GlobalKnownHostsFile /dev/null
StrictHostKeyChecking yes
CheckHostIP no
# Cheap, for when a whole fleet logs in at once. The sessions inside have their own.
KexAlgorithms curve25519-sha256
BatchMode yes
ControlPath control
ConnectTimeout 20
ServerAliveInterval 5
ServerAliveCountMax 2
END
  mv "$new/machine.sh" machine.sh
  printf '%s' "$BOOT_SH" >boot.sh
  printf '#!/bin/sh\nexec /bin/sh "%s/machine.sh" leave\n' "$DIR" >leave
  chmod 700 machine.sh leave
  echo "NAME=$name SLOT=$slot RELAY_HOST=$relay_host RELAY_PORT=$relay_port" \
    "$(cat "$new/settings")" >settings
  boot=$(/bin/sh ./boot.sh install)
}

main() {
  user_umask=$(umask)
  umask 077
  find_folder
  check
  make_keys
  enrol
  install
  call confirm --data-urlencode "tunnelKey=$tunnel_key"
  if [ "$answer" = online ]; then
    echo "Joined as $name. The hub can now log in here as $USER."
  else
    echo "Approved as $name, but the hub cannot reach this machine yet. It keeps trying."
    /bin/sh ./machine.sh status || true
  fi
  printf '%s\nTo remove it all: %s\n' "$boot" "$DIR/leave"
  [ "$answer" = online ]
}

main </dev/null
