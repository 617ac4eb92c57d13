import { useMemo } from "react";
import { useLocation, useSearchParams } from "wouter";
import { WATCHED } from "../../storage/run-row.ts";
import { Options, Select } from "../kit/Controls.tsx";
import { DialogButton } from "../kit/Dialog.tsx";
import { later } from "../kit/later.tsx";
import { Tabs } from "../kit/Tabs.tsx";
import { useRunList } from "../queries.ts";
import { collectionPath, navigate } from "../routing.ts";
import { collectionsOf } from "./run-log.ts";
import styles from "./Runs.module.css";

const AddRuns = later(async () => (await import("./import/AddRuns.tsx")).AddRuns);

const VIEWS = {
  runs: ["List", later(async () => (await import("./Runs.tsx")).Runs)],
  loops: ["Loops", later(async () => (await import("../loops/Loops.tsx")).Loops)],
  tune: ["Tune", later(async () => (await import("../tune/Tune.tsx")).Tune)],
  watch: ["Watch", later(async () => (await import("../watching/Watch.tsx")).Watch)],
} as const;
const NAMES = Object.keys(VIEWS) as (keyof typeof VIEWS)[];

/** One collection, in four views. */
export function RunsPlace() {
  const [path] = useLocation();
  const current = NAMES.find((name) => path.startsWith(`/${name}`)) ?? "runs";
  const [, View] = VIEWS[current];
  const { data: all } = useRunList();
  const collections = useMemo(() => collectionsOf(all ?? []), [all]);
  const asked = useSearchParams()[0].get("collection") ?? (current === "watch" ? WATCHED : null);
  const collection = collections.find((name) => name === asked) ?? null;
  const hasRuns = Boolean(all?.length);
  return (
    <div className={styles.place} data-view={current}>
      <div className={styles.bar}>
        {hasRuns && (
          <Select
            aria-label="Collection"
            value={collection ?? ""}
            onChange={(to) => navigate(collectionPath(current === "watch" ? "runs" : current, to || null))}
          >
            <option value="">All runs</option>
            <Options of={collections} />
          </Select>
        )}
        <Tabs
          label="Runs"
          tabs={NAMES.map((name) => ({
            label: VIEWS[name][0],
            href: collectionPath(name, name === "watch" ? null : collection),
            isCurrent: name === current,
          }))}
        />
        {hasRuns && (
          <DialogButton dialogTitle="Add runs" content={(close) => <AddRuns onStart={close} />}>
            Add runs…
          </DialogButton>
        )}
      </div>
      <div className={styles.view}>
        <View />
      </div>
    </div>
  );
}
