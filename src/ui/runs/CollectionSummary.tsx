import { captureAdviceFor } from "../../analysis/content.ts";
import { sumWaste } from "../../analysis/loops/waste.ts";
import { describeWaste } from "../../analysis/loops/words.ts";
import { TESTABLE_GUARDS } from "../../analysis/testability.ts";
import { guardLabel } from "../../engine/names.ts";
import { plural } from "../../run/words.ts";
import { Card } from "../kit/Card.tsx";
import { Hint } from "../kit/Text.tsx";
import type { LogRow } from "./run-log.ts";

/** What an import shows at a glance, and which guards its content lets be tested. */
export function CollectionSummary({ rows }: { rows: LogRow[] }) {
  const imports = rows.flatMap(({ imported, brief }) => (imported && brief) || []);
  const read = rows.filter(({ brief }) => brief);
  const wastes = read.flatMap(({ brief }) => (brief?.kinds.length ? (brief.waste ?? []) : []));
  const unknown = read.filter(({ brief }) => !brief?.waste);
  const found =
    wastes.length > 0
      ? `${plural(wastes.length, "run")} went into a loop, and wasted ${describeWaste(sumWaste(wastes))}.`
      : `None found${unknown.length > 0 ? ` in ${plural(read.length - unknown.length, "run")}` : ""}.`;
  const advice = new Set(
    unknown.filter(({ source }) => !source?.unread).map(({ source }) => captureAdviceFor(source)),
  );
  const sentences = [
    unknown.length < read.length && found,
    rows.some(({ brief, state }) => !brief && !state) && "Some runs are still being read.",
    unknown.length > 0 &&
      `Unknown in ${plural(unknown.length, "run")}, whose content was not recorded or not understood.`,
    ...advice,
  ];

  const guards = TESTABLE_GUARDS.map((name) => ({
    label: guardLabel(name),
    runs: imports.filter(({ tested }) => tested.includes(name)).length,
  }));
  const counts = [...new Set(guards.map(({ runs }) => runs))]
    .filter((runs) => runs > 0)
    .toSorted((a, b) => b - a);
  const tested = counts.map((count) => {
    const labels = guards.filter(({ runs }) => runs === count).map(({ label }) => label);
    return `${labels.join(", ")} on ${count === imports.length ? "all" : plural(count, "run")}.`;
  });
  const untested = guards.filter(({ runs }) => runs === 0).map(({ label }) => label);
  return (
    <Card title="This collection">
      {Object.entries({
        Loops: sentences.filter(Boolean).join(" "),
        ...(imports.length > 0 && {
          "Can be tested": tested.join(" ") || "no guard",
          "Cannot be tested": untested.join(", ") || "none",
        }),
      }).map(([name, words]) => (
        <Hint key={name}>
          <b>{name}:</b> {words}
        </Hint>
      ))}
    </Card>
  );
}
