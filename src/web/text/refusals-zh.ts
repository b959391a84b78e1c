/** Why the hub refused what was typed, in Chinese, by kind. English comes from the hub. */
export const CHINESE_REFUSALS: Record<string, string> = {
  'bad-login': '主机或用户有误：请填写主机名、ssh 别名、user@host，或一条完整的 ssh 命令。',
  'bad-port': '端口须为 1 到 65535 之间的数字。',
  'no-key': '找不到密钥文件：请填写它在本机上的完整路径。',
  'bad-sshArgs': '“其他 ssh 选项”有误：只能填写用于连接的选项（如 -J、-F、-o），且引号须成对。',
  'bad-name': '名称须以文字或数字开头，最多 64 个字符，只能包含文字、数字、点、连字符和下划线。',
  'reserved-name': 'hub 和以 fleet- 开头的名称已被保留，请换一个。',
  'name-taken': '已有同名的机器，请换一个名称。',
  'bad-folder-name': '请只填写一个文件夹名称，不要包含斜杠。',
}
