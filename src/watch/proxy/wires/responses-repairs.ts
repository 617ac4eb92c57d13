/**
 * OpenAI stores each response as the model gave it. Where the client got an edited one, its later requests refer to
 * things that OpenAI would reject, so they are repaired on their way.
 */
import { stringOf } from "../../../formats/import/fields.ts";
import type { JsonObject } from "../../../run/json.ts";
import { inputOf, isInvented, outputFor, RESPONSES } from "./responses.ts";
import type { Refusal } from "./wire.ts";

export type Repairs = {
  /** What to send in place of the item with each id, or of a reference to it. */
  items: Record<string, JsonObject[]>;
  /** For a request that continues the last reply by its id: the stored response, and the items that it lacks. */
  link: { shownId: string; storedId: string | null; owed: JsonObject[] } | null;
};

export const NO_REPAIRS: Repairs = { items: {}, link: null };

export interface Rewrite {
  request: JsonObject;
  /** The upstream's last reply, if it was asked at all, and the calls that were withheld from it. */
  stored: JsonObject | undefined;
  refusals: Refusal[];
  /** The blocks that the client gets of a first reply whose calls were all withheld. */
  opening: JsonObject[];
  /** That first reply was cut off, so the upstream may never have stored it. */
  isCut: boolean;
  shown: JsonObject;
}

export function withRewrite(
  { items }: Repairs,
  { request, stored, refusals, opening, isCut, shown }: Rewrite,
): Repairs {
  const invented = RESPONSES.blocksOf(shown).filter(isInvented);
  const inline = ({ id: _id, ...item }: JsonObject) => item;
  // Reasoning is rejected without the item that followed it.
  const orphans = opening.slice(opening.findLastIndex(({ type }) => type !== "reasoning") + 1);
  const unstored = isCut ? opening : [];
  const unsent = stored ? refusals.map(outputFor) : inputOf(request);
  return {
    items: {
      ...items,
      ...Object.fromEntries(orphans.map(({ id }) => [id, []])),
      ...Object.fromEntries(unstored.map((item) => [item.id, item.type === "message" ? [inline(item)] : []])),
      ...Object.fromEntries(invented.map((item) => [item.id, [inline(item)]])),
    },
    link: {
      shownId: stringOf(shown.id) ?? "",
      storedId: stringOf(stored ? stored.id : request.previous_response_id) ?? null,
      owed: [...unsent, ...invented.map(inline)],
    },
  };
}

export function needsRepair({ items, link }: Repairs): boolean {
  return link !== null || Object.keys(items).length > 0;
}

export function repaired(request: JsonObject, { items, link }: Repairs): JsonObject {
  const replacements = new Map<unknown, JsonObject[]>(Object.entries(items));
  const input = inputOf(request).flatMap((item) => replacements.get(item.id) ?? item);
  const { previous_response_id: previous, ...rest } = request;
  if (!link || (previous !== link.shownId && !request.conversation)) return { ...request, input };
  const stored = previous && link.storedId ? { previous_response_id: link.storedId } : undefined;
  return { ...rest, ...stored, input: [...link.owed, ...input] };
}
