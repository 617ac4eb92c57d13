import { Play } from "lucide-react";
import { Link } from "wouter";
import { Button } from "../kit/Button.tsx";
import { later } from "../kit/later.tsx";
import { Cluster } from "../kit/Layout.tsx";
import { useShortcuts } from "../kit/use-shortcuts.ts";
import { FIRST_DRAFT } from "./draft.ts";
import { goTo } from "./link.ts";
import { play } from "./live.ts";
import { Problems } from "./Problems.tsx";
import styles from "./Welcome.module.css";

const ExamplePair = later(async () => (await import("./ExamplePair.tsx")).ExamplePair);

function run(): void {
  goTo({}, null);
  play();
}

/** The first page: one agent with and without a limit. */
export function Welcome() {
  useShortcuts({ "Mod+Enter": run });
  return (
    <div className={styles.welcome}>
      <Problems runId={null} others={[]} />
      <h2>See why an agent loop runs away, and find the limits that stop it.</h2>
      <p>
        A simulated agent is asked <q>{FIRST_DRAFT.scenario.request}</q> It keeps searching, and never decides
        that it is done. Each mark is a tool call, and each arc is a repeat.
      </p>
      <div className={styles.pair}>
        <ExamplePair />
      </div>
      <Cluster>
        <Button look="primary" onClick={run}>
          <Play size={12} fill="currentColor" /> Run
        </Button>
        <p>
          Run the same agent under guards that notice the repeats. Or{" "}
          <Link href="/lessons">take the lessons</Link>, or <Link href="/runs">open your own traces</Link>.
        </p>
      </Cluster>
    </div>
  );
}
