import type { EventOf } from "../../run/events.ts";
import type { ResultFacts, Sign } from "../../run/facts.ts";
import { outputOf, withoutHandles } from "../harness/read.ts";
import { stripEchoes } from "./echo.ts";
import {
  measuredDurationsIn,
  stripCounters,
  stripErrorNoise,
  stripOpaqueWords,
  stripResultNoise,
} from "./noise.ts";
import * as signs from "./result-signs.ts";
import type { CallParts } from "./signature.ts";

/** A result taken apart for comparison. */
export interface ResultParts extends Pick<ResultFacts, "failure" | "signs"> {
  /** The text without its noise. */
  content: string;
  /** The content without the call's own arguments, so that "No results for X" is the same whatever X is. */
  withoutEcho: string;
  /** Where it failed, the reason is that there is no such tool. */
  isUnknownTool: boolean;
}

const PATH = /[\w.:~-]{0,200}[/\\]\S*/g;

type Result = Pick<EventOf<"tool-returned">, "status" | "isDeclaredOk"> & { text: string };

export function partsOfResult({ text, status, isDeclaredOk }: Result, call: CallParts): ResultParts {
  const output = outputOf(text);
  const plain = withoutHandles(output.text);
  const isPage = plain !== output.text;
  // An output that is too large goes to a new file each time.
  const placeless = output.isOffloaded ? plain.replace(PATH, "") : plain;
  const quiet = stripEchoes(stripResultNoise(placeless), call.handles).trim();

  const isFailed = status !== "ok" || output.isError || (output.exitCode ?? 0) !== 0;
  const mayGuess = !isFailed && !isDeclaredOk && output.exitCode === null;
  // A receipt that quotes a message about an error is no error itself.
  const seemsFailed =
    mayGuess &&
    signs.readsAsError(quiet) &&
    signs.readsAsError(stripEchoes(quiet, [...call.freeText, ...call.subjects]));
  const failure = isFailed ? "declared" : seemsFailed ? "guessed" : null;

  // A record that names the id asked for is evidence about that id. An error that names it is the same error.
  const echoes = [...call.freeText, ...call.positions, ...(failure ? call.subjects : [])];
  const withoutEcho = stripEchoes(quiet, echoes);
  const isObjection = !failure && output.exitCode === null && signs.readsAsObjection(quiet);
  const found: Record<Sign, boolean> = {
    short: signs.isShort(quiet),
    terse: signs.isTerse(quiet),
    page: isPage,
    silent: signs.isSilent(quiet),
    echo:
      !failure &&
      quiet !== "" &&
      call.subjects.some((command) => /\s/.test(command) && command.includes(quiet)),
    miss: signs.isMiss(quiet),
    transient: failure !== null && signs.readsAsTransient(quiet),
    rejected: failure !== null && signs.readsAsRejected(quiet),
    pending: !failure && (output.isRunning || signs.readsAsPending(quiet)),
    more: signs.promisesMore(quiet),
    trouble: isObjection || (mayGuess && !failure && signs.reportsTrouble(quiet)),
    objection: isObjection,
    offloaded: output.isOffloaded,
    // A receipt may quote a message that says "cancelled".
    skipped: signs.readsAsSkipped(quiet) && signs.readsAsSkipped(stripEchoes(withoutEcho, call.subjects)),
  };
  const mayMeasure = !failure && !found.pending && !found.trouble && plain.length <= signs.STATUS_CHARS;
  const durations = mayMeasure && quiet !== plain ? measuredDurationsIn(plain, { isTerse: found.terse }) : [];
  const data = [found.trouble ? stripCounters(quiet) : quiet, ...durations].join(" ");
  if (durations.length > 0) found.silent = found.miss = false;
  return {
    content: failure ? stripErrorNoise(quiet) : data,
    withoutEcho: failure && !isPage ? stripOpaqueWords(withoutEcho) : [withoutEcho, ...durations].join(" "),
    failure,
    signs: (Object.keys(found) as Sign[]).filter((sign) => found[sign]),
    isUnknownTool: output.isUnknownTool,
  };
}
