/** One simulated run on someone else's page. It reads no setting of its visitor's, and stores nothing. */
import { useQuery } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { useState } from "react";
import { useLocation, useSearch } from "wouter";
import { findScenario } from "../../course/scenarios/catalogue.ts";
import { runScenario, type Plan } from "../../course/scenarios/run-scenario.ts";
import { parseSeed } from "../../course/scenarios/seed.ts";
import { choosePreset } from "../../engine/presets.ts";
import { parseRunLink } from "../../formats/link.ts";
import { InputError } from "../../run/input-error.ts";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { Empty } from "../kit/Empty.tsx";
import { Cluster } from "../kit/Layout.tsx";
import { pauseForPage } from "../kit/pause.ts";
import { Failure, Problem } from "../kit/Text.tsx";
import layout from "../kit/Workspace.module.css";
import { Stepper } from "../lessons/Stepper.tsx";
import { usePlayback } from "../lessons/use-playback.ts";
import { priceOf } from "../models/chosen-model.ts";
import { priceChoiceFor } from "../models/model-choice.ts";
import { FIRST_DRAFT } from "../playground/draft.ts";
import { RunView } from "../run-view/RunView.tsx";
import styles from "./Embed.module.css";
import { addressOf, linkNotice } from "./release.ts";

export function Embed() {
  const [path] = useLocation();
  const params = new URLSearchParams(useSearch());
  for (const name of ["embed", "loop"]) params.delete(name);
  const address = params.size > 0 ? `${path}?${params}` : path;
  const { data, error } = useQuery({
    queryKey: ["embedded", address],
    queryFn: () => open(path, params),
    staleTime: Infinity,
    structuralSharing: false,
  });
  const [hasRun, setHasRun] = useState(false);
  const playback = usePlayback(hasRun || data?.showsRun ? data?.run : undefined, hasRun);
  const { shown } = playback;
  if (!data) return <Failure error={error} />;

  function play() {
    setHasRun(true);
    if (shown) playback.goTo(1);
  }
  const task = (
    <Card title="Timeline" className={layout.beforeRun}>
      <Empty title={data.plan.scenario.request}>The agent is simulated. {data.plan.scenario.story}</Empty>
    </Card>
  );
  return (
    <main className={styles.embed}>
      <RunView
        shown={shown}
        policy={data.plan.policy}
        whatIf={undefined}
        progress="running"
        beforeRun={task}
        isCompact
      >
        <div className={layout.toolbar}>
          <Cluster>
            <Button look="primary" onClick={play}>
              <Play size={12} fill="currentColor" /> Run
            </Button>
            <h1>{data.run.title}</h1>
            {shown && <Stepper playback={playback} />}
          </Cluster>
          <a href={addressOf(address)} target="_blank" rel="noopener">
            Open in Loopscope
          </a>
        </div>
        {data.notice && <Problem>{data.notice}</Problem>}
      </RunView>
    </main>
  );
}

/** A shared link shows its run at once. A scenario's address waits for Run. */
async function open(path: string, params: URLSearchParams) {
  if (!/^\/(playground\/?|shared\/.*)?$/.test(path))
    throw new InputError("Only a link to the Playground or to a shared run can be embedded.");
  const text = /^\/shared\/(.*)/.exec(path)?.[1];
  const link = text === undefined ? undefined : parseRunLink(text);
  const plan: Plan = link
    ? { ...link, ...link.choice, simulatedPrice: await priceOf(priceChoiceFor(link.price)) }
    : planIn(params);
  const run = await runScenario(plan, { beforeStep: pauseForPage() });
  return { plan, run, showsRun: link !== undefined, notice: link && linkNotice(link, run) };
}

function planIn(params: URLSearchParams): Plan {
  if (params.has("run") && !params.has("scenario"))
    throw new InputError(
      "A stored run stays in its own browser. Open it there, and choose “Copy embed code” under Share.",
    );
  return {
    scenario: findScenario(params.get("scenario") ?? FIRST_DRAFT.scenario.id),
    seed: parseSeed(params.get("seed") ?? "1"),
    ...choosePreset(params.get("preset") ?? FIRST_DRAFT.choice.preset),
  };
}
