// Generated from src/ by "npm run bundle". Do not edit.

// src/dsh/anchor-path.ts
import { createHash } from "node:crypto";
import path from "node:path";
var TREE = /^(.*?[\\/]([0-9a-f]{12})[\\/](posix|windows)-[0-9a-f]{12})(?=$|[\\/])/s;
var FORBIDDEN = /[%<>:"/\\|?*\x00-\x1f]|[. ]$|^(?=(?:con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]) *(?:\.|$))./gis;
function rulesOf(absolutePath) {
  return absolutePath.startsWith("/") ? path.posix : path.win32;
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
  const parted = parsed.names.findIndex((name2, index) => name2 !== escaped[index]);
  const names = parsed.names.map(
    (name2, index) => parted === -1 || index < parted ? unescapeName(name2) : name2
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
function escapeName(name2) {
  return name2.replace(FORBIDDEN, (char) => `%${char.charCodeAt(0).toString(16).padStart(2, "0")}`);
}
function unescapeName(name2) {
  return name2.replace(
    /%([0-7][0-9a-f])/g,
    (_, hex) => String.fromCharCode(parseInt(hex, 16))
  );
}

// src/dsh/anchors.ts
import { mkdirSync, readdirSync as readdirSync2, readFileSync, realpathSync, renameSync as renameSync2, statSync } from "node:fs";
import { join as join3 } from "node:path";

// src/local-files.ts
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
function removePath(path2) {
  try {
    if (!fs.lstatSync(path2).isDirectory()) return fs.unlinkSync(path2);
    for (const name2 of fs.readdirSync(path2)) removePath(join(path2, name2));
    fs.rmdirSync(path2);
  } catch (error) {
    if (error.code !== "ENOENT") throw error;
  }
}
function writePrivateFile(path2, content) {
  const temp = `${path2}.${randomUUID()}.tmp`;
  try {
    fs.writeFileSync(temp, "", { mode: 384, flag: "wx" });
    makePrivate(temp);
    fs.writeFileSync(temp, content, { flag: "r+", flush: true });
    fs.renameSync(temp, path2);
  } finally {
    removePath(temp);
  }
}
function makePrivate(path2) {
  if (process.platform !== "win32") return fs.chmodSync(path2, 384);
  windowsProgram("icacls", [path2, "/inheritance:r", "/grant:r", `${account ??= ownAccount()}:F`]);
}
var account;
function ownAccount() {
  try {
    const [sid] = /S-1-[\d-]+/.exec(windowsProgram("whoami", ["/user", "/fo", "csv", "/nh"]));
    return `*${sid}`;
  } catch {
    return userInfo().username;
  }
}
function windowsProgram(name2, args) {
  const program = join(process.env["SystemRoot"] ?? "C:\\Windows", "System32", `${name2}.exe`);
  return execFileSync(program, args, { encoding: "latin1", stdio: "pipe", windowsHide: true });
}

// src/machines/state.ts
import { homedir } from "node:os";
import { dirname, join as join2, resolve } from "node:path";

// src/expand-home.ts
import hubRules from "node:path";
function expandHome(path2, home, sep = hubRules.sep) {
  const isUnderHome = path2 === "~" || path2.startsWith("~/") || path2.startsWith(`~${sep}`);
  return isUnderHome ? home + path2.slice(1) : path2;
}

// src/machines/state.ts
function dshHome() {
  const configured = process.env["DSH_HOME"];
  if (!configured?.trim()) return join2(homedir(), ".dsh");
  return resolve(expandHome(configured, homedir()));
}
function farhandHome() {
  return join2(dshHome(), "farhand");
}

// src/dsh/anchors.ts
var NOTICE_FILE = "AGENTS.md";
var Anchors = class {
  #home;
  constructor(home = farhandHome()) {
    this.#home = home;
  }
  /** Make the anchor for a remote directory, given by its real path, and return it. */
  create(machine, path2) {
    const place = { machineId: machine.id, path: path2 };
    const anchor = join3(this.#root(), ...anchorSegments(place));
    if (isRetired(anchor)) removePath(anchor);
    mkdirSync(anchor, { recursive: true, mode: 448 });
    writePrivateFile(join3(anchor, NOTICE_FILE), notice(machine.name, path2));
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
  remove({ machineId, path: path2 }) {
    const [machineFolder, tree] = anchorSegments({ machineId, path: path2 });
    for (const name2 of [tree, `${tree}.json`]) removePath(join3(this.#root(), machineFolder, name2));
  }
  /** Every anchor, or one machine's. Retired ones are included. */
  list(machineId) {
    const root = this.#root();
    return readdirSync2(root, { withFileTypes: true }).filter((entry) => entry.isDirectory()).flatMap(({ name: name2 }) => readdirSync2(join3(root, name2)).map((file) => join3(root, name2, file))).filter((file) => file.endsWith(".json")).flatMap((file) => readRecord(file, root) ?? []).filter((anchor) => machineId === void 0 || anchor.machineId === machineId);
  }
  /**
   * Turn anchors into plain files, so that a dsh without the plugin can neither run nor write in
   * them; a deleted folder would simply be made again. `create` brings one back.
   */
  retire(machineId) {
    const live = this.list(machineId).filter(({ anchor }) => !isRetired(anchor));
    for (const { anchor, machineName, path: path2 } of live) {
      mkdirSync(anchor, { recursive: true, mode: 448 });
      removePath(join3(anchor, NOTICE_FILE));
      if (readdirSync2(anchor).length > 0) renameSync2(anchor, `${anchor}.kept-${Date.now()}`);
      else removePath(anchor);
      writePrivateFile(anchor, notice(machineName, path2));
    }
    return live;
  }
  #writeRecord({ machineId, path: path2 }, machineName) {
    const [machineFolder, tree] = anchorSegments({ machineId, path: path2 });
    const record = JSON.stringify({ version: 1, machineId, machineName, path: path2 });
    writePrivateFile(join3(this.#root(), machineFolder, `${tree}.json`), `${record}
`);
  }
  /** dsh compares workspaces by their real paths. */
  #root() {
    const root = join3(this.#home, "workspaces");
    mkdirSync(root, { recursive: true, mode: 448 });
    return realpathSync.native(root);
  }
};
function isRetired(anchor) {
  return statSync(anchor, { throwIfNoEntry: false })?.isFile() === true;
}
function readRecord(file, root) {
  try {
    const { machineId, machineName, path: path2 } = JSON.parse(readFileSync(file, "utf8"));
    return {
      machineId,
      machineName,
      path: path2,
      anchor: join3(root, ...anchorSegments({ machineId, path: path2 }))
    };
  } catch {
    return void 0;
  }
}
function notice(machineName, path2) {
  return `# Stop: this is not the project

This empty folder stands for ${JSON.stringify(path2)} on the machine ${JSON.stringify(machineName)}.
The dsh-farhand plugin, which takes your tools there, is not loaded, so they would act on the wrong
computer. Run no command and change no file. Tell the user to run \`farhand setup\` and restart dsh,
or to delete this workspace.
`;
}

// src/dsh/dsh-version.ts
import { readFileSync as readFileSync2, realpathSync as realpathSync2 } from "node:fs";
import { findPackageJSON } from "node:module";
var UPDATE_ADVICE = "Update dsh-farhand, or use dsh 0.1.0-rc.8.";
function dshVersion() {
  const manifest = findPackageJSON(".", realpathSync2(process.argv[1] ?? "."));
  if (manifest === void 0) return "(unknown version)";
  return JSON.parse(readFileSync2(manifest, "utf8")).version;
}

// src/dsh/hub.ts
var HUB_SERVICE = "farhand";

// src/dsh/later/root-context.ts
function rootOf(ctx) {
  return Reflect.get(ctx, /* @__PURE__ */ Symbol.for("cordis.root")) ?? ctx.root;
}

// src/dsh/session/hide-hub.ts
var HUB_PARTS = /* @__PURE__ */ new Set(["harness:source", "app:web-surface"]);
function hideHub(assembly, agent) {
  const anchor = agent?.session.header.cwd;
  const path2 = placeOf(anchor)?.path;
  if (anchor === void 0 || path2 === void 0) return assembly;
  const withTruePath = (part) => {
    if (part.text === void 0) return part;
    const [quoted, plain] = part.interpolate === false ? [JSON.stringify(path2), path2] : ["{{farhand_quoted_cwd}}", "{{cwd}}"];
    const text = part.text.replaceAll(JSON.stringify(anchor), () => quoted).replaceAll(anchor, () => plain);
    return { ...part, text };
  };
  const shown = (parts) => parts.filter(({ name: name2 }) => !HUB_PARTS.has(name2)).map(withTruePath);
  return {
    ...assembly,
    sections: shown(assembly.sections),
    contexts: shown(assembly.contexts),
    variables: { ...assembly.variables, cwd: path2, farhand_quoted_cwd: JSON.stringify(path2) }
  };
}

// src/dsh/session/refusal.ts
import * as llm from "@deepseek-ai/dsh-llm";
function refuseTurns(ctx, reasonOf) {
  const check = (agent, next) => {
    const reason = agent && reasonOf(agent);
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

// src/dsh/start-up.ts
function servesWeb(ctx) {
  return hasRow(ctx, "@deepseek-ai/dsh-host-webserver");
}
function hasRow(ctx, name2) {
  const rows = [...ctx.get("loader")?.entries() ?? []];
  return rows.some((row) => row.options.name === name2 && !row.disabled);
}

// src/dsh/guard-plugin.ts
var name = "farhand-guard";
var NOT_RUNNING = "dsh-farhand is switched off or did not load, so nothing was run. Switch it on in dsh's configuration, or run `farhand setup`.";
var guarded = /* @__PURE__ */ new WeakSet();
function apply(ctx) {
  const root = rootOf(ctx);
  if (guarded.has(root.fiber)) return;
  guarded.add(root.fiber);
  refuseTurns(root, (agent) => reasonToRefuse(root, agent));
  root.on(
    "system-prompt/assemble",
    async (_, { agent }, next) => root.get(HUB_SERVICE) ? next() : hideHub(await next(), agent)
  );
}
function reasonToRefuse(root, agent) {
  const running = root.get(HUB_SERVICE) !== void 0;
  const place = placeOf(agent.session.header.cwd);
  if (place && running) return void 0;
  if (place) {
    const machine = new Anchors().list(place.machineId)[0]?.machineName ?? "another machine";
    return `This workspace is on ${machine}, but ${NOT_RUNNING}`;
  }
  if (!hasRow(root, "dsh-farhand/world") || servesWeb(root)) return void 0;
  if (!running) return `This dsh was started for another machine, but ${NOT_RUNNING}`;
  return `dsh ${dshVersion()} opened this session in a local folder and not on its machine, so nothing was run. ${UPDATE_ADVICE}`;
}
export {
  apply,
  name
};
