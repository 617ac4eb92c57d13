/** The limits that are being tried under Runs. They are apart from the Playground's. */
import { useLayoutEffect } from "react";
import { create } from "zustand";
import { toPolicyFile } from "../../engine/policy-file.ts";
import { choosePreset, type PolicyChoice } from "../../engine/presets.ts";
import { policyInHistory } from "../policy/policy-in-history.ts";
import { useHashSearch } from "../routing.ts";

/** Browsers limit how often the history may be written, and a dragged line changes the policy at every frame. */
const REST_MS = 150;
let writing: ReturnType<typeof setTimeout> | undefined;

export const useTried = create(() => ({ choice: choosePreset("balanced") }));

/** The history keeps them through a reload, and through Back. */
export function tryPolicy(choice: PolicyChoice): void {
  useTried.setState({ choice });
  const { hash } = location;
  const write = () => location.hash === hash && history.replaceState(toPolicyFile(choice), "");
  if (writing === undefined) write();
  clearTimeout(writing);
  writing = setTimeout(() => {
    writing = undefined;
    write();
  }, REST_MS);
}

/** For a screen that shows them. It starts from those that its entry in the history holds. */
export function useTriedOnScreen(): PolicyChoice {
  const search = useHashSearch();
  useLayoutEffect(() => useTried.setState((now) => ({ choice: policyInHistory() ?? now.choice })), [search]);
  return useTried(({ choice }) => choice);
}
