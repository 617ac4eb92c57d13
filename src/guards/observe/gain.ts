/** What a result added to the run. */
import type { Gain } from "../observation.ts";
import type { CommandEffect } from "./command.ts";
import type { Reading } from "./reading.ts";
import { isShort, isSilent } from "./result-signs.ts";
import type { NewItem } from "./survey.ts";

interface FirstTime {
  effect: CommandEffect;

  novelty: number;
  newItem: NewItem;
}

/** For a call that has not been made before. */
export function gainOfFirst(
  { failed, miss, content }: Reading,
  { effect, novelty, newItem }: FirstTime,
): Gain {
  if (!failed && (effect === "write" || (effect === "unknown" && isSilent(content)))) return "change";
  if (miss && effect !== "write" && effect !== "pause") return newItem ? "fact" : "nothing";
  if (novelty > 0) return "evidence";
  if (effect === "pause") return "wait";
  // New words that find the same hits are a rewording. A new id or address is another item.
  return newItem === "subject" && isShort(content) && (miss || !failed) ? "fact" : "nothing";
}

interface Again {
  effect: CommandEffect;
  isPoll: boolean;
  /** This call has never had this result. */
  hasMoved: boolean;
  followsPause: boolean;
  followsChange: boolean;
}

/** For a call that has. */
export function gainOfRepeat(
  { failed, underWay }: Reading,
  { effect, isPoll, hasMoved, followsPause, followsChange }: Again,
): Gain {
  if (hasMoved) return "change";
  if (effect === "write") return "nothing";
  if ((!failed && (isPoll || underWay)) || effect === "pause" || followsPause) return "wait";
  // Looking again after a change is worth doing, even where it shows no difference.
  return followsChange ? "fact" : "nothing";
}
