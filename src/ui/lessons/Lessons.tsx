import { Link, useParams } from "wouter";
import { LESSONS } from "../../course/course.ts";
import { Empty } from "../kit/Empty.tsx";
import { Challenge } from "./Challenge.tsx";
import { Contents } from "./Contents.tsx";
import styles from "./Lessons.module.css";
import { LessonScreen } from "./LessonScreen.tsx";
import { usePresenting, useSlideZoom } from "./presenting.ts";

export function Lessons() {
  const { id } = useParams();
  const { isPresenting } = usePresenting();
  const zoom = useSlideZoom();
  return (
    <div className={styles.course} style={isPresenting ? { zoom } : undefined}>
      <Screen id={id} />
    </div>
  );
}

function Screen({ id }: { id: string | undefined }) {
  if (id === undefined) return <Contents />;
  if (id === "challenge") return <Challenge />;
  const lesson = LESSONS.find((one) => one.id === id);
  if (lesson) return <LessonScreen key={id} lesson={lesson} />;
  return (
    <Empty title="There is no lesson at this address.">
      <Link href="/lessons">See all lessons</Link>
    </Empty>
  );
}
