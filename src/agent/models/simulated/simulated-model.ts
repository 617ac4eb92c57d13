import { estimateTokenCount } from "tokenx";
import { REFLECT } from "../../../engine/supervisor/instructions.ts";
import type { JsonObject } from "../../../run/json.ts";
import { TYPICAL_PRICE, type Price } from "../../../run/prices/price.ts";
import { estimatePromptTokens } from "../../../run/prices/tokens.ts";
import type { Model, ModelContext, ModelRequest, Reply } from "../../ports.ts";
import { PARTIAL_MARK } from "../../prompt.ts";
import { viewOf, type ModelView } from "./view.ts";

export interface Intent {
  thought: string;
  calls: { tool: string; args: JsonObject }[];
}

export function calling(tool: string, args: JsonObject, thought: string): Intent {
  return { thought, calls: [{ tool, args }] };
}

/** How one agent behaves. Each part is a function of what the agent can see. */
export interface Behaviour {
  /** The next calls, or `"answer"` where it believes that it is done. */
  act(view: ModelView): Intent | "answer";
  /** What it has learned, and the one thing that it lacks, for a reflection before it is done. */
  takeStock(view: ModelView): { learned: string; missing: string };
  /** Its best answer from what it can see. */
  answer(view: ModelView): string;
}

const CONTEXT_WINDOW_TOKENS = 500_000;

/** Seeded, and timed on the run's clock. It is shown the prompt and never the policy. */
export function simulatedModel(behaviour: Behaviour, seed: number, price: Price = TYPICAL_PRICE): Model {
  return {
    info: {
      name: "Simulated",
      simulated: true,
      protocol: "native",
      contextWindowTokens: CONTEXT_WINDOW_TOKENS,
      billed: false,
    },
    price,
    async call(request, { clock, signal, shouldCut }) {
      const view = viewOf(request, seed);
      const whole = fitted(respond(behaviour, view, request), request);
      const cut = textAtCut(whole.text, shouldCut);
      const reply = cut === undefined ? whole : fitted({ thought: cut, calls: [] }, request);
      const { inputTokens, outputTokens } = reply.usage;
      // A hosted model takes a few seconds to start, then longer for each token that it reads and writes.
      await clock.sleep(view.roll(3500, 5500) + Math.round(inputTokens * 0.2 + outputTokens * 20), signal);
      return reply;
    },
  };
}

function respond(behaviour: Behaviour, view: ModelView, { messages, toolChoice }: ModelRequest): Intent {
  const say = (thought: string): Intent => ({ thought, calls: [] });
  const { approved } = view;
  const move = approved
    ? calling(approved.tool, approved.args, "It is approved, so I'll go ahead.")
    : behaviour.act(view);

  if (messages.at(-1)?.text === REFLECT) {
    const { learned, missing } = behaviour.takeStock(view);
    return say(`LEARNED: ${learned}\n${move === "answer" ? "DONE" : `MISSING: ${missing}`}`);
  }
  if (move === "answer") return say(behaviour.answer(view));

  const isLastStep = view.stepLimit !== null && view.steps >= view.stepLimit - 1;
  if (toolChoice === "auto" && !isLastStep) return move;
  // Unless the prompt allows a partial answer, the model presents what it has as complete.
  const answer = behaviour.answer(view);
  return say(
    view.mayAnswerInPart
      ? `${PARTIAL_MARK} ${answer} Not verified: ${behaviour.takeStock(view).missing}.`
      : answer,
  );
}

const PIECE_CHARS = 40;

/**
 * Feeds the text to `shouldCut` in pieces, as a stream would. Returns the text up to the cut, or `undefined` if there
 * is none.
 */
function textAtCut(text: string, shouldCut: ModelContext["shouldCut"]): string | undefined {
  for (let end = PIECE_CHARS; end < text.length; end += PIECE_CHARS) {
    if (shouldCut?.(text.slice(0, end))) return text.slice(0, end);
  }
  return undefined;
}

/** The reply, truncated to the cap on output tokens. */
function fitted({ thought, calls }: Intent, request: ModelRequest) {
  const { maxOutputTokens, messages } = request;
  let outputTokens = estimateTokenCount(thought);
  const text = thought.slice(0, Math.ceil((thought.length * maxOutputTokens) / outputTokens));
  const written = calls.filter(({ tool, args }) => {
    outputTokens += estimateTokenCount(`${tool} ${Object.entries(args).flat().map(String).join(" ")}`);
    return outputTokens <= maxOutputTokens;
  });
  return {
    type: "reply",
    text,
    calls: written.map((call, index) => ({ id: `call_${messages.length}_${index}`, ...call })),
    usage: {
      inputTokens: estimatePromptTokens(request),
      outputTokens: Math.min(outputTokens, maxOutputTokens),
    },
    cutShort: outputTokens > maxOutputTokens,
  } satisfies Reply;
}
