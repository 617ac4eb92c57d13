import { useMemo, useState, type ReactNode } from "react";
import { PATTERNS } from "../../engine/guards.ts";
import { guardLabel } from "../../engine/names.ts";
import { Button } from "../kit/Button.tsx";
import { Options, Select, Switch, TextInput } from "../kit/Controls.tsx";
import { setParam } from "../routing.ts";
import { FILTERS, guardOf, type LogRow, type ListView } from "./run-log.ts";
import styles from "./Runs.module.css";

interface FiltersProps {
  view: ListView;
  /** All of the collection's rows, unfiltered. The menus offer only the guards and kinds of loop that occur in them. */
  rows: LogRow[];
  children: ReactNode;
}

export function Filters({ view, rows, children }: FiltersProps) {
  const { search, filter, guard, loop, showsAllColumns } = view;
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

  const [isOpen, setOpen] = useState(Boolean(filter ?? guard ?? loop) || showsAllColumns);
  const outcomes = useMemo(() => {
    const counted = Object.entries(FILTERS).map(([name, { label, passes }]) => ({
      name,
      label,
      count: rows.filter(passes).length,
    }));
    const offered = counted.filter(({ name, count }) => count > 0 || name === filter);
    return Object.fromEntries(offered.map(({ name, label, count }) => [name, `${label} (${count})`]));
  }, [rows, filter]);

  return (
    <>
      <div className={styles.search}>
        <TextInput
          type="search"
          aria-label="Search runs"
          placeholder="Search tasks, tools and errors"
          value={search}
          onChange={(text) => setParam("search", text, { replace: true })}
        />
        <Button aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          Filter
        </Button>
        {children}
      </div>
      {isOpen && (
        <div className={styles.filters}>
          <Select aria-label="Show" value={filter ?? ""} onChange={(to) => setParam("filter", to)}>
            <Options of={{ "": "Any outcome", ...outcomes }} />
          </Select>
          <Select aria-label="Guard" value={guard ?? ""} onChange={(to) => setParam("guard", to)}>
            <Options of={{ "": "Any guard", ...guards }} />
          </Select>
          <Select aria-label="Kind of loop" value={loop ?? ""} onChange={(to) => setParam("loop", to)}>
            <Options of={{ "": "Loop or none", any: "With a loop", ...kinds }} />
          </Select>
          <Switch value={showsAllColumns} onChange={(on) => setParam("columns", on ? "all" : undefined)}>
            Every column
          </Switch>
        </div>
      )}
    </>
  );
}
