// Generated from src/ by "npm run bundle". Do not edit.
"use strict";
(() => {
  // src/dsh/panel/page/dom.ts
  function find(selector) {
    return document.querySelector(selector);
  }
  function element(tag, className, ...children) {
    const made = document.createElement(tag);
    if (className) made.className = className;
    made.append(...children.filter((child) => child !== false && child !== void 0));
    return made;
  }
  function button(label, className, onClick) {
    const made = element("button", className, label);
    made.addEventListener("click", onClick);
    return made;
  }
  function setText(target, text) {
    if (target.textContent !== text) target.textContent = text;
  }
  var rowsByList = /* @__PURE__ */ new WeakMap();
  function showList(list, items, keyOf, build, update) {
    const before = rowsByList.get(list);
    const rows = /* @__PURE__ */ new Map();
    for (const item of items) {
      const row = before?.get(keyOf(item)) ?? build(item);
      update?.(row, item);
      rows.set(keyOf(item), row);
    }
    for (const [key, row] of before ?? []) if (!rows.has(key)) row.remove();
    let next = list.firstElementChild;
    for (const row of rows.values()) {
      if (row === next) next = row.nextElementSibling;
      else list.insertBefore(row, next);
    }
    rowsByList.set(list, rows);
  }

  // src/dsh/panel/page/hub-text-zh.ts
  var HUB_SENTENCES = {
    "A pairing code has ten letters and digits, such as 3F9A1-C07BE.": "配对码由十位字母和数字组成，例如 3F9A1-C07BE。",
    "No request has that code. If you typed it right, the waiting request is a stranger’s: deny it.": "没有与此配对码对应的请求。如果输入无误，那么等待中的请求来自陌生人，请拒绝它。",
    "No machine is waiting for approval.": "没有等待批准的机器。",
    "That request is not waiting any more ({}).": "该请求已不再等待批准（{}）。",
    "Invitation {} is not open any more ({}).": "邀请 {} 已失效（{}）。",
    "There is already a machine named {}.": "已有名为 {} 的机器。",
    "{} cannot name a machine: use up to 64 letters, digits, dots, dashes and underscores, starting with a letter or digit.": "{} 不能用作机器名称：最多 64 个字母、数字、点、连字符或下划线，并以字母或数字开头。",
    "No enrolled machine is named {}. See: farhand list": "没有名为 {} 的已加入机器。",
    '{} cannot name a relay. Use up to 40 letters, digits, ".", "_" and "-".': "{} 不能用作中继名称：最多 40 个英文字母、数字、点、连字符或下划线。",
    "That server is already relay {}.": "该服务器已是中继 {}。",
    "Give this relay a name of its own with --name.": "请为此中继另取一个名称。",
    "{} still uses relay {}. Revoke its machines first.": "{} 仍在使用中继 {}，请先吊销其上的机器。",
    "Relay set-up on {} failed: {}": "在 {} 上设置中继失败：{}",
    'Run "farhand relay" in a terminal, where ssh and sudo can ask.': "请在终端运行 farhand relay，以便回答 ssh 和 sudo 的提问。",
    "Relay {} will not start after a reboot.": "服务器重启后，中继 {} 不会自动启动。",
    "The join port of relay {} cannot be reached.": "无法访问中继 {} 的加入端口。",
    "Open TCP ports {} and {} in its firewall and your provider's.": "请在服务器和云服务商的防火墙中放行 TCP 端口 {} 和 {}。",
    "Relay {} failed: {}": "连接中继 {} 失败：{}",
    'If you reinstalled it, run "farhand relay add" again.': "如果重装过该服务器，请重新运行 farhand relay add。",
    "Open the address that dsh web printed, then try again.": "请先打开 dsh web 输出的地址，然后重试。"
  };
  function inChinese(message) {
    return Object.entries(HUB_SENTENCES).reduce((text, [english2, chinese2]) => {
      const pattern = english2.replace(/[.()]/g, "\\$&").replaceAll("{}", '("[^"]*"|\\S+)');
      return text.replace(
        new RegExp(pattern),
        (_sentence, ...values) => chinese2.replaceAll("{}", () => values.shift() ?? "")
      );
    }, message);
  }

  // src/dsh/panel/page/text-zh.ts
  var chinese = {
    title: "机群",
    tagline: "主动连入的机器，位于 NAT 之后也能使用。",
    back: "返回 dsh",
    otherLanguage: "English",
    switchTheme: "浅色 / 深色",
    unreachable: "dsh web 没有响应，当前内容可能已过时。",
    step1: "设置中继",
    step1Detail: "任意装有 OpenSSH 的 Linux 服务器，它无法读取你的会话。",
    step2: "邀请机器",
    step2Detail: "在机器上运行一行命令，无需 root。",
    step3: "批准加入",
    step3Detail: "输入机器上显示的配对码。",
    requests: "等待批准",
    code: "配对码",
    codeHint: "请输入机器屏幕上的配对码。上面的名称只是它自己的声明。",
    optionalName: "名称（可选）",
    approve: "批准",
    approvedNews: "已批准 {}。在 dsh 中添加工作区时即可选择它。",
    deny: "拒绝",
    inviteTitle: "邀请机器",
    validFor: "有效期",
    tenMinutes: "10 分钟",
    oneHour: "1 小时",
    oneDay: "1 天",
    oneWeek: "7 天",
    preApprove: "预先批准（用于 cloud-init）",
    preApproved: "无需批准，请妥善保密",
    invite: "创建邀请",
    invitation: "邀请 {}",
    expiresIn: "剩余时间",
    withdraw: "撤回",
    runLine: "以要使用的用户身份，在机器（Linux 或 macOS）上运行。仅可使用一次，且不会再次显示。",
    windows: "Windows（PowerShell）",
    shortLine: "短地址（需信任你的域名服务器）",
    copy: "复制",
    copied: "已复制",
    machines: "机器",
    machineCount: "{} / {} 在线",
    filter: "筛选",
    name: "名称",
    status: "状态",
    latency: "延迟",
    system: "系统",
    lastSeen: "最后在线",
    relay: "中继",
    online: "在线",
    offline: "离线",
    checking: "检测中",
    duplicate: "两台电脑在使用同一身份，请在副本上运行 leave。",
    never: "从未",
    justNow: "刚刚",
    revoke: "吊销",
    revokeQuestion: "吊销 {}？",
    revokeConsequence: "它的隧道和所有会话会立即中断。之后需要重新邀请才能加入。",
    revokedNews: "已吊销 {}。",
    revoking: "已在本机吊销 {}，将持续重试，直到此中继切断其隧道。",
    include: "让 ssh、scp、rsync 和编辑器也能连接这些机器（在 ~/.ssh/config 中添加一行）",
    relays: "中继",
    relayLoad: "机器数：{}",
    noBoot: "服务器重启后，它不会自动启动。",
    addRelay: "添加中继",
    relayHint: "Farhand 会用你的 ssh 密钥登录（root 或 sudo），另行启动一个 sshd，不改动服务器原有的 sshd。请在防火墙中放行 TCP 端口 2222 和 8443。",
    relayTerminal: "如果登录需要密码，或要使用其他端口，请在终端运行：",
    destination: "SSH 目标",
    setUp: "设置中继",
    relayNews: "中继 {} 已就绪。",
    remove: "移除",
    removeQuestion: "移除中继 {}？",
    removeConsequence: "将从服务器上删除它的 sshd、账户和文件。",
    cancel: "取消",
    audit: "审计日志",
    "relay-added": "已设置中继",
    "relay-removed": "已移除中继",
    invited: "已创建邀请",
    "invited-pre-approved": "已创建预先批准的邀请",
    cancelled: "已撤回邀请",
    requested: "请求加入",
    "reuse-refused": "有人再次尝试已用过的邀请",
    "wrong-code": "输入了错误的配对码",
    approved: "已批准",
    denied: "已拒绝",
    joined: "已加入",
    revoked: "已吊销",
    "revoke-confirmed": "中继已切断隧道"
  };

  // src/dsh/panel/page/text-en.ts
  var english = {
    title: "Fleet",
    tagline: "Machines that dial in, even from behind NAT.",
    back: "Back to dsh",
    otherLanguage: "中文",
    switchTheme: "Light or dark",
    unreachable: "dsh web does not answer. What you see may be out of date.",
    step1: "Set up a relay",
    step1Detail: "Any Linux server with OpenSSH. It cannot read your sessions.",
    step2: "Invite a machine",
    step2Detail: "Run one line on it. No root needed.",
    step3: "Approve it",
    step3Detail: "Type the code that it shows.",
    requests: "Waiting for approval",
    code: "Pairing code",
    codeHint: "Type the code from the machine’s own screen. The names above are only what it claims.",
    optionalName: "Name (optional)",
    approve: "Approve",
    approvedNews: "{} is approved. Choose it in dsh when you add a workspace.",
    deny: "Deny",
    inviteTitle: "Invite a machine",
    validFor: "Valid for",
    tenMinutes: "10 minutes",
    oneHour: "1 hour",
    oneDay: "1 day",
    oneWeek: "7 days",
    preApprove: "Pre-approve (for cloud-init)",
    preApproved: "Needs no approval: keep it secret",
    invite: "Create invitation",
    invitation: "Invitation {}",
    expiresIn: "Expires in",
    withdraw: "Withdraw",
    runLine: "Run this on the machine (Linux or macOS), as the user to work as. It works once, and is not shown again.",
    windows: "Windows (PowerShell)",
    shortLine: "Short address (trusts your domain’s server)",
    copy: "Copy",
    copied: "Copied",
    machines: "Machines",
    machineCount: "{} of {} online",
    filter: "Filter",
    name: "Name",
    status: "Status",
    latency: "Latency",
    system: "System",
    lastSeen: "Last seen",
    relay: "Relay",
    online: "Online",
    offline: "Offline",
    checking: "Checking",
    duplicate: "Two computers use this identity. Run “leave” on the copy.",
    never: "Never",
    justNow: "Just now",
    revoke: "Revoke",
    revokeQuestion: "Revoke {}?",
    revokeConsequence: "Its tunnel and every session on it end at once. To come back, it must be invited again.",
    revokedNews: "{} is revoked.",
    revoking: "{} is revoked here. Retrying until this relay cuts its tunnel.",
    include: "Let plain ssh, scp, rsync and editors reach these machines (adds one line to ~/.ssh/config)",
    relays: "Relays",
    relayLoad: "Machines: {}",
    noBoot: "It will not start after a reboot.",
    addRelay: "Add a relay",
    relayHint: "Farhand logs in with your ssh key, as root or with sudo, and starts a second sshd. The server’s own is not touched. Open TCP ports 2222 and 8443 in its firewall.",
    relayTerminal: "If the login asks for a password, or for other ports, use a terminal:",
    destination: "SSH destination",
    setUp: "Set up relay",
    relayNews: "Relay {} is ready.",
    remove: "Remove",
    removeQuestion: "Remove relay {}?",
    removeConsequence: "Its sshd, accounts and files are deleted from the server.",
    cancel: "Cancel",
    audit: "Audit log",
    "relay-added": "Relay set up",
    "relay-removed": "Relay removed",
    invited: "Invitation made",
    "invited-pre-approved": "Pre-approved invitation made",
    cancelled: "Invitation withdrawn",
    requested: "Asked to join",
    "reuse-refused": "Spent invitation tried again",
    "wrong-code": "Wrong code typed",
    approved: "Approved",
    denied: "Denied",
    joined: "Joined",
    revoked: "Revoked",
    "revoke-confirmed": "Relay cut the tunnel"
  };

  // src/dsh/panel/page/text.ts
  var asked = new URLSearchParams(location.search).get("lang") ?? navigator.language;
  var language = asked.startsWith("zh") ? "zh" : "en";
  function t(key, ...values) {
    const template = (language === "zh" ? chinese : english)[key];
    return template.replaceAll("{}", () => String(values.shift()));
  }
  function fromHub(message) {
    return language === "zh" ? inChinese(message) : message;
  }

  // src/dsh/panel/page/hub.ts
  var CHANGED = "fleet-changed";
  async function call(name, fields = {}) {
    const response = await fetch(`/fleet/api/${name}`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(fields)
    }).catch(() => void 0);
    if (!response) throw new Error(t("unreachable"));
    const value = await response.json();
    if (!response.ok) throw new Error(fromHub(value.error));
    return value;
  }
  function announce(text, tone = "good") {
    const news = find("#news");
    news.className = `banner ${tone}`;
    news.textContent = text;
    if (tone === "bad" || !find("#invites").contains(document.activeElement)) news.focus();
  }
  async function act(work) {
    await work().catch((error) => announce(error.message, "bad"));
    document.dispatchEvent(new Event(CHANGED));
  }
  function onSubmit(selector, work) {
    const form = find(selector);
    const complaint = find(`${selector} .error`);
    async function submit() {
      form.ariaBusy = "true";
      for (const outdated of [complaint, find("#news")]) setText(outdated, "");
      try {
        await work(Object.fromEntries(new FormData(form)));
        form.reset();
      } catch (error) {
        setText(complaint, error.message);
      }
      form.ariaBusy = "false";
      document.dispatchEvent(new Event(CHANGED));
    }
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (form.ariaBusy !== "true") void submit();
    });
  }
  function confirmThen(words, work) {
    const dialog = find("dialog");
    setText(find("#question"), words.question);
    setText(find("#consequence"), words.consequence);
    setText(find("#confirm"), words.action);
    find("#cancel").onclick = () => dialog.close();
    find("#confirm").onclick = () => {
      dialog.close();
      void act(work);
    };
    dialog.showModal();
  }

  // src/dsh/panel/page/joining.ts
  var COPIED_MS = 2e3;
  var linesById = /* @__PURE__ */ new Map();
  var justMade;
  function startJoining() {
    onSubmit("#invite-form", async (fields) => {
      const made = await call("invite", { ...fields, preApproved: "preApproved" in fields });
      linesById.set(made.id, made.lines);
      justMade = made.id;
    });
    onSubmit("#approve-form", async (fields) => {
      announce(t("approvedNews", (await call("approve", fields)).name));
    });
  }
  function showJoining({ relays, invites, requests, now }) {
    find("#invites").hidden = relays.length === 0;
    find("#requests").hidden = requests.length === 0;
    const keyOf = ({ id }) => `${id} ${linesById.has(id)}`;
    const countDown = (row, { expiresAt }) => setText(row.querySelector("time") ?? row, clock(expiresAt - now));
    showList(find("#invite-list"), invites.toReversed(), keyOf, inviteRow, countDown);
    showList(find("#request-list"), requests, keyOf, requestRow, countDown);
    if (invites.some(({ id }) => id === justMade)) {
      find("#invite-list .line button").focus();
      justMade = void 0;
    }
  }
  function inviteRow(invite) {
    const lines = linesById.get(invite.id);
    const fold = (title, line) => element("details", "", element("summary", "", title), copyable(line));
    return element(
      "li",
      "",
      element(
        "div",
        "row",
        element("strong", "", invite.name ?? t("invitation", invite.id)),
        countdown(),
        invite.preApproved && element("span", "bad", t("preApproved")),
        button(t("withdraw"), "", () => act(() => call("deny", { id: invite.id })))
      ),
      lines && element("p", "hint", t("runLine")),
      lines && copyable(lines.posix),
      lines?.short && fold(t("shortLine"), lines.short),
      lines && fold(t("windows"), lines.windows)
    );
  }
  function requestRow({ id, request }) {
    const row = element(
      "div",
      "row",
      element("strong", "", `${request?.user}@${request?.hostname}`),
      element("span", "", request?.os),
      countdown(),
      button(t("deny"), "danger", () => act(() => call("deny", { id })))
    );
    return element("li", "", row);
  }
  function copyable(line) {
    const copy = button(t("copy"), "", async () => {
      await navigator.clipboard.writeText(line);
      setText(copy, t("copied"));
      setTimeout(() => setText(copy, t("copy")), COPIED_MS);
    });
    return element("div", "line", element("code", "", line), copy);
  }
  function countdown() {
    const time = element("time", "");
    time.ariaLive = "off";
    return element("span", "hint", `${t("expiresIn")} `, time);
  }
  function clock(ms) {
    const seconds = Math.max(0, Math.floor(ms / 1e3));
    const parts = [seconds / 3600, seconds / 60 % 60, seconds % 60].map(Math.floor);
    const padded = parts.map((part) => String(part).padStart(2, "0"));
    return padded.slice(parts[0] === 0 ? 1 : 0).join(":");
  }

  // src/dsh/panel/page/machines.ts
  var FILTER_FROM = 10;
  var UNITS = [
    ["day", 864e5],
    ["hour", 36e5],
    ["minute", 6e4]
  ];
  var relativeTime = new Intl.RelativeTimeFormat(language);
  var filter = find("#filter input");
  var include = find("#include");
  var shown;
  function startMachines() {
    filter.addEventListener("input", () => shown && showMachines(shown));
    include.addEventListener("change", () => {
      void act(() => call("include", { included: include.checked }));
    });
  }
  function showMachines(state) {
    const { machines, included, now } = shown = state;
    const online = machines.filter((machine) => machine.online).length;
    find("#machines").hidden = machines.length === 0;
    find("#filter").hidden = machines.length < FILTER_FROM && filter.value === "";
    setText(find("#machine-count"), t("machineCount", online, machines.length));
    include.checked = included;
    const wanted = filter.value.trim().toLowerCase();
    const matching = machines.filter(
      ({ name, user, hostname, os, relay }) => `${name} ${user}@${hostname} ${os} ${relay}`.toLowerCase().includes(wanted)
    );
    const keyOf = ({ id, name, duplicate }) => `${id} ${name} ${duplicate}`;
    showList(find("#machine-list"), matching, keyOf, machineRow, (row, machine) => {
      const [, status, latency, , seen] = row.children;
      if (!status || !latency || !seen) return;
      showStatus(status, machine.online);
      const { roundTripMs, lastSeen } = machine;
      setText(latency, roundTripMs === void 0 ? "–" : `${Math.max(1, Math.round(roundTripMs))} ms`);
      setText(seen, lastSeen === void 0 ? t("never") : ago(now - lastSeen));
    });
  }
  function showStatus(target, online) {
    target.className = `status ${online ? "good" : online === false ? "bad" : "hint"}`;
    setText(target, t(online ? "online" : online === false ? "offline" : "checking"));
  }
  function machineRow({ name, user, hostname, os, relay, duplicate }) {
    const revoke = button(t("revoke"), "danger", () => {
      const question = t("revokeQuestion", name);
      confirmThen(
        { question, consequence: t("revokeConsequence"), action: t("revoke") },
        async () => {
          await call("revoke", { name });
          announce(t("revokedNews", name));
        }
      );
    });
    revoke.ariaLabel = `${t("revoke")} ${name}`;
    return element(
      "tr",
      "",
      element(
        "td",
        "",
        element("strong", "", name),
        element("div", "hint", `${user}@${hostname}`),
        duplicate && element("div", "bad", t("duplicate"))
      ),
      element("td", ""),
      element("td", "number"),
      element("td", "", os),
      element("td", "number"),
      element("td", "", relay),
      element("td", "", revoke)
    );
  }
  function ago(ms) {
    const [unit, size = 1] = UNITS.find(([, unitMs]) => ms >= unitMs) ?? [];
    return unit ? relativeTime.format(-Math.floor(ms / size), unit) : t("justNow");
  }

  // src/dsh/panel/page/relays.ts
  var adder = find("#relay-adder");
  function startRelays() {
    onSubmit("#relay-form", async (fields) => {
      const { relay, warnings } = await call("addRelay", fields);
      if (warnings.length > 0) announce(fromHub(warnings.join(" ")), "bad");
      else announce(t("relayNews", relay.name));
    });
  }
  function showRelays({ relays }) {
    const list = find("#relay-list");
    if (relays.length === 0) adder.open = true;
    else if (relays.length > list.childElementCount) adder.open = false;
    showList(list, relays, (relay) => JSON.stringify(relay), relayRow);
  }
  function relayRow(relay) {
    const { name, address, port, machines, problem } = relay;
    const status = element("span", "");
    showStatus(status, relay.online);
    const remove = () => {
      const question = t("removeQuestion", name);
      const words = { question, consequence: t("removeConsequence"), action: t("remove") };
      confirmThen(words, () => call("removeRelay", { name }));
    };
    return element(
      "li",
      "",
      element(
        "div",
        "row",
        element("strong", "", name),
        element("code", "hint", `${address}:${port}`),
        status,
        element("span", "hint", t("relayLoad", machines)),
        machines === 0 && button(t("remove"), "danger", remove)
      ),
      problem && element("p", "bad", fromHub(problem)),
      relay.boot === "none" && element("p", "bad", t("noBoot")),
      ...relay.revoking.map((machine) => element("p", "bad", t("revoking", machine)))
    );
  }

  // src/dsh/panel/page/main.ts
  var POLL_MS = 1e3;
  var nextPoll;
  var latestPoll = 0;
  function translate() {
    document.documentElement.lang = language === "zh" ? "zh-CN" : "en";
    for (const target of document.querySelectorAll("[data-text]")) {
      target.textContent = t(target.dataset["text"]);
    }
  }
  function applyAppearance() {
    const query = new URLSearchParams(location.search);
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const theme = query.get("theme") ?? system;
    document.documentElement.dataset["theme"] = theme;
    find("#theme").onclick = () => {
      history.replaceState(null, "", queryWith("theme", theme === "dark" ? "light" : "dark"));
      applyAppearance();
    };
    find("#language").href = queryWith("lang", language === "zh" ? "en" : "zh");
  }
  function queryWith(name, value) {
    const query = new URLSearchParams(location.search);
    query.set(name, value);
    return `?${query.toString()}`;
  }
  function showGuide({ relays, machines, requests }) {
    const guide = find("#guide");
    const current = relays.length === 0 ? 0 : requests.length === 0 ? 1 : 2;
    guide.hidden = machines.length > 0;
    for (const [index, step] of [...guide.children].entries()) {
      step.classList.toggle("done", index < current);
      step.ariaCurrent = index === current ? "step" : null;
    }
  }
  function showAudit({ audit }) {
    const row = ({ at, event, subject }) => element(
      "tr",
      "",
      element("td", "hint number", new Date(at).toLocaleString(language)),
      element("td", "", t(event)),
      element("td", "", subject)
    );
    find("#audit").hidden = audit.length === 0;
    showList(find("#audit-list"), audit, (entry) => JSON.stringify(entry), row);
  }
  async function poll() {
    clearTimeout(nextPoll);
    const number = ++latestPoll;
    const state = await call("overview").catch((error) => error);
    if (number !== latestPoll) return;
    if (!document.hidden) nextPoll = setTimeout(() => void poll(), POLL_MS);
    setText(find("#trouble"), state instanceof Error ? state.message : "");
    if (state instanceof Error) return;
    find("main").hidden = false;
    document.title = `${state.requests.length > 0 ? `(${state.requests.length}) ` : ""}${t("title")}`;
    for (const show of [showGuide, showJoining, showMachines, showRelays, showAudit]) show(state);
  }
  translate();
  applyAppearance();
  startJoining();
  startMachines();
  startRelays();
  for (const event of [CHANGED, "visibilitychange"]) {
    document.addEventListener(event, () => void poll());
  }
  void poll();
})();
