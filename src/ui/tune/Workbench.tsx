import { useMemo, useState, type ReactNode } from "react";
import { toPolicyFile } from "../../engine/policy-file.ts";
import type { GuardKey } from "../../engine/policy.ts";
import { kindsOf } from "../../engine/tool-rules.ts";
import { redact } from "../../run/secrets.ts";
import { formatCount, plural } from "../../run/words.ts";
import type { RunRef } from "../../storage/runs.ts";
import { ReportButton } from "../export/ReportButton.tsx";
import { Badge } from "../kit/Badge.tsx";
import { Card } from "../kit/Card.tsx";
import { later } from "../kit/later.tsx";
import { Progress } from "../kit/Progress.tsx";
import { Hint, Problem } from "../kit/Text.tsx";
import layout from "../kit/Workspace.module.css";
import { editSetting } from "../policy/edit-policy.ts";
import { GuardsCard } from "../policy/GuardsCard.tsx";
import { navigate, runPath } from "../routing.ts";
import { tryPolicy, useTriedOnScreen } from "../runs/tried-policy.ts";
import { Figures } from "./Figures.tsx";
import { Recommended } from "./Recommended.tsx";
import { Scatter } from "./Scatter.tsx";
import { StoppedRuns } from "./StoppedRuns.tsx";
import { sweepOf } from "./sweep.ts";
import { tuneWorker, useTuning, type Loaded } from "./use-tuning.ts";
import { WorthLabelling } from "./WorthLabelling.tsx";

const TradeOff = later(async () => (await import("./TradeOff.tsx")).TradeOff);

const PAGE_ROWS = 20;

export function Workbench({ refs, pickers }: { refs: RunRef[]; pickers: ReactNode }) {
  const choice = useTriedOnScreen();
  const { policy } = choice;
  const [swept, setSwept] = useState<GuardKey>("steps");
  const [loss, setLoss] = useState(0);
  const [listed, setListed] = useState(PAGE_ROWS);
  const sweep = useMemo(() => sweepOf(choice, swept), [choice, swept]);
  const { loaded, judged, advice, isAdviceCurrent, share, problem } = useTuning({
    refs: useStable(refs),
    kinds: useStable(kindsOf(policy)),
    reserving: useStable({ maxOutputTokens: policy.maxOutputTokens, forcedAnswer: policy.forcedAnswer }),
    policy,
    sweep,
    loss,
    listed,
  });
  const description = useMemo(() => loaded && describeRuns(loaded), [loaded]);

  function badgeFor(name: GuardKey) {
    const stops = judged?.score.stopsByGuard[name];
    if (stops) return <Badge>stops {plural(stops, "run")}</Badge>;
    return (
      policy[name] &&
      loaded?.untested.some((guard) => guard === name) && <Badge>these runs cannot test it</Badge>
    );
  }

  return (
    <div className={layout.workspace}>
      <div className={layout.settings}>
        <Card title="Runs">
          {pickers}
          {description && <Hint>{description}</Hint>}
          {advice && loaded && judged && (
            <ReportButton
              disabled={!isAdviceCurrent}
              fileName="loopscope-tune"
              write={async () =>
                (await import("../../formats/export/tune-report.ts")).toTuneReport({
                  title: `Tuning on ${plural(loaded.points.length, "run")}`,
                  choice,
                  samples: redact(loaded.points),
                  score: judged.score,
                  cuts: await tuneWorker.ask().cuts(judged.policy),
                  ...advice,
                })
              }
            />
          )}
        </Card>
        <GuardsCard
          key={String(!loaded)}
          choice={choice}
          onChange={tryPolicy}
          tools={loaded?.tools ?? []}
          badgeFor={badgeFor}
          untested={loaded?.untested}
          fired={[swept, ...Object.keys(judged?.score.stopsByGuard ?? {})]}
        />
      </div>
      <div className={layout.run}>
        {problem && <Problem>{problem}</Problem>}
        {loaded && judged ? (
          <>
            <Figures score={judged.score} />
            <Scatter
              points={loaded.points}
              areCut={judged.areCut}
              policy={policy}
              onOpen={(id) => navigate(runPath(id), { state: toPolicyFile(choice) })}
              onLimit={(name, key, to) => tryPolicy(editSetting(choice, name, key, to))}
            />
            <StoppedRuns judged={judged} choice={choice} onMore={() => setListed(listed + 5 * PAGE_ROWS)} />
          </>
        ) : (
          !problem && (
            <Card title="Reading the runs">
              <Progress label={plural(refs.length, "run")} share={share} onCancel={() => navigate("/runs")} />
            </Card>
          )
        )}
      </div>
      <div className={layout.instruments}>
        {advice && loaded && judged && (
          <>
            <Recommended
              recommendation={advice.recommendation}
              choice={choice}
              hasSuccesses={judged.score.successes > 0}
              isCurrent={isAdviceCurrent}
              loss={loss}
              onLoss={setLoss}
              onApply={tryPolicy}
            />

            <TradeOff name={swept} sweep={advice.sweep} curve={advice.curve} onName={setSwept} />

            <Card title="What the runs say">
              {advice.findings.map(({ headline, detail }) => (
                <p key={headline}>
                  <b>{headline}</b> {detail}
                </p>
              ))}
              {advice.findings.length === 0 && <Hint>Nothing stands out under this policy.</Hint>}
            </Card>
            <WorthLabelling runs={judged.worthLabelling} />
          </>
        )}
      </div>
    </div>
  );
}

/** The same object for as long as its content is the same. */
function useStable<Value>(value: Value): Value {
  const text = useMemo(() => JSON.stringify(value), [value]);
  return useMemo(() => JSON.parse(text) as Value, [text]);
}

function describeRuns({ points, damaged }: Loaded): string {
  const count = (label: boolean | null, words: string) => {
    const runs = points.filter(({ success }) => success === label).length;
    return runs > 0 ? [`${formatCount(runs)} ${words}`] : [];
  };
  const simulated = points.filter(({ isSimulated }) => isSimulated).length;
  return [
    `${plural(points.length, "run")}: ${[...count(true, "succeeded"), ...count(false, "failed"), ...count(null, "with no label")].join(", ")}.`,
    simulated > 0 && `${simulated === points.length ? "All" : simulated} simulated.`,
    damaged > 0 && `${plural(damaged, "damaged run")} left out.`,
  ]
    .filter(Boolean)
    .join(" ");
}
