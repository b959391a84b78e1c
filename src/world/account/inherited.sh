# What a process passes on to its children. This goes before capture.sh and report.sh.
# shellcheck shell=sh disable=SC3045

# A line of a value may look like another variable, and must not be taken for one.
list_names() {
  command -p env | LC_ALL=C command -p sed -n 's/^\([A-Za-z_][A-Za-z0-9_]*\)=.*/\1/p' |
    while read -r farhand_name; do eval "[ -z \"\${$farhand_name+set}\" ] || echo $farhand_name"; done
}

# As lines of sh. dash calls the limit on processes -p, and other shells -u.
list_limits() {
  for farhand_kind in S H; do
    for farhand_limit in c d f l m n p s t u v; do
      printf 'ulimit -%s -%s ' "$farhand_kind" "$farhand_limit"
      ulimit "-$farhand_kind" "-$farhand_limit" || echo
    done
  done
}
