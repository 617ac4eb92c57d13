import { INSTALL_COMMAND, WATCH_COMMAND } from "../../formats/code/targets.ts";
import { Card } from "../kit/Card.tsx";
import { Paste } from "./Paste.tsx";
import styles from "./Watch.module.css";

export function HowToStart() {
  return (
    <Card title="Start watching">
      <p className={styles.lead}>Watch your own agent, live</p>
      <p>
        <code>loopscope watch</code> runs on your machine, between an agent in any language and its model. The
        agent's code stays as it is. Run one of these in your agent's folder, and open the link that it
        prints.
      </p>
      <Paste title="Install it" lines={[INSTALL_COMMAND]}>
        Run this once, in your copy of Loopscope's source.
      </Paste>
      <Paste title="See it loop" lines={["loopscope watch -- python agent.py"]}>
        Nothing is stopped. Each run shows where a guard would have stopped it.
      </Paste>
      <Paste title="Stop it, with an answer" lines={[WATCH_COMMAND]}>
        Download the policy from the Playground or from Tune. Without one, loops are stopped and there is no
        budget.
      </Paste>
      <Paste title="Connect an agent yourself" lines={["loopscope watch"]}>
        The link then shows how to connect Claude Code, Codex, OpenTelemetry and folders of logs.
      </Paste>
    </Card>
  );
}
