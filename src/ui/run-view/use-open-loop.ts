import { useSearchParams } from "wouter";
import { useShortcuts } from "../kit/use-shortcuts.ts";
import { setParam } from "../routing.ts";
import type { ShownRun } from "../timeline/shown-run.ts";
import { useLoops } from "../timeline/use-loops.ts";

/** The run's loops, and the one that the address names as open. */
export function useOpenLoop(shown: ShownRun | undefined) {
  const { loops, areCurrent } = useLoops(shown);
  const id = useSearchParams()[0].get("loop") ?? undefined;
  const place = loops.findIndex((loop) => loop.id === id);

  function open(to: { id: string } | undefined) {
    if (to?.id !== id) setParam("loop", to?.id);
  }
  const step = (to: number) => loops.length > 0 && open(loops.at(to % loops.length));
  useShortcuts({
    l: () => step(place + 1),
    L: () => step(Math.max(place, 0) - 1),
    ...(place >= 0 && { Escape: () => open(undefined) }),
  });

  const isMissing = shown && areCurrent && id !== undefined && place < 0;
  const problem = isMissing ? "This run has no loop that starts at the call that the link names." : undefined;
  return { loops, openLoop: loops[place], open, problem };
}
