# Starts a runner, once each word of the form kind:path before "--" has become what the path calls
# for at this moment. All Linux runners take these options of bubblewrap's.
# shellcheck shell=sh

IFS='' farhand_stage=options
for farhand_word; do
  shift
  farhand_path=${farhand_word#*:}
  case $farhand_stage:$farhand_word in
    options:make:*) [ -e "$farhand_path" ] || command -p mkdir -m 700 "$farhand_path" 2>/dev/null ;;
    options:write:*) [ ! -e "$farhand_path" ] || set -- "$@" --bind "$farhand_path" "$farhand_path" ;;
    options:devices:*)
      for farhand_path in $farhand_path; do
        [ ! -e "$farhand_path" ] || set -- "$@" --dev-bind "$farhand_path" "$farhand_path"
      done
      ;;
    options:hide:*)
      if [ -L "$farhand_path" ]; then
        continue
      elif [ -d "$farhand_path" ]; then
        set -- "$@" --tmpfs "$farhand_path" --remount-ro "$farhand_path"
      elif [ -e "$farhand_path" ]; then
        set -- "$@" --ro-bind /dev/null "$farhand_path"
      fi
      ;;
    # A file, then /./, then the path at which to show it.
    options:show:*)
      if [ -e "${farhand_path%%/./*}" ] && [ -e "/${farhand_path#*/./}" ]; then
        set -- "$@" --ro-bind "${farhand_path%%/./*}" "/${farhand_path#*/./}"
      fi
      ;;
    options:--) farhand_stage=rest && set -- "$@" -- ;;
    *) set -- "$@" "$farhand_word" ;;
  esac
done
exec "$@"
