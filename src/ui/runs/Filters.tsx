import { useMemo } from "react";
import { PATTERNS } from "../../engine/guards.ts";
import { guardLabel } from "../../engine/names.ts";
import { Button } from "../kit/Button.tsx";
import { Options, Select, TextInput } from "../kit/Controls.tsx";
import { collectionPath, navigate } from "../routing.ts";
import { FILTERS, guardOf, type LogRow, type ListView } from "./run-log.ts";
import styles from "./Runs.module.css";

const FILTER_LABELS = Object.fromEntries(Object.entries(FILTERS).map(([name, { label }]) => [name, label]));

interface FiltersProps {
  view: ListView;
  /** All of the collection's rows, unfiltered. The menus offer only the guards and kinds of loop that occur in them. */
  rows: LogRow[];
  collections: string[];
  /** `name` is the filter's name in the address. */
  onChange: (name: string, value: string) => void;
}

export function Filters({ view, rows, collections, onChange }: FiltersProps) {
  const { collection, search, filter, guard, loop } = view;
  const guards = useMemo(() => {
    const names = [...new Set([guard, ...rows.map(guardOf)])].flatMap((name) => name ?? []);
    return Object.fromEntries(names.toSorted().map((name) => [name, guardLabel(name)]));
  }, [rows, guard]);
  const kinds = useMemo(() => {
    const found = new Set([loop, ...rows.flatMap(({ brief }) => brief?.kinds ?? [])]);
    return Object.fromEntries(
      [...PATTERNS].flatMap(([kind, { label }]) => (found.has(kind) ? [[kind, label]] : [])),
    );
  }, [rows, loop]);

  return (
    <div className={styles.filters}>
      <TextInput
        type="search"
        aria-label="Search runs"
        placeholder="Search task, id, model…"
        value={search}
        onChange={(text) => onChange("search", text)}
      />
      <Select aria-label="Collection" value={collection ?? ""} onChange={(to) => onChange("collection", to)}>
        <option value="">All runs</option>
        <Options of={collections} />
      </Select>
      <Select aria-label="Show" value={filter ?? ""} onChange={(to) => onChange("filter", to)}>
        <Options of={{ "": "Any outcome", ...FILTER_LABELS }} />
      </Select>
      <Select aria-label="Guard" value={guard ?? ""} onChange={(to) => onChange("guard", to)}>
        <Options of={{ "": "Any guard", ...guards }} />
      </Select>
      <Select aria-label="Kind of loop" value={loop ?? ""} onChange={(to) => onChange("loop", to)}>
        <Options of={{ "": "Loop or none", any: "With a loop", ...kinds }} />
      </Select>
      {collection !== null && (
        <Button onClick={() => navigate(collectionPath("tune", collection))}>Tune on these</Button>
      )}
    </div>
  );
}
