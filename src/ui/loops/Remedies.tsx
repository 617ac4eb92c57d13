import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Loop, Remedy } from "../../analysis/loops/loop.ts";
import { TARGET_LABELS } from "../../analysis/loops/words.ts";
import { LESSONS } from "../../course/course.ts";
import { patternOf } from "../../engine/guards.ts";
import { TestThis, type LoopStart } from "../experiments/TestThis.tsx";
import { Badge } from "../kit/Badge.tsx";
import { Verbatim } from "../kit/Text.tsx";
import { IS_EMBEDDED } from "../routing.ts";
import styles from "./Remedies.module.css";

interface RemediesProps {
  /** One loop, or a group of them. */
  loop: Pick<Loop, "kind" | "remedies">;
  /** Where an experiment on a remedy starts. */
  start?: LoopStart;
  /** The other buttons that go beside a remedy, if it has any. */
  actionFor: (remedy: Remedy) => ReactNode;
  /** Further steps, shown beside the lesson. */
  children?: ReactNode;
}

/** What to change, and the lesson that teaches it. */
export function Remedies({ loop: { kind, remedies }, start, actionFor, children }: RemediesProps) {
  const place = LESSONS.findIndex(({ id }) => id === patternOf(kind).lesson);
  const lesson = LESSONS[place];
  return (
    <ul className={styles.remedies} aria-label="Remedies">
      {remedies.map((remedy) => (
        <li key={remedy.title} className={styles.remedy}>
          <Badge tone={remedy.target === "cause" ? "new" : "plain"}>{TARGET_LABELS[remedy.target]}</Badge>
          <div className={styles.advice}>
            <p>
              <strong>{remedy.title}</strong> {remedy.detail}
              {remedy.target === "prompt" && (remedy.file ? ` Add to ${remedy.file}:` : " Add:")}
            </p>
            {remedy.target === "prompt" && <Verbatim>{remedy.line}</Verbatim>}
          </div>
          <div className={styles.action}>
            {start && !IS_EMBEDDED && <TestThis remedy={remedy} {...start} />}
            {actionFor(remedy)}
          </div>
        </li>
      ))}
      {lesson && (
        <li className={styles.lesson}>
          <Link href={`/lessons/${lesson.id}`}>
            Lesson {place + 1}: {lesson.title}
          </Link>
          {children}
        </li>
      )}
    </ul>
  );
}
