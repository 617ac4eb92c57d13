import { REFLECT } from "../../engine/supervisor/instructions.ts";
import type { PlannedCall } from "../../engine/supervisor/supervisor.ts";
import type { LibraryRun } from "../library-run.ts";
import { said } from "./prompt.ts";
import type { SdkLoop } from "./sdk-loop.ts";
import type { Params } from "./sdk-types.ts";
import { markThinking } from "./thinking.ts";
import type { Transport } from "./transport.ts";

interface Step<Result> {
  run: LibraryRun;
  loop: SdkLoop;
  params: Params;
  transport: Transport<Result>;
}

/** Stands in for one call from the SDK to the model: a reflection where one is due, then a step or the ending. */
export async function takeStep<Result>(step: Step<Result>): Promise<Result> {
  const { run, loop, params, transport } = step;
  const { supervisor } = run;
  const warning = run.endStep();
  if (warning) loop.asides.add(params.prompt, said("user", warning));
  await reflect(step);

  const result = await callModel(step, supervisor.plan(supervisor.step, loop.unreportedPromptTokens));
  if (!result) return end(step);
  // A whole reply has been judged by now, and the SDK has seen none of it.
  if (run.textLoop && loop.answer !== undefined && !run.settings.check) return end(step);
  if (!run.settings.check || supervisor.isObserving) return result;

  // An answer may be rejected, so the SDK gets none of this reply until it is whole.
  const held = await transport.hold(result);
  const { answer } = loop;
  const rejection = answer === undefined ? undefined : run.checkAnswer(answer);
  if (answer === undefined || (rejection === undefined && !supervisor.stop)) return held;
  loop.asides.add(params.prompt, said("assistant", answer), ...(rejection ? [said("user", rejection)] : []));
  return takeStep(step);
}

/** The SDK throws on a reply with no tool call where one is required. */
export function requiresTool({ toolChoice }: Params): boolean {
  return toolChoice?.type === "required" || toolChoice?.type === "tool";
}

async function reflect<Result>(step: Step<Result>): Promise<void> {
  const { run, loop, params, transport } = step;
  const { supervisor } = run;
  if (!supervisor.reflection || requiresTool(params)) return;

  // The caller's response schema is for the answer, and must not constrain the reflection.
  const plain = { ...step, params: { ...params, responseFormat: undefined } };
  const result = await callModel(plain, supervisor.plan(supervisor.reflection));
  if (!result) return;
  await transport.hold(result);
  if (loop.answer === undefined) return;
  const goOn = supervisor.endReflection();
  loop.asides.add(
    params.prompt,
    said("user", REFLECT),
    said("assistant", loop.answer),
    ...(goOn ? [said("user", goOn)] : []),
  );
}

async function end<Result>(step: Step<Result>): Promise<Result> {
  const { run, loop, params, transport } = step;
  const { supervisor } = run;
  loop.isOver = true;
  if (requiresTool(params)) throw new Error(`The run was stopped. ${supervisor.stop?.evidence.sentence}`);

  const planned = supervisor.planForcedAnswer(undefined, loop.unreportedPromptTokens);
  const silence = () => transport.silence({ unified: "other", raw: supervisor.stop?.reason });
  try {
    return (planned && (await callModel(step, planned))) ?? silence();
  } catch (error) {
    // A failed forced answer does not change the stop reason, so only an abort is rethrown.
    if (params.abortSignal?.aborted) throw error;
    return silence();
  }
}

/** Returns `undefined` if the guards do not allow the call. */
async function callModel<Result>(
  { run, loop, params, transport }: Step<Result>,
  planned: PlannedCall,
): Promise<Result | undefined> {
  const { supervisor } = run;
  if (!supervisor.request(await run.claim(planned))) {
    await run.settle(null);
    return undefined;
  }
  const { instruction } = planned.asking;
  const prompt = loop.asides.within(params.prompt);
  const maxOutputTokens = Math.min(params.maxOutputTokens ?? Infinity, supervisor.policy.maxOutputTokens);
  // Providers answer badly when the history has tool calls and the request has no tools, so the tools stay.
  const instructed = instruction !== undefined && {
    prompt: [...prompt, said("user", instruction)],
    toolChoice: { type: "none" } as const,
  };
  const sent = supervisor.isObserving ? params : { ...params, prompt, maxOutputTokens, ...instructed };
  const listener = loop.listen(params.abortSignal);
  try {
    const result = await transport.call(sent, listener);
    const hasOwnWords = sent !== params && (instructed || !loop.asides.isEmpty);
    return hasOwnWords ? transport.map(result, markThinking) : result;
  } catch (error) {
    await listener.failed(error);
    throw error;
  }
}
