// Generated from src/ by "npm run bundle". Do not edit.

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
function parseJson(text2) {
  try {
    return JSON.parse(text2);
  } catch {
    const at = soundLength(text2);
    const lines = text2.slice(0, at).split("\n");
    const cause = at === text2.length ? "it ends early" : `unexpected ${JSON.stringify(text2[at])}`;
    const place = `line ${lines.length}, column ${lines.at(-1).length + 1}`;
    throw new Error(`it is not valid JSON: ${cause} at ${place}`);
  }
}
function soundLength(text2) {
  let [sound, broken] = [0, text2.length + 1];
  while (broken - sound > 1) {
    const middle = sound + broken >>> 1;
    if (canGoOn(text2.slice(0, middle))) sound = middle;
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

// src/plain-name.ts
var PLAIN_NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,63}$/u;
var PLAIN_NAME_RULE = "use up to 64 letters, digits, dots, dashes and underscores, starting with a letter or digit";

// src/machines/setting-values.ts
import { homedir } from "node:os";
import { resolve } from "node:path";

// src/expand-home.ts
import hubRules from "node:path";
function expandHome(path2, home, sep = hubRules.sep) {
  const isUnderHome = path2 === "~" || path2.startsWith("~/") || path2.startsWith(`~${sep}`);
  return isUnderHome ? home + path2.slice(1) : path2;
}

// src/shell-quote.ts
function shellQuote(text2) {
  return `'${text2.replaceAll("'", `'\\''`)}'`;
}

// src/ssh/words.ts
var CommandLineError = class extends CodedError {
  name = "CommandLineError";
};
var MAX_LINE_LENGTH = 16384;
function splitWords(line) {
  if (line.length > MAX_LINE_LENGTH) {
    const message = `The command is longer than ${MAX_LINE_LENGTH} characters.`;
    throw new CommandLineError("command-too-long", message, { values: { limit: MAX_LINE_LENGTH } });
  }
  const pieces = /\\\r?\n|(\s+)|'([^']*)'|"((?:\\[^]|[^"\\])*)"|(?<!^|[\s=])\\(\\)|\\([ '"@!$;&|()#])|(['"])|([^])/g;
  const words = [];
  let inWord = false;
  for (const match of line.matchAll(pieces)) {
    const [, blank, single, double, backslash, escaped, quote, plain] = match;
    if (quote) {
      const message = `The command has a ${quote} that is never closed.`;
      throw new CommandLineError("unclosed-quote", message, { values: { quote } });
    }
    const unescaped = double?.replaceAll(/^\\\\|\\(["\\$`])/g, (all, char) => char ?? all);
    const text2 = single ?? unescaped ?? backslash ?? escaped ?? plain;
    if (blank) inWord = false;
    if (text2 === void 0) continue;
    words.push((inWord ? words.pop() : "") + text2);
    inWord = true;
  }
  return words;
}
function joinWords(words) {
  const isPlain = (word) => /^[\p{L}\p{N}_@%+=:,./-]+$/u.test(word);
  return words.map((word) => isPlain(word) ? word : shellQuote(word)).join(" ");
}

