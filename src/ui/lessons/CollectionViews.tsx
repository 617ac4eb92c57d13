/** The views of the Loops and Tune screens, on a lesson's collection. It is never stored among the learner's runs. */
import { useMemo } from "react";
import { useLocation, useSearchParams } from "wouter";
import { groupSentence, summaryHeadline } from "../../analysis/loops/words.ts";
import { replayAll, type Collection } from "../../course/collection.ts";
import type { PolicyChoice } from "../../engine/presets.ts";
import { plural } from "../../run/words.ts";
import { Card } from "../kit/Card.tsx";
import { Hint } from "../kit/Text.tsx";
import { Causes } from "../loops/Causes.tsx";
import { LoopCause } from "../loops/LoopCause.tsx";
import { Remedies } from "../loops/Remedies.tsx";
import { editSetting } from "../policy/edit-policy.ts";
import { Figures } from "../tune/Figures.tsx";
import { Scatter } from "../tune/Scatter.tsx";

export function LoopsView({ collection: { loops } }: { collection: Collection }) {
  const [path] = useLocation();
  const [params] = useSearchParams();
  const asked = Number(params.get("cause"));
  const chosen = loops.groups[asked] ? asked : 0;
  const group = loops.groups[chosen];
  return (
    <>
      <Hint>
        {summaryHeadline(loops)}. All {plural(loops.runs, "run")} are simulated.
      </Hint>
      <Causes summary={loops} chosen={chosen} pathOf={(place) => `${path}?cause=${place}`} />
      {group && (
        <Card title="The cause, and what to change">
          <LoopCause loop={group} sentence={groupSentence(group)} />
          <Remedies loop={group} actionFor={() => null} />
        </Card>
      )}
    </>
  );
}

interface TuneViewProps {
  collection: Collection;
  choice: PolicyChoice;
  onChange: (choice: PolicyChoice) => void;
}

/** As in Tune, the figures follow a limit while it moves. */
export function TuneView({ collection: { samples }, choice, onChange }: TuneViewProps) {
  const { policy } = choice;
  const { cuts, score } = useMemo(() => replayAll(samples, policy), [samples, policy]);
  const areCut = useMemo(() => Uint8Array.from(cuts, (cut) => (cut ? 1 : 0)), [cuts]);
  return (
    <>
      <Hint>
        What the limits would have done to these {plural(samples.length, "simulated run")}. A good run is one
        that succeeded.
      </Hint>
      <Figures score={score} />
      <Scatter
        points={samples}
        areCut={areCut}
        policy={policy}
        onLimit={(name, key, to) => onChange(editSetting(choice, name, key, to))}
      />
    </>
  );
}
