import { Link } from "wouter";
import { LESSONS } from "../../course/course.ts";
import { formatUsd } from "../../run/words.ts";
import { Badge } from "../kit/Badge.tsx";
import { Button } from "../kit/Button.tsx";
import { TextInput } from "../kit/Controls.tsx";
import { CopyButton } from "../kit/CopyButton.tsx";
import { Cluster, Page } from "../kit/Layout.tsx";
import { navigate } from "../routing.ts";
import styles from "./Lessons.module.css";
import { PresentButton } from "./PresentButton.tsx";
import { pathIn, resetProgress, resultsText, useProgress } from "./progress.ts";
import { forgetWork, useWork } from "./work.ts";

export function Contents() {
  const progress = useProgress();
  const { lessons, challenge } = progress;
  // Progress from 0.1.0 has a best result, and no policy in hand.
  const hasPolicy = useWork((work) => work.challenge !== null);
  const next = LESSONS.find(({ id }) => !lessons[id]?.isPassed);
  const hasBegun = Object.keys(lessons).length > 0 || challenge !== null || progress.guard !== undefined;
  function reset() {
    if (!confirm("Forget your predictions, settings, attempts and passed lessons?")) return;
    resetProgress();
    forgetWork();
  }
  return (
    <Page>
      <header className={styles.heading}>
        <h2>How loops fail</h2>
        <p>
          {LESSONS.length} short lessons. In each you predict what an agent will do, watch it, fix it, and see
          what your fix costs. The agents are simulated, so you need no key and no download.
        </p>
      </header>
      <Cluster>
        <Button look="primary" onClick={() => navigate(`/lessons/${next?.id ?? "challenge"}`)}>
          {hasBegun ? "Carry on" : "Start the first lesson"}
        </Button>
        <PresentButton />
        {hasBegun && (
          <TextInput
            aria-label="Your name"
            placeholder="Your name, for the results"
            style={{ width: 200 }}
            value={progress.name ?? ""}
            onChange={(name) => useProgress.setState({ name })}
          />
        )}
        {hasBegun && <CopyButton text={() => resultsText(progress)}>Copy my results</CopyButton>}
        {hasBegun && <Button onClick={reset}>Reset progress</Button>}
      </Cluster>
      <ol className={styles.contents}>
        {LESSONS.map(({ id, title, point }, place) => (
          <li key={id}>
            <b aria-hidden>{place + 1}</b>
            <Link href={`/lessons/${id}`}>
              {title} <small>{point}</small>
            </Link>
            {lessons[id] && (
              <Badge tone={lessons[id].isPassed ? "new" : "plain"}>
                {lessons[id].isPassed ? "✓ passed" : "begun"}
              </Badge>
            )}
          </li>
        ))}
        <li>
          <b aria-hidden>★</b>
          <Link href={challenge && !hasPolicy ? pathIn(challenge.link) : "/lessons/challenge"}>
            The challenge <small>One policy for every scenario, or a guard of your own.</small>
          </Link>
          {challenge?.isSolved && <Badge tone="new">✓ solved for {formatUsd(challenge.costUsd)}</Badge>}
        </li>
      </ol>
    </Page>
  );
}
