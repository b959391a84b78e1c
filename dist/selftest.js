// Generated from src/ by "npm run bundle". Do not edit.

// src/dsh/selftest/plugin.ts
import { createInterface } from "node:readline";

// src/dsh/hub.ts
var HUB_SERVICE = "farhand";

// src/dsh/run/permission-mode.ts
function setPermissionMode(ctx, { session }, mode) {
  const presets = ctx.get("permissionPresets");
  if (!presets) throw new Error(`This dsh has no permission modes, so it cannot run in ${mode}.`);
  presets.set(session, mode);
}

// src/dsh/selftest/protocol.ts
var MARK = "farhand-selftest ";
var SELFTEST_SERVICE = "farhandSelftest";

// src/dsh/selftest/plugin.ts
var name = "farhand-selftest";
function apply(ctx) {
  const input = createInterface({ input: process.stdin });
  const calls = input[Symbol.asyncIterator]();
  input.once("close", () => process.emit("SIGTERM", "SIGTERM"));
  let count = 0;
  async function* answer(request) {
    if (request.purpose) return yield* stream({ type: "text", text: "Self-test" });
    const parts = request.messages.flatMap((each) => [each, ...each.content ?? []]);
    send({
      kind: "asked",
      context: textOf({ text: request.system ?? "", content: request.messages }),
      result: textOf(parts.find(({ toolCallId }) => toolCallId === `call-${count}`) ?? {})
    });
    const line = await calls.next();
    if (line.done) return yield* stream({ type: "text", text: "Done." });
    const { name: tool, args, mode } = JSON.parse(line.value);
    const agent = request.sessionId && ctx.get("agents")?.get(request.sessionId);
    if (agent) setPermissionMode(ctx, agent, mode);
    const id = `call-${++count}`;
    yield* stream({ type: "tool-call", id, name: tool, arguments: JSON.stringify(args) });
  }
  ctx.on("llm/stream", answer, { prepend: true });
  ctx.provide(SELFTEST_SERVICE, true);
  const reportBoot = () => send({ kind: "booted", loaded: ctx.get(HUB_SERVICE) !== void 0 });
  ctx.get("loader")?.await().then(reportBoot, () => void 0);
}
function* stream(block) {
  yield { type: "block-start", index: 0, blockType: block.type };
  yield { type: "block-end", index: 0, block };
  yield { type: "finish", reason: { kind: block.type === "tool-call" ? "tool-calls" : "stop" } };
}
function textOf({ text, content = [] }) {
  return [text, ...content.map(textOf)].filter(Boolean).join("\n");
}
function send(report) {
  process.stdout.write(`
${MARK}${JSON.stringify(report)}
`);
}
export {
  apply,
  name
};
