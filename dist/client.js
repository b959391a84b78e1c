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

// src/web/text/en.ts
var en = {
  cancel: "Cancel",
  close: "Close",
  copy: "Copy",
  copied: "Copied",
  loading: "Loading…",
  retry: "Try again",
  fleet: "Fleet",
  "problem.no-hub": "dsh is not answering. This page will catch up when it is back.",
  "problem.no-ssh": "OpenSSH is missing",
  "problem.bad-config": "ssh rejects its configuration",
  "problem.unknown-host": "Unknown host",
  "problem.unreachable": "The machine is not answering",
  "problem.host-key-unknown": "The host key is not trusted",
  "problem.host-key-changed": "The host key has changed",
  "problem.needs-person": "The login needs an answer",
  "problem.refused-login": "The login was refused",
  "problem.FS_NOT_FOUND": "There is no such folder",
  "problem.FS_NOT_DIRECTORY": "That is not a folder",
  "problem.FS_PERMISSION_DENIED": "This account may not do that",
  "problem.directory-unreadable": "This folder cannot be opened",
  "problem.start-up": "The remote shell did not start",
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
  "state.removed": "Removed machine",
  "card.default": "Default",
  "card.fleet": "Fleet",
  "card.config": "From config",
  "card.system": "System",
  "card.roundTrip": "Round trip",
  "card.sandbox": "Sandbox",
  "card.sandbox.account": "This account",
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
  "command.hint": "Runs in the home folder with no sandbox, for up to 30 seconds.",
  "command.run": "Run",
  "command.stop": "Stop",
  "command.running": "Running",
  "command.done": "Done",
  "command.failed": "Failed",
  "command.exitCode": "exit code {code}",
  "command.signal": "signal {signal}",
  "command.noOutput": "No output",
  "command.truncated": "Only the end of the output is shown.",
  "remove.title": "Remove {name}?",
  "remove.body": "Its commands stop and its saved secrets are deleted. Its files are not touched, and past sessions stay readable.",
  "remove.workspaces": "Also remove its workspaces from the sidebar ({count})",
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
  "forwards.title": "Port forwards",
  "forwards.intro": "Open a machine’s port in this browser. Only this computer can reach it.",
  "forwards.remotePort": "Port there",
  "forwards.localPort": "Port here",
  "forwards.automatic": "Automatic",
  "forwards.state.open": "Open",
  "forwards.state.waiting": "Waiting for the link",
  "forwards.open": "Forward",
  "forwards.close": "Stop",
  "session.reconnecting": "The link to {name} dropped. Commands there keep running.",
  "session.failed": "Cannot connect to {name}.",
  "session.removed": "This session’s machine was removed. You can read the session, but not go on with it.",
  "session.retryNow": "Retry now",
  "file.truncated": "Only the start is shown.",
  "file.binary": "This is not a text file.",
  "file.copyPath": "Copy path"
};

// src/web/text/zh.ts
var zh = {
  cancel: "取消",
  close: "关闭",
  copy: "复制",
  copied: "已复制",
  loading: "加载中…",
  retry: "重试",
  fleet: "机群",
  "problem.no-hub": "dsh 暂无响应，恢复后本页会自动更新。",
  "problem.no-ssh": "未找到 OpenSSH",
  "problem.bad-config": "ssh 配置有误",
  "problem.unknown-host": "找不到主机",
  "problem.unreachable": "机器没有响应",
  "problem.host-key-unknown": "主机密钥未受信任",
  "problem.host-key-changed": "主机密钥已变更",
  "problem.needs-person": "登录需要输入凭据",
  "problem.refused-login": "登录被拒绝",
  "problem.FS_NOT_FOUND": "文件夹不存在",
  "problem.FS_NOT_DIRECTORY": "这不是文件夹",
  "problem.FS_PERMISSION_DENIED": "此账户没有权限",
  "problem.directory-unreadable": "无法打开此文件夹",
  "problem.start-up": "远程 shell 未能启动",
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
  "state.removed": "机器已移除",
  "card.default": "默认",
  "card.fleet": "机群",
  "card.config": "来自配置",
  "card.system": "系统",
  "card.roundTrip": "往返延迟",
  "card.sandbox": "沙箱",
  "card.sandbox.account": "此账户",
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
  "command.hint": "在主目录中运行，不受沙箱限制，最长 30 秒。",
  "command.run": "运行",
  "command.stop": "停止",
  "command.running": "运行中",
  "command.done": "已完成",
  "command.failed": "失败",
  "command.exitCode": "退出码 {code}",
  "command.signal": "信号 {signal}",
  "command.noOutput": "无输出",
  "command.truncated": "仅显示输出的末尾部分。",
  "remove.title": "移除 {name}？",
  "remove.body": "其上运行的命令会停止，保存的密码会被删除。机器上的文件不受影响，历史会话仍可查看。",
  "remove.workspaces": "同时从侧边栏移除它的工作区（{count} 个）",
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
  "forwards.title": "端口转发",
  "forwards.intro": "在本浏览器中打开某台机器的端口，仅本机可以访问。",
  "forwards.remotePort": "远程端口",
  "forwards.localPort": "本地端口",
  "forwards.automatic": "自动",
  "forwards.state.open": "已开启",
  "forwards.state.waiting": "等待连接",
  "forwards.open": "转发",
  "forwards.close": "停止",
  "session.reconnecting": "与 {name} 的连接已中断，那边的命令仍在运行。",
  "session.failed": "无法连接到 {name}。",
  "session.removed": "此会话所在的机器已被移除。会话仍可查看，但无法继续。",
  "session.retryNow": "立即重试",
  "file.truncated": "仅显示开头部分。",
  "file.binary": "这不是文本文件。",
  "file.copyPath": "复制路径"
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
  return Object.hasOwn(en, key);
}
function registerText(locale) {
  bound = locale.bind(NAMESPACE);
  return locale.register(NAMESPACE, { en, zh });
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
var FLEET_LINK = {
  href: "/fleet",
  target: "_blank",
  onClick({ currentTarget }) {
    const theme = document.body.hasAttribute("data-ds-dark-theme") ? "dark" : "light";
    currentTarget.search = new URLSearchParams({ lang: language(), theme }).toString();
  }
};
function SidebarFleetLink({ wide }) {
  return /* @__PURE__ */ (0, import_jsx_runtime.jsx)(import_dsh_client_ui_primitives.Tooltip, { label: t("fleet"), delayMs: 500, disabled: wide, children: /* @__PURE__ */ (0, import_jsx_runtime.jsxs)("a", { ...FLEET_LINK, className: "fh-sidebar-link", "data-wide": wide, "aria-label": t("fleet"), children: [
    /* @__PURE__ */ (0, import_jsx_runtime.jsx)(GlobeIcon, { size: wide ? 16 : 18 }),
    wide && t("fleet")
  ] }) });
}

// src/dsh/web/protocol.ts
var ROUTE = "/farhand";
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
  accountIsSandbox: false
};

// src/web/api.ts
var ApiError = class extends Error {
  problem;
  constructor(problem) {
    super(problem.message);
    this.problem = problem;
  }
};
async function call(method, input, signal) {
  const response = await fetch(`${ROUTE}/${method}`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(input),
    signal: signal ?? null
  });
  const body = await response.json();
  if (!response.ok) throw new ApiError(body);
  return body;
}
function problemOf(error) {
  if (error instanceof ApiError) return error.problem;
  if (error instanceof TypeError) return { kind: "no-hub", message: "" };
  if (!(error instanceof Error)) return { message: String(error) };
  const { rpcError } = error;
  return rpcError ? { kind: rpcError.code, message: rpcError.message } : { message: error.message };
}

// src/web/store.ts
var import_react2 = require("react");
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
    use: () => (0, import_react2.useSyncExternalStore)(subscribe, get)
  };
}

// src/web/live.ts
var PAUSE_MS = 50;
var RETRY_MS = 1e3;
var live = createStore({
  revision: "",
  machines: [],
  recalled: [],
  questions: [],
  forwards: []
});
function followHub() {
  let watching = new AbortController();
  const restart = () => {
    watching.abort();
    watching = new AbortController();
    if (!document.hidden) void watch(watching.signal);
  };
  restart();
  document.addEventListener("visibilitychange", restart);
  return () => {
    document.removeEventListener("visibilitychange", restart);
    watching.abort();
  };
}
async function watch(signal) {
  let seen = "";
  while (!signal.aborted) {
    try {
      live.set(await call("watch", { seen }, signal));
      seen = live.get().revision;
    } catch (error) {
      if (signal.aborted) return;
      live.set({ ...live.get(), questions: [], problem: problemOf(error) });
      seen = "";
    }
    await new Promise((resolve) => setTimeout(resolve, seen ? PAUSE_MS : RETRY_MS));
  }
}

