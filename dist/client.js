// Generated from src/ by "npm run bundle". Do not edit.
window.__ModuleLoader__.load({ id: 'dsh-farhand', factory(require) {
const module = { exports: {} };
"use strict";
var __create = Object.create;
var __defProp = Object.defineProperty;
var __getOwnPropDesc = Object.getOwnPropertyDescriptor;
var __getOwnPropNames = Object.getOwnPropertyNames;
var __getProtoOf = Object.getPrototypeOf;
var __hasOwnProp = Object.prototype.hasOwnProperty;
var __export = (target, all) => {
  for (var name in all)
    __defProp(target, name, { get: all[name], enumerable: true });
};
var __copyProps = (to, from, except, desc) => {
  if (from && typeof from === "object" || typeof from === "function") {
    for (let key of __getOwnPropNames(from))
      if (!__hasOwnProp.call(to, key) && key !== except)
        __defProp(to, key, { get: () => from[key], enumerable: !(desc = __getOwnPropDesc(from, key)) || desc.enumerable });
  }
  return to;
};
var __toESM = (mod, isNodeMode, target) => (target = mod != null ? __create(__getProtoOf(mod)) : {}, __copyProps(
  // If the importer is in node compatibility mode or this is not an ESM
  // file that has been converted to a CommonJS file using a Babel-
  // compatible transform (i.e. "__esModule" has not been set), then set
  // "default" to the CommonJS "module.exports" for node compatibility.
  isNodeMode || !mod || !mod.__esModule ? __defProp(target, "default", { value: mod, enumerable: true }) : target,
  mod
));
var __toCommonJS = (mod) => __copyProps(__defProp({}, "__esModule", { value: true }), mod);

// src/web/client.tsx
var client_exports = {};
__export(client_exports, {
  apply: () => apply,
  inject: () => inject
});
module.exports = __toCommonJS(client_exports);

// src/web/fleet-link.tsx
var import_dsh_client_ui_primitives = require("@deepseek-ai/dsh-client-ui-primitives");

// src/dsh/web/fleet/protocol.ts
var FLEET_PATH = "/fleet";

// src/web/fleet/text-en.ts
var faults = {
  "fault.fleet-closing": "dsh is shutting down.",
  "fault.fleet-no-relay": "There is no relay yet. Set one up first.",
  "fault.fleet-unknown-relay": "Relay {relay} has been removed.",
  "fault.fleet-unknown-invitation": "That invitation is gone.",
  "fault.fleet-unknown-machine": "That machine has been revoked.",
  "fault.fleet-name-taken": "There is already a machine named {machine}.",
  "fault.fleet-bad-expiry": "An invitation must expire within 7 days.",
  "fault.fleet-too-many-invitations": "{count} invitations are open already. Withdraw some first.",
  "fault.fleet-invitation-ended": "That invitation has already ended.",
  "fault.fleet-bad-code": "A pairing code has ten letters and digits, such as 3F9A1-C07BE.",
  "fault.fleet-no-request": "No machine is waiting for approval.",
  "fault.fleet-wrong-code": "No request has that code. If you typed it right, the waiting request is a stranger’s: deny it.",
  "fault.fleet-request-ended": "That code belongs to a request that has ended.",
  "fault.fleet-request-abandoned": "{machine} was not approved, since it has stopped waiting.",
  "fault.fleet-key-in-use": "Another machine has the key in that request. Deny it.",
  "fault.fleet-update-failed": "{machine} was not updated, and is as it was.",
  "fault.fleet-update-unconfirmed": "{machine} began its update, but has not come back yet.",
  "fault.fleet-bad-relay-name": "“{typed}” cannot name a relay. Use up to 40 letters, digits, dots, dashes and underscores.",
  "fault.fleet-bad-address": "“{typed}” is not a host name or an IP address.",
  "fault.fleet-bad-port": "“{typed}” is not a port from {first} to {last}.",
  "fault.fleet-bad-short-url": "The short address must be like https://join.example.com, not “{typed}”.",
  "fault.fleet-relay-has-command": "A relay is set up on the server itself, so leave out `{command}`.",
  "fault.fleet-relay-needs-name": "Give this relay a name.",
  "fault.fleet-relay-name-taken": "Relay {relay} is another server, at {address}. Type another name, or remove that relay first.",
  "fault.fleet-relay-known": "That server is already relay {relay}.",
  "fault.fleet-relay-cannot-move": "Machines look for relay {relay} at {address}, so it cannot move. Add another relay.",
  "fault.fleet-relay-in-use": "{machine} still uses relay {relay}. Revoke its machines first.",
  "fault.fleet-relay-full": "Relay {relay} is full. Add another.",
  "fault.fleet-setup-failed": "The work on {login} failed.",
  "fault.fleet-setup-port-in-use": "On {login}, port {port} is in use. Choose another under Advanced.",
  "fault.fleet-setup-other-hub": "{login} serves another hub. To cut off that hub’s machines, add it with “Take it over from another hub” under Advanced.",
  "fault.fleet-setup-old-openssh": "A relay needs OpenSSH 7.8 or later, and that of {login} is older.",
  "fault.fleet-relay-offline": "Relay {relay} does not answer. Check that it is up, and that its firewall and your provider’s let TCP port {port} in.",
  "fault.fleet-relay-refuses": "Relay {relay} no longer knows this hub. If the server was reinstalled, press Repair.",
  "fault.fleet-join-port-blocked": "No machine can join through relay {relay}. Open TCP port {port} in its firewall and your provider’s.",
  "fault.fleet-relay-no-boot": "Relay {relay} will not start after a reboot.",
  "fault.fleet-relay-new-key": "Relay {relay} has a new key, so its machines ({count}) stay offline until each runs a new invitation. They keep their names and need no approval."
};
var fleetEn = {
  "fleet.intro": "Machines that dial in, even from behind NAT.",
  "fleet.back": "Back to dsh",
  "fleet.otherLanguage": "中文",
  "fleet.step.relay": "Set up a relay",
  "fleet.step.relay.hint": "Any Linux server with OpenSSH. It cannot read your sessions.",
  "fleet.step.invite": "Invite a machine",
  "fleet.step.invite.hint": "Run one line on it. No root needed.",
  "fleet.step.approve": "Approve it",
  "fleet.step.approve.hint": "Type the code that it shows.",
  "fleet.requests": "Waiting for approval",
  "fleet.code": "Pairing code",
  "fleet.code.hint": "Type the code from the machine’s own screen. The names above are only what it claims.",
  "fleet.optionalName": "Name (optional)",
  "fleet.approve": "Approve",
  "fleet.approving": "Checking that the machine is still waiting…",
  "fleet.joining": "{name} is approved. Waiting for it to come online…",
  "fleet.joined": "{name} is online. Choose it in dsh when you add a workspace.",
  "fleet.notJoined": "{name} is approved, but has not come online. See what its script printed. If that was interrupted, revoke the machine and invite it again.",
  "fleet.deny": "Deny",
  "fleet.abandoned": "It has stopped waiting. If its script was interrupted, deny this request and invite it again.",
  "fleet.invite.title": "Invite a machine",
  "fleet.validFor": "Valid for",
  "fleet.minutes.10": "10 minutes",
  "fleet.minutes.60": "1 hour",
  "fleet.minutes.1440": "1 day",
  "fleet.minutes.10080": "7 days",
  "fleet.anyRelay": "The least busy",
  "fleet.unusableRelay": "{name} (out of reach)",
  "fleet.preApprove": "Pre-approve (for cloud-init)",
  "fleet.preApproved": "Needs no approval: keep it secret",
  "fleet.invite": "Create invitation",
  "fleet.inviting": "Checking that a machine can reach the relay…",
  "fleet.invitation": "Invitation {id}",
  "fleet.expiresIn": "Expires in {time}",
  "fleet.expired": "Expired ({when})",
  "fleet.withdraw": "Withdraw",
  "fleet.dismiss": "Dismiss",
  "fleet.runLine": "Run this on the machine (Linux or macOS, with curl 7.44 or later), as the user to work as. It works once, and is gone when you leave this page.",
  "fleet.lineGone": "Its line was shown only where it was made. If that is lost, withdraw it and create another.",
  "fleet.line.windows": "Windows (PowerShell)",
  "fleet.line.short": "Short address (trusts your domain’s server)",
  "fleet.onlineCount": "{online} of {all} online",
  "fleet.name": "Name",
  "fleet.status": "Status",
  "fleet.system": "System",
  "fleet.relay": "Relay",
  "fleet.unknown": "Not known",
  "fleet.lastSeen": "Last seen {when}",
  "fleet.neverSeen": "Never seen",
  "fleet.duplicate": "Two computers use this identity. Run “leave” on the copy.",
  "fleet.stranded": "Its relay has a new key. Run a new invitation on it.",
  "fleet.outdated": "Set up by an earlier release.",
  "fleet.update": "Update",
  "fleet.updating": "Updating. Its link drops for a moment…",
  "fleet.updated": "{name} is up to date.",
  "fleet.revoke": "Revoke",
  "fleet.revoke.title": "Revoke {name}?",
  "fleet.revoke.body": "Its tunnel and every session on it are cut. To come back, it must be invited again.",
  "fleet.revoke.commands": "Its commands end, at the latest when it next reaches its relay. Kept jobs run on, so stop them first if you want them gone.",
  "fleet.revoke.oldScripts": "Commands may run on for up to a day, unless you update it first. Kept jobs run on in any case.",
  "fleet.revoked": "{name} is revoked and cut off.",
  "fleet.revoking": "{name} is revoked here, but its relay has yet to cut the tunnel. That is retried until it does.",
  "fleet.include": "Let plain ssh, scp, rsync and editors reach these machines (adds one line to ~/.ssh/config)",
  "fleet.relays": "Relays",
  "fleet.relayLoad": "Machines: {count}",
  "fleet.blocked": "Join port blocked",
  "fleet.troubled": "Takes no invitations",
  "fleet.addRelay": "Add a relay",
  "fleet.form.hint": "Farhand logs in as root, or as a user who may run sudo, and starts a second sshd. The server’s own is not touched. Open TCP ports 2222 and 8443 in its firewall.",
  "fleet.form.destination": "SSH destination",
  "fleet.form.name": "Name (optional)",
  "fleet.form.address": "Address for machines",
  "fleet.form.address.placeholder": "The host that ssh uses",
  "fleet.form.port": "Tunnel port",
  "fleet.form.joinPort": "Join port",
  "fleet.form.replace": "Take it over from another hub",
  "fleet.setUp": "Set up relay",
  "fleet.settingUp": "Setting up the relay and checking its ports…",
  "fleet.relayReady": "Relay {name} is ready.",
  "fleet.repair": "Repair",
  "fleet.remove.title": "Remove relay {name}?",
  "fleet.remove.body": "Its sshd, accounts and files are deleted from the server.",
  "fleet.remove.invitations": "Its open invitations and waiting requests ({count}) are withdrawn.",
  "fleet.remove.machines": "Machines still use it ({count}). Revoke them first.",
  "fleet.removed": "Relay {name} is removed.",
  "fleet.forget": "Forget",
  "fleet.forget.label": "The server is gone: only forget it",
  "fleet.forget.body": "Nothing on the server is changed.",
  "fleet.forget.machines": "Its machines ({count}) are revoked, and must be invited again. If the relay is down, their commands may run on for up to a day.",
  "fleet.audit": "Audit log",
  "fleet.event.relay-added": "Relay set up",
  "fleet.event.relay-removed": "Relay removed",
  "fleet.event.invited": "Invitation made",
  "fleet.event.invited-pre-approved": "Pre-approved invitation made",
  "fleet.event.cancelled": "Invitation withdrawn",
  "fleet.event.expired": "Invitation expired",
  "fleet.event.requested": "Asked to join",
  "fleet.event.reuse-refused": "Spent invitation tried again",
  "fleet.event.wrong-code": "Wrong code typed",
  "fleet.event.approved": "Approved",
  "fleet.event.denied": "Denied",
  "fleet.event.joined": "Joined",
  "fleet.event.renamed": "Renamed",
  "fleet.event.updated": "Updated",
  "fleet.event.revoked": "Revoked",
  "fleet.event.revoke-confirmed": "Relay cut the tunnel",
  "fault.fleet-bad-destination": "SSH destination takes user@host, an ssh alias or a whole ssh command.",
  "fault.fleet-server-unreachable": "{machine} cannot be reached. Check that the server is on, and the address.",
  "fault.fleet-login-refused": "The login to {machine} did not succeed. Check the user name, and try again.",
  "fault.fleet-no-sudo": "{machine} may not run sudo. Log in as root, or as a user who may.",
  ...faults
};

// src/web/fleet/text-zh.ts
var fleetZh = {
  "fleet.intro": "主动连入的机器，位于 NAT 之后也能使用。",
  "fleet.back": "返回 dsh",
  "fleet.otherLanguage": "English",
  "fleet.step.relay": "设置中继",
  "fleet.step.relay.hint": "任意装有 OpenSSH 的 Linux 服务器，它无法读取你的会话。",
  "fleet.step.invite": "邀请机器",
  "fleet.step.invite.hint": "在机器上运行一行命令，无需 root。",
  "fleet.step.approve": "批准加入",
  "fleet.step.approve.hint": "输入机器上显示的配对码。",
  "fleet.requests": "等待批准",
  "fleet.code": "配对码",
  "fleet.code.hint": "请输入机器屏幕上的配对码。上面的名称只是它自己的声明。",
  "fleet.optionalName": "名称（可选）",
  "fleet.approve": "批准",
  "fleet.approving": "正在确认机器仍在等待…",
  "fleet.joining": "已批准 {name}，正在等待它上线…",
  "fleet.joined": "{name} 已上线。在 dsh 中添加工作区时即可选择它。",
  "fleet.notJoined": "已批准 {name}，但它尚未上线。请查看其脚本的输出；如果脚本已被中断，请吊销该机器并重新邀请。",
  "fleet.deny": "拒绝",
  "fleet.abandoned": "它已不再等待。如果脚本已被中断，请拒绝此请求并重新邀请。",
  "fleet.invite.title": "邀请机器",
  "fleet.validFor": "有效期",
  "fleet.minutes.10": "10 分钟",
  "fleet.minutes.60": "1 小时",
  "fleet.minutes.1440": "1 天",
  "fleet.minutes.10080": "7 天",
  "fleet.anyRelay": "负载最低的",
  "fleet.unusableRelay": "{name}（无法访问）",
  "fleet.preApprove": "预先批准（用于 cloud-init）",
  "fleet.preApproved": "无需批准，请妥善保密",
  "fleet.invite": "创建邀请",
  "fleet.inviting": "正在确认机器能访问中继…",
  "fleet.invitation": "邀请 {id}",
  "fleet.expiresIn": "{time} 后过期",
  "fleet.expired": "已过期（{when}）",
  "fleet.withdraw": "撤回",
  "fleet.dismiss": "清除",
  "fleet.runLine": "以要使用的用户身份，在机器（Linux 或 macOS，需 curl 7.44 或更高版本）上运行。仅可使用一次，离开本页后不再显示。",
  "fleet.lineGone": "命令只在创建时显示。如已丢失，请撤回并重新创建。",
  "fleet.line.windows": "Windows（PowerShell）",
  "fleet.line.short": "短地址（需信任你的域名服务器）",
  "fleet.onlineCount": "{online} / {all} 在线",
  "fleet.name": "名称",
  "fleet.status": "状态",
  "fleet.system": "系统",
  "fleet.relay": "中继",
  "fleet.unknown": "未知",
  "fleet.lastSeen": "最后在线：{when}",
  "fleet.neverSeen": "从未上线",
  "fleet.duplicate": "两台电脑在使用同一身份，请在副本上运行 leave。",
  "fleet.stranded": "它的中继已更换密钥，请在它上面运行新的邀请。",
  "fleet.outdated": "由较早的版本设置。",
  "fleet.update": "更新",
  "fleet.updating": "正在更新，连接会短暂中断…",
  "fleet.updated": "{name} 已更新。",
  "fleet.revoke": "吊销",
  "fleet.revoke.title": "吊销 {name}？",
  "fleet.revoke.body": "它的隧道和所有会话将被切断。之后需要重新邀请才能加入。",
  "fleet.revoke.commands": "其上的命令最迟会在它下次连上中继时结束。常驻任务会继续运行，如不需要请先停止。",
  "fleet.revoke.oldScripts": "除非先更新它，其上的命令最长可能继续运行一天。常驻任务无论如何都会继续运行。",
  "fleet.revoked": "已吊销 {name} 并切断连接。",
  "fleet.revoking": "已在本机吊销 {name}，但中继尚未切断其隧道，将持续重试。",
  "fleet.include": "让 ssh、scp、rsync 和编辑器也能连接这些机器（在 ~/.ssh/config 中添加一行）",
  "fleet.relays": "中继",
  "fleet.relayLoad": "机器数：{count}",
  "fleet.blocked": "加入端口不通",
  "fleet.troubled": "无法受理邀请",
  "fleet.addRelay": "添加中继",
  "fleet.form.hint": "Farhand 会以 root 或可使用 sudo 的用户登录，另行启动一个 sshd，不改动服务器原有的 sshd。请在防火墙中放行 TCP 端口 2222 和 8443。",
  "fleet.form.destination": "SSH 目标",
  "fleet.form.name": "名称（可选）",
  "fleet.form.address": "供机器连接的地址",
  "fleet.form.address.placeholder": "ssh 所用的主机",
  "fleet.form.port": "隧道端口",
  "fleet.form.joinPort": "加入端口",
  "fleet.form.replace": "从另一个 dsh 接管",
  "fleet.setUp": "设置中继",
  "fleet.settingUp": "正在设置中继并检查端口…",
  "fleet.relayReady": "中继 {name} 已就绪。",
  "fleet.repair": "修复",
  "fleet.remove.title": "移除中继 {name}？",
  "fleet.remove.body": "将从服务器上删除它的 sshd、账户和文件。",
  "fleet.remove.invitations": "经由它的邀请和等待中的请求（{count} 个）将被撤回。",
  "fleet.remove.machines": "仍有 {count} 台机器在使用它，请先吊销这些机器。",
  "fleet.removed": "已移除中继 {name}。",
  "fleet.forget": "忘记",
  "fleet.forget.label": "服务器已不存在，仅在此忘记它",
  "fleet.forget.body": "不会改动服务器上的任何内容。",
  "fleet.forget.machines": "它的 {count} 台机器将被吊销，之后需要重新邀请。如果中继已停机，其上的命令最长可能继续运行一天。",
  "fleet.audit": "审计日志",
  "fleet.event.relay-added": "已设置中继",
  "fleet.event.relay-removed": "已移除中继",
  "fleet.event.invited": "已创建邀请",
  "fleet.event.invited-pre-approved": "已创建预先批准的邀请",
  "fleet.event.cancelled": "已撤回邀请",
  "fleet.event.expired": "邀请已过期",
  "fleet.event.requested": "请求加入",
  "fleet.event.reuse-refused": "有人再次尝试已用过的邀请",
  "fleet.event.wrong-code": "输入了错误的配对码",
  "fleet.event.approved": "已批准",
  "fleet.event.denied": "已拒绝",
  "fleet.event.joined": "已加入",
  "fleet.event.renamed": "已重命名",
  "fleet.event.updated": "已更新",
  "fleet.event.revoked": "已吊销",
  "fleet.event.revoke-confirmed": "中继已切断隧道",
  "fault.fleet-bad-destination": "“SSH 目标”应为 user@host、ssh 别名或完整的 ssh 命令。",
  "fault.fleet-server-unreachable": "无法访问 {machine}，请确认服务器已开机且地址无误。",
  "fault.fleet-login-refused": "未能登录 {machine}，请检查用户名后重试。",
  "fault.fleet-no-sudo": "{machine} 无权使用 sudo，请以 root 或有 sudo 权限的用户登录。",
  "fault.fleet-closing": "dsh 正在关闭。",
  "fault.fleet-no-relay": "还没有中继，请先设置一个。",
  "fault.fleet-unknown-relay": "中继 {relay} 已被移除。",
  "fault.fleet-unknown-invitation": "该邀请已不存在。",
  "fault.fleet-unknown-machine": "该机器已被吊销。",
  "fault.fleet-name-taken": "已有名为 {machine} 的机器。",
  "fault.fleet-bad-expiry": "邀请的有效期最长为 7 天。",
  "fault.fleet-too-many-invitations": "已有 {count} 个有效邀请，请先撤回一些。",
  "fault.fleet-invitation-ended": "该邀请已失效。",
  "fault.fleet-bad-code": "配对码由十位字母和数字组成，例如 3F9A1-C07BE。",
  "fault.fleet-no-request": "没有等待批准的机器。",
  "fault.fleet-wrong-code": "没有与此配对码对应的请求。如果输入无误，那么等待中的请求来自陌生人，请拒绝它。",
  "fault.fleet-request-ended": "该配对码对应的请求已结束。",
  "fault.fleet-request-abandoned": "{machine} 已不再等待，因此未予批准。",
  "fault.fleet-key-in-use": "该请求中的密钥属于另一台机器，请拒绝它。",
  "fault.fleet-update-failed": "{machine} 未能更新，仍保持原样。",
  "fault.fleet-update-unconfirmed": "{machine} 已开始更新，但尚未恢复连接。",
  "fault.fleet-bad-relay-name": "“{typed}”不能用作中继名称：最多 40 个英文字母、数字、点、连字符或下划线。",
  "fault.fleet-bad-address": "“{typed}”不是主机名或 IP 地址。",
  "fault.fleet-bad-port": "“{typed}”不是 {first} 到 {last} 之间的端口。",
  "fault.fleet-bad-short-url": "短地址应形如 https://join.example.com，而不是“{typed}”。",
  "fault.fleet-relay-has-command": "中继直接设置在服务器上，请去掉 `{command}`。",
  "fault.fleet-relay-needs-name": "请为此中继填写名称。",
  "fault.fleet-relay-name-taken": "中继 {relay} 是位于 {address} 的另一台服务器。请另取名称，或先移除该中继。",
  "fault.fleet-relay-known": "该服务器已是中继 {relay}。",
  "fault.fleet-relay-cannot-move": "机器通过 {address} 连接中继 {relay}，因此它不能迁移。请另行添加中继。",
  "fault.fleet-relay-in-use": "{machine} 仍在使用中继 {relay}，请先吊销其上的机器。",
  "fault.fleet-relay-full": "中继 {relay} 已满，请另行添加。",
  "fault.fleet-setup-failed": "在 {login} 上的操作失败。",
  "fault.fleet-setup-port-in-use": "{login} 上的端口 {port} 已被占用，请在“高级”中另选端口。",
  "fault.fleet-setup-other-hub": "{login} 正在为另一个 dsh 服务。如要切断那边的机器，请添加它并在“高级”中勾选“从另一个 dsh 接管”。",
  "fault.fleet-setup-old-openssh": "中继需要 OpenSSH 7.8 或更高版本，{login} 上的版本过旧。",
  "fault.fleet-relay-offline": "中继 {relay} 没有响应。请确认它已开机，且服务器和云服务商的防火墙已放行 TCP 端口 {port}。",
  "fault.fleet-relay-refuses": "中继 {relay} 已不再识别本机。如果重装过服务器，请点击“修复”。",
  "fault.fleet-join-port-blocked": "机器无法通过中继 {relay} 加入。请在服务器和云服务商的防火墙中放行 TCP 端口 {port}。",
  "fault.fleet-relay-no-boot": "服务器重启后，中继 {relay} 不会自动启动。",
  "fault.fleet-relay-new-key": "中继 {relay} 已更换密钥，它的 {count} 台机器需各自运行新的邀请才能恢复在线。它们会保留名称，且无需再次批准。"
};

// src/web/text/en.ts
var en = {
  cancel: "Cancel",
  close: "Close",
  copy: "Copy",
  copied: "Copied",
  loading: "Loading…",
  working: "Working…",
  retry: "Try again",
  fleet: "Fleet",
  "machines.title": "Machines",
  "machines.intro": "Work on any machine that ssh can reach. Nothing is installed there.",
  "machines.empty": "No machines yet.",
  "machines.add": "Add machine",
  "machines.enrol": "Enrol one behind NAT",
  "machines.filter": "Filter machines",
  "machines.more": "{count} more. Filter to find them.",
  "state.idle": "Not connected",
  "state.online": "Online",
  "state.offline": "Offline",
  "state.connecting": "Connecting…",
  "state.connected": "Connected",
  "state.reconnecting": "Reconnecting…",
  "state.failed": "Cannot connect",
  "state.removed": "Removed",
  "state.unknown": "dsh is not answering",
  "state.probing": "Checking…",
  "card.default": "Default",
  "card.fleet": "Fleet",
  "card.config": "From config",
  "card.system": "System",
  "card.roundTrip": "Round trip",
  "card.sandbox": "Sandbox",
  "card.sandbox.none": "None",
  "card.connect": "Connect",
  "card.reconnect": "Reconnect",
  "card.disconnect": "Disconnect",
  "card.try": "Try a command",
  "card.makeDefault": "Make default",
  "card.edit": "Edit",
  "card.remove": "Remove",
  "card.manage": "Manage in Fleet",
  "command.label": "Command to run on {name}",
  "command.hint": "Runs in the home folder with no sandbox, for up to {seconds} seconds.",
  "command.run": "Run",
  "command.stop": "Stop",
  "command.running": "Running…",
  "command.done": "Done",
  "command.exitCode": "Exit code {code}",
  "command.signal": "Ended by {signal}",
  "command.noOutput": "No output",
  "command.truncated": "Only the end of the output is shown.",
  "command.stopping": "Stopping…",
  "command.timedOut": "Timed out, and was stopped after {seconds} seconds",
  "command.stopped": "Stopped",
  "command.notRun": "Stopped before it began",
  "command.stdout": "Output",
  "command.stderr": "Error output",
  "remove.title": "Remove {name}?",
  "remove.body": "Its saved secrets are deleted. Its files are not touched, and past sessions stay readable.",
  "remove.workspaces": "Also remove its workspaces from the sidebar ({count})",
  "remove.stops": "Running commands are stopped ({count}).",
  "remove.jobsStay": "These kept jobs go on running there: {names}.",
  "remove.lookingForJobs": "Looking for kept jobs…",
  "remove.jobsUnknown": "Any kept jobs go on running there. Connect to see which.",
  "remove.unreachable": "It is not connected, so its running commands ({count}) may not be stopped. Connect first, or they may run on until their lease ends.",
  "remove.leftRunning": "{name} was removed, but its commands ({count}) could not be reached. They run on until they finish or their lease ends.",
  "form.edit": "Edit {name}",
  "form.host": "Host",
  "form.host.placeholder": "Host name, ssh alias, or a whole ssh command",
  "form.aliases": "From ~/.ssh/config",
  "form.user": "User",
  "form.port": "Port",
  "form.key": "Key file",
  "form.key.placeholder": "Your usual keys",
  "form.password": "Password",
  "form.password.placeholder": "Asked for when needed",
  "form.password.saved": "Saved. Leave blank to keep it",
  "form.forget": "Forget the saved passwords and passphrases",
  "form.name": "Name",
  "form.name.placeholder": "Same as the host",
  "form.advanced": "Advanced",
  "form.options": "Other ssh options",
  "form.account": "This account is the sandbox",
  "form.account.hint": "For a container or a throwaway account: commands may change anything that the account can.",
  "form.test": "Test connection",
  "form.testing": "Testing the connection…",
  "form.passed": "The connection works",
  "form.save": "Save",
  "form.saveAnyway": "Save anyway",
  "form.password.moved": "The saved password was for the old address, and saving deletes it.",
  "form.tags": "Tags",
  "form.tags.placeholder": "Optional, as in gpu, lab",
  "form.enter": "After logging in, enter",
  "form.enter.hint": "A command that leads into a container, another account or an allocation. All work happens there.",
  "form.writable": "Other writable folders",
  "form.writable.hint": "Besides its workspace, the agent may write in these. / allows the whole machine.",
  "form.caches": "Add package caches",
  "form.passEnv": "Secret variables for the agent",
  "form.passEnv.hint": "Variables of that account whose names look secret are withheld from the agent’s commands, except these.",
  "form.containers": "Or work in a running container",
  "form.caches.added": "Caches are writable",
  "topic.ssh": "OpenSSH",
  "topic.login": "Login",
  "topic.shell": "Shell",
  "topic.tools": "Tools",
  "topic.sandbox": "Sandbox",
  "topic.round-trip": "Round trip",
  "ask.password": "Password for {name}",
  "ask.passphrase": "Key passphrase for {name}",
  "ask.code": "One-time code for {name}",
  "ask.host-key": "Trust {name}?",
  "ask.host-key.body": "This is the first connection to this machine. Go on only if the fingerprint is the one that its owner gave you.",
  "ask.refused": "That was not accepted. Try again.",
  "ask.remember": "Remember on this computer",
  "ask.continue": "Continue",
  "ask.trust": "Trust and connect",
  "ask.sudo": "sudo password on {name}",
  "ask.sign-in": "Sign in to {name}",
  "ask.sign-in.body": "The login is waiting for you to do what it says here.",
  "ask.sign-in.waiting": "This closes by itself once the login goes on.",
  "picker.title": "Add workspace",
  "picker.local": "Local",
  "picker.remote": "Remote",
  "picker.machine": "Machine",
  "picker.path": "Folder",
  "picker.up": "Parent folder",
  "picker.recent": "Recent",
  "picker.hidden": "Show hidden folders",
  "picker.empty": "No folders in here.",
  "picker.noMatch": "No folder here starts with “{prefix}”.",
  "picker.truncated": "Only the first folders are listed. Type a path to reach the others.",
  "picker.newFolder": "New folder",
  "picker.folderName": "Folder name",
  "picker.create": "Create",
  "picker.open": "Open",
  "picker.native": "Choose a folder…",
  "picker.native.hint": "Opens this computer’s folder chooser.",
  "picker.offline": "{name} is offline. Its folders appear here when it is back.",
  "picker.tryAnyway": "Try anyway",
  "picker.probing": "Checking whether {name} is online…",
  "forwards.title": "Port forwards",
  "forwards.automatic": "Automatic",
  "forwards.state.open": "Open",
  "forwards.state.waiting": "Waiting for the link",
  "forwards.open": "Forward",
  "forwards.close": "Stop",
  "forwards.kind": "Direction",
  "forwards.kind.local": "A port there, opened here",
  "forwards.kind.reverse": "A port here, opened there",
  "forwards.kind.proxy": "Internet through this computer",
  "forwards.hint.local": "Only this computer can reach it. “Port there” also takes host:port, as the machine sees it, or the path of a socket.",
  "forwards.hint.reverse": "Every account on the machine can reach it, the agent too. “Port here” also takes host:port.",
  "forwards.hint.proxy": "An HTTP proxy with a password, for pip and git on a machine with no internet. It never leads to this computer or a private network.",
  "forwards.there": "Port there",
  "forwards.here": "Port here",
  "forwards.same": "The same",
  "forwards.save": "Open it again whenever dsh starts",
  "forwards.saved": "Saved",
  "forwards.adopt": "Open the RemoteForward lines of its ssh alias ({count})",
  "forwards.state.disconnected": "Not connected",
  "forwards.state.saved": "Not open",
  "forwards.ends.proxy": "{from} → the internet",
  "forwards.ends.reverse": "{from} → {to} on this computer",
  "forwards.usage": "To use it in a shell there, run `. {file}`",
  "session.failed": "Cannot connect to {name}.",
  "session.removed": "This session was in {address}, and that machine was removed. You can read the session, but not go on with it.",
  "session.retryNow": "Retry now",
  "session.dropped": "The link to {name} dropped. Commands there keep running.",
  "session.droppedAndEnded": "The link to {name} dropped, which ends this session’s shell and what ran in it.",
  "session.local": "This session is local: its tools act on this computer.",
  "session.noMentions": "@ cannot list files until {name} is connected.",
  "file.truncated": "Only the start is shown.",
  "file.copyPath": "Copy path",
  "file.blank.binary": "This is not a text file. Download it to open it.",
  "file.blank.text": "This file is empty.",
  "file.blank.folder": "This folder is empty.",
  "file.badImage": "This image cannot be shown. It may be damaged, or still being written.",
  "file.download": "Download",
  "badge.unconfined": "Unconfined",
  "badge.noSandbox": "No sandbox",
  "badge.jobs": "Jobs: {count}",
  "waits.password": "{name} is waiting for a password.",
  "waits.passphrase": "{name} is waiting for a key’s passphrase.",
  "waits.code": "{name} is waiting for a one-time code.",
  "waits.sudo": "{name} is waiting for the sudo password.",
  "waits.host-key": "{name} is waiting for you to check its host key.",
  "waits.sign-in": "{name} is waiting for you to sign in.",
  "waits.answer": "Answer",
  "waits.show": "Show",
  "sandbox.none": "Nothing on {name} can confine commands.",
  "sandbox.question": "Is this account itself the sandbox?",
  "sandbox.hint": "Say yes for a container or a throwaway account: the agent’s commands can then change all that it can. Otherwise each command needs your approval. Edit → Advanced changes the answer.",
  "sandbox.yes": "Yes, run commands unconfined",
  "sandbox.no": "No, ask me for each command",
  "jobs.title": "Kept jobs",
  "jobs.lastSeen": "Kept jobs, as last seen",
  "jobs.showAll": "Show all {count}",
  "jobs.state.running": "Running",
  "jobs.state.exited": "Exit code {code}",
  "jobs.state.stopped": "Stopped",
  "jobs.state.interrupted": "Interrupted",
  "jobs.state.unreadable": "Its record cannot be read",
  "jobs.started": "started {ago}",
  "jobs.ended": "ended {ago}",
  "jobs.origin.left": "A finished command left this running.",
  "jobs.origin.orphaned": "A dsh that has gone left this running.",
  "jobs.log": "Log",
  "jobs.logOf": "Log of {name}",
  "jobs.stop": "Stop",
  "jobs.stop.title": "Stop {name}?",
  "jobs.stop.body": "Its processes are asked to end, and have 30 seconds to save their work before they are killed.",
  "jobs.remove": "Clear",
  "jobs.remove.title": "Clear {name}?",
  "jobs.remove.body": "Its record and its log are deleted from the machine.",
  "jobs.state.ended": "Ended",
  "finding.ssh.ok": "{version} dials {place}",
  "finding.ssh.remote-command": "The RemoteCommand in ssh_config may lead elsewhere, but this machine works at the login itself. To work where it leads, add the alias again under another name.",
  "finding.ssh.remote-forward": "The RemoteForward in ssh_config is left to your own logins. Port forwards, below the machines, can open it.",
  "finding.ssh.agent-forwarded": "Your ssh agent is forwarded, so the agent’s commands can use its keys. To prevent that, add `-a` to “Other ssh options”.",
  "finding.login.ok": "Logged in as {user} on {hostname}",
  "finding.login.one-channel": "There is one channel only, so terminals, language servers and copies will not work.",
  "finding.shell.ok": "{shell} on {os} {arch}, at home in {home}",
  "finding.shell.no-login-environment": "The login environment could not be read, so some commands may not be found. Make the start-up files of {shell} finish unattended.",
  "finding.shell.nothing-writable": "No folder is writable, so commands end if the link drops. Let the account write in /tmp or its home.",
  "finding.shell.withheld": "Withheld from the agent: {names}. To pass one on, name it in “Secret variables for the agent”, under Advanced.",
  "finding.tools.ok": "Found {found}",
  "finding.tools.no-bash": "There is no bash, so the agent’s commands run in sh, and some will fail. Install bash there.",
  "finding.tools.no-ripgrep": "There is no ripgrep, so searches are slower. For large trees, install it there.",
  "finding.sandbox.ok": "Commands are confined by {runner}",
  "finding.sandbox.account": "This account is the sandbox: commands can do all that it can.",
  "finding.sandbox.full-access": "/ is writable: commands can do all that this account can.",
  "finding.sandbox.none": "Nothing can confine commands, so each needs your approval. For a container or a throwaway account, tick “This account is the sandbox”, under Advanced.",
  "finding.sandbox.old-landlock": "This kernel’s Landlock is old (version {version}). It does not stop a file from being emptied, and version 1 cannot move files between folders.",
  "finding.round-trip.ok": "{ms} ms, which each step of the agent pays about once",
  "finding.round-trip.slow": "{ms} ms, which each step of the agent pays about once. A nearer jump host or relay may shorten it."
};

// src/web/text/faults-en.ts
var faultsEn = {
  "fault.unexpected": "That did not work.",
  "fault.no-hub": "dsh is not answering. This page will catch up when it is back.",
  "fault.http-400": "dsh did not understand this page. Reload it, or shorten what you typed.",
  "fault.http-401": "Open the address that dsh printed when it started, then try again.",
  "fault.http-403": "This works only when dsh’s page is opened at localhost.",
  "fault.http-413": "That is too much to send at once.",
  "fault.http-503": "dsh is still starting. Try again in a moment.",
  "fault.damaged-file": "{path} is damaged. Mend it or restore it from a backup.",
  "fault.bad-secrets": "{name} in dsh’s credentials cannot be read. Delete it, or upgrade dsh-farhand.",
  "fault.no-ssh": "OpenSSH is missing on this computer. Install its client.",
  "fault.old-ssh": "This computer’s OpenSSH ({version}) cannot pass its questions to this page. Upgrade it, or log in with a key.",
  "fault.bad-config": "ssh rejects the settings of {machine}. Check Host, “Other ssh options” and ~/.ssh/config.",
  "fault.unknown-host": "The host of {machine} was not found. Check Host and your network.",
  "fault.unreachable": "{machine} cannot be reached. Check that it is on and, unless it is in Fleet, its Host and Port.",
  "fault.no-answer": "{machine} did not answer within {seconds} seconds. Check that it is on and, unless it is in Fleet, its Host and Port.",
  "fault.host-key-unknown": "The host key of {machine} is not trusted yet. Try again and choose “Trust and connect” if its fingerprint is right.",
  "fault.host-key-changed": "The host key of {machine} has changed, as after a reinstall or with an impostor. Check the new key with its owner, and only then delete the old one ({entry}).",
  "fault.needs-person": "The login to {machine} asked a question that was not answered. Connect again to answer it.",
  "fault.wrong-answer": "{machine} did not accept the password or code. Check it and User, then connect again.",
  "fault.password-expired": "The password on {machine} has expired. Choose a new one by logging in once with `ssh {login}`.",
  "fault.refused-login": "{machine} refused the login. Check User and “Key file”.",
  "fault.dropped-after-login": "The connection to {machine} dropped just after the login.",
  "fault.connection-closed": "The connection to {machine} has closed.",
  "fault.shell-hangs": "The shell on {machine} ran nothing within {seconds} seconds. A start-up file such as ~/.bashrc may be waiting for input.",
  "fault.shell-exited": "The shell on {machine} exited with status {status}. Check the account’s shell and its start-up files.",
  "fault.start-up": "The login to {machine} worked, but its shell could not run our commands.",
  "fault.container-stopped": "The container of {machine} is not running. Start it, then connect again.",
  "fault.allocation-ended": "The allocation of {machine} has ended. Add the next one as a machine.",
  "fault.enter-failed": "`{command}` failed on {machine}. Check “After logging in, enter” under Advanced.",
  "fault.enter-hangs": "`{command}` did not get in on {machine}. Check “After logging in, enter” under Advanced.",
  "fault.no-terminal": "{machine} needs the program `script` to give a terminal.",
  "fault.no-channel": "{machine} allows no further ssh session. Its owner can raise MaxSessions.",
  "fault.no-forward": "ssh could not forward port {port}.",
  "fault.no-login": "Fill in Host.",
  "fault.no-host": "That ssh command names no host.",
  "fault.bad-login": "Host takes a host name, an ssh alias, user@host or a whole ssh command.",
  "fault.no-key": "There is no key file at {path} on this computer.",
  "fault.bad-sshArgs": "“Other ssh options” takes only options that reach a host, such as -J, -F and -o, with every quote closed.",
  "fault.bad-enter": "“After logging in, enter” takes one command, such as `docker exec -i app`.",
  "fault.bad-tags": "Tags are letters, digits, dots, dashes and underscores, with commas between them.",
  "fault.bad-writable": "Each of “Other writable folders” starts with / or ~/, with commas between them.",
  "fault.bad-passEnv": "“Secret variables for the agent” takes names only, such as HF_TOKEN.",
  "fault.bad-name": "A name has up to 64 letters, digits, dots, dashes and underscores, and starts with a letter or digit.",
  "fault.reserved-name": "“hub” and names that start with “fleet-” are reserved. Choose another Name.",
  "fault.name-taken": "There is already a machine named {name}. Choose another Name.",
  "fault.no-machine": "That machine has been removed.",
  "fault.machine-removed": "{machine} has been removed.",
  "fault.configured-machine": "{machine} comes from dsh’s configuration. Change it there.",
  "fault.other-place": "That is another place than {machine}. Add it as a machine of its own.",
  "fault.command-too-long": "The command is longer than {limit} characters.",
  "fault.unclosed-quote": "The command has a {quote} that is never closed.",
  "fault.unknown-option": "ssh has no option {option}.",
  "fault.option-needs-value": "ssh’s {option} needs a value.",
  "fault.unfit-option": "ssh’s {option} does not say how to reach a machine. Leave it out.",
  "fault.not-ssh": "That line starts `{program}`. Paste the plain ssh command that it stands for, and put any password in Password.",
  "fault.unclear-command": "It is not clear where `{program}` leads. Under Advanced, put the command that leads there in “After logging in, enter”, or `none` to stay at the login.",
  "fault.new-place-each-time": "`{program}` makes a new container or allocation each time. Start one first, and paste the command that enters it.",
  "fault.FS_NOT_FOUND": "{path} does not exist.",
  "fault.FS_NOT_DIRECTORY": "{path} is not a folder.",
  "fault.FS_NOT_REGULAR_FILE": "{path} is not an ordinary file.",
  "fault.FS_PERMISSION_DENIED": "This account may not use {path}.",
  "fault.FS_IO_ERROR": "The machine could not read or write that.",
  "fault.bad-folder-name": "Give one folder name, with no slash in it.",
  "fault.directory-unreadable": "This folder cannot be opened.",
  "fault.directory-exists": "There is already something of that name here.",
  "fault.directory-create-failed": "The folder could not be made.",
  "fault.exec-empty": "Type a command first.",
  "fault.exec-not-reached": "{machine} had not answered yet, so nothing ran.",
  "fault.exec-unconfirmed": "{machine} stopped answering, so the command may still be running there.",
  "fault.job-missing": "{machine} no longer has a job named {name}.",
  "fault.job-running": "{name} is still running. Stop it first.",
  "fault.job-failed": "The records of kept jobs on {machine} cannot be used.",
  "fault.sandbox-missing": "{runner}: `{program}` is not installed.",
  "fault.sandbox-failed": "{runner} did not start.",
  "fault.sandbox-leaks": "{runner} ran, but did not stop a write.",
  "fault.sandbox-state-exposed": "{runner} cannot protect {path}.",
  "fault.forward-bad-port": "A port is a number from 1 to 65535.",
  "fault.forward-bad-destination": "“{destination}” is neither a host nor the full path of a socket.",
  "fault.forward-port-in-use": "Port {port} is in use on this computer. Choose another “Port here”.",
  "fault.forward-port-privileged": "Port {port} needs privileges on this computer. Choose another “Port here”.",
  "fault.forward-remote-port-in-use": "Port {port} is in use on {machine}. Choose another “Port there”.",
  "fault.forward-prohibited": "The sshd on {machine} does not allow this forward. Its owner can check AllowTcpForwarding, PermitOpen and PermitListen.",
  "fault.forward-exposed": "The sshd on {machine} would open port {port} to its whole network, so it was closed. Its owner can set GatewayPorts to no.",
  "fault.forward-other-network": "{machine} has a network of its own. Add its host as a machine too, and forward from there.",
  "fault.forward-too-many": "There are already {limit} forwards. Stop one first.",
  "fault.forward-missing": "That forward has already been stopped.",
  "fault.forward-proxy-settings": "The proxy’s settings could not be written on {machine}.",
  "fault.link-dropped": "The link to {machine} dropped.",
  "fault.link-disconnected": "{machine} was disconnected.",
  "fault.link-closed": "The link to {machine} is closed.",
  "fault.path-hung": "{path} gave no answer for {seconds} seconds. The link works, so its file system may be hung.",
  "fault.request-failed": "{machine} could not do that.",
  "fault.command-not-sent": "{machine} could not be reached, so nothing ran.",
  "fault.command-outcome-unknown": "It is not known how the command on {machine} ended. It may still be running.",
  "fault.command-stop-pending": "{machine} is not answering, so the command may still be running. It is stopped once the link is back."
};

// src/web/text/faults-zh.ts
var faultsZh = {
  "fault.unexpected": "操作未能完成。",
  "fault.no-hub": "dsh 暂无响应，恢复后本页会自动更新。",
  "fault.http-400": "dsh 无法理解本页的请求，请刷新页面，或缩短输入的内容。",
  "fault.http-401": "请打开 dsh 启动时给出的地址，然后重试。",
  "fault.http-403": "只有通过 localhost 打开 dsh 页面时才能执行此操作。",
  "fault.http-413": "要发送的内容过多。",
  "fault.http-503": "dsh 仍在启动，请稍后重试。",
  "fault.damaged-file": "{path} 已损坏，请修复或从备份恢复。",
  "fault.bad-secrets": "无法读取 dsh 凭据中的 {name}，请将其删除，或升级 dsh-farhand。",
  "fault.no-ssh": "本机未找到 OpenSSH，请安装其客户端。",
  "fault.old-ssh": "本机的 OpenSSH（{version}）无法把登录提问转给本页，请升级，或改用密钥登录。",
  "fault.bad-config": "ssh 不接受 {machine} 的配置，请检查“主机”“其他 ssh 选项”和 ~/.ssh/config。",
  "fault.unknown-host": "找不到 {machine} 的主机，请检查“主机”和网络。",
  "fault.unreachable": "无法连上 {machine}。请确认它已开机；若不是机群中的机器，还请检查“主机”和“端口”。",
  "fault.no-answer": "{machine} 在 {seconds} 秒内没有响应。请确认它已开机；若不是机群中的机器，还请检查“主机”和“端口”。",
  "fault.host-key-unknown": "{machine} 的主机密钥尚未受信任。请重试，核对指纹后选择“信任并连接”。",
  "fault.host-key-changed": "{machine} 的主机密钥已变更，可能是系统重装，也可能是有人冒充。请先向机器所有者核实新密钥，再删除旧密钥（{entry}）。",
  "fault.needs-person": "登录 {machine} 时的提问没有得到回答，请重新连接并作答。",
  "fault.wrong-answer": "{machine} 不接受所给的密码或验证码，请核对它和“用户”后重新连接。",
  "fault.password-expired": "{machine} 上的密码已过期，请用 `ssh {login}` 登录一次并设置新密码。",
  "fault.refused-login": "{machine} 拒绝了登录，请检查“用户”和“密钥文件”。",
  "fault.dropped-after-login": "与 {machine} 的连接在登录后随即中断。",
  "fault.connection-closed": "与 {machine} 的连接已关闭。",
  "fault.shell-hangs": "{machine} 上的 shell 在 {seconds} 秒内没有执行任何命令，可能是 ~/.bashrc 等启动文件在等待输入。",
  "fault.shell-exited": "{machine} 上的 shell 以状态 {status} 退出，请检查该账户的 shell 及其启动文件。",
  "fault.start-up": "已登录 {machine}，但它的 shell 无法执行我们的命令。",
  "fault.container-stopped": "{machine} 的容器未在运行，请启动后重新连接。",
  "fault.allocation-ended": "{machine} 的调度分配已结束，请把新的分配添加为机器。",
  "fault.enter-failed": "`{command}` 在 {machine} 上执行失败，请检查“高级”中的“登录后进入”。",
  "fault.enter-hangs": "`{command}` 在 {machine} 上迟迟未能进入，请检查“高级”中的“登录后进入”。",
  "fault.no-terminal": "{machine} 需要 `script` 程序才能提供终端。",
  "fault.no-channel": "{machine} 不允许再建立 ssh 会话，可请机器所有者调高 MaxSessions。",
  "fault.no-forward": "ssh 无法转发端口 {port}。",
  "fault.no-login": "请填写“主机”。",
  "fault.no-host": "这条 ssh 命令没有指定主机。",
  "fault.bad-login": "“主机”须为主机名、ssh 别名、user@host，或一条完整的 ssh 命令。",
  "fault.no-key": "本机上没有密钥文件 {path}。",
  "fault.bad-sshArgs": "“其他 ssh 选项”只能填写用于连接的选项（如 -J、-F、-o），且引号须成对。",
  "fault.bad-enter": "“登录后进入”须为一条命令，如 `docker exec -i app`。",
  "fault.bad-tags": "标签只能包含文字、数字、点、连字符和下划线，多个标签用英文逗号分隔。",
  "fault.bad-writable": "“其他可写文件夹”须以 / 或 ~/ 开头，多个用英文逗号分隔。",
  "fault.bad-passEnv": "“交给智能体的机密变量”只填变量名，如 HF_TOKEN。",
  "fault.bad-name": "名称须以文字或数字开头，最多 64 个字符，只能包含文字、数字、点、连字符和下划线。",
  "fault.reserved-name": "hub 和以 fleet- 开头的名称已被保留，请换一个“名称”。",
  "fault.name-taken": "已有名为 {name} 的机器，请换一个“名称”。",
  "fault.no-machine": "该机器已被移除。",
  "fault.machine-removed": "{machine} 已被移除。",
  "fault.configured-machine": "{machine} 来自 dsh 的配置，请在那里修改。",
  "fault.other-place": "那与 {machine} 不是同一处，请另行添加为一台机器。",
  "fault.command-too-long": "命令超过了 {limit} 个字符。",
  "fault.unclosed-quote": "命令中有未闭合的 {quote}。",
  "fault.unknown-option": "ssh 没有 {option} 选项。",
  "fault.option-needs-value": "ssh 的 {option} 选项需要一个值。",
  "fault.unfit-option": "ssh 的 {option} 选项与连接方式无关，请去掉。",
  "fault.not-ssh": "这一行启动的是 `{program}`。请粘贴与之对应的 ssh 命令；如有密码，请填在“密码”中。",
  "fault.unclear-command": "无法判断 `{program}` 会进入哪里。请在“高级”的“登录后进入”中填写进入该处的命令；若要留在登录处，请填 `none`。",
  "fault.new-place-each-time": "`{program}` 每次都会新建容器或分配。请先启动一个，再粘贴进入它的命令。",
  "fault.FS_NOT_FOUND": "{path} 不存在。",
  "fault.FS_NOT_DIRECTORY": "{path} 不是文件夹。",
  "fault.FS_NOT_REGULAR_FILE": "{path} 不是普通文件。",
  "fault.FS_PERMISSION_DENIED": "此账户无权访问 {path}。",
  "fault.FS_IO_ERROR": "机器未能完成读写。",
  "fault.bad-folder-name": "请只填写一个文件夹名称，不要包含斜杠。",
  "fault.directory-unreadable": "无法打开此文件夹。",
  "fault.directory-exists": "这里已有同名的文件或文件夹。",
  "fault.directory-create-failed": "未能创建文件夹。",
  "fault.exec-empty": "请先输入命令。",
  "fault.exec-not-reached": "{machine} 尚未响应，命令没有运行。",
  "fault.exec-unconfirmed": "{machine} 已无响应，命令可能仍在那里运行。",
  "fault.job-missing": "{machine} 上已没有名为 {name} 的任务。",
  "fault.job-running": "{name} 仍在运行，请先停止。",
  "fault.job-failed": "{machine} 上的常驻任务记录无法使用。",
  "fault.sandbox-missing": "{runner}：未安装 `{program}`。",
  "fault.sandbox-failed": "{runner} 未能启动。",
  "fault.sandbox-leaks": "{runner} 可以运行，但未能阻止写入。",
  "fault.sandbox-state-exposed": "{runner} 无法保护 {path}。",
  "fault.forward-bad-port": "端口须为 1 到 65535 之间的数字。",
  "fault.forward-bad-destination": "“{destination}”既不是主机，也不是套接字的完整路径。",
  "fault.forward-port-in-use": "本机的端口 {port} 已被占用，请换一个“本地端口”。",
  "fault.forward-port-privileged": "本机的端口 {port} 需要特权，请换一个“本地端口”。",
  "fault.forward-remote-port-in-use": "{machine} 上的端口 {port} 已被占用，请换一个“远程端口”。",
  "fault.forward-prohibited": "{machine} 上的 sshd 不允许此转发，可请机器所有者检查 AllowTcpForwarding、PermitOpen 和 PermitListen。",
  "fault.forward-exposed": "{machine} 上的 sshd 会把端口 {port} 暴露给整个网络，因此已将其关闭。可请机器所有者把 GatewayPorts 设为 no。",
  "fault.forward-other-network": "{machine} 使用独立的网络。请把它的宿主机也添加为机器，再从那里转发。",
  "fault.forward-too-many": "已有 {limit} 个转发，请先停止一个。",
  "fault.forward-missing": "该转发已经停止。",
  "fault.forward-proxy-settings": "无法在 {machine} 上写入代理设置。",
  "fault.link-dropped": "与 {machine} 的连接已中断。",
  "fault.link-disconnected": "{machine} 已断开。",
  "fault.link-closed": "与 {machine} 的连接已关闭。",
  "fault.path-hung": "{path} 在 {seconds} 秒内没有响应。连接正常，可能是它所在的文件系统卡住了。",
  "fault.request-failed": "{machine} 未能完成此操作。",
  "fault.command-not-sent": "无法连上 {machine}，命令没有运行。",
  "fault.command-outcome-unknown": "无法得知 {machine} 上的命令是否已结束，它可能仍在运行。",
  "fault.command-stop-pending": "{machine} 没有响应，命令可能仍在运行，连接恢复后会将其停止。"
};

// src/web/text/zh.ts
var zh = {
  cancel: "取消",
  close: "关闭",
  copy: "复制",
  copied: "已复制",
  loading: "加载中…",
  working: "处理中…",
  retry: "重试",
  fleet: "机群",
  "machines.title": "机器",
  "machines.intro": "在任何能用 ssh 连上的机器上工作，对方无需安装任何东西。",
  "machines.empty": "还没有机器。",
  "machines.add": "添加机器",
  "machines.enrol": "接入 NAT 后的机器",
  "machines.filter": "筛选机器",
  "machines.more": "还有 {count} 台，可通过筛选查找。",
  "state.idle": "未连接",
  "state.online": "在线",
  "state.offline": "离线",
  "state.connecting": "连接中…",
  "state.connected": "已连接",
  "state.reconnecting": "重连中…",
  "state.failed": "无法连接",
  "state.removed": "已移除",
  "state.unknown": "dsh 无响应",
  "state.probing": "检查中…",
  "card.default": "默认",
  "card.fleet": "机群",
  "card.config": "来自配置",
  "card.system": "系统",
  "card.roundTrip": "往返延迟",
  "card.sandbox": "沙箱",
  "card.sandbox.none": "无",
  "card.connect": "连接",
  "card.reconnect": "重新连接",
  "card.disconnect": "断开",
  "card.try": "试运行命令",
  "card.makeDefault": "设为默认",
  "card.edit": "编辑",
  "card.remove": "移除",
  "card.manage": "在机群中管理",
  "command.label": "要在 {name} 上运行的命令",
  "command.hint": "在主目录中运行，不受沙箱限制，最长 {seconds} 秒。",
  "command.run": "运行",
  "command.stop": "停止",
  "command.running": "运行中…",
  "command.done": "已完成",
  "command.exitCode": "退出码 {code}",
  "command.signal": "被信号 {signal} 终止",
  "command.noOutput": "无输出",
  "command.truncated": "仅显示输出的末尾部分。",
  "command.stopping": "正在停止…",
  "command.timedOut": "已超时，运行 {seconds} 秒后被停止",
  "command.stopped": "已停止",
  "command.notRun": "尚未开始即已停止",
  "command.stdout": "输出",
  "command.stderr": "错误输出",
  "remove.title": "移除 {name}？",
  "remove.body": "保存的密码会被删除。机器上的文件不受影响，历史会话仍可查看。",
  "remove.workspaces": "同时从侧边栏移除它的工作区（{count} 个）",
  "remove.stops": "正在运行的命令（{count} 个）会被停止。",
  "remove.jobsStay": "以下常驻任务会继续在那里运行：{names}。",
  "remove.lookingForJobs": "正在查找常驻任务…",
  "remove.jobsUnknown": "常驻任务（如有）会继续运行，连接后可查看。",
  "remove.unreachable": "机器未连接，其上正在运行的命令（{count} 个）可能无法停止。请先连接，否则它们可能一直运行到租期结束。",
  "remove.leftRunning": "{name} 已移除，但其上的命令（{count} 个）未能停止，将继续运行至完成或租期结束。",
  "form.edit": "编辑 {name}",
  "form.host": "主机",
  "form.host.placeholder": "主机名、ssh 别名，或整条 ssh 命令",
  "form.aliases": "来自 ~/.ssh/config",
  "form.user": "用户",
  "form.port": "端口",
  "form.key": "密钥文件",
  "form.key.placeholder": "使用默认密钥",
  "form.password": "密码",
  "form.password.placeholder": "需要时再询问",
  "form.password.saved": "已保存，留空则保持不变",
  "form.forget": "清除已保存的密码和密钥口令",
  "form.name": "名称",
  "form.name.placeholder": "与主机相同",
  "form.advanced": "高级",
  "form.options": "其他 ssh 选项",
  "form.account": "以此账户作为沙箱",
  "form.account.hint": "适用于容器或临时账户：命令可以改动该账户有权改动的一切。",
  "form.test": "测试连接",
  "form.testing": "正在测试连接…",
  "form.passed": "连接正常",
  "form.save": "保存",
  "form.saveAnyway": "仍然保存",
  "form.password.moved": "已保存的密码属于原地址，保存后将被删除。",
  "form.tags": "标签",
  "form.tags.placeholder": "可选，如 gpu, lab",
  "form.enter": "登录后进入",
  "form.enter.hint": "用于进入容器、其他账户或调度器分配的命令，所有操作都将在其中进行。",
  "form.writable": "其他可写文件夹",
  "form.writable.hint": "除工作区外，智能体还可以写入这些文件夹。填写 / 表示整台机器。",
  "form.caches": "添加软件包缓存",
  "form.passEnv": "交给智能体的机密变量",
  "form.passEnv.hint": "该账户中名称像是机密的环境变量不会传给智能体的命令，此处列出的除外。",
  "form.containers": "或在运行中的容器里工作",
  "form.caches.added": "缓存已可写",
  "topic.ssh": "OpenSSH",
  "topic.login": "登录",
  "topic.shell": "Shell",
  "topic.tools": "工具",
  "topic.sandbox": "沙箱",
  "topic.round-trip": "往返延迟",
  "ask.password": "{name} 的密码",
  "ask.passphrase": "{name} 的密钥口令",
  "ask.code": "{name} 的一次性验证码",
  "ask.host-key": "信任 {name}？",
  "ask.host-key.body": "这是首次连接这台机器。请确认指纹与机器所有者提供的一致后再继续。",
  "ask.refused": "验证未通过，请重试。",
  "ask.remember": "在本机记住",
  "ask.continue": "继续",
  "ask.trust": "信任并连接",
  "ask.sudo": "{name} 上的 sudo 密码",
  "ask.sign-in": "登录 {name}",
  "ask.sign-in.body": "登录正在等待你按以下提示操作。",
  "ask.sign-in.waiting": "登录继续后，此窗口会自动关闭。",
  "picker.title": "添加工作区",
  "picker.local": "本地",
  "picker.remote": "远程",
  "picker.machine": "机器",
  "picker.path": "文件夹",
  "picker.up": "上一级",
  "picker.recent": "最近",
  "picker.hidden": "显示隐藏文件夹",
  "picker.empty": "这里没有文件夹。",
  "picker.noMatch": "没有以“{prefix}”开头的文件夹。",
  "picker.truncated": "文件夹过多，仅列出开头部分；其余请直接输入路径。",
  "picker.newFolder": "新建文件夹",
  "picker.folderName": "文件夹名称",
  "picker.create": "创建",
  "picker.open": "打开",
  "picker.native": "选择文件夹…",
  "picker.native.hint": "将打开本机的文件夹选择窗口。",
  "picker.offline": "{name} 当前离线，恢复后这里会显示它的文件夹。",
  "picker.tryAnyway": "仍然尝试",
  "picker.probing": "正在检查 {name} 是否在线…",
  "forwards.title": "端口转发",
  "forwards.automatic": "自动",
  "forwards.state.open": "已开启",
  "forwards.state.waiting": "等待连接",
  "forwards.open": "转发",
  "forwards.close": "停止",
  "forwards.kind": "方向",
  "forwards.kind.local": "在本机打开远程端口",
  "forwards.kind.reverse": "在远程打开本机端口",
  "forwards.kind.proxy": "通过本机访问互联网",
  "forwards.hint.local": "仅本机可以访问。“远程端口”也可以填写那台机器能访问的 主机:端口，或套接字路径。",
  "forwards.hint.reverse": "那台机器上的所有账户（包括智能体）都能访问。“本地端口”也可以填写 主机:端口。",
  "forwards.hint.proxy": "带密码的 HTTP 代理，供无法上网的机器使用 pip 和 git。它不会通向本机或内网。",
  "forwards.there": "远程端口",
  "forwards.here": "本地端口",
  "forwards.same": "相同",
  "forwards.save": "每次 dsh 启动时重新开启",
  "forwards.saved": "已保存",
  "forwards.adopt": "开启其 ssh 别名中的 RemoteForward（{count} 条）",
  "forwards.state.disconnected": "未连接",
  "forwards.state.saved": "未开启",
  "forwards.ends.proxy": "{from} → 互联网",
  "forwards.ends.reverse": "{from} → 本机的 {to}",
  "forwards.usage": "在那边的 shell 中运行 `. {file}` 即可使用",
  "session.failed": "无法连接到 {name}。",
  "session.removed": "此会话位于 {address}，该机器已被移除。会话仍可查看，但无法继续。",
  "session.retryNow": "立即重试",
  "session.dropped": "与 {name} 的连接已中断，那边的命令仍在运行。",
  "session.droppedAndEnded": "与 {name} 的连接已中断，此会话的 shell 及其中运行的命令会随之结束。",
  "session.local": "这是本地会话，工具在本机上运行。",
  "session.noMentions": "连上 {name} 之前，@ 无法列出文件。",
  "file.truncated": "仅显示开头部分。",
  "file.copyPath": "复制路径",
  "file.blank.binary": "这不是文本文件，请下载后打开。",
  "file.blank.text": "这是一个空文件。",
  "file.blank.folder": "这是一个空文件夹。",
  "file.badImage": "无法显示这张图片，它可能已损坏或仍在写入。",
  "file.download": "下载",
  "badge.unconfined": "不受限制",
  "badge.noSandbox": "无沙箱",
  "badge.jobs": "任务 {count}",
  "waits.password": "{name} 正在等待密码。",
  "waits.passphrase": "{name} 正在等待密钥口令。",
  "waits.code": "{name} 正在等待一次性验证码。",
  "waits.sudo": "{name} 正在等待 sudo 密码。",
  "waits.host-key": "{name} 正在等待你确认主机密钥。",
  "waits.sign-in": "{name} 正在等待你完成登录。",
  "waits.answer": "去处理",
  "waits.show": "查看",
  "sandbox.none": "{name} 上没有可用的沙箱。",
  "sandbox.question": "此账户本身就是沙箱吗？",
  "sandbox.hint": "若是容器或临时账户，请选“是”：智能体的命令将能改动该账户有权改动的一切。否则每条命令都须经你批准。之后可在“编辑 → 高级”中更改。",
  "sandbox.yes": "是，不受限制地运行",
  "sandbox.no": "否，每条命令都问我",
  "jobs.title": "常驻任务",
  "jobs.lastSeen": "常驻任务（断开前的状态）",
  "jobs.showAll": "显示全部 {count} 个",
  "jobs.state.running": "运行中",
  "jobs.state.exited": "退出码 {code}",
  "jobs.state.stopped": "已停止",
  "jobs.state.interrupted": "已中断",
  "jobs.state.unreadable": "记录无法读取",
  "jobs.started": "{ago}开始",
  "jobs.ended": "{ago}结束",
  "jobs.origin.left": "这是某条已结束的命令留下的进程。",
  "jobs.origin.orphaned": "这是某个已退出的 dsh 留下的进程。",
  "jobs.log": "日志",
  "jobs.logOf": "{name} 的日志",
  "jobs.stop": "停止",
  "jobs.stop.title": "停止 {name}？",
  "jobs.stop.body": "将通知它的所有进程退出，并留出 30 秒保存进度，之后强制终止。",
  "jobs.remove": "清除",
  "jobs.remove.title": "清除 {name}？",
  "jobs.remove.body": "将从机器上删除它的记录和日志。",
  "jobs.state.ended": "已结束",
  "finding.ssh.ok": "{version} 将连接 {place}",
  "finding.ssh.remote-command": "ssh_config 中的 RemoteCommand 可能通向别处，但这台机器在登录处工作。若要在它通向的位置工作，请用另一个名称再添加一次该别名。",
  "finding.ssh.remote-forward": "ssh_config 中的 RemoteForward 留给你自己的登录使用。如有需要，可在机器列表下方的“端口转发”中开启。",
  "finding.ssh.agent-forwarded": "ssh agent 已被转发，智能体的命令可以使用其中的密钥。如不希望如此，请在“其他 ssh 选项”中加上 `-a`。",
  "finding.login.ok": "已以 {user} 身份登录 {hostname}",
  "finding.login.one-channel": "只有一个通道可用，终端、语言服务器和文件复制将无法使用。",
  "finding.shell.ok": "{os} {arch} 上的 {shell}，主目录为 {home}",
  "finding.shell.no-login-environment": "未能读取登录环境，部分命令可能找不到。请确保 {shell} 的启动文件无需交互即可执行完毕。",
  "finding.shell.nothing-writable": "没有可写的文件夹，连接中断时命令会随之结束。请允许该账户写入 /tmp 或其主目录。",
  "finding.shell.withheld": "以下变量不会传给智能体：{names}。如需传递，请填入“高级”中的“交给智能体的机密变量”。",
  "finding.tools.ok": "已找到 {found}",
  "finding.tools.no-bash": "没有 bash，智能体的命令将由 sh 执行，部分会失败。请在那台机器上安装 bash。",
  "finding.tools.no-ripgrep": "没有 ripgrep，搜索会比较慢。项目较大时建议安装。",
  "finding.sandbox.ok": "命令由 {runner} 限制",
  "finding.sandbox.account": "以此账户作为沙箱：命令拥有该账户的全部权限。",
  "finding.sandbox.full-access": "/ 可写：命令拥有该账户的全部权限。",
  "finding.sandbox.none": "没有可用的沙箱，每条命令都须经你批准。若是容器或临时账户，可在“高级”中勾选“以此账户作为沙箱”。",
  "finding.sandbox.old-landlock": "此内核的 Landlock 较旧（版本 {version}），无法阻止文件被清空；版本 1 还不能跨文件夹移动文件。",
  "finding.round-trip.ok": "{ms} ms，智能体的每一步约需一个往返",
  "finding.round-trip.slow": "{ms} ms，智能体的每一步约需一个往返。换用更近的跳板机或中继或许能缩短延迟。"
};

// src/web/text/all.ts
var TEXTS = {
  en: { ...en, ...faultsEn, ...fleetEn },
  zh: { ...zh, ...faultsZh, ...fleetZh }
};

// src/web/text/translate.ts
var NAMESPACE = "farhand";
var bound;
function t(key, values) {
  return bound(key, values);
}
function language() {
  return document.documentElement.lang.startsWith("zh") ? "zh" : "en";
}
function isTextKey(key) {
  return Object.hasOwn(TEXTS.en, key);
}
function registerText(locale) {
  bound = locale.bind(NAMESPACE);
  return locale.register(NAMESPACE, TEXTS);
}

// src/web/ui/icons.ts
var primitives = __toESM(require("@deepseek-ai/dsh-client-ui-primitives"), 1);
var import_react = require("react");
function icon(name, size) {
  const icons = primitives;
  const found = icons[`Icon${name}${size}`] ?? icons[`Icon${name}Regular`];
  return (props) => found && (0, import_react.createElement)(found, { size, ...props });
}
var ChevronDownIcon = icon("ChevronDownOutline", 14);
var ChevronUpIcon = icon("ChevronUpOutline", 14);
var FolderIcon = icon("FolderClose", 16);
var GlobeIcon = icon("GlobeOutline", 14);
var OpenFolderIcon = icon("FolderOpenOutline", 16);
var PlusIcon = icon("PlusOutline", 16);
var SearchIcon = icon("SearchOutline", 16);

// src/web/fleet-link.tsx
var import_jsx_runtime = require("react/jsx-runtime");
var FLEET_LINK = { href: FLEET_PATH, target: "_blank" };
function SidebarFleetLink({ wide }) {
  return /* @__PURE__ */ (0, import_jsx_runtime.jsx)(import_dsh_client_ui_primitives.Tooltip, { label: t("fleet"), delayMs: 500, disabled: wide, children: /* @__PURE__ */ (0, import_jsx_runtime.jsxs)(
    "a",
    {
      href: FLEET_PATH,
      onClick: showInPlace,
      className: "fh-sidebar-link",
      "data-wide": wide,
      "aria-label": t("fleet"),
      children: [
        /* @__PURE__ */ (0, import_jsx_runtime.jsx)(GlobeIcon, { size: wide ? 16 : 18 }),
        wide && t("fleet")
      ]
    }
  ) });
}
function showInPlace(event) {
  if (event.ctrlKey || event.metaKey || event.shiftKey || window.top !== window) return;
  event.preventDefault();
  history.pushState(null, "", FLEET_PATH);
  window.dispatchEvent(new PopStateEvent("popstate"));
}

// src/web/machines/questions.tsx
var import_dsh_client_ui_primitives6 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react8 = require("react");

// src/web/feed.ts
var import_react2 = require("react");

// src/coded-error.ts
var CodedError = class extends Error {
  code;
  values;
  constructor(code, message, options = {}) {
    super(message, options);
    this.code = code;
    this.values = options.values ?? {};
  }
};
function faultOf(error) {
  const message = error instanceof Error ? error.message : String(error);
  if (error instanceof CodedError) return { code: error.code, values: error.values, message };
  const cause = error instanceof Error && error.cause instanceof Error && faultOf(error.cause);
  if (cause && cause.code !== "unexpected") return { ...cause, message };
  return { code: "unexpected", values: { detail: message }, message };
}
function errorOf({ code, message, values }) {
  return new CodedError(code, message, { values });
}

// src/dsh/web/protocol.ts
var ROUTE = "/farhand";
var LOG_TAIL_BYTES = 32 * 1024;
var COMMAND_SECONDS = 30;
var BLANK_DRAFT = {
  id: "",
  name: "",
  host: "",
  user: "",
  port: "",
  key: "",
  options: "",
  password: "",
  forgetSecrets: false,
  enter: "",
  tags: "",
  writable: "",
  passEnv: "",
  confinement: "auto"
};
var ACCOUNT_BOXES = ["host", "user", "port"];
function differs(one, other, boxes) {
  return boxes.some((box) => one[box] !== other[box]);
}
var TRIAL = "trial";

// src/web/api.ts
async function call(method, input, signal) {
  let response;
  let body;
  try {
    response = await fetch(`${ROUTE}/${method}`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(input),
      signal: signal ?? null
    });
    body = await response.json();
  } catch (cause) {
    throw new CodedError("no-hub", "dsh is not answering.", { cause });
  }
  if (response.ok) return body;
  throw errorOf(body);
}
function faultOf2(error) {
  const { rpcError } = Object(error);
  if (!rpcError) return faultOf(error);
  return { code: rpcError.code, values: { detail: rpcError.message }, message: rpcError.message };
}

// src/web/repeat.ts
function repeatWhileVisible(step) {
  let running2 = new AbortController();
  const repeat = async (signal) => {
    while (!signal.aborted) {
      const pauseMs = await step(signal);
      await new Promise((resolve) => setTimeout(resolve, pauseMs));
    }
  };
  const restart = () => {
    running2.abort();
    running2 = new AbortController();
    if (!document.hidden) void repeat(running2.signal);
  };
  restart();
  document.addEventListener("visibilitychange", restart);
  return () => {
    document.removeEventListener("visibilitychange", restart);
    running2.abort();
  };
}

// src/web/feed.ts
var PAUSE_MS = 50;
var RETRY_MS = 1e3;
function follow(method, report) {
  let value;
  let seen = "";
  return repeatWhileVisible(async (signal) => {
    try {
      const state = await call(method, { seen }, signal);
      seen = state.revision;
      value = state;
      report({ value });
      return PAUSE_MS;
    } catch (error) {
      seen = "";
      if (!signal.aborted) report({ value, fault: faultOf2(error) });
      return RETRY_MS;
    }
  });
}
function useFeed(method, wanted = true) {
  const [followed, report] = (0, import_react2.useState)({});
  (0, import_react2.useEffect)(() => wanted ? follow(method, report) : void 0, [method, wanted]);
  return followed;
}

// src/web/store.ts
var import_react3 = require("react");
function createStore(initial) {
  let current = initial;
  const listeners = /* @__PURE__ */ new Set();
  const get = () => current;
  const subscribe = (listener) => {
    listeners.add(listener);
    return () => listeners.delete(listener);
  };
  return {
    get,
    set(value) {
      current = value;
      for (const listener of listeners) listener();
    },
    use: () => (0, import_react3.useSyncExternalStore)(subscribe, get)
  };
}

// src/web/live.ts
var NOTHING_YET = { revision: "", machines: [], recalled: [], questions: [], forwards: [] };
var live = createStore(NOTHING_YET);
var hubReturns = createStore(0);
function followHub() {
  return follow("watch", ({ value = NOTHING_YET, fault }) => {
    if (!fault && live.get().fault) hubReturns.set(hubReturns.get() + 1);
    live.set(fault ? { ...outdated(value), fault } : value);
  });
}
function useMachine(id) {
  const { machines, recalled } = live.use();
  return [...machines, ...recalled].find((machine) => machine.id === id);
}
function outdated(state) {
  const unknown = (machine) => ({
    ...machine,
    state: "unknown",
    fault: void 0,
    roundTripMs: void 0
  });
  return {
    ...state,
    machines: state.machines.map(unknown),
    recalled: state.recalled.map(unknown),
    questions: [],
    forwards: []
  };
}

// src/web/ui/notice.tsx
var import_jsx_runtime2 = require("react/jsx-runtime");
function Notice({ children }) {
  return /* @__PURE__ */ (0, import_jsx_runtime2.jsx)("div", { ref: raise, className: "fh-notice", role: "alert", children });
}
function raise(strip) {
  if (!strip) return;
  strip.popover = "manual";
  strip.showPopover();
}

// src/web/machines/expected.ts
var expected = createStore(void 0);
function connect(id) {
  expected.set(id);
  return call("connect", { id });
}
function forgetOnTyping() {
  const forget = () => expected.set(void 0);
  document.addEventListener("input", forget);
  return () => document.removeEventListener("input", forget);
}

// src/web/machines/question-dialog.tsx
var import_dsh_client_ui_primitives5 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react7 = require("react");

// src/web/ui/dialog.tsx
var import_dsh_client_ui_primitives2 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react4 = require("react");
var import_jsx_runtime3 = require("react/jsx-runtime");
var FOCUSABLE = ':is(a[href], button, input, select, summary, [tabindex]):not(:disabled, [tabindex="-1"])';
function Dialog({ title, size = "small", onClose, children }) {
  const body = (0, import_react4.useRef)(null);
  const close = (0, import_react4.useRef)(onClose);
  close.current = onClose;
  const [opener] = (0, import_react4.useState)(document.activeElement);
  (0, import_react4.useEffect)(() => {
    const dialog = body.current?.closest("[role=dialog]");
    if (!dialog) return void 0;
    const onKey = (event) => {
      if ([...document.querySelectorAll(".fh-dialog")].at(-1) !== dialog) return;
      if (event.key === "Tab") keepFocusInside(dialog, event);
      if (event.key !== "Escape") return;
      event.stopPropagation();
      if (!event.isComposing) close.current();
    };
    const first = dialog.querySelector("[data-autofocus]") ?? focusable(dialog)[0];
    first?.focus();
    window.addEventListener("keydown", onKey, true);
    return () => {
      window.removeEventListener("keydown", onKey, true);
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, [opener]);
  return /* @__PURE__ */ (0, import_jsx_runtime3.jsx)(
    import_dsh_client_ui_primitives2.Modal,
    {
      open: true,
      title,
      closeLabel: t("close"),
      onClose,
      className: `fh-dialog fh-dialog-${size}`,
      children: /* @__PURE__ */ (0, import_jsx_runtime3.jsx)("div", { ref: body, className: "fh-stack fh-dialog-body", children })
    }
  );
}
function focusable(dialog) {
  return [...dialog.querySelectorAll(FOCUSABLE)].filter(
    (element) => element.checkVisibility()
  );
}
function keepFocusInside(dialog, event) {
  const stops = focusable(dialog);
  if (event.shiftKey) stops.reverse();
  const focused = document.activeElement;
  if (focused !== stops.at(-1) && dialog.contains(focused)) return;
  event.preventDefault();
  stops[0]?.focus();
}

// src/web/ui/fields.tsx
var import_dsh_client_ui_primitives3 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react5 = require("react");
var import_jsx_runtime4 = require("react/jsx-runtime");
function Field(props) {
  const { label, onText, hint, beside, className = "", ...input } = props;
  const ownId = (0, import_react5.useId)();
  const { id = ownId } = input;
  return /* @__PURE__ */ (0, import_jsx_runtime4.jsxs)("div", { className: `fh-field ${className}`, children: [
    /* @__PURE__ */ (0, import_jsx_runtime4.jsx)("label", { className: "fh-label", htmlFor: id, children: label }),
    /* @__PURE__ */ (0, import_jsx_runtime4.jsxs)("div", { className: "fh-row", children: [
      /* @__PURE__ */ (0, import_jsx_runtime4.jsx)(
        import_dsh_client_ui_primitives3.Input,
        {
          id,
          className: "fh-input fh-grow",
          autoComplete: "off",
          autoCapitalize: "off",
          spellCheck: false,
          "aria-describedby": hint && `${id}-hint`,
          onChange: (event) => onText(event.target.value),
          ...input
        }
      ),
      beside
    ] }),
    hint && /* @__PURE__ */ (0, import_jsx_runtime4.jsx)("p", { id: `${id}-hint`, className: "fh-hint", children: hint })
  ] });
}
var PORT_INPUT = { inputMode: "numeric" };
function Select(props) {
  const { label, icon: icon2, value, options, onChoose } = props;
  return /* @__PURE__ */ (0, import_jsx_runtime4.jsxs)("label", { className: "fh-field", children: [
    /* @__PURE__ */ (0, import_jsx_runtime4.jsx)("span", { className: "fh-label", children: label }),
    /* @__PURE__ */ (0, import_jsx_runtime4.jsxs)("span", { className: "fh-select", "data-icon": icon2 !== void 0, children: [
      icon2,
      /* @__PURE__ */ (0, import_jsx_runtime4.jsx)(
        "select",
        {
          "aria-label": label,
          value,
          onChange: (event) => onChoose(event.target.value),
          children: options.map(([option, text]) => /* @__PURE__ */ (0, import_jsx_runtime4.jsx)("option", { value: option, children: text }, option))
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime4.jsx)(ChevronDownIcon, {})
    ] })
  ] });
}
function Checkbox({ label, checked, onToggle }) {
  return /* @__PURE__ */ (0, import_jsx_runtime4.jsxs)("label", { className: "fh-checkbox", children: [
    /* @__PURE__ */ (0, import_jsx_runtime4.jsx)(
      "input",
      {
        type: "checkbox",
        checked,
        onChange: (event) => onToggle(event.target.checked)
      }
    ),
    label
  ] });
}
function submits(action) {
  return (event) => {
    event.preventDefault();
    event.stopPropagation();
    action();
  };
}

// src/web/ui/requests.ts
var import_react6 = require("react");
function useAction() {
  const [state, setState] = (0, import_react6.useState)({ busy: false });
  const running2 = (0, import_react6.useRef)();
  (0, import_react6.useEffect)(() => () => running2.current?.abort(), []);
  useOnceHubIsBack(state.fault, () => setState({ busy: false }));
  return {
    busy: state.busy,
    fault: state.fault,
    run(work) {
      running2.current?.abort();
      const { signal } = running2.current = new AbortController();
      setState({ busy: true });
      work(signal).then(
        () => signal.aborted || setState({ busy: false }),
        (error) => signal.aborted || setState({ busy: false, fault: faultOf2(error) })
      );
    },
    cancel() {
      running2.current?.abort();
      setState({ busy: false });
    }
  };
}
function useLoaded(load, inputs) {
  const [loaded, setLoaded] = (0, import_react6.useState)();
  const [tries, setTries] = (0, import_react6.useState)(0);
  useOnceHubIsBack(loaded?.fault, () => setTries(tries + 1));
  (0, import_react6.useEffect)(() => {
    const loading = new AbortController();
    const settle = (result) => {
      if (!loading.signal.aborted) setLoaded({ ...result, inputs });
    };
    load(loading.signal).then(
      (value) => settle({ value }),
      (error) => settle({ fault: faultOf2(error) })
    );
    return () => loading.abort();
  }, [...inputs, tries]);
  return loaded?.inputs.every((input, index) => input === inputs[index]) ? loaded : {};
}
function useOnceHubIsBack(fault, recover) {
  const returns = hubReturns.use();
  (0, import_react6.useEffect)(() => {
    if (fault?.code === "no-hub" || fault?.code === "http-503") recover();
  }, [returns]);
}

// src/web/ui/status.tsx
var import_dsh_client_ui_primitives4 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_jsx_runtime5 = require("react/jsx-runtime");
var DOTS = {
  connecting: "ongoing",
  connected: "done",
  online: "done",
  reconnecting: "warning",
  failed: "error",
  removed: "error"
};
function LinkDot({ state }) {
  const dot = DOTS[state];
  return dot ? /* @__PURE__ */ (0, import_jsx_runtime5.jsx)(import_dsh_client_ui_primitives4.StateDot, { state: dot }) : /* @__PURE__ */ (0, import_jsx_runtime5.jsx)("span", { className: "fh-idle-dot" });
}
var OWN_DETAIL = /^(bad-(?!config$)|FS_(?!IO_ERROR$)|link-|command-)/;
function FaultNote({ fault }) {
  if (!fault) return null;
  const key = `fault.${fault.code}`;
  const [text, detail] = isTextKey(key) ? [t(key, fault.values), OWN_DETAIL.test(fault.code) ? "" : fault.values["detail"]] : [t("fault.unexpected"), fault.message];
  return /* @__PURE__ */ (0, import_jsx_runtime5.jsxs)("div", { className: "fh-fault", role: "alert", children: [
    /* @__PURE__ */ (0, import_jsx_runtime5.jsx)(Sentence, { text }),
    detail && /* @__PURE__ */ (0, import_jsx_runtime5.jsx)("samp", { children: detail })
  ] });
}
function Sentence({ text }) {
  const parts = text.split(/`([^`]+)`/);
  return /* @__PURE__ */ (0, import_jsx_runtime5.jsx)("span", { children: parts.map((part, index) => index % 2 ? /* @__PURE__ */ (0, import_jsx_runtime5.jsx)("code", { children: part }, index) : part) });
}
function Waiting({ text }) {
  return /* @__PURE__ */ (0, import_jsx_runtime5.jsxs)("p", { className: "fh-row fh-hint", role: "status", children: [
    /* @__PURE__ */ (0, import_jsx_runtime5.jsx)(import_dsh_client_ui_primitives4.StateDot, { state: "ongoing" }),
    text
  ] });
}

// src/web/machines/question-dialog.tsx
var import_jsx_runtime6 = require("react/jsx-runtime");
function QuestionDialog({ question }) {
  const [secret, setSecret] = (0, import_react7.useState)("");
  const [remember, setRemember] = (0, import_react7.useState)(question.wasSaved);
  const action = useAction();
  const { id, machineId, kind, prompt } = question;
  const isSecret = kind !== "host-key" && kind !== "sign-in";
  const lines = prompt.trim().split("\n");
  const decline = () => {
    expected.set(void 0);
    action.run(() => call("decline", { id }));
  };
  const answer = () => {
    expected.set(machineId);
    action.run(() => call("answer", { id, text: isSecret ? secret : "yes", remember }));
  };
  return /* @__PURE__ */ (0, import_jsx_runtime6.jsx)(
    Dialog,
    {
      title: t(`ask.${kind}`, { name: question.machine }),
      size: isSecret ? "small" : "medium",
      onClose: decline,
      children: /* @__PURE__ */ (0, import_jsx_runtime6.jsxs)("form", { className: "fh-stack", onSubmit: submits(answer), children: [
        kind === "host-key" && /* @__PURE__ */ (0, import_jsx_runtime6.jsx)(HostKey, { prompt }),
        kind === "sign-in" && /* @__PURE__ */ (0, import_jsx_runtime6.jsx)(SignIn, { prompt }),
        isSecret && lines.length > 1 && /* @__PURE__ */ (0, import_jsx_runtime6.jsx)(Banner, { text: lines.slice(0, -1).join("\n") }),
        isSecret && /* @__PURE__ */ (0, import_jsx_runtime6.jsx)(
          Field,
          {
            label: lines.at(-1) ?? "",
            type: "password",
            autoComplete: kind === "code" ? "one-time-code" : "off",
            "data-autofocus": true,
            value: secret,
            onText: setSecret
          }
        ),
        isSecret && question.wasRefused && /* @__PURE__ */ (0, import_jsx_runtime6.jsx)("p", { className: "fh-fault", role: "alert", children: t("ask.refused") }),
        question.canSave && /* @__PURE__ */ (0, import_jsx_runtime6.jsx)(Checkbox, { label: t("ask.remember"), checked: remember, onToggle: setRemember }),
        /* @__PURE__ */ (0, import_jsx_runtime6.jsx)(FaultNote, { fault: action.fault }),
        /* @__PURE__ */ (0, import_jsx_runtime6.jsxs)("div", { className: "fh-actions", children: [
          /* @__PURE__ */ (0, import_jsx_runtime6.jsx)(import_dsh_client_ui_primitives5.Button, { variant: "outline", onClick: decline, children: t("cancel") }),
          kind !== "sign-in" && /* @__PURE__ */ (0, import_jsx_runtime6.jsx)(import_dsh_client_ui_primitives5.Button, { variant: "primary", type: "submit", disabled: action.busy, children: t(isSecret ? "ask.continue" : "ask.trust") })
        ] })
      ] })
    }
  );
}
function HostKey({ prompt }) {
  return /* @__PURE__ */ (0, import_jsx_runtime6.jsxs)(import_jsx_runtime6.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime6.jsx)("p", { children: t("ask.host-key.body") }),
    /* @__PURE__ */ (0, import_jsx_runtime6.jsx)("pre", { className: "fh-quote", children: prompt.replace(/\nAre you sure you want.*$/, "") })
  ] });
}
function SignIn({ prompt }) {
  return /* @__PURE__ */ (0, import_jsx_runtime6.jsxs)(import_jsx_runtime6.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime6.jsx)("p", { children: t("ask.sign-in.body") }),
    /* @__PURE__ */ (0, import_jsx_runtime6.jsx)(Banner, { text: prompt }),
    /* @__PURE__ */ (0, import_jsx_runtime6.jsx)(Waiting, { text: t("ask.sign-in.waiting") })
  ] });
}
function Banner({ text }) {
  const parts = text.trim().split(/(https:\/\/[^\s<>"']*[^\s<>"'.,)])/);
  return /* @__PURE__ */ (0, import_jsx_runtime6.jsx)("pre", { className: "fh-quote", children: parts.map(
    (part, index) => index % 2 ? /* @__PURE__ */ (0, import_jsx_runtime6.jsx)("a", { href: part, target: "_blank", rel: "noreferrer", children: part }, index) : part
  ) });
}

// src/web/machines/questions.tsx
var import_jsx_runtime7 = require("react/jsx-runtime");
function Questions() {
  const { questions } = live.use();
  const expectedId = expected.use();
  const [openId, setOpenId] = (0, import_react8.useState)();
  (0, import_react8.useEffect)(forgetOnTyping, []);
  const isThrough = useMachine(expectedId)?.state === "connected";
  (0, import_react8.useEffect)(() => {
    if (isThrough) expected.set(void 0);
  }, [isThrough]);
  const open = questions.find(({ id }) => id === openId) ?? // A login that is no machine's, such as to a new relay, is always one that she began.
  questions.find(({ machineId }) => machineId === void 0 || machineId === expectedId);
  if (open && open.id !== openId) setOpenId(open.id);
  if (open) return /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(QuestionDialog, { question: open }, open.id);
  return questions[0] && /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(Notice, { children: /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(WaitingQuestion, { question: questions[0] }) });
}
function WaitingQuestion({ question }) {
  const { kind, machine, machineId } = question;
  return /* @__PURE__ */ (0, import_jsx_runtime7.jsxs)(import_jsx_runtime7.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime7.jsx)("span", { className: "fh-grow", children: t(`waits.${kind}`, { name: machine }) }),
    /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(import_dsh_client_ui_primitives6.Button, { size: "sm", variant: "primary", onClick: () => expected.set(machineId), children: t(kind === "sign-in" ? "waits.show" : "waits.answer") })
  ] });
}

// src/web/slots.ts
function fill(shell, slot, options, view) {
  shell.slots.inject(
    slot,
    () => shell.slots.register({ name: slot, locale: NAMESPACE, ...options }, view)
  );
}
function addStyles(shell, ...sheets) {
  shell.effect(() => {
    const style = document.createElement("style");
    style.textContent = sheets.join("\n");
    document.head.append(style);
    return () => style.remove();
  }, "farhand: styles");
}

// src/web/fleet/fleet.css
var fleet_default = "/* What the page covers is out of the keyboard's reach too. */\n#root:has(.fh-fleet) {\n  visibility: hidden;\n}\n.fh-fleet,\n#root:has(.fh-fleet) .fh-notice {\n  visibility: visible;\n}\n.fh-fleet {\n  position: fixed;\n  inset: 0;\n  overflow-y: auto;\n  background: var(--dsw-alias-bg-base);\n}\n.fh-fleet > main {\n  gap: 16px;\n  max-width: 960px;\n  margin: 0 auto;\n  padding: 32px 16px;\n  overflow-wrap: anywhere;\n}\n.fh-fleet h1 {\n  margin: 0;\n  font-size: 24px;\n  line-height: 32px;\n  font-weight: 500;\n}\n.fh-fleet header > .fh-grow {\n  flex-basis: 320px;\n}\n.fh-fleet strong {\n  font-weight: 500;\n}\n.fh-fleet main button {\n  flex: none;\n  white-space: nowrap;\n}\n.fh-fleet :is(ul, ol) {\n  margin: 0;\n  padding: 0;\n  list-style: none;\n}\n.fh-fleet summary {\n  cursor: pointer;\n}\n.fh-fleet details > div {\n  margin-top: 8px;\n}\n.fh-fleet-news:empty,\n.fh-fleet-list:empty {\n  display: none;\n}\n\n.fh-fleet-section,\n.fh-fleet-news,\n.fh-fleet-guide li {\n  padding: 16px;\n  border: 1px solid var(--dsw-alias-border-l2);\n  border-radius: 12px;\n}\n.fh-fleet-attention,\n.fh-fleet-guide [aria-current] {\n  border-color: var(--dsw-alias-state-business-primary);\n}\n.fh-fleet-news {\n  position: sticky;\n  top: 8px;\n  z-index: 2;\n  padding-block: 10px;\n  background: var(--dsw-alias-bg-layer-1);\n}\n.fh-fleet-news :is(.fh-fault, .fh-hint) {\n  font-size: inherit;\n  line-height: inherit;\n}\n.fh-fleet-success {\n  color: var(--dsw-alias-state-success-primary);\n}\n.fh-fleet-guide {\n  display: grid;\n  grid-template-columns: repeat(auto-fit, minmax(220px, 1fr));\n  gap: 12px;\n}\n\n.fh-fleet-form,\n.fh-fleet-line {\n  display: flex;\n  flex-wrap: wrap;\n  align-items: center;\n  gap: 8px 12px;\n}\n.fh-fleet-form {\n  align-items: flex-end;\n}\n.fh-fleet-form > .fh-field {\n  flex: 1 1 160px;\n}\n.fh-fleet-form > :is(button, .fh-checkbox) {\n  height: auto;\n  min-height: 32px;\n}\n.fh-fleet-line > :last-child {\n  margin-left: auto;\n}\n.fh-fleet-list > li + li {\n  margin-top: 12px;\n  padding-top: 12px;\n  border-top: 1px solid var(--dsw-alias-border-l1);\n}\n.fh-fleet .fh-quote code {\n  font: inherit;\n  word-break: break-all;\n}\n.fh-fleet-status {\n  display: inline-flex;\n  align-items: center;\n  gap: 6px;\n}\n\n.fh-fleet-machines > div {\n  display: grid;\n  grid-template-columns: minmax(0, 3fr) minmax(0, 2fr) minmax(0, 3fr) minmax(0, 1fr) 130px;\n  align-items: center;\n  gap: 4px 12px;\n  padding: 8px 0;\n  border-bottom: 1px solid var(--dsw-alias-border-l1);\n  /* A large fleet's rows are laid out only as they come into view. */\n  content-visibility: auto;\n  contain-intrinsic-size: auto 40px;\n}\n.fh-fleet-machines [role='cell']:last-child {\n  display: flex;\n  justify-content: flex-end;\n}\n.fh-fleet-audit {\n  max-height: 264px;\n  overflow-y: auto;\n}\n.fh-fleet-audit li {\n  display: grid;\n  grid-template-columns: 150px minmax(0, 1fr) minmax(0, 1fr);\n  align-items: baseline;\n  gap: 0 12px;\n  padding: 3px 0;\n  font-size: 13px;\n}\n\n@media (max-width: 640px) {\n  .fh-fleet-machines > div {\n    grid-template-columns: minmax(0, 1fr) auto;\n  }\n  .fh-fleet-machines > .fh-label,\n  .fh-fleet-machines [role='cell']:nth-child(4) {\n    display: none;\n  }\n  .fh-fleet-machines [role='cell']:nth-child(2) {\n    align-self: start;\n    max-width: 130px;\n    text-align: right;\n  }\n  .fh-fleet-audit li {\n    grid-template-columns: auto minmax(0, 1fr);\n  }\n  .fh-fleet-audit time {\n    grid-column: 1 / -1;\n  }\n}\n";

// src/web/fleet/overlay.tsx
var import_react19 = require("react");

// src/web/fleet/page.tsx
var import_dsh_client_ui_primitives19 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react18 = require("react");

// src/web/fleet/activity.tsx
var import_jsx_runtime8 = require("react/jsx-runtime");
var TOP = "top";
var NEWS_MS = 3e4;
var activities = createStore({});
function announce(place, activity) {
  const underWay = Object.entries(activities.get()).filter(([, { progress }]) => progress);
  activities.set(Object.fromEntries(underWay));
  show(place, activity);
}
function show(place, activity) {
  activities.set({ ...activities.get(), [place]: activity });
  if (place !== TOP || activity.progress) return;
  setTimeout(() => {
    if (activities.get()[TOP] === activity) activities.set({ ...activities.get(), [TOP]: {} });
  }, NEWS_MS);
}
function act(place, progress, work) {
  announce(place, { progress });
  work().then(
    (outcome) => show(place, outcome ?? {}),
    (error) => show(place, { faults: [faultOf2(error)] })
  );
}
var LOGIN_FAULTS = {
  "fleet-bad-destination": ["no-login", "no-host", "bad-login", "bad-sshArgs", "bad-config"],
  "fleet-server-unreachable": ["unknown-host", "unreachable", "no-answer"],
  "fleet-login-refused": ["refused-login", "wrong-answer", "needs-person"],
  "fleet-no-sudo": ["enter-failed", "enter-hangs"]
};
function inOwnWords(fault) {
  const own = Object.entries(LOGIN_FAULTS).find(([, codes]) => codes.includes(fault.code));
  return { ...fault, code: own?.[0] ?? fault.code };
}
function useBusy(place) {
  return activities.use()[place]?.progress !== void 0;
}
function ActivityNote({ place }) {
  const { progress, success, warning, faults: faults2 = [] } = activities.use()[place] ?? {};
  return /* @__PURE__ */ (0, import_jsx_runtime8.jsxs)(import_jsx_runtime8.Fragment, { children: [
    progress && /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(Waiting, { text: t(...progress) }),
    success && /* @__PURE__ */ (0, import_jsx_runtime8.jsx)("p", { className: "fh-fleet-success", role: "status", children: t(...success) }),
    warning && /* @__PURE__ */ (0, import_jsx_runtime8.jsx)("p", { className: "fh-fault", role: "alert", children: t(...warning) }),
    faults2.map((fault) => /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(FaultNote, { fault: inOwnWords(fault) }, fault.code))
  ] });
}

// src/web/fleet/invitations.tsx
var import_dsh_client_ui_primitives8 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react10 = require("react");

// src/web/text/time.ts
var UNITS = [
  ["day", 864e5],
  ["hour", 36e5],
  ["minute", 6e4]
];
function ago(milliseconds) {
  const [unit, size] = UNITS.find(([, least]) => milliseconds >= least) ?? ["second", 1e3];
  const count = Math.floor(Math.max(milliseconds, 0) / size);
  return new Intl.RelativeTimeFormat(language()).format(-count, unit);
}

// src/web/fleet/parts.tsx
var import_dsh_client_ui_primitives7 = require("@deepseek-ai/dsh-client-ui-primitives");

// src/web/fleet/state.ts
var import_react9 = require("react");
var SILENCE_MS = 3e4;
var RECHECK_MS = 5e3;
function useFleet() {
  const followed = useFeed("watchFleet");
  const heardAt = (0, import_react9.useMemo)(Date.now, [followed]);
  const { value, fault } = followed;
  const isStale = useNow(RECHECK_MS) - heardAt > SILENCE_MS || fault !== void 0;
  if (!value || !isStale) return { state: value, fault };
  const unknown = { online: void 0, roundTripMs: void 0 };
  const machines = value.machines.map((machine) => ({ ...machine, ...unknown }));
  const relays = value.relays.map((relay) => ({ ...relay, ...unknown }));
  return { state: { ...value, machines, relays }, fault };
}
function useNow(everyMs) {
  const [, redraw] = (0, import_react9.useState)(0);
  (0, import_react9.useEffect)(() => {
    const timer = setInterval(() => redraw(Date.now()), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return Date.now();
}

// src/web/fleet/parts.tsx
var import_jsx_runtime9 = require("react/jsx-runtime");
function Section({ title, className = "", beside, children }) {
  return /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)("section", { className: `fh-stack fh-fleet-section ${className}`, "aria-label": title, children: [
    /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)("div", { className: "fh-row fh-wrap", children: [
      /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("h2", { className: "fh-title", children: title }),
      beside
    ] }),
    children
  ] });
}
function Status({ online, trouble }) {
  if (online === void 0) {
    return /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)("span", { className: "fh-fleet-status fh-hint", children: [
      /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("span", { className: "fh-idle-dot" }),
      t("fleet.unknown")
    ] });
  }
  const answers = trouble ? "warning" : "done";
  return /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)("span", { className: "fh-fleet-status", children: [
    /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(import_dsh_client_ui_primitives7.StateDot, { state: online ? answers : "error" }),
    online ? trouble ?? t("state.online") : t("state.offline")
  ] });
}
function Countdown({ until }) {
  const seconds = Math.max(0, Math.floor((until - useNow(1e3)) / 1e3));
  const parts = [seconds / 3600, seconds / 60 % 60, seconds % 60].map(Math.floor);
  const time = parts.slice(parts[0] === 0 ? 1 : 0).map((part) => String(part).padStart(2, "0")).join(":");
  return /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("time", { className: "fh-hint", children: t("fleet.expiresIn", { time }) });
}

// src/web/fleet/invitations.tsx
var import_jsx_runtime10 = require("react/jsx-runtime");
var PLACE = "invite";
var MINUTES = ["10", "60", "1440", "10080"];
var COPIED_MS = 2e3;
var linesById = createStore({});
function Invitations({ relays, invites, expired }) {
  return /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)(Section, { title: t("fleet.invite.title"), children: [
    /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(InviteForm, { relays }),
    /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(ActivityNote, { place: PLACE }),
    /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("ul", { className: "fh-fleet-list", children: [...expired, ...invites].toReversed().map((invite) => /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(Invitation, { invite }, invite.id)) })
  ] });
}
function InviteForm({ relays }) {
  const [name, setName] = (0, import_react10.useState)("");
  const [minutes, setMinutes] = (0, import_react10.useState)(MINUTES[0]);
  const [chosen, setChosen] = (0, import_react10.useState)("");
  const [preApproved, setPreApproved] = (0, import_react10.useState)(false);
  const relay = relays.length > 1 && relays.some((one) => one.name === chosen) ? chosen : "";
  const busy = useBusy(PLACE);
  const invite = () => act(PLACE, ["fleet.inviting"], async () => {
    const made = await call("invite", { name, relay, minutes: Number(minutes), preApproved });
    linesById.set({ ...linesById.get(), [made.id]: made.lines });
    setName("");
    setPreApproved(false);
  });
  return /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)("form", { className: "fh-fleet-form", onSubmit: submits(() => busy || invite()), children: [
    /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(Field, { label: t("fleet.optionalName"), value: name, onText: setName }),
    /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(
      Select,
      {
        label: t("fleet.validFor"),
        value: minutes,
        options: MINUTES.map((value) => [value, t(`fleet.minutes.${value}`)]),
        onChoose: setMinutes
      }
    ),
    relays.length > 1 && /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(
      Select,
      {
        label: t("fleet.relay"),
        value: relay,
        options: [["", t("fleet.anyRelay")], ...relays.map(relayOption)],
        onChoose: setChosen
      }
    ),
    /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(Checkbox, { label: t("fleet.preApprove"), checked: preApproved, onToggle: setPreApproved }),
    /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(import_dsh_client_ui_primitives8.Button, { variant: "primary", type: "submit", disabled: busy, children: t("fleet.invite") })
  ] });
}
function relayOption({ name, fault }) {
  return [name, fault ? t("fleet.unusableRelay", { name }) : name];
}
function Invitation({ invite }) {
  const { id, name, request, state, expiresAt, preApproved } = invite;
  const isOpen = state === "open";
  const lines = linesById.use()[id];
  const claimed = request && `${request.user}@${request.hostname}`;
  const end = () => act(PLACE, ["working"], async () => {
    await call(isOpen ? "deny" : "dismissInvite", { id });
  });
  return /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)("li", { className: "fh-stack fh-tight", children: [
    /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)("div", { className: "fh-fleet-line", children: [
      /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("strong", { children: name ?? claimed ?? t("fleet.invitation", { id }) }),
      isOpen ? /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(Countdown, { until: expiresAt }) : /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("span", { className: "fh-fault", children: t("fleet.expired", { when: ago(Date.now() - expiresAt) }) }),
      isOpen && preApproved && /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("span", { className: "fh-fault", children: t("fleet.preApproved") }),
      /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(import_dsh_client_ui_primitives8.Button, { variant: "outline", size: "sm", onClick: end, children: t(isOpen ? "fleet.withdraw" : "fleet.dismiss") })
    ] }),
    isOpen && (lines ? /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(Lines, { lines }) : /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("p", { className: "fh-hint", children: t("fleet.lineGone") }))
  ] });
}
function Lines({ lines }) {
  return /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)(import_jsx_runtime10.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("p", { className: "fh-hint", children: t("fleet.runLine") }),
    /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(Copyable, { line: lines.posix, autoFocus: true }),
    ["short", "windows"].map(
      (kind) => lines[kind] && /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)("details", { children: [
        /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("summary", { className: "fh-label", children: t(`fleet.line.${kind}`) }),
        /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(Copyable, { line: lines[kind] })
      ] }, kind)
    )
  ] });
}
function Copyable({ line, autoFocus }) {
  const [copied, setCopied] = (0, import_react10.useState)(false);
  const copy = async () => {
    setCopied(await (0, import_dsh_client_ui_primitives8.writeClipboard)(line));
    setTimeout(setCopied, COPIED_MS, false);
  };
  return /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)("div", { className: "fh-row fh-quote", children: [
    /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("code", { className: "fh-grow", children: line }),
    /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(import_dsh_client_ui_primitives8.Button, { variant: "outline", size: "sm", autoFocus, onClick: () => void copy(), children: t(copied ? "copied" : "copy") })
  ] });
}

// src/web/fleet/machines.tsx
var import_dsh_client_ui_primitives15 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react14 = require("react");

// src/web/machines/filter.tsx
var import_dsh_client_ui_primitives9 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_jsx_runtime11 = require("react/jsx-runtime");
var FILTER_FROM = 8;
function MachineFilter({ machineCount, value, onText }) {
  if (machineCount < FILTER_FROM && !value) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(
    import_dsh_client_ui_primitives9.Input,
    {
      className: "fh-input",
      icon: /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(SearchIcon, {}),
      "aria-label": t("machines.filter"),
      placeholder: t("machines.filter"),
      value,
      onChange: (event) => onText(event.target.value)
    }
  );
}

// src/web/machines/form.tsx
var import_dsh_client_ui_primitives13 = require("@deepseek-ai/dsh-client-ui-primitives");

// src/web/machines/findings.tsx
var import_dsh_client_ui_primitives12 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react12 = require("react");

// src/web/machines/form-fields.tsx
var import_dsh_client_ui_primitives10 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react11 = require("react");

// src/world/sandbox/caches.ts
var PACKAGE_CACHES = [
  "~/.cache",
  "~/.npm",
  "~/.local/share/pnpm/store",
  "~/.conda/pkgs",
  "~/.cargo/registry",
  "~/.cargo/git",
  "~/go/pkg",
  "~/.m2/repository",
  "~/.gradle/caches",
  "~/.nv",
  "~/.triton"
];
function withPackageCaches(writable) {
  return [.../* @__PURE__ */ new Set([...writable, ...PACKAGE_CACHES])];
}

// src/web/machines/form-fields.tsx
var import_jsx_runtime12 = require("react/jsx-runtime");
var MAX_ALIASES = 8;
var ADVANCED_BOXES = ["options", "enter", "writable", "passEnv", "confinement"];
function LoginFields({ form, saved }) {
  const { box, change, draft } = form;
  const hasMoved = saved !== void 0 && differs(draft, saved.draft, ACCOUNT_BOXES);
  const keepsPassword = saved?.hasPassword && !hasMoved && !draft.forgetSecrets && !form.trial?.lostSecret;
  return /* @__PURE__ */ (0, import_jsx_runtime12.jsxs)(import_jsx_runtime12.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(
      Field,
      {
        ...box("host"),
        onText: (host) => change({ host, .../\S\s+\S/.test(host) && { enter: "" } }),
        placeholder: t("form.host.placeholder"),
        "data-autofocus": true,
        onBlur: () => void form.spread()
      }
    ),
    !saved && /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(Aliases, { typed: draft.host, onChoose: (host) => change({ ...BLANK_DRAFT, host }) }),
    /* @__PURE__ */ (0, import_jsx_runtime12.jsxs)("div", { className: "fh-row fh-fields", children: [
      /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(Field, { ...box("user") }),
      /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(Field, { ...box("port"), ...PORT_INPUT, className: "fh-narrow", placeholder: "22" })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime12.jsxs)("div", { className: "fh-row fh-fields", children: [
      /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(Field, { ...box("key"), placeholder: t("form.key.placeholder") }),
      /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(
        Field,
        {
          ...box("password"),
          type: "password",
          autoComplete: "new-password",
          placeholder: t(keepsPassword ? "form.password.saved" : "form.password.placeholder")
        }
      )
    ] }),
    saved?.hasPassword && hasMoved && /* @__PURE__ */ (0, import_jsx_runtime12.jsx)("p", { className: "fh-hint", children: t("form.password.moved") }),
    saved?.hasSecrets && /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(
      Checkbox,
      {
        label: t("form.forget"),
        checked: draft.forgetSecrets,
        onToggle: (forgetSecrets) => change({ forgetSecrets })
      }
    )
  ] });
}
function AdvancedFields({ form, saved }) {
  const { box, change, draft } = form;
  const [isOpen, setOpen] = (0, import_react11.useState)(false);
  if (!isOpen && differs(draft, BLANK_DRAFT, ADVANCED_BOXES)) setOpen(true);
  return /* @__PURE__ */ (0, import_jsx_runtime12.jsxs)("details", { className: "fh-advanced", open: isOpen, children: [
    /* @__PURE__ */ (0, import_jsx_runtime12.jsx)("summary", { className: "fh-label", children: t("form.advanced") }),
    /* @__PURE__ */ (0, import_jsx_runtime12.jsxs)("div", { className: "fh-stack", children: [
      !saved?.isEnrolled && /* @__PURE__ */ (0, import_jsx_runtime12.jsxs)(import_jsx_runtime12.Fragment, { children: [
        /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(Field, { ...box("options"), className: "fh-code", placeholder: "-J bastion" }),
        /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(
          Field,
          {
            ...box("enter"),
            className: "fh-code",
            placeholder: "docker exec -i app",
            hint: t("form.enter.hint")
          }
        )
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(
        Field,
        {
          ...box("writable"),
          className: "fh-code",
          placeholder: "~/.cache, /data",
          hint: t("form.writable.hint"),
          beside: /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(CachesButton, { form })
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(
        Field,
        {
          ...box("passEnv"),
          className: "fh-code",
          placeholder: "HF_TOKEN",
          hint: t("form.passEnv.hint")
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime12.jsxs)("div", { children: [
        /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(
          Checkbox,
          {
            label: t("form.account"),
            checked: draft.confinement === "account",
            onToggle: (isSandbox) => change({ confinement: isSandbox ? "account" : "auto" })
          }
        ),
        /* @__PURE__ */ (0, import_jsx_runtime12.jsx)("p", { className: "fh-hint", children: t("form.account.hint") })
      ] })
    ] })
  ] });
}
function CachesButton({ form: { draft, change } }) {
  const folders = draft.writable.split(",").flatMap((folder) => folder.trim() || []);
  const withCaches = withPackageCaches(folders);
  const areAdded = withCaches.every((folder) => folders.includes(folder));
  return /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(
    import_dsh_client_ui_primitives10.Button,
    {
      size: "sm",
      variant: "outline",
      disabled: areAdded,
      onClick: () => change({ writable: withCaches.join(", ") }),
      children: t(areAdded ? "form.caches.added" : "form.caches")
    }
  );
}
function Containers(props) {
  const { form, containers } = props;
  if (containers.length === 0) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime12.jsxs)("div", { className: "fh-chips", role: "group", "aria-label": t("form.containers"), children: [
    /* @__PURE__ */ (0, import_jsx_runtime12.jsx)("span", { className: "fh-hint", children: t("form.containers") }),
    containers.map(({ name, image, enter }) => /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(
      import_dsh_client_ui_primitives10.Pill,
      {
        title: image,
        onClick: () => form.change({ enter, name: form.draft.name || name }),
        children: name
      },
      enter
    ))
  ] });
}
function Aliases({
  typed,
  onChoose
}) {
  const { value: aliases = [] } = useLoaded((signal) => call("aliases", {}, signal), []);
  const matches = aliases.filter(
    (alias) => alias.toLowerCase().includes(typed.trim().toLowerCase())
  );
  if (aliases.length === 0) return null;
  const shown = matches.length > 0 ? matches : aliases;
  return /* @__PURE__ */ (0, import_jsx_runtime12.jsxs)("div", { className: "fh-chips", role: "group", "aria-label": t("form.aliases"), children: [
    /* @__PURE__ */ (0, import_jsx_runtime12.jsx)("span", { className: "fh-hint", children: t("form.aliases") }),
    shown.slice(0, MAX_ALIASES).map((alias) => /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(
      import_dsh_client_ui_primitives10.Pill,
      {
        active: alias === typed,
        "aria-pressed": alias === typed,
        onClick: () => onChoose(alias),
        children: alias
      },
      alias
    )),
    shown.length > MAX_ALIASES && /* @__PURE__ */ (0, import_jsx_runtime12.jsxs)("span", { className: "fh-hint", children: [
      "+",
      shown.length - MAX_ALIASES
    ] })
  ] });
}

// src/web/machines/sandbox-question.tsx
var import_dsh_client_ui_primitives11 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_jsx_runtime13 = require("react/jsx-runtime");
function SandboxQuestion({ machine }) {
  const action = useAction();
  const { id, name, sandboxFaults } = machine;
  const answer = (isSandbox) => action.run(() => call("answerAboutSandbox", { id, isSandbox }));
  return /* @__PURE__ */ (0, import_jsx_runtime13.jsxs)("div", { className: "fh-stack fh-tight fh-sandbox", role: "group", "aria-label": t("sandbox.question"), children: [
    /* @__PURE__ */ (0, import_jsx_runtime13.jsxs)("p", { children: [
      t("sandbox.none", { name }),
      " ",
      /* @__PURE__ */ (0, import_jsx_runtime13.jsx)("strong", { children: t("sandbox.question") })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime13.jsx)("p", { className: "fh-hint", children: t("sandbox.hint") }),
    /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(SandboxFaults, { faults: sandboxFaults }),
    /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(FaultNote, { fault: action.fault }),
    /* @__PURE__ */ (0, import_jsx_runtime13.jsxs)("div", { className: "fh-row fh-wrap", children: [
      /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(import_dsh_client_ui_primitives11.Button, { size: "sm", variant: "outline", onClick: () => answer(false), children: t("sandbox.no") }),
      /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(import_dsh_client_ui_primitives11.Button, { size: "sm", variant: "outline", onClick: () => answer(true), children: t("sandbox.yes") })
    ] })
  ] });
}
function SandboxFaults({ faults: faults2 }) {
  if (faults2.length === 0) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime13.jsx)("div", { className: "fh-reasons", children: faults2.map((fault, index) => /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(FaultNote, { fault }, index)) });
}

// src/web/machines/findings.tsx
var import_jsx_runtime14 = require("react/jsx-runtime");
var DOTS2 = { ok: "done", warning: "warning", error: "error" };
function Findings({ findings, form }) {
  const report = (0, import_react12.useRef)(null);
  (0, import_react12.useEffect)(() => {
    report.current?.closest(".fh-dialog")?.scrollTo({ top: Number.MAX_SAFE_INTEGER });
  }, []);
  return /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)("div", { ref: report, className: "fh-stack fh-tight", role: "status", children: [
    /* @__PURE__ */ (0, import_jsx_runtime14.jsx)("p", { className: "fh-label", children: t("form.passed") }),
    /* @__PURE__ */ (0, import_jsx_runtime14.jsx)("ul", { className: "fh-findings", children: findings.map(({ id, level, topic, values, text, faults: faults2 }, index) => {
      const key = `finding.${id}`;
      return /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)("li", { children: [
        /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(import_dsh_client_ui_primitives12.StateDot, { state: DOTS2[level] }),
        /* @__PURE__ */ (0, import_jsx_runtime14.jsx)("span", { className: "fh-label", children: t(`topic.${topic}`) }),
        /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)("div", { children: [
          /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Sentence, { text: isTextKey(key) ? t(key, values) : text }),
          values["proxy"] && ` (${values["proxy"]})`,
          values["enter"] && /* @__PURE__ */ (0, import_jsx_runtime14.jsx)("code", { children: ` → ${values["enter"]}` }),
          faults2 && /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(SandboxFaults, { faults: faults2 }),
          id === "sandbox.ok" && /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(CachesButton, { form })
        ] })
      ] }, index);
    }) })
  ] });
}

// src/web/machines/form-state.ts
var import_react13 = require("react");
var UNTESTED_BOXES = ["name", "tags", "writable", "passEnv", "confinement"];
function useMachineForm(saved, onSaved) {
  const opened = saved?.draft ?? BLANK_DRAFT;
  const [draft, setDraft] = (0, import_react13.useState)(opened);
  const [trial, setTrial] = (0, import_react13.useState)();
  const trialId = (0, import_react13.useRef)("");
  const testing = useAction();
  const saving = useAction();
  const change = (changes2) => {
    setDraft((current) => ({ ...current, ...changes2 }));
    saving.cancel();
    if (testing.fault) testing.cancel();
    const tested = Object.keys(changes2).filter((box2) => !UNTESTED_BOXES.includes(box2));
    if (tested.length === 0) return;
    if (tested.some((box2) => box2 !== "enter")) trialId.current = "";
    setTrial(void 0);
    testing.cancel();
  };
  const spread = async () => {
    const typed = { ...draft, password: "" };
    const result = await call("spread", typed).catch(() => typed);
    setDraft((current) => {
      const untouched = Object.entries(result).filter(
        ([box2]) => box2 !== "password" && current[box2] === typed[box2]
      );
      return current.host === typed.host ? { ...current, ...Object.fromEntries(untouched) } : current;
    });
  };
  const test = () => {
    setTrial(void 0);
    saving.cancel();
    void spread();
    expected.set(TRIAL);
    testing.run(async (signal) => {
      const result = await call("test", { opened, draft, trialId: trialId.current }, signal);
      trialId.current = result.id;
      setTrial(result);
      if (result.lostSecret) setDraft((current) => ({ ...current, password: "" }));
    });
  };
  const save = () => saving.run(async () => {
    const id = await call("save", { opened, draft, trialId: trialId.current });
    if (trial?.unattended) await call("connect", { id });
    onSaved(id);
  });
  const box = (name) => ({
    label: t(`form.${name}`),
    value: draft[name],
    onText: (text) => change({ [name]: text })
  });
  return { draft, trial, testing, saving, change, box, spread, test, save };
}

// src/web/machines/form.tsx
var import_jsx_runtime15 = require("react/jsx-runtime");
function EditMachine({ id, onClose }) {
  const { value: saved, fault } = useLoaded((signal) => call("draftOf", { id }, signal), [id]);
  if (saved) return /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(MachineForm, { saved, onClose });
  return fault && /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(Dialog, { title: t("card.edit"), onClose, children: /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(FaultNote, { fault }) });
}
function MachineForm({ saved, onSaved, onClose }) {
  const form = useMachineForm(saved, (id) => {
    onSaved?.(id);
    onClose();
  });
  const { trial, testing, saving, test, save } = form;
  const passed = trial !== void 0 && !trial.fault;
  const savesNext = passed || saved !== void 0;
  return /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(
    Dialog,
    {
      title: saved ? t("form.edit", { name: saved.draft.name }) : t("machines.add"),
      size: "medium",
      onClose,
      children: /* @__PURE__ */ (0, import_jsx_runtime15.jsxs)(
        "form",
        {
          className: "fh-stack",
          onSubmit: submits(() => testing.busy || (savesNext ? save : test)()),
          children: [
            !saved?.isEnrolled && /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(LoginFields, { form, saved }),
            /* @__PURE__ */ (0, import_jsx_runtime15.jsxs)("div", { className: "fh-row fh-fields", children: [
              /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(Field, { ...form.box("name"), placeholder: t("form.name.placeholder"), "data-autofocus": true }),
              /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(Field, { ...form.box("tags"), placeholder: t("form.tags.placeholder") })
            ] }),
            /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(AdvancedFields, { form, saved }),
            testing.busy && /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(Waiting, { text: t("form.testing") }),
            passed && /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(Findings, { findings: trial.findings, form }),
            passed && !saved && /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(Containers, { form, containers: trial.containers }),
            /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(FaultNote, { fault: saving.fault ?? testing.fault ?? trial?.fault }),
            /* @__PURE__ */ (0, import_jsx_runtime15.jsxs)("div", { className: "fh-actions fh-pinned", children: [
              /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(import_dsh_client_ui_primitives13.Button, { variant: "outline", onClick: onClose, children: t("cancel") }),
              (savesNext || trial) && /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(import_dsh_client_ui_primitives13.Button, { variant: "outline", onClick: savesNext ? test : save, children: t(savesNext ? "form.test" : "form.saveAnyway") }),
              /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(import_dsh_client_ui_primitives13.Button, { variant: "primary", type: "submit", disabled: saving.busy, children: t(savesNext ? "form.save" : "form.test") })
            ] })
          ]
        }
      )
    }
  );
}

// src/web/ui/confirm.tsx
var import_dsh_client_ui_primitives14 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_jsx_runtime16 = require("react/jsx-runtime");
function Confirm({ title, verb, onConfirm, onClose, children }) {
  const action = useAction();
  const confirm = () => action.run(() => onConfirm().then(onClose));
  return /* @__PURE__ */ (0, import_jsx_runtime16.jsxs)(Dialog, { title, onClose, children: [
    children,
    action.busy && /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(Waiting, { text: t("working") }),
    /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(FaultNote, { fault: action.fault }),
    /* @__PURE__ */ (0, import_jsx_runtime16.jsxs)("div", { className: "fh-actions", children: [
      /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(import_dsh_client_ui_primitives14.Button, { variant: "outline", "data-autofocus": true, onClick: onClose, children: t("cancel") }),
      /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(import_dsh_client_ui_primitives14.Button, { variant: "outline", className: "fh-danger", disabled: action.busy, onClick: confirm, children: verb })
    ] })
  ] });
}

// src/web/fleet/machines.tsx
var import_jsx_runtime17 = require("react/jsx-runtime");
var COLUMNS = ["name", "status", "system", "relay"];
function Machines({ machines, included }) {
  const [filter, setFilter] = (0, import_react14.useState)("");
  const [choice, setChoice] = (0, import_react14.useState)();
  const close = () => setChoice(void 0);
  const choose = (chosen) => {
    announce(TOP, {});
    setChoice(chosen);
  };
  const wanted = filter.trim().toLowerCase();
  const matches = machines.filter(
    ({ name, user, hostname, os, relay }) => `${name} ${user}@${hostname} ${os} ${relay}`.toLowerCase().includes(wanted)
  );
  const counts = { online: machines.filter(({ online }) => online).length, all: machines.length };
  const include = (wants) => act(TOP, ["working"], () => call("includeInSsh", { included: wants }));
  const beside = /* @__PURE__ */ (0, import_jsx_runtime17.jsxs)(import_jsx_runtime17.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime17.jsx)("span", { className: "fh-hint fh-grow", children: t("fleet.onlineCount", counts) }),
    /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(MachineFilter, { machineCount: machines.length, value: filter, onText: setFilter })
  ] });
  return /* @__PURE__ */ (0, import_jsx_runtime17.jsxs)(Section, { title: t("machines.title"), beside, children: [
    /* @__PURE__ */ (0, import_jsx_runtime17.jsxs)("div", { role: "table", className: "fh-fleet-machines", children: [
      /* @__PURE__ */ (0, import_jsx_runtime17.jsx)("div", { role: "row", className: "fh-label", children: COLUMNS.map((column) => /* @__PURE__ */ (0, import_jsx_runtime17.jsx)("span", { role: "columnheader", children: t(`fleet.${column}`) }, column)) }),
      matches.map((machine) => /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(Row, { machine, onChoose: choose }, machine.id))
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(Checkbox, { label: t("fleet.include"), checked: included, onToggle: include }),
    choice?.action === "edit" && /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(EditMachine, { id: choice.machine.id, onClose: close }),
    choice?.action === "revoke" && /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(Revoke, { machine: choice.machine, onClose: close })
  ] });
}
function Row({ machine, onChoose }) {
  const { id, name, user, hostname, os, relay, online } = machine;
  const button = (action, text) => /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(
    import_dsh_client_ui_primitives15.Button,
    {
      size: "sm",
      className: action === "revoke" ? "fh-danger" : void 0,
      "aria-label": `${text} ${name}`,
      onClick: () => onChoose({ action, machine }),
      children: text
    }
  );
  return /* @__PURE__ */ (0, import_jsx_runtime17.jsxs)("div", { role: "row", children: [
    /* @__PURE__ */ (0, import_jsx_runtime17.jsxs)("div", { role: "cell", children: [
      /* @__PURE__ */ (0, import_jsx_runtime17.jsx)("strong", { children: name }),
      /* @__PURE__ */ (0, import_jsx_runtime17.jsx)("p", { className: "fh-hint", children: `${user}@${hostname}` }),
      machine.duplicate && /* @__PURE__ */ (0, import_jsx_runtime17.jsx)("p", { className: "fh-fault", children: t("fleet.duplicate") }),
      machine.stranded && !online && /* @__PURE__ */ (0, import_jsx_runtime17.jsx)("p", { className: "fh-fault", children: t("fleet.stranded") }),
      machine.outdated && /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(Update, { id, name })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime17.jsxs)("div", { role: "cell", children: [
      /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(Status, { online }),
      /* @__PURE__ */ (0, import_jsx_runtime17.jsx)("p", { className: "fh-hint", children: sighting(machine) })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime17.jsx)("div", { role: "cell", children: os }),
    /* @__PURE__ */ (0, import_jsx_runtime17.jsx)("div", { role: "cell", children: relay }),
    /* @__PURE__ */ (0, import_jsx_runtime17.jsxs)("div", { role: "cell", children: [
      button("edit", t("card.edit")),
      button("revoke", t("fleet.revoke"))
    ] })
  ] });
}
function sighting({ roundTripMs, lastSeen }) {
  if (roundTripMs !== void 0) return `${Math.ceil(roundTripMs)} ms`;
  if (lastSeen === void 0) return t("fleet.neverSeen");
  return t("fleet.lastSeen", { when: ago(Date.now() - lastSeen) });
}
function Update({ id, name }) {
  const busy = useBusy(id);
  const update = () => act(id, ["fleet.updating"], async () => {
    await call("updateMachine", { id });
    announce(TOP, { success: ["fleet.updated", { name }] });
  });
  return /* @__PURE__ */ (0, import_jsx_runtime17.jsxs)(import_jsx_runtime17.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime17.jsxs)("p", { className: "fh-hint", children: [
      t("fleet.outdated"),
      /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(
        import_dsh_client_ui_primitives15.Button,
        {
          size: "sm",
          disabled: busy,
          "aria-label": `${t("fleet.update")} ${name}`,
          onClick: update,
          children: t("fleet.update")
        }
      )
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(ActivityNote, { place: id })
  ] });
}
function Revoke({ machine, onClose }) {
  const { id, name } = machine;
  const revoke = async () => {
    const { unconfirmed } = await call("revoke", { id });
    announce(
      TOP,
      unconfirmed ? { warning: ["fleet.revoking", { name }] } : { success: ["fleet.revoked", { name }] }
    );
  };
  return /* @__PURE__ */ (0, import_jsx_runtime17.jsxs)(
    Confirm,
    {
      title: t("fleet.revoke.title", { name }),
      verb: t("fleet.revoke"),
      onConfirm: revoke,
      onClose,
      children: [
        /* @__PURE__ */ (0, import_jsx_runtime17.jsx)("p", { children: t("fleet.revoke.body") }),
        /* @__PURE__ */ (0, import_jsx_runtime17.jsx)("p", { children: t(machine.outdated ? "fleet.revoke.oldScripts" : "fleet.revoke.commands") })
      ]
    }
  );
}

// src/web/fleet/relays.tsx
var import_dsh_client_ui_primitives17 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react16 = require("react");

// src/web/fleet/relay-form.tsx
var import_dsh_client_ui_primitives16 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react15 = require("react");
var import_jsx_runtime18 = require("react/jsx-runtime");
var PLACE2 = "add relay";
var BLANK = {
  destination: "",
  name: "",
  address: "",
  port: "",
  joinPort: "",
  replace: false
};
function announceRelay({ name, warnings }) {
  announce(
    TOP,
    warnings.length > 0 ? { faults: warnings } : { success: ["fleet.relayReady", { name }] }
  );
}
function RelayForm({ isFirst }) {
  const [draft, setDraft] = (0, import_react15.useState)();
  const busy = useBusy(PLACE2);
  if (!draft && !isFirst) {
    return /* @__PURE__ */ (0, import_jsx_runtime18.jsx)("div", { children: /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(import_dsh_client_ui_primitives16.Button, { variant: "outline", icon: /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(PlusIcon, { size: 14 }), onClick: () => setDraft(BLANK), children: t("fleet.addRelay") }) });
  }
  const typed = draft ?? BLANK;
  const box = (name) => ({
    label: t(`fleet.form.${name}`),
    value: typed[name],
    onText: (text) => setDraft({ ...typed, [name]: text })
  });
  const add = () => act(PLACE2, ["fleet.settingUp"], async () => {
    announceRelay(await call("addRelay", typed));
    setDraft(void 0);
  });
  return /* @__PURE__ */ (0, import_jsx_runtime18.jsxs)("form", { className: "fh-stack", onSubmit: submits(() => busy || add()), children: [
    /* @__PURE__ */ (0, import_jsx_runtime18.jsx)("p", { className: "fh-hint", children: t("fleet.form.hint") }),
    /* @__PURE__ */ (0, import_jsx_runtime18.jsxs)("div", { className: "fh-fleet-form", children: [
      /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(Field, { ...box("destination"), placeholder: "root@vps.example.com", autoFocus: !isFirst }),
      /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(Field, { ...box("name") }),
      /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(import_dsh_client_ui_primitives16.Button, { variant: "primary", type: "submit", disabled: busy, children: t("fleet.setUp") })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime18.jsxs)("details", { className: "fh-stack", children: [
      /* @__PURE__ */ (0, import_jsx_runtime18.jsx)("summary", { className: "fh-label", children: t("form.advanced") }),
      /* @__PURE__ */ (0, import_jsx_runtime18.jsxs)("div", { className: "fh-fleet-form", children: [
        /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(Field, { ...box("address"), placeholder: t("fleet.form.address.placeholder") }),
        /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(Field, { ...box("port"), ...PORT_INPUT, placeholder: "2222" }),
        /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(Field, { ...box("joinPort"), ...PORT_INPUT, placeholder: "8443" }),
        /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(
          Checkbox,
          {
            label: t("fleet.form.replace"),
            checked: typed.replace,
            onToggle: (replace) => setDraft({ ...typed, replace })
          }
        )
      ] })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(ActivityNote, { place: PLACE2 })
  ] });
}

// src/web/fleet/relays.tsx
var import_jsx_runtime19 = require("react/jsx-runtime");
function Relays({ relays }) {
  return /* @__PURE__ */ (0, import_jsx_runtime19.jsxs)(Section, { title: t("fleet.relays"), children: [
    /* @__PURE__ */ (0, import_jsx_runtime19.jsx)("ul", { className: "fh-fleet-list", children: relays.map((relay) => /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(Relay, { relay }, relay.name)) }),
    /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(RelayForm, { isFirst: relays.length === 0 })
  ] });
}
function Relay({ relay }) {
  const { name, address, port, machines, online, fault, outdated: outdated2 } = relay;
  const [removing, setRemoving] = (0, import_react16.useState)(false);
  const place = `relay ${name}`;
  const busy = useBusy(place);
  const repair = () => act(place, ["fleet.settingUp"], async () => announceRelay(await call("repairRelay", { name })));
  const isBlocked = fault?.code === "fleet-join-port-blocked";
  return /* @__PURE__ */ (0, import_jsx_runtime19.jsxs)("li", { className: "fh-stack fh-tight", "aria-label": name, children: [
    /* @__PURE__ */ (0, import_jsx_runtime19.jsxs)("div", { className: "fh-fleet-line", children: [
      /* @__PURE__ */ (0, import_jsx_runtime19.jsx)("strong", { children: name }),
      /* @__PURE__ */ (0, import_jsx_runtime19.jsx)("code", { className: "fh-hint", children: `${address}:${port}` }),
      /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(
        Status,
        {
          online,
          trouble: fault && t(isBlocked ? "fleet.blocked" : "fleet.troubled")
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime19.jsx)("span", { className: "fh-hint", children: t("fleet.relayLoad", { count: machines }) }),
      /* @__PURE__ */ (0, import_jsx_runtime19.jsxs)("span", { className: "fh-row", children: [
        /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(import_dsh_client_ui_primitives17.Button, { variant: "outline", size: "sm", disabled: busy, onClick: repair, children: t(outdated2 ? "fleet.update" : "fleet.repair") }),
        /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(
          import_dsh_client_ui_primitives17.Button,
          {
            variant: "outline",
            size: "sm",
            className: "fh-danger",
            onClick: () => setRemoving(true),
            children: t("card.remove")
          }
        )
      ] })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(FaultNote, { fault }),
    relay.boot === "none" && /* @__PURE__ */ (0, import_jsx_runtime19.jsx)("p", { className: "fh-fault", children: t("fault.fleet-relay-no-boot", { relay: name }) }),
    relay.revoking.map((machine) => /* @__PURE__ */ (0, import_jsx_runtime19.jsx)("p", { className: "fh-fault", children: t("fleet.revoking", { name: machine }) }, machine)),
    /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(ActivityNote, { place }),
    removing && /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(Remove, { relay, onClose: () => setRemoving(false) })
  ] });
}
function Remove({ relay, onClose }) {
  const { name, machines, invitations } = relay;
  const [forget, setForget] = (0, import_react16.useState)(false);
  const remove = async () => {
    await call("removeRelay", { name, forget });
    announce(TOP, { success: ["fleet.removed", { name }] });
  };
  return /* @__PURE__ */ (0, import_jsx_runtime19.jsxs)(
    Confirm,
    {
      title: t("fleet.remove.title", { name }),
      verb: t(forget ? "fleet.forget" : "card.remove"),
      onConfirm: remove,
      onClose,
      children: [
        /* @__PURE__ */ (0, import_jsx_runtime19.jsx)("p", { children: t(forget ? "fleet.forget.body" : "fleet.remove.body") }),
        invitations > 0 && /* @__PURE__ */ (0, import_jsx_runtime19.jsx)("p", { children: t("fleet.remove.invitations", { count: invitations }) }),
        machines > 0 && /* @__PURE__ */ (0, import_jsx_runtime19.jsx)("p", { className: "fh-danger", children: t(forget ? "fleet.forget.machines" : "fleet.remove.machines", { count: machines }) }),
        /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(Checkbox, { label: t("fleet.forget.label"), checked: forget, onToggle: setForget })
      ]
    }
  );
}

// src/web/fleet/requests.tsx
var import_dsh_client_ui_primitives18 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react17 = require("react");
var import_jsx_runtime20 = require("react/jsx-runtime");
function Requests({ requests }) {
  const [code, setCode] = (0, import_react17.useState)("");
  const [name, setName] = (0, import_react17.useState)("");
  const place = `approve ${requests.map(({ id }) => id).join()}`;
  const busy = useBusy(place);
  const approve = () => act(place, ["fleet.approving"], async () => {
    followJoin(await call("approve", { code, name }));
    setCode("");
    setName("");
  });
  return /* @__PURE__ */ (0, import_jsx_runtime20.jsxs)(Section, { title: t("fleet.requests"), className: "fh-fleet-attention", children: [
    /* @__PURE__ */ (0, import_jsx_runtime20.jsx)("ul", { className: "fh-fleet-list", children: requests.map((invite) => /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(Request, { invite }, invite.id)) }),
    /* @__PURE__ */ (0, import_jsx_runtime20.jsxs)("form", { className: "fh-fleet-form", onSubmit: submits(() => busy || approve()), children: [
      /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(
        Field,
        {
          label: t("fleet.code"),
          className: "fh-code",
          placeholder: "XXXXX-XXXXX",
          value: code,
          onText: setCode
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(Field, { label: t("fleet.optionalName"), value: name, onText: setName }),
      /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(import_dsh_client_ui_primitives18.Button, { variant: "primary", type: "submit", disabled: busy, children: t("fleet.approve") })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(ActivityNote, { place }),
    /* @__PURE__ */ (0, import_jsx_runtime20.jsx)("p", { className: "fh-hint", children: t("fleet.code.hint") })
  ] });
}
function Request({ invite }) {
  const { id, request, expiresAt, abandoned } = invite;
  const deny = () => act(TOP, ["working"], async () => {
    await call("deny", { id });
  });
  return /* @__PURE__ */ (0, import_jsx_runtime20.jsxs)("li", { children: [
    /* @__PURE__ */ (0, import_jsx_runtime20.jsxs)("div", { className: "fh-fleet-line", children: [
      /* @__PURE__ */ (0, import_jsx_runtime20.jsx)("strong", { children: `${request?.user}@${request?.hostname}` }),
      /* @__PURE__ */ (0, import_jsx_runtime20.jsx)("span", { children: request?.os }),
      /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(Countdown, { until: expiresAt }),
      /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(import_dsh_client_ui_primitives18.Button, { variant: "outline", size: "sm", className: "fh-danger", onClick: deny, children: t("fleet.deny") })
    ] }),
    abandoned && /* @__PURE__ */ (0, import_jsx_runtime20.jsx)("p", { className: "fh-fault", children: t("fleet.abandoned") })
  ] });
}
function followJoin({ name, inviteId }) {
  act(
    TOP,
    ["fleet.joining", { name }],
    async () => await call("awaitJoin", { inviteId }) ? { success: ["fleet.joined", { name }] } : { warning: ["fleet.notJoined", { name }] }
  );
}

// src/web/fleet/page.tsx
var import_jsx_runtime21 = require("react/jsx-runtime");
var STEPS = ["relay", "invite", "approve"];
function FleetPage({ locale, onBack }) {
  const { state, fault } = useFleet();
  const waiting = state?.requests.length ?? 0;
  (0, import_react18.useEffect)(() => {
    const { title } = document;
    document.title = waiting > 0 ? `(${waiting}) ${t("fleet")}` : t("fleet");
    return () => void (document.title = title);
  });
  return /* @__PURE__ */ (0, import_jsx_runtime21.jsx)("div", { className: "fh-fleet", children: /* @__PURE__ */ (0, import_jsx_runtime21.jsxs)("main", { className: "fh-stack", children: [
    /* @__PURE__ */ (0, import_jsx_runtime21.jsxs)("header", { className: "fh-row fh-wrap", children: [
      /* @__PURE__ */ (0, import_jsx_runtime21.jsxs)("div", { className: "fh-grow", children: [
        /* @__PURE__ */ (0, import_jsx_runtime21.jsx)("h1", { children: t("fleet") }),
        /* @__PURE__ */ (0, import_jsx_runtime21.jsx)("p", { className: "fh-intro", children: t("fleet.intro") })
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime21.jsxs)("nav", { className: "fh-row", children: [
        /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(import_dsh_client_ui_primitives19.Button, { size: "sm", variant: "outline", autoFocus: true, onClick: onBack, children: t("fleet.back") }),
        /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(import_dsh_client_ui_primitives19.Button, { size: "sm", onClick: () => locale.setLocale(language() === "zh" ? "en" : "zh"), children: t("fleet.otherLanguage") })
      ] })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime21.jsxs)("div", { className: "fh-fleet-news", children: [
      /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(FaultNote, { fault }),
      /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(ActivityNote, { place: TOP })
    ] }),
    state ? /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(Sections, { state }) : !fault && /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(Waiting, { text: t("loading") })
  ] }) });
}
function Sections({ state }) {
  const { relays, machines, requests, audit } = state;
  const stepsDone = Math.sign(relays.length) + Math.sign(requests.length);
  return /* @__PURE__ */ (0, import_jsx_runtime21.jsxs)(import_jsx_runtime21.Fragment, { children: [
    machines.length === 0 && /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(Guide, { done: stepsDone }),
    requests[0] && /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(Requests, { requests }, requests[0].id),
    relays.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(Invitations, { ...state }),
    machines.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(Machines, { ...state }),
    /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(Relays, { relays }),
    audit.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(Audit, { audit })
  ] });
}
function Guide({ done }) {
  return /* @__PURE__ */ (0, import_jsx_runtime21.jsx)("ol", { className: "fh-fleet-guide", children: STEPS.map((step, index) => /* @__PURE__ */ (0, import_jsx_runtime21.jsxs)("li", { "aria-current": index === done ? "step" : void 0, children: [
    /* @__PURE__ */ (0, import_jsx_runtime21.jsx)("strong", { children: `${index < done ? "✓" : `${index + 1}.`} ${t(`fleet.step.${step}`)}` }),
    /* @__PURE__ */ (0, import_jsx_runtime21.jsx)("p", { className: "fh-hint", children: t(`fleet.step.${step}.hint`) })
  ] }, step)) });
}
function Audit({ audit }) {
  const format = new Intl.DateTimeFormat(language(), { dateStyle: "short", timeStyle: "medium" });
  return /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(Section, { title: t("fleet.audit"), children: /* @__PURE__ */ (0, import_jsx_runtime21.jsx)("ul", { className: "fh-fleet-audit", tabIndex: 0, "aria-label": t("fleet.audit"), children: audit.map(({ at, event, subject }, index) => /* @__PURE__ */ (0, import_jsx_runtime21.jsxs)("li", { children: [
    /* @__PURE__ */ (0, import_jsx_runtime21.jsx)("time", { className: "fh-hint", children: format.format(new Date(at)) }),
    /* @__PURE__ */ (0, import_jsx_runtime21.jsx)("span", { children: t(`fleet.event.${event}`) }),
    /* @__PURE__ */ (0, import_jsx_runtime21.jsx)("span", { children: subject })
  ] }, index)) }) });
}

// src/web/fleet/overlay.tsx
var import_jsx_runtime22 = require("react/jsx-runtime");
function isAtFleet() {
  return location.pathname === FLEET_PATH;
}
function FleetOverlay({ locale }) {
  const isShown = (0, import_react19.useSyncExternalStore)(followAddress, isAtFleet);
  return isShown && /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(FleetPage, { locale, onBack: () => history.back() });
}
function followAddress(changed) {
  window.addEventListener("popstate", changed);
  return () => window.removeEventListener("popstate", changed);
}

// src/web/fleet/mount.tsx
var import_jsx_runtime23 = require("react/jsx-runtime");
function mountFleet(shell) {
  const { locale } = shell;
  addStyles(shell, fleet_default);
  if (isAtFleet()) {
    const Alone = () => /* @__PURE__ */ (0, import_jsx_runtime23.jsxs)(import_jsx_runtime23.Fragment, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime23.jsx)(FleetPage, { locale, onBack: () => location.assign("/") }),
      /* @__PURE__ */ (0, import_jsx_runtime23.jsx)(Questions, {})
    ] });
    fill(shell, "root", { priority: -1 }, Alone);
    window.addEventListener("popstate", () => location.reload());
  } else {
    fill(shell, "sidebar.footer.action", { id: "farhand-fleet" }, SidebarFleetLink);
    fill(shell, "shell.overlay", { id: "farhand-fleet" }, () => /* @__PURE__ */ (0, import_jsx_runtime23.jsx)(FleetOverlay, { locale }));
  }
}

// src/web/machines/machines.css
var machines_default = ".fh-card {\n  display: flex;\n  flex-direction: column;\n  gap: 12px;\n  padding: 12px 14px;\n  border: 1px solid var(--dsw-alias-border-l2);\n  border-radius: 12px;\n}\n.fh-name,\n.fh-facts dd {\n  overflow: hidden;\n  text-overflow: ellipsis;\n  white-space: nowrap;\n}\n.fh-name {\n  font: inherit;\n  font-weight: 500;\n}\n.fh-card > .fh-whereabouts {\n  margin-top: -10px;\n  white-space: pre-wrap;\n}\n.fh-tag {\n  flex: none;\n  padding: 1px 6px;\n  border: 1px solid var(--dsw-alias-border-l3);\n  border-radius: 4px;\n  font-size: 11px;\n  line-height: 16px;\n  color: var(--dsw-alias-label-secondary);\n}\n.fh-state {\n  display: flex;\n  flex: none;\n  align-items: center;\n  gap: 6px;\n  font-size: 12px;\n  color: var(--dsw-alias-label-secondary);\n}\n.fh-facts {\n  display: grid;\n  grid-template-columns: minmax(0, 2.5fr) repeat(2, minmax(max-content, 1fr));\n  gap: 12px;\n  font-size: 13px;\n  line-height: 20px;\n}\n.fh-facts dt {\n  font-size: 12px;\n  color: var(--dsw-alias-label-tertiary);\n}\n.fh-link {\n  padding: 0 10px;\n  font-size: 12px;\n  text-decoration: none;\n  color: inherit;\n}\n.fh-empty {\n  padding: 24px;\n  text-align: center;\n  color: var(--dsw-alias-label-tertiary);\n}\n.fh-stack .fh-add {\n  box-sizing: border-box;\n  display: flex;\n  flex: 1 1 180px;\n  align-items: center;\n  justify-content: center;\n  gap: 6px;\n  height: 44px;\n  padding: 0 14px;\n  border: 1px dashed var(--dsw-alias-border-l3);\n  border-radius: 12px;\n  text-decoration: none;\n  color: inherit;\n}\n.fh-add:hover {\n  background: var(--dsw-alias-interactive-bg-hover);\n}\n\n.fh-forwards {\n  margin-top: 20px;\n}\n.fh-forward {\n  gap: 4px;\n  padding: 6px 6px 6px 14px;\n}\n.fh-route {\n  flex: 1 1 180px;\n  overflow-wrap: anywhere;\n}\n.fh-forward a {\n  text-decoration: none;\n  color: var(--dsw-alias-state-business-primary);\n}\n\n.fh-advanced summary {\n  width: fit-content;\n  cursor: pointer;\n}\n.fh-advanced > div {\n  margin-top: 12px;\n}\n.fh-findings {\n  display: grid;\n  grid-template-columns: auto auto minmax(0, 1fr);\n  align-items: baseline;\n  gap: 4px 8px;\n  padding: 12px 14px;\n  border-radius: 12px;\n  font-size: 12px;\n  line-height: 18px;\n  overflow-wrap: anywhere;\n  background: var(--dsw-alias-bg-module-platform);\n}\n.fh-findings button {\n  display: flex;\n  margin: 4px 0;\n}\n.fh-findings li {\n  display: contents;\n}\n.fh-findings .fh-label {\n  padding-right: 8px;\n  white-space: nowrap;\n}\n\n.fh-card > .fh-sandbox {\n  padding: 12px 14px;\n  border-radius: 12px;\n  background: var(--dsw-alias-bg-module-platform);\n}\n.fh-sandbox > p:first-child {\n  font-size: 13px;\n}\n.fh-sandbox strong {\n  font-weight: 500;\n}\n.fh-reasons .fh-fault {\n  color: var(--dsw-alias-label-tertiary);\n}\n.fh-warning {\n  color: var(--dsw-alias-state-error-primary);\n}\n\n.fh-job {\n  display: flex;\n  flex-direction: column;\n  gap: 6px;\n  font-size: 13px;\n}\n.fh-job-heading {\n  display: flex;\n  flex-wrap: wrap;\n  align-items: baseline;\n  column-gap: 8px;\n}\n.fh-job-command {\n  max-height: 72px;\n  overflow-y: auto;\n  white-space: pre-wrap;\n}\n\n/* On a phone, the list of dsh's Settings would leave this page 100 pixels, so it goes on top. */\n@media (max-width: 640px) {\n  [role='dialog']:has(.fh-machines) {\n    flex-direction: column;\n  }\n  [role='dialog']:has(.fh-machines) > * {\n    width: auto;\n    min-height: 0;\n  }\n  [role='dialog']:has(.fh-machines) > nav > :has(button) {\n    flex-flow: row wrap;\n  }\n}\n";

// src/web/machines/page.tsx
var import_dsh_client_ui_primitives26 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react29 = require("react");

// src/web/machines/card.tsx
var import_dsh_client_ui_primitives24 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react26 = require("react");

// src/web/jobs/list.tsx
var import_dsh_client_ui_primitives21 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react23 = require("react");

// src/web/jobs/log.tsx
var import_react21 = require("react");

// src/web/ui/output.tsx
var import_dsh_client_ui_primitives20 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react20 = require("react");
var import_jsx_runtime24 = require("react/jsx-runtime");
function Output({ label, text }) {
  const box = (0, import_react20.useRef)(null);
  const follows = (0, import_react20.useRef)(true);
  (0, import_react20.useLayoutEffect)(() => {
    if (follows.current) box.current?.scrollTo({ top: box.current.scrollHeight });
  }, [text]);
  const labels = { noOutput: t("command.noOutput"), commandLine: () => label, noExitCode: "" };
  return /* @__PURE__ */ (0, import_jsx_runtime24.jsx)(
    "div",
    {
      ref: box,
      className: "fh-output",
      role: "log",
      "aria-label": label,
      tabIndex: 0,
      onScroll: ({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
        follows.current = scrollHeight - scrollTop - clientHeight < 8;
      },
      children: /* @__PURE__ */ (0, import_jsx_runtime24.jsx)(import_dsh_client_ui_primitives20.TerminalBlock, { command: "", output: text, maxLines: Infinity, labels })
    }
  );
}

// src/web/jobs/log-tail.ts
var MAX_LINES = 500;
var LogTail = class {
  text = "";
  /** Whether the log holds more than `text`. */
  isCut = false;
  /** The offset to ask for. A negative one counts from the end. */
  next;
  #pieceBytes;
  #decoder = new TextDecoder();
  constructor(pieceBytes) {
    this.#pieceBytes = pieceBytes;
    this.next = -pieceBytes;
  }
  add(start, total, bytes) {
    if (start !== this.next) {
      this.text = "";
      this.isCut = start > 0;
      this.#decoder = new TextDecoder();
    }
    const lines = (this.text + this.#decoder.decode(bytes, { stream: true })).split("\n");
    const kept = lines.slice(-MAX_LINES).map(withoutOldDrawings).join("\n");
    this.text = kept.slice(-4 * this.#pieceBytes);
    this.isCut ||= lines.length > MAX_LINES || this.text !== kept;
    const end = start + bytes.length;
    this.next = total - end > this.#pieceBytes ? -this.#pieceBytes : end;
  }
};
function withoutOldDrawings(line) {
  return line.replace(/\r+/g, "\r").split("\r").slice(-2).join("\r");
}

// src/web/jobs/log.tsx
var import_jsx_runtime25 = require("react/jsx-runtime");
var POLL_MS = 1e3;
function JobLog({ machineId: id, name, isConnected, isRunning }) {
  const [tail] = (0, import_react21.useState)(() => new LogTail(LOG_TAIL_BYTES));
  const [shown, setShown] = (0, import_react21.useState)({});
  (0, import_react21.useEffect)(() => {
    if (!isConnected) return void 0;
    const stop = repeatWhileVisible(async (signal) => {
      try {
        const { start, total, base64 } = await call(
          "readJobLog",
          { id, name, from: tail.next },
          signal
        );
        tail.add(
          start,
          total,
          Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))
        );
        setShown({ text: tail.text });
        if (!isRunning && tail.next === total) stop();
      } catch (error) {
        if (!signal.aborted) setShown(({ text: text2 }) => ({ text: text2, fault: faultOf2(error) }));
      }
      return POLL_MS;
    });
    return stop;
  }, [id, name, isConnected, isRunning, tail]);
  const { text, fault } = shown;
  return /* @__PURE__ */ (0, import_jsx_runtime25.jsxs)(import_jsx_runtime25.Fragment, { children: [
    text !== void 0 && /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(Output, { label: t("jobs.logOf", { name }), text }),
    text === void 0 && !fault && isConnected && /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(Waiting, { text: t("loading") }),
    tail.isCut && /* @__PURE__ */ (0, import_jsx_runtime25.jsx)("p", { className: "fh-hint", children: t("command.truncated") }),
    /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(FaultNote, { fault: isConnected ? fault : void 0 })
  ] });
}

// src/web/jobs/use-jobs.ts
var import_react22 = require("react");
var changes = createStore(0);
function jobsChanged() {
  changes.set(changes.get() + 1);
}
function useJobs(machine, everyMs) {
  const [listed, setListed] = (0, import_react22.useState)({});
  const id = machine?.state === "connected" ? machine.id : void 0;
  const changeCount = changes.use();
  (0, import_react22.useEffect)(() => {
    if (id === void 0) return void 0;
    return repeatWhileVisible(async (signal) => {
      try {
        const jobs = await call("listJobs", { id }, signal);
        if (jobs) setListed({ id, jobs });
      } catch (error) {
        if (!signal.aborted) setListed({ id, fault: faultOf2(error) });
      }
      return everyMs;
    });
  }, [id, everyMs, changeCount]);
  return listed.id === machine?.id ? listed : {};
}
function running(jobs = []) {
  return jobs.filter(({ state }) => state === "running");
}

// src/web/jobs/list.tsx
var import_jsx_runtime26 = require("react/jsx-runtime");
var POLL_MS2 = 5e3;
var FIRST_ROWS = 5;
function JobList({ machine }) {
  const { jobs = [], fault } = useJobs(machine, POLL_MS2);
  const [showsAll, setShowsAll] = (0, import_react23.useState)(false);
  const isConnected = machine.state === "connected";
  if (jobs.length === 0) return /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(FaultNote, { fault: isConnected ? fault : void 0 });
  const sorted = [.../* @__PURE__ */ new Set([...running(jobs), ...jobs])];
  const shown = showsAll ? sorted : sorted.slice(0, FIRST_ROWS);
  return /* @__PURE__ */ (0, import_jsx_runtime26.jsxs)("section", { className: "fh-stack fh-tight", "aria-label": t("jobs.title"), children: [
    /* @__PURE__ */ (0, import_jsx_runtime26.jsx)("p", { className: "fh-hint", children: t(isConnected ? "jobs.title" : "jobs.lastSeen") }),
    shown.map((job) => /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(JobRow, { machine, job }, `${job.name} ${job.startedAt}`)),
    shown.length < jobs.length && /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(import_dsh_client_ui_primitives21.Button, { size: "sm", onClick: () => setShowsAll(true), children: t("jobs.showAll", { count: jobs.length }) })
  ] });
}
function JobRow({ machine, job }) {
  const [showsLog, setShowsLog] = (0, import_react23.useState)(false);
  const [confirming, setConfirming] = (0, import_react23.useState)();
  const { id } = machine;
  const { name, state, startedAt, endedAt } = job;
  const isConnected = machine.state === "connected";
  const ending = state === "running" ? "stop" : "remove";
  const age = endedAt ? t("jobs.ended", { ago: ago(Date.now() - endedAt) }) : t("jobs.started", { ago: ago(Date.now() - startedAt) });
  return /* @__PURE__ */ (0, import_jsx_runtime26.jsxs)("div", { className: "fh-job", role: "group", "aria-label": name, children: [
    /* @__PURE__ */ (0, import_jsx_runtime26.jsxs)("div", { className: "fh-row", children: [
      /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(import_dsh_client_ui_primitives21.StateDot, { state: dotOf(job) }),
      /* @__PURE__ */ (0, import_jsx_runtime26.jsxs)("p", { className: "fh-job-heading fh-grow", children: [
        /* @__PURE__ */ (0, import_jsx_runtime26.jsx)("span", { className: "fh-name", children: name }),
        /* @__PURE__ */ (0, import_jsx_runtime26.jsxs)("span", { className: "fh-hint", children: [
          t(`jobs.state.${state}`, { code: job.exitCode ?? "" }),
          state !== "unreadable" && ` · ${age}`
        ] })
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(import_dsh_client_ui_primitives21.Button, { size: "sm", "aria-expanded": showsLog, onClick: () => setShowsLog(!showsLog), children: t("jobs.log") }),
      /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(import_dsh_client_ui_primitives21.Button, { size: "sm", disabled: !isConnected, onClick: () => setConfirming(ending), children: t(`jobs.${ending}`) })
    ] }),
    (showsLog || job.origin !== "kept") && /* @__PURE__ */ (0, import_jsx_runtime26.jsx)("p", { className: "fh-hint fh-code fh-job-command", children: `${job.cwd}$ ${job.command}` }),
    showsLog && /* @__PURE__ */ (0, import_jsx_runtime26.jsxs)(import_jsx_runtime26.Fragment, { children: [
      job.origin !== "kept" && /* @__PURE__ */ (0, import_jsx_runtime26.jsx)("p", { className: "fh-hint", children: t(`jobs.origin.${job.origin}`) }),
      /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(
        JobLog,
        {
          machineId: id,
          name,
          isConnected,
          isRunning: state === "running"
        }
      )
    ] }),
    confirming && /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(
      Confirm,
      {
        title: t(`jobs.${confirming}.title`, { name }),
        verb: t(`jobs.${confirming}`),
        onConfirm: () => call(`${confirming}Job`, { id, name }).finally(jobsChanged),
        onClose: () => setConfirming(void 0),
        children: /* @__PURE__ */ (0, import_jsx_runtime26.jsx)("p", { children: t(`jobs.${confirming}.body`) })
      }
    )
  ] });
}
function dotOf({ state, exitCode }) {
  if (state === "running") return "ongoing";
  if (state !== "exited") return "warning";
  return exitCode === 0 ? "done" : "error";
}

// src/web/machines/command-box.tsx
var import_dsh_client_ui_primitives22 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react24 = require("react");
var import_jsx_runtime27 = require("react/jsx-runtime");
function CommandBox({ machine: { id, name } }) {
  const [command, setCommand] = (0, import_react24.useState)("");
  const [result, setResult] = (0, import_react24.useState)();
  const [isStopping, setStopping] = (0, import_react24.useState)(false);
  const runId = (0, import_react24.useRef)("");
  const action = useAction();
  const run = () => action.run(async (signal) => {
    setResult(void 0);
    setStopping(false);
    expected.set(id);
    runId.current = String(Math.random());
    setResult(await call("run", { id, command, runId: runId.current }, signal));
  });
  const stop = () => {
    setStopping(true);
    call("stopRun", { runId: runId.current }).catch(() => setStopping(false));
  };
  return /* @__PURE__ */ (0, import_jsx_runtime27.jsxs)("form", { className: "fh-stack fh-tight", onSubmit: submits(action.busy ? stop : run), children: [
    /* @__PURE__ */ (0, import_jsx_runtime27.jsxs)("div", { className: "fh-row", children: [
      /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(
        import_dsh_client_ui_primitives22.Input,
        {
          className: "fh-input fh-code fh-grow",
          "aria-label": t("command.label", { name }),
          placeholder: "uname -a",
          autoFocus: true,
          spellCheck: false,
          value: command,
          onChange: (event) => setCommand(event.target.value)
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(import_dsh_client_ui_primitives22.Button, { size: "sm", variant: "primary", type: "submit", children: t(action.busy ? "command.stop" : "command.run") })
    ] }),
    action.busy && /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(Waiting, { text: t(isStopping ? "command.stopping" : "command.running") }),
    /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(FaultNote, { fault: action.fault }),
    result ? /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(Result, { result, machine: name }) : /* @__PURE__ */ (0, import_jsx_runtime27.jsx)("p", { className: "fh-hint", children: t("command.hint", { seconds: COMMAND_SECONDS }) })
  ] });
}
function Result({ result, machine }) {
  const { stdout, stderr, fault } = result;
  const [dot, ending] = endingOf(result);
  return /* @__PURE__ */ (0, import_jsx_runtime27.jsxs)(import_jsx_runtime27.Fragment, { children: [
    stdout && /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(Output, { label: t("command.stdout"), text: stdout }),
    stderr && /* @__PURE__ */ (0, import_jsx_runtime27.jsxs)(import_jsx_runtime27.Fragment, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime27.jsx)("p", { className: "fh-label", children: t("command.stderr") }),
      /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(Output, { label: t("command.stderr"), text: stderr })
    ] }),
    fault ? /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(FaultNote, { fault: { ...fault, values: { ...fault.values, machine } } }) : /* @__PURE__ */ (0, import_jsx_runtime27.jsxs)("p", { className: "fh-state", role: "status", children: [
      /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(import_dsh_client_ui_primitives22.StateDot, { state: dot }),
      ending,
      !stdout && !stderr && ` · ${t("command.noOutput")}`
    ] }),
    result.truncated && /* @__PURE__ */ (0, import_jsx_runtime27.jsx)("p", { className: "fh-hint", children: t("command.truncated") })
  ] });
}
function endingOf(result) {
  const { exitCode, signal } = result;
  if (result.skipped) return ["warning", t("command.notRun")];
  if (result.timedOut) return ["error", t("command.timedOut", { seconds: COMMAND_SECONDS })];
  if (result.interrupted) return ["warning", t("command.stopped")];
  if (exitCode === null) return ["error", t("command.signal", { signal: signal ?? "?" })];
  if (exitCode === 0) return ["done", t("command.done")];
  return ["error", t("command.exitCode", { code: exitCode })];
}

// src/web/machines/remove-dialog.tsx
var import_dsh_client_ui_primitives23 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react25 = require("react");
var import_jsx_runtime28 = require("react/jsx-runtime");
var JOBS_POLL_MS = 2e3;
var leftRunning = createStore(void 0);
function RemoveDialog({ machine, onClose }) {
  const [withWorkspaces, setWithWorkspaces] = (0, import_react25.useState)(true);
  const { id, name, workspaceCount } = machine;
  const remove = async () => {
    const { unreached } = await call("remove", { id, withWorkspaces });
    if (unreached > 0) leftRunning.set({ name, count: unreached });
  };
  return /* @__PURE__ */ (0, import_jsx_runtime28.jsxs)(
    Confirm,
    {
      title: t("remove.title", { name }),
      verb: t("card.remove"),
      onConfirm: remove,
      onClose,
      children: [
        /* @__PURE__ */ (0, import_jsx_runtime28.jsx)("p", { children: t("remove.body") }),
        machine.state === "connected" ? /* @__PURE__ */ (0, import_jsx_runtime28.jsx)(Reached, { machine }) : /* @__PURE__ */ (0, import_jsx_runtime28.jsx)(Unreached, { machine }),
        workspaceCount > 0 && /* @__PURE__ */ (0, import_jsx_runtime28.jsx)(
          Checkbox,
          {
            label: t("remove.workspaces", { count: workspaceCount }),
            checked: withWorkspaces,
            onToggle: setWithWorkspaces
          }
        )
      ]
    }
  );
}
function Reached({ machine }) {
  const { jobs, fault } = useJobs(machine, JOBS_POLL_MS);
  const names = running(jobs).map(({ name }) => name);
  const count = machine.runningCommands;
  return /* @__PURE__ */ (0, import_jsx_runtime28.jsxs)(import_jsx_runtime28.Fragment, { children: [
    count > 0 && /* @__PURE__ */ (0, import_jsx_runtime28.jsx)("p", { children: t("remove.stops", { count }) }),
    names.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime28.jsx)("p", { children: t("remove.jobsStay", { names: names.join(", ") }) }),
    !jobs && !fault && /* @__PURE__ */ (0, import_jsx_runtime28.jsx)(Waiting, { text: t("remove.lookingForJobs") }),
    /* @__PURE__ */ (0, import_jsx_runtime28.jsx)(FaultNote, { fault })
  ] });
}
function Unreached({ machine }) {
  const action = useAction();
  const { id, state, runningCommands: count } = machine;
  return /* @__PURE__ */ (0, import_jsx_runtime28.jsxs)(import_jsx_runtime28.Fragment, { children: [
    count > 0 && /* @__PURE__ */ (0, import_jsx_runtime28.jsx)("p", { className: "fh-warning", role: "alert", children: t("remove.unreachable", { count }) }),
    /* @__PURE__ */ (0, import_jsx_runtime28.jsxs)("div", { className: "fh-row", children: [
      /* @__PURE__ */ (0, import_jsx_runtime28.jsx)("p", { className: "fh-hint fh-grow", children: t("remove.jobsUnknown") }),
      /* @__PURE__ */ (0, import_jsx_runtime28.jsx)(import_dsh_client_ui_primitives23.Button, { size: "sm", variant: "outline", onClick: () => action.run(() => connect(id)), children: t(state === "connecting" ? "state.connecting" : "card.connect") })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime28.jsx)(FaultNote, { fault: action.fault ?? machine.fault })
  ] });
}
function RemovalNotice() {
  const left = leftRunning.use();
  return left && /* @__PURE__ */ (0, import_jsx_runtime28.jsxs)(Notice, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime28.jsx)("span", { className: "fh-grow", children: t("remove.leftRunning", left) }),
    /* @__PURE__ */ (0, import_jsx_runtime28.jsx)(import_dsh_client_ui_primitives23.Button, { size: "sm", variant: "outline", onClick: () => leftRunning.set(void 0), children: t("close") })
  ] });
}

// src/web/machines/sightings.ts
var NOT_PROBED = { online: void 0, system: "", roundTripMs: void 0 };
function useSightings() {
  const enrolled = live.use().machines.filter(({ source }) => source === "fleet");
  const { value, fault } = useFeed("watchSightings", enrolled.length > 0);
  if (fault) return {};
  return value?.byId ?? Object.fromEntries(enrolled.map(({ id }) => [id, NOT_PROBED]));
}
function shownState({ id, state }, sightings) {
  const sighting2 = sightings[id];
  if (!sighting2 || state === "connected") return state;
  if (sighting2.online === false) return "offline";
  if (state !== "idle") return state;
  return sighting2.online ? "online" : "probing";
}

// src/web/machines/card.tsx
var import_jsx_runtime29 = require("react/jsx-runtime");
function MachineCard({ machine, sightings = {} }) {
  const [trying, setTrying] = (0, import_react26.useState)(false);
  const [dialog, setDialog] = (0, import_react26.useState)();
  const action = useAction();
  const { id, name, source, state } = machine;
  const send = (method) => action.run(() => method === "connect" ? connect(id) : call(method, { id }));
  const closeDialog = () => setDialog(void 0);
  const shown = shownState(machine, sightings);
  const toggle = state === "idle" || state === "failed" || state === "unknown" ? "connect" : "disconnect";
  return /* @__PURE__ */ (0, import_jsx_runtime29.jsxs)("article", { className: "fh-card", "aria-label": name, children: [
    /* @__PURE__ */ (0, import_jsx_runtime29.jsxs)("header", { className: "fh-row", children: [
      /* @__PURE__ */ (0, import_jsx_runtime29.jsx)("h3", { className: "fh-name", children: name }),
      machine.isDefault && /* @__PURE__ */ (0, import_jsx_runtime29.jsx)("span", { className: "fh-tag", children: t("card.default") }),
      (source === "fleet" || source === "config") && /* @__PURE__ */ (0, import_jsx_runtime29.jsx)("span", { className: "fh-tag", children: t(`card.${source}`) }),
      /* @__PURE__ */ (0, import_jsx_runtime29.jsx)("span", { className: "fh-grow" }),
      /* @__PURE__ */ (0, import_jsx_runtime29.jsxs)("span", { className: "fh-state", role: "status", children: [
        /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(LinkDot, { state: shown }),
        t(`state.${shown}`)
      ] })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(Whereabouts, { machine }),
    /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(Facts, { machine, sighting: sightings[id] }),
    /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(FaultNote, { fault: action.fault ?? machine.fault }),
    machine.asksAboutSandbox ? /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(SandboxQuestion, { machine }) : /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(SandboxFaults, { faults: machine.sandboxFaults }),
    /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(JobList, { machine }),
    /* @__PURE__ */ (0, import_jsx_runtime29.jsxs)("div", { className: "fh-row fh-wrap", children: [
      /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(import_dsh_client_ui_primitives24.Button, { size: "sm", variant: "outline", onClick: () => send(toggle), children: t(state === "failed" ? "card.reconnect" : `card.${toggle}`) }),
      /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(
        import_dsh_client_ui_primitives24.Button,
        {
          size: "sm",
          variant: "outline",
          "aria-expanded": trying,
          onClick: () => setTrying(!trying),
          children: t("card.try")
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime29.jsx)("span", { className: "fh-grow" }),
      !machine.isDefault && source !== "ad-hoc" && /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(import_dsh_client_ui_primitives24.Button, { size: "sm", onClick: () => send("makeDefault"), children: t("card.makeDefault") }),
      (source === "saved" || source === "fleet") && /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(import_dsh_client_ui_primitives24.Button, { size: "sm", onClick: () => setDialog("edit"), children: t("card.edit") }),
      source === "saved" && /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(import_dsh_client_ui_primitives24.Button, { size: "sm", className: "fh-danger", onClick: () => setDialog("remove"), children: t("card.remove") }),
      source === "fleet" && /* @__PURE__ */ (0, import_jsx_runtime29.jsx)("a", { ...FLEET_LINK, className: "fh-link", children: t("card.manage") })
    ] }),
    trying && /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(CommandBox, { machine }),
    dialog === "edit" && /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(EditMachine, { id, onClose: closeDialog }),
    dialog === "remove" && /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(RemoveDialog, { machine, onClose: closeDialog })
  ] });
}
function Whereabouts({ machine: { name, address, enter, source, tags } }) {
  const way = [source !== "fleet" && address !== name && address, enter].filter(Boolean);
  const parts = [way.join(" → "), ...tags.map((tag) => `@${tag}`)].filter(Boolean);
  return parts.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime29.jsx)("p", { className: "fh-hint fh-whereabouts", children: parts.join("  ") });
}
function Facts(props) {
  const { machine, sighting: sighting2 } = props;
  const { system = sighting2?.system, roundTripMs = sighting2?.roundTripMs, sandbox } = machine;
  if (!system) return null;
  const facts = [
    [t("card.system"), system],
    [t("card.roundTrip"), roundTripMs === void 0 ? void 0 : `${roundTripMs} ms`],
    [
      t("card.sandbox"),
      machine.isUnconfined ? t("badge.unconfined") : sandbox === "none" ? t("card.sandbox.none") : sandbox
    ]
  ];
  return /* @__PURE__ */ (0, import_jsx_runtime29.jsx)("dl", { className: "fh-facts", children: facts.map(([label, value]) => /* @__PURE__ */ (0, import_jsx_runtime29.jsxs)("div", { children: [
    /* @__PURE__ */ (0, import_jsx_runtime29.jsx)("dt", { children: label }),
    /* @__PURE__ */ (0, import_jsx_runtime29.jsx)("dd", { children: value ?? "–" })
  ] }, label)) });
}

// src/web/machines/forwards.tsx
var import_dsh_client_ui_primitives25 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react28 = require("react");

// src/forwards/route.ts
var LOCALHOST = "localhost";
var DEFAULT_PROXY_PORT = 3128;
var urlOf = ({ port }) => `http://127.0.0.1:${port}/`;
function destinationText(to) {
  if ("socket" in to) return to.socket;
  return to.host === LOCALHOST ? String(to.port) : `${to.host}:${to.port}`;
}

// src/web/machines/select.tsx
var import_react27 = require("react");
var import_jsx_runtime30 = require("react/jsx-runtime");
function useMachineChoice(sightings) {
  const { machines } = live.use();
  const [chosenId, choose] = (0, import_react27.useState)();
  const preferred = [...machines.filter(({ isDefault }) => isDefault), ...machines];
  const machine = machines.find(({ id }) => id === chosenId) ?? preferred.find((one) => shownState(one, sightings) !== "offline") ?? preferred[0];
  const inUse = machine?.state === "connected" ? machine.id : void 0;
  (0, import_react27.useEffect)(() => {
    if (inUse) choose(inUse);
  }, [inUse]);
  return { machine, sightings, choose };
}
function MachineSelect({ machine, sightings, choose }) {
  const { machines } = live.use();
  if (!machine) return null;
  const label = (one) => {
    const state = shownState(one, sightings);
    const isDown = state === "offline" || state === "failed";
    return isDown ? `${one.name} · ${t(`state.${state}`)}` : one.name;
  };
  return /* @__PURE__ */ (0, import_jsx_runtime30.jsx)(
    Select,
    {
      label: t("picker.machine"),
      icon: /* @__PURE__ */ (0, import_jsx_runtime30.jsx)(LinkDot, { state: shownState(machine, sightings) }),
      value: machine.id,
      options: machines.map((one) => [one.id, label(one)]),
      onChoose: choose
    }
  );
}

// src/web/machines/forwards.tsx
var import_jsx_runtime31 = require("react/jsx-runtime");
var KINDS = ["local", "reverse", "proxy"];
var DOTS3 = {
  open: "connected",
  waiting: "reconnecting",
  disconnected: "idle",
  saved: "idle"
};
function Forwards({ sightings }) {
  const { forwards } = live.use();
  return /* @__PURE__ */ (0, import_jsx_runtime31.jsxs)("section", { className: "fh-stack fh-forwards", "aria-label": t("forwards.title"), children: [
    /* @__PURE__ */ (0, import_jsx_runtime31.jsx)("h2", { className: "fh-title", children: t("forwards.title") }),
    forwards.map((forward) => /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(ForwardRow, { forward }, forward.key)),
    /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(ForwardForm, { sightings })
  ] });
}
function ForwardForm({ sightings }) {
  const choice = useMachineChoice(sightings);
  const [kind, setKind] = (0, import_react28.useState)("local");
  const [there, setThere] = (0, import_react28.useState)("");
  const [here, setHere] = (0, import_react28.useState)("");
  const [save, setSave] = (0, import_react28.useState)(false);
  const action = useAction();
  const id = choice.machine?.id ?? "";
  const { value: adoptable = 0 } = useLoaded(
    (signal) => call("countAdoptable", { id }, signal),
    [id]
  );
  const start = (work) => action.run(async () => {
    expected.set(id);
    await work();
    setThere("");
    setHere("");
  });
  return /* @__PURE__ */ (0, import_jsx_runtime31.jsxs)(
    "form",
    {
      className: "fh-stack",
      onSubmit: submits(() => start(() => call("openForward", { id, kind, there, here, save }))),
      children: [
        /* @__PURE__ */ (0, import_jsx_runtime31.jsxs)("div", { className: "fh-row fh-fields", children: [
          /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(MachineSelect, { ...choice }),
          /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(
            Select,
            {
              label: t("forwards.kind"),
              value: kind,
              options: KINDS.map((one) => [one, t(`forwards.kind.${one}`)]),
              onChoose: setKind
            }
          )
        ] }),
        /* @__PURE__ */ (0, import_jsx_runtime31.jsx)("p", { className: "fh-hint", children: t(`forwards.hint.${kind}`) }),
        /* @__PURE__ */ (0, import_jsx_runtime31.jsxs)("div", { className: "fh-row fh-fields", children: [
          /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(
            Field,
            {
              label: t("forwards.there"),
              placeholder: kind === "proxy" ? String(DEFAULT_PROXY_PORT) : "3000",
              value: there,
              onText: setThere
            }
          ),
          kind !== "proxy" && /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(
            Field,
            {
              label: t("forwards.here"),
              placeholder: t(kind === "local" ? "forwards.automatic" : "forwards.same"),
              value: here,
              onText: setHere
            }
          ),
          /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(import_dsh_client_ui_primitives25.Button, { variant: "outline", className: "fh-beside", type: "submit", disabled: action.busy, children: t("forwards.open") })
        ] }),
        /* @__PURE__ */ (0, import_jsx_runtime31.jsxs)("div", { className: "fh-row fh-wrap", children: [
          /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(Checkbox, { label: t("forwards.save"), checked: save, onToggle: setSave }),
          adoptable > 0 && /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(
            import_dsh_client_ui_primitives25.Button,
            {
              size: "sm",
              variant: "outline",
              onClick: () => start(() => call("adoptForwards", { id, save })),
              children: t("forwards.adopt", { count: adoptable })
            }
          )
        ] }),
        action.busy && /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(Waiting, { text: t("working") }),
        /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(FaultNote, { fault: action.fault })
      ]
    }
  );
}
function ForwardRow({ forward }) {
  const action = useAction();
  const { key, machineId, state, settingsFile } = forward;
  const resume = async () => {
    await connect(machineId);
    await call("resumeForward", { key });
  };
  return /* @__PURE__ */ (0, import_jsx_runtime31.jsxs)("div", { className: "fh-card fh-forward", children: [
    /* @__PURE__ */ (0, import_jsx_runtime31.jsxs)("div", { className: "fh-row fh-wrap", children: [
      /* @__PURE__ */ (0, import_jsx_runtime31.jsx)("span", { className: "fh-route", children: /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(Ends, { forward }) }),
      forward.saved && /* @__PURE__ */ (0, import_jsx_runtime31.jsx)("span", { className: "fh-tag", children: t("forwards.saved") }),
      /* @__PURE__ */ (0, import_jsx_runtime31.jsxs)("span", { className: "fh-state", children: [
        /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(LinkDot, { state: DOTS3[state] }),
        t(`forwards.state.${state}`)
      ] }),
      DOTS3[state] === "idle" && /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(import_dsh_client_ui_primitives25.Button, { size: "sm", onClick: () => action.run(resume), children: t("card.connect") }),
      /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(import_dsh_client_ui_primitives25.Button, { size: "sm", onClick: () => action.run(() => call("closeForward", { key })), children: t("forwards.close") })
    ] }),
    settingsFile && /* @__PURE__ */ (0, import_jsx_runtime31.jsx)("p", { className: "fh-hint", children: /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(Sentence, { text: t("forwards.usage", { file: settingsFile }) }) }),
    /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(FaultNote, { fault: action.fault ?? forward.fault })
  ] });
}
function Ends({ forward: { machine, route } }) {
  if (route.kind === "proxy") return t("forwards.ends.proxy", { from: `${machine}:${route.port}` });
  const to = destinationText(route.to);
  if (route.kind === "reverse") {
    return t("forwards.ends.reverse", { from: `${machine}:${route.port}`, to });
  }
  return /* @__PURE__ */ (0, import_jsx_runtime31.jsxs)(import_jsx_runtime31.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime31.jsxs)("a", { href: urlOf(route), target: "_blank", rel: "noreferrer", children: [
      "127.0.0.1:",
      route.port
    ] }),
    ` → ${machine}:${to}`
  ] });
}

// src/web/machines/page.tsx
var import_jsx_runtime32 = require("react/jsx-runtime");
var MAX_CARDS = 50;
function MachinesPage() {
  const { machines, fault, revision } = live.use();
  const sightings = useSightings();
  const [filter, setFilter] = (0, import_react29.useState)("");
  const [adding, setAdding] = (0, import_react29.useState)(false);
  const matches = machines.filter(
    ({ name, address, tags }) => [name, address, ...tags.map((tag) => `@${tag}`)].join(" ").toLowerCase().includes(filter.trim().toLowerCase())
  );
  return /* @__PURE__ */ (0, import_jsx_runtime32.jsxs)("section", { className: "fh-stack fh-machines", children: [
    /* @__PURE__ */ (0, import_jsx_runtime32.jsx)("h2", { className: "fh-title", children: t("machines.title") }),
    /* @__PURE__ */ (0, import_jsx_runtime32.jsx)("p", { className: "fh-intro", children: t("machines.intro") }),
    /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(FaultNote, { fault }),
    /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(MachineFilter, { machineCount: machines.length, value: filter, onText: setFilter }),
    revision && machines.length === 0 && /* @__PURE__ */ (0, import_jsx_runtime32.jsx)("p", { className: "fh-empty", children: t("machines.empty") }),
    matches.slice(0, MAX_CARDS).map((machine) => /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(MachineCard, { machine, sightings }, machine.id)),
    matches.length > MAX_CARDS && /* @__PURE__ */ (0, import_jsx_runtime32.jsx)("p", { className: "fh-hint", children: t("machines.more", { count: matches.length - MAX_CARDS }) }),
    /* @__PURE__ */ (0, import_jsx_runtime32.jsxs)("div", { className: "fh-row fh-wrap", children: [
      /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(import_dsh_client_ui_primitives26.Button, { className: "fh-add", icon: /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(PlusIcon, { size: 14 }), onClick: () => setAdding(true), children: t("machines.add") }),
      /* @__PURE__ */ (0, import_jsx_runtime32.jsxs)("a", { ...FLEET_LINK, className: "fh-add", children: [
        /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(GlobeIcon, {}),
        t("machines.enrol")
      ] })
    ] }),
    machines.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(Forwards, { sightings }),
    adding && /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(MachineForm, { onClose: () => setAdding(false) })
  ] });
}

// src/web/machines/mount.ts
function mountMachines(shell) {
  addStyles(shell, machines_default);
  const section = { id: "machines", order: 30, label: () => t("machines.title") };
  fill(shell, "settings.section", section, MachinesPage);
  fill(shell, "shell.overlay", { id: "farhand-questions" }, Questions);
  fill(shell, "shell.overlay", { id: "farhand-removal" }, RemovalNotice);
}

// src/web/picker/add-workspace.tsx
var import_dsh_client_ui_primitives30 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react34 = require("react");

// src/web/picker/folder-browser.tsx
var import_dsh_client_ui_primitives28 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react32 = require("react");

// src/web/picker/folder-list.tsx
var import_react30 = require("react");
var import_jsx_runtime33 = require("react/jsx-runtime");
var ROW_HEIGHT = 32;
var ROWS_ABOVE = 10;
var ROWS_DRAWN = 30;
function FolderList({ id, names, active, onEnter }) {
  const list = (0, import_react30.useRef)(null);
  const [scrollTop, setScrollTop] = (0, import_react30.useState)(0);
  (0, import_react30.useLayoutEffect)(() => {
    if (!list.current) return;
    const top = Math.max(active, 0) * ROW_HEIGHT;
    const least = top + ROW_HEIGHT - list.current.clientHeight;
    list.current.scrollTop = Math.min(top, Math.max(least, list.current.scrollTop));
    setScrollTop(list.current.scrollTop);
  }, [active, names]);
  const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - ROWS_ABOVE);
  return /* @__PURE__ */ (0, import_jsx_runtime33.jsx)(
    "div",
    {
      ref: list,
      id,
      className: "fh-folder-list",
      role: "listbox",
      "aria-label": t("picker.path"),
      tabIndex: -1,
      onMouseDown: (event) => event.preventDefault(),
      onScroll: (event) => setScrollTop(event.currentTarget.scrollTop),
      children: /* @__PURE__ */ (0, import_jsx_runtime33.jsx)("div", { style: { height: names.length * ROW_HEIGHT }, children: names.slice(first, first + ROWS_DRAWN).map((name, offset) => {
        const index = first + offset;
        return /* @__PURE__ */ (0, import_jsx_runtime33.jsxs)(
          "div",
          {
            id: `${id}-${index}`,
            role: "option",
            "aria-selected": index === active,
            "aria-posinset": index + 1,
            "aria-setsize": names.length,
            style: { top: index * ROW_HEIGHT, height: ROW_HEIGHT },
            onClick: (event) => event.detail < 2 && onEnter(name),
            children: [
              /* @__PURE__ */ (0, import_jsx_runtime33.jsx)(FolderIcon, {}),
              /* @__PURE__ */ (0, import_jsx_runtime33.jsx)("span", { children: name })
            ]
          },
          index
        );
      }) })
    }
  );
}

// src/web/picker/new-folder.tsx
var import_dsh_client_ui_primitives27 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react31 = require("react");

// src/dsh/web/folder-name.ts
function parseFolderName(parent, typed) {
  const separator = parent.startsWith("/") ? /\// : /[\\/]/;
  const [name = "", ...rest] = typed.trim().split(separator);
  if (!/^\.{0,2}$/.test(name) && rest.join("") === "") return name;
  throw new CodedError(
    "bad-folder-name",
    `"${typed}" cannot name a folder: give one name, with no slash.`
  );
}

// src/web/picker/new-folder.tsx
var import_jsx_runtime34 = require("react/jsx-runtime");
function NewFolder({ parent, suggestion, onCreate, onClose }) {
  const [name, setName] = (0, import_react31.useState)(suggestion);
  const action = useAction();
  const create = () => action.run(async () => onCreate(parseFolderName(parent, name)).then(onClose));
  return /* @__PURE__ */ (0, import_jsx_runtime34.jsx)(Dialog, { title: t("picker.newFolder"), onClose, children: /* @__PURE__ */ (0, import_jsx_runtime34.jsxs)("form", { className: "fh-stack", onSubmit: submits(create), children: [
    /* @__PURE__ */ (0, import_jsx_runtime34.jsx)("p", { className: "fh-hint fh-code", children: parent }),
    /* @__PURE__ */ (0, import_jsx_runtime34.jsx)(Field, { label: t("picker.folderName"), "data-autofocus": true, value: name, onText: setName }),
    /* @__PURE__ */ (0, import_jsx_runtime34.jsx)(FaultNote, { fault: action.fault }),
    /* @__PURE__ */ (0, import_jsx_runtime34.jsxs)("div", { className: "fh-actions", children: [
      /* @__PURE__ */ (0, import_jsx_runtime34.jsx)(import_dsh_client_ui_primitives27.Button, { variant: "outline", onClick: onClose, children: t("cancel") }),
      /* @__PURE__ */ (0, import_jsx_runtime34.jsx)(import_dsh_client_ui_primitives27.Button, { variant: "primary", type: "submit", disabled: action.busy, children: t("picker.create") })
    ] })
  ] }) });
}

// src/web/picker/typed-path.ts
var WINDOWS_PATH = /^([a-z]:[\\/]|\\\\|~\\)/i;
function splitTyped(typed) {
  if (typed === "~") return { folder: "~/", prefix: "" };
  const backslash = WINDOWS_PATH.test(typed) ? typed.lastIndexOf("\\") : -1;
  const end = Math.max(typed.lastIndexOf("/"), backslash) + 1;
  return { folder: typed.slice(0, end) || "~/", prefix: typed.slice(end) };
}
function inside(path) {
  if (path !== "~" && splitTyped(path).prefix === "") return path;
  return path + (WINDOWS_PATH.test(path) && path.includes("\\") ? "\\" : "/");
}
function above(path) {
  if (/^(\/|[a-z]:[\\/]?)$/i.test(path)) return void 0;
  return splitTyped(inside(path).slice(0, -1)).folder;
}
function matching(names, prefix, showHidden) {
  const start = prefix.toLowerCase();
  return names.filter(
    (name) => name.toLowerCase().startsWith(start) && (showHidden || start || !name.startsWith("."))
  );
}
function completed(typed, matches) {
  const { folder, prefix } = splitTyped(typed);
  const [first] = matches;
  if (first === void 0 || prefix === "") return typed;
  if (matches.length === 1) return inside(folder + first);
  let shared = "";
  for (const letter of first) {
    if (!matches.every((name) => name.startsWith(shared + letter))) break;
    shared += letter;
  }
  return shared.length > prefix.length ? folder + shared : typed;
}

// src/web/picker/folder-browser.tsx
var import_jsx_runtime35 = require("react/jsx-runtime");
function FolderBrowser(props) {
  const { source, flow, recent = [], beforeRetry, holdUp } = props;
  const [typed, setTyped] = (0, import_react32.useState)("~/");
  const [active, setActive] = (0, import_react32.useState)(-1);
  const [showHidden, setShowHidden] = (0, import_react32.useState)(false);
  const [creating, setCreating] = (0, import_react32.useState)(false);
  const [tries, setTries] = (0, import_react32.useState)(0);
  const action = useAction();
  const boxId = (0, import_react32.useId)();
  const listId = (0, import_react32.useId)();
  const { folder, prefix } = splitTyped(typed.trimStart());
  const { value: listing, fault } = useLoaded(
    (signal) => source.list(folder, signal),
    [source, folder, tries]
  );
  const names = (0, import_react32.useMemo)(
    () => matching(listing?.folders ?? [], prefix, showHidden),
    [listing, prefix, showHidden]
  );
  const parent = listing && above(listing.path);
  const type = (text) => {
    setTyped(text);
    setActive(-1);
    action.cancel();
    document.getElementById(boxId)?.focus();
  };
  const enter = (name) => type(inside(folder + name));
  const open = () => {
    const name = names[active] ?? (names.includes(prefix) ? prefix : prefix.trimEnd());
    action.run(async (signal) => flow.onPicked(await source.choose(folder + name, signal)));
  };
  const retry = () => action.run(async () => {
    await beforeRetry?.();
    setTries(tries + 1);
  });
  const onKeyDown = (event) => {
    if (event.nativeEvent.isComposing || event.shiftKey) return;
    const { key } = event;
    const chosen = names[active];
    const longer = key === "Tab" ? completed(typed.trimStart(), names) : typed;
    if (key === "ArrowDown") setActive(Math.min(active + 1, names.length - 1));
    else if (key === "ArrowUp") setActive(Math.max(active - 1, -1));
    else if ((key === "Enter" || key === "Tab") && chosen !== void 0) enter(chosen);
    else if (longer !== typed) type(longer);
    else return;
    event.preventDefault();
  };
  return /* @__PURE__ */ (0, import_jsx_runtime35.jsxs)("form", { className: "fh-stack", onSubmit: submits(open), children: [
    /* @__PURE__ */ (0, import_jsx_runtime35.jsxs)("div", { className: "fh-row fh-fields", children: [
      /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(
        Field,
        {
          label: t("picker.path"),
          id: boxId,
          className: "fh-code",
          "data-autofocus": true,
          role: "combobox",
          "aria-expanded": names.length > 0,
          "aria-autocomplete": "list",
          "aria-controls": listId,
          "aria-activedescendant": active < 0 ? void 0 : `${listId}-${active}`,
          value: typed,
          onText: type,
          onKeyDown
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(
        import_dsh_client_ui_primitives28.Button,
        {
          variant: "outline",
          className: "fh-beside",
          "aria-label": t("picker.up"),
          title: t("picker.up"),
          icon: /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(ChevronUpIcon, {}),
          onClick: () => type(parent ?? above(folder) ?? folder)
        }
      )
    ] }),
    recent.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime35.jsxs)("div", { className: "fh-chips", role: "group", "aria-label": t("picker.recent"), children: [
      /* @__PURE__ */ (0, import_jsx_runtime35.jsx)("span", { className: "fh-hint", children: t("picker.recent") }),
      recent.map((path) => /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(import_dsh_client_ui_primitives28.Pill, { title: path, onClick: () => type(inside(path)), children: path }, path))
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime35.jsx)("div", { className: "fh-folders", children: names.length > 0 ? /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(FolderList, { id: listId, names, active, onEnter: enter }) : fault ? /* @__PURE__ */ (0, import_jsx_runtime35.jsxs)(import_jsx_runtime35.Fragment, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(FaultNote, { fault }),
      /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(import_dsh_client_ui_primitives28.Button, { size: "sm", variant: "outline", onClick: retry, children: t("retry") })
    ] }) : listing ? /* @__PURE__ */ (0, import_jsx_runtime35.jsx)("p", { className: "fh-hint", children: t(prefix ? "picker.noMatch" : "picker.empty", { prefix }) }) : holdUp ?? /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(Waiting, { text: t("loading") }) }),
    listing?.truncated && /* @__PURE__ */ (0, import_jsx_runtime35.jsx)("p", { className: "fh-hint", children: t("picker.truncated") }),
    /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(FaultNote, { fault: action.fault }),
    /* @__PURE__ */ (0, import_jsx_runtime35.jsxs)("div", { className: "fh-actions", children: [
      /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(
        import_dsh_client_ui_primitives28.Button,
        {
          variant: "outline",
          icon: /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(PlusIcon, { size: 14 }),
          disabled: !listing,
          onClick: () => setCreating(true),
          children: t("picker.newFolder")
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(Checkbox, { label: t("picker.hidden"), checked: showHidden, onToggle: setShowHidden }),
      /* @__PURE__ */ (0, import_jsx_runtime35.jsx)("span", { className: "fh-grow" }),
      /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(import_dsh_client_ui_primitives28.Button, { variant: "outline", onClick: flow.onCancel, children: t("cancel") }),
      /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(import_dsh_client_ui_primitives28.Button, { variant: "primary", type: "submit", disabled: flow.busy || action.busy, children: t("picker.open") })
    ] }),
    creating && listing && /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(
      NewFolder,
      {
        parent: listing.path,
        suggestion: names.length === 0 ? prefix : "",
        onCreate: (name) => source.create(listing.path, name).then(() => enter(name)),
        onClose: () => setCreating(false)
      }
    )
  ] });
}

// src/web/picker/local-tab.tsx
var import_dsh_client_ui_primitives29 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react33 = require("react");

// src/web/picker/sources.ts
function remoteFolders(id) {
  return {
    list: (path, signal) => call("listFolders", { id, path }, signal),
    create: (parent, name) => call("makeFolder", { id, parent, name }),
    choose: (path, signal) => call("addWorkspace", { id, path }, signal)
  };
}
function localFolders(workspaces, home) {
  const list = async (typed, signal) => {
    const absolute = typed.replace(/^~([\\/]|$)/, () => inside(home));
    const { path, entries, truncated } = await workspaces.listDirectory(absolute, signal);
    return { path, folders: entries.map(({ name }) => name), truncated };
  };
  return {
    list,
    create: (parent, name) => workspaces.createDirectory(parent, name),
    choose: async (path, signal) => (await list(path, signal)).path
  };
}

// src/web/picker/local-tab.tsx
var import_jsx_runtime36 = require("react/jsx-runtime");
var NO_LISTINGS = /^directory-picker[-/]unavailable$/;
function LocalTab({ flow, workspaces }) {
  const { value: source, fault } = useLoaded(
    async (signal) => localFolders(workspaces, (await workspaces.listDirectory(void 0, signal)).home),
    [workspaces]
  );
  const panel = (0, import_react33.useRef)(null);
  (0, import_react33.useEffect)(() => {
    if (document.activeElement?.role === "tab") return;
    panel.current?.querySelector("[data-autofocus]")?.focus();
  }, [source, fault]);
  return /* @__PURE__ */ (0, import_jsx_runtime36.jsx)("div", { ref: panel, className: source ? "fh-contents" : "fh-centre", children: source ? /* @__PURE__ */ (0, import_jsx_runtime36.jsx)(FolderBrowser, { source, flow }) : NO_LISTINGS.test(fault?.code ?? "") ? /* @__PURE__ */ (0, import_jsx_runtime36.jsx)(SystemChooser, { flow, workspaces }) : fault ? /* @__PURE__ */ (0, import_jsx_runtime36.jsx)(FaultNote, { fault }) : /* @__PURE__ */ (0, import_jsx_runtime36.jsx)(Waiting, { text: t("loading") }) });
}
function SystemChooser({ flow, workspaces }) {
  const action = useAction();
  const pick = () => action.run(async (signal) => {
    const path = await workspaces.pickDirectory();
    if (path !== null && !signal.aborted) flow.onPicked(path);
  });
  return /* @__PURE__ */ (0, import_jsx_runtime36.jsxs)(import_jsx_runtime36.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime36.jsx)(
      import_dsh_client_ui_primitives29.Button,
      {
        variant: "primary",
        icon: /* @__PURE__ */ (0, import_jsx_runtime36.jsx)(OpenFolderIcon, {}),
        "data-autofocus": true,
        disabled: action.busy || flow.busy,
        onClick: pick,
        children: t("picker.native")
      }
    ),
    /* @__PURE__ */ (0, import_jsx_runtime36.jsx)("p", { className: "fh-hint", children: t("picker.native.hint") }),
    /* @__PURE__ */ (0, import_jsx_runtime36.jsx)(FaultNote, { fault: action.fault })
  ] });
}

// src/web/picker/add-workspace.tsx
var import_jsx_runtime37 = require("react/jsx-runtime");
var TABS = ["local", "remote"];
function AddWorkspace(flow) {
  const [tab, setTab] = (0, import_react34.useState)("local");
  if (!flow.open) return null;
  const switchByArrow = ({ key, currentTarget }) => {
    if (key !== "ArrowLeft" && key !== "ArrowRight") return;
    currentTarget.querySelector("[aria-selected=false]")?.focus();
    setTab(tab === "local" ? "remote" : "local");
  };
  return /* @__PURE__ */ (0, import_jsx_runtime37.jsxs)(Dialog, { title: t("picker.title"), size: "large", onClose: flow.onCancel, children: [
    /* @__PURE__ */ (0, import_jsx_runtime37.jsx)("div", { className: "fh-tabs", role: "tablist", onKeyDown: switchByArrow, children: TABS.map((name) => /* @__PURE__ */ (0, import_jsx_runtime37.jsx)(
      "button",
      {
        type: "button",
        role: "tab",
        "aria-selected": name === tab,
        tabIndex: name === tab ? 0 : -1,
        onClick: () => setTab(name),
        children: t(`picker.${name}`)
      },
      name
    )) }),
    /* @__PURE__ */ (0, import_jsx_runtime37.jsx)("div", { className: "fh-stack fh-tab-panel", role: "tabpanel", "aria-label": t(`picker.${tab}`), children: tab === "local" ? /* @__PURE__ */ (0, import_jsx_runtime37.jsx)(LocalTab, { flow, workspaces: flow.workspaces }) : /* @__PURE__ */ (0, import_jsx_runtime37.jsx)(RemoteTab, { flow }) })
  ] });
}
function RemoteTab({ flow }) {
  const choice = useMachineChoice(useSightings());
  const { machine, sightings, choose } = choice;
  const [adding, setAdding] = (0, import_react34.useState)(false);
  const { fault } = live.use();
  const add = /* @__PURE__ */ (0, import_jsx_runtime37.jsx)(
    import_dsh_client_ui_primitives30.Button,
    {
      variant: machine ? "outline" : "primary",
      className: machine && "fh-beside",
      icon: /* @__PURE__ */ (0, import_jsx_runtime37.jsx)(PlusIcon, { size: 14 }),
      onClick: () => setAdding(true),
      children: t("machines.add")
    }
  );
  return /* @__PURE__ */ (0, import_jsx_runtime37.jsxs)(import_jsx_runtime37.Fragment, { children: [
    machine ? /* @__PURE__ */ (0, import_jsx_runtime37.jsxs)(import_jsx_runtime37.Fragment, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime37.jsxs)("div", { className: "fh-row fh-fields", children: [
        /* @__PURE__ */ (0, import_jsx_runtime37.jsx)(MachineSelect, { ...choice }),
        add
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime37.jsx)(
        RemoteBrowser,
        {
          machine,
          state: shownState(machine, sightings),
          flow
        },
        machine.id
      )
    ] }) : /* @__PURE__ */ (0, import_jsx_runtime37.jsxs)("div", { className: "fh-centre", children: [
      /* @__PURE__ */ (0, import_jsx_runtime37.jsx)("p", { className: "fh-intro", children: t("machines.intro") }),
      add,
      /* @__PURE__ */ (0, import_jsx_runtime37.jsx)(FaultNote, { fault })
    ] }),
    adding && /* @__PURE__ */ (0, import_jsx_runtime37.jsx)(MachineForm, { onSaved: choose, onClose: () => setAdding(false) })
  ] });
}
function RemoteBrowser({ machine: { id, name }, state, flow }) {
  const [insists, setInsists] = (0, import_react34.useState)(false);
  const question = live.use().questions.find(({ machineId }) => machineId === id);
  const source = (0, import_react34.useMemo)(() => remoteFolders(id), [id]);
  const { value: recent = [] } = useLoaded((signal) => call("recentPlaces", { id }, signal), [id]);
  if ((state === "offline" || state === "probing") && !insists) {
    return /* @__PURE__ */ (0, import_jsx_runtime37.jsxs)("div", { className: "fh-centre", children: [
      /* @__PURE__ */ (0, import_jsx_runtime37.jsx)("p", { className: "fh-intro", children: t(`picker.${state}`, { name }) }),
      /* @__PURE__ */ (0, import_jsx_runtime37.jsx)(import_dsh_client_ui_primitives30.Button, { variant: "outline", onClick: () => setInsists(true), children: t("picker.tryAnyway") })
    ] });
  }
  return /* @__PURE__ */ (0, import_jsx_runtime37.jsx)(
    FolderBrowser,
    {
      source,
      flow,
      recent,
      holdUp: question && /* @__PURE__ */ (0, import_jsx_runtime37.jsx)("div", { className: "fh-row", children: /* @__PURE__ */ (0, import_jsx_runtime37.jsx)(WaitingQuestion, { question }) }),
      beforeRetry: () => connect(id)
    }
  );
}

