import type { Experiment } from "../../course/experiments/experiment.ts";
import type { OwnScenario } from "../../course/scenarios/own/own-scenario.ts";
import type { JsonObject } from "../../run/json.ts";
import type { PriceChoice } from "../../run/prices/price-choice.ts";
import type { Rates } from "../../run/prices/price.ts";
import type { Run } from "../../run/run.ts";
import { Holdback, JSON_FILE, JSON_LINES, type Writer } from "./writer.ts";

export const LOOPSCOPE_FORMAT = { format: "loopscope", version: 1 } as const;

/** The device's daily budget, and the user's prices by address and model. A file only offers them. */
export interface Spending {
  dailyUsd: number;
  prices: Record<string, PriceChoice>;
  /** Those for imported and watched runs. */
  ownPrices?: (Rates & { model: string })[];
}

/** What a backup holds besides its runs. */
export interface Saved {
  /** Each `file` is a policy file. */
  policies?: readonly { name: string; file: JsonObject }[];
  scenarios?: readonly OwnScenario[];
  experiments?: readonly Experiment[];
  spending?: Spending;
}

export type Restored = Saved & Required<Pick<Saved, "policies" | "scenarios">>;

export interface LoopscopeFile extends Saved {
  runs?: readonly Run[];
}

/** Loopscope's own file, which loses nothing. */
export function toLoopscopeJson(contents: LoopscopeFile): string {
  return `${JSON.stringify({ ...LOOPSCOPE_FORMAT, ...contents }, null, 2)}\n`;
}

/** One document, or where that is too large to open again, a Loopscope file a line. */
export function loopscopeWriter(mostChars: number): Writer<Run, Saved> {
  const lines = new Holdback(mostChars);
  const lineOf = (contents: LoopscopeFile) => `${JSON.stringify({ ...LOOPSCOPE_FORMAT, ...contents })}\n`;
  return {
    add: (run) => lines.pass([lineOf({ runs: [run] })]),
    end(saved) {
      if (lines.isLarge) {
        const isEmpty = Object.values(saved)
          .flat()
          .every((one) => one === undefined);
        return { text: isEmpty ? "" : lineOf(saved), ...JSON_LINES };
      }
      const runs = lines.held.flatMap((line) => (JSON.parse(line) as { runs: Run[] }).runs);
      return { text: toLoopscopeJson({ runs, ...saved }), ...JSON_FILE };
    },
  };
}
