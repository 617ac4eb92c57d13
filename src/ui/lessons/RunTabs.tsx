import { isFinished } from "../../course/lesson.ts";
import { formatUsd, plural } from "../../run/words.ts";
import { endingOf } from "./ending.ts";
import styles from "./Lessons.module.css";
import type { Tour } from "./use-tour.ts";

/** Outcomes are held back until the answer is given, or they would give the prediction away. */
export function RunTabs({ tour, showsOutcomes }: { tour: Tour; showsOutcomes: boolean }) {
  const { trials, round, trialName, choose } = tour;
  if (Object.keys(trials).length === 1 && round?.stage !== "aftermath") return null;
  const namesReasons = Object.values(trials).some(({ waysOn }) => waysOn);
  return (
    <div className={styles.trials} role="group" aria-label="Runs">
      {Object.entries(trials).map(([name, trial]) => {
        const known = showsOutcomes ? round?.results[name] : undefined;
        // A collection has many endings, so its tab gives Tune's figures instead.
        const score = known?.collection?.score;
        const result = score ? undefined : known;
        return (
          <button
            key={name}
            type="button"
            aria-pressed={name === trialName}
            data-tone={result && (isFinished(result) ? "new" : "stop")}
            onClick={() => choose(name)}
          >
            <b>{trial.label ?? trial.scenario.title}</b>
            {score && (
              <small>
                {score.successesCut} of {plural(score.successes, "good run")} cut, {formatUsd(score.savedUsd)}{" "}
                saved
              </small>
            )}
            {result && <small>{namesReasons ? result.reason.replace("_", " ") : endingOf(result)}</small>}
            {result && (
              <small>
                {plural(result.steps, "step")}, {formatUsd(result.dayUsd)}
                {trial.timesInDay && " that day"}
              </small>
            )}
          </button>
        );
      })}
    </div>
  );
}
