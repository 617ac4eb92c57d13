import { stringify } from "safe-stable-stringify";
import * as z from "zod";
import { InputError } from "../../run/input-error.ts";
import { asText, type JsonObject } from "../../run/json.ts";
import type { ToolOutcome } from "../ports.ts";
import { failure } from "./define-tool.ts";
import { parseJsonObject } from "./json-schema.ts";
import type { ToolSource } from "./source.ts";

const cannedReply = z.object({
  /** JSON: the arguments that a call must have. Empty for any call. */
  when: z.string(),
  status: z.enum(["ok", "error", "passing", "lost"]),
  text: z.string(),
  delaySeconds: z.string(),
});

export type CannedReply = z.infer<typeof cannedReply>;

export const BLANK_REPLY: CannedReply = { when: "", status: "ok", text: "", delaySeconds: "" };

const fields = {
  /**
   * The replies come from a recording, so each is for the very arguments that it was recorded for. Their `{{name}}`
   * stands for an argument.
   */
  isRecorded: z.boolean().optional(),
  replies: z.array(cannedReply),
};

/**
 * A reply applies when the call has all of its arguments: one for `{id: 7}` matches `{id: 7, full: true}`. The reply
 * that names the most arguments wins. Replies for the same arguments come in sequence, and the last of them repeats.
 */
export const CANNED: ToolSource<typeof fields> = {
  fields,
  serves: ({ replies }) => replies.length > 0,
  checks: ({ replies }) =>
    replies.flatMap(({ when, delaySeconds }, turn) => [
      [`replies.${turn}.when`, () => parseWhen(when)],
      [`replies.${turn}.delaySeconds`, () => parseDelayMs(delaySeconds)],
    ]),
  start({ name, replies, isRecorded }) {
    const rules = replies
      .map((reply) => ({ ...reply, when: parseWhen(reply.when), delayMs: parseDelayMs(reply.delaySeconds) }))
      .toSorted((a, b) => Object.keys(b.when).length - Object.keys(a.when).length);
    const usual = usualReplyOf(replies);
    const used = new Set<(typeof rules)[number]>();

    return async (args, { clock, signal }) => {
      const best = rules.find(({ when }) =>
        Object.keys(isRecorded ? { ...when, ...args } : when).every(
          (key) => stringify(when[key]) === stringify(args[key]),
        ),
      );
      const sequence = rules.filter(({ when }) => stringify(when) === stringify(best?.when));
      const reply = sequence.find((rule) => !used.has(rule)) ?? sequence.at(-1);
      if (!reply && isRecorded)
        return usual
          ? { status: usual.status, text: filledIn(usual.text, args), basis: "inferred" }
          : UNKNOWN;
      if (!reply) return failure(`This scenario has no reply for ${name} with these arguments.`);
      used.add(reply);
      await clock.sleep(reply.delayMs, signal);
      return { status: reply.status, text: isRecorded ? filledIn(reply.text, args) : reply.text };
    };
  },
};

const UNKNOWN: ToolOutcome = { status: "ok", text: "", basis: "unknown" };

/** What a tool gave whatever it was asked. One error suggests that, and a result must have come for different calls. */
function usualReplyOf([first, ...others]: CannedReply[]): CannedReply | undefined {
  if (!first || others.some(({ status, text }) => status !== first.status || text !== first.text))
    return undefined;
  return first.status === "error" || others.some(({ when }) => when !== first.when) ? first : undefined;
}

function filledIn(text: string, args: JsonObject): string {
  return text.replace(/\{\{(\w+)\}\}/g, (slot, name: string) =>
    Object.hasOwn(args, name) ? asText(args[name] ?? null) : slot,
  );
}

function parseWhen(text: string): JsonObject {
  return text.trim() === "" ? {} : parseJsonObject(text);
}

function parseDelayMs(text: string): number {
  const seconds = Number(text);
  if (seconds >= 0 && seconds <= 3600) return Math.round(seconds * 1000);
  throw new InputError("The delay must be a number of seconds from 0 to 3600.");
}
