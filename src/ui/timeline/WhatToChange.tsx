import { adviceFor } from "../../analysis/advice.ts";
import { worstFirst } from "../../analysis/loops/waste.ts";
import { Button } from "../kit/Button.tsx";
import type { LoopsProps } from "./shown-loops.ts";
import type { ShownRun } from "./shown-run.ts";

/** The first remedy of the run's worst loop, or else the advice for how it ended. */
export function WhatToChange({ shown, loops = [], onOpenLoop }: LoopsProps & { shown: ShownRun }) {
  const [worst] = worstFirst(loops);
  const change = worst?.remedies[0]?.title ?? adviceFor(shown.run, shown.timeline);
  if (!change) return null;
  return (
    <p>
      <b>What to change:</b> {change}{" "}
      {worst && (
        <Button look="inline" onClick={() => onOpenLoop?.(worst)}>
          See why, and other fixes
        </Button>
      )}
    </p>
  );
}
