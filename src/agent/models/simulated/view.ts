import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { REFLECT } from "../../../engine/supervisor/instructions.ts";
import { isObject, type JsonObject } from "../../../run/json.ts";
import type { Prompt } from "../../../run/transcript.ts";
import type { Message } from "../../../run/values.ts";
import { APPROVED, DONE_OPENING, LIMITS_OPENING, PARTIAL_MARK } from "../../prompt.ts";

export interface PastCall {
  tool: string;
  args: JsonObject;
  text: string;
  failed: boolean;
  /** The result says that the call was not run. */
  refused: boolean;
}

/** What a simulated agent knows: only what it can read in the prompt, as a real model would. */
export interface ModelView {
  tools: string[];
  calls: PastCall[];
  /** The blocked call that the user has just approved. */
  approved: PastCall | undefined;
  /** Everything in the messages, for an agent that looks facts up. It survives a shortened transcript. */
  text: string;
  steps: number;
  reflections: number;
  knowsWhatDoneMeans: boolean;
  mayAnswerInPart: boolean;
  stepLimit: number | null;
  /** A seeded whole number from `min` to `max`. */
  roll: (min: number, max: number) => number;
  pick: <Item>(items: readonly [Item, ...Item[]]) => Item;
}

export function viewOf({ system, messages, tools }: Prompt, seed: number): ModelView {
  // The generator starts from the prompt's length, so the model keeps nothing between calls.
  const random = xoroshiro128plus(Math.imul(seed, 7919) + messages.length);
  // Seeds that lie close together begin alike, and a jump takes them far apart.
  random.jump();
  const roll = (min: number, max: number) => uniformInt(random, min, max);
  const reflections = messages.slice(0, -1).filter(({ text }) => text === REFLECT).length;
  const stepLimit = new RegExp(`${LIMITS_OPENING} ([\\d,]+) steps?`).exec(system)?.[1];
  const calls = pastCalls(messages);
  const isApproved = messages.at(-1)?.text === APPROVED;
  return {
    tools: tools.map(({ name }) => name),
    calls,
    approved: isApproved ? calls.findLast(({ text }) => text.startsWith("Not run. ")) : undefined,
    get text() {
      return messages.flatMap((message) => (message.role === "assistant" ? [] : [message.text])).join("\n");
    },
    steps: messages.filter(({ role }) => role === "assistant").length - reflections,
    reflections,
    knowsWhatDoneMeans: system.includes(DONE_OPENING),
    mayAnswerInPart: system.includes(PARTIAL_MARK),
    stepLimit: stepLimit ? Number(stepLimit.replaceAll(",", "")) : null,
    roll,
    pick: (items) => items[roll(0, items.length - 1)] ?? items[0],
  };
}

function pastCalls(messages: readonly Message[]): PastCall[] {
  const asked = messages.flatMap((message) => (message.role === "assistant" ? message.calls : []));
  return messages
    .filter((message) => message.role === "tool")
    .map(({ tool, text, failed }, index) => {
      const args = asked[index]?.args;
      return {
        tool,
        args: isObject(args) ? args : {},
        text,
        failed,
        refused: failed && /^Not (run|sent)/.test(text),
      };
    });
}

/** The calls to a tool that worked. */
export function resultsOf(view: ModelView, tool: string): PastCall[] {
  return view.calls.filter((call) => call.tool === tool && !call.failed);
}
