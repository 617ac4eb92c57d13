import { passedOverLines } from "../../../formats/import/trace-file.ts";
import { plural } from "../../../run/words.ts";
import { Progress } from "../../kit/Progress.tsx";
import { Hint, Problem } from "../../kit/Text.tsx";
import styles from "../Runs.module.css";
import { cancelImport, useImportJob, type ImportJob } from "./import-job.ts";
import { SpendingOffer } from "./SpendingOffer.tsx";

const MOST_PROBLEMS = 20;

/** How the latest import is going, or how it went. */
export function ImportReport() {
  const { job } = useImportJob();
  return (
    <div className={styles.report} data-empty={!job}>
      {job?.state === "working" && (
        <Progress label={`Reading… ${countsOf(job)}`} share={job.status.share} onCancel={cancelImport} />
      )}
      <output aria-label="Import">
        {job &&
          job.state !== "working" &&
          `${job.state === "cancelled" ? "Cancelled. " : ""}${countsOf(job)}`}
      </output>
      {job?.status.spending && <SpendingOffer spending={job.status.spending} />}
      {job && passedOverLines(job.status.passedOver).map((line) => <Hint key={line}>{line}</Hint>)}
      {job?.failure && <Problem>The import stopped: {job.failure}</Problem>}
      {job?.status.problems.slice(0, MOST_PROBLEMS).map(({ file, message }, place) => (
        <Problem key={place}>
          <b>{file}</b>: {message}
        </Problem>
      ))}
      {job && job.status.problems.length > MOST_PROBLEMS && (
        <Hint>And {plural(job.status.problems.length - MOST_PROBLEMS, "more problem")}.</Hint>
      )}
    </div>
  );
}

function countsOf({
  status: { added, replaced, labelled, known, restored, experiments },
}: ImportJob): string {
  return [
    `${plural(added, "run")} added.`,
    replaced > 0 && `${replaced} replaced by a longer log.`,
    labelled > 0 && `${labelled} given a label or a name.`,
    known > 0 && `${known} already stored.`,
    restored > 0 && `Saved policies and own scenarios: ${restored} restored.`,
    experiments.length > 0 && `${plural(experiments.length, "experiment")} can be opened in the Playground.`,
  ]
    .filter(Boolean)
    .join(" ");
}
