import { useState } from "react";
import type { Task } from "../../loop/ports.ts";
import { switchTexts } from "../../loop/prompt.ts";
import { promptSwitches, type PromptSwitches } from "../../trace/run.ts";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { Field, Switch, TextArea } from "../kit/Controls.tsx";
import { Quote } from "../kit/Text.tsx";
import { useDraft } from "./draft.ts";

const LABELS: Record<keyof PromptSwitches, string> = {
  defineDone: "Say what done means",
  stateLimits: "Tell it its limits",
  allowPartial: "Allow a partial answer",
};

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
      <div>
        {promptSwitches.keyof().options.map((name) => (
          <div key={name}>
            <Switch
              value={switches[name]}
              onChange={(on) => useDraft.setState({ switches: { ...switches, [name]: on } })}
            >
              {LABELS[name]}
            </Switch>
            {showsText && texts[name] && <Quote>{texts[name]}</Quote>}
          </div>
        ))}
      </div>
    </Card>
  );
}
