// Generated from src/ by "npm run bundle". Do not edit.
import {
  HUB_SERVICE,
  Rows,
  askOnTerminal,
  dshHome,
  failStartUp,
  isRecord,
  nameFromLogin,
  parseAddress,
  printLine,
  printable,
  readAtMost,
  servesWeb,
  settlesWithin,
  shouldAskAboutSandbox,
  whyNoSandbox
} from "./shared.js";

// src/dsh/run/options.ts
var RUN_VARIABLE = "FARHAND_RUN";
function takeRunOptions() {
  const given = process.env[RUN_VARIABLE];
  delete process.env[RUN_VARIABLE];
  return given ? JSON.parse(given) : void 0;
}

// src/dsh/run/run.ts
import { isatty as isatty2 } from "node:tty";

// src/dsh/later/session-id.ts
function tellSessionId(ctx, { id }) {
  const options = ctx.get("headlessStartup") ?? {};
  if ("sessionId" in options && options.sessionId === void 0) {
    printLine(`To go on with this session later, add --session-id ${id}`);
  }
}

// src/dsh/run/consent.ts
import { isDeepStrictEqual } from "node:util";
async function settleSandbox({ machines, worlds }, machine, signal) {
  const world = worlds.get(machine);
  if (!shouldAskAboutSandbox(machine, await world.account())) return;
  const earlier = savedAs(machines, machine)?.confinement ?? "auto";
  const confinement = earlier === "auto" ? await ask(world, signal) : earlier;
  if (confinement === void 0) return;
  worlds.get(await machines.resolve(machine.name, { confinement }));
  if (earlier !== "auto") return;
  const unsaved = ({ message }) => `That holds for this run only. ${message}`;
  printLine(await remember(machines, machine, confinement).catch(unsaved));
}
async function ask(world, signal) {
  const [{ user }, account] = await Promise.all([world.connect(), world.account()]);
  const prompt = printable(
    `Nothing on ${world.machine.name} can confine the agent's commands. ${whyNoSandbox(account)}
If the account is disposable, as in a rented container, it can be the sandbox: commands
may then change all that ${user} can. Otherwise they are refused.
Is this account the sandbox? (yes/no) `
  );
  for (let text = prompt; ; text = "Please type yes or no: ") {
    const answer = (await askOnTerminal(text, { signal }))?.trim();
    if (!answer) return void 0;
    if (/^y(es)?$/i.test(answer)) return "account";
    if (/^no?$/i.test(answer)) return "required";
  }
}
async function remember(machines, machine, confinement) {
  if (machine.source === "config") {
    return `To keep that answer, give ${machine.name} "confinement: ${confinement}" in dsh's configuration.`;
  }
  const { login, enter } = machine;
  const saved = savedAs(machines, machine);
  const { name: name2 } = saved ? await machines.update(saved.id, { confinement }) : await machines.add(/[@:]/.test(login) ? nameFromLogin(login) : login, {
    login,
    enter,
    confinement
  });
  return `Saved. To be asked again: farhand set ${name2} confinement=auto`;
}
function savedAs(machines, machine) {
  if (machine.source !== "ad-hoc") return machines.byId(machine.id);
  const route = ({ login, sshArgs, enter }) => [login, sshArgs, enter];
  return machines.list().find((each) => each.source === "saved" && isDeepStrictEqual(route(each), route(machine)));
}

// src/dsh/run/input.ts
import { once } from "node:events";
import { fstatSync, readdirSync, readlinkSync } from "node:fs";
import { isatty } from "node:tty";
var MAX_INPUT_BYTES = 1024 * 1024;
var SILENCE_MS = 3e3;
async function readInput(mode) {
  if (mode === "none" || mode === "auto" && isatty(0)) return void 0;
  if (!await settlesWithin(once(process.stdin, "readable"), SILENCE_MS)) {
    if (mode === "auto" && !hasWriter()) {
      printLine("No input came within 3 s, so the task starts without it. --stdin waits for it.");
      process.stdin.destroy();
      return void 0;
    }
    printLine("Waiting for the input…");
  }
  const bytes = await readAtMost(process.stdin, MAX_INPUT_BYTES);
  if (!bytes) throw new Error("The input is over 1 MiB. Pass a part of it, as with `tail -n 2000`.");
  const text = new TextDecoder().decode(bytes);
  if (text.includes("\0")) throw new Error("The input is not UTF-8 text: it holds NUL bytes.");
  return text.trim() === "" ? void 0 : text;
}
function hasWriter() {
  if (isatty(2) && !fstatSync(0).isSocket()) return true;
  if (process.platform !== "linux") return false;
  const pipe = openFile("self", 0);
  return readdirSync("/proc").some((pid) => openFile(pid, 1) === pipe);
}
function openFile(pid, descriptor) {
  try {
    return readlinkSync(`/proc/${pid}/fd/${descriptor}`);
  } catch {
    return void 0;
  }
}

