import { useLocation, useSearchParams } from "wouter";
import { toPolicyFile } from "../../engine/policy-file.ts";
import { Tabs } from "../kit/Tabs.tsx";
import { useDraft } from "./draft.ts";

export function PlaygroundTabs() {
  const [path] = useLocation();
  const showsCode = useSearchParams()[0].has("code");
  const choice = useDraft((draft) => draft.choice);
  const chosen = useDraft(({ scenario }) => `scenario=${scenario.id}`);
  const search = useDraft(({ lastSearch, scenario }) => {
    const isOfAnother = (new URLSearchParams(lastSearch).get("scenario") ?? scenario.id) !== scenario.id;
    return lastSearch === "" || isOfAnother ? chosen : lastSearch;
  });
  const withCode = (isShown: boolean) => {
    const params = new URLSearchParams(search);
    if (isShown) params.set("code", "1");
    else params.delete("code");
    const isCurrent = path === "/playground" && showsCode === isShown;
    return { href: `/playground?${params}`, isCurrent };
  };
  const tabs = [
    { label: "One run", ...withCode(false) },
    { label: "As code", ...withCode(true) },
    { label: "Experiment", href: `/experiments?${chosen}`, isCurrent: path === "/experiments" },
  ];
  return <Tabs label="Playground" tabs={tabs} state={toPolicyFile(choice)} />;
}
