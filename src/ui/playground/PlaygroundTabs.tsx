import { useLocation } from "wouter";
import { Tabs } from "../kit/Tabs.tsx";
import { useDraft } from "./draft.ts";

export function PlaygroundTabs() {
  const [path] = useLocation();
  const search = useDraft(({ lastSearch, scenario }) => lastSearch || `scenario=${scenario.id}`);
  const tabs = [
    { label: "One run", href: `/playground?${search}`, isCurrent: path === "/playground" },
    { label: "Experiment", href: "/experiments", isCurrent: path === "/experiments" },
  ];
  return <Tabs label="Playground" tabs={tabs} />;
}
