import { DEFAULT_SWITCHES } from "../../agent/prompt.ts";
import type { Standing } from "../../course/challenge.ts";
import { HEALTHY_SCENARIOS } from "../../course/scenarios/catalogue.ts";
import type { PolicyChoice } from "../../engine/presets.ts";
import { formatUsd } from "../../run/words.ts";
import { Badge } from "../kit/Badge.tsx";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { Table } from "../kit/Table.tsx";
import { endingOf } from "./ending.ts";
import styles from "./Lessons.module.css";
import { openSimulated } from "./open-in-playground.ts";

/** The first `fresh` rows are of the policy on screen, and the others of the one before. */
export function Scoreboard({
  standings,
  fresh,
  choice,
}: {
  standings: Standing[];
  fresh: number;
  choice: PolicyChoice;
}) {
  return (
    <Card
      className={styles.scoreboard}
      title="Scoreboard"
      aside="A scenario's name opens it in the Playground"
    >
      <Table label="Each scenario">
        <thead>
          <tr>
            <th>Scenario</th>
            <th>It should</th>
            <th>Verdict</th>
            <th>What happened</th>
            <th data-figure>Steps</th>
            <th data-figure>Cost</th>
          </tr>
        </thead>
        <tbody>
          {standings.map(({ scenario, isRight, result }, place) => (
            <tr key={scenario.id}>
              <td>
                <Button
                  look="link"
                  title={scenario.story}
                  onClick={() => openSimulated({ scenario, choice, switches: DEFAULT_SWITCHES })}
                >
                  {scenario.title}
                </Button>
              </td>
              <td>{HEALTHY_SCENARIOS.includes(scenario) ? "finish" : "be stopped"}</td>
              <td>
                {place < fresh ? (
                  <Badge tone={isRight ? "new" : "stop"}>{isRight ? "✓ right" : "✗ wrong"}</Badge>
                ) : (
                  <Badge>running</Badge>
                )}
              </td>
              <td>{endingOf(result)}</td>
              <td data-figure>{result.steps}</td>
              <td data-figure>{formatUsd(result.costUsd)}</td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Card>
  );
}
