/** The doctor's findings in Chinese, by id: the text and the fix. English comes from the hub. */
export const CHINESE_FINDINGS: Record<string, [text: string, fix?: string]> = {
  'ssh.remote-command': [
    '不会执行 ssh_config 中的 RemoteCommand，工具将以 ssh 登录的账户运行。',
    '如果它用于切换用户、主机或容器，请用 User 或 ProxyJump 为目标单独配置登录。',
  ],
  'ssh.remote-forward': [
    '不会开启 ssh_config 中的 RemoteForward，以免占用你自己登录时要用的端口。',
    '如果那边的命令依赖它（例如代理），请另行保持一个 ssh -N 连接。',
  ],
  'ssh.agent-forwarded': [
    'ssh agent 已被转发，模型运行的命令可以使用其中的密钥。',
    '如非有意为之，请在“其他 ssh 选项”中加上 -a。',
  ],
  'login.one-channel': ['只有一个通道可用，终端、语言服务器和文件复制将无法使用。'],
  'shell.no-login-environment': [
    '未能读取登录环境，部分命令可能找不到。',
    '请确保 shell 启动文件无需交互即可执行完毕，或在这台机器的 env 中设置 PATH。',
  ],
  'shell.nothing-writable': [
    '没有可写的文件夹：连接中断时命令会随之结束，过长的输出会被截断。',
    '请允许该账户写入 /tmp 或其主目录。',
  ],
  'tools.no-bash': ['没有 bash，模型的命令将由 sh 执行，部分会失败。', '请在那台机器上安装 bash。'],
  'tools.no-ripgrep': ['没有 ripgrep，grep 将改用较慢的系统工具。', '项目较大时建议安装 ripgrep。'],
  'sandbox.account': ['以此账户作为沙箱：命令拥有该账户的全部权限。'],
  'sandbox.none': [
    '没有可用的沙箱，命令须经你批准或授予完全访问权限才会运行。',
    '在 Linux 上请安装 bubblewrap；若是容器等隔离环境，可在“高级”中勾选“以此账户作为沙箱”。',
  ],
  'round-trip.slow': [
    '往返延迟较高，智能体的每一步都要等待约一个往返。',
    '换用更近的跳板机或中继或许能缩短延迟。',
  ],
}
