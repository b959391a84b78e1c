// Generated from src/ by "npm run bundle". Do not edit.
import {
  HUB_SERVICE,
  Hub,
  MachineError,
  Rows,
  StateFile,
  absolutePath,
  anchorSegments,
  failStartUp,
  farhandHome,
  isRecord,
  parseGivenSettings,
  parseMachineName,
  parseMachineSettings,
  parseSshCommandLine,
  placeOf,
  printFault,
  rulesOf,
  servesWeb,
  splitAddress,
  splitWords,
  withLock,
  writePrivateFile
} from "./shared.js";

// src/machines/registry.ts
import { EventEmitter } from "node:events";
import { unwatchFile, watchFile } from "node:fs";

// src/machines/identity.ts
import { createHash, randomBytes } from "node:crypto";

// src/ssh/config.ts
import { execFile } from "node:child_process";

// src/printable.ts
import { stripVTControlCharacters } from "node:util";
var MAX_LINE_LENGTH = 200;
function printable(text2) {
  return stripVTControlCharacters(text2).replaceAll(new RegExp("[^\\P{Cc}\\n\\t]|\\p{Bidi_Control}", "gu"), "");
}
function lastLine(output) {
  const text2 = printable(output).trim();
  const start = text2.lastIndexOf("\n") + 1;
  return text2.slice(start, start + MAX_LINE_LENGTH).replace(/\.$/, "");
}

// src/ssh/errors.ts
var SshError = class extends Error {
  name = "SshError";
  kind;
  /** Only network faults are: a repeated bad login gets the user banned. */
  retryable;
  /** The end of what the far side printed. Untrusted. */
  output;
  constructor(kind, message, options = {}) {
    super(message, options);
    this.kind = kind;
    this.retryable = options.retryable ?? kind === "unreachable";
    this.output = options.output ?? "";
  }
};
function cannotRunSsh(machine, cause) {
  return new SshError(
    "no-ssh",
    `Cannot run ssh to reach ${machine} (${cause.message}): install the OpenSSH client and put it on PATH.`,
    { cause }
  );
}

// src/ssh/target.ts
function destination({ login, sshArgs }, late = []) {
  const [, user = "", address, port] = /^ssh:\/\/(.*@)?\[(.+)\](?::(\d+))?\/?$/.exec(login) ?? [];
  return [...sshArgs, ...port ? ["-p", port] : [], ...late, address ? user + address : login];
}
function typedDestination(target) {
  const quoted = (word4) => /^[\w@%+=:,./-]+$/.test(word4) ? word4 : `'${word4.replaceAll("'", `'\\''`)}'`;
  return destination(target).map(quoted).join(" ");
}

// src/ssh/config.ts
function resolveSshConfig(target, signal) {
  const args = ["-G", "-vvv", ...destination(target, ["--"])];
  const timeout = target.connectTimeoutSeconds * 1e3;
  return new Promise((resolve3, reject) => {
    const options = { timeout, signal, windowsHide: true, maxBuffer: 64 << 20 };
    execFile("ssh", args, options, (error, stdout, stderr) => {
      if (!error) resolve3({ options: parseOptions(stdout), debugLog: stderr });
      else if (signal?.aborted) reject(signal.reason);
      else if (typeof error.code === "string") reject(cannotRunSsh(target.name, error));
      else reject(badConfig(target, error.killed ? "a Match exec command hangs" : fault(stderr)));
    }).stdin?.end();
  });
}
function parseOptions(stdout) {
  const lines = [...stdout.matchAll(/^(\S+) (.*)$/gm)];
  return new Map(lines.map(([, keyword = "", value = ""]) => [keyword.toLowerCase(), value]));
}
function fault(stderr) {
  const lines = stderr.split("\n").filter((line) => !/^(debug\d|OpenSSH_)|terminating, /.test(line));
  const usage = lines.findIndex((line) => line.startsWith("usage: "));
  return lastLine(lines.slice(0, usage < 0 ? void 0 : usage).join("\n")) || "a malformed login";
}
function badConfig(target, reason) {
  return new SshError(
    "bad-config",
    `ssh rejects the configuration for ${target.name} (${reason}): fix that, then check it with \`ssh -G ${typedDestination(target)}\`.`
  );
}

// src/machines/identity.ts
var ID_BYTES = 6;
function isMachineId(value) {
  return typeof value === "string" && /^[0-9a-f]{12}$/.test(value);
}
function randomMachineId() {
  return randomBytes(ID_BYTES).toString("hex");
}
async function derivedMachineId(target) {
  const { options } = await resolveSshConfig(target);
  const [host, port, user, jump, command = ""] = [
    "hostname",
    "port",
    "user",
    "proxyjump",
    "proxycommand"
  ].map((keyword) => options.get(keyword));
  const proxy = jump ?? command.replaceAll("%n", () => target.login);
  const digest = createHash("sha256").update(JSON.stringify([host, port, user, proxy]));
  return digest.digest().subarray(0, ID_BYTES).toString("hex");
}

// src/machines/saved.ts
import { join } from "node:path";
function machinesFile(home) {
  return new StateFile(join(home, "machines.json"), {
    version: 1,
    empty: () => ({ machines: [] }),
    parse(fields) {
      const { machines, removedIds = [] } = fields;
      if (!Array.isArray(machines)) throw new Error('"machines" is not a list');
      if (!Array.isArray(removedIds) || !removedIds.every(isMachineId)) {
        throw new Error('"removedIds" is not a list of ids');
      }
      return { ...fields, machines: machines.map(parseRow) };
    }
  });
}
function toMachine({ id, name: name2, source: source2, settings }) {
  return { id, name: name2, source: source2, ...parseMachineSettings(settings) };
}
function parseRow(row, index) {
  try {
    if (!isRecord(row) || !isMachineId(row["id"])) throw new Error('it has no valid "id"');
    if (row["source"] !== "saved" && row["source"] !== "fleet") throw new Error('bad "source"');
    parseMachineName(row["name"]);
    parseMachineSettings(row["settings"]);
    return row;
  } catch (cause) {
    throw new Error(`machine ${index + 1}: ${cause.message}`, { cause });
  }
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
    const names = this.list().map(({ name: name2 }) => name2);
    const next = names.length > 0 ? `use ${names.join(", ")}` : "add one with `farhand add`";
    throw new MachineError(`There is no machine named ${JSON.stringify(nameOrId)}: ${next}.`);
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
    const given = parseGivenSettings(settings);
    delete given.login;
    let id = this.find(loginOrName)?.id;
    if (id === void 0) {
      const machine = await adHocMachine(loginOrName, given);
      id = machine.id;
      if (!this.#unsaved.has(id)) this.#unsaved.set(id, machine);
    }
    this.#overrides.set(id, { ...this.#overrides.get(id), ...given });
    this.#changed();
    return this.get(id);
  }
  /** Finds a bare login that another process used, provided that it still leads to the same place. */
  async recall(id, login) {
    if (this.byId(id)) return;
    const machine = await adHocMachine(login).catch(() => void 0);
    if (machine?.id !== id) return;
    this.#recalled.set(id, machine);
    this.#changed();
  }
  /** Lists a machine from the plugin's config, for as long as this process runs. */
  async declare(rawName, settings) {
    const target = { ...parseMachineSettings(settings), name: parseMachineName(rawName) };
    const id = await derivedMachineId(target);
    const twin = this.#unsaved.get(id);
    if (twin?.source === "config" && !sameName(twin.name, target.name)) {
      throw new MachineError(`${target.name} and ${twin.name} are the same login: keep one.`);
    }
    this.#assertFree(target.name, id);
    this.#unsaved.set(id, { ...target, id, source: "config" });
    this.#changed();
    return this.get(id);
  }
  async add(rawName, settings, { source: source2 = "saved", id = randomMachineId() } = {}) {
    const row = {
      id,
      name: nameFor(source2, rawName),
      source: source2,
      settings: parseGivenSettings(settings)
    };
    const machine = toMachine(row);
    await this.#save(({ machines }) => {
      if (!isMachineId(id) || this.byId(id)) throw new Error(`Cannot use ${id} as a machine id.`);
      this.#assertFree(row.name, id);
      machines.push(row);
    });
    return machine;
  }
  /** Changes the settings given. `null` puts one back to its default. */
  update(nameOrId, changes) {
    return this.#changeRow(nameOrId, (row) => {
      const given = Object.entries(changes).filter(([, value]) => value !== void 0);
      const before = parseGivenSettings(row.settings);
      row.settings = parseGivenSettings({ ...before, ...Object.fromEntries(given) });
    });
  }
  rename(nameOrId, newName) {
    return this.#changeRow(nameOrId, (row) => {
      row.name = nameFor(row.source, newName);
      this.#assertFree(row.name, row.id);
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
  #changeRow(nameOrId, change) {
    return this.#save((saved) => {
      const { id, name: name2 } = this.get(nameOrId);
      const row = saved.machines.find((candidate) => candidate.id === id);
      if (!row) throw new MachineError(`${name2} comes from dsh's configuration: change it there.`);
      change(row, saved);
      return toMachine(row);
    });
  }
  async #save(change) {
    const result = await this.#file.update(change);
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
      `There is already a machine named ${holder.name}: choose another name.`,
      { kind: "name-taken" }
    );
  }
};
async function adHocMachine(login, settings = {}) {
  const target = { ...parseMachineSettings({ ...settings, login }), name: login.trim() };
  return { ...target, id: await derivedMachineId(target), source: "ad-hoc" };
}
function nameFor(source2, rawName) {
  const name2 = parseMachineName(rawName);
  const prefixed = name2.toLowerCase().startsWith(FLEET_PREFIX);
  if (source2 === "fleet") {
    const label2 = prefixed ? name2.slice(FLEET_PREFIX.length) : name2;
    return parseMachineName(FLEET_PREFIX + label2);
  }
  if (!prefixed) return name2;
  throw new MachineError(`Names that start with ${FLEET_PREFIX} are for Fleet: choose another.`, {
    kind: "reserved-name"
  });
}
function sameName(a, b) {
  return a.trim().normalize().toLowerCase() === b.trim().normalize().toLowerCase();
}

// src/ssh/askpass.ts
import { closeSync, openSync, writeSync } from "node:fs";
import { createInterface } from "node:readline/promises";
import { Writable } from "node:stream";
import { ReadStream } from "node:tty";

// src/queue.ts
var Queue = class {
  #last = Promise.resolve();
  #unfinished = 0;
  get isIdle() {
    return this.#unfinished === 0;
  }
  run(work) {
    this.#unfinished++;
    const result = this.#last.then(work).finally(() => this.#unfinished--);
    this.#last = result.catch(() => {
    });
    return result;
  }
};

// src/ssh/askpass.ts
var [KEYBOARD, SCREEN] = process.platform === "win32" ? ["\\\\.\\CONIN$", "\\\\.\\CONOUT$"] : ["/dev/tty", "/dev/tty"];
var turns = new Queue();
function terminalAsker() {
  try {
    closeSync(openSync(KEYBOARD, "r+"));
  } catch {
    return void 0;
  }
  return (question, signal) => turns.run(async () => signal.aborted ? void 0 : askOnTerminal(question, signal));
}
async function askOnTerminal(question, signal) {
  const screen = openSync(SCREEN, "w");
  const input = new ReadStream(openSync(KEYBOARD, "r+"));
  const secret = question.kind !== "host-key";
  const output = new Writable({
    write(chunk, _encoding, done) {
      if (!secret) writeSync(screen, chunk);
      done();
    }
  });
  const reader2 = createInterface({ input, output, terminal: true, historySize: 0 });
  const prompt = `${question.attempt > 1 ? "Not accepted. " : ""}[${question.machine}] ${question.prompt}`;
  try {
    if (secret) writeSync(screen, prompt);
    return await reader2.question(secret ? "" : prompt, { signal });
  } catch {
    return void 0;
  } finally {
    reader2.close();
    input.destroy();
    if (secret) writeSync(screen, "\n");
    closeSync(screen);
  }
}

// src/world/worlds.ts
import { EventEmitter as EventEmitter3 } from "node:events";
import { isDeepStrictEqual } from "node:util";

// src/world/world.ts
import { randomBytes as randomBytes7 } from "node:crypto";

// src/link/link.ts
import { randomBytes as randomBytes3 } from "node:crypto";
import { EventEmitter as EventEmitter2 } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

// src/ssh/connection.ts
import { execFile as execFile2 } from "node:child_process";
import { writeFileSync } from "node:fs";
import { isIPv6 } from "node:net";
import { promisify } from "node:util";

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
var NOUNS = {
  password: "a password",
  passphrase: "a key's passphrase",
  code: "a one-time code",
  "host-key": "its host key to be confirmed"
};
function promptKind(prompt) {
  if (/^(The authenticity of host|Warning: the \S+ host key for)/.test(prompt)) return "host-key";
  if (/^Enter (passphrase|PIN) for /.test(prompt)) return "passphrase";
  if (/^\S+'s password: $/.test(prompt)) return "password";
  const words = prompt.replace(/^\(\S+\) /, "");
  const once11 = /one.?time|otp|token|code|\boath\b|动态|验证码/i.test(words);
  return !once11 && /password|密码/i.test(words) ? "password" : "code";
}
var Interview = class {
  /** By prompt, what a later login of this connection may say again without asking. */
  answers = /* @__PURE__ */ new Map();
  usedOneTimeCode = false;
  /** Why a key was passed over, in case no other gets in. */
  lockedKey;
  #attempts = /* @__PURE__ */ new Map();
  #target;
  #asker;
  constructor(target, asker) {
    this.#target = target;
    this.#asker = asker;
  }
  /** An asker for further logins, which repeats this one's answers once and troubles nobody. */
  replay() {
    return async ({ prompt, attempt }) => attempt === 1 ? this.answers.get(prompt) : void 0;
  }
  /** Throws when the login has to stop: ssh would take a refusal for an empty password and try it. */
  async answer(rawPrompt, signal) {
    const { name: machine, hostKeyPolicy } = this.#target;
    if (rawPrompt.startsWith("Accept updated hostkeys?")) return "no";
    const kind = promptKind(rawPrompt);
    if (kind === "host-key" && hostKeyPolicy === "strict") throw hostKeyUnknown(this.#target);
    if (hostKeyPolicy === "accept-new" && rawPrompt.startsWith("The authenticity")) return "yes";
    const prompt = printable(rawPrompt);
    const attempt = (this.#attempts.get(prompt) ?? 0) + 1;
    this.#attempts.set(prompt, attempt);
    const answer3 = await this.#asker?.({ machine, kind, prompt, attempt }, signal);
    if (kind === "host-key") {
      if (!acceptsHostKey(prompt, answer3)) throw hostKeyUnknown(this.#target);
      this.answers.set(prompt, "yes");
      return "yes";
    }
    if (answer3 === void 0) {
      if (kind !== "passphrase") throw this.#unanswered(kind, attempt);
      this.lockedKey = this.#unanswered(kind, attempt);
    } else if (kind === "code") this.usedOneTimeCode = true;
    else this.answers.set(prompt, answer3);
    return answer3;
  }
  #unanswered(kind, attempt) {
    const { name: name2 } = this.#target;
    if (attempt > 1) {
      const message2 = `${name2} asked for ${NOUNS[kind]} and the answer was not accepted: check it and connect again.`;
      return new SshError("refused-login", message2);
    }
    const fix = {
      password: "install a key there with `ssh-copy-id`",
      passphrase: "load the key with `ssh-add`",
      code: "set `multiplex: false` to share a ControlMaster that you have opened"
    }[kind];
    const message = `${name2} needs ${NOUNS[kind]} and nobody gave one: connect from a terminal or dsh web to answer, or ${fix}.`;
    return new SshError("needs-person", message);
  }
};
function hostKeyUnknown(target) {
  const { name: name2, hostKeyPolicy } = target;
  const otherwise = hostKeyPolicy === "ask" ? ", or set `hostKeyPolicy: accept-new`" : "";
  return new SshError(
    "host-key-unknown",
    `The host key of ${name2} is not trusted yet: run \`ssh ${typedDestination(target)}\` once and check its fingerprint${otherwise}.`
  );
}
function acceptsHostKey(prompt, answer3 = "") {
  const typed = answer3.trim();
  return /^y(es)?$/i.test(typed) || typed === /SHA256:[\w+/]+/.exec(prompt)?.[0];
}

// src/ssh/diagnosis.ts
var CHANGED_HOST_KEY = /REMOTE HOST IDENTIFICATION HAS CHANGED|REVOKED HOST KEY|POSSIBLE DNS SPOOFING/;
var LOGGED_IN = /^Authenticated to /m;
var REFUSED = /^.*(Permission denied \(|Too many authentication failures|Authentication failed).*/m;
var NETWORK_FAULT = /^.*(connect to host|connect failed|open failed|Network is unreachable|timed out).*/m;
function diagnoseLogin(target, failure) {
  if (LOGGED_IN.test(failure.log)) return diagnoseStartUp(target, failure);
  const { name: name2, connectTimeoutSeconds } = target;
  const login = typedDestination(target);
  const { output } = failure;
  const said = `${failure.log}
${output}`;
  const quote3 = (pattern) => lastLine(pattern.exec(said)?.[0] ?? "");
  const error = (kind, message2, retryable) => new SshError(kind, message2, { output, ...retryable === void 0 ? {} : { retryable } });
  if (CHANGED_HOST_KEY.test(said)) return hostKeyChanged(target, said);
  if (said.includes("Host key verification failed")) return hostKeyUnknown(target);
  if (REFUSED.test(said)) {
    const reason2 = quote3(/^.*(Permissions \d+ for|no such identity).*/m) || quote3(REFUSED);
    const message2 = `${name2} refused the login (${reason2}): check the user name and key with \`ssh -v ${login}\`.`;
    return error("refused-login", message2);
  }
  if (said.includes("Could not resolve hostname")) {
    const message2 = `Cannot find the host of ${name2} (${quote3(/Could not resolve hostname.*/)}): check the spelling, ~/.ssh/config and your network.`;
    return error("unknown-host", message2, true);
  }
  const misconfigured = quote3(/^.*(Unable to negotiate|exec: .*not found|command not found).*/m);
  if (misconfigured) {
    const message2 = `ssh cannot connect to ${name2} as configured (${misconfigured}): fix that until \`ssh ${login}\` works.`;
    return error("bad-config", message2);
  }
  if (failure.timedOut) {
    const message2 = `${name2} did not answer within ${connectTimeoutSeconds} s: check that it is up and reachable, or raise \`connectTimeoutSeconds\` for a slow proxy.`;
    return error("unreachable", message2);
  }
  if (failure.exitCode !== null && failure.exitCode !== 255) return diagnoseStartUp(target, failure);
  const reason = quote3(NETWORK_FAULT) || lastLine(said) || "the connection closed";
  const message = `Cannot reach ${name2} (${reason}): check that it is up and that \`ssh ${login}\` works.`;
  return error("unreachable", message);
}
function diagnoseStartUp({ name: name2, connectTimeoutSeconds }, failure) {
  const { output, log, timedOut, exitCode } = failure;
  if (/Session open refused|open failed/.test(log)) {
    const message2 = `${name2} allows no further session: raise MaxSessions in its sshd_config.`;
    return new SshError("no-channel", message2, { output });
  }
  const words = lastLine(output) && ` (it printed "${lastLine(output)}")`;
  if (timedOut) {
    const message2 = `Logged in to ${name2}, but its shell ran nothing within ${connectTimeoutSeconds} s${words}: a start-up file such as ~/.bashrc probably waits for input or starts another shell, so limit that to interactive shells.`;
    return new SshError("start-up", message2, { output, retryable: words === "" });
  }
  if (exitCode === null || exitCode === 255) {
    const message2 = `The connection to ${name2} dropped just after the login${words}: try again.`;
    return new SshError("unreachable", message2, { output });
  }
  const message = `Logged in to ${name2}, but its shell exited with status ${exitCode} instead of running our command${words}: check the account's shell, its start-up files such as ~/.bashrc, and any ForceCommand.`;
  return new SshError("start-up", message, { output });
}
function hostKeyChanged({ name: name2 }, said) {
  const entry = /Offending .*key.* in (.*)/.exec(said)?.[1];
  const where = entry ? lastLine(entry) : "known_hosts";
  return new SshError(
    "host-key-changed",
    `The host key of ${name2} has changed, which a reinstall or an impostor would cause: check the new key with its owner, and only then delete the old one (${where}).`
  );
}

// src/ssh/forward-probe.ts
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { connect } from "node:net";
var PATIENCE_MS = 3e3;
async function isProhibited(localPort, logFile) {
  const readLog = () => readFile(logFile, "latin1").catch(() => "");
  const before = await readLog();
  const socket = connect(localPort, "127.0.0.1").end().resume();
  await once(socket, "close", { signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => {
  });
  socket.destroy();
  return (await readLog()).includes("open failed: administratively prohibited", before.length);
}

// src/ssh/launcher.ts
import { readFile as readFile2, rm as rm2 } from "node:fs/promises";
import { join as join4 } from "node:path";

// src/ssh/askpass-server.ts
import { randomUUID } from "node:crypto";
import { once as once2 } from "node:events";
import { createServer } from "node:net";
import { join as join2 } from "node:path";
import { createInterface as createInterface2 } from "node:readline";
import { pathToFileURL } from "node:url";

// src/packaged.ts
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
function packagedPath(path) {
  return fileURLToPath(import.meta.resolve(`#package/${path}`));
}
function packagedText(path) {
  return readFileSync(packagedPath(path), "utf8");
}

// src/ssh/askpass-server.ts
var AskpassServer = class {
  #address;
  #handlers = /* @__PURE__ */ new Map();
  #server = createServer((socket) => this.#serve(socket)).unref();
  constructor(folder) {
    this.#address = process.platform === "win32" ? String.raw`\\.\pipe\farhand-${randomUUID()}` : join2(folder, "askpass");
  }
  async listen() {
    await once2(this.#server.listen(this.#address), "listening");
  }
  /** The environment that sends an ssh's prompts to `handler`, until `signal` aborts. */
  route(handler, signal, platform = process.platform) {
    const token = randomUUID();
    this.#handlers.set(token, handler);
    signal.addEventListener("abort", () => this.#handlers.delete(token));
    return {
      ...launcher(platform),
      SSH_ASKPASS_REQUIRE: "force",
      FARHAND_ASKPASS_SOCKET: this.#address,
      FARHAND_ASKPASS_TOKEN: token
    };
  }
  close() {
    this.#server.close();
  }
  #serve(socket) {
    const lines = createInterface2(socket.on("error", () => {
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
  return new Promise((resolve3) => {
    child.once("exit", () => resolve3()).on("error", () => resolve3());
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
  #child;
  #kill;
  #tail = Buffer.alloc(0);
  constructor(child, start, { kill, isMaster }) {
    this.#child = child;
    this.#kill = kill;
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream.on("error", () => {
    });
    this.stdin = child.stdin;
    this.stdin.write(start.input);
    const stdoutEnded = new Promise((resolve3) => child.stdout.once("close", resolve3));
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
  close() {
    this.#kill();
    for (const stream of this.#child.stdio) stream?.destroy();
  }
  #skipTo(marker) {
    const source2 = this.#child.stdout;
    let carried = Buffer.alloc(0);
    return new Promise((resolve3) => {
      const scan2 = (chunk) => {
        const seen = Buffer.concat([carried, chunk]);
        const at = seen.indexOf(marker);
        if (at < 0) {
          carried = seen.subarray(-marker.length);
          this.#remember(chunk);
          return;
        }
        source2.off("data", scan2);
        this.stdout.write(seen.subarray(at + marker.length));
        source2.pipe(this.stdout, { end: false });
        resolve3(true);
      };
      source2.on("data", scan2);
    });
  }
  async #relayStderr() {
    const source2 = this.#child.stderr;
    let running2 = true;
    source2.on("data", (chunk) => {
      this.#remember(chunk);
      const unread = this.stderr.readableFlowing === null;
      if (this.stderr.destroyed || unread && this.stderr.writableNeedDrain) return;
      if (!this.stderr.write(chunk) && !unread && running2) source2.pause();
    });
    this.stderr.on("drain", () => source2.resume()).on("close", () => source2.resume());
    const closed = new Promise((resolve3) => source2.once("close", resolve3));
    await exited(this.#child);
    running2 = false;
    source2.resume();
    const timer = setTimeout(() => setImmediate(() => source2.destroy()), STDERR_DRAIN_MS);
    await closed;
    clearTimeout(timer);
    this.stderr.end();
  }
  #remember(chunk) {
    this.#tail = Buffer.concat([this.#tail, chunk.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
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
    const { args, start, interview, isMaster = false } = launch;
    start.signal?.throwIfAborted();
    this.assertOpen();
    const attempt = new Attempt(this.#target.connectTimeoutSeconds * 1e3);
    const logFile = this.path(`log-${this.#launches++}`);
    const child = this.#scratch.spawnSsh(["-E", logFile, ...args], {
      ...process.env,
      // ssh sends TERM along with a request for a terminal, whatever SendEnv says.
      TERM: "xterm-256color",
      ...interview && this.#askpass.route((text2) => attempt.ask(interview, text2), attempt.over)
    });
    child.on("error", (error2) => attempt.fail(cannotRunSsh(this.#target.name, error2)));
    const channel = new SshChannel(child, start, {
      kill: () => this.#scratch.kill(child),
      isMaster
    });
    this.#channels.add(channel);
    attempt.onGiveUp = () => channel.close();
    const abandon = () => attempt.fail(start.signal?.reason);
    start.signal?.addEventListener("abort", abandon, { signal: attempt.over });
    const ready = await channel.ready;
    attempt.end();
    const log = ready && !interview ? "" : await readFile2(logFile, "utf8").catch(() => "");
    child.once("close", () => this.#forget(channel, logFile));
    if (child.exitCode !== null || child.signalCode !== null) {
      void channel.closed.then(() => this.#forget(channel, logFile));
    }
    const { output } = channel;
    if (ready && CHANGED_HOST_KEY.test(output)) attempt.fail(hostKeyChanged(this.#target, output));
    if (ready && !attempt.failure && !attempt.timedOut) return { channel, log, logFile };
    if (attempt.failure) throw attempt.failure.reason;
    this.assertOpen();
    const failure = { log, output, timedOut: attempt.timedOut, exitCode: child.exitCode };
    const error = launch.diagnose(this.#target, failure);
    throw error.kind === "refused-login" && interview?.lockedKey || error;
  }
  dispose() {
    for (const channel of this.#channels) channel.close();
    this.#askpass.close();
    return this.#disposal ??= this.#scratch.dispose();
  }
  #forget(channel, logFile) {
    this.#channels.delete(channel);
    rm2(logFile, { force: true }).catch(() => {
    });
  }
  assertOpen() {
    if (!this.#disposal) return;
    throw new SshError(
      "unreachable",
      `The connection to ${this.#target.name} has closed: try again.`
    );
  }
};
var Attempt = class {
  timedOut = false;
  failure;
  onGiveUp = () => {
  };
  #over = new AbortController();
  #timer;
  #asking = false;
  constructor(timeoutMs) {
    this.#timer = setTimeout(() => {
      if (this.#asking) return;
      this.timedOut = true;
      this.onGiveUp();
    }, timeoutMs);
  }
  get over() {
    return this.#over.signal;
  }
  async ask(interview, prompt) {
    this.#asking = true;
    try {
      return await interview.answer(prompt, this.over);
    } catch (error) {
      if (!this.over.aborted) this.fail(error);
      return void 0;
    } finally {
      this.#asking = false;
      if (!this.over.aborted) this.#timer.refresh();
    }
  }
  fail(reason) {
    this.failure ??= { reason };
    this.onGiveUp();
  }
  end() {
    clearTimeout(this.#timer);
    this.#over.abort();
  }
};

// src/ssh/send-env.ts
import { readFile as readFile3 } from "node:fs/promises";
import { userInfo } from "node:os";
import { join as join5 } from "node:path";
var LOGGED_NAME_BYTES = 200;
async function configWithoutSendEnv({ options, debugLog }, sshArgs) {
  if (!options.has("sendenv")) return void 0;
  const files = topLevelFiles(debugLog).map((logged) => pathOf(logged, sshArgs));
  const texts = await Promise.all(files.map((file) => readFile3(file)));
  const endOfFile = Buffer.from("\nMatch all\n");
  return Buffer.concat([...texts.flatMap((text2) => [text2, endOfFile]), Buffer.from("SendEnv -*\n")]);
}
function topLevelFiles(debugLog) {
  const readings = /( Including file .*\r?\n)?^debug1: Reading configuration data (.*)$/gm;
  const files = [...debugLog.matchAll(readings)].flatMap(
    ([, included, file = ""]) => included ? [] : [file]
  );
  return [...new Set(files)];
}
function pathOf(logged, sshArgs) {
  const unescaped = logged.replaceAll(
    /\\(\\|[0-3][0-7]{2})/g,
    (_, code) => code === "\\" ? code : String.fromCharCode(Number.parseInt(code, 8))
  );
  const name2 = Buffer.from(unescaped, "latin1");
  if (name2.length < LOGGED_NAME_BYTES) return name2;
  const candidates = [...sshArgs.toReversed(), join5(userInfo().homedir, ".ssh", "config")];
  return candidates.find((path) => Buffer.from(path).indexOf(name2) === 0) ?? name2;
}

// src/ssh/connection.ts
var SshConnection = class _SshConnection {
  target;
  config;
  #launcher;
  #interview;
  #furtherLogins = new Queue();
  /** The master's socket, when there is a master. */
  #socket;
  #ownConfig;
  #first;
  #logFile;
  #furtherLoginRefused = false;
  constructor(target, config, asker) {
    this.target = target;
    this.config = config;
    this.#launcher = new Launcher(target);
    this.#interview = new Interview(target, asker);
    const multiplex = target.multiplex && process.platform !== "win32";
    this.#socket = multiplex ? this.#launcher.path("master") : void 0;
  }
  /**
   * Logs in. The first channel runs in the ssh that is also the ControlMaster, so it costs no
   * further round trip and works under `MaxSessions 1`.
   */
  static async dial(target, start, asker) {
    const config = await resolveSshConfig(target, start.signal);
    const connection = new _SshConnection(target, config, asker);
    try {
      await connection.#logIn(start);
      return connection;
    } catch (error) {
      await connection.close();
      throw error;
    }
  }
  get first() {
    return this.#first;
  }
  /** Another channel: over the master, else by a login that needs no person, else `no-channel`. */
  async open(start) {
    if (this.#socket) {
      const args = [
        ...overMasterArguments(this.#socket, this.config, ttyFlag(start)),
        start.command
      ];
      try {
        return (await this.#launcher.launch({ args, start, diagnose: diagnoseStartUp })).channel;
      } catch (error) {
        if (!(error instanceof SshError) || error.kind !== "no-channel") throw error;
      }
    }
    return (await this.#logInAgain(ttyFlag(start), start)).channel;
  }
  /** Listens on the hub's loopback only, until closed or until the connection ends. */
  async forward(localPort, remoteHost, remotePort) {
    const host = isIPv6(remoteHost) ? `[${remoteHost}]` : remoteHost;
    const rule = ["-L", `127.0.0.1:${localPort}:${host}:${remotePort}`];
    const forward = await (this.#socket ? this.#forwardOverMaster(this.#socket, localPort, rule) : this.#forwardByLogin(localPort, rule));
    if (forward) return forward;
    throw new SshError(
      "no-forward",
      `Cannot listen on port ${localPort} for ${this.target.name}: if it is in use, choose another local port.`
    );
  }
  /** Ends every ssh process, and removes the sockets and their folder. */
  close() {
    this.#interview.answers.clear();
    return this.#launcher.dispose();
  }
  async #logIn(start) {
    await this.#launcher.listen();
    this.#ownConfig = await configWithoutSendEnv(this.config, this.target.sshArgs);
    const control = this.#socket ? masterOptions(this.#socket) : standaloneOptions(this.target, this.config);
    const { channel, logFile } = await this.#launcher.launch({
      args: this.#loginArguments([...control, ...ttyFlag(start)], start),
      start,
      diagnose: diagnoseLogin,
      interview: this.#interview,
      isMaster: this.#socket !== void 0
    });
    this.#first = channel;
    this.#logFile = logFile;
  }
  /** One at a time, so that a refusal is met once and sshd's MaxStartups never. */
  #logInAgain(options, start) {
    return this.#furtherLogins.run(async () => {
      this.#launcher.assertOpen();
      if (this.#interview.usedOneTimeCode || this.#furtherLoginRefused) throw this.#noChannel();
      const control = standaloneOptions(this.target, this.config);
      try {
        return await this.#launcher.launch({
          args: this.#loginArguments([...control, ...options], start),
          start,
          diagnose: diagnoseLogin,
          interview: new Interview(this.target, this.#interview.replay())
        });
      } catch (error) {
        const kind = error instanceof SshError && error.kind;
        if (kind !== "refused-login" && kind !== "needs-person") throw error;
        this.#furtherLoginRefused = true;
        throw this.#noChannel(error);
      }
    });
  }
  #loginArguments(options, { command }) {
    const { target, config } = this;
    const configFile = this.#launcher.path("config");
    if (this.#ownConfig) writeFileSync(configFile, this.#ownConfig);
    return [
      ...options,
      ...loginOptions(target, config),
      ...destination(target, [...this.#ownConfig ? ["-F", configFile] : [], "--"]),
      ...command ? [command] : []
    ];
  }
  async #forwardOverMaster(socket, localPort, rule) {
    const tellMaster = (order) => promisify(execFile2)("ssh", overMasterArguments(socket, this.config, ["-O", order, ...rule]), {
      timeout: this.target.connectTimeoutSeconds * 1e3
    }).then(
      () => true,
      () => false
    );
    if (!await tellMaster("forward")) return void 0;
    return {
      isProhibited: () => isProhibited(localPort, this.#logFile),
      close: () => tellMaster("cancel").then(() => {
      })
    };
  }
  async #forwardByLogin(localPort, rule) {
    const marker = "farhand-forwarding";
    const options = asOptions({
      ClearAllForwardings: "no",
      ExitOnForwardFailure: "no",
      // ssh runs this once it listens.
      PermitLocalCommand: "yes",
      LocalCommand: `echo ${marker}`
    });
    const alone = this.config.options.has("controlpath") ? ["-S", "none"] : [];
    const start = { command: "", input: "", marker };
    const args = ["-N", ...alone, ...options, ...rule];
    const { channel, log, logFile } = await this.#logInAgain(args, start);
    const close = () => {
      channel.close();
      return channel.closed;
    };
    if (!new RegExp(`cannot listen to port: ${localPort}\\b`).test(log)) {
      return { isProhibited: () => isProhibited(localPort, logFile), close };
    }
    await close();
    return void 0;
  }
  #noChannel(cause) {
    const fix = this.#socket ? "raise MaxSessions in its sshd_config, or close a terminal there" : "log in with a key, or turn `multiplex` on";
    return new SshError(
      "no-channel",
      `${this.target.name} has no free channel, and a second login would need a person: ${fix}.`,
      { cause }
    );
  }
};
function ttyFlag({ tty }) {
  return [tty ? "-tt" : "-T"];
}

// src/link/facts.ts
var TOOL_SETS = ["gnu", "busybox", "bsd", "powershell"];
function readGreeting(reply, platformSetting, environment) {
  const identity = [reply.text(), reply.text(), reply.text()];
  const [stateDir, outputDir, stateKept] = [reply.text(), reply.text(), reply.text()];
  const label2 = () => reply.text().replaceAll(new RegExp("\\p{C}", "gu"), "").slice(0, 255);
  const [os, arch, hostname, user, tools] = [label2(), label2(), label2(), label2(), label2()];
  const onWindows = os === "Windows";
  const facts = {
    platform: onWindows || platformSetting === "windows" ? "windows" : "posix",
    os,
    arch,
    hostname,
    user,
    home: (onWindows ? environment.USERPROFILE : environment.HOME) ?? "/",
    shell: onWindows ? "powershell" : environment.SHELL ?? "/bin/sh",
    tools: TOOL_SETS.find((known) => known === tools) ?? "busybox",
    tempDirs: [.../* @__PURE__ */ new Set([reply.text(), reply.text()])].filter((dir) => dir !== "" && dir !== "/"),
    stateDir: stateDir || void 0,
    outputDir: outputDir || void 0,
    environment
  };
  return { facts, identity, stateKept: stateKept !== "" };
}
function parseEnvironment(text2) {
  const entries = text2.includes("\0") ? text2.split("\0") : text2.trimEnd().split(/\n(?=\w+=)/);
  return Object.fromEntries(
    entries.flatMap((entry) => {
      const equals = entry.indexOf("=");
      return equals > 0 ? [[entry.slice(0, equals), entry.slice(equals + 1)]] : [];
    })
  );
}

// src/link/frames.ts
import { randomBytes as randomBytes2 } from "node:crypto";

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
var MAX_FRAME_BYTES = 128 * 1024 * 1024;
var MAX_FRAME_PARTS = 1e6;
function newMark() {
  return `${randomBytes2(12).toString("base64url")}`;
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
    for (let at; (at = bytes2.indexOf(this.#mark, start)) !== -1; start = at + this.#mark.length) {
      if (at > start) this.#onBytes(bytes2.subarray(start, at));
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
var Reply = class {
  #parts;
  #next = 0;
  constructor(parts) {
    this.#parts = parts;
  }
  bytes() {
    const part = this.#parts[this.#next++];
    if (part === void 0) throw new Error("the machine sent a reply with a part missing");
    return part;
  }
  text() {
    return nameFromBytes(this.bytes());
  }
};
function frameReader(mark, onFrame) {
  let name2 = "";
  let parts = [];
  let piece2 = [];
  let size = 0;
  const collect = (bytes2) => {
    size += bytes2.length;
    if (size > MAX_FRAME_BYTES || parts.length > MAX_FRAME_PARTS) {
      throw new Error(`it sent a reply of more than ${MAX_FRAME_BYTES / 1024 / 1024} MiB`);
    }
    piece2.push(bytes2);
  };
  const endPiece = () => {
    const bytes2 = Buffer.concat(piece2);
    piece2 = [];
    const kind = bytes2.toString("latin1", 0, 1);
    if (kind === ",") {
      parts.push(bytes2.subarray(1));
      return;
    }
    if (kind === ")") onFrame(name2, new Reply(parts));
    name2 = kind === "(" ? bytes2.toString("latin1", 1, 100) : "";
    parts = [];
    size = 0;
  };
  const splitter = new MarkSplitter(mark, collect, endPiece);
  return (chunk) => splitter.push(chunk);
}

// src/link/heartbeat.ts
function keepHeartbeat(lane, deadSeconds, leaseSeconds) {
  const beatSeconds = Math.min(deadSeconds / 10, leaseSeconds / 4);
  let seenBytes = lane.bytesReceived;
  let silentBeats = 0;
  const timer = setInterval(() => {
    silentBeats = lane.bytesReceived === seenBytes ? silentBeats + 1 : 0;
    seenBytes = lane.bytesReceived;
    if (silentBeats === 1) lane.ping().catch(() => void 0);
    if (silentBeats * beatSeconds >= deadSeconds) lane.end(`no answer for ${deadSeconds} s`);
  }, beatSeconds * 1e3).unref();
  void lane.ended.then(() => clearInterval(timer));
}

// src/link/errors.ts
var LinkError = class extends Error {
  name = "LinkError";
  /** The request had been sent, so it may have been carried out. */
  sent;
  constructor(message, options = {}) {
    super(message, options);
    this.sent = options.sent ?? false;
  }
};

// src/link/lane.ts
var PIECE_BYTES = 128 * 1024;
var PIECES_IN_FLIGHT = 12;
var Lane = class {
  /** Settles with the reason, once. */
  ended;
  /** Grows with every sign of life. */
  bytesReceived = 0;
  /** Of the latest ping. */
  roundTripMs;
  #channel;
  #options;
  #pending = /* @__PURE__ */ new Map();
  #ending = Promise.withResolvers();
  #uploads = new Queue();
  #endReason;
  #lastId = 0;
  constructor(channel, options) {
    this.#channel = channel;
    this.#options = options;
    this.ended = this.#ending.promise;
    const read3 = frameReader(options.mark, (name2, reply) => this.#dispatch(name2, reply));
    channel.stdout.on("data", (chunk) => {
      this.bytesReceived += chunk.length;
      try {
        if (this.#endReason === void 0) read3(chunk);
      } catch (error) {
        this.end(error.message);
      }
    });
    channel.stderr.resume();
    channel.stdin.on("error", () => this.end("the connection closed"));
    void channel.closed.then(() => this.end("the connection closed"));
  }
  /** A buffer reaches the far side as two arguments: how many pieces went ahead, and the rest. */
  async request(operation, args = []) {
    const payload = args.find((argument) => Buffer.isBuffer(argument));
    const ahead = Math.max(0, Math.ceil((payload?.length ?? 0) / PIECE_BYTES) - 1);
    const finalArgs = args.flatMap(
      (argument) => argument === payload ? [ahead, payload.subarray(ahead * PIECE_BYTES)] : [argument]
    );
    if (payload === void 0 || ahead === 0) return this.#send(operation, finalArgs);
    const upload = this.#uploads.run(async () => {
      const replies = [];
      for (let index = 0; index < ahead; index++) {
        await replies[index - PIECES_IN_FLIGHT];
        const piece2 = payload.subarray(index * PIECE_BYTES, (index + 1) * PIECE_BYTES);
        replies.push(this.#send("hold", [index, piece2]).catch(() => void 0));
      }
      return { reply: this.#send(operation, finalArgs) };
    });
    return (await upload).reply;
  }
  async ping() {
    const start = performance.now();
    await this.#send("ping", []);
    this.roundTripMs = performance.now() - start;
    return this.roundTripMs;
  }
  end(reason) {
    if (this.#endReason !== void 0) return;
    this.#endReason = reason;
    for (const request2 of this.#pending.values()) request2.reject(this.#lost(true));
    this.#pending.clear();
    this.#ending.resolve(this.#lost(false));
  }
  async #send(operation, args) {
    if (this.#endReason !== void 0) throw this.#lost(false);
    const id = String(++this.#lastId);
    const bytes2 = this.#options.dialect.request(id, operation, args);
    const reply = Promise.withResolvers();
    this.#pending.set(id, reply);
    this.#channel.stdin.write(bytes2);
    return reply.promise;
  }
  #dispatch(name2, reply) {
    const id = name2.replace(/^!/, "");
    const request2 = this.#pending.get(id);
    this.#pending.delete(id);
    if (request2 === void 0) this.#options.onNotice(name2, reply);
    else if (id === name2) request2.resolve(reply);
    else request2.reject(new Error(`On ${this.#options.machineName}: ${lastLine(reply.text())}`));
  }
  #lost(sent) {
    return new LinkError(`The link to ${this.#options.machineName} dropped: ${this.#endReason}.`, {
      sent
    });
  }
};

// src/shell-quote.ts
function shellQuote(text2) {
  return `'${text2.replaceAll("'", `'\\''`)}'`;
}

// src/link/posix/dialect.ts
var RUN_LINE = 'read -r line && { [ -n "$line" ] || read -r line; } && eval "$(printf %b "${line#?}")"';
var LANE_PARTS = ["tree", "state", "files", "launch", "output", "jobs", "standby", "lane"];
var posixDialect = {
  lane(mark) {
    const program = [
      assign("mark", mark),
      assign("supervisor", script("supervisor.sh")),
      assign("members_awk", script("members.awk")),
      assign("waiter", script("launch.sh") + script("waiter.sh")),
      ...LANE_PARTS.map((name2) => script(`${name2}.sh`)),
      'printf %s "$mark"; serve'
    ].join("\n");
    return {
      command: "exec /bin/sh -s lane",
      // The blank line feeds a start-up file that asks a question. A shell that a start-up file
      // put in our place has no $1, so it runs none of this.
      input: bytes(
        `
{ [ "$1" = lane ] && eval "$(printf %b ${shellQuote(oneLine(program))})"; }
`
      ),
      marker: mark
    };
  },
  // Until its closing brace arrives this is a syntax error, so half a request does nothing.
  request: (id, operation, args) => bytes(`{ request ${id} ${operation} ${args.map(word).join(" ")}
}
`),
  argv: (argv) => argv,
  stream: (launch, stdin) => ({
    command: `exec /bin/sh -c '${RUN_LINE}'`,
    input: launchLine("stream", launch, [stdin]),
    marker: launch.mark
  }),
  terminal(launch, { rows, cols }) {
    const marker = launch.mark.replaceAll(/\W/g, "");
    const makeRaw = `stty raw -echo; printf ${marker}`;
    return {
      start: { command: `exec /bin/sh -c '${makeRaw}; ${RUN_LINE}'`, input: "", marker, tty: true },
      launchLine: launchLine("terminal", launch, [rows, cols])
    };
  }
};
function launchLine(entry, launch, more) {
  const { mark, record = "/dev/null/none", cwd, environment, argv } = launch;
  const program = [
    "set +aCefuvx",
    assign("supervisor", script("supervisor.sh")),
    script("launch.sh"),
    script("stream.sh"),
    [entry, ...[mark, record, cwd, environment, argv, ...more].map(word)].join(" ")
  ].join("\n");
  return bytes(`
#${oneLine(program).replaceAll(/[\x80-\xff]/g, octal)}
`);
}
function word(argument) {
  if (typeof argument === "number") return String(argument);
  if (typeof argument === "string") return shellQuote(nameToBytes(argument).toString("latin1"));
  if (!Buffer.isBuffer(argument)) return shellQuote(argument.map(word).join(" "));
  return `'${argument.toString("latin1").replaceAll(/[\0\x01\x7f\\']/g, octal)}'`;
}
function oneLine(text2) {
  return text2.replaceAll(/[\0-\x1f\x7f\\]/g, octal);
}
function octal(byte2) {
  return `\\0${byte2.charCodeAt(0).toString(8).padStart(3, "0")}`;
}
function assign(name2, value) {
  return `unset ${name2}; ${name2}=${shellQuote(value)}`;
}
function bytes(text2) {
  return Buffer.from(text2, "latin1");
}
var scripts = /* @__PURE__ */ new Map();
function script(name2) {
  const text2 = scripts.get(name2) ?? packagedText(`src/link/posix/${name2}`).replaceAll(/^ *(#.*\n)?/gm, "");
  scripts.set(name2, text2);
  return text2;
}

// src/link/powershell/command-line.ts
function commandLine(args) {
  return args.map(quote).join(" ");
}
function quote(argument) {
  if (/^[^\s"]+$/.test(argument)) return argument;
  const escaped = argument.replaceAll(/\\+"?|"/g, (run, at) => {
    if (run.endsWith('"')) return `${run.slice(0, -1).repeat(2)}\\"`;
    return at + run.length === argument.length ? run + run : run;
  });
  return `"${escaped}"`;
}

// src/link/powershell/text.ts
function literal(text2) {
  return `'${text2.replaceAll(/['\u2018-\u201b]/g, "$&$&")}'`;
}
function assignments(values) {
  return Object.entries(values).map(([name2, value]) => `$${name2} = ${typeof value === "number" ? value : literal(value)}
`).join("");
}
var sources = /* @__PURE__ */ new Map();
function source(path) {
  const text2 = sources.get(path) ?? packagedText(path).replaceAll(/^\s*((#|\/\/).*\r?\n)?/gm, "");
  sources.set(path, text2);
  return text2;
}

// src/link/powershell/dialect.ts
var POWERSHELL = "powershell -NoProfile -NonInteractive -Command";
var powerShellDialect = {
  lane(mark, previousState = "") {
    const keeperProgram = [
      "$nativeSources = @{ windows = $env:FARHAND_NATIVE; linux = $env:FARHAND_NATIVE }",
      "$keeper = @{ LeaseSeconds = 60 }; $operations = @{}",
      ...["common", "frames", "launch", "files", "jobs", "scripts", "keeper"].map(script2)
    ].join("\n");
    return startOf(mark, { previousState, keeperProgram }, ["relay"]);
  },
  request,
  argv: ([program = "", ...args]) => [program, commandLine(args)],
  stream({ mark, cwd, environment, argv }, stdin) {
    const words = request("0", "stream", [
      cwd,
      environment,
      powerShellDialect.argv(argv),
      Number(stdin === "pipe")
    ]);
    return startOf(mark, { launch: words.toString().trim() }, ["launch", "stream"]);
  },
  terminal() {
    throw new Error("A terminal needs a POSIX machine. Commands and background jobs work here.");
  }
};
function orPowerShell(forSh) {
  const input = Buffer.from(forSh.input);
  const values = { mark: forSh.marker, boot: boot(), bytesForSh: input.length };
  const announce = (assignments(values) + script2("announce")).replaceAll(/\r?\n/g, ";");
  return {
    ...forSh,
    command: `${forSh.command} ; iex ${literal(boot())} ${forCmd()}`,
    input: Buffer.concat([bootInput(announce), input])
  };
}
function startOf(mark, values, scripts2) {
  const natives = ["windows", "linux"].map(
    (system) => `${system} = ${literal(source(`src/link/powershell/${system}.cs`))}`
  );
  const program = [
    `$nativeSources = @{ ${natives.join("; ")} }`,
    assignments({ mark, ...values }),
    ...["common", ...scripts2].map(script2)
  ].join("\n");
  const quoted = literal(boot());
  const command = `iex ${quoted} ; exec ${POWERSHELL} ${quoted} ${forCmd()}`;
  return {
    command,
    input: bootInput(program),
    marker: mark
  };
}
function forCmd() {
  return `# & ${POWERSHELL} ${boot()}`;
}
function boot() {
  return script2("boot").replaceAll(/\r?\n/g, "");
}
function bootInput(program) {
  const whole = Buffer.from(`. { ${program} }
`);
  return Buffer.concat([Buffer.from(`
#${String(whole.length).padStart(8, "0")}`), whole]);
}
function request(id, operation, args) {
  return Buffer.from([id, operation, ...args.map(word2), ".\n"].join(" "), "latin1");
}
function word2(argument) {
  if (typeof argument === "number") return `n${argument}`;
  if (typeof argument === "string") return `s${nameToBytes(argument).toString("base64")}`;
  if (Buffer.isBuffer(argument)) return `b${argument.toString("base64")}`;
  if (argument.length === 0) return "e";
  const names = argument.map((name2) => nameToBytes(name2).toString("latin1"));
  return `l${Buffer.from(names.join("\0"), "latin1").toString("base64")}`;
}
function script2(name2) {
  return source(`src/link/powershell/${name2}.ps1`);
}

// src/link/dial.ts
var LEASE_TICKS = 20;
async function dial(request2) {
  const { settings, previous } = request2;
  const mark = newMark();
  const detecting = settings.platform === "auto" && previous?.facts.tools !== "powershell";
  let dialect = detecting || settings.platform === "posix" ? posixDialect : powerShellDialect;
  const start = laneStart(dialect, mark, request2);
  const connection = await SshConnection.dial(
    settings,
    { ...detecting ? orPowerShell(start) : start, signal: request2.signal },
    request2.asker
  );
  let environment = {};
  const greeting = Promise.withResolvers();
  const lane = new Lane(connection.first, {
    machineName: settings.name,
    dialect: { request: (...words) => dialect.request(...words) },
    mark,
    onNotice(name2, reply) {
      if (name2 === "powershell" && dialect !== powerShellDialect) {
        dialect = powerShellDialect;
        connection.first.stdin.write(laneStart(dialect, mark, request2).input);
      } else if (name2 === "environment") {
        environment = parseEnvironment(reply.text());
      } else if (name2 === "greeting") {
        greeting.resolve(readGreeting(reply, settings.platform, environment));
      } else if (name2 === "!greeting") {
        const message = `Logged in to ${settings.name}, but could not start there: ${lastLine(reply.text())}`;
        greeting.reject(new SshError("start-up", message));
      } else {
        request2.onNotice(name2, reply);
      }
    }
  });
  keepHeartbeat(lane, settings.deadLinkSeconds, settings.leaseSeconds);
  void lane.ended.then(greeting.reject);
  try {
    const greeted = await greeting.promise;
    const sameBoot = previous === void 0 || previous.identity.at(-1) === greeted.identity.at(-1);
    return { ...greeted, connection, dialect, lane, sameBoot };
  } catch (error) {
    await connection.close();
    throw error;
  }
}
function laneStart(dialect, mark, request2) {
  const { settings, session, previous } = request2;
  const tickSeconds = Math.ceil(settings.leaseSeconds / LEASE_TICKS);
  const hello = dialect.request("greeting", "hello", [
    session,
    tickSeconds,
    Math.ceil(settings.leaseSeconds / tickSeconds),
    previous?.facts.stateDir ?? "",
    ...previous?.identity ?? ["", "", ""]
  ]);
  const start = dialect.lane(mark, previous?.facts.stateDir);
  return { ...start, input: Buffer.concat([Buffer.from(start.input), hello]) };
}

// src/link/waiting.ts
function unlessAborted(work, signal) {
  if (signal === void 0) return work;
  return new Promise((resolve3, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort, { once: true });
    void work.then(resolve3, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
async function settlesWithin(work, timeoutMs) {
  const settled = Promise.withResolvers();
  const timer = setTimeout(settled.resolve, timeoutMs, false);
  const done = () => settled.resolve(true);
  work.then(done, done);
  return settled.promise.finally(() => clearTimeout(timer));
}

// src/link/link.ts
var PATIENCE_MS2 = 15e3;
var FAILURE_ANSWERS_FOR_MS = 1e3;
var FIRST_BACK_OFF_MS = 250;
var LONGEST_BACK_OFF_MS = 3e4;
var QUERY_ATTEMPTS = 3;
var Link = class extends EventEmitter2 {
  state = "idle";
  error;
  requestCount = 0;
  #settings;
  #asker;
  #session = randomBytes3(5).toString("hex");
  #current;
  #greeting;
  #dialing;
  #hangUp = new AbortController();
  #redialTimer;
  #failures = 0;
  #failedAt = -Infinity;
  #droppedAt = -Infinity;
  #closed = false;
  constructor(settings, asker) {
    super();
    this.setMaxListeners(0);
    this.#settings = settings;
    this.#asker = asker;
  }
  /** From the latest lane, even if that has ended. */
  get facts() {
    return this.#greeting?.facts;
  }
  get connection() {
    return this.#current?.connection;
  }
  get roundTripMs() {
    return this.#current?.lane.roundTripMs;
  }
  /** The live line, after one shared dial if there is none. */
  async line(signal) {
    while (this.#current === void 0) {
      if (this.#closed) throw new LinkError(`The link to ${this.#settings().name} is closed.`);
      const patient = this.state === "reconnecting" && since(this.#droppedAt) < PATIENCE_MS2;
      const justFailed = since(this.#failedAt) < FAILURE_ANSWERS_FOR_MS;
      if (this.error && (needsPerson(this.error) || justFailed && !patient)) throw this.error;
      try {
        await unlessAborted(this.#dialOnce(), signal);
      } catch (error) {
        if (!patient || this.state !== "reconnecting") throw error;
        await sleep(FAILURE_ANSWERS_FOR_MS / 2, void 0, { signal });
      }
    }
    return this.#current;
  }
  /** Sent at most once. If the link drops first, the LinkError says whether it had been sent. */
  async request(operation, args = []) {
    const { lane } = this.#current ?? await this.line();
    this.requestCount++;
    return lane.request(operation, args);
  }
  /** A request that changes nothing, so it can be asked again after a drop. */
  async query(operation, args = []) {
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.request(operation, args);
      } catch (error) {
        if (!(error instanceof LinkError && error.sent) || attempt === QUERY_ATTEMPTS) throw error;
      }
    }
  }
  async ping() {
    return (await this.line()).lane.ping();
  }
  /** A person asked, so even a refused login is tried again. */
  async reconnect() {
    await this.disconnect();
    return (await this.line()).facts;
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
  /** Removes this hub's folder from the machine, if that can be reached in time. */
  async close(timeoutMs) {
    if (this.facts?.stateDir !== void 0 && !this.#closed) {
      await settlesWithin(this.query("goodbye"), timeoutMs);
    }
    this.#closed = true;
    await this.disconnect();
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
        settings: this.#settings(),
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
      if (signal.aborted) throw new LinkError(`${this.#settings().name} was disconnected.`);
      this.#failedAt = performance.now();
      const passing = error instanceof SshError ? error.retryable : error instanceof LinkError;
      if (recovering && passing) this.#redialLater(error);
      else this.#enter("failed", error);
      throw error;
    }
  }
  #adopt(line) {
    const adoptedAt = performance.now();
    this.#current = line;
    void line.lane.ended.then(async (error) => {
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
    const backOffMs = Math.min(FIRST_BACK_OFF_MS * (2 ** this.#failures++ - 1), LONGEST_BACK_OFF_MS);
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
function needsPerson(error) {
  return error instanceof SshError && ["refused-login", "needs-person", "host-key-unknown"].includes(error.kind);
}
function since(time) {
  return performance.now() - time;
}

// src/world/sandbox/probe.ts
import { posix as posix2 } from "node:path";

// src/world/policy.ts
import { posix, win32 } from "node:path";
function pathRules(facts) {
  return facts.os === "Windows" ? win32 : posix;
}
function isWithin(rules, folder, path) {
  const relative2 = rules.relative(folder, path);
  return relative2.split(rules.sep)[0] !== ".." && !rules.isAbsolute(relative2);
}
function writableFolders(mode, realRoot, facts) {
  return mode === "read-only" ? [] : [.../* @__PURE__ */ new Set([...facts.tempDirs, realRoot])];
}
function mayWrite(mode, realRoot, facts, realPath) {
  if (mode === "danger-full-access") return true;
  const rules = pathRules(facts);
  if (realPath.split(rules.sep).includes("..")) return false;
  const holds = (folder) => isWithin(rules, folder, realPath);
  if (facts.stateDir !== void 0 && holds(facts.stateDir)) return false;
  const holdsExactly = (folder) => holds(folder) && realPath.startsWith(folder);
  return writableFolders(mode, realRoot, facts).some(holdsExactly);
}

// src/world/sandbox/runners.ts
var LANDLOCK_WRITES = "write-file,remove-dir,remove-file,make-char,make-dir,make-reg,make-sock,make-fifo,make-block,make-sym,refer,truncate";
var DEVICES = ["/dev/null", "/dev/zero", "/dev/full", "/dev/tty", "/dev/ptmx"];
var RUNNERS = [
  {
    name: "bwrap",
    program: "bwrap",
    enforcement: "full",
    denial: "read-only file system",
    failure: "bwrap: ",
    args: ({ writable, state }) => [
      writable.includes("/") ? "--bind" : "--ro-bind",
      ..."/ / --dev /dev --proc /proc --die-with-parent".split(" "),
      // After /dev, which would cover a folder in /dev/shm.
      ...writable.flatMap((folder) => folder === "/" ? [] : ["--bind", folder, folder]),
      ...state ? ["--tmpfs", state.root] : [],
      ...state ? ["--ro-bind-try", state.output, state.output, "--remount-ro", state.root] : [],
      "--"
    ]
  },
  {
    name: "seatbelt",
    program: "sandbox-exec",
    enforcement: "full",
    denial: "operation not permitted",
    failure: "sandbox-exec: ",
    args: ({ writable, state }) => [
      "-p",
      [
        "(version 1) (allow default) (deny file-write*)",
        '(allow file-write* (literal "/dev/null") (literal "/dev/tty") (regex #"^/dev/fd/"))',
        ...writable.map((folder) => `(allow file-write* (subpath ${schemeString(folder)}))`),
        // The last rule that matches wins.
        ...state ? [`(deny file-write* file-read-data (subpath ${schemeString(state.root)}))`] : [],
        ...state ? [`(allow file-read-data (subpath ${schemeString(state.output)}))`] : []
      ].join(" ")
    ]
  },
  {
    name: "landlock",
    program: "setpriv",
    // Landlock does not cover changes of mode, owner and time.
    enforcement: "partial",
    denial: "permission denied",
    failure: "setpriv: ",
    args: ({ writable }) => [
      "--no-new-privs",
      `--landlock-access=fs:${LANDLOCK_WRITES}`,
      ...DEVICES.map((device) => `--landlock-rule=path-beneath:write-file,truncate:${device}`),
      "--landlock-rule=path-beneath:write-file:/dev/pts",
      ...writable.map((folder) => `--landlock-rule=path-beneath:${LANDLOCK_WRITES}:${folder}`),
      "--"
    ]
  },
  {
    name: "unshare",
    program: "unshare",
    // Devices and /proc stay as the account has them.
    enforcement: "partial",
    denial: "read-only file system",
    failure: "unshare: ",
    args: ({ writable, state }) => [
      ..."--user --map-root-user --mount /bin/sh -c".split(" "),
      packagedText("src/world/sandbox/unshare.sh"),
      "unshare",
      state?.root ?? "",
      state?.output ?? "",
      ...writable,
      "--"
    ]
  }
];
function schemeString(text2) {
  return `"${text2.replaceAll(/[\\"]/g, "\\$&")}"`;
}

// src/world/sandbox/probe.ts
var ESCAPE_ATTEMPT = 'if true >"$1/.farhand-probe"; then rm -f "$1/.farhand-probe"; exit 1; fi';
async function findSandbox(processes, programs, facts) {
  const confinement = { writable: facts.tempDirs, state: stateOf(facts) };
  for (const runner of RUNNERS) {
    const program = programs[runner.program];
    if (program === void 0 || !canProtectState(runner, confinement)) continue;
    const attempt = ["/bin/sh", "-c", ESCAPE_ATTEMPT, "sh", facts.outputDir ?? facts.home];
    const { exitCode } = await processes.run([program, ...runner.args(confinement), ...attempt]);
    if (exitCode === 0) return runner.name;
  }
  return void 0;
}
function stateOf({ stateDir, outputDir }) {
  return stateDir && outputDir ? { root: stateDir, output: outputDir } : void 0;
}
function canProtectState(runner, { writable, state }) {
  if (runner.name !== "landlock" || state === void 0) return true;
  return !writable.some((folder) => isWithin(posix2, folder, state.root));
}

// src/world/account/environment.ts
var WITHHELD = /KEY|PASSWORD|SECRET|TOKEN|^DSH_/i;
var SHELLS_OWN = /^(_|PWD|SHELLOPTS|BASHOPTS)$/;
var LANES_OWN = ["LC_ALL", "TZ", "PATH", "OLDPWD"];
var SHELL_NAME = /^[A-Za-z_]\w*$/;
function inheritedEnvironment(facts, loginChanges) {
  const entries = Object.entries({ ...facts.environment, ...loginChanges });
  return Object.fromEntries(entries.filter(([name2]) => !WITHHELD.test(name2) && name2 !== "OLDPWD"));
}
function layered(facts, ...layers) {
  const entries = layers.flatMap((layer) => Object.entries(layer ?? {}));
  if (facts.os !== "Windows") return Object.fromEntries(entries);
  return Object.fromEntries(
    new Map(entries.map((entry) => [entry[0].toUpperCase(), entry])).values()
  );
}
function withEnvironment({ argv, cwd }, variables2, facts) {
  const wanted = { ...variables2, SHLVL: "2" };
  if (facts.tools === "powershell") {
    const set = Object.entries(wanted).filter(([, value]) => value !== void 0);
    return { argv, cwd, environment: set.map(([name2, value]) => `${name2}=${value}`) };
  }
  const names = /* @__PURE__ */ new Set([...LANES_OWN, ...Object.keys(facts.environment), ...Object.keys(wanted)]);
  const entries = [...names].filter((name2) => !SHELLS_OWN.test(name2)).map((name2) => ({ name: name2, text: wanted[name2] === void 0 ? name2 : `${name2}=${wanted[name2]}` }));
  const environment = entries.filter(({ name: name2 }) => SHELL_NAME.test(name2)).map(({ text: text2 }) => text2);
  const others = entries.filter(({ name: name2, text: text2 }) => !SHELL_NAME.test(name2) && text2 !== name2);
  const prefix = others.length === 0 ? [] : ["/usr/bin/env", "--", ...others.map(({ text: text2 }) => text2)];
  return { argv: [...prefix, ...argv], cwd, environment };
}
function searchPath(variables2, facts) {
  if (facts.os !== "Windows") return `${variables2.PATH ?? ""}:/usr/bin:/bin`;
  const value = (name2) => Object.entries(variables2).find(([key]) => key.toUpperCase() === name2)?.[1] ?? "";
  return [
    // The aliases of Store apps often cannot be started from an ssh session.
    ...value("PATH").split(";").filter((folder) => !/\\Microsoft\\WindowsApps\\?$/i.test(folder)),
    `${value("PROGRAMFILES")}\\PowerShell\\7`,
    `${value("SYSTEMROOT")}\\System32\\WindowsPowerShell\\v1.0`
  ].join(";");
}

// src/world/account/login-environment.ts
import { randomBytes as randomBytes4 } from "node:crypto";
var DEADLINE_MS = 5e3;
var MAX_BYTES = 1024 * 1024;
var SHELL_STATE = /^(_|SHLVL|PWD|OLDPWD|PS\d|PROMPT_COMMAND|TERM|LINES|COLUMNS|SHELLOPTS|BASHOPTS)$/;
async function captureLoginEnvironment(processes, facts) {
  const interactive = await capture(processes, facts, "-i");
  if (interactive.changes && !interactive.late) return { changes: interactive.changes, faults: [] };
  const changes = interactive.changes ?? (await capture(processes, facts, "")).changes;
  const fault2 = `${facts.shell} hangs or starts another program in its start-up files, so commands may lack what ${changes ? "an interactive shell" : "a login"} sets, such as additions to PATH.`;
  return { changes: changes ?? {}, faults: [fault2] };
}
async function capture(processes, facts, interactive) {
  const marker = randomBytes4(12).toString("hex");
  const script4 = packagedText("src/world/account/login-environment.sh");
  const deadline = AbortSignal.timeout(DEADLINE_MS);
  const { stdout } = await processes.run(["/bin/sh", "-c", script4, "sh", marker, interactive], {
    env: { SHELL: facts.shell },
    maxBytes: MAX_BYTES,
    // An interactive shell ignores TERM, and an agent that it starts keeps the pipes open.
    graceMs: 200,
    signal: deadline
  });
  const [, listing = "", after] = nameFromBytes(stdout).split(marker);
  const changed = Object.entries(parseEnvironment(listing)).filter(
    ([name2, value]) => value !== facts.environment[name2] && !SHELL_STATE.test(name2)
  );
  const changes = after === void 0 ? void 0 : Object.fromEntries(changed);
  return { changes, late: deadline.aborted };
}

// src/world/account/account.ts
var POSIX_PROGRAMS = ["bash", "rg", "git", ...RUNNERS.map((runner) => runner.program)];
var WINDOWS_PROGRAMS = ["pwsh", "powershell", "rg", "git"];
async function probeAccount(link, processes, machine, facts) {
  const onWindows = facts.platform === "windows";
  const { changes: loginChanges, faults: loginFaults } = machine.loginEnvironment && facts.tools !== "powershell" ? await captureLoginEnvironment(processes, facts) : { changes: {}, faults: [] };
  const variables2 = layered(facts, inheritedEnvironment(facts, loginChanges), machine.env);
  const names = onWindows ? WINDOWS_PROGRAMS : POSIX_PROGRAMS;
  const reply = await link.query("which", [names, searchPath(variables2, facts)]);
  const programs = Object.fromEntries(names.map((name2) => [name2, reply.text() || void 0]));
  const sandbox = machine.confinement === "account" ? "account" : await findSandbox(processes, programs, facts);
  const degraded = [...loginFaults];
  if (!onWindows && !programs.bash) degraded.push("There is no bash, so commands run in sh.");
  if (!programs.rg) degraded.push("There is no ripgrep, so searches use slower stock tools.");
  if (!sandbox) degraded.push("Nothing can confine commands, so each needs full access.");
  if (!facts.stateDir) {
    degraded.push("No folder is writable, so commands end if the link drops, and spill nothing.");
  }
  return { loginChanges, programs, sandbox, loginFaults, degraded };
}

// src/world/account/shells.ts
function withAvailableShell(argv, { programs }, { platform }) {
  const [program = "", ...args] = argv;
  if (platform === "windows") {
    const isPowerShell = /(^|[\\/])(pwsh|powershell)(\.exe)?$/i.test(program);
    return isPowerShell ? [programs.pwsh ?? programs.powershell ?? program, ...args] : argv;
  }
  if (program !== "bash" && program !== "/bin/bash") return argv;
  if (programs.bash === void 0)
    return ["/bin/sh", ...args.filter((arg) => !/^--no(profile|rc)$/.test(arg))];
  return program === "bash" ? argv : [programs.bash, ...args];
}

// src/world/errors.ts
var FileError = class _FileError extends Error {
  name = "FileError";
  code;
  constructor(message, code, options) {
    super(message, options);
    this.code = code;
  }
  static cannot(verb, path, why, code) {
    return new _FileError(`cannot ${verb} "${path}": ${why}`, code);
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
var NoSandboxError = class extends Error {
  name = "NoSandboxError";
  constructor(machineName, mode, fix) {
    super(
      `Nothing on ${machineName} can confine a command to "${mode}" mode, so it was not run. ${fix}, or set "confinement: account" for this machine if its account is itself the sandbox, or approve the command with full access.`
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
function checkResolved(path, { fault: fault2 }) {
  if (fault2 === void 0) return;
  const error = FileError.fromComplaint("resolve", path, fault2);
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
function checkEdit(path, entry, seenVersion) {
  checkResolved(path, entry);
  if (!entry.info) throw stale("edit", path);
  if (!isFile(entry)) throw notRegular("edit", path);
  if (seenVersion !== void 0 && seenVersion !== entry.info.version) throw stale("edit", path);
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
function readLook(reply, paths2) {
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
      if (found !== "yes") return [path, absentEntry(realPath, found)];
      const stamp = nextStamp(realPath);
      const checksum = checksums.next().value;
      const head = hasContent ? reply.bytes() : void 0;
      const headIsGood = hasContent && reply.text() === "";
      if (stamp === void 0) return [path, { realPath }];
      const info = describe(stamp, checksum);
      return [path, head && headIsGood ? { realPath, info, head } : { realPath, info }];
    })
  );
}
function absentEntry(realPath, found) {
  if (found === "no") return { realPath };
  if (/^link: .*no such file or directory$/is.test(found)) return { realPath, dangling: true };
  return { realPath, fault: found };
}
function stampReader(lines) {
  let at = 0;
  return (realPath) => {
    const ending = nameToBytes(`|${realPath}
`);
    const bar = lines.indexOf("|", at);
    if (bar === -1 || !lines.subarray(bar, bar + ending.length).equals(ending)) return void 0;
    const stamp = lines.toString("latin1", at, bar);
    at = bar + ending.length;
    return stamp;
  };
}

// src/world/files/listing.ts
async function listChildren(link, lookups, folder, shownAs) {
  const { realPath, listing } = await ask(link, "list", folder, shownAs);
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
    const entries = await lookups.look(paths2, { content: false });
    for (const child of unsure) {
      const entry = entries.get(child.realPath);
      child.info = entry?.info;
      if (entry?.info !== void 0) child.realPath = entry.realPath;
    }
  }
  return children.sort(byName);
}
async function listNames(link, folder) {
  const { realPath, listing } = await ask(link, "names", folder, folder);
  const entries = listing.split("/").slice(0, -1).map((record) => ({
    name: Buffer.from(record.slice(1), "latin1").toString(),
    directory: record.startsWith("d")
  }));
  return { realPath, entries: entries.sort(byName) };
}
async function ask(link, operation, folder, shownAs) {
  const reply = await link.query(operation, [folder]);
  const complaint = reply.text();
  if (complaint !== "") throw FileError.fromComplaint("list", shownAs, complaint);
  return { realPath: reply.text(), listing: reply.bytes().toString("latin1") };
}
function byName(left, right) {
  return left.name.localeCompare(right.name);
}

// src/world/files/memory.ts
var MAX_PATHS = 5e3;
var MAX_BYTES2 = 64 * 1024 * 1024;
var MAX_KEPT_FILE_BYTES = 16 * 1024 * 1024;
var Memory = class {
  #entries = /* @__PURE__ */ new Map();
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
    this.#entries.delete(path);
    if (entry.info !== void 0) this.#entries.set(path, withoutHead);
    if (this.#entries.size > MAX_PATHS)
      this.#entries.delete(this.#entries.keys().next().value ?? "");
    if (head !== void 0) this.keep(entry, head);
  }
  keep({ realPath, info }, bytes2) {
    if (info?.size !== bytes2.length || bytes2.length > MAX_KEPT_FILE_BYTES) return;
    this.#drop(realPath);
    this.#contents.set(realPath, { version: info.version, bytes: bytes2 });
    this.#keptBytes += bytes2.length;
    for (const oldest of this.#contents.keys()) {
      if (this.#keptBytes <= MAX_BYTES2 && this.#contents.size <= MAX_PATHS) break;
      this.#drop(oldest);
    }
  }
  #drop(realPath) {
    this.#keptBytes -= this.#contents.get(realPath)?.bytes.length ?? 0;
    this.#contents.delete(realPath);
  }
};

// src/world/files/reader.ts
var BLOCK_BYTES = 65536;
var CHUNK_BYTES = 16 * BLOCK_BYTES;
var CHUNKS_IN_FLIGHT = 4;
var Reader = class {
  #link;
  #memory;
  constructor(link, memory) {
    this.#link = link;
    this.#memory = memory;
  }
  async whole(entry, path) {
    const chunks = [];
    let room = entry.info.size + MAX_KEPT_FILE_BYTES;
    for await (const chunk of this.chunks(entry, path)) {
      if ((room -= chunk.length) < 0) throw stale("read", path);
      chunks.push(chunk);
    }
    return chunks.length === 1 ? chunks[0] : Buffer.concat(chunks);
  }
  async *chunks(entry, path) {
    const { head = Buffer.alloc(0) } = entry;
    const known = entry.head && head.length < HEAD_BYTES ? head : this.#memory.content(entry);
    if (known !== void 0) {
      yield known;
      return;
    }
    let keeping = entry.info.size <= MAX_KEPT_FILE_BYTES ? [head] : void 0;
    if (head.length > 0) yield head;
    let total = head.length;
    for await (const chunk of this.range(entry, path, head.length, Infinity)) {
      if ((total += chunk.length) > entry.info.size) keeping = void 0;
      keeping?.push(chunk);
      yield chunk;
    }
    if (keeping !== void 0) this.#memory.keep(entry, Buffer.concat(keeping));
  }
  /** Ends at `end` or at the file's own end, whichever comes first. */
  async *range(entry, path, start, end) {
    const inFlight = [];
    let position = start - start % BLOCK_BYTES;
    for (let asked = position; position < end; position += CHUNK_BYTES) {
      const expectsMore = () => asked <= entry.info.size && asked < end;
      while (inFlight.length === 0 || inFlight.length < CHUNKS_IN_FLIGHT && expectsMore()) {
        const chunk2 = this.#chunk(entry, path, asked, Math.min(CHUNK_BYTES, end - asked));
        chunk2.catch(() => void 0);
        inFlight.push(chunk2);
        asked += CHUNK_BYTES;
      }
      const chunk = await inFlight.shift();
      yield chunk.subarray(Math.max(0, start - position), end - position);
      if (chunk.length < CHUNK_BYTES) return;
    }
  }
  async #chunk(entry, path, at, bytes2) {
    const blocks = Math.ceil(bytes2 / BLOCK_BYTES);
    const reply = await this.#link.query("read", [entry.realPath, at / BLOCK_BYTES, blocks]);
    const [data, complaint, now] = [reply.bytes(), reply.text(), describeLine(reply.text())];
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
function withLf(text2) {
  return text2.replaceAll("\r\n", "\n");
}
function diffBasis(bytes2) {
  return bytes2.includes(0) || !isUtf82(bytes2) ? null : withLf(new TextDecoder().decode(bytes2));
}
function applyEdit(bytes2, edit, path) {
  if (bytes2.includes(0)) throw notText("edit", path, "binary file");
  const stored = asText("edit", path, () => new TextDecoder("utf-8", { fatal: true }).decode(bytes2));
  const before = withLf(stored);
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
  const after = around.join(withLf(edit.newString));
  const toStore = mostlyCrlf(stored) ? after.replaceAll(/\r?\n/g, "\r\n") : after;
  return { before, after, bytes: Buffer.from(toStore) };
}
function mostlyCrlf(text2) {
  const endings = text2.slice(0, LINE_ENDING_SAMPLE).match(/\r?\n/g) ?? [];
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

// src/world/files/windows-names.ts
import { win32 as win322 } from "node:path";
var DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|com[\d¹²³]|lpt[\d¹²³]) *(\.|$)/i;
function windowsNameFault(path) {
  if (/^[\\/]{2}[?.][\\/]/.test(path)) return "it is a device path; use a drive letter or a share";
  for (const name2 of path.slice(win322.parse(path).root.length).split(/[\\/]/)) {
    if (/[<>:"|?*\x00-\x1f]/.test(name2)) return 'a name on Windows cannot hold any of < > : " | ? *';
    if (/[. ]$/.test(name2)) return "a name on Windows cannot end with a dot or a space";
    if (DEVICE.test(name2)) return `${name2} is the name of a device on Windows`;
  }
  return void 0;
}

// src/world/files/writer.ts
var WORTH_SPLICING_BYTES = 32 * 1024;
var ATTEMPTS = 5;
var MOVED_ON = "9";
var Writer = class {
  #link;
  #lookups;
  #queues = /* @__PURE__ */ new Map();
  /** Staged by a lane that may have been ended before it could finish. */
  #strays = [];
  constructor(link, lookups) {
    this.#link = link;
    this.#lookups = lookups;
    link.on("line", () => this.#removeStrays());
  }
  /** Changes of one file run in the order asked. */
  async apply(change) {
    const queue = this.#queues.get(change.realPath) ?? new Queue();
    this.#queues.set(change.realPath, queue);
    try {
      return await queue.run(() => this.#attempt(change));
    } finally {
      if (queue.isIdle) this.#queues.delete(change.realPath);
    }
  }
  async #attempt(change) {
    const { path, policy } = change;
    if (policy.mode === "read-only") throw denied(change);
    const known = this.#lookups.memory.entry(path);
    let entry = known?.info?.version === change.seenVersion ? known : void 0;
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const fromMemory = entry !== void 0 && attempt === 0;
      entry ??= await this.#lookups.entry(path);
      let plan;
      try {
        await this.#checkFence(change, entry);
        plan = await change.plan(entry);
      } catch (error) {
        if (!fromMemory || !(error instanceof FileError)) throw error;
        entry = void 0;
        continue;
      }
      if (change.signal?.aborted) throw new FileError("write aborted", "FS_ABORTED");
      const { version, now } = await this.#put(path, entry, plan);
      if (version !== void 0) return { ...plan.outcome, version };
      entry = now;
    }
    throw stale("write", path);
  }
  async #checkFence(change, entry) {
    const { mode, root } = change.policy;
    const fault2 = this.#lookups.rules.sep === "\\" && windowsNameFault(change.path);
    if (fault2) throw FileError.cannot("write", change.path, fault2, "FS_IO_ERROR");
    if (mode === "danger-full-access") return;
    const [{ facts }, realRoot] = await Promise.all([
      this.#link.line(),
      this.#lookups.realRoot(root)
    ]);
    if (!mayWrite(mode, realRoot, facts, entry.realPath)) throw denied(change);
  }
  /** Returns no version if the file was no longer as in `entry`, and then nothing was written. */
  async #put(path, entry, { bytes: bytes2, basis, guarded: guarded2 }) {
    const { rules, memory, watchList } = this.#lookups;
    const { realPath, info } = entry;
    const temp = rules.join(rules.dirname(realPath), `.farhand-${randomBytes5(8).toString("hex")}`);
    const { head, tail: tail2 } = guarded2 && basis ? sharedEnds(basis, bytes2) : { head: 0, tail: 0 };
    watchList.noteProbe(path, rules, { foresee: true });
    this.#lookups.expire();
    const rideAlong = this.#lookups.rideAlong([path]);
    const reply = await this.#link.request("put", [
      path,
      realPath,
      guarded2 ? info?.stamp ?? "absent" : "",
      guarded2 ? info?.checksum ?? "" : "",
      info?.mode.toString(8) ?? "",
      temp,
      bytes2.length,
      head,
      tail2 === 0 ? 0 : (basis?.length ?? 0) - tail2 + 1,
      bytes2.subarray(head, bytes2.length - tail2),
      ...rideAlong.args
    ]).catch((error) => {
      if (!(error instanceof LinkError && error.sent)) throw error;
      this.#strays.push(temp);
      const unknown = `Whether "${path}" was written is unknown: it is either untouched or whole, so read it to see.`;
      throw new LinkError(`${error.message} ${unknown}`, { sent: true, cause: error });
    });
    const [status2, words] = [reply.text(), reply.text()];
    const now = rideAlong.read(reply).get(path);
    if (status2 === MOVED_ON) return { now };
    if (status2 !== "0") throw FileError.fromComplaint("write", path, words);
    if (now.info === void 0 || !sameContent(now.info.stamp, words))
      return { version: words, now };
    memory.keep(now, bytes2);
    return { version: now.info.version, now };
  }
  #removeStrays() {
    const strays = this.#strays;
    if (strays.length === 0) return;
    this.#strays = [];
    this.#link.request("remove", [strays]).catch(() => this.#strays.push(...strays));
  }
};
function denied({ path, policy }) {
  const why = `file access denied under ${policy.mode} mode`;
  return FileError.cannot("write", path, why, "FS_SANDBOX_DENIED");
}
function sharedEnds(before, after) {
  const block3 = 4096;
  const room = Math.min(before.length, after.length);
  const same = (start, end) => before.subarray(start, end).equals(after.subarray(start, end));
  let [head, tail2] = [0, 0];
  while (head + block3 <= room && same(head, head + block3)) head += block3;
  while (head + tail2 + block3 <= room && same(-tail2 - block3, -tail2 || void 0)) tail2 += block3;
  return head + tail2 < WORTH_SPLICING_BYTES ? { head: 0, tail: 0 } : { head, tail: tail2 };
}

// src/world/files.ts
var DIFF_LIMIT_BYTES = 10 * 1024 * 1024;
var WHOLE_FILE_LIMIT_BYTES = 500 * 1024 * 1024;
var Files = class {
  #link;
  #lookups;
  #reader;
  #writer;
  constructor(link, lookups) {
    this.#link = link;
    this.#lookups = lookups;
    this.#reader = new Reader(link, lookups.memory);
    this.#writer = new Writer(link, lookups);
  }
  /** Once probed, paths with these names ride along. `aboveFiles` do so before they are probed. */
  watchNames(names, aboveFiles = names) {
    this.#lookups.watchList.watchNames(names, aboveFiles);
  }
  prefetch(paths2) {
    return this.#lookups.prefetch(paths2);
  }
  /** `forWrite` trusts the last sight of the file, since the write itself checks where it leads. */
  async resolve(path, options = {}) {
    const known = options.forWrite ? this.#lookups.memory.entry(path) : void 0;
    const entry = known ?? await abortable("resolve", options.signal, () => this.#lookups.entry(path));
    checkResolved(path, entry);
    return { path, realPath: entry.realPath };
  }
  async stat(ref, signal) {
    const entry = await abortable("stat", signal, () => this.#lookups.entry(ref.realPath));
    if (entry.fault !== void 0) return checkAbsent(ref.path, entry.fault);
    return entry.info && followedInfo(entry.info);
  }
  async lstat(path, signal) {
    const line = (await abortable("lstat", signal, () => this.#link.query("lstat", [path]))).text();
    const info = describeLine(line);
    if (info === void 0) return checkAbsent(path, line);
    return { version: info.version, type: info.type, size: info.size };
  }
  async readText(ref, signal) {
    const chunks = this.#chunks(ref, signal, WHOLE_FILE_LIMIT_BYTES);
    return (await Array.fromAsync(decodeText(chunks, ref.path))).join("");
  }
  streamText(ref, signal) {
    return decodeText(this.#chunks(ref, signal, Infinity), ref.path);
  }
  async readBytes(ref, signal, maxBytes) {
    return Buffer.concat(await Array.fromAsync(this.#chunks(ref, signal, maxBytes)));
  }
  readByteRange(ref, { offset, length }, signal) {
    return abortable("read", signal, async () => {
      const entry = await this.#lookups.entry(ref.realPath);
      checkRead(ref.path, entry, Infinity);
      const range2 = this.#reader.range(entry, ref.path, offset, offset + length);
      return Buffer.concat(await Array.fromAsync(range2));
    });
  }
  listDir(ref, signal) {
    return abortable("list", signal, async () => {
      const known = this.#lookups.answer(ref.realPath);
      if (known && !known.info && !known.fault) {
        throw FileError.cannot("list", ref.path, "not found", "FS_NOT_FOUND");
      }
      const children = await listChildren(this.#link, this.#lookups, ref.realPath, ref.path);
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
    return abortable("list", signal, () => listNames(this.#link, path));
  }
  async makeDir(path) {
    const complaint = (await this.#link.query("mkdir", [path])).text();
    this.#lookups.expire();
    if (complaint !== "") throw FileError.fromComplaint("create", path, complaint);
  }
  writeText(ref, content, intent, policy, signal) {
    const bytes2 = Buffer.from(content);
    const seenVersion = intent?.kind === "replaceIfVersion" ? intent.version : void 0;
    return this.#writer.apply({
      ...ref,
      policy,
      seenVersion,
      signal,
      plan: async (entry) => {
        checkWrite(ref.path, entry, intent);
        const diffable = isFile(entry) && Math.max(entry.info.size, bytes2.length) < DIFF_LIMIT_BYTES;
        const basis = diffable ? await this.#readIfAllowed(entry, ref.path) : void 0;
        const outcome = {
          operation: entry.info ? "update" : "create",
          before: basis ? diffBasis(basis) : null,
          after: withLf(content)
        };
        return { bytes: bytes2, basis, guarded: intent !== void 0, outcome };
      }
    });
  }
  editText(ref, edit, expected, policy, signal) {
    return this.#writer.apply({
      ...ref,
      policy,
      seenVersion: expected?.version,
      signal,
      plan: async (entry) => {
        checkEdit(ref.path, entry, expected?.version);
        checkRead(ref.path, entry, WHOLE_FILE_LIMIT_BYTES);
        const basis = await abortable("edit", signal, () => this.#reader.whole(entry, ref.path));
        const { bytes: bytes2, ...outcome } = applyEdit(basis, edit, ref.path);
        return { bytes: bytes2, basis, guarded: true, outcome };
      }
    });
  }
  async *#chunks(ref, signal, maxBytes) {
    const entry = await abortable("read", signal, () => this.#lookups.entry(ref.realPath));
    checkRead(ref.path, entry, maxBytes);
    const chunks = this.#reader.chunks(entry, ref.path);
    for (let total = 0; ; ) {
      const next = await abortable("read", signal, () => chunks.next());
      if (next.done) return;
      total += next.value.length;
      if (total > maxBytes) throw tooLarge(ref.path, "content", maxBytes);
      yield next.value;
    }
  }
  /** A file can be replaced without being readable. */
  async #readIfAllowed(entry, path) {
    try {
      return await this.#reader.whole(entry, path);
    } catch (error) {
      if (error instanceof FileError) return void 0;
      throw error;
    }
  }
};
async function abortable(verb, signal, work) {
  try {
    signal?.throwIfAborted();
    return await unlessAborted(work(), signal);
  } catch (error) {
    throw signal?.aborted ? new FileError(`${verb} aborted`, "FS_ABORTED") : error;
  }
}
function followedInfo({ version, type, size }) {
  return { version, type: type === "symlink" ? "other" : type, size };
}

// src/world/files/watch-list.ts
var IDLE_STEPS = 3;
var MAX_PATHS2 = 4e3;
var WatchList = class {
  #names = [];
  #namesAboveFiles = [];
  #lastProbedIn = /* @__PURE__ */ new Map();
  #step = 0;
  watchNames(names, aboveFiles) {
    this.#names = names;
    this.#namesAboveFiles = aboveFiles;
  }
  get paths() {
    return [...this.#lastProbedIn.keys()];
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
var Lookups = class {
  memory = new Memory();
  watchList = new WatchList();
  #link;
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
    return pathRules(this.#link.facts ?? { os: "" });
  }
  beginStep() {
    this.watchList.beginStep();
    this.#answers = /* @__PURE__ */ new Map();
  }
  expire() {
    this.#generation++;
    this.#answers = /* @__PURE__ */ new Map();
  }
  async entry(path) {
    const answer3 = this.answer(path);
    if (answer3 === void 0 && this.#link.facts === void 0) await this.#link.line();
    this.watchList.noteProbe(path, this.rules, { foresee: answer3 === void 0 });
    return answer3 ?? (await this.look([path])).get(path);
  }
  async prefetch(paths2) {
    await this.#link.line();
    for (const path of paths2) this.watchList.noteProbe(path, this.rules, { foresee: false });
    if (paths2.some((path) => this.answer(path) === void 0)) await this.look(paths2);
  }
  async look(paths2, { content = true } = {}) {
    const generation = this.#generation;
    const { args, asked } = this.#question(paths2, content);
    const entries = readLook(await this.#link.query("look", args), asked);
    this.#accept(entries, generation === this.#generation);
    return entries;
  }
  /** For a request that changes the machine: its reply replaces all earlier answers. */
  rideAlong(paths2 = []) {
    const { args, asked } = this.#question(paths2, false);
    return {
      args,
      read: (reply) => {
        const entries = readLook(reply, asked);
        this.#answers = /* @__PURE__ */ new Map();
        this.#accept(entries, true);
        return entries;
      }
    };
  }
  /** The real path of a workspace, which then rides along so that it stays current. */
  async realRoot(root) {
    this.watchList.add(root);
    return (this.memory.entry(root) ?? await this.entry(root)).realPath;
  }
  /** For a random name in a real folder, which a guarded write then need not look up. */
  assumeAbsent(path) {
    this.#accept(/* @__PURE__ */ new Map([[path, { realPath: path }]]), true);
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
  #question(paths2, content) {
    const own = new Set(paths2);
    const wanted = (path) => own.has(path) ? content : this.memory.entry(path) === void 0;
    const all = [.../* @__PURE__ */ new Set([...paths2, ...this.watchList.paths])];
    const [withContent, without] = [all.filter(wanted), all.filter((path) => !wanted(path))];
    return { args: [withContent, without, HEAD_BYTES], asked: [...withContent, ...without] };
  }
  #accept(entries, current) {
    for (const [path, entry] of entries) this.memory.note(path, entry);
    if (!current) return;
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

// src/world/processes.ts
import { PassThrough as PassThrough4 } from "node:stream";

// src/world/processes/start-failure.ts
function startFailure(news, { argv, cwd }, machineName) {
  const [program] = argv;
  const known = {
    "no-cwd": ["ENOENT", `the folder ${cwd} is missing or cannot be entered`],
    "no-program": ["ENOENT", "there is no such program"],
    "batch-arguments": ["EINVAL", "a batch file cannot safely be given & | < > ^ % ! or quotes"],
    "not-executable": ["EACCES", "it is not an executable file"]
  };
  const [code, why] = known[news] ?? ["EIO", "it could not be started (is the command too long?)"];
  const error = new Error(`spawn ${program} ${code}: on ${machineName}, ${why}`);
  return Object.assign(error, { code, path: program, syscall: `spawn ${program}` });
}

// src/world/processes/job.ts
var FIRST_POLL_MS = 1e3;
var POLL_AFTER_DROP_MS = 250;
var SLOWEST_POLL_MS = 2e3;
var Job = class {
  #link;
  #lookups;
  #run;
  #tails;
  #rideAlong;
  #pollTimer;
  #pollMs = FIRST_POLL_MS;
  #drainTimer;
  #drained = false;
  /** Without polls, output comes once, from the watcher. A poll that crosses it sends it twice. */
  wantsProgress = true;
  constructor(link, lookups, run, tails) {
    this.#link = link;
    this.#lookups = lookups;
    this.#run = run;
    this.#tails = tails;
  }
  /** A caller may have given up before the PID was known, and Stop still needs that. */
  get isOver() {
    const run = this.#run;
    return run.settled && (run.hasStarted || run.tree.isGone);
  }
  /** False if the machine had nowhere to write, and so nothing was started. */
  async start(dialect, command, stdin) {
    const run = this.#run;
    this.#lookups.expire();
    this.#rideAlong = this.#lookups.rideAlong();
    const limits = this.#tails.flatMap(({ limits: { maxBytes, spill } }) => [
      Math.max(maxBytes, spill?.maxBytes ?? 0),
      maxBytes
    ]);
    this.#locateFiles(this.#link.facts?.outputDir);
    try {
      const { cwd, environment } = command;
      const argv = dialect.argv(command.argv);
      const args = [run.name, ...limits, cwd, environment, argv, stdin, ...this.#rideAlong.args];
      const reply = await this.#link.request("spawn", args);
      const outputDir = reply.text();
      this.#locateFiles(outputDir || void 0);
      if (outputDir === "") return false;
      const [news = "", pid] = reply.text().split(" ");
      if (news !== "pid") throw startFailure(news, command, run.machineName);
      run.started(Number(pid));
    } catch (error) {
      if (!(error instanceof LinkError && error.sent)) throw error;
    }
    const stopPolling = () => {
      if (this.isOver) [this.#pollTimer, this.#drainTimer].forEach(clearTimeout);
    };
    run.done.then(stopPolling, stopPolling);
    this.#pollLater();
    return true;
  }
  /** The watcher's frames: one when the command exits, one when its output has ended too. */
  notice(reply) {
    const first = reply.text();
    if (first.startsWith("exit ")) this.#drainLater();
    else this.#update(first, reply, this.#rideAlong);
  }
  /** The link is back, and the lane that would have told of the end is not. */
  resume() {
    this.wantsProgress = true;
    this.#pollMs = POLL_AFTER_DROP_MS;
    if (this.#pollTimer !== void 0) void this.poll();
  }
  async poll() {
    if (this.isOver || this.#pollTimer === void 0) return;
    clearTimeout(this.#pollTimer);
    const drained = this.#drained;
    try {
      if (this.#run.tree.stopping && !this.#run.settled) await this.#link.line();
      const isNeeded = this.wantsProgress || drained || this.#run.tree.stopping;
      if (isNeeded && this.#link.state === "connected") {
        const offsets = this.#tails.flatMap((tail2) => [tail2.end, tail2.limits.maxBytes]);
        const reply = await this.#link.request("job", [this.#run.name, ...offsets, [], [], 0]);
        this.#update(reply.text(), reply, void 0, drained);
      }
    } catch (error) {
      if (this.#link.state === "connected" && !(error instanceof LinkError)) this.#run.fail(error);
    }
    this.#run.giveUpIfUnreachable();
    this.#pollLater();
  }
  #update(names, reply, rideAlong, drained = false) {
    const run = this.#run;
    if (this.isOver) return;
    const records = names.trim().split(" ");
    const liveRoot = reply.text();
    for (const tail2 of this.#tails) readSegments(reply, tail2);
    if (liveRoot !== "") run.started(Number(liveRoot));
    const exit = records.find((record) => record.startsWith("exit."));
    const closed = records.includes("closed.stdout") && records.includes("closed.stderr");
    if (exit !== void 0 && (closed || drained)) {
      this.#lookups.expire();
      rideAlong?.read(reply);
      run.finish(Number(exit.slice("exit.".length)), { treeGone: liveRoot === "" });
    } else if (exit !== void 0) {
      this.#drainLater();
    } else if (!records.includes("job")) {
      run.vanish(run.hasStarted ? "its record there was removed" : void 0);
    } else if (liveRoot === "" && (closed || !run.hasStarted)) {
      if (drained) run.vanish("its supervisor there was ended");
      else this.#drainLater();
    }
  }
  /** A child that keeps the pipes open must not keep the caller waiting. */
  #drainLater() {
    if (this.isOver) return;
    this.#drainTimer ??= setTimeout(() => {
      this.#drained = true;
      void this.poll();
    }, this.#run.graceMs);
  }
  #pollLater() {
    clearTimeout(this.#pollTimer);
    if (this.isOver) return;
    this.#pollTimer = setTimeout(() => void this.poll(), this.#pollMs);
    this.#pollMs = Math.min(this.#pollMs * 1.25, SLOWEST_POLL_MS);
  }
  #locateFiles(outputDir) {
    const file = (stream) => outputDir && this.#lookups.rules.join(outputDir, `${this.#run.name}.${stream}`);
    this.#tails[0].file = file("stdout");
    this.#tails[1].file = file("stderr");
  }
};
function readSegments(reply, tail2) {
  const segments = [];
  for (let start; (start = reply.text()) !== ""; ) {
    const offset = Number(start) + Number(reply.text());
    if (!Number.isSafeInteger(offset)) throw new Error("the machine sent output with no offset");
    if (start !== "0") tail2.file = void 0;
    segments.push({ offset, bytes: reply.bytes() });
  }
  segments.sort((left, right) => left.offset - right.offset);
  for (const { offset, bytes: bytes2 } of segments) tail2.add(bytes2, offset);
}

// src/world/processes/output-tail.ts
var OutputTail = class {
  /** Where the machine keeps the stream from its start. */
  file;
  /** The offset of the next byte. */
  end = 0;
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
  /** Drops what was already seen. After a gap, the tail starts again. */
  add(bytes2, offset = this.end) {
    if (offset > this.end) [this.#chunks, this.#heldBytes, this.end] = [[], 0, offset];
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
      lossy: fromByte < start,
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
  const record = facts.outputDir && pathRules(facts).join(facts.outputDir, "../control", run.name);
  return { ...command, mark: newMark(), record };
}
function pipeFeeder(run, source2, sink) {
  const resume = () => void source2.resume();
  sink.on("drain", resume).on("close", resume);
  void run.tree.gone.then(resume);
  return (bytes2) => {
    const awaitsNews = run.tree.isGone && !run.settled;
    if (sink.writable && !sink.write(bytes2) && !awaitsNews) source2.pause();
  };
}
async function supervise(options) {
  const { run, launch, channel } = options;
  const exit = Promise.withResolvers();
  let news;
  const readNews = (line) => {
    const [kind = "", first = "", second] = line.trim().split(" ");
    if (kind === "pid") options.onStart(Number(first), Number(second));
    else if (kind === "tty") options.onTerminal?.(first);
    else if (kind === "exit") exit.resolve(Number(first));
    else throw startFailure(kind, launch, run.machineName);
  };
  const splitter = new MarkSplitter(
    launch.mark,
    (bytes2) => {
      if (news !== void 0) news = (news + bytes2.toString()).slice(0, MAX_NEWS_BYTES);
      else if (run.hasStarted) options.onOutput(bytes2);
    },
    () => {
      if (news !== void 0) readNews(news);
      news = news === void 0 ? "" : void 0;
    }
  );
  options.carrier.on("data", (chunk) => {
    try {
      splitter.push(chunk);
    } catch (error) {
      run.fail(error);
      channel.close();
    }
  });
  const ended = Promise.all([
    channel.closed,
    new Promise((done) => options.carrier.once("close", done))
  ]);
  void ended.then(() => exit.resolve(void 0));
  const code = await exit.promise;
  if (code !== void 0) await settlesWithin(ended, run.graceMs);
  splitter.flush();
  if (code !== void 0) run.finish(code, { treeGone: false });
  else if (run.tree.sent === "SIGKILL") run.settle({ exitCode: null, signal: "SIGKILL" });
  else run.vanish("its channel closed, and a terminal or piped command cannot outlive that");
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
async function runPiped(line, run, command, stdinMode, ends) {
  const launch = launchOf(line, run, command);
  const start = line.dialect.stream(launch, stdinMode === "ignore" ? "ignore" : "pipe");
  const channel = await line.connection.open(start);
  channel.stdin.on("error", () => void 0);
  if (ends.stdin) ends.stdin.pipe(channel.stdin);
  else channel.stdin.end(typeof stdinMode === "object" ? stdinMode.data : "");
  void channel.closed.then(() => ends.stdin?.destroy());
  channel.stdout.on("data", feeder(run, channel.stdout, ends.stdout, process.stdout));
  const endOutput = () => {
    for (const sink of [ends.stdout, ends.stderr]) if (sink instanceof PassThrough2) sink.end();
  };
  void Promise.all([run.done, finished(channel.stdout), finished(channel.stderr)]).then(
    endOutput,
    () => channel.close()
  );
  await supervise({
    run,
    launch,
    channel,
    carrier: channel.stderr,
    onOutput: feeder(run, channel.stderr, ends.stderr, process.stderr),
    onStart: (pid) => run.started(pid)
  });
  if (![ends.stdout, ends.stderr].some((sink) => sink instanceof PassThrough2)) channel.close();
}
function feeder(run, source2, sink, inherited) {
  if (sink instanceof OutputTail) return (bytes2) => sink.add(bytes2);
  if (sink === "inherit") return (bytes2) => void inherited.write(bytes2);
  return pipeFeeder(run, source2, sink);
}

// src/world/processes/script.ts
import { randomBytes as randomBytes6 } from "node:crypto";
async function runScript(link, lookups, { text: text2, variables: variables2 }, signal) {
  signal.throwIfAborted();
  const name2 = randomBytes6(8).toString("hex");
  const rideAlong = lookups.rideAlong();
  const args = [name2, text2, Object.keys(variables2), Object.values(variables2), ...rideAlong.args];
  try {
    const reply = await unlessAborted(link.query("script", args), signal);
    const bytes2 = reply.bytes();
    rideAlong.read(reply);
    return bytes2;
  } catch (error) {
    if (signal.aborted) link.query("cancel", [name2]).catch(() => void 0);
    throw error;
  }
}

// src/world/processes/terminal.ts
import { PassThrough as PassThrough3 } from "node:stream";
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
  #session = 0;
  #device = "";
  static async open(link, run, command, spec) {
    const line = await link.line(spec.signal);
    const launch = launchOf(line, run, command);
    const { start, launchLine: launchLine2 } = line.dialect.terminal(launch, spec);
    const channel = await line.connection.open({ ...start, signal: spec.signal });
    const terminal = new _Terminal(link, run, channel);
    const started = Promise.withResolvers();
    channel.stdin.write(launchLine2);
    void supervise({
      run,
      launch,
      channel,
      carrier: channel.stdout,
      onTerminal: (device) => terminal.#device = device,
      onOutput: pipeFeeder(run, channel.stdout, terminal.output),
      onStart(pid, session) {
        run.started(pid, session);
        terminal.#session = session;
        started.resolve();
      }
    });
    await Promise.race([started.promise, run.done]);
    return terminal;
  }
  constructor(link, run, channel) {
    this.#link = link;
    this.#run = run;
    this.#channel = channel;
    channel.stderr.resume();
    channel.stdin.on("error", () => void 0);
    void run.done.then(
      () => this.output.end(),
      (error) => this.output.destroy(error)
    ).then(() => {
      run.tree.terminate();
      channel.close();
    });
  }
  get pid() {
    return this.#run.pid;
  }
  get done() {
    return this.#run.done;
  }
  write(data) {
    if (this.#run.settled) return Promise.reject(new Error("terminal process has exited"));
    this.#channel.stdin.write(data);
    return Promise.resolve();
  }
  async inspectForeground() {
    if (this.#run.settled) return void 0;
    const reply = await this.#link.query("foreground", [this.#session]);
    const waits = WAITS_FOR_INPUT[this.#link.facts?.arch ?? ""];
    const inFront = Array.from(reply.text().matchAll(/^\d+ (\d+) \1 (.*)$/gm));
    const processGroupId = Number(inFront[0]?.[1]);
    if (!(processGroupId > 1)) return void 0;
    return { processGroupId, inputWaiting: inFront.some(([, , call = ""]) => waits?.test(call)) };
  }
  async signalForeground(signal) {
    const group = (await this.inspectForeground())?.processGroupId;
    if (group === void 0) {
      throw new Error(`cannot resolve foreground process group for terminal ${this.pid}`);
    }
    if (signal === "SIGKILL" && (group === this.pid || group === this.#session)) {
      throw new Error(
        "refusing to SIGKILL the terminal shell; terminate the terminal session instead"
      );
    }
    await this.#link.request("signal_group", [signal.slice(3), group]);
    return group;
  }
  async resize(cols, rows) {
    const complaint = (await this.#link.query("resize", [this.#device, rows, cols])).text();
    if (complaint !== "") throw new Error(`cannot resize terminal ${this.pid}: ${complaint}`);
  }
  async terminate() {
    const { tree, done, graceMs, machineName } = this.#run;
    tree.terminate();
    const ended = Promise.allSettled([tree.gone, done]);
    if (!await settlesWithin(ended, 2 * graceMs + CLEAN_UP_SLACK_MS)) {
      throw new Error(
        `terminal ${this.pid} on ${machineName} has not ended yet; it is being stopped`
      );
    }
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
    const kind = spec.stdio.stdin === "ignore" && stdout && stderr ? "plain" : "other";
    const run = this.#host.roster.enrol(kind, this.#host.machineName(), spec.graceMs, {
      stdout,
      stderr
    });
    const terminate = () => run.tree.terminate();
    spec.signal?.addEventListener("abort", terminate, { once: true });
    void run.done.catch((error) => failEnds(ends, error)).then(() => spec.signal?.removeEventListener("abort", terminate));
    this.#start(run, spec, ends).catch((error) => run.fail(error));
    return {
      get pid() {
        return run.pid;
      },
      stdin: ends.stdin,
      stdout: ends.stdout instanceof PassThrough4 ? ends.stdout : void 0,
      stderr: ends.stderr instanceof PassThrough4 ? ends.stderr : void 0,
      collected: { ...stdout && { stdout }, ...stderr && { stderr } },
      done: run.done,
      terminate,
      waitForExit: (signal) => run.tree.waitForExit(signal)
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
    const truncated = [stdout, stderr].some((tail2) => tail2.bytes().length < tail2.end);
    return { ...outcome, stdout: stdout.bytes(), stderr: stderr.bytes(), truncated };
  }
  /** Only where `facts.tools` is `powershell`. It spares the start of another PowerShell. */
  runScript(script4, signal) {
    return runScript(this.#host.link, this.#host.lookups, script4, signal);
  }
  async spawnTerminal(spec) {
    checkCommand(spec);
    const { link, roster } = this.#host;
    const command = await this.#host.prepare({ ...spec, env: { TERM: "dumb", ...spec.env } });
    const run = roster.enrol("other", this.#host.machineName(), spec.graceMs, {});
    return Terminal.open(link, run, command, spec).catch((error) => {
      run.fail(error);
      throw error;
    });
  }
  async resolveExecutable(command, env, signal) {
    const { rules } = this.#host.lookups;
    const shown = `command ${JSON.stringify(command)}`;
    if (command === "") throw new Error("executable must be non-empty");
    if (!rules.isAbsolute(command) && rules.basename(command) !== command) {
      throw new Error(`${shown} is a relative path; use an absolute path or a bare PATH name`);
    }
    const spec = { argv: [command], cwd: "/", env, graceMs: RUN_GRACE_MS, signal };
    const { environment } = await this.#host.prepare(spec);
    const searchPath2 = environment.find((entry) => /^PATH=/i.test(entry))?.slice("PATH=".length);
    const reply = await this.#host.link.query("which", [[command], searchPath2 ?? ""]);
    signal?.throwIfAborted();
    const found = reply.text();
    if (found !== "") return found;
    const problem = rules.isAbsolute(command) ? "is not an executable file" : "was not found on PATH";
    throw new ProgramNotFoundError(`${shown} ${problem} on ${this.#host.machineName()}`);
  }
  /** Brings the output of running commands up to date. */
  refreshOutput() {
    return this.#host.roster.poll();
  }
  async #start(run, spec, ends) {
    const { link, lookups, roster } = this.#host;
    const command = await this.#host.prepare(spec);
    const line = await link.line();
    if (run.tree.stopping) {
      run.settle({ exitCode: null, signal: "SIGTERM" });
      return run.tree.markGone();
    }
    const { stdin } = spec.stdio;
    const [stdout, stderr] = [tailOf(ends.stdout), tailOf(ends.stderr)];
    if (stdin !== "pipe" && stdout && stderr) {
      const job = new Job(link, lookups, run, [stdout, stderr]);
      job.wantsProgress = !spec.outputAtEnd;
      roster.follow(run, job);
      const input = Buffer.from(stdin === "ignore" ? "" : stdin.data);
      if (await job.start(line.dialect, command, input)) return;
    }
    lookups.expire();
    await runPiped(line, run, command, stdin, ends);
    lookups.expire();
  }
};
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

// src/world/processes/tree.ts
import { setTimeout as sleep2 } from "node:timers/promises";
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
var QUICKEST_CHECK_MS = 15;
var SLOWEST_CHECK_IN_GRACE_MS = 250;
var SLOWEST_CHECK_MS = 5e3;
var FIRST_BACK_OFF_MS2 = 1e3;
var LONGEST_BACK_OFF_MS2 = 3e4;
var ProcessTree = class {
  gone;
  /** The strongest signal sent so far. */
  sent;
  stopping = false;
  isGone = false;
  #link;
  #name;
  #graceMs;
  #ending = Promise.withResolvers();
  #root = Promise.withResolvers();
  #wake = new AbortController();
  #following = false;
  #members = [];
  constructor(link, name2, graceMs) {
    this.#link = link;
    this.#name = name2;
    this.#graceMs = graceMs;
    this.gone = this.#ending.promise;
  }
  /** The root leads the tree's process group or session. */
  started(root) {
    if (!Number.isSafeInteger(root) || root <= 1) throw new Error(`${root} is not a command's PID`);
    this.#root.resolve(root);
  }
  markGone() {
    this.isGone = true;
    this.#wake.abort();
    this.#ending.resolve();
  }
  /** TERM, then KILL once the grace is over. */
  terminate() {
    if (this.stopping) return;
    this.stopping = true;
    this.#wake.abort();
    this.follow();
  }
  /** The link is back, so there is no need to sit out a back-off. */
  resume() {
    this.#wake.abort();
  }
  /** Watches for the end of whatever has outlived the command. */
  follow() {
    if (!this.#following) void this.#root.promise.then((root) => this.#checkUntilGone(root));
    this.#following = true;
  }
  waitForExit(signal) {
    if (this.isGone) return Promise.resolve(true);
    return unlessAborted(this.gone, signal).then(
      () => true,
      () => false
    );
  }
  /** A supervisor reports a signal as a negative code, or as 128 + n where it could not tell. */
  outcome(code) {
    const signal = SIGNALS[code < 0 ? -code : code - 128];
    const ours = this.sent !== void 0 && (signal === "SIGTERM" || signal === this.sent);
    if (signal !== void 0 && (code < 0 || ours)) return { exitCode: null, signal };
    return { exitCode: code < 0 ? 128 - code : code, signal: null };
  }
  async #checkUntilGone(root) {
    let killAt = Infinity;
    for (let pauseMs = QUICKEST_CHECK_MS; !this.isGone; pauseMs *= 2) {
      this.#wake = new AbortController();
      const due = performance.now() >= killAt ? "SIGKILL" : void 0;
      const signal = this.stopping && killAt === Infinity ? "SIGTERM" : due;
      const isNew = signal !== void 0 && signal !== this.sent;
      if (await this.#signal(root, signal)) {
        if (signal === "SIGTERM") killAt = performance.now() + this.#graceMs;
        const inGrace = killAt !== Infinity && signal !== "SIGKILL";
        const untilKill = Math.max(1, killAt - performance.now());
        const slowest = inGrace ? Math.min(SLOWEST_CHECK_IN_GRACE_MS, untilKill) : SLOWEST_CHECK_MS;
        pauseMs = Math.min(isNew ? QUICKEST_CHECK_MS : pauseMs, slowest);
      } else {
        pauseMs = Math.min(Math.max(pauseMs, FIRST_BACK_OFF_MS2), LONGEST_BACK_OFF_MS2);
      }
      const options = { signal: this.#wake.signal, ref: this.stopping };
      if (!this.isGone) await sleep2(pauseMs, void 0, options).catch(() => void 0);
    }
  }
  async #signal(root, signal) {
    try {
      if (this.stopping) await this.#link.line();
      if (this.isGone || this.#link.state !== "connected") return false;
      this.sent = signal ?? this.sent;
      const args = [signal?.slice(3) ?? "0", root, this.#members.join(" "), this.#name];
      const reply = await this.#link.request("signal", args);
      this.#members = reply.text().match(/\d[\d.]*/g) ?? [];
      if (this.#members.length === 0) this.markGone();
      return true;
    } catch {
      return false;
    }
  }
};

// src/world/processes/run.ts
var PID_NOT_YET_KNOWN = 2 ** 31 - 1;
var Run = class {
  name;
  machineName;
  graceMs;
  tree;
  done;
  pid = PID_NOT_YET_KNOWN;
  settled = false;
  #link;
  #outcome = Promise.withResolvers();
  constructor(link, name2, machineName, graceMs) {
    this.#link = link;
    this.name = name2;
    this.machineName = machineName;
    this.graceMs = graceMs;
    this.tree = new ProcessTree(link, name2, graceMs);
    this.done = this.#outcome.promise;
    this.done.catch(() => void 0);
  }
  get hasStarted() {
    return this.pid !== PID_NOT_YET_KNOWN && this.pid !== -1;
  }
  started(pid, treeRoot = pid) {
    this.tree.started(treeRoot);
    this.pid = pid;
  }
  finish(code, { treeGone }) {
    this.settle(this.tree.outcome(code));
    if (treeGone && this.tree.sent === void 0) this.tree.markGone();
    else this.tree.follow();
  }
  settle(outcome) {
    this.settled = true;
    this.#outcome.resolve(outcome);
  }
  /** Nothing may be left running unseen, so what did start is ended. */
  fail(error) {
    this.settled = true;
    this.#outcome.reject(error);
    if (this.hasStarted) return this.tree.terminate();
    this.pid = -1;
    this.tree.markGone();
  }
  /** The machine knows nothing more of the command. With no reason, it never got the request. */
  vanish(reason) {
    const message = reason === void 0 ? `The link to ${this.machineName} dropped before the command arrived, so it did not run.` : `How the command on ${this.machineName} ended is unknown: ${reason}.`;
    this.fail(new LinkError(message, { sent: reason !== void 0 }));
  }
  /** Stop and time-outs must return even when the machine cannot be told. */
  giveUpIfUnreachable() {
    if (this.settled || !this.tree.stopping || this.#link.state === "connected") return;
    const message = `${this.machineName} cannot be reached, so the command's outcome is unknown. It will be stopped when the link is back.`;
    this.settled = true;
    this.#outcome.reject(new LinkError(message, { sent: true, cause: this.#link.error }));
  }
};

// src/world/processes/roster.ts
var TIDY_AFTER_MS = 1e3;
var Roster = class {
  #link;
  #runs = /* @__PURE__ */ new Map();
  #jobs = /* @__PURE__ */ new Map();
  #counts = { plain: 0, other: 0 };
  #finished = [];
  #tidyTimer;
  #hadState = false;
  constructor(link) {
    this.#link = link;
    link.on("notice", (name2, reply) => this.#jobs.get(name2)?.notice(reply));
    link.on("line", (line) => this.#resume(line));
  }
  /** `tails` are the collected streams, whose spills must stay. */
  enrol(kind, machineName, graceMs, tails) {
    const run = new Run(this.#link, this.#nextName(kind), machineName, graceMs);
    this.#counts[kind]++;
    this.#runs.set(run.name, run);
    void Promise.allSettled([run.done, run.tree.gone]).then(() => {
      this.#runs.delete(run.name);
      this.#jobs.delete(run.name);
      const spilled = Object.keys(tails).filter((stream) => tails[stream]?.spillPath);
      this.#finished.push({ name: run.name, spills: spilled.map((name2) => `${run.name}.${name2}`) });
      this.#tidyLater();
    });
    return run;
  }
  follow(run, job) {
    this.#jobs.set(run.name, job);
  }
  /** Someone wants the output, which is worth a login unless the link is redialling by itself. */
  async poll() {
    const jobs = [...this.#jobs.values()].filter((job) => !job.isOver);
    if (jobs.length > 0 && this.#link.state !== "reconnecting") await this.#link.line();
    await Promise.all(jobs.map((job) => job.poll()));
  }
  async terminateAll() {
    const runs = [...this.#runs.values()];
    for (const run of runs) run.tree.terminate();
    await Promise.allSettled(runs.flatMap((run) => [run.tree.gone, run.done]));
  }
  /** Stops following everything, with the reason why. */
  abandonAll(reason, which = () => true) {
    for (const run of this.#runs.values()) {
      if (!which(run)) continue;
      run.tree.markGone();
      if (!run.settled) run.vanish(reason);
    }
  }
  #nextName(kind) {
    return `${kind === "plain" ? "job" : "run"}${this.#counts[kind] + 1}`;
  }
  #resume({ stateKept, sameBoot, facts }) {
    const wasSent = (run) => run.hasStarted || this.#jobs.has(run.name);
    if (!sameBoot) {
      this.abandonAll("the machine has restarted", wasSent);
    } else if (this.#hadState && !stateKept) {
      const reason = "the link was down for longer than the lease, which ends every command";
      this.abandonAll(reason, wasSent);
    }
    this.#hadState = facts.stateDir !== void 0;
    for (const job of this.#jobs.values()) job.resume();
    for (const run of this.#runs.values()) run.tree.resume();
    if (this.#finished.length > 0) this.#tidyLater();
  }
  #tidyLater() {
    if (this.#tidyTimer !== void 0) return;
    this.#tidyTimer = setTimeout(() => this.#tidy(), TIDY_AFTER_MS).unref();
  }
  #tidy() {
    this.#tidyTimer = void 0;
    if (this.#link.state !== "connected") return;
    const { os, tools } = this.#link.facts;
    if (os === "Linux" && tools !== "powershell") {
      this.#link.request("stand_by", [this.#nextName("plain")]).catch(() => void 0);
    }
    const finished3 = this.#finished;
    this.#finished = [];
    const names = finished3.map(({ name: name2 }) => name2).join(" ");
    const spills = finished3.flatMap((run) => run.spills).join(" ");
    this.#link.request("forget", [names, spills]).catch(() => this.#finished.push(...finished3));
  }
};

// src/world/sandbox/confine.ts
function confiningPrefix({ mode, root }, { sandbox, programs }, facts, machineName) {
  if (sandbox === "account") return [];
  const runner = RUNNERS.find(({ name: name2 }) => name2 === sandbox);
  const program = runner && programs[runner.program];
  const confinement = { writable: writableFolders(mode, root, facts), state: stateOf(facts) };
  if (!runner || !program || !canProtectState(runner, confinement)) {
    const fix = facts.os === "Linux" ? "Install bubblewrap there and allow it user namespaces" : "Use a system that has a sandbox";
    throw new NoSandboxError(machineName, mode, fix);
  }
  return [program, ...runner.args(confinement)];
}
function sandboxHints(account) {
  const runners = RUNNERS.filter(({ name: name2 }) => account === void 0 || name2 === account.sandbox);
  return {
    enforcement: runners[0]?.enforcement ?? "partial",
    denialSignatures: [...new Set(runners.map((runner) => runner.denial))],
    runnerFailureRules: runners.map((runner) => ({ fatalSignatures: [runner.failure] }))
  };
}

// src/world/world.ts
var CLOSE_GRACE_MS = 1500;
var GOODBYE_MS = 2500;
var World = class {
  machine;
  link;
  files;
  processes;
  #lookups;
  #roster;
  /** For the commands that find out about the account. */
  #bareProcesses;
  #probing;
  #probed;
  #closing;
  constructor(machine, asker = () => void 0) {
    this.machine = machine;
    this.link = new Link(() => this.machine, asker);
    this.#lookups = new Lookups(this.link);
    this.#roster = new Roster(this.link);
    this.files = new Files(this.link, this.#lookups);
    const [link, lookups, roster] = [this.link, this.#lookups, this.#roster];
    const host = { link, lookups, roster, machineName: () => this.machine.name };
    this.processes = new Processes({ ...host, prepare: (command) => this.#prepare(command) });
    this.#bareProcesses = new Processes({
      ...host,
      // They change no file, so they need not end the answers that rode along.
      lookups: new Lookups(link),
      prepare: (command) => this.#prepareBare(command)
    });
    link.on("state", () => {
      if (link.state === "idle") this.#probing = void 0;
    });
  }
  async connect(signal) {
    return (await this.link.line(signal)).facts;
  }
  account() {
    this.#probing ??= this.connect().then((facts) => probeAccount(this.link, this.#bareProcesses, this.machine, facts)).then(
      (account) => this.#probed = account,
      (error) => {
        this.#probing = void 0;
        throw error;
      }
    );
    return this.#probing;
  }
  /** What was found out, or failed, under the old settings no longer counts. */
  settingsChanged() {
    this.#probing = void 0;
    this.link.forgetFailure();
  }
  /** A tool call starts, so nothing learnt before it may answer for it. */
  beginStep() {
    this.#lookups.beginStep();
  }
  sandboxHints() {
    return sandboxHints(this.#probed);
  }
  spawnTerminal(spec) {
    return this.processes.spawnTerminal(spec);
  }
  /** Puts a long tool result where the model can read it. It lasts until `close`. */
  async saveSpill(name2, text2) {
    const { outputDir } = await this.connect();
    if (outputDir === void 0) throw new Error(`No folder on ${this.machine.name} is writable.`);
    const fileName = `${randomBytes7(6).toString("hex")}-${name2.replaceAll(/[^\w.-]/g, "_")}`;
    const path = this.#lookups.rules.join(outputDir, fileName.slice(0, 200));
    const policy = { mode: "danger-full-access", root: outputDir };
    this.#lookups.assumeAbsent(path);
    await this.files.writeText({ path, realPath: path }, text2, { kind: "createIfAbsent" }, policy);
    return path;
  }
  /** Ends every process and leaves nothing on the machine. If it is out of reach, the lease does. */
  close() {
    this.#closing ??= (async () => {
      await settlesWithin(this.#roster.terminateAll(), CLOSE_GRACE_MS);
      await this.link.close(GOODBYE_MS);
      this.#roster.abandonAll("the connection to it was closed");
    })();
    return this.#closing;
  }
  async #prepare(command) {
    const account = await unlessAborted(this.account(), command.signal);
    const facts = await this.connect(command.signal);
    const inherited = inheritedEnvironment(facts, account.loginChanges);
    const wanted = layered(facts, inherited, this.machine.env, command.env);
    const argv = withAvailableShell(command.argv, account, facts);
    const prepared = withEnvironment({ argv, cwd: command.cwd }, wanted, facts);
    if (command.policy === void 0 || command.policy.mode === "danger-full-access")
      return prepared;
    const policy = { ...command.policy, root: await this.#lookups.realRoot(command.policy.root) };
    const prefix = confiningPrefix(policy, account, facts, this.machine.name);
    return { ...prepared, argv: [...prefix, ...prepared.argv] };
  }
  async #prepareBare(command) {
    const facts = await this.connect();
    return withEnvironment(command, { ...facts.environment, ...command.env }, facts);
  }
};

// src/world/worlds.ts
var Worlds = class extends EventEmitter3 {
  asker;
  #byId = /* @__PURE__ */ new Map();
  constructor(asker) {
    super();
    this.asker = asker;
  }
  /** Never dials. Changed ssh settings apply from the next dial. */
  get(machine) {
    const world = this.#byId.get(machine.id) ?? this.#create(machine);
    if (world.machine !== machine && !isDeepStrictEqual(world.machine, machine)) {
      world.machine = machine;
      world.settingsChanged();
    }
    return world;
  }
  peek(id) {
    return this.#byId.get(id);
  }
  async close(id) {
    const world = this.#byId.get(id);
    this.#byId.delete(id);
    await world?.close();
  }
  /** For the end of the process: a World that is asked for meanwhile is a closed one. */
  async closeAll() {
    await Promise.all(Array.from(this.#byId.values(), (world) => world.close()));
  }
  #create(machine) {
    const world = new World(machine, () => this.asker);
    world.link.on("state", () => this.emit("state", world));
    this.#byId.set(machine.id, world);
    return world;
  }
};

// src/dsh/anchors.ts
import {
  mkdirSync,
  readdirSync,
  readFileSync as readFileSync2,
  realpathSync,
  renameSync,
  rmSync,
  statSync
} from "node:fs";
import { join as join6 } from "node:path";
var NOTICE_FILE = "AGENTS.md";
var Anchors = class {
  #home;
  constructor(home = farhandHome()) {
    this.#home = home;
  }
  /** Make the anchor for a remote directory, given by its real path, and return it. */
  create(machine, path) {
    const [machineFolder, tree, ...names] = anchorSegments({ machineId: machine.id, path });
    const folder = join6(this.#root(), machineFolder);
    const anchor = join6(folder, tree, ...names);
    if (isRetired(anchor)) rmSync(anchor);
    mkdirSync(anchor, { recursive: true, mode: 448 });
    writePrivateFile(join6(anchor, NOTICE_FILE), notice(machine.name, path));
    const record = { version: 1, machineId: machine.id, machineName: machine.name, path };
    writePrivateFile(join6(folder, `${tree}.json`), `${JSON.stringify(record)}
`);
    return anchor;
  }
  /** Every anchor, or one machine's. Retired ones are included. */
  list(machineId) {
    const root = this.#root();
    return readdirSync(root, { withFileTypes: true }).filter((entry) => entry.isDirectory()).flatMap(({ name: name2 }) => readdirSync(join6(root, name2)).map((file) => join6(root, name2, file))).filter((file) => file.endsWith(".json")).flatMap((file) => readRecord(file, root) ?? []).filter((anchor) => machineId === void 0 || anchor.machineId === machineId);
  }
  /**
   * Turn anchors into plain files, so that a dsh without the plugin can neither run nor write in
   * them; a deleted folder would simply be made again. `create` brings one back.
   */
  retire(machineId) {
    const live = this.list(machineId).filter(({ anchor }) => !isRetired(anchor));
    for (const { anchor, machineName, path } of live) {
      mkdirSync(anchor, { recursive: true, mode: 448 });
      rmSync(join6(anchor, NOTICE_FILE), { force: true });
      if (readdirSync(anchor).length > 0) renameSync(anchor, `${anchor}.kept-${Date.now()}`);
      else rmSync(anchor, { recursive: true });
      writePrivateFile(anchor, notice(machineName, path));
    }
    return live;
  }
  /** dsh compares workspaces by their real paths. */
  #root() {
    const root = join6(this.#home, "workspaces");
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
      anchor: join6(root, ...anchorSegments({ machineId, path }))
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
import { join as join7 } from "node:path";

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
    const hubPath = join7(this.anchor, ...this.rules.relative(this.path, path).split(this.rules.sep));
    return this.mirrored(hubPath) === path ? hubPath : void 0;
  }
  /** The workspace's directory and each parent, nearest first. */
  ancestors() {
    const chain = [this.path];
    for (let at = this.path; at !== this.rules.dirname(at); )
      chain.push(at = this.rules.dirname(at));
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
    return cwd !== void 0 && this.hub.placeOf(cwd) ? this.#requestCwd.run(cwd, work) : work();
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

// src/forwards/forwards.ts
import { once as once3 } from "node:events";
import { createServer as createServer2 } from "node:net";

// src/forwards/tunnel.ts
var RETRY_MS = 3e3;
var Tunnel = class {
  world;
  localPort;
  remotePort;
  #closing = new AbortController();
  #attached;
  #attaching;
  #attachError;
  constructor(world, localPort, remotePort) {
    this.world = world;
    this.localPort = localPort;
    this.remotePort = remotePort;
  }
  get isOpen() {
    const { state, connection } = this.world.link;
    return state === "connected" && this.#attached?.connection === connection;
  }
  get error() {
    return this.world.link.error ?? this.#attachError;
  }
  get closed() {
    return this.#closing.signal;
  }
  async start() {
    await this.#attach();
    const { forward } = this.#attached;
    if (await forward.isProhibited()) {
      await forward.close();
      throw new Error(
        `The sshd on ${this.world.machine.name} does not allow forwarding port ${this.remotePort}: see AllowTcpForwarding and PermitOpen in its sshd_config, and the key's options.`
      );
    }
    const restore = () => this.#restore();
    const timer = setInterval(restore, RETRY_MS);
    this.world.link.on("state", restore);
    this.closed.addEventListener("abort", () => {
      clearInterval(timer);
      this.world.link.off("state", restore);
    });
  }
  async close() {
    this.#closing.abort();
    await this.#attaching;
    if (this.isOpen) await this.#attached?.forward.close();
  }
  async #attach() {
    const { connection } = this.world.link;
    if (connection === void 0) throw new Error(`${this.world.machine.name} is not connected.`);
    const forward = await connection.forward(this.localPort, "localhost", this.remotePort);
    this.#attached = { connection, forward };
    this.#attachError = void 0;
  }
  #restore() {
    if (this.isOpen || this.world.link.state !== "connected") return;
    this.#attaching ??= this.#attach().catch((error) => void (this.#attachError = error)).finally(() => this.#attaching = void 0);
  }
};

// src/forwards/forwards.ts
var MAX_FORWARDS = 100;
var Forwards = class {
  #machines;
  #worlds;
  #tunnels = /* @__PURE__ */ new Map();
  /** Opens take turns, so that two cannot pick one free port. */
  #turns = new Queue();
  constructor(machines, worlds) {
    this.#machines = machines;
    this.#worlds = worlds;
  }
  list() {
    return [...this.#tunnels.values()].map(describe2);
  }
  /** Asking again for a forward that exists returns it. */
  async open({ machine, remotePort, localPort }) {
    checkPort(remotePort);
    if (localPort !== void 0) checkPort(localPort);
    const world = this.#worlds.get(machine);
    await world.connect();
    return this.#turns.run(() => this.#open(world, remotePort, localPort));
  }
  async close(localPort) {
    const tunnel = this.#tunnels.get(localPort);
    if (tunnel === void 0) throw new Error(`No forward listens on port ${localPort}.`);
    this.#tunnels.delete(localPort);
    await tunnel.close();
  }
  async closeAll() {
    await this.#turns.run(
      () => Promise.all([...this.#tunnels.keys()].map((port) => this.close(port)))
    );
  }
  async #open(world, remotePort, wanted) {
    const { id } = world.machine;
    const existing = this.list().find(
      (forward) => forward.machineId === id && forward.remotePort === remotePort && forward.localPort === (wanted ?? forward.localPort)
    );
    if (existing) return existing;
    if (this.#tunnels.size >= MAX_FORWARDS)
      throw new Error(`${MAX_FORWARDS} forwards are open; close one.`);
    const localPort = await this.#claim(wanted ?? remotePort).catch((error) => {
      if (wanted === void 0) return this.#claim(0);
      throw error;
    });
    const tunnel = new Tunnel(world, localPort, remotePort);
    await tunnel.start();
    this.#tunnels.set(localPort, tunnel);
    if (this.#machines.byId(id)) this.#closeOnRemoval(id, localPort, tunnel);
    return describe2(tunnel);
  }
  #closeOnRemoval(id, localPort, tunnel) {
    const check = () => {
      if (this.#machines.byId(id) === void 0) this.close(localPort).catch(() => {
      });
    };
    this.#machines.on("change", check);
    tunnel.closed.addEventListener("abort", () => this.#machines.off("change", check));
  }
  /** Checks that a port is free; 0 finds one that is. */
  async #claim(port) {
    if (this.#tunnels.has(port)) throw new Error(`Port ${port} is taken by another forward.`);
    const server = createServer2().listen(port, "127.0.0.1");
    try {
      await once3(server, "listening");
      return server.address().port;
    } catch (cause) {
      const denied2 = cause.code === "EACCES";
      const fault2 = denied2 ? "needs privileges" : "is in use";
      throw new Error(`Port ${port} ${fault2} on this computer; choose another.`, { cause });
    } finally {
      server.close();
    }
  }
};
function describe2({ world, localPort, remotePort, isOpen, error }) {
  return {
    machineId: world.machine.id,
    machine: world.machine.name,
    remotePort,
    localPort,
    url: `http://127.0.0.1:${localPort}/`,
    state: isOpen ? "open" : "waiting",
    ...!isOpen && error && { error: error.message }
  };
}
function checkPort(port) {
  if (!Number.isInteger(port) || port < 1 || port > 65535) {
    throw new Error(`A port is a whole number from 1 to 65535, not ${JSON.stringify(port)}.`);
  }
}

// src/forwards/service.ts
function forwardService(hub) {
  const forwards = new Forwards(hub.machines, hub.worlds);
  return {
    methods: {
      "forward.list": () => forwards.list(),
      "forward.open": (request2) => forwards.open(request2),
      "forward.close": ({ localPort }) => forwards.close(localPort)
    },
    busy: () => forwards.list().length > 0,
    close: () => forwards.closeAll()
  };
}
function forwardControl(owner, machines) {
  return {
    list: async () => await owner.ask("forward.list") ?? [],
    async open({ machineId, remotePort, localPort }) {
      const machine = machines.byId(machineId);
      if (machine === void 0) throw new Error("That machine has been removed.");
      return owner.call("forward.open", { machine, remotePort, localPort });
    },
    close: (localPort) => owner.call("forward.close", { localPort })
  };
}

// src/owner/owner.ts
import { once as once5 } from "node:events";
import { join as join8 } from "node:path";
import { setTimeout as delay } from "node:timers/promises";

// src/owner/socket.ts
import { randomUUID as randomUUID2 } from "node:crypto";
import { once as once4 } from "node:events";
import { lstatSync } from "node:fs";
import { mkdtemp, rm as rm3 } from "node:fs/promises";
import { createConnection, createServer as createServer3 } from "node:net";
import { dirname } from "node:path";
import { createInterface as createInterface3 } from "node:readline";
import { finished as finished2 } from "node:stream/promises";
var WINDOWS2 = process.platform === "win32";
async function listen(callee) {
  const path = WINDOWS2 ? `\\\\.\\pipe\\farhand-${randomUUID2()}` : `${await mkdtemp("/tmp/farhand-owner-")}/socket`;
  const callers = /* @__PURE__ */ new Set();
  const server = createServer3((socket) => {
    callers.add(socket.unref());
    socket.on("close", () => callers.delete(socket));
    void answer(socket, callee);
  });
  await once4(server.listen(path).unref(), "listening");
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
  if (isOurs(path)) await rm3(dirname(path), { recursive: true, force: true });
}
async function connect2(path) {
  if (!WINDOWS2 && !isOurs(path)) return void 0;
  return new Promise((resolve3, reject) => {
    const socket = createConnection(path, () => resolve3(socket));
    socket.on("error", (error) => {
      if (["ENOENT", "ECONNREFUSED", "ECONNRESET"].includes(error.code ?? "")) resolve3(void 0);
      else reject(error);
    });
  });
}
async function ask2(socket, method, params) {
  let text2 = "";
  socket.setEncoding("utf8").on("data", (chunk) => text2 += chunk);
  socket.write(`${JSON.stringify({ method, params })}
`);
  await finished2(socket).catch(() => {
  });
  if (text2 === "") return void 0;
  if (!text2.endsWith("\n")) {
    throw new Error(`The process that owns this hub ended during "${method}". Check the outcome.`);
  }
  const reply = JSON.parse(text2);
  if (reply.error !== void 0) throw new Error(reply.error);
  return reply;
}
function isOurs(path) {
  if (!/^\/tmp\/farhand-owner-\w+\/socket$/.test(path)) return false;
  const folder = lstatSync(dirname(path), { throwIfNoEntry: false });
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
    socket.end(`${JSON.stringify({ error: error.message })}
`);
  }
}
function firstLine(socket) {
  return new Promise((resolve3) => {
    createInterface3({ input: socket }).once("line", resolve3).on("error", () => resolve3(void 0));
    socket.once("close", () => resolve3(void 0));
  });
}

// src/owner/owner.ts
var POLL_MS = 50;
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
    this.#file = new StateFile(join8(home, "owner.json"), { version: 1, empty: () => ({}) });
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
      await once5(other.unref().resume(), "close", { signal }).catch(() => other.destroy());
    }
  }
  /** Waits while this process owns work that is not done. */
  async idle() {
    this.#onlyVisiting = false;
    while (await this.busy()) await delay(POLL_MS);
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
      const reply = await ask2(other, method, params);
      if (reply) return reply.value;
      await delay(POLL_MS);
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
    return this.owning || socket === void 0 ? void 0 : connect2(socket);
  }
  /** A connection to the owner, or undefined when that is this process. */
  #findOrBecome() {
    return this.#elections.run(async () => {
      this.#closing.signal.throwIfAborted();
      while (!this.owning) {
        const { socket } = this.#file.read();
        const other = socket === void 0 ? void 0 : await connect2(socket);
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
import { randomBytes as randomBytes10 } from "node:crypto";
import { setTimeout as delay2 } from "node:timers/promises";

// src/fleet/certificate.ts
import { createHash as createHash2, generateKeyPairSync, sign, X509Certificate } from "node:crypto";
var ECDSA_WITH_SHA256 = Buffer.from("300a06082a8648ce3d040302", "hex");
var COMMON_NAME = Buffer.from("0603550403", "hex");
var TAG = { integer: 2, bits: 3, text: 12, utcTime: 23, time: 24, sequence: 48, set: 49 };
function createTlsIdentity() {
  const { privateKey, publicKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const name2 = sequence(der(TAG.set, sequence(COMMON_NAME, der(TAG.text, Buffer.from("farhand")))));
  const body = sequence(
    der(TAG.integer, Buffer.of(1)),
    ECDSA_WITH_SHA256,
    name2,
    sequence(
      der(TAG.utcTime, Buffer.from("200101000000Z")),
      der(TAG.time, Buffer.from("99991231235959Z"))
    ),
    name2,
    publicKey.export({ type: "spki", format: "der" })
  );
  const signature = der(TAG.bits, Buffer.of(0), sign("sha256", body, privateKey));
  return {
    key: privateKey.export({ type: "pkcs8", format: "pem" }).toString(),
    cert: new X509Certificate(sequence(body, ECDSA_WITH_SHA256, signature)).toString()
  };
}
function publicKeyPin(cert) {
  const key = new X509Certificate(cert).publicKey.export({ type: "spki", format: "der" });
  return createHash2("sha256").update(key).digest("base64");
}
function certificateHash(cert) {
  return createHash2("sha256").update(new X509Certificate(cert).raw).digest("base64");
}
function sequence(...parts) {
  return der(TAG.sequence, ...parts);
}
function der(tag, ...parts) {
  const content = Buffer.concat(parts);
  const size = content.length;
  const length = size < 128 ? [size] : size < 256 ? [129, size] : [130, size >> 8, size & 255];
  return Buffer.concat([Buffer.of(tag, ...length), content]);
}

// src/fleet/invitations.ts
import { randomBytes as randomBytes9 } from "node:crypto";

// src/fleet/join-scripts.ts
import { createHash as createHash3 } from "node:crypto";
import { isIPv6 as isIPv62 } from "node:net";
function joinLines(offer) {
  const { relay, token } = offer;
  const flags = isIPv62(relay.address) ? "-gsSk" : "-sSk";
  const pinned2 = `${flags} --pinnedpubkey 'sha256//${publicKeyPin(offer.cert)}'`;
  const url = `${baseUrl(relay)}/${token}/join`;
  const hash2 = createHash3("sha256").update(windowsScript(offer)).digest("hex");
  return {
    posix: `curl ${pinned2} ${isIPv62(relay.address) ? `'${url}'` : url} | bash`,
    windows: packagedText("relay/join-line.ps1").replace(/^#.*\n/gm, "").replace(/\n\s*/g, " ").trim().replace("PINNED_URL", `${pinned2} '${url}.ps1'`).replace("SCRIPT_HASH", hash2),
    ...relay.shortUrl && { short: `curl -fsS ${relay.shortUrl}/${token}/join | bash` }
  };
}
function posixScript({ hubId, cert, relay, token }) {
  const values = {
    HUB: hubId,
    BASE: baseUrl(relay),
    TOKEN: token,
    PIN: publicKeyPin(cert),
    MACHINE_SH: packagedText("relay/machine.sh"),
    BOOT_SH: packagedText("relay/boot.sh")
  };
  const lines = Object.entries(values).map(([name2, value]) => `${name2}=${shellQuote(value)}
`);
  return `{
${lines.join("")}${packagedText("relay/join.sh")}}
`;
}
function windowsScript({ hubId, cert, relay, token }) {
  const values = {
    Hub: hubId,
    Base: baseUrl(relay),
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
  return `https://${isIPv62(address) ? `[${address}]` : address}:${joinPort}`;
}

// src/fleet/keys.ts
import { execFile as execFile3 } from "node:child_process";
import { mkdirSync as mkdirSync2, readFileSync as readFileSync3, rmSync as rmSync2 } from "node:fs";
import { promisify as promisify2 } from "node:util";

// src/fleet/records.ts
import { join as join9 } from "node:path";
var PATIENCE_MS3 = 30 * 6e4;
function fleetPath(home, ...names) {
  return join9(home, "fleet", ...names);
}
function recordsFile(home) {
  return new StateFile(fleetPath(home, "records.json"), {
    version: 1,
    empty: () => ({ relays: [], invites: [], members: [] })
  });
}
function isLive(invite2) {
  return ["open", "pending", "approved"].includes(invite2.state) && Date.now() < invite2.expiresAt;
}
function stateOf2(invite2) {
  const ended = ["joined", "denied", "cancelled"].includes(invite2.state);
  return ended || isLive(invite2) ? invite2.state : "expired";
}

// src/fleet/keys.ts
var RELAY_KEY = "relays";
function keyPath(home, name2) {
  return fleetPath(home, "keys", name2);
}
async function createKey(home, name2) {
  const path = keyPath(home, name2);
  mkdirSync2(fleetPath(home, "keys"), { recursive: true, mode: 448 });
  removeKey(home, name2);
  await promisify2(execFile3)("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-C", "", "-f", path]);
  return readFileSync3(`${path}.pub`, "utf8").trim().slice("ssh-ed25519 ".length);
}
function removeKey(home, name2) {
  for (const ending of ["", ".pub"]) rmSync2(keyPath(home, name2) + ending, { force: true });
}
function isPublicKey(text2) {
  return /^AAAAC3NzaC1lZDI1NTE5AAAAI[A-P][A-Za-z0-9+/]{42}$/.test(text2);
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
  throw new Error(
    `${JSON.stringify(typed)} cannot name a relay. Use up to 40 letters, digits, ".", "_" and "-".`
  );
}
function slug(text2) {
  return (text2.toLowerCase().match(/[a-z0-9]+/g) ?? []).join("-").slice(0, 32);
}
function withoutPrefix(typed) {
  return typed.trim().replace(new RegExp(`^${FLEET_PREFIX}`, "i"), "");
}

// src/fleet/ssh-config.ts
import { existsSync, readFileSync as readFileSync4 } from "node:fs";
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
  if (!existsSync(file.path)) return;
  await withLock(`${sshConfigPath(home)}.lock`, () => {
    const { relays, members: members2 } = file.read();
    const names = new Map(machines.list().map(({ id, name: name2 }) => [id, name2]));
    replaceIfChanged(fleetPath(home, "known_hosts"), [
      ...relays.map(({ name: name2, hostKey }) => `${relayAlias(name2)} ssh-ed25519 ${hostKey}`),
      ...members2.map(({ id, hostKey }) => `${machineAlias(id)} ssh-ed25519 ${hostKey}`)
    ]);
    replaceIfChanged(fleetPath(home, "hop.sh"), [packagedText("src/fleet/hop.sh").trimEnd()]);
    replaceIfChanged(sshConfigPath(home), [
      "# Written by farhand, which overwrites any change.",
      ...relays.map((relay) => relayBlock(home, relay)),
      ...members2.map((member) => machineBlock(home, member, names.get(member.id)))
    ]);
  });
}
function configPath(path) {
  return configWord(process.platform === "win32" ? path.replaceAll("\\", "/") : path);
}
function relayBlock(home, { name: name2, address, port }) {
  return block([relayAlias(name2)], {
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
  return block([name2, name2.toLowerCase(), machineAlias(member.id)], {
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
function block(aliases, options) {
  const lines = Object.entries(options).map(([keyword, value]) => `
  ${keyword} ${value}`);
  return `
Host ${[...new Set(aliases)].join(" ")}${lines.join("")}`;
}
function configWord(text2) {
  return `"${text2.replace(/"|\\(?=[\\"']|$)/g, "\\$&")}"`;
}
function withoutTokens(path) {
  return path.replaceAll("%", "%%");
}
function replaceIfChanged(path, lines) {
  const text2 = `${lines.join("\n")}
`;
  if (!existsSync(path) || readFileSync4(path, "utf8") !== text2) writePrivateFile(path, text2);
}

// src/fleet/members.ts
var FIRST_SLOT = 61e3;
var SLOT_COUNT = 65536 - FIRST_SLOT;
var FAREWELL_MS = 200;
var CONFIRMATION_MS = 8e3;
async function admit(fleet, pending, chosenName) {
  if (!pending.request) throw new Error("That invitation has no request.");
  const { code: _code, nonce: _nonce, ...identity } = pending.request;
  if (fleet.records.members.some(({ tunnelKey }) => tunnelKey === identity.tunnelKey)) {
    throw new Error("Another machine has the key in that request. Deny it.");
  }
  const id = randomMachineId();
  const slot = freeSlot(fleet, pending.relay);
  const loginKey = await createKey(fleet.home, id);
  const firstName = availableName(fleet, chosenName ?? pending.name, identity.hostname);
  const member = { ...identity, id, firstName, relay: pending.relay, slot, loginKey };
  await fleet.change(({ members: members2, relays, invites }) => {
    members2.push(member);
    for (const relay of relays) if (relay.name === member.relay) relay.lastSlot = slot;
    const approval = { state: "approved", memberId: id, expiresAt: Date.now() + PATIENCE_MS3 };
    for (const one of invites) if (one.id === pending.id) Object.assign(one, approval);
  });
  await register(fleet, member);
  fleet.audit("approved", `${firstName} (${identity.user}@${identity.hostname})`);
  return member;
}
function availableName(fleet, wanted, hostname = "") {
  const isTaken = (name2) => fleet.machines.find(name2) !== void 0;
  return wanted && !isTaken(wanted) ? wanted : nameAfter(wanted ?? hostname, isTaken);
}
function freeSlot(fleet, relay) {
  const here = fleet.records.members.filter((member) => member.relay === relay);
  const taken = new Set(here.map(({ slot }) => slot));
  const next = Math.max(0, fleet.relay(relay).lastSlot + 1 - FIRST_SLOT);
  for (let step = 0; step < SLOT_COUNT; step++) {
    const slot = FIRST_SLOT + (next + step) % SLOT_COUNT;
    if (!taken.has(slot)) return slot;
  }
  throw new Error(`Relay ${relay} is full. Add another: farhand relay add`);
}
async function register(fleet, member) {
  await fleet.machines.add(
    availableName(fleet, member.firstName),
    {
      login: machineAlias(member.id),
      sshArgs: ["-F", sshConfigPath(fleet.home)],
      hostKeyPolicy: "strict"
    },
    { id: member.id, source: "fleet" }
  );
  await writeSshConfig(fleet.machines);
}
async function revoke(fleet, typedName) {
  const { id, name: name2, relay } = await fleet.queue.run(async () => {
    const member = findMember(fleet, typedName);
    const gone = { id: member.id, name: fleet.nameOf(member) };
    await settlesWithin(fleet.worlds.close(gone.id), FAREWELL_MS);
    removeKey(fleet.home, gone.id);
    await fleet.change((records) => {
      records.members = records.members.filter((other) => other.id !== gone.id);
      records.relays.find((one) => one.name === member.relay)?.revoking.push(gone);
      for (const invite2 of records.invites) {
        if (invite2.memberId !== gone.id || !isLive(invite2)) continue;
        Object.assign(invite2, { state: "denied", expiresAt: Date.now() });
      }
    });
    fleet.audit("revoked", gone.name);
    await forget(fleet, gone.id);
    return { ...gone, relay: member.relay };
  });
  const keeper = fleet.keeper(relay);
  await settlesWithin(keeper.settle(), CONFIRMATION_MS);
  if (!fleet.relay(relay).revoking.some((one) => one.id === id)) return { name: name2, confirmed: true };
  return { name: name2, confirmed: false, problem: keeper.problem ?? `Relay ${relay} does not answer.` };
}
async function recover(fleet) {
  const { members: members2, relays } = fleet.records;
  const listed = new Set(fleet.machines.list().map(({ id }) => id));
  for (const { id } of relays.flatMap(({ revoking }) => revoking)) await forget(fleet, id);
  for (const member of members2) if (!listed.has(member.id)) await register(fleet, member);
  await writeSshConfig(fleet.machines);
}
async function forget(fleet, id) {
  const row = fleet.machines.byId(id);
  if (row) await fleet.machines.remove(row.name);
  await writeSshConfig(fleet.machines);
}
function findMember(fleet, typedName) {
  const name2 = parseFleetName(typedName);
  const id = fleet.machines.find(name2)?.id;
  const member = fleet.records.members.find((one) => one.id === id);
  if (!member) throw new Error(`No enrolled machine is named ${name2}. See: farhand list`);
  return member;
}

// src/fleet/pairing.ts
import { createHash as createHash4, randomBytes as randomBytes8 } from "node:crypto";
var Refusal = class extends Error {
  status;
  constructor(status2, message) {
    super(message);
    this.status = status2;
  }
};
function createToken() {
  return randomBytes8(16).toString("base64url");
}
function hashToken(token) {
  return createHash4("sha256").update(token).digest("hex");
}
function pairingCode(pin, token, who, nonce) {
  const parts = [pin, token, who.tunnelKey, who.hostKey, who.user, nonce];
  const hash2 = createHash4("sha256").update(`${parts.join("\n")}
`);
  return parseCode(hash2.digest("hex").slice(0, 10));
}
function parseCode(typed) {
  const digits = typed.normalize("NFKC").toUpperCase().replace(/[\s\p{Pd}]/gu, "").replaceAll("O", "0").replace(/[IL]/g, "1");
  if (!/^[0-9A-F]{10}$/.test(digits)) {
    throw new Error("A pairing code has ten letters and digits, such as 3F9A1-C07BE.");
  }
  return `${digits.slice(0, 5)}-${digits.slice(5)}`;
}
function parseIdentity(form) {
  const field = (name2) => form.get(name2) ?? "";
  const [tunnelKey, hostKey, user] = [field("tunnelKey"), field("hostKey"), field("user")];
  if (!isPublicKey(tunnelKey) || !isPublicKey(hostKey)) {
    throw new Refusal(400, "The request needs two ssh-ed25519 public keys.");
  }
  if (!/^[\p{L}\p{N}_][\p{L}\p{N}_.@ \\-]{0,63}(?<![ \\])$/u.test(user)) {
    throw new Refusal(400, "This user name has characters that ssh could misread.");
  }
  const [hostname, os] = [label(field("hostname"), 64), label(field("os"), 80)];
  return { tunnelKey, hostKey, user, hostname, os };
}
function label(text2, length) {
  return printable(text2).replace(/\s+/g, " ").trim().slice(0, length);
}

// src/fleet/invitations.ts
var MINUTE_MS = 6e4;
var DAY_MINUTES = 24 * 60;
var MAX_LIVE_INVITES = 500;
async function invite(fleet, options) {
  const { minutes = 10 } = options;
  if (!(minutes > 0 && minutes <= 7 * DAY_MINUTES)) {
    throw new Error("An invitation must expire within 7 days.");
  }
  if (fleet.records.invites.filter(isLive).length >= MAX_LIVE_INVITES) {
    throw new Error(`${MAX_LIVE_INVITES} invitations are open already. Withdraw some first.`);
  }
  const name2 = options.name ? freeName(fleet, options.name) : void 0;
  const relay = await chooseRelay(fleet, options.relay);
  const token = createToken();
  const id = randomBytes9(4).toString("hex");
  const preApproved = options.preApproved === true;
  const expiresAt = Date.now() + Math.round(minutes * MINUTE_MS);
  await fleet.change((records) => {
    const forgetBefore = Date.now() - DAY_MINUTES * MINUTE_MS;
    const tokenHash = hashToken(token);
    records.invites = records.invites.filter((earlier) => earlier.expiresAt > forgetBefore);
    records.invites.push({ id, tokenHash, relay, name: name2, preApproved, state: "open", expiresAt });
  });
  try {
    await fleet.keeper(relay).settle();
  } catch (error) {
    await fleet.changeInvite(id, { state: "cancelled", expiresAt: 0 });
    throw error;
  }
  fleet.audit(preApproved ? "invited-pre-approved" : "invited", name2 ? `${id} (${name2})` : id);
  return { id, relay, expiresAt, preApproved, lines: joinLines(fleet.offer(relay, token)) };
}
function approve(fleet, typedCode, typedName) {
  const code = parseCode(typedCode);
  return fleet.queue.run(() => {
    const match = fleet.records.invites.find(({ request: request2 }) => request2?.code === code);
    if (match && stateOf2(match) === "pending") {
      return admit(fleet, match, typedName ? freeName(fleet, typedName) : void 0);
    }
    if (match) throw new Error(`That request is not waiting any more (${stateOf2(match)}).`);
    if (!fleet.records.invites.some((one) => stateOf2(one) === "pending")) {
      throw new Error("No machine is waiting for approval.");
    }
    fleet.audit("wrong-code", "");
    throw new Error(
      "No request has that code. If you typed it right, the waiting request is a stranger’s: deny it."
    );
  });
}
function deny(fleet, id) {
  return fleet.queue.run(async () => {
    const state = stateOf2(fleet.invite(id));
    if (state !== "open" && state !== "pending") {
      throw new Error(`Invitation ${id} is not open any more (${state}).`);
    }
    const ending = state === "open" ? "cancelled" : "denied";
    await endInvite(fleet, id, ending);
    return ending;
  });
}
async function endInvite(fleet, id, state) {
  const { request: request2, memberId = "" } = fleet.invite(id);
  const claimed = request2 && `${request2.user}@${request2.hostname}`;
  fleet.audit(state, fleet.machines.byId(memberId)?.name ?? claimed ?? id);
  await fleet.changeInvite(id, { state, expiresAt: Date.now() });
}
function freeName(fleet, typed) {
  const name2 = parseFleetName(typed);
  if (fleet.machines.find(name2)) throw new Error(`There is already a machine named ${name2}.`);
  return name2;
}
async function chooseRelay(fleet, wanted) {
  const { relays, members: members2, invites } = fleet.records;
  const load = [...members2, ...invites.filter((one) => isLive(one) && !one.memberId)];
  const loadOf2 = (name2) => load.filter(({ relay }) => relay === name2).length;
  const names = (wanted ? [fleet.relay(wanted)] : relays).map(({ name: name2 }) => name2);
  let problem = new Error("There is no relay yet. Add one: farhand relay add root@my-vps");
  for (const name2 of names.sort((one, other) => loadOf2(one) - loadOf2(other))) {
    try {
      await fleet.keeper(name2).link.connect();
      return name2;
    } catch (error) {
      problem = error;
    }
  }
  throw problem;
}

// src/fleet/desk.ts
var REQUESTS_A_MINUTE = 120;
var LONG_POLL_MS = 2e4;
var FIRST_CONTACT_MS = 3e4;
var USED = "This invitation was already used. If not by you, deny or revoke that machine.";
var ENDINGS = {
  expired: "This invitation has expired. Make a new one on the hub.",
  cancelled: "This invitation was withdrawn on the hub.",
  denied: "The request to join was denied on the hub."
};
var Desk = class {
  #fleet;
  #reuseLogged = /* @__PURE__ */ new Set();
  #rate = { minute: 0, counts: /* @__PURE__ */ new Map() };
  constructor(fleet) {
    this.#fleet = fleet;
  }
  get isClosing() {
    return this.#fleet.closing.aborted;
  }
  script(token, platform) {
    const invite2 = this.#find(token);
    if (invite2.state !== "open") this.#refuseReuse(invite2);
    const offer = this.#fleet.offer(invite2.relay, token);
    return platform === "windows" ? windowsScript(offer) : posixScript(offer);
  }
  /** Spends the token. Changes run one at a time, so of two machines only one finds it open. */
  enrol(token, form) {
    const fleet = this.#fleet;
    const { id } = this.#find(token);
    const identity = parseIdentity(form);
    return fleet.queue.run(async () => {
      const invite2 = refuseIfEnded(fleet.invite(id));
      if (invite2.state === "open") await this.#file(invite2, token, identity, form.get("earlierKey"));
      else if (invite2.request?.tunnelKey !== identity.tunnelKey) this.#refuseReuse(invite2);
      const filed = fleet.invite(id);
      if (filed.preApproved && filed.state === "pending") await admit(fleet, filed);
      return this.#receipt(fleet.invite(id));
    });
  }
  async wait(token, form, gone) {
    const fleet = this.#fleet;
    const { id } = this.#ownInvite(token, form);
    const admitted = () => {
      const member2 = this.#memberOf(refuseIfEnded(fleet.invite(id)));
      return member2 && fleet.keeper(member2.relay).knows(member2.id) ? member2 : void 0;
    };
    const member = await fleet.until(admitted, LONG_POLL_MS, gone);
    if (!member) return "waiting";
    const { address, port, hostKey } = fleet.relay(member.relay);
    const name2 = fleet.nameOf(member);
    return ["approved", name2, member.slot, address, port, hostKey, member.loginKey].join(" ");
  }
  /** Lets the machine say truthfully whether the hub reaches it. */
  async confirm(token, form) {
    const fleet = this.#fleet;
    const invite2 = this.#ownInvite(token, form);
    const member = this.#memberOf(invite2);
    if (!member) throw new Refusal(409, "This machine is not approved yet.");
    const deadline = Date.now() + FIRST_CONTACT_MS;
    let online = await fleet.status.probe(member);
    for (let pauseMs = 100; !online && Date.now() < deadline; pauseMs *= 1.3) {
      await delay2(pauseMs, void 0, { signal: fleet.closing });
      online = await fleet.status.probe(member);
    }
    await fleet.status.saveSightings();
    if (fleet.invite(invite2.id).state === "approved") await endInvite(fleet, invite2.id, "joined");
    return online ? "online" : "offline";
  }
  async #file(invite2, token, who, earlierKey) {
    const fleet = this.#fleet;
    if (fleet.records.members.some(({ tunnelKey }) => tunnelKey === who.tunnelKey)) {
      throw new Refusal(409, "Another machine has this key.");
    }
    const earlier = fleet.records.members.find(({ tunnelKey }) => tunnelKey === earlierKey);
    const nonce = randomBytes10(16).toString("hex");
    const code = pairingCode(publicKeyPin(fleet.hub.tls.cert), token, who, nonce);
    await fleet.changeInvite(invite2.id, {
      request: { ...who, nonce, code },
      expiresAt: Date.now() + PATIENCE_MS3,
      ...earlier ? { state: "approved", memberId: earlier.id } : { state: "pending" }
    });
    fleet.audit("requested", `${who.user}@${who.hostname}`);
  }
  #find(token) {
    const hash2 = hashToken(token);
    const invite2 = this.#fleet.records.invites.find(({ tokenHash }) => tokenHash === hash2);
    this.#count(invite2?.id ?? "unknown");
    if (!invite2) throw new Refusal(404, "The hub does not know this invitation. Copy it whole.");
    return refuseIfEnded(invite2);
  }
  #ownInvite(token, form) {
    const invite2 = this.#find(token);
    if (invite2.request?.tunnelKey === form.get("tunnelKey")) return invite2;
    throw new Refusal(403, "This machine has no request under this invitation.");
  }
  #memberOf(invite2) {
    return this.#fleet.records.members.find(({ id }) => id === invite2.memberId);
  }
  #receipt(invite2) {
    const member = this.#memberOf(invite2);
    if (member && member.tunnelKey !== invite2.request?.tunnelKey) return "known";
    return member ? "approved" : `pending ${invite2.request?.nonce}`;
  }
  #refuseReuse(invite2) {
    if (!this.#reuseLogged.has(invite2.id)) this.#fleet.audit("reuse-refused", invite2.id);
    this.#reuseLogged.add(invite2.id);
    throw new Refusal(410, USED);
  }
  #count(caller) {
    const minute = Math.floor(Date.now() / 6e4);
    if (minute !== this.#rate.minute) this.#rate = { minute, counts: /* @__PURE__ */ new Map() };
    const count = (this.#rate.counts.get(caller) ?? 0) + 1;
    this.#rate.counts.set(caller, count);
    if (count > REQUESTS_A_MINUTE) throw new Refusal(429, "Too many requests. Wait a minute.");
  }
};
function refuseIfEnded(invite2) {
  const ending = ENDINGS[stateOf2(invite2)];
  if (ending) throw new Refusal(410, ending);
  return invite2;
}

// src/fleet/fleet.ts
import { randomBytes as randomBytes11 } from "node:crypto";
import { EventEmitter as EventEmitter4, once as once6 } from "node:events";

// src/fleet/audit.ts
import { appendFileSync, existsSync as existsSync2, readFileSync as readFileSync5, renameSync as renameSync2, statSync as statSync2 } from "node:fs";
var ROTATE_BYTES = 1 << 20;
function audit(home, event, subject) {
  const path = fleetPath(home, "audit.log");
  const entry = { version: 1, at: (/* @__PURE__ */ new Date()).toISOString(), event, subject };
  if (existsSync2(path) && statSync2(path).size > ROTATE_BYTES) renameSync2(path, `${path}.1`);
  appendFileSync(path, `${JSON.stringify(entry)}
`, { mode: 384 });
}
function readAudit(home, limit = Infinity) {
  const path = fleetPath(home, "audit.log");
  return [`${path}.1`, path].flatMap((file) => existsSync2(file) ? readFileSync5(file, "utf8").split("\n") : []).filter((line) => line !== "").slice(-limit).flatMap(parseEntry).reverse();
}
function parseEntry(line) {
  try {
    return [JSON.parse(line.slice(line.lastIndexOf('{"version"')))];
  } catch {
    return [];
  }
}

// src/fleet/relay-link.ts
import { rmSync as rmSync3 } from "node:fs";
var CAN_SHARE = process.platform !== "win32";
var DEADLINE_MS2 = 15e3;
var PROBE_MS = 5e3;
var MAX_OUTPUT = 1 << 17;
var RelayLink = class {
  #name;
  #destination;
  #scratch;
  #master;
  #closed = false;
  constructor(name2, destination2) {
    this.#name = name2;
    this.#destination = destination2;
  }
  async connect() {
    if (!this.#master) {
      this.#master = this.#openMaster();
      const forget2 = () => this.#master = void 0;
      void this.#master.then(({ closed }) => closed).then(forget2, forget2);
    }
    await this.#master;
  }
  async run(command, input = "") {
    await this.connect();
    const { child, ended } = this.#spawn(this.#shared(), command);
    const deadline = setTimeout(() => child.kill("SIGKILL"), DEADLINE_MS2);
    let output = "";
    child.stdout.on("data", (chunk) => {
      output = (output + chunk.toString()).slice(0, MAX_OUTPUT);
    });
    child.stdin.end(input);
    const complaint = await ended;
    clearTimeout(deadline);
    if (complaint !== void 0) throw this.#error(complaint);
    return output;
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
    const answered = new Promise((resolve3) => {
      child.stdout.once("data", (greeting) => {
        if (!greeting.toString("latin1").startsWith("SSH-2.0-")) return resolve3();
        sentAt = performance.now();
        child.stdin.write("farhand probe\r\n");
        child.stdout.once("data", () => resolve3());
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
    rmSync3(this.#socket(), { force: true });
    return this.#hold(CAN_SHARE ? ["-M", ...this.#shared()] : [], "hold");
  }
  #shared() {
    return CAN_SHARE ? ["-S", this.#socket()] : [];
  }
  #socket() {
    return `${this.#open().folder}/relay`;
  }
  #open() {
    if (this.#closed) throw this.#error("the hub is shutting down");
    return this.#scratch ??= new Scratch();
  }
  async #hold(options, command) {
    const { child, ended } = this.#spawn(options, command);
    const deadline = setTimeout(() => child.kill("SIGKILL"), DEADLINE_MS2);
    const ready = new Promise((resolve3) => child.stdout.on("data", () => resolve3("ready")));
    const outcome = await Promise.race([ready, ended.then((complaint) => ({ complaint }))]);
    clearTimeout(deadline);
    if (outcome !== "ready") throw this.#error(outcome.complaint ?? "it hung up");
    return { closed: ended.then(() => {
    }), close: () => void child.kill() };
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
    const ended = new Promise((resolve3) => {
      child.on("error", (error) => resolve3(error.message));
      child.on(
        "close",
        (code) => resolve3(code === 0 ? void 0 : lastLine(complaint) || "no answer")
      );
    });
    return { child, ended };
  }
  #error(complaint) {
    const advice = /Host key|Permission denied/.test(complaint) ? ' If you reinstalled it, run "farhand relay add" again.' : "";
    return new Error(`Relay ${this.#name} failed: ${complaint}.${advice}`);
  }
};

// src/fleet/relay-keeper.ts
var GRACE_MS = 10 * 6e4;
var LONGEST_PAUSE_MS = 15e3;
var RelayKeeper = class {
  link;
  /** Why the last attempt failed, if it did. */
  problem;
  #fleet;
  #name;
  #attempts = new Queue();
  /** The machines in the table that the relay last confirmed. */
  #known;
  #joinPort;
  #retry;
  #pauseMs = 0;
  #closed = false;
  constructor(fleet, name2) {
    this.#fleet = fleet;
    this.#name = name2;
    this.link = new RelayLink(name2, ["-F", sshConfigPath(fleet.home), relayAlias(name2)]);
  }
  get isPublished() {
    return this.#joinPort !== void 0;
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
    const revoking = this.#fleet.relay(this.#name).revoking.length > 0;
    const publishing = this.isPublished || this.#publishUntil() > Date.now();
    if (revoking || publishing || this.#isAwaited()) this.#settleIn(0);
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
      this.problem = void 0;
      this.#pauseMs = 0;
    } catch (error) {
      this.problem = error.message;
      this.#pauseMs = Math.min(LONGEST_PAUSE_MS, this.#pauseMs * 2 || 250);
      this.#settleIn(this.#pauseMs);
      throw error;
    } finally {
      this.#fleet.changed();
    }
  }
  async #sendTable() {
    const fleet = this.#fleet;
    const members2 = fleet.records.members.filter(({ relay }) => relay === this.#name);
    const { revoking } = fleet.relay(this.#name);
    if (this.#known && revoking.length === 0 && members2.every(({ id }) => this.knows(id))) return;
    const table = members2.map(({ id, slot, tunnelKey }) => `${id} ${slot} ${tunnelKey}
`);
    const unconfirmed = (await this.link.run("sync", `${table.join("")}end
`)).split("\n");
    this.#known = new Set(members2.map(({ id }) => id));
    const confirmed = revoking.filter(({ id }) => !unconfirmed.includes(id));
    if (confirmed.length === 0) return;
    await fleet.change(({ relays }) => {
      for (const relay of relays) {
        relay.revoking = relay.revoking.filter(({ id }) => !confirmed.some((one) => one.id === id));
      }
    });
    for (const { name: name2 } of confirmed) fleet.audit("revoke-confirmed", name2);
  }
  async #publish() {
    if (this.#publishUntil() <= Date.now()) return this.#joinPort?.close();
    if (this.#joinPort) return;
    const { joinPort } = this.#fleet.relay(this.#name);
    this.#joinPort = await this.link.publish(joinPort, await this.#fleet.joinServerPort());
    void this.#joinPort.closed.then(() => this.#joinPort = void 0);
  }
  /** A machine that joins again stays on its relay, whichever one the invitation went through. */
  #isAwaited() {
    const { invites, members: members2 } = this.#fleet.records;
    const joining = new Set(invites.filter(isLive).map(({ memberId }) => memberId));
    return members2.some(({ id, relay }) => relay === this.#name && joining.has(id));
  }
  #publishUntil() {
    const here = this.#fleet.records.invites.filter(({ relay }) => relay === this.#name);
    return here.reduce((latest, { expiresAt }) => Math.max(latest, expiresAt + GRACE_MS), 0);
  }
  #settleIn(ms) {
    if (this.#closed) return;
    clearTimeout(this.#retry);
    this.#retry = setTimeout(() => void this.settle().catch(() => {
    }), ms).unref();
  }
};

// src/fleet/status.ts
var PARALLEL_PROBES = 12;
var FRESH_MS = 4e3;
var REST_PER_MACHINE_MS = 100;
var StatusBoard = class {
  sightings = /* @__PURE__ */ new Map();
  relays = /* @__PURE__ */ new Map();
  #fleet;
  #round;
  #roundEndedAt = 0;
  constructor(fleet) {
    this.#fleet = fleet;
  }
  /** Probes every machine. Callers at the same time share one round. */
  refresh() {
    this.#round ??= this.#probeAll().finally(() => {
      this.#round = void 0;
      this.#roundEndedAt = Date.now();
    });
    return this.#round;
  }
  async refreshRelays() {
    await Promise.all(this.#fleet.records.relays.map(({ name: name2 }) => this.#probeRelay(name2)));
  }
  refreshIfStale() {
    const restMs = Math.max(FRESH_MS, this.#fleet.records.members.length * REST_PER_MACHINE_MS);
    if (Date.now() - this.#roundEndedAt > restMs) this.refresh().catch(() => {
    });
  }
  async probe({ id, relay, slot }) {
    const { link } = this.#fleet.keeper(relay);
    const roundTripMs = await link.probe(slot).catch(() => void 0);
    this.sightings.set(id, { roundTripMs, at: Date.now() });
    return roundTripMs !== void 0;
  }
  /** To the minute: finer would mean a write for every round. */
  async saveSightings() {
    const seenAt = ({ id, lastSeen = 0 }) => {
      const sighting = this.sightings.get(id);
      return sighting?.roundTripMs === void 0 ? lastSeen : sighting.at;
    };
    const isBehind = (member) => seenAt(member) - (member.lastSeen ?? 0) > 6e4;
    if (!this.#fleet.records.members.some(isBehind)) return;
    await this.#fleet.change(({ members: members2 }) => {
      for (const member of members2.filter(isBehind)) member.lastSeen = seenAt(member);
    });
  }
  async #probeAll() {
    await Promise.all(
      this.#fleet.records.relays.map(async ({ name: name2 }) => {
        const members2 = this.#fleet.records.members.filter(({ relay }) => relay === name2).values();
        const relayAnswers = await this.#probeRelay(name2);
        const work = async () => {
          for (const member of members2) {
            if (relayAnswers) await this.probe(member);
            else this.sightings.set(member.id, { roundTripMs: void 0, at: Date.now() });
          }
        };
        await Promise.all(Array.from({ length: PARALLEL_PROBES }, work));
      })
    );
    await this.saveSightings();
  }
  async #probeRelay(name2) {
    try {
      const duplicates = await this.#fleet.keeper(name2).link.run("duplicates");
      this.relays.set(name2, { problem: void 0, duplicates: new Set(duplicates.split("\n")) });
      return true;
    } catch (error) {
      this.relays.set(name2, { problem: error.message, duplicates: /* @__PURE__ */ new Set() });
      return false;
    }
  }
};

// src/fleet/fleet.ts
var TICK_MS = 1e3;
var Fleet = class {
  machines;
  worlds;
  home;
  status = new StatusBoard(this);
  /** For work that checks the records and then changes them. */
  queue = new Queue();
  #file;
  #startJoinServer;
  #keepers = /* @__PURE__ */ new Map();
  #events = new EventEmitter4().setMaxListeners(0);
  #closing = new AbortController();
  /** Deadlines pass and connections drop without a change to the records. */
  #ticker = setInterval(() => this.#review(), TICK_MS).unref();
  #joinServer;
  constructor(machines, worlds, serve) {
    this.machines = machines;
    this.worlds = worlds;
    this.home = machines.home;
    this.#file = recordsFile(this.home);
    this.#startJoinServer = serve;
  }
  get records() {
    return this.#file.read();
  }
  get closing() {
    return this.#closing.signal;
  }
  get hub() {
    if (!this.records.hub) throw new Error("Fleet is not set up. Run: farhand relay add");
    return this.records.hub;
  }
  /** Makes the hub's keys on first use. */
  identify() {
    return this.queue.run(async () => {
      if (!this.records.hub) {
        const publicKey = await createKey(this.home, RELAY_KEY);
        const hub = { id: randomBytes11(4).toString("hex"), publicKey, tls: createTlsIdentity() };
        await this.change((records) => void (records.hub = hub));
      }
      return this.hub.publicKey;
    });
  }
  async change(edit) {
    this.closing.throwIfAborted();
    await this.#file.update(edit);
    this.#review();
  }
  changeInvite(id, fields) {
    return this.change(({ invites }) => {
      for (const invite2 of invites) if (invite2.id === id) Object.assign(invite2, fields);
    });
  }
  changed() {
    this.#events.emit("change");
  }
  /** The first truthy result of `check`, or undefined when time is up or the caller has gone. */
  async until(check, ms, gone) {
    const deadline = Date.now() + ms;
    while (Date.now() < deadline && !gone?.aborted && !this.closing.aborted) {
      const result = check();
      if (result) return result;
      await once6(this.#events, "change");
    }
    return void 0;
  }
  audit(event, subject) {
    audit(this.home, event, subject);
  }
  relay(name2) {
    const relay = this.records.relays.find((one) => one.name === name2.toLowerCase());
    if (!relay) throw new Error(`No relay is named ${name2}. See: farhand relay list`);
    return relay;
  }
  invite(id) {
    const invite2 = this.records.invites.find((one) => one.id === id);
    if (!invite2) throw new Error(`No invitation has the id ${id}. See: farhand list`);
    return invite2;
  }
  nameOf(member) {
    return this.machines.byId(member.id)?.name ?? member.firstName;
  }
  offer(relay, token) {
    return { hubId: this.hub.id, cert: this.hub.tls.cert, relay: this.relay(relay), token };
  }
  keeper(relay) {
    this.closing.throwIfAborted();
    const keeper = this.#keepers.get(relay) ?? new RelayKeeper(this, this.relay(relay).name);
    this.#keepers.set(relay, keeper);
    return keeper;
  }
  async dropKeeper(relay) {
    const keeper = this.#keepers.get(relay);
    this.#keepers.delete(relay);
    await keeper?.close();
  }
  async joinServerPort() {
    this.closing.throwIfAborted();
    this.#joinServer ??= this.#startJoinServer();
    return (await this.#joinServer).port;
  }
  async close() {
    await this.queue.run(() => this.#closing.abort(new Error("Fleet is shutting down.")));
    clearInterval(this.#ticker);
    this.changed();
    await (await this.#joinServer)?.close();
    await Promise.all([...this.#keepers.values()].map((keeper) => keeper.close()));
  }
  #review() {
    if (this.closing.aborted) return;
    try {
      for (const { name: name2 } of this.records.relays) this.keeper(name2).nudge();
    } catch {
    }
    this.changed();
  }
};

// src/fleet/join-server.ts
import { once as once7 } from "node:events";
import { createServer as createServer4 } from "node:https";
var MAX_BODY_BYTES = 4096;
var MAX_CONNECTIONS = 600;
var PATIENCE_MS4 = 1e4;
var LAST_WORDS_MS = 1e3;
async function startJoinServer(tls, desk) {
  const options = {
    ...tls,
    maxHeaderSize: MAX_BODY_BYTES,
    handshakeTimeout: PATIENCE_MS4,
    headersTimeout: PATIENCE_MS4,
    requestTimeout: PATIENCE_MS4,
    connectionsCheckingInterval: PATIENCE_MS4 / 2
  };
  const server = createServer4(options, (request2, response) => void answer2(request2, response, desk));
  server.maxConnections = MAX_CONNECTIONS;
  await once7(server.listen(0, "127.0.0.1"), "listening");
  return {
    port: server.address().port,
    async close() {
      await settlesWithin(once7(server.close(), "close"), LAST_WORDS_MS);
      server.closeAllConnections();
    }
  };
}
async function answer2(request2, response, desk) {
  const [, token = "", route] = /^\/([^/]+)\/([^/]+)\/?$/.exec(request2.url ?? "") ?? [];
  const gone = new AbortController();
  response.on("close", () => gone.abort());
  async function dispatch() {
    switch (`${request2.method} ${route}`) {
      case "GET join":
        return desk.script(token, "posix");
      case "GET join.ps1":
        return desk.script(token, "windows");
      case "POST enrol":
        return desk.enrol(token, await readForm(request2));
      case "POST wait":
        return desk.wait(token, await readForm(request2), gone.signal);
      case "POST confirm":
        return desk.confirm(token, await readForm(request2));
      default:
        throw new Refusal(404, "There is nothing at this address. Copy the whole invitation.");
    }
  }
  try {
    send(response, 200, await dispatch());
  } catch (error) {
    if (desk.isClosing) return void response.destroy();
    const { status: status2, message } = error instanceof Refusal ? error : new Refusal(500, "The hub could not save the request.");
    send(response, status2, request2.method === "GET" ? refusalScript(message) : `refused ${message}`);
  }
}
async function readForm(request2) {
  if (!(Number(request2.headers["content-length"]) <= MAX_BODY_BYTES)) {
    throw new Refusal(413, `A request must state its length, of ${MAX_BODY_BYTES} bytes at most.`);
  }
  return new URLSearchParams(Buffer.concat(await request2.toArray()).toString());
}
function send(response, status2, body) {
  response.writeHead(status2, {
    "content-type": "text/plain; charset=utf-8",
    "content-length": Buffer.byteLength(body),
    "cache-control": "no-store",
    connection: "close"
  });
  response.end(body);
}

// src/fleet/overview.ts
function overview(fleet) {
  const { relays, members: members2, invites } = fleet.records;
  const names = new Map(fleet.machines.list().map(({ id, name: name2 }) => [id, name2]));
  const live = invites.filter(isLive).map((invite2) => viewInvite(fleet, invite2));
  return {
    relays: relays.map(({ name: name2, address, port, joinPort, boot: boot2, revoking }) => {
      const health = fleet.status.relays.get(name2);
      return {
        name: name2,
        address,
        port,
        joinPort,
        boot: boot2,
        machines: members2.filter(({ relay }) => relay === name2).length,
        online: health && health.problem === void 0,
        problem: health?.problem ?? fleet.keeper(name2).problem,
        revoking: revoking.map((machine) => machine.name)
      };
    }),
    machines: members2.map((member) => viewMachine(fleet, member, names.get(member.id) ?? member.firstName)).sort((one, other) => one.name < other.name ? -1 : 1),
    invites: live.filter(({ state }) => state === "open"),
    requests: live.filter(({ state }) => state === "pending")
  };
}
function viewInvite(fleet, invite2) {
  const { id, relay, preApproved, expiresAt, request: request2, memberId } = invite2;
  const member = fleet.records.members.find((one) => one.id === memberId);
  return {
    id,
    relay,
    preApproved,
    expiresAt,
    state: stateOf2(invite2),
    name: member ? fleet.nameOf(member) : invite2.name,
    request: request2 && { user: request2.user, hostname: request2.hostname, os: request2.os }
  };
}
function viewMachine(fleet, member, name2) {
  const { id, relay, user, hostname, os } = member;
  const sighting = fleet.status.sightings.get(id);
  const roundTripMs = sighting?.roundTripMs;
  return {
    id,
    name: name2,
    relay,
    user,
    hostname,
    os,
    online: sighting && roundTripMs !== void 0,
    roundTripMs: roundTripMs && Math.round(roundTripMs * 10) / 10,
    lastSeen: roundTripMs === void 0 ? member.lastSeen : sighting?.at,
    duplicate: fleet.status.relays.get(relay)?.duplicates.has(id) === true
  };
}

// src/fleet/relays.ts
import { once as once8 } from "node:events";
import { connect as connect3 } from "node:tls";
var JOIN_PORT_CHECK_MS = 5e3;
async function saveRelay(fleet, settings) {
  const { name: name2, port, joinPort, hostKey, boot: boot2 } = settings;
  await fleet.queue.run(async () => {
    const twin = fleet.records.relays.find((one) => one.hostKey === hostKey && one.name !== name2);
    if (twin) throw new Error(`That server is already relay ${twin.name}.`);
    await fleet.change(({ relays }) => {
      const earlier = relays.find((one) => one.name === name2);
      if (earlier) Object.assign(earlier, settings);
      else relays.push({ ...settings, lastSlot: 0, revoking: [] });
    });
    await writeSshConfig(fleet.machines);
    await fleet.dropKeeper(name2);
  });
  fleet.audit("relay-added", name2);
  const warnings = boot2 === "none" ? [`Relay ${name2} will not start after a reboot.`] : [];
  try {
    await fleet.keeper(name2).settle();
    await checkJoinPort(fleet, settings);
  } catch (error) {
    const advice = `Open TCP ports ${port} and ${joinPort} in its firewall and your provider's.`;
    warnings.push(`${error.message} ${advice}`);
  }
  await fleet.status.refreshRelays();
  return warnings;
}
function forgetRelay(fleet, typedName) {
  return fleet.queue.run(async () => {
    const { name: name2 } = unusedRelay(fleet, typedName);
    await fleet.change((records) => {
      records.relays = records.relays.filter((relay) => relay.name !== name2);
      records.invites = records.invites.filter(({ relay }) => relay !== name2);
    });
    await fleet.dropKeeper(name2);
    await writeSshConfig(fleet.machines);
    fleet.audit("relay-removed", name2);
  });
}
function unusedRelay(fleet, typedName) {
  const relay = fleet.relay(typedName);
  const user = fleet.records.members.find((member) => member.relay === relay.name);
  if (!user) return relay;
  throw new Error(
    `${fleet.nameOf(user)} still uses relay ${relay.name}. Revoke its machines first.`
  );
}
async function checkJoinPort(fleet, { name: name2, address, joinPort }) {
  const keeper = fleet.keeper(name2);
  const held = keeper.isPublished ? void 0 : await keeper.link.publish(joinPort, await fleet.joinServerPort());
  const socket = connect3({
    host: address,
    port: joinPort,
    ca: fleet.hub.tls.cert,
    checkServerIdentity: () => void 0
  });
  try {
    await once8(socket, "secureConnect", { signal: AbortSignal.timeout(JOIN_PORT_CHECK_MS) });
  } catch (cause) {
    throw new Error(`The join port of relay ${name2} cannot be reached.`, { cause });
  } finally {
    socket.destroy();
    held?.close();
  }
}

// src/fleet/service.ts
var WATCH_MS = 3e4;
var LAST_SEEN_MS = 5 * 6e4;
function methodsOf(fleet) {
  return {
    hubKey: () => fleet.identify(),
    saveRelay: (settings) => saveRelay(fleet, settings),
    unusedRelay: ({ name: name2 }) => unusedRelay(fleet, name2),
    forgetRelay: ({ name: name2 }) => forgetRelay(fleet, name2),
    invite: (options) => invite(fleet, options),
    deny: ({ id }) => deny(fleet, id),
    revoke: ({ name: name2 }) => revoke(fleet, name2),
    async approve({ code, name: name2 }) {
      const member = await approve(fleet, code, name2);
      const inviteId = fleet.records.invites.find(({ memberId }) => memberId === member.id)?.id;
      return { ...viewMachine(fleet, member, member.firstName), inviteId: inviteId ?? "" };
    },
    /** Waits for what `probe` names. Otherwise answers at once, from probes that it keeps going. */
    async overview({ probe }) {
      if (probe === "all") await fleet.status.refresh();
      else if (probe === "relays") await fleet.status.refreshRelays();
      else fleet.status.refreshIfStale();
      return overview(fleet);
    },
    /** Answers when the invitation has left the state `since`, or after a while. */
    async watchInvite({ id, since: since2 }, gone) {
      await fleet.until(() => stateOf2(fleet.invite(id)) !== since2, WATCH_MS, gone);
      const { memberId = "" } = fleet.invite(id);
      const online = fleet.status.sightings.get(memberId)?.roundTripMs !== void 0;
      return { ...viewInvite(fleet, fleet.invite(id)), online };
    }
  };
}
function callFleet(owner, name2, params) {
  return owner.call(`fleet.${name2}`, params);
}
async function fleetService(machines, worlds) {
  const fleet = new Fleet(
    machines,
    worlds,
    () => startJoinServer(fleet.hub.tls, new Desk(fleet))
  );
  await recover(fleet).catch(async (error) => {
    await fleet.close();
    throw error;
  });
  const lookout = setInterval(() => fleet.status.refresh().catch(() => {
  }), LAST_SEEN_MS).unref();
  const methods = Object.entries(methodsOf(fleet));
  return {
    methods: Object.fromEntries(methods.map(([name2, method]) => [`fleet.${name2}`, method])),
    busy: () => fleet.records.invites.some(isLive) || fleet.records.relays.some(({ revoking }) => revoking.length > 0),
    close() {
      clearInterval(lookout);
      return fleet.close();
    }
  };
}

// src/dsh/hub-owner.ts
var owners = /* @__PURE__ */ new WeakMap();
function hubOwner({ machines, worlds }) {
  const owner = owners.get(worlds) ?? new Owner(machines.home, async () => [
    await fleetService(machines, worlds),
    forwardService({ machines, worlds })
  ]);
  owners.set(worlds, owner);
  return owner;
}

// src/fleet/relay-setup.ts
import { spawn as spawn2 } from "node:child_process";
import { once as once9 } from "node:events";
import { isIP } from "node:net";
import { gzipSync } from "node:zlib";
var READY = /^farhand-relay-ready (\w+) ssh-ed25519 (\S+).*$/m;
var MAX_OUTPUT2 = 1 << 16;
var UNATTENDED_MS = 12e4;
async function addRelay(owner, home, options) {
  const relay = await planRelay(recordsFile(home).read(), options);
  const hubKey = await callFleet(owner, "hubKey", void 0);
  const args = ["--hub-key", hubKey, "--port", `${relay.port}`, "--join-port", `${relay.joinPort}`];
  const output = await runInit(relay, options.replace ? [...args, "--replace"] : args, options);
  if (options.dryRun) return { relay, warnings: [], output };
  const [, boot2 = "", hostKey = ""] = READY.exec(output) ?? [];
  if (!isPublicKey(hostKey)) throw new Error(`${relay.login} did not report the relay's key.`);
  const warnings = await callFleet(owner, "saveRelay", { ...relay, boot: boot2, hostKey });
  return { relay, warnings, output: output.replace(READY, "").trim() };
}
async function removeRelay(owner, name2, options) {
  const relay = await callFleet(owner, "unusedRelay", { name: name2 });
  const args = ["--uninstall", "--hub-key", await callFleet(owner, "hubKey", void 0)];
  const output = options.forget ? "" : await runInit(relay, args, options);
  if (!options.dryRun) await callFleet(owner, "forgetRelay", { name: name2 });
  return output;
}
async function planRelay(records, options) {
  const { login, sshArgs } = options;
  const config = await resolveSshConfig({ name: login, login, sshArgs, connectTimeoutSeconds: 10 });
  const found = parseHost(options.address ?? config.options.get("hostname") ?? "");
  const given = options.name === void 0 ? void 0 : parseRelayName(options.name);
  const earlier = records.relays.find((relay) => relay.login === login || relay.address === found) ?? records.relays.find((relay) => relay.name === given);
  if (earlier && given && given !== earlier.name) {
    throw new Error(`That server is already relay ${earlier.name}.`);
  }
  const address = options.address === void 0 && earlier?.login === login ? earlier.address : found;
  const port = options.port ?? earlier?.port ?? 2222;
  const inUse = records.members.some((member) => member.relay === earlier?.name);
  if (earlier && inUse && (address !== earlier.address || port !== earlier.port)) {
    throw new Error(
      `Machines look for relay ${earlier.name} at ${earlier.address}:${earlier.port}, so it cannot move. Add another relay.`
    );
  }
  const name2 = earlier?.name ?? given ?? slug(login.replace(/^.*@/, ""));
  if (!earlier && (!name2 || records.relays.some((relay) => relay.name === name2))) {
    throw new Error("Give this relay a name of its own with --name.");
  }
  const joinPort = options.joinPort ?? earlier?.joinPort ?? 8443;
  const shortUrl = parseShortUrl(options.shortUrl ?? earlier?.shortUrl ?? "");
  return { name: name2, login, sshArgs, address, port, joinPort, shortUrl };
}
function parseHost(typed) {
  const host = typed.trim().replace(/^\[(.*)\]$/, "$1");
  if (isIP(host) && !host.includes("%") || /^\w[\w.-]*$/.test(host)) return host.toLowerCase();
  throw new Error(`"${typed}" is not a host name or an IP address.`);
}
function parseShortUrl(typed) {
  const text2 = typed.trim().replace(/\/+$/, "");
  const url = text2.includes("://") ? text2 : `https://${text2}`;
  if (text2 === "") return "";
  if (/^https:\/\/[\w.-]+(:\d+)?(\/[\w.-]+)*$/i.test(url)) return url;
  throw new Error(`The short address must be like https://join.example.com, not "${typed}".`);
}
async function runInit(login, args, options) {
  const { terminal, dryRun } = options;
  const sshOptions = asOptions({
    RemoteCommand: "none",
    ClearAllForwardings: "yes",
    RequestTTY: terminal ? "yes" : "no",
    ...!terminal && { BatchMode: "yes", ConnectTimeout: "15" }
  });
  const command = remoteCommand(dryRun ? [...args, "--dry-run"] : args);
  const child = spawn2("ssh", [...sshOptions, ...login.sshArgs, "--", login.login, command], {
    stdio: [terminal ? "inherit" : "ignore", "pipe", "pipe"],
    windowsHide: true,
    ...!terminal && { timeout: UNATTENDED_MS }
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text2) => {
      output = (output + printable(text2)).slice(-MAX_OUTPUT2);
      terminal?.(printable(text2).replace(/^(farhand-relay-ready|Connection to) .*\n/gm, ""));
    });
  }
  const [status2] = await once9(child, "close");
  if (status2 === 0) return output;
  const reason = lastLine(output.replace(/^Connection to .*/gm, "")).replace("farhand relay: ", "");
  const needsPerson2 = !terminal && /Permission denied|Host key|sudo:/.test(output);
  const advice = needsPerson2 ? ' Run "farhand relay" in a terminal, where ssh and sudo can ask.' : "";
  throw new Error(`Relay set-up on ${login.login} failed: ${reason || "no answer"}.${advice}`);
}
function remoteCommand(args) {
  const script4 = [
    `INIT=${shellQuote(packagedText("relay/init.sh"))}`,
    `GATE=${shellQuote(packagedText("relay/gate.sh"))}`,
    `SSHD_CONFIG=${shellQuote(packagedText("relay/sshd_config"))}`,
    `set -- ${args.map(shellQuote).join(" ")}`,
    packagedText("relay/upload.sh")
  ].join("\n");
  return `sh -c 'eval "$(echo ${gzipSync(script4).toString("base64")} | base64 -d | gzip -d)"'`;
}

// src/fleet/ssh-include.ts
import { existsSync as existsSync3, mkdirSync as mkdirSync3, readFileSync as readFileSync6, realpathSync as realpathSync2 } from "node:fs";
import { homedir } from "node:os";
import { dirname as dirname2, join as join10 } from "node:path";
function userSshConfigPath() {
  return join10(homedir(), ".ssh", "config");
}
function includeLine(home) {
  const pattern = configPath(sshConfigPath(home)).replace(/[*?[$]/g, "[$&]");
  return `Include ${pattern.replaceAll("%", "?")}`;
}
function isIncluded(home) {
  return readLines().some((line) => isOurs2(line, home));
}
function setIncluded(home, included) {
  const lines = readLines();
  const others = lines.filter((line) => !isOurs2(line, home));
  if (!included && others.length === lines.length) return;
  const ending = others[0]?.endsWith("\r\n") ? "\r\n" : "\n";
  const ours = included ? asBytes(includeLine(home)) + ending : "";
  const rest = others.join("").replace(/^\xef\xbb\xbf/, "");
  const path = userSshConfigPath();
  mkdirSync3(dirname2(path), { recursive: true, mode: 448 });
  const target = existsSync3(path) ? realpathSync2(path) : path;
  writePrivateFile(target, Buffer.from(ours + rest, "latin1"));
}
function isOurs2(line, home) {
  return line.replace(/\r?\n$/, "") === asBytes(includeLine(home));
}
function readLines() {
  const path = userSshConfigPath();
  return existsSync3(path) ? readFileSync6(path, "latin1").split(/(?<=\n)/) : [];
}
function asBytes(text2) {
  return Buffer.from(text2).toString("latin1");
}

// src/dsh/panel/actions.ts
var AUDIT_ROWS = 100;
function panelActions(owner, home) {
  return {
    overview: async () => ({
      ...await callFleet(owner, "overview", {}),
      audit: readAudit(home, AUDIT_ROWS),
      included: isIncluded(home),
      now: Date.now()
    }),
    addRelay: (fields) => addRelay(owner, home, {
      ...parseSshCommandLine(text(fields, "destination")),
      name: text(fields, "name") || void 0
    }),
    removeRelay: (fields) => removeRelay(owner, text(fields, "name"), {}),
    invite: (fields) => callFleet(owner, "invite", {
      name: text(fields, "name"),
      minutes: Number(fields["minutes"] ?? 10),
      preApproved: fields["preApproved"] === true
    }),
    approve: (fields) => callFleet(owner, "approve", { code: text(fields, "code"), name: text(fields, "name") }),
    deny: (fields) => callFleet(owner, "deny", { id: text(fields, "id") }),
    revoke: (fields) => callFleet(owner, "revoke", { name: text(fields, "name") }),
    include: async (fields) => setIncluded(home, fields["included"] === true)
  };
}
function text(fields, name2) {
  const value = fields[name2] ?? "";
  if (typeof value !== "string") throw new Error(`"${name2}" must be text.`);
  return value.trim();
}

// src/dsh/web/http.ts
var MAX_BODY_BYTES2 = 1024 * 1024;
var LOOPBACK_HOST = /^(localhost|\[::1\]|127(\.\d{1,3}){3})$/;
var HttpError = class extends Error {
  status;
  constructor(status2, message) {
    super(message);
    this.status = status2;
  }
};
function isTrusted(request2, trustedHosts = []) {
  const { host = "", origin, "sec-fetch-site": site } = request2.headers;
  const own = URL.parse(`http://${host}`);
  if (!own || site === "cross-site") return false;
  if (origin !== void 0 && URL.parse(origin)?.host !== own.host) return false;
  const spellings = [own.hostname, `${own.hostname}:${own.port || 80}`];
  return LOOPBACK_HOST.test(own.hostname) || trustedHosts.some((trusted) => spellings.includes(trusted.toLowerCase()));
}
function checkLogin(ctx, request2) {
  const connection = ctx.get("connection");
  if (!connection) throw new HttpError(503, "dsh is still starting: try again in a moment.");
  const status2 = connection.requestRejection?.(request2);
  if (status2 === void 0) return;
  throw new HttpError(status2, "Open the address that dsh web printed, then try again.");
}
async function readJson(request2) {
  const tooLarge2 = new HttpError(413, "The request is larger than 1 MiB.");
  if (Number(request2.headers["content-length"]) > MAX_BODY_BYTES2) throw tooLarge2;
  if (!/^application\/json\s*(;|$)/i.test(request2.headers["content-type"] ?? "")) {
    throw new HttpError(415, "The content type must be application/json.");
  }
  const chunks = [];
  let size = 0;
  for await (const chunk of request2.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > MAX_BODY_BYTES2) throw tooLarge2;
    chunks.push(chunk);
  }
  try {
    return JSON.parse(Buffer.concat(chunks).toString());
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

// src/dsh/panel/route.ts
var FILES = /* @__PURE__ */ new Map([
  ["/fleet", { path: "src/dsh/panel/page/index.html", type: "text/html" }],
  ["/fleet/panel.css", { path: "src/dsh/panel/page/panel.css", type: "text/css" }],
  ["/fleet/panel.js", { path: "dist/panel.js", type: "text/javascript" }]
]);
var CONTENT_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "connect-src 'self'",
  "img-src data:",
  "form-action 'none'",
  "frame-ancestors 'none'"
].join("; ");
async function servePanel(ctx, request2, response, actions) {
  try {
    if (!isTrusted(request2)) throw new HttpError(403, "Open /fleet on the hub itself.");
    checkLogin(ctx, request2);
    const path = (request2.url ?? "").replace(/\/?(\?.*)?$/, "");
    const file = FILES.get(path);
    if (file && request2.method === "GET") return sendFile(response, file);
    const name2 = path.replace("/fleet/api/", "");
    if (!Object.hasOwn(actions, name2)) throw new HttpError(404, "There is no such page.");
    if (request2.method !== "POST") throw new HttpError(405, "Use POST.");
    const fields = await readJson(request2);
    if (!isRecord(fields)) throw new HttpError(400, "The request must be a JSON object.");
    sendJson(response, 200, await actions[name2](fields));
  } catch (error) {
    const status2 = error instanceof HttpError ? error.status : 400;
    sendJson(response, status2, { error: error.message });
  }
}
function sendFile(response, file) {
  const body = packagedText(file.path);
  response.writeHead(200, {
    "content-type": `${file.type}; charset=utf-8`,
    "content-security-policy": CONTENT_POLICY,
    "x-content-type-options": "nosniff",
    "cache-control": "no-store"
  });
  response.end(body);
}

// src/dsh/panel/mount.ts
function mountFleet(ctx, hub) {
  const owner = hubOwner(hub);
  const warn = (error) => ctx.logger("farhand").warn(error);
  ctx.effect(() => () => owner.close(), "farhand: give up ownership");
  ctx.inject(["webServer"], (web) => {
    const actions = panelActions(owner, hub.machines.home);
    web.effect(
      () => web.webServer.register({
        kind: "prefix",
        path: "/fleet",
        handler: (request2, response) => servePanel(web, request2, response, actions)
      })
    );
    web.effect(() => {
      const followNames = () => void writeSshConfig(hub.machines).catch(warn);
      hub.machines.on("change", followNames);
      return () => void hub.machines.off("change", followNames);
    });
    owner.keep().catch(warn);
  });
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

// src/dsh/routers/find-path.ts
import { homedir as homedir2 } from "node:os";
import * as hubPaths from "node:path";
import { FsError as FsError2 } from "@deepseek-ai/dsh-fs";

// src/dsh/session/probed-names.ts
var ROOT_MARKER = ".git";
var INSTRUCTION_FILES = ["AGENTS.md", "CLAUDE.md", "AGENTS.local.md", "CLAUDE.local.md"];
var SKILL_FOLDERS = [".dsh/skills", ".agents/skills"];
var SKILL_FILE = "SKILL.md";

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
async function withoutHubPath(shown, work) {
  try {
    return await work;
  } catch (error) {
    const { message, code } = error;
    if (error instanceof FsError && (message.includes(`"${shown}"`) || code === "FS_ABORTED"))
      throw error;
    if (code === "FS_NOT_FOUND") throw new FsError(`cannot read "${shown}": not found`, code);
    throw new FsError(`cannot read "${shown}": ${code ?? "it failed"}`, "FS_IO_ERROR");
  }
}
async function* streamWithFsErrors(chunks) {
  try {
    yield* chunks;
  } catch (error) {
    throw asFsError(error);
  }
}
function refuse(verb, { displayPath }, advice = "") {
  const message = `cannot ${verb} "${displayPath}": it is on another machine${advice}`;
  return Promise.reject(new FsError(message, "FS_IO_ERROR"));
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

// src/dsh/routers/find-path.ts
var LENT_SKILLS = "/dsh-user-skills";
var WRITING_TOOLS = /* @__PURE__ */ new Set(["write", "edit"]);
var PathFinder = class {
  #ctx;
  #markers = /* @__PURE__ */ new Map();
  constructor(ctx) {
    this.#ctx = ctx;
  }
  async remotePath(workspace, stock, path, { cwd, signal } = {}) {
    if (path.trim() === "")
      throw new FsError2("file_path must be a non-empty string", "FS_NOT_FOUND");
    if (/^~($|\/)/.test(path) && (await stock.resolve("~")).displayPath === homedir2())
      return absolutePath((await workspace.world.connect(signal)).home, path);
    return workspace.resolve(path, cwd);
  }
  async resolve(caller, stock, path, options = {}) {
    const { workspace, tool } = caller;
    const { cwd, signal } = options;
    if (signal?.aborted) throw new FsError2("resolve aborted", "FS_ABORTED");
    const lend = async (hubPath, shown) => {
      const target = await withoutHubPath(shown, stock.resolve(hubPath, signal && { signal }));
      return targetOf({ on: "hub", target: { ...target, displayPath: shown } }, shown);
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
    const skillFile = await this.#lentSkillFile(caller, path);
    if (skillFile !== void 0) return lend(skillFile, path);
    const forWrite = WRITING_TOOLS.has(tool?.name ?? "");
    const remotePath = await this.remotePath(workspace, stock, path, options);
    const ref = await workspace.world.files.resolve(remotePath, {
      forWrite,
      ...signal && { signal }
    });
    return targetOf({ on: "machine", machineId: workspace.machineId, ref }, ref.path);
  }
  /**
   * dsh looks for instructions a dozen times in a row and swallows errors. So on a dead link each
   * look fails at once, and the project root stays where it was: dsh would take a failed look for
   * the marker as "absent", and withdraw the project's instructions.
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

// src/dsh/routers/intercept.ts
var ORIGINAL = /* @__PURE__ */ Symbol.for("cordis.original");
var stockMethods = /* @__PURE__ */ new WeakMap();
function intercept(ctx, service, route) {
  eachProvider(ctx, service, (provider) => {
    const methods = stockMethodsOf(provider);
    const stock = Object.assign(Object.create(provider), methods);
    for (const [name2, method] of Object.entries(methods)) {
      provider[name2] = function(...args) {
        const remote = route(args, stock, this.ctx?.fiber.name);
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
function surround(ctx, service, around) {
  eachProvider(ctx, service, (provider) => {
    for (const [name2, method] of Object.entries(stockMethodsOf(provider))) {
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

// src/dsh/routers/remote-file-system.ts
import { pathToFileURL as pathToFileURL2 } from "node:url";
import {
  FsError as FsError4
} from "@deepseek-ai/dsh-fs";

// src/dsh/routers/fence.ts
function fenceOn(machineId, policy) {
  const root = placeOf(policy?.workspaceRoot);
  if (policy && root?.machineId === machineId) return { mode: policy.mode, root: root.path };
  return { mode: policy?.mode === "danger-full-access" ? policy.mode : "read-only", root: "/" };
}

// src/dsh/routers/patches.ts
import { FsError as FsError3 } from "@deepseek-ai/dsh-fs";
var LIBRARY = "@deepseek-ai/dsh-fs-patch";
async function patchText(files, ref, { hunks, expected, fence, signal }) {
  const library = await import(LIBRARY);
  const { version } = await files.stat(ref, signal) ?? {};
  if (version === void 0 || expected && expected.version !== version)
    throw stale("patch", ref.path);
  const before = withLf(await files.readText(ref, signal));
  const patched = library.applyHunks(before, hunks);
  if (!patched.ok) {
    throw new FsError3(
      `cannot patch "${ref.path}": the hunk at line ${patched.failure.hunkLineNumber} of the patch does not match (${patched.failure.stage})`,
      "FS_PATCH_MISMATCH"
    );
  }
  if (before === "") {
    const intent = { kind: "replaceIfVersion", version };
    const written = await files.writeText(ref, patched.after, intent, fence, signal);
    return { version: written.version, before, after: written.after };
  }
  const edit = { oldString: before, newString: patched.after, replaceAll: false };
  return files.editText(ref, edit, { version }, fence, signal);
}

// src/dsh/routers/scripts.ts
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

// src/dsh/routers/remote-file-system.ts
var RemoteFileSystem = class {
  #call;
  constructor(call) {
    this.#call = call;
  }
  resolve(path, options) {
    const { finder, stock } = this.#call;
    return withFsErrors(() => finder.resolve(this.#caller(), stock, path, options));
  }
  lstat(path, options, signal) {
    return withFsErrors(async () => {
      const { workspace } = this.#caller();
      const { finder, stock } = this.#call;
      const remotePath = await finder.remotePath(workspace, stock, path, options);
      return await workspace.world.files.lstat(remotePath, signal);
    });
  }
  processPath(target) {
    const where = this.#where(target);
    return where.on === "machine" ? where.ref.realPath : target.displayPath;
  }
  /** No hub file, an attachment for one, has a path that a remote process could open. */
  processPathFromHostPath(hubPath) {
    return inScriptRuntime(this.#call.callers) ? hubPath : void 0;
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
    return this.#read(
      target,
      (files, ref) => files.stat(ref, signal),
      (stock, lent) => stock.stat(lent, signal)
    );
  }
  readText(target, signal) {
    return this.#read(
      target,
      (files, ref) => files.readText(ref, signal),
      (stock, lent) => stock.readText(lent, signal)
    );
  }
  streamText(target, signal) {
    return this.#read(
      target,
      async (files, ref) => streamWithFsErrors(files.streamText(ref, signal)),
      (stock, lent) => stock.streamText(lent, signal)
    );
  }
  readBytes(target, signal, maxBytes) {
    return this.#read(
      target,
      (files, ref) => files.readBytes(ref, signal, maxBytes),
      (stock, lent) => stock.readBytes(lent, signal, maxBytes)
    );
  }
  readByteRange(target, range2, signal) {
    return this.#read(
      target,
      (files, ref) => files.readByteRange(ref, range2, signal),
      (stock, lent) => stock.readByteRange(lent, range2, signal)
    );
  }
  listDir(target, signal) {
    const { caller } = this.#call;
    return this.#read(
      target,
      async (files, ref, machineId) => {
        const entries = caller?.skills?.listing?.(ref.path) ?? await files.listDir(ref, signal);
        return entries.flatMap(({ ref: child, ...entry }) => {
          const shown = caller?.skills ? caller.workspace.mirror(child.path) : child.path;
          if (shown === void 0) return [];
          return {
            ...entry,
            target: targetOf({ on: "machine", machineId, ref: child }, shown)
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
    return this.#write(
      target,
      policy,
      (files, ref, fence) => files.writeText(ref, content, intent, fence, signal)
    );
  }
  editText(target, edit, expected, signal, policy) {
    return this.#write(
      target,
      policy,
      (files, ref, fence) => files.editText(ref, edit, expected, fence, signal)
    );
  }
  patchText(target, hunks, expected, signal, policy) {
    return this.#write(
      target,
      policy,
      (files, ref, fence) => patchText(files, ref, { hunks, expected, fence, signal })
    );
  }
  deleteFile(target) {
    return refuse("delete", target, "; use a command");
  }
  moveFile(source2) {
    return refuse("move", source2, "; use a command");
  }
  watch(target) {
    return refuse("watch", target);
  }
  #caller() {
    if (!this.#call.caller) throw new Error("no remote session is calling");
    return this.#call.caller;
  }
  #where(target) {
    const where = locate(target);
    if (where) return where;
    const name2 = this.#call.callers.hub.nameOf(this.#caller().workspace.machineId);
    throw new FsError4(
      `cannot use a file of the hub in a session on ${name2}`,
      "FS_PERMISSION_DENIED"
    );
  }
  #read(target, onMachine2, onHub2) {
    return withFsErrors(() => {
      const where = this.#where(target);
      if (where.on === "hub")
        return withoutHubPath(target.displayPath, onHub2(this.#call.stock, where.target));
      if (where.on === "nowhere")
        throw new FsError4(`cannot read "${target.displayPath}": not found`, "FS_NOT_FOUND");
      return onMachine2(this.#call.callers.hub.worldOf(where).files, where.ref, where.machineId);
    });
  }
  #write(target, given, write) {
    const { ctx, callers, caller, stock } = this.#call;
    return withFsErrors(() => {
      const where = this.#where(target);
      if (where.on !== "machine") {
        throw new FsError4(
          `cannot write "${target.displayPath}": the user's own files are read-only here`,
          "FS_PERMISSION_DENIED"
        );
      }
      const policy = given ?? ctx.get("sandboxPolicy")?.resolve(caller?.agent && { session: caller.agent.session });
      const fence = fenceOn(where.machineId, policy);
      return write(callers.hub.worldOf(where).files, where.ref, fence).catch((error) => {
        const denied2 = error instanceof FileError && error.code === "FS_SANDBOX_DENIED";
        const foreign = denied2 && stock.sandboxMode === void 0;
        throw foreign ? new FsError4(error.message, "FS_PERMISSION_DENIED") : error;
      });
    });
  }
};

// src/dsh/routers/files.ts
function routeFiles(ctx, callers) {
  const finder = new PathFinder(ctx);
  intercept(ctx, "fs", (args, stock) => {
    const caller = callers.current([args[1]?.cwd, args[0]]);
    const where = args.map(locate).find(Boolean);
    if (!caller && !where) return args[0] === "." ? fromStartingAnchor(callers, stock) : void 0;
    const machineId = where?.on === "machine" ? where.machineId : caller?.workspace.machineId;
    return {
      provider: new RemoteFileSystem({ ctx, callers, caller, stock, finder }),
      machineName: () => callers.hub.nameOf(machineId ?? "a remote machine")
    };
  });
}
function fromStartingAnchor({ hub }, stock) {
  const cwd = process.cwd();
  const place = hub.placeOf(cwd);
  const resolve3 = (path, options) => stock.resolve(path, { cwd, ...options });
  return place && { provider: { resolve: resolve3 }, machineName: () => hub.nameOf(place.machineId) };
}

// src/dsh/routers/mentions.ts
import { setTimeout as delay3 } from "node:timers/promises";

// src/world/search/answer.ts
import { isUtf8 as isUtf84 } from "node:buffer";

// src/glob/pattern.ts
var START = { kind: "boundary", holds: (before) => before === "edge" };
var END = { kind: "boundary", holds: (_, after) => after === "edge" };
var INVALID_BYTE = 56320;
var WORD = String.raw`\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}`;
var sequence2 = (...parts) => ({ kind: "sequence", parts });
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
  match(text2) {
    const slices = this.matchInSlices(text2);
    for (let count = 0; count < MAX_SLICES_AT_ONCE; count++) {
      const slice = slices.next();
      if (slice.done) return slice.value;
    }
    throw new Error("the globs and ignore rules are too complex to match");
  }
  /** `match` for long texts: yields whenever other work deserves a turn. */
  *matchInSlices(text2) {
    let state = this.#state([], "edge");
    let pauseAt = this.#work + WORK_PER_SLICE;
    for (let at = 0; ; ) {
      const code = text2.codePointAt(at) ?? END_OF_TEXT;
      const move = state.moves.get(code) ?? this.#learn(state, code);
      if (typeof move === "number") return move;
      state = move;
      at += code > 65535 ? 2 : 1;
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
import { setImmediate as setImmediate2 } from "node:timers/promises";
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
    await setImmediate2();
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
  for (const spelling of spellings) {
    try {
      return bracket(`\\p{${spelling}}`, flags);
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
var toBytes = (text2) => Buffer.from(text2).toString("latin1");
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
      const once11 = loosen(body, true);
      if (once11 === "") return "";
      if (max <= 1) return min === 1 ? once11 : `(${once11})?`;
      const copies = inRepeat ? 1 : Math.min(MAX_COPIES, Math.floor(2e3 / once11.length));
      const required = once11.repeat(Math.min(min, copies));
      if (min === max && min <= copies) return required;
      const bytes2 = body.kind === "char" && !body.set.beyondAscii;
      return required + (bytes2 ? bracket2(body.set, "-ÿ") : `(${once11})`) + "*";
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
function parseRegex(source2) {
  return new RegexParser(source2).parse();
}
var RegexParser = class {
  #source;
  #groupNames = /* @__PURE__ */ new Set();
  #at = 0;
  #flags = { i: false, u: true, x: false };
  constructor(source2) {
    this.#source = `(?:${source2})`;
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
      branches.push(sequence2(...parts));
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
    const holds = (before, after) => {
      if (name2 === "b") return word4(before) !== word4(after);
      if (name2 === "B") return word4(before) && word4(after) || gap(before) && gap(after);
      if (name2 === "<" || name2 === "start") return !word4(before) && word4(after);
      if (name2 === ">" || name2 === "end") return word4(before) && !word4(after);
      return gap(name2 === "start-half" ? before : after);
    };
    return { kind: "boundary", holds };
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
    const perl = this.#take(/\\([dswDSW])/y)?.[1];
    if (perl) {
      const set = perlClass(perl.toLowerCase(), this.#flags);
      return perl < "a" ? this.#negate(set) : set;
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
    const excerpt = this.#source.slice(start, this.#at + 200);
    const caret = "^".padStart(this.#at - start);
    throw new Error(`regex parse error:
    ${excerpt}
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
var folders = repeat(sequence2(anything, slash), 0, 1);
var ONE = piece(
  byte((code) => code !== SLASH),
  "?"
);
var STAR = piece(repeat(ONE.pattern, 0), "*");
var LEADING_FOLDERS = piece(folders, "**/");
var INNER_FOLDERS = piece(sequence2(slash, folders), "/**/");
var ALL_INSIDE = piece(sequence2(slash, anything), "/**");
function parseGlob(source2, lenient) {
  if (source2.length > MAX_LENGTH2) throw new RangeError(`longer than ${MAX_LENGTH2} characters`);
  const tokens = source2.match(TOKEN) ?? [];
  const open3 = [];
  let branches = [[]];
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at];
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
      const next = tokens[at + 1];
      const last = next === void 0 || open3.length > 0 && (next === "," || next === "}");
      if (pieces3.length === 0 && (next === void 0 || next === "/")) pieces3.push(LEADING_FOLDERS);
      else if (pieces3.length > 0 && tokens[at - 1].endsWith("/") && (last || next === "/")) {
        const before = pieces3.pop();
        const absorbs = before === LEADING_FOLDERS || before === ALL_INSIDE;
        pieces3.push(absorbs ? before : last ? ALL_INSIDE : INNER_FOLDERS);
      } else {
        pieces3.push(STAR);
        continue;
      }
      if (next === "/") at++;
    } else if (token === "*" || token === "?") pieces3.push(token === "*" ? STAR : ONE);
    else if (token === "\\") throw new Error("dangling '\\'");
    else if (token === "[" && !lenient) throw new Error("unclosed character class; missing ']'");
    else if (token.length > 1 && token.startsWith("[")) pieces3.push(characterClass(token));
    else
      for (const char of toBytes(token.replace(/^\\/, ""))) pieces3.push(BYTES[char.charCodeAt(0)]);
  }
  if (open3.length > 0) throw new Error("unclosed alternate group; missing '}'");
  const pieces2 = branches[0];
  return pieces2.length === 1 && pieces2[0] === LEADING_FOLDERS ? piece(anything, "**") : join12(pieces2);
}
function join12(pieces2) {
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
  const globs = branches.map(join12).filter((glob2) => glob2.outlines[0] !== "");
  if (globs.length === 0) return join12([]);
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
    if (rest.some((end, at) => at % 2 === 1 && end.codePointAt(0) < low.codePointAt(0)))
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
  admits({ path, isFolder }) {
    this.#automaton ??= new Automaton(
      this.rules.map(
        ({ glob: glob2, foldersOnly }) => sequence2(START, glob2.pattern, repeat(FOLDER_MARK, Number(foldersOnly), 1), END)
      )
    );
    return this.rules[this.#automaton.match(isFolder ? `${path}\0` : path)]?.admits;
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

// src/world/search/query.ts
function parseQuery(args) {
  if (args.some((arg) => arg.includes("\0"))) throw new Error("an argument holds a NUL byte");
  const flag = { type: "boolean" };
  const list2 = { type: "string", multiple: true };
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
      regexp: list2,
      glob: list2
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
async function answerLikeRipgrep(walker, args, { cwd, maxBytes, signal }) {
  const query = parseQuery(args);
  const matcher = query.regex && new Automaton([query.regex]);
  const report = query.regex ? prefilter(query.regex) : query.byTime ? "times" : "names";
  const walk = await walker.walk(query, cwd, report, signal);
  const output = new Output(maxBytes);
  if (walk.scan.outcome === "overflow") return { ...output.answer(), exitCode: 0, truncated: true };
  await paced(matcher ? grep(query, matcher, walk, output) : list(query, walk, output), signal);
  const answer3 = output.answer();
  const errors = await paced(unreadable(query, walk), signal);
  if (errors) return { ...answer3, exitCode: 2, stderr: Buffer.from(errors) };
  if (matcher && query.path === void 0 && answer3.exitCode === 1) {
    const searchedAny = (found) => paced(admitsAnyFile(found), signal);
    const searched = await searchedAny(walk) || walk.scan.files.length > 0 && await searchedAny(await walker.walk(query, cwd, "names", signal));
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
  add(line) {
    this.#room -= Buffer.byteLength(line) + 1;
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
function* list(query, { scan: scan2, filter }, output) {
  const files = [];
  for (const file of scan2.files) {
    if (filter.admits({ path: file.path, isFolder: false })) files.push(file);
    yield;
  }
  files.sort((a, b) => a.time < b.time ? -1 : Number(a.time > b.time));
  for (const { path } of files) {
    if (!output.add(printed(query, path))) return;
    yield;
  }
}
function* grep(query, matcher, { scan: scan2, filter }, output) {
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
    const text2 = valid ? bytes2.toString() : markInvalidBytes(bytes2);
    if ((yield* matcher.matchInSlices(text2)) === NO_MATCH) continue;
    const lines = valid ? { text: `${text2}
` } : { bytes: bytes2.toString("base64") };
    const data = { path: { text: file.text }, lines, line_number: number };
    if (!output.add(JSON.stringify({ type: "match", data }))) return;
  }
}
function* allLines(scan2) {
  yield* scan2.lines;
  for (const [path, whole] of scan2.utf16) {
    const text2 = new TextDecoder(whole[0] === 255 ? "utf-16le" : "utf-16be").decode(whole);
    if (path !== "" && text2.includes("\0")) continue;
    let number = 0;
    for (const [line] of text2.matchAll(/[^\n]*\n|[^\n]+/g))
      yield { path, number: ++number, content: toBytes(line.replace("\n", "")) };
  }
}
function markInvalidBytes(bytes2) {
  return bytes2.toString("latin1").replace(
    UTF8_OR_STRAY_BYTE,
    (_, valid) => valid ? toText(valid) : String.fromCharCode(INVALID_BYTE)
  );
}

// src/world/search/posix.ts
import { randomBytes as randomBytes12 } from "node:crypto";

// src/world/search/reply.ts
import { posix as posix3 } from "node:path";
var MAX_PATH_BYTES = 4096;
var MAX_FILES = 1e6;
function* readScan(output, mark, root) {
  const grepped = [];
  const scan2 = {
    outcome: "overflow",
    realCwd: "",
    realRoot: void 0,
    ruleFiles: /* @__PURE__ */ new Map(),
    skipped: [],
    unreadable: [],
    files: [],
    lines: { [Symbol.iterator]: () => readLines2(grepped, scan2.utf16) },
    utf16: /* @__PURE__ */ new Map()
  };
  for (const record of pieces(`${output.toString("latin1")}\0${mark}`, `\0${mark}`)) {
    yield;
    const [header, kind, name2 = ""] = /^([\w-]+) ([^\0]{0,4096})\0/.exec(record) ?? [];
    const content = record.slice(header?.length);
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
        scan2.ruleFiles.set(name2 && posix3.resolve(scan2.realRoot ?? "/", name2), content);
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
          const at = line.indexOf(" ./");
          const time = line.slice(0, at).padStart(20);
          if (scan2.files.push({ path: relative(line.slice(at + 1)), time }) > MAX_FILES) return scan2;
          yield;
        }
        break;
      case "utf16":
        scan2.utf16.set(relative(name2), Buffer.from(content, "latin1"));
        break;
      case "lines":
      case "lines-of":
        grepped.push({ path: name2 ? relative(name2) : void 0, content });
        break;
      case "new-rules":
        return { ...scan2, outcome: "new-rules" };
      case "end":
        return { ...scan2, outcome: "complete" };
    }
  }
  return scan2.realCwd ? scan2 : void 0;
}
function* readLines2(grepped, utf16) {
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
function* pieces(text2, terminator) {
  for (let at = 0, end; (end = text2.indexOf(terminator, at)) >= 0; at = end + terminator.length)
    yield text2.slice(at, end);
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
  const text2 = packagedText("src/world/search/scan.sh").replace(/^\s*(#.*\n)?/gm, "");
  const library = assign2({ tools }) + text2;
  return async (request2, signal) => {
    const mark = randomBytes12(8).toString("hex");
    const { stdout, stderr } = await processes.run(["sh"], {
      cwd: request2.cwd,
      stdin: Buffer.from(script3(library, request2, mark), "latin1"),
      maxBytes: MAX_SCAN_BYTES,
      signal
    });
    const scan2 = await paced(readScan(stdout, mark, request2.root), signal);
    if (stdout.length >= MAX_SCAN_BYTES && scan2) return { ...scan2, outcome: "overflow" };
    const complaint = stderr.toString("utf8", 0, 65536).split("\n").find((line) => /^(\S+: |Killed|Segmentation)/.test(line) && !isExpected(line));
    if (scan2 && scan2.outcome !== "overflow" && !complaint) return scan2;
    throw new Error(
      `the machine's own tools could not search: ${complaint ?? "the reply broke off"}`
    );
  };
}
function isExpected(complaint) {
  if (/^find: warning:|Broken pipe$|write error$/.test(complaint)) return true;
  return /['"\s]\.\/.*: (Permission denied|No such file or directory)$/.test(complaint);
}
function script3(library, request2, mark) {
  const { report, root, knownRules } = request2;
  const shared = assign2({
    mark,
    report: typeof report === "object" ? "lines" : report,
    nul: "ÿ",
    utf16: "^ÿþ|^þÿ",
    ...typeof report === "object" && report
  });
  const own = assign2({
    root: nameToBytes(root.startsWith("/") ? root : `./${root}`).toString("latin1"),
    known: knownRules ? mark + knownRules.join(mark) + mark : "",
    library: shared + library
  });
  const main = `main ${findExpression(request2)} </dev/null`;
  return `unset known library
${own}eval "$library"
${main} | head -c ${MAX_SCAN_BYTES}
`;
}
function findExpression({ report, only, hints, smallFileBytes, knownRules }) {
  const printAs = (kind) => `-exec printf '${kind}//%s\\0' {} +`;
  const larger = (bytes2) => `-size +${bytes2 / 512}`;
  const greps = typeof report === "object";
  const skippedFolder = skipTest(hints);
  const skippedFile = greps && skipTest(hints.filter((hint) => !hint.foldersOnly));
  const odd = anyOf([test({ path: "*\n*" }), ...greps ? [larger(LARGE_FILE_BYTES)] : []]);
  const ruleFile = anyOf(RULE_FILES.map((name2) => test({ name: name2 })));
  const branches = [
    // Ends false, so that the entry goes on to the other branches.
    knownRules && `-name '.*' ${ruleFile} ${printAs("rules")} -name ''`,
    skippedFolder && `-type d ${skippedFolder} -prune ${printAs("skipped-folder")}`,
    `-type d ${printAs("folder")}`,
    report === "nothing" ? "-prune" : "! -type f",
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
var assign2 = (values) => Object.entries(values).map(([name2, value]) => `${name2}=${shellQuote(value)}
`).join("");

// src/world/search/powershell.ts
import { randomBytes as randomBytes13 } from "node:crypto";
var NEVER = "(?!)";
function powerShellScanner(processes) {
  return async (request2, signal) => {
    const mark = randomBytes13(8).toString("hex");
    const script4 = {
      text: source("src/world/search/scan.ps1"),
      variables: variables(request2, mark)
    };
    const output = await processes.runScript(script4, signal);
    const scan2 = await paced(readScan(output, mark, request2.root), signal);
    if (scan2 === void 0) throw new Error(`the folder ${request2.cwd} is missing`);
    return scan2;
  };
}
function variables(request2, mark) {
  const { cwd, root, report, only, hints, knownRules } = request2;
  const greps = typeof report === "object";
  return {
    mark,
    cwd,
    root,
    smallFileBytes: String(request2.smallFileBytes),
    maxBytes: String(MAX_SCAN_BYTES),
    known: knownRules ? (mark + knownRules.join(mark) + mark).replaceAll("\0", "") : "",
    report: greps ? "lines" : report,
    expression: greps ? dotNetRegex(report.expression) : "",
    literal: greps ? report.literal : "",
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
import { posix as posix5 } from "node:path";

// src/world/search/filter.ts
import { posix as posix4 } from "node:path";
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
    const parent = this.folder(posix4.dirname(entry.path));
    if (!parent.admitted) return false;
    const chosen = verdict(this.globs, entry);
    if (chosen !== void 0) return chosen;
    if (!entry.isFolder && this.#query.globs.rules.some((rule) => rule.admits)) return false;
    for (const source2 of parent.sources) {
      const admitted = verdict(source2, entry);
      if (admitted !== void 0) return admitted;
    }
    return this.#query.hidden || !posix4.basename(entry.path).startsWith(".");
  }
  /** The rules in force in a folder; the root is '.'. */
  folder(path) {
    let folder = path === "." ? this.#top : this.#folders.get(path);
    if (!folder) {
      const parent = this.folder(posix4.dirname(path));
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
    const sources2 = [...kinds.flat(), ...global ? [{ ...this.globs, set: global }] : []];
    return { admitted: true, sources: sources2, kinds, inRepository };
  }
};
function verdict({ set, above, below }, { path, isFolder }) {
  if (set.rules.length === 0) return void 0;
  return set.admits({ path: above + path.slice(below.length), isFolder });
}

// src/world/search/hints.ts
function* hintsFrom(sources2) {
  for (const source2 of sources2) {
    for (const { glob: glob2, admits, foldersOnly } of source2.set.rules) {
      if (!admits && !glob2.faithful) continue;
      for (const condition of glob2.outlines.flatMap((outline) => locate2(outline, source2)))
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
  const names = outline.split("/");
  for (const passed of above.split("/").slice(0, -1)) {
    if (names[0] === "**") break;
    const name3 = names.shift();
    if (name3 !== "*" && name3 !== outlineOf(passed)) return [];
  }
  if (names.length === 0) return [];
  const folder = outlineOf(below);
  if (names.length === 2 && names[0] === "**")
    return [{ name: names[1], ...folder && { path: `${folder}*` } }];
  const path = folder + names.join("/");
  if (!path.includes("**"))
    return [{ path, ...path.includes("*") && { maxDepth: depthOf(path) } }];
  const name2 = names.at(-1);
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
  async walk(query, cwd, report, signal) {
    let careful = this.#lost && query.ignoreFiles;
    for (let round = 0; ; round++) {
      const surveying = this.#lost && query.ignoreFiles;
      const request2 = await paced(this.#request(query, cwd), signal);
      request2.report = surveying ? "nothing" : report;
      if (careful) request2.smallFileBytes = 0;
      if (round >= MAX_HINTED_ROUNDS) request2.hints = [];
      const scan2 = await this.#scanner(request2, signal).catch((error) => {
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
    const root = posix5.resolve(realCwd, query.printedPrefix);
    const place = { realCwd, realRoot: this.#realPaths.get(root) ?? root };
    const filter = new Filter(query, place, this.#ruleSets);
    const prefix = asPrefix(place.realRoot);
    const exceptions = [];
    for (const [real, { isFolder }] of this.#wronglySkipped) {
      const path = real.slice(prefix.length);
      if (real.startsWith(prefix) && filter.admits({ path, isFolder }))
        exceptions.push({ path: outlineOf(path), skip: false, foldersOnly: isFolder });
      yield;
    }
    const sources2 = new Set(filter.folder(".").sources.toReversed());
    const knownRules = [];
    for (const [real, text2] of [...this.#ruleTexts].sort(([a], [b]) => a.length - b.length)) {
      if (real === "" || prefix.startsWith(folderOf(real))) knownRules.push(text2);
      else if (real.startsWith(prefix)) {
        const folder = filter.folder(posix5.dirname(real.slice(prefix.length)));
        for (const source2 of folder.sources.toReversed()) if (source2.below) sources2.add(source2);
      }
      yield;
    }
    const guess = query.ignoreFiles && !exceptions.some((e) => e.path.endsWith("node_modules"));
    const hints = [
      ...query.hidden ? [] : [{ name: ".*", skip: true, foldersOnly: false }],
      ...guess ? [{ name: "node_modules", skip: true, foldersOnly: true }] : []
    ];
    let room = MAX_HINT_BYTES;
    for (const hint of hintsFrom(sources2)) {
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
    const root = posix5.resolve(scan2.realCwd, query.printedPrefix);
    if (this.#realPaths.size > MAX_REMEMBERED_PATHS) this.#realPaths.clear();
    this.#realPaths.set(toBytes(cwd), scan2.realCwd).set(root, scan2.realRoot ?? root);
    if (tooMany(scan2.ruleFiles))
      throw new Error("the ignore files exceed 2 MB or 50,000 lines; narrow the path");
    const ruleSets = /* @__PURE__ */ new Map();
    for (const [real, text2] of scan2.ruleFiles) {
      const unchanged = this.#ruleTexts.get(real) === text2;
      ruleSets.set(real, unchanged ? this.#ruleSets.get(real) : yield* parseIgnoreFile(text2));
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
    for (const [real, text2] of scan2.ruleFiles) {
      this.#ruleTexts.set(real, text2);
      this.#ruleSets.set(real, ruleSets.get(real));
    }
  }
};
var folderOf = (path) => asPrefix(posix5.dirname(path));
function tooMany(ruleTexts) {
  const all = [...ruleTexts].join("\n");
  return all.length > MAX_RULE_BYTES || all.split("\n").length > MAX_RULE_LINES;
}

// src/world/search/ripgrep.ts
var NOTHING = Buffer.alloc(0);
var walkers = /* @__PURE__ */ new WeakMap();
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
    waitForExit: (giveUp) => new Promise((resolve3) => {
      if (giveUp?.aborted) resolve3(false);
      giveUp?.addEventListener("abort", () => resolve3(false), { once: true });
      void done.then(() => resolve3(true));
    })
  };
}
async function search(world, args, options) {
  const facts = await world.connect(options.signal);
  const { rg } = (await world.account()).programs;
  const scanner = facts.tools === "powershell" ? powerShellScanner : posixScanner;
  if (!walkers.has(world)) walkers.set(world, new Walker(scanner(world.processes, facts.tools)));
  const withStockTools = () => answerLikeRipgrep(
    walkers.get(world),
    facts.os === "Windows" ? withSlashes(args) : args,
    options
  );
  const sorts = args.includes("--sort=modified") && facts.os !== "Windows";
  if (!rg || sorts) return withStockTools();
  const answer3 = await world.processes.run([rg, ...args], options);
  const rejected = /^(rg: )?(regex parse error|error parsing glob)/.test(answer3.stderr.toString());
  return rejected ? withStockTools().catch(() => answer3) : answer3;
}
function withSlashes(args) {
  return args.map((arg, index) => args[index - 1] === "--" ? arg.replaceAll("\\", "/") : arg);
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
      const folded = path.toLowerCase();
      const hidden = path.startsWith(".") || path.includes("/.");
      return { path, kind, folded, nameStart: folded.lastIndexOf("/") + 1, hidden };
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
function distanceOf({ folded, nameStart }, needle) {
  if (folded.startsWith(needle, nameStart))
    return folded.length - nameStart === needle.length ? 0 : 100;
  if (folded.includes(needle)) return folded.includes(needle, nameStart) ? 200 : 300;
  let end = 0;
  for (let index = 0; index < needle.length; index++) {
    end = folded.indexOf(needle.charAt(index), end) + 1;
    if (end === 0) return void 0;
  }
  return 400 + Math.min(end - needle.length, 100);
}

// src/dsh/routers/mentions.ts
var SKIPPED_FOLDERS = [".git", "node_modules"];
var MAX_LISTING_BYTES = 32 * 1024 * 1024;
var MAX_KEPT_INDEXES = 4;
var FRESH_MS2 = 15e3;
var SCAN_TIMEOUT_MS = 6e4;
var PATIENCE_MS5 = 100;
function routeMentions(ctx, callers) {
  const kept = /* @__PURE__ */ new Map();
  ctx.on("tools/result", ({ agent }) => {
    const outdated = kept.get(agent?.session.header.cwd ?? "");
    if (outdated) outdated.freshUntil = 0;
  });
  function indexOf(workspace) {
    const state = kept.get(workspace.anchor) ?? { freshUntil: 0 };
    kept.delete(workspace.anchor);
    kept.set(workspace.anchor, state);
    for (const anchor of [...kept.keys()].slice(0, -MAX_KEPT_INDEXES)) kept.delete(anchor);
    if (state.index && (state.scanning || Date.now() < state.freshUntil)) return state.index;
    state.scanning ??= scan(workspace).then((index) => Object.assign(state, { index, freshUntil: Date.now() + FRESH_MS2 }).index).finally(() => state.scanning = void 0);
    return state.index ? Promise.race([state.scanning, delay3(PATIENCE_MS5, state.index)]) : state.scanning;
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
    const names = entries.filter(({ name: name2 }) => !SKIPPED_FOLDERS.includes(name2)).map(({ name: name2, directory }) => ({
      path: name2,
      kind: directory ? "directory" : "file"
    }));
    const matches = new MentionIndex(names).search(query.slice(folder.length));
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
    argv: ["rg", ...args],
    cwd: path,
    stdio: { stdin: "ignore", stdout: { maxBytes: MAX_LISTING_BYTES }, stderr: { maxBytes: 4096 } },
    graceMs: 1e3,
    signal: AbortSignal.timeout(SCAN_TIMEOUT_MS)
  });
  const { exitCode } = await search2.done;
  const { text: text2 = "", lossy } = search2.collected.stdout?.readFrom(0) ?? {};
  if (text2 === "" && exitCode !== 1) throw new Error(search2.collected.stderr?.readFrom(0).text);
  const lines = text2.replaceAll(rules.sep, "/").split(/\r?\n/);
  return MentionIndex.ofFiles(lines.slice(lossy ? 1 : 0, -1));
}

// src/dsh/routers/open-in.ts
import { Readable } from "node:stream";
var FOLDER_ROUTE = "/open-in-app/open";
function refuseOpenIn(ctx, hub) {
  const check = (path) => {
    const machineId = typeof path === "string" ? machineOf(ctx, hub, path) : void 0;
    if (machineId === void 0) return;
    const name2 = hub.nameOf(machineId);
    throw new HttpError(409, `That is on ${name2}, so a program on this computer cannot open it.`);
  };
  wrap(
    ctx,
    "sessionController",
    ({ openWorkspacePath: open3 }) => open3 ? {
      async openWorkspacePath(request2, ...rest) {
        check(request2.path);
        return open3(request2, ...rest);
      }
    } : {}
  );
  const checked = (open3) => async (request2, response) => {
    try {
      checkLogin(ctx, request2);
      const body = await readJson(request2);
      check(body?.path);
      const { headers, method, url, socket } = request2;
      const unread = Readable.from([Buffer.from(JSON.stringify(body))]);
      await open3(Object.assign(unread, { headers, method, url, socket }), response);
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
        const route = match(pathname);
        if (pathname !== FOLDER_ROUTE || !route) return route;
        return { ...route, handler: checked(route.handler) };
      }
    } : {}
  );
}
function machineOf(ctx, hub, path) {
  const anchored = hub.placeOf(path);
  if (anchored) return anchored.machineId;
  const around = (ctx.get("workspaceRegistry")?.list() ?? []).map((row) => hub.placeOf(row.path) ?? { machineId: void 0, path: row.path }).filter((workspace) => relativeWithin(workspace.path, path) !== void 0);
  const nearest = Math.max(...around.map((workspace) => workspace.path.length));
  return around.find((each) => each.machineId && each.path.length === nearest)?.machineId;
}

// src/dsh/routers/processes.ts
import { basename as basename2 } from "node:path";
import { HarnessError } from "@deepseek-ai/dsh-llm";
import * as subprocess from "@deepseek-ai/dsh-subprocess";

// src/dsh/routers/hooks.ts
var TRANSCRIPT = /(?<="transcript_path":)"(?:[^"\\]|\\.)*"/;
function followHooks(ctx, callers) {
  surround(
    ctx,
    "shell",
    ([request2], call) => callers.duringRequest(request2?.workdir, call)
  );
}
function eventOnMachine(stdin, { anchor, path }) {
  const cwd = `"cwd":${JSON.stringify(anchor)}`;
  if (!stdin.includes(cwd)) return stdin;
  return stdin.replace(cwd, () => `"cwd":${JSON.stringify(path)}`).replace(TRANSCRIPT, '""');
}

// src/dsh/routers/web-requests.ts
function followWebRequests(ctx, callers) {
  for (const service of ["terminalController", "workspaceFiles"]) {
    surround(ctx, service, ([subject], call) => {
      const { session, workspaceRoot } = Object(subject);
      return callers.duringRequest(session?.header.cwd ?? workspaceRoot, call);
    });
  }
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
  followScripts(ctx, callers);
  followWebRequests(ctx, callers);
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
    confine: (argv, { mode, workspaceRoot }) => ({
      ...workspace.world.sandboxHints(),
      argv: [CONFINE_TAG, mode, workspace.mirrored(workspaceRoot) ?? workspace.path, ...argv]
    })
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
    const { platform, shell } = await this.#caller.workspace.world.connect(signal);
    return { platform, defaultShell: shell };
  }
  spawn(given) {
    const { workspace, tool } = this.#caller;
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
    const [program = "", ...args] = spec.argv;
    if (tool && SEARCH_TOOLS.has(tool.name) && PACKAGED_RIPGREP.test(basename2(program))) {
      return spawnSearch(world, args, spec);
    }
    const child = world.processes.spawn(spec);
    const done = child.done.catch(throwForDsh);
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
    const [, mode, root = workspace.path] = spec.argv;
    const [program = "", ...args] = spec.argv.slice(tagged ? 3 : 0);
    const shellCall = tool && SHELL_TOOLS.has(tool.name) ? tool.arguments : {};
    const { workdir } = shellCall;
    const env = Object.entries(spec.env ?? {}).flatMap(
      ([name2, value]) => value === void 0 || name2.startsWith("DSH_") && !PORTABLE_DSH_VARIABLES.has(name2) ? [] : [[name2, workspace.mirrored(value) ?? value]]
    );
    return {
      argv: [programOnMachine(program, tool), ...args],
      cwd: workspace.resolve(workdir ?? spec.cwd),
      env: Object.fromEntries(env),
      ...tagged && { policy: { mode: mode === "workspace-write" ? mode : "read-only", root } }
    };
  }
};
function throwForDsh(error) {
  const { SubprocessExecutableNotFoundError: NotFound = Error } = subprocess;
  if (error instanceof ProgramNotFoundError) throw new NotFound(error.message);
  throw error instanceof NoSandboxError ? new HarnessError(error.message, "SANDBOX_UNAVAILABLE") : error;
}
function programOnMachine(program, tool) {
  const name2 = basename2(program);
  if (tool?.name === "lsp") return name2.replace(/\.(exe|cmd|bat)$/i, "");
  return !tool && PACKAGED_RIPGREP.test(name2) ? "rg" : program;
}

// src/dsh/routers/session-mentions.ts
var CWD_VALUE = /(?<="cwd":)"(?:[^"\\]|\\.)*"/g;
function routeSessionMentions(ctx, hub) {
  const trueCwd = (quoted) => {
    const place = hub.placeOf(JSON.parse(quoted));
    if (!place) return quoted;
    return JSON.stringify(`${hub.nameOf(place.machineId)}:${place.path}`).replaceAll("<", "\\u003c");
  };
  wrap(ctx, "sessionReferenceResolver", (stock) => ({
    async prepare(...args) {
      const prepared = await stock.prepare(...args);
      const quotation = prepared.additionalContext;
      if (!quotation) return prepared;
      const content = quotation.content.map(
        (block3) => block3.type === "text" ? { ...block3, text: block3.text.replace(CWD_VALUE, trueCwd) } : block3
      );
      return { ...prepared, additionalContext: { ...quotation, content } };
    }
  }));
}

// src/dsh/session/project-skills.ts
import { setImmediate as setImmediate3 } from "node:timers/promises";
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
    await setImmediate3();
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
async function absentIfRefused(look) {
  try {
    return await look();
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

// src/dsh/routers/spills.ts
function routeSpills(ctx, callers) {
  intercept(ctx, "spillStore", () => {
    const workspace = callers.current()?.workspace;
    if (!workspace) return void 0;
    const saveText = async ({ suggestedName, content }) => ({
      locator: await workspace.world.saveSpill(suggestedName, content),
      bytes: Buffer.byteLength(content),
      // The local store's words, so that the model is told the same on either side.
      retrievalHint: "Use read with offset/limit, or grep this path to search within it."
    });
    return { provider: { saveText }, machineName: () => callers.hub.nameOf(workspace.machineId) };
  });
}

// src/dsh/session/stopped.ts
import { LlmError } from "@deepseek-ai/dsh-llm";

// src/dsh/windows/prompt.ts
var SHELL = "The pwsh tool runs PowerShell 7 if it is installed and otherwise Windows PowerShell 5.1, which has no && or ||. There is no bash and no terminal. Names of files ignore letter case. ";
var NO_SANDBOX = 'No sandbox runs here, so without full access every command is denied. Count that as a denial already seen: give each pwsh call sandbox_permissions "danger-full-access" and a justification, which asks the user. The file and search tools need no approval, so prefer them. ';
function windowsNote({ world }) {
  return world.machine.confinement === "account" ? SHELL : SHELL + NO_SANDBOX;
}

// src/dsh/session/prompt.ts
var HUB_SECTIONS = /* @__PURE__ */ new Set(["harness:source", "app:web-surface"]);
var TOOL_NOTES = {
  busybox: "Its commands are BusyBox's, without GNU options, and bash may be a plain sh. ",
  bsd: "Its commands are BSD's, without GNU options. "
};
function describeMachine(assembly, workspace, facts) {
  const sections = assembly.sections.filter(({ name: name2 }) => !HUB_SECTIONS.has(name2)).map((part) => withoutAnchor(part, workspace));
  return {
    ...assembly,
    sections: [...sections, { name: "farhand:machine", text: "{{farhand_machine}}" }],
    contexts: assembly.contexts.map((part) => withoutAnchor(part, workspace)),
    variables: {
      ...assembly.variables,
      cwd: workspace.path,
      farhand_quoted_cwd: JSON.stringify(workspace.path),
      farhand_machine: facts ? introduction(workspace, facts) : ""
    }
  };
}
function followRefreshedContexts(ctx, callers) {
  wrap(
    ctx,
    "systemPrompt",
    ({ refreshContext }) => refreshContext ? {
      refreshContext(assembly, context) {
        const fresh = refreshContext(assembly, context);
        const workspace = callers.workspaceOf(context?.agent);
        if (!workspace) return fresh;
        return {
          ...fresh,
          contexts: fresh.contexts.map((part) => withoutAnchor(part, workspace))
        };
      }
    } : {}
  );
}
function withoutAnchor(part, { anchor, path }) {
  const [quoted, plain] = part.interpolate === false ? [JSON.stringify(path), path] : ["{{farhand_quoted_cwd}}", "{{cwd}}"];
  const text2 = part.text.replaceAll(JSON.stringify(anchor), () => quoted).replaceAll(anchor, () => plain);
  return { ...part, text: text2 };
}
function introduction(workspace, facts) {
  return `Your workspace is ${workspace.path} on the remote machine ${word3(workspace.world.machine.name)} (${word3(facts.os)} ${word3(facts.arch)}, hostname ${word3(facts.hostname)}, user ${word3(facts.user)}). ` + (facts.platform === "windows" ? windowsNote(workspace) : TOOL_NOTES[facts.tools] ?? "") + "Your file, search and shell tools already act there, for absolute paths too, so do not use ssh to reach it. The user sits at another computer, where this machine's paths and localhost ports do not exist. MCP servers and the JavaScript of run_code run on the user's computer, though the tools that run_code calls act here.";
}
function word3(text2) {
  return text2.replace(/[^\p{L}\p{N} ._@\\/-]/gu, "").slice(0, 64);
}

// src/dsh/session/stopped.ts
var guarded = /* @__PURE__ */ new WeakSet();
function refuseOnceStopped({ root }, hub) {
  if (guarded.has(root.fiber)) return;
  guarded.add(root.fiber);
  const check = ({ agent }, next) => {
    const place = hub.placeOf(agent?.session.header.cwd);
    if (!place || root.get(HUB_SERVICE)) return next();
    throw new LlmError(
      `This workspace is on ${hub.nameOf(place.machineId)}, but dsh-farhand is switched off, so nothing was run. Switch it on in dsh's configuration.`,
      "REMOTE_WORKSPACE"
    );
  };
  root.on("system-prompt/assemble", async (_, { agent }, next) => {
    const workspace = Workspace.at(hub, agent?.session.header.cwd);
    if (!workspace || root.get(HUB_SERVICE)) return next();
    return describeMachine(await next(), workspace, void 0);
  });
  root.on("agent/request", check, { prepend: true });
  root.on("tools/execute", check, { prepend: true });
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

// src/dsh/session/turns.ts
import { readFileSync as readFileSync7, realpathSync as realpathSync3 } from "node:fs";
import { findPackageJSON } from "node:module";
import { LlmError as LlmError2 } from "@deepseek-ai/dsh-llm";

// src/dsh/session/shell-tool.ts
var SHELLS = {
  posix: { tool: "bash", other: "pwsh" },
  windows: { tool: "pwsh", other: "bash" }
};
var TIMEOUT_MS = 6e4;
async function fitShellTool(agent, { platform }) {
  const { tool, other } = SHELLS[platform];
  const tools = agent.ctx.get("tools");
  if (!tools?.get(other, agent) || tools.get(tool, agent)) return false;
  const [executor, toolPlugin] = await Promise.all([
    import(`@deepseek-ai/dsh-${tool}-sandbox`),
    import(`@deepseek-ai/dsh-tool-${tool}`)
  ]);
  const realm = agent.ctx.isolate("shell").isolate("settings");
  await realm.plugin(executor.default, { timeoutMs: TIMEOUT_MS });
  await realm.plugin(toolPlugin, {});
  tools.restrict({ deny: [other] });
  agent.ctx.get("systemPrompt")?.section({ name: `tool:${other}`, order: 0, text: "" });
  return true;
}

// src/dsh/session/working-directory.ts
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

// src/dsh/session/turns.ts
var SELF_EDITING_TOOLS = ["cordis_define", "cordis_inspect_list"];
function followTurns(ctx, callers, skillsOf) {
  pinWorkingDirectory(ctx, callers);
  followRefreshedContexts(ctx, callers);
  const arrivals = /* @__PURE__ */ new WeakMap();
  ctx.on("session/event", (session, event) => {
    if (event.type === "turn/start") arrivals.delete(session);
  });
  ctx.on("system-prompt/assemble", async (_, context, next) => {
    const { agent, signal } = context;
    const workspace = callers.workspaceOf(agent);
    if (!agent || !workspace) return next();
    let arrival = arrivals.get(agent.session);
    if (!arrival) {
      try {
        checkRouting(ctx, callers, agent);
        checkPreset(agent, workspace);
        arrival = { facts: await arrive(workspace, skillsOf(workspace), signal) };
        arrivals.set(agent.session, arrival);
        const prompts = ctx.get("systemPrompt");
        if (await fitShellTool(agent, arrival.facts) && prompts)
          return await prompts.assemble(context);
      } catch (error) {
        arrivals.set(agent.session, arrival = { error });
      }
    }
    return describeMachine(await next(), workspace, "facts" in arrival ? arrival.facts : void 0);
  });
  ctx.on("agent/request", ({ agent }, next) => {
    checkStartedThere(ctx, callers, agent);
    const arrival = arrivals.get(agent.session);
    if (arrival && "error" in arrival) {
      throw new LlmError2(arrival.error.message, "REMOTE_WORKSPACE");
    }
    const world = callers.hub.worlds.peek(callers.workspaceOf(agent)?.machineId ?? "");
    if (world?.link.state === "connected") world.account().catch(() => void 0);
    return next();
  });
}
async function arrive(workspace, skills, signal) {
  const { world, rules, path } = workspace;
  const facts = await world.connect(signal);
  const names = [ROOT_MARKER, ...INSTRUCTION_FILES, ...SKILL_FOLDERS];
  world.files.watchNames([...names, SKILL_FILE], INSTRUCTION_FILES);
  const probed = workspace.ancestors().flatMap((folder) => names.map((name2) => rules.join(folder, name2)));
  const [, listings] = await Promise.all([
    world.files.prefetch([path, ...probed, ...skills.files()]),
    skills.listAhead()
  ]);
  const info = await world.files.stat(await world.files.resolve(path), signal);
  if (info?.type !== "directory") {
    throw new Error(
      `${path} is no longer a directory on ${world.machine.name}; restore it, or open another workspace.`
    );
  }
  await skills.refresh("all", listings);
  return facts;
}
function checkRouting(ctx, callers, agent) {
  const unrouted = ["fs", "subprocess", "sandbox"].find((name2) => {
    const service = ctx.get(name2);
    return service !== void 0 && !isRouted(service);
  });
  const lack = callers.initiator() === agent ? unrouted && `ctx.${unrouted}` : "the calling session";
  if (lack === void 0) return;
  throw new Error(
    `dsh-farhand cannot follow ${lack} in dsh ${dshVersion()}, so remote workspaces are off. Update dsh-farhand, or use dsh 0.1.0-rc.8.`
  );
}
function checkStartedThere(ctx, callers, agent) {
  const place = callers.hub.placeOf(process.cwd());
  if (!place || callers.workspaceOf(agent) || servesWeb(ctx)) return;
  throw new LlmError2(
    `dsh ${dshVersion()} opened this session in a local folder and not on ${callers.hub.nameOf(place.machineId)}, so nothing was run. Update dsh-farhand, or use dsh 0.1.0-rc.8.`,
    "REMOTE_WORKSPACE"
  );
}
function checkPreset(agent, workspace) {
  if (!SELF_EDITING_TOOLS.some((name2) => agent.ctx.get("tools")?.get(name2, agent))) return;
  throw new Error(
    `This preset changes dsh itself, which does not run on ${workspace.world.machine.name}. Use it in a local workspace, or start a session here with another preset.`
  );
}
function dshVersion() {
  const manifest = findPackageJSON(".", realpathSync3(process.argv[1] ?? "."));
  if (manifest === void 0) return "(unknown version)";
  return JSON.parse(readFileSync7(manifest, "utf8")).version;
}

// src/transfer/copy.ts
import { posix as posix8 } from "node:path";

// src/transfer/compare.ts
import { setTimeout as setTimeout2 } from "node:timers/promises";
var PLACEHOLDER_TIMES_END_MS = Date.UTC(1990, 0);
var CLOCK_ERROR_MS = 2e3;
function mayHideChange([file, copy2], [from, to]) {
  if (file.mtimeMs < PLACEHOLDER_TIMES_END_MS) return true;
  if (file.ctimeMs - file.mtimeMs < 1e3) return false;
  return file.ctimeMs - from.clockAheadMs > copy2.ctimeMs - to.clockAheadMs - CLOCK_ERROR_MS;
}
async function identicalFiles(sides, pairs, signal) {
  if (pairs.length === 0) return /* @__PURE__ */ new Set();
  const digestsOn = async (index) => {
    const { site, tree } = sides[index];
    const files = pairs.map((pair) => pair[index]);
    await outwaitFreshFiles(tree, sides[1 - index].tree, files, signal);
    return site.digest(tree.root, files, signal);
  };
  const [ofA, ofB] = await Promise.all([digestsOn(0), digestsOn(1)]);
  return new Set(pairs.filter((_, index) => ofA[index] === ofB[index]).map(([{ name: name2 }]) => name2));
}
async function outwaitFreshFiles(tree, other, entries, signal) {
  if (!tree.wholeSeconds && !other.wholeSeconds) return;
  const nowMs = Date.now() + tree.clockAheadMs;
  const newestMs = entries.filter(({ type, mtimeMs }) => type === "file" && mtimeMs < nowMs + CLOCK_ERROR_MS).reduce((newest, { mtimeMs }) => Math.max(newest, mtimeMs), 0);
  const waitMs = Math.floor(newestMs / 1e3) * 1e3 + 1020 - nowMs;
  if (waitMs > 0) await setTimeout2(waitMs, void 0, { signal });
}

// src/transfer/endpoint.ts
import hubRules from "node:path";

// src/transfer/hub/site.ts
import { createHash as createHash5 } from "node:crypto";
import * as fs3 from "node:fs";
import { homedir as homedir3, tmpdir as tmpdir2 } from "node:os";
import { dirname as dirname6 } from "node:path";
import { promisify as promisify4 } from "node:util";

// src/transfer/entries.ts
var MAX_ENTRIES = 1e6;
var STAGE_PREFIX = ".farhand-stage-";
var parentOf = (name2) => name2.slice(0, Math.max(name2.lastIndexOf("/"), 0));
var leafOf = (name2) => name2.slice(name2.lastIndexOf("/") + 1);
var childOf = (folder, leaf) => folder === "" ? leaf : `${folder}/${leaf}`;
var byName2 = (a, b) => a.name < b.name ? -1 : 1;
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

// src/transfer/site.ts
var shownRoot = ({ site, tree }) => `${site.name}:${tree.root}`;
var UnreadableFiles = class extends Error {
  /** Why, by entry name. */
  reasons;
  constructor(reasons) {
    const [name2 = "", reason] = [...reasons][0] ?? [];
    super(`Cannot read ${toText(name2)}: ${reason}.`);
    this.reasons = reasons;
  }
};

// src/transfer/hub/paths.ts
import { lstatSync as lstatSync2, readlinkSync, realpathSync as realpathSync4 } from "node:fs";
import { basename as basename3, dirname as dirname4, join as join13, resolve, sep } from "node:path";
var MAX_LINK_HOPS = 40;
function realHubPath(path, hops = 0) {
  try {
    return realpathSync4.native(path).replaceAll(sep, "/");
  } catch (error) {
    if (error.code !== "ENOENT" || hops > MAX_LINK_HOPS) throw error;
    if (dirname4(path) === path) throw error;
  }
  const parent = realHubPath(dirname4(path), hops);
  const real = join13(parent, basename3(path));
  if (!lstatSync2(real, { throwIfNoEntry: false })?.isSymbolicLink())
    return real.replaceAll(sep, "/");
  return realHubPath(resolve(parent, readlinkSync(real)), hops + 1);
}
var hubStateDir = () => realHubPath(farhandHome());
function pathOf2(root, name2) {
  if (name2 === "") return root;
  if (process.platform === "win32" && /[\\:]|[. ](\/|$)/.test(name2)) {
    throw new Error(`Windows cannot hold a file named ${JSON.stringify(toText(name2))}.`);
  }
  const folder = root.endsWith("/") ? root : `${root}/`;
  if (!/[\x80-\xff]/.test(name2)) return folder + name2;
  return Buffer.concat([Buffer.from(folder), Buffer.from(name2, "latin1")]);
}
var versionOf = (stats) => `${stats.mode} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
function reasonOf(error) {
  const { message } = error;
  return /^E\w+: ([^,]+)/.exec(message)?.[1] ?? message;
}

// src/transfer/hub/write.ts
import * as fs2 from "node:fs";
import { rm as rm4 } from "node:fs/promises";
import { dirname as dirname5, sep as sep2 } from "node:path";

// src/transfer/hub/stage.ts
import * as fs from "node:fs";
import { copyFile, writeFile } from "node:fs/promises";
import { promisify as promisify3 } from "node:util";
var MAX_FILES_IN_FLIGHT = 128;
var open2 = promisify3(fs.open);
var Stage = class {
  #root;
  #pace;
  #folders = /* @__PURE__ */ new Set([""]);
  /** Whether a new file gets each mode as asked, which the umask or a default ACL may prevent. */
  #isExact = /* @__PURE__ */ new Map();
  #writes = [];
  #failure;
  constructor(root, pace) {
    this.#root = root;
    this.#pace = pace;
  }
  /** Settles only when nothing is being written any more. */
  async fill(staged, parcels) {
    const folders2 = staged.filter(({ type }) => type === "folder");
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
      fs.symlinkSync(Buffer.from(entry.target, "latin1"), path);
      setTime(path, entry);
    }
    for (const entry of folders2) {
      fs.chmodSync(pathOf2(this.#root, entry.name), entry.mode);
      setTime(pathOf2(this.#root, entry.name), entry);
    }
  }
  /** Creating a file is half of its cost, and the only step that is worth a trip to the thread pool. */
  async #writeSmall(entry, content) {
    const { name: name2, mode } = entry;
    const descriptor = await open2(this.#placeFor(name2), "wx", mode);
    try {
      fs.writeFileSync(descriptor, content);
      const isExact = this.#isExact.get(mode) ?? (fs.fstatSync(descriptor).mode & 511) === mode;
      this.#isExact.set(mode, isExact);
      if (!isExact) fs.fchmodSync(descriptor, mode);
      fs.futimesSync(descriptor, Date.now() / 1e3, secondsOf(entry));
    } finally {
      fs.closeSync(descriptor);
    }
  }
  async #writeLarge(parcel) {
    const path = this.#placeFor(parcel.entry.name);
    if ("content" in parcel) await writeFile(path, parcel.content, { flag: "wx" });
    else {
      await this.#finish();
      await copyFile(pathOf2(this.#root, parcel.sameAs), path, fs.constants.COPYFILE_EXCL);
    }
    fs.chmodSync(path, parcel.entry.mode);
    setTime(path, parcel.entry);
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
    return pathOf2(this.#root, name2);
  }
  #makeFolder(name2) {
    if (this.#folders.has(name2)) return;
    for (const folder of [name2, ...foldersAbove(name2)].reverse()) {
      if (!this.#folders.has(folder)) fs.mkdirSync(pathOf2(this.#root, folder));
      this.#folders.add(folder);
    }
  }
};
function setTime(path, entry) {
  fs.lutimesSync(path, Date.now() / 1e3, secondsOf(entry));
}
var secondsOf = ({ mtimeMs }) => Math.max(0, mtimeMs) / 1e3;

// src/transfer/hub/write.ts
async function writeBatch(batch, parcels, signal) {
  const pace = new Pace(signal);
  if (!fs2.existsSync(batch.root)) {
    fs2.mkdirSync(dirname5(batch.root), { recursive: true });
    fs2.mkdirSync(batch.root, batch.rootMode);
  }
  const placeOf2 = checkedPlaces(batch.root);
  placeOf2(STAGE_PREFIX);
  const stage = fs2.mkdtempSync(pathOf2(batch.root, STAGE_PREFIX));
  try {
    await new Stage(stage, pace).fill(batch.staged, parcels);
    await commit(stage, batch, pace);
  } finally {
    await rm4(stage, { recursive: true, force: true });
  }
  for (const { entry, mode } of batch.settle) {
    if (pace.due) await pace.pause();
    const path = placeOf2(entry.name);
    if (entry.type === "folder") unless(["EPERM"], () => setTime(path, entry));
    if (mode && !fs2.lstatSync(path).isSymbolicLink()) fs2.chmodSync(path, entry.mode);
  }
}
async function commit(stage, batch, pace) {
  const placeOf2 = checkedPlaces(batch.root);
  const statsOf = (name2) => fs2.lstatSync(placeOf2(name2), { throwIfNoEntry: false });
  const shown = (name2) => `${batch.root}/${toText(name2)}`;
  for (const { name: name2, version } of batch.unchanged) {
    const stats = statsOf(name2);
    if (stats === void 0 || versionOf(stats) !== version) {
      throw new Error(`${shown(name2)} changed during the copy, and was kept; run it again.`);
    }
  }
  for (const { name: name2, mode } of batch.unlock) {
    if (statsOf(name2)?.isDirectory()) fs2.chmodSync(placeOf2(name2), mode | 448);
  }
  for (const { name: name2, type } of batch.remove) {
    if (pace.due) await pace.pause();
    const remove = type === "folder" ? fs2.rmdirSync : fs2.unlinkSync;
    unless(["ENOENT", "ENOTEMPTY", "EEXIST"], () => remove(placeOf2(name2)));
  }
  for (const { name: name2, replaces } of batch.moves) {
    if (pace.due) await pace.pause();
    if (!replaces && statsOf(name2) !== void 0) {
      throw new Error(
        `${shown(name2)} is in the way: it is new, excluded, or spelt in another case.`
      );
    }
    try {
      fs2.renameSync(pathOf2(stage, name2), placeOf2(name2));
    } catch (cause) {
      if (cause.code !== "EXDEV") throw cause;
      throw new Error(`${shown(name2)} is on another disk: copy its folder by itself.`, { cause });
    }
  }
}
function checkedPlaces(root) {
  const checked = /* @__PURE__ */ new Set();
  return (name2) => {
    const folder = parentOf(name2);
    if (!checked.has(folder)) {
      const path = pathOf2(root, folder);
      const expected = typeof path === "string" ? toBytes(path) : path.toString("latin1");
      if (fs2.realpathSync.native(path, "latin1").replaceAll(sep2, "/") !== expected) {
        throw new Error(`${path.toString()} changed during the copy.`);
      }
      checked.add(folder);
    }
    return pathOf2(root, name2);
  };
}
function unless(harmless, action) {
  try {
    action();
  } catch (error) {
    if (!harmless.includes(error.code ?? "")) throw error;
  }
}

// src/transfer/hub/site.ts
var HUB = "hub";
var isHub = (name2) => name2.trim().toLowerCase() === HUB;
var KEEPS_MODES = process.platform !== "win32";
var CHUNK_BYTES2 = 256 * 1024;
var OPEN_FLAGS = fs3.constants.O_RDONLY | fs3.constants.O_NOFOLLOW | fs3.constants.O_NONBLOCK;
var read2 = promisify4(fs3.read);
var HubSite = class {
  id = HUB;
  name = HUB;
  home = homedir3();
  tempDirs = ["/tmp", tmpdir2()].map((path) => realHubPath(path));
  keepsModes = KEEPS_MODES;
  isFolder(path) {
    return fs3.statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
  }
  async scan(path, { excludes, into, signal }) {
    const root = realHubPath(into !== void 0 && this.isFolder(path) ? `${path}/${into}` : path);
    const entries = /* @__PURE__ */ new Map();
    const problems = [];
    const pace = new Pace(signal);
    const pending = [""];
    for (let name2 = pending.pop(); name2 !== void 0; name2 = pending.pop()) {
      if (pace.due) await pace.pause();
      try {
        const entry = entryAt(root, name2);
        if (!entry || name2 !== "" && excludes.has(name2, entry.type === "folder")) continue;
        entries.set(name2, entry);
        if (entry.type !== "folder") continue;
        const leaves2 = fs3.readdirSync(pathOf2(root, name2), "latin1").sort().reverse();
        for (const leaf of leaves2) pending.push(childOf(name2, leaf));
      } catch (error) {
        if (name2 === "") throw error;
        problems.push({ path: `${root}/${toText(name2)}`, reason: reasonOf(error) });
      }
      if (entries.size + pending.length > MAX_ENTRIES) throw tooManyEntries(root);
    }
    const wholeSeconds = nearestStats(root).ctimeMs % 1e3 === 0;
    return { root, entries, problems, stateDir: hubStateDir(), clockAheadMs: 0, wholeSeconds };
  }
  async digest(root, files, signal) {
    const sums = [];
    for await (const { content } of this.read(root, files, signal)) {
      const hash2 = createHash5("sha256");
      for await (const chunk of Buffer.isBuffer(content) ? [content] : content) hash2.update(chunk);
      sums.push(hash2.digest("hex"));
    }
    return sums;
  }
  async *read(root, files, signal) {
    const unreadable2 = /* @__PURE__ */ new Map();
    const pace = new Pace(signal);
    for (const entry of files) {
      if (pace.due) await pace.pause();
      let descriptor;
      try {
        descriptor = fs3.openSync(pathOf2(root, entry.name), OPEN_FLAGS);
        if (unreadable2.size === 0) yield parcelOf(descriptor, entry, signal);
      } catch (error) {
        unreadable2.set(entry.name, reasonOf(error));
      } finally {
        if (descriptor !== void 0) fs3.closeSync(descriptor);
      }
    }
    if (unreadable2.size > 0) throw new UnreadableFiles(unreadable2);
  }
  write(batch, parcels, signal) {
    return writeBatch(batch, parcels, signal);
  }
};
function nearestStats(path) {
  return fs3.statSync(path, { throwIfNoEntry: false }) ?? nearestStats(dirname6(path));
}
function entryAt(root, name2) {
  const path = pathOf2(root, name2);
  const stats = fs3.lstatSync(path, { throwIfNoEntry: false });
  if (stats === void 0) return void 0;
  const { mtimeMs, ctimeMs } = stats;
  const mode = KEEPS_MODES ? stats.mode & 511 : stats.isFile() ? 420 : 493;
  const entry = { name: name2, type: "special", mode, size: 0, mtimeMs, ctimeMs };
  if (stats.isFile()) {
    entry.type = "file";
    entry.size = stats.size;
    entry.version = versionOf(stats);
  } else if (stats.isDirectory()) {
    entry.type = "folder";
  } else if (stats.isSymbolicLink()) {
    entry.type = "link";
    entry.target = fs3.readlinkSync(path, "latin1");
  }
  return entry;
}
function parcelOf(descriptor, entry, signal) {
  if (entry.size < CHUNK_BYTES2) {
    const bytes2 = Buffer.allocUnsafe(entry.size + 1);
    const length = fs3.readSync(descriptor, bytes2, 0, bytes2.length, 0);
    if (length === entry.size) return { entry, content: bytes2.subarray(0, length) };
  }
  const current = { ...entry, size: fs3.fstatSync(descriptor).size };
  return { entry: current, content: chunksOf(descriptor, current, signal) };
}
async function* chunksOf(descriptor, { name: name2, size }, signal) {
  for (let at = 0; at < size; ) {
    signal?.throwIfAborted();
    const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES2, size - at));
    const { bytesRead } = await read2(descriptor, chunk, 0, chunk.length, at);
    if (bytesRead === 0) throw new UnreadableFiles(/* @__PURE__ */ new Map([[name2, "shrank while it was read"]]));
    at += bytesRead;
    yield chunk.subarray(0, bytesRead);
  }
}

// src/transfer/posix/site.ts
import { randomUUID as randomUUID4 } from "node:crypto";
import { gunzipSync } from "node:zlib";

// src/transfer/posix/byte-reader.ts
var BrokenArchive = class extends Error {
};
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
  /** From what has arrived already. */
  upTo(length) {
    const taken = this.#held.subarray(0, length);
    this.#held = this.#held.subarray(taken.length);
    return taken;
  }
  async exactly(length) {
    if (this.#held.length >= length) return this.upTo(length);
    const parts = [];
    for await (const part of this.stream(length)) parts.push(part);
    return Buffer.concat(parts);
  }
  async *stream(length) {
    while (length > 0) {
      if (!await this.hasMore()) throw new BrokenArchive("it was cut short");
      const chunk = this.upTo(length);
      length -= chunk.length;
      yield chunk;
    }
  }
};

// src/transfer/posix/steps.ts
var NAMES_PER_COMMAND = 200;
var MIN_LINKED_FOLDERS = 5;
function stepsOf(batch) {
  const root = toBytes(batch.root);
  const enter = (folder) => `enter ${quote2(folder === "" ? root : `${root.replace(/\/$/, "")}/${folder}`)}`;
  const steps = [
    ...clearing(batch, enter),
    ...placing(batch, enter),
    "unstage",
    ...settling(batch, enter)
  ];
  return `${steps.join("; ")}
`;
}
function* clearing({ unchanged, unlock, remove }, enter) {
  for (const files of chunked(unchanged)) {
    const expected = files.map(({ name: name2, version }) => `${version} ./${name2}//`).join("\n");
    yield `unchanged ${quote2(expected)} ${paths(files)}`;
  }
  for (const { name: name2 } of unlock) yield `${enter(name2)}; chmod u+rwx .`;
  for (const [folder, entries] of byFolder(remove)) {
    const [folders2, others] = foldersAndOthers(entries);
    yield enter(folder);
    if (others.length > 0) yield `rm -f ${leaves(others)}`;
    if (folders2.length > 0) yield `rmdir ${leaves(folders2)} 2>/dev/null || :`;
  }
}
function* placing({ moves, staged }, enter) {
  function* place(items) {
    for (const [folder, group] of byFolder(items)) {
      const sources2 = group.map(({ name: name2 }) => `"$stage"/${quote2(stagedName(name2))}`);
      yield `${enter(folder)}; place ${sources2.join(" ")}`;
    }
  }
  for (const [folder, fresh] of byFolder(moves.filter(({ replaces }) => !replaces))) {
    yield `${enter(folder)}; absent ${leaves(fresh)}`;
  }
  const notFiles = new Set(staged.map(({ name: name2 }) => name2));
  const files = moves.filter(({ name: name2 }) => !notFiles.has(name2));
  yield* place(moves.filter(({ name: name2 }) => notFiles.has(name2)));
  if (new Set(files.map(({ name: name2 }) => parentOf(name2))).size >= MIN_LINKED_FOLDERS) {
    yield `${enter("")}; link_staged`;
  }
  yield* place(files);
}
function* settling({ settle }, enter) {
  const [timed] = foldersAndOthers(settle.map(({ entry }) => entry));
  yield enter("");
  for (const [stamp, alike] of Map.groupBy(timed, stampOf)) {
    for (const chunk of chunked(alike)) yield `touch -cmt ${stamp} ${paths(chunk)} 2>/dev/null || :`;
  }
  const [folders2, files] = foldersAndOthers(
    settle.flatMap(({ entry, mode }) => mode ? entry : [])
  );
  for (const [mode, alike] of Map.groupBy(files, ({ mode: mode2 }) => mode2)) {
    for (const [folder, group] of byFolder(alike)) {
      yield `${enter(folder)}; chmod ${mode.toString(8)} ${leaves(group)}`;
    }
  }
  for (const { name: name2, mode } of folders2) yield `${enter(name2)}; chmod ${mode.toString(8)} .`;
}
var leaves = (items) => items.map(({ name: name2 }) => quote2(`./${leafOf(name2)}`)).join(" ");
var paths = (items) => items.map(({ name: name2 }) => quote2(`./${name2}`)).join(" ");
function foldersAndOthers(entries) {
  const isFolder = ({ type }) => type === "folder";
  return [entries.filter(isFolder), entries.filter((entry) => !isFolder(entry))];
}
var stagedName = (name2) => childOf("new", name2);
function quote2(text2) {
  return shellQuote(text2).replaceAll("\n", `'"$nl"'`);
}
function* byFolder(items) {
  const groups = Map.groupBy(items, ({ name: name2 }) => parentOf(name2));
  for (const folder of [...groups.keys()].sort().reverse()) {
    for (const chunk of chunked(groups.get(folder))) yield [folder, chunk];
  }
}
function* chunked(items) {
  for (let at = 0; at < items.length; at += NAMES_PER_COMMAND) {
    yield items.slice(at, at + NAMES_PER_COMMAND);
  }
}
function stampOf({ mtimeMs }) {
  const digits = new Date(mtimeMs).toISOString().replace(/\D/g, "");
  return `${digits.slice(0, 12)}.${digits.slice(12, 14)}`;
}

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
  const prepend = (kind, text2) => {
    const body = Buffer.from(text2, "latin1");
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
  for (let at = offset + width - 2; at >= offset; at--, value = Math.floor(value / 8)) {
    bytes2[at] = 48 + value % 8;
  }
}

// src/transfer/posix/tar-reader.ts
var MAX_NAME_BYTES = 8192;
var MAX_HELD_BYTES = 256 * 1024;
var MAX_BLOCKS_BETWEEN_MEMBERS = 1024;
async function* readArchive(chunks) {
  const input = new ByteReader(chunks);
  let long = {};
  let idleBlocks = 0;
  while (await input.hasMore()) {
    if (++idleBlocks > MAX_BLOCKS_BETWEEN_MEMBERS) throw new BrokenArchive("it has endless padding");
    const header = await input.exactly(BLOCK);
    const checksum = checksumOf(header);
    if (checksum === 8 * 32) continue;
    if (checksum !== numberAt(header, 148, 8)) throw new BrokenArchive("a header is garbled");
    const kind = header[156] === 0 ? "0" : String.fromCharCode(header[156]);
    const size = kind === "1" ? 0 : numberAt(header, 124, 12);
    if (kind === "L" || kind === "K") {
      if (size > MAX_NAME_BYTES) throw new BrokenArchive("a name is too long");
      long[kind] = textAt(await input.exactly(size), 0, size);
    } else {
      const prefix = header[262] === 0 ? textAt(header, 345, 155) : "";
      const name2 = long.L ?? (prefix && `${prefix}/`) + textAt(header, 0, 100);
      const link = long.K ?? textAt(header, 157, 100);
      const content = size <= MAX_HELD_BYTES ? await input.exactly(size) : input.stream(size);
      const mtimeSeconds = parseInt(textAt(header, 136, 12), 8);
      yield { name: name2, kind, size, mtimeSeconds, link, content };
      long = {};
      idleBlocks = 0;
    }
    await input.exactly(paddingAfter(size).length);
  }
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
  let held = [];
  let heldBytes = 0;
  const hold = (...parts) => {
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
    const name2 = stagedName(entry.name);
    const size = kind === "0" ? entry.size : 0;
    const member = { name: name2, kind, mode: entry.mode, size, mtimeMs: entry.mtimeMs, link };
    hold(...headerOf(member, fractionalTimes));
  };
  const folders2 = batch.staged.filter(({ type }) => type === "folder");
  for (const folder of folders2) begin(folder, "5");
  for await (const parcel of parcels) {
    if ("sameAs" in parcel) {
      begin(parcel.entry, "1", stagedName(parcel.sameAs));
      continue;
    }
    begin(parcel.entry, "0");
    if (Buffer.isBuffer(parcel.content)) hold(parcel.content);
    else {
      yield flush();
      yield* parcel.content;
    }
    hold(paddingAfter(parcel.entry.size));
    if (heldBytes >= CHUNK_BYTES3) yield flush();
  }
  for (const link of batch.staged) if (link.type === "link") begin(link, "2", link.target);
  for (const folder of folders2) begin(folder, "5");
  const whole = { name: "whole", kind: "0", mode: 384, size: 0, mtimeMs: 1e12 };
  hold(...headerOf(whole, false), END_OF_ARCHIVE);
  yield flush();
}
var nameOf = (path) => path.replace(/^\.\//, "");
var namesFiles = ({ errors }) => errors.some((line) => line.includes("./"));
function namesOf(files) {
  return Buffer.from(files.map(({ name: name2 }) => `./${name2}\0`).join(""), "latin1");
}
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

// src/transfer/posix/wire.ts
import { Readable as Readable2 } from "node:stream";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";

// src/transfer/posix/codecs.ts
import { PassThrough as PassThrough5 } from "node:stream";
import * as zlib from "node:zlib";
var ENCODED = { chunkSize: 256 * 1024, highWaterMark: 4 * 1024 * 1024 };
var DECODED = { chunkSize: 1024 * 1024 };
var FASTEST_ZSTD = { params: { [zlib.constants.ZSTD_c_compressionLevel]: 1 } };
var CODECS = {
  none: { encoder: () => new PassThrough5(), decoder: () => new PassThrough5() },
  gzip: {
    encoder: () => zlib.createGzip({ ...ENCODED, level: 1 }),
    decoder: () => zlib.createGunzip(DECODED)
  },
  zstd: {
    encoder: () => zlib.createZstdCompress({ ...ENCODED, ...FASTEST_ZSTD }),
    decoder: () => zlib.createZstdDecompress(DECODED)
  }
};

// src/transfer/posix/stripes.ts
import { randomUUID as randomUUID3 } from "node:crypto";
import { Writable as Writable2 } from "node:stream";
import { promisify as promisify5 } from "node:util";
var COUNT = 3;
var BLOCK_BYTES2 = 1024 * 1024;
var Stripes = class _Stripes {
  /** The named pipes at which the channels end on the machine. */
  pipes;
  #channels;
  #readers;
  constructor(script4, folder, direction, signal) {
    this.pipes = Array.from({ length: COUNT }, () => `${folder}/stripe-${randomUUID3()}`);
    this.#channels = this.pipes.map(
      (pipe) => script4.open({ action: "stripe", args: [pipe, direction], signal })
    );
    this.#readers = this.#channels.map(({ stdout }) => new ByteReader(stdout));
  }
  /** Undefined if the machine allows no more channels, or no pipes in `folder`. */
  static async open(script4, folder, direction, signal) {
    const stripes = new _Stripes(script4, folder, direction, signal);
    const greetings = await Promise.allSettled(stripes.#readers.map((reader2) => reader2.exactly(1)));
    if (greetings.every(({ status: status2 }) => status2 === "fulfilled")) return stripes;
    await stripes.close();
    return void 0;
  }
  async *gather() {
    for (let at = 0; ; ) {
      const reader2 = this.#readers[turnAt(at)];
      if (!await reader2.hasMore()) return;
      const chunk = reader2.upTo(BLOCK_BYTES2 - at % BLOCK_BYTES2);
      at += chunk.length;
      yield chunk;
    }
  }
  dealer() {
    const inputs = this.#channels.map(({ stdin }) => stdin);
    const writers = inputs.map((input) => promisify5(input.write.bind(input)));
    let at = 0;
    const deal = async (chunk) => {
      while (chunk.length > 0) {
        const part = chunk.subarray(0, BLOCK_BYTES2 - at % BLOCK_BYTES2);
        await writers[turnAt(at)](part);
        at += part.length;
        chunk = chunk.subarray(part.length);
      }
    };
    return new Writable2({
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
var turnAt = (offset) => Math.floor(offset / BLOCK_BYTES2) % COUNT;

// src/transfer/posix/wire.ts
var MIB = 1024 * 1024;
var MAX_LANE_UPLOAD_BYTES = 2 * MIB;
var MAX_LANE_DOWNLOAD_BYTES = 4 * MIB;
var MAX_COMPRESSED_MEAN_BYTES = 32 * 1024;
var MIN_STRIPED_BYTES = 64 * MIB;
var MIN_STRIPED_ROUND_TRIP_MS = 10;
var Wire = class {
  /** The best that the machine is known to have. */
  codec = "gzip";
  #world;
  #script;
  constructor(world, script4) {
    this.#world = world;
    this.#script = script4;
  }
  async download(plain, input, load) {
    const codec = this.#codecFor(load);
    const decoded = (bytes2) => bytes2.compose(CODECS[codec].decoder());
    if (weightOf(load) <= MAX_LANE_DOWNLOAD_BYTES) {
      const { stdout, ...ending } = await this.#script.run(
        withRoute(plain, codec),
        input,
        3 * MAX_LANE_DOWNLOAD_BYTES
      );
      if (stdout)
        return {
          bytes: decoded(Readable2.from([stdout])),
          ended: Promise.resolve(ending),
          stop() {
          }
        };
    }
    const stripes = await this.#stripesFor(load, "down", plain.signal);
    const main = this.#script.open(withRoute(plain, codec, stripes));
    main.stdin.end(input);
    const stop = () => {
      main.stop();
      void stripes?.close();
    };
    if (stripes === void 0) return { bytes: decoded(main.stdout), ended: main.ended, stop };
    main.stdout.resume();
    main.ended.then(({ failed }) => failed && stop(), stop);
    return {
      bytes: decoded(Readable2.from(stripes.gather(), { objectMode: false })),
      ended: main.ended,
      stop
    };
  }
  /** `head` goes first, as it is. If `archive` throws, so does this, once the far side has ended. */
  async upload(plain, head, archive, load) {
    const codec = this.#codecFor(load);
    const encoder = CODECS[codec].encoder();
    if (weightOf(load) <= MAX_LANE_UPLOAD_BYTES) {
      const [body] = await Promise.all([buffer(encoder), pipeline(archive, encoder)]);
      return this.#script.run(withRoute(plain, codec), Buffer.concat([head, body]), MIB);
    }
    const stripes = this.#script.isConfined ? void 0 : await this.#stripesFor(load, "up", plain.signal);
    const main = this.#script.open(withRoute(plain, codec, stripes));
    main.stdout.resume();
    main.stdin.write(head);
    const input = stripes?.dealer() ?? main.stdin;
    let sourceFailure;
    async function* untilFailure() {
      try {
        yield* archive;
      } catch (error) {
        sourceFailure = { error };
      }
    }
    pipeline(untilFailure, encoder, input).catch(() => input.destroy());
    try {
      const ending = await main.ended;
      if (sourceFailure) throw sourceFailure.error;
      return ending;
    } finally {
      input.destroy();
      await stripes?.close();
    }
  }
  #codecFor({ bytes: bytes2, members: members2 }) {
    if (bytes2 <= members2 * MAX_COMPRESSED_MEAN_BYTES) return this.codec;
    return this.codec === "zstd" && bytes2 < MIN_STRIPED_BYTES ? "zstd" : "none";
  }
  async #stripesFor({ bytes: bytes2 }, direction, signal) {
    const { link } = this.#world;
    const { tools, stateDir } = link.facts;
    if (bytes2 < MIN_STRIPED_BYTES || tools !== "gnu" || stateDir === void 0) return void 0;
    if (await link.ping() < MIN_STRIPED_ROUND_TRIP_MS) return void 0;
    return Stripes.open(this.#script, stateDir, direction, signal);
  }
};
var weightOf = ({ bytes: bytes2, members: members2 }) => bytes2 + 512 * members2;
function withRoute(call, codec, stripes) {
  return { ...call, args: [...call.args, codec, ...stripes?.pipes ?? []] };
}

// src/transfer/posix/download.ts
var PARTS_AT_ONCE = 3;
var FIRST_PART_BYTES = 2 * 1024 * 1024;
var MAX_SMALL_FILE_BYTES = 256 * 1024;
async function* download(wire, script4, root, files, headStart, signal) {
  const inHand = await headStart ?? /* @__PURE__ */ new Map();
  const parts = partsOf(files.filter(({ name: name2 }) => !inHand.has(name2)));
  const started = [];
  const startNext = (part) => {
    const source2 = wire.download(
      { action: "pack", args: [root], signal },
      namesOf(part),
      loadOf(part)
    );
    source2.catch(() => {
    });
    started.push(source2);
  };
  const unreadable2 = /* @__PURE__ */ new Map();
  parts.slice(0, PARTS_AT_ONCE).forEach(startNext);
  try {
    yield* inHand.values();
    for (const [index, part] of parts.entries()) {
      const source2 = await started[0];
      if (parts[index + PARTS_AT_ONCE]) startNext(parts[index + PARTS_AT_ONCE]);
      const explain = async (error) => {
        source2.stop();
        const ending2 = await source2.ended;
        if (ending2.errors.length > 0) throw script4.errorOf(ending2);
        if (!(error instanceof BrokenArchive)) throw error;
        throw new Error(`${script4.machine} sent a bad archive: ${error.message}.`, { cause: error });
      };
      const awaited = new Map(part.map((file) => [file.name, file]));
      try {
        for await (const parcel of parcelsOf(source2.bytes, awaited)) {
          if ("sameAs" in parcel || Buffer.isBuffer(parcel.content)) yield parcel;
          else yield { ...parcel, content: explained(parcel.content, explain) };
        }
      } catch (error) {
        await explain(error);
      }
      const ending = await source2.ended;
      const reasons = reasonsOf(part, awaited, ending);
      if (reasons.size > 0 ? !namesFiles(ending) : ending.failed) throw script4.errorOf(ending);
      for (const [name2, reason] of reasons) unreadable2.set(name2, reason);
      source2.stop();
      void started.shift();
    }
  } finally {
    for (const source2 of started) source2.then(({ stop }) => stop()).catch(() => {
    });
  }
  if (unreadable2.size > 0) throw new UnreadableFiles(unreadable2);
}
function partsOf(files) {
  const isMixed = archiveBytes(files) > MAX_LANE_DOWNLOAD_BYTES;
  const isLarge = ({ size }) => isMixed && size > MAX_SMALL_FILE_BYTES;
  const parts = [];
  let room = 0;
  for (const file of files.filter((file2) => !isLarge(file2))) {
    const bytes2 = archiveBytes([file]);
    if (bytes2 > room) {
      room = Math.min(FIRST_PART_BYTES * 2 ** parts.length, MAX_LANE_DOWNLOAD_BYTES);
      parts.push([]);
    }
    parts.at(-1).push(file);
    room -= bytes2;
  }
  const large = files.filter(isLarge);
  return large.length > 0 ? [...parts, large] : parts;
}
var archiveBytes = (files) => weightOf(loadOf(files));
var loadOf = (files) => ({ bytes: totalSize(files), members: files.length });
function reasonsOf(files, missing, { errors }) {
  const reasons = new Map([...missing.keys()].map((name2) => [name2, "could not be read"]));
  const asked = new Set(errors.length > 0 ? files.map(({ name: name2 }) => name2) : []);
  for (const line of errors) {
    const [, name2 = "", reason = ""] = /^\w+: \.\/(.+?): (.+)$/.exec(line) ?? [];
    if (asked.has(name2)) reasons.set(name2, toText(reason));
  }
  return reasons;
}
async function* explained(chunks, explain) {
  try {
    yield* chunks;
  } catch (error) {
    await explain(error);
  }
}

// src/transfer/posix/head-start.ts
import { Readable as Readable3 } from "node:stream";
var CTIME_ERROR_MS = 1100;
var HeadStart = class {
  #askedAtMs = Date.now();
  #archive;
  constructor(script4, path, signal) {
    this.#archive = script4.run({ action: "sample", args: [path, String(MAX_LANE_DOWNLOAD_BYTES)], signal }, void 0, 2 * MAX_LANE_DOWNLOAD_BYTES).then(
      (result) => namesFiles(result) ? void 0 : result.stdout,
      () => void 0
    );
  }
  /** Those of the files that it holds as they were listed, by name. */
  async take(files, codec, clockAheadMs) {
    const settledMs = this.#askedAtMs + clockAheadMs - CTIME_ERROR_MS;
    const settled = files.filter(({ ctimeMs }) => ctimeMs < settledMs);
    const wanted = new Map(settled.map((file) => [file.name, file]));
    const parcels = /* @__PURE__ */ new Map();
    const archive = wanted.size > 0 ? await this.#archive : void 0;
    if (archive === void 0) return parcels;
    const members2 = readArchive(Readable3.from([archive]).compose(CODECS[codec].decoder()));
    let room = MAX_LANE_DOWNLOAD_BYTES;
    try {
      for await (const { name: name2, kind, size, mtimeSeconds, content } of members2) {
        room -= weightOf({ bytes: size, members: 1 });
        if (room < 0 || !Buffer.isBuffer(content)) break;
        const entry = wanted.get(nameOf(name2));
        const isAsListed = entry?.size === size && Math.floor(entry.mtimeMs / 1e3) === mtimeSeconds;
        if (isAsListed && kind === "0") parcels.set(entry.name, { entry, content });
      }
    } catch {
    }
    return parcels;
  }
};

// src/transfer/posix/listing.ts
import { posix as posix6 } from "node:path";
var MAX_PATH_BYTES2 = 4096;
var TYPES = { "-": "file", d: "folder", l: "link" };
var HEAD = /^([^\0]*)\0(gzip|zstd)\0(\/[^\0]*)\0([^\0]*)\0/;
var RECORD = /((\S{10})\S? (\d{1,15}) (-?\d{1,12}(?:\.\d+)?) (\d{1,12}(?:\.\d+)?)) (\.[^\0]*?)\/\/\n/y;
var TARGET = /([^\0]+)\n\0/y;
var PLAIN_PATH = /^\.(?:\/(?!\.\.?(?:\/|$))[^/]+)*$/;
function parseListing(text2, excludes, machine) {
  const refuse2 = (what) => new Error(`${machine} sent a file list with ${what}, so nothing was copied.`);
  const quoted = (path) => JSON.stringify(toText(path.slice(0, 200)));
  const head = HEAD.exec(text2);
  if (head === null) throw refuse2("no header");
  const root = toText(head[3]);
  if (posix6.resolve(root) !== root) throw new Error(`${machine}:${root} leads nowhere.`);
  const tree = {
    root,
    codec: head[2],
    stateDir: toText(head[1]) || void 0,
    wholeSeconds: !/\.\d*[1-9]/.test(head[4])
  };
  const entries = /* @__PURE__ */ new Map();
  let at = head[0].length;
  if (text2.slice(at) === "absent") return { ...tree, entries };
  const take = (expression) => {
    expression.lastIndex = at;
    const match = expression.exec(text2);
    if (match === null || match[0].length > MAX_PATH_BYTES2 + 100) throw refuse2("a garbled entry");
    at = expression.lastIndex;
    return match;
  };
  while (at < text2.length) {
    const [, version = "", symbols = "", size, mtime, ctime, path = ""] = take(RECORD);
    const name2 = path.slice(2);
    if (!PLAIN_PATH.test(path) || entries.has(name2)) throw refuse2(`the bad name ${quoted(path)}`);
    const type = TYPES[symbols[0]] ?? "special";
    const [mtimeMs, ctimeMs] = [Number(mtime) * 1e3, Number(ctime) * 1e3];
    const entry = { name: name2, type, mode: modeOf(symbols), size: 0, mtimeMs, ctimeMs, version };
    if (type === "file") entry.size = Number(size);
    if (type === "link") entry.target = take(TARGET)[1];
    if (entries.set(name2, entry).size > MAX_ENTRIES) throw tooManyEntries(`${machine}:${root}`);
  }
  if (entries.size === 0) throw refuse2("no entries");
  if (entries.size === 1 && !entries.has("")) {
    const [only] = entries.values();
    return { ...tree, entries: /* @__PURE__ */ new Map([["", { ...only, name: "" }]]) };
  }
  const kept = /* @__PURE__ */ new Map();
  for (const name2 of [...entries.keys()].sort()) {
    const entry = entries.get(name2);
    if (name2 !== "") {
      const parent = parentOf(name2);
      if (entries.get(parent)?.type !== "folder") throw refuse2(`${quoted(name2)} outside any folder`);
      if (!kept.has(parent) || excludes.has(name2, entry.type === "folder")) continue;
    }
    kept.set(name2, entry);
  }
  return { ...tree, entries: kept };
}
function modeOf(symbols) {
  let mode = 0;
  for (let index = 1; index < 10; index++) mode = mode * 2 + Number(symbols[index] >= "a");
  return mode;
}

// src/transfer/posix/script.ts
var MAX_ERROR_BYTES = 1024 * 1024;
var CopyScript = class {
  #world;
  #argv;
  #policy;
  /** @param policy Confines `unpack`, the one action that writes. */
  constructor(world, tools, policy) {
    this.#world = world;
    this.#argv = ["sh", "-c", packagedText("src/transfer/posix/copy.sh"), "farhand", tools];
    this.#policy = policy;
  }
  get machine() {
    return this.#world.machine.name;
  }
  get isConfined() {
    return this.#policy !== void 0;
  }
  /** One round trip. `stdout` is undefined if there was more than `maxBytes` of it. */
  async run(call, stdin, maxBytes) {
    const { argv, ...options } = this.#specOf(call);
    const result = await this.#world.processes.run(argv, { ...options, stdin, maxBytes });
    call.signal?.throwIfAborted();
    const ending = { failed: result.exitCode !== 0, errors: linesOf(result.stderr) };
    return result.truncated ? ending : { ...ending, stdout: result.stdout };
  }
  open(call) {
    const process2 = this.#world.processes.spawn({
      ...this.#specOf(call),
      stdio: { stdin: "pipe", stdout: "pipe", stderr: { maxBytes: MAX_ERROR_BYTES } },
      graceMs: 5e3
    });
    const ended = process2.done.then(({ exitCode }) => {
      call.signal?.throwIfAborted();
      return { failed: exitCode !== 0, errors: linesOf(process2.collected.stderr.bytes()) };
    });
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
  #specOf({ action, args, signal }) {
    return {
      argv: [...this.#argv, action, ...args],
      cwd: "/",
      ...signal && { signal },
      ...action === "unpack" && this.#policy && { policy: this.#policy }
    };
  }
};
var linesOf = (bytes2) => bytes2.toString("latin1").split("\n").filter(Boolean);

// src/transfer/posix/site.ts
var MIB2 = 1024 * 1024;
var MAX_LISTING_BYTES2 = 256 * MIB2;
var FOLDERS = ["-type", "d"];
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
  #takeHeadStart;
  constructor(world, facts, policy) {
    this.id = world.machine.id;
    this.name = world.machine.name;
    this.home = facts.home;
    this.tempDirs = facts.tempDirs;
    this.#writesFractions = facts.tools === "gnu";
    this.#stateDir = facts.stateDir ?? "";
    this.#script = new CopyScript(world, facts.tools, policy);
    this.#wire = new Wire(world, this.#script);
  }
  async scan(path, options) {
    const { excludes, into = "", willRead, signal } = options;
    const prunes = excludes.plainNames.flatMap(({ glob: glob2, foldersOnly }) => ["-o", "-name", glob2, ...foldersOnly ? FOLDERS : []]).slice(1);
    const call = { action: "scan", args: [path, this.#stateDir, into, ...prunes], signal };
    const listing = this.#script.run(call, void 0, MAX_LISTING_BYTES2 / 8);
    const headStart = willRead ? new HeadStart(this.#script, path, signal) : void 0;
    const result = await listing;
    if (result.failed) throw this.#script.errorOf(result);
    const arrivedAtMs = Date.now();
    const text2 = this.#inflate(result.stdout, path);
    const [end, clock] = /\0end (\d+)$/.exec(text2.slice(-20)) ?? [];
    if (end === void 0) throw this.#script.errorOf(result);
    const { codec, ...tree } = parseListing(text2.slice(0, -end.length), excludes, this.name);
    this.#wire.codec = codec;
    const problems = result.errors.map((line) => ({ path: tree.root, reason: toText(line) }));
    const wholeSeconds = tree.wholeSeconds || !this.#writesFractions;
    const clockAheadMs = Number(clock) * 1e3 - arrivedAtMs;
    this.#takeHeadStart = headStart && ((files) => headStart.take(files, codec, clockAheadMs));
    return { ...tree, problems, wholeSeconds, clockAheadMs };
  }
  async digest(root, files, signal) {
    const names = namesOf(files);
    const call = { action: "digest", args: [root], signal };
    const result = await this.#script.run(call, names, MIB2 + 2 * names.length + 80 * files.length);
    const sums = result.stdout?.toString("latin1").match(/(?<=^\\?)[\da-f]{64}(?= [ *]\.\/)/gm);
    if (result.failed || sums?.length !== files.length) throw this.#script.errorOf(result);
    return sums;
  }
  read(root, files, signal) {
    const inHand = this.#takeHeadStart?.(files);
    return download(this.#wire, this.#script, root, files, inHand, signal);
  }
  async write(batch, parcels, signal) {
    const args = [batch.root, `${STAGE_PREFIX}${randomUUID4()}`, batch.rootMode?.toString(8) ?? ""];
    const steps = Buffer.from(stepsOf(batch), "latin1");
    const archive = archiveOf(batch, parcels, this.#writesFractions);
    const ending = await this.#wire.upload(
      { action: "unpack", args, signal },
      steps,
      archive,
      batch
    );
    if (ending.failed) throw this.#script.errorOf(ending);
  }
  #inflate(listing, path) {
    try {
      return gunzipSync(listing, { maxOutputLength: MAX_LISTING_BYTES2 }).toString("latin1");
    } catch (cause) {
      throw new Error(`The file list of ${this.name}:${path} is garbled or too long.`, { cause });
    }
  }
};

// src/transfer/endpoint.ts
async function siteOf({ world, policy }, signal) {
  if (world === void 0) return new HubSite();
  const facts = await world.connect(signal);
  if (facts.platform !== "posix") {
    throw new Error(
      `${world.machine.name} runs Windows, which farhand cannot copy to or from: use scp.`
    );
  }
  const confines = policy?.mode === "workspace-write" && (await world.account()).sandbox;
  return new PosixSite(world, facts, confines ? policy : void 0);
}
function absolutePathOf({ world, path, cwd }, home) {
  if (path.includes("\0")) throw new Error("A path cannot hold a NUL character.");
  const rules = world === void 0 ? hubRules : pathRules(world.link.facts);
  return rules.resolve(
    cwd ?? home,
    path.replace(rules.sep === "/" ? /^~(?=$|\/)/ : /^~(?=$|[\\/])/, () => home)
  );
}

// src/transfer/excludes.ts
var MAX_PATTERNS = 1e3;
var PLAIN_NAME = /^[^#/?[\]{}\\]+\/?$/;
var Excludes = class {
  /** The rules that mean the same to every `find -name`, so that a remote can skip them itself. */
  plainNames;
  #rules;
  constructor(patterns = []) {
    if (patterns.length > MAX_PATTERNS) throw new Error(`At most ${MAX_PATTERNS} excludes fit.`);
    const globs = patterns.map((pattern) => pattern.trim().replace(/^\.\//, "/"));
    this.#rules = globs.length > 0 ? parseGlobArguments(globs) : void 0;
    const mayReadmit = globs.some((glob2) => glob2.startsWith("!"));
    this.plainNames = [`${STAGE_PREFIX}*`, ...mayReadmit ? [] : globs].filter((glob2) => PLAIN_NAME.test(glob2)).map((glob2) => ({ glob: glob2.replace(/\/$/, ""), foldersOnly: glob2.endsWith("/") }));
  }
  has(name2, isFolder) {
    if (name2.startsWith(STAGE_PREFIX, name2.lastIndexOf("/") + 1)) return true;
    return this.#rules?.admits({ path: name2, isFolder }) ?? false;
  }
};

// src/transfer/fence.ts
import { posix as posix7 } from "node:path";
var WriteDenied = class extends Error {
};
var liesIn = (path, folder) => isWithin(posix7, folder, path);
function checkNotState(site, { root, stateDir }) {
  if (stateDir !== void 0 && liesIn(root.toLowerCase(), stateDir.toLowerCase())) {
    throw new Error(`${site.name}:${root} is in farhand's own state folder, which it keeps closed.`);
  }
}
function checkWritable(site, root, policy) {
  if (policy === void 0 || policy.mode === "danger-full-access") return;
  const shown = `${site.name}:${root}`;
  if (policy.mode === "read-only") throw new WriteDenied(`${shown} cannot be written.`);
  if (![policy.root, ...site.tempDirs].some((folder) => liesIn(root, folder))) {
    throw new WriteDenied(`${shown} is outside the workspace and the temporary folders.`);
  }
}
function checkSides(a, b) {
  for (const { site, tree } of [a, b]) checkNotState(site, tree);
  const nested = liesIn(a.tree.root, b.tree.root) || liesIn(b.tree.root, a.tree.root);
  if (a.site.id === b.site.id && nested) {
    throw new Error(`${shownRoot(a)} and ${shownRoot(b)} are the same, or one holds the other.`);
  }
}
function hideStateDirs(...trees) {
  for (const { root, stateDir } of trees) {
    if (stateDir === void 0 || !liesIn(stateDir, root)) continue;
    const hidden = toBytes(stateDir.slice(root.length).replace(/^\//, "")).toLowerCase();
    const above = new Set(foldersAbove(hidden).slice(0, -1));
    for (const { entries } of trees) {
      for (const { name: name2, type } of entries.values()) {
        const lower = name2.toLowerCase();
        if (`${lower}/`.startsWith(`${hidden}/`) || type !== "folder" && above.has(lower))
          entries.delete(name2);
      }
    }
  }
}

// src/transfer/report.ts
function outcomeOf(from, to, changes, skipped) {
  const sent = changes.send.filter(({ name: name2 }) => !skipped.has(name2));
  return {
    from,
    to,
    sent: sent.map(labelOf),
    modeChanged: changes.chmod.map(labelOf),
    deleted: changes.remove.map(labelOf),
    bytes: totalSize(sent)
  };
}
function labelOf({ name: name2, type }) {
  return `${toText(name2) || "."}${type === "folder" ? "/" : ""}`;
}
var changeCount = ({ sent, modeChanged, deleted }) => sent.length + modeChanged.length + deleted.length;
function describeOutcome(outcome, dryRun, limit) {
  const { from, to, sent, modeChanged, deleted, bytes: bytes2 } = outcome;
  const route = printable(`${from} -> ${to}`);
  if (changeCount(outcome) === 0) return [`${route}: already up to date`];
  const files = sent.filter((label2) => !label2.endsWith("/")).length;
  const parts = [
    files > 0 && `${counted(files, "file")} (${formatBytes(bytes2)})`,
    sent.length > files && counted(sent.length - files, "folder"),
    modeChanged.length > 0 && counted(modeChanged.length, "mode change"),
    deleted.length > 0 && counted(deleted.length, "deletion")
  ];
  const summary = `${route}: ${parts.filter(Boolean).join(", ")}`;
  if (!dryRun) return [summary];
  const names = [
    ...deleted.map((label2) => `delete ${label2}`),
    ...sent.map((label2) => `send   ${label2}`),
    ...modeChanged.map((label2) => `chmod  ${label2}`)
  ];
  return [`${summary} (dry run)`, ...indented(names, limit)];
}
function describeProblems(heading, problems, limit) {
  if (problems.length === 0) return [];
  const lines = problems.map(({ path, reason }) => `${path}: ${reason}`);
  return [`${heading}:`, ...indented(lines, limit)];
}
function indented(lines, limit) {
  const shown = lines.slice(0, limit).map((line) => `  ${printable(line).replaceAll("\n", "\\n")}`);
  return lines.length > limit ? [...shown, `  and ${lines.length - limit} more`] : shown;
}
function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
function formatBytes(bytes2) {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes2, 1)) / 3), 4);
  if (power === 0) return `${Math.round(bytes2)} B`;
  return `${(bytes2 / 1e3 ** power).toFixed(1)} ${" kMGT"[power]}B`;
}

// src/transfer/batches.ts
var MAX_BATCH_BYTES = 256 * 1024 * 1024;
var MAX_BATCH_ENTRIES = 2e4;
function slicesOf(send2) {
  const slices = [[]];
  let bytes2 = 0;
  for (const entry of send2.toSorted(byName2)) {
    const slice = slices.at(-1);
    const full = slice.length >= MAX_BATCH_ENTRIES || bytes2 + entry.size > MAX_BATCH_BYTES;
    if (full && slice.length > 0) {
      slices.push([entry]);
      bytes2 = 0;
    } else slice.push(entry);
    bytes2 += entry.size;
  }
  return slices;
}
var BatchPlanner = class {
  #source;
  #destination;
  #changes;
  #guarded;
  #removed;
  /** Folders whose time or mode is to be set again at the end. */
  #disturbed = /* @__PURE__ */ new Set();
  /** @param guarded Whether a file that changed since the scan must be kept. */
  constructor(source2, destination2, changes, guarded2) {
    this.#source = source2;
    this.#destination = destination2;
    this.#changes = changes;
    this.#guarded = guarded2;
    this.#removed = new Set(changes.remove.map(({ name: name2 }) => name2));
  }
  batchOf(slice, first, last) {
    const existing = this.#destination.entries;
    const entries = slice.filter(({ name: name2 }) => name2 !== "");
    const names = new Set(entries.map(({ name: name2 }) => name2));
    const moves = entries.filter(({ name: name2 }) => !names.has(parentOf(name2))).map(({ name: name2 }) => ({ name: name2, replaces: existing.has(name2) && !this.#removed.has(name2) }));
    const remove = first ? this.#changes.remove.toSorted(byName2).reverse() : [];
    const folders2 = new Set([...moves, ...remove].map(({ name: name2 }) => parentOf(name2))).add("");
    for (const folder of folders2) this.#disturbed.add(folder);
    for (const entry of entries) {
      if (isLocked(entry)) this.#disturbed.add(entry.name);
      if (/^\/|\.\./.test(entry.target ?? "")) this.#disturbed.add(parentOf(entry.name));
    }
    const root = this.#source.entries.get("");
    const files = entries.filter(({ type }) => type === "file");
    const replaced = moves.flatMap(({ name: name2, replaces }) => replaces ? existing.get(name2) : []);
    return {
      root: this.#destination.root,
      rootMode: root && root.mode | 448,
      files,
      // A folder must be writable to be renamed or filled.
      staged: entries.filter(({ type }) => type !== "file").map((entry) => isLocked(entry) ? { ...entry, mode: entry.mode | 448 } : entry),
      unchanged: this.#guarded ? [...replaced, ...remove].filter(({ type }) => type === "file") : [],
      unlock: [...folders2].flatMap((name2) => existing.get(name2) ?? []).filter(isLocked),
      remove,
      moves,
      settle: last ? this.#settlements() : [],
      bytes: totalSize(files),
      members: entries.length
    };
  }
  #settlements() {
    const settle = new Map(this.#changes.chmod.map((entry) => [entry.name, { entry, mode: true }]));
    for (const name2 of this.#disturbed) {
      const entry = this.#source.entries.get(name2);
      if (entry?.type !== "folder" || settle.has(name2)) continue;
      const before = this.#destination.entries.get(name2);
      if (before?.type !== "folder") settle.set(name2, { entry, mode: true });
      else settle.set(name2, { entry: { ...entry, mode: before.mode }, mode: isLocked(before) });
    }
    return [...settle.values()].sort((a, b) => byName2(b.entry, a.entry));
  }
};
var isLocked = ({ type, mode }) => type === "folder" && (mode & 448) !== 448;

// src/transfer/transfer.ts
async function transfer(from, to, changes, options) {
  const { sourceName, signal } = options;
  const skipped = /* @__PURE__ */ new Map();
  if (changes.send.length + changes.chmod.length + changes.remove.length === 0) return skipped;
  await outwaitFreshFiles(from.tree, to.tree, changes.send, signal);
  const files = changes.send.filter(({ type }) => type === "file");
  const meter = new Meter(files, options.onProgress);
  const planner = new BatchPlanner(from.tree, to.tree, changes, options.guarded ?? false);
  const slices = slicesOf(changes.send);
  for (let index = 0; index < slices.length; ) {
    const slice = slices[index].filter(({ name: name2 }) => !skipped.has(name2));
    const batch = planner.batchOf(slice, index === 0, index === slices.length - 1);
    const atSource = batch.files.map((file) => sourceName ? { ...file, name: sourceName } : file);
    const parcels = from.site.read(from.tree.root, atSource, signal);
    const before = { ...meter.progress };
    try {
      await to.site.write(batch, meter.watch(parcels, sourceName && batch.files[0]?.name), signal);
      index++;
    } catch (error) {
      if (!(error instanceof UnreadableFiles)) throw error;
      for (const [name2, reason] of error.reasons) {
        const problem = { path: `${from.tree.root}/${toText(name2)}`, reason };
        if (sourceName) throw new Error(`${from.site.name}:${problem.path}: ${reason}`);
        skipped.set(name2, problem);
      }
      meter.progress = before;
    }
  }
  return skipped;
}
var Meter = class {
  progress;
  #report;
  constructor(files, report) {
    this.progress = { bytes: 0, totalBytes: totalSize(files), files: 0, totalFiles: files.length };
    this.#report = report;
  }
  async *watch(parcels, newName) {
    for await (let parcel of parcels) {
      if (newName) parcel = { ...parcel, entry: { ...parcel.entry, name: newName } };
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

// src/transfer/copy.ts
async function copy(from, to, options = {}) {
  let [source2, destination2] = await scanBoth(from, to, options);
  const route = [shownRoot(source2), shownRoot(destination2)];
  checkWritable(destination2.site, destination2.tree.root, to.policy);
  checkSides(source2, destination2);
  let sourceName;
  const existing = destination2.tree.entries.get("")?.type;
  if (source2.tree.entries.get("").type === "folder") {
    if (existing && existing !== "folder") throw new Error(`${route[1]} is not a folder.`);
    hideStateDirs(source2.tree, destination2.tree);
  } else {
    if (existing && existing !== "file") throw new Error(`${route[1]} is not a regular file.`);
    sourceName = toBytes(posix8.basename(source2.tree.root));
    const name2 = toBytes(posix8.basename(destination2.tree.root));
    source2 = seenFromParent(source2, name2);
    destination2 = seenFromParent(destination2, name2);
  }
  const problems = [...source2.tree.problems, ...destination2.tree.problems];
  const mayDelete = Boolean(options.delete) && problems.length === 0;
  if (options.delete && !mayDelete) {
    problems.push({ path: route[1], reason: "nothing was deleted, as the lists are incomplete" });
  }
  const differing = await hiddenChanges(source2, destination2, sourceName, options.signal);
  const changes = changesFor(source2, destination2, differing, mayDelete, problems);
  const skipped = options.dryRun ? /* @__PURE__ */ new Map() : await transfer(source2, destination2, changes, { ...options, sourceName });
  return { ...outcomeOf(...route, changes, skipped), problems: [...problems, ...skipped.values()] };
}
async function scanBoth(from, to, options) {
  const { signal } = options;
  const excludes = new Excludes(options.excludes);
  const [fromSite, toSite] = await Promise.all([siteOf(from, signal), siteOf(to, signal)]);
  const fromPath = absolutePathOf(from, fromSite.home);
  const toPath = absolutePathOf(to, toSite.home);
  const leaf = fromPath.split(from.world ? "/" : /[\\/]/).at(-1);
  const scanSource = async () => {
    const isAll = !options.dryRun && !options.excludes?.length;
    const willRead = isAll && toSite.isFolder?.(toPath) === false;
    const tree = await fromSite.scan(fromPath, { excludes, willRead, signal });
    const type = tree.entries.get("")?.type;
    if (type === "file" || type === "folder") return { site: fromSite, tree };
    const fault2 = type ? "is neither a file nor a folder" : "does not exist";
    throw new Error(`${fromSite.name}:${fromPath} ${fault2}.`);
  };
  const scanDestination = async (isFolder2) => {
    if (isFolder2) checkNotSpilling(from.path, leaf, to.path, toPath, toSite);
    const intoNewFolder = !isFolder2 && to.path.endsWith("/");
    const path = intoNewFolder ? posix8.join(toPath, leaf) : toPath;
    const into = isFolder2 || intoNewFolder ? void 0 : leaf;
    return { site: toSite, tree: await toSite.scan(path, { excludes, into, signal }) };
  };
  const isFolder = fromSite.isFolder?.(fromPath);
  if (isFolder !== void 0) return Promise.all([scanSource(), scanDestination(isFolder)]);
  const source2 = await scanSource();
  return [source2, await scanDestination(source2.tree.entries.get("").type === "folder")];
}
function checkNotSpilling(from, leaf, to, path, site) {
  const isContainer = /^\.{0,2}\/*$/.test(to) || [site.home, ...site.tempDirs].includes(path);
  if (!isContainer || from.endsWith("/.") || posix8.basename(path) === leaf) return;
  throw new Error(
    `A folder's destination is the name of its copy. Write ${site.name}:${posix8.join(path, leaf)} to copy it there, or end the source with /. to put its contents straight into ${path}.`
  );
}
async function hiddenChanges(from, to, sourceName, signal) {
  const pairs = [];
  for (const file of from.tree.entries.values()) {
    const twin = to.tree.entries.get(file.name);
    if (file.type !== "file" || !twin || !sameContent2(file, twin)) continue;
    if (sourceName) pairs.push([twin, { ...file, name: sourceName }]);
    else if (mayHideChange([file, twin], [from.tree, to.tree])) pairs.push([twin, file]);
  }
  const identical = await identicalFiles([to, from], pairs, signal).catch(() => /* @__PURE__ */ new Set());
  signal?.throwIfAborted();
  return new Set(pairs.map(([{ name: name2 }]) => name2).filter((name2) => !identical.has(name2)));
}
function seenFromParent({ site, tree }, name2) {
  const entry = tree.entries.get("");
  const entries = new Map(entry ? [[name2, { ...entry, name: name2 }]] : []);
  return { site, tree: { ...tree, root: posix8.dirname(tree.root), entries } };
}
function changesFor(from, to, differing, mayDelete, problems) {
  const changes = { send: [], chmod: [], remove: [] };
  const comparesModes = from.site.keepsModes && to.site.keepsModes;
  const blocked = /* @__PURE__ */ new Set();
  for (const entry of from.tree.entries.values()) {
    if (entry.type === "special") continue;
    if (blocked.size > 0 && foldersAbove(entry.name).some((name2) => blocked.has(name2))) continue;
    const existing = to.tree.entries.get(entry.name);
    if (existing === void 0) {
      changes.send.push(entry);
    } else if (sameContent2(entry, existing) && !differing.has(entry.name)) {
      const hasMode = comparesModes && entry.type !== "link" && entry.name !== "";
      if (hasMode && entry.mode !== existing.mode) changes.chmod.push(entry);
    } else if (entry.type !== "folder" && existing.type !== "folder") {
      const keepsOwnMode = !from.site.keepsModes && existing.type === "file";
      changes.send.push(keepsOwnMode ? { ...entry, mode: existing.mode } : entry);
    } else if (mayDelete) {
      changes.remove.push(existing);
      changes.send.push(entry);
    } else {
      blocked.add(entry.name);
      const reason = `the destination has a ${existing.type} there, which only deleting replaces`;
      problems.push({ path: labelOf(entry), reason });
    }
  }
  if (!mayDelete) return changes;
  for (const entry of to.tree.entries.values()) {
    if (!from.tree.entries.has(entry.name)) changes.remove.push(entry);
  }
  return changes;
}

// src/dsh/tools/caller.ts
import { homedir as homedir4 } from "node:os";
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
    const place = hub.placeOf(cwd);
    this.#ownId = place?.machineId;
    this.#workspace = place?.path ?? realHubPath(cwd);
    this.mode = ctx.get("sandboxPolicy")?.resolve(session && { session }).mode ?? "workspace-write";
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
  policyOn(where) {
    if (this.isOwn(where)) return { mode: this.mode, root: this.#workspace };
    return { mode: this.mode === "read-only" ? "read-only" : "danger-full-access", root: "/" };
  }
  endpoint(text2) {
    if (text2.trim() === "") throw new Error("A path is empty.");
    const address = splitAddress(text2);
    const world = this.where(address?.login);
    return { world, path: address?.path ?? text2, cwd: this.cwdOn(world) };
  }
  /** An endpoint to write to. Refuses before the user is asked in vain. */
  destination(text2) {
    const endpoint = this.endpoint(text2);
    if (this.mode === "read-only") throw new WriteDenied(`${text2} cannot be written.`);
    return { ...endpoint, policy: this.policyOn(endpoint.world) };
  }
  /** Returns once the call may act on all these machines. `action` is shown to the user. */
  async approve(places, action) {
    if (this.mode === "danger-full-access" || places.every((where) => this.isOwn(where))) return;
    const { agent, callId, name: toolName, signal } = this.#execution;
    const asked = agent && this.ctx.get("approval")?.request({ agent, toolName, callId, reason: action, signal });
    const outcome = await asked ?? "unavailable";
    if (outcome !== "allowed-once") throw new Error(`${REFUSALS[outcome]}, so nothing was done.`);
  }
};
var nameOf2 = (where) => where?.machine.name ?? HUB;
function shownEndpoint(endpoint) {
  const { world, path } = endpoint;
  return `${nameOf2(world)}:${world ? path : realHubPath(absolutePathOf(endpoint, homedir4()))}`;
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
    output: { schema: { type: "string" }, render: (_args, text2) => [{ type: "text", text: text2 }] },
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
        const denied2 = cause instanceof WriteDenied || cause.code === "FS_SANDBOX_DENIED";
        if (!denied2) throw cause;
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
  description: 'Copy a file or folder between any two machines, sending only what changed. For a folder, "to" is the name of the copy, not its parent.',
  parameters: {
    from: { type: "string", required: true },
    to: { type: "string", required: true },
    exclude: { type: "array", items: { type: "string" }, description: "gitignore patterns" },
    delete: { type: "boolean", description: 'Remove what "from" lacks' },
    dry_run: { type: "boolean" }
  },
  present: ({ from, to }) => ({ card: "generic", kind: "move", title: `Copy ${from} to ${to}` }),
  async run({ exclude: excludes, dry_run: dryRun = false, ...args }, caller) {
    const from = caller.endpoint(args.from);
    const to = dryRun ? caller.endpoint(args.to) : caller.destination(args.to);
    const [source2, destination2] = [shownEndpoint(from), shownEndpoint(to)];
    const deleting = args.delete ? ", and delete there whatever the source lacks" : "";
    const action = dryRun ? `Compare ${source2} with ${destination2}` : `Copy ${source2} to ${destination2}${deleting}`;
    await caller.approve([from.world, to.world], action);
    const result = await copy(from, to, {
      excludes,
      delete: args.delete,
      dryRun,
      signal: caller.signal
    });
    const text2 = [
      ...describeOutcome(result, dryRun, MAX_NAMES),
      ...describeProblems("Not copied", result.problems, MAX_NAMES)
    ].join("\n");
    if (result.problems.length > 0) throw new Error(`The copy is incomplete.
${text2}`);
    return text2;
  }
});

// src/dsh/tools/exec.ts
import { homedir as homedir5 } from "node:os";

// src/exec/exec.ts
import { setMaxListeners } from "node:events";

// src/exec/dial-queue.ts
var AT_ONCE = 8;
var PATIENCE_MS6 = 1500;
var DialQueue = class {
  #waiting = [];
  #free = AT_ONCE;
  async run(dial2) {
    if (this.#free > 0) this.#free--;
    else await new Promise((resolve3) => this.#waiting.push(resolve3));
    const slot = Promise.withResolvers();
    void slot.promise.then(() => this.#release());
    const timer = setTimeout(slot.resolve, PATIENCE_MS6);
    try {
      return await dial2();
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

// src/exec/exec.ts
var GRACE_MS2 = 1e3;
var GIVE_UP_MS = GRACE_MS2 + 2e3;
var dials = new DialQueue();
function machineTarget(world, { cwd, policy } = {}) {
  return {
    name: world.machine.name,
    async start(command, spec) {
      if (world.link.state !== "connected") await dials.run(() => world.connect(spec.signal));
      const { platform, home } = await world.connect(spec.signal);
      spec.signal.throwIfAborted();
      const argv = platform === "windows" ? powershellArgv("pwsh", command) : ["bash", "-c", command];
      return world.processes.spawn({ ...spec, argv, cwd: cwd ?? home, ...policy && { policy } });
    }
  };
}
function powershellArgv(program, command) {
  const inUtf8 = "[Console]::OutputEncoding = $OutputEncoding = [Text.UTF8Encoding]::new($false)";
  return [program, "-NoProfile", "-NonInteractive", "-Command", `${inUtf8}; ${command}`];
}
async function execOnAll(targets, command, options) {
  if (command.trim() === "") throw new Error("The command is empty.");
  if (command.includes("\0")) throw new Error("A command cannot hold a NUL character.");
  options.signal?.throwIfAborted();
  const ending = new AbortController();
  const abandoned = Promise.withResolvers();
  abandoned.promise.catch(() => {
  });
  setMaxListeners(0, ending.signal);
  const end = () => {
    ending.abort();
    clearTimeout(timer);
    timer = setTimeout(() => abandoned.reject(new Error("It stopped answering.")), GIVE_UP_MS);
  };
  let timer = options.timeoutMs === void 0 ? void 0 : setTimeout(end, options.timeoutMs);
  options.signal?.addEventListener("abort", end);
  const collect = { maxBytes: options.maxBytes };
  const spec = {
    stdio: { stdin: "ignore", stdout: collect, stderr: collect },
    graceMs: GRACE_MS2,
    signal: ending.signal
  };
  const results = await Promise.all(
    targets.map(async (target) => {
      const result = await execOn(target, command, spec, abandoned.promise);
      options.onResult?.(result);
      return result;
    })
  );
  clearTimeout(timer);
  options.signal?.removeEventListener("abort", end);
  options.signal?.throwIfAborted();
  return results;
}
async function execOn(target, command, spec, abandoned) {
  let running2;
  let ending;
  try {
    running2 = await Promise.race([target.start(command, spec), abandoned]);
    const { exitCode, signal } = await Promise.race([running2.done, abandoned]);
    ending = { exitCode, ...signal && { signal } };
  } catch (error) {
    const neverRan = running2 === void 0 && spec.signal.aborted;
    const reason = neverRan ? "It did not answer in time, so nothing ran." : error.message;
    ending = { exitCode: null, error: reason };
  }
  const stdout = running2?.collected.stdout?.readFrom(0);
  const stderr = running2?.collected.stderr?.readFrom(0);
  return {
    machine: target.name,
    ...ending,
    timedOut: spec.signal.aborted,
    stdout: stdout?.text ?? "",
    stderr: stderr?.text ?? "",
    truncated: Boolean(stdout?.lossy || stderr?.lossy)
  };
}
function statusOf({ exitCode, signal, timedOut, error }) {
  if (error !== void 0) return `failed: ${error}`;
  if (timedOut) return "timed out";
  return signal ? `killed by ${signal}` : `exit ${exitCode}`;
}
function groupResults(results) {
  const groups = Map.groupBy(results, (result) => JSON.stringify({ ...result, machine: "" }));
  return [...groups.values()].sort((a, b) => b.length - a.length).map((group) => ({ machines: group.map(({ machine }) => machine), result: group[0] }));
}

// src/exec/select.ts
function splitSelectors(text2) {
  const selectors = text2.split(/[\s,]+/).filter(Boolean);
  if (selectors.length === 0)
    throw new Error("Name a machine, several, or a pattern such as fleet-*.");
  return selectors;
}
var isPattern = (selector) => /[*?]/.test(selector);
function selectMachines(machines, selectors) {
  const selected = selectors.flatMap((selector) => {
    if (!isPattern(selector)) return machines.get(selector);
    const rules = parseGlobArguments([selector.toLowerCase()]);
    const matches = machines.list().filter(({ name: name2 }) => rules.admits({ path: toBytes(name2.toLowerCase()), isFolder: false }));
    if (matches.length === 0) throw new Error(`No machine's name matches ${selector}.`);
    return matches;
  });
  return [...new Map(selected.map((machine) => [machine.id, machine])).values()];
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
      description: 'Names or patterns: "web1,db" or "fleet-*"'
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
    const places = placesOf(splitSelectors(machines), caller);
    const manner = caller.mode === "read-only" ? "read-only" : "with no sandbox";
    await caller.approve(places, `Run on ${places.map(nameOf2).join(", ")}, ${manner}: ${command}`);
    const targets = places.map(
      (world) => world ? machineTarget(world, { cwd: caller.cwdOn(world), policy: caller.policyOn(world) }) : hubTarget(caller)
    );
    const options = { timeoutMs, maxBytes: MAX_OUTPUT_CHARACTERS, signal: caller.signal };
    const groups = groupResults(await execOnAll(targets, command, options));
    const share = Math.floor(MAX_OUTPUT_CHARACTERS / groups.length);
    return groups.map(
      ({ machines: machines2, result }) => `[${machines2.join(", ")}: ${statusOf(result)}]${outputOf(result, share)}`
    ).join("\n");
  }
});
function placesOf(selectors, { hub }) {
  const machines = selectMachines(
    hub.machines,
    selectors.filter((selector) => !isHub(selector))
  );
  const worlds = machines.map((machine) => hub.worlds.get(machine));
  return selectors.some(isHub) ? [void 0, ...worlds] : worlds;
}
function hubTarget(caller) {
  const { ctx } = caller;
  const { mode } = caller.policyOn(void 0);
  const cwd = caller.cwdOn(void 0) ?? homedir5();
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
      return ctx.get("subprocess").spawn({ ...spec, argv, cwd });
    })
  };
}
function outputOf({ stdout, stderr, truncated }, limit) {
  const errors = tail(stderr.trimEnd(), Math.max(limit / 2, limit - stdout.length));
  const output = tail(stdout.trimEnd(), limit - errors.length);
  const isCut = truncated || output.length + errors.length < stdout.trimEnd().length + stderr.trimEnd().length;
  const parts = [
    isCut && "[only the end of the output is shown]",
    output,
    errors && `[stderr]
${errors}`
  ];
  return parts.map((part) => part ? `
${part}` : "").join("");
}
function tail(text2, length) {
  return text2.slice(Math.max(0, text2.length - Math.floor(length))).toWellFormed();
}

// src/transfer/named-files.ts
import { createReadStream, lstatSync as lstatSync5, statSync as statSync4 } from "node:fs";
import { readdir } from "node:fs/promises";
import { homedir as homedir6 } from "node:os";
import { basename as basename4, dirname as dirname7, join as join14 } from "node:path";
import { Readable as Readable4 } from "node:stream";
var UNCONFINED = { mode: "danger-full-access", root: "/" };
async function filesAt(endpoint, signal) {
  const { world, policy = UNCONFINED } = endpoint;
  if (world === void 0)
    return onHub(realHubPath(absolutePathOf(endpoint, homedir6())), policy, signal);
  const { home } = await world.connect(signal);
  return onMachine(world, absolutePathOf(endpoint, home), policy, signal);
}
async function onMachine(world, path, policy, signal) {
  const { files } = world;
  world.beginStep();
  const ref = await files.resolve(path, { signal });
  return {
    read: async () => files.streamText(ref, signal),
    list: async () => (await files.listDir(ref, signal)).map(({ name: name2, type, size }) => ({
      name: name2,
      isFolder: type === "directory",
      size
    })),
    async write(content) {
      await files.writeText(ref, content, void 0, policy, signal);
    }
  };
}
function onHub(path, policy, signal) {
  const site = new HubSite();
  checkNotState(site, { root: path, stateDir: hubStateDir() });
  const notAFile = () => new Error(`hub:${path} is not a regular file.`);
  return {
    async read() {
      if (!statSync4(path).isFile()) throw notAFile();
      return textOf(path, signal);
    },
    async list() {
      return (await readdir(path)).map((name2) => {
        const stats = lstatSync5(join14(path, name2), { throwIfNoEntry: false });
        return {
          name: name2,
          isFolder: stats?.isDirectory() ?? false,
          size: stats?.isFile() ? stats.size : void 0
        };
      });
    },
    async write(text2) {
      checkWritable(site, path, policy);
      const old = statSync4(path, { throwIfNoEntry: false });
      if (old && !old.isFile()) throw notAFile();
      const content = Buffer.from(text2);
      const name2 = toBytes(basename4(path));
      const mode = (old?.mode ?? 384) & 511;
      const entry = {
        name: name2,
        type: "file",
        mode,
        size: content.length,
        mtimeMs: Date.now(),
        ctimeMs: 0
      };
      const batch = {
        root: dirname7(path),
        rootMode: void 0,
        bytes: content.length,
        members: 1,
        staged: [],
        unchanged: [],
        unlock: [],
        remove: [],
        settle: [],
        moves: [{ name: name2, replaces: old !== void 0 }]
      };
      await site.write(batch, Readable4.from([{ entry, content }]), signal);
    }
  };
}
async function* textOf(path, signal) {
  const decoder = new TextDecoder();
  for await (const chunk of createReadStream(path, { signal })) {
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
    if (action === "read") return pageOf(linesOf2(await file.read()), offset, limit, true);
    if (action === "list")
      return pageOf((await file.list()).map(lineOf).sort(), offset, limit, false);
    await file.write(content);
    return `Wrote ${counted(Buffer.byteLength(content), "byte")} to ${path}.`;
  }
});
function lineOf({ name: name2, isFolder, size }) {
  return isFolder ? `${name2}/` : size === void 0 ? name2 : `${name2}	${size}`;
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
  const shown = (line) => line.length > MAX_LINE_CHARACTERS ? `${line.slice(0, MAX_LINE_CHARACTERS).toWellFormed()}… (line cut)` : line.replace(/\r$/, "");
  let open3 = "";
  for await (const chunk of chunks) {
    const lines = (open3 + chunk).split("\n");
    open3 = lines.pop().slice(0, MAX_LINE_CHARACTERS + 1);
    yield* lines.map(shown);
  }
  if (open3 !== "") yield shown(open3);
}

// src/dsh/tools/forwards.ts
function forwardsOf(hub) {
  return forwardControl(hubOwner(hub), hub.machines);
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
    const forwards = forwardsOf(caller.hub);
    if (action === "list")
      return (await forwards.list()).map(lineOf2).join("\n") || "No forwards are open.";
    if (port === void 0) throw new Error(`To ${action} a forward, give its port.`);
    const remotePort = checkRange("port", port, 1, 65535);
    const world = caller.where(machine);
    if (world === void 0) throw new Error("Name a machine: the hub's own ports need no forward.");
    const { id: machineId, name: name2 } = world.machine;
    if (action === "open") {
      await caller.approve([world], `Forward port ${port} of ${name2} to this computer`);
      return lineOf2(await forwards.open({ machineId, remotePort }));
    }
    const open3 = (await forwards.list()).filter(
      (forward) => forward.machineId === machineId && forward.remotePort === port
    );
    if (open3.length === 0) throw new Error(`Port ${port} of ${name2} is not forwarded.`);
    await caller.approve([world], `Stop forwarding port ${port} of ${name2}`);
    for (const { localPort } of open3) await forwards.close(localPort);
    return `Port ${port} of ${name2} is no longer forwarded.`;
  }
});
function lineOf2({ machine, remotePort, url, state, error }) {
  const waiting = state === "waiting" ? ` (waiting for the link${error ? `: ${error}` : ""})` : "";
  return `${machine}:${remotePort} is at ${url} for the user${waiting}`;
}

// src/dsh/tools/list.ts
var listTool = machineTool({
  name: "machine_list",
  description: "List the user's machines with state, OS and last error; or connect or disconnect one by name. Other calls connect by themselves.",
  parameters: { connect: { type: "string" }, disconnect: { type: "string" } },
  present({ connect: connect4, disconnect }) {
    const title = connect4 ? `Connect ${connect4}` : disconnect ? `Disconnect ${disconnect}` : "List machines";
    return { card: "generic", title };
  },
  async run({ connect: connect4, disconnect }, caller) {
    if (connect4 && disconnect) throw new Error("Give connect or disconnect, not both.");
    if (connect4) await (await approved("Connect to", connect4, caller)).connect(caller.signal);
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
var TOOLS = [listTool, execTool, fileTool, copyTool, forwardTool];
var GUIDANCE = `The machine_* tools reach the user's other machines, and "hub", the computer that dsh runs on. Write a place as name:path, hub:path, or a bare path for this session's own machine. For this session's own machine prefer the ordinary tools: any other needs the user's approval, so do a job in few calls. After starting a server on a machine, forward its port and give the user the URL.`;
function mountTools(root, hub) {
  root.inject(["tools", "systemPrompt"], (ctx) => {
    let disposers = [];
    const update = () => {
      if (hasMachines(hub) === disposers.length > 0) return;
      for (const dispose of disposers) dispose();
      disposers = disposers.length > 0 ? [] : register2(ctx, hub);
    };
    ctx.effect(() => {
      hub.machines.on("change", update);
      return () => void hub.machines.off("change", update);
    });
    update();
  });
}
function register2(ctx, hub) {
  return [
    ...TOOLS.map((tool) => ctx.tools.register(toDefinition(tool, ctx, hub))),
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

// src/dsh/web/live.ts
import { hash } from "node:crypto";
import { EventEmitter as EventEmitter5, once as once10 } from "node:events";

// src/dsh/web/questions.ts
import { randomUUID as randomUUID5 } from "node:crypto";

// src/dsh/web/secrets.ts
var VERSION = 1;
function savedKeyring(credentials, machineId) {
  const name2 = `FARHAND_SECRETS_${machineId.toUpperCase()}`;
  return {
    async read() {
      const stored = await credentials.resolve(name2);
      return stored ? parseSecrets(name2, stored.value) : {};
    },
    write: (secrets) => Object.keys(secrets).length === 0 ? credentials.unset(name2) : credentials.set(name2, JSON.stringify({ version: VERSION, secrets }))
  };
}
function memoryKeyring(secrets) {
  return {
    read: () => Promise.resolve(secrets),
    write(changed) {
      secrets = changed;
      return Promise.resolve();
    }
  };
}
function subjectOf({ kind, prompt }) {
  const key = /^Enter passphrase for key '(.+)': ?$/.exec(prompt)?.[1];
  if (kind === "passphrase" && key) return `passphrase ${key}`;
  const account = (/^\((\S+@\S+)\) /.exec(prompt) ?? /^(\S+@\S+)'s password: ?$/.exec(prompt))?.[1];
  if (kind !== "password" || !account || /\bnew\b|新/i.test(prompt.replace(account, "")))
    return void 0;
  return passwordSubject(account);
}
async function passwordSubjectOf(target) {
  const { options } = await resolveSshConfig(target);
  return passwordSubject(
    `${options.get("user")}@${options.get("hostkeyalias") ?? options.get("hostname")}`
  );
}
function passwordSubject(account) {
  return `password ${account.replace(/@[^@]+$/, (host) => host.toLowerCase())}`;
}
function parseSecrets(name2, text2) {
  try {
    const { version, secrets } = JSON.parse(text2);
    if (version === VERSION) return { ...secrets };
  } catch {
  }
  throw new Error(`Cannot read ${name2} in dsh's credentials: delete it, or upgrade dsh-farhand.`);
}

// src/dsh/web/questions.ts
var PATIENCE_MS7 = 12e4;
function askerWith(keyringOf, person) {
  return async (question, signal) => {
    const subject = subjectOf(question);
    const keyring = keyringOf(question.machine);
    if (subject === void 0 || !keyring) {
      return (await person({ ...question, canSave: false, wasSaved: false }, signal))?.text;
    }
    const saved = (await keyring.read())[subject];
    if (saved !== void 0 && question.attempt === 1) return saved;
    const wasSaved = saved !== void 0;
    const reply = await person({ ...question, canSave: true, wasSaved }, signal);
    if (reply && (reply.remember || wasSaved)) {
      const { [subject]: _refused, ...others } = await keyring.read();
      await keyring.write(reply.remember ? { ...others, [subject]: reply.text } : others);
    }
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
    return [...this.#waiting.values()].map(({ question }) => question);
  }
  ask = ({ attempt, ...asked }, signal) => new Promise((resolve3) => {
    const id = randomUUID5();
    const giveUp = () => settle();
    const timer = setTimeout(giveUp, PATIENCE_MS7).unref();
    const settle = (reply) => {
      clearTimeout(timer);
      signal.removeEventListener("abort", giveUp);
      this.#waiting.delete(id);
      this.#onChange();
      resolve3(reply);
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

// src/dsh/web/rpc.ts
var MAX_TEXT_LENGTH = 16384;
var Input = class {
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
};
function serveRpc(routes) {
  const methods = new Map(
    Object.entries({ ...routes.session, ...routes.settings })
  );
  return async (request2, response) => {
    const browserGone = new AbortController();
    response.on("close", () => response.writableEnded || browserGone.abort());
    try {
      const name2 = request2.url?.slice(ROUTE.length + 1) ?? "";
      if (!isTrusted(request2, name2 in routes.settings ? [] : routes.trustedHosts())) {
        throw new HttpError(403, "This works only from dsh’s own page, opened at localhost.");
      }
      routes.checkLogin(request2);
      const method = methods.get(name2);
      if (!method) throw new HttpError(404, "There is no such method.");
      if (request2.method !== "POST") throw new HttpError(405, "Use POST.");
      sendJson(response, 200, await method(new Input(await readJson(request2), browserGone.signal)));
    } catch (error) {
      sendJson(response, error instanceof HttpError ? error.status : 422, problemOf(error));
    }
  };
}
function problemOf(error) {
  if (!(error instanceof Error)) return { message: String(error) };
  if (error instanceof FileError) return { message: error.message, kind: error.code };
  const fault2 = [error, error.cause].find(
    (one) => one instanceof SshError || one instanceof MachineError
  );
  return { message: error.message, ...fault2?.kind && { kind: fault2.kind } };
}

// src/dsh/web/live.ts
var RECHECK_MS = 1e3;
var LONGEST_WAIT_MS = 25e3;
var LiveState = class {
  changed = () => void this.#events.emit("change");
  questions = new BrowserQuestions(this.changed);
  #events = new EventEmitter5().setMaxListeners(0);
  #sandboxes = /* @__PURE__ */ new WeakMap();
  #hub;
  #rows;
  #forwards = [];
  #listingForwards = false;
  constructor(hub, rows) {
    this.#hub = hub;
    this.#rows = rows;
  }
  async watch(seen, signal) {
    const deadline = Date.now() + LONGEST_WAIT_MS;
    for (; ; ) {
      if (!this.#listingForwards) void this.listForwards();
      const snapshot = this.#snapshot();
      if (snapshot.revision !== seen || Date.now() > deadline) return snapshot;
      const recheck = setTimeout(this.changed, RECHECK_MS).unref();
      await once10(this.#events, "change", { signal }).finally(() => clearTimeout(recheck));
    }
  }
  linkChanged = (world) => {
    this.changed();
    if (world.link.state !== "connected") return;
    Promise.all([world.account(), world.link.ping()]).then(
      ([{ sandbox = "none" }]) => {
        this.#sandboxes.set(world, sandbox);
        this.changed();
      },
      // The link's own state says why, and the next connection asks again.
      () => this.#sandboxes.delete(world)
    );
  };
  async listForwards() {
    this.#listingForwards = true;
    const listed = await forwardsOf(this.#hub).list().catch(() => []);
    this.#listingForwards = false;
    const forwards = listed.map(
      ({ localPort, machine, remotePort, state, error }) => ({
        localPort,
        target: `${machine}:${remotePort}`,
        state,
        problem: error ? { message: error } : void 0
      })
    );
    if (JSON.stringify(forwards) === JSON.stringify(this.#forwards)) return;
    this.#forwards = forwards;
    this.changed();
  }
  #snapshot() {
    const { machines } = this.#hub;
    const rows = this.#rows.byMachine();
    const defaultId = machines.default?.id;
    const view = (machine) => ({
      ...this.#status(machine),
      isDefault: machine.id === defaultId,
      workspaceCount: rows.get(machine.id)?.length ?? 0
    });
    const state = {
      machines: machines.list().map(view),
      recalled: machines.recalled.map(view),
      questions: this.questions.list(),
      forwards: this.#forwards
    };
    return { ...state, revision: hash("sha1", JSON.stringify(state)) };
  }
  #status({ id, name: name2, login, source: source2 }) {
    const world = this.#hub.worlds.peek(id);
    const { state = "idle", error, facts, roundTripMs } = world?.link ?? {};
    const isDown = state === "failed" || state === "reconnecting";
    return {
      id,
      name: name2,
      login,
      source: source2,
      state,
      problem: isDown && error ? problemOf(error) : void 0,
      system: facts && `${facts.os} · ${facts.arch}`,
      roundTripMs: state === "connected" && roundTripMs !== void 0 ? Math.ceil(roundTripMs) : void 0,
      sandbox: world && this.#sandboxes.get(world)
    };
  }
};

// src/dsh/web/folders.ts
import { statSync as statSync5 } from "node:fs";
var MAX_FOLDERS = 1e5;
var MAX_RECENT_PLACES = 4;
var MAX_PREVIEW_BYTES = 256 * 1024;
var MAX_PREVIEW_NAMES = 2e3;
var byName3 = new Intl.Collator("en", { numeric: true }).compare;
async function listFolders(world, typed, signal) {
  const { home } = await world.connect(signal);
  const path = absolutePath(home, typed);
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
  if (!rules.isAbsolute(parent)) throw new Error(`"${parent}" is not an absolute path.`);
  if (/^\.{0,2}$/.test(name2.trim()) || name2.includes("/") || name2.includes(rules.sep)) {
    throw new MachineError(`"${name2}" cannot name a folder: give one name, with no slash.`, {
      kind: "bad-folder-name"
    });
  }
  await world.files.makeDir(rules.join(parent, name2));
}
function recentPlaces(hub, machineId) {
  return hub.anchors.list(machineId).map(({ anchor, path }) => ({
    path,
    at: statSync5(anchor, { throwIfNoEntry: false })?.mtimeMs ?? 0
  })).sort((a, b) => b.at - a.at).slice(0, MAX_RECENT_PLACES).map(({ path }) => path);
}
async function preview(hub, cwd, clicked, signal) {
  const workspace = Workspace.at(hub, cwd);
  if (!workspace) throw new Error("This session is not on a remote machine.");
  const { files, machine } = workspace.world;
  const path = workspace.resolve(clicked);
  const file = await files.resolve(path, { signal });
  const info = await files.stat(file, signal);
  if (!info) throw new Error(`${path} does not exist on ${machine.name}.`);
  const shown = { machine: machine.name, path };
  if (info.type === "directory") {
    const { entries } = await files.listNames(path, signal);
    const names = entries.map(({ name: name2, directory }) => directory ? `${name2}/` : name2).sort(byName3);
    const text2 = names.slice(0, MAX_PREVIEW_NAMES).join("\n");
    return { ...shown, text: text2, truncated: names.length > MAX_PREVIEW_NAMES };
  }
  const bytes2 = await files.readByteRange(file, { offset: 0, length: MAX_PREVIEW_BYTES }, signal);
  if (bytes2.includes(0)) return { ...shown, text: void 0, truncated: false };
  return {
    ...shown,
    text: new TextDecoder().decode(bytes2),
    truncated: (info.size ?? 0) > bytes2.length
  };
}

// src/dsh/web/session-methods.ts
function sessionMethods(hub, live, rows) {
  const worldOf = (input) => hub.worlds.get(hub.machines.get(input.text("id")));
  return {
    watch: (input) => live.watch(input.text("seen"), input.signal),
    connect(input) {
      const { link } = worldOf(input);
      const connecting = link.state === "failed" ? link.reconnect() : link.line();
      connecting.catch(live.changed);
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
      const place = hub.placeOf(input.text("cwd"));
      if (place) await hub.machines.recall(place.machineId, hub.nameOf(place.machineId));
      return place ?? null;
    },
    preview: (input) => preview(hub, input.text("cwd"), input.text("path"), input.signal)
  };
}

// src/machines/typed.ts
import { existsSync as existsSync5 } from "node:fs";
function nameFromLogin(login) {
  const host = login.replace(/^(ssh:\/\/)?(.*@)?/, "").replace(/(?<=^[^:]*|\])(:\d+)?\/?$/, "");
  const name2 = host.includes(":") ? `ip6-${host}` : host;
  return name2.replaceAll(/[^\p{L}\p{N}._]+/gu, "-").replaceAll(/^[._-]+|-$/g, "").slice(0, 64);
}
async function checkTarget(target) {
  const { sshArgs } = target;
  const keys = sshArgs.filter((word4, at) => sshArgs[at - 1] === "-i" && !/^~|[%$]/.test(word4));
  const missing = keys.find((key) => !existsSync5(key));
  if (missing) throw new MachineError(`There is no key file at ${missing}.`, { kind: "no-key" });
  await resolveSshConfig(target);
}

// src/ssh/aliases.ts
import { glob, readFile as readFile4 } from "node:fs/promises";
import { homedir as homedir7 } from "node:os";
import { dirname as dirname8, join as join15, resolve as resolve2 } from "node:path";
async function listAliases(config = join15(homedir7(), ".ssh", "config")) {
  const aliases = /* @__PURE__ */ new Set();
  const seen = /* @__PURE__ */ new Set();
  async function read3(file) {
    if (seen.has(file)) return;
    seen.add(file);
    const text2 = await readFile4(file, "utf8").catch(() => "");
    for (const [, keyword = "", values = ""] of text2.matchAll(
      /^[ \t\uFEFF]*(host|include)[ \t=]+(.*)/gim
    )) {
      for (const word4 of wordsOf(values)) {
        if (keyword.toLowerCase() === "include") await include(word4);
        else if (!/[*?!]/.test(word4)) aliases.add(word4);
      }
    }
  }
  async function include(pattern) {
    const absolute = resolve2(dirname8(config), pattern.replace(/^~(?=[\\/])/, homedir7));
    const files = await Array.fromAsync(glob(absolute));
    for (const file of files.sort()) await read3(file);
  }
  await read3(config);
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
var LOGIN = /^(?:ssh:\/\/)?(?:(?<user>.+)@)?(?:\[(?<bracketed>.+)\]|(?<named>[^:]+)|(?<bare>.*:.*:.*?))(?::(?<port>\d+))??\/?$/i;
function draftOf({ id, name: name2, login, sshArgs, confinement }) {
  const draft = { ...BLANK_DRAFT, id, name: name2, accountIsSandbox: confinement === "account" };
  return withLogin(draft, login, sshArgs);
}
function spread(draft) {
  const typed = draft.host.trim();
  if (!/\s/.test(typed)) return withLogin(draft, typed, []);
  try {
    const { login, sshArgs, ignored } = parseSshCommandLine(typed);
    if (/\bssh\b/i.test(typed) || ignored.length === 0) return withLogin(draft, login, sshArgs);
  } catch (cause) {
    throw new MachineError(cause.message, { cause, kind: "bad-login" });
  }
  throw new MachineError(`"${typed}" is not a host: a host name has no spaces.`, {
    kind: "bad-login"
  });
}
function settingsOf(draft) {
  const { host, accountIsSandbox, ...boxes } = spread(draft);
  const [user, port, key] = [boxes.user.trim(), boxes.port.trim(), boxes.key.trim()];
  if (!host) {
    throw new MachineError("Give a host name, an ssh alias or an ssh command.", {
      kind: "bad-login"
    });
  }
  const { sshArgs: options = [] } = parseGivenSettings({ sshArgs: boxes.options });
  return {
    name: boxes.name.trim() || nameFromLogin(host),
    login: user ? `${user}@${host}` : host,
    sshArgs: [
      ...port ? ["-p", String(parsePort(port))] : [],
      ...key ? ["-i", key.replace(/^(["'])(.*)\1$/, "$2")] : [],
      ...options
    ],
    confinement: accountIsSandbox ? "account" : "auto"
  };
}
function parsePort(typed) {
  const port = Number(typed);
  if (/^\s*\d+\s*$/.test(typed) && port >= 1 && port <= 65535) return port;
  throw new MachineError(`"${typed}" is not a port: give a number from 1 to 65535.`, {
    kind: "bad-port"
  });
}
function withLogin(draft, login, sshArgs) {
  const parts = LOGIN.exec(login)?.groups ?? {};
  const others = [...sshArgs];
  const take = (option) => others.includes(option) ? others.splice(others.indexOf(option), 2)[1] : void 0;
  return {
    ...draft,
    host: parts["bracketed"] ?? parts["named"]?.replace(/\/$/, "") ?? parts["bare"] ?? login,
    user: take("-l") ?? parts["user"] ?? draft.user,
    port: take("-p") ?? parts["port"] ?? draft.port,
    key: take("-i") ?? draft.key,
    options: others.length > 0 ? others.map(asTyped).join(" ") : draft.options
  };
}
function asTyped(word4) {
  return /^$|[\s'"\\]/.test(word4) ? `'${word4.replaceAll("'", `'"'"'`)}'` : word4;
}

// src/dsh/web/trials.ts
import { randomUUID as randomUUID6 } from "node:crypto";

// src/world/doctor.ts
import { execFile as execFile4 } from "node:child_process";
import { promisify as promisify6 } from "node:util";
var PINGS = 3;
var SLOW_ROUND_TRIP_MS = 300;
async function* examine(world) {
  let topic = "ssh";
  try {
    const config = await resolveSshConfig(world.machine);
    yield* await sshFindings(config);
    topic = "login";
    const facts = await world.connect();
    yield ok(
      "login.ok",
      `Logged in as ${facts.user} on ${facts.hostname}.`,
      `${facts.user}@${facts.hostname}`
    );
    yield* await channelFindings(world);
    topic = "shell";
    const account = await world.account();
    yield* shellFindings(facts, account);
    yield* toolFindings(facts, account);
    yield sandboxFinding(world.machine.name, facts, account);
    topic = "round-trip";
    yield await roundTripFinding(world);
  } catch (error) {
    const kind = error instanceof SshError ? error.kind : "failed";
    const id = `${kind === "start-up" ? "shell" : topic}.${kind}`;
    yield finding("error", id, error.message);
  }
}
async function sshFindings({ options }) {
  const { stderr } = await promisify6(execFile4)("ssh", ["-V"], { windowsHide: true });
  const [version] = lastLine(stderr).split(/[ ,]/);
  const place = `${options.get("user")}@${options.get("hostname")}:${options.get("port")}`;
  const proxy = options.get("proxyjump") ?? (options.has("proxycommand") && "a ProxyCommand");
  const findings = [
    ok(
      "ssh.ok",
      `${version} will dial ${place}${proxy ? `, through ${proxy}` : ""}.`,
      `${version} → ${place}`
    )
  ];
  if (options.has("remotecommand")) {
    findings.push(
      warning(
        "ssh.remote-command",
        "The RemoteCommand in ssh_config is not run, so tools act as the account that ssh logs in to.",
        "If it switches user, host or container, give that place a login of its own, with User or ProxyJump."
      )
    );
  }
  if (options.has("remoteforward")) {
    findings.push(
      warning(
        "ssh.remote-forward",
        "The RemoteForward in ssh_config is not opened, so that your own logins can still have it.",
        "If commands there rely on it, as for a proxy, keep `ssh -N` to that host running."
      )
    );
  }
  if (options.get("forwardagent") !== "no") {
    findings.push(
      warning(
        "ssh.agent-forwarded",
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
    if (!(error instanceof SshError) || error.kind !== "no-channel") throw error;
    const text2 = "There is one channel only, so terminals, language servers and copies will not work.";
    return [warning("login.one-channel", text2, error.message)];
  }
}
function shellFindings(facts, { loginFaults }) {
  const fix = "Make the start-up files finish unattended, or set PATH in this machine's `env`.";
  const findings = [
    ok(
      "shell.ok",
      `${facts.shell} on ${facts.os} ${facts.arch}, at home in ${facts.home}.`,
      `${facts.shell} · ${facts.os} ${facts.arch}`
    ),
    ...loginFaults.map((text2) => warning("shell.no-login-environment", text2, fix))
  ];
  if (facts.stateDir === void 0) {
    findings.push(
      warning(
        "shell.nothing-writable",
        "No folder is writable, so commands end if the link drops, and long output is cut.",
        "Let the account write in /tmp or its home."
      )
    );
  }
  return findings;
}
function toolFindings({ platform, tools }, { programs }) {
  const toolSet = { gnu: "GNU", busybox: "BusyBox", bsd: "BSD", powershell: "PowerShell" }[tools];
  const extras = ["bash", "rg", "git"].filter((name2) => programs[name2]);
  const found = [toolSet, ...extras].join(", ");
  const findings = [ok("tools.ok", `Found ${found}.`, found)];
  if (platform === "posix" && !programs["bash"]) {
    const text2 = "There is no bash, so the model's commands run in sh, and some will fail.";
    findings.push(warning("tools.no-bash", text2, "Install bash there."));
  }
  if (!programs["rg"]) {
    const text2 = "There is no ripgrep, so grep uses slower stock tools.";
    findings.push(warning("tools.no-ripgrep", text2, "For large trees, install ripgrep there."));
  }
  return findings;
}
function sandboxFinding(name2, { os }, { sandbox }) {
  if (sandbox === "account") {
    return ok(
      "sandbox.account",
      "This account is the sandbox: commands can do all that it can.",
      ""
    );
  }
  if (sandbox)
    return ok(
      "sandbox.ok",
      `Commands are confined by ${sandbox}, which a probe confirmed.`,
      sandbox
    );
  const install = os === "Linux" ? "Install bubblewrap there and allow it user namespaces. " : "";
  return warning(
    "sandbox.none",
    "Nothing can confine commands, so each is refused unless you approve it or grant full access.",
    `${install}If the account itself is the sandbox, as in a container, set \`confinement: account\` for ${name2}.`
  );
}
async function roundTripFinding({ link }) {
  let best = Infinity;
  for (let ping = 0; ping < PINGS; ping++) best = Math.min(best, await link.ping());
  const gist = `${best.toFixed(best < 10 ? 1 : 0)} ms`;
  const text2 = `${gist}, which each step of the agent pays about once.`;
  if (best < SLOW_ROUND_TRIP_MS) return ok("round-trip.ok", text2, gist);
  const fix = "A nearer jump host or relay, or none, may shorten it.";
  return { ...warning("round-trip.slow", text2, fix), gist };
}
function ok(id, text2, gist) {
  return { ...finding("ok", id, text2), gist: printable(gist) };
}
function warning(id, text2, fix) {
  return { ...finding("warning", id, text2), fix };
}
function finding(level, id, text2) {
  return { id, topic: id.slice(0, id.indexOf(".")), level, text: printable(text2) };
}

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
    const person = async (question, sshGone) => {
      const reply = await this.#person(question, AbortSignal.any([signal, sshGone]));
      const settled = question.kind === "host-key" || question.canSave && reply?.remember;
      if (settled) willAskAgain.delete(question.prompt);
      else willAskAgain.add(question.prompt);
      return reply;
    };
    const worlds = new Worlds(askerWith(() => keyring, person));
    try {
      const world = worlds.get({ ...machine, id: randomMachineId() });
      await world.connect(signal);
      const findings = await unlessAborted(Array.fromAsync(examine(world)), signal);
      const fault2 = findings.find(({ level }) => level === "error");
      return {
        id,
        findings,
        problem: fault2 && { message: fault2.text },
        unattended: willAskAgain.size === 0
      };
    } catch (error) {
      return { id, findings: [], problem: problemOf(error), unattended: false };
    } finally {
      this.#secrets.set(id, await keyring.read());
      setTimeout(() => this.#secrets.delete(id), KEPT_MS).unref();
      await worlds.closeAll();
    }
  }
  /** The secrets that a test started with, as the person's answers have changed them. */
  secretsOf(id) {
    return this.#secrets.get(id);
  }
};

// src/dsh/web/settings-methods.ts
var COMMAND_LIMITS = { timeoutMs: 3e4, maxBytes: 16 * 1024 };
var FLEET_ALIAS = /^(fleet-|farhand-(relay-|[0-9a-f]{12}$))/;
function settingsMethods({ hub, live, rows, keyringOf }) {
  const { machines, worlds } = hub;
  const trials = new Trials(live.questions.ask);
  const forwards = forwardsOf(hub);
  function savedMachine(id) {
    const machine = machines.get(id);
    if (machine.source === "saved") return machine;
    const owner = machine.source === "fleet" ? "Fleet" : "dsh's configuration";
    throw new Error(`${machine.name} comes from ${owner}: change it there.`);
  }
  function drafted(draft) {
    const { name: name2, ...changes } = settingsOf(draft);
    const { login, sshArgs, confinement, ...defaults } = parseMachineSettings(changes);
    const rest = draft.id ? savedMachine(draft.id) : defaults;
    return { ...rest, name: parseMachineName(name2), source: "saved", login, sshArgs, confinement };
  }
  async function draftedSecrets(draft) {
    const kept = draft.id && !draft.forgetSecrets ? await keyringOf(draft.id).read() : {};
    if (!draft.password) return kept;
    return { ...kept, [await passwordSubjectOf(drafted(draft))]: draft.password };
  }
  async function save(draft) {
    const machine = drafted(draft);
    await checkTarget(machine);
    const { name: name2, login, sshArgs, confinement } = machine;
    const settings = { login, sshArgs, confinement };
    if (!draft.id) return machines.add(name2, settings);
    const before = await machines.rename(draft.id, name2);
    const after = await machines.update(draft.id, settings);
    if (JSON.stringify(before) !== JSON.stringify(after)) await worlds.get(after).link.disconnect();
    return after;
  }
  return {
    aliases: async () => (await listAliases()).filter((alias) => !FLEET_ALIAS.test(alias)),
    async sightings() {
      const overview2 = await callFleet(hubOwner(hub), "overview", {});
      return Object.fromEntries(
        overview2.machines.map(({ id, online, os, roundTripMs }) => [
          id,
          { online, system: os, roundTripMs: roundTripMs && Math.ceil(roundTripMs) }
        ])
      );
    },
    async draftOf(input) {
      const machine = savedMachine(input.text("id"));
      const secrets = await keyringOf(machine.id).read();
      return { ...draftOf(machine), hasSecrets: Object.keys(secrets).length > 0 };
    },
    spread: (input) => ({ ...spread(readDraft(input)), password: "" }),
    async test(input) {
      const draft = readDraft(input);
      const machine = drafted(draft);
      await checkTarget(machine);
      return trials.run(machine, await draftedSecrets(draft), input.signal);
    },
    async save(input) {
      const draft = readDraft(input);
      const secrets = trials.secretsOf(input.text("trialId")) ?? await draftedSecrets(draft);
      const { id } = await save(draft);
      await keyringOf(id).write(secrets);
      worlds.peek(id)?.link.forgetFailure();
      return id;
    },
    async remove(input) {
      const { id } = savedMachine(input.text("id"));
      const withWorkspaces = input.flag("withWorkspaces");
      await machines.remove(id);
      if (withWorkspaces) await rows.remove(id);
    },
    makeDefault: (input) => machines.setDefault(input.text("id")),
    run: (input) => runCommand(worlds.get(machines.get(input.text("id"))), input.text("command"), input.signal),
    async openForward(input) {
      const localPort = input.text("localPort");
      await forwards.open({
        machineId: input.text("id"),
        remotePort: parsePort(input.text("remotePort")),
        ...localPort && { localPort: parsePort(localPort) }
      });
      await live.listForwards();
    },
    async closeForward(input) {
      await forwards.close(parsePort(input.text("localPort")));
      await live.listForwards();
    }
  };
}
function readDraft(input) {
  const fields = Object.entries(BLANK_DRAFT).map(([name2, blank]) => [
    name2,
    typeof blank === "string" ? input.text(name2) : input.flag(name2)
  ]);
  return Object.fromEntries(fields);
}
async function runCommand(world, command, signal) {
  await world.connect(signal);
  const [result] = await execOnAll([machineTarget(world)], command, { ...COMMAND_LIMITS, signal });
  if (!result || result.error !== void 0) throw new Error(result?.error);
  return {
    output: result.stdout + result.stderr,
    exitCode: result.exitCode ?? void 0,
    signal: result.signal,
    truncated: result.truncated
  };
}

// src/dsh/web/mount.ts
function mountWeb(ctx, hub) {
  const terminal = hub.worlds.asker;
  hub.worlds.asker = askerFor(ctx, hub, async (question, signal) => {
    const text2 = await terminal?.(question, signal);
    return text2 === void 0 ? void 0 : { text: text2, remember: question.wasSaved };
  });
  ctx.inject(["credentials"], (scope) => sweepSecrets(scope, hub));
  ctx.inject(["webServer", "workspaceRegistry", "credentials"], (web) => serveBrowser(web, hub));
}
function sweepSecrets(ctx, { machines }) {
  const credentials = ctx.get("credentials");
  const sweep = () => {
    machines.sweepRemoved((id) => savedKeyring(credentials, id).write({})).catch((error) => ctx.logger.warn(error));
  };
  ctx.effect(() => {
    machines.on("change", sweep);
    sweep();
    return () => void machines.off("change", sweep);
  });
}
function serveBrowser(ctx, hub) {
  const { machines, worlds } = hub;
  const rows = new Rows(hub, ctx.workspaceRegistry);
  const live = new LiveState(hub, rows);
  const keyringOf = (id) => savedKeyring(ctx.get("credentials"), id);
  const handler = serveRpc({
    session: sessionMethods(hub, live, rows),
    settings: settingsMethods({ hub, live, rows, keyringOf }),
    checkLogin: (request2) => checkLogin(ctx, request2),
    trustedHosts: () => ctx.get("webRuntime")?.trustedHosts ?? []
  });
  let knownIds = [];
  const followMachines = async () => {
    const goneIds = knownIds.filter((id) => !machines.byId(id));
    knownIds = machines.list().flatMap(({ id, source: source2 }) => source2 === "saved" ? [id] : []);
    await Promise.all([...goneIds.map((id) => worlds.close(id)), rows.retitle()]);
  };
  const machinesChanged = () => {
    live.changed();
    followMachines().catch((error) => ctx.logger.warn(error));
  };
  recallLogins(hub).catch((error) => ctx.logger.warn(error));
  ctx.effect(() => ctx.webServer.register({ kind: "prefix", path: ROUTE, handler }));
  ctx.effect(() => {
    const withoutBrowser = worlds.asker;
    worlds.asker = askerFor(ctx, hub, live.questions.ask);
    worlds.on("state", live.linkChanged);
    machines.on("change", machinesChanged);
    const stopWatching = machines.watch();
    machinesChanged();
    return () => {
      stopWatching();
      machines.off("change", machinesChanged);
      worlds.off("state", live.linkChanged);
      worlds.asker = withoutBrowser;
      live.questions.declineAll();
    };
  });
}
async function recallLogins({ anchors, machines }) {
  const names = new Map(
    anchors.list().map(({ machineId, machineName }) => [machineId, machineName])
  );
  for (const [id, login] of names) await machines.recall(id, login);
}
function askerFor(ctx, { machines, worlds }, person) {
  return askerWith((name2) => {
    const credentials = ctx.get("credentials");
    const machine = machines.list().find(({ id }) => worlds.peek(id)?.machine.name === name2);
    return credentials && machine && savedKeyring(credentials, machine.id);
  }, person);
}

// src/dsh/plugin.ts
var name = "farhand";
async function apply(ctx, config) {
  const hub = new Hub(new Machines(), new Worlds(terminalAsker()), new Anchors());
  ctx.effect(() => () => hub.worlds.closeAll(), "farhand: close every machine");
  const callers = new Callers(ctx, hub);
  routeFiles(ctx, callers);
  routeProcesses(ctx, callers);
  routeSpills(ctx, callers);
  routeMentions(ctx, callers);
  routeSessionMentions(ctx, hub);
  refuseOpenIn(ctx, hub);
  refuseOnceStopped(ctx, hub);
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
      const fault2 = `In the config of dsh-farhand, machine ${machineName}: ${error.message}`;
      if (error instanceof MachineError) await failStartUp(ctx, hub, fault2);
      else printFault(fault2);
    }
  }
}
export {
  apply,
  name
};
