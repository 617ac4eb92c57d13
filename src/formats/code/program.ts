/** A runnable program on the library, with a run's own replies in place of a model. */
import { toPolicyFile } from "../../engine/policy-file.ts";
import type { PolicyChoice } from "../../engine/presets.ts";
import { eventsOf, type RunEvent } from "../../run/events.ts";
import { TYPICAL_RATES } from "../../run/prices/price.ts";
import { endOf, type Run } from "../../run/run.ts";
import { scriptOf } from "./script.ts";
import { flatten } from "./target.ts";

const json = (value: unknown) => JSON.stringify(value);

export function programOf(choice: PolicyChoice, run: Run, ownGuard?: string): string {
  const { price } = run.settings ?? {};
  const { inputUsd, outputUsd } = price && "inputUsd" in price ? price : TYPICAL_RATES;
  const script = scriptOf(run.events);
  const task = eventsOf(run.events, "user-said")[0]?.text ?? "";
  const end = endOf(run.events);
  const policy = { ...toPolicyFile(choice), tools: withKinds(choice, run.events) };
  const isOwn = ownGuard !== undefined;
  const lines = [
    "// A guarded loop. Save it as agent.mjs in a project that has the loopscope library, and run: node agent.mjs",
    "// The model and the tools are a script of the run that was on screen, so it costs nothing and tests that",
    "// the loop stops. The library does not reflect, retry or know of phases and sub-agents, and a script takes",
    "// no time, so a run that ended for one of those reasons goes on here. It also keeps back more for a",
    "// forced answer, since it cannot shorten your history, so a budget may end a long run a step sooner.",
    'import { createGuard } from "loopscope";',
    "",
    "const script = recorded();",
    "let reply;",
    "const model = async (_history) => script.shift(); // Call your own model here,",
    "const runTool = async (call) => call.outcome; // and your own tools here.",
    "",
    "const guards = createGuard({",
    `  policy: ${json(policy)},`,
    `  price: { inputUsdPerMillion: ${inputUsd}, outputUsdPerMillion: ${outputUsd} },`,
    script.some(({ check }) => check) && "  check: () => reply.check ?? { passed: true },",
    script.some(({ measure }) => measure) &&
      `  measure: () => reply?.measure ?? ${json(eventsOf(run.events, "measured")[0]?.measure)},`,
    "});",
    "const history = [];",
    isOwn && "const earlier = [];",
    "",
    "async function runAgent(task) {",
    "  tell(task);",
    "  while (true) {",
    "    const before = guards.beforeModel({ inputTokens: script[0]?.inputTokens });",
    "    if (!before.allowed) return guards.stop;",
    '    if (before.tell) history.push({ role: "user", content: before.tell });',
    "",
    "    reply = await model(history);",
    '    if (!reply?.calls) return { reason: "The script ended with no stop. The note at the top says why that can be." };',
    "    guards.afterModel({ text: reply.text, usage: reply.usage, costUsd: reply.costUsd });",
    "    if (guards.stop) return guards.stop;",
    '    history.push({ role: "assistant", content: reply.text });',
    "",
    script.some(({ userSays }) => userSays) && [
      "    if (reply.userSays) {",
      "      tell(reply.userSays);",
      "      continue;",
      "    }",
    ],
    "    if (reply.calls.length === 0) {",
    "      const verdict = guards.beforeAnswer(reply.text);",
    '      if (verdict.allowed || verdict.stop) return verdict.stop ?? { reason: "completed" };',
    '      history.push({ role: "user", content: verdict.tell });',
    "    }",
    "    for (const call of reply.calls) {",
    "      const verdict = guards.beforeTool(call.tool, call.args);",
    isOwn && [
      "      const asked = { number: verdict.call, tool: call.tool, args: call.args };",
      "      const own = verdict.allowed && guard({ call: asked, earlier: [...earlier] });",
      '      if (own?.stop) return { reason: "no_progress", guard: "own", evidence: { sentence: own.stop } };',
      "      if (own?.refuse) call.outcome = { error: `Not run. ${own.refuse}` };",
    ],
    "      const outcome = verdict.allowed ? await runTool(call) : { error: verdict.tell };",
    "      if (verdict.allowed) guards.afterTool(verdict.call, outcome);",
    "      if (guards.stop) return guards.stop;",
    '      history.push({ role: "tool", content: outcome.result ?? outcome.error });',
    isOwn && [
      '      const status = !verdict.allowed || own?.refuse ? "refused" : outcome.error ? "error" : "ok";',
      "      earlier.push({ ...asked, status, result: history.at(-1).content });",
    ],
    "    }",
    "  }",
    "}",
    "",
    "function tell(text) {",
    "  guards.userSaid(text);",
    '  history.push({ role: "user", content: text });',
    "}",
    "",
    isOwn && [ownGuard, ""],
    `const end = await runAgent(${json(task)});`,
    'console.log("Here:", end.reason, end.guard ?? "", end.evidence?.sentence ?? "");',
    `console.log("Recorded:", ${[end?.reason, end?.guard, end?.guard && end.evidence.sentence].map((words) => json(words ?? "")).join(", ")});`,
    "",
    "function recorded() {",
    "  return [",
    script.map((step) => `    ${json(step)},`),
    "  ];",
    "}",
  ];
  return `${flatten(lines).join("\n")}\n`;
}

/** The library would otherwise guess what each tool does from its name. */
function withKinds({ policy: { tools } }: PolicyChoice, events: readonly RunEvent[]) {
  const specs = eventsOf(events, "leg-started").flatMap((leg) => leg.tools);
  const kinds = specs
    .filter(({ kind }) => kind !== "auto")
    .map(({ name, kind }) => [name, { kind, ...tools[name] }]);
  return { ...tools, ...Object.fromEntries(kinds) } as typeof tools;
}
