import { Judge } from "../judge.ts";
import { Observer } from "../observe/observer.ts";
import { parsePolicy } from "../policy-file.ts";
import { withholds } from "../verdict.ts";

export const call = (tool, args, text = "ok") => ({ tool, args, text, status: "ok" });
export const failedCall = (tool, args, text) => ({ tool, args, text, status: "error" });
export const shell = (command, text = "") => call("Bash", { command }, text);
/** Calls that one reply asks for together. */
export const together = (calls) => [{ asks: calls.length }, ...calls];
export const COMPACTION = { isCompaction: true };
export const agentSays = (text) => ({ says: text });
export const userSays = (text) => ({ user: text });

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).flat();

/** Text that shares no phrase with that of any other number. */
export const page = (number) => times(30, (word) => `w${number}x${word}`).join(" ");

export const uuid = (number) => `${String(number).padStart(8, "a")}-1111-4222-8333-444455556666`;

/** A policy with only these guards. */
export const only = (guards) => ({ extends: "unguarded", ...guards });

/** What a policy says of a list of tool calls and user messages. */
export function judge(moves, policyFile = { extends: "loops-only" }) {
  const { policy } = parsePolicy(policyFile);
  const [observer, engine] = [new Observer(policy), new Judge(policy)];
  const [verdicts, refused, observations] = [[], [], []];
  const record = (event) => {
    const seen = observer.observe({ atMs: 0, agent: "agent", ...event });
    const found = seen ? engine.decide(seen) : [];
    observations.push(seen);
    verdicts.push(...found);
    return found;
  };

  let number = 0;
  for (const { user, says, asks, isCompaction, tool, args, atMs = 0, ...result } of moves) {
    if (user !== undefined) record({ type: "user-said", text: user, injected: false, atMs });
    if (isCompaction) record({ type: "compacted" });
    if (asks || says) {
      const charge = { usage: null, costUsd: null };
      record({
        type: "model-replied",
        purpose: "step",
        text: says ?? "",
        calls: Array.from({ length: asks ?? 0 }),
        charge,
      });
    }
    if (tool === undefined) continue;
    number += 1;
    if (withholds(record({ type: "tool-requested", call: number, id: "", tool, args, atMs })))
      refused.push(number);
    record({ type: "tool-returned", call: number, atMs, ...result });
  }
  const stop = engine.stop && { guard: engine.stop.guard, toolCall: engine.stop.toolCall };
  return { stop: stop ?? null, refused, verdicts, observations };
}

export const LEFT_ALONE = { stop: null, refused: [] };
