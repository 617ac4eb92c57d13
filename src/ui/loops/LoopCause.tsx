import type { ReactNode } from "react";
import type { Loop } from "../../analysis/loops/loop.ts";
import { describeWaste, headlineOf } from "../../analysis/loops/words.ts";
import { patternOf } from "../../engine/guards.ts";
import { Badge } from "../kit/Badge.tsx";
import { Verbatim } from "../kit/Text.tsx";
import styles from "./LoopCause.module.css";

interface LoopCauseProps {
  /** One loop, or a group of them. */
  loop: Pick<Loop, "kind" | "tools" | "cause" | "waste">;
  /** What happened, with its figures. */
  sentence: string;
  /** Shown beside the kind. */
  aside?: ReactNode;
}

/** What went wrong, in the run's own words, and what it wasted. */
export function LoopCause({ loop, sentence, aside }: LoopCauseProps) {
  return (
    <div className={styles.cause}>
      <div className={styles.kind}>
        <Badge tone="repeat">{patternOf(loop.kind).label}</Badge>
        {aside}
      </div>
      <Headline loop={loop} />
      <p>{sentence}</p>
      <Verbatim>{loop.cause}</Verbatim>
      <p>
        <strong>Waste:</strong> {describeWaste(loop.waste)}.
      </p>
    </div>
  );
}

/** Marks where a tool's name begins and ends, so that it can be set as code. */
const EDGE = "\u0000";

function Headline({ loop: { kind, tools } }: Pick<LoopCauseProps, "loop">) {
  const parts = headlineOf({ kind, tools: tools.map((tool) => EDGE + tool + EDGE) }).split(EDGE);
  return <h3>{parts.map((part, place) => (place % 2 === 1 ? <code key={place}>{part}</code> : part))}</h3>;
}
