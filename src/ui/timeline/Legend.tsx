import { memo } from "react";
import { keysOf, type Sign } from "../../analysis/loop-map-legend.ts";
import styles from "./Legend.module.css";
import { Shape } from "./Shape.tsx";
import type { ShownRun } from "./shown-run.ts";

export const Legend = memo(function Legend({ shown }: { shown: ShownRun }) {
  return (
    <ul className={styles.legend} aria-label="Legend">
      {keysOf(shown.timeline).map(({ words, sign }, place) => (
        <li key={place}>
          {sign && <Drawn sign={sign} />}
          {words}
        </li>
      ))}
    </ul>
  );
});

function Drawn({ sign }: { sign: Sign }) {
  const colour = `var(--color-${sign.colour})`;
  return (
    <svg width={"arc" in sign ? 14 : 10} height={10} strokeWidth={1.6} aria-hidden>
      {"arc" in sign ? (
        <path d="M0 5H14" stroke={colour} strokeDasharray={sign.arc === "reworded" ? "5 4" : undefined} />
      ) : (
        <Shape
          d={sign.outline}
          x={5}
          y={5}
          radius={4.2}
          {...(sign.isHollow ? { fill: "none", stroke: colour } : { fill: colour })}
        />
      )}
    </svg>
  );
}
