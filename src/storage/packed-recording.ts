/**
 * A recording with its moments as one flat list of values. IndexedDB reads an object property by property, name and all,
 * which for millions of moments takes many times as long.
 */
import { Recording, type Moment } from "../analysis/recording.ts";
import type { Amount, Observation } from "../engine/observation.ts";
import type { ImpliedPrice } from "../run/prices/implied-price.ts";

export type PackedRecording = Omit<Recording, "moments" | "price" | "observationsUnder"> & {
  moments: PackedMoments;
  priceSums: ImpliedPrice["sums"];
};

export function packRecording({ moments, price, ...rest }: Recording): PackedRecording {
  return { moments: packMoments(moments), priceSums: price.sums, ...rest };
}

export function unpackRecording({ moments, priceSums, ...rest }: PackedRecording): Recording {
  const recording = Object.assign(new Recording(), rest, { moments: unpackMoments(moments) });
  Object.assign(recording.price.sums, priceSums);
  return recording;
}

interface PackedMoments {
  values: unknown[];
  /** Each string once. In `values`, its place here stands for it. */
  words: string[];
}

/** `unpackMoments` takes the values in the same order. It builds whole observations, so a new field fails to compile. */
function packMoments(moments: readonly Moment[]): PackedMoments {
  const values: unknown[] = [];
  const places = new Map<string, number>();
  const word = (text: string) => places.get(text) ?? places.set(text, places.size).size - 1;
  const list = (items: readonly unknown[]) => (items.length > 0 ? items : null);

  for (const { index, seen, verdicts, sizes } of moments) {
    values.push(index, word(seen.type));
    switch (seen.type) {
      case "request":
        values.push(word(seen.purpose), seen.waitMs, seen.wasGuarded);
        values.push(seen.reserved.tokens, seen.reserved.costUsd, seen.keptBack.tokens, seen.keptBack.costUsd);
        values.push(
          seen.todayUsd,
          seen.dailyUsd,
          seen.spentElsewhere,
          seen.lostCalls,
          seen.contextWindowTokens,
        );
        break;
      case "charge":
        values.push(seen.amount.tokens, seen.amount.costUsd, seen.outputTokens, seen.isStep, !!seen.reply);
        if (seen.reply) values.push(seen.reply.number, seen.reply.repeats, seen.reply.isStale);
        values.push(seen.reflection);
        break;
      case "call":
        values.push(seen.call, seen.reply, word(seen.tool), word(seen.kind), word(seen.trust));
        values.push(seen.hasArguments, seen.literal, seen.repeat, list(seen.resembles));
        values.push(seen.alreadySent, seen.beingSent, seen.denial, seen.isApproved);
        break;
      case "result":
        values.push(seen.call, seen.reply, word(seen.tool), word(seen.kind), word(seen.effect));
        values.push(
          seen.signature,
          word(seen.gain),
          seen.fingerprint,
          seen.failure,
          seen.cause,
          seen.novelty,
        );
        values.push(word(seen.signs.join()), seen.isStuck, seen.isExact, seen.answeredAt, seen.isRevisit);
        values.push(seen.symptom, seen.runsIfRefused);
        break;
      default:
        values.push(seen);
    }
    values.push(seen.atMs, seen.lane, seen.depth, list(verdicts), !!sizes);
    if (sizes) values.push(sizes.next, sizes.forcedAnswer, sizes.outputTokens, sizes.dearestUsd);
  }
  return { values, words: [...places.keys()] };
}

/** Nothing adds to a stored recording, so its moments share their equal lists. */
const NONE: never[] = [];
const signsByText = new Map<string, string[]>([["", NONE]]);

function unpackMoments({ values, words }: PackedMoments): Moment[] {
  let place = 0;
  // Each value is of the type of the field that it is read into, and `never` fits them all.
  const next = () => values[place++] as never;
  const word = () => words[next()] as never;
  const list = () => (values[place++] ?? NONE) as never;
  const amount = (): Amount => ({ tokens: next(), costUsd: next() });

  function signs() {
    const text: string = word();
    if (!signsByText.has(text)) signsByText.set(text, text.split(","));
    return signsByText.get(text) as never;
  }

  function observation(): Observation {
    switch (word() as Observation["type"]) {
      case "request":
        return {
          type: "request",
          purpose: word(),
          waitMs: next(),
          wasGuarded: next(),
          reserved: amount(),
          keptBack: amount(),
          todayUsd: next(),
          dailyUsd: next(),
          spentElsewhere: next(),
          lostCalls: next(),
          contextWindowTokens: next(),
          atMs: next(),
          lane: next(),
          depth: next(),
        };
      case "charge":
        return {
          type: "charge",
          amount: amount(),
          outputTokens: next(),
          isStep: next(),
          reply: values[place++] ? { number: next(), repeats: next(), isStale: next() } : null,
          reflection: next(),
          atMs: next(),
          lane: next(),
          depth: next(),
        };
      case "call":
        return {
          type: "call",
          call: next(),
          reply: next(),
          tool: word(),
          kind: word(),
          trust: word(),
          hasArguments: next(),
          literal: next(),
          repeat: next(),
          resembles: list(),
          alreadySent: next(),
          beingSent: next(),
          denial: next(),
          isApproved: next(),
          atMs: next(),
          lane: next(),
          depth: next(),
        };
      case "result":
        return {
          type: "result",
          call: next(),
          reply: next(),
          tool: word(),
          kind: word(),
          effect: word(),
          signature: next(),
          gain: word(),
          fingerprint: next(),
          failure: next(),
          cause: next(),
          novelty: next(),
          signs: signs(),
          isStuck: next(),
          isExact: next(),
          answeredAt: next(),
          isRevisit: next(),
          symptom: next(),
          runsIfRefused: next(),
          atMs: next(),
          lane: next(),
          depth: next(),
        };
      default:
        return Object.assign(next() as Observation, { atMs: next(), lane: next(), depth: next() });
    }
  }

  const moments: Moment[] = [];
  while (place < values.length) {
    moments.push({
      index: next(),
      seen: observation(),
      verdicts: list(),
      sizes: values[place++]
        ? { next: next(), forcedAnswer: next(), outputTokens: next(), dearestUsd: next() }
        : undefined,
    });
  }
  return moments;
}
