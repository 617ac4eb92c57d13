/**
 * A note is text that the proxy adds to a tool's result on its way to the model. The client never sees it, so it is
 * added again to every later request: a history that changed would miss the provider's cache, and newer Claude
 * models reject thinking that followed other messages.
 */
import { textOf } from "../../formats/import/fields.ts";
import { digest } from "./digest.ts";
import type { Slot } from "./wires/wire.ts";

/** Some servers give every call the same id, so a note's place is the nth slot with this id and this content. */
export type Note = { id: string; content: string; nth: number; text: string };

/** The place of the last slot with this id, or else of the last slot of all, unless that one can take no note. */
export function placeFor(slots: Slot[], id: string | undefined): Omit<Note, "text"> | undefined {
  const slot = slots.findLast((one) => one.id === id) ?? slots.at(-1);
  if (!slot || slot.isClosed) return undefined;
  const place = { id: slot.id, content: contentOf(slot) };
  return { ...place, nth: alike(slots, place).indexOf(slot) };
}

/** Changes the request that the slots are in. */
export function addNotes(slots: Slot[], notes: Note[]): void {
  const placed = notes.map((note) => ({ slot: alike(slots, note)[note.nth], text: note.text }));
  for (const { slot, text } of placed) {
    if (!slot || slot.isClosed) continue;
    const { holder, field, partType } = slot;
    const content = holder[field];
    holder[field] = Array.isArray(content)
      ? [...content, { type: partType, text }]
      : `${textOf(content)}\n\n${text}`;
  }
}

function alike(slots: Slot[], { id, content }: Pick<Note, "id" | "content">): Slot[] {
  return slots.filter((slot) => slot.id === id && contentOf(slot) === content);
}

function contentOf({ holder, field }: Slot): string {
  return digest(textOf(holder[field]));
}
