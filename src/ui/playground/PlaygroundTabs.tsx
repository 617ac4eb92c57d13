import { useLocation } from "wouter";
import { Tabs } from "../kit/Tabs.tsx";
import { useDraft } from "./draft.ts";

export function PlaygroundTabs() {
  const [path] = useLocation();
  const chosen = useDraft(({ scenario }) => `scenario=${scenario.id}`);
  const search = useDraft(({ lastSearch, scenario }) => {
    const isOfAnother = (new URLSearchParams(lastSearch).get("scenario") ?? scenario.id) !== scenario.id;
    return lastSearch === "" || isOfAnother ? chosen : lastSearch;
  });
  const tabs = [
    { label: "One run", href: `/playground?${search}`, isCurrent: path === "/playground" },
    { label: "Experiment", href: `/experiments?${chosen}`, isCurrent: path === "/experiments" },
  ];
  return <Tabs label="Playground" tabs={tabs} />;
}
