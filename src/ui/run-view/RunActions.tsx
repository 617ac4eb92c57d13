import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import type { Run } from "../../run/run.ts";
import { editRuns, relativesOf } from "../../storage/runs.ts";
import { Button } from "../kit/Button.tsx";
import { Part } from "../kit/Card.tsx";
import { Options, Select } from "../kit/Controls.tsx";
import { Cluster } from "../kit/Layout.tsx";
import { Failure, Hint } from "../kit/Text.tsx";
import { useAction } from "../kit/use-action.ts";
import { comparePath, playgroundPath, runPath } from "../routing.ts";
import { makeScenario } from "../scenarios/own-scenarios.ts";

const LABELS = { "": "Label this run", true: "I mark it succeeded", false: "I mark it failed" };

/** What can be done with a stored run, and links to its parent and child runs. */
export function RunActions({ run, onLeave }: { run: Run; onLeave: () => void }) {
  const { act, error } = useAction();
  const { data: stored } = useQuery({
    queryKey: ["run", run.id, "relatives"],
    queryFn: () => relativesOf(run.id),
  });
  const { row, parent, children = [] } = stored ?? {};
  const pathOf = location.hash.startsWith("#/playground") ? playgroundPath : runPath;
  const links = [
    ...(parent
      ? [
          ["Parent run", pathOf(parent.id)],
          ["Compare with parent", comparePath([parent.id, run.id])],
        ]
      : []),
    ...children.map(({ id }, place) => [`Child run ${place + 1}`, pathOf(id)]),
  ];
  return (
    <>
      <Part title="Use it">
        <Cluster>
          <Button
            title="Copy its prompt, turns, tools and results into the editor"
            onClick={() => act(() => makeScenario(run))}
          >
            Make a scenario
          </Button>
          {row && (
            <Select
              aria-label="Your label"
              value={String(row.label ?? "")}
              onChange={(to) =>
                act(() => editRuns([[run.id, { label: to === "" ? undefined : to === "true" }]]))
              }
            >
              <Options of={LABELS} />
            </Select>
          )}
        </Cluster>
      </Part>
      <Cluster>
        {links.map(([name, path = ""]) => (
          <Link key={name} href={path} onClick={onLeave}>
            {name}
          </Link>
        ))}
        {stored && run.parentRunId && !parent && <Hint>Its parent is not stored here.</Hint>}
      </Cluster>
      <Failure error={error} />
    </>
  );
}