// src/web/picker/picker.css
var picker_default = ".fh-tabs {\n  display: flex;\n  gap: 24px;\n  border-bottom: 1px solid var(--dsw-alias-border-l2);\n}\n.fh-tabs button {\n  margin-bottom: -1px;\n  padding: 4px 0 8px;\n  border: none;\n  border-bottom: 2px solid transparent;\n  font: inherit;\n  font-weight: 500;\n  cursor: pointer;\n  color: var(--dsw-alias-label-tertiary);\n  background: none;\n}\n.fh-tabs [aria-selected='true'] {\n  border-color: currentcolor;\n  color: var(--dsw-alias-label-primary);\n}\n\n/* One height for both tabs, so that nothing moves under the pointer. */\n.fh-tab-panel {\n  height: clamp(340px, 100vh - 220px, 480px);\n}\n.fh-tab-panel form {\n  flex: 1;\n  min-height: 0;\n}\n.fh-contents {\n  display: contents;\n}\n.fh-centre,\n.fh-folders {\n  display: flex;\n  flex: 1;\n  flex-direction: column;\n  align-items: center;\n  justify-content: center;\n  gap: 12px;\n  min-height: 0;\n}\n.fh-folders {\n  padding: 4px;\n  border: 1px solid var(--dsw-alias-border-l2);\n  border-radius: 12px;\n}\n.fh-folders .fh-fault {\n  padding: 0 24px;\n  text-align: center;\n}\n.fh-folder-list {\n  position: relative;\n  flex: 1;\n  width: 100%;\n  overflow-y: auto;\n}\n.fh-folder-list [role='option'] {\n  position: absolute;\n  inset-inline: 0;\n  display: flex;\n  align-items: center;\n  gap: 8px;\n  padding: 0 8px;\n  border-radius: 8px;\n  cursor: pointer;\n}\n.fh-folder-list [role='option']:is(:hover, [aria-selected='true']) {\n  background: var(--dsw-alias-interactive-bg-hover);\n}\n.fh-folder-list svg {\n  flex: none;\n  color: var(--dsw-alias-label-tertiary);\n}\n.fh-folder-list span {\n  overflow: hidden;\n  text-overflow: ellipsis;\n  white-space: pre;\n}\n";

