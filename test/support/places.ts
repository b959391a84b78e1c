// Test machines whose real place is one step past the login. The account `dev` is the place's.
import type { MachineOptions } from './machine-options.ts'

export const SUDO_PASSWORD = `sé "sam' $x`

/** `ops` logs in, and may become `dev` freely, and root with a password. */
export const WITH_SUDO = {
  sshConfig: 'User ops',
  setup: `useradd --create-home --shell /bin/bash ops
    chpasswd --crypt-method SHA512 <<'END'\nops:${SUDO_PASSWORD}\nEND
    echo '127.0.0.1 localhost devbox' >/etc/hosts
    printf '%s\\n' 'ops ALL=(root) ALL' 'ops ALL=(dev) NOPASSWD: ALL' >/etc/sudoers.d/ops
    printf '%s\\n' 'auth required pam_unix.so nodelay' 'account required pam_permit.so' \\
      'session required pam_permit.so' | tee /etc/pam.d/sudo >/etc/pam.d/sudo-i`,
} satisfies MachineOptions

/**
 * Root logs in. The container `app` has its own processes and network, and the machine's files and
 * hostname, so that a test can look at its work from outside.
 */
export const WITH_PODMAN = {
  sshConfig: 'User root',
  setup: `mount -t sysfs sysfs /sys
    mount -t cgroup2 cgroup2 /sys/fs/cgroup
    mkdir -p /etc/containers /var/lib/containers /run/rootfs
    mount -t tmpfs tmpfs /var/lib/containers
    printf '[storage]\\ndriver = "vfs"\\ngraphroot = "/var/lib/containers/storage"\\nrunroot = "/run/containers"\\n' >/etc/containers/storage.conf
    printf '[engine]\\nruntime = "runc"\\ncgroup_manager = "cgroupfs"\\nevents_logger = "none"\\n' >/etc/containers/containers.conf
    mount --bind / /run/rootfs
    podman run --detach --name app --network none --uts host --privileged --pids-limit=-1 \\
      --ulimit nofile=4096:4096 --ulimit nproc=4096:4096 --stop-timeout 0 \\
      -v /srv:/srv -v /home:/home -v /tmp:/tmp -v /var/tmp:/var/tmp \\
      --rootfs /run/rootfs sh -c 'while :; do sleep 3600; done'`,
} satisfies MachineOptions
