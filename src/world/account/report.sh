# Runs in the terminal's environment, and saves it on the machine as files for sh and bash to read.
# The hub is told the names of the variables, and only the values that $FARHAND_TOLD matches.
# shellcheck shell=sh disable=SC2016,SC3045

# Only what the start-up files changed is saved, so that the rest follows each new connection.
print_changes() (
  echo "umask $farhand_umask"
  farhand_limits=$(list_limits)
  [ "$farhand_limits" = "$FARHAND_WAS" ] || printf '%s\n' "$farhand_limits"
  farhand_dropped=$(list_names | command -p grep -E "$FARHAND_TOLD|$FARHAND_IGNORED")
  for farhand_name in $(list_names); do
    eval "[ \"\${$farhand_name+=}\$$farhand_name\" != \"\${FARHAND_WAS_$farhand_name-}\" ]" ||
      farhand_dropped="$farhand_dropped $farhand_name"
  done
  [ -z "${BASH_VERSION-}" ] || export -n SHELLOPTS BASHOPTS
  for farhand_name in $farhand_dropped OLDPWD; do command unset "$farhand_name"; done
  export -p && echo true
)

# This fails once the start-up files have changed.
print_check() {
  farhand_now=$(eval "$FARHAND_STAMP" | command -p sed "s/'/'\"'\"'/g")
  printf '%s\n' "[ \"\$($FARHAND_STAMP)\" = '$farhand_now' ]"
}

# bash reads this as its BASH_ENV. Another shell's functions are not in its language, but conda has
# a file for bash.
print_functions() {
  printf '%s\n' 'unset BASH_ENV; shopt -s extglob' \
    "$(command -p cat "$FARHAND_FUNCTIONS.listed")" \
    'shopt -u extglob' \
    '[ -z "${CONDA_EXE-}" ] || declare -F conda >/dev/null ||' \
    '. "${CONDA_EXE%/*/*}/etc/profile.d/conda.sh" 2>/dev/null' \
    "$(export -p | command -p grep '^export BASH_ENV=')" \
    '[ ! -r "${BASH_ENV-}" ] || . "$BASH_ENV"'
}

exec 2>/dev/null
set +aCefu
farhand_umask=$(umask)
umask 077

printf '%s<' "$FARHAND_MARKER"
list_names | command -p sed 's/^/name /'
for farhand_name in $(list_names | command -p grep -E "$FARHAND_TOLD"); do
  eval "printf 'value %s=%s\n' $farhand_name \"\$$farhand_name\""
done
echo "umask $farhand_umask"
command -p locale -a | LC_ALL=C command -p sed -n 's/.*[Uu][Tt][Ff]-*8.*/locale &/p'
if [ -n "$FARHAND_SAVED" ]; then
  print_changes >"$FARHAND_SAVED" && print_check >"$FARHAND_SAVED.check" && echo 'saved variables'
  if [ -s "$FARHAND_FUNCTIONS.listed" ] || [ -n "${CONDA_EXE-}" ]; then
    print_functions >"$FARHAND_FUNCTIONS" && echo 'saved functions'
  fi
fi
printf '%s>' "$FARHAND_MARKER"
