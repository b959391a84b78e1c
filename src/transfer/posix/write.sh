# The steps of a batch: see commit/batch.ts. Names start with "." and are relative to the root.
# shellcheck shell=sh disable=SC2154

# Arguments: the root, and its mode if it is new. The hub has defined close, which runs at any exit.
begin() {
  root=$1
  if [ ! -d "$root" ]; then
    mkdir -p -- "${root%/*}/"
    mkdir -p ${2:+-m "$2"} -- "$root"
  fi
  enter "$root"
  trap finish EXIT
  finish_at_signals
}

# A bare exit would not do: bash can take a signal as it enters the EXIT trap, and then leaves that.
finish_at_signals() { trap 'finish; exit 1' HUP INT PIPE TERM; }

finish() {
  trap '' HUP INT PIPE TERM
  trap - EXIT
  enter "$root"
  close
}

verify() {
  for folder; do
    [ "$folder" = . ] || enter "${root%/}/${folder#./}"
  done
  enter "$root"
}

stage() {
  for folder; do
    folder=${folder%/*}
    [ -w "$folder" ] || fail "$root${folder#.}: this folder is not writable"
  done
  mkdir -m 700 "$@"
}

# The archive's last member is $1.
extract() {
  tar -xpof -
  [ -e "$1" ] || fail 'the transfer was cut short'
}

# The same for an archive that holds the end of a staged file.
# Arguments: that file, its whole size, its mode, and touch's option and value for its time.
extend() {
  tar -xOf - >>"$1"
  [ "$(($(wc -c <"$1")))" = "$2" ] || fail 'the transfer was cut short'
  chmod "$3" "$1"
  touch -m "$4" "$5" "$1"
}

# Arguments: the new name and the old one. A failure costs only the bytes of a part.
carry() {
  if [ -f "$2" ] && [ ! -L "$2" ] && chmod 600 "$2" && rm -f "$1"; then mv "$2" "$1" || :; fi
}

set_mode() {
  mode=$1
  shift
  for name; do
    [ ! -L "$name" ] || fail "$name changed during the copy"
  done
  chmod "$mode" "$@"
}

has_access_list() {
  case $nl$(ls -ldn "$@" 2>/dev/null) in
    *"$nl"-?????????+*) ;;
    *) return 1 ;;
  esac
}

# Arguments: the stages' name, then the old files.
keep_access_lists() {
  stage=$1
  shift
  [ "$tools" = gnu ] && has_access_list "$@" || return 0
  for name; do
    has_access_list "$name" || continue
    staged=${name%/*}/$stage/${name##*/}
    chmod u+w "$staged"
    cp --attributes-only --preserve=mode "$name" "$staged"
  done
}

# Only a folder's owner may set its time, which is no reason to fail.
set_time() { touch -cmt "$@" 2>/dev/null || :; }

# Arguments: a staged file, its mode, and the file whose bytes go before its own.
prepend() {
  spare=${1%/*}/.farhand-stage-spare
  cat "$3" "$1" >"$spare"
  chmod "$2" "$spare"
  touch -r "$1" "$spare"
  mv -f "$spare" "$1"
}

# Tells the hub what became of a name: "unexpected", "failed" and why, or "rewritten" and its state.
report() { printf '%s\0' "$1" "$2" "${3-}"; }

exists() { [ -e "$1" ] || [ -L "$1" ]; }

# Arguments: a name, and "absent", "anything" or the "<size> <mtime>" that it must have.
check() {
  case $2 in
    anything) ;;
    absent) ! exists "$1" ;;
    *) now=$(describe "$1" -prune 2>&1) && case ${now#* } in "$2 "*) ;; *) false ;; esac ;;
  esac || { report unexpected "$1" && return 1; }
}

# Arguments: a name, then a command whose failure is reported for it.
attempt() {
  name=$1
  shift
  complaint=$("$@" 2>&1) || { report failed "$name" "$complaint" && return 1; }
}

# These take triples: a name, what is expected there, and its staged file, or nothing to delete it.

one_by_one() {
  while [ $# -gt 0 ]; do
    if ! check "$1" "$2"; then
      :
    elif [ -n "$3" ]; then
      attempt "$1" mv -f "$3" "${1%/*}/" || :
    else
      attempt "$1" rm -f "$1" || :
    fi
    shift 3
  done
}

# The same with no process for each. Perl sees whole seconds only.
in_one_process() {
  perl -e '
    while (my ($name, $expected, $staged) = splice @ARGV, 0, 3) {
      my @now = lstat $name;
      if ($expected ne "anything" && $expected ne (@now ? "@now[7, 9]" : "absent")) {
        print "unexpected\0$name\0\0";
      } elsif (!($staged ? rename $staged, $name : unlink $name)) {
        print "failed\0$name\0$!\0";
      }
    }' "$@"
}

rewrite() {
  # A second copy shows that the disk has room, before the old file is touched.
  cp "$3" "${3%/*}/.farhand-stage-spare"
  rm -f "${3%/*}/.farhand-stage-spare"
  check "$1" "$2" || return 0
  trap '' HUP INT PIPE TERM
  if attempt "$1" dd if="$3" of="$1" bs=65536; then
    touch -r "$3" "$1" 2>/dev/null || :
    report rewritten "$1" "$(describe "$1" -prune)"
  fi
  finish_at_signals
}

# These serve many names with one process, and then go one by one through what is left.

# Arguments: "absent" or "anything", a folder, then names in its stage.
move_all() {
  expected=$1 folder=$2
  shift 2
  if [ "$expected" = absent ]; then flag=-n; else flag=-f; fi
  mv "$flag" "$@" "$folder/" 2>/dev/null || :
  for staged; do
    ! exists "$staged" || one_by_one "$folder/${staged##*/}" "$expected" "$staged"
  done
}

# Arguments: rm or rmdir, then the names.
remove_all() {
  remover=$1
  shift
  "$remover" "$@" 2>/dev/null </dev/null && return
  for left; do
    ! exists "$left" || attempt "$left" "$remover" "$left" </dev/null || :
  done
}
