import { useEffect, useState } from "react";
import { runChallenge, type Standing } from "../../course/challenge.ts";
import { CORE_SCENARIOS } from "../../course/scenarios/catalogue.ts";
import type { PolicyChoice } from "../../engine/presets.ts";
import { pauseForPage } from "../kit/pause.ts";

/** The runs wait until a slider has come to rest. */
const REST_MS = 200;

/** Only a newer policy ends the scoring of the last one. Leaving the screen does not, or a solution would be lost. */
let scoring = new AbortController();

/** Runs every scenario under the policy. Each row of the last scoreboard stays until its new run is in. */
export function useStandings(
  choice: PolicyChoice,
  onSettled: (choice: PolicyChoice, standings: Standing[]) => void,
) {
  const [board, setBoard] = useState<{ choice?: PolicyChoice; standings: Standing[]; fresh: number }>({
    standings: [],
    fresh: 0,
  });

  useEffect(() => {
    scoring.abort();
    scoring = new AbortController();
    const { signal } = scoring;
    async function run() {
      const fresh: Standing[] = [];
      for await (const standing of runChallenge({ choice }, { signal, beforeStep: pauseForPage() })) {
        if (signal.aborted) return;
        fresh.push(standing);
        setBoard(({ standings }) => ({
          choice,
          standings: [...fresh, ...standings.slice(fresh.length)],
          fresh: fresh.length,
        }));
      }
      onSettled(choice, fresh);
    }
    setTimeout(() => !signal.aborted && void run(), REST_MS);
  }, [choice, onSettled]);

  const fresh = board.choice === choice ? board.fresh : 0;
  return { standings: board.standings, fresh, isSettled: fresh === CORE_SCENARIOS.length };
}
