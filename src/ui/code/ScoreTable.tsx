import { DEFAULT_SWITCHES } from "../../agent/prompt.ts";
import { OWN_GUARD_ALONE } from "../../course/challenge.ts";
import type { Scenario } from "../../course/scenarios/scenario.ts";
import { formatUsd } from "../../run/words.ts";
import { Button } from "../kit/Button.tsx";
import { Table } from "../kit/Table.tsx";
import { Hint } from "../kit/Text.tsx";
import { bringIntoView } from "../lessons/Arrival.tsx";
import { openWithOwnGuard } from "../lessons/open-in-playground.ts";
import type { Scored } from "./use-guard-score.ts";

export function ScoreTable({ own, presets, isStale }: Scored & { isStale: boolean }) {
  const rows = [{ name: isStale ? "Your guard, before this edit" : "Your guard", tally: own }, ...presets];
  return (
    <div ref={bringIntoView}>
      <Table label="Your guard's score">
        <thead>
          <tr>
            <th>On the challenge's simulated runs</th>
            <th data-figure>Runaways stopped</th>
            <th data-figure>Good runs harmed</th>
            <th data-figure>Spent</th>
          </tr>
        </thead>
        <tbody>
          {rows.map(({ name, tally: { runaways, good, costUsd } }) => (
            <tr key={name}>
              <td>{name}</td>
              <td data-figure>
                {runaways.all - runaways.wrong.length} of {runaways.all}
              </td>
              <td data-figure>
                {good.wrong.length} of {good.all}
              </td>
              <td data-figure>{formatUsd(costUsd)}</td>
            </tr>
          ))}
        </tbody>
      </Table>
      <Hint>
        <Faults verb="harms" scenarios={own.good.wrong} />
        <Faults verb="misses" scenarios={own.runaways.wrong} />
        No other guard was on, though failed calls were retried.
      </Hint>
    </div>
  );
}

function Faults({ verb, scenarios }: { verb: string; scenarios: Scenario[] }) {
  if (scenarios.length === 0) return null;
  return (
    <>
      It {verb}{" "}
      {scenarios.map((scenario, place) => (
        <span key={scenario.id}>
          <Button
            look="inline"
            title={scenario.story}
            onClick={() =>
              openWithOwnGuard({ scenario, choice: OWN_GUARD_ALONE, switches: DEFAULT_SWITCHES })
            }
          >
            {scenario.title}
          </Button>
          {place + 1 < scenarios.length ? ", " : ". "}
        </span>
      ))}
    </>
  );
}
