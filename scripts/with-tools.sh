#!/bin/sh
# Gets whatever is missing, then runs the given command with it on PATH.
# Usage: with-tools.sh LEVEL COMMAND...   Each level includes those before it:
#   code    a Node that dsh accepts, and the dev dependencies
#   remote  dsh, ssh, sshd and bubblewrap
#   all     the shells, tool sets and browser that the tests use
# Everything goes under .cache/, except that root installs Debian packages other than sshd.
set -eu
cd "$(dirname "$0")/.."
cache=$PWD/.cache
PATH=$PWD/node_modules/.bin:$cache/node/bin:$cache/bin:$PATH:/usr/sbin:/sbin:$cache/powershell/bin

# program:package. A test machine sees only the system's own programs, so some go by path.
REMOTE_PROGRAMS='ssh:openssh-client bwrap:bubblewrap'
TEST_PROGRAMS='rg:ripgrep busybox:busybox bsdtar:libarchive-tools fish:fish zsh:zsh tcsh:tcsh
  git:git curl:curl rsync:rsync zstd:zstd ip:iproute2 nft:nftables ps:procps useradd:passwd
  systemd-analyze:systemd shellcheck:shellcheck /usr/bin/perl:perl-base /usr/bin/python3:python3
  tmux:tmux screen:screen /usr/bin/xonsh:xonsh elvish:elvish sudo:sudo
  podman:podman runc:runc bindfs:bindfs fusermount3:fuse3 script:bsdutils
  setfacl:acl setfattr:attr'

say() { echo "set-up: $*" >&2; }
have() { command -v "$1" >/dev/null 2>&1; }

from_conda() {
  say "getting $2 from conda-forge"
  micromamba create --quiet --yes --prefix "$cache/$1" --channel conda-forge "$2" >&2
}

node_fits() {
  have node && node -e 'const [major, minor] = process.versions.node.split(".").map(Number)
    process.exitCode = major >= 24 || (major === 22 && minor >= 19) ? 0 : 1'
}

get_node() {
  node_fits && return
  if have micromamba; then
    from_conda node nodejs=24
  else
    say 'getting Node 24 from npm'
    npm install --silent --global --prefix "$cache/node" node@24 >&2
  fi
  hash -r
}

get_dev_dependencies() {
  cmp -s package-lock.json node_modules/.installed-lock.json && return
  say 'installing the dev dependencies'
  npm ci --silent --include=dev >&2
  cp package-lock.json node_modules/.installed-lock.json
}

# With pnpm, in a folder of its own: npm takes over ten minutes to resolve dsh's peers.
get_dsh() {
  cmp -s scripts/dsh/pnpm-lock.yaml "$cache/dsh/installed-lock.yaml" && return
  say 'installing dsh'
  mkdir -p "$cache/dsh"
  cp scripts/dsh/* "$cache/dsh"
  (cd "$cache/dsh" && pnpm install --silent --frozen-lockfile >&2)
  cp scripts/dsh/pnpm-lock.yaml "$cache/dsh/installed-lock.yaml"
}

# Package lists and downloads of our own, so that it needs no root.
private_apt() {
  mkdir -p "$cache/apt/lists/partial" "$cache/apt/archives/partial"
  apt-get -qq -o Dir::State::lists="$cache/apt/lists" -o Dir::Cache="$cache/apt" \
    -o Debug::NoLocking=true -o APT::Sandbox::User="$(id -un)" "$@" >&2
}

# Makes PROGRAM runnable from its Debian PACKAGE without installing it, so no service starts.
unpack() {
  say "unpacking $2 under .cache/"
  private_apt update
  private_apt install --yes --reinstall --download-only --no-install-recommends "$2"
  root=$cache/debian
  for archive in "$cache"/apt/archives/*.deb; do dpkg-deb --extract "$archive" "$root"; done
  program=$root/usr/bin/$1
  options=
  if [ "$1" = sshd ]; then
    program=$root/usr/sbin/sshd
    # From OpenSSH 9.8 on, sshd starts helpers by their installed paths.
    for helper in Session:session Auth:auth; do
      path=$root/usr/lib/openssh/sshd-${helper#*:}
      [ ! -e "$path" ] || options="$options -o 'Sshd${helper%:*}Path \"$path\"'"
    done
  fi
  libraries=$(printf '%s:' "$root"/usr/lib/*-linux-* "$root"/lib/*-linux-*)
  printf '#!/bin/sh\nLD_LIBRARY_PATH="%s" exec "%s"%s "$@"\n' \
    "${libraries%:}" "$program" "$options" >"$cache/bin/$1"
  chmod +x "$cache/bin/$1"
}

is_debian_root() { [ "$(id -u)" = 0 ] && have apt-get; }

install_missing() {
  packages=
  for pair in $1; do have "${pair%:*}" || packages="$packages ${pair#*:}"; done
  [ -n "$packages" ] && is_debian_root || return 0
  say "installing Debian packages:$packages"
  apt-get -qq update >&2
  # shellcheck disable=SC2086
  DEBIAN_FRONTEND=noninteractive apt-get -qq install --yes --no-install-recommends $packages \
    >"$cache/apt.log" || say "could not install:$packages"
}

get_remote_programs() {
  install_missing "$REMOTE_PROGRAMS"
  for pair in sshd:openssh-server ssh:openssh-client ssh-keygen:openssh-client; do
    have "${pair%:*}" && continue
    if have apt-get; then
      unpack "${pair%:*}" "${pair#*:}"
    elif have micromamba; then
      from_conda openssh openssh
      ln -sf "$cache"/openssh/bin/ssh* "$cache/bin"
    else
      say "${pair%:*} is missing. Install OpenSSH's client and server; no service has to run."
      exit 1
    fi
  done
  if ! have bwrap && have apt-get; then unpack bwrap bubblewrap; fi
  # Root's sshd needs these. A test machine has its own, but a container may refuse us one.
  if is_debian_root && ! unshare --mount true 2>/dev/null; then
    id sshd >/dev/null 2>&1 || useradd --system --shell /bin/false sshd
    mkdir -p /run/sshd
  fi
}

# What cannot be had is left out, and the tests that need it say so.
get_test_programs() {
  install_missing "$TEST_PROGRAMS"
  install_missing chromium:chromium
  if ! have pwsh && have micromamba; then from_conda powershell powershell=7; fi
}

level=$1
shift
mkdir -p "$cache/bin"
get_node
get_dev_dependencies
if [ "$level" != code ]; then
  get_dsh
  get_remote_programs
fi
if [ "$level" = all ]; then get_test_programs; fi
exec "$@"
