import { useMutation } from "@tanstack/react-query";
import { create } from "zustand";
import {
  OWN_GUARD_ALONE,
  runChallenge,
  tallyInWords,
  tallyOf,
  type Entry,
  type Standing,
  type Tally,
} from "../../course/challenge.ts";
import { PRESET_LABELS } from "../../engine/names.ts";
import { choosePreset } from "../../engine/presets.ts";
import { explain } from "../kit/explain.ts";
import { pauseForPage } from "../kit/pause.ts";
import { useProgress } from "../lessons/progress.ts";
import { queryClient } from "../queries.ts";

export interface Scored {
  code: string;
  own: Tally;
  presets: { name: string; tally: Tally }[];
}

/** The last score stays while the learner looks at its runs in the Playground. */
const useScored = create<{ scored?: Scored }>(() => ({}));

export function useGuardScore(code: string) {
  const { mutate, isPending, error, variables } = useMutation({ mutationFn: score });
  return {
    ...useScored(),
    score: () => mutate(code),
    isScoring: isPending,
    problem: error && variables === code ? explain(error) : undefined,
  };
}

async function score(code: string): Promise<void> {
  const own = await tally({ choice: OWN_GUARD_ALONE, ownGuard: code });
  const presets = await Promise.all(
    (["classic", "balanced"] as const).map(async (preset) => ({
      name: PRESET_LABELS[preset],
      tally: await queryClient.fetchQuery({
        queryKey: ["tally", preset],
        queryFn: () => tally({ choice: choosePreset(preset) }),
        staleTime: Infinity,
        structuralSharing: false,
      }),
    })),
  );
  useScored.setState({ scored: { code, own, presets } });
  useProgress.setState({ guard: { code, result: tallyInWords(own) } });
}

async function tally(entry: Entry): Promise<Tally> {
  const standings: Standing[] = [];
  for await (const standing of runChallenge(entry, { beforeStep: pauseForPage() })) standings.push(standing);
  return tallyOf(standings);
}