// src/web/picker/mount.ts
function mountPicker(shell) {
  addStyles(shell, picker_default);
  const picker = {
    priority: -1,
    inject: () => ({ workspaces: shell.get("uiWorkspace") ?? shell.workspaces })
  };
  fill(shell, "workspace.picker.directoryFlow", picker, AddWorkspace);
  fill(shell, "sidebar.workspaces.directoryFlow", picker, AddWorkspace);
  fill(shell, "conversation.hero.workspace.directoryFlow", picker, AddWorkspace);
}

// src/web/session/badge.tsx
var import_react35 = require("react");

// src/web/session/place.ts
var lastNames = /* @__PURE__ */ new Map();
function useSessionPlace(props) {
  const cwd = props.useSessions((sessions) => sessions.byId[props.sessionId]?.cwd);
  const { value: place } = useLoaded(
    async (signal) => cwd ? call("place", { cwd }, signal) : null,
    [cwd]
  );
  const machine = useMachine(place?.machineId);
  if (live.use().revision === "") return void 0;
  if (!place) return place;
  if (machine) lastNames.set(machine.id, machine.name);
  const name = lastNames.get(place.machineId) ?? place.machineName;
  return { machine, name, address: `${name}:${place.path}` };
}

// src/web/session/badge.tsx
var import_jsx_runtime38 = require("react/jsx-runtime");
var JOBS_POLL_MS2 = 15e3;
function MachineBadge(props) {
  const place = useSessionPlace(props);
  const mode = props.useProjection("permissions")?.currentValue;
  const [open, setOpen] = (0, import_react35.useState)(false);
  const isWorking = props.useSessions((sessions) => sessions.byId[props.sessionId]?.running);
  const count = running(useJobs(place?.machine, JOBS_POLL_MS2).jobs).length;
  (0, import_react35.useEffect)(() => {
    if (!isWorking) jobsChanged();
  }, [isWorking]);
  if (!place) return null;
  const { machine, name, address } = place;
  const state = machine?.state ?? "removed";
  const warning = machine && confinementWarning(machine, mode);
  const jobs = count > 0 && state === "connected" && t("badge.jobs", { count });
  const detail = machine?.roundTripMs ? `${machine.roundTripMs} ms` : t(`state.${state}`);
  return /* @__PURE__ */ (0, import_jsx_runtime38.jsxs)(import_jsx_runtime38.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime38.jsxs)(
      "button",
      {
        type: "button",
        className: "fh-badge",
        title: address,
        "aria-label": [`${name}: ${t(`state.${state}`)}`, jobs, warning].filter(Boolean).join(", "),
        "aria-haspopup": "dialog",
        onClick: () => setOpen(true),
        children: [
          /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(LinkDot, { state }),
          /* @__PURE__ */ (0, import_jsx_runtime38.jsx)("span", { className: "fh-badge-name", children: name }),
          /* @__PURE__ */ (0, import_jsx_runtime38.jsx)("span", { className: "fh-badge-detail", children: detail }),
          jobs && /* @__PURE__ */ (0, import_jsx_runtime38.jsx)("span", { children: jobs }),
          warning && /* @__PURE__ */ (0, import_jsx_runtime38.jsx)("span", { className: "fh-badge-warning", children: warning })
        ]
      }
    ),
    open && /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(PlaceDialog, { place, onClose: () => setOpen(false) })
  ] });
}
function PlaceDialog({ place: { machine, address }, onClose }) {
  return /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(Dialog, { title: address, size: "large", onClose, children: machine ? /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(MachineCard, { machine }) : /* @__PURE__ */ (0, import_jsx_runtime38.jsx)("p", { children: t("session.removed", { address }) }) });
}
function confinementWarning({ sandbox, isUnconfined }, mode) {
  if (isUnconfined || mode === "danger-full-access") return t("badge.unconfined");
  return sandbox === "none" ? t("badge.noSandbox") : void 0;
}

