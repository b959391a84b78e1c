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
function packagedScript(path2) {
  const script4 = scripts.get(path2) ?? packagedText(path2).replaceAll(/^ *((#|\/\/).*\n|\n)?/gm, "");
  scripts.set(path2, script4);
  return script4;
}
var import_node_fs, import_node_url, scripts;
var init_packaged = __esm({
  "src/packaged.ts"() {
    "use strict";
    import_node_fs = __toESM(require_node_fs(), 1);
    import_node_url = __toESM(require_node_url(), 1);
    scripts = /* @__PURE__ */ new Map();
  }
});

// src/printable.ts
function printable(text4) {
  return (0, import_node_util.stripVTControlCharacters)(text4).replaceAll(new RegExp("[^\\P{Cc}\\n\\t]|\\p{Bidi_Control}", "gu"), "");
}
function lastLine(output2) {
  const text4 = printable(output2).trim();
  const start = text4.lastIndexOf("\n") + 1;
  return text4.slice(start, start + MAX_LINE_LENGTH).replace(/\.$/, "");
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
function defineCommand(command2) {
  return command2;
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

// src/cli/output.ts
function note(text4) {
  process.stderr.write(`${printable(text4)}
`);
}
function noteOutage(machine) {
  note(`farhand: the link to ${machine} is down; still trying.`);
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

// builtin:node:path
var require_node_path = __commonJS({
  "builtin:node:path"(exports, module) {
    module.exports = process.getBuiltinModule("node:path");
  }
});

// builtin:node:os
var require_node_os = __commonJS({
  "builtin:node:os"(exports, module) {
    module.exports = process.getBuiltinModule("node:os");
  }
});

// src/coded-error.ts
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
var CodedError;
var init_coded_error = __esm({
  "src/coded-error.ts"() {
    "use strict";
    CodedError = class extends Error {
      code;
      values;
      constructor(code, message, options = {}) {
        super(message, options);
        this.code = code;
        this.values = options.values ?? {};
      }
    };
  }
});

// src/expand-home.ts
function expandHome(path2, home, sep4 = import_node_path.default.sep) {
  const isUnderHome = path2 === "~" || path2.startsWith("~/") || path2.startsWith(`~${sep4}`);
  return isUnderHome ? home + path2.slice(1) : path2;
}
var import_node_path;
var init_expand_home = __esm({
  "src/expand-home.ts"() {
    "use strict";
    import_node_path = __toESM(require_node_path(), 1);
  }
});

// builtin:node:child_process
var require_node_child_process = __commonJS({
  "builtin:node:child_process"(exports, module) {
    module.exports = process.getBuiltinModule("node:child_process");
  }
});

// builtin:node:crypto
var require_node_crypto = __commonJS({
  "builtin:node:crypto"(exports, module) {
    module.exports = process.getBuiltinModule("node:crypto");
  }
});

// src/local-files.ts
function removePath(path2) {
  try {
    if (!fs.lstatSync(path2).isDirectory()) return fs.unlinkSync(path2);
    for (const name of fs.readdirSync(path2)) removePath((0, import_node_path2.join)(path2, name));
    fs.rmdirSync(path2);
  } catch (error) {
    if (error.code !== "ENOENT") throw error;
  }
}
function writePrivateFile(path2, content) {
  const temp = `${path2}.${(0, import_node_crypto.randomUUID)()}.tmp`;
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
function ownAccount() {
  try {
    const [sid] = /S-1-[\d-]+/.exec(windowsProgram("whoami", ["/user", "/fo", "csv", "/nh"]));
    return `*${sid}`;
  } catch {
    return (0, import_node_os.userInfo)().username;
  }
}
function windowsProgram(name, args) {
  const program2 = (0, import_node_path2.join)(process.env["SystemRoot"] ?? "C:\\Windows", "System32", `${name}.exe`);
  return (0, import_node_child_process.execFileSync)(program2, args, { encoding: "latin1", stdio: "pipe", windowsHide: true });
}
var import_node_child_process, import_node_crypto, fs, import_node_os, import_node_path2, account;
var init_local_files = __esm({
  "src/local-files.ts"() {
    "use strict";
    import_node_child_process = __toESM(require_node_child_process(), 1);
    import_node_crypto = __toESM(require_node_crypto(), 1);
    fs = __toESM(require_node_fs(), 1);
    import_node_os = __toESM(require_node_os(), 1);
    import_node_path2 = __toESM(require_node_path(), 1);
  }
});

// builtin:node:timers/promises
var require_promises = __commonJS({
  "builtin:node:timers/promises"(exports, module) {
    module.exports = process.getBuiltinModule("node:timers/promises");
  }
});

// src/machines/lock.ts
async function withLock(lock, action) {
  const deadline = performance.now() + 2 * ABANDONED_MS;
  while (performance.now() < deadline) {
    const owner = `${process.pid}_${Date.now()}_${(0, import_node_crypto2.randomUUID)()}`;
    if (acquire(lock, owner)) {
      try {
        return action();
      } finally {
        release(lock, owner);
      }
    }
    const holder = holderOf(lock);
    if (holder === void 0 || isAbandoned(holder)) release(lock, holder);
    await (0, import_promises.setTimeout)(2 + Math.random() * 10);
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
    (0, import_node_fs2.writeFileSync)((0, import_node_path3.join)(claim, owner), "");
    (0, import_node_fs2.renameSync)(claim, lock);
    return true;
  } catch (error) {
    removePath(claim);
    const taken = process.platform === "win32" ? ["EPERM"] : ["ENOTEMPTY", "EEXIST"];
    if (taken.includes(error.code ?? "")) return false;
    throw error;
  }
}
function release(lock, owner) {
  if (owner) removePath((0, import_node_path3.join)(lock, owner));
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
var import_node_crypto2, import_node_fs2, import_node_path3, import_promises, ABANDONED_MS;
var init_lock = __esm({
  "src/machines/lock.ts"() {
    "use strict";
    import_node_crypto2 = __toESM(require_node_crypto(), 1);
    import_node_fs2 = __toESM(require_node_fs(), 1);
    import_node_path3 = __toESM(require_node_path(), 1);
    import_promises = __toESM(require_promises(), 1);
    init_local_files();
    ABANDONED_MS = 3e4;
  }
});

// src/machines/shape.ts
function isRecord(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
function checkShape(value, shape, place = "") {
  const fault2 = (cause) => new Error(`${place || "it"} ${cause}`);
  if (value === void 0) throw fault2("is missing");
  if (typeof shape === "string") {
    if (typeof value !== shape) throw fault2(`is not a ${shape}`);
  } else if (shape instanceof RegExp) {
    if (typeof value !== "string" || !shape.test(value)) throw fault2("is not valid");
  } else if (typeof shape === "function") {
    const objection = objectionOf(shape, value);
    if (objection !== void 0) throw fault2(objection);
  } else if (Array.isArray(shape)) {
    if (!Array.isArray(value)) throw fault2("is not a list");
    value.forEach((item, index) => checkShape(item, shape[0], `${place}[${index}]`));
  } else {
    if (!isRecord(value)) throw fault2("is not an object");
    for (const [key, fieldShape] of Object.entries(shape)) {
      const field = key.replace(/\?$/, "");
      if (field !== key && value[field] === void 0) continue;
      checkShape(value[field], fieldShape, place ? `${place}.${field}` : field);
    }
  }
}
function objectionOf(check, value) {
  try {
    return check(value) === false ? "is not valid" : void 0;
  } catch (error) {
    return `is not valid: ${error.message.replace(/\.$/, "")}`;
  }
}
function parseJson(text4) {
  try {
    return JSON.parse(text4);
  } catch {
    const at = soundLength(text4);
    const lines = text4.slice(0, at).split("\n");
    const cause = at === text4.length ? "it ends early" : `unexpected ${JSON.stringify(text4[at])}`;
    const place = `line ${lines.length}, column ${lines.at(-1).length + 1}`;
    throw new Error(`it is not valid JSON: ${cause} at ${place}`);
  }
}
function soundLength(text4) {
  let [sound, broken] = [0, text4.length + 1];
  while (broken - sound > 1) {
    const middle = sound + broken >>> 1;
    if (canGoOn(text4.slice(0, middle))) sound = middle;
    else broken = middle;
  }
  return sound;
}
function canGoOn(start) {
  try {
    JSON.parse(start);
    return true;
  } catch (error) {
    const { message } = error;
    return message.startsWith("Unexpected end") || message.includes(`position ${start.length} `);
  }
}
var init_shape = __esm({
  "src/machines/shape.ts"() {
    "use strict";
  }
});

// src/machines/state.ts
function dshHome() {
  const configured = process.env["DSH_HOME"];
  if (!configured?.trim()) return (0, import_node_path4.join)((0, import_node_os2.homedir)(), ".dsh");
  return (0, import_node_path4.resolve)(expandHome(configured, (0, import_node_os2.homedir)()));
}
function farhandHome() {
  return (0, import_node_path4.join)(dshHome(), "farhand");
}
var import_node_fs3, import_node_os2, import_node_path4, StateFile;
var init_state = __esm({
  "src/machines/state.ts"() {
    "use strict";
    import_node_fs3 = __toESM(require_node_fs(), 1);
    import_node_os2 = __toESM(require_node_os(), 1);
    import_node_path4 = __toESM(require_node_path(), 1);
    init_coded_error();
    init_expand_home();
    init_local_files();
    init_lock();
    init_shape();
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
      async update(change2) {
        (0, import_node_fs3.mkdirSync)((0, import_node_path4.dirname)(this.path), { recursive: true, mode: 448 });
        return withLock(`${this.path}.lock`, () => {
          const state = this.#load();
          const result = change2(state);
          const fields = { version: this.#format.version, ...state };
          writePrivateFile(this.path, `${JSON.stringify(fields, void 0, 2)}
`);
          this.#cached = void 0;
          return result;
        });
      }
      #load() {
        const { version, empty, shape } = this.#format;
        try {
          const stored = parseJson(new TextDecoder().decode((0, import_node_fs3.readFileSync)(this.path)));
          checkShape(stored, { version: "number" });
          const { version: found, ...fields } = stored;
          if (found > version) throw new Error("a newer dsh-farhand wrote it");
          if (found !== version) throw new Error(`its version is not ${version}`);
          checkShape(fields, shape);
          return fields;
        } catch (cause) {
          if (cause.code === "ENOENT") return empty();
          const values = { path: this.path, detail: cause.message };
          const message = `Cannot read ${values.path} (${values.detail}): repair it or move it away.`;
          throw new CodedError("damaged-file", message, { cause, values });
        }
      }
    };
  }
});

// src/cli/setup/profile.ts
function parseProfiles(typed) {
  const names2 = typed.flatMap((list3) => list3.split(",")).map((name) => name.trim());
  const bad = names2.find((name) => /^(|\.\.?|node_modules|-.*)$|[\\/]/.test(name));
  if (bad !== void 0) throw new UsageError(`${JSON.stringify(bad)} cannot name a dsh profile.`);
  return [...new Set(names2)];
}
function profileFolder(profile) {
  return (0, import_node_path5.join)(dshHome(), "profiles", profile);
}
function installedPath(profile, file) {
  return (0, import_node_path5.join)(profileFolder(profile), "node_modules", PACKAGE_NAME, file);
}
function installedSpec(profile) {
  return manifestOf(profile)?.dependencies?.[PACKAGE_NAME];
}
function manifestOf(profile) {
  const file = (0, import_node_path5.join)(profileFolder(profile), "package.json");
  if (!(0, import_node_fs4.existsSync)(file)) return void 0;
  try {
    return JSON.parse((0, import_node_fs4.readFileSync)(file, "utf8"));
  } catch (cause) {
    throw new Error(`Cannot read ${file}: ${cause.message}`, { cause });
  }
}
function profilesWithPlugin() {
  const folder = (0, import_node_path5.join)(dshHome(), "profiles");
  return (0, import_node_fs4.existsSync)(folder) ? (0, import_node_fs4.readdirSync)(folder).filter(installedSpec) : [];
}
var import_node_fs4, import_node_path5, PACKAGE_NAME, PROFILE_OPTIONS;
var init_profile = __esm({
  "src/cli/setup/profile.ts"() {
    "use strict";
    import_node_fs4 = __toESM(require_node_fs(), 1);
    import_node_path5 = __toESM(require_node_path(), 1);
    init_state();
    init_command();
    PACKAGE_NAME = "dsh-farhand";
    PROFILE_OPTIONS = {
      profile: { type: "string", multiple: true },
      "dry-run": { type: "boolean" }
    };
  }
});

// src/cli/setup/desktop.ts
function withDesktopAdvice(cause, command2) {
  const advice = `For the desktop app, quit it, and name the dsh command that comes with it:
  farhand ${command2} --profile desktop --dsh "<that command>"`;
  return new Error(`${cause.message}
${advice}`, { cause });
}
function hasDesktopApp() {
  return manifestOf(DESKTOP) !== void 0;
}
var DESKTOP;
var init_desktop = __esm({
  "src/cli/setup/desktop.ts"() {
    "use strict";
    init_profile();
    DESKTOP = "desktop";
  }
});

// builtin:node:events
var require_node_events = __commonJS({
  "builtin:node:events"(exports, module) {
    module.exports = process.getBuiltinModule("node:events");
  }
});

// builtin:node:stream/consumers
var require_consumers = __commonJS({
  "builtin:node:stream/consumers"(exports, module) {
    module.exports = process.getBuiltinModule("node:stream/consumers");
  }
});

// src/shell-quote.ts
function shellQuote(text4) {
  return `'${text4.replaceAll("'", `'\\''`)}'`;
}
var init_shell_quote = __esm({
  "src/shell-quote.ts"() {
    "use strict";
  }
});

// src/ssh/words.ts
function splitWords(line) {
  if (line.length > MAX_LINE_LENGTH2) {
    const message = `The command is longer than ${MAX_LINE_LENGTH2} characters.`;
    throw new CommandLineError("command-too-long", message, { values: { limit: MAX_LINE_LENGTH2 } });
  }
  const pieces = /\\\r?\n|(\s+)|'([^']*)'|"((?:\\[^]|[^"\\])*)"|(?<!^|[\s=])\\(\\)|\\([ '"@!$;&|()#])|(['"])|([^])/g;
  const words2 = [];
  let inWord = false;
  for (const match of line.matchAll(pieces)) {
    const [, blank, single, double, backslash, escaped, quote3, plain] = match;
    if (quote3) {
      const message = `The command has a ${quote3} that is never closed.`;
      throw new CommandLineError("unclosed-quote", message, { values: { quote: quote3 } });
    }
    const unescaped = double?.replaceAll(/^\\\\|\\(["\\$`])/g, (all, char) => char ?? all);
    const text4 = single ?? unescaped ?? backslash ?? escaped ?? plain;
    if (blank) inWord = false;
    if (text4 === void 0) continue;
    words2.push((inWord ? words2.pop() : "") + text4);
    inWord = true;
  }
  return words2;
}
function joinWords(words2) {
  const isPlain = (word3) => /^[\p{L}\p{N}_@%+=:,./-]+$/u.test(word3);
  return words2.map((word3) => isPlain(word3) ? word3 : shellQuote(word3)).join(" ");
}
var CommandLineError, MAX_LINE_LENGTH2;
var init_words = __esm({
  "src/ssh/words.ts"() {
    "use strict";
    init_coded_error();
    init_shell_quote();
    CommandLineError = class extends CodedError {
      name = "CommandLineError";
    };
    MAX_LINE_LENGTH2 = 16384;
  }
});

// src/cli/setup/dsh.ts
function defaultArgv(onPath) {
  if (onPath === void 0) return scriptIn((0, import_node_path6.join)(dshHome(), "profiles", PACKAGE)) ?? ["dsh"];
  return (WINDOWS ? scriptIn((0, import_node_path6.join)((0, import_node_path6.dirname)(onPath), PACKAGE)) : void 0) ?? [onPath];
}
function scriptIn(folder) {
  const manifest = (0, import_node_path6.join)(folder, "package.json");
  if (!(0, import_node_fs5.existsSync)(manifest)) return void 0;
  const { bin } = JSON.parse((0, import_node_fs5.readFileSync)(manifest, "utf8"));
  return [process.execPath, (0, import_node_path6.join)(folder, bin.dsh)];
}
function commandFile() {
  return (0, import_node_path6.join)(farhandHome(), "dsh-command");
}
function rememberedCommand() {
  return (0, import_node_fs5.existsSync)(commandFile()) ? (0, import_node_fs5.readFileSync)(commandFile(), "utf8") : void 0;
}
function findProgram(name) {
  const folders2 = (0, import_node_path6.basename)(name) === name ? (process.env["PATH"] ?? "").split(import_node_path6.delimiter) : [""];
  const endings = WINDOWS && !/\.(exe|cmd|bat)$/i.test(name) ? [".exe", ".cmd", ".bat"] : [""];
  return folders2.flatMap((folder) => endings.map((ending) => (folder ? (0, import_node_path6.join)(folder, name) : name) + ending)).find((path2) => (0, import_node_fs5.existsSync)(path2));
}
function forCmd(word3) {
  if (/["%!\r\n]/.test(word3)) {
    throw new Error(
      `cmd.exe would change ${JSON.stringify(word3)}. Reword it, or install dsh with \`npm install -g\`.`
    );
  }
  return /^[\w@./:=-]+$/.test(word3) ? word3 : `"${word3}"`;
}
var import_node_child_process2, import_node_events, import_node_fs5, import_node_path6, import_consumers, WINDOWS, PACKAGE, DSH_OPTION, DshProgram;
var init_dsh = __esm({
  "src/cli/setup/dsh.ts"() {
    "use strict";
    import_node_child_process2 = __toESM(require_node_child_process(), 1);
    import_node_events = __toESM(require_node_events(), 1);
    import_node_fs5 = __toESM(require_node_fs(), 1);
    import_node_path6 = __toESM(require_node_path(), 1);
    import_consumers = __toESM(require_consumers(), 1);
    init_local_files();
    init_state();
    init_words();
    init_command();
    WINDOWS = process.platform === "win32";
    PACKAGE = (0, import_node_path6.join)("node_modules", "@deepseek-ai", "dsh");
    DSH_OPTION = { dsh: { type: "string" } };
    DshProgram = class {
      /** How the user starts it, for the commands that we print. */
      typed;
      #argv;
      constructor(typed) {
        const onPath = findProgram("dsh");
        const command2 = typed ?? (onPath ? void 0 : rememberedCommand());
        this.typed = command2?.trim() ?? "dsh";
        if (this.typed === "") throw new UsageError("--dsh needs a command.");
        this.#argv = command2 === void 0 ? defaultArgv(onPath) : splitWords(this.typed);
      }
      /** So that later commands need no `--dsh`. */
      remember() {
        (0, import_node_fs5.mkdirSync)(farhandHome(), { recursive: true, mode: 448 });
        writePrivateFile(commandFile(), `${this.typed}
`);
      }
      async start(args, options) {
        const [program2, ...words2] = [this.#program(), ...this.#argv.slice(1), ...args];
        const child = WINDOWS && !/\.exe$/i.test(program2) ? (0, import_node_child_process2.spawn)([program2, ...words2].map(forCmd).join(" "), { ...options, shell: true }) : (0, import_node_child_process2.spawn)(program2, words2, options);
        await (0, import_node_events.once)(child, "spawn");
        return child;
      }
      /** Turns this process into dsh, so that each signal reaches it once. Returns where it cannot. */
      become(args, env) {
        if (WINDOWS) return;
        process.execve?.("/usr/bin/env", ["env", this.#program(), ...this.#argv.slice(1), ...args], env);
      }
      /** Returns what it printed. If it fails, the error quotes that. */
      async run(args) {
        const child = await this.start(args, { stdio: ["ignore", "pipe", "pipe"] });
        const [stdout, stderr] = await Promise.all([
          ...[child.stdout, child.stderr].map((stream) => (0, import_consumers.text)(stream)),
          (0, import_node_events.once)(child, "close")
        ]);
        if (child.exitCode === 0) return stdout;
        const said = `${stdout}${stderr}`.trim();
        const lacksPnpm = args[0] === "plugin" && !findProgram("pnpm");
        const next = lacksPnpm ? "\npnpm is not on PATH. Get it with `npm install -g pnpm`." : "";
        throw new Error(`\`${this.typed} ${args.join(" ")}\` failed:
${said}${next}`);
      }
      async version() {
        return (await this.run(["--version"])).trim();
      }
      #program() {
        const [name = ""] = this.#argv;
        const found = findProgram(name);
        if (found !== void 0) return found;
        throw new Error(
          `Cannot run ${name}: install dsh, or say how you start it, as in --dsh "npx @deepseek-ai/dsh".`
        );
      }
    };
  }
});

// src/cli/setup/package-copy.ts
function removeUnusedCopies(profile) {
  const folder = profileFolder(profile);
  const copies = (0, import_node_fs6.readdirSync)(folder).filter((name) => COPY_NAME.test(name));
  for (const name of copies) {
    if (!installedSpec(profile)?.endsWith(name)) removePath((0, import_node_path7.join)(folder, name));
  }
}
var import_node_crypto3, import_node_fs6, import_node_path7, COPY_NAME, PackageCopy;
var init_package_copy = __esm({
  "src/cli/setup/package-copy.ts"() {
    "use strict";
    import_node_crypto3 = __toESM(require_node_crypto(), 1);
    import_node_fs6 = __toESM(require_node_fs(), 1);
    import_node_path7 = __toESM(require_node_path(), 1);
    init_local_files();
    init_packaged();
    init_profile();
    COPY_NAME = new RegExp(`^${PACKAGE_NAME}-[0-9a-f]{12}$`);
    PackageCopy = class {
      version;
      /** Relative to a profile. It names the content, so that pnpm sees an upgrade as one. */
      spec;
      #root = (0, import_node_path7.dirname)(packagedPath("package.json"));
      #files;
      #name;
      constructor() {
        const manifest = JSON.parse(packagedText("package.json"));
        const patterns = manifest.files.flatMap((pattern) => [pattern, `${pattern}/**`]);
        this.#files = (0, import_node_fs6.globSync)(["package.json", "LICENSE", ...patterns], { cwd: this.#root }).filter((file) => (0, import_node_fs6.statSync)((0, import_node_path7.join)(this.#root, file)).isFile()).sort();
        const hash2 = (0, import_node_crypto3.createHash)("sha256");
        for (const file of this.#files) hash2.update(file).update((0, import_node_fs6.readFileSync)((0, import_node_path7.join)(this.#root, file)));
        this.version = manifest.version;
        this.#name = `${PACKAGE_NAME}-${hash2.digest("hex").slice(0, 12)}`;
        this.spec = `file:${this.#name}`;
      }
      placeIn(profile) {
        const folder = (0, import_node_path7.join)(profileFolder(profile), this.#name);
        if ((0, import_node_fs6.existsSync)(folder) && installedSpec(profile) === this.spec) return;
        for (const file of this.#files) {
          (0, import_node_fs6.mkdirSync)((0, import_node_path7.dirname)((0, import_node_path7.join)(folder, file)), { recursive: true });
          (0, import_node_fs6.copyFileSync)((0, import_node_path7.join)(this.#root, file), (0, import_node_path7.join)(folder, file));
        }
      }
    };
  }
});

// builtin:node:readline
var require_node_readline = __commonJS({
  "builtin:node:readline"(exports, module) {
    module.exports = process.getBuiltinModule("node:readline");
  }
});

// src/dsh/selftest/protocol.ts
var MARK, SELFTEST_SERVICE;
var init_protocol = __esm({
  "src/dsh/selftest/protocol.ts"() {
    "use strict";
    MARK = "farhand-selftest ";
    SELFTEST_SERVICE = "farhandSelftest";
  }
});

// src/cli/setup/installed.ts
function workspacePatch() {
  const patch = installedPath(HEADLESS, "patches/workspace-on-machine.patch.yml");
  if ((0, import_node_fs7.existsSync)(patch)) return patch;
  throw new Error(`The plugin is not in dsh's ${HEADLESS} profile yet: run \`farhand setup\`.`);
}
function versionOf(profile) {
  const file = profile ? installedPath(profile, "package.json") : packagedPath("package.json");
  return JSON.parse((0, import_node_fs7.readFileSync)(file, "utf8")).version;
}
function outdatedPlugin(profiles = profilesWithPlugin()) {
  const ours = versionOf();
  const advice = "run `farhand setup`, and restart dsh if it is open.";
  for (const profile of profiles) {
    if (!(0, import_node_fs7.existsSync)(installedPath(profile, "package.json"))) continue;
    const theirs = versionOf(profile);
    const plugin = `The plugin in dsh's ${profile} profile`;
    if (isBefore(theirs, ours)) {
      return `${plugin} is ${theirs}, older than this command (${ours}): ${advice}`;
    }
    if (theirs === ours && CODE.some((file) => differs(installedPath(profile, file), file))) {
      return `${plugin} is another build of ${ours} than this command: ${advice}`;
    }
  }
  return void 0;
}
function isBefore(version, other2) {
  const key = (each) => each.includes("-") ? each : `${each}-z`;
  return key(version).localeCompare(key(other2), "en", { numeric: true }) < 0;
}
function differs(installed, file) {
  const ours = packagedPath(file);
  if (!(0, import_node_fs7.existsSync)(ours) || !(0, import_node_fs7.existsSync)(installed)) return false;
  return !(0, import_node_fs7.readFileSync)(ours).equals((0, import_node_fs7.readFileSync)(installed));
}
var import_node_fs7, HEADLESS, CODE;
var init_installed = __esm({
  "src/cli/setup/installed.ts"() {
    "use strict";
    import_node_fs7 = __toESM(require_node_fs(), 1);
    init_packaged();
    init_profile();
    HEADLESS = "headless";
    CODE = ["dist/index.js", "dist/shared.js"];
  }
});

// src/cli/setup/trial.ts
async function withTrial(dsh, { profile, workspace, signal }, work) {
  const folder = (0, import_node_fs8.mkdtempSync)((0, import_node_path8.join)((0, import_node_os3.tmpdir)(), "farhand-trial-"));
  try {
    const patch = (0, import_node_path8.join)(folder, "trial.patch.yml");
    (0, import_node_fs8.writeFileSync)(patch, JSON.stringify(trialRows(folder, workspace !== void 0)));
    const patches = workspace === void 0 ? [patch] : [workspacePatch(), patch];
    const bundles = manifestOf(profile)?.dsh?.profile?.bundles ?? [];
    const args = ["--profile", profile, ...patches.flatMap((file) => ["--patch", file])];
    const child = await dsh.start([...args, ...bundles.flatMap((name) => APP_ARGS[name] ?? [])], {
      env: {
        ...process.env,
        FARHAND_WORKSPACE: workspace,
        DSH_TELEMETRY_DISABLED: "1",
        DSH_TOOLS_MODE: void 0
      }
    });
    const trial = new Trial(child, signal);
    return await work(trial).finally(() => trial.end());
  } finally {
    removePath(folder);
  }
}
function trialRows(folder, onMachine) {
  const awaited = ["headlessStartup", SELFTEST_SERVICE, ...onMachine ? ["farhandWorkspace"] : []];
  return [
    { insert: [{ id: "farhand-selftest", name: "dsh-farhand/selftest" }] },
    { id: "headless-runner", inject: awaited },
    { id: "farhand-world", disabled: !onMachine },
    { id: "session-persistence-jsonl", config: { root: (0, import_node_path8.join)(folder, "sessions") } },
    { id: "storage-json", config: { root: (0, import_node_path8.join)(folder, "storages") } },
    // The user's own `dsh web` may be running.
    { id: "webserver", config: { host: "127.0.0.1", port: 0 } }
  ];
}
var import_node_events2, import_node_fs8, import_node_os3, import_node_path8, import_node_readline, PATIENCE_MS, EXIT_MS, MAX_STDERR_LENGTH, TRACE, APP_ARGS, Trial;
var init_trial = __esm({
  "src/cli/setup/trial.ts"() {
    "use strict";
    import_node_events2 = __toESM(require_node_events(), 1);
    import_node_fs8 = __toESM(require_node_fs(), 1);
    import_node_os3 = __toESM(require_node_os(), 1);
    import_node_path8 = __toESM(require_node_path(), 1);
    import_node_readline = __toESM(require_node_readline(), 1);
    init_protocol();
    init_local_files();
    init_installed();
    init_profile();
    PATIENCE_MS = 18e4;
    EXIT_MS = 2e4;
    MAX_STDERR_LENGTH = 4e3;
    TRACE = /^(\s*$|file:|\t|\s+(at\b|\[cause\]|\}))/;
    APP_ARGS = {
      "@deepseek-ai/dsh-headless": ["Self-test"],
      "@deepseek-ai/dsh-web-app": ["--no-open"]
    };
    Trial = class {
      #child;
      #signal;
      #closed;
      #reports = [];
      #stderr = "";
      #onReport = () => {
      };
      constructor(child, signal) {
        this.#child = child;
        this.#signal = signal;
        this.#closed = (0, import_node_events2.once)(child, "close");
        child.stdin?.on("error", () => void 0);
        child.stderr?.setEncoding("utf8").on("data", (text4) => {
          this.#stderr = (this.#stderr + text4).slice(0, MAX_STDERR_LENGTH);
        });
        (0, import_node_readline.createInterface)({ input: child.stdout }).on("line", (line) => {
          if (!line.startsWith(MARK)) return;
          this.#reports.push(JSON.parse(line.slice(MARK.length)));
          this.#onReport();
        });
      }
      /** Resolves once the plugin has loaded. */
      async booted() {
        if ((await this.next("booted")).loaded) return;
        await this.end();
        throw this.#failure("dsh did not load the plugin");
      }
      /** Resolves to the tool's result. */
      async call(call) {
        this.#child.stdin?.write(`${JSON.stringify(call)}
`);
        return (await this.next("asked")).result;
      }
      async next(kind) {
        const limits = [AbortSignal.timeout(PATIENCE_MS), ...this.#signal ? [this.#signal] : []];
        const limit = AbortSignal.any(limits);
        for (let ended = false; ; ) {
          this.#signal?.throwIfAborted();
          const index = this.#reports.findIndex((report2) => report2.kind === kind);
          if (index >= 0) return this.#reports.splice(index, 1)[0];
          if (ended) throw this.#failure("dsh stopped");
          if (limit.aborted) throw this.#failure("dsh was silent for 3 minutes");
          ended = await new Promise((resolve5) => {
            this.#onReport = limit.onabort = () => resolve5(false);
            void this.#closed.then(() => resolve5(true));
          });
        }
      }
      async end() {
        this.#child.stdin?.end();
        const overdue = setTimeout(() => this.#child.kill("SIGKILL"), EXIT_MS);
        await this.#closed.finally(() => clearTimeout(overdue));
      }
      #failure(what) {
        const said = this.#stderr.split("\n").filter((line) => !TRACE.test(line));
        return new Error(said.length > 0 ? `${what}:
${said.join("\n")}` : `${what}.`);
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
  if (!manifestOf(profile)?.dsh?.profile?.bundles?.includes(PACKAGE_NAME)) {
    throw new Error(
      `pnpm installed ${PACKAGE_NAME}, but dsh's ${profile} profile does not list it.`
    );
  }
  if (profile === DESKTOP) return;
  await withTrial(dsh, { profile }, (trial) => trial.booted()).catch((cause) => {
    const what = `dsh's ${profile} profile does not start with this ${PACKAGE_NAME}, so it was not installed.`;
    throw new Error(`${what}
${cause.message}`, { cause });
  });
}
function nextSteps({ typed }, profiles) {
  const steps = {
    web: `Next, start or restart \`${typed} web\`, and open Settings → Machines.`,
    [DESKTOP]: "Start the desktop app, and look for Settings → Machines: only it can load the plugin.",
    headless: 'To try a machine with no API key, and then to give it a task:\n  farhand selftest <ssh host>\n  farhand run <ssh host>:<folder> "<task>"'
  };
  return Object.entries(steps).flatMap(
    ([profile, step]) => profiles.includes(profile) ? step : []
  );
}
var setup;
var init_setup = __esm({
  "src/cli/setup/setup.ts"() {
    "use strict";
    init_command();
    init_output();
    init_desktop();
    init_dsh();
    init_package_copy();
    init_profile();
    init_trial();
    setup = defineCommand({
      usage: '[--profile <name>] [--dsh "<command>"] [--dry-run]',
      help: `
Installs this copy of the plugin in dsh, and starts dsh once to check that it loads. If it does not,
the profile is put back as it was. Run it again to upgrade.

  --profile <name>    Only in this profile, rather than in web, headless and the desktop app's.
                      May be repeated
  --dsh "<command>"   How you start dsh, as in --dsh "npx @deepseek-ai/dsh". It is remembered
  --dry-run           Say what would be done`,
      options: { ...PROFILE_OPTIONS, ...DSH_OPTION },
      async run({ values, report: report2 }) {
        const usual = ["web", "headless", ...hasDesktopApp() ? [DESKTOP] : []];
        const profiles = parseProfiles(values.profile ?? usual);
        const dsh = new DshProgram(values.dsh);
        const copy2 = new PackageCopy();
        const result = { version: copy2.version, profiles, dryRun: values["dry-run"] === true };
        if (result.dryRun) {
          const plan = profiles.flatMap((profile) => [
            `Would copy ${PACKAGE_NAME} ${copy2.version} into ${profileFolder(profile)}, and run:`,
            `  ${dsh.typed} plugin --profile ${profile} add ${copy2.spec}`
          ]);
          return report2(result, plan.join("\n"));
        }
        const dshVersion = await dsh.version();
        const installed = [];
        for (const profile of profiles) {
          note(`Installing in the ${profile} profile…`);
          try {
            await install(dsh, copy2, profile);
            installed.push(profile);
          } catch (cause) {
            if (profile !== DESKTOP) throw cause;
            const advised = withDesktopAdvice(cause, "setup");
            if (values.profile) throw advised;
            note(advised.message);
          }
        }
        const booted = installed.some((profile) => profile !== DESKTOP);
        if (booted && values.dsh !== void 0) dsh.remember();
        const done = `${PACKAGE_NAME} ${copy2.version} is installed in dsh ${dshVersion}${booted ? ", and loads" : ""}.`;
        const text4 = [done, ...nextSteps(dsh, installed)].join("\n\n");
        report2({ ...result, profiles: installed, dshVersion }, text4);
      }
    });
  }
});

// src/dsh/run/options.ts
var RUN_VARIABLE;
var init_options = __esm({
  "src/dsh/run/options.ts"() {
    "use strict";
    RUN_VARIABLE = "FARHAND_RUN";
  }
});

// src/plain-name.ts
var PLAIN_NAME, PLAIN_NAME_RULE;
var init_plain_name = __esm({
  "src/plain-name.ts"() {
    "use strict";
    PLAIN_NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,63}$/u;
    PLAIN_NAME_RULE = "use up to 64 letters, digits, dots, dashes and underscores, starting with a letter or digit";
  }
});

// src/ssh/entering-programs.ts
function baseName(word3) {
  return word3.slice(word3.lastIndexOf("/") + 1);
}
function isEnteringProgram(word3) {
  return Object.hasOwn(READERS, baseName(word3));
}
function readStep([program2 = "", ...words2]) {
  return isEnteringProgram(program2) ? READERS[baseName(program2)]?.(program2, words2) : void 0;
}
function sudo(program2, words2) {
  const takesValue = /^(-[CDRTUghprtu]|--(chdir|chroot|group|host|prompt|role|type|user))$/;
  const options = without(takeOptions(words2, takesValue), "-S", "--stdin", "-p", "--prompt");
  return { enter: [program2, ...options], rest: words2 };
}
function su(program2, words2) {
  const [logins, [user = "root", ...others]] = partition(words2, /^(-|-l|--login)$/);
  if (others.length > 0 || user.startsWith("-")) return void 0;
  const login = logins.length > 0 ? ["-l"] : [];
  return { enter: [program2, ...login, "--", user, "-c", 'exec "$@"', "sh"], rest: [] };
}
function docker(program2, words2) {
  const globalValue = /^(-[Hcflnp]|--(host|context|config|connection|url|root|runroot|runtime|storage-driver|cgroup-manager|events-backend|log-level|namespace|file|project-name|project-directory|profile|env-file))$/;
  const head = [program2, ...takeOptions(words2, globalValue).flat()];
  if (words2[0] === "compose" || words2[0] === "container") {
    head.push(words2.shift(), ...without(takeOptions(words2, globalValue)));
  }
  const verb = words2.shift();
  if (verb === "run") makesNewPlace(`${program2} run`);
  const takesValue = /^(-[euw]|--(env|env-file|user|workdir|index|detach-keys))$/;
  const options = takeOptions(words2, takesValue);
  const container = words2.shift();
  if (verb !== "exec" || container === void 0) return void 0;
  const pipes = head.some((word3) => /(^|[/-])compose$/.test(word3)) ? "-T" : "-i";
  const kept = without(options, "-t", "--tty", "-i", "--interactive", "-T", "--no-TTY");
  return { enter: [...head, verb, pipes, ...kept, container], rest: words2 };
}
function kubectl(program2, words2) {
  const takesValue = /^(-[cns]|--(?!stdin|tty|quiet|insecure).*)$/;
  const take = () => without(takeOptions(words2, takesValue, "leaves --"), "-t", "--tty", "-i", "--stdin");
  const [before, verb, between, pod, after] = [take(), words2.shift(), take(), words2.shift(), take()];
  if (verb === "run" || verb === "debug") makesNewPlace(`${program2} ${verb}`);
  if (verb !== "exec" || pod === void 0 || pod === "--") return void 0;
  const rest = words2[0] === "--" ? words2.slice(1) : words2;
  return { enter: [program2, ...before, verb, "-i", ...between, pod, ...after, "--"], rest };
}
function srun(program2, words2) {
  const takesValue = /^(-[ABCDGJLMNSTWcdeimnopqrtwx]|--(?!(pty|overlap|unbuffered|label|interactive|exclusive|exact|oversubscribe|preserve-env|quiet|verbose|x11)$).*)$/;
  const options = takeOptions(words2, takesValue);
  if (!options.some(([name]) => name.startsWith("--jobid"))) makesNewPlace(program2);
  const needed = ["--overlap", "--unbuffered", "--nodes=1", "--ntasks=1"];
  const replaced = ["--overlap", "-u", "--unbuffered", "-N", "--nodes", "-n", "--ntasks"];
  const kept = without(options, "--pty", "--x11", "--interactive", "-l", "--label", ...replaced);
  return { enter: [program2, ...kept, ...needed], rest: words2 };
}
function apptainer(program2, words2) {
  const takesValue = /^(-[BHSWos]|--(bind|home|scratch|workdir|overlay|shell|pwd|cwd|env|env-file|mount|network|hostname|app|security|fusemount))$/;
  const [before, verb] = [without(takeOptions(words2, takesValue)), words2.shift()];
  const [options, image] = [without(takeOptions(words2, takesValue), "-s", "--shell"), words2.shift()];
  if (verb !== "exec" && verb !== "shell" || image === void 0) return void 0;
  return { enter: [program2, ...before, "exec", ...options, image], rest: words2 };
}
function makesNewPlace(program2) {
  throw new CommandLineError(
    "new-place-each-time",
    `\`${program2}\` would start a new container or allocation for every channel: start one yourself, and enter it as in \`docker exec -i app\` or \`srun --jobid 42\`.`,
    { values: { program: program2 } }
  );
}
function takeOptions(words2, takesValue, dashes) {
  const options = [];
  while (/^-./.test(words2[0] ?? "") && words2[0] !== "--") {
    const word3 = words2.shift();
    const [name, attached2] = word3.startsWith("--") ? [word3, ""] : [word3.slice(0, 2), word3.slice(2)];
    if (takesValue.test(name) && !name.includes("=")) {
      options.push([name, attached2.replace(/^=/, "") || (words2.shift() ?? "")]);
    } else {
      options.push([name]);
      if (attached2) words2.unshift(`-${attached2}`);
    }
  }
  if (words2[0] === "--" && !dashes) words2.shift();
  return options;
}
function without(options, ...names2) {
  return options.filter(([name]) => !names2.includes(name.split("=")[0])).flat();
}
function partition(words2, pattern) {
  return [words2.filter((word3) => pattern.test(word3)), words2.filter((word3) => !pattern.test(word3))];
}
var READERS;
var init_entering_programs = __esm({
  "src/ssh/entering-programs.ts"() {
    "use strict";
    init_words();
    READERS = {
      sudo,
      su,
      docker,
      podman: docker,
      nerdctl: docker,
      "docker-compose": docker,
      "podman-compose": docker,
      kubectl,
      oc: kubectl,
      srun,
      salloc: makesNewPlace,
      apptainer,
      singularity: apptainer
    };
  }
});

// src/ssh/remote-command.ts
function enterOf(line, depth = 0) {
  const commands = (line.match(SIMPLE_COMMAND) ?? []).filter((text4) => text4.trim() !== "");
  const enters = commands.map((text4) => enterOfWords(splitWords(text4), depth));
  const at = enters.findIndex((enter2) => enter2.length > 0);
  const enter = enters[at];
  if (enter === void 0) return [];
  const before = commands.slice(0, at).map((text4) => text4.trim());
  const leadsOnOnce = enters.findLastIndex((one) => one.length > 0) === at;
  if (!leadsOnOnce || !before.every((text4) => text4.startsWith("cd "))) throw unclear(enter[0]);
  return at === 0 ? enter : ["sh", "-c", `${before.join(" && ")} && exec "$@"`, "sh", ...enter];
}
function tidyEnter(words2) {
  const { enter, rest } = readSteps(words2);
  const isShell = SHELL.test(baseName(rest[0] ?? "")) && rest.slice(1).every(isShellFlag);
  return isShell ? enter : [...enter, ...rest];
}
function enterOfWords(words2, depth) {
  const start = words2.findIndex((word3) => !/^(exec|env|\w+=.*)$/s.test(word3));
  if (start < 0) return [];
  const { enter, rest } = readSteps(words2.slice(start));
  const [program2 = "", ...args] = rest;
  const expands = enter.some((word3) => /[$`]/.test(word3) && word3 !== 'exec "$@"');
  const sets = words2.slice(0, start).some((word3) => /^(?!TERM=|LANG=|LC_)\w+=/.test(word3));
  if (depth > MAX_DEPTH || enter.length > 0 && (expands || sets)) throw unclear(words2[start]);
  if (rest.length === 0) return enter;
  if (SHELL.test(baseName(program2))) {
    if (args.every(isShellFlag)) return enter;
    const script4 = args.findIndex((word3) => /^-[il]*c[il]*$/.test(word3)) + 1;
    if (script4 === 0 || script4 !== args.length - 1) throw unclear(program2);
    return [...enter, ...enterOf(args[script4], depth + 1)];
  }
  if (/^(exec|env)$/.test(program2)) return [...enter, ...enterOfWords(rest, depth + 1)];
  const inner = args.flatMap((word3) => word3.split(/\s/)).find(isEnteringProgram);
  const runsInner = inner !== void 0 && !/^(cd|module|echo)$/.test(program2);
  if (runsInner || !SHAPES_TERMINAL.test(`${[baseName(program2), ...args].join(" ")} `)) {
    throw unclear(program2);
  }
  return enter;
}
function readSteps(words2) {
  const steps = { enter: [], rest: [...words2] };
  for (let step; step = readStep(steps.rest); steps.rest = step.rest) {
    steps.enter.push(...step.enter);
  }
  return steps;
}
function isShellFlag(word3) {
  return /^(-[il]*|--login|--interactive|--norc|--noprofile|-NoLogo)$/i.test(word3);
}
function unclear(program2) {
  return new CommandLineError(
    "unclear-command",
    `Cannot tell where the remote command \`${program2} …\` leads: add the machine with a command that leads there, as in --set enter="docker exec -i app", or with --set enter=none to work at the login itself.`,
    { values: { program: program2 } }
  );
}
var SHELL, SHAPES_TERMINAL, SIMPLE_COMMAND, MAX_DEPTH;
var init_remote_command = __esm({
  "src/ssh/remote-command.ts"() {
    "use strict";
    init_entering_programs();
    init_words();
    SHELL = /^((ba|da|a|z|k|mk|c|tc|fi|xon)?sh|nu|pwsh|powershell|cmd)(\.exe)?$|^\$\{?SHELL\b/;
    SHAPES_TERMINAL = /^(cd|export|echo|printf|clear|stty|umask|true|exit|test|\[|module|tmux|tmx2?|screen|byobu|zellij) |^(conda|mamba|micromamba) activate |^command -v |^(source|\.) \S*(activate|rc|profile|conda\.sh|setup\.\w*sh) /;
    SIMPLE_COMMAND = /(?:'[^']*'|"(?:\\[^]|[^"\\])*"|\\[^]|>&|&>|[^;&|\n])+/g;
    MAX_DEPTH = 8;
  }
});

// src/ssh/command-line.ts
function parseSshCommandLine(line, options) {
  const words2 = splitWords(line);
  if (/^[$%>#]$/.test(words2[0] ?? "")) words2.shift();
  return parseSshWords(words2, options);
}
function parseSshWords(typed, { hasEnter } = {}) {
  const { words: words2, wrappers, saysSsh } = afterSsh(typed);
  const before = takeOptions2(words2);
  const [login, ...rest] = before.rest;
  if (!login) {
    const message = "The ssh command names no host: write it as in `ssh -p 22 me@host`.";
    throw new CommandLineError("no-host", message);
  }
  const after = takeOptions2(rest);
  if (!saysSsh && after.rest.length > 0) throw notSsh(login);
  const options = [...before.options, ...after.options];
  const command2 = after.rest.join(" ");
  const enter = hasEnter ? [] : enterOf(command2);
  const unused = options.filter((option) => !reachesHost(option));
  const ignored = [...wrappers, ...unused.map((option) => asWords(option).join(" "))];
  if (command2 && enter.length === 0) ignored.push(command2);
  return { login, sshArgs: options.filter(reachesHost).flatMap(asWords), enter, ignored };
}
function afterSsh(typed) {
  const at = typed.findIndex(
    (word3, index) => SSH.test(word3) && !/^-[Ffip]$/.test(typed[index - 1] ?? "")
  );
  const [first = ""] = typed;
  const lead = at < 0 || first.startsWith("-") ? void 0 : typed.slice(0, at);
  if (lead === void 0) {
    if (OTHER_PROGRAM.test(first) && typed.length > 1) throw notSsh(first);
    const isOneLogin = /^[^@]+@\S+$/.test(typed.join(" ")) && !/(^| )-/.test(typed.join(" "));
    return { words: isOneLogin ? [typed.join(" ")] : [...typed], wrappers: [], saysSsh: false };
  }
  const program2 = lead.find((word3) => !/^(env$|\w+=)/.test(word3));
  if (program2 !== void 0 && baseName(program2) !== "sshpass") throw notSsh(program2);
  const wrappers = program2 ? ["sshpass and its password, which is asked when connecting"] : [];
  return { words: typed.slice(at + 1), wrappers, saysSsh: true };
}
function notSsh(word3) {
  const program2 = baseName(word3);
  const advice = ADVICE.get(program2) ?? "give a host, an ssh alias, or a command that starts with ssh";
  const message = `\`${program2} …\` is neither a host nor an ssh command: ${advice}.`;
  return new CommandLineError("not-ssh", message, { values: { program: program2, advice } });
}
function checkSshArgs(words2) {
  const { options, rest } = takeOptions2(words2);
  if (rest[0] !== void 0) {
    throw new Error(`"${rest[0]}" is not an ssh option: the host belongs in \`login\`.`);
  }
  const kept = options.filter(({ letter }) => !"Tqtvx".includes(letter));
  const unfit = kept.find((option) => !reachesHost(option));
  if (unfit) {
    throw optionError(
      "unfit-option",
      `-${unfit.letter}`,
      "does not say how to reach a machine: leave it out"
    );
  }
  return kept.flatMap(asWords);
}
function takeOptions2(words2) {
  const options = [];
  const rest = [...words2];
  while (rest[0]?.startsWith("-")) {
    const word3 = rest.shift() ?? "";
    if (word3 === "--") break;
    for (let at = 1; at < word3.length; at++) {
      const letter = word3.charAt(at);
      if (TAKES_VALUE.includes(letter)) {
        const value = word3.slice(at + 1).trimStart() || rest.shift();
        if (value === void 0)
          throw optionError("option-needs-value", `-${letter}`, "needs a value");
        options.push({ letter, value });
        break;
      }
      if (!TAKES_NONE.includes(letter))
        throw unknownOption(letter === "-" ? word3.replace(/=.*/s, "") : `-${letter}`);
      options.push({ letter });
    }
  }
  return { options, rest };
}
function optionError(code, option, fault2) {
  return new CommandLineError(code, `ssh's ${option} ${fault2}.`, { values: { option } });
}
function unknownOption(option) {
  return new CommandLineError("unknown-option", `ssh has no option ${option}.`, {
    values: { option }
  });
}
function reachesHost({ letter }) {
  return REACHES_HOST.includes(letter);
}
function asWords({ letter, value }) {
  return value === void 0 ? [`-${letter}`] : [`-${letter}`, value];
}
var TAKES_VALUE, TAKES_NONE, REACHES_HOST, SSH, OTHER_PROGRAM, ADVICE;
var init_command_line = __esm({
  "src/ssh/command-line.ts"() {
    "use strict";
    init_entering_programs();
    init_remote_command();
    init_words();
    TAKES_VALUE = "BDEFIJLOPQRSWbceilmopw";
    TAKES_NONE = "1246ACGKMNTVXYafgknqstvxy";
    REACHES_HOST = "46ABCFIJKPabciklmop";
    SSH = /(^|[\\/])ssh(\.exe)?$/i;
    OTHER_PROGRAM = /(^|\/)(sshpass|autossh|mosh|et|sudo|scp|sftp|rsync|putty|plink)$/;
    ADVICE = /* @__PURE__ */ new Map([
      [
        "gcloud",
        "paste what the same command prints with --dry-run, or run `gcloud compute config-ssh` and give its alias"
      ],
      ["az", "run `az ssh config` and give its alias"],
      ["tsh", "add what `tsh config` prints to ~/.ssh/config and give the host"],
      ["vagrant", "add what `vagrant ssh-config` prints to ~/.ssh/config and give its alias"],
      ["sudo", "paste it without sudo, with -i and a key of your own if it needs root's"]
    ]);
  }
});

// src/ssh/target.ts
function splitLogin(login) {
  const [, uri, user, place = ""] = /^(ssh:\/\/)?(?:(.*)@)?(.*?)$/is.exec(login) ?? [];
  const address = uri ? place.replace(/\/$/, "") : place;
  const [, bracketed, named, port] = /^(?:\[(.+)\]|([^:]+))(?::(\d+))?$/.exec(address) ?? [];
  return {
    user: uri && user ? percentDecoded(user) : user,
    host: bracketed ?? named ?? address,
    port
  };
}
function percentDecoded(text4) {
  return text4.replaceAll(
    /(%[\da-f]{2})+/gi,
    (run2) => Buffer.from(run2.replaceAll("%", ""), "hex").toString()
  );
}
function destination({ login, sshArgs }, late = []) {
  const { user, host, port } = splitLogin(login);
  return [...sshArgs, ...port ? ["-p", port] : [], ...late, user ? `${user}@${host}` : host];
}
function typedDestination(target) {
  return joinWords(destination(target));
}
var init_target = __esm({
  "src/ssh/target.ts"() {
    "use strict";
    init_words();
  }
});

// src/machines/setting-values.ts
function parseLogin(value) {
  const login = typeof value === "string" ? value.trim().replace(/^ssh:\/\//i, "ssh://") : "";
  const { user = "", host, port } = splitLogin(login);
  if (!LOGIN.test(login) || /\s/.test(host) || /^\S*\bssh\w*\s|\s-/.test(user)) {
    throw new Error("expected an ssh alias or user@host, with any options in `sshArgs`.");
  }
  if (/^$|\/|[^:]:$/.test(host)) throw expected("a host with no path", value);
  const needsUri = port !== void 0 || login.endsWith("]");
  return needsUri && !login.startsWith("ssh://") ? `ssh://${login.replaceAll(/%(?=.*@)/g, "%25")}` : login;
}
function parseSshArgs(value) {
  const args = checkSshArgs(wordsOf(value, 'a list of ssh options, such as ["-p", "2222"]'));
  return args.map((word3, at) => /^-[Fi]$/.test(args[at - 1] ?? "") ? absoluteFile(word3) : word3);
}
function absoluteFile(path2) {
  return /^(none$|[%$]|~[^\\/])/.test(path2) ? path2 : (0, import_node_path9.resolve)(expandHome(path2, (0, import_node_os4.homedir)()));
}
function parseEnter(value) {
  const words2 = wordsOf(value, 'a command, such as "docker exec -i app"');
  if (words2.length === 1 && words2[0]?.toLowerCase() === "none") return [];
  if (/^-|^\w+=/.test(words2[0] ?? "") || words2.some((word3) => /^(;|&&?|\|\|?)$/.test(word3))) {
    throw new Error("expected one program and its arguments, since no shell reads it.");
  }
  return tidyEnter(words2);
}
function parseTags(value) {
  const tags = itemsOf(value, /[\s,]+/).map((tag) => {
    const name = tag.replace(/^@/, "");
    if (PLAIN_NAME.test(name)) return name;
    throw expected("tags of letters, digits, dots, dashes and underscores, as in web,eu", tag);
  });
  return [...new Set(tags.map((tag) => tag.normalize().toLowerCase()))];
}
function parseFolders(value) {
  const folders2 = itemsOf(value, /,/).map((folder) => {
    if (!/^(\/|~($|[\\/])|[a-z]:[\\/]|\\\\)/i.test(folder)) {
      throw expected("folders that start with / or ~/, as in ~/.cache,/data", folder);
    }
    return folder.replace(/(?<=[^:\\/])[\\/]+$/, "");
  });
  return [...new Set(folders2)];
}
function parseVariableNames(value) {
  return [...new Set(itemsOf(value, /[\s,]+/).map(variableName))];
}
function parseEnv(value) {
  if (!isRecord(value)) throw new Error("expected a mapping of names to values.");
  const entries = Object.entries(value).map(([name, text4]) => {
    variableName(name);
    if (!["string", "number", "boolean"].includes(typeof text4) || String(text4).includes("\0")) {
      throw new Error(`the value of ${name} must be text.`);
    }
    if (name.endsWith("PATH") && /(^|:)~|\$[{a-z]/i.test(String(text4))) {
      throw new Error(`no shell expands ~ or $ in ${name}, so write each folder out in full.`);
    }
    return [name, String(text4)];
  });
  return Object.fromEntries(entries);
}
function variableName(name) {
  if (/^[A-Za-z_]\w*$/.test(name)) return name;
  throw expected("a variable's name", name.replace(/=.*/s, "=…"));
}
function parseBoolean(value) {
  const text4 = typeof value === "string" ? value.trim().toLowerCase() : value;
  if (text4 === true || text4 === "true" || text4 === "yes") return true;
  if (text4 === false || text4 === "false" || text4 === "no") return false;
  throw expected("true or false", value);
}
function oneOf(...choices) {
  return (value) => {
    const text4 = typeof value === "string" && value.trim().toLowerCase();
    const choice2 = choices.find((candidate) => candidate === text4);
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
function wordsOf(value, what) {
  return listOf(typeof value === "string" ? splitWords(value) : value, what);
}
function itemsOf(value, separator) {
  const items = listOf(typeof value === "string" ? value.trim().split(separator) : value, "a list");
  return items.map((item) => item.trim()).filter(Boolean);
}
function listOf(value, what) {
  const isWord = (word3) => typeof word3 === "number" || typeof word3 === "string" && !/[\0\r\n]/.test(word3);
  if (!Array.isArray(value) || !value.every(isWord)) throw expected(what, value);
  if (value.length > MAX_LIST_LENGTH) throw new Error(`expected at most ${MAX_LIST_LENGTH} items.`);
  return value.map(String);
}
function expected(what, value) {
  return new Error(`expected ${what}, not ${JSON.stringify(value).slice(0, 80)}.`);
}
var import_node_os4, import_node_path9, MAX_LIST_LENGTH, LOGIN;
var init_setting_values = __esm({
  "src/machines/setting-values.ts"() {
    "use strict";
    import_node_os4 = __toESM(require_node_os(), 1);
    import_node_path9 = __toESM(require_node_path(), 1);
    init_expand_home();
    init_plain_name();
    init_command_line();
    init_remote_command();
    init_target();
    init_words();
    init_shape();
    MAX_LIST_LENGTH = 256;
    LOGIN = /^(?!-)([^\p{Cc}'"`$;&|<>(){}]|\$(?=@)){1,255}$/u;
  }
});

// src/machines/machine.ts
function parseMachineSettings(raw) {
  const { login, ...given } = parseGivenSettings(raw);
  if (login === void 0) {
    throw new MachineError(
      "no-login",
      "The machine has no `login`: give an ssh alias or user@host."
    );
  }
  return { login, ...DEFAULT_SETTINGS, ...given };
}
function parseGivenSettings(raw) {
  if (!isRecord(raw)) {
    throw new MachineError(
      "not-settings",
      "Machine settings must be a mapping, such as `{ login: me@host }`."
    );
  }
  const given = Object.entries(raw).filter(([, value]) => value !== void 0 && value !== null);
  return Object.fromEntries(given.map(([key, value]) => parseSetting(settingNamed(key), value)));
}
function settingsOf(machine) {
  const { id: _id, name: _name, source: _source, ...settings } = machine;
  return settings;
}
function parseMachineName(raw) {
  const name = typeof raw === "string" ? raw.trim().normalize() : "";
  if (name.toLowerCase() === "hub") {
    throw new MachineError(
      "reserved-name",
      "`hub` stands for this computer: choose another name.",
      {
        values: { name }
      }
    );
  }
  if (PLAIN_NAME.test(name)) return name;
  throw new MachineError(
    "bad-name",
    `${JSON.stringify(raw ?? "")} cannot name a machine: ${PLAIN_NAME_RULE}.`,
    { values: { name } }
  );
}
function settingNamed(key) {
  const name = SETTING_NAMES.find((known2) => known2.toLowerCase() === key.trim().toLowerCase());
  if (name) return name;
  const known = SETTING_NAMES.join(", ");
  throw new MachineError("unknown-setting", `\`${key}\` is not a machine setting: use ${known}.`, {
    values: { setting: key, known }
  });
}
function parseSetting(name, value) {
  try {
    return [name, PARSERS[name](value)];
  } catch (cause) {
    const detail = cause.message;
    throw new MachineError(`bad-${name}`, `Bad \`${name}\`: ${detail}`, {
      cause,
      values: { setting: name, detail }
    });
  }
}
var MachineError, DEFAULT_SETTINGS, PARSERS, SETTING_NAMES;
var init_machine = __esm({
  "src/machines/machine.ts"() {
    "use strict";
    init_coded_error();
    init_plain_name();
    init_setting_values();
    init_shape();
    MachineError = class extends CodedError {
      name = "MachineError";
    };
    DEFAULT_SETTINGS = {
      sshArgs: [],
      enter: [],
      tags: [],
      multiplex: process.platform !== "win32",
      hostKeyPolicy: "ask",
      connectTimeoutSeconds: 20,
      platform: "auto",
      leaseSeconds: 86400,
      deadLinkSeconds: 25,
      env: {},
      passEnv: [],
      loginEnvironment: true,
      confinement: "auto",
      writable: []
    };
    PARSERS = {
      login: parseLogin,
      sshArgs: parseSshArgs,
      enter: parseEnter,
      tags: parseTags,
      multiplex: parseBoolean,
      hostKeyPolicy: oneOf("ask", "accept-new", "strict"),
      connectTimeoutSeconds: secondsUpTo(3600),
      platform: oneOf("auto", "posix", "windows"),
      leaseSeconds: secondsUpTo(365 * 86400),
      deadLinkSeconds: secondsUpTo(600),
      env: parseEnv,
      passEnv: parseVariableNames,
      loginEnvironment: parseBoolean,
      confinement: oneOf("auto", "account", "required"),
      writable: parseFolders
    };
    SETTING_NAMES = Object.keys(PARSERS);
  }
});

// src/machines/address.ts
function splitAddress(text4) {
  if (DRIVE_PATH.test(text4) || process.platform === "win32" && /^[a-z]:/i.test(text4)) {
    return void 0;
  }
  const [, login, path2] = URI.exec(text4) ?? SCP_STYLE.exec(text4) ?? [];
  return login ? { login, path: path2 || "~" } : void 0;
}
function parseAddress(text4) {
  const address = splitAddress(text4.trim());
  if (address) return address;
  throw new MachineError(
    "not-an-address",
    `${JSON.stringify(text4)} is not a place on a machine: write host:/path, as in devbox:/srv/app.`,
    { values: { text: text4 } }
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

// src/cli/setup/run.ts
var run_exports = {};
__export(run_exports, {
  run: () => run
});
var import_node_events3, import_node_os5, import_consumers2, run;
var init_run = __esm({
  "src/cli/setup/run.ts"() {
    "use strict";
    import_node_events3 = __toESM(require_node_events(), 1);
    import_node_os5 = __toESM(require_node_os(), 1);
    import_consumers2 = __toESM(require_consumers(), 1);
    init_options();
    init_address();
    init_command();
    init_output();
    init_dsh();
    init_installed();
    run = defineCommand({
      usage: "<machine>:<folder> <task> [options]",
      help: `
Runs dsh once, with that folder as its workspace, and prints the answer. The machine is a name, an
ssh alias or user@host. The status is dsh's own. Nobody is asked to approve a step, so by default
the agent writes only in that folder, the temporary ones and the machine's \`writable\` ones.
Text that is piped in, up to 1 MiB, goes to the model with the task.

  --permission-mode <mode>   read-only, workspace-write or danger-full-access
  --add-dir <folder>         Let the agent write in this folder of the machine too. May be repeated
  --session-id <id>          Go on with an earlier run, in a dsh that can (not 0.1.0-rc.8)
  --stdin                    Wait for the input, however long it takes to begin
  -n, --no-stdin             Leave the input unread, as inside \`while read\`
  --dsh "<command>"          How you start dsh, if it is not on PATH

  farhand run devbox:/srv/app "run the tests, and fix what fails"
  cat err.log | farhand run devbox:/srv/app "explain this error"`,
      options: {
        ...DSH_OPTION,
        "permission-mode": { type: "string" },
        "add-dir": { type: "string", multiple: true, default: [] },
        "session-id": { type: "string" },
        stdin: { type: "boolean" },
        "no-stdin": { type: "boolean", short: "n" }
      },
      operands: [2, Infinity],
      async run({ values, operands: [address = "", ...words2], json, report: report2 }) {
        parseAddress(address);
        const task = words2.join(" ");
        if (task.trim() === "") throw new UsageError("The task is empty.");
        const options = {
          input: values["no-stdin"] ? "none" : values.stdin ? "wait" : "auto",
          permissionMode: values["permission-mode"]?.trim().toLowerCase(),
          folders: values["add-dir"]
        };
        const patch = workspacePatch();
        const outdated = outdatedPlugin([HEADLESS]);
        if (outdated && options.permissionMode !== void 0) throw new Error(outdated);
        if (outdated) note(`farhand: ${outdated}`);
        const resume = values["session-id"] === void 0 ? [] : ["--session-id", values["session-id"]];
        const args = ["--profile", HEADLESS, "--patch", patch, "--", ...resume, "--", task];
        const env = {
          ...process.env,
          FARHAND_WORKSPACE: address,
          [RUN_VARIABLE]: JSON.stringify(options)
        };
        const dsh = new DshProgram(values.dsh);
        if (!json) dsh.become(args, env);
        const detached = process.platform !== "win32";
        const stdout = json ? "pipe" : "inherit";
        const child = await dsh.start(args, { env, detached, stdio: ["inherit", stdout, "inherit"] });
        for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
          process.on(signal, () => detached && !child.killed && child.kill(signal));
        }
        const [answer3] = await Promise.all([child.stdout && (0, import_consumers2.text)(child.stdout), (0, import_node_events3.once)(child, "close")]);
        const exitCode = child.exitCode ?? 128 + import_node_os5.constants.signals[child.signalCode ?? "SIGKILL"];
        if (json) report2({ answer: answer3?.trimEnd(), exitCode }, "");
        return exitCode;
      }
    });
  }
});

// src/ssh/errors.ts
function cannotRunSsh(machine, cause) {
  return new SshError(
    "no-ssh",
    `Cannot run ssh to reach ${machine} (${cause.message}): install the OpenSSH client and put it on PATH.`,
    { cause, values: { machine, detail: cause.message } }
  );
}
var SEQUELS, SshError;
var init_errors = __esm({
  "src/ssh/errors.ts"() {
    "use strict";
    init_coded_error();
    SEQUELS = {
      /** detail */
      "no-ssh": "stop",
      /** This ssh cannot pass its questions on. version */
      "old-ssh": "person",
      /** detail, login */
      "bad-config": "stop",
      /** A laptop that has just woken has no DNS yet, and macOS words that as it does a typo. detail */
      "unknown-host": "retry",
      /** detail, login */
      unreachable: "retry",
      /** seconds */
      "no-answer": "retry",
      /** login */
      "host-key-unknown": "person",
      /** entry: the line of known_hosts */
      "host-key-changed": "stop",
      /** Nobody answered. asked */
      "needs-person": "person",
      /** asked */
      "wrong-answer": "person",
      /** login */
      "password-expired": "person",
      /** detail, login */
      "refused-login": "person",
      /** detail */
      "dropped-after-login": "retry",
      "connection-closed": "retry",
      /** seconds, detail */
      "shell-hangs": "stop",
      /** status, detail */
      "shell-exited": "stop",
      /** Our own program could not start there. detail */
      "start-up": "stop",
      /** For these four: command, which is `enter`, and detail. */
      "container-stopped": "retry",
      "allocation-ended": "stop",
      "enter-failed": "stop",
      "enter-hangs": "stop",
      /** The place has no `script` program to make a terminal with. */
      "no-terminal": "stop",
      "no-channel": "stop",
      /** port */
      "no-forward": "stop"
    };
    SshError = class extends CodedError {
      name = "SshError";
      retryable;
      needsPerson;
      constructor(code, message, options = {}) {
        super(code, message, options);
        this.retryable = options.retryable ?? SEQUELS[code] === "retry";
        this.needsPerson = SEQUELS[code] === "person";
      }
    };
  }
});

// src/world/account/finding.ts
function finding(level, id, values, text4, fix) {
  const topic = id.slice(0, id.indexOf("."));
  const shown3 = Object.entries(values).map(([name, value]) => [name, printable(String(value))]);
  return {
    id,
    topic,
    level,
    values: Object.fromEntries(shown3),
    text: printable(text4),
    ...fix && { fix: printable(fix) }
  };
}
var init_finding = __esm({
  "src/world/account/finding.ts"() {
    "use strict";
    init_printable();
  }
});

// src/ssh/config.ts
async function resolveSshConfig(target, signal) {
  const timeout = AbortSignal.timeout(target.connectTimeoutSeconds * 1e3);
  const ssh = (0, import_node_child_process3.spawn)("ssh", ["-G", "-v", ...destination(target, ["--"])], {
    stdio: ["ignore", "pipe", "pipe"],
    signal: AbortSignal.any(signal ? [signal, timeout] : [timeout]),
    windowsHide: true
  });
  const ended = Promise.all([(0, import_consumers3.text)(ssh.stdout), (0, import_consumers3.text)(ssh.stderr), (0, import_node_events4.once)(ssh, "close")]);
  const [stdout, stderr] = await ended.catch((error) => {
    for (const stream of ssh.stdio) stream?.destroy();
    signal?.throwIfAborted();
    if (timeout.aborted) throw badConfig(target, "a Match exec command hangs");
    throw cannotRunSsh(target.name, error);
  });
  if (ssh.exitCode !== 0) throw badConfig(target, fault(stderr));
  return new SshConfig(stdout, stderr);
}
function fault(stderr) {
  const lines = stderr.split("\n").filter((line) => !/^(debug\d|OpenSSH_)|terminating, /.test(line));
  const usage = lines.findIndex((line) => line.startsWith("usage: "));
  return lastLine(lines.slice(0, usage < 0 ? void 0 : usage).join("\n")) || "a malformed login";
}
function badConfig(target, detail) {
  const [machine, login] = [target.name, typedDestination(target)];
  return new SshError(
    "bad-config",
    `ssh rejects the configuration for ${machine} (${detail}): fix that, then check it with \`ssh -G ${login}\`.`,
    { values: { machine, login, detail } }
  );
}
var import_node_child_process3, import_node_events4, import_consumers3, SshConfig;
var init_config = __esm({
  "src/ssh/config.ts"() {
    "use strict";
    import_node_child_process3 = __toESM(require_node_child_process(), 1);
    import_node_events4 = __toESM(require_node_events(), 1);
    import_consumers3 = __toESM(require_consumers(), 1);
    init_printable();
    init_errors();
    init_target();
    SshConfig = class {
      /** Each lower-case keyword and its value, in ssh's order. */
      lines;
      /** Of a repeated keyword, the last value. */
      options;
      /** As in `OpenSSH_for_Windows_8.1p1`. */
      version;
      constructor(stdout, stderr) {
        const lines = stdout.matchAll(/^(\S+) (.*)$/gm);
        this.lines = Array.from(lines, ([, keyword = "", value = ""]) => [keyword.toLowerCase(), value]);
        this.options = new Map(this.lines);
        this.version = /OpenSSH_[\w.]+/.exec(stderr)?.[0] ?? "ssh";
      }
      /** Every value of a keyword. */
      all(wanted) {
        return this.lines.filter(([keyword]) => keyword === wanted).map(([, value]) => value);
      }
      /** Where `login` leads, the same for every alias of one server. Ids and secrets are keyed by it. */
      place(login) {
        const { options } = this;
        const command2 = (options.get("proxycommand") ?? "").replaceAll("%n", () => login);
        const proxy = options.get("proxyjump") ?? command2;
        return [options.get("hostname"), options.get("port"), options.get("user"), proxy];
      }
      /** Windows' ssh before 8.6 puts its questions to a console, which nobody sees. */
      get canAsk() {
        return !/Windows_(7\.|8\.[01])/.test(this.version);
      }
    };
  }
});

// src/machines/typed.ts
function nameFromLogin(login) {
  const host = splitLogin(login).host;
  const name = host.includes(":") ? `ip6-${host}` : host;
  return name.replaceAll(/[^\p{L}\p{N}._]+/gu, "-").replaceAll(/^[._-]+|-$/g, "").slice(0, 64);
}
function configuredEnter({ options }) {
  return enterOf(options.get("remotecommand") ?? "");
}
function staysBehind({ enter }, config) {
  try {
    return enter.length === 0 && configuredEnter(config).length > 0;
  } catch {
    return true;
  }
}
async function withPlace(settings) {
  const given = parseGivenSettings(settings);
  if (given.enter) return given;
  const target = parseMachineSettings(given);
  const enter = configuredEnter(await resolveSshConfig({ ...target, name: target.login }));
  return enter.length > 0 ? { ...given, enter } : given;
}
async function checkTarget(target) {
  const { sshArgs } = target;
  const keys = sshArgs.filter((word3, at) => sshArgs[at - 1] === "-i" && !/^~|[%$]/.test(word3));
  const missing = keys.find((key) => !(0, import_node_fs9.existsSync)(key));
  if (missing)
    throw new MachineError("no-key", `There is no key file at ${missing}.`, {
      values: { path: missing }
    });
  await resolveSshConfig(target);
}
var import_node_fs9;
var init_typed = __esm({
  "src/machines/typed.ts"() {
    "use strict";
    import_node_fs9 = __toESM(require_node_fs(), 1);
    init_config();
    init_remote_command();
    init_target();
    init_machine();
  }
});

// src/world/sandbox/caches.ts
function withPackageCaches(writable) {
  return [.../* @__PURE__ */ new Set([...writable, ...PACKAGE_CACHES])];
}
var PACKAGE_CACHES;
var init_caches = __esm({
  "src/world/sandbox/caches.ts"() {
    "use strict";
    PACKAGE_CACHES = [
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
  }
});

// src/world/sandbox/consent.ts
function whyNoSandbox({ sandboxFaults }) {
  const reasons = new Set(sandboxFaults.map(({ message }) => message));
  return [...reasons].join(" ") || "This system has no sandbox that dsh-farhand can use.";
}
var init_consent = __esm({
  "src/world/sandbox/consent.ts"() {
    "use strict";
  }
});

// src/world/account/locale.ts
function utf8Locale({
  values,
  locales
}) {
  const installed = new Set(locales.map(spelling));
  const isUsable = (locale) => IS_UTF8.test(locale) && (locales.length === 0 || installed.has(spelling(locale)));
  const fallback = FALLBACKS.find(isUsable) ?? locales[0];
  const changes = {};
  for (const [name, locale] of Object.entries({ LANG: "", ...values })) {
    if (!LOCALE_VARIABLE.test(name) || isUsable(locale)) continue;
    const isPlain = /^(C|POSIX|)$/.test(locale);
    if (locale === "" ? name !== "LANG" : isPlain && !DECIDES_ENCODING.has(name)) continue;
    const sameLanguage = locale.replace(/([.@].*)?$/, ".UTF-8");
    changes[name] = !isPlain && locales.length > 0 && isUsable(sameLanguage) ? sameLanguage : fallback;
  }
  return changes;
}
function spelling(locale) {
  return locale.replace(IS_UTF8, "utf8");
}
var IS_UTF8, FALLBACKS, DECIDES_ENCODING, LOCALE_VARIABLE;
var init_locale = __esm({
  "src/world/account/locale.ts"() {
    "use strict";
    IS_UTF8 = /utf-?8/i;
    FALLBACKS = ["C.UTF-8", "en_US.UTF-8"];
    DECIDES_ENCODING = /* @__PURE__ */ new Set(["LC_ALL", "LC_CTYPE", "LANG"]);
    LOCALE_VARIABLE = /^(LANG|LC_(ALL|CTYPE|COLLATE|MESSAGES|MONETARY|NUMERIC|TIME|PAPER|NAME|ADDRESS|TELEPHONE|MEASUREMENT|IDENTIFICATION))$/;
  }
});

// src/world/account/withheld.ts
function withheldNames(names2, { passEnv, env }, { system }) {
  const spelt = (name) => system.variableKey(name);
  const passed = new Set([...passEnv, ...Object.keys(env)].map(spelt));
  return [...new Set(names2)].filter(
    (name) => LOOKS_SECRET.test(name.replaceAll(INNOCENT, "")) && !NAMES_A_PLACE.test(name) && !passed.has(spelt(name))
  );
}
var LOOKS_SECRET, INNOCENT, NAMES_A_PLACE;
var init_withheld = __esm({
  "src/world/account/withheld.ts"() {
    "use strict";
    LOOKS_SECRET = /KEY|PASSWORD|SECRET|TOKEN|^DSH_/i;
    INNOCENT = /^GIT_CONFIG_KEY_\d+$|TOKENI[SZ]ER|TIKTOKEN|MAX_(\w+_)?TOKENS|KEY(BOARD|MAP|RING_(BACKEND|CONTROL)|TIMEOUT)/gi;
    NAMES_A_PLACE = /^(?!DSH_).*_(DIR|FILE|PATH)$/i;
  }
});

// src/world/account/environment.ts
function connectionVariables({ environment, system }) {
  if (!system.hasSh) {
    return Object.fromEntries(Object.entries(environment).filter(([, value]) => value !== ""));
  }
  return {
    ...Object.fromEntries(LANES_OWN.map((name) => [name, environment[name] || void 0])),
    // A top-level bash under sshd reads .bashrc even with -c: slow, noisy, and unlike on the hub.
    SHLVL: "2"
  };
}
function accountVariables(profile, machine, facts, { withholdsNothing }) {
  const withheld = withholdsNothing ? [] : withheldNames(allNames(profile, facts), machine, facts);
  return layered(
    facts,
    connectionVariables(facts),
    Object.fromEntries([...profile.removed, ...withheld].map((name) => [name, void 0])),
    profile.values,
    facts.system.hasSh ? utf8Locale(profile) : {},
    machine.env
  );
}
function allNames({ names: names2, removed }, { environment }) {
  return [...names2, ...Object.keys(environment).filter((name) => !removed.includes(name))];
}
function loadProfile({ saved }, isFresh) {
  if (saved === void 0) return "true";
  const [file, check] = [saved, `${saved}.check`].map(shellQuote);
  return isFresh ? `{ [ ! -s ${file} ] || . ${file}; }` : `[ -s ${check} ] && . ${check} && . ${file}`;
}
function holdBack(inherited, variables) {
  const names2 = [.../* @__PURE__ */ new Set([...inherited, ...Object.keys(variables)])].filter(
    (name) => LOADS_CODE.test(name) && (variables[name] !== void 0 || !(name in variables))
  );
  const aside = (name) => `FARHAND_HELD_${name}`;
  const moved = names2.flatMap((name) => [
    [name, void 0],
    ...name in variables ? [[aside(name), variables[name]]] : []
  ]);
  const restore = names2.map((name) => `export ${name}="$${aside(name)}"; unset ${aside(name)}; `);
  return {
    prelude: names2.map((name) => ` && export ${aside(name)}="\${${name}-}"`).join(""),
    variables: { ...variables, ...Object.fromEntries(moved) },
    prefix: names2.length === 0 ? [] : ["/bin/sh", "-c", `${restore.join("")}exec "$@"`, "sh"]
  };
}
function asEntries(variables, { system }) {
  return Object.entries(variables).filter(([name]) => !system.hasSh || SHELL_NAME.test(name)).map(([name, value]) => value === void 0 ? name : `${name}=${value}`);
}
function oddNamesPrefix(variables, { system }) {
  const entries = Object.entries(variables).filter(([name, value]) => system.hasSh && !SHELL_NAME.test(name) && value !== void 0).map(([name, value]) => `${name}=${value}`);
  return entries.length === 0 ? [] : ["/usr/bin/env", "--", ...entries];
}
function layered({ system }, ...layers) {
  const entries = layers.flatMap((layer) => Object.entries(layer ?? {}));
  return Object.fromEntries(
    new Map(entries.map((entry) => [system.variableKey(entry[0]), entry])).values()
  );
}
function searchPath(variables, { system }) {
  if (system.paths.sep === "/") return `${variables.PATH ?? ""}:/usr/bin:/bin`;
  const value = (name) => Object.entries(variables).find(([key]) => key.toUpperCase() === name)?.[1] ?? "";
  return [
    // The aliases of Store apps often cannot be started from an ssh session.
    ...value("PATH").split(";").filter((folder) => !/\\Microsoft\\WindowsApps\\?$/i.test(folder)),
    `${value("PROGRAMFILES")}\\PowerShell\\7`,
    `${value("SYSTEMROOT")}\\System32\\WindowsPowerShell\\v1.0`
  ].join(";");
}
var LANES_OWN, LOADS_CODE, SHELL_NAME;
var init_environment = __esm({
  "src/world/account/environment.ts"() {
    "use strict";
    init_shell_quote();
    init_locale();
    init_withheld();
    LANES_OWN = ["LC_ALL", "TZ", "PATH", "OLDPWD"];
    LOADS_CODE = /^((LD_|DYLD_|PERL5|PERLLIB|PERLIO)\w*|GCONV_PATH)$/;
    SHELL_NAME = /^[A-Za-z_]\w*$/;
  }
});

// src/world/account/findings.ts
function accountFindings(machine, facts, account2) {
  return [
    ...shellFindings(machine, facts, account2),
    ...toolFindings(facts, account2),
    ...sandboxFindings(machine, account2)
  ];
}
function shellFindings(machine, facts, account2) {
  const { loginFaults, profile } = account2;
  const { shell: shell2, os, arch: arch2, home } = facts;
  const text4 = `${shell2} on ${os} ${arch2}, at home in ${home}.`;
  const fix = "Make the start-up files finish unattended, or set PATH in this machine's `env`.";
  const findings = [
    finding("ok", "shell.ok", { shell: shell2, os, arch: arch2, home }, text4),
    ...loginFaults.map(
      (fault2) => finding("warning", "shell.no-login-environment", { shell: shell2 }, fault2, fix)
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
  const extras = ["bash", "rg", "git"].filter((name) => programs[name]);
  const found = [toolSet, ...extras].join(", ");
  const findings = [finding("ok", "tools.ok", { found }, `Found ${found}.`)];
  if (system.name === "posix" && !programs["bash"]) {
    const text4 = "There is no bash, so the model's commands run in sh, and some will fail.";
    findings.push(finding("warning", "tools.no-bash", {}, text4, "Install bash there."));
  }
  if (!programs["rg"]) {
    const text4 = "There is no ripgrep, so grep uses slower stock tools.";
    const fix = "For large trees, install ripgrep there.";
    findings.push(finding("warning", "tools.no-ripgrep", {}, text4, fix));
  }
  return findings;
}
function sandboxFindings({ name, writable }, account2) {
  const { sandbox: runner, sandboxFaults, survey: survey2 } = account2;
  if (runner === "account") {
    const text5 = "This account is the sandbox: commands can do all that it can.";
    return [finding("ok", "sandbox.account", {}, text5)];
  }
  if (writable.includes("/")) {
    const text5 = "`writable` has /, so workspace-write means full access to this machine.";
    return [finding("ok", "sandbox.full-access", {}, text5)];
  }
  if (runner === void 0) {
    const text5 = `Nothing can confine commands, so each needs your approval or full access. ${whyNoSandbox(account2)}`;
    const fix = `If the account itself is the sandbox, as in a container: farhand set ${name} confinement=account`;
    return [{ ...finding("warning", "sandbox.none", {}, text5, fix), faults: sandboxFaults }];
  }
  const values = { runner, writable: writable.join(", ") };
  const also = values.writable && ` They may also write in ${values.writable}.`;
  const text4 = `Commands are confined by ${runner}, which a probe confirmed.${also}`;
  const setting = shellQuote(`writable=${withPackageCaches(writable).join(",")}`);
  const offer = writable.includes("~/.cache") ? void 0 : `To let them fill the usual package caches: farhand set ${name} ${setting}`;
  const findings = [finding("ok", "sandbox.ok", values, text4, offer)];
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
var init_findings = __esm({
  "src/world/account/findings.ts"() {
    "use strict";
    init_shell_quote();
    init_caches();
    init_consent();
    init_environment();
    init_finding();
    init_withheld();
  }
});

// src/world/doctor.ts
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
    const fault2 = faultOf(error);
    const id = isStartUp ? "shell.start-up" : `${topic}.${code}`;
    yield { ...finding("error", id, fault2.values, fault2.message), faults: [fault2] };
  }
}
function sshFindings(machine, config) {
  const { options, version } = config;
  const enter = joinWords(machine.enter);
  const place = `${options.get("user")}@${options.get("hostname")}:${options.get("port")}`;
  const proxy = options.get("proxyjump") ?? (options.has("proxycommand") ? "ProxyCommand" : "");
  const text4 = `${version} will dial ${place}${proxy && `, through ${proxy}`}${enter && `, then run \`${enter}\``}.`;
  const findings = [finding("ok", "ssh.ok", { version, place, proxy, enter }, text4)];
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
    const text4 = "There is one channel only, so terminals, language servers and copies will not work.";
    return [finding("warning", "login.one-channel", {}, text4, error.message)];
  }
}
async function roundTripFinding({ link }) {
  let best = Infinity;
  for (let ping2 = 0; ping2 < PINGS; ping2++) best = Math.min(best, await link.ping());
  const ms = best.toFixed(best < 10 ? 1 : 0);
  const text4 = `${ms} ms, which each step of the agent pays about once.`;
  if (best < SLOW_ROUND_TRIP_MS) return finding("ok", "round-trip.ok", { ms }, text4);
  const fix = "A nearer jump host or relay, or none, may shorten it.";
  return finding("warning", "round-trip.slow", { ms }, text4, fix);
}
var PINGS, SLOW_ROUND_TRIP_MS, START_UP_FAULTS;
var init_doctor = __esm({
  "src/world/doctor.ts"() {
    "use strict";
    init_coded_error();
    init_typed();
    init_config();
    init_errors();
    init_words();
    init_findings();
    init_finding();
    PINGS = 3;
    SLOW_ROUND_TRIP_MS = 300;
    START_UP_FAULTS = ["shell-hangs", "shell-exited", "start-up"];
  }
});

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
function shortCommand({ command: command2 }) {
  const line = command2.trim().replaceAll(/\s+/g, " ");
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
function identityOf({ name, origin, startedAt }) {
  return origin === "kept" ? `${name} ${startedAt}` : name;
}
var init_job = __esm({
  "src/jobs/job.ts"() {
    "use strict";
  }
});

// src/jobs/strays.ts
function strayAsJob({ id, kind, command: command2, cwd, startedAt, logFiles }) {
  return { name: PREFIX + id, origin: kind, command: command2, cwd, state: "running", startedAt, logFiles };
}
function leftRunning(machine, job) {
  return `left running, see \`farhand jobs\`: ${describeJob(machine, job)}`;
}
function farewellLines(farewells) {
  return farewells.flatMap(({ machine: { name }, left, unreached }) => {
    const lines = left.map((stray) => leftRunning(name, strayAsJob(stray)));
    if (unreached === 0) return lines;
    const commands = unreached === 1 ? "a command" : `${unreached} commands`;
    return [
      ...lines,
      `${name} could not be reached to end ${commands}; see \`farhand jobs ${name}\`.`
    ];
  });
}
var PREFIX, isStrayName, strayIdOf;
var init_strays = __esm({
  "src/jobs/strays.ts"() {
    "use strict";
    init_job();
    PREFIX = "stray-";
    isStrayName = (name) => /^stray-\w+-\d+$/.test(name);
    strayIdOf = (name) => name.slice(PREFIX.length);
  }
});

// src/machines/identity.ts
function isMachineId(value) {
  return typeof value === "string" && /^[0-9a-f]{12}$/.test(value);
}
function randomMachineId() {
  return (0, import_node_crypto4.randomBytes)(ID_BYTES).toString("hex");
}
function derivedMachineId({ login, enter = [] }, config) {
  const digest = (0, import_node_crypto4.createHash)("sha256").update(JSON.stringify([...config.place(login), ...enter]));
  return digest.digest().subarray(0, ID_BYTES).toString("hex");
}
var import_node_crypto4, ID_BYTES;
var init_identity = __esm({
  "src/machines/identity.ts"() {
    "use strict";
    import_node_crypto4 = __toESM(require_node_crypto(), 1);
    ID_BYTES = 6;
  }
});

// src/machines/saved.ts
function machinesFile(home) {
  return new StateFile((0, import_node_path10.join)(home, "machines.json"), {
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
function toMachine({ id, name, source, settings }) {
  return { id, name, source, ...parseMachineSettings(settings) };
}
var import_node_path10;
var init_saved = __esm({
  "src/machines/saved.ts"() {
    "use strict";
    import_node_path10 = __toESM(require_node_path(), 1);
    init_identity();
    init_machine();
    init_state();
  }
});

// src/machines/unsaved.ts
async function unsavedMachine(name, settings, source) {
  const target = { ...parseMachineSettings(settings), name };
  const config = await resolveSshConfig(target);
  target.enter = parseGivenSettings(settings).enter ?? configuredEnter(config);
  return { ...target, id: derivedMachineId(target, config), source };
}
async function recalledMachine(id, name, namesake) {
  const own = namesake && settingsOf(namesake);
  for (const settings of [{ login: name }, { login: name, enter: [] }, { ...own, enter: [] }]) {
    const machine = await unsavedMachine(name, settings, "ad-hoc").catch(() => void 0);
    if (machine?.id === id) return machine;
  }
  return void 0;
}
var init_unsaved = __esm({
  "src/machines/unsaved.ts"() {
    "use strict";
    init_config();
    init_identity();
    init_machine();
    init_typed();
  }
});

// src/machines/registry.ts
function nameFor(source, rawName) {
  const name = parseMachineName(rawName);
  const prefixed = name.toLowerCase().startsWith(FLEET_PREFIX);
  if (source === "fleet") {
    const label2 = prefixed ? name.slice(FLEET_PREFIX.length) : name;
    return parseMachineName(FLEET_PREFIX + label2);
  }
  if (!prefixed) return name;
  throw new MachineError(
    "reserved-name",
    `Names that start with ${FLEET_PREFIX} are for Fleet: choose another.`,
    {
      values: { name }
    }
  );
}
function sameName(a, b) {
  return a.trim().normalize().toLowerCase() === b.trim().normalize().toLowerCase();
}
var import_node_events5, import_node_fs10, import_node_util2, FLEET_PREFIX, Machines;
var init_registry = __esm({
  "src/machines/registry.ts"() {
    "use strict";
    import_node_events5 = __toESM(require_node_events(), 1);
    import_node_fs10 = __toESM(require_node_fs(), 1);
    import_node_util2 = __toESM(require_node_util(), 1);
    init_identity();
    init_machine();
    init_saved();
    init_state();
    init_unsaved();
    FLEET_PREFIX = "fleet-";
    Machines = class extends import_node_events5.EventEmitter {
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
        const names2 = this.list().map(({ name }) => name);
        const known = names2.join(", ");
        const next = known ? `use ${known}` : "add one with `farhand add`";
        const message = `There is no machine named ${JSON.stringify(nameOrId)}: ${next}.`;
        throw new MachineError("no-machine", message, { values: { name: nameOrId, known } });
      }
      /** As `get`, for a machine that is to be changed. */
      getSaved(nameOrId) {
        const machine = this.get(nameOrId);
        const { name, source } = machine;
        if (source === "saved" || source === "fleet") return machine;
        const message = `${name} comes from dsh's configuration: change it there.`;
        throw new MachineError("configured-machine", message, { values: { machine: name } });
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
        } else if (given.enter && !(0, import_node_util2.isDeepStrictEqual)(given.enter, machine.enter)) {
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
        const name = nameFor(this.byId(id)?.source === "fleet" ? "fleet" : "saved", rawName);
        this.#assertFree(name, id);
        return name;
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
        (0, import_node_fs10.watchFile)(this.#file.path, { persistent: false, interval: 500 }, listener);
        return () => (0, import_node_fs10.unwatchFile)(this.#file.path, listener);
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
      #assertFree(name, id) {
        const holder = this.find(name);
        if (!holder || holder.id === id || holder.source === "ad-hoc") return;
        throw new MachineError(
          "name-taken",
          `There is already a machine named ${holder.name}: choose another name.`,
          { values: { name: holder.name } }
        );
      }
    };
  }
});

// src/bytes.ts
var toBytes, toText;
var init_bytes = __esm({
  "src/bytes.ts"() {
    "use strict";
    toBytes = (text4) => Buffer.from(text4).toString("latin1");
    toText = (bytes2) => Buffer.from(bytes2, "latin1").toString();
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
      match(text4) {
        const slices = this.matchInSlices(text4);
        for (let count = 0; count < MAX_SLICES_AT_ONCE; count++) {
          const slice = slices.next();
          if (slice.done) return slice.value;
        }
        throw new Error("the globs and ignore rules are too complex to match");
      }
      /** `match` for long texts: yields whenever other work deserves a turn. */
      *matchInSlices(text4) {
        let state = this.#state([], "edge");
        let pauseAt = this.#work + WORK_PER_SLICE;
        for (let at = 0; ; ) {
          const code = text4.codePointAt(at) ?? END_OF_TEXT;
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
function parseGlob(source, lenient) {
  if (source.length > MAX_LENGTH) throw new RangeError(`longer than ${MAX_LENGTH} characters`);
  const tokens = source.match(TOKEN) ?? [];
  const open4 = [];
  let branches = [[]];
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at];
    const pieces2 = branches.at(-1);
    if (token === "{") {
      if (open4.push(branches) > MAX_DEPTH2) throw new RangeError("alternate groups nest too deeply");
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
  return pieces.length === 1 && pieces[0] === LEADING_FOLDERS ? piece(anything, "**") : join9(pieces);
}
function join9(pieces) {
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
  const globs = branches.map(join9).filter((glob) => glob.outlines[0] !== "");
  if (globs.length === 0) return join9([]);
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
var MAX_OUTLINES, MAX_LENGTH, MAX_DEPTH2, SLASH, TOKEN, byte, piece, BYTES, slash, anything, folders, ONE, STAR, LEADING_FOLDERS, INNER_FOLDERS, ALL_INSIDE;
var init_glob = __esm({
  "src/glob/glob.ts"() {
    "use strict";
    init_pattern();
    init_bytes();
    MAX_OUTLINES = 32;
    MAX_LENGTH = 8192;
    MAX_DEPTH2 = 100;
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
function* parseIgnoreFile(content) {
  const rules = [];
  for (const line of content.replace(/^(\xef\xbb\xbf)+/, "").split(/\r?\n/)) {
    const bytes2 = Buffer.from(line, "latin1");
    if (!(0, import_node_buffer.isUtf8)(bytes2)) break;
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
      admits({ path: path2, isFolder: isFolder2 }) {
        this.#automaton ??= new Automaton(
          this.rules.map(
            ({ glob, foldersOnly }) => sequence(START, glob.pattern, repeat(FOLDER_MARK, Number(foldersOnly), 1), END)
          )
        );
        return this.rules[this.#automaton.match(isFolder2 ? `${path2}\0` : path2)]?.admits;
      }
    };
  }
});

// src/machines/select.ts
function splitSelectors(text4) {
  const selectors = text4.split(/[\s,]+/).filter(Boolean);
  if (selectors.length > 0) return selectors;
  throw new Error("Name a machine, several, a tag such as @web, or a pattern such as fleet-*.");
}
function selectMachines(machines2, selectors) {
  const { wanted, unwanted = [] } = Object.groupBy(
    selectors,
    (selector) => selector.startsWith("!") ? "unwanted" : "wanted"
  );
  if (selectors.length === 0) return [];
  const selected = (wanted ?? ["*"]).flatMap((selector) => matching(machines2, selector));
  const byId = new Map(selected.map((machine) => [machine.id, machine]));
  for (const { id } of unwanted.flatMap((selector) => matching(machines2, selector.slice(1)))) {
    byId.delete(id);
  }
  if (byId.size === 0) throw new Error(`${selectors.join(",")} leaves no machine.`);
  return [...byId.values()];
}
async function selectLogins(machines2, selectors) {
  const known = selectors.map(
    async (selector) => isPattern(selector) ? selector : (await machines2.resolve(selector)).id
  );
  return selectMachines(machines2, await Promise.all(known));
}
function matching(machines2, selector) {
  if (!isPattern(selector)) return [machines2.get(selector)];
  const isTag = selector.startsWith("@");
  const pattern = selector.slice(Number(isTag));
  const rules = parseGlobArguments([pattern.toLowerCase()]);
  const fits = (label2) => rules.admits({ path: toBytes(label2.toLowerCase()), isFolder: false });
  const matches = machines2.list().filter(({ name, tags }) => (isTag ? tags : [name]).some(fits));
  if (matches.length > 0) return matches;
  throw new Error(
    isTag ? `No machine has the tag ${pattern}. Give one with: farhand set <machine> tags=${pattern}` : `No machine's name matches ${pattern}.`
  );
}
var isPattern;
var init_select = __esm({
  "src/machines/select.ts"() {
    "use strict";
    init_bytes();
    init_rules();
    isPattern = (selector) => /^[@!]|[*?]/.test(selector);
  }
});

// builtin:node:readline/promises
var require_promises2 = __commonJS({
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
  return (question2, signal) => {
    const { machine, kind, prompt, attempt } = question2;
    if (kind === "sign-in") return showSignIn(question2, signal);
    const line = `${attempt > 1 ? "Not accepted. " : ""}[${machine}] ${prompt}`;
    return askOnTerminal(line, { secret: kind !== "host-key", signal });
  };
}
function askOnTerminal(prompt, { secret = false, signal }) {
  return turns.run(
    async () => signal.aborted || !hasTerminal() ? void 0 : readLine(prompt, secret, signal)
  );
}
function hasTerminal() {
  try {
    (0, import_node_fs11.closeSync)((0, import_node_fs11.openSync)(KEYBOARD, "r+"));
    return true;
  } catch {
    return false;
  }
}
async function showSignIn({ machine, prompt }, signal) {
  process.stderr.write(`[${machine}] ${prompt}
[${machine}] Waiting for the login to go on.
`);
  await (0, import_node_events6.once)(signal, "abort");
}
async function readLine(prompt, secret, signal) {
  const screen = (0, import_node_fs11.openSync)(SCREEN, "w");
  const input = new import_node_tty.ReadStream((0, import_node_fs11.openSync)(KEYBOARD, "r+"));
  const output2 = new import_node_stream.Writable({
    write(chunk, _encoding, done) {
      if (!secret) (0, import_node_fs11.writeSync)(screen, chunk);
      done();
    }
  });
  const reader = (0, import_promises2.createInterface)({ input, output: output2, terminal: true, historySize: 0 });
  try {
    if (secret) (0, import_node_fs11.writeSync)(screen, prompt);
    return await reader.question(secret ? "" : prompt, { signal });
  } catch {
    return void 0;
  } finally {
    reader.close();
    input.destroy();
    if (secret) (0, import_node_fs11.writeSync)(screen, "\n");
    (0, import_node_fs11.closeSync)(screen);
  }
}
var import_node_events6, import_node_fs11, import_promises2, import_node_stream, import_node_tty, KEYBOARD, SCREEN, turns;
var init_askpass = __esm({
  "src/ssh/askpass.ts"() {
    "use strict";
    import_node_events6 = __toESM(require_node_events(), 1);
    import_node_fs11 = __toESM(require_node_fs(), 1);
    import_promises2 = __toESM(require_promises2(), 1);
    import_node_stream = __toESM(require_node_stream(), 1);
    import_node_tty = __toESM(require_node_tty(), 1);
    init_queue();
    [KEYBOARD, SCREEN] = process.platform === "win32" ? ["\\\\.\\CONIN$", "\\\\.\\CONOUT$"] : ["/dev/tty", "/dev/tty"];
    turns = new Queue();
  }
});

// src/pace.ts
async function paced(work, signal) {
  const pace = new Pace(signal);
  for (; ; ) {
    if (pace.due) await pace.pause();
    const step = work.next();
    if (step.done) return step.value;
  }
}
var import_promises3, TURN_MS, Pace;
var init_pace = __esm({
  "src/pace.ts"() {
    "use strict";
    import_promises3 = __toESM(require_promises(), 1);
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
        await (0, import_promises3.setImmediate)();
        this.#signal?.throwIfAborted();
        this.#until = performance.now() + TURN_MS;
      }
    };
  }
});

// src/transfer/site.ts
function onDisk({ loneName }, item) {
  return loneName === void 0 ? item : { ...item, name: loneName };
}
function problemAt(tree, name, reason) {
  return { path: import_node_path11.posix.join(tree.root, toText(onDisk(tree, { name }).name)), reason };
}
function takeStep(site, root, step) {
  return site.write({ root, open: [step], staged: [], bytes: 0, members: 0 }, []);
}
var import_node_path11, shownRoot, UnreadableFiles;
var init_site = __esm({
  "src/transfer/site.ts"() {
    "use strict";
    import_node_path11 = __toESM(require_node_path(), 1);
    init_bytes();
    shownRoot = ({ site, root }) => `${site.name}:${root}`;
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
var MAX_ENTRIES, STAGE_PREFIX, parentOf, leafOf, childOf, byName, isFile, isFolder;
var init_entries = __esm({
  "src/transfer/entries.ts"() {
    "use strict";
    MAX_ENTRIES = 1e6;
    STAGE_PREFIX = ".farhand-stage-";
    parentOf = (name) => name.slice(0, Math.max(name.lastIndexOf("/"), 0));
    leafOf = (name) => name.slice(name.lastIndexOf("/") + 1);
    childOf = (folder, leaf) => folder === "" ? leaf : `${folder}/${leaf}`;
    byName = (a, b) => a.name < b.name ? -1 : 1;
    isFile = ({ type: type2 }) => type2 === "file";
    isFolder = ({ type: type2 }) => type2 === "folder";
  }
});

// src/transfer/hub/paths.ts
function realHubPath(path2, hops = 0) {
  try {
    return import_node_fs12.realpathSync.native(path2).replaceAll(import_node_path12.sep, "/");
  } catch (error) {
    if (error.code !== "ENOENT" || hops > MAX_LINK_HOPS) throw error;
    if ((0, import_node_path12.dirname)(path2) === path2) throw error;
  }
  const parent = realHubPath((0, import_node_path12.dirname)(path2), hops);
  const real = (0, import_node_path12.join)(parent, (0, import_node_path12.basename)(path2));
  if (!(0, import_node_fs12.lstatSync)(real, { throwIfNoEntry: false })?.isSymbolicLink())
    return real.replaceAll(import_node_path12.sep, "/");
  return realHubPath((0, import_node_path12.resolve)(parent, (0, import_node_fs12.readlinkSync)(real)), hops + 1);
}
function hubGround() {
  return {
    system: { paths: import_node_path12.default },
    home: (0, import_node_os6.homedir)(),
    tempDirs: ["/tmp", (0, import_node_os6.tmpdir)()].map((path2) => (0, import_node_path12.normalize)(realHubPath(path2))),
    stateDir: (0, import_node_path12.normalize)(hubStateDir())
  };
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
var import_node_fs12, import_node_os6, import_node_path12, MAX_LINK_HOPS, hubStateDir;
var init_paths = __esm({
  "src/transfer/hub/paths.ts"() {
    "use strict";
    import_node_fs12 = __toESM(require_node_fs(), 1);
    import_node_os6 = __toESM(require_node_os(), 1);
    import_node_path12 = __toESM(require_node_path(), 1);
    init_bytes();
    init_state();
    MAX_LINK_HOPS = 40;
    hubStateDir = () => realHubPath(farhandHome());
  }
});

// src/transfer/hub/list.ts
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
  for (let name = pending.pop(); name !== void 0; name = pending.pop()) {
    yield;
    try {
      const entry = entryAt(root, name);
      if (entry === void 0) continue;
      if (isFolder(entry) && name && skipped.admits({ path: name, isFolder: true }) === false) {
        tree.leftOut.push(entry);
        continue;
      }
      tree.entries.set(name, entry);
      if (!isFolder(entry)) continue;
      const leaves = fs2.readdirSync(pathOf(root, name), "latin1").sort().reverse();
      for (const leaf of leaves) pending.push(childOf(name, leaf));
    } catch (error) {
      if (name === "") throw error;
      tree.problems.push({ path: `${root}/${toText(name)}`, reason: reasonOf(error) });
    }
    if (tree.entries.size + pending.length > MAX_ENTRIES) throw tooManyEntries(root);
  }
  return tree;
}
function nearestFolder(path2) {
  const entry = entryAt(path2, "");
  return entry && isFolder(entry) ? { path: path2, entry } : nearestFolder((0, import_node_path13.dirname)(path2));
}
function hubUser() {
  if (!KEEPS_MODES) return void 0;
  return { uid: process.geteuid(), gid: process.getegid(), groups: process.getgroups() };
}
function entryAt(root, name) {
  const path2 = pathOf(root, name);
  const stats = fs2.lstatSync(path2, { throwIfNoEntry: false });
  if (stats === void 0) return void 0;
  const { mtimeMs, ctimeMs, uid, gid } = stats;
  const mode = KEEPS_MODES ? stats.mode & 511 : stats.isFile() ? 420 : 493;
  const entry = { name, type: "special", mode, size: 0, mtimeMs, ctimeMs, uid, gid };
  if (stats.isFile()) {
    entry.type = "file";
    entry.size = stats.size;
  } else if (stats.isDirectory()) {
    entry.type = "folder";
    entry.inode = stats.ino;
  } else if (stats.isSymbolicLink()) {
    entry.type = "link";
    entry.target = fs2.readlinkSync(path2, "latin1");
  }
  return entry;
}
var fs2, import_node_path13, KEEPS_MODES;
var init_list = __esm({
  "src/transfer/hub/list.ts"() {
    "use strict";
    fs2 = __toESM(require_node_fs(), 1);
    import_node_path13 = __toESM(require_node_path(), 1);
    init_bytes();
    init_rules();
    init_pace();
    init_entries();
    init_paths();
    KEEPS_MODES = process.platform !== "win32";
  }
});

// builtin:node:fs/promises
var require_promises3 = __commonJS({
  "builtin:node:fs/promises"(exports, module) {
    module.exports = process.getBuiltinModule("node:fs/promises");
  }
});

// src/transfer/commit/batch.ts
var import_node_crypto5, UNEXPECTED, newStageName;
var init_batch = __esm({
  "src/transfer/commit/batch.ts"() {
    "use strict";
    import_node_crypto5 = __toESM(require_node_crypto(), 1);
    init_entries();
    UNEXPECTED = "appeared or changed there during the copy, and was kept";
    newStageName = () => STAGE_PREFIX + (0, import_node_crypto5.randomBytes)(6).toString("hex");
  }
});

// src/transfer/hub/stage.ts
function setTime(path2, mtimeMs) {
  fs3.lutimesSync(path2, Date.now() / 1e3, secondsOf(mtimeMs));
}
var fs3, import_promises4, import_node_util3, MAX_FILES_IN_FLIGHT, APPEND, open2, Stage, secondsOf;
var init_stage = __esm({
  "src/transfer/hub/stage.ts"() {
    "use strict";
    fs3 = __toESM(require_node_fs(), 1);
    import_promises4 = __toESM(require_promises3(), 1);
    import_node_util3 = __toESM(require_node_util(), 1);
    init_entries();
    init_paths();
    MAX_FILES_IN_FLIGHT = 128;
    APPEND = fs3.constants.O_WRONLY | fs3.constants.O_APPEND | fs3.constants.O_NOFOLLOW;
    open2 = (0, import_node_util3.promisify)(fs3.open);
    Stage = class {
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
        this.#folders = new Set(folders2.map(({ name }) => name));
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
        for (const entry of staged.filter(({ type: type2 }) => type2 === "link")) {
          const path2 = this.#placeFor(entry.name);
          fs3.symlinkSync(Buffer.from(entry.target, "latin1"), path2);
          setTime(path2, entry.mtimeMs);
        }
        for (const entry of folders2) {
          fs3.chmodSync(pathOf(this.#root, entry.name), entry.mode);
          setTime(pathOf(this.#root, entry.name), entry.mtimeMs);
        }
      }
      /** Creating a file is half of its cost, and the only step that is worth a trip to the thread pool. */
      async #writeSmall(entry, content) {
        const { name, mode } = entry;
        const descriptor = await open2(this.#placeFor(name), "wx", mode);
        try {
          fs3.writeFileSync(descriptor, content);
          const isExact = this.#isExact.get(mode) ?? (fs3.fstatSync(descriptor).mode & 511) === mode;
          this.#isExact.set(mode, isExact);
          if (!isExact) fs3.fchmodSync(descriptor, mode);
          fs3.futimesSync(descriptor, Date.now() / 1e3, secondsOf(entry.mtimeMs));
        } finally {
          fs3.closeSync(descriptor);
        }
      }
      async #writeLarge(parcel) {
        const path2 = this.#placeFor(parcel.entry.name);
        if ("content" in parcel) {
          await (0, import_promises4.writeFile)(path2, parcel.content, { flag: this.#resumed ? APPEND : "wx" });
          if (this.#resumed && fs3.statSync(path2).size !== this.#resumed.size) {
            throw new Error(`${path2.toString()} changed during the copy.`);
          }
        } else {
          await this.#finish();
          await (0, import_promises4.copyFile)(pathOf(this.#root, parcel.sameAs), path2, fs3.constants.COPYFILE_EXCL);
        }
        fs3.chmodSync(path2, parcel.entry.mode);
        setTime(path2, parcel.entry.mtimeMs);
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
        if (!this.#folders.delete(name)) return;
        fs3.mkdirSync(this.#placeFor(name));
      }
    };
    secondsOf = (mtimeMs) => Math.max(0, mtimeMs) / 1e3;
  }
});

// src/transfer/hub/write.ts
async function writeBatch(batch, parcels, signal) {
  if (!fs4.existsSync(batch.root)) {
    fs4.mkdirSync((0, import_node_path14.dirname)(batch.root), { recursive: true });
    fs4.mkdirSync(batch.root, { recursive: true, ...batch.rootMode && { mode: batch.rootMode } });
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
function verify2(path2) {
  const expected2 = typeof path2 === "string" ? toBytes(path2) : path2.toString("latin1");
  if (fs4.realpathSync.native(path2, "latin1").replaceAll(import_node_path14.sep, "/") !== expected2) {
    throw new Error(`${path2.toString()} changed during the copy.`);
  }
}
function carry(from, to) {
  const stats = fs4.lstatSync(from, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.nlink > 1) return;
  fs4.chmodSync(from, 384);
  fs4.renameSync(from, to);
}
function touch(path2, mtimeMs) {
  try {
    setTime(path2, mtimeMs);
  } catch (error) {
    if (error.code !== "EPERM") throw error;
  }
}
var fs4, import_promises5, import_node_path14, HubDisk;
var init_write = __esm({
  "src/transfer/hub/write.ts"() {
    "use strict";
    fs4 = __toESM(require_node_fs(), 1);
    import_promises5 = __toESM(require_promises3(), 1);
    import_node_path14 = __toESM(require_node_path(), 1);
    init_bytes();
    init_pace();
    init_batch();
    init_entries();
    init_list();
    init_paths();
    init_stage();
    HubDisk = class {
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
        const { name } = step;
        const path2 = this.#path(name);
        switch (step.do) {
          case "verify":
            return verify2(path2);
          case "stage":
            return fs4.mkdirSync(path2, 448);
          case "discard":
            return (0, import_promises5.rm)(path2, { recursive: true, force: true });
          case "carry":
            return carry(this.#path(step.from), path2);
          case "chmod":
            return fs4.lstatSync(path2).isSymbolicLink() ? void 0 : fs4.chmodSync(path2, step.mode);
          case "chown":
            return fs4.lchownSync(path2, step.owner.uid, step.owner.gid);
          case "keepAccessList":
            return;
          // Node cannot read one.
          case "touch":
            return touch(path2, step.mtimeMs);
          case "prepend":
            return this.#prepend(name, step.from, step.mode);
          case "rename":
            return this.#attempt(name, step.expected, () => fs4.renameSync(this.#path(step.from), path2));
          case "rewrite":
            return this.#rewrite(name, step.from, step.expected);
          case "unlink":
            return this.#attempt(name, step.expected, () => fs4.unlinkSync(path2));
          case "rmdir":
            return this.#attempt(name, "anything", () => fs4.rmdirSync(path2));
        }
      }
      /** Nothing may be awaited between the check and the action. */
      async #attempt(name, expected2, action) {
        try {
          if (expected2 !== "anything") {
            const now = entryAt(this.#root, name);
            const isAsExpected = expected2 === "absent" ? !now : now && sameContent(now, expected2);
            if (!isAsExpected) return void this.receipt.refused.set(name, UNEXPECTED);
          }
          await action();
        } catch (error) {
          this.receipt.refused.set(name, reasonOf(error));
        }
      }
      async #prepend(name, head, mode) {
        const [path2, spare] = [this.#path(name), this.#spareBeside(name)];
        const { mtimeMs } = fs4.statSync(path2);
        await (0, import_promises5.copyFile)(this.#path(head), spare, fs4.constants.COPYFILE_FICLONE);
        fs4.chmodSync(spare, 384);
        await (0, import_promises5.appendFile)(spare, fs4.createReadStream(path2));
        fs4.chmodSync(spare, mode);
        setTime(spare, mtimeMs);
        fs4.renameSync(spare, path2);
      }
      async #rewrite(name, from, expected2) {
        const [path2, staged, spare] = [this.#path(name), this.#path(from), this.#spareBeside(from)];
        await (0, import_promises5.copyFile)(staged, spare);
        fs4.unlinkSync(spare);
        await this.#attempt(name, expected2, async () => {
          const flag = fs4.constants.O_WRONLY | fs4.constants.O_TRUNC | fs4.constants.O_NOFOLLOW;
          await (0, import_promises5.writeFile)(path2, fs4.createReadStream(staged), { flag });
          touch(path2, fs4.statSync(staged).mtimeMs);
          this.receipt.rewritten.set(name, fs4.statSync(path2).mtimeMs);
        });
      }
      #spareBeside(name) {
        return this.#path(childOf(parentOf(name), newStageName()));
      }
      #path(name) {
        return pathOf(this.#root, name);
      }
    };
  }
});

// src/transfer/hub/site.ts
var import_node_crypto6, fs5, import_node_os7, import_node_util4, HUB, isHub, CHUNK_BYTES, OPEN_FLAGS, read2, HubSite;
var init_site2 = __esm({
  "src/transfer/hub/site.ts"() {
    "use strict";
    import_node_crypto6 = __toESM(require_node_crypto(), 1);
    fs5 = __toESM(require_node_fs(), 1);
    import_node_os7 = __toESM(require_node_os(), 1);
    import_node_util4 = __toESM(require_node_util(), 1);
    init_pace();
    init_site();
    init_list();
    init_paths();
    init_write();
    HUB = "hub";
    isHub = (name) => name.trim().toLowerCase() === HUB;
    CHUNK_BYTES = 256 * 1024;
    OPEN_FLAGS = fs5.constants.O_RDONLY | fs5.constants.O_NOFOLLOW | fs5.constants.O_NONBLOCK;
    read2 = (0, import_node_util4.promisify)(fs5.read);
    HubSite = class {
      id = HUB;
      name = HUB;
      home = (0, import_node_os7.homedir)();
      tempDirs = hubGround().tempDirs;
      keepsModes = KEEPS_MODES;
      #signal;
      constructor(signal) {
        this.#signal = signal;
      }
      isFolder(path2) {
        return fs5.statSync(path2, { throwIfNoEntry: false })?.isDirectory() ?? false;
      }
      async list(path2, { skip, into }) {
        const root = realHubPath(into !== void 0 && this.isFolder(path2) ? `${path2}/${into}` : path2);
        return listHub(root, skip, this.#signal);
      }
      async digest(root, files) {
        const sums = [];
        for (const file of files) {
          const hash2 = (0, import_node_crypto6.createHash)("sha256");
          const slice = "start" in file ? file : { name: file.name, start: 0, size: file.size + 1 };
          for await (const chunk of this.#slice(root, slice)) hash2.update(chunk);
          sums.push(hash2.digest("hex"));
        }
        return sums;
      }
      async *read(root, files) {
        const unreadable = /* @__PURE__ */ new Map();
        const pace = new Pace(this.#signal);
        for (const entry of files) {
          if (pace.due) await pace.pause();
          let descriptor;
          try {
            descriptor = fs5.openSync(pathOf(root, entry.name), OPEN_FLAGS);
            if (unreadable.size === 0) yield this.#parcelOf(descriptor, entry);
          } catch (error) {
            unreadable.set(entry.name, reasonOf(error));
          } finally {
            if (descriptor !== void 0) fs5.closeSync(descriptor);
          }
        }
        if (unreadable.size > 0) throw new UnreadableFiles(unreadable);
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
        if (entry.size < CHUNK_BYTES) {
          const bytes2 = Buffer.allocUnsafe(entry.size + 1);
          const length = fs5.readSync(descriptor, bytes2, 0, bytes2.length, 0);
          if (length === entry.size) return { entry, content: bytes2.subarray(0, length) };
        }
        const current = { ...entry, size: fs5.fstatSync(descriptor).size };
        return { entry: current, content: this.#whole(descriptor, current) };
      }
      async *#whole(descriptor, { name, size }) {
        const missing = yield* this.#chunks(descriptor, 0, size);
        if (missing > 0) throw new UnreadableFiles(/* @__PURE__ */ new Map([[name, "shrank while it was read"]]));
      }
      async *#slice(root, { name, start, size }) {
        const descriptor = fs5.openSync(pathOf(root, name), OPEN_FLAGS);
        try {
          yield* this.#chunks(descriptor, start, start + size);
        } finally {
          fs5.closeSync(descriptor);
        }
      }
      /** Returns how many bytes the file was short of `end`. */
      async *#chunks(descriptor, at, end) {
        while (at < end) {
          this.#signal?.throwIfAborted();
          const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, end - at));
          const { bytesRead } = await read2(descriptor, chunk, 0, chunk.length, at);
          if (bytesRead === 0) break;
          at += bytesRead;
          yield chunk.subarray(0, bytesRead);
        }
        return end - at;
      }
    };
  }
});

// src/ssh/arguments.ts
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
  if (/^[^(].*@\S+'s password: $/.test(prompt)) return "password";
  const words2 = prompt.replace(/^\([^)]+\) /, "");
  const once20 = /one.?time|otp|token|code|\boath\b|动态|验证码/i.test(words2);
  return !once20 && /password|密码/i.test(words2) ? "password" : "code";
}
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
var WANTS, Interview;
var init_interview = __esm({
  "src/ssh/interview.ts"() {
    "use strict";
    init_printable();
    init_errors();
    init_target();
    WANTS = {
      password: ["a password", "install a key there with `ssh-copy-id`"],
      passphrase: ["a key's passphrase", "load the key with `ssh-add`"],
      code: ["a one-time code", "set `multiplex: false` to share a ControlMaster that you have opened"],
      sudo: ["a password for sudo", "allow that command with NOPASSWD in sudoers"],
      "sign-in": ["a sign-in", "sign in with ssh first"]
    };
    Interview = class _Interview {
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
        const { promise: verdict, resolve: judge } = Promise.withResolvers();
        const asked = { kind, attempt, judge };
        this.#asked.set(prompt, asked);
        const shown3 = kind === "code" && preamble ? `${preamble}
${prompt}` : prompt;
        const known = attempt === 1 ? this.#known.get(prompt) : void 0;
        const answer3 = known ?? await this.#ask({ kind, prompt: shown3, attempt, verdict }, signal);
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
      #judgeAll(verdict) {
        for (const { judge } of this.#asked.values()) judge(verdict);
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
  }
});

// src/ssh/diagnosis.ts
function diagnoseLogin(target, failure2) {
  if (LOGGED_IN.test(failure2.log)) return diagnoseStartUp(target, failure2);
  const { name, connectTimeoutSeconds: seconds } = target;
  const login = typedDestination(target);
  const said = `${failure2.log}
${failure2.output}`;
  const quote3 = (pattern) => lastLine(pattern.exec(said)?.[0] ?? "");
  const error = (code, message2, values) => new SshError(code, message2, { values: { machine: name, login, ...values } });
  if (CHANGED_HOST_KEY.test(said)) return hostKeyChanged(target, said);
  if (said.includes("Host key verification failed")) return hostKeyUnknown(target);
  if (REFUSED.test(said)) {
    const detail2 = quote3(/^.*(Permissions \d+ for|no such identity).*/m) || quote3(REFUSED);
    const message2 = `${name} refused the login (${detail2}): check the user name and key with \`ssh -v ${login}\`.`;
    return error("refused-login", message2, { detail: detail2 });
  }
  if (said.includes("Could not resolve hostname")) {
    const detail2 = quote3(/Could not resolve hostname.*/);
    const message2 = `Cannot find the host of ${name} (${detail2}): check the spelling, ~/.ssh/config and your network.`;
    return error("unknown-host", message2, { detail: detail2 });
  }
  const misconfigured = quote3(/^.*(Unable to negotiate|exec: .*not found|command not found).*/m);
  if (misconfigured) {
    const message2 = `ssh cannot connect to ${name} as configured (${misconfigured}): fix that until \`ssh ${login}\` works.`;
    return error("bad-config", message2, { detail: misconfigured });
  }
  if (failure2.timedOut) {
    const message2 = `${name} did not answer within ${seconds} s: check that it is up and reachable, or raise \`connectTimeoutSeconds\` for a slow proxy.`;
    return error("no-answer", message2, { seconds });
  }
  if (failure2.exitCode !== null && failure2.exitCode !== 255) return diagnoseStartUp(target, failure2);
  const detail = quote3(NETWORK_FAULT) || lastLine(said) || "the connection closed";
  const message = `Cannot reach ${name} (${detail}): check that it is up and that \`ssh ${login}\` works.`;
  return error("unreachable", message, { detail });
}
function diagnoseStartUp(target, failure2) {
  const { name, connectTimeoutSeconds: seconds } = target;
  const { output: output2, log, timedOut, exitCode: status } = failure2;
  const detail = lastLine(output2);
  const values = { machine: name, detail };
  if (/Session open refused|open failed/.test(log)) {
    const message2 = `${name} allows no further session: raise MaxSessions in its sshd_config.`;
    return new SshError("no-channel", message2, { values });
  }
  if (output2.includes("Your password has expired")) {
    const login = typedDestination(target);
    const message2 = `The password on ${name} has expired: run \`ssh ${login}\` in a terminal to choose a new one.`;
    return new SshError("password-expired", message2, { values: { machine: name, login } });
  }
  const words2 = detail && ` (it printed "${detail}")`;
  if (timedOut) {
    const message2 = `Logged in to ${name}, but its shell ran nothing within ${seconds} s${words2}: a start-up file such as ~/.bashrc probably waits for input or starts another shell, so limit that to interactive shells.`;
    const retryable = detail === "";
    return new SshError("shell-hangs", message2, { values: { ...values, seconds }, retryable });
  }
  if (status === null || status === 255) {
    const message2 = `The connection to ${name} dropped just after the login${words2}: try again.`;
    return new SshError("dropped-after-login", message2, { values });
  }
  const message = `Logged in to ${name}, but its shell exited with status ${status} instead of running our command${words2}: check the account's shell, its start-up files such as ~/.bashrc, and any ForceCommand.`;
  return new SshError("shell-exited", message, { values: { ...values, status } });
}
function blameOldSsh(target, config, cause) {
  if (!(cause instanceof SshError)) return cause;
  const [{ name: machine }, { version, options }] = [target, config];
  const waited = cause.code === "no-answer" && options.has("proxyjump");
  if (!waited && cause.code !== "refused-login") return cause;
  const fault2 = waited ? `The way to ${machine} did not answer` : `${machine} refused the login`;
  const message = `${fault2}, and ${version} cannot ask you about a password, a passphrase or a host key: update OpenSSH to 8.6 or later, or see that \`ssh ${typedDestination(target)}\` asks nothing.`;
  return new SshError("old-ssh", message, { cause, values: { machine, version } });
}
function hostKeyChanged({ name }, said) {
  const entry = lastLine(/Offending .*key.* in (.*)/.exec(said)?.[1] ?? "known_hosts");
  return new SshError(
    "host-key-changed",
    `The host key of ${name} has changed, which a reinstall or an impostor would cause: check the new key with its owner, and only then delete the old one (${entry}).`,
    { values: { machine: name, entry } }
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
    REFUSED = /^.*(Permission denied \(|Too many authentication failures|Authentication failed|account has expired).*/m;
    NETWORK_FAULT = /^.*(connect to host|connect failed|open failed|Network is unreachable|timed out).*/m;
  }
});

// src/ssh/entrance.ts
function remoteWord(word3) {
  return word3.startsWith("~/") ? `~/${shellQuote(word3.slice(2))}` : shellQuote(word3);
}
function program(call) {
  return `${packagedScript("src/ssh/enter.sh")}
${call}`.replaceAll("\\", "\\\\").replaceAll("\n", "\\n");
}
var import_node_crypto7, CONTAINER_STOPPED, ALLOCATION_ENDED, REPORT, Entrance;
var init_entrance = __esm({
  "src/ssh/entrance.ts"() {
    "use strict";
    import_node_crypto7 = __toESM(require_node_crypto(), 1);
    init_packaged();
    init_printable();
    init_shell_quote();
    init_errors();
    init_words();
    CONTAINER_STOPPED = /^.*(is (not running|paused|restarting)|no such container|state improper|pods? .*not found|container not found|completed pod|no instance found).*/im;
    ALLOCATION_ENDED = /^.*(invalid job id|job .*has expired|already completing).*/im;
    REPORT = /farhand-(login|entered|place|no-script)\b(.*)\n/g;
    Entrance = class {
      /** What to start in place of the channel's own command. */
      start;
      #inner;
      #target;
      /** Only the sudo that we started knows it, so no container can ask for the host's password. */
      #sudoMark = (0, import_node_crypto7.randomBytes)(8).toString("hex");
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
          const { tty, command: command2, input } = this.#inner;
          const arrive = `${tty ? "arrive_on_terminal" : "arrive"} ${shellQuote(command2)}`;
          doorman.send(Buffer.concat([Buffer.from(`${program(arrive)}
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
        const command2 = joinWords(enter);
        const options = { values: { machine, command: command2, detail } };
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
        const fault2 = timedOut ? `led nowhere within ${connectTimeoutSeconds} s` : "failed";
        const message = `Logged in to the host of ${machine}, but \`${command2}\` ${fault2}${words2}: check that \`${command2} sh\` works there with no terminal.`;
        const retryable = timedOut && detail === "";
        return new SshError(timedOut ? "enter-hangs" : "enter-failed", message, {
          ...options,
          retryable
        });
      }
      /** With no terminal, sudo has to be told to read a password from its input. */
      #withSudoPrompt(enter) {
        const sudo2 = enter.findIndex((word3) => /(^|\/)sudo$/.test(word3));
        return sudo2 < 0 ? enter : enter.toSpliced(sudo2 + 1, 0, "-S", "-p", `<${this.#sudoMark} %p>`);
      }
      #sudoPrompt() {
        return new RegExp(`<${this.#sudoMark} ([^>]*)>`, "g");
      }
    };
  }
});

// builtin:node:net
var require_node_net = __commonJS({
  "builtin:node:net"(exports, module) {
    module.exports = process.getBuiltinModule("node:net");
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
var import_node_crypto8, import_node_events7, import_node_net, import_node_path15, import_node_readline2, import_node_url2, AskpassServer;
var init_askpass_server = __esm({
  "src/ssh/askpass-server.ts"() {
    "use strict";
    import_node_crypto8 = __toESM(require_node_crypto(), 1);
    import_node_events7 = __toESM(require_node_events(), 1);
    import_node_net = __toESM(require_node_net(), 1);
    import_node_path15 = __toESM(require_node_path(), 1);
    import_node_readline2 = __toESM(require_node_readline(), 1);
    import_node_url2 = __toESM(require_node_url(), 1);
    init_packaged();
    AskpassServer = class {
      #address;
      #handlers = /* @__PURE__ */ new Map();
      #server = (0, import_node_net.createServer)((socket) => this.#serve(socket)).unref();
      constructor(folder) {
        this.#address = process.platform === "win32" ? String.raw`\\.\pipe\farhand-${(0, import_node_crypto8.randomUUID)()}` : (0, import_node_path15.join)(folder, "askpass");
      }
      async listen() {
        await (0, import_node_events7.once)(this.#server.listen(this.#address), "listening");
      }
      /** The environment that sends an ssh's prompts to `handler`, until `signal` aborts. */
      route(handler, signal, platform = process.platform) {
        const token = (0, import_node_crypto8.randomUUID)();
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
        const lines = (0, import_node_readline2.createInterface)(socket.on("error", () => {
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

// src/ssh/attempt.ts
var SIGN_IN_LOOK_MS, SIGN_IN_PATIENCE_MS, Attempt;
var init_attempt = __esm({
  "src/ssh/attempt.ts"() {
    "use strict";
    init_printable();
    SIGN_IN_LOOK_MS = 1500;
    SIGN_IN_PATIENCE_MS = 10 * 6e4;
    Attempt = class {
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
        const text4 = await this.#signInText();
        if (this.#asking || this.over.aborted || text4 === this.#lastSignInText) return;
        this.#lastSignInText = text4;
        this.#withdrawSignIn();
        if (text4 === "" || !this.#interview.hasPerson) return;
        this.#signIn = new AbortController();
        const withdrawn = AbortSignal.any([this.#signIn.signal, this.over]);
        const giveUp = () => {
          if (!withdrawn.aborted) this.fail(this.#interview.unanswered("sign-in"));
        };
        const patience = setTimeout(giveUp, SIGN_IN_PATIENCE_MS);
        withdrawn.addEventListener("abort", () => clearTimeout(patience));
        await this.#interview.showSignIn(text4, withdrawn).then(giveUp, giveUp);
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
  }
});

// src/ssh/scratch.ts
function socketBase(temp) {
  return WINDOWS2 || temp.length <= MAX_BASE_LENGTH && /^\/[\w./-]*$/.test(temp) ? temp : "/tmp";
}
function exited(child) {
  return new Promise((resolve5) => {
    child.once("exit", () => resolve5()).on("error", () => resolve5());
  });
}
function startReaper(folder) {
  const child = (0, import_node_child_process4.spawn)("/bin/sh", [packagedPath("src/ssh/reaper.sh"), folder], {
    cwd: "/",
    detached: true,
    stdio: ["pipe", "ignore", "ignore"]
  });
  child.stdin.on("error", () => {
  });
  child.unref();
  return { child, exit: exited(child) };
}
var import_node_child_process4, import_node_fs13, import_promises6, import_node_os8, import_node_path16, WINDOWS2, MAX_BASE_LENGTH, Scratch;
var init_scratch = __esm({
  "src/ssh/scratch.ts"() {
    "use strict";
    import_node_child_process4 = __toESM(require_node_child_process(), 1);
    import_node_fs13 = __toESM(require_node_fs(), 1);
    import_promises6 = __toESM(require_promises3(), 1);
    import_node_os8 = __toESM(require_node_os(), 1);
    import_node_path16 = __toESM(require_node_path(), 1);
    init_packaged();
    WINDOWS2 = process.platform === "win32";
    MAX_BASE_LENGTH = 63;
    Scratch = class {
      folder = (0, import_node_fs13.mkdtempSync)((0, import_node_path16.join)(socketBase((0, import_node_os8.tmpdir)()), "farhand-"));
      #running = /* @__PURE__ */ new Map();
      #reaper = WINDOWS2 ? void 0 : startReaper(this.folder);
      spawnSsh(args, env) {
        const child = (0, import_node_child_process4.spawn)("ssh", args, { env, detached: !WINDOWS2, windowsHide: true });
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
          if (WINDOWS2) child.kill();
          else process.kill(-child.pid, "SIGKILL");
        } catch {
        }
      }
      async dispose() {
        for (const child of this.#running.keys()) this.kill(child);
        await Promise.all(this.#running.values());
        await (0, import_promises6.rm)(this.folder, { recursive: true, force: true, maxRetries: 3 });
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
        const stdoutEnded = new Promise((resolve5) => child.stdout.once("close", resolve5));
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
        return new Promise((resolve5) => {
          const scan = (chunk) => {
            const seen = Buffer.concat([carried, chunk]);
            const at = seen.indexOf(marker);
            if (at < 0) {
              carried = seen.subarray(-marker.length);
              this.#remember(chunk);
              return;
            }
            source.off("data", scan);
            this.#remember(seen.subarray(carried.length, at));
            this.#onNoise = void 0;
            this.stdout.write(seen.subarray(at + marker.length));
            source.pipe(this.stdout, { end: false });
            resolve5(true);
          };
          source.on("data", scan);
        });
      }
      async #relayStderr() {
        const source = this.#child.stderr;
        let running = true;
        source.on("data", (chunk) => {
          this.#remember(chunk);
          const unread = this.stderr.readableFlowing === null;
          if (this.stderr.destroyed || unread && this.stderr.writableNeedDrain) return;
          if (!this.stderr.write(chunk) && !unread && running) source.pause();
        });
        this.stderr.on("drain", () => source.resume()).on("close", () => source.resume());
        const closed = new Promise((resolve5) => source.once("close", resolve5));
        await this.exited;
        running = false;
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
  }
});

// src/ssh/launcher.ts
var import_promises7, import_node_path17, Launcher;
var init_launcher = __esm({
  "src/ssh/launcher.ts"() {
    "use strict";
    import_promises7 = __toESM(require_promises3(), 1);
    import_node_path17 = __toESM(require_node_path(), 1);
    init_askpass_server();
    init_attempt();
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
        return (0, import_node_path17.join)(this.#scratch.folder, name);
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
        const readLog2 = () => (0, import_promises7.readFile)(logFile, "utf8").catch(() => "");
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
        (0, import_promises7.rm)(logFile, { force: true }).catch(() => {
        });
      }
    };
  }
});

// src/ssh/send-env.ts
async function withholdEnvironment(target, config, file) {
  const patterns = config.all("sendenv").map(patternOf);
  const sent = Object.keys(process.env).filter((name) => patterns.some((one) => one.test(name)));
  if (!sent.every((name) => LOCALE.test(name))) {
    const options = () => {
      (0, import_node_fs14.writeFileSync)(file, includingConfig(target.sshArgs));
      return ["-F", file];
    };
    const sshArgs = [...target.sshArgs, ...options()];
    const same = (other2) => (0, import_node_util5.isDeepStrictEqual)(
      other2.lines,
      config.lines.filter(([keyword]) => keyword !== "sendenv")
    );
    if (await resolveSshConfig({ ...target, sshArgs }).then(same, () => false)) {
      return { environment: process.env, options };
    }
  }
  const hidden = sent.filter((name) => !SSH_NEEDS.test(name)).map((name) => [name, void 0]);
  return { environment: { ...process.env, ...Object.fromEntries(hidden) }, options: () => [] };
}
function includingConfig(sshArgs) {
  const chosen = sshArgs.findLast((_, at) => sshArgs[at - 1] === "-F");
  const files = chosen === void 0 ? ["~/.ssh/config", "/etc/ssh/ssh_config"] : [chosen];
  return `${files.map((file) => `Include ${JSON.stringify(file)}
`).join("")}SendEnv -*
`;
}
function patternOf(pattern) {
  const source = pattern.replaceAll(/[^\w*?]/g, "\\$&").replaceAll("?", ".").replaceAll("*", ".*");
  return new RegExp(`^${source}$`);
}
var import_node_fs14, import_node_util5, LOCALE, SSH_NEEDS;
var init_send_env = __esm({
  "src/ssh/send-env.ts"() {
    "use strict";
    import_node_fs14 = __toESM(require_node_fs(), 1);
    import_node_util5 = __toESM(require_node_util(), 1);
    init_config();
    LOCALE = /^(LANG|LC_\w+|COLORTERM|NO_COLOR)$/;
    SSH_NEEDS = /^(PATH|HOME|SSH_AUTH_SOCK|SystemRoot|ProgramData)$/i;
  }
});

// src/ssh/connection.ts
var GARBLED_STATUSES, takePlainWords, SshConnection;
var init_connection = __esm({
  "src/ssh/connection.ts"() {
    "use strict";
    init_queue();
    init_arguments();
    init_config();
    init_diagnosis();
    init_entrance();
    init_errors();
    init_interview();
    init_launcher();
    init_send_env();
    init_target();
    GARBLED_STATUSES = [2, 126, 127];
    takePlainWords = /* @__PURE__ */ new Set();
    SshConnection = class _SshConnection {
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
            const status = error instanceof SshError && error.values["status"];
            if (!GARBLED_STATUSES.includes(status)) throw error;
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
  }
});

// src/link/errors.ts
function wasCutOff(error) {
  return error instanceof LinkError && error.code === "link-dropped" && error.sent;
}
var LinkError;
var init_errors2 = __esm({
  "src/link/errors.ts"() {
    "use strict";
    init_coded_error();
    LinkError = class _LinkError extends CodedError {
      name = "LinkError";
      /** The request had been sent, so it may have been carried out. */
      sent;
      constructor(message, options) {
        super(options.code, message, options);
        this.sent = options.sent ?? false;
      }
      static dropped(machine, detail, sent) {
        const message = `The link to ${machine} dropped: ${detail}.`;
        return new _LinkError(message, { code: "link-dropped", values: { machine, detail }, sent });
      }
      static disconnected(machine) {
        const message = `${machine} was disconnected.`;
        return new _LinkError(message, { code: "link-disconnected", values: { machine } });
      }
      static closed(machine) {
        const message = `The link to ${machine} is closed.`;
        return new _LinkError(message, { code: "link-closed", values: { machine } });
      }
      static hung(machine, path2, seconds) {
        const message = `On ${machine}, "${path2}" gave no answer for ${seconds} s. The link works, so its file system may be hung.`;
        const values = { machine, path: path2, seconds };
        return new _LinkError(message, { code: "path-hung", values, sent: true });
      }
      static failed(machine, detail) {
        const values = { machine, detail };
        return new _LinkError(`On ${machine}: ${detail}`, { code: "request-failed", values, sent: true });
      }
    };
  }
});

// src/link/platform.ts
function choosePlatform(os, tools, setting) {
  return {
    ...os === "Windows" ? WINDOWS3 : POSIX,
    ...setting === "windows" && { name: setting },
    tools,
    hasSh: tools !== "powershell"
  };
}
var import_node_path18, TOOL_SETS, POSIX, WINDOWS3;
var init_platform = __esm({
  "src/link/platform.ts"() {
    "use strict";
    import_node_path18 = __toESM(require_node_path(), 1);
    TOOL_SETS = ["gnu", "busybox", "bsd", "powershell"];
    POSIX = { name: "posix", paths: import_node_path18.posix, variableKey: (name) => name };
    WINDOWS3 = {
      name: "windows",
      paths: import_node_path18.win32,
      variableKey: (name) => name.toUpperCase()
    };
  }
});

// src/link/facts.ts
function pathOn({ system, home }, typed = "~", from = home) {
  return system.paths.resolve(from, expandHome(typed, home, system.paths.sep));
}
function readGreeting(reply, setting) {
  const identity = { pid: reply.text(), start: reply.text(), boot: reply.text() };
  const [stateDir, outputDir] = [reply.text() || void 0, reply.text() || void 0];
  const [stateKept, packs] = [reply.text() !== "", reply.text() !== ""];
  const label2 = () => reply.text().replaceAll(new RegExp("\\p{C}", "gu"), "").slice(0, 255);
  const [os, arch2, hostname, user, toolSet] = [label2(), label2(), label2(), label2(), label2()];
  const tools = TOOL_SETS.find((known) => known === toolSet) ?? "busybox";
  const system = choosePlatform(os, tools, setting);
  const facts = {
    system,
    os,
    arch: arch2,
    hostname,
    user,
    home: reply.text() || "/",
    shell: reply.text() || "/bin/sh",
    tempDirs: [.../* @__PURE__ */ new Set([reply.text(), reply.text()])].filter((dir) => dir !== "" && dir !== "/"),
    stateDir,
    outputDir,
    environment: {}
  };
  return { facts, identity, stateKept, packs };
}
function parseEnvironment(text4) {
  const entries = text4.includes("\0") ? text4.split("\0") : text4.trimEnd().split(/\n(?=\w+=)/);
  return Object.fromEntries(
    entries.flatMap((entry) => {
      const equals = entry.indexOf("=");
      return equals > 0 ? [[entry.slice(0, equals), entry.slice(equals + 1)]] : [];
    })
  );
}
var hostFileName;
var init_facts = __esm({
  "src/link/facts.ts"() {
    "use strict";
    init_expand_home();
    init_platform();
    hostFileName = ({ hostname }) => hostname.replaceAll(/[^\w-]/g, "_");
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
  return `${(0, import_node_crypto9.randomBytes)(12).toString("base64url")}`;
}
function partMark(mark) {
  return `${mark.slice(1)}`;
}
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
    const [header, kind, name = ""] = HEADER.exec(bytes2.toString("latin1", 0, 100)) ?? [];
    if (header) onFrame({ kind, name, body: bytes2.subarray(header.length) });
  };
  const splitter = new MarkSplitter(mark, collect, endFrame);
  return (chunk) => splitter.push(chunk);
}
var import_node_crypto9, MAX_REPLY_BYTES, MAX_REPLY_PARTS, HEADER, MarkSplitter, Reply;
var init_frames = __esm({
  "src/link/frames.ts"() {
    "use strict";
    import_node_crypto9 = __toESM(require_node_crypto(), 1);
    init_names();
    MAX_REPLY_BYTES = 128 * 1024 * 1024;
    MAX_REPLY_PARTS = 1e6;
    HEADER = /^(reply|piece|paid|notice) (\S+)\n/;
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
      #parts = [];
      #next = 0;
      /** Throws if the reply is an error, or if fewer runs of pieces have ended than began. */
      constructor(mark, body, runsOfPieces = 0) {
        const separator = Buffer.from(partMark(mark));
        let unfinished = runsOfPieces;
        for (let at = body.indexOf(separator); at !== -1; ) {
          const start = at + separator.length;
          at = body.indexOf(separator, start);
          const bytes2 = body.subarray(start + 1, at === -1 ? void 0 : at);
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
  }
});

// src/link/protocol/request.ts
var noResult;
var init_request = __esm({
  "src/link/protocol/request.ts"() {
    "use strict";
    noResult = () => void 0;
  }
});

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
function inLane(operation, args) {
  return { operation, args, inLane: true, read: noResult };
}
var ping, lease, goodbye, hold, release2, credit, cancel;
var init_lane = __esm({
  "src/link/protocol/lane.ts"() {
    "use strict";
    init_facts();
    init_request();
    ping = () => inLane("ping", {});
    lease = (leaseSeconds) => inLane("lease", { leaseSeconds });
    goodbye = () => ({ ...inLane("goodbye", {}), repeatable: true });
    hold = (id, index, piece2) => inLane("hold", { id, index, piece: piece2 });
    release2 = (id, held) => inLane("release", { id, held });
    credit = (pieces) => inLane("credit", { pieces });
    cancel = (worker, ids) => inLane("cancel", { worker, ids: ids.map(String) });
  }
});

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
var init_heartbeat = __esm({
  "src/link/heartbeat.ts"() {
    "use strict";
    init_lane();
  }
});

// builtin:node:zlib
var require_node_zlib = __commonJS({
  "builtin:node:zlib"(exports, module) {
    module.exports = process.getBuiltinModule("node:zlib");
  }
});

// src/link/call.ts
var import_node_util6, import_node_zlib, Call;
var init_call = __esm({
  "src/link/call.ts"() {
    "use strict";
    import_node_util6 = __toESM(require_node_util(), 1);
    import_node_zlib = __toESM(require_node_zlib(), 1);
    init_frames();
    Call = class {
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
          bulk = await (0, import_node_util6.promisify)(import_node_zlib.gunzip)(bulk, { maxOutputLength: MAX_REPLY_BYTES });
        }
        const reply = new Reply(mark, Buffer.concat([bulk, rest]), this.#runsOfPieces);
        this.#outcome.resolve(this.request.read(reply));
      }
      fail(error) {
        this.#outcome.reject(error);
      }
    };
  }
});

// src/link/window.ts
var PIECE_BYTES, FEWEST_PIECES, QUEUE_MS, Window, Credits;
var init_window = __esm({
  "src/link/window.ts"() {
    "use strict";
    PIECE_BYTES = 32 * 1024;
    FEWEST_PIECES = 2;
    QUEUE_MS = 150;
    Window = class {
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
    Credits = class {
      #window;
      #send;
      #given = 0;
      #idleTimer;
      constructor(window, send4) {
        this.#window = window;
        this.#send = send4;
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
      #bringTo(pieces) {
        if (pieces !== this.#given) this.#send(pieces - this.#given);
        this.#given = pieces;
      }
    };
  }
});

// src/link/uploads.ts
var Uploads;
var init_uploads = __esm({
  "src/link/uploads.ts"() {
    "use strict";
    init_queue();
    init_window();
    Uploads = class _Uploads {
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
      async sendAhead(payload, send4) {
        for (let index = 0; index < _Uploads.piecesAhead(payload); index++) {
          await this.#turns.run(async () => {
            while (this.#onTheirWay.size >= this.#window.pieces) await Promise.race(this.#onTheirWay);
            const piece2 = payload.subarray(index * PIECE_BYTES, (index + 1) * PIECE_BYTES);
            const arrive = () => {
              this.#window.noteArrival();
              this.#onTheirWay.delete(arrival);
            };
            const arrival = send4(index, piece2).then(arrive, arrive);
            this.#onTheirWay.add(arrival);
          });
        }
      }
    };
  }
});

// src/link/lane.ts
var import_node_util7, import_node_zlib2, PATIENCE_MS2, WORTH_PACKING_BYTES, Lane;
var init_lane2 = __esm({
  "src/link/lane.ts"() {
    "use strict";
    import_node_util7 = __toESM(require_node_util(), 1);
    import_node_zlib2 = __toESM(require_node_zlib(), 1);
    init_printable();
    init_call();
    init_errors2();
    init_frames();
    init_lane();
    init_uploads();
    init_window();
    PATIENCE_MS2 = 2e4;
    WORTH_PACKING_BYTES = 2048;
    Lane = class {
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
      #credits = new Credits(this.#newWindow(), (pieces) => this.#order(credit(pieces)));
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
        const payload = packed ? this.#options.dialect().packedPayload(await (0, import_node_util7.promisify)(import_node_zlib2.gzip)(raw)) : raw;
        const held = Uploads.piecesAhead(payload);
        try {
          await this.#uploads.sendAhead(payload, (index, piece2) => {
            this.#checkWanted(signal);
            return this.call(hold(id, index, piece2));
          });
          this.#checkWanted(signal);
        } catch (error) {
          this.#order(release2(id, held));
          throw error;
        }
        return { id, held, packed, rest: payload.subarray(held * PIECE_BYTES) };
      }
      /** Fails a call that stands still while the lane answers pings. */
      async #await(call, isFirst) {
        const { inLane: inLane2, operation, path: path2 = operation, patienceMs = PATIENCE_MS2 } = call.request;
        const patience = typeof patienceMs === "number" ? () => patienceMs : patienceMs;
        const leftMs = () => call.heardAt + patience() - performance.now();
        const startedAt = call.heardAt = performance.now();
        let timer;
        const check = async () => {
          if (leftMs() <= 0) await this.ping().catch(() => void 0);
          if (!this.#pending.has(call.id)) return;
          if (leftMs() > 0) timer = setTimeout(() => void check(), leftMs());
          else call.fail(LinkError.hung(this.#name, path2, Math.round(patience() / 1e3)));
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
      #lost(sent) {
        return LinkError.dropped(this.#name, this.#endReason ?? "", sent);
      }
    };
  }
});

// src/link/posix/dialect.ts
function processTreeScript() {
  return `${assign("members_awk", script("members.awk"))}
${script("tree.sh")}`;
}
function fileFrom(path2, offset, gzipped) {
  const marker = newMark();
  const tail = `PATH=/usr/bin:/bin:$PATH; exec tail -c +${offset + 1} ${word(path2)}`;
  return {
    command: RUN_LINE_COMMAND,
    input: commentLine(`printf %s ${word(marker)}; ${tail}${gzipped ? " | gzip -3" : ""}`),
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
  return ["supervisor", "starter"].map((name) => assign(name, script(`${name}.sh`))).join("\n");
}
function assignments(args) {
  return Object.entries(args).map(
    ([name, value]) => `arg_${name.replaceAll(/[A-Z]/g, "_$&").toLowerCase()}=${word(value)}`
  );
}
function word(argument) {
  if (typeof argument === "boolean") return argument ? "yes" : "''";
  if (typeof argument === "number") return String(argument);
  if (typeof argument === "string") return shellQuote(nameToBytes(argument).toString("latin1"));
  if (!Buffer.isBuffer(argument)) return shellQuote(argument.map(word).join(" "));
  return `'${argument.toString("latin1").replaceAll(/[\0\x01\x7f\\']/g, octal)}'`;
}
function oneLine(text4) {
  return text4.replaceAll(/[\0-\x1f\x7f\\]/g, octal);
}
function octal(byte2) {
  return `\\0${byte2.charCodeAt(0).toString(8).padStart(3, "0")}`;
}
function assign(name, value) {
  return `unset ${name}; ${name}=${shellQuote(value)}`;
}
function bytes(text4) {
  return Buffer.from(text4, "latin1");
}
function script(name) {
  return packagedScript(`src/link/posix/${name}`);
}
var RUN_LINE, RUN_LINE_COMMAND, LANE_PARTS, posixDialect;
var init_dialect = __esm({
  "src/link/posix/dialect.ts"() {
    "use strict";
    init_packaged();
    init_shell_quote();
    init_frames();
    init_names();
    RUN_LINE = 'read -r line && { [ -n "$line" ] || read -r line; } && eval "$(printf %b "${line#?}")"';
    RUN_LINE_COMMAND = `exec /bin/sh -c '${RUN_LINE}'`;
    LANE_PARTS = [
      ["replies", "lane", "greeting", "state", "lease"],
      ["files", "excerpt", "changes", "launch", "output", "jobs", "strays", "terminals"]
    ].flat();
    posixDialect = {
      lane(mark) {
        const program2 = [
          assign("mark", mark),
          assign("part_mark", partMark(mark)),
          supervisorScripts(),
          processTreeScript(),
          ...LANE_PARTS.map((name) => script(`${name}.sh`)),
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
function literal(text4) {
  return `'${text4.replaceAll(/['\u2018-\u201b]/g, "$&$&")}'`;
}
function assignments2(values) {
  return Object.entries(values).map(([name, value]) => `$${name} = ${typeof value === "number" ? value : literal(value)}
`).join("");
}
var init_text = __esm({
  "src/link/powershell/text.ts"() {
    "use strict";
  }
});

// src/link/powershell/dialect.ts
function orPowerShell(forSh) {
  const input = Buffer.from(forSh.input);
  const values = { mark: forSh.marker, boot: boot(), bytesForSh: input.length };
  const announce = (assignments2(values) + script2("announce")).replaceAll(/\r?\n/g, ";");
  return {
    ...forSh,
    command: `${forSh.command} ; iex ${literal(boot())} ${forCmd2()}`,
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
  const command2 = `iex ${quoted} ; exec ${POWERSHELL} ${quoted} ${forCmd2()}`;
  return {
    command: command2,
    input: bootInput(program2),
    marker: mark
  };
}
function forCmd2() {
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
    ({ id, operation, args }) => [id, operation, ...Object.entries(args).map(([name, value]) => `${name}=${word2(value)}`)].join(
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
  const names2 = argument.map((name) => nameToBytes(name).toString("latin1"));
  return `l${Buffer.from(names2.join("\0"), "latin1").toString("base64")}`;
}
function script2(name) {
  return packagedScript(`src/link/powershell/${name}.ps1`);
}
var POWERSHELL, powerShellDialect;
var init_dialect2 = __esm({
  "src/link/powershell/dialect.ts"() {
    "use strict";
    init_packaged();
    init_names();
    init_command_line2();
    init_text();
    POWERSHELL = "powershell -NoProfile -NonInteractive -Command";
    powerShellDialect = {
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
  }
});

// src/link/waiting.ts
function unlessAborted(work, signal) {
  if (signal === void 0) return work;
  return new Promise((resolve5, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort, { once: true });
    void work.then(resolve5, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
async function settlesWithin(work, timeoutMs) {
  const settled = Promise.withResolvers();
  const timer = setTimeout(settled.resolve, timeoutMs, false);
  const done = () => settled.resolve(true);
  work.then(done, done);
  return settled.promise.finally(() => clearTimeout(timer));
}
async function pause(ms, wake, { ref }) {
  const elapsed = Promise.withResolvers();
  const timer = setTimeout(elapsed.resolve, ms);
  if (!ref) timer.unref();
  await Promise.race([elapsed.promise, wake]).finally(() => clearTimeout(timer));
}
var init_waiting = __esm({
  "src/link/waiting.ts"() {
    "use strict";
  }
});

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
    onNotice(name, reply) {
      if (name === "powershell" && dialect !== powerShellDialect) {
        dialect = powerShellDialect;
        connection.first.stdin.write(laneStart().input);
      } else if (name === "environment") {
        environment = parseEnvironment(reply.text());
      } else {
        request.onNotice(name, reply);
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
var init_dial = __esm({
  "src/link/dial.ts"() {
    "use strict";
    init_connection();
    init_errors();
    init_errors2();
    init_facts();
    init_frames();
    init_heartbeat();
    init_lane2();
    init_dialect();
    init_dialect2();
    init_lane();
    init_waiting();
  }
});

// src/link/link.ts
function since(time) {
  return performance.now() - time;
}
var import_node_crypto10, import_node_events8, import_promises8, PATIENCE_MS3, FAILURE_ANSWERS_FOR_MS, FIRST_BACK_OFF_MS, LONGEST_BACK_OFF_MS, LONGEST_BACK_OFF_WHILE_WANTED_MS, ATTEMPTS, MIN_FAR_ROUND_TRIP_MS, Link;
var init_link = __esm({
  "src/link/link.ts"() {
    "use strict";
    import_node_crypto10 = __toESM(require_node_crypto(), 1);
    import_node_events8 = __toESM(require_node_events(), 1);
    import_promises8 = __toESM(require_promises(), 1);
    init_errors();
    init_dial();
    init_errors2();
    init_lane();
    init_waiting();
    PATIENCE_MS3 = 15e3;
    FAILURE_ANSWERS_FOR_MS = 1e3;
    FIRST_BACK_OFF_MS = 250;
    LONGEST_BACK_OFF_MS = 3e4;
    LONGEST_BACK_OFF_WHILE_WANTED_MS = 3e3;
    ATTEMPTS = 3;
    MIN_FAR_ROUND_TRIP_MS = 10;
    Link = class extends import_node_events8.EventEmitter {
      state = "idle";
      error;
      /** Requests that travel together count once. */
      requestCount = 0;
      #settings;
      #asker;
      #session = (0, import_node_crypto10.randomBytes)(5).toString("hex");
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
          const patient = this.state === "reconnecting" && since(this.#droppedAt) < PATIENCE_MS3;
          const justFailed = since(this.#failedAt) < FAILURE_ANSWERS_FOR_MS;
          const needsPerson = this.error instanceof SshError && this.error.needsPerson;
          if (this.error && (needsPerson || justFailed && !patient)) throw this.error;
          try {
            await unlessAborted(this.#dialOnce(), signal);
          } catch (error) {
            if (!patient || this.state !== "reconnecting" || signal?.aborted) throw error;
            await unlessAborted((0, import_promises8.setTimeout)(FAILURE_ANSWERS_FOR_MS / 2), signal);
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
        const changed = (0, import_node_events8.once)(this, "state", { signal: listening.signal }).catch(() => void 0);
        const release4 = options.dial ? this.keepUp() : void 0;
        if (options.dial && this.state === "idle") this.dial();
        await Promise.race([changed, options.or]);
        listening.abort();
        release4?.();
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
            onNotice: (name, reply) => this.emit("notice", name, reply)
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
          if (since(adoptedAt) > PATIENCE_MS3) this.#failures = 0;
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
  }
});

// src/link/protocol/files.ts
function look(args) {
  const paths2 = [...args.withContent, ...args.withoutContent];
  return {
    ...question("look", paths2[0] ?? "", (reply) => readSightings(reply, paths2)),
    args: { ...args }
  };
}
function question(operation, path2, readReply) {
  return { operation, args: { path: path2 }, path: path2, repeatable: true, read: readReply };
}
function readListing(reply) {
  const complaint = reply.text();
  return complaint === "" ? { realPath: reply.text(), records: reply.bytes() } : { complaint };
}
function readSightings(reply, paths2) {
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
      if (found !== "yes") return [path2, { found, realPath }];
      const [stamp, checksum] = [nextStamp(realPath), checksums.next().value];
      const bytes2 = hasContent ? reply.bytes() : void 0;
      const head = hasContent && reply.text() === "" ? bytes2 : void 0;
      return [path2, { found, realPath, stamp, checksum, head }];
    })
  );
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
var BLOCK_BYTES, patienceFor, lstat, read3, list, names, mkdir;
var init_files = __esm({
  "src/link/protocol/files.ts"() {
    "use strict";
    init_names();
    BLOCK_BYTES = 65536;
    patienceFor = (fileBytes) => 2e4 + fileBytes / 2e3;
    lstat = (path2) => question("lstat", path2, (reply) => reply.text());
    read3 = (path2, firstBlock, blocks) => ({
      ...question("read", path2, (reply) => ({
        bytes: reply.bytes(),
        complaint: reply.text(),
        after: reply.text()
      })),
      args: { path: path2, firstBlock, blocks }
    });
    list = (path2) => question("list", path2, readListing);
    names = (path2) => question("names", path2, readListing);
    mkdir = (path2, umask = "") => ({
      ...question("mkdir", path2, (reply) => reply.text()),
      args: { path: path2, umask }
    });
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
    init_coded_error();
    FileError = class _FileError extends CodedError {
      name = "FileError";
      constructor(message, code, options) {
        super(code, message, options);
      }
      static cannot(verb, path2, why, code) {
        return new _FileError(`cannot ${verb} "${path2}": ${why}`, code, {
          values: { path: path2, detail: why }
        });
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
    NoSandboxError = class extends CodedError {
      name = "NoSandboxError";
      constructor(machine, mode, detail) {
        super(
          "no-sandbox",
          `Nothing on ${machine} can confine a command to "${mode}" mode, so it was not run. ${detail} Approve the command with full access, or, if this account is itself the sandbox, as in a container, run: farhand set ${machine} confinement=account`,
          { values: { machine, mode, detail } }
        );
      }
    };
    ProgramNotFoundError = class extends Error {
      name = "ProgramNotFoundError";
    };
  }
});

// src/world/files/checks.ts
function isFile2(entry) {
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
  if (!isFile2(entry)) throw notRegular("read", path2);
  if (entry.info.size > maxBytes) throw tooLarge(path2, `${entry.info.size} bytes`, maxBytes);
}
function checkWrite(path2, entry, intent) {
  checkResolved(path2, entry);
  if (entry.info && !isFile2(entry)) throw notRegular("write", path2);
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
function checkExisting(verb, path2, entry, seenVersion) {
  checkResolved(path2, entry);
  if (!entry.info) throw stale(verb, path2);
  if (!isFile2(entry)) throw notRegular(verb, path2);
  if (seenVersion !== void 0 && seenVersion !== entry.info.version) throw stale(verb, path2);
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
function notRegular(verb, path2) {
  return FileError.cannot(verb, path2, "not a regular file", "FS_NOT_REGULAR_FILE");
}
var init_checks = __esm({
  "src/world/files/checks.ts"() {
    "use strict";
    init_waiting();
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
  const type2 = TYPE_BITS[bits >> 12] ?? "other";
  const sum = type2 === "file" && hasCoarseClock(stamp) ? checksum : "";
  return {
    type: type2,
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
var HEAD_BYTES, TYPE_BITS, STAMP;
var init_entries2 = __esm({
  "src/world/files/entries.ts"() {
    "use strict";
    HEAD_BYTES = 512 * 1024;
    TYPE_BITS = { 8: "file", 4: "directory", 10: "symlink" };
    STAMP = /^(\d+) ([\da-f]+) \S+ [^|/]+\/[^|/]+$/;
  }
});

// src/recent.ts
var Recent;
var init_recent = __esm({
  "src/recent.ts"() {
    "use strict";
    Recent = class extends Map {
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
  }
});

// src/world/files/memory.ts
var MAX_PATHS, MAX_BYTES, MAX_KEPT_FILE_BYTES, Memory;
var init_memory = __esm({
  "src/world/files/memory.ts"() {
    "use strict";
    init_recent();
    MAX_PATHS = 5e3;
    MAX_BYTES = 64 * 1024 * 1024;
    MAX_KEPT_FILE_BYTES = 16 * 1024 * 1024;
    Memory = class {
      #entries = new Recent(MAX_PATHS);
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
        if (entry.info === void 0) this.#entries.delete(path2);
        else this.#entries.set(path2, withoutHead);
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
  }
});

// src/world/files/reader.ts
var WHOLE_FILE_LIMIT_BYTES, CHUNK_BYTES2, CHUNKS_IN_FLIGHT, Reader;
var init_reader = __esm({
  "src/world/files/reader.ts"() {
    "use strict";
    init_files();
    init_errors3();
    init_checks();
    init_entries2();
    init_memory();
    WHOLE_FILE_LIMIT_BYTES = 500 * 1024 * 1024;
    CHUNK_BYTES2 = 16 * BLOCK_BYTES;
    CHUNKS_IN_FLIGHT = 4;
    Reader = class {
      #link;
      #memory;
      constructor(link, memory) {
        this.#link = link;
        this.#memory = memory;
      }
      async whole(entry, path2, signal) {
        const chunks = [];
        let room = entry.info.size + MAX_KEPT_FILE_BYTES;
        for await (const chunk of this.chunks(entry, path2, signal)) {
          if ((room -= chunk.length) < 0) throw stale("read", path2);
          chunks.push(chunk);
        }
        return chunks.length === 1 ? chunks[0] : Buffer.concat(chunks);
      }
      async *chunks(entry, path2, signal) {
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
        for await (const chunk of this.range(entry, path2, rest, signal)) {
          if ((total += chunk.length) > entry.info.size) keeping = void 0;
          keeping?.push(chunk);
          yield chunk;
        }
        if (keeping !== void 0) this.#memory.keep(entry, Buffer.concat(keeping));
      }
      /** Ends at `end` or at the file's own end, whichever comes first. */
      async *range(entry, path2, { start, end }, signal) {
        const known = this.#memory.content(entry) ?? entry.head;
        if (known && end <= known.length) return yield known.subarray(start, end);
        const inFlight = [];
        let position = start - start % BLOCK_BYTES;
        for (let asked = position; position < end; position += CHUNK_BYTES2) {
          const expectsMore = () => asked <= entry.info.size && asked < end;
          while (inFlight.length === 0 || inFlight.length < CHUNKS_IN_FLIGHT && expectsMore()) {
            const chunk2 = this.#chunk(entry, path2, asked, Math.min(CHUNK_BYTES2, end - asked), signal);
            chunk2.catch(() => void 0);
            inFlight.push(chunk2);
            asked += CHUNK_BYTES2;
          }
          const chunk = await inFlight.shift();
          yield chunk.subarray(Math.max(0, start - position), end - position);
          if (chunk.length < CHUNK_BYTES2) return;
        }
      }
      async #chunk(entry, path2, at, bytes2, signal) {
        const blocks = Math.ceil(bytes2 / BLOCK_BYTES);
        const reply = await this.#link.call(read3(entry.realPath, at / BLOCK_BYTES, blocks), signal);
        const [data, complaint, now] = [reply.bytes, reply.complaint, describeLine(reply.after)];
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
function withLf(text4) {
  return text4.replaceAll("\r\n", "\n");
}
function diffBasis(bytes2) {
  return bytes2.includes(0) || !(0, import_node_buffer3.isUtf8)(bytes2) ? null : withLf(new TextDecoder().decode(bytes2));
}
function rewrite(verb, path2, bytes2, change2) {
  if (bytes2.includes(0)) throw notText(verb, path2, "binary file");
  const stored = asText(verb, path2, () => new TextDecoder("utf-8", { fatal: true }).decode(bytes2));
  const before = withLf(stored);
  const after = change2(before);
  const toStore = mostlyCrlf(stored) ? after.replaceAll(/\r?\n/g, "\r\n") : after;
  return { before, after, bytes: Buffer.from(toStore) };
}
function replacing(edit, path2) {
  return (before) => {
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
    return around.join(withLf(edit.newString));
  };
}
function mostlyCrlf(text4) {
  const endings = text4.slice(0, LINE_ENDING_SAMPLE).match(/\r?\n/g) ?? [];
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

// src/link/protocol/changes.ts
function change(operation, args) {
  const { path: path2 } = args;
  return {
    operation,
    args: { ...args, withContent: [], withoutContent: [path2], maxBytes: 0 },
    path: path2,
    isSeenThrough: true,
    read: (reply) => ({
      status: STATUSES[reply.text()] ?? "failed",
      words: reply.text(),
      now: readSightings(reply, [path2]).get(path2)
    })
  };
}
var STATUSES, put, deleteFile;
var init_changes = __esm({
  "src/link/protocol/changes.ts"() {
    "use strict";
    init_files();
    STATUSES = { 0: "done", 8: "torn", 9: "outdated" };
    put = (args, payload) => ({
      ...change("put", { ...args }),
      payload,
      patienceMs: patienceFor(args.size)
    });
    deleteFile = (args) => change("delete", { ...args });
  }
});

// src/world/policy.ts
function isWithin(rules, folder, path2) {
  const relative2 = rules.relative(folder, path2);
  return relative2.split(rules.sep)[0] !== ".." && !rules.isAbsolute(relative2);
}
async function fenceOf({ mode, root, extraRoots = [] }, ground, writable, realPathOf) {
  if (mode !== "workspace-write") return { mode, folders: [], ground };
  if (writable.includes("/")) return { mode: "danger-full-access", folders: [], ground };
  const rules = ground.system.paths;
  const named = [root, ...extraRoots, ...writable].map((path2) => expandHome(path2, ground.home, rules.sep)).filter((path2) => rules.isAbsolute(path2)).map((path2) => rules.resolve(path2));
  const isInside = (path2, folders2) => folders2.some((folder) => folder !== path2 && holds(rules, folder, path2));
  const outermost = named.filter((path2) => !isInside(path2, [...ground.tempDirs, ...named]));
  const real = await Promise.all(outermost.map(async (path2) => realPathOf(path2)));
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
function holds(rules, folder, path2) {
  return isWithin(rules, folder, path2) && path2.startsWith(folder);
}
var init_policy = __esm({
  "src/world/policy.ts"() {
    "use strict";
    init_expand_home();
  }
});

// src/world/files/windows-names.ts
function windowsNameFault(path2) {
  if (/^[\\/]{2}[?.][\\/]/.test(path2)) return "it is a device path; use a drive letter or a share";
  for (const name of path2.slice(import_node_path19.win32.parse(path2).root.length).split(/[\\/]/)) {
    if (/[<>:"|?*\x00-\x1f]/.test(name)) return 'a name on Windows cannot hold any of < > : " | ? *';
    if (/[. ]$/.test(name)) return "a name on Windows cannot end with a dot or a space";
    if (DEVICE.test(name)) return `${name} is the name of a device on Windows`;
  }
  return void 0;
}
var import_node_path19, DEVICE;
var init_windows_names = __esm({
  "src/world/files/windows-names.ts"() {
    "use strict";
    import_node_path19 = __toESM(require_node_path(), 1);
    DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|com[\d¹²³]|lpt[\d¹²³]) *(\.|$)/i;
  }
});

// src/world/files/writer.ts
function unknownOutcome(error, path2, { bytes: bytes2 }) {
  const unknown = bytes2 ? `Whether "${path2}" was written is unknown: it is either untouched or whole, so read it to see.` : `Whether "${path2}" was deleted is unknown, so look for it.`;
  const { code, values } = error;
  return new LinkError(`${error.message} ${unknown}`, { code, values, sent: true, cause: error });
}
function sharedEnds(before, after) {
  const block4 = 4096;
  const room = Math.min(before.length, after.length);
  const same = (start, end) => before.subarray(start, end).equals(after.subarray(start, end));
  let [head, tail] = [0, 0];
  while (head + block4 <= room && same(head, head + block4)) head += block4;
  while (head + tail + block4 <= room && same(-tail - block4, -tail || void 0)) tail += block4;
  return head + tail < WORTH_SPLICING_BYTES ? { head: 0, tail: 0 } : { head, tail };
}
var import_node_crypto11, ABSENT, WrongGuess, WORTH_SPLICING_BYTES, ATTEMPTS2, Writer;
var init_writer = __esm({
  "src/world/files/writer.ts"() {
    "use strict";
    import_node_crypto11 = __toESM(require_node_crypto(), 1);
    init_errors2();
    init_changes();
    init_queue();
    init_errors3();
    init_policy();
    init_checks();
    init_entries2();
    init_windows_names();
    ABSENT = "absent";
    WrongGuess = class extends Error {
      ref;
      constructor(ref) {
        super(`"${ref.path}" leads to "${ref.realPath}"`);
        this.ref = ref;
      }
    };
    WORTH_SPLICING_BYTES = 32 * 1024;
    ATTEMPTS2 = 5;
    Writer = class {
      #link;
      #lookups;
      #account;
      #queues = /* @__PURE__ */ new Map();
      constructor(link, lookups, account2) {
        this.#link = link;
        this.#lookups = lookups;
        this.#account = account2;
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
      async checkFence(path2, realPath, policy) {
        const fault2 = this.#lookups.rules.sep === "\\" && windowsNameFault(path2);
        if (fault2) throw FileError.cannot("write", path2, fault2, "FS_IO_ERROR");
        if (allows(await this.#account.fence(policy), realPath)) return;
        const why = `file access denied under ${policy.mode} mode`;
        throw FileError.cannot("write", path2, why, "FS_SANDBOX_DENIED");
      }
      async #attempt(change2) {
        const { verb, ref, policy, signal } = change2;
        const { path: path2 } = ref;
        let entry = this.#assumed(change2);
        for (let attempt = 0; attempt < ATTEMPTS2; attempt++) {
          const isAssumed = entry !== void 0 && attempt === 0;
          entry ??= await abortable(verb, signal, () => this.#lookups.entry(path2, signal));
          let plan;
          try {
            checkResolved(path2, entry);
            if (ref.isGuess && entry.realPath !== ref.realPath)
              throw new WrongGuess({ path: path2, realPath: entry.realPath });
            await this.checkFence(path2, entry.realPath, policy);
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
        throw stale(verb, path2);
      }
      #assumed({ ref, expected: expected2 }) {
        if (expected2 === ABSENT) return ref.isGuess && { realPath: ref.realPath };
        const known = this.#lookups.memory.entry(ref.path);
        return known?.info?.version === expected2 ? known : void 0;
      }
      /** Returns no version if the file was no longer as in `entry`, and then nothing was changed. */
      async #carryOut({ verb, ref: { path: path2 }, signal }, entry, plan) {
        const { bytes: bytes2, guarded } = plan;
        const guard = {
          path: path2,
          real: entry.realPath,
          guard: guarded ? entry.info?.stamp ?? "absent" : "",
          checksum: guarded ? entry.info?.checksum ?? "" : ""
        };
        const request = bytes2 ? await this.#putRequest(guard, entry, plan, bytes2) : deleteFile(guard);
        if (signal?.aborted) throw aborted(verb);
        const lookups = this.#lookups;
        lookups.watchList.noteProbe(path2, lookups.rules, { foresee: true });
        const { status, words: words2, ...reply } = await lookups.change(request, signal).catch((error) => {
          if (error instanceof LinkError && error.sent) throw unknownOutcome(error, path2, plan);
          throw signal?.aborted ? aborted(verb) : error;
        });
        const now = entryOf(reply.now);
        lookups.note(path2, now);
        const lastLine2 = words2.slice(words2.lastIndexOf("\n") + 1);
        if (status === "outdated") return { now };
        if (status === "failed") throw FileError.fromComplaint(verb, path2, words2);
        if (status === "torn") {
          const why = `the machine failed part-way, so the file is damaged; its whole new content is in "${lastLine2}"`;
          throw FileError.cannot(verb, path2, why, "FS_IO_ERROR");
        }
        if (!bytes2 || now.info === void 0 || !sameContent2(now.info.stamp, lastLine2))
          return { version: lastLine2, now };
        lookups.memory.keep(now, bytes2);
        return { version: now.info.version, now };
      }
      async #putRequest(guard, entry, { source, basis, guarded }, bytes2) {
        const { rules } = this.#lookups;
        const { outputDir } = (await this.#link.line()).facts;
        const name = `.farhand-${(0, import_node_crypto11.randomBytes)(8).toString("hex")}`;
        const { realPath, info } = source ?? entry;
        const { head, tail } = basis && (guarded || source) ? sharedEnds(basis, bytes2) : { head: 0, tail: 0 };
        const args = {
          ...guard,
          temp: rules.join(rules.dirname(entry.realPath), name),
          spare: outputDir === void 0 ? "" : rules.join(outputDir, name),
          size: bytes2.length,
          basis: info ? realPath : "",
          basisGuard: source?.info.stamp ?? "",
          mode: info?.mode.toString(8) ?? "",
          umask: entry.info ? "" : (await this.#account.account()).umask ?? "",
          keepHead: head,
          keepFrom: tail === 0 ? 0 : (basis?.length ?? 0) - tail + 1
        };
        return put(args, bytes2.subarray(head, bytes2.length - tail));
      }
    };
  }
});

// src/world/files/changes.ts
function writing(ref, intent, terms) {
  const expected2 = intent && ("version" in intent ? intent.version : ABSENT);
  return { verb: "write", ref, expected: expected2, ...terms };
}
function operationOn(entry) {
  return entry.info ? "update" : "create";
}
function describeWrite(entry, replaced, after) {
  return { operation: operationOn(entry), before: replaced ? diffBasis(replaced) : null, after };
}
var DIFF_LIMIT_BYTES, Changes;
var init_changes2 = __esm({
  "src/world/files/changes.ts"() {
    "use strict";
    init_errors2();
    init_errors3();
    init_checks();
    init_reader();
    init_text2();
    init_writer();
    DIFF_LIMIT_BYTES = 10 * 1024 * 1024;
    Changes = class {
      #lookups;
      #reader;
      #writer;
      constructor(lookups, reader, writer) {
        this.#lookups = lookups;
        this.#reader = reader;
        this.#writer = writer;
      }
      writeText(ref, content, intent, terms) {
        const bytes2 = Buffer.from(content);
        return this.#writer.apply({
          ...writing(ref, intent, terms),
          plan: async (entry) => {
            checkWrite(ref.path, entry, intent);
            const basis = await this.#readForDiff(entry, ref.path, bytes2);
            const outcome2 = describeWrite(entry, basis, withLf(content));
            return { bytes: bytes2, basis, guarded: intent !== void 0, outcome: outcome2 };
          }
        });
      }
      writeBytes(ref, bytes2, intent, terms) {
        return this.#writer.apply({
          ...writing(ref, intent, terms),
          plan: async (entry) => {
            checkWrite(ref.path, entry, intent);
            const basis = this.#lookups.memory.content(entry);
            const outcome2 = { operation: operationOn(entry) };
            return { bytes: bytes2, basis, guarded: intent !== void 0, outcome: outcome2 };
          }
        });
      }
      /** `verb` is for the errors. */
      rewrite(verb, ref, change2, expected2, terms) {
        return this.#writer.apply({
          ...writing(ref, expected2, terms),
          plan: async (entry) => {
            checkExisting(verb, ref.path, entry, expected2?.version);
            const basis = await this.#readWhole(entry, ref.path, terms);
            const { bytes: bytes2, ...outcome2 } = rewrite(verb, ref.path, basis, change2);
            return { bytes: bytes2, basis, guarded: true, outcome: outcome2 };
          }
        });
      }
      async delete(ref, expected2, terms) {
        const { before } = await this.#writer.apply({
          ...writing(ref, expected2, terms),
          verb: "delete",
          plan: async (entry) => {
            checkExisting("delete", ref.path, entry, expected2?.version);
            const known = this.#lookups.memory.content(entry);
            const outcome2 = {
              before: known && known.length < DIFF_LIMIT_BYTES ? diffBasis(known) : null
            };
            return { bytes: void 0, guarded: expected2 !== void 0, outcome: outcome2 };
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
            const text4 = rewrite("move", source.path, basis, move.rewrite ?? ((same) => same));
            const bytes2 = text4.after === text4.before ? basis : text4.bytes;
            const replaced = await this.#readForDiff(entry, destination2.path, bytes2);
            const outcome2 = {
              ...describeWrite(entry, replaced, text4.after),
              sourceBefore: text4.before,
              copied: { version: from.info.version }
            };
            return { bytes: bytes2, basis, source: from, guarded: intent !== void 0, outcome: outcome2 };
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
      #readWhole(entry, path2, { signal }) {
        checkRead(path2, entry, WHOLE_FILE_LIMIT_BYTES);
        return abortable("read", signal, () => this.#reader.whole(entry, path2, signal));
      }
      async #readForDiff(entry, path2, after) {
        if (!isFile2(entry) || Math.max(entry.info.size, after.length) >= DIFF_LIMIT_BYTES)
          return void 0;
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

// src/world/files/excerpts.ts
async function openWindow(lookups, path2, window, signal) {
  const lines = {
    first: window.first,
    count: window.count,
    sampleBytes: BINARY_SAMPLE_BYTES,
    checkedBytes: CHECKED_BYTES,
    ...byteLimits(window)
  };
  const [entry, found] = await lookups.open(path2, { wholeBytes: WHOLE_BYTES, lines }, signal);
  if (found.kind === "nothing" || found.kind === "whole") return { entry };
  return { entry, text: (shown3, stop) => paddedText(found, window, shown3, stop) };
}
function byteLimits(window) {
  const lineBytes = (window.maxLineLength + 3) * MAX_BYTES_PER_UNIT + 1;
  return { lineBytes, maxBytes: MAX_BYTES_PER_UNIT * window.maxBytes + 2 * lineBytes };
}
async function* paddedText(found, window, path2, signal) {
  if (found.kind !== "lines")
    throw notText("read", path2, found.kind === "binary" ? "binary file" : "invalid UTF-8 text");
  const { lineBytes, maxBytes } = byteLimits(window);
  const isCapped = found.bytes.length >= maxBytes;
  const lines = found.bytes.toString("latin1").match(/[^\n]*\n|[^\n]+/g) ?? [];
  const text4 = lines.map((line, index) => {
    const bytes2 = Buffer.from(line.replace("\n", ""), "latin1");
    const isCut = bytes2.length >= lineBytes || isCapped && index === lines.length - 1;
    const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: window.first + index > 1 });
    return `${asText("read", path2, () => decoder.decode(bytes2, { stream: isCut }))}
`;
  });
  const before = lines.length > 0 ? window.first - 1 : Math.min(window.first - 1, found.totalLines);
  const reachedEnd = !isCapped && lines.length < window.count;
  yield* blankLines(before, signal);
  yield text4.join("");
  if (!reachedEnd) yield* blankLines(found.totalLines - before - lines.length, signal);
}
async function* blankLines(count, signal) {
  for (let left = count; left > 0; left -= BLANKS_AT_ONCE) {
    if (signal?.aborted) throw aborted("read");
    yield "\n".repeat(Math.min(left, BLANKS_AT_ONCE));
    if (left > BLANKS_AT_ONCE) await (0, import_promises9.setImmediate)();
  }
}
var import_promises9, WHOLE_BYTES, CHECKED_BYTES, MAX_BYTES_PER_UNIT, BLANKS_AT_ONCE;
var init_excerpts = __esm({
  "src/world/files/excerpts.ts"() {
    "use strict";
    import_promises9 = __toESM(require_promises(), 1);
    init_checks();
    init_text2();
    WHOLE_BYTES = 128 * 1024;
    CHECKED_BYTES = 64 * 1024 * 1024;
    MAX_BYTES_PER_UNIT = 3;
    BLANKS_AT_ONCE = 256 * 1024;
  }
});

// src/world/files/listing.ts
async function listChildren(link, lookups, folder, shownAs, signal) {
  const { realPath, listing } = opened(await link.call(list(folder), signal), shownAs);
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
    const entries = await lookups.look(paths2, { content: false, signal });
    for (const child of unsure) {
      const entry = entries.get(child.realPath);
      child.info = entry?.info;
      if (entry?.info !== void 0) child.realPath = entry.realPath;
    }
  }
  return children.sort(byName2);
}
async function listNames(link, folder, signal) {
  const { realPath, listing } = opened(await link.call(names(folder), signal), folder);
  const entries = listing.split("/").slice(0, -1).map((record) => ({
    name: Buffer.from(record.slice(1), "latin1").toString(),
    directory: record.startsWith("d")
  }));
  return { realPath, entries: entries.sort(byName2) };
}
function opened(reply, shownAs) {
  if ("complaint" in reply) throw FileError.fromComplaint("list", shownAs, reply.complaint);
  return { realPath: reply.realPath, listing: reply.records.toString("latin1") };
}
function byName2(left, right) {
  return left.name.localeCompare(right.name);
}
var init_listing = __esm({
  "src/world/files/listing.ts"() {
    "use strict";
    init_names();
    init_files();
    init_errors3();
    init_entries2();
  }
});

// src/world/files/watcher.ts
var POLL_MS, Watcher;
var init_watcher = __esm({
  "src/world/files/watcher.ts"() {
    "use strict";
    POLL_MS = 5e3;
    Watcher = class {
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
      add(path2, entry, changed) {
        const watch = { path: path2, version: entry.info?.version, changed };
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
        const entries = await this.#look(watches.map(({ path: path2 }) => path2));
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
        const groups = Map.groupBy(paths2, (path2) => this.#lookups.watchList.isSuspect(path2) && path2);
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
  }
});

// src/world/files.ts
function followedInfo({ version, type: type2, size }) {
  return { version, type: type2 === "symlink" ? "other" : type2, size };
}
var Files;
var init_files2 = __esm({
  "src/world/files.ts"() {
    "use strict";
    init_files();
    init_errors3();
    init_changes2();
    init_checks();
    init_entries2();
    init_excerpts();
    init_listing();
    init_reader();
    init_text2();
    init_watcher();
    init_writer();
    Files = class {
      #link;
      #lookups;
      #account;
      #reader;
      #changes;
      #watcher;
      /** Resolved for a window, and not yet read. */
      #opened = /* @__PURE__ */ new WeakMap();
      constructor(link, lookups, account2) {
        this.#link = link;
        this.#lookups = lookups;
        this.#account = account2;
        this.#reader = new Reader(link, lookups.memory);
        this.#changes = new Changes(lookups, this.#reader, new Writer(link, lookups, account2));
        this.#watcher = new Watcher(link, lookups);
      }
      /** Once probed, paths with these names ride along. `aboveFiles` do so before they are probed. */
      watchNames(names2, aboveFiles = names2) {
        this.#lookups.watchList.watchNames(names2, aboveFiles);
      }
      prefetch(paths2) {
        return this.#lookups.prefetch(paths2);
      }
      async resolve(path2, { forWrite, mayGuess, window, signal } = {}) {
        const known = forWrite ? this.#lookups.memory.entry(path2) : void 0;
        if (known) return { path: path2, realPath: known.realPath };
        if (mayGuess) return { path: path2, realPath: this.#lookups.guessRealPath(path2), isGuess: true };
        const opened2 = await abortable(
          "resolve",
          signal,
          async () => window ? openWindow(this.#lookups, path2, window, signal) : { entry: await this.#lookups.entry(path2, signal) }
        );
        checkResolved(path2, opened2.entry);
        const ref = { path: path2, realPath: opened2.entry.realPath };
        if (window && opened2.entry.info?.type === "file") this.#opened.set(ref, opened2);
        return ref;
      }
      async stat(ref, signal) {
        const entry = await this.#entry("stat", ref, signal);
        if (entry.fault !== void 0) return checkAbsent(ref.path, entry.fault);
        return entry.info && followedInfo(entry.info);
      }
      async lstat(path2, signal) {
        const line = await abortable("lstat", signal, () => this.#link.call(lstat(path2), signal));
        const info = describeLine(line);
        if (info === void 0) return checkAbsent(path2, line);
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
        const range = this.#reader.range(
          entry,
          ref.path,
          { start: offset, end: offset + length },
          signal
        );
        return Buffer.concat(await abortable("read", signal, () => Array.fromAsync(range)));
      }
      listDir(ref, signal) {
        return abortable("list", signal, async () => {
          const known = this.#lookups.answer(ref.realPath);
          if (known && !known.info && !known.fault) {
            throw FileError.cannot("list", ref.path, "not found", "FS_NOT_FOUND");
          }
          const children = await listChildren(this.#link, this.#lookups, ref.realPath, ref.path, signal);
          return children.map(({ name: exactName, realPath, info }) => {
            const name = exactName.toWellFormed();
            const child = { name, ref: { path: this.#lookups.rules.join(ref.path, name), realPath } };
            if (info === void 0) return { ...child, type: "other" };
            const { type: type2, version, size } = followedInfo(info);
            return { ...child, type: type2, version, ...type2 === "file" && { size } };
          });
        });
      }
      /** Names alone, which is quick even for a huge folder. */
      listNames(path2, signal) {
        return abortable("list", signal, () => listNames(this.#link, path2, signal));
      }
      async makeDir(path2) {
        const { umask } = await this.#account.account();
        const complaint = await this.#lookups.change(mkdir(path2, umask));
        if (complaint !== "") throw FileError.fromComplaint("create", path2, complaint);
      }
      writeText(ref, content, intent, policy, signal) {
        return this.#changes.writeText(ref, content, intent, { policy, signal });
      }
      writeBytes(ref, bytes2, intent, policy, signal) {
        return this.#changes.writeBytes(ref, Buffer.from(bytes2), intent, { policy, signal });
      }
      editText(ref, edit, expected2, policy, signal) {
        const change2 = replacing(edit, ref.path);
        return this.#changes.rewrite("edit", ref, change2, expected2, { policy, signal });
      }
      patchText(ref, patch, expected2, policy, signal) {
        return this.#changes.rewrite("patch", ref, patch, expected2, { policy, signal });
      }
      deleteFile(ref, expected2, policy, signal) {
        return this.#changes.delete(ref, expected2, { policy, signal });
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
  }
});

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
var init_excerpt = __esm({
  "src/link/protocol/excerpt.ts"() {
    "use strict";
    init_files();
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
      /** They were in a look that hung, and have not been seen since. */
      #suspects = /* @__PURE__ */ new Set();
      #step = 0;
      watchNames(names2, aboveFiles) {
        this.#names = names2;
        this.#namesAboveFiles = aboveFiles;
      }
      get paths() {
        return [...this.#lastProbedIn.keys()].filter((path2) => !this.isSuspect(path2));
      }
      isSuspect(path2) {
        return this.#suspects.has(path2);
      }
      suspect(paths2) {
        if (this.#suspects.size > MAX_PATHS2) this.#suspects.clear();
        for (const path2 of paths2) this.#suspects.add(path2);
      }
      /** The path has answered. */
      clear(path2) {
        this.#suspects.delete(path2);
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
var import_node_path20, BURST_PAUSE_MS, BURST_LIMIT_MS, RIDE_ALONG_MS, SUSPECT_PATIENCE_MS, WHOLE_IF_SMALL, Lookups;
var init_lookups = __esm({
  "src/world/files/lookups.ts"() {
    "use strict";
    import_node_path20 = __toESM(require_node_path(), 1);
    init_errors2();
    init_excerpt();
    init_files();
    init_waiting();
    init_entries2();
    init_memory();
    init_watch_list();
    BURST_PAUSE_MS = 100;
    BURST_LIMIT_MS = 1e3;
    RIDE_ALONG_MS = 1e3;
    SUSPECT_PATIENCE_MS = 2e3;
    WHOLE_IF_SMALL = { wholeBytes: HEAD_BYTES - 1 };
    Lookups = class {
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
        return this.#link.facts?.system.paths ?? import_node_path20.posix;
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
      async entry(path2, signal) {
        const answer3 = this.answer(path2);
        if (answer3 === void 0) return (await this.open(path2, WHOLE_IF_SMALL, signal))[0];
        this.watchList.noteProbe(path2, this.rules, { foresee: false });
        return answer3;
      }
      /** A fresh look at a path, and what is wanted of its content unless the hub has that already. */
      async open(path2, wanted, signal) {
        await this.#link.line(signal);
        this.watchList.noteProbe(path2, this.rules, { foresee: true });
        const generation = this.#generation;
        const watched = this.#watched([path2]);
        const last = this.memory.entry(path2);
        const known = (last && this.memory.content(last) && last.info?.stamp) ?? "";
        const request = excerpt(
          { ...wanted, path: path2, known },
          () => this.memory.entry(path2)?.info?.size ?? 0
        );
        const requests2 = [this.#question([path2], false), request, this.#rideAlong(watched)];
        const [sighted, result, rode] = this.#link.callInOrder(requests2, signal);
        const sightings = await this.#unlessHung([path2], sighted);
        for (const [seen, sighting] of sightings) this.memory.note(seen, entryOf(sighting));
        const found = await this.#unlessHung([path2], result);
        await this.#awaitRideAlong(watched, rode, generation);
        const entry = entryOf(sightings.get(path2));
        if (found.kind === "whole" && entry.info) entry.head = found.bytes;
        this.#keep(/* @__PURE__ */ new Map([[path2, entry]]), generation);
        return [entry, found];
      }
      /** Has these paths ride along from now on. Those that hang are left for their own probes. */
      async prefetch(paths2) {
        await this.#link.line();
        for (const path2 of paths2) this.watchList.noteProbe(path2, this.rules, { foresee: false });
        const sound = paths2.filter((path2) => !this.watchList.isSuspect(path2));
        if (sound.some((path2) => this.answer(path2) === void 0)) await this.look(sound);
      }
      /** If one of the paths hangs, the look fails for all of them. */
      async look(paths2, { content = true, signal } = {}) {
        const generation = this.#generation;
        const watched = this.#watched(paths2);
        const requests2 = [this.#question(paths2, content), this.#rideAlong(watched)];
        const [sighted, rode] = this.#link.callInOrder(requests2, signal);
        const sightings = await this.#unlessHung(paths2, sighted);
        await this.#awaitRideAlong(watched, rode, generation);
        return this.#accept(sightings, generation);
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
      guessRealPath(path2) {
        const folder = this.rules.dirname(path2);
        if (folder === path2) return path2;
        const realFolder = this.memory.entry(folder)?.realPath ?? this.guessRealPath(folder);
        return this.rules.join(realFolder, this.rules.basename(path2));
      }
      /** Takes what another reply has just shown of a path as the current answer. */
      note(path2, entry) {
        this.#keep(/* @__PURE__ */ new Map([[path2, entry]]), this.#generation);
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
      #unlessHung(paths2, result) {
        return result.catch((error) => {
          if (error instanceof LinkError && error.code === "path-hung") this.watchList.suspect(paths2);
          throw error;
        });
      }
      #question(paths2, content) {
        const [withContent, withoutContent] = content ? [paths2, []] : [[], paths2];
        const request = look({ withContent, withoutContent, maxBytes: HEAD_BYTES });
        const isSuspect = paths2.every((path2) => this.watchList.isSuspect(path2));
        return isSuspect ? { ...request, patienceMs: SUSPECT_PATIENCE_MS } : request;
      }
      #watched(except) {
        const own = new Set(except);
        return this.watchList.paths.filter((path2) => !own.has(path2));
      }
      #rideAlong(paths2) {
        const withContent = paths2.filter((path2) => this.memory.entry(path2) === void 0);
        const withoutContent = paths2.filter((path2) => this.memory.entry(path2) !== void 0);
        return look({ withContent, withoutContent, maxBytes: HEAD_BYTES });
      }
      /** It is a request of its own, so a hung path in it holds nobody up for long, and only once. */
      async #awaitRideAlong(paths2, sightings, generation) {
        const accepted = sightings.then((seen) => this.#accept(seen, generation));
        if (await settlesWithin(accepted, RIDE_ALONG_MS)) return;
        this.watchList.suspect(paths2);
      }
      #accept(sightings, generation) {
        const entries = new Map(Array.from(sightings, ([path2, seen]) => [path2, entryOf(seen)]));
        this.#keep(entries, generation);
        return entries;
      }
      #keep(entries, generation) {
        for (const [path2, entry] of entries) {
          this.memory.note(path2, entry);
          this.watchList.clear(path2);
        }
        if (generation !== this.#generation) return;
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

// src/link/protocol/commands.ts
function readNews(line) {
  const [kind, first = "", root = "", start = ""] = line.trim().split(" ");
  if (kind === "tty") return { kind, device: first };
  if (kind === "pid") return { kind, pid: Number(first), root: rootOf(root, start) };
  if (kind === "runs") return { kind };
  if (kind === "exit") return { kind, code: Number(first) };
  return { kind: "refused", why: first };
}
function spawn4({ limits: [out, err], ...args }, stdin) {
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
function script3(text4, variables) {
  return {
    operation: "script",
    args: { text: text4, names: Object.keys(variables), values: Object.values(variables) },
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
  const records = reply.text().trim().split(" ");
  const named = (prefix) => records.find((record) => record.startsWith(prefix))?.slice(prefix.length);
  const [root, start, exit] = [reply.text(), reply.text(), named("exit.")];
  return {
    isRecorded: records.includes("job"),
    refusal: named("refused."),
    root: root === "" ? void 0 : rootOf(root, start),
    exitCode: exit === void 0 ? void 0 : Number(exit),
    wasStopped: records.includes("stopped"),
    isClosed: records.includes("closed.stdout") && records.includes("closed.stderr"),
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
var init_commands = __esm({
  "src/link/protocol/commands.ts"() {
    "use strict";
    init_request();
  }
});

// src/world/sandbox/layout.ts
function layoutOf({ fence, root, repository, facts, uid, variables }) {
  const { home, stateDir, outputDir } = facts;
  const writes = fence.mode === "workspace-write";
  const isDevice = (path2) => isWithin(import_node_path21.posix, "/dev", path2) && !isWithin(import_node_path21.posix, SHARED_MEMORY, path2);
  const folders2 = fence.folders.filter((path2) => !isDevice(path2));
  const history = repository !== void 0 && !allows(fence, repository) ? [repository] : [];
  const workspace = (0, import_node_crypto12.createHash)("sha256").update(root).digest("hex").slice(0, 8);
  const sockets = writes && stateDir ? `${stateDir}/sandbox-${workspace}` : void 0;
  return {
    made: [...folders2.filter((path2) => isWithin(import_node_path21.posix, home, path2)), ...sockets ? [sockets] : []],
    writable: writes ? [SHARED_MEMORY, ...folders2, ...history] : [],
    devices: [...ACCELERATORS, ...fence.folders.filter(isDevice)],
    hidden: [
      `/tmp/tmux-${uid}`,
      ...variables.TMUX_TMPDIR ? [`${variables.TMUX_TMPDIR}/tmux-${uid}`] : [],
      "/run/screen",
      "/tmp/screens",
      "/tmp/uscreens",
      variables.SCREENDIR || `${home}/.screen`,
      `/run/user/${uid}/bus`,
      `/run/user/${uid}/systemd`,
      ...uid === 0 ? SYSTEM_MANAGER : []
    ].map((path2) => import_node_path21.posix.resolve(home, path2)),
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
var import_node_crypto12, import_node_path21, ACCELERATORS, SYSTEM_MANAGER, SHARED_MEMORY;
var init_layout = __esm({
  "src/world/sandbox/layout.ts"() {
    "use strict";
    import_node_crypto12 = __toESM(require_node_crypto(), 1);
    import_node_path21 = __toESM(require_node_path(), 1);
    init_policy();
    ACCELERATORS = [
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
    SYSTEM_MANAGER = ["/run/systemd/private", "/run/dbus/system_bus_socket", "/run/initctl"];
    SHARED_MEMORY = "/dev/shm";
  }
});

// src/world/account/named-values.ts
function valuesNamed(output2) {
  const lines = output2.split("\n");
  return (name) => lines.filter((line) => line.startsWith(`${name} `)).map((line) => line.slice(name.length + 1));
}
var init_named_values = __esm({
  "src/world/account/named-values.ts"() {
    "use strict";
  }
});

// src/world/sandbox/survey.ts
async function survey(processes, { outputDir, arch: arch2 }) {
  const copies = outputDir && `${outputDir}/sandbox-${(0, import_node_crypto13.randomBytes)(3).toString("hex")}`;
  const scripts2 = Object.keys(SCRIPTS).flatMap((name) => [name, textOf(name)]);
  const all = valuesNamed(await output(processes, "survey.sh", [copies ?? "", ...scripts2]));
  return {
    programs: parseEnvironment(all("program").join("\0")),
    savedScripts: all("saved"),
    arch: arch2,
    uid: Number(all("uid")[0]),
    landlockVersion: Number(all("landlock")[0] ?? 0),
    isKernelWritable: all("kernel").length > 0,
    sshConfigCopies: all("copy")
  };
}
function scriptArgs({ savedScripts }, name) {
  const path2 = savedScripts.find((saved) => saved.endsWith(`.${name}`));
  if (path2 !== void 0) return [path2];
  return name.endsWith(".sh") ? ["-c", textOf(name), name] : ["-e", textOf(name)];
}
function textOf(name) {
  return SCRIPTS[name].map((part) => packagedScript(`src/world/sandbox/${part}`)).join("");
}
async function findRepository(processes, root) {
  return await output(processes, "repository.sh", [root]) || void 0;
}
async function output(processes, name, args) {
  const script4 = packagedScript(`src/world/sandbox/${name}`);
  const argv = ["/bin/sh", "-c", script4, "sh", ...args];
  return nameFromBytes((await processes.run(argv, { maxBytes: MAX_BYTES2 })).stdout);
}
var import_node_crypto13, SCRIPTS, MAX_BYTES2;
var init_survey = __esm({
  "src/world/sandbox/survey.ts"() {
    "use strict";
    import_node_crypto13 = __toESM(require_node_crypto(), 1);
    init_facts();
    init_names();
    init_packaged();
    init_named_values();
    SCRIPTS = {
      "enter.sh": ["enter.sh"],
      "unshare.pl": ["calls.pl", "unshare.pl"],
      "landlock.pl": ["calls.pl", "landlock.pl"]
    };
    MAX_BYTES2 = 64 * 1024;
  }
});

// src/world/sandbox/runners.ts
function runnersFor(os, { uid }) {
  const runners = uid === 0 ? [unshare, bwrap, landlock, seatbelt] : RUNNERS;
  return runners.filter((runner) => runner.os === os);
}
function folderExposingState(runner, layout) {
  const { writable, state } = layout;
  if (runner !== landlock || state === void 0) return void 0;
  return writable.find((folder) => isWithin(import_node_path22.posix, folder, state.root));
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
    ...(survey2.uid === 0 ? KERNEL_SETTINGS : []).map((path2) => `show:${path2}/.${path2}`),
    ...writable.filter((path2) => path2 !== "/").map((path2) => `write:${path2}`),
    ...devices.map((pattern) => `devices:${pattern}`),
    ...hidden.map((path2) => `hide:${path2}`),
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
function perl(name, survey2) {
  return [...scriptArgs(survey2, name), ...(SYSTEM_CALLS[survey2.arch] ?? []).map(String)];
}
function words(text4) {
  return text4.split(" ");
}
function subpath(folder) {
  return `(subpath "${folder.replaceAll(/[\\"]/g, "\\$&")}")`;
}
var import_node_path22, READ_ONLY_DENIALS, KEPT_CAPABILITIES, GENERIC_CALLS, SYSTEM_CALLS, KERNEL_SETTINGS, PLAIN_DEVICES, bwrap, unshare, landlock, seatbelt, RUNNERS;
var init_runners = __esm({
  "src/world/sandbox/runners.ts"() {
    "use strict";
    import_node_path22 = __toESM(require_node_path(), 1);
    init_policy();
    init_survey();
    READ_ONLY_DENIALS = ["read-only file system", "npm error syscall mkdir"];
    KEPT_CAPABILITIES = {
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
    GENERIC_CALLS = [167, 90, 91, 97, 40];
    SYSTEM_CALLS = {
      x86_64: [157, 125, 126, 272, 165],
      ppc64le: [171, 183, 184, 282, 21],
      aarch64: GENERIC_CALLS,
      riscv64: GENERIC_CALLS,
      loongarch64: GENERIC_CALLS
    };
    KERNEL_SETTINGS = words("sys sysrq-trigger irq bus fs acpi scsi").map(
      (name) => `/proc/${name}`
    );
    PLAIN_DEVICES = ["null", "zero", "full", "random", "urandom", "tty"].map(
      (name) => `devices:/dev/${name}`
    );
    bwrap = {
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
        ...(survey2.uid === 0 ? Object.keys(KEPT_CAPABILITIES) : []).flatMap((name) => [
          "--cap-add",
          name
        ])
      ]
    };
    unshare = {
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
    landlock = {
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
        ...[...writable, ...state?.sockets ? [state.sockets] : []].map((path2) => `write:${path2}`)
      ]
    };
    seatbelt = {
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
    RUNNERS = [bwrap, unshare, landlock, seatbelt];
  }
});

// src/world/sandbox/probe.ts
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
    const fault2 = await tryRunner(processes, runner, layout, survey2, facts.outputDir ?? facts.home);
    if (fault2 === void 0) return { sandbox: runner.name, sandboxFaults: [], survey: survey2 };
    sandboxFaults.push(fault2);
  }
  return { sandbox: void 0, sandboxFaults };
}
function stateFault(runner, layout) {
  const path2 = folderExposingState(runner, layout);
  if (path2 === void 0) return void 0;
  const message = `${runner.name} cannot protect ${layout.state?.root} while ${path2} is writable.`;
  return { code: "sandbox-state-exposed", values: { runner: runner.name, path: path2 }, message };
}
async function tryRunner(processes, runner, layout, survey2, forbidden) {
  const { name, program: program2 } = runner;
  const failed = (detail) => ({
    code: "sandbox-failed",
    values: { runner: name, detail },
    message: `${name} failed (${detail}).`
  });
  if (!survey2.programs[program2]) {
    const message2 = `${program2} is not installed.`;
    return { code: "sandbox-missing", values: { runner: name, program: program2 }, message: message2 };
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
  const message = `${name} runs, but let a test command write outside its sandbox.`;
  return { code: "sandbox-leaks", values: { runner: name }, message };
}
var LEAKED, ESCAPE_ATTEMPT;
var init_probe = __esm({
  "src/world/sandbox/probe.ts"() {
    "use strict";
    init_printable();
    init_layout();
    init_runners();
    init_survey();
    LEAKED = 77;
    ESCAPE_ATTEMPT = `true >"$1/.farhand-probe" || exit 0; rm -f "$1/.farhand-probe"; exit ${LEAKED}`;
  }
});

// src/world/account/profile.ts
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
  const fault2 = `Neither ${facts.shell} nor sh could report its environment.`;
  return { profile: profileOfConnection(facts), faults: [fault2] };
}
function profileOfConnection({ environment }) {
  const values = Object.entries(environment).filter(([name]) => TOLD.test(name));
  const names2 = Object.keys(environment);
  return { names: names2, removed: [], values: Object.fromEntries(values), locales: [] };
}
function faultsOf({ saved }, { shell: shell2 }, manner, hung) {
  if (hung || manner === "login" || manner === "none") {
    const lacking = manner === "none" ? "a login" : "an interactive shell";
    return [
      `${shell2} hangs or starts another program in its start-up files, so commands may lack what ${lacking} sets, such as additions to PATH.`
    ];
  }
  return saved === void 0 ? ["There is no room to save the terminal's environment, so commands get only its PATH."] : [];
}
async function capture(processes, facts, manner) {
  const marker = (0, import_node_crypto14.randomBytes)(12).toString("hex");
  const { outputDir } = facts;
  const saved = outputDir && import_node_path23.posix.join(outputDir, `../control/profile-${marker.slice(0, 8)}`);
  const functions = outputDir && import_node_path23.posix.join(outputDir, `functions-${marker.slice(0, 8)}`);
  const script4 = (name) => packagedScript(`src/world/account/${name}.sh`);
  const argv = ["/bin/sh", "-c", script4("inherited") + script4("capture"), "sh", manner];
  const deadline = AbortSignal.timeout(DEADLINE_MS);
  const { stdout } = await processes.run(argv, {
    env: {
      SHELL: facts.shell,
      FARHAND_MARKER: marker,
      FARHAND_SAVED: saved ?? "",
      FARHAND_FUNCTIONS: functions ?? "",
      FARHAND_TOLD: TOLD.source,
      FARHAND_IGNORED: IGNORED.source,
      FARHAND_REPORT: script4("inherited") + script4("report"),
      // A profile may change HOME, and the stamp must not depend on who takes it.
      FARHAND_STAMP: `HOME=${shellQuote(facts.home)}
${script4("stamp")}`,
      FARHAND_LIST_FUNCTIONS: script4("list-functions"),
      FARHAND_GUARD: manner === "guarded" ? script4("guard") : ""
    },
    maxBytes: MAX_BYTES3,
    // An interactive shell ignores TERM, and an agent that it starts keeps the pipes open.
    graceMs: 200,
    signal: deadline
  });
  const late = deadline.aborted;
  const [, ...reports] = nameFromBytes(stdout).split(`${marker}<`);
  const [report2] = reports.findLast((text4) => text4.includes(`${marker}>`))?.split(marker) ?? [];
  if (report2 === void 0) return { profile: void 0, late };
  const all = valuesNamed(report2);
  const isAccounts = (name) => /^[A-Za-z_]\w*$/.test(name) && !IGNORED.test(name);
  const names2 = all("name").filter(isAccounts);
  const kept = new Set(names2);
  const profile = {
    names: names2,
    removed: Object.keys(facts.environment).filter((name) => isAccounts(name) && !kept.has(name)),
    values: parseEnvironment(`${all("value").join("\0")}\0`),
    umask: all("umask").find((mask) => /^[0-7]{3,4}$/.test(mask)),
    locales: all("locale"),
    saved: all("saved").includes("variables") ? saved : void 0,
    functions: all("saved").includes("functions") ? functions : void 0
  };
  return { profile, late };
}
var import_node_crypto14, import_node_path23, DEADLINE_MS, MAX_BYTES3, TOLD, IGNORED;
var init_profile2 = __esm({
  "src/world/account/profile.ts"() {
    "use strict";
    import_node_crypto14 = __toESM(require_node_crypto(), 1);
    import_node_path23 = __toESM(require_node_path(), 1);
    init_facts();
    init_names();
    init_packaged();
    init_shell_quote();
    init_named_values();
    DEADLINE_MS = 5e3;
    MAX_BYTES3 = 1024 * 1024;
    TOLD = /^(PATH|TZ|LANG|LC_.*|TMUX_TMPDIR|SCREENDIR)$/;
    IGNORED = /^(_|SHLVL|PWD|OLDPWD|PS[0-9]|PROMPT_COMMAND|TERM|LINES|COLUMNS|SHELLOPTS|BASHOPTS|FARHAND_.*)$/;
  }
});

// src/world/account/account.ts
async function probeAccount(link, processes, machine, facts) {
  const onWindows = facts.system.name === "windows";
  const trusted = { sandbox: "account", sandboxFaults: [] };
  const [{ profile, faults: loginFaults }, choice2] = await Promise.all([
    captureProfile(processes, facts, machine.loginEnvironment),
    machine.confinement === "account" ? trusted : chooseSandbox(processes, facts)
  ]);
  const variables = accountVariables(profile, machine, facts, {});
  const names2 = onWindows ? WINDOWS_PROGRAMS : POSIX_PROGRAMS;
  const found = await link.call(which(names2, searchPath(variables, facts)));
  const programs = Object.fromEntries(names2.map((name, index) => [name, found[index]]));
  const degraded = [...loginFaults];
  if (!onWindows && !programs.bash) degraded.push("There is no bash, so commands run in sh.");
  if (!programs.rg) degraded.push("There is no ripgrep, so searches use slower stock tools.");
  if (!choice2.sandbox) degraded.push("Nothing can confine commands, so each needs full access.");
  if (!facts.stateDir) {
    degraded.push("No folder is writable, so commands end if the link drops, and spill nothing.");
  }
  return { profile, umask: profile.umask, programs, ...choice2, loginFaults, degraded };
}
var POSIX_PROGRAMS, WINDOWS_PROGRAMS;
var init_account = __esm({
  "src/world/account/account.ts"() {
    "use strict";
    init_commands();
    init_probe();
    init_environment();
    init_profile2();
    POSIX_PROGRAMS = ["bash", "rg", "git"];
    WINDOWS_PROGRAMS = ["pwsh", "powershell", "rg", "git"];
  }
});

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
  return { argv: argv.flatMap((word3) => word3 === "--norc" ? ["--rcfile", functions] : [word3]) };
}
var init_shells = __esm({
  "src/world/account/shells.ts"() {
    "use strict";
  }
});

// src/world/sandbox/confine.ts
function confinementFor(choice2, input, machineName) {
  const { survey: survey2, sandbox } = choice2;
  const runner = RUNNERS.find(({ name }) => name === sandbox);
  if (!runner || !survey2) {
    throw new NoSandboxError(machineName, input.fence.mode, whyNoSandbox(choice2));
  }
  const layout = layoutOf({ ...input, uid: survey2.uid });
  const fault2 = stateFault(runner, layout);
  if (fault2) throw new NoSandboxError(machineName, input.fence.mode, fault2.message);
  return {
    prefix: confiningPrefix(runner, layout, survey2),
    variables: { ...socketVariables(layout), ...runner.program === "perl" && QUIET_PERL }
  };
}
function sandboxHints(choice2) {
  const runners = RUNNERS.filter(({ name }) => choice2 === void 0 || name === choice2.sandbox);
  return {
    enforcement: runners[0]?.enforcement ?? "partial",
    denialSignatures: [...new Set(runners.flatMap((runner) => runner.denials))],
    runnerFailureRules: runners.map((runner) => ({ fatalSignatures: [runner.failure] }))
  };
}
var QUIET_PERL;
var init_confine = __esm({
  "src/world/sandbox/confine.ts"() {
    "use strict";
    init_errors3();
    init_consent();
    init_layout();
    init_probe();
    init_runners();
    QUIET_PERL = { PERL_BADLANG: "0" };
  }
});

// src/world/prepare.ts
var Preparer;
var init_prepare = __esm({
  "src/world/prepare.ts"() {
    "use strict";
    init_waiting();
    init_account();
    init_environment();
    init_shells();
    init_policy();
    init_confine();
    init_survey();
    Preparer = class {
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
          (account2) => this.#probed = account2,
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
        return fenceOf(policy, facts, host.machine().writable, (path2) => host.realRoot(path2));
      }
      sandboxHints() {
        return sandboxHints(this.#probed);
      }
      /** `outdated` is an earlier result for this command, which found the start-up files changed. */
      async prepare(command2, outdated) {
        const stale2 = this.#probed?.profile.saved;
        if (stale2 && outdated?.prelude?.includes(stale2)) this.forget();
        const [account2, confinement] = await unlessAborted(
          Promise.all([this.account(), command2.policy && this.#confinement(command2.policy)]),
          command2.signal
        );
        const { facts } = await this.#host.link.line(command2.signal);
        const { profile } = account2;
        const shell2 = withFunctions(withAvailableShell(command2.argv, account2, facts), profile.functions);
        const variables = layered(
          facts,
          accountVariables(profile, this.#host.machine(), facts, command2),
          shell2.variables,
          command2.env,
          confinement?.variables
        );
        const held = confinement && holdBack(allNames(profile, facts), variables);
        return {
          argv: [
            ...confinement?.prefix ?? [],
            ...held?.prefix ?? [],
            ...oddNamesPrefix(variables, facts),
            ...shell2.argv
          ],
          cwd: command2.cwd,
          prelude: loadProfile(profile, outdated !== void 0) + (held?.prelude ?? ""),
          environment: asEntries(held?.variables ?? variables, facts)
        };
      }
      async prepareBare({ argv, cwd, env }) {
        const { facts } = await this.#host.link.line();
        const variables = layered(facts, connectionVariables(facts), env);
        return { argv, cwd, environment: asEntries(variables, facts) };
      }
      async #confinement(policy) {
        const { name, confinement, env } = this.#host.machine();
        if (policy.mode === "danger-full-access" || confinement === "account") return void 0;
        const { root } = policy;
        const [{ facts }, account2, fence, repository] = await Promise.all([
          this.#host.link.line(),
          this.account(),
          this.fence(policy),
          policy.mode === "workspace-write" ? this.#repository(root) : void 0
        ]);
        if (fence.mode === "danger-full-access") return void 0;
        const variables = { ...account2.profile.values, ...env };
        return confinementFor(account2, { fence, root, repository, facts, variables }, name);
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
  }
});

// src/world/processes/leftovers.ts
function leftoversOf(argv, isOutputClosed) {
  return isOutputClosed || argv.some((word3) => DETACHES.test(word3)) ? "detached" : "attached";
}
var DETACHES;
var init_leftovers = __esm({
  "src/world/processes/leftovers.ts"() {
    "use strict";
    DETACHES = /\b(nohup|setsid|disown)\b/;
  }
});

// src/world/processes/run.ts
var PHASES, PID_NOT_YET_KNOWN, SIGNALS, Run, STOPPED_UNSENT;
var init_run2 = __esm({
  "src/world/processes/run.ts"() {
    "use strict";
    init_errors2();
    PHASES = [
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
    PID_NOT_YET_KNOWN = 2 ** 31 - 1;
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
    Run = class {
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
      constructor(name, graceMs, machineName) {
        this.name = name;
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
    STOPPED_UNSENT = { code: -15, stopped: true, leftovers: "none" };
  }
});

// src/world/processes/start-failure.ts
function neverArrived(machine) {
  const message = `The link to ${machine} dropped before the command arrived, so it did not run.`;
  return new LinkError(message, { code: "command-not-sent", values: { machine } });
}
function refusal(word3, { argv, cwd }, machineName) {
  const [program2] = argv;
  const known = {
    "no-cwd": ["ENOENT", `the folder ${cwd} is missing or cannot be entered`],
    "no-program": ["ENOENT", "there is no such program"],
    "batch-arguments": ["EINVAL", "a batch file cannot safely be given & | < > ^ % ! or quotes"],
    "not-executable": ["EACCES", "it is not an executable file"]
  };
  const [code, why] = known[word3] ?? ["EIO", "it could not be started (is the command too long?)"];
  const error = new Error(`spawn ${program2} ${code}: on ${machineName}, ${why}`);
  return Object.assign(error, { code, path: program2, syscall: `spawn ${program2}` });
}
var init_start_failure = __esm({
  "src/world/processes/start-failure.ts"() {
    "use strict";
    init_errors2();
  }
});

// src/world/processes/job.ts
var QUICK_POLL_MS, RECORD_DELAY_MS, SMALL_BYTES, Job;
var init_job2 = __esm({
  "src/world/processes/job.ts"() {
    "use strict";
    init_errors2();
    init_commands();
    init_leftovers();
    init_run2();
    init_start_failure();
    QUICK_POLL_MS = 250;
    RECORD_DELAY_MS = 3e3;
    SMALL_BYTES = 256 * 1024;
    Job = class {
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
        const { link, lookups, run: run2, command: command2, output: output2 } = this.#options;
        const { cwd, prelude = "", environment } = command2;
        const argv = line.dialect.argv(command2.argv);
        const { limits, waits } = output2;
        const request = spawn4({ job: run2.name, cwd, prelude, environment, argv, limits, waits }, stdin);
        const lastReport = { ...this.#ask(output2.ranges("whole")), patienceMs: Infinity };
        if (Math.max(stdin.length, ...limits.map(({ keep }) => keep)) > SMALL_BYTES) {
          run2.stopping.addEventListener("abort", () => this.#watching.abort());
        }
        const release4 = link.keepUp();
        try {
          run2.advance("sent");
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
          release4();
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
        const { link, run: run2, output: output2, isAwaited } = this.#options;
        this.#pollWithin(this.#pollMs);
        void run2.reached("exited").then(() => {
          this.#drainsAt = performance.now() + run2.graceMs;
          this.#pollWithin(this.#watching.signal.aborted ? 0 : run2.graceMs);
        });
        void run2.reached("ended").then(() => this.#pollWithin(0));
        while (!this.#isOver) {
          await this.#due.promise;
          this.#due = Promise.withResolvers();
          this.#dueAt = Infinity;
          if (link.state === "connected") await this.#poll(output2.glimpses ? "glimpse" : "whole");
          else if (link.state === "idle" && (isAwaited || run2.stopping.aborted)) link.dial();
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
        const { link, run: run2, output: output2 } = this.#options;
        if (this.#isOver) return;
        const ranges = output2.ranges(extent, run2.stopping.aborted ? SMALL_BYTES : Infinity);
        const isDrained = performance.now() >= this.#drainsAt;
        try {
          await this.#update(await link.call(this.#ask(ranges)), extent, isDrained);
        } catch (error) {
          const isRefusal = error instanceof LinkError && error.code === "request-failed";
          if (isRefusal && run2.phase !== "running") this.#miss(String(error.values.detail));
        }
      }
      #ask(ranges) {
        return report(this.#run.name, this.#run.root, ranges);
      }
      async #update(seen, source, isDrained = false) {
        const { run: run2, lookups, output: output2, command: command2 } = this.#options;
        if (this.#isOver) return;
        if (seen.refusal !== void 0) return this.#refuse(seen.refusal);
        this.#hasArrived ||= seen.isRecorded;
        if (seen.root !== void 0) run2.started(seen.root);
        output2.add(seen.output);
        if (output2.fault !== void 0) return run2.lose(output2.fault);
        const more = run2.stopping.aborted ? void 0 : output2.more;
        void more?.then(() => this.#pollWithin(0));
        const code = seen.exitCode ?? this.#exitCodeHeard;
        if (code === void 0) {
          if (seen.root !== void 0) this.#missingSince = Infinity;
          else this.#miss(seen.isRecorded ? "its supervisor there was ended" : void 0);
          return;
        }
        run2.advance("exited");
        if (more || !seen.isClosed && !isDrained && source !== "watcher") return;
        if (source === "glimpse") {
          const isOnItsWay = this.#exitCodeHeard !== void 0 && !this.#watching.signal.aborted;
          return seen.isClosed && isOnItsWay ? void 0 : this.#poll("whole");
        }
        output2.finish(seen.output, { isCut: source === "watcher" && !seen.isClosed });
        if (output2.fault !== void 0) return run2.lose(output2.fault);
        if (source !== "watcher") lookups.noteChange();
        const stopped = seen.wasStopped || code < 0 && run2.signalled !== void 0;
        const leftovers = seen.root ? leftoversOf(command2.argv, seen.isClosed) : "none";
        run2.finish({ code, stopped, leftovers });
      }
      /** The machine shows neither the command nor its exit. */
      #miss(why) {
        const run2 = this.#run;
        if (why === void 0 && !this.#hasArrived && run2.phase === "sent" && !this.#whyMissing) {
          if (run2.stopping.aborted && !run2.wasAnsweredEarly) run2.finish(STOPPED_UNSENT);
          else run2.refuse(neverArrived(run2.machineName()));
          return;
        }
        this.#missingSince = Math.min(this.#missingSince, performance.now());
        if (performance.now() - this.#missingSince < RECORD_DELAY_MS) return;
        run2.lose(this.#whyMissing ?? why ?? "its record there was removed");
        run2.advance("gone");
      }
      #refuse(why) {
        if (why === "outdated") this.#outdated = true;
        else this.#run.refuse(refusal(why, this.#options.command, this.#run.machineName()));
        this.#pollWithin(0);
      }
    };
  }
});

// src/world/processes/job-output.ts
function both(pair, map) {
  return [map(pair[0], 0), map(pair[1], 1)];
}
var GLIMPSE_BYTES, TailedOutput;
var init_job_output = __esm({
  "src/world/processes/job-output.ts"() {
    "use strict";
    GLIMPSE_BYTES = 4096;
    TailedOutput = class {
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
        return both(this.#tails, (tail) => ({
          from: isGlimpse || tail.isWhole ? tail.end : 0,
          keep: Math.min(tail.limits.maxBytes, isGlimpse ? GLIMPSE_BYTES : maxBytes),
          most: tail.limits.maxBytes
        }));
      }
      add(output2) {
        both(this.#tails, (tail, index) => {
          for (const { startsAt, offset, bytes: bytes2 } of output2[index]) {
            if (startsAt !== 0) tail.file = void 0;
            tail.add(bytes2, offset);
          }
        });
      }
      finish(output2, { isCut }) {
        both(this.#tails, (tail, index) => {
          tail.isCut = isCut || output2[index].length === 0;
          if (tail.isCut) tail.file = void 0;
        });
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
          lossy: fromByte < start || this.isCut,
          ...spillPath !== void 0 && { spillPath }
        };
      }
    };
  }
});

// builtin:node:stream/promises
var require_promises4 = __commonJS({
  "builtin:node:stream/promises"(exports, module) {
    module.exports = process.getBuiltinModule("node:stream/promises");
  }
});

// src/world/processes/stream.ts
function launchOf({ facts }, run2, command2) {
  const record = facts.outputDir && facts.system.paths.join(facts.outputDir, "../control", run2.name);
  return { ...command2, mark: newMark(), record };
}
function pipeFeeder(run2, source, sink) {
  const resume = () => void source.resume();
  sink.on("drain", resume).on("close", resume);
  void run2.reached("exited").then(resume);
  return (bytes2) => {
    const awaitsNews = run2.phase === "exited";
    if (sink.writable && !sink.write(bytes2) && !awaitsNews) source.pause();
  };
}
async function supervise(options) {
  const { run: run2, launch, channel } = options;
  const last = Promise.withResolvers();
  let line;
  let isRunning2 = false;
  const hear = (news2) => {
    if (news2.kind === "pid") run2.started(news2.root, news2.pid);
    if (news2.kind === "runs") isRunning2 = true;
    if (news2.kind === "exit" || news2.kind === "refused") last.resolve(news2);
    options.onNews(news2);
  };
  const splitter = new MarkSplitter(
    launch.mark,
    (bytes2) => {
      if (line !== void 0) line = (line + bytes2.toString()).slice(0, MAX_NEWS_BYTES);
      else if (isRunning2) options.onOutput(bytes2);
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
      run2.lose(error.message);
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
    run2.refuse(refusal(news.why, launch, run2.machineName()));
  } else if (news?.kind === "exit") {
    const stopped = run2.signalled !== void 0;
    const leftovers = leftoversOf(launch.argv, await settlesWithin(ended, run2.graceMs));
    splitter.flush();
    run2.finish({ code: news.code, stopped, leftovers });
  } else if (run2.signalled === "SIGKILL") {
    run2.finish({ code: -9, stopped: true, leftovers: "attached" });
  } else {
    run2.lose("its channel closed, and a terminal or piped command cannot outlive that");
  }
  return "over";
}
var MAX_NEWS_BYTES;
var init_stream = __esm({
  "src/world/processes/stream.ts"() {
    "use strict";
    init_frames();
    init_commands();
    init_waiting();
    init_leftovers();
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
function closeEnds({ stdout, stderr }) {
  for (const sink of [stdout, stderr]) if (sink instanceof import_node_stream3.PassThrough) sink.end();
}
async function runPiped(line, run2, command2, stdinMode, ends) {
  const launch = launchOf(line, run2, command2);
  const start = line.dialect.stream(launch, stdinMode === "ignore" ? "ignore" : "pipe");
  run2.advance("sent");
  const channel = await line.connection.open(start);
  channel.stdin.on("error", () => void 0);
  const input = ends.stdin && feedInput(ends.stdin, channel.stdin);
  if (!input) channel.stdin.end(typeof stdinMode === "object" ? stdinMode.data : "");
  channel.stdout.on("data", feeder(run2, channel.stdout, ends.stdout, process.stdout));
  const outputEnded = Promise.all([(0, import_promises10.finished)(channel.stdout), (0, import_promises10.finished)(channel.stderr)]);
  outputEnded.catch(() => channel.close());
  const attempt = await supervise({
    run: run2,
    launch,
    channel,
    carrier: channel.stderr,
    onOutput: feeder(run2, channel.stderr, ends.stderr, process.stderr),
    onNews: ({ kind }) => kind === "runs" ? input?.confirm() : void 0
  });
  if (attempt === "outdated") {
    ends.stdin = input?.takeBack();
    return attempt;
  }
  void channel.closed.then(() => input?.destroy());
  void Promise.all([run2.done, outputEnded]).then(
    () => closeEnds(ends),
    () => channel.close()
  );
  if (![ends.stdout, ends.stderr].some((sink) => sink instanceof import_node_stream3.PassThrough)) channel.close();
  return attempt;
}
function feedInput(source, sink) {
  let sent = [];
  const keep = (chunk) => sent.push(chunk);
  source.on("data", keep).pipe(sink);
  const confirm = () => {
    source.off("data", keep);
    sent = [];
  };
  return {
    confirm,
    takeBack() {
      const again = new import_node_stream3.PassThrough().on("error", (error) => source.destroy(error));
      again.on("close", () => source.destroy()).write(Buffer.concat(sent));
      confirm();
      return source.unpipe(sink).pipe(again);
    },
    destroy: () => void source.destroy()
  };
}
function feeder(run2, source, sink, inherited) {
  if (sink instanceof OutputTail) return (bytes2) => sink.add(bytes2);
  if (sink === "inherit") return (bytes2) => void inherited.write(bytes2);
  return pipeFeeder(run2, source, sink);
}
var import_node_stream3, import_promises10;
var init_piped = __esm({
  "src/world/processes/piped.ts"() {
    "use strict";
    import_node_stream3 = __toESM(require_node_stream(), 1);
    import_promises10 = __toESM(require_promises4(), 1);
    init_output_tail();
    init_stream();
  }
});

// src/world/processes/piped-output.ts
function gunzipped(input) {
  return (0, import_node_stream4.pipeline)(input, (0, import_node_zlib3.createGunzip)({ finishFlush: import_node_zlib3.constants.Z_SYNC_FLUSH }), () => {
  });
}
function passOn(stream, offset, bytes2) {
  const unseen = bytes2.subarray(stream.end - offset);
  stream.end += unseen.length;
  if (unseen.length > 0 && stream.sink.writable) stream.sink.write(unseen);
}
function roomIn(sink) {
  if (!sink.writableNeedDrain) return Promise.resolve();
  return new Promise((resolve5) => {
    const done = () => {
      sink.off("drain", done).off("close", done);
      resolve5();
    };
    sink.on("drain", done).on("close", done);
  });
}
var import_node_stream4, import_node_zlib3, SEGMENT_BYTES, READ_BYTES, WORTH_A_CHANNEL_BYTES, PipedOutput;
var init_piped_output = __esm({
  "src/world/processes/piped-output.ts"() {
    "use strict";
    import_node_stream4 = __toESM(require_node_stream(), 1);
    import_node_zlib3 = __toESM(require_node_zlib(), 1);
    init_dialect();
    init_errors();
    init_job_output();
    SEGMENT_BYTES = 16 * 1024 * 1024;
    READ_BYTES = 256 * 1024;
    WORTH_A_CHANNEL_BYTES = 1024 * 1024;
    PipedOutput = class {
      pace = { firstMs: 200, slowestMs: 500 };
      glimpses = false;
      waits = true;
      limits;
      #link;
      #streams;
      #hasChannels = true;
      #isCut = false;
      constructor(sinks, link, job) {
        const files = ["stdout", "stderr"].map((name) => `${link.facts?.outputDir}/${job}.${name}`);
        this.#link = link;
        this.#streams = both(sinks, (sink, at) => ({ sink, file: files[at], end: 0, hasMore: false }));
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
  }
});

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
var init_terminals = __esm({
  "src/link/protocol/terminals.ts"() {
    "use strict";
    init_request();
  }
});

// src/world/processes/terminal.ts
var import_node_stream5, WAITS_FOR_INPUT, CLEAN_UP_SLACK_MS, Terminal;
var init_terminal = __esm({
  "src/world/processes/terminal.ts"() {
    "use strict";
    import_node_stream5 = __toESM(require_node_stream(), 1);
    init_terminals();
    init_waiting();
    init_stream();
    WAITS_FOR_INPUT = {
      x86_64: /^(0 0x0|(23|270) 0x1) /,
      aarch64: /^(63 0x0|72 0x1) /
    };
    CLEAN_UP_SLACK_MS = 5e3;
    Terminal = class _Terminal {
      output = new import_node_stream5.PassThrough().on("error", () => void 0);
      #link;
      #run;
      #channel;
      #device = "";
      static async open(link, run2, command2, spec) {
        const line = await link.line(spec.signal);
        const launch = launchOf(line, run2, command2);
        const { start, launchLine: launchLine2 } = line.dialect.terminal(launch, spec);
        run2.advance("sent");
        const channel = await line.connection.open({ ...start, signal: spec.signal });
        const terminal = new _Terminal(link, run2, channel);
        const started = Promise.withResolvers();
        channel.stdin.write(launchLine2);
        const attempt = supervise({
          run: run2,
          launch,
          channel,
          carrier: channel.stdout,
          onOutput: pipeFeeder(run2, channel.stdout, terminal.output),
          onNews(news) {
            if (news.kind === "tty") terminal.#device = news.device;
            if (news.kind === "runs") started.resolve();
          }
        });
        if (await Promise.race([started.promise, attempt]) === "outdated") return "outdated";
        void terminal.#closeAtEnd(spec);
        if (run2.hasReached("ended")) await run2.end;
        return terminal;
      }
      constructor(link, run2, channel) {
        this.#link = link;
        this.#run = run2;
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
        const run2 = this.#run;
        run2.stop();
        if (await settlesWithin(run2.reached("gone"), 2 * run2.graceMs + CLEAN_UP_SLACK_MS)) return;
        throw new Error(
          `terminal ${this.pid} on ${run2.machineName()} has not ended yet; it is being stopped`
        );
      }
      async #closeAtEnd({ hangsUp }) {
        const run2 = this.#run;
        await run2.done.then(
          () => this.output.end(),
          (error) => this.output.destroy(error)
        );
        if (hangsUp && run2.hasReached("ended") && run2.signalled === void 0) run2.advance("gone");
        else run2.stop();
        this.#channel.close();
      }
    };
  }
});

// src/world/processes.ts
function jobOutputOf({ durable, outputAtEnd = false }, { stdout, stderr }, link, job) {
  const facts = link.facts;
  if (stdout instanceof OutputTail && stderr instanceof OutputTail) {
    return new TailedOutput([stdout, stderr], facts, job, outputAtEnd);
  }
  const arePipes = stdout instanceof import_node_stream6.PassThrough && stderr instanceof import_node_stream6.PassThrough;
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
  for (const word3 of [cwd, ...argv]) nameToBytes(word3);
}
var import_node_stream6, LONGEST_TIMER_MS, RUN_MAX_BYTES, RUN_GRACE_MS, Processes;
var init_processes = __esm({
  "src/world/processes.ts"() {
    "use strict";
    import_node_stream6 = __toESM(require_node_stream(), 1);
    init_names();
    init_commands();
    init_waiting();
    init_errors3();
    init_job2();
    init_job_output();
    init_output_tail();
    init_piped();
    init_piped_output();
    init_start_failure();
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
        const run2 = this.#host.roster.enrol(spec.graceMs, { stdout, stderr }, this.#host.runsChores);
        const terminate = () => run2.stop();
        spec.signal?.addEventListener("abort", terminate, { once: true });
        void run2.done.then(
          () => run2.root === void 0 ? closeEnds(ends) : void 0,
          (error) => failEnds(ends, error)
        ).then(() => spec.signal?.removeEventListener("abort", terminate));
        this.#start(run2, spec, (command2) => this.#attempt(run2, spec, command2, ends)).catch(() => {
        });
        return {
          get pid() {
            return run2.pid;
          },
          stdin: ends.stdin,
          stdout: ends.stdout instanceof import_node_stream6.PassThrough ? ends.stdout : void 0,
          stderr: ends.stderr instanceof import_node_stream6.PassThrough ? ends.stderr : void 0,
          collected: { ...stdout && { stdout }, ...stderr && { stderr } },
          done: run2.done,
          end: run2.end,
          get stopped() {
            return run2.exit?.stopped ?? false;
          },
          terminate,
          waitForExit: (signal) => unlessAborted(run2.reached("gone"), signal).then(
            () => true,
            () => run2.hasReached("gone")
          )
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
        const truncated = [stdout, stderr].some((tail) => tail.isCut || tail.bytes().length < tail.end);
        return { ...outcome2, stdout: stdout.bytes(), stderr: stderr.bytes(), truncated };
      }
      /** Only where there is no sh. It runs on a thread of the lane's own PowerShell. */
      runScript({ text: text4, variables }, signal) {
        return this.#host.lookups.change(script3(text4, variables), signal);
      }
      async spawnTerminal(given) {
        checkCommand(given);
        const { link, roster } = this.#host;
        const spec = { ...given, env: { TERM: "dumb", ...given.env } };
        const run2 = roster.enrol(spec.graceMs, {});
        const terminal = await this.#start(
          run2,
          spec,
          (command2) => Terminal.open(link, run2, command2, spec)
        );
        if (terminal === void 0) throw new Error("the terminal was closed before it had started");
        return terminal;
      }
      async resolveExecutable(command2, env, signal) {
        const { rules } = this.#host.lookups;
        const shown3 = `command ${JSON.stringify(command2)}`;
        if (command2 === "") throw new Error("executable must be non-empty");
        if (!rules.isAbsolute(command2) && rules.basename(command2) !== command2) {
          throw new Error(`${shown3} is a relative path; use an absolute path or a bare PATH name`);
        }
        const spec = { argv: [command2], cwd: "/", env, graceMs: RUN_GRACE_MS, signal };
        const { environment } = await this.#host.prepare(spec);
        const searchPath2 = environment.find((entry) => /^PATH=/i.test(entry))?.slice("PATH=".length);
        const [found] = await this.#host.link.call(which([command2], searchPath2 ?? ""), signal);
        if (found !== void 0) return found;
        const problem = rules.isAbsolute(command2) ? "is not an executable file" : "was not found on PATH";
        throw new ProgramNotFoundError(`${shown3} ${problem} on ${this.#host.machineName()}`);
      }
      /** Brings the output of running commands up to date. */
      refreshOutput() {
        return this.#host.roster.refresh();
      }
      /** Prepares a command and hands it to `attempt`, a second time if the first was outdated. */
      async #start(run2, spec, attempt) {
        try {
          for (let outdated; ; run2.prepareAgain()) {
            const prepared = await this.#host.prepare(spec, outdated);
            await this.#host.link.line(spec.signal);
            if (run2.stopping.aborted) return void 0;
            const argv = [...spec.outside ?? [], ...prepared.argv];
            const result = await attempt({ ...prepared, argv });
            if (result !== "outdated") return result;
            if (outdated) throw refusal("outdated", prepared, run2.machineName());
            outdated = prepared;
          }
        } catch (error) {
          if (!(run2.stopping.aborted && run2.phase === "preparing")) run2.refuse(error);
          throw error;
        }
      }
      async #attempt(run2, spec, command2, ends) {
        const { link, lookups, roster } = this.#host;
        const line = await link.line();
        const { stdin } = spec.stdio;
        const output2 = stdin === "pipe" ? void 0 : jobOutputOf(spec, ends, link, run2.name);
        if (stdin !== "pipe" && output2) {
          const isAwaited = !spec.inBackground && (output2.glimpses || output2.waits);
          const job = new Job({ link, lookups, run: run2, command: command2, output: output2, isAwaited });
          const input = Buffer.from(stdin === "ignore" ? "" : stdin.data);
          const attempt = await roster.follow(run2, job, () => job.carryOut(line, input));
          if (attempt !== "unwritable") return attempt;
          for (const sink of [ends.stdout, ends.stderr])
            if (sink instanceof OutputTail) sink.file = void 0;
        }
        lookups.expire();
        return runPiped(line, run2, command2, stdin, ends).finally(() => lookups.noteChange());
      }
    };
  }
});

// src/link/protocol/strays.ts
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
var TICK_MS;
var init_strays2 = __esm({
  "src/link/protocol/strays.ts"() {
    "use strict";
    TICK_MS = 10;
  }
});

// src/world/processes/stop.ts
async function answerStop(run2, link, isClosing) {
  while (!run2.stopping.aborted && !run2.hasReached("ended")) await run2.change;
  while (!run2.hasReached("ended")) {
    const isDown = link.state === "reconnecting";
    if (run2.phase === "preparing") {
      return isDown ? run2.refuse(neverArrived(run2.machineName())) : run2.finish(STOPPED_UNSENT);
    }
    if (!run2.wasAnsweredEarly && (isDown || !await link.answers(SILENCE_MS))) {
      if (!run2.hasReached("ended") && !isClosing())
        run2.answerEarly(stopIsPending(run2.machineName(), link));
    }
    await pause(CHECK_MS, run2.change, { ref: false });
  }
}
function stopIsPending(machine, link) {
  const message = `${machine} cannot be reached, so the command's outcome is unknown: it may have finished, or may still be running. If it is, it will be stopped when the link is back.`;
  const options = { values: { machine }, sent: true, cause: link.error };
  return new LinkError(message, { code: "command-stop-pending", ...options });
}
var SILENCE_MS, CHECK_MS;
var init_stop = __esm({
  "src/world/processes/stop.ts"() {
    "use strict";
    init_errors2();
    init_waiting();
    init_run2();
    init_start_failure();
    SILENCE_MS = 3e3;
    CHECK_MS = 1e3;
  }
});

// src/world/processes/strays.ts
function describeStrays(processes, { facts }) {
  const oldestFirst = processes.toSorted((a, b) => a.startedAt - b.startedAt || a.pid - b.pid);
  return Array.from(
    Map.groupBy(oldestFirst, ({ record }) => record),
    ([record, members]) => {
      const { argv, cwd, startedAt, pid, outputs, isOrphaned } = members.find((member) => import_node_path24.posix.basename(member.argv[0] ?? "") !== "bwrap") ?? members[0];
      const outputDir = import_node_path24.posix.join(record, "../../output");
      const captured = ["stdout", "stderr"].map(
        (stream) => import_node_path24.posix.join(outputDir, `${import_node_path24.posix.basename(record)}.${stream}`)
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
var import_node_path24, import_promises11, CHECK_MS2, KILL_WAIT_MS, Strays;
var init_strays3 = __esm({
  "src/world/processes/strays.ts"() {
    "use strict";
    import_node_path24 = __toESM(require_node_path(), 1);
    import_promises11 = __toESM(require_promises(), 1);
    init_commands();
    init_strays2();
    CHECK_MS2 = 250;
    KILL_WAIT_MS = 5e3;
    Strays = class {
      #link;
      constructor(link) {
        this.#link = link;
      }
      async list(signal) {
        return describeStrays(await this.#processes(signal), this.#link);
      }
      /** TERM, then KILL once the grace is over. Nothing happens if it has gone already. */
      async stop(id, graceMs) {
        const members = (await this.#processes()).filter(({ record }) => idOf(record) === id);
        let known = members.map(({ pid, start }) => `${pid}.${start}`);
        const send4 = async (signal) => {
          if (known.length === 0) return;
          known = await this.#link.call(signalTree({ signal, known }));
        };
        const killAt = performance.now() + graceMs;
        await send4("TERM");
        while (known.length > 0 && performance.now() < killAt + KILL_WAIT_MS) {
          await (0, import_promises11.setTimeout)(CHECK_MS2);
          await send4(performance.now() < killAt ? "0" : "KILL");
        }
      }
      async #processes(signal) {
        const { facts } = await this.#link.line(signal);
        return facts.system.hasSh ? this.#link.call(strays(), signal) : [];
      }
    };
  }
});

// src/world/processes/tree.ts
async function followTree(run2, link) {
  let known = [];
  let killAt = Infinity;
  let isSpared = false;
  const isStopping = () => run2.stopping.aborted && !isSpared;
  for (let pauseMs = QUICKEST_CHECK_MS; !run2.hasReached("gone"); ) {
    const { root } = run2;
    if (root === void 0 || !(isStopping() || run2.hasReached("ended"))) {
      await run2.change;
      continue;
    }
    if (link.state !== "connected") {
      await link.nextChange({ dial: isStopping(), or: run2.change });
      continue;
    }
    const signal = dueSignal(isStopping(), killAt);
    const isNew = signal !== "0" && `SIG${signal}` !== run2.signalled;
    const sparesExited = signal === "TERM" && run2.wasAnsweredEarly;
    if (signal === "TERM" || signal === "KILL") run2.signalled = `SIG${signal}`;
    const request = signalTree({ job: run2.name, signal, root, known, sparesExited });
    const found = await link.call(request).catch(() => void 0);
    if (found === "spared") {
      isSpared = true;
    } else if (found?.length === 0) {
      run2.advance("exited");
      while (run2.phase === "exited") await run2.change;
      if (run2.hasReached("ended")) run2.advance("gone");
    } else if (found !== void 0) {
      known = found;
      if (signal === "TERM") killAt = performance.now() + run2.graceMs;
    }
    const untilKill = killAt - performance.now();
    const inGrace = killAt !== Infinity && signal !== "KILL";
    const slowestMs = inGrace ? Math.min(SLOWEST_CHECK_IN_GRACE_MS, untilKill) : SLOWEST_CHECK_MS;
    pauseMs = isNew && found ? QUICKEST_CHECK_MS : Math.max(1, Math.min(2 * pauseMs, slowestMs));
    if (!run2.hasReached("gone") && (signal !== "0" || killAt !== Infinity || !isStopping())) {
      await pause(pauseMs, run2.change, { ref: isStopping() });
    }
  }
}
function dueSignal(isStopping, killAt) {
  if (performance.now() >= killAt) return "KILL";
  return isStopping && killAt === Infinity ? "TERM" : "0";
}
var QUICKEST_CHECK_MS, SLOWEST_CHECK_IN_GRACE_MS, SLOWEST_CHECK_MS;
var init_tree = __esm({
  "src/world/processes/tree.ts"() {
    "use strict";
    init_commands();
    init_waiting();
    QUICKEST_CHECK_MS = 15;
    SLOWEST_CHECK_IN_GRACE_MS = 250;
    SLOWEST_CHECK_MS = 5e3;
  }
});

// src/world/processes/roster.ts
var TIDY_AFTER_MS, CLOSE_GRACE_MS, GOODBYE_MS, Roster;
var init_roster = __esm({
  "src/world/processes/roster.ts"() {
    "use strict";
    init_errors2();
    init_commands();
    init_strays2();
    init_waiting();
    init_run2();
    init_stop();
    init_strays3();
    init_tree();
    TIDY_AFTER_MS = 1e3;
    CLOSE_GRACE_MS = 1500;
    GOODBYE_MS = 2500;
    Roster = class {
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
        link.on("notice", (name, reply) => this.#jobs.get(name)?.hear(readNews(reply.text())));
        link.on("line", (line) => this.#resume(line));
      }
      /** Of the commands that somebody asked for. */
      get running() {
        return [...this.#runs].filter((run2) => !run2.hasReached("ended") && !this.#chores.has(run2)).length;
      }
      /** `tails` are the collected streams, whose spills must stay. */
      enrol(graceMs, tails, isChore = false) {
        const name = `job${++this.#count}`;
        const run2 = new Run(name, graceMs, () => this.#link.machineName);
        this.#runs.add(run2);
        if (isChore) this.#chores.add(run2);
        void answerStop(run2, this.#link, () => this.#isClosing);
        void followTree(run2, this.#link).then(() => {
          this.#runs.delete(run2);
          const spilled = Object.keys(tails).filter((stream) => tails[stream]?.spillPath);
          this.#finished.push({ name, spills: spilled.map((stream) => `${run2.name}.${stream}`) });
          this.#tidyLater();
        });
        return run2;
      }
      /** Passes on the lane's news of a job for as long as `work` takes. */
      follow({ name }, job, work) {
        this.#jobs.set(name, job);
        return work().finally(() => this.#jobs.delete(name));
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
          Promise.all(Array.from(this.#runs, (run2) => this.#letGo(run2))),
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
        for (const run2 of this.#runs) run2.refuse(LinkError.closed(run2.machineName()));
        return { unreached, left: describeStrays(answer3, this.#link).filter(({ ours }) => ours) };
      }
      /** Stops following every command that may be on the machine, with the reason why. */
      #abandonAll(reason) {
        for (const run2 of this.#runs) {
          if (run2.phase === "preparing") continue;
          run2.lose(reason);
          run2.advance("gone");
        }
      }
      async #letGo(run2) {
        if (run2.phase === "exited") await run2.reached("ended");
        const { exit, root, name: job } = run2;
        if (exit === void 0 || exit.stopped || run2.stopping.aborted && !run2.wasAnsweredEarly) {
          run2.stop();
          return run2.reached("gone");
        }
        if (root !== void 0 && exit.leftovers === "attached") {
          const hangUp = signalTree({ job, signal: "HUP", root, known: [] });
          await this.#link.call(hangUp).catch(() => void 0);
        }
        run2.advance("gone");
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
        const finished4 = this.#finished.splice(0);
        const names2 = finished4.map(({ name }) => name);
        const spills = finished4.flatMap((run2) => run2.spills);
        this.#link.call(forget(names2, spills)).catch(() => this.#finished.push(...finished4));
      }
    };
  }
});

// src/world/world.ts
var World;
var init_world = __esm({
  "src/world/world.ts"() {
    "use strict";
    init_link();
    init_files2();
    init_lookups();
    init_prepare();
    init_processes();
    init_roster();
    init_strays3();
    World = class {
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
          realRoot: (path2) => this.#lookups.realRoot(path2),
          bareProcesses: () => this.bare
        });
        this.files = new Files(this.link, this.#lookups, this.#preparer);
        const [link, lookups, roster] = [this.link, this.#lookups, this.#roster];
        const host = { link, lookups, roster, machineName: () => this.machine.name };
        this.processes = new Processes({
          ...host,
          prepare: (command2, outdated) => this.#preparer.prepare(command2, outdated)
        });
        this.bare = new Processes({
          ...host,
          // They change no file, so they need not end the answers that rode along.
          lookups: new Lookups(link),
          runsChores: true,
          prepare: (command2) => this.#preparer.prepareBare(command2)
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
  }
});

// src/world/worlds.ts
function lastingSettings(machine) {
  return Object.entries(machine).filter(([name]) => !LIVE_SETTINGS.includes(name));
}
var import_node_events9, import_node_util8, LIVE_SETTINGS, Worlds;
var init_worlds = __esm({
  "src/world/worlds.ts"() {
    "use strict";
    import_node_events9 = __toESM(require_node_events(), 1);
    import_node_util8 = __toESM(require_node_util(), 1);
    init_world();
    LIVE_SETTINGS = ["name", "tags", "writable", "passEnv", "leaseSeconds", "deadLinkSeconds"];
    Worlds = class extends import_node_events9.EventEmitter {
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
        if (!(0, import_node_util8.isDeepStrictEqual)(world.machine.enter, machine.enter)) {
          this.#closings.push(world.close());
          return this.#create(machine);
        }
        const isSame = (0, import_node_util8.isDeepStrictEqual)(lastingSettings(world.machine), lastingSettings(machine));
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
  }
});

// src/transfer/report.ts
function labelOf({ name, type: type2 }) {
  return `${toText(name) || "."}${type2 === "folder" ? "/" : ""}`;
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
  const names2 = [
    ...deleted.map((label2) => `delete ${label2}`),
    ...sent.map((label2) => `send   ${label2}`),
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
function describeProblems(heading2, problems, limit) {
  if (problems.length === 0) return [];
  const lines = problems.map(({ path: path2, reason }) => `${path2}: ${reason}`);
  return [`${heading2}:`, ...indented(lines, limit)];
}
function indented(lines, limit) {
  const shown3 = lines.slice(0, limit).map((line) => `  ${printable(line).replaceAll("\n", "\\n")}`);
  return lines.length > limit ? [...shown3, `  and ${lines.length - limit} more`] : shown3;
}
function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
function formatBytes(bytes2) {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes2, 1)) / 3), 4);
  if (power === 0) return `${Math.round(bytes2)} B`;
  return `${(bytes2 / 1e3 ** power).toFixed(1)} ${" kMGT"[power]}B`;
}
var Tally, changeCount;
var init_report = __esm({
  "src/transfer/report.ts"() {
    "use strict";
    init_bytes();
    init_printable();
    init_site();
    Tally = class {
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
        const { send: send4, chmod, remove: remove2 } = this.#labels;
        return {
          from: shownRoot(from),
          to: shownRoot(to),
          sent: [...send4],
          modeChanged: [...chmod],
          deleted: [...remove2],
          bytes: this.#bytes
        };
      }
    };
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
      show(fraction, describe7, throttled = false) {
        const now = performance.now();
        if (!this.#enabled || this.#questions > 0) return;
        if (throttled && this.#drawnAt !== void 0 && now - this.#drawnAt < REDRAW_MS) return;
        this.#drawnAt = now;
        const filled = Math.floor(Math.min(fraction, 1) * BAR_CELLS);
        const line = `[${"#".repeat(filled).padEnd(BAR_CELLS, ".")}] ${describe7()}`;
        process.stderr.write(`\r${line.slice(0, (process.stderr.columns || 80) - 1)}\x1B[K`);
      }
      showTransfer({ bytes: bytes2, totalBytes, files, totalFiles }) {
        const startedAt = this.#startedAt ??= performance.now();
        const describe7 = () => {
          const seconds = (performance.now() - startedAt) / 1e3;
          const rate = seconds > 0.5 ? `, ${formatBytes(bytes2 / seconds)}/s` : "";
          return `${files}/${totalFiles} files, ${formatBytes(bytes2)} of ${formatBytes(totalBytes)}${rate}`;
        };
        this.show((bytes2 + files) / (totalBytes + totalFiles), describe7, true);
      }
      clear() {
        if (this.#drawnAt !== void 0) process.stderr.write("\r\x1B[K");
        this.#drawnAt = void 0;
      }
      /** The rate is measured afresh. */
      restart() {
        this.clear();
        this.#startedAt = void 0;
      }
      /** Keeps the line free while a person is asked for a password. */
      async hiddenDuring(ask2) {
        this.clear();
        this.#questions++;
        try {
          return await ask2();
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
  const ask2 = terminalAsker();
  const worlds = new Worlds((...question2) => status.hiddenDuring(() => ask2(...question2)));
  try {
    const exitCode = await work({ machines: new Machines(), worlds, status, signal: stop.signal });
    await (0, import_promises12.setImmediate)();
    if (outputFault) throw outputFault;
    return exitCode;
  } catch (error) {
    if (outputFault || !stop.signal.aborted) throw outputFault ?? error;
    status.clear();
    if (stop.signal.reason !== "SIGPIPE") note("Stopped.");
    return 128 + import_node_os9.constants.signals[stop.signal.reason];
  } finally {
    status.clear();
    for (const line of farewellLines(await worlds.farewells())) note(`farhand: ${line}`);
    for (const name of STOP_SIGNALS) process.off(name, onSignal);
  }
}
async function endpointOf(text4, { machines: machines2, worlds }) {
  if (text4 === "") throw new UsageError("A path is empty.");
  const address = splitAddress(text4);
  if (address === void 0 || isHub(address.login)) {
    return { world: void 0, path: address?.path ?? text4, cwd: process.cwd() };
  }
  return { world: worlds.get(await machines2.resolve(address.login)), path: address.path };
}
async function worldsOf(selectors, { machines: machines2, worlds }) {
  if (selectors.some(isHub)) throw new UsageError("hub is this computer: name a machine.");
  return (await selectLogins(machines2, selectors)).map((machine) => worlds.get(machine));
}
function exitStatusOf(ending) {
  const { exitCode, signal } = ending;
  return exitCode ?? (signal ? 128 + import_node_os9.constants.signals[signal] : void 0);
}
var import_node_os9, import_promises12, INCOMPLETE, STOP_SIGNALS;
var init_session = __esm({
  "src/cli/session.ts"() {
    "use strict";
    import_node_os9 = __toESM(require_node_os(), 1);
    import_promises12 = __toESM(require_promises(), 1);
    init_strays();
    init_address();
    init_registry();
    init_select();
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

// src/cli/machines/assignments.ts
function parseAssignments(words2, currentEnv = {}) {
  const settings = /* @__PURE__ */ new Map();
  const env = new Map(Object.entries(currentEnv));
  for (const word3 of words2) {
    const [, inEnv, key, value] = /^(env\.)?([^=]+)=(.*)$/is.exec(word3) ?? [];
    if (key === void 0) {
      throw new UsageError(`Write a setting as key=value, not as ${JSON.stringify(word3)}.`);
    }
    if (!inEnv) settings.set(settingNamed(key), asTyped(settingNamed(key), value) || null);
    else if (value) env.set(key, value);
    else env.delete(key);
    if (inEnv) settings.set("env", Object.fromEntries(env));
  }
  return Object.fromEntries(settings);
}
function asTyped(setting, value = "") {
  const rest = value.slice((0, import_node_os10.homedir)().length);
  const wasExpanded = value.startsWith((0, import_node_os10.homedir)()) && /^($|[/,])/.test(rest);
  return wasExpanded && (setting === "writable" || setting === "enter") ? `~${rest}` : value;
}
var import_node_os10;
var init_assignments = __esm({
  "src/cli/machines/assignments.ts"() {
    "use strict";
    import_node_os10 = __toESM(require_node_os(), 1);
    init_machine();
    init_command();
  }
});

// src/cli/machines/doctor.ts
var doctor_exports = {};
__export(doctor_exports, {
  doctor: () => doctor
});
async function* checks(world) {
  const outdated = outdatedPlugin();
  if (outdated) yield finding("warning", "tools.outdated-plugin", {}, outdated);
  yield* examine(world);
}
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
function describe2({ level, topic, text: text4, fix }) {
  const head = `${MARKS[level]}  ${topic.padEnd(TOPIC_WIDTH)}  `;
  return head + text4 + (fix ? `
${" ".repeat(head.length)}${fix}` : "");
}
var MARKS, TOPIC_WIDTH, doctor;
var init_doctor2 = __esm({
  "src/cli/machines/doctor.ts"() {
    "use strict";
    init_address();
    init_machine();
    init_errors();
    init_finding();
    init_doctor();
    init_installed();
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
      run: ({ values, operands: [typed], rest, json, report: report2 }) => inSession(async ({ machines: machines2, worlds, signal }) => {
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
        for await (const finding2 of checks(worlds.get(machine))) {
          signal.throwIfAborted();
          findings.push(finding2);
          if (!json) report2(finding2, describe2(finding2));
        }
        const healthy = findings.every(({ level }) => level !== "error");
        const verdict = healthy ? `
${machine.name} is ready: farhand run ${machine.name}:<folder> "<task>"` : "";
        report2({ machine: machine.name, ok: healthy, findings }, verdict);
        return healthy ? 0 : 1;
      })
    });
  }
});

// src/dsh/anchor-path.ts
function rulesOf(absolutePath) {
  return absolutePath.startsWith("/") ? import_node_path25.default.posix : import_node_path25.default.win32;
}
function anchorSegments(place) {
  const rules = rulesOf(place.path);
  if (!rules.isAbsolute(place.path)) throw new Error(`"${place.path}" is not an absolute path`);
  const directory = rules.resolve(place.path);
  const { root } = rules.parse(directory);
  const names2 = directory.slice(root.length).split(rules.sep).filter(Boolean);
  const hash2 = (0, import_node_crypto15.createHash)("sha256").update(directory).digest("hex").slice(0, 12);
  return rules === import_node_path25.default.posix ? [place.machineId, `posix-${hash2}`, ...names2.map(escapeName)] : [place.machineId, `windows-${hash2}`, ...[root.slice(0, -1), ...names2].map(escapeName)];
}
function escapeName(name) {
  return name.replace(FORBIDDEN, (char) => `%${char.charCodeAt(0).toString(16).padStart(2, "0")}`);
}
var import_node_crypto15, import_node_path25, FORBIDDEN;
var init_anchor_path = __esm({
  "src/dsh/anchor-path.ts"() {
    "use strict";
    import_node_crypto15 = __toESM(require_node_crypto(), 1);
    import_node_path25 = __toESM(require_node_path(), 1);
    FORBIDDEN = /[%<>:"/\\|?*\x00-\x1f]|[. ]$|^(?=(?:con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]) *(?:\.|$))./gis;
  }
});

// src/dsh/anchors.ts
function isRetired(anchor) {
  return (0, import_node_fs15.statSync)(anchor, { throwIfNoEntry: false })?.isFile() === true;
}
function readRecord(file, root) {
  try {
    const { machineId, machineName, path: path2 } = JSON.parse((0, import_node_fs15.readFileSync)(file, "utf8"));
    return {
      machineId,
      machineName,
      path: path2,
      anchor: (0, import_node_path26.join)(root, ...anchorSegments({ machineId, path: path2 }))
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
var import_node_fs15, import_node_path26, NOTICE_FILE, Anchors;
var init_anchors = __esm({
  "src/dsh/anchors.ts"() {
    "use strict";
    import_node_fs15 = __toESM(require_node_fs(), 1);
    import_node_path26 = __toESM(require_node_path(), 1);
    init_local_files();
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
        const place = { machineId: machine.id, path: path2 };
        const anchor = (0, import_node_path26.join)(this.#root(), ...anchorSegments(place));
        if (isRetired(anchor)) removePath(anchor);
        (0, import_node_fs15.mkdirSync)(anchor, { recursive: true, mode: 448 });
        writePrivateFile((0, import_node_path26.join)(anchor, NOTICE_FILE), notice(machine.name, path2));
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
        for (const name of [tree, `${tree}.json`]) removePath((0, import_node_path26.join)(this.#root(), machineFolder, name));
      }
      /** Every anchor, or one machine's. Retired ones are included. */
      list(machineId) {
        const root = this.#root();
        return (0, import_node_fs15.readdirSync)(root, { withFileTypes: true }).filter((entry) => entry.isDirectory()).flatMap(({ name }) => (0, import_node_fs15.readdirSync)((0, import_node_path26.join)(root, name)).map((file) => (0, import_node_path26.join)(root, name, file))).filter((file) => file.endsWith(".json")).flatMap((file) => readRecord(file, root) ?? []).filter((anchor) => machineId === void 0 || anchor.machineId === machineId);
      }
      /**
       * Turn anchors into plain files, so that a dsh without the plugin can neither run nor write in
       * them; a deleted folder would simply be made again. `create` brings one back.
       */
      retire(machineId) {
        const live = this.list(machineId).filter(({ anchor }) => !isRetired(anchor));
        for (const { anchor, machineName, path: path2 } of live) {
          (0, import_node_fs15.mkdirSync)(anchor, { recursive: true, mode: 448 });
          removePath((0, import_node_path26.join)(anchor, NOTICE_FILE));
          if ((0, import_node_fs15.readdirSync)(anchor).length > 0) (0, import_node_fs15.renameSync)(anchor, `${anchor}.kept-${Date.now()}`);
          else removePath(anchor);
          writePrivateFile(anchor, notice(machineName, path2));
        }
        return live;
      }
      #writeRecord({ machineId, path: path2 }, machineName) {
        const [machineFolder, tree] = anchorSegments({ machineId, path: path2 });
        const record = JSON.stringify({ version: 1, machineId, machineName, path: path2 });
        writePrivateFile((0, import_node_path26.join)(this.#root(), machineFolder, `${tree}.json`), `${record}
`);
      }
      /** dsh compares workspaces by their real paths. */
      #root() {
        const root = (0, import_node_path26.join)(this.#home, "workspaces");
        (0, import_node_fs15.mkdirSync)(root, { recursive: true, mode: 448 });
        return import_node_fs15.realpathSync.native(root);
      }
    };
  }
});

// src/exec/dial-queue.ts
var AT_ONCE, PATIENCE_MS4, DialQueue;
var init_dial_queue = __esm({
  "src/exec/dial-queue.ts"() {
    "use strict";
    AT_ONCE = 8;
    PATIENCE_MS4 = 1500;
    DialQueue = class {
      #waiting = [];
      #free = AT_ONCE;
      async run(dial3) {
        if (this.#free > 0) this.#free--;
        else await new Promise((resolve5) => this.#waiting.push(resolve5));
        const slot = Promise.withResolvers();
        void slot.promise.then(() => this.#release());
        const timer = setTimeout(slot.resolve, PATIENCE_MS4);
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
  }
});

// src/exec/target.ts
async function reach(world, signal) {
  if (world.link.state !== "connected") await dials.run(() => world.connect(signal));
  return world.connect(signal);
}
function machineTarget(world, { cwd, ...setting } = {}) {
  return {
    name: world.machine.name,
    async start(command2, spec) {
      const facts = await reach(world, spec.signal);
      spec.signal.throwIfAborted();
      const argv = facts.system.name === "windows" ? powershellArgv("pwsh", command2) : ["bash", "-c", command2];
      return world.processes.spawn({ ...spec, ...setting, argv, cwd: pathOn(facts, cwd) });
    }
  };
}
function powershellArgv(program2, command2) {
  const inUtf8 = "[Console]::OutputEncoding = $OutputEncoding = [Text.UTF8Encoding]::new($false)";
  return [program2, "-NoProfile", "-NonInteractive", "-Command", `${inUtf8}; ${command2}`];
}
var dials;
var init_target2 = __esm({
  "src/exec/target.ts"() {
    "use strict";
    init_facts();
    init_dial_queue();
    dials = new DialQueue();
  }
});

// src/cli/setup/selftest/scratch.ts
var import_node_crypto16, import_node_fs16, SEED_FILE, Scratch2;
var init_scratch2 = __esm({
  "src/cli/setup/selftest/scratch.ts"() {
    "use strict";
    import_node_crypto16 = __toESM(require_node_crypto(), 1);
    import_node_fs16 = __toESM(require_node_fs(), 1);
    init_anchors();
    init_target2();
    SEED_FILE = "seed.txt";
    Scratch2 = class {
      world;
      facts;
      /** Unguessable, so that only the real file can have given it. */
      word = (0, import_node_crypto16.randomBytes)(8).toString("hex");
      /** In the home folder, because any mode but read-only may write in the temporary ones. */
      root;
      workspace;
      #rules;
      constructor(world, facts) {
        this.world = world;
        this.facts = facts;
        this.#rules = facts.system.paths;
        this.root = this.#rules.join(facts.home, `farhand-selftest-${(0, import_node_crypto16.randomBytes)(4).toString("hex")}`);
        this.workspace = this.#rules.join(this.root, "workspace");
      }
      pathOf(name) {
        return this.#rules.join(this.workspace, name);
      }
      async create() {
        const { files } = this.world;
        const policy = { mode: "danger-full-access", root: this.root };
        const seed = await files.resolve(this.pathOf(SEED_FILE));
        await files.writeText(seed, `${this.word}
`, { kind: "createIfAbsent" }, policy);
      }
      /** Nothing, if there is no such file. */
      async read(name) {
        const { files } = this.world;
        this.world.beginStep();
        const file = await files.resolve(this.pathOf(name));
        return await files.stat(file) && files.readText(file);
      }
      /** As when the machine is this computer, or the home folder is on a share. */
      get isOnHubToo() {
        return (0, import_node_fs16.existsSync)(this.pathOf(SEED_FILE));
      }
      /** The hub folder that dsh has for the workspace. Its path is the real one, which links may change. */
      anchor() {
        const name = this.#rules.basename(this.root);
        return new Anchors().list(this.world.machine.id).find(({ path: path2 }) => path2.includes(name));
      }
      async remove() {
        const anchor = this.anchor();
        if (anchor !== void 0) new Anchors().remove(anchor);
        const argv = this.facts.system.name === "windows" ? powershellArgv("pwsh", "Remove-Item -Recurse -Force -LiteralPath $env:FOLDER") : ["rm", "-rf", this.root];
        const options = { cwd: this.facts.home, env: { FOLDER: this.root } };
        const { exitCode, stderr } = await this.world.processes.run(argv, options);
        if (exitCode !== 0) throw new Error(`${this.root} is left: ${stderr.toString().trim()}`);
      }
    };
  }
});

// src/cli/setup/selftest/checks.ts
async function command({ scratch, call }, commands, more = {}, mode) {
  const tool = scratch.facts.system.name === "windows" ? "pwsh" : "bash";
  const { sandbox } = await scratch.world.account();
  const args = { command: commands[tool], description: "Self-test", ...more };
  return call(tool, args, mode ?? (sandbox ? void 0 : FULL_ACCESS));
}
async function expectFile(scratch, name, wanted, result) {
  const found = (await scratch.read(name))?.trim();
  const shown3 = (text4) => text4 === void 0 ? "absent" : JSON.stringify(text4);
  expect(
    found === wanted,
    `On the machine, ${name} is ${shown3(found)}, not ${shown3(wanted)}.`,
    result
  );
}
function expect(holds2, fault2, result) {
  if (holds2) return;
  throw new Error(result === void 0 ? fault2 : `${fault2} The tool said:
${result.slice(0, 500)}`);
}
var import_node_fs17, import_promises13, FULL_ACCESS, STILL_MS, START_MS, CHECKS;
var init_checks2 = __esm({
  "src/cli/setup/selftest/checks.ts"() {
    "use strict";
    import_node_fs17 = __toESM(require_node_fs(), 1);
    import_promises13 = __toESM(require_promises(), 1);
    init_policy();
    init_scratch2();
    FULL_ACCESS = "danger-full-access";
    STILL_MS = 1500;
    START_MS = 3e4;
    CHECKS = {
      async prompt({ scratch, context }) {
        expect(context.includes(scratch.facts.hostname), "The model was not told of the machine.");
        expect(
          !context.includes(scratch.anchor()?.anchor ?? ""),
          "The model was shown a folder of this computer."
        );
      },
      async read({ scratch, call }) {
        const result = await call("read", { file_path: scratch.pathOf(SEED_FILE) });
        expect(result.includes(scratch.word), "It did not give the file on the machine.", result);
      },
      async write({ scratch, call }) {
        const result = await call("write", { file_path: "new.txt", content: "one 一\n" });
        await expectFile(scratch, "new.txt", "one 一", result);
      },
      async edit({ scratch, call }) {
        const edit = { file_path: scratch.pathOf("new.txt"), old_string: "one", new_string: "two" };
        await expectFile(scratch, "new.txt", "two 一", await call("edit", edit));
      },
      async search({ scratch, call }) {
        const found = await call("grep", { pattern: scratch.word });
        expect(found.includes(SEED_FILE), "grep did not find the file on the machine.", found);
        const listed = await call("glob", { pattern: "seed.*" });
        expect(listed.includes(SEED_FILE), "glob did not find the file on the machine.", listed);
      },
      async run(bench) {
        const { scratch } = bench;
        const result = await command(bench, {
          bash: `tee ran.txt <${SEED_FILE}; exit 7`,
          pwsh: `Copy-Item ${SEED_FILE} ran.txt; Get-Content ran.txt; exit 7`
        });
        await expectFile(scratch, "ran.txt", scratch.word, result);
        const whole = result.includes(scratch.word) && /\b7\b/.test(result);
        expect(whole, "Its output or its exit status did not come back.", result);
      },
      async stop(bench) {
        const { scratch, call } = bench;
        const beating = {
          bash: "(while echo . >>beat.txt; do sleep 0.2 || sleep 1; done) & wait",
          pwsh: "while ($true) { Add-Content beat.txt .; Start-Sleep -Milliseconds 200 }"
        };
        const started = await command(bench, beating, { run_in_background: true });
        const job_id = /\b(bash|pwsh)-\w+/.exec(started)?.[0];
        expect(job_id !== void 0, "No job was started.", started);
        for (const deadline = Date.now() + START_MS; !await scratch.read("beat.txt"); ) {
          expect(Date.now() < deadline, "The job did not begin on the machine.", started);
          await (0, import_promises13.setTimeout)(100);
        }
        const result = await call("job_kill", { job_id });
        await call("job_output", { job_id, wait: true });
        const before = await scratch.read("beat.txt");
        await (0, import_promises13.setTimeout)(STILL_MS);
        expect(before === await scratch.read("beat.txt"), "The job ran on.", result);
      },
      async sandbox(bench) {
        const { scratch, call } = bench;
        const { world, workspace } = scratch;
        const outside = "../outside.txt";
        const fence = await world.fence({ mode: "workspace-write", root: workspace });
        const { realPath } = await world.files.resolve(scratch.pathOf(outside));
        if (allows(fence, realPath))
          return { skipped: "The settings let the agent write in the home folder." };
        const written = await call("write", { file_path: outside, content: "out" });
        await expectFile(scratch, outside, void 0, written);
        const { sandbox } = await world.account();
        if (sandbox === "account") return "File tools only: the account is set to be the sandbox.";
        const escape = { bash: `echo out >${outside}`, pwsh: `Set-Content ${outside} out` };
        await expectFile(
          scratch,
          outside,
          void 0,
          await command(bench, escape, {}, "workspace-write")
        );
        return sandbox ? void 0 : "Nothing confines commands here, so each needs approval or full access.";
      },
      async hub({ scratch }) {
        const anchor = scratch.anchor()?.anchor;
        expect(anchor !== void 0, "dsh has no folder for the workspace.");
        const strays2 = (0, import_node_fs17.readdirSync)(anchor).filter((name) => name !== "AGENTS.md");
        expect(strays2.length === 0, `These were written on this computer: ${strays2.join(", ")}.`);
        if (scratch.isOnHubToo)
          return { skipped: "The machine shares its home folder with this computer." };
        expect(!(0, import_node_fs17.existsSync)(scratch.root), "The machine's folder was made on this computer too.");
        return void 0;
      }
    };
  }
});

// src/cli/setup/selftest/selftest.ts
var selftest_exports = {};
__export(selftest_exports, {
  selftest: () => selftest
});
function checkInstalled() {
  workspacePatch();
  if ((0, import_node_fs18.existsSync)(installedPath(HEADLESS, "dist/selftest.js"))) return;
  throw new Error(
    "The plugin in dsh is older than this command, and has no self-test: run `farhand setup`."
  );
}
async function runChecks(trial, scratch, attempt) {
  let context = "";
  const started = await attempt("start", async () => {
    await trial.booted();
    context = (await trial.next("asked")).context;
  });
  if (!started) return;
  const call = (name, args, mode = "workspace-write") => trial.call({ name, args, mode });
  for (const [name, check] of Object.entries(CHECKS)) {
    await attempt(name, () => check({ scratch, context, call }));
  }
}
async function resultOf(name, check, homes) {
  try {
    const said = await check();
    if (typeof said === "object") return { name, outcome: "skipped", detail: said.skipped };
    return { name, outcome: "ok", ...said && { detail: said } };
  } catch (error) {
    return { name, outcome: "failed", detail: fitToShare(error.message, homes) };
  }
}
function fitToShare(text4, homes) {
  const secrets = Object.entries(process.env).flatMap(
    ([name, value = ""]) => /KEY|PASSWORD|SECRET|TOKEN/i.test(name) && value.length >= 8 ? [value] : []
  );
  let fit = text4.replaceAll(/\bsk-[\w-]{8,}/g, "[hidden]");
  for (const secret of secrets) fit = fit.replaceAll(secret, "[hidden]");
  for (const home of homes) if (home.length > 1) fit = fit.replaceAll(home, "~");
  return fit;
}
function describe3({ name, outcome: outcome2, detail = "" }) {
  const head = `${MARKS2[outcome2]}  ${name.padEnd("sandbox".length)}  `;
  return (head + detail.replaceAll("\n", `
${" ".repeat(head.length)}`)).trimEnd();
}
var import_node_fs18, import_node_os11, MARKS2, selftest;
var init_selftest = __esm({
  "src/cli/setup/selftest/selftest.ts"() {
    "use strict";
    import_node_fs18 = __toESM(require_node_fs(), 1);
    import_node_os11 = __toESM(require_node_os(), 1);
    init_command();
    init_output();
    init_session();
    init_dsh();
    init_installed();
    init_profile();
    init_trial();
    init_checks2();
    init_scratch2();
    MARKS2 = { ok: "ok  ", skipped: "skip", failed: "FAIL" };
    selftest = defineCommand({
      usage: '[<machine>] [--dsh "<command>"]',
      help: `
Starts your dsh with a built-in model that follows a script, so it needs no API key. In a scratch
folder on the machine, dsh's tools read, write, edit, search, run, stop a job and try to leave the
sandbox. A second connection checks that each happened there. The folder and the session are then
removed. The output is fit for a bug report. The status is 1 if a check fails.

  --dsh "<command>"   How you start dsh, if it is not on PATH`,
      options: DSH_OPTION,
      operands: [0, 1],
      run: ({ values, operands: [typed], json, report: report2 }) => inSession(async ({ machines: machines2, worlds, signal }) => {
        const name = typed ?? machines2.default?.name;
        if (name === void 0) throw new UsageError("Name a machine, an ssh alias or user@host.");
        checkInstalled();
        const dsh = new DshProgram(values.dsh);
        const world = worlds.get(await machines2.resolve(name));
        const [dshVersion, facts] = await Promise.all([dsh.version(), world.connect(signal)]);
        const { sandbox = "none" } = await world.account();
        const versions = {
          farhand: versionOf(),
          plugin: versionOf(HEADLESS),
          dsh: dshVersion,
          computer: `${(0, import_node_os11.type)()} ${(0, import_node_os11.release)()} ${(0, import_node_os11.arch)()}, Node ${process.version}`,
          machine: `${facts.os} ${facts.arch}, ${facts.system.tools} tools, sandbox: ${sandbox}`
        };
        if (!json) report2(versions, `${table(Object.entries(versions))}
`);
        const results = [];
        const attempt = async (check, work) => {
          const result = await resultOf(check, work, [facts.home, (0, import_node_os11.homedir)()]);
          signal.throwIfAborted();
          results.push(result);
          if (!json) report2(result, describe3(result));
          return result.outcome !== "failed";
        };
        const scratch = new Scratch2(world, facts);
        await scratch.create();
        const workspace = `${world.machine.name}:${scratch.workspace}`;
        await withTrial(
          dsh,
          { profile: HEADLESS, workspace, signal },
          (trial) => runChecks(trial, scratch, attempt)
        ).finally(() => scratch.remove());
        const ok = results.every(({ outcome: outcome2 }) => outcome2 !== "failed");
        const verdict = ok ? `dsh's tools work on ${name}.` : `\`farhand doctor ${name}\` may say why. If not, put this output in a bug report.`;
        report2(
          { ok, versions, checks: results },
          ["", outdatedPlugin([HEADLESS]) ?? [], verdict].flat().join("\n")
        );
        return ok ? 0 : 1;
      })
    });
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
    const enrolled = machines2.filter(({ source }) => source === "fleet").map(({ name }) => name);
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
    init_desktop();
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
      async run({ values, report: report2 }) {
        const dsh = new DshProgram(values.dsh);
        const dryRun = values["dry-run"] === true;
        const installed = profilesWithPlugin();
        const wanted = values.profile ? parseProfiles(values.profile) : installed;
        const absent = wanted.find((profile) => !installed.includes(profile));
        if (absent) throw new Error(`${PACKAGE_NAME} is not installed in the ${absent} profile.`);
        if (!dryRun && wanted.length > 0) await dsh.version();
        const anchors = new Anchors();
        const retired = (dryRun ? anchors.list() : anchors.retire()).map(
          ({ machineName, path: path2 }) => `${machineName}:${path2}`
        );
        const inOrder = wanted.toSorted((a, b) => Number(a === DESKTOP) - Number(b === DESKTOP));
        for (const profile of dryRun ? [] : inOrder) {
          await dsh.run(["plugin", "--profile", profile, "remove", PACKAGE_NAME]).catch((error) => {
            throw profile === DESKTOP ? withDesktopAdvice(error, "uninstall") : error;
          });
          removeUnusedCopies(profile);
        }
        const [retire, remove2] = dryRun ? ["Would retire", "Would remove"] : ["Retired", "Removed"];
        const lines = [
          ...retired.map((place) => `${retire} ${place}`),
          ...wanted.map((profile) => `${remove2} ${PACKAGE_NAME} from the ${profile} profile.`),
          ...wanted.length === 0 ? [`No profile has ${PACKAGE_NAME}.`] : [],
          ...whatRemains()
        ];
        report2({ profiles: wanted, retired, dryRun }, lines.join("\n"));
      }
    });
  }
});

// src/cli/machines/add.ts
var add_exports = {};
__export(add_exports, {
  add: () => add
});
var add;
var init_add = __esm({
  "src/cli/machines/add.ts"() {
    "use strict";
    init_machine();
    init_registry();
    init_typed();
    init_command_line();
    init_words();
    init_command();
    init_output();
    init_assignments();
    add = defineCommand({
      usage: "<name> [<login>] [options] [-- <ssh options>]",
      help: `
Saves a machine, without connecting to it. The login is an ssh alias, user@host[:port] or a whole
ssh command in quotes. Without one, the name is the login too. A remote command or a
RemoteCommand that leads into a container, another account or an allocation is followed.

  -p, --port <port>
  -i, --identity <file>   The private key
  --set <key=value>       Any machine setting; see \`farhand set --help\`
  --default               Make it the default machine

  farhand add devbox
  farhand add gpu me@10.0.0.5 -p 2222
  farhand add lab "ssh -J bastion me@lab7"
  farhand add app "ssh -t web docker exec -it app bash"
  farhand add deploy web --set enter="sudo -u deploy"`,
      options: {
        port: { type: "string", short: "p" },
        identity: { type: "string", short: "i" },
        set: { type: "string", multiple: true, default: [] },
        default: { type: "boolean" }
      },
      operands: [1, 2],
      takesRest: true,
      async run({ values, operands: [typedName = "", typedLogin], rest, report: report2 }) {
        const chosen = parseAssignments(values.set);
        const restIsCommand = typedLogin === void 0 && /^[^-]/.test(rest[0] ?? "");
        const words2 = restIsCommand ? rest : splitWords(typedLogin ?? typedName);
        const { login, enter, ...pasted } = parseSshWords(words2, { hasEnter: "enter" in chosen });
        const options = parseSshWords([
          "ssh",
          ...values.port === void 0 ? [] : ["-p", values.port],
          ...values.identity === void 0 ? [] : ["-i", values.identity],
          ...restIsCommand ? [] : rest,
          login
        ]);
        const sshArgs = [...options.sshArgs, ...pasted.sshArgs];
        const ignored = [...options.ignored, ...pasted.ignored];
        if (typeof chosen["sshArgs"] === "string") sshArgs.push(...splitWords(chosen["sshArgs"]));
        const given = await withPlace({ login, ...enter.length > 0 && { enter }, ...chosen, sshArgs });
        const name = typedLogin === void 0 && /[@:\s]/.test(typedName) ? nameFromLogin(login) : typedName;
        await checkTarget({ ...parseMachineSettings(given), name });
        const machines2 = new Machines();
        const machine = await machines2.add(name, given);
        if (values.default) await machines2.setDefault(machine.id);
        if (ignored.length > 0) {
          note(`Left out, as only a login of your own needs it: ${ignored.join(", ")}`);
        }
        const place = machine.enter.length > 0 ? `, entered by \`${joinWords(machine.enter)}\`` : "";
        report2(
          machine,
          `Added ${machine.name}${place}. Check it with \`farhand doctor ${machine.name}\`.`
        );
      }
    });
  }
});

// src/fleet/records.ts
function isOutdated({ edition = 1 }) {
  return edition < SCRIPTS_EDITION;
}
function fleetPath(home, ...names2) {
  return (0, import_node_path27.join)(home, "fleet", ...names2);
}
function recordsFile(home) {
  return new StateFile(fleetPath(home, "records.json"), {
    version: 1,
    shape: SHAPE,
    empty: () => ({ relays: [], invites: [], members: [] })
  });
}
function isLive(invite3) {
  return LIVE_STATES.some((state) => state === invite3.state) && Date.now() < invite3.expiresAt;
}
function stateOf2(invite3) {
  const ended = ENDINGS.some((state) => state === invite3.state);
  return ended || isLive(invite3) ? invite3.state : "expired";
}
var import_node_path27, LIVE_STATES, ENDINGS, IDENTITY_SHAPE, SHAPE, PATIENCE_MS5, SCRIPTS_EDITION;
var init_records = __esm({
  "src/fleet/records.ts"() {
    "use strict";
    import_node_path27 = __toESM(require_node_path(), 1);
    init_identity();
    init_state();
    LIVE_STATES = ["open", "pending", "approved"];
    ENDINGS = ["joined", "denied", "cancelled", "expired"];
    IDENTITY_SHAPE = {
      tunnelKey: "string",
      hostKey: "string",
      user: "string",
      hostname: "string",
      os: "string"
    };
    SHAPE = {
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
    PATIENCE_MS5 = 30 * 6e4;
    SCRIPTS_EDITION = 2;
  }
});

// src/http-error.ts
var HttpError;
var init_http_error = __esm({
  "src/http-error.ts"() {
    "use strict";
    init_coded_error();
    HttpError = class extends CodedError {
      status;
      constructor(status, message) {
        super(`http-${status}`, message);
        this.status = status;
      }
    };
  }
});

// src/fleet/certificate.ts
function createTlsIdentity() {
  const { privateKey, publicKey } = (0, import_node_crypto17.generateKeyPairSync)("ec", { namedCurve: "P-256" });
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
  const signature = der(TAG.bits, Buffer.of(0), (0, import_node_crypto17.sign)("sha256", body, privateKey));
  return {
    key: privateKey.export({ type: "pkcs8", format: "pem" }).toString(),
    cert: new import_node_crypto17.X509Certificate(sequence2(body, ECDSA_WITH_SHA256, signature)).toString()
  };
}
function publicKeyPin(cert) {
  const key = new import_node_crypto17.X509Certificate(cert).publicKey.export({ type: "spki", format: "der" });
  return (0, import_node_crypto17.createHash)("sha256").update(key).digest("base64");
}
function certificateHash(cert) {
  return (0, import_node_crypto17.createHash)("sha256").update(new import_node_crypto17.X509Certificate(cert).raw).digest("base64");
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
var import_node_crypto17, ECDSA_WITH_SHA256, COMMON_NAME, TAG;
var init_certificate = __esm({
  "src/fleet/certificate.ts"() {
    "use strict";
    import_node_crypto17 = __toESM(require_node_crypto(), 1);
    ECDSA_WITH_SHA256 = Buffer.from("300a06082a8648ce3d040302", "hex");
    COMMON_NAME = Buffer.from("0603550403", "hex");
    TAG = { integer: 2, bits: 3, text: 12, utcTime: 23, time: 24, sequence: 48, set: 49 };
  }
});

// src/fleet/errors.ts
var MESSAGES, FleetError;
var init_errors4 = __esm({
  "src/fleet/errors.ts"() {
    "use strict";
    init_coded_error();
    MESSAGES = {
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
    FleetError = class extends CodedError {
      name = "FleetError";
      constructor(code, values = {}) {
        const message = MESSAGES[code].replaceAll(/\{(\w+)\}/g, (_, name) => `${values[name]}`);
        super(code, message, { values });
      }
    };
  }
});

// src/fleet/join-scripts.ts
function joinLines(offer) {
  const { relay: relay3, token } = offer;
  const flags = (0, import_node_net2.isIPv6)(relay3.address) ? "-gsSk" : "-sSk";
  const pinned2 = `${flags} --pinnedpubkey 'sha256//${publicKeyPin(offer.cert)}'`;
  const url = `${baseUrl(relay3)}/${token}/join`;
  const hash2 = (0, import_node_crypto18.createHash)("sha256").update(windowsScript(offer)).digest("hex");
  return {
    posix: `curl ${pinned2} ${OR_FAIL} ${(0, import_node_net2.isIPv6)(relay3.address) ? `'${url}'` : url} | bash`,
    windows: packagedText("relay/join-line.ps1").replace(/^#.*\n/gm, "").replace(/\n\s*/g, " ").trim().replace("PINNED_URL", `${pinned2} '${url}.ps1'`).replace("SCRIPT_HASH", hash2),
    ...relay3.shortUrl && { short: `curl -fsS ${OR_FAIL} ${relay3.shortUrl}/${token}/join | bash` }
  };
}
function posixScript({ hubId, cert, relay: relay3, token }) {
  const values = {
    HUB: hubId,
    BASE: baseUrl(relay3),
    TOKEN: token,
    PIN: publicKeyPin(cert),
    MACHINE_SH: packagedText("relay/machine.sh"),
    BOOT_SH: packagedText("relay/boot.sh")
  };
  const lines = Object.entries(values).map(([name, value]) => `${name}=${shellQuote(value)}
`);
  return `{
${lines.join("")}${packagedText("relay/join.sh")}exit
}
`;
}
function windowsScript({ hubId, cert, relay: relay3, token }) {
  const values = {
    Hub: hubId,
    Base: baseUrl(relay3),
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
  return `https://${(0, import_node_net2.isIPv6)(address) ? `[${address}]` : address}:${joinPort}`;
}
var import_node_crypto18, import_node_net2, OR_FAIL;
var init_join_scripts = __esm({
  "src/fleet/join-scripts.ts"() {
    "use strict";
    import_node_crypto18 = __toESM(require_node_crypto(), 1);
    import_node_net2 = __toESM(require_node_net(), 1);
    init_packaged();
    init_shell_quote();
    init_certificate();
    OR_FAIL = String.raw`-w '\necho farhand: no answer. The invitation may have expired: make a new one. >&2; exit 1'`;
  }
});

// src/fleet/keys.ts
function keyPath(home, name) {
  return fleetPath(home, "keys", name);
}
async function createKey(home, name) {
  const path2 = keyPath(home, name);
  (0, import_node_fs19.mkdirSync)(fleetPath(home, "keys"), { recursive: true, mode: 448 });
  removeKey(home, name);
  await (0, import_node_util9.promisify)(import_node_child_process5.execFile)("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-C", "", "-f", path2]);
  return (0, import_node_fs19.readFileSync)(`${path2}.pub`, "utf8").trim().slice("ssh-ed25519 ".length);
}
function removeKey(home, name) {
  for (const ending of ["", ".pub"]) removePath(keyPath(home, name) + ending);
}
function isPublicKey(text4) {
  return /^AAAAC3NzaC1lZDI1NTE5AAAAI[A-P][A-Za-z0-9+/]{42}$/.test(text4);
}
var import_node_child_process5, import_node_fs19, import_node_util9, RELAY_KEY;
var init_keys = __esm({
  "src/fleet/keys.ts"() {
    "use strict";
    import_node_child_process5 = __toESM(require_node_child_process(), 1);
    import_node_fs19 = __toESM(require_node_fs(), 1);
    import_node_util9 = __toESM(require_node_util(), 1);
    init_local_files();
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
  throw new FleetError("fleet-bad-relay-name", { typed });
}
function slug(text4) {
  return (text4.toLowerCase().match(/[a-z0-9]+/g) ?? []).join("-").slice(0, 32);
}
function withoutPrefix(typed) {
  return typed.trim().replace(new RegExp(`^${FLEET_PREFIX}`, "i"), "");
}
var init_names2 = __esm({
  "src/fleet/names.ts"() {
    "use strict";
    init_machine();
    init_registry();
    init_errors4();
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
  if (!(0, import_node_fs20.existsSync)(file.path)) return;
  await withLock(`${sshConfigPath(home)}.lock`, () => {
    const { relays, members } = file.read();
    const names2 = new Map(machines2.list().map(({ id, name }) => [id, name]));
    replaceIfChanged(fleetPath(home, "known_hosts"), [
      ...relays.map(({ name, hostKey }) => `${relayAlias(name)} ssh-ed25519 ${hostKey}`),
      ...members.map(({ id, hostKey }) => `${machineAlias(id)} ssh-ed25519 ${hostKey}`)
    ]);
    replaceIfChanged(fleetPath(home, "hop.sh"), [packagedText("src/fleet/hop.sh").trimEnd()]);
    replaceIfChanged(sshConfigPath(home), [
      "# Written by farhand, which overwrites any change.",
      ...relays.map((relay3) => relayBlock(home, relay3)),
      ...members.map((member) => machineBlock(home, member, names2.get(member.id)))
    ]);
  });
}
function configPath(path2) {
  return configWord(process.platform === "win32" ? path2.replaceAll("\\", "/") : path2);
}
function relayBlock(home, { name, address, port }) {
  return block([relayAlias(name)], {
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
  return block([name, name.toLowerCase(), machineAlias(member.id)], {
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
function configWord(text4) {
  return `"${text4.replace(/"|\\(?=[\\"']|$)/g, "\\$&")}"`;
}
function withoutTokens(path2) {
  return path2.replaceAll("%", "%%");
}
function replaceIfChanged(path2, lines) {
  const text4 = `${lines.join("\n")}
`;
  if (!(0, import_node_fs20.existsSync)(path2) || (0, import_node_fs20.readFileSync)(path2, "utf8") !== text4) writePrivateFile(path2, text4);
}
var import_node_fs20;
var init_ssh_config = __esm({
  "src/fleet/ssh-config.ts"() {
    "use strict";
    import_node_fs20 = __toESM(require_node_fs(), 1);
    init_lock();
    init_local_files();
    init_packaged();
    init_shell_quote();
    init_keys();
    init_records();
  }
});

// src/fleet/members.ts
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
  await ledger.change(({ members, relays, invites }) => {
    members.push(member);
    for (const relay3 of relays) if (relay3.name === member.relay) relay3.lastSlot = slot;
    const approval = { state: "approved", memberId: id, expiresAt: Date.now() + PATIENCE_MS5 };
    for (const one of invites) if (one.id === pending.id) Object.assign(one, approval);
  });
  await register(ledger, member);
  ledger.audit("approved", `${firstName} (${identity.user}@${identity.hostname})`);
  return member;
}
function availableName({ machines: machines2 }, wanted, hostname = "") {
  const isTaken = (name) => machines2.find(name) !== void 0;
  return wanted && !isTaken(wanted) ? wanted : nameAfter(wanted ?? hostname, isTaken);
}
function freeSlot(ledger, relay3) {
  const taken = new Set(ledger.membersOn(relay3).map(({ slot }) => slot));
  const next = Math.max(0, ledger.relay(relay3).lastSlot + 1 - FIRST_SLOT);
  for (let step = 0; step < SLOT_COUNT; step++) {
    const slot = FIRST_SLOT + (next + step) % SLOT_COUNT;
    if (!taken.has(slot)) return slot;
  }
  throw new FleetError("fleet-relay-full", { relay: relay3 });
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
async function revoke(fleet2, nameOrId) {
  const { ledger, keepers } = fleet2;
  const { id, name, relay: relay3, outdated } = await ledger.queue.run(async () => {
    const member = findMember(ledger, nameOrId);
    return { ...member, outdated: isOutdated(member), name: await expel(fleet2, member) };
  });
  const keeper = keepers.of(relay3);
  await settlesWithin(keeper.settle(), CONFIRMATION_MS);
  const { revoking, port } = ledger.relay(relay3);
  if (!revoking.some((one) => one.id === id)) return { name, outdated, unconfirmed: void 0 };
  const silence2 = new FleetError("fleet-relay-offline", { relay: relay3, port, detail: "no answer" });
  return { name, outdated, unconfirmed: keeper.fault ?? faultOf(silence2) };
}
async function expel({ ledger, worlds }, member) {
  const gone = { id: member.id, name: ledger.nameOf(member) };
  await settlesWithin(worlds.close(gone.id), FAREWELL_MS);
  removeKey(ledger.home, gone.id);
  await ledger.change((records) => {
    records.members = records.members.filter((other2) => other2.id !== gone.id);
    records.relays.find((one) => one.name === member.relay)?.revoking.push(gone);
    for (const invite3 of records.invites) {
      if (invite3.memberId !== gone.id || !isLive(invite3)) continue;
      Object.assign(invite3, { state: "denied", expiresAt: Date.now() });
    }
  });
  ledger.audit("revoked", gone.name);
  await forget2(ledger, gone.id);
  return gone.name;
}
async function recover(ledger) {
  const { members, relays } = ledger.records;
  const listed = new Set(ledger.machines.list().map(({ id }) => id));
  for (const { id } of relays.flatMap(({ revoking }) => revoking)) await forget2(ledger, id);
  for (const member of members) if (!listed.has(member.id)) await register(ledger, member);
  await writeSshConfig(ledger.machines);
}
async function forget2({ machines: machines2 }, id) {
  if (machines2.byId(id)) await machines2.remove(id);
  await writeSshConfig(machines2);
}
function findMember(ledger, nameOrId) {
  const name = parseFleetName(nameOrId);
  const member = ledger.member(nameOrId) ?? ledger.member(ledger.machines.find(name)?.id);
  if (!member) throw new FleetError("fleet-unknown-machine", { machine: name });
  return member;
}
var FIRST_SLOT, SLOT_COUNT, FAREWELL_MS, CONFIRMATION_MS;
var init_members = __esm({
  "src/fleet/members.ts"() {
    "use strict";
    init_coded_error();
    init_waiting();
    init_identity();
    init_errors4();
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
  return (0, import_node_crypto19.randomBytes)(16).toString("base64url");
}
function hashToken(token) {
  return (0, import_node_crypto19.createHash)("sha256").update(token).digest("hex");
}
function pairingCode(pin, token, who, nonce) {
  const parts = [pin, token, who.tunnelKey, who.hostKey, who.user, nonce];
  const hash2 = (0, import_node_crypto19.createHash)("sha256").update(`${parts.join("\n")}
`);
  return parseCode(hash2.digest("hex").slice(0, 10));
}
function parseCode(typed) {
  const digits = typed.normalize("NFKC").toUpperCase().replace(/[\s\p{Pd}]/gu, "").replaceAll("O", "0").replace(/[IL]/g, "1");
  if (!/^[0-9A-F]{10}$/.test(digits)) throw new FleetError("fleet-bad-code");
  return `${digits.slice(0, 5)}-${digits.slice(5)}`;
}
function parseIdentity(form) {
  const field = (name) => form.get(name) ?? "";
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
function label(text4, length) {
  return printable(text4).replace(/\s+/g, " ").trim().slice(0, length);
}
var import_node_crypto19;
var init_pairing = __esm({
  "src/fleet/pairing.ts"() {
    "use strict";
    import_node_crypto19 = __toESM(require_node_crypto(), 1);
    init_http_error();
    init_printable();
    init_errors4();
    init_keys();
  }
});

// src/fleet/invitations.ts
async function invite(fleet2, options, memberId) {
  const { ledger, keepers } = fleet2;
  const { minutes = 10 } = options;
  if (!(minutes > 0 && minutes <= 7 * DAY_MINUTES)) throw new FleetError("fleet-bad-expiry");
  if (ledger.records.invites.filter(isLive).length >= MAX_LIVE_INVITES) {
    throw new FleetError("fleet-too-many-invitations", { count: MAX_LIVE_INVITES });
  }
  const name = options.name ? freeName(ledger, options.name) : void 0;
  const relay3 = await chooseRelay(fleet2, options.relay);
  const token = createToken();
  const id = (0, import_node_crypto20.randomBytes)(4).toString("hex");
  const preApproved = options.preApproved === true;
  const expiresAt = Date.now() + Math.round(minutes * MINUTE_MS);
  const made = { id, relay: relay3, expiresAt, preApproved };
  await ledger.change((records) => {
    records.invites = records.invites.filter((one) => one.expiresAt > Date.now() - REMEMBERED_MS);
    records.invites.push({ ...made, tokenHash: hashToken(token), name, memberId, state: "open" });
  });
  try {
    await keepers.of(relay3).settle();
  } catch (error) {
    await ledger.changeInvite(id, { state: "cancelled", expiresAt: 0 });
    throw error;
  }
  ledger.audit(preApproved ? "invited-pre-approved" : "invited", subjectOf(ledger, id));
  return { ...made, lines: joinLines(ledger.offer(relay3, token)) };
}
async function approve({ ledger, keepers, waitingRoom }, typedCode, typedName) {
  const code = parseCode(typedCode);
  const { id, relay: relay3 } = requestWith(ledger, code);
  keepers.of(relay3).nudge();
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
  return ledger.change((records) => {
    records.invites = records.invites.filter((one) => one.id !== id || isLive(one));
  });
}
function expire(ledger) {
  return ledger.queue.run(async () => {
    for (const { id, expiresAt } of ledger.records.invites.filter(isOverdue)) {
      await endInvite(ledger, id, "expired", expiresAt);
    }
  });
}
async function endInvite(ledger, id, state, at = Date.now()) {
  await ledger.changeInvite(id, { state, expiresAt: at });
  ledger.audit(state, subjectOf(ledger, id), at);
}
function isOverdue(one) {
  return stateOf2(one) !== one.state;
}
function subjectOf(ledger, id) {
  const { name, request, memberId } = ledger.invite(id);
  const member = ledger.member(memberId);
  if (member) return ledger.nameOf(member);
  if (request) return `${request.user}@${request.hostname}`;
  return name ? `${id} (${name})` : id;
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
  const name = parseFleetName(typed);
  if (ledger.machines.find(name)) throw new FleetError("fleet-name-taken", { machine: name });
  return name;
}
async function chooseRelay({ ledger, status }, wanted) {
  const { relays, members, invites } = ledger.records;
  const load = [...members, ...invites.filter((one) => isLive(one) && !one.memberId)];
  const rank = (name) => load.filter(({ relay: relay3 }) => relay3 === name).length + (status.joinPorts.get(name)?.fault ? load.length + 1 : 0);
  const names2 = (wanted ? [ledger.relay(wanted)] : relays).map(({ name }) => name);
  let fault2 = new FleetError("fleet-no-relay");
  for (const name of names2.sort((one, other2) => rank(one) - rank(other2))) {
    const found = await status.checkRelay(name);
    if (!found) return name;
    fault2 = found;
  }
  throw errorOf(fault2);
}
var import_node_crypto20, MINUTE_MS, DAY_MINUTES, MAX_LIVE_INVITES, REMEMBERED_MS;
var init_invitations = __esm({
  "src/fleet/invitations.ts"() {
    "use strict";
    import_node_crypto20 = __toESM(require_node_crypto(), 1);
    init_coded_error();
    init_errors4();
    init_join_scripts();
    init_members();
    init_names2();
    init_pairing();
    init_records();
    MINUTE_MS = 6e4;
    DAY_MINUTES = 24 * 60;
    MAX_LIVE_INVITES = 500;
    REMEMBERED_MS = DAY_MINUTES * MINUTE_MS;
  }
});

// src/fleet/desk.ts
function refuseIfEnded(invite3) {
  const ending = ENDINGS2[stateOf2(invite3)];
  if (ending) throw new HttpError(410, ending);
  return invite3;
}
var import_node_crypto21, import_promises14, REQUESTS_A_MINUTE, LONG_POLL_MS, FIRST_CONTACT_MS, USED, NOT_THAT_MACHINE, ENDINGS2, Desk;
var init_desk = __esm({
  "src/fleet/desk.ts"() {
    "use strict";
    import_node_crypto21 = __toESM(require_node_crypto(), 1);
    import_promises14 = __toESM(require_promises(), 1);
    init_http_error();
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
    NOT_THAT_MACHINE = "Its keys are not under this account’s home. Run a new invitation there, as when it joined.";
    ENDINGS2 = {
      expired: "This invitation has expired. Make a new one on the hub.",
      cancelled: "This invitation was withdrawn on the hub.",
      denied: "The request to join was denied on the hub."
    };
    Desk = class {
      #fleet;
      #ledger;
      #reuseLogged = /* @__PURE__ */ new Set();
      #rate = { minute: 0, counts: /* @__PURE__ */ new Map() };
      constructor(fleet2) {
        this.#fleet = fleet2;
        this.#ledger = fleet2.ledger;
      }
      get isClosing() {
        return this.#ledger.closing.aborted;
      }
      script(token, platform) {
        const invite3 = this.#find(token);
        if (invite3.state !== "open") this.#refuseReuse(invite3);
        const offer = this.#ledger.offer(invite3.relay, token);
        return platform === "windows" ? windowsScript(offer) : posixScript(offer);
      }
      /** Spends the token. Changes run one at a time, so of two machines only one finds it open. */
      enrol(token, form, gone) {
        const ledger = this.#ledger;
        const { id } = this.#find(token);
        const identity = parseIdentity(form);
        this.#fleet.waitingRoom.enter(id, gone);
        return ledger.queue.run(async () => {
          const invite3 = refuseIfEnded(ledger.invite(id));
          if (invite3.state === "open") await this.#file(invite3, token, identity, form.get("earlierKey"));
          else if (invite3.request?.tunnelKey !== identity.tunnelKey) this.#refuseReuse(invite3);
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
        const name = ledger.nameOf(member);
        return ["approved", name, member.slot, address, port, hostKey, member.loginKey].join(" ");
      }
      /** Lets the machine say truthfully whether the hub reaches it. */
      async confirm(token, form) {
        const { ledger, status } = this.#fleet;
        const invite3 = this.#ownInvite(token, form);
        const member = this.#memberOf(invite3);
        if (!member) throw new HttpError(409, "This machine is not approved yet.");
        const deadline = Date.now() + FIRST_CONTACT_MS;
        let online = await status.probe(member);
        for (let pauseMs = 100; !online && Date.now() < deadline; pauseMs *= 1.3) {
          await (0, import_promises14.setTimeout)(pauseMs, void 0, { signal: ledger.closing });
          online = await status.probe(member);
        }
        await status.saveSightings();
        const renewed = { edition: SCRIPTS_EDITION, stranded: void 0 };
        await ledger.change(({ members }) => {
          for (const one of members) if (one.id === member.id) Object.assign(one, renewed);
        });
        await ledger.queue.run(async () => {
          if (ledger.invite(invite3.id).state === "approved")
            await endInvite(ledger, invite3.id, "joined");
        });
        return online ? "online" : "offline";
      }
      async #file(invite3, token, who, earlierKey) {
        const ledger = this.#ledger;
        if (ledger.records.members.some(({ tunnelKey }) => tunnelKey === who.tunnelKey)) {
          throw new HttpError(409, "Another machine has this key.");
        }
        const earlier = ledger.records.members.find(({ tunnelKey }) => tunnelKey === earlierKey);
        if (invite3.memberId && invite3.memberId !== earlier?.id)
          throw new HttpError(409, NOT_THAT_MACHINE);
        const nonce = (0, import_node_crypto21.randomBytes)(16).toString("hex");
        const code = pairingCode(publicKeyPin(ledger.hub.tls.cert), token, who, nonce);
        await ledger.changeInvite(invite3.id, {
          request: { ...who, nonce, code },
          expiresAt: Date.now() + PATIENCE_MS5,
          ...earlier ? { state: "approved", memberId: earlier.id } : { state: "pending" }
        });
        ledger.audit("requested", `${who.user}@${who.hostname}`);
      }
      #find(token) {
        const hash2 = hashToken(token);
        const invite3 = this.#ledger.records.invites.find(({ tokenHash }) => tokenHash === hash2);
        this.#count(invite3?.id ?? "unknown");
        if (!invite3) throw new HttpError(404, "The hub does not know this invitation. Copy it whole.");
        return refuseIfEnded(invite3);
      }
      #ownInvite(token, form) {
        const invite3 = this.#find(token);
        if (invite3.request?.tunnelKey === form.get("tunnelKey")) return invite3;
        throw new HttpError(403, "This machine has no request under this invitation.");
      }
      #memberOf(invite3) {
        return this.#ledger.member(invite3.memberId);
      }
      #receipt(invite3) {
        const member = this.#memberOf(invite3);
        if (member && member.tunnelKey !== invite3.request?.tunnelKey) return "known";
        return member ? "approved" : `pending ${invite3.request?.nonce}`;
      }
      #refuseReuse(invite3) {
        if (!this.#reuseLogged.has(invite3.id)) this.#ledger.audit("reuse-refused", invite3.id);
        this.#reuseLogged.add(invite3.id);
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
    handshakeTimeout: PATIENCE_MS6,
    headersTimeout: PATIENCE_MS6,
    requestTimeout: PATIENCE_MS6,
    connectionsCheckingInterval: PATIENCE_MS6 / 2
  };
  const server = (0, import_node_https.createServer)(options, (request, response) => void answer(request, response, desk));
  server.maxConnections = MAX_CONNECTIONS;
  await (0, import_node_events10.once)(server.listen(0, "127.0.0.1"), "listening");
  return {
    port: server.address().port,
    async close() {
      await settlesWithin((0, import_node_events10.once)(server.close(), "close"), LAST_WORDS_MS);
      server.closeAllConnections();
    }
  };
}
async function answer(request, response, desk) {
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
    send(response, 200, await dispatch());
  } catch (error) {
    if (desk.isClosing) return void response.destroy();
    const { status, message } = error instanceof HttpError ? error : new HttpError(500, "The hub could not save the request.");
    send(response, status, request.method === "GET" ? refusalScript(message) : `refused ${message}`);
  }
}
async function readForm(request) {
  if (!(Number(request.headers["content-length"]) <= MAX_BODY_BYTES)) {
    throw new HttpError(413, `A request must state its length, of ${MAX_BODY_BYTES} bytes at most.`);
  }
  return new URLSearchParams(Buffer.concat(await request.toArray()).toString());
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
var import_node_events10, import_node_https, MAX_BODY_BYTES, MAX_CONNECTIONS, PATIENCE_MS6, LAST_WORDS_MS;
var init_join_server = __esm({
  "src/fleet/join-server.ts"() {
    "use strict";
    import_node_events10 = __toESM(require_node_events(), 1);
    import_node_https = __toESM(require_node_https(), 1);
    init_http_error();
    init_waiting();
    init_join_scripts();
    MAX_BODY_BYTES = 4096;
    MAX_CONNECTIONS = 600;
    PATIENCE_MS6 = 1e4;
    LAST_WORDS_MS = 1e3;
  }
});

// builtin:node:tls
var require_node_tls = __commonJS({
  "builtin:node:tls"(exports, module) {
    module.exports = process.getBuiltinModule("node:tls");
  }
});

// src/fleet/relay-link.ts
var CAN_SHARE, DEADLINE_MS2, PROBE_MS, MAX_OUTPUT, RelayLink;
var init_relay_link = __esm({
  "src/fleet/relay-link.ts"() {
    "use strict";
    init_local_files();
    init_printable();
    init_scratch();
    init_errors4();
    CAN_SHARE = process.platform !== "win32";
    DEADLINE_MS2 = 15e3;
    PROBE_MS = 5e3;
    MAX_OUTPUT = 1 << 17;
    RelayLink = class {
      #relay;
      #destination;
      #scratch;
      #master;
      #closed = false;
      constructor(relay3, destination2) {
        this.#relay = relay3;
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
      async run(command2, input = "") {
        await this.connect();
        const { child, ended } = this.#spawn(this.#shared(), command2);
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
        const answered = new Promise((resolve5) => {
          child.stdout.once("data", (greeting) => {
            if (!greeting.toString("latin1").startsWith("SSH-2.0-")) return resolve5();
            sentAt = performance.now();
            child.stdin.write("farhand probe\r\n");
            child.stdout.once("data", () => resolve5());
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
      async #hold(options, command2) {
        const { child, ended } = this.#spawn(options, command2);
        const deadline = setTimeout(() => child.kill("SIGKILL"), DEADLINE_MS2);
        const ready = new Promise((resolve5) => child.stdout.on("data", () => resolve5("ready")));
        const outcome2 = await Promise.race([ready, ended.then((complaint) => ({ complaint }))]);
        clearTimeout(deadline);
        if (outcome2 !== "ready") throw this.#error(outcome2.complaint ?? "it hung up");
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
      #spawn(options, ...command2) {
        const child = this.#open().spawnSsh([...options, ...this.#destination, ...command2], process.env);
        let complaint = "";
        child.stdin.on("error", () => {
        });
        child.stderr.on("data", (chunk) => {
          complaint = (complaint + chunk.toString()).slice(-1e3);
        });
        child.on("exit", (_code, signal) => {
          if (signal) for (const pipe of [child.stdout, child.stderr]) pipe.destroy();
        });
        const ended = new Promise((resolve5) => {
          child.on("error", (error) => resolve5(error.message));
          child.on(
            "close",
            (code) => resolve5(code === 0 ? void 0 : lastLine(complaint) || "no answer")
          );
        });
        return { child, ended };
      }
      #error(complaint) {
        const { name: relay3, port } = this.#relay;
        const refuses = /Host key|Permission denied \(/.test(complaint);
        const values = { relay: relay3, port, detail: complaint.replace(/\.$/, "") };
        return new FleetError(refuses ? "fleet-relay-refuses" : "fleet-relay-offline", values);
      }
    };
  }
});

// src/fleet/relay-keeper.ts
var import_node_events11, import_node_tls, GRACE_MS, LONGEST_PAUSE_MS, JOIN_PORT_CHECK_MS, RelayKeeper;
var init_relay_keeper = __esm({
  "src/fleet/relay-keeper.ts"() {
    "use strict";
    import_node_events11 = __toESM(require_node_events(), 1);
    import_node_tls = __toESM(require_node_tls(), 1);
    init_coded_error();
    init_queue();
    init_errors4();
    init_records();
    init_relay_link();
    init_ssh_config();
    GRACE_MS = 10 * 6e4;
    LONGEST_PAUSE_MS = 15e3;
    JOIN_PORT_CHECK_MS = 5e3;
    RelayKeeper = class {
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
      constructor(ledger, relay3, joinServerPort) {
        this.#ledger = ledger;
        this.#name = relay3.name;
        this.#joinServerPort = joinServerPort;
        this.link = new RelayLink(relay3, ["-F", sshConfigPath(ledger.home), relayAlias(relay3.name)]);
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
        const members = ledger.membersOn(this.#name);
        const { revoking } = ledger.relay(this.#name);
        if (this.#known && revoking.length === 0 && members.every(({ id }) => this.knows(id))) return;
        const table2 = members.map(({ id, slot, tunnelKey }) => `${id} ${slot} ${tunnelKey}
`);
        const unconfirmed = (await this.link.run("sync", `${table2.join("")}end
`)).split("\n");
        this.#known = new Set(members.map(({ id }) => id));
        const confirmed = revoking.filter(({ id }) => !unconfirmed.includes(id));
        if (confirmed.length === 0) return;
        await ledger.change(({ relays }) => {
          for (const relay3 of relays) {
            relay3.revoking = relay3.revoking.filter(({ id }) => !confirmed.some((one) => one.id === id));
          }
        });
        for (const { name } of confirmed) ledger.audit("revoke-confirmed", name);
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
        const socket = (0, import_node_tls.connect)({ host, port, ca, checkServerIdentity: () => void 0 });
        try {
          await (0, import_node_events11.once)(socket, "secureConnect", { signal: AbortSignal.timeout(JOIN_PORT_CHECK_MS) });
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
        const since2 = Date.now() - GRACE_MS;
        return this.#checksUnderWay > 0 || this.#ledger.records.invites.some((one) => one.relay === this.#name && one.expiresAt > since2);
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

// src/fleet/keepers.ts
var Keepers;
var init_keepers = __esm({
  "src/fleet/keepers.ts"() {
    "use strict";
    init_relay_keeper();
    Keepers = class {
      #ledger;
      #startJoinServer;
      #byRelay = /* @__PURE__ */ new Map();
      #joinServer;
      constructor(ledger, startJoinServer2) {
        this.#ledger = ledger;
        this.#startJoinServer = startJoinServer2;
      }
      of(relay3) {
        this.#ledger.closing.throwIfAborted();
        const keeper = this.#byRelay.get(relay3) ?? new RelayKeeper(this.#ledger, this.#ledger.relay(relay3), () => this.#joinServerPort());
        this.#byRelay.set(relay3, keeper);
        return keeper;
      }
      async drop(relay3) {
        const keeper = this.#byRelay.get(relay3);
        this.#byRelay.delete(relay3);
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
  }
});

// src/fleet/audit.ts
function audit(home, event, subject, at = Date.now()) {
  const path2 = fleetPath(home, "audit.log");
  const entry = { version: 1, at: new Date(at).toISOString(), event, subject };
  if ((0, import_node_fs21.existsSync)(path2) && (0, import_node_fs21.statSync)(path2).size > ROTATE_BYTES) (0, import_node_fs21.renameSync)(path2, `${path2}.1`);
  (0, import_node_fs21.appendFileSync)(path2, `${JSON.stringify(entry)}
`, { mode: 384 });
}
function readAudit(home, limit = Infinity) {
  const path2 = fleetPath(home, "audit.log");
  return [`${path2}.1`, path2].flatMap((file) => (0, import_node_fs21.existsSync)(file) ? (0, import_node_fs21.readFileSync)(file, "utf8").split("\n") : []).filter((line) => line !== "").slice(-limit).flatMap(parseEntry).reverse();
}
function parseEntry(line) {
  try {
    return [JSON.parse(line.slice(line.lastIndexOf('{"version"')))];
  } catch {
    return [];
  }
}
var import_node_fs21, ROTATE_BYTES;
var init_audit = __esm({
  "src/fleet/audit.ts"() {
    "use strict";
    import_node_fs21 = __toESM(require_node_fs(), 1);
    init_records();
    ROTATE_BYTES = 1 << 20;
  }
});

// src/fleet/ledger.ts
var import_node_crypto22, import_node_events12, Ledger;
var init_ledger = __esm({
  "src/fleet/ledger.ts"() {
    "use strict";
    import_node_crypto22 = __toESM(require_node_crypto(), 1);
    import_node_events12 = __toESM(require_node_events(), 1);
    init_queue();
    init_audit();
    init_certificate();
    init_errors4();
    init_keys();
    init_records();
    Ledger = class extends import_node_events12.EventEmitter {
      machines;
      home;
      /** For work that checks the records and then changes them. */
      queue = new Queue();
      #file;
      #closing = new AbortController();
      constructor(machines2) {
        super();
        this.setMaxListeners(0);
        this.machines = machines2;
        this.home = machines2.home;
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
            const hub = { id: (0, import_node_crypto22.randomBytes)(4).toString("hex"), publicKey, tls: createTlsIdentity() };
            await this.change((records) => void (records.hub = hub));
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
          for (const invite3 of invites) if (invite3.id === id) Object.assign(invite3, fields);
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
            await (0, import_node_events12.once)(this, "change");
          }
        } finally {
          clearTimeout(timer);
        }
      }
      audit(event, subject, at) {
        audit(this.home, event, subject, at);
      }
      relay(name) {
        const relay3 = this.records.relays.find((one) => one.name === name.toLowerCase());
        if (!relay3) throw new FleetError("fleet-unknown-relay", { relay: name });
        return relay3;
      }
      invite(id) {
        const invite3 = this.records.invites.find((one) => one.id === id);
        if (!invite3) throw new FleetError("fleet-unknown-invitation", { id });
        return invite3;
      }
      member(id) {
        return this.records.members.find((member) => member.id === id);
      }
      membersOn(relay3) {
        return this.records.members.filter((member) => member.relay === relay3);
      }
      nameOf(member) {
        return this.machines.byId(member.id)?.name ?? member.firstName;
      }
      offer(relay3, token) {
        return { hubId: this.hub.id, cert: this.hub.tls.cert, relay: this.relay(relay3), token };
      }
      async close() {
        await this.queue.run(() => this.#closing.abort(new FleetError("fleet-closing")));
        this.emit("change");
      }
    };
  }
});

// src/fleet/overview.ts
function overview(fleet2) {
  const { records, machines: machines2 } = fleet2.ledger;
  const names2 = new Map(machines2.list().map(({ id, name }) => [id, name]));
  const invites = records.invites.filter(({ memberId, expiresAt }) => !memberId && expiresAt > Date.now() - REMEMBERED_MS).map((invite3) => viewInvite(fleet2, invite3));
  return {
    relays: records.relays.map((relay3) => viewRelay(fleet2, relay3)),
    machines: records.members.map((member) => viewMachine(fleet2, member, names2.get(member.id) ?? member.firstName)).sort((one, other2) => one.name.localeCompare(other2.name, "en", { numeric: true })),
    invites: invites.filter(({ state }) => state === "open"),
    requests: invites.filter(({ state }) => state === "pending"),
    expired: invites.filter(({ state }) => state === "expired")
  };
}
function viewRelay({ ledger, keepers, status }, relay3) {
  const { name, address, port, joinPort, boot: boot2, revoking } = relay3;
  const check = status.relays.get(name);
  const blocked = status.joinPorts.get(name)?.fault;
  return {
    name,
    address,
    port,
    joinPort,
    boot: boot2,
    machines: ledger.membersOn(name).length,
    invitations: ledger.records.invites.filter((one) => one.relay === name && isLive(one)).length,
    online: check && status.isFresh(check.at) ? check.fault === void 0 : void 0,
    fault: check?.fault ?? keepers.of(name).fault ?? (blocked?.code === "fleet-join-port-blocked" ? blocked : void 0),
    outdated: isOutdated(relay3),
    revoking: revoking.map((machine) => machine.name)
  };
}
function viewInvite({ ledger, waitingRoom }, invite3) {
  const { id, relay: relay3, preApproved, expiresAt, request, memberId } = invite3;
  const member = ledger.member(memberId);
  const state = stateOf2(invite3);
  return {
    id,
    relay: relay3,
    preApproved,
    expiresAt,
    state,
    name: member ? ledger.nameOf(member) : invite3.name,
    request: request && { user: request.user, hostname: request.hostname, os: request.os },
    abandoned: state === "pending" && waitingRoom.presenceOf(id) === "gone"
  };
}
function viewMachine({ status }, member, name) {
  const { id, relay: relay3, user, hostname, os } = member;
  const { roundTripMs, at = 0 } = status.sightings.get(id) ?? {};
  const online = status.isFresh(at) ? roundTripMs !== void 0 : void 0;
  return {
    id,
    name,
    relay: relay3,
    user,
    hostname,
    os,
    online,
    roundTripMs: online ? roundTripMs && Math.round(roundTripMs * 10) / 10 : void 0,
    lastSeen: roundTripMs === void 0 ? member.lastSeen : at,
    duplicate: status.duplicates.get(relay3)?.has(id) === true,
    stranded: member.stranded === true,
    outdated: isOutdated(member)
  };
}
var init_overview = __esm({
  "src/fleet/overview.ts"() {
    "use strict";
    init_invitations();
    init_records();
  }
});

// src/fleet/relays.ts
async function saveRelay(fleet2, settings) {
  const { ledger, keepers, status } = fleet2;
  const { name: relay3, hostKey, boot: boot2 } = settings;
  await ledger.queue.run(async () => {
    const twin = ledger.records.relays.find((one) => one.hostKey === hostKey && one.name !== relay3);
    if (twin) throw new FleetError("fleet-relay-known", { relay: twin.name });
    await ledger.change(({ relays, members }) => {
      const earlier = relays.find((one) => one.name === relay3);
      for (const member of members) {
        if (member.relay === relay3 && earlier?.hostKey !== hostKey) member.stranded = true;
      }
      if (earlier) Object.assign(earlier, settings);
      else relays.push({ ...settings, lastSlot: 0, revoking: [] });
    });
    await writeSshConfig(ledger.machines);
    await keepers.drop(relay3);
  });
  ledger.audit("relay-added", relay3);
  const count = ledger.membersOn(relay3).filter(({ stranded }) => stranded).length;
  return [
    count > 0 && faultOf(new FleetError("fleet-relay-new-key", { relay: relay3, count })),
    boot2 === "none" && faultOf(new FleetError("fleet-relay-no-boot", { relay: relay3 })),
    await status.checkRelay(relay3)
  ].filter((warning) => !!warning);
}
function unusedRelay(ledger, typedName) {
  const relay3 = ledger.relay(typedName);
  const [user] = ledger.membersOn(relay3.name);
  if (!user) return relay3;
  throw new FleetError("fleet-relay-in-use", { relay: relay3.name, machine: ledger.nameOf(user) });
}
function withdrawInvites(ledger, relay3) {
  return ledger.queue.run(async () => {
    const open4 = ledger.records.invites.filter((one) => one.relay === relay3 && isLive(one));
    for (const { id } of open4) await endInvite(ledger, id, "cancelled");
    return open4.length;
  });
}
async function revokeAllOn(fleet2, typedName) {
  const { ledger, keepers } = fleet2;
  const { name: relay3 } = ledger.relay(typedName);
  const names2 = [];
  await ledger.queue.run(async () => {
    for (const member of ledger.membersOn(relay3)) names2.push(await expel(fleet2, member));
  });
  if (names2.length > 0) await settlesWithin(keepers.of(relay3).settle(), CONFIRMATION_MS);
  return names2;
}
function forgetRelay({ ledger, keepers }, typedName) {
  return ledger.queue.run(async () => {
    const { name } = unusedRelay(ledger, typedName);
    await ledger.change((records) => {
      records.relays = records.relays.filter((relay3) => relay3.name !== name);
    });
    await keepers.drop(name);
    await writeSshConfig(ledger.machines);
    ledger.audit("relay-removed", name);
  });
}
var init_relays = __esm({
  "src/fleet/relays.ts"() {
    "use strict";
    init_coded_error();
    init_waiting();
    init_errors4();
    init_invitations();
    init_members();
    init_records();
    init_ssh_config();
  }
});

// src/map-limited.ts
async function mapLimited(items, limit, work) {
  const results = [];
  const waiting = items.entries();
  const takeTurns = async () => {
    for (const [index, item] of waiting) results[index] = await work(item);
  };
  await Promise.all(items.slice(0, limit).map(takeTurns));
  return results;
}
var init_map_limited = __esm({
  "src/map-limited.ts"() {
    "use strict";
  }
});

// src/fleet/status.ts
async function faultIn(work) {
  try {
    await work();
    return void 0;
  } catch (error) {
    return faultOf(error);
  }
}
var PARALLEL_PROBES, SHORTEST_REST_MS, REST_PER_MACHINE_MS, SLOWEST_ANSWER_MS, JOIN_PORT_REST_MS, StatusBoard;
var init_status = __esm({
  "src/fleet/status.ts"() {
    "use strict";
    init_coded_error();
    init_map_limited();
    PARALLEL_PROBES = 12;
    SHORTEST_REST_MS = 4e3;
    REST_PER_MACHINE_MS = 100;
    SLOWEST_ANSWER_MS = 2e4;
    JOIN_PORT_REST_MS = 5 * 6e4;
    StatusBoard = class {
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
      isFresh(at) {
        return Date.now() - at < 2 * this.#restMs() + SLOWEST_ANSWER_MS;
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
        for (const { name } of this.#ledger.records.relays) {
          const { fault: fault2, at = 0 } = this.joinPorts.get(name) ?? {};
          const isDue = Date.now() - at > (fault2 ? SHORTEST_REST_MS : JOIN_PORT_REST_MS);
          if (!isDue || this.#watchedJoinPorts.has(name)) continue;
          this.#watchedJoinPorts.add(name);
          void this.checkRelay(name).finally(() => this.#watchedJoinPorts.delete(name));
        }
      }
      /** Why no machine could join through this relay now, if none could. */
      async checkRelay(name) {
        const fault2 = await this.#probeRelay(name) ?? await faultIn(() => this.#keepers.of(name).checkJoinPort());
        this.joinPorts.set(name, { fault: fault2, at: Date.now() });
        return fault2;
      }
      async probe({ id, relay: relay3, slot }) {
        const { link } = this.#keepers.of(relay3);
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
        await this.#ledger.change(({ members }) => {
          for (const member of members.filter(isBehind)) member.lastSeen = seenAt(member);
        });
      }
      #restMs() {
        return Math.max(SHORTEST_REST_MS, this.#ledger.records.members.length * REST_PER_MACHINE_MS);
      }
      async #probeAll() {
        await Promise.all(
          this.#ledger.records.relays.map(async ({ name }) => {
            const members = this.#ledger.membersOn(name);
            const fault2 = await this.#probeRelay(name);
            await mapLimited(members, PARALLEL_PROBES, async (member) => {
              if (fault2) this.sightings.set(member.id, { roundTripMs: void 0, at: Date.now() });
              else await this.probe(member);
            });
          })
        );
        await this.saveSightings();
      }
      async #probeRelay(name) {
        const fault2 = await faultIn(async () => {
          const duplicates = await this.#keepers.of(name).link.run("duplicates");
          this.duplicates.set(name, new Set(duplicates.split("\n")));
        });
        this.relays.set(name, { fault: fault2, at: Date.now() });
        return fault2;
      }
    };
  }
});

// src/fleet/update.ts
async function updateMachine(fleet2, nameOrId) {
  const { ledger, status } = fleet2;
  const member = findMember(ledger, nameOrId);
  const machine = ledger.nameOf(member);
  const { id, lines } = await invite(fleet2, { relay: member.relay }, member.id);
  const failure2 = await runLine(ledger.home, member, lines);
  const hasBegun = () => ledger.invite(id).state !== "open";
  if (failure2 === void 0 || hasBegun()) {
    await ledger.until(() => !isLive(ledger.invite(id)), PATIENCE_MS7);
  }
  if (!hasBegun()) {
    await endInvite(ledger, id, "cancelled");
    throw new FleetError("fleet-update-failed", { machine, detail: failure2 ?? "no answer" });
  }
  if (ledger.invite(id).state !== "joined" || !status.isOnline(member.id)) {
    throw new FleetError("fleet-update-unconfirmed", { machine });
  }
  await ledger.queue.run(() => ledger.audit("updated", machine));
}
async function runLine(home, member, lines) {
  const [command2, input] = /\bWindows\b/.test(member.os) ? ["powershell -NoProfile -NonInteractive -Command -", outsideSession(lines.windows)] : ["sh", lines.posix];
  const options = ["-F", sshConfigPath(home), "-o", "BatchMode=yes", "-o", "ServerAliveInterval=5"];
  const child = (0, import_node_child_process6.spawn)("ssh", [...options, machineAlias(member.id), command2], {
    stdio: ["pipe", "ignore", "pipe"],
    timeout: PATIENCE_MS7,
    windowsHide: true
  });
  let said = "";
  child.stderr.setEncoding("utf8").on("data", (text4) => {
    said = (said + text4).slice(-MAX_OUTPUT2);
  });
  child.stdin.on("error", () => {
  }).end(`${input}
`);
  const [code] = await (0, import_node_events13.once)(child, "close");
  if (code === 0) return void 0;
  return lastLine(/^farhand: (.*)/m.exec(said)?.[1] ?? said) || "no answer";
}
function outsideSession(line) {
  const encoded2 = Buffer.from(line, "utf16le").toString("base64");
  return packagedText("relay/detach.ps1").replace("ENCODED_LINE", encoded2);
}
var import_node_child_process6, import_node_events13, PATIENCE_MS7, MAX_OUTPUT2;
var init_update = __esm({
  "src/fleet/update.ts"() {
    "use strict";
    import_node_child_process6 = __toESM(require_node_child_process(), 1);
    import_node_events13 = __toESM(require_node_events(), 1);
    init_packaged();
    init_printable();
    init_errors4();
    init_invitations();
    init_members();
    init_records();
    init_ssh_config();
    PATIENCE_MS7 = 12e4;
    MAX_OUTPUT2 = 4096;
  }
});

// src/fleet/waiting-room.ts
var SILENCE_MS2, FIRST_SILENCE_MS, WaitingRoom;
var init_waiting_room = __esm({
  "src/fleet/waiting-room.ts"() {
    "use strict";
    SILENCE_MS2 = 8e3;
    FIRST_SILENCE_MS = 2e4;
    WaitingRoom = class {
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
  }
});

// src/fleet/service.ts
function methodsOf(fleet2) {
  const { ledger, status } = fleet2;
  return {
    hubKey: () => ledger.identify(),
    saveRelay: (settings) => saveRelay(fleet2, settings),
    unusedRelay: ({ name }) => unusedRelay(ledger, name),
    withdrawInvites: ({ name }) => withdrawInvites(ledger, name),
    revokeAllOn: ({ name }) => revokeAllOn(fleet2, name),
    forgetRelay: ({ name }) => forgetRelay(fleet2, name),
    invite: (options) => invite(fleet2, options),
    deny: ({ id }) => deny(ledger, id),
    dismiss: ({ id }) => dismiss(ledger, id),
    revoke: ({ name }) => revoke(fleet2, name),
    update: ({ name }) => updateMachine(fleet2, name),
    async approve({ code, name }) {
      const member = await approve(fleet2, code, name);
      const inviteId = ledger.records.invites.find(({ memberId }) => memberId === member.id)?.id;
      return { ...viewMachine(fleet2, member, member.firstName), inviteId: inviteId ?? "" };
    },
    /** Waits for what `probe` names. Otherwise answers at once, from probes that it keeps going. */
    async overview({ probe }) {
      if (probe) {
        const names2 = ledger.records.relays.map(({ name }) => name);
        const due = names2.filter((name) => probe === "relays" || status.joinPorts.get(name)?.fault);
        const checks2 = due.map((name) => status.checkRelay(name));
        await Promise.all([...checks2, probe === "all" && status.refresh()]);
      } else status.refreshIfStale();
      return overview(fleet2);
    },
    /** Answers when the invitation has left the state `since`, or after a while. */
    async watchInvite({ id, since: since2 }, gone) {
      await ledger.until(() => stateOf2(ledger.invite(id)) !== since2, WATCH_MS, gone);
      const watched = ledger.invite(id);
      return { ...viewInvite(fleet2, watched), online: status.isOnline(watched.memberId ?? "") };
    }
  };
}
function callFleet(owner, name, params) {
  return owner.call(`fleet.${name}`, params);
}
async function fleetService(machines2, worlds) {
  const ledger = new Ledger(machines2);
  await recover(ledger);
  await expire(ledger);
  const keepers = new Keepers(ledger, () => startJoinServer(ledger.hub.tls, new Desk(fleet2)));
  const status = new StatusBoard(ledger, keepers);
  const fleet2 = { ledger, keepers, status, worlds, waitingRoom: new WaitingRoom() };
  ledger.on("saved", () => review(fleet2));
  const ticker = setInterval(() => review(fleet2), TICK_MS2).unref();
  const lookout = setInterval(() => status.refresh().catch(() => {
  }), LAST_SEEN_MS).unref();
  const methods = Object.entries(methodsOf(fleet2));
  return {
    methods: Object.fromEntries(methods.map(([name, method]) => [`fleet.${name}`, method])),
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
    for (const { name } of ledger.records.relays) keepers.of(name).nudge();
    await expire(ledger);
  };
  act().catch(() => {
  });
  ledger.emit("change");
}
var TICK_MS2, WATCH_MS, LAST_SEEN_MS;
var init_service = __esm({
  "src/fleet/service.ts"() {
    "use strict";
    init_desk();
    init_invitations();
    init_join_server();
    init_keepers();
    init_ledger();
    init_members();
    init_overview();
    init_records();
    init_relays();
    init_status();
    init_update();
    init_waiting_room();
    TICK_MS2 = 1e3;
    WATCH_MS = 3e4;
    LAST_SEEN_MS = 5 * 6e4;
  }
});

// src/ssh/forward.ts
function forwardPort(host, rule) {
  return (host.master ? overMaster : byLogin)(host, rule);
}
function argumentsOf({ flag, port, to }) {
  const destination2 = "socket" in to ? to.socket : `${(0, import_node_net3.isIPv6)(to.host) ? `[${to.host}]` : to.host}:${to.port}`;
  return [flag, `127.0.0.1:${port}:${destination2}`];
}
async function overMaster({ target, config, master }, rule) {
  const { socket, logFile } = master;
  const tellMaster = (order) => (0, import_node_util10.promisify)(import_node_child_process7.execFile)(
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
      const readLog2 = () => (0, import_promises15.readFile)(logFile, "latin1").catch(() => "");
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
  const socket = (0, import_node_net3.connect)(port, "127.0.0.1").end().resume();
  await (0, import_node_events14.once)(socket, "close", { signal: AbortSignal.timeout(KNOCK_MS) }).catch(() => {
  });
  socket.destroy();
}
var import_node_child_process7, import_node_events14, import_promises15, import_node_net3, import_node_util10, PROHIBITED, KNOCK_MS;
var init_forward = __esm({
  "src/ssh/forward.ts"() {
    "use strict";
    import_node_child_process7 = __toESM(require_node_child_process(), 1);
    import_node_events14 = __toESM(require_node_events(), 1);
    import_promises15 = __toESM(require_promises3(), 1);
    import_node_net3 = __toESM(require_node_net(), 1);
    import_node_util10 = __toESM(require_node_util(), 1);
    init_arguments();
    PROHIBITED = "open failed: administratively prohibited";
    KNOCK_MS = 3e3;
  }
});

// src/forwards/route.ts
function forwardError(code, message, values = {}) {
  return new CodedError(code, message, { values });
}
function keyOf(machineId, { kind, port }) {
  return kind === "local" ? String(port) : `${machineId}:${port}`;
}
function destinationText(to) {
  if ("socket" in to) return to.socket;
  return to.host === LOCALHOST ? String(to.port) : `${to.host}:${to.port}`;
}
function parseDestination(typed) {
  const text4 = typed.trim();
  if (text4.startsWith("/")) return checkDestination({ socket: text4 });
  const [, bracketed, plain, port = ""] = /^(?:\[(.+)\]:|(.+):)?(.*)$/s.exec(text4) ?? [];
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
  const text4 = isSocket ? to.socket : to.host;
  if (!isSocket) parsePort(to.port);
  if ((isSocket ? /^\/[^:[\]\\$%\p{Cc}]{1,102}$/u : /^[\w:][\w.:-]{0,252}$/).test(text4)) return to;
  throw forwardError(
    "forward-bad-destination",
    `${JSON.stringify(text4)} is neither a host nor the full path of a socket.`,
    { destination: text4 }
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
var LOCALHOST, DEFAULT_PROXY_PORT, urlOf;
var init_route = __esm({
  "src/forwards/route.ts"() {
    "use strict";
    init_coded_error();
    LOCALHOST = "localhost";
    DEFAULT_PROXY_PORT = 3128;
    urlOf = ({ port }) => `http://127.0.0.1:${port}/`;
  }
});

// src/forwards/local.ts
async function freeLocalPort(port) {
  const server = (0, import_node_net4.createServer)().listen(port, "127.0.0.1");
  try {
    await (0, import_node_events15.once)(server, "listening");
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
  const forward2 = await forwardPort(connection, { flag: "-L", port, to });
  if (!forward2) throw inUse(port);
  if (!isFirst || !await forward2.isProhibited()) return forward2;
  await forward2.close();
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
var import_node_events15, import_node_net4;
var init_local = __esm({
  "src/forwards/local.ts"() {
    "use strict";
    import_node_events15 = __toESM(require_node_events(), 1);
    import_node_net4 = __toESM(require_node_net(), 1);
    init_forward();
    init_route();
  }
});

// builtin:node:dns/promises
var require_promises5 = __commonJS({
  "builtin:node:dns/promises"(exports, module) {
    module.exports = process.getBuiltinModule("node:dns/promises");
  }
});

// builtin:node:http
var require_node_http = __commonJS({
  "builtin:node:http"(exports, module) {
    module.exports = process.getBuiltinModule("node:http");
  }
});

// src/forwards/public-address.ts
function isPublicAddress(address, ownNetworks = networks()) {
  const isIn = (subnets) => listOf2(subnets).check(address, familyOf(address));
  if ((0, import_node_net5.isIPv6)(address) && !isIn(GLOBAL_IPV6)) return false;
  return !isIn([...NOT_PUBLIC_IPV4, ...IPV6_TUNNELS, ...ownNetworks]);
}
function networks() {
  const addresses = Object.values((0, import_node_os12.networkInterfaces)()).flatMap((list3) => list3 ?? []);
  return addresses.flatMap(({ cidr }) => cidr ?? []);
}
function listOf2(subnets) {
  const list3 = new import_node_net5.BlockList();
  for (const subnet of subnets) {
    const [network = "", prefix] = subnet.split("/");
    list3.addSubnet(network, Number(prefix), familyOf(network));
  }
  return list3;
}
var import_node_net5, import_node_os12, NOT_PUBLIC_IPV4, IPV6_TUNNELS, GLOBAL_IPV6, familyOf;
var init_public_address = __esm({
  "src/forwards/public-address.ts"() {
    "use strict";
    import_node_net5 = __toESM(require_node_net(), 1);
    import_node_os12 = __toESM(require_node_os(), 1);
    NOT_PUBLIC_IPV4 = [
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
    IPV6_TUNNELS = ["2001::/32", "2002::/16"];
    GLOBAL_IPV6 = ["2000::/3"];
    familyOf = (address) => (0, import_node_net5.isIPv6)(address) ? "ipv6" : "ipv4";
  }
});

// src/forwards/proxy.ts
function httpProxy(secret, internet = REAL_INTERNET) {
  const credential = (0, import_node_crypto23.hash)("sha256", btoa(`${PROXY_USER}:${secret}`), "buffer");
  async function reach2(request, url) {
    const given = request.headers["proxy-authorization"]?.replace(/^basic +/i, "") ?? "";
    if (!(0, import_node_crypto23.timingSafeEqual)((0, import_node_crypto23.hash)("sha256", given, "buffer"), credential)) {
      throw new HttpError(407, "This proxy needs its credential.");
    }
    if (url?.protocol !== "http:") throw new HttpError(400, "Ask for an http URL, or use CONNECT.");
    const addresses = await internet.addressesOf(url.hostname.replace(/^\[(.*)\]$/, "$1"));
    if (!addresses.every((address) => isPublicAddress(address))) {
      throw new HttpError(403, `${url.hostname} is not on the public internet.`);
    }
    const server = internet.connect(addresses, Number(url.port || 80));
    await (0, import_node_events16.once)(server, "connect");
    return server;
  }
  const proxy = (0, import_node_http.createServer)({ requestTimeout: 0 }, (request, response) => {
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
function splice(one, other2) {
  (0, import_node_stream7.pipeline)(one, other2, () => {
  });
  (0, import_node_stream7.pipeline)(other2, one, () => {
  });
}
function relay(request, url, server, response) {
  const onward = (0, import_node_http.request)({
    createConnection: () => server,
    method: request.method,
    path: url.pathname + url.search,
    headers: { ...endToEnd(request), host: url.host }
  });
  response.on("close", () => server.destroy());
  onward.on("error", () => response.destroy());
  onward.on("response", (answer3) => {
    response.writeHead(answer3.statusCode < 100 ? 502 : answer3.statusCode, endToEnd(answer3));
    (0, import_node_stream7.pipeline)(answer3, response, () => {
    });
  });
  request.pipe(onward);
}
function endToEnd({ headers }) {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_BY_HOP.test(name)));
}
function refuse(client, error) {
  const status = error instanceof HttpError ? error.status : 502;
  const body = `farhand: ${error.message || "The host cannot be reached."}
`;
  const head = [
    `HTTP/1.1 ${status} ${import_node_http.STATUS_CODES[status]}`,
    ...status === 407 ? [`Proxy-Authenticate: ${CHALLENGE}`] : [],
    `Content-Length: ${Buffer.byteLength(body)}`,
    "Connection: close"
  ];
  client.resume().end(`${head.join("\r\n")}\r
\r
${body}`);
}
var import_node_crypto23, import_promises16, import_node_events16, import_node_http, import_node_net6, import_node_stream7, PROXY_USER, REAL_INTERNET, CHALLENGE, HOP_BY_HOP;
var init_proxy = __esm({
  "src/forwards/proxy.ts"() {
    "use strict";
    import_node_crypto23 = __toESM(require_node_crypto(), 1);
    import_promises16 = __toESM(require_promises5(), 1);
    import_node_events16 = __toESM(require_node_events(), 1);
    import_node_http = __toESM(require_node_http(), 1);
    import_node_net6 = __toESM(require_node_net(), 1);
    import_node_stream7 = __toESM(require_node_stream(), 1);
    init_http_error();
    init_public_address();
    PROXY_USER = "farhand";
    REAL_INTERNET = {
      addressesOf: async (host) => (await (0, import_promises16.lookup)(host, { all: true })).map(({ address }) => address),
      // Only to the addresses that were judged: a second look-up could give others.
      connect: (addresses, port) => (0, import_node_net6.connect)({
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
    CHALLENGE = 'Basic realm="farhand"';
    HOP_BY_HOP = /^(proxy-.*|connection|keep-alive|te|trailer|upgrade)$/;
  }
});

// src/forwards/proxy-settings.ts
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
var WRITE;
var init_proxy_settings = __esm({
  "src/forwards/proxy-settings.ts"() {
    "use strict";
    init_facts();
    init_printable();
    init_proxy();
    init_route();
    WRITE = 'umask 077 && mkdir -p "${1%/*}" && rm -f "$1" && cat >"$1"';
  }
});

// src/forwards/reverse.ts
async function openReverse(world, connection, port, serve2) {
  const machine = world.machine.name;
  const values = { machine, port };
  if ((await listenersOn(world, port)).length > 0) throw inUseThere(machine, port);
  const gate = await openGate();
  let forward2;
  const close = async () => {
    gate.close();
    await forward2?.close();
  };
  try {
    forward2 = await forwardPort(connection, { flag: "-R", port, to: gate.address });
    const addresses = forward2 ? await awaitListeners(world, port) : [];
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
  gate.admit(serve2);
  return { close };
}
function inUseThere(machine, port) {
  const message = `Port ${port} is in use on ${machine}; choose another.`;
  return forwardError("forward-remote-port-in-use", message, { machine, port });
}
async function openGate() {
  const clients = /* @__PURE__ */ new Set();
  let serve2 = (client) => void client.destroy();
  const server = (0, import_node_net7.createServer)({ allowHalfOpen: true }, (client) => {
    clients.add(client);
    serve2(client.on("close", () => clients.delete(client)));
  });
  await (0, import_node_events17.once)(server.listen(0, "127.0.0.1"), "listening");
  return {
    address: { host: "127.0.0.1", port: server.address().port },
    admit: (next) => void (serve2 = next),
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
    await (0, import_promises17.setTimeout)(PAUSE_MS);
  }
}
async function listenersOn(world, port) {
  const { system } = await world.connect();
  const { stdout } = await world.bare.run(
    system.hasSh ? ["/bin/sh", "-c", LIST_LISTENERS] : ["netstat", "-an"]
  );
  return listeningAddresses(stdout.toString(), port);
}
function listeningAddresses(table2, port) {
  const hexPort = port.toString(16).toUpperCase().padStart(4, "0");
  const inProc = `^ *\\d+: ([0-9A-F]+):${hexPort} `;
  const inNetstat = `^ *tcp\\S* .*?(\\S+)[.:]${port} +(?:\\*\\.\\*|0\\.0\\.0\\.0:0|\\[::\\]:0) `;
  const matches = table2.matchAll(new RegExp(`${inProc}|${inNetstat}`, "gim"));
  return Array.from(matches, ([, hex, text4]) => hex ?? text4 ?? "");
}
function isLoopback(address) {
  return /^(127\.0\.0\.1|0100007F|7F000001)$/.test(address);
}
var import_node_events17, import_node_net7, import_promises17, LOOKS_FOR_LISTENER, PAUSE_MS, LIST_LISTENERS;
var init_reverse = __esm({
  "src/forwards/reverse.ts"() {
    "use strict";
    import_node_events17 = __toESM(require_node_events(), 1);
    import_node_net7 = __toESM(require_node_net(), 1);
    import_promises17 = __toESM(require_promises(), 1);
    init_forward();
    init_route();
    LOOKS_FOR_LISTENER = 5;
    PAUSE_MS = 200;
    LIST_LISTENERS = 'grep -h " 0A " /proc/net/tcp /proc/net/tcp6 || [ -r /proc/net/tcp ] || netstat -an';
  }
});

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
  return (0, import_node_net8.connect)({ ..."socket" in to ? { path: to.socket } : to, allowHalfOpen: true });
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
var import_node_net8;
var init_opener = __esm({
  "src/forwards/opener.ts"() {
    "use strict";
    import_node_net8 = __toESM(require_node_net(), 1);
    init_local();
    init_proxy_settings();
    init_proxy();
    init_reverse();
    init_route();
  }
});

// src/forwards/saved.ts
function checkRoute(value) {
  checkShape(value, { kind: /^(local|reverse|proxy)$/, port: "number" });
  const route = value;
  parsePort(route.port);
  if (route.kind === "proxy") return;
  checkShape(route, { to: {} });
  checkDestination(route.to);
}
var import_node_path28, SavedForwards;
var init_saved2 = __esm({
  "src/forwards/saved.ts"() {
    "use strict";
    import_node_path28 = __toESM(require_node_path(), 1);
    init_shape();
    init_state();
    init_route();
    SavedForwards = class {
      #file;
      constructor(home) {
        this.#file = new StateFile((0, import_node_path28.join)(home, "forwards.json"), {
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
          this.#file.read().forwards.map((record) => [keyOf(record.machineId, record.route), record])
        );
      }
      /** With no record, forgets the key. */
      async set(key, record) {
        if (!record && !this.read().has(key)) return;
        await this.#file.update((state) => {
          const others = state.forwards.filter(
            ({ machineId, route }) => keyOf(machineId, route) !== key
          );
          state.forwards = record ? [...others, record] : others;
        });
      }
    };
  }
});

// src/forwards/tunnel.ts
var RETRY_MS, REDIAL_MS, Tunnel;
var init_tunnel = __esm({
  "src/forwards/tunnel.ts"() {
    "use strict";
    init_coded_error();
    RETRY_MS = 3e3;
    REDIAL_MS = 3e4;
    Tunnel = class {
      world;
      #open;
      #closing = new AbortController();
      #attached;
      #attaching;
      #attachError;
      constructor(world, open4) {
        this.world = world;
        this.#open = open4;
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
        this.#every(REDIAL_MS, () => this.world.link.state === "failed" && dial3());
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
  }
});

// src/forwards/forwards.ts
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
var import_node_crypto24, import_node_util11, MAX_FORWARDS, Forwards, newSecret;
var init_forwards = __esm({
  "src/forwards/forwards.ts"() {
    "use strict";
    import_node_crypto24 = __toESM(require_node_crypto(), 1);
    import_node_util11 = __toESM(require_node_util(), 1);
    init_queue();
    init_local();
    init_opener();
    init_reverse();
    init_route();
    init_saved2();
    init_tunnel();
    MAX_FORWARDS = 100;
    Forwards = class {
      #machines;
      #worlds;
      #saved;
      #live = /* @__PURE__ */ new Map();
      /** Changes take turns, so that two cannot pick one free port. */
      #turns = new Queue();
      constructor(machines2, worlds) {
        this.#machines = machines2;
        this.#worlds = worlds;
        this.#saved = new SavedForwards(machines2.home);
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
      async open({ machine, route, save }) {
        if (route.kind !== "proxy") checkDestination(route.to);
        if (route.kind !== "local" || route.port !== 0) parsePort(route.port);
        await this.#worlds.get(machine).connect();
        return this.#turns.run(async () => {
          const record = await this.#recordFor(machine, route);
          const key = keyOf(machine.id, record.route);
          if (!this.#live.has(key)) {
            const tunnel = this.#tunnelFor(machine, record);
            await tunnel.start();
            this.#keep(record, tunnel);
          }
          if (save) await this.#saved.set(key, record);
          return this.list().find((forward2) => forward2.key === key);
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
          ({ machineId, route }) => machineId === machine.id && (0, import_node_util11.isDeepStrictEqual)(route, { ...wanted, port: wanted.port || route.port })
        );
        if (same) return this.#live.get(same.key)?.record ?? this.#saved.read().get(same.key);
        if (all.length >= MAX_FORWARDS) {
          const message = `There are ${MAX_FORWARDS} forwards; close one.`;
          throw forwardError("forward-too-many", message, { limit: MAX_FORWARDS });
        }
        const isTaken = (port2) => all.some(({ key }) => key === keyOf(machine.id, { ...wanted, port: port2 }));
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
        this.#live.set(keyOf(record.machineId, record.route), { record, tunnel, wasAdded });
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
    newSecret = () => (0, import_node_crypto24.randomBytes)(16).toString("hex");
  }
});

// src/forwards/service.ts
function forwardService({ machines: machines2, worlds }) {
  const forwards = new Forwards(machines2, worlds);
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
function forwardControl(owner, { machines: machines2, worlds }) {
  return {
    // With no owner, nothing is open and only the saved ones are left to list.
    list: async () => await owner.ask("forward.list") ?? new Forwards(machines2, worlds).list(),
    open: (request) => owner.call("forward.open", request),
    close: (key) => owner.call("forward.close", { key }),
    restore: () => owner.call("forward.restore")
  };
}
var init_service2 = __esm({
  "src/forwards/service.ts"() {
    "use strict";
    init_forwards();
  }
});

// src/owner/socket.ts
async function listen(callee) {
  const path2 = WINDOWS4 ? `\\\\.\\pipe\\farhand-${(0, import_node_crypto25.randomUUID)()}` : `${await (0, import_promises18.mkdtemp)("/tmp/farhand-owner-")}/socket`;
  const callers = /* @__PURE__ */ new Set();
  const server = (0, import_node_net9.createServer)((socket) => {
    callers.add(socket.unref());
    socket.on("close", () => callers.delete(socket));
    void answer2(socket, callee);
  });
  await (0, import_node_events18.once)(server.listen(path2).unref(), "listening");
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
  if (isOurs(path2)) await (0, import_promises18.rm)((0, import_node_path29.dirname)(path2), { recursive: true, force: true });
}
async function connect5(path2) {
  if (!WINDOWS4 && !isOurs(path2)) return void 0;
  return new Promise((resolve5, reject) => {
    const socket = (0, import_node_net9.createConnection)(path2, () => resolve5(socket));
    socket.on("error", (error) => {
      if (["ENOENT", "ECONNREFUSED", "ECONNRESET"].includes(error.code ?? "")) resolve5(void 0);
      else reject(error);
    });
  });
}
async function ask(socket, method, params) {
  let text4 = "";
  socket.setEncoding("utf8").on("data", (chunk) => text4 += chunk);
  socket.write(`${JSON.stringify({ method, params })}
`);
  await (0, import_promises19.finished)(socket).catch(() => {
  });
  if (text4 === "") return void 0;
  if (!text4.endsWith("\n")) {
    throw new CodedError(
      "owner-ended",
      `The process that owns this hub ended during "${method}". Check the outcome.`
    );
  }
  const reply = JSON.parse(text4);
  if (reply.fault !== void 0) throw errorOf(reply.fault);
  return reply;
}
function isOurs(path2) {
  if (!/^\/tmp\/farhand-owner-\w+\/socket$/.test(path2)) return false;
  const folder = (0, import_node_fs22.lstatSync)((0, import_node_path29.dirname)(path2), { throwIfNoEntry: false });
  return folder !== void 0 && folder.uid === process.geteuid?.();
}
async function answer2(socket, callee) {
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
  return new Promise((resolve5) => {
    (0, import_node_readline3.createInterface)({ input: socket }).once("line", resolve5).on("error", () => resolve5(void 0));
    socket.once("close", () => resolve5(void 0));
  });
}
var import_node_crypto25, import_node_events18, import_node_fs22, import_promises18, import_node_net9, import_node_path29, import_node_readline3, import_promises19, WINDOWS4;
var init_socket = __esm({
  "src/owner/socket.ts"() {
    "use strict";
    import_node_crypto25 = __toESM(require_node_crypto(), 1);
    import_node_events18 = __toESM(require_node_events(), 1);
    import_node_fs22 = __toESM(require_node_fs(), 1);
    import_promises18 = __toESM(require_promises3(), 1);
    import_node_net9 = __toESM(require_node_net(), 1);
    import_node_path29 = __toESM(require_node_path(), 1);
    import_node_readline3 = __toESM(require_node_readline(), 1);
    import_promises19 = __toESM(require_promises4(), 1);
    init_coded_error();
    WINDOWS4 = process.platform === "win32";
  }
});

// src/owner/owner.ts
var import_node_events19, import_node_path30, import_promises20, POLL_MS2, Owner;
var init_owner = __esm({
  "src/owner/owner.ts"() {
    "use strict";
    import_node_events19 = __toESM(require_node_events(), 1);
    import_node_path30 = __toESM(require_node_path(), 1);
    import_promises20 = __toESM(require_promises(), 1);
    init_state();
    init_queue();
    init_socket();
    POLL_MS2 = 50;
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
        this.#file = new StateFile((0, import_node_path30.join)(home, "owner.json"), {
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
          const other2 = await this.#findOrBecome();
          if (!other2) return;
          await (0, import_node_events19.once)(other2.unref().resume(), "close", { signal }).catch(() => other2.destroy());
        }
      }
      /** Waits while this process owns work that is not done. */
      async idle() {
        this.#onlyVisiting = false;
        while (await this.busy()) await (0, import_promises20.setTimeout)(POLL_MS2);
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
          const reply = await ask(other2, method, params);
          if (reply) return reply.value;
          await (0, import_promises20.setTimeout)(POLL_MS2);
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
        return this.owning || socket === void 0 ? void 0 : connect5(socket);
      }
      /** A connection to the owner, or undefined when that is this process. */
      #findOrBecome() {
        return this.#elections.run(async () => {
          this.#closing.signal.throwIfAborted();
          while (!this.owning) {
            const { socket } = this.#file.read();
            const other2 = socket === void 0 ? void 0 : await connect5(socket);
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

// src/dsh/hub-owner.ts
function hubOwner({ machines: machines2, worlds }) {
  const owner = owners.get(worlds) ?? new Owner(machines2.home, async () => [
    await fleetService(machines2, worlds),
    forwardService({ machines: machines2, worlds }),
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
async function unreachedCommands(hub, id) {
  return await hubOwner(hub).ask("commands.unreached", { id }) ?? 0;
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
var owners;
var init_hub_owner = __esm({
  "src/dsh/hub-owner.ts"() {
    "use strict";
    init_service2();
    init_owner();
    init_service();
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

// src/cli/fleet/listing.ts
async function fleetListing() {
  if (recordsFile(farhandHome()).read().relays.length === 0) return void 0;
  const fleet2 = await visitOwner((owner) => callFleet(owner, "overview", { probe: "all" }));
  const notes = [
    ...fleet2.relays.flatMap(({ fault: fault2 }) => fault2?.message ?? []),
    ...fleet2.relays.flatMap(
      ({ name, revoking }) => revoking.map((machine) => `${machine} is revoked, but relay ${name} has yet to confirm.`)
    ),
    ...fleet2.machines.filter(({ duplicate }) => duplicate).map(
      ({ name }) => `Two computers are using the identity of ${name}. Run "leave" on the copy.`
    ),
    ...fleet2.machines.filter(({ stranded }) => stranded).map(({ name }) => `${name} needs a new invitation, since its relay has a new key.`),
    ...[...fleet2.relays, ...fleet2.machines].some(({ outdated }) => outdated) ? [OUTDATED] : [],
    ...fleet2.requests.map(
      ({ id, request, abandoned }) => abandoned ? `${request?.user}@${request?.hostname} has stopped waiting to join: farhand deny ${id}` : `${request?.user}@${request?.hostname} asks to join: farhand approve <its code>, or farhand deny ${id}`
    ),
    ...fleet2.invites.map(
      ({ id, expiresAt }) => `An invitation is open until ${new Date(expiresAt).toLocaleString()}. To withdraw it: farhand deny ${id}`
    )
  ];
  return { ...fleet2, relays: fleet2.relays.map(withProblem), notes };
}
function withProblem(relay3) {
  return { ...relay3, problem: relay3.fault?.message };
}
var OUTDATED;
var init_listing2 = __esm({
  "src/cli/fleet/listing.ts"() {
    "use strict";
    init_records();
    init_service();
    init_state();
    init_with_owner();
    OUTDATED = "Some machines or relays run an earlier release’s scripts. Run: farhand update";
  }
});

// src/cli/machines/list.ts
var list_exports = {};
__export(list_exports, {
  list: () => list2
});
function describe4({
  user,
  hostname,
  relay: relay3,
  os,
  online,
  roundTripMs,
  lastSeen
}) {
  const seen = lastSeen === void 0 ? "" : `, last seen ${new Date(lastSeen).toLocaleString()}`;
  return [
    `${user}@${hostname} via ${relay3}`,
    os,
    online ? `online, ${roundTripMs} ms` : `offline${seen}`
  ];
}
var NONE, list2;
var init_list2 = __esm({
  "src/cli/machines/list.ts"() {
    "use strict";
    init_registry();
    init_select();
    init_words();
    init_command();
    init_listing2();
    init_output();
    NONE = "There are no machines yet: save one with `farhand add`, or enrol one with `farhand invite`.";
    list2 = defineCommand({
      usage: "[<machines>]",
      help: `
Lists the saved and the enrolled machines, with * by the default one, and Fleet's open requests.
Only enrolled machines are probed; \`farhand doctor\` checks any other.
With names, patterns or tags, as in @web,!web3, it lists only those.`,
      operands: [0, Infinity],
      async run({ operands, report: report2 }) {
        const { notes = [], machines: views = [], ...fleet2 } = await fleetListing() ?? {};
        const enrolled = new Map(views.map((view) => [view.id, view]));
        const machines2 = new Machines();
        const defaultId = machines2.default?.id;
        const chosen = operands.length > 0 ? selectMachines(machines2, operands.flatMap(splitSelectors)) : machines2.list();
        const rows = chosen.map(({ id, name, source, login, sshArgs, enter, tags }) => {
          const listed = { id, name, source, login, sshArgs, enter, tags, default: id === defaultId };
          return { ...enrolled.get(id), ...listed };
        });
        const tagged = rows.some(({ tags }) => tags.length > 0);
        const lines = rows.map(({ id, name, login, sshArgs, enter, tags }) => {
          const view = enrolled.get(id);
          const label2 = id === defaultId ? `${name} *` : name;
          const [way, ...status] = view ? describe4(view) : [[login, ...sshArgs].join(" ")];
          const place = enter.length > 0 ? `${way}, then ${joinWords(enter)}` : `${way}`;
          return [label2, place, ...tagged ? [tags.join(",")] : [], ...status];
        });
        const heading2 = [
          "NAME",
          "LOGIN",
          ...tagged ? ["TAGS"] : [],
          ...views.length > 0 ? ["OS", "STATUS"] : []
        ];
        const text4 = [rows.length > 0 ? table([heading2, ...lines]) : NONE, notes.join("\n")];
        report2({ machines: rows, ...fleet2 }, text4.join("\n\n").trimEnd());
      }
    });
  }
});

// src/cli/machines/set.ts
var set_exports = {};
__export(set_exports, {
  set: () => set
});
async function changesOf(machine, assignments3) {
  const { name, source, env } = machine;
  const changes = parseAssignments(assignments3, env);
  const settings = parseMachineSettings({ ...settingsOf(machine), ...changes });
  if (!LOGIN_SETTINGS.some((key) => key in changes)) return changes;
  if (source === "fleet") {
    throw new Error(`Fleet knows the way to ${name}: leave ${LOGIN_SETTINGS.join(", ")} to it.`);
  }
  await checkTarget({ name, ...settings });
  if (!("login" in changes) || "enter" in changes) return changes;
  return { ...changes, enter: (await withPlace({ ...settings, enter: null })).enter };
}
function shown(machine, key) {
  const value = machine[key];
  if (key === "sshArgs" || key === "enter") return joinWords(machine[key]);
  if (Array.isArray(value)) return value.join(",");
  return typeof value === "string" ? value : JSON.stringify(value);
}
var LOGIN_SETTINGS, set;
var init_set = __esm({
  "src/cli/machines/set.ts"() {
    "use strict";
    init_machine();
    init_registry();
    init_select();
    init_typed();
    init_words();
    init_command();
    init_output();
    init_assignments();
    LOGIN_SETTINGS = ["login", "sshArgs", "hostKeyPolicy"];
    set = defineCommand({
      usage: "<machines> [<key=value>...] [--default]",
      help: `
Changes a machine's settings, and shows them all. An empty value brings back the default.
Several can be changed at once, as in web1,web2 or @web.

  login=<alias or user@host>
  sshArgs="<ssh options>"
  enter="<command>"             Leads on from the login, as in "docker exec -i app", or none
  tags=<tag>,<tag>              @<tag> then names every machine that has it
  hostKeyPolicy=ask|accept-new|strict
  multiplex=true|false
  platform=auto|posix|windows
  confinement=auto|account      account: this account is the sandbox (required: it is not)
  writable=<folder>,<folder>    Commands may write there too, as in ~/.cache,/data
  passEnv=<NAME>,<NAME>         Give commands these variables, though they look secret
  loginEnvironment=true|false   Give commands the environment of your terminal there
  env.<NAME>=<value>            Set for every command, exactly as written
  connectTimeoutSeconds=<n>, deadLinkSeconds=<n>, leaseSeconds=<n>

  --default                     Make it the default machine`,
      options: { default: { type: "boolean" } },
      operands: [1, Infinity],
      async run({ values, operands: [selector = "", ...assignments3], report: report2 }) {
        const machines2 = new Machines();
        const selectors = splitSelectors(selector);
        const chosen = selectMachines(machines2, selectors);
        const isOne = selectors.length === 1 && !isPattern(selector);
        if (values.default && !isOne) throw new UsageError("Only one machine can be the default.");
        const plans = await Promise.all(chosen.map((machine) => changesOf(machine, assignments3)));
        for (const [at, changes] of assignments3.length > 0 ? plans.entries() : []) {
          chosen[at] = await machines2.update(chosen[at].id, changes);
        }
        if (values.default) await machines2.setDefault(chosen[0].id);
        if (isOne)
          return report2(chosen[0], table(SETTING_NAMES.map((key) => [key, shown(chosen[0], key)])));
        const keys = SETTING_NAMES.filter((key) => assignments3.length === 0 || key in plans[0]);
        const rows = chosen.flatMap((one) => keys.map((key) => [one.name, key, shown(one, key)]));
        report2(chosen, table(rows));
      }
    });
  }
});

// src/fleet/rename.ts
async function renameMachine(machines2, nameOrId, newName) {
  const before = machines2.get(nameOrId);
  const machine = await machines2.rename(before.id, newName);
  if (machine.source === "fleet" && machine.name !== before.name) {
    audit(machines2.home, "renamed", `${before.name} → ${machine.name}`);
    await writeSshConfig(machines2);
  }
  return machine;
}
var init_rename = __esm({
  "src/fleet/rename.ts"() {
    "use strict";
    init_audit();
    init_ssh_config();
  }
});

// src/cli/machines/rename.ts
var rename_exports = {};
__export(rename_exports, {
  rename: () => rename
});
var rename;
var init_rename2 = __esm({
  "src/cli/machines/rename.ts"() {
    "use strict";
    init_rename();
    init_registry();
    init_command();
    rename = defineCommand({
      usage: "<name> <new name>",
      help: "Renames a machine. Its workspaces and sessions stay with it, and Fleet's keep `fleet-`.",
      operands: [2, 2],
      async run({ operands: [name = "", newName = ""], report: report2 }) {
        const machines2 = new Machines();
        const before = machines2.get(name);
        const machine = await renameMachine(machines2, before.id, newName);
        report2({ id: machine.id, name: machine.name }, `${before.name} is now ${machine.name}.`);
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
    init_hub_owner();
    init_registry();
    init_worlds();
    init_command();
    remove = defineCommand({
      usage: "<name> [--force]",
      help: `
Forgets a machine and retires its workspaces. Their sessions can still be read, but not continued.
Nothing on the machine is touched. To change its address instead, use \`farhand set\`.

  --force   Even if dsh web has commands there that it cannot reach to end them`,
      options: { force: { type: "boolean" } },
      operands: [1, 1],
      async run({ values, operands: [typed = ""], report: report2 }) {
        const machines2 = new Machines();
        const { id, name, source } = machines2.get(typed);
        if (source === "fleet") {
          throw new Error(
            `${name} joined through Fleet: end its access with \`farhand revoke ${name}\`.`
          );
        }
        const unreached = values.force ? 0 : await unreachedCommands({ machines: machines2, worlds: new Worlds() }, id);
        if (unreached > 0) {
          throw new Error(
            `${name} is not connected, so dsh's commands there (${unreached}) could run on until their lease ends. Reconnect first, or add --force.`
          );
        }
        await machines2.remove(id);
        const retired = new Anchors().retire(id).map(({ path: path2 }) => path2);
        const lines = [`Removed ${name}.`, ...retired.map((path2) => `Retired ${name}:${path2}`)];
        report2({ id, name, retired }, lines.join("\n"));
      }
    });
  }
});

// src/exec/results.ts
function succeeded({ exitCode, timedOut, interrupted }) {
  return exitCode === 0 && !timedOut && !interrupted;
}
function statusOf(result) {
  const { exitCode, signal, timedOut, interrupted, skipped, fault: fault2 } = result;
  if (skipped) return "not started";
  if (fault2) return `${interrupted ? "interrupted" : "failed"}: ${fault2.message}`;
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
var init_results = __esm({
  "src/exec/results.ts"() {
    "use strict";
  }
});

// src/exec/exec.ts
async function execOnAll(targets, command2, options) {
  checkCommandLine(command2);
  const { parallel = targets.length, failFast, signal, onResult } = options;
  if (signal) (0, import_node_events20.setMaxListeners)(0, signal);
  let halted = false;
  return mapLimited(targets, parallel, async (target) => {
    const result = halted || signal?.aborted ? { machine: target.name, ...NO_RESULT, skipped: true } : await execOn(target, command2, options);
    if (failFast && !succeeded(result)) halted = true;
    onResult?.(result);
    return result;
  });
}
function checkCommandLine(command2) {
  if (command2.trim() === "") throw new CodedError("exec-empty", "The command is empty.");
  if (command2.includes("\0"))
    throw new CodedError("exec-nul", "A command cannot hold a NUL character.");
}
async function execOn(target, command2, { timeoutMs, maxBytes, input, signal }) {
  const machine = target.name;
  const limit = new Limit(timeoutMs, signal);
  const stdin = input?.length ? { data: input } : "ignore";
  const spec = {
    stdio: { stdin, stdout: { maxBytes }, stderr: { maxBytes } },
    graceMs: GRACE_MS2,
    signal: limit.reached
  };
  let running;
  let ending;
  try {
    running = await unlessAborted(target.start(command2, spec), limit.givenUp);
    const outcome2 = await unlessAborted(running.done, limit.givenUp);
    ending = { exitCode: outcome2.exitCode, ...outcome2.signal && { signal: outcome2.signal } };
  } catch (error) {
    const silent = running ? limit.givenUp.aborted : limit.reached.aborted;
    ending = { exitCode: null, fault: faultOf(silent ? silence(machine, running) : error) };
  }
  limit.release();
  const hadFinished = !ending.fault && running?.stopped === false;
  const cutShortBy = hadFinished ? void 0 : limit.reached.reason;
  const stdout = running?.collected.stdout?.readFrom(0);
  const stderr = running?.collected.stderr?.readFrom(0);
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
function silence(machine, running) {
  const values = { machine };
  return running ? new CodedError(
    "exec-unconfirmed",
    "It stopped answering, so the command may still be running.",
    { values }
  ) : new CodedError("exec-not-reached", "It had not answered yet, so nothing ran.", { values });
}
var import_node_events20, GRACE_MS2, GIVE_UP_MS, NO_RESULT, Limit;
var init_exec = __esm({
  "src/exec/exec.ts"() {
    "use strict";
    import_node_events20 = __toESM(require_node_events(), 1);
    init_coded_error();
    init_waiting();
    init_map_limited();
    init_results();
    GRACE_MS2 = 1e3;
    GIVE_UP_MS = GRACE_MS2 + 2e3;
    NO_RESULT = {
      exitCode: null,
      timedOut: false,
      interrupted: false,
      skipped: false,
      stdout: "",
      stderr: "",
      truncated: false
    };
    Limit = class {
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
  }
});

// src/jobs/posix/call.ts
function callOf(facts, operation, args) {
  const files = [...OWN_FILES[operation], "records"].map(
    (name) => packagedScript(`src/jobs/posix/${name}.sh`)
  );
  const script4 = [processTreeScript(), ...files].join("\n");
  const entry = ["/bin/sh", "-c", 'eval "$FARHAND_JOBS_SCRIPT"', "farhand-job"];
  return {
    argv: [...entry, jobsFolder(facts), operation, ...args],
    env: { FARHAND_JOBS_SCRIPT: script4 }
  };
}
function jobsFolder(facts) {
  const host = facts.os === "Darwin" ? "mac" : hostFileName(facts);
  return import_node_path31.posix.join(facts.home, ".local/state/farhand/jobs", host);
}
var import_node_path31, OWN_FILES;
var init_call2 = __esm({
  "src/jobs/posix/call.ts"() {
    "use strict";
    import_node_path31 = __toESM(require_node_path(), 1);
    init_facts();
    init_dialect();
    init_packaged();
    OWN_FILES = {
      start: ["start"],
      log: ["log"],
      file: ["log"],
      stop: ["stop"],
      list: [],
      remove: []
    };
  }
});

// src/jobs/records.ts
function describe5(description) {
  return JSON.stringify({ version: RECORD_VERSION, ...description });
}
function readJobs(output2) {
  return output2.toString().split("\n").filter(Boolean).map(readJob);
}
function readJob(line) {
  const [name = "", running, marks = "", json = ""] = line.split("	");
  const [, startedAt = 0] = / started\.(\d{1,12})/.exec(marks) ?? [];
  const [, stoppedAt] = / stopped\.(\d{1,12})/.exec(marks) ?? [];
  const [, exitCode, exitedAt] = / exit\.(\d{0,3})\.(\d{1,12})/.exec(marks) ?? [];
  const endedAt = running === "yes" ? void 0 : exitedAt ?? stoppedAt;
  const description = readDescription(json);
  const ending = stoppedAt ? "stopped" : exitCode ? "exited" : "interrupted";
  return {
    name,
    origin: "kept",
    ...description ?? { command: "", cwd: "" },
    state: !description ? "unreadable" : running === "yes" ? "running" : ending,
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
  const { command: command2, cwd, mode } = fields;
  if (typeof command2 !== "string" || typeof cwd !== "string") return void 0;
  return { command: command2, cwd, ...typeof mode === "string" && { mode } };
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
function* segmentsOf(output2) {
  for (let at = 0, seen = 0; at < output2.length; seen++) {
    const header = /^(\d{1,15}) (\d{1,15}) (\d{1,15}) (\d{1,15})\n/.exec(
      output2.toString("latin1", at, at + 64)
    );
    if (!header || seen === MAX_SEGMENTS) throw new Error("The job's log came back garbled.");
    const [offset = 0, size = 0, skipped = 0, count = 0] = header.slice(1).map(Number);
    at += header[0].length + count;
    yield { offset, size, skipped, bytes: output2.subarray(at - count, at) };
  }
}
var RECORD_VERSION, MAX_SEGMENTS;
var init_records2 = __esm({
  "src/jobs/records.ts"() {
    "use strict";
    init_shape();
    RECORD_VERSION = 1;
    MAX_SEGMENTS = 16;
  }
});

// src/jobs/jobs.ts
function parseJobName(typed) {
  const name = typed.trim().normalize().toLowerCase();
  if (PLAIN_NAME.test(name)) return name;
  throw jobError(
    "job-bad-name",
    `${JSON.stringify(typed)} cannot name a job: ${PLAIN_NAME_RULE}.`,
    { name: typed }
  );
}
function jobError(code, message, values) {
  return new CodedError(code, message, { values });
}
var import_node_crypto26, STOP_GRACE_SECONDS, MAX_LOG_PIECE_BYTES, MAX_COMMAND_BYTES, TAKEN, MISSING, KeptJobs, canKeepJobs, newJobName;
var init_jobs = __esm({
  "src/jobs/jobs.ts"() {
    "use strict";
    import_node_crypto26 = __toESM(require_node_crypto(), 1);
    init_coded_error();
    init_exec();
    init_waiting();
    init_plain_name();
    init_printable();
    init_call2();
    init_records2();
    init_strays();
    STOP_GRACE_SECONDS = 30;
    MAX_LOG_PIECE_BYTES = 1 << 20;
    MAX_COMMAND_BYTES = 64 * 1024;
    [TAKEN, MISSING] = [3, 4];
    KeptJobs = class _KeptJobs {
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
        const jobs2 = new _KeptJobs(world);
        jobs2.#inBackground = true;
        return jobs2;
      }
      async start({ name: typed, command: command2, ...setting }) {
        checkCommandLine(command2);
        const name = parseJobName(typed);
        if (isStrayName(name))
          throw jobError("job-bad-name", `${name} is a name for what a command leaves running.`, {
            name
          });
        const { cwd, policy } = setting;
        const description = describe5({ command: command2, cwd, ...policy && { mode: policy.mode } });
        if (Buffer.byteLength(description) > MAX_COMMAND_BYTES) {
          throw jobError("job-command-too-long", "The command is over 64 KiB: put it in a script.", {});
        }
        const { argv, env } = callOf(await this.#facts(), "start", [name, description]);
        const result = await this.#world.processes.run(["bash", "-c", command2], {
          outside: argv,
          // Python would otherwise hold its output back, since the log is no terminal.
          env: { ...env, PYTHONUNBUFFERED: "1" },
          ...setting,
          signal: this.#signal
        });
        if (result.exitCode !== 0) this.#signal?.throwIfAborted();
        return readJobs(this.#outputOf(result, name))[0];
      }
      /** The newest first, with what ordinary commands have left running. */
      async list() {
        if (!canKeepJobs(await this.#world.connect(this.#signal))) return [];
        const [records, strays2] = await Promise.all([this.#call("list"), this.#strays()]);
        return [...readJobs(records), ...strays2].sort((a, b) => b.startedAt - a.startedAt);
      }
      /** Up to `length` bytes from an offset. A negative offset counts from the end. */
      async log(typed, from, length = MAX_LOG_PIECE_BYTES) {
        const name = parseJobName(typed);
        if (isStrayName(name)) {
          const job2 = await this.#stray(name);
          const files = length === 0 ? [] : job2.logFiles ?? [];
          return { job: job2, ...readLog(await this.#call("file", from, length, ...files), from) };
        }
        const output2 = await this.#call("log", name, from, length);
        const lineEnd = output2.indexOf("\n");
        const job = readJob(output2.toString("utf8", 0, lineEnd));
        return { job, ...readLog(output2.subarray(lineEnd + 1), from) };
      }
      /** Sends TERM to all its processes, and KILL to those that outlast the grace. */
      async stop(typed, graceSeconds = STOP_GRACE_SECONDS) {
        const name = parseJobName(typed);
        if (!isStrayName(name))
          return readJobs(await this.#call("stop", name, Math.ceil(graceSeconds)))[0];
        await this.#stray(name);
        await unlessAborted(this.#world.strays.stop(strayIdOf(name), graceSeconds * 1e3), this.#signal);
        const job = await this.#stray(name);
        return job.state === "ended" ? { ...job, state: "stopped" } : job;
      }
      /** Deletes the record and the log of a job that has ended. */
      async remove(typed) {
        const name = parseJobName(typed);
        if (isStrayName(name) && await this.#stray(name)) throw this.#stillRunning(name);
        await this.#call("remove", name);
      }
      async #strays() {
        return (await this.#world.strays.list(this.#signal)).map(strayAsJob);
      }
      /** A stray has no record, so once it has gone, all that is known is how it was last seen. */
      async #stray(name) {
        const running = (await this.#strays()).find((job) => job.name === name);
        if (running) this.#lastStray = running;
        if (this.#lastStray?.name !== name) throw this.#missing(name);
        return running ?? { ...this.#lastStray, state: "ended" };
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
      #outputOf({ exitCode, stdout, stderr, truncated }, name) {
        if (exitCode === 0 && !truncated) return stdout;
        if (exitCode === TAKEN) throw this.#stillRunning(name);
        if (exitCode === MISSING) throw this.#missing(name);
        const machine = this.#world.machine.name;
        const detail = lastLine(`${stdout.subarray(-1e3).toString()}${stderr.toString()}`) || `exit ${exitCode}`;
        const message = `The records of jobs on ${machine} cannot be used: ${detail}.`;
        throw jobError("job-failed", message, { machine, detail });
      }
      #stillRunning(name) {
        const machine = this.#world.machine.name;
        return jobError("job-running", `${machine}:${name} is still running. Stop it first.`, {
          machine,
          name
        });
      }
      #missing(name) {
        const machine = this.#world.machine.name;
        return jobError("job-missing", `${machine} has no job named ${name}.`, { machine, name });
      }
    };
    canKeepJobs = (facts) => facts.system.name !== "windows";
    newJobName = () => `job-${(0, import_node_crypto26.randomBytes)(2).toString("hex")}`;
  }
});

// src/cli/jobs/detach.ts
async function startDetached(worlds, { command: command2, cwd, ...given }, signal, report2) {
  const name = parseJobName(given.name ?? newJobName());
  const start = async (world) => {
    const machine = world.machine.name;
    try {
      const folder = pathOn(await reach(world, signal), cwd);
      const request = { name, command: command2, cwd: folder, withholdsNothing: true };
      return { machine, ...await new KeptJobs(world, signal).start(request) };
    } catch (error) {
      note(`farhand: ${error.message}`);
      return { machine, error: error.message };
    }
  };
  const results = await Promise.all(worlds.map(start));
  const started = results.filter((result) => !("error" in result));
  const lines = started.map(
    ({ machine }) => `Started ${machine}:${name}. Follow it with: farhand jobs log ${machine}:${name} -f`
  );
  report2(results, lines.join("\n"));
  return started.length === results.length ? 0 : 1;
}
var init_detach = __esm({
  "src/cli/jobs/detach.ts"() {
    "use strict";
    init_target2();
    init_jobs();
    init_facts();
    init_output();
  }
});

// src/cli/numbers.ts
function secondsOf2(option, text4) {
  if (text4 === void 0) return void 0;
  const seconds = Number(text4.replace(/s$/, ""));
  if (seconds > 0 && seconds <= WEEK_SECONDS) return seconds;
  throw new UsageError(`${option} takes seconds, up to a week's; not ${JSON.stringify(text4)}.`);
}
function countOf(option, text4) {
  if (text4 === void 0) return void 0;
  if (/^[1-9]\d{0,8}$/.test(text4.trim())) return Number(text4);
  throw new UsageError(`${option} takes a whole number from 1 up, not ${JSON.stringify(text4)}.`);
}
var WEEK_SECONDS;
var init_numbers = __esm({
  "src/cli/numbers.ts"() {
    "use strict";
    init_command();
    WEEK_SECONDS = 7 * 86400;
  }
});

// src/cli/exec/attached.ts
function attached(target) {
  return {
    name: target.name,
    async start(command2, spec) {
      const stdio = { ...spec.stdio, stdout: "pipe", stderr: "pipe" };
      const running = await target.start(command2, { ...spec, stdio, durable: true });
      const outputs = [running.stdout, running.stderr];
      outputs[0].pipe(process.stdout, { end: false });
      outputs[1].pipe(process.stderr, { end: false });
      process.stdout.once("error", () => outputs[0].destroy());
      const drained = Promise.allSettled(outputs.map((output2) => (0, import_promises21.finished)(output2)));
      const isMeantToStay = leftoversOf([command2], false) === "detached";
      const finish = async () => {
        const outcome2 = await running.done;
        if (!isMeantToStay && !await settlesWithin(drained, spec.graceMs)) running.terminate();
        await drained;
        return outcome2;
      };
      return {
        ...running,
        done: finish(),
        get stopped() {
          return running.stopped;
        }
      };
    }
  };
}
var import_promises21;
var init_attached = __esm({
  "src/cli/exec/attached.ts"() {
    "use strict";
    import_promises21 = __toESM(require_promises4(), 1);
    init_waiting();
    init_leftovers();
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
    init_results();
    GATHER_MS = 3e3;
  }
});

// src/read-at-most.ts
async function readAtMost(stream, maxBytes) {
  const chunks = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > maxBytes) return void 0;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
var init_read_at_most = __esm({
  "src/read-at-most.ts"() {
    "use strict";
  }
});

// src/cli/exec/input.ts
async function inputState() {
  if (process.stdin.isTTY) return "none";
  if (!await settlesWithin((0, import_node_events21.once)(process.stdin, "readable"), SILENT_PIPE_MS)) return "silent";
  return process.stdin.readableLength > 0 ? "begun" : "none";
}
async function wholeInput(signal) {
  const input = await unlessAborted(readAtMost(process.stdin, MAX_INPUT_MIB << 20), signal);
  if (input) return input;
  throw new Error(
    `The input is over ${MAX_INPUT_MIB} MiB, so nothing was run. Send it with farhand cp, or to one machine at a time.`
  );
}
function fed(target) {
  const share = process.stdin.setMaxListeners(0).pipe(new import_node_stream8.PassThrough());
  const leave = () => void process.stdin.unpipe(share);
  return {
    name: target.name,
    async start(command2, spec) {
      try {
        const stdio = { ...spec.stdio, stdin: "pipe" };
        const running = await target.start(command2, { ...spec, stdio });
        share.pipe(running.stdin).on("error", leave).on("close", leave);
        running.done.then(leave, leave);
        return running;
      } catch (error) {
        leave();
        throw error;
      }
    }
  };
}
var import_node_events21, import_node_stream8, MAX_INPUT_MIB, SILENT_PIPE_MS;
var init_input = __esm({
  "src/cli/exec/input.ts"() {
    "use strict";
    import_node_events21 = __toESM(require_node_events(), 1);
    import_node_stream8 = __toESM(require_node_stream(), 1);
    init_waiting();
    init_read_at_most();
    MAX_INPUT_MIB = 32;
    SILENT_PIPE_MS = 250;
  }
});

// src/cli/exec/exec.ts
var exec_exports = {};
__export(exec_exports, {
  exec: () => exec
});
function commandOf(words2) {
  if (words2.join("").trim() === "") throw new UsageError("Give a command to run.");
  return words2.length === 1 ? words2[0] : words2.map(shellQuote).join(" ");
}
async function runAlone({ command: command2, targets, options, input }) {
  const joined = (input === "none" ? targets : targets.map(fed)).map(attached);
  const result = (await execOnAll(joined, command2, options))[0];
  const { machine, signal, timedOut, interrupted, fault: fault2 } = result;
  if (fault2 || !interrupted && (timedOut || signal))
    note(`farhand: ${machine}: ${statusOf(result)}`);
  options.signal?.throwIfAborted();
  if (timedOut) return TIMED_OUT;
  return exitStatusOf(result) ?? NOT_REACHED;
}
async function runGathered({ command: command2, targets, options, input }, session, json, report2) {
  const isSilent = input === "silent";
  const streamed2 = isSilent && (options.parallel ?? Infinity) >= targets.length;
  if (isSilent && !streamed2) note("Waiting for the input to end. If there is none, use --no-input.");
  const whole = input === "none" || streamed2 ? void 0 : await wholeInput(session.signal);
  const printer = gatheringPrinter(targets, session, (text4) => json || report2(null, text4));
  const results = await execOnAll(streamed2 ? targets.map(fed) : targets, command2, {
    ...options,
    input: whole,
    onResult: printer.add
  }).finally(printer.flush);
  if (json) report2(results.map(forPrograms), "");
  session.signal.throwIfAborted();
  return results.every(succeeded) ? 0 : 1;
}
function forPrograms({ fault: fault2, ...result }) {
  return { ...result, ...fault2 && { error: fault2.message, errorCode: fault2.code } };
}
var MAX_BYTES4, TIMED_OUT, NOT_REACHED, NO_INPUT_FOR_JOBS, exec;
var init_exec2 = __esm({
  "src/cli/exec/exec.ts"() {
    "use strict";
    init_exec();
    init_results();
    init_target2();
    init_select();
    init_shell_quote();
    init_command();
    init_detach();
    init_numbers();
    init_output();
    init_session();
    init_attached();
    init_gathering_printer();
    init_input();
    MAX_BYTES4 = 1024 * 1024;
    TIMED_OUT = 124;
    NOT_REACHED = 255;
    NO_INPUT_FOR_JOBS = "A job takes no input, so nothing was run. Send it with farhand cp, or use --no-input.";
    exec = defineCommand({
      usage: "<machines> [options] <command>",
      help: `
Runs a command in the home folder of one machine or many.
One word is a line for the shell; several are a program and its arguments.

  farhand exec devbox ls -l 'My Files'
  farhand exec web1,web2 'sudo tee /etc/app.conf' < app.conf
  farhand exec '@web,!web3' --parallel 2 --fail-fast ./deploy.sh
  farhand exec gpu --detach --name train --cwd '~/x' 'python train.py'

  -C, --cwd <folder>       start there
  -d, --detach             start it as a job that runs on without this computer; see farhand jobs
  --name <name>            what to call that job
  -t, --timeout <seconds>  end the command after this long
  -n, --no-input           pass no input on
  --parallel <count>       work on this many machines at a time
  --fail-fast              start no more after a failure; one at a time unless --parallel

One named machine's output and exit status are passed on untouched (124 timed out, 255 not
reached). Several each get your input, up to ${MAX_INPUT_MIB} MiB. Their identical outputs are grouped,
up to the last 1 MiB of each; the exit status is then 0 if all succeeded, else 1.`,
      options: {
        cwd: { type: "string", short: "C" },
        detach: { type: "boolean", short: "d" },
        name: { type: "string" },
        timeout: { type: "string", short: "t" },
        "no-input": { type: "boolean", short: "n" },
        parallel: { type: "string" },
        "fail-fast": { type: "boolean" }
      },
      operands: [1, 1],
      takesRest: true,
      restAfter: 1,
      async run({ values, operands: [names2], rest, json, report: report2 }) {
        const command2 = commandOf(rest);
        const selectors = splitSelectors(names2);
        const { cwd, name, detach, "fail-fast": failFast } = values;
        const unfit = (detach ? ["timeout", "parallel", "fail-fast"] : ["name"]).find(
          (key) => key in values
        );
        if (unfit)
          throw new UsageError(`--${unfit} ${detach ? "does not go" : "goes only"} with --detach.`);
        const parallel = countOf("--parallel", values.parallel) ?? (failFast ? 1 : void 0);
        const seconds = secondsOf2("--timeout", values.timeout);
        const limits = { timeoutMs: seconds && seconds * 1e3, maxBytes: MAX_BYTES4, parallel, failFast };
        return inSession(async (session) => {
          const { signal } = session;
          const worlds = await worldsOf(selectors, session);
          const input = values["no-input"] ? "none" : await inputState();
          try {
            if (detach) {
              if (input === "begun") throw new Error(NO_INPUT_FOR_JOBS);
              return await startDetached(worlds, { name, command: command2, cwd }, signal, report2);
            }
            const targets = worlds.map((world) => machineTarget(world, { cwd, withholdsNothing: true }));
            const run2 = { command: command2, targets, input, options: { ...limits, signal } };
            const isAlone = !json && selectors.length === 1 && !selectors.some(isPattern);
            return await (isAlone ? runAlone(run2) : runGathered(run2, session, json, report2));
          } finally {
            if (input !== "none") process.stdin.destroy();
          }
        });
      }
    });
  }
});

// src/jobs/follow.ts
async function* logPieces(world, name, { from, toTheEnd, ...following }) {
  const ask2 = asker(world, name, following);
  let pauseMs = FIRST_PAUSE_MS;
  let end = Infinity;
  for (; ; ) {
    const piece2 = await ask2(from);
    yield piece2;
    from = piece2.start + piece2.bytes.length;
    if (!toTheEnd || piece2.job.state !== "running") end = Math.min(end, piece2.total);
    if (from >= end) return;
    if (from < piece2.total) continue;
    pauseMs = piece2.bytes.length > 0 ? FIRST_PAUSE_MS : longer(pauseMs);
    await (0, import_promises22.setTimeout)(pauseMs, void 0, { signal: following.signal });
  }
}
async function waitForJob(world, name, { timeoutMs, ...following }) {
  const timeUp = timeoutMs === void 0 ? [] : [AbortSignal.timeout(timeoutMs)];
  const signal = AbortSignal.any([following.signal, ...timeUp]);
  const ask2 = asker(world, name, { ...following, signal });
  let job;
  try {
    for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = longer(pauseMs)) {
      job = (await ask2(0, 0)).job;
      if (job.state !== "running") return job;
      await (0, import_promises22.setTimeout)(pauseMs, void 0, { signal });
    }
  } catch (error) {
    if (!timeUp[0]?.aborted) throw error;
    return job ?? (await new KeptJobs(world, following.signal).log(name, 0, 0)).job;
  }
}
function asker(world, name, { signal, onOutage }) {
  const jobs2 = new KeptJobs(world, signal);
  let first;
  return async (from, length) => {
    for (let attempt = 0; ; attempt++) {
      try {
        const piece2 = await jobs2.log(name, from, length);
        first ??= piece2.job;
        if (identityOf(piece2.job) === identityOf(first)) return piece2;
        throw new Error(`${world.machine.name}:${name} has ended, and a new job has its name.`);
      } catch (error) {
        const { state } = world.link;
        const passing = state === "reconnecting" || state === "connected" && error instanceof LinkError;
        if (!passing || signal.aborted) throw error;
        if (attempt === 0) onOutage?.();
        await (0, import_promises22.setTimeout)(LONGEST_PAUSE_MS2, void 0, { signal });
      }
    }
  };
}
var import_promises22, FIRST_PAUSE_MS, LONGEST_PAUSE_MS2, longer;
var init_follow = __esm({
  "src/jobs/follow.ts"() {
    "use strict";
    import_promises22 = __toESM(require_promises(), 1);
    init_errors2();
    init_job();
    init_jobs();
    FIRST_PAUSE_MS = 200;
    LONGEST_PAUSE_MS2 = 2e3;
    longer = (pauseMs) => Math.min(pauseMs * 1.5, LONGEST_PAUSE_MS2);
  }
});

// src/cli/jobs/list.ts
async function listJobs(names2, session, json, report2) {
  const worlds = await worldsOf(splitSelectors(names2), session);
  const listings = await Promise.all(
    worlds.map(async (world) => {
      const listing = await listingOf(world, session.signal);
      if (json) return listing;
      if (listing.error) note(`farhand: ${listing.error}`);
      report2(null, table(listing.jobs.map((job) => rowOf(listing.machine, job))));
      return listing;
    })
  );
  const answered = listings.every(({ error }) => error === void 0);
  const isEmpty = listings.every(({ jobs: jobs2 }) => jobs2.length === 0);
  report2(listings, answered && isEmpty ? "No jobs. Start one with farhand exec --detach." : "");
  return answered ? 0 : 1;
}
async function listingOf(world, signal) {
  const machine = world.machine.name;
  try {
    await reach(world, signal);
    return { machine, jobs: await new KeptJobs(world, signal).list() };
  } catch (error) {
    signal.throwIfAborted();
    return { machine, jobs: [], error: error.message };
  }
}
function rowOf(machine, job) {
  const started = `started ${roughly(Date.now() - job.startedAt)} ago`;
  return [`${machine}:${job.name}`, progressOf(job), started, shortCommand(job)];
}
var init_list3 = __esm({
  "src/cli/jobs/list.ts"() {
    "use strict";
    init_target2();
    init_job();
    init_jobs();
    init_select();
    init_output();
    init_session();
  }
});

// src/cli/jobs/log.ts
async function printLog(world, name, options, report2) {
  const machine = world.machine.name;
  const gathered = [];
  let job;
  let next = options.lines === void 0 ? 0 : Infinity;
  for await (const piece2 of piecesOf(world, name, options)) {
    const { start, bytes: bytes2 } = piece2;
    if (start > next) note(`
farhand: ${start - next} bytes of the log were not kept.`);
    next = start + bytes2.length;
    job = piece2.job;
    if (report2) gathered.push(bytes2);
    else if (!process.stdout.write(bytes2))
      await (0, import_node_events22.once)(process.stdout, "drain", { signal: options.signal });
  }
  if (job.lostOutput) note(`farhand: some output was lost while the disk of ${machine} was full.`);
  if (report2) report2({ machine, ...job, log: Buffer.concat(gathered).toString() }, "");
  else if (options.follow) note(`${machine}:${job.name}: ${stateOf(job)}`);
}
async function* piecesOf(world, name, { lines, follow: follow2 = false, ...following }) {
  let from = 0;
  if (lines !== void 0) {
    const length = Math.min((lines + 8) * BYTES_PER_LINE, 8 * MAX_LOG_PIECE_BYTES);
    const piece2 = await new KeptJobs(world, following.signal).log(name, -length, length);
    const skipped = startOfLastLines(piece2.bytes, lines);
    yield { ...piece2, start: piece2.start + skipped, bytes: piece2.bytes.subarray(skipped) };
    if (!follow2) return;
    from = piece2.start + piece2.bytes.length;
  }
  yield* logPieces(world, name, { ...following, from, toTheEnd: follow2 });
}
function startOfLastLines(bytes2, lines) {
  let lineEnd = bytes2.length - 1;
  for (let seen = 0; seen < lines; seen++) {
    lineEnd = lineEnd > 0 ? bytes2.lastIndexOf(10, lineEnd - 1) : -1;
    if (lineEnd < 0) break;
  }
  return lineEnd + 1;
}
var import_node_events22, BYTES_PER_LINE;
var init_log = __esm({
  "src/cli/jobs/log.ts"() {
    "use strict";
    import_node_events22 = __toESM(require_node_events(), 1);
    init_follow();
    init_job();
    init_jobs();
    init_output();
    BYTES_PER_LINE = 1024;
  }
});

// src/cli/jobs/jobs.ts
var jobs_exports = {};
__export(jobs_exports, {
  jobs: () => jobs
});
function actionOf([first = "*", second]) {
  const isAction = Object.hasOwn(ACTIONS, first);
  if (!isAction && second === void 0) return ["list", first];
  if (isAction && (second !== void 0 || first === "list")) return [first, second ?? "*"];
  throw new UsageError(
    isAction ? `Name the job, as in: farhand jobs ${first} gpu:train` : `${JSON.stringify(first)} is not one of log, wait, stop and remove.`
  );
}
async function jobAt(text4, session) {
  const [, login, name] = /^(.+):([^:]+)$/.exec(text4) ?? [];
  const [world, ...others] = login ? await worldsOf(splitSelectors(login), session) : [];
  if (world && name && others.length === 0) return { world, name };
  throw new UsageError("Name one machine and its job, as in gpu:train.");
}
var TIMED_OUT2, ACTIONS, jobs;
var init_jobs2 = __esm({
  "src/cli/jobs/jobs.ts"() {
    "use strict";
    init_follow();
    init_job();
    init_jobs();
    init_select();
    init_command();
    init_numbers();
    init_output();
    init_session();
    init_list3();
    init_log();
    TIMED_OUT2 = 124;
    ACTIONS = {
      list: [],
      log: ["follow", "lines"],
      wait: ["timeout"],
      stop: ["grace"],
      remove: []
    };
    jobs = defineCommand({
      usage: "[<machines> | log|wait|stop|remove <machine>:<job>]",
      help: `
Shows the jobs that run on without this computer. Start one with farhand exec --detach.

  farhand jobs                    on all machines; or name some, as for exec
  farhand jobs log gpu:train -f
  farhand jobs wait gpu:train     exits as the job did; 1 if it was stopped or interrupted
  farhand jobs stop gpu:train
  farhand jobs remove gpu:train   deletes the record and log of a job that has ended

  -f, --follow             log: go on until the job ends, across dropped links
  -n, --lines <count>      log: begin this many lines before its end
  -t, --timeout <seconds>  wait: give up after this long, with status 124
  --grace <seconds>        stop: the time between TERM and KILL (${STOP_GRACE_SECONDS})`,
      options: {
        follow: { type: "boolean", short: "f" },
        lines: { type: "string", short: "n" },
        timeout: { type: "string", short: "t" },
        grace: { type: "string" }
      },
      operands: [0, 2],
      async run({ values, operands, json, report: report2 }) {
        const [action, subject] = actionOf(operands);
        const stray = Object.keys(values).find(
          (key) => key !== "json" && !ACTIONS[action].includes(key)
        );
        if (stray) throw new UsageError(`--${stray} does not go with ${action}.`);
        if (json && values.follow) throw new UsageError("--json does not go with --follow.");
        const lines = countOf("--lines", values.lines);
        const timeout = secondsOf2("--timeout", values.timeout);
        const grace = secondsOf2("--grace", values.grace);
        return inSession(async (session) => {
          if (action === "list") return listJobs(subject, session, json, report2);
          const { world, name } = await jobAt(subject, session);
          const machine = world.machine.name;
          const { signal } = session;
          const onOutage = () => noteOutage(machine);
          if (action === "log") {
            await printLog(
              world,
              name,
              { signal, onOutage, lines, follow: values.follow },
              json && report2
            );
            return 0;
          }
          if (action === "remove") {
            await new KeptJobs(world, signal).remove(name);
            report2({ machine, removed: name }, `Removed ${machine}:${name}.`);
            return 0;
          }
          const job = action === "stop" ? await new KeptJobs(world, signal).stop(name, grace) : await waitForJob(world, name, {
            signal,
            onOutage,
            timeoutMs: timeout && timeout * 1e3
          });
          report2({ machine, ...job }, `${machine}:${job.name}: ${stateOf(job)}`);
          if (action === "stop") return job.state === "running" ? 1 : 0;
          if (job.state === "running") return TIMED_OUT2;
          return job.state === "exited" ? job.exitCode ?? 1 : 1;
        });
      }
    });
  }
});

// src/cli/shell.ts
var shell_exports = {};
__export(shell_exports, {
  shell: () => shell
});
async function converse(terminal, signal) {
  const { stdin, stdout } = process;
  const ignore = () => {
  };
  const resize2 = () => void terminal.resize(stdout.columns, stdout.rows).catch(ignore);
  stdin.setRawMode(true).on("data", (keys) => void terminal.write(keys).catch(ignore));
  stdout.on("resize", resize2);
  terminal.output.pipe(stdout, { end: false });
  try {
    return exitStatusOf(await unlessAborted(terminal.done, signal)) ?? 1;
  } finally {
    stdout.off("resize", resize2);
    stdin.setRawMode(false).destroy();
  }
}
var GRACE_MS3, shell;
var init_shell = __esm({
  "src/cli/shell.ts"() {
    "use strict";
    init_facts();
    init_waiting();
    init_address();
    init_command();
    init_session();
    GRACE_MS3 = 1e3;
    shell = defineCommand({
      usage: "<machine>[:<folder>]",
      help: `
Opens your own terminal on a machine, in its home folder unless you name another.

  farhand shell gpu
  farhand shell fleet-laptop:~/app`,
      operands: [1, 1],
      async run({ operands: [place = ""] }) {
        if (!process.stdin.isTTY || !process.stdout.isTTY) {
          throw new UsageError("This needs a terminal. From a script, use farhand exec.");
        }
        const { login, path: path2 } = splitAddress(place) ?? { login: place, path: "~" };
        return inSession(async (session) => {
          const [world, ...others] = await worldsOf([login], session);
          if (!world || others.length > 0) throw new UsageError("Name one machine.");
          const facts = await world.connect(session.signal);
          const terminal = await world.bare.spawnTerminal({
            argv: [facts.shell, "-l"],
            cwd: pathOn(facts, path2),
            env: { TERM: process.env["TERM"] ?? "xterm" },
            rows: process.stdout.rows || 24,
            cols: process.stdout.columns || 80,
            graceMs: GRACE_MS3,
            hangsUp: true,
            signal: session.signal
          });
          return converse(terminal, session.signal);
        });
      }
    });
  }
});

// src/transfer/drops.ts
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
    await (0, import_promises23.setTimeout)(REDIAL_MS2, void 0, { signal });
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
var import_promises23, MAX_OUTAGE_MS, REDIAL_MS2, LONGEST_DIAL_MS, MAX_FRUITLESS_DROPS, MAX_TIDYING_MS, CopyCut;
var init_drops = __esm({
  "src/transfer/drops.ts"() {
    "use strict";
    import_promises23 = __toESM(require_promises(), 1);
    init_errors2();
    init_waiting();
    init_errors();
    MAX_OUTAGE_MS = 10 * 6e4;
    REDIAL_MS2 = 1e3;
    LONGEST_DIAL_MS = 3e4;
    MAX_FRUITLESS_DROPS = 5;
    MAX_TIDYING_MS = 15e3;
    CopyCut = class extends LinkError {
      /** Settles once that program has ended, and so has put aside what it had received. */
      tidied;
      constructor(machine, tidied) {
        const detail = "the copy was cut short, but no file is half written. Run it again for the rest";
        const { message, code, values } = LinkError.dropped(machine, detail, true);
        super(message, { code, values, sent: true });
        this.tidied = tidied;
      }
    };
  }
});

// src/transfer/posix/listing.ts
function findTestsFor(patterns) {
  const tests = patterns.flatMap((pattern) => {
    const glob = pattern.replace(/^\*\*\/(?=[^/]+\/?$)/, "").replace(/\/$/, "");
    if (/^[^\0#/?[\]{}\\]+$/.test(glob)) return ["-o", "-name", glob];
    return /^[^\0#*?[\]{}\\]+$/.test(glob) ? ["-o", "-path", `./${glob.replace(/^\//, "")}`] : [];
  });
  return tests.slice(1);
}
function parseListing(text4, machine) {
  const refuse2 = (what) => new Error(`${machine} sent a file list with ${what}, so nothing was copied.`);
  const quoted = (path2) => JSON.stringify(toText(path2.slice(0, 200)));
  const [head, stateDir, abilities, clock, uid, gids, rootBytes, basePath, baseRecord] = HEAD.exec(text4) ?? [];
  const base = matchAt(RECORD, `${baseRecord}
`, 0);
  if (head === void 0 || !base) throw refuse2("no header");
  const root = toText(rootBytes);
  if (import_node_path32.posix.resolve(root) !== root) throw new Error(`${machine}:${root} leads nowhere.`);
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
  if (text4.slice(head.length) === "absent") return tree;
  const found = [];
  let at = head.length;
  const take = (expression) => {
    const match = matchAt(expression, text4, at);
    if (!match || match[0].length > MAX_PATH_BYTES + 200) throw refuse2("a garbled entry");
    at += match[0].length;
    return match;
  };
  while (at < text4.length) {
    if (text4.startsWith("skipped ", at)) {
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
  for (const entry of found.sort(byName)) {
    const { name } = entry;
    if (tree.entries.has(name)) throw refuse2(`${quoted(name)} twice`);
    if (name !== "" && tree.entries.get(parentOf(name))?.type !== "folder") {
      throw refuse2(`${quoted(name)} outside any folder`);
    }
    tree.entries.set(name, entry);
  }
  return tree;
}
function mtimeIn(record) {
  const match = matchAt(RECORD, `${record}
`, 0);
  return match ? entryOf2(match).mtimeMs : 0;
}
function matchAt(expression, text4, at) {
  expression.lastIndex = at;
  return expression.exec(text4);
}
function entryOf2(record) {
  const [, symbols = "", version = "", size, mtime, ctime, uid, gid, inode, path2 = ""] = record;
  const type2 = TYPES[symbols[0]] ?? "special";
  const entry = {
    name: path2.slice(2),
    type: type2,
    mode: modeOf(symbols),
    size: type2 === "file" ? Number(size) : 0,
    mtimeMs: Number(mtime) * 1e3,
    ctimeMs: Number(ctime) * 1e3,
    uid: Number(uid),
    gid: Number(gid),
    version
  };
  if (type2 === "folder") entry.inode = Number(inode);
  return entry;
}
function modeOf(symbols) {
  let mode = 0;
  for (let index = 1; index < 10; index++) mode = mode * 2 + Number(symbols[index] >= "a");
  return mode;
}
var import_node_path32, MAX_PATH_BYTES, TYPES, HEAD, RECORD, SKIPPED, TARGET, PLAIN_PATH;
var init_listing3 = __esm({
  "src/transfer/posix/listing.ts"() {
    "use strict";
    import_node_path32 = __toESM(require_node_path(), 1);
    init_bytes();
    init_entries();
    MAX_PATH_BYTES = 4096;
    TYPES = { "-": "file", d: "folder", l: "link" };
    HEAD = /^([^\0]*)\0([a-z ]*)\0(\d+) (\d+) ([\d ]+)\0(\/[^\0]*)\0(\/[^\0]*)\0([^\0]*)\0/;
    RECORD = /(\S{10})\S? ((\d{1,15}) (-?\d{1,12}(?:\.\d+)?)) (\d{1,12}(?:\.\d+)?) (\d+) (\d+) (\d+) (\.[^\0]*?)\/\/\n/y;
    SKIPPED = /skipped \.\/([^\0]*?)\/\/\n/y;
    TARGET = /([^\0]+)\n\0/y;
    PLAIN_PATH = /^\.(?:\/(?!\.\.?(?:\/|$))[^/]+)*$/;
  }
});

// src/transfer/posix/shell-line.ts
function commandsOf(calls) {
  const commands = [];
  for (const [index, { command: command2, args }] of calls.entries()) {
    const joins = args !== void 0 && calls[index - 1]?.command === command2;
    if (joins && commands.at(-1).length < MAX_COMMAND_BYTES2)
      commands.push(`${commands.pop()} ${args}`);
    else commands.push(args === void 0 ? command2 : `${command2} ${args}`);
  }
  return commands;
}
function inputOf(commands) {
  const line = `${block2(commands)}
`;
  return Buffer.from(`${line.length}
${line}`, "latin1");
}
function packedInputOf(commands) {
  const packed = (0, import_node_zlib4.gzipSync)(Buffer.from(block2(commands), "latin1"));
  return Buffer.concat([Buffer.from(`${packed.length} packed
`), packed]);
}
var import_node_zlib4, MAX_COMMAND_BYTES2, quote2, quoteName, entering, block2;
var init_shell_line = __esm({
  "src/transfer/posix/shell-line.ts"() {
    "use strict";
    import_node_zlib4 = __toESM(require_node_zlib(), 1);
    init_bytes();
    init_shell_quote();
    MAX_COMMAND_BYTES2 = 48 * 1024;
    quote2 = (text4) => shellQuote(text4).replaceAll("\n", `'"$nl"'`);
    quoteName = (name) => name === "" ? "." : quote2(`./${name}`);
    entering = (folder) => `enter ${quote2(toBytes(folder))}`;
    block2 = (commands) => `{ ${commands.join("; ")}; }`;
  }
});

// src/transfer/posix/steps.ts
function endMarkOf({ open: open4, commit }) {
  const stage = commit && open4.find((step) => step.do === "stage")?.name;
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
  const { name, size, mode, mtimeMs } = batch.resumed;
  const time = writesFractions ? `-d @${(mtimeMs / 1e3).toFixed(6)}` : `-t ${stampOf(mtimeMs)}`;
  return [`extend ${quoteName(name)} ${size} ${mode.toString(8)} ${time}`];
}
function grouped(steps) {
  const keyOf2 = (step) => {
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
  return runs.flatMap((run2) => {
    const groups = Map.groupBy(run2, keyOf2);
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
function replacing2(name, expected2, from, { hasPerl, listedAtSeconds }) {
  const staged = from === void 0 ? "''" : quoteName(from);
  const triple = (word3) => `${quoteName(name)} '${word3}' ${staged}`;
  const isEntry = typeof expected2 === "object";
  if (hasPerl && (!isEntry || expected2.mtimeMs < listedAtSeconds * 1e3)) {
    return { command: "in_one_process", args: triple(wordOf(expected2).replace(/\.\d+$/, "")) };
  }
  if (isEntry) return { command: "one_by_one", args: triple(wordOf(expected2)) };
  if (from === void 0) return { command: "remove_all rm", args: quoteName(name) };
  return { command: `move_all ${expected2} ${quoteName(parentOf(name))}`, args: staged };
}
function stampOf(mtimeMs) {
  const digits = new Date(mtimeMs).toISOString().replace(/\D/g, "");
  return `${digits.slice(0, 12)}.${digits.slice(12, 14)}`;
}
function receiptOf(output2) {
  const receipt = { refused: /* @__PURE__ */ new Map(), rewritten: /* @__PURE__ */ new Map() };
  const reports = output2.toString("latin1").matchAll(/(\w{1,10})\0\.\/([^\0]*)\0([^\0]*)\0/gy);
  let length = 0;
  for (const [whole, fate, name = "", detail = ""] of reports) {
    length += whole.length;
    if (fate === "rewritten") receipt.rewritten.set(name, mtimeIn(detail));
    else if (fate === "unexpected") receipt.refused.set(name, UNEXPECTED);
    else receipt.refused.set(name, toText(detail.split(": ").at(-1)).toLowerCase());
  }
  return length === output2.length ? receipt : void 0;
}
var wordOf;
var init_steps = __esm({
  "src/transfer/posix/steps.ts"() {
    "use strict";
    init_bytes();
    init_batch();
    init_entries();
    init_listing3();
    init_shell_line();
    wordOf = (expected2) => typeof expected2 === "string" ? expected2 : expected2.version;
  }
});

// src/transfer/byte-reader.ts
var ByteReader;
var init_byte_reader = __esm({
  "src/transfer/byte-reader.ts"() {
    "use strict";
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
  }
});

// src/transfer/posix/tar-writer.ts
function paddingAfter(size) {
  return ZEROS.subarray(0, (BLOCK - size % BLOCK) % BLOCK);
}
function headerOf(member, fractionalTime) {
  const { name, link = "", mtimeMs } = member;
  const blocks = [];
  const prepend = (kind, text4) => {
    const body = Buffer.from(text4, "latin1");
    blocks.push(block3("x", kind, 0, body.length, 0, ""), body, paddingAfter(body.length));
  };
  if (fractionalTime && mtimeMs % 1e3 !== 0) {
    const record = ` mtime=${(mtimeMs / 1e3).toFixed(6)}
`;
    prepend("x", `${record.length + 2}${record}`);
  }
  if (name.length >= NAME_BYTES) prepend("L", `${name}\0`);
  if (link.length >= NAME_BYTES) prepend("K", `${link}\0`);
  const seconds = Math.max(0, Math.floor(mtimeMs / 1e3));
  blocks.push(block3(name, member.kind, member.mode, member.size, seconds, link));
  return blocks;
}
function block3(name, kind, mode, size, seconds, link) {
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
      const name = long.L ?? (prefix && `${prefix}/`) + textAt(header, 0, 100);
      const link = long.K ?? textAt(header, 157, 100);
      const content = size <= MAX_HELD_BYTES ? await exactly(input, size) : streamed(input, size);
      yield { name, kind, size, link, content };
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
var MAX_NAME_BYTES, MAX_HELD_BYTES, MAX_BLOCKS_BETWEEN_MEMBERS, BrokenArchive;
var init_tar_reader = __esm({
  "src/transfer/posix/tar-reader.ts"() {
    "use strict";
    init_byte_reader();
    init_tar_writer();
    MAX_NAME_BYTES = 8192;
    MAX_HELD_BYTES = 256 * 1024;
    MAX_BLOCKS_BETWEEN_MEMBERS = 1024;
    BrokenArchive = class extends Error {
    };
  }
});

// src/transfer/posix/archive.ts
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
    const name = `./${entry.name}`;
    const size = kind === "0" ? entry.size : 0;
    const member = { name, kind, mode: entry.mode, size, mtimeMs: entry.mtimeMs, link };
    hold2(...headerOf(member, fractionalTimes));
  };
  const folders2 = batch.staged.filter(({ type: type2 }) => type2 === "folder");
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
var CHUNK_BYTES3, archiveBytes, nameOf;
var init_archive = __esm({
  "src/transfer/posix/archive.ts"() {
    "use strict";
    init_bytes();
    init_steps();
    init_tar_reader();
    init_tar_writer();
    CHUNK_BYTES3 = 256 * 1024;
    archiveBytes = (bytes2, members) => bytes2 + BLOCK * members;
    nameOf = (path2) => path2.replace(/^\.\//, "");
  }
});

// src/transfer/posix/codecs.ts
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
var import_node_stream9, zlib, GZIP, ENCODED, DECODED, compressing, asStream, through;
var init_codecs = __esm({
  "src/transfer/posix/codecs.ts"() {
    "use strict";
    import_node_stream9 = __toESM(require_node_stream(), 1);
    zlib = __toESM(require_node_zlib(), 1);
    GZIP = { program: "gzip", level: 6 };
    ENCODED = { chunkSize: 64 * 1024, highWaterMark: 1024 * 1024 };
    DECODED = { chunkSize: 256 * 1024 };
    compressing = (command2, codec) => codec ? `${command2} | ${codec.program} -${codec.level}` : command2;
    asStream = (chunks) => Array.isArray(chunks) ? import_node_stream9.Readable.from(chunks) : chunks;
    through = (chunks, stream) => (0, import_node_stream9.pipeline)(import_node_stream9.Readable.from(chunks, { objectMode: false }), stream, () => {
    });
  }
});

// src/transfer/posix/download.ts
async function* download(wire, script4, root, files, isPacked) {
  if (files.length === 0) return;
  const names2 = commandsOf(files.map(({ name }) => ({ command: "names", args: quoteName(name) })));
  const command2 = `${block2(names2)} | archive`;
  const load = { bytes: archiveBytes(totalSize(files), files.length), isPacked };
  try {
    yield* unpacked(await wire.download(root, command2, load), script4, files);
  } catch (error) {
    if (!(error instanceof SshError && error.code === "no-channel")) throw error;
    const source = await wire.downloadOnLane(root, command2, load);
    if (source === void 0) throw error;
    yield* unpacked(source, script4, files);
  }
}
async function* unpacked(source, script4, files) {
  const explain = (error) => explainBreak(source, script4, error);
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
  if (reasons === void 0) throw script4.errorOf(ending);
  if (reasons.size > 0) throw new UnreadableFiles(reasons);
}
function blame(files, missing, { failed, errors }) {
  const complaints = errors.filter((line) => /^\S*tar: /.test(line));
  if (failed || complaints.length === 0 && missing.size > 0) return void 0;
  const reasons = new Map([...missing.keys()].map((name) => [name, "could not be read"]));
  const asked = new Set(complaints.length > 0 ? files.map(({ name }) => name) : []);
  for (const line of complaints) {
    const pieces = line.slice(line.indexOf("./") + 2).split(": ", 100);
    const nameOf2 = (count2) => pieces.slice(0, count2).join(": ");
    const count = pieces.findLastIndex((_, count2) => asked.has(nameOf2(count2)));
    if (count > 0) reasons.set(nameOf2(count), toText(pieces.slice(count).join(": ")));
  }
  return complaints.length > 0 && reasons.size === 0 ? void 0 : reasons;
}
async function explainBreak(source, script4, error) {
  source.stop();
  const ending = await source.ended;
  if (ending.errors.length > 0) throw script4.errorOf(ending);
  if (!(error instanceof BrokenArchive)) throw error;
  throw new Error(`${script4.machine} sent a bad archive: ${error.message}.`, { cause: error });
}
async function* explained(chunks, explain) {
  try {
    yield* chunks;
  } catch (error) {
    await explain(error);
  }
}
var init_download = __esm({
  "src/transfer/posix/download.ts"() {
    "use strict";
    init_bytes();
    init_errors();
    init_entries();
    init_site();
    init_archive();
    init_shell_line();
    init_tar_reader();
  }
});

// src/transfer/posix/script.ts
var MAX_ERROR_BYTES, CopyScript, linesOf;
var init_script = __esm({
  "src/transfer/posix/script.ts"() {
    "use strict";
    init_bytes();
    init_errors2();
    init_packaged();
    init_printable();
    init_drops();
    MAX_ERROR_BYTES = 1024 * 1024;
    CopyScript = class {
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
      async #asCopy(running, tidied) {
        try {
          return await running;
        } catch (error) {
          if (!(error instanceof LinkError && error.code === "command-outcome-unknown")) throw error;
          throw new CopyCut(this.machine, tidied?.());
        }
      }
      #argvOf({ steps, codec, pipes = [] }) {
        const text4 = [steps, "common"].map((file) => packagedScript(`src/transfer/posix/${file}.sh`));
        return ["sh", "-c", text4.join(""), "farhand", this.#tools, codec?.program ?? "none", ...pipes];
      }
      #optionsFor({ steps }) {
        return {
          ...this.#signal && { signal: this.#signal },
          ...steps === "write" && this.#policy && { policy: this.#policy }
        };
      }
    };
    linesOf = (bytes2) => bytes2.toString("latin1").split("\n").filter(Boolean);
  }
});

// src/transfer/posix/flow.ts
async function* pacedUp(chunks, flow, ping2) {
  const reader = new ByteReader(chunks);
  let arrival = Promise.withResolvers();
  while (await reader.hasMore()) {
    const block4 = flow.claim();
    if (block4 === void 0) {
      await (arrival = Promise.withResolvers()).promise;
      continue;
    }
    yield* reader.atMost(block4);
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
var BLOCKS_IN_WINDOW, MAX_BLOCK_PIECES, Flow;
var init_flow = __esm({
  "src/transfer/posix/flow.ts"() {
    "use strict";
    init_window();
    init_byte_reader();
    BLOCKS_IN_WINDOW = 6;
    MAX_BLOCK_PIECES = 64;
    Flow = class {
      #window;
      #piecesUnderWay = 0;
      constructor(roundTripMs) {
        this.#window = new Window(() => roundTripMs);
      }
      /** The size of the next block, which now counts as under way; undefined if there is no room. */
      claim() {
        const room = this.#window.pieces;
        if (this.#piecesUnderWay > room) return void 0;
        const pieces = Math.min(Math.ceil(room / BLOCKS_IN_WINDOW), MAX_BLOCK_PIECES);
        this.#piecesUnderWay += pieces;
        return pieces * PIECE_BYTES;
      }
      arrived(bytes2) {
        for (let counted2 = 0; counted2 < bytes2; counted2 += PIECE_BYTES) {
          this.#piecesUnderWay--;
          this.#window.noteArrival();
        }
      }
    };
  }
});

// src/transfer/posix/stripes.ts
var import_node_crypto27, import_node_stream10, import_node_util12, COUNT, UPLOAD_BLOCK_BYTES, Stripes;
var init_stripes = __esm({
  "src/transfer/posix/stripes.ts"() {
    "use strict";
    import_node_crypto27 = __toESM(require_node_crypto(), 1);
    import_node_stream10 = __toESM(require_node_stream(), 1);
    import_node_util12 = __toESM(require_node_util(), 1);
    init_bytes();
    init_byte_reader();
    init_shell_line();
    COUNT = 3;
    UPLOAD_BLOCK_BYTES = 1024 * 1024;
    Stripes = class _Stripes {
      /** The named pipes at which the channels end on the machine. */
      pipes;
      readers;
      #channels;
      constructor(script4, folder, direction) {
        this.pipes = Array.from({ length: COUNT }, () => `${folder}/stripe-${(0, import_node_crypto27.randomUUID)()}`);
        this.#channels = this.pipes.map((pipe) => {
          const channel = script4.open({ steps: "read" });
          channel.stdin.write(inputOf([`stripe ${quote2(toBytes(pipe))} ${direction}`]));
          return channel;
        });
        this.readers = this.#channels.map(({ stdout }) => new ByteReader(stdout));
      }
      /** Undefined if the machine allows no more channels, or no pipes in `folder`. */
      static async open(script4, folder, direction) {
        const stripes = new _Stripes(script4, folder, direction);
        const greetings = stripes.readers.map((reader) => reader.take(1).catch(() => ""));
        if ((await Promise.all(greetings)).every(({ length }) => length > 0)) return stripes;
        await stripes.close();
        return void 0;
      }
      dealer() {
        const inputs = this.#channels.map(({ stdin }) => stdin);
        const writers = inputs.map((input) => (0, import_node_util12.promisify)(input.write.bind(input)));
        let at = 0;
        const deal = async (chunk) => {
          while (chunk.length > 0) {
            const part = chunk.subarray(0, UPLOAD_BLOCK_BYTES - at % UPLOAD_BLOCK_BYTES);
            await writers[Math.floor(at / UPLOAD_BLOCK_BYTES) % COUNT](part);
            at += part.length;
            chunk = chunk.subarray(part.length);
          }
        };
        return new import_node_stream10.Writable({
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
  }
});

// src/transfer/posix/wire.ts
var import_consumers4, import_promises24, MIB, MAX_LANE_UPLOAD_BYTES, MAX_LANE_DOWNLOAD_BYTES, MAX_REPLY_BYTES2, MAX_RECEIPT_BYTES, MAX_THOROUGH_BYTES, LARGE_BYTES, Wire;
var init_wire = __esm({
  "src/transfer/posix/wire.ts"() {
    "use strict";
    import_consumers4 = __toESM(require_consumers(), 1);
    import_promises24 = __toESM(require_promises4(), 1);
    init_bytes();
    init_byte_reader();
    init_codecs();
    init_flow();
    init_shell_line();
    init_stripes();
    MIB = 1024 * 1024;
    MAX_LANE_UPLOAD_BYTES = 2 * MIB;
    MAX_LANE_DOWNLOAD_BYTES = 2 * MIB;
    MAX_REPLY_BYTES2 = 64 * MIB;
    MAX_RECEIPT_BYTES = 32 * MIB;
    MAX_THOROUGH_BYTES = 8 * MIB;
    LARGE_BYTES = 64 * MIB;
    Wire = class {
      /** What the machine has been found to have: see list.sh. */
      abilities = [];
      #world;
      #script;
      #roundTripMs;
      constructor(world, script4) {
        this.#world = world;
        this.#script = script4;
      }
      /** The output of `command`, run in the folder `root`. */
      async download(root, command2, load) {
        const isSmall = load.bytes <= MAX_LANE_DOWNLOAD_BYTES;
        const onLane = isSmall ? await this.downloadOnLane(root, command2, load) : void 0;
        if (onLane) return onLane;
        const codec = await this.#codecFor(load);
        const [enter, producer] = [entering(root), compressing(command2, codec)];
        const stripes = await this.#stripesFor(load, "down");
        const main2 = this.#script.open({ steps: "read" });
        const stop = () => {
          main2.stop();
          void stripes?.close();
        };
        if (!this.abilities.includes("blocks")) {
          main2.stdin.end(inputOf([enter, producer]));
          return { bytes: decoded(main2.stdout, codec), ended: main2.ended, stop };
        }
        const pipes = stripes?.pipes.map((pipe) => quote2(toBytes(pipe))) ?? [];
        main2.stdin.write(packedInputOf([enter, "exec 8<&0", `${producer} | deal ${pipes.join(" ")}`]));
        if (stripes) {
          main2.stdout.resume();
          main2.ended.then(({ failed }) => failed && stop(), stop);
        }
        const sources = stripes?.readers ?? [new ByteReader(main2.stdout)];
        const bytes2 = pacedDown(sources, main2.stdin, new Flow(await this.#measure()));
        return { bytes: decoded(bytes2, codec), ended: main2.ended, stop };
      }
      /** Undefined if the output is too large for a reply. */
      async downloadOnLane(root, command2, load) {
        if (load.bytes > 4 * MAX_REPLY_BYTES2) return void 0;
        const codec = await this.#codecFor(load);
        const input = inputOf([entering(root), compressing(command2, codec)]);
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
          const whole = await (0, import_consumers4.buffer)(bytes2);
          if (sourceFailure) throw sourceFailure.error;
          return this.#script.run({ steps: "write", codec }, whole, MAX_RECEIPT_BYTES);
        }
        const stripes = this.#script.isConfined ? void 0 : await this.#stripesFor(load, "up");
        const main2 = this.#script.open({ steps: "write", codec, pipes: stripes?.pipes });
        const sink = stripes?.dealer() ?? main2.stdin;
        const receipt = new ByteReader(main2.stdout).take(MAX_RECEIPT_BYTES);
        receipt.catch(() => {
        });
        try {
          const flow = new Flow(await this.#measure());
          const ping2 = () => this.#world.link.ping();
          (0, import_promises24.pipeline)(pacedUp(bytes2, flow, ping2), sink).catch(() => sink.destroy());
          const ending = await main2.ended;
          if (sourceFailure) throw sourceFailure.error;
          return ending.failed ? ending : { ...ending, stdout: await receipt };
        } finally {
          void source.return(void 0);
          sink.destroy();
          main2.stop();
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
  }
});

// src/transfer/posix/site.ts
var import_node_zlib5, MIB2, MAX_LISTING_BYTES, PosixSite, sliceCommand;
var init_site3 = __esm({
  "src/transfer/posix/site.ts"() {
    "use strict";
    import_node_zlib5 = __toESM(require_node_zlib(), 1);
    init_bytes();
    init_entries();
    init_archive();
    init_codecs();
    init_download();
    init_listing3();
    init_script();
    init_shell_line();
    init_steps();
    init_wire();
    MIB2 = 1024 * 1024;
    MAX_LISTING_BYTES = 256 * MIB2;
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
      async list(path2, { skip, into = "" }) {
        const args = [path2, into, this.#stateDir, ...findTestsFor(skip)].map(toBytes).map(quote2);
        const input = inputOf([compressing(`list ${args.join(" ")}`, GZIP)]);
        const askedAtMs = Date.now();
        const result = await this.#script.run({ steps: "list" }, input, MAX_LISTING_BYTES / 8);
        if (result.failed) throw this.#script.errorOf(result);
        const answeredAtMs = Date.now();
        const text4 = this.#inflate(result.stdout, path2);
        const [end, endSeconds] = /\0end (\d+)$/.exec(text4.slice(-20)) ?? [];
        if (end === void 0) throw this.#script.errorOf(result);
        const { abilities, startSeconds, ...tree } = parseListing(text4.slice(0, -end.length), this.name);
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
        const source = await this.#wire.download(root, block2(slices.map(sliceCommand)), load);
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
      #inflate(listing, path2) {
        try {
          return (0, import_node_zlib5.gunzipSync)(listing, { maxOutputLength: MAX_LISTING_BYTES }).toString("latin1");
        } catch (cause) {
          throw new Error(`The file list of ${this.name}:${path2} is garbled or too long.`, { cause });
        }
      }
    };
    sliceCommand = ({ name, start, size }) => `slice ${quoteName(name)} ${start} ${size}`;
  }
});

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
function absolutePathOf({ world, path: path2, cwd }) {
  if (path2.includes("\0")) throw new Error("A path cannot hold a NUL character.");
  if (world) return pathOn(world.link.facts, path2, cwd);
  return (0, import_node_path33.resolve)(cwd ?? (0, import_node_os13.homedir)(), expandHome(path2, (0, import_node_os13.homedir)()));
}
var import_node_os13, import_node_path33;
var init_endpoint = __esm({
  "src/transfer/endpoint.ts"() {
    "use strict";
    import_node_os13 = __toESM(require_node_os(), 1);
    import_node_path33 = __toESM(require_node_path(), 1);
    init_expand_home();
    init_facts();
    init_site2();
    init_site3();
  }
});

// src/transfer/fence.ts
async function checkWritable({ world, policy }, realPath) {
  if (policy === void 0) return;
  const fence = await (world?.fence(policy) ?? fenceOf(policy, hubGround(), [], (path2) => (0, import_node_path34.normalize)(realHubPath(path2))));
  if (allows(fence, world ? realPath : (0, import_node_path34.normalize)(realPath))) return;
  const place = `${world?.machine.name ?? "hub"}:${realPath}`;
  throw new WriteDenied(`${place} is outside the folders that this session may write.`);
}
function checkNotState(siteName, path2, stateDir) {
  if (stateDir !== void 0 && isWithin(import_node_path34.posix, stateDir.toLowerCase(), path2.toLowerCase())) {
    throw new Error(`${siteName}:${path2} is in farhand's own state folder, which it keeps closed.`);
  }
}
function hideStateDirs(trees) {
  for (const { root, stateDir } of trees) {
    if (stateDir === void 0 || !isWithin(import_node_path34.posix, root, stateDir)) continue;
    const hidden = toBytes(import_node_path34.posix.relative(root, stateDir)).toLowerCase();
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
var import_node_path34, WriteDenied;
var init_fence = __esm({
  "src/transfer/fence.ts"() {
    "use strict";
    import_node_path34 = __toESM(require_node_path(), 1);
    init_bytes();
    init_policy();
    init_entries();
    init_paths();
    WriteDenied = class extends Error {
    };
  }
});

// src/transfer/list/excludes.ts
function excludesOf(patterns = []) {
  if (patterns.length > MAX_PATTERNS) throw new Error(`At most ${MAX_PATTERNS} excludes fit.`);
  const globs = patterns.map((pattern) => pattern.trim().replace(/^(!?)\.\//, "$1/"));
  const rules = globs.length > 0 ? parseGlobArguments(globs) : void 0;
  const leavesOut = (path2, isFolder2) => leafOf(path2).startsWith(STAGE_PREFIX) || rules?.admits({ path: path2, isFolder: isFolder2 });
  return {
    likely: [`${STAGE_PREFIX}*`, ...globs.filter((glob) => !glob.startsWith("!"))],
    rulesFor: async () => leavesOut
  };
}
var MAX_PATTERNS;
var init_excludes = __esm({
  "src/transfer/list/excludes.ts"() {
    "use strict";
    init_rules();
    init_entries();
    MAX_PATTERNS = 1e3;
  }
});

// src/transfer/list/list.ts
async function listTree(site, path2, options) {
  const tree = { ...await site.list(path2, options), site };
  checkNotState(site.name, tree.root, tree.stateDir);
  return tree;
}
function asLoneFile(tree, copyName) {
  const loneName = toBytes(import_node_path35.posix.basename(tree.root));
  const [entry, name] = [tree.entries.get(""), copyName ?? loneName];
  const entries = new Map(entry ? [[name, { ...entry, name }]] : []);
  return { ...tree, root: import_node_path35.posix.dirname(tree.root), entries, loneName };
}
async function listBoth(list3, excludes, signal = new AbortController().signal) {
  for (let skip = excludes.likely; ; ) {
    const trees = await list3(skip);
    const leavesOut = await excludes.rulesFor(trees);
    const hides = (name, isFolder2) => Boolean(leavesOut(name, isFolder2)) || foldersAbove(name).some((folder) => folder !== "" && leavesOut(folder, true));
    const missed = trees.flatMap(({ leftOut }) => leftOut).filter(({ name }) => !hides(name, true));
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
    const { name, type: type2 } = entry;
    if (name === "") continue;
    const isBelowOne = !entries.has(parentOf(name));
    if (!isBelowOne && !leavesOut(name, type2 === "folder")) continue;
    entries.delete(name);
    if (!isBelowOne) leftOut.push(entry);
    yield;
  }
}
function* patternsSparing(patterns, folders2) {
  const sparing = [];
  for (const pattern of patterns) {
    const rules = yield* parseIgnoreFile(toBytes(pattern));
    const matches = (path2) => rules.admits({ path: path2, isFolder: true }) !== void 0;
    if (!folders2.some(({ name }) => matches(name))) sparing.push(pattern);
  }
  return sparing;
}
var import_node_path35;
var init_list4 = __esm({
  "src/transfer/list/list.ts"() {
    "use strict";
    import_node_path35 = __toESM(require_node_path(), 1);
    init_bytes();
    init_rules();
    init_pace();
    init_entries();
    init_fence();
  }
});

// src/transfer/list/overlap.ts
async function checkApart(other2, written, dryRun) {
  const overlap = new Error(
    `${shownRoot(other2)} and ${shownRoot(written)} are the same, or one holds the other.`
  );
  if (other2.site.id === written.site.id && areNested(other2.root, written.root)) throw overlap;
  if (dryRun) return;
  const suspects = new Map([
    ...lookalikes(other2, written),
    ...lookalikes(written, other2).map(([a, b]) => [b, a])
  ]);
  for (const [inOther, inWritten] of [...suspects].slice(0, MAX_PROBES)) {
    const name = newStageName();
    const run2 = (step) => takeStep(written.site, inWritten, step);
    if (!await run2({ do: "stage", name }).catch(orElse(void 0))) continue;
    const found = await other2.site.list(import_node_path36.posix.join(inOther, name), { skip: [] }).finally(() => run2({ do: "discard", name }));
    if (found.entries.size > 0) throw overlap;
  }
}
function lookalikes(outer, inner) {
  const { inode } = inner.base.entry;
  const paths2 = outer.base.entry.inode === inode ? [outer.base.path] : [];
  for (const entry of outer.entries.values()) {
    if (entry.inode === inode) paths2.push(import_node_path36.posix.join(outer.root, toText(entry.name)));
  }
  const rest = import_node_path36.posix.relative(inner.base.path, inner.root);
  return paths2.filter((path2) => areNested(outer.root, import_node_path36.posix.join(path2, rest))).map((path2) => [path2, inner.base.path]);
}
var import_node_path36, MAX_PROBES, areNested;
var init_overlap = __esm({
  "src/transfer/list/overlap.ts"() {
    "use strict";
    import_node_path36 = __toESM(require_node_path(), 1);
    init_bytes();
    init_policy();
    init_batch();
    init_drops();
    init_site();
    MAX_PROBES = 4;
    areNested = (a, b) => isWithin(import_node_path36.posix, a, b) || isWithin(import_node_path36.posix, b, a);
  }
});

// src/transfer/plan/changes.ts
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
function whyForceIsNeeded(from, to, { remove: remove2 }) {
  const doomed = countFiles(remove2);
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
var MIN_LARGE_FOLDER_FILES, noChanges;
var init_changes3 = __esm({
  "src/transfer/plan/changes.ts"() {
    "use strict";
    init_entries();
    init_report();
    init_site();
    MIN_LARGE_FOLDER_FILES = 20;
    noChanges = () => ({ send: [], chmod: [], remove: [] });
  }
});

// src/transfer/plan/compare.ts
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
  return new Set(pairs.filter((_, index) => ofA[index] === ofB[index]).map(([{ name }]) => name));
}
async function digestsOf(tree, files) {
  const named = files.map((file) => onDisk(tree, file));
  return files.length === 0 ? [] : tree.site.digest(tree.root, named);
}
async function outwaitFreshFiles(tree, other2, entries, signal) {
  if (!tree.wholeSeconds && !other2.wholeSeconds) return;
  const nowMs = Date.now() + tree.clockAheadMs.least;
  const newestMs = entries.filter(({ type: type2, mtimeMs }) => type2 === "file" && mtimeMs < nowMs + CLOCK_ERROR_MS).reduce((newest, { mtimeMs }) => Math.max(newest, mtimeMs), 0);
  const waitMs = Math.floor(newestMs / 1e3) * 1e3 + 1020 - nowMs;
  if (waitMs > 0) await (0, import_promises25.setTimeout)(waitMs, void 0, { signal });
}
var import_promises25, PLACEHOLDER_TIMES_END_MS, CLOCK_ERROR_MS;
var init_compare = __esm({
  "src/transfer/plan/compare.ts"() {
    "use strict";
    import_promises25 = __toESM(require_promises(), 1);
    init_site();
    PLACEHOLDER_TIMES_END_MS = Date.UTC(1990, 0);
    CLOCK_ERROR_MS = 2e3;
  }
});

// src/transfer/plan/copy-plan.ts
async function planCopy(from, to, mayDelete, signal) {
  const differing = await hiddenChanges(from, to, signal);
  const changes = noChanges();
  const obstacles = [];
  const carriesModes = from.site.keepsModes && from.loneName === void 0;
  const holdsLeftOut = new Set(to.leftOut.flatMap(({ name }) => foldersAbove(name)));
  const blocked = /* @__PURE__ */ new Set();
  for (const entry of from.entries.values()) {
    const { name } = entry;
    if (entry.type === "special") continue;
    if (blocked.size > 0 && foldersAbove(name).some((folder) => blocked.has(folder))) continue;
    const old = to.entries.get(name);
    if (old === void 0) {
      changes.send.push(entry);
    } else if (sameContent(entry, old) && !differing.has(name)) {
      const hasMode = carriesModes && to.site.keepsModes && entry.type !== "link" && name !== "";
      if (hasMode && entry.mode !== old.mode) changes.chmod.push(entry);
    } else if (!isFolder(entry) && !isFolder(old)) {
      changes.send.push(!carriesModes && isFile(old) ? { ...entry, mode: old.mode } : entry);
    } else if (mayDelete && !holdsLeftOut.has(name)) {
      changes.remove.push(old);
      changes.send.push(entry);
    } else {
      blocked.add(name);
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
    if (!isFile(file) || !twin || !sameContent(file, twin)) continue;
    if (from.loneName || mayHideChange([file, twin], [from, to])) pairs.push([file, twin]);
  }
  const identical = await identicalFiles([from, to], pairs, signal).catch(orElse(/* @__PURE__ */ new Set(), signal));
  return new Set(pairs.map(([{ name }]) => name).filter((name) => !identical.has(name)));
}
var init_copy_plan = __esm({
  "src/transfer/plan/copy-plan.ts"() {
    "use strict";
    init_drops();
    init_entries();
    init_report();
    init_changes3();
    init_compare();
  }
});

// src/transfer/commit/parts.ts
async function findParts(to, files) {
  const large = files.filter(mayHavePart);
  const parts = /* @__PURE__ */ new Map();
  if (large.length === 0) return parts;
  const found = to.loneName === void 0 ? to.leftOut : await loneParts(to, to.loneName);
  const byName3 = new Map(found.map((entry) => [entry.name, entry]));
  for (const { name } of large) {
    const part = byName3.get(partNameOf(name));
    if (part === void 0 || !("size" in part) || !isFile(part)) continue;
    if (to.user === void 0 || part.uid === to.user.uid) parts.set(name, part);
  }
  return parts;
}
async function loneParts({ site, root }, loneName) {
  const name = partNameOf(loneName);
  const path2 = import_node_path37.posix.join(root, toText(name));
  const found = await site.list(path2, { skip: [] });
  const entry = found.entries.get("");
  return entry && found.root === path2 ? [{ ...entry, name }] : [];
}
var import_node_path37, MIN_FILE_BYTES, MAX_NAME_BYTES2, partNameOf, mayHavePart;
var init_parts = __esm({
  "src/transfer/commit/parts.ts"() {
    "use strict";
    import_node_path37 = __toESM(require_node_path(), 1);
    init_bytes();
    init_entries();
    MIN_FILE_BYTES = 2 * 1024 * 1024;
    MAX_NAME_BYTES2 = 255;
    partNameOf = (name) => childOf(parentOf(name), `${STAGE_PREFIX}${leafOf(name)}.part`);
    mayHavePart = ({ name, size }) => size > MIN_FILE_BYTES && leafOf(partNameOf(name)).length <= MAX_NAME_BYTES2;
  }
});

// src/transfer/commit/rules.ts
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
  for (const { name } of entries) tops.set(name, tops.get(parentOf(name)) ?? name);
  const movedWith = (name) => tops.get(name) ?? name;
  return { stage, movedWith, stagedName: (name) => stagedAt(name, movedWith(name), stage) };
}
function stagedAt(name, movedWith, stage) {
  const leafAt = movedWith.lastIndexOf("/") + 1;
  return `${name.slice(0, leafAt)}${stage}/${name.slice(leafAt)}`;
}
var CommitRules, mayGive, folded, parentsOf, isLocked, unlocked, chmodOf;
var init_rules2 = __esm({
  "src/transfer/commit/rules.ts"() {
    "use strict";
    init_bytes();
    init_entries();
    init_batch();
    init_parts();
    CommitRules = class {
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
      constructor(from, to, { send: send4, chmod, remove: remove2 }, isShared) {
        this.#from = from;
        this.#to = to;
        this.#chmod = chmod;
        this.#isShared = isShared;
        this.#doomed = new Set(remove2.map(({ name }) => name));
        const coming = new Set(remove2.length > 0 ? send4.map(({ name }) => folded(name)) : []);
        this.#removals = Map.groupBy(remove2.toSorted(byName).reverse(), ({ name }) => {
          const doomed = [name, ...foldersAbove(name)].filter((above) => this.#doomed.has(above));
          return doomed.map(folded).findLast((above) => coming.has(above)) ?? "";
        });
      }
      /** A file that goes on from its part must be alone in its slice. */
      batchOf(slice, { tails, parts }, { isLast, mayDelete }) {
        const entries = slice.filter(({ name }) => name !== "");
        const { stage, movedWith, stagedName } = stagingOf(entries);
        const moved = entries.filter(({ name }) => movedWith(name) === name);
        const ways = new Set(this.#doomed.size > 0 ? moved.map(({ name }) => folded(name)) : []);
        const inTheWay = [...ways].flatMap((way) => this.#removals.get(way) ?? []);
        const leftOver = isLast && mayDelete && this.#removals.get("") || [];
        const removed = [...inTheWay, ...leftOver];
        const stages = parentsOf(moved).map((folder) => childOf(folder, stage));
        const folders2 = parentsOf([...moved, ...removed]);
        const verifying = folders2.map((name) => ({ do: "verify", name }));
        const locked = folders2.flatMap((name) => this.#to.entries.get(name) ?? []).filter(isLocked);
        this.#noteDisturbed(folders2, entries);
        const hasGrown = ({ name }) => tails.get(name)?.followsPart === false;
        const placing = moved.flatMap((entry) => this.#placing(entry, stage, hasGrown(entry)));
        const useless = moved.filter(({ name }) => parts.has(name) && !tails.has(name));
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
            ...useless.map(({ name }) => ({ do: "discard", name: partNameOf(name) })),
            ...stages.map((name) => ({ do: "stage", name })),
            ...keeping?.open ?? []
          ],
          resumed: keeping?.resumed,
          // A folder must be writable to be renamed or filled.
          staged: entries.filter((entry) => !isFile(entry)).map((entry) => ({ ...unlocked(entry), name: stagedName(entry.name) })),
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
            ...stages.map((name) => ({ do: "discard", name })),
            ...locked.filter(({ name }) => !this.#doomed.has(name)).map(chmodOf)
          ],
          settle: isLast ? this.#settling() : [],
          bytes: totalSize(entries.map((entry) => tails.get(entry.name) ?? entry)),
          members: entries.length
        };
        return { batch, removed, part: keeping?.part, stagedName, movedWith };
      }
      #placing(entry, stage, hasGrown) {
        const { name, mode } = entry;
        const from = stagedAt(name, name, stage);
        const old = this.#doomed.has(name) ? void 0 : this.#to.entries.get(name);
        const expected2 = old ? this.#expected(old, hasGrown) : "absent";
        const steps = hasGrown ? [{ do: "prepend", name: from, from: name, mode }] : [];
        const { user, entries, base } = this.#to;
        if (user && old && isFile(old) && isFile(entry)) {
          if (!mayGive(user, old)) return [...steps, { do: "rewrite", name, from, expected: expected2 }];
          if (mode === old.mode && mode & 56) steps.push({ do: "keepAccessList", name, stage });
          const folder = entries.get(parentOf(name)) ?? base.entry;
          const comesRight = old.uid === user.uid && old.gid === user.gid && old.gid === folder.gid;
          if (!comesRight) steps.push({ do: "chown", name: from, owner: old });
        }
        return [...steps, { do: "rename", name, from, expected: expected2 }];
      }
      /** Contents come before their folders. */
      #removing(entries) {
        return [
          ...entries.filter((entry) => !isFolder(entry)).map((old) => ({
            do: "unlink",
            name: old.name,
            expected: this.#expected(old)
          })),
          ...entries.filter(isFolder).map(({ name }) => ({ do: "rmdir", name }))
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
        const isNew = ({ name }) => this.#to.entries.get(name)?.type !== "folder";
        const disturbed = [...this.#disturbed].flatMap((name) => this.#from.entries.get(name) ?? []).filter(isFolder);
        const timed = this.#isShared ? disturbed.filter(isNew) : disturbed;
        const modes = [...this.#chmod, ...disturbed.filter(isNew)].sort((a, b) => byName(b, a));
        return [
          ...parentsOf([...timed, ...modes]).map((name) => ({ do: "verify", name })),
          ...timed.map(({ name, mtimeMs }) => ({ do: "touch", name, mtimeMs })),
          ...modes.map(chmodOf)
        ];
      }
    };
    mayGive = (user, { uid, gid }) => user.uid === 0 || user.uid === uid && user.groups.includes(gid);
    folded = (name) => toText(name).normalize().toLowerCase();
    parentsOf = (entries) => [
      ...new Set(entries.map(({ name }) => parentOf(name)))
    ];
    isLocked = (entry) => isFolder(entry) && (entry.mode & 448) !== 448;
    unlocked = (entry) => isLocked(entry) ? { ...entry, mode: entry.mode | 448 } : entry;
    chmodOf = ({ name, mode }) => ({ do: "chmod", name, mode });
  }
});

// src/transfer/send/batches.ts
function* batchesOf(entries, loadOf, followsDrop) {
  const startedAt = performance.now();
  let limit = followsDrop ? MIN_BATCH_BYTES : FIRST_BATCH_BYTES;
  let [slice, room, sentBytes] = [[], limit, 0];
  for (const entry of entries.toSorted(byName)) {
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
var MIB3, BATCH_MS, MIN_BATCH_BYTES, FIRST_BATCH_BYTES, MAX_BATCH_BYTES, MAX_BATCH_ENTRIES;
var init_batches = __esm({
  "src/transfer/send/batches.ts"() {
    "use strict";
    init_entries();
    MIB3 = 1024 * 1024;
    BATCH_MS = 3e4;
    MIN_BATCH_BYTES = 2 * MIB3;
    FIRST_BATCH_BYTES = 16 * MIB3;
    MAX_BATCH_BYTES = 256 * MIB3;
    MAX_BATCH_ENTRIES = 2e4;
  }
});

// src/transfer/send/meter.ts
var Meter;
var init_meter = __esm({
  "src/transfer/send/meter.ts"() {
    "use strict";
    Meter = class {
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
  }
});

// src/transfer/send/tails.ts
async function findHeld(from, to, files, signal) {
  const tails = /* @__PURE__ */ new Map();
  const compare = async (beginnings) => {
    const found = await tailsOf(from, to, beginnings).catch(orElse([], signal));
    for (const tail of found) tails.set(tail.name, tail);
  };
  await compare(
    files.flatMap((file) => {
      const old = to.entries.get(file.name);
      return old && isFile(old) && old.size >= file.size * MIN_GROWN_FROM_SHARE ? [[file, old]] : [];
    })
  );
  const others = files.filter(({ name }) => !tails.has(name));
  const parts = await findParts(to, others).catch(orElse(/* @__PURE__ */ new Map(), signal));
  const begun = others.filter(({ name }) => parts.has(name));
  await compare(begun.map((file) => [file, parts.get(file.name)]));
  return { tails, parts };
}
async function tailsOf(from, to, beginnings) {
  const shorter = beginnings.filter(
    ([file, { size }]) => size >= MIN_SPARED_BYTES && size < file.size
  );
  if (shorter.length === 0) return [];
  const starts = shorter.map(([{ name }, { size }]) => ({ name, start: 0, size }));
  const ends = shorter.map(([{ name, size }, head]) => ({
    name,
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
  const slices = files.map(({ tail }) => onDisk(from, tail));
  const bytes2 = new ByteReader(from.site.readSlices(from.root, slices, isPacked));
  async function* checked({ name, size, digest }) {
    const hash2 = (0, import_node_crypto28.createHash)("sha256");
    let last;
    for await (const chunk of bytes2.atMost(size)) {
      if (last) yield last;
      hash2.update(last = chunk);
    }
    if (hash2.digest("hex") !== digest) throw new UnreadableFiles(/* @__PURE__ */ new Map([[name, "changed"]]));
    yield last;
  }
  try {
    for (const { entry, tail } of files) {
      yield { entry: { ...entry, size: tail.size }, content: checked(tail) };
    }
  } finally {
    await bytes2.close();
  }
}
var import_node_crypto28, MIN_SPARED_BYTES, MIN_GROWN_FROM_SHARE;
var init_tails = __esm({
  "src/transfer/send/tails.ts"() {
    "use strict";
    import_node_crypto28 = __toESM(require_node_crypto(), 1);
    init_byte_reader();
    init_parts();
    init_drops();
    init_entries();
    init_compare();
    init_site();
    MIN_SPARED_BYTES = 64 * 1024;
    MIN_GROWN_FROM_SHARE = 0.1;
  }
});

// src/transfer/send/send.ts
async function send3(from, to, changes, options) {
  const { dryRun, tally, followsDrop, signal } = options;
  if (dryRun || changes.send.length + changes.chmod.length + changes.remove.length === 0) {
    tally.add(changes, totalSize(changes.send));
    return [];
  }
  await outwaitFreshFiles(from, to, changes.send, signal);
  const held = await findHeld(from, to, changes.send.filter(isFile), signal);
  const sender = new Sender(from, to, changes, held, options);
  const loadOf = ({ name, size }) => {
    const tail = held.tails.get(name);
    return { bytes: tail?.size ?? size, goesAlone: tail?.followsPart ?? false };
  };
  for (const { slice, isLast } of batchesOf(changes.send, loadOf, followsDrop)) {
    await sender.deliver(slice, isLast);
  }
  return sender.problems;
}
var import_node_path38, import_consumers5, import_node_zlib6, MIN_SAMPLED_BYTES, SAMPLE_BYTES, Sender;
var init_send = __esm({
  "src/transfer/send/send.ts"() {
    "use strict";
    import_node_path38 = __toESM(require_node_path(), 1);
    import_consumers5 = __toESM(require_consumers(), 1);
    import_node_zlib6 = __toESM(require_node_zlib(), 1);
    init_bytes();
    init_rules2();
    init_drops();
    init_entries();
    init_compare();
    init_site();
    init_batches();
    init_meter();
    init_tails();
    MIN_SAMPLED_BYTES = 16 * 1024 * 1024;
    SAMPLE_BYTES = 16 * 1024;
    Sender = class {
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
        const loads = changes.send.filter(isFile).map((file) => held.tails.get(file.name) ?? file);
        this.#meter = new Meter(loads.length, totalSize(loads), options.onProgress);
      }
      async deliver(slice, isLast) {
        const { site, root } = this.#to;
        const mayDelete = this.problems.length === 0;
        const ruled = this.#rules.batchOf(slice, this.#held, { isLast, mayDelete });
        const files = slice.filter(isFile);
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
      async #leavePart(name, error) {
        const { site, root } = this.#to;
        if (this.#options.signal?.aborted) {
          this.#options.onPartLeft?.(`${site.name}:${import_node_path38.posix.join(root, toText(name))}`);
        } else if (!isDrop(error)) {
          await takeStep(site, root, { do: "discard", name }).catch(() => void 0);
        }
      }
      /** The files, under the names at which they are staged. */
      async *#parcelsOf(files, { stagedName }, isPacked, sizesRead) {
        const from = this.#from;
        const grown = files.flatMap((entry) => {
          const tail = this.#held.tails.get(entry.name);
          return tail ? { entry, tail } : [];
        });
        for await (const parcel of readTails(from, grown, isPacked)) {
          yield { ...parcel, entry: { ...parcel.entry, name: stagedName(parcel.entry.name) } };
        }
        const whole = files.filter(({ name }) => !this.#held.tails.has(name));
        const named = whole.map((file) => onDisk(from, file));
        for await (const parcel of from.site.read(from.root, named, isPacked)) {
          const { name } = from.loneName ? whole[0] : parcel.entry;
          sizesRead.set(name, parcel.entry.size);
          const entry = { ...parcel.entry, name: stagedName(name) };
          yield "sameAs" in parcel ? { entry, sameAs: stagedName(parcel.sameAs) } : { ...parcel, entry };
        }
      }
      /** A file whose tail could not be read stays, and goes whole. */
      #without(slice, error) {
        const from = this.#from;
        if (from.loneName && !this.#held.tails.has(slice[0].name)) {
          const { path: path2, reason } = problemAt(from, "", [...error.reasons.values()][0]);
          throw new Error(`${from.site.name}:${path2}: ${reason}`, { cause: error });
        }
        return slice.filter(({ name }) => {
          const reason = error.reasons.get(name);
          if (reason === void 0 || this.#held.tails.delete(name)) return true;
          this.problems.push(problemAt(from, name, reason));
          return false;
        });
      }
      #note(slice, { removed, movedWith }, { refused, rewritten }, sizesRead, chmod) {
        for (const [name, reason] of refused) this.problems.push(problemAt(this.#to, name, reason));
        const remove2 = removed.filter(({ name }) => !refused.has(name));
        const landed = { send: [], copies: [], chmod, remove: remove2 };
        let bytes2 = 0;
        for (const listed of slice) {
          const { name } = listed;
          if (refused.has(movedWith(name))) continue;
          const size = sizesRead.get(name) ?? listed.size;
          const original = size === listed.size ? listed : { ...listed, size };
          const mtimeMs = rewritten.get(name);
          const kept = mtimeMs !== void 0 && { mtimeMs, mode: this.#to.entries.get(name).mode };
          landed.send.push(original);
          landed.copies.push({ ...original, ...kept, ctimeMs: 0 });
          const tail = this.#held.tails.get(name);
          bytes2 += tail && !tail.followsPart ? tail.size : size;
        }
        this.#removedCount += remove2.length;
        this.#options.tally.add(landed, bytes2);
        this.#options.onLanded?.(landed);
      }
      /** Whether a sample of the largest file shows that compressing the batch would be in vain. */
      async #isPacked(files) {
        const loads = files.map((file) => this.#held.tails.get(file.name) ?? file);
        const large = loads.filter(({ size: size2 }) => size2 >= MIN_SAMPLED_BYTES);
        if (totalSize(large) <= totalSize(loads) * 0.9) return false;
        const { name, size } = large.reduce((a, b) => a.size > b.size ? a : b);
        const slice = onDisk(this.#from, { name, start: Math.floor(size / 2), size: SAMPLE_BYTES });
        const sample = await (0, import_consumers5.buffer)(this.#from.site.readSlices(this.#from.root, [slice]));
        return (0, import_node_zlib6.deflateRawSync)(sample).length > sample.length * 0.95;
      }
    };
  }
});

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
  const undone = await send3(source, destination2, changes, options);
  return { ...tally.outcome(trees), problems: [...problems, ...obstacles, ...undone] };
}
async function listEnds([from, to], [fromSite, toSite], skip) {
  const fromPath = absolutePathOf(from);
  const toPath = absolutePathOf(to);
  const leaf = fromPath.split(from.world ? "/" : /[\\/]/).at(-1);
  const listSource = async () => {
    const tree = await listTree(fromSite, fromPath, { skip });
    const type2 = tree.entries.get("")?.type;
    if (type2 === "file" || type2 === "folder") return tree;
    const fault2 = type2 ? "is neither a file nor a folder" : "does not exist";
    throw new Error(`${fromSite.name}:${fromPath} ${fault2}.`);
  };
  const listDestination = async (isFolder3) => {
    const isInside = to.isContainer || !isFolder3 && to.path.endsWith("/");
    if (isInside) return listTree(toSite, import_node_path39.posix.join(toPath, leaf), { skip });
    if (isFolder3) checkNotSpilling(from.path, leaf, to.path, toPath, toSite);
    return listTree(toSite, toPath, { skip, into: isFolder3 ? void 0 : leaf });
  };
  const isFolder2 = fromSite.isFolder?.(fromPath);
  if (isFolder2 !== void 0) return Promise.all([listSource(), listDestination(isFolder2)]);
  const source = await listSource();
  return [source, await listDestination(source.entries.get("").type === "folder")];
}
function checkNotSpilling(from, leaf, to, path2, site) {
  const isContainer = /^\.{0,2}\/*$/.test(to) || [site.home, ...site.tempDirs].includes(path2);
  if (!isContainer || from.endsWith("/.") || import_node_path39.posix.basename(path2) === leaf) return;
  throw new Error(
    `A folder's destination is the name of its copy. Write ${site.name}:${import_node_path39.posix.join(path2, leaf)} to copy it there, or end the source with /. to put its contents straight into ${path2}.`
  );
}
function asFolders(from, to) {
  const [type2, existing] = [from, to].map(({ entries }) => entries.get("")?.type);
  if (existing && existing !== type2) {
    throw new Error(`${shownRoot(to)} is not a ${type2 === "file" ? "regular file" : "folder"}.`);
  }
  if (type2 === "folder") return [from, to];
  const destination2 = asLoneFile(to);
  return [asLoneFile(from, destination2.loneName), destination2];
}
var import_node_path39;
var init_copy = __esm({
  "src/transfer/copy.ts"() {
    "use strict";
    import_node_path39 = __toESM(require_node_path(), 1);
    init_drops();
    init_endpoint();
    init_fence();
    init_excludes();
    init_list4();
    init_overlap();
    init_changes3();
    init_copy_plan();
    init_report();
    init_send();
    init_site();
  }
});

// src/transfer/copy-many.ts
async function placesOf(text4, machines2, endpointOf2) {
  const { login, path: path2 } = splitAddress(text4) ?? {};
  const selectors = login === void 0 ? [] : splitSelectors(login);
  const hasPattern = selectors.some(isPattern);
  if (!hasPattern && !login?.includes(",")) {
    return { endpoints: [await endpointOf2(text4)], isSelection: false };
  }
  const names2 = hasPattern ? selectMachines(machines2, selectors).map(({ name }) => name) : selectors;
  const endpoints = [...new Set(names2)].map(async (name) => endpointOf2(`${name}:${path2}`));
  return { endpoints: await Promise.all(endpoints), isSelection: true };
}
function routesOf(sources, destination2) {
  const isContainer = sources.length > 1 || sources[0].isSelection;
  const taken = /* @__PURE__ */ new Map();
  return sources.flatMap(
    ({ endpoints, isSelection }) => endpoints.flatMap((from) => {
      const folder = isSelection ? machineOf(from) : "";
      const leaf = import_node_path40.posix.basename(from.world ? from.path : from.path.replaceAll("\\", "/"));
      if (isContainer && /^(~|\.{0,2})$/.test(leaf)) {
        throw new Error(`${shown2(from)} has no name of its own to take: copy it by itself.`);
      }
      const rival = taken.get(`${folder}/${leaf}`.toLowerCase());
      if (rival) throw new Error(`${shown2(rival)} and ${shown2(from)} would land on one name.`);
      taken.set(`${folder}/${leaf}`.toLowerCase(), from);
      return destination2.endpoints.map((to) => {
        const path2 = folder ? `${to.path}/${folder}` : to.path;
        return { from, to: { ...to, path: path2, isContainer } };
      });
    })
  );
}
async function copyAll(routes, options) {
  const total = { bytes: 0, totalBytes: 0, files: 0, totalFiles: 0 };
  const keys = Object.keys(total);
  const results = await mapLimited(routes, AT_ONCE2, async ({ from, to }) => {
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
      return { from: shown2(from), to: shown2(to), error: error.message };
    }
  });
  options.signal?.throwIfAborted();
  return results;
}
var import_node_path40, AT_ONCE2, machineOf, shown2;
var init_copy_many = __esm({
  "src/transfer/copy-many.ts"() {
    "use strict";
    import_node_path40 = __toESM(require_node_path(), 1);
    init_address();
    init_select();
    init_map_limited();
    init_copy();
    init_site2();
    AT_ONCE2 = 8;
    machineOf = ({ world }) => world?.machine.name ?? HUB;
    shown2 = (endpoint) => `${machineOf(endpoint)}:${endpoint.path}`;
  }
});

// src/cli/transfer/copy-options.ts
function copyOptionsOf(values, { status, signal }) {
  status.show(0, () => "comparing");
  return {
    excludes: values.exclude,
    delete: values.delete,
    force: values.force,
    dryRun: values["dry-run"],
    onProgress: (progress) => status.showTransfer(progress),
    onOutage(machine) {
      status.restart();
      noteOutage(machine);
    },
    onPartLeft(place) {
      status.clear();
      note(`Whatever has arrived is kept in ${place}. The same command goes on from there.`);
    },
    signal
  };
}
var COPY_OPTIONS;
var init_copy_options = __esm({
  "src/cli/transfer/copy-options.ts"() {
    "use strict";
    init_output();
    COPY_OPTIONS = {
      exclude: { type: "string", multiple: true, short: "x" },
      delete: { type: "boolean" },
      force: { type: "boolean" },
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
    init_copy_many();
    init_report();
    init_command();
    init_copy_options();
    init_session();
    cp = defineCommand({
      usage: "<from>... <to> [options]",
      help: `
Copies a file or folder, with modes, times and links, and sends only what differs.
Either end is machine:path or a path on this computer.

  farhand cp report.pdf devbox:docs/
  farhand cp devbox:/srv/app ./app         a folder's destination is the name of its copy
  farhand cp web1:/etc/nginx web2:/tmp/nginx
  farhand cp app.conf certs @web:/etc/app  several sources go inside <to>, on each machine
  farhand cp 'web*:app.log' logs           lands as logs/<machine>/app.log

  -x, --exclude <pattern>  leave out, as in .gitignore; may be repeated
      --delete             also delete what <from> does not have
      --force              even if that is most of a large folder, or <from> has no files
  -n, --dry-run            list the changes, and make none

Exit status: 0 done, 1 failed, 3 done but for the files listed.`,
      // -r is what fingers type, and folders need no flag.
      options: { ...COPY_OPTIONS, recursive: { type: "boolean", short: "r" } },
      operands: [2, Infinity],
      run: ({ values, operands, report: report2 }) => inSession(async (session) => {
        const sources = [];
        for (const text4 of operands) {
          sources.push(await placesOf(text4, session.machines, (one) => endpointOf(one, session)));
        }
        const destination2 = sources.pop();
        const routes = routesOf(sources, destination2);
        const options = copyOptionsOf(values, session);
        const isPlain = sources.length === 1 && !sources[0].isSelection && !destination2.isSelection;
        const results = isPlain ? [await copy(routes[0].from, routes[0].to, options)] : await copyAll(routes, options);
        const dryRun = values["dry-run"] ?? false;
        const data = results.map((result) => ({ ...result, dryRun }));
        const lines = results.flatMap((result) => describeCopy(result, dryRun, Infinity));
        session.status.clear();
        report2(isPlain ? data[0] : data, lines.join("\n"));
        if (results.some((result) => "error" in result)) return 1;
        return results.some((result) => "problems" in result && result.problems[0]) ? INCOMPLETE : 0;
      })
    });
  }
});

// src/transfer/list/git-ignores.ts
function withGitIgnores(excludes, hubRoot, signal = new AbortController().signal) {
  const outer = hubRoot === void 0 ? [] : outerIgnoreFiles(hubRoot);
  const parse = (content) => paced(parseIgnoreFile(content), signal);
  return {
    likely: [...excludes.likely, ".git", ...outer.flatMap(likelyIn).slice(0, MAX_LIKELY_PATTERNS)],
    async rulesFor(trees) {
      const given = await excludes.rulesFor(trees);
      const above = await Promise.all(
        outer.filter(({ way }) => way !== "").map(async ({ content, way }) => ({ way, rules: await parse(content) }))
      );
      const inTrees = await rulesInTrees(trees, parse);
      const ignores = (byFolder, name, isFolder2) => {
        for (const folder of byFolder.size > 0 ? foldersAbove(name) : []) {
          const path2 = name.slice(folder === "" ? 0 : folder.length + 1);
          const admits = byFolder.get(folder)?.admits({ path: path2, isFolder: isFolder2 });
          if (admits !== void 0) return !admits;
        }
        for (const { way, rules } of above) {
          const admits = rules.admits({ path: childOf(way, name), isFolder: isFolder2 });
          if (admits !== void 0) return !admits;
        }
        return false;
      };
      const leavesOut = (name, isFolder2) => given(name, isFolder2) ?? (leafOf(name).toLowerCase() === ".git" || inTrees.some((byFolder) => ignores(byFolder, name, isFolder2)));
      return leavesOut;
    }
  };
}
function outerIgnoreFiles(root) {
  const folders2 = [root];
  while (!(0, import_node_fs23.existsSync)((0, import_node_path41.join)(folders2.at(-1), ".git"))) {
    const parent = (0, import_node_path41.dirname)(folders2.at(-1));
    if (parent === folders2.at(-1)) {
      folders2.length = 1;
      break;
    }
    folders2.push(parent);
  }
  return folders2.flatMap((folder) => {
    const path2 = (0, import_node_path41.join)(folder, IGNORE_FILE);
    if (!(0, import_node_fs23.existsSync)(path2) || !(0, import_node_fs23.statSync)(path2).isFile()) return [];
    const way = toBytes((0, import_node_path41.relative)(folder, root).replaceAll(import_node_path41.sep, "/"));
    return { content: (0, import_node_fs23.readFileSync)(path2, "latin1"), way };
  });
}
function likelyIn({ content, way }) {
  return toText(content).split("\n").map((line) => line.trim()).filter((line) => /^[^#!]/.test(line) && (way === "" || !/\/./.test(line)));
}
async function rulesInTrees(trees, parse) {
  const [near, far] = trees[1].site.id === HUB ? trees.toReversed() : trees;
  const [nearFiles, farFiles] = [ignoreFilesIn(near), ignoreFilesIn(far)];
  const differing = farFiles.filter((file) => {
    const twin = near.entries.get(file.name);
    return !twin || !sameContent(file, twin);
  });
  const read4 = async (tree, files) => {
    const rules = /* @__PURE__ */ new Map();
    for await (const parcel of tree.site.read(tree.root, files)) {
      if ("sameAs" in parcel) rules.set(parcel.entry.name, rules.get(parcel.sameAs));
      else {
        const { content } = parcel;
        const bytes2 = Buffer.isBuffer(content) ? content : await (0, import_consumers6.buffer)(content);
        rules.set(parcel.entry.name, await parse(bytes2.toString("latin1")));
      }
    }
    return rules;
  };
  const [nearRules, farRules] = await Promise.all([read4(near, nearFiles), read4(far, differing)]);
  const areAlike = differing.length === 0 && farFiles.length === nearFiles.length;
  const byFolder = (files, own) => new Map(files.map(({ name }) => [parentOf(name), own.get(name) ?? nearRules.get(name)]));
  const ofFar = areAlike ? [] : [byFolder(farFiles, farRules)];
  const all = [byFolder(nearFiles, nearRules), ...ofFar].filter(({ size }) => size > 0);
  return all.length > 0 ? all : [/* @__PURE__ */ new Map()];
}
function ignoreFilesIn(tree) {
  const files = [...tree.entries.values()].filter(
    (entry) => isFile(entry) && leafOf(entry.name) === IGNORE_FILE
  );
  const large = files.find(({ size }) => size > MAX_IGNORE_FILE_BYTES);
  if (large === void 0) return files;
  const { path: path2, reason } = problemAt(tree, large.name, "is over 1 MiB, too large to follow");
  throw new Error(`${tree.site.name}:${path2} ${reason}.`);
}
var import_node_fs23, import_node_path41, import_consumers6, IGNORE_FILE, MAX_IGNORE_FILE_BYTES, MAX_LIKELY_PATTERNS;
var init_git_ignores = __esm({
  "src/transfer/list/git-ignores.ts"() {
    "use strict";
    import_node_fs23 = __toESM(require_node_fs(), 1);
    import_node_path41 = __toESM(require_node_path(), 1);
    import_consumers6 = __toESM(require_consumers(), 1);
    init_bytes();
    init_rules();
    init_pace();
    init_entries();
    init_site2();
    init_site();
    IGNORE_FILE = ".gitignore";
    MAX_IGNORE_FILE_BYTES = 1024 * 1024;
    MAX_LIKELY_PATTERNS = 1e3;
  }
});

// src/transfer/plan/sync-plan.ts
function doubtfulFiles(trees, before) {
  const doubtful = [];
  for (const a of trees[0].entries.values()) {
    const b = trees[1].entries.get(a.name);
    if (!isFile(a) || b?.type !== "file" || a.size !== b.size) continue;
    const last = before.get(a.name);
    const [only, second] = changedSides([a, b], last);
    if (only === void 0) continue;
    const isNewer = second === void 0 && isBefore2(last[only].mtimeMs, [a, b][only].mtimeMs);
    if (!isNewer || sameContent(a, b)) doubtful.push([a, b]);
  }
  return doubtful;
}
function changedSides(entries, last) {
  if (last === void 0) return BOTH;
  const changed = BOTH.filter((index) => isChanged(entries[index], last[index]));
  return changed.length > 0 ? changed : BOTH.filter((at) => isTouched(entries[at], last[at]));
}
function isChanged(entry, last) {
  return !sameContent(entry, last) || entry.mtimeMs % 1e3 === 0 && isTouched(entry, last);
}
function isTouched({ type: type2, mode, ctimeMs }, last) {
  return type2 === "file" && last.ctimeMs !== 0 && ctimeMs !== last.ctimeMs && mode === last.mode;
}
function entriesAt([a, b], name) {
  return [a.entries.get(name), b.entries.get(name)];
}
var BOTH, other, SyncPlan, isBefore2;
var init_sync_plan = __esm({
  "src/transfer/plan/sync-plan.ts"() {
    "use strict";
    init_entries();
    init_report();
    init_changes3();
    init_compare();
    BOTH = [0, 1];
    other = (index) => index === 0 ? 1 : 0;
    SyncPlan = class {
      /** What is to be done to each side. */
      changes = [noChanges(), noChanges()];
      conflicts = [];
      /** Differences that this run was not asked to settle. */
      held = [];
      /** What agrees already, before any change is made. */
      agreed = [];
      #trees;
      #before;
      #rules;
      #clashes = /* @__PURE__ */ new Set();
      /** Names whose contents stay, so that the folder itself must too. */
      #occupied = /* @__PURE__ */ new Set();
      #filled = /* @__PURE__ */ new Set();
      constructor(trees, before, rules) {
        this.#trees = trees;
        this.#before = before;
        this.#rules = rules;
        const leftOut = new Set(trees.flatMap((tree) => tree.leftOut.map(({ name }) => name)));
        for (const name of leftOut) this.#keepFoldersAbove(name);
        const names2 = [...new Set(trees.flatMap(({ entries }) => [...entries.keys()]))];
        for (const name of names2) {
          const [a, b] = entriesAt(trees, name);
          if (leftOut.has(name) || a && b && isFolder(a) !== isFolder(b)) this.#clashes.add(name);
        }
        for (const name of names2.sort().reverse()) {
          if (leftOut.has(name)) continue;
          if (this.#clashes.size > 0 && foldersAbove(name).some((up) => this.#clashes.has(up))) continue;
          this.#decide(name);
        }
        this.conflicts.reverse();
        this.held.reverse();
        for (const { send: send4, chmod } of this.changes) for (const list3 of [send4, chmod]) list3.reverse();
      }
      #decide(name) {
        const [a, b] = entriesAt(this.#trees, name);
        if (a?.type === "special" || b?.type === "special") this.#keepFoldersAbove(name);
        else if (a && b) this.#onBothSides([a, b]);
        else this.#onOneSide(a ?? b, a ? 0 : 1);
      }
      #onBothSides(entries) {
        const [a, b] = entries;
        if (this.#clashes.has(a.name)) {
          return this.#conflict(a, `a ${a.type} on ${this.#name(0)}, a ${b.type} on ${this.#name(1)}`);
        }
        const last = this.#before.get(a.name);
        const [only, second] = changedSides(entries, last);
        const isSame = isFile(a) ? this.#rules.identical.has(a.name) : sameContent(a, b);
        if (only === void 0 || isSame) return this.#compareModes(entries);
        if (last === void 0) return this.#conflict(a, "differs, and was never synced");
        if (second !== void 0) return this.#conflict(a, "changed on both sides");
        const lagMs = Math.max(skewMs(this.#trees[only], this.#trees[other(only)]), 0);
        if (isBefore2(entries[only].mtimeMs + lagMs, last[only].mtimeMs)) {
          return this.#conflict(a, `older on ${this.#name(only)} than at the last sync, as if restored`);
        }
        this.#replace(entries, only);
      }
      /** New contents do not undo a change of mode that the other side has made. */
      #replace(entries, from) {
        const [entry, old] = [entries[from], entries[other(from)]];
        const areFiles = isFile(entry) && isFile(old);
        const [only, second] = areFiles ? this.#changedModes(entries) : [];
        if (second !== void 0) return this.#conflict(entry, "its mode changed on both sides");
        this.#offer("send", areFiles && only !== from ? { ...entry, mode: old.mode } : entry, from);
        if (only === other(from)) this.#offer("chmod", old, only);
      }
      #compareModes(entries) {
        const [only, second] = this.#changedModes(entries);
        if (only === void 0) this.agreed.push(entries);
        else if (second === void 0) this.#offer("chmod", entries[only], only);
        else this.#conflict(entries[0], "its mode changed on both sides");
      }
      /** None if the modes are equal, or mean nothing here. */
      #changedModes(entries) {
        const [{ name, type: type2, mode }, b] = entries;
        const before = this.#before.get(name);
        if (mode === b.mode || name === "" || type2 === "link" || before === void 0) return [];
        if (!this.#trees.every(({ site }) => site.keepsModes)) return [];
        return BOTH.filter((index) => entries[index].mode !== before[index].mode);
      }
      #onOneSide(entry, here) {
        const { writable, mayDelete, force } = this.#rules;
        const gone = other(here);
        const last = this.#before.get(entry.name);
        if (!last || !writable[here] || this.#filled.has(entry.name)) {
          this.#keepFoldersAbove(entry.name);
          if (writable[gone]) for (const name of foldersAbove(entry.name)) this.#filled.add(name);
          return this.#offer("send", entry, here);
        }
        const deleted = `deleted on ${this.#name(gone)}`;
        if (isChanged(entry, last[here])) {
          this.#conflict(entry, `changed on ${this.#name(here)}, ${deleted}`);
        } else if (!mayDelete) {
          this.held.push({ path: labelOf(entry), reason: deleted });
        } else if (!force && this.#folderPredates(entry.name, last, gone)) {
          this.#conflict(entry, `missing on ${this.#name(gone)} from an older folder, as if restored`);
        } else if (!this.#occupied.has(entry.name)) {
          this.changes[here].remove.push(entry);
        }
      }
      /** Deleting a name gives its folder the time of day. An earlier time means that it never had it. */
      #folderPredates(name, last, gone) {
        const tree = this.#trees[gone];
        const folder = foldersAbove(name).find((above) => tree.entries.has(above));
        const madeMs = last[other(gone)].ctimeMs + skewMs(this.#trees[other(gone)], tree);
        return tree.entries.get(folder).mtimeMs < (last[gone].ctimeMs || madeMs);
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
        const [a, b] = this.#trees;
        const { site, root } = this.#trees[index];
        return a.site.id === b.site.id ? root : site.name;
      }
    };
    isBefore2 = (aMs, bMs) => aMs < bMs && !sameTime(aMs, bMs);
  }
});

// src/transfer/plan/sync-record.ts
function isAsRecorded(entry, last) {
  const hasSameCtime = entry.type !== "file" || entry.ctimeMs === last.ctimeMs;
  return hasSameCtime && entry.mode === last.mode && sameContent(entry, last);
}
var import_node_crypto29, import_node_path42, STATE, isStoredEntry, SyncRecord;
var init_sync_record = __esm({
  "src/transfer/plan/sync-record.ts"() {
    "use strict";
    import_node_crypto29 = __toESM(require_node_crypto(), 1);
    import_node_path42 = __toESM(require_node_path(), 1);
    init_state();
    init_entries();
    STATE = /^(file|folder|link) (\d+) (\d+) (\S+) (\S+) (\d+) (\d+) (\S+) (\S+)(?: (.+))?$/s;
    isStoredEntry = (entry) => Array.isArray(entry) && typeof entry[0] === "string" && STATE.test(String(entry[1]));
    SyncRecord = class {
      #entries = /* @__PURE__ */ new Map();
      #path;
      #folders;
      #isSwapped;
      #isChanged = false;
      constructor(trees) {
        const folders2 = trees.map(({ site, root }) => `${site.id}:${root}`);
        this.#folders = folders2.toSorted();
        this.#isSwapped = folders2[0] !== this.#folders[0];
        const key = (0, import_node_crypto29.createHash)("sha256").update(this.#folders.join("\0")).digest("hex").slice(0, 32);
        this.#path = (0, import_node_path42.join)(farhandHome(), "sync", `${key}.json`);
        for (const [name, state] of this.#file().read().entries) {
          const fields = STATE.exec(state);
          const entryFrom = (at) => ({
            type: fields[1],
            mode: parseInt(fields[at], 8),
            size: Number(fields[at + 1]),
            mtimeMs: Number(fields[at + 2]),
            ctimeMs: Number(fields[at + 3]),
            ...fields[10] !== void 0 && { target: fields[10] }
          });
          this.#entries.set(name, this.#ordered([entryFrom(2), entryFrom(6)]));
        }
      }
      get entries() {
        return this.#entries;
      }
      agree(name, pair) {
        const last = this.#entries.get(name);
        if (last && isAsRecorded(pair[0], last[0]) && isAsRecorded(pair[1], last[1])) return;
        this.#entries.set(name, pair);
        this.#isChanged = true;
      }
      forget(name) {
        if (this.#entries.delete(name)) this.#isChanged = true;
      }
      async save() {
        if (!this.#isChanged) return;
        await this.#file().update((stored) => {
          stored.folders = this.#folders;
          stored.entries = Array.from(this.#entries, ([name, pair]) => {
            const [{ type: type2, target }] = pair;
            const states = this.#ordered(pair).map(
              (at) => `${at.mode.toString(8)} ${at.size} ${at.mtimeMs} ${at.ctimeMs}`
            );
            return [name, [type2, ...states, ...target === void 0 ? [] : [target]].join(" ")];
          });
        });
      }
      /** A new one each time, as it would keep all that it has read. */
      #file() {
        return new StateFile(this.#path, {
          version: 1,
          empty: () => ({ folders: [], entries: [] }),
          shape: { folders: ["string"], entries: [isStoredEntry] }
        });
      }
      #ordered([a, b]) {
        return this.#isSwapped ? [b, a] : [a, b];
      }
    };
  }
});

// src/transfer/sync.ts
function sync(first, second, options = {}) {
  const tallies = [new Tally(), new Tally()];
  return acrossDrops(
    options,
    () => sitesOf([first, second], options.signal),
    (sites, attempt) => syncOnce([first, second], sites, tallies, { ...options, ...attempt })
  );
}
async function syncOnce(ends, sites, tallies, options) {
  const { direction = "both", dryRun = false, force = false, signal } = options;
  const writable = [direction !== "push", direction !== "pull"];
  const excludes = excludesOf(options.excludes);
  const listed = await listFolders(ends, sites, excludes, options);
  const { trees, hides } = listed;
  await checkRoots(ends, trees, writable, dryRun);
  const problems = trees.flatMap((tree) => tree.problems);
  const mayDelete = deletionsAllowed(options, problems, trees[1]);
  const record = new SyncRecord(trees);
  const startsAfresh = trees.some(({ entries }) => entries.size <= (mayDelete && force ? 0 : 1));
  for (const [name, [{ type: type2 }]] of record.entries) {
    const isThere = () => trees.some(({ entries }) => entries.has(name)) || hides(name, type2 === "folder");
    if (startsAfresh || problems.length === 0 && !isThere()) record.forget(name);
  }
  const identical = await identicalFiles(trees, doubtfulFiles(trees, record.entries), signal);
  const plan = new SyncPlan(trees, record.entries, { writable, mayDelete, force, identical });
  checkDeletions(trees[0], trees[1], plan.changes[1], options, problems);
  checkDeletions(trees[1], trees[0], plan.changes[0], options, problems);
  for (const pair of plan.agreed) record.agree(pair[0].name, pair);
  const carry2 = async (from, to) => {
    const undone = await send3(trees[from], trees[to], plan.changes[to], {
      ...options,
      isShared: true,
      tally: tallies[from],
      onLanded: (landed) => noteLanded(record, landed, from)
    });
    for (const problem of undone) problems.push(problem);
    return tallies[from].outcome([trees[from], trees[to]]);
  };
  try {
    const [pushed, pulled] = [await carry2(0, 1), await carry2(1, 0)];
    const { conflicts, held } = plan;
    return { pushed, pulled, conflicts, held, ignored: await ignoredIn(listed, excludes), problems };
  } finally {
    if (!dryRun) await record.save();
  }
}
function noteLanded(record, { send: send4, copies, chmod, remove: remove2 }, from) {
  for (const [index, original] of send4.entries()) {
    const copy2 = copies[index];
    record.agree(original.name, from === 0 ? [original, copy2] : [copy2, original]);
  }
  for (const { name } of remove2) record.forget(name);
  for (const { name, mode } of chmod) {
    const pair = record.entries.get(name).map((entry) => ({ ...entry, mode, ctimeMs: 0 }));
    record.agree(name, pair);
  }
}
async function listFolders(ends, sites, excludes, { noIgnore, signal }) {
  const list3 = (index, skip) => listTree(sites[index], absolutePathOf(ends[index]), { skip });
  const local = ends.find(({ world }) => world === void 0);
  const hubRoot = local && realHubPath(absolutePathOf(local));
  return listBoth(
    (skip) => Promise.all([list3(0, skip), list3(1, skip)]),
    noIgnore ? excludes : withGitIgnores(excludes, hubRoot, signal),
    signal
  );
}
async function checkRoots(ends, trees, writable, dryRun) {
  const types = trees.map(({ entries }) => entries.get("")?.type);
  for (const [index, tree] of trees.entries()) {
    const type2 = types[index];
    if (type2 === void 0 && (!writable[index] || types[1 - index] === void 0)) {
      throw new Error(`${shownRoot(tree)} does not exist.`);
    }
    if (type2 && type2 !== "folder") throw new Error(`${shownRoot(tree)} is not a folder.`);
    if (writable[index]) await checkWritable(ends[index], tree.root);
  }
  await (writable[1] ? checkApart(...trees, dryRun) : checkApart(trees[1], trees[0], dryRun));
}
async function ignoredIn({ trees, hides }, excludes) {
  const isExcluded = await excludes.rulesFor(trees);
  const ignored = trees.flatMap(({ leftOut }) => leftOut).filter(
    ({ name, type: type2 }) => hides(name, type2 === "folder") && !isExcluded(name, type2 === "folder")
  );
  return [...new Set(ignored.map(labelOf))].sort();
}
var init_sync = __esm({
  "src/transfer/sync.ts"() {
    "use strict";
    init_drops();
    init_endpoint();
    init_fence();
    init_paths();
    init_excludes();
    init_git_ignores();
    init_list4();
    init_overlap();
    init_changes3();
    init_compare();
    init_sync_plan();
    init_sync_record();
    init_report();
    init_send();
    init_site();
  }
});

// src/cli/transfer/sync.ts
var sync_exports = {};
__export(sync_exports, {
  sync: () => sync2
});
function describe6(result, dryRun) {
  const { pushed, pulled, conflicts, held, ignored, problems } = result;
  const lines = [
    ...[pushed, pulled].flatMap(
      (outcome2) => changeCount(outcome2) > 0 ? describeOutcome(outcome2, dryRun, Infinity) : []
    ),
    ...describeProblems("Not carried over (see --delete, --push and --pull)", held, MAX_HELD_NAMES),
    ...describeProblems("Conflicts, left alone on both sides", conflicts, Infinity),
    ...describeProblems("Not done", problems, Infinity)
  ];
  if (lines.length === 0) lines.push(`${pushed.from} and ${pushed.to} are in sync.`);
  if (ignored.length > 0) {
    const more = ignored.length - MAX_IGNORED_NAMES;
    const names2 = ignored.slice(0, MAX_IGNORED_NAMES).join(", ") + (more > 0 ? ` and ${more} more` : "");
    lines.push(`Left out, as git does (see --no-ignore): ${names2}`);
  }
  return lines.join("\n");
}
var MAX_HELD_NAMES, MAX_IGNORED_NAMES, sync2;
var init_sync2 = __esm({
  "src/cli/transfer/sync.ts"() {
    "use strict";
    init_report();
    init_sync();
    init_command();
    init_copy_options();
    init_session();
    MAX_HELD_NAMES = 20;
    MAX_IGNORED_NAMES = 8;
    sync2 = defineCommand({
      usage: "<local folder> <machine:folder> [options]",
      help: `
Carries each folder's changes since the last sync over to the other. A file that changed on
both sides is reported and left alone: settle it with farhand cp, in the direction you want.
.git, and what a .gitignore on either side ignores, are left out.

  farhand sync ./app devbox:/srv/app

      --push               change only the machine's folder
      --pull               change only the local folder
  -x, --exclude <pattern>  leave out, as in .gitignore; may be repeated
      --no-ignore          also carry .git and ignored files; -x '!.env' brings back one name
      --delete             also carry over deletions
      --force              even if that is most of a large folder, or one side has no files
  -n, --dry-run            list the changes, and make none

Exit status: 0 done, 1 failed, 3 done but for the conflicts or files listed.`,
      options: {
        ...COPY_OPTIONS,
        push: { type: "boolean" },
        pull: { type: "boolean" },
        "no-ignore": { type: "boolean" }
      },
      operands: [2, 2],
      async run({ values, operands, report: report2 }) {
        if (values.push && values.pull)
          throw new UsageError("For both directions, give neither --push nor --pull.");
        const direction = values.push ? "push" : values.pull ? "pull" : "both";
        return inSession(async (session) => {
          const a = await endpointOf(operands[0], session);
          const b = await endpointOf(operands[1], session);
          const [local, remote] = a.world && !b.world ? [b, a] : [a, b];
          const result = await sync(local, remote, {
            ...copyOptionsOf(values, session),
            direction,
            noIgnore: values["no-ignore"]
          });
          const dryRun = values["dry-run"] ?? false;
          session.status.clear();
          report2({ ...result, dryRun }, describe6(result, dryRun));
          return result.conflicts.length + result.problems.length > 0 ? INCOMPLETE : 0;
        });
      }
    });
  }
});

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
var init_adopt = __esm({
  "src/forwards/adopt.ts"() {
    "use strict";
    init_config();
    init_route();
  }
});

// src/cli/forward.ts
var forward_exports = {};
__export(forward_exports, {
  forward: () => forward
});
async function routesOf2(address, here, wish, machines2) {
  if ((wish.adopt || wish.proxy) && (here !== void 0 || wish.host !== void 0)) {
    throw new UsageError("--adopt and --proxy take the machine alone.");
  }
  if (!wish.adopt) {
    const [, login = address, there] = /^(.+):(\/.*|[^:/]+)$/.exec(address) ?? [];
    const route = routeOf(there, here, wish);
    return { machine: await machines2.resolve(login), routes: [route] };
  }
  const machine = await machines2.resolve(address);
  const { routes, passedOver } = await remoteForwardsOf(machine);
  for (const line of passedOver) note(`Passed over ${line}.`);
  if (routes.length === 0)
    throw new Error(`ssh's configuration has no RemoteForward to adopt for ${machine.name}.`);
  return { machine, routes };
}
function routeOf(there, here, wish) {
  if (wish.proxy) return { kind: "proxy", port: parsePort(there ?? DEFAULT_PROXY_PORT) };
  if (there === void 0) throw new UsageError("Name the machine and its port, as in devbox:3000.");
  const far = wish.reverse ? here ?? there : there;
  const to = wish.host === void 0 ? parseDestination(far) : { host: wish.host, port: parsePort(far) };
  if (wish.reverse) return { kind: "reverse", port: parsePort(there), to };
  return { kind: "local", port: here === void 0 ? 0 : parsePort(here), to };
}
function sayHowToClose({ machine, route }) {
  const name = route.kind === "local" ? route.port : `${machine}:${route.port}`;
  note(`Close it with: farhand forward --close ${name}`);
}
function rowOf2(forward2) {
  const { state, saved, fault: fault2 } = forward2;
  return [
    saved && state !== "saved" ? `${state}, saved` : state,
    describeForward(forward2),
    fault2?.message ?? ""
  ];
}
function forPrograms2({ fault: fault2, ...forward2 }) {
  const { route } = forward2;
  const local = route.kind === "local" && {
    localPort: route.port,
    remotePort: "port" in route.to ? route.to.port : void 0,
    url: urlOf(route)
  };
  return { ...forward2, ...local, error: fault2?.message };
}
var forward;
var init_forward2 = __esm({
  "src/cli/forward.ts"() {
    "use strict";
    init_adopt();
    init_route();
    init_route();
    init_service2();
    init_command();
    init_with_owner();
    init_output();
    forward = defineCommand({
      usage: "[options] [<machine>:<port> [<port here>]]",
      help: `
Joins a port on a machine to one on this computer, each on its loopback, and brings it back
after a dropped link. With no arguments, lists the forwards.

  farhand forward devbox:3000                  the same port here if it is free, else any
  farhand forward devbox:5432 15432 --host db  to another host, as the machine sees it
  farhand forward devbox:/run/app.sock 8000    to a Unix socket there
  farhand forward --reverse gpu:8080 3000      port 8080 there leads to port 3000 here
  farhand forward --reverse --proxy gpu        the internet for a machine that has none
  farhand forward --adopt gpu                  the RemoteForward lines of its ssh alias

  --save           open it again whenever dsh web starts
  --close <port>   close and forget one; for a reverse one, <machine>:<port>

A running dsh web keeps the forward. Without one, this command does, until Ctrl-C.`,
      options: {
        reverse: { type: "boolean", short: "R" },
        proxy: { type: "boolean" },
        adopt: { type: "boolean" },
        host: { type: "string" },
        save: { type: "boolean" },
        close: { type: "string" }
      },
      operands: [0, 2],
      async run({ values, operands: [address, here], report: report2 }) {
        const { close, save, ...wish } = values;
        if (close !== void 0 && address !== void 0)
          throw new UsageError("--close takes the port alone.");
        if (address === void 0 && close === void 0 && Object.keys(values).some((key) => key !== "json")) {
          throw new UsageError("Name the machine, as in devbox:3000.");
        }
        await withOwner(async (owner, hub) => {
          const forwards = forwardControl(owner, hub);
          if (close !== void 0) {
            const [, login, port = ""] = /^(?:(.+):)?(.*)$/s.exec(close) ?? [];
            const route = { kind: "proxy", port: parsePort(port) };
            await forwards.close(
              login ? keyOf((await hub.machines.resolve(login)).id, route) : String(route.port)
            );
            report2({ closed: route.port }, `Closed the forward on port ${route.port}.`);
          } else if (address !== void 0) {
            const { machine, routes } = await routesOf2(address, here, wish, hub.machines);
            if (save && machine.source === "ad-hoc") {
              throw new Error(
                `To save a forward, save its machine first: farhand add <name> ${machine.login}`
              );
            }
            const opened2 = [];
            for (const route of routes) opened2.push(await forwards.open({ machine, route, save }));
            const data = opened2.map(forPrograms2);
            report2(wish.adopt ? data : data[0], opened2.map(describeForward).join("\n"));
            if (!owner.owning) opened2.forEach(sayHowToClose);
          } else {
            const all = await forwards.list();
            report2(all.map(forPrograms2), table(all.map(rowOf2)) || "No forwards are open.");
          }
        });
      }
    });
  }
});

// src/fleet/relay-plan.ts
function parseRelayLogin(typed, options = []) {
  const { login, sshArgs, enter } = parseSshCommandLine(typed);
  if (enter.length > 0)
    throw new FleetError("fleet-relay-has-command", { command: joinWords(enter) });
  return { login, sshArgs: parseSshWords([...sshArgs, ...options, login]).sshArgs };
}
async function planRelay(records, wishes) {
  const target = parseMachineSettings({ login: wishes.login, sshArgs: wishes.sshArgs });
  const { login } = target;
  const config = await resolveSshConfig({ ...target, name: login });
  const found = parseHost(wishes.address ?? config.options.get("hostname") ?? "");
  const earlier = records.relays.find((relay3) => relay3.login === login || relay3.address === found);
  const address = wishes.address === void 0 && earlier?.login === login ? earlier.address : found;
  const port = parsePort2(wishes.port, 1) ?? earlier?.port ?? 2222;
  const joinPort = parsePort2(wishes.joinPort, FIRST_JOIN_PORT) ?? earlier?.joinPort ?? 8443;
  if (port === joinPort) throw new FleetError("fleet-setup-port-in-use", { login, port });
  const inUse2 = records.members.some((member) => member.relay === earlier?.name);
  if (earlier && inUse2 && (address !== earlier.address || port !== earlier.port)) {
    const values = { relay: earlier.name, address: `${earlier.address}:${earlier.port}` };
    throw new FleetError("fleet-relay-cannot-move", values);
  }
  const name = chooseName(records, earlier, wishes.name, login);
  const shortUrl = parseShortUrl(wishes.shortUrl ?? earlier?.shortUrl ?? "");
  return { name, login, sshArgs: [...target.sshArgs], address, port, joinPort, shortUrl };
}
function chooseName({ relays }, earlier, typed, login) {
  const given = typed === void 0 ? void 0 : parseRelayName(typed);
  const name = given ?? earlier?.name ?? slug(splitLogin(login).host);
  if (earlier && name !== earlier.name) {
    throw new FleetError("fleet-relay-known", { relay: earlier.name });
  }
  const holder = relays.find((relay3) => relay3.name === name && relay3 !== earlier);
  if (holder)
    throw new FleetError("fleet-relay-name-taken", { relay: name, address: holder.address });
  if (!name) throw new FleetError("fleet-relay-needs-name");
  return name;
}
function parseHost(typed) {
  const host = typed.trim().replace(/^\[(.*)\]$/, "$1");
  if ((0, import_node_net10.isIP)(host) && !host.includes("%") || /^\w[\w.-]*$/.test(host)) return host.toLowerCase();
  throw new FleetError("fleet-bad-address", { typed });
}
function parsePort2(typed, first) {
  if (typed === void 0) return void 0;
  const port = /^\d+$/.test(typed.trim()) ? Number(typed) : NaN;
  if (port >= first && port <= LAST_PORT) return port;
  throw new FleetError("fleet-bad-port", { typed, first, last: LAST_PORT });
}
function parseShortUrl(typed) {
  const text4 = typed.trim().replace(/\/+$/, "");
  const url = text4.includes("://") ? text4 : `https://${text4}`;
  if (text4 === "") return "";
  if (/^https:\/\/[\w.-]+(:\d+)?(\/[\w.-]+)*$/i.test(url)) return url;
  throw new FleetError("fleet-bad-short-url", { typed });
}
var import_node_net10, LAST_PORT, FIRST_JOIN_PORT;
var init_relay_plan = __esm({
  "src/fleet/relay-plan.ts"() {
    "use strict";
    import_node_net10 = __toESM(require_node_net(), 1);
    init_machine();
    init_command_line();
    init_config();
    init_target();
    init_words();
    init_errors4();
    init_names2();
    LAST_PORT = 60999;
    FIRST_JOIN_PORT = 1024;
  }
});

// src/fleet/relay-setup.ts
async function addRelay(setup2, wishes, replace = false) {
  const relay3 = await planRelay(recordsFile(setup2.home).read(), wishes);
  const ports = ["--port", `${relay3.port}`, "--join-port", `${relay3.joinPort}`];
  const output2 = await runInit(setup2, relay3, replace ? [...ports, "--replace"] : ports);
  if (setup2.dryRun) return { relay: relay3, warnings: [], output: output2 };
  const [, boot2 = "", hostKey = ""] = READY.exec(output2) ?? [];
  if (!isPublicKey(hostKey)) throw failure(relay3, void 0, output2);
  const settings = { ...relay3, boot: boot2, hostKey, edition: SCRIPTS_EDITION };
  const warnings = await callFleet(setup2.owner, "saveRelay", settings);
  return { relay: relay3, warnings, output: output2.replace(READY, "").trim() };
}
function repairRelay(setup2, name) {
  const { relays } = recordsFile(setup2.home).read();
  const relay3 = relays.find((one) => one.name === name.toLowerCase());
  if (!relay3) throw new FleetError("fleet-unknown-relay", { relay: name });
  return addRelay(setup2, { login: relay3.login, sshArgs: relay3.sshArgs });
}
async function removeRelay(setup2, name, how) {
  const { owner, dryRun } = setup2;
  const revokes = how.forget && how.revoke && !dryRun;
  const revoked = revokes ? await callFleet(owner, "revokeAllOn", { name }) : [];
  const relay3 = await callFleet(owner, "unusedRelay", { name });
  const withdrawn = dryRun ? 0 : await callFleet(owner, "withdrawInvites", { name: relay3.name });
  const output2 = how.forget ? "" : await runInit(setup2, relay3, ["--uninstall"]);
  if (!dryRun) await callFleet(owner, "forgetRelay", { name });
  return { withdrawn, revoked, output: output2 };
}
async function runInit(setup2, relay3, args) {
  const { login, sshArgs } = relay3;
  const hubKey = await callFleet(setup2.owner, "hubKey", void 0);
  const input = upload(["--hub-key", hubKey, ...args, ...setup2.dryRun ? ["--dry-run"] : []]);
  const target = { ...parseMachineSettings({ login, sshArgs }), name: login };
  const isRoot = (await resolveSshConfig(target)).options.get("user") === "root";
  const connection = await SshConnection.dial(
    { ...target, multiplex: false, enter: isRoot ? [] : ["sudo"] },
    { command: "sh", input, marker: `${BEGUN}
` },
    setup2.asker
  );
  const { stdin, stdout } = connection.first;
  const deadline = setTimeout(() => connection.first.close(), PATIENCE_MS8);
  stdin.end();
  let printed = "";
  for await (const text4 of stdout.setEncoding("utf8")) {
    printed = (printed + printable(text4)).slice(-MAX_OUTPUT3);
  }
  clearTimeout(deadline);
  await connection.close();
  const [, status] = STATUS.exec(printed) ?? [];
  const output2 = printed.replace(STATUS, "").trim();
  if (status === "0") return output2;
  throw failure(relay3, status, output2);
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
function failure(relay3, status, output2) {
  const { login, port, joinPort } = relay3;
  if (status === "3") return new FleetError("fleet-setup-other-hub", { login });
  if (status === "4") return new FleetError("fleet-setup-port-in-use", { login, port });
  if (status === "5") return new FleetError("fleet-setup-port-in-use", { login, port: joinPort });
  if (status === "6") return new FleetError("fleet-setup-old-openssh", { login });
  const detail = lastLine(output2).replace("farhand relay: ", "") || "no answer";
  return new FleetError("fleet-setup-failed", { login, detail });
}
var BEGUN, READY, STATUS, MAX_OUTPUT3, PATIENCE_MS8;
var init_relay_setup = __esm({
  "src/fleet/relay-setup.ts"() {
    "use strict";
    init_machine();
    init_packaged();
    init_printable();
    init_shell_quote();
    init_config();
    init_connection();
    init_errors4();
    init_keys();
    init_records();
    init_relay_plan();
    init_service();
    BEGUN = "farhand-relay-begun";
    READY = /^farhand-relay-ready (\w+) ssh-ed25519 (\S+).*$/m;
    STATUS = /^farhand-relay-status (\d+)$/m;
    MAX_OUTPUT3 = 1 << 16;
    PATIENCE_MS8 = 12e4;
  }
});

// src/cli/fleet/relay.ts
var relay_exports = {};
__export(relay_exports, {
  relay: () => relay2
});
function told(name, { withdrawn, revoked }) {
  return [
    `Relay ${name} is removed.`,
    ...withdrawn > 0 ? [`Its open invitations and requests (${withdrawn}) are withdrawn.`] : [],
    ...revoked.map((machine) => `${machine} is revoked.`)
  ].join("\n");
}
var relay2;
var init_relay = __esm({
  "src/cli/fleet/relay.ts"() {
    "use strict";
    init_relay_plan();
    init_relay_setup();
    init_service();
    init_command();
    init_output();
    init_listing2();
    init_with_owner();
    relay2 = defineCommand({
      usage: "add <ssh destination> [options] [-- <ssh options>] | list | remove <name> [options]",
      help: `
A relay is any Linux server with OpenSSH 7.8 or later that the hub and the machines can both reach.
"add" logs in as root (or with sudo) and starts a second sshd there. Running it again repairs it.

  --name <name>      What to call it (default: after the destination)
  --address <host>   Where machines find it (default: the host name that ssh uses)
  --port <n>         The second sshd's port (default: 2222)
  --join-port <n>    The port of invitations (default: 8443)
  --short-url <url>  Also offer invitations at your own domain; "" takes that back
  --replace          Take over a relay that serves another hub
  --dry-run          Print what would change on the server
  --forget           With "remove": leave the server alone, as when it is gone
  --revoke           With --forget: revoke the machines that still use it`,
      options: {
        name: { type: "string" },
        address: { type: "string" },
        port: { type: "string" },
        "join-port": { type: "string" },
        "short-url": { type: "string" },
        replace: { type: "boolean" },
        "dry-run": { type: "boolean" },
        forget: { type: "boolean" },
        revoke: { type: "boolean" }
      },
      operands: [0, 2],
      takesRest: true,
      run: ({ values, operands: [action = "list", subject], rest, report: report2 }) => visitOwner(async (owner, { machines: machines2, worlds }) => {
        const setup2 = { owner, home: machines2.home, asker: worlds.asker, dryRun: values["dry-run"] };
        if (action === "add" && subject) {
          const wishes = {
            ...parseRelayLogin(subject, rest),
            name: values.name,
            address: values.address,
            port: values.port,
            joinPort: values["join-port"],
            shortUrl: values["short-url"]
          };
          const added = await addRelay(setup2, wishes, values.replace);
          const { name, address, port } = added.relay;
          const warnings = added.warnings.map(({ message }) => message);
          const ready = `Relay ${name} is set up at ${address}:${port}. Next: farhand invite`;
          report2({ ...added, warnings }, setup2.dryRun ? added.output : ready);
          for (const warning of warnings) note(`Warning: ${warning}`);
        } else if (action === "remove" && subject) {
          if (values.revoke && !values.forget) throw new UsageError("--revoke goes with --forget.");
          const removed = await removeRelay(setup2, subject, values);
          report2(
            { name: subject, ...removed },
            setup2.dryRun ? removed.output : told(subject, removed)
          );
        } else if (action === "list" && !subject) {
          const overview3 = await callFleet(owner, "overview", { probe: "relays" });
          const relays = overview3.relays.map(withProblem);
          const rows = relays.map(({ name, address, port, machines: count, problem }) => [
            name,
            `${address}:${port}`,
            String(count),
            problem ?? "online"
          ]);
          const text4 = table([["NAME", "ADDRESS", "MACHINES", "STATUS"], ...rows]);
          report2(
            relays,
            rows.length > 0 ? text4 : "No relay yet. Add one: farhand relay add root@my-vps"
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
  const lines = (0, import_promises26.createInterface)({ input: process.stdin, terminal: false, signal: decided });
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
var import_promises26;
var init_follow2 = __esm({
  "src/cli/fleet/follow.ts"() {
    "use strict";
    import_promises26 = __toESM(require_promises2(), 1);
    init_service();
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
  const warning = preApproved ? "\nIt needs NO approval: keep it as secret as a password." : "";
  return `Run this on the machine, as the user to work as. It needs curl 7.44 or later, and works once,
until ${until}.${warning}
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
    init_service();
    init_command();
    init_output();
    init_follow2();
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
      run: ({ values, json, report: report2 }) => withOwner(async (owner) => {
        const made = await callFleet(owner, "invite", {
          name: values.name,
          relay: values.relay,
          minutes: parseMinutes(values.expires ?? "10m"),
          preApproved: values["pre-approved"]
        });
        const attended = !json && process.stdin.isTTY && process.stdout.isTTY;
        if (!json) note(heading(made));
        report2(made, made.lines.posix);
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
var COMMANDS_RUN_ON, COMMANDS_END, approve2, deny2, revoke2;
var init_decide = __esm({
  "src/cli/fleet/decide.ts"() {
    "use strict";
    init_records();
    init_service();
    init_command();
    init_output();
    init_follow2();
    init_with_owner();
    COMMANDS_RUN_ON = "It was never updated, so commands there may run on until their lease ends. Kept jobs run on.";
    COMMANDS_END = "It ends this hub’s commands as soon as its relay turns it away. Kept jobs there run on.";
    approve2 = defineCommand({
      usage: "<code> [--name <name>]",
      help: `
Lets in the machine that shows this pairing code, and waits until it answers. Take the code from the
machine's own screen: that is what proves that the request is its.

  --name <name>  Call the machine fleet-<name>`,
      options: { name: { type: "string" } },
      operands: [1, 3],
      run: ({ values, operands, report: report2 }) => visitOwner(async (owner) => {
        const code = operands.join("");
        const { inviteId, ...machine } = await callFleet(owner, "approve", {
          code,
          name: values.name
        });
        const invite3 = await callFleet(owner, "watchInvite", { id: inviteId, since: "approved" });
        report2({ ...machine, online: invite3.online }, outcome(invite3));
        return invite3.online ? 0 : 1;
      })
    });
    deny2 = defineCommand({
      usage: "<invitation id>",
      help: "Withdraws an open invitation, or turns down its request. `farhand list` shows the ids.",
      operands: [1, 1],
      run: ({ operands: [id = ""], report: report2 }) => visitOwner(async (owner) => {
        const state = await callFleet(owner, "deny", { id: id.toLowerCase() });
        report2({ id, state }, `Invitation ${id} is ${state}.`);
      })
    });
    revoke2 = defineCommand({
      usage: "<machine>",
      help: `
Deletes the hub's key to an enrolled machine, and has the relay cut its tunnel and every session.
If the relay does not answer, that is retried until it does: by dsh web, or else by this command.
The hub's commands there end. Kept jobs run on, so stop them first if you want them gone.`,
      operands: [1, 1],
      run: ({ operands: [typed = ""], report: report2 }) => visitOwner(async (owner, { machines: machines2 }) => {
        const { name, unconfirmed, outdated } = await callFleet(owner, "revoke", { name: typed });
        const result = { name, confirmed: !unconfirmed, problem: unconfirmed?.message };
        const commands = outdated ? COMMANDS_RUN_ON : COMMANDS_END;
        if (result.confirmed) {
          const hubId = recordsFile(machines2.home).read().hub?.id;
          const cleanUp = `To remove its files, run there: ~/.farhand-fleet/${hubId}/leave`;
          return report2(result, `${name} is revoked and cut off.
${commands}
${cleanUp}`);
        }
        report2(result, `${name} is revoked here, but its tunnel may be up. ${result.problem}`);
        note(commands);
        if (!owner.owning) return note("The running dsh web or farhand retries until it is cut.");
        note("Retrying. After Ctrl-C, the next dsh web or Fleet command carries on.");
        await owner.idle();
        note("The relay has confirmed.");
      })
    });
  }
});

// src/cli/fleet/update.ts
var update_exports = {};
__export(update_exports, {
  update: () => update
});
var MACHINES_AT_ONCE, update;
var init_update2 = __esm({
  "src/cli/fleet/update.ts"() {
    "use strict";
    init_coded_error();
    init_relay_setup();
    init_service();
    init_map_limited();
    init_command();
    init_output();
    init_with_owner();
    MACHINES_AT_ONCE = 8;
    update = defineCommand({
      usage: "[<machine or relay>...]",
      help: `
Brings the relays and enrolled machines that an earlier release set up to this one. With names, it
renews just those, outdated or not. A machine's link drops for a moment: its commands run on, but
open terminals close. A relay is reached by the login that added it.`,
      operands: [0, Infinity],
      run: ({ operands, report: report2 }) => visitOwner(async (owner, { machines: machines2, worlds }) => {
        const fleet2 = await callFleet(owner, "overview", { probe: "relays" });
        const outdated = [...fleet2.relays, ...fleet2.machines].filter((one) => one.outdated);
        const names2 = operands.length > 0 ? operands : outdated.map(({ name }) => name);
        const isRelay = (name) => fleet2.relays.some((relay3) => relay3.name === name.toLowerCase());
        const outcomes = [];
        async function attempt(name, work) {
          const problem = await work().then(
            () => void 0,
            (error) => faultOf(error).message
          );
          outcomes.push({ name, ...problem && { problem } });
          note(problem ?? `${name} is up to date.`);
        }
        const enrolled = names2.filter((name) => !isRelay(name));
        await mapLimited(
          enrolled,
          MACHINES_AT_ONCE,
          (name) => attempt(name, () => callFleet(owner, "update", { name }))
        );
        const setup2 = { owner, home: machines2.home, asker: worlds.asker };
        for (const name of names2.filter(isRelay)) {
          await attempt(name, async () => {
            const { warnings } = await repairRelay(setup2, name);
            for (const { message } of warnings) note(`Warning: ${message}`);
          });
        }
        const done = outcomes.filter(({ problem }) => problem === void 0).length;
        const summary = `Updated ${done} of ${names2.length}.`;
        report2(outcomes, names2.length > 0 ? summary : "Every relay and machine is up to date.");
        return done === names2.length ? 0 : 1;
      })
    });
  }
});

// src/fleet/ssh-include.ts
function userSshConfigPath() {
  return (0, import_node_path43.join)((0, import_node_os14.homedir)(), ".ssh", "config");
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
  const ours = included ? toBytes(includeLine(home)) + ending : "";
  const rest = others.join("").replace(/^\xef\xbb\xbf/, "");
  const path2 = userSshConfigPath();
  (0, import_node_fs24.mkdirSync)((0, import_node_path43.dirname)(path2), { recursive: true, mode: 448 });
  const target = (0, import_node_fs24.existsSync)(path2) ? (0, import_node_fs24.realpathSync)(path2) : path2;
  writePrivateFile(target, Buffer.from(ours + rest, "latin1"));
}
function isOurs2(line, home) {
  return line.replace(/\r?\n$/, "") === toBytes(includeLine(home));
}
function readLines() {
  const path2 = userSshConfigPath();
  return (0, import_node_fs24.existsSync)(path2) ? (0, import_node_fs24.readFileSync)(path2, "latin1").split(/(?<=\n)/) : [];
}
var import_node_fs24, import_node_os14, import_node_path43;
var init_ssh_include = __esm({
  "src/fleet/ssh-include.ts"() {
    "use strict";
    import_node_fs24 = __toESM(require_node_fs(), 1);
    import_node_os14 = __toESM(require_node_os(), 1);
    import_node_path43 = __toESM(require_node_path(), 1);
    init_bytes();
    init_local_files();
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
      async run({ operands: [wanted], report: report2 }) {
        if (wanted && wanted !== "on" && wanted !== "off") throw new UsageError('Say "on" or "off".');
        const home = farhandHome();
        if (wanted) setIncluded(home, wanted === "on");
        const [path2, line, included] = [userSshConfigPath(), includeLine(home), isIncluded(home)];
        const heading2 = included ? `Plain ssh reaches enrolled machines, through this line in ${path2}:` : `For plain ssh, run "farhand ssh-config on", or put this at the top of ${path2}:`;
        report2({ path: path2, line, included }, `${heading2}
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
      async run({ report: report2 }) {
        const entries = readAudit(farhandHome()).reverse();
        const rows = entries.map(({ at, event, subject }) => [at, event, subject]);
        report2(entries, table(rows) || "Nothing has happened yet.");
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
    init_hub_owner();
    init_command();
    init_output();
    init_with_owner();
    serve = defineCommand({
      usage: "",
      help: `
Does Fleet's background work until Ctrl-C, as dsh web does while it runs: answers open invitations,
retries revokes and holds saved forwards. Enrolled machines need neither.`,
      run: () => visitOwner(async (_owner, hub) => {
        const awake = setInterval(() => {
        }, 2 ** 30);
        await becomeOwner(hub).catch((error) => {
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

// src/cli/main.ts
var import_node_util13 = __toESM(require_node_util(), 1);
init_packaged();
init_printable();
init_command();

// src/cli/commands.ts
var setUp = {
  setup: {
    summary: "Install the plugin in dsh",
    load: async () => (await Promise.resolve().then(() => (init_setup(), setup_exports))).setup
  },
  run: {
    summary: "Give dsh one task in a folder on a machine",
    load: async () => (await Promise.resolve().then(() => (init_run(), run_exports))).run
  },
  doctor: {
    summary: "Check a machine, layer by layer",
    load: async () => (await Promise.resolve().then(() => (init_doctor2(), doctor_exports))).doctor
  },
  selftest: {
    summary: "Prove that dsh's tools work on a machine, with no API key",
    load: async () => (await Promise.resolve().then(() => (init_selftest(), selftest_exports))).selftest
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
    load: async () => (await Promise.resolve().then(() => (init_list2(), list_exports))).list
  },
  set: {
    summary: "Show or change a machine's settings",
    load: async () => (await Promise.resolve().then(() => (init_set(), set_exports))).set
  },
  rename: {
    summary: "Rename a machine",
    load: async () => (await Promise.resolve().then(() => (init_rename2(), rename_exports))).rename
  },
  remove: {
    summary: "Forget a machine and retire its workspaces",
    load: async () => (await Promise.resolve().then(() => (init_remove(), remove_exports))).remove
  }
};
var acrossMachines = {
  exec: {
    summary: "Run a command on one machine or many",
    load: async () => (await Promise.resolve().then(() => (init_exec2(), exec_exports))).exec
  },
  jobs: {
    summary: "List, follow or stop the jobs that run on without this computer",
    load: async () => (await Promise.resolve().then(() => (init_jobs2(), jobs_exports))).jobs
  },
  shell: {
    summary: "Open your own terminal on a machine",
    load: async () => (await Promise.resolve().then(() => (init_shell(), shell_exports))).shell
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
    load: async () => (await Promise.resolve().then(() => (init_forward2(), forward_exports))).forward
  }
};
var fleet = {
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
  update: {
    summary: "Bring relays and enrolled machines up to this release",
    load: async () => (await Promise.resolve().then(() => (init_update2(), update_exports))).update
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
var COMMAND_GROUPS = {
  "Getting started": setUp,
  Machines: machines,
  "Across machines": acrossMachines,
  "Fleet: machines behind NAT": fleet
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
async function main(words2) {
  const [name = "help", ...args] = words2;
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
    const { code } = error;
    const misused = error instanceof UsageError || String(code).startsWith("ERR_PARSE_ARGS");
    const hint = misused ? `
See \`farhand ${entry ? `${name} ` : ""}--help\`.` : "";
    note(`farhand: ${process.env["FARHAND_DEBUG"] ? error.stack : error.message}${hint}`);
    if (beforeDashes(args).includes("--json")) {
      printJson({ error: { kind: misused ? "usage" : code, message: error.message } });
    }
    return misused ? 2 : 1;
  }
}
async function invoke(name, command2, args) {
  const synopsis = `farhand ${name} ${command2.usage}`.trimEnd();
  const options = { ...command2.options, ...SHARED_OPTIONS };
  const { tokens } = (0, import_node_util13.parseArgs)({ args, options, strict: false, tokens: true });
  const operands = tokens.filter((token) => token.kind === "positional");
  const restStart = operands[command2.restAfter ?? Infinity]?.index;
  const own = command2.takesRest ? beforeDashes(args).slice(0, restStart) : args;
  const unknown = tokens.find(
    (token) => token.kind === "option" && token.index < own.length && !Object.hasOwn(options, token.name)
  );
  if (unknown) throw new UsageError(`There is no option ${args[unknown.index]}. Usage: ${synopsis}`);
  const { values, positionals } = (0, import_node_util13.parseArgs)({ args: own, options, allowPositionals: true });
  if (values.help) return print(`Usage: ${synopsis}

${command2.help.trim()}`);
  const [fewest, most] = command2.operands ?? [0, 0];
  if (positionals.length < fewest || positionals.length > most) {
    const fault2 = positionals.length < fewest ? "Too few" : "Too many";
    throw new UsageError(`${fault2} arguments. Usage: ${synopsis}`);
  }
  const json = values.json === true;
  const status = await command2.run({
    values,
    operands: positionals,
    rest: args.slice(own.length + Number(args[own.length] === "--")),
    json,
    report: (data, text4) => json ? printJson(data) : text4 && print(printable(text4))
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
function print(text4) {
  process.stdout.write(`${text4}
`);
  return 0;
}
