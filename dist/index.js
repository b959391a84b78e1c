// Generated from src/ by "npm run bundle". Do not edit.
import {
  CodedError,
  HUB_SERVICE,
  Hub,
  MachineError,
  PLAIN_NAME,
  PLAIN_NAME_RULE,
  Queue,
  Rows,
  SshError,
  StateFile,
  anchorSegments,
  cannotRunSsh,
  checkShape,
  checkTarget,
  configuredEnter,
  destination,
  dshHome,
  errorOf,
  expandHome,
  failStartUp,
  farhandHome,
  faultOf,
  hostFileName,
  isRecord,
  joinWords,
  lastLine,
  nameFromLogin,
  parseEnvironment,
  parseGivenSettings,
  parseMachineName,
  parseMachineSettings,
  parseSshCommandLine,
  parseSshWords,
  pathOn,
  pause,
  placeOf,
  printLine,
  printable,
  readAtMost,
  readGreeting,
  removePath,
  resolveSshConfig,
  rulesOf,
  settingsOf,
  settlesWithin,
  shellQuote,
  shouldAskAboutSandbox,
  splitAddress,
  splitLogin,
  splitWords,
  staysBehind,
  terminalAsker,
  typedDestination,
  unlessAborted,
  whyNoSandbox,
  withLock,
  withPlace,
  writePrivateFile
} from "./shared.js";

// src/machines/registry.ts
import { EventEmitter } from "node:events";
import { unwatchFile, watchFile } from "node:fs";
import { isDeepStrictEqual } from "node:util";

// src/machines/identity.ts
import { createHash, randomBytes } from "node:crypto";
var ID_BYTES = 6;
function isMachineId(value) {
  return typeof value === "string" && /^[0-9a-f]{12}$/.test(value);
}
function randomMachineId() {
  return randomBytes(ID_BYTES).toString("hex");
}
function derivedMachineId({ login, enter = [] }, config) {
  const digest = createHash("sha256").update(JSON.stringify([...config.place(login), ...enter]));
  return digest.digest().subarray(0, ID_BYTES).toString("hex");
}

// src/machines/saved.ts
import { join } from "node:path";
function machinesFile(home) {
  return new StateFile(join(home, "machines.json"), {
    version: 1,
    empty: () => ({ machines: [] }),
    shape: {
      machines: [
        {
          id: isMachineId,
          name: parseMachineName,
          source: /^(saved|fleet)$/,
          settings: parseMachineSettings,
          "moved?": "boolean"
        }
      ],
      "defaultId?": "string",
      "removedIds?": [isMachineId]
    }
  });
}
function toMachine({ id, name: name2, source, settings }) {
  return { id, name: name2, source, ...parseMachineSettings(settings) };
}

// src/machines/unsaved.ts
async function unsavedMachine(name2, settings, source) {
  const target = { ...parseMachineSettings(settings), name: name2 };
  const config = await resolveSshConfig(target);
  target.enter = parseGivenSettings(settings).enter ?? configuredEnter(config);
  return { ...target, id: derivedMachineId(target, config), source };
}
async function recalledMachine(id, name2, namesake) {
  const own = namesake && settingsOf(namesake);
  for (const settings of [{ login: name2 }, { login: name2, enter: [] }, { ...own, enter: [] }]) {
    const machine = await unsavedMachine(name2, settings, "ad-hoc").catch(() => void 0);
    if (machine?.id === id) return machine;
  }
  return void 0;
}

// src/machines/registry.ts
var FLEET_PREFIX = "fleet-";
var Machines = class extends EventEmitter {
  home;
  #file;
  #unsaved = /* @__PURE__ */ new Map();
  /** Bare logins that only past sessions use. They are found by id, and never listed. */
  #recalled = /* @__PURE__ */ new Map();
  /** By id, settings that this process's configuration lays over a machine's own. */
  #overrides = /* @__PURE__ */ new Map();
  #listing;
  constructor(home = farhandHome()) {
    super();
    this.home = home;
    this.#file = machinesFile(home);
  }
  list() {
    const saved = this.#file.read();
    if (this.#listing?.of !== saved) {
      const all = [...saved.machines.map(toMachine), ...this.#unsaved.values()];
      const machines = all.map((machine) => ({ ...machine, ...this.#overrides.get(machine.id) }));
      this.#listing = { of: saved, machines };
    }
    return this.#listing.machines;
  }
  /** By name, in any letter case. */
  find(name2) {
    return this.list().find((machine) => sameName(machine.name, name2));
  }
  byId(id) {
    return this.list().find((machine) => machine.id === id) ?? this.#recalled.get(id);
  }
  get recalled() {
    return [...this.#recalled.values()].filter((machine) => this.byId(machine.id) === machine);
  }
  /** By name or id, or an error that lists the names. */
  get(nameOrId) {
    const machine = this.byId(nameOrId) ?? this.find(nameOrId);
    if (machine) return machine;
    const names2 = this.list().map(({ name: name2 }) => name2);
    const known = names2.join(", ");
    const next = known ? `use ${known}` : "add one with `farhand add`";
    const message = `There is no machine named ${JSON.stringify(nameOrId)}: ${next}.`;
    throw new MachineError("no-machine", message, { values: { name: nameOrId, known } });
  }
  /** As `get`, for a machine that is to be changed. */
  getSaved(nameOrId) {
    const machine = this.get(nameOrId);
    const { name: name2, source } = machine;
    if (source === "saved" || source === "fleet") return machine;
    const message = `${name2} comes from dsh's configuration: change it there.`;
    throw new MachineError("configured-machine", message, { values: { machine: name2 } });
  }
  /** The one that the user chose, else the only one. */
  get default() {
    const all = this.list();
    return this.byId(this.#file.read().defaultId ?? "") ?? (all.length === 1 ? all[0] : void 0);
  }
  /**
   * The machine of that name, else the ssh login, which is then listed for as long as this process
   * runs. `settings` hold for as long, too.
   */
  async resolve(loginOrName, settings = {}) {
    const { login: _login, ...given } = parseGivenSettings(settings);
    let machine = this.find(loginOrName);
    if (machine === void 0) {
      machine = await unsavedMachine(loginOrName.trim(), { ...given, login: loginOrName }, "ad-hoc");
      if (!this.#unsaved.has(machine.id)) this.#unsaved.set(machine.id, machine);
    } else if (given.enter && !isDeepStrictEqual(given.enter, machine.enter)) {
      machine = await unsavedMachine(machine.name, { ...settingsOf(machine), ...given }, "ad-hoc");
      this.#recalled.set(machine.id, machine);
    }
    const { id } = machine;
    this.#overrides.set(id, { ...this.#overrides.get(id), ...given });
    this.#changed();
    return this.get(id);
  }
  /** Finds a bare login that another process used, provided that it still leads to the same place. */
  async recall(id, login) {
    if (this.byId(id)) return;
    const machine = await recalledMachine(id, login, this.find(login));
    if (machine === void 0) return;
    this.#recalled.set(id, machine);
    this.#changed();
  }
  /** Lists a machine from the plugin's config, for as long as this process runs. */
  async declare(rawName, settings) {
    const target = await unsavedMachine(parseMachineName(rawName), settings, "config");
    const { id } = target;
    const twin = this.#unsaved.get(id);
    if (twin?.source === "config" && !sameName(twin.name, target.name)) {
      const message = `${target.name} and ${twin.name} are the same login: keep one.`;
      throw new MachineError("same-login", message, {
        values: { machine: target.name, other: twin.name }
      });
    }
    this.#assertFree(target.name, id);
    this.#unsaved.set(id, target);
    this.#changed();
    return this.get(id);
  }
  async add(rawName, settings, { source = "saved", id = randomMachineId() } = {}) {
    const row = {
      id,
      name: nameFor(source, rawName),
      source,
      settings: parseGivenSettings(settings)
    };
    const machine = toMachine(row);
    await this.#save((saved) => {
      if (!isMachineId(id) || this.byId(id)) throw new Error(`Cannot use ${id} as a machine id.`);
      this.#assertFree(row.name, id);
      if (this.default?.source !== "ad-hoc") saved.defaultId = this.default?.id ?? saved.defaultId;
      saved.machines.push(row);
    });
    return machine;
  }
  /** The name as `add` would save it, or `rename` given an `id`. It throws what they would. */
  checkName(rawName, id = "") {
    const name2 = nameFor(this.byId(id)?.source === "fleet" ? "fleet" : "saved", rawName);
    this.#assertFree(name2, id);
    return name2;
  }
  /** Changes the settings given. `null` puts one back to its default. */
  update(nameOrId, changes) {
    return this.#changeRow(nameOrId, (row) => {
      const given = Object.entries(changes).filter(([, value]) => value !== void 0);
      const before = parseGivenSettings(row.settings);
      row.settings = parseGivenSettings({ ...before, ...Object.fromEntries(given) });
      const wayOf = ({ login, sshArgs = [] }) => [login, ...sshArgs].join("\0");
      if (wayOf(row.settings) !== wayOf(before)) row.moved = true;
    });
  }
  hasMoved(id) {
    return this.#file.read().machines.some((row) => row.id === id && row.moved);
  }
  rename(nameOrId, newName) {
    return this.#changeRow(nameOrId, (row) => {
      row.name = this.checkName(newName, row.id);
    });
  }
  /** Forgets any saved machine. One of Fleet's keeps its access until Fleet revokes it. */
  remove(nameOrId) {
    return this.#changeRow(nameOrId, (row, saved) => {
      saved.machines.splice(saved.machines.indexOf(row), 1);
      if (saved.defaultId === row.id) saved.defaultId = void 0;
      if (row.source === "saved") saved.removedIds = [...saved.removedIds ?? [], row.id];
    });
  }
  /** Cleans up, once, after each machine that any process has removed. */
  async sweepRemoved(cleanUp) {
    const { removedIds = [] } = this.#file.read();
    if (removedIds.length === 0) return;
    await Promise.all(removedIds.map(cleanUp));
    await this.#file.update((saved) => {
      saved.removedIds = saved.removedIds?.filter((id) => !removedIds.includes(id));
    });
  }
  setDefault(nameOrId) {
    return this.#save((saved) => {
      saved.defaultId = this.get(nameOrId).id;
    });
  }
  /** Makes `change` fire for other processes' changes too. Returns the way to stop. */
  watch() {
    const listener = () => this.#changed();
    watchFile(this.#file.path, { persistent: false, interval: 500 }, listener);
    return () => unwatchFile(this.#file.path, listener);
  }
  #changeRow(nameOrId, change2) {
    return this.#save((saved) => {
      const { id } = this.getSaved(nameOrId);
      const row = saved.machines.find((candidate) => candidate.id === id);
      change2(row, saved);
      return toMachine(row);
    });
  }
  async #save(change2) {
    const result = await this.#file.update(change2);
    this.#changed();
    return result;
  }
  #changed() {
    this.#listing = void 0;
    this.emit("change");
  }
  #assertFree(name2, id) {
    const holder = this.find(name2);
    if (!holder || holder.id === id || holder.source === "ad-hoc") return;
    throw new MachineError(
      "name-taken",
      `There is already a machine named ${holder.name}: choose another name.`,
      { values: { name: holder.name } }
    );
  }
};
function nameFor(source, rawName) {
  const name2 = parseMachineName(rawName);
  const prefixed = name2.toLowerCase().startsWith(FLEET_PREFIX);
  if (source === "fleet") {
    const label2 = prefixed ? name2.slice(FLEET_PREFIX.length) : name2;
    return parseMachineName(FLEET_PREFIX + label2);
  }
  if (!prefixed) return name2;
  throw new MachineError(
    "reserved-name",
    `Names that start with ${FLEET_PREFIX} are for Fleet: choose another.`,
    {
      values: { name: name2 }
    }
  );
}
function sameName(a, b) {
  return a.trim().normalize().toLowerCase() === b.trim().normalize().toLowerCase();
}

// src/world/worlds.ts
import { EventEmitter as EventEmitter3 } from "node:events";
import { isDeepStrictEqual as isDeepStrictEqual3 } from "node:util";

// src/link/link.ts
import { randomBytes as randomBytes4 } from "node:crypto";
import { EventEmitter as EventEmitter2, once as once2 } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

// src/ssh/arguments.ts
var OVERRIDES = {
  RemoteCommand: "none",
  RequestTTY: "no",
  SessionType: "default",
  StdinNull: "no",
  ForkAfterAuthentication: "no",
  PermitLocalCommand: "no",
  ClearAllForwardings: "yes",
  ForwardX11: "no",
  Tunnel: "no",
  EscapeChar: "none",
  // The link has its own heartbeat. These keep NAT entries alive without giving up on a stall.
  ServerAliveInterval: "15",
  ServerAliveCountMax: "40",
  // The level at which ssh says that it has logged in.
  LogLevel: "VERBOSE"
};
function loginOptions(target, config) {
  const known = Object.entries(OVERRIDES).filter(([key]) => config.options.has(key.toLowerCase()));
  return asOptions({
    ...Object.fromEntries(known),
    ...!config.canAsk && { BatchMode: "yes" },
    StrictHostKeyChecking: hostKeyChecking(target, config)
  });
}
function masterOptions(socket) {
  return asOptions({ ControlMaster: "yes", ControlPath: socket, ControlPersist: "no" });
}
function standaloneOptions(target, config) {
  if (!config.options.has("controlpath")) return [];
  const ridesUsersMaster = !target.multiplex && process.platform !== "win32";
  return asOptions(ridesUsersMaster ? { ControlMaster: "no" } : { ControlPath: "none" });
}
function overMasterArguments(socket, config, extra) {
  const options = asOptions({
    ControlPath: socket,
    // Refused a session, ssh would quietly log in afresh. This makes that fail.
    ProxyCommand: "false",
    ForwardAgent: config.options.get("forwardagent") === "no" ? "no" : "yes",
    EscapeChar: "none"
  });
  return ["-F", "/dev/null", ...options, ...extra, "farhand"];
}
function asOptions(options) {
  return Object.entries(options).flatMap(([key, value]) => ["-o", `${key}=${value}`]);
}
function hostKeyChecking({ hostKeyPolicy }, config) {
  if (hostKeyPolicy !== "ask") return hostKeyPolicy === "strict" ? "yes" : "accept-new";
  const configured = config.options.get("stricthostkeychecking") ?? "ask";
  return configured === "false" ? "accept-new" : configured;
}

// src/ssh/interview.ts
var WANTS = {
  password: ["a password", "install a key there with `ssh-copy-id`"],
  passphrase: ["a key's passphrase", "load the key with `ssh-add`"],
  code: ["a one-time code", "set `multiplex: false` to share a ControlMaster that you have opened"],
  sudo: ["a password for sudo", "allow that command with NOPASSWD in sudoers"],
  "sign-in": ["a sign-in", "sign in with ssh first"]
};
function promptKind(prompt) {
  if (/^(The authenticity of host|Warning: the \S+ host key for)/.test(prompt)) return "host-key";
  if (/^Enter (passphrase|PIN) for /.test(prompt)) return "passphrase";
  if (/^[^(].*@\S+'s password: $/.test(prompt)) return "password";
  const words2 = prompt.replace(/^\([^)]+\) /, "");
  const once15 = /one.?time|otp|token|code|\boath\b|动态|验证码/i.test(words2);
  return !once15 && /password|密码/i.test(words2) ? "password" : "code";
}
var Interview = class _Interview {
  /** By prompt, what a later ssh of this connection may say again without asking. */
  answers = /* @__PURE__ */ new Map();
  usedOneTimeCode = false;
  /** By prompt, its latest asking. */
  #asked = /* @__PURE__ */ new Map();
  #lastAnswered;
  /** Why a key was passed over, in case no other gets in. */
  #lockedKey;
  #target;
  #place;
  #person;
  #known;
  constructor(target, place, person, known = /* @__PURE__ */ new Map()) {
    this.#target = target;
    this.#place = place;
    this.#person = person;
    this.#known = known;
  }
  get hasPerson() {
    return this.#person !== void 0;
  }
  /** For a further ssh, which is given this one's answers once, and otherwise troubles nobody. */
  replay() {
    return new _Interview(this.#target, this.#place, void 0, this.answers);
  }
  /** The same, for an ssh that takes this one's place, and so may ask for what is missing. */
  repeat() {
    return new _Interview(this.#target, this.#place, this.#person, this.answers);
  }
  /** Settles when the person gives up. */
  async showSignIn(prompt, withdrawn) {
    await this.#ask(
      { kind: "sign-in", prompt, attempt: 1, verdict: Promise.resolve("unknown") },
      withdrawn
    );
  }
  /** Throws when the login has to stop: ssh would take a refusal for an empty password and try it. */
  async answer(rawPrompt, signal, { kind = promptKind(rawPrompt), preamble }) {
    const { hostKeyPolicy } = this.#target;
    if (rawPrompt.startsWith("Accept updated hostkeys?")) return "no";
    if (kind === "host-key" && hostKeyPolicy === "strict") throw hostKeyUnknown(this.#target);
    if (kind === "host-key" && hostKeyPolicy === "accept-new" && rawPrompt.startsWith("The"))
      return "yes";
    const prompt = printable(rawPrompt);
    const before = this.#asked.get(prompt);
    before?.judge("refused");
    const attempt = (before?.attempt ?? 0) + 1;
    const { promise: verdict2, resolve: judge } = Promise.withResolvers();
    const asked = { kind, attempt, judge };
    this.#asked.set(prompt, asked);
    const shown2 = kind === "code" && preamble ? `${preamble}
${prompt}` : prompt;
    const known = attempt === 1 ? this.#known.get(prompt) : void 0;
    const answer3 = known ?? await this.#ask({ kind, prompt: shown2, attempt, verdict: verdict2 }, signal);
    if (kind === "host-key") {
      if (!acceptsHostKey(prompt, answer3)) throw hostKeyUnknown(this.#target);
      this.answers.set(prompt, "yes");
      return "yes";
    }
    if (answer3 === void 0) {
      judge("unknown");
      const error = attempt > 1 ? this.#wrongAnswer(kind) : this.unanswered(kind);
      if (kind !== "passphrase") throw error;
      this.#lockedKey = error;
      return void 0;
    }
    this.#lastAnswered = asked;
    if (kind === "code") this.usedOneTimeCode = true;
    else this.answers.set(prompt, answer3);
    return answer3;
  }
  /** All the answers so far were right. */
  passed() {
    this.#judgeAll("accepted");
    this.#lastAnswered = void 0;
  }
  /** Returns the real cause of `error`, where the questions tell more than ssh does. */
  failed(error) {
    const last = this.#lastAnswered;
    const refused = error instanceof SshError && error.code === "refused-login";
    const wrong = refused && last !== void 0 && mayBeWrong(last, String(error.values["detail"]));
    if (wrong) last.judge("refused");
    const gotPast = error instanceof SshError && error.code === "container-stopped";
    this.#judgeAll(gotPast ? "accepted" : "unknown");
    if (wrong) return this.#wrongAnswer(last.kind);
    return refused && this.#lockedKey || error;
  }
  #ask(question2, signal) {
    const { id: machineId, name: machine, enter = [] } = this.#target;
    const place = question2.kind === "sudo" ? [...this.#place, ...enter] : this.#place;
    return this.#person?.({ machineId, machine, place, ...question2 }, signal);
  }
  #judgeAll(verdict2) {
    for (const { judge } of this.#asked.values()) judge(verdict2);
  }
  #wrongAnswer(asked) {
    const { name: machine } = this.#target;
    const message = `${machine} asked for ${WANTS[asked][0]} and did not accept the answer: check it and the user name, and connect again.`;
    return new SshError("wrong-answer", message, { values: { machine, asked } });
  }
  unanswered(asked) {
    const { name: machine } = this.#target;
    const [what, otherwise] = WANTS[asked];
    const message = `${machine} needs ${what} and nobody gave one: connect from a terminal or dsh web to answer, or ${otherwise}.`;
    return new SshError("needs-person", message, { values: { machine, asked } });
  }
};
function mayBeWrong({ kind, attempt }, refusal2) {
  if (attempt >= 3 || kind === "sudo") return true;
  return kind !== "passphrase" && /\(.*(password|keyboard-interactive).*\)|Too many/.test(refusal2);
}
function hostKeyUnknown(target) {
  const { name: machine, hostKeyPolicy } = target;
  const login = typedDestination(target);
  const otherwise = hostKeyPolicy === "ask" ? ", or set `hostKeyPolicy: accept-new`" : "";
  return new SshError(
    "host-key-unknown",
    `The host key of ${machine} is not trusted yet: run \`ssh ${login}\` once and check its fingerprint${otherwise}.`,
    { values: { machine, login } }
  );
}
function acceptsHostKey(prompt, answer3 = "") {
  const typed = answer3.trim();
  return /^y(es)?$/i.test(typed) || typed === /SHA256:[\w+/]+/.exec(prompt)?.[0];
}

// src/ssh/diagnosis.ts
var CHANGED_HOST_KEY = /REMOTE HOST IDENTIFICATION HAS CHANGED|REVOKED HOST KEY|POSSIBLE DNS SPOOFING/;
var LOGGED_IN = /^Authenticated to /m;
var REFUSED = /^.*(Permission denied \(|Too many authentication failures|Authentication failed|account has expired).*/m;
var NETWORK_FAULT = /^.*(connect to host|connect failed|open failed|Network is unreachable|timed out).*/m;
function diagnoseLogin(target, failure2) {
  if (LOGGED_IN.test(failure2.log)) return diagnoseStartUp(target, failure2);
  const { name: name2, connectTimeoutSeconds: seconds } = target;
  const login = typedDestination(target);
  const said = `${failure2.log}
${failure2.output}`;
  const quote3 = (pattern) => lastLine(pattern.exec(said)?.[0] ?? "");
  const error = (code, message2, values) => new SshError(code, message2, { values: { machine: name2, login, ...values } });
  if (CHANGED_HOST_KEY.test(said)) return hostKeyChanged(target, said);
  if (said.includes("Host key verification failed")) return hostKeyUnknown(target);
  if (REFUSED.test(said)) {
    const detail2 = quote3(/^.*(Permissions \d+ for|no such identity).*/m) || quote3(REFUSED);
    const message2 = `${name2} refused the login (${detail2}): check the user name and key with \`ssh -v ${login}\`.`;
    return error("refused-login", message2, { detail: detail2 });
  }
  if (said.includes("Could not resolve hostname")) {
    const detail2 = quote3(/Could not resolve hostname.*/);
    const message2 = `Cannot find the host of ${name2} (${detail2}): check the spelling, ~/.ssh/config and your network.`;
    return error("unknown-host", message2, { detail: detail2 });
  }
  const misconfigured = quote3(/^.*(Unable to negotiate|exec: .*not found|command not found).*/m);
  if (misconfigured) {
    const message2 = `ssh cannot connect to ${name2} as configured (${misconfigured}): fix that until \`ssh ${login}\` works.`;
    return error("bad-config", message2, { detail: misconfigured });
  }
  if (failure2.timedOut) {
    const message2 = `${name2} did not answer within ${seconds} s: check that it is up and reachable, or raise \`connectTimeoutSeconds\` for a slow proxy.`;
    return error("no-answer", message2, { seconds });
  }
  if (failure2.exitCode !== null && failure2.exitCode !== 255) return diagnoseStartUp(target, failure2);
  const detail = quote3(NETWORK_FAULT) || lastLine(said) || "the connection closed";
  const message = `Cannot reach ${name2} (${detail}): check that it is up and that \`ssh ${login}\` works.`;
  return error("unreachable", message, { detail });
}
function diagnoseStartUp(target, failure2) {
  const { name: name2, connectTimeoutSeconds: seconds } = target;
  const { output: output2, log, timedOut, exitCode: status2 } = failure2;
  const detail = lastLine(output2);
  const values = { machine: name2, detail };
  if (/Session open refused|open failed/.test(log)) {
    const message2 = `${name2} allows no further session: raise MaxSessions in its sshd_config.`;
    return new SshError("no-channel", message2, { values });
  }
  if (output2.includes("Your password has expired")) {
    const login = typedDestination(target);
    const message2 = `The password on ${name2} has expired: run \`ssh ${login}\` in a terminal to choose a new one.`;
    return new SshError("password-expired", message2, { values: { machine: name2, login } });
  }
  const words2 = detail && ` (it printed "${detail}")`;
  if (timedOut) {
    const message2 = `Logged in to ${name2}, but its shell ran nothing within ${seconds} s${words2}: a start-up file such as ~/.bashrc probably waits for input or starts another shell, so limit that to interactive shells.`;
    const retryable = detail === "";
    return new SshError("shell-hangs", message2, { values: { ...values, seconds }, retryable });
  }
  if (status2 === null || status2 === 255) {
    const message2 = `The connection to ${name2} dropped just after the login${words2}: try again.`;
    return new SshError("dropped-after-login", message2, { values });
  }
  const message = `Logged in to ${name2}, but its shell exited with status ${status2} instead of running our command${words2}: check the account's shell, its start-up files such as ~/.bashrc, and any ForceCommand.`;
  return new SshError("shell-exited", message, { values: { ...values, status: status2 } });
}
function blameOldSsh(target, config, cause) {
  if (!(cause instanceof SshError)) return cause;
  const [{ name: machine }, { version, options }] = [target, config];
  const waited = cause.code === "no-answer" && options.has("proxyjump");
  if (!waited && cause.code !== "refused-login") return cause;
  const fault = waited ? `The way to ${machine} did not answer` : `${machine} refused the login`;
  const message = `${fault}, and ${version} cannot ask you about a password, a passphrase or a host key: update OpenSSH to 8.6 or later, or see that \`ssh ${typedDestination(target)}\` asks nothing.`;
  return new SshError("old-ssh", message, { cause, values: { machine, version } });
}
function hostKeyChanged({ name: name2 }, said) {
  const entry = lastLine(/Offending .*key.* in (.*)/.exec(said)?.[1] ?? "known_hosts");
  return new SshError(
    "host-key-changed",
    `The host key of ${name2} has changed, which a reinstall or an impostor would cause: check the new key with its owner, and only then delete the old one (${entry}).`,
    { values: { machine: name2, entry } }
  );
}

// src/ssh/entrance.ts
import { randomBytes as randomBytes2 } from "node:crypto";

// src/packaged.ts
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
function packagedPath(path) {
  return fileURLToPath(import.meta.resolve(`#package/${path}`));
}
function packagedText(path) {
  return readFileSync(packagedPath(path), "utf8");
}
var scripts = /* @__PURE__ */ new Map();
function packagedScript(path) {
  const script5 = scripts.get(path) ?? packagedText(path).replaceAll(/^ *((#|\/\/).*\n|\n)?/gm, "");
  scripts.set(path, script5);
  return script5;
}

// src/ssh/entrance.ts
var CONTAINER_STOPPED = /^.*(is (not running|paused|restarting)|no such container|state improper|pods? .*not found|container not found|completed pod|no instance found).*/im;
var ALLOCATION_ENDED = /^.*(invalid job id|job .*has expired|already completing).*/im;
var REPORT = /farhand-(login|entered|place|no-script)\b(.*)\n/g;
var Entrance = class {
  /** What to start in place of the channel's own command. */
  start;
  #inner;
  #target;
  /** Only the sudo that we started knows it, so no container can ask for the host's password. */
  #sudoMark = randomBytes2(8).toString("hex");
  /** By stage, the network that it reported. */
  #reached = /* @__PURE__ */ new Map();
  #sudoPrompts = 0;
  constructor(target, inner) {
    this.#target = target;
    this.#inner = inner;
    const leave = `leave ${this.#withSudoPrompt(target.enter ?? []).map(remoteWord).join(" ")}`;
    const input = `
{ [ "$1" = enter ] && eval "$(printf %b ${shellQuote(program(leave))})"; }
`;
    this.start = { ...inner, command: "/bin/sh -s enter", input, tty: false };
  }
  get leftLogin() {
    return this.#reached.has("login");
  }
  get sharesNetwork() {
    return this.#reached.get("login") === this.#reached.get("place");
  }
  /** Goes on as far as `output`, the latest that the channel has printed, allows. */
  follow(output2, doorman) {
    for (const [, stage = "", network = ""] of output2.matchAll(REPORT)) {
      if (this.#reached.has(stage)) continue;
      this.#reached.set(stage, network);
      if (stage !== "entered") continue;
      const { tty, command, input } = this.#inner;
      const arrive2 = `${tty ? "arrive_on_terminal" : "arrive"} ${shellQuote(command)}`;
      doorman.send(Buffer.concat([Buffer.from(`${program(arrive2)}
`), Buffer.from(input)]));
    }
    const prompts = [...output2.matchAll(this.#sudoPrompt())];
    if (prompts.length <= this.#sudoPrompts || this.#reached.has("entered")) return;
    this.#sudoPrompts = prompts.length;
    void doorman.askSudoPassword(`[sudo] password for ${prompts.at(-1)?.[1]}: `).then((password) => password !== void 0 && doorman.send(`${password}
`));
  }
  /** `undefined` unless the fault lies between the login and the place. */
  diagnose({ output: output2, timedOut, exitCode }) {
    const { name: machine, enter = [], connectTimeoutSeconds } = this.#target;
    if (this.#reached.has("no-script")) {
      const message2 = `A terminal on ${machine} needs the program \`script\` there: install util-linux.`;
      return new SshError("no-terminal", message2, { values: { machine } });
    }
    if (enter.length === 0 || !this.leftLogin || this.#reached.has("entered")) return void 0;
    const said = output2.replaceAll(REPORT, "").replaceAll(this.#sudoPrompt(), "");
    const [stopped, ended] = [CONTAINER_STOPPED.exec(said), ALLOCATION_ENDED.exec(said)];
    const detail = lastLine((stopped ?? ended)?.[0] ?? said);
    const command = joinWords(enter);
    const options = { values: { machine, command, detail } };
    const words2 = detail && ` (${detail})`;
    if (stopped) {
      const message2 = `The container of ${machine} is not running${words2}: start it again.`;
      return new SshError("container-stopped", message2, options);
    }
    if (ended) {
      const message2 = `The allocation of ${machine} has ended${words2}: get a new one, and put its number in the machine's \`enter\`.`;
      return new SshError("allocation-ended", message2, options);
    }
    if (this.#sudoPrompts > 0 && new RegExp(`^sudo\\W+${this.#sudoPrompts} `).test(detail)) {
      return new SshError("refused-login", `sudo on ${machine} refused the password.`, options);
    }
    if (!timedOut && detail === "" && (exitCode === null || exitCode === 255)) return void 0;
    const fault = timedOut ? `led nowhere within ${connectTimeoutSeconds} s` : "failed";
    const message = `Logged in to the host of ${machine}, but \`${command}\` ${fault}${words2}: check that \`${command} sh\` works there with no terminal.`;
    const retryable = timedOut && detail === "";
    return new SshError(timedOut ? "enter-hangs" : "enter-failed", message, {
      ...options,
      retryable
    });
  }
  /** With no terminal, sudo has to be told to read a password from its input. */
  #withSudoPrompt(enter) {
    const sudo = enter.findIndex((word4) => /(^|\/)sudo$/.test(word4));
    return sudo < 0 ? enter : enter.toSpliced(sudo + 1, 0, "-S", "-p", `<${this.#sudoMark} %p>`);
  }
  #sudoPrompt() {
    return new RegExp(`<${this.#sudoMark} ([^>]*)>`, "g");
  }
};
function remoteWord(word4) {
  return word4.startsWith("~/") ? `~/${shellQuote(word4.slice(2))}` : shellQuote(word4);
}
function program(call) {
  return `${packagedScript("src/ssh/enter.sh")}
${call}`.replaceAll("\\", "\\\\").replaceAll("\n", "\\n");
}

// src/ssh/launcher.ts
import { readFile, rm as rm2 } from "node:fs/promises";
import { join as join4 } from "node:path";

// src/ssh/askpass-server.ts
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";
import { join as join2 } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
var AskpassServer = class {
  #address;
  #handlers = /* @__PURE__ */ new Map();
  #server = createServer((socket) => this.#serve(socket)).unref();
  constructor(folder) {
    this.#address = process.platform === "win32" ? String.raw`\\.\pipe\farhand-${randomUUID()}` : join2(folder, "askpass");
  }
  async listen() {
    await once(this.#server.listen(this.#address), "listening");
  }
  /** The environment that sends an ssh's prompts to `handler`, until `signal` aborts. */
  route(handler, signal, platform = process.platform) {
    const token = randomUUID();
    this.#handlers.set(token, handler);
    signal.addEventListener("abort", () => this.#handlers.delete(token));
    return {
      ...launcher(platform),
      SSH_ASKPASS_REQUIRE: "force",
      // In dsh's desktop app, this program is Electron, which would open a second window.
      ...process.versions["electron"] && { ELECTRON_RUN_AS_NODE: "1" },
      FARHAND_ASKPASS_SOCKET: this.#address,
      FARHAND_ASKPASS_TOKEN: token
    };
  }
  close() {
    this.#server.close();
  }
  #serve(socket) {
    const lines = createInterface(socket.on("error", () => {
    })).on("error", () => {
    });
    lines.once("line", (line) => {
      this.#answer(line).then(
        (answer3) => socket.end(answer3 === void 0 ? "" : `${answer3}
`),
        () => socket.destroy()
      );
    });
  }
  async #answer(line) {
    const { token, prompt } = JSON.parse(line);
    return this.#handlers.get(token)?.(prompt);
  }
};
function launcher(platform) {
  const client = packagedPath("src/ssh/askpass-client.mjs");
  if (platform === "win32") {
    return {
      SSH_ASKPASS: process.execPath,
      NODE_OPTIONS: `--import=${pathToFileURL(client).href}?preloaded`,
      DISPLAY: void 0
    };
  }
  return {
    SSH_ASKPASS: packagedPath("src/ssh/askpass.sh"),
    FARHAND_ASKPASS_NODE: process.execPath,
    FARHAND_ASKPASS_CLIENT: client,
    // Before 8.4, ssh uses an askpass program only when it believes in a display.
    DISPLAY: process.env["DISPLAY"] || "none"
  };
}

// src/ssh/attempt.ts
var SIGN_IN_LOOK_MS = 1500;
var SIGN_IN_PATIENCE_MS = 10 * 6e4;
var Attempt = class {
  timedOut = false;
  failure;
  onGiveUp = () => {
  };
  #interview;
  #over = new AbortController();
  #timer;
  #asking = false;
  /** What a login has printed, if it holds a link. */
  #signInText = async () => "";
  #lastSignInText = "";
  #signIn;
  constructor(interview, timeoutMs) {
    this.#interview = interview;
    this.#timer = setTimeout(() => {
      if (this.#asking || this.#signIn) return;
      this.timedOut = true;
      this.onGiveUp();
    }, timeoutMs);
  }
  get over() {
    return this.#over.signal;
  }
  async ask(prompt, kind) {
    this.#asking = true;
    try {
      const preamble = this.#lastSignInText = await this.#signInText();
      this.#withdrawSignIn();
      return await this.#interview.answer(prompt, this.over, { kind, preamble });
    } catch (error) {
      this.fail(error);
      return void 0;
    } finally {
      this.#asking = false;
      this.#restartDeadline();
    }
  }
  /** Shows a person what a login that does not go on has said, if it sends them to a web page. */
  watchForSignIn(saidBeforeLogin) {
    this.#signInText = async () => {
      const said = printable(await saidBeforeLogin()).trim();
      return /https?:\/\/\S/.test(said) ? said.replace(/\.{2,}$/, "") : "";
    };
    const looking = setInterval(() => void this.#lookForSignIn(), SIGN_IN_LOOK_MS);
    this.over.addEventListener("abort", () => clearInterval(looking));
  }
  fail(reason) {
    if (this.over.aborted) return;
    this.failure ??= { reason };
    this.onGiveUp();
  }
  end() {
    clearTimeout(this.#timer);
    this.#over.abort();
  }
  async #lookForSignIn() {
    const text = await this.#signInText();
    if (this.#asking || this.over.aborted || text === this.#lastSignInText) return;
    this.#lastSignInText = text;
    this.#withdrawSignIn();
    if (text === "" || !this.#interview.hasPerson) return;
    this.#signIn = new AbortController();
    const withdrawn = AbortSignal.any([this.#signIn.signal, this.over]);
    const giveUp = () => {
      if (!withdrawn.aborted) this.fail(this.#interview.unanswered("sign-in"));
    };
    const patience = setTimeout(giveUp, SIGN_IN_PATIENCE_MS);
    withdrawn.addEventListener("abort", () => clearTimeout(patience));
    await this.#interview.showSignIn(text, withdrawn).then(giveUp, giveUp);
  }
  #withdrawSignIn() {
    if (!this.#signIn) return;
    this.#signIn.abort();
    this.#signIn = void 0;
    this.#restartDeadline();
  }
  #restartDeadline() {
    if (!this.over.aborted) this.#timer.refresh();
  }
};

// src/ssh/channel.ts
import { PassThrough } from "node:stream";

// src/ssh/scratch.ts
import { spawn } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join as join3 } from "node:path";
var WINDOWS = process.platform === "win32";
var MAX_BASE_LENGTH = 63;
var Scratch = class {
  folder = mkdtempSync(join3(socketBase(tmpdir()), "farhand-"));
  #running = /* @__PURE__ */ new Map();
  #reaper = WINDOWS ? void 0 : startReaper(this.folder);
  spawnSsh(args, env) {
    const child = spawn("ssh", args, { env, detached: !WINDOWS, windowsHide: true });
    const exit = exited(child).then(() => {
      this.kill(child);
      this.#running.delete(child);
      this.#tellReaper();
    });
    this.#running.set(child, exit);
    this.#tellReaper();
    return child;
  }
  kill(child) {
    if (child.pid === void 0 || !this.#running.has(child)) return;
    try {
      if (WINDOWS) child.kill();
      else process.kill(-child.pid, "SIGKILL");
    } catch {
    }
  }
  async dispose() {
    for (const child of this.#running.keys()) this.kill(child);
    await Promise.all(this.#running.values());
    await rm(this.folder, { recursive: true, force: true, maxRetries: 3 });
    this.#reaper?.child.ref();
    this.#reaper?.child.stdin?.end();
    await this.#reaper?.exit;
  }
  #tellReaper() {
    const groups = [...this.#running.keys()].map((child) => child.pid ?? "");
    this.#reaper?.child.stdin?.write(`${groups.join(" ")}
`);
  }
};
function socketBase(temp) {
  return WINDOWS || temp.length <= MAX_BASE_LENGTH && /^\/[\w./-]*$/.test(temp) ? temp : "/tmp";
}
function exited(child) {
  return new Promise((resolve4) => {
    child.once("exit", () => resolve4()).on("error", () => resolve4());
  });
}
function startReaper(folder) {
  const child = spawn("/bin/sh", [packagedPath("src/ssh/reaper.sh"), folder], {
    cwd: "/",
    detached: true,
    stdio: ["pipe", "ignore", "ignore"]
  });
  child.stdin.on("error", () => {
  });
  child.unref();
  return { child, exit: exited(child) };
}

// src/ssh/channel.ts
var TAIL_BYTES = 4096;
var STDERR_DRAIN_MS = 100;
var SshChannel = class {
  stdin;
  stdout = new PassThrough();
  stderr = new PassThrough({ highWaterMark: 64 * 1024 });
  closed;
  /** True once the marker has come, false if ssh ended without it. */
  ready;
  exited;
  #child;
  #kill;
  #onNoise;
  #tail = Buffer.alloc(0);
  constructor(child, start, { kill, isMaster, onNoise }) {
    this.#child = child;
    this.#kill = kill;
    this.#onNoise = onNoise;
    this.exited = exited(child);
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream.on("error", () => {
    });
    this.stdin = child.stdin;
    this.stdin.write(start.input);
    const stdoutEnded = new Promise((resolve4) => child.stdout.once("close", resolve4));
    void stdoutEnded.then(() => this.stdout.end());
    const ended = Promise.all([stdoutEnded, this.#relayStderr()]).then(() => {
    });
    this.closed = isMaster ? stdoutEnded : ended;
    this.ready = Promise.race([this.#skipTo(Buffer.from(start.marker)), ended.then(() => false)]);
  }
  /** The end of what was printed, the channel's own stdout aside. */
  get output() {
    return this.#tail.toString();
  }
  get exitCode() {
    return this.#child.exitCode;
  }
  close() {
    this.#kill();
    for (const stream of this.#child.stdio) stream?.destroy();
  }
  #skipTo(marker) {
    const source = this.#child.stdout;
    let carried = Buffer.alloc(0);
    return new Promise((resolve4) => {
      const scan2 = (chunk) => {
        const seen = Buffer.concat([carried, chunk]);
        const at2 = seen.indexOf(marker);
        if (at2 < 0) {
          carried = seen.subarray(-marker.length);
          this.#remember(chunk);
          return;
        }
        source.off("data", scan2);
        this.#remember(seen.subarray(carried.length, at2));
        this.#onNoise = void 0;
        this.stdout.write(seen.subarray(at2 + marker.length));
        source.pipe(this.stdout, { end: false });
        resolve4(true);
      };
      source.on("data", scan2);
    });
  }
  async #relayStderr() {
    const source = this.#child.stderr;
    let running2 = true;
    source.on("data", (chunk) => {
      this.#remember(chunk);
      const unread = this.stderr.readableFlowing === null;
      if (this.stderr.destroyed || unread && this.stderr.writableNeedDrain) return;
      if (!this.stderr.write(chunk) && !unread && running2) source.pause();
    });
    this.stderr.on("drain", () => source.resume()).on("close", () => source.resume());
    const closed = new Promise((resolve4) => source.once("close", resolve4));
    await this.exited;
    running2 = false;
    source.resume();
    const timer = setTimeout(() => setImmediate(() => source.destroy()), STDERR_DRAIN_MS);
    await closed;
    clearTimeout(timer);
    this.stderr.end();
  }
  #remember(chunk) {
    this.#tail = Buffer.concat([this.#tail, chunk.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
    this.#onNoise?.();
  }
};

// src/ssh/launcher.ts
var Launcher = class {
  #target;
  #scratch = new Scratch();
  #askpass = new AskpassServer(this.#scratch.folder);
  #channels = /* @__PURE__ */ new Set();
  #launches = 0;
  #disposal;
  constructor(target) {
    this.#target = target;
  }
  listen() {
    return this.#askpass.listen();
  }
  /** A path in the connection's private folder. */
  path(name2) {
    return join4(this.#scratch.folder, name2);
  }
  async launch(launch) {
    try {
      const launched = await this.#launch(launch);
      launch.interview.passed();
      return launched;
    } catch (error) {
      throw launch.interview.failed(error);
    }
  }
  dispose() {
    for (const channel of this.#channels) channel.close();
    this.#askpass.close();
    return this.#disposal ??= this.#scratch.dispose();
  }
  assertOpen() {
    if (!this.#disposal) return;
    const { name: machine } = this.#target;
    const message = `The connection to ${machine} has closed: try again.`;
    throw new SshError("connection-closed", message, { values: { machine } });
  }
  async #launch(launch) {
    const { start, entrance, interview } = launch;
    start.signal?.throwIfAborted();
    this.assertOpen();
    const attempt = new Attempt(interview, this.#target.connectTimeoutSeconds * 1e3);
    const abandon = () => attempt.fail(start.signal?.reason);
    start.signal?.addEventListener("abort", abandon, { signal: attempt.over });
    const logFile = this.path(`log-${this.#launches++}`);
    const channel = this.#spawn(launch, attempt, logFile);
    const readLog2 = () => readFile(logFile, "utf8").catch(() => "");
    const logsIn = launch.role !== "over-master";
    if (logsIn) {
      attempt.watchForSignIn(async () => {
        const log2 = await readLog2();
        const links = log2.match(/^.*https?:\/\/.*$/gm) ?? [];
        return LOGGED_IN.test(log2) || entrance?.leftLogin ? "" : [channel.output, ...links].join("\n");
      });
    }
    const ready = await channel.ready;
    const { output: output2 } = channel;
    if (ready && CHANGED_HOST_KEY.test(output2)) attempt.fail(hostKeyChanged(this.#target, output2));
    attempt.end();
    const started = ready && !attempt.failure && !attempt.timedOut;
    const log = started ? "" : await readLog2();
    void channel.exited.then(() => channel.closed).then(() => this.#forget(channel, logFile));
    if (started) return { channel, logFile };
    if (attempt.failure) throw attempt.failure.reason;
    this.assertOpen();
    if (LOGGED_IN.test(log) && !entrance?.leftLogin) interview.passed();
    const failure2 = { log, output: output2, timedOut: attempt.timedOut, exitCode: channel.exitCode };
    const diagnose = logsIn && !entrance?.leftLogin ? diagnoseLogin : diagnoseStartUp;
    throw entrance?.diagnose(failure2) ?? diagnose(this.#target, failure2);
  }
  #spawn(launch, attempt, logFile) {
    const { entrance, interview, role } = launch;
    const start = entrance?.start ?? launch.start;
    const args = start.command ? ["-E", logFile, start.tty ? "-tt" : "-T", ...launch.args, start.command] : launch.args;
    const child = this.#scratch.spawnSsh(args, {
      ...launch.environment,
      // ssh sends TERM along with a request for a terminal, whatever SendEnv says.
      TERM: "xterm-256color",
      ...this.#askpass.route((prompt) => attempt.ask(prompt), attempt.over)
    });
    child.on("error", (error) => attempt.fail(cannotRunSsh(this.#target.name, error)));
    let loggedIn = false;
    const channel = new SshChannel(child, start, {
      kill: () => this.#scratch.kill(child),
      isMaster: role === "master",
      onNoise() {
        entrance?.follow(channel.output, {
          send: (input) => channel.stdin.write(input),
          askSudoPassword: (prompt) => attempt.ask(prompt, "sudo")
        });
        if (loggedIn || !entrance?.leftLogin) return;
        loggedIn = true;
        interview.passed();
      }
    });
    this.#channels.add(channel);
    attempt.onGiveUp = () => channel.close();
    return channel;
  }
  #forget(channel, logFile) {
    this.#channels.delete(channel);
    rm2(logFile, { force: true }).catch(() => {
    });
  }
};

// src/ssh/send-env.ts
import { writeFileSync } from "node:fs";
import { isDeepStrictEqual as isDeepStrictEqual2 } from "node:util";
var LOCALE = /^(LANG|LC_\w+|COLORTERM|NO_COLOR)$/;
var SSH_NEEDS = /^(PATH|HOME|SSH_AUTH_SOCK|SystemRoot|ProgramData)$/i;
async function withholdEnvironment(target, config, file) {
  const patterns = config.all("sendenv").map(patternOf);
  const sent2 = Object.keys(process.env).filter((name2) => patterns.some((one) => one.test(name2)));
  if (!sent2.every((name2) => LOCALE.test(name2))) {
    const options = () => {
      writeFileSync(file, includingConfig(target.sshArgs));
      return ["-F", file];
    };
    const sshArgs = [...target.sshArgs, ...options()];
    const same = (other) => isDeepStrictEqual2(
      other.lines,
      config.lines.filter(([keyword]) => keyword !== "sendenv")
    );
    if (await resolveSshConfig({ ...target, sshArgs }).then(same, () => false)) {
      return { environment: process.env, options };
    }
  }
  const hidden = sent2.filter((name2) => !SSH_NEEDS.test(name2)).map((name2) => [name2, void 0]);
  return { environment: { ...process.env, ...Object.fromEntries(hidden) }, options: () => [] };
}
function includingConfig(sshArgs) {
  const chosen = sshArgs.findLast((_, at2) => sshArgs[at2 - 1] === "-F");
  const files = chosen === void 0 ? ["~/.ssh/config", "/etc/ssh/ssh_config"] : [chosen];
  return `${files.map((file) => `Include ${JSON.stringify(file)}
`).join("")}SendEnv -*
`;
}
function patternOf(pattern) {
  const source = pattern.replaceAll(/[^\w*?]/g, "\\$&").replaceAll("?", ".").replaceAll("*", ".*");
  return new RegExp(`^${source}$`);
}

// src/ssh/connection.ts
var GARBLED_STATUSES = [2, 126, 127];
var takePlainWords = /* @__PURE__ */ new Set();
var SshConnection = class _SshConnection {
  target;
  config;
  /** False if `enter` leads to a place with a network of its own, which forwards do not reach. */
  sharesNetwork = true;
  #launcher;
  #furtherLogins = new Queue();
  /** The master's socket, when there is a master. */
  #socket;
  #interview;
  #withholding;
  #first;
  #furtherLoginRefused = false;
  constructor(target, config, asker2) {
    this.target = target;
    this.config = config;
    this.#launcher = new Launcher(target);
    this.#interview = new Interview(target, config.place(target.login), asker2);
    const multiplex = target.multiplex && process.platform !== "win32";
    this.#socket = multiplex ? this.#launcher.path("master") : void 0;
  }
  /**
   * Logs in. The first channel runs in the ssh that is also the ControlMaster, so it costs no
   * further round trip and works under `MaxSessions 1`.
   */
  static async dial(target, start, asker2) {
    const config = await resolveSshConfig(target, start.signal);
    const connection = new _SshConnection(target, config, asker2);
    try {
      await connection.#logIn(start);
      return connection;
    } catch (error) {
      await connection.close();
      throw config.canAsk ? error : blameOldSsh(target, config, error);
    }
  }
  get first() {
    return this.#first.channel;
  }
  get master() {
    const [socket, { logFile }] = [this.#socket, this.#first];
    return socket === void 0 ? void 0 : { socket, logFile };
  }
  /** Another channel: over the master, else by a login that needs no person, else `no-channel`. */
  async open(start) {
    if (this.#socket) {
      const args = overMasterArguments(this.#socket, this.config, []);
      const { environment } = this.#withholding;
      try {
        const { channel } = await this.#reachPlace(start, (entrance) => {
          const interview = this.#interview.replay();
          return this.#launcher.launch({
            role: "over-master",
            args,
            environment,
            start,
            entrance,
            interview
          });
        });
        return channel;
      } catch (error) {
        if (!(error instanceof SshError) || error.code !== "no-channel") throw error;
      }
    }
    return (await this.#reachPlace(start, (entrance) => this.logInAgain([], start, entrance))).channel;
  }
  /** One at a time, so that a refusal is met once and sshd's MaxStartups never. */
  logInAgain(options, start, entrance) {
    return this.#furtherLogins.run(async () => {
      this.#launcher.assertOpen();
      if (this.#interview.usedOneTimeCode || this.#furtherLoginRefused) throw this.#noChannel();
      const login = this.#login([...standaloneOptions(this.target, this.config), ...options]);
      const interview = this.#interview.replay();
      try {
        return await this.#launcher.launch({ ...login, role: "login", start, entrance, interview });
      } catch (error) {
        if (!(error instanceof SshError && error.needsPerson)) throw error;
        this.#furtherLoginRefused = true;
        throw this.#noChannel(error);
      }
    });
  }
  /** Ends every ssh process, and removes the sockets and their folder. */
  close() {
    this.#interview.answers.clear();
    return this.#launcher.dispose();
  }
  async #logIn(start) {
    const { target, config } = this;
    await this.#launcher.listen();
    this.#withholding = await withholdEnvironment(target, config, this.#launcher.path("config"));
    const control = this.#socket ? masterOptions(this.#socket) : standaloneOptions(target, config);
    const role = this.#socket ? "master" : "login";
    this.#first = await this.#reachPlace(start, async (entrance) => {
      const interview = this.#interview = this.#interview.repeat();
      const login = this.#login(control);
      const launched = await this.#launcher.launch({ ...login, role, start, entrance, interview });
      this.sharesNetwork = entrance?.sharesNetwork ?? true;
      return launched;
    });
  }
  /** Every channel starts here, so that none can miss `enter`. */
  async #reachPlace(start, launch) {
    const login = typedDestination(this.target);
    if (!this.target.enter?.length && !takePlainWords.has(login)) {
      try {
        return await launch(void 0);
      } catch (error) {
        const status2 = error instanceof SshError && error.values["status"];
        if (!GARBLED_STATUSES.includes(status2)) throw error;
      }
    }
    const launched = await launch(new Entrance(this.target, start));
    if (!this.target.enter?.length) takePlainWords.add(login);
    return launched;
  }
  #login(options) {
    const { target, config } = this;
    const place = destination(target, [...this.#withholding.options(), "--"]);
    const args = [...options, ...loginOptions(target, config), ...place];
    return { args, environment: this.#withholding.environment };
  }
  #noChannel(cause) {
    const fix = this.#socket ? "raise MaxSessions in its sshd_config, or close a terminal there" : "log in with a key, or turn `multiplex` on";
    return new SshError(
      "no-channel",
      `${this.target.name} has no free channel, and a second login would need a person: ${fix}.`,
      { cause, values: { machine: this.target.name } }
    );
  }
};

// src/link/errors.ts
var LinkError = class _LinkError extends CodedError {
  name = "LinkError";
  /** The request had been sent, so it may have been carried out. */
  sent;
  constructor(message, options) {
    super(options.code, message, options);
    this.sent = options.sent ?? false;
  }
  static dropped(machine, detail, sent2) {
    const message = `The link to ${machine} dropped: ${detail}.`;
    return new _LinkError(message, { code: "link-dropped", values: { machine, detail }, sent: sent2 });
  }
  static disconnected(machine) {
    const message = `${machine} was disconnected.`;
    return new _LinkError(message, { code: "link-disconnected", values: { machine } });
  }
  static closed(machine) {
    const message = `The link to ${machine} is closed.`;
    return new _LinkError(message, { code: "link-closed", values: { machine } });
  }
  static hung(machine, path, seconds) {
    const message = `On ${machine}, "${path}" gave no answer for ${seconds} s. The link works, so its file system may be hung.`;
    const values = { machine, path, seconds };
    return new _LinkError(message, { code: "path-hung", values, sent: true });
  }
  static failed(machine, detail) {
    const values = { machine, detail };
    return new _LinkError(`On ${machine}: ${detail}`, { code: "request-failed", values, sent: true });
  }
};
function wasCutOff(error) {
  return error instanceof LinkError && error.code === "link-dropped" && error.sent;
}

// src/link/frames.ts
import { randomBytes as randomBytes3 } from "node:crypto";

// src/link/names.ts
import { isUtf8 } from "node:buffer";
function nameFromBytes(bytes2) {
  if (isUtf8(bytes2)) return bytes2.toString();
  return bytes2.toString("latin1").split("/").map((segment) => {
    const segmentBytes = Buffer.from(segment, "latin1");
    if (isUtf8(segmentBytes)) return segmentBytes.toString();
    return segment.replaceAll(
      /[\x80-\xff]/g,
      (byte2) => String.fromCharCode(56320 + byte2.charCodeAt(0))
    );
  }).join("/");
}
function nameToBytes(name2) {
  if (name2.includes("\0")) {
    throw new TypeError(`${JSON.stringify(name2.slice(0, 200))} must not contain null bytes`);
  }
  if (name2.isWellFormed()) return Buffer.from(name2);
  return Buffer.concat(
    name2.split(/([\udc80-\udcff])/u).map(
      (piece2, index) => index % 2 === 0 ? Buffer.from(piece2) : Buffer.of(piece2.charCodeAt(0) - 56320)
    )
  );
}

// src/link/frames.ts
var MAX_REPLY_BYTES = 128 * 1024 * 1024;
var MAX_REPLY_PARTS = 1e6;
var HEADER = /^(reply|piece|paid|notice) (\S+)\n/;
function newMark() {
  return `${randomBytes3(12).toString("base64url")}`;
}
var MarkSplitter = class {
  #mark;
  #onBytes;
  #onMark;
  #held = Buffer.alloc(0);
  constructor(mark, onBytes, onMark) {
    this.#mark = Buffer.from(mark);
    this.#onBytes = onBytes;
    this.#onMark = onMark;
  }
  push(chunk) {
    const bytes2 = this.#held.length === 0 ? chunk : Buffer.concat([this.#held, chunk]);
    let start = 0;
    for (let at2; (at2 = bytes2.indexOf(this.#mark, start)) !== -1; start = at2 + this.#mark.length) {
      if (at2 > start) this.#onBytes(bytes2.subarray(start, at2));
      this.#onMark();
    }
    let end = Math.max(start, bytes2.length - this.#mark.length + 1);
    while (this.#mark.compare(bytes2, end, bytes2.length, 0, bytes2.length - end) !== 0) end++;
    this.#held = bytes2.subarray(end);
    if (end > start) this.#onBytes(bytes2.subarray(start, end));
  }
  /** The stream has ended, so what was held back was not a mark. */
  flush() {
    if (this.#held.length > 0) this.#onBytes(this.#held);
    this.#held = Buffer.alloc(0);
  }
};
function partMark(mark) {
  return `${mark.slice(1)}`;
}
var Reply = class {
  #parts = [];
  #next = 0;
  /** Throws if the reply is an error, or if fewer runs of pieces have ended than began. */
  constructor(mark, body, runsOfPieces = 0) {
    const separator = Buffer.from(partMark(mark));
    let unfinished = runsOfPieces;
    for (let at2 = body.indexOf(separator); at2 !== -1; ) {
      const start = at2 + separator.length;
      at2 = body.indexOf(separator, start);
      const bytes2 = body.subarray(start + 1, at2 === -1 ? void 0 : at2);
      const kind = body.toString("latin1", start, start + 1);
      if (kind === "!") throw new Error(bytes2.toString("utf8", 0, 4096));
      if (kind === ".") unfinished--;
      else if (this.#parts.push(bytes2) > MAX_REPLY_PARTS) throw new Error("its reply has no end");
    }
    if (unfinished > 0) throw new Error("its reply broke off");
  }
  bytes() {
    const part = this.#parts[this.#next++];
    if (part === void 0) throw new Error("it sent a reply with a part missing");
    return part;
  }
  text() {
    return nameFromBytes(this.bytes());
  }
};
function frameReader(mark, onFrame) {
  let chunks = [];
  let size = 0;
  const collect = (bytes2) => {
    size += bytes2.length;
    if (size > MAX_REPLY_BYTES) throw new Error("it sent a reply of more than 128 MiB");
    chunks.push(bytes2);
  };
  const endFrame = () => {
    const bytes2 = Buffer.concat(chunks);
    chunks = [];
    size = 0;
    const [header, kind, name2 = ""] = HEADER.exec(bytes2.toString("latin1", 0, 100)) ?? [];
    if (header) onFrame({ kind, name: name2, body: bytes2.subarray(header.length) });
  };
  const splitter = new MarkSplitter(mark, collect, endFrame);
  return (chunk) => splitter.push(chunk);
}

// src/link/protocol/request.ts
var noResult = () => void 0;

// src/link/protocol/lane.ts
function hello({ platform, previous, ...args }) {
  const { pid = "", start = "", boot: boot2 = "" } = previous?.identity ?? {};
  const old = { oldState: previous?.facts.stateDir ?? "", oldPid: pid, oldStart: start };
  return {
    operation: "hello",
    args: { ...args, ...old, oldBoot: boot2 },
    inLane: true,
    read: (reply) => readGreeting(reply, platform)
  };
}
var ping = () => inLane("ping", {});
var lease = (leaseSeconds) => inLane("lease", { leaseSeconds });
var goodbye = () => ({ ...inLane("goodbye", {}), repeatable: true });
var hold = (id, index, piece2) => inLane("hold", { id, index, piece: piece2 });
var release = (id, held) => inLane("release", { id, held });
var credit = (pieces2) => inLane("credit", { pieces: pieces2 });
var cancel = (worker, ids) => inLane("cancel", { worker, ids: ids.map(String) });
function inLane(operation, args) {
  return { operation, args, inLane: true, read: noResult };
}

// src/link/heartbeat.ts
function keepHeartbeat(lane, timing) {
  let agreedLease = timing().leaseSeconds;
  let seenBytes = lane.bytesReceived;
  let silentSeconds = 0;
  let timer;
  const ignore = () => void 0;
  const beat = (seconds) => {
    const { deadLinkSeconds, leaseSeconds } = timing();
    const isSilent = lane.bytesReceived === seenBytes;
    if (isSilent && silentSeconds === 0) lane.ping().catch(ignore);
    silentSeconds = isSilent ? silentSeconds + seconds : 0;
    seenBytes = lane.bytesReceived;
    if (silentSeconds >= deadLinkSeconds) lane.end(`no answer for ${deadLinkSeconds} s`);
    if (leaseSeconds !== agreedLease) lane.call(lease(agreedLease = leaseSeconds)).catch(ignore);
    beatLater();
  };
  const beatLater = () => {
    const seconds = Math.min(timing().deadLinkSeconds / 10, timing().leaseSeconds / 4);
    timer = setTimeout(beat, seconds * 1e3, seconds).unref();
  };
  beatLater();
  void lane.ended.then(() => clearTimeout(timer));
}

// src/link/lane.ts
import { promisify as promisify2 } from "node:util";
import { gzip } from "node:zlib";

// src/link/call.ts
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
var Call = class {
  id;
  request;
  result;
  /** When it was last seen to get on. */
  heardAt = 0;
  #outcome = Promise.withResolvers();
  #pieces = [];
  #bytes = 0;
  #runsOfPieces = 0;
  constructor(id, request) {
    this.id = id;
    this.request = request;
    this.result = this.#outcome.promise;
    this.result.catch(() => void 0);
  }
  get hasPieces() {
    return this.#pieces.length > 0;
  }
  addPiece({ kind, body }) {
    this.#bytes += body.length;
    if (this.#bytes > MAX_REPLY_BYTES) throw new Error("it sent a reply of more than 128 MiB");
    if (kind === "piece") this.#runsOfPieces++;
    this.#pieces.push(body);
  }
  /** Throws the machine's own words if the reply is an error. */
  async finish(mark, rest, packed) {
    let bulk = Buffer.concat(this.#pieces);
    if (packed && this.hasPieces) {
      bulk = await promisify(gunzip)(bulk, { maxOutputLength: MAX_REPLY_BYTES });
    }
    const reply = new Reply(mark, Buffer.concat([bulk, rest]), this.#runsOfPieces);
    this.#outcome.resolve(this.request.read(reply));
  }
  fail(error) {
    this.#outcome.reject(error);
  }
};

// src/link/window.ts
var PIECE_BYTES = 32 * 1024;
var FEWEST_PIECES = 2;
var QUEUE_MS = 150;
var Window = class {
  #roundTripMs;
  #arrivals = [];
  constructor(roundTripMs) {
    this.#roundTripMs = roundTripMs;
  }
  /** How far back arrivals count. */
  get spanMs() {
    return this.#roundTripMs() + QUEUE_MS;
  }
  get pieces() {
    const since2 = performance.now() - this.spanMs;
    this.#arrivals = this.#arrivals.filter((time) => time > since2);
    return Math.max(FEWEST_PIECES, this.#arrivals.length);
  }
  noteArrival() {
    this.#arrivals.push(performance.now());
  }
};
var Credits = class {
  #window;
  #send;
  #given = 0;
  #idleTimer;
  constructor(window, send5) {
    this.#window = window;
    this.#send = send5;
  }
  /** The link may be slower by the next large reply, so a pause takes the spare credits back. */
  reset() {
    this.#bringTo(FEWEST_PIECES);
  }
  noteSpent() {
    this.#window.noteArrival();
    this.#bringTo(Math.max(--this.#given, this.#window.pieces));
    clearTimeout(this.#idleTimer);
    this.#idleTimer = setTimeout(() => this.reset(), 2 * this.#window.spanMs).unref();
  }
  #bringTo(pieces2) {
    if (pieces2 !== this.#given) this.#send(pieces2 - this.#given);
    this.#given = pieces2;
  }
};

// src/link/uploads.ts
var Uploads = class _Uploads {
  #window;
  #turns = new Queue();
  #onTheirWay = /* @__PURE__ */ new Set();
  constructor(window) {
    this.#window = window;
  }
  /** How many pieces go ahead of the request, which carries the rest itself. */
  static piecesAhead(payload) {
    return Math.max(0, Math.ceil(payload.length / PIECE_BYTES) - 1);
  }
  /** `send` settles when the machine has the piece. If it throws at once, the upload ends. */
  async sendAhead(payload, send5) {
    for (let index = 0; index < _Uploads.piecesAhead(payload); index++) {
      await this.#turns.run(async () => {
        while (this.#onTheirWay.size >= this.#window.pieces) await Promise.race(this.#onTheirWay);
        const piece2 = payload.subarray(index * PIECE_BYTES, (index + 1) * PIECE_BYTES);
        const arrive2 = () => {
          this.#window.noteArrival();
          this.#onTheirWay.delete(arrival);
        };
        const arrival = send5(index, piece2).then(arrive2, arrive2);
        this.#onTheirWay.add(arrival);
      });
    }
  }
};

// src/link/lane.ts
var PATIENCE_MS = 2e4;
var WORTH_PACKING_BYTES = 2048;
var Lane = class {
  /** Settles with the reason, once. */
  ended;
  /** Grows with every sign of life. */
  bytesReceived = 0;
  /** When the last of them came, by the calendar. */
  heardAt = Date.now();
  /** Of the latest ping. */
  roundTripMs;
  #channel;
  #options;
  #pending = /* @__PURE__ */ new Map();
  /** The numbers under which the far side remembers its workers. Small ones are used again. */
  #workers = /* @__PURE__ */ new Set();
  #ending = Promise.withResolvers();
  #uploads = new Uploads(this.#newWindow());
  #credits = new Credits(this.#newWindow(), (pieces2) => this.#order(credit(pieces2)));
  #quickestMs = Infinity;
  #packs = false;
  #endReason;
  #lastId = 0;
  constructor(channel, options) {
    this.#channel = channel;
    this.#options = options;
    this.ended = this.#ending.promise;
    const read4 = frameReader(options.mark, (frame) => this.#dispatch(frame));
    channel.stdout.on("data", (chunk) => {
      this.bytesReceived += chunk.length;
      this.heardAt = Date.now();
      try {
        if (this.#endReason === void 0) read4(chunk);
      } catch (error) {
        this.end(error.message);
      }
    });
    channel.stderr.resume();
    channel.stdin.on("error", () => this.end("the connection closed"));
    void channel.closed.then(() => this.end("the connection closed"));
  }
  /** Waits for the reply to a request that was sent with the lane's program, under the id 0. */
  expect(request) {
    const call = new Call(0, request);
    this.#pending.set(call.id, call);
    return call.result;
  }
  /** Lets large replies flow. `packs` says whether the far side has gzip and base64. */
  open(packs) {
    this.#packs = packs;
    this.#credits.reset();
  }
  call(request, signal) {
    return this.callInOrder([request], signal)[0];
  }
  /**
   * One round trip, in which each request starts when the one before it has been answered. If one
   * fails, so does the rest. Only the first may have a payload.
   */
  callInOrder(requests2, signal) {
    const calls = requests2.map((request) => new Call(++this.#lastId, request));
    this.#carryOut(calls, signal).catch((error) => {
      for (const call of calls) call.fail(error);
    });
    return calls.map((call) => call.result);
  }
  async ping() {
    const start = performance.now();
    await this.call(ping());
    this.roundTripMs = performance.now() - start;
    return this.roundTripMs;
  }
  end(reason) {
    if (this.#endReason !== void 0) return;
    this.#endReason = reason;
    for (const call of this.#pending.values()) call.fail(this.#lost(true));
    this.#pending.clear();
    this.#ending.resolve(this.#lost(false));
  }
  async #carryOut(calls, signal) {
    const steps = calls.map(({ id, request }) => ({ id, ...request }));
    const [first] = calls;
    const { payload, args } = first.request;
    if (payload !== void 0) {
      const more = await this.#sendAhead(first.id, payload, signal);
      steps[0] = { ...first.request, id: first.id, args: { ...args, ...more } };
    }
    this.#checkWanted(signal);
    let worker = 0;
    while (this.#workers.has(worker)) worker++;
    this.#channel.stdin.write(this.#options.dialect().requests(steps, worker));
    this.#workers.add(worker);
    for (const call of calls) this.#pending.set(call.id, call);
    const abort = () => calls.forEach((call) => call.fail(signal?.reason));
    if (!first.request.isSeenThrough) signal?.addEventListener("abort", abort, { once: true });
    try {
      for (const call of calls) await this.#await(call, call === first);
    } finally {
      signal?.removeEventListener("abort", abort);
      const unanswered = calls.map(({ id }) => id).filter((id) => this.#pending.delete(id));
      if (unanswered.length > 0) this.#order(cancel(worker, unanswered));
      this.#workers.delete(worker);
    }
  }
  /** Returns the arguments that tell the far side where its payload is. */
  async #sendAhead(id, raw, signal) {
    const packed = this.#packs && raw.length >= WORTH_PACKING_BYTES;
    const payload = packed ? this.#options.dialect().packedPayload(await promisify2(gzip)(raw)) : raw;
    const held = Uploads.piecesAhead(payload);
    try {
      await this.#uploads.sendAhead(payload, (index, piece2) => {
        this.#checkWanted(signal);
        return this.call(hold(id, index, piece2));
      });
      this.#checkWanted(signal);
    } catch (error) {
      this.#order(release(id, held));
      throw error;
    }
    return { id, held, packed, rest: payload.subarray(held * PIECE_BYTES) };
  }
  /** Fails a call that stands still while the lane answers pings. */
  async #await(call, isFirst) {
    const { inLane: inLane2, operation, path = operation, patienceMs = PATIENCE_MS } = call.request;
    const patience = typeof patienceMs === "number" ? () => patienceMs : patienceMs;
    const leftMs = () => call.heardAt + patience() - performance.now();
    const startedAt = call.heardAt = performance.now();
    let timer;
    const check = async () => {
      if (leftMs() <= 0) await this.ping().catch(() => void 0);
      if (!this.#pending.has(call.id)) return;
      if (leftMs() > 0) timer = setTimeout(() => void check(), leftMs());
      else call.fail(LinkError.hung(this.#name, path, Math.round(patience() / 1e3)));
    };
    if (!inLane2 && patienceMs !== Infinity) void check();
    await call.result.finally(() => clearTimeout(timer));
    if (isFirst) this.#quickestMs = Math.min(this.#quickestMs, performance.now() - startedAt);
  }
  #dispatch(frame) {
    const { mark } = this.#options;
    if (frame.kind === "notice") {
      return this.#options.onNotice(frame.name, new Reply(mark, frame.body));
    }
    if (frame.kind === "paid") this.#notePaidPiece();
    const call = this.#pending.get(Number(frame.name));
    if (call === void 0) return;
    call.heardAt = performance.now();
    if (frame.kind !== "reply") return call.addPiece(frame);
    this.#pending.delete(call.id);
    call.finish(mark, frame.body, this.#packs).catch((error) => {
      call.fail(LinkError.failed(this.#name, lastLine(error.message)));
    });
  }
  #notePaidPiece() {
    this.#credits.noteSpent();
    for (const call of this.#pending.values()) if (call.hasPieces) call.heardAt = performance.now();
  }
  /** Sends a request that gets no reply. */
  #order(request) {
    if (this.#endReason !== void 0) return;
    this.#channel.stdin.write(this.#options.dialect().requests([{ ...request, id: "none" }], 0));
  }
  #checkWanted(signal) {
    signal?.throwIfAborted();
    if (this.#endReason !== void 0) throw this.#lost(false);
  }
  #newWindow() {
    return new Window(() => this.#quickestMs === Infinity ? 0 : this.#quickestMs);
  }
  get #name() {
    return this.#options.machineName();
  }
  #lost(sent2) {
    return LinkError.dropped(this.#name, this.#endReason ?? "", sent2);
  }
};

// src/link/posix/dialect.ts
var RUN_LINE = 'read -r line && { [ -n "$line" ] || read -r line; } && eval "$(printf %b "${line#?}")"';
var RUN_LINE_COMMAND = `exec /bin/sh -c '${RUN_LINE}'`;
var LANE_PARTS = [
  ["replies", "lane", "greeting", "state", "lease"],
  ["files", "excerpt", "changes", "launch", "output", "jobs", "strays", "terminals"]
].flat();
var posixDialect = {
  lane(mark) {
    const program2 = [
      assign("mark", mark),
      assign("part_mark", partMark(mark)),
      supervisorScripts(),
      processTreeScript(),
      ...LANE_PARTS.map((name2) => script(`${name2}.sh`)),
      'printf %s "$mark"; serve'
    ].join("\n");
    return {
      command: "exec /bin/sh -s lane",
      // The blank line feeds a start-up file that asks a question. A shell that a start-up file
      // put in our place has no $1, so it runs none of this.
      input: bytes(
        `
{ [ "$1" = lane ] && eval "$(printf %b ${shellQuote(oneLine(program2))})"; }
`
      ),
      marker: mark
    };
  },
  // Until its closing brace arrives this is a syntax error, so half a request does nothing.
  requests(steps, worker) {
    const [{ id, operation, args, inLane: inLane2 }, ...others] = steps;
    const followers = others.flatMap((step) => [
      ...assignments(step.args),
      `answer ${step.id} ${step.operation}`
    ]);
    const commands = [
      `followers() { ${followers.join(" && ") || ":"}; }`,
      ...assignments(args),
      `${inLane2 ? "in_lane" : "in_worker"} ${id} ${operation} ${worker}`
    ];
    return bytes(`{ ${commands.join("; ")}
}
`);
  },
  packedPayload: (gzipped) => Buffer.from(gzipped.toString("base64")),
  argv: (argv) => argv,
  stream: (launch, stdin) => ({
    command: RUN_LINE_COMMAND,
    input: launchLine("stream", launch, { hasInput: stdin === "pipe" }),
    marker: launch.mark
  }),
  terminal(launch, { rows, cols }) {
    const marker = launch.mark.replaceAll(/\W/g, "");
    const makeRaw = `stty raw -echo; printf ${marker}`;
    return {
      start: { command: `exec /bin/sh -c '${makeRaw}; ${RUN_LINE}'`, input: "", marker, tty: true },
      launchLine: launchLine("terminal", launch, { rows, cols })
    };
  }
};
function processTreeScript() {
  return `${assign("members_awk", script("members.awk"))}
${script("tree.sh")}`;
}
function fileFrom(path, offset, gzipped) {
  const marker = newMark();
  const tail2 = `PATH=/usr/bin:/bin:$PATH; exec tail -c +${offset + 1} ${word(path)}`;
  return {
    command: RUN_LINE_COMMAND,
    input: commentLine(`printf %s ${word(marker)}; ${tail2}${gzipped ? " | gzip -3" : ""}`),
    marker
  };
}
function launchLine(entry, launch, more) {
  const { mark, record = "/dev/null/none", cwd, prelude = "", environment, argv } = launch;
  const program2 = [
    "set +aCefuvx",
    supervisorScripts(),
    script("launch.sh"),
    script("stream.sh"),
    ...assignments({ mark, record, cwd, prelude, environment, argv, ...more }),
    entry
  ].join("\n");
  return commentLine(program2);
}
function commentLine(program2) {
  return bytes(`
#${oneLine(program2).replaceAll(/[\x80-\xff]/g, octal)}
`);
}
function supervisorScripts() {
  return ["supervisor", "starter"].map((name2) => assign(name2, script(`${name2}.sh`))).join("\n");
}
function assignments(args) {
  return Object.entries(args).map(
    ([name2, value]) => `arg_${name2.replaceAll(/[A-Z]/g, "_$&").toLowerCase()}=${word(value)}`
  );
}
function word(argument) {
  if (typeof argument === "boolean") return argument ? "yes" : "''";
  if (typeof argument === "number") return String(argument);
  if (typeof argument === "string") return shellQuote(nameToBytes(argument).toString("latin1"));
  if (!Buffer.isBuffer(argument)) return shellQuote(argument.map(word).join(" "));
  return `'${argument.toString("latin1").replaceAll(/[\0\x01\x7f\\']/g, octal)}'`;
}
function oneLine(text) {
  return text.replaceAll(/[\0-\x1f\x7f\\]/g, octal);
}
function octal(byte2) {
  return `\\0${byte2.charCodeAt(0).toString(8).padStart(3, "0")}`;
}
function assign(name2, value) {
  return `unset ${name2}; ${name2}=${shellQuote(value)}`;
}
function bytes(text) {
  return Buffer.from(text, "latin1");
}
function script(name2) {
  return packagedScript(`src/link/posix/${name2}`);
}

// src/link/powershell/command-line.ts
function commandLine(args) {
  return args.map(quote).join(" ");
}
function quote(argument) {
  if (/^[^\s"]+$/.test(argument)) return argument;
  const escaped = argument.replaceAll(/\\+"?|"/g, (run, at2) => {
    if (run.endsWith('"')) return `${run.slice(0, -1).repeat(2)}\\"`;
    return at2 + run.length === argument.length ? run + run : run;
  });
  return `"${escaped}"`;
}

// src/link/powershell/text.ts
function literal(text) {
  return `'${text.replaceAll(/['\u2018-\u201b]/g, "$&$&")}'`;
}
function assignments2(values) {
  return Object.entries(values).map(([name2, value]) => `$${name2} = ${typeof value === "number" ? value : literal(value)}
`).join("");
}

// src/link/powershell/dialect.ts
var POWERSHELL = "powershell -NoProfile -NonInteractive -Command";
var powerShellDialect = {
  lane(mark, previousState = "") {
    const keeperProgram = [
      "$nativeSources = @{ windows = $env:FARHAND_NATIVE; linux = $env:FARHAND_NATIVE }",
      "$keeper = @{ LeaseSeconds = 60 }; $operations = @{}",
      ...[
        "common",
        "frames",
        "launch",
        "files",
        "excerpt",
        "changes",
        "jobs",
        "scripts",
        "keeper"
      ].map(script2)
    ].join("\n");
    return startOf(mark, { previousState, keeperProgram }, ["relay"]);
  },
  requests,
  packedPayload: (gzipped) => gzipped,
  argv: ([program2 = "", ...args]) => [program2, commandLine(args)],
  stream({ mark, cwd, environment, argv }, stdin) {
    const args = {
      cwd,
      environment,
      argv: powerShellDialect.argv(argv),
      hasInput: stdin === "pipe"
    };
    const words2 = requests([{ id: 0, operation: "stream", args }]);
    return startOf(mark, { launch: words2.toString().trim() }, ["launch", "stream"]);
  },
  terminal() {
    throw new Error("A terminal needs a POSIX machine. Commands and background jobs work here.");
  }
};
function orPowerShell(forSh) {
  const input = Buffer.from(forSh.input);
  const values = { mark: forSh.marker, boot: boot(), bytesForSh: input.length };
  const announce = (assignments2(values) + script2("announce")).replaceAll(/\r?\n/g, ";");
  return {
    ...forSh,
    command: `${forSh.command} ; iex ${literal(boot())} ${forCmd()}`,
    input: Buffer.concat([bootInput(announce), input])
  };
}
function startOf(mark, values, scripts2) {
  const natives = ["windows", "linux"].map(
    (system) => `${system} = ${literal(packagedScript(`src/link/powershell/${system}.cs`))}`
  );
  const program2 = [
    `$nativeSources = @{ ${natives.join("; ")} }`,
    assignments2({ mark, ...values }),
    ...["common", ...scripts2].map(script2)
  ].join("\n");
  const quoted = literal(boot());
  const command = `iex ${quoted} ; exec ${POWERSHELL} ${quoted} ${forCmd()}`;
  return {
    command,
    input: bootInput(program2),
    marker: mark
  };
}
function forCmd() {
  return `# & ${POWERSHELL} ${boot()}`;
}
function boot() {
  return script2("boot").replaceAll(/\r?\n/g, "");
}
function bootInput(program2) {
  const whole = Buffer.from(`. { ${program2} }
`);
  return Buffer.concat([Buffer.from(`
#${String(whole.length).padStart(8, "0")}`), whole]);
}
function requests(steps) {
  const texts = steps.map(
    ({ id, operation, args }) => [id, operation, ...Object.entries(args).map(([name2, value]) => `${name2}=${word2(value)}`)].join(
      " "
    )
  );
  return Buffer.from(`${texts.join(" ; ")} .
`, "latin1");
}
function word2(argument) {
  if (typeof argument === "number") return `n${argument}`;
  if (typeof argument === "boolean") return `t${Number(argument)}`;
  if (typeof argument === "string") return `s${nameToBytes(argument).toString("base64")}`;
  if (Buffer.isBuffer(argument)) return `b${argument.toString("base64")}`;
  if (argument.length === 0) return "e";
  const names2 = argument.map((name2) => nameToBytes(name2).toString("latin1"));
  return `l${Buffer.from(names2.join("\0"), "latin1").toString("base64")}`;
}
function script2(name2) {
  return packagedScript(`src/link/powershell/${name2}.ps1`);
}

// src/link/dial.ts
async function dial(request) {
  const { session, previous } = request;
  const settings = request.currentSettings();
  const mark = newMark();
  const detecting = settings.platform === "auto" && (previous?.facts.system.hasSh ?? true);
  let dialect = detecting || settings.platform === "posix" ? posixDialect : powerShellDialect;
  const { leaseSeconds, platform, multiplex: endsOldLogin } = settings;
  const greeting = hello({ session, leaseSeconds, platform, previous, endsOldLogin });
  const laneStart = () => {
    const start = dialect.lane(mark, previous?.facts.stateDir);
    const first = dialect.requests([{ ...greeting, id: 0 }], 0);
    return { ...start, input: Buffer.concat([Buffer.from(start.input), first]) };
  };
  const connection = await SshConnection.dial(
    settings,
    { ...detecting ? orPowerShell(laneStart()) : laneStart(), signal: request.signal },
    request.asker
  );
  let environment = {};
  const lane = new Lane(connection.first, {
    machineName: () => request.currentSettings().name,
    dialect: () => dialect,
    mark,
    onNotice(name2, reply) {
      if (name2 === "powershell" && dialect !== powerShellDialect) {
        dialect = powerShellDialect;
        connection.first.stdin.write(laneStart().input);
      } else if (name2 === "environment") {
        environment = parseEnvironment(reply.text());
      } else {
        request.onNotice(name2, reply);
      }
    }
  });
  keepHeartbeat(lane, request.currentSettings);
  try {
    const greeted = await unlessAborted(lane.expect(greeting), request.signal);
    lane.open(greeted.packs);
    const sameBoot = previous === void 0 || previous.identity.boot === greeted.identity.boot;
    const facts = { ...greeted.facts, environment };
    return { ...greeted, facts, connection, dialect, sameBoot, lane };
  } catch (error) {
    await connection.close();
    if (!(error instanceof LinkError && error.code === "request-failed")) throw error;
    const message = `Logged in to ${settings.name}, but could not start there: ${error.values.detail}`;
    throw new SshError("start-up", message, { values: error.values });
  }
}

// src/link/link.ts
var PATIENCE_MS2 = 15e3;
var FAILURE_ANSWERS_FOR_MS = 1e3;
var FIRST_BACK_OFF_MS = 250;
var LONGEST_BACK_OFF_MS = 3e4;
var LONGEST_BACK_OFF_WHILE_WANTED_MS = 3e3;
var ATTEMPTS = 3;
var MIN_FAR_ROUND_TRIP_MS = 10;
var Link = class extends EventEmitter2 {
  state = "idle";
  error;
  /** Requests that travel together count once. */
  requestCount = 0;
  #settings;
  #asker;
  #session = randomBytes4(5).toString("hex");
  #current;
  #greeting;
  #dialing;
  #hangUp = new AbortController();
  #redialTimer;
  #waiters = 0;
  #failures = 0;
  #failedAt = -Infinity;
  /** By the calendar, which goes on while the hub sleeps. */
  #downSince = Infinity;
  #droppedAt = -Infinity;
  #closed = false;
  constructor(settings, asker2) {
    super();
    this.setMaxListeners(0);
    this.#settings = settings;
    this.#asker = asker2;
  }
  get machineName() {
    return this.#settings().name;
  }
  /** From the latest lane, even if that has ended. */
  get facts() {
    return this.#greeting?.facts;
  }
  get hasGzip() {
    return this.#greeting?.packs ?? false;
  }
  get connection() {
    return this.#current?.connection;
  }
  get roundTripMs() {
    return this.#current?.lane.roundTripMs;
  }
  /** Whether the lease has had time to run out since the last line was heard from. */
  get outlastedLease() {
    return Date.now() - this.#downSince >= this.#settings().leaseSeconds * 1e3;
  }
  /** The live line, after one shared dial if there is none. */
  async line(signal) {
    while (this.#current === void 0) {
      if (this.#closed) throw LinkError.closed(this.machineName);
      const patient = this.state === "reconnecting" && since(this.#droppedAt) < PATIENCE_MS2;
      const justFailed = since(this.#failedAt) < FAILURE_ANSWERS_FOR_MS;
      const needsPerson = this.error instanceof SshError && this.error.needsPerson;
      if (this.error && (needsPerson || justFailed && !patient)) throw this.error;
      try {
        await unlessAborted(this.#dialOnce(), signal);
      } catch (error) {
        if (!patient || this.state !== "reconnecting" || signal?.aborted) throw error;
        await unlessAborted(sleep(FAILURE_ANSWERS_FOR_MS / 2), signal);
      }
    }
    return this.#current;
  }
  /**
   * Sends a request at most once, unless it is repeatable. If the link drops first, the LinkError
   * says whether it had been sent. The signal also ends the work on the machine.
   */
  call(request, signal) {
    return this.callInOrder([request], signal)[0];
  }
  /** One round trip, in which each request starts when the one before it has been answered. */
  callInOrder(requests2, signal) {
    const results = this.#send(requests2, signal, ATTEMPTS);
    for (const result of results) result.catch(() => void 0);
    return results;
  }
  async ping() {
    return (await this.line()).lane.ping();
  }
  /** A machine that answers sooner is taken to be on a fast network. */
  async isFar() {
    return (this.roundTripMs ?? await this.ping()) >= MIN_FAR_ROUND_TRIP_MS;
  }
  /** False if it cannot be dialled, or stays silent for the time. */
  async answers(silenceMs) {
    const ping2 = this.ping().then(Number.isFinite, () => false);
    for (let heard = this.#current?.lane.bytesReceived; !await settlesWithin(ping2, silenceMs); ) {
      if (heard === (heard = this.#current?.lane.bytesReceived)) return false;
    }
    return ping2;
  }
  /** Until the returned function is called, a link that is down is redialled every few seconds. */
  keepUp() {
    if (this.#waiters++ === 0 && this.state === "reconnecting") this.dial();
    return () => {
      this.#waiters--;
    };
  }
  /** Dials if need be. The outcome shows in `state`. */
  dial() {
    this.line().catch(() => void 0);
  }
  /** Waits for a change of state, or for `or`. With `dial`, it brings that change about. */
  async nextChange(options) {
    const listening = new AbortController();
    const changed = once2(this, "state", { signal: listening.signal }).catch(() => void 0);
    const release2 = options.dial ? this.keepUp() : void 0;
    if (options.dial && this.state === "idle") this.dial();
    await Promise.race([changed, options.or]);
    listening.abort();
    release2?.();
  }
  /** A person asked, so even a refused login is tried again. A live line stays. */
  async retry() {
    if (this.#closed) throw LinkError.closed(this.machineName);
    return (this.#current ?? await this.#dialOnce()).facts;
  }
  /** The same, with a new login in any case. If that fails, redialling goes on. */
  async reconnect() {
    const wasWanted = this.state === "connected" || this.state === "reconnecting";
    await this.disconnect();
    if (wasWanted && this.state === "idle") this.#enter("reconnecting");
    return this.retry();
  }
  /** Forgets a failure that new settings may have cured. */
  forgetFailure() {
    if (this.state === "failed") this.#enter("idle");
  }
  /** Commands and jobs go on. The next call dials again. */
  async disconnect() {
    const line = this.#current;
    this.#current = void 0;
    this.#hangUp.abort();
    this.#hangUp = new AbortController();
    this.#enter("idle");
    await this.#dialing?.catch(() => void 0);
    if (line === void 0) return;
    line.lane.end("it was disconnected");
    line.connection.first.stdin.end();
    await settlesWithin(line.connection.first.closed, 2 * (line.lane.roundTripMs ?? 0) + 200);
    await line.connection.close();
  }
  /** Removes this hub's folder from the machine, if that can be reached in time, and asks `last`. */
  async close(timeoutMs, last) {
    const farewell = { wasReached: false };
    if (this.facts?.stateDir !== void 0 && !this.#closed) {
      const calls = [
        this.call(goodbye()).then(() => farewell.wasReached = true),
        ...last ? [this.call(last).then((answer3) => farewell.answer = answer3)] : []
      ];
      await settlesWithin(Promise.allSettled(calls), timeoutMs);
    }
    this.#closed = true;
    await this.disconnect();
    return farewell;
  }
  #send(requests2, signal, attempts) {
    this.requestCount++;
    const sending = this.line(signal).then(({ lane }) => lane.callInOrder(requests2, signal));
    const mayRepeat = attempts > 1 && requests2.every((request) => request.repeatable);
    let again;
    return requests2.map(
      (_, index) => sending.then((results) => results[index]).catch((error) => {
        if (!mayRepeat || !wasCutOff(error)) throw error;
        again ??= this.#send(requests2, signal, attempts - 1);
        for (const result of again) result.catch(() => void 0);
        return again[index];
      })
    );
  }
  #dialOnce() {
    this.#dialing ??= this.#open().finally(() => this.#dialing = void 0);
    return this.#dialing;
  }
  async #open() {
    const { signal } = this.#hangUp;
    const recovering = this.state === "reconnecting";
    clearTimeout(this.#redialTimer);
    if (!recovering) this.#enter("connecting");
    try {
      const line = await dial({
        currentSettings: this.#settings,
        asker: this.#asker(),
        session: this.#session,
        previous: this.#greeting,
        signal,
        onNotice: (name2, reply) => this.emit("notice", name2, reply)
      });
      this.#greeting = line;
      if (signal.aborted) await line.connection.close();
      signal.throwIfAborted();
      this.#adopt(line);
      return line;
    } catch (error) {
      if (signal.aborted) throw LinkError.disconnected(this.machineName);
      this.#failedAt = performance.now();
      const passing = error instanceof SshError ? error.retryable : error instanceof LinkError;
      if (passing && (recovering || this.#waiters > 0)) this.#redialLater(error);
      else this.#enter("failed", error);
      throw error;
    }
  }
  #adopt(line) {
    const adoptedAt = performance.now();
    this.#current = line;
    void line.lane.ended.then(async (error) => {
      this.#downSince = line.lane.heardAt;
      if (this.#current !== line) return;
      this.#current = void 0;
      this.#droppedAt = performance.now();
      if (since(adoptedAt) > PATIENCE_MS2) this.#failures = 0;
      this.#redialLater(error);
      await line.connection.close();
    });
    this.emit("line", line);
    this.#enter("connected");
  }
  #redialLater(error) {
    this.#enter("reconnecting", error);
    const longestMs = this.#waiters > 0 ? LONGEST_BACK_OFF_WHILE_WANTED_MS : LONGEST_BACK_OFF_MS;
    const backOffMs = Math.min(FIRST_BACK_OFF_MS * (2 ** this.#failures++ - 1), longestMs);
    const redial = () => void this.#dialOnce().catch(() => void 0);
    this.#redialTimer = setTimeout(redial, backOffMs * (0.75 + Math.random() / 4)).unref();
  }
  #enter(state, error) {
    clearTimeout(this.#redialTimer);
    this.state = state;
    this.error = error;
    this.emit("state");
  }
};
function since(time) {
  return performance.now() - time;
}

// src/link/protocol/files.ts
var BLOCK_BYTES = 65536;
var patienceFor = (fileBytes) => 2e4 + fileBytes / 2e3;
function look(args) {
  const paths2 = [...args.withContent, ...args.withoutContent];
  return {
    ...question("look", paths2[0] ?? "", (reply) => readSightings(reply, paths2)),
    args: { ...args }
  };
}
var lstat = (path) => question("lstat", path, (reply) => reply.text());
var read = (path, firstBlock, blocks) => ({
  ...question("read", path, (reply) => ({
    bytes: reply.bytes(),
    complaint: reply.text(),
    after: reply.text()
  })),
  args: { path, firstBlock, blocks }
});
var list = (path) => question("list", path, readListing);
var names = (path) => question("names", path, readListing);
var mkdir = (path, umask = "") => ({
  ...question("mkdir", path, (reply) => reply.text()),
  args: { path, umask }
});
function question(operation, path, readReply) {
  return { operation, args: { path }, path, repeatable: true, read: readReply };
}
function readListing(reply) {
  const complaint = reply.text();
  return complaint === "" ? { realPath: reply.text(), records: reply.bytes() } : { complaint };
}
function readSightings(reply, paths2) {
  const places = paths2.map((path) => ({
    path,
    found: reply.text(),
    realPath: reply.text(),
    hasContent: reply.text() !== ""
  }));
  const nextStamp = stampReader(reply.bytes());
  const checksums = reply.text().split("\n").values();
  return new Map(
    places.map(({ path, found, realPath, hasContent }) => {
      if (found !== "yes") return [path, { found, realPath }];
      const [stamp, checksum] = [nextStamp(realPath), checksums.next().value];
      const bytes2 = hasContent ? reply.bytes() : void 0;
      const head = hasContent && reply.text() === "" ? bytes2 : void 0;
      return [path, { found, realPath, stamp, checksum, head }];
    })
  );
}
function stampReader(lines) {
  let at2 = 0;
  return (realPath) => {
    const ending = nameToBytes(`|${realPath}
`);
    const bar = lines.indexOf("|", at2);
    if (bar === -1 || !lines.subarray(bar, bar + ending.length).equals(ending)) return void 0;
    const stamp = lines.toString("latin1", at2, bar);
    at2 = bar + ending.length;
    return stamp;
  };
}

// src/world/errors.ts
var FileError = class _FileError extends CodedError {
  name = "FileError";
  constructor(message, code, options) {
    super(code, message, options);
  }
  static cannot(verb, path, why, code) {
    return new _FileError(`cannot ${verb} "${path}": ${why}`, code, {
      values: { path, detail: why }
    });
  }
  /** From a far-side tool's complaint, which is in the C locale and ends with the reason. */
  static fromComplaint(verb, path, complaint) {
    const firstLine2 = complaint.trim().split("\n").find(hasKnownReason) ?? complaint.trim();
    const known = KNOWN_REASONS.find(([pattern]) => pattern.test(firstLine2));
    const reason = firstLine2.split(": ").at(-1)?.slice(0, 200).toLowerCase() || "it failed";
    return _FileError.cannot(verb, path, known?.[1] ?? reason, known?.[2] ?? "FS_IO_ERROR");
  }
};
var KNOWN_REASONS = [
  [/(permission denied|not permitted)$/i, "permission denied", "FS_PERMISSION_DENIED"],
  [/(no such file or directory|directory nonexistent)$/i, "not found", "FS_NOT_FOUND"],
  [/not a directory$/i, "not a directory", "FS_NOT_DIRECTORY"],
  [
    /(no space left on device|I\/O error)$/i,
    "no space left on device, or an I/O error",
    "FS_IO_ERROR"
  ]
];
function hasKnownReason(line) {
  return KNOWN_REASONS.some(([pattern]) => pattern.test(line));
}
var NoSandboxError = class extends CodedError {
  name = "NoSandboxError";
  constructor(machine, mode, detail) {
    super(
      "no-sandbox",
      `Nothing on ${machine} can confine a command to "${mode}" mode, so it was not run. ${detail} Approve the command with full access, or, if this account is itself the sandbox, as in a container, run: farhand set ${machine} confinement=account`,
      { values: { machine, mode, detail } }
    );
  }
};
var ProgramNotFoundError = class extends Error {
  name = "ProgramNotFoundError";
};

// src/world/files/checks.ts
function isFile(entry) {
  return entry.info?.type === "file";
}
function checkResolved(path, { fault }) {
  if (fault === void 0) return;
  const error = FileError.fromComplaint("resolve", path, fault);
  if (error.code !== "FS_NOT_DIRECTORY") throw error;
  throw FileError.cannot(
    "resolve",
    path,
    "a parent path segment is not a directory",
    "FS_NOT_FOUND"
  );
}
function checkRead(path, entry, maxBytes) {
  checkResolved(path, entry);
  if (!entry.info) throw FileError.cannot("read", path, "not found", "FS_NOT_FOUND");
  if (!isFile(entry)) throw notRegular("read", path);
  if (entry.info.size > maxBytes) throw tooLarge(path, `${entry.info.size} bytes`, maxBytes);
}
function checkWrite(path, entry, intent) {
  checkResolved(path, entry);
  if (entry.info && !isFile(entry)) throw notRegular("write", path);
  if (intent?.kind === "replaceIfVersion") {
    if (!entry.info)
      throw FileError.cannot("write", path, "file no longer exists", "FS_STALE_VERSION");
    if (entry.info.version !== intent.version) throw stale("write", path);
  } else if (intent?.kind === "createIfAbsent") {
    if (entry.dangling) throw notRegular("write", path);
    const message = `cannot overwrite existing "${path}" without reading it first`;
    if (entry.info) throw new FileError(message, "FS_NOT_OBSERVED");
  }
}
function checkExisting(verb, path, entry, seenVersion) {
  checkResolved(path, entry);
  if (!entry.info) throw stale(verb, path);
  if (!isFile(entry)) throw notRegular(verb, path);
  if (seenVersion !== void 0 && seenVersion !== entry.info.version) throw stale(verb, path);
}
function checkAbsent(path, complaint) {
  const error = FileError.fromComplaint("stat", path, complaint);
  if (error.code !== "FS_NOT_FOUND" && error.code !== "FS_NOT_DIRECTORY") throw error;
  return void 0;
}
function tooLarge(path, what, maxBytes) {
  const why = `${what} exceeds the ${maxBytes}-byte limit`;
  return FileError.cannot("read", path, why, "FS_TOO_LARGE");
}
function stale(verb, path) {
  return FileError.cannot(verb, path, "file changed since it was read", "FS_STALE_VERSION");
}
function aborted(verb) {
  return new FileError(`${verb} aborted`, "FS_ABORTED");
}
async function abortable(verb, signal, work) {
  try {
    signal?.throwIfAborted();
    return await unlessAborted(work(), signal);
  } catch (error) {
    throw signal?.aborted ? aborted(verb) : error;
  }
}
function notRegular(verb, path) {
  return FileError.cannot(verb, path, "not a regular file", "FS_NOT_REGULAR_FILE");
}

// src/world/files/entries.ts
var HEAD_BYTES = 512 * 1024;
var TYPE_BITS = { 8: "file", 4: "directory", 10: "symlink" };
var STAMP = /^(\d+) ([\da-f]+) \S+ [^|/]+\/[^|/]+$/;
function describe(stamp, checksum = "") {
  const [, size, hexMode] = STAMP.exec(stamp) ?? [];
  if (size === void 0 || hexMode === void 0) {
    throw new Error(`the machine described a file as ${JSON.stringify(stamp.slice(0, 100))}`);
  }
  const bits = Number.parseInt(hexMode, 16);
  const type = TYPE_BITS[bits >> 12] ?? "other";
  const sum = type === "file" && hasCoarseClock(stamp) ? checksum : "";
  return {
    type,
    size: Number(size),
    mode: bits & 511,
    stamp,
    checksum: sum,
    version: stamp + sum
  };
}
function describeLine(line) {
  const stamp = line.slice(0, Math.max(0, line.indexOf("|")));
  return STAMP.test(stamp) ? describe(stamp) : void 0;
}
function hasCoarseClock(stamp) {
  return /\.0{9}( \+0000)?$/.test(stamp);
}
function inodeOf(stamp) {
  return stamp.split(" ")[2];
}
function sameContent(stamp, other) {
  return stamp.split("/")[0] === other.split("/")[0];
}
function entryOf({ found, realPath, stamp, checksum, head }) {
  if (found !== "yes") return absentEntry(realPath, found);
  if (stamp === void 0) return { realPath };
  return { realPath, info: describe(stamp, checksum), ...head && { head } };
}
function absentEntry(realPath, found) {
  if (found === "no") return { realPath };
  if (/^link: .*no such file or directory$/is.test(found)) return { realPath, dangling: true };
  return { realPath, fault: found };
}

// src/recent.ts
var Recent = class extends Map {
  #limit;
  constructor(limit) {
    super();
    this.#limit = limit;
  }
  set(key, value) {
    this.delete(key);
    super.set(key, value);
    if (this.size > this.#limit) this.delete(this.keys().next().value);
    return this;
  }
};

// src/world/files/memory.ts
var MAX_PATHS = 5e3;
var MAX_BYTES = 64 * 1024 * 1024;
var MAX_KEPT_FILE_BYTES = 16 * 1024 * 1024;
var Memory = class {
  #entries = new Recent(MAX_PATHS);
  #contents = /* @__PURE__ */ new Map();
  #keptBytes = 0;
  entry(path) {
    return this.#entries.get(path);
  }
  content({ realPath, info }) {
    const kept = this.#contents.get(realPath);
    return kept?.version === info?.version ? kept?.bytes : void 0;
  }
  note(path, entry) {
    const { head, ...withoutHead } = entry;
    if (entry.info === void 0) this.#entries.delete(path);
    else this.#entries.set(path, withoutHead);
    if (head !== void 0) this.keep(entry, head);
  }
  keep({ realPath, info }, bytes2) {
    if (info?.size !== bytes2.length || bytes2.length > MAX_KEPT_FILE_BYTES) return;
    this.#drop(realPath);
    const own = Buffer.from(new Uint8Array(bytes2).buffer);
    this.#contents.set(realPath, { version: info.version, bytes: own });
    this.#keptBytes += bytes2.length;
    for (const oldest of this.#contents.keys()) {
      if (this.#keptBytes <= MAX_BYTES && this.#contents.size <= MAX_PATHS) break;
      this.#drop(oldest);
    }
  }
  #drop(realPath) {
    this.#keptBytes -= this.#contents.get(realPath)?.bytes.length ?? 0;
    this.#contents.delete(realPath);
  }
};

// src/world/files/reader.ts
var WHOLE_FILE_LIMIT_BYTES = 500 * 1024 * 1024;
var CHUNK_BYTES = 16 * BLOCK_BYTES;
var CHUNKS_IN_FLIGHT = 4;
var Reader = class {
  #link;
  #memory;
  constructor(link, memory) {
    this.#link = link;
    this.#memory = memory;
  }
  async whole(entry, path, signal) {
    const chunks = [];
    let room = entry.info.size + MAX_KEPT_FILE_BYTES;
    for await (const chunk of this.chunks(entry, path, signal)) {
      if ((room -= chunk.length) < 0) throw stale("read", path);
      chunks.push(chunk);
    }
    return chunks.length === 1 ? chunks[0] : Buffer.concat(chunks);
  }
  async *chunks(entry, path, signal) {
    const { head = Buffer.alloc(0) } = entry;
    const known = entry.head && head.length < HEAD_BYTES ? head : this.#memory.content(entry);
    if (known !== void 0) {
      yield known;
      return;
    }
    let keeping = entry.info.size <= MAX_KEPT_FILE_BYTES ? [head] : void 0;
    if (head.length > 0) yield head;
    let total = head.length;
    const rest = { start: head.length, end: Infinity };
    for await (const chunk of this.range(entry, path, rest, signal)) {
      if ((total += chunk.length) > entry.info.size) keeping = void 0;
      keeping?.push(chunk);
      yield chunk;
    }
    if (keeping !== void 0) this.#memory.keep(entry, Buffer.concat(keeping));
  }
  /** Ends at `end` or at the file's own end, whichever comes first. */
  async *range(entry, path, { start, end }, signal) {
    const known = this.#memory.content(entry) ?? entry.head;
    if (known && end <= known.length) return yield known.subarray(start, end);
    const inFlight = [];
    let position = start - start % BLOCK_BYTES;
    for (let asked = position; position < end; position += CHUNK_BYTES) {
      const expectsMore = () => asked <= entry.info.size && asked < end;
      while (inFlight.length === 0 || inFlight.length < CHUNKS_IN_FLIGHT && expectsMore()) {
        const chunk2 = this.#chunk(entry, path, asked, Math.min(CHUNK_BYTES, end - asked), signal);
        chunk2.catch(() => void 0);
        inFlight.push(chunk2);
        asked += CHUNK_BYTES;
      }
      const chunk = await inFlight.shift();
      yield chunk.subarray(Math.max(0, start - position), end - position);
      if (chunk.length < CHUNK_BYTES) return;
    }
  }
  async #chunk(entry, path, at2, bytes2, signal) {
    const blocks = Math.ceil(bytes2 / BLOCK_BYTES);
    const reply = await this.#link.call(read(entry.realPath, at2 / BLOCK_BYTES, blocks), signal);
    const [data, complaint, now] = [reply.bytes, reply.complaint, describeLine(reply.after)];
    if (complaint !== "") throw FileError.fromComplaint("read", path, complaint);
    const { stamp, size } = entry.info;
    const replaced = now === void 0 || inodeOf(now.stamp) !== inodeOf(stamp);
    if (replaced || now.stamp !== stamp && size > 0 && now.size <= size) {
      throw FileError.cannot("read", path, "it changed while it was being read", "FS_IO_ERROR");
    }
    return data;
  }
};

// src/world/files/text.ts
import { isUtf8 as isUtf82 } from "node:buffer";
var BINARY_SAMPLE_BYTES = 8192;
var LINE_ENDING_SAMPLE = 4096;
async function* decodeText(chunks, path) {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let unsampled = BINARY_SAMPLE_BYTES;
  for await (const chunk of chunks) {
    if (chunk.subarray(0, unsampled).includes(0)) throw notText("read", path, "binary file");
    unsampled = Math.max(0, unsampled - chunk.length);
    yield asText("read", path, () => decoder.decode(chunk, { stream: true }));
  }
  yield asText("read", path, () => decoder.decode());
}
function withLf(text) {
  return text.replaceAll("\r\n", "\n");
}
function diffBasis(bytes2) {
  return bytes2.includes(0) || !isUtf82(bytes2) ? null : withLf(new TextDecoder().decode(bytes2));
}
function rewrite(verb, path, bytes2, change2) {
  if (bytes2.includes(0)) throw notText(verb, path, "binary file");
  const stored = asText(verb, path, () => new TextDecoder("utf-8", { fatal: true }).decode(bytes2));
  const before = withLf(stored);
  const after = change2(before);
  const toStore = mostlyCrlf(stored) ? after.replaceAll(/\r?\n/g, "\r\n") : after;
  return { before, after, bytes: Buffer.from(toStore) };
}
function replacing(edit, path) {
  return (before) => {
    if (edit.oldString === "") {
      throw new FileError("old_string must be a non-empty string", "FS_EDIT_NOT_FOUND");
    }
    const around = before.split(withLf(edit.oldString));
    if (around.length === 1) {
      throw new FileError(`old_string was not found in "${path}"`, "FS_EDIT_NOT_FOUND");
    }
    if (around.length > 2 && !edit.replaceAll) {
      throw new FileError(
        `old_string matched ${around.length - 1} times in "${path}"; provide a more specific old_string or set replace_all to true`,
        "FS_AMBIGUOUS_EDIT"
      );
    }
    return around.join(withLf(edit.newString));
  };
}
function mostlyCrlf(text) {
  const endings = text.slice(0, LINE_ENDING_SAMPLE).match(/\r?\n/g) ?? [];
  return endings.filter((ending) => ending === "\r\n").length * 2 > endings.length;
}
function asText(verb, path, decode) {
  try {
    return decode();
  } catch {
    throw notText(verb, path, "invalid UTF-8 text");
  }
}
function notText(verb, path, why) {
  return FileError.cannot(verb, path, why, "FS_NOT_TEXT");
}

// src/world/files/writer.ts
import { randomBytes as randomBytes5 } from "node:crypto";

// src/link/protocol/changes.ts
var STATUSES = { 0: "done", 8: "torn", 9: "outdated" };
var put = (args, payload) => ({
  ...change("put", { ...args }),
  payload,
  patienceMs: patienceFor(args.size)
});
var deleteFile = (args) => change("delete", { ...args });
function change(operation, args) {
  const { path } = args;
  return {
    operation,
    args: { ...args, withContent: [], withoutContent: [path], maxBytes: 0 },
    path,
    isSeenThrough: true,
    read: (reply) => ({
      status: STATUSES[reply.text()] ?? "failed",
      words: reply.text(),
      now: readSightings(reply, [path]).get(path)
    })
  };
}

// src/world/policy.ts
function isWithin(rules, folder, path) {
  const relative2 = rules.relative(folder, path);
  return relative2.split(rules.sep)[0] !== ".." && !rules.isAbsolute(relative2);
}
async function fenceOf({ mode, root, extraRoots = [] }, ground, writable, realPathOf) {
  if (mode !== "workspace-write") return { mode, folders: [], ground };
  if (writable.includes("/")) return { mode: "danger-full-access", folders: [], ground };
  const rules = ground.system.paths;
  const named2 = [root, ...extraRoots, ...writable].map((path) => expandHome(path, ground.home, rules.sep)).filter((path) => rules.isAbsolute(path)).map((path) => rules.resolve(path));
  const isInside = (path, folders2) => folders2.some((folder) => folder !== path && holds(rules, folder, path));
  const outermost = named2.filter((path) => !isInside(path, [...ground.tempDirs, ...named2]));
  const real = await Promise.all(outermost.map(async (path) => realPathOf(path)));
  const granted = real.filter((_, index) => !isInside(outermost[index], real));
  return { mode, folders: [.../* @__PURE__ */ new Set([...ground.tempDirs, ...granted])], ground };
}
function allows({ mode, folders: folders2, ground }, realPath) {
  if (mode === "danger-full-access") return true;
  const rules = ground.system.paths;
  if (realPath.split(rules.sep).includes("..")) return false;
  if (ground.stateDir !== void 0 && isWithin(rules, ground.stateDir, realPath)) return false;
  return folders2.some((folder) => holds(rules, folder, realPath));
}
function holds(rules, folder, path) {
  return isWithin(rules, folder, path) && path.startsWith(folder);
}

// src/world/files/windows-names.ts
import { win32 } from "node:path";
var DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|com[\d¹²³]|lpt[\d¹²³]) *(\.|$)/i;
function windowsNameFault(path) {
  if (/^[\\/]{2}[?.][\\/]/.test(path)) return "it is a device path; use a drive letter or a share";
  for (const name2 of path.slice(win32.parse(path).root.length).split(/[\\/]/)) {
    if (/[<>:"|?*\x00-\x1f]/.test(name2)) return 'a name on Windows cannot hold any of < > : " | ? *';
    if (/[. ]$/.test(name2)) return "a name on Windows cannot end with a dot or a space";
    if (DEVICE.test(name2)) return `${name2} is the name of a device on Windows`;
  }
  return void 0;
}

// src/world/files/writer.ts
var ABSENT = "absent";
var WrongGuess = class extends Error {
  ref;
  constructor(ref) {
    super(`"${ref.path}" leads to "${ref.realPath}"`);
    this.ref = ref;
  }
};
var WORTH_SPLICING_BYTES = 32 * 1024;
var ATTEMPTS2 = 5;
var Writer = class {
  #link;
  #lookups;
  #account;
  #queues = /* @__PURE__ */ new Map();
  constructor(link, lookups, account) {
    this.#link = link;
    this.#lookups = lookups;
    this.#account = account;
  }
  /** Changes of one file run in the order asked. */
  async apply(change2) {
    const { realPath } = change2.ref;
    const queue = this.#queues.get(realPath) ?? new Queue();
    this.#queues.set(realPath, queue);
    try {
      return await queue.run(() => this.#attempt(change2));
    } finally {
      if (queue.isIdle) this.#queues.delete(realPath);
    }
  }
  async checkFence(path, realPath, policy) {
    const fault = this.#lookups.rules.sep === "\\" && windowsNameFault(path);
    if (fault) throw FileError.cannot("write", path, fault, "FS_IO_ERROR");
    if (allows(await this.#account.fence(policy), realPath)) return;
    const why = `file access denied under ${policy.mode} mode`;
    throw FileError.cannot("write", path, why, "FS_SANDBOX_DENIED");
  }
  async #attempt(change2) {
    const { verb, ref, policy, signal } = change2;
    const { path } = ref;
    let entry = this.#assumed(change2);
    for (let attempt = 0; attempt < ATTEMPTS2; attempt++) {
      const isAssumed = entry !== void 0 && attempt === 0;
      entry ??= await abortable(verb, signal, () => this.#lookups.entry(path, signal));
      let plan;
      try {
        checkResolved(path, entry);
        if (ref.isGuess && entry.realPath !== ref.realPath)
          throw new WrongGuess({ path, realPath: entry.realPath });
        await this.checkFence(path, entry.realPath, policy);
        plan = await change2.plan(entry);
      } catch (error) {
        if (!isAssumed || !(error instanceof FileError)) throw error;
        entry = void 0;
        continue;
      }
      const { version, now } = await this.#carryOut(change2, entry, plan);
      if (version !== void 0) return { ...plan.outcome, version };
      entry = now;
    }
    throw stale(verb, path);
  }
  #assumed({ ref, expected }) {
    if (expected === ABSENT) return ref.isGuess && { realPath: ref.realPath };
    const known = this.#lookups.memory.entry(ref.path);
    return known?.info?.version === expected ? known : void 0;
  }
  /** Returns no version if the file was no longer as in `entry`, and then nothing was changed. */
  async #carryOut({ verb, ref: { path }, signal }, entry, plan) {
    const { bytes: bytes2, guarded } = plan;
    const guard = {
      path,
      real: entry.realPath,
      guard: guarded ? entry.info?.stamp ?? "absent" : "",
      checksum: guarded ? entry.info?.checksum ?? "" : ""
    };
    const request = bytes2 ? await this.#putRequest(guard, entry, plan, bytes2) : deleteFile(guard);
    if (signal?.aborted) throw aborted(verb);
    const lookups = this.#lookups;
    lookups.watchList.noteProbe(path, lookups.rules, { foresee: true });
    const { status: status2, words: words2, ...reply } = await lookups.change(request, signal).catch((error) => {
      if (error instanceof LinkError && error.sent) throw unknownOutcome(error, path, plan);
      throw signal?.aborted ? aborted(verb) : error;
    });
    const now = entryOf(reply.now);
    lookups.note(path, now);
    const lastLine2 = words2.slice(words2.lastIndexOf("\n") + 1);
    if (status2 === "outdated") return { now };
    if (status2 === "failed") throw FileError.fromComplaint(verb, path, words2);
    if (status2 === "torn") {
      const why = `the machine failed part-way, so the file is damaged; its whole new content is in "${lastLine2}"`;
      throw FileError.cannot(verb, path, why, "FS_IO_ERROR");
    }
    if (!bytes2 || now.info === void 0 || !sameContent(now.info.stamp, lastLine2))
      return { version: lastLine2, now };
    lookups.memory.keep(now, bytes2);
    return { version: now.info.version, now };
  }
  async #putRequest(guard, entry, { source, basis, guarded }, bytes2) {
    const { rules } = this.#lookups;
    const { outputDir } = (await this.#link.line()).facts;
    const name2 = `.farhand-${randomBytes5(8).toString("hex")}`;
    const { realPath, info } = source ?? entry;
    const { head, tail: tail2 } = basis && (guarded || source) ? sharedEnds(basis, bytes2) : { head: 0, tail: 0 };
    const args = {
      ...guard,
      temp: rules.join(rules.dirname(entry.realPath), name2),
      spare: outputDir === void 0 ? "" : rules.join(outputDir, name2),
      size: bytes2.length,
      basis: info ? realPath : "",
      basisGuard: source?.info.stamp ?? "",
      mode: info?.mode.toString(8) ?? "",
      umask: entry.info ? "" : (await this.#account.account()).umask ?? "",
      keepHead: head,
      keepFrom: tail2 === 0 ? 0 : (basis?.length ?? 0) - tail2 + 1
    };
    return put(args, bytes2.subarray(head, bytes2.length - tail2));
  }
};
function unknownOutcome(error, path, { bytes: bytes2 }) {
  const unknown = bytes2 ? `Whether "${path}" was written is unknown: it is either untouched or whole, so read it to see.` : `Whether "${path}" was deleted is unknown, so look for it.`;
  const { code, values } = error;
  return new LinkError(`${error.message} ${unknown}`, { code, values, sent: true, cause: error });
}
function sharedEnds(before, after) {
  const block4 = 4096;
  const room = Math.min(before.length, after.length);
  const same = (start, end) => before.subarray(start, end).equals(after.subarray(start, end));
  let [head, tail2] = [0, 0];
  while (head + block4 <= room && same(head, head + block4)) head += block4;
  while (head + tail2 + block4 <= room && same(-tail2 - block4, -tail2 || void 0)) tail2 += block4;
  return head + tail2 < WORTH_SPLICING_BYTES ? { head: 0, tail: 0 } : { head, tail: tail2 };
}

// src/world/files/changes.ts
var DIFF_LIMIT_BYTES = 10 * 1024 * 1024;
var Changes = class {
  #lookups;
  #reader;
  #writer;
  constructor(lookups, reader2, writer) {
    this.#lookups = lookups;
    this.#reader = reader2;
    this.#writer = writer;
  }
  writeText(ref, content, intent, terms) {
    const bytes2 = Buffer.from(content);
    return this.#writer.apply({
      ...writing(ref, intent, terms),
      plan: async (entry) => {
        checkWrite(ref.path, entry, intent);
        const basis = await this.#readForDiff(entry, ref.path, bytes2);
        const outcome = describeWrite(entry, basis, withLf(content));
        return { bytes: bytes2, basis, guarded: intent !== void 0, outcome };
      }
    });
  }
  writeBytes(ref, bytes2, intent, terms) {
    return this.#writer.apply({
      ...writing(ref, intent, terms),
      plan: async (entry) => {
        checkWrite(ref.path, entry, intent);
        const basis = this.#lookups.memory.content(entry);
        const outcome = { operation: operationOn(entry) };
        return { bytes: bytes2, basis, guarded: intent !== void 0, outcome };
      }
    });
  }
  /** `verb` is for the errors. */
  rewrite(verb, ref, change2, expected, terms) {
    return this.#writer.apply({
      ...writing(ref, expected, terms),
      plan: async (entry) => {
        checkExisting(verb, ref.path, entry, expected?.version);
        const basis = await this.#readWhole(entry, ref.path, terms);
        const { bytes: bytes2, ...outcome } = rewrite(verb, ref.path, basis, change2);
        return { bytes: bytes2, basis, guarded: true, outcome };
      }
    });
  }
  async delete(ref, expected, terms) {
    const { before } = await this.#writer.apply({
      ...writing(ref, expected, terms),
      verb: "delete",
      plan: async (entry) => {
        checkExisting("delete", ref.path, entry, expected?.version);
        const known = this.#lookups.memory.content(entry);
        const outcome = {
          before: known && known.length < DIFF_LIMIT_BYTES ? diffBasis(known) : null
        };
        return { bytes: void 0, guarded: expected !== void 0, outcome };
      }
    });
    return { before };
  }
  /** Publishes the destination, and then deletes the source if it is still what was copied. */
  async move(source, destination2, move, terms) {
    const { expectedSource, expectedDestination: intent } = move;
    const { copied, sourceBefore, ...written } = await this.#writer.apply({
      ...writing(destination2, intent, terms),
      plan: async (entry) => {
        const from = await this.#lookups.entry(source.path, terms.signal);
        await this.#writer.checkFence(source.path, from.realPath, terms.policy);
        if (from.realPath === entry.realPath)
          throw new FileError(`cannot move "${source.path}" to itself`, "FS_SAME_TARGET");
        checkExisting("move", source.path, from, expectedSource?.version);
        checkWrite(destination2.path, entry, intent);
        const basis = await this.#readWhole(from, source.path, terms);
        const text = rewrite("move", source.path, basis, move.rewrite ?? ((same) => same));
        const bytes2 = text.after === text.before ? basis : text.bytes;
        const replaced = await this.#readForDiff(entry, destination2.path, bytes2);
        const outcome = {
          ...describeWrite(entry, replaced, text.after),
          sourceBefore: text.before,
          copied: { version: from.info.version }
        };
        return { bytes: bytes2, basis, source: from, guarded: intent !== void 0, outcome };
      }
    });
    const moved = { sourceBefore, destination: written };
    try {
      await this.delete(source, copied, { ...terms, signal: void 0 });
      return { ...moved, sourceDeleted: true };
    } catch (error) {
      if (error instanceof LinkError && error.sent) throw error;
      const code = error instanceof FileError ? error.code : "FS_IO_ERROR";
      const { message } = error;
      return { ...moved, sourceDeleted: false, sourceFailure: { code, message } };
    }
  }
  #readWhole(entry, path, { signal }) {
    checkRead(path, entry, WHOLE_FILE_LIMIT_BYTES);
    return abortable("read", signal, () => this.#reader.whole(entry, path, signal));
  }
  async #readForDiff(entry, path, after) {
    if (!isFile(entry) || Math.max(entry.info.size, after.length) >= DIFF_LIMIT_BYTES)
      return void 0;
    try {
      return await this.#reader.whole(entry, path);
    } catch (error) {
      if (error instanceof FileError) return void 0;
      throw error;
    }
  }
};
function writing(ref, intent, terms) {
  const expected = intent && ("version" in intent ? intent.version : ABSENT);
  return { verb: "write", ref, expected, ...terms };
}
function operationOn(entry) {
  return entry.info ? "update" : "create";
}
function describeWrite(entry, replaced, after) {
  return { operation: operationOn(entry), before: replaced ? diffBasis(replaced) : null, after };
}

// src/world/files/excerpts.ts
import { setImmediate as setImmediate2 } from "node:timers/promises";
var WHOLE_BYTES = 128 * 1024;
var CHECKED_BYTES = 64 * 1024 * 1024;
var MAX_BYTES_PER_UNIT = 3;
var BLANKS_AT_ONCE = 256 * 1024;
async function openWindow(lookups, path, window, signal) {
  const lines = {
    first: window.first,
    count: window.count,
    sampleBytes: BINARY_SAMPLE_BYTES,
    checkedBytes: CHECKED_BYTES,
    ...byteLimits(window)
  };
  const [entry, found] = await lookups.open(path, { wholeBytes: WHOLE_BYTES, lines }, signal);
  if (found.kind === "nothing" || found.kind === "whole") return { entry };
  return { entry, text: (shown2, stop) => paddedText(found, window, shown2, stop) };
}
function byteLimits(window) {
  const lineBytes = (window.maxLineLength + 3) * MAX_BYTES_PER_UNIT + 1;
  return { lineBytes, maxBytes: MAX_BYTES_PER_UNIT * window.maxBytes + 2 * lineBytes };
}
async function* paddedText(found, window, path, signal) {
  if (found.kind !== "lines")
    throw notText("read", path, found.kind === "binary" ? "binary file" : "invalid UTF-8 text");
  const { lineBytes, maxBytes } = byteLimits(window);
  const isCapped = found.bytes.length >= maxBytes;
  const lines = found.bytes.toString("latin1").match(/[^\n]*\n|[^\n]+/g) ?? [];
  const text = lines.map((line, index) => {
    const bytes2 = Buffer.from(line.replace("\n", ""), "latin1");
    const isCut = bytes2.length >= lineBytes || isCapped && index === lines.length - 1;
    const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: window.first + index > 1 });
    return `${asText("read", path, () => decoder.decode(bytes2, { stream: isCut }))}
`;
  });
  const before = lines.length > 0 ? window.first - 1 : Math.min(window.first - 1, found.totalLines);
  const reachedEnd = !isCapped && lines.length < window.count;
  yield* blankLines(before, signal);
  yield text.join("");
  if (!reachedEnd) yield* blankLines(found.totalLines - before - lines.length, signal);
}
async function* blankLines(count, signal) {
  for (let left = count; left > 0; left -= BLANKS_AT_ONCE) {
    if (signal?.aborted) throw aborted("read");
    yield "\n".repeat(Math.min(left, BLANKS_AT_ONCE));
    if (left > BLANKS_AT_ONCE) await setImmediate2();
  }
}

// src/world/files/listing.ts
async function listChildren(link, lookups, folder, shownAs, signal) {
  const { realPath, listing } = opened(await link.call(list(folder), signal), shownAs);
  const children = Array.from(
    listing.matchAll(/([^\n|]+)\|\.\/([^/]+)\n(?=\d+ [\da-f]+ \S+ [^\n|/]+\/|$)/g),
    ([, stamp = "", bytes2 = ""]) => {
      const name2 = nameFromBytes(Buffer.from(bytes2, "latin1"));
      return { name: name2, realPath: lookups.rules.join(realPath, name2), info: describe(stamp) };
    }
  );
  const unsure = children.filter(
    ({ info }) => info?.type === "symlink" || info?.type === "file" && hasCoarseClock(info.stamp)
  );
  if (unsure.length > 0) {
    const paths2 = unsure.map((child) => child.realPath);
    const entries = await lookups.look(paths2, { content: false, signal });
    for (const child of unsure) {
      const entry = entries.get(child.realPath);
      child.info = entry?.info;
      if (entry?.info !== void 0) child.realPath = entry.realPath;
    }
  }
  return children.sort(byName);
}
async function listNames(link, folder, signal) {
  const { realPath, listing } = opened(await link.call(names(folder), signal), folder);
  const entries = listing.split("/").slice(0, -1).map((record) => ({
    name: Buffer.from(record.slice(1), "latin1").toString(),
    directory: record.startsWith("d")
  }));
  return { realPath, entries: entries.sort(byName) };
}
function opened(reply, shownAs) {
  if ("complaint" in reply) throw FileError.fromComplaint("list", shownAs, reply.complaint);
  return { realPath: reply.realPath, listing: reply.records.toString("latin1") };
}
function byName(left, right) {
  return left.name.localeCompare(right.name);
}

// src/world/files/watcher.ts
var POLL_MS = 5e3;
var Watcher = class {
  #link;
  #lookups;
  #watches = /* @__PURE__ */ new Set();
  #timer;
  #comparing = false;
  #soonAgain = false;
  constructor(link, lookups) {
    this.#link = link;
    this.#lookups = lookups;
    lookups.onChange(() => this.#schedule(0));
  }
  /** Compares with `entry` from now on, until the function returned is called. */
  add(path, entry, changed) {
    const watch = { path, version: entry.info?.version, changed };
    this.#watches.add(watch);
    if (this.#watches.size === 1) this.#schedule(POLL_MS);
    return () => this.#watches.delete(watch);
  }
  #schedule(delayMs) {
    if (this.#comparing) this.#soonAgain ||= delayMs === 0;
    if (this.#comparing || this.#watches.size === 0) return;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => void this.#compare(), delayMs).unref();
  }
  async #compare() {
    this.#comparing = true;
    this.#soonAgain = false;
    const watches = this.#link.state === "connected" ? [...this.#watches] : [];
    const entries = await this.#look(watches.map(({ path }) => path));
    this.#comparing = false;
    this.#schedule(this.#soonAgain ? 0 : POLL_MS);
    for (const watch of watches) {
      const entry = entries.get(watch.path);
      if (!entry || entry.info?.version === watch.version || !this.#watches.has(watch)) continue;
      watch.version = entry.info?.version;
      watch.changed();
    }
  }
  /** A path that hangs fails the look that it is in, so those that may do so go alone. */
  async #look(paths2) {
    const groups = Map.groupBy(paths2, (path) => this.#lookups.watchList.isSuspect(path) && path);
    const looks = Array.from(
      groups.values(),
      (group) => (
        // What changes while the link is down is found once it is back.
        this.#lookups.look(group, { content: false }).catch(() => [])
      )
    );
    return new Map((await Promise.all(looks)).flatMap((entries) => [...entries]));
  }
};

// src/world/files.ts
var Files = class {
  #link;
  #lookups;
  #account;
  #reader;
  #changes;
  #watcher;
  /** Resolved for a window, and not yet read. */
  #opened = /* @__PURE__ */ new WeakMap();
  constructor(link, lookups, account) {
    this.#link = link;
    this.#lookups = lookups;
    this.#account = account;
    this.#reader = new Reader(link, lookups.memory);
    this.#changes = new Changes(lookups, this.#reader, new Writer(link, lookups, account));
    this.#watcher = new Watcher(link, lookups);
  }
  /** Once probed, paths with these names ride along. `aboveFiles` do so before they are probed. */
  watchNames(names2, aboveFiles = names2) {
    this.#lookups.watchList.watchNames(names2, aboveFiles);
  }
  prefetch(paths2) {
    return this.#lookups.prefetch(paths2);
  }
  async resolve(path, { forWrite, mayGuess, window, signal } = {}) {
    const known = forWrite ? this.#lookups.memory.entry(path) : void 0;
    if (known) return { path, realPath: known.realPath };
    if (mayGuess) return { path, realPath: this.#lookups.guessRealPath(path), isGuess: true };
    const opened2 = await abortable(
      "resolve",
      signal,
      async () => window ? openWindow(this.#lookups, path, window, signal) : { entry: await this.#lookups.entry(path, signal) }
    );
    checkResolved(path, opened2.entry);
    const ref = { path, realPath: opened2.entry.realPath };
    if (window && opened2.entry.info?.type === "file") this.#opened.set(ref, opened2);
    return ref;
  }
  async stat(ref, signal) {
    const entry = await this.#entry("stat", ref, signal);
    if (entry.fault !== void 0) return checkAbsent(ref.path, entry.fault);
    return entry.info && followedInfo(entry.info);
  }
  async lstat(path, signal) {
    const line = await abortable("lstat", signal, () => this.#link.call(lstat(path), signal));
    const info = describeLine(line);
    if (info === void 0) return checkAbsent(path, line);
    return { version: info.version, type: info.type, size: info.size };
  }
  async readText(ref, signal) {
    return (await Array.fromAsync(this.#text(ref, signal, WHOLE_FILE_LIMIT_BYTES))).join("");
  }
  streamText(ref, signal) {
    return this.#text(ref, signal, Infinity);
  }
  /** Of any size. It fails if the file is replaced on the way. */
  streamBytes(ref, signal) {
    return this.#chunks(ref, signal, Infinity);
  }
  async readBytes(ref, signal, maxBytes) {
    return Buffer.concat(await Array.fromAsync(this.#chunks(ref, signal, maxBytes)));
  }
  async readByteRange(ref, { offset, length }, signal) {
    const entry = await this.#entry("read", ref, signal);
    checkRead(ref.path, entry, Infinity);
    const range2 = this.#reader.range(
      entry,
      ref.path,
      { start: offset, end: offset + length },
      signal
    );
    return Buffer.concat(await abortable("read", signal, () => Array.fromAsync(range2)));
  }
  listDir(ref, signal) {
    return abortable("list", signal, async () => {
      const known = this.#lookups.answer(ref.realPath);
      if (known && !known.info && !known.fault) {
        throw FileError.cannot("list", ref.path, "not found", "FS_NOT_FOUND");
      }
      const children = await listChildren(this.#link, this.#lookups, ref.realPath, ref.path, signal);
      return children.map(({ name: exactName, realPath, info }) => {
        const name2 = exactName.toWellFormed();
        const child = { name: name2, ref: { path: this.#lookups.rules.join(ref.path, name2), realPath } };
        if (info === void 0) return { ...child, type: "other" };
        const { type, version, size } = followedInfo(info);
        return { ...child, type, version, ...type === "file" && { size } };
      });
    });
  }
  /** Names alone, which is quick even for a huge folder. */
  listNames(path, signal) {
    return abortable("list", signal, () => listNames(this.#link, path, signal));
  }
  async makeDir(path) {
    const { umask } = await this.#account.account();
    const complaint = await this.#lookups.change(mkdir(path, umask));
    if (complaint !== "") throw FileError.fromComplaint("create", path, complaint);
  }
  writeText(ref, content, intent, policy, signal) {
    return this.#changes.writeText(ref, content, intent, { policy, signal });
  }
  writeBytes(ref, bytes2, intent, policy, signal) {
    return this.#changes.writeBytes(ref, Buffer.from(bytes2), intent, { policy, signal });
  }
  editText(ref, edit, expected, policy, signal) {
    const change2 = replacing(edit, ref.path);
    return this.#changes.rewrite("edit", ref, change2, expected, { policy, signal });
  }
  patchText(ref, patch, expected, policy, signal) {
    return this.#changes.rewrite("patch", ref, patch, expected, { policy, signal });
  }
  deleteFile(ref, expected, policy, signal) {
    return this.#changes.delete(ref, expected, { policy, signal });
  }
  moveFile(source, destination2, move, policy, signal) {
    return this.#changes.move(source, destination2, move, { policy, signal });
  }
  /** A file, the names in a folder, or an absent path. The function returned ends the watch. */
  async watch(ref, changed, signal) {
    return this.#watcher.add(ref.realPath, await this.#entry("watch", ref, signal), changed);
  }
  #entry(verb, ref, signal) {
    const opened2 = this.#opened.get(ref)?.entry;
    return abortable(verb, signal, async () => opened2 ?? this.#lookups.entry(ref.realPath, signal));
  }
  async *#text(ref, signal, maxBytes) {
    const padded = this.#opened.get(ref)?.text;
    try {
      yield* padded?.(ref.path, signal) ?? decodeText(this.#chunks(ref, signal, maxBytes), ref.path);
    } finally {
      this.#opened.delete(ref);
    }
  }
  async *#chunks(ref, signal, maxBytes) {
    const entry = await this.#entry("read", ref, signal);
    checkRead(ref.path, entry, maxBytes);
    const chunks = this.#reader.chunks(entry, ref.path, signal);
    for (let total = 0; ; ) {
      const next = await abortable("read", signal, () => chunks.next());
      if (next.done) return;
      total += next.value.length;
      if (total > maxBytes) throw tooLarge(ref.path, "content", maxBytes);
      yield next.value;
    }
  }
};
function followedInfo({ version, type, size }) {
  return { version, type: type === "symlink" ? "other" : type, size };
}

// src/world/files/lookups.ts
import { posix } from "node:path";

// src/link/protocol/excerpt.ts
function excerpt({ lines, ...args }, fileBytes) {
  return {
    operation: "excerpt",
    args: { ...args, count: 0, ...lines },
    path: args.path,
    repeatable: true,
    patienceMs: () => patienceFor(fileBytes()),
    read: (reply) => readExcerpt(reply, args)
  };
}
function readExcerpt(reply, { wholeBytes }) {
  const kind = reply.text();
  if (kind === "binary") return { kind };
  if (kind === "whole") {
    const [bytes3, failure2] = [reply.bytes(), reply.text()];
    return failure2 === "" && bytes3.length <= wholeBytes ? { kind, bytes: bytes3 } : { kind: "nothing" };
  }
  if (kind !== "lines") return { kind: "nothing" };
  const endsInNewline = Number(reply.text()) === 1;
  const bytes2 = Buffer.from(reply.bytes().map((byte2) => byte2 === 255 ? 0 : byte2));
  const findings = reply.text();
  if (findings.includes("invalid")) return { kind: "invalid" };
  const newlines = /\d+/.exec(findings)?.[0];
  if (newlines === void 0) return { kind: "nothing" };
  return { kind, bytes: bytes2, totalLines: Number(newlines) + (endsInNewline ? 0 : 1) };
}

// src/world/files/watch-list.ts
var IDLE_STEPS = 3;
var MAX_PATHS2 = 4e3;
var WatchList = class {
  #names = [];
  #namesAboveFiles = [];
  #lastProbedIn = /* @__PURE__ */ new Map();
  /** They were in a look that hung, and have not been seen since. */
  #suspects = /* @__PURE__ */ new Set();
  #step = 0;
  watchNames(names2, aboveFiles) {
    this.#names = names2;
    this.#namesAboveFiles = aboveFiles;
  }
  get paths() {
    return [...this.#lastProbedIn.keys()].filter((path) => !this.isSuspect(path));
  }
  isSuspect(path) {
    return this.#suspects.has(path);
  }
  suspect(paths2) {
    if (this.#suspects.size > MAX_PATHS2) this.#suspects.clear();
    for (const path of paths2) this.#suspects.add(path);
  }
  /** The path has answered. */
  clear(path) {
    this.#suspects.delete(path);
  }
  beginStep() {
    this.#step++;
    for (const [path, step] of this.#lastProbedIn) {
      if (this.#step - step > IDLE_STEPS) this.#lastProbedIn.delete(path);
    }
  }
  /** A watched name joins the list. Any other path was touched, so the folders above it do. */
  noteProbe(path, rules, { foresee }) {
    if (this.#names.some((name2) => path.endsWith(rules.sep + rules.normalize(name2)))) this.add(path);
    if (!foresee) return;
    for (let folder = path; folder !== (folder = rules.dirname(folder)); ) {
      for (const name2 of this.#namesAboveFiles) {
        const above = rules.join(folder, name2);
        if (!this.#lastProbedIn.has(above)) this.add(above, this.#step - IDLE_STEPS);
      }
    }
  }
  add(path, step = this.#step) {
    if (this.#lastProbedIn.size < MAX_PATHS2 || this.#lastProbedIn.has(path)) {
      this.#lastProbedIn.set(path, step);
    }
  }
};

// src/world/files/lookups.ts
var BURST_PAUSE_MS = 100;
var BURST_LIMIT_MS = 1e3;
var RIDE_ALONG_MS = 1e3;
var SUSPECT_PATIENCE_MS = 2e3;
var WHOLE_IF_SMALL = { wholeBytes: HEAD_BYTES - 1 };
var Lookups = class {
  memory = new Memory();
  watchList = new WatchList();
  #link;
  #listeners = /* @__PURE__ */ new Set();
  #answers = /* @__PURE__ */ new Map();
  #answeredAt = 0;
  #usedAt = 0;
  /** Counts changes to the machine, so that the reply to a look from before one is not kept. */
  #generation = 0;
  constructor(link) {
    this.#link = link;
    link.on("state", () => this.expire());
  }
  get rules() {
    return this.#link.facts?.system.paths ?? posix;
  }
  beginStep() {
    this.watchList.beginStep();
    this.#answers = /* @__PURE__ */ new Map();
  }
  expire() {
    this.#generation++;
    this.#answers = /* @__PURE__ */ new Map();
  }
  /** A write or a command has ended. */
  noteChange() {
    this.expire();
    for (const listener of this.#listeners) listener();
  }
  /** Returns a function that stops the calls. */
  onChange(listener) {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }
  async entry(path, signal) {
    const answer3 = this.answer(path);
    if (answer3 === void 0) return (await this.open(path, WHOLE_IF_SMALL, signal))[0];
    this.watchList.noteProbe(path, this.rules, { foresee: false });
    return answer3;
  }
  /** A fresh look at a path, and what is wanted of its content unless the hub has that already. */
  async open(path, wanted, signal) {
    await this.#link.line(signal);
    this.watchList.noteProbe(path, this.rules, { foresee: true });
    const generation = this.#generation;
    const watched = this.#watched([path]);
    const last = this.memory.entry(path);
    const known = (last && this.memory.content(last) && last.info?.stamp) ?? "";
    const request = excerpt(
      { ...wanted, path, known },
      () => this.memory.entry(path)?.info?.size ?? 0
    );
    const requests2 = [this.#question([path], false), request, this.#rideAlong(watched)];
    const [sighted, result, rode] = this.#link.callInOrder(requests2, signal);
    const sightings2 = await this.#unlessHung([path], sighted);
    for (const [seen, sighting] of sightings2) this.memory.note(seen, entryOf(sighting));
    const found = await this.#unlessHung([path], result);
    await this.#awaitRideAlong(watched, rode, generation);
    const entry = entryOf(sightings2.get(path));
    if (found.kind === "whole" && entry.info) entry.head = found.bytes;
    this.#keep(/* @__PURE__ */ new Map([[path, entry]]), generation);
    return [entry, found];
  }
  /** Has these paths ride along from now on. Those that hang are left for their own probes. */
  async prefetch(paths2) {
    await this.#link.line();
    for (const path of paths2) this.watchList.noteProbe(path, this.rules, { foresee: false });
    const sound = paths2.filter((path) => !this.watchList.isSuspect(path));
    if (sound.some((path) => this.answer(path) === void 0)) await this.look(sound);
  }
  /** If one of the paths hangs, the look fails for all of them. */
  async look(paths2, { content = true, signal } = {}) {
    const generation = this.#generation;
    const watched = this.#watched(paths2);
    const requests2 = [this.#question(paths2, content), this.#rideAlong(watched)];
    const [sighted, rode] = this.#link.callInOrder(requests2, signal);
    const sightings2 = await this.#unlessHung(paths2, sighted);
    await this.#awaitRideAlong(watched, rode, generation);
    return this.#accept(sightings2, generation);
  }
  /** For a request that changes the machine: the look behind it replaces all earlier answers. */
  change(request, signal) {
    return this.changeInOrder([request], signal)[0];
  }
  /** The last of the results waits for that look. */
  changeInOrder(requests2, signal) {
    this.expire();
    const watched = this.#watched([]);
    const results = [...this.#link.callInOrder([...requests2, this.#rideAlong(watched)], signal)];
    const [last, rode] = results.splice(-2);
    const settled = last.then(async (result) => {
      this.noteChange();
      await this.#awaitRideAlong(watched, rode, this.#generation);
      return result;
    });
    settled.catch(() => this.expire());
    return [...results, settled];
  }
  /** The real path of a workspace, which then rides along so that it stays current. */
  async realRoot(root) {
    this.watchList.add(root);
    const known = this.watchList.isSuspect(root) ? void 0 : this.memory.entry(root);
    return (known ?? await this.entry(root)).realPath;
  }
  /** Right unless there is a symlink below the nearest folder that has been seen. */
  guessRealPath(path) {
    const folder = this.rules.dirname(path);
    if (folder === path) return path;
    const realFolder = this.memory.entry(folder)?.realPath ?? this.guessRealPath(folder);
    return this.rules.join(realFolder, this.rules.basename(path));
  }
  /** Takes what another reply has just shown of a path as the current answer. */
  note(path, entry) {
    this.#keep(/* @__PURE__ */ new Map([[path, entry]]), this.#generation);
  }
  /** Only what is known without asking. */
  answer(path) {
    this.#dropOldAnswers();
    return this.#answers.get(path);
  }
  #dropOldAnswers() {
    const now = performance.now();
    if (now - this.#usedAt > BURST_PAUSE_MS || now - this.#answeredAt > BURST_LIMIT_MS) {
      this.#answers.clear();
    }
    this.#usedAt = now;
  }
  #unlessHung(paths2, result) {
    return result.catch((error) => {
      if (error instanceof LinkError && error.code === "path-hung") this.watchList.suspect(paths2);
      throw error;
    });
  }
  #question(paths2, content) {
    const [withContent, withoutContent] = content ? [paths2, []] : [[], paths2];
    const request = look({ withContent, withoutContent, maxBytes: HEAD_BYTES });
    const isSuspect = paths2.every((path) => this.watchList.isSuspect(path));
    return isSuspect ? { ...request, patienceMs: SUSPECT_PATIENCE_MS } : request;
  }
  #watched(except) {
    const own = new Set(except);
    return this.watchList.paths.filter((path) => !own.has(path));
  }
  #rideAlong(paths2) {
    const withContent = paths2.filter((path) => this.memory.entry(path) === void 0);
    const withoutContent = paths2.filter((path) => this.memory.entry(path) !== void 0);
    return look({ withContent, withoutContent, maxBytes: HEAD_BYTES });
  }
  /** It is a request of its own, so a hung path in it holds nobody up for long, and only once. */
  async #awaitRideAlong(paths2, sightings2, generation) {
    const accepted = sightings2.then((seen) => this.#accept(seen, generation));
    if (await settlesWithin(accepted, RIDE_ALONG_MS)) return;
    this.watchList.suspect(paths2);
  }
  #accept(sightings2, generation) {
    const entries = new Map(Array.from(sightings2, ([path, seen]) => [path, entryOf(seen)]));
    this.#keep(entries, generation);
    return entries;
  }
  #keep(entries, generation) {
    for (const [path, entry] of entries) {
      this.memory.note(path, entry);
      this.watchList.clear(path);
    }
    if (generation !== this.#generation) return;
    this.#dropOldAnswers();
    if (this.#answers.size === 0) this.#answeredAt = performance.now();
    for (const [path, entry] of entries) {
      this.#answers.set(path, entry);
      if (entry.fault === void 0 && !entries.has(entry.realPath)) {
        this.#answers.set(entry.realPath, entry);
      }
    }
  }
};

// src/link/protocol/commands.ts
function readNews(line) {
  const [kind, first = "", root = "", start = ""] = line.trim().split(" ");
  if (kind === "tty") return { kind, device: first };
  if (kind === "pid") return { kind, pid: Number(first), root: rootOf(root, start) };
  if (kind === "runs") return { kind };
  if (kind === "exit") return { kind, code: Number(first) };
  return { kind: "refused", why: first };
}
function spawn2({ limits: [out, err], ...args }, stdin) {
  const limits = { outSpill: out.spill, outKeep: out.keep, errSpill: err.spill, errKeep: err.keep };
  return {
    operation: "spawn",
    args: { ...args, ...limits },
    payload: stdin,
    inLane: true,
    read: (reply) => reply.text() !== ""
  };
}
function report(job, root, [out, err]) {
  const ranges = { outFrom: out.from, outKeep: out.keep, errFrom: err.from, errKeep: err.keep };
  const args = { job, ...rootArgs(root), ...ranges, outMost: out.most, errMost: err.most };
  return { operation: "job", args, read: readReport };
}
function signalTree({ root, known, ...args }) {
  return {
    operation: "signal",
    args: { job: "", sparesExited: false, ...args, ...rootArgs(root), known: known.join(" ") },
    inLane: true,
    read: (reply) => reply.text() === "" ? reply.text().match(/\d[\d.]*/g) ?? [] : "spared"
  };
}
function forget(names2, spills) {
  return { operation: "forget", args: { names: names2, spills }, read: noResult };
}
function which(names2, searchPath2) {
  return {
    operation: "which",
    args: { names: names2, searchPath: searchPath2 },
    repeatable: true,
    path: searchPath2,
    read: (reply) => names2.map(() => reply.text() || void 0)
  };
}
function script3(text, variables2) {
  return {
    operation: "script",
    args: { text, names: Object.keys(variables2), values: Object.values(variables2) },
    repeatable: true,
    patienceMs: Infinity,
    read: (reply) => reply.bytes()
  };
}
function rootArgs(root) {
  return { root: root?.pid ?? "", rootStart: root?.start ?? "" };
}
function rootOf(digits, start) {
  const pid = Number(digits);
  if (!Number.isSafeInteger(pid) || pid <= 1) throw new Error(`${pid} is not a command's PID`);
  return { pid, start };
}
function readReport(reply) {
  const records2 = reply.text().trim().split(" ");
  const named2 = (prefix) => records2.find((record) => record.startsWith(prefix))?.slice(prefix.length);
  const [root, start, exit] = [reply.text(), reply.text(), named2("exit.")];
  return {
    isRecorded: records2.includes("job"),
    refusal: named2("refused."),
    root: root === "" ? void 0 : rootOf(root, start),
    exitCode: exit === void 0 ? void 0 : Number(exit),
    wasStopped: records2.includes("stopped"),
    isClosed: records2.includes("closed.stdout") && records2.includes("closed.stderr"),
    output: [readSegments(reply), readSegments(reply)]
  };
}
function readSegments(reply) {
  const segments = [];
  for (let start; (start = reply.text()) !== ""; ) {
    const startsAt = Number(start);
    const [endsAt, offset] = [startsAt + Number(reply.text()), startsAt + Number(reply.text())];
    if (!Number.isSafeInteger(offset)) throw new Error("it sent output with no offset");
    segments.push({ startsAt, endsAt, offset, bytes: reply.bytes() });
  }
  return segments.sort((left, right) => left.startsAt - right.startsAt);
}

// src/world/sandbox/layout.ts
import { createHash as createHash2 } from "node:crypto";
import { posix as posix2 } from "node:path";
var ACCELERATORS = [
  // NVIDIA, with GPUDirect, WSL and Jetson
  "/dev/nvidia*",
  "/dev/gdrdrv",
  "/dev/dxg",
  "/dev/nvmap",
  "/dev/nvgpu",
  "/dev/nvhost-*",
  // AMD and Intel
  "/dev/kfd",
  "/dev/dri",
  "/dev/accel*",
  // Ascend
  "/dev/davinci*",
  "/dev/devmm_svm",
  "/dev/hisi_hdc",
  "/dev/infiniband"
];
var SYSTEM_MANAGER = ["/run/systemd/private", "/run/dbus/system_bus_socket", "/run/initctl"];
var SHARED_MEMORY = "/dev/shm";
function layoutOf({ fence, root, repository, facts, uid, variables: variables2 }) {
  const { home, stateDir, outputDir } = facts;
  const writes = fence.mode === "workspace-write";
  const isDevice = (path) => isWithin(posix2, "/dev", path) && !isWithin(posix2, SHARED_MEMORY, path);
  const folders2 = fence.folders.filter((path) => !isDevice(path));
  const history = repository !== void 0 && !allows(fence, repository) ? [repository] : [];
  const workspace = createHash2("sha256").update(root).digest("hex").slice(0, 8);
  const sockets = writes && stateDir ? `${stateDir}/sandbox-${workspace}` : void 0;
  return {
    made: [...folders2.filter((path) => isWithin(posix2, home, path)), ...sockets ? [sockets] : []],
    writable: writes ? [SHARED_MEMORY, ...folders2, ...history] : [],
    devices: [...ACCELERATORS, ...fence.folders.filter(isDevice)],
    hidden: [
      `/tmp/tmux-${uid}`,
      ...variables2.TMUX_TMPDIR ? [`${variables2.TMUX_TMPDIR}/tmux-${uid}`] : [],
      "/run/screen",
      "/tmp/screens",
      "/tmp/uscreens",
      variables2.SCREENDIR || `${home}/.screen`,
      `/run/user/${uid}/bus`,
      `/run/user/${uid}/systemd`,
      ...uid === 0 ? SYSTEM_MANAGER : []
    ].map((path) => posix2.resolve(home, path)),
    state: stateDir && outputDir ? { root: stateDir, output: outputDir, sockets } : void 0
  };
}
function socketVariables({ state }) {
  return {
    // Given a folder that does not exist, tmux would go back to /tmp.
    TMUX_TMPDIR: state?.sockets ?? "/",
    SCREENDIR: `${state?.sockets ?? ""}/screen`,
    XDG_RUNTIME_DIR: state?.sockets,
    TMUX: void 0,
    STY: void 0,
    DBUS_SESSION_BUS_ADDRESS: void 0
  };
}

// src/world/sandbox/runners.ts
import { posix as posix3 } from "node:path";

// src/world/sandbox/survey.ts
import { randomBytes as randomBytes6 } from "node:crypto";

// src/world/account/named-values.ts
function valuesNamed(output2) {
  const lines = output2.split("\n");
  return (name2) => lines.filter((line) => line.startsWith(`${name2} `)).map((line) => line.slice(name2.length + 1));
}

// src/world/sandbox/survey.ts
var SCRIPTS = {
  "enter.sh": ["enter.sh"],
  "unshare.pl": ["calls.pl", "unshare.pl"],
  "landlock.pl": ["calls.pl", "landlock.pl"]
};
var MAX_BYTES2 = 64 * 1024;
async function survey(processes, { outputDir, arch }) {
  const copies = outputDir && `${outputDir}/sandbox-${randomBytes6(3).toString("hex")}`;
  const scripts2 = Object.keys(SCRIPTS).flatMap((name2) => [name2, textOf(name2)]);
  const all = valuesNamed(await output(processes, "survey.sh", [copies ?? "", ...scripts2]));
  return {
    programs: parseEnvironment(all("program").join("\0")),
    savedScripts: all("saved"),
    arch,
    uid: Number(all("uid")[0]),
    landlockVersion: Number(all("landlock")[0] ?? 0),
    isKernelWritable: all("kernel").length > 0,
    sshConfigCopies: all("copy")
  };
}
function scriptArgs({ savedScripts }, name2) {
  const path = savedScripts.find((saved) => saved.endsWith(`.${name2}`));
  if (path !== void 0) return [path];
  return name2.endsWith(".sh") ? ["-c", textOf(name2), name2] : ["-e", textOf(name2)];
}
function textOf(name2) {
  return SCRIPTS[name2].map((part) => packagedScript(`src/world/sandbox/${part}`)).join("");
}
async function findRepository(processes, root) {
  return await output(processes, "repository.sh", [root]) || void 0;
}
async function output(processes, name2, args) {
  const script5 = packagedScript(`src/world/sandbox/${name2}`);
  const argv = ["/bin/sh", "-c", script5, "sh", ...args];
  return nameFromBytes((await processes.run(argv, { maxBytes: MAX_BYTES2 })).stdout);
}

// src/world/sandbox/runners.ts
var READ_ONLY_DENIALS = ["read-only file system", "npm error syscall mkdir"];
var KEPT_CAPABILITIES = {
  CAP_CHOWN: 0,
  CAP_DAC_OVERRIDE: 1,
  CAP_FOWNER: 3,
  CAP_FSETID: 4,
  CAP_KILL: 5,
  CAP_SETGID: 6,
  CAP_SETUID: 7,
  CAP_NET_BIND_SERVICE: 10,
  CAP_NET_RAW: 13,
  CAP_IPC_LOCK: 14,
  CAP_SYS_NICE: 23
};
var GENERIC_CALLS = [167, 90, 91, 97, 40];
var SYSTEM_CALLS = {
  x86_64: [157, 125, 126, 272, 165],
  ppc64le: [171, 183, 184, 282, 21],
  aarch64: GENERIC_CALLS,
  riscv64: GENERIC_CALLS,
  loongarch64: GENERIC_CALLS
};
var KERNEL_SETTINGS = words("sys sysrq-trigger irq bus fs acpi scsi").map(
  (name2) => `/proc/${name2}`
);
var PLAIN_DEVICES = ["null", "zero", "full", "random", "urandom", "tty"].map(
  (name2) => `devices:/dev/${name2}`
);
var bwrap = {
  name: "bwrap",
  os: "Linux",
  program: "bwrap",
  enforcement: "full",
  denials: READ_ONLY_DENIALS,
  failure: "bwrap: ",
  args: (layout, survey2) => [
    layout.writable.includes("/") ? "--bind" : "--ro-bind",
    ...words("/ / --dev /dev --proc /proc"),
    ...mounts(layout, survey2),
    // Root could otherwise reach the real mounts through /proc, by bubblewrap's own process.
    ...survey2.uid === 0 ? words("--unshare-pid --cap-drop ALL") : [],
    ...(survey2.uid === 0 ? Object.keys(KEPT_CAPABILITIES) : []).flatMap((name2) => [
      "--cap-add",
      name2
    ])
  ]
};
var unshare = {
  name: "unshare",
  os: "Linux",
  program: "perl",
  enforcement: "full",
  denials: READ_ONLY_DENIALS,
  failure: "farhand-sandbox: ",
  args: (layout, survey2) => [
    ...perl("unshare.pl", survey2),
    ...layout.writable.includes("/") ? ["--keep", "/"] : [],
    ...words("--tmpfs /dev --tmpfs /dev/shm --devpts /dev/pts --symlink pts/ptmx /dev/ptmx"),
    ...words("--symlink /proc/self/fd /dev/fd --symlink fd/0 /dev/stdin"),
    ...words("--symlink fd/1 /dev/stdout --symlink fd/2 /dev/stderr"),
    ...PLAIN_DEVICES,
    ...mounts(layout, survey2)
  ]
};
var landlock = {
  name: "landlock",
  os: "Linux",
  program: "perl",
  // It does not cover sockets, nor changes of mode, owner and time.
  enforcement: "partial",
  denials: ["permission denied", "code eacces"],
  failure: "farhand-sandbox: ",
  args: ({ writable, devices, state }, survey2) => [
    ...perl("landlock.pl", survey2),
    ...landlockRights(survey2.landlockVersion).map(String),
    String(Object.values(KEPT_CAPABILITIES).reduce((bits, bit) => bits | 1 << bit, 0)),
    ...PLAIN_DEVICES,
    ...[...devices, "/dev/ptmx", "/dev/pts"].map((pattern) => `devices:${pattern}`),
    // CUDA names its threads there, and does not start if it cannot.
    ...survey2.isKernelWritable ? [] : ["devices:/proc"],
    ...[...writable, ...state?.sockets ? [state.sockets] : []].map((path) => `write:${path}`)
  ]
};
var seatbelt = {
  name: "seatbelt",
  os: "Darwin",
  program: "sandbox-exec",
  enforcement: "full",
  denials: ["operation not permitted", "code eperm"],
  failure: "sandbox-exec: ",
  args: ({ writable, state }) => [
    "-p",
    [
      "(version 1) (allow default) (deny file-write*)",
      '(allow file-write* (literal "/dev/null") (literal "/dev/tty") (regex #"^/dev/fd/"))',
      ...writable.map((folder) => `(allow file-write* ${subpath(folder)})`),
      // The last rule that matches wins.
      ...state ? [`(deny file-write* file-read-data ${subpath(state.root)})`] : [],
      ...state ? [`(allow file-read-data ${subpath(state.output)})`] : [],
      ...state?.sockets ? [`(allow file-write* file-read-data ${subpath(state.sockets)})`] : []
    ].join(" ")
  ]
};
var RUNNERS = [bwrap, unshare, landlock, seatbelt];
function runnersFor(os, { uid }) {
  const runners = uid === 0 ? [unshare, bwrap, landlock, seatbelt] : RUNNERS;
  return runners.filter((runner) => runner.os === os);
}
function folderExposingState(runner, layout) {
  const { writable, state } = layout;
  if (runner !== landlock || state === void 0) return void 0;
  return writable.find((folder) => isWithin(posix3, folder, state.root));
}
function confiningPrefix(runner, layout, survey2) {
  return [
    "/bin/sh",
    ...scriptArgs(survey2, "enter.sh"),
    ...layout.made.map((folder) => `make:${folder}`),
    survey2.programs[runner.program],
    ...runner.args(layout, survey2),
    "--"
  ];
}
function mounts({ writable, devices, hidden, state }, survey2) {
  return [
    ...(survey2.uid === 0 ? KERNEL_SETTINGS : []).map((path) => `show:${path}/.${path}`),
    ...writable.filter((path) => path !== "/").map((path) => `write:${path}`),
    ...devices.map((pattern) => `devices:${pattern}`),
    ...hidden.map((path) => `hide:${path}`),
    ...survey2.sshConfigCopies.map((copy2) => `show:${copy2}`),
    ...state ? ["--tmpfs", state.root, `show:${state.output}/.${state.output}`] : [],
    ...state?.sockets ? [`write:${state.sockets}`] : [],
    ...state ? ["--remount-ro", state.root] : []
  ];
}
function landlockRights(version) {
  const [writeFile3, makeDevices, changeFolders] = [2, 2112, 6064];
  const moveBetweenFolders = version >= 2 ? 8192 : 0;
  const truncate = version >= 3 ? 16384 : 0;
  const controlDevice = version >= 5 ? 32768 : 0;
  const onFolder = writeFile3 | truncate | changeFolders | moveBetweenFolders;
  return [onFolder | makeDevices | controlDevice, onFolder, writeFile3 | truncate | controlDevice];
}
function perl(name2, survey2) {
  return [...scriptArgs(survey2, name2), ...(SYSTEM_CALLS[survey2.arch] ?? []).map(String)];
}
function words(text) {
  return text.split(" ");
}
function subpath(folder) {
  return `(subpath "${folder.replaceAll(/[\\"]/g, "\\$&")}")`;
}

// src/world/sandbox/probe.ts
var LEAKED = 77;
var ESCAPE_ATTEMPT = `true >"$1/.farhand-probe" || exit 0; rm -f "$1/.farhand-probe"; exit ${LEAKED}`;
async function chooseSandbox(processes, facts) {
  const sandboxFaults = [];
  if (facts.system.name !== "posix") return { sandbox: void 0, sandboxFaults };
  const survey2 = await survey(processes, facts);
  const fence = { mode: "read-only", folders: [], ground: facts };
  const layout = {
    ...layoutOf({ fence, root: "/", repository: void 0, facts, uid: survey2.uid, variables: {} }),
    writable: facts.tempDirs
  };
  for (const runner of runnersFor(facts.os, survey2)) {
    const fault = await tryRunner(processes, runner, layout, survey2, facts.outputDir ?? facts.home);
    if (fault === void 0) return { sandbox: runner.name, sandboxFaults: [], survey: survey2 };
    sandboxFaults.push(fault);
  }
  return { sandbox: void 0, sandboxFaults };
}
function stateFault(runner, layout) {
  const path = folderExposingState(runner, layout);
  if (path === void 0) return void 0;
  const message = `${runner.name} cannot protect ${layout.state?.root} while ${path} is writable.`;
  return { code: "sandbox-state-exposed", values: { runner: runner.name, path }, message };
}
async function tryRunner(processes, runner, layout, survey2, forbidden) {
  const { name: name2, program: program2 } = runner;
  const failed = (detail) => ({
    code: "sandbox-failed",
    values: { runner: name2, detail },
    message: `${name2} failed (${detail}).`
  });
  if (!survey2.programs[program2]) {
    const message2 = `${program2} is not installed.`;
    return { code: "sandbox-missing", values: { runner: name2, program: program2 }, message: message2 };
  }
  if (program2 === "perl" && !SYSTEM_CALLS[survey2.arch]) return failed(`no ${survey2.arch} support`);
  const exposed = stateFault(runner, layout);
  if (exposed) return exposed;
  const attempt = ["/bin/sh", "-c", ESCAPE_ATTEMPT, "sh", forbidden];
  const argv = [...confiningPrefix(runner, layout, survey2), ...attempt];
  const { exitCode, stderr } = await processes.run(argv, { maxBytes: 4096 });
  if (exitCode === 0) return void 0;
  if (exitCode !== LEAKED) {
    return failed(lastLine(stderr.toString()).replace(runner.failure, "") || `status ${exitCode}`);
  }
  const message = `${name2} runs, but let a test command write outside its sandbox.`;
  return { code: "sandbox-leaks", values: { runner: name2 }, message };
}

// src/world/account/locale.ts
var IS_UTF8 = /utf-?8/i;
var FALLBACKS = ["C.UTF-8", "en_US.UTF-8"];
var DECIDES_ENCODING = /* @__PURE__ */ new Set(["LC_ALL", "LC_CTYPE", "LANG"]);
var LOCALE_VARIABLE = /^(LANG|LC_(ALL|CTYPE|COLLATE|MESSAGES|MONETARY|NUMERIC|TIME|PAPER|NAME|ADDRESS|TELEPHONE|MEASUREMENT|IDENTIFICATION))$/;
function utf8Locale({
  values,
  locales
}) {
  const installed = new Set(locales.map(spelling));
  const isUsable = (locale) => IS_UTF8.test(locale) && (locales.length === 0 || installed.has(spelling(locale)));
  const fallback = FALLBACKS.find(isUsable) ?? locales[0];
  const changes = {};
  for (const [name2, locale] of Object.entries({ LANG: "", ...values })) {
    if (!LOCALE_VARIABLE.test(name2) || isUsable(locale)) continue;
    const isPlain = /^(C|POSIX|)$/.test(locale);
    if (locale === "" ? name2 !== "LANG" : isPlain && !DECIDES_ENCODING.has(name2)) continue;
    const sameLanguage = locale.replace(/([.@].*)?$/, ".UTF-8");
    changes[name2] = !isPlain && locales.length > 0 && isUsable(sameLanguage) ? sameLanguage : fallback;
  }
  return changes;
}
function spelling(locale) {
  return locale.replace(IS_UTF8, "utf8");
}

// src/world/account/withheld.ts
var LOOKS_SECRET = /KEY|PASSWORD|SECRET|TOKEN|^DSH_/i;
var INNOCENT = /^GIT_CONFIG_KEY_\d+$|TOKENI[SZ]ER|TIKTOKEN|MAX_(\w+_)?TOKENS|KEY(BOARD|MAP|RING_(BACKEND|CONTROL)|TIMEOUT)/gi;
var NAMES_A_PLACE = /^(?!DSH_).*_(DIR|FILE|PATH)$/i;
function withheldNames(names2, { passEnv, env }, { system }) {
  const spelt = (name2) => system.variableKey(name2);
  const passed = new Set([...passEnv, ...Object.keys(env)].map(spelt));
  return [...new Set(names2)].filter(
    (name2) => LOOKS_SECRET.test(name2.replaceAll(INNOCENT, "")) && !NAMES_A_PLACE.test(name2) && !passed.has(spelt(name2))
  );
}

// src/world/account/environment.ts
var LANES_OWN = ["LC_ALL", "TZ", "PATH", "OLDPWD"];
var LOADS_CODE = /^((LD_|DYLD_|PERL5|PERLLIB|PERLIO)\w*|GCONV_PATH)$/;
var SHELL_NAME = /^[A-Za-z_]\w*$/;
function connectionVariables({ environment, system }) {
  if (!system.hasSh) {
    return Object.fromEntries(Object.entries(environment).filter(([, value]) => value !== ""));
  }
  return {
    ...Object.fromEntries(LANES_OWN.map((name2) => [name2, environment[name2] || void 0])),
    // A top-level bash under sshd reads .bashrc even with -c: slow, noisy, and unlike on the hub.
    SHLVL: "2"
  };
}
function accountVariables(profile, machine, facts, { withholdsNothing }) {
  const withheld = withholdsNothing ? [] : withheldNames(allNames(profile, facts), machine, facts);
  return layered(
    facts,
    connectionVariables(facts),
    Object.fromEntries([...profile.removed, ...withheld].map((name2) => [name2, void 0])),
    profile.values,
    facts.system.hasSh ? utf8Locale(profile) : {},
    machine.env
  );
}
function allNames({ names: names2, removed }, { environment }) {
  return [...names2, ...Object.keys(environment).filter((name2) => !removed.includes(name2))];
}
function loadProfile({ saved }, isFresh) {
  if (saved === void 0) return "true";
  const [file, check] = [saved, `${saved}.check`].map(shellQuote);
  return isFresh ? `{ [ ! -s ${file} ] || . ${file}; }` : `[ -s ${check} ] && . ${check} && . ${file}`;
}
function holdBack(inherited, variables2) {
  const names2 = [.../* @__PURE__ */ new Set([...inherited, ...Object.keys(variables2)])].filter(
    (name2) => LOADS_CODE.test(name2) && (variables2[name2] !== void 0 || !(name2 in variables2))
  );
  const aside = (name2) => `FARHAND_HELD_${name2}`;
  const moved = names2.flatMap((name2) => [
    [name2, void 0],
    ...name2 in variables2 ? [[aside(name2), variables2[name2]]] : []
  ]);
  const restore = names2.map((name2) => `export ${name2}="$${aside(name2)}"; unset ${aside(name2)}; `);
  return {
    prelude: names2.map((name2) => ` && export ${aside(name2)}="\${${name2}-}"`).join(""),
    variables: { ...variables2, ...Object.fromEntries(moved) },
    prefix: names2.length === 0 ? [] : ["/bin/sh", "-c", `${restore.join("")}exec "$@"`, "sh"]
  };
}
function asEntries(variables2, { system }) {
  return Object.entries(variables2).filter(([name2]) => !system.hasSh || SHELL_NAME.test(name2)).map(([name2, value]) => value === void 0 ? name2 : `${name2}=${value}`);
}
function oddNamesPrefix(variables2, { system }) {
  const entries = Object.entries(variables2).filter(([name2, value]) => system.hasSh && !SHELL_NAME.test(name2) && value !== void 0).map(([name2, value]) => `${name2}=${value}`);
  return entries.length === 0 ? [] : ["/usr/bin/env", "--", ...entries];
}
function layered({ system }, ...layers) {
  const entries = layers.flatMap((layer) => Object.entries(layer ?? {}));
  return Object.fromEntries(
    new Map(entries.map((entry) => [system.variableKey(entry[0]), entry])).values()
  );
}
function searchPath(variables2, { system }) {
  if (system.paths.sep === "/") return `${variables2.PATH ?? ""}:/usr/bin:/bin`;
  const value = (name2) => Object.entries(variables2).find(([key]) => key.toUpperCase() === name2)?.[1] ?? "";
  return [
    // The aliases of Store apps often cannot be started from an ssh session.
    ...value("PATH").split(";").filter((folder) => !/\\Microsoft\\WindowsApps\\?$/i.test(folder)),
    `${value("PROGRAMFILES")}\\PowerShell\\7`,
    `${value("SYSTEMROOT")}\\System32\\WindowsPowerShell\\v1.0`
  ].join(";");
}

// src/world/account/profile.ts
import { randomBytes as randomBytes7 } from "node:crypto";
import { posix as posix4 } from "node:path";
var DEADLINE_MS = 5e3;
var MAX_BYTES3 = 1024 * 1024;
var TOLD = /^(PATH|TZ|LANG|LC_.*|TMUX_TMPDIR|SCREENDIR)$/;
var IGNORED = /^(_|SHLVL|PWD|OLDPWD|PS[0-9]|PROMPT_COMMAND|TERM|LINES|COLUMNS|SHELLOPTS|BASHOPTS|FARHAND_.*)$/;
async function captureProfile(processes, facts, readsStartUpFiles) {
  if (!facts.system.hasSh) return { profile: profileOfConnection(facts), faults: [] };
  const manners = readsStartUpFiles ? ["interactive", "guarded", "login"] : [];
  let hung = false;
  for (const manner of [...manners, "none"]) {
    if (hung && manner === "guarded") continue;
    const { profile, late } = await capture(processes, facts, manner);
    hung ||= late;
    if (profile === void 0) continue;
    const faults = readsStartUpFiles ? faultsOf(profile, facts, manner, hung) : [];
    return { profile, faults };
  }
  const fault = `Neither ${facts.shell} nor sh could report its environment.`;
  return { profile: profileOfConnection(facts), faults: [fault] };
}
function profileOfConnection({ environment }) {
  const values = Object.entries(environment).filter(([name2]) => TOLD.test(name2));
  const names2 = Object.keys(environment);
  return { names: names2, removed: [], values: Object.fromEntries(values), locales: [] };
}
function faultsOf({ saved }, { shell }, manner, hung) {
  if (hung || manner === "login" || manner === "none") {
    const lacking = manner === "none" ? "a login" : "an interactive shell";
    return [
      `${shell} hangs or starts another program in its start-up files, so commands may lack what ${lacking} sets, such as additions to PATH.`
    ];
  }
  return saved === void 0 ? ["There is no room to save the terminal's environment, so commands get only its PATH."] : [];
}
async function capture(processes, facts, manner) {
  const marker = randomBytes7(12).toString("hex");
  const { outputDir } = facts;
  const saved = outputDir && posix4.join(outputDir, `../control/profile-${marker.slice(0, 8)}`);
  const functions = outputDir && posix4.join(outputDir, `functions-${marker.slice(0, 8)}`);
  const script5 = (name2) => packagedScript(`src/world/account/${name2}.sh`);
  const argv = ["/bin/sh", "-c", script5("inherited") + script5("capture"), "sh", manner];
  const deadline = AbortSignal.timeout(DEADLINE_MS);
  const { stdout } = await processes.run(argv, {
    env: {
      SHELL: facts.shell,
      FARHAND_MARKER: marker,
      FARHAND_SAVED: saved ?? "",
      FARHAND_FUNCTIONS: functions ?? "",
      FARHAND_TOLD: TOLD.source,
      FARHAND_IGNORED: IGNORED.source,
      FARHAND_REPORT: script5("inherited") + script5("report"),
      // A profile may change HOME, and the stamp must not depend on who takes it.
      FARHAND_STAMP: `HOME=${shellQuote(facts.home)}
${script5("stamp")}`,
      FARHAND_LIST_FUNCTIONS: script5("list-functions"),
      FARHAND_GUARD: manner === "guarded" ? script5("guard") : ""
    },
    maxBytes: MAX_BYTES3,
    // An interactive shell ignores TERM, and an agent that it starts keeps the pipes open.
    graceMs: 200,
    signal: deadline
  });
  const late = deadline.aborted;
  const [, ...reports] = nameFromBytes(stdout).split(`${marker}<`);
  const [report2] = reports.findLast((text) => text.includes(`${marker}>`))?.split(marker) ?? [];
  if (report2 === void 0) return { profile: void 0, late };
  const all = valuesNamed(report2);
  const isAccounts = (name2) => /^[A-Za-z_]\w*$/.test(name2) && !IGNORED.test(name2);
  const names2 = all("name").filter(isAccounts);
  const kept = new Set(names2);
  const profile = {
    names: names2,
    removed: Object.keys(facts.environment).filter((name2) => isAccounts(name2) && !kept.has(name2)),
    values: parseEnvironment(`${all("value").join("\0")}\0`),
    umask: all("umask").find((mask) => /^[0-7]{3,4}$/.test(mask)),
    locales: all("locale"),
    saved: all("saved").includes("variables") ? saved : void 0,
    functions: all("saved").includes("functions") ? functions : void 0
  };
  return { profile, late };
}

// src/world/account/account.ts
var POSIX_PROGRAMS = ["bash", "rg", "git"];
var WINDOWS_PROGRAMS = ["pwsh", "powershell", "rg", "git"];
async function probeAccount(link, processes, machine, facts) {
  const onWindows = facts.system.name === "windows";
  const trusted = { sandbox: "account", sandboxFaults: [] };
  const [{ profile, faults: loginFaults }, choice2] = await Promise.all([
    captureProfile(processes, facts, machine.loginEnvironment),
    machine.confinement === "account" ? trusted : chooseSandbox(processes, facts)
  ]);
  const variables2 = accountVariables(profile, machine, facts, {});
  const names2 = onWindows ? WINDOWS_PROGRAMS : POSIX_PROGRAMS;
  const found = await link.call(which(names2, searchPath(variables2, facts)));
  const programs = Object.fromEntries(names2.map((name2, index) => [name2, found[index]]));
  const degraded = [...loginFaults];
  if (!onWindows && !programs.bash) degraded.push("There is no bash, so commands run in sh.");
  if (!programs.rg) degraded.push("There is no ripgrep, so searches use slower stock tools.");
  if (!choice2.sandbox) degraded.push("Nothing can confine commands, so each needs full access.");
  if (!facts.stateDir) {
    degraded.push("No folder is writable, so commands end if the link drops, and spill nothing.");
  }
  return { profile, umask: profile.umask, programs, ...choice2, loginFaults, degraded };
}

// src/world/account/shells.ts
function withAvailableShell(argv, { programs }, { system }) {
  const [program2 = "", ...args] = argv;
  if (system.name === "windows") {
    const isPowerShell = /(^|[\\/])(pwsh|powershell)(\.exe)?$/i.test(program2);
    return isPowerShell ? [programs.pwsh ?? programs.powershell ?? program2, ...args] : argv;
  }
  if (program2 !== "bash" && program2 !== "/bin/bash") return argv;
  if (programs.bash === void 0)
    return ["/bin/sh", ...args.filter((arg) => !/^--no(profile|rc)$/.test(arg))];
  return program2 === "bash" ? argv : [programs.bash, ...args];
}
function withFunctions(argv, functions) {
  if (functions === void 0 || !/(^|\/)bash$/.test(argv[0] ?? "")) return { argv };
  if (argv.includes("-c")) return { argv, variables: { BASH_ENV: functions } };
  return { argv: argv.flatMap((word4) => word4 === "--norc" ? ["--rcfile", functions] : [word4]) };
}

// src/world/sandbox/confine.ts
function confinementFor(choice2, input, machineName) {
  const { survey: survey2, sandbox } = choice2;
  const runner = RUNNERS.find(({ name: name2 }) => name2 === sandbox);
  if (!runner || !survey2) {
    throw new NoSandboxError(machineName, input.fence.mode, whyNoSandbox(choice2));
  }
  const layout = layoutOf({ ...input, uid: survey2.uid });
  const fault = stateFault(runner, layout);
  if (fault) throw new NoSandboxError(machineName, input.fence.mode, fault.message);
  return {
    prefix: confiningPrefix(runner, layout, survey2),
    variables: { ...socketVariables(layout), ...runner.program === "perl" && QUIET_PERL }
  };
}
var QUIET_PERL = { PERL_BADLANG: "0" };
function sandboxHints(choice2) {
  const runners = RUNNERS.filter(({ name: name2 }) => choice2 === void 0 || name2 === choice2.sandbox);
  return {
    enforcement: runners[0]?.enforcement ?? "partial",
    denialSignatures: [...new Set(runners.flatMap((runner) => runner.denials))],
    runnerFailureRules: runners.map((runner) => ({ fatalSignatures: [runner.failure] }))
  };
}

// src/world/prepare.ts
var Preparer = class {
  #host;
  /** By workspace. */
  #repositories = /* @__PURE__ */ new Map();
  #probing;
  #probed;
  constructor(host) {
    this.#host = host;
  }
  account() {
    const host = this.#host;
    this.#probing ??= host.link.line().then(({ facts }) => probeAccount(host.link, host.bareProcesses(), host.machine(), facts)).then(
      (account) => this.#probed = account,
      (error) => {
        this.#probing = void 0;
        throw error;
      }
    );
    return this.#probing;
  }
  /** The account is looked at afresh when it is next needed. */
  forget() {
    this.#probing = void 0;
    this.#probed = void 0;
    this.#repositories.clear();
  }
  /** Finds out what a command in this workspace will need. That command reports any failure. */
  foresee(root) {
    void Promise.allSettled([this.account(), this.#confinement({ mode: "workspace-write", root })]);
  }
  async fence(policy) {
    const host = this.#host;
    const { facts } = await host.link.line();
    return fenceOf(policy, facts, host.machine().writable, (path) => host.realRoot(path));
  }
  sandboxHints() {
    return sandboxHints(this.#probed);
  }
  /** `outdated` is an earlier result for this command, which found the start-up files changed. */
  async prepare(command, outdated) {
    const stale2 = this.#probed?.profile.saved;
    if (stale2 && outdated?.prelude?.includes(stale2)) this.forget();
    const [account, confinement] = await unlessAborted(
      Promise.all([this.account(), command.policy && this.#confinement(command.policy)]),
      command.signal
    );
    const { facts } = await this.#host.link.line(command.signal);
    const { profile } = account;
    const shell = withFunctions(withAvailableShell(command.argv, account, facts), profile.functions);
    const variables2 = layered(
      facts,
      accountVariables(profile, this.#host.machine(), facts, command),
      shell.variables,
      command.env,
      confinement?.variables
    );
    const held = confinement && holdBack(allNames(profile, facts), variables2);
    return {
      argv: [
        ...confinement?.prefix ?? [],
        ...held?.prefix ?? [],
        ...oddNamesPrefix(variables2, facts),
        ...shell.argv
      ],
      cwd: command.cwd,
      prelude: loadProfile(profile, outdated !== void 0) + (held?.prelude ?? ""),
      environment: asEntries(held?.variables ?? variables2, facts)
    };
  }
  async prepareBare({ argv, cwd, env }) {
    const { facts } = await this.#host.link.line();
    const variables2 = layered(facts, connectionVariables(facts), env);
    return { argv, cwd, environment: asEntries(variables2, facts) };
  }
  async #confinement(policy) {
    const { name: name2, confinement, env } = this.#host.machine();
    if (policy.mode === "danger-full-access" || confinement === "account") return void 0;
    const { root } = policy;
    const [{ facts }, account, fence, repository] = await Promise.all([
      this.#host.link.line(),
      this.account(),
      this.fence(policy),
      policy.mode === "workspace-write" ? this.#repository(root) : void 0
    ]);
    if (fence.mode === "danger-full-access") return void 0;
    const variables2 = { ...account.profile.values, ...env };
    return confinementFor(account, { fence, root, repository, facts, variables: variables2 }, name2);
  }
  async #repository(root) {
    const { facts } = await this.#host.link.line();
    if (facts.system.name !== "posix") return void 0;
    const finding2 = this.#repositories.get(root) ?? findRepository(this.#host.bareProcesses(), root);
    this.#repositories.set(root, finding2);
    finding2.catch(() => this.#repositories.delete(root));
    return finding2;
  }
};

// src/world/processes.ts
import { PassThrough as PassThrough4 } from "node:stream";

// src/world/processes/leftovers.ts
var DETACHES = /\b(nohup|setsid|disown)\b/;
function leftoversOf(argv, isOutputClosed) {
  return isOutputClosed || argv.some((word4) => DETACHES.test(word4)) ? "detached" : "attached";
}

// src/world/processes/run.ts
var PHASES = [
  /** Nothing of it is on the machine. */
  "preparing",
  /** It may be running. */
  "sent",
  /** Its PID is known, so it can be stopped. */
  "running",
  /** Its own process is over. Its exit code or the last of its output may be on their way. */
  "exited",
  /** Its outcome is known, or known to be unknown. What it started may still run. */
  "ended",
  /** None of its processes is left, or none is ours to follow. */
  "gone"
];
var PID_NOT_YET_KNOWN = 2 ** 31 - 1;
var SIGNALS = {
  1: "SIGHUP",
  2: "SIGINT",
  3: "SIGQUIT",
  4: "SIGILL",
  5: "SIGTRAP",
  6: "SIGABRT",
  8: "SIGFPE",
  9: "SIGKILL",
  11: "SIGSEGV",
  13: "SIGPIPE",
  14: "SIGALRM",
  15: "SIGTERM"
};
var Run = class {
  /** Of its records on the machine. */
  name;
  graceMs;
  machineName;
  pid = PID_NOT_YET_KNOWN;
  root;
  exit;
  /** The strongest signal sent so far. */
  signalled;
  #end = Promise.withResolvers();
  #early = Promise.withResolvers();
  #stop = new AbortController();
  #phase = "preparing";
  #change = Promise.withResolvers();
  #answeredEarly = false;
  /** How it truly ended. It rejects if the command could not start, or if that cannot be known. */
  end = this.#end.promise;
  /** The same, unless a caller who had it stopped could not be kept waiting. */
  done = Promise.race([this.end, this.#early.promise]);
  /** Aborts once somebody wants the command ended. */
  stopping = this.#stop.signal;
  constructor(name2, graceMs, machineName) {
    this.name = name2;
    this.graceMs = graceMs;
    this.machineName = machineName;
    this.done.catch(() => void 0);
  }
  get phase() {
    return this.#phase;
  }
  get wasAnsweredEarly() {
    return this.#answeredEarly;
  }
  /** Settles at the next change of phase, or at Stop. */
  get change() {
    return this.#change.promise;
  }
  hasReached(phase) {
    return PHASES.indexOf(this.#phase) >= PHASES.indexOf(phase);
  }
  async reached(phase) {
    while (!this.hasReached(phase)) await this.change;
  }
  /** News may come twice and out of order, so a step back is no step. */
  advance(phase) {
    if (!this.hasReached(phase)) this.#enter(phase);
  }
  started(root, pid = root.pid) {
    if (this.hasReached("running")) return;
    this.root = root;
    this.pid = pid;
    this.#enter("running");
  }
  /** The one step back: the machine refused the command as prepared, and ran nothing. */
  prepareAgain() {
    if (this.hasReached("ended")) return;
    this.name += ".again";
    this.root = void 0;
    this.#enter("preparing");
  }
  stop() {
    this.#stop.abort();
    this.#enter(this.#phase);
  }
  finish(exit) {
    if (this.hasReached("ended")) return;
    this.exit = exit;
    this.#end.resolve(this.#outcome(exit));
    this.#enter(exit.leftovers === "none" && this.signalled === void 0 ? "gone" : "ended");
  }
  /** Nothing ran. */
  refuse(error) {
    if (this.hasReached("ended")) return;
    this.pid = -1;
    this.#end.reject(error);
    this.#enter("gone");
  }
  /** Nothing may be left running unseen, so what did start is ended. */
  lose(detail) {
    if (this.hasReached("ended")) return;
    const machine = this.machineName();
    const message = `How the command on ${machine} ended is unknown: ${detail}.`;
    const values = { machine, detail };
    this.#end.reject(
      new LinkError(message, { code: "command-outcome-unknown", values, sent: true })
    );
    this.#stop.abort();
    this.#enter(this.root === void 0 ? "gone" : "ended");
  }
  /** Stop and time-outs must return even when the machine cannot be told. */
  answerEarly(error) {
    this.#answeredEarly = true;
    this.#early.reject(error);
  }
  #enter(phase) {
    const change2 = this.#change;
    this.#phase = phase;
    this.#change = Promise.withResolvers();
    change2.resolve();
  }
  #outcome({ code, stopped }) {
    const signal = SIGNALS[code < 0 ? -code : code - 128];
    const ours = stopped && (signal === "SIGTERM" || signal === this.signalled);
    if (signal !== void 0 && (code < 0 || ours)) return { exitCode: null, signal };
    return { exitCode: code < 0 ? 128 - code : code, signal: null };
  }
};
var STOPPED_UNSENT = { code: -15, stopped: true, leftovers: "none" };

// src/world/processes/start-failure.ts
function neverArrived(machine) {
  const message = `The link to ${machine} dropped before the command arrived, so it did not run.`;
  return new LinkError(message, { code: "command-not-sent", values: { machine } });
}
function refusal(word4, { argv, cwd }, machineName) {
  const [program2] = argv;
  const known = {
    "no-cwd": ["ENOENT", `the folder ${cwd} is missing or cannot be entered`],
    "no-program": ["ENOENT", "there is no such program"],
    "batch-arguments": ["EINVAL", "a batch file cannot safely be given & | < > ^ % ! or quotes"],
    "not-executable": ["EACCES", "it is not an executable file"]
  };
  const [code, why] = known[word4] ?? ["EIO", "it could not be started (is the command too long?)"];
  const error = new Error(`spawn ${program2} ${code}: on ${machineName}, ${why}`);
  return Object.assign(error, { code, path: program2, syscall: `spawn ${program2}` });
}

// src/world/processes/job.ts
var QUICK_POLL_MS = 250;
var RECORD_DELAY_MS = 3e3;
var SMALL_BYTES = 256 * 1024;
var Job = class {
  #options;
  #run;
  #watching = new AbortController();
  #outdated = false;
  #due = Promise.withResolvers();
  #dueAt = Infinity;
  #timer;
  #pollMs;
  #hasArrived = false;
  /** From the watcher, which is then known to be alive and to send the last report itself. */
  #exitCodeHeard;
  #missingSince = Infinity;
  #whyMissing;
  #drainsAt = Infinity;
  constructor(options) {
    this.#options = options;
    this.#run = options.run;
    this.#pollMs = options.output.pace.firstMs;
  }
  /** Settles when the command has ended, or with the reason why it was not started. */
  async carryOut(line, stdin) {
    const { link, lookups, run, command, output: output2 } = this.#options;
    const { cwd, prelude = "", environment } = command;
    const argv = line.dialect.argv(command.argv);
    const { limits, waits } = output2;
    const request = spawn2({ job: run.name, cwd, prelude, environment, argv, limits, waits }, stdin);
    const lastReport = { ...this.#ask(output2.ranges("whole")), patienceMs: Infinity };
    if (Math.max(stdin.length, ...limits.map(({ keep }) => keep)) > SMALL_BYTES) {
      run.stopping.addEventListener("abort", () => this.#watching.abort());
    }
    const release2 = link.keepUp();
    try {
      run.advance("sent");
      const [isStarted, ended] = lookups.changeInOrder([request, lastReport], this.#watching.signal);
      ended.then(
        (last) => this.#update(last, "watcher"),
        () => this.#watching.abort()
      );
      if (!await isStarted.then((yes) => this.#hasArrived = yes, this.#mayHaveStarted)) {
        return "unwritable";
      }
      await this.#follow();
      return this.#outdated ? "outdated" : "over";
    } finally {
      this.#watching.abort();
      release2();
    }
  }
  hear(news) {
    if (news.kind === "pid") this.#run.started(news.root);
    if (news.kind === "refused") this.#refuse(news.why);
    if (news.kind !== "exit" || this.#isOver) return;
    this.#exitCodeHeard = news.code;
    this.#run.advance("exited");
  }
  /** The link is back, and the watcher went with the old lane. */
  resume(whyRecordsWent) {
    this.#whyMissing ??= whyRecordsWent;
    this.#pollMs = QUICK_POLL_MS;
    this.#pollWithin(0);
  }
  /** Brings the output up to date, for a reader. */
  async refresh() {
    const isSmall = this.#options.output.limits.every(({ keep }) => keep <= SMALL_BYTES);
    if (isSmall && this.#hasArrived) await this.#poll("whole");
  }
  get #isOver() {
    return this.#outdated || this.#run.hasReached("ended");
  }
  /** A poll finds out, so the command is never sent again. */
  #mayHaveStarted = (error) => {
    const isUnsent = error instanceof LinkError ? !error.sent : !this.#run.stopping.aborted;
    if (isUnsent) throw error;
    if (error instanceof LinkError && error.code === "request-failed") {
      this.#whyMissing = String(error.values.detail);
    }
    return true;
  };
  async #follow() {
    const { link, run, output: output2, isAwaited } = this.#options;
    this.#pollWithin(this.#pollMs);
    void run.reached("exited").then(() => {
      this.#drainsAt = performance.now() + run.graceMs;
      this.#pollWithin(this.#watching.signal.aborted ? 0 : run.graceMs);
    });
    void run.reached("ended").then(() => this.#pollWithin(0));
    while (!this.#isOver) {
      await this.#due.promise;
      this.#due = Promise.withResolvers();
      this.#dueAt = Infinity;
      if (link.state === "connected") await this.#poll(output2.glimpses ? "glimpse" : "whole");
      else if (link.state === "idle" && (isAwaited || run.stopping.aborted)) link.dial();
      this.#pollMs = Math.min(this.#pollMs * 1.25, output2.pace.slowestMs);
      const untilDrained = this.#drainsAt - performance.now();
      this.#pollWithin(untilDrained > 0 ? Math.min(this.#pollMs, untilDrained) : this.#pollMs);
    }
    clearTimeout(this.#timer);
  }
  #pollWithin(ms) {
    if (performance.now() + ms >= this.#dueAt) return;
    this.#dueAt = performance.now() + ms;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#due.resolve(), Math.ceil(ms));
  }
  async #poll(extent) {
    const { link, run, output: output2 } = this.#options;
    if (this.#isOver) return;
    const ranges = output2.ranges(extent, run.stopping.aborted ? SMALL_BYTES : Infinity);
    const isDrained = performance.now() >= this.#drainsAt;
    try {
      await this.#update(await link.call(this.#ask(ranges)), extent, isDrained);
    } catch (error) {
      const isRefusal = error instanceof LinkError && error.code === "request-failed";
      if (isRefusal && run.phase !== "running") this.#miss(String(error.values.detail));
    }
  }
  #ask(ranges) {
    return report(this.#run.name, this.#run.root, ranges);
  }
  async #update(seen, source, isDrained = false) {
    const { run, lookups, output: output2, command } = this.#options;
    if (this.#isOver) return;
    if (seen.refusal !== void 0) return this.#refuse(seen.refusal);
    this.#hasArrived ||= seen.isRecorded;
    if (seen.root !== void 0) run.started(seen.root);
    output2.add(seen.output);
    if (output2.fault !== void 0) return run.lose(output2.fault);
    const more = run.stopping.aborted ? void 0 : output2.more;
    void more?.then(() => this.#pollWithin(0));
    const code = seen.exitCode ?? this.#exitCodeHeard;
    if (code === void 0) {
      if (seen.root !== void 0) this.#missingSince = Infinity;
      else this.#miss(seen.isRecorded ? "its supervisor there was ended" : void 0);
      return;
    }
    run.advance("exited");
    if (more || !seen.isClosed && !isDrained && source !== "watcher") return;
    if (source === "glimpse") {
      const isOnItsWay = this.#exitCodeHeard !== void 0 && !this.#watching.signal.aborted;
      return seen.isClosed && isOnItsWay ? void 0 : this.#poll("whole");
    }
    output2.finish(seen.output, { isCut: source === "watcher" && !seen.isClosed });
    if (output2.fault !== void 0) return run.lose(output2.fault);
    if (source !== "watcher") lookups.noteChange();
    const stopped = seen.wasStopped || code < 0 && run.signalled !== void 0;
    const leftovers = seen.root ? leftoversOf(command.argv, seen.isClosed) : "none";
    run.finish({ code, stopped, leftovers });
  }
  /** The machine shows neither the command nor its exit. */
  #miss(why) {
    const run = this.#run;
    if (why === void 0 && !this.#hasArrived && run.phase === "sent" && !this.#whyMissing) {
      if (run.stopping.aborted && !run.wasAnsweredEarly) run.finish(STOPPED_UNSENT);
      else run.refuse(neverArrived(run.machineName()));
      return;
    }
    this.#missingSince = Math.min(this.#missingSince, performance.now());
    if (performance.now() - this.#missingSince < RECORD_DELAY_MS) return;
    run.lose(this.#whyMissing ?? why ?? "its record there was removed");
    run.advance("gone");
  }
  #refuse(why) {
    if (why === "outdated") this.#outdated = true;
    else this.#run.refuse(refusal(why, this.#options.command, this.#run.machineName()));
    this.#pollWithin(0);
  }
};

// src/world/processes/job-output.ts
var GLIMPSE_BYTES = 4096;
var TailedOutput = class {
  waits = false;
  /** Most commands have ended by the first poll, even those that start PowerShell. */
  pace = { firstMs: 1e3, slowestMs: 2e3 };
  glimpses;
  limits;
  #tails;
  constructor(tails, { outputDir, system }, job, glimpses) {
    this.glimpses = glimpses;
    this.#tails = tails;
    this.limits = both(tails, ({ limits: { maxBytes, spill } }) => ({
      spill: Math.max(maxBytes, spill?.maxBytes ?? 0),
      keep: maxBytes
    }));
    tails[0].file = outputDir && system.paths.join(outputDir, `${job}.stdout`);
    tails[1].file = outputDir && system.paths.join(outputDir, `${job}.stderr`);
  }
  ranges(extent, maxBytes = Infinity) {
    const isGlimpse = extent === "glimpse";
    return both(this.#tails, (tail2) => ({
      from: isGlimpse || tail2.isWhole ? tail2.end : 0,
      keep: Math.min(tail2.limits.maxBytes, isGlimpse ? GLIMPSE_BYTES : maxBytes),
      most: tail2.limits.maxBytes
    }));
  }
  add(output2) {
    both(this.#tails, (tail2, index) => {
      for (const { startsAt, offset, bytes: bytes2 } of output2[index]) {
        if (startsAt !== 0) tail2.file = void 0;
        tail2.add(bytes2, offset);
      }
    });
  }
  finish(output2, { isCut }) {
    both(this.#tails, (tail2, index) => {
      tail2.isCut = isCut || output2[index].length === 0;
      if (tail2.isCut) tail2.file = void 0;
    });
  }
};
function both(pair, map) {
  return [map(pair[0], 0), map(pair[1], 1)];
}

// src/world/processes/output-tail.ts
var OutputTail = class {
  /** Where the machine keeps the stream from its start. */
  file;
  /** The offset of the next byte. */
  end = 0;
  /** The stream went on past what the machine could keep of it. */
  isCut = false;
  limits;
  #chunks = [];
  #heldBytes = 0;
  constructor(limits) {
    this.limits = limits;
  }
  /** As in dsh, there is a spill only while the tail has lost something and the file has not. */
  get spillPath() {
    const { maxBytes, spill } = this.limits;
    return this.end > maxBytes && this.end <= (spill?.maxBytes ?? 0) ? this.file : void 0;
  }
  /** It holds all of the end that it is meant to. */
  get isWhole() {
    return this.#heldBytes >= Math.min(this.end, this.limits.maxBytes);
  }
  /** Drops what was already seen. After a gap, or with more than it holds, the tail starts again. */
  add(bytes2, offset = this.end) {
    const holdsMore = offset < this.end - this.#heldBytes && offset + bytes2.length >= this.end;
    if (offset > this.end || holdsMore) [this.#chunks, this.#heldBytes, this.end] = [[], 0, offset];
    const unseen = bytes2.subarray(this.end - offset);
    if (unseen.length === 0) return;
    this.#chunks.push(unseen);
    this.#heldBytes += unseen.length;
    this.end += unseen.length;
    if (this.#heldBytes > 2 * this.limits.maxBytes) this.bytes();
  }
  bytes() {
    const held = this.#chunks.length === 1 ? this.#chunks[0] : Buffer.concat(this.#chunks);
    const tail2 = held.subarray(Math.max(0, held.length - this.limits.maxBytes));
    this.#chunks = [tail2];
    this.#heldBytes = tail2.length;
    return tail2;
  }
  readFrom(fromByte) {
    const tail2 = this.bytes();
    const start = this.end - tail2.length;
    const { spillPath } = this;
    return {
      text: tail2.toString("utf8", Math.max(0, fromByte - start)),
      nextOffset: this.end,
      lossy: fromByte < start || this.isCut,
      ...spillPath !== void 0 && { spillPath }
    };
  }
};

// src/world/processes/piped.ts
import { PassThrough as PassThrough2 } from "node:stream";
import { finished } from "node:stream/promises";

// src/world/processes/stream.ts
var MAX_NEWS_BYTES = 4096;
function launchOf({ facts }, run, command) {
  const record = facts.outputDir && facts.system.paths.join(facts.outputDir, "../control", run.name);
  return { ...command, mark: newMark(), record };
}
function pipeFeeder(run, source, sink) {
  const resume = () => void source.resume();
  sink.on("drain", resume).on("close", resume);
  void run.reached("exited").then(resume);
  return (bytes2) => {
    const awaitsNews = run.phase === "exited";
    if (sink.writable && !sink.write(bytes2) && !awaitsNews) source.pause();
  };
}
async function supervise(options) {
  const { run, launch, channel } = options;
  const last = Promise.withResolvers();
  let line;
  let isRunning = false;
  const hear = (news2) => {
    if (news2.kind === "pid") run.started(news2.root, news2.pid);
    if (news2.kind === "runs") isRunning = true;
    if (news2.kind === "exit" || news2.kind === "refused") last.resolve(news2);
    options.onNews(news2);
  };
  const splitter = new MarkSplitter(
    launch.mark,
    (bytes2) => {
      if (line !== void 0) line = (line + bytes2.toString()).slice(0, MAX_NEWS_BYTES);
      else if (isRunning) options.onOutput(bytes2);
    },
    () => {
      if (line !== void 0) hear(readNews(line));
      line = line === void 0 ? "" : void 0;
    }
  );
  options.carrier.on("data", (chunk) => {
    try {
      splitter.push(chunk);
    } catch (error) {
      run.lose(error.message);
      channel.close();
    }
  });
  const ended = Promise.all([
    channel.closed,
    new Promise((done) => options.carrier.once("close", done))
  ]);
  void ended.then(() => last.resolve(void 0));
  const news = await last.promise;
  if (news?.kind === "refused") {
    channel.close();
    if (news.why === "outdated") return "outdated";
    run.refuse(refusal(news.why, launch, run.machineName()));
  } else if (news?.kind === "exit") {
    const stopped = run.signalled !== void 0;
    const leftovers = leftoversOf(launch.argv, await settlesWithin(ended, run.graceMs));
    splitter.flush();
    run.finish({ code: news.code, stopped, leftovers });
  } else if (run.signalled === "SIGKILL") {
    run.finish({ code: -9, stopped: true, leftovers: "attached" });
  } else {
    run.lose("its channel closed, and a terminal or piped command cannot outlive that");
  }
  return "over";
}

// src/world/processes/piped.ts
function openEnds({ stdio }) {
  const pipe = () => new PassThrough2().on("error", () => void 0);
  const sink = (mode) => mode === "inherit" ? mode : mode === "pipe" ? pipe() : new OutputTail(mode);
  return {
    stdin: stdio.stdin === "pipe" ? pipe() : void 0,
    stdout: sink(stdio.stdout),
    stderr: sink(stdio.stderr)
  };
}
function failEnds(ends, error) {
  for (const end of [ends.stdin, ends.stdout, ends.stderr]) {
    if (end instanceof PassThrough2) end.destroy(error);
  }
}
function closeEnds({ stdout, stderr }) {
  for (const sink of [stdout, stderr]) if (sink instanceof PassThrough2) sink.end();
}
async function runPiped(line, run, command, stdinMode, ends) {
  const launch = launchOf(line, run, command);
  const start = line.dialect.stream(launch, stdinMode === "ignore" ? "ignore" : "pipe");
  run.advance("sent");
  const channel = await line.connection.open(start);
  channel.stdin.on("error", () => void 0);
  const input = ends.stdin && feedInput(ends.stdin, channel.stdin);
  if (!input) channel.stdin.end(typeof stdinMode === "object" ? stdinMode.data : "");
  channel.stdout.on("data", feeder(run, channel.stdout, ends.stdout, process.stdout));
  const outputEnded = Promise.all([finished(channel.stdout), finished(channel.stderr)]);
  outputEnded.catch(() => channel.close());
  const attempt = await supervise({
    run,
    launch,
    channel,
    carrier: channel.stderr,
    onOutput: feeder(run, channel.stderr, ends.stderr, process.stderr),
    onNews: ({ kind }) => kind === "runs" ? input?.confirm() : void 0
  });
  if (attempt === "outdated") {
    ends.stdin = input?.takeBack();
    return attempt;
  }
  void channel.closed.then(() => input?.destroy());
  void Promise.all([run.done, outputEnded]).then(
    () => closeEnds(ends),
    () => channel.close()
  );
  if (![ends.stdout, ends.stderr].some((sink) => sink instanceof PassThrough2)) channel.close();
  return attempt;
}
function feedInput(source, sink) {
  let sent2 = [];
  const keep = (chunk) => sent2.push(chunk);
  source.on("data", keep).pipe(sink);
  const confirm = () => {
    source.off("data", keep);
    sent2 = [];
  };
  return {
    confirm,
    takeBack() {
      const again = new PassThrough2().on("error", (error) => source.destroy(error));
      again.on("close", () => source.destroy()).write(Buffer.concat(sent2));
      confirm();
      return source.unpipe(sink).pipe(again);
    },
    destroy: () => void source.destroy()
  };
}
function feeder(run, source, sink, inherited) {
  if (sink instanceof OutputTail) return (bytes2) => sink.add(bytes2);
  if (sink === "inherit") return (bytes2) => void inherited.write(bytes2);
  return pipeFeeder(run, source, sink);
}

// src/world/processes/piped-output.ts
import { pipeline } from "node:stream";
import { constants, createGunzip } from "node:zlib";
var SEGMENT_BYTES = 16 * 1024 * 1024;
var READ_BYTES = 256 * 1024;
var WORTH_A_CHANNEL_BYTES = 1024 * 1024;
var PipedOutput = class {
  pace = { firstMs: 200, slowestMs: 500 };
  glimpses = false;
  waits = true;
  limits;
  #link;
  #streams;
  #hasChannels = true;
  #isCut = false;
  constructor(sinks, link, job) {
    const files = ["stdout", "stderr"].map((name2) => `${link.facts?.outputDir}/${job}.${name2}`);
    this.#link = link;
    this.#streams = both(sinks, (sink, at2) => ({ sink, file: files[at2], end: 0, hasMore: false }));
    this.limits = both(sinks, () => ({ spill: SEGMENT_BYTES, keep: SEGMENT_BYTES }));
  }
  get more() {
    const behind = this.#streams.filter(({ hasMore }) => hasMore);
    const turns2 = behind.map(({ catchingUp, sink }) => catchingUp ?? roomIn(sink));
    return turns2.length === 0 ? void 0 : Promise.race(turns2);
  }
  get fault() {
    return this.#isCut ? "part of its output was lost there, perhaps to a full disk" : void 0;
  }
  ranges() {
    return both(this.#streams, ({ sink, end, catchingUp }) => ({
      from: end,
      keep: Number.MAX_SAFE_INTEGER,
      most: catchingUp || sink.writableNeedDrain ? 0 : READ_BYTES
    }));
  }
  add(output2) {
    both(this.#streams, (stream, index) => {
      for (const { startsAt, endsAt, offset, bytes: bytes2 } of output2[index]) {
        if (offset > stream.end) {
          this.#isCut ||= !stream.hasMore;
          break;
        }
        passOn(stream, offset, bytes2);
        stream.hasMore = stream.end < endsAt;
        if (!this.#hasChannels || endsAt - stream.end < WORTH_A_CHANNEL_BYTES) continue;
        stream.catchingUp ??= this.#catchUp(stream, startsAt).then(
          () => stream.catchingUp = void 0
        );
      }
    });
  }
  finish(output2, { isCut }) {
    this.#isCut ||= isCut || output2.some((segments) => segments.length === 0);
    if (!this.#isCut) for (const { sink } of this.#streams) sink.end();
  }
  /** However early the channel ends, nothing is lost: the next report goes on from there. */
  async #catchUp(stream, startsAt) {
    const segment = startsAt === 0 ? stream.file : `${stream.file}.${startsAt}`;
    const link = this.#link;
    let offset = stream.end;
    try {
      const gzipped = link.hasGzip && await link.isFar();
      const channel = await link.connection?.open(fileFrom(segment, offset - startsAt, gzipped));
      if (channel === void 0) return;
      const bytes2 = gzipped ? gunzipped(channel.stdout) : channel.stdout;
      for await (const chunk of bytes2) {
        if (!stream.sink.writable) break;
        passOn(stream, offset, chunk);
        offset += chunk.length;
        await roomIn(stream.sink);
      }
      channel.close();
    } catch (error) {
      this.#hasChannels = error instanceof SshError && error.retryable;
    }
  }
};
function gunzipped(input) {
  return pipeline(input, createGunzip({ finishFlush: constants.Z_SYNC_FLUSH }), () => {
  });
}
function passOn(stream, offset, bytes2) {
  const unseen = bytes2.subarray(stream.end - offset);
  stream.end += unseen.length;
  if (unseen.length > 0 && stream.sink.writable) stream.sink.write(unseen);
}
function roomIn(sink) {
  if (!sink.writableNeedDrain) return Promise.resolve();
  return new Promise((resolve4) => {
    const done = () => {
      sink.off("drain", done).off("close", done);
      resolve4();
    };
    sink.on("drain", done).on("close", done);
  });
}

// src/world/processes/terminal.ts
import { PassThrough as PassThrough3 } from "node:stream";

// src/link/protocol/terminals.ts
function foreground(session) {
  return {
    operation: "foreground",
    args: { session },
    repeatable: true,
    // A line for each process: its PID, its group, the foreground group, and its system call.
    read: (reply) => Array.from(reply.text().matchAll(/^\d+ (\d+) \1 (.*)$/gm), ([, group, call = ""]) => ({
      group: Number(group),
      call
    }))
  };
}
function signalGroup(signal, group) {
  return { operation: "signal_group", args: { signal, group }, inLane: true, read: noResult };
}
function resize(device, { rows, cols }) {
  return { operation: "resize", args: { device, rows, cols }, repeatable: true, read: noResult };
}

// src/world/processes/terminal.ts
var WAITS_FOR_INPUT = {
  x86_64: /^(0 0x0|(23|270) 0x1) /,
  aarch64: /^(63 0x0|72 0x1) /
};
var CLEAN_UP_SLACK_MS = 5e3;
var Terminal = class _Terminal {
  output = new PassThrough3().on("error", () => void 0);
  #link;
  #run;
  #channel;
  #device = "";
  static async open(link, run, command, spec) {
    const line = await link.line(spec.signal);
    const launch = launchOf(line, run, command);
    const { start, launchLine: launchLine2 } = line.dialect.terminal(launch, spec);
    run.advance("sent");
    const channel = await line.connection.open({ ...start, signal: spec.signal });
    const terminal = new _Terminal(link, run, channel);
    const started = Promise.withResolvers();
    channel.stdin.write(launchLine2);
    const attempt = supervise({
      run,
      launch,
      channel,
      carrier: channel.stdout,
      onOutput: pipeFeeder(run, channel.stdout, terminal.output),
      onNews(news) {
        if (news.kind === "tty") terminal.#device = news.device;
        if (news.kind === "runs") started.resolve();
      }
    });
    if (await Promise.race([started.promise, attempt]) === "outdated") return "outdated";
    void terminal.#closeAtEnd(spec);
    if (run.hasReached("ended")) await run.end;
    return terminal;
  }
  constructor(link, run, channel) {
    this.#link = link;
    this.#run = run;
    this.#channel = channel;
    channel.stderr.resume();
    channel.stdin.on("error", () => void 0);
  }
  get pid() {
    return this.#run.pid;
  }
  get done() {
    return this.#run.done;
  }
  write(data) {
    if (this.#run.hasReached("ended"))
      return Promise.reject(new Error("terminal process has exited"));
    this.#channel.stdin.write(data);
    return Promise.resolve();
  }
  async inspectForeground() {
    const { root } = this.#run;
    if (root === void 0 || this.#run.hasReached("ended")) return void 0;
    const inFront = await this.#link.call(foreground(root.pid));
    const waits = WAITS_FOR_INPUT[this.#link.facts?.arch ?? ""];
    const processGroupId = inFront[0]?.group ?? 0;
    if (processGroupId <= 1) return void 0;
    return { processGroupId, inputWaiting: inFront.some(({ call }) => waits?.test(call)) };
  }
  async signalForeground(signal) {
    const group = (await this.inspectForeground())?.processGroupId;
    if (group === void 0) {
      throw new Error(`cannot resolve foreground process group for terminal ${this.pid}`);
    }
    if (signal === "SIGKILL" && (group === this.pid || group === this.#run.root?.pid)) {
      throw new Error(
        "refusing to SIGKILL the terminal shell; terminate the terminal session instead"
      );
    }
    await this.#link.call(signalGroup(signal.slice(3), group));
    return group;
  }
  resize(cols, rows) {
    return this.#link.call(resize(this.#device, { rows, cols }));
  }
  async terminate() {
    const run = this.#run;
    run.stop();
    if (await settlesWithin(run.reached("gone"), 2 * run.graceMs + CLEAN_UP_SLACK_MS)) return;
    throw new Error(
      `terminal ${this.pid} on ${run.machineName()} has not ended yet; it is being stopped`
    );
  }
  async #closeAtEnd({ hangsUp }) {
    const run = this.#run;
    await run.done.then(
      () => this.output.end(),
      (error) => this.output.destroy(error)
    );
    if (hangsUp && run.hasReached("ended") && run.signalled === void 0) run.advance("gone");
    else run.stop();
    this.#channel.close();
  }
};

// src/world/processes.ts
var LONGEST_TIMER_MS = 2 ** 31 - 1;
var RUN_MAX_BYTES = 2e7;
var RUN_GRACE_MS = 1e3;
var Processes = class {
  #host;
  constructor(host) {
    this.#host = host;
  }
  spawn(spec) {
    checkCommand(spec);
    const ends = openEnds(spec);
    const [stdout, stderr] = [tailOf(ends.stdout), tailOf(ends.stderr)];
    const run = this.#host.roster.enrol(spec.graceMs, { stdout, stderr }, this.#host.runsChores);
    const terminate = () => run.stop();
    spec.signal?.addEventListener("abort", terminate, { once: true });
    void run.done.then(
      () => run.root === void 0 ? closeEnds(ends) : void 0,
      (error) => failEnds(ends, error)
    ).then(() => spec.signal?.removeEventListener("abort", terminate));
    this.#start(run, spec, (command) => this.#attempt(run, spec, command, ends)).catch(() => {
    });
    return {
      get pid() {
        return run.pid;
      },
      stdin: ends.stdin,
      stdout: ends.stdout instanceof PassThrough4 ? ends.stdout : void 0,
      stderr: ends.stderr instanceof PassThrough4 ? ends.stderr : void 0,
      collected: { ...stdout && { stdout }, ...stderr && { stderr } },
      done: run.done,
      end: run.end,
      get stopped() {
        return run.exit?.stopped ?? false;
      },
      terminate,
      waitForExit: (signal) => unlessAborted(run.reached("gone"), signal).then(
        () => true,
        () => run.hasReached("gone")
      )
    };
  }
  /** A command to its end, in one round trip. */
  async run(argv, options = {}) {
    const { stdin, maxBytes = RUN_MAX_BYTES, cwd = "/", graceMs = RUN_GRACE_MS, ...rest } = options;
    const input = stdin === void 0 ? "ignore" : { data: stdin };
    const stdio = { stdin: input, stdout: { maxBytes }, stderr: { maxBytes } };
    const child = this.spawn({ ...rest, argv, cwd, graceMs, stdio, outputAtEnd: true });
    const outcome = await child.done;
    const { stdout, stderr } = child.collected;
    const truncated = [stdout, stderr].some((tail2) => tail2.isCut || tail2.bytes().length < tail2.end);
    return { ...outcome, stdout: stdout.bytes(), stderr: stderr.bytes(), truncated };
  }
  /** Only where there is no sh. It runs on a thread of the lane's own PowerShell. */
  runScript({ text, variables: variables2 }, signal) {
    return this.#host.lookups.change(script3(text, variables2), signal);
  }
  async spawnTerminal(given) {
    checkCommand(given);
    const { link, roster } = this.#host;
    const spec = { ...given, env: { TERM: "dumb", ...given.env } };
    const run = roster.enrol(spec.graceMs, {});
    const terminal = await this.#start(
      run,
      spec,
      (command) => Terminal.open(link, run, command, spec)
    );
    if (terminal === void 0) throw new Error("the terminal was closed before it had started");
    return terminal;
  }
  async resolveExecutable(command, env, signal) {
    const { rules } = this.#host.lookups;
    const shown2 = `command ${JSON.stringify(command)}`;
    if (command === "") throw new Error("executable must be non-empty");
    if (!rules.isAbsolute(command) && rules.basename(command) !== command) {
      throw new Error(`${shown2} is a relative path; use an absolute path or a bare PATH name`);
    }
    const spec = { argv: [command], cwd: "/", env, graceMs: RUN_GRACE_MS, signal };
    const { environment } = await this.#host.prepare(spec);
    const searchPath2 = environment.find((entry) => /^PATH=/i.test(entry))?.slice("PATH=".length);
    const [found] = await this.#host.link.call(which([command], searchPath2 ?? ""), signal);
    if (found !== void 0) return found;
    const problem = rules.isAbsolute(command) ? "is not an executable file" : "was not found on PATH";
    throw new ProgramNotFoundError(`${shown2} ${problem} on ${this.#host.machineName()}`);
  }
  /** Brings the output of running commands up to date. */
  refreshOutput() {
    return this.#host.roster.refresh();
  }
  /** Prepares a command and hands it to `attempt`, a second time if the first was outdated. */
  async #start(run, spec, attempt) {
    try {
      for (let outdated; ; run.prepareAgain()) {
        const prepared = await this.#host.prepare(spec, outdated);
        await this.#host.link.line(spec.signal);
        if (run.stopping.aborted) return void 0;
        const argv = [...spec.outside ?? [], ...prepared.argv];
        const result = await attempt({ ...prepared, argv });
        if (result !== "outdated") return result;
        if (outdated) throw refusal("outdated", prepared, run.machineName());
        outdated = prepared;
      }
    } catch (error) {
      if (!(run.stopping.aborted && run.phase === "preparing")) run.refuse(error);
      throw error;
    }
  }
  async #attempt(run, spec, command, ends) {
    const { link, lookups, roster } = this.#host;
    const line = await link.line();
    const { stdin } = spec.stdio;
    const output2 = stdin === "pipe" ? void 0 : jobOutputOf(spec, ends, link, run.name);
    if (stdin !== "pipe" && output2) {
      const isAwaited = !spec.inBackground && (output2.glimpses || output2.waits);
      const job = new Job({ link, lookups, run, command, output: output2, isAwaited });
      const input = Buffer.from(stdin === "ignore" ? "" : stdin.data);
      const attempt = await roster.follow(run, job, () => job.carryOut(line, input));
      if (attempt !== "unwritable") return attempt;
      for (const sink of [ends.stdout, ends.stderr])
        if (sink instanceof OutputTail) sink.file = void 0;
    }
    lookups.expire();
    return runPiped(line, run, command, stdin, ends).finally(() => lookups.noteChange());
  }
};
function jobOutputOf({ durable, outputAtEnd = false }, { stdout, stderr }, link, job) {
  const facts = link.facts;
  if (stdout instanceof OutputTail && stderr instanceof OutputTail) {
    return new TailedOutput([stdout, stderr], facts, job, outputAtEnd);
  }
  const arePipes = stdout instanceof PassThrough4 && stderr instanceof PassThrough4;
  return arePipes && durable && facts.system.hasSh ? new PipedOutput([stdout, stderr], link, job) : void 0;
}
function tailOf(sink) {
  return sink instanceof OutputTail ? sink : void 0;
}
function checkCommand({ argv, cwd, graceMs, signal }) {
  if (!(graceMs > 0 && graceMs <= LONGEST_TIMER_MS)) {
    const limit = `no greater than ${LONGEST_TIMER_MS}`;
    throw new Error(`subprocess graceMs must be a positive finite number ${limit}`);
  }
  if (signal?.aborted) throw new Error(`aborted before spawn: ${String(signal.reason)}`);
  if (!argv[0]) throw new Error("invalid argv: expected a non-empty program name at argv[0]");
  for (const word4 of [cwd, ...argv]) nameToBytes(word4);
}

// src/link/protocol/strays.ts
var TICK_MS = 10;
function strays() {
  return { operation: "strays", args: {}, repeatable: true, path: "/proc", read: readProcesses };
}
function readProcesses(reply) {
  const bootedAt = Date.now() - 1e3 * Number.parseFloat(reply.text());
  const processes = [];
  for (let record; (record = reply.text()) !== ""; ) {
    const [isOrphaned, pid, start] = [reply.text() !== "", Number(reply.text()), reply.text()];
    const argv = reply.bytes().toString().split("\0").slice(0, -1);
    const [cwd = "", ...outputs] = reply.text().trimEnd().split("\n");
    const startedAt = Math.round(bootedAt + TICK_MS * Number(start));
    processes.push({ record, isOrphaned, pid, start, startedAt, argv, cwd, outputs });
  }
  return processes;
}

// src/world/processes/stop.ts
var SILENCE_MS = 3e3;
var CHECK_MS = 1e3;
async function answerStop(run, link, isClosing) {
  while (!run.stopping.aborted && !run.hasReached("ended")) await run.change;
  while (!run.hasReached("ended")) {
    const isDown = link.state === "reconnecting";
    if (run.phase === "preparing") {
      return isDown ? run.refuse(neverArrived(run.machineName())) : run.finish(STOPPED_UNSENT);
    }
    if (!run.wasAnsweredEarly && (isDown || !await link.answers(SILENCE_MS))) {
      if (!run.hasReached("ended") && !isClosing())
        run.answerEarly(stopIsPending(run.machineName(), link));
    }
    await pause(CHECK_MS, run.change, { ref: false });
  }
}
function stopIsPending(machine, link) {
  const message = `${machine} cannot be reached, so the command's outcome is unknown: it may have finished, or may still be running. If it is, it will be stopped when the link is back.`;
  const options = { values: { machine }, sent: true, cause: link.error };
  return new LinkError(message, { code: "command-stop-pending", ...options });
}

// src/world/processes/strays.ts
import { posix as posix5 } from "node:path";
import { setTimeout as sleep2 } from "node:timers/promises";
var CHECK_MS2 = 250;
var KILL_WAIT_MS = 5e3;
var Strays = class {
  #link;
  constructor(link) {
    this.#link = link;
  }
  async list(signal) {
    return describeStrays(await this.#processes(signal), this.#link);
  }
  /** TERM, then KILL once the grace is over. Nothing happens if it has gone already. */
  async stop(id, graceMs) {
    const members2 = (await this.#processes()).filter(({ record }) => idOf(record) === id);
    let known = members2.map(({ pid, start }) => `${pid}.${start}`);
    const send5 = async (signal) => {
      if (known.length === 0) return;
      known = await this.#link.call(signalTree({ signal, known }));
    };
    const killAt = performance.now() + graceMs;
    await send5("TERM");
    while (known.length > 0 && performance.now() < killAt + KILL_WAIT_MS) {
      await sleep2(CHECK_MS2);
      await send5(performance.now() < killAt ? "0" : "KILL");
    }
  }
  async #processes(signal) {
    const { facts } = await this.#link.line(signal);
    return facts.system.hasSh ? this.#link.call(strays(), signal) : [];
  }
};
function describeStrays(processes, { facts }) {
  const oldestFirst = processes.toSorted((a, b) => a.startedAt - b.startedAt || a.pid - b.pid);
  return Array.from(
    Map.groupBy(oldestFirst, ({ record }) => record),
    ([record, members2]) => {
      const { argv, cwd, startedAt, pid, outputs, isOrphaned } = members2.find((member) => posix5.basename(member.argv[0] ?? "") !== "bwrap") ?? members2[0];
      const outputDir = posix5.join(record, "../../output");
      const captured = ["stdout", "stderr"].map(
        (stream) => posix5.join(outputDir, `${posix5.basename(record)}.${stream}`)
      );
      return {
        id: idOf(record),
        kind: isOrphaned ? "orphaned" : "left",
        command: argv[1] === "-c" && argv[2] || argv.join(" "),
        cwd,
        startedAt,
        pid,
        logFiles: isOrphaned ? captured : [...new Set(outputs.filter(isLogFile))],
        ours: outputDir === facts?.outputDir
      };
    }
  );
}
function idOf(record) {
  const [, session = "", number = ""] = /\.(\w{6})\w*\/control\/job(\d+)/.exec(record) ?? [];
  return `${session}-${number}`;
}
function isLogFile(target) {
  return target.startsWith("/") && !target.startsWith("/dev/") && !target.endsWith(" (deleted)");
}

// src/world/processes/tree.ts
var QUICKEST_CHECK_MS = 15;
var SLOWEST_CHECK_IN_GRACE_MS = 250;
var SLOWEST_CHECK_MS = 5e3;
async function followTree(run, link) {
  let known = [];
  let killAt = Infinity;
  let isSpared = false;
  const isStopping = () => run.stopping.aborted && !isSpared;
  for (let pauseMs = QUICKEST_CHECK_MS; !run.hasReached("gone"); ) {
    const { root } = run;
    if (root === void 0 || !(isStopping() || run.hasReached("ended"))) {
      await run.change;
      continue;
    }
    if (link.state !== "connected") {
      await link.nextChange({ dial: isStopping(), or: run.change });
      continue;
    }
    const signal = dueSignal(isStopping(), killAt);
    const isNew = signal !== "0" && `SIG${signal}` !== run.signalled;
    const sparesExited = signal === "TERM" && run.wasAnsweredEarly;
    if (signal === "TERM" || signal === "KILL") run.signalled = `SIG${signal}`;
    const request = signalTree({ job: run.name, signal, root, known, sparesExited });
    const found = await link.call(request).catch(() => void 0);
    if (found === "spared") {
      isSpared = true;
    } else if (found?.length === 0) {
      run.advance("exited");
      while (run.phase === "exited") await run.change;
      if (run.hasReached("ended")) run.advance("gone");
    } else if (found !== void 0) {
      known = found;
      if (signal === "TERM") killAt = performance.now() + run.graceMs;
    }
    const untilKill = killAt - performance.now();
    const inGrace = killAt !== Infinity && signal !== "KILL";
    const slowestMs = inGrace ? Math.min(SLOWEST_CHECK_IN_GRACE_MS, untilKill) : SLOWEST_CHECK_MS;
    pauseMs = isNew && found ? QUICKEST_CHECK_MS : Math.max(1, Math.min(2 * pauseMs, slowestMs));
    if (!run.hasReached("gone") && (signal !== "0" || killAt !== Infinity || !isStopping())) {
      await pause(pauseMs, run.change, { ref: isStopping() });
    }
  }
}
function dueSignal(isStopping, killAt) {
  if (performance.now() >= killAt) return "KILL";
  return isStopping && killAt === Infinity ? "TERM" : "0";
}

// src/world/processes/roster.ts
var TIDY_AFTER_MS = 1e3;
var CLOSE_GRACE_MS = 1500;
var GOODBYE_MS = 2500;
var Roster = class {
  #link;
  #runs = /* @__PURE__ */ new Set();
  #chores = /* @__PURE__ */ new WeakSet();
  #jobs = /* @__PURE__ */ new Map();
  #count = 0;
  #isClosing = false;
  #finished = [];
  #tidyTimer;
  constructor(link) {
    this.#link = link;
    link.on("notice", (name2, reply) => this.#jobs.get(name2)?.hear(readNews(reply.text())));
    link.on("line", (line) => this.#resume(line));
  }
  /** Of the commands that somebody asked for. */
  get running() {
    return [...this.#runs].filter((run) => !run.hasReached("ended") && !this.#chores.has(run)).length;
  }
  /** `tails` are the collected streams, whose spills must stay. */
  enrol(graceMs, tails, isChore = false) {
    const name2 = `job${++this.#count}`;
    const run = new Run(name2, graceMs, () => this.#link.machineName);
    this.#runs.add(run);
    if (isChore) this.#chores.add(run);
    void answerStop(run, this.#link, () => this.#isClosing);
    void followTree(run, this.#link).then(() => {
      this.#runs.delete(run);
      const spilled = Object.keys(tails).filter((stream) => tails[stream]?.spillPath);
      this.#finished.push({ name: name2, spills: spilled.map((stream) => `${run.name}.${stream}`) });
      this.#tidyLater();
    });
    return run;
  }
  /** Passes on the lane's news of a job for as long as `work` takes. */
  follow({ name: name2 }, job, work) {
    this.#jobs.set(name2, job);
    return work().finally(() => this.#jobs.delete(name2));
  }
  /** Someone wants the output, which is worth a login unless the link is redialling by itself. */
  async refresh() {
    if (this.#jobs.size === 0 || this.#link.state === "reconnecting") return;
    await this.#link.line();
    await Promise.all(Array.from(this.#jobs.values(), (job) => job.refresh()));
  }
  /**
   * Ends the commands that still run, and the link. What finished ones left running is treated as
   * at a logout. If the machine is out of reach, its lease ends the commands.
   */
  async close() {
    this.#isClosing = true;
    await settlesWithin(
      Promise.all(Array.from(this.#runs, (run) => this.#letGo(run))),
      CLOSE_GRACE_MS
    );
    const asks = this.#count > 0 && this.#link.facts?.system.hasSh;
    const { wasReached, answer: answer3 = [] } = await this.#link.close(
      GOODBYE_MS,
      asks ? strays() : void 0
    );
    const unreached = wasReached ? 0 : this.running;
    this.#abandonAll(
      wasReached ? "it was killed as the link was closed" : "the link was closed while the machine was out of reach. It may run on until its lease ends"
    );
    for (const run of this.#runs) run.refuse(LinkError.closed(run.machineName()));
    return { unreached, left: describeStrays(answer3, this.#link).filter(({ ours }) => ours) };
  }
  /** Stops following every command that may be on the machine, with the reason why. */
  #abandonAll(reason) {
    for (const run of this.#runs) {
      if (run.phase === "preparing") continue;
      run.lose(reason);
      run.advance("gone");
    }
  }
  async #letGo(run) {
    if (run.phase === "exited") await run.reached("ended");
    const { exit, root, name: job } = run;
    if (exit === void 0 || exit.stopped || run.stopping.aborted && !run.wasAnsweredEarly) {
      run.stop();
      return run.reached("gone");
    }
    if (root !== void 0 && exit.leftovers === "attached") {
      const hangUp = signalTree({ job, signal: "HUP", root, known: [] });
      await this.#link.call(hangUp).catch(() => void 0);
    }
    run.advance("gone");
  }
  #resume({ stateKept, sameBoot }) {
    if (!sameBoot) this.#abandonAll("the machine has restarted");
    const whyRecordsWent = this.#link.outlastedLease ? "the link was down for longer than the lease, which ends every command" : "its record there was removed while the link was down";
    for (const job of this.#jobs.values()) job.resume(stateKept ? void 0 : whyRecordsWent);
    if (this.#finished.length > 0) this.#tidyLater();
  }
  #tidyLater() {
    if (this.#tidyTimer !== void 0) return;
    this.#tidyTimer = setTimeout(() => this.#tidy(), TIDY_AFTER_MS).unref();
  }
  #tidy() {
    this.#tidyTimer = void 0;
    if (this.#isClosing || this.#link.state !== "connected") return;
    const finished3 = this.#finished.splice(0);
    const names2 = finished3.map(({ name: name2 }) => name2);
    const spills = finished3.flatMap((run) => run.spills);
    this.#link.call(forget(names2, spills)).catch(() => this.#finished.push(...finished3));
  }
};

// src/world/world.ts
var World = class {
  machine;
  link;
  files;
  processes;
  /** For our own commands: they wait for no account, and must change no file of a workspace. */
  bare;
  strays;
  #lookups;
  #roster;
  #preparer;
  #closing;
  constructor(machine, asker2 = () => void 0) {
    this.machine = machine;
    this.link = new Link(() => this.machine, asker2);
    this.#lookups = new Lookups(this.link);
    this.#roster = new Roster(this.link);
    this.strays = new Strays(this.link);
    this.#preparer = new Preparer({
      link: this.link,
      machine: () => this.machine,
      realRoot: (path) => this.#lookups.realRoot(path),
      bareProcesses: () => this.bare
    });
    this.files = new Files(this.link, this.#lookups, this.#preparer);
    const [link, lookups, roster] = [this.link, this.#lookups, this.#roster];
    const host = { link, lookups, roster, machineName: () => this.machine.name };
    this.processes = new Processes({
      ...host,
      prepare: (command, outdated) => this.#preparer.prepare(command, outdated)
    });
    this.bare = new Processes({
      ...host,
      // They change no file, so they need not end the answers that rode along.
      lookups: new Lookups(link),
      runsChores: true,
      prepare: (command) => this.#preparer.prepareBare(command)
    });
    link.on("state", () => {
      if (link.state === "idle") this.#preparer.forget();
    });
  }
  /** How many commands are not known to have ended. It never dials. */
  get runningCommands() {
    return this.#roster.running;
  }
  async connect(signal) {
    return (await this.link.line(signal)).facts;
  }
  account() {
    return this.#preparer.account();
  }
  /** Commands in this workspace are likely, so what they need is found out now. */
  foresee(root) {
    this.#preparer.foresee(root);
  }
  /** What a call under this policy may write here, with this machine's `writable` setting. */
  fence(policy) {
    return this.#preparer.fence(policy);
  }
  /** What was found out, or failed, under the old settings no longer counts. */
  settingsChanged() {
    this.#preparer.forget();
    this.link.forgetFailure();
  }
  /** A tool call starts, so nothing learnt before it may answer for it. */
  beginStep() {
    this.#lookups.beginStep();
  }
  sandboxHints() {
    return this.#preparer.sandboxHints();
  }
  spawnTerminal(spec) {
    return this.processes.spawnTerminal(spec);
  }
  /** Ends the commands that still run, and removes our folder from the machine. */
  close() {
    return this.#closing ??= this.#roster.close();
  }
};

// src/world/worlds.ts
var LIVE_SETTINGS = ["name", "tags", "writable", "passEnv", "leaseSeconds", "deadLinkSeconds"];
var Worlds = class extends EventEmitter3 {
  asker;
  #byId = /* @__PURE__ */ new Map();
  /** Of Worlds that others have replaced. */
  #closings = [];
  constructor(asker2) {
    super();
    this.asker = asker2;
  }
  /** Never dials. Changed ssh settings apply from the next dial. */
  get(machine) {
    const world = this.#byId.get(machine.id);
    if (world === void 0) return this.#create(machine);
    if (world.machine === machine) return world;
    if (!isDeepStrictEqual3(world.machine.enter, machine.enter)) {
      this.#closings.push(world.close());
      return this.#create(machine);
    }
    const isSame = isDeepStrictEqual3(lastingSettings(world.machine), lastingSettings(machine));
    world.machine = machine;
    if (!isSame) world.settingsChanged();
    return world;
  }
  peek(id) {
    return this.#byId.get(id);
  }
  async close(id) {
    const world = this.#byId.get(id);
    this.#byId.delete(id);
    return await world?.close() ?? { unreached: 0, left: [] };
  }
  /** For the end of the process: a World that is asked for meanwhile is a closed one. */
  async closeAll() {
    await Promise.all([
      ...Array.from(this.#byId.values(), (world) => world.close()),
      ...this.#closings
    ]);
  }
  /** The same, with what each machine was left with. It may be asked after `closeAll` too. */
  farewells() {
    return Promise.all(
      Array.from(this.#byId.values(), async (world) => ({
        ...await world.close(),
        machine: world.machine
      }))
    );
  }
  #create(machine) {
    const world = new World(machine, () => this.asker);
    world.link.on("state", () => this.emit("state", world));
    this.#byId.set(machine.id, world);
    return world;
  }
};
function lastingSettings(machine) {
  return Object.entries(machine).filter(([name2]) => !LIVE_SETTINGS.includes(name2));
}

// src/dsh/anchors.ts
import { mkdirSync, readdirSync, readFileSync as readFileSync2, realpathSync, renameSync, statSync } from "node:fs";
import { join as join5 } from "node:path";
var NOTICE_FILE = "AGENTS.md";
var Anchors = class {
  #home;
  constructor(home = farhandHome()) {
    this.#home = home;
  }
  /** Make the anchor for a remote directory, given by its real path, and return it. */
  create(machine, path) {
    const place = { machineId: machine.id, path };
    const anchor = join5(this.#root(), ...anchorSegments(place));
    if (isRetired(anchor)) removePath(anchor);
    mkdirSync(anchor, { recursive: true, mode: 448 });
    writePrivateFile(join5(anchor, NOTICE_FILE), notice(machine.name, path));
    this.#writeRecord(place, machine.name);
    return anchor;
  }
  /** So that a machine which is removed later is called by its last name. */
  rename(machineId, machineName) {
    for (const anchor of this.list(machineId)) {
      if (anchor.machineName !== machineName) this.#writeRecord(anchor, machineName);
    }
  }
  /** Only for a workspace that no stored session is in. */
  remove({ machineId, path }) {
    const [machineFolder, tree] = anchorSegments({ machineId, path });
    for (const name2 of [tree, `${tree}.json`]) removePath(join5(this.#root(), machineFolder, name2));
  }
  /** Every anchor, or one machine's. Retired ones are included. */
  list(machineId) {
    const root = this.#root();
    return readdirSync(root, { withFileTypes: true }).filter((entry) => entry.isDirectory()).flatMap(({ name: name2 }) => readdirSync(join5(root, name2)).map((file) => join5(root, name2, file))).filter((file) => file.endsWith(".json")).flatMap((file) => readRecord(file, root) ?? []).filter((anchor) => machineId === void 0 || anchor.machineId === machineId);
  }
  /**
   * Turn anchors into plain files, so that a dsh without the plugin can neither run nor write in
   * them; a deleted folder would simply be made again. `create` brings one back.
   */
  retire(machineId) {
    const live = this.list(machineId).filter(({ anchor }) => !isRetired(anchor));
    for (const { anchor, machineName, path } of live) {
      mkdirSync(anchor, { recursive: true, mode: 448 });
      removePath(join5(anchor, NOTICE_FILE));
      if (readdirSync(anchor).length > 0) renameSync(anchor, `${anchor}.kept-${Date.now()}`);
      else removePath(anchor);
      writePrivateFile(anchor, notice(machineName, path));
    }
    return live;
  }
  #writeRecord({ machineId, path }, machineName) {
    const [machineFolder, tree] = anchorSegments({ machineId, path });
    const record = JSON.stringify({ version: 1, machineId, machineName, path });
    writePrivateFile(join5(this.#root(), machineFolder, `${tree}.json`), `${record}
`);
  }
  /** dsh compares workspaces by their real paths. */
  #root() {
    const root = join5(this.#home, "workspaces");
    mkdirSync(root, { recursive: true, mode: 448 });
    return realpathSync.native(root);
  }
};
function isRetired(anchor) {
  return statSync(anchor, { throwIfNoEntry: false })?.isFile() === true;
}
function readRecord(file, root) {
  try {
    const { machineId, machineName, path } = JSON.parse(readFileSync2(file, "utf8"));
    return {
      machineId,
      machineName,
      path,
      anchor: join5(root, ...anchorSegments({ machineId, path }))
    };
  } catch {
    return void 0;
  }
}
function notice(machineName, path) {
  return `# Stop: this is not the project

This empty folder stands for ${JSON.stringify(path)} on the machine ${JSON.stringify(machineName)}.
The dsh-farhand plugin, which takes your tools there, is not loaded, so they would act on the wrong
computer. Run no command and change no file. Tell the user to run \`farhand setup\` and restart dsh,
or to delete this workspace.
`;
}

// src/dsh/callers.ts
import { AsyncLocalStorage } from "node:async_hooks";

// src/dsh/workspace.ts
import { join as join6 } from "node:path";

// src/dsh/windows/paths.ts
function disguiseEditorPath(exec) {
  const { path, ...others } = Object(exec.arguments);
  if (exec.name !== "str_replace_editor" || typeof path !== "string") return;
  if (!/^([a-z]:[\\/]|\\\\)/i.test(path)) return;
  Reflect.set(exec, "arguments", Object.freeze({ ...others, path: `/${path}` }));
}
function undisguised(path) {
  return path.replace(/^\/(?=[a-z]:[\\/]|\\\\)/i, "");
}

// src/dsh/workspace.ts
var Workspace = class _Workspace {
  machineId;
  /** The true directory on the machine. */
  path;
  anchor;
  /** The machine's path rules, which need not be the hub's. */
  rules;
  #hub;
  /** The workspace that a hub path stands for; none if the path is an ordinary local one. */
  static at(hub, anchor) {
    const place = placeOf(anchor);
    return place && anchor !== void 0 ? new _Workspace(hub, anchor, place) : void 0;
  }
  constructor(hub, anchor, place) {
    this.#hub = hub;
    this.anchor = anchor;
    this.machineId = place.machineId;
    this.path = place.path;
    this.rules = rulesOf(place.path);
  }
  /** None once it has been removed. */
  get machine() {
    return this.#hub.machines.byId(this.machineId);
  }
  /** Looked up on each use, so that a rename or a removal takes effect at once. */
  get world() {
    return this.#hub.worldOf(this);
  }
  /** The true path for a hub path that mirrors one on this machine. */
  mirrored(hubPath) {
    const place = placeOf(hubPath, this.anchor);
    return place?.machineId === this.machineId ? place.path : void 0;
  }
  /** The true, absolute form of any path that dsh or the model gives. */
  resolve(path, cwd = this.anchor) {
    const plain = this.rules.sep === "/" ? path : undisguised(path);
    return this.mirrored(path) ?? this.rules.resolve(this.path, this.mirrored(cwd) ?? cwd, plain);
  }
  /** A true path relative to the workspace ('' for itself); none if it lies outside. */
  inside(path) {
    return relativeWithin(this.path, path);
  }
  /** The hub path that mirrors a true path; none if a name in it would lead elsewhere on the hub. */
  mirror(path) {
    const hubPath = join6(this.anchor, ...this.rules.relative(this.path, path).split(this.rules.sep));
    return this.mirrored(hubPath) === path ? hubPath : void 0;
  }
  /** The workspace's directory and each parent, nearest first. */
  ancestors() {
    const chain = [this.path];
    for (let at2 = this.path; at2 !== this.rules.dirname(at2); )
      chain.push(at2 = this.rules.dirname(at2));
    return chain;
  }
};
function relativeWithin(parent, child) {
  const rules = rulesOf(parent);
  return isWithin(rules, parent, child) ? rules.relative(parent, child) : void 0;
}

// src/dsh/callers.ts
var Callers = class {
  #activity = new AsyncLocalStorage();
  #requestCwd = new AsyncLocalStorage();
  #ctx;
  hub;
  constructor(ctx, hub) {
    this.#ctx = ctx;
    this.hub = hub;
  }
  workspaceOf(agent) {
    return Workspace.at(this.hub, agent?.session.header.cwd);
  }
  /** The agent on whose behalf this code runs, as far as dsh tells. */
  initiator() {
    return this.#ctx.get("agents")?.currentInitiator?.();
  }
  async during(what, work) {
    const activity = { ...what, agent: this.initiator(), over: false };
    try {
      return await this.#activity.run(activity, work);
    } finally {
      activity.over = true;
    }
  }
  /** Serve a request that is about the workspace at `cwd`, though no session may be calling. */
  duringRequest(cwd, work) {
    return cwd !== void 0 && placeOf(cwd) ? this.#requestCwd.run(cwd, work) : work();
  }
  /** The session decides. Only where there is none, as in a web request, do `hubPaths` decide. */
  current(hubPaths2 = []) {
    const initiator = this.initiator();
    const stored = this.#activity.getStore();
    const activity = stored?.agent === initiator && !stored?.over ? stored : void 0;
    const agent = (activity && "tool" in activity ? activity.tool.agent : void 0) ?? initiator;
    const candidates = activity && "skills" in activity ? [activity.skills.cwd] : agent ? [agent.session.header.cwd] : [...hubPaths2, this.#requestCwd.getStore()];
    for (const candidate of candidates) {
      const workspace = typeof candidate === "string" && Workspace.at(this.hub, candidate);
      if (workspace) return { ...activity, workspace, agent };
    }
    return void 0;
  }
};

// src/http-error.ts
var HttpError = class extends CodedError {
  status;
  constructor(status2, message) {
    super(`http-${status2}`, message);
    this.status = status2;
  }
};

// src/dsh/later/images.ts
var IMAGE_ROUTE = "/api/file";
function fromItsMachine(callers, owners2) {
  return async (request, serve) => {
    const path = new URL(request.url ?? "", "http://hub").searchParams.get("path");
    const [anchor, ...others] = path ? owners2.of(path) : [];
    if (others.length > 0) throw new HttpError(409, "That path is in use on several computers.");
    return callers.duringRequest(anchor, () => serve(request));
  };
}

// src/dsh/later/open-in.ts
import { Readable } from "node:stream";

// src/dsh/routers/intercept.ts
var ORIGINAL = /* @__PURE__ */ Symbol.for("cordis.original");
var stockMethods = /* @__PURE__ */ new WeakMap();
function intercept(ctx, service, route) {
  eachProvider(ctx, service, (provider) => {
    const methods = stockMethodsOf(provider);
    const stock = Object.assign(Object.create(provider), methods);
    for (const [name2, method] of Object.entries(methods)) {
      provider[name2] = function(...args) {
        const calling = this.ctx?.fiber;
        const remote = route(args, stock, calling?.name, calling?.config);
        const remoteMethod = remote?.provider?.[name2];
        if (remote && remoteMethod) return remoteMethod.apply(remote.provider, args);
        if (!remote || this === provider) return method?.apply(this, args);
        throw new Error(
          `dsh-farhand cannot do ${service}.${name2} on ${remote.machineName()}, so nothing was done. A newer dsh-farhand may support it.`
        );
      };
    }
  });
}
function wrap(ctx, service, wrappers) {
  eachProvider(ctx, service, (provider) => {
    const bound = Object.entries(stockMethodsOf(provider)).map(([name2, method]) => [
      name2,
      method?.bind(provider)
    ]);
    Object.assign(provider, wrappers(Object.fromEntries(bound)));
  });
}
function surround(ctx, service, around, only) {
  eachProvider(ctx, service, (provider) => {
    for (const [name2, method] of Object.entries(stockMethodsOf(provider))) {
      if (only !== void 0 && name2 !== only) continue;
      provider[name2] = function(...args) {
        return around(args, () => method?.apply(this, args));
      };
    }
  });
}
function isRouted(service) {
  return service !== void 0 && stockMethods.has(originalOf(service));
}
function eachProvider(ctx, service, visit) {
  const found = (name2, value) => {
    if (name2 === service && value instanceof Object) visit(originalOf(value));
  };
  ctx.on("internal/service", found, { global: true });
  const { store } = ctx.reflect;
  for (const realm of Object.getOwnPropertySymbols(store)) {
    const provided = store[realm];
    if (provided) found(provided.name, provided.value);
  }
}
function originalOf(service) {
  return Reflect.get(service, ORIGINAL) ?? service;
}
function stockMethodsOf(provider) {
  const known = stockMethods.get(provider);
  if (known) return known;
  const methods = {};
  for (let level = provider; level !== Object.prototype; level = Object.getPrototypeOf(level)) {
    for (const [name2, { value }] of Object.entries(Object.getOwnPropertyDescriptors(level))) {
      if (name2 !== "constructor" && typeof value === "function") methods[name2] ??= value;
    }
  }
  stockMethods.set(provider, methods);
  return methods;
}

// src/dsh/web/http.ts
var MAX_BODY_BYTES = 1024 * 1024;
var LOOPBACK_HOST = /^(localhost|\[::1\]|127(\.\d{1,3}){3})$/;
function isTrusted(request, trustedHosts2 = []) {
  const { host = "", origin, "sec-fetch-site": site } = request.headers;
  const own = URL.parse(`http://${host}`);
  if (!own || site === "cross-site") return false;
  if (origin !== void 0 && URL.parse(origin)?.host !== own.host) return false;
  const spellings = [own.hostname, `${own.hostname}:${own.port || 80}`];
  return LOOPBACK_HOST.test(own.hostname) || trustedHosts2.some((trusted) => spellings.includes(trusted.toLowerCase()));
}
function checkLogin(ctx, request) {
  const connection = ctx.get("connection");
  if (!connection) throw new HttpError(503, "dsh is still starting: try again in a moment.");
  const status2 = connection.requestRejection?.(request);
  if (status2 === void 0) return;
  throw new HttpError(status2, "Open the address that dsh web printed, then try again.");
}
async function readJson(request) {
  const tooLarge2 = new HttpError(413, "The request is larger than 1 MiB.");
  if (Number(request.headers["content-length"]) > MAX_BODY_BYTES) throw tooLarge2;
  if (!/^application\/json\s*(;|$)/i.test(request.headers["content-type"] ?? "")) {
    throw new HttpError(415, "The content type must be application/json.");
  }
  const body = await readAtMost(request.iterator({ destroyOnReturn: false }), MAX_BODY_BYTES);
  if (!body) throw tooLarge2;
  try {
    return JSON.parse(body.toString());
  } catch {
    throw new HttpError(400, "The request is not valid JSON.");
  }
}
function sendJson(response, status2, value) {
  response.req.resume();
  response.writeHead(status2, {
    "content-type": "application/json",
    "cache-control": "no-store",
    "x-content-type-options": "nosniff"
  });
  response.end(JSON.stringify(value ?? null));
}

// src/dsh/later/open-in.ts
var OPEN_FOLDER_ROUTE = "/open-in-app/open";
function refuseOpenIn(ctx, hub, owners2) {
  const check = (request) => {
    const path = request?.path;
    const place = typeof path === "string" && placeOf(owners2.of(path).find(Boolean));
    if (!place) return;
    const name2 = hub.nameOf(place.machineId);
    throw new HttpError(409, `That is on ${name2}, so a program on this computer cannot open it.`);
  };
  const checkFile = async ([request], open3) => {
    check(request);
    return open3();
  };
  surround(ctx, "sessionController", checkFile, "openWorkspacePath");
  return async (request, serve) => {
    const body = await readJson(request);
    check(body);
    const { headers, method, url, socket } = request;
    const unread = Readable.from([Buffer.from(JSON.stringify(body))]);
    return serve(Object.assign(unread, { headers, method, url, socket }));
  };
}

// src/dsh/later/path-owners.ts
var MAX_SESSIONS = 32;
var SHOWN_EVENTS = /* @__PURE__ */ new Set(["assistant/message", "tool/result"]);
var PathOwners = class {
  #ctx;
  #transcripts = new Recent(MAX_SESSIONS);
  constructor(ctx) {
    this.#ctx = ctx;
    const remember = async (observing) => {
      const observation = await observing;
      const transcript = this.#transcriptOf(observation.header);
      if (transcript) Object.assign(transcript, { events: observation.events, since: [] });
      return observation;
    };
    surround(ctx, "sessionQuery", (_, observe) => remember(observe()), "observeSession");
    ctx.on("session/event", ({ header }, event) => {
      if (SHOWN_EVENTS.has(event.type)) this.#transcriptOf(header)?.since.push(event);
    });
  }
  /** A remote workspace's anchor for each machine that may hold `path`, and `undefined` for the hub. */
  of(path) {
    if (placeOf(path)) return [path];
    const mentioning = [...this.#transcripts.values()].filter((each) => mentions(each, path));
    const around = this.#around(path).filter((cwd) => mentioning.length === 0 || placeOf(cwd));
    const folders2 = [...mentioning.map(({ cwd }) => cwd), ...around];
    const byMachine = new Map(folders2.map((cwd) => [placeOf(cwd)?.machineId, cwd]));
    if (byMachine.size === 0) return [void 0];
    return [...byMachine].map(([machineId, cwd]) => machineId && cwd);
  }
  /** The nearest workspaces around a path. */
  #around(path) {
    const around = (this.#ctx.get("workspaceRegistry")?.list() ?? []).map(({ path: cwd }) => ({ cwd, folder: placeOf(cwd)?.path ?? cwd })).filter(({ folder }) => relativeWithin(folder, path) !== void 0);
    const nearest = Math.max(...around.map(({ folder }) => folder.length));
    return around.filter(({ folder }) => folder.length === nearest).map(({ cwd }) => cwd);
  }
  #transcriptOf({ id, cwd }) {
    if (cwd === void 0 || !this.#ctx.get("sessionController")) return void 0;
    const transcript = this.#transcripts.get(id) ?? { cwd, events: [], since: [] };
    this.#transcripts.set(id, transcript);
    return transcript;
  }
};
function mentions({ events, since: since2 }, path) {
  const inJson = (text) => JSON.stringify(text).slice(1, -1);
  const spellings = [path, inJson(path), encodeURI(path.toWellFormed())].map(inJson);
  return [...events, ...since2].some((event) => {
    const text = SHOWN_EVENTS.has(event.type) ? JSON.stringify(event.data) : "";
    return spellings.some((spelling2) => holdsWhole(text, spelling2));
  });
}
function holdsWhole(json, path) {
  const pieces2 = json.split(path);
  return pieces2.slice(1).some((after, index) => {
    const before = pieces2[index]?.slice(-2) ?? "";
    return !/(?<!\\)[\w.~-]$/.test(before) && !/^([\w/-]|\.\w)/.test(after);
  });
}

// src/dsh/session/hide-hub.ts
var HUB_PARTS = /* @__PURE__ */ new Set(["harness:source", "app:web-surface"]);
function hideHub(assembly, agent) {
  const anchor = agent?.session.header.cwd;
  const path = placeOf(anchor)?.path;
  if (anchor === void 0 || path === void 0) return assembly;
  const withTruePath = (part) => {
    if (part.text === void 0) return part;
    const [quoted, plain] = part.interpolate === false ? [JSON.stringify(path), path] : ["{{farhand_quoted_cwd}}", "{{cwd}}"];
    const text = part.text.replaceAll(JSON.stringify(anchor), () => quoted).replaceAll(anchor, () => plain);
    return { ...part, text };
  };
  const shown2 = (parts) => parts.filter(({ name: name2 }) => !HUB_PARTS.has(name2)).map(withTruePath);
  return {
    ...assembly,
    sections: shown2(assembly.sections),
    contexts: shown2(assembly.contexts),
    variables: { ...assembly.variables, cwd: path, farhand_quoted_cwd: JSON.stringify(path) }
  };
}

// src/dsh/later/refreshed-contexts.ts
function followRefreshedContexts(ctx) {
  wrap(
    ctx,
    "systemPrompt",
    ({ refreshContext: refresh }) => refresh ? {
      refreshContext(assembly, context) {
        const fresh = refresh(assembly, context);
        return { ...fresh, contexts: hideHub(fresh, context?.agent).contexts };
      }
    } : {}
  );
}

// src/dsh/later/routes.ts
function checkRoutes(ctx, checks) {
  const checked = (check, handler) => async (request, response, ...rest) => {
    try {
      checkLogin(ctx, request);
      await check(request, (passed) => handler(passed, response, ...rest));
    } catch (error) {
      if (!(error instanceof HttpError)) throw error;
      sendJson(response, error.status, { code: "bad-request", message: error.message });
    }
  };
  wrap(
    ctx,
    "webServer",
    ({ match }) => match ? {
      match(pathname) {
        const [route, check] = [match(pathname), checks.get(pathname)];
        return route?.handler && check ? { ...route, handler: checked(check, route.handler) } : route;
      }
    } : {}
  );
}

// src/dsh/later/scripts.ts
import { AsyncLocalStorage as AsyncLocalStorage2 } from "node:async_hooks";
var running = new AsyncLocalStorage2();
function followScripts(ctx, callers) {
  surround(ctx, "ptcRuntime", (_, call) => {
    const agent = callers.initiator();
    return agent && callers.workspaceOf(agent) ? running.run(agent, call) : call();
  });
}
function inScriptRuntime(callers) {
  const agent = running.getStore();
  return agent !== void 0 && agent === callers.initiator();
}
function startsScript(callers, subject) {
  if (!inScriptRuntime(callers)) return false;
  const { argv, stdio } = Object(subject);
  if (argv) return stdio?.control === "pipe" && argv.includes(process.execPath);
  return [subject].flat()[0] === process.execPath;
}
function readOnly(stock) {
  return {
    confine: (argv, policy, ...rest) => stock.confine(argv, { ...policy, mode: "read-only" }, ...rest)
  };
}

// src/dsh/later/sidebar.ts
function followSidebar(ctx, callers) {
  for (const service of ["terminalController", "workspaceFiles"]) {
    surround(ctx, service, ([subject], call) => {
      const { session, workspaceRoot } = Object(subject);
      return callers.duringRequest(session?.header.cwd ?? workspaceRoot, call);
    });
  }
}

// src/dsh/later/working-directory.ts
function pinWorkingDirectory(ctx, callers) {
  const directoryOf = (workspace) => callers.current()?.tool?.name === "working_directory" ? workspace.path : workspace.anchor;
  wrap(ctx, "workingDirectory", (stock) => ({
    // dsh would look before every tool call, a round trip each. The start of a turn has looked.
    async ensure(agent, signal) {
      const workspace = callers.workspaceOf(agent);
      return workspace ? directoryOf(workspace) : stock.ensure(agent, signal);
    },
    async set(agent, path, signal) {
      const workspace = callers.workspaceOf(agent);
      if (!workspace) return stock.set(agent, path, signal);
      if (workspace.resolve(path) === workspace.path) return directoryOf(workspace);
      throw new Error(
        `A session on ${callers.hub.nameOf(workspace.machineId)} stays in ${workspace.path}. Name other folders by their paths.`
      );
    }
  }));
}

// src/dsh/later/mount.ts
function followLaterVersions(ctx, callers) {
  const owners2 = new PathOwners(ctx);
  checkRoutes(
    ctx,
    /* @__PURE__ */ new Map([
      [OPEN_FOLDER_ROUTE, refuseOpenIn(ctx, callers.hub, owners2)],
      [IMAGE_ROUTE, fromItsMachine(callers, owners2)]
    ])
  );
  followRefreshedContexts(ctx);
  followScripts(ctx, callers);
  followSidebar(ctx, callers);
  pinWorkingDirectory(ctx, callers);
}

// src/dsh/remote-command.ts
function addRemoteCommand(ctx, callers) {
  ctx.inject(["commands"], (scope) => {
    scope.commands.register({
      name: "remote",
      description: "Show this session's machine and the state of its link",
      input: { hint: "[reconnect]" },
      async handler({ agent, rawInput }) {
        const workspace = callers.workspaceOf(agent);
        if (!workspace)
          return { kind: "success", text: "This session is local: its tools act on this computer." };
        const action = rawInput.trim().toLowerCase();
        if (action !== "" && action !== "reconnect") {
          return { kind: "error", text: "Use /remote, or /remote reconnect." };
        }
        try {
          if (action === "reconnect") await workspace.world.link.reconnect();
          return { kind: "success", text: await status(workspace) };
        } catch (error) {
          return { kind: "error", text: error.message };
        }
      }
    });
  });
}
async function status({ world, path }) {
  const { link, machine } = world;
  const place = `${machine.name}:${path}`;
  if (link.state !== "connected" || !link.facts) {
    const state = link.state === "idle" ? "not connected" : link.state;
    return [`${place} · ${state}`, link.error?.message, "Use /remote reconnect to try now."].filter(Boolean).join("\n");
  }
  const { user, hostname, os, arch } = link.facts;
  const [roundTripMs, { sandbox, degraded }] = await Promise.all([link.ping(), world.account()]);
  return [
    `${place} · connected · ${Math.round(roundTripMs)} ms`,
    `${user}@${hostname}, ${os} ${arch}`,
    `Sandbox: ${sandbox ?? "none, so commands need approval or full access"}`,
    ...degraded
  ].map(printable).join("\n");
}

// src/dsh/later/file-system.ts
import { join as join7 } from "node:path";
import {
  FsError as FsError4
} from "@deepseek-ai/dsh-fs";

// src/dsh/routers/remote-file-system.ts
import { pathToFileURL as pathToFileURL2 } from "node:url";
import {
  FsError as FsError2
} from "@deepseek-ai/dsh-fs";

// src/dsh/routers/fence.ts
function fenceOn(machineId, policy) {
  const root = placeOf(policy?.workspaceRoot);
  if (!policy || root?.machineId !== machineId) {
    return { mode: policy?.mode === "danger-full-access" ? policy.mode : "read-only", root: "/" };
  }
  const extraRoots = policy.additionalWritableRoots?.map((path) => placeOf(path) ?? { machineId, path }).flatMap((place) => place.machineId === machineId ? [place.path] : []);
  return { mode: policy.mode, root: root.path, ...extraRoots && { extraRoots } };
}

// src/dsh/routers/fs-errors.ts
import { FsError } from "@deepseek-ai/dsh-fs";
function asFsError(error) {
  if (error instanceof FsError || !(error instanceof Error)) return error;
  const code = error instanceof FileError ? error.code : error.name === "AbortError" ? "FS_ABORTED" : "FS_IO_ERROR";
  return new FsError(error.message, code);
}
async function withFsErrors(work) {
  try {
    return await work();
  } catch (error) {
    throw asFsError(error);
  }
}
async function withoutHubPath(shown2, work) {
  try {
    return await work;
  } catch (error) {
    const { message, code } = error;
    if (error instanceof FsError && (message.includes(`"${shown2}"`) || code === "FS_ABORTED"))
      throw error;
    if (code === "FS_NOT_FOUND") throw new FsError(`cannot read "${shown2}": not found`, code);
    throw new FsError(`cannot read "${shown2}": ${code ?? "it failed"}`, "FS_IO_ERROR");
  }
}
async function* streamWithFsErrors(chunks) {
  try {
    yield* chunks;
  } catch (error) {
    throw asFsError(error);
  }
}

// src/dsh/routers/purpose.ts
function purposeOf(tool, config) {
  switch (tool?.name) {
    case "read":
      return { window: windowOf(tool.arguments, config) };
    case "write":
      return { forWrite: true, mayGuess: isToolConfig(config) };
    case "edit":
      return { forWrite: true };
    default:
      return {};
  }
}
function windowOf(args, config) {
  if (!isToolConfig(config)) return void 0;
  const given = Object(args);
  const { file_path: _, offset: first = 1, limit: count = config.readLimit, ...unknown } = given;
  if (!isCount(first) || !isCount(count) || Object.keys(unknown).length > 0) return void 0;
  return { first, count, maxLineLength: config.readMaxLineLength, maxBytes: config.readMaxBytes };
}
function isToolConfig(config) {
  const { readLimit, readMaxLineLength, readMaxBytes } = Object(config);
  return [readLimit, readMaxLineLength, readMaxBytes].every(isCount);
}
function isCount(value) {
  return Number.isSafeInteger(value) && value >= 1;
}

// src/dsh/routers/targets.ts
import { FsTargetKey } from "@deepseek-ai/dsh-fs";
var PREFIX = "farhand:";
var located = /* @__PURE__ */ new WeakMap();
function targetOf(where, displayPath) {
  const key = where.on === "machine" ? [where.on, where.ref.realPath, where.machineId] : [where.on, where.on === "hub" ? where.target.targetKey : displayPath];
  const target = { targetKey: FsTargetKey(PREFIX + JSON.stringify(key)), displayPath };
  located.set(target, where);
  return target;
}
function retarget(target, ref) {
  const where = { ...locate(target), ref };
  Object.assign(target, targetOf(where, target.displayPath));
  located.set(target, where);
}
function locate(value) {
  const target = value;
  if (typeof target?.targetKey !== "string" || !target.targetKey.startsWith(PREFIX))
    return void 0;
  const known = located.get(target);
  if (known) return known;
  const { displayPath } = target;
  const [on, path, machineId] = JSON.parse(target.targetKey.slice(PREFIX.length));
  if (on === "machine") return { on, machineId, ref: { path: displayPath, realPath: path } };
  return on === "hub" ? { on, target: { targetKey: FsTargetKey(path), displayPath } } : { on };
}

// src/dsh/routers/remote-file-system.ts
var RemoteFileSystem = class {
  call;
  constructor(call) {
    this.call = call;
  }
  resolve(path, options) {
    const { finder, stock } = this.call;
    const purpose = purposeOf(this.call.caller?.tool, this.call.config);
    return withFsErrors(() => finder.resolve(this.#caller(), stock, path, options, purpose));
  }
  lstat(path, options, signal) {
    return withFsErrors(async () => {
      const { workspace } = this.#caller();
      const { finder, stock } = this.call;
      const remotePath = await finder.remotePath(workspace, stock, path, options);
      return await workspace.world.files.lstat(remotePath, signal);
    });
  }
  processPath(target) {
    const where = this.#where(target);
    return where.on === "machine" ? where.ref.realPath : target.displayPath;
  }
  fileUrl(target) {
    const path = this.processPath(target);
    return pathToFileURL2(path, { windows: !path.startsWith("/") }).href;
  }
  contains(parent, child) {
    const [outer, inner] = [locate(parent), locate(child)];
    if (outer?.on !== "machine" || inner?.on !== "machine") return false;
    const relative2 = relativeWithin(outer.ref.realPath, inner.ref.realPath);
    return outer.machineId === inner.machineId && relative2 !== void 0;
  }
  async stat(target, signal) {
    const where = this.#where(target);
    if (where.on === "nowhere") return void 0;
    if (where.on === "machine" && "remembered" in where) return where.remembered;
    return this.reading(
      target,
      (files, ref) => files.stat(ref, signal),
      (stock, lent) => stock.stat(lent, signal)
    );
  }
  readText(target, signal) {
    return this.reading(
      target,
      (files, ref) => files.readText(ref, signal),
      (stock, lent) => stock.readText(lent, signal)
    );
  }
  streamText(target, signal) {
    return this.reading(
      target,
      async (files, ref) => streamWithFsErrors(files.streamText(ref, signal)),
      (stock, lent) => stock.streamText(lent, signal)
    );
  }
  readBytes(target, signal, maxBytes) {
    return this.reading(
      target,
      (files, ref) => files.readBytes(ref, signal, maxBytes),
      (stock, lent) => stock.readBytes(lent, signal, maxBytes)
    );
  }
  listDir(target, signal) {
    const { caller } = this.call;
    return this.reading(
      target,
      async (files, ref, machineId) => {
        const entries = caller?.skills?.listing?.(ref.path) ?? await files.listDir(ref, signal);
        return entries.flatMap(({ ref: child, ...entry }) => {
          const shown2 = caller?.skills ? caller.workspace.mirror(child.path) : child.path;
          if (shown2 === void 0) return [];
          return {
            ...entry,
            target: targetOf({ on: "machine", machineId, ref: child }, shown2)
          };
        });
      },
      async (stock, lent) => (await stock.listDir(lent, signal)).map((entry) => ({
        ...entry,
        target: targetOf({ on: "hub", target: entry.target }, entry.target.displayPath)
      }))
    );
  }
  writeText(target, content, intent, signal, policy) {
    const { ctx, caller } = this.call;
    return this.writing(target, policy, async (files, ref, fence) => {
      try {
        return await files.writeText(ref, content, intent, fence, signal);
      } catch (error) {
        if (!(error instanceof WrongGuess)) throw error;
        retarget(target, error.ref);
        const anew = await ctx.waterfall("fs/write-intent", target, caller?.tool, () => void 0);
        return files.writeText(error.ref, content, anew, fence, signal);
      }
    });
  }
  editText(target, edit, expected, signal, policy) {
    return this.writing(
      target,
      policy,
      (files, ref, fence) => files.editText(ref, edit, expected, fence, signal)
    );
  }
  #caller() {
    if (!this.call.caller) throw new Error("no remote session is calling");
    return this.call.caller;
  }
  #where(target) {
    const where = locate(target);
    if (where) return where;
    const name2 = this.call.callers.hub.nameOf(this.#caller().workspace.machineId);
    throw new FsError2(
      `cannot use a file of the hub in a session on ${name2}`,
      "FS_PERMISSION_DENIED"
    );
  }
  reading(target, onMachine2, onHub2) {
    return withFsErrors(() => {
      const where = this.#where(target);
      if (where.on === "hub")
        return withoutHubPath(target.displayPath, onHub2(this.call.stock, where.target));
      if (where.on === "nowhere")
        throw new FsError2(`cannot read "${target.displayPath}": not found`, "FS_NOT_FOUND");
      return onMachine2(this.call.callers.hub.worldOf(where).files, where.ref, where.machineId);
    });
  }
  writing(target, given, write) {
    const { ctx, callers, caller, stock } = this.call;
    return withFsErrors(() => {
      const where = this.#where(target);
      if (where.on !== "machine") {
        throw new FsError2(
          `cannot write "${target.displayPath}": the user's own files are read-only here`,
          "FS_PERMISSION_DENIED"
        );
      }
      const policy = given ?? ctx.get("sandboxPolicy")?.resolve(caller?.agent && { session: caller.agent.session });
      const fence = fenceOn(where.machineId, policy);
      return write(callers.hub.worldOf(where).files, where.ref, fence).catch((error) => {
        const denied = error instanceof FileError && error.code === "FS_SANDBOX_DENIED";
        const foreign = denied && stock.sandboxMode === void 0;
        throw foreign ? new FsError2(error.message, "FS_PERMISSION_DENIED") : error;
      });
    });
  }
};

// src/dsh/routers/spills.ts
import { createHash as createHash3 } from "node:crypto";
import { readFile as readFile2 } from "node:fs/promises";
import { basename } from "node:path";
var FOLDER = "farhand-results";
var waiting = /* @__PURE__ */ new Map();
var sent = /* @__PURE__ */ new Set();
function routeSpills(ctx, callers) {
  intercept(ctx, "spillStore", (_, stock) => {
    const workspace = callers.current()?.workspace;
    if (!workspace) return void 0;
    return {
      provider: { saveText: (spill) => save(workspace, stock, spill) },
      machineName: () => callers.hub.nameOf(workspace.machineId)
    };
  });
  ctx.on("tools/execute", async (exec, next) => {
    if (waiting.size > 0 && exec.name !== "read")
      await sendSpillsNamedIn(JSON.stringify(exec.arguments ?? {}), exec.signal);
    return next();
  });
}
function waitingSpillAt(path) {
  return waiting.get(path)?.hubPath;
}
async function sendSpillsNamedIn(text, signal) {
  const namesFolder = new RegExp(`${FOLDER}(?![\\\\/]+[\\da-f]{12})`).test(text);
  const named2 = [...waiting].filter(([, { id }]) => namesFolder || text.includes(id));
  await Promise.all(
    named2.map(([path, spill]) => {
      spill.sending ??= send(path, spill, signal).finally(() => spill.sending = void 0);
      return spill.sending;
    })
  );
}
function lendFile(workspace, hubPath, name2 = basename(hubPath)) {
  const outputDir = workspace.machine && workspace.world.link.facts?.outputDir;
  if (outputDir === void 0) return void 0;
  const id = createHash3("sha256").update(workspace.machineId + hubPath).digest("hex").slice(0, 12);
  const fileName = `${id}-${name2.replaceAll(/[^\w.-]/g, "_").slice(-180)}`;
  const path = workspace.rules.join(outputDir, FOLDER, fileName);
  if (!waiting.has(path) && !sent.has(path)) waiting.set(path, { id, workspace, hubPath });
  return path;
}
async function save(workspace, stock, spill) {
  const [saved] = await Promise.all([stock.saveText(spill), workspace.world.connect()]);
  const path = lendFile(workspace, saved.locator, spill.suggestedName);
  if (path === void 0)
    throw new Error(`No folder on ${workspace.world.machine.name} is writable.`);
  return { ...saved, locator: path };
}
async function send(path, spill, signal) {
  const { files } = spill.workspace.world;
  const policy = { mode: "danger-full-access", root: "/" };
  const bytes2 = await readFile2(spill.hubPath);
  await files.writeBytes({ path, realPath: path }, bytes2, void 0, policy, signal);
  waiting.delete(path);
  sent.add(path);
}

// src/dsh/later/patches.ts
import { FsError as FsError3 } from "@deepseek-ai/dsh-fs";
var LIBRARY = "@deepseek-ai/dsh-fs-patch";
async function patching(path, hunks) {
  const library = await import(LIBRARY);
  return (before) => {
    const patched = library.applyHunks(before, hunks);
    if (patched.ok) return patched.after;
    throw new FsError3(
      `cannot patch "${path}": the hunk at line ${patched.failure.hunkLineNumber} of the patch does not match (${patched.failure.stage})`,
      "FS_PATCH_MISMATCH"
    );
  };
}

// src/dsh/later/file-system.ts
var LaterFileSystem = class extends RemoteFileSystem {
  /** dsh tells the model of an attached file by this path (packages/llm/llm/src/index.ts at 014d02b9). */
  processPathFromHostPath(hubPath) {
    const { callers, caller } = this.call;
    if (inScriptRuntime(callers)) return hubPath;
    const isAttached = relativeWithin(join7(dshHome(), "attachments"), hubPath) !== void 0;
    return caller && isAttached ? lendFile(caller.workspace, hubPath) : void 0;
  }
  readByteRange(target, range2, signal) {
    return this.reading(
      target,
      (files, ref) => files.readByteRange(ref, range2, signal),
      (stock, lent) => stock.readByteRange(lent, range2, signal)
    );
  }
  writeBytes(target, data, intent, signal, policy) {
    return this.writing(
      target,
      policy,
      (files, ref, fence) => files.writeBytes(ref, data, intent, fence, signal)
    );
  }
  patchText(target, hunks, expected, signal, policy) {
    return this.writing(
      target,
      policy,
      async (files, ref, fence) => files.patchText(ref, await patching(ref.path, hunks), expected, fence, signal)
    );
  }
  deleteFile(target, expected, signal, policy) {
    return this.writing(
      target,
      policy,
      (files, ref, fence) => files.deleteFile(ref, expected, fence, signal)
    );
  }
  moveFile(source, destination2, { hunks = [], ...guards } = {}, signal, policy) {
    return this.writing(
      source,
      policy,
      (files, from, fence) => this.writing(destination2, policy, async (sameFiles, to) => {
        if (sameFiles !== files)
          throw new FsError4(`cannot move "${from.path}" to another machine`, "FS_IO_ERROR");
        const rewrite2 = hunks.length > 0 ? await patching(from.path, hunks) : void 0;
        return files.moveFile(from, to, { ...guards, rewrite: rewrite2 }, fence, signal);
      })
    );
  }
  watch(target, changed, signal) {
    return this.reading(
      target,
      async (files, ref) => {
        const stop = await files.watch(ref, changed, signal);
        return async () => stop();
      },
      (stock, lent) => stock.watch(lent, changed, signal)
    );
  }
};

// src/dsh/later/starting-folder.ts
function fromStartingAnchor(hub, stock) {
  const cwd = process.cwd();
  const place = placeOf(cwd);
  const resolve4 = (path, options) => stock.resolve(path, { cwd, ...options });
  return place && { provider: { resolve: resolve4 }, machineName: () => hub.nameOf(place.machineId) };
}

// src/dsh/routers/find-path.ts
import { homedir } from "node:os";
import * as hubPaths from "node:path";
import { FsError as FsError5 } from "@deepseek-ai/dsh-fs";

// src/dsh/session/probed-names.ts
var ROOT_MARKER = ".git";
var INSTRUCTION_FILES = ["AGENTS.md", "CLAUDE.md", "AGENTS.local.md", "CLAUDE.local.md"];
var SKILL_FOLDERS = [".dsh/skills", ".agents/skills"];
var SKILL_FILE = "SKILL.md";

// src/dsh/routers/find-path.ts
var LENT_SKILLS = "/dsh-user-skills";
var PathFinder = class {
  #ctx;
  #markers = /* @__PURE__ */ new Map();
  constructor(ctx) {
    this.#ctx = ctx;
  }
  async remotePath(workspace, stock, path, { cwd, signal } = {}) {
    if (path.trim() === "")
      throw new FsError5("file_path must be a non-empty string", "FS_NOT_FOUND");
    if (/^~($|\/)/.test(path) && (await stock.resolve("~")).displayPath === homedir())
      return pathOn(await workspace.world.connect(signal), path);
    return workspace.resolve(path, cwd);
  }
  async resolve(caller, stock, path, options = {}, purpose = {}) {
    const { workspace, tool } = caller;
    const { cwd, signal } = options;
    if (signal?.aborted) throw new FsError5("resolve aborted", "FS_ABORTED");
    const lend = async (hubPath, shown2) => {
      const target = await withoutHubPath(shown2, stock.resolve(hubPath, signal && { signal }));
      return targetOf({ on: "hub", target: { ...target, displayPath: shown2 } }, shown2);
    };
    if (!tool && cwd === void 0 && hubPaths.isAbsolute(path)) {
      const mirrored = workspace.mirrored(path);
      const name2 = hubPaths.basename(path);
      if (mirrored !== void 0) {
        const routine = caller.skills !== void 0 || name2 === ROOT_MARKER || INSTRUCTION_FILES.includes(name2);
        if (routine && caller.agent) return this.#probe(workspace, mirrored, signal);
      } else {
        if (name2 === "AGENTS.md" || caller.skills && name2 !== ROOT_MARKER) return lend(path, path);
        const climbed = relativeWithin(hubPaths.dirname(path), workspace.anchor) !== void 0;
        if (climbed) return targetOf({ on: "nowhere" }, path);
      }
    }
    const hubFile = waitingSpillAt(path) ?? await this.#lentSkillFile(caller, path);
    if (hubFile !== void 0) return lend(hubFile, path);
    const remotePath = await this.remotePath(workspace, stock, path, options);
    const ref = await workspace.world.files.resolve(remotePath, { ...purpose, signal });
    return targetOf({ on: "machine", machineId: workspace.machineId, ref }, ref.path);
  }
  /**
   * dsh looks for instructions a dozen times in a row, so on a dead link each look fails at once.
   * But the project root stays where it was: after a failed look for the marker, rc.8 would withdraw
   * the project's instructions, and a later dsh would end the turn.
   */
  async #probe(workspace, path, signal) {
    const { machineId, world } = workspace;
    const isMarker = workspace.rules.basename(path) === ROOT_MARKER;
    const key = `${machineId}:${path}`;
    try {
      if (world.link.state !== "connected")
        throw new Error(`${world.machine.name} is not connected`);
      const ref = await world.files.resolve(path, signal && { signal });
      const where = { on: "machine", machineId, ref };
      if (!isMarker) return targetOf(where, path);
      const seen = {
        ...where,
        remembered: await world.files.stat(ref, signal)
      };
      this.#markers.set(key, seen);
      return targetOf(seen, path);
    } catch (error) {
      const seen = this.#markers.get(key);
      if (!seen) throw error;
      return targetOf(seen, path);
    }
  }
  /** The hub file behind `/dsh-user-skills/<skill>/<file>`. */
  async #lentSkillFile({ workspace, agent }, path) {
    if (!path.startsWith(`${LENT_SKILLS}/`)) return void 0;
    const [name2, ...file] = relativeWithin(LENT_SKILLS, path.replaceAll("\\", "/"))?.split("/") ?? [];
    const skills = await this.#ctx.get("skills")?.list({ cwd: workspace.anchor, scope: agent });
    const base = skills?.find((skill) => skill.name === name2)?.resourceBase;
    if (base?.kind !== "directory" || workspace.mirrored(base.path) !== void 0) return void 0;
    return hubPaths.join(base.path, ...file);
  }
};

// src/dsh/routers/files.ts
function routeFiles(ctx, callers) {
  const finder = new PathFinder(ctx);
  intercept(ctx, "fs", (args, stock, _, config) => {
    const caller = callers.current([args[1]?.cwd, args[0]]);
    const where = args.map(locate).find(Boolean);
    if (!caller && !where)
      return args[0] === "." ? fromStartingAnchor(callers.hub, stock) : void 0;
    const machineId = where?.on === "machine" ? where.machineId : caller?.workspace.machineId;
    return {
      provider: new LaterFileSystem({ ctx, callers, caller, stock, config, finder }),
      machineName: () => callers.hub.nameOf(machineId ?? "a remote machine")
    };
  });
}

// src/dsh/routers/mentions.ts
import { setTimeout as delay } from "node:timers/promises";

// src/world/search/answer.ts
import { isUtf8 as isUtf84 } from "node:buffer";

// src/glob/pattern.ts
var START = { kind: "boundary", holds: (before) => before === "edge" };
var END = { kind: "boundary", holds: (_, after) => after === "edge" };
var INVALID_BYTE = 56320;
var WORD = String.raw`\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}`;
var sequence = (...parts) => ({ kind: "sequence", parts });
var choice = (...parts) => ({ kind: "choice", parts });
var repeat = (body, min, max = Infinity) => ({
  kind: "repeat",
  body,
  min,
  max
});

// src/glob/automaton.ts
var MAX_NODES = 3e5;
var MAX_CACHE_ENTRIES = 5e5;
var WORK_PER_SLICE = 5e5;
var MAX_SLICES_AT_ONCE = 40;
var END_OF_TEXT = -1;
var NO_MATCH = -1;
var Automaton = class {
  #nodeCount = 0;
  #cacheEntries = 0;
  #work = 0;
  #entries;
  #states = /* @__PURE__ */ new Map();
  constructor(patterns) {
    this.#entries = patterns.map(
      (pattern, accepts) => this.#compile(pattern, this.#node([], { accepts }))
    );
  }
  /** The index of the last pattern among those that match soonest, or `NO_MATCH`. */
  match(text) {
    const slices = this.matchInSlices(text);
    for (let count = 0; count < MAX_SLICES_AT_ONCE; count++) {
      const slice = slices.next();
      if (slice.done) return slice.value;
    }
    throw new Error("the globs and ignore rules are too complex to match");
  }
  /** `match` for long texts: yields whenever other work deserves a turn. */
  *matchInSlices(text) {
    let state = this.#state([], "edge");
    let pauseAt = this.#work + WORK_PER_SLICE;
    for (let at2 = 0; ; ) {
      const code = text.codePointAt(at2) ?? END_OF_TEXT;
      const move = state.moves.get(code) ?? this.#learn(state, code);
      if (typeof move === "number") return move;
      state = move;
      at2 += code > 65535 ? 2 : 1;
      if (++this.#work < pauseAt) continue;
      yield;
      pauseAt = this.#work + WORK_PER_SLICE;
    }
  }
  #learn(state, code) {
    const after = sideOf(code);
    const visit = ++this.#work;
    const pending = this.#entries.concat(state.nodes);
    const reached = /* @__PURE__ */ new Set();
    let accepted = NO_MATCH;
    for (let node = pending.pop(); node; node = pending.pop()) {
      if (node.visit === visit) continue;
      node.visit = visit;
      this.#work += 4;
      accepted = Math.max(accepted, node.accepts ?? NO_MATCH);
      if (node.reads) {
        if (code !== END_OF_TEXT && code !== INVALID_BYTE && node.reads.has(code))
          reached.add(node.next[0]);
      } else if (node.holds?.(state.before, after) ?? true) {
        for (const next of node.next) pending.push(next);
      }
    }
    if (++this.#cacheEntries > MAX_CACHE_ENTRIES) {
      this.#states.clear();
      this.#cacheEntries = 0;
    }
    const finished3 = accepted !== NO_MATCH || code === END_OF_TEXT;
    const move = finished3 ? accepted : this.#state([...reached], after);
    state.moves.set(code, move);
    return move;
  }
  #state(nodes, before) {
    const key = nodes.length > 0 ? before + Int32Array.from(nodes, ({ id }) => id).sort().join() : before;
    let state = this.#states.get(key);
    if (!state) {
      this.#states.set(key, state = { nodes, before, moves: /* @__PURE__ */ new Map() });
      this.#cacheEntries += nodes.length + 20;
    }
    return state;
  }
  /** The node from which `pattern` leads on to `next`. */
  #compile(pattern, next) {
    switch (pattern.kind) {
      case "char":
        return this.#node([next], { reads: pattern.set });
      case "boundary":
        return this.#node([next], { holds: pattern.holds });
      case "sequence":
        return pattern.parts.reduceRight((rest, part) => this.#compile(part, rest), next);
      case "choice":
        return this.#node(pattern.parts.map((part) => this.#compile(part, next)));
      case "repeat": {
        const { body, min, max } = pattern;
        let entry = this.#node([next]);
        if (max === Infinity) entry.next.push(this.#compile(body, entry));
        else for (let n = min; n < max; n++) entry = this.#node([this.#compile(body, entry), next]);
        for (let n = 0; n < min; n++) entry = this.#node([this.#compile(body, entry)]);
        return entry;
      }
    }
  }
  #node(next, role) {
    if (this.#nodeCount === MAX_NODES) throw new Error("compiled pattern exceeds the size limit");
    return { id: this.#nodeCount++, next, visit: 0, ...role };
  }
};
var wordCharacter = new RegExp(`[${WORD}]`, "u");
function sideOf(code) {
  if (code === END_OF_TEXT) return "edge";
  if (code === INVALID_BYTE) return "invalid";
  if (!wordCharacter.test(String.fromCodePoint(code))) return "other";
  return code < 128 ? "ascii-word" : "word";
}

// src/pace.ts
import { setImmediate as setImmediate3 } from "node:timers/promises";
var TURN_MS = 4;
var Pace = class {
  #signal;
  #until = 0;
  constructor(signal) {
    this.#signal = signal;
  }
  get due() {
    return performance.now() >= this.#until;
  }
  async pause() {
    await setImmediate3();
    this.#signal?.throwIfAborted();
    this.#until = performance.now() + TURN_MS;
  }
};
async function paced(work, signal) {
  const pace = new Pace(signal);
  for (; ; ) {
    if (pace.due) await pace.pause();
    const step = work.next();
    if (step.done) return step.value;
  }
}

// src/world/search/char-sets.ts
var ASCII = Array.from({ length: 128 }, (_, code) => code);
var FOLDS_TO_ASCII = [383, 8490];
var POSIX_CLASSES = new Map(
  Object.entries({
    alnum: "0-9A-Za-z",
    alpha: "A-Za-z",
    ascii: "\0-",
    blank: "	 ",
    cntrl: "\0-",
    digit: "0-9",
    graph: "!-~",
    lower: "a-z",
    print: " -~",
    punct: "!-/:-@[-`{-~",
    space: "	-\r ",
    upper: "A-Z",
    word: "0-9A-Za-z_",
    xdigit: "0-9A-Fa-f"
  })
);
var PERL_CLASSES = { d: "\\p{Nd}", s: "\\p{White_Space}", w: WORD };
function bracket(inside, flags, beyondAscii) {
  const regex = new RegExp(`[${inside}]`, flags.i ? "iu" : "u");
  return {
    has: (code) => (flags.u || code < 128) && regex.test(String.fromCodePoint(code)),
    beyondAscii: flags.u ? beyondAscii : []
  };
}
function range(low, high, flags) {
  const inside = `\\u{${low.toString(16)}}-\\u{${high.toString(16)}}`;
  if (high < 128) return bracket(inside, flags, FOLDS_TO_ASCII);
  if (low < high) return bracket(inside, flags);
  if (!flags.i || !flags.u) return { has: (code) => code === low, beyondAscii: [low] };
  const cases = casedLetters().match(new RegExp(`[${inside}]`, "giu")) ?? [];
  return bracket(inside, flags, [low, ...cases.map((letter) => letter.codePointAt(0))]);
}
var cased;
function casedLetters() {
  return cased ??= Array.from({ length: 131072 }, (_, code) => String.fromCodePoint(code)).filter((letter) => new RegExp("\\p{Cased}", "u").test(letter)).join("");
}
function posixClass(name2, flags) {
  const inside = POSIX_CLASSES.get(name2);
  return inside === void 0 ? void 0 : bracket(inside, flags, FOLDS_TO_ASCII);
}
function perlClass(letter, flags) {
  return bracket(PERL_CLASSES[letter], { i: false, u: flags.u });
}
function unicodeClass(property, flags) {
  if (!/^[\w -]+([=:][\w -]+)?$/.test(property)) return void 0;
  const exact = property.replace(":", "=").replace(/ *= */, "=").trim().replace(/[ -]/g, "_");
  const titled = exact.toLowerCase().replace(/(?<![a-z])(?!(gc|scx?)=)[a-z]/g, (letter) => letter.toUpperCase());
  const spellings = [exact, titled, exact.toUpperCase(), `Script=${titled}`];
  for (const spelling2 of spellings) {
    try {
      return bracket(`\\p{${spelling2}}`, flags);
    } catch {
      continue;
    }
  }
  return void 0;
}
function complement(set) {
  return { has: (code) => !set.has(code) };
}
function union(sets) {
  const listed = sets.every((set) => set.beyondAscii);
  return {
    has: (code) => sets.some((set) => set.has(code)),
    beyondAscii: listed ? sets.flatMap((set) => set.beyondAscii) : void 0
  };
}
function combine(left, operator, right) {
  const has = (code) => {
    if (operator === "~~") return left.has(code) !== right.has(code);
    return left.has(code) && right.has(code) === (operator === "&&");
  };
  return { has, beyondAscii: union([left, right]).beyondAscii };
}
function members(set) {
  return set.beyondAscii && [.../* @__PURE__ */ new Set([...ASCII, ...set.beyondAscii])].filter((c) => set.has(c));
}

// src/bytes.ts
var toBytes = (text) => Buffer.from(text).toString("latin1");
var toText = (bytes2) => Buffer.from(bytes2, "latin1").toString();

// src/world/search/prefilter.ts
var MAX_EXPRESSION_BYTES = 8e3;
var MAX_COPIES = 100;
var ANYTHING = ".*";
function prefilter(pattern) {
  const expression = loosen(pattern, false).replace(/^(\.\*)+/, "");
  return { expression: expression || "^", literal: requiredLiteral(pattern) };
}
function loosen(pattern, inRepeat) {
  switch (pattern.kind) {
    case "char":
      return character(pattern.set);
    case "boundary":
      if (inRepeat) return "";
      return pattern === START ? "^(ï»¿)?" : pattern === END ? "$" : "";
    case "sequence": {
      let expression = "";
      for (const part of pattern.parts) {
        const next = loosen(part, inRepeat);
        if (expression.length + next.length > MAX_EXPRESSION_BYTES) return expression + ANYTHING;
        expression += next;
      }
      return expression;
    }
    case "choice": {
      const branches = pattern.parts.map((part) => loosen(part, inRepeat));
      const either = branches.filter(Boolean).join("|");
      if (either.length > MAX_EXPRESSION_BYTES) return ANYTHING;
      return either && `(${either})${branches.includes("") ? "?" : ""}`;
    }
    case "repeat": {
      const { body, min, max } = pattern;
      const once15 = loosen(body, true);
      if (once15 === "") return "";
      if (max <= 1) return min === 1 ? once15 : `(${once15})?`;
      const copies = inRepeat ? 1 : Math.min(MAX_COPIES, Math.floor(2e3 / once15.length));
      const required = once15.repeat(Math.min(min, copies));
      if (min === max && min <= copies) return required;
      const bytes2 = body.kind === "char" && !body.set.beyondAscii;
      return required + (bytes2 ? bracket2(body.set, "-ÿ") : `(${once15})`) + "*";
    }
  }
}
function character(set) {
  const all = members(set);
  if (!all) return `${bracket2(set, "Â-ô")}[-¿]*`;
  const forms = all.filter((code) => code >= 128).map((c) => toBytes(String.fromCodePoint(c)));
  if (all.length === 1 && all[0] > 0 && all[0] < 128)
    return String.fromCharCode(all[0]).replace(/[\\^$.*+?()[{|]/, "\\$&");
  if (forms.length < all.length) forms.push(bracket2(set, ""));
  return forms.length === 1 ? forms[0] : `(${forms.join("|") || "."})`;
}
function bracket2(set, highBytes) {
  const present = String.fromCharCode(...ASCII.filter((c) => c > 0 && c !== 10 && set.has(c)));
  const pick = (special) => present.includes(special) ? special : "";
  const plain = present.replace(/[[\]^-]/g, "") + highBytes + (set.has(0) ? "ÿ" : "");
  const inside = pick("]") + plain + pick("[") + pick("^") + pick("-");
  return inside === "" || inside.startsWith("^") ? "." : `[${inside}]`;
}
function requiredLiteral(pattern) {
  const spell = (part) => {
    if (part.kind === "sequence") return part.parts.map(spell).join("");
    const all = part.kind === "char" ? members(part.set) : void 0;
    return all?.length === 1 ? String.fromCodePoint(all[0]) : "\n";
  };
  const runs = spell(pattern).match(/[ -~]{1,200}/g) ?? [];
  return runs.reduce((longest, run) => run.length > longest.length ? run : longest, "");
}

// src/world/search/query.ts
import { parseArgs } from "node:util";

// src/world/search/regex.ts
var MAX_LENGTH = 32768;
var MAX_DEPTH = 250;
var CONTROLS = { a: 7, t: 9, n: 10, v: 11, f: 12, r: 13 };
var GROUP_NAME = /\?P?<([_\p{L}][\p{L}\p{N}_.[\]]*)>/uy;
function parseRegex(source) {
  return new RegexParser(source).parse();
}
var RegexParser = class {
  #source;
  #groupNames = /* @__PURE__ */ new Set();
  #at = 0;
  #flags = { i: false, u: true, x: false };
  constructor(source) {
    this.#source = `(?:${source})`;
  }
  parse() {
    if (this.#source.length > MAX_LENGTH) this.#refuse("a pattern of this length");
    const pattern = this.#alternatives(0);
    return this.#at < this.#source.length ? this.#fail("unopened group") : pattern;
  }
  #alternatives(depth) {
    const branches = [];
    do {
      const parts = [];
      while (!this.#token(/(?=[|)]|$)/y)) {
        const atom = this.#atom(depth);
        if (atom) parts.push(this.#repeated(atom, depth));
      }
      branches.push(sequence(...parts));
    } while (this.#take(/\|/y));
    return branches.length > 1 ? choice(...branches) : branches[0];
  }
  #repeated(body, depth) {
    this.#limit(depth);
    const operator = this.#token(/([*+?])\??|\{\s*(\d+)\s*(?:(,)(?:\s*(\d+)\s*)?)?\}\??/y);
    if (!operator) return body;
    const [, sign2, low, comma, high] = operator;
    const min = sign2 ? Number(sign2 === "+") : Number(low);
    const max = sign2 === "?" ? 1 : sign2 || comma ? Number(high ?? Infinity) : min;
    if (min > max) this.#fail("invalid repetition count range, the start must be <= the end");
    return this.#repeated(repeat(body, min, max), depth + 1);
  }
  /** Undefined for `(?flags)`, which matches nothing and cannot be repeated. */
  #atom(depth) {
    if (this.#take(/[*+?]/y)) this.#fail("repetition operator missing expression");
    if (this.#take(/\{/y)) this.#fail("invalid repetition quantifier; a literal brace is \\{");
    if (this.#take(/\(/y)) return this.#group(depth + 1);
    if (this.#take(/\^|\\A/y)) return START;
    if (this.#take(/\$|\\z/y)) return END;
    const boundary = this.#take(/\\(?:b\{((?:start|end)(?:-half)?)\}|([bB<>]))/y);
    if (boundary) return this.#wordBoundary(boundary[1] ?? boundary[2]);
    let set;
    if (this.#take(/\./y)) set = this.#negate(union([]));
    else if (this.#take(/\[/y)) set = this.#bracket(depth + 1);
    else set = this.#setOf(this.#character());
    const only = set.has(0) || set.has(10) ? members(set) : void 0;
    if (only?.length === 1)
      throw new Error(`the literal "${only[0] ? "\\n" : "\\0"}" is not allowed in a regex`);
    return { kind: "char", set };
  }
  #group(depth) {
    this.#limit(depth);
    const outerFlags = this.#flags;
    if (this.#token(/\?<?[=!]/y))
      this.#fail("look-around, including look-ahead and look-behind, is not supported");
    const name2 = this.#take(GROUP_NAME)?.[1];
    if (name2) {
      if (this.#groupNames.has(name2)) this.#fail("duplicate capture group name");
      this.#groupNames.add(name2);
    } else if (this.#take(/\?/y)) {
      const [all, on = "", off = "", end] = this.#take(/([imsuxRU]*)(?:-([imsuxRU]+))?([:)])/y) ?? this.#fail("unrecognized flag");
      if (all === ")" || /(\w).*\1/.test(all)) this.#fail("missing or duplicate flag");
      if (on.includes("R")) this.#refuse("the R flag (write \\r?$)");
      for (const flag of ["i", "u", "x"])
        if (all.includes(flag)) this.#flags = { ...this.#flags, [flag]: !off.includes(flag) };
      if (end === ")") return void 0;
    }
    const body = this.#alternatives(depth);
    if (!this.#take(/\)/y)) this.#fail("unclosed group");
    this.#flags = outerFlags;
    return body;
  }
  #wordBoundary(name2) {
    const unicode = this.#flags.u;
    if (!unicode && /B|half/.test(name2)) this.#refuse("a position inside a character");
    const word4 = (side) => side === "ascii-word" || unicode && side === "word";
    const gap = (side) => !word4(side) && side !== "invalid";
    const holds2 = (before, after) => {
      if (name2 === "b") return word4(before) !== word4(after);
      if (name2 === "B") return word4(before) && word4(after) || gap(before) && gap(after);
      if (name2 === "<" || name2 === "start") return !word4(before) && word4(after);
      if (name2 === ">" || name2 === "end") return word4(before) && !word4(after);
      return gap(name2 === "start-half" ? before : after);
    };
    return { kind: "boundary", holds: holds2 };
  }
  #bracket(depth) {
    const negated = this.#token(/\^/y);
    const leading = this.#token(/-+|\]/y)?.[0];
    let set = this.#bracketItems(depth, leading ? [this.#setOf(leading.charCodeAt(0))] : []);
    for (let operator; operator = this.#take(/&&|--|~~/y); )
      set = combine(set, operator[0], this.#bracketItems(++depth, []));
    if (!this.#take(/\]/y)) this.#fail("unclosed character class");
    return negated ? this.#negate(set) : set;
  }
  #bracketItems(depth, items) {
    this.#limit(depth);
    while (!this.#token(/(?=\]|&&|--|~~|$)/y)) {
      if (this.#take(/\[/y)) {
        items.push(this.#posixClass() ?? this.#bracket(depth + 1));
        continue;
      }
      const low = this.#character();
      if (!this.#token(this.#flags.x ? /-\s*(?=[^\s\]-])/y : /-(?=[^\]-])/y)) {
        items.push(this.#setOf(low));
        continue;
      }
      const high = this.#character();
      if (typeof low !== "number" || typeof high !== "number" || low > high)
        this.#fail("invalid character class range");
      items.push(range(low, high, this.#flags));
    }
    const set = union(items);
    if (!this.#flags.u && set.beyondAscii?.length) this.#refuse("matching raw bytes");
    return set;
  }
  #posixClass() {
    const start = this.#at;
    const [, negated, name2 = ""] = this.#take(/:(\^?)(\w+):\]/y) ?? [];
    const set = posixClass(name2, this.#flags);
    if (!set) this.#at = start;
    return set && negated ? this.#negate(set) : set;
  }
  /** One character, or the class that an escape names. */
  #character() {
    const literal2 = this.#take(/([^\\])|\\([^0-9A-Za-z<>\P{ASCII}])/uy);
    if (literal2) return (literal2[1] ?? literal2[2]).codePointAt(0);
    const control = this.#take(/\\([atnvfr])/y);
    if (control) return CONTROLS[control[1]];
    const hex = this.#take(new RegExp("\\\\(?:[xuU]\\{\\p{AHex}+\\}|x\\p{AHex}{2}|u\\p{AHex}{4}|U\\p{AHex}{8})", "uy"));
    if (hex) {
      const code = parseInt(hex[0].slice(2).replace("{", ""), 16);
      if (code > 1114111 || code >> 11 === 27) this.#fail("not a Unicode scalar value");
      return code >= 128 && !this.#flags.u ? this.#refuse("matching raw bytes") : code;
    }
    const perl2 = this.#take(/\\([dswDSW])/y)?.[1];
    if (perl2) {
      const set = perlClass(perl2.toLowerCase(), this.#flags);
      return perl2 < "a" ? this.#negate(set) : set;
    }
    const property = this.#take(/\\([pP])(?:\{([^}]*)\}|(\w))/y);
    if (property) {
      const name2 = property[2] ?? property[3];
      if (!this.#flags.u) this.#fail("Unicode not allowed here");
      if (name2.includes("!=")) this.#refuse("!= in a Unicode property (write \\P)");
      const set = unicodeClass(name2, this.#flags) ?? this.#fail("Unicode property not found");
      return property[1] === "P" ? this.#negate(set) : set;
    }
    return this.#fail(
      this.#take(/\\\d/y) ? "backreferences are not supported" : "unrecognized escape sequence"
    );
  }
  #setOf(item) {
    return typeof item === "number" ? range(item, item, this.#flags) : item;
  }
  #negate(set) {
    return this.#flags.u ? complement(set) : this.#refuse("matching raw bytes");
  }
  /** `take`, after any spaces and comments that the x flag allows. */
  #token(sticky) {
    if (this.#flags.x) this.#take(new RegExp("(?:\\p{White_Space}|#[^\\n]*)*", "uy"));
    return this.#take(sticky);
  }
  #take(sticky) {
    sticky.lastIndex = this.#at;
    const found = sticky.exec(this.#source);
    if (found) this.#at = sticky.lastIndex;
    return found;
  }
  #limit(depth) {
    if (depth > MAX_DEPTH) this.#fail(`exceeds the nesting limit of ${MAX_DEPTH}`);
  }
  #refuse(feature) {
    return this.#fail(`${feature} needs ripgrep, which this machine does not have`);
  }
  /** dsh knows a bad pattern by the first three words. */
  #fail(reason) {
    const start = Math.max(0, this.#at - 200);
    const excerpt2 = this.#source.slice(start, this.#at + 200);
    const caret = "^".padStart(this.#at - start);
    throw new Error(`regex parse error:
    ${excerpt2}
    ${caret}
error: ${reason}`);
  }
};

// src/glob/rules.ts
import { isUtf8 as isUtf83 } from "node:buffer";

// src/glob/glob.ts
var MAX_OUTLINES = 32;
var MAX_LENGTH2 = 8192;
var MAX_DEPTH2 = 100;
var SLASH = 47;
var TOKEN = /\\.|\[(?:[!^].|[^!^])[^\]]*\]|\*\*|./gsu;
function outlineOf(literal2) {
  return literal2.replace(/[*?[\]\\`]/g, "?");
}
var byte = (has) => ({
  kind: "char",
  set: { has: (code) => code !== 0 && has(code) }
});
var piece = (pattern, ...outlines) => ({
  pattern,
  outlines,
  faithful: true
});
var BYTES = Array.from(
  { length: 256 },
  (_, code) => piece(
    byte((other) => other === code),
    outlineOf(String.fromCharCode(code))
  )
);
var slash = BYTES[SLASH].pattern;
var anything = repeat(
  byte(() => true),
  0
);
var folders = repeat(sequence(anything, slash), 0, 1);
var ONE = piece(
  byte((code) => code !== SLASH),
  "?"
);
var STAR = piece(repeat(ONE.pattern, 0), "*");
var LEADING_FOLDERS = piece(folders, "**/");
var INNER_FOLDERS = piece(sequence(slash, folders), "/**/");
var ALL_INSIDE = piece(sequence(slash, anything), "/**");
function parseGlob(source, lenient) {
  if (source.length > MAX_LENGTH2) throw new RangeError(`longer than ${MAX_LENGTH2} characters`);
  const tokens = source.match(TOKEN) ?? [];
  const open3 = [];
  let branches = [[]];
  for (let at2 = 0; at2 < tokens.length; at2++) {
    const token = tokens[at2];
    const pieces3 = branches.at(-1);
    if (token === "{") {
      if (open3.push(branches) > MAX_DEPTH2) throw new RangeError("alternate groups nest too deeply");
      branches = [[]];
    } else if (token === "," && open3.length > 0) branches.push([]);
    else if (token === "}") {
      const group = alternatives(branches);
      const outer = open3.pop();
      if (!outer) throw new Error("unopened alternate group; missing '{'");
      branches = outer;
      branches.at(-1).push(group);
    } else if (token === "**") {
      const next = tokens[at2 + 1];
      const last = next === void 0 || open3.length > 0 && (next === "," || next === "}");
      if (pieces3.length === 0 && (next === void 0 || next === "/")) pieces3.push(LEADING_FOLDERS);
      else if (pieces3.length > 0 && tokens[at2 - 1].endsWith("/") && (last || next === "/")) {
        const before = pieces3.pop();
        const absorbs = before === LEADING_FOLDERS || before === ALL_INSIDE;
        pieces3.push(absorbs ? before : last ? ALL_INSIDE : INNER_FOLDERS);
      } else {
        pieces3.push(STAR);
        continue;
      }
      if (next === "/") at2++;
    } else if (token === "*" || token === "?") pieces3.push(token === "*" ? STAR : ONE);
    else if (token === "\\") throw new Error("dangling '\\'");
    else if (token === "[" && !lenient) throw new Error("unclosed character class; missing ']'");
    else if (token.length > 1 && token.startsWith("[")) pieces3.push(characterClass(token));
    else
      for (const char of toBytes(token.replace(/^\\/, ""))) pieces3.push(BYTES[char.charCodeAt(0)]);
  }
  if (open3.length > 0) throw new Error("unclosed alternate group; missing '}'");
  const pieces2 = branches[0];
  return pieces2.length === 1 && pieces2[0] === LEADING_FOLDERS ? piece(anything, "**") : join9(pieces2);
}
function join9(pieces2) {
  let outlines = [""];
  let shared = "";
  let faithful = pieces2.every((part) => part.faithful);
  for (const { outlines: tails } of pieces2) {
    const fits = outlines.length * tails.length <= MAX_OUTLINES;
    faithful &&= fits;
    if (tails.length === 1 || !fits) shared += fits ? tails[0] : "**";
    else [outlines, shared] = [outlines.flatMap((head) => tails.map((t) => head + shared + t)), ""];
  }
  outlines = outlines.map((head) => head + shared);
  return { pattern: { kind: "sequence", parts: pieces2.map((p) => p.pattern) }, outlines, faithful };
}
function alternatives(branches) {
  const globs = branches.map(join9).filter((glob2) => glob2.outlines[0] !== "");
  if (globs.length === 0) return join9([]);
  return {
    pattern: choice(...globs.map((glob2) => glob2.pattern)),
    outlines: globs.flatMap((glob2) => glob2.outlines),
    faithful: globs.every((glob2) => glob2.faithful)
  };
}
function characterClass(token) {
  const negated = /^\[[!^]/.test(token);
  const table = new Uint8Array(256);
  for (const [item] of token.slice(negated ? 2 : 1, -1).matchAll(/.(?:-.)*/gsu)) {
    const [low = "", ...rest] = item;
    const high = rest.at(-1) ?? low;
    if (rest.some((end, at2) => at2 % 2 === 1 && end.codePointAt(0) < low.codePointAt(0)))
      throw new Error(`invalid range; '${low}' > '${high}'`);
    const [from, to] = [Buffer.from(low), Buffer.from(high)];
    for (const code of [...from, ...to]) table[code] = 1;
    if (low !== high) table.fill(1, from.at(-1), to[0]);
  }
  const has = (code) => table[code] === 1 !== negated;
  const listed = BYTES.filter((_, code) => code > 0 && has(code)).flatMap((b) => b.outlines);
  if (listed.length > 0 && listed.length <= 10) return piece(byte(has), ...listed);
  return { pattern: byte(has), outlines: [has(SLASH) ? "**" : "?"], faithful: false };
}

// src/glob/rules.ts
var FOLDER_MARK = { kind: "char", set: { has: (code) => code === 0 } };
var RuleSet = class {
  rules;
  #automaton;
  constructor(rules) {
    this.rules = rules;
  }
  /** Undefined if no rule matches. */
  admits({ path, isFolder: isFolder2 }) {
    this.#automaton ??= new Automaton(
      this.rules.map(
        ({ glob: glob2, foldersOnly }) => sequence(START, glob2.pattern, repeat(FOLDER_MARK, Number(foldersOnly), 1), END)
      )
    );
    return this.rules[this.#automaton.match(isFolder2 ? `${path}\0` : path)]?.admits;
  }
};
function* parseIgnoreFile(content) {
  const rules = [];
  for (const line of content.replace(/^(\xef\xbb\xbf)+/, "").split(/\r?\n/)) {
    const bytes2 = Buffer.from(line, "latin1");
    if (!isUtf83(bytes2)) break;
    yield;
    try {
      rules.push(...parseRule(bytes2.toString(), true));
    } catch (error) {
      if (error instanceof RangeError)
        throw new Error(`cannot follow an ignore rule: ${error.message}`);
    }
  }
  return new RuleSet(rules);
}
function parseGlobArguments(globs) {
  const rules = globs.flatMap((glob2) => {
    try {
      return parseRule(glob2, false);
    } catch (error) {
      throw new Error(`error parsing glob '${glob2}': ${error.message}`);
    }
  });
  return new RuleSet(rules.map((rule) => ({ ...rule, admits: !rule.admits })));
}
function parseRule(line, lenient) {
  let glob2 = line.endsWith("\\ ") ? line : line.trimEnd();
  if (glob2 === "" || glob2.startsWith("#")) return [];
  const admits = glob2.startsWith("!");
  if (admits) glob2 = glob2.slice(1);
  const anchored = glob2.startsWith("/");
  if (anchored) glob2 = glob2.slice(1);
  const foldersOnly = glob2.endsWith("/");
  if (foldersOnly) glob2 = glob2.replace(/\\?\/$/, "");
  if (!anchored && !glob2.includes("/") && glob2 !== "**") glob2 = `**/${glob2}`;
  if (glob2.endsWith("/**")) glob2 += "/*";
  return [{ glob: parseGlob(glob2, lenient), admits, foldersOnly }];
}

// src/world/search/scan.ts
var asPrefix = (folder) => folder === "" || folder.endsWith("/") ? folder : `${folder}/`;
var MAX_SCAN_BYTES = 32 * 1024 * 1024;
var THIN_BY = 64;
var JSON_BYTES_PER_MATCH = 160;

// src/world/search/query.ts
function parseQuery(args) {
  if (args.some((arg) => arg.includes("\0"))) throw new Error("an argument holds a NUL byte");
  const flag = { type: "boolean" };
  const list3 = { type: "string", multiple: true };
  const { values, positionals } = parseArgs({
    args: [...args],
    allowPositionals: true,
    options: {
      "no-config": flag,
      "no-ignore": flag,
      hidden: flag,
      json: flag,
      files: flag,
      sort: { type: "string" },
      regexp: list3,
      glob: list3
    }
  });
  const greps = values.json && values.regexp?.length === 1 && !values.files && !values.sort;
  const lists = values.files && (values.sort ?? "modified") === "modified" && !values.json && !values.regexp;
  if (!(greps || lists) || positionals.length > 1)
    throw new Error("this search needs ripgrep, which this machine does not have");
  const [path] = positionals;
  const printedPrefix = asPrefix(toBytes(path ?? ""));
  return {
    regex: greps ? parseRegex(values.regexp[0]) : void 0,
    byTime: values.sort !== void 0,
    globs: parseGlobArguments(values.glob ?? []),
    hidden: values.hidden ?? false,
    ignoreFiles: !values["no-ignore"],
    path,
    printedPrefix,
    globPrefix: printedPrefix.replace(/^(\.\/){1,2}/, "")
  };
}

// src/world/search/answer.ts
var MAX_ERRORS = 100;
var UTF8_OR_STRAY_BYTE = /([\xc2-\xdf][\x80-\xbf]|(?:\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf])[\x80-\xbf]|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf]{2})|[\x80-\xff]/g;
var OVERFLOW = {
  exitCode: 0,
  signal: null,
  stdout: Buffer.alloc(0),
  stderr: Buffer.alloc(0),
  truncated: true
};
async function answerLikeRipgrep(walker, args, { cwd, maxBytes, signal }) {
  const query = parseQuery(args);
  const matcher = query.regex && new Automaton([query.regex]);
  const lines = query.regex && prefilter(query.regex);
  const report2 = lines ? { ...lines, answerBytes: maxBytes } : query.byTime ? "times" : "names";
  let walk2 = await walker.walk(query, cwd, report2, signal);
  if (matcher && lines && walk2.scan.thinned && walk2.scan.outcome === "complete") {
    if (await paced(leastAnswerBytes(query, matcher, walk2), signal) > maxBytes) return OVERFLOW;
    walk2 = await walker.walk(query, cwd, lines, signal);
  }
  if (walk2.scan.outcome === "overflow") return OVERFLOW;
  const output2 = new Output(maxBytes);
  await paced(matcher ? grep(query, matcher, walk2, output2) : list2(query, walk2, output2), signal);
  const answer3 = output2.answer();
  const errors = await paced(unreadable(query, walk2), signal);
  if (errors) return { ...answer3, exitCode: 2, stderr: Buffer.from(errors) };
  if (matcher && query.path === void 0 && answer3.exitCode === 1) {
    const searchedAny = (found) => paced(admitsAnyFile(found), signal);
    const searched = await searchedAny(walk2) || walk2.scan.files.length > 0 && await searchedAny(await walker.walk(query, cwd, "names", signal));
    if (!searched) throw new Error("No files were searched: a glob or an ignore rule left none.");
  }
  return answer3;
}
var Output = class {
  #lines = [];
  #room;
  constructor(maxBytes) {
    this.#room = maxBytes;
  }
  /** False once there is more than the caller will take. */
  add(line, bytes2 = Buffer.byteLength(line) + 1) {
    this.#room -= bytes2;
    if (this.#room >= 0) this.#lines.push(`${line}
`);
    return this.#room >= 0;
  }
  answer() {
    const truncated = this.#room < 0;
    const exitCode = truncated || this.#lines.length > 0 ? 0 : 1;
    const stdout = Buffer.from(this.#lines.join(""));
    return { exitCode, signal: null, stdout, stderr: Buffer.alloc(0), truncated };
  }
};
var printed = (query, path) => path === "" ? query.path ?? "." : toText(query.printedPrefix + path);
function* unreadable(query, { scan: scan2, filter }) {
  const errors = [];
  for (const entry of scan2.unreadable) {
    if (errors.length < MAX_ERRORS && filter.admits(entry))
      errors.push(`rg: ${printed(query, entry.path)}: Permission denied (os error 13)
`);
    yield;
  }
  return errors.join("");
}
function* admitsAnyFile({ scan: scan2, filter }) {
  for (const { path } of scan2.files) {
    if (filter.admits({ path, isFolder: false })) return true;
    yield;
  }
  return scan2.outcome === "overflow";
}
function* list2(query, { scan: scan2, filter }, output2) {
  const files = [];
  for (const file of scan2.files) {
    if (filter.admits({ path: file.path, isFolder: false })) files.push(file);
    yield;
  }
  files.sort((a, b) => a.time < b.time ? -1 : Number(a.time > b.time));
  for (const { path } of files) {
    if (!output2.add(printed(query, path))) return;
    yield;
  }
}
function* leastAnswerBytes(query, matcher, walk2) {
  let [sum, squares] = [0, 0];
  const add = (_, bytes2 = 0) => {
    sum += bytes2;
    squares += bytes2 ** 2;
    return true;
  };
  yield* grep(query, matcher, { ...walk2, scan: { ...walk2.scan, utf16: /* @__PURE__ */ new Map() } }, { add });
  return THIN_BY * (sum - 4 * Math.sqrt(squares));
}
function* grep(query, matcher, { scan: scan2, filter }, output2) {
  let file;
  for (const { path, number, content } of allLines(scan2)) {
    yield;
    if (file?.path !== path)
      file = {
        path,
        admitted: filter.admits({ path, isFolder: false }),
        text: printed(query, path)
      };
    if (!file.admitted) continue;
    const bytes2 = Buffer.from(
      number === 1 ? content.replace(/^\xef\xbb\xbf/, "") : content,
      "latin1"
    );
    const valid = isUtf84(bytes2);
    const text = valid ? bytes2.toString() : markInvalidBytes(bytes2);
    if ((yield* matcher.matchInSlices(text)) === NO_MATCH) continue;
    const lines = valid ? { text: `${text}
` } : { bytes: bytes2.toString("base64") };
    const data = { path: { text: file.text }, lines, line_number: number };
    const size = JSON_BYTES_PER_MATCH + file.text.length + String(number).length + bytes2.length;
    if (!output2.add(JSON.stringify({ type: "match", data }), size)) return;
  }
}
function* allLines(scan2) {
  yield* scan2.lines;
  for (const [path, whole] of scan2.utf16) {
    const text = new TextDecoder(whole[0] === 255 ? "utf-16le" : "utf-16be").decode(whole);
    if (path !== "" && text.includes("\0")) continue;
    let number = 0;
    for (const [line] of text.matchAll(/[^\n]*\n|[^\n]+/g))
      yield { path, number: ++number, content: toBytes(line.replace("\n", "")) };
  }
}
function markInvalidBytes(bytes2) {
  return bytes2.toString("latin1").replace(
    UTF8_OR_STRAY_BYTE,
    (_, valid) => valid ? toText(valid) : String.fromCharCode(INVALID_BYTE)
  );
}

// src/world/search/shell.ts
function assign2(values) {
  return Object.entries(values).map(([name2, value]) => `${name2}=${shellQuote(String(value))}
`).join("");
}
function fromHere(path) {
  return path.startsWith("/") ? path : `./${path}`;
}

// src/world/search/own-ripgrep.ts
var STATUS_UNSURE = 3;
var STATUS_OVERFLOW = 4;
var NAME_GLOB = /^--glob=(\*\*\/)?[^/]*$/;
var NUL_ESCAPE = /\\x(00|\{0+\})/;
var PATH_FIELD = /"path":\{"(text|bytes)":("(?:[^"\\]|\\.)*")\}/g;
async function searchThroughSh(processes, rg, args, options) {
  const path = args.at(-2) === "--" ? args.at(-1) : void 0;
  const flags = path === void 0 ? args : args.slice(0, -2);
  const globs = flags.filter((flag) => flag.startsWith("--glob="));
  const canEnter = flags.includes("--json") && globs.every((glob2) => NAME_GLOB.test(glob2));
  if (path !== void 0 && !canEnter) return void 0;
  if (flags.some((flag) => NUL_ESCAPE.test(flag))) return void 0;
  const variables2 = assign2({
    rg,
    path: path ?? "",
    root: path === void 0 ? "" : fromHere(path),
    max_bytes: options.maxBytes,
    status_unsure: STATUS_UNSURE,
    status_overflow: STATUS_OVERFLOW
  });
  const script5 = variables2 + packagedScript("src/world/search/rule-files.sh") + packagedScript("src/world/search/own-ripgrep.sh");
  const answer3 = await processes.run(["sh", "-c", script5, "sh", ...flags], options);
  if (answer3.exitCode === STATUS_UNSURE) return void 0;
  if (answer3.exitCode === STATUS_OVERFLOW)
    return flags.includes("--json") ? OVERFLOW : processes.run([rg, ...args], options);
  const output2 = answer3.stdout.toString();
  const entered = output2.startsWith("entered\n");
  const json = output2.slice(output2.indexOf("\n") + 1).replaceAll(PATH_FIELD, (_, kind, value) => {
    const given = JSON.parse(value);
    const name2 = kind === "text" ? given : Buffer.from(given, "base64").toString();
    const text = entered ? asPrefix(path ?? "") + name2.slice("./".length) : name2;
    return `"path":${JSON.stringify({ text })}`;
  });
  return { ...answer3, stdout: Buffer.from(json) };
}

// src/world/search/posix.ts
import { randomBytes as randomBytes8 } from "node:crypto";

// src/world/search/reply.ts
import { posix as posix6 } from "node:path";
var MAX_PATH_BYTES = 4096;
var MAX_FILES = 1e6;
function* readScan(output2, mark, root) {
  const grepped = [];
  const scan2 = {
    outcome: "overflow",
    thinned: false,
    realCwd: "",
    realRoot: void 0,
    ruleFiles: /* @__PURE__ */ new Map(),
    skipped: [],
    unreadable: [],
    files: [],
    lines: { [Symbol.iterator]: () => readLines(grepped, scan2.utf16) },
    utf16: /* @__PURE__ */ new Map()
  };
  for (const { kind, name: name2, content } of records(output2.toString("latin1"), `${mark}`)) {
    yield;
    switch (kind) {
      case "cwd":
        scan2.realCwd = name2;
        break;
      case "root":
        scan2.realRoot = name2;
        break;
      case "missing":
        throw new Error(`${root}: No such file or directory (os error 2)`);
      case "special":
        throw new Error(`${root}: not a regular file or a folder`);
      case "rules":
        scan2.ruleFiles.set(name2 && posix6.resolve(scan2.realRoot ?? "/", name2), content);
        break;
      case "skipped-file":
      case "skipped-folder":
        scan2.skipped.push({ path: relative(name2), isFolder: kind === "skipped-folder" });
        break;
      case "unreadable-file":
      case "unreadable-folder":
        scan2.unreadable.push({ path: relative(name2), isFolder: kind === "unreadable-folder" });
        break;
      case "sample":
        scan2.files.push({ path: relative(name2), time: "" });
        break;
      case "files":
        for (const line of pieces(content, "//\n")) {
          const at2 = line.indexOf(" ./");
          const time = line.slice(0, at2).padStart(20);
          if (scan2.files.push({ path: relative(line.slice(at2 + 1)), time }) > MAX_FILES) return scan2;
          yield;
        }
        break;
      case "utf16":
        scan2.utf16.set(relative(name2), Buffer.from(content, "base64"));
        break;
      case "lines":
      case "lines-of":
        grepped.push({ path: name2 ? relative(name2) : void 0, content });
        break;
      case "thinned":
        scan2.thinned = true;
        break;
      case "new-rules":
        return { ...scan2, outcome: "new-rules" };
      case "end":
        return { ...scan2, outcome: "complete" };
    }
  }
  return scan2.realCwd ? scan2 : void 0;
}
function* records(text, separator) {
  const parts = pieces(text + separator, separator);
  parts.next();
  for (const header of parts) {
    const [, kind, name2 = ""] = /^([\w-]+) (.{0,4096})$/s.exec(header) ?? [];
    const content = parts.next();
    if (kind !== void 0 && !content.done) yield { kind, name: name2, content: content.value.slice(1) };
  }
}
function* readLines(grepped, utf16) {
  for (const record of grepped) {
    for (const line of pieces(record.content, "\n")) {
      const start = record.path === void 0 ? line.indexOf(":") + 1 : 0;
      const end = line.indexOf(":", start);
      const path = record.path ?? relative(line.slice(0, start - 1));
      const number = Number(line.slice(start, end));
      if (!(number > 0)) throw new Error("the machine's grep printed a line without its number");
      const content = line.slice(end + 1);
      if (utf16.has(path)) continue;
      yield { path, number, content: start ? content : content.replaceAll("ÿ", "\0") };
    }
  }
}
function* pieces(text, terminator) {
  for (let at2 = 0, end; (end = text.indexOf(terminator, at2)) >= 0; at2 = end + terminator.length)
    yield text.slice(at2, end);
}
function relative(path) {
  if (!path.startsWith("./") || path.startsWith(".//") || path.length > MAX_PATH_BYTES)
    throw new Error("the machine's tools printed a path that is malformed or too long");
  return path.slice(2);
}

// src/world/search/posix.ts
var RULE_FILES = [".gitignore", ".ignore", ".rgignore", ".git", ".jj"];
var LARGE_FILE_BYTES = 8 * 1024 * 1024;
function posixScanner(processes, tools) {
  const library = assign2({ tools }) + packagedScript("src/world/search/rule-files.sh") + packagedScript("src/world/search/scan.sh");
  return async (request, signal) => {
    const mark = randomBytes8(8).toString("hex");
    const { stdout, stderr, exitCode } = await processes.run(["sh"], {
      cwd: request.cwd,
      stdin: Buffer.from(script4(library, request, mark), "latin1"),
      // The ignore files from above come on top of what the walk finds.
      maxBytes: 2 * MAX_SCAN_BYTES,
      signal
    });
    const scan2 = await paced(readScan(stdout, mark, request.root), signal);
    const complaint = stderr.toString("utf8", 0, 65536).split("\n").find((line) => /^(\S+: |Killed|Segmentation)/.test(line) && !isExpected(line));
    if (scan2 && exitCode === 0 && !complaint) return scan2;
    throw new Error(
      `the machine's own tools could not search: ${complaint ?? "the reply broke off"}`
    );
  };
}
function isExpected(complaint) {
  if (/^find: warning:|Broken pipe$|write error$|signal 13$|status 255; aborting$/.test(complaint))
    return true;
  return /['"\s]\.\/.*: (Permission denied|No such file or directory)$/.test(complaint);
}
function script4(library, request, mark) {
  const { report: report2, root, knownRules } = request;
  const lines = typeof report2 === "object" ? report2 : void 0;
  const shared = assign2({
    mark,
    report: typeof report2 === "object" ? "lines" : report2,
    nul: "ÿ",
    utf16: "^ÿþ|^þÿ",
    expression: lines?.expression ?? "",
    literal: lines?.literal ?? ""
  });
  const own = assign2({
    root: nameToBytes(fromHere(root)).toString("latin1"),
    max_bytes: MAX_SCAN_BYTES,
    answer_bytes: lines?.answerBytes ?? "",
    bytes_per_match: JSON_BYTES_PER_MATCH,
    thin_by: THIN_BY,
    known: knownRules ? mark + knownRules.join(mark) + mark : "",
    library: shared + library
  });
  const main = `main ${findExpression(request)} </dev/null`;
  return `unset known library found
${own}eval "$library"
${main}
`;
}
function findExpression({ report: report2, only, hints, smallFileBytes, knownRules }) {
  const printAs = (kind) => `-exec printf '${kind}//%s\\0' {} +`;
  const larger = (bytes2) => `-size +${bytes2 / 512}`;
  const greps = typeof report2 === "object";
  const skippedFolder = skipTest(hints);
  const skippedFile = greps && skipTest(hints.filter((hint) => !hint.foldersOnly));
  const odd = anyOf([test({ path: "*\n*" }), ...greps ? [larger(LARGE_FILE_BYTES)] : []]);
  const ruleFile = anyOf(RULE_FILES.map((name2) => test({ name: name2 })));
  const branches = [
    // Ends false, so that the entry goes on to the other branches.
    knownRules && `-name '.*' ${ruleFile} ${printAs("rules")} -name ''`,
    skippedFolder && `-type d ${skippedFolder} -prune ${printAs("skipped-folder")}`,
    `-type d ${printAs("folder")}`,
    report2 === "nothing" ? "-prune" : "! -type f",
    only.length > 0 && `! ${anyOf(only.map(test))}`,
    skippedFile && `${larger(smallFileBytes)} -prune ${skippedFile} ${printAs("skipped-file")}`,
    `${odd} ${printAs("odd")}`,
    "-print0"
  ];
  return branches.filter(Boolean).join(" -o ");
}
function skipTest(hints) {
  let alternatives2 = [];
  let exceptions = "";
  const sofar = () => anyOf(alternatives2) + exceptions;
  for (const hint of hints) {
    if (hint.skip && exceptions) [alternatives2, exceptions] = [[sofar()], ""];
    if (hint.skip) alternatives2.push(test(hint));
    else if (alternatives2.length > 0) exceptions += ` ! ${anyOf([test(hint)])}`;
  }
  return alternatives2.length > 0 ? sofar() : "";
}
function test({ name: name2, path, maxDepth }) {
  const tests = [];
  if (name2 !== void 0) tests.push(`-name ${shellQuote(name2)}`);
  if (path !== void 0 && path !== "*") tests.push(`-path ${shellQuote(`./${path}`)}`);
  if (maxDepth !== void 0) tests.push(`! -path '.${"/*".repeat(maxDepth + 1)}'`);
  return tests.join(" ") || "-name '*'";
}
var anyOf = (tests) => `\\( ${tests.join(" -o ")} \\)`;

// src/world/search/powershell.ts
import { randomBytes as randomBytes9 } from "node:crypto";
var NEVER = "(?!)";
function powerShellScanner(processes) {
  return async (request, signal) => {
    const mark = randomBytes9(8).toString("hex");
    const script5 = {
      text: packagedScript("src/world/search/scan.ps1"),
      variables: variables(request, mark)
    };
    const output2 = await processes.runScript(script5, signal);
    const scan2 = await paced(readScan(output2, mark, request.root), signal);
    if (scan2 === void 0) throw new Error(`the folder ${request.cwd} is missing`);
    return scan2;
  };
}
function variables(request, mark) {
  const { cwd, root, report: report2, only, hints, knownRules } = request;
  const greps = typeof report2 === "object";
  return {
    mark,
    cwd,
    root,
    smallFileBytes: String(request.smallFileBytes),
    maxBytes: String(MAX_SCAN_BYTES),
    known: knownRules ? (mark + knownRules.join(mark) + mark).replaceAll("\0", "") : "",
    report: greps ? "lines" : report2,
    expression: greps ? dotNetRegex(report2.expression) : "",
    literal: greps ? report2.literal : "",
    wanted: `(?s)^(?:${only.map(test2).join("|")})`,
    skippedFolder: skipTest2(hints),
    skippedFile: skipTest2(hints.filter((hint) => !hint.foldersOnly))
  };
}
function dotNetRegex(expression) {
  const rewritten = expression.replaceAll(
    /\\.|\[(.[^\]]*)\]/gs,
    (escape, inside) => inside ? `[${inside.replaceAll(/[[\]\\]/g, "\\$&")}]` : escape
  );
  return `(?n)${rewritten}`;
}
function skipTest2(hints) {
  const skipped = hints.reduce(
    (earlier, hint) => hint.skip ? `${test2(hint)}|${earlier}` : `(?!${test2(hint)})(?:${earlier})`,
    NEVER
  );
  return `(?s)^(?:${skipped})`;
}
function test2({ name: name2, path, maxDepth }) {
  return [
    name2 === void 0 ? "" : `(?=(?>(?:.*/)?)${wildcards(name2)}\\z)`,
    path === void 0 ? "" : `(?=${wildcards(path)}\\z)`,
    maxDepth === void 0 ? "" : `(?!(?:[^/]*/){${maxDepth}})`
  ].join("");
}
function wildcards(pattern) {
  const [first = "", ...runs] = pattern.split("*").map((run) => run.replaceAll(/[\\^$.+()[\]{}|]/g, "\\$&").replaceAll("?", "."));
  const last = runs.pop();
  return first + runs.map((run) => `(?>.*?${run})`).join("") + (last === void 0 ? "" : `.*${last}`);
}

// src/world/search/walker.ts
import { posix as posix8 } from "node:path";

// src/world/search/filter.ts
import { posix as posix7 } from "node:path";
var MAX_CACHED_FOLDERS = 1e5;
var RULE_FILE_NAMES = [".rgignore", ".ignore", ".gitignore", ".git"];
var Filter = class {
  globs;
  #query;
  #ruleSets;
  #root;
  #top;
  #folders = /* @__PURE__ */ new Map();
  constructor(query, place, ruleSets) {
    this.#query = query;
    this.#ruleSets = ruleSets;
    this.#root = asPrefix(place.realRoot);
    let above = query.globPrefix;
    if (above.startsWith(place.realCwd))
      above = above.slice(place.realCwd.length).replace(/^\//, "");
    this.globs = { set: query.globs, above, below: "" };
    let folder = { admitted: true, sources: [], kinds: [], inRepository: false };
    for (const { index } of this.#root.matchAll(/\//g))
      folder = this.#enter(folder, this.#root.slice(0, index + 1));
    this.#top = folder;
  }
  admits(entry) {
    if (entry.path === "") return true;
    const parent = this.folder(posix7.dirname(entry.path));
    if (!parent.admitted) return false;
    const chosen = verdict(this.globs, entry);
    if (chosen !== void 0) return chosen;
    if (!entry.isFolder && this.#query.globs.rules.some((rule) => rule.admits)) return false;
    for (const source of parent.sources) {
      const admitted = verdict(source, entry);
      if (admitted !== void 0) return admitted;
    }
    return this.#query.hidden || !posix7.basename(entry.path).startsWith(".");
  }
  /** The rules in force in a folder; the root is '.'. */
  folder(path) {
    let folder = path === "." ? this.#top : this.#folders.get(path);
    if (!folder) {
      const parent = this.folder(posix7.dirname(path));
      folder = this.admits({ path, isFolder: true }) ? this.#enter(parent, `${this.#root}${path}/`) : { ...parent, admitted: false };
      if (this.#folders.size > MAX_CACHED_FOLDERS) this.#folders.clear();
      this.#folders.set(path, folder);
    }
    return folder;
  }
  #enter(parent, real) {
    const sets = RULE_FILE_NAMES.map((name2) => this.#ruleSets.get(real + name2));
    if (!this.#query.ignoreFiles || !sets.some(Boolean)) return parent;
    const above = this.#root.slice(real.length);
    const below = real.slice(this.#root.length);
    const startsRepository = this.#ruleSets.has(`${real}.git`);
    const inRepository = parent.inRepository || startsRepository;
    const kinds = sets.map((set, kind) => {
      const isGits = RULE_FILE_NAMES[kind].startsWith(".git");
      const inherited = isGits && startsRepository ? [] : parent.kinds[kind] ?? [];
      return set && (inRepository || !isGits) ? [{ set, above, below }, ...inherited] : inherited;
    });
    const global = inRepository && this.#ruleSets.get("");
    const sources = [...kinds.flat(), ...global ? [{ ...this.globs, set: global }] : []];
    return { admitted: true, sources, kinds, inRepository };
  }
};
function verdict({ set, above, below }, { path, isFolder: isFolder2 }) {
  if (set.rules.length === 0) return void 0;
  return set.admits({ path: above + path.slice(below.length), isFolder: isFolder2 });
}

// src/world/search/hints.ts
function* hintsFrom(sources) {
  for (const source of sources) {
    for (const { glob: glob2, admits, foldersOnly } of source.set.rules) {
      if (!admits && !glob2.faithful) continue;
      for (const condition of glob2.outlines.flatMap((outline) => locate2(outline, source)))
        yield { ...condition, skip: !admits, foldersOnly };
    }
  }
}
function conditionsFrom({ globs, globPrefix: above }) {
  const outlines = globs.rules.filter((rule) => rule.admits).flatMap((rule) => rule.glob.outlines);
  return outlines.map((outline) => {
    const name2 = outline.slice(outline.lastIndexOf("/") + 1).replace(/^.*\*\*/s, "*");
    if (above.startsWith("/") || /[*?]/.test(above) || !outline.startsWith(above)) return { name: name2 };
    const rest = outline.slice(above.length);
    const path = rest.replace(/\*{2,}\/?/g, "*");
    return { name: name2, path, ...rest.includes("**") ? {} : { maxDepth: depthOf(rest) } };
  });
}
function locate2(outline, { above, below }) {
  const names2 = outline.split("/");
  for (const passed of above.split("/").slice(0, -1)) {
    if (names2[0] === "**") break;
    const name3 = names2.shift();
    if (name3 !== "*" && name3 !== outlineOf(passed)) return [];
  }
  if (names2.length === 0) return [];
  const folder = outlineOf(below);
  if (names2.length === 2 && names2[0] === "**")
    return [{ name: names2[1], ...folder && { path: `${folder}*` } }];
  const path = folder + names2.join("/");
  if (!path.includes("**"))
    return [{ path, ...path.includes("*") && { maxDepth: depthOf(path) } }];
  const name2 = names2.at(-1);
  const forms = [path.replaceAll("**/", ""), path.replaceAll("**", "*")];
  return forms.map((form) => ({ name: name2, path: form }));
}
var depthOf = (path) => path.split("/").length;

// src/world/search/walker.ts
var MAX_HINTED_ROUNDS = 5;
var MAX_HINT_BYTES = 1e5;
var MAX_REMEMBERED_PATHS = 500;
var MAX_RULE_BYTES = 2 * 1024 * 1024;
var MAX_RULE_LINES = 5e4;
var SMALL_FILE_BYTES = 16 * 1024;
var Walker = class {
  #scanner;
  #ruleTexts = /* @__PURE__ */ new Map();
  #ruleSets = /* @__PURE__ */ new Map();
  #realPaths = /* @__PURE__ */ new Map();
  /** Real paths that hints once hid, and should not have. */
  #wronglySkipped = /* @__PURE__ */ new Map();
  /** The last scan did not finish, perhaps lost in a folder that an unseen file ignores. */
  #lost = false;
  constructor(scanner) {
    this.#scanner = scanner;
  }
  async walk(query, cwd, report2, signal) {
    let careful = this.#lost && query.ignoreFiles;
    for (let round = 0; ; round++) {
      const surveying = this.#lost && query.ignoreFiles;
      const request = await paced(this.#request(query, cwd), signal);
      request.report = surveying ? "nothing" : report2;
      if (careful) request.smallFileBytes = 0;
      if (round >= MAX_HINTED_ROUNDS) request.hints = [];
      const scan2 = await this.#scanner(request, signal).catch((error) => {
        this.#lost = signal.aborted && !surveying;
        throw error;
      });
      const { filter, missed } = await paced(this.#learn(query, cwd, scan2), signal);
      if (scan2.outcome === "overflow" && (careful || !query.ignoreFiles)) return { scan: scan2, filter };
      if (scan2.outcome === "overflow") careful = this.#lost = true;
      if (scan2.outcome === "complete" && surveying) this.#lost = false;
      if (scan2.outcome === "complete" && !surveying && !missed) return { scan: scan2, filter };
      if (round > MAX_HINTED_ROUNDS + 2) throw new Error("the ignore files keep changing");
    }
  }
  *#request(query, cwd) {
    const realCwd = this.#realPaths.get(toBytes(cwd)) ?? toBytes(cwd);
    const root = posix8.resolve(realCwd, query.printedPrefix);
    const place = { realCwd, realRoot: this.#realPaths.get(root) ?? root };
    const filter = new Filter(query, place, this.#ruleSets);
    const prefix = asPrefix(place.realRoot);
    const exceptions = [];
    for (const [real, { isFolder: isFolder2 }] of this.#wronglySkipped) {
      const path = real.slice(prefix.length);
      if (real.startsWith(prefix) && filter.admits({ path, isFolder: isFolder2 }))
        exceptions.push({ path: outlineOf(path), skip: false, foldersOnly: isFolder2 });
      yield;
    }
    const sources = new Set(filter.folder(".").sources.toReversed());
    const knownRules = [];
    for (const [real, text] of [...this.#ruleTexts].sort(([a], [b]) => a.length - b.length)) {
      if (real === "" || prefix.startsWith(folderOf(real))) knownRules.push(text);
      else if (real.startsWith(prefix)) {
        const folder = filter.folder(posix8.dirname(real.slice(prefix.length)));
        for (const source of folder.sources.toReversed()) if (source.below) sources.add(source);
      }
      yield;
    }
    const guess = query.ignoreFiles && !exceptions.some((e) => e.path.endsWith("node_modules"));
    const hints = [
      ...query.hidden ? [] : [{ name: ".*", skip: true, foldersOnly: false }],
      ...guess ? [{ name: "node_modules", skip: true, foldersOnly: true }] : []
    ];
    let room = MAX_HINT_BYTES;
    for (const hint of hintsFrom(sources)) {
      if ((room -= JSON.stringify(hint).length) < 0) break;
      yield void hints.push(hint);
    }
    return {
      cwd,
      root: query.path ?? ".",
      report: "nothing",
      only: conditionsFrom(query),
      hints: [...hints, ...hintsFrom([filter.globs]), ...exceptions],
      smallFileBytes: SMALL_FILE_BYTES,
      knownRules: query.ignoreFiles ? knownRules : void 0
    };
  }
  *#learn(query, cwd, scan2) {
    const place = { realCwd: scan2.realCwd, realRoot: scan2.realRoot ?? "/" };
    const root = posix8.resolve(scan2.realCwd, query.printedPrefix);
    if (this.#realPaths.size > MAX_REMEMBERED_PATHS) this.#realPaths.clear();
    this.#realPaths.set(toBytes(cwd), scan2.realCwd).set(root, scan2.realRoot ?? root);
    if (tooMany(scan2.ruleFiles))
      throw new Error("the ignore files exceed 2 MB or 50,000 lines; narrow the path");
    const ruleSets = /* @__PURE__ */ new Map();
    for (const [real, text] of scan2.ruleFiles) {
      const unchanged = this.#ruleTexts.get(real) === text;
      ruleSets.set(real, unchanged ? this.#ruleSets.get(real) : yield* parseIgnoreFile(text));
    }
    const prefix = asPrefix(place.realRoot);
    if (query.ignoreFiles && scan2.realRoot) this.#remember(prefix, scan2, ruleSets);
    const filter = new Filter(query, place, ruleSets);
    let missed = false;
    if (this.#wronglySkipped.size >= MAX_REMEMBERED_PATHS) this.#wronglySkipped.clear();
    for (const entry of scan2.outcome === "complete" ? scan2.skipped : []) {
      yield;
      if (!filter.admits(entry)) continue;
      missed = true;
      if (this.#wronglySkipped.size < MAX_REMEMBERED_PATHS)
        this.#wronglySkipped.set(prefix + entry.path, entry);
    }
    return { filter, missed };
  }
  #remember(prefix, scan2, ruleSets) {
    const full = tooMany(this.#ruleTexts);
    for (const real of this.#ruleTexts.keys()) {
      const walked = scan2.outcome === "complete" && real.startsWith(prefix);
      if (!full && !walked && real !== "" && !prefix.startsWith(folderOf(real))) continue;
      this.#ruleTexts.delete(real);
      this.#ruleSets.delete(real);
    }
    for (const [real, text] of scan2.ruleFiles) {
      this.#ruleTexts.set(real, text);
      this.#ruleSets.set(real, ruleSets.get(real));
    }
  }
};
var folderOf = (path) => asPrefix(posix8.dirname(path));
function tooMany(ruleTexts) {
  const all = [...ruleTexts].join("\n");
  return all.length > MAX_RULE_BYTES || all.split("\n").length > MAX_RULE_LINES;
}

// src/world/search/searcher.ts
var Searcher = class {
  #processes;
  #system;
  #walker;
  #ripgrepIsRecent;
  constructor(processes, system) {
    this.#processes = processes;
    this.#system = system;
    const scanner = system.hasSh ? posixScanner : powerShellScanner;
    this.#walker = new Walker(scanner(processes, system.tools));
  }
  async search(rg, args, options) {
    const answer3 = rg === void 0 ? void 0 : await this.#withRipgrep(rg, args, options);
    if (answer3?.stderr.length === 0) return answer3;
    const plainArgs = this.#system.paths.sep === "\\" ? withSlashes(args) : args;
    return answerLikeRipgrep(this.#walker, plainArgs, options).catch((error) => {
      const rejected = /^(rg: )?(regex parse error|error parsing glob)/;
      if (answer3 && rejected.test(answer3.stderr.toString())) return answer3;
      throw error;
    });
  }
  /** No answer means that it might differ from that of dsh's own ripgrep. */
  async #withRipgrep(rg, args, options) {
    if (!this.#system.hasSh) {
      this.#ripgrepIsRecent ??= await this.#isRecent(rg, options);
      return this.#ripgrepIsRecent ? this.#processes.run([rg, ...args], options) : void 0;
    }
    if (args.includes("--sort=modified")) return void 0;
    return searchThroughSh(this.#processes, rg, args, options);
  }
  async #isRecent(rg, options) {
    const { stdout } = await this.#processes.run([rg, "--version"], options);
    options.signal.throwIfAborted();
    return Number(/\d+/.exec(stdout.toString())?.[0]) >= 15;
  }
};
function withSlashes(args) {
  return args.map((arg, index) => args[index - 1] === "--" ? arg.replaceAll("\\", "/") : arg);
}

// src/world/search/ripgrep.ts
var NOTHING = Buffer.alloc(0);
var searchers = /* @__PURE__ */ new WeakMap();
function spawnSearch(world, ripgrepArgs, spec) {
  const { stdout, stderr } = spec.stdio;
  if (typeof stdout === "string" || typeof stderr === "string")
    throw new Error("A search collects its output; it cannot stream it.");
  const stop = new AbortController();
  const signal = spec.signal ? AbortSignal.any([spec.signal, stop.signal]) : stop.signal;
  let answer3 = {
    exitCode: 2,
    signal: null,
    stdout: NOTHING,
    stderr: NOTHING,
    truncated: false
  };
  const done = search(world, ripgrepArgs, { cwd: spec.cwd, maxBytes: stdout.maxBytes, signal }).catch(
    (error) => signal.aborted ? { ...answer3, exitCode: null, signal: "SIGTERM" } : { ...answer3, stderr: Buffer.from(`rg: ${error.message}
`) }
  ).then((result) => {
    answer3 = result;
    return { exitCode: result.exitCode, signal: result.signal };
  });
  return {
    pid: -1,
    stdin: void 0,
    stdout: void 0,
    stderr: void 0,
    collected: {
      stdout: reader(
        () => answer3.stdout,
        () => answer3.truncated
      ),
      stderr: reader(
        () => answer3.stderr.subarray(-stderr.maxBytes),
        () => answer3.stderr.length > stderr.maxBytes
      )
    },
    done,
    terminate: () => stop.abort(),
    waitForExit: (giveUp) => unlessAborted(done, giveUp).then(
      () => true,
      () => false
    )
  };
}
async function search(world, args, options) {
  const facts = await world.connect(options.signal);
  const { rg } = (await unlessAborted(world.account(), options.signal)).programs;
  const searcher = searchers.get(world) ?? new Searcher(world.processes, facts.system);
  searchers.set(world, searcher);
  return searcher.search(rg, args, options);
}
function reader(bytes2, lossy) {
  return {
    bytes: bytes2,
    readFrom: (offset) => ({
      text: bytes2().toString("utf8", offset),
      nextOffset: bytes2().length,
      lossy: lossy()
    })
  };
}

// src/dsh/session/mention-index.ts
var MAX_RESULTS = 20;
var FOLDER_LEAD = 25;
var MentionIndex = class _MentionIndex {
  #entries;
  /** Index files, given relative to the workspace with `/`, and the folders that hold them. */
  static ofFiles(files) {
    const folders2 = /* @__PURE__ */ new Set();
    for (const file of files) {
      let end = file.lastIndexOf("/");
      for (; end > 0 && !folders2.has(file.slice(0, end)); end = file.lastIndexOf("/", end - 1)) {
        folders2.add(file.slice(0, end));
      }
    }
    return new _MentionIndex([
      ...[...folders2].map((path) => ({ path, kind: "directory" })),
      ...files.map((path) => ({ path, kind: "file" }))
    ]);
  }
  constructor(candidates) {
    this.#entries = candidates.map(({ path, kind }) => {
      const folded2 = path.toLowerCase();
      const hidden = path.startsWith(".") || path.includes("/.");
      return { path, kind, folded: folded2, nameStart: folded2.lastIndexOf("/") + 1, hidden };
    });
  }
  /** The best matches: by closeness, then folders first, then the shorter path. */
  search(typed) {
    const needle = typed.toLowerCase();
    const best = [];
    for (const entry of this.#entries) {
      if (entry.hidden && !needle.startsWith(".")) continue;
      const distance = distanceOf(entry, needle);
      if (distance === void 0) continue;
      const tieBreak = (entry.kind === "file" ? 1e5 : 0) + (needle ? entry.path.length : 0);
      const rank = (distance - (entry.kind === "file" ? 0 : FOLDER_LEAD)) * 1e6 + tieBreak;
      const after = best.findLastIndex(
        (kept) => kept.rank < rank || kept.rank === rank && kept.entry.path < entry.path
      );
      if (after + 1 === MAX_RESULTS) continue;
      best.splice(after + 1, 0, { entry, rank });
      best.length = Math.min(best.length, MAX_RESULTS);
    }
    return best.map(({ entry: { path, kind } }) => ({ path, kind }));
  }
};
function distanceOf({ folded: folded2, nameStart }, needle) {
  if (folded2.startsWith(needle, nameStart))
    return folded2.length - nameStart === needle.length ? 0 : 100;
  if (folded2.includes(needle)) return folded2.includes(needle, nameStart) ? 200 : 300;
  let end = 0;
  for (let index = 0; index < needle.length; index++) {
    end = folded2.indexOf(needle.charAt(index), end) + 1;
    if (end === 0) return void 0;
  }
  return 400 + Math.min(end - needle.length, 100);
}

// src/dsh/routers/mentions.ts
var SKIPPED_FOLDERS = [".git", "node_modules"];
var MAX_LISTING_BYTES = 32 * 1024 * 1024;
var MAX_KEPT_INDEXES = 4;
var FRESH_MS = 15e3;
var SCAN_TIMEOUT_MS = 6e4;
var PATIENCE_MS3 = 100;
function routeMentions(ctx, callers) {
  const kept = new Recent(MAX_KEPT_INDEXES);
  ctx.on("tools/result", ({ agent }) => {
    const outdated = kept.get(agent?.session.header.cwd ?? "");
    if (outdated) outdated.freshUntil = 0;
  });
  function indexOf(workspace) {
    const state = kept.get(workspace.anchor) ?? { freshUntil: 0 };
    kept.set(workspace.anchor, state);
    if (state.index && (state.scanning || Date.now() < state.freshUntil)) return state.index;
    state.scanning ??= scan(workspace).then((index) => Object.assign(state, { index, freshUntil: Date.now() + FRESH_MS }).index).finally(() => state.scanning = void 0);
    return state.index ? Promise.race([state.scanning, delay(PATIENCE_MS3, state.index)]) : state.scanning;
  }
  wrap(ctx, "fileReferences", (stock) => ({
    async list(agent, typed, signal) {
      const workspace = callers.workspaceOf(agent);
      if (!workspace) return stock.list(agent, typed, signal);
      const query = typed.replaceAll("\\", "/");
      if (query !== "" && !query.includes("/")) return (await indexOf(workspace)).search(query);
      const listed = await listFolder(workspace, query, signal);
      if (query === "") Promise.resolve(indexOf(workspace)).catch(() => void 0);
      return listed;
    }
  }));
}
async function listFolder(workspace, query, signal) {
  const folder = query.slice(0, query.lastIndexOf("/") + 1);
  const path = workspace.resolve(folder);
  if (workspace.inside(path) === void 0) return [];
  try {
    const { entries } = await workspace.world.files.listNames(path, signal);
    const names2 = entries.filter(({ name: name2 }) => !SKIPPED_FOLDERS.includes(name2)).map(({ name: name2, directory }) => ({
      path: name2,
      kind: directory ? "directory" : "file"
    }));
    const matches = new MentionIndex(names2).search(query.slice(folder.length));
    return matches.map(({ path: name2, kind }) => ({ path: folder + name2, kind }));
  } catch (error) {
    if (error instanceof FileError) return [];
    throw error;
  }
}
async function scan({ world, path, rules }) {
  const args = [
    "--no-config",
    "--files",
    "--hidden",
    ...SKIPPED_FOLDERS.map((name2) => `--glob=!**/${name2}`)
  ];
  const search2 = spawnSearch(world, args, {
    cwd: path,
    stdio: { stdin: "ignore", stdout: { maxBytes: MAX_LISTING_BYTES }, stderr: { maxBytes: 4096 } },
    signal: AbortSignal.timeout(SCAN_TIMEOUT_MS)
  });
  const { exitCode } = await search2.done;
  const { text = "", lossy } = search2.collected.stdout?.readFrom(0) ?? {};
  if (text === "" && exitCode !== 1) throw new Error(search2.collected.stderr?.readFrom(0).text);
  const lines = text.replaceAll(rules.sep, "/").split(/\r?\n/);
  return MentionIndex.ofFiles(lines.slice(lossy ? 1 : 0, -1));
}

// src/dsh/routers/processes.ts
import { basename as basename3 } from "node:path";
import { HarnessError } from "@deepseek-ai/dsh-llm";
import * as subprocess from "@deepseek-ai/dsh-subprocess";

// src/dsh/routers/outcomes.ts
import { AsyncLocalStorage as AsyncLocalStorage3 } from "node:async_hooks";

// src/dsh/session/notice.ts
import { boundContextSummary, createUserMessage } from "@deepseek-ai/dsh-llm";

// src/dsh/later/message-source.ts
function pluginSource(session) {
  return session.header.version < 4 ? { kind: "plugin", plugin: "farhand" } : { kind: "plugin:farhand" };
}

// src/dsh/session/notice.ts
function notify(agent, notice2, { wake = false } = {}) {
  const message = noticeMessage(agent, notice2);
  if (wake && agent.status === "idle") agent.followup(message);
  else agent.inject(message);
}
function noticeMessage({ session }, { text, summary }) {
  return createUserMessage({
    content: [{ type: "text", text }],
    source: { ...pluginSource(session), form: "notice", summary: boundContextSummary(summary) }
  });
}

// src/dsh/routers/outcomes.ts
var SHOWN_CHARACTERS = 8e3;
var shellCalls = new AsyncLocalStorage3();
function trustingTheMachine(call) {
  if (shellCalls.getStore()?.isOver === false) return call();
  const shellCall = { spawned: [], isOver: false };
  let result;
  try {
    result = shellCalls.run(shellCall, call);
  } finally {
    shellCall.isOver = !(result instanceof Promise);
  }
  return result instanceof Promise ? corrected(result, shellCall) : result;
}
async function corrected(result, shellCall) {
  try {
    const ran = await result;
    const { spawned } = shellCall;
    const hadFinished = spawned.length > 0 && spawned.every((child) => !child.stopped);
    return ran?.timedOut && hadFinished ? { ...ran, timedOut: false } : ran;
  } catch (error) {
    throw shellCall.failure ?? error;
  } finally {
    shellCall.isOver = true;
  }
}
function outcomeFor(child, { agent, command }) {
  const shellCall = shellCalls.getStore();
  if (shellCall?.isOver === false) shellCall.spawned.push(child);
  return child.done.catch((error) => {
    if (!(error instanceof LinkError)) throw error;
    const { code, values, sent: sent2 } = error;
    if (agent && code === "command-stop-pending") {
      void tellEnd(child, new WeakRef(agent), command, String(values.machine));
    }
    const message = error.message + outputOf(child, "Its output, as far as it is known");
    const failure2 = new LinkError(message, { code, values, sent: sent2, cause: error });
    if (shellCall) shellCall.failure = failure2;
    throw failure2;
  });
}
async function tellEnd(child, session, command, machine) {
  const verdict2 = await child.end.then(
    ({ exitCode, signal }) => {
      if (child.stopped) return "It was still running, and has now been stopped.";
      const how = signal === null ? `with exit code ${exitCode}` : `by ${signal}`;
      return `It had finished by itself, ${how}, so do not run it again for that reason.`;
    },
    (error) => error.message
  );
  const summary = `The command that was cut off on ${machine}: ${verdict2}`;
  const text = `${summary}
Command: ${command}${outputOf(child, "Its output")}`;
  const agent = session.deref();
  try {
    if (agent) notify(agent, { summary, text });
  } catch {
  }
}
function outputOf({ collected }, heading) {
  const [stdout, stderr] = [collected.stdout, collected.stderr].map((reader2) => {
    const { text = "", lossy = false } = reader2?.readFrom(0) ?? {};
    const isCut = lossy || text.length > SHOWN_CHARACTERS;
    return isCut && text !== "" ? `[…]${text.slice(-SHOWN_CHARACTERS)}` : text;
  });
  const shown2 = [stdout, stderr && `[stderr]
${stderr}`].filter(Boolean).join("\n");
  return shown2 === "" ? "" : `
${heading}:
${shown2}`;
}

// src/dsh/routers/hooks.ts
var TRANSCRIPT = /(?<="transcript_path":)"(?:[^"\\]|\\.)*"/;
function followHooks(ctx, callers) {
  surround(
    ctx,
    "shell",
    ([request], call) => callers.duringRequest(
      request?.workdir,
      () => trustingTheMachine(call)
    )
  );
}
function eventOnMachine(stdin, { anchor, path }) {
  const cwd = `"cwd":${JSON.stringify(anchor)}`;
  if (!stdin.includes(cwd)) return stdin;
  return stdin.replace(cwd, () => `"cwd":${JSON.stringify(path)}`).replace(TRANSCRIPT, '""');
}

// src/dsh/routers/processes.ts
var CONFINE_TAG = "/dev/null/farhand-confine";
var PORTABLE_DSH_VARIABLES = /* @__PURE__ */ new Set(["DSH_SHELL", "DSH_SESSION_ID", "DSH_PTY_SESSION_ID"]);
var SHELL_TOOLS = /* @__PURE__ */ new Set(["bash", "pwsh"]);
var SEARCH_TOOLS = /* @__PURE__ */ new Set(["grep", "glob"]);
var PACKAGED_RIPGREP = /(^|-)rg(\.exe)?$/;
var CHANGE_RECORDER = "workspace-changes";
function routeProcesses(ctx, callers) {
  followHooks(ctx, callers);
  const route = ({ workspace }, provider) => ({
    provider,
    machineName: () => callers.hub.nameOf(workspace.machineId)
  });
  intercept(ctx, "subprocess", ([subject], stock, plugin) => {
    const caller = callers.current([subject?.cwd]);
    if (!caller) return void 0;
    if (startsScript(callers, subject)) return route(caller, stock);
    if (plugin === CHANGE_RECORDER) return route(caller, subject === "git" ? stock : {});
    return route(caller, new RemoteSubprocess(caller));
  });
  intercept(ctx, "sandbox", ([subject, policy], stock) => {
    const caller = callers.current([policy?.workspaceRoot]);
    if (!caller) return void 0;
    return route(caller, startsScript(callers, subject) ? readOnly(stock) : remoteSandbox(caller));
  });
}
function remoteSandbox({ workspace }) {
  return {
    confine(argv, policy) {
      const isOwn = workspace.mirrored(policy.workspaceRoot) !== void 0;
      const own = isOwn ? policy : { ...policy, workspaceRoot: workspace.anchor };
      const tag = JSON.stringify(fenceOn(workspace.machineId, own));
      return { ...workspace.world.sandboxHints(), argv: [CONFINE_TAG, tag, ...argv] };
    }
  };
}
var RemoteSubprocess = class {
  #caller;
  constructor(caller) {
    this.#caller = caller;
  }
  async resolveExecutable(command, env, signal) {
    const { processes } = this.#caller.workspace.world;
    return processes.resolveExecutable(command, env, signal).catch(throwForDsh);
  }
  async terminalEnvironment(signal) {
    const { system, shell } = await this.#caller.workspace.world.connect(signal);
    return { platform: system.name, defaultShell: shell };
  }
  spawn(given) {
    const { workspace, tool, agent } = this.#caller;
    const { world } = workspace;
    if ("control" in given.stdio && given.stdio.control !== void 0) {
      throw new Error(
        `dsh-farhand cannot give a process on ${world.machine.name} a control channel.`
      );
    }
    const spec = { ...given, ...this.#translate(given) };
    const { stdin } = given.stdio;
    if (typeof stdin === "object") {
      spec.stdio = { ...given.stdio, stdin: { data: eventOnMachine(stdin.data, workspace) } };
    }
    const [program2 = "", ...args] = spec.argv;
    if (tool && SEARCH_TOOLS.has(tool.name) && PACKAGED_RIPGREP.test(basename3(program2))) {
      return spawnSearch(world, args, spec);
    }
    const { command = spec.argv.join(" "), run_in_background: inBackground } = shellArguments(tool);
    const outputAtEnd = SHELL_TOOLS.has(tool?.name ?? "") && !inBackground;
    const child = world.processes.spawn({ ...spec, outputAtEnd });
    const done = outcomeFor(child, { agent, command }).catch(throwForDsh);
    done.catch(() => void 0);
    return {
      get pid() {
        return child.pid;
      },
      stdin: child.stdin,
      stdout: child.stdout,
      stderr: child.stderr,
      collected: child.collected,
      done,
      terminate: () => child.terminate(),
      waitForExit: (signal) => child.waitForExit(signal)
    };
  }
  async spawnTerminal(given) {
    const spec = { ...given, ...this.#translate(given) };
    if (given.terminalType !== void 0) spec.env.TERM = given.terminalType;
    const terminal = await this.#caller.workspace.world.spawnTerminal(spec).catch(throwForDsh);
    return Object.assign(terminal, {
      inspectActivity: async () => ({ state: "unknown", revision: 0 })
    });
  }
  #translate(spec) {
    const { workspace, tool } = this.#caller;
    const tagged = spec.argv[0] === CONFINE_TAG;
    const [program2 = "", ...args] = spec.argv.slice(tagged ? 2 : 0);
    const { workdir } = shellArguments(tool);
    const env = Object.entries(spec.env ?? {}).flatMap(
      ([name2, value]) => value === void 0 || name2.startsWith("DSH_") && !PORTABLE_DSH_VARIABLES.has(name2) ? [] : [[name2, workspace.mirrored(value) ?? value]]
    );
    return {
      argv: [programOnMachine(program2, tool), ...args],
      cwd: workspace.resolve(workdir ?? spec.cwd),
      env: Object.fromEntries(env),
      ...tagged && { policy: JSON.parse(spec.argv[1] ?? "") }
    };
  }
};
function shellArguments(tool) {
  return tool && SHELL_TOOLS.has(tool.name) ? tool.arguments : {};
}
function throwForDsh(error) {
  const { SubprocessExecutableNotFoundError: NotFound = Error } = subprocess;
  if (error instanceof ProgramNotFoundError) throw new NotFound(error.message);
  throw error instanceof NoSandboxError ? new HarnessError(error.message, "SANDBOX_UNAVAILABLE") : error;
}
function programOnMachine(program2, tool) {
  const name2 = basename3(program2);
  if (tool?.name === "lsp") return name2.replace(/\.(exe|cmd|bat)$/i, "");
  return !tool && PACKAGED_RIPGREP.test(name2) ? "rg" : program2;
}

// src/dsh/routers/session-mentions.ts
var CWD_VALUE = /(?<="cwd":)"(?:[^"\\]|\\.)*"/g;
function routeSessionMentions(ctx, hub) {
  const trueCwd = (quoted) => {
    const place = placeOf(JSON.parse(quoted));
    if (!place) return quoted;
    return JSON.stringify(`${hub.nameOf(place.machineId)}:${place.path}`).replaceAll("<", "\\u003c");
  };
  wrap(ctx, "sessionReferenceResolver", (stock) => ({
    async prepare(...args) {
      const prepared = await stock.prepare(...args);
      const quotation = prepared.additionalContext;
      if (!quotation) return prepared;
      const content = quotation.content.map(
        (block4) => block4.type === "text" ? { ...block4, text: block4.text.replace(CWD_VALUE, trueCwd) } : block4
      );
      return { ...prepared, additionalContext: { ...quotation, content } };
    }
  }));
}

// src/dsh/session/project-skills.ts
import { setImmediate as setImmediate4 } from "node:timers/promises";
var ProjectSkills = class {
  #workspace;
  #onChange;
  #listings = /* @__PURE__ */ new Map();
  #versions = /* @__PURE__ */ new Map();
  constructor(workspace, onChange) {
    this.#workspace = workspace;
    this.#onChange = onChange;
  }
  listing(folder) {
    return this.#listings.get(folder);
  }
  /** The files that define the skills last seen. */
  files(listings = this.#listings) {
    return [...listings.values()].flat().flatMap(({ name: name2, type, ref }) => {
      if (type === "directory") return [this.#workspace.rules.join(ref.path, SKILL_FILE)];
      return name2.endsWith(".md") ? [ref.path] : [];
    });
  }
  /**
   * List every folder that may turn out to hold the skills, before the project root is known,
   * so that it shares a round trip with finding the root.
   */
  async listAhead() {
    if (this.#versions.size > 0) return /* @__PURE__ */ new Map();
    await setImmediate4();
    const { rules } = this.#workspace;
    const roots = this.#workspace.ancestors();
    return this.#list(roots.flatMap((root) => SKILL_FOLDERS.map((name2) => rules.join(root, name2))));
  }
  /** A lone `name.md` does not ride along, so only `all` notices one that was changed in place. */
  async refresh(scope, ahead = /* @__PURE__ */ new Map()) {
    const { rules, world } = this.#workspace;
    const root = await this.#projectRoot();
    const folders2 = SKILL_FOLDERS.map((folder) => rules.join(root, folder));
    const files = this.files().filter(
      (file) => scope === "all" || rules.basename(file) === SKILL_FILE
    );
    const seen = await this.#versionsOf([...folders2, ...files]);
    if (seen.every(
      ([path, version]) => this.#versions.has(path) && this.#versions.get(path) === version
    ))
      return;
    const listings = await this.#list(folders2, ahead);
    const found = this.files(listings);
    if (found.length > 0) await world.files.prefetch(found);
    this.#versions = new Map([...seen.slice(0, folders2.length), ...await this.#versionsOf(found)]);
    this.#listings = listings;
    this.#onChange();
  }
  async #projectRoot() {
    const workspace = this.#workspace;
    for (const folder of workspace.ancestors()) {
      if (await this.#versionOf(workspace.rules.join(folder, ROOT_MARKER)) !== void 0)
        return folder;
    }
    return workspace.path;
  }
  async #list(folders2, known) {
    const { files } = this.#workspace.world;
    const listed = folders2.map(async (path) => [
      path,
      known?.get(path) ?? await absentIfRefused(() => files.listDir({ path, realPath: path })) ?? []
    ]);
    return new Map(await Promise.all(listed));
  }
  #versionsOf(paths2) {
    return Promise.all(
      paths2.map(async (path) => [
        path,
        await this.#versionOf(path)
      ])
    );
  }
  #versionOf(path) {
    const { files } = this.#workspace.world;
    return absentIfRefused(async () => (await files.stat(await files.resolve(path)))?.version);
  }
};
async function absentIfRefused(look2) {
  try {
    return await look2();
  } catch (error) {
    if (error instanceof FileError) return void 0;
    throw error;
  }
}

// src/dsh/routers/skills.ts
function routeSkills(ctx, callers) {
  let invalidate;
  ctx.inject(["skills"], (scope) => {
    scope.skills.registerProvider((control) => {
      invalidate = control.invalidate;
      return { name: "farhand", list: async () => [], get: async () => void 0 };
    });
  });
  const projects = /* @__PURE__ */ new Map();
  const skillsOf = (workspace) => {
    const known = projects.get(workspace.anchor) ?? new ProjectSkills(workspace, () => invalidate?.());
    projects.set(workspace.anchor, known);
    return known;
  };
  async function lookUp({ cwd }, work) {
    const workspace = Workspace.at(callers.hub, cwd);
    if (!workspace) return callers.during({ skills: { cwd } }, work);
    const project = skillsOf(workspace);
    if (callers.hub.worlds.peek(workspace.machineId)?.link.state === "connected" || !callers.initiator()) {
      await project.refresh("riding").catch(() => void 0);
    }
    return callers.during({ skills: { cwd, listing: (folder) => project.listing(folder) } }, work);
  }
  wrap(ctx, "skills", (stock) => ({
    snapshot: (options = {}) => lookUp(options, () => stock.snapshot(options)),
    async get(name2, options = {}) {
      const skill = await lookUp(options, () => stock.get(name2, options));
      const workspace = Workspace.at(callers.hub, options.cwd);
      return skill && workspace ? withoutHubPaths(skill, workspace) : skill;
    }
  }));
  return skillsOf;
}
function withoutHubPaths(skill, workspace) {
  if (skill.resourceBase?.kind !== "directory") return skill;
  const path = workspace.mirrored(skill.resourceBase.path);
  if (path !== void 0) return { ...skill, resourceBase: { kind: "directory", path } };
  const description = `its files are on the user's computer. Read one with the read tool as ${LENT_SKILLS}/${skill.name}/{relative path}. Commands cannot see them: to run a script, first write a copy to a temporary folder.`;
  return { ...skill, resourceBase: { kind: "opaque", description } };
}

// src/dsh/session/tool-calls.ts
var FILE_TOOLS = /* @__PURE__ */ new Set(["read", "write", "edit"]);
function followToolCalls(ctx, callers) {
  ctx.on(
    "tools/execute",
    async (exec, next) => {
      const workspace = callers.workspaceOf(exec.agent);
      if (!workspace) return next();
      const { world } = workspace;
      world.beginStep();
      if (exec.name === "job_output") await world.processes.refreshOutput().catch(() => void 0);
      if (SEARCH_TOOLS.has(exec.name)) makeRelative(exec, "path", workspace);
      if (workspace.rules.sep === "\\") disguiseEditorPath(exec);
      const result = await callers.during({ tool: exec }, next);
      if (FILE_TOOLS.has(exec.name)) makeRelative(exec, "file_path", workspace);
      return result;
    },
    { prepend: true }
  );
}
function makeRelative(exec, key, workspace) {
  const { [key]: path, ...others } = Object(exec.arguments);
  if (typeof path !== "string" || !workspace.rules.isAbsolute(path)) return;
  const relative2 = workspace.inside(path)?.replaceAll(workspace.rules.sep, "/");
  if (relative2 === void 0) return;
  Reflect.set(exec, "arguments", Object.freeze(relative2 ? { ...others, [key]: relative2 } : others));
}

// src/dsh/dsh-version.ts
import { readFileSync as readFileSync3, realpathSync as realpathSync2 } from "node:fs";
import { findPackageJSON } from "node:module";
var UPDATE_ADVICE = "Update dsh-farhand, or use dsh 0.1.0-rc.8.";
function dshVersion() {
  const manifest = findPackageJSON(".", realpathSync2(process.argv[1] ?? "."));
  if (manifest === void 0) return "(unknown version)";
  return JSON.parse(readFileSync3(manifest, "utf8")).version;
}

// src/world/sandbox/note.ts
function sandboxNote({ writable, confinement }, { system }) {
  if (writable.includes("/")) {
    return "Under workspace-write you may write anywhere on this machine, so do not ask to escalate.";
  }
  const folders2 = writable.map((folder) => JSON.stringify(folder)).join(", ");
  const sentences = [
    writable.length > 0 ? `Under workspace-write you may also write in ${folders2}.` : "If work keeps needing a folder outside the workspace, such as a package cache, the user can add it to this machine's `writable` setting."
  ];
  if (system.name === "posix" && confinement !== "account") {
    sentences.push(
      "Sandboxed commands can use GPUs and commit to the workspace's git repository. Their tmux and screen sessions are apart from the user's, and they cannot use sudo or the account's service manager."
    );
  }
  return sentences.join(" ");
}

// src/dsh/windows/prompt.ts
var SHELL = "The pwsh tool runs PowerShell 7 if it is installed and otherwise Windows PowerShell 5.1, which has no && or ||. There is no bash and no terminal. Names of files ignore letter case. ";
var NO_SANDBOX = 'No sandbox runs here, so without full access every command is denied. Count that as a denial already seen: give each pwsh call sandbox_permissions "danger-full-access" and a justification, which asks the user. The file and search tools need no approval, so prefer them. ';
function windowsNote({ world }) {
  return world.machine.confinement === "account" ? SHELL : SHELL + NO_SANDBOX;
}

// src/dsh/session/prompt.ts
var SECTION_ORDER = 2e4;
var TOOL_NOTES = {
  busybox: "Its commands are BusyBox's, without GNU options, and bash may be a plain sh. ",
  bsd: "Its commands are BSD's, without GNU options. "
};
function addMachineSection(ctx, callers) {
  ctx.inject(["systemPrompt"], ({ systemPrompt }) => {
    systemPrompt.section({
      name: "farhand:machine",
      order: SECTION_ORDER,
      text: ({ agent }) => callers.workspaceOf(agent) ? "{{farhand_machine}}" : ""
    });
  });
}
function describeMachine(assembly, workspace, facts) {
  const farhand_machine = facts ? introduction(workspace, facts) : "";
  return { ...assembly, variables: { ...assembly.variables, farhand_machine } };
}
function introduction(workspace, facts) {
  return `Your workspace is ${workspace.path} on the remote machine ${word3(workspace.world.machine.name)} (${word3(facts.os)} ${word3(facts.arch)}, hostname ${word3(facts.hostname)}, user ${word3(facts.user)}). ` + (facts.system.name === "windows" ? windowsNote(workspace) : TOOL_NOTES[facts.system.tools] ?? "") + "Your file, search and shell tools already act there, for absolute paths too, so do not use ssh to reach it. The user sits at another computer, where this machine's paths and localhost ports do not exist. MCP servers and the JavaScript of run_code run on the user's computer, though the tools that run_code calls act here. " + sandboxNote(workspace.world.machine, facts);
}
function word3(text) {
  return text.replace(/[^\p{L}\p{N} ._@\\/-]/gu, "").slice(0, 64);
}

// src/dsh/session/refusal.ts
import * as llm from "@deepseek-ai/dsh-llm";
function refuseTurns(ctx, reasonOf2) {
  const check = (agent, next) => {
    const reason = agent && reasonOf2(agent);
    if (reason === void 0) return next();
    throw new llm.LlmError(reason, "REMOTE_WORKSPACE");
  };
  ctx.on(
    "llm/stream",
    // A request with a purpose, such as a title, calls no tool.
    ({ sessionId, purpose }, next) => sessionId && !purpose ? check(ctx.get("agents")?.get(sessionId), next) : next(),
    { prepend: true }
  );
  ctx.on("tools/execute", ({ agent }, next) => check(agent, next), { prepend: true });
}

// src/dsh/session/shell-tool.ts
var TIMEOUT_MS = 6e4;
var SETTLING = { tools: "resolve", systemPrompt: "assemble" };
function fitShellTools(ctx, callers) {
  const fitFirst = ([step], settle) => {
    const agent = step?.agent;
    const workspace = callers.workspaceOf(agent);
    return agent && workspace ? fitShellTool(agent, workspace).then(settle) : settle();
  };
  for (const [service, method] of Object.entries(SETTLING)) surround(ctx, service, fitFirst, method);
  ctx.on("agent/created", (created) => {
    if (ctx.get("tools")?.schemas === void 0) return fitFirst([created], () => void 0);
    return void 0;
  });
}
async function fitShellTool(agent, workspace) {
  const [tool, other] = isWindows(workspace) ? ["pwsh", "bash"] : ["bash", "pwsh"];
  const tools = agent.ctx.get("tools");
  if (!tools?.get(other, agent) || tools.get(tool, agent)) return;
  const [executor, toolPlugin] = await Promise.all([
    import(`@deepseek-ai/dsh-${tool}-sandbox`),
    import(`@deepseek-ai/dsh-tool-${tool}`)
  ]);
  const realm = agent.ctx.isolate("shell").isolate("settings");
  await realm.plugin(executor.default, { timeoutMs: TIMEOUT_MS });
  await realm.plugin(toolPlugin, {});
  tools.restrict({ deny: [other] });
  agent.ctx.get("systemPrompt")?.section({ name: `tool:${other}`, order: 0, text: "" });
}
function isWindows({ rules, machine }) {
  return rules.sep === "\\" || machine?.platform === "windows";
}

// src/dsh/session/turns.ts
var SELF_EDITING_TOOLS = ["cordis_define", "cordis_inspect_list"];
function followTurns(ctx, callers, skillsOf) {
  addMachineSection(ctx, callers);
  fitShellTools(ctx, callers);
  const arrivals = /* @__PURE__ */ new WeakMap();
  ctx.on("session/event", (session, event) => {
    if (event.type === "turn/start") arrivals.delete(session);
  });
  refuseTurns(ctx, (agent) => arrivals.get(agent.session)?.fault);
  async function attempt(agent, workspace, signal) {
    const askForNews = () => Promise.all(callers.hub.onArrival.map((ask2) => ask2(agent, workspace)));
    try {
      checkRouting(ctx, callers, agent);
      checkPreset(agent, workspace);
      return await arrive(workspace, skillsOf(workspace), askForNews, signal);
    } catch (error) {
      return { fault: error.message };
    }
  }
  ctx.on("system-prompt/assemble", async (_, { agent, signal }, next) => {
    const workspace = callers.workspaceOf(agent);
    if (!agent || !workspace) return next();
    const arrival = arrivals.get(agent.session) ?? await attempt(agent, workspace, signal);
    arrivals.set(agent.session, arrival);
    return describeMachine(hideHub(await next(), agent), workspace, arrival.facts);
  });
  ctx.on(
    "agent/pre-step",
    async ({ agent, messages }, next) => {
      const arrival = arrivals.get(agent.session);
      const workspace = callers.workspaceOf(agent);
      if (!arrival || !workspace) return next();
      if (!arrival.facts) return next().catch(() => ({ kind: "enter", messages }));
      const step = await next();
      const world = callers.hub.worlds.peek(workspace.machineId);
      if (world?.link.state === "connected") world.foresee(workspace.path);
      if (step.kind !== "enter" || step.messages.length === 0) return step;
      const news = arrival.notices.splice(0).map((notice2) => noticeMessage(agent, notice2));
      return { ...step, messages: [...step.messages, ...news] };
    },
    { prepend: true }
  );
}
async function arrive(workspace, skills, askForNews, signal) {
  const { world, rules, path } = workspace;
  const facts = await world.connect(signal);
  const names2 = [ROOT_MARKER, ...INSTRUCTION_FILES, ...SKILL_FOLDERS];
  world.files.watchNames([...names2, SKILL_FILE], INSTRUCTION_FILES);
  const probed = workspace.ancestors().flatMap((folder) => names2.map((name2) => rules.join(folder, name2)));
  const [, listings, news] = await Promise.all([
    world.files.prefetch([path, ...probed, ...skills.files()]),
    skills.listAhead(),
    askForNews()
  ]);
  const info = await world.files.stat(await world.files.resolve(path), signal);
  if (info?.type !== "directory") {
    throw new Error(
      `${path} is no longer a directory on ${world.machine.name}; restore it, or open another workspace.`
    );
  }
  await skills.refresh("all", listings);
  return { facts, notices: news.filter((notice2) => notice2 !== void 0) };
}
function checkRouting(ctx, callers, agent) {
  const unrouted = ["fs", "subprocess", "sandbox"].find((name2) => {
    const service = ctx.get(name2);
    return service !== void 0 && !isRouted(service);
  });
  const lack = callers.initiator() === agent ? unrouted && `ctx.${unrouted}` : "the calling session";
  if (lack === void 0) return;
  throw new Error(
    `dsh-farhand cannot follow ${lack} in dsh ${dshVersion()}, so remote workspaces are off. ` + UPDATE_ADVICE
  );
}
function checkPreset(agent, workspace) {
  if (!SELF_EDITING_TOOLS.some((name2) => agent.ctx.get("tools")?.get(name2, agent))) return;
  throw new Error(
    `This preset changes dsh itself, which does not run on ${workspace.world.machine.name}. Use it in a local workspace, or start a session here with another preset.`
  );
}

// src/jobs/job.ts
function stateOf({ state, exitCode }) {
  if (state === "unreadable") return "unreadable record";
  return state === "exited" ? `exit ${exitCode}` : state;
}
function durationOf({ state, startedAt, endedAt }) {
  const end = state === "running" ? Date.now() : endedAt;
  return end === void 0 ? void 0 : roughly(end - startedAt);
}
function roughly(ms) {
  const seconds = Math.max(0, Math.round(ms / 1e3));
  if (seconds < 120) return `${seconds} s`;
  if (seconds < 7200) return `${Math.round(seconds / 60)} min`;
  return seconds < 172800 ? `${Math.round(seconds / 3600)} h` : `${Math.round(seconds / 86400)} days`;
}
function collapseRedraws(text) {
  return text.split("\n").map((line) => line.split("\r").findLast(Boolean) ?? "").join("\n");
}
function shortCommand({ command }) {
  const line = command.trim().replaceAll(/\s+/g, " ");
  return line.length > 80 ? `${line.slice(0, 79).toWellFormed()}…` : line;
}
function progressOf(job) {
  const duration = durationOf(job);
  if (duration === void 0) return stateOf(job);
  return `${stateOf(job)} ${job.state === "running" ? "for" : "after"} ${duration}`;
}
function describeJob(machine, job) {
  return `${machine}:${job.name} (${progressOf(job)}): ${shortCommand(job)}`;
}
function identityOf({ name: name2, origin, startedAt }) {
  return origin === "kept" ? `${name2} ${startedAt}` : name2;
}

// src/jobs/strays.ts
var PREFIX2 = "stray-";
var isStrayName = (name2) => /^stray-\w+-\d+$/.test(name2);
var strayIdOf = (name2) => name2.slice(PREFIX2.length);
function strayAsJob({ id, kind, command, cwd, startedAt, logFiles }) {
  return { name: PREFIX2 + id, origin: kind, command, cwd, state: "running", startedAt, logFiles };
}
function leftRunning(machine, job) {
  return `left running, see \`farhand jobs\`: ${describeJob(machine, job)}`;
}
function farewellLines(farewells) {
  return farewells.flatMap(({ machine: { name: name2 }, left, unreached }) => {
    const lines = left.map((stray) => leftRunning(name2, strayAsJob(stray)));
    if (unreached === 0) return lines;
    const commands = unreached === 1 ? "a command" : `${unreached} commands`;
    return [
      ...lines,
      `${name2} could not be reached to end ${commands}; see \`farhand jobs ${name2}\`.`
    ];
  });
}

// src/dsh/jobs/farewell.ts
async function sayWhatStays(hub, news) {
  const kept = news.ownRunning.map(({ world, job }) => leftRunning(world.machine.name, job));
  for (const line of [...kept, ...farewellLines(await hub.worlds.farewells())])
    printLine(printable(line));
}

// src/dsh/jobs/news.ts
import { posix as posix10 } from "node:path";

// src/jobs/jobs.ts
import { randomBytes as randomBytes10 } from "node:crypto";

// src/exec/exec.ts
import { setMaxListeners } from "node:events";

// src/map-limited.ts
async function mapLimited(items, limit, work) {
  const results = [];
  const waiting2 = items.entries();
  const takeTurns = async () => {
    for (const [index, item] of waiting2) results[index] = await work(item);
  };
  await Promise.all(items.slice(0, limit).map(takeTurns));
  return results;
}

// src/exec/results.ts
function succeeded({ exitCode, timedOut, interrupted }) {
  return exitCode === 0 && !timedOut && !interrupted;
}
function statusOf(result) {
  const { exitCode, signal, timedOut, interrupted, skipped, fault } = result;
  if (skipped) return "not started";
  if (fault) return `${interrupted ? "interrupted" : "failed"}: ${fault.message}`;
  if (interrupted) return "interrupted";
  if (timedOut) return "timed out";
  return signal ? `killed by ${signal}` : `exit ${exitCode}`;
}
function groupResults(results) {
  const groups = Map.groupBy(
    results,
    (result) => JSON.stringify([statusOf(result), result.stdout, result.stderr, result.truncated])
  );
  return [...groups.values()].sort((a, b) => b.length - a.length).map((group) => ({ machines: group.map(({ machine }) => machine), result: group[0] }));
}

// src/exec/exec.ts
var GRACE_MS = 1e3;
var GIVE_UP_MS = GRACE_MS + 2e3;
var NO_RESULT = {
  exitCode: null,
  timedOut: false,
  interrupted: false,
  skipped: false,
  stdout: "",
  stderr: "",
  truncated: false
};
async function execOnAll(targets, command, options) {
  checkCommandLine(command);
  const { parallel = targets.length, failFast, signal, onResult } = options;
  if (signal) setMaxListeners(0, signal);
  let halted = false;
  return mapLimited(targets, parallel, async (target) => {
    const result = halted || signal?.aborted ? { machine: target.name, ...NO_RESULT, skipped: true } : await execOn(target, command, options);
    if (failFast && !succeeded(result)) halted = true;
    onResult?.(result);
    return result;
  });
}
function checkCommandLine(command) {
  if (command.trim() === "") throw new CodedError("exec-empty", "The command is empty.");
  if (command.includes("\0"))
    throw new CodedError("exec-nul", "A command cannot hold a NUL character.");
}
async function execOn(target, command, { timeoutMs, maxBytes, input, signal }) {
  const machine = target.name;
  const limit = new Limit(timeoutMs, signal);
  const stdin = input?.length ? { data: input } : "ignore";
  const spec = {
    stdio: { stdin, stdout: { maxBytes }, stderr: { maxBytes } },
    graceMs: GRACE_MS,
    signal: limit.reached
  };
  let running2;
  let ending;
  try {
    running2 = await unlessAborted(target.start(command, spec), limit.givenUp);
    const outcome = await unlessAborted(running2.done, limit.givenUp);
    ending = { exitCode: outcome.exitCode, ...outcome.signal && { signal: outcome.signal } };
  } catch (error) {
    const silent = running2 ? limit.givenUp.aborted : limit.reached.aborted;
    ending = { exitCode: null, fault: faultOf(silent ? silence(machine, running2) : error) };
  }
  limit.release();
  const hadFinished = !ending.fault && running2?.stopped === false;
  const cutShortBy = hadFinished ? void 0 : limit.reached.reason;
  const stdout = running2?.collected.stdout?.readFrom(0);
  const stderr = running2?.collected.stderr?.readFrom(0);
  return {
    machine,
    ...NO_RESULT,
    ...ending,
    timedOut: cutShortBy === "timed-out",
    interrupted: cutShortBy === "interrupted",
    stdout: stdout?.text ?? "",
    stderr: stderr?.text ?? "",
    truncated: Boolean(stdout?.lossy || stderr?.lossy)
  };
}
function silence(machine, running2) {
  const values = { machine };
  return running2 ? new CodedError(
    "exec-unconfirmed",
    "It stopped answering, so the command may still be running.",
    { values }
  ) : new CodedError("exec-not-reached", "It had not answered yet, so nothing ran.", { values });
}
var Limit = class {
  #reached = new AbortController();
  #givenUp = new AbortController();
  #released = new AbortController();
  reached = this.#reached.signal;
  givenUp = this.#givenUp.signal;
  #timer;
  constructor(timeoutMs, stop) {
    if (timeoutMs !== void 0) this.#timer = setTimeout(() => this.#reach("timed-out"), timeoutMs);
    const { signal } = this.#released;
    stop?.addEventListener("abort", () => this.#reach("interrupted"), { signal });
  }
  release() {
    clearTimeout(this.#timer);
    this.#released.abort();
  }
  #reach(reason) {
    this.release();
    this.#reached.abort(reason);
    this.#timer = setTimeout(() => this.#givenUp.abort(), GIVE_UP_MS);
  }
};

// src/jobs/posix/call.ts
import { posix as posix9 } from "node:path";
var OWN_FILES = {
  start: ["start"],
  log: ["log"],
  file: ["log"],
  stop: ["stop"],
  list: [],
  remove: []
};
function callOf(facts, operation, args) {
  const files = [...OWN_FILES[operation], "records"].map(
    (name2) => packagedScript(`src/jobs/posix/${name2}.sh`)
  );
  const script5 = [processTreeScript(), ...files].join("\n");
  const entry = ["/bin/sh", "-c", 'eval "$FARHAND_JOBS_SCRIPT"', "farhand-job"];
  return {
    argv: [...entry, jobsFolder(facts), operation, ...args],
    env: { FARHAND_JOBS_SCRIPT: script5 }
  };
}
function jobsFolder(facts) {
  const host = facts.os === "Darwin" ? "mac" : hostFileName(facts);
  return posix9.join(facts.home, ".local/state/farhand/jobs", host);
}

// src/jobs/records.ts
var RECORD_VERSION = 1;
function describe2(description) {
  return JSON.stringify({ version: RECORD_VERSION, ...description });
}
function readJobs(output2) {
  return output2.toString().split("\n").filter(Boolean).map(readJob);
}
function readJob(line) {
  const [name2 = "", running2, marks = "", json = ""] = line.split("	");
  const [, startedAt = 0] = / started\.(\d{1,12})/.exec(marks) ?? [];
  const [, stoppedAt] = / stopped\.(\d{1,12})/.exec(marks) ?? [];
  const [, exitCode, exitedAt] = / exit\.(\d{0,3})\.(\d{1,12})/.exec(marks) ?? [];
  const endedAt = running2 === "yes" ? void 0 : exitedAt ?? stoppedAt;
  const description = readDescription(json);
  const ending = stoppedAt ? "stopped" : exitCode ? "exited" : "interrupted";
  return {
    name: name2,
    origin: "kept",
    ...description ?? { command: "", cwd: "" },
    state: !description ? "unreadable" : running2 === "yes" ? "running" : ending,
    startedAt: Number(startedAt) * 1e3,
    ...endedAt && { endedAt: Number(endedAt) * 1e3 },
    ...exitCode && { exitCode: Number(exitCode) },
    ...marks.includes(" lost") && { lostOutput: true }
  };
}
function readDescription(json) {
  let fields;
  try {
    fields = JSON.parse(json);
  } catch {
    return void 0;
  }
  if (!isRecord(fields) || fields["version"] !== RECORD_VERSION) return void 0;
  const { command, cwd, mode } = fields;
  if (typeof command !== "string" || typeof cwd !== "string") return void 0;
  return { command, cwd, ...typeof mode === "string" && { mode } };
}
function readLog(output2, from) {
  const segments = [...segmentsOf(output2)].sort((a, b) => a.offset - b.offset);
  const total = Math.max(0, ...segments.map(({ offset, size }) => offset + size));
  const runs = [];
  for (const { offset, skipped, bytes: bytes2 } of segments.filter(({ bytes: bytes3 }) => bytes3.length > 0)) {
    const last = runs.at(-1);
    const follows = last && last.start + last.bytes.length === offset + skipped;
    if (follows) last.bytes = Buffer.concat([last.bytes, bytes2]);
    else runs.push({ start: offset + skipped, bytes: bytes2 });
  }
  const next = from < 0 ? total : segments.find(({ offset }) => offset > from)?.offset ?? from;
  return { ...runs.at(from < 0 ? -1 : 0) ?? { start: next, bytes: Buffer.alloc(0) }, total };
}
var MAX_SEGMENTS = 16;
function* segmentsOf(output2) {
  for (let at2 = 0, seen = 0; at2 < output2.length; seen++) {
    const header = /^(\d{1,15}) (\d{1,15}) (\d{1,15}) (\d{1,15})\n/.exec(
      output2.toString("latin1", at2, at2 + 64)
    );
    if (!header || seen === MAX_SEGMENTS) throw new Error("The job's log came back garbled.");
    const [offset = 0, size = 0, skipped = 0, count = 0] = header.slice(1).map(Number);
    at2 += header[0].length + count;
    yield { offset, size, skipped, bytes: output2.subarray(at2 - count, at2) };
  }
}

// src/jobs/jobs.ts
var STOP_GRACE_SECONDS = 30;
var MAX_LOG_PIECE_BYTES = 1 << 20;
var MAX_COMMAND_BYTES = 64 * 1024;
var [TAKEN, MISSING] = [3, 4];
var KeptJobs = class _KeptJobs {
  #world;
  #signal;
  #inBackground = false;
  #lastStray;
  /** The signal ends the asking, and never a job. */
  constructor(world, signal) {
    this.#world = world;
    this.#signal = signal;
  }
  /** For polls, which must not undo a person's Disconnect. */
  static inBackground(world) {
    const jobs = new _KeptJobs(world);
    jobs.#inBackground = true;
    return jobs;
  }
  async start({ name: typed, command, ...setting }) {
    checkCommandLine(command);
    const name2 = parseJobName(typed);
    if (isStrayName(name2))
      throw jobError("job-bad-name", `${name2} is a name for what a command leaves running.`, {
        name: name2
      });
    const { cwd, policy } = setting;
    const description = describe2({ command, cwd, ...policy && { mode: policy.mode } });
    if (Buffer.byteLength(description) > MAX_COMMAND_BYTES) {
      throw jobError("job-command-too-long", "The command is over 64 KiB: put it in a script.", {});
    }
    const { argv, env } = callOf(await this.#facts(), "start", [name2, description]);
    const result = await this.#world.processes.run(["bash", "-c", command], {
      outside: argv,
      // Python would otherwise hold its output back, since the log is no terminal.
      env: { ...env, PYTHONUNBUFFERED: "1" },
      ...setting,
      signal: this.#signal
    });
    if (result.exitCode !== 0) this.#signal?.throwIfAborted();
    return readJobs(this.#outputOf(result, name2))[0];
  }
  /** The newest first, with what ordinary commands have left running. */
  async list() {
    if (!canKeepJobs(await this.#world.connect(this.#signal))) return [];
    const [records2, strays2] = await Promise.all([this.#call("list"), this.#strays()]);
    return [...readJobs(records2), ...strays2].sort((a, b) => b.startedAt - a.startedAt);
  }
  /** Up to `length` bytes from an offset. A negative offset counts from the end. */
  async log(typed, from, length = MAX_LOG_PIECE_BYTES) {
    const name2 = parseJobName(typed);
    if (isStrayName(name2)) {
      const job2 = await this.#stray(name2);
      const files = length === 0 ? [] : job2.logFiles ?? [];
      return { job: job2, ...readLog(await this.#call("file", from, length, ...files), from) };
    }
    const output2 = await this.#call("log", name2, from, length);
    const lineEnd = output2.indexOf("\n");
    const job = readJob(output2.toString("utf8", 0, lineEnd));
    return { job, ...readLog(output2.subarray(lineEnd + 1), from) };
  }
  /** Sends TERM to all its processes, and KILL to those that outlast the grace. */
  async stop(typed, graceSeconds = STOP_GRACE_SECONDS) {
    const name2 = parseJobName(typed);
    if (!isStrayName(name2))
      return readJobs(await this.#call("stop", name2, Math.ceil(graceSeconds)))[0];
    await this.#stray(name2);
    await unlessAborted(this.#world.strays.stop(strayIdOf(name2), graceSeconds * 1e3), this.#signal);
    const job = await this.#stray(name2);
    return job.state === "ended" ? { ...job, state: "stopped" } : job;
  }
  /** Deletes the record and the log of a job that has ended. */
  async remove(typed) {
    const name2 = parseJobName(typed);
    if (isStrayName(name2) && await this.#stray(name2)) throw this.#stillRunning(name2);
    await this.#call("remove", name2);
  }
  async #strays() {
    return (await this.#world.strays.list(this.#signal)).map(strayAsJob);
  }
  /** A stray has no record, so once it has gone, all that is known is how it was last seen. */
  async #stray(name2) {
    const running2 = (await this.#strays()).find((job) => job.name === name2);
    if (running2) this.#lastStray = running2;
    if (this.#lastStray?.name !== name2) throw this.#missing(name2);
    return running2 ?? { ...this.#lastStray, state: "ended" };
  }
  async #call(operation, ...args) {
    const { argv, env } = callOf(await this.#facts(), operation, args.map(String));
    const options = { env, signal: this.#signal, inBackground: this.#inBackground };
    const result = await this.#world.bare.run(argv, options);
    this.#signal?.throwIfAborted();
    return this.#outputOf(result, String(args[0]));
  }
  async #facts() {
    const facts = await this.#world.connect(this.#signal);
    if (canKeepJobs(facts)) return facts;
    const machine = this.#world.machine.name;
    const message = `${machine} runs Windows, where jobs cannot be kept: use a scheduled task there.`;
    throw jobError("job-unsupported", message, { machine });
  }
  #outputOf({ exitCode, stdout, stderr, truncated }, name2) {
    if (exitCode === 0 && !truncated) return stdout;
    if (exitCode === TAKEN) throw this.#stillRunning(name2);
    if (exitCode === MISSING) throw this.#missing(name2);
    const machine = this.#world.machine.name;
    const detail = lastLine(`${stdout.subarray(-1e3).toString()}${stderr.toString()}`) || `exit ${exitCode}`;
    const message = `The records of jobs on ${machine} cannot be used: ${detail}.`;
    throw jobError("job-failed", message, { machine, detail });
  }
  #stillRunning(name2) {
    const machine = this.#world.machine.name;
    return jobError("job-running", `${machine}:${name2} is still running. Stop it first.`, {
      machine,
      name: name2
    });
  }
  #missing(name2) {
    const machine = this.#world.machine.name;
    return jobError("job-missing", `${machine} has no job named ${name2}.`, { machine, name: name2 });
  }
};
var canKeepJobs = (facts) => facts.system.name !== "windows";
var newJobName = () => `job-${randomBytes10(2).toString("hex")}`;
function parseJobName(typed) {
  const name2 = typed.trim().normalize().toLowerCase();
  if (PLAIN_NAME.test(name2)) return name2;
  throw jobError(
    "job-bad-name",
    `${JSON.stringify(typed)} cannot name a job: ${PLAIN_NAME_RULE}.`,
    { name: typed }
  );
}
function jobError(code, message, values) {
  return new CodedError(code, message, { values });
}

// src/dsh/jobs/news.ts
var POLL_MS2 = 5e3;
var PATIENCE_MS4 = 2e3;
var RECENT_MS = 7 * 864e5;
var MAX_JOBS_TOLD = 10;
var JobNews = class {
  #ctx;
  #told = /* @__PURE__ */ new WeakMap();
  /** Apart from the sessions, which have gone by the time that dsh closes. */
  #ownRunning = /* @__PURE__ */ new Map();
  /** These still owe an answer, and are not asked again until they have given it. */
  #overdue = /* @__PURE__ */ new WeakSet();
  #timer;
  constructor(ctx) {
    this.#ctx = ctx;
    ctx.effect(() => () => clearTimeout(this.#timer));
  }
  /** The session now knows this much of a job. */
  remember(agent, world, job, isOwn = false) {
    const told = this.#told.get(agent) ?? /* @__PURE__ */ new Map();
    const key = keyOf(world, job);
    told.set(key, { agent, world, job, isOwn: isOwn || Boolean(told.get(key)?.isOwn) });
    this.#told.set(agent, told);
    if (isOwn) this.#ownRunning.set(key, { world, job });
    if (job.state === "running") this.#pollLater();
    else this.#ownRunning.delete(key);
  }
  /** What is new among the workspace's jobs. It is asked along with the turn's first look. */
  async onArrival(agent, world, path) {
    if (agent.session.header.origin === "subagent" || this.#overdue.has(world)) return void 0;
    const matters = (job) => job.state !== "unreadable" && isWithin(posix10, path, job.cwd) && (job.endedAt === void 0 || job.endedAt > Date.now() - RECENT_MS);
    const news = this.#list(world).then(
      (jobs = []) => this.#noticeOf(agent, world, jobs.filter(matters))
    );
    if (await settlesWithin(news, PATIENCE_MS4)) return news;
    void news.then((notice2) => notice2 && notify(agent, notice2));
    return void 0;
  }
  /** The jobs that sessions of this dsh started, and last knew to be running. */
  get ownRunning() {
    return [...this.#ownRunning.values()];
  }
  #noticeOf(agent, world, jobs) {
    const told = this.#told.get(agent);
    const news = jobs.filter((job) => told?.get(keyOf(world, job))?.job.state !== job.state);
    if (news.length === 0) return void 0;
    for (const job of news) this.remember(agent, world, job);
    const runningFirst = news.toSorted(
      (a, b) => Number(b.state === "running") - Number(a.state === "running")
    );
    const lines = runningFirst.slice(0, MAX_JOBS_TOLD).map((job) => printable(describeJob(world.machine.name, job)));
    if (news.length > lines.length) lines.push(`and ${news.length - lines.length} more`);
    return {
      text: `Kept jobs (machine_job reads their logs):
${lines.join("\n")}`,
      summary: lines.join("; ")
    };
  }
  #pollLater() {
    this.#timer ??= setTimeout(() => void this.#poll(), POLL_MS2).unref();
  }
  async #poll() {
    const watched = (this.#ctx.get("agents")?.list() ?? []).flatMap(
      (agent) => [...this.#told.get(agent)?.values() ?? []].filter(({ job }) => job.state === "running")
    );
    this.#timer = void 0;
    if (watched.length > 0) this.#pollLater();
    const byWorld = Map.groupBy(watched, ({ world }) => world);
    await Promise.all(Array.from(byWorld, ([world, told]) => this.#tellOfEnds(world, told)));
  }
  async #tellOfEnds(world, watched) {
    if (world.link.state !== "connected" || this.#overdue.has(world)) return;
    const jobs = await this.#list(world);
    if (!jobs) return;
    for (const told of watched) {
      const { agent, isOwn } = told;
      const key = keyOf(world, told.job);
      if (this.#told.get(agent)?.get(key) !== told) continue;
      const now = jobs.find((job) => keyOf(world, job) === key) ?? { ...told.job, state: "ended" };
      const notice2 = this.#noticeOf(agent, world, [now]);
      if (notice2) notify(agent, notice2, { wake: isOwn });
    }
  }
  /** Nothing if the machine cannot say. */
  async #list(world) {
    const listing = KeptJobs.inBackground(world).list().catch(() => void 0);
    if (await settlesWithin(listing, PATIENCE_MS4)) return listing;
    this.#overdue.add(world);
    return listing.finally(() => this.#overdue.delete(world));
  }
};
var keyOf = (world, job) => `${world.machine.id} ${identityOf(job)}`;

// src/transfer/copy.ts
import { posix as posix18 } from "node:path";

// src/transfer/drops.ts
import { setTimeout as sleep3 } from "node:timers/promises";
var MAX_OUTAGE_MS = 10 * 6e4;
var REDIAL_MS = 1e3;
var LONGEST_DIAL_MS = 3e4;
var MAX_FRUITLESS_DROPS = 5;
var MAX_TIDYING_MS = 15e3;
var CopyCut = class extends LinkError {
  /** Settles once that program has ended, and so has put aside what it had received. */
  tidied;
  constructor(machine, tidied) {
    const detail = "the copy was cut short, but no file is half written. Run it again for the rest";
    const { message, code, values } = LinkError.dropped(machine, detail, true);
    super(message, { code, values, sent: true });
    this.tidied = tidied;
  }
};
async function acrossDrops({ onProgress, onOutage, signal }, connect6, work) {
  let sites = await connect6();
  let left = 0;
  const noteProgress = (progress) => {
    left = progress.totalBytes + progress.totalFiles;
    onProgress?.(progress);
  };
  for (let fruitless = 0, followsDrop = false; ; followsDrop = true) {
    const leftBefore = left;
    try {
      return await work(sites, { onProgress: noteProgress, followsDrop });
    } catch (error) {
      signal?.throwIfAborted();
      if (!isDrop(error)) throw error;
      const machine = String(error.values.machine);
      const cut = error instanceof CopyCut ? error : new CopyCut(machine);
      fruitless = left === leftBefore ? fruitless + 1 : 1;
      if (fruitless === MAX_FRUITLESS_DROPS) throw cut;
      onOutage?.(machine);
      sites = await onceBack(connect6, cut, signal);
    }
  }
}
async function onceBack(connect6, cut, signal) {
  for (let waitedMs = 0; waitedMs < MAX_OUTAGE_MS; ) {
    const askedAt = performance.now();
    const sites = await connect6().catch((error) => {
      if (!isDrop(error)) throw error;
    });
    if (sites !== void 0) {
      if (cut.tidied) await settlesWithin(cut.tidied, MAX_TIDYING_MS);
      return sites;
    }
    await sleep3(REDIAL_MS, void 0, { signal });
    waitedMs += Math.min(performance.now() - askedAt, LONGEST_DIAL_MS);
  }
  throw cut;
}
function isDrop(error) {
  if (error instanceof SshError) return error.retryable;
  const codes = ["link-dropped", "link-disconnected", "command-not-sent"];
  return error instanceof LinkError && codes.includes(error.code);
}
function orElse(fallback, signal) {
  return (error) => {
    if (isDrop(error) || signal?.aborted) throw error;
    return fallback;
  };
}

// src/transfer/endpoint.ts
import { homedir as homedir4 } from "node:os";
import { resolve as resolve2 } from "node:path";

// src/transfer/hub/site.ts
import { createHash as createHash4 } from "node:crypto";
import * as fs4 from "node:fs";
import { homedir as homedir3 } from "node:os";
import { promisify as promisify4 } from "node:util";

// src/transfer/site.ts
import { posix as posix11 } from "node:path";
var shownRoot = ({ site, root }) => `${site.name}:${root}`;
function onDisk({ loneName }, item) {
  return loneName === void 0 ? item : { ...item, name: loneName };
}
function problemAt(tree, name2, reason) {
  return { path: posix11.join(tree.root, toText(onDisk(tree, { name: name2 }).name)), reason };
}
function takeStep(site, root, step) {
  return site.write({ root, open: [step], staged: [], bytes: 0, members: 0 }, []);
}
var UnreadableFiles = class extends Error {
  /** Why, by entry name. */
  reasons;
  constructor(reasons) {
    const [name2 = "", reason] = [...reasons][0] ?? [];
    super(`Cannot read ${toText(name2)}: ${reason}.`);
    this.reasons = reasons;
  }
};

// src/transfer/hub/list.ts
import * as fs from "node:fs";
import { dirname as dirname3 } from "node:path";

// src/transfer/entries.ts
var MAX_ENTRIES = 1e6;
var STAGE_PREFIX = ".farhand-stage-";
var parentOf = (name2) => name2.slice(0, Math.max(name2.lastIndexOf("/"), 0));
var leafOf = (name2) => name2.slice(name2.lastIndexOf("/") + 1);
var childOf = (folder, leaf) => folder === "" ? leaf : `${folder}/${leaf}`;
var byName2 = (a, b) => a.name < b.name ? -1 : 1;
var isFile2 = ({ type }) => type === "file";
var isFolder = ({ type }) => type === "folder";
function foldersAbove(name2) {
  const folders2 = [];
  while (name2 !== "") folders2.push(name2 = parentOf(name2));
  return folders2;
}
function sameContent2(a, b) {
  if (a.type !== b.type) return false;
  if (a.type !== "file") return a.target === b.target;
  return a.size === b.size && sameTime(a.mtimeMs, b.mtimeMs);
}
function sameTime(a, b) {
  if (Math.abs(a - b) < 0.01) return true;
  return (a % 1e3 === 0 || b % 1e3 === 0) && Math.floor(a / 1e3) === Math.floor(b / 1e3);
}
function tooManyEntries(where) {
  const limit = MAX_ENTRIES.toLocaleString("en");
  return new Error(`${where} holds more than ${limit} entries. Copy it in parts, or exclude some.`);
}
function totalSize(entries) {
  return entries.reduce((sum, { size }) => sum + size, 0);
}

// src/transfer/hub/paths.ts
import { lstatSync, readlinkSync, realpathSync as realpathSync3 } from "node:fs";
import { homedir as homedir2, tmpdir as tmpdir2 } from "node:os";
import paths, { basename as basename4, dirname as dirname2, join as join10, normalize, resolve, sep } from "node:path";
var MAX_LINK_HOPS = 40;
function realHubPath(path, hops = 0) {
  try {
    return realpathSync3.native(path).replaceAll(sep, "/");
  } catch (error) {
    if (error.code !== "ENOENT" || hops > MAX_LINK_HOPS) throw error;
    if (dirname2(path) === path) throw error;
  }
  const parent = realHubPath(dirname2(path), hops);
  const real = join10(parent, basename4(path));
  if (!lstatSync(real, { throwIfNoEntry: false })?.isSymbolicLink())
    return real.replaceAll(sep, "/");
  return realHubPath(resolve(parent, readlinkSync(real)), hops + 1);
}
function hubGround() {
  return {
    system: { paths },
    home: homedir2(),
    tempDirs: ["/tmp", tmpdir2()].map((path) => normalize(realHubPath(path))),
    stateDir: normalize(hubStateDir())
  };
}
var hubStateDir = () => realHubPath(farhandHome());
function pathOf(root, name2) {
  if (name2 === "") return root;
  if (process.platform === "win32" && /[\\:]|[. ](\/|$)/.test(name2)) {
    throw new Error(`Windows cannot hold a file named ${JSON.stringify(toText(name2))}.`);
  }
  const folder = root.endsWith("/") ? root : `${root}/`;
  if (!/[\x80-\xff]/.test(name2)) return folder + name2;
  return Buffer.concat([Buffer.from(folder), Buffer.from(name2, "latin1")]);
}
function reasonOf(error) {
  const { message } = error;
  return /^E\w+: ([^,]+)/.exec(message)?.[1] ?? message;
}

// src/transfer/hub/list.ts
var KEEPS_MODES = process.platform !== "win32";
function listHub(root, skip, signal = new AbortController().signal) {
  return paced(walk(root, skip), signal);
}
function* walk(root, skip) {
  const skipped = yield* parseIgnoreFile(toBytes(skip.join("\n")));
  const base = nearestFolder(root);
  const tree = {
    root,
    base,
    entries: /* @__PURE__ */ new Map(),
    leftOut: [],
    problems: [],
    stateDir: hubStateDir(),
    user: hubUser(),
    clockAheadMs: { least: 0, most: 0 },
    wholeSeconds: base.entry.ctimeMs % 1e3 === 0
  };
  const pending = [""];
  for (let name2 = pending.pop(); name2 !== void 0; name2 = pending.pop()) {
    yield;
    try {
      const entry = entryAt(root, name2);
      if (entry === void 0) continue;
      if (isFolder(entry) && name2 && skipped.admits({ path: name2, isFolder: true }) === false) {
        tree.leftOut.push(entry);
        continue;
      }
      tree.entries.set(name2, entry);
      if (!isFolder(entry)) continue;
      const leaves = fs.readdirSync(pathOf(root, name2), "latin1").sort().reverse();
      for (const leaf of leaves) pending.push(childOf(name2, leaf));
    } catch (error) {
      if (name2 === "") throw error;
      tree.problems.push({ path: `${root}/${toText(name2)}`, reason: reasonOf(error) });
    }
    if (tree.entries.size + pending.length > MAX_ENTRIES) throw tooManyEntries(root);
  }
  return tree;
}
function nearestFolder(path) {
  const entry = entryAt(path, "");
  return entry && isFolder(entry) ? { path, entry } : nearestFolder(dirname3(path));
}
function hubUser() {
  if (!KEEPS_MODES) return void 0;
  return { uid: process.geteuid(), gid: process.getegid(), groups: process.getgroups() };
}
function entryAt(root, name2) {
  const path = pathOf(root, name2);
  const stats = fs.lstatSync(path, { throwIfNoEntry: false });
  if (stats === void 0) return void 0;
  const { mtimeMs, ctimeMs, uid, gid } = stats;
  const mode = KEEPS_MODES ? stats.mode & 511 : stats.isFile() ? 420 : 493;
  const entry = { name: name2, type: "special", mode, size: 0, mtimeMs, ctimeMs, uid, gid };
  if (stats.isFile()) {
    entry.type = "file";
    entry.size = stats.size;
  } else if (stats.isDirectory()) {
    entry.type = "folder";
    entry.inode = stats.ino;
  } else if (stats.isSymbolicLink()) {
    entry.type = "link";
    entry.target = fs.readlinkSync(path, "latin1");
  }
  return entry;
}

// src/transfer/hub/write.ts
import * as fs3 from "node:fs";
import { appendFile, copyFile as copyFile2, rm as rm3, writeFile as writeFile2 } from "node:fs/promises";
import { dirname as dirname4, sep as sep2 } from "node:path";

// src/transfer/commit/batch.ts
import { randomBytes as randomBytes11 } from "node:crypto";
var UNEXPECTED = "appeared or changed there during the copy, and was kept";
var newStageName = () => STAGE_PREFIX + randomBytes11(6).toString("hex");

// src/transfer/hub/stage.ts
import * as fs2 from "node:fs";
import { copyFile, writeFile } from "node:fs/promises";
import { promisify as promisify3 } from "node:util";
var MAX_FILES_IN_FLIGHT = 128;
var APPEND = fs2.constants.O_WRONLY | fs2.constants.O_APPEND | fs2.constants.O_NOFOLLOW;
var open2 = promisify3(fs2.open);
var Stage = class {
  #root;
  #resumed;
  #pace;
  /** The new folders that have yet to be made. */
  #folders = /* @__PURE__ */ new Set();
  /** Whether a new file gets each mode as asked, which the umask or a default ACL may prevent. */
  #isExact = /* @__PURE__ */ new Map();
  #writes = [];
  #failure;
  constructor({ root, resumed }, pace) {
    this.#root = root;
    this.#resumed = resumed;
    this.#pace = pace;
  }
  /** Settles only when nothing is being written any more. */
  async fill(staged, parcels) {
    const folders2 = staged.filter(isFolder);
    this.#folders = new Set(folders2.map(({ name: name2 }) => name2));
    const makingFolders = this.#noteFailure(this.#makeFolders(folders2));
    try {
      for await (const parcel of parcels) {
        if (this.#pace.due) await this.#pace.pause();
        if ("content" in parcel && Buffer.isBuffer(parcel.content)) {
          this.#writes.push(this.#noteFailure(this.#writeSmall(parcel.entry, parcel.content)));
          if (this.#writes.length === MAX_FILES_IN_FLIGHT)
            await this.#finish(MAX_FILES_IN_FLIGHT / 2);
        } else await this.#writeLarge(parcel);
      }
    } finally {
      await Promise.all([makingFolders, ...this.#writes]);
    }
    await this.#finish();
    for (const entry of staged.filter(({ type }) => type === "link")) {
      const path = this.#placeFor(entry.name);
      fs2.symlinkSync(Buffer.from(entry.target, "latin1"), path);
      setTime(path, entry.mtimeMs);
    }
    for (const entry of folders2) {
      fs2.chmodSync(pathOf(this.#root, entry.name), entry.mode);
      setTime(pathOf(this.#root, entry.name), entry.mtimeMs);
    }
  }
  /** Creating a file is half of its cost, and the only step that is worth a trip to the thread pool. */
  async #writeSmall(entry, content) {
    const { name: name2, mode } = entry;
    const descriptor = await open2(this.#placeFor(name2), "wx", mode);
    try {
      fs2.writeFileSync(descriptor, content);
      const isExact = this.#isExact.get(mode) ?? (fs2.fstatSync(descriptor).mode & 511) === mode;
      this.#isExact.set(mode, isExact);
      if (!isExact) fs2.fchmodSync(descriptor, mode);
      fs2.futimesSync(descriptor, Date.now() / 1e3, secondsOf(entry.mtimeMs));
    } finally {
      fs2.closeSync(descriptor);
    }
  }
  async #writeLarge(parcel) {
    const path = this.#placeFor(parcel.entry.name);
    if ("content" in parcel) {
      await writeFile(path, parcel.content, { flag: this.#resumed ? APPEND : "wx" });
      if (this.#resumed && fs2.statSync(path).size !== this.#resumed.size) {
        throw new Error(`${path.toString()} changed during the copy.`);
      }
    } else {
      await this.#finish();
      await copyFile(pathOf(this.#root, parcel.sameAs), path, fs2.constants.COPYFILE_EXCL);
    }
    fs2.chmodSync(path, parcel.entry.mode);
    setTime(path, parcel.entry.mtimeMs);
  }
  /** Waits for the oldest writes, and throws if any work has failed. */
  async #finish(count = this.#writes.length) {
    await Promise.all(this.#writes.splice(0, count));
    if (this.#failure) throw this.#failure.error;
  }
  #noteFailure(work) {
    return work.catch((error) => void (this.#failure ??= { error }));
  }
  async #makeFolders(folders2) {
    for (const { name: name2 } of folders2) {
      if (this.#pace.due) await this.#pace.pause();
      this.#makeFolder(name2);
    }
  }
  #placeFor(name2) {
    this.#makeFolder(parentOf(name2));
    return pathOf(this.#root, name2);
  }
  #makeFolder(name2) {
    if (!this.#folders.delete(name2)) return;
    fs2.mkdirSync(this.#placeFor(name2));
  }
};
function setTime(path, mtimeMs) {
  fs2.lutimesSync(path, Date.now() / 1e3, secondsOf(mtimeMs));
}
var secondsOf = (mtimeMs) => Math.max(0, mtimeMs) / 1e3;

// src/transfer/hub/write.ts
async function writeBatch(batch, parcels, signal) {
  if (!fs3.existsSync(batch.root)) {
    fs3.mkdirSync(dirname4(batch.root), { recursive: true });
    fs3.mkdirSync(batch.root, { recursive: true, ...batch.rootMode && { mode: batch.rootMode } });
  }
  const disk = new HubDisk(batch.root);
  const pace = new Pace(signal);
  try {
    await disk.run(batch.open, pace);
    await new Stage(batch, pace).fill(batch.staged, parcels);
    await disk.run(batch.commit, pace);
  } finally {
    await disk.run(batch.close, new Pace(void 0));
  }
  await disk.run(batch.settle, pace);
  return disk.receipt;
}
var HubDisk = class {
  receipt = { refused: /* @__PURE__ */ new Map(), rewritten: /* @__PURE__ */ new Map() };
  #root;
  constructor(root) {
    this.#root = root;
  }
  async run(steps = [], pace) {
    for (const step of steps) {
      if (pace.due) await pace.pause();
      await this.#take(step);
    }
  }
  #take(step) {
    const { name: name2 } = step;
    const path = this.#path(name2);
    switch (step.do) {
      case "verify":
        return verify(path);
      case "stage":
        return fs3.mkdirSync(path, 448);
      case "discard":
        return rm3(path, { recursive: true, force: true });
      case "carry":
        return carry(this.#path(step.from), path);
      case "chmod":
        return fs3.lstatSync(path).isSymbolicLink() ? void 0 : fs3.chmodSync(path, step.mode);
      case "chown":
        return fs3.lchownSync(path, step.owner.uid, step.owner.gid);
      case "keepAccessList":
        return;
      // Node cannot read one.
      case "touch":
        return touch(path, step.mtimeMs);
      case "prepend":
        return this.#prepend(name2, step.from, step.mode);
      case "rename":
        return this.#attempt(name2, step.expected, () => fs3.renameSync(this.#path(step.from), path));
      case "rewrite":
        return this.#rewrite(name2, step.from, step.expected);
      case "unlink":
        return this.#attempt(name2, step.expected, () => fs3.unlinkSync(path));
      case "rmdir":
        return this.#attempt(name2, "anything", () => fs3.rmdirSync(path));
    }
  }
  /** Nothing may be awaited between the check and the action. */
  async #attempt(name2, expected, action) {
    try {
      if (expected !== "anything") {
        const now = entryAt(this.#root, name2);
        const isAsExpected = expected === "absent" ? !now : now && sameContent2(now, expected);
        if (!isAsExpected) return void this.receipt.refused.set(name2, UNEXPECTED);
      }
      await action();
    } catch (error) {
      this.receipt.refused.set(name2, reasonOf(error));
    }
  }
  async #prepend(name2, head, mode) {
    const [path, spare] = [this.#path(name2), this.#spareBeside(name2)];
    const { mtimeMs } = fs3.statSync(path);
    await copyFile2(this.#path(head), spare, fs3.constants.COPYFILE_FICLONE);
    fs3.chmodSync(spare, 384);
    await appendFile(spare, fs3.createReadStream(path));
    fs3.chmodSync(spare, mode);
    setTime(spare, mtimeMs);
    fs3.renameSync(spare, path);
  }
  async #rewrite(name2, from, expected) {
    const [path, staged, spare] = [this.#path(name2), this.#path(from), this.#spareBeside(from)];
    await copyFile2(staged, spare);
    fs3.unlinkSync(spare);
    await this.#attempt(name2, expected, async () => {
      const flag = fs3.constants.O_WRONLY | fs3.constants.O_TRUNC | fs3.constants.O_NOFOLLOW;
      await writeFile2(path, fs3.createReadStream(staged), { flag });
      touch(path, fs3.statSync(staged).mtimeMs);
      this.receipt.rewritten.set(name2, fs3.statSync(path).mtimeMs);
    });
  }
  #spareBeside(name2) {
    return this.#path(childOf(parentOf(name2), newStageName()));
  }
  #path(name2) {
    return pathOf(this.#root, name2);
  }
};
function verify(path) {
  const expected = typeof path === "string" ? toBytes(path) : path.toString("latin1");
  if (fs3.realpathSync.native(path, "latin1").replaceAll(sep2, "/") !== expected) {
    throw new Error(`${path.toString()} changed during the copy.`);
  }
}
function carry(from, to) {
  const stats = fs3.lstatSync(from, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.nlink > 1) return;
  fs3.chmodSync(from, 384);
  fs3.renameSync(from, to);
}
function touch(path, mtimeMs) {
  try {
    setTime(path, mtimeMs);
  } catch (error) {
    if (error.code !== "EPERM") throw error;
  }
}

// src/transfer/hub/site.ts
var HUB = "hub";
var isHub = (name2) => name2.trim().toLowerCase() === HUB;
var CHUNK_BYTES2 = 256 * 1024;
var OPEN_FLAGS = fs4.constants.O_RDONLY | fs4.constants.O_NOFOLLOW | fs4.constants.O_NONBLOCK;
var read3 = promisify4(fs4.read);
var HubSite = class {
  id = HUB;
  name = HUB;
  home = homedir3();
  tempDirs = hubGround().tempDirs;
  keepsModes = KEEPS_MODES;
  #signal;
  constructor(signal) {
    this.#signal = signal;
  }
  isFolder(path) {
    return fs4.statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
  }
  async list(path, { skip, into }) {
    const root = realHubPath(into !== void 0 && this.isFolder(path) ? `${path}/${into}` : path);
    return listHub(root, skip, this.#signal);
  }
  async digest(root, files) {
    const sums = [];
    for (const file of files) {
      const hash3 = createHash4("sha256");
      const slice = "start" in file ? file : { name: file.name, start: 0, size: file.size + 1 };
      for await (const chunk of this.#slice(root, slice)) hash3.update(chunk);
      sums.push(hash3.digest("hex"));
    }
    return sums;
  }
  async *read(root, files) {
    const unreadable2 = /* @__PURE__ */ new Map();
    const pace = new Pace(this.#signal);
    for (const entry of files) {
      if (pace.due) await pace.pause();
      let descriptor;
      try {
        descriptor = fs4.openSync(pathOf(root, entry.name), OPEN_FLAGS);
        if (unreadable2.size === 0) yield this.#parcelOf(descriptor, entry);
      } catch (error) {
        unreadable2.set(entry.name, reasonOf(error));
      } finally {
        if (descriptor !== void 0) fs4.closeSync(descriptor);
      }
    }
    if (unreadable2.size > 0) throw new UnreadableFiles(unreadable2);
  }
  async *readSlices(root, slices) {
    for (const slice of slices) {
      try {
        yield* this.#slice(root, slice);
      } catch {
        this.#signal?.throwIfAborted();
      }
    }
  }
  write(batch, parcels) {
    return writeBatch(batch, parcels, this.#signal);
  }
  #parcelOf(descriptor, entry) {
    if (entry.size < CHUNK_BYTES2) {
      const bytes2 = Buffer.allocUnsafe(entry.size + 1);
      const length = fs4.readSync(descriptor, bytes2, 0, bytes2.length, 0);
      if (length === entry.size) return { entry, content: bytes2.subarray(0, length) };
    }
    const current = { ...entry, size: fs4.fstatSync(descriptor).size };
    return { entry: current, content: this.#whole(descriptor, current) };
  }
  async *#whole(descriptor, { name: name2, size }) {
    const missing = yield* this.#chunks(descriptor, 0, size);
    if (missing > 0) throw new UnreadableFiles(/* @__PURE__ */ new Map([[name2, "shrank while it was read"]]));
  }
  async *#slice(root, { name: name2, start, size }) {
    const descriptor = fs4.openSync(pathOf(root, name2), OPEN_FLAGS);
    try {
      yield* this.#chunks(descriptor, start, start + size);
    } finally {
      fs4.closeSync(descriptor);
    }
  }
  /** Returns how many bytes the file was short of `end`. */
  async *#chunks(descriptor, at2, end) {
    while (at2 < end) {
      this.#signal?.throwIfAborted();
      const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES2, end - at2));
      const { bytesRead } = await read3(descriptor, chunk, 0, chunk.length, at2);
      if (bytesRead === 0) break;
      at2 += bytesRead;
      yield chunk.subarray(0, bytesRead);
    }
    return end - at2;
  }
};

// src/transfer/posix/site.ts
import { gunzipSync } from "node:zlib";

// src/transfer/posix/listing.ts
import { posix as posix12 } from "node:path";
var MAX_PATH_BYTES2 = 4096;
var TYPES = { "-": "file", d: "folder", l: "link" };
var HEAD = /^([^\0]*)\0([a-z ]*)\0(\d+) (\d+) ([\d ]+)\0(\/[^\0]*)\0(\/[^\0]*)\0([^\0]*)\0/;
var RECORD = /(\S{10})\S? ((\d{1,15}) (-?\d{1,12}(?:\.\d+)?)) (\d{1,12}(?:\.\d+)?) (\d+) (\d+) (\d+) (\.[^\0]*?)\/\/\n/y;
var SKIPPED = /skipped \.\/([^\0]*?)\/\/\n/y;
var TARGET = /([^\0]+)\n\0/y;
var PLAIN_PATH = /^\.(?:\/(?!\.\.?(?:\/|$))[^/]+)*$/;
function findTestsFor(patterns) {
  const tests = patterns.flatMap((pattern) => {
    const glob2 = pattern.replace(/^\*\*\/(?=[^/]+\/?$)/, "").replace(/\/$/, "");
    if (/^[^\0#/?[\]{}\\]+$/.test(glob2)) return ["-o", "-name", glob2];
    return /^[^\0#*?[\]{}\\]+$/.test(glob2) ? ["-o", "-path", `./${glob2.replace(/^\//, "")}`] : [];
  });
  return tests.slice(1);
}
function parseListing(text, machine) {
  const refuse2 = (what) => new Error(`${machine} sent a file list with ${what}, so nothing was copied.`);
  const quoted = (path) => JSON.stringify(toText(path.slice(0, 200)));
  const [head, stateDir, abilities, clock, uid, gids, rootBytes, basePath, baseRecord] = HEAD.exec(text) ?? [];
  const base = matchAt(RECORD, `${baseRecord}
`, 0);
  if (head === void 0 || !base) throw refuse2("no header");
  const root = toText(rootBytes);
  if (posix12.resolve(root) !== root) throw new Error(`${machine}:${root} leads nowhere.`);
  const groups = gids.split(" ").map(Number);
  const tree = {
    root,
    base: { path: toText(basePath), entry: entryOf2(base) },
    entries: /* @__PURE__ */ new Map(),
    leftOut: [],
    stateDir: toText(stateDir) || void 0,
    user: { uid: Number(uid), gid: groups[0], groups },
    abilities: abilities.split(" "),
    startSeconds: Number(clock)
  };
  if (text.slice(head.length) === "absent") return tree;
  const found = [];
  let at2 = head.length;
  const take = (expression) => {
    const match = matchAt(expression, text, at2);
    if (!match || match[0].length > MAX_PATH_BYTES2 + 200) throw refuse2("a garbled entry");
    at2 += match[0].length;
    return match;
  };
  while (at2 < text.length) {
    if (text.startsWith("skipped ", at2)) {
      tree.leftOut.push({ name: take(SKIPPED)[1], type: "folder" });
    } else {
      const record = take(RECORD);
      if (!PLAIN_PATH.test(record[9])) throw refuse2(`the bad name ${quoted(record[9])}`);
      const entry = entryOf2(record);
      if (entry.type === "link") entry.target = take(TARGET)[1];
      found.push(entry);
    }
    if (found.length + tree.leftOut.length > MAX_ENTRIES) throw tooManyEntries(`${machine}:${root}`);
  }
  if (found.length === 0) throw refuse2("no entries");
  if (found.length === 1) found[0].name = "";
  for (const entry of found.sort(byName2)) {
    const { name: name2 } = entry;
    if (tree.entries.has(name2)) throw refuse2(`${quoted(name2)} twice`);
    if (name2 !== "" && tree.entries.get(parentOf(name2))?.type !== "folder") {
      throw refuse2(`${quoted(name2)} outside any folder`);
    }
    tree.entries.set(name2, entry);
  }
  return tree;
}
function mtimeIn(record) {
  const match = matchAt(RECORD, `${record}
`, 0);
  return match ? entryOf2(match).mtimeMs : 0;
}
function matchAt(expression, text, at2) {
  expression.lastIndex = at2;
  return expression.exec(text);
}
function entryOf2(record) {
  const [, symbols = "", version = "", size, mtime, ctime, uid, gid, inode, path = ""] = record;
  const type = TYPES[symbols[0]] ?? "special";
  const entry = {
    name: path.slice(2),
    type,
    mode: modeOf(symbols),
    size: type === "file" ? Number(size) : 0,
    mtimeMs: Number(mtime) * 1e3,
    ctimeMs: Number(ctime) * 1e3,
    uid: Number(uid),
    gid: Number(gid),
    version
  };
  if (type === "folder") entry.inode = Number(inode);
  return entry;
}
function modeOf(symbols) {
  let mode = 0;
  for (let index = 1; index < 10; index++) mode = mode * 2 + Number(symbols[index] >= "a");
  return mode;
}

// src/transfer/posix/shell-line.ts
import { gzipSync } from "node:zlib";
var MAX_COMMAND_BYTES2 = 48 * 1024;
var quote2 = (text) => shellQuote(text).replaceAll("\n", `'"$nl"'`);
var quoteName = (name2) => name2 === "" ? "." : quote2(`./${name2}`);
var entering = (folder) => `enter ${quote2(toBytes(folder))}`;
function commandsOf(calls) {
  const commands = [];
  for (const [index, { command, args }] of calls.entries()) {
    const joins = args !== void 0 && calls[index - 1]?.command === command;
    if (joins && commands.at(-1).length < MAX_COMMAND_BYTES2)
      commands.push(`${commands.pop()} ${args}`);
    else commands.push(args === void 0 ? command : `${command} ${args}`);
  }
  return commands;
}
var block = (commands) => `{ ${commands.join("; ")}; }`;
function inputOf(commands) {
  const line = `${block(commands)}
`;
  return Buffer.from(`${line.length}
${line}`, "latin1");
}
function packedInputOf(commands) {
  const packed = gzipSync(Buffer.from(block(commands), "latin1"));
  return Buffer.concat([Buffer.from(`${packed.length} packed
`), packed]);
}

// src/transfer/posix/steps.ts
function endMarkOf({ open: open3, commit }) {
  const stage = commit && open3.find((step) => step.do === "stage")?.name;
  return stage && `${stage}/${leafOf(stage)}`;
}
function stepsOf(batch, choices) {
  const worded = (steps = []) => commandsOf(grouped(steps).map((step) => callOf2(step, choices)));
  return [
    `close() { ${[":", ...worded(batch.close)].join("; ")}; }`,
    `begin ${quote2(toBytes(batch.root))} '${batch.rootMode?.toString(8) ?? ""}'`,
    ...worded(batch.open),
    ...receiving(batch, choices),
    ...worded(batch.commit),
    "finish",
    ...worded(batch.settle)
  ];
}
function receiving(batch, { writesFractions }) {
  const endMark = endMarkOf(batch);
  if (batch.resumed === void 0) return endMark ? [`extract ${quoteName(endMark)}`] : [];
  const { name: name2, size, mode, mtimeMs } = batch.resumed;
  const time = writesFractions ? `-d @${(mtimeMs / 1e3).toFixed(6)}` : `-t ${stampOf(mtimeMs)}`;
  return [`extend ${quoteName(name2)} ${size} ${mode.toString(8)} ${time}`];
}
function grouped(steps) {
  const keyOf3 = (step) => {
    if (step.do === "touch") return stampOf(step.mtimeMs);
    if (step.do === "chown") return `${step.owner.uid}:${step.owner.gid}`;
    if (step.do === "chmod") return step.mode & 64 ? String(step.mode) : "";
    return step.do === "rename" ? `${step.expected === "absent"} ${parentOf(step.name)}` : "";
  };
  const runs = [];
  for (const step of steps) {
    if (runs.at(-1)?.[0].do === step.do) runs.at(-1).push(step);
    else runs.push([step]);
  }
  return runs.flatMap((run) => {
    const groups = Map.groupBy(run, keyOf3);
    const last = groups.get("") ?? [];
    groups.delete("");
    return [...groups.values(), last].flat();
  });
}
function callOf2(step, choices) {
  const args = quoteName(step.name);
  switch (step.do) {
    case "verify":
    case "stage":
      return { command: step.do, args };
    case "discard":
      return { command: "rm -rf", args };
    case "carry":
      return { command: `carry ${args} ${quoteName(step.from)}` };
    case "chmod":
      return { command: `set_mode ${step.mode.toString(8)}`, args };
    case "chown":
      return { command: `chown -h ${step.owner.uid}:${step.owner.gid}`, args };
    case "keepAccessList":
      return { command: `keep_access_lists ${step.stage}`, args };
    case "touch":
      return { command: `set_time ${stampOf(step.mtimeMs)}`, args };
    case "prepend":
      return { command: `prepend ${args} ${step.mode.toString(8)} ${quoteName(step.from)}` };
    case "rewrite":
      return { command: `rewrite ${args} '${wordOf(step.expected)}' ${quoteName(step.from)}` };
    case "rmdir":
      return { command: "remove_all rmdir", args };
    case "rename":
    case "unlink":
      return replacing2(step.name, step.expected, "from" in step ? step.from : void 0, choices);
  }
}
function replacing2(name2, expected, from, { hasPerl, listedAtSeconds }) {
  const staged = from === void 0 ? "''" : quoteName(from);
  const triple = (word4) => `${quoteName(name2)} '${word4}' ${staged}`;
  const isEntry = typeof expected === "object";
  if (hasPerl && (!isEntry || expected.mtimeMs < listedAtSeconds * 1e3)) {
    return { command: "in_one_process", args: triple(wordOf(expected).replace(/\.\d+$/, "")) };
  }
  if (isEntry) return { command: "one_by_one", args: triple(wordOf(expected)) };
  if (from === void 0) return { command: "remove_all rm", args: quoteName(name2) };
  return { command: `move_all ${expected} ${quoteName(parentOf(name2))}`, args: staged };
}
var wordOf = (expected) => typeof expected === "string" ? expected : expected.version;
function stampOf(mtimeMs) {
  const digits = new Date(mtimeMs).toISOString().replace(/\D/g, "");
  return `${digits.slice(0, 12)}.${digits.slice(12, 14)}`;
}
function receiptOf(output2) {
  const receipt = { refused: /* @__PURE__ */ new Map(), rewritten: /* @__PURE__ */ new Map() };
  const reports = output2.toString("latin1").matchAll(/(\w{1,10})\0\.\/([^\0]*)\0([^\0]*)\0/gy);
  let length = 0;
  for (const [whole, fate, name2 = "", detail = ""] of reports) {
    length += whole.length;
    if (fate === "rewritten") receipt.rewritten.set(name2, mtimeIn(detail));
    else if (fate === "unexpected") receipt.refused.set(name2, UNEXPECTED);
    else receipt.refused.set(name2, toText(detail.split(": ").at(-1)).toLowerCase());
  }
  return length === output2.length ? receipt : void 0;
}

// src/transfer/byte-reader.ts
var ByteReader = class {
  #chunks;
  #held = Buffer.alloc(0);
  constructor(chunks) {
    this.#chunks = chunks[Symbol.asyncIterator]();
  }
  async hasMore() {
    while (this.#held.length === 0) {
      const next = await this.#chunks.next();
      if (next.done) return false;
      this.#held = next.value;
    }
    return true;
  }
  /** Less only if the stream ends first. */
  async take(length) {
    if (this.#held.length >= length) return this.#fromHeld(length);
    return Buffer.concat(await Array.fromAsync(this.atMost(length)));
  }
  async *atMost(length) {
    while (length > 0 && await this.hasMore()) {
      const chunk = this.#fromHeld(length);
      length -= chunk.length;
      yield chunk;
    }
  }
  async close() {
    await this.#chunks.return?.();
  }
  #fromHeld(length) {
    const taken = this.#held.subarray(0, length);
    this.#held = this.#held.subarray(taken.length);
    return taken;
  }
};

// src/transfer/posix/tar-writer.ts
var BLOCK = 512;
var NAME_BYTES = 100;
var ZEROS = Buffer.alloc(2 * BLOCK);
var END_OF_ARCHIVE = ZEROS;
function paddingAfter(size) {
  return ZEROS.subarray(0, (BLOCK - size % BLOCK) % BLOCK);
}
function headerOf(member, fractionalTime) {
  const { name: name2, link = "", mtimeMs } = member;
  const blocks = [];
  const prepend = (kind, text) => {
    const body = Buffer.from(text, "latin1");
    blocks.push(block2("x", kind, 0, body.length, 0, ""), body, paddingAfter(body.length));
  };
  if (fractionalTime && mtimeMs % 1e3 !== 0) {
    const record = ` mtime=${(mtimeMs / 1e3).toFixed(6)}
`;
    prepend("x", `${record.length + 2}${record}`);
  }
  if (name2.length >= NAME_BYTES) prepend("L", `${name2}\0`);
  if (link.length >= NAME_BYTES) prepend("K", `${link}\0`);
  const seconds = Math.max(0, Math.floor(mtimeMs / 1e3));
  blocks.push(block2(name2, member.kind, member.mode, member.size, seconds, link));
  return blocks;
}
var TEMPLATE = Buffer.alloc(BLOCK);
TEMPLATE.write("0000000\x000000000", 108);
TEMPLATE.write("        ", 148);
TEMPLATE.write("ustar  ", 257);
function block2(name2, kind, mode, size, seconds, link) {
  const bytes2 = Buffer.from(TEMPLATE);
  bytes2.write(name2, 0, NAME_BYTES, "latin1");
  writeNumber(bytes2, mode, 100, 8);
  writeNumber(bytes2, size, 124, 12);
  writeNumber(bytes2, seconds, 136, 12);
  bytes2[156] = kind.charCodeAt(0);
  if (link !== "") bytes2.write(link, 157, NAME_BYTES, "latin1");
  writeNumber(bytes2, checksumOf(bytes2), 148, 7);
  return bytes2;
}
function checksumOf(header) {
  let sum = 8 * 32;
  for (let index = 0; index < 148; index++) sum += header[index];
  for (let index = 156; index < BLOCK; index++) sum += header[index];
  return sum;
}
function writeNumber(bytes2, value, offset, width) {
  if (value >= 8 ** (width - 1)) {
    bytes2[offset] = 128;
    bytes2.writeBigUInt64BE(BigInt(value), offset + width - 8);
    return;
  }
  bytes2[offset + width - 1] = 0;
  for (let at2 = offset + width - 2; at2 >= offset; at2--, value = Math.floor(value / 8)) {
    bytes2[at2] = 48 + value % 8;
  }
}

// src/transfer/posix/tar-reader.ts
var MAX_NAME_BYTES = 8192;
var MAX_HELD_BYTES = 256 * 1024;
var MAX_BLOCKS_BETWEEN_MEMBERS = 1024;
var BrokenArchive = class extends Error {
};
async function* readArchive(chunks) {
  const input = new ByteReader(chunks);
  let long = {};
  let idleBlocks = 0;
  while (await input.hasMore()) {
    if (++idleBlocks > MAX_BLOCKS_BETWEEN_MEMBERS) throw new BrokenArchive("it has endless padding");
    const header = await exactly(input, BLOCK);
    const checksum = checksumOf(header);
    if (checksum === 8 * 32) continue;
    if (checksum !== numberAt(header, 148, 8)) throw new BrokenArchive("a header is garbled");
    const kind = header[156] === 0 ? "0" : String.fromCharCode(header[156]);
    const size = kind === "1" ? 0 : numberAt(header, 124, 12);
    if (kind === "L" || kind === "K") {
      if (size > MAX_NAME_BYTES) throw new BrokenArchive("a name is too long");
      long[kind] = textAt(await exactly(input, size), 0, size);
    } else {
      const prefix = header[262] === 0 ? textAt(header, 345, 155) : "";
      const name2 = long.L ?? (prefix && `${prefix}/`) + textAt(header, 0, 100);
      const link = long.K ?? textAt(header, 157, 100);
      const content = size <= MAX_HELD_BYTES ? await exactly(input, size) : streamed(input, size);
      yield { name: name2, kind, size, link, content };
      long = {};
      idleBlocks = 0;
    }
    await exactly(input, paddingAfter(size).length);
  }
}
async function exactly(input, length) {
  const bytes2 = await input.take(length);
  if (bytes2.length < length) throw new BrokenArchive("it was cut short");
  return bytes2;
}
async function* streamed(input, length) {
  for await (const chunk of input.atMost(length)) {
    length -= chunk.length;
    yield chunk;
  }
  if (length > 0) throw new BrokenArchive("it was cut short");
}
function textAt(bytes2, offset, width) {
  const end = bytes2.indexOf(0, offset);
  return bytes2.toString("latin1", offset, Math.min(end < 0 ? Infinity : end, offset + width));
}
function numberAt(header, offset, width) {
  const value = header[offset] === 128 ? Number(header.readBigUInt64BE(offset + width - 8)) : parseInt(textAt(header, offset, width), 8);
  if (!Number.isSafeInteger(value) || value < 0) throw new BrokenArchive("a number is garbled");
  return value;
}

// src/transfer/posix/archive.ts
var CHUNK_BYTES3 = 256 * 1024;
async function* archiveOf(batch, parcels, fractionalTimes) {
  const endMark = endMarkOf(batch);
  if (endMark === void 0) return;
  let held = [];
  let heldBytes = 0;
  const hold2 = (...parts) => {
    held.push(...parts);
    for (const part of parts) heldBytes += part.length;
  };
  const flush = () => {
    const chunk = Buffer.concat(held, heldBytes);
    held = [];
    heldBytes = 0;
    return chunk;
  };
  const begin = (entry, kind, link) => {
    const name2 = `./${entry.name}`;
    const size = kind === "0" ? entry.size : 0;
    const member = { name: name2, kind, mode: entry.mode, size, mtimeMs: entry.mtimeMs, link };
    hold2(...headerOf(member, fractionalTimes));
  };
  const folders2 = batch.staged.filter(({ type }) => type === "folder");
  for (const folder of folders2) begin(folder, "5");
  for await (const parcel of parcels) {
    if ("sameAs" in parcel) {
      begin(parcel.entry, "1", `./${parcel.sameAs}`);
      continue;
    }
    begin(parcel.entry, "0");
    if (Buffer.isBuffer(parcel.content)) hold2(parcel.content);
    else {
      yield flush();
      yield* parcel.content;
    }
    hold2(paddingAfter(parcel.entry.size));
    if (heldBytes >= CHUNK_BYTES3) yield flush();
  }
  for (const link of batch.staged) if (link.type === "link") begin(link, "2", link.target);
  for (const folder of folders2) begin(folder, "5");
  const whole = { name: `./${endMark}`, kind: "0", mode: 384, size: 0, mtimeMs: 1e12 };
  hold2(...headerOf(whole, false), END_OF_ARCHIVE);
  yield flush();
}
var archiveBytes = (bytes2, members2) => bytes2 + BLOCK * members2;
var nameOf = (path) => path.replace(/^\.\//, "");
async function* parcelsOf(archive, awaited) {
  const arrived = /* @__PURE__ */ new Set();
  for await (const { name: name2, kind, size, link, content } of readArchive(archive)) {
    const entry = awaited.get(nameOf(name2));
    if (entry !== void 0 && kind === "0") {
      arrived.add(entry.name);
      yield { entry: size === entry.size ? entry : { ...entry, size }, content };
    } else if (entry !== void 0 && kind === "1" && arrived.has(nameOf(link))) {
      yield { entry, sameAs: nameOf(link) };
    } else {
      throw new BrokenArchive(`${JSON.stringify(toText(name2))} is not a file that was asked for`);
    }
    awaited.delete(entry.name);
  }
}

// src/transfer/posix/codecs.ts
import { pipeline as pipeline2, Readable as Readable2 } from "node:stream";
import * as zlib from "node:zlib";
var GZIP = { program: "gzip", level: 6 };
var ENCODED = { chunkSize: 64 * 1024, highWaterMark: 1024 * 1024 };
var DECODED = { chunkSize: 256 * 1024 };
function encoded(chunks, codec) {
  if (codec === void 0) return asStream(chunks);
  const { program: program2, level } = codec;
  if (program2 === "gzip") return through(chunks, zlib.createGzip({ ...ENCODED, level }));
  const params = { [zlib.constants.ZSTD_c_compressionLevel]: level };
  return through(chunks, zlib.createZstdCompress({ ...ENCODED, params }));
}
function decoded(chunks, codec) {
  if (codec === void 0) return asStream(chunks);
  const isGzip = codec.program === "gzip";
  return through(chunks, isGzip ? zlib.createGunzip(DECODED) : zlib.createZstdDecompress(DECODED));
}
var compressing = (command, codec) => codec ? `${command} | ${codec.program} -${codec.level}` : command;
var asStream = (chunks) => Array.isArray(chunks) ? Readable2.from(chunks) : chunks;
var through = (chunks, stream) => pipeline2(Readable2.from(chunks, { objectMode: false }), stream, () => {
});

// src/transfer/posix/download.ts
async function* download(wire, script5, root, files, isPacked) {
  if (files.length === 0) return;
  const names2 = commandsOf(files.map(({ name: name2 }) => ({ command: "names", args: quoteName(name2) })));
  const command = `${block(names2)} | archive`;
  const load = { bytes: archiveBytes(totalSize(files), files.length), isPacked };
  try {
    yield* unpacked(await wire.download(root, command, load), script5, files);
  } catch (error) {
    if (!(error instanceof SshError && error.code === "no-channel")) throw error;
    const source = await wire.downloadOnLane(root, command, load);
    if (source === void 0) throw error;
    yield* unpacked(source, script5, files);
  }
}
async function* unpacked(source, script5, files) {
  const explain = (error) => explainBreak(source, script5, error);
  const awaited = new Map(files.map((file) => [file.name, file]));
  try {
    for await (const parcel of parcelsOf(source.bytes, awaited)) {
      if ("sameAs" in parcel || Buffer.isBuffer(parcel.content)) yield parcel;
      else yield { ...parcel, content: explained(parcel.content, explain) };
    }
    await source.ended;
  } catch (error) {
    await explain(error);
  } finally {
    source.stop();
  }
  const ending = await source.ended;
  const reasons = blame(files, awaited, ending);
  if (reasons === void 0) throw script5.errorOf(ending);
  if (reasons.size > 0) throw new UnreadableFiles(reasons);
}
function blame(files, missing, { failed, errors }) {
  const complaints = errors.filter((line) => /^\S*tar: /.test(line));
  if (failed || complaints.length === 0 && missing.size > 0) return void 0;
  const reasons = new Map([...missing.keys()].map((name2) => [name2, "could not be read"]));
  const asked = new Set(complaints.length > 0 ? files.map(({ name: name2 }) => name2) : []);
  for (const line of complaints) {
    const pieces2 = line.slice(line.indexOf("./") + 2).split(": ", 100);
    const nameOf3 = (count2) => pieces2.slice(0, count2).join(": ");
    const count = pieces2.findLastIndex((_, count2) => asked.has(nameOf3(count2)));
    if (count > 0) reasons.set(nameOf3(count), toText(pieces2.slice(count).join(": ")));
  }
  return complaints.length > 0 && reasons.size === 0 ? void 0 : reasons;
}
async function explainBreak(source, script5, error) {
  source.stop();
  const ending = await source.ended;
  if (ending.errors.length > 0) throw script5.errorOf(ending);
  if (!(error instanceof BrokenArchive)) throw error;
  throw new Error(`${script5.machine} sent a bad archive: ${error.message}.`, { cause: error });
}
async function* explained(chunks, explain) {
  try {
    yield* chunks;
  } catch (error) {
    await explain(error);
  }
}

// src/transfer/posix/script.ts
var MAX_ERROR_BYTES = 1024 * 1024;
var CopyScript = class {
  #world;
  #tools;
  #policy;
  #signal;
  /** @param policy Confines the steps that write. */
  constructor(world, tools, policy, signal) {
    this.#world = world;
    this.#tools = tools;
    this.#policy = policy;
    this.#signal = signal;
  }
  get machine() {
    return this.#world.machine.name;
  }
  get isConfined() {
    return this.#policy !== void 0;
  }
  /** One round trip. `stdout` is undefined if there was more than `maxBytes` of it. */
  async run(start, stdin, maxBytes) {
    const options = { ...this.#optionsFor(start), stdin, maxBytes };
    const result = await this.#asCopy(this.#world.processes.run(this.#argvOf(start), options));
    this.#signal?.throwIfAborted();
    const ending = { failed: result.exitCode !== 0, errors: linesOf(result.stderr) };
    return result.truncated ? ending : { ...ending, stdout: result.stdout };
  }
  open(start) {
    const process2 = this.#world.processes.spawn({
      ...this.#optionsFor(start),
      argv: this.#argvOf(start),
      cwd: "/",
      stdio: { stdin: "pipe", stdout: "pipe", stderr: { maxBytes: MAX_ERROR_BYTES } },
      graceMs: 5e3
    });
    const ended = this.#asCopy(process2.done, () => process2.waitForExit(this.#signal)).then(
      ({ exitCode }) => {
        this.#signal?.throwIfAborted();
        return { failed: exitCode !== 0, errors: linesOf(process2.collected.stderr.bytes()) };
      }
    );
    ended.catch(() => {
    });
    return {
      stdin: process2.stdin,
      stdout: process2.stdout,
      ended,
      stop() {
        process2.terminate();
        process2.stdout.destroy();
      }
    };
  }
  errorOf({ errors }) {
    const lines = errors.slice(0, 3).map((line) => printable(toText(line)));
    const reason = lines.join("; ").slice(0, 1e3) || "the copy was cut short";
    return new Error(`On ${this.machine}: ${reason}`);
  }
  /** Whoever copies has run no command, and a copy that is cut leaves no doubt. */
  async #asCopy(running2, tidied) {
    try {
      return await running2;
    } catch (error) {
      if (!(error instanceof LinkError && error.code === "command-outcome-unknown")) throw error;
      throw new CopyCut(this.machine, tidied?.());
    }
  }
  #argvOf({ steps, codec, pipes = [] }) {
    const text = [steps, "common"].map((file) => packagedScript(`src/transfer/posix/${file}.sh`));
    return ["sh", "-c", text.join(""), "farhand", this.#tools, codec?.program ?? "none", ...pipes];
  }
  #optionsFor({ steps }) {
    return {
      ...this.#signal && { signal: this.#signal },
      ...steps === "write" && this.#policy && { policy: this.#policy }
    };
  }
};
var linesOf = (bytes2) => bytes2.toString("latin1").split("\n").filter(Boolean);

// src/transfer/posix/wire.ts
import { buffer } from "node:stream/consumers";
import { pipeline as pipeline3 } from "node:stream/promises";

// src/transfer/posix/flow.ts
var BLOCKS_IN_WINDOW = 6;
var MAX_BLOCK_PIECES = 64;
var Flow = class {
  #window;
  #piecesUnderWay = 0;
  constructor(roundTripMs) {
    this.#window = new Window(() => roundTripMs);
  }
  /** The size of the next block, which now counts as under way; undefined if there is no room. */
  claim() {
    const room = this.#window.pieces;
    if (this.#piecesUnderWay > room) return void 0;
    const pieces2 = Math.min(Math.ceil(room / BLOCKS_IN_WINDOW), MAX_BLOCK_PIECES);
    this.#piecesUnderWay += pieces2;
    return pieces2 * PIECE_BYTES;
  }
  arrived(bytes2) {
    for (let counted2 = 0; counted2 < bytes2; counted2 += PIECE_BYTES) {
      this.#piecesUnderWay--;
      this.#window.noteArrival();
    }
  }
};
async function* pacedUp(chunks, flow, ping2) {
  const reader2 = new ByteReader(chunks);
  let arrival = Promise.withResolvers();
  while (await reader2.hasMore()) {
    const block4 = flow.claim();
    if (block4 === void 0) {
      await (arrival = Promise.withResolvers()).promise;
      continue;
    }
    yield* reader2.atMost(block4);
    void ping2().catch(() => {
    }).then(() => {
      flow.arrived(block4);
      arrival.resolve();
    });
  }
}
async function* pacedDown(sources, requests2, flow) {
  const asked = [];
  for (let turn = 0; ; turn++) {
    for (let block5 = flow.claim(); block5 !== void 0; block5 = flow.claim()) {
      asked.push(block5);
      requests2.write(`${block5}
`);
    }
    const block4 = asked.shift();
    let missing = block4;
    for await (const chunk of sources[turn % sources.length].atMost(block4)) {
      missing -= chunk.length;
      yield chunk;
    }
    if (missing > 0) return;
    flow.arrived(block4);
  }
}

// src/transfer/posix/stripes.ts
import { randomUUID as randomUUID2 } from "node:crypto";
import { Writable } from "node:stream";
import { promisify as promisify5 } from "node:util";
var COUNT = 3;
var UPLOAD_BLOCK_BYTES = 1024 * 1024;
var Stripes = class _Stripes {
  /** The named pipes at which the channels end on the machine. */
  pipes;
  readers;
  #channels;
  constructor(script5, folder, direction) {
    this.pipes = Array.from({ length: COUNT }, () => `${folder}/stripe-${randomUUID2()}`);
    this.#channels = this.pipes.map((pipe) => {
      const channel = script5.open({ steps: "read" });
      channel.stdin.write(inputOf([`stripe ${quote2(toBytes(pipe))} ${direction}`]));
      return channel;
    });
    this.readers = this.#channels.map(({ stdout }) => new ByteReader(stdout));
  }
  /** Undefined if the machine allows no more channels, or no pipes in `folder`. */
  static async open(script5, folder, direction) {
    const stripes = new _Stripes(script5, folder, direction);
    const greetings = stripes.readers.map((reader2) => reader2.take(1).catch(() => ""));
    if ((await Promise.all(greetings)).every(({ length }) => length > 0)) return stripes;
    await stripes.close();
    return void 0;
  }
  dealer() {
    const inputs = this.#channels.map(({ stdin }) => stdin);
    const writers = inputs.map((input) => promisify5(input.write.bind(input)));
    let at2 = 0;
    const deal = async (chunk) => {
      while (chunk.length > 0) {
        const part = chunk.subarray(0, UPLOAD_BLOCK_BYTES - at2 % UPLOAD_BLOCK_BYTES);
        await writers[Math.floor(at2 / UPLOAD_BLOCK_BYTES) % COUNT](part);
        at2 += part.length;
        chunk = chunk.subarray(part.length);
      }
    };
    return new Writable({
      write: (chunk, _encoding, done) => void deal(chunk).then(() => done(), done),
      final(done) {
        for (const input of inputs) input.end();
        done();
      }
    });
  }
  async close() {
    for (const channel of this.#channels) channel.stop();
    await Promise.allSettled(this.#channels.map(({ ended }) => ended));
  }
};

// src/transfer/posix/wire.ts
var MIB = 1024 * 1024;
var MAX_LANE_UPLOAD_BYTES = 2 * MIB;
var MAX_LANE_DOWNLOAD_BYTES = 2 * MIB;
var MAX_REPLY_BYTES2 = 64 * MIB;
var MAX_RECEIPT_BYTES = 32 * MIB;
var MAX_THOROUGH_BYTES = 8 * MIB;
var LARGE_BYTES = 64 * MIB;
var Wire = class {
  /** What the machine has been found to have: see list.sh. */
  abilities = [];
  #world;
  #script;
  #roundTripMs;
  constructor(world, script5) {
    this.#world = world;
    this.#script = script5;
  }
  /** The output of `command`, run in the folder `root`. */
  async download(root, command, load) {
    const isSmall = load.bytes <= MAX_LANE_DOWNLOAD_BYTES;
    const onLane = isSmall ? await this.downloadOnLane(root, command, load) : void 0;
    if (onLane) return onLane;
    const codec = await this.#codecFor(load);
    const [enter, producer] = [entering(root), compressing(command, codec)];
    const stripes = await this.#stripesFor(load, "down");
    const main = this.#script.open({ steps: "read" });
    const stop = () => {
      main.stop();
      void stripes?.close();
    };
    if (!this.abilities.includes("blocks")) {
      main.stdin.end(inputOf([enter, producer]));
      return { bytes: decoded(main.stdout, codec), ended: main.ended, stop };
    }
    const pipes = stripes?.pipes.map((pipe) => quote2(toBytes(pipe))) ?? [];
    main.stdin.write(packedInputOf([enter, "exec 8<&0", `${producer} | deal ${pipes.join(" ")}`]));
    if (stripes) {
      main.stdout.resume();
      main.ended.then(({ failed }) => failed && stop(), stop);
    }
    const sources = stripes?.readers ?? [new ByteReader(main.stdout)];
    const bytes2 = pacedDown(sources, main.stdin, new Flow(await this.#measure()));
    return { bytes: decoded(bytes2, codec), ended: main.ended, stop };
  }
  /** Undefined if the output is too large for a reply. */
  async downloadOnLane(root, command, load) {
    if (load.bytes > 4 * MAX_REPLY_BYTES2) return void 0;
    const codec = await this.#codecFor(load);
    const input = inputOf([entering(root), compressing(command, codec)]);
    const { stdout, ...ending } = await this.#script.run({ steps: "read" }, input, MAX_REPLY_BYTES2);
    return stdout && { bytes: decoded([stdout], codec), ended: Promise.resolve(ending), stop() {
    } };
  }
  /** Runs steps that read `archive`. If that throws, so does this, once the far side has ended. */
  async upload(steps, archive, load) {
    const codec = await this.#codecFor(load);
    const head = inputOf(steps);
    let sourceFailure;
    async function* input() {
      yield head;
      try {
        yield* archive;
      } catch (error) {
        sourceFailure = { error };
      }
    }
    const source = input();
    const bytes2 = encoded(source, codec);
    if (load.bytes <= MAX_LANE_UPLOAD_BYTES) {
      const whole = await buffer(bytes2);
      if (sourceFailure) throw sourceFailure.error;
      return this.#script.run({ steps: "write", codec }, whole, MAX_RECEIPT_BYTES);
    }
    const stripes = this.#script.isConfined ? void 0 : await this.#stripesFor(load, "up");
    const main = this.#script.open({ steps: "write", codec, pipes: stripes?.pipes });
    const sink = stripes?.dealer() ?? main.stdin;
    const receipt = new ByteReader(main.stdout).take(MAX_RECEIPT_BYTES);
    receipt.catch(() => {
    });
    try {
      const flow = new Flow(await this.#measure());
      const ping2 = () => this.#world.link.ping();
      pipeline3(pacedUp(bytes2, flow, ping2), sink).catch(() => sink.destroy());
      const ending = await main.ended;
      if (sourceFailure) throw sourceFailure.error;
      return ending.failed ? ending : { ...ending, stdout: await receipt };
    } finally {
      void source.return(void 0);
      sink.destroy();
      main.stop();
      await stripes?.close();
    }
  }
  async #codecFor({ bytes: bytes2, isPacked }) {
    if (isPacked) return void 0;
    const program2 = this.abilities.includes("zstd") ? "zstd" : "gzip";
    if (bytes2 <= MAX_THOROUGH_BYTES) return { program: program2, level: 7 };
    if (bytes2 < LARGE_BYTES) return { program: program2, level: await this.#world.link.isFar() ? 7 : 3 };
    return program2 === "zstd" || await this.#world.link.isFar() ? { program: program2, level: 1 } : void 0;
  }
  async #stripesFor({ bytes: bytes2 }, direction) {
    const { stateDir } = this.#world.link.facts;
    const isPossible = this.abilities.includes("blocks") && stateDir !== void 0;
    if (!isPossible || bytes2 < LARGE_BYTES || !await this.#world.link.isFar()) return void 0;
    return Stripes.open(this.#script, stateDir, direction);
  }
  #measure() {
    return this.#roundTripMs ??= this.#world.link.ping();
  }
};

// src/transfer/posix/site.ts
var MIB2 = 1024 * 1024;
var MAX_LISTING_BYTES2 = 256 * MIB2;
var PosixSite = class {
  id;
  name;
  home;
  tempDirs;
  keepsModes = true;
  #writesFractions;
  #stateDir;
  #script;
  #wire;
  #firstListedAtSeconds;
  constructor(world, facts, policy, signal) {
    this.id = world.machine.id;
    this.name = world.machine.name;
    this.home = facts.home;
    this.tempDirs = facts.tempDirs;
    this.#writesFractions = facts.system.tools === "gnu";
    this.#stateDir = facts.stateDir ?? "";
    this.#script = new CopyScript(world, facts.system.tools, policy, signal);
    this.#wire = new Wire(world, this.#script);
  }
  async list(path, { skip, into = "" }) {
    const args = [path, into, this.#stateDir, ...findTestsFor(skip)].map(toBytes).map(quote2);
    const input = inputOf([compressing(`list ${args.join(" ")}`, GZIP)]);
    const askedAtMs = Date.now();
    const result = await this.#script.run({ steps: "list" }, input, MAX_LISTING_BYTES2 / 8);
    if (result.failed) throw this.#script.errorOf(result);
    const answeredAtMs = Date.now();
    const text = this.#inflate(result.stdout, path);
    const [end, endSeconds] = /\0end (\d+)$/.exec(text.slice(-20)) ?? [];
    if (end === void 0) throw this.#script.errorOf(result);
    const { abilities, startSeconds, ...tree } = parseListing(text.slice(0, -end.length), this.name);
    const { ctimeMs, mtimeMs } = tree.base.entry;
    this.#wire.abilities = abilities;
    this.#firstListedAtSeconds ??= startSeconds;
    return {
      ...tree,
      problems: result.errors.map((line) => ({ path: tree.root, reason: toText(line) })),
      wholeSeconds: !this.#writesFractions || ctimeMs % 1e3 === 0 && mtimeMs % 1e3 === 0,
      clockAheadMs: {
        least: Number(endSeconds) * 1e3 - answeredAtMs,
        most: (startSeconds + 1) * 1e3 - askedAtMs
      }
    };
  }
  async digest(root, files) {
    const calls = files.map(
      (file) => "start" in file ? { command: `${sliceCommand(file)} | digest` } : { command: "digest", args: quoteName(file.name) }
    );
    const input = inputOf([entering(root), ...commandsOf(calls)]);
    const maxBytes = MIB2 + 2 * input.length + 80 * files.length;
    const result = await this.#script.run({ steps: "read" }, input, maxBytes);
    const sums = result.stdout?.toString("latin1").match(/(?<=^\\?)[\da-f]{64}(?= [ *](\.\/|-$))/gm);
    if (result.failed || sums?.length !== files.length) throw this.#script.errorOf(result);
    return sums;
  }
  read(root, files, isPacked = false) {
    return download(this.#wire, this.#script, root, files, isPacked);
  }
  async *readSlices(root, slices, isPacked) {
    const load = { bytes: totalSize(slices), isPacked };
    const source = await this.#wire.download(root, block(slices.map(sliceCommand)), load);
    try {
      yield* source.bytes;
      await source.ended;
    } catch (error) {
      await explainBreak(source, this.#script, error);
    } finally {
      source.stop();
    }
  }
  async write(batch, parcels) {
    const steps = stepsOf(batch, {
      hasPerl: this.#wire.abilities.includes("perl"),
      writesFractions: this.#writesFractions,
      listedAtSeconds: this.#firstListedAtSeconds
    });
    const archive = archiveOf(batch, parcels, this.#writesFractions);
    const load = { bytes: archiveBytes(batch.bytes, batch.members), isPacked: batch.isPacked };
    const { stdout, ...ending } = await this.#wire.upload(steps, archive, load);
    if (ending.failed) throw this.#script.errorOf(ending);
    const receipt = stdout && receiptOf(stdout);
    if (receipt) return receipt;
    throw new Error(`${this.name} sent a garbled report, so which files landed is unknown.`);
  }
  #inflate(listing, path) {
    try {
      return gunzipSync(listing, { maxOutputLength: MAX_LISTING_BYTES2 }).toString("latin1");
    } catch (cause) {
      throw new Error(`The file list of ${this.name}:${path} is garbled or too long.`, { cause });
    }
  }
};
var sliceCommand = ({ name: name2, start, size }) => `slice ${quoteName(name2)} ${start} ${size}`;

// src/transfer/endpoint.ts
function sitesOf([a, b], signal) {
  return Promise.all([siteOf(a, signal), siteOf(b, signal)]);
}
async function siteOf({ world, policy }, signal) {
  if (world === void 0) return new HubSite(signal);
  const facts = await world.connect(signal);
  if (facts.system.name !== "posix") {
    throw new Error(
      `${world.machine.name} runs Windows, which farhand cannot copy to or from: use scp.`
    );
  }
  const confines = policy?.mode === "workspace-write" && (await world.account()).sandbox;
  return new PosixSite(world, facts, confines ? policy : void 0, signal);
}
function absolutePathOf({ world, path, cwd }) {
  if (path.includes("\0")) throw new Error("A path cannot hold a NUL character.");
  if (world) return pathOn(world.link.facts, path, cwd);
  return resolve2(cwd ?? homedir4(), expandHome(path, homedir4()));
}

// src/transfer/fence.ts
import { normalize as normalize2, posix as posix13 } from "node:path";
var WriteDenied = class extends Error {
};
async function checkWritable({ world, policy }, realPath) {
  if (policy === void 0) return;
  const fence = await (world?.fence(policy) ?? fenceOf(policy, hubGround(), [], (path) => normalize2(realHubPath(path))));
  if (allows(fence, world ? realPath : normalize2(realPath))) return;
  const place = `${world?.machine.name ?? "hub"}:${realPath}`;
  throw new WriteDenied(`${place} is outside the folders that this session may write.`);
}
function checkNotState(siteName, path, stateDir) {
  if (stateDir !== void 0 && isWithin(posix13, stateDir.toLowerCase(), path.toLowerCase())) {
    throw new Error(`${siteName}:${path} is in farhand's own state folder, which it keeps closed.`);
  }
}
function hideStateDirs(trees) {
  for (const { root, stateDir } of trees) {
    if (stateDir === void 0 || !isWithin(posix13, root, stateDir)) continue;
    const hidden = toBytes(posix13.relative(root, stateDir)).toLowerCase();
    const above = new Set(foldersAbove(hidden).slice(0, -1));
    for (const { entries, leftOut } of trees) {
      for (const entry of entries.values()) {
        const lower = entry.name.toLowerCase();
        const isTop = lower === hidden || entry.type !== "folder" && above.has(lower);
        if (isTop) leftOut.push(entry);
        if (isTop || lower.startsWith(`${hidden}/`)) entries.delete(entry.name);
      }
    }
  }
}

// src/transfer/list/excludes.ts
var MAX_PATTERNS = 1e3;
function excludesOf(patterns = []) {
  if (patterns.length > MAX_PATTERNS) throw new Error(`At most ${MAX_PATTERNS} excludes fit.`);
  const globs = patterns.map((pattern) => pattern.trim().replace(/^(!?)\.\//, "$1/"));
  const rules = globs.length > 0 ? parseGlobArguments(globs) : void 0;
  const leavesOut = (path, isFolder2) => leafOf(path).startsWith(STAGE_PREFIX) || rules?.admits({ path, isFolder: isFolder2 });
  return {
    likely: [`${STAGE_PREFIX}*`, ...globs.filter((glob2) => !glob2.startsWith("!"))],
    rulesFor: async () => leavesOut
  };
}

// src/transfer/list/list.ts
import { posix as posix14 } from "node:path";
async function listTree(site, path, options) {
  const tree = { ...await site.list(path, options), site };
  checkNotState(site.name, tree.root, tree.stateDir);
  return tree;
}
function asLoneFile(tree, copyName) {
  const loneName = toBytes(posix14.basename(tree.root));
  const [entry, name2] = [tree.entries.get(""), copyName ?? loneName];
  const entries = new Map(entry ? [[name2, { ...entry, name: name2 }]] : []);
  return { ...tree, root: posix14.dirname(tree.root), entries, loneName };
}
async function listBoth(list3, excludes, signal = new AbortController().signal) {
  for (let skip = excludes.likely; ; ) {
    const trees = await list3(skip);
    const leavesOut = await excludes.rulesFor(trees);
    const hides = (name2, isFolder2) => Boolean(leavesOut(name2, isFolder2)) || foldersAbove(name2).some((folder) => folder !== "" && leavesOut(folder, true));
    const missed = trees.flatMap(({ leftOut }) => leftOut).filter(({ name: name2 }) => !hides(name2, true));
    if (missed.length === 0) {
      for (const tree of trees) await paced(leaveOut(tree, leavesOut), signal);
      hideStateDirs(trees);
      return { trees, hides };
    }
    if (skip.length === 0) throw new Error("A file list lacks folders, so nothing was copied.");
    const sparing = await paced(patternsSparing(skip, missed), signal);
    skip = sparing.length < skip.length ? sparing : [];
  }
}
function* leaveOut({ entries, leftOut }, leavesOut) {
  for (const entry of entries.values()) {
    const { name: name2, type } = entry;
    if (name2 === "") continue;
    const isBelowOne = !entries.has(parentOf(name2));
    if (!isBelowOne && !leavesOut(name2, type === "folder")) continue;
    entries.delete(name2);
    if (!isBelowOne) leftOut.push(entry);
    yield;
  }
}
function* patternsSparing(patterns, folders2) {
  const sparing = [];
  for (const pattern of patterns) {
    const rules = yield* parseIgnoreFile(toBytes(pattern));
    const matches = (path) => rules.admits({ path, isFolder: true }) !== void 0;
    if (!folders2.some(({ name: name2 }) => matches(name2))) sparing.push(pattern);
  }
  return sparing;
}

// src/transfer/list/overlap.ts
import { posix as posix15 } from "node:path";
var MAX_PROBES = 4;
async function checkApart(other, written, dryRun) {
  const overlap = new Error(
    `${shownRoot(other)} and ${shownRoot(written)} are the same, or one holds the other.`
  );
  if (other.site.id === written.site.id && areNested(other.root, written.root)) throw overlap;
  if (dryRun) return;
  const suspects = new Map([
    ...lookalikes(other, written),
    ...lookalikes(written, other).map(([a, b]) => [b, a])
  ]);
  for (const [inOther, inWritten] of [...suspects].slice(0, MAX_PROBES)) {
    const name2 = newStageName();
    const run = (step) => takeStep(written.site, inWritten, step);
    if (!await run({ do: "stage", name: name2 }).catch(orElse(void 0))) continue;
    const found = await other.site.list(posix15.join(inOther, name2), { skip: [] }).finally(() => run({ do: "discard", name: name2 }));
    if (found.entries.size > 0) throw overlap;
  }
}
function lookalikes(outer, inner) {
  const { inode } = inner.base.entry;
  const paths2 = outer.base.entry.inode === inode ? [outer.base.path] : [];
  for (const entry of outer.entries.values()) {
    if (entry.inode === inode) paths2.push(posix15.join(outer.root, toText(entry.name)));
  }
  const rest = posix15.relative(inner.base.path, inner.root);
  return paths2.filter((path) => areNested(outer.root, posix15.join(path, rest))).map((path) => [path, inner.base.path]);
}
var areNested = (a, b) => isWithin(posix15, a, b) || isWithin(posix15, b, a);

// src/transfer/report.ts
var Tally = class {
  #labels = {
    send: /* @__PURE__ */ new Set(),
    chmod: /* @__PURE__ */ new Set(),
    remove: /* @__PURE__ */ new Set()
  };
  #bytes = 0;
  /** @param bytes Of the files, without what their old copies held already. */
  add(done, bytes2) {
    for (const kind of ["send", "chmod", "remove"]) {
      for (const entry of done[kind]) this.#labels[kind].add(labelOf(entry));
    }
    this.#bytes += bytes2;
  }
  outcome([from, to]) {
    const { send: send5, chmod, remove } = this.#labels;
    return {
      from: shownRoot(from),
      to: shownRoot(to),
      sent: [...send5],
      modeChanged: [...chmod],
      deleted: [...remove],
      bytes: this.#bytes
    };
  }
};
function labelOf({ name: name2, type }) {
  return `${toText(name2) || "."}${type === "folder" ? "/" : ""}`;
}
var changeCount = ({ sent: sent2, modeChanged, deleted }) => sent2.length + modeChanged.length + deleted.length;
function describeOutcome(outcome, dryRun, limit) {
  const { from, to, sent: sent2, modeChanged, deleted, bytes: bytes2 } = outcome;
  const route = printable(`${from} -> ${to}`);
  if (changeCount(outcome) === 0) return [`${route}: already up to date`];
  const files = sent2.filter((label2) => !label2.endsWith("/")).length;
  const parts = [
    files > 0 && `${counted(files, "file")} (${formatBytes(bytes2)})`,
    sent2.length > files && counted(sent2.length - files, "folder"),
    modeChanged.length > 0 && counted(modeChanged.length, "mode change"),
    deleted.length > 0 && counted(deleted.length, "deletion")
  ];
  const summary = `${route}: ${parts.filter(Boolean).join(", ")}`;
  if (!dryRun) return [summary];
  const names2 = [
    ...deleted.map((label2) => `delete ${label2}`),
    ...sent2.map((label2) => `send   ${label2}`),
    ...modeChanged.map((label2) => `chmod  ${label2}`)
  ];
  return [`${summary} (dry run)`, ...indented(names2, limit)];
}
function describeCopy(result, dryRun, limit) {
  if ("error" in result)
    return [printable(`${result.from} -> ${result.to} failed: ${result.error}`)];
  return [
    ...describeOutcome(result, dryRun, limit),
    ...describeProblems("Not done", result.problems, limit)
  ];
}
function describeProblems(heading, problems, limit) {
  if (problems.length === 0) return [];
  const lines = problems.map(({ path, reason }) => `${path}: ${reason}`);
  return [`${heading}:`, ...indented(lines, limit)];
}
function indented(lines, limit) {
  const shown2 = lines.slice(0, limit).map((line) => `  ${printable(line).replaceAll("\n", "\\n")}`);
  return lines.length > limit ? [...shown2, `  and ${lines.length - limit} more`] : shown2;
}
function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
function formatBytes(bytes2) {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes2, 1)) / 3), 4);
  if (power === 0) return `${Math.round(bytes2)} B`;
  return `${(bytes2 / 1e3 ** power).toFixed(1)} ${" kMGT"[power]}B`;
}

// src/transfer/plan/changes.ts
var MIN_LARGE_FOLDER_FILES = 20;
var noChanges = () => ({ send: [], chmod: [], remove: [] });
function deletionsAllowed(options, problems, to) {
  if (options.delete && problems.length > 0) {
    problems.push({ path: to.root, reason: "nothing was deleted, as the lists are incomplete" });
  }
  return Boolean(options.delete) && problems.length === 0;
}
function checkDeletions(from, to, changes, { force, dryRun }, problems) {
  const reason = force ? void 0 : whyForceIsNeeded(from, to, changes);
  if (reason === void 0) return;
  if (!dryRun) throw new Error(`Nothing was changed: ${reason}.`);
  problems.push({ path: to.root, reason });
}
function whyForceIsNeeded(from, to, { remove }) {
  const doomed = countFiles(remove);
  if (doomed === 0) return void 0;
  const present = countFiles(to.entries.values());
  const share = `${doomed.toLocaleString("en")} of ${counted(present, "file")}`;
  const loss = `${share} in ${shownRoot(to)} would be deleted`;
  const advice = "If that is meant, add --force";
  if (countFiles(from.entries.values()) === 0) {
    return `${loss}, as ${shownRoot(from)} holds no files. ${advice}`;
  }
  const isMost = present >= MIN_LARGE_FOLDER_FILES && doomed > present / 2;
  return isMost ? `${loss}. ${advice}` : void 0;
}
function countFiles(entries) {
  let count = 0;
  for (const entry of entries) if (!isFolder(entry)) count++;
  return count;
}

// src/transfer/plan/compare.ts
import { setTimeout as setTimeout2 } from "node:timers/promises";
var PLACEHOLDER_TIMES_END_MS = Date.UTC(1990, 0);
var CLOCK_ERROR_MS = 2e3;
function mayHideChange([file, copy2], [from, to]) {
  if (file.mtimeMs < PLACEHOLDER_TIMES_END_MS) return true;
  if (file.ctimeMs - file.mtimeMs < 1e3) return false;
  return file.ctimeMs + skewMs(from, to) > copy2.ctimeMs - CLOCK_ERROR_MS;
}
function skewMs({ clockAheadMs: a }, { clockAheadMs: b }) {
  return Math.max(b.least - a.most, 0) + Math.min(b.most - a.least, 0);
}
async function identicalFiles(trees, pairs, signal) {
  const digestsOn = async (index) => {
    const files = pairs.map((pair) => pair[index]);
    await outwaitFreshFiles(trees[index], trees[1 - index], files, signal);
    return digestsOf(trees[index], files);
  };
  const [ofA, ofB] = await Promise.all([digestsOn(0), digestsOn(1)]);
  return new Set(pairs.filter((_, index) => ofA[index] === ofB[index]).map(([{ name: name2 }]) => name2));
}
async function digestsOf(tree, files) {
  const named2 = files.map((file) => onDisk(tree, file));
  return files.length === 0 ? [] : tree.site.digest(tree.root, named2);
}
async function outwaitFreshFiles(tree, other, entries, signal) {
  if (!tree.wholeSeconds && !other.wholeSeconds) return;
  const nowMs = Date.now() + tree.clockAheadMs.least;
  const newestMs = entries.filter(({ type, mtimeMs }) => type === "file" && mtimeMs < nowMs + CLOCK_ERROR_MS).reduce((newest, { mtimeMs }) => Math.max(newest, mtimeMs), 0);
  const waitMs = Math.floor(newestMs / 1e3) * 1e3 + 1020 - nowMs;
  if (waitMs > 0) await setTimeout2(waitMs, void 0, { signal });
}

// src/transfer/plan/copy-plan.ts
async function planCopy(from, to, mayDelete, signal) {
  const differing = await hiddenChanges(from, to, signal);
  const changes = noChanges();
  const obstacles = [];
  const carriesModes = from.site.keepsModes && from.loneName === void 0;
  const holdsLeftOut = new Set(to.leftOut.flatMap(({ name: name2 }) => foldersAbove(name2)));
  const blocked = /* @__PURE__ */ new Set();
  for (const entry of from.entries.values()) {
    const { name: name2 } = entry;
    if (entry.type === "special") continue;
    if (blocked.size > 0 && foldersAbove(name2).some((folder) => blocked.has(folder))) continue;
    const old = to.entries.get(name2);
    if (old === void 0) {
      changes.send.push(entry);
    } else if (sameContent2(entry, old) && !differing.has(name2)) {
      const hasMode = carriesModes && to.site.keepsModes && entry.type !== "link" && name2 !== "";
      if (hasMode && entry.mode !== old.mode) changes.chmod.push(entry);
    } else if (!isFolder(entry) && !isFolder(old)) {
      changes.send.push(!carriesModes && isFile2(old) ? { ...entry, mode: old.mode } : entry);
    } else if (mayDelete && !holdsLeftOut.has(name2)) {
      changes.remove.push(old);
      changes.send.push(entry);
    } else {
      blocked.add(name2);
      const why = mayDelete ? "holds excluded names" : "only deleting replaces";
      const reason = `the destination has a ${old.type} there, which ${why}`;
      obstacles.push({ path: labelOf(entry), reason });
    }
  }
  for (const entry of mayDelete ? to.entries.values() : []) {
    if (!from.entries.has(entry.name) && !holdsLeftOut.has(entry.name)) changes.remove.push(entry);
  }
  return { changes, obstacles };
}
async function hiddenChanges(from, to, signal) {
  const pairs = [];
  for (const file of from.entries.values()) {
    const twin = to.entries.get(file.name);
    if (!isFile2(file) || !twin || !sameContent2(file, twin)) continue;
    if (from.loneName || mayHideChange([file, twin], [from, to])) pairs.push([file, twin]);
  }
  const identical = await identicalFiles([from, to], pairs, signal).catch(orElse(/* @__PURE__ */ new Set(), signal));
  return new Set(pairs.map(([{ name: name2 }]) => name2).filter((name2) => !identical.has(name2)));
}

// src/transfer/send/send.ts
import { posix as posix17 } from "node:path";
import { buffer as buffer2 } from "node:stream/consumers";
import { deflateRawSync } from "node:zlib";

// src/transfer/commit/parts.ts
import { posix as posix16 } from "node:path";
var MIN_FILE_BYTES = 2 * 1024 * 1024;
var MAX_NAME_BYTES2 = 255;
var partNameOf = (name2) => childOf(parentOf(name2), `${STAGE_PREFIX}${leafOf(name2)}.part`);
var mayHavePart = ({ name: name2, size }) => size > MIN_FILE_BYTES && leafOf(partNameOf(name2)).length <= MAX_NAME_BYTES2;
async function findParts(to, files) {
  const large = files.filter(mayHavePart);
  const parts = /* @__PURE__ */ new Map();
  if (large.length === 0) return parts;
  const found = to.loneName === void 0 ? to.leftOut : await loneParts(to, to.loneName);
  const byName4 = new Map(found.map((entry) => [entry.name, entry]));
  for (const { name: name2 } of large) {
    const part = byName4.get(partNameOf(name2));
    if (part === void 0 || !("size" in part) || !isFile2(part)) continue;
    if (to.user === void 0 || part.uid === to.user.uid) parts.set(name2, part);
  }
  return parts;
}
async function loneParts({ site, root }, loneName) {
  const name2 = partNameOf(loneName);
  const path = posix16.join(root, toText(name2));
  const found = await site.list(path, { skip: [] });
  const entry = found.entries.get("");
  return entry && found.root === path ? [{ ...entry, name: name2 }] : [];
}

// src/transfer/commit/rules.ts
var CommitRules = class {
  #from;
  #to;
  #chmod;
  #isShared;
  #doomed;
  /** Entries to delete, by the folded name of the new entry whose way they are in; '' for the rest. */
  #removals;
  /** Folders whose time or mode is to be set again at the end. */
  #disturbed = /* @__PURE__ */ new Set([""]);
  /** @param isShared Whether the destination has work of its own, as in a sync. */
  constructor(from, to, { send: send5, chmod, remove }, isShared) {
    this.#from = from;
    this.#to = to;
    this.#chmod = chmod;
    this.#isShared = isShared;
    this.#doomed = new Set(remove.map(({ name: name2 }) => name2));
    const coming = new Set(remove.length > 0 ? send5.map(({ name: name2 }) => folded(name2)) : []);
    this.#removals = Map.groupBy(remove.toSorted(byName2).reverse(), ({ name: name2 }) => {
      const doomed = [name2, ...foldersAbove(name2)].filter((above) => this.#doomed.has(above));
      return doomed.map(folded).findLast((above) => coming.has(above)) ?? "";
    });
  }
  /** A file that goes on from its part must be alone in its slice. */
  batchOf(slice, { tails, parts }, { isLast, mayDelete }) {
    const entries = slice.filter(({ name: name2 }) => name2 !== "");
    const { stage, movedWith, stagedName } = stagingOf(entries);
    const moved = entries.filter(({ name: name2 }) => movedWith(name2) === name2);
    const ways = new Set(this.#doomed.size > 0 ? moved.map(({ name: name2 }) => folded(name2)) : []);
    const inTheWay = [...ways].flatMap((way) => this.#removals.get(way) ?? []);
    const leftOver = isLast && mayDelete && this.#removals.get("") || [];
    const removed = [...inTheWay, ...leftOver];
    const stages = parentsOf(moved).map((folder) => childOf(folder, stage));
    const folders2 = parentsOf([...moved, ...removed]);
    const verifying = folders2.map((name2) => ({ do: "verify", name: name2 }));
    const locked = folders2.flatMap((name2) => this.#to.entries.get(name2) ?? []).filter(isLocked);
    this.#noteDisturbed(folders2, entries);
    const hasGrown = ({ name: name2 }) => tails.get(name2)?.followsPart === false;
    const placing = moved.flatMap((entry) => this.#placing(entry, stage, hasGrown(entry)));
    const useless = moved.filter(({ name: name2 }) => parts.has(name2) && !tails.has(name2));
    const large = entries.length === 1 && entries.find((one) => mayHavePart(one) && !hasGrown(one));
    const keeping = large ? keepingPart(large, stagedName, tails.has(large.name)) : void 0;
    const only = (...kinds) => kinds.flatMap((kind) => placing.filter((step) => step.do === kind));
    const root = this.#from.entries.get("");
    const batch = {
      root: this.#to.root,
      rootMode: root && unlocked(root).mode,
      open: [
        ...verifying,
        ...locked.map(unlocked).map(chmodOf),
        ...useless.map(({ name: name2 }) => ({ do: "discard", name: partNameOf(name2) })),
        ...stages.map((name2) => ({ do: "stage", name: name2 })),
        ...keeping?.open ?? []
      ],
      resumed: keeping?.resumed,
      // A folder must be writable to be renamed or filled.
      staged: entries.filter((entry) => !isFile2(entry)).map((entry) => ({ ...unlocked(entry), name: stagedName(entry.name) })),
      commit: [
        ...verifying,
        ...only("prepend", "keepAccessList", "chown"),
        ...this.#removing(inTheWay),
        ...only("rename", "rewrite"),
        ...keeping?.commit ?? [],
        ...this.#removing(leftOver)
      ],
      close: [
        ...keeping?.close ?? [],
        ...stages.map((name2) => ({ do: "discard", name: name2 })),
        ...locked.filter(({ name: name2 }) => !this.#doomed.has(name2)).map(chmodOf)
      ],
      settle: isLast ? this.#settling() : [],
      bytes: totalSize(entries.map((entry) => tails.get(entry.name) ?? entry)),
      members: entries.length
    };
    return { batch, removed, part: keeping?.part, stagedName, movedWith };
  }
  #placing(entry, stage, hasGrown) {
    const { name: name2, mode } = entry;
    const from = stagedAt(name2, name2, stage);
    const old = this.#doomed.has(name2) ? void 0 : this.#to.entries.get(name2);
    const expected = old ? this.#expected(old, hasGrown) : "absent";
    const steps = hasGrown ? [{ do: "prepend", name: from, from: name2, mode }] : [];
    const { user, entries, base } = this.#to;
    if (user && old && isFile2(old) && isFile2(entry)) {
      if (!mayGive(user, old)) return [...steps, { do: "rewrite", name: name2, from, expected }];
      if (mode === old.mode && mode & 56) steps.push({ do: "keepAccessList", name: name2, stage });
      const folder = entries.get(parentOf(name2)) ?? base.entry;
      const comesRight = old.uid === user.uid && old.gid === user.gid && old.gid === folder.gid;
      if (!comesRight) steps.push({ do: "chown", name: from, owner: old });
    }
    return [...steps, { do: "rename", name: name2, from, expected }];
  }
  /** Contents come before their folders. */
  #removing(entries) {
    return [
      ...entries.filter((entry) => !isFolder(entry)).map((old) => ({
        do: "unlink",
        name: old.name,
        expected: this.#expected(old)
      })),
      ...entries.filter(isFolder).map(({ name: name2 }) => ({ do: "rmdir", name: name2 }))
    ];
  }
  #expected(old, isBuiltOn = false) {
    return this.#isShared || isBuiltOn ? old : "anything";
  }
  #noteDisturbed(folders2, entries) {
    for (const folder of folders2) this.#disturbed.add(folder);
    for (const entry of entries) {
      if (isLocked(entry)) this.#disturbed.add(entry.name);
      if (/^\/|\.\./.test(entry.target ?? "")) this.#disturbed.add(parentOf(entry.name));
    }
  }
  #settling() {
    const isNew = ({ name: name2 }) => this.#to.entries.get(name2)?.type !== "folder";
    const disturbed = [...this.#disturbed].flatMap((name2) => this.#from.entries.get(name2) ?? []).filter(isFolder);
    const timed = this.#isShared ? disturbed.filter(isNew) : disturbed;
    const modes = [...this.#chmod, ...disturbed.filter(isNew)].sort((a, b) => byName2(b, a));
    return [
      ...parentsOf([...timed, ...modes]).map((name2) => ({ do: "verify", name: name2 })),
      ...timed.map(({ name: name2, mtimeMs }) => ({ do: "touch", name: name2, mtimeMs })),
      ...modes.map(chmodOf)
    ];
  }
};
function keepingPart(file, stagedName, isResumed) {
  const [part, staged] = [partNameOf(file.name), stagedName(file.name)];
  return {
    part,
    open: isResumed ? [{ do: "carry", name: staged, from: part }] : [],
    resumed: isResumed ? { ...file, name: staged } : void 0,
    // It is still there after a rewrite or a refusal.
    commit: [{ do: "discard", name: staged }],
    close: [{ do: "carry", name: part, from: staged }]
  };
}
function stagingOf(entries) {
  const stage = newStageName();
  const tops = /* @__PURE__ */ new Map();
  for (const { name: name2 } of entries) tops.set(name2, tops.get(parentOf(name2)) ?? name2);
  const movedWith = (name2) => tops.get(name2) ?? name2;
  return { stage, movedWith, stagedName: (name2) => stagedAt(name2, movedWith(name2), stage) };
}
function stagedAt(name2, movedWith, stage) {
  const leafAt = movedWith.lastIndexOf("/") + 1;
  return `${name2.slice(0, leafAt)}${stage}/${name2.slice(leafAt)}`;
}
var mayGive = (user, { uid, gid }) => user.uid === 0 || user.uid === uid && user.groups.includes(gid);
var folded = (name2) => toText(name2).normalize().toLowerCase();
var parentsOf = (entries) => [
  ...new Set(entries.map(({ name: name2 }) => parentOf(name2)))
];
var isLocked = (entry) => isFolder(entry) && (entry.mode & 448) !== 448;
var unlocked = (entry) => isLocked(entry) ? { ...entry, mode: entry.mode | 448 } : entry;
var chmodOf = ({ name: name2, mode }) => ({ do: "chmod", name: name2, mode });

// src/transfer/send/batches.ts
var MIB3 = 1024 * 1024;
var BATCH_MS = 3e4;
var MIN_BATCH_BYTES = 2 * MIB3;
var FIRST_BATCH_BYTES = 16 * MIB3;
var MAX_BATCH_BYTES = 256 * MIB3;
var MAX_BATCH_ENTRIES = 2e4;
function* batchesOf(entries, loadOf, followsDrop) {
  const startedAt = performance.now();
  let limit = followsDrop ? MIN_BATCH_BYTES : FIRST_BATCH_BYTES;
  let [slice, room, sentBytes] = [[], limit, 0];
  for (const entry of entries.toSorted(byName2)) {
    const { bytes: bytes2, goesAlone } = loadOf(entry);
    if (slice.length > 0 && (goesAlone || bytes2 > room || slice.length === MAX_BATCH_ENTRIES)) {
      yield { slice, isLast: false };
      if (sentBytes >= MIN_BATCH_BYTES) {
        const fitting = sentBytes * BATCH_MS / (performance.now() - startedAt);
        limit = Math.min(Math.max(fitting, MIN_BATCH_BYTES), MAX_BATCH_BYTES);
      }
      slice = [];
      room = limit;
    }
    slice.push(entry);
    sentBytes += bytes2;
    room = goesAlone ? -1 : room - bytes2;
  }
  yield { slice, isLast: true };
}

// src/transfer/send/meter.ts
var Meter = class {
  progress;
  #report;
  constructor(totalFiles, totalBytes, report2) {
    this.progress = { bytes: 0, totalBytes, files: 0, totalFiles };
    this.#report = report2;
  }
  async *watch(parcels) {
    for await (const parcel of parcels) {
      if ("sameAs" in parcel || Buffer.isBuffer(parcel.content)) {
        yield parcel;
        this.progress.bytes += parcel.entry.size;
      } else {
        yield { ...parcel, content: this.#count(parcel.content) };
      }
      this.progress.files++;
      this.#report?.(this.progress);
    }
  }
  async *#count(chunks) {
    for await (const chunk of chunks) {
      yield chunk;
      this.progress.bytes += chunk.length;
      this.#report?.(this.progress);
    }
  }
};

// src/transfer/send/tails.ts
import { createHash as createHash5 } from "node:crypto";
var MIN_SPARED_BYTES = 64 * 1024;
var MIN_GROWN_FROM_SHARE = 0.1;
async function findHeld(from, to, files, signal) {
  const tails = /* @__PURE__ */ new Map();
  const compare = async (beginnings) => {
    const found = await tailsOf(from, to, beginnings).catch(orElse([], signal));
    for (const tail2 of found) tails.set(tail2.name, tail2);
  };
  await compare(
    files.flatMap((file) => {
      const old = to.entries.get(file.name);
      return old && isFile2(old) && old.size >= file.size * MIN_GROWN_FROM_SHARE ? [[file, old]] : [];
    })
  );
  const others = files.filter(({ name: name2 }) => !tails.has(name2));
  const parts = await findParts(to, others).catch(orElse(/* @__PURE__ */ new Map(), signal));
  const begun = others.filter(({ name: name2 }) => parts.has(name2));
  await compare(begun.map((file) => [file, parts.get(file.name)]));
  return { tails, parts };
}
async function tailsOf(from, to, beginnings) {
  const shorter = beginnings.filter(
    ([file, { size }]) => size >= MIN_SPARED_BYTES && size < file.size
  );
  if (shorter.length === 0) return [];
  const starts = shorter.map(([{ name: name2 }, { size }]) => ({ name: name2, start: 0, size }));
  const ends = shorter.map(([{ name: name2, size }, head]) => ({
    name: name2,
    start: head.size,
    size: size - head.size
  }));
  const [here, there] = await Promise.all([
    // Ends first. They are checked again when they are read, so a file replaced between is noticed.
    digestsOf(from, [...ends, ...starts]),
    to.site.digest(
      to.root,
      shorter.map(([, head]) => head)
    )
  ]);
  return shorter.flatMap(
    ([file, head], index) => there[index] === here[ends.length + index] ? { ...ends[index], digest: here[index], followsPart: head.name !== file.name } : []
  );
}
async function* readTails(from, files, isPacked) {
  if (files.length === 0) return;
  const slices = files.map(({ tail: tail2 }) => onDisk(from, tail2));
  const bytes2 = new ByteReader(from.site.readSlices(from.root, slices, isPacked));
  async function* checked({ name: name2, size, digest }) {
    const hash3 = createHash5("sha256");
    let last;
    for await (const chunk of bytes2.atMost(size)) {
      if (last) yield last;
      hash3.update(last = chunk);
    }
    if (hash3.digest("hex") !== digest) throw new UnreadableFiles(/* @__PURE__ */ new Map([[name2, "changed"]]));
    yield last;
  }
  try {
    for (const { entry, tail: tail2 } of files) {
      yield { entry: { ...entry, size: tail2.size }, content: checked(tail2) };
    }
  } finally {
    await bytes2.close();
  }
}

// src/transfer/send/send.ts
var MIN_SAMPLED_BYTES = 16 * 1024 * 1024;
var SAMPLE_BYTES = 16 * 1024;
async function send2(from, to, changes, options) {
  const { dryRun, tally, followsDrop, signal } = options;
  if (dryRun || changes.send.length + changes.chmod.length + changes.remove.length === 0) {
    tally.add(changes, totalSize(changes.send));
    return [];
  }
  await outwaitFreshFiles(from, to, changes.send, signal);
  const held = await findHeld(from, to, changes.send.filter(isFile2), signal);
  const sender = new Sender(from, to, changes, held, options);
  const loadOf = ({ name: name2, size }) => {
    const tail2 = held.tails.get(name2);
    return { bytes: tail2?.size ?? size, goesAlone: tail2?.followsPart ?? false };
  };
  for (const { slice, isLast } of batchesOf(changes.send, loadOf, followsDrop)) {
    await sender.deliver(slice, isLast);
  }
  return sender.problems;
}
var Sender = class {
  problems = [];
  #from;
  #to;
  #changes;
  #held;
  #options;
  #rules;
  #meter;
  #removedCount = 0;
  constructor(from, to, changes, held, options) {
    this.#from = from;
    this.#to = to;
    this.#changes = changes;
    this.#held = held;
    this.#options = options;
    this.#rules = new CommitRules(from, to, changes, options.isShared ?? false);
    const loads = changes.send.filter(isFile2).map((file) => held.tails.get(file.name) ?? file);
    this.#meter = new Meter(loads.length, totalSize(loads), options.onProgress);
  }
  async deliver(slice, isLast) {
    const { site, root } = this.#to;
    const mayDelete = this.problems.length === 0;
    const ruled = this.#rules.batchOf(slice, this.#held, { isLast, mayDelete });
    const files = slice.filter(isFile2);
    const isPacked = await this.#isPacked(files);
    const sizesRead = /* @__PURE__ */ new Map();
    const parcels = this.#meter.watch(this.#parcelsOf(files, ruled, isPacked, sizesRead));
    const progress = { ...this.#meter.progress };
    let receipt;
    try {
      receipt = await site.write({ ...ruled.batch, isPacked }, parcels);
    } catch (error) {
      if (ruled.part !== void 0) await this.#leavePart(ruled.part, error);
      if (!(error instanceof UnreadableFiles)) throw error;
      this.#meter.progress = progress;
      return this.deliver(this.#without(slice, error), isLast);
    }
    this.#note(slice, ruled, receipt, sizesRead, isLast ? this.#changes.chmod : []);
    if (isLast && !mayDelete && this.#removedCount < this.#changes.remove.length) {
      this.problems.push({ path: root, reason: "deletions wait until all else has been copied" });
    }
  }
  async #leavePart(name2, error) {
    const { site, root } = this.#to;
    if (this.#options.signal?.aborted) {
      this.#options.onPartLeft?.(`${site.name}:${posix17.join(root, toText(name2))}`);
    } else if (!isDrop(error)) {
      await takeStep(site, root, { do: "discard", name: name2 }).catch(() => void 0);
    }
  }
  /** The files, under the names at which they are staged. */
  async *#parcelsOf(files, { stagedName }, isPacked, sizesRead) {
    const from = this.#from;
    const grown = files.flatMap((entry) => {
      const tail2 = this.#held.tails.get(entry.name);
      return tail2 ? { entry, tail: tail2 } : [];
    });
    for await (const parcel of readTails(from, grown, isPacked)) {
      yield { ...parcel, entry: { ...parcel.entry, name: stagedName(parcel.entry.name) } };
    }
    const whole = files.filter(({ name: name2 }) => !this.#held.tails.has(name2));
    const named2 = whole.map((file) => onDisk(from, file));
    for await (const parcel of from.site.read(from.root, named2, isPacked)) {
      const { name: name2 } = from.loneName ? whole[0] : parcel.entry;
      sizesRead.set(name2, parcel.entry.size);
      const entry = { ...parcel.entry, name: stagedName(name2) };
      yield "sameAs" in parcel ? { entry, sameAs: stagedName(parcel.sameAs) } : { ...parcel, entry };
    }
  }
  /** A file whose tail could not be read stays, and goes whole. */
  #without(slice, error) {
    const from = this.#from;
    if (from.loneName && !this.#held.tails.has(slice[0].name)) {
      const { path, reason } = problemAt(from, "", [...error.reasons.values()][0]);
      throw new Error(`${from.site.name}:${path}: ${reason}`, { cause: error });
    }
    return slice.filter(({ name: name2 }) => {
      const reason = error.reasons.get(name2);
      if (reason === void 0 || this.#held.tails.delete(name2)) return true;
      this.problems.push(problemAt(from, name2, reason));
      return false;
    });
  }
  #note(slice, { removed, movedWith }, { refused, rewritten }, sizesRead, chmod) {
    for (const [name2, reason] of refused) this.problems.push(problemAt(this.#to, name2, reason));
    const remove = removed.filter(({ name: name2 }) => !refused.has(name2));
    const landed = { send: [], copies: [], chmod, remove };
    let bytes2 = 0;
    for (const listed of slice) {
      const { name: name2 } = listed;
      if (refused.has(movedWith(name2))) continue;
      const size = sizesRead.get(name2) ?? listed.size;
      const original = size === listed.size ? listed : { ...listed, size };
      const mtimeMs = rewritten.get(name2);
      const kept = mtimeMs !== void 0 && { mtimeMs, mode: this.#to.entries.get(name2).mode };
      landed.send.push(original);
      landed.copies.push({ ...original, ...kept, ctimeMs: 0 });
      const tail2 = this.#held.tails.get(name2);
      bytes2 += tail2 && !tail2.followsPart ? tail2.size : size;
    }
    this.#removedCount += remove.length;
    this.#options.tally.add(landed, bytes2);
    this.#options.onLanded?.(landed);
  }
  /** Whether a sample of the largest file shows that compressing the batch would be in vain. */
  async #isPacked(files) {
    const loads = files.map((file) => this.#held.tails.get(file.name) ?? file);
    const large = loads.filter(({ size: size2 }) => size2 >= MIN_SAMPLED_BYTES);
    if (totalSize(large) <= totalSize(loads) * 0.9) return false;
    const { name: name2, size } = large.reduce((a, b) => a.size > b.size ? a : b);
    const slice = onDisk(this.#from, { name: name2, start: Math.floor(size / 2), size: SAMPLE_BYTES });
    const sample = await buffer2(this.#from.site.readSlices(this.#from.root, [slice]));
    return deflateRawSync(sample).length > sample.length * 0.95;
  }
};

// src/transfer/copy.ts
function copy(from, to, options = {}) {
  const tally = new Tally();
  return acrossDrops(
    options,
    () => sitesOf([from, to], options.signal),
    (sites, attempt) => copyOnce([from, to], sites, { ...options, ...attempt, tally })
  );
}
async function copyOnce(ends, sites, options) {
  const { dryRun = false, tally, signal } = options;
  const excludes = excludesOf(options.excludes);
  const { trees } = await listBoth((skip) => listEnds(ends, sites, skip), excludes, signal);
  await checkWritable(ends[1], trees[1].root);
  await checkApart(...trees, dryRun);
  const [source, destination2] = asFolders(...trees);
  const problems = trees.flatMap((tree) => tree.problems);
  const mayDelete = deletionsAllowed(options, problems, destination2);
  const { changes, obstacles } = await planCopy(source, destination2, mayDelete, signal);
  checkDeletions(source, destination2, changes, options, problems);
  const undone = await send2(source, destination2, changes, options);
  return { ...tally.outcome(trees), problems: [...problems, ...obstacles, ...undone] };
}
async function listEnds([from, to], [fromSite, toSite], skip) {
  const fromPath = absolutePathOf(from);
  const toPath = absolutePathOf(to);
  const leaf = fromPath.split(from.world ? "/" : /[\\/]/).at(-1);
  const listSource = async () => {
    const tree = await listTree(fromSite, fromPath, { skip });
    const type = tree.entries.get("")?.type;
    if (type === "file" || type === "folder") return tree;
    const fault = type ? "is neither a file nor a folder" : "does not exist";
    throw new Error(`${fromSite.name}:${fromPath} ${fault}.`);
  };
  const listDestination = async (isFolder3) => {
    const isInside = to.isContainer || !isFolder3 && to.path.endsWith("/");
    if (isInside) return listTree(toSite, posix18.join(toPath, leaf), { skip });
    if (isFolder3) checkNotSpilling(from.path, leaf, to.path, toPath, toSite);
    return listTree(toSite, toPath, { skip, into: isFolder3 ? void 0 : leaf });
  };
  const isFolder2 = fromSite.isFolder?.(fromPath);
  if (isFolder2 !== void 0) return Promise.all([listSource(), listDestination(isFolder2)]);
  const source = await listSource();
  return [source, await listDestination(source.entries.get("").type === "folder")];
}
function checkNotSpilling(from, leaf, to, path, site) {
  const isContainer = /^\.{0,2}\/*$/.test(to) || [site.home, ...site.tempDirs].includes(path);
  if (!isContainer || from.endsWith("/.") || posix18.basename(path) === leaf) return;
  throw new Error(
    `A folder's destination is the name of its copy. Write ${site.name}:${posix18.join(path, leaf)} to copy it there, or end the source with /. to put its contents straight into ${path}.`
  );
}
function asFolders(from, to) {
  const [type, existing] = [from, to].map(({ entries }) => entries.get("")?.type);
  if (existing && existing !== type) {
    throw new Error(`${shownRoot(to)} is not a ${type === "file" ? "regular file" : "folder"}.`);
  }
  if (type === "folder") return [from, to];
  const destination2 = asLoneFile(to);
  return [asLoneFile(from, destination2.loneName), destination2];
}

// src/transfer/copy-many.ts
import { posix as posix19 } from "node:path";

// src/machines/select.ts
function splitSelectors(text) {
  const selectors = text.split(/[\s,]+/).filter(Boolean);
  if (selectors.length > 0) return selectors;
  throw new Error("Name a machine, several, a tag such as @web, or a pattern such as fleet-*.");
}
var isPattern = (selector) => /^[@!]|[*?]/.test(selector);
function selectMachines(machines, selectors) {
  const { wanted, unwanted = [] } = Object.groupBy(
    selectors,
    (selector) => selector.startsWith("!") ? "unwanted" : "wanted"
  );
  if (selectors.length === 0) return [];
  const selected = (wanted ?? ["*"]).flatMap((selector) => matching(machines, selector));
  const byId = new Map(selected.map((machine) => [machine.id, machine]));
  for (const { id } of unwanted.flatMap((selector) => matching(machines, selector.slice(1)))) {
    byId.delete(id);
  }
  if (byId.size === 0) throw new Error(`${selectors.join(",")} leaves no machine.`);
  return [...byId.values()];
}
function matching(machines, selector) {
  if (!isPattern(selector)) return [machines.get(selector)];
  const isTag = selector.startsWith("@");
  const pattern = selector.slice(Number(isTag));
  const rules = parseGlobArguments([pattern.toLowerCase()]);
  const fits = (label2) => rules.admits({ path: toBytes(label2.toLowerCase()), isFolder: false });
  const matches = machines.list().filter(({ name: name2, tags }) => (isTag ? tags : [name2]).some(fits));
  if (matches.length > 0) return matches;
  throw new Error(
    isTag ? `No machine has the tag ${pattern}. Give one with: farhand set <machine> tags=${pattern}` : `No machine's name matches ${pattern}.`
  );
}

// src/transfer/copy-many.ts
var AT_ONCE = 8;
async function placesOf(text, machines, endpointOf) {
  const { login, path } = splitAddress(text) ?? {};
  const selectors = login === void 0 ? [] : splitSelectors(login);
  const hasPattern = selectors.some(isPattern);
  if (!hasPattern && !login?.includes(",")) {
    return { endpoints: [await endpointOf(text)], isSelection: false };
  }
  const names2 = hasPattern ? selectMachines(machines, selectors).map(({ name: name2 }) => name2) : selectors;
  const endpoints = [...new Set(names2)].map(async (name2) => endpointOf(`${name2}:${path}`));
  return { endpoints: await Promise.all(endpoints), isSelection: true };
}
function routesOf(sources, destination2) {
  const isContainer = sources.length > 1 || sources[0].isSelection;
  const taken = /* @__PURE__ */ new Map();
  return sources.flatMap(
    ({ endpoints, isSelection }) => endpoints.flatMap((from) => {
      const folder = isSelection ? machineOf(from) : "";
      const leaf = posix19.basename(from.world ? from.path : from.path.replaceAll("\\", "/"));
      if (isContainer && /^(~|\.{0,2})$/.test(leaf)) {
        throw new Error(`${shown(from)} has no name of its own to take: copy it by itself.`);
      }
      const rival = taken.get(`${folder}/${leaf}`.toLowerCase());
      if (rival) throw new Error(`${shown(rival)} and ${shown(from)} would land on one name.`);
      taken.set(`${folder}/${leaf}`.toLowerCase(), from);
      return destination2.endpoints.map((to) => {
        const path = folder ? `${to.path}/${folder}` : to.path;
        return { from, to: { ...to, path, isContainer } };
      });
    })
  );
}
async function copyAll(routes, options) {
  const total = { bytes: 0, totalBytes: 0, files: 0, totalFiles: 0 };
  const keys = Object.keys(total);
  const results = await mapLimited(routes, AT_ONCE, async ({ from, to }) => {
    let counted2;
    const onProgress = (progress) => {
      for (const key of keys) total[key] += progress[key] - (counted2?.[key] ?? 0);
      counted2 = { ...progress };
      options.onProgress?.(total);
    };
    try {
      options.signal?.throwIfAborted();
      return await copy(from, to, { ...options, onProgress });
    } catch (error) {
      return { from: shown(from), to: shown(to), error: error.message };
    }
  });
  options.signal?.throwIfAborted();
  return results;
}
var machineOf = ({ world }) => world?.machine.name ?? HUB;
var shown = (endpoint) => `${machineOf(endpoint)}:${endpoint.path}`;

// src/dsh/tools/caller.ts
var REFUSALS = {
  rejected: "The user did not approve this",
  cancelled: "The request for approval was withdrawn",
  unavailable: "Outside full access this needs approval, and there is nobody to ask"
};
var Caller = class {
  ctx;
  hub;
  signal;
  mode;
  #execution;
  /** Undefined for a local session. */
  #ownId;
  #workspace;
  constructor(ctx, hub, execution) {
    this.ctx = ctx;
    this.hub = hub;
    this.signal = execution.signal;
    this.#execution = execution;
    const session = execution.agent?.session;
    const cwd = session?.header.cwd ?? process.cwd();
    const place = placeOf(cwd);
    this.#ownId = place?.machineId;
    this.#workspace = place?.path ?? realHubPath(cwd);
    this.mode = ctx.get("sandboxPolicy")?.resolve(session && { session }).mode ?? "workspace-write";
  }
  get agent() {
    return this.#execution.agent;
  }
  /** How a command on another machine would run, for the user who approves it. */
  get manner() {
    return this.mode === "read-only" ? "read-only" : "with no sandbox";
  }
  /** Only machines that the user has added; the session's own if there is no name. */
  where(name2) {
    if (name2 === void 0) {
      return this.#ownId ? this.hub.worldOf({ machineId: this.#ownId }) : void 0;
    }
    return isHub(name2) ? void 0 : this.hub.worlds.get(this.hub.machines.get(name2));
  }
  isOwn(where) {
    return where?.machine.id === this.#ownId;
  }
  /** The workspace on the session's own machine; elsewhere, the home folder. */
  cwdOn(where) {
    return this.isOwn(where) ? this.#workspace : void 0;
  }
  /**
   * Another machine has no workspace to confine a call to, so the user's approval of that one call
   * stands in for it. A read-only session stays read-only everywhere.
   */
  policyOn(...places) {
    if (places.every((where) => this.isOwn(where)))
      return { mode: this.mode, root: this.#workspace };
    return { mode: this.mode === "read-only" ? "read-only" : "danger-full-access", root: "/" };
  }
  endpoint(text) {
    if (text.trim() === "") throw new Error("A path is empty.");
    const address = splitAddress(text);
    const world = this.where(address?.login);
    return { world, path: address?.path ?? text, cwd: this.cwdOn(world) };
  }
  /** An endpoint to write to. Refuses before the user is asked in vain. */
  destination(text) {
    const endpoint = this.endpoint(text);
    if (this.mode === "read-only") throw new WriteDenied(`${text} cannot be written.`);
    return { ...endpoint, policy: this.policyOn(endpoint.world) };
  }
  /** Returns once the call may act on all these machines. `action` is shown to the user. */
  async approve(places, action) {
    if (!places.every((where) => this.isOwn(where))) await this.ask(action);
  }
  /** Returns once the user has approved, or at once under full access. */
  async ask(action) {
    if (this.mode === "danger-full-access") return;
    const { agent, callId, name: toolName, signal } = this.#execution;
    const asked = agent && this.ctx.get("approval")?.request({ agent, toolName, callId, reason: action, signal });
    const outcome = await asked ?? "unavailable";
    if (outcome !== "allowed-once") throw new Error(`${REFUSALS[outcome]}, so nothing was done.`);
  }
};
var nameOf2 = (where) => where?.machine.name ?? HUB;
function shownEndpoint(endpoint) {
  const { world, path } = endpoint;
  return `${nameOf2(world)}:${world ? path : realHubPath(absolutePathOf(endpoint))}`;
}

// src/dsh/tools/tool.ts
import { sandboxDenialMarker } from "@deepseek-ai/dsh-sandbox";
import { defineTool } from "@deepseek-ai/dsh-tools";
function machineTool(tool) {
  return tool;
}
function toDefinition(tool, ctx, hub) {
  const { name: name2, description, parameters } = tool;
  return defineTool({
    name: name2,
    description,
    parameters,
    output: { schema: { type: "string" }, render: (_args, text) => [{ type: "text", text }] },
    presentCall: (args) => tool.present(args),
    async execute(args, execution) {
      const unknown = Object.keys(args).find((key) => !Object.hasOwn(parameters, key));
      if (unknown !== void 0) {
        throw new Error(
          `There is no argument "${unknown}": use ${Object.keys(parameters).join(", ")}.`
        );
      }
      const caller = new Caller(ctx, hub, execution);
      try {
        return await tool.run(args, caller);
      } catch (cause) {
        const denied = cause instanceof WriteDenied || cause.code === "FS_SANDBOX_DENIED";
        if (!denied) throw cause;
        throw new Error(`${sandboxDenialMarker(caller.mode)} ${cause.message}`, {
          cause
        });
      }
    }
  });
}
function checkRange(name2, value, lowest, highest) {
  if (value >= lowest && value <= highest) return value;
  throw new Error(`${name2} must be from ${lowest} to ${highest}, not ${value}.`);
}

// src/dsh/tools/copy.ts
var MAX_NAMES = 100;
var copyTool = machineTool({
  name: "machine_copy",
  description: 'Copy a file or folder between any two machines, sending only what changed. For a folder, "to" is the name of the copy, not its parent. Either side may name several machines, as in web*:/srv/app; copies from several land in to/<machine>/.',
  parameters: {
    from: { type: "string", required: true },
    to: { type: "string", required: true },
    exclude: { type: "array", items: { type: "string" }, description: "gitignore patterns" },
    delete: { type: "boolean", description: 'Remove what "from" lacks' },
    force: { type: "boolean", description: "Even if that is nearly everything" },
    dry_run: { type: "boolean" }
  },
  present: ({ from, to }) => ({ card: "generic", kind: "move", title: `Copy ${from} to ${to}` }),
  async run({ exclude: excludes, dry_run: dryRun = false, ...args }, caller) {
    const { machines } = caller.hub;
    const from = await placesOf(args.from, machines, (text2) => caller.endpoint(text2));
    const to = await placesOf(
      args.to,
      machines,
      (text2) => dryRun ? caller.endpoint(text2) : caller.destination(text2)
    );
    const routes = routesOf([from], to);
    const [source, destination2] = [shownPlaces(from), shownPlaces(to)];
    const forcing = args.force ? ", even if that is everything" : "";
    const deleting = args.delete ? `, and delete there whatever the source lacks${forcing}` : "";
    const action = dryRun ? `Compare ${source} with ${destination2}` : `Copy ${source} to ${destination2}${deleting}`;
    const worlds = [...from.endpoints, ...to.endpoints].map(({ world }) => world);
    await caller.approve(worlds, action);
    const { signal } = caller;
    const options = { excludes, delete: args.delete, force: args.force, dryRun, signal };
    const results = routes.length === 1 ? [await copy(routes[0].from, routes[0].to, options)] : await copyAll(routes, options);
    const limit = Math.ceil(MAX_NAMES / results.length);
    const text = results.flatMap((result) => describeCopy(result, dryRun, limit)).join("\n");
    const isWhole = results.every((result) => "problems" in result && result.problems.length === 0);
    if (!isWhole) throw new Error(`The copy is incomplete.
${text}`);
    return text;
  }
});
var shownPlaces = ({ endpoints }) => endpoints.map(shownEndpoint).join(", ");

// src/dsh/tools/exec.ts
import { homedir as homedir5 } from "node:os";

// src/exec/dial-queue.ts
var AT_ONCE2 = 8;
var PATIENCE_MS5 = 1500;
var DialQueue = class {
  #waiting = [];
  #free = AT_ONCE2;
  async run(dial3) {
    if (this.#free > 0) this.#free--;
    else await new Promise((resolve4) => this.#waiting.push(resolve4));
    const slot = Promise.withResolvers();
    void slot.promise.then(() => this.#release());
    const timer = setTimeout(slot.resolve, PATIENCE_MS5);
    try {
      return await dial3();
    } finally {
      clearTimeout(timer);
      slot.resolve();
    }
  }
  #release() {
    const next = this.#waiting.shift();
    if (next) next();
    else this.#free++;
  }
};

// src/exec/target.ts
var dials = new DialQueue();
async function reach(world, signal) {
  if (world.link.state !== "connected") await dials.run(() => world.connect(signal));
  return world.connect(signal);
}
function machineTarget(world, { cwd, ...setting } = {}) {
  return {
    name: world.machine.name,
    async start(command, spec) {
      const facts = await reach(world, spec.signal);
      spec.signal.throwIfAborted();
      const argv = facts.system.name === "windows" ? powershellArgv("pwsh", command) : ["bash", "-c", command];
      return world.processes.spawn({ ...spec, ...setting, argv, cwd: pathOn(facts, cwd) });
    }
  };
}
function powershellArgv(program2, command) {
  const inUtf8 = "[Console]::OutputEncoding = $OutputEncoding = [Text.UTF8Encoding]::new($false)";
  return [program2, "-NoProfile", "-NonInteractive", "-Command", `${inUtf8}; ${command}`];
}

// src/dsh/tools/exec.ts
var MAX_OUTPUT_CHARACTERS = 32e3;
var DEFAULT_TIMEOUT_SECONDS = 60;
var execTool = machineTool({
  name: "machine_exec",
  description: "Run a shell command on machines in parallel, starting in the home folder. Identical outputs are grouped.",
  parameters: {
    machines: {
      type: "string",
      required: true,
      description: '"web1,db", "fleet-*" or "@tag,!web3"'
    },
    command: { type: "string", required: true },
    timeout_seconds: { type: "number", description: `Default ${DEFAULT_TIMEOUT_SECONDS}` }
  },
  present: ({ machines, command }) => ({
    card: "terminal",
    title: command,
    description: `On ${machines}`
  }),
  async run({ machines, command, timeout_seconds = DEFAULT_TIMEOUT_SECONDS }, caller) {
    const timeoutMs = checkRange("timeout_seconds", timeout_seconds, 1, 3600) * 1e3;
    const places = placesOf2(splitSelectors(machines), caller);
    await caller.approve(
      places,
      `Run on ${places.map(nameOf2).join(", ")}, ${caller.manner}: ${command}`
    );
    const cwd = places.length === 1 ? caller.cwdOn(places[0]) : void 0;
    const policy = caller.policyOn(...places);
    const targets = places.map(
      (world) => world ? machineTarget(world, { cwd, policy }) : hubTarget(caller, policy, cwd)
    );
    const options = { timeoutMs, maxBytes: MAX_OUTPUT_CHARACTERS, signal: caller.signal };
    const groups = groupResults(await execOnAll(targets, command, options));
    caller.signal.throwIfAborted();
    const share = Math.floor(MAX_OUTPUT_CHARACTERS / groups.length);
    return groups.map(
      ({ machines: machines2, result }) => `[${machines2.join(", ")}: ${statusOf(result)}]${outputOf2(result, share)}`
    ).join("\n");
  }
});
function placesOf2(selectors, { hub }) {
  const machines = selectMachines(
    hub.machines,
    selectors.filter((selector) => !isHub(selector))
  );
  const worlds = machines.map((machine) => hub.worlds.get(machine));
  return selectors.some(isHub) ? [void 0, ...worlds] : worlds;
}
function hubTarget({ ctx }, { mode }, cwd = homedir5()) {
  return {
    name: HUB,
    start: (command, spec) => ctx.get("agents").withoutInitiator(async () => {
      const plain = process.platform === "win32" ? powershellArgv("powershell", command) : ["bash", "-c", command];
      const { argv } = mode === "danger-full-access" ? { argv: plain } : (
        // Later versions of dsh answer with a promise.
        await Promise.resolve(
          ctx.get("sandbox").confine(plain, { mode, workspaceRoot: cwd })
        )
      );
      return ctx.get("subprocess").spawn({ ...spec, stdio: { ...spec.stdio, stdin: "ignore" }, argv, cwd });
    })
  };
}
function outputOf2({ stdout, stderr, truncated }, limit) {
  const errors = tail(stderr.trimEnd(), Math.max(limit / 2, limit - stdout.length));
  const output2 = tail(stdout.trimEnd(), limit - errors.length);
  const isCut = truncated || output2.length + errors.length < stdout.trimEnd().length + stderr.trimEnd().length;
  const parts = [
    isCut && "[only the end of the output is shown]",
    output2,
    errors && `[stderr]
${errors}`
  ];
  return parts.map((part) => part ? `
${part}` : "").join("");
}
function tail(text, length) {
  return text.slice(Math.max(0, text.length - Math.floor(length))).toWellFormed();
}

// src/transfer/named-files.ts
import { createReadStream as createReadStream2, lstatSync as lstatSync4, statSync as statSync5 } from "node:fs";
import { readdir } from "node:fs/promises";
import { join as join11 } from "node:path";
var UNCONFINED = { mode: "danger-full-access", root: "/" };
async function filesAt(endpoint, signal) {
  const { world, policy = UNCONFINED } = endpoint;
  if (world === void 0) return onHub(endpoint, signal);
  await world.connect(signal);
  return onMachine(world, absolutePathOf(endpoint), policy, signal);
}
function onMachine(world, path, policy, signal) {
  const { files } = world;
  world.beginStep();
  const resolve4 = () => files.resolve(path, { signal });
  return {
    read: async (window) => files.streamText(await files.resolve(path, { window, signal }), signal),
    list: async () => (await files.listDir(await resolve4(), signal)).map(({ name: name2, type, size }) => ({
      name: name2,
      isFolder: type === "directory",
      size
    })),
    async write(content) {
      await files.writeText(await resolve4(), content, void 0, policy, signal);
    }
  };
}
function onHub(endpoint, signal) {
  const path = realHubPath(absolutePathOf(endpoint));
  checkNotState(HUB, path, hubStateDir());
  const notAFile = () => new Error(`hub:${path} is not a regular file.`);
  return {
    async read() {
      if (!statSync5(path).isFile()) throw notAFile();
      return textOf2(path, signal);
    },
    async list() {
      return (await readdir(path)).map((name2) => {
        const stats = lstatSync4(join11(path, name2), { throwIfNoEntry: false });
        return {
          name: name2,
          isFolder: stats?.isDirectory() ?? false,
          size: stats?.isFile() ? stats.size : void 0
        };
      });
    },
    async write(text) {
      await checkWritable(endpoint, path);
      if (statSync5(path, { throwIfNoEntry: false })?.isFile() === false) throw notAFile();
      await writeOnHub(path, Buffer.from(text), signal);
    }
  };
}
async function writeOnHub(path, content, signal) {
  const tree = asLoneFile(await listTree(new HubSite(signal), path, { skip: [] }));
  const name2 = tree.loneName;
  const mode = tree.entries.get(name2)?.mode ?? 384;
  const times = { mtimeMs: Date.now(), ctimeMs: 0 };
  const entry = {
    ...tree.base.entry,
    name: name2,
    type: "file",
    mode,
    size: content.length,
    ...times
  };
  const rules = new CommitRules(tree, tree, noChanges(), false);
  const held = { tails: /* @__PURE__ */ new Map(), parts: /* @__PURE__ */ new Map() };
  const { batch, stagedName } = rules.batchOf([entry], held, { isLast: true, mayDelete: false });
  const parcel = { entry: { ...entry, name: stagedName(name2) }, content };
  const { refused } = await tree.site.write(batch, [parcel]);
  if (refused.has(name2)) throw new Error(`hub:${path}: ${refused.get(name2)}.`);
}
async function* textOf2(path, signal) {
  const decoder = new TextDecoder();
  for await (const chunk of createReadStream2(path, { signal })) {
    if (chunk.includes(0)) throw new Error(`hub:${path} is a binary file.`);
    yield decoder.decode(chunk, { stream: true });
  }
  yield decoder.decode();
}

// src/dsh/tools/file.ts
var MAX_LINES = 2e3;
var MAX_LINE_CHARACTERS = 2e3;
var MAX_PAGE_CHARACTERS = 4e4;
var VERBS = { read: "Read", write: "Write", list: "List" };
var fileTool = machineTool({
  name: "machine_file",
  description: "Read or write a text file, or list a folder, on a named machine.",
  parameters: {
    action: { type: "string", required: true, enum: ["read", "write", "list"] },
    path: { type: "string", required: true, description: "name:path" },
    content: { type: "string" },
    offset: { type: "integer", description: "First line, from 1" },
    limit: { type: "integer" }
  },
  present: ({ action, path, content }) => ({
    card: "generic",
    kind: action === "write" ? "edit" : "read",
    title: `${VERBS[action]} ${path}`,
    ...content !== void 0 && { rawInput: content }
  }),
  async run({ action, path, content, offset = 1, limit = MAX_LINES }, caller) {
    checkRange("offset", offset, 1, Number.MAX_SAFE_INTEGER);
    checkRange("limit", limit, 1, MAX_LINES);
    if (action === "write" && content === void 0) throw new Error("To write, give content.");
    if (action !== "write" && content) throw new Error('content goes with the action "write".');
    const endpoint = action === "write" ? caller.destination(path) : caller.endpoint(path);
    await caller.approve([endpoint.world], `${VERBS[action]} ${shownEndpoint(endpoint)}`);
    const file = await filesAt(endpoint, caller.signal);
    if (action === "read") {
      const maxLineLength = MAX_LINE_CHARACTERS + 1;
      const maxBytes = 3 * (MAX_PAGE_CHARACTERS + maxLineLength);
      const text = await file.read({ first: offset, count: limit, maxLineLength, maxBytes });
      return pageOf(linesOf2(text), offset, limit, true);
    }
    if (action === "list")
      return pageOf((await file.list()).map(lineOf).sort(), offset, limit, false);
    await file.write(content);
    return `Wrote ${counted(Buffer.byteLength(content), "byte")} to ${path}.`;
  }
});
function lineOf({ name: name2, isFolder: isFolder2, size }) {
  return isFolder2 ? `${name2}/` : size === void 0 ? name2 : `${name2}	${size}`;
}
async function pageOf(lines, offset, limit, numbered) {
  const page = [];
  let characters = 0;
  let number = 0;
  for await (const line of lines) {
    if (++number < offset) continue;
    if (page.length === limit || characters > MAX_PAGE_CHARACTERS) {
      return [...page, `(More follows: use offset=${number}.)`].join("\n");
    }
    page.push(numbered ? `${number}: ${line}` : line);
    characters += line.length + 8;
  }
  if (page.length > 0) return page.join("\n");
  if (number === 0) return "(Empty.)";
  throw new Error(`offset ${offset} is past the end, which is at ${number}.`);
}
async function* linesOf2(chunks) {
  const shown2 = (line) => line.length > MAX_LINE_CHARACTERS ? `${line.slice(0, MAX_LINE_CHARACTERS).toWellFormed()}… (line cut)` : line.replace(/\r$/, "");
  let open3 = "";
  for await (const chunk of chunks) {
    const lines = (open3 + chunk).split("\n");
    open3 = lines.pop().slice(0, MAX_LINE_CHARACTERS + 1);
    yield* lines.map(shown2);
  }
  if (open3 !== "") yield shown2(open3);
}

// src/dsh/tools/forward.ts
import { isDeepStrictEqual as isDeepStrictEqual5 } from "node:util";

// src/forwards/route.ts
function forwardError(code, message, values = {}) {
  return new CodedError(code, message, { values });
}
var LOCALHOST = "localhost";
var DEFAULT_PROXY_PORT = 3128;
function keyOf2(machineId, { kind, port }) {
  return kind === "local" ? String(port) : `${machineId}:${port}`;
}
var urlOf = ({ port }) => `http://127.0.0.1:${port}/`;
function destinationText(to) {
  if ("socket" in to) return to.socket;
  return to.host === LOCALHOST ? String(to.port) : `${to.host}:${to.port}`;
}
function parseDestination(typed) {
  const text = typed.trim();
  if (text.startsWith("/")) return checkDestination({ socket: text });
  const [, bracketed, plain, port = ""] = /^(?:\[(.+)\]:|(.+):)?(.*)$/s.exec(text) ?? [];
  return checkDestination({ host: bracketed ?? plain ?? LOCALHOST, port: parsePort(port) });
}
function parsePort(typed) {
  const port = /^\s*\d{1,9}\s*$/.test(String(typed)) ? Number(typed) : 0;
  if (port >= 1 && port <= 65535) return port;
  const message = `A port is a whole number from 1 to 65535, not ${JSON.stringify(typed)}.`;
  throw forwardError("forward-bad-port", message, { port: typed });
}
function checkDestination(to) {
  const isSocket = "socket" in to;
  const text = isSocket ? to.socket : to.host;
  if (!isSocket) parsePort(to.port);
  if ((isSocket ? /^\/[^:[\]\\$%\p{Cc}]{1,102}$/u : /^[\w:][\w.:-]{0,252}$/).test(text)) return to;
  throw forwardError(
    "forward-bad-destination",
    `${JSON.stringify(text)} is neither a host nor the full path of a socket.`,
    { destination: text }
  );
}
function describeForward({ machine, route, settingsFile }) {
  if (route.kind === "proxy") {
    const usage = settingsFile ? `. To use it in a shell there, run: . ${settingsFile}` : "";
    return `${machine}:${route.port} is a proxy to the internet${usage}`;
  }
  const to = destinationText(route.to);
  return route.kind === "local" ? `${machine}:${to} is at ${urlOf(route)}` : `${machine}:${route.port} leads to hub:${to}`;
}

// src/forwards/forwards.ts
import { randomBytes as randomBytes12 } from "node:crypto";
import { isDeepStrictEqual as isDeepStrictEqual4 } from "node:util";

// src/forwards/local.ts
import { once as once4 } from "node:events";
import { createServer as createServer2 } from "node:net";

// src/ssh/forward.ts
import { execFile } from "node:child_process";
import { once as once3 } from "node:events";
import { readFile as readFile3 } from "node:fs/promises";
import { connect, isIPv6 } from "node:net";
import { promisify as promisify6 } from "node:util";
var PROHIBITED = "open failed: administratively prohibited";
var KNOCK_MS = 3e3;
function forwardPort(host, rule) {
  return (host.master ? overMaster : byLogin)(host, rule);
}
function argumentsOf({ flag, port, to }) {
  const destination2 = "socket" in to ? to.socket : `${isIPv6(to.host) ? `[${to.host}]` : to.host}:${to.port}`;
  return [flag, `127.0.0.1:${port}:${destination2}`];
}
async function overMaster({ target, config, master }, rule) {
  const { socket, logFile } = master;
  const tellMaster = (order) => promisify6(execFile)(
    "ssh",
    overMasterArguments(socket, config, ["-O", order, ...argumentsOf(rule)]),
    {
      timeout: target.connectTimeoutSeconds * 1e3
    }
  ).then(
    () => true,
    () => false
  );
  if (!await tellMaster("forward")) return void 0;
  return {
    async isProhibited() {
      const readLog2 = () => readFile3(logFile, "latin1").catch(() => "");
      const before = await readLog2();
      await knock(rule.port);
      return (await readLog2()).includes(PROHIBITED, before.length);
    },
    close: () => tellMaster("cancel").then(() => {
    })
  };
}
async function byLogin(host, rule) {
  const marker = "farhand-forwarding";
  const options = asOptions({
    ClearAllForwardings: "no",
    ExitOnForwardFailure: "no",
    // ssh runs this once it listens.
    PermitLocalCommand: "yes",
    LocalCommand: `echo ${marker}`
  });
  const alone = host.config.options.has("controlpath") ? ["-S", "none"] : [];
  const start = { command: "", input: "", marker };
  const { channel } = await host.logInAgain(
    ["-N", ...alone, ...options, ...argumentsOf(rule)],
    start
  );
  const close = () => {
    channel.close();
    return channel.closed;
  };
  if (!new RegExp(`cannot listen to port: ${rule.port}\\b`).test(channel.output)) {
    const isProhibited = () => knock(rule.port).then(() => channel.output.includes(PROHIBITED));
    return { isProhibited, close };
  }
  await close();
  return void 0;
}
async function knock(port) {
  const socket = connect(port, "127.0.0.1").end().resume();
  await once3(socket, "close", { signal: AbortSignal.timeout(KNOCK_MS) }).catch(() => {
  });
  socket.destroy();
}

// src/forwards/local.ts
async function freeLocalPort(port) {
  const server = createServer2().listen(port, "127.0.0.1");
  try {
    await once4(server, "listening");
    return server.address().port;
  } catch (error) {
    if (error.code !== "EACCES") throw inUse(port);
    const message = `Port ${port} needs privileges on this computer; choose another.`;
    throw forwardError("forward-port-privileged", message, { port });
  } finally {
    server.close();
  }
}
async function openLocal(connection, machine, { port, to }, isFirst) {
  const forward = await forwardPort(connection, { flag: "-L", port, to });
  if (!forward) throw inUse(port);
  if (!isFirst || !await forward.isProhibited()) return forward;
  await forward.close();
  throw forwardError(
    "forward-prohibited",
    `The sshd on ${machine} does not allow forwarding to ${destinationText(to)}: see AllowTcpForwarding and PermitOpen in its sshd_config, and the key's options.`,
    { machine }
  );
}
function inUse(port) {
  const message = `Port ${port} is in use on this computer; choose another.`;
  return forwardError("forward-port-in-use", message, { port });
}

// src/forwards/opener.ts
import { connect as connect3 } from "node:net";

// src/forwards/proxy.ts
import { hash, timingSafeEqual } from "node:crypto";
import { lookup } from "node:dns/promises";
import { once as once5 } from "node:events";
import { createServer as createServer3, request as send3, STATUS_CODES } from "node:http";
import { connect as connect2 } from "node:net";
import { pipeline as pipeline4 } from "node:stream";

// src/forwards/public-address.ts
import { BlockList, isIPv6 as isIPv62 } from "node:net";
import { networkInterfaces } from "node:os";
var NOT_PUBLIC_IPV4 = [
  "0.0.0.0/8",
  "10.0.0.0/8",
  "100.64.0.0/10",
  "127.0.0.0/8",
  "169.254.0.0/16",
  "172.16.0.0/12",
  "192.0.0.0/24",
  "192.168.0.0/16",
  "198.18.0.0/15",
  "224.0.0.0/3"
];
var IPV6_TUNNELS = ["2001::/32", "2002::/16"];
var GLOBAL_IPV6 = ["2000::/3"];
function isPublicAddress(address, ownNetworks = networks()) {
  const isIn = (subnets) => listOf(subnets).check(address, familyOf(address));
  if (isIPv62(address) && !isIn(GLOBAL_IPV6)) return false;
  return !isIn([...NOT_PUBLIC_IPV4, ...IPV6_TUNNELS, ...ownNetworks]);
}
function networks() {
  const addresses = Object.values(networkInterfaces()).flatMap((list3) => list3 ?? []);
  return addresses.flatMap(({ cidr }) => cidr ?? []);
}
function listOf(subnets) {
  const list3 = new BlockList();
  for (const subnet of subnets) {
    const [network = "", prefix] = subnet.split("/");
    list3.addSubnet(network, Number(prefix), familyOf(network));
  }
  return list3;
}
var familyOf = (address) => isIPv62(address) ? "ipv6" : "ipv4";

// src/forwards/proxy.ts
var PROXY_USER = "farhand";
var REAL_INTERNET = {
  addressesOf: async (host) => (await lookup(host, { all: true })).map(({ address }) => address),
  // Only to the addresses that were judged: a second look-up could give others.
  connect: (addresses, port) => connect2({
    host: "judged",
    port,
    allowHalfOpen: true,
    autoSelectFamily: true,
    lookup(_host, _options, answer3) {
      const all = addresses.map((address) => ({ address, family: address.includes(":") ? 6 : 4 }));
      process.nextTick(answer3, null, all);
    }
  })
};
var CHALLENGE = 'Basic realm="farhand"';
var HOP_BY_HOP = /^(proxy-.*|connection|keep-alive|te|trailer|upgrade)$/;
function httpProxy(secret, internet = REAL_INTERNET) {
  const credential = hash("sha256", btoa(`${PROXY_USER}:${secret}`), "buffer");
  async function reach2(request, url) {
    const given = request.headers["proxy-authorization"]?.replace(/^basic +/i, "") ?? "";
    if (!timingSafeEqual(hash("sha256", given, "buffer"), credential)) {
      throw new HttpError(407, "This proxy needs its credential.");
    }
    if (url?.protocol !== "http:") throw new HttpError(400, "Ask for an http URL, or use CONNECT.");
    const addresses = await internet.addressesOf(url.hostname.replace(/^\[(.*)\]$/, "$1"));
    if (!addresses.every((address) => isPublicAddress(address))) {
      throw new HttpError(403, `${url.hostname} is not on the public internet.`);
    }
    const server = internet.connect(addresses, Number(url.port || 80));
    await once5(server, "connect");
    return server;
  }
  const proxy = createServer3({ requestTimeout: 0 }, (request, response) => {
    const url = URL.parse(request.url ?? "");
    reach2(request, url).then((server) => relay(request, url, server, response)).catch((error) => refuse(request.socket, error));
  }).on("connect", (request, client, head) => {
    client.on("error", () => client.destroy());
    reach2(request, URL.parse(`http://${request.url}`)).then(
      (server) => {
        client.write("HTTP/1.1 200 Connection established\r\n\r\n");
        server.write(head);
        splice(client, server);
      },
      (error) => refuse(client, error)
    );
  });
  return (client) => void proxy.emit("connection", client);
}
function splice(one, other) {
  pipeline4(one, other, () => {
  });
  pipeline4(other, one, () => {
  });
}
function relay(request, url, server, response) {
  const onward = send3({
    createConnection: () => server,
    method: request.method,
    path: url.pathname + url.search,
    headers: { ...endToEnd(request), host: url.host }
  });
  response.on("close", () => server.destroy());
  onward.on("error", () => response.destroy());
  onward.on("response", (answer3) => {
    response.writeHead(answer3.statusCode < 100 ? 502 : answer3.statusCode, endToEnd(answer3));
    pipeline4(answer3, response, () => {
    });
  });
  request.pipe(onward);
}
function endToEnd({ headers }) {
  return Object.fromEntries(Object.entries(headers).filter(([name2]) => !HOP_BY_HOP.test(name2)));
}
function refuse(client, error) {
  const status2 = error instanceof HttpError ? error.status : 502;
  const body = `farhand: ${error.message || "The host cannot be reached."}
`;
  const head = [
    `HTTP/1.1 ${status2} ${STATUS_CODES[status2]}`,
    ...status2 === 407 ? [`Proxy-Authenticate: ${CHALLENGE}`] : [],
    `Content-Length: ${Buffer.byteLength(body)}`,
    "Connection: close"
  ];
  client.resume().end(`${head.join("\r\n")}\r
\r
${body}`);
}

// src/forwards/proxy-settings.ts
var WRITE = 'umask 077 && mkdir -p "${1%/*}" && rm -f "$1" && cat >"$1"';
async function proxySettingsFile(world, port) {
  const facts = await world.connect();
  if (!facts.system.hasSh) throw cannotWrite(world, "it runs Windows");
  return `.local/state/farhand/proxy-${hostFileName(facts)}-${port}.sh`;
}
async function writeProxySettings(world, file, port, secret) {
  const url = `http://${PROXY_USER}:${secret}@127.0.0.1:${port}`;
  const direct = "localhost,127.0.0.1,::1${no_proxy:+,$no_proxy}";
  const stdin = [
    `export http_proxy=${url} https_proxy=${url} no_proxy="${direct}"`,
    'export HTTP_PROXY="$http_proxy" HTTPS_PROXY="$https_proxy" NO_PROXY="$no_proxy"',
    ""
  ].join("\n");
  const { home: cwd } = await world.connect();
  const { exitCode, stderr } = await world.bare.run(["/bin/sh", "-c", WRITE, "sh", file], {
    cwd,
    stdin
  });
  if (exitCode !== 0) throw cannotWrite(world, lastLine(stderr.toString()));
}
async function removeProxySettings(world, file) {
  await world.bare.run(["rm", "-f", file], { cwd: (await world.connect()).home });
}
function cannotWrite({ machine }, detail) {
  const message = `The proxy's settings cannot be written on ${machine.name}: ${detail}.`;
  return forwardError("forward-proxy-settings", message, { machine: machine.name, detail });
}

// src/forwards/reverse.ts
import { once as once6 } from "node:events";
import { createServer as createServer4 } from "node:net";
import { setTimeout as sleep4 } from "node:timers/promises";
var LOOKS_FOR_LISTENER = 5;
var PAUSE_MS = 200;
var LIST_LISTENERS = 'grep -h " 0A " /proc/net/tcp /proc/net/tcp6 || [ -r /proc/net/tcp ] || netstat -an';
async function openReverse(world, connection, port, serve) {
  const machine = world.machine.name;
  const values = { machine, port };
  if ((await listenersOn(world, port)).length > 0) throw inUseThere(machine, port);
  const gate = await openGate();
  let forward;
  const close = async () => {
    gate.close();
    await forward?.close();
  };
  try {
    forward = await forwardPort(connection, { flag: "-R", port, to: gate.address });
    const addresses = forward ? await awaitListeners(world, port) : [];
    if (addresses.length === 0) {
      const advice = "choose one above 1023, or see AllowTcpForwarding and PermitListen in its sshd_config";
      throw forwardError(
        "forward-prohibited",
        `The sshd on ${machine} will not listen on port ${port}: ${advice}.`,
        values
      );
    }
    if (!addresses.every(isLoopback)) {
      const advice = "set GatewayPorts to no or clientspecified in its sshd_config";
      throw forwardError(
        "forward-exposed",
        `The sshd on ${machine} would open port ${port} to its whole network: ${advice}.`,
        values
      );
    }
  } catch (error) {
    await close();
    throw error;
  }
  gate.admit(serve);
  return { close };
}
function inUseThere(machine, port) {
  const message = `Port ${port} is in use on ${machine}; choose another.`;
  return forwardError("forward-remote-port-in-use", message, { machine, port });
}
async function openGate() {
  const clients = /* @__PURE__ */ new Set();
  let serve = (client) => void client.destroy();
  const server = createServer4({ allowHalfOpen: true }, (client) => {
    clients.add(client);
    serve(client.on("close", () => clients.delete(client)));
  });
  await once6(server.listen(0, "127.0.0.1"), "listening");
  return {
    address: { host: "127.0.0.1", port: server.address().port },
    admit: (next) => void (serve = next),
    close() {
      server.close();
      for (const client of clients) client.destroy();
    }
  };
}
async function awaitListeners(world, port) {
  for (let look2 = 1; ; look2++) {
    const addresses = await listenersOn(world, port);
    if (addresses.length > 0 || look2 === LOOKS_FOR_LISTENER) return addresses;
    await sleep4(PAUSE_MS);
  }
}
async function listenersOn(world, port) {
  const { system } = await world.connect();
  const { stdout } = await world.bare.run(
    system.hasSh ? ["/bin/sh", "-c", LIST_LISTENERS] : ["netstat", "-an"]
  );
  return listeningAddresses(stdout.toString(), port);
}
function listeningAddresses(table, port) {
  const hexPort = port.toString(16).toUpperCase().padStart(4, "0");
  const inProc = `^ *\\d+: ([0-9A-F]+):${hexPort} `;
  const inNetstat = `^ *tcp\\S* .*?(\\S+)[.:]${port} +(?:\\*\\.\\*|0\\.0\\.0\\.0:0|\\[::\\]:0) `;
  const matches = table.matchAll(new RegExp(`${inProc}|${inNetstat}`, "gim"));
  return Array.from(matches, ([, hex, text]) => hex ?? text ?? "");
}
function isLoopback(address) {
  return /^(127\.0\.0\.1|0100007F|7F000001)$/.test(address);
}

// src/forwards/opener.ts
function openerOf(world, route, secret) {
  return async (connection, isFirst) => {
    const machine = world.machine.name;
    if (!connection.sharesNetwork) {
      throw forwardError(
        "forward-other-network",
        `${machine} has a network of its own, and ssh forwards only in that of its login. Add the host as a machine too, and forward from there to a published port or to this place's address.`,
        { machine }
      );
    }
    if (route.kind === "local") return openLocal(connection, machine, route, isFirst);
    if (route.kind === "proxy") return openProxy(world, connection, route.port, secret);
    return openReverse(world, connection, route.port, (client) => splice(client, dial2(route.to)));
  };
}
function dial2(to) {
  return connect3({ ..."socket" in to ? { path: to.socket } : to, allowHalfOpen: true });
}
async function openProxy(world, connection, port, secret) {
  const file = await proxySettingsFile(world, port);
  const opening = await openReverse(world, connection, port, httpProxy(secret));
  await writeProxySettings(world, file, port, secret).catch(async (error) => {
    await opening.close();
    throw error;
  });
  return {
    settingsFile: `~/${file}`,
    async close() {
      await opening.close();
      if (world.link.connection === connection)
        await removeProxySettings(world, file).catch(() => {
        });
    }
  };
}

// src/forwards/saved.ts
import { join as join12 } from "node:path";
var SavedForwards = class {
  #file;
  constructor(home) {
    this.#file = new StateFile(join12(home, "forwards.json"), {
      version: 1,
      empty: () => ({ forwards: [] }),
      shape: {
        forwards: [{ machineId: "string", route: checkRoute, "secret?": /^[0-9a-f]{32}$/ }]
      }
    });
  }
  /** By key. */
  read() {
    return new Map(
      this.#file.read().forwards.map((record) => [keyOf2(record.machineId, record.route), record])
    );
  }
  /** With no record, forgets the key. */
  async set(key, record) {
    if (!record && !this.read().has(key)) return;
    await this.#file.update((state) => {
      const others = state.forwards.filter(
        ({ machineId, route }) => keyOf2(machineId, route) !== key
      );
      state.forwards = record ? [...others, record] : others;
    });
  }
};
function checkRoute(value) {
  checkShape(value, { kind: /^(local|reverse|proxy)$/, port: "number" });
  const route = value;
  parsePort(route.port);
  if (route.kind === "proxy") return;
  checkShape(route, { to: {} });
  checkDestination(route.to);
}

// src/forwards/tunnel.ts
var RETRY_MS = 3e3;
var REDIAL_MS2 = 3e4;
var Tunnel = class {
  world;
  #open;
  #closing = new AbortController();
  #attached;
  #attaching;
  #attachError;
  constructor(world, open3) {
    this.world = world;
    this.#open = open3;
  }
  get status() {
    const { state, error = this.#attachError } = this.world.link;
    const { settingsFile } = this.#attached?.opening ?? {};
    if (this.#isOpen) return { state: "open", ...settingsFile && { settingsFile } };
    return {
      state: state === "idle" || state === "failed" ? "disconnected" : "waiting",
      ...error !== void 0 && { fault: faultOf(error) }
    };
  }
  /** Opens it now, or throws. */
  async start() {
    await this.#attach();
    this.#follow();
  }
  /** Opens it whenever the machine can be reached. */
  startWhenPossible() {
    const dial3 = () => void this.world.connect().catch(() => {
    });
    this.#every(REDIAL_MS2, () => this.world.link.state === "failed" && dial3());
    this.#follow();
    dial3();
    this.#restore();
  }
  async close() {
    this.#closing.abort();
    await this.#attaching;
    await this.#attached?.opening.close();
  }
  get #isOpen() {
    const { state, connection } = this.world.link;
    return state === "connected" && this.#attached?.connection === connection;
  }
  #follow() {
    const restore = () => this.#restore();
    this.#every(RETRY_MS, restore);
    this.world.link.on("state", restore);
    this.#closing.signal.addEventListener("abort", () => this.world.link.off("state", restore));
  }
  #every(ms, act) {
    const timer = setInterval(act, ms);
    this.#closing.signal.addEventListener("abort", () => clearInterval(timer));
  }
  async #attach() {
    const { connection } = await this.world.link.line();
    const earlier = this.#attached?.opening;
    this.#attached = void 0;
    await earlier?.close();
    const opening = await this.#open(connection, earlier === void 0);
    this.#attached = { connection, opening };
    this.#attachError = void 0;
  }
  #restore() {
    if (this.#isOpen || this.world.link.state !== "connected") return;
    this.#attaching ??= this.#attach().catch((error) => void (this.#attachError = error)).finally(() => this.#attaching = void 0);
  }
};

// src/forwards/forwards.ts
var MAX_FORWARDS = 100;
var Forwards = class {
  #machines;
  #worlds;
  #saved;
  #live = /* @__PURE__ */ new Map();
  /** Changes take turns, so that two cannot pick one free port. */
  #turns = new Queue();
  constructor(machines, worlds) {
    this.#machines = machines;
    this.#worlds = worlds;
    this.#saved = new SavedForwards(machines.home);
  }
  get areOpen() {
    return this.#live.size > 0;
  }
  list() {
    const saved = this.#saved.read();
    const live = Array.from(this.#live, ([key, { record, tunnel }]) => {
      const { machineId, route } = record;
      const machine = this.#machines.byId(machineId) ?? tunnel.world.machine;
      return {
        key,
        machineId,
        machine: machine.name,
        route,
        saved: saved.has(key),
        ...tunnel.status
      };
    });
    const resting = [...saved].flatMap(([key, { machineId, route }]) => {
      const machine = this.#machines.byId(machineId)?.name;
      if (machine === void 0 || this.#live.has(key)) return [];
      return [{ key, machineId, machine, route, saved: true, state: "saved" }];
    });
    return [...live, ...resting];
  }
  /** Asking again for a forward that exists returns it. */
  async open({ machine, route, save: save2 }) {
    if (route.kind !== "proxy") checkDestination(route.to);
    if (route.kind !== "local" || route.port !== 0) parsePort(route.port);
    await this.#worlds.get(machine).connect();
    return this.#turns.run(async () => {
      const record = await this.#recordFor(machine, route);
      const key = keyOf2(machine.id, record.route);
      if (!this.#live.has(key)) {
        const tunnel = this.#tunnelFor(machine, record);
        await tunnel.start();
        this.#keep(record, tunnel);
      }
      if (save2) await this.#saved.set(key, record);
      return this.list().find((forward) => forward.key === key);
    });
  }
  /** Opens the saved ones, each as soon as its machine can be reached. */
  restore() {
    return this.#turns.run(async () => {
      for (const [key, record] of this.#saved.read()) {
        const machine = this.#machines.byId(record.machineId);
        if (machine === void 0 || this.#live.has(key)) continue;
        const tunnel = this.#tunnelFor(machine, record);
        tunnel.startWhenPossible();
        this.#keep(record, tunnel);
      }
    });
  }
  /** A saved one is forgotten too. */
  async close(key) {
    if (!this.#live.has(key) && !this.#saved.read().has(key)) {
      const port = key.replace(/.*:/, "");
      throw forwardError("forward-missing", `No forward listens on port ${port}.`, { port });
    }
    await this.#saved.set(key);
    await this.#drop(key);
  }
  /** The saved ones stay saved. */
  async closeAll() {
    await this.#turns.run(() => Promise.all([...this.#live.keys()].map((key) => this.#drop(key))));
  }
  /** That of the same forward if there is one, else a new one on a port that is free. */
  async #recordFor(machine, wanted) {
    const all = this.list();
    const same = all.find(
      ({ machineId, route }) => machineId === machine.id && isDeepStrictEqual4(route, { ...wanted, port: wanted.port || route.port })
    );
    if (same) return this.#live.get(same.key)?.record ?? this.#saved.read().get(same.key);
    if (all.length >= MAX_FORWARDS) {
      const message = `There are ${MAX_FORWARDS} forwards; close one.`;
      throw forwardError("forward-too-many", message, { limit: MAX_FORWARDS });
    }
    const isTaken = (port2) => all.some(({ key }) => key === keyOf2(machine.id, { ...wanted, port: port2 }));
    const port = await portFor(wanted, machine.name, isTaken);
    const secret = wanted.kind === "proxy" && { secret: newSecret() };
    return { machineId: machine.id, route: { ...wanted, port }, ...secret };
  }
  #tunnelFor(machine, { route, secret = newSecret() }) {
    const world = this.#worlds.get(machine);
    return new Tunnel(world, openerOf(world, route, secret));
  }
  #keep(record, tunnel) {
    if (this.#live.size === 0) this.#machines.on("change", this.#closeThoseRemoved);
    const wasAdded = this.#machines.byId(record.machineId) !== void 0;
    this.#live.set(keyOf2(record.machineId, record.route), { record, tunnel, wasAdded });
  }
  async #drop(key) {
    const { tunnel } = this.#live.get(key) ?? {};
    this.#live.delete(key);
    if (this.#live.size === 0) this.#machines.off("change", this.#closeThoseRemoved);
    await tunnel?.close();
  }
  #closeThoseRemoved = () => {
    for (const [key, { record, wasAdded }] of this.#live) {
      if (wasAdded && !this.#machines.byId(record.machineId)) this.close(key).catch(() => {
      });
    }
  };
};
var newSecret = () => randomBytes12(16).toString("hex");
async function portFor(route, machine, isTaken) {
  if (route.kind !== "local") {
    if (isTaken(route.port)) throw inUseThere(machine, route.port);
    return route.port;
  }
  const claim = async (port) => {
    if (isTaken(port)) throw inUse(port);
    return freeLocalPort(port);
  };
  if (route.port !== 0) return claim(route.port);
  return claim("port" in route.to ? route.to.port : 0).catch(() => claim(0));
}

// src/forwards/service.ts
function forwardService({ machines, worlds }) {
  const forwards = new Forwards(machines, worlds);
  return {
    methods: {
      "forward.list": () => forwards.list(),
      "forward.open": (request) => forwards.open(request),
      "forward.close": ({ key }) => forwards.close(key),
      "forward.restore": () => forwards.restore()
    },
    busy: () => forwards.areOpen,
    close: () => forwards.closeAll()
  };
}
function forwardControl(owner, { machines, worlds }) {
  return {
    // With no owner, nothing is open and only the saved ones are left to list.
    list: async () => await owner.ask("forward.list") ?? new Forwards(machines, worlds).list(),
    open: (request) => owner.call("forward.open", request),
    close: (key) => owner.call("forward.close", { key }),
    restore: () => owner.call("forward.restore")
  };
}

// src/owner/owner.ts
import { once as once8 } from "node:events";
import { join as join13 } from "node:path";
import { setTimeout as delay2 } from "node:timers/promises";

// src/owner/socket.ts
import { randomUUID as randomUUID3 } from "node:crypto";
import { once as once7 } from "node:events";
import { lstatSync as lstatSync5 } from "node:fs";
import { mkdtemp, rm as rm4 } from "node:fs/promises";
import { createConnection, createServer as createServer5 } from "node:net";
import { dirname as dirname5 } from "node:path";
import { createInterface as createInterface2 } from "node:readline";
import { finished as finished2 } from "node:stream/promises";
var WINDOWS2 = process.platform === "win32";
async function listen(callee) {
  const path = WINDOWS2 ? `\\\\.\\pipe\\farhand-${randomUUID3()}` : `${await mkdtemp("/tmp/farhand-owner-")}/socket`;
  const callers = /* @__PURE__ */ new Set();
  const server = createServer5((socket) => {
    callers.add(socket.unref());
    socket.on("close", () => callers.delete(socket));
    void answer(socket, callee);
  });
  await once7(server.listen(path).unref(), "listening");
  return {
    path,
    async close() {
      server.close();
      for (const socket of callers) socket.end();
      await removeSocket(path);
    }
  };
}
async function removeSocket(path) {
  if (isOurs(path)) await rm4(dirname5(path), { recursive: true, force: true });
}
async function connect4(path) {
  if (!WINDOWS2 && !isOurs(path)) return void 0;
  return new Promise((resolve4, reject) => {
    const socket = createConnection(path, () => resolve4(socket));
    socket.on("error", (error) => {
      if (["ENOENT", "ECONNREFUSED", "ECONNRESET"].includes(error.code ?? "")) resolve4(void 0);
      else reject(error);
    });
  });
}
async function ask(socket, method, params) {
  let text = "";
  socket.setEncoding("utf8").on("data", (chunk) => text += chunk);
  socket.write(`${JSON.stringify({ method, params })}
`);
  await finished2(socket).catch(() => {
  });
  if (text === "") return void 0;
  if (!text.endsWith("\n")) {
    throw new CodedError(
      "owner-ended",
      `The process that owns this hub ended during "${method}". Check the outcome.`
    );
  }
  const reply = JSON.parse(text);
  if (reply.fault !== void 0) throw errorOf(reply.fault);
  return reply;
}
function isOurs(path) {
  if (!/^\/tmp\/farhand-owner-\w+\/socket$/.test(path)) return false;
  const folder = lstatSync5(dirname5(path), { throwIfNoEntry: false });
  return folder !== void 0 && folder.uid === process.geteuid?.();
}
async function answer(socket, callee) {
  const gone = new AbortController();
  socket.on("error", () => socket.destroy()).on("close", () => gone.abort());
  const line = await firstLine(socket);
  if (line === void 0 || !callee.takesCalls()) return void socket.end();
  socket.write(" ");
  try {
    const { method, params } = JSON.parse(line);
    socket.end(`${JSON.stringify({ value: await callee.run(method, params, gone.signal) })}
`);
  } catch (error) {
    socket.end(`${JSON.stringify({ fault: faultOf(error) })}
`);
  }
}
function firstLine(socket) {
  return new Promise((resolve4) => {
    createInterface2({ input: socket }).once("line", resolve4).on("error", () => resolve4(void 0));
    socket.once("close", () => resolve4(void 0));
  });
}

// src/owner/owner.ts
var POLL_MS3 = 50;
var Owner = class {
  #file;
  #startServices;
  #closing = new AbortController();
  #elections = new Queue();
  #tenure;
  #closed;
  #callsUnderWay = 0;
  #onlyVisiting = false;
  constructor(home, startServices) {
    this.#file = new StateFile(join13(home, "owner.json"), {
      version: 1,
      empty: () => ({}),
      shape: { "socket?": "string" }
    });
    this.#startServices = startServices;
  }
  get owning() {
    return this.#tenure !== void 0;
  }
  /**
   * For a process that is about to end. Were it to take others' calls, it would cut them short or
   * drop what they left in its care, so they wait for it to go. `keep` and `idle` undo this.
   */
  onlyVisit() {
    this.#onlyVisiting = true;
  }
  /** Runs a method in the owner, which this process becomes if there is none. */
  async call(method, params) {
    return await this.#send(method, params, () => this.#findOrBecome());
  }
  /** The same, but gives undefined and starts nothing if there is no owner. */
  async ask(method, params) {
    return await this.#send(method, params, () => this.#find());
  }
  /** Becomes the owner now, or as soon as the present one leaves. */
  async keep() {
    this.#onlyVisiting = false;
    const { signal } = this.#closing;
    while (!signal.aborted) {
      const other = await this.#findOrBecome();
      if (!other) return;
      await once8(other.unref().resume(), "close", { signal }).catch(() => other.destroy());
    }
  }
  /** Waits while this process owns work that is not done. */
  async idle() {
    this.#onlyVisiting = false;
    while (await this.busy()) await delay2(POLL_MS3);
  }
  async busy() {
    if (this.#closed) return false;
    const services = await this.#tenure?.services ?? [];
    return this.#callsUnderWay > 0 || services.some((service) => service.busy());
  }
  close() {
    this.#closing.abort(new Error("The owner is leaving."));
    return this.#closed ??= this.#elections.run(() => this.#resign());
  }
  async #send(method, params, find) {
    for (; ; ) {
      const other = await find();
      if (!other) return this.owning ? this.#run(method, params, this.#closing.signal) : void 0;
      const reply = await ask(other, method, params);
      if (reply) return reply.value;
      await delay2(POLL_MS3);
    }
  }
  async #run(name2, params, callerGone) {
    this.#closing.signal.throwIfAborted();
    this.#callsUnderWay++;
    try {
      const services = await this.#tenure?.services ?? [];
      const method = services.find(({ methods }) => Object.hasOwn(methods, name2))?.methods[name2];
      if (!method)
        throw new Error(`The running dsh or farhand does not know "${name2}". Restart it.`);
      return await method(params ?? {}, callerGone);
    } finally {
      this.#callsUnderWay--;
    }
  }
  async #find() {
    const { socket } = this.#file.read();
    return this.owning || socket === void 0 ? void 0 : connect4(socket);
  }
  /** A connection to the owner, or undefined when that is this process. */
  #findOrBecome() {
    return this.#elections.run(async () => {
      this.#closing.signal.throwIfAborted();
      while (!this.owning) {
        const { socket } = this.#file.read();
        const other = socket === void 0 ? void 0 : await connect4(socket);
        if (other) return other;
        await this.#succeed(socket);
      }
      return void 0;
    });
  }
  /** Of all who found the same dead socket, only the first still finds it in the file. */
  async #succeed(dead) {
    const socket = await listen({
      takesCalls: () => this.owning && !this.#onlyVisiting && !this.#closing.signal.aborted,
      run: (method, params, gone) => this.#run(method, params, gone)
    });
    try {
      const won = await this.#file.update((record) => {
        if (record.socket === dead) record.socket = socket.path;
        return record.socket === socket.path;
      });
      if (!won) return await socket.close();
      if (dead) await removeSocket(dead);
      this.#tenure = { socket, services: this.#startServices() };
      await this.#tenure.services;
    } catch (error) {
      this.#tenure = void 0;
      await socket.close();
      throw error;
    }
  }
  async #resign() {
    if (!this.#tenure) return;
    const { socket, services } = this.#tenure;
    await Promise.allSettled((await services).map((service) => service.close()));
    await socket.close();
    this.#tenure = void 0;
  }
};

// src/fleet/desk.ts
import { randomBytes as randomBytes15 } from "node:crypto";
import { setTimeout as delay3 } from "node:timers/promises";

// src/fleet/certificate.ts
import { createHash as createHash6, generateKeyPairSync, sign, X509Certificate } from "node:crypto";
var ECDSA_WITH_SHA256 = Buffer.from("300a06082a8648ce3d040302", "hex");
var COMMON_NAME = Buffer.from("0603550403", "hex");
var TAG = { integer: 2, bits: 3, text: 12, utcTime: 23, time: 24, sequence: 48, set: 49 };
function createTlsIdentity() {
  const { privateKey, publicKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const name2 = sequence2(der(TAG.set, sequence2(COMMON_NAME, der(TAG.text, Buffer.from("farhand")))));
  const body = sequence2(
    der(TAG.integer, Buffer.of(1)),
    ECDSA_WITH_SHA256,
    name2,
    sequence2(
      der(TAG.utcTime, Buffer.from("200101000000Z")),
      der(TAG.time, Buffer.from("99991231235959Z"))
    ),
    name2,
    publicKey.export({ type: "spki", format: "der" })
  );
  const signature = der(TAG.bits, Buffer.of(0), sign("sha256", body, privateKey));
  return {
    key: privateKey.export({ type: "pkcs8", format: "pem" }).toString(),
    cert: new X509Certificate(sequence2(body, ECDSA_WITH_SHA256, signature)).toString()
  };
}
function publicKeyPin(cert) {
  const key = new X509Certificate(cert).publicKey.export({ type: "spki", format: "der" });
  return createHash6("sha256").update(key).digest("base64");
}
function certificateHash(cert) {
  return createHash6("sha256").update(new X509Certificate(cert).raw).digest("base64");
}
function sequence2(...parts) {
  return der(TAG.sequence, ...parts);
}
function der(tag, ...parts) {
  const content = Buffer.concat(parts);
  const size = content.length;
  const length = size < 128 ? [size] : size < 256 ? [129, size] : [130, size >> 8, size & 255];
  return Buffer.concat([Buffer.of(tag, ...length), content]);
}

// src/fleet/invitations.ts
import { randomBytes as randomBytes14 } from "node:crypto";

// src/fleet/errors.ts
var MESSAGES = {
  "fleet-closing": "Fleet is shutting down.",
  "fleet-no-relay": "There is no relay yet. Add one: farhand relay add root@my-vps",
  "fleet-unknown-relay": "No relay is named {relay}. See: farhand relay list",
  "fleet-unknown-invitation": "No invitation has the id {id}. See: farhand list",
  "fleet-unknown-machine": "No enrolled machine is named {machine}. See: farhand list",
  "fleet-name-taken": "There is already a machine named {machine}.",
  "fleet-bad-expiry": "An invitation must expire within 7 days.",
  "fleet-too-many-invitations": "{count} invitations are open already. Withdraw some first.",
  "fleet-invitation-ended": "Invitation {id} is not open any more ({state}).",
  "fleet-bad-code": "A pairing code has ten letters and digits, such as 3F9A1-C07BE.",
  "fleet-no-request": "No machine is waiting for approval.",
  "fleet-wrong-code": "No request has that code. If you typed it right, the waiting request is a stranger’s: deny it.",
  "fleet-request-ended": "That request is not waiting any more ({state}).",
  "fleet-request-abandoned": "{machine} has stopped waiting, so it was not approved. If its script was interrupted, deny the request and invite it again.",
  "fleet-key-in-use": "Another machine has the key in that request. Deny it.",
  "fleet-update-failed": "{machine} was not updated, and is as it was: {detail}",
  "fleet-update-unconfirmed": "{machine} began its update, but has not come back yet. See whether it does: farhand list",
  "fleet-bad-relay-name": '"{typed}" cannot name a relay. Use up to 40 letters, digits, ".", "_" and "-".',
  "fleet-bad-address": '"{typed}" is not a host name or an IP address.',
  "fleet-bad-port": '"{typed}" is not a port from {first} to {last}.',
  "fleet-bad-short-url": 'The short address must be like https://join.example.com, not "{typed}".',
  "fleet-relay-has-command": "A relay is set up on the server itself, so leave out `{command}`.",
  "fleet-relay-needs-name": "Give this relay a name of its own with --name.",
  "fleet-relay-name-taken": "Relay {relay} is another server, at {address}. Choose another --name, or remove that relay first.",
  "fleet-relay-known": "That server is already relay {relay}.",
  "fleet-relay-cannot-move": "Machines look for relay {relay} at {address}, so it cannot move. Add another relay.",
  "fleet-relay-in-use": "{machine} still uses relay {relay}. Revoke its machines first.",
  "fleet-relay-full": "Relay {relay} is full. Add another: farhand relay add",
  "fleet-setup-failed": "Relay set-up on {login} failed: {detail}",
  "fleet-setup-port-in-use": "On {login}, port {port} is in use. Choose another with --port or --join-port.",
  "fleet-setup-other-hub": '{login} serves another hub. "relay add --replace" takes it over and cuts off that fleet.',
  "fleet-setup-old-openssh": "A relay needs OpenSSH 7.8 or later, and that of {login} is older.",
  "fleet-relay-offline": "Relay {relay} failed: {detail}. Check that it is up, and that its firewall and your provider’s let TCP port {port} in.",
  "fleet-relay-refuses": 'Relay {relay} failed: {detail}. If you reinstalled it, run "farhand relay add" again.',
  "fleet-join-port-blocked": "The join port of relay {relay} cannot be reached, so no machine can join through it. Open TCP port {port} in its firewall and your provider’s.",
  "fleet-relay-no-boot": "Relay {relay} will not start after a reboot.",
  "fleet-relay-new-key": "Relay {relay} has a new key, so its machines ({count}) stay offline until each runs a new invitation. They keep their names and need no approval."
};
var FleetError = class extends CodedError {
  name = "FleetError";
  constructor(code, values = {}) {
    const message = MESSAGES[code].replaceAll(/\{(\w+)\}/g, (_, name2) => `${values[name2]}`);
    super(code, message, { values });
  }
};

// src/fleet/join-scripts.ts
import { createHash as createHash7 } from "node:crypto";
import { isIPv6 as isIPv63 } from "node:net";
var OR_FAIL = String.raw`-w '\necho farhand: no answer. The invitation may have expired: make a new one. >&2; exit 1'`;
function joinLines(offer) {
  const { relay: relay2, token } = offer;
  const flags = isIPv63(relay2.address) ? "-gsSk" : "-sSk";
  const pinned2 = `${flags} --pinnedpubkey 'sha256//${publicKeyPin(offer.cert)}'`;
  const url = `${baseUrl(relay2)}/${token}/join`;
  const hash3 = createHash7("sha256").update(windowsScript(offer)).digest("hex");
  return {
    posix: `curl ${pinned2} ${OR_FAIL} ${isIPv63(relay2.address) ? `'${url}'` : url} | bash`,
    windows: packagedText("relay/join-line.ps1").replace(/^#.*\n/gm, "").replace(/\n\s*/g, " ").trim().replace("PINNED_URL", `${pinned2} '${url}.ps1'`).replace("SCRIPT_HASH", hash3),
    ...relay2.shortUrl && { short: `curl -fsS ${OR_FAIL} ${relay2.shortUrl}/${token}/join | bash` }
  };
}
function posixScript({ hubId, cert, relay: relay2, token }) {
  const values = {
    HUB: hubId,
    BASE: baseUrl(relay2),
    TOKEN: token,
    PIN: publicKeyPin(cert),
    MACHINE_SH: packagedText("relay/machine.sh"),
    BOOT_SH: packagedText("relay/boot.sh")
  };
  const lines = Object.entries(values).map(([name2, value]) => `${name2}=${shellQuote(value)}
`);
  return `{
${lines.join("")}${packagedText("relay/join.sh")}exit
}
`;
}
function windowsScript({ hubId, cert, relay: relay2, token }) {
  const values = {
    Hub: hubId,
    Base: baseUrl(relay2),
    Token: token,
    Pin: publicKeyPin(cert),
    CertificateHash: certificateHash(cert),
    MachineScript: packagedText("relay/machine.ps1")
  };
  const lines = Object.entries(values).map(
    ([name2, value]) => `$${name2} = '${value.replaceAll("'", "''")}'
`
  );
  return `& {
${lines.join("")}${packagedText("relay/join.ps1")}}
`;
}
function refusalScript(message) {
  return `{ echo ${shellQuote(`farhand: ${message}`)} >&2; exit 1; }
`;
}
function baseUrl({ address, joinPort }) {
  return `https://${isIPv63(address) ? `[${address}]` : address}:${joinPort}`;
}

// src/fleet/keys.ts
import { execFile as execFile2 } from "node:child_process";
import { mkdirSync as mkdirSync4, readFileSync as readFileSync4 } from "node:fs";
import { promisify as promisify7 } from "node:util";

// src/fleet/records.ts
import { join as join14 } from "node:path";
var LIVE_STATES = ["open", "pending", "approved"];
var ENDINGS = ["joined", "denied", "cancelled", "expired"];
var IDENTITY_SHAPE = {
  tunnelKey: "string",
  hostKey: "string",
  user: "string",
  hostname: "string",
  os: "string"
};
var SHAPE = {
  "hub?": { id: "string", publicKey: "string", tls: { key: "string", cert: "string" } },
  relays: [
    {
      name: "string",
      login: "string",
      sshArgs: ["string"],
      address: "string",
      port: "number",
      joinPort: "number",
      hostKey: "string",
      boot: "string",
      "shortUrl?": "string",
      "edition?": "number",
      lastSlot: "number",
      revoking: [{ id: isMachineId, name: "string" }]
    }
  ],
  invites: [
    {
      id: "string",
      tokenHash: "string",
      relay: "string",
      "name?": "string",
      preApproved: "boolean",
      state: new RegExp(`^(${[...LIVE_STATES, ...ENDINGS].join("|")})$`),
      expiresAt: "number",
      "request?": { ...IDENTITY_SHAPE, nonce: "string", code: "string" },
      "memberId?": isMachineId
    }
  ],
  members: [
    {
      ...IDENTITY_SHAPE,
      id: isMachineId,
      firstName: "string",
      relay: "string",
      slot: "number",
      loginKey: "string",
      "lastSeen?": "number",
      "edition?": "number",
      "stranded?": "boolean"
    }
  ]
};
var PATIENCE_MS6 = 30 * 6e4;
var SCRIPTS_EDITION = 2;
function isOutdated({ edition = 1 }) {
  return edition < SCRIPTS_EDITION;
}
function fleetPath(home, ...names2) {
  return join14(home, "fleet", ...names2);
}
function recordsFile(home) {
  return new StateFile(fleetPath(home, "records.json"), {
    version: 1,
    shape: SHAPE,
    empty: () => ({ relays: [], invites: [], members: [] })
  });
}
function isLive(invite2) {
  return LIVE_STATES.some((state) => state === invite2.state) && Date.now() < invite2.expiresAt;
}
function stateOf2(invite2) {
  const ended = ENDINGS.some((state) => state === invite2.state);
  return ended || isLive(invite2) ? invite2.state : "expired";
}

// src/fleet/keys.ts
var RELAY_KEY = "relays";
function keyPath(home, name2) {
  return fleetPath(home, "keys", name2);
}
async function createKey(home, name2) {
  const path = keyPath(home, name2);
  mkdirSync4(fleetPath(home, "keys"), { recursive: true, mode: 448 });
  removeKey(home, name2);
  await promisify7(execFile2)("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-C", "", "-f", path]);
  return readFileSync4(`${path}.pub`, "utf8").trim().slice("ssh-ed25519 ".length);
}
function removeKey(home, name2) {
  for (const ending of ["", ".pub"]) removePath(keyPath(home, name2) + ending);
}
function isPublicKey(text) {
  return /^AAAAC3NzaC1lZDI1NTE5AAAAI[A-P][A-Za-z0-9+/]{42}$/.test(text);
}

// src/fleet/names.ts
function parseFleetName(typed) {
  const label2 = withoutPrefix(typed);
  return parseMachineName(label2 && FLEET_PREFIX + label2);
}
function nameAfter(hostname, isTaken) {
  const stem = FLEET_PREFIX + (slug(withoutPrefix(hostname).split(".")[0] ?? "") || "machine");
  let name2 = stem;
  for (let count = 2; isTaken(name2); count++) name2 = `${stem}-${count}`;
  return name2;
}
function parseRelayName(typed) {
  const name2 = typed.trim().toLowerCase();
  if (/^[a-z0-9][a-z0-9._-]{0,39}$/.test(name2)) return name2;
  throw new FleetError("fleet-bad-relay-name", { typed });
}
function slug(text) {
  return (text.toLowerCase().match(/[a-z0-9]+/g) ?? []).join("-").slice(0, 32);
}
function withoutPrefix(typed) {
  return typed.trim().replace(new RegExp(`^${FLEET_PREFIX}`, "i"), "");
}

// src/fleet/ssh-config.ts
import { existsSync as existsSync2, readFileSync as readFileSync5 } from "node:fs";
function sshConfigPath(home) {
  return fleetPath(home, "ssh_config");
}
function machineAlias(id) {
  return `farhand-${id}`;
}
function relayAlias(name2) {
  return `farhand-relay-${name2}`;
}
async function writeSshConfig(machines) {
  const { home } = machines;
  const file = recordsFile(home);
  if (!existsSync2(file.path)) return;
  await withLock(`${sshConfigPath(home)}.lock`, () => {
    const { relays, members: members2 } = file.read();
    const names2 = new Map(machines.list().map(({ id, name: name2 }) => [id, name2]));
    replaceIfChanged(fleetPath(home, "known_hosts"), [
      ...relays.map(({ name: name2, hostKey }) => `${relayAlias(name2)} ssh-ed25519 ${hostKey}`),
      ...members2.map(({ id, hostKey }) => `${machineAlias(id)} ssh-ed25519 ${hostKey}`)
    ]);
    replaceIfChanged(fleetPath(home, "hop.sh"), [packagedText("src/fleet/hop.sh").trimEnd()]);
    replaceIfChanged(sshConfigPath(home), [
      "# Written by farhand, which overwrites any change.",
      ...relays.map((relay2) => relayBlock(home, relay2)),
      ...members2.map((member) => machineBlock(home, member, names2.get(member.id)))
    ]);
  });
}
function configPath(path) {
  return configWord(process.platform === "win32" ? path.replaceAll("\\", "/") : path);
}
function relayBlock(home, { name: name2, address, port }) {
  return block3([relayAlias(name2)], {
    HostName: address,
    Port: port,
    User: "farhand-hub",
    ...pinned(home, relayAlias(name2), RELAY_KEY),
    // A tenth of the default's work. The session inside makes its own, stronger, exchange.
    KexAlgorithms: "curve25519-sha256",
    BatchMode: "yes",
    ExitOnForwardFailure: "yes",
    ConnectTimeout: 10,
    ServerAliveInterval: 5,
    ServerAliveCountMax: 4
  });
}
function machineBlock(home, member, name2 = member.firstName) {
  const hop = process.platform === "win32" ? `ssh -F "${sshConfigPath(home)}"` : `/bin/sh ${shellQuote(fleetPath(home, "hop.sh"))}`;
  return block3([name2, name2.toLowerCase(), machineAlias(member.id)], {
    // Never looked up, and unlike the name it cannot come to mean another machine.
    HostName: machineAlias(member.id),
    User: configWord(member.user),
    ProxyCommand: `${withoutTokens(hop)} -W 127.77.0.1:${member.slot} ${relayAlias(member.relay)}`,
    ...pinned(home, machineAlias(member.id), member.id)
  });
}
function pinned(home, alias, key) {
  return {
    HostKeyAlias: alias,
    UserKnownHostsFile: configPath(withoutTokens(fleetPath(home, "known_hosts"))),
    StrictHostKeyChecking: "yes",
    CheckHostIP: "no",
    UpdateHostKeys: "no",
    IdentityFile: configPath(withoutTokens(keyPath(home, key))),
    IdentitiesOnly: "yes",
    PreferredAuthentications: "publickey",
    ForwardAgent: "no",
    ForwardX11: "no"
  };
}
function block3(aliases, options) {
  const lines = Object.entries(options).map(([keyword, value]) => `
  ${keyword} ${value}`);
  return `
Host ${[...new Set(aliases)].join(" ")}${lines.join("")}`;
}
function configWord(text) {
  return `"${text.replace(/"|\\(?=[\\"']|$)/g, "\\$&")}"`;
}
function withoutTokens(path) {
  return path.replaceAll("%", "%%");
}
function replaceIfChanged(path, lines) {
  const text = `${lines.join("\n")}
`;
  if (!existsSync2(path) || readFileSync5(path, "utf8") !== text) writePrivateFile(path, text);
}

// src/fleet/members.ts
var FIRST_SLOT = 61e3;
var SLOT_COUNT = 65536 - FIRST_SLOT;
var FAREWELL_MS = 200;
var CONFIRMATION_MS = 8e3;
async function admit(ledger, pending, chosenName) {
  if (!pending.request) throw new FleetError("fleet-no-request");
  const { code: _code, nonce: _nonce, ...identity } = pending.request;
  if (ledger.records.members.some(({ tunnelKey }) => tunnelKey === identity.tunnelKey)) {
    throw new FleetError("fleet-key-in-use");
  }
  const id = randomMachineId();
  const slot = freeSlot(ledger, pending.relay);
  const loginKey = await createKey(ledger.home, id);
  const firstName = availableName(ledger, chosenName ?? pending.name, identity.hostname);
  const member = { ...identity, id, firstName, relay: pending.relay, slot, loginKey };
  await ledger.change(({ members: members2, relays, invites }) => {
    members2.push(member);
    for (const relay2 of relays) if (relay2.name === member.relay) relay2.lastSlot = slot;
    const approval = { state: "approved", memberId: id, expiresAt: Date.now() + PATIENCE_MS6 };
    for (const one of invites) if (one.id === pending.id) Object.assign(one, approval);
  });
  await register(ledger, member);
  ledger.audit("approved", `${firstName} (${identity.user}@${identity.hostname})`);
  return member;
}
function availableName({ machines }, wanted, hostname = "") {
  const isTaken = (name2) => machines.find(name2) !== void 0;
  return wanted && !isTaken(wanted) ? wanted : nameAfter(wanted ?? hostname, isTaken);
}
function freeSlot(ledger, relay2) {
  const taken = new Set(ledger.membersOn(relay2).map(({ slot }) => slot));
  const next = Math.max(0, ledger.relay(relay2).lastSlot + 1 - FIRST_SLOT);
  for (let step = 0; step < SLOT_COUNT; step++) {
    const slot = FIRST_SLOT + (next + step) % SLOT_COUNT;
    if (!taken.has(slot)) return slot;
  }
  throw new FleetError("fleet-relay-full", { relay: relay2 });
}
async function register(ledger, member) {
  await ledger.machines.add(
    availableName(ledger, member.firstName),
    {
      login: machineAlias(member.id),
      sshArgs: ["-F", sshConfigPath(ledger.home)],
      hostKeyPolicy: "strict"
    },
    { id: member.id, source: "fleet" }
  );
  await writeSshConfig(ledger.machines);
}
async function revoke(fleet, nameOrId) {
  const { ledger, keepers } = fleet;
  const { id, name: name2, relay: relay2, outdated } = await ledger.queue.run(async () => {
    const member = findMember(ledger, nameOrId);
    return { ...member, outdated: isOutdated(member), name: await expel(fleet, member) };
  });
  const keeper = keepers.of(relay2);
  await settlesWithin(keeper.settle(), CONFIRMATION_MS);
  const { revoking, port } = ledger.relay(relay2);
  if (!revoking.some((one) => one.id === id)) return { name: name2, outdated, unconfirmed: void 0 };
  const silence2 = new FleetError("fleet-relay-offline", { relay: relay2, port, detail: "no answer" });
  return { name: name2, outdated, unconfirmed: keeper.fault ?? faultOf(silence2) };
}
async function expel({ ledger, worlds }, member) {
  const gone = { id: member.id, name: ledger.nameOf(member) };
  await settlesWithin(worlds.close(gone.id), FAREWELL_MS);
  removeKey(ledger.home, gone.id);
  await ledger.change((records2) => {
    records2.members = records2.members.filter((other) => other.id !== gone.id);
    records2.relays.find((one) => one.name === member.relay)?.revoking.push(gone);
    for (const invite2 of records2.invites) {
      if (invite2.memberId !== gone.id || !isLive(invite2)) continue;
      Object.assign(invite2, { state: "denied", expiresAt: Date.now() });
    }
  });
  ledger.audit("revoked", gone.name);
  await forget2(ledger, gone.id);
  return gone.name;
}
async function recover(ledger) {
  const { members: members2, relays } = ledger.records;
  const listed = new Set(ledger.machines.list().map(({ id }) => id));
  for (const { id } of relays.flatMap(({ revoking }) => revoking)) await forget2(ledger, id);
  for (const member of members2) if (!listed.has(member.id)) await register(ledger, member);
  await writeSshConfig(ledger.machines);
}
async function forget2({ machines }, id) {
  if (machines.byId(id)) await machines.remove(id);
  await writeSshConfig(machines);
}
function findMember(ledger, nameOrId) {
  const name2 = parseFleetName(nameOrId);
  const member = ledger.member(nameOrId) ?? ledger.member(ledger.machines.find(name2)?.id);
  if (!member) throw new FleetError("fleet-unknown-machine", { machine: name2 });
  return member;
}

// src/fleet/pairing.ts
import { createHash as createHash8, randomBytes as randomBytes13 } from "node:crypto";
function createToken() {
  return randomBytes13(16).toString("base64url");
}
function hashToken(token) {
  return createHash8("sha256").update(token).digest("hex");
}
function pairingCode(pin, token, who, nonce) {
  const parts = [pin, token, who.tunnelKey, who.hostKey, who.user, nonce];
  const hash3 = createHash8("sha256").update(`${parts.join("\n")}
`);
  return parseCode(hash3.digest("hex").slice(0, 10));
}
function parseCode(typed) {
  const digits = typed.normalize("NFKC").toUpperCase().replace(/[\s\p{Pd}]/gu, "").replaceAll("O", "0").replace(/[IL]/g, "1");
  if (!/^[0-9A-F]{10}$/.test(digits)) throw new FleetError("fleet-bad-code");
  return `${digits.slice(0, 5)}-${digits.slice(5)}`;
}
function parseIdentity(form) {
  const field = (name2) => form.get(name2) ?? "";
  const [tunnelKey, hostKey, user] = [field("tunnelKey"), field("hostKey"), field("user")];
  if (!isPublicKey(tunnelKey) || !isPublicKey(hostKey)) {
    throw new HttpError(400, "The request needs two ssh-ed25519 public keys.");
  }
  if (!/^[\p{L}\p{N}_][\p{L}\p{N}_.@ \\-]{0,63}(?<![ \\])$/u.test(user)) {
    throw new HttpError(400, "This user name has characters that ssh could misread.");
  }
  const [hostname, os] = [label(field("hostname"), 64), label(field("os"), 80)];
  return { tunnelKey, hostKey, user, hostname, os };
}
function label(text, length) {
  return printable(text).replace(/\s+/g, " ").trim().slice(0, length);
}

// src/fleet/invitations.ts
var MINUTE_MS = 6e4;
var DAY_MINUTES = 24 * 60;
var MAX_LIVE_INVITES = 500;
var REMEMBERED_MS = DAY_MINUTES * MINUTE_MS;
async function invite(fleet, options, memberId) {
  const { ledger, keepers } = fleet;
  const { minutes = 10 } = options;
  if (!(minutes > 0 && minutes <= 7 * DAY_MINUTES)) throw new FleetError("fleet-bad-expiry");
  if (ledger.records.invites.filter(isLive).length >= MAX_LIVE_INVITES) {
    throw new FleetError("fleet-too-many-invitations", { count: MAX_LIVE_INVITES });
  }
  const name2 = options.name ? freeName(ledger, options.name) : void 0;
  const relay2 = await chooseRelay(fleet, options.relay);
  const token = createToken();
  const id = randomBytes14(4).toString("hex");
  const preApproved = options.preApproved === true;
  const expiresAt = Date.now() + Math.round(minutes * MINUTE_MS);
  const made = { id, relay: relay2, expiresAt, preApproved };
  await ledger.change((records2) => {
    records2.invites = records2.invites.filter((one) => one.expiresAt > Date.now() - REMEMBERED_MS);
    records2.invites.push({ ...made, tokenHash: hashToken(token), name: name2, memberId, state: "open" });
  });
  try {
    await keepers.of(relay2).settle();
  } catch (error) {
    await ledger.changeInvite(id, { state: "cancelled", expiresAt: 0 });
    throw error;
  }
  ledger.audit(preApproved ? "invited-pre-approved" : "invited", subjectOf(ledger, id));
  return { ...made, lines: joinLines(ledger.offer(relay2, token)) };
}
async function approve({ ledger, keepers, waitingRoom }, typedCode, typedName) {
  const code = parseCode(typedCode);
  const { id, relay: relay2 } = requestWith(ledger, code);
  keepers.of(relay2).nudge();
  await ledger.until(() => waitingRoom.presenceOf(id) !== "unsure", MINUTE_MS);
  return ledger.queue.run(() => {
    const pending = requestWith(ledger, code);
    if (waitingRoom.presenceOf(id) === "gone") {
      throw new FleetError("fleet-request-abandoned", { machine: subjectOf(ledger, id) });
    }
    return admit(ledger, pending, typedName ? freeName(ledger, typedName) : void 0);
  });
}
function deny(ledger, id) {
  return ledger.queue.run(async () => {
    const state = stateOf2(ledger.invite(id));
    if (state !== "open" && state !== "pending") {
      throw new FleetError("fleet-invitation-ended", { id, state });
    }
    const ending = state === "open" ? "cancelled" : "denied";
    await endInvite(ledger, id, ending);
    return ending;
  });
}
function dismiss(ledger, id) {
  return ledger.change((records2) => {
    records2.invites = records2.invites.filter((one) => one.id !== id || isLive(one));
  });
}
function expire(ledger) {
  return ledger.queue.run(async () => {
    for (const { id, expiresAt } of ledger.records.invites.filter(isOverdue)) {
      await endInvite(ledger, id, "expired", expiresAt);
    }
  });
}
async function endInvite(ledger, id, state, at2 = Date.now()) {
  await ledger.changeInvite(id, { state, expiresAt: at2 });
  ledger.audit(state, subjectOf(ledger, id), at2);
}
function isOverdue(one) {
  return stateOf2(one) !== one.state;
}
function subjectOf(ledger, id) {
  const { name: name2, request, memberId } = ledger.invite(id);
  const member = ledger.member(memberId);
  if (member) return ledger.nameOf(member);
  if (request) return `${request.user}@${request.hostname}`;
  return name2 ? `${id} (${name2})` : id;
}
function requestWith(ledger, code) {
  const { invites } = ledger.records;
  const match = invites.find(({ request }) => request?.code === code);
  if (match && stateOf2(match) === "pending") return match;
  if (match) throw new FleetError("fleet-request-ended", { state: stateOf2(match) });
  if (!invites.some((one) => stateOf2(one) === "pending")) throw new FleetError("fleet-no-request");
  ledger.audit("wrong-code", "");
  throw new FleetError("fleet-wrong-code");
}
function freeName(ledger, typed) {
  const name2 = parseFleetName(typed);
  if (ledger.machines.find(name2)) throw new FleetError("fleet-name-taken", { machine: name2 });
  return name2;
}
async function chooseRelay({ ledger, status: status2 }, wanted) {
  const { relays, members: members2, invites } = ledger.records;
  const load = [...members2, ...invites.filter((one) => isLive(one) && !one.memberId)];
  const rank = (name2) => load.filter(({ relay: relay2 }) => relay2 === name2).length + (status2.joinPorts.get(name2)?.fault ? load.length + 1 : 0);
  const names2 = (wanted ? [ledger.relay(wanted)] : relays).map(({ name: name2 }) => name2);
  let fault = new FleetError("fleet-no-relay");
  for (const name2 of names2.sort((one, other) => rank(one) - rank(other))) {
    const found = await status2.checkRelay(name2);
    if (!found) return name2;
    fault = found;
  }
  throw errorOf(fault);
}

// src/fleet/desk.ts
var REQUESTS_A_MINUTE = 120;
var LONG_POLL_MS = 2e4;
var FIRST_CONTACT_MS = 3e4;
var USED = "This invitation was already used. If not by you, deny or revoke that machine.";
var NOT_THAT_MACHINE = "Its keys are not under this account’s home. Run a new invitation there, as when it joined.";
var ENDINGS2 = {
  expired: "This invitation has expired. Make a new one on the hub.",
  cancelled: "This invitation was withdrawn on the hub.",
  denied: "The request to join was denied on the hub."
};
var Desk = class {
  #fleet;
  #ledger;
  #reuseLogged = /* @__PURE__ */ new Set();
  #rate = { minute: 0, counts: /* @__PURE__ */ new Map() };
  constructor(fleet) {
    this.#fleet = fleet;
    this.#ledger = fleet.ledger;
  }
  get isClosing() {
    return this.#ledger.closing.aborted;
  }
  script(token, platform) {
    const invite2 = this.#find(token);
    if (invite2.state !== "open") this.#refuseReuse(invite2);
    const offer = this.#ledger.offer(invite2.relay, token);
    return platform === "windows" ? windowsScript(offer) : posixScript(offer);
  }
  /** Spends the token. Changes run one at a time, so of two machines only one finds it open. */
  enrol(token, form, gone) {
    const ledger = this.#ledger;
    const { id } = this.#find(token);
    const identity = parseIdentity(form);
    this.#fleet.waitingRoom.enter(id, gone);
    return ledger.queue.run(async () => {
      const invite2 = refuseIfEnded(ledger.invite(id));
      if (invite2.state === "open") await this.#file(invite2, token, identity, form.get("earlierKey"));
      else if (invite2.request?.tunnelKey !== identity.tunnelKey) this.#refuseReuse(invite2);
      const filed = ledger.invite(id);
      if (filed.preApproved && filed.state === "pending") await admit(ledger, filed);
      return this.#receipt(ledger.invite(id));
    });
  }
  async wait(token, form, gone) {
    const { ledger, keepers, waitingRoom } = this.#fleet;
    const { id } = this.#ownInvite(token, form);
    waitingRoom.enter(id, gone);
    ledger.emit("change");
    const admitted = () => {
      const member2 = this.#memberOf(refuseIfEnded(ledger.invite(id)));
      return member2 && keepers.of(member2.relay).knows(member2.id) ? member2 : void 0;
    };
    const member = await ledger.until(admitted, LONG_POLL_MS, gone);
    if (!member) return "waiting";
    const { address, port, hostKey } = ledger.relay(member.relay);
    const name2 = ledger.nameOf(member);
    return ["approved", name2, member.slot, address, port, hostKey, member.loginKey].join(" ");
  }
  /** Lets the machine say truthfully whether the hub reaches it. */
  async confirm(token, form) {
    const { ledger, status: status2 } = this.#fleet;
    const invite2 = this.#ownInvite(token, form);
    const member = this.#memberOf(invite2);
    if (!member) throw new HttpError(409, "This machine is not approved yet.");
    const deadline = Date.now() + FIRST_CONTACT_MS;
    let online = await status2.probe(member);
    for (let pauseMs = 100; !online && Date.now() < deadline; pauseMs *= 1.3) {
      await delay3(pauseMs, void 0, { signal: ledger.closing });
      online = await status2.probe(member);
    }
    await status2.saveSightings();
    const renewed = { edition: SCRIPTS_EDITION, stranded: void 0 };
    await ledger.change(({ members: members2 }) => {
      for (const one of members2) if (one.id === member.id) Object.assign(one, renewed);
    });
    await ledger.queue.run(async () => {
      if (ledger.invite(invite2.id).state === "approved")
        await endInvite(ledger, invite2.id, "joined");
    });
    return online ? "online" : "offline";
  }
  async #file(invite2, token, who, earlierKey) {
    const ledger = this.#ledger;
    if (ledger.records.members.some(({ tunnelKey }) => tunnelKey === who.tunnelKey)) {
      throw new HttpError(409, "Another machine has this key.");
    }
    const earlier = ledger.records.members.find(({ tunnelKey }) => tunnelKey === earlierKey);
    if (invite2.memberId && invite2.memberId !== earlier?.id)
      throw new HttpError(409, NOT_THAT_MACHINE);
    const nonce = randomBytes15(16).toString("hex");
    const code = pairingCode(publicKeyPin(ledger.hub.tls.cert), token, who, nonce);
    await ledger.changeInvite(invite2.id, {
      request: { ...who, nonce, code },
      expiresAt: Date.now() + PATIENCE_MS6,
      ...earlier ? { state: "approved", memberId: earlier.id } : { state: "pending" }
    });
    ledger.audit("requested", `${who.user}@${who.hostname}`);
  }
  #find(token) {
    const hash3 = hashToken(token);
    const invite2 = this.#ledger.records.invites.find(({ tokenHash }) => tokenHash === hash3);
    this.#count(invite2?.id ?? "unknown");
    if (!invite2) throw new HttpError(404, "The hub does not know this invitation. Copy it whole.");
    return refuseIfEnded(invite2);
  }
  #ownInvite(token, form) {
    const invite2 = this.#find(token);
    if (invite2.request?.tunnelKey === form.get("tunnelKey")) return invite2;
    throw new HttpError(403, "This machine has no request under this invitation.");
  }
  #memberOf(invite2) {
    return this.#ledger.member(invite2.memberId);
  }
  #receipt(invite2) {
    const member = this.#memberOf(invite2);
    if (member && member.tunnelKey !== invite2.request?.tunnelKey) return "known";
    return member ? "approved" : `pending ${invite2.request?.nonce}`;
  }
  #refuseReuse(invite2) {
    if (!this.#reuseLogged.has(invite2.id)) this.#ledger.audit("reuse-refused", invite2.id);
    this.#reuseLogged.add(invite2.id);
    throw new HttpError(410, USED);
  }
  #count(caller) {
    const minute = Math.floor(Date.now() / 6e4);
    if (minute !== this.#rate.minute) this.#rate = { minute, counts: /* @__PURE__ */ new Map() };
    const count = (this.#rate.counts.get(caller) ?? 0) + 1;
    this.#rate.counts.set(caller, count);
    if (count > REQUESTS_A_MINUTE) throw new HttpError(429, "Too many requests. Wait a minute.");
  }
};
function refuseIfEnded(invite2) {
  const ending = ENDINGS2[stateOf2(invite2)];
  if (ending) throw new HttpError(410, ending);
  return invite2;
}

// src/fleet/join-server.ts
import { once as once9 } from "node:events";
import { createServer as createServer6 } from "node:https";
var MAX_BODY_BYTES2 = 4096;
var MAX_CONNECTIONS = 600;
var PATIENCE_MS7 = 1e4;
var LAST_WORDS_MS = 1e3;
async function startJoinServer(tls, desk) {
  const options = {
    ...tls,
    maxHeaderSize: MAX_BODY_BYTES2,
    handshakeTimeout: PATIENCE_MS7,
    headersTimeout: PATIENCE_MS7,
    requestTimeout: PATIENCE_MS7,
    connectionsCheckingInterval: PATIENCE_MS7 / 2
  };
  const server = createServer6(options, (request, response) => void answer2(request, response, desk));
  server.maxConnections = MAX_CONNECTIONS;
  await once9(server.listen(0, "127.0.0.1"), "listening");
  return {
    port: server.address().port,
    async close() {
      await settlesWithin(once9(server.close(), "close"), LAST_WORDS_MS);
      server.closeAllConnections();
    }
  };
}
async function answer2(request, response, desk) {
  const [, token = "", route] = /^\/([^/]+)\/([^/]+)\/?$/.exec(request.url ?? "") ?? [];
  const gone = new AbortController();
  response.on("close", () => gone.abort());
  async function dispatch() {
    switch (`${request.method} ${route}`) {
      case "GET join":
        return desk.script(token, "posix");
      case "GET join.ps1":
        return desk.script(token, "windows");
      case "POST enrol":
        return desk.enrol(token, await readForm(request), gone.signal);
      case "POST wait":
        return desk.wait(token, await readForm(request), gone.signal);
      case "POST confirm":
        return desk.confirm(token, await readForm(request));
      default:
        throw new HttpError(404, "There is nothing at this address. Copy the whole invitation.");
    }
  }
  try {
    send4(response, 200, await dispatch());
  } catch (error) {
    if (desk.isClosing) return void response.destroy();
    const { status: status2, message } = error instanceof HttpError ? error : new HttpError(500, "The hub could not save the request.");
    send4(response, status2, request.method === "GET" ? refusalScript(message) : `refused ${message}`);
  }
}
async function readForm(request) {
  if (!(Number(request.headers["content-length"]) <= MAX_BODY_BYTES2)) {
    throw new HttpError(413, `A request must state its length, of ${MAX_BODY_BYTES2} bytes at most.`);
  }
  return new URLSearchParams(Buffer.concat(await request.toArray()).toString());
}
function send4(response, status2, body) {
  response.writeHead(status2, {
    "content-type": "text/plain; charset=utf-8",
    "content-length": Buffer.byteLength(body),
    "cache-control": "no-store",
    connection: "close"
  });
  response.end(body);
}

// src/fleet/relay-keeper.ts
import { once as once10 } from "node:events";
import { connect as connect5 } from "node:tls";

// src/fleet/relay-link.ts
var CAN_SHARE = process.platform !== "win32";
var DEADLINE_MS2 = 15e3;
var PROBE_MS = 5e3;
var MAX_OUTPUT = 1 << 17;
var RelayLink = class {
  #relay;
  #destination;
  #scratch;
  #master;
  #closed = false;
  constructor(relay2, destination2) {
    this.#relay = relay2;
    this.#destination = destination2;
  }
  async connect() {
    if (!this.#master) {
      this.#master = this.#openMaster();
      const forget3 = () => this.#master = void 0;
      void this.#master.then(({ closed }) => closed).then(forget3, forget3);
    }
    await this.#master;
  }
  async run(command, input = "") {
    await this.connect();
    const { child, ended } = this.#spawn(this.#shared(), command);
    const deadline = setTimeout(() => child.kill("SIGKILL"), DEADLINE_MS2);
    let output2 = "";
    child.stdout.on("data", (chunk) => {
      output2 = (output2 + chunk.toString()).slice(0, MAX_OUTPUT);
    });
    child.stdin.end(input);
    const complaint = await ended;
    clearTimeout(deadline);
    if (complaint !== void 0) throw this.#error(complaint);
    return output2;
  }
  /** Opens the relay's join port, taking it from a connection that an earlier owner left. */
  async publish(joinPort, localPort) {
    await this.run("takeover");
    return this.#hold(["-R", `*:${joinPort}:127.0.0.1:${localPort}`], "hold-join-port");
  }
  /**
   * The round trip to the sshd behind a slot, or undefined if none answers. An sshd greets first
   * and rejects a bad greeting at once, so timing that leaves out the start of both programs.
   */
  async probe(slot) {
    await this.connect();
    const { child, ended } = this.#spawn([...this.#shared(), "-W", `127.77.0.1:${slot}`]);
    const deadline = setTimeout(() => child.kill("SIGKILL"), PROBE_MS);
    let sentAt;
    const answered = new Promise((resolve4) => {
      child.stdout.once("data", (greeting) => {
        if (!greeting.toString("latin1").startsWith("SSH-2.0-")) return resolve4();
        sentAt = performance.now();
        child.stdin.write("farhand probe\r\n");
        child.stdout.once("data", () => resolve4());
      });
    });
    await Promise.race([answered, ended]);
    clearTimeout(deadline);
    const roundTripMs = sentAt === void 0 ? void 0 : performance.now() - sentAt;
    child.kill("SIGKILL");
    return roundTripMs;
  }
  async close() {
    this.#closed = true;
    await this.#scratch?.dispose();
  }
  async #openMaster() {
    removePath(this.#socket());
    return this.#hold(CAN_SHARE ? ["-M", ...this.#shared()] : [], "hold");
  }
  #shared() {
    return CAN_SHARE ? ["-S", this.#socket()] : [];
  }
  #socket() {
    return `${this.#open().folder}/relay`;
  }
  #open() {
    if (this.#closed) throw new FleetError("fleet-closing");
    return this.#scratch ??= new Scratch();
  }
  async #hold(options, command) {
    const { child, ended } = this.#spawn(options, command);
    const deadline = setTimeout(() => child.kill("SIGKILL"), DEADLINE_MS2);
    const ready = new Promise((resolve4) => child.stdout.on("data", () => resolve4("ready")));
    const outcome = await Promise.race([ready, ended.then((complaint) => ({ complaint }))]);
    clearTimeout(deadline);
    if (outcome !== "ready") throw this.#error(outcome.complaint ?? "it hung up");
    const closed = ended.then(() => {
    });
    return {
      closed,
      close() {
        child.kill();
        return closed;
      }
    };
  }
  #spawn(options, ...command) {
    const child = this.#open().spawnSsh([...options, ...this.#destination, ...command], process.env);
    let complaint = "";
    child.stdin.on("error", () => {
    });
    child.stderr.on("data", (chunk) => {
      complaint = (complaint + chunk.toString()).slice(-1e3);
    });
    child.on("exit", (_code, signal) => {
      if (signal) for (const pipe of [child.stdout, child.stderr]) pipe.destroy();
    });
    const ended = new Promise((resolve4) => {
      child.on("error", (error) => resolve4(error.message));
      child.on(
        "close",
        (code) => resolve4(code === 0 ? void 0 : lastLine(complaint) || "no answer")
      );
    });
    return { child, ended };
  }
  #error(complaint) {
    const { name: relay2, port } = this.#relay;
    const refuses = /Host key|Permission denied \(/.test(complaint);
    const values = { relay: relay2, port, detail: complaint.replace(/\.$/, "") };
    return new FleetError(refuses ? "fleet-relay-refuses" : "fleet-relay-offline", values);
  }
};

// src/fleet/relay-keeper.ts
var GRACE_MS2 = 10 * 6e4;
var LONGEST_PAUSE_MS = 15e3;
var JOIN_PORT_CHECK_MS = 5e3;
var RelayKeeper = class {
  link;
  /** Why the last attempt failed, if it did. */
  fault;
  #ledger;
  #name;
  #joinServerPort;
  #attempts = new Queue();
  /** The machines in the table that the relay last confirmed. */
  #known;
  #joinPort;
  #checksUnderWay = 0;
  #retry;
  #pauseMs = 0;
  #closed = false;
  constructor(ledger, relay2, joinServerPort) {
    this.#ledger = ledger;
    this.#name = relay2.name;
    this.#joinServerPort = joinServerPort;
    this.link = new RelayLink(relay2, ["-F", sshConfigPath(ledger.home), relayAlias(relay2.name)]);
  }
  knows(id) {
    return this.#known?.has(id) === true;
  }
  /** One attempt, now. If it fails, others follow by themselves. */
  settle() {
    return this.#attempts.run(() => this.#attempt());
  }
  /** Acts only on what the records ask for, so a quiet fleet costs no connection. */
  nudge() {
    if (this.#closed || this.#retry) return;
    const revoking = this.#ledger.relay(this.#name).revoking.length > 0;
    const publishing = this.#joinPort !== void 0 || this.#needsJoinPort();
    if (revoking || publishing || this.#isAwaited()) this.#settleIn(0);
  }
  /** Opens the join port if need be, and comes to it from outside, as a machine would. */
  async checkJoinPort() {
    this.#checksUnderWay++;
    try {
      await this.settle();
      await this.#greetJoinServer();
    } finally {
      this.#checksUnderWay--;
    }
  }
  close() {
    this.#closed = true;
    clearTimeout(this.#retry);
    return this.link.close();
  }
  async #attempt() {
    clearTimeout(this.#retry);
    this.#retry = void 0;
    try {
      await this.#sendTable();
      await this.#publish();
      this.fault = void 0;
      this.#pauseMs = 0;
    } catch (error) {
      this.fault = faultOf(error);
      this.#pauseMs = Math.min(LONGEST_PAUSE_MS, this.#pauseMs * 2 || 250);
      this.#settleIn(this.#pauseMs);
      throw error;
    } finally {
      this.#ledger.emit("change");
    }
  }
  async #sendTable() {
    const ledger = this.#ledger;
    const members2 = ledger.membersOn(this.#name);
    const { revoking } = ledger.relay(this.#name);
    if (this.#known && revoking.length === 0 && members2.every(({ id }) => this.knows(id))) return;
    const table = members2.map(({ id, slot, tunnelKey }) => `${id} ${slot} ${tunnelKey}
`);
    const unconfirmed = (await this.link.run("sync", `${table.join("")}end
`)).split("\n");
    this.#known = new Set(members2.map(({ id }) => id));
    const confirmed = revoking.filter(({ id }) => !unconfirmed.includes(id));
    if (confirmed.length === 0) return;
    await ledger.change(({ relays }) => {
      for (const relay2 of relays) {
        relay2.revoking = relay2.revoking.filter(({ id }) => !confirmed.some((one) => one.id === id));
      }
    });
    for (const { name: name2 } of confirmed) ledger.audit("revoke-confirmed", name2);
  }
  async #publish() {
    if (!this.#needsJoinPort()) return this.#joinPort?.close();
    if (this.#joinPort) return;
    const { joinPort } = this.#ledger.relay(this.#name);
    this.#joinPort = await this.link.publish(joinPort, await this.#joinServerPort());
    void this.#joinPort.closed.then(() => this.#joinPort = void 0);
  }
  async #greetJoinServer() {
    const { address: host, joinPort: port } = this.#ledger.relay(this.#name);
    const ca = this.#ledger.hub.tls.cert;
    const socket = connect5({ host, port, ca, checkServerIdentity: () => void 0 });
    try {
      await once10(socket, "secureConnect", { signal: AbortSignal.timeout(JOIN_PORT_CHECK_MS) });
    } catch {
      throw new FleetError("fleet-join-port-blocked", { relay: this.#name, port });
    } finally {
      socket.destroy();
    }
  }
  /** A machine that joins again stays on its relay, whichever one the invitation went through. */
  #isAwaited() {
    const { invites } = this.#ledger.records;
    const joining = new Set(invites.filter(isLive).map(({ memberId }) => memberId));
    return this.#ledger.membersOn(this.#name).some(({ id }) => joining.has(id));
  }
  #needsJoinPort() {
    const since2 = Date.now() - GRACE_MS2;
    return this.#checksUnderWay > 0 || this.#ledger.records.invites.some((one) => one.relay === this.#name && one.expiresAt > since2);
  }
  #settleIn(ms) {
    if (this.#closed) return;
    clearTimeout(this.#retry);
    this.#retry = setTimeout(() => void this.settle().catch(() => {
    }), ms).unref();
  }
};

// src/fleet/keepers.ts
var Keepers = class {
  #ledger;
  #startJoinServer;
  #byRelay = /* @__PURE__ */ new Map();
  #joinServer;
  constructor(ledger, startJoinServer2) {
    this.#ledger = ledger;
    this.#startJoinServer = startJoinServer2;
  }
  of(relay2) {
    this.#ledger.closing.throwIfAborted();
    const keeper = this.#byRelay.get(relay2) ?? new RelayKeeper(this.#ledger, this.#ledger.relay(relay2), () => this.#joinServerPort());
    this.#byRelay.set(relay2, keeper);
    return keeper;
  }
  async drop(relay2) {
    const keeper = this.#byRelay.get(relay2);
    this.#byRelay.delete(relay2);
    await keeper?.close();
  }
  async close() {
    await (await this.#joinServer)?.close();
    await Promise.all([...this.#byRelay.values()].map((keeper) => keeper.close()));
  }
  async #joinServerPort() {
    this.#ledger.closing.throwIfAborted();
    this.#joinServer ??= this.#startJoinServer();
    return (await this.#joinServer).port;
  }
};

// src/fleet/ledger.ts
import { randomBytes as randomBytes16 } from "node:crypto";
import { EventEmitter as EventEmitter4, once as once11 } from "node:events";

// src/fleet/audit.ts
import { appendFileSync, existsSync as existsSync3, readFileSync as readFileSync6, renameSync as renameSync3, statSync as statSync6 } from "node:fs";
var ROTATE_BYTES = 1 << 20;
function audit(home, event, subject, at2 = Date.now()) {
  const path = fleetPath(home, "audit.log");
  const entry = { version: 1, at: new Date(at2).toISOString(), event, subject };
  if (existsSync3(path) && statSync6(path).size > ROTATE_BYTES) renameSync3(path, `${path}.1`);
  appendFileSync(path, `${JSON.stringify(entry)}
`, { mode: 384 });
}
function readAudit(home, limit = Infinity) {
  const path = fleetPath(home, "audit.log");
  return [`${path}.1`, path].flatMap((file) => existsSync3(file) ? readFileSync6(file, "utf8").split("\n") : []).filter((line) => line !== "").slice(-limit).flatMap(parseEntry).reverse();
}
function parseEntry(line) {
  try {
    return [JSON.parse(line.slice(line.lastIndexOf('{"version"')))];
  } catch {
    return [];
  }
}

// src/fleet/ledger.ts
var Ledger = class extends EventEmitter4 {
  machines;
  home;
  /** For work that checks the records and then changes them. */
  queue = new Queue();
  #file;
  #closing = new AbortController();
  constructor(machines) {
    super();
    this.setMaxListeners(0);
    this.machines = machines;
    this.home = machines.home;
    this.#file = recordsFile(this.home);
  }
  get records() {
    return this.#file.read();
  }
  get closing() {
    return this.#closing.signal;
  }
  get hub() {
    if (!this.records.hub) throw new FleetError("fleet-no-relay");
    return this.records.hub;
  }
  /** Makes the hub's keys on first use. */
  identify() {
    return this.queue.run(async () => {
      if (!this.records.hub) {
        const publicKey = await createKey(this.home, RELAY_KEY);
        const hub = { id: randomBytes16(4).toString("hex"), publicKey, tls: createTlsIdentity() };
        await this.change((records2) => void (records2.hub = hub));
      }
      return this.hub.publicKey;
    });
  }
  async change(edit) {
    this.closing.throwIfAborted();
    await this.#file.update(edit);
    this.emit("saved");
  }
  changeInvite(id, fields) {
    return this.change(({ invites }) => {
      for (const invite2 of invites) if (invite2.id === id) Object.assign(invite2, fields);
    });
  }
  /** The first truthy result of `check`, or undefined when time is up or the caller has gone. */
  async until(check, ms, gone) {
    let isOver = false;
    const timer = setTimeout(() => {
      isOver = true;
      this.emit("change");
    }, ms);
    try {
      for (; ; ) {
        if (gone?.aborted || this.closing.aborted) return void 0;
        const result = check();
        if (result || isOver) return result || void 0;
        await once11(this, "change");
      }
    } finally {
      clearTimeout(timer);
    }
  }
  audit(event, subject, at2) {
    audit(this.home, event, subject, at2);
  }
  relay(name2) {
    const relay2 = this.records.relays.find((one) => one.name === name2.toLowerCase());
    if (!relay2) throw new FleetError("fleet-unknown-relay", { relay: name2 });
    return relay2;
  }
  invite(id) {
    const invite2 = this.records.invites.find((one) => one.id === id);
    if (!invite2) throw new FleetError("fleet-unknown-invitation", { id });
    return invite2;
  }
  member(id) {
    return this.records.members.find((member) => member.id === id);
  }
  membersOn(relay2) {
    return this.records.members.filter((member) => member.relay === relay2);
  }
  nameOf(member) {
    return this.machines.byId(member.id)?.name ?? member.firstName;
  }
  offer(relay2, token) {
    return { hubId: this.hub.id, cert: this.hub.tls.cert, relay: this.relay(relay2), token };
  }
  async close() {
    await this.queue.run(() => this.#closing.abort(new FleetError("fleet-closing")));
    this.emit("change");
  }
};

// src/fleet/overview.ts
function overview(fleet) {
  const { records: records2, machines } = fleet.ledger;
  const names2 = new Map(machines.list().map(({ id, name: name2 }) => [id, name2]));
  const invites = records2.invites.filter(({ memberId, expiresAt }) => !memberId && expiresAt > Date.now() - REMEMBERED_MS).map((invite2) => viewInvite(fleet, invite2));
  return {
    relays: records2.relays.map((relay2) => viewRelay(fleet, relay2)),
    machines: records2.members.map((member) => viewMachine(fleet, member, names2.get(member.id) ?? member.firstName)).sort((one, other) => one.name.localeCompare(other.name, "en", { numeric: true })),
    invites: invites.filter(({ state }) => state === "open"),
    requests: invites.filter(({ state }) => state === "pending"),
    expired: invites.filter(({ state }) => state === "expired")
  };
}
function viewRelay({ ledger, keepers, status: status2 }, relay2) {
  const { name: name2, address, port, joinPort, boot: boot2, revoking } = relay2;
  const check = status2.relays.get(name2);
  const blocked = status2.joinPorts.get(name2)?.fault;
  return {
    name: name2,
    address,
    port,
    joinPort,
    boot: boot2,
    machines: ledger.membersOn(name2).length,
    invitations: ledger.records.invites.filter((one) => one.relay === name2 && isLive(one)).length,
    online: check && status2.isFresh(check.at) ? check.fault === void 0 : void 0,
    fault: check?.fault ?? keepers.of(name2).fault ?? (blocked?.code === "fleet-join-port-blocked" ? blocked : void 0),
    outdated: isOutdated(relay2),
    revoking: revoking.map((machine) => machine.name)
  };
}
function viewInvite({ ledger, waitingRoom }, invite2) {
  const { id, relay: relay2, preApproved, expiresAt, request, memberId } = invite2;
  const member = ledger.member(memberId);
  const state = stateOf2(invite2);
  return {
    id,
    relay: relay2,
    preApproved,
    expiresAt,
    state,
    name: member ? ledger.nameOf(member) : invite2.name,
    request: request && { user: request.user, hostname: request.hostname, os: request.os },
    abandoned: state === "pending" && waitingRoom.presenceOf(id) === "gone"
  };
}
function viewMachine({ status: status2 }, member, name2) {
  const { id, relay: relay2, user, hostname, os } = member;
  const { roundTripMs, at: at2 = 0 } = status2.sightings.get(id) ?? {};
  const online = status2.isFresh(at2) ? roundTripMs !== void 0 : void 0;
  return {
    id,
    name: name2,
    relay: relay2,
    user,
    hostname,
    os,
    online,
    roundTripMs: online ? roundTripMs && Math.round(roundTripMs * 10) / 10 : void 0,
    lastSeen: roundTripMs === void 0 ? member.lastSeen : at2,
    duplicate: status2.duplicates.get(relay2)?.has(id) === true,
    stranded: member.stranded === true,
    outdated: isOutdated(member)
  };
}

// src/fleet/relays.ts
async function saveRelay(fleet, settings) {
  const { ledger, keepers, status: status2 } = fleet;
  const { name: relay2, hostKey, boot: boot2 } = settings;
  await ledger.queue.run(async () => {
    const twin = ledger.records.relays.find((one) => one.hostKey === hostKey && one.name !== relay2);
    if (twin) throw new FleetError("fleet-relay-known", { relay: twin.name });
    await ledger.change(({ relays, members: members2 }) => {
      const earlier = relays.find((one) => one.name === relay2);
      for (const member of members2) {
        if (member.relay === relay2 && earlier?.hostKey !== hostKey) member.stranded = true;
      }
      if (earlier) Object.assign(earlier, settings);
      else relays.push({ ...settings, lastSlot: 0, revoking: [] });
    });
    await writeSshConfig(ledger.machines);
    await keepers.drop(relay2);
  });
  ledger.audit("relay-added", relay2);
  const count = ledger.membersOn(relay2).filter(({ stranded }) => stranded).length;
  return [
    count > 0 && faultOf(new FleetError("fleet-relay-new-key", { relay: relay2, count })),
    boot2 === "none" && faultOf(new FleetError("fleet-relay-no-boot", { relay: relay2 })),
    await status2.checkRelay(relay2)
  ].filter((warning) => !!warning);
}
function unusedRelay(ledger, typedName) {
  const relay2 = ledger.relay(typedName);
  const [user] = ledger.membersOn(relay2.name);
  if (!user) return relay2;
  throw new FleetError("fleet-relay-in-use", { relay: relay2.name, machine: ledger.nameOf(user) });
}
function withdrawInvites(ledger, relay2) {
  return ledger.queue.run(async () => {
    const open3 = ledger.records.invites.filter((one) => one.relay === relay2 && isLive(one));
    for (const { id } of open3) await endInvite(ledger, id, "cancelled");
    return open3.length;
  });
}
async function revokeAllOn(fleet, typedName) {
  const { ledger, keepers } = fleet;
  const { name: relay2 } = ledger.relay(typedName);
  const names2 = [];
  await ledger.queue.run(async () => {
    for (const member of ledger.membersOn(relay2)) names2.push(await expel(fleet, member));
  });
  if (names2.length > 0) await settlesWithin(keepers.of(relay2).settle(), CONFIRMATION_MS);
  return names2;
}
function forgetRelay({ ledger, keepers }, typedName) {
  return ledger.queue.run(async () => {
    const { name: name2 } = unusedRelay(ledger, typedName);
    await ledger.change((records2) => {
      records2.relays = records2.relays.filter((relay2) => relay2.name !== name2);
    });
    await keepers.drop(name2);
    await writeSshConfig(ledger.machines);
    ledger.audit("relay-removed", name2);
  });
}

// src/fleet/status.ts
var PARALLEL_PROBES = 12;
var SHORTEST_REST_MS = 4e3;
var REST_PER_MACHINE_MS = 100;
var SLOWEST_ANSWER_MS = 2e4;
var JOIN_PORT_REST_MS = 5 * 6e4;
var StatusBoard = class {
  sightings = /* @__PURE__ */ new Map();
  relays = /* @__PURE__ */ new Map();
  joinPorts = /* @__PURE__ */ new Map();
  /** By relay, the machines whose identity two computers take turns to use. */
  duplicates = /* @__PURE__ */ new Map();
  #ledger;
  #keepers;
  #watchedJoinPorts = /* @__PURE__ */ new Set();
  #round;
  #roundEndedAt = 0;
  constructor(ledger, keepers) {
    this.#ledger = ledger;
    this.#keepers = keepers;
  }
  /** Whether what was found at that time may still be shown as the present. */
  isFresh(at2) {
    return Date.now() - at2 < 2 * this.#restMs() + SLOWEST_ANSWER_MS;
  }
  /** Probes every machine. Callers at the same time share one round. */
  refresh() {
    this.#round ??= this.#probeAll().finally(() => {
      this.#round = void 0;
      this.#roundEndedAt = Date.now();
    });
    return this.#round;
  }
  /** For as long as somebody looks, this keeps the probes going. */
  refreshIfStale() {
    if (Date.now() - this.#roundEndedAt > this.#restMs()) this.refresh().catch(() => {
    });
    for (const { name: name2 } of this.#ledger.records.relays) {
      const { fault, at: at2 = 0 } = this.joinPorts.get(name2) ?? {};
      const isDue = Date.now() - at2 > (fault ? SHORTEST_REST_MS : JOIN_PORT_REST_MS);
      if (!isDue || this.#watchedJoinPorts.has(name2)) continue;
      this.#watchedJoinPorts.add(name2);
      void this.checkRelay(name2).finally(() => this.#watchedJoinPorts.delete(name2));
    }
  }
  /** Why no machine could join through this relay now, if none could. */
  async checkRelay(name2) {
    const fault = await this.#probeRelay(name2) ?? await faultIn(() => this.#keepers.of(name2).checkJoinPort());
    this.joinPorts.set(name2, { fault, at: Date.now() });
    return fault;
  }
  async probe({ id, relay: relay2, slot }) {
    const { link } = this.#keepers.of(relay2);
    const roundTripMs = await link.probe(slot).catch(() => void 0);
    this.sightings.set(id, { roundTripMs, at: Date.now() });
    return roundTripMs !== void 0;
  }
  isOnline(id) {
    return this.sightings.get(id)?.roundTripMs !== void 0;
  }
  /** To the minute: finer would mean a write for every round. */
  async saveSightings() {
    const seenAt = ({ id, lastSeen = 0 }) => this.isOnline(id) ? this.sightings.get(id)?.at ?? lastSeen : lastSeen;
    const isBehind = (member) => seenAt(member) - (member.lastSeen ?? 0) > 6e4;
    if (!this.#ledger.records.members.some(isBehind)) return;
    await this.#ledger.change(({ members: members2 }) => {
      for (const member of members2.filter(isBehind)) member.lastSeen = seenAt(member);
    });
  }
  #restMs() {
    return Math.max(SHORTEST_REST_MS, this.#ledger.records.members.length * REST_PER_MACHINE_MS);
  }
  async #probeAll() {
    await Promise.all(
      this.#ledger.records.relays.map(async ({ name: name2 }) => {
        const members2 = this.#ledger.membersOn(name2);
        const fault = await this.#probeRelay(name2);
        await mapLimited(members2, PARALLEL_PROBES, async (member) => {
          if (fault) this.sightings.set(member.id, { roundTripMs: void 0, at: Date.now() });
          else await this.probe(member);
        });
      })
    );
    await this.saveSightings();
  }
  async #probeRelay(name2) {
    const fault = await faultIn(async () => {
      const duplicates = await this.#keepers.of(name2).link.run("duplicates");
      this.duplicates.set(name2, new Set(duplicates.split("\n")));
    });
    this.relays.set(name2, { fault, at: Date.now() });
    return fault;
  }
};
async function faultIn(work) {
  try {
    await work();
    return void 0;
  } catch (error) {
    return faultOf(error);
  }
}

// src/fleet/update.ts
import { spawn as spawn3 } from "node:child_process";
import { once as once12 } from "node:events";
var PATIENCE_MS8 = 12e4;
var MAX_OUTPUT2 = 4096;
async function updateMachine(fleet, nameOrId) {
  const { ledger, status: status2 } = fleet;
  const member = findMember(ledger, nameOrId);
  const machine = ledger.nameOf(member);
  const { id, lines } = await invite(fleet, { relay: member.relay }, member.id);
  const failure2 = await runLine(ledger.home, member, lines);
  const hasBegun = () => ledger.invite(id).state !== "open";
  if (failure2 === void 0 || hasBegun()) {
    await ledger.until(() => !isLive(ledger.invite(id)), PATIENCE_MS8);
  }
  if (!hasBegun()) {
    await endInvite(ledger, id, "cancelled");
    throw new FleetError("fleet-update-failed", { machine, detail: failure2 ?? "no answer" });
  }
  if (ledger.invite(id).state !== "joined" || !status2.isOnline(member.id)) {
    throw new FleetError("fleet-update-unconfirmed", { machine });
  }
  await ledger.queue.run(() => ledger.audit("updated", machine));
}
async function runLine(home, member, lines) {
  const [command, input] = /\bWindows\b/.test(member.os) ? ["powershell -NoProfile -NonInteractive -Command -", outsideSession(lines.windows)] : ["sh", lines.posix];
  const options = ["-F", sshConfigPath(home), "-o", "BatchMode=yes", "-o", "ServerAliveInterval=5"];
  const child = spawn3("ssh", [...options, machineAlias(member.id), command], {
    stdio: ["pipe", "ignore", "pipe"],
    timeout: PATIENCE_MS8,
    windowsHide: true
  });
  let said = "";
  child.stderr.setEncoding("utf8").on("data", (text) => {
    said = (said + text).slice(-MAX_OUTPUT2);
  });
  child.stdin.on("error", () => {
  }).end(`${input}
`);
  const [code] = await once12(child, "close");
  if (code === 0) return void 0;
  return lastLine(/^farhand: (.*)/m.exec(said)?.[1] ?? said) || "no answer";
}
function outsideSession(line) {
  const encoded2 = Buffer.from(line, "utf16le").toString("base64");
  return packagedText("relay/detach.ps1").replace("ENCODED_LINE", encoded2);
}

// src/fleet/waiting-room.ts
var SILENCE_MS2 = 8e3;
var FIRST_SILENCE_MS = 2e4;
var WaitingRoom = class {
  #openedAt = Date.now();
  #visits = /* @__PURE__ */ new Map();
  /** Counts the machine as present until its question ends. */
  enter(inviteId, questionEnded) {
    const visit = this.#visits.get(inviteId) ?? { asking: 0, heardAt: Date.now() };
    this.#visits.set(inviteId, visit);
    if (questionEnded.aborted) return;
    visit.asking++;
    questionEnded.addEventListener("abort", () => {
      visit.asking--;
      visit.heardAt = Date.now();
    });
  }
  /** `unsure` lasts a few seconds at most. */
  presenceOf(inviteId) {
    const visit = this.#visits.get(inviteId);
    if (visit?.asking) return "present";
    const deadline = visit ? visit.heardAt + SILENCE_MS2 : this.#openedAt + FIRST_SILENCE_MS;
    return Date.now() < deadline ? "unsure" : "gone";
  }
};

// src/fleet/service.ts
var TICK_MS2 = 1e3;
var WATCH_MS = 3e4;
var LAST_SEEN_MS = 5 * 6e4;
function methodsOf(fleet) {
  const { ledger, status: status2 } = fleet;
  return {
    hubKey: () => ledger.identify(),
    saveRelay: (settings) => saveRelay(fleet, settings),
    unusedRelay: ({ name: name2 }) => unusedRelay(ledger, name2),
    withdrawInvites: ({ name: name2 }) => withdrawInvites(ledger, name2),
    revokeAllOn: ({ name: name2 }) => revokeAllOn(fleet, name2),
    forgetRelay: ({ name: name2 }) => forgetRelay(fleet, name2),
    invite: (options) => invite(fleet, options),
    deny: ({ id }) => deny(ledger, id),
    dismiss: ({ id }) => dismiss(ledger, id),
    revoke: ({ name: name2 }) => revoke(fleet, name2),
    update: ({ name: name2 }) => updateMachine(fleet, name2),
    async approve({ code, name: name2 }) {
      const member = await approve(fleet, code, name2);
      const inviteId = ledger.records.invites.find(({ memberId }) => memberId === member.id)?.id;
      return { ...viewMachine(fleet, member, member.firstName), inviteId: inviteId ?? "" };
    },
    /** Waits for what `probe` names. Otherwise answers at once, from probes that it keeps going. */
    async overview({ probe }) {
      if (probe) {
        const names2 = ledger.records.relays.map(({ name: name2 }) => name2);
        const due = names2.filter((name2) => probe === "relays" || status2.joinPorts.get(name2)?.fault);
        const checks = due.map((name2) => status2.checkRelay(name2));
        await Promise.all([...checks, probe === "all" && status2.refresh()]);
      } else status2.refreshIfStale();
      return overview(fleet);
    },
    /** Answers when the invitation has left the state `since`, or after a while. */
    async watchInvite({ id, since: since2 }, gone) {
      await ledger.until(() => stateOf2(ledger.invite(id)) !== since2, WATCH_MS, gone);
      const watched = ledger.invite(id);
      return { ...viewInvite(fleet, watched), online: status2.isOnline(watched.memberId ?? "") };
    }
  };
}
function callFleet(owner, name2, params) {
  return owner.call(`fleet.${name2}`, params);
}
async function fleetService(machines, worlds) {
  const ledger = new Ledger(machines);
  await recover(ledger);
  await expire(ledger);
  const keepers = new Keepers(ledger, () => startJoinServer(ledger.hub.tls, new Desk(fleet)));
  const status2 = new StatusBoard(ledger, keepers);
  const fleet = { ledger, keepers, status: status2, worlds, waitingRoom: new WaitingRoom() };
  ledger.on("saved", () => review(fleet));
  const ticker = setInterval(() => review(fleet), TICK_MS2).unref();
  const lookout = setInterval(() => status2.refresh().catch(() => {
  }), LAST_SEEN_MS).unref();
  const methods = Object.entries(methodsOf(fleet));
  return {
    methods: Object.fromEntries(methods.map(([name2, method]) => [`fleet.${name2}`, method])),
    busy: () => ledger.records.invites.some(isLive) || ledger.records.relays.some(({ revoking }) => revoking.length > 0),
    async close() {
      for (const timer of [ticker, lookout]) clearInterval(timer);
      await ledger.close();
      await keepers.close();
    }
  };
}
function review({ ledger, keepers }) {
  const act = async () => {
    for (const { name: name2 } of ledger.records.relays) keepers.of(name2).nudge();
    await expire(ledger);
  };
  act().catch(() => {
  });
  ledger.emit("change");
}

// src/dsh/hub-owner.ts
var owners = /* @__PURE__ */ new WeakMap();
function hubOwner({ machines, worlds }) {
  const owner = owners.get(worlds) ?? new Owner(machines.home, async () => [
    await fleetService(machines, worlds),
    forwardService({ machines, worlds }),
    commandService(worlds)
  ]);
  owners.set(worlds, owner);
  return owner;
}
function hubForwards(hub) {
  return forwardControl(hubOwner(hub), hub);
}
async function becomeOwner(hub) {
  const owner = hubOwner(hub);
  await owner.keep();
  if (owner.owning) await hubForwards(hub).restore();
}
function commandService(worlds) {
  return {
    methods: {
      "commands.unreached"({ id }) {
        const world = worlds.peek(id);
        return world && world.link.state !== "connected" ? world.runningCommands : 0;
      }
    },
    busy: () => false,
    close: async () => {
    }
  };
}

// src/dsh/tools/forward.ts
var forwardTool = machineTool({
  name: "machine_forward",
  description: "Make a machine's port open in the user's browser, and return its URL.",
  parameters: {
    action: { type: "string", required: true, enum: ["open", "close", "list"] },
    port: { type: "integer", description: "On the machine" },
    machine: { type: "string", description: "Default: this session's" }
  },
  present: ({ action, port }) => ({
    card: "generic",
    title: action === "list" ? "List forwards" : `${action === "open" ? "Forward" : "Stop forwarding"} port ${port}`
  }),
  async run({ action, port, machine }, caller) {
    const forwards = hubForwards(caller.hub);
    if (action === "list")
      return (await forwards.list()).map(lineOf2).join("\n") || "No forwards are open.";
    if (port === void 0) throw new Error(`To ${action} a forward, give its port.`);
    const to = { host: LOCALHOST, port: checkRange("port", port, 1, 65535) };
    const world = caller.where(machine);
    if (world === void 0) throw new Error("Name a machine: the hub's own ports need no forward.");
    const { id, name: name2 } = world.machine;
    if (action === "open") {
      await caller.approve([world], `Forward port ${port} of ${name2} to this computer`);
      return lineOf2(
        await forwards.open({ machine: world.machine, route: { kind: "local", port: 0, to } })
      );
    }
    const open3 = (await forwards.list()).filter(
      ({ machineId, route }) => machineId === id && route.kind === "local" && isDeepStrictEqual5(route.to, to)
    );
    if (open3.length === 0) throw new Error(`Port ${port} of ${name2} is not forwarded.`);
    if (open3.some(({ saved }) => saved))
      throw new Error("The user saved that forward, so only the user can close it.");
    await caller.approve([world], `Stop forwarding port ${port} of ${name2}`);
    for (const { key } of open3) await forwards.close(key);
    return `Port ${port} of ${name2} is no longer forwarded.`;
  }
});
function proxyNews(hub) {
  const told = /* @__PURE__ */ new WeakMap();
  return async (agent, { machineId }) => {
    const all = await hubForwards(hub).list().catch(() => []);
    const proxies = all.filter((forward) => forward.machineId === machineId && forward.settingsFile);
    const text = proxies.map(describeForward).join("\n");
    if (text === "" || told.get(agent) === text) return void 0;
    told.set(agent, text);
    return { text, summary: text };
  };
}
function lineOf2(forward) {
  const { route, state, fault } = forward;
  const user = route.kind === "local" ? " for the user" : "";
  const shut = state === "open" ? "" : ` (${state}${fault ? `: ${fault.message}` : ""})`;
  return describeForward(forward) + user + shut;
}

// src/dsh/tools/job.ts
import { posix as posix20 } from "node:path";

// src/jobs/follow.ts
import { setTimeout as sleep5 } from "node:timers/promises";
var FIRST_PAUSE_MS = 200;
var LONGEST_PAUSE_MS2 = 2e3;
async function waitForJob(world, name2, { timeoutMs, ...following }) {
  const timeUp = timeoutMs === void 0 ? [] : [AbortSignal.timeout(timeoutMs)];
  const signal = AbortSignal.any([following.signal, ...timeUp]);
  const ask2 = asker(world, name2, { ...following, signal });
  let job;
  try {
    for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = longer(pauseMs)) {
      job = (await ask2(0, 0)).job;
      if (job.state !== "running") return job;
      await sleep5(pauseMs, void 0, { signal });
    }
  } catch (error) {
    if (!timeUp[0]?.aborted) throw error;
    return job ?? (await new KeptJobs(world, following.signal).log(name2, 0, 0)).job;
  }
}
function asker(world, name2, { signal, onOutage }) {
  const jobs = new KeptJobs(world, signal);
  let first;
  return async (from, length) => {
    for (let attempt = 0; ; attempt++) {
      try {
        const piece2 = await jobs.log(name2, from, length);
        first ??= piece2.job;
        if (identityOf(piece2.job) === identityOf(first)) return piece2;
        throw new Error(`${world.machine.name}:${name2} has ended, and a new job has its name.`);
      } catch (error) {
        const { state } = world.link;
        const passing = state === "reconnecting" || state === "connected" && error instanceof LinkError;
        if (!passing || signal.aborted) throw error;
        if (attempt === 0) onOutage?.();
        await sleep5(LONGEST_PAUSE_MS2, void 0, { signal });
      }
    }
  };
}
var longer = (pauseMs) => Math.min(pauseMs * 1.5, LONGEST_PAUSE_MS2);

// src/dsh/tools/job.ts
var LOG_BYTES = 16e3;
var LAST_WORDS_BYTES = 2e3;
var MAX_LISTED = 50;
var DEFAULT_WAIT_SECONDS = 600;
function jobTool(news) {
  return machineTool({
    name: "machine_job",
    description: "Kept jobs, which run on after dsh has quit. You are told when yours ends.",
    parameters: {
      action: { type: "string", required: true, enum: ["start", "list", "read", "wait", "stop"] },
      name: { type: "string" },
      command: { type: "string" },
      machine: { type: "string", description: "Default: this session's" },
      offset: { type: "integer", description: "Byte to read from. Default: the end" },
      timeout_seconds: { type: "number", description: `To wait. Default ${DEFAULT_WAIT_SECONDS}` }
    },
    present: ({ action, name: name2, command }) => action === "start" && command ? { card: "terminal", title: command, description: `Kept job ${name2 ?? ""}`.trim() } : { card: "generic", title: `Kept jobs: ${action} ${name2 ?? ""}`.trim() },
    async run({ action, command, offset, timeout_seconds = DEFAULT_WAIT_SECONDS, ...given }, caller) {
      const [, machine = given.machine, name2] = /^(?:(.+):)?(.+)$/s.exec(given.name ?? "") ?? [];
      const world = caller.where(machine);
      if (world === void 0) throw new Error("Name a machine: the hub keeps no jobs.");
      const desk = new JobDesk(caller, world, news);
      if (action === "list") return desk.list();
      if (action === "start") return desk.start(name2 ?? newJobName(), command ?? "");
      if (name2 === void 0) throw new Error(`To ${action} a job, give its name.`);
      if (action === "stop") return desk.stop(name2);
      if (action === "wait")
        return desk.wait(name2, checkRange("timeout_seconds", timeout_seconds, 1, 3600));
      return desk.read(name2, offset && checkRange("offset", offset, 0, Number.MAX_SAFE_INTEGER));
    }
  });
}
var JobDesk = class {
  #caller;
  #world;
  #news;
  #jobs;
  #machine;
  constructor(caller, world, news) {
    this.#caller = caller;
    this.#world = world;
    this.#news = news;
    this.#jobs = new KeptJobs(world, caller.signal);
    this.#machine = world.machine.name;
  }
  async start(name2, command) {
    const [caller, world] = [this.#caller, this.#world];
    await caller.approve(
      [world],
      `Start job ${name2} on ${this.#machine}, ${caller.manner}: ${command}`
    );
    const cwd = pathOn(await world.connect(caller.signal), caller.cwdOn(world));
    const job = await this.#jobs.start({ name: name2, command, cwd, policy: caller.policyOn(world) });
    if (caller.agent) this.#news.remember(caller.agent, world, job, true);
    return `Started ${this.#machine}:${job.name} in ${cwd}.`;
  }
  async list() {
    await this.#caller.approve([this.#world], `List the jobs on ${this.#machine}`);
    const jobs = await this.#jobs.list();
    const shown2 = jobs.filter((job, index) => index < MAX_LISTED || job.state === "running");
    const lines = shown2.map((job) => printable(describeJob(this.#machine, job)));
    if (jobs.length > shown2.length) lines.push(`and ${jobs.length - shown2.length} older ones`);
    return lines.join("\n") || `${this.#machine} has no kept jobs.`;
  }
  async read(name2, offset) {
    await this.#caller.approve([this.#world], `Read the log of ${this.#machine}:${name2}`);
    return this.#log(name2, offset ?? -LOG_BYTES, LOG_BYTES);
  }
  async wait(name2, seconds) {
    await this.#caller.approve([this.#world], `Wait for ${this.#machine}:${name2}`);
    await waitForJob(this.#world, name2, { signal: this.#caller.signal, timeoutMs: seconds * 1e3 });
    return this.#log(name2, -LAST_WORDS_BYTES, LAST_WORDS_BYTES);
  }
  async stop(name2) {
    const caller = this.#caller;
    const action = `Stop ${this.#machine}:${name2}`;
    if (!caller.isOwn(this.#world) || !await this.#isOwnWork(name2)) await caller.ask(action);
    return this.#tell(await this.#jobs.stop(name2));
  }
  /** A day's work elsewhere on the machine is not a confined session's to end. */
  async #isOwnWork(name2) {
    const { job } = await this.#jobs.log(name2, 0, 0);
    const { mode, root } = this.#caller.policyOn(this.#world);
    return isWithin(posix20, root, job.cwd) && (mode !== "read-only" || job.mode === mode);
  }
  async #log(name2, from, length) {
    const { job, bytes: bytes2, start, total } = await this.#jobs.log(name2, from, length);
    const end = start + bytes2.length;
    const notes = [
      from >= 0 && start > from && `[bytes ${from} to ${start} were not kept]`,
      job.lostOutput && "[some output was lost while the disk was full]",
      (start > 0 || end < total) && `[bytes ${start} to ${end} of ${total}]`
    ];
    const text = printable(collapseRedraws(Buffer.from(bytes2).toString())).trimEnd();
    return [this.#tell(job), ...notes, text].filter(Boolean).join("\n");
  }
  #tell(job) {
    if (this.#caller.agent) this.#news.remember(this.#caller.agent, this.#world, job);
    return printable(describeJob(this.#machine, job));
  }
};

// src/dsh/tools/list.ts
var listTool = machineTool({
  name: "machine_list",
  description: "List the user's machines with state, OS and last error; or connect or disconnect one by name. Other calls connect by themselves.",
  parameters: { connect: { type: "string" }, disconnect: { type: "string" } },
  present({ connect: connect6, disconnect }) {
    const title = connect6 ? `Connect ${connect6}` : disconnect ? `Disconnect ${disconnect}` : "List machines";
    return { card: "generic", title };
  },
  async run({ connect: connect6, disconnect }, caller) {
    if (connect6 && disconnect) throw new Error("Give connect or disconnect, not both.");
    if (connect6) await (await approved("Connect to", connect6, caller)).connect(caller.signal);
    if (disconnect) await (await approved("Disconnect from", disconnect, caller)).link.disconnect();
    const own = caller.isOwn(void 0) ? " (this session's)" : "";
    const rows = caller.hub.machines.list().map((machine) => rowOf(machine, caller));
    return [`hub${own}: the computer that dsh runs on, ${process.platform}`, ...rows].join("\n");
  }
});
async function approved(verb, name2, caller) {
  const world = caller.where(name2);
  if (world === void 0) throw new Error("The hub needs no connection.");
  await caller.approve([world], `${verb} ${world.machine.name}`);
  return world;
}
function rowOf(machine, caller) {
  const world = caller.hub.worlds.get(machine);
  const { state, facts, error } = world.link;
  const details = [
    state === "idle" ? "not connected" : state,
    facts && `${facts.os} ${facts.arch}`,
    error && `last error: ${error.message}`
  ];
  const own = caller.isOwn(world) ? " (this session's)" : "";
  return `${machine.name}${own}: ${details.filter(Boolean).join(", ")}`;
}

// src/dsh/tools/mount.ts
var GUIDANCE = `The machine_* tools reach the user's other machines, and "hub", the computer that dsh runs on. Write a place as name:path, hub:path, or a bare path for this session's own machine. For this session's own machine prefer the ordinary tools: any other needs the user's approval, so do a job in few calls. After starting a server on a machine, forward its port and give the user the URL. Ordinary background jobs on a machine end when dsh does. For work that must outlast this session, such as training or a long build, start a kept job with machine_job, and tell the user its name.`;
function mountTools(root, hub) {
  const news = new JobNews(root);
  hub.onArrival.push(
    (agent, place) => news.onArrival(agent, hub.worldOf(place), place.path),
    proxyNews(hub)
  );
  hub.beforeClose.push(() => sayWhatStays(hub, news));
  const tools = [listTool, execTool, jobTool(news), fileTool, copyTool, forwardTool];
  root.inject(["tools", "systemPrompt"], (ctx) => {
    let disposers = [];
    const update = () => {
      if (hasMachines(hub) === disposers.length > 0) return;
      for (const dispose of disposers) dispose();
      disposers = disposers.length > 0 ? [] : register2(ctx, hub, tools);
    };
    ctx.effect(() => {
      hub.machines.on("change", update);
      return () => void hub.machines.off("change", update);
    });
    update();
  });
}
function register2(ctx, hub, tools) {
  return [
    ...tools.map((tool) => ctx.tools.register(toDefinition(tool, ctx, hub))),
    ctx.systemPrompt.section({ name: "tool:machines", order: 160, text: GUIDANCE })
  ];
}
function hasMachines(hub) {
  try {
    return hub.machines.list().length > 0;
  } catch {
    return true;
  }
}

// src/dsh/later/trusted-hosts.ts
import { isIPv6 as isIPv64 } from "node:net";
function trustedHosts(ctx) {
  const earlier = ctx.get("webRuntime")?.trustedHosts;
  if (earlier) return earlier;
  const listed = ctx.get("webStartup")?.trustedHosts ?? [];
  const host = ctx.get("webServer")?.host;
  return host === void 0 ? listed : [...listed, isIPv64(host) ? `[${host}]` : host];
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

// src/dsh/web/rpc.ts
var MAX_TEXT_LENGTH = 16384;
var Input = class _Input {
  #fields;
  /** Aborts when the browser no longer waits. */
  signal;
  constructor(body, signal) {
    if (!isRecord(body)) throw new HttpError(400, "The request must be a JSON object.");
    this.#fields = body;
    this.signal = signal;
  }
  text(name2) {
    const value = this.#fields[name2];
    if (typeof value === "string" && value.length <= MAX_TEXT_LENGTH && !value.includes("\0")) {
      return value;
    }
    throw new HttpError(400, `"${name2}" must be text of at most ${MAX_TEXT_LENGTH} characters.`);
  }
  flag(name2) {
    const value = this.#fields[name2];
    if (typeof value === "boolean") return value;
    throw new HttpError(400, `"${name2}" must be true or false.`);
  }
  number(name2) {
    const value = this.#fields[name2];
    if (typeof value === "number") return value;
    throw new HttpError(400, `"${name2}" must be a number.`);
  }
  group(name2) {
    return new _Input(this.#fields[name2], this.signal);
  }
};
function serveMethods(ctx, audience, methods) {
  for (const [name2, method] of Object.entries(methods)) {
    serveGuarded(ctx, audience, name2, async (request, response, signal) => {
      if (request.method !== "POST") throw new HttpError(405, "Use POST.");
      sendJson(response, 200, await method(new Input(await readJson(request), signal)));
    });
  }
}
function serveGuarded(ctx, audience, name2, serve) {
  const handler = async (request, response) => {
    const browserGone = new AbortController();
    response.on("close", () => response.writableEnded || browserGone.abort());
    try {
      if (!isTrusted(request, audience === "session" ? trustedHosts(ctx) : [])) {
        throw new HttpError(403, "This works only from dsh’s own page, opened at localhost.");
      }
      checkLogin(ctx, request);
      await serve(request, response, browserGone.signal);
    } catch (error) {
      if (response.headersSent) response.destroy();
      else sendJson(response, error instanceof HttpError ? error.status : 422, faultOf(error));
    }
  };
  ctx.effect(() => ctx.webServer.register({ kind: "exact", path: `${ROUTE}/${name2}`, handler }));
}

// src/fleet/relay-plan.ts
import { isIP } from "node:net";
var LAST_PORT = 60999;
var FIRST_JOIN_PORT = 1024;
function parseRelayLogin(typed, options = []) {
  const { login, sshArgs, enter } = parseSshCommandLine(typed);
  if (enter.length > 0)
    throw new FleetError("fleet-relay-has-command", { command: joinWords(enter) });
  return { login, sshArgs: parseSshWords([...sshArgs, ...options, login]).sshArgs };
}
async function planRelay(records2, wishes) {
  const target = parseMachineSettings({ login: wishes.login, sshArgs: wishes.sshArgs });
  const { login } = target;
  const config = await resolveSshConfig({ ...target, name: login });
  const found = parseHost(wishes.address ?? config.options.get("hostname") ?? "");
  const earlier = records2.relays.find((relay2) => relay2.login === login || relay2.address === found);
  const address = wishes.address === void 0 && earlier?.login === login ? earlier.address : found;
  const port = parsePort2(wishes.port, 1) ?? earlier?.port ?? 2222;
  const joinPort = parsePort2(wishes.joinPort, FIRST_JOIN_PORT) ?? earlier?.joinPort ?? 8443;
  if (port === joinPort) throw new FleetError("fleet-setup-port-in-use", { login, port });
  const inUse2 = records2.members.some((member) => member.relay === earlier?.name);
  if (earlier && inUse2 && (address !== earlier.address || port !== earlier.port)) {
    const values = { relay: earlier.name, address: `${earlier.address}:${earlier.port}` };
    throw new FleetError("fleet-relay-cannot-move", values);
  }
  const name2 = chooseName(records2, earlier, wishes.name, login);
  const shortUrl = parseShortUrl(wishes.shortUrl ?? earlier?.shortUrl ?? "");
  return { name: name2, login, sshArgs: [...target.sshArgs], address, port, joinPort, shortUrl };
}
function chooseName({ relays }, earlier, typed, login) {
  const given = typed === void 0 ? void 0 : parseRelayName(typed);
  const name2 = given ?? earlier?.name ?? slug(splitLogin(login).host);
  if (earlier && name2 !== earlier.name) {
    throw new FleetError("fleet-relay-known", { relay: earlier.name });
  }
  const holder = relays.find((relay2) => relay2.name === name2 && relay2 !== earlier);
  if (holder)
    throw new FleetError("fleet-relay-name-taken", { relay: name2, address: holder.address });
  if (!name2) throw new FleetError("fleet-relay-needs-name");
  return name2;
}
function parseHost(typed) {
  const host = typed.trim().replace(/^\[(.*)\]$/, "$1");
  if (isIP(host) && !host.includes("%") || /^\w[\w.-]*$/.test(host)) return host.toLowerCase();
  throw new FleetError("fleet-bad-address", { typed });
}
function parsePort2(typed, first) {
  if (typed === void 0) return void 0;
  const port = /^\d+$/.test(typed.trim()) ? Number(typed) : NaN;
  if (port >= first && port <= LAST_PORT) return port;
  throw new FleetError("fleet-bad-port", { typed, first, last: LAST_PORT });
}
function parseShortUrl(typed) {
  const text = typed.trim().replace(/\/+$/, "");
  const url = text.includes("://") ? text : `https://${text}`;
  if (text === "") return "";
  if (/^https:\/\/[\w.-]+(:\d+)?(\/[\w.-]+)*$/i.test(url)) return url;
  throw new FleetError("fleet-bad-short-url", { typed });
}

// src/fleet/relay-setup.ts
var BEGUN = "farhand-relay-begun";
var READY = /^farhand-relay-ready (\w+) ssh-ed25519 (\S+).*$/m;
var STATUS = /^farhand-relay-status (\d+)$/m;
var MAX_OUTPUT3 = 1 << 16;
var PATIENCE_MS9 = 12e4;
async function addRelay(setup, wishes, replace = false) {
  const relay2 = await planRelay(recordsFile(setup.home).read(), wishes);
  const ports = ["--port", `${relay2.port}`, "--join-port", `${relay2.joinPort}`];
  const output2 = await runInit(setup, relay2, replace ? [...ports, "--replace"] : ports);
  if (setup.dryRun) return { relay: relay2, warnings: [], output: output2 };
  const [, boot2 = "", hostKey = ""] = READY.exec(output2) ?? [];
  if (!isPublicKey(hostKey)) throw failure(relay2, void 0, output2);
  const settings = { ...relay2, boot: boot2, hostKey, edition: SCRIPTS_EDITION };
  const warnings = await callFleet(setup.owner, "saveRelay", settings);
  return { relay: relay2, warnings, output: output2.replace(READY, "").trim() };
}
function repairRelay(setup, name2) {
  const { relays } = recordsFile(setup.home).read();
  const relay2 = relays.find((one) => one.name === name2.toLowerCase());
  if (!relay2) throw new FleetError("fleet-unknown-relay", { relay: name2 });
  return addRelay(setup, { login: relay2.login, sshArgs: relay2.sshArgs });
}
async function removeRelay(setup, name2, how) {
  const { owner, dryRun } = setup;
  const revokes = how.forget && how.revoke && !dryRun;
  const revoked = revokes ? await callFleet(owner, "revokeAllOn", { name: name2 }) : [];
  const relay2 = await callFleet(owner, "unusedRelay", { name: name2 });
  const withdrawn = dryRun ? 0 : await callFleet(owner, "withdrawInvites", { name: relay2.name });
  const output2 = how.forget ? "" : await runInit(setup, relay2, ["--uninstall"]);
  if (!dryRun) await callFleet(owner, "forgetRelay", { name: name2 });
  return { withdrawn, revoked, output: output2 };
}
async function runInit(setup, relay2, args) {
  const { login, sshArgs } = relay2;
  const hubKey = await callFleet(setup.owner, "hubKey", void 0);
  const input = upload(["--hub-key", hubKey, ...args, ...setup.dryRun ? ["--dry-run"] : []]);
  const target = { ...parseMachineSettings({ login, sshArgs }), name: login };
  const isRoot = (await resolveSshConfig(target)).options.get("user") === "root";
  const connection = await SshConnection.dial(
    { ...target, multiplex: false, enter: isRoot ? [] : ["sudo"] },
    { command: "sh", input, marker: `${BEGUN}
` },
    setup.asker
  );
  const { stdin, stdout } = connection.first;
  const deadline = setTimeout(() => connection.first.close(), PATIENCE_MS9);
  stdin.end();
  let printed2 = "";
  for await (const text of stdout.setEncoding("utf8")) {
    printed2 = (printed2 + printable(text)).slice(-MAX_OUTPUT3);
  }
  clearTimeout(deadline);
  await connection.close();
  const [, status2] = STATUS.exec(printed2) ?? [];
  const output2 = printed2.replace(STATUS, "").trim();
  if (status2 === "0") return output2;
  throw failure(relay2, status2, output2);
}
function upload(args) {
  return [
    `{ echo ${BEGUN}`,
    `INIT=${shellQuote(packagedText("relay/init.sh"))}`,
    `GATE=${shellQuote(packagedText("relay/gate.sh"))}`,
    `SSHD_CONFIG=${shellQuote(packagedText("relay/sshd_config"))}`,
    `set -- ${args.map(shellQuote).join(" ")}`,
    `${packagedText("relay/upload.sh")}} </dev/null 2>&1
`
  ].join("\n");
}
function failure(relay2, status2, output2) {
  const { login, port, joinPort } = relay2;
  if (status2 === "3") return new FleetError("fleet-setup-other-hub", { login });
  if (status2 === "4") return new FleetError("fleet-setup-port-in-use", { login, port });
  if (status2 === "5") return new FleetError("fleet-setup-port-in-use", { login, port: joinPort });
  if (status2 === "6") return new FleetError("fleet-setup-old-openssh", { login });
  const detail = lastLine(output2).replace("farhand relay: ", "") || "no answer";
  return new FleetError("fleet-setup-failed", { login, detail });
}

// src/fleet/ssh-include.ts
import { existsSync as existsSync4, mkdirSync as mkdirSync5, readFileSync as readFileSync7, realpathSync as realpathSync5 } from "node:fs";
import { homedir as homedir6 } from "node:os";
import { dirname as dirname6, join as join15 } from "node:path";
function userSshConfigPath() {
  return join15(homedir6(), ".ssh", "config");
}
function includeLine(home) {
  const pattern = configPath(sshConfigPath(home)).replace(/[*?[$]/g, "[$&]");
  return `Include ${pattern.replaceAll("%", "?")}`;
}
function isIncluded(home) {
  return readLines2().some((line) => isOurs2(line, home));
}
function setIncluded(home, included) {
  const lines = readLines2();
  const others = lines.filter((line) => !isOurs2(line, home));
  if (!included && others.length === lines.length) return;
  const ending = others[0]?.endsWith("\r\n") ? "\r\n" : "\n";
  const ours = included ? toBytes(includeLine(home)) + ending : "";
  const rest = others.join("").replace(/^\xef\xbb\xbf/, "");
  const path = userSshConfigPath();
  mkdirSync5(dirname6(path), { recursive: true, mode: 448 });
  const target = existsSync4(path) ? realpathSync5(path) : path;
  writePrivateFile(target, Buffer.from(ours + rest, "latin1"));
}
function isOurs2(line, home) {
  return line.replace(/\r?\n$/, "") === toBytes(includeLine(home));
}
function readLines2() {
  const path = userSshConfigPath();
  return existsSync4(path) ? readFileSync7(path, "latin1").split(/(?<=\n)/) : [];
}

// src/dsh/web/feed.ts
import { hash as hash2 } from "node:crypto";
import { EventEmitter as EventEmitter5, once as once13 } from "node:events";
var RECHECK_MS = 1e3;
var LONGEST_WAIT_MS = 25e3;
var Feed = class {
  #events = new EventEmitter5().setMaxListeners(0);
  #read;
  #changes = 0;
  constructor(read4) {
    this.#read = read4;
  }
  /** Has the state read again at once. */
  changed = () => {
    this.#changes++;
    this.#events.emit("change");
  };
  /** A method that answers as soon as the state differs from the revision last `seen`. */
  watch = async (input) => {
    const seen = input.text("seen");
    const deadline = Date.now() + LONGEST_WAIT_MS;
    for (; ; ) {
      const changes = this.#changes;
      const state = await this.#read();
      const revision = hash2("sha1", JSON.stringify(state));
      if (revision !== seen || Date.now() > deadline) return { ...state, revision };
      if (changes === this.#changes) await this.#nextChange(input.signal);
    }
  };
  async #nextChange(signal) {
    const recheck = setTimeout(this.changed, RECHECK_MS).unref();
    await once13(this.#events, "change", { signal }).finally(() => clearTimeout(recheck));
  }
};

// src/dsh/web/fleet/methods.ts
var AUDIT_ROWS = 100;
function fleetMethods(hub, owner) {
  const { home } = hub.machines;
  const feed = new Feed(async () => ({
    ...await callFleet(owner, "overview", {}),
    audit: readAudit(home, AUDIT_ROWS),
    included: isIncluded(home)
  }));
  const announced = Object.entries(actions(hub, owner)).map(([name2, action]) => [
    name2,
    (input) => Promise.resolve(action(input)).finally(feed.changed)
  ]);
  return { ...Object.fromEntries(announced), watchFleet: feed.watch };
}
function actions({ machines: { home }, worlds }, owner) {
  const setup = () => ({ owner, home, asker: worlds.asker });
  return {
    async addRelay(input) {
      const wishes = {
        ...parseRelayLogin(input.text("destination")),
        name: optional(input, "name"),
        address: optional(input, "address"),
        port: optional(input, "port"),
        joinPort: optional(input, "joinPort")
      };
      return resultOf(await addRelay(setup(), wishes, input.flag("replace")));
    },
    repairRelay: async (input) => resultOf(await repairRelay(setup(), input.text("name"))),
    async removeRelay(input) {
      const forget3 = input.flag("forget");
      await removeRelay(setup(), input.text("name"), { forget: forget3, revoke: forget3 });
    },
    invite: (input) => callFleet(owner, "invite", {
      name: optional(input, "name"),
      relay: optional(input, "relay"),
      minutes: input.number("minutes"),
      preApproved: input.flag("preApproved")
    }),
    approve: (input) => callFleet(owner, "approve", { code: input.text("code"), name: optional(input, "name") }),
    async awaitJoin(input) {
      const id = input.text("inviteId");
      return (await callFleet(owner, "watchInvite", { id, since: "approved" })).online;
    },
    deny: (input) => callFleet(owner, "deny", { id: input.text("id") }),
    dismissInvite: (input) => callFleet(owner, "dismiss", { id: input.text("id") }),
    revoke: (input) => callFleet(owner, "revoke", { name: input.text("id") }),
    updateMachine: (input) => callFleet(owner, "update", { name: input.text("id") }),
    includeInSsh: (input) => setIncluded(home, input.flag("included"))
  };
}
function optional(input, name2) {
  return input.text(name2).trim() || void 0;
}
function resultOf({ relay: relay2, warnings }) {
  return { name: relay2.name, warnings };
}

// src/dsh/web/fleet/page.ts
import { once as once14 } from "node:events";
import { get } from "node:http";
import { pipeline as pipeline5 } from "node:stream/promises";

// src/dsh/web/fleet/protocol.ts
var FLEET_PATH = "/fleet";

// src/dsh/web/fleet/page.ts
async function serveFleetPage(ctx, request, response) {
  try {
    if (!isTrusted(request)) throw new HttpError(403, "Open /fleet on the hub itself.");
    checkLogin(ctx, request);
    if (request.method !== "GET") throw new HttpError(405, "Use GET.");
    if (request.url?.split("?")[0] === FLEET_PATH) await passOnDshPage(request, response);
    else response.writeHead(308, { location: FLEET_PATH }).end();
  } catch (error) {
    if (response.headersSent) response.destroy();
    else sendJson(response, error instanceof HttpError ? error.status : 502, faultOf(error));
  }
}
async function passOnDshPage(request, response) {
  const { localAddress: host, localPort: port } = request.socket;
  const asking = get({ host, port, path: "/", headers: request.headers, agent: false });
  const [page] = await once14(asking, "response");
  response.writeHead(page.statusCode ?? 502, {
    ...page.headers,
    "content-security-policy": [
      ...page.headersDistinct["content-security-policy"] ?? [],
      "frame-ancestors 'none'"
    ].join(", "),
    "cache-control": "no-store"
  });
  await pipeline5(page, response);
}

// src/dsh/web/fleet/mount.ts
function mountFleet(ctx, hub) {
  const owner = hubOwner(hub);
  ctx.effect(() => () => owner.close(), "farhand: give up ownership");
  ctx.inject(["webServer"], (web) => {
    serveMethods(web, "settings", fleetMethods(hub, owner));
    web.effect(
      () => web.webServer.register({
        kind: "prefix",
        path: FLEET_PATH,
        handler: (request, response) => serveFleetPage(web, request, response)
      })
    );
    becomeOwner(hub).catch((error) => ctx.logger("farhand").warn(error));
  });
}

// src/dsh/web/clicked-files.ts
import { randomUUID as randomUUID4 } from "node:crypto";
import { pipeline as pipeline6 } from "node:stream/promises";

// src/dsh/web/folders.ts
import { statSync as statSync7 } from "node:fs";

// src/dsh/web/folder-name.ts
function parseFolderName(parent, typed) {
  const separator = parent.startsWith("/") ? /\// : /[\\/]/;
  const [name2 = "", ...rest] = typed.trim().split(separator);
  if (!/^\.{0,2}$/.test(name2) && rest.join("") === "") return name2;
  throw new CodedError(
    "bad-folder-name",
    `"${typed}" cannot name a folder: give one name, with no slash.`
  );
}

// src/dsh/web/folders.ts
var MAX_FOLDERS = 1e5;
var MAX_RECENT_PLACES = 4;
var byName3 = new Intl.Collator("en", { numeric: true }).compare;
async function listFolders(world, typed, signal) {
  const path = pathOn(await world.connect(signal), typed);
  const { entries } = await world.files.listNames(path, signal);
  const folders2 = entries.filter(({ directory }) => directory).map(({ name: name2 }) => name2);
  return {
    path,
    folders: folders2.slice(0, MAX_FOLDERS).sort(byName3),
    truncated: folders2.length > MAX_FOLDERS
  };
}
async function makeFolder(world, parent, name2) {
  const rules = rulesOf(parent);
  if (!rules.isAbsolute(parent)) throw new HttpError(400, `"${parent}" is not an absolute path.`);
  await world.files.makeDir(rules.join(parent, parseFolderName(parent, name2)));
}
function recentPlaces(hub, machineId) {
  return hub.anchors.list(machineId).map(({ anchor, path }) => ({
    path,
    at: statSync7(anchor, { throwIfNoEntry: false })?.mtimeMs ?? 0
  })).sort((a, b) => b.at - a.at).slice(0, MAX_RECENT_PLACES).map(({ path }) => path);
}

// src/dsh/web/clicked-files.ts
var DOWNLOAD = "download";
var MAX_PREVIEW_BYTES = 256 * 1024;
var MAX_PREVIEW_NAMES = 2e3;
var MAX_TICKETS = 100;
var IMAGE_TYPES = /* @__PURE__ */ new Map([
  [".avif", "image/avif"],
  [".bmp", "image/bmp"],
  [".gif", "image/gif"],
  [".jpeg", "image/jpeg"],
  [".jpg", "image/jpeg"],
  [".png", "image/png"],
  [".svg", "image/svg+xml"],
  [".webp", "image/webp"]
]);
var ClickedFiles = class {
  #hub;
  /** A GET can come from any page's `<img>`, so its address must be one that only ours knows. */
  #tickets = new Recent(MAX_TICKETS);
  constructor(hub) {
    this.#hub = hub;
  }
  /** `clicked` is a remote path, or a relative one that dsh has joined onto the session's anchor. */
  async preview(cwd, clicked, signal) {
    const workspace = Workspace.at(this.#hub, cwd);
    if (!workspace) throw new HttpError(400, "This session is not on a remote machine.");
    const { files, machine } = workspace.world;
    const path = workspace.resolve(clicked);
    await sendSpillsNamedIn(path, signal);
    const place = { machine: machine.name, path };
    const file = await files.resolve(path, { signal });
    const info = await files.stat(file, signal);
    if (!info) {
      const message = `${path} does not exist on ${machine.name}.`;
      throw new CodedError("FS_NOT_FOUND", message, { values: place });
    }
    if (info.type === "directory") {
      const { entries } = await files.listNames(path, signal);
      const names2 = entries.map(({ name: name2, directory }) => directory ? `${name2}/` : name2);
      const text2 = names2.sort(byName3).slice(0, MAX_PREVIEW_NAMES).join("\n");
      return { ...place, kind: "folder", text: text2, truncated: names2.length > MAX_PREVIEW_NAMES };
    }
    const shown2 = { ...place, url: this.#urlOf(workspace, path), text: "", truncated: false };
    if (info.size && imageType(workspace, path)) return { ...shown2, kind: "image" };
    const bytes2 = await files.readByteRange(file, { offset: 0, length: MAX_PREVIEW_BYTES }, signal);
    if (bytes2.includes(0)) return { ...shown2, kind: "binary" };
    const text = new TextDecoder().decode(bytes2);
    return { ...shown2, kind: "text", text, truncated: (info.size ?? 0) > bytes2.length };
  }
  send = async (request, response, signal) => {
    const ticket = this.#tickets.get(request.url?.split("?")[1] ?? "");
    if (!ticket) throw new HttpError(404, "This address has expired: click the file again.");
    const { workspace, path } = ticket;
    const { files } = workspace.world;
    const file = await files.resolve(path, { signal });
    const name2 = encodeURIComponent(workspace.rules.basename(path)).replaceAll("'", "%27");
    response.writeHead(200, {
      "content-type": imageType(workspace, path) ?? "application/octet-stream",
      "content-disposition": `attachment; filename*=UTF-8''${name2}`,
      "content-security-policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'",
      "x-content-type-options": "nosniff",
      "cache-control": "no-store"
    });
    await pipeline6(files.streamBytes(file, signal), response);
  };
  #urlOf(workspace, path) {
    const ticket = randomUUID4();
    this.#tickets.set(ticket, { workspace, path });
    return `${ROUTE}/${DOWNLOAD}?${ticket}`;
  }
};
function imageType({ rules }, path) {
  return IMAGE_TYPES.get(rules.extname(path).toLowerCase());
}

// src/dsh/web/departures.ts
var Departures = class {
  #worlds;
  #closings = /* @__PURE__ */ new Map();
  constructor(worlds) {
    this.#worlds = worlds;
  }
  has(machineId) {
    return machineId !== void 0 && this.#closings.has(machineId);
  }
  /** Ends the machine's commands, once, and counts those that could not be reached. */
  close(machineId) {
    const closing = this.#closings.get(machineId) ?? this.#worlds.close(machineId);
    this.#closings.set(machineId, closing);
    return closing;
  }
};

// src/fleet/rename.ts
async function renameMachine(machines, nameOrId, newName) {
  const before = machines.get(nameOrId);
  const machine = await machines.rename(before.id, newName);
  if (machine.source === "fleet" && machine.name !== before.name) {
    audit(machines.home, "renamed", `${before.name} → ${machine.name}`);
    await writeSshConfig(machines);
  }
  return machine;
}

// src/ssh/aliases.ts
import { glob, readFile as readFile4 } from "node:fs/promises";
import { homedir as homedir7 } from "node:os";
import { dirname as dirname7, join as join16, resolve as resolve3 } from "node:path";
async function listAliases(config = join16(homedir7(), ".ssh", "config")) {
  const aliases = /* @__PURE__ */ new Set();
  const seen = /* @__PURE__ */ new Set();
  async function read4(file) {
    if (seen.has(file)) return;
    seen.add(file);
    const text = await readFile4(file, "utf8").catch(() => "");
    for (const [, keyword = "", values = ""] of text.matchAll(
      /^[ \t\uFEFF]*(host|include)[ \t=]+(.*)/gim
    )) {
      for (const word4 of wordsOf(values)) {
        if (keyword.toLowerCase() === "include") await include(word4);
        else if (!/[*?!]/.test(word4)) aliases.add(word4);
      }
    }
  }
  async function include(pattern) {
    const absolute = resolve3(dirname7(config), expandHome(pattern, homedir7()));
    const files = await Array.fromAsync(glob(absolute));
    for (const file of files.sort()) await read4(file);
  }
  await read4(config);
  return [...aliases];
}
function wordsOf(values) {
  try {
    return splitWords(values.replace(/(^|\s)#.*/, "")).filter(Boolean);
  } catch {
    return [];
  }
}

// src/dsh/web/draft.ts
var LOGIN_BOXES = ["host", "user", "port", "key", "options"];
var SETTING_BOXES = ["enter", "tags", "writable", "passEnv", "confinement"];
function draftOf(machine) {
  const { id, name: name2, confinement, enter, tags, writable, passEnv } = machine;
  return {
    ...BLANK_DRAFT,
    ...loginBoxes(machine),
    id,
    name: name2,
    confinement,
    enter: joinWords(enter),
    tags: tags.join(", "),
    writable: writable.join(", "),
    passEnv: passEnv.join(", ")
  };
}
function withEdits(saved, opened2, draft) {
  const edits = Object.entries(draft).filter(([box, text]) => text !== opened2[box]);
  return { ...saved, ...Object.fromEntries(edits) };
}
function spread(draft) {
  const typed = draft.host.trim();
  if (!/\s/.test(typed)) {
    const { host, user = draft.user, port = draft.port } = splitLogin(typed);
    return { ...draft, host, user, port };
  }
  const command = parseSshCommandLine(typed, { hasEnter: draft.enter !== "" });
  return { ...draft, ...loginBoxes(command), enter: draft.enter || joinWords(command.enter) };
}
function changesOf(draft, saved) {
  const changed = SETTING_BOXES.filter((box) => draft[box] !== (saved ?? BLANK_DRAFT)[box]);
  return parseGivenSettings({
    ...Object.fromEntries(changed.map((box) => [box, draft[box]])),
    ...(!saved || differs(draft, saved, LOGIN_BOXES)) && loginOf(draft)
  });
}
function addressOf(target) {
  const { user, host, port } = loginBoxes(target);
  const place = port ? `${host.includes(":") ? `[${host}]` : host}:${port}` : host;
  return user ? `${user}@${place}` : place;
}
function loginOf({ host, options, ...boxes }) {
  if (!host) throw new MachineError("no-login", "Give a host name, an ssh alias or an ssh command.");
  const [user, port, key] = [boxes.user.trim(), boxes.port.trim(), boxes.key.trim()];
  return {
    login: user ? `${user}@${host}` : host,
    sshArgs: [
      ...port ? ["-p", String(parsePort(port))] : [],
      ...key ? ["-i", key.replace(/^(["'])(.*)\1$/, "$2")] : [],
      ...parseGivenSettings({ sshArgs: options }).sshArgs ?? []
    ]
  };
}
function loginBoxes({
  login,
  sshArgs
}) {
  const { user = "", host, port = "" } = splitLogin(login);
  const others = [...sshArgs];
  const take = (option) => others.includes(option) ? others.splice(others.indexOf(option), 2)[1] : void 0;
  const taken = { user: take("-l") ?? user, port: take("-p") ?? port, key: take("-i") ?? "" };
  return { host, ...taken, options: joinWords(others) };
}

// src/dsh/web/secrets.ts
var VERSION = 2;
var turns = new Queue();
function savedKeyring(credentials, machineId, firstPlace) {
  const name2 = `FARHAND_SECRETS_${machineId.toUpperCase()}`;
  const read4 = async () => {
    const stored = await credentials.resolve(name2);
    if (!stored) return {};
    const { version, secrets } = parseSecrets(name2, stored.value);
    if (version === VERSION) return secrets;
    const place = await firstPlace();
    if (!place) return onlyPassphrases(secrets);
    const placed = Object.fromEntries(
      Object.entries(secrets).map(([subject, secret]) => [at(place, subject), secret])
    );
    await write(placed).catch(() => void 0);
    return placed;
  };
  const write = (secrets) => Object.keys(secrets).length === 0 ? credentials.unset(name2) : credentials.set(name2, JSON.stringify({ version: VERSION, secrets }));
  return {
    read: () => turns.run(read4),
    put: (subject, secret) => turns.run(async () => write(withOne(await read4(), subject, secret))),
    replace: (secrets) => turns.run(() => write(secrets))
  };
}
function memoryKeyring(secrets) {
  const replace = async (changed) => void (secrets = changed);
  return {
    read: async () => secrets,
    put: (subject, secret) => replace(withOne(secrets, subject, secret)),
    replace
  };
}
function withOne(secrets, subject, secret) {
  const { [subject]: _old, ...others } = secrets;
  return secret === void 0 ? others : { ...others, [subject]: secret };
}
function onlyPassphrases(secrets) {
  const entries = Object.entries(secrets);
  return Object.fromEntries(entries.filter(([subject]) => isPassphrase(subject)));
}
function isPassphrase(subject) {
  return subject.startsWith("passphrase ");
}
function at(place, subject) {
  return isPassphrase(subject) ? subject : `${subject} at ${JSON.stringify(place)}`;
}
function subjectOf2({ kind, prompt, place }) {
  const key = /^Enter passphrase for key '(.+)': ?$/.exec(prompt)?.[1];
  if (kind === "passphrase" && key) return `passphrase ${key}`;
  const sudoer = /^\[sudo\] password for (.+): ?$/.exec(prompt)?.[1];
  if (kind === "sudo" && sudoer) return at(place, `sudo ${sudoer}`);
  const account = (/^\(([^()]+@[^\s()]+)\) /.exec(prompt) ?? /^([^()]+@\S+)'s password: ?$/.exec(prompt))?.[1];
  if (kind !== "password" || !account || /\bnew\b|新/i.test(prompt.replace(account, "")))
    return void 0;
  return passwordSubject(place, account);
}
async function passwordSubjectOf(target) {
  const config = await resolveSshConfig(target);
  const host = config.options.get("hostkeyalias") ?? config.options.get("hostname");
  return passwordSubject(config.place(target.login), `${config.options.get("user")}@${host}`);
}
function passwordSubject(place, account) {
  return at(place, `password ${account.replace(/@[^@]+$/, (host) => host.toLowerCase())}`);
}
function parseSecrets(name2, text) {
  try {
    const { version, secrets } = JSON.parse(text);
    if (version === 1 || version === VERSION) return { version, secrets: { ...secrets } };
  } catch {
  }
  const message = `Cannot read ${name2} in dsh's credentials: delete it, or upgrade dsh-farhand.`;
  throw new CodedError("bad-secrets", message, { values: { name: name2 } });
}

// src/dsh/web/trials.ts
import { randomUUID as randomUUID6 } from "node:crypto";

// src/machines/containers.ts
var RUNTIMES = ["docker", "podman"];
var PATIENCE_MS10 = 1e4;
async function listContainers(host) {
  const list3 = `for runtime in ${RUNTIMES.join(" ")}; do $runtime ps --format "$runtime {{.Names}} {{.Image}}"; done`;
  await host.account();
  const signal = AbortSignal.timeout(PATIENCE_MS10);
  const { stdout } = await host.processes.run(["/bin/sh", "-c", list3], { signal });
  signal.throwIfAborted();
  const rows = printable(stdout.toString()).matchAll(/^(docker|podman) (\w[\w.-]*)\S* (\S*)$/gm);
  const containers = Array.from(rows, ([, runtime = "", name2 = "", image = ""]) => ({
    name: name2,
    image,
    enter: [runtime, "exec", "-i", name2]
  }));
  return [...Map.groupBy(containers, ({ name: name2, image }) => `${name2} ${image}`).values()].map(
    (same) => same[0]
  );
}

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

// src/world/account/finding.ts
function finding(level, id, values, text, fix) {
  const topic = id.slice(0, id.indexOf("."));
  const shown2 = Object.entries(values).map(([name2, value]) => [name2, printable(String(value))]);
  return {
    id,
    topic,
    level,
    values: Object.fromEntries(shown2),
    text: printable(text),
    ...fix && { fix: printable(fix) }
  };
}

// src/world/account/findings.ts
function accountFindings(machine, facts, account) {
  return [
    ...shellFindings(machine, facts, account),
    ...toolFindings(facts, account),
    ...sandboxFindings(machine, account)
  ];
}
function shellFindings(machine, facts, account) {
  const { loginFaults, profile } = account;
  const { shell, os, arch, home } = facts;
  const text = `${shell} on ${os} ${arch}, at home in ${home}.`;
  const fix = "Make the start-up files finish unattended, or set PATH in this machine's `env`.";
  const findings = [
    finding("ok", "shell.ok", { shell, os, arch, home }, text),
    ...loginFaults.map(
      (fault) => finding("warning", "shell.no-login-environment", { shell }, fault, fix)
    )
  ];
  const withheld = withheldNames(allNames(profile, facts), machine, facts).sort();
  if (withheld.length > 0) {
    const names2 = withheld.join(", ");
    findings.push(
      finding(
        "ok",
        "shell.withheld",
        { names: names2 },
        `These look like secrets, so the model's commands do not get them: ${names2}.`,
        `To pass one on: farhand set ${machine.name} passEnv=${[...machine.passEnv, withheld[0]].join(",")}`
      )
    );
  }
  if (facts.stateDir === void 0) {
    findings.push(
      finding(
        "warning",
        "shell.nothing-writable",
        {},
        "No folder is writable, so commands end if the link drops, and long output is cut.",
        "Let the account write in /tmp or its home."
      )
    );
  }
  return findings;
}
function toolFindings({ system }, { programs }) {
  const toolSet = { gnu: "GNU", busybox: "BusyBox", bsd: "BSD", powershell: "PowerShell" }[system.tools];
  const extras = ["bash", "rg", "git"].filter((name2) => programs[name2]);
  const found = [toolSet, ...extras].join(", ");
  const findings = [finding("ok", "tools.ok", { found }, `Found ${found}.`)];
  if (system.name === "posix" && !programs["bash"]) {
    const text = "There is no bash, so the model's commands run in sh, and some will fail.";
    findings.push(finding("warning", "tools.no-bash", {}, text, "Install bash there."));
  }
  if (!programs["rg"]) {
    const text = "There is no ripgrep, so grep uses slower stock tools.";
    const fix = "For large trees, install ripgrep there.";
    findings.push(finding("warning", "tools.no-ripgrep", {}, text, fix));
  }
  return findings;
}
function sandboxFindings({ name: name2, writable }, account) {
  const { sandbox: runner, sandboxFaults, survey: survey2 } = account;
  if (runner === "account") {
    const text2 = "This account is the sandbox: commands can do all that it can.";
    return [finding("ok", "sandbox.account", {}, text2)];
  }
  if (writable.includes("/")) {
    const text2 = "`writable` has /, so workspace-write means full access to this machine.";
    return [finding("ok", "sandbox.full-access", {}, text2)];
  }
  if (runner === void 0) {
    const text2 = `Nothing can confine commands, so each needs your approval or full access. ${whyNoSandbox(account)}`;
    const fix = `If the account itself is the sandbox, as in a container: farhand set ${name2} confinement=account`;
    return [{ ...finding("warning", "sandbox.none", {}, text2, fix), faults: sandboxFaults }];
  }
  const values = { runner, writable: writable.join(", ") };
  const also = values.writable && ` They may also write in ${values.writable}.`;
  const text = `Commands are confined by ${runner}, which a probe confirmed.${also}`;
  const setting = shellQuote(`writable=${withPackageCaches(writable).join(",")}`);
  const offer = writable.includes("~/.cache") ? void 0 : `To let them fill the usual package caches: farhand set ${name2} ${setting}`;
  const findings = [finding("ok", "sandbox.ok", values, text, offer)];
  const version = survey2?.landlockVersion ?? 0;
  if (runner === "landlock" && version < 3) findings.push(oldLandlock(version));
  return findings;
}
function oldLandlock(version) {
  const renames = version < 2 ? " It also refuses to rename a file into another folder: mv copies instead, but some package managers fail." : "";
  return finding(
    "warning",
    "sandbox.old-landlock",
    { version },
    `This kernel's Landlock cannot stop a program from emptying a file outside the workspace with truncate().${renames}`,
    "Use Linux 6.2 or later, or allow this account user namespaces."
  );
}

// src/world/doctor.ts
var PINGS = 3;
var SLOW_ROUND_TRIP_MS = 300;
var START_UP_FAULTS = ["shell-hangs", "shell-exited", "start-up"];
async function* examine(world) {
  let topic = "ssh";
  try {
    const config = await resolveSshConfig(world.machine);
    yield* sshFindings(world.machine, config);
    topic = "login";
    const facts = await world.connect();
    const { user, hostname } = facts;
    yield finding("ok", "login.ok", { user, hostname }, `Logged in as ${user} on ${hostname}.`);
    yield* await channelFindings(world);
    topic = "shell";
    yield* accountFindings(world.machine, facts, await world.account());
    topic = "round-trip";
    yield await roundTripFinding(world);
  } catch (error) {
    const code = error instanceof SshError ? error.code : "failed";
    const isStartUp = START_UP_FAULTS.some((known) => known === code);
    const fault = faultOf(error);
    const id = isStartUp ? "shell.start-up" : `${topic}.${code}`;
    yield { ...finding("error", id, fault.values, fault.message), faults: [fault] };
  }
}
function sshFindings(machine, config) {
  const { options, version } = config;
  const enter = joinWords(machine.enter);
  const place = `${options.get("user")}@${options.get("hostname")}:${options.get("port")}`;
  const proxy = options.get("proxyjump") ?? (options.has("proxycommand") ? "ProxyCommand" : "");
  const text = `${version} will dial ${place}${proxy && `, through ${proxy}`}${enter && `, then run \`${enter}\``}.`;
  const findings = [finding("ok", "ssh.ok", { version, place, proxy, enter }, text)];
  if (staysBehind(machine, config)) {
    findings.push(
      finding(
        "warning",
        "ssh.remote-command",
        {},
        "The RemoteCommand in ssh_config may lead elsewhere, but this machine works at the login itself.",
        "To work where it leads, add the alias again under another name: that is a machine of its own."
      )
    );
  }
  if (options.has("remoteforward")) {
    findings.push(
      finding(
        "warning",
        "ssh.remote-forward",
        {},
        "The RemoteForward in ssh_config is not opened, so that your own logins can still have it.",
        `If commands there rely on it, as for a proxy, run \`farhand forward --adopt ${machine.name}\`.`
      )
    );
  }
  if (options.get("forwardagent") !== "no") {
    findings.push(
      finding(
        "warning",
        "ssh.agent-forwarded",
        {},
        "Your ssh agent is forwarded, so the model's commands can use its keys.",
        "Unless that is what you want, add `-a` to the `sshArgs` of this machine."
      )
    );
  }
  return findings;
}
async function channelFindings(world) {
  const marker = "farhand-doctor";
  try {
    const channel = await world.link.connection?.open({
      command: `echo ${marker}`,
      input: "",
      marker
    });
    channel?.close();
    return [];
  } catch (error) {
    if (!(error instanceof SshError) || error.code !== "no-channel") throw error;
    const text = "There is one channel only, so terminals, language servers and copies will not work.";
    return [finding("warning", "login.one-channel", {}, text, error.message)];
  }
}
async function roundTripFinding({ link }) {
  let best = Infinity;
  for (let ping2 = 0; ping2 < PINGS; ping2++) best = Math.min(best, await link.ping());
  const ms = best.toFixed(best < 10 ? 1 : 0);
  const text = `${ms} ms, which each step of the agent pays about once.`;
  if (best < SLOW_ROUND_TRIP_MS) return finding("ok", "round-trip.ok", { ms }, text);
  const fix = "A nearer jump host or relay, or none, may shorten it.";
  return finding("warning", "round-trip.slow", { ms }, text, fix);
}

// src/dsh/web/questions.ts
import { randomUUID as randomUUID5 } from "node:crypto";
var PATIENCE_MS11 = 12e4;
function askerWith(keyringOf2, person, warn) {
  const forgotten = /* @__PURE__ */ new Set();
  return async (question2, signal) => {
    const subject = subjectOf2(question2);
    const keyring = keyringOf2(question2);
    if (subject === void 0 || !keyring) {
      return (await person({ ...question2, canSave: false, wasSaved: false }, signal))?.text;
    }
    const key = `${question2.machineId} ${subject}`;
    const on = (expected, work) => void question2.verdict.then((verdict2) => verdict2 === expected ? work() : void 0).catch(warn);
    const saved = (await keyring.read())[subject];
    if (saved !== void 0 && question2.attempt === 1) {
      on("refused", () => {
        forgotten.add(key);
        return keyring.put(subject, void 0);
      });
      return saved;
    }
    const wasSaved = saved !== void 0 || forgotten.has(key);
    const reply = await person({ ...question2, canSave: true, wasSaved }, signal);
    on("accepted", async () => {
      forgotten.delete(key);
      if (reply?.remember) await keyring.put(subject, reply.text);
    });
    return reply?.text;
  };
}
var BrowserQuestions = class {
  #waiting = /* @__PURE__ */ new Map();
  #onChange;
  constructor(onChange) {
    this.#onChange = onChange;
  }
  list() {
    return [...this.#waiting.values()].map(({ question: question2 }) => question2);
  }
  ask = ({ attempt, verdict: _verdict, place: _place, ...asked }, signal) => new Promise((resolve4) => {
    const id = randomUUID5();
    const giveUp = () => settle();
    const timer = asked.kind === "sign-in" ? void 0 : setTimeout(giveUp, PATIENCE_MS11).unref();
    const settle = (reply) => {
      clearTimeout(timer);
      signal.removeEventListener("abort", giveUp);
      this.#waiting.delete(id);
      this.#onChange();
      resolve4(reply);
    };
    if (signal.aborted) return giveUp();
    signal.addEventListener("abort", giveUp);
    this.#waiting.set(id, { question: { ...asked, id, wasRefused: attempt > 1 }, settle });
    this.#onChange();
  });
  /** A question that another tab has answered, or that ssh has given up on, is simply gone. */
  settle(id, reply) {
    this.#waiting.get(id)?.settle(reply);
  }
  declineAll() {
    for (const { settle } of this.#waiting.values()) settle();
  }
};

// src/dsh/web/trials.ts
var KEPT_MS = 30 * 6e4;
var Trials = class {
  #secrets = /* @__PURE__ */ new Map();
  #person;
  constructor(person) {
    this.#person = person;
  }
  async run(machine, secrets, signal) {
    const id = randomUUID6();
    const keyring = memoryKeyring(secrets);
    const willAskAgain = /* @__PURE__ */ new Set();
    const person = async (question2, sshGone) => {
      const asked = { ...question2, machineId: TRIAL };
      const reply = await this.#person(asked, AbortSignal.any([signal, sshGone]));
      const settled = question2.kind === "host-key" || question2.canSave && reply?.remember;
      if (settled) willAskAgain.delete(question2.prompt);
      else willAskAgain.add(question2.prompt);
      return reply;
    };
    const worlds = new Worlds(
      askerWith(
        () => keyring,
        person,
        () => void 0
      )
    );
    const world = worlds.get({ ...machine, id: randomMachineId() });
    const outcome = await unlessAborted(inspect(world), signal).catch((error) => ({
      findings: [],
      containers: [],
      fault: faultOf(error)
    }));
    await worlds.closeAll();
    const left = await keyring.read();
    this.#secrets.set(id, left);
    setTimeout(() => this.#secrets.delete(id), KEPT_MS).unref();
    return {
      ...outcome,
      id,
      unattended: !outcome.fault && willAskAgain.size === 0,
      lostSecret: Object.entries(secrets).some(([subject, secret]) => left[subject] !== secret)
    };
  }
  /** The secrets that a test started with, as the person's answers have changed them. */
  secretsOf(id) {
    return this.#secrets.get(id);
  }
};
async function inspect(world) {
  await world.connect();
  const findings = await Array.fromAsync(examine(world));
  const failure2 = findings.find(({ level }) => level === "error");
  if (failure2) return { findings, containers: [], fault: failure2.faults?.[0] };
  const found = world.machine.enter.length > 0 ? [] : await listContainers(world).catch(() => []);
  const containers = found.map(({ enter, ...rest }) => ({ ...rest, enter: joinWords(enter) }));
  return { findings, containers, fault: void 0 };
}

// src/dsh/web/form-methods.ts
var FLEET_ALIAS = /^(fleet-|farhand-(relay-|[0-9a-f]{12}$))/;
function formMethods({ machines, worlds }, person, keyringOf2) {
  const trials = new Trials(person);
  async function planOf(input) {
    const [opened2, typed] = [readDraft(input.group("opened")), readDraft(input.group("draft"))];
    const before = opened2.id ? machines.getSaved(opened2.id) : void 0;
    const saved = before && draftOf(before);
    const draft = spread(saved ? withEdits(saved, opened2, typed) : typed);
    const changes = saved ? changesOf(draft, saved) : await withPlace(changesOf(draft));
    const after = {
      ...before ?? { ...parseMachineSettings(changes), source: "saved" },
      ...changes,
      name: machines.checkName(draft.name.trim() || nameFromLogin(draft.host), before?.id)
    };
    if (changes.login !== void 0) await checkTarget(after);
    return { draft, before, changes, after };
  }
  async function secretsOf({ draft, before, after }, trialId) {
    const tested = trials.secretsOf(trialId);
    if (tested) return tested;
    const saved = before && !draft.forgetSecrets ? await keyringOf2(before.id).read() : {};
    const hasMoved = before && differs(draft, draftOf(before), ACCOUNT_BOXES);
    const kept = hasMoved ? onlyPassphrases(saved) : saved;
    return draft.password ? { ...kept, [await passwordSubjectOf(after)]: draft.password } : kept;
  }
  async function save2({ before, changes, after: { name: name2 } }) {
    if (!before) return machines.add(name2, changes);
    await machines.update(before.id, changes);
    const machine = await renameMachine(machines, before.id, name2);
    if (changes.login ?? changes.enter) await worlds.get(machine).link.disconnect();
    return machine;
  }
  return {
    aliases: async () => (await listAliases()).filter((alias) => !FLEET_ALIAS.test(alias)),
    async draftOf(input) {
      const machine = machines.getSaved(input.text("id"));
      const subjects = Object.keys(await keyringOf2(machine.id).read());
      const hasSecrets = subjects.length > 0;
      const subject = hasSecrets ? await passwordSubjectOf(machine).catch(() => "") : "";
      return {
        draft: draftOf(machine),
        isEnrolled: machine.source === "fleet",
        hasSecrets,
        hasPassword: subjects.includes(subject)
      };
    },
    spread: (input) => ({ ...spread(readDraft(input)), password: "" }),
    async test(input) {
      const plan = await planOf(input);
      const secrets = await secretsOf(plan, input.text("trialId"));
      const trial = await trials.run(plan.after, secrets, input.signal);
      if (plan.before)
        await forgetRefused(keyringOf2(plan.before.id), secrets, trials.secretsOf(trial.id));
      return trial;
    },
    async save(input) {
      const plan = await planOf(input);
      const secrets = await secretsOf(plan, input.text("trialId"));
      const { id } = await save2(plan);
      await keyringOf2(id).replace(secrets);
      worlds.peek(id)?.link.forgetFailure();
      return id;
    }
  };
}
async function forgetRefused(keyring, tried, left = {}) {
  for (const [subject, secret] of Object.entries(await keyring.read())) {
    if (tried[subject] === secret && left[subject] !== secret) await keyring.put(subject, void 0);
  }
}
function readDraft(input) {
  const fields = Object.entries(BLANK_DRAFT).map(([name2, blank]) => [
    name2,
    typeof blank === "string" ? input.text(name2) : input.flag(name2)
  ]);
  return Object.fromEntries(fields);
}

// src/forwards/adopt.ts
async function remoteForwardsOf(machine) {
  const adoption = { routes: [], passedOver: [] };
  for (const line of (await resolveSshConfig(machine)).all("remoteforward")) {
    const [, bound, port, to = ""] = /^(?:\[(.*?)\]:)?([1-9]\d*) (.+)$/.exec(line) ?? [];
    const passOver = (reason) => void adoption.passedOver.push(`RemoteForward ${line}: ${reason}`);
    if (port === void 0) passOver("only a fixed port can be opened there");
    else if (bound !== void 0 && !/^(localhost|127\.0\.0\.1)$/.test(bound))
      passOver("it is not on the machine's loopback");
    else if (to === "[socks]:0")
      passOver("a SOCKS proxy would lead into this computer; use --proxy");
    else adoption.routes.push({ kind: "reverse", port: parsePort(port), to: parseDestination(to) });
  }
  return adoption;
}

// src/dsh/web/forward-methods.ts
function forwardMethods(hub, live) {
  const { machines } = hub;
  const forwards = hubForwards(hub);
  async function open3(machineId, routes, save2) {
    for (const route of routes)
      await forwards.open({ machine: machines.get(machineId), route, save: save2 });
    await live.listForwards();
  }
  const adoptable = async (input) => (await remoteForwardsOf(machines.get(input.text("id")))).routes;
  return {
    openForward: (input) => open3(input.text("id"), [routeOf(input)], input.flag("save")),
    countAdoptable: async (input) => (await adoptable(input)).length,
    adoptForwards: async (input) => open3(input.text("id"), await adoptable(input), input.flag("save")),
    async resumeForward(input) {
      const forward = (await forwards.list()).find(({ key }) => key === input.text("key"));
      if (forward) await open3(forward.machineId, [forward.route], forward.saved);
    },
    async closeForward(input) {
      await forwards.close(input.text("key"));
      await live.listForwards();
    }
  };
}
function routeOf(input) {
  const [kind, there, here] = [
    input.text("kind"),
    input.text("there").trim(),
    input.text("here").trim()
  ];
  if (kind === "proxy") return { kind, port: parsePort(there || DEFAULT_PROXY_PORT) };
  if (kind === "reverse")
    return { kind, port: parsePort(there), to: parseDestination(here || there) };
  return { kind: "local", port: here ? parsePort(here) : 0, to: parseDestination(there) };
}

// src/dsh/web/job-methods.ts
var PATIENCE_MS12 = 1500;
function jobMethods({ machines, worlds }) {
  const worldOf = (input) => worlds.get(machines.get(input.text("id")));
  const listings = /* @__PURE__ */ new WeakMap();
  return {
    async listJobs(input) {
      const world = worldOf(input);
      if (world.link.state !== "connected") return null;
      const listing = listings.get(world) ?? KeptJobs.inBackground(world).list();
      listings.set(world, listing);
      if (!await settlesWithin(listing, PATIENCE_MS12)) return null;
      listings.delete(world);
      return listing;
    },
    async readJobLog(input) {
      const jobs = KeptJobs.inBackground(worldOf(input));
      const piece2 = await jobs.log(input.text("name"), input.number("from"), LOG_TAIL_BYTES);
      const { start, total } = piece2;
      return { start, total, base64: Buffer.from(piece2.bytes).toString("base64") };
    },
    async stopJob(input) {
      await new KeptJobs(worldOf(input)).stop(input.text("name"));
    },
    removeJob: (input) => new KeptJobs(worldOf(input)).remove(input.text("name"))
  };
}

// src/dsh/web/live.ts
var LiveState = class {
  feed = new Feed(() => this.#snapshot());
  changed = this.feed.changed;
  questions = new BrowserQuestions(this.changed);
  #accounts = /* @__PURE__ */ new WeakMap();
  #hub;
  #rows;
  #forwards = [];
  #listingForwards = false;
  constructor(hub, rows) {
    this.#hub = hub;
    this.#rows = rows;
  }
  /** After a change of a world's link or of its settings. */
  worldChanged = (world) => {
    this.changed();
    const { link } = world;
    if (link.state !== "connected") return;
    Promise.all([world.account(), link.roundTripMs ?? link.ping()]).then(
      ([account]) => {
        this.#accounts.set(world, account);
        this.changed();
      },
      // The link's own state says why, and the next connection asks again.
      () => this.#accounts.delete(world)
    );
  };
  async listForwards() {
    this.#listingForwards = true;
    const forwards = await hubForwards(this.#hub).list().catch(() => []);
    this.#listingForwards = false;
    if (JSON.stringify(forwards) === JSON.stringify(this.#forwards)) return;
    this.#forwards = forwards;
    this.changed();
  }
  #snapshot() {
    if (!this.#listingForwards) void this.listForwards();
    const { machines } = this.#hub;
    const rows = this.#rows.byMachine();
    const defaultId = machines.default?.id;
    const view = (machine) => ({
      ...this.#status(machine),
      isDefault: machine.id === defaultId,
      workspaceCount: rows.get(machine.id)?.length ?? 0
    });
    const withCurrentName = (item) => ({
      ...item,
      machine: machines.byId(item.machineId ?? "")?.name ?? item.machine
    });
    return {
      machines: machines.list().map(view),
      recalled: machines.recalled.map(view),
      questions: this.questions.list().map(withCurrentName),
      forwards: this.#forwards.map(withCurrentName)
    };
  }
  #status(machine) {
    const { id, name: name2, source, tags, enter } = machine;
    const world = this.#hub.worlds.peek(id);
    const { state = "idle", error, facts, roundTripMs } = world?.link ?? {};
    const isDown = state === "failed" || state === "reconnecting";
    return {
      id,
      name: name2,
      address: addressOf(machine),
      enter: joinWords(enter),
      tags,
      runningCommands: world?.runningCommands ?? 0,
      source,
      state,
      fault: isDown && error ? named(faultOf(error), name2) : void 0,
      system: facts && `${facts.os} · ${facts.arch}`,
      roundTripMs: state === "connected" && roundTripMs !== void 0 ? Math.ceil(roundTripMs) : void 0,
      keepsCommands: facts?.stateDir !== void 0,
      ...sandboxView(machine, world && this.#accounts.get(world))
    };
  }
};
function named(fault, machine) {
  return { ...fault, values: { ...fault.values, machine } };
}
function sandboxView(machine, account) {
  const { source, confinement, writable } = machine;
  const keepsAnswer = source === "saved" || source === "fleet";
  return {
    sandbox: account && (account.sandbox ?? "none"),
    isUnconfined: confinement === "account" || writable.includes("/"),
    sandboxFaults: account?.sandboxFaults ?? [],
    asksAboutSandbox: keepsAnswer && !!account && shouldAskAboutSandbox(machine, account)
  };
}

// src/dsh/web/session-methods.ts
function sessionMethods(hub, live, rows, clicked) {
  const worldOf = (input) => hub.worlds.get(hub.machines.get(input.text("id")));
  return {
    watch: live.feed.watch,
    connect(input) {
      worldOf(input).link.retry().catch(live.changed);
    },
    disconnect: (input) => worldOf(input).link.disconnect(),
    answer: (input) => live.questions.settle(input.text("id"), {
      text: input.text("text"),
      remember: input.flag("remember")
    }),
    decline: (input) => live.questions.settle(input.text("id")),
    listFolders: (input) => listFolders(worldOf(input), input.text("path"), input.signal),
    makeFolder: (input) => makeFolder(worldOf(input), input.text("parent"), input.text("name")),
    recentPlaces: (input) => recentPlaces(hub, input.text("id")),
    addWorkspace: (input) => rows.add(worldOf(input).machine, input.text("path"), input.signal),
    async place(input) {
      const place = placeOf(input.text("cwd"));
      if (!place) return null;
      const machineName = hub.nameOf(place.machineId);
      await hub.machines.recall(place.machineId, machineName);
      return { ...place, machineName };
    },
    preview: (input) => clicked.preview(input.text("cwd"), input.text("path"), input.signal)
  };
}

// src/dsh/web/settings-methods.ts
var COMMAND_LIMITS = { timeoutMs: COMMAND_SECONDS * 1e3, maxBytes: 16 * 1024 };
function settingsMethods(hub, rows, departures) {
  const { machines, worlds } = hub;
  const stops = /* @__PURE__ */ new Map();
  return {
    watchSightings: new Feed(async () => ({ byId: await sightings(hub) })).watch,
    async remove(input) {
      const { id, source } = machines.getSaved(input.text("id"));
      if (source === "fleet") throw new HttpError(400, "An enrolled machine is revoked in Fleet.");
      const withWorkspaces = input.flag("withWorkspaces");
      await machines.remove(id);
      if (withWorkspaces) await rows.remove(id);
      return departures.close(id);
    },
    async answerAboutSandbox(input) {
      const confinement = input.flag("isSandbox") ? "account" : "required";
      await machines.update(input.text("id"), { confinement });
    },
    makeDefault: (input) => machines.setDefault(input.text("id")),
    async run(input) {
      const world = worlds.get(machines.get(input.text("id")));
      const [command, runId] = [input.text("command"), input.text("runId")];
      const stop = new AbortController();
      const signal = AbortSignal.any([input.signal, stop.signal]);
      stops.set(runId, stop);
      try {
        await world.connect(signal).catch((error) => {
          if (!signal.aborted) throw error;
        });
        const targets = [machineTarget(world)];
        return (await execOnAll(targets, command, { ...COMMAND_LIMITS, signal }))[0];
      } finally {
        stops.delete(runId);
      }
    },
    stopRun: (input) => stops.get(input.text("runId"))?.abort()
  };
}
async function sightings(hub) {
  const overview2 = await callFleet(hubOwner(hub), "overview", {});
  return Object.fromEntries(
    overview2.machines.map(({ id, online, os, roundTripMs }) => [
      id,
      { online, system: os, roundTripMs: roundTripMs && Math.ceil(roundTripMs) }
    ])
  );
}

// src/dsh/web/mount.ts
function mountWeb(ctx, hub) {
  const departures = new Departures(hub.worlds);
  const terminal = hub.worlds.asker;
  hub.worlds.asker = askerFor(ctx, hub.machines, async (question2, signal) => {
    const text = await terminal?.(question2, signal);
    return text === void 0 ? void 0 : { text, remember: question2.wasSaved };
  });
  ctx.inject(["credentials"], (scope) => sweepSecrets(scope, hub, departures));
  ctx.inject(
    ["webServer", "workspaceRegistry", "credentials"],
    (web) => serveBrowser(web, hub, departures)
  );
}
function sweepSecrets(ctx, { machines }, departures) {
  onEachChange(
    ctx,
    machines,
    () => machines.sweepRemoved(async (id) => {
      await departures.close(id);
      await keyringOf(ctx, machines, id).replace({});
    })
  );
}
function serveBrowser(ctx, hub, departures) {
  const { machines, worlds } = hub;
  const rows = new Rows(hub, ctx.workspaceRegistry);
  const live = new LiveState(hub, rows);
  const clicked = new ClickedFiles(hub);
  const person = async (question2, signal) => departures.has(question2.machineId) ? void 0 : live.questions.ask(question2, signal);
  serveGuarded(ctx, "session", DOWNLOAD, clicked.send);
  serveMethods(ctx, "session", { ...sessionMethods(hub, live, rows, clicked), ...jobMethods(hub) });
  serveMethods(ctx, "settings", {
    ...settingsMethods(hub, rows, departures),
    ...forwardMethods(hub, live),
    ...formMethods(hub, person, (id) => keyringOf(ctx, machines, id))
  });
  let savedIds = [];
  onEachChange(ctx, machines, () => {
    const goneIds = savedIds.filter((id) => !machines.byId(id));
    savedIds = machines.list().flatMap(({ id, source }) => source === "saved" ? [id] : []);
    for (const machine of machines.list()) {
      if (worlds.peek(machine.id)) live.worldChanged(worlds.get(machine));
    }
    live.changed();
    return Promise.all([...goneIds.map((id) => departures.close(id)), rows.retitle()]);
  });
  recallLogins(hub).catch((error) => ctx.logger.warn(error));
  ctx.effect(() => machines.watch());
  ctx.effect(() => {
    const withoutBrowser = worlds.asker;
    worlds.asker = askerFor(ctx, machines, person);
    worlds.on("state", live.worldChanged);
    return () => {
      worlds.off("state", live.worldChanged);
      worlds.asker = withoutBrowser;
      live.questions.declineAll();
    };
  });
}
function onEachChange(ctx, machines, work) {
  const run = async () => {
    try {
      await work();
    } catch (error) {
      ctx.logger.warn(error);
    }
  };
  ctx.effect(() => {
    machines.on("change", run);
    void run();
    return () => void machines.off("change", run);
  });
}
async function recallLogins({ anchors, machines }) {
  const names2 = new Map(
    anchors.list().map(({ machineId, machineName }) => [machineId, machineName])
  );
  for (const [id, login] of names2) await machines.recall(id, login);
}
function askerFor(ctx, machines, person) {
  return askerWith(
    ({ machineId }) => machineId && ctx.get("credentials") ? keyringOf(ctx, machines, machineId) : void 0,
    person,
    (error) => ctx.logger.warn(error)
  );
}
function keyringOf(ctx, machines, machineId) {
  return savedKeyring(ctx.get("credentials"), machineId, async () => {
    const machine = machines.byId(machineId);
    if (!machine || machines.hasMoved(machineId)) return void 0;
    return (await resolveSshConfig(machine).catch(() => void 0))?.place(machine.login);
  });
}

// src/dsh/plugin.ts
var name = "farhand";
async function apply(ctx, config) {
  const hub = new Hub(new Machines(), new Worlds(terminalAsker()), new Anchors());
  ctx.effect(() => () => hub.close(), "farhand: close every machine");
  const callers = new Callers(ctx, hub);
  routeFiles(ctx, callers);
  routeProcesses(ctx, callers);
  routeSpills(ctx, callers);
  routeMentions(ctx, callers);
  routeSessionMentions(ctx, hub);
  followLaterVersions(ctx, callers);
  followTurns(ctx, callers, routeSkills(ctx, callers));
  followToolCalls(ctx, callers);
  addRemoteCommand(ctx, callers);
  await declareMachines(ctx, hub, config ?? {});
  mountWeb(ctx, hub);
  mountFleet(ctx, hub);
  mountTools(ctx, hub);
  ctx.provide(HUB_SERVICE, hub);
}
async function declareMachines(ctx, hub, config) {
  const { machines = {}, ...others } = isRecord(config) ? config : { machines: config };
  if (!isRecord(machines) || Object.keys(others).length > 0) {
    const example = "machines: { devbox: { login: me@10.0.0.5 } }";
    return failStartUp(
      ctx,
      hub,
      `The config of dsh-farhand takes only "machines", by name, as in ${example}.`
    );
  }
  for (const [machineName, settings] of Object.entries(machines)) {
    try {
      await hub.machines.declare(machineName, settings);
    } catch (error) {
      const fault = `In the config of dsh-farhand, machine ${machineName}: ${error.message}`;
      if (error instanceof MachineError) await failStartUp(ctx, hub, fault);
      else printLine(fault);
    }
  }
}
export {
  apply,
  name
};
