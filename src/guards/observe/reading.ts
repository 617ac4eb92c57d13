import { stripErrorNoise, stripResultNoise } from "./noise.ts";
import { isMiss, promisesMore, readsAsError, readsAsPassing, saysUnderWay } from "./result-signs.ts";
import type { CallParts } from "./signature.ts";

/** A result taken apart for comparison. */
export interface Reading {
  /** The text without its noise. */
  content: string;
  /** The content without the call's own words: "No results for X" says the same whatever X is. */
  withoutEcho: string;
  failed: boolean;
  mayPass: boolean;
  miss: boolean;
  underWay: boolean;
  hasMore: boolean;
}

export function readResult(text: string, flaggedAsError: boolean, call: CallParts): Reading {
  const quiet = stripResultNoise(text).trim();
  // A receipt that quotes a message about an error is no error itself.
  const failed =
    flaggedAsError ||
    (readsAsError(quiet) && readsAsError([...call.freeText, ...call.subjects].reduce(stripEcho, quiet)));
  const content = failed ? stripErrorNoise(quiet) : quiet;
  // A record that names the id asked for is evidence about that id. An error that names it is the same error.
  const echoes = [...call.freeText, ...call.positions, ...(failed ? call.subjects : [])];
  return {
    content,
    withoutEcho: failed ? stripErrorNoise(echoes.reduce(stripEcho, quiet)) : echoes.reduce(stripEcho, quiet),
    failed,
    mayPass: failed && readsAsPassing(content),
    miss: isMiss(content),
    underWay: !failed && saysUnderWay(content),
    hasMore: promisesMore(content),
  };
}

/** A longer argument is a program or a document, which results quote in part if at all. */
const LONGEST_ECHO_CHARS = 300;

function stripEcho(text: string, echo: string): string {
  if (echo === "" || echo.length > LONGEST_ECHO_CHARS) return text;
  // Most results quote nothing, and building a pattern for each would be the dearest part of reading them.
  if (!text.toLowerCase().includes(echo.toLowerCase())) return text;
  const pattern = echo.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return text.replace(new RegExp(`(?<!\\w)${pattern}(?!\\w)`, "gi"), "");
}
