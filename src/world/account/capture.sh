# Starts the account's shell as a terminal would, and has it run $FARHAND_REPORT (report.sh).
# $1 is how: interactive, guarded, login or none.
# shellcheck shell=sh disable=SC2016,SC2153

exec 2>/dev/null
cd ~ || true
# Left by the xonsh that started our connection, this would forbid the next one to exec.
unset __ALIAS_STACK
# A profile starts tmux or screen only where it does not seem to be inside one.
[ "$1" != guarded ] || export TMUX=/dev/null,0,0 STY=0.none
# The report compares with these.
for farhand_name in $(list_names | command -p grep -Ev "$FARHAND_IGNORED"); do
  eval "export FARHAND_WAS_$farhand_name=\"=\$$farhand_name\""
done
FARHAND_WAS=$(list_limits)
export FARHAND_WAS

# Every shell, from csh to xonsh, passes this line on as it stands.
export FARHAND_CALL="/bin/sh -c 'eval \"\${FARHAND_REPORT}\"'"
farhand_report="exec $FARHAND_CALL" farhand_last=''
if [ "${SHELL##*/}" = bash ]; then
  export FARHAND_BEFORE_REPORT='eval "$FARHAND_LIST_FUNCTIONS"'
  farhand_report="$FARHAND_BEFORE_REPORT; $farhand_report"
  # A login bash reads .bashrc only if the profile says so.
  [ "$1" = login ] || grep -qs bashrc ~/.bash_profile ~/.bash_login ~/.profile ||
    farhand_last='[ ! -r ~/.bashrc ] || . ~/.bashrc;'
fi

# On its input, the line also reaches a shell that a start-up file has put in this one's place.
feed() { printf '\n%s\n' "$farhand_report" | "$SHELL" "$@"; }

farhand_guarded="$FARHAND_GUARD
farhand_read"
case $1:${SHELL##*/} in
  none:*) exec /bin/sh -c "$FARHAND_REPORT" ;;
  # csh takes -l only as its sole option, and elvish reads its file only when it has no command.
  *:*csh) feed -l ;;
  *:elvish) feed ;;
  login:*) exec "$SHELL" -l -c "$farhand_report" ;;
  interactive:*) exec "$SHELL" -l -i -c "$farhand_last $farhand_report" ;;
  guarded:zsh)
    exec "$SHELL" -f -l -i -c "$farhand_guarded ~/.zshenv; farhand_read /etc/zprofile /etc/zsh/zprofile
      farhand_read \"\${ZDOTDIR:-\$HOME}\"/.zprofile; farhand_read /etc/zshrc /etc/zsh/zshrc
      farhand_read \"\${ZDOTDIR:-\$HOME}\"/.zshrc; farhand_finish"
    ;;
  guarded:bash)
    exec "$SHELL" --noprofile -l -i -c "$farhand_guarded /etc/profile
      farhand_read ~/.bash_profile ~/.bash_login ~/.profile; $farhand_last farhand_finish"
    ;;
  guarded:sh | guarded:dash | guarded:ash | guarded:*ksh)
    exec "$SHELL" -i -c "$farhand_guarded /etc/profile; farhand_read ~/.profile; farhand_finish"
    ;;
  *) feed -l -i -c "$farhand_report" ;;
esac
