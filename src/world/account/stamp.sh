# Prints something that changes whenever a start-up file does, whichever shell it is for.
# shellcheck shell=sh

cd / || exit
export LC_ALL=C PATH=/usr/bin:/bin
# Debian's profile puts these on PATH if they exist.
echo ~/bi[n] ~/.local/bi[n]
cksum /etc/profile /etc/profile.d/* /etc/*bashrc ~/.profile ~/.bash_profile ~/.bash_login \
  ~/.bashrc ~/.bashrc.d/* ~/.bash_aliases ~/.kshrc ~/.cshrc ~/.tcshrc ~/.login ~/.xonshrc \
  ~/.zshenv ~/.zprofile ~/.zshrc ~/.zlogin ~/.config/zsh/.z*rc ~/.config/fish/config.fish \
  ~/.config/fish/conf.d/* ~/.config/fish/fish_variables ~/.config/xonsh/rc.xsh \
  ~/.config/elvish/rc.elv ~/.config/nushell/*.nu 2>/dev/null || true
