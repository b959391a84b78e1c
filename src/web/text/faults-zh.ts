import type { faultsEn } from './faults-en.ts'

export const faultsZh: typeof faultsEn = {
  'fault.unexpected': '操作未能完成。',
  'fault.bad-port': '端口须为 1 到 65535 之间的数字。',
  'fault.no-hub': 'dsh 暂无响应，恢复后本页会自动更新。',
  'fault.no-ssh': '未找到 OpenSSH',
  'fault.bad-config': 'ssh 配置有误',
  'fault.unknown-host': '找不到主机',
  'fault.unreachable': '机器没有响应',
  'fault.host-key-unknown': '主机密钥未受信任',
  'fault.host-key-changed': '主机密钥已变更',
  'fault.needs-person': '登录需要输入凭据',
  'fault.refused-login': '登录被拒绝',
  'fault.FS_NOT_FOUND': '文件夹不存在',
  'fault.FS_NOT_DIRECTORY': '这不是文件夹',
  'fault.FS_PERMISSION_DENIED': '此账户没有权限',
  'fault.directory-unreadable': '无法打开此文件夹',
  'fault.start-up': '远程 shell 未能启动',
}