// src/dsh/run/permission-mode.ts
function setPermissionMode(ctx, { session }, mode) {
  const presets = ctx.get("permissionPresets");
  if (!presets) throw new Error(`This dsh has no permission modes, so it cannot run in ${mode}.`);
  presets.set(session, mode);
}

// src/dsh/run/run.ts
async function prepareRun(ctx, hub, machine, { input, permissionMode, folders }) {
  ctx.once("agent/created", ({ agent }) => {
    if (permissionMode !== void 0) setPermissionMode(ctx, agent, permissionMode);
    tellSessionId(ctx, agent);
  });
  if (folders.length > 0) {
    await hub.machines.resolve(machine.name, { writable: [...machine.writable, ...folders] });
  }
  const mode = permissionMode ?? process.env["DSH_PERMISSION_MODE"];
  if (mode !== "danger-full-access" && isatty2(2)) askAboutSandbox(ctx, hub, machine.id);
  const text = await readInput(input);
  if (text === void 0) return;
  const notices = [
    {
      summary: "Piped input",
      text: `The user piped this in with the task:
<stdin>
${text.trimEnd()}
</stdin>`
    }
  ];
  hub.onArrival.push(async () => notices.pop());
}
function askAboutSandbox(ctx, hub, machineId) {
  const ended = new AbortController();
  hub.beforeClose.push(async () => ended.abort());
  let settled;
  ctx.on("llm/stream", (_, next) => {
    settled ??= settleSandbox(hub, hub.machines.get(machineId), ended.signal).catch((error) => {
      if (!ended.signal.aborted) printLine(error);
    });
    return next();
  });
  ctx.on("tools/pre-execute", async (_, next) => {
    await settled;
    return next();
  });
}

// src/dsh/world-plugin.ts
var name = "farhand-world";
var inject = [HUB_SERVICE, "credentials"];
var WORKSPACE_SERVICE = "farhandWorkspace";
async function apply(ctx, config) {
  const hub = ctx.get(HUB_SERVICE);
  try {
    const { login, cwd, settings } = parseConfig(config ?? {});
    const machine = await hub.machines.resolve(login, settings);
    if (servesWeb(ctx)) return addToSidebar(ctx, hub, machine, cwd);
    if (process.env.DSH_HOME) process.env.DSH_HOME = dshHome();
    const options = takeRunOptions();
    const [{ anchor }] = await Promise.all([
      hub.openWorkspace(machine, cwd),
      options && prepareRun(ctx, hub, machine, options)
    ]);
    process.chdir(anchor);
    ctx.provide(WORKSPACE_SERVICE, anchor);
  } catch (error) {
    const isStopping = ctx.fiber.uid === null || ctx.get(HUB_SERVICE) !== hub;
    await (isStopping ? hub.worlds.closeAll() : failStartUp(ctx, hub, error));
  }
}
function addToSidebar(ctx, hub, machine, cwd) {
  ctx.inject(["workspaceRegistry"], ({ workspaceRegistry }) => {
    new Rows(hub, workspaceRegistry).add(machine, cwd, new AbortController().signal).catch((error) => failStartUp(ctx, hub, error));
  });
}
function parseConfig(config) {
  const usage = 'The config of dsh-farhand/world needs "login" and "cwd" as text, as in { login: devbox, cwd: /srv/app }.';
  if (!isRecord(config)) throw new Error(usage);
  const { login, cwd, ...settings } = config;
  if (login === void 0 && cwd === void 0) {
    const address = process.env.FARHAND_WORKSPACE?.trim();
    if (!address)
      throw new Error("Say where the workspace is, as in FARHAND_WORKSPACE=devbox:/srv/app.");
    const { login: host, path } = parseAddress(address);
    return { login: host, cwd: path, settings };
  }
  const directory = cwd === null ? "~" : cwd;
  if (typeof login !== "string" || typeof directory !== "string") throw new Error(usage);
  return { login, cwd: directory, settings };
}
export {
  apply,
  inject,
  name
};