// src/web/session/bars.tsx
var import_dsh_client_ui_primitives31 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_jsx_runtime39 = require("react/jsx-runtime");
var MENTION_AT_END = /(^|\s)@\S*$/;
function SessionBars(props) {
  const place = useSessionPlace(props);
  const preset = props.useSessions((sessions) => sessions.byId[props.sessionId]?.agentPreset);
  if (!place) return null;
  const { machine, address } = place;
  if (!machine) return /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(Bar, { state: "removed", children: t("session.removed", { address }) });
  if (machine.asksAboutSandbox && machine.state === "connected") {
    return /* @__PURE__ */ (0, import_jsx_runtime39.jsx)("div", { className: "fh-banner fh-banner-tall", children: /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(SandboxQuestion, { machine }) });
  }
  return /* @__PURE__ */ (0, import_jsx_runtime39.jsxs)(import_jsx_runtime39.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(LinkBar, { machine, outlivesLink: machine.keepsCommands && preset !== "minimal" }),
    MENTION_AT_END.test(props.input?.draft ?? "") && /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(MentionNotice, { machine })
  ] });
}
function LinkBar({ machine, outlivesLink }) {
  const action = useAction();
  const { id, name, state } = machine;
  if (state !== "reconnecting" && state !== "failed") return null;
  const retry = /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(import_dsh_client_ui_primitives31.Button, { size: "sm", variant: "outline", onClick: () => action.run(() => connect(id)), children: t(state === "failed" ? "card.reconnect" : "session.retryNow") });
  const dropped = outlivesLink ? "session.dropped" : "session.droppedAndEnded";
  return /* @__PURE__ */ (0, import_jsx_runtime39.jsxs)(Bar, { state, action: retry, children: [
    t(state === "failed" ? "session.failed" : dropped, { name }),
    /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(FaultNote, { fault: action.fault ?? (state === "failed" ? machine.fault : void 0) })
  ] });
}
function MentionNotice({ machine: { name, state } }) {
  if (live.use().questions.length > 0) return null;
  if (state !== "connecting" && state !== "reconnecting" && state !== "failed") return null;
  return /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(Notice, { children: t("session.noMentions", { name }) });
}
function Bar(props) {
  return /* @__PURE__ */ (0, import_jsx_runtime39.jsxs)("div", { className: "fh-banner", role: "status", children: [
    /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(LinkDot, { state: props.state }),
    /* @__PURE__ */ (0, import_jsx_runtime39.jsx)("div", { className: "fh-grow", children: props.children }),
    props.action
  ] });
}
var askedWhere = createStore(void 0);
function RemoteAnswer(props) {
  const place = useSessionPlace(props);
  if (askedWhere.use() !== props.sessionId || place === void 0) return null;
  const close = () => askedWhere.set(void 0);
  if (place) return /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(PlaceDialog, { place, onClose: close });
  return /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(Dialog, { title: "/remote", onClose: close, children: /* @__PURE__ */ (0, import_jsx_runtime39.jsx)("p", { children: t("session.local") }) });
}