// src/web/machines/machines.css
var machines_default = ".fh-card {\n  display: flex;\n  flex-direction: column;\n  gap: 12px;\n  padding: 12px 14px;\n  border: 1px solid var(--dsw-alias-border-l2);\n  border-radius: 12px;\n}\n.fh-name,\n.fh-login,\n.fh-facts dd {\n  overflow: hidden;\n  text-overflow: ellipsis;\n  white-space: nowrap;\n}\n.fh-name {\n  font: inherit;\n  font-weight: 500;\n}\n.fh-login {\n  flex: 1;\n  font-size: 12px;\n  color: var(--dsw-alias-label-tertiary);\n}\n.fh-tag {\n  flex: none;\n  padding: 1px 6px;\n  border: 1px solid var(--dsw-alias-border-l3);\n  border-radius: 4px;\n  font-size: 11px;\n  line-height: 16px;\n  color: var(--dsw-alias-label-secondary);\n}\n.fh-state {\n  display: flex;\n  flex: none;\n  align-items: center;\n  gap: 6px;\n  font-size: 12px;\n  color: var(--dsw-alias-label-secondary);\n}\n.fh-facts {\n  display: grid;\n  grid-template-columns: minmax(0, 2.5fr) minmax(0, 1fr) minmax(0, 1fr);\n  gap: 12px;\n  font-size: 13px;\n  line-height: 20px;\n}\n.fh-facts dt {\n  font-size: 12px;\n  color: var(--dsw-alias-label-tertiary);\n}\n.fh-link {\n  padding: 0 10px;\n  font-size: 12px;\n  text-decoration: none;\n  color: inherit;\n}\n.fh-output {\n  max-height: 280px;\n  overflow-y: auto;\n}\n.fh-stack .fh-output {\n  margin: 0;\n}\n.fh-empty {\n  padding: 24px;\n  text-align: center;\n  color: var(--dsw-alias-label-tertiary);\n}\n.fh-stack .fh-add {\n  box-sizing: border-box;\n  display: flex;\n  flex: 1;\n  align-items: center;\n  justify-content: center;\n  gap: 6px;\n  height: 44px;\n  padding: 0 14px;\n  border: 1px dashed var(--dsw-alias-border-l3);\n  border-radius: 12px;\n  text-decoration: none;\n  color: inherit;\n}\n.fh-add:hover {\n  background: var(--dsw-alias-interactive-bg-hover);\n}\n\n.fh-forwards {\n  margin-top: 20px;\n}\n.fh-forward {\n  gap: 4px;\n  padding: 6px 6px 6px 14px;\n}\n.fh-forward a {\n  text-decoration: none;\n  color: var(--dsw-alias-state-business-primary);\n}\n\n.fh-advanced summary {\n  width: fit-content;\n  cursor: pointer;\n}\n.fh-advanced > div {\n  margin-top: 12px;\n}\n.fh-findings {\n  display: grid;\n  grid-template-columns: auto auto minmax(0, 1fr);\n  align-items: baseline;\n  gap: 4px 8px;\n  padding: 12px 14px;\n  border-radius: 12px;\n  font-size: 12px;\n  line-height: 18px;\n  overflow-wrap: anywhere;\n  background: var(--dsw-alias-bg-module-platform);\n}\n.fh-findings li {\n  display: contents;\n}\n.fh-findings .fh-label {\n  padding-right: 8px;\n  white-space: nowrap;\n}\n";

// src/web/machines/page.tsx
var import_dsh_client_ui_primitives11 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react13 = require("react");

// src/web/ui/status.tsx
var import_dsh_client_ui_primitives2 = require("@deepseek-ai/dsh-client-ui-primitives");

// src/web/text/refusals-zh.ts
var CHINESE_REFUSALS = {
  "bad-login": "主机或用户有误：请填写主机名、ssh 别名、user@host，或一条完整的 ssh 命令。",
  "bad-port": "端口须为 1 到 65535 之间的数字。",
  "no-key": "找不到密钥文件：请填写它在本机上的完整路径。",
  "bad-sshArgs": "“其他 ssh 选项”有误：只能填写用于连接的选项（如 -J、-F、-o），且引号须成对。",
  "bad-name": "名称须以文字或数字开头，最多 64 个字符，只能包含文字、数字、点、连字符和下划线。",
  "reserved-name": "hub 和以 fleet- 开头的名称已被保留，请换一个。",
  "name-taken": "已有同名的机器，请换一个名称。",
  "bad-folder-name": "请只填写一个文件夹名称，不要包含斜杠。"
};

