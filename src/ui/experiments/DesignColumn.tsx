import { Link } from "wouter";
import { scenarioOf } from "../../course/experiments/plan.ts";
import type { Scenario } from "../../course/scenarios/scenario.ts";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { Disclosure } from "../kit/Layout.tsx";
import { Hint } from "../kit/Text.tsx";
import { ModelCard } from "../models/ModelCard.tsx";
import { changeDraft } from "../playground/draft.ts";
import { ScenarioCard } from "../playground/ScenarioCard.tsx";
import { navigate, runPath, setParam } from "../routing.ts";
import { CheckFields } from "../scenarios/CheckFields.tsx";
import { ToolAccess } from "../scenarios/ToolAccess.tsx";
import type { Designing } from "./use-design.ts";
import { VariantsCard } from "./VariantsCard.tsx";

/** What to start from, and what to vary. */
export function DesignColumn({ isFixed, ...designing }: Designing & { isFixed: boolean }) {
  const { design } = designing;
  return (
    <>
      {isFixed ? <StartCard {...designing} /> : <ScenarioCard onChoose={choose} />}
      <ModelCard seed={design.seed} onSeed={(seed) => changeDraft({ seed })} />
      <VariantsCard {...designing} />
    </>
  );
}

function choose(scenario: Scenario): void {
  changeDraft({ scenario });
  setParam("scenario", scenario.id);
}

/** The start of an experiment that is stored, or that begins in a stored run. */
function StartCard({ design: { start }, onChange, isCopy }: Designing) {
  const { scenario: own, from } = start;
  const scenario = scenarioOf(start);
  const another = (
    <Button look="link" onClick={() => navigate("/experiments")}>
      Choose another
    </Button>
  );
  return (
    <Card title="Scenario" label="Scenario settings" aside={another}>
      <b>{scenario.title}</b>
      {from ? (
        <Hint>
          Each run starts {from.call > 0 ? `after call ${from.call}` : "at the beginning"} of{" "}
          <Link href={runPath(from.runId)}>a stored run</Link>.{" "}
          {typeof own !== "string" &&
            own.tools.some((tool) => tool.isRecorded) &&
            "Tools answer from the recording."}
        </Hint>
      ) : (
        typeof own !== "string" && !isCopy && <Link href={`/scenarios/${own.id}`}>Edit</Link>
      )}
      {isCopy && typeof own !== "string" && (
        <Disclosure
          summary={own.check.type === "none" ? "Add a check of the answer" : "The check of the answer"}
        >
          <CheckFields value={own.check} onChange={(check) => onChange({ check })} />
        </Disclosure>
      )}
      <ToolAccess scenario={scenario} />
    </Card>
  );
}
