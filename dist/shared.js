// Generated from src/ by "npm run bundle". Do not edit.

// src/machines/machine.ts
import { homedir } from "node:os";
import { resolve } from "node:path";

// src/ssh/command-line.ts
var TAKES_VALUE = "BDEFIJLOPQRSWbceilmopw";
var TAKES_NONE = "1246ACGKMNTVXYafgknqstvxy";
var REACHES_HOST = "46ABCFIJKPabciklmop";
var MAX_LINE_LENGTH = 16384;
function parseSshCommandLine(line) {
  const words = splitWords(line);
  if (/^[$%>#]$/.test(words[0] ?? "")) words.shift();
  if (/(^|[\\/])ssh(\.exe)?$/i.test(words[0] ?? "")) words.shift();
  return parseSshWords(words);
}
function parseSshWords(words) {
  const before = takeOptions(words);
  const [login, ...rest] = before.rest;
  if (!login) throw new Error("The ssh command names no host: write it as in `ssh -p 22 me@host`.");
  const after = takeOptions(rest);
  const options = [...before.options, ...after.options];
  const ignored = options.filter((option) => !reachesHost(option));
  return {
    login,
    sshArgs: options.filter(reachesHost).flatMap(asWords),
    ignored: [...ignored.map(asWords), after.rest].map((part) => part.join(" ")).filter(Boolean)
  };
}
function checkSshArgs(words) {
  const { options, rest } = takeOptions(words);
  if (rest[0] !== void 0) {
    throw new Error(`"${rest[0]}" is not an ssh option: the host belongs in \`login\`.`);
  }
  const kept = options.filter(({ letter }) => !"Tqtvx".includes(letter));
  const unfit = kept.find((option) => !reachesHost(option));
  if (unfit) {
    throw new Error(`ssh's -${unfit.letter} does not say how to reach a machine: leave it out.`);
  }
  return kept.flatMap(asWords);
}
function splitWords(line) {
  if (line.length > MAX_LINE_LENGTH) {
    throw new Error(`The command is longer than ${MAX_LINE_LENGTH} characters.`);
  }
  const pieces = /\\\r?\n|(\s+)|'([^']*)'|"((?:\\"|[^"])*)"|\\([ '"])|(['"])|([^])/g;
  const words = [];
  let inWord = false;
  for (const match of line.matchAll(pieces)) {
    const [, blank, single, double, escaped, unclosed, plain] = match;
    if (unclosed) throw new Error(`The command has a ${unclosed} that is never closed.`);
    const text = single ?? double?.replaceAll('\\"', '"') ?? escaped ?? plain;
    if (blank) inWord = false;
    if (text === void 0) continue;
    words.push((inWord ? words.pop() : "") + text);
    inWord = true;
  }
  return words;
}
function takeOptions(words) {
  const options = [];
  const rest = [...words];
  while (rest[0]?.startsWith("-")) {
    const word = rest.shift() ?? "";
    if (word === "--") break;
    for (let at = 1; at < word.length; at++) {
      const letter = word.charAt(at);
      if (TAKES_VALUE.includes(letter)) {
        const value = word.slice(at + 1).trimStart() || rest.shift();
        if (value === void 0) throw new Error(`ssh's -${letter} needs a value.`);
        options.push({ letter, value });
        break;
      }
      if (!TAKES_NONE.includes(letter)) throw new Error(`ssh has no option ${word}.`);
      options.push({ letter });
    }
  }
  return { options, rest };
}
function reachesHost({ letter }) {
  return REACHES_HOST.includes(letter);
}
function asWords({ letter, value }) {
  return value === void 0 ? [`-${letter}`] : [`-${letter}`, value];
}

