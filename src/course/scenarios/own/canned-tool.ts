import { stringify } from "safe-stable-stringify";
import type { Tool } from "../../../agent/ports.ts";
import { InputError } from "../../../run/input-error.ts";
import { isObject, type JsonObject } from "../../../run/json.ts";
import { failure } from "../define-tool.ts";
import { parseJsonObject, parseSchema, violationOf } from "./json-schema.ts";
import type { OwnTool } from "./own-scenario.ts";

export function parseParameters(text: string): JsonObject {
  const schema = parseSchema(text);
  if (schema.type === "object") return schema;
  throw new InputError('The arguments\' schema must have "type": "object".');
}

export function parseWhen(text: string): JsonObject {
  return text.trim() === "" ? {} : parseJsonObject(text);
}

export function parseDelayMs(text: string): number {
  const seconds = Number(text);
  if (seconds >= 0 && seconds <= 3600) return Math.round(seconds * 1000);
  throw new InputError("The delay must be a number of seconds from 0 to 3600.");
}

/**
 * A reply applies when the call has all of its arguments: one for `{id: 7}` matches `{id: 7, full: true}`. The reply
 * that names the most arguments wins. Replies for the same arguments come in sequence, and the last of them repeats.
 */
export function cannedTool({
  name,
  description,
  kind,
  parameters: schemaText,
  replies,
  isRecorded,
}: OwnTool): Tool {
  const parameters = parseParameters(schemaText);
  const rules = replies
    .map((reply) => ({ ...reply, when: parseWhen(reply.when), delayMs: parseDelayMs(reply.delaySeconds) }))
    .toSorted((a, b) => Object.keys(b.when).length - Object.keys(a.when).length);
  const used = new Set<(typeof rules)[number]>();

  return {
    spec: { name, description, kind, parameters },
    async run(args, { clock, signal }) {
      if (!isObject(args)) return failure(`The arguments of ${name} must be a JSON object.`);
      const violation = violationOf(parameters, args);
      if (violation) return failure(`Wrong arguments for ${name}: ${violation}`);

      const best = rules.find(({ when }) =>
        Object.keys(isRecorded ? { ...when, ...args } : when).every(
          (key) => stringify(when[key]) === stringify(args[key]),
        ),
      );
      const sequence = rules.filter(({ when }) => stringify(when) === stringify(best?.when));
      const reply = sequence.find((rule) => !used.has(rule)) ?? sequence.at(-1);
      if (!reply && isRecorded)
        return failure(`[Not recorded] The original run never called ${name} with these arguments.`);
      if (!reply) return failure(`This scenario has no reply for ${name} with these arguments.`);
      used.add(reply);
      await clock.sleep(reply.delayMs, signal);
      return { status: reply.status, text: reply.text };
    },
  };
}