// src/web/session/file-preview.tsx
var import_dsh_client_ui_primitives32 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react36 = require("react");
var import_jsx_runtime40 = require("react/jsx-runtime");
var MAX_HIGHLIGHTED_LENGTH = 3e4;
var clicked = createStore(void 0);
function previewRemoteFiles({ sessions, workspaces }) {
  const openOnHub = workspaces.openPath;
  if (!openOnHub) return () => void 0;
  workspaces.openPath = async (path) => {
    const { current = "", byId } = sessions.list.getSnapshot();
    const cwd = byId[current]?.cwd;
    if (cwd && await call("place", { cwd })) clicked.set({ cwd, path });
    else await openOnHub.call(workspaces, path);
  };
  return () => {
    workspaces.openPath = openOnHub;
  };
}
function FilePreview() {
  const click = clicked.use();
  return click && /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(PreviewDialog, { click });
}
function PreviewDialog({ click }) {
  const { value: preview, fault } = useLoaded((signal) => call("preview", click, signal), [click]);
  const [copied, setCopied] = (0, import_react36.useState)(false);
  const url = preview?.url;
  const title = preview ? `${preview.machine}:${preview.path}` : click.path.split(/[\\/]/).at(-1) ?? "";
  return /* @__PURE__ */ (0, import_jsx_runtime40.jsxs)(Dialog, { title, size: "large", onClose: () => clicked.set(void 0), children: [
    /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(FaultNote, { fault }),
    !preview && !fault && /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(Waiting, { text: t("loading") }),
    preview && /* @__PURE__ */ (0, import_jsx_runtime40.jsxs)(import_jsx_runtime40.Fragment, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(Content, { preview }),
      /* @__PURE__ */ (0, import_jsx_runtime40.jsxs)("div", { className: "fh-actions", children: [
        preview.truncated && /* @__PURE__ */ (0, import_jsx_runtime40.jsx)("p", { className: "fh-hint fh-grow", children: t("file.truncated") }),
        /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(
          import_dsh_client_ui_primitives32.Button,
          {
            variant: "outline",
            onClick: () => void (0, import_dsh_client_ui_primitives32.writeClipboard)(preview.path).then(setCopied),
            children: t(copied ? "copied" : "file.copyPath")
          }
        ),
        url && /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(import_dsh_client_ui_primitives32.Button, { variant: "primary", onClick: () => download(url), children: t("file.download") })
      ] })
    ] })
  ] });
}
function download(href) {
  Object.assign(document.createElement("a"), { href, download: "" }).click();
}
function Content({ preview: { kind, path, text, url } }) {
  const [isBroken, setBroken] = (0, import_react36.useState)(false);
  if (kind === "image") {
    if (isBroken) return /* @__PURE__ */ (0, import_jsx_runtime40.jsx)("p", { className: "fh-intro", children: t("file.badImage") });
    return /* @__PURE__ */ (0, import_jsx_runtime40.jsx)("img", { className: "fh-image", src: url, alt: path, onError: () => setBroken(true) });
  }
  if (text === "") return /* @__PURE__ */ (0, import_jsx_runtime40.jsx)("p", { className: "fh-intro", children: t(`file.blank.${kind}`) });
  const lang = text.length > MAX_HIGHLIGHTED_LENGTH ? void 0 : /\.(\w+)$/.exec(path)?.[1];
  return /* @__PURE__ */ (0, import_jsx_runtime40.jsx)("div", { className: "fh-preview", tabIndex: 0, children: /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(import_dsh_client_ui_primitives32.CodeBlock, { code: text, lang, copyLabel: t("copy"), copiedLabel: t("copied") }) });
}

