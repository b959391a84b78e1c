#!/bin/sh
# Starts machine.sh now and at boot, by the best means here, and says what that really gives.
# usage: boot.sh install | remove
set -u
cd "$(dirname "$0")" || exit
DIR=$PWD
SERVICE=farhand-fleet-${DIR##*/}
USER=$(id -un)
UID_NUMBER=$(id -u)

if [ "$UID_NUMBER" = 0 ]; then
  SCOPE=--system TARGET=multi-user.target UNIT=/etc/systemd/system/$SERVICE.service
  DOMAIN=system PLIST=/Library/LaunchDaemons/$SERVICE.plist
else
  SCOPE=--user TARGET=default.target UNIT=$HOME/.config/systemd/user/$SERVICE.service
  DOMAIN=gui/$UID_NUMBER PLIST=$HOME/Library/LaunchAgents/$SERVICE.plist
  # systemctl finds the user's manager by this, which su, sudo and the private sshd do not set.
  runtime=/run/user/$UID_NUMBER
  [ ! -d "$runtime" ] || export XDG_RUNTIME_DIR="$runtime"
fi

quietly() { "$@" >/dev/null 2>&1; }

has_systemd() { quietly systemctl "$SCOPE" show-environment; }

# Without linger, a user's services end at logout and do not start at boot.
lingers() {
  [ "$UID_NUMBER" != 0 ] || return 0
  [ "$(loginctl show-user "$USER" -p Linger 2>/dev/null)" = Linger=yes ]
}

try_to_linger() {
  if lingers; then return; fi
  # The note lets `leave` undo this, and only this.
  quietly loginctl --no-ask-password enable-linger "$USER" && lingers && : >enabled-linger
}

# Under root's plain service, sshd lands in SELinux's sshd_t, which cannot bind our port. This is
# the context of root's own login.
selinux_line() {
  [ "$UID_NUMBER" = 0 ] && quietly selinuxenabled || return 0
  echo 'SELinuxContext=-unconfined_u:unconfined_r:unconfined_t:s0-s0:c0.c1023'
}

install_unit() {
  mkdir -p "${UNIT%/*}" && cat >"$UNIT" <<END || return
[Unit]
Description=farhand fleet tunnel

[Service]
ExecStart=/bin/sh "$DIR/machine.sh" run
Restart=on-failure
RestartSec=5
# Jobs that the hub started here must outlast a restart of the tunnel.
KillMode=process
$(selinux_line)
[Install]
WantedBy=$TARGET
END
  quietly systemctl "$SCOPE" daemon-reload && quietly systemctl "$SCOPE" enable --now "$SERVICE"
}

install_plist() {
  mkdir -p "${PLIST%/*}" && cat >"$PLIST" <<END || return
<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0"><dict>
  <key>Label</key><string>$SERVICE</string>
  <key>ProgramArguments</key>
  <array><string>/bin/sh</string><string>$DIR/machine.sh</string><string>run</string></array>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>AbandonProcessGroup</key><true/>
  <key>ProcessType</key><string>Interactive</string>
</dict></plist>
END
  chmod 644 "$PLIST"
  # With nobody at the screen there is no gui domain. The agent then loads at the next login.
  quietly launchctl bootstrap "$DOMAIN" "$PLIST" || /bin/sh ./machine.sh start
}

# As bytes: in a UTF-8 locale, grep drops each line that is in another encoding.
other_cron_lines() { crontab -l 2>/dev/null | LC_ALL=C grep -Fv "# $SERVICE"; }

install_cron() {
  { cat /proc/[0-9]*/comm || ps -A -o comm=; } 2>/dev/null | grep -Eq '(^|/)crond?$' || return
  quietly command -v crontab || return
  others=$(other_cron_lines)
  {
    [ -z "$others" ] || printf '%s\n' "$others"
    echo "@reboot /bin/sh '$DIR/machine.sh' start # $SERVICE"
  } | quietly crontab -
}

install() {
  if [ "$(uname -s)" = Darwin ] && install_plist; then
    if [ "$UID_NUMBER" = 0 ]; then
      echo 'It starts at boot (launchd).'
    else
      echo "It starts when $USER logs in at the screen (launchd), NOT at boot."
    fi
    echo 'macOS keeps it out of Documents, Desktop and Downloads. Work in another folder, or add'
    echo '/bin/sh to System Settings > Privacy & Security > Full Disk Access, and restart this Mac.'
  elif has_systemd && try_to_linger && install_unit; then
    echo 'It starts at boot (systemd).'
  elif install_cron; then
    /bin/sh ./machine.sh start
    echo 'It starts at boot (cron).'
  elif has_systemd && install_unit; then
    echo "It runs only while $USER is logged in, and will NOT start at boot."
    echo "To change that: sudo loginctl enable-linger $USER"
  else
    /bin/sh ./machine.sh start
    echo 'It will NOT start at boot: there is no systemd, launchd or cron for this account.'
    echo "After a reboot, run: sh '$DIR/machine.sh' start"
  fi
}

remove() {
  if [ -f "$UNIT" ]; then
    quietly systemctl "$SCOPE" disable --now "$SERVICE"
    rm -f "$UNIT" "${UNIT%/*}/$TARGET.wants/$SERVICE.service"
    quietly systemctl "$SCOPE" daemon-reload
    if [ "$UID_NUMBER" != 0 ]; then
      quietly rmdir "${UNIT%/*}/$TARGET.wants"
      (cd "$HOME" && quietly rmdir -p .config/systemd/user)
    fi
  fi
  if [ -f "$PLIST" ]; then
    quietly launchctl bootout "$DOMAIN/$SERVICE"
    rm -f "$PLIST"
  fi
  if crontab -l 2>/dev/null | grep -Fq "# $SERVICE"; then
    if others=$(other_cron_lines); then printf '%s\n' "$others" | crontab -; else crontab -r; fi
  fi
}

case ${1:-} in
  install | remove) "$1" ;;
  *)
    echo 'usage: boot.sh install | remove' >&2
    exit 2
    ;;
esac
