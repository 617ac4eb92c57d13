import { X } from "lucide-react";
import { useState } from "react";
import type { Variant } from "../../course/experiments/experiment.ts";
import { STEPS_AFTER_START } from "../../course/experiments/plan.ts";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { Dialog } from "../kit/Dialog.tsx";
import { offerUndo } from "../kit/undo.ts";
import styles from "./Experiments.module.css";
import { USUAL_RUNS } from "./form.ts";
import { Letter } from "./Letter.tsx";
import { PolicySelect } from "./PolicySelect.tsx";
import type { Designing } from "./use-design.ts";
import { VariantForm } from "./VariantForm.tsx";

export function VariantsCard({ design, form, onChange }: Designing) {
  const { variants, runsEach } = form;
  /** The place of the variant that is being edited. One past the last is a new one. */
  const [edited, setEdited] = useState<number>();

  function keep(place: number, made: Variant[]) {
    // One run each is a rerun, and compares nothing.
    const isFirst = variants.length === 0 && runsEach === 1;
    onChange({ variants: variants.toSpliced(place, 1, ...made), runsEach: isFirst ? USUAL_RUNS : runsEach });
    setEdited(undefined);
  }

  function remove(place: number) {
    onChange({ variants: variants.toSpliced(place, 1) });
    offerUndo({ text: "A variant was removed.", undo: async () => onChange({ variants }) });
  }

  return (
    <Card title="Variants">
      <ul className={styles.variants}>
        <li>
          <Letter place={0} />
          <PolicySelect
            quiet
            aria-label="The baseline's policy"
            none={
              design.start.from
                ? `Just ${STEPS_AFTER_START} more steps`
                : `No loop guards, ${STEPS_AFTER_START} steps`
            }
            value={form.policy}
            onChange={(policy) => onChange({ policy })}
          />
        </li>
        {design.variants.slice(1).map(({ name }, place) => (
          <li key={name}>
            <Letter place={place + 1} />
            <button type="button" title="Edit" aria-haspopup="dialog" onClick={() => setEdited(place)}>
              {name}
            </button>
            <Button look="icon" aria-label={`Remove ${name}`} onClick={() => remove(place)}>
              <X size={14} />
            </Button>
          </li>
        ))}
      </ul>
      <button
        type="button"
        className={styles.add}
        aria-haspopup="dialog"
        onClick={() => setEdited(variants.length)}
      >
        + Change the prompt, a tool, the model or a guard
      </button>
      {edited !== undefined && (
        <Dialog title="A variant" onClose={() => setEdited(undefined)}>
          <VariantForm design={design} variant={variants[edited]} onKeep={(made) => keep(edited, made)} />
        </Dialog>
      )}
    </Card>
  );
}
