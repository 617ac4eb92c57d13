import { speakerOf } from "../../engine/harness/read.ts";
import { isProgress, isWaiting, type CallSeen, type ResultSeen } from "../../engine/observation.ts";
/**
 * The input of the loop detectors in `kinds/`: each call and reply of a run, with its text and the engine's
 * observations.
 */
import { rewordingOf } from "../../engine/patterns/similar.ts";
import { DEFAULTS } from "../../engine/presets.ts";
import type { RunEvent } from "../../run/events.ts";
import type { ReplyFacts } from "../../run/facts.ts";
import type { Json } from "../../run/json.ts";
import { callsIn, Pairing, type PairedCall, type PairedModelCall } from "../../run/pairing.ts";
import type { Run } from "../../run/run.ts";
import type { Recording } from "../recording.ts";

interface Placed {
  /** The positions in the run of its first and last event. */
  index: number;
  lastIndex: number;
  /** Its own number, or for a reply that of the last call before it. */
  call: number;
  lane: string | undefined;
  /** The system prompt that it was made under. */
  system: string;
  /** A guard stopped the run here for making no progress. */
  isStop: boolean;
}

/** A tool call. */
export interface Move extends Placed {
  type: "call";
  paired: PairedCall;
  tool: string;
  args: Json;
  /** Empty where it never ran, or its result was not recorded. */
  text: string;
  asked: CallSeen;
  seen?: ResultSeen;
  /** The number of the first call that was the same as this one, which may be its own. */
  original: number;
  /**
   * The number of the first call with the same signature and the same result. A "Next" click that shows a new page is
   * its own `ground`.
   */
  ground: number;
  /** The previous call with the same `ground`. */
  lastVisit?: Move;
  /** The page that its agent was last shown, where it works in a browser. */
  page: string;
  /** The earlier search that this call rewords. A repeat of a rewording inherits it. */
  rewords: number | undefined;
  turn: number;
  depth: number;
  /** How often its agent's history had been shortened by then. */
  compactions: number;
}

/** A reply that called no tool. */
export interface Reply extends Placed, Pick<ReplyFacts, "repeats" | "isStale"> {
  type: "reply";
  paired: PairedModelCall;
  text: string;
  /** What was said in the user's role since the reply before. */
  prompt: string | undefined;
}

export interface Story {
  moves: Move[];
  replies: Reply[];
  /** Every call by its number, also those that another loop has claimed. */
  byCall: ReadonlyMap<number, Move>;
  isOpen: boolean;
}

interface Agent extends Pick<Move, "system" | "compactions" | "page"> {
  prompt?: string;
}

export function storyOf({ events, status }: Pick<Run, "events" | "status">, recording: Recording): Story {
  const moments = new Map(recording.moments.map((moment) => [moment.index, moment]));
  const pairing = new Pairing();
  const byCall = new Map<number, Move>();
  const replies: Reply[] = [];
  const agents = new Map<string | undefined, Agent>();
  const { stop } = recording;
  let [turn, call] = [0, 0];

  for (const [index, event] of events.entries()) {
    const { lane, depth = 0 } = event;
    const agent = agents.get(lane) ?? { system: "", compactions: 0, page: "" };
    agents.set(lane, agent);
    if (event.type === "leg-started") agent.system = event.system;
    if (event.type === "user-said") agent.prompt = event.text;
    if (shortensHistory(event)) agent.compactions += 1;

    const paired = pairing.add(event);
    const { seen, verdicts = [] } = moments.get(index) ?? {};
    const { system, compactions, page, prompt } = agent;
    if (seen?.type === "turn") turn += 1;

    if (seen?.type === "call" && paired?.type === "call") {
      call = seen.call;
      const original = seen.repeat?.first ?? call;
      const rewords =
        byCall.get(original)?.rewords ?? rewordingOf(seen.resembles, DEFAULTS.similar.threshold)?.call;
      const { tool, args } = paired.request;
      const isStop = stop?.reason === "no_progress" && stop.toolCall === call;
      const placed = { index, lastIndex: index, call, lane, system, isStop, turn, depth, compactions, page };
      byCall.set(call, {
        type: "call",
        paired,
        tool,
        args,
        text: "",
        asked: seen,
        original,
        ground: call,
        rewords,
        ...placed,
      });
    }
    const move = event.type === "tool-returned" && byCall.get(event.call);
    if (move) {
      move.lastIndex = index;

      if (event.status !== "refused") move.text = event.text ?? "";
      if (seen?.type === "result") move.seen = seen;
      if (move.seen?.signs.includes("page")) agent.page = move.text;
    }
    if (event.type === "model-replied" && paired?.type === "model" && seen?.type === "charge") {
      if (!seen.reply || seen.reflection) continue;
      const { repeats, isStale } = seen.reply;
      const isStop = verdicts.some(({ reason }) => reason === "no_progress");
      const placed = { index: paired.index, lastIndex: index, call, lane, system, isStop };
      replies.push({ type: "reply", paired, text: event.text, prompt, repeats, isStale, ...placed });
      agent.prompt = undefined;
    }
  }
  linkVisits(byCall);
  return {
    moves: [...byCall.values()],
    replies: replies.filter(({ paired }) => callsIn(paired) === 0),
    byCall,
    isOpen: status === "open",
  };
}

function linkVisits(byCall: ReadonlyMap<number, Move>): void {
  const visits = new Map<string, Move>();
  for (const move of byCall.values()) {
    const { asked, seen, turn, lane } = move;
    const key = `${turn} ${lane} ${seen?.fingerprint}`;
    // A call that never ran is taken to lead where it led last time.
    move.lastVisit = !seen || seen.isStuck ? byCall.get(asked.repeat?.last ?? 0) : visits.get(key);
    move.ground = move.lastVisit?.ground ?? move.call;
    if (seen) visits.set(key, move);
  }
}

function shortensHistory(event: RunEvent): boolean {
  if (event.type !== "user-said") return event.type === "compacted";
  return event.replacesHistory === true || (event.facts?.speaker ?? speakerOf(event.text)) === "summary";
}

/**
 * Splits the calls into tracks, one for each agent in each turn. The engine compares a call only with others on its
 * track.
 */
export function tracksOf({ moves }: Story): Move[][] {
  return [...groupBy(moves, ({ turn, lane }) => `${turn} ${lane}`).values()];
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** The largest set of items that share a key. Among equals it is the first. */
export function commonest<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): Item[] {
  return [...groupBy(items, keyOf).values()].reduce(
    (most, some) => (some.length > most.length ? some : most),
    [],
  );
}

export function makesProgress({ seen }: Move): boolean {
  return seen !== undefined && isProgress(seen);
}

/**
 * Whether the call brought nothing, or was refused because it could not. A poll that the classic rule refused is not
 * idle.
 */
export function isIdle({ seen, asked, rewords, paired }: Move): boolean {
  if (seen) return seen.gain === "nothing" && !isWaiting(seen);
  return paired.result?.status === "refused" && (asked.repeat?.resultKnown ?? rewords !== undefined);
}

/** The model cannot react to a result before its next reply, so all the calls of one reply count as one try. */
export function triesIn(moves: readonly Move[]): number {
  return new Set(moves.map(({ asked }) => asked.reply)).size;
}

/** The earlier call that this one repeats, rewords or shares a result with. */
export function sourceOf({ asked, seen, rewords, lastVisit }: Move): number | undefined {
  return (
    asked.alreadySent ?? lastVisit?.ground ?? asked.repeat?.first ?? rewords ?? seen?.answeredAt ?? undefined
  );
}
