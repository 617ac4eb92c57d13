/** The adapter for the Vercel AI SDK. What is exported here can never change; `docs/library.md` describes it. */
import * as z from "zod";
import { isObject } from "../../run/json.ts";
import type { Reasons } from "../gaps.ts";
import { parseInput, shape } from "../input.ts";
import { LibraryRun } from "../library-run.ts";
import { guardOptions, settingsOf } from "../options.ts";
import type { GuardOptions, Ledger } from "../types.ts";
import { listPriceOf } from "./list-price.ts";
import { textOf } from "./prompt.ts";
import type { AiSdkGuard, AnyModel, AnyTools, EitherModel } from "./public-types.ts";
import { SdkLoop } from "./sdk-loop.ts";
import type { Params, SdkModel } from "./sdk-types.ts";
import { requiresTool, takeStep } from "./step.ts";
import { guardTools } from "./tools.ts";
import { streamed, whole, type Transport } from "./transport.ts";

export type { AiSdkGuard };

/** The model interfaces of AI SDK 6 and 7. They differ only in parts that the adapter passes on unread. */
const SPECIFICATIONS: unknown[] = ["v3", "v4"];

/** The SDK's own default. */
const SDK_RETRIES = 2;

const optionsInput = shape({
  ...guardOptions,
  model: z.custom<SdkModel>(
    (model) => isObject(model) && SPECIFICATIONS.includes(model.specificationVersion),
    {
      error: 'a model from a provider for AI SDK 6 or 7, such as openai("gpt-5") or gateway("openai/gpt-5")',
    },
  ),
  tools: z.record(z.string(), z.object({}, { error: "a tool" }), {
    error: "an object with a tool for each name",
  }),
});

/** Makes the guard for one conversation in the AI SDK's own loop. */
export function createAiSdkGuard<Tools extends AnyTools, Model extends AnyModel = EitherModel>(
  options: GuardOptions & { model: Model; tools: Tools; ledger?: Ledger },
): AiSdkGuard<Tools, Model> {
  const { model, ...given } = parseInput(optionsInput, options, "options");
  const run = new LibraryRun(settingsOf(given));
  const { supervisor } = run;
  const loop = new SdkLoop(run);
  let started: Promise<void> | undefined;
  let hasRequiredTool = false;

  async function start({ prompt }: Params): Promise<void> {
    supervisor.price ??= await listPriceOf(model);
    run.start(
      model.modelId,
      prompt
        .filter(({ role }) => role === "system")
        .map(textOf)
        .join("\n\n"),
    );
  }

  async function call<Result>(params: Params, transport: Transport<Result>): Promise<Result> {
    await (started ??= start(params));
    hasRequiredTool ||= requiresTool(params);
    return loop.during(params, () => takeStep({ run, loop, params, transport }));
  }

  // The SDK's `wrapLanguageModel` would label the model with the version of Loopscope's own copy of the SDK.
  const wrapped: SdkModel = {
    specificationVersion: model.specificationVersion,
    provider: model.provider,
    modelId: model.modelId,
    supportedUrls: model.supportedUrls,
    doGenerate: (params) => call(params, whole(model)),
    doStream: (params) => call(params, streamed(model)),
  };
  const { retries } = supervisor.policy;
  const settings = {
    model: wrapped as AiSdkGuard<Tools, Model>["settings"]["model"],
    tools: guardTools(options.tools, loop),
    // The model's wrapper ends the loop, since a condition here could not ask for a forced answer.
    stopWhen: () => false,
    maxRetries: supervisor.isObserving ? SDK_RETRIES : retries ? retries.max : 0,
  };
  return Object.assign(
    run.view(() => gapsOfSdk(options.tools, hasRequiredTool)),
    { settings },
  );
}

function gapsOfSdk(tools: AnyTools, hasRequiredTool: boolean): Reasons {
  const unguarded = Object.keys(tools).filter((name) => !tools[name]?.execute);
  const outOfReach = `A tool with no execute function cannot be held back: ${unguarded.join(", ")}.`;
  const noPlainReply = "toolChoice requires a tool call, which leaves no room for a reply without one.";
  return {
    retries: "The SDK retries model calls, and no tool calls.",
    ...(unguarded.length > 0 && {
      permissions: outOfReach,
      sendOnce: outOfReach,
      duplicate: outOfReach,
      similar: outOfReach,
      toolCalls: outOfReach,
    }),
    ...(hasRequiredTool && { reflection: noPlainReply, forcedAnswer: noPlainReply }),
  };
}
