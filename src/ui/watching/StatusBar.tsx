import type { ReactNode } from "react";
import type { WatchStatus } from "../../formats/watch-feed.ts";
import { formatUsd, plural } from "../../run/words.ts";
import { Badge } from "../kit/Badge.tsx";
import { DialogButton } from "../kit/Dialog.tsx";
import { Problem } from "../kit/Text.tsx";
import type { Connection } from "./follow.ts";
import { MovedLimits } from "./MovedLimits.tsx";
import styles from "./Watch.module.css";
import { WaysIn } from "./WaysIn.tsx";

const COMMAND = <code>loopscope watch</code>;

const NOT_LIVE = {
  connecting: ["Connecting", <>Looking for {COMMAND}…</>],
  absent: ["Not connected", <>To connect this page, start {COMMAND} and open the link that it prints.</>],
  lost: [
    "Connection lost",
    <>
      {COMMAND} has ended or cannot be reached. Its runs are kept here, and this page reconnects by itself.
    </>,
  ],
  refused: ["Wrong token", <>{COMMAND} refused this page's token. Open the link that it printed.</>],
  outdated: ["Another version", <>This page is of another version than {COMMAND}. Reload the page.</>],
  failed: ["Not storing", "New steps cannot be stored. Loopscope keeps trying."],
} satisfies Record<Exclude<Connection["state"], "live">, [string, ReactNode]>;

const MODES = {
  observe: ["Observing", "No guard stops a run."],
  enforce: ["Enforcing", "Runs through the proxy are stopped at a limit."],
};

export function StatusBar({ connection, showsRun }: { connection: Connection; showsRun: boolean }) {
  const { state, status, waiting, problem, unread } = connection;
  const live = state === "live" ? status : undefined;
  const [name, words] = state === "live" ? MODES[status?.mode ?? "observe"] : NOT_LIVE[state];
  const isFault = state === "refused" || state === "outdated" || state === "failed";
  return (
    <>
      <div className={styles.bar}>
        <p role="status" aria-label="Connection">
          <Badge tone={live ? "accent" : isFault ? "stop" : "plain"}>{name}</Badge> {words}{" "}
          {state === "failed" && problem}
          {live && (
            <>
              Policy: <code>{live.policy.name}</code>. {budgetSentence(live)}
            </>
          )}
        </p>
        {live && showsRun && <MovedLimits status={live} />}
        {live && !!waiting && <span>Reading {plural(waiting, "earlier run")}…</span>}
        {live && showsRun && (
          <DialogButton look="link" dialogTitle="Connect an agent" content={() => <WaysIn status={live} />}>
            Connect an agent…
          </DialogButton>
        )}
      </div>
      {live?.policyProblem && (
        <Problem>
          The policy file cannot be read, so the last good one stays in force. {live.policyProblem}
        </Problem>
      )}
      {live?.notices.slice(-2).map((notice) => (
        <Problem key={notice}>{notice}</Problem>
      ))}
      {live && unread && <Problem>{unread}</Problem>}
    </>
  );
}

/** What really caps the agent's spending. The daily budget in Settings is only for this browser's own calls. */
function budgetSentence({ budget, mode, policy: { policy } }: WatchStatus): string {
  if (budget) return `Spent ${formatUsd(budget.spentUsd)} of a ${formatUsd(budget.maxUsd)} budget.`;
  const { cost, daily } = policy;
  const limits = [
    cost && `${formatUsd(cost.maxUsd)} a ${cost.per}`,
    daily && `${formatUsd(daily.maxUsd)} a day`,
  ].filter(Boolean);
  return mode === "enforce" && limits.length > 0
    ? `Budget: ${limits.join(" and ")}.`
    : "No budget caps the spending.";
}
