/** What a result added to the run. */
import type { Gain } from "../observation.ts";
import type { CommandEffect } from "./command.ts";
import type { Reading } from "./reading.ts";
import { isShort, isSilent } from "./result-signs.ts";

interface FirstTime {
  effect: CommandEffect;
  hasFreeText: boolean;
  novelty: number;
  isNewItem: boolean;
}

/** For a call that has not been made before. */
export function gainOfFirst(
  { failed, miss, content }: Reading,
  { effect, hasFreeText, novelty, isNewItem }: FirstTime,
): Gain {
  if (!failed && (effect === "write" || (effect === "unknown" && isSilent(content)))) return "change";
  if (miss && effect !== "write" && effect !== "pause") return isNewItem ? "fact" : "nothing";
  if (novelty > 0) return "evidence";
  if (effect === "pause") return "wait";
  return isNewItem && isShort(content) && (miss || (!failed && !hasFreeText)) ? "fact" : "nothing";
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
