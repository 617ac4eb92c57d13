import { parsePolicy } from "../../engine/policy-file.ts";
import { TYPICAL_PRICE } from "../../run/prices/price.ts";
import { estimatePromptTokens } from "../../run/prices/tokens.ts";
import { totalsOf } from "../../run/totals.ts";
import { virtualClock } from "../clock.ts";
import { runLoop } from "../loop.ts";
import { DEFAULT_SWITCHES } from "../prompt.ts";

export const say = (text) => ({ type: "reply", text, calls: [] });
export const ask = (tool, args = {}) => ({ type: "reply", text: "", calls: [{ id: "same-id", tool, args }] });
export const fault = (more = {}) => ({
  type: "fault",
  message: "It broke.",
  isTransient: true,
  mayBeBilled: false,
  ...more,
});

/** `script` gets the request and its number, and gives a reply or a fault, which may say how long it `takesMs`. */
export function scriptedModel(script, info = {}) {
  const requests = [];
  return {
    requests,
    info: {
      name: "Scripted",
      simulated: true,
      protocol: "native",
      contextWindowTokens: null,
      billed: false,
      ...info,
    },
    price: TYPICAL_PRICE,
    async call(request, { clock, signal }) {
      requests.push(request);
      const { takesMs = 1000, ...outcome } = script(request, requests.length - 1);
      await clock.sleep(takesMs, signal);
      const usage = {
        inputTokens: estimatePromptTokens(request),
        outputTokens: Math.min(20, request.maxOutputTokens),
      };
      return outcome.type === "fault" ? outcome : { usage, cutShort: false, ...outcome };
    },
  };
}

/** A script that gives these in turn, and the last one from then on. */
export const inTurn =
  (...outcomes) =>
  (_, number) =>
    outcomes[Math.min(number, outcomes.length - 1)];

export function toolOf(name, kind, run, more = {}) {
  const { reconcile, ...spec } = more;
  const runs = [];
  return {
    runs,
    spec: { name, kind, description: "", parameters: { type: "object" }, ...spec },
    async run(args, context) {
      runs.push(args);
      const outcome = await run(args, runs.length, context);
      return typeof outcome === "string" ? { status: "ok", text: outcome } : outcome;
    },
    reconcile,
  };
}

export async function runScripted({
  script,
  model = scriptedModel(script),
  tools = [],
  task = {},
  policy = {},
  ...more
}) {
  const events = await runLoop({
    task: {
      request: "Do it.",
      done: "it is done",
      agents: [{ name: "a", instructions: "Work.", tools }],
      ...task,
    },
    model,
    policy: parsePolicy(policy).policy,
    switches: DEFAULT_SWITCHES,
    clock: virtualClock(),
    signal: new AbortController().signal,
    ...more,
  });
  return { events, end: events.at(-1), totals: totalsOf(events), requests: model.requests };
}
