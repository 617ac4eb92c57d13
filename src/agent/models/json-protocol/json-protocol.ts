/** Tool calls as schema-constrained JSON, for models and engines that have no tool calling of their own. */
import type { Model } from "../../ports.ts";
import { formFor } from "./forms.ts";
import { asJsonPrompt, asWritten } from "./json-prompt.ts";
import { isStuckOnSpace, readWritten } from "./written.ts";

export function withJsonProtocol(model: Model): Model {
  const { name } = model.info;
  return {
    ...model,
    info: { ...model.info, protocol: "json" },
    async call(request, context) {
      const form = formFor(request);
      // A tool's arguments are no part of the words, so they may repeat themselves without being cut off.
      const wordsOf = (written: string) => readWritten(written, form).text;
      const outcome = await model.call(
        { ...request, ...asJsonPrompt(request, name), replySchema: form.schema },
        {
          ...context,
          onText: (written) => context.onText?.(wordsOf(written)),
          shouldCut: (written) => isStuckOnSpace(written) || context.shouldCut?.(wordsOf(written)) === true,
        },
      );
      if (outcome.type === "fault") return outcome;

      const { isWhole, ...read } = readWritten(outcome.text, form);
      const isStuck = isStuckOnSpace(outcome.text);
      return {
        ...outcome,
        ...read,
        // White space after the closing brace takes nothing from the reply.
        cutShort: !isWhole || (outcome.cutShort && !isStuck),
        native: asWritten(isStuck ? outcome.text.trimEnd() : outcome.text, name),
      };
    },
  };
}