// src/web/ui/status.tsx
var import_jsx_runtime2 = require("react/jsx-runtime");
var DOTS = {
  connecting: "ongoing",
  connected: "done",
  reconnecting: "warning",
  failed: "error"
};
function LinkDot({ state }) {
  return state === "idle" ? /* @__PURE__ */ (0, import_jsx_runtime2.jsx)("span", { className: "fh-idle-dot" }) : /* @__PURE__ */ (0, import_jsx_runtime2.jsx)(import_dsh_client_ui_primitives2.StateDot, { state: DOTS[state] });
}
function ProblemNote({ problem }) {
  if (!problem) return null;
  const { kind = "", message } = problem;
  const headline = `problem.${kind}`;
  return /* @__PURE__ */ (0, import_jsx_runtime2.jsxs)("div", { className: "fh-problem", role: "alert", children: [
    isTextKey(headline) && /* @__PURE__ */ (0, import_jsx_runtime2.jsx)("strong", { children: t(headline) }),
    /* @__PURE__ */ (0, import_jsx_runtime2.jsx)(Sentence, { text: language() === "zh" && CHINESE_REFUSALS[kind] || message })
  ] });
}
function Sentence({ text }) {
  const parts = text.split(/`([^`]+)`/);
  return /* @__PURE__ */ (0, import_jsx_runtime2.jsx)("span", { children: parts.map((part, index) => index % 2 ? /* @__PURE__ */ (0, import_jsx_runtime2.jsx)("code", { children: part }, index) : part) });
}
function Waiting({ text }) {
  return /* @__PURE__ */ (0, import_jsx_runtime2.jsxs)("p", { className: "fh-row fh-hint", role: "status", children: [
    /* @__PURE__ */ (0, import_jsx_runtime2.jsx)(import_dsh_client_ui_primitives2.StateDot, { state: "ongoing" }),
    text
  ] });
}

// src/web/machines/card.tsx
var import_dsh_client_ui_primitives9 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react9 = require("react");

// src/web/ui/requests.ts
var import_react3 = require("react");
function useAction() {
  const [state, setState] = (0, import_react3.useState)({ busy: false });
  const running = (0, import_react3.useRef)();
  (0, import_react3.useEffect)(() => () => running.current?.abort(), []);
  return {
    busy: state.busy,
    problem: state.problem,
    run(work) {
      running.current?.abort();
      const { signal } = running.current = new AbortController();
      setState({ busy: true });
      work(signal).then(
        () => signal.aborted || setState({ busy: false }),
        (error) => signal.aborted || setState({ busy: false, problem: problemOf(error) })
      );
    },
    cancel() {
      running.current?.abort();
      setState({ busy: false });
    }
  };
}
function useLoaded(load, inputs) {
  const [loaded, setLoaded] = (0, import_react3.useState)();
  (0, import_react3.useEffect)(() => {
    const loading = new AbortController();
    const settle = (result) => {
      if (!loading.signal.aborted) setLoaded({ ...result, inputs });
    };
    load(loading.signal).then(
      (value) => settle({ value }),
      (error) => settle({ problem: problemOf(error) })
    );
    return () => loading.abort();
  }, inputs);
  return loaded?.inputs.every((input, index) => input === inputs[index]) ? loaded : {};
}

// src/web/machines/command-box.tsx
var import_dsh_client_ui_primitives4 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react4 = require("react");

// src/web/ui/fields.tsx
var import_dsh_client_ui_primitives3 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_jsx_runtime3 = require("react/jsx-runtime");
function Field({ label, onText, className = "", ...input }) {
  return /* @__PURE__ */ (0, import_jsx_runtime3.jsxs)("label", { className: `fh-field ${className}`, children: [
    /* @__PURE__ */ (0, import_jsx_runtime3.jsx)("span", { className: "fh-label", children: label }),
    /* @__PURE__ */ (0, import_jsx_runtime3.jsx)(
      import_dsh_client_ui_primitives3.Input,
      {
        className: "fh-input",
        autoComplete: "off",
        autoCapitalize: "off",
        spellCheck: false,
        onChange: (event) => onText(event.target.value),
        ...input
      }
    )
  ] });
}
var PORT_INPUT = { inputMode: "numeric" };
function Checkbox({ label, checked, onToggle }) {
  return /* @__PURE__ */ (0, import_jsx_runtime3.jsxs)("label", { className: "fh-checkbox", children: [
    /* @__PURE__ */ (0, import_jsx_runtime3.jsx)(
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

// src/web/machines/command-box.tsx
var import_jsx_runtime4 = require("react/jsx-runtime");
function CommandBox({ machine }) {
  const [command, setCommand] = (0, import_react4.useState)("");
  const [result, setResult] = (0, import_react4.useState)();
  const action = useAction();
  const run = () => action.run(async (signal) => {
    setResult(void 0);
    setResult({ command, ...await call("run", { id: machine.id, command }, signal) });
  });
  const labels = {
    signal: (signal) => t("command.signal", { signal }),
    exitCode: (code) => t("command.exitCode", { code }),
    failed: t("command.failed"),
    done: t("command.done"),
    noOutput: t("command.noOutput"),
    copy: t("copy"),
    copied: t("copied"),
    // Later versions of dsh need these two.
    commandLine: () => t("command.label", { name: machine.name }),
    noExitCode: t("command.failed")
  };
  return /* @__PURE__ */ (0, import_jsx_runtime4.jsxs)("form", { className: "fh-stack fh-tight", onSubmit: submits(action.busy ? action.cancel : run), children: [
    /* @__PURE__ */ (0, import_jsx_runtime4.jsxs)("div", { className: "fh-row", children: [
      /* @__PURE__ */ (0, import_jsx_runtime4.jsx)(
        import_dsh_client_ui_primitives4.Input,
        {
          className: "fh-input fh-code fh-grow",
          "aria-label": t("command.label", { name: machine.name }),
          placeholder: "uname -a",
          autoFocus: true,
          required: !action.busy,
          spellCheck: false,
          value: command,
          onChange: (event) => setCommand(event.target.value)
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime4.jsx)(import_dsh_client_ui_primitives4.Button, { size: "sm", variant: "primary", type: "submit", children: t(action.busy ? "command.stop" : "command.run") })
    ] }),
    action.busy && /* @__PURE__ */ (0, import_jsx_runtime4.jsx)(Waiting, { text: t("command.running") }),
    /* @__PURE__ */ (0, import_jsx_runtime4.jsx)(ProblemNote, { problem: action.problem }),
    result && /* @__PURE__ */ (0, import_jsx_runtime4.jsx)(
      import_dsh_client_ui_primitives4.TerminalBlock,
      {
        className: "fh-output",
        command: result.command,
        output: result.output,
        exitCode: result.exitCode,
        signal: result.signal,
        maxLines: Infinity,
        labels
      }
    ),
    /* @__PURE__ */ (0, import_jsx_runtime4.jsx)("p", { className: "fh-hint", children: t(result?.truncated ? "command.truncated" : "command.hint") })
  ] });
}

// src/web/machines/form.tsx
var import_dsh_client_ui_primitives7 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react7 = require("react");

// src/web/ui/dialog.tsx
var import_dsh_client_ui_primitives5 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react5 = require("react");
var import_jsx_runtime5 = require("react/jsx-runtime");
var FOCUSABLE = ':is(a[href], button, input, select, summary, [tabindex]):not(:disabled, [tabindex="-1"])';
function Dialog({ title, size = "small", onClose, children }) {
  const body = (0, import_react5.useRef)(null);
  const close = (0, import_react5.useRef)(onClose);
  close.current = onClose;
  const [opener] = (0, import_react5.useState)(document.activeElement);
  (0, import_react5.useEffect)(() => {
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
  return /* @__PURE__ */ (0, import_jsx_runtime5.jsx)(
    import_dsh_client_ui_primitives5.Modal,
    {
      open: true,
      title,
      closeLabel: t("close"),
      onClose,
      className: `fh-dialog fh-dialog-${size}`,
      children: /* @__PURE__ */ (0, import_jsx_runtime5.jsx)("div", { ref: body, className: "fh-stack fh-dialog-body", children })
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

// src/web/machines/findings.tsx
var import_dsh_client_ui_primitives6 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react6 = require("react");

// src/web/text/findings-zh.ts
var CHINESE_FINDINGS = {
  "ssh.remote-command": [
    "不会执行 ssh_config 中的 RemoteCommand，工具将以 ssh 登录的账户运行。",
    "如果它用于切换用户、主机或容器，请用 User 或 ProxyJump 为目标单独配置登录。"
  ],
  "ssh.remote-forward": [
    "不会开启 ssh_config 中的 RemoteForward，以免占用你自己登录时要用的端口。",
    "如果那边的命令依赖它（例如代理），请另行保持一个 ssh -N 连接。"
  ],
  "ssh.agent-forwarded": [
    "ssh agent 已被转发，模型运行的命令可以使用其中的密钥。",
    "如非有意为之，请在“其他 ssh 选项”中加上 -a。"
  ],
  "login.one-channel": ["只有一个通道可用，终端、语言服务器和文件复制将无法使用。"],
  "shell.no-login-environment": [
    "未能读取登录环境，部分命令可能找不到。",
    "请确保 shell 启动文件无需交互即可执行完毕，或在这台机器的 env 中设置 PATH。"
  ],
  "shell.nothing-writable": [
    "没有可写的文件夹：连接中断时命令会随之结束，过长的输出会被截断。",
    "请允许该账户写入 /tmp 或其主目录。"
  ],
  "tools.no-bash": ["没有 bash，模型的命令将由 sh 执行，部分会失败。", "请在那台机器上安装 bash。"],
  "tools.no-ripgrep": ["没有 ripgrep，grep 将改用较慢的系统工具。", "项目较大时建议安装 ripgrep。"],
  "sandbox.account": ["以此账户作为沙箱：命令拥有该账户的全部权限。"],
  "sandbox.none": [
    "没有可用的沙箱，命令须经你批准或授予完全访问权限才会运行。",
    "在 Linux 上请安装 bubblewrap；若是容器等隔离环境，可在“高级”中勾选“以此账户作为沙箱”。"
  ],
  "round-trip.slow": [
    "往返延迟较高，智能体的每一步都要等待约一个往返。",
    "换用更近的跳板机或中继或许能缩短延迟。"
  ]
};

// src/web/machines/findings.tsx
var import_jsx_runtime6 = require("react/jsx-runtime");
var DOTS2 = { ok: "done", warning: "warning", error: "error" };
function Findings({ findings }) {
  const report = (0, import_react6.useRef)(null);
  (0, import_react6.useEffect)(() => {
    report.current?.closest(".fh-dialog")?.scrollTo({ top: Number.MAX_SAFE_INTEGER });
  }, []);
  return /* @__PURE__ */ (0, import_jsx_runtime6.jsxs)("div", { ref: report, className: "fh-stack fh-tight", role: "status", children: [
    /* @__PURE__ */ (0, import_jsx_runtime6.jsx)("p", { className: "fh-label", children: t("form.passed") }),
    /* @__PURE__ */ (0, import_jsx_runtime6.jsx)("ul", { className: "fh-findings", children: findings.map((finding, index) => {
      const [text, fix] = wording(finding);
      return /* @__PURE__ */ (0, import_jsx_runtime6.jsxs)("li", { children: [
        /* @__PURE__ */ (0, import_jsx_runtime6.jsx)(import_dsh_client_ui_primitives6.StateDot, { state: DOTS2[finding.level] }),
        /* @__PURE__ */ (0, import_jsx_runtime6.jsx)("span", { className: "fh-label", children: t(`topic.${finding.topic}`) }),
        /* @__PURE__ */ (0, import_jsx_runtime6.jsxs)("div", { children: [
          /* @__PURE__ */ (0, import_jsx_runtime6.jsx)(Sentence, { text }),
          fix && /* @__PURE__ */ (0, import_jsx_runtime6.jsx)("p", { className: "fh-hint", children: /* @__PURE__ */ (0, import_jsx_runtime6.jsx)(Sentence, { text: fix }) })
        ] })
      ] }, index);
    }) })
  ] });
}
function wording({ id, text, fix, gist }) {
  if (language() === "en") return [text, fix];
  return CHINESE_FINDINGS[id] ?? [gist ?? text, fix];
}

// src/web/machines/form.tsx
var import_jsx_runtime7 = require("react/jsx-runtime");
var MAX_ALIASES = 8;
function EditMachine({
  machine,
  onClose
}) {
  const { id } = machine;
  const { value: saved, problem } = useLoaded((signal) => call("draftOf", { id }, signal), [id]);
  return saved ? /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(MachineForm, { saved, onClose }) : /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(ProblemNote, { problem });
}
function MachineForm({ saved, onSaved, onClose }) {
  const [draft, setDraft] = (0, import_react7.useState)(saved ?? BLANK_DRAFT);
  const [trial, setTrial] = (0, import_react7.useState)();
  const [showsAdvanced, setShowsAdvanced] = (0, import_react7.useState)(false);
  if (!showsAdvanced && (draft.options || draft.accountIsSandbox)) setShowsAdvanced(true);
  const testing = useAction();
  const saving = useAction();
  const passed = trial !== void 0 && !trial.problem;
  const savesNext = passed || saved !== void 0;
  const change = (changes) => {
    setDraft((current) => ({ ...current, ...changes }));
    saving.cancel();
    if ("name" in changes) return;
    setTrial(void 0);
    testing.cancel();
  };
  const box = (name) => ({
    label: t(`form.${name}`),
    value: draft[name],
    onText: (text) => change({ [name]: text })
  });
  const spread = async () => {
    const typed = { ...draft, password: "" };
    const result = await call("spread", typed).catch(() => typed);
    const changes = Object.entries(result).filter(
      ([name, value]) => value !== typed[name]
    );
    setDraft(
      (current) => current.host === typed.host ? { ...current, ...Object.fromEntries(changes) } : current
    );
  };
  const test = () => {
    setTrial(void 0);
    void spread();
    testing.run(async (signal) => setTrial(await call("test", draft, signal)));
  };
  const save = () => saving.run(async () => {
    const id = await call("save", { ...draft, trialId: trial?.id ?? "" });
    if (trial?.unattended) await call("connect", { id });
    onSaved?.(id);
    onClose();
  });
  return /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(
    Dialog,
    {
      title: saved ? t("form.edit", { name: saved.name }) : t("machines.add"),
      size: "medium",
      onClose,
      children: /* @__PURE__ */ (0, import_jsx_runtime7.jsxs)(
        "form",
        {
          className: "fh-stack",
          onSubmit: submits(() => testing.busy || (savesNext ? save : test)()),
          children: [
            /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(
              Field,
              {
                ...box("host"),
                placeholder: t("form.host.placeholder"),
                "data-autofocus": true,
                onBlur: () => void spread()
              }
            ),
            !saved && /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(Aliases, { typed: draft.host, onChoose: (host) => change({ ...BLANK_DRAFT, host }) }),
            /* @__PURE__ */ (0, import_jsx_runtime7.jsxs)("div", { className: "fh-row fh-fields", children: [
              /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(Field, { ...box("user") }),
              /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(Field, { ...box("port"), ...PORT_INPUT, className: "fh-narrow", placeholder: "22" })
            ] }),
            /* @__PURE__ */ (0, import_jsx_runtime7.jsxs)("div", { className: "fh-row fh-fields", children: [
              /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(Field, { ...box("key"), placeholder: t("form.key.placeholder") }),
              /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(
                Field,
                {
                  ...box("password"),
                  type: "password",
                  autoComplete: "new-password",
                  placeholder: t(saved?.hasSecrets ? "form.password.saved" : "form.password.placeholder")
                }
              )
            ] }),
            saved?.hasSecrets && /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(
              Checkbox,
              {
                label: t("form.forget"),
                checked: draft.forgetSecrets,
                onToggle: (forgetSecrets) => change({ forgetSecrets })
              }
            ),
            /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(Field, { ...box("name"), placeholder: t("form.name.placeholder") }),
            /* @__PURE__ */ (0, import_jsx_runtime7.jsxs)("details", { className: "fh-advanced", open: showsAdvanced, children: [
              /* @__PURE__ */ (0, import_jsx_runtime7.jsx)("summary", { className: "fh-label", children: t("form.advanced") }),
              /* @__PURE__ */ (0, import_jsx_runtime7.jsxs)("div", { className: "fh-stack fh-tight", children: [
                /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(Field, { ...box("options"), className: "fh-code", placeholder: "-J bastion" }),
                /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(
                  Checkbox,
                  {
                    label: t("form.account"),
                    checked: draft.accountIsSandbox,
                    onToggle: (accountIsSandbox) => change({ accountIsSandbox })
                  }
                ),
                /* @__PURE__ */ (0, import_jsx_runtime7.jsx)("p", { className: "fh-hint", children: t("form.account.hint") })
              ] })
            ] }),
            testing.busy && /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(Waiting, { text: t("form.testing") }),
            passed && /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(Findings, { findings: trial.findings }),
            /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(ProblemNote, { problem: saving.problem ?? testing.problem ?? trial?.problem }),
            /* @__PURE__ */ (0, import_jsx_runtime7.jsxs)("div", { className: "fh-actions", children: [
              /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(import_dsh_client_ui_primitives7.Button, { variant: "outline", onClick: onClose, children: t("cancel") }),
              (savesNext || trial) && /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(import_dsh_client_ui_primitives7.Button, { variant: "outline", onClick: savesNext ? test : save, children: t(savesNext ? "form.test" : "form.saveAnyway") }),
              /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(import_dsh_client_ui_primitives7.Button, { variant: "primary", type: "submit", disabled: saving.busy, children: t(savesNext ? "form.save" : "form.test") })
            ] })
          ]
        }
      )
    }
  );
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
  return /* @__PURE__ */ (0, import_jsx_runtime7.jsxs)("div", { className: "fh-chips", role: "group", "aria-label": t("form.aliases"), children: [
    /* @__PURE__ */ (0, import_jsx_runtime7.jsx)("span", { className: "fh-hint", children: t("form.aliases") }),
    shown.slice(0, MAX_ALIASES).map((alias) => /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(
      import_dsh_client_ui_primitives7.Pill,
      {
        active: alias === typed,
        "aria-pressed": alias === typed,
        onClick: () => onChoose(alias),
        children: alias
      },
      alias
    )),
    shown.length > MAX_ALIASES && /* @__PURE__ */ (0, import_jsx_runtime7.jsxs)("span", { className: "fh-hint", children: [
      "+",
      shown.length - MAX_ALIASES
    ] })
  ] });
}

// src/web/machines/remove-dialog.tsx
var import_dsh_client_ui_primitives8 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react8 = require("react");
var import_jsx_runtime8 = require("react/jsx-runtime");
function RemoveDialog({ machine, onClose }) {
  const [withWorkspaces, setWithWorkspaces] = (0, import_react8.useState)(true);
  const action = useAction();
  const remove = () => action.run(() => call("remove", { id: machine.id, withWorkspaces }).then(onClose));
  return /* @__PURE__ */ (0, import_jsx_runtime8.jsxs)(Dialog, { title: t("remove.title", { name: machine.name }), onClose, children: [
    /* @__PURE__ */ (0, import_jsx_runtime8.jsx)("p", { children: t("remove.body") }),
    machine.workspaceCount > 0 && /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(
      Checkbox,
      {
        label: t("remove.workspaces", { count: machine.workspaceCount }),
        checked: withWorkspaces,
        onToggle: setWithWorkspaces
      }
    ),
    /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(ProblemNote, { problem: action.problem }),
    /* @__PURE__ */ (0, import_jsx_runtime8.jsxs)("div", { className: "fh-actions", children: [
      /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(import_dsh_client_ui_primitives8.Button, { variant: "outline", "data-autofocus": true, onClick: onClose, children: t("cancel") }),
      /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(import_dsh_client_ui_primitives8.Button, { variant: "outline", className: "fh-danger", disabled: action.busy, onClick: remove, children: t("card.remove") })
    ] })
  ] });
}

// src/web/machines/card.tsx
var import_jsx_runtime9 = require("react/jsx-runtime");
function MachineCard({ machine, sighting }) {
  const [trying, setTrying] = (0, import_react9.useState)(false);
  const [dialog, setDialog] = (0, import_react9.useState)();
  const action = useAction();
  const { id, name, source, state } = machine;
  const send = (method) => action.run(() => call(method, { id }));
  const closeDialog = () => setDialog(void 0);
  const toggle = state === "idle" || state === "failed" ? "connect" : "disconnect";
  return /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)("article", { className: "fh-card", "aria-label": name, children: [
    /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)("header", { className: "fh-row", children: [
      /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("h3", { className: "fh-name", children: name }),
      machine.isDefault && /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("span", { className: "fh-tag", children: t("card.default") }),
      (source === "fleet" || source === "config") && /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("span", { className: "fh-tag", children: t(`card.${source}`) }),
      /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("span", { className: "fh-login", children: machine.login === name || source === "fleet" ? "" : machine.login }),
      /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(Status, { machine, sighting })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(Facts, { machine, sighting }),
    /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(ProblemNote, { problem: action.problem ?? machine.problem }),
    /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)("div", { className: "fh-row fh-wrap", children: [
      /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(import_dsh_client_ui_primitives9.Button, { size: "sm", variant: "outline", onClick: () => send(toggle), children: t(state === "failed" ? "card.reconnect" : `card.${toggle}`) }),
      /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(
        import_dsh_client_ui_primitives9.Button,
        {
          size: "sm",
          variant: "outline",
          "aria-expanded": trying,
          onClick: () => setTrying(!trying),
          children: t("card.try")
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("span", { className: "fh-grow" }),
      !machine.isDefault && source !== "ad-hoc" && /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(import_dsh_client_ui_primitives9.Button, { size: "sm", onClick: () => send("makeDefault"), children: t("card.makeDefault") }),
      source === "saved" && /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)(import_jsx_runtime9.Fragment, { children: [
        /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(import_dsh_client_ui_primitives9.Button, { size: "sm", onClick: () => setDialog("edit"), children: t("card.edit") }),
        /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(import_dsh_client_ui_primitives9.Button, { size: "sm", className: "fh-danger", onClick: () => setDialog("remove"), children: t("card.remove") })
      ] }),
      source === "fleet" && /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("a", { ...FLEET_LINK, className: "fh-link", children: t("card.manage") })
    ] }),
    trying && /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(CommandBox, { machine }),
    dialog === "edit" && /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(EditMachine, { machine, onClose: closeDialog }),
    dialog === "remove" && /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(RemoveDialog, { machine, onClose: closeDialog })
  ] });
}
function Status({ machine: { state }, sighting }) {
  const online = state === "idle" ? sighting?.online : void 0;
  return /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)("span", { className: "fh-state", role: "status", children: [
    /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(LinkDot, { state: online ? "connected" : state }),
    t(online === void 0 ? `state.${state}` : online ? "state.online" : "state.offline")
  ] });
}
function Facts({ machine, sighting }) {
  const { system = sighting?.system, roundTripMs = sighting?.roundTripMs, sandbox } = machine;
  if (!system) return null;
  const facts = [
    [t("card.system"), system],
    [t("card.roundTrip"), roundTripMs === void 0 ? void 0 : `${roundTripMs} ms`],
    [
      t("card.sandbox"),
      sandbox === "none" || sandbox === "account" ? t(`card.sandbox.${sandbox}`) : sandbox
    ]
  ];
  return /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("dl", { className: "fh-facts", children: facts.map(([label, value]) => /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)("div", { children: [
    /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("dt", { children: label }),
    /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("dd", { children: value ?? "–" })
  ] }, label)) });
}

// src/web/machines/forwards.tsx
var import_dsh_client_ui_primitives10 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react11 = require("react");

// src/web/machines/select.tsx
var import_react10 = require("react");
var import_jsx_runtime10 = require("react/jsx-runtime");
function useChosenMachine() {
  const { machines } = live.use();
  const [chosenId, choose] = (0, import_react10.useState)();
  const machine = machines.find(({ id }) => id === chosenId) ?? machines.find(({ isDefault }) => isDefault) ?? machines[0];
  return [machine, choose];
}
function MachineSelect({ machine, onChoose }) {
  const { machines } = live.use();
  return /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)("label", { className: "fh-field", children: [
    /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("span", { className: "fh-label", children: t("picker.machine") }),
    /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)("span", { className: "fh-select", children: [
      /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(LinkDot, { state: machine.state }),
      /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(
        "select",
        {
          "aria-label": t("picker.machine"),
          value: machine.id,
          onChange: (event) => onChoose(event.target.value),
          children: machines.map(({ id, name }) => /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("option", { value: id, children: name }, id))
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(ChevronDownIcon, {})
    ] })
  ] });
}

// src/web/machines/forwards.tsx
var import_jsx_runtime11 = require("react/jsx-runtime");
function Forwards() {
  const { forwards } = live.use();
  const [machine, choose] = useChosenMachine();
  const [remotePort, setRemotePort] = (0, import_react11.useState)("");
  const [localPort, setLocalPort] = (0, import_react11.useState)("");
  const action = useAction();
  if (!machine) return null;
  const open = () => action.run(async () => {
    await call("openForward", { id: machine.id, remotePort, localPort });
    setRemotePort("");
    setLocalPort("");
  });
  return /* @__PURE__ */ (0, import_jsx_runtime11.jsxs)("section", { className: "fh-stack fh-forwards", "aria-label": t("forwards.title"), children: [
    /* @__PURE__ */ (0, import_jsx_runtime11.jsx)("h2", { className: "fh-title", children: t("forwards.title") }),
    /* @__PURE__ */ (0, import_jsx_runtime11.jsx)("p", { className: "fh-intro", children: t("forwards.intro") }),
    forwards.map((forward) => /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(ForwardRow, { forward }, forward.localPort)),
    /* @__PURE__ */ (0, import_jsx_runtime11.jsxs)("form", { className: "fh-row fh-fields", onSubmit: submits(open), children: [
      /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(MachineSelect, { machine, onChoose: choose }),
      /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(
        Field,
        {
          ...PORT_INPUT,
          label: t("forwards.remotePort"),
          className: "fh-narrow",
          placeholder: "3000",
          value: remotePort,
          onText: setRemotePort
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(
        Field,
        {
          ...PORT_INPUT,
          label: t("forwards.localPort"),
          className: "fh-narrow",
          placeholder: t("forwards.automatic"),
          value: localPort,
          onText: setLocalPort
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(import_dsh_client_ui_primitives10.Button, { variant: "outline", className: "fh-beside", type: "submit", disabled: action.busy, children: t("forwards.open") })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(ProblemNote, { problem: action.problem })
  ] });
}
function ForwardRow({ forward }) {
  const action = useAction();
  const { localPort, target, state } = forward;
  const close = () => action.run(() => call("closeForward", { localPort: String(localPort) }));
  return /* @__PURE__ */ (0, import_jsx_runtime11.jsxs)("div", { className: "fh-card fh-forward", children: [
    /* @__PURE__ */ (0, import_jsx_runtime11.jsxs)("div", { className: "fh-row", children: [
      /* @__PURE__ */ (0, import_jsx_runtime11.jsxs)("a", { href: `http://127.0.0.1:${localPort}/`, target: "_blank", rel: "noreferrer", children: [
        "127.0.0.1:",
        localPort
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime11.jsxs)("span", { className: "fh-login", children: [
        "→ ",
        target
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime11.jsxs)("span", { className: "fh-state", children: [
        /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(LinkDot, { state: state === "open" ? "connected" : "reconnecting" }),
        t(`forwards.state.${state}`)
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(import_dsh_client_ui_primitives10.Button, { size: "sm", onClick: close, children: t("forwards.close") })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(ProblemNote, { problem: action.problem ?? forward.problem })
  ] });
}

// src/web/machines/sightings.ts
var import_react12 = require("react");
var REFRESH_MS = 1e3;
function useSightings() {
  const [sightings, setSightings] = (0, import_react12.useState)({});
  const hasFleet = live.use().machines.some(({ source }) => source === "fleet");
  (0, import_react12.useEffect)(() => {
    if (!hasFleet) return void 0;
    const closed = new AbortController();
    const follow = async () => {
      while (!closed.signal.aborted) {
        if (!document.hidden) {
          setSightings(await call("sightings", {}, closed.signal).catch(() => ({})));
        }
        await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
      }
    };
    void follow();
    return () => closed.abort();
  }, [hasFleet]);
  return sightings;
}

// src/web/machines/page.tsx
var import_jsx_runtime12 = require("react/jsx-runtime");
var FILTER_FROM = 8;
var MAX_CARDS = 50;
function MachinesPage() {
  const { machines, problem, revision } = live.use();
  const sightings = useSightings();
  const [filter, setFilter] = (0, import_react13.useState)("");
  const [adding, setAdding] = (0, import_react13.useState)(false);
  const matches = machines.filter(
    ({ name, login }) => `${name} ${login}`.toLowerCase().includes(filter.trim().toLowerCase())
  );
  return /* @__PURE__ */ (0, import_jsx_runtime12.jsxs)("section", { className: "fh-stack", children: [
    /* @__PURE__ */ (0, import_jsx_runtime12.jsx)("h2", { className: "fh-title", children: t("machines.title") }),
    /* @__PURE__ */ (0, import_jsx_runtime12.jsx)("p", { className: "fh-intro", children: t("machines.intro") }),
    /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(ProblemNote, { problem }),
    (machines.length >= FILTER_FROM || filter) && /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(
      import_dsh_client_ui_primitives11.Input,
      {
        className: "fh-input",
        icon: /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(SearchIcon, {}),
        "aria-label": t("machines.filter"),
        placeholder: t("machines.filter"),
        value: filter,
        onChange: (event) => setFilter(event.target.value)
      }
    ),
    revision && machines.length === 0 && /* @__PURE__ */ (0, import_jsx_runtime12.jsx)("p", { className: "fh-empty", children: t("machines.empty") }),
    matches.slice(0, MAX_CARDS).map((machine) => /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(MachineCard, { machine, sighting: sightings[machine.id] }, machine.id)),
    matches.length > MAX_CARDS && /* @__PURE__ */ (0, import_jsx_runtime12.jsx)("p", { className: "fh-hint", children: t("machines.more", { count: matches.length - MAX_CARDS }) }),
    /* @__PURE__ */ (0, import_jsx_runtime12.jsxs)("div", { className: "fh-row", children: [
      /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(import_dsh_client_ui_primitives11.Button, { className: "fh-add", icon: /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(PlusIcon, { size: 14 }), onClick: () => setAdding(true), children: t("machines.add") }),
      /* @__PURE__ */ (0, import_jsx_runtime12.jsxs)("a", { ...FLEET_LINK, className: "fh-add", children: [
        /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(GlobeIcon, {}),
        t("machines.enrol")
      ] })
    ] }),
    machines.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(Forwards, {}),
    adding && /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(MachineForm, { onClose: () => setAdding(false) })
  ] });
}

// src/web/picker/add-workspace.tsx
var import_dsh_client_ui_primitives15 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react18 = require("react");

// src/web/picker/folder-browser.tsx
var import_dsh_client_ui_primitives13 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react16 = require("react");

// src/web/picker/folder-list.tsx
var import_react14 = require("react");
var import_jsx_runtime13 = require("react/jsx-runtime");
var ROW_HEIGHT = 32;
var ROWS_ABOVE = 10;
var ROWS_DRAWN = 30;
function FolderList({ id, names, active, onEnter }) {
  const list = (0, import_react14.useRef)(null);
  const [scrollTop, setScrollTop] = (0, import_react14.useState)(0);
  (0, import_react14.useLayoutEffect)(() => {
    if (!list.current) return;
    const top = Math.max(active, 0) * ROW_HEIGHT;
    const least = top + ROW_HEIGHT - list.current.clientHeight;
    list.current.scrollTop = Math.min(top, Math.max(least, list.current.scrollTop));
    setScrollTop(list.current.scrollTop);
  }, [active, names]);
  const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - ROWS_ABOVE);
  return /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(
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
      children: /* @__PURE__ */ (0, import_jsx_runtime13.jsx)("div", { style: { height: names.length * ROW_HEIGHT }, children: names.slice(first, first + ROWS_DRAWN).map((name, offset) => {
        const index = first + offset;
        return /* @__PURE__ */ (0, import_jsx_runtime13.jsxs)(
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
              /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(FolderIcon, {}),
              /* @__PURE__ */ (0, import_jsx_runtime13.jsx)("span", { children: name })
            ]
          },
          index
        );
      }) })
    }
  );
}