// src/web/session/session.css
var session_default = ".fh-badge {\n  display: inline-flex;\n  max-width: 100%;\n  align-items: center;\n  gap: 6px;\n  height: 24px;\n  padding: 0 10px 0 8px;\n  border: 1px solid var(--dsw-alias-border-l2);\n  border-radius: 12px;\n  font: inherit;\n  font-size: 12px;\n  white-space: nowrap;\n  color: var(--dsw-alias-label-primary);\n  background: none;\n}\nbutton.fh-badge:hover {\n  cursor: pointer;\n  background: var(--dsw-alias-interactive-bg-hover);\n}\n.fh-badge-name {\n  min-width: 3ch;\n  max-width: 160px;\n  overflow: hidden;\n  text-overflow: ellipsis;\n}\n.fh-badge-warning {\n  color: var(--dsw-alias-state-warn-label);\n}\n.fh-badge-warning::before {\n  content: '⚠\\fe0e ' / '';\n}\n.fh-badge-detail {\n  flex-shrink: 100;\n  overflow: hidden;\n  font-variant-numeric: tabular-nums;\n  color: var(--dsw-alias-label-tertiary);\n}\n\n/* dsh's title row never wraps, so on a narrow page its parts would be drawn over one another. */\nheader div:has(.fh-badge) {\n  flex: 1 1 auto;\n  flex-wrap: wrap;\n  row-gap: 4px;\n  min-width: 0;\n}\n\n/* As wide as dsh's own cards above the message box. */\n.fh-banner {\n  --inset: calc(4 * var(--dsh-composer-dock-inset));\n  flex: none;\n  box-sizing: border-box;\n  display: flex;\n  align-items: center;\n  gap: 10px;\n  width: calc(100% - 2 * var(--dsh-composer-side-clearance) - var(--inset));\n  max-width: calc(var(--dsh-composer-card-max-width) - var(--inset));\n  min-height: 40px;\n  margin: 0 auto;\n  padding: 5px 6px 5px 12px;\n  border: 1px solid var(--dsw-alias-border-l1);\n  border-radius: 12px;\n  font-size: 13px;\n  line-height: 20px;\n  color: var(--dsw-alias-label-primary);\n  background: var(--dsw-specific-tip);\n}\n.fh-banner-tall {\n  padding: 10px 12px;\n}\n.fh-banner p {\n  margin: 0;\n  max-height: 72px;\n  overflow-y: auto;\n}\n\n.fh-preview {\n  max-height: calc(100vh - 260px);\n  overflow-y: auto;\n  border-radius: 12px;\n}\n.fh-preview > div {\n  margin: 0;\n}\n/* A plot with a clear background is drawn for white paper. */\n.fh-image {\n  align-self: center;\n  max-width: 100%;\n  max-height: calc(100vh - 260px);\n  border-radius: 4px;\n  background: white;\n}\n";

