import { useEffect, useLayoutEffect } from "react";
import { toPolicyFile } from "../../engine/policy-file.ts";
import { useDraft } from "../playground/draft.ts";
import { policyInHistory } from "../playground/link.ts";
import { useHashSearch } from "../routing.ts";

/** Browsers limit how often the history may be written, and a dragged line changes the policy at every frame. */
const REST_MS = 150;

/** Keeps the policy that is being tuned through a reload, and through Back from a run. */
export function usePolicyInHistory(): void {
  const choice = useDraft((draft) => draft.choice);
  const search = useHashSearch();
  useLayoutEffect(
    () => void useDraft.setState((draft) => ({ choice: policyInHistory() ?? draft.choice })),
    [],
  );
  useEffect(() => {
    const rest = setTimeout(() => history.replaceState(toPolicyFile(choice), ""), REST_MS);
    return () => clearTimeout(rest);
  }, [choice, search]);
}