// src/web/picker/new-folder.tsx
var import_dsh_client_ui_primitives12 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react15 = require("react");
var import_jsx_runtime14 = require("react/jsx-runtime");
function NewFolder({ parent, suggestion, onCreate, onClose }) {
  const [name, setName] = (0, import_react15.useState)(suggestion);
  const action = useAction();
  const create = () => action.run(() => onCreate(name.trim()).then(onClose));
  return /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Dialog, { title: t("picker.newFolder"), onClose, children: /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)("form", { className: "fh-stack", onSubmit: submits(create), children: [
    /* @__PURE__ */ (0, import_jsx_runtime14.jsx)("p", { className: "fh-hint fh-code", children: parent }),
    /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Field, { label: t("picker.folderName"), "data-autofocus": true, value: name, onText: setName }),
    /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(ProblemNote, { problem: action.problem }),
    /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)("div", { className: "fh-actions", children: [
      /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(import_dsh_client_ui_primitives12.Button, { variant: "outline", onClick: onClose, children: t("cancel") }),
      /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(import_dsh_client_ui_primitives12.Button, { variant: "primary", type: "submit", disabled: action.busy, children: t("picker.create") })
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
var import_jsx_runtime15 = require("react/jsx-runtime");
function FolderBrowser({ source, flow, recent = [], beforeRetry }) {
  const [typed, setTyped] = (0, import_react16.useState)("~/");
  const [active, setActive] = (0, import_react16.useState)(-1);
  const [showHidden, setShowHidden] = (0, import_react16.useState)(false);
  const [creating, setCreating] = (0, import_react16.useState)(false);
  const [tries, setTries] = (0, import_react16.useState)(0);
  const action = useAction();
  const boxId = (0, import_react16.useId)();
  const listId = (0, import_react16.useId)();
  const { folder, prefix } = splitTyped(typed.trimStart());
  const { value: listing, problem } = useLoaded(
    (signal) => source.list(folder, signal),
    [source, folder, tries]
  );
  const names = (0, import_react16.useMemo)(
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
  return /* @__PURE__ */ (0, import_jsx_runtime15.jsxs)("form", { className: "fh-stack", onSubmit: submits(open), children: [
    /* @__PURE__ */ (0, import_jsx_runtime15.jsxs)("div", { className: "fh-row fh-fields", children: [
      /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(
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
      /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(
        import_dsh_client_ui_primitives13.Button,
        {
          variant: "outline",
          className: "fh-beside",
          "aria-label": t("picker.up"),
          title: t("picker.up"),
          icon: /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(ChevronUpIcon, {}),
          onClick: () => type(parent ?? above(folder) ?? folder)
        }
      )
    ] }),
    recent.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime15.jsxs)("div", { className: "fh-chips", role: "group", "aria-label": t("picker.recent"), children: [
      /* @__PURE__ */ (0, import_jsx_runtime15.jsx)("span", { className: "fh-hint", children: t("picker.recent") }),
      recent.map((path) => /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(import_dsh_client_ui_primitives13.Pill, { title: path, onClick: () => type(inside(path)), children: path }, path))
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime15.jsx)("div", { className: "fh-folders", children: names.length > 0 ? /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(FolderList, { id: listId, names, active, onEnter: enter }) : problem ? /* @__PURE__ */ (0, import_jsx_runtime15.jsxs)(import_jsx_runtime15.Fragment, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(ProblemNote, { problem }),
      /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(import_dsh_client_ui_primitives13.Button, { size: "sm", variant: "outline", onClick: retry, children: t("retry") })
    ] }) : listing ? /* @__PURE__ */ (0, import_jsx_runtime15.jsx)("p", { className: "fh-hint", children: t(prefix ? "picker.noMatch" : "picker.empty", { prefix }) }) : /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(Waiting, { text: t("loading") }) }),
    listing?.truncated && /* @__PURE__ */ (0, import_jsx_runtime15.jsx)("p", { className: "fh-hint", children: t("picker.truncated") }),
    /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(ProblemNote, { problem: action.problem }),
    /* @__PURE__ */ (0, import_jsx_runtime15.jsxs)("div", { className: "fh-actions", children: [
      /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(
        import_dsh_client_ui_primitives13.Button,
        {
          variant: "outline",
          icon: /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(PlusIcon, { size: 14 }),
          disabled: !listing,
          onClick: () => setCreating(true),
          children: t("picker.newFolder")
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(Checkbox, { label: t("picker.hidden"), checked: showHidden, onToggle: setShowHidden }),
      /* @__PURE__ */ (0, import_jsx_runtime15.jsx)("span", { className: "fh-grow" }),
      /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(import_dsh_client_ui_primitives13.Button, { variant: "outline", onClick: flow.onCancel, children: t("cancel") }),
      /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(import_dsh_client_ui_primitives13.Button, { variant: "primary", type: "submit", disabled: flow.busy || action.busy, children: t("picker.open") })
    ] }),
    creating && listing && /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(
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
var import_dsh_client_ui_primitives14 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react17 = require("react");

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
var import_jsx_runtime16 = require("react/jsx-runtime");
var NO_LISTINGS = /^directory-picker[-/]unavailable$/;
function LocalTab({ flow, workspaces }) {
  const { value: source, problem } = useLoaded(
    async (signal) => localFolders(workspaces, (await workspaces.listDirectory(void 0, signal)).home),
    [workspaces]
  );
  const panel = (0, import_react17.useRef)(null);
  (0, import_react17.useEffect)(() => {
    if (document.activeElement?.role === "tab") return;
    panel.current?.querySelector("[data-autofocus]")?.focus();
  }, [source, problem]);
  return /* @__PURE__ */ (0, import_jsx_runtime16.jsx)("div", { ref: panel, className: source ? "fh-contents" : "fh-centre", children: source ? /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(FolderBrowser, { source, flow }) : NO_LISTINGS.test(problem?.kind ?? "") ? /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(SystemChooser, { flow, workspaces }) : problem ? /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(ProblemNote, { problem }) : /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(Waiting, { text: t("loading") }) });
}
function SystemChooser({ flow, workspaces }) {
  const action = useAction();
  const pick = () => action.run(async (signal) => {
    const path = await workspaces.pickDirectory();
    if (path !== null && !signal.aborted) flow.onPicked(path);
  });
  return /* @__PURE__ */ (0, import_jsx_runtime16.jsxs)(import_jsx_runtime16.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(
      import_dsh_client_ui_primitives14.Button,
      {
        variant: "primary",
        icon: /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(OpenFolderIcon, {}),
        "data-autofocus": true,
        disabled: action.busy || flow.busy,
        onClick: pick,
        children: t("picker.native")
      }
    ),
    /* @__PURE__ */ (0, import_jsx_runtime16.jsx)("p", { className: "fh-hint", children: t("picker.native.hint") }),
    /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(ProblemNote, { problem: action.problem })
  ] });
}

// src/web/picker/add-workspace.tsx
var import_jsx_runtime17 = require("react/jsx-runtime");
var TABS = ["local", "remote"];
function AddWorkspace(flow) {
  const [tab, setTab] = (0, import_react18.useState)("local");
  if (!flow.open) return null;
  const switchByArrow = ({ key, currentTarget }) => {
    if (key !== "ArrowLeft" && key !== "ArrowRight") return;
    currentTarget.querySelector("[aria-selected=false]")?.focus();
    setTab(tab === "local" ? "remote" : "local");
  };
  return /* @__PURE__ */ (0, import_jsx_runtime17.jsxs)(Dialog, { title: t("picker.title"), size: "large", onClose: flow.onCancel, children: [
    /* @__PURE__ */ (0, import_jsx_runtime17.jsx)("div", { className: "fh-tabs", role: "tablist", onKeyDown: switchByArrow, children: TABS.map((name) => /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(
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
    /* @__PURE__ */ (0, import_jsx_runtime17.jsx)("div", { className: "fh-stack fh-tab-panel", role: "tabpanel", "aria-label": t(`picker.${tab}`), children: tab === "local" ? /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(LocalTab, { flow, workspaces: flow.workspaces }) : /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(RemoteTab, { flow }) })
  ] });
}
function RemoteTab({ flow }) {
  const [machine, choose] = useChosenMachine();
  const [adding, setAdding] = (0, import_react18.useState)(false);
  const { problem } = live.use();
  const add = /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(
    import_dsh_client_ui_primitives15.Button,
    {
      variant: machine ? "outline" : "primary",
      className: machine && "fh-beside",
      icon: /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(PlusIcon, { size: 14 }),
      onClick: () => setAdding(true),
      children: t("machines.add")
    }
  );
  return /* @__PURE__ */ (0, import_jsx_runtime17.jsxs)(import_jsx_runtime17.Fragment, { children: [
    machine ? /* @__PURE__ */ (0, import_jsx_runtime17.jsxs)(import_jsx_runtime17.Fragment, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime17.jsxs)("div", { className: "fh-row fh-fields", children: [
        /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(MachineSelect, { machine, onChoose: choose }),
        add
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(RemoteBrowser, { id: machine.id, flow }, machine.id)
    ] }) : /* @__PURE__ */ (0, import_jsx_runtime17.jsxs)("div", { className: "fh-centre", children: [
      /* @__PURE__ */ (0, import_jsx_runtime17.jsx)("p", { className: "fh-intro", children: t("machines.intro") }),
      add,
      /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(ProblemNote, { problem })
    ] }),
    adding && /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(MachineForm, { onSaved: choose, onClose: () => setAdding(false) })
  ] });
}
function RemoteBrowser({ id, flow }) {
  const source = (0, import_react18.useMemo)(() => remoteFolders(id), [id]);
  const { value: recent = [] } = useLoaded((signal) => call("recentPlaces", { id }, signal), [id]);
  return /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(
    FolderBrowser,
    {
      source,
      flow,
      recent,
      beforeRetry: () => call("connect", { id })
    }
  );
}

// src/web/picker/picker.css
var picker_default = ".fh-tabs {\n  display: flex;\n  gap: 24px;\n  border-bottom: 1px solid var(--dsw-alias-border-l2);\n}\n.fh-tabs button {\n  margin-bottom: -1px;\n  padding: 4px 0 8px;\n  border: none;\n  border-bottom: 2px solid transparent;\n  font: inherit;\n  font-weight: 500;\n  cursor: pointer;\n  color: var(--dsw-alias-label-tertiary);\n  background: none;\n}\n.fh-tabs [aria-selected='true'] {\n  border-color: currentcolor;\n  color: var(--dsw-alias-label-primary);\n}\n\n/* One height for both tabs, so that nothing moves under the pointer. */\n.fh-tab-panel {\n  height: clamp(340px, 100vh - 220px, 480px);\n}\n.fh-tab-panel form {\n  flex: 1;\n  min-height: 0;\n}\n.fh-contents {\n  display: contents;\n}\n.fh-centre,\n.fh-folders {\n  display: flex;\n  flex: 1;\n  flex-direction: column;\n  align-items: center;\n  justify-content: center;\n  gap: 12px;\n  min-height: 0;\n}\n.fh-folders {\n  padding: 4px;\n  border: 1px solid var(--dsw-alias-border-l2);\n  border-radius: 12px;\n}\n.fh-folders .fh-problem {\n  padding: 0 24px;\n  text-align: center;\n}\n.fh-folder-list {\n  position: relative;\n  flex: 1;\n  width: 100%;\n  overflow-y: auto;\n}\n.fh-folder-list [role='option'] {\n  position: absolute;\n  inset-inline: 0;\n  display: flex;\n  align-items: center;\n  gap: 8px;\n  padding: 0 8px;\n  border-radius: 8px;\n  cursor: pointer;\n}\n.fh-folder-list [role='option']:is(:hover, [aria-selected='true']) {\n  background: var(--dsw-alias-interactive-bg-hover);\n}\n.fh-folder-list svg {\n  flex: none;\n  color: var(--dsw-alias-label-tertiary);\n}\n.fh-folder-list span {\n  overflow: hidden;\n  text-overflow: ellipsis;\n  white-space: pre;\n}\n";

// src/web/question-dialog.tsx
var import_dsh_client_ui_primitives16 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react19 = require("react");
var import_jsx_runtime18 = require("react/jsx-runtime");
function Questions() {
  const [question] = live.use().questions;
  return question && /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(QuestionDialog, { question }, question.id);
}
function QuestionDialog({ question }) {
  const [secret, setSecret] = (0, import_react19.useState)("");
  const [remember, setRemember] = (0, import_react19.useState)(question.wasSaved);
  const action = useAction();
  const { id, kind, prompt } = question;
  const isHostKey = kind === "host-key";
  const decline = () => action.run(() => call("decline", { id }));
  const answer = () => action.run(() => call("answer", { id, text: isHostKey ? "yes" : secret, remember }));
  return /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(
    Dialog,
    {
      title: t(`ask.${kind}`, { name: question.machine }),
      size: isHostKey ? "medium" : "small",
      onClose: decline,
      children: /* @__PURE__ */ (0, import_jsx_runtime18.jsxs)("form", { className: "fh-stack", onSubmit: submits(answer), children: [
        isHostKey ? /* @__PURE__ */ (0, import_jsx_runtime18.jsxs)(import_jsx_runtime18.Fragment, { children: [
          /* @__PURE__ */ (0, import_jsx_runtime18.jsx)("p", { children: t("ask.host-key.body") }),
          /* @__PURE__ */ (0, import_jsx_runtime18.jsx)("pre", { className: "fh-quote", children: prompt.replace(/\nAre you sure you want.*$/, "") })
        ] }) : /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(
          Field,
          {
            label: prompt,
            type: "password",
            autoComplete: kind === "code" ? "one-time-code" : "off",
            "data-autofocus": true,
            value: secret,
            onText: setSecret
          }
        ),
        question.wasRefused && !isHostKey && /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(ProblemNote, { problem: { message: t("ask.refused") } }),
        question.canSave && /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(Checkbox, { label: t("ask.remember"), checked: remember, onToggle: setRemember }),
        /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(ProblemNote, { problem: action.problem }),
        /* @__PURE__ */ (0, import_jsx_runtime18.jsxs)("div", { className: "fh-actions", children: [
          /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(import_dsh_client_ui_primitives16.Button, { variant: "outline", onClick: decline, children: t("cancel") }),
          /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(import_dsh_client_ui_primitives16.Button, { variant: "primary", type: "submit", disabled: action.busy, children: t(isHostKey ? "ask.trust" : "ask.continue") })
        ] })
      ] })
    }
  );
}

// src/web/session/file-preview.tsx
var import_dsh_client_ui_primitives17 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react20 = require("react");
var import_jsx_runtime19 = require("react/jsx-runtime");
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
  return click && /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(PreviewDialog, { click });
}
function PreviewDialog({ click }) {
  const { value: preview, problem } = useLoaded((signal) => call("preview", click, signal), [click]);
  const [copied, setCopied] = (0, import_react20.useState)(false);
  const title = preview ? `${preview.machine}:${preview.path}` : click.path.split(/[\\/]/).at(-1) ?? "";
  return /* @__PURE__ */ (0, import_jsx_runtime19.jsxs)(Dialog, { title, size: "large", onClose: () => clicked.set(void 0), children: [
    /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(ProblemNote, { problem }),
    !preview && !problem && /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(Waiting, { text: t("loading") }),
    preview && /* @__PURE__ */ (0, import_jsx_runtime19.jsxs)(import_jsx_runtime19.Fragment, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(Content, { preview }),
      /* @__PURE__ */ (0, import_jsx_runtime19.jsxs)("div", { className: "fh-actions", children: [
        preview.truncated && /* @__PURE__ */ (0, import_jsx_runtime19.jsx)("p", { className: "fh-hint fh-grow", children: t("file.truncated") }),
        /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(
          import_dsh_client_ui_primitives17.Button,
          {
            variant: "outline",
            onClick: () => void (0, import_dsh_client_ui_primitives17.writeClipboard)(preview.path).then(setCopied),
            children: t(copied ? "copied" : "file.copyPath")
          }
        )
      ] })
    ] })
  ] });
}
function Content({ preview: { path, text } }) {
  if (text === void 0) return /* @__PURE__ */ (0, import_jsx_runtime19.jsx)("p", { className: "fh-intro", children: t("file.binary") });
  const lang = text.length > MAX_HIGHLIGHTED_LENGTH ? void 0 : /\.(\w+)$/.exec(path)?.[1];
  return /* @__PURE__ */ (0, import_jsx_runtime19.jsx)("div", { className: "fh-preview", tabIndex: 0, children: /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(import_dsh_client_ui_primitives17.CodeBlock, { code: text, lang, copyLabel: t("copy"), copiedLabel: t("copied") }) });
}

// src/web/session/link-status.tsx
var import_dsh_client_ui_primitives18 = require("@deepseek-ai/dsh-client-ui-primitives");
var import_react21 = require("react");
var import_jsx_runtime20 = require("react/jsx-runtime");
function MachineBadge(props) {
  const place = useSessionPlace(props);
  const [open, setOpen] = (0, import_react21.useState)(false);
  if (!place) return null;
  const { machine, path } = place;
  if (!machine) {
    return /* @__PURE__ */ (0, import_jsx_runtime20.jsxs)("span", { className: "fh-badge", children: [
      /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(LinkDot, { state: "failed" }),
      t("state.removed")
    ] });
  }
  const { name, state, roundTripMs } = machine;
  const where = `${name}:${path}`;
  return /* @__PURE__ */ (0, import_jsx_runtime20.jsxs)(import_jsx_runtime20.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime20.jsxs)(
      "button",
      {
        type: "button",
        className: "fh-badge",
        title: where,
        "aria-label": `${name}: ${t(`state.${state}`)}`,
        "aria-haspopup": "dialog",
        onClick: () => setOpen(true),
        children: [
          /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(LinkDot, { state }),
          name,
          /* @__PURE__ */ (0, import_jsx_runtime20.jsx)("span", { className: "fh-badge-detail", children: roundTripMs === void 0 ? t(`state.${state}`) : `${roundTripMs} ms` })
        ]
      }
    ),
    open && /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(Dialog, { title: where, size: "large", onClose: () => setOpen(false), children: /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(MachineCard, { machine }) })
  ] });
}
function LinkBanner(props) {
  const place = useSessionPlace(props);
  const action = useAction();
  if (!place) return null;
  const { machine } = place;
  if (!machine) {
    return /* @__PURE__ */ (0, import_jsx_runtime20.jsxs)("div", { className: "fh-banner", role: "status", children: [
      /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(LinkDot, { state: "failed" }),
      t("session.removed")
    ] });
  }
  const { id, name, state } = machine;
  if (state !== "reconnecting" && state !== "failed") return null;
  const problem = action.problem ?? (state === "failed" ? machine.problem : void 0);
  return /* @__PURE__ */ (0, import_jsx_runtime20.jsxs)("div", { className: "fh-banner", role: "status", children: [
    /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(LinkDot, { state }),
    /* @__PURE__ */ (0, import_jsx_runtime20.jsxs)("div", { className: "fh-grow", children: [
      t(`session.${state}`, { name }),
      problem && /* @__PURE__ */ (0, import_jsx_runtime20.jsx)("p", { className: "fh-hint", children: /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(Sentence, { text: problem.message }) })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(import_dsh_client_ui_primitives18.Button, { size: "sm", variant: "outline", onClick: () => action.run(() => call("connect", { id })), children: t(state === "failed" ? "card.reconnect" : "session.retryNow") })
  ] });
}
function useSessionPlace({
  sessionId,
  useSessions
}) {
  const cwd = useSessions((sessions) => sessions.byId[sessionId]?.cwd);
  const { machines, recalled, revision, problem } = live.use();
  const isCurrent = revision !== "" && !problem;
  const { value: place } = useLoaded(
    async (signal) => cwd && isCurrent ? call("place", { cwd }, signal) : null,
    [cwd, isCurrent]
  );
  if (!place) return void 0;
  return {
    path: place.path,
    machine: [...machines, ...recalled].find(({ id }) => id === place.machineId)
  };
}

// src/web/session/session.css
var session_default = ".fh-badge {\n  display: inline-flex;\n  align-items: center;\n  gap: 6px;\n  height: 24px;\n  padding: 0 10px 0 8px;\n  border: 1px solid var(--dsw-alias-border-l2);\n  border-radius: 12px;\n  font: inherit;\n  font-size: 12px;\n  white-space: nowrap;\n  color: var(--dsw-alias-label-primary);\n  background: none;\n}\nbutton.fh-badge:hover {\n  cursor: pointer;\n  background: var(--dsw-alias-interactive-bg-hover);\n}\n.fh-badge-detail {\n  font-variant-numeric: tabular-nums;\n  color: var(--dsw-alias-label-tertiary);\n}\n\n/* As wide as dsh's own cards above the message box. */\n.fh-banner {\n  --inset: calc(4 * var(--dsh-composer-dock-inset));\n  box-sizing: border-box;\n  display: flex;\n  align-items: center;\n  gap: 10px;\n  width: calc(100% - 2 * var(--dsh-composer-side-clearance) - var(--inset));\n  max-width: calc(var(--dsh-composer-card-max-width) - var(--inset));\n  min-height: 40px;\n  margin: 0 auto;\n  padding: 5px 6px 5px 12px;\n  border: 1px solid var(--dsw-alias-border-l1);\n  border-radius: 12px;\n  font-size: 13px;\n  line-height: 20px;\n  color: var(--dsw-alias-label-primary);\n  background: var(--dsw-specific-tip);\n}\n.fh-banner p {\n  margin: 0;\n  max-height: 72px;\n  overflow-y: auto;\n}\n\n.fh-preview {\n  max-height: calc(100vh - 260px);\n  overflow-y: auto;\n  border-radius: 12px;\n}\n.fh-preview > div {\n  margin: 0;\n}\n";

// src/web/ui/fields.css
var fields_default = ".fh-fields {\n  align-items: flex-end;\n}\n.fh-field {\n  display: flex;\n  flex-direction: column;\n  gap: 6px;\n  min-width: 0;\n}\n.fh-fields > .fh-field {\n  flex: 1;\n}\n.fh-fields > .fh-narrow {\n  flex: 0 0 112px;\n}\n.fh-label {\n  white-space: pre-line;\n  font-weight: 500;\n  color: var(--dsw-alias-label-secondary);\n}\n.fh-input,\n.fh-select,\n.fh-stack .fh-beside {\n  box-sizing: border-box;\n  height: 32px;\n}\n.fh-stack .fh-input input::placeholder {\n  color: var(--dsw-alias-label-caption);\n}\n.fh-select {\n  position: relative;\n  display: flex;\n  align-items: center;\n  justify-content: space-between;\n  padding: 0 9px;\n  color: var(--dsw-alias-label-tertiary);\n}\n.fh-select > :not(select) {\n  z-index: 1;\n  pointer-events: none;\n}\n.fh-select select {\n  position: absolute;\n  inset: 0;\n  width: 100%;\n  padding: 0 26px;\n  border: 1px solid var(--dsw-alias-border-l2);\n  border-radius: 8px;\n  appearance: none;\n  outline: none;\n  font: inherit;\n  color: var(--dsw-alias-label-primary);\n  background: var(--dsw-alias-bg-layer-1);\n}\n.fh-select select:focus {\n  border-color: var(--dsw-alias-brand-primary);\n}\n.fh-checkbox {\n  display: flex;\n  align-items: center;\n  gap: 6px;\n  font-size: 13px;\n  color: var(--dsw-alias-label-secondary);\n}\n.fh-checkbox input {\n  margin: 0;\n  accent-color: var(--dsw-alias-brand-primary);\n}\n.fh-chips {\n  display: flex;\n  flex-wrap: wrap;\n  align-items: center;\n  gap: 6px;\n}\n.fh-chips button {\n  display: block;\n  max-width: 100%;\n  overflow: hidden;\n  text-overflow: ellipsis;\n  white-space: nowrap;\n  box-shadow: inset 0 0 0 1px var(--dsw-alias-border-l2);\n}\n";

// src/web/ui/ui.css
var ui_default = "/* Sizes follow dsh's Settings pages, and every colour is one of its tokens. */\n\n.fh-stack {\n  display: flex;\n  flex-direction: column;\n  gap: 12px;\n  min-width: 0;\n  font-size: 14px;\n  line-height: 22px;\n  color: var(--dsw-alias-label-primary);\n}\n.fh-stack :where(p, h2, h3, dl, dd, ul, pre) {\n  margin: 0;\n}\n.fh-tight {\n  gap: 8px;\n}\n.fh-row,\n.fh-actions {\n  display: flex;\n  align-items: center;\n  gap: 8px;\n}\n.fh-actions {\n  justify-content: flex-end;\n  margin-top: 8px;\n}\n.fh-actions,\n.fh-wrap {\n  flex-wrap: wrap;\n}\n.fh-grow {\n  flex: 1;\n  min-width: 0;\n}\n.fh-stack :is(a, button, summary):focus-visible,\n.fh-badge:focus-visible {\n  outline: 2px solid var(--dsw-alias-state-business-primary);\n  outline-offset: 1px;\n}\n\n.fh-title {\n  font-size: 16px;\n  line-height: 24px;\n  font-weight: 500;\n}\n.fh-intro,\n.fh-hint {\n  color: var(--dsw-alias-label-tertiary);\n  overflow-wrap: anywhere;\n}\n.fh-hint,\n.fh-label,\n.fh-problem,\n.fh-quote {\n  font-size: 12px;\n  line-height: 18px;\n  overflow-wrap: anywhere;\n}\n.fh-problem {\n  max-height: 160px;\n  overflow-y: auto;\n  white-space: pre-line;\n  color: var(--dsw-alias-state-error-primary);\n}\n.fh-problem strong {\n  display: block;\n  font-weight: 500;\n}\n.fh-problem:has(strong) span {\n  color: var(--dsw-alias-label-secondary);\n}\n.fh-quote {\n  padding: 12px 14px;\n  border-radius: 12px;\n  white-space: pre-wrap;\n  background: var(--dsw-alias-markdown-code-block);\n}\n.fh-quote,\np.fh-code,\n:is(.fh-problem, .fh-findings, .fh-banner) code,\n.fh-stack .fh-code input {\n  font-family: var(--ds-font-family-code);\n}\n.fh-stack .fh-code input {\n  font-size: 13px;\n}\n.fh-stack .fh-danger {\n  color: var(--dsw-alias-state-error-primary);\n}\n.fh-idle-dot {\n  flex: none;\n  width: 6px;\n  height: 6px;\n  margin: 2px;\n  border-radius: 50%;\n  background: var(--dsw-alias-label-caption);\n}\n\n.fh-dialog[role='dialog'] {\n  max-height: calc(100vh - 72px);\n  overflow-y: auto;\n}\n.fh-dialog h2 {\n  overflow-wrap: anywhere;\n}\n.fh-dialog-medium[role='dialog'] {\n  width: min(540px, 100%);\n}\n.fh-dialog-large[role='dialog'] {\n  width: min(680px, 100%);\n}\n/* Modal leaves room above its body for a description, which we do not use. */\n.fh-dialog-body {\n  margin-top: -14px;\n}\n\n.fh-sidebar-link {\n  box-sizing: border-box;\n  display: flex;\n  flex: 1;\n  align-items: center;\n  gap: 8px;\n  height: 42px;\n  margin: 4px -2px -4px;\n  padding: 0 8px;\n  border-radius: 12px;\n  font-size: 14px;\n  white-space: nowrap;\n  text-decoration: none;\n  color: var(--dsw-alias-label-primary);\n}\n.fh-sidebar-link:hover {\n  background: var(--dsw-alias-interactive-bg-hover);\n}\n.fh-sidebar-link[data-wide='false'] {\n  justify-content: center;\n  width: 36px;\n  height: 36px;\n  margin: 0;\n  border-radius: 50%;\n}\n";

// src/web/client.tsx
var inject = ["slots", "locale", "sessions", "workspaces"];
function apply(shell) {
  shell.effect(() => registerText(shell.locale), "farhand: text");
  shell.effect(addStyles, "farhand: styles");
  shell.effect(followHub, "farhand: live state");
  shell.effect(() => previewRemoteFiles(shell), "farhand: file clicks");
  const fill = (name, options, view) => shell.slots.inject(
    name,
    () => shell.slots.register({ name, locale: NAMESPACE, ...options }, view)
  );
  fill(
    "settings.section",
    { id: "machines", order: 30, label: () => t("machines.title") },
    MachinesPage
  );
  fill("sidebar.footer.action", { id: "farhand-fleet" }, SidebarFleetLink);
  fill("shell.overlay", { id: "farhand-questions" }, Questions);
  fill("shell.overlay", { id: "farhand-file" }, FilePreview);
  fill("conversation.session.header.actions", { id: "farhand-machine", order: -10 }, MachineBadge);
  fill("conversation.input.dock", { id: "farhand-link", order: -10 }, LinkBanner);
  const picker = {
    priority: -1,
    inject: () => ({ workspaces: shell.get("uiWorkspace") ?? shell.workspaces })
  };
  fill("workspace.picker.directoryFlow", picker, AddWorkspace);
  fill("sidebar.workspaces.directoryFlow", picker, AddWorkspace);
  fill("conversation.hero.workspace.directoryFlow", picker, AddWorkspace);
}
function addStyles() {
  const style = document.createElement("style");
  style.textContent = ui_default + fields_default + machines_default + picker_default + session_default;
  document.head.append(style);
  return () => style.remove();
}
return module.exports;
} });
