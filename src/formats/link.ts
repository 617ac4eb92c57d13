/**
 * A link is its version, a dot, and JSON in base64url. If a chat window truncates it, it fails to parse and is never
 * half applied.
 */
import { fromBase64url, toBase64url } from "@exodus/bytes/base64.js";
import * as z from "zod";
import { instructionsOf, paragraphs } from "../agent/prompt.ts";
import { findScenario } from "../course/scenarios/catalogue.ts";
import { BE_THOROUGH } from "../course/scenarios/runaway/endless-research.ts";
import { parseSeed } from "../course/scenarios/seed.ts";
import { taskOf } from "../course/scenarios/task.ts";
import { parsePolicy, parseWholePolicy, toPolicyFile } from "../engine/policy-file.ts";
import type { PolicyChoice } from "../engine/presets.ts";
import { InputError } from "../run/input-error.ts";
import { isObject, type JsonObject } from "../run/json.ts";
import { priceSetting, promptSwitches, type Run, type RunSettings } from "../run/run.ts";
import { totalsOf } from "../run/totals.ts";
import { jsonObject } from "../run/values.ts";
import { messageOf } from "../run/words.ts";

/** A link holds only what differs from its preset and scenario, so a change to either needs a new version. */
const LINK_VERSION = 3;

const policyLink = z.object({ release: z.string().regex(/^[\w.+-]{1,40}$/), policy: jsonObject });

const runLink = policyLink.extend({
  scenario: z.string(),
  seed: z.int(),
  switches: promptSwitches,
  instructions: z.string().optional(),
  price: priceSetting.optional(),
  /** What the run came to, so that whoever opens the link can be told where theirs differs. */
  result: z.string(),
});

type RunLink = z.infer<typeof runLink>;

/** In a result, a figure that is not compared. */
const ANY = "*";

export function toRunLink(run: Run, settings: RunSettings, release: string): string {
  const { scenario, seed, switches, price } = settings;
  // A stored run may be older than its scenario's prompt.
  const instructions = instructionsOf(run);
  const usual = taskOf({ scenario: findScenario(scenario), switches }).agents[0].instructions;
  const link = {
    release,
    policy: sharedPolicy(parseWholePolicy(settings)),
    scenario,
    seed,
    switches,
    ...(instructions !== usual && { instructions }),
    price,
    result: resultOf(run),
  };
  return encode(link satisfies RunLink);
}

export function parseRunLink(text: string) {
  return decode(text, runLink, (written, version) => {
    const { policy, scenario, seed, ...link } = version < 3 ? fromVersion2(written) : written;
    return {
      ...link,
      choice: choiceOf(policy, version),
      scenario: findScenario(scenario),
      seed: parseSeed(String(seed)),
    };
  });
}

/**
 * Up to version 2, every prompt that did not say what done means said "Be thorough". Some tools had other descriptions
 * too, and a loop could draw several warnings, so only the counts of steps and calls are compared.
 */
function fromVersion2(link: RunLink): RunLink {
  const scenario = findScenario(link.scenario);
  const [, steps, calls] = link.result.split(" ");
  const result = `${ANY} ${steps} ${calls}`;
  if (link.switches.defineDone || (scenario.urging && link.instructions === undefined))
    return { ...link, result };
  const written = link.instructions ?? scenario.createWorld().agents[0].instructions;
  return { ...link, result, instructions: paragraphs(written, BE_THOROUGH) };
}

export function toPolicyLink(choice: PolicyChoice, release: string): string {
  return encode({ release, policy: sharedPolicy(choice) });
}

export function parsePolicyLink(text: string) {
  return decode(text, policyLink, ({ policy, release }, version) => ({
    release,
    choice: choiceOf(policy, version),
  }));
}

/** Whether a run has each figure that a link gives. */
export function isSameResult(run: Run, result: string): boolean {
  const figures = resultOf(run).split(" ");
  return result.split(" ").every((figure, place) => figure === ANY || figure === figures[place]);
}

function resultOf({ events }: Run): string {
  const { steps, toolCalls, inputTokens, outputTokens, elapsedMs, costUsd } = totalsOf(events);
  return [
    events.length,
    steps,
    toolCalls,
    inputTokens,
    outputTokens,
    elapsedMs,
    costUsd?.toPrecision(6),
  ].join(" ");
}

/** The daily budget belongs to a device, and does not travel. */
function sharedPolicy(choice: PolicyChoice) {
  const { daily: _own, ...file } = toPolicyFile(choice);
  return file;
}

/** The presets of version 1 had no `textLoop` and no `delegation`, and these limits on errors. */
const ERRORS_IN_VERSION_1 = { max: 3, maxPassing: 5 };

function choiceOf(file: JsonObject, version: number): PolicyChoice {
  const choice = parsePolicy(file);
  if (version > 1) return choice;
  const errors = choice.policy.errors && {
    ...ERRORS_IN_VERSION_1,
    ...(isObject(file.errors) && file.errors),
  };
  return parsePolicy({ textLoop: false, delegation: false, ...file, errors });
}

function encode(link: object): string {
  return `${LINK_VERSION}.${toBase64url(new TextEncoder().encode(JSON.stringify(link)))}`;
}

function decode<Link, Read>(
  text: string,
  schema: z.ZodType<Link>,
  read: (link: Link, version: number) => Read,
): Read {
  const [, version, payload = ""] = /^(\d+)\.([\w-]*)/.exec(text) ?? [];
  if (Number(version) > LINK_VERSION) {
    throw new InputError(
      `This link is version ${version}, and this Loopscope reads up to ${LINK_VERSION}. Update Loopscope.`,
    );
  }
  try {
    return read(schema.parse(JSON.parse(new TextDecoder().decode(fromBase64url(payload)))), Number(version));
  } catch (error) {
    const cause =
      error instanceof InputError
        ? `It cannot be used: ${messageOf(error)}`
        : "It may have been cut short. Ask for it again.";
    throw new InputError(`This link is damaged, or is from another release. ${cause}`);
  }
}
