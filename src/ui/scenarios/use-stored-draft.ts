import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { stringify } from "safe-stable-stringify";
import type { OwnScenario } from "../../course/scenarios/own/own-scenario.ts";
import { loadOwnScenario, saveOwnScenario } from "../../storage/own-scenarios.ts";

/** A scenario as it is being edited. Each change is stored at once, and changes from another tab or an undo come in. */
export function useStoredDraft(stored: OwnScenario) {
  const [value, setValue] = useState(stored);
  const typed = useRef(stored);
  const saved = useRef(stored);
  const save = useMutation({
    // Each save writes the difference from the last successful save, so the next one also covers a save that failed.
    async mutationFn(changed: OwnScenario) {
      await saveOwnScenario(changed, saved.current);
      saved.current = changed;
    },
  });

  useEffect(() => {
    const before = saved.current;
    if (save.isPending || typed.current !== before) return;
    // `stored` may be a few keystrokes old, so it is only a signal to read the scenario again.
    loadOwnScenario(stored.id).then(
      (now) => {
        if (!now || typed.current !== before || stringify(now) === stringify(before)) return;
        typed.current = saved.current = now;
        setValue(now);
      },
      () => undefined,
    );
  }, [stored, save.isPending]);

  function onChange(changed: OwnScenario) {
    typed.current = changed;
    setValue(changed);
    save.mutate(changed);
  }
  return { value, onChange, save };
}
