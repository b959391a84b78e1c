// Generated from src/ by "npm run bundle". Do not edit.
import {
  HUB_SERVICE,
  Rows,
  dshHome,
  failStartUp,
  isRecord,
  parseAddress,
  servesWeb
} from "./shared.js";

// src/dsh/world-plugin.ts
var name = "farhand-world";
var inject = [HUB_SERVICE, "credentials"];
async function apply(ctx, config) {
  const hub = ctx.get(HUB_SERVICE);
  try {
    const { login, cwd, settings } = parseConfig(config ?? {});
    const machine = await hub.machines.resolve(login, settings);
    if (servesWeb(ctx)) return addToSidebar(ctx, hub, machine, cwd);
    if (process.env.DSH_HOME) process.env.DSH_HOME = dshHome();
    process.chdir((await hub.openWorkspace(machine, cwd)).anchor);
  } catch (error) {
    await failStartUp(ctx, hub, error);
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
