import type { RealTool, Scenario } from "../../course/scenarios/scenario.ts";
import { groupBy } from "../../run/lists.ts";
import { Button } from "../kit/Button.tsx";
import { Switch } from "../kit/Controls.tsx";
import { Cluster, Disclosure } from "../kit/Layout.tsx";
import { Quote } from "../kit/Text.tsx";
import { KeyField } from "../models/KeyField.tsx";
import { allow, grantOf, secretAddressOf, useGrants } from "./tool-access.ts";

/** Asks before a scenario's tools contact a server, and takes that server's secret. */
export function ToolAccess({ scenario: { id, realTools = [] } }: { scenario: Scenario }) {
  return [...groupBy(realTools, ({ origin }) => origin)].map(([origin, tools]) => (
    <Server key={origin} scenarioId={id} origin={origin} tools={tools} />
  ));
}

function Server({ scenarioId, origin, tools }: { scenarioId: string; origin: string; tools: RealTool[] }) {
  const grants = useGrants();
  const waiting = tools.filter((tool) => !grantOf(scenarioId, tool, grants));
  if (waiting.length > 0)
    return (
      <>
        <Quote tone="repeat">
          This scenario wants to contact <b>{origin}</b>, through {waiting.map(({ name }) => name).join(", ")}
          . Allow it only if you trust whoever wrote it.
        </Quote>
        <Cluster>
          <Button
            aria-label={`Allow ${origin}`}
            onClick={() => waiting.forEach((tool) => allow(scenarioId, tool))}
          >
            Allow
          </Button>
        </Cluster>
      </>
    );
  return (
    <Disclosure summary={`Its tools contact ${origin}`}>
      {tools
        .filter(({ isReadOnly }) => !isReadOnly)
        .map((tool) => (
          <Switch
            key={tool.name}
            value={grantOf(scenarioId, tool, grants)?.isTrusted ?? false}
            onChange={(on) => allow(scenarioId, tool, on)}
          >
            Let {tool.name} run without approval
          </Switch>
        ))}
      <SecretField origin={origin} />
    </Disclosure>
  );
}

export function SecretField({ origin }: { origin: string }) {
  return (
    <KeyField label="Secret, if the server needs one" address={secretAddressOf(origin)} goesTo={origin} />
  );
}
