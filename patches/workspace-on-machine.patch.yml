# Puts dsh's workspace on another machine:
#
#   FARHAND_WORKSPACE=devbox:/srv/app dsh --profile headless --patch ./workspace-on-machine.patch.yml "…"
#
# To fix the place in this file instead, uncomment the config. It also takes any machine setting.
- insert:
    - id: farhand-world
      name: dsh-farhand/world
      # config:
      #   login: devbox # an ssh alias, user@host or a machine's name
      #   cwd: /srv/app
      #   sshArgs: ['-p', '2222']

# The task waits for the workspace, so that it cannot start in a local folder if the plugin is missing.
- id: headless-runner
  inject: [headlessStartup, farhandWorkspace]
