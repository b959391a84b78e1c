# Prints the folder in which git keeps the history of the workspace $1.
# A command may have written .git, so only a repository that points back to the workspace counts.
# shellcheck shell=sh disable=SC3013 # every sh in use has -ef

cd -P "$1" || exit
until [ -e .git ]; do { [ "$PWD" != / ] && cd -P ..; } || exit; done
top=$PWD
[ ! -L .git ] || exit
if [ -d .git ]; then
  cd -P .git || exit
else
  read -r _ own <.git
  CDPATH='' cd -P "$own" || exit
  if read -r back <gitdir; then
    # A worktree's own folder is <repository>/worktrees/<name>.
    [ "$back" -ef "$top/.git" ] && [ .. -ef ../../worktrees ] && cd -P ../.. || exit
  else
    # A submodule's configuration names its place.
    [ "$(PATH=/usr/bin:/bin sed -n 's/^.worktree = //p' config)" -ef "$top" ] || exit
  fi
fi
[ -f HEAD ] && [ -d objects ] && printf %s "$PWD"
