#!/usr/bin/env node
// Generated from src/ by "npm run bundle". Do not edit.
var __create = Object.create;
var __defProp = Object.defineProperty;
var __getOwnPropDesc = Object.getOwnPropertyDescriptor;
var __getOwnPropNames = Object.getOwnPropertyNames;
var __getProtoOf = Object.getPrototypeOf;
var __hasOwnProp = Object.prototype.hasOwnProperty;
var __esm = (fn, res, err) => function __init() {
  if (err) throw err[0];
  try {
    return fn && (res = (0, fn[__getOwnPropNames(fn)[0]])(fn = 0)), res;
  } catch (e) {
    throw err = [e], e;
  }
};
var __commonJS = (cb, mod) => function __require() {
  try {
    return mod || (0, cb[__getOwnPropNames(cb)[0]])((mod = { exports: {} }).exports, mod), mod.exports;
  } catch (e) {
    throw mod = 0, e;
  }
};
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

// builtin:node:util
var require_node_util = __commonJS({
  "builtin:node:util"(exports, module) {
    module.exports = process.getBuiltinModule("node:util");
  }
});

// builtin:node:fs
var require_node_fs = __commonJS({
  "builtin:node:fs"(exports, module) {
    module.exports = process.getBuiltinModule("node:fs");
  }
});

// builtin:node:url
var require_node_url = __commonJS({
  "builtin:node:url"(exports, module) {
    module.exports = process.getBuiltinModule("node:url");
  }
});

// src/packaged.ts
function packagedPath(path2) {
  return (0, import_node_url.fileURLToPath)(import.meta.resolve(`#package/${path2}`));
}
function packagedText(path2) {
  return (0, import_node_fs.readFileSync)(packagedPath(path2), "utf8");
}
var import_node_fs, import_node_url;
var init_packaged = __esm({
  "src/packaged.ts"() {
    "use strict";
    import_node_fs = __toESM(require_node_fs(), 1);
    import_node_url = __toESM(require_node_url(), 1);
  }
});

// src/printable.ts
function printable(text3) {
  return (0, import_node_util.stripVTControlCharacters)(text3).replaceAll(new RegExp("[^\\P{Cc}\\n\\t]|\\p{Bidi_Control}", "gu"), "");
}
function lastLine(output) {
  const text3 = printable(output).trim();
  const start = text3.lastIndexOf("\n") + 1;
  return text3.slice(start, start + MAX_LINE_LENGTH).replace(/\.$/, "");
}
var import_node_util, MAX_LINE_LENGTH;
var init_printable = __esm({
  "src/printable.ts"() {
    "use strict";
    import_node_util = __toESM(require_node_util(), 1);
    MAX_LINE_LENGTH = 200;
  }
});

// src/cli/command.ts
function defineCommand(command) {
  return command;
}
var UsageError;
var init_command = __esm({
  "src/cli/command.ts"() {
    "use strict";
    UsageError = class extends Error {
      name = "UsageError";
    };
  }
});

// builtin:node:os
var require_node_os = __commonJS({
  "builtin:node:os"(exports, module) {
    module.exports = process.getBuiltinModule("node:os");
  }
});

// src/shell-quote.ts
function shellQuote(text3) {
  return `'${text3.replaceAll("'", `'\\''`)}'`;
}
var init_shell_quote = __esm({
  "src/shell-quote.ts"() {
    "use strict";
  }
});

// builtin:node:events
var require_node_events = __commonJS({
  "builtin:node:events"(exports, module) {
    module.exports = process.getBuiltinModule("node:events");
  }
});

// src/exec/dial-queue.ts
var AT_ONCE, PATIENCE_MS, DialQueue;
var init_dial_queue = __esm({
  "src/exec/dial-queue.ts"() {
    "use strict";
    AT_ONCE = 8;
    PATIENCE_MS = 1500;
    DialQueue = class {
      #waiting = [];
      #free = AT_ONCE;
      async run(dial2) {
        if (this.#free > 0) this.#free--;
        else await new Promise((resolve4) => this.#waiting.push(resolve4));
        const slot = Promise.withResolvers();
        void slot.promise.then(() => this.#release());
        const timer = setTimeout(slot.resolve, PATIENCE_MS);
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
  }
});

// src/exec/exec.ts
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
  (0, import_node_events.setMaxListeners)(0, ending.signal);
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
    graceMs: GRACE_MS,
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
  let running;
  let ending;
  try {
    running = await Promise.race([target.start(command, spec), abandoned]);
    const { exitCode, signal } = await Promise.race([running.done, abandoned]);
    ending = { exitCode, ...signal && { signal } };
  } catch (error) {
    const neverRan = running === void 0 && spec.signal.aborted;
    const reason = neverRan ? "It did not answer in time, so nothing ran." : error.message;
    ending = { exitCode: null, error: reason };
  }
  const stdout = running?.collected.stdout?.readFrom(0);
  const stderr = running?.collected.stderr?.readFrom(0);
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
var import_node_events, GRACE_MS, GIVE_UP_MS, dials, succeeded;
var init_exec = __esm({
  "src/exec/exec.ts"() {
    "use strict";
    import_node_events = __toESM(require_node_events(), 1);
    init_dial_queue();
    GRACE_MS = 1e3;
    GIVE_UP_MS = GRACE_MS + 2e3;
    dials = new DialQueue();
    succeeded = (result) => result.exitCode === 0 && !result.timedOut;
  }
});

// builtin:node:crypto
var require_node_crypto = __commonJS({
  "builtin:node:crypto"(exports, module) {
    module.exports = process.getBuiltinModule("node:crypto");
  }
});

// builtin:node:path
var require_node_path = __commonJS({
  "builtin:node:path"(exports, module) {
    module.exports = process.getBuiltinModule("node:path");
  }
});

// builtin:node:timers/promises
var require_promises = __commonJS({
  "builtin:node:timers/promises"(exports, module) {
    module.exports = process.getBuiltinModule("node:timers/promises");
  }
});

// src/pace.ts
var import_promises, TURN_MS, Pace;
var init_pace = __esm({
  "src/pace.ts"() {
    "use strict";
    import_promises = __toESM(require_promises(), 1);
    TURN_MS = 4;
    Pace = class {
      #signal;
      #until = 0;
      constructor(signal) {
        this.#signal = signal;
      }
      get due() {
        return performance.now() >= this.#until;
      }
      async pause() {
        await (0, import_promises.setImmediate)();
        this.#signal?.throwIfAborted();
        this.#until = performance.now() + TURN_MS;
      }
    };
  }
});

// src/bytes.ts
var toBytes, toText;
var init_bytes = __esm({
  "src/bytes.ts"() {
    "use strict";
    toBytes = (text3) => Buffer.from(text3).toString("latin1");
    toText = (bytes2) => Buffer.from(bytes2, "latin1").toString();
  }
});

// src/transfer/entries.ts
function foldersAbove(name) {
  const folders2 = [];
  while (name !== "") folders2.push(name = parentOf(name));
  return folders2;
}
function sameContent(a, b) {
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
var MAX_ENTRIES, STAGE_PREFIX, parentOf, leafOf, childOf, byName;
var init_entries = __esm({
  "src/transfer/entries.ts"() {
    "use strict";
    MAX_ENTRIES = 1e6;
    STAGE_PREFIX = ".farhand-stage-";
    parentOf = (name) => name.slice(0, Math.max(name.lastIndexOf("/"), 0));
    leafOf = (name) => name.slice(name.lastIndexOf("/") + 1);
    childOf = (folder, leaf) => folder === "" ? leaf : `${folder}/${leaf}`;
    byName = (a, b) => a.name < b.name ? -1 : 1;
  }
});

// src/transfer/site.ts
var shownRoot, UnreadableFiles;
var init_site = __esm({
  "src/transfer/site.ts"() {
    "use strict";
    init_bytes();
    init_entries();
    shownRoot = ({ site, tree }) => `${site.name}:${tree.root}`;
    UnreadableFiles = class extends Error {
      /** Why, by entry name. */
      reasons;
      constructor(reasons) {
        const [name = "", reason] = [...reasons][0] ?? [];
        super(`Cannot read ${toText(name)}: ${reason}.`);
        this.reasons = reasons;
      }
    };
  }
});

// src/machines/lock.ts
async function withLock(lock, action) {
  const deadline = performance.now() + 2 * ABANDONED_MS;
  while (performance.now() < deadline) {
    const owner = `${process.pid}_${Date.now()}_${(0, import_node_crypto.randomUUID)()}`;
    if (acquire(lock, owner)) {
      try {
        return action();
      } finally {
        release(lock, owner);
      }
    }
    const holder = holderOf(lock);
    if (holder === void 0 || isAbandoned(holder)) release(lock, holder);
    await (0, import_promises2.setTimeout)(2 + Math.random() * 10);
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
  (0, import_node_fs2.mkdirSync)(claim, { mode: 448 });
  try {
    (0, import_node_fs2.writeFileSync)((0, import_node_path.join)(claim, owner), "");
    (0, import_node_fs2.renameSync)(claim, lock);
    return true;
  } catch (error) {
    (0, import_node_fs2.rmSync)(claim, { recursive: true, force: true });
    const taken = process.platform === "win32" ? ["EPERM"] : ["ENOTEMPTY", "EEXIST"];
    if (taken.includes(error.code ?? "")) return false;
    throw error;
  }
}
function release(lock, owner) {
  if (owner) (0, import_node_fs2.rmSync)((0, import_node_path.join)(lock, owner), { force: true });
  try {
    (0, import_node_fs2.rmdirSync)(lock);
  } catch {
  }
}
function holderOf(lock) {
  try {
    return (0, import_node_fs2.readdirSync)(lock)[0];
  } catch {
    return void 0;
  }
}
function isAbandoned(holder) {
  const [pid = 0, since2 = 0] = holder.split("_").map(Number);
  return !isRunning(pid) || Math.abs(Date.now() - since2) > ABANDONED_MS;
}
var import_node_crypto, import_node_fs2, import_node_path, import_promises2, ABANDONED_MS;
var init_lock = __esm({
  "src/machines/lock.ts"() {
    "use strict";
    import_node_crypto = __toESM(require_node_crypto(), 1);
    import_node_fs2 = __toESM(require_node_fs(), 1);
    import_node_path = __toESM(require_node_path(), 1);
    import_promises2 = __toESM(require_promises(), 1);
    ABANDONED_MS = 3e4;
  }
});

// src/machines/state.ts
function dshHome() {
  const configured = process.env["DSH_HOME"];
  if (!configured?.trim()) return (0, import_node_path2.join)((0, import_node_os.homedir)(), ".dsh");
  return (0, import_node_path2.resolve)(configured.replace(/^~(?=$|[\\/])/, import_node_os.homedir));
}
function farhandHome() {
  return (0, import_node_path2.join)(dshHome(), "farhand");
}
function writePrivateFile(path2, content) {
  const temp = `${path2}.${(0, import_node_crypto2.randomUUID)()}.tmp`;
  try {
    (0, import_node_fs3.writeFileSync)(temp, content, { mode: 384, flag: "wx", flush: true });
    (0, import_node_fs3.renameSync)(temp, path2);
  } finally {
    (0, import_node_fs3.rmSync)(temp, { force: true });
  }
}
var import_node_crypto2, import_node_fs3, import_node_os, import_node_path2, StateFile;
var init_state = __esm({
  "src/machines/state.ts"() {
    "use strict";
    import_node_crypto2 = __toESM(require_node_crypto(), 1);
    import_node_fs3 = __toESM(require_node_fs(), 1);
    import_node_os = __toESM(require_node_os(), 1);
    import_node_path2 = __toESM(require_node_path(), 1);
    init_lock();
    StateFile = class {
      path;
      #format;
      #cached;
      constructor(path2, format) {
        this.path = path2;
        this.#format = format;
      }
      /** Always current, at the cost of one `stat`. The result is shared, so leave it unchanged. */
      read() {
        const stats = (0, import_node_fs3.statSync)(this.path, { throwIfNoEntry: false });
        const stamp = stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : "";
        if (this.#cached?.stamp !== stamp) this.#cached = { stamp, state: this.#load() };
        return this.#cached.state;
      }
      /** Lets `change` alter the latest state in place, and saves it unless `change` throws. */
      async update(change) {
        (0, import_node_fs3.mkdirSync)((0, import_node_path2.dirname)(this.path), { recursive: true, mode: 448 });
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
          const text3 = new TextDecoder().decode((0, import_node_fs3.readFileSync)(this.path));
          const { version: found, ...fields } = JSON.parse(text3);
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
  }
});

// src/transfer/hub/paths.ts
function realHubPath(path2, hops = 0) {
  try {
    return import_node_fs4.realpathSync.native(path2).replaceAll(import_node_path3.sep, "/");
  } catch (error) {
    if (error.code !== "ENOENT" || hops > MAX_LINK_HOPS) throw error;
    if ((0, import_node_path3.dirname)(path2) === path2) throw error;
  }
  const parent = realHubPath((0, import_node_path3.dirname)(path2), hops);
  const real = (0, import_node_path3.join)(parent, (0, import_node_path3.basename)(path2));
  if (!(0, import_node_fs4.lstatSync)(real, { throwIfNoEntry: false })?.isSymbolicLink())
    return real.replaceAll(import_node_path3.sep, "/");
  return realHubPath((0, import_node_path3.resolve)(parent, (0, import_node_fs4.readlinkSync)(real)), hops + 1);
}
function pathOf(root, name) {
  if (name === "") return root;
  if (process.platform === "win32" && /[\\:]|[. ](\/|$)/.test(name)) {
    throw new Error(`Windows cannot hold a file named ${JSON.stringify(toText(name))}.`);
  }
  const folder = root.endsWith("/") ? root : `${root}/`;
  if (!/[\x80-\xff]/.test(name)) return folder + name;
  return Buffer.concat([Buffer.from(folder), Buffer.from(name, "latin1")]);
}
function reasonOf(error) {
  const { message } = error;
  return /^E\w+: ([^,]+)/.exec(message)?.[1] ?? message;
}
var import_node_fs4, import_node_path3, MAX_LINK_HOPS, hubStateDir, versionOf;
var init_paths = __esm({
  "src/transfer/hub/paths.ts"() {
    "use strict";
    import_node_fs4 = __toESM(require_node_fs(), 1);
    import_node_path3 = __toESM(require_node_path(), 1);
    init_state();
    init_bytes();
    MAX_LINK_HOPS = 40;
    hubStateDir = () => realHubPath(farhandHome());
    versionOf = (stats) => `${stats.mode} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
  }
});

// builtin:node:fs/promises
var require_promises2 = __commonJS({
  "builtin:node:fs/promises"(exports, module) {
    module.exports = process.getBuiltinModule("node:fs/promises");
  }
});

// src/transfer/hub/stage.ts
function setTime(path2, entry) {
  fs.lutimesSync(path2, Date.now() / 1e3, secondsOf(entry));
}
var fs, import_promises3, import_node_util2, MAX_FILES_IN_FLIGHT, open2, Stage, secondsOf;
var init_stage = __esm({
  "src/transfer/hub/stage.ts"() {
    "use strict";
    fs = __toESM(require_node_fs(), 1);
    import_promises3 = __toESM(require_promises2(), 1);
    import_node_util2 = __toESM(require_node_util(), 1);
    init_entries();
    init_paths();
    MAX_FILES_IN_FLIGHT = 128;
    open2 = (0, import_node_util2.promisify)(fs.open);
    Stage = class {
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
          const path2 = this.#placeFor(entry.name);
          fs.symlinkSync(Buffer.from(entry.target, "latin1"), path2);
          setTime(path2, entry);
        }
        for (const entry of folders2) {
          fs.chmodSync(pathOf(this.#root, entry.name), entry.mode);
          setTime(pathOf(this.#root, entry.name), entry);
        }
      }
      /** Creating a file is half of its cost, and the only step that is worth a trip to the thread pool. */
      async #writeSmall(entry, content) {
        const { name, mode } = entry;
        const descriptor = await open2(this.#placeFor(name), "wx", mode);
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
        const path2 = this.#placeFor(parcel.entry.name);
        if ("content" in parcel) await (0, import_promises3.writeFile)(path2, parcel.content, { flag: "wx" });
        else {
          await this.#finish();
          await (0, import_promises3.copyFile)(pathOf(this.#root, parcel.sameAs), path2, fs.constants.COPYFILE_EXCL);
        }
        fs.chmodSync(path2, parcel.entry.mode);
        setTime(path2, parcel.entry);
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
        for (const { name } of folders2) {
          if (this.#pace.due) await this.#pace.pause();
          this.#makeFolder(name);
        }
      }
      #placeFor(name) {
        this.#makeFolder(parentOf(name));
        return pathOf(this.#root, name);
      }
      #makeFolder(name) {
        if (this.#folders.has(name)) return;
        for (const folder of [name, ...foldersAbove(name)].reverse()) {
          if (!this.#folders.has(folder)) fs.mkdirSync(pathOf(this.#root, folder));
          this.#folders.add(folder);
        }
      }
    };
    secondsOf = ({ mtimeMs }) => Math.max(0, mtimeMs) / 1e3;
  }
});

// src/transfer/hub/write.ts
async function writeBatch(batch, parcels, signal) {
  const pace = new Pace(signal);
  if (!fs2.existsSync(batch.root)) {
    fs2.mkdirSync((0, import_node_path4.dirname)(batch.root), { recursive: true });
    fs2.mkdirSync(batch.root, batch.rootMode);
  }
  const placeOf = checkedPlaces(batch.root);
  placeOf(STAGE_PREFIX);
  const stage = fs2.mkdtempSync(pathOf(batch.root, STAGE_PREFIX));
  try {
    await new Stage(stage, pace).fill(batch.staged, parcels);
    await commit(stage, batch, pace);
  } finally {
    await (0, import_promises4.rm)(stage, { recursive: true, force: true });
  }
  for (const { entry, mode } of batch.settle) {
    if (pace.due) await pace.pause();
    const path2 = placeOf(entry.name);
    if (entry.type === "folder") unless(["EPERM"], () => setTime(path2, entry));
    if (mode && !fs2.lstatSync(path2).isSymbolicLink()) fs2.chmodSync(path2, entry.mode);
  }
}
async function commit(stage, batch, pace) {
  const placeOf = checkedPlaces(batch.root);
  const statsOf = (name) => fs2.lstatSync(placeOf(name), { throwIfNoEntry: false });
  const shown2 = (name) => `${batch.root}/${toText(name)}`;
  for (const { name, version } of batch.unchanged) {
    const stats = statsOf(name);
    if (stats === void 0 || versionOf(stats) !== version) {
      throw new Error(`${shown2(name)} changed during the copy, and was kept; run it again.`);
    }
  }
  for (const { name, mode } of batch.unlock) {
    if (statsOf(name)?.isDirectory()) fs2.chmodSync(placeOf(name), mode | 448);
  }
  for (const { name, type } of batch.remove) {
    if (pace.due) await pace.pause();
    const remove2 = type === "folder" ? fs2.rmdirSync : fs2.unlinkSync;
    unless(["ENOENT", "ENOTEMPTY", "EEXIST"], () => remove2(placeOf(name)));
  }
  for (const { name, replaces } of batch.moves) {
    if (pace.due) await pace.pause();
    if (!replaces && statsOf(name) !== void 0) {
      throw new Error(
        `${shown2(name)} is in the way: it is new, excluded, or spelt in another case.`
      );
    }
    try {
      fs2.renameSync(pathOf(stage, name), placeOf(name));
    } catch (cause) {
      if (cause.code !== "EXDEV") throw cause;
      throw new Error(`${shown2(name)} is on another disk: copy its folder by itself.`, { cause });
    }
  }
}
function checkedPlaces(root) {
  const checked = /* @__PURE__ */ new Set();
  return (name) => {
    const folder = parentOf(name);
    if (!checked.has(folder)) {
      const path2 = pathOf(root, folder);
      const expected2 = typeof path2 === "string" ? toBytes(path2) : path2.toString("latin1");
      if (fs2.realpathSync.native(path2, "latin1").replaceAll(import_node_path4.sep, "/") !== expected2) {
        throw new Error(`${path2.toString()} changed during the copy.`);
      }
      checked.add(folder);
    }
    return pathOf(root, name);
  };
}
function unless(harmless, action) {
  try {
    action();
  } catch (error) {
    if (!harmless.includes(error.code ?? "")) throw error;
  }
}
var fs2, import_promises4, import_node_path4;
var init_write = __esm({
  "src/transfer/hub/write.ts"() {
    "use strict";
    fs2 = __toESM(require_node_fs(), 1);
    import_promises4 = __toESM(require_promises2(), 1);
    import_node_path4 = __toESM(require_node_path(), 1);
    init_pace();
    init_bytes();
    init_entries();
    init_paths();
    init_stage();
  }
});

// src/transfer/hub/site.ts
function nearestStats(path2) {
  return fs3.statSync(path2, { throwIfNoEntry: false }) ?? nearestStats((0, import_node_path5.dirname)(path2));
}
function entryAt(root, name) {
  const path2 = pathOf(root, name);
  const stats = fs3.lstatSync(path2, { throwIfNoEntry: false });
  if (stats === void 0) return void 0;
  const { mtimeMs, ctimeMs } = stats;
  const mode = KEEPS_MODES ? stats.mode & 511 : stats.isFile() ? 420 : 493;
  const entry = { name, type: "special", mode, size: 0, mtimeMs, ctimeMs };
  if (stats.isFile()) {
    entry.type = "file";
    entry.size = stats.size;
    entry.version = versionOf(stats);
  } else if (stats.isDirectory()) {
    entry.type = "folder";
  } else if (stats.isSymbolicLink()) {
    entry.type = "link";
    entry.target = fs3.readlinkSync(path2, "latin1");
  }
  return entry;
}
function parcelOf(descriptor, entry, signal) {
  if (entry.size < CHUNK_BYTES) {
    const bytes2 = Buffer.allocUnsafe(entry.size + 1);
    const length = fs3.readSync(descriptor, bytes2, 0, bytes2.length, 0);
    if (length === entry.size) return { entry, content: bytes2.subarray(0, length) };
  }
  const current = { ...entry, size: fs3.fstatSync(descriptor).size };
  return { entry: current, content: chunksOf(descriptor, current, signal) };
}
async function* chunksOf(descriptor, { name, size }, signal) {
  for (let at = 0; at < size; ) {
    signal?.throwIfAborted();
    const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, size - at));
    const { bytesRead } = await read2(descriptor, chunk, 0, chunk.length, at);
    if (bytesRead === 0) throw new UnreadableFiles(/* @__PURE__ */ new Map([[name, "shrank while it was read"]]));
    at += bytesRead;
    yield chunk.subarray(0, bytesRead);
  }
}
var import_node_crypto3, fs3, import_node_os2, import_node_path5, import_node_util3, HUB, isHub, KEEPS_MODES, CHUNK_BYTES, OPEN_FLAGS, read2, HubSite;
var init_site2 = __esm({
  "src/transfer/hub/site.ts"() {
    "use strict";
    import_node_crypto3 = __toESM(require_node_crypto(), 1);
    fs3 = __toESM(require_node_fs(), 1);
    import_node_os2 = __toESM(require_node_os(), 1);
    import_node_path5 = __toESM(require_node_path(), 1);
    import_node_util3 = __toESM(require_node_util(), 1);
    init_pace();
    init_bytes();
    init_entries();
    init_site();
    init_paths();
    init_write();
    HUB = "hub";
    isHub = (name) => name.trim().toLowerCase() === HUB;
    KEEPS_MODES = process.platform !== "win32";
    CHUNK_BYTES = 256 * 1024;
    OPEN_FLAGS = fs3.constants.O_RDONLY | fs3.constants.O_NOFOLLOW | fs3.constants.O_NONBLOCK;
    read2 = (0, import_node_util3.promisify)(fs3.read);
    HubSite = class {
      id = HUB;
      name = HUB;
      home = (0, import_node_os2.homedir)();
      tempDirs = ["/tmp", (0, import_node_os2.tmpdir)()].map((path2) => realHubPath(path2));
      keepsModes = KEEPS_MODES;
      isFolder(path2) {
        return fs3.statSync(path2, { throwIfNoEntry: false })?.isDirectory() ?? false;
      }
      async scan(path2, { excludes, into, signal }) {
        const root = realHubPath(into !== void 0 && this.isFolder(path2) ? `${path2}/${into}` : path2);
        const entries = /* @__PURE__ */ new Map();
        const problems = [];
        const pace = new Pace(signal);
        const pending = [""];
        for (let name = pending.pop(); name !== void 0; name = pending.pop()) {
          if (pace.due) await pace.pause();
          try {
            const entry = entryAt(root, name);
            if (!entry || name !== "" && excludes.has(name, entry.type === "folder")) continue;
            entries.set(name, entry);
            if (entry.type !== "folder") continue;
            const leaves2 = fs3.readdirSync(pathOf(root, name), "latin1").sort().reverse();
            for (const leaf of leaves2) pending.push(childOf(name, leaf));
          } catch (error) {
            if (name === "") throw error;
            problems.push({ path: `${root}/${toText(name)}`, reason: reasonOf(error) });
          }
          if (entries.size + pending.length > MAX_ENTRIES) throw tooManyEntries(root);
        }
        const wholeSeconds = nearestStats(root).ctimeMs % 1e3 === 0;
        return { root, entries, problems, stateDir: hubStateDir(), clockAheadMs: 0, wholeSeconds };
      }
      async digest(root, files, signal) {
        const sums = [];
        for await (const { content } of this.read(root, files, signal)) {
          const hash = (0, import_node_crypto3.createHash)("sha256");
          for await (const chunk of Buffer.isBuffer(content) ? [content] : content) hash.update(chunk);
          sums.push(hash.digest("hex"));
        }
        return sums;
      }
      async *read(root, files, signal) {
        const unreadable = /* @__PURE__ */ new Map();
        const pace = new Pace(signal);
        for (const entry of files) {
          if (pace.due) await pace.pause();
          let descriptor;
          try {
            descriptor = fs3.openSync(pathOf(root, entry.name), OPEN_FLAGS);
            if (unreadable.size === 0) yield parcelOf(descriptor, entry, signal);
          } catch (error) {
            unreadable.set(entry.name, reasonOf(error));
          } finally {
            if (descriptor !== void 0) fs3.closeSync(descriptor);
          }
        }
        if (unreadable.size > 0) throw new UnreadableFiles(unreadable);
      }
      write(batch, parcels, signal) {
        return writeBatch(batch, parcels, signal);
      }
    };
  }
});

// builtin:node:buffer
var require_node_buffer = __commonJS({
  "builtin:node:buffer"(exports, module) {
    module.exports = process.getBuiltinModule("node:buffer");
  }
});

// src/glob/pattern.ts
var START, END, INVALID_BYTE, WORD, sequence, choice, repeat;
var init_pattern = __esm({
  "src/glob/pattern.ts"() {
    "use strict";
    START = { kind: "boundary", holds: (before) => before === "edge" };
    END = { kind: "boundary", holds: (_, after) => after === "edge" };
    INVALID_BYTE = 56320;
    WORD = String.raw`\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}`;
    sequence = (...parts) => ({ kind: "sequence", parts });
    choice = (...parts) => ({ kind: "choice", parts });
    repeat = (body, min, max = Infinity) => ({
      kind: "repeat",
      body,
      min,
      max
    });
  }
});

// src/glob/automaton.ts
function sideOf(code) {
  if (code === END_OF_TEXT) return "edge";
  if (code === INVALID_BYTE) return "invalid";
  if (!wordCharacter.test(String.fromCodePoint(code))) return "other";
  return code < 128 ? "ascii-word" : "word";
}
var MAX_NODES, MAX_CACHE_ENTRIES, WORK_PER_SLICE, MAX_SLICES_AT_ONCE, END_OF_TEXT, NO_MATCH, Automaton, wordCharacter;
var init_automaton = __esm({
  "src/glob/automaton.ts"() {
    "use strict";
    init_pattern();
    MAX_NODES = 3e5;
    MAX_CACHE_ENTRIES = 5e5;
    WORK_PER_SLICE = 5e5;
    MAX_SLICES_AT_ONCE = 40;
    END_OF_TEXT = -1;
    NO_MATCH = -1;
    Automaton = class {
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
      match(text3) {
        const slices = this.matchInSlices(text3);
        for (let count = 0; count < MAX_SLICES_AT_ONCE; count++) {
          const slice = slices.next();
          if (slice.done) return slice.value;
        }
        throw new Error("the globs and ignore rules are too complex to match");
      }
      /** `match` for long texts: yields whenever other work deserves a turn. */
      *matchInSlices(text3) {
        let state = this.#state([], "edge");
        let pauseAt = this.#work + WORK_PER_SLICE;
        for (let at = 0; ; ) {
          const code = text3.codePointAt(at) ?? END_OF_TEXT;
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
        const finished4 = accepted !== NO_MATCH || code === END_OF_TEXT;
        const move = finished4 ? accepted : this.#state([...reached], after);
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
    wordCharacter = new RegExp(`[${WORD}]`, "u");
  }
});

// src/glob/glob.ts
function outlineOf(literal2) {
  return literal2.replace(/[*?[\]\\`]/g, "?");
}
function parseGlob(source2, lenient) {
  if (source2.length > MAX_LENGTH) throw new RangeError(`longer than ${MAX_LENGTH} characters`);
  const tokens = source2.match(TOKEN) ?? [];
  const open4 = [];
  let branches = [[]];
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at];
    const pieces2 = branches.at(-1);
    if (token === "{") {
      if (open4.push(branches) > MAX_DEPTH) throw new RangeError("alternate groups nest too deeply");
      branches = [[]];
    } else if (token === "," && open4.length > 0) branches.push([]);
    else if (token === "}") {
      const group = alternatives(branches);
      const outer = open4.pop();
      if (!outer) throw new Error("unopened alternate group; missing '{'");
      branches = outer;
      branches.at(-1).push(group);
    } else if (token === "**") {
      const next = tokens[at + 1];
      const last = next === void 0 || open4.length > 0 && (next === "," || next === "}");
      if (pieces2.length === 0 && (next === void 0 || next === "/")) pieces2.push(LEADING_FOLDERS);
      else if (pieces2.length > 0 && tokens[at - 1].endsWith("/") && (last || next === "/")) {
        const before = pieces2.pop();
        const absorbs = before === LEADING_FOLDERS || before === ALL_INSIDE;
        pieces2.push(absorbs ? before : last ? ALL_INSIDE : INNER_FOLDERS);
      } else {
        pieces2.push(STAR);
        continue;
      }
      if (next === "/") at++;
    } else if (token === "*" || token === "?") pieces2.push(token === "*" ? STAR : ONE);
    else if (token === "\\") throw new Error("dangling '\\'");
    else if (token === "[" && !lenient) throw new Error("unclosed character class; missing ']'");
    else if (token.length > 1 && token.startsWith("[")) pieces2.push(characterClass(token));
    else
      for (const char of toBytes(token.replace(/^\\/, ""))) pieces2.push(BYTES[char.charCodeAt(0)]);
  }
  if (open4.length > 0) throw new Error("unclosed alternate group; missing '}'");
  const pieces = branches[0];
  return pieces.length === 1 && pieces[0] === LEADING_FOLDERS ? piece(anything, "**") : join4(pieces);
}
function join4(pieces) {
  let outlines = [""];
  let shared = "";
  let faithful = pieces.every((part) => part.faithful);
  for (const { outlines: tails } of pieces) {
    const fits = outlines.length * tails.length <= MAX_OUTLINES;
    faithful &&= fits;
    if (tails.length === 1 || !fits) shared += fits ? tails[0] : "**";
    else [outlines, shared] = [outlines.flatMap((head) => tails.map((t) => head + shared + t)), ""];
  }
  outlines = outlines.map((head) => head + shared);
  return { pattern: { kind: "sequence", parts: pieces.map((p) => p.pattern) }, outlines, faithful };
}
function alternatives(branches) {
  const globs = branches.map(join4).filter((glob) => glob.outlines[0] !== "");
  if (globs.length === 0) return join4([]);
  return {
    pattern: choice(...globs.map((glob) => glob.pattern)),
    outlines: globs.flatMap((glob) => glob.outlines),
    faithful: globs.every((glob) => glob.faithful)
  };
}
function characterClass(token) {
  const negated = /^\[[!^]/.test(token);
  const table2 = new Uint8Array(256);
  for (const [item] of token.slice(negated ? 2 : 1, -1).matchAll(/.(?:-.)*/gsu)) {
    const [low = "", ...rest] = item;
    const high = rest.at(-1) ?? low;
    if (rest.some((end, at) => at % 2 === 1 && end.codePointAt(0) < low.codePointAt(0)))
      throw new Error(`invalid range; '${low}' > '${high}'`);
    const [from, to] = [Buffer.from(low), Buffer.from(high)];
    for (const code of [...from, ...to]) table2[code] = 1;
    if (low !== high) table2.fill(1, from.at(-1), to[0]);
  }
  const has = (code) => table2[code] === 1 !== negated;
  const listed = BYTES.filter((_, code) => code > 0 && has(code)).flatMap((b) => b.outlines);
  if (listed.length > 0 && listed.length <= 10) return piece(byte(has), ...listed);
  return { pattern: byte(has), outlines: [has(SLASH) ? "**" : "?"], faithful: false };
}
var MAX_OUTLINES, MAX_LENGTH, MAX_DEPTH, SLASH, TOKEN, byte, piece, BYTES, slash, anything, folders, ONE, STAR, LEADING_FOLDERS, INNER_FOLDERS, ALL_INSIDE;
var init_glob = __esm({
  "src/glob/glob.ts"() {
    "use strict";
    init_pattern();
    init_bytes();
    MAX_OUTLINES = 32;
    MAX_LENGTH = 8192;
    MAX_DEPTH = 100;
    SLASH = 47;
    TOKEN = /\\.|\[(?:[!^].|[^!^])[^\]]*\]|\*\*|./gsu;
    byte = (has) => ({
      kind: "char",
      set: { has: (code) => code !== 0 && has(code) }
    });
    piece = (pattern, ...outlines) => ({
      pattern,
      outlines,
      faithful: true
    });
    BYTES = Array.from(
      { length: 256 },
      (_, code) => piece(
        byte((other2) => other2 === code),
        outlineOf(String.fromCharCode(code))
      )
    );
    slash = BYTES[SLASH].pattern;
    anything = repeat(
      byte(() => true),
      0
    );
    folders = repeat(sequence(anything, slash), 0, 1);
    ONE = piece(
      byte((code) => code !== SLASH),
      "?"
    );
    STAR = piece(repeat(ONE.pattern, 0), "*");
    LEADING_FOLDERS = piece(folders, "**/");
    INNER_FOLDERS = piece(sequence(slash, folders), "/**/");
    ALL_INSIDE = piece(sequence(slash, anything), "/**");
  }
});

// src/glob/rules.ts
function parseGlobArguments(globs) {
  const rules = globs.flatMap((glob) => {
    try {
      return parseRule(glob, false);
    } catch (error) {
      throw new Error(`error parsing glob '${glob}': ${error.message}`);
    }
  });
  return new RuleSet(rules.map((rule) => ({ ...rule, admits: !rule.admits })));
}
function parseRule(line, lenient) {
  let glob = line.endsWith("\\ ") ? line : line.trimEnd();
  if (glob === "" || glob.startsWith("#")) return [];
  const admits = glob.startsWith("!");
  if (admits) glob = glob.slice(1);
  const anchored = glob.startsWith("/");
  if (anchored) glob = glob.slice(1);
  const foldersOnly = glob.endsWith("/");
  if (foldersOnly) glob = glob.replace(/\\?\/$/, "");
  if (!anchored && !glob.includes("/") && glob !== "**") glob = `**/${glob}`;
  if (glob.endsWith("/**")) glob += "/*";
  return [{ glob: parseGlob(glob, lenient), admits, foldersOnly }];
}
var import_node_buffer, FOLDER_MARK, RuleSet;
var init_rules = __esm({
  "src/glob/rules.ts"() {
    "use strict";
    import_node_buffer = __toESM(require_node_buffer(), 1);
    init_automaton();
    init_glob();
    init_pattern();
    FOLDER_MARK = { kind: "char", set: { has: (code) => code === 0 } };
    RuleSet = class {
      rules;
      #automaton;
      constructor(rules) {
        this.rules = rules;
      }
      /** Undefined if no rule matches. */
      admits({ path: path2, isFolder }) {
        this.#automaton ??= new Automaton(
          this.rules.map(
            ({ glob, foldersOnly }) => sequence(START, glob.pattern, repeat(FOLDER_MARK, Number(foldersOnly), 1), END)
          )
        );
        return this.rules[this.#automaton.match(isFolder ? `${path2}\0` : path2)]?.admits;
      }
    };
  }
});

// src/exec/select.ts
function splitSelectors(text3) {
  const selectors = text3.split(/[\s,]+/).filter(Boolean);
  if (selectors.length === 0)
    throw new Error("Name a machine, several, or a pattern such as fleet-*.");
  return selectors;
}
function selectMachines(machines2, selectors) {
  const selected = selectors.flatMap((selector) => {
    if (!isPattern(selector)) return machines2.get(selector);
    const rules = parseGlobArguments([selector.toLowerCase()]);
    const matches = machines2.list().filter(({ name }) => rules.admits({ path: toBytes(name.toLowerCase()), isFolder: false }));
    if (matches.length === 0) throw new Error(`No machine's name matches ${selector}.`);
    return matches;
  });
  return [...new Map(selected.map((machine) => [machine.id, machine])).values()];
}
var isPattern;
var init_select = __esm({
  "src/exec/select.ts"() {
    "use strict";
    init_rules();
    init_bytes();
    isPattern = (selector) => /[*?]/.test(selector);
  }
});

// src/cli/output.ts
function note(text3) {
  process.stderr.write(`${printable(text3)}
`);
}
function table(rows, indent = "") {
  const widths = [];
  for (const row of rows) {
    row.forEach((cell, column) => widths[column] = Math.max(widths[column] ?? 0, cell.length));
  }
  const line = (row) => indent + row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ");
  return rows.map((row) => line(row).trimEnd()).join("\n");
}
var init_output = __esm({
  "src/cli/output.ts"() {
    "use strict";
    init_printable();
  }
});

// builtin:node:stream/promises
var require_promises3 = __commonJS({
  "builtin:node:stream/promises"(exports, module) {
    module.exports = process.getBuiltinModule("node:stream/promises");
  }
});

// src/link/waiting.ts
function unlessAborted(work, signal) {
  if (signal === void 0) return work;
  return new Promise((resolve4, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort, { once: true });
    void work.then(resolve4, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
async function settlesWithin(work, timeoutMs) {
  const settled = Promise.withResolvers();
  const timer = setTimeout(settled.resolve, timeoutMs, false);
  const done = () => settled.resolve(true);
  work.then(done, done);
  return settled.promise.finally(() => clearTimeout(timer));
}
var init_waiting = __esm({
  "src/link/waiting.ts"() {
    "use strict";
  }
});

// src/cli/exec/attached.ts
function attached(target) {
  const stdin = process.stdin.isTTY ? "ignore" : "pipe";
  return {
    name: target.name,
    async start(command, spec) {
      const stdio = { stdin, stdout: "pipe", stderr: "pipe" };
      const running = await target.start(command, { ...spec, stdio });
      const outputs = [running.stdout, running.stderr];
      if (running.stdin) process.stdin.pipe(running.stdin).on("error", () => {
      });
      outputs[0].pipe(process.stdout, { end: false });
      outputs[1].pipe(process.stderr, { end: false });
      process.stdout.once("error", () => outputs[0].destroy());
      const drained = Promise.allSettled(outputs.map((output) => (0, import_promises5.finished)(output)));
      const finish = async () => {
        const outcome2 = await running.done;
        if (!await settlesWithin(drained, spec.graceMs)) running.terminate();
        await drained;
        return outcome2;
      };
      return { ...running, done: finish().finally(() => process.stdin.destroy()) };
    }
  };
}
var import_promises5;
var init_attached = __esm({
  "src/cli/exec/attached.ts"() {
    "use strict";
    import_promises5 = __toESM(require_promises3(), 1);
    init_waiting();
  }
});

// src/cli/exec/gathering-printer.ts
function gatheringPrinter(targets, { status }, print2) {
  const waiting = new Set(targets.map(({ name }) => name));
  const gathered = [];
  let timer;
  const showWaiting = () => {
    const done = targets.length - waiting.size;
    if (waiting.size === 0) return;
    status.show(
      done / targets.length,
      () => `${done}/${targets.length}, waiting for ${[...waiting].join(", ")}`
    );
  };
  const flush = () => {
    clearTimeout(timer);
    timer = void 0;
    status.clear();
    const order = targets.map(({ name }) => name);
    const results = gathered.splice(0).sort((a, b) => order.indexOf(a.machine) - order.indexOf(b.machine));
    for (const { machines: machines2, result } of groupResults(results)) {
      const cut = result.truncated ? ", only the end of the output" : "";
      const parts = [
        `== ${machines2.join(", ")} (${statusOf(result)}${cut})`,
        result.stdout,
        result.stderr
      ];
      print2(
        parts.map((part) => part.trimEnd()).filter(Boolean).join("\n")
      );
    }
    showWaiting();
  };
  showWaiting();
  return {
    flush,
    add(result) {
      waiting.delete(result.machine);
      gathered.push(result);
      timer ??= setTimeout(flush, GATHER_MS);
      showWaiting();
    }
  };
}
var GATHER_MS;
var init_gathering_printer = __esm({
  "src/cli/exec/gathering-printer.ts"() {
    "use strict";
    init_exec();
    GATHER_MS = 3e3;
  }
});

// src/ssh/command-line.ts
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
  if (line.length > MAX_LINE_LENGTH2) {
    throw new Error(`The command is longer than ${MAX_LINE_LENGTH2} characters.`);
  }
  const pieces = /\\\r?\n|(\s+)|'([^']*)'|"((?:\\"|[^"])*)"|\\([ '"])|(['"])|([^])/g;
  const words = [];
  let inWord = false;
  for (const match of line.matchAll(pieces)) {
    const [, blank, single, double, escaped, unclosed, plain] = match;
    if (unclosed) throw new Error(`The command has a ${unclosed} that is never closed.`);
    const text3 = single ?? double?.replaceAll('\\"', '"') ?? escaped ?? plain;
    if (blank) inWord = false;
    if (text3 === void 0) continue;
    words.push((inWord ? words.pop() : "") + text3);
    inWord = true;
  }
  return words;
}
function takeOptions(words) {
  const options = [];
  const rest = [...words];
  while (rest[0]?.startsWith("-")) {
    const word3 = rest.shift() ?? "";
    if (word3 === "--") break;
    for (let at = 1; at < word3.length; at++) {
      const letter = word3.charAt(at);
      if (TAKES_VALUE.includes(letter)) {
        const value = word3.slice(at + 1).trimStart() || rest.shift();
        if (value === void 0) throw new Error(`ssh's -${letter} needs a value.`);
        options.push({ letter, value });
        break;
      }
      if (!TAKES_NONE.includes(letter)) throw new Error(`ssh has no option ${word3}.`);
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
var TAKES_VALUE, TAKES_NONE, REACHES_HOST, MAX_LINE_LENGTH2;
var init_command_line = __esm({
  "src/ssh/command-line.ts"() {
    "use strict";
    TAKES_VALUE = "BDEFIJLOPQRSWbceilmopw";
    TAKES_NONE = "1246ACGKMNTVXYafgknqstvxy";
    REACHES_HOST = "46ABCFIJKPabciklmop";
    MAX_LINE_LENGTH2 = 16384;
  }
});

// src/machines/machine.ts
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
  const isWord = (word3) => typeof word3 === "number" || typeof word3 === "string" && !/[\0\r\n]/.test(word3);
  if (!Array.isArray(words) || words.length > 256 || !words.every(isWord)) {
    throw expected('a list of ssh options, such as ["-p", "2222"]', value);
  }
  const args = checkSshArgs(words.map(String));
  return args.map((word3, at) => /^-[Fi]$/.test(args[at - 1] ?? "") ? absoluteFile(word3) : word3);
}
function absoluteFile(path2) {
  return /^(none$|[%$]|~[^\\/])/.test(path2) ? path2 : (0, import_node_path6.resolve)(path2.replace(/^~/, import_node_os3.homedir));
}
function parseBoolean(value) {
  const text3 = typeof value === "string" ? value.trim().toLowerCase() : value;
  if (text3 === true || text3 === "true" || text3 === "yes") return true;
  if (text3 === false || text3 === "false" || text3 === "no") return false;
  throw expected("true or false", value);
}
function parseEnv(value) {
  if (!isRecord(value)) throw new Error("expected a mapping of names to values.");
  const entries = Object.entries(value).map(([name, text3]) => {
    if (!/^[A-Za-z_]\w*$/.test(name)) throw expected("a variable's name", name);
    if (!["string", "number", "boolean"].includes(typeof text3) || String(text3).includes("\0")) {
      throw new Error(`the value of ${name} must be text.`);
    }
    if (name.endsWith("PATH") && /(^|:)~|\$[{a-z]/i.test(String(text3))) {
      throw new Error(`no shell expands ~ or $ in ${name}, so write each folder out in full.`);
    }
    return [name, String(text3)];
  });
  return Object.fromEntries(entries);
}
function oneOf(...choices) {
  return (value) => {
    const text3 = typeof value === "string" && value.trim().toLowerCase();
    const choice2 = choices.find((candidate) => candidate === text3);
    if (!choice2) throw expected(`one of ${choices.join(", ")}`, value);
    return choice2;
  };
}
function secondsUpTo(max) {
  return (value) => {
    const seconds = typeof value === "string" ? Number(value) : value;
    if (typeof seconds === "number" && seconds >= 1 && seconds <= max) return Math.ceil(seconds);
    throw expected(`a number of seconds from 1 to ${max}`, value);
  };
}
var import_node_os3, import_node_path6, MachineError, DEFAULT_SETTINGS, PARSERS, SETTING_NAMES;
var init_machine = __esm({
  "src/machines/machine.ts"() {
    "use strict";
    import_node_os3 = __toESM(require_node_os(), 1);
    import_node_path6 = __toESM(require_node_path(), 1);
    init_command_line();
    MachineError = class extends Error {
      name = "MachineError";
      /** What was wrong, for programs and translations: `name-taken`, `bad-<setting>`. */
      kind;
      constructor(message, options = {}) {
        super(message, options);
        this.kind = options.kind;
      }
    };
    DEFAULT_SETTINGS = {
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
    PARSERS = {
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
    SETTING_NAMES = Object.keys(PARSERS);
  }
});

// src/machines/address.ts
function splitAddress(text3) {
  if (DRIVE_PATH.test(text3) || process.platform === "win32" && /^[a-z]:/i.test(text3)) {
    return void 0;
  }
  const [, login, path2] = URI.exec(text3) ?? SCP_STYLE.exec(text3) ?? [];
  return login ? { login, path: path2 || "~" } : void 0;
}
function parseAddress(text3) {
  const address = splitAddress(text3.trim());
  if (address) return address;
  throw new MachineError(
    `${JSON.stringify(text3)} is not a place on a machine: write host:/path, as in devbox:/srv/app.`
  );
}
var URI, SCP_STYLE, DRIVE_PATH;
var init_address = __esm({
  "src/machines/address.ts"() {
    "use strict";
    init_machine();
    URI = /^(ssh:\/\/[^/]+)(?:\/(?=~|[a-z]:))?(.*)$/is;
    SCP_STYLE = /^((?:[^/:]*@)?(?:\[[^\]/]+\]|[^/\\:@[\]]+)(?::\d+(?=:))?):(.*)$/s;
    DRIVE_PATH = /^[a-z]:\\/i;
  }
});

// builtin:node:child_process
var require_node_child_process = __commonJS({
  "builtin:node:child_process"(exports, module) {
    module.exports = process.getBuiltinModule("node:child_process");
  }
});

// src/ssh/errors.ts
function cannotRunSsh(machine, cause) {
  return new SshError(
    "no-ssh",
    `Cannot run ssh to reach ${machine} (${cause.message}): install the OpenSSH client and put it on PATH.`,
    { cause }
  );
}
var SshError;
var init_errors = __esm({
  "src/ssh/errors.ts"() {
    "use strict";
    SshError = class extends Error {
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
  }
});

// src/ssh/target.ts
function destination({ login, sshArgs }, late = []) {
  const [, user = "", address, port] = /^ssh:\/\/(.*@)?\[(.+)\](?::(\d+))?\/?$/.exec(login) ?? [];
  return [...sshArgs, ...port ? ["-p", port] : [], ...late, address ? user + address : login];
}
function typedDestination(target) {
  const quoted = (word3) => /^[\w@%+=:,./-]+$/.test(word3) ? word3 : `'${word3.replaceAll("'", `'\\''`)}'`;
  return destination(target).map(quoted).join(" ");
}
var init_target = __esm({
  "src/ssh/target.ts"() {
    "use strict";
  }
});

// src/ssh/config.ts
function resolveSshConfig(target, signal) {
  const args = ["-G", "-vvv", ...destination(target, ["--"])];
  const timeout = target.connectTimeoutSeconds * 1e3;
  return new Promise((resolve4, reject) => {
    const options = { timeout, signal, windowsHide: true, maxBuffer: 64 << 20 };
    (0, import_node_child_process.execFile)("ssh", args, options, (error, stdout, stderr) => {
      if (!error) resolve4({ options: parseOptions(stdout), debugLog: stderr });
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
var import_node_child_process;
var init_config = __esm({
  "src/ssh/config.ts"() {
    "use strict";
    import_node_child_process = __toESM(require_node_child_process(), 1);
    init_printable();
    init_errors();
    init_target();
  }
});

// src/machines/identity.ts
function isMachineId(value) {
  return typeof value === "string" && /^[0-9a-f]{12}$/.test(value);
}
function randomMachineId() {
  return (0, import_node_crypto4.randomBytes)(ID_BYTES).toString("hex");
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
  const digest = (0, import_node_crypto4.createHash)("sha256").update(JSON.stringify([host, port, user, proxy]));
  return digest.digest().subarray(0, ID_BYTES).toString("hex");
}
var import_node_crypto4, ID_BYTES;
var init_identity = __esm({
  "src/machines/identity.ts"() {
    "use strict";
    import_node_crypto4 = __toESM(require_node_crypto(), 1);
    init_config();
    ID_BYTES = 6;
  }
});

// src/machines/saved.ts
function machinesFile(home) {
  return new StateFile((0, import_node_path7.join)(home, "machines.json"), {
    version: 1,
    empty: () => ({ machines: [] }),
    parse(fields) {
      const { machines: machines2, removedIds = [] } = fields;
      if (!Array.isArray(machines2)) throw new Error('"machines" is not a list');
      if (!Array.isArray(removedIds) || !removedIds.every(isMachineId)) {
        throw new Error('"removedIds" is not a list of ids');
      }
      return { ...fields, machines: machines2.map(parseRow) };
    }
  });
}
function toMachine({ id, name, source: source2, settings }) {
  return { id, name, source: source2, ...parseMachineSettings(settings) };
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
var import_node_path7;
var init_saved = __esm({
  "src/machines/saved.ts"() {
    "use strict";
    import_node_path7 = __toESM(require_node_path(), 1);
    init_identity();
    init_machine();
    init_state();
  }
});

// src/machines/registry.ts
async function adHocMachine(login, settings = {}) {
  const target = { ...parseMachineSettings({ ...settings, login }), name: login.trim() };
  return { ...target, id: await derivedMachineId(target), source: "ad-hoc" };
}
function nameFor(source2, rawName) {
  const name = parseMachineName(rawName);
  const prefixed = name.toLowerCase().startsWith(FLEET_PREFIX);
  if (source2 === "fleet") {
    const label2 = prefixed ? name.slice(FLEET_PREFIX.length) : name;
    return parseMachineName(FLEET_PREFIX + label2);
  }
  if (!prefixed) return name;
  throw new MachineError(`Names that start with ${FLEET_PREFIX} are for Fleet: choose another.`, {
    kind: "reserved-name"
  });
}
function sameName(a, b) {
  return a.trim().normalize().toLowerCase() === b.trim().normalize().toLowerCase();
}
var import_node_events2, import_node_fs5, FLEET_PREFIX, Machines;
var init_registry = __esm({
  "src/machines/registry.ts"() {
    "use strict";
    import_node_events2 = __toESM(require_node_events(), 1);
    import_node_fs5 = __toESM(require_node_fs(), 1);
    init_identity();
    init_machine();
    init_saved();
    init_state();
    FLEET_PREFIX = "fleet-";
    Machines = class extends import_node_events2.EventEmitter {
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
          const machines2 = all.map((machine) => ({ ...machine, ...this.#overrides.get(machine.id) }));
          this.#listing = { of: saved, machines: machines2 };
        }
        return this.#listing.machines;
      }
      /** By name, in any letter case. */
      find(name) {
        return this.list().find((machine) => sameName(machine.name, name));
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
        const names = this.list().map(({ name }) => name);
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
        await this.#save(({ machines: machines2 }) => {
          if (!isMachineId(id) || this.byId(id)) throw new Error(`Cannot use ${id} as a machine id.`);
          this.#assertFree(row.name, id);
          machines2.push(row);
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
        (0, import_node_fs5.watchFile)(this.#file.path, { persistent: false, interval: 500 }, listener);
        return () => (0, import_node_fs5.unwatchFile)(this.#file.path, listener);
      }
      #changeRow(nameOrId, change) {
        return this.#save((saved) => {
          const { id, name } = this.get(nameOrId);
          const row = saved.machines.find((candidate) => candidate.id === id);
          if (!row) throw new MachineError(`${name} comes from dsh's configuration: change it there.`);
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
      #assertFree(name, id) {
        const holder = this.find(name);
        if (!holder || holder.id === id || holder.source === "ad-hoc") return;
        throw new MachineError(
          `There is already a machine named ${holder.name}: choose another name.`,
          { kind: "name-taken" }
        );
      }
    };
  }
});

// builtin:node:readline/promises
var require_promises4 = __commonJS({
  "builtin:node:readline/promises"(exports, module) {
    module.exports = process.getBuiltinModule("node:readline/promises");
  }
});

// builtin:node:stream
var require_node_stream = __commonJS({
  "builtin:node:stream"(exports, module) {
    module.exports = process.getBuiltinModule("node:stream");
  }
});

// builtin:node:tty
var require_node_tty = __commonJS({
  "builtin:node:tty"(exports, module) {
    module.exports = process.getBuiltinModule("node:tty");
  }
});

// src/queue.ts
var Queue;
var init_queue = __esm({
  "src/queue.ts"() {
    "use strict";
    Queue = class {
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
  }
});

// src/ssh/askpass.ts
function terminalAsker() {
  try {
    (0, import_node_fs6.closeSync)((0, import_node_fs6.openSync)(KEYBOARD, "r+"));
  } catch {
    return void 0;
  }
  return (question, signal) => turns.run(async () => signal.aborted ? void 0 : askOnTerminal(question, signal));
}
async function askOnTerminal(question, signal) {
  const screen = (0, import_node_fs6.openSync)(SCREEN, "w");
  const input = new import_node_tty.ReadStream((0, import_node_fs6.openSync)(KEYBOARD, "r+"));
  const secret = question.kind !== "host-key";
  const output = new import_node_stream.Writable({
    write(chunk, _encoding, done) {
      if (!secret) (0, import_node_fs6.writeSync)(screen, chunk);
      done();
    }
  });
  const reader = (0, import_promises6.createInterface)({ input, output, terminal: true, historySize: 0 });
  const prompt = `${question.attempt > 1 ? "Not accepted. " : ""}[${question.machine}] ${question.prompt}`;
  try {
    if (secret) (0, import_node_fs6.writeSync)(screen, prompt);
    return await reader.question(secret ? "" : prompt, { signal });
  } catch {
    return void 0;
  } finally {
    reader.close();
    input.destroy();
    if (secret) (0, import_node_fs6.writeSync)(screen, "\n");
    (0, import_node_fs6.closeSync)(screen);
  }
}
var import_node_fs6, import_promises6, import_node_stream, import_node_tty, KEYBOARD, SCREEN, turns;
var init_askpass = __esm({
  "src/ssh/askpass.ts"() {
    "use strict";
    import_node_fs6 = __toESM(require_node_fs(), 1);
    import_promises6 = __toESM(require_promises4(), 1);
    import_node_stream = __toESM(require_node_stream(), 1);
    import_node_tty = __toESM(require_node_tty(), 1);
    init_queue();
    [KEYBOARD, SCREEN] = process.platform === "win32" ? ["\\\\.\\CONIN$", "\\\\.\\CONOUT$"] : ["/dev/tty", "/dev/tty"];
    turns = new Queue();
  }
});

// builtin:node:net
var require_node_net = __commonJS({
  "builtin:node:net"(exports, module) {
    module.exports = process.getBuiltinModule("node:net");
  }
});

// src/ssh/arguments.ts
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
var OVERRIDES;
var init_arguments = __esm({
  "src/ssh/arguments.ts"() {
    "use strict";
    OVERRIDES = {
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
  }
});

// src/ssh/interview.ts
function promptKind(prompt) {
  if (/^(The authenticity of host|Warning: the \S+ host key for)/.test(prompt)) return "host-key";
  if (/^Enter (passphrase|PIN) for /.test(prompt)) return "passphrase";
  if (/^\S+'s password: $/.test(prompt)) return "password";
  const words = prompt.replace(/^\(\S+\) /, "");
  const once12 = /one.?time|otp|token|code|\boath\b|动态|验证码/i.test(words);
  return !once12 && /password|密码/i.test(words) ? "password" : "code";
}
function hostKeyUnknown(target) {
  const { name, hostKeyPolicy } = target;
  const otherwise = hostKeyPolicy === "ask" ? ", or set `hostKeyPolicy: accept-new`" : "";
  return new SshError(
    "host-key-unknown",
    `The host key of ${name} is not trusted yet: run \`ssh ${typedDestination(target)}\` once and check its fingerprint${otherwise}.`
  );
}
function acceptsHostKey(prompt, answer3 = "") {
  const typed = answer3.trim();
  return /^y(es)?$/i.test(typed) || typed === /SHA256:[\w+/]+/.exec(prompt)?.[0];
}
var NOUNS, Interview;
var init_interview = __esm({
  "src/ssh/interview.ts"() {
    "use strict";
    init_printable();
    init_errors();
    init_target();
    NOUNS = {
      password: "a password",
      passphrase: "a key's passphrase",
      code: "a one-time code",
      "host-key": "its host key to be confirmed"
    };
    Interview = class {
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
        const { name } = this.#target;
        if (attempt > 1) {
          const message2 = `${name} asked for ${NOUNS[kind]} and the answer was not accepted: check it and connect again.`;
          return new SshError("refused-login", message2);
        }
        const fix = {
          password: "install a key there with `ssh-copy-id`",
          passphrase: "load the key with `ssh-add`",
          code: "set `multiplex: false` to share a ControlMaster that you have opened"
        }[kind];
        const message = `${name} needs ${NOUNS[kind]} and nobody gave one: connect from a terminal or dsh web to answer, or ${fix}.`;
        return new SshError("needs-person", message);
      }
    };
  }
});

// src/ssh/diagnosis.ts
function diagnoseLogin(target, failure) {
  if (LOGGED_IN.test(failure.log)) return diagnoseStartUp(target, failure);
  const { name, connectTimeoutSeconds } = target;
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
    const message2 = `${name} refused the login (${reason2}): check the user name and key with \`ssh -v ${login}\`.`;
    return error("refused-login", message2);
  }
  if (said.includes("Could not resolve hostname")) {
    const message2 = `Cannot find the host of ${name} (${quote3(/Could not resolve hostname.*/)}): check the spelling, ~/.ssh/config and your network.`;
    return error("unknown-host", message2, true);
  }
  const misconfigured = quote3(/^.*(Unable to negotiate|exec: .*not found|command not found).*/m);
  if (misconfigured) {
    const message2 = `ssh cannot connect to ${name} as configured (${misconfigured}): fix that until \`ssh ${login}\` works.`;
    return error("bad-config", message2);
  }
  if (failure.timedOut) {
    const message2 = `${name} did not answer within ${connectTimeoutSeconds} s: check that it is up and reachable, or raise \`connectTimeoutSeconds\` for a slow proxy.`;
    return error("unreachable", message2);
  }
  if (failure.exitCode !== null && failure.exitCode !== 255) return diagnoseStartUp(target, failure);
  const reason = quote3(NETWORK_FAULT) || lastLine(said) || "the connection closed";
  const message = `Cannot reach ${name} (${reason}): check that it is up and that \`ssh ${login}\` works.`;
  return error("unreachable", message);
}
function diagnoseStartUp({ name, connectTimeoutSeconds }, failure) {
  const { output, log, timedOut, exitCode } = failure;
  if (/Session open refused|open failed/.test(log)) {
    const message2 = `${name} allows no further session: raise MaxSessions in its sshd_config.`;
    return new SshError("no-channel", message2, { output });
  }
  const words = lastLine(output) && ` (it printed "${lastLine(output)}")`;
  if (timedOut) {
    const message2 = `Logged in to ${name}, but its shell ran nothing within ${connectTimeoutSeconds} s${words}: a start-up file such as ~/.bashrc probably waits for input or starts another shell, so limit that to interactive shells.`;
    return new SshError("start-up", message2, { output, retryable: words === "" });
  }
  if (exitCode === null || exitCode === 255) {
    const message2 = `The connection to ${name} dropped just after the login${words}: try again.`;
    return new SshError("unreachable", message2, { output });
  }
  const message = `Logged in to ${name}, but its shell exited with status ${exitCode} instead of running our command${words}: check the account's shell, its start-up files such as ~/.bashrc, and any ForceCommand.`;
  return new SshError("start-up", message, { output });
}
function hostKeyChanged({ name }, said) {
  const entry = /Offending .*key.* in (.*)/.exec(said)?.[1];
  const where = entry ? lastLine(entry) : "known_hosts";
  return new SshError(
    "host-key-changed",
    `The host key of ${name} has changed, which a reinstall or an impostor would cause: check the new key with its owner, and only then delete the old one (${where}).`
  );
}
var CHANGED_HOST_KEY, LOGGED_IN, REFUSED, NETWORK_FAULT;
var init_diagnosis = __esm({
  "src/ssh/diagnosis.ts"() {
    "use strict";
    init_printable();
    init_errors();
    init_interview();
    init_target();
    CHANGED_HOST_KEY = /REMOTE HOST IDENTIFICATION HAS CHANGED|REVOKED HOST KEY|POSSIBLE DNS SPOOFING/;
    LOGGED_IN = /^Authenticated to /m;
    REFUSED = /^.*(Permission denied \(|Too many authentication failures|Authentication failed).*/m;
    NETWORK_FAULT = /^.*(connect to host|connect failed|open failed|Network is unreachable|timed out).*/m;
  }
});

// src/ssh/forward-probe.ts
async function isProhibited(localPort, logFile) {
  const readLog = () => (0, import_promises7.readFile)(logFile, "latin1").catch(() => "");
  const before = await readLog();
  const socket = (0, import_node_net.connect)(localPort, "127.0.0.1").end().resume();
  await (0, import_node_events3.once)(socket, "close", { signal: AbortSignal.timeout(PATIENCE_MS2) }).catch(() => {
  });
  socket.destroy();
  return (await readLog()).includes("open failed: administratively prohibited", before.length);
}
var import_node_events3, import_promises7, import_node_net, PATIENCE_MS2;
var init_forward_probe = __esm({
  "src/ssh/forward-probe.ts"() {
    "use strict";
    import_node_events3 = __toESM(require_node_events(), 1);
    import_promises7 = __toESM(require_promises2(), 1);
    import_node_net = __toESM(require_node_net(), 1);
    PATIENCE_MS2 = 3e3;
  }
});

// builtin:node:readline
var require_node_readline = __commonJS({
  "builtin:node:readline"(exports, module) {
    module.exports = process.getBuiltinModule("node:readline");
  }
});

// src/ssh/askpass-server.ts
function launcher(platform) {
  const client = packagedPath("src/ssh/askpass-client.mjs");
  if (platform === "win32") {
    return {
      SSH_ASKPASS: process.execPath,
      NODE_OPTIONS: `--import=${(0, import_node_url2.pathToFileURL)(client).href}?preloaded`,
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
var import_node_crypto5, import_node_events4, import_node_net2, import_node_path8, import_node_readline, import_node_url2, AskpassServer;
var init_askpass_server = __esm({
  "src/ssh/askpass-server.ts"() {
    "use strict";
    import_node_crypto5 = __toESM(require_node_crypto(), 1);
    import_node_events4 = __toESM(require_node_events(), 1);
    import_node_net2 = __toESM(require_node_net(), 1);
    import_node_path8 = __toESM(require_node_path(), 1);
    import_node_readline = __toESM(require_node_readline(), 1);
    import_node_url2 = __toESM(require_node_url(), 1);
    init_packaged();
    AskpassServer = class {
      #address;
      #handlers = /* @__PURE__ */ new Map();
      #server = (0, import_node_net2.createServer)((socket) => this.#serve(socket)).unref();
      constructor(folder) {
        this.#address = process.platform === "win32" ? String.raw`\\.\pipe\farhand-${(0, import_node_crypto5.randomUUID)()}` : (0, import_node_path8.join)(folder, "askpass");
      }
      async listen() {
        await (0, import_node_events4.once)(this.#server.listen(this.#address), "listening");
      }
      /** The environment that sends an ssh's prompts to `handler`, until `signal` aborts. */
      route(handler, signal, platform = process.platform) {
        const token = (0, import_node_crypto5.randomUUID)();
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
        const lines = (0, import_node_readline.createInterface)(socket.on("error", () => {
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
  }
});

// src/ssh/scratch.ts
function socketBase(temp) {
  return WINDOWS || temp.length <= MAX_BASE_LENGTH && /^\/[\w./-]*$/.test(temp) ? temp : "/tmp";
}
function exited(child) {
  return new Promise((resolve4) => {
    child.once("exit", () => resolve4()).on("error", () => resolve4());
  });
}
function startReaper(folder) {
  const child = (0, import_node_child_process2.spawn)("/bin/sh", [packagedPath("src/ssh/reaper.sh"), folder], {
    cwd: "/",
    detached: true,
    stdio: ["pipe", "ignore", "ignore"]
  });
  child.stdin.on("error", () => {
  });
  child.unref();
  return { child, exit: exited(child) };
}
var import_node_child_process2, import_node_fs7, import_promises8, import_node_os4, import_node_path9, WINDOWS, MAX_BASE_LENGTH, Scratch;
var init_scratch = __esm({
  "src/ssh/scratch.ts"() {
    "use strict";
    import_node_child_process2 = __toESM(require_node_child_process(), 1);
    import_node_fs7 = __toESM(require_node_fs(), 1);
    import_promises8 = __toESM(require_promises2(), 1);
    import_node_os4 = __toESM(require_node_os(), 1);
    import_node_path9 = __toESM(require_node_path(), 1);
    init_packaged();
    WINDOWS = process.platform === "win32";
    MAX_BASE_LENGTH = 63;
    Scratch = class {
      folder = (0, import_node_fs7.mkdtempSync)((0, import_node_path9.join)(socketBase((0, import_node_os4.tmpdir)()), "farhand-"));
      #running = /* @__PURE__ */ new Map();
      #reaper = WINDOWS ? void 0 : startReaper(this.folder);
      spawnSsh(args, env) {
        const child = (0, import_node_child_process2.spawn)("ssh", args, { env, detached: !WINDOWS, windowsHide: true });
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
        await (0, import_promises8.rm)(this.folder, { recursive: true, force: true, maxRetries: 3 });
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
  }
});

// src/ssh/channel.ts
var import_node_stream2, TAIL_BYTES, STDERR_DRAIN_MS, SshChannel;
var init_channel = __esm({
  "src/ssh/channel.ts"() {
    "use strict";
    import_node_stream2 = __toESM(require_node_stream(), 1);
    init_scratch();
    TAIL_BYTES = 4096;
    STDERR_DRAIN_MS = 100;
    SshChannel = class {
      stdin;
      stdout = new import_node_stream2.PassThrough();
      stderr = new import_node_stream2.PassThrough({ highWaterMark: 64 * 1024 });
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
      close() {
        this.#kill();
        for (const stream of this.#child.stdio) stream?.destroy();
      }
      #skipTo(marker) {
        const source2 = this.#child.stdout;
        let carried = Buffer.alloc(0);
        return new Promise((resolve4) => {
          const scan = (chunk) => {
            const seen = Buffer.concat([carried, chunk]);
            const at = seen.indexOf(marker);
            if (at < 0) {
              carried = seen.subarray(-marker.length);
              this.#remember(chunk);
              return;
            }
            source2.off("data", scan);
            this.stdout.write(seen.subarray(at + marker.length));
            source2.pipe(this.stdout, { end: false });
            resolve4(true);
          };
          source2.on("data", scan);
        });
      }
      async #relayStderr() {
        const source2 = this.#child.stderr;
        let running = true;
        source2.on("data", (chunk) => {
          this.#remember(chunk);
          const unread = this.stderr.readableFlowing === null;
          if (this.stderr.destroyed || unread && this.stderr.writableNeedDrain) return;
          if (!this.stderr.write(chunk) && !unread && running) source2.pause();
        });
        this.stderr.on("drain", () => source2.resume()).on("close", () => source2.resume());
        const closed = new Promise((resolve4) => source2.once("close", resolve4));
        await exited(this.#child);
        running = false;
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
  }
});

// src/ssh/launcher.ts
var import_promises9, import_node_path10, Launcher, Attempt;
var init_launcher = __esm({
  "src/ssh/launcher.ts"() {
    "use strict";
    import_promises9 = __toESM(require_promises2(), 1);
    import_node_path10 = __toESM(require_node_path(), 1);
    init_askpass_server();
    init_channel();
    init_diagnosis();
    init_errors();
    init_scratch();
    Launcher = class {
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
      path(name) {
        return (0, import_node_path10.join)(this.#scratch.folder, name);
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
          ...interview && this.#askpass.route((text3) => attempt.ask(interview, text3), attempt.over)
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
        const log = ready && !interview ? "" : await (0, import_promises9.readFile)(logFile, "utf8").catch(() => "");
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
        (0, import_promises9.rm)(logFile, { force: true }).catch(() => {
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
    Attempt = class {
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
  }
});

// src/ssh/send-env.ts
async function configWithoutSendEnv({ options, debugLog }, sshArgs) {
  if (!options.has("sendenv")) return void 0;
  const files = topLevelFiles(debugLog).map((logged) => pathOf2(logged, sshArgs));
  const texts = await Promise.all(files.map((file) => (0, import_promises10.readFile)(file)));
  const endOfFile = Buffer.from("\nMatch all\n");
  return Buffer.concat([...texts.flatMap((text3) => [text3, endOfFile]), Buffer.from("SendEnv -*\n")]);
}
function topLevelFiles(debugLog) {
  const readings = /( Including file .*\r?\n)?^debug1: Reading configuration data (.*)$/gm;
  const files = [...debugLog.matchAll(readings)].flatMap(
    ([, included, file = ""]) => included ? [] : [file]
  );
  return [...new Set(files)];
}
function pathOf2(logged, sshArgs) {
  const unescaped = logged.replaceAll(
    /\\(\\|[0-3][0-7]{2})/g,
    (_, code) => code === "\\" ? code : String.fromCharCode(Number.parseInt(code, 8))
  );
  const name = Buffer.from(unescaped, "latin1");
  if (name.length < LOGGED_NAME_BYTES) return name;
  const candidates = [...sshArgs.toReversed(), (0, import_node_path11.join)((0, import_node_os5.userInfo)().homedir, ".ssh", "config")];
  return candidates.find((path2) => Buffer.from(path2).indexOf(name) === 0) ?? name;
}
var import_promises10, import_node_os5, import_node_path11, LOGGED_NAME_BYTES;
var init_send_env = __esm({
  "src/ssh/send-env.ts"() {
    "use strict";
    import_promises10 = __toESM(require_promises2(), 1);
    import_node_os5 = __toESM(require_node_os(), 1);
    import_node_path11 = __toESM(require_node_path(), 1);
    LOGGED_NAME_BYTES = 200;
  }
});

// src/ssh/connection.ts
function ttyFlag({ tty }) {
  return [tty ? "-tt" : "-T"];
}
var import_node_child_process3, import_node_fs8, import_node_net3, import_node_util4, SshConnection;
var init_connection = __esm({
  "src/ssh/connection.ts"() {
    "use strict";
    import_node_child_process3 = __toESM(require_node_child_process(), 1);
    import_node_fs8 = __toESM(require_node_fs(), 1);
    import_node_net3 = __toESM(require_node_net(), 1);
    import_node_util4 = __toESM(require_node_util(), 1);
    init_queue();
    init_arguments();
    init_config();
    init_diagnosis();
    init_errors();
    init_forward_probe();
    init_interview();
    init_launcher();
    init_send_env();
    init_target();
    SshConnection = class _SshConnection {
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
        const host = (0, import_node_net3.isIPv6)(remoteHost) ? `[${remoteHost}]` : remoteHost;
        const rule = ["-L", `127.0.0.1:${localPort}:${host}:${remotePort}`];
        const forward2 = await (this.#socket ? this.#forwardOverMaster(this.#socket, localPort, rule) : this.#forwardByLogin(localPort, rule));
        if (forward2) return forward2;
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
        if (this.#ownConfig) (0, import_node_fs8.writeFileSync)(configFile, this.#ownConfig);
        return [
          ...options,
          ...loginOptions(target, config),
          ...destination(target, [...this.#ownConfig ? ["-F", configFile] : [], "--"]),
          ...command ? [command] : []
        ];
      }
      async #forwardOverMaster(socket, localPort, rule) {
        const tellMaster = (order) => (0, import_node_util4.promisify)(import_node_child_process3.execFile)("ssh", overMasterArguments(socket, this.config, ["-O", order, ...rule]), {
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
  }
});

// src/link/facts.ts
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
function parseEnvironment(text3) {
  const entries = text3.includes("\0") ? text3.split("\0") : text3.trimEnd().split(/\n(?=\w+=)/);
  return Object.fromEntries(
    entries.flatMap((entry) => {
      const equals = entry.indexOf("=");
      return equals > 0 ? [[entry.slice(0, equals), entry.slice(equals + 1)]] : [];
    })
  );
}
var TOOL_SETS;
var init_facts = __esm({
  "src/link/facts.ts"() {
    "use strict";
    TOOL_SETS = ["gnu", "busybox", "bsd", "powershell"];
  }
});

// src/link/names.ts
function nameFromBytes(bytes2) {
  if ((0, import_node_buffer2.isUtf8)(bytes2)) return bytes2.toString();
  return bytes2.toString("latin1").split("/").map((segment) => {
    const segmentBytes = Buffer.from(segment, "latin1");
    if ((0, import_node_buffer2.isUtf8)(segmentBytes)) return segmentBytes.toString();
    return segment.replaceAll(
      /[\x80-\xff]/g,
      (byte2) => String.fromCharCode(56320 + byte2.charCodeAt(0))
    );
  }).join("/");
}
function nameToBytes(name) {
  if (name.includes("\0")) {
    throw new TypeError(`${JSON.stringify(name.slice(0, 200))} must not contain null bytes`);
  }
  if (name.isWellFormed()) return Buffer.from(name);
  return Buffer.concat(
    name.split(/([\udc80-\udcff])/u).map(
      (piece2, index) => index % 2 === 0 ? Buffer.from(piece2) : Buffer.of(piece2.charCodeAt(0) - 56320)
    )
  );
}
var import_node_buffer2;
var init_names = __esm({
  "src/link/names.ts"() {
    "use strict";
    import_node_buffer2 = __toESM(require_node_buffer(), 1);
  }
});

// src/link/frames.ts
function newMark() {
  return `${(0, import_node_crypto6.randomBytes)(12).toString("base64url")}`;
}
function frameReader(mark, onFrame) {
  let name = "";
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
    if (kind === ")") onFrame(name, new Reply(parts));
    name = kind === "(" ? bytes2.toString("latin1", 1, 100) : "";
    parts = [];
    size = 0;
  };
  const splitter = new MarkSplitter(mark, collect, endPiece);
  return (chunk) => splitter.push(chunk);
}
var import_node_crypto6, MAX_FRAME_BYTES, MAX_FRAME_PARTS, MarkSplitter, Reply;
var init_frames = __esm({
  "src/link/frames.ts"() {
    "use strict";
    import_node_crypto6 = __toESM(require_node_crypto(), 1);
    init_names();
    MAX_FRAME_BYTES = 128 * 1024 * 1024;
    MAX_FRAME_PARTS = 1e6;
    MarkSplitter = class {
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
    Reply = class {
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
  }
});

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
var init_heartbeat = __esm({
  "src/link/heartbeat.ts"() {
    "use strict";
  }
});

// src/link/errors.ts
var LinkError;
var init_errors2 = __esm({
  "src/link/errors.ts"() {
    "use strict";
    LinkError = class extends Error {
      name = "LinkError";
      /** The request had been sent, so it may have been carried out. */
      sent;
      constructor(message, options = {}) {
        super(message, options);
        this.sent = options.sent ?? false;
      }
    };
  }
});

// src/link/lane.ts
var PIECE_BYTES, PIECES_IN_FLIGHT, Lane;
var init_lane = __esm({
  "src/link/lane.ts"() {
    "use strict";
    init_printable();
    init_queue();
    init_errors2();
    init_frames();
    PIECE_BYTES = 128 * 1024;
    PIECES_IN_FLIGHT = 12;
    Lane = class {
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
        const read3 = frameReader(options.mark, (name, reply) => this.#dispatch(name, reply));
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
      #dispatch(name, reply) {
        const id = name.replace(/^!/, "");
        const request2 = this.#pending.get(id);
        this.#pending.delete(id);
        if (request2 === void 0) this.#options.onNotice(name, reply);
        else if (id === name) request2.resolve(reply);
        else request2.reject(new Error(`On ${this.#options.machineName}: ${lastLine(reply.text())}`));
      }
      #lost(sent) {
        return new LinkError(`The link to ${this.#options.machineName} dropped: ${this.#endReason}.`, {
          sent
        });
      }
    };
  }
});

// src/link/posix/dialect.ts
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
function oneLine(text3) {
  return text3.replaceAll(/[\0-\x1f\x7f\\]/g, octal);
}
function octal(byte2) {
  return `\\0${byte2.charCodeAt(0).toString(8).padStart(3, "0")}`;
}
function assign(name, value) {
  return `unset ${name}; ${name}=${shellQuote(value)}`;
}
function bytes(text3) {
  return Buffer.from(text3, "latin1");
}
function script(name) {
  const text3 = scripts.get(name) ?? packagedText(`src/link/posix/${name}`).replaceAll(/^ *(#.*\n)?/gm, "");
  scripts.set(name, text3);
  return text3;
}
var RUN_LINE, LANE_PARTS, posixDialect, scripts;
var init_dialect = __esm({
  "src/link/posix/dialect.ts"() {
    "use strict";
    init_packaged();
    init_shell_quote();
    init_names();
    RUN_LINE = 'read -r line && { [ -n "$line" ] || read -r line; } && eval "$(printf %b "${line#?}")"';
    LANE_PARTS = ["tree", "state", "files", "launch", "output", "jobs", "standby", "lane"];
    posixDialect = {
      lane(mark) {
        const program = [
          assign("mark", mark),
          assign("supervisor", script("supervisor.sh")),
          assign("members_awk", script("members.awk")),
          assign("waiter", script("launch.sh") + script("waiter.sh")),
          ...LANE_PARTS.map((name) => script(`${name}.sh`)),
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
    scripts = /* @__PURE__ */ new Map();
  }
});

// src/link/powershell/command-line.ts
function commandLine(args) {
  return args.map(quote).join(" ");
}
function quote(argument) {
  if (/^[^\s"]+$/.test(argument)) return argument;
  const escaped = argument.replaceAll(/\\+"?|"/g, (run2, at) => {
    if (run2.endsWith('"')) return `${run2.slice(0, -1).repeat(2)}\\"`;
    return at + run2.length === argument.length ? run2 + run2 : run2;
  });
  return `"${escaped}"`;
}
var init_command_line2 = __esm({
  "src/link/powershell/command-line.ts"() {
    "use strict";
  }
});

// src/link/powershell/text.ts
function literal(text3) {
  return `'${text3.replaceAll(/['\u2018-\u201b]/g, "$&$&")}'`;
}
function assignments(values) {
  return Object.entries(values).map(([name, value]) => `$${name} = ${typeof value === "number" ? value : literal(value)}
`).join("");
}
function source(path2) {
  const text3 = sources.get(path2) ?? packagedText(path2).replaceAll(/^\s*((#|\/\/).*\r?\n)?/gm, "");
  sources.set(path2, text3);
  return text3;
}
var sources;
var init_text = __esm({
  "src/link/powershell/text.ts"() {
    "use strict";
    init_packaged();
    sources = /* @__PURE__ */ new Map();
  }
});

// src/link/powershell/dialect.ts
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
  const names = argument.map((name) => nameToBytes(name).toString("latin1"));
  return `l${Buffer.from(names.join("\0"), "latin1").toString("base64")}`;
}
function script2(name) {
  return source(`src/link/powershell/${name}.ps1`);
}
var POWERSHELL, powerShellDialect;
var init_dialect2 = __esm({
  "src/link/powershell/dialect.ts"() {
    "use strict";
    init_names();
    init_command_line2();
    init_text();
    POWERSHELL = "powershell -NoProfile -NonInteractive -Command";
    powerShellDialect = {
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
  }
});

// src/link/dial.ts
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
    onNotice(name, reply) {
      if (name === "powershell" && dialect !== powerShellDialect) {
        dialect = powerShellDialect;
        connection.first.stdin.write(laneStart(dialect, mark, request2).input);
      } else if (name === "environment") {
        environment = parseEnvironment(reply.text());
      } else if (name === "greeting") {
        greeting.resolve(readGreeting(reply, settings.platform, environment));
      } else if (name === "!greeting") {
        const message = `Logged in to ${settings.name}, but could not start there: ${lastLine(reply.text())}`;
        greeting.reject(new SshError("start-up", message));
      } else {
        request2.onNotice(name, reply);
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
var LEASE_TICKS;
var init_dial = __esm({
  "src/link/dial.ts"() {
    "use strict";
    init_printable();
    init_connection();
    init_errors();
    init_facts();
    init_frames();
    init_heartbeat();
    init_lane();
    init_dialect();
    init_dialect2();
    LEASE_TICKS = 20;
  }
});

// src/link/link.ts
function needsPerson(error) {
  return error instanceof SshError && ["refused-login", "needs-person", "host-key-unknown"].includes(error.kind);
}
function since(time) {
  return performance.now() - time;
}
var import_node_crypto7, import_node_events5, import_promises11, PATIENCE_MS3, FAILURE_ANSWERS_FOR_MS, FIRST_BACK_OFF_MS, LONGEST_BACK_OFF_MS, QUERY_ATTEMPTS, Link;
var init_link = __esm({
  "src/link/link.ts"() {
    "use strict";
    import_node_crypto7 = __toESM(require_node_crypto(), 1);
    import_node_events5 = __toESM(require_node_events(), 1);
    import_promises11 = __toESM(require_promises(), 1);
    init_errors();
    init_dial();
    init_errors2();
    init_waiting();
    PATIENCE_MS3 = 15e3;
    FAILURE_ANSWERS_FOR_MS = 1e3;
    FIRST_BACK_OFF_MS = 250;
    LONGEST_BACK_OFF_MS = 3e4;
    QUERY_ATTEMPTS = 3;
    Link = class extends import_node_events5.EventEmitter {
      state = "idle";
      error;
      requestCount = 0;
      #settings;
      #asker;
      #session = (0, import_node_crypto7.randomBytes)(5).toString("hex");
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
          const patient = this.state === "reconnecting" && since(this.#droppedAt) < PATIENCE_MS3;
          const justFailed = since(this.#failedAt) < FAILURE_ANSWERS_FOR_MS;
          if (this.error && (needsPerson(this.error) || justFailed && !patient)) throw this.error;
          try {
            await unlessAborted(this.#dialOnce(), signal);
          } catch (error) {
            if (!patient || this.state !== "reconnecting") throw error;
            await (0, import_promises11.setTimeout)(FAILURE_ANSWERS_FOR_MS / 2, void 0, { signal });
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
            onNotice: (name, reply) => this.emit("notice", name, reply)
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
          if (since(adoptedAt) > PATIENCE_MS3) this.#failures = 0;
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
  }
});

// src/world/policy.ts
function pathRules(facts) {
  return facts.os === "Windows" ? import_node_path12.win32 : import_node_path12.posix;
}
function isWithin(rules, folder, path2) {
  const relative = rules.relative(folder, path2);
  return relative.split(rules.sep)[0] !== ".." && !rules.isAbsolute(relative);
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
var import_node_path12;
var init_policy = __esm({
  "src/world/policy.ts"() {
    "use strict";
    import_node_path12 = __toESM(require_node_path(), 1);
  }
});

// src/world/sandbox/runners.ts
function schemeString(text3) {
  return `"${text3.replaceAll(/[\\"]/g, "\\$&")}"`;
}
var LANDLOCK_WRITES, DEVICES, RUNNERS;
var init_runners = __esm({
  "src/world/sandbox/runners.ts"() {
    "use strict";
    init_packaged();
    LANDLOCK_WRITES = "write-file,remove-dir,remove-file,make-char,make-dir,make-reg,make-sock,make-fifo,make-block,make-sym,refer,truncate";
    DEVICES = ["/dev/null", "/dev/zero", "/dev/full", "/dev/tty", "/dev/ptmx"];
    RUNNERS = [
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
  }
});

// src/world/sandbox/probe.ts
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
  return !writable.some((folder) => isWithin(import_node_path13.posix, folder, state.root));
}
var import_node_path13, ESCAPE_ATTEMPT;
var init_probe = __esm({
  "src/world/sandbox/probe.ts"() {
    "use strict";
    import_node_path13 = __toESM(require_node_path(), 1);
    init_policy();
    init_runners();
    ESCAPE_ATTEMPT = 'if true >"$1/.farhand-probe"; then rm -f "$1/.farhand-probe"; exit 1; fi';
  }
});

// src/world/account/environment.ts
function inheritedEnvironment(facts, loginChanges) {
  const entries = Object.entries({ ...facts.environment, ...loginChanges });
  return Object.fromEntries(entries.filter(([name]) => !WITHHELD.test(name) && name !== "OLDPWD"));
}
function layered(facts, ...layers) {
  const entries = layers.flatMap((layer) => Object.entries(layer ?? {}));
  if (facts.os !== "Windows") return Object.fromEntries(entries);
  return Object.fromEntries(
    new Map(entries.map((entry) => [entry[0].toUpperCase(), entry])).values()
  );
}
function withEnvironment({ argv, cwd }, variables, facts) {
  const wanted = { ...variables, SHLVL: "2" };
  if (facts.tools === "powershell") {
    const set2 = Object.entries(wanted).filter(([, value]) => value !== void 0);
    return { argv, cwd, environment: set2.map(([name, value]) => `${name}=${value}`) };
  }
  const names = /* @__PURE__ */ new Set([...LANES_OWN, ...Object.keys(facts.environment), ...Object.keys(wanted)]);
  const entries = [...names].filter((name) => !SHELLS_OWN.test(name)).map((name) => ({ name, text: wanted[name] === void 0 ? name : `${name}=${wanted[name]}` }));
  const environment = entries.filter(({ name }) => SHELL_NAME.test(name)).map(({ text: text3 }) => text3);
  const others = entries.filter(({ name, text: text3 }) => !SHELL_NAME.test(name) && text3 !== name);
  const prefix = others.length === 0 ? [] : ["/usr/bin/env", "--", ...others.map(({ text: text3 }) => text3)];
  return { argv: [...prefix, ...argv], cwd, environment };
}
function searchPath(variables, facts) {
  if (facts.os !== "Windows") return `${variables.PATH ?? ""}:/usr/bin:/bin`;
  const value = (name) => Object.entries(variables).find(([key]) => key.toUpperCase() === name)?.[1] ?? "";
  return [
    // The aliases of Store apps often cannot be started from an ssh session.
    ...value("PATH").split(";").filter((folder) => !/\\Microsoft\\WindowsApps\\?$/i.test(folder)),
    `${value("PROGRAMFILES")}\\PowerShell\\7`,
    `${value("SYSTEMROOT")}\\System32\\WindowsPowerShell\\v1.0`
  ].join(";");
}
var WITHHELD, SHELLS_OWN, LANES_OWN, SHELL_NAME;
var init_environment = __esm({
  "src/world/account/environment.ts"() {
    "use strict";
    WITHHELD = /KEY|PASSWORD|SECRET|TOKEN|^DSH_/i;
    SHELLS_OWN = /^(_|PWD|SHELLOPTS|BASHOPTS)$/;
    LANES_OWN = ["LC_ALL", "TZ", "PATH", "OLDPWD"];
    SHELL_NAME = /^[A-Za-z_]\w*$/;
  }
});

// src/world/account/login-environment.ts
async function captureLoginEnvironment(processes, facts) {
  const interactive = await capture(processes, facts, "-i");
  if (interactive.changes && !interactive.late) return { changes: interactive.changes, faults: [] };
  const changes = interactive.changes ?? (await capture(processes, facts, "")).changes;
  const fault2 = `${facts.shell} hangs or starts another program in its start-up files, so commands may lack what ${changes ? "an interactive shell" : "a login"} sets, such as additions to PATH.`;
  return { changes: changes ?? {}, faults: [fault2] };
}
async function capture(processes, facts, interactive) {
  const marker = (0, import_node_crypto8.randomBytes)(12).toString("hex");
  const script3 = packagedText("src/world/account/login-environment.sh");
  const deadline = AbortSignal.timeout(DEADLINE_MS);
  const { stdout } = await processes.run(["/bin/sh", "-c", script3, "sh", marker, interactive], {
    env: { SHELL: facts.shell },
    maxBytes: MAX_BYTES,
    // An interactive shell ignores TERM, and an agent that it starts keeps the pipes open.
    graceMs: 200,
    signal: deadline
  });
  const [, listing = "", after] = nameFromBytes(stdout).split(marker);
  const changed = Object.entries(parseEnvironment(listing)).filter(
    ([name, value]) => value !== facts.environment[name] && !SHELL_STATE.test(name)
  );
  const changes = after === void 0 ? void 0 : Object.fromEntries(changed);
  return { changes, late: deadline.aborted };
}
var import_node_crypto8, DEADLINE_MS, MAX_BYTES, SHELL_STATE;
var init_login_environment = __esm({
  "src/world/account/login-environment.ts"() {
    "use strict";
    import_node_crypto8 = __toESM(require_node_crypto(), 1);
    init_facts();
    init_names();
    init_packaged();
    DEADLINE_MS = 5e3;
    MAX_BYTES = 1024 * 1024;
    SHELL_STATE = /^(_|SHLVL|PWD|OLDPWD|PS\d|PROMPT_COMMAND|TERM|LINES|COLUMNS|SHELLOPTS|BASHOPTS)$/;
  }
});

// src/world/account/account.ts
async function probeAccount(link, processes, machine, facts) {
  const onWindows = facts.platform === "windows";
  const { changes: loginChanges, faults: loginFaults } = machine.loginEnvironment && facts.tools !== "powershell" ? await captureLoginEnvironment(processes, facts) : { changes: {}, faults: [] };
  const variables = layered(facts, inheritedEnvironment(facts, loginChanges), machine.env);
  const names = onWindows ? WINDOWS_PROGRAMS : POSIX_PROGRAMS;
  const reply = await link.query("which", [names, searchPath(variables, facts)]);
  const programs = Object.fromEntries(names.map((name) => [name, reply.text() || void 0]));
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
var POSIX_PROGRAMS, WINDOWS_PROGRAMS;
var init_account = __esm({
  "src/world/account/account.ts"() {
    "use strict";
    init_probe();
    init_runners();
    init_environment();
    init_login_environment();
    POSIX_PROGRAMS = ["bash", "rg", "git", ...RUNNERS.map((runner) => runner.program)];
    WINDOWS_PROGRAMS = ["pwsh", "powershell", "rg", "git"];
  }
});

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
var init_shells = __esm({
  "src/world/account/shells.ts"() {
    "use strict";
  }
});

// src/world/errors.ts
function hasKnownReason(line) {
  return KNOWN_REASONS.some(([pattern]) => pattern.test(line));
}
var FileError, KNOWN_REASONS, NoSandboxError, ProgramNotFoundError;
var init_errors3 = __esm({
  "src/world/errors.ts"() {
    "use strict";
    FileError = class _FileError extends Error {
      name = "FileError";
      code;
      constructor(message, code, options) {
        super(message, options);
        this.code = code;
      }
      static cannot(verb, path2, why, code) {
        return new _FileError(`cannot ${verb} "${path2}": ${why}`, code);
      }
      /** From a far-side tool's complaint, which is in the C locale and ends with the reason. */
      static fromComplaint(verb, path2, complaint) {
        const firstLine2 = complaint.trim().split("\n").find(hasKnownReason) ?? complaint.trim();
        const known = KNOWN_REASONS.find(([pattern]) => pattern.test(firstLine2));
        const reason = firstLine2.split(": ").at(-1)?.slice(0, 200).toLowerCase() || "it failed";
        return _FileError.cannot(verb, path2, known?.[1] ?? reason, known?.[2] ?? "FS_IO_ERROR");
      }
    };
    KNOWN_REASONS = [
      [/(permission denied|not permitted)$/i, "permission denied", "FS_PERMISSION_DENIED"],
      [/(no such file or directory|directory nonexistent)$/i, "not found", "FS_NOT_FOUND"],
      [/not a directory$/i, "not a directory", "FS_NOT_DIRECTORY"],
      [
        /(no space left on device|I\/O error)$/i,
        "no space left on device, or an I/O error",
        "FS_IO_ERROR"
      ]
    ];
    NoSandboxError = class extends Error {
      name = "NoSandboxError";
      constructor(machineName, mode, fix) {
        super(
          `Nothing on ${machineName} can confine a command to "${mode}" mode, so it was not run. ${fix}, or set "confinement: account" for this machine if its account is itself the sandbox, or approve the command with full access.`
        );
      }
    };
    ProgramNotFoundError = class extends Error {
      name = "ProgramNotFoundError";
    };
  }
});

// src/world/files/checks.ts
function isFile(entry) {
  return entry.info?.type === "file";
}
function checkResolved(path2, { fault: fault2 }) {
  if (fault2 === void 0) return;
  const error = FileError.fromComplaint("resolve", path2, fault2);
  if (error.code !== "FS_NOT_DIRECTORY") throw error;
  throw FileError.cannot(
    "resolve",
    path2,
    "a parent path segment is not a directory",
    "FS_NOT_FOUND"
  );
}
function checkRead(path2, entry, maxBytes) {
  checkResolved(path2, entry);
  if (!entry.info) throw FileError.cannot("read", path2, "not found", "FS_NOT_FOUND");
  if (!isFile(entry)) throw notRegular("read", path2);
  if (entry.info.size > maxBytes) throw tooLarge(path2, `${entry.info.size} bytes`, maxBytes);
}
function checkWrite(path2, entry, intent) {
  checkResolved(path2, entry);
  if (entry.info && !isFile(entry)) throw notRegular("write", path2);
  if (intent?.kind === "replaceIfVersion") {
    if (!entry.info)
      throw FileError.cannot("write", path2, "file no longer exists", "FS_STALE_VERSION");
    if (entry.info.version !== intent.version) throw stale("write", path2);
  } else if (intent?.kind === "createIfAbsent") {
    if (entry.dangling) throw notRegular("write", path2);
    const message = `cannot overwrite existing "${path2}" without reading it first`;
    if (entry.info) throw new FileError(message, "FS_NOT_OBSERVED");
  }
}
function checkEdit(path2, entry, seenVersion) {
  checkResolved(path2, entry);
  if (!entry.info) throw stale("edit", path2);
  if (!isFile(entry)) throw notRegular("edit", path2);
  if (seenVersion !== void 0 && seenVersion !== entry.info.version) throw stale("edit", path2);
}
function checkAbsent(path2, complaint) {
  const error = FileError.fromComplaint("stat", path2, complaint);
  if (error.code !== "FS_NOT_FOUND" && error.code !== "FS_NOT_DIRECTORY") throw error;
  return void 0;
}
function tooLarge(path2, what, maxBytes) {
  const why = `${what} exceeds the ${maxBytes}-byte limit`;
  return FileError.cannot("read", path2, why, "FS_TOO_LARGE");
}
function stale(verb, path2) {
  return FileError.cannot(verb, path2, "file changed since it was read", "FS_STALE_VERSION");
}
function notRegular(verb, path2) {
  return FileError.cannot(verb, path2, "not a regular file", "FS_NOT_REGULAR_FILE");
}
var init_checks = __esm({
  "src/world/files/checks.ts"() {
    "use strict";
    init_errors3();
  }
});

// src/world/files/entries.ts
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
function sameContent2(stamp, other2) {
  return stamp.split("/")[0] === other2.split("/")[0];
}
function readLook(reply, paths2) {
  const places = paths2.map((path2) => ({
    path: path2,
    found: reply.text(),
    realPath: reply.text(),
    hasContent: reply.text() !== ""
  }));
  const nextStamp = stampReader(reply.bytes());
  const checksums = reply.text().split("\n").values();
  return new Map(
    places.map(({ path: path2, found, realPath, hasContent }) => {
      if (found !== "yes") return [path2, absentEntry(realPath, found)];
      const stamp = nextStamp(realPath);
      const checksum = checksums.next().value;
      const head = hasContent ? reply.bytes() : void 0;
      const headIsGood = hasContent && reply.text() === "";
      if (stamp === void 0) return [path2, { realPath }];
      const info = describe(stamp, checksum);
      return [path2, head && headIsGood ? { realPath, info, head } : { realPath, info }];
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
var HEAD_BYTES, TYPE_BITS, STAMP;
var init_entries2 = __esm({
  "src/world/files/entries.ts"() {
    "use strict";
    init_names();
    HEAD_BYTES = 512 * 1024;
    TYPE_BITS = { 8: "file", 4: "directory", 10: "symlink" };
    STAMP = /^(\d+) ([\da-f]+) \S+ [^|/]+\/[^|/]+$/;
  }
});

// src/world/files/listing.ts
async function listChildren(link, lookups, folder, shownAs) {
  const { realPath, listing } = await ask(link, "list", folder, shownAs);
  const children = Array.from(
    listing.matchAll(/([^\n|]+)\|\.\/([^/]+)\n(?=\d+ [\da-f]+ \S+ [^\n|/]+\/|$)/g),
    ([, stamp = "", bytes2 = ""]) => {
      const name = nameFromBytes(Buffer.from(bytes2, "latin1"));
      return { name, realPath: lookups.rules.join(realPath, name), info: describe(stamp) };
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
  return children.sort(byName2);
}
async function listNames(link, folder) {
  const { realPath, listing } = await ask(link, "names", folder, folder);
  const entries = listing.split("/").slice(0, -1).map((record) => ({
    name: Buffer.from(record.slice(1), "latin1").toString(),
    directory: record.startsWith("d")
  }));
  return { realPath, entries: entries.sort(byName2) };
}
async function ask(link, operation, folder, shownAs) {
  const reply = await link.query(operation, [folder]);
  const complaint = reply.text();
  if (complaint !== "") throw FileError.fromComplaint("list", shownAs, complaint);
  return { realPath: reply.text(), listing: reply.bytes().toString("latin1") };
}
function byName2(left, right) {
  return left.name.localeCompare(right.name);
}
var init_listing = __esm({
  "src/world/files/listing.ts"() {
    "use strict";
    init_names();
    init_errors3();
    init_entries2();
  }
});

// src/world/files/memory.ts
var MAX_PATHS, MAX_BYTES2, MAX_KEPT_FILE_BYTES, Memory;
var init_memory = __esm({
  "src/world/files/memory.ts"() {
    "use strict";
    MAX_PATHS = 5e3;
    MAX_BYTES2 = 64 * 1024 * 1024;
    MAX_KEPT_FILE_BYTES = 16 * 1024 * 1024;
    Memory = class {
      #entries = /* @__PURE__ */ new Map();
      #contents = /* @__PURE__ */ new Map();
      #keptBytes = 0;
      entry(path2) {
        return this.#entries.get(path2);
      }
      content({ realPath, info }) {
        const kept = this.#contents.get(realPath);
        return kept?.version === info?.version ? kept?.bytes : void 0;
      }
      note(path2, entry) {
        const { head, ...withoutHead } = entry;
        this.#entries.delete(path2);
        if (entry.info !== void 0) this.#entries.set(path2, withoutHead);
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
  }
});

// src/world/files/reader.ts
var BLOCK_BYTES, CHUNK_BYTES2, CHUNKS_IN_FLIGHT, Reader;
var init_reader = __esm({
  "src/world/files/reader.ts"() {
    "use strict";
    init_errors3();
    init_checks();
    init_entries2();
    init_memory();
    BLOCK_BYTES = 65536;
    CHUNK_BYTES2 = 16 * BLOCK_BYTES;
    CHUNKS_IN_FLIGHT = 4;
    Reader = class {
      #link;
      #memory;
      constructor(link, memory) {
        this.#link = link;
        this.#memory = memory;
      }
      async whole(entry, path2) {
        const chunks = [];
        let room = entry.info.size + MAX_KEPT_FILE_BYTES;
        for await (const chunk of this.chunks(entry, path2)) {
          if ((room -= chunk.length) < 0) throw stale("read", path2);
          chunks.push(chunk);
        }
        return chunks.length === 1 ? chunks[0] : Buffer.concat(chunks);
      }
      async *chunks(entry, path2) {
        const { head = Buffer.alloc(0) } = entry;
        const known = entry.head && head.length < HEAD_BYTES ? head : this.#memory.content(entry);
        if (known !== void 0) {
          yield known;
          return;
        }
        let keeping = entry.info.size <= MAX_KEPT_FILE_BYTES ? [head] : void 0;
        if (head.length > 0) yield head;
        let total = head.length;
        for await (const chunk of this.range(entry, path2, head.length, Infinity)) {
          if ((total += chunk.length) > entry.info.size) keeping = void 0;
          keeping?.push(chunk);
          yield chunk;
        }
        if (keeping !== void 0) this.#memory.keep(entry, Buffer.concat(keeping));
      }
      /** Ends at `end` or at the file's own end, whichever comes first. */
      async *range(entry, path2, start, end) {
        const inFlight = [];
        let position = start - start % BLOCK_BYTES;
        for (let asked = position; position < end; position += CHUNK_BYTES2) {
          const expectsMore = () => asked <= entry.info.size && asked < end;
          while (inFlight.length === 0 || inFlight.length < CHUNKS_IN_FLIGHT && expectsMore()) {
            const chunk2 = this.#chunk(entry, path2, asked, Math.min(CHUNK_BYTES2, end - asked));
            chunk2.catch(() => void 0);
            inFlight.push(chunk2);
            asked += CHUNK_BYTES2;
          }
          const chunk = await inFlight.shift();
          yield chunk.subarray(Math.max(0, start - position), end - position);
          if (chunk.length < CHUNK_BYTES2) return;
        }
      }
      async #chunk(entry, path2, at, bytes2) {
        const blocks = Math.ceil(bytes2 / BLOCK_BYTES);
        const reply = await this.#link.query("read", [entry.realPath, at / BLOCK_BYTES, blocks]);
        const [data, complaint, now] = [reply.bytes(), reply.text(), describeLine(reply.text())];
        if (complaint !== "") throw FileError.fromComplaint("read", path2, complaint);
        const { stamp, size } = entry.info;
        const replaced = now === void 0 || inodeOf(now.stamp) !== inodeOf(stamp);
        if (replaced || now.stamp !== stamp && size > 0 && now.size <= size) {
          throw FileError.cannot("read", path2, "it changed while it was being read", "FS_IO_ERROR");
        }
        return data;
      }
    };
  }
});

// src/world/files/text.ts
async function* decodeText(chunks, path2) {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let unsampled = BINARY_SAMPLE_BYTES;
  for await (const chunk of chunks) {
    if (chunk.subarray(0, unsampled).includes(0)) throw notText("read", path2, "binary file");
    unsampled = Math.max(0, unsampled - chunk.length);
    yield asText("read", path2, () => decoder.decode(chunk, { stream: true }));
  }
  yield asText("read", path2, () => decoder.decode());
}
function withLf(text3) {
  return text3.replaceAll("\r\n", "\n");
}
function diffBasis(bytes2) {
  return bytes2.includes(0) || !(0, import_node_buffer3.isUtf8)(bytes2) ? null : withLf(new TextDecoder().decode(bytes2));
}
function applyEdit(bytes2, edit, path2) {
  if (bytes2.includes(0)) throw notText("edit", path2, "binary file");
  const stored = asText("edit", path2, () => new TextDecoder("utf-8", { fatal: true }).decode(bytes2));
  const before = withLf(stored);
  if (edit.oldString === "") {
    throw new FileError("old_string must be a non-empty string", "FS_EDIT_NOT_FOUND");
  }
  const around = before.split(withLf(edit.oldString));
  if (around.length === 1) {
    throw new FileError(`old_string was not found in "${path2}"`, "FS_EDIT_NOT_FOUND");
  }
  if (around.length > 2 && !edit.replaceAll) {
    throw new FileError(
      `old_string matched ${around.length - 1} times in "${path2}"; provide a more specific old_string or set replace_all to true`,
      "FS_AMBIGUOUS_EDIT"
    );
  }
  const after = around.join(withLf(edit.newString));
  const toStore = mostlyCrlf(stored) ? after.replaceAll(/\r?\n/g, "\r\n") : after;
  return { before, after, bytes: Buffer.from(toStore) };
}
function mostlyCrlf(text3) {
  const endings = text3.slice(0, LINE_ENDING_SAMPLE).match(/\r?\n/g) ?? [];
  return endings.filter((ending) => ending === "\r\n").length * 2 > endings.length;
}
function asText(verb, path2, decode) {
  try {
    return decode();
  } catch {
    throw notText(verb, path2, "invalid UTF-8 text");
  }
}
function notText(verb, path2, why) {
  return FileError.cannot(verb, path2, why, "FS_NOT_TEXT");
}
var import_node_buffer3, BINARY_SAMPLE_BYTES, LINE_ENDING_SAMPLE;
var init_text2 = __esm({
  "src/world/files/text.ts"() {
    "use strict";
    import_node_buffer3 = __toESM(require_node_buffer(), 1);
    init_errors3();
    BINARY_SAMPLE_BYTES = 8192;
    LINE_ENDING_SAMPLE = 4096;
  }
});

// src/world/files/windows-names.ts
function windowsNameFault(path2) {
  if (/^[\\/]{2}[?.][\\/]/.test(path2)) return "it is a device path; use a drive letter or a share";
  for (const name of path2.slice(import_node_path14.win32.parse(path2).root.length).split(/[\\/]/)) {
    if (/[<>:"|?*\x00-\x1f]/.test(name)) return 'a name on Windows cannot hold any of < > : " | ? *';
    if (/[. ]$/.test(name)) return "a name on Windows cannot end with a dot or a space";
    if (DEVICE.test(name)) return `${name} is the name of a device on Windows`;
  }
  return void 0;
}
var import_node_path14, DEVICE;
var init_windows_names = __esm({
  "src/world/files/windows-names.ts"() {
    "use strict";
    import_node_path14 = __toESM(require_node_path(), 1);
    DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|com[\d¹²³]|lpt[\d¹²³]) *(\.|$)/i;
  }
});

// src/world/files/writer.ts
function denied({ path: path2, policy }) {
  const why = `file access denied under ${policy.mode} mode`;
  return FileError.cannot("write", path2, why, "FS_SANDBOX_DENIED");
}
function sharedEnds(before, after) {
  const block3 = 4096;
  const room = Math.min(before.length, after.length);
  const same = (start, end) => before.subarray(start, end).equals(after.subarray(start, end));
  let [head, tail] = [0, 0];
  while (head + block3 <= room && same(head, head + block3)) head += block3;
  while (head + tail + block3 <= room && same(-tail - block3, -tail || void 0)) tail += block3;
  return head + tail < WORTH_SPLICING_BYTES ? { head: 0, tail: 0 } : { head, tail };
}
var import_node_crypto9, WORTH_SPLICING_BYTES, ATTEMPTS, MOVED_ON, Writer;
var init_writer = __esm({
  "src/world/files/writer.ts"() {
    "use strict";
    import_node_crypto9 = __toESM(require_node_crypto(), 1);
    init_errors2();
    init_queue();
    init_errors3();
    init_policy();
    init_checks();
    init_entries2();
    init_windows_names();
    WORTH_SPLICING_BYTES = 32 * 1024;
    ATTEMPTS = 5;
    MOVED_ON = "9";
    Writer = class {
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
        const { path: path2, policy } = change;
        if (policy.mode === "read-only") throw denied(change);
        const known = this.#lookups.memory.entry(path2);
        let entry = known?.info?.version === change.seenVersion ? known : void 0;
        for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
          const fromMemory = entry !== void 0 && attempt === 0;
          entry ??= await this.#lookups.entry(path2);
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
          const { version, now } = await this.#put(path2, entry, plan);
          if (version !== void 0) return { ...plan.outcome, version };
          entry = now;
        }
        throw stale("write", path2);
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
      async #put(path2, entry, { bytes: bytes2, basis, guarded }) {
        const { rules, memory, watchList } = this.#lookups;
        const { realPath, info } = entry;
        const temp = rules.join(rules.dirname(realPath), `.farhand-${(0, import_node_crypto9.randomBytes)(8).toString("hex")}`);
        const { head, tail } = guarded && basis ? sharedEnds(basis, bytes2) : { head: 0, tail: 0 };
        watchList.noteProbe(path2, rules, { foresee: true });
        this.#lookups.expire();
        const rideAlong = this.#lookups.rideAlong([path2]);
        const reply = await this.#link.request("put", [
          path2,
          realPath,
          guarded ? info?.stamp ?? "absent" : "",
          guarded ? info?.checksum ?? "" : "",
          info?.mode.toString(8) ?? "",
          temp,
          bytes2.length,
          head,
          tail === 0 ? 0 : (basis?.length ?? 0) - tail + 1,
          bytes2.subarray(head, bytes2.length - tail),
          ...rideAlong.args
        ]).catch((error) => {
          if (!(error instanceof LinkError && error.sent)) throw error;
          this.#strays.push(temp);
          const unknown = `Whether "${path2}" was written is unknown: it is either untouched or whole, so read it to see.`;
          throw new LinkError(`${error.message} ${unknown}`, { sent: true, cause: error });
        });
        const [status, words] = [reply.text(), reply.text()];
        const now = rideAlong.read(reply).get(path2);
        if (status === MOVED_ON) return { now };
        if (status !== "0") throw FileError.fromComplaint("write", path2, words);
        if (now.info === void 0 || !sameContent2(now.info.stamp, words))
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
  }
});

// src/world/files.ts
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
var DIFF_LIMIT_BYTES, WHOLE_FILE_LIMIT_BYTES, Files;
var init_files = __esm({
  "src/world/files.ts"() {
    "use strict";
    init_waiting();
    init_errors3();
    init_checks();
    init_entries2();
    init_listing();
    init_reader();
    init_text2();
    init_writer();
    DIFF_LIMIT_BYTES = 10 * 1024 * 1024;
    WHOLE_FILE_LIMIT_BYTES = 500 * 1024 * 1024;
    Files = class {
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
      async resolve(path2, options = {}) {
        const known = options.forWrite ? this.#lookups.memory.entry(path2) : void 0;
        const entry = known ?? await abortable("resolve", options.signal, () => this.#lookups.entry(path2));
        checkResolved(path2, entry);
        return { path: path2, realPath: entry.realPath };
      }
      async stat(ref, signal) {
        const entry = await abortable("stat", signal, () => this.#lookups.entry(ref.realPath));
        if (entry.fault !== void 0) return checkAbsent(ref.path, entry.fault);
        return entry.info && followedInfo(entry.info);
      }
      async lstat(path2, signal) {
        const line = (await abortable("lstat", signal, () => this.#link.query("lstat", [path2]))).text();
        const info = describeLine(line);
        if (info === void 0) return checkAbsent(path2, line);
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
          const range = this.#reader.range(entry, ref.path, offset, offset + length);
          return Buffer.concat(await Array.fromAsync(range));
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
            const name = exactName.toWellFormed();
            const child = { name, ref: { path: this.#lookups.rules.join(ref.path, name), realPath } };
            if (info === void 0) return { ...child, type: "other" };
            const { type, version, size } = followedInfo(info);
            return { ...child, type, version, ...type === "file" && { size } };
          });
        });
      }
      /** Names alone, which is quick even for a huge folder. */
      listNames(path2, signal) {
        return abortable("list", signal, () => listNames(this.#link, path2));
      }
      async makeDir(path2) {
        const complaint = (await this.#link.query("mkdir", [path2])).text();
        this.#lookups.expire();
        if (complaint !== "") throw FileError.fromComplaint("create", path2, complaint);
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
            const outcome2 = {
              operation: entry.info ? "update" : "create",
              before: basis ? diffBasis(basis) : null,
              after: withLf(content)
            };
            return { bytes: bytes2, basis, guarded: intent !== void 0, outcome: outcome2 };
          }
        });
      }
      editText(ref, edit, expected2, policy, signal) {
        return this.#writer.apply({
          ...ref,
          policy,
          seenVersion: expected2?.version,
          signal,
          plan: async (entry) => {
            checkEdit(ref.path, entry, expected2?.version);
            checkRead(ref.path, entry, WHOLE_FILE_LIMIT_BYTES);
            const basis = await abortable("edit", signal, () => this.#reader.whole(entry, ref.path));
            const { bytes: bytes2, ...outcome2 } = applyEdit(basis, edit, ref.path);
            return { bytes: bytes2, basis, guarded: true, outcome: outcome2 };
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
      async #readIfAllowed(entry, path2) {
        try {
          return await this.#reader.whole(entry, path2);
        } catch (error) {
          if (error instanceof FileError) return void 0;
          throw error;
        }
      }
    };
  }
});

// src/world/files/watch-list.ts
var IDLE_STEPS, MAX_PATHS2, WatchList;
var init_watch_list = __esm({
  "src/world/files/watch-list.ts"() {
    "use strict";
    IDLE_STEPS = 3;
    MAX_PATHS2 = 4e3;
    WatchList = class {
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
        for (const [path2, step] of this.#lastProbedIn) {
          if (this.#step - step > IDLE_STEPS) this.#lastProbedIn.delete(path2);
        }
      }
      /** A watched name joins the list. Any other path was touched, so the folders above it do. */
      noteProbe(path2, rules, { foresee }) {
        if (this.#names.some((name) => path2.endsWith(rules.sep + rules.normalize(name)))) this.add(path2);
        if (!foresee) return;
        for (let folder = path2; folder !== (folder = rules.dirname(folder)); ) {
          for (const name of this.#namesAboveFiles) {
            const above = rules.join(folder, name);
            if (!this.#lastProbedIn.has(above)) this.add(above, this.#step - IDLE_STEPS);
          }
        }
      }
      add(path2, step = this.#step) {
        if (this.#lastProbedIn.size < MAX_PATHS2 || this.#lastProbedIn.has(path2)) {
          this.#lastProbedIn.set(path2, step);
        }
      }
    };
  }
});

// src/world/files/lookups.ts
var BURST_PAUSE_MS, BURST_LIMIT_MS, Lookups;
var init_lookups = __esm({
  "src/world/files/lookups.ts"() {
    "use strict";
    init_policy();
    init_entries2();
    init_memory();
    init_watch_list();
    BURST_PAUSE_MS = 100;
    BURST_LIMIT_MS = 1e3;
    Lookups = class {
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
      async entry(path2) {
        const answer3 = this.answer(path2);
        if (answer3 === void 0 && this.#link.facts === void 0) await this.#link.line();
        this.watchList.noteProbe(path2, this.rules, { foresee: answer3 === void 0 });
        return answer3 ?? (await this.look([path2])).get(path2);
      }
      async prefetch(paths2) {
        await this.#link.line();
        for (const path2 of paths2) this.watchList.noteProbe(path2, this.rules, { foresee: false });
        if (paths2.some((path2) => this.answer(path2) === void 0)) await this.look(paths2);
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
      assumeAbsent(path2) {
        this.#accept(/* @__PURE__ */ new Map([[path2, { realPath: path2 }]]), true);
      }
      /** Only what is known without asking. */
      answer(path2) {
        this.#dropOldAnswers();
        return this.#answers.get(path2);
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
        const wanted = (path2) => own.has(path2) ? content : this.memory.entry(path2) === void 0;
        const all = [.../* @__PURE__ */ new Set([...paths2, ...this.watchList.paths])];
        const [withContent, without] = [all.filter(wanted), all.filter((path2) => !wanted(path2))];
        return { args: [withContent, without, HEAD_BYTES], asked: [...withContent, ...without] };
      }
      #accept(entries, current) {
        for (const [path2, entry] of entries) this.memory.note(path2, entry);
        if (!current) return;
        this.#dropOldAnswers();
        if (this.#answers.size === 0) this.#answeredAt = performance.now();
        for (const [path2, entry] of entries) {
          this.#answers.set(path2, entry);
          if (entry.fault === void 0 && !entries.has(entry.realPath)) {
            this.#answers.set(entry.realPath, entry);
          }
        }
      }
    };
  }
});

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
var init_start_failure = __esm({
  "src/world/processes/start-failure.ts"() {
    "use strict";
  }
});

// src/world/processes/job.ts
function readSegments(reply, tail) {
  const segments = [];
  for (let start; (start = reply.text()) !== ""; ) {
    const offset = Number(start) + Number(reply.text());
    if (!Number.isSafeInteger(offset)) throw new Error("the machine sent output with no offset");
    if (start !== "0") tail.file = void 0;
    segments.push({ offset, bytes: reply.bytes() });
  }
  segments.sort((left, right) => left.offset - right.offset);
  for (const { offset, bytes: bytes2 } of segments) tail.add(bytes2, offset);
}
var FIRST_POLL_MS, POLL_AFTER_DROP_MS, SLOWEST_POLL_MS, Job;
var init_job = __esm({
  "src/world/processes/job.ts"() {
    "use strict";
    init_errors2();
    init_start_failure();
    FIRST_POLL_MS = 1e3;
    POLL_AFTER_DROP_MS = 250;
    SLOWEST_POLL_MS = 2e3;
    Job = class {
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
      constructor(link, lookups, run2, tails) {
        this.#link = link;
        this.#lookups = lookups;
        this.#run = run2;
        this.#tails = tails;
      }
      /** A caller may have given up before the PID was known, and Stop still needs that. */
      get isOver() {
        const run2 = this.#run;
        return run2.settled && (run2.hasStarted || run2.tree.isGone);
      }
      /** False if the machine had nowhere to write, and so nothing was started. */
      async start(dialect, command, stdin) {
        const run2 = this.#run;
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
          const args = [run2.name, ...limits, cwd, environment, argv, stdin, ...this.#rideAlong.args];
          const reply = await this.#link.request("spawn", args);
          const outputDir = reply.text();
          this.#locateFiles(outputDir || void 0);
          if (outputDir === "") return false;
          const [news = "", pid] = reply.text().split(" ");
          if (news !== "pid") throw startFailure(news, command, run2.machineName);
          run2.started(Number(pid));
        } catch (error) {
          if (!(error instanceof LinkError && error.sent)) throw error;
        }
        const stopPolling = () => {
          if (this.isOver) [this.#pollTimer, this.#drainTimer].forEach(clearTimeout);
        };
        run2.done.then(stopPolling, stopPolling);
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
            const offsets = this.#tails.flatMap((tail) => [tail.end, tail.limits.maxBytes]);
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
        const run2 = this.#run;
        if (this.isOver) return;
        const records = names.trim().split(" ");
        const liveRoot = reply.text();
        for (const tail of this.#tails) readSegments(reply, tail);
        if (liveRoot !== "") run2.started(Number(liveRoot));
        const exit = records.find((record) => record.startsWith("exit."));
        const closed = records.includes("closed.stdout") && records.includes("closed.stderr");
        if (exit !== void 0 && (closed || drained)) {
          this.#lookups.expire();
          rideAlong?.read(reply);
          run2.finish(Number(exit.slice("exit.".length)), { treeGone: liveRoot === "" });
        } else if (exit !== void 0) {
          this.#drainLater();
        } else if (!records.includes("job")) {
          run2.vanish(run2.hasStarted ? "its record there was removed" : void 0);
        } else if (liveRoot === "" && (closed || !run2.hasStarted)) {
          if (drained) run2.vanish("its supervisor there was ended");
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
  }
});

// src/world/processes/output-tail.ts
var OutputTail;
var init_output_tail = __esm({
  "src/world/processes/output-tail.ts"() {
    "use strict";
    OutputTail = class {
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
        const tail = held.subarray(Math.max(0, held.length - this.limits.maxBytes));
        this.#chunks = [tail];
        this.#heldBytes = tail.length;
        return tail;
      }
      readFrom(fromByte) {
        const tail = this.bytes();
        const start = this.end - tail.length;
        const { spillPath } = this;
        return {
          text: tail.toString("utf8", Math.max(0, fromByte - start)),
          nextOffset: this.end,
          lossy: fromByte < start,
          ...spillPath !== void 0 && { spillPath }
        };
      }
    };
  }
});

// src/world/processes/stream.ts
function launchOf({ facts }, run2, command) {
  const record = facts.outputDir && pathRules(facts).join(facts.outputDir, "../control", run2.name);
  return { ...command, mark: newMark(), record };
}
function pipeFeeder(run2, source2, sink) {
  const resume = () => void source2.resume();
  sink.on("drain", resume).on("close", resume);
  void run2.tree.gone.then(resume);
  return (bytes2) => {
    const awaitsNews = run2.tree.isGone && !run2.settled;
    if (sink.writable && !sink.write(bytes2) && !awaitsNews) source2.pause();
  };
}
async function supervise(options) {
  const { run: run2, launch, channel } = options;
  const exit = Promise.withResolvers();
  let news;
  const readNews = (line) => {
    const [kind = "", first = "", second] = line.trim().split(" ");
    if (kind === "pid") options.onStart(Number(first), Number(second));
    else if (kind === "tty") options.onTerminal?.(first);
    else if (kind === "exit") exit.resolve(Number(first));
    else throw startFailure(kind, launch, run2.machineName);
  };
  const splitter = new MarkSplitter(
    launch.mark,
    (bytes2) => {
      if (news !== void 0) news = (news + bytes2.toString()).slice(0, MAX_NEWS_BYTES);
      else if (run2.hasStarted) options.onOutput(bytes2);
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
      run2.fail(error);
      channel.close();
    }
  });
  const ended = Promise.all([
    channel.closed,
    new Promise((done) => options.carrier.once("close", done))
  ]);
  void ended.then(() => exit.resolve(void 0));
  const code = await exit.promise;
  if (code !== void 0) await settlesWithin(ended, run2.graceMs);
  splitter.flush();
  if (code !== void 0) run2.finish(code, { treeGone: false });
  else if (run2.tree.sent === "SIGKILL") run2.settle({ exitCode: null, signal: "SIGKILL" });
  else run2.vanish("its channel closed, and a terminal or piped command cannot outlive that");
}
var MAX_NEWS_BYTES;
var init_stream = __esm({
  "src/world/processes/stream.ts"() {
    "use strict";
    init_frames();
    init_waiting();
    init_policy();
    init_start_failure();
    MAX_NEWS_BYTES = 4096;
  }
});

// src/world/processes/piped.ts
function openEnds({ stdio }) {
  const pipe = () => new import_node_stream3.PassThrough().on("error", () => void 0);
  const sink = (mode) => mode === "inherit" ? mode : mode === "pipe" ? pipe() : new OutputTail(mode);
  return {
    stdin: stdio.stdin === "pipe" ? pipe() : void 0,
    stdout: sink(stdio.stdout),
    stderr: sink(stdio.stderr)
  };
}
function failEnds(ends, error) {
  for (const end of [ends.stdin, ends.stdout, ends.stderr]) {
    if (end instanceof import_node_stream3.PassThrough) end.destroy(error);
  }
}
async function runPiped(line, run2, command, stdinMode, ends) {
  const launch = launchOf(line, run2, command);
  const start = line.dialect.stream(launch, stdinMode === "ignore" ? "ignore" : "pipe");
  const channel = await line.connection.open(start);
  channel.stdin.on("error", () => void 0);
  if (ends.stdin) ends.stdin.pipe(channel.stdin);
  else channel.stdin.end(typeof stdinMode === "object" ? stdinMode.data : "");
  void channel.closed.then(() => ends.stdin?.destroy());
  channel.stdout.on("data", feeder(run2, channel.stdout, ends.stdout, process.stdout));
  const endOutput = () => {
    for (const sink of [ends.stdout, ends.stderr]) if (sink instanceof import_node_stream3.PassThrough) sink.end();
  };
  void Promise.all([run2.done, (0, import_promises12.finished)(channel.stdout), (0, import_promises12.finished)(channel.stderr)]).then(
    endOutput,
    () => channel.close()
  );
  await supervise({
    run: run2,
    launch,
    channel,
    carrier: channel.stderr,
    onOutput: feeder(run2, channel.stderr, ends.stderr, process.stderr),
    onStart: (pid) => run2.started(pid)
  });
  if (![ends.stdout, ends.stderr].some((sink) => sink instanceof import_node_stream3.PassThrough)) channel.close();
}
function feeder(run2, source2, sink, inherited) {
  if (sink instanceof OutputTail) return (bytes2) => sink.add(bytes2);
  if (sink === "inherit") return (bytes2) => void inherited.write(bytes2);
  return pipeFeeder(run2, source2, sink);
}
var import_node_stream3, import_promises12;
var init_piped = __esm({
  "src/world/processes/piped.ts"() {
    "use strict";
    import_node_stream3 = __toESM(require_node_stream(), 1);
    import_promises12 = __toESM(require_promises3(), 1);
    init_output_tail();
    init_stream();
  }
});

// src/world/processes/script.ts
async function runScript(link, lookups, { text: text3, variables }, signal) {
  signal.throwIfAborted();
  const name = (0, import_node_crypto10.randomBytes)(8).toString("hex");
  const rideAlong = lookups.rideAlong();
  const args = [name, text3, Object.keys(variables), Object.values(variables), ...rideAlong.args];
  try {
    const reply = await unlessAborted(link.query("script", args), signal);
    const bytes2 = reply.bytes();
    rideAlong.read(reply);
    return bytes2;
  } catch (error) {
    if (signal.aborted) link.query("cancel", [name]).catch(() => void 0);
    throw error;
  }
}
var import_node_crypto10;
var init_script = __esm({
  "src/world/processes/script.ts"() {
    "use strict";
    import_node_crypto10 = __toESM(require_node_crypto(), 1);
    init_waiting();
  }
});

// src/world/processes/terminal.ts
var import_node_stream4, WAITS_FOR_INPUT, CLEAN_UP_SLACK_MS, Terminal;
var init_terminal = __esm({
  "src/world/processes/terminal.ts"() {
    "use strict";
    import_node_stream4 = __toESM(require_node_stream(), 1);
    init_waiting();
    init_stream();
    WAITS_FOR_INPUT = {
      x86_64: /^(0 0x0|(23|270) 0x1) /,
      aarch64: /^(63 0x0|72 0x1) /
    };
    CLEAN_UP_SLACK_MS = 5e3;
    Terminal = class _Terminal {
      output = new import_node_stream4.PassThrough().on("error", () => void 0);
      #link;
      #run;
      #channel;
      #session = 0;
      #device = "";
      static async open(link, run2, command, spec) {
        const line = await link.line(spec.signal);
        const launch = launchOf(line, run2, command);
        const { start, launchLine: launchLine2 } = line.dialect.terminal(launch, spec);
        const channel = await line.connection.open({ ...start, signal: spec.signal });
        const terminal = new _Terminal(link, run2, channel);
        const started = Promise.withResolvers();
        channel.stdin.write(launchLine2);
        void supervise({
          run: run2,
          launch,
          channel,
          carrier: channel.stdout,
          onTerminal: (device) => terminal.#device = device,
          onOutput: pipeFeeder(run2, channel.stdout, terminal.output),
          onStart(pid, session) {
            run2.started(pid, session);
            terminal.#session = session;
            started.resolve();
          }
        });
        await Promise.race([started.promise, run2.done]);
        return terminal;
      }
      constructor(link, run2, channel) {
        this.#link = link;
        this.#run = run2;
        this.#channel = channel;
        channel.stderr.resume();
        channel.stdin.on("error", () => void 0);
        void run2.done.then(
          () => this.output.end(),
          (error) => this.output.destroy(error)
        ).then(() => {
          run2.tree.terminate();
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
  }
});

// src/world/processes.ts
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
  for (const word3 of [cwd, ...argv]) nameToBytes(word3);
}
var import_node_stream5, LONGEST_TIMER_MS, RUN_MAX_BYTES, RUN_GRACE_MS, Processes;
var init_processes = __esm({
  "src/world/processes.ts"() {
    "use strict";
    init_names();
    import_node_stream5 = __toESM(require_node_stream(), 1);
    init_errors3();
    init_job();
    init_output_tail();
    init_piped();
    init_script();
    init_terminal();
    LONGEST_TIMER_MS = 2 ** 31 - 1;
    RUN_MAX_BYTES = 2e7;
    RUN_GRACE_MS = 1e3;
    Processes = class {
      #host;
      constructor(host) {
        this.#host = host;
      }
      spawn(spec) {
        checkCommand(spec);
        const ends = openEnds(spec);
        const [stdout, stderr] = [tailOf(ends.stdout), tailOf(ends.stderr)];
        const kind = spec.stdio.stdin === "ignore" && stdout && stderr ? "plain" : "other";
        const run2 = this.#host.roster.enrol(kind, this.#host.machineName(), spec.graceMs, {
          stdout,
          stderr
        });
        const terminate = () => run2.tree.terminate();
        spec.signal?.addEventListener("abort", terminate, { once: true });
        void run2.done.catch((error) => failEnds(ends, error)).then(() => spec.signal?.removeEventListener("abort", terminate));
        this.#start(run2, spec, ends).catch((error) => run2.fail(error));
        return {
          get pid() {
            return run2.pid;
          },
          stdin: ends.stdin,
          stdout: ends.stdout instanceof import_node_stream5.PassThrough ? ends.stdout : void 0,
          stderr: ends.stderr instanceof import_node_stream5.PassThrough ? ends.stderr : void 0,
          collected: { ...stdout && { stdout }, ...stderr && { stderr } },
          done: run2.done,
          terminate,
          waitForExit: (signal) => run2.tree.waitForExit(signal)
        };
      }
      /** A command to its end, in one round trip. */
      async run(argv, options = {}) {
        const { stdin, maxBytes = RUN_MAX_BYTES, cwd = "/", graceMs = RUN_GRACE_MS, ...rest } = options;
        const input = stdin === void 0 ? "ignore" : { data: stdin };
        const stdio = { stdin: input, stdout: { maxBytes }, stderr: { maxBytes } };
        const child = this.spawn({ ...rest, argv, cwd, graceMs, stdio, outputAtEnd: true });
        const outcome2 = await child.done;
        const { stdout, stderr } = child.collected;
        const truncated = [stdout, stderr].some((tail) => tail.bytes().length < tail.end);
        return { ...outcome2, stdout: stdout.bytes(), stderr: stderr.bytes(), truncated };
      }
      /** Only where `facts.tools` is `powershell`. It spares the start of another PowerShell. */
      runScript(script3, signal) {
        return runScript(this.#host.link, this.#host.lookups, script3, signal);
      }
      async spawnTerminal(spec) {
        checkCommand(spec);
        const { link, roster } = this.#host;
        const command = await this.#host.prepare({ ...spec, env: { TERM: "dumb", ...spec.env } });
        const run2 = roster.enrol("other", this.#host.machineName(), spec.graceMs, {});
        return Terminal.open(link, run2, command, spec).catch((error) => {
          run2.fail(error);
          throw error;
        });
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
        const reply = await this.#host.link.query("which", [[command], searchPath2 ?? ""]);
        signal?.throwIfAborted();
        const found = reply.text();
        if (found !== "") return found;
        const problem = rules.isAbsolute(command) ? "is not an executable file" : "was not found on PATH";
        throw new ProgramNotFoundError(`${shown2} ${problem} on ${this.#host.machineName()}`);
      }
      /** Brings the output of running commands up to date. */
      refreshOutput() {
        return this.#host.roster.poll();
      }
      async #start(run2, spec, ends) {
        const { link, lookups, roster } = this.#host;
        const command = await this.#host.prepare(spec);
        const line = await link.line();
        if (run2.tree.stopping) {
          run2.settle({ exitCode: null, signal: "SIGTERM" });
          return run2.tree.markGone();
        }
        const { stdin } = spec.stdio;
        const [stdout, stderr] = [tailOf(ends.stdout), tailOf(ends.stderr)];
        if (stdin !== "pipe" && stdout && stderr) {
          const job = new Job(link, lookups, run2, [stdout, stderr]);
          job.wantsProgress = !spec.outputAtEnd;
          roster.follow(run2, job);
          const input = Buffer.from(stdin === "ignore" ? "" : stdin.data);
          if (await job.start(line.dialect, command, input)) return;
        }
        lookups.expire();
        await runPiped(line, run2, command, stdin, ends);
        lookups.expire();
      }
    };
  }
});

// src/world/processes/tree.ts
var import_promises13, SIGNALS, QUICKEST_CHECK_MS, SLOWEST_CHECK_IN_GRACE_MS, SLOWEST_CHECK_MS, FIRST_BACK_OFF_MS2, LONGEST_BACK_OFF_MS2, ProcessTree;
var init_tree = __esm({
  "src/world/processes/tree.ts"() {
    "use strict";
    import_promises13 = __toESM(require_promises(), 1);
    init_waiting();
    SIGNALS = {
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
    QUICKEST_CHECK_MS = 15;
    SLOWEST_CHECK_IN_GRACE_MS = 250;
    SLOWEST_CHECK_MS = 5e3;
    FIRST_BACK_OFF_MS2 = 1e3;
    LONGEST_BACK_OFF_MS2 = 3e4;
    ProcessTree = class {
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
      constructor(link, name, graceMs) {
        this.#link = link;
        this.#name = name;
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
          if (!this.isGone) await (0, import_promises13.setTimeout)(pauseMs, void 0, options).catch(() => void 0);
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
  }
});

// src/world/processes/run.ts
var PID_NOT_YET_KNOWN, Run;
var init_run = __esm({
  "src/world/processes/run.ts"() {
    "use strict";
    init_errors2();
    init_tree();
    PID_NOT_YET_KNOWN = 2 ** 31 - 1;
    Run = class {
      name;
      machineName;
      graceMs;
      tree;
      done;
      pid = PID_NOT_YET_KNOWN;
      settled = false;
      #link;
      #outcome = Promise.withResolvers();
      constructor(link, name, machineName, graceMs) {
        this.#link = link;
        this.name = name;
        this.machineName = machineName;
        this.graceMs = graceMs;
        this.tree = new ProcessTree(link, name, graceMs);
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
      settle(outcome2) {
        this.settled = true;
        this.#outcome.resolve(outcome2);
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
  }
});

// src/world/processes/roster.ts
var TIDY_AFTER_MS, Roster;
var init_roster = __esm({
  "src/world/processes/roster.ts"() {
    "use strict";
    init_run();
    TIDY_AFTER_MS = 1e3;
    Roster = class {
      #link;
      #runs = /* @__PURE__ */ new Map();
      #jobs = /* @__PURE__ */ new Map();
      #counts = { plain: 0, other: 0 };
      #finished = [];
      #tidyTimer;
      #hadState = false;
      constructor(link) {
        this.#link = link;
        link.on("notice", (name, reply) => this.#jobs.get(name)?.notice(reply));
        link.on("line", (line) => this.#resume(line));
      }
      /** `tails` are the collected streams, whose spills must stay. */
      enrol(kind, machineName, graceMs, tails) {
        const run2 = new Run(this.#link, this.#nextName(kind), machineName, graceMs);
        this.#counts[kind]++;
        this.#runs.set(run2.name, run2);
        void Promise.allSettled([run2.done, run2.tree.gone]).then(() => {
          this.#runs.delete(run2.name);
          this.#jobs.delete(run2.name);
          const spilled = Object.keys(tails).filter((stream) => tails[stream]?.spillPath);
          this.#finished.push({ name: run2.name, spills: spilled.map((name) => `${run2.name}.${name}`) });
          this.#tidyLater();
        });
        return run2;
      }
      follow(run2, job) {
        this.#jobs.set(run2.name, job);
      }
      /** Someone wants the output, which is worth a login unless the link is redialling by itself. */
      async poll() {
        const jobs = [...this.#jobs.values()].filter((job) => !job.isOver);
        if (jobs.length > 0 && this.#link.state !== "reconnecting") await this.#link.line();
        await Promise.all(jobs.map((job) => job.poll()));
      }
      async terminateAll() {
        const runs = [...this.#runs.values()];
        for (const run2 of runs) run2.tree.terminate();
        await Promise.allSettled(runs.flatMap((run2) => [run2.tree.gone, run2.done]));
      }
      /** Stops following everything, with the reason why. */
      abandonAll(reason, which = () => true) {
        for (const run2 of this.#runs.values()) {
          if (!which(run2)) continue;
          run2.tree.markGone();
          if (!run2.settled) run2.vanish(reason);
        }
      }
      #nextName(kind) {
        return `${kind === "plain" ? "job" : "run"}${this.#counts[kind] + 1}`;
      }
      #resume({ stateKept, sameBoot, facts }) {
        const wasSent = (run2) => run2.hasStarted || this.#jobs.has(run2.name);
        if (!sameBoot) {
          this.abandonAll("the machine has restarted", wasSent);
        } else if (this.#hadState && !stateKept) {
          const reason = "the link was down for longer than the lease, which ends every command";
          this.abandonAll(reason, wasSent);
        }
        this.#hadState = facts.stateDir !== void 0;
        for (const job of this.#jobs.values()) job.resume();
        for (const run2 of this.#runs.values()) run2.tree.resume();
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
        const finished4 = this.#finished;
        this.#finished = [];
        const names = finished4.map(({ name }) => name).join(" ");
        const spills = finished4.flatMap((run2) => run2.spills).join(" ");
        this.#link.request("forget", [names, spills]).catch(() => this.#finished.push(...finished4));
      }
    };
  }
});

// src/world/sandbox/confine.ts
function confiningPrefix({ mode, root }, { sandbox, programs }, facts, machineName) {
  if (sandbox === "account") return [];
  const runner = RUNNERS.find(({ name }) => name === sandbox);
  const program = runner && programs[runner.program];
  const confinement = { writable: writableFolders(mode, root, facts), state: stateOf(facts) };
  if (!runner || !program || !canProtectState(runner, confinement)) {
    const fix = facts.os === "Linux" ? "Install bubblewrap there and allow it user namespaces" : "Use a system that has a sandbox";
    throw new NoSandboxError(machineName, mode, fix);
  }
  return [program, ...runner.args(confinement)];
}
function sandboxHints(account) {
  const runners = RUNNERS.filter(({ name }) => account === void 0 || name === account.sandbox);
  return {
    enforcement: runners[0]?.enforcement ?? "partial",
    denialSignatures: [...new Set(runners.map((runner) => runner.denial))],
    runnerFailureRules: runners.map((runner) => ({ fatalSignatures: [runner.failure] }))
  };
}
var init_confine = __esm({
  "src/world/sandbox/confine.ts"() {
    "use strict";
    init_errors3();
    init_policy();
    init_probe();
    init_runners();
  }
});

// src/world/world.ts
var import_node_crypto11, CLOSE_GRACE_MS, GOODBYE_MS, World;
var init_world = __esm({
  "src/world/world.ts"() {
    "use strict";
    import_node_crypto11 = __toESM(require_node_crypto(), 1);
    init_link();
    init_waiting();
    init_account();
    init_environment();
    init_shells();
    init_files();
    init_lookups();
    init_processes();
    init_roster();
    init_confine();
    CLOSE_GRACE_MS = 1500;
    GOODBYE_MS = 2500;
    World = class {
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
      async saveSpill(name, text3) {
        const { outputDir } = await this.connect();
        if (outputDir === void 0) throw new Error(`No folder on ${this.machine.name} is writable.`);
        const fileName = `${(0, import_node_crypto11.randomBytes)(6).toString("hex")}-${name.replaceAll(/[^\w.-]/g, "_")}`;
        const path2 = this.#lookups.rules.join(outputDir, fileName.slice(0, 200));
        const policy = { mode: "danger-full-access", root: outputDir };
        this.#lookups.assumeAbsent(path2);
        await this.files.writeText({ path: path2, realPath: path2 }, text3, { kind: "createIfAbsent" }, policy);
        return path2;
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
  }
});

// src/world/worlds.ts
var import_node_events6, import_node_util5, Worlds;
var init_worlds = __esm({
  "src/world/worlds.ts"() {
    "use strict";
    import_node_events6 = __toESM(require_node_events(), 1);
    import_node_util5 = __toESM(require_node_util(), 1);
    init_world();
    Worlds = class extends import_node_events6.EventEmitter {
      asker;
      #byId = /* @__PURE__ */ new Map();
      constructor(asker) {
        super();
        this.asker = asker;
      }
      /** Never dials. Changed ssh settings apply from the next dial. */
      get(machine) {
        const world = this.#byId.get(machine.id) ?? this.#create(machine);
        if (world.machine !== machine && !(0, import_node_util5.isDeepStrictEqual)(world.machine, machine)) {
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
  }
});

// src/transfer/report.ts
function outcomeOf(from, to, changes, skipped) {
  const sent = changes.send.filter(({ name }) => !skipped.has(name));
  return {
    from,
    to,
    sent: sent.map(labelOf),
    modeChanged: changes.chmod.map(labelOf),
    deleted: changes.remove.map(labelOf),
    bytes: totalSize(sent)
  };
}
function labelOf({ name, type }) {
  return `${toText(name) || "."}${type === "folder" ? "/" : ""}`;
}
function describeOutcome(outcome2, dryRun, limit) {
  const { from, to, sent, modeChanged, deleted, bytes: bytes2 } = outcome2;
  const route = printable(`${from} -> ${to}`);
  if (changeCount(outcome2) === 0) return [`${route}: already up to date`];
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
function describeProblems(heading2, problems, limit) {
  if (problems.length === 0) return [];
  const lines = problems.map(({ path: path2, reason }) => `${path2}: ${reason}`);
  return [`${heading2}:`, ...indented(lines, limit)];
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
var changeCount;
var init_report = __esm({
  "src/transfer/report.ts"() {
    "use strict";
    init_printable();
    init_bytes();
    init_entries();
    changeCount = ({ sent, modeChanged, deleted }) => sent.length + modeChanged.length + deleted.length;
  }
});

// src/cli/transfer/status-line.ts
var REDRAW_MS, BAR_CELLS, StatusLine;
var init_status_line = __esm({
  "src/cli/transfer/status-line.ts"() {
    "use strict";
    init_report();
    REDRAW_MS = 100;
    BAR_CELLS = 20;
    StatusLine = class {
      #enabled = process.stderr.isTTY && process.env["TERM"] !== "dumb";
      #drawnAt;
      #questions = 0;
      #startedAt;
      /** With `throttled`, a call right after another is dropped. */
      show(fraction, describe6, throttled = false) {
        const now = performance.now();
        if (!this.#enabled || this.#questions > 0) return;
        if (throttled && this.#drawnAt !== void 0 && now - this.#drawnAt < REDRAW_MS) return;
        this.#drawnAt = now;
        const filled = Math.floor(Math.min(fraction, 1) * BAR_CELLS);
        const line = `[${"#".repeat(filled).padEnd(BAR_CELLS, ".")}] ${describe6()}`;
        process.stderr.write(`\r${line.slice(0, (process.stderr.columns || 80) - 1)}\x1B[K`);
      }
      showTransfer({ bytes: bytes2, totalBytes, files, totalFiles }) {
        const startedAt = this.#startedAt ??= performance.now();
        const describe6 = () => {
          const seconds = (performance.now() - startedAt) / 1e3;
          const rate = seconds > 0.5 ? `, ${formatBytes(bytes2 / seconds)}/s` : "";
          return `${files}/${totalFiles} files, ${formatBytes(bytes2)} of ${formatBytes(totalBytes)}${rate}`;
        };
        this.show((bytes2 + files) / (totalBytes + totalFiles), describe6, true);
      }
      clear() {
        if (this.#drawnAt !== void 0) process.stderr.write("\r\x1B[K");
        this.#drawnAt = void 0;
      }
      /** Keeps the line free while a person is asked for a password. */
      async hiddenDuring(ask3) {
        this.clear();
        this.#questions++;
        try {
          return await ask3();
        } finally {
          this.#questions--;
        }
      }
    };
  }
});

// src/cli/session.ts
async function inSession(work) {
  const stop = new AbortController();
  const onSignal = (name) => stop.abort(name);
  for (const name of STOP_SIGNALS) process.once(name, onSignal);
  let outputFault;
  process.stdout.removeAllListeners("error").on("error", (error) => {
    if (error.code === "EPIPE") return onSignal("SIGPIPE");
    outputFault ??= new Error(`Cannot write the output: ${error.message}`);
    stop.abort(outputFault);
  });
  const status = new StatusLine();
  const ask3 = terminalAsker();
  const worlds = new Worlds(ask3 && ((...question) => status.hiddenDuring(() => ask3(...question))));
  try {
    const exitCode = await work({ machines: new Machines(), worlds, status, signal: stop.signal });
    await (0, import_promises14.setImmediate)();
    if (outputFault) throw outputFault;
    return exitCode;
  } catch (error) {
    if (outputFault || !stop.signal.aborted) throw outputFault ?? error;
    status.clear();
    if (stop.signal.reason !== "SIGPIPE") note("Stopped.");
    return 128 + import_node_os6.constants.signals[stop.signal.reason];
  } finally {
    status.clear();
    await worlds.closeAll();
    for (const name of STOP_SIGNALS) process.off(name, onSignal);
  }
}
async function endpointOf(text3, { machines: machines2, worlds }) {
  if (text3 === "") throw new UsageError("A path is empty.");
  const address = splitAddress(text3);
  if (address === void 0 || isHub(address.login)) {
    return { world: void 0, path: address?.path ?? text3, cwd: process.cwd() };
  }
  return { world: worlds.get(await machines2.resolve(address.login)), path: address.path };
}
var import_node_os6, import_promises14, INCOMPLETE, STOP_SIGNALS;
var init_session = __esm({
  "src/cli/session.ts"() {
    "use strict";
    import_node_os6 = __toESM(require_node_os(), 1);
    import_promises14 = __toESM(require_promises(), 1);
    init_address();
    init_registry();
    init_askpass();
    init_site2();
    init_worlds();
    init_command();
    init_output();
    init_status_line();
    INCOMPLETE = 3;
    STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];
  }
});

// src/cli/exec/exec.ts
var exec_exports = {};
__export(exec_exports, {
  exec: () => exec
});
function commandOf(words) {
  if (words.join("").trim() === "") throw new UsageError("Give a command to run.");
  return words.length === 1 ? words[0] : words.map(shellQuote).join(" ");
}
function secondsOf2(text3) {
  const seconds = Number(text3.replace(/s$/, ""));
  if (seconds > 0 && seconds <= MAX_TIMEOUT_SECONDS) return seconds;
  throw new UsageError(`--timeout takes seconds, up to a week's; not ${JSON.stringify(text3)}.`);
}
async function targetsOf(selectors, { machines: machines2, worlds }) {
  if (selectors.some(isHub)) throw new UsageError("hub is this computer: run the command directly.");
  const known = await Promise.all(
    selectors.map(
      async (selector) => isPattern(selector) ? selector : (await machines2.resolve(selector)).id
    )
  );
  return selectMachines(machines2, known).map((machine) => machineTarget(worlds.get(machine)));
}
function statusAlone(result) {
  const { machine, exitCode, signal, timedOut, error } = result;
  if (timedOut || exitCode === null) note(`farhand: ${error ?? `${machine}: ${statusOf(result)}`}`);
  if (timedOut) return TIMED_OUT;
  return exitCode ?? (signal ? 128 + import_node_os7.constants.signals[signal] : NOT_REACHED);
}
var import_node_os7, MAX_BYTES3, MAX_TIMEOUT_SECONDS, TIMED_OUT, NOT_REACHED, exec;
var init_exec2 = __esm({
  "src/cli/exec/exec.ts"() {
    "use strict";
    import_node_os7 = __toESM(require_node_os(), 1);
    init_shell_quote();
    init_exec();
    init_site2();
    init_select();
    init_command();
    init_output();
    init_attached();
    init_gathering_printer();
    init_session();
    MAX_BYTES3 = 1024 * 1024;
    MAX_TIMEOUT_SECONDS = 7 * 86400;
    TIMED_OUT = 124;
    NOT_REACHED = 255;
    exec = defineCommand({
      usage: "<machines> [options] <command>",
      help: `
Runs a command in the home folder of one machine, several, or all that match a pattern.
One word is a line for the shell; several are a program and its arguments.

  farhand exec devbox ls -l 'My Files'
  farhand exec web1,web2 'df -h / | tail -1'
  farhand exec 'fleet-*' --timeout 30 uptime

  -t, --timeout <seconds>  end the command after this long

One named machine gets your input, and its output and exit status are passed on untouched
(124 timed out, 255 not reached). Several run in parallel, and identical outputs are grouped,
up to the last 1 MiB of each; the exit status is then 0 if all succeeded, else 1.`,
      options: { timeout: { type: "string", short: "t" } },
      operands: [1, 1],
      takesRest: true,
      restAfter: 1,
      async run({ values, operands: [names], rest, json, report }) {
        const command = commandOf(rest);
        const timeoutMs = values.timeout === void 0 ? void 0 : secondsOf2(values.timeout) * 1e3;
        const selectors = splitSelectors(names);
        return inSession(async (session) => {
          const targets = await targetsOf(selectors, session);
          const options = { timeoutMs, maxBytes: MAX_BYTES3, signal: session.signal };
          if (!json && selectors.length === 1 && !isPattern(selectors[0])) {
            const [result] = await execOnAll(targets.map(attached), command, options);
            return statusAlone(result);
          }
          const printer = gatheringPrinter(targets, session, (text3) => json || report(null, text3));
          const results = await execOnAll(targets, command, {
            ...options,
            onResult: printer.add
          }).finally(printer.flush);
          if (json) report(results, "");
          return results.every(succeeded) ? 0 : 1;
        });
      }
    });
  }
});

// src/transfer/compare.ts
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
  return new Set(pairs.filter((_, index) => ofA[index] === ofB[index]).map(([{ name }]) => name));
}
async function outwaitFreshFiles(tree, other2, entries, signal) {
  if (!tree.wholeSeconds && !other2.wholeSeconds) return;
  const nowMs = Date.now() + tree.clockAheadMs;
  const newestMs = entries.filter(({ type, mtimeMs }) => type === "file" && mtimeMs < nowMs + CLOCK_ERROR_MS).reduce((newest, { mtimeMs }) => Math.max(newest, mtimeMs), 0);
  const waitMs = Math.floor(newestMs / 1e3) * 1e3 + 1020 - nowMs;
  if (waitMs > 0) await (0, import_promises15.setTimeout)(waitMs, void 0, { signal });
}
var import_promises15, PLACEHOLDER_TIMES_END_MS, CLOCK_ERROR_MS;
var init_compare = __esm({
  "src/transfer/compare.ts"() {
    "use strict";
    import_promises15 = __toESM(require_promises(), 1);
    PLACEHOLDER_TIMES_END_MS = Date.UTC(1990, 0);
    CLOCK_ERROR_MS = 2e3;
  }
});

// builtin:node:zlib
var require_node_zlib = __commonJS({
  "builtin:node:zlib"(exports, module) {
    module.exports = process.getBuiltinModule("node:zlib");
  }
});

// src/transfer/posix/byte-reader.ts
var BrokenArchive, ByteReader;
var init_byte_reader = __esm({
  "src/transfer/posix/byte-reader.ts"() {
    "use strict";
    BrokenArchive = class extends Error {
    };
    ByteReader = class {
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
  }
});

// src/transfer/posix/steps.ts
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
function* clearing({ unchanged, unlock, remove: remove2 }, enter) {
  for (const files of chunked(unchanged)) {
    const expected2 = files.map(({ name, version }) => `${version} ./${name}//`).join("\n");
    yield `unchanged ${quote2(expected2)} ${paths(files)}`;
  }
  for (const { name } of unlock) yield `${enter(name)}; chmod u+rwx .`;
  for (const [folder, entries] of byFolder(remove2)) {
    const [folders2, others] = foldersAndOthers(entries);
    yield enter(folder);
    if (others.length > 0) yield `rm -f ${leaves(others)}`;
    if (folders2.length > 0) yield `rmdir ${leaves(folders2)} 2>/dev/null || :`;
  }
}
function* placing({ moves, staged }, enter) {
  function* place(items) {
    for (const [folder, group] of byFolder(items)) {
      const sources2 = group.map(({ name }) => `"$stage"/${quote2(stagedName(name))}`);
      yield `${enter(folder)}; place ${sources2.join(" ")}`;
    }
  }
  for (const [folder, fresh] of byFolder(moves.filter(({ replaces }) => !replaces))) {
    yield `${enter(folder)}; absent ${leaves(fresh)}`;
  }
  const notFiles = new Set(staged.map(({ name }) => name));
  const files = moves.filter(({ name }) => !notFiles.has(name));
  yield* place(moves.filter(({ name }) => notFiles.has(name)));
  if (new Set(files.map(({ name }) => parentOf(name))).size >= MIN_LINKED_FOLDERS) {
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
  for (const { name, mode } of folders2) yield `${enter(name)}; chmod ${mode.toString(8)} .`;
}
function foldersAndOthers(entries) {
  const isFolder = ({ type }) => type === "folder";
  return [entries.filter(isFolder), entries.filter((entry) => !isFolder(entry))];
}
function quote2(text3) {
  return shellQuote(text3).replaceAll("\n", `'"$nl"'`);
}
function* byFolder(items) {
  const groups = Map.groupBy(items, ({ name }) => parentOf(name));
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
var NAMES_PER_COMMAND, MIN_LINKED_FOLDERS, leaves, paths, stagedName;
var init_steps = __esm({
  "src/transfer/posix/steps.ts"() {
    "use strict";
    init_shell_quote();
    init_bytes();
    init_entries();
    NAMES_PER_COMMAND = 200;
    MIN_LINKED_FOLDERS = 5;
    leaves = (items) => items.map(({ name }) => quote2(`./${leafOf(name)}`)).join(" ");
    paths = (items) => items.map(({ name }) => quote2(`./${name}`)).join(" ");
    stagedName = (name) => childOf("new", name);
  }
});

// src/transfer/posix/tar-writer.ts
function paddingAfter(size) {
  return ZEROS.subarray(0, (BLOCK - size % BLOCK) % BLOCK);
}
function headerOf(member, fractionalTime) {
  const { name, link = "", mtimeMs } = member;
  const blocks = [];
  const prepend = (kind, text3) => {
    const body = Buffer.from(text3, "latin1");
    blocks.push(block("x", kind, 0, body.length, 0, ""), body, paddingAfter(body.length));
  };
  if (fractionalTime && mtimeMs % 1e3 !== 0) {
    const record = ` mtime=${(mtimeMs / 1e3).toFixed(6)}
`;
    prepend("x", `${record.length + 2}${record}`);
  }
  if (name.length >= NAME_BYTES) prepend("L", `${name}\0`);
  if (link.length >= NAME_BYTES) prepend("K", `${link}\0`);
  const seconds = Math.max(0, Math.floor(mtimeMs / 1e3));
  blocks.push(block(name, member.kind, member.mode, member.size, seconds, link));
  return blocks;
}
function block(name, kind, mode, size, seconds, link) {
  const bytes2 = Buffer.from(TEMPLATE);
  bytes2.write(name, 0, NAME_BYTES, "latin1");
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
var BLOCK, NAME_BYTES, ZEROS, END_OF_ARCHIVE, TEMPLATE;
var init_tar_writer = __esm({
  "src/transfer/posix/tar-writer.ts"() {
    "use strict";
    BLOCK = 512;
    NAME_BYTES = 100;
    ZEROS = Buffer.alloc(2 * BLOCK);
    END_OF_ARCHIVE = ZEROS;
    TEMPLATE = Buffer.alloc(BLOCK);
    TEMPLATE.write("0000000\x000000000", 108);
    TEMPLATE.write("        ", 148);
    TEMPLATE.write("ustar  ", 257);
  }
});

// src/transfer/posix/tar-reader.ts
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
      const name = long.L ?? (prefix && `${prefix}/`) + textAt(header, 0, 100);
      const link = long.K ?? textAt(header, 157, 100);
      const content = size <= MAX_HELD_BYTES ? await input.exactly(size) : input.stream(size);
      const mtimeSeconds = parseInt(textAt(header, 136, 12), 8);
      yield { name, kind, size, mtimeSeconds, link, content };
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
var MAX_NAME_BYTES, MAX_HELD_BYTES, MAX_BLOCKS_BETWEEN_MEMBERS;
var init_tar_reader = __esm({
  "src/transfer/posix/tar-reader.ts"() {
    "use strict";
    init_byte_reader();
    init_tar_writer();
    MAX_NAME_BYTES = 8192;
    MAX_HELD_BYTES = 256 * 1024;
    MAX_BLOCKS_BETWEEN_MEMBERS = 1024;
  }
});

// src/transfer/posix/archive.ts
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
    const name = stagedName(entry.name);
    const size = kind === "0" ? entry.size : 0;
    const member = { name, kind, mode: entry.mode, size, mtimeMs: entry.mtimeMs, link };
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
function namesOf(files) {
  return Buffer.from(files.map(({ name }) => `./${name}\0`).join(""), "latin1");
}
async function* parcelsOf(archive, awaited) {
  const arrived = /* @__PURE__ */ new Set();
  for await (const { name, kind, size, link, content } of readArchive(archive)) {
    const entry = awaited.get(nameOf(name));
    if (entry !== void 0 && kind === "0") {
      arrived.add(entry.name);
      yield { entry: size === entry.size ? entry : { ...entry, size }, content };
    } else if (entry !== void 0 && kind === "1" && arrived.has(nameOf(link))) {
      yield { entry, sameAs: nameOf(link) };
    } else {
      throw new BrokenArchive(`${JSON.stringify(toText(name))} is not a file that was asked for`);
    }
    awaited.delete(entry.name);
  }
}
var CHUNK_BYTES3, nameOf, namesFiles;
var init_archive = __esm({
  "src/transfer/posix/archive.ts"() {
    "use strict";
    init_bytes();
    init_entries();
    init_byte_reader();
    init_steps();
    init_tar_reader();
    init_tar_writer();
    CHUNK_BYTES3 = 256 * 1024;
    nameOf = (path2) => path2.replace(/^\.\//, "");
    namesFiles = ({ errors }) => errors.some((line) => line.includes("./"));
  }
});

// builtin:node:stream/consumers
var require_consumers = __commonJS({
  "builtin:node:stream/consumers"(exports, module) {
    module.exports = process.getBuiltinModule("node:stream/consumers");
  }
});

// src/transfer/posix/codecs.ts
var import_node_stream6, zlib, ENCODED, DECODED, FASTEST_ZSTD, CODECS;
var init_codecs = __esm({
  "src/transfer/posix/codecs.ts"() {
    "use strict";
    import_node_stream6 = __toESM(require_node_stream(), 1);
    zlib = __toESM(require_node_zlib(), 1);
    ENCODED = { chunkSize: 256 * 1024, highWaterMark: 4 * 1024 * 1024 };
    DECODED = { chunkSize: 1024 * 1024 };
    FASTEST_ZSTD = { params: { [zlib.constants.ZSTD_c_compressionLevel]: 1 } };
    CODECS = {
      none: { encoder: () => new import_node_stream6.PassThrough(), decoder: () => new import_node_stream6.PassThrough() },
      gzip: {
        encoder: () => zlib.createGzip({ ...ENCODED, level: 1 }),
        decoder: () => zlib.createGunzip(DECODED)
      },
      zstd: {
        encoder: () => zlib.createZstdCompress({ ...ENCODED, ...FASTEST_ZSTD }),
        decoder: () => zlib.createZstdDecompress(DECODED)
      }
    };
  }
});

// src/transfer/posix/stripes.ts
var import_node_crypto12, import_node_stream7, import_node_util6, COUNT, BLOCK_BYTES2, Stripes, turnAt;
var init_stripes = __esm({
  "src/transfer/posix/stripes.ts"() {
    "use strict";
    import_node_crypto12 = __toESM(require_node_crypto(), 1);
    import_node_stream7 = __toESM(require_node_stream(), 1);
    import_node_util6 = __toESM(require_node_util(), 1);
    init_byte_reader();
    COUNT = 3;
    BLOCK_BYTES2 = 1024 * 1024;
    Stripes = class _Stripes {
      /** The named pipes at which the channels end on the machine. */
      pipes;
      #channels;
      #readers;
      constructor(script3, folder, direction, signal) {
        this.pipes = Array.from({ length: COUNT }, () => `${folder}/stripe-${(0, import_node_crypto12.randomUUID)()}`);
        this.#channels = this.pipes.map(
          (pipe) => script3.open({ action: "stripe", args: [pipe, direction], signal })
        );
        this.#readers = this.#channels.map(({ stdout }) => new ByteReader(stdout));
      }
      /** Undefined if the machine allows no more channels, or no pipes in `folder`. */
      static async open(script3, folder, direction, signal) {
        const stripes = new _Stripes(script3, folder, direction, signal);
        const greetings = await Promise.allSettled(stripes.#readers.map((reader) => reader.exactly(1)));
        if (greetings.every(({ status }) => status === "fulfilled")) return stripes;
        await stripes.close();
        return void 0;
      }
      async *gather() {
        for (let at = 0; ; ) {
          const reader = this.#readers[turnAt(at)];
          if (!await reader.hasMore()) return;
          const chunk = reader.upTo(BLOCK_BYTES2 - at % BLOCK_BYTES2);
          at += chunk.length;
          yield chunk;
        }
      }
      dealer() {
        const inputs = this.#channels.map(({ stdin }) => stdin);
        const writers = inputs.map((input) => (0, import_node_util6.promisify)(input.write.bind(input)));
        let at = 0;
        const deal = async (chunk) => {
          while (chunk.length > 0) {
            const part = chunk.subarray(0, BLOCK_BYTES2 - at % BLOCK_BYTES2);
            await writers[turnAt(at)](part);
            at += part.length;
            chunk = chunk.subarray(part.length);
          }
        };
        return new import_node_stream7.Writable({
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
    turnAt = (offset) => Math.floor(offset / BLOCK_BYTES2) % COUNT;
  }
});

// src/transfer/posix/wire.ts
function withRoute(call, codec, stripes) {
  return { ...call, args: [...call.args, codec, ...stripes?.pipes ?? []] };
}
var import_node_stream8, import_consumers, import_promises16, MIB, MAX_LANE_UPLOAD_BYTES, MAX_LANE_DOWNLOAD_BYTES, MAX_COMPRESSED_MEAN_BYTES, MIN_STRIPED_BYTES, MIN_STRIPED_ROUND_TRIP_MS, Wire, weightOf;
var init_wire = __esm({
  "src/transfer/posix/wire.ts"() {
    "use strict";
    import_node_stream8 = __toESM(require_node_stream(), 1);
    import_consumers = __toESM(require_consumers(), 1);
    import_promises16 = __toESM(require_promises3(), 1);
    init_codecs();
    init_stripes();
    MIB = 1024 * 1024;
    MAX_LANE_UPLOAD_BYTES = 2 * MIB;
    MAX_LANE_DOWNLOAD_BYTES = 4 * MIB;
    MAX_COMPRESSED_MEAN_BYTES = 32 * 1024;
    MIN_STRIPED_BYTES = 64 * MIB;
    MIN_STRIPED_ROUND_TRIP_MS = 10;
    Wire = class {
      /** The best that the machine is known to have. */
      codec = "gzip";
      #world;
      #script;
      constructor(world, script3) {
        this.#world = world;
        this.#script = script3;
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
              bytes: decoded(import_node_stream8.Readable.from([stdout])),
              ended: Promise.resolve(ending),
              stop() {
              }
            };
        }
        const stripes = await this.#stripesFor(load, "down", plain.signal);
        const main2 = this.#script.open(withRoute(plain, codec, stripes));
        main2.stdin.end(input);
        const stop = () => {
          main2.stop();
          void stripes?.close();
        };
        if (stripes === void 0) return { bytes: decoded(main2.stdout), ended: main2.ended, stop };
        main2.stdout.resume();
        main2.ended.then(({ failed }) => failed && stop(), stop);
        return {
          bytes: decoded(import_node_stream8.Readable.from(stripes.gather(), { objectMode: false })),
          ended: main2.ended,
          stop
        };
      }
      /** `head` goes first, as it is. If `archive` throws, so does this, once the far side has ended. */
      async upload(plain, head, archive, load) {
        const codec = this.#codecFor(load);
        const encoder = CODECS[codec].encoder();
        if (weightOf(load) <= MAX_LANE_UPLOAD_BYTES) {
          const [body] = await Promise.all([(0, import_consumers.buffer)(encoder), (0, import_promises16.pipeline)(archive, encoder)]);
          return this.#script.run(withRoute(plain, codec), Buffer.concat([head, body]), MIB);
        }
        const stripes = this.#script.isConfined ? void 0 : await this.#stripesFor(load, "up", plain.signal);
        const main2 = this.#script.open(withRoute(plain, codec, stripes));
        main2.stdout.resume();
        main2.stdin.write(head);
        const input = stripes?.dealer() ?? main2.stdin;
        let sourceFailure;
        async function* untilFailure() {
          try {
            yield* archive;
          } catch (error) {
            sourceFailure = { error };
          }
        }
        (0, import_promises16.pipeline)(untilFailure, encoder, input).catch(() => input.destroy());
        try {
          const ending = await main2.ended;
          if (sourceFailure) throw sourceFailure.error;
          return ending;
        } finally {
          input.destroy();
          await stripes?.close();
        }
      }
      #codecFor({ bytes: bytes2, members }) {
        if (bytes2 <= members * MAX_COMPRESSED_MEAN_BYTES) return this.codec;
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
    weightOf = ({ bytes: bytes2, members }) => bytes2 + 512 * members;
  }
});

// src/transfer/posix/download.ts
async function* download(wire, script3, root, files, headStart, signal) {
  const inHand = await headStart ?? /* @__PURE__ */ new Map();
  const parts = partsOf(files.filter(({ name }) => !inHand.has(name)));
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
  const unreadable = /* @__PURE__ */ new Map();
  parts.slice(0, PARTS_AT_ONCE).forEach(startNext);
  try {
    yield* inHand.values();
    for (const [index, part] of parts.entries()) {
      const source2 = await started[0];
      if (parts[index + PARTS_AT_ONCE]) startNext(parts[index + PARTS_AT_ONCE]);
      const explain = async (error) => {
        source2.stop();
        const ending2 = await source2.ended;
        if (ending2.errors.length > 0) throw script3.errorOf(ending2);
        if (!(error instanceof BrokenArchive)) throw error;
        throw new Error(`${script3.machine} sent a bad archive: ${error.message}.`, { cause: error });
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
      if (reasons.size > 0 ? !namesFiles(ending) : ending.failed) throw script3.errorOf(ending);
      for (const [name, reason] of reasons) unreadable.set(name, reason);
      source2.stop();
      void started.shift();
    }
  } finally {
    for (const source2 of started) source2.then(({ stop }) => stop()).catch(() => {
    });
  }
  if (unreadable.size > 0) throw new UnreadableFiles(unreadable);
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
function reasonsOf(files, missing, { errors }) {
  const reasons = new Map([...missing.keys()].map((name) => [name, "could not be read"]));
  const asked = new Set(errors.length > 0 ? files.map(({ name }) => name) : []);
  for (const line of errors) {
    const [, name = "", reason = ""] = /^\w+: \.\/(.+?): (.+)$/.exec(line) ?? [];
    if (asked.has(name)) reasons.set(name, toText(reason));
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
var PARTS_AT_ONCE, FIRST_PART_BYTES, MAX_SMALL_FILE_BYTES, archiveBytes, loadOf;
var init_download = __esm({
  "src/transfer/posix/download.ts"() {
    "use strict";
    init_bytes();
    init_entries();
    init_site();
    init_archive();
    init_byte_reader();
    init_wire();
    PARTS_AT_ONCE = 3;
    FIRST_PART_BYTES = 2 * 1024 * 1024;
    MAX_SMALL_FILE_BYTES = 256 * 1024;
    archiveBytes = (files) => weightOf(loadOf(files));
    loadOf = (files) => ({ bytes: totalSize(files), members: files.length });
  }
});

// src/transfer/posix/head-start.ts
var import_node_stream9, CTIME_ERROR_MS, HeadStart;
var init_head_start = __esm({
  "src/transfer/posix/head-start.ts"() {
    "use strict";
    import_node_stream9 = __toESM(require_node_stream(), 1);
    init_archive();
    init_codecs();
    init_tar_reader();
    init_wire();
    CTIME_ERROR_MS = 1100;
    HeadStart = class {
      #askedAtMs = Date.now();
      #archive;
      constructor(script3, path2, signal) {
        this.#archive = script3.run({ action: "sample", args: [path2, String(MAX_LANE_DOWNLOAD_BYTES)], signal }, void 0, 2 * MAX_LANE_DOWNLOAD_BYTES).then(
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
        const members = readArchive(import_node_stream9.Readable.from([archive]).compose(CODECS[codec].decoder()));
        let room = MAX_LANE_DOWNLOAD_BYTES;
        try {
          for await (const { name, kind, size, mtimeSeconds, content } of members) {
            room -= weightOf({ bytes: size, members: 1 });
            if (room < 0 || !Buffer.isBuffer(content)) break;
            const entry = wanted.get(nameOf(name));
            const isAsListed = entry?.size === size && Math.floor(entry.mtimeMs / 1e3) === mtimeSeconds;
            if (isAsListed && kind === "0") parcels.set(entry.name, { entry, content });
          }
        } catch {
        }
        return parcels;
      }
    };
  }
});

// src/transfer/posix/listing.ts
function parseListing(text3, excludes, machine) {
  const refuse = (what) => new Error(`${machine} sent a file list with ${what}, so nothing was copied.`);
  const quoted = (path2) => JSON.stringify(toText(path2.slice(0, 200)));
  const head = HEAD.exec(text3);
  if (head === null) throw refuse("no header");
  const root = toText(head[3]);
  if (import_node_path15.posix.resolve(root) !== root) throw new Error(`${machine}:${root} leads nowhere.`);
  const tree = {
    root,
    codec: head[2],
    stateDir: toText(head[1]) || void 0,
    wholeSeconds: !/\.\d*[1-9]/.test(head[4])
  };
  const entries = /* @__PURE__ */ new Map();
  let at = head[0].length;
  if (text3.slice(at) === "absent") return { ...tree, entries };
  const take = (expression) => {
    expression.lastIndex = at;
    const match = expression.exec(text3);
    if (match === null || match[0].length > MAX_PATH_BYTES + 100) throw refuse("a garbled entry");
    at = expression.lastIndex;
    return match;
  };
  while (at < text3.length) {
    const [, version = "", symbols = "", size, mtime, ctime, path2 = ""] = take(RECORD);
    const name = path2.slice(2);
    if (!PLAIN_PATH.test(path2) || entries.has(name)) throw refuse(`the bad name ${quoted(path2)}`);
    const type = TYPES[symbols[0]] ?? "special";
    const [mtimeMs, ctimeMs] = [Number(mtime) * 1e3, Number(ctime) * 1e3];
    const entry = { name, type, mode: modeOf(symbols), size: 0, mtimeMs, ctimeMs, version };
    if (type === "file") entry.size = Number(size);
    if (type === "link") entry.target = take(TARGET)[1];
    if (entries.set(name, entry).size > MAX_ENTRIES) throw tooManyEntries(`${machine}:${root}`);
  }
  if (entries.size === 0) throw refuse("no entries");
  if (entries.size === 1 && !entries.has("")) {
    const [only] = entries.values();
    return { ...tree, entries: /* @__PURE__ */ new Map([["", { ...only, name: "" }]]) };
  }
  const kept = /* @__PURE__ */ new Map();
  for (const name of [...entries.keys()].sort()) {
    const entry = entries.get(name);
    if (name !== "") {
      const parent = parentOf(name);
      if (entries.get(parent)?.type !== "folder") throw refuse(`${quoted(name)} outside any folder`);
      if (!kept.has(parent) || excludes.has(name, entry.type === "folder")) continue;
    }
    kept.set(name, entry);
  }
  return { ...tree, entries: kept };
}
function modeOf(symbols) {
  let mode = 0;
  for (let index = 1; index < 10; index++) mode = mode * 2 + Number(symbols[index] >= "a");
  return mode;
}
var import_node_path15, MAX_PATH_BYTES, TYPES, HEAD, RECORD, TARGET, PLAIN_PATH;
var init_listing2 = __esm({
  "src/transfer/posix/listing.ts"() {
    "use strict";
    import_node_path15 = __toESM(require_node_path(), 1);
    init_bytes();
    init_entries();
    MAX_PATH_BYTES = 4096;
    TYPES = { "-": "file", d: "folder", l: "link" };
    HEAD = /^([^\0]*)\0(gzip|zstd)\0(\/[^\0]*)\0([^\0]*)\0/;
    RECORD = /((\S{10})\S? (\d{1,15}) (-?\d{1,12}(?:\.\d+)?) (\d{1,12}(?:\.\d+)?)) (\.[^\0]*?)\/\/\n/y;
    TARGET = /([^\0]+)\n\0/y;
    PLAIN_PATH = /^\.(?:\/(?!\.\.?(?:\/|$))[^/]+)*$/;
  }
});

// src/transfer/posix/script.ts
var MAX_ERROR_BYTES, CopyScript, linesOf;
var init_script2 = __esm({
  "src/transfer/posix/script.ts"() {
    "use strict";
    init_packaged();
    init_printable();
    init_bytes();
    MAX_ERROR_BYTES = 1024 * 1024;
    CopyScript = class {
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
    linesOf = (bytes2) => bytes2.toString("latin1").split("\n").filter(Boolean);
  }
});

// src/transfer/posix/site.ts
var import_node_crypto13, import_node_zlib, MIB2, MAX_LISTING_BYTES, FOLDERS, PosixSite;
var init_site3 = __esm({
  "src/transfer/posix/site.ts"() {
    "use strict";
    import_node_crypto13 = __toESM(require_node_crypto(), 1);
    import_node_zlib = __toESM(require_node_zlib(), 1);
    init_bytes();
    init_entries();
    init_archive();
    init_download();
    init_head_start();
    init_listing2();
    init_script2();
    init_steps();
    init_wire();
    MIB2 = 1024 * 1024;
    MAX_LISTING_BYTES = 256 * MIB2;
    FOLDERS = ["-type", "d"];
    PosixSite = class {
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
      async scan(path2, options) {
        const { excludes, into = "", willRead, signal } = options;
        const prunes = excludes.plainNames.flatMap(({ glob, foldersOnly }) => ["-o", "-name", glob, ...foldersOnly ? FOLDERS : []]).slice(1);
        const call = { action: "scan", args: [path2, this.#stateDir, into, ...prunes], signal };
        const listing = this.#script.run(call, void 0, MAX_LISTING_BYTES / 8);
        const headStart = willRead ? new HeadStart(this.#script, path2, signal) : void 0;
        const result = await listing;
        if (result.failed) throw this.#script.errorOf(result);
        const arrivedAtMs = Date.now();
        const text3 = this.#inflate(result.stdout, path2);
        const [end, clock] = /\0end (\d+)$/.exec(text3.slice(-20)) ?? [];
        if (end === void 0) throw this.#script.errorOf(result);
        const { codec, ...tree } = parseListing(text3.slice(0, -end.length), excludes, this.name);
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
        const args = [batch.root, `${STAGE_PREFIX}${(0, import_node_crypto13.randomUUID)()}`, batch.rootMode?.toString(8) ?? ""];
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
      #inflate(listing, path2) {
        try {
          return (0, import_node_zlib.gunzipSync)(listing, { maxOutputLength: MAX_LISTING_BYTES }).toString("latin1");
        } catch (cause) {
          throw new Error(`The file list of ${this.name}:${path2} is garbled or too long.`, { cause });
        }
      }
    };
  }
});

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
function absolutePathOf({ world, path: path2, cwd }, home) {
  if (path2.includes("\0")) throw new Error("A path cannot hold a NUL character.");
  const rules = world === void 0 ? import_node_path16.default : pathRules(world.link.facts);
  return rules.resolve(
    cwd ?? home,
    path2.replace(rules.sep === "/" ? /^~(?=$|\/)/ : /^~(?=$|[\\/])/, () => home)
  );
}
var import_node_path16;
var init_endpoint = __esm({
  "src/transfer/endpoint.ts"() {
    "use strict";
    import_node_path16 = __toESM(require_node_path(), 1);
    init_policy();
    init_site2();
    init_site3();
  }
});

// src/transfer/excludes.ts
var MAX_PATTERNS, PLAIN_NAME, Excludes;
var init_excludes = __esm({
  "src/transfer/excludes.ts"() {
    "use strict";
    init_rules();
    init_entries();
    MAX_PATTERNS = 1e3;
    PLAIN_NAME = /^[^#/?[\]{}\\]+\/?$/;
    Excludes = class {
      /** The rules that mean the same to every `find -name`, so that a remote can skip them itself. */
      plainNames;
      #rules;
      constructor(patterns = []) {
        if (patterns.length > MAX_PATTERNS) throw new Error(`At most ${MAX_PATTERNS} excludes fit.`);
        const globs = patterns.map((pattern) => pattern.trim().replace(/^\.\//, "/"));
        this.#rules = globs.length > 0 ? parseGlobArguments(globs) : void 0;
        const mayReadmit = globs.some((glob) => glob.startsWith("!"));
        this.plainNames = [`${STAGE_PREFIX}*`, ...mayReadmit ? [] : globs].filter((glob) => PLAIN_NAME.test(glob)).map((glob) => ({ glob: glob.replace(/\/$/, ""), foldersOnly: glob.endsWith("/") }));
      }
      has(name, isFolder) {
        if (name.startsWith(STAGE_PREFIX, name.lastIndexOf("/") + 1)) return true;
        return this.#rules?.admits({ path: name, isFolder }) ?? false;
      }
    };
  }
});

// src/transfer/fence.ts
function checkNotState(site, { root, stateDir }) {
  if (stateDir !== void 0 && liesIn(root.toLowerCase(), stateDir.toLowerCase())) {
    throw new Error(`${site.name}:${root} is in farhand's own state folder, which it keeps closed.`);
  }
}
function checkWritable(site, root, policy) {
  if (policy === void 0 || policy.mode === "danger-full-access") return;
  const shown2 = `${site.name}:${root}`;
  if (policy.mode === "read-only") throw new WriteDenied(`${shown2} cannot be written.`);
  if (![policy.root, ...site.tempDirs].some((folder) => liesIn(root, folder))) {
    throw new WriteDenied(`${shown2} is outside the workspace and the temporary folders.`);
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
      for (const { name, type } of entries.values()) {
        const lower = name.toLowerCase();
        if (`${lower}/`.startsWith(`${hidden}/`) || type !== "folder" && above.has(lower))
          entries.delete(name);
      }
    }
  }
}
var import_node_path17, WriteDenied, liesIn;
var init_fence = __esm({
  "src/transfer/fence.ts"() {
    "use strict";
    import_node_path17 = __toESM(require_node_path(), 1);
    init_policy();
    init_bytes();
    init_entries();
    init_site();
    WriteDenied = class extends Error {
    };
    liesIn = (path2, folder) => isWithin(import_node_path17.posix, folder, path2);
  }
});

// src/transfer/batches.ts
function slicesOf(send2) {
  const slices = [[]];
  let bytes2 = 0;
  for (const entry of send2.toSorted(byName)) {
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
var MAX_BATCH_BYTES, MAX_BATCH_ENTRIES, BatchPlanner, isLocked;
var init_batches = __esm({
  "src/transfer/batches.ts"() {
    "use strict";
    init_entries();
    MAX_BATCH_BYTES = 256 * 1024 * 1024;
    MAX_BATCH_ENTRIES = 2e4;
    BatchPlanner = class {
      #source;
      #destination;
      #changes;
      #guarded;
      #removed;
      /** Folders whose time or mode is to be set again at the end. */
      #disturbed = /* @__PURE__ */ new Set();
      /** @param guarded Whether a file that changed since the scan must be kept. */
      constructor(source2, destination2, changes, guarded) {
        this.#source = source2;
        this.#destination = destination2;
        this.#changes = changes;
        this.#guarded = guarded;
        this.#removed = new Set(changes.remove.map(({ name }) => name));
      }
      batchOf(slice, first, last) {
        const existing = this.#destination.entries;
        const entries = slice.filter(({ name }) => name !== "");
        const names = new Set(entries.map(({ name }) => name));
        const moves = entries.filter(({ name }) => !names.has(parentOf(name))).map(({ name }) => ({ name, replaces: existing.has(name) && !this.#removed.has(name) }));
        const remove2 = first ? this.#changes.remove.toSorted(byName).reverse() : [];
        const folders2 = new Set([...moves, ...remove2].map(({ name }) => parentOf(name))).add("");
        for (const folder of folders2) this.#disturbed.add(folder);
        for (const entry of entries) {
          if (isLocked(entry)) this.#disturbed.add(entry.name);
          if (/^\/|\.\./.test(entry.target ?? "")) this.#disturbed.add(parentOf(entry.name));
        }
        const root = this.#source.entries.get("");
        const files = entries.filter(({ type }) => type === "file");
        const replaced = moves.flatMap(({ name, replaces }) => replaces ? existing.get(name) : []);
        return {
          root: this.#destination.root,
          rootMode: root && root.mode | 448,
          files,
          // A folder must be writable to be renamed or filled.
          staged: entries.filter(({ type }) => type !== "file").map((entry) => isLocked(entry) ? { ...entry, mode: entry.mode | 448 } : entry),
          unchanged: this.#guarded ? [...replaced, ...remove2].filter(({ type }) => type === "file") : [],
          unlock: [...folders2].flatMap((name) => existing.get(name) ?? []).filter(isLocked),
          remove: remove2,
          moves,
          settle: last ? this.#settlements() : [],
          bytes: totalSize(files),
          members: entries.length
        };
      }
      #settlements() {
        const settle = new Map(this.#changes.chmod.map((entry) => [entry.name, { entry, mode: true }]));
        for (const name of this.#disturbed) {
          const entry = this.#source.entries.get(name);
          if (entry?.type !== "folder" || settle.has(name)) continue;
          const before = this.#destination.entries.get(name);
          if (before?.type !== "folder") settle.set(name, { entry, mode: true });
          else settle.set(name, { entry: { ...entry, mode: before.mode }, mode: isLocked(before) });
        }
        return [...settle.values()].sort((a, b) => byName(b.entry, a.entry));
      }
    };
    isLocked = ({ type, mode }) => type === "folder" && (mode & 448) !== 448;
  }
});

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
    const slice = slices[index].filter(({ name }) => !skipped.has(name));
    const batch = planner.batchOf(slice, index === 0, index === slices.length - 1);
    const atSource = batch.files.map((file) => sourceName ? { ...file, name: sourceName } : file);
    const parcels = from.site.read(from.tree.root, atSource, signal);
    const before = { ...meter.progress };
    try {
      await to.site.write(batch, meter.watch(parcels, sourceName && batch.files[0]?.name), signal);
      index++;
    } catch (error) {
      if (!(error instanceof UnreadableFiles)) throw error;
      for (const [name, reason] of error.reasons) {
        const problem = { path: `${from.tree.root}/${toText(name)}`, reason };
        if (sourceName) throw new Error(`${from.site.name}:${problem.path}: ${reason}`);
        skipped.set(name, problem);
      }
      meter.progress = before;
    }
  }
  return skipped;
}
var Meter;
var init_transfer = __esm({
  "src/transfer/transfer.ts"() {
    "use strict";
    init_bytes();
    init_batches();
    init_compare();
    init_entries();
    init_site();
    Meter = class {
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
  }
});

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
    sourceName = toBytes(import_node_path18.posix.basename(source2.tree.root));
    const name = toBytes(import_node_path18.posix.basename(destination2.tree.root));
    source2 = seenFromParent(source2, name);
    destination2 = seenFromParent(destination2, name);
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
    const path2 = intoNewFolder ? import_node_path18.posix.join(toPath, leaf) : toPath;
    const into = isFolder2 || intoNewFolder ? void 0 : leaf;
    return { site: toSite, tree: await toSite.scan(path2, { excludes, into, signal }) };
  };
  const isFolder = fromSite.isFolder?.(fromPath);
  if (isFolder !== void 0) return Promise.all([scanSource(), scanDestination(isFolder)]);
  const source2 = await scanSource();
  return [source2, await scanDestination(source2.tree.entries.get("").type === "folder")];
}
function checkNotSpilling(from, leaf, to, path2, site) {
  const isContainer = /^\.{0,2}\/*$/.test(to) || [site.home, ...site.tempDirs].includes(path2);
  if (!isContainer || from.endsWith("/.") || import_node_path18.posix.basename(path2) === leaf) return;
  throw new Error(
    `A folder's destination is the name of its copy. Write ${site.name}:${import_node_path18.posix.join(path2, leaf)} to copy it there, or end the source with /. to put its contents straight into ${path2}.`
  );
}
async function hiddenChanges(from, to, sourceName, signal) {
  const pairs = [];
  for (const file of from.tree.entries.values()) {
    const twin = to.tree.entries.get(file.name);
    if (file.type !== "file" || !twin || !sameContent(file, twin)) continue;
    if (sourceName) pairs.push([twin, { ...file, name: sourceName }]);
    else if (mayHideChange([file, twin], [from.tree, to.tree])) pairs.push([twin, file]);
  }
  const identical = await identicalFiles([to, from], pairs, signal).catch(() => /* @__PURE__ */ new Set());
  signal?.throwIfAborted();
  return new Set(pairs.map(([{ name }]) => name).filter((name) => !identical.has(name)));
}
function seenFromParent({ site, tree }, name) {
  const entry = tree.entries.get("");
  const entries = new Map(entry ? [[name, { ...entry, name }]] : []);
  return { site, tree: { ...tree, root: import_node_path18.posix.dirname(tree.root), entries } };
}
function changesFor(from, to, differing, mayDelete, problems) {
  const changes = { send: [], chmod: [], remove: [] };
  const comparesModes = from.site.keepsModes && to.site.keepsModes;
  const blocked = /* @__PURE__ */ new Set();
  for (const entry of from.tree.entries.values()) {
    if (entry.type === "special") continue;
    if (blocked.size > 0 && foldersAbove(entry.name).some((name) => blocked.has(name))) continue;
    const existing = to.tree.entries.get(entry.name);
    if (existing === void 0) {
      changes.send.push(entry);
    } else if (sameContent(entry, existing) && !differing.has(entry.name)) {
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
var import_node_path18;
var init_copy = __esm({
  "src/transfer/copy.ts"() {
    "use strict";
    import_node_path18 = __toESM(require_node_path(), 1);
    init_bytes();
    init_compare();
    init_endpoint();
    init_entries();
    init_excludes();
    init_fence();
    init_report();
    init_site();
    init_transfer();
  }
});

// builtin:node:v8
var require_node_v8 = __commonJS({
  "builtin:node:v8"(exports, module) {
    module.exports = process.getBuiltinModule("node:v8");
  }
});

// builtin:node:vm
var require_node_vm = __commonJS({
  "builtin:node:vm"(exports, module) {
    module.exports = process.getBuiltinModule("node:vm");
  }
});

// src/cli/transfer/buffer-sweeper.ts
function bufferSweeper() {
  let collect;
  let sweptAt = 0;
  return (bytes2) => {
    if (Math.abs(bytes2 - sweptAt) < SWEEP_EVERY_BYTES) return;
    sweptAt = bytes2;
    if (collect === void 0) (0, import_node_v8.setFlagsFromString)("--expose-gc");
    collect ??= (0, import_node_vm.runInNewContext)("gc");
    collect({ type: "minor" });
  };
}
var import_node_v8, import_node_vm, SWEEP_EVERY_BYTES;
var init_buffer_sweeper = __esm({
  "src/cli/transfer/buffer-sweeper.ts"() {
    "use strict";
    import_node_v8 = __toESM(require_node_v8(), 1);
    import_node_vm = __toESM(require_node_vm(), 1);
    SWEEP_EVERY_BYTES = 4 * 1024 * 1024;
  }
});

// src/cli/transfer/copy-options.ts
function copyOptionsOf(values, { status, signal }) {
  status.show(0, () => "comparing");
  const sweep = bufferSweeper();
  return {
    excludes: values.exclude,
    delete: values.delete,
    dryRun: values["dry-run"],
    onProgress(progress) {
      status.showTransfer(progress);
      sweep(progress.bytes);
    },
    signal
  };
}
var COPY_OPTIONS;
var init_copy_options = __esm({
  "src/cli/transfer/copy-options.ts"() {
    "use strict";
    init_buffer_sweeper();
    COPY_OPTIONS = {
      exclude: { type: "string", multiple: true, short: "x" },
      delete: { type: "boolean" },
      "dry-run": { type: "boolean", short: "n" }
    };
  }
});

// src/cli/transfer/cp.ts
var cp_exports = {};
__export(cp_exports, {
  cp: () => cp
});
var cp;
var init_cp = __esm({
  "src/cli/transfer/cp.ts"() {
    "use strict";
    init_copy();
    init_report();
    init_command();
    init_copy_options();
    init_session();
    cp = defineCommand({
      usage: "<from> <to> [options]",
      help: `
Copies a file or folder, with modes, times and links, and sends only what differs.
Either end is machine:path or a path on this computer.

  farhand cp report.pdf devbox:docs/
  farhand cp devbox:/srv/app ./app       a folder's destination is the name of its copy
  farhand cp web1:/etc/nginx web2:/tmp/nginx

  -x, --exclude <pattern>  leave out, as in .gitignore; may be repeated
      --delete             also delete what <from> does not have
  -n, --dry-run            list the changes, and make none

Exit status: 0 done, 1 failed, 3 done but for the files listed.`,
      // -r is what fingers type, and folders need no flag.
      options: { ...COPY_OPTIONS, recursive: { type: "boolean", short: "r" } },
      operands: [2, 2],
      run: ({ values, operands, report }) => inSession(async (session) => {
        const from = await endpointOf(operands[0], session);
        const to = await endpointOf(operands[1], session);
        const result = await copy(from, to, copyOptionsOf(values, session));
        const dryRun = values["dry-run"] ?? false;
        const lines = [
          ...describeOutcome(result, dryRun, Infinity),
          ...describeProblems("Not copied", result.problems, Infinity)
        ];
        session.status.clear();
        report({ ...result, dryRun }, lines.join("\n"));
        return result.problems.length > 0 ? INCOMPLETE : 0;
      })
    });
  }
});

// src/transfer/sync-plan.ts
function doubtfulFiles(sides, before) {
  const doubtful = [];
  for (const a of sides[0].tree.entries.values()) {
    const b = sides[1].tree.entries.get(a.name);
    if (a.type !== "file" || b?.type !== "file" || a.size !== b.size) continue;
    const changes = changedSides([a, b], before).length;
    if (changes === 2 || changes === 1 && sameContent(a, b)) doubtful.push([a, b]);
  }
  return doubtful;
}
function changedSides(entries, before) {
  const last = before.get(entries[0].name);
  const changed = BOTH.filter((index) => isChanged(entries[index], last?.[index]));
  return changed.length > 0 ? changed : BOTH.filter((at) => isTouched(entries[at], last[at]));
}
function isChanged(entry, last) {
  if (last === void 0 || !sameContent(entry, last)) return true;
  return entry.mtimeMs % 1e3 === 0 && isTouched(entry, last);
}
function isTouched({ type, mode, ctimeMs }, last) {
  return type === "file" && last.ctimeMs !== 0 && ctimeMs !== last.ctimeMs && mode === last.mode;
}
function entriesAt([a, b], name) {
  return [a.tree.entries.get(name), b.tree.entries.get(name)];
}
function noChanges() {
  return { send: [], chmod: [], remove: [] };
}
var BOTH, other, SyncPlan;
var init_sync_plan = __esm({
  "src/transfer/sync-plan.ts"() {
    "use strict";
    init_entries();
    init_report();
    BOTH = [0, 1];
    other = (index) => index === 0 ? 1 : 0;
    SyncPlan = class {
      /** What is to be done to each side. */
      changes = [noChanges(), noChanges()];
      conflicts = [];
      /** Differences that this run was not asked to settle. */
      held = [];
      /** What agrees already, before any change is made. */
      agreed = /* @__PURE__ */ new Map();
      #sides;
      #before;
      #rules;
      #clashes = /* @__PURE__ */ new Set();
      /** Names whose contents stay, so that the folder itself must too. */
      #occupied = /* @__PURE__ */ new Set();
      #filled = /* @__PURE__ */ new Set();
      constructor(sides, before, rules) {
        this.#sides = sides;
        this.#before = before;
        this.#rules = rules;
        const names = new Set(sides.flatMap(({ tree }) => [...tree.entries.keys()]));
        for (const name of names) {
          const [a, b] = entriesAt(sides, name);
          if (a && b && a.type === "folder" !== (b.type === "folder")) this.#clashes.add(name);
        }
        for (const name of [...names].sort().reverse()) this.#decide(name);
        this.conflicts.reverse();
        this.held.reverse();
        for (const { send: send2, chmod } of this.changes) for (const list2 of [send2, chmod]) list2.reverse();
      }
      #decide(name) {
        if (this.#clashes.size > 0 && foldersAbove(name).some((up) => this.#clashes.has(up))) return;
        const [a, b] = entriesAt(this.#sides, name);
        if (a?.type === "special" || b?.type === "special") this.#keepFoldersAbove(name);
        else if (a && b) this.#onBothSides([a, b]);
        else this.#onOneSide(a ?? b, a ? 0 : 1);
      }
      #onBothSides(entries) {
        const [a, b] = entries;
        if (this.#clashes.has(a.name)) {
          return this.#conflict(a, `a ${a.type} on ${this.#name(0)}, a ${b.type} on ${this.#name(1)}`);
        }
        const changed = changedSides(entries, this.#before);
        const isSame = a.type === "file" ? this.#rules.identical.has(a.name) : sameContent(a, b);
        if (changed.length === 0 || isSame) return this.#compareModes(entries);
        if (changed.length === 1) return this.#replace(entries, changed[0]);
        const wasSynced = this.#before.has(a.name);
        this.#conflict(a, wasSynced ? "changed on both sides" : "differs, and was never synced");
      }
      /** New contents do not undo a change of mode that the other side has made. */
      #replace(entries, from) {
        const [entry, old] = [entries[from], entries[other(from)]];
        const areFiles = entry.type === "file" && old.type === "file";
        const [only, second] = areFiles ? this.#changedModes(entries) : [];
        if (second !== void 0) return this.#conflict(entry, "its mode changed on both sides");
        this.#offer("send", areFiles && only !== from ? { ...entry, mode: old.mode } : entry, from);
        if (only === other(from)) this.#offer("chmod", old, only);
      }
      #compareModes(entries) {
        const [only, second] = this.#changedModes(entries);
        if (only === void 0) this.agreed.set(entries[0].name, entries);
        else if (second === void 0) this.#offer("chmod", entries[only], only);
        else this.#conflict(entries[0], "its mode changed on both sides");
      }
      /** None if the modes are equal, or mean nothing here. */
      #changedModes(entries) {
        const [{ name, type, mode }, b] = entries;
        const before = this.#before.get(name);
        if (mode === b.mode || name === "" || type === "link" || before === void 0) return [];
        if (!this.#sides.every(({ site }) => site.keepsModes)) return [];
        return BOTH.filter((index) => entries[index].mode !== before[index].mode);
      }
      #onOneSide(entry, here) {
        const { writable, mayDelete } = this.#rules;
        const gone = other(here);
        const wasSynced = this.#before.has(entry.name);
        if (!wasSynced || !writable[here] || this.#filled.has(entry.name)) {
          this.#keepFoldersAbove(entry.name);
          if (writable[gone]) for (const name of foldersAbove(entry.name)) this.#filled.add(name);
          return this.#offer("send", entry, here);
        }
        const deleted = `deleted on ${this.#name(gone)}`;
        if (isChanged(entry, this.#before.get(entry.name)[here])) {
          this.#conflict(entry, `changed on ${this.#name(here)}, ${deleted}`);
        } else if (!mayDelete) {
          this.held.push({ path: labelOf(entry), reason: deleted });
        } else if (!this.#occupied.has(entry.name)) {
          this.changes[here].remove.push(entry);
        }
      }
      #offer(kind, entry, from) {
        if (this.#rules.writable[other(from)]) this.changes[other(from)][kind].push(entry);
        else this.held.push({ path: labelOf(entry), reason: `changed on ${this.#name(from)} only` });
      }
      #conflict(entry, reason) {
        this.conflicts.push({ path: labelOf(entry), reason });
        this.#keepFoldersAbove(entry.name);
      }
      #keepFoldersAbove(name) {
        for (const folder of foldersAbove(name)) this.#occupied.add(folder);
      }
      #name(index) {
        const [a, b] = this.#sides;
        const { site, tree } = this.#sides[index];
        return a.site.id === b.site.id ? tree.root : site.name;
      }
    };
  }
});

// src/transfer/sync-record.ts
var import_node_crypto14, import_node_path19, STATE, SyncRecord;
var init_sync_record = __esm({
  "src/transfer/sync-record.ts"() {
    "use strict";
    import_node_crypto14 = __toESM(require_node_crypto(), 1);
    import_node_path19 = __toESM(require_node_path(), 1);
    init_state();
    STATE = /^(file|folder|link) (\d+) (\d+) (\S+) (\S+) (\d+) (\d+) (\S+) (\S+)(?: (.+))?$/s;
    SyncRecord = class {
      #file;
      #folders;
      #swapped;
      constructor(sides) {
        const folders2 = sides.map(({ site, tree }) => `${site.id}:${tree.root}`);
        this.#folders = folders2.toSorted();
        this.#swapped = folders2[0] !== this.#folders[0];
        const key = (0, import_node_crypto14.createHash)("sha256").update(this.#folders.join("\0")).digest("hex").slice(0, 32);
        this.#file = new StateFile((0, import_node_path19.join)(farhandHome(), "sync", `${key}.json`), {
          version: 1,
          empty: () => ({ folders: [], entries: [] })
        });
      }
      read() {
        const agreement = /* @__PURE__ */ new Map();
        for (const [name, state] of this.#file.read().entries) {
          const fields = STATE.exec(state);
          if (fields === null) throw new Error(`${this.#file.path} is damaged: move it away.`);
          const entryFrom = (at) => ({
            name,
            type: fields[1],
            mode: parseInt(fields[at], 8),
            size: Number(fields[at + 1]),
            mtimeMs: Number(fields[at + 2]),
            ctimeMs: Number(fields[at + 3]),
            ...fields[10] !== void 0 && { target: fields[10] }
          });
          agreement.set(name, this.#ordered([entryFrom(2), entryFrom(6)]));
        }
        return agreement;
      }
      write(agreement) {
        return this.#file.update((stored) => {
          stored.folders = this.#folders;
          stored.entries = [...agreement].map(([name, pair]) => {
            const [{ type, target }] = pair;
            const states = this.#ordered(pair).map(
              (at) => `${at.mode.toString(8)} ${at.size} ${at.mtimeMs} ${at.ctimeMs}`
            );
            return [name, [type, ...states, ...target === void 0 ? [] : [target]].join(" ")];
          });
        });
      }
      #ordered([a, b]) {
        return this.#swapped ? [b, a] : [a, b];
      }
    };
  }
});

// src/transfer/sync.ts
async function sync(first, second, options = {}) {
  const { direction = "both", dryRun, signal } = options;
  const excludes = new Excludes(options.excludes);
  const writable = [direction !== "push", direction !== "pull"];
  const scan = async (endpoint, written) => {
    const site = await siteOf(endpoint, signal);
    const tree = await site.scan(absolutePathOf(endpoint, site.home), { excludes, signal });
    if (written) checkWritable(site, tree.root, endpoint.policy);
    return { site, tree };
  };
  const sides = await Promise.all([scan(first, writable[0]), scan(second, writable[1])]);
  checkRoots(sides, writable);
  hideStateDirs(sides[0].tree, sides[1].tree);
  const record = new SyncRecord(sides);
  const startsAfresh = sides.some(({ tree }) => tree.entries.size <= 1);
  const before = startsAfresh ? /* @__PURE__ */ new Map() : record.read();
  const problems = sides.flatMap(({ tree }) => tree.problems);
  const mayDelete = Boolean(options.delete) && problems.length === 0;
  const identical = await identicalFiles(sides, doubtfulFiles(sides, before), signal);
  const plan = new SyncPlan(sides, before, { writable, mayDelete, identical });
  const after = new Agreements(before, plan.agreed);
  if (problems.length === 0) after.forgetVanished(sides, excludes);
  const carry = async (from, to) => {
    const changes = plan.changes[to];
    const skipped = dryRun ? /* @__PURE__ */ new Map() : await transfer(sides[from], sides[to], changes, { ...options, guarded: true });
    for (const problem of skipped.values()) problems.push(problem);
    for (const { name } of changes.remove) after.forget(name);
    for (const entry of changes.send) if (!skipped.has(entry.name)) after.sent(entry, from);
    for (const entry of changes.chmod) after.changedMode(entry);
    return outcomeOf(shownRoot(sides[from]), shownRoot(sides[to]), changes, skipped);
  };
  try {
    const pushed = await carry(0, 1);
    const pulled = await carry(1, 0);
    return { pushed, pulled, conflicts: plan.conflicts, held: plan.held, problems };
  } finally {
    if (!dryRun && after.changed) await record.write(after.entries);
  }
}
function checkRoots(sides, writable) {
  checkSides(...sides);
  const types = sides.map(({ tree }) => tree.entries.get("")?.type);
  for (const [index, side] of sides.entries()) {
    const type = types[index];
    if (type === void 0 && (!writable[index] || types[1 - index] === void 0)) {
      throw new Error(`${shownRoot(side)} does not exist.`);
    }
    if (type && type !== "folder") throw new Error(`${shownRoot(side)} is not a folder.`);
  }
}
function isAsRecorded(entry, last) {
  const hasSameCtime = entry.type !== "file" || entry.ctimeMs === last.ctimeMs;
  return hasSameCtime && entry.mode === last.mode && sameContent(entry, last);
}
var Agreements;
var init_sync = __esm({
  "src/transfer/sync.ts"() {
    "use strict";
    init_compare();
    init_endpoint();
    init_entries();
    init_excludes();
    init_fence();
    init_report();
    init_site();
    init_sync_plan();
    init_sync_record();
    init_transfer();
    Agreements = class {
      entries;
      changed = false;
      constructor(before, agreed) {
        this.entries = new Map(before);
        for (const [name, [a, b]] of agreed) {
          const last = before.get(name);
          if (!last || !isAsRecorded(a, last[0]) || !isAsRecorded(b, last[1])) this.#agree([a, b]);
        }
      }
      /** The copy's ctime is learnt at the next sync. */
      sent(entry, from) {
        const copy2 = { ...entry, ctimeMs: 0 };
        this.#agree(from === 0 ? [entry, copy2] : [copy2, entry]);
      }
      changedMode({ name, mode }) {
        const pair = this.entries.get(name).map((entry) => ({ ...entry, mode, ctimeMs: 0 }));
        this.#agree(pair);
      }
      #agree(pair) {
        this.entries.set(pair[0].name, pair);
        this.changed = true;
      }
      forget(name) {
        this.entries.delete(name);
        this.changed = true;
      }
      /** Forgets what both sides have deleted, but not what this run's excludes merely hide. */
      forgetVanished(sides, excludes) {
        for (const [name, [{ type }]] of this.entries) {
          if (sides.some(({ tree }) => tree.entries.has(name))) continue;
          const hidden = (up) => up !== "" && excludes.has(up, true);
          if (!excludes.has(name, type === "folder") && !foldersAbove(name).some(hidden))
            this.forget(name);
        }
      }
    };
  }
});

// src/cli/transfer/sync.ts
var sync_exports = {};
__export(sync_exports, {
  sync: () => sync2
});
function describe2(result, dryRun) {
  const { pushed, pulled, conflicts, held, problems } = result;
  const lines = [
    ...[pushed, pulled].flatMap(
      (outcome2) => changeCount(outcome2) > 0 ? describeOutcome(outcome2, dryRun, Infinity) : []
    ),
    ...describeProblems("Not carried over (see --delete, --push and --pull)", held, MAX_HELD_NAMES),
    ...describeProblems("Conflicts, left alone on both sides", conflicts, Infinity),
    ...describeProblems("Could not be read", problems, Infinity)
  ];
  return lines.join("\n") || `${pushed.from} and ${pushed.to} are in sync.`;
}
var MAX_HELD_NAMES, sync2;
var init_sync2 = __esm({
  "src/cli/transfer/sync.ts"() {
    "use strict";
    init_report();
    init_sync();
    init_command();
    init_copy_options();
    init_session();
    MAX_HELD_NAMES = 20;
    sync2 = defineCommand({
      usage: "<local folder> <machine:folder> [options]",
      help: `
Carries each folder's changes since the last sync over to the other. A file that changed on
both sides is reported and left alone: settle it with farhand cp, in the direction you want.

  farhand sync ./app devbox:/srv/app -x node_modules

      --push               change only the machine's folder
      --pull               change only the local folder
  -x, --exclude <pattern>  leave out, as in .gitignore; may be repeated
      --delete             also carry over deletions
  -n, --dry-run            list the changes, and make none

Exit status: 0 done, 1 failed, 3 done but for the conflicts or files listed.`,
      options: { ...COPY_OPTIONS, push: { type: "boolean" }, pull: { type: "boolean" } },
      operands: [2, 2],
      async run({ values, operands, report }) {
        if (values.push && values.pull)
          throw new UsageError("For both directions, give neither --push nor --pull.");
        const direction = values.push ? "push" : values.pull ? "pull" : "both";
        return inSession(async (session) => {
          const a = await endpointOf(operands[0], session);
          const b = await endpointOf(operands[1], session);
          const [local, remote] = a.world && !b.world ? [b, a] : [a, b];
          const result = await sync(local, remote, {
            ...copyOptionsOf(values, session),
            direction
          });
          const dryRun = values["dry-run"] ?? false;
          session.status.clear();
          report({ ...result, dryRun }, describe2(result, dryRun));
          return result.conflicts.length + result.problems.length > 0 ? INCOMPLETE : 0;
        });
      }
    });
  }
});

// src/forwards/tunnel.ts
var RETRY_MS, Tunnel;
var init_tunnel = __esm({
  "src/forwards/tunnel.ts"() {
    "use strict";
    RETRY_MS = 3e3;
    Tunnel = class {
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
        const { forward: forward2 } = this.#attached;
        if (await forward2.isProhibited()) {
          await forward2.close();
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
        const forward2 = await connection.forward(this.localPort, "localhost", this.remotePort);
        this.#attached = { connection, forward: forward2 };
        this.#attachError = void 0;
      }
      #restore() {
        if (this.isOpen || this.world.link.state !== "connected") return;
        this.#attaching ??= this.#attach().catch((error) => void (this.#attachError = error)).finally(() => this.#attaching = void 0);
      }
    };
  }
});

// src/forwards/forwards.ts
function describe3({ world, localPort, remotePort, isOpen, error }) {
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
var import_node_events7, import_node_net4, MAX_FORWARDS, Forwards;
var init_forwards = __esm({
  "src/forwards/forwards.ts"() {
    "use strict";
    import_node_events7 = __toESM(require_node_events(), 1);
    import_node_net4 = __toESM(require_node_net(), 1);
    init_queue();
    init_tunnel();
    MAX_FORWARDS = 100;
    Forwards = class {
      #machines;
      #worlds;
      #tunnels = /* @__PURE__ */ new Map();
      /** Opens take turns, so that two cannot pick one free port. */
      #turns = new Queue();
      constructor(machines2, worlds) {
        this.#machines = machines2;
        this.#worlds = worlds;
      }
      list() {
        return [...this.#tunnels.values()].map(describe3);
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
          (forward2) => forward2.machineId === id && forward2.remotePort === remotePort && forward2.localPort === (wanted ?? forward2.localPort)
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
        return describe3(tunnel);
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
        const server = (0, import_node_net4.createServer)().listen(port, "127.0.0.1");
        try {
          await (0, import_node_events7.once)(server, "listening");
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
  }
});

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
function forwardControl(owner, machines2) {
  return {
    list: async () => await owner.ask("forward.list") ?? [],
    async open({ machineId, remotePort, localPort }) {
      const machine = machines2.byId(machineId);
      if (machine === void 0) throw new Error("That machine has been removed.");
      return owner.call("forward.open", { machine, remotePort, localPort });
    },
    close: (localPort) => owner.call("forward.close", { localPort })
  };
}
var init_service = __esm({
  "src/forwards/service.ts"() {
    "use strict";
    init_forwards();
  }
});

// src/owner/socket.ts
async function listen(callee) {
  const path2 = WINDOWS2 ? `\\\\.\\pipe\\farhand-${(0, import_node_crypto15.randomUUID)()}` : `${await (0, import_promises17.mkdtemp)("/tmp/farhand-owner-")}/socket`;
  const callers = /* @__PURE__ */ new Set();
  const server = (0, import_node_net5.createServer)((socket) => {
    callers.add(socket.unref());
    socket.on("close", () => callers.delete(socket));
    void answer(socket, callee);
  });
  await (0, import_node_events8.once)(server.listen(path2).unref(), "listening");
  return {
    path: path2,
    async close() {
      server.close();
      for (const socket of callers) socket.end();
      await removeSocket(path2);
    }
  };
}
async function removeSocket(path2) {
  if (isOurs(path2)) await (0, import_promises17.rm)((0, import_node_path20.dirname)(path2), { recursive: true, force: true });
}
async function connect2(path2) {
  if (!WINDOWS2 && !isOurs(path2)) return void 0;
  return new Promise((resolve4, reject) => {
    const socket = (0, import_node_net5.createConnection)(path2, () => resolve4(socket));
    socket.on("error", (error) => {
      if (["ENOENT", "ECONNREFUSED", "ECONNRESET"].includes(error.code ?? "")) resolve4(void 0);
      else reject(error);
    });
  });
}
async function ask2(socket, method, params) {
  let text3 = "";
  socket.setEncoding("utf8").on("data", (chunk) => text3 += chunk);
  socket.write(`${JSON.stringify({ method, params })}
`);
  await (0, import_promises18.finished)(socket).catch(() => {
  });
  if (text3 === "") return void 0;
  if (!text3.endsWith("\n")) {
    throw new Error(`The process that owns this hub ended during "${method}". Check the outcome.`);
  }
  const reply = JSON.parse(text3);
  if (reply.error !== void 0) throw new Error(reply.error);
  return reply;
}
function isOurs(path2) {
  if (!/^\/tmp\/farhand-owner-\w+\/socket$/.test(path2)) return false;
  const folder = (0, import_node_fs9.lstatSync)((0, import_node_path20.dirname)(path2), { throwIfNoEntry: false });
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
  return new Promise((resolve4) => {
    (0, import_node_readline2.createInterface)({ input: socket }).once("line", resolve4).on("error", () => resolve4(void 0));
    socket.once("close", () => resolve4(void 0));
  });
}
var import_node_crypto15, import_node_events8, import_node_fs9, import_promises17, import_node_net5, import_node_path20, import_node_readline2, import_promises18, WINDOWS2;
var init_socket = __esm({
  "src/owner/socket.ts"() {
    "use strict";
    import_node_crypto15 = __toESM(require_node_crypto(), 1);
    import_node_events8 = __toESM(require_node_events(), 1);
    import_node_fs9 = __toESM(require_node_fs(), 1);
    import_promises17 = __toESM(require_promises2(), 1);
    import_node_net5 = __toESM(require_node_net(), 1);
    import_node_path20 = __toESM(require_node_path(), 1);
    import_node_readline2 = __toESM(require_node_readline(), 1);
    import_promises18 = __toESM(require_promises3(), 1);
    WINDOWS2 = process.platform === "win32";
  }
});

// src/owner/owner.ts
var import_node_events9, import_node_path21, import_promises19, POLL_MS, Owner;
var init_owner = __esm({
  "src/owner/owner.ts"() {
    "use strict";
    import_node_events9 = __toESM(require_node_events(), 1);
    import_node_path21 = __toESM(require_node_path(), 1);
    import_promises19 = __toESM(require_promises(), 1);
    init_state();
    init_queue();
    init_socket();
    POLL_MS = 50;
    Owner = class {
      #file;
      #startServices;
      #closing = new AbortController();
      #elections = new Queue();
      #tenure;
      #closed;
      #callsUnderWay = 0;
      #onlyVisiting = false;
      constructor(home, startServices) {
        this.#file = new StateFile((0, import_node_path21.join)(home, "owner.json"), { version: 1, empty: () => ({}) });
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
          const other2 = await this.#findOrBecome();
          if (!other2) return;
          await (0, import_node_events9.once)(other2.unref().resume(), "close", { signal }).catch(() => other2.destroy());
        }
      }
      /** Waits while this process owns work that is not done. */
      async idle() {
        this.#onlyVisiting = false;
        while (await this.busy()) await (0, import_promises19.setTimeout)(POLL_MS);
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
          const other2 = await find();
          if (!other2) return this.owning ? this.#run(method, params, this.#closing.signal) : void 0;
          const reply = await ask2(other2, method, params);
          if (reply) return reply.value;
          await (0, import_promises19.setTimeout)(POLL_MS);
        }
      }
      async #run(name, params, callerGone) {
        this.#closing.signal.throwIfAborted();
        this.#callsUnderWay++;
        try {
          const services = await this.#tenure?.services ?? [];
          const method = services.find(({ methods }) => Object.hasOwn(methods, name))?.methods[name];
          if (!method)
            throw new Error(`The running dsh or farhand does not know "${name}". Restart it.`);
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
            const other2 = socket === void 0 ? void 0 : await connect2(socket);
            if (other2) return other2;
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
  }
});

// src/fleet/certificate.ts
function createTlsIdentity() {
  const { privateKey, publicKey } = (0, import_node_crypto16.generateKeyPairSync)("ec", { namedCurve: "P-256" });
  const name = sequence2(der(TAG.set, sequence2(COMMON_NAME, der(TAG.text, Buffer.from("farhand")))));
  const body = sequence2(
    der(TAG.integer, Buffer.of(1)),
    ECDSA_WITH_SHA256,
    name,
    sequence2(
      der(TAG.utcTime, Buffer.from("200101000000Z")),
      der(TAG.time, Buffer.from("99991231235959Z"))
    ),
    name,
    publicKey.export({ type: "spki", format: "der" })
  );
  const signature = der(TAG.bits, Buffer.of(0), (0, import_node_crypto16.sign)("sha256", body, privateKey));
  return {
    key: privateKey.export({ type: "pkcs8", format: "pem" }).toString(),
    cert: new import_node_crypto16.X509Certificate(sequence2(body, ECDSA_WITH_SHA256, signature)).toString()
  };
}
function publicKeyPin(cert) {
  const key = new import_node_crypto16.X509Certificate(cert).publicKey.export({ type: "spki", format: "der" });
  return (0, import_node_crypto16.createHash)("sha256").update(key).digest("base64");
}
function certificateHash(cert) {
  return (0, import_node_crypto16.createHash)("sha256").update(new import_node_crypto16.X509Certificate(cert).raw).digest("base64");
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
var import_node_crypto16, ECDSA_WITH_SHA256, COMMON_NAME, TAG;
var init_certificate = __esm({
  "src/fleet/certificate.ts"() {
    "use strict";
    import_node_crypto16 = __toESM(require_node_crypto(), 1);
    ECDSA_WITH_SHA256 = Buffer.from("300a06082a8648ce3d040302", "hex");
    COMMON_NAME = Buffer.from("0603550403", "hex");
    TAG = { integer: 2, bits: 3, text: 12, utcTime: 23, time: 24, sequence: 48, set: 49 };
  }
});

// src/fleet/join-scripts.ts
function joinLines(offer) {
  const { relay: relay2, token } = offer;
  const flags = (0, import_node_net6.isIPv6)(relay2.address) ? "-gsSk" : "-sSk";
  const pinned2 = `${flags} --pinnedpubkey 'sha256//${publicKeyPin(offer.cert)}'`;
  const url = `${baseUrl(relay2)}/${token}/join`;
  const hash = (0, import_node_crypto17.createHash)("sha256").update(windowsScript(offer)).digest("hex");
  return {
    posix: `curl ${pinned2} ${(0, import_node_net6.isIPv6)(relay2.address) ? `'${url}'` : url} | bash`,
    windows: packagedText("relay/join-line.ps1").replace(/^#.*\n/gm, "").replace(/\n\s*/g, " ").trim().replace("PINNED_URL", `${pinned2} '${url}.ps1'`).replace("SCRIPT_HASH", hash),
    ...relay2.shortUrl && { short: `curl -fsS ${relay2.shortUrl}/${token}/join | bash` }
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
  const lines = Object.entries(values).map(([name, value]) => `${name}=${shellQuote(value)}
`);
  return `{
${lines.join("")}${packagedText("relay/join.sh")}}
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
    ([name, value]) => `$${name} = '${value.replaceAll("'", "''")}'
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
  return `https://${(0, import_node_net6.isIPv6)(address) ? `[${address}]` : address}:${joinPort}`;
}
var import_node_crypto17, import_node_net6;
var init_join_scripts = __esm({
  "src/fleet/join-scripts.ts"() {
    "use strict";
    import_node_crypto17 = __toESM(require_node_crypto(), 1);
    import_node_net6 = __toESM(require_node_net(), 1);
    init_packaged();
    init_shell_quote();
    init_certificate();
  }
});

// src/fleet/records.ts
function fleetPath(home, ...names) {
  return (0, import_node_path22.join)(home, "fleet", ...names);
}
function recordsFile(home) {
  return new StateFile(fleetPath(home, "records.json"), {
    version: 1,
    empty: () => ({ relays: [], invites: [], members: [] })
  });
}
function isLive(invite3) {
  return ["open", "pending", "approved"].includes(invite3.state) && Date.now() < invite3.expiresAt;
}
function stateOf2(invite3) {
  const ended = ["joined", "denied", "cancelled"].includes(invite3.state);
  return ended || isLive(invite3) ? invite3.state : "expired";
}
var import_node_path22, PATIENCE_MS4;
var init_records = __esm({
  "src/fleet/records.ts"() {
    "use strict";
    import_node_path22 = __toESM(require_node_path(), 1);
    init_state();
    PATIENCE_MS4 = 30 * 6e4;
  }
});

// src/fleet/keys.ts
function keyPath(home, name) {
  return fleetPath(home, "keys", name);
}
async function createKey(home, name) {
  const path2 = keyPath(home, name);
  (0, import_node_fs10.mkdirSync)(fleetPath(home, "keys"), { recursive: true, mode: 448 });
  removeKey(home, name);
  await (0, import_node_util7.promisify)(import_node_child_process4.execFile)("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-C", "", "-f", path2]);
  return (0, import_node_fs10.readFileSync)(`${path2}.pub`, "utf8").trim().slice("ssh-ed25519 ".length);
}
function removeKey(home, name) {
  for (const ending of ["", ".pub"]) (0, import_node_fs10.rmSync)(keyPath(home, name) + ending, { force: true });
}
function isPublicKey(text3) {
  return /^AAAAC3NzaC1lZDI1NTE5AAAAI[A-P][A-Za-z0-9+/]{42}$/.test(text3);
}
var import_node_child_process4, import_node_fs10, import_node_util7, RELAY_KEY;
var init_keys = __esm({
  "src/fleet/keys.ts"() {
    "use strict";
    import_node_child_process4 = __toESM(require_node_child_process(), 1);
    import_node_fs10 = __toESM(require_node_fs(), 1);
    import_node_util7 = __toESM(require_node_util(), 1);
    init_records();
    RELAY_KEY = "relays";
  }
});

// src/fleet/names.ts
function parseFleetName(typed) {
  const label2 = withoutPrefix(typed);
  return parseMachineName(label2 && FLEET_PREFIX + label2);
}
function nameAfter(hostname, isTaken) {
  const stem = FLEET_PREFIX + (slug(withoutPrefix(hostname).split(".")[0] ?? "") || "machine");
  let name = stem;
  for (let count = 2; isTaken(name); count++) name = `${stem}-${count}`;
  return name;
}
function parseRelayName(typed) {
  const name = typed.trim().toLowerCase();
  if (/^[a-z0-9][a-z0-9._-]{0,39}$/.test(name)) return name;
  throw new Error(
    `${JSON.stringify(typed)} cannot name a relay. Use up to 40 letters, digits, ".", "_" and "-".`
  );
}
function slug(text3) {
  return (text3.toLowerCase().match(/[a-z0-9]+/g) ?? []).join("-").slice(0, 32);
}
function withoutPrefix(typed) {
  return typed.trim().replace(new RegExp(`^${FLEET_PREFIX}`, "i"), "");
}
var init_names2 = __esm({
  "src/fleet/names.ts"() {
    "use strict";
    init_machine();
    init_registry();
  }
});

// src/fleet/ssh-config.ts
function sshConfigPath(home) {
  return fleetPath(home, "ssh_config");
}
function machineAlias(id) {
  return `farhand-${id}`;
}
function relayAlias(name) {
  return `farhand-relay-${name}`;
}
async function writeSshConfig(machines2) {
  const { home } = machines2;
  const file = recordsFile(home);
  if (!(0, import_node_fs11.existsSync)(file.path)) return;
  await withLock(`${sshConfigPath(home)}.lock`, () => {
    const { relays, members } = file.read();
    const names = new Map(machines2.list().map(({ id, name }) => [id, name]));
    replaceIfChanged(fleetPath(home, "known_hosts"), [
      ...relays.map(({ name, hostKey }) => `${relayAlias(name)} ssh-ed25519 ${hostKey}`),
      ...members.map(({ id, hostKey }) => `${machineAlias(id)} ssh-ed25519 ${hostKey}`)
    ]);
    replaceIfChanged(fleetPath(home, "hop.sh"), [packagedText("src/fleet/hop.sh").trimEnd()]);
    replaceIfChanged(sshConfigPath(home), [
      "# Written by farhand, which overwrites any change.",
      ...relays.map((relay2) => relayBlock(home, relay2)),
      ...members.map((member) => machineBlock(home, member, names.get(member.id)))
    ]);
  });
}
function configPath(path2) {
  return configWord(process.platform === "win32" ? path2.replaceAll("\\", "/") : path2);
}
function relayBlock(home, { name, address, port }) {
  return block2([relayAlias(name)], {
    HostName: address,
    Port: port,
    User: "farhand-hub",
    ...pinned(home, relayAlias(name), RELAY_KEY),
    // A tenth of the default's work. The session inside makes its own, stronger, exchange.
    KexAlgorithms: "curve25519-sha256",
    BatchMode: "yes",
    ExitOnForwardFailure: "yes",
    ConnectTimeout: 10,
    ServerAliveInterval: 5,
    ServerAliveCountMax: 4
  });
}
function machineBlock(home, member, name = member.firstName) {
  const hop = process.platform === "win32" ? `ssh -F "${sshConfigPath(home)}"` : `/bin/sh ${shellQuote(fleetPath(home, "hop.sh"))}`;
  return block2([name, name.toLowerCase(), machineAlias(member.id)], {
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
function block2(aliases, options) {
  const lines = Object.entries(options).map(([keyword, value]) => `
  ${keyword} ${value}`);
  return `
Host ${[...new Set(aliases)].join(" ")}${lines.join("")}`;
}
function configWord(text3) {
  return `"${text3.replace(/"|\\(?=[\\"']|$)/g, "\\$&")}"`;
}
function withoutTokens(path2) {
  return path2.replaceAll("%", "%%");
}
function replaceIfChanged(path2, lines) {
  const text3 = `${lines.join("\n")}
`;
  if (!(0, import_node_fs11.existsSync)(path2) || (0, import_node_fs11.readFileSync)(path2, "utf8") !== text3) writePrivateFile(path2, text3);
}
var import_node_fs11;
var init_ssh_config = __esm({
  "src/fleet/ssh-config.ts"() {
    "use strict";
    import_node_fs11 = __toESM(require_node_fs(), 1);
    init_lock();
    init_state();
    init_packaged();
    init_shell_quote();
    init_keys();
    init_records();
  }
});

// src/fleet/members.ts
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
  await fleet.change(({ members, relays, invites }) => {
    members.push(member);
    for (const relay2 of relays) if (relay2.name === member.relay) relay2.lastSlot = slot;
    const approval = { state: "approved", memberId: id, expiresAt: Date.now() + PATIENCE_MS4 };
    for (const one of invites) if (one.id === pending.id) Object.assign(one, approval);
  });
  await register(fleet, member);
  fleet.audit("approved", `${firstName} (${identity.user}@${identity.hostname})`);
  return member;
}
function availableName(fleet, wanted, hostname = "") {
  const isTaken = (name) => fleet.machines.find(name) !== void 0;
  return wanted && !isTaken(wanted) ? wanted : nameAfter(wanted ?? hostname, isTaken);
}
function freeSlot(fleet, relay2) {
  const here = fleet.records.members.filter((member) => member.relay === relay2);
  const taken = new Set(here.map(({ slot }) => slot));
  const next = Math.max(0, fleet.relay(relay2).lastSlot + 1 - FIRST_SLOT);
  for (let step = 0; step < SLOT_COUNT; step++) {
    const slot = FIRST_SLOT + (next + step) % SLOT_COUNT;
    if (!taken.has(slot)) return slot;
  }
  throw new Error(`Relay ${relay2} is full. Add another: farhand relay add`);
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
  const { id, name, relay: relay2 } = await fleet.queue.run(async () => {
    const member = findMember(fleet, typedName);
    const gone = { id: member.id, name: fleet.nameOf(member) };
    await settlesWithin(fleet.worlds.close(gone.id), FAREWELL_MS);
    removeKey(fleet.home, gone.id);
    await fleet.change((records) => {
      records.members = records.members.filter((other2) => other2.id !== gone.id);
      records.relays.find((one) => one.name === member.relay)?.revoking.push(gone);
      for (const invite3 of records.invites) {
        if (invite3.memberId !== gone.id || !isLive(invite3)) continue;
        Object.assign(invite3, { state: "denied", expiresAt: Date.now() });
      }
    });
    fleet.audit("revoked", gone.name);
    await forget(fleet, gone.id);
    return { ...gone, relay: member.relay };
  });
  const keeper = fleet.keeper(relay2);
  await settlesWithin(keeper.settle(), CONFIRMATION_MS);
  if (!fleet.relay(relay2).revoking.some((one) => one.id === id)) return { name, confirmed: true };
  return { name, confirmed: false, problem: keeper.problem ?? `Relay ${relay2} does not answer.` };
}
async function recover(fleet) {
  const { members, relays } = fleet.records;
  const listed = new Set(fleet.machines.list().map(({ id }) => id));
  for (const { id } of relays.flatMap(({ revoking }) => revoking)) await forget(fleet, id);
  for (const member of members) if (!listed.has(member.id)) await register(fleet, member);
  await writeSshConfig(fleet.machines);
}
async function forget(fleet, id) {
  const row = fleet.machines.byId(id);
  if (row) await fleet.machines.remove(row.name);
  await writeSshConfig(fleet.machines);
}
function findMember(fleet, typedName) {
  const name = parseFleetName(typedName);
  const id = fleet.machines.find(name)?.id;
  const member = fleet.records.members.find((one) => one.id === id);
  if (!member) throw new Error(`No enrolled machine is named ${name}. See: farhand list`);
  return member;
}
var FIRST_SLOT, SLOT_COUNT, FAREWELL_MS, CONFIRMATION_MS;
var init_members = __esm({
  "src/fleet/members.ts"() {
    "use strict";
    init_waiting();
    init_identity();
    init_keys();
    init_names2();
    init_records();
    init_ssh_config();
    FIRST_SLOT = 61e3;
    SLOT_COUNT = 65536 - FIRST_SLOT;
    FAREWELL_MS = 200;
    CONFIRMATION_MS = 8e3;
  }
});

// src/fleet/pairing.ts
function createToken() {
  return (0, import_node_crypto18.randomBytes)(16).toString("base64url");
}
function hashToken(token) {
  return (0, import_node_crypto18.createHash)("sha256").update(token).digest("hex");
}
function pairingCode(pin, token, who, nonce) {
  const parts = [pin, token, who.tunnelKey, who.hostKey, who.user, nonce];
  const hash = (0, import_node_crypto18.createHash)("sha256").update(`${parts.join("\n")}
`);
  return parseCode(hash.digest("hex").slice(0, 10));
}
function parseCode(typed) {
  const digits = typed.normalize("NFKC").toUpperCase().replace(/[\s\p{Pd}]/gu, "").replaceAll("O", "0").replace(/[IL]/g, "1");
  if (!/^[0-9A-F]{10}$/.test(digits)) {
    throw new Error("A pairing code has ten letters and digits, such as 3F9A1-C07BE.");
  }
  return `${digits.slice(0, 5)}-${digits.slice(5)}`;
}
function parseIdentity(form) {
  const field = (name) => form.get(name) ?? "";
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
function label(text3, length) {
  return printable(text3).replace(/\s+/g, " ").trim().slice(0, length);
}
var import_node_crypto18, Refusal;
var init_pairing = __esm({
  "src/fleet/pairing.ts"() {
    "use strict";
    import_node_crypto18 = __toESM(require_node_crypto(), 1);
    init_printable();
    init_keys();
    Refusal = class extends Error {
      status;
      constructor(status, message) {
        super(message);
        this.status = status;
      }
    };
  }
});

// src/fleet/invitations.ts
async function invite(fleet, options) {
  const { minutes = 10 } = options;
  if (!(minutes > 0 && minutes <= 7 * DAY_MINUTES)) {
    throw new Error("An invitation must expire within 7 days.");
  }
  if (fleet.records.invites.filter(isLive).length >= MAX_LIVE_INVITES) {
    throw new Error(`${MAX_LIVE_INVITES} invitations are open already. Withdraw some first.`);
  }
  const name = options.name ? freeName(fleet, options.name) : void 0;
  const relay2 = await chooseRelay(fleet, options.relay);
  const token = createToken();
  const id = (0, import_node_crypto19.randomBytes)(4).toString("hex");
  const preApproved = options.preApproved === true;
  const expiresAt = Date.now() + Math.round(minutes * MINUTE_MS);
  await fleet.change((records) => {
    const forgetBefore = Date.now() - DAY_MINUTES * MINUTE_MS;
    const tokenHash = hashToken(token);
    records.invites = records.invites.filter((earlier) => earlier.expiresAt > forgetBefore);
    records.invites.push({ id, tokenHash, relay: relay2, name, preApproved, state: "open", expiresAt });
  });
  try {
    await fleet.keeper(relay2).settle();
  } catch (error) {
    await fleet.changeInvite(id, { state: "cancelled", expiresAt: 0 });
    throw error;
  }
  fleet.audit(preApproved ? "invited-pre-approved" : "invited", name ? `${id} (${name})` : id);
  return { id, relay: relay2, expiresAt, preApproved, lines: joinLines(fleet.offer(relay2, token)) };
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
  const name = parseFleetName(typed);
  if (fleet.machines.find(name)) throw new Error(`There is already a machine named ${name}.`);
  return name;
}
async function chooseRelay(fleet, wanted) {
  const { relays, members, invites } = fleet.records;
  const load = [...members, ...invites.filter((one) => isLive(one) && !one.memberId)];
  const loadOf2 = (name) => load.filter(({ relay: relay2 }) => relay2 === name).length;
  const names = (wanted ? [fleet.relay(wanted)] : relays).map(({ name }) => name);
  let problem = new Error("There is no relay yet. Add one: farhand relay add root@my-vps");
  for (const name of names.sort((one, other2) => loadOf2(one) - loadOf2(other2))) {
    try {
      await fleet.keeper(name).link.connect();
      return name;
    } catch (error) {
      problem = error;
    }
  }
  throw problem;
}
var import_node_crypto19, MINUTE_MS, DAY_MINUTES, MAX_LIVE_INVITES;
var init_invitations = __esm({
  "src/fleet/invitations.ts"() {
    "use strict";
    import_node_crypto19 = __toESM(require_node_crypto(), 1);
    init_join_scripts();
    init_members();
    init_names2();
    init_pairing();
    init_records();
    MINUTE_MS = 6e4;
    DAY_MINUTES = 24 * 60;
    MAX_LIVE_INVITES = 500;
  }
});

// src/fleet/desk.ts
function refuseIfEnded(invite3) {
  const ending = ENDINGS[stateOf2(invite3)];
  if (ending) throw new Refusal(410, ending);
  return invite3;
}
var import_node_crypto20, import_promises20, REQUESTS_A_MINUTE, LONG_POLL_MS, FIRST_CONTACT_MS, USED, ENDINGS, Desk;
var init_desk = __esm({
  "src/fleet/desk.ts"() {
    "use strict";
    import_node_crypto20 = __toESM(require_node_crypto(), 1);
    import_promises20 = __toESM(require_promises(), 1);
    init_certificate();
    init_invitations();
    init_join_scripts();
    init_members();
    init_pairing();
    init_records();
    REQUESTS_A_MINUTE = 120;
    LONG_POLL_MS = 2e4;
    FIRST_CONTACT_MS = 3e4;
    USED = "This invitation was already used. If not by you, deny or revoke that machine.";
    ENDINGS = {
      expired: "This invitation has expired. Make a new one on the hub.",
      cancelled: "This invitation was withdrawn on the hub.",
      denied: "The request to join was denied on the hub."
    };
    Desk = class {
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
        const invite3 = this.#find(token);
        if (invite3.state !== "open") this.#refuseReuse(invite3);
        const offer = this.#fleet.offer(invite3.relay, token);
        return platform === "windows" ? windowsScript(offer) : posixScript(offer);
      }
      /** Spends the token. Changes run one at a time, so of two machines only one finds it open. */
      enrol(token, form) {
        const fleet = this.#fleet;
        const { id } = this.#find(token);
        const identity = parseIdentity(form);
        return fleet.queue.run(async () => {
          const invite3 = refuseIfEnded(fleet.invite(id));
          if (invite3.state === "open") await this.#file(invite3, token, identity, form.get("earlierKey"));
          else if (invite3.request?.tunnelKey !== identity.tunnelKey) this.#refuseReuse(invite3);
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
        const name = fleet.nameOf(member);
        return ["approved", name, member.slot, address, port, hostKey, member.loginKey].join(" ");
      }
      /** Lets the machine say truthfully whether the hub reaches it. */
      async confirm(token, form) {
        const fleet = this.#fleet;
        const invite3 = this.#ownInvite(token, form);
        const member = this.#memberOf(invite3);
        if (!member) throw new Refusal(409, "This machine is not approved yet.");
        const deadline = Date.now() + FIRST_CONTACT_MS;
        let online = await fleet.status.probe(member);
        for (let pauseMs = 100; !online && Date.now() < deadline; pauseMs *= 1.3) {
          await (0, import_promises20.setTimeout)(pauseMs, void 0, { signal: fleet.closing });
          online = await fleet.status.probe(member);
        }
        await fleet.status.saveSightings();
        if (fleet.invite(invite3.id).state === "approved") await endInvite(fleet, invite3.id, "joined");
        return online ? "online" : "offline";
      }
      async #file(invite3, token, who, earlierKey) {
        const fleet = this.#fleet;
        if (fleet.records.members.some(({ tunnelKey }) => tunnelKey === who.tunnelKey)) {
          throw new Refusal(409, "Another machine has this key.");
        }
        const earlier = fleet.records.members.find(({ tunnelKey }) => tunnelKey === earlierKey);
        const nonce = (0, import_node_crypto20.randomBytes)(16).toString("hex");
        const code = pairingCode(publicKeyPin(fleet.hub.tls.cert), token, who, nonce);
        await fleet.changeInvite(invite3.id, {
          request: { ...who, nonce, code },
          expiresAt: Date.now() + PATIENCE_MS4,
          ...earlier ? { state: "approved", memberId: earlier.id } : { state: "pending" }
        });
        fleet.audit("requested", `${who.user}@${who.hostname}`);
      }
      #find(token) {
        const hash = hashToken(token);
        const invite3 = this.#fleet.records.invites.find(({ tokenHash }) => tokenHash === hash);
        this.#count(invite3?.id ?? "unknown");
        if (!invite3) throw new Refusal(404, "The hub does not know this invitation. Copy it whole.");
        return refuseIfEnded(invite3);
      }
      #ownInvite(token, form) {
        const invite3 = this.#find(token);
        if (invite3.request?.tunnelKey === form.get("tunnelKey")) return invite3;
        throw new Refusal(403, "This machine has no request under this invitation.");
      }
      #memberOf(invite3) {
        return this.#fleet.records.members.find(({ id }) => id === invite3.memberId);
      }
      #receipt(invite3) {
        const member = this.#memberOf(invite3);
        if (member && member.tunnelKey !== invite3.request?.tunnelKey) return "known";
        return member ? "approved" : `pending ${invite3.request?.nonce}`;
      }
      #refuseReuse(invite3) {
        if (!this.#reuseLogged.has(invite3.id)) this.#fleet.audit("reuse-refused", invite3.id);
        this.#reuseLogged.add(invite3.id);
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
  }
});

// src/fleet/audit.ts
function audit(home, event, subject) {
  const path2 = fleetPath(home, "audit.log");
  const entry = { version: 1, at: (/* @__PURE__ */ new Date()).toISOString(), event, subject };
  if ((0, import_node_fs12.existsSync)(path2) && (0, import_node_fs12.statSync)(path2).size > ROTATE_BYTES) (0, import_node_fs12.renameSync)(path2, `${path2}.1`);
  (0, import_node_fs12.appendFileSync)(path2, `${JSON.stringify(entry)}
`, { mode: 384 });
}
function readAudit(home, limit = Infinity) {
  const path2 = fleetPath(home, "audit.log");
  return [`${path2}.1`, path2].flatMap((file) => (0, import_node_fs12.existsSync)(file) ? (0, import_node_fs12.readFileSync)(file, "utf8").split("\n") : []).filter((line) => line !== "").slice(-limit).flatMap(parseEntry).reverse();
}
function parseEntry(line) {
  try {
    return [JSON.parse(line.slice(line.lastIndexOf('{"version"')))];
  } catch {
    return [];
  }
}
var import_node_fs12, ROTATE_BYTES;
var init_audit = __esm({
  "src/fleet/audit.ts"() {
    "use strict";
    import_node_fs12 = __toESM(require_node_fs(), 1);
    init_records();
    ROTATE_BYTES = 1 << 20;
  }
});

// src/fleet/relay-link.ts
var import_node_fs13, CAN_SHARE, DEADLINE_MS2, PROBE_MS, MAX_OUTPUT, RelayLink;
var init_relay_link = __esm({
  "src/fleet/relay-link.ts"() {
    "use strict";
    import_node_fs13 = __toESM(require_node_fs(), 1);
    init_printable();
    init_scratch();
    CAN_SHARE = process.platform !== "win32";
    DEADLINE_MS2 = 15e3;
    PROBE_MS = 5e3;
    MAX_OUTPUT = 1 << 17;
    RelayLink = class {
      #name;
      #destination;
      #scratch;
      #master;
      #closed = false;
      constructor(name, destination2) {
        this.#name = name;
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
        (0, import_node_fs13.rmSync)(this.#socket(), { force: true });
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
        const ready = new Promise((resolve4) => child.stdout.on("data", () => resolve4("ready")));
        const outcome2 = await Promise.race([ready, ended.then((complaint) => ({ complaint }))]);
        clearTimeout(deadline);
        if (outcome2 !== "ready") throw this.#error(outcome2.complaint ?? "it hung up");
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
        const advice = /Host key|Permission denied/.test(complaint) ? ' If you reinstalled it, run "farhand relay add" again.' : "";
        return new Error(`Relay ${this.#name} failed: ${complaint}.${advice}`);
      }
    };
  }
});

// src/fleet/relay-keeper.ts
var GRACE_MS2, LONGEST_PAUSE_MS, RelayKeeper;
var init_relay_keeper = __esm({
  "src/fleet/relay-keeper.ts"() {
    "use strict";
    init_queue();
    init_records();
    init_relay_link();
    init_ssh_config();
    GRACE_MS2 = 10 * 6e4;
    LONGEST_PAUSE_MS = 15e3;
    RelayKeeper = class {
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
      constructor(fleet, name) {
        this.#fleet = fleet;
        this.#name = name;
        this.link = new RelayLink(name, ["-F", sshConfigPath(fleet.home), relayAlias(name)]);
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
        const members = fleet.records.members.filter(({ relay: relay2 }) => relay2 === this.#name);
        const { revoking } = fleet.relay(this.#name);
        if (this.#known && revoking.length === 0 && members.every(({ id }) => this.knows(id))) return;
        const table2 = members.map(({ id, slot, tunnelKey }) => `${id} ${slot} ${tunnelKey}
`);
        const unconfirmed = (await this.link.run("sync", `${table2.join("")}end
`)).split("\n");
        this.#known = new Set(members.map(({ id }) => id));
        const confirmed = revoking.filter(({ id }) => !unconfirmed.includes(id));
        if (confirmed.length === 0) return;
        await fleet.change(({ relays }) => {
          for (const relay2 of relays) {
            relay2.revoking = relay2.revoking.filter(({ id }) => !confirmed.some((one) => one.id === id));
          }
        });
        for (const { name } of confirmed) fleet.audit("revoke-confirmed", name);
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
        const { invites, members } = this.#fleet.records;
        const joining = new Set(invites.filter(isLive).map(({ memberId }) => memberId));
        return members.some(({ id, relay: relay2 }) => relay2 === this.#name && joining.has(id));
      }
      #publishUntil() {
        const here = this.#fleet.records.invites.filter(({ relay: relay2 }) => relay2 === this.#name);
        return here.reduce((latest, { expiresAt }) => Math.max(latest, expiresAt + GRACE_MS2), 0);
      }
      #settleIn(ms) {
        if (this.#closed) return;
        clearTimeout(this.#retry);
        this.#retry = setTimeout(() => void this.settle().catch(() => {
        }), ms).unref();
      }
    };
  }
});

// src/fleet/status.ts
var PARALLEL_PROBES, FRESH_MS, REST_PER_MACHINE_MS, StatusBoard;
var init_status = __esm({
  "src/fleet/status.ts"() {
    "use strict";
    PARALLEL_PROBES = 12;
    FRESH_MS = 4e3;
    REST_PER_MACHINE_MS = 100;
    StatusBoard = class {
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
        await Promise.all(this.#fleet.records.relays.map(({ name }) => this.#probeRelay(name)));
      }
      refreshIfStale() {
        const restMs = Math.max(FRESH_MS, this.#fleet.records.members.length * REST_PER_MACHINE_MS);
        if (Date.now() - this.#roundEndedAt > restMs) this.refresh().catch(() => {
        });
      }
      async probe({ id, relay: relay2, slot }) {
        const { link } = this.#fleet.keeper(relay2);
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
        await this.#fleet.change(({ members }) => {
          for (const member of members.filter(isBehind)) member.lastSeen = seenAt(member);
        });
      }
      async #probeAll() {
        await Promise.all(
          this.#fleet.records.relays.map(async ({ name }) => {
            const members = this.#fleet.records.members.filter(({ relay: relay2 }) => relay2 === name).values();
            const relayAnswers = await this.#probeRelay(name);
            const work = async () => {
              for (const member of members) {
                if (relayAnswers) await this.probe(member);
                else this.sightings.set(member.id, { roundTripMs: void 0, at: Date.now() });
              }
            };
            await Promise.all(Array.from({ length: PARALLEL_PROBES }, work));
          })
        );
        await this.saveSightings();
      }
      async #probeRelay(name) {
        try {
          const duplicates = await this.#fleet.keeper(name).link.run("duplicates");
          this.relays.set(name, { problem: void 0, duplicates: new Set(duplicates.split("\n")) });
          return true;
        } catch (error) {
          this.relays.set(name, { problem: error.message, duplicates: /* @__PURE__ */ new Set() });
          return false;
        }
      }
    };
  }
});

// src/fleet/fleet.ts
var import_node_crypto21, import_node_events10, TICK_MS, Fleet;
var init_fleet = __esm({
  "src/fleet/fleet.ts"() {
    "use strict";
    import_node_crypto21 = __toESM(require_node_crypto(), 1);
    import_node_events10 = __toESM(require_node_events(), 1);
    init_queue();
    init_audit();
    init_certificate();
    init_keys();
    init_records();
    init_relay_keeper();
    init_status();
    TICK_MS = 1e3;
    Fleet = class {
      machines;
      worlds;
      home;
      status = new StatusBoard(this);
      /** For work that checks the records and then changes them. */
      queue = new Queue();
      #file;
      #startJoinServer;
      #keepers = /* @__PURE__ */ new Map();
      #events = new import_node_events10.EventEmitter().setMaxListeners(0);
      #closing = new AbortController();
      /** Deadlines pass and connections drop without a change to the records. */
      #ticker = setInterval(() => this.#review(), TICK_MS).unref();
      #joinServer;
      constructor(machines2, worlds, serve2) {
        this.machines = machines2;
        this.worlds = worlds;
        this.home = machines2.home;
        this.#file = recordsFile(this.home);
        this.#startJoinServer = serve2;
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
            const hub = { id: (0, import_node_crypto21.randomBytes)(4).toString("hex"), publicKey, tls: createTlsIdentity() };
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
          for (const invite3 of invites) if (invite3.id === id) Object.assign(invite3, fields);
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
          await (0, import_node_events10.once)(this.#events, "change");
        }
        return void 0;
      }
      audit(event, subject) {
        audit(this.home, event, subject);
      }
      relay(name) {
        const relay2 = this.records.relays.find((one) => one.name === name.toLowerCase());
        if (!relay2) throw new Error(`No relay is named ${name}. See: farhand relay list`);
        return relay2;
      }
      invite(id) {
        const invite3 = this.records.invites.find((one) => one.id === id);
        if (!invite3) throw new Error(`No invitation has the id ${id}. See: farhand list`);
        return invite3;
      }
      nameOf(member) {
        return this.machines.byId(member.id)?.name ?? member.firstName;
      }
      offer(relay2, token) {
        return { hubId: this.hub.id, cert: this.hub.tls.cert, relay: this.relay(relay2), token };
      }
      keeper(relay2) {
        this.closing.throwIfAborted();
        const keeper = this.#keepers.get(relay2) ?? new RelayKeeper(this, this.relay(relay2).name);
        this.#keepers.set(relay2, keeper);
        return keeper;
      }
      async dropKeeper(relay2) {
        const keeper = this.#keepers.get(relay2);
        this.#keepers.delete(relay2);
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
          for (const { name } of this.records.relays) this.keeper(name).nudge();
        } catch {
        }
        this.changed();
      }
    };
  }
});

// builtin:node:https
var require_node_https = __commonJS({
  "builtin:node:https"(exports, module) {
    module.exports = process.getBuiltinModule("node:https");
  }
});

// src/fleet/join-server.ts
async function startJoinServer(tls, desk) {
  const options = {
    ...tls,
    maxHeaderSize: MAX_BODY_BYTES,
    handshakeTimeout: PATIENCE_MS5,
    headersTimeout: PATIENCE_MS5,
    requestTimeout: PATIENCE_MS5,
    connectionsCheckingInterval: PATIENCE_MS5 / 2
  };
  const server = (0, import_node_https.createServer)(options, (request2, response) => void answer2(request2, response, desk));
  server.maxConnections = MAX_CONNECTIONS;
  await (0, import_node_events11.once)(server.listen(0, "127.0.0.1"), "listening");
  return {
    port: server.address().port,
    async close() {
      await settlesWithin((0, import_node_events11.once)(server.close(), "close"), LAST_WORDS_MS);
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
    const { status, message } = error instanceof Refusal ? error : new Refusal(500, "The hub could not save the request.");
    send(response, status, request2.method === "GET" ? refusalScript(message) : `refused ${message}`);
  }
}
async function readForm(request2) {
  if (!(Number(request2.headers["content-length"]) <= MAX_BODY_BYTES)) {
    throw new Refusal(413, `A request must state its length, of ${MAX_BODY_BYTES} bytes at most.`);
  }
  return new URLSearchParams(Buffer.concat(await request2.toArray()).toString());
}
function send(response, status, body) {
  response.writeHead(status, {
    "content-type": "text/plain; charset=utf-8",
    "content-length": Buffer.byteLength(body),
    "cache-control": "no-store",
    connection: "close"
  });
  response.end(body);
}
var import_node_events11, import_node_https, MAX_BODY_BYTES, MAX_CONNECTIONS, PATIENCE_MS5, LAST_WORDS_MS;
var init_join_server = __esm({
  "src/fleet/join-server.ts"() {
    "use strict";
    import_node_events11 = __toESM(require_node_events(), 1);
    import_node_https = __toESM(require_node_https(), 1);
    init_waiting();
    init_join_scripts();
    init_pairing();
    MAX_BODY_BYTES = 4096;
    MAX_CONNECTIONS = 600;
    PATIENCE_MS5 = 1e4;
    LAST_WORDS_MS = 1e3;
  }
});

// src/fleet/overview.ts
function overview(fleet) {
  const { relays, members, invites } = fleet.records;
  const names = new Map(fleet.machines.list().map(({ id, name }) => [id, name]));
  const live = invites.filter(isLive).map((invite3) => viewInvite(fleet, invite3));
  return {
    relays: relays.map(({ name, address, port, joinPort, boot: boot2, revoking }) => {
      const health = fleet.status.relays.get(name);
      return {
        name,
        address,
        port,
        joinPort,
        boot: boot2,
        machines: members.filter(({ relay: relay2 }) => relay2 === name).length,
        online: health && health.problem === void 0,
        problem: health?.problem ?? fleet.keeper(name).problem,
        revoking: revoking.map((machine) => machine.name)
      };
    }),
    machines: members.map((member) => viewMachine(fleet, member, names.get(member.id) ?? member.firstName)).sort((one, other2) => one.name < other2.name ? -1 : 1),
    invites: live.filter(({ state }) => state === "open"),
    requests: live.filter(({ state }) => state === "pending")
  };
}
function viewInvite(fleet, invite3) {
  const { id, relay: relay2, preApproved, expiresAt, request: request2, memberId } = invite3;
  const member = fleet.records.members.find((one) => one.id === memberId);
  return {
    id,
    relay: relay2,
    preApproved,
    expiresAt,
    state: stateOf2(invite3),
    name: member ? fleet.nameOf(member) : invite3.name,
    request: request2 && { user: request2.user, hostname: request2.hostname, os: request2.os }
  };
}
function viewMachine(fleet, member, name) {
  const { id, relay: relay2, user, hostname, os } = member;
  const sighting = fleet.status.sightings.get(id);
  const roundTripMs = sighting?.roundTripMs;
  return {
    id,
    name,
    relay: relay2,
    user,
    hostname,
    os,
    online: sighting && roundTripMs !== void 0,
    roundTripMs: roundTripMs && Math.round(roundTripMs * 10) / 10,
    lastSeen: roundTripMs === void 0 ? member.lastSeen : sighting?.at,
    duplicate: fleet.status.relays.get(relay2)?.duplicates.has(id) === true
  };
}
var init_overview = __esm({
  "src/fleet/overview.ts"() {
    "use strict";
    init_records();
  }
});

// builtin:node:tls
var require_node_tls = __commonJS({
  "builtin:node:tls"(exports, module) {
    module.exports = process.getBuiltinModule("node:tls");
  }
});

// src/fleet/relays.ts
async function saveRelay(fleet, settings) {
  const { name, port, joinPort, hostKey, boot: boot2 } = settings;
  await fleet.queue.run(async () => {
    const twin = fleet.records.relays.find((one) => one.hostKey === hostKey && one.name !== name);
    if (twin) throw new Error(`That server is already relay ${twin.name}.`);
    await fleet.change(({ relays }) => {
      const earlier = relays.find((one) => one.name === name);
      if (earlier) Object.assign(earlier, settings);
      else relays.push({ ...settings, lastSlot: 0, revoking: [] });
    });
    await writeSshConfig(fleet.machines);
    await fleet.dropKeeper(name);
  });
  fleet.audit("relay-added", name);
  const warnings = boot2 === "none" ? [`Relay ${name} will not start after a reboot.`] : [];
  try {
    await fleet.keeper(name).settle();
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
    const { name } = unusedRelay(fleet, typedName);
    await fleet.change((records) => {
      records.relays = records.relays.filter((relay2) => relay2.name !== name);
      records.invites = records.invites.filter(({ relay: relay2 }) => relay2 !== name);
    });
    await fleet.dropKeeper(name);
    await writeSshConfig(fleet.machines);
    fleet.audit("relay-removed", name);
  });
}
function unusedRelay(fleet, typedName) {
  const relay2 = fleet.relay(typedName);
  const user = fleet.records.members.find((member) => member.relay === relay2.name);
  if (!user) return relay2;
  throw new Error(
    `${fleet.nameOf(user)} still uses relay ${relay2.name}. Revoke its machines first.`
  );
}
async function checkJoinPort(fleet, { name, address, joinPort }) {
  const keeper = fleet.keeper(name);
  const held = keeper.isPublished ? void 0 : await keeper.link.publish(joinPort, await fleet.joinServerPort());
  const socket = (0, import_node_tls.connect)({
    host: address,
    port: joinPort,
    ca: fleet.hub.tls.cert,
    checkServerIdentity: () => void 0
  });
  try {
    await (0, import_node_events12.once)(socket, "secureConnect", { signal: AbortSignal.timeout(JOIN_PORT_CHECK_MS) });
  } catch (cause) {
    throw new Error(`The join port of relay ${name} cannot be reached.`, { cause });
  } finally {
    socket.destroy();
    held?.close();
  }
}
var import_node_events12, import_node_tls, JOIN_PORT_CHECK_MS;
var init_relays = __esm({
  "src/fleet/relays.ts"() {
    "use strict";
    import_node_events12 = __toESM(require_node_events(), 1);
    import_node_tls = __toESM(require_node_tls(), 1);
    init_ssh_config();
    JOIN_PORT_CHECK_MS = 5e3;
  }
});

// src/fleet/service.ts
function methodsOf(fleet) {
  return {
    hubKey: () => fleet.identify(),
    saveRelay: (settings) => saveRelay(fleet, settings),
    unusedRelay: ({ name }) => unusedRelay(fleet, name),
    forgetRelay: ({ name }) => forgetRelay(fleet, name),
    invite: (options) => invite(fleet, options),
    deny: ({ id }) => deny(fleet, id),
    revoke: ({ name }) => revoke(fleet, name),
    async approve({ code, name }) {
      const member = await approve(fleet, code, name);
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
function callFleet(owner, name, params) {
  return owner.call(`fleet.${name}`, params);
}
async function fleetService(machines2, worlds) {
  const fleet = new Fleet(
    machines2,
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
    methods: Object.fromEntries(methods.map(([name, method]) => [`fleet.${name}`, method])),
    busy: () => fleet.records.invites.some(isLive) || fleet.records.relays.some(({ revoking }) => revoking.length > 0),
    close() {
      clearInterval(lookout);
      return fleet.close();
    }
  };
}
var WATCH_MS, LAST_SEEN_MS;
var init_service2 = __esm({
  "src/fleet/service.ts"() {
    "use strict";
    init_desk();
    init_fleet();
    init_invitations();
    init_join_server();
    init_members();
    init_overview();
    init_records();
    init_relays();
    WATCH_MS = 3e4;
    LAST_SEEN_MS = 5 * 6e4;
  }
});

// src/dsh/hub-owner.ts
function hubOwner({ machines: machines2, worlds }) {
  const owner = owners.get(worlds) ?? new Owner(machines2.home, async () => [
    await fleetService(machines2, worlds),
    forwardService({ machines: machines2, worlds })
  ]);
  owners.set(worlds, owner);
  return owner;
}
var owners;
var init_hub_owner = __esm({
  "src/dsh/hub-owner.ts"() {
    "use strict";
    init_service();
    init_owner();
    init_service2();
    owners = /* @__PURE__ */ new WeakMap();
  }
});

// src/cli/fleet/with-owner.ts
function withOwner(work) {
  return open3(async (owner, hub) => {
    const result = await work(owner, hub);
    await owner.idle();
    return result;
  });
}
function visitOwner(work) {
  return open3((owner, hub) => {
    owner.onlyVisit();
    return work(owner, hub);
  });
}
async function open3(work) {
  const hub = { machines: new Machines(), worlds: new Worlds(terminalAsker()) };
  const owner = hubOwner(hub);
  const close = () => owner.close().then(() => hub.worlds.closeAll());
  let leaving = false;
  for (const [signal, status] of Object.entries(SIGNAL_STATUS)) {
    process.once(signal, () => {
      leaving = true;
      void close().finally(() => process.exit(status));
    });
  }
  try {
    return await work(owner, hub);
  } finally {
    await (leaving ? new Promise(() => {
    }) : close());
  }
}
var SIGNAL_STATUS;
var init_with_owner = __esm({
  "src/cli/fleet/with-owner.ts"() {
    "use strict";
    init_hub_owner();
    init_registry();
    init_askpass();
    init_worlds();
    SIGNAL_STATUS = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 };
  }
});

// src/cli/forward.ts
var forward_exports = {};
__export(forward_exports, {
  forward: () => forward
});
function requestOf(address, local) {
  const [, login, port] = /^(.+):([^:]+)$/.exec(address) ?? [];
  if (!login || !port) throw new UsageError("Name the machine and its port, as in devbox:3000.");
  return {
    login,
    remotePort: portOf(port),
    localPort: local === void 0 ? void 0 : portOf(local)
  };
}
function portOf(text3) {
  if (/^\s*\d+\s*$/.test(text3)) return Number(text3);
  throw new UsageError(`${JSON.stringify(text3)} is not a port number.`);
}
function rowOf({ machine, remotePort, url, state, error }) {
  return [`${machine}:${remotePort}`, url, state, error ?? ""];
}
var forward;
var init_forward = __esm({
  "src/cli/forward.ts"() {
    "use strict";
    init_service();
    init_command();
    init_with_owner();
    init_output();
    forward = defineCommand({
      usage: "[<machine>:<port> [<local port>] | --close <local port>]",
      help: `
Makes a port on a machine answer on this computer's loopback, and brings it back after a
dropped link. With no arguments, lists the forwards.

  farhand forward devbox:3000          the same port here if it is free, else any
  farhand forward devbox:5432 15432
  farhand forward --close 15432

A running dsh web keeps the forward. Without one, this command does, until Ctrl-C.`,
      options: { close: { type: "string" } },
      operands: [0, 2],
      async run({ values, operands: [address, local], report }) {
        if (values.close !== void 0 && address !== void 0)
          throw new UsageError("--close takes the local port alone.");
        const closing = values.close === void 0 ? void 0 : portOf(values.close);
        const opening = address === void 0 ? void 0 : requestOf(address, local);
        await withOwner(async (owner, { machines: machines2 }) => {
          const forwards = forwardControl(owner, machines2);
          if (closing !== void 0) {
            await forwards.close(closing);
            report({ closed: closing }, `Closed the forward on port ${closing}.`);
          } else if (opening) {
            const { login, ...ports } = opening;
            const opened = await forwards.open({
              machineId: (await machines2.resolve(login)).id,
              ...ports
            });
            report(opened, `${opened.machine}:${opened.remotePort} is at ${opened.url}`);
            if (!owner.owning) note(`Close it with: farhand forward --close ${opened.localPort}`);
          } else {
            const all = await forwards.list();
            report(all, table(all.map(rowOf)) || "No forwards are open.");
          }
        });
      }
    });
  }
});

// src/fleet/relay-setup.ts
async function addRelay(owner, home, options) {
  const relay2 = await planRelay(recordsFile(home).read(), options);
  const hubKey = await callFleet(owner, "hubKey", void 0);
  const args = ["--hub-key", hubKey, "--port", `${relay2.port}`, "--join-port", `${relay2.joinPort}`];
  const output = await runInit(relay2, options.replace ? [...args, "--replace"] : args, options);
  if (options.dryRun) return { relay: relay2, warnings: [], output };
  const [, boot2 = "", hostKey = ""] = READY.exec(output) ?? [];
  if (!isPublicKey(hostKey)) throw new Error(`${relay2.login} did not report the relay's key.`);
  const warnings = await callFleet(owner, "saveRelay", { ...relay2, boot: boot2, hostKey });
  return { relay: relay2, warnings, output: output.replace(READY, "").trim() };
}
async function removeRelay(owner, name, options) {
  const relay2 = await callFleet(owner, "unusedRelay", { name });
  const args = ["--uninstall", "--hub-key", await callFleet(owner, "hubKey", void 0)];
  const output = options.forget ? "" : await runInit(relay2, args, options);
  if (!options.dryRun) await callFleet(owner, "forgetRelay", { name });
  return output;
}
async function planRelay(records, options) {
  const { login, sshArgs } = options;
  const config = await resolveSshConfig({ name: login, login, sshArgs, connectTimeoutSeconds: 10 });
  const found = parseHost(options.address ?? config.options.get("hostname") ?? "");
  const given = options.name === void 0 ? void 0 : parseRelayName(options.name);
  const earlier = records.relays.find((relay2) => relay2.login === login || relay2.address === found) ?? records.relays.find((relay2) => relay2.name === given);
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
  const name = earlier?.name ?? given ?? slug(login.replace(/^.*@/, ""));
  if (!earlier && (!name || records.relays.some((relay2) => relay2.name === name))) {
    throw new Error("Give this relay a name of its own with --name.");
  }
  const joinPort = options.joinPort ?? earlier?.joinPort ?? 8443;
  const shortUrl = parseShortUrl(options.shortUrl ?? earlier?.shortUrl ?? "");
  return { name, login, sshArgs, address, port, joinPort, shortUrl };
}
function parseHost(typed) {
  const host = typed.trim().replace(/^\[(.*)\]$/, "$1");
  if ((0, import_node_net7.isIP)(host) && !host.includes("%") || /^\w[\w.-]*$/.test(host)) return host.toLowerCase();
  throw new Error(`"${typed}" is not a host name or an IP address.`);
}
function parseShortUrl(typed) {
  const text3 = typed.trim().replace(/\/+$/, "");
  const url = text3.includes("://") ? text3 : `https://${text3}`;
  if (text3 === "") return "";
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
  const child = (0, import_node_child_process5.spawn)("ssh", [...sshOptions, ...login.sshArgs, "--", login.login, command], {
    stdio: [terminal ? "inherit" : "ignore", "pipe", "pipe"],
    windowsHide: true,
    ...!terminal && { timeout: UNATTENDED_MS }
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text3) => {
      output = (output + printable(text3)).slice(-MAX_OUTPUT2);
      terminal?.(printable(text3).replace(/^(farhand-relay-ready|Connection to) .*\n/gm, ""));
    });
  }
  const [status] = await (0, import_node_events13.once)(child, "close");
  if (status === 0) return output;
  const reason = lastLine(output.replace(/^Connection to .*/gm, "")).replace("farhand relay: ", "");
  const needsPerson2 = !terminal && /Permission denied|Host key|sudo:/.test(output);
  const advice = needsPerson2 ? ' Run "farhand relay" in a terminal, where ssh and sudo can ask.' : "";
  throw new Error(`Relay set-up on ${login.login} failed: ${reason || "no answer"}.${advice}`);
}
function remoteCommand(args) {
  const script3 = [
    `INIT=${shellQuote(packagedText("relay/init.sh"))}`,
    `GATE=${shellQuote(packagedText("relay/gate.sh"))}`,
    `SSHD_CONFIG=${shellQuote(packagedText("relay/sshd_config"))}`,
    `set -- ${args.map(shellQuote).join(" ")}`,
    packagedText("relay/upload.sh")
  ].join("\n");
  return `sh -c 'eval "$(echo ${(0, import_node_zlib2.gzipSync)(script3).toString("base64")} | base64 -d | gzip -d)"'`;
}
var import_node_child_process5, import_node_events13, import_node_net7, import_node_zlib2, READY, MAX_OUTPUT2, UNATTENDED_MS;
var init_relay_setup = __esm({
  "src/fleet/relay-setup.ts"() {
    "use strict";
    import_node_child_process5 = __toESM(require_node_child_process(), 1);
    import_node_events13 = __toESM(require_node_events(), 1);
    import_node_net7 = __toESM(require_node_net(), 1);
    import_node_zlib2 = __toESM(require_node_zlib(), 1);
    init_packaged();
    init_printable();
    init_shell_quote();
    init_arguments();
    init_config();
    init_keys();
    init_names2();
    init_records();
    init_service2();
    READY = /^farhand-relay-ready (\w+) ssh-ed25519 (\S+).*$/m;
    MAX_OUTPUT2 = 1 << 16;
    UNATTENDED_MS = 12e4;
  }
});

// src/cli/fleet/relay.ts
var relay_exports = {};
__export(relay_exports, {
  relay: () => relay
});
function parsePort(typed) {
  if (typed === void 0) return void 0;
  if (/^\d{1,5}$/.test(typed)) return Number(typed);
  throw new UsageError(`"${typed}" is not a port.`);
}
var relay;
var init_relay = __esm({
  "src/cli/fleet/relay.ts"() {
    "use strict";
    init_relay_setup();
    init_service2();
    init_command_line();
    init_command();
    init_output();
    init_with_owner();
    relay = defineCommand({
      usage: "add <ssh destination> [options] [-- <ssh options>] | list | remove <name> [options]",
      help: `
A relay is any Linux server with OpenSSH that the hub and the machines can both reach. "add" logs
in as root (or with sudo) and starts a second sshd there. Running it again repairs the relay.

  --name <name>      What to call it (default: after the destination)
  --address <host>   Where machines find it (default: the host name that ssh uses)
  --port <n>         The second sshd's port (default: 2222)
  --join-port <n>    The port of invitations (default: 8443)
  --short-url <url>  Also offer invitations at your own domain; "" takes that back
  --replace          Take over a relay that serves another hub
  --dry-run          Print what would change on the server
  --forget           With "remove": leave the server alone, as when it is gone`,
      options: {
        name: { type: "string" },
        address: { type: "string" },
        port: { type: "string" },
        "join-port": { type: "string" },
        "short-url": { type: "string" },
        replace: { type: "boolean" },
        "dry-run": { type: "boolean" },
        forget: { type: "boolean" }
      },
      operands: [0, 2],
      takesRest: true,
      run: ({ values, operands: [action = "list", subject], rest, report }) => visitOwner(async (owner, { machines: machines2 }) => {
        const show = (text3) => void process.stderr.write(text3.replaceAll("\n", "\r\n"));
        const terminal = process.stdin.isTTY ? show : void 0;
        const setup2 = { terminal, dryRun: values["dry-run"] };
        if (action === "add" && subject) {
          const { login, sshArgs } = parseSshCommandLine(subject);
          const added = await addRelay(owner, machines2.home, {
            ...setup2,
            login,
            sshArgs: parseSshWords([...sshArgs, ...rest, login]).sshArgs,
            name: values.name,
            address: values.address,
            port: parsePort(values.port),
            joinPort: parsePort(values["join-port"]),
            shortUrl: values["short-url"],
            replace: values.replace
          });
          const { name, address, port } = added.relay;
          const ready = `Relay ${name} is set up at ${address}:${port}. Next: farhand invite`;
          report(added, setup2.dryRun ? terminal ? "" : added.output.trim() : ready);
          for (const warning2 of added.warnings) note(`Warning: ${warning2}`);
        } else if (action === "remove" && subject) {
          const output = await removeRelay(owner, subject, { ...setup2, forget: values.forget });
          const removed = `Relay ${subject} is removed.`;
          report({ name: subject, output }, setup2.dryRun ? terminal ? "" : output.trim() : removed);
        } else if (action === "list" && !subject) {
          const { relays } = await callFleet(owner, "overview", { probe: "relays" });
          const rows = relays.map(({ name, address, port, machines: count, problem }) => [
            name,
            `${address}:${port}`,
            String(count),
            problem ?? "online"
          ]);
          const text3 = table([["NAME", "ADDRESS", "MACHINES", "STATUS"], ...rows]);
          report(
            relays,
            rows.length > 0 ? text3 : "No relay yet. Add one: farhand relay add root@my-vps"
          );
        } else {
          throw new UsageError('Say "add <ssh destination>", "list" or "remove <name>".');
        }
      })
    });
  }
});

// src/cli/fleet/follow.ts
async function follow(owner, id, attended) {
  let invite3 = await nextState(owner, id, "open");
  if (invite3.state === "pending") {
    const { user, hostname, os } = invite3.request ?? {};
    note(`${user}@${hostname} (${os}) asks to join.`);
    if (!attended) note("Let it in with: farhand approve <the code that it shows>");
    const decided = new AbortController();
    const next = nextState(owner, id, "pending").finally(() => decided.abort());
    [invite3] = await Promise.all([next, attended && askForCode(owner, id, decided.signal)]);
  }
  if (invite3.state === "approved") invite3 = await nextState(owner, id, "approved");
  note(outcome(invite3));
  return invite3.state === "joined" ? 0 : 1;
}
function outcome({ state, name, online }) {
  if (state !== "joined" && state !== "approved") return `The invitation has ended: ${state}.`;
  if (!online) return `${name} is approved, but not online yet. See what the machine printed.`;
  return `${name} is online. Try: farhand exec ${name} -- uname -a`;
}
async function nextState(owner, id, since2) {
  const watch = () => callFleet(owner, "watchInvite", { id, since: since2 });
  for (; ; ) {
    const invite3 = await watch().catch(watch);
    if (invite3.state !== since2) return invite3;
  }
}
async function askForCode(owner, id, decided) {
  const lines = (0, import_promises21.createInterface)({ input: process.stdin, terminal: false, signal: decided });
  const prompt = () => process.stderr.write('The code that it shows, or "deny": ');
  prompt();
  for await (const code of lines) {
    try {
      if (/^\s*(deny|no?)\s*$/i.test(code)) await callFleet(owner, "deny", { id });
      else await callFleet(owner, "approve", { code });
      break;
    } catch (error) {
      note(error.message);
      prompt();
    }
  }
  lines.close();
}
var import_promises21;
var init_follow = __esm({
  "src/cli/fleet/follow.ts"() {
    "use strict";
    import_promises21 = __toESM(require_promises4(), 1);
    init_service2();
    init_output();
  }
});

// src/cli/fleet/invite.ts
var invite_exports = {};
__export(invite_exports, {
  invite: () => invite2
});
function heading({ expiresAt, preApproved }) {
  const until = new Date(expiresAt).toLocaleString();
  const warning2 = preApproved ? "\nIt needs NO approval: keep it as secret as a password." : "";
  return `Run this on the machine, as the user to work as. It works once, until ${until}.${warning2}
`;
}
function alternatives2({ lines }) {
  const short = lines.short ? `
Or, trusting your domain's server:

${lines.short}
` : "";
  return `${short}
On Windows, in PowerShell:

${lines.windows}
`;
}
function parseMinutes(typed) {
  const [, count, unit = ""] = /^(\d+(?:\.\d+)?)\s*([smhd])$/i.exec(typed.trim()) ?? [];
  const minutes = Number(count) * (UNIT_MINUTES[unit.toLowerCase()] ?? NaN);
  if (minutes > 0) return minutes;
  throw new UsageError(`"${typed}" is not a time. Write it like 30m, 2h or 7d.`);
}
var UNIT_MINUTES, invite2;
var init_invite = __esm({
  "src/cli/fleet/invite.ts"() {
    "use strict";
    init_service2();
    init_command();
    init_output();
    init_follow();
    init_with_owner();
    UNIT_MINUTES = { s: 1 / 60, m: 1, h: 60, d: 24 * 60 };
    invite2 = defineCommand({
      usage: "[--name <name>] [--expires <time>] [--relay <name>] [--pre-approved]",
      help: `
Prints a line to run on the machine. It works once. In a terminal, this command then waits and asks
for the code that the machine shows. Without dsh web it must keep running until the machine is in.

  --name <name>     Call the machine fleet-<name> (default: after its host name)
  --expires <time>  Such as 30m, 2h or 7d (default: 10m)
  --relay <name>    The relay to use (default: the one with the fewest machines)
  --pre-approved    Let in whoever runs the line first, with no code. For cloud-init`,
      options: {
        name: { type: "string" },
        expires: { type: "string" },
        relay: { type: "string" },
        "pre-approved": { type: "boolean" }
      },
      run: ({ values, json, report }) => withOwner(async (owner) => {
        const made = await callFleet(owner, "invite", {
          name: values.name,
          relay: values.relay,
          minutes: parseMinutes(values.expires ?? "10m"),
          preApproved: values["pre-approved"]
        });
        const attended = !json && process.stdin.isTTY && process.stdout.isTTY;
        if (!json) note(heading(made));
        report(made, made.lines.posix);
        if (!json) note(alternatives2(made));
        if (!attended && !owner.owning) return 0;
        if (owner.owning) note("dsh web is not running, so keep this open until the machine is in.");
        const status = await follow(owner, made.id, attended);
        if (await owner.busy())
          note("Staying for other invitations, revokes or forwards. Ctrl-C ends this.");
        return status;
      })
    });
  }
});

// src/cli/fleet/decide.ts
var decide_exports = {};
__export(decide_exports, {
  approve: () => approve2,
  deny: () => deny2,
  revoke: () => revoke2
});
var approve2, deny2, revoke2;
var init_decide = __esm({
  "src/cli/fleet/decide.ts"() {
    "use strict";
    init_records();
    init_service2();
    init_command();
    init_output();
    init_follow();
    init_with_owner();
    approve2 = defineCommand({
      usage: "<code> [--name <name>]",
      help: `
Lets in the machine that shows this pairing code, and waits until it answers. Take the code from the
machine's own screen: that is what proves that the request is its.

  --name <name>  Call the machine fleet-<name>`,
      options: { name: { type: "string" } },
      operands: [1, 3],
      run: ({ values, operands, report }) => visitOwner(async (owner) => {
        const code = operands.join("");
        const { inviteId, ...machine } = await callFleet(owner, "approve", {
          code,
          name: values.name
        });
        const invite3 = await callFleet(owner, "watchInvite", { id: inviteId, since: "approved" });
        report({ ...machine, online: invite3.online }, outcome(invite3));
      })
    });
    deny2 = defineCommand({
      usage: "<invitation id>",
      help: "Withdraws an open invitation, or turns down its request. `farhand list` shows the ids.",
      operands: [1, 1],
      run: ({ operands: [id = ""], report }) => visitOwner(async (owner) => {
        const state = await callFleet(owner, "deny", { id: id.toLowerCase() });
        report({ id, state }, `Invitation ${id} is ${state}.`);
      })
    });
    revoke2 = defineCommand({
      usage: "<machine>",
      help: `
Deletes the hub's key to an enrolled machine, and has the relay cut its tunnel and every session.
If the relay does not answer, that is retried until it does: by dsh web, or else by this command.`,
      operands: [1, 1],
      run: ({ operands: [name = ""], report }) => visitOwner(async (owner, { machines: machines2 }) => {
        const result = await callFleet(owner, "revoke", { name });
        if (result.confirmed) {
          const hubId = recordsFile(machines2.home).read().hub?.id;
          const cleanUp = `To remove its files, run there: ~/.farhand-fleet/${hubId}/leave`;
          return report(result, `${result.name} is revoked and cut off.
${cleanUp}`);
        }
        report(result, `${result.name} is revoked here, but its tunnel may be up. ${result.problem}`);
        if (!owner.owning) return note("The running dsh web or farhand retries until it is cut.");
        note("Retrying. After Ctrl-C, the next dsh web or Fleet command carries on.");
        await owner.idle();
        note("The relay has confirmed.");
      })
    });
  }
});

// src/fleet/ssh-include.ts
function userSshConfigPath() {
  return (0, import_node_path23.join)((0, import_node_os8.homedir)(), ".ssh", "config");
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
  const path2 = userSshConfigPath();
  (0, import_node_fs14.mkdirSync)((0, import_node_path23.dirname)(path2), { recursive: true, mode: 448 });
  const target = (0, import_node_fs14.existsSync)(path2) ? (0, import_node_fs14.realpathSync)(path2) : path2;
  writePrivateFile(target, Buffer.from(ours + rest, "latin1"));
}
function isOurs2(line, home) {
  return line.replace(/\r?\n$/, "") === asBytes(includeLine(home));
}
function readLines() {
  const path2 = userSshConfigPath();
  return (0, import_node_fs14.existsSync)(path2) ? (0, import_node_fs14.readFileSync)(path2, "latin1").split(/(?<=\n)/) : [];
}
function asBytes(text3) {
  return Buffer.from(text3).toString("latin1");
}
var import_node_fs14, import_node_os8, import_node_path23;
var init_ssh_include = __esm({
  "src/fleet/ssh-include.ts"() {
    "use strict";
    import_node_fs14 = __toESM(require_node_fs(), 1);
    import_node_os8 = __toESM(require_node_os(), 1);
    import_node_path23 = __toESM(require_node_path(), 1);
    init_state();
    init_ssh_config();
  }
});

// src/cli/fleet/ssh-config.ts
var ssh_config_exports = {};
__export(ssh_config_exports, {
  sshConfig: () => sshConfig
});
var sshConfig;
var init_ssh_config2 = __esm({
  "src/cli/fleet/ssh-config.ts"() {
    "use strict";
    init_ssh_include();
    init_state();
    init_command();
    sshConfig = defineCommand({
      usage: "[on | off]",
      help: `
"on" puts one Include line at the top of ~/.ssh/config, so that "ssh fleet-<name>" works, and with
it scp, rsync and editors. "off" takes it out. With neither, the line is only printed.`,
      operands: [0, 1],
      async run({ operands: [wanted], report }) {
        if (wanted && wanted !== "on" && wanted !== "off") throw new UsageError('Say "on" or "off".');
        const home = farhandHome();
        if (wanted) setIncluded(home, wanted === "on");
        const [path2, line, included] = [userSshConfigPath(), includeLine(home), isIncluded(home)];
        const heading2 = included ? `Plain ssh reaches enrolled machines, through this line in ${path2}:` : `For plain ssh, run "farhand ssh-config on", or put this at the top of ${path2}:`;
        report({ path: path2, line, included }, `${heading2}
${line}`);
      }
    });
  }
});

// src/cli/fleet/audit.ts
var audit_exports = {};
__export(audit_exports, {
  audit: () => audit2
});
var audit2;
var init_audit2 = __esm({
  "src/cli/fleet/audit.ts"() {
    "use strict";
    init_audit();
    init_state();
    init_command();
    init_output();
    audit2 = defineCommand({
      usage: "",
      help: "Prints Fleet's audit log, the oldest event first.",
      async run({ report }) {
        const entries = readAudit(farhandHome()).reverse();
        const rows = entries.map(({ at, event, subject }) => [at, event, subject]);
        report(entries, table(rows) || "Nothing has happened yet.");
      }
    });
  }
});

// src/cli/fleet/serve.ts
var serve_exports = {};
__export(serve_exports, {
  serve: () => serve
});
var serve;
var init_serve = __esm({
  "src/cli/fleet/serve.ts"() {
    "use strict";
    init_command();
    init_output();
    init_with_owner();
    serve = defineCommand({
      usage: "",
      help: `
Does Fleet's background work until Ctrl-C, as dsh web does while it runs: answers open invitations
and retries revokes. Enrolled machines need neither.`,
      run: () => visitOwner(async (owner) => {
        const awake = setInterval(() => {
        }, 2 ** 30);
        await owner.keep().catch((error) => {
          clearInterval(awake);
          throw error;
        });
        note("Serving. Press Ctrl-C to stop.");
        await new Promise(() => {
        });
      })
    });
  }
});

// src/cli/setup/dsh.ts
function lastStartedDsh() {
  const folder = (0, import_node_path24.join)(dshHome(), "profiles", "node_modules", "@deepseek-ai", "dsh");
  const manifest = (0, import_node_path24.join)(folder, "package.json");
  if (!(0, import_node_fs15.existsSync)(manifest)) return void 0;
  const { bin } = JSON.parse((0, import_node_fs15.readFileSync)(manifest, "utf8"));
  return [process.execPath, (0, import_node_path24.join)(folder, bin.dsh)];
}
function isOnPath(program) {
  if (program.includes("/")) return (0, import_node_fs15.existsSync)(program);
  const folders2 = (process.env["PATH"] ?? "").split(import_node_path24.delimiter);
  return folders2.some((folder) => (0, import_node_fs15.existsSync)((0, import_node_path24.join)(folder, program)));
}
function forCmd2(word3) {
  if (/["%!\r\n]/.test(word3)) {
    throw new Error(
      `cmd.exe would change ${JSON.stringify(word3)}: leave out --dsh, or start dsh once first.`
    );
  }
  return /^[\w@./:=-]+$/.test(word3) ? word3 : `"${word3}"`;
}
var import_node_child_process6, import_node_events14, import_node_fs15, import_node_path24, import_consumers2, WINDOWS3, DSH_OPTION, DshProgram;
var init_dsh = __esm({
  "src/cli/setup/dsh.ts"() {
    "use strict";
    import_node_child_process6 = __toESM(require_node_child_process(), 1);
    import_node_events14 = __toESM(require_node_events(), 1);
    import_node_fs15 = __toESM(require_node_fs(), 1);
    import_node_path24 = __toESM(require_node_path(), 1);
    import_consumers2 = __toESM(require_consumers(), 1);
    init_state();
    init_command_line();
    init_command();
    WINDOWS3 = process.platform === "win32";
    DSH_OPTION = { dsh: { type: "string" } };
    DshProgram = class {
      /** How the user starts it, for the commands that we print. */
      typed;
      #argv;
      constructor(typed) {
        this.typed = typed?.trim() ?? "dsh";
        if (this.typed === "") throw new UsageError("--dsh needs a command.");
        const byName3 = typed !== void 0 || !WINDOWS3 && isOnPath("dsh");
        this.#argv = (byName3 ? void 0 : lastStartedDsh()) ?? splitWords(this.typed);
      }
      async start(args, options) {
        const [program = "", ...words] = [...this.#argv, ...args];
        const child = WINDOWS3 && !/\.exe$/i.test(program) ? (0, import_node_child_process6.spawn)([program, ...words].map(forCmd2).join(" "), { ...options, shell: true }) : (0, import_node_child_process6.spawn)(program, words, options);
        await (0, import_node_events14.once)(child, "spawn").catch(() => this.#notFound());
        return child;
      }
      /** Turns this process into dsh, so that each signal reaches it once. Returns where it cannot. */
      become(args, env) {
        if (WINDOWS3) return;
        if (!isOnPath(this.#argv[0] ?? "")) this.#notFound();
        process.execve?.("/usr/bin/env", ["env", ...this.#argv, ...args], env);
      }
      /** Returns what it printed. If it fails, the error quotes that. */
      async run(args) {
        const child = await this.start(args, { stdio: ["ignore", "pipe", "pipe"] });
        const [stdout, stderr] = await Promise.all([
          ...[child.stdout, child.stderr].map((stream) => (0, import_consumers2.text)(stream)),
          (0, import_node_events14.once)(child, "close")
        ]);
        if (child.exitCode === 0) return stdout;
        const said = `${stdout}${stderr}`.trim();
        const next = said.includes("pnpm not found") ? "\nGet it with `npm install -g pnpm`." : "";
        throw new Error(`\`${this.typed} ${args.join(" ")}\` failed:
${said}${next}`);
      }
      #notFound() {
        throw new Error(
          `Cannot run ${this.#argv[0]}: install dsh, or say how you start it, as in --dsh "npx @deepseek-ai/dsh".`
        );
      }
    };
  }
});

// src/cli/setup/profile.ts
function parseProfiles(typed) {
  const names = typed.flatMap((list2) => list2.split(",")).map((name) => name.trim());
  const bad = names.find((name) => /^(|\.\.?|node_modules|-.*)$|[\\/]/.test(name));
  if (bad !== void 0) throw new UsageError(`${JSON.stringify(bad)} cannot name a dsh profile.`);
  return [...new Set(names)];
}
function profileFolder(profile) {
  return (0, import_node_path25.join)(dshHome(), "profiles", profile);
}
function installedSpec(profile) {
  const file = (0, import_node_path25.join)(profileFolder(profile), "package.json");
  if (!(0, import_node_fs16.existsSync)(file)) return void 0;
  try {
    const manifest = JSON.parse((0, import_node_fs16.readFileSync)(file, "utf8"));
    return manifest.dependencies?.[PACKAGE_NAME];
  } catch (cause) {
    throw new Error(`Cannot read ${file}: ${cause.message}`, { cause });
  }
}
function profilesWithPlugin() {
  const folder = (0, import_node_path25.join)(dshHome(), "profiles");
  return (0, import_node_fs16.existsSync)(folder) ? (0, import_node_fs16.readdirSync)(folder).filter(installedSpec) : [];
}
var import_node_fs16, import_node_path25, PACKAGE_NAME, PROFILE_OPTIONS;
var init_profile = __esm({
  "src/cli/setup/profile.ts"() {
    "use strict";
    import_node_fs16 = __toESM(require_node_fs(), 1);
    import_node_path25 = __toESM(require_node_path(), 1);
    init_state();
    init_command();
    PACKAGE_NAME = "dsh-farhand";
    PROFILE_OPTIONS = {
      profile: { type: "string", multiple: true },
      "dry-run": { type: "boolean" }
    };
  }
});

// src/cli/setup/package-copy.ts
function removeUnusedCopies(profile) {
  const folder = profileFolder(profile);
  const copies = (0, import_node_fs17.readdirSync)(folder).filter((name) => COPY_NAME.test(name));
  for (const name of copies) {
    if (!installedSpec(profile)?.endsWith(name)) (0, import_node_fs17.rmSync)((0, import_node_path26.join)(folder, name), { recursive: true });
  }
}
var import_node_crypto22, import_node_fs17, import_node_path26, COPY_NAME, PackageCopy;
var init_package_copy = __esm({
  "src/cli/setup/package-copy.ts"() {
    "use strict";
    import_node_crypto22 = __toESM(require_node_crypto(), 1);
    import_node_fs17 = __toESM(require_node_fs(), 1);
    import_node_path26 = __toESM(require_node_path(), 1);
    init_packaged();
    init_profile();
    COPY_NAME = new RegExp(`^${PACKAGE_NAME}-[0-9a-f]{12}$`);
    PackageCopy = class {
      version;
      /** Relative to a profile. It names the content, so that pnpm sees an upgrade as one. */
      spec;
      #root = (0, import_node_path26.dirname)(packagedPath("package.json"));
      #files;
      #name;
      constructor() {
        const manifest = JSON.parse(packagedText("package.json"));
        const patterns = manifest.files.flatMap((pattern) => [pattern, `${pattern}/**`]);
        this.#files = (0, import_node_fs17.globSync)(["package.json", "LICENSE", ...patterns], { cwd: this.#root }).filter((file) => (0, import_node_fs17.statSync)((0, import_node_path26.join)(this.#root, file)).isFile()).sort();
        const hash = (0, import_node_crypto22.createHash)("sha256");
        for (const file of this.#files) hash.update(file).update((0, import_node_fs17.readFileSync)((0, import_node_path26.join)(this.#root, file)));
        this.version = manifest.version;
        this.#name = `${PACKAGE_NAME}-${hash.digest("hex").slice(0, 12)}`;
        this.spec = `file:${this.#name}`;
      }
      placeIn(profile) {
        const folder = (0, import_node_path26.join)(profileFolder(profile), this.#name);
        if ((0, import_node_fs17.existsSync)(folder) && installedSpec(profile) === this.spec) return;
        for (const file of this.#files) (0, import_node_fs17.cpSync)((0, import_node_path26.join)(this.#root, file), (0, import_node_path26.join)(folder, file));
      }
    };
  }
});

// src/cli/setup/setup.ts
var setup_exports = {};
__export(setup_exports, {
  setup: () => setup
});
async function install(dsh, copy2, profile) {
  const pnpm = (...args) => dsh.run(["plugin", "--profile", profile, ...args]);
  const previous = installedSpec(profile);
  copy2.placeIn(profile);
  try {
    await pnpm("add", copy2.spec);
    await verify(dsh, profile);
  } catch (error) {
    if (installedSpec(profile) !== previous) {
      await (previous ? pnpm("add", `${PACKAGE_NAME}@${previous}`) : pnpm("remove", PACKAGE_NAME));
    }
    throw error;
  } finally {
    removeUnusedCopies(profile);
  }
}
async function verify(dsh, profile) {
  const rows = await dsh.run(["--profile", profile, "--dump-config"]);
  if (!new RegExp(`name: ['"]?${PACKAGE_NAME}['"]?$`, "m").test(rows)) {
    throw new Error(
      `pnpm installed ${PACKAGE_NAME}, but dsh's ${profile} profile does not list it.`
    );
  }
  const load = `import('${PACKAGE_NAME}').catch(({ message }) => { console.log(message) })`;
  const cwd = profileFolder(profile);
  const { stdout: fault2 } = await (0, import_node_util8.promisify)(import_node_child_process7.execFile)(process.execPath, ["-e", load], { cwd });
  if (fault2) throw new Error(`${PACKAGE_NAME} does not load in this dsh: ${fault2.trim()}`);
}
function nextSteps({ typed }, profiles) {
  const steps = {
    web: `Next, start or restart \`${typed} web\`, and open Settings → Machines.`,
    headless: `For a single task:
  farhand run <ssh host>:<folder> "<task>"`
  };
  return Object.entries(steps).flatMap(
    ([profile, step]) => profiles.includes(profile) ? step : []
  );
}
var import_node_child_process7, import_node_util8, setup;
var init_setup = __esm({
  "src/cli/setup/setup.ts"() {
    "use strict";
    import_node_child_process7 = __toESM(require_node_child_process(), 1);
    import_node_util8 = __toESM(require_node_util(), 1);
    init_command();
    init_output();
    init_dsh();
    init_package_copy();
    init_profile();
    setup = defineCommand({
      usage: '[--profile <name>] [--dsh "<command>"] [--dry-run]',
      help: `
Installs this copy of the plugin in dsh and checks that it loads. Run it again to upgrade.

  --profile <name>    Only in this profile, rather than in web and headless. May be repeated
  --dsh "<command>"   How you start dsh, as in --dsh "npx @deepseek-ai/dsh"
  --dry-run           Say what would be done`,
      options: { ...PROFILE_OPTIONS, ...DSH_OPTION },
      async run({ values, report }) {
        const profiles = parseProfiles(values.profile ?? ["web", "headless"]);
        const dsh = new DshProgram(values.dsh);
        const copy2 = new PackageCopy();
        const result = { version: copy2.version, profiles, dryRun: values["dry-run"] === true };
        if (result.dryRun) {
          const plan = profiles.flatMap((profile) => [
            `Would copy ${PACKAGE_NAME} ${copy2.version} into ${profileFolder(profile)}, and run:`,
            `  ${dsh.typed} plugin --profile ${profile} add ${copy2.spec}`
          ]);
          return report(result, plan.join("\n"));
        }
        const dshVersion = (await dsh.run(["--version"])).trim();
        for (const profile of profiles) {
          note(`Installing in the ${profile} profile…`);
          await install(dsh, copy2, profile);
        }
        const done = `${PACKAGE_NAME} ${copy2.version} is installed in dsh ${dshVersion}, and loads.`;
        report({ ...result, dshVersion }, [done, ...nextSteps(dsh, profiles)].join("\n\n"));
      }
    });
  }
});

// src/cli/setup/run.ts
var run_exports = {};
__export(run_exports, {
  run: () => run
});
var import_node_events15, import_node_fs18, import_node_os9, import_node_path27, import_consumers3, PROFILE, PATCH, run;
var init_run2 = __esm({
  "src/cli/setup/run.ts"() {
    "use strict";
    import_node_events15 = __toESM(require_node_events(), 1);
    import_node_fs18 = __toESM(require_node_fs(), 1);
    import_node_os9 = __toESM(require_node_os(), 1);
    import_node_path27 = __toESM(require_node_path(), 1);
    import_consumers3 = __toESM(require_consumers(), 1);
    init_address();
    init_command();
    init_dsh();
    init_profile();
    PROFILE = "headless";
    PATCH = "patches/workspace-on-machine.patch.yml";
    run = defineCommand({
      usage: '<machine>:<folder> <task> [--dsh "<command>"]',
      help: `
Runs dsh once, with that folder as its workspace, and prints the answer. The machine is a name, an
ssh alias or user@host. The status is dsh's own. Nobody is asked to approve anything, so the agent
writes only in that folder and the temporary ones, unless DSH_PERMISSION_MODE=danger-full-access.

  --dsh "<command>"   How you start dsh, if it is neither on PATH nor the one that you last started

  farhand run devbox:/srv/app "run the tests, and fix what fails"`,
      options: DSH_OPTION,
      operands: [2, Infinity],
      async run({ values, operands: [address = "", ...words], json, report }) {
        parseAddress(address);
        const task = words.join(" ");
        if (task.trim() === "") throw new UsageError("The task is empty.");
        const patch = (0, import_node_path27.join)(profileFolder(PROFILE), "node_modules", PACKAGE_NAME, PATCH);
        if (!(0, import_node_fs18.existsSync)(patch)) {
          throw new Error(`The plugin is not in dsh's ${PROFILE} profile yet: run \`farhand setup\`.`);
        }
        const args = ["--profile", PROFILE, "--patch", patch, "--", "--", task];
        const env = { ...process.env, FARHAND_WORKSPACE: address };
        const dsh = new DshProgram(values.dsh);
        if (!json) dsh.become(args, env);
        const detached = process.platform !== "win32";
        const stdout = json ? "pipe" : "inherit";
        const child = await dsh.start(args, { env, detached, stdio: ["inherit", stdout, "inherit"] });
        for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
          process.on(signal, () => detached && !child.killed && child.kill(signal));
        }
        const [answer3] = await Promise.all([child.stdout && (0, import_consumers3.text)(child.stdout), (0, import_node_events15.once)(child, "close")]);
        const exitCode = child.exitCode ?? 128 + import_node_os9.constants.signals[child.signalCode ?? "SIGKILL"];
        if (json) report({ answer: answer3?.trimEnd(), exitCode }, "");
        return exitCode;
      }
    });
  }
});

// src/world/doctor.ts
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
  const { stderr } = await (0, import_node_util9.promisify)(import_node_child_process8.execFile)("ssh", ["-V"], { windowsHide: true });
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
    const text3 = "There is one channel only, so terminals, language servers and copies will not work.";
    return [warning("login.one-channel", text3, error.message)];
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
    ...loginFaults.map((text3) => warning("shell.no-login-environment", text3, fix))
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
  const extras = ["bash", "rg", "git"].filter((name) => programs[name]);
  const found = [toolSet, ...extras].join(", ");
  const findings = [ok("tools.ok", `Found ${found}.`, found)];
  if (platform === "posix" && !programs["bash"]) {
    const text3 = "There is no bash, so the model's commands run in sh, and some will fail.";
    findings.push(warning("tools.no-bash", text3, "Install bash there."));
  }
  if (!programs["rg"]) {
    const text3 = "There is no ripgrep, so grep uses slower stock tools.";
    findings.push(warning("tools.no-ripgrep", text3, "For large trees, install ripgrep there."));
  }
  return findings;
}
function sandboxFinding(name, { os }, { sandbox }) {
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
  const install2 = os === "Linux" ? "Install bubblewrap there and allow it user namespaces. " : "";
  return warning(
    "sandbox.none",
    "Nothing can confine commands, so each is refused unless you approve it or grant full access.",
    `${install2}If the account itself is the sandbox, as in a container, set \`confinement: account\` for ${name}.`
  );
}
async function roundTripFinding({ link }) {
  let best = Infinity;
  for (let ping = 0; ping < PINGS; ping++) best = Math.min(best, await link.ping());
  const gist = `${best.toFixed(best < 10 ? 1 : 0)} ms`;
  const text3 = `${gist}, which each step of the agent pays about once.`;
  if (best < SLOW_ROUND_TRIP_MS) return ok("round-trip.ok", text3, gist);
  const fix = "A nearer jump host or relay, or none, may shorten it.";
  return { ...warning("round-trip.slow", text3, fix), gist };
}
function ok(id, text3, gist) {
  return { ...finding("ok", id, text3), gist: printable(gist) };
}
function warning(id, text3, fix) {
  return { ...finding("warning", id, text3), fix };
}
function finding(level, id, text3) {
  return { id, topic: id.slice(0, id.indexOf(".")), level, text: printable(text3) };
}
var import_node_child_process8, import_node_util9, PINGS, SLOW_ROUND_TRIP_MS;
var init_doctor = __esm({
  "src/world/doctor.ts"() {
    "use strict";
    import_node_child_process8 = __toESM(require_node_child_process(), 1);
    import_node_util9 = __toESM(require_node_util(), 1);
    init_printable();
    init_config();
    init_errors();
    PINGS = 3;
    SLOW_ROUND_TRIP_MS = 300;
  }
});

// src/cli/machines/assignments.ts
function parseAssignments(words, currentEnv = {}) {
  const settings = /* @__PURE__ */ new Map();
  const env = new Map(Object.entries(currentEnv));
  for (const word3 of words) {
    const [, inEnv, key, value] = /^(env\.)?([^=]+)=(.*)$/is.exec(word3) ?? [];
    if (key === void 0) {
      throw new UsageError(`Write a setting as key=value, not as ${JSON.stringify(word3)}.`);
    }
    if (!inEnv) settings.set(settingNamed(key), value || null);
    else if (value) env.set(key, value);
    else env.delete(key);
    if (inEnv) settings.set("env", Object.fromEntries(env));
  }
  return Object.fromEntries(settings);
}
var init_assignments = __esm({
  "src/cli/machines/assignments.ts"() {
    "use strict";
    init_machine();
    init_command();
  }
});

// src/cli/machines/doctor.ts
var doctor_exports = {};
__export(doctor_exports, {
  doctor: () => doctor
});
async function machineToExamine(machines2, name, settings) {
  try {
    return await machines2.resolve(name, settings);
  } catch (error) {
    if (!(error instanceof SshError)) throw error;
    return { ...parseMachineSettings({ ...settings, login: name }), id: "", name, source: "ad-hoc" };
  }
}
function withoutPath(typed) {
  const address = splitAddress(typed);
  return address && /^[/~]/.test(address.path) && !typed.startsWith("ssh://") ? address.login : typed;
}
function describe4({ level, topic, text: text3, fix }) {
  const head = `${MARKS[level]}  ${topic.padEnd(TOPIC_WIDTH)}  `;
  return head + text3 + (fix ? `
${" ".repeat(head.length)}${fix}` : "");
}
var MARKS, TOPIC_WIDTH, doctor;
var init_doctor2 = __esm({
  "src/cli/machines/doctor.ts"() {
    "use strict";
    init_address();
    init_machine();
    init_errors();
    init_doctor();
    init_session();
    init_command();
    init_assignments();
    MARKS = { ok: "ok  ", warning: "warn", error: "FAIL" };
    TOPIC_WIDTH = "round-trip".length;
    doctor = defineCommand({
      usage: "[<machine>] [--set <key=value>] [-- <ssh options>]",
      help: `
Checks ssh, the login, the shell, the tools, the sandbox and the round trip, and says what to do
about each finding. The machine is a name, an ssh alias or user@host; without one, the default.
The status is 1 if a layer fails, and 0 if there are only warnings.

  --set <key=value>   Try a setting without saving it; see \`farhand set --help\``,
      options: { set: { type: "string", multiple: true, default: [] } },
      operands: [0, 1],
      takesRest: true,
      run: ({ values, operands: [typed], rest, json, report }) => inSession(async ({ machines: machines2, worlds, signal }) => {
        const name = typed === void 0 ? machines2.default?.name : withoutPath(typed);
        if (name === void 0) throw new UsageError("Name a machine, an ssh alias or user@host.");
        const saved = machines2.find(name);
        const machine = await machineToExamine(machines2, name, {
          // ssh keeps the first value that it sees.
          sshArgs: [...rest, ...saved?.sshArgs ?? []],
          ...parseAssignments(values.set, saved?.env)
        });
        signal.addEventListener("abort", () => void worlds.closeAll());
        const findings = [];
        for await (const finding2 of examine(worlds.get(machine))) {
          signal.throwIfAborted();
          findings.push(finding2);
          if (!json) report(finding2, describe4(finding2));
        }
        const healthy = findings.every(({ level }) => level !== "error");
        const verdict = healthy ? `
${machine.name} is ready: farhand run ${machine.name}:<folder> "<task>"` : "";
        report({ machine: machine.name, ok: healthy, findings }, verdict);
        return healthy ? 0 : 1;
      })
    });
  }
});

// src/dsh/anchor-path.ts
function rulesOf(absolutePath) {
  return absolutePath.startsWith("/") ? import_node_path28.default.posix : import_node_path28.default.win32;
}
function anchorSegments(place) {
  const rules = rulesOf(place.path);
  if (!rules.isAbsolute(place.path)) throw new Error(`"${place.path}" is not an absolute path`);
  const directory = rules.resolve(place.path);
  const { root } = rules.parse(directory);
  const names = directory.slice(root.length).split(rules.sep).filter(Boolean);
  const hash = (0, import_node_crypto23.createHash)("sha256").update(directory).digest("hex").slice(0, 12);
  return rules === import_node_path28.default.posix ? [place.machineId, `posix-${hash}`, ...names.map(escapeName)] : [place.machineId, `windows-${hash}`, ...[root.slice(0, -1), ...names].map(escapeName)];
}
function escapeName(name) {
  return name.replace(FORBIDDEN, (char) => `%${char.charCodeAt(0).toString(16).padStart(2, "0")}`);
}
var import_node_crypto23, import_node_path28, FORBIDDEN;
var init_anchor_path = __esm({
  "src/dsh/anchor-path.ts"() {
    "use strict";
    import_node_crypto23 = __toESM(require_node_crypto(), 1);
    import_node_path28 = __toESM(require_node_path(), 1);
    FORBIDDEN = /[%<>:"/\\|?*\x00-\x1f]|[. ]$|^(?=(?:con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]) *(?:\.|$))./gis;
  }
});

// src/dsh/anchors.ts
function isRetired(anchor) {
  return (0, import_node_fs19.statSync)(anchor, { throwIfNoEntry: false })?.isFile() === true;
}
function readRecord(file, root) {
  try {
    const { machineId, machineName, path: path2 } = JSON.parse((0, import_node_fs19.readFileSync)(file, "utf8"));
    return {
      machineId,
      machineName,
      path: path2,
      anchor: (0, import_node_path29.join)(root, ...anchorSegments({ machineId, path: path2 }))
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
var import_node_fs19, import_node_path29, NOTICE_FILE, Anchors;
var init_anchors = __esm({
  "src/dsh/anchors.ts"() {
    "use strict";
    import_node_fs19 = __toESM(require_node_fs(), 1);
    import_node_path29 = __toESM(require_node_path(), 1);
    init_state();
    init_anchor_path();
    NOTICE_FILE = "AGENTS.md";
    Anchors = class {
      #home;
      constructor(home = farhandHome()) {
        this.#home = home;
      }
      /** Make the anchor for a remote directory, given by its real path, and return it. */
      create(machine, path2) {
        const [machineFolder, tree, ...names] = anchorSegments({ machineId: machine.id, path: path2 });
        const folder = (0, import_node_path29.join)(this.#root(), machineFolder);
        const anchor = (0, import_node_path29.join)(folder, tree, ...names);
        if (isRetired(anchor)) (0, import_node_fs19.rmSync)(anchor);
        (0, import_node_fs19.mkdirSync)(anchor, { recursive: true, mode: 448 });
        writePrivateFile((0, import_node_path29.join)(anchor, NOTICE_FILE), notice(machine.name, path2));
        const record = { version: 1, machineId: machine.id, machineName: machine.name, path: path2 };
        writePrivateFile((0, import_node_path29.join)(folder, `${tree}.json`), `${JSON.stringify(record)}
`);
        return anchor;
      }
      /** Every anchor, or one machine's. Retired ones are included. */
      list(machineId) {
        const root = this.#root();
        return (0, import_node_fs19.readdirSync)(root, { withFileTypes: true }).filter((entry) => entry.isDirectory()).flatMap(({ name }) => (0, import_node_fs19.readdirSync)((0, import_node_path29.join)(root, name)).map((file) => (0, import_node_path29.join)(root, name, file))).filter((file) => file.endsWith(".json")).flatMap((file) => readRecord(file, root) ?? []).filter((anchor) => machineId === void 0 || anchor.machineId === machineId);
      }
      /**
       * Turn anchors into plain files, so that a dsh without the plugin can neither run nor write in
       * them; a deleted folder would simply be made again. `create` brings one back.
       */
      retire(machineId) {
        const live = this.list(machineId).filter(({ anchor }) => !isRetired(anchor));
        for (const { anchor, machineName, path: path2 } of live) {
          (0, import_node_fs19.mkdirSync)(anchor, { recursive: true, mode: 448 });
          (0, import_node_fs19.rmSync)((0, import_node_path29.join)(anchor, NOTICE_FILE), { force: true });
          if ((0, import_node_fs19.readdirSync)(anchor).length > 0) (0, import_node_fs19.renameSync)(anchor, `${anchor}.kept-${Date.now()}`);
          else (0, import_node_fs19.rmSync)(anchor, { recursive: true });
          writePrivateFile(anchor, notice(machineName, path2));
        }
        return live;
      }
      /** dsh compares workspaces by their real paths. */
      #root() {
        const root = (0, import_node_path29.join)(this.#home, "workspaces");
        (0, import_node_fs19.mkdirSync)(root, { recursive: true, mode: 448 });
        return import_node_fs19.realpathSync.native(root);
      }
    };
  }
});

// src/cli/setup/uninstall.ts
var uninstall_exports = {};
__export(uninstall_exports, {
  uninstall: () => uninstall
});
function whatRemains() {
  try {
    const machines2 = new Machines().list();
    const enrolled = machines2.filter(({ source: source2 }) => source2 === "fleet").map(({ name }) => name);
    return [
      machines2.length > 0 && `Your machines stay saved in ${farhandHome()}.`,
      enrolled.length > 0 && `Still enrolled, until \`farhand revoke\`: ${enrolled.join(", ")}.`
    ].filter((line) => line !== false);
  } catch (error) {
    return [error.message];
  }
}
var uninstall;
var init_uninstall = __esm({
  "src/cli/setup/uninstall.ts"() {
    "use strict";
    init_anchors();
    init_registry();
    init_state();
    init_command();
    init_dsh();
    init_package_copy();
    init_profile();
    uninstall = defineCommand({
      usage: '[--profile <name>] [--dsh "<command>"] [--dry-run]',
      help: `
Removes the plugin from dsh, and retires the remote workspaces so that no old session acts on this
computer instead. Saved machines are kept, and nothing on them is touched.

  --profile <name>    Only from this profile. May be repeated
  --dsh "<command>"   How you start dsh
  --dry-run           Say what would be done`,
      options: { ...PROFILE_OPTIONS, ...DSH_OPTION },
      async run({ values, report }) {
        const dsh = new DshProgram(values.dsh);
        const dryRun = values["dry-run"] === true;
        const installed = profilesWithPlugin();
        const wanted = values.profile ? parseProfiles(values.profile) : installed;
        const absent = wanted.find((profile) => !installed.includes(profile));
        if (absent) throw new Error(`${PACKAGE_NAME} is not installed in the ${absent} profile.`);
        if (!dryRun && wanted.length > 0) await dsh.run(["--version"]);
        const anchors = new Anchors();
        const retired = (dryRun ? anchors.list() : anchors.retire()).map(
          ({ machineName, path: path2 }) => `${machineName}:${path2}`
        );
        for (const profile of dryRun ? [] : wanted) {
          await dsh.run(["plugin", "--profile", profile, "remove", PACKAGE_NAME]);
          removeUnusedCopies(profile);
        }
        const [retire, remove2] = dryRun ? ["Would retire", "Would remove"] : ["Retired", "Removed"];
        const lines = [
          ...retired.map((place) => `${retire} ${place}`),
          ...wanted.map((profile) => `${remove2} ${PACKAGE_NAME} from the ${profile} profile.`),
          ...wanted.length === 0 ? [`No profile has ${PACKAGE_NAME}.`] : [],
          ...whatRemains()
        ];
        report({ profiles: wanted, retired, dryRun }, lines.join("\n"));
      }
    });
  }
});

// src/machines/typed.ts
function nameFromLogin(login) {
  const host = login.replace(/^(ssh:\/\/)?(.*@)?/, "").replace(/(?<=^[^:]*|\])(:\d+)?\/?$/, "");
  const name = host.includes(":") ? `ip6-${host}` : host;
  return name.replaceAll(/[^\p{L}\p{N}._]+/gu, "-").replaceAll(/^[._-]+|-$/g, "").slice(0, 64);
}
async function checkTarget(target) {
  const { sshArgs } = target;
  const keys = sshArgs.filter((word3, at) => sshArgs[at - 1] === "-i" && !/^~|[%$]/.test(word3));
  const missing = keys.find((key) => !(0, import_node_fs20.existsSync)(key));
  if (missing) throw new MachineError(`There is no key file at ${missing}.`, { kind: "no-key" });
  await resolveSshConfig(target);
}
var import_node_fs20;
var init_typed = __esm({
  "src/machines/typed.ts"() {
    "use strict";
    import_node_fs20 = __toESM(require_node_fs(), 1);
    init_config();
    init_machine();
  }
});

// src/cli/machines/add.ts
var add_exports = {};
__export(add_exports, {
  add: () => add
});
function sshWords(name, login, rest) {
  if (login === void 0 && rest[0] === "ssh") return rest.slice(1);
  const words = splitWords(login ?? name);
  if (words[0] === "ssh" && words.length > 1) return [...rest, ...words.slice(1)];
  return [...rest, ...words.some((word3) => word3.startsWith("-")) ? words : [login ?? name]];
}
var add;
var init_add = __esm({
  "src/cli/machines/add.ts"() {
    "use strict";
    init_machine();
    init_registry();
    init_typed();
    init_command_line();
    init_command();
    init_output();
    init_assignments();
    add = defineCommand({
      usage: "<name> [<login>] [options] [-- <ssh options>]",
      help: `
Saves a machine, without connecting to it. The login is an ssh alias, user@host[:port] or a whole
ssh command in quotes. Without one, the name is the login too.

  -p, --port <port>
  -i, --identity <file>   The private key
  --set <key=value>       Any machine setting; see \`farhand set --help\`
  --default               Make it the default machine

  farhand add devbox
  farhand add gpu me@10.0.0.5 -p 2222
  farhand add lab "ssh -J bastion me@lab7"`,
      options: {
        port: { type: "string", short: "p" },
        identity: { type: "string", short: "i" },
        set: { type: "string", multiple: true, default: [] },
        default: { type: "boolean" }
      },
      operands: [1, 2],
      takesRest: true,
      async run({ values, operands: [typedName = "", typedLogin], rest, report }) {
        const { login, sshArgs, ignored } = parseSshWords([
          ...values.port === void 0 ? [] : ["-p", values.port],
          ...values.identity === void 0 ? [] : ["-i", values.identity],
          ...sshWords(typedName, typedLogin, rest)
        ]);
        const chosen = parseAssignments(values.set);
        if (typeof chosen["sshArgs"] === "string") sshArgs.push(...splitWords(chosen["sshArgs"]));
        const given = { login, ...chosen, sshArgs };
        const settings = parseMachineSettings(given);
        const name = typedLogin === void 0 && /[@:\s]/.test(typedName) ? nameFromLogin(login) : typedName;
        await checkTarget({ ...settings, name });
        const machines2 = new Machines();
        const machine = await machines2.add(name, given);
        if (values.default) await machines2.setDefault(machine.id);
        if (ignored.length > 0) {
          note(`Left out, as only a login of your own needs it: ${ignored.join(", ")}`);
        }
        report(machine, `Added ${machine.name}. Check it with \`farhand doctor ${machine.name}\`.`);
      }
    });
  }
});

// src/cli/fleet/listing.ts
async function fleetListing() {
  if (recordsFile(farhandHome()).read().relays.length === 0) return void 0;
  const fleet = await visitOwner((owner) => callFleet(owner, "overview", { probe: "all" }));
  const notes = [
    ...fleet.relays.flatMap(({ problem }) => problem ?? []),
    ...fleet.relays.flatMap(
      ({ name, revoking }) => revoking.map((machine) => `${machine} is revoked, but relay ${name} has yet to confirm.`)
    ),
    ...fleet.machines.filter(({ duplicate }) => duplicate).map(
      ({ name }) => `Two computers are using the identity of ${name}. Run "leave" on the copy.`
    ),
    ...fleet.requests.map(
      ({ id, request: request2 }) => `${request2?.user}@${request2?.hostname} asks to join: farhand approve <its code>, or farhand deny ${id}`
    ),
    ...fleet.invites.map(
      ({ id, expiresAt }) => `An invitation is open until ${new Date(expiresAt).toLocaleString()}. To withdraw it: farhand deny ${id}`
    )
  ];
  return { ...fleet, notes };
}
var init_listing3 = __esm({
  "src/cli/fleet/listing.ts"() {
    "use strict";
    init_records();
    init_service2();
    init_state();
    init_with_owner();
  }
});

// src/cli/machines/list.ts
var list_exports = {};
__export(list_exports, {
  list: () => list
});
function describe5({
  user,
  hostname,
  relay: relay2,
  os,
  online,
  roundTripMs,
  lastSeen
}) {
  const seen = lastSeen === void 0 ? "" : `, last seen ${new Date(lastSeen).toLocaleString()}`;
  return [
    `${user}@${hostname} via ${relay2}`,
    os,
    online ? `online, ${roundTripMs} ms` : `offline${seen}`
  ];
}
var NONE, list;
var init_list = __esm({
  "src/cli/machines/list.ts"() {
    "use strict";
    init_registry();
    init_command();
    init_listing3();
    init_output();
    NONE = "There are no machines yet: save one with `farhand add`, or enrol one with `farhand invite`.";
    list = defineCommand({
      usage: "",
      help: `
Lists the saved and the enrolled machines, with * by the default one, and Fleet's open requests.
Only enrolled machines are probed; \`farhand doctor\` checks any other.`,
      async run({ report }) {
        const { notes = [], machines: views = [], ...fleet } = await fleetListing() ?? {};
        const enrolled = new Map(views.map((view) => [view.id, view]));
        const machines2 = new Machines();
        const defaultId = machines2.default?.id;
        const rows = machines2.list().map(({ id, name, source: source2, login, sshArgs }) => {
          return { ...enrolled.get(id), id, name, source: source2, login, sshArgs, default: id === defaultId };
        });
        const lines = rows.map(({ id, name, login, sshArgs }) => {
          const view = enrolled.get(id);
          const label2 = id === defaultId ? `${name} *` : name;
          return view ? [label2, ...describe5(view)] : [label2, [login, ...sshArgs].join(" ")];
        });
        const heading2 = ["NAME", "LOGIN", ...views.length > 0 ? ["OS", "STATUS"] : []];
        const text3 = [rows.length > 0 ? table([heading2, ...lines]) : NONE, notes.join("\n")];
        report({ machines: rows, ...fleet }, text3.join("\n\n").trimEnd());
      }
    });
  }
});

// src/cli/machines/set.ts
var set_exports = {};
__export(set_exports, {
  set: () => set
});
async function checkNewLogin(machine, changes) {
  const { id: _id, name, source: source2, ...settings } = machine;
  if (source2 === "fleet") {
    throw new Error(`Fleet knows the way to ${name}: leave ${LOGIN_SETTINGS.join(", ")} to it.`);
  }
  await checkTarget({ name, ...parseMachineSettings({ ...settings, ...changes }) });
}
function shown(value) {
  return typeof value === "string" ? value : JSON.stringify(value);
}
var LOGIN_SETTINGS, set;
var init_set = __esm({
  "src/cli/machines/set.ts"() {
    "use strict";
    init_machine();
    init_registry();
    init_typed();
    init_command();
    init_output();
    init_assignments();
    LOGIN_SETTINGS = ["login", "sshArgs", "hostKeyPolicy"];
    set = defineCommand({
      usage: "<name> [<key=value>...] [--default]",
      help: `
Changes a machine's settings, and shows them all. An empty value brings back the default.

  login=<alias or user@host>
  sshArgs="<ssh options>"
  hostKeyPolicy=ask|accept-new|strict
  multiplex=true|false
  platform=auto|posix|windows
  confinement=auto|account      account: this account is the sandbox
  loginEnvironment=true|false   Give commands the environment of your terminal there
  env.<NAME>=<value>            Set for every command, exactly as written
  connectTimeoutSeconds=<n>, deadLinkSeconds=<n>, leaseSeconds=<n>

  --default                     Make it the default machine`,
      options: { default: { type: "boolean" } },
      operands: [1, Infinity],
      async run({ values, operands: [name = "", ...assignments2], report }) {
        const machines2 = new Machines();
        let machine = machines2.get(name);
        const changes = parseAssignments(assignments2, machine.env);
        if (LOGIN_SETTINGS.some((key) => key in changes)) await checkNewLogin(machine, changes);
        if (assignments2.length > 0) machine = await machines2.update(machine.id, changes);
        if (values.default) await machines2.setDefault(machine.id);
        report(machine, table(SETTING_NAMES.map((key) => [key, shown(machine[key])])));
      }
    });
  }
});

// src/cli/machines/rename.ts
var rename_exports = {};
__export(rename_exports, {
  rename: () => rename
});
var rename;
var init_rename = __esm({
  "src/cli/machines/rename.ts"() {
    "use strict";
    init_ssh_config();
    init_registry();
    init_command();
    rename = defineCommand({
      usage: "<name> <new name>",
      help: "Renames a machine. Its workspaces and sessions stay with it, and Fleet's keep `fleet-`.",
      operands: [2, 2],
      async run({ operands: [name = "", newName = ""], report }) {
        const machines2 = new Machines();
        const before = machines2.get(name);
        const machine = await machines2.rename(before.id, newName);
        if (machine.source === "fleet") await writeSshConfig(machines2);
        report({ id: machine.id, name: machine.name }, `${before.name} is now ${machine.name}.`);
      }
    });
  }
});

// src/cli/machines/remove.ts
var remove_exports = {};
__export(remove_exports, {
  remove: () => remove
});
var remove;
var init_remove = __esm({
  "src/cli/machines/remove.ts"() {
    "use strict";
    init_anchors();
    init_registry();
    init_command();
    remove = defineCommand({
      usage: "<name>",
      help: `
Forgets a machine and retires its workspaces. Their sessions can still be read, but not continued.
Nothing on the machine is touched. To change its address instead, use \`farhand set\`.`,
      operands: [1, 1],
      async run({ operands: [typed = ""], report }) {
        const machines2 = new Machines();
        const { id, name, source: source2 } = machines2.get(typed);
        if (source2 === "fleet") {
          throw new Error(
            `${name} joined through Fleet: end its access with \`farhand revoke ${name}\`.`
          );
        }
        await machines2.remove(id);
        const retired = new Anchors().retire(id).map(({ path: path2 }) => path2);
        const lines = [`Removed ${name}.`, ...retired.map((path2) => `Retired ${name}:${path2}`)];
        report({ id, name, retired }, lines.join("\n"));
      }
    });
  }
});

// src/cli/main.ts
var import_node_util10 = __toESM(require_node_util(), 1);
init_packaged();
init_printable();
init_command();

// src/cli/across-commands.ts
var acrossCommands = {
  exec: {
    summary: "Run a command on one machine or many",
    load: async () => (await Promise.resolve().then(() => (init_exec2(), exec_exports))).exec
  },
  cp: {
    summary: "Copy a file or folder to, from or between machines",
    load: async () => (await Promise.resolve().then(() => (init_cp(), cp_exports))).cp
  },
  sync: {
    summary: "Keep two folders alike, in both directions",
    load: async () => (await Promise.resolve().then(() => (init_sync2(), sync_exports))).sync
  },
  forward: {
    summary: "Open a machine's port on this computer",
    load: async () => (await Promise.resolve().then(() => (init_forward(), forward_exports))).forward
  }
};

// src/cli/fleet/commands.ts
var fleetCommands = {
  relay: {
    summary: "Set up, list or remove the servers that machines dial in to",
    load: async () => (await Promise.resolve().then(() => (init_relay(), relay_exports))).relay
  },
  invite: {
    summary: "Print the line that joins a machine, even one behind NAT",
    load: async () => (await Promise.resolve().then(() => (init_invite(), invite_exports))).invite
  },
  approve: {
    summary: "Let in the machine that shows a pairing code",
    load: async () => (await Promise.resolve().then(() => (init_decide(), decide_exports))).approve
  },
  deny: {
    summary: "Withdraw an invitation, or turn down its request",
    load: async () => (await Promise.resolve().then(() => (init_decide(), decide_exports))).deny
  },
  revoke: {
    summary: "Cut off an enrolled machine for good",
    load: async () => (await Promise.resolve().then(() => (init_decide(), decide_exports))).revoke
  },
  "ssh-config": {
    summary: "Let plain ssh, scp, rsync and editors reach enrolled machines",
    load: async () => (await Promise.resolve().then(() => (init_ssh_config2(), ssh_config_exports))).sshConfig
  },
  audit: {
    summary: "Show who was invited, let in and cut off",
    load: async () => (await Promise.resolve().then(() => (init_audit2(), audit_exports))).audit
  },
  serve: {
    summary: "Answer invitations while dsh web is not running",
    load: async () => (await Promise.resolve().then(() => (init_serve(), serve_exports))).serve
  }
};

// src/cli/commands.ts
var setUp = {
  setup: {
    summary: "Install the plugin in dsh",
    load: async () => (await Promise.resolve().then(() => (init_setup(), setup_exports))).setup
  },
  run: {
    summary: "Give dsh one task in a folder on a machine",
    load: async () => (await Promise.resolve().then(() => (init_run2(), run_exports))).run
  },
  doctor: {
    summary: "Check a machine, layer by layer",
    load: async () => (await Promise.resolve().then(() => (init_doctor2(), doctor_exports))).doctor
  },
  uninstall: {
    summary: "Retire the remote workspaces and remove the plugin",
    load: async () => (await Promise.resolve().then(() => (init_uninstall(), uninstall_exports))).uninstall
  }
};
var machines = {
  add: {
    summary: "Save a machine that ssh can reach",
    load: async () => (await Promise.resolve().then(() => (init_add(), add_exports))).add
  },
  list: {
    summary: "List the machines",
    load: async () => (await Promise.resolve().then(() => (init_list(), list_exports))).list
  },
  set: {
    summary: "Show or change a machine's settings",
    load: async () => (await Promise.resolve().then(() => (init_set(), set_exports))).set
  },
  rename: {
    summary: "Rename a machine",
    load: async () => (await Promise.resolve().then(() => (init_rename(), rename_exports))).rename
  },
  remove: {
    summary: "Forget a machine and retire its workspaces",
    load: async () => (await Promise.resolve().then(() => (init_remove(), remove_exports))).remove
  }
};
var COMMAND_GROUPS = {
  "Getting started": setUp,
  Machines: machines,
  "Across machines": acrossCommands,
  "Fleet: machines behind NAT": fleetCommands
};

// src/cli/main.ts
init_output();
var SHARED_OPTIONS = { json: { type: "boolean" }, help: { type: "boolean", short: "h" } };
var COMMANDS = new Map(Object.values(COMMAND_GROUPS).flatMap((group) => Object.entries(group)));
process.stdout.on("error", (error) => {
  if (error.code !== "EPIPE") throw error;
  process.exit(141);
});
process.exitCode = await main(process.argv.slice(2));
async function main(words) {
  const [name = "help", ...args] = words;
  if (name === "help" && args[0]) return main([args[0], "--help"]);
  if (["help", "--help", "-h"].includes(name)) return print(overview2());
  if (["--version", "-V", "-v"].includes(name)) {
    return print(JSON.parse(packagedText("package.json")).version);
  }
  const entry = COMMANDS.get(name);
  try {
    if (!entry) throw new UsageError(`There is no command ${JSON.stringify(name)}.`);
    return await invoke(name, await entry.load(), args);
  } catch (thrown) {
    const error = thrown instanceof Error ? thrown : new Error(String(thrown));
    const { code, kind } = error;
    const misused = error instanceof UsageError || String(code).startsWith("ERR_PARSE_ARGS");
    const hint = misused ? `
See \`farhand ${entry ? `${name} ` : ""}--help\`.` : "";
    note(`farhand: ${process.env["FARHAND_DEBUG"] ? error.stack : error.message}${hint}`);
    if (beforeDashes(args).includes("--json")) {
      printJson({ error: { kind: misused ? "usage" : kind ?? code, message: error.message } });
    }
    return misused ? 2 : 1;
  }
}
async function invoke(name, command, args) {
  const synopsis = `farhand ${name} ${command.usage}`.trimEnd();
  const options = { ...command.options, ...SHARED_OPTIONS };
  const { tokens } = (0, import_node_util10.parseArgs)({ args, options, strict: false, tokens: true });
  const operands = tokens.filter((token) => token.kind === "positional");
  const restStart = operands[command.restAfter ?? Infinity]?.index;
  const own = command.takesRest ? beforeDashes(args).slice(0, restStart) : args;
  const unknown = tokens.find(
    (token) => token.kind === "option" && token.index < own.length && !Object.hasOwn(options, token.name)
  );
  if (unknown) throw new UsageError(`There is no option ${args[unknown.index]}. Usage: ${synopsis}`);
  const { values, positionals } = (0, import_node_util10.parseArgs)({ args: own, options, allowPositionals: true });
  if (values.help) return print(`Usage: ${synopsis}

${command.help.trim()}`);
  const [fewest, most] = command.operands ?? [0, 0];
  if (positionals.length < fewest || positionals.length > most) {
    const fault2 = positionals.length < fewest ? "Too few" : "Too many";
    throw new UsageError(`${fault2} arguments. Usage: ${synopsis}`);
  }
  const json = values.json === true;
  const status = await command.run({
    values,
    operands: positionals,
    rest: args.slice(own.length + Number(args[own.length] === "--")),
    json,
    report: (data, text3) => json ? printJson(data) : text3 && print(printable(text3))
  });
  return status ?? 0;
}
function overview2() {
  const width = Math.max(...[...COMMANDS.keys()].map((name) => name.length));
  const groups = Object.entries(COMMAND_GROUPS).map(([heading2, group]) => {
    const rows = Object.entries(group).map(([name, { summary }]) => [name.padEnd(width), summary]);
    return `${heading2}
${table(rows, "  ")}`;
  });
  return [
    "Usage: farhand <command> [options]\n\nPuts dsh's workspace on any machine, even one behind NAT.",
    ...groups,
    "`farhand <command> --help` has the details, and --json gives output for programs."
  ].join("\n\n");
}
function beforeDashes(args) {
  return args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
}
function printJson(data) {
  print(JSON.stringify(data, void 0, 2));
}
function print(text3) {
  process.stdout.write(`${text3}
`);
  return 0;
}
