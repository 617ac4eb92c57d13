/** Runs a learner's own guard in the sandbox. This module is loaded only for a run that has one. */
import * as z from "zod";
import type { OwnGuard } from "../engine/checks/own.ts";
import { stop, verdictOf } from "../engine/verdict.ts";
import type { RunEvent } from "../run/events.ts";
import { InputError } from "../run/input-error.ts";
import type { JsonObject } from "../run/json.ts";
import { clip, messageOf } from "../run/words.ts";
import { Sandbox } from "./tools/sandbox.ts";

/** The earlier calls stay in the sandbox, so that each crosses into it once. */
const HELPERS = `{
  const earlier = [];
  globalThis.hasGuard$ = () => typeof guard === "function";
  globalThis.askGuard$ = ({ call, finished }) => {
    for (const one of finished) earlier.push(one);
    return guard({ call, earlier: earlier.slice() });
  };
}`;

const why = z.string().trim().min(1);
const ruling = z.union([z.object({ stop: why }), z.object({ refuse: why }), z.null(), z.literal(false)]);
const sentenceOf = (words: string) => clip(words, 500).replace(/[\p{L}\p{N}]$/u, "$&.");

/** Throws where the code cannot be loaded. A later fault ends the run as failed, with the line in its sentence. */
export async function loadOwnGuard(code: string): Promise<OwnGuard> {
  const sandbox = await Sandbox.load(code, HELPERS).catch((error: unknown) => {
    throw new InputError(`Your guard cannot run. ${messageOf(error)}`);
  });
  if (!sandbox.call("hasGuard$", null)) throw new InputError("Your code must define a function named guard.");
  const readOn = callReader();

  return (events) => {
    const asked = readOn(events);
    const facts = { calls: [Number(asked.call.number)] };
    try {
      const returned = sandbox.call("askGuard$", asked);
      const { data, success } = ruling.safeParse(returned);
      if (!success)
        throw new Error(
          `It returned ${clip(JSON.stringify(returned), 80)}. Return nothing, { refuse: "why" } or { stop: "why" }.`,
        );
      if (!data) return undefined;
      if ("stop" in data) return stop("no_progress", sentenceOf(data.stop), facts);
      const words = sentenceOf(data.refuse);
      return verdictOf("refuse", words, facts, `Not run. ${words}`);
    } catch (error) {
      return stop("failed", `Your guard broke. ${messageOf(error)}`, facts);
    }
  };
}

/** Reads on from where it last left off, and gives the last call and those that have finished since. */
function callReader() {
  let read = 0;
  let call: JsonObject = {};
  return (events: readonly RunEvent[]) => {
    const finished: JsonObject[] = [];
    for (const event of events.slice(read)) {
      if (event.type === "tool-requested") call = { number: event.call, tool: event.tool, args: event.args };
      if (event.type === "tool-returned")
        finished.push({ ...call, status: event.status, result: event.text });
    }
    read = events.length;
    return { call, finished };
  };
}
