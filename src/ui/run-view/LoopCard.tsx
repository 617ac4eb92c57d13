import { ChevronLeft, ChevronRight, X } from "lucide-react";
import { useEffect, useRef, type ReactNode } from "react";
import type { Remedy } from "../../analysis/loops/loop.ts";
import { END_LABELS, spanOf } from "../../analysis/loops/words.ts";
import { Button } from "../kit/Button.tsx";
import { Card, Part } from "../kit/Card.tsx";
import { LoopCause } from "../loops/LoopCause.tsx";
import { Remedies } from "../loops/Remedies.tsx";
import type { ShownLoop } from "../timeline/shown-loops.ts";
import type { ShownRun } from "../timeline/shown-run.ts";
import styles from "./LoopCard.module.css";

interface LoopCardProps {
  shown: ShownRun;
  loop: ShownLoop;
  loops: readonly ShownLoop[];
  actionFor: (remedy: Remedy) => ReactNode;
  /** Called with `undefined` to close the card. */
  onOpen: (loop: ShownLoop | undefined) => void;
}

export function LoopCard({ shown, loop, loops, onOpen, actionFor }: LoopCardProps) {
  const place = loops.indexOf(loop);
  const isUnfinished = shown.run.status === "open" && loop.end === "ran-to-end";

  // Move focus to the card: it is far from the loop's band in tab order, and off screen on a phone.
  const tools = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const opener = document.activeElement;
    tools.current?.focus();
    return () => {
      if (document.activeElement === document.body && opener instanceof HTMLElement) opener.focus();
    };
  }, []);

  const aside = (
    <div ref={tools} tabIndex={-1} className={styles.tools}>
      {loops.length > 1 && (
        <>
          <Button
            look="icon"
            isRepeatable
            aria-label="Previous loop"
            title="Previous loop (Shift+L)"
            onClick={() => onOpen(loops.at(place - 1))}
          >
            <ChevronLeft size={15} />
          </Button>
          <Button
            look="icon"
            isRepeatable
            aria-label="Next loop"
            title="Next loop (L)"
            onClick={() => onOpen(loops[place + 1] ?? loops[0])}
          >
            <ChevronRight size={15} />
          </Button>
        </>
      )}
      <Button look="icon" aria-label="Close the loop" title="Close (Esc)" onClick={() => onOpen(undefined)}>
        <X size={15} />
      </Button>
    </div>
  );
  return (
    <Card
      title={loops.length > 1 ? `Loop ${place + 1} of ${loops.length}` : "Loop"}
      label="Loop"
      aside={aside}
      className={styles.card}
    >
      <LoopCause
        loop={loop}
        sentence={loop.sentence}
        aside={`${spanOf(loop)}, ${isUnfinished ? "still going" : END_LABELS[loop.end]}`}
      />
      <Part title="What to change">
        <Remedies
          loop={{ kind: loop.kind, remedies: loop.allRemedies() }}
          start={{ runId: shown.run.id, firstCall: loop.firstCall }}
          actionFor={actionFor}
        />
      </Part>
    </Card>
  );
}
