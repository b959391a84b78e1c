#!/bin/sh
# Runs a command with the oldest or newest OpenSSH to be had, as the client and as the test machines' server.
# Usage: with-openssh.sh oldest|newest COMMAND...
# The oldest is Debian 11's, and the newest conda-forge's. Both go under .cache/.
set -eu
cd "$(dirname "$0")/.."
root=$PWD/.cache/openssh-$1

# name program [options]
wrap() {
  printf '#!/bin/sh\nLD_LIBRARY_PATH="%s" exec "%s" %s "$@"\n' "$libraries" "$2" "${3-}" >"$root/path/$1"
  chmod +x "$root/path/$1"
}

debian_11() {
  apt-get -qq -o Dir::Etc::SourceList="$root/sources.list" -o Dir::Etc::SourceParts=- \
    -o Dir::State::lists="$root/lists" -o Dir::Cache="$root" -o APT::Sandbox::User="$(id -un)" "$@"
}

get_oldest() {
  mkdir -p "$root/lists/partial" "$root/path"
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m 1 '/debian/$')
  echo "deb $mirror bullseye main" >"$root/sources.list"
  debian_11 update
  for package in openssh-client openssh-server libssl1.1 libwrap0; do
    (cd "$root" && debian_11 download "$package/bullseye" && dpkg-deb --extract "$package"_*.deb .)
  done
  libraries=$(echo "$root"/usr/lib/*-linux-*)
  wrap sshd "$root/usr/sbin/sshd"
  wrap ssh "$root/usr/bin/ssh"
}

get_newest() {
  [ -d "$root/bin" ] || micromamba create --quiet --yes --prefix "$root" --channel conda-forge openssh
  mkdir -p "$root/path"
  libraries=
  # The tests fail many logins on purpose, all from one address.
  wrap sshd-without-pam "$root/bin/sshd" '-o PerSourcePenalties=no'
  # This build has no PAM, so a test machine that wants it keeps the system's server.
  cat >"$root/path/sshd" <<END
#!/bin/sh
! grep -q 'UsePAM yes' /run/machine/extra_config || exec /usr/sbin/sshd "\$@"
mkdir -p /var/empty
exec "$root/path/sshd-without-pam" "\$@"
END
  chmod +x "$root/path/sshd"
  wrap ssh "$root/bin/ssh"
}

[ -e "$root/path/ssh" ] || case $1 in
  oldest) get_oldest ;;
  newest) get_newest ;;
  *) echo 'Usage: with-openssh.sh oldest|newest COMMAND...' >&2 && exit 2 ;;
esac
shift
export PATH="$root/path:$PATH" SSHD="$root/path/sshd"
ssh -V
exec "$@"
