/** The content blocks of Bedrock's Converse API, which Strands uses with every provider. One key names each block. */
import { isObject, type Json, type JsonObject } from "../../../../run/json.ts";
import { objectOf, objectsOf } from "../../fields.ts";
import { callBlock, resultBlock, textBlock, textOfValue } from "./block.ts";

export function isBedrockPart(part: JsonObject): boolean {
  return [part.toolUse, part.toolResult, part.reasoningContent].some(isObject);
}

export function fromBedrock(part: JsonObject): JsonObject[] | undefined {
  if (part.type !== undefined) return undefined;
  const { toolUse, toolResult, citationsContent, guardContent, injected, summary } = part;
  if (isObject(toolUse)) return [callBlock(toolUse.toolUseId, toolUse.name, toolUse.input)];
  if (isObject(toolResult)) {
    const { toolUseId, content, status } = toolResult;
    return [resultBlock(toolUseId, null, resultText(content), status === "error")];
  }
  if (isObject(citationsContent)) return objectsOf(citationsContent.content);
  if (isObject(guardContent)) return [textBlock(objectOf(guardContent.text).text)];
  if (isObject(injected)) return [textBlock(injected.text, true)];
  if (isObject(summary)) return [{ type: "compaction" }, textBlock(summary.text, true)];
  return isObject(part.searchResult) || isObject(part.offloaded) ? [] : undefined;
}

/** A block that is not text stays as JSON, so two images differ. */
function resultText(content: Json | undefined): Json | undefined {
  if (!Array.isArray(content)) return content;
  return content
    .map((block) => textOfValue(objectOf(block).text ?? objectOf(block).json ?? block))
    .join("\n");
}
