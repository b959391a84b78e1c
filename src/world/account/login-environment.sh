# Prints the environment that the account's own terminal would have, between two copies of $1.
# $2 is -i for an interactive shell, or empty where that has failed.
# shellcheck shell=sh

cd ~ || true
report="printf $1; /usr/bin/env -0 || /usr/bin/env; printf $1; umask; printf $1"
report="exec /bin/sh -c \"$report\" 2>/dev/null"
case ${SHELL##*/} in
  *csh)
    # csh takes -l only as its sole option, and has no 2>.
    echo "${report% *}" | "$SHELL" -l
    ;;
  bash)
    # A login bash reads .bashrc only if the profile says so.
    if [ -n "$2" ] && ! grep -qs bashrc ~/.bash_profile ~/.bash_login ~/.profile; then
      report="exec \"\$SHELL\" -i -c '$report'"
    fi
    exec "$SHELL" -l ${2:+"$2"} -c "$report"
    ;;
  *) exec "$SHELL" -l ${2:+"$2"} -c "$report" ;;
esac
