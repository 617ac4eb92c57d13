/** A recorded run as a scenario: its prompt, the user's turns, and tools that give what they gave then. */
import { instructionsOf } from "../../../agent/prompt.ts";
import type { CannedReply } from "../../../agent/tools/canned.ts";
import { parseJsonObject } from "../../../agent/tools/json-schema.ts";
import type { OwnTool } from "../../../agent/tools/own-tool.ts";
import { isNudge } from "../../../engine/read/nudge.ts";
import { guessToolKind } from "../../../engine/read/tool-name.ts";
import { eventsOf, type EventOf } from "../../../run/events.ts";
import { asText, isObject, type Json, type JsonObject } from "../../../run/json.ts";
import { Pairing } from "../../../run/pairing.ts";
import type { Run } from "../../../run/run.ts";
import { titleOfRun } from "../../../run/title.ts";
import type { ToolSpec } from "../../../run/values.ts";
import { startScenario, type OwnScenario } from "./own-scenario.ts";

interface Recorded {
  args: JsonObject;
  result: EventOf<"tool-returned"> | undefined;
}

export function scenarioFromRun(run: Run): OwnScenario {
  // A sub-agent's work comes back as the result of the call that started it.
  const events = run.events.filter(({ lane }) => lane === undefined);
  const legs = eventsOf(events, "leg-started");
  const [request = "", ...followUps] = eventsOf(events, "user-said")
    .filter(({ injected, text }) => !injected && !isNudge(text, false))
    .map(({ text }) => text);

  const specs = new Map(legs.flatMap(({ tools }) => tools).map((spec) => [spec.name, spec]));
  const calls = new Map([...specs.keys()].map((name): [string, Recorded[]] => [name, []]));
  for (const { request: call, result } of Pairing.of(events).calls) {
    const { tool, args } = call;
    const recorded = calls.get(tool) ?? [];
    if (args !== null) recorded.push({ args: isObject(args) ? args : { input: args }, result });
    calls.set(tool, recorded);
  }

  return {
    ...startScenario(),
    title: `From ${titleOfRun(run)}`,
    request,
    followUps,
    instructions: instructionsOf({ ...run, events }),
    tools: [...calls].map(([name, recorded]) => toolOf(name, specs.get(name), recorded)),
  };
}

function toolOf(name: string, spec: ToolSpec | undefined, recorded: Recorded[]): OwnTool {
  return {
    name: providerNameOf(name),
    description: spec?.description ?? "",
    parameters: JSON.stringify(
      spec?.parameters.type === "object" ? spec.parameters : schemaOf(recorded.map(({ args }) => args)),
      null,
      2,
    ),
    kind: spec?.kind ?? guessToolKind(name),
    isRecorded: true,
    replies: withSharedText(recorded.flatMap(replyOf)),
  };
}

/** Providers allow fewer names than traces hold. */
export function providerNameOf(tool: string): string {
  return tool
    .replace(/[^\w-]/g, "_")
    .replace(/^(?![a-z_])|^(?=final_answer$)/i, "_")
    .slice(0, 64);
}

/** A shorter argument may be in a result by chance. */
const LEAST_QUOTED_CHARS = 3;

/** Replies that differ only where they quote their arguments become one text, such as "No invoice {{id}}." */
function withSharedText(replies: CannedReply[]): CannedReply[] {
  const general = replies.map((reply) => {
    const quoted = Object.entries(parseJsonObject(reply.when)).filter(
      ([name, value]) => /^\w+$/.test(name) && asText(value).length >= LEAST_QUOTED_CHARS,
    );
    return {
      ...reply,
      text: quoted.reduce((text, [name, value]) => text.replaceAll(asText(value), `{{${name}}}`), reply.text),
    };
  });
  return new Set(general.map(({ text }) => text)).size === 1 ? general : replies;
}

function replyOf({ args, result }: Recorded): CannedReply[] {
  if (!result || result.text === null || result.status === "refused") return [];
  const status = result.status === "in-doubt" ? "lost" : result.status;
  return [{ when: JSON.stringify(args), status, text: result.text, delaySeconds: "" }];
}

/** Most traces do not hold their tools' schemas, so one is made from the arguments that were seen. */
function schemaOf(seen: JsonObject[]): JsonObject {
  const names = [...new Set(seen.flatMap((args) => Object.keys(args)))];
  const schemaFor = (name: string): JsonObject => {
    const [type, ...others] = new Set(
      seen.flatMap((args) => (args[name] === undefined ? [] : [typeOf(args[name])])),
    );
    if (type === undefined || others.length > 0) return {};
    return type === "array" ? { type, items: {} } : { type };
  };
  return {
    type: "object",
    properties: Object.fromEntries(names.map((name) => [name, schemaFor(name)])),
    required: names.filter((name) => seen.every((args) => Object.hasOwn(args, name))),
  };
}

function typeOf(value: Json): string {
  if (value === null) return "null";
  return Array.isArray(value) ? "array" : typeof value;
}