// src/web/session/mount.ts
function mountSession(shell) {
  addStyles(shell, session_default);
  shell.effect(() => previewRemoteFiles(shell), "farhand: file clicks");
  shell.on("command/executed", (sessionId, command) => {
    const isNew = shell.sessions.list.getSnapshot().byId[sessionId]?.blank;
    if (command === "remote" && isNew) askedWhere.set(sessionId);
  });
  fill(shell, "shell.overlay", { id: "farhand-file" }, FilePreview);
  const badge = { id: "farhand-machine", order: -10 };
  fill(shell, "conversation.session.header.actions", badge, MachineBadge);
  fill(shell, "conversation.input.dock", { id: "farhand-link", order: -10 }, SessionBars);
  fill(shell, "conversation.input.dock", { id: "farhand-remote" }, RemoteAnswer);
}

// src/web/ui/fields.css
var fields_default = ".fh-fields {\n  align-items: flex-end;\n}\n.fh-field {\n  display: flex;\n  flex-direction: column;\n  gap: 6px;\n  min-width: 0;\n}\n.fh-fields > .fh-field {\n  flex: 1;\n}\n.fh-fields > .fh-narrow {\n  flex: 0 0 112px;\n}\n.fh-label {\n  white-space: pre-line;\n  font-weight: 500;\n  color: var(--dsw-alias-label-secondary);\n}\n.fh-input,\n.fh-select,\n.fh-stack .fh-beside {\n  box-sizing: border-box;\n  height: 32px;\n}\n.fh-stack .fh-input input::placeholder {\n  color: var(--dsw-alias-label-caption);\n}\n.fh-select {\n  position: relative;\n  display: flex;\n  align-items: center;\n  justify-content: space-between;\n  padding: 0 9px;\n  color: var(--dsw-alias-label-tertiary);\n}\n.fh-select > :not(select) {\n  z-index: 1;\n  pointer-events: none;\n}\n.fh-select select {\n  position: absolute;\n  inset: 0;\n  width: 100%;\n  padding: 0 26px;\n  border: 1px solid var(--dsw-alias-border-l2);\n  border-radius: 8px;\n  appearance: none;\n  text-overflow: ellipsis;\n  outline: none;\n  font: inherit;\n  color: var(--dsw-alias-label-primary);\n  background: var(--dsw-alias-bg-layer-1);\n}\n.fh-select[data-icon='false'] {\n  justify-content: flex-end;\n}\n.fh-select[data-icon='false'] select {\n  padding-left: 9px;\n}\n.fh-select select:focus {\n  border-color: var(--dsw-alias-brand-primary);\n}\n.fh-checkbox {\n  display: flex;\n  align-items: center;\n  gap: 6px;\n  font-size: 13px;\n  color: var(--dsw-alias-label-secondary);\n}\n.fh-checkbox input {\n  margin: 0;\n  accent-color: var(--dsw-alias-brand-primary);\n}\n.fh-chips {\n  display: flex;\n  flex-wrap: wrap;\n  align-items: center;\n  gap: 6px;\n}\n.fh-chips button {\n  display: block;\n  max-width: 100%;\n  overflow: hidden;\n  text-overflow: ellipsis;\n  white-space: nowrap;\n  box-shadow: inset 0 0 0 1px var(--dsw-alias-border-l2);\n}\n";

