import { useState } from "react";
import { LoopsView, TuneView } from "./CollectionViews.tsx";
import styles from "./Lessons.module.css";
import type { LessonState } from "./use-lesson.ts";
import type { Tour } from "./use-tour.ts";

const VIEWS = ["The most expensive run", "Loops", "Tune"] as const;

/** Where a trial is a collection: the tabs of its views, and the view that takes the run's place, if one is chosen. */
export function useCollectionViews(
  { round, trialName }: Tour,
  { hasWatched, settings, change }: LessonState,
) {
  const [chosen, setName] = useState<(typeof VIEWS)[number]>(VIEWS[0]);
  const collection = hasWatched ? round?.results[trialName]?.collection : undefined;
  if (!collection) return {};
  // The runs were recorded before any new limit, so under a trial's own limit only Tune has anything to show.
  const offered = round?.stage === "aftermath" ? VIEWS.slice(1) : VIEWS;
  const name = offered.includes(chosen) ? chosen : "Tune";
  const tabs = (
    <div className={styles.trials} role="group" aria-label="Views">
      {offered.map((one) => (
        <button key={one} type="button" aria-pressed={one === name} onClick={() => setName(one)}>
          <b>{one}</b>
        </button>
      ))}
    </div>
  );
  const views = {
    "The most expensive run": undefined,
    Loops: <LoopsView collection={collection} />,
    Tune: (
      <TuneView
        collection={collection}
        choice={round?.trials[trialName]?.policy ? collection.choice : settings.choice}
        onChange={(choice) => change({ settings: { ...settings, choice } })}
      />
    ),
  };
  return { tabs, name, view: views[name] };
}
