import { useMemo, useState } from "react";
import type { OwnScenario } from "../../course/scenarios/own/own-scenario.ts";
import { problemsOf } from "../../course/scenarios/own/problems.ts";
import { toLoopscopeJson } from "../../formats/export/loopscope.ts";
import { plural } from "../../run/words.ts";
import { deleteOwnScenario } from "../../storage/own-scenarios.ts";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { explain } from "../kit/explain.ts";
import { download } from "../kit/files.ts";
import { Cluster, Stack } from "../kit/Layout.tsx";
import { Hint, Problem } from "../kit/Text.tsx";
import { offerUndo } from "../kit/undo.ts";
import { navigate } from "../routing.ts";
import { CheckFields } from "./CheckFields.tsx";
import { DocumentsCard } from "./DocumentsCard.tsx";
import { bind, Edited, fieldId, List, TextField, type Editing } from "./fields.tsx";
import { openInEditor } from "./own-scenarios.ts";
import { ToolsCard } from "./ToolsCard.tsx";
import { useStoredDraft } from "./use-stored-draft.ts";

/** Every change is stored at once, whether or not the scenario can run yet. */
export function Editor({ stored }: { stored: OwnScenario }) {
  const { save, ...scenario } = useStoredDraft(stored);
  const { value } = scenario;
  const problems = useMemo(() => problemsOf(value), [value]);

  // A new scenario has only empty fields, which are no faults yet.
  const [showsAll, setShowsAll] = useState(stored.request !== "");

  function openOrPoint() {
    setShowsAll(true);
    const [faulty] = problems.keys();
    if (faulty) document.getElementById(fieldId(faulty))?.focus();
    else navigate(`/playground?scenario=${value.id}`);
  }

  async function remove() {
    await deleteOwnScenario(value.id);
    offerUndo({ text: `Scenario "${value.title}" deleted.`, undo: () => openInEditor(value) });
    navigate("/scenarios");
  }

  return (
    <Edited value={{ scenario: value, problems, showsAll }}>
      <Stack>
        <Cluster>
          <Button look="primary" onClick={openOrPoint}>
            {showsAll && problems.size > 0
              ? `Fix ${plural(problems.size, "field")}`
              : "Open in the Playground"}
          </Button>
          <Button
            onClick={() => download(`loopscope-${value.id}.json`, toLoopscopeJson({ scenarios: [value] }))}
          >
            Export
          </Button>
          <Button onClick={() => void remove()}>Delete</Button>
          <Hint>
            {save.isPending ? "Saving…" : save.isError ? "Not saved." : "Saved."} It needs a real model: the
            simulated one knows only the built-in tasks.
          </Hint>
        </Cluster>
        {save.error && (
          <Problem>This draft could not be saved, so export it to keep it. {explain(save.error)}</Problem>
        )}
        <TaskCard {...scenario} />
        <DocumentsCard {...bind(scenario, "documents")} />
        <ToolsCard {...bind(scenario, "tools")} />
        <Card title="Completion check">
          <CheckFields {...bind(scenario, "check")} />
        </Card>
      </Stack>
    </Edited>
  );
}

function TaskCard(scenario: Editing<OwnScenario>) {
  const followUps = bind(scenario, "followUps");
  return (
    <Card title="Task and prompt">
      <TextField path="title" label="Title" {...bind(scenario, "title")} />
      <TextField path="request" label="Task" form="prose" {...bind(scenario, "request")} />
      <List noun="turn" path="followUps" {...followUps}>
        {(turn, place) => (
          <TextField
            path={`followUps.${place}`}
            label={`After answer ${place + 1}, the user says`}
            form="prose"
            {...turn}
          />
        )}
      </List>
      <Cluster>
        <Button onClick={() => followUps.onChange([...followUps.value, ""])}>Add a user turn</Button>
      </Cluster>
      <TextField path="instructions" label="System prompt" form="prose" {...bind(scenario, "instructions")} />
      <TextField
        path="done"
        label="You are done when… (used by the switch “Say what done means”)"
        placeholder="you can answer what was asked"
        {...bind(scenario, "done")}
      />
    </Card>
  );
}
