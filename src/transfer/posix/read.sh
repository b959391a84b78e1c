# The steps that read files.
# shellcheck shell=sh

digest() {
  if command -v sha256sum >/dev/null; then sha256sum "$@"; else shasum -a 256 "$@"; fi
}

# Arguments: a file, how many bytes to pass over, and how many to print.
slice() {
  tail -c "+$(($2 + 1))" "$1" 2>/dev/null | head -c "$3"
}

names() { printf '%s\0' "$@"; }

# Prints one or more archives of the names on stdin. Every fault shows on stderr.
archive() {
  case $(tar --version 2>/dev/null) in
    *GNU*)
      # A log that grows meanwhile is sent as far as it had got, with a status of 1 and no word.
      tar -cf - -b 128 --format=gnu --warning=no-file-changed --quoting-style=literal \
        --no-recursion --no-unquote --null -T - || [ $? = 1 ]
      ;;
    *bsdtar*) tar -cf - --format=gnutar -n --null -T - ;;
    *) xargs -0 tar -cf - ;;
  esac || echo 'tar: failed' >&2
}

# Passes on one block for each size that the hub names on descriptor 8, so that the hub decides how
# much is under way. The blocks go to stdout, or by turns to the stripes' pipes.
deal() {
  if [ $# = 0 ]; then exec 3>&1 4>&1 5>&1; else exec 3>"$1" 4>"$2" 5>"$3"; fi
  while deal_block 9>&3 && deal_block 9>&4 && deal_block 9>&5; do :; done
}

deal_block() {
  read -r size <&8 && pass_block "$size"
}
