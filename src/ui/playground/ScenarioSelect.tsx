import { findScenario, HEALTHY_SCENARIOS, RUNAWAY_SCENARIOS } from "../../course/scenarios/catalogue.ts";
import type { Scenario } from "../../course/scenarios/scenario.ts";
import { Select } from "../kit/Controls.tsx";
import { navigate } from "../routing.ts";
import { useCompiledScenarios } from "../scenarios/use-compiled-scenarios.ts";
import { useDraft } from "./draft.ts";

export function ScenarioSelect({ onChoose }: { onChoose: (scenario: Scenario) => void }) {
  const { scenario, request } = useDraft();
  const own = useCompiledScenarios() ?? [];
  const groups = Object.entries({
    "Your own": own,
    "Runs that go wrong": RUNAWAY_SCENARIOS,
    "Healthy work": HEALTHY_SCENARIOS,
  }).filter(([, scenarios]) => scenarios.length > 0);

  function choose(id: string) {
    if (id === "") return navigate("/scenarios");
    onChoose(own.find((one) => one.id === id) ?? findScenario(id));
    // Keep the task that the user typed: they switch scenario to try it with other tools.
    if (request !== undefined) useDraft.setState({ request });
  }

  return (
    <Select aria-label="Scenario" value={scenario.id} onChange={choose}>
      {groups.map(([label, scenarios]) => (
        <optgroup key={label} label={label}>
          {scenarios.map(({ id, title }) => (
            <option key={id} value={id}>
              {title}
            </option>
          ))}
        </optgroup>
      ))}
      <option value="">Write your own…</option>
    </Select>
  );
}