// src/machines/machine.ts
var MachineError = class extends Error {
  name = "MachineError";
  /** What was wrong, for programs and translations: `name-taken`, `bad-<setting>`. */
  kind;
  constructor(message, options = {}) {
    super(message, options);
    this.kind = options.kind;
  }
};
var DEFAULT_SETTINGS = {
  sshArgs: [],
  multiplex: process.platform !== "win32",
  hostKeyPolicy: "ask",
  connectTimeoutSeconds: 20,
  platform: "auto",
  leaseSeconds: 86400,
  deadLinkSeconds: 25,
  env: {},
  loginEnvironment: true,
  confinement: "auto"
};
var PARSERS = {
  login: parseLogin,
  sshArgs: parseSshArgs,
  multiplex: parseBoolean,
  hostKeyPolicy: oneOf("ask", "accept-new", "strict"),
  connectTimeoutSeconds: secondsUpTo(3600),
  platform: oneOf("auto", "posix", "windows"),
  leaseSeconds: secondsUpTo(365 * 86400),
  deadLinkSeconds: secondsUpTo(600),
  env: parseEnv,
  loginEnvironment: parseBoolean,
  confinement: oneOf("auto", "account")
};
var SETTING_NAMES = Object.keys(PARSERS);
function parseMachineSettings(raw) {
  const { login, ...given } = parseGivenSettings(raw);
  if (login === void 0) {
    throw new MachineError("The machine has no `login`: give an ssh alias or user@host.");
  }
  return { login, ...DEFAULT_SETTINGS, ...given };
}
function parseGivenSettings(raw) {
  if (!isRecord(raw)) {
    throw new MachineError("Machine settings must be a mapping, such as `{ login: me@host }`.");
  }
  const given = Object.entries(raw).filter(([, value]) => value !== void 0 && value !== null);
  return Object.fromEntries(given.map(([key, value]) => parseSetting(settingNamed(key), value)));
}
function parseMachineName(raw) {
  const name = typeof raw === "string" ? raw.trim().normalize() : "";
  if (name.toLowerCase() === "hub") {
    throw new MachineError("`hub` stands for this computer: choose another name.", {
      kind: "reserved-name"
    });
  }
  if (/^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,63}$/u.test(name)) return name;
  throw new MachineError(
    `${JSON.stringify(raw ?? "")} cannot name a machine: use up to 64 letters, digits, dots, dashes and underscores, starting with a letter or digit.`,
    { kind: "bad-name" }
  );
}
function isRecord(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
function settingNamed(key) {
  const name = SETTING_NAMES.find((known) => known.toLowerCase() === key.trim().toLowerCase());
  if (name) return name;
  throw new MachineError(`\`${key}\` is not a machine setting: use ${SETTING_NAMES.join(", ")}.`);
}
function parseSetting(name, value) {
  try {
    return [name, PARSERS[name](value)];
  } catch (cause) {
    throw new MachineError(`Bad \`${name}\`: ${cause.message}`, {
      cause,
      kind: `bad-${name}`
    });
  }
}
function expected(what, value) {
  return new Error(`expected ${what}, not ${JSON.stringify(value).slice(0, 80)}.`);
}
function parseLogin(value) {
  const login = typeof value === "string" ? value.trim() : "";
  if (!/^[^-\s\p{Cc}'"`$;&|<>(){}][^\s\p{Cc}'"`$;&|<>(){}]{0,254}$/u.test(login)) {
    throw expected("an ssh alias or user@host, with any options in `sshArgs`", value);
  }
  if (/^ssh:\/\//i.test(login)) return `ssh${login.slice(3)}`;
  if (/[/@:]$|\//.test(login) && !login.endsWith("::")) throw expected("a host with no path", value);
  return /^([^:]+:\d+|(.*@)?\[.+\](:\d+)?)$/.test(login) ? `ssh://${login}` : login;
}
function parseSshArgs(value) {
  const words = typeof value === "string" ? splitWords(value) : value;
  const isWord = (word) => typeof word === "number" || typeof word === "string" && !/[\0\r\n]/.test(word);
  if (!Array.isArray(words) || words.length > 256 || !words.every(isWord)) {
    throw expected('a list of ssh options, such as ["-p", "2222"]', value);
  }
  const args = checkSshArgs(words.map(String));
  return args.map((word, at) => /^-[Fi]$/.test(args[at - 1] ?? "") ? absoluteFile(word) : word);
}
function absoluteFile(path2) {
  return /^(none$|[%$]|~[^\\/])/.test(path2) ? path2 : resolve(path2.replace(/^~/, homedir));
}
function parseBoolean(value) {
  const text = typeof value === "string" ? value.trim().toLowerCase() : value;
  if (text === true || text === "true" || text === "yes") return true;
  if (text === false || text === "false" || text === "no") return false;
  throw expected("true or false", value);
}
function parseEnv(value) {
  if (!isRecord(value)) throw new Error("expected a mapping of names to values.");
  const entries = Object.entries(value).map(([name, text]) => {
    if (!/^[A-Za-z_]\w*$/.test(name)) throw expected("a variable's name", name);
    if (!["string", "number", "boolean"].includes(typeof text) || String(text).includes("\0")) {
      throw new Error(`the value of ${name} must be text.`);
    }
    if (name.endsWith("PATH") && /(^|:)~|\$[{a-z]/i.test(String(text))) {
      throw new Error(`no shell expands ~ or $ in ${name}, so write each folder out in full.`);
    }
    return [name, String(text)];
  });
  return Object.fromEntries(entries);
}
function oneOf(...choices) {
  return (value) => {
    const text = typeof value === "string" && value.trim().toLowerCase();
    const choice = choices.find((candidate) => candidate === text);
    if (!choice) throw expected(`one of ${choices.join(", ")}`, value);
    return choice;
  };
}
function secondsUpTo(max) {
  return (value) => {
    const seconds = typeof value === "string" ? Number(value) : value;
    if (typeof seconds === "number" && seconds >= 1 && seconds <= max) return Math.ceil(seconds);
    throw expected(`a number of seconds from 1 to ${max}`, value);
  };
}

// src/machines/state.ts
import { randomUUID as randomUUID2 } from "node:crypto";
import { mkdirSync as mkdirSync2, readFileSync, renameSync as renameSync2, rmSync as rmSync2, statSync, writeFileSync as writeFileSync2 } from "node:fs";
import { homedir as homedir2 } from "node:os";
import { dirname, join as join2, resolve as resolve2 } from "node:path";

// src/machines/lock.ts
import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
var ABANDONED_MS = 3e4;
async function withLock(lock, action) {
  const deadline = performance.now() + 2 * ABANDONED_MS;
  while (performance.now() < deadline) {
    const owner = `${process.pid}_${Date.now()}_${randomUUID()}`;
    if (acquire(lock, owner)) {
      try {
        return action();
      } finally {
        release(lock, owner);
      }
    }
    const holder = holderOf(lock);
    if (holder === void 0 || isAbandoned(holder)) release(lock, holder);
    await delay(2 + Math.random() * 10);
  }
  throw new Error(`Cannot lock ${lock}: if no other farhand or dsh is busy, delete it.`);
}
function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return error.code === "EPERM";
  }
}
function acquire(lock, owner) {
  const claim = `${lock}.${owner}`;
  mkdirSync(claim, { mode: 448 });
  try {
    writeFileSync(join(claim, owner), "");
    renameSync(claim, lock);
    return true;
  } catch (error) {
    rmSync(claim, { recursive: true, force: true });
    const taken = process.platform === "win32" ? ["EPERM"] : ["ENOTEMPTY", "EEXIST"];
    if (taken.includes(error.code ?? "")) return false;
    throw error;
  }
}
function release(lock, owner) {
  if (owner) rmSync(join(lock, owner), { force: true });
  try {
    rmdirSync(lock);
  } catch {
  }
}
function holderOf(lock) {
  try {
    return readdirSync(lock)[0];
  } catch {
    return void 0;
  }
}
function isAbandoned(holder) {
  const [pid = 0, since = 0] = holder.split("_").map(Number);
  return !isRunning(pid) || Math.abs(Date.now() - since) > ABANDONED_MS;
}

// src/machines/state.ts
function dshHome() {
  const configured = process.env["DSH_HOME"];
  if (!configured?.trim()) return join2(homedir2(), ".dsh");
  return resolve2(configured.replace(/^~(?=$|[\\/])/, homedir2));
}
function farhandHome() {
  return join2(dshHome(), "farhand");
}
var StateFile = class {
  path;
  #format;
  #cached;
  constructor(path2, format) {
    this.path = path2;
    this.#format = format;
  }
  /** Always current, at the cost of one `stat`. The result is shared, so leave it unchanged. */
  read() {
    const stats = statSync(this.path, { throwIfNoEntry: false });
    const stamp = stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : "";
    if (this.#cached?.stamp !== stamp) this.#cached = { stamp, state: this.#load() };
    return this.#cached.state;
  }
  /** Lets `change` alter the latest state in place, and saves it unless `change` throws. */
  async update(change) {
    mkdirSync2(dirname(this.path), { recursive: true, mode: 448 });
    return withLock(`${this.path}.lock`, () => {
      const state = this.#load();
      const result = change(state);
      const fields = { version: this.#format.version, ...state };
      writePrivateFile(this.path, `${JSON.stringify(fields, void 0, 2)}
`);
      this.#cached = void 0;
      return result;
    });
  }
  #load() {
    const { version, empty, parse } = this.#format;
    try {
      const text = new TextDecoder().decode(readFileSync(this.path));
      const { version: found, ...fields } = JSON.parse(text);
      if (found === version) return parse ? parse(fields) : fields;
      const newer = typeof found === "number" && found > version;
      throw new Error(newer ? "a newer dsh-farhand wrote it" : `its "version" is not ${version}`);
    } catch (cause) {
      if (cause.code === "ENOENT") return empty();
      const reason = cause instanceof SyntaxError ? "it is not valid JSON" : cause.message;
      throw new Error(`Cannot read ${this.path} (${reason}): repair it or move it away.`, { cause });
    }
  }
};
function writePrivateFile(path2, content) {
  const temp = `${path2}.${randomUUID2()}.tmp`;
  try {
    writeFileSync2(temp, content, { mode: 384, flag: "wx", flush: true });
    renameSync2(temp, path2);
  } finally {
    rmSync2(temp, { force: true });
  }
}

// src/dsh/anchor-path.ts
import { createHash } from "node:crypto";
import path from "node:path";
var TREE = /^(.*?[\\/]([0-9a-f]{12})[\\/](posix|windows)-[0-9a-f]{12})(?=$|[\\/])/s;
var FORBIDDEN = /[%<>:"/\\|?*\x00-\x1f]|[. ]$|^(?=(?:con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]) *(?:\.|$))./gis;
function rulesOf(absolutePath2) {
  return absolutePath2.startsWith("/") ? path.posix : path.win32;
}
function anchorSegments(place) {
  const rules = rulesOf(place.path);
  if (!rules.isAbsolute(place.path)) throw new Error(`"${place.path}" is not an absolute path`);
  const directory = rules.resolve(place.path);
  const { root } = rules.parse(directory);
  const names = directory.slice(root.length).split(rules.sep).filter(Boolean);
  const hash = createHash("sha256").update(directory).digest("hex").slice(0, 12);
  return rules === path.posix ? [place.machineId, `posix-${hash}`, ...names.map(escapeName)] : [place.machineId, `windows-${hash}`, ...[root.slice(0, -1), ...names].map(escapeName)];
}
function placeOf(hubPath, anchor = hubPath, hub = path) {
  const parsed = split(hubPath, hub);
  if (parsed === void 0) return void 0;
  const escaped = split(anchor, hub)?.names ?? [];
  const parted = parsed.names.findIndex((name, index) => name !== escaped[index]);
  const names = parsed.names.map(
    (name, index) => parted === -1 || index < parted ? unescapeName(name) : name
  );
  const { machineId } = parsed;
  if (!parsed.windows) return { machineId, path: `/${names.join("/")}` };
  const [root, ...rest] = names;
  if (root === void 0 || parted === 0 && escaped.length > 0) return void 0;
  return { machineId, path: `${root}\\${rest.join("\\")}` };
}
function split(hubPath, hub) {
  if (hubPath === void 0 || !hub.isAbsolute(hubPath)) return void 0;
  const normal = hub.resolve(hubPath);
  const [, tree, machine, platform] = TREE.exec(normal) ?? [];
  if (tree === void 0 || machine === void 0) return void 0;
  const names = normal.slice(tree.length).split(hub.sep).filter(Boolean);
  return { machineId: machine, windows: platform === "windows", names };
}
function escapeName(name) {
  return name.replace(FORBIDDEN, (char) => `%${char.charCodeAt(0).toString(16).padStart(2, "0")}`);
}
function unescapeName(name) {
  return name.replace(
    /%([0-7][0-9a-f])/g,
    (_, hex) => String.fromCharCode(parseInt(hex, 16))
  );
}

// src/dsh/hub.ts
var HUB_SERVICE = "farhand";
function absolutePath(home, typed) {
  return rulesOf(home).resolve(home, typed.replace(/^~(?=$|[\\/])/, "."));
}
var Hub = class {
  machines;
  worlds;
  anchors;
  constructor(machines, worlds, anchors) {
    this.machines = machines;
    this.worlds = worlds;
    this.anchors = anchors;
  }
  /** The remote place that a session's cwd, or a path under it, stands for; none if it is local. */
  placeOf(hubPath) {
    return placeOf(hubPath);
  }
  /** A machine's name, or the last one that it had. */
  nameOf(machineId) {
    const machine = this.machines.byId(machineId);
    return machine?.name ?? this.anchors.list(machineId)[0]?.machineName ?? machineId;
  }
  /** The world that holds `place`. Never dials; throws if the machine has been removed. */
  worldOf(place) {
    const machine = this.machines.byId(place.machineId);
    if (machine !== void 0) return this.worlds.get(machine);
    throw new Error(
      `This workspace is on ${this.nameOf(place.machineId)}, which has been removed from this dsh, so nothing was run. Add the machine and its folder again, and start a new session there.`
    );
  }
  /** Check a directory as a person typed it, and make its anchor. One round trip. */
  async openWorkspace(machine, typedPath, signal) {
    const world = this.worlds.get(machine);
    const { home } = await world.connect(signal);
    const typed = absolutePath(home, typedPath);
    const directory = await world.files.resolve(typed, signal && { signal });
    const info = await world.files.stat(directory, signal);
    if (info === void 0) {
      throw new Error(
        `${typed} does not exist on ${machine.name}; create it, or name another directory.`
      );
    }
    if (info.type !== "directory") {
      throw new Error(`${typed} on ${machine.name} is a file; name the directory that holds it.`);
    }
    const path2 = directory.realPath;
    return { anchor: this.anchors.create(machine, path2), path: path2 };
  }
};

// src/dsh/start-up.ts
import { writeSync } from "node:fs";
function servesWeb(ctx) {
  const rows = [...ctx.get("loader")?.entries() ?? []];
  return rows.some((row) => row.options.name === "@deepseek-ai/dsh-host-webserver" && !row.disabled);
}
async function failStartUp(ctx, hub, error) {
  printFault(error);
  if (servesWeb(ctx)) return;
  await hub.worlds.closeAll();
  process.exit(1);
}
function printFault(error) {
  writeSync(
    process.stderr.fd,
    `farhand: ${error instanceof Error ? error.message : String(error)}
`
  );
}

// src/machines/address.ts
var URI = /^(ssh:\/\/[^/]+)(?:\/(?=~|[a-z]:))?(.*)$/is;
var SCP_STYLE = /^((?:[^/:]*@)?(?:\[[^\]/]+\]|[^/\\:@[\]]+)(?::\d+(?=:))?):(.*)$/s;
var DRIVE_PATH = /^[a-z]:\\/i;
function splitAddress(text) {
  if (DRIVE_PATH.test(text) || process.platform === "win32" && /^[a-z]:/i.test(text)) {
    return void 0;
  }
  const [, login, path2] = URI.exec(text) ?? SCP_STYLE.exec(text) ?? [];
  return login ? { login, path: path2 || "~" } : void 0;
}
function parseAddress(text) {
  const address = splitAddress(text.trim());
  if (address) return address;
  throw new MachineError(
    `${JSON.stringify(text)} is not a place on a machine: write host:/path, as in devbox:/srv/app.`
  );
}

// src/dsh/web/rows.ts
import { basename } from "node:path";
var MACHINE_SUFFIX = / \[SSH: [^\]]+\]$/;
function rowTitle(path2, machineName) {
  return `${rulesOf(path2).basename(path2) || path2} [SSH: ${machineName}]`;
}
var Rows = class {
  #hub;
  #registry;
  constructor(hub, registry) {
    this.#hub = hub;
    this.#registry = registry;
  }
  /** Gives the row's anchor. */
  async add(machine, typedPath, signal) {
    const { anchor, path: path2 } = await this.#hub.openWorkspace(machine, typedPath, signal);
    await this.#registry.create(anchor, rowTitle(path2, machine.name));
    return anchor;
  }
  byMachine() {
    return Map.groupBy(this.#registry.list(), ({ path: path2 }) => this.#hub.placeOf(path2)?.machineId);
  }
  async remove(machineId) {
    for (const { id } of this.byMachine().get(machineId) ?? []) await this.#registry.delete(id);
    this.#hub.anchors.retire(machineId);
  }
  /** Follows renamed machines, leaving alone whatever else the user has made of a title. */
  async retitle() {
    for (const row of this.#registry.list()) {
      const place = this.#hub.placeOf(row.path);
      const name = place && this.#hub.machines.byId(place.machineId)?.name;
      if (!place || !name) continue;
      const title = row.title === basename(row.path) ? rowTitle(place.path, name) : row.title.replace(MACHINE_SUFFIX, () => ` [SSH: ${name}]`);
      if (title !== row.title) await row.setTitle(title);
    }
  }
};

export {
  parseSshCommandLine,
  splitWords,
  MachineError,
  parseMachineSettings,
  parseGivenSettings,
  parseMachineName,
  isRecord,
  withLock,
  dshHome,
  farhandHome,
  StateFile,
  writePrivateFile,
  rulesOf,
  anchorSegments,
  placeOf,
  HUB_SERVICE,
  absolutePath,
  Hub,
  servesWeb,
  failStartUp,
  printFault,
  splitAddress,
  parseAddress,
  Rows
};