// src/web/ui/ui.css
var ui_default = "/* Sizes follow dsh's Settings pages, and every colour is one of its tokens. */\n\n.fh-stack {\n  display: flex;\n  flex-direction: column;\n  gap: 12px;\n  min-width: 0;\n  font-size: 14px;\n  line-height: 22px;\n  color: var(--dsw-alias-label-primary);\n}\n.fh-stack :where(p, h2, h3, dl, dd, ul, pre) {\n  margin: 0;\n}\n.fh-tight {\n  gap: 8px;\n}\n.fh-row,\n.fh-actions {\n  display: flex;\n  align-items: center;\n  gap: 8px;\n}\n.fh-actions {\n  justify-content: flex-end;\n  margin-top: 8px;\n}\n.fh-pinned {\n  position: sticky;\n  bottom: -24px;\n  margin: 0 0 -12px;\n  padding: 8px 0 12px;\n  background: var(--dsw-alias-bg-layer-2);\n}\n.fh-actions,\n.fh-wrap {\n  flex-wrap: wrap;\n}\n.fh-grow {\n  flex: 1;\n  min-width: 0;\n}\n.fh-stack :is(a, button, summary):focus-visible,\n.fh-badge:focus-visible {\n  outline: 2px solid var(--dsw-alias-state-business-primary);\n  outline-offset: 1px;\n}\n\n.fh-title {\n  font-size: 16px;\n  line-height: 24px;\n  font-weight: 500;\n}\n.fh-intro,\n.fh-hint {\n  color: var(--dsw-alias-label-tertiary);\n  overflow-wrap: anywhere;\n}\n.fh-hint,\n.fh-label,\n.fh-fault,\n.fh-quote {\n  font-size: 12px;\n  line-height: 18px;\n  overflow-wrap: anywhere;\n}\n.fh-fault {\n  max-height: 160px;\n  overflow-y: auto;\n  white-space: pre-line;\n  color: var(--dsw-alias-state-error-primary);\n}\n.fh-fault samp {\n  display: block;\n  font-family: var(--ds-font-family-code);\n  color: var(--dsw-alias-label-tertiary);\n}\n.fh-quote {\n  padding: 12px 14px;\n  border-radius: 12px;\n  white-space: pre-wrap;\n  background: var(--dsw-alias-markdown-code-block);\n}\n.fh-quote,\np.fh-code,\n:is(.fh-stack, .fh-banner) :is(p, .fh-fault, li) code,\n.fh-stack .fh-code input {\n  font-family: var(--ds-font-family-code);\n}\n.fh-stack .fh-code input {\n  font-size: 13px;\n}\n.fh-stack .fh-danger {\n  color: var(--dsw-alias-state-error-primary);\n}\n.fh-idle-dot {\n  flex: none;\n  width: 6px;\n  height: 6px;\n  margin: 2px;\n  border-radius: 50%;\n  background: var(--dsw-alias-label-caption);\n}\n\n.fh-notice {\n  box-sizing: border-box;\n  display: flex;\n  align-items: center;\n  gap: 12px;\n  inset: 12px 12px auto;\n  max-width: min(560px, 100vw - 24px);\n  padding: 8px 14px;\n  border: 1px solid var(--dsw-alias-state-warn-primary);\n  border-radius: 12px;\n  font-size: 13px;\n  line-height: 20px;\n  overflow-wrap: anywhere;\n  pointer-events: auto;\n  color: var(--dsw-alias-label-primary);\n  background: var(--dsw-alias-bg-layer-1);\n  box-shadow: 0 4px 16px rgb(0 0 0 / 20%);\n}\n.fh-output {\n  max-height: 280px;\n  overflow-y: auto;\n  border-radius: 12px;\n}\n.fh-output > [data-terminal] {\n  margin: 0;\n}\n/* dsh's own first line can only say that a command ran, failed or is done. */\n.fh-output > [data-terminal] > :first-child {\n  display: none;\n}\n.fh-quote a {\n  color: var(--dsw-alias-state-business-primary);\n}\n\n.fh-dialog[role='dialog'] {\n  max-height: calc(100vh - 72px);\n  overflow-y: auto;\n}\n.fh-dialog h2 {\n  overflow-wrap: anywhere;\n}\n.fh-dialog-medium[role='dialog'] {\n  width: min(540px, 100%);\n}\n.fh-dialog-large[role='dialog'] {\n  width: min(680px, 100%);\n}\n/* Modal leaves room above its body for a description, which we do not use. */\n.fh-dialog-body {\n  margin-top: -14px;\n}\n\n.fh-sidebar-link {\n  box-sizing: border-box;\n  display: flex;\n  flex: 1;\n  align-items: center;\n  gap: 8px;\n  height: 42px;\n  margin: 4px -2px -4px;\n  padding: 0 8px;\n  border-radius: 12px;\n  font-size: 14px;\n  white-space: nowrap;\n  text-decoration: none;\n  color: var(--dsw-alias-label-primary);\n}\n.fh-sidebar-link:hover {\n  background: var(--dsw-alias-interactive-bg-hover);\n}\n.fh-sidebar-link[data-wide='false'] {\n  justify-content: center;\n  width: 36px;\n  height: 36px;\n  margin: 0;\n  border-radius: 50%;\n}\n";

// src/web/client.tsx
var inject = ["slots", "locale", "sessions", "workspaces"];
function apply(shell) {
  shell.effect(() => registerText(shell.locale), "farhand: text");
  shell.effect(followHub, "farhand: live state");
  addStyles(shell, ui_default, fields_default);
  mountMachines(shell);
  mountPicker(shell);
  mountSession(shell);
  mountFleet(shell);
}
return module.exports;
} });
