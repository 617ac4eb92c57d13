import { DIAMOND, toolShape } from "../../analysis/loop-map-plot.ts";
import { isWasted, type CallEntry } from "../../analysis/timeline.ts";
import { plural } from "../../trace/words.ts";
import styles from "./Legend.module.css";
import { Glyph } from "./Shape.tsx";
import type { ShownRun } from "./shown-run.ts";

const MOST_TOOLS = 4;

export function Legend({ shown: { timeline } }: { shown: ShownRun }) {
  const tools = [...new Set(timeline.calls.map(({ request }) => request.tool))];
  const has = (test: (call: CallEntry) => boolean) => timeline.calls.some(test);
  return (
    <ul className={styles.legend} aria-label="Legend">
      {tools.slice(0, MOST_TOOLS).map((tool, place) => (
        <li key={tool}>
          <Glyph d={toolShape(place)} />
          <span>{tool}</span>
        </li>
      ))}
      {tools.length > MOST_TOOLS && <li>and {plural(tools.length - MOST_TOOLS, "more tool")}</li>}
      {has((call) => call.echo?.how === "same" && isWasted(call)) && <li data-tone="repeat">— same</li>}
      {has((call) => call.echo?.how === "reworded") && <li data-tone="repeat">- - reworded</li>}
      {has((call) => call.echo?.how === "same" && !isWasted(call)) && <li>— healthy repeat</li>}
      {has((call) => call.result?.status === "refused") && <li data-tone="repeat">○ refused</li>}
      {timeline.modelCalls.some(({ request }) => request.purpose === "reflection") && (
        <li data-tone="reflection">
          <Glyph d={DIAMOND} />
          reflection
        </li>
      )}
    </ul>
  );
}
