import { captureAdviceFor } from "../../analysis/content.ts";
import { TESTABLE_GUARDS } from "../../analysis/testability.ts";
import { guardLabel } from "../../engine/names.ts";
import { formatUsd, plural } from "../../run/words.ts";
import { repeatsOfRow, type RunRow } from "../../storage/run-row.ts";
import { Card } from "../kit/Card.tsx";
import { Hint } from "../kit/Text.tsx";

/** What an import shows at a glance, and which guards its content lets be tested. */
export function CollectionSummary({ rows }: { rows: RunRow[] }) {
  const imports = rows.flatMap(({ imported }) => imported ?? []);
  const repeating = rows.flatMap(({ repeats }) => (repeats?.calls ? [{ repeats }] : []));
  const calls = repeating.reduce((sum, { repeats }) => sum + repeats.calls, 0);
  const costs = repeating.flatMap(({ repeats }) => repeats.costUsd ?? []);
  const money =
    costs.length > 0
      ? `They cost ${formatUsd(costs.reduce((sum, usd) => sum + usd))} in the ${plural(costs.length, "run")} whose cost is known.`
      : "Their cost is unknown.";
  const unknown = rows.filter((row) => row.imported && !repeatsOfRow(row));
  const found =
    calls > 0
      ? `${plural(calls, "call")} in ${plural(repeating.length, "run")} brought nothing new. ${money}`
      : `None found${unknown.length > 0 ? ` in ${plural(rows.length - unknown.length, "run")}` : ""}.`;
  const advice = new Set(
    unknown.filter(({ source }) => !source?.unread).map(({ source }) => captureAdviceFor(source)),
  );
  const sentences = [
    (unknown.length === 0 || unknown.length < rows.length) && found,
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
        Repeats: sentences.filter(Boolean).join(" "),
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
