import { captureAdviceFor } from "../../analysis/content.ts";
import { headlineOf } from "../../analysis/loops/words.ts";
import { formatUsd, lowerFirst, plural } from "../../run/words.ts";
import type { RunRow } from "../../storage/run-row.ts";
import { Button } from "../kit/Button.tsx";
import { Overview } from "../loops/Overview.tsx";
import { useSummary } from "../loops/use-summary.ts";
import { collectionPath, navigate } from "../routing.ts";
import { summaryOf, type LogRow } from "./run-log.ts";

interface CollectionSummaryProps {
  /** The same runs, as stored and with their briefs. */
  listed: RunRow[];
  rows: LogRow[];
  collection: string | null;
}

/** The same figures as Loops has, with the worst cause. */
export function CollectionSummary({ listed, rows, collection }: CollectionSummaryProps) {
  const { found } = useSummary(listed);
  if (!found) return null;
  const { groups } = found.summary;
  const [worst] = groups;
  const { usdPerSuccess, leftOut } = summaryOf(rows);
  const unrecorded = rows.filter(({ brief, source }) => brief && !brief.waste && !source?.unread);
  const sentences = [
    worst && `The worst: ${lowerFirst(headlineOf(worst))}, in ${plural(worst.runs, "run")}.`,
    usdPerSuccess !== null &&
      `Cost per success: ${formatUsd(usdPerSuccess)}, failed runs included${leftOut > 0 ? `, without ${plural(leftOut, "run")} with no label or cost` : ""}.`,
    unrecorded.length > 0 &&
      `Content is missing from ${plural(unrecorded.length, "run")}, so loops there are unknown.`,
    ...new Set(unrecorded.map(({ source }) => captureAdviceFor(source))),
  ];
  return (
    <Overview {...found} rows={listed} sentences={sentences.filter((one) => typeof one === "string")}>
      {worst && (
        <Button look="primary" onClick={() => navigate(collectionPath("loops", collection))}>
          See {groups.length === 1 ? "the cause" : `the ${groups.length} causes`}
        </Button>
      )}
    </Overview>
  );
}
