# Writing and deleting. Each first checks that the file is still as the hub saw it.
# shellcheck shell=sh disable=SC2154,SC2094

# What `put` and `delete` return, besides 0 for done and 1 for failed with nothing changed.
status_changed=9 status_torn=8

op_put() { report put; }

op_delete() { report delete; }

# Parts: the status, what was printed, and a look at the path as it is now.
report() {
  outcome=$("$1" 2>&1)
  part "$?"
  part "$outcome"
  op_look
}

leads_to_real() {
  locate "$arg_path" 2>/dev/null
  [ "$real" = "$arg_real" ]
}

# path guard checksum. The guard is empty, "absent", or the stamp that the file must still have.
meets_guard() {
  case $2 in
    '') [ ! -d "$1" ] ;;
    absent) [ ! -e "$1" ] && [ ! -L "$1" ] ;;
    *) { [ -z "$3" ] || [ "$(checksum "$1")" = "$3" ]; } && [ "$(stamp_of "$1")" = "$2" ] ;;
  esac 2>/dev/null
}

delete() {
  leads_to_real && meets_guard "$real" "$arg_guard" "$arg_checksum" || return "$status_changed"
  rm -f "$real"
}

# Prints the new file's stamp.
put() {
  leads_to_real || return "$status_changed"
  temp=$arg_temp
  # An interrupted put leaves nothing behind.
  trap 'rm -f "$temp"; exit 1' HUP PIPE TERM
  stage_and_publish && return
  status=$?
  [ "$status" = "$status_torn" ] || rm -f "$temp"
  return "$status"
}

guards_hold() {
  meets_guard "$real" "$arg_guard" "$arg_checksum" || return
  [ -z "$arg_basis" ] || [ "$arg_basis" = "$real" ] || meets_guard "$arg_basis" "$arg_basis_guard"
}

stage_and_publish() {
  [ -d "${real%/*}/" ] || case $arg_guard in
    '' | absent) (umask "${arg_umask:-$account_umask}" && exec mkdir -p "${real%/*}") || return ;;
    *) return "$status_changed" ;;
  esac
  [ -n "$arg_basis" ] || umask "${arg_umask:-$account_umask}"
  if ! stage && ! stage_elsewhere; then
    guards_hold || return "$status_changed"
    return 1
  fi
  if [ "$arg_basis" = "$real" ] && [ -e "$real" ]; then replace; else create; fi
}

# A file may be ours to write in a folder that is not.
stage_elsewhere() {
  [ "$arg_basis" = "$real" ] && [ ! -e "$temp" ] && [ -n "$arg_spare" ] && temp=$arg_spare && stage
}

# Writes the whole new file as $temp, which gets its attributes before it has anything to show.
stage() {
  set -C
  {
    has_attributes=''
    [ -z "$arg_basis" ] || [ "$temp" != "$arg_temp" ] || copy_attributes 2>/dev/null
    [ "$arg_keep_head" = 0 ] || head -c "$arg_keep_head" "$arg_basis"
    print_payload
    [ "$arg_keep_from" = 0 ] || tail -c "+$arg_keep_from" "$arg_basis"
    dd conv=fsync count=0 2>/dev/null || [ "$tools" != gnu ]
  } >"$temp" || return
  staged=$(stamp_of "$temp")
  # A full disk can cut a write short without a word.
  [ "${staged%% *}" = "$arg_size" ] || { echo 'No space left on device' && return 1; }
}

# BusyBox can neither copy access lists and extended attributes, nor see that there are none.
copy_attributes() {
  case $tools in
    gnu) cp --attributes-only --preserve=mode,ownership,xattr "$arg_basis" "$temp" && has_attributes=yes ;;
    bsd)
      cp -p "$arg_basis" "$temp" && has_attributes=yes
      while_writable "$temp" truncate_to "$temp" 0
      ;;
  esac
  [ -n "$has_attributes" ] || chmod "$arg_mode" "$temp"
}

create() {
  guards_hold || return "$status_changed"
  if [ "$arg_guard" = absent ] && ln "$temp" "$real" 2>/dev/null; then
    rm -f "$temp"
  else
    # Not every file system has hard links.
    [ "$arg_guard" != absent ] || guards_hold || return "$status_changed"
    mv -f "$temp" "$real" || return 1
  fi
  printf %s "$staged"
}

replace() {
  can_rename=$has_attributes
  [ -z "$can_rename" ] || listed_alike "$temp" "$real" || can_rename=''
  guards_hold || return "$status_changed"
  # A file that is a mount point cannot be renamed over.
  if [ -n "$can_rename" ] && mv -f "$temp" "$real" 2>/dev/null; then
    printf %s "$staged"
  else
    trap '' HUP INT PIPE TERM
    while_writable "$real" overwrite 3<"$temp" 4<"$temp" || return
    rm -f "$temp"
    stamp_of "$real"
  fi
}

# Mode, access list, number of links, owner and group. cp says nothing when it may not set an owner.
listed_alike() {
  # shellcheck disable=SC2012 # no stat tells of an access list
  ls -dnq "$@" | {
    read -r mode links owner group _
    first="$mode $links $owner $group"
    read -r mode links owner group _
    [ "$first" = "$mode $links $owner $group" ]
  }
}

# Copies the staged file, open as 3 and 4, into the old one. It grows the file first, so that a
# full disk can be undone. Nothing is printed on the way: the link may be gone.
overwrite() {
  [ -w "$real" ] || { echo 'Permission denied' && return 1; }
  old=$(stamp_of "$real") && old_size=${old%% *} || return 1
  if ! complaint=$({ tail -c "+$((old_size + 1))" <&3 >>"$real"; } 2>&1); then
    truncate_to "$real" "$old_size"
    echo "$complaint" && return 1
  fi
  if ! complaint=$(dd of="$real" bs=65536 conv=notrunc 2>&1 <&4) || ! truncate_to "$real" "$arg_size"; then
    printf %s "$temp"
    return "$status_torn"
  fi
  dd of="$real" conv=notrunc,fsync count=0 2>/dev/null || true
}

truncate_to() { dd if=/dev/null of="$1" bs=1 seek="$2" 2>/dev/null; }

# file command...: dsh edits a read-only file of our own, and it stays read-only.
while_writable() {
  file=$1
  shift
  # shellcheck disable=SC3067 # every sh in use has -O
  if [ -w "$file" ] || [ ! -O "$file" ]; then
    "$@"
  else
    chmod u+w "$file" || return 1
    "$@"
    result=$?
    chmod u-w "$file"
    return "$result"
  fi
}
