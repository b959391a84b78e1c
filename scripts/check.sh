#!/bin/sh
# Types, lint, format, shell scripts and a fresh dist/. Runs them all, so one pass shows every fault.
set -u
failed=

check() {
  name=$1
  shift
  echo "== $name"
  "$@" || failed="$failed $name"
}

shell_scripts() {
  find src relay scripts test -name '*.sh' -exec shellcheck --shell=sh .ci/run {} +
}

# These fail on Windows under some versions of Node: src/local-files.ts says how.
avoided_calls() { ! grep -rnE '\b(rm|cp)Sync\(' src; }

check types tsc
check lint oxlint --config scripts/oxlint.json --type-aware src scripts test
check calls avoided_calls
check format prettier --log-level warn --check '{src,scripts,test}/**/*.{ts,tsx,css}' '!test/fixtures'
check shell shell_scripts
check dist tsx scripts/bundle.ts --check

[ -z "$failed" ] || {
  echo "Failed:$failed" >&2
  exit 1
}
