/**
 * The hub speaks English, as the command line does. These are the sentences that the panel commonly
 * passes on, each with its Chinese. `{}` stands for a value, in the same order on both sides.
 */
export const HUB_SENTENCES: Record<string, string> = {
  'A pairing code has ten letters and digits, such as 3F9A1-C07BE.':
    '配对码由十位字母和数字组成，例如 3F9A1-C07BE。',
  'No request has that code. If you typed it right, the waiting request is a stranger’s: deny it.':
    '没有与此配对码对应的请求。如果输入无误，那么等待中的请求来自陌生人，请拒绝它。',
  'No machine is waiting for approval.': '没有等待批准的机器。',
  'That request is not waiting any more ({}).': '该请求已不再等待批准（{}）。',
  'Invitation {} is not open any more ({}).': '邀请 {} 已失效（{}）。',
  'There is already a machine named {}.': '已有名为 {} 的机器。',
  '{} cannot name a machine: use up to 64 letters, digits, dots, dashes and underscores, starting with a letter or digit.':
    '{} 不能用作机器名称：最多 64 个字母、数字、点、连字符或下划线，并以字母或数字开头。',
  'No enrolled machine is named {}. See: farhand list': '没有名为 {} 的已加入机器。',
  '{} cannot name a relay. Use up to 40 letters, digits, ".", "_" and "-".':
    '{} 不能用作中继名称：最多 40 个英文字母、数字、点、连字符或下划线。',
  'That server is already relay {}.': '该服务器已是中继 {}。',
  'Give this relay a name of its own with --name.': '请为此中继另取一个名称。',
  '{} still uses relay {}. Revoke its machines first.': '{} 仍在使用中继 {}，请先吊销其上的机器。',
  'Relay set-up on {} failed: {}': '在 {} 上设置中继失败：{}',
  'Run "farhand relay" in a terminal, where ssh and sudo can ask.':
    '请在终端运行 farhand relay，以便回答 ssh 和 sudo 的提问。',
  'Relay {} will not start after a reboot.': '服务器重启后，中继 {} 不会自动启动。',
  'The join port of relay {} cannot be reached.': '无法访问中继 {} 的加入端口。',
  "Open TCP ports {} and {} in its firewall and your provider's.":
    '请在服务器和云服务商的防火墙中放行 TCP 端口 {} 和 {}。',
  'Relay {} failed: {}': '连接中继 {} 失败：{}',
  'If you reinstalled it, run "farhand relay add" again.':
    '如果重装过该服务器，请重新运行 farhand relay add。',
  'Open the address that dsh web printed, then try again.':
    '请先打开 dsh web 输出的地址，然后重试。',
}

/** What ssh itself said, and any sentence that is not listed, stay as they are. */
export function inChinese(message: string): string {
  return Object.entries(HUB_SENTENCES).reduce((text, [english, chinese]) => {
    const pattern = english.replace(/[.()]/g, '\\$&').replaceAll('{}', '("[^"]*"|\\S+)')
    return text.replace(new RegExp(pattern), (_sentence, ...values: string[]) =>
      chinese.replaceAll('{}', () => values.shift() ?? ''),
    )
  }, message)
}