// src/ssh/entering-programs.ts
var READERS = {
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
function baseName(word) {
  return word.slice(word.lastIndexOf("/") + 1);
}
function isEnteringProgram(word) {
  return Object.hasOwn(READERS, baseName(word));
}
function readStep([program = "", ...words]) {
  return isEnteringProgram(program) ? READERS[baseName(program)]?.(program, words) : void 0;
}
function sudo(program, words) {
  const takesValue = /^(-[CDRTUghprtu]|--(chdir|chroot|group|host|prompt|role|type|user))$/;
  const options = without(takeOptions(words, takesValue), "-S", "--stdin", "-p", "--prompt");
  return { enter: [program, ...options], rest: words };
}
function su(program, words) {
  const [logins, [user = "root", ...others]] = partition(words, /^(-|-l|--login)$/);
  if (others.length > 0 || user.startsWith("-")) return void 0;
  const login = logins.length > 0 ? ["-l"] : [];
  return { enter: [program, ...login, "--", user, "-c", 'exec "$@"', "sh"], rest: [] };
}
function docker(program, words) {
  const globalValue = /^(-[Hcflnp]|--(host|context|config|connection|url|root|runroot|runtime|storage-driver|cgroup-manager|events-backend|log-level|namespace|file|project-name|project-directory|profile|env-file))$/;
  const head = [program, ...takeOptions(words, globalValue).flat()];
  if (words[0] === "compose" || words[0] === "container") {
    head.push(words.shift(), ...without(takeOptions(words, globalValue)));
  }
  const verb = words.shift();
  if (verb === "run") makesNewPlace(`${program} run`);
  const takesValue = /^(-[euw]|--(env|env-file|user|workdir|index|detach-keys))$/;
  const options = takeOptions(words, takesValue);
  const container = words.shift();
  if (verb !== "exec" || container === void 0) return void 0;
  const pipes = head.some((word) => /(^|[/-])compose$/.test(word)) ? "-T" : "-i";
  const kept = without(options, "-t", "--tty", "-i", "--interactive", "-T", "--no-TTY");
  return { enter: [...head, verb, pipes, ...kept, container], rest: words };
}
function kubectl(program, words) {
  const takesValue = /^(-[cns]|--(?!stdin|tty|quiet|insecure).*)$/;
  const take = () => without(takeOptions(words, takesValue, "leaves --"), "-t", "--tty", "-i", "--stdin");
  const [before, verb, between, pod, after] = [take(), words.shift(), take(), words.shift(), take()];
  if (verb === "run" || verb === "debug") makesNewPlace(`${program} ${verb}`);
  if (verb !== "exec" || pod === void 0 || pod === "--") return void 0;
  const rest = words[0] === "--" ? words.slice(1) : words;
  return { enter: [program, ...before, verb, "-i", ...between, pod, ...after, "--"], rest };
}
function srun(program, words) {
  const takesValue = /^(-[ABCDGJLMNSTWcdeimnopqrtwx]|--(?!(pty|overlap|unbuffered|label|interactive|exclusive|exact|oversubscribe|preserve-env|quiet|verbose|x11)$).*)$/;
  const options = takeOptions(words, takesValue);
  if (!options.some(([name]) => name.startsWith("--jobid"))) makesNewPlace(program);
  const needed = ["--overlap", "--unbuffered", "--nodes=1", "--ntasks=1"];
  const replaced = ["--overlap", "-u", "--unbuffered", "-N", "--nodes", "-n", "--ntasks"];
  const kept = without(options, "--pty", "--x11", "--interactive", "-l", "--label", ...replaced);
  return { enter: [program, ...kept, ...needed], rest: words };
}
function apptainer(program, words) {
  const takesValue = /^(-[BHSWos]|--(bind|home|scratch|workdir|overlay|shell|pwd|cwd|env|env-file|mount|network|hostname|app|security|fusemount))$/;
  const [before, verb] = [without(takeOptions(words, takesValue)), words.shift()];
  const [options, image] = [without(takeOptions(words, takesValue), "-s", "--shell"), words.shift()];
  if (verb !== "exec" && verb !== "shell" || image === void 0) return void 0;
  return { enter: [program, ...before, "exec", ...options, image], rest: words };
}
function makesNewPlace(program) {
  throw new CommandLineError(
    "new-place-each-time",
    `\`${program}\` would start a new container or allocation for every channel: start one yourself, and enter it as in \`docker exec -i app\` or \`srun --jobid 42\`.`,
    { values: { program } }
  );
}
function takeOptions(words, takesValue, dashes) {
  const options = [];
  while (/^-./.test(words[0] ?? "") && words[0] !== "--") {
    const word = words.shift();
    const [name, attached] = word.startsWith("--") ? [word, ""] : [word.slice(0, 2), word.slice(2)];
    if (takesValue.test(name) && !name.includes("=")) {
      options.push([name, attached.replace(/^=/, "") || (words.shift() ?? "")]);
    } else {
      options.push([name]);
      if (attached) words.unshift(`-${attached}`);
    }
  }
  if (words[0] === "--" && !dashes) words.shift();
  return options;
}
function without(options, ...names) {
  return options.filter(([name]) => !names.includes(name.split("=")[0])).flat();
}
function partition(words, pattern) {
  return [words.filter((word) => pattern.test(word)), words.filter((word) => !pattern.test(word))];
}

// src/ssh/remote-command.ts
var SHELL = /^((ba|da|a|z|k|mk|c|tc|fi|xon)?sh|nu|pwsh|powershell|cmd)(\.exe)?$|^\$\{?SHELL\b/;
var SHAPES_TERMINAL = /^(cd|export|echo|printf|clear|stty|umask|true|exit|test|\[|module|tmux|tmx2?|screen|byobu|zellij) |^(conda|mamba|micromamba) activate |^command -v |^(source|\.) \S*(activate|rc|profile|conda\.sh|setup\.\w*sh) /;
var SIMPLE_COMMAND = /(?:'[^']*'|"(?:\\[^]|[^"\\])*"|\\[^]|>&|&>|[^;&|\n])+/g;
var MAX_DEPTH = 8;
function enterOf(line, depth = 0) {
  const commands = (line.match(SIMPLE_COMMAND) ?? []).filter((text2) => text2.trim() !== "");
  const enters = commands.map((text2) => enterOfWords(splitWords(text2), depth));
  const at = enters.findIndex((enter2) => enter2.length > 0);
  const enter = enters[at];
  if (enter === void 0) return [];
  const before = commands.slice(0, at).map((text2) => text2.trim());
  const leadsOnOnce = enters.findLastIndex((one) => one.length > 0) === at;
  if (!leadsOnOnce || !before.every((text2) => text2.startsWith("cd "))) throw unclear(enter[0]);
  return at === 0 ? enter : ["sh", "-c", `${before.join(" && ")} && exec "$@"`, "sh", ...enter];
}
function tidyEnter(words) {
  const { enter, rest } = readSteps(words);
  const isShell = SHELL.test(baseName(rest[0] ?? "")) && rest.slice(1).every(isShellFlag);
  return isShell ? enter : [...enter, ...rest];
}
function enterOfWords(words, depth) {
  const start = words.findIndex((word) => !/^(exec|env|\w+=.*)$/s.test(word));
  if (start < 0) return [];
  const { enter, rest } = readSteps(words.slice(start));
  const [program = "", ...args] = rest;
  const expands = enter.some((word) => /[$`]/.test(word) && word !== 'exec "$@"');
  const sets = words.slice(0, start).some((word) => /^(?!TERM=|LANG=|LC_)\w+=/.test(word));
  if (depth > MAX_DEPTH || enter.length > 0 && (expands || sets)) throw unclear(words[start]);
  if (rest.length === 0) return enter;
  if (SHELL.test(baseName(program))) {
    if (args.every(isShellFlag)) return enter;
    const script = args.findIndex((word) => /^-[il]*c[il]*$/.test(word)) + 1;
    if (script === 0 || script !== args.length - 1) throw unclear(program);
    return [...enter, ...enterOf(args[script], depth + 1)];
  }
  if (/^(exec|env)$/.test(program)) return [...enter, ...enterOfWords(rest, depth + 1)];
  const inner = args.flatMap((word) => word.split(/\s/)).find(isEnteringProgram);
  const runsInner = inner !== void 0 && !/^(cd|module|echo)$/.test(program);
  if (runsInner || !SHAPES_TERMINAL.test(`${[baseName(program), ...args].join(" ")} `)) {
    throw unclear(program);
  }
  return enter;
}
function readSteps(words) {
  const steps = { enter: [], rest: [...words] };
  for (let step; step = readStep(steps.rest); steps.rest = step.rest) {
    steps.enter.push(...step.enter);
  }
  return steps;
}
function isShellFlag(word) {
  return /^(-[il]*|--login|--interactive|--norc|--noprofile|-NoLogo)$/i.test(word);
}
function unclear(program) {
  return new CommandLineError(
    "unclear-command",
    `Cannot tell where the remote command \`${program} …\` leads: add the machine with a command that leads there, as in --set enter="docker exec -i app", or with --set enter=none to work at the login itself.`,
    { values: { program } }
  );
}

// src/ssh/command-line.ts
var TAKES_VALUE = "BDEFIJLOPQRSWbceilmopw";
var TAKES_NONE = "1246ACGKMNTVXYafgknqstvxy";
var REACHES_HOST = "46ABCFIJKPabciklmop";
var SSH = /(^|[\\/])ssh(\.exe)?$/i;
var OTHER_PROGRAM = /(^|\/)(sshpass|autossh|mosh|et|sudo|scp|sftp|rsync|putty|plink)$/;
var ADVICE = /* @__PURE__ */ new Map([
  [
    "gcloud",
    "paste what the same command prints with --dry-run, or run `gcloud compute config-ssh` and give its alias"
  ],
  ["az", "run `az ssh config` and give its alias"],
  ["tsh", "add what `tsh config` prints to ~/.ssh/config and give the host"],
  ["vagrant", "add what `vagrant ssh-config` prints to ~/.ssh/config and give its alias"],
  ["sudo", "paste it without sudo, with -i and a key of your own if it needs root's"]
]);
function parseSshCommandLine(line, options) {
  const words = splitWords(line);
  if (/^[$%>#]$/.test(words[0] ?? "")) words.shift();
  return parseSshWords(words, options);
}
function parseSshWords(typed, { hasEnter } = {}) {
  const { words, wrappers, saysSsh } = afterSsh(typed);
  const before = takeOptions2(words);
  const [login, ...rest] = before.rest;
  if (!login) {
    const message = "The ssh command names no host: write it as in `ssh -p 22 me@host`.";
    throw new CommandLineError("no-host", message);
  }
  const after = takeOptions2(rest);
  if (!saysSsh && after.rest.length > 0) throw notSsh(login);
  const options = [...before.options, ...after.options];
  const command = after.rest.join(" ");
  const enter = hasEnter ? [] : enterOf(command);
  const unused = options.filter((option) => !reachesHost(option));
  const ignored = [...wrappers, ...unused.map((option) => asWords(option).join(" "))];
  if (command && enter.length === 0) ignored.push(command);
  return { login, sshArgs: options.filter(reachesHost).flatMap(asWords), enter, ignored };
}
function afterSsh(typed) {
  const at = typed.findIndex(
    (word, index) => SSH.test(word) && !/^-[Ffip]$/.test(typed[index - 1] ?? "")
  );
  const [first = ""] = typed;
  const lead = at < 0 || first.startsWith("-") ? void 0 : typed.slice(0, at);
  if (lead === void 0) {
    if (OTHER_PROGRAM.test(first) && typed.length > 1) throw notSsh(first);
    const isOneLogin = /^[^@]+@\S+$/.test(typed.join(" ")) && !/(^| )-/.test(typed.join(" "));
    return { words: isOneLogin ? [typed.join(" ")] : [...typed], wrappers: [], saysSsh: false };
  }
  const program = lead.find((word) => !/^(env$|\w+=)/.test(word));
  if (program !== void 0 && baseName(program) !== "sshpass") throw notSsh(program);
  const wrappers = program ? ["sshpass and its password, which is asked when connecting"] : [];
  return { words: typed.slice(at + 1), wrappers, saysSsh: true };
}
function notSsh(word) {
  const program = baseName(word);
  const advice = ADVICE.get(program) ?? "give a host, an ssh alias, or a command that starts with ssh";
  const message = `\`${program} …\` is neither a host nor an ssh command: ${advice}.`;
  return new CommandLineError("not-ssh", message, { values: { program, advice } });
}
function checkSshArgs(words) {
  const { options, rest } = takeOptions2(words);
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
function takeOptions2(words) {
  const options = [];
  const rest = [...words];
  while (rest[0]?.startsWith("-")) {
    const word = rest.shift() ?? "";
    if (word === "--") break;
    for (let at = 1; at < word.length; at++) {
      const letter = word.charAt(at);
      if (TAKES_VALUE.includes(letter)) {
        const value = word.slice(at + 1).trimStart() || rest.shift();
        if (value === void 0)
          throw optionError("option-needs-value", `-${letter}`, "needs a value");
        options.push({ letter, value });
        break;
      }
      if (!TAKES_NONE.includes(letter))
        throw unknownOption(letter === "-" ? word.replace(/=.*/s, "") : `-${letter}`);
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
function percentDecoded(text2) {
  return text2.replaceAll(
    /(%[\da-f]{2})+/gi,
    (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString()
  );
}
function destination({ login, sshArgs }, late = []) {
  const { user, host, port } = splitLogin(login);
  return [...sshArgs, ...port ? ["-p", port] : [], ...late, user ? `${user}@${host}` : host];
}
function typedDestination(target) {
  return joinWords(destination(target));
}

// src/machines/setting-values.ts
var MAX_LIST_LENGTH = 256;
var LOGIN = /^(?!-)([^\p{Cc}'"`$;&|<>(){}]|\$(?=@)){1,255}$/u;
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
  return args.map((word, at) => /^-[Fi]$/.test(args[at - 1] ?? "") ? absoluteFile(word) : word);
}
function absoluteFile(path2) {
  return /^(none$|[%$]|~[^\\/])/.test(path2) ? path2 : resolve(expandHome(path2, homedir()));
}
function parseEnter(value) {
  const words = wordsOf(value, 'a command, such as "docker exec -i app"');
  if (words.length === 1 && words[0]?.toLowerCase() === "none") return [];
  if (/^-|^\w+=/.test(words[0] ?? "") || words.some((word) => /^(;|&&?|\|\|?)$/.test(word))) {
    throw new Error("expected one program and its arguments, since no shell reads it.");
  }
  return tidyEnter(words);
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
  const folders = itemsOf(value, /,/).map((folder) => {
    if (!/^(\/|~($|[\\/])|[a-z]:[\\/]|\\\\)/i.test(folder)) {
      throw expected("folders that start with / or ~/, as in ~/.cache,/data", folder);
    }
    return folder.replace(/(?<=[^:\\/])[\\/]+$/, "");
  });
  return [...new Set(folders)];
}
function parseVariableNames(value) {
  return [...new Set(itemsOf(value, /[\s,]+/).map(variableName))];
}
function parseEnv(value) {
  if (!isRecord(value)) throw new Error("expected a mapping of names to values.");
  const entries = Object.entries(value).map(([name, text2]) => {
    variableName(name);
    if (!["string", "number", "boolean"].includes(typeof text2) || String(text2).includes("\0")) {
      throw new Error(`the value of ${name} must be text.`);
    }
    if (name.endsWith("PATH") && /(^|:)~|\$[{a-z]/i.test(String(text2))) {
      throw new Error(`no shell expands ~ or $ in ${name}, so write each folder out in full.`);
    }
    return [name, String(text2)];
  });
  return Object.fromEntries(entries);
}
function variableName(name) {
  if (/^[A-Za-z_]\w*$/.test(name)) return name;
  throw expected("a variable's name", name.replace(/=.*/s, "=…"));
}
function parseBoolean(value) {
  const text2 = typeof value === "string" ? value.trim().toLowerCase() : value;
  if (text2 === true || text2 === "true" || text2 === "yes") return true;
  if (text2 === false || text2 === "false" || text2 === "no") return false;
  throw expected("true or false", value);
}
function oneOf(...choices) {
  return (value) => {
    const text2 = typeof value === "string" && value.trim().toLowerCase();
    const choice = choices.find((candidate) => candidate === text2);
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
function wordsOf(value, what) {
  return listOf(typeof value === "string" ? splitWords(value) : value, what);
}
function itemsOf(value, separator) {
  const items = listOf(typeof value === "string" ? value.trim().split(separator) : value, "a list");
  return items.map((item) => item.trim()).filter(Boolean);
}
function listOf(value, what) {
  const isWord = (word) => typeof word === "number" || typeof word === "string" && !/[\0\r\n]/.test(word);
  if (!Array.isArray(value) || !value.every(isWord)) throw expected(what, value);
  if (value.length > MAX_LIST_LENGTH) throw new Error(`expected at most ${MAX_LIST_LENGTH} items.`);
  return value.map(String);
}
function expected(what, value) {
  return new Error(`expected ${what}, not ${JSON.stringify(value).slice(0, 80)}.`);
}

// src/machines/machine.ts
var MachineError = class extends CodedError {
  name = "MachineError";
};
var DEFAULT_SETTINGS = {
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
var PARSERS = {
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
var SETTING_NAMES = Object.keys(PARSERS);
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

// src/machines/state.ts
import { mkdirSync as mkdirSync2, readFileSync, statSync } from "node:fs";
import { homedir as homedir2 } from "node:os";
import { dirname, join as join3, resolve as resolve2 } from "node:path";

// src/local-files.ts
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
function removePath(path2) {
  try {
    if (!fs.lstatSync(path2).isDirectory()) return fs.unlinkSync(path2);
    for (const name of fs.readdirSync(path2)) removePath(join(path2, name));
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
function windowsProgram(name, args) {
  const program = join(process.env["SystemRoot"] ?? "C:\\Windows", "System32", `${name}.exe`);
  return execFileSync(program, args, { encoding: "latin1", stdio: "pipe", windowsHide: true });
}

// src/machines/lock.ts
import { randomUUID as randomUUID2 } from "node:crypto";
import { mkdirSync, readdirSync as readdirSync2, renameSync as renameSync2, rmdirSync as rmdirSync2, writeFileSync as writeFileSync2 } from "node:fs";
import { join as join2 } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
var ABANDONED_MS = 3e4;
async function withLock(lock, action) {
  const deadline = performance.now() + 2 * ABANDONED_MS;
  while (performance.now() < deadline) {
    const owner = `${process.pid}_${Date.now()}_${randomUUID2()}`;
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
    writeFileSync2(join2(claim, owner), "");
    renameSync2(claim, lock);
    return true;
  } catch (error) {
    removePath(claim);
    const taken = process.platform === "win32" ? ["EPERM"] : ["ENOTEMPTY", "EEXIST"];
    if (taken.includes(error.code ?? "")) return false;
    throw error;
  }
}
function release(lock, owner) {
  if (owner) removePath(join2(lock, owner));
  try {
    rmdirSync2(lock);
  } catch {
  }
}
function holderOf(lock) {
  try {
    return readdirSync2(lock)[0];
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
  if (!configured?.trim()) return join3(homedir2(), ".dsh");
  return resolve2(expandHome(configured, homedir2()));
}
function farhandHome() {
  return join3(dshHome(), "farhand");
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
    const { version, empty, shape } = this.#format;
    try {
      const stored = parseJson(new TextDecoder().decode(readFileSync(this.path)));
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

// src/ssh/askpass.ts
import { once } from "node:events";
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
  return (question, signal) => {
    const { machine, kind, prompt, attempt } = question;
    if (kind === "sign-in") return showSignIn(question, signal);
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
    closeSync(openSync(KEYBOARD, "r+"));
    return true;
  } catch {
    return false;
  }
}
async function showSignIn({ machine, prompt }, signal) {
  process.stderr.write(`[${machine}] ${prompt}
[${machine}] Waiting for the login to go on.
`);
  await once(signal, "abort");
}
async function readLine(prompt, secret, signal) {
  const screen = openSync(SCREEN, "w");
  const input = new ReadStream(openSync(KEYBOARD, "r+"));
  const output = new Writable({
    write(chunk, _encoding, done) {
      if (!secret) writeSync(screen, chunk);
      done();
    }
  });
  const reader = createInterface({ input, output, terminal: true, historySize: 0 });
  try {
    if (secret) writeSync(screen, prompt);
    return await reader.question(secret ? "" : prompt, { signal });
  } catch {
    return void 0;
  } finally {
    reader.close();
    input.destroy();
    if (secret) writeSync(screen, "\n");
    closeSync(screen);
  }
}

// src/link/platform.ts
import { posix, win32 } from "node:path";
var TOOL_SETS = ["gnu", "busybox", "bsd", "powershell"];
var POSIX = { name: "posix", paths: posix, variableKey: (name) => name };
var WINDOWS = {
  name: "windows",
  paths: win32,
  variableKey: (name) => name.toUpperCase()
};
function choosePlatform(os, tools, setting) {
  return {
    ...os === "Windows" ? WINDOWS : POSIX,
    ...setting === "windows" && { name: setting },
    tools,
    hasSh: tools !== "powershell"
  };
}

// src/link/facts.ts
function pathOn({ system, home }, typed = "~", from = home) {
  return system.paths.resolve(from, expandHome(typed, home, system.paths.sep));
}
var hostFileName = ({ hostname }) => hostname.replaceAll(/[^\w-]/g, "_");
function readGreeting(reply, setting) {
  const identity = { pid: reply.text(), start: reply.text(), boot: reply.text() };
  const [stateDir, outputDir] = [reply.text() || void 0, reply.text() || void 0];
  const [stateKept, packs] = [reply.text() !== "", reply.text() !== ""];
  const label = () => reply.text().replaceAll(new RegExp("\\p{C}", "gu"), "").slice(0, 255);
  const [os, arch, hostname, user, toolSet] = [label(), label(), label(), label(), label()];
  const tools = TOOL_SETS.find((known) => known === toolSet) ?? "busybox";
  const system = choosePlatform(os, tools, setting);
  const facts = {
    system,
    os,
    arch,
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
function parseEnvironment(text2) {
  const entries = text2.includes("\0") ? text2.split("\0") : text2.trimEnd().split(/\n(?=\w+=)/);
  return Object.fromEntries(
    entries.flatMap((entry) => {
      const equals = entry.indexOf("=");
      return equals > 0 ? [[entry.slice(0, equals), entry.slice(equals + 1)]] : [];
    })
  );
}

// src/dsh/hub.ts
var HUB_SERVICE = "farhand";
var Hub = class {
  machines;
  worlds;
  anchors;
  /** Asked as each remote turn reaches its machine, within the turn's first round trip. */
  onArrival = [];
  /** Awaited while the machines are still connected. */
  beforeClose = [];
  constructor(machines, worlds, anchors) {
    this.machines = machines;
    this.worlds = worlds;
    this.anchors = anchors;
  }
  async close() {
    await Promise.allSettled(this.beforeClose.map((finish) => finish()));
    await this.worlds.closeAll();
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
    const name = this.nameOf(place.machineId);
    throw new CodedError(
      "machine-removed",
      `This workspace is on ${name}, which has been removed from this dsh, so nothing more can run there. Add the machine and its folder again, and start a new session there.`,
      { values: { machine: name } }
    );
  }
  /** Check a directory as a person typed it, and make its anchor. One round trip. */
  async openWorkspace(machine, typedPath, signal) {
    const world = this.worlds.get(machine);
    const typed = pathOn(await world.connect(signal), typedPath);
    const directory = await world.files.resolve(typed, signal && { signal });
    const info = await world.files.stat(directory, signal);
    const values = { machine: machine.name, path: typed };
    if (info === void 0) {
      const message = `${typed} does not exist on ${machine.name}; create it, or name another directory.`;
      throw new CodedError("FS_NOT_FOUND", message, { values });
    }
    if (info.type !== "directory") {
      const message = `${typed} on ${machine.name} is a file; name the directory that holds it.`;
      throw new CodedError("FS_NOT_DIRECTORY", message, { values });
    }
    const path2 = directory.realPath;
    return { anchor: this.anchors.create(machine, path2), path: path2 };
  }
};

// src/dsh/start-up.ts
import { writeSync as writeSync2 } from "node:fs";
function servesWeb(ctx) {
  return hasRow(ctx, "@deepseek-ai/dsh-host-webserver");
}
function hasRow(ctx, name) {
  const rows = [...ctx.get("loader")?.entries() ?? []];
  return rows.some((row) => row.options.name === name && !row.disabled);
}
async function failStartUp(ctx, hub, error) {
  printLine(error);
  if (servesWeb(ctx)) return;
  await hub.worlds.closeAll();
  process.exit(1);
}
function printLine(error) {
  writeSync2(
    process.stderr.fd,
    `farhand: ${error instanceof Error ? error.message : String(error)}
`
  );
}

// src/machines/address.ts
var URI = /^(ssh:\/\/[^/]+)(?:\/(?=~|[a-z]:))?(.*)$/is;
var SCP_STYLE = /^((?:[^/:]*@)?(?:\[[^\]/]+\]|[^/\\:@[\]]+)(?::\d+(?=:))?):(.*)$/s;
var DRIVE_PATH = /^[a-z]:\\/i;
function splitAddress(text2) {
  if (DRIVE_PATH.test(text2) || process.platform === "win32" && /^[a-z]:/i.test(text2)) {
    return void 0;
  }
  const [, login, path2] = URI.exec(text2) ?? SCP_STYLE.exec(text2) ?? [];
  return login ? { login, path: path2 || "~" } : void 0;
}
function parseAddress(text2) {
  const address = splitAddress(text2.trim());
  if (address) return address;
  throw new MachineError(
    "not-an-address",
    `${JSON.stringify(text2)} is not a place on a machine: write host:/path, as in devbox:/srv/app.`,
    { values: { text: text2 } }
  );
}

// src/dsh/web/rows.ts
import { basename } from "node:path";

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

// src/dsh/web/row-title.ts
var REMOVED = "✕ ";
function rowTitle(title, path2, pathsOnMachine, { name, lastName }) {
  const mark = name === void 0 ? REMOVED : "";
  const tails = tailsOf(path2);
  const others = new Set(pathsOnMachine.filter((other) => other !== path2).flatMap(tailsOf));
  const folder = tails.find((tail) => !others.has(tail)) ?? path2;
  const titled = (label2) => `${mark}${name ?? lastName}: ${label2}`;
  if (title === void 0) return titled(folder);
  const unmarked = title.startsWith(REMOVED) ? title.slice(REMOVED.length) : title;
  const current = unmarked.replace(/^(.*) \[SSH: [^\]]+\]$/s, (_, label2) => `${lastName}: ${label2}`);
  const [, machine, label = ""] = /^(\S+): (.*)$/s.exec(current) ?? [];
  if (tails.includes(label)) return titled(folder);
  return machine === lastName ? titled(label) : mark + unmarked;
}
function tailsOf(path2) {
  const { sep } = rulesOf(path2);
  const names = path2.split(sep);
  return names.map((_, count) => names.slice(-count - 1).join(sep)).filter(Boolean);
}

// src/dsh/web/rows.ts
var Rows = class {
  #hub;
  #registry;
  #turns = new Queue();
  constructor(hub, registry) {
    this.#hub = hub;
    this.#registry = registry;
  }
  /** Gives the row's anchor. */
  async add(machine, typedPath, signal) {
    const { anchor } = await this.#hub.openWorkspace(machine, typedPath, signal);
    await this.#registry.create(anchor, basename(anchor));
    await this.retitle();
    return anchor;
  }
  byMachine() {
    const rows = /* @__PURE__ */ new Map();
    for (const row of this.#registry.list()) {
      const place = placeOf(row.path);
      if (place)
        rows.set(place.machineId, [...rows.get(place.machineId) ?? [], { row, path: place.path }]);
    }
    return rows;
  }
  async remove(machineId) {
    for (const { row } of this.byMachine().get(machineId) ?? []) await this.#registry.delete(row.id);
    this.#hub.anchors.retire(machineId);
  }
  /** Follows machines that are renamed or removed, and folders that come to share a name. */
  retitle() {
    const { anchors, machines } = this.#hub;
    return this.#turns.run(async () => {
      const lastNames = new Map(anchors.list().map((one) => [one.machineId, one.machineName]));
      for (const [id, rows] of this.byMachine()) {
        const machine = { name: machines.byId(id)?.name, lastName: lastNames.get(id) ?? id };
        const paths = rows.map(({ path: path2 }) => path2);
        for (const { row, path: path2 } of rows) {
          const given = row.title === basename(row.path) ? void 0 : row.title;
          const title = rowTitle(given, path2, paths, machine);
          if (title !== row.title) await row.setTitle(title);
        }
      }
      for (const [id, lastName] of lastNames) {
        const { name = lastName } = machines.byId(id) ?? {};
        if (name !== lastName) anchors.rename(id, name);
      }
    });
  }
};

// src/printable.ts
import { stripVTControlCharacters } from "node:util";
var MAX_LINE_LENGTH2 = 200;
function printable(text2) {
  return stripVTControlCharacters(text2).replaceAll(new RegExp("[^\\P{Cc}\\n\\t]|\\p{Bidi_Control}", "gu"), "");
}
function lastLine(output) {
  const text2 = printable(output).trim();
  const start = text2.lastIndexOf("\n") + 1;
  return text2.slice(start, start + MAX_LINE_LENGTH2).replace(/\.$/, "");
}

// src/ssh/config.ts
import { spawn } from "node:child_process";
import { once as once2 } from "node:events";
import { text } from "node:stream/consumers";

// src/ssh/errors.ts
var SEQUELS = {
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
var SshError = class extends CodedError {
  name = "SshError";
  retryable;
  needsPerson;
  constructor(code, message, options = {}) {
    super(code, message, options);
    this.retryable = options.retryable ?? SEQUELS[code] === "retry";
    this.needsPerson = SEQUELS[code] === "person";
  }
};
function cannotRunSsh(machine, cause) {
  return new SshError(
    "no-ssh",
    `Cannot run ssh to reach ${machine} (${cause.message}): install the OpenSSH client and put it on PATH.`,
    { cause, values: { machine, detail: cause.message } }
  );
}

// src/ssh/config.ts
var SshConfig = class {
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
    const command = (options.get("proxycommand") ?? "").replaceAll("%n", () => login);
    const proxy = options.get("proxyjump") ?? command;
    return [options.get("hostname"), options.get("port"), options.get("user"), proxy];
  }
  /** Windows' ssh before 8.6 puts its questions to a console, which nobody sees. */
  get canAsk() {
    return !/Windows_(7\.|8\.[01])/.test(this.version);
  }
};
async function resolveSshConfig(target, signal) {
  const timeout = AbortSignal.timeout(target.connectTimeoutSeconds * 1e3);
  const ssh = spawn("ssh", ["-G", "-v", ...destination(target, ["--"])], {
    stdio: ["ignore", "pipe", "pipe"],
    signal: AbortSignal.any(signal ? [signal, timeout] : [timeout]),
    windowsHide: true
  });
  const ended = Promise.all([text(ssh.stdout), text(ssh.stderr), once2(ssh, "close")]);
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

// src/machines/typed.ts
import { existsSync } from "node:fs";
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
  const keys = sshArgs.filter((word, at) => sshArgs[at - 1] === "-i" && !/^~|[%$]/.test(word));
  const missing = keys.find((key) => !existsSync(key));
  if (missing)
    throw new MachineError("no-key", `There is no key file at ${missing}.`, {
      values: { path: missing }
    });
  await resolveSshConfig(target);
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
async function pause(ms, wake, { ref }) {
  const elapsed = Promise.withResolvers();
  const timer = setTimeout(elapsed.resolve, ms);
  if (!ref) timer.unref();
  await Promise.race([elapsed.promise, wake]).finally(() => clearTimeout(timer));
}

// src/world/sandbox/consent.ts
function shouldAskAboutSandbox({ confinement, writable }, { sandbox }) {
  return sandbox === void 0 && confinement === "auto" && !writable.includes("/");
}
function whyNoSandbox({ sandboxFaults }) {
  const reasons = new Set(sandboxFaults.map(({ message }) => message));
  return [...reasons].join(" ") || "This system has no sandbox that dsh-farhand can use.";
}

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

export {
  CodedError,
  faultOf,
  errorOf,
  PLAIN_NAME,
  PLAIN_NAME_RULE,
  expandHome,
  shellQuote,
  splitWords,
  joinWords,
  parseSshCommandLine,
  parseSshWords,
  splitLogin,
  destination,
  typedDestination,
  isRecord,
  checkShape,
  MachineError,
  parseMachineSettings,
  parseGivenSettings,
  settingsOf,
  parseMachineName,
  removePath,
  writePrivateFile,
  withLock,
  dshHome,
  farhandHome,
  StateFile,
  printable,
  lastLine,
  SshError,
  cannotRunSsh,
  resolveSshConfig,
  nameFromLogin,
  configuredEnter,
  staysBehind,
  withPlace,
  checkTarget,
  Queue,
  terminalAsker,
  askOnTerminal,
  pathOn,
  hostFileName,
  readGreeting,
  parseEnvironment,
  unlessAborted,
  settlesWithin,
  pause,
  shouldAskAboutSandbox,
  whyNoSandbox,
  rulesOf,
  anchorSegments,
  placeOf,
  HUB_SERVICE,
  Hub,
  readAtMost,
  servesWeb,
  failStartUp,
  printLine,
  splitAddress,
  parseAddress,
  Rows
};
