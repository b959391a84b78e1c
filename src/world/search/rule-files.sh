# shellcheck shell=sh disable=SC2034
# Finds the ignore files that ripgrep obeys, and calls `rules file name` for each.
# A Jujutsu repository has no such file, so its first argument is empty.

rule_file() {
  [ -e "$1" ] || return 0
  case $1 in
    */.jj) [ -e "${1%jj}git" ] || rules '' "${1%jj}git" ;;
    */.git)
      common=$1
      # A linked work tree shares the main one's excludes.
      git=
      [ ! -f "$1" ] || IFS=' ' read -r _ git <"$1"
      case $git in /*) ;; *) git=${1%.git}$git ;; esac
      if [ -f "$1" ] && [ -f "$git/commondir" ]; then
        read -r common <"$git/commondir"
        case $common in .*) common=$git/$common ;; esac
      fi
      rules "$common/info/exclude" "$1"
      ;;
    *) rules "$1" "$1" ;;
  esac
}

rules_from_above() {
  config=${XDG_CONFIG_HOME:-$HOME/.config}/git
  global=
  for file in "$HOME/.gitconfig" "$config/config"; do
    [ -n "$global" ] || [ ! -r "$file" ] ||
      global=$(sed -n '/^[[:space:]]*[Ee][Xx][Cc][Ll][Uu][Dd][Ee][Ss][Ff][Ii][Ll][Ee][[:space:]]*=/{
        s/^[^=]*=[[:space:]]*//;s/["[:space:]]*$//;p;q
      }' "$file")
  done
  global_as_written=$global
  global=${global#\"}
  case $global in \~*) global=$HOME${global#?} ;; esac
  rules "${global:-$config/ignore}" ''
  folder=${PWD%/}
  while :; do
    for name in .git .jj .gitignore .ignore .rgignore; do rule_file "$folder/$name"; done
    [ -n "$folder" ] || break
    folder=${folder%/*}
  done
}
