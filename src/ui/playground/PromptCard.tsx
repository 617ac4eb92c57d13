import { useState } from "react";
import type { Task } from "../../agent/ports.ts";
import { switchTexts } from "../../agent/prompt.ts";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { Field, TextArea } from "../kit/Controls.tsx";
import { useDraft } from "./draft.ts";
import { PromptSwitchRows } from "./PromptSwitchRows.tsx";

export function PromptCard({ task }: { task: Task }) {
  const { switches, choice, instructions } = useDraft();
  const [showsText, setShowsText] = useState(false);
  const texts = switchTexts(switches, task.done, choice.policy);

  const toggle = (
    <Button look="link" aria-expanded={showsText} onClick={() => setShowsText(!showsText)}>
      {showsText ? "Hide text" : "Show and edit text"}
    </Button>
  );
  return (
    <Card title="Prompt" aside={toggle}>
      {showsText && (
        <Field label="System prompt">
          <TextArea
            value={task.agents[0].instructions}
            onChange={(text) => useDraft.setState({ instructions: text })}
          />
        </Field>
      )}
      {instructions !== undefined && (
        <Button look="link" onClick={() => useDraft.setState({ instructions: undefined })}>
          Restore the scenario's prompt
        </Button>
      )}
      <PromptSwitchRows
        switches={switches}
        texts={showsText ? texts : undefined}
        onChange={(to) => useDraft.setState({ switches: to })}
      />
    </Card>
  );
}
