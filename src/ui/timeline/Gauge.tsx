import { memo, useEffect, useState } from "react";
import { usedOf } from "../../analysis/used.ts";
import type { Policy } from "../../engine/policy.ts";
import { isOutsideRun, type RunSource } from "../../run/run.ts";
import type { ModelInfo } from "../../run/values.ts";
import { formatList, formatTokens, formatUsd } from "../../run/words.ts";
import { Card } from "../kit/Card.tsx";
import { Disclosure } from "../kit/Layout.tsx";
import { Hint } from "../kit/Text.tsx";
import styles from "./Gauge.module.css";
import type { ShownRun } from "./shown-run.ts";

const DIAL = "M14 112A98 98 0 0 1 210 112";
const NOTHING_USED = { steps: 0, elapsedMs: 0, tokens: 0, costUsd: 0, slices: [], byTurn: [] };

interface Slice {
  label: string;
  tone: string;
  usd: number;
}

/** Before any run, it shows the limits of `nextPolicy` with nothing used. */
export const Gauge = memo(function Gauge({
  shown,
  nextPolicy,
  isTicking = false,
  isBrief = false,
  isSmall = false,
}: {
  shown: ShownRun | undefined;
  nextPolicy: Policy;
  /** The run is in progress on a real clock, so its time passes between events too. */
  isTicking?: boolean;
  /** For a slide: only the money and the steps. */
  isBrief?: boolean;
  /** Only the dial, where something else needs the room. */
  isSmall?: boolean;
}) {
  const source = shown?.run.source;
  const isOutside = shown !== undefined && isOutsideRun(shown.run);
  const policy = shown && !isOutside ? shown.choice.policy : nextPolicy;
  const used = shown ? usedOf(shown.run, shown.timeline, policy) : NOTHING_USED;
  const budgetUsd = policy.cost ? policy.cost.maxUsd : null;
  const reservedUsd = used.costUsd !== null && shown?.timeline.reserved?.costUsd;
  const slices: Slice[] = [
    ...used.slices,
    ...(reservedUsd ? [{ label: "Reserved", tone: "reserved", usd: reservedUsd }] : []),
  ];
  const usedUsd = slices.reduce((sum, { usd }) => sum + usd, 0);
  const leftUsd = budgetUsd === null || used.costUsd === null ? null : budgetUsd - usedUsd;

  const dial = (
    <Dial
      slices={slices}
      spentUsd={used.costUsd}
      budgetUsd={budgetUsd}
      isOfTurn={used.byTurn.includes("cost")}
      fullUsd={Math.max(budgetUsd ?? 0, usedUsd)}
    />
  );
  if (isSmall)
    return (
      <Card title="Cost" label="Cost gauge" className={styles.small}>
        {dial}
      </Card>
    );
  return (
    <Card
      title="Cost"
      label="Cost gauge"
      aside={
        isOutside
          ? shown.run.origin === "watch"
            ? "watched"
            : "imported"
          : shown?.model && billingOf(shown.model)
      }
    >
      {dial}
      <div className={styles.shares} aria-hidden>
        {slices.map(({ label, tone, usd }) => (
          <span key={label} data-tone={tone} style={{ flex: usd / usedUsd }} />
        ))}
      </div>
      <ul className={styles.uses}>
        {slices.map(({ label, tone, usd }) => (
          <li key={label} data-tone={tone}>
            {label} {formatUsd(usd)}
          </li>
        ))}
        {leftUsd !== null && (
          <li>{leftUsd < 0 ? `Overspent ${formatUsd(-leftUsd)}` : `Left ${formatUsd(leftUsd)}`}</li>
        )}
      </ul>
      <div className={styles.bars}>
        <Bar label="Steps" used={used.steps} limit={policy.steps && policy.steps.max} format={String} />
        {!isBrief && (
          <>
            <Bar
              label="Tokens"
              used={used.tokens}
              limit={policy.tokens && policy.tokens.max}
              format={formatTokens}
            />
            <TimeBar
              usedMs={used.elapsedMs}
              limitMs={policy.deadline && policy.deadline.maxSeconds * 1000}
              isTicking={isTicking}
            />
          </>
        )}
      </div>
      {used.byTurn.length > 0 && (
        <Hint>
          {formatList(used.byTurn)} start again at each message from the user. These are of the{" "}
          {isOutside ? "longest" : "last"} such turn.
        </Hint>
      )}
      {shown?.model && !isBrief && (
        <Disclosure summary="Where the cost comes from">
          <Hint>{shown.model.priceBasis || (source && basisOf(source, used.costUsd))}.</Hint>
        </Disclosure>
      )}
    </Card>
  );
});

function billingOf({ simulated, billed }: ModelInfo): string {
  if (simulated) return "simulated, nothing billed";
  return billed ? "real money" : "local, nothing billed";
}

function basisOf({ hasEstimatedCost }: RunSource, costUsd: number | null): string {
  if (costUsd === null) return "The file does not give a cost, or tokens and a known model, for every call";
  return hasEstimatedCost
    ? "Estimated from the tokens, at today's list prices or your own"
    : "The cost is the file's own";
}

interface DialProps {
  slices: Slice[];
  spentUsd: number | null;
  budgetUsd: number | null;
  isOfTurn: boolean;
  /** What the whole arc stands for. */
  fullUsd: number;
}

function Dial({ slices, spentUsd, budgetUsd, isOfTurn, fullUsd }: DialProps) {
  const scope = budgetUsd === null ? "spent" : `of ${formatUsd(budgetUsd)}`;
  // A change too small to be seen should start no animation.
  const shareOf = (usd: number) => Number((usd / fullUsd).toFixed(3));
  const startOf = (place: number) => slices.slice(0, place).reduce((sum, { usd }) => sum + usd, 0);
  return (
    <div
      className={styles.dial}
      role="meter"
      aria-label="Cost"
      aria-valuemin={0}
      aria-valuemax={fullUsd}
      aria-valuenow={Math.min(spentUsd ?? 0, fullUsd)}
      aria-valuetext={`${formatUsd(spentUsd)} ${scope}`}
    >
      <svg viewBox="0 0 224 114" aria-hidden>
        <path className={styles.track} d={DIAL} />
        {slices.map(({ label, tone, usd }, place) => (
          <path
            key={label}
            d={DIAL}
            pathLength={1}
            data-tone={tone}
            strokeDasharray={`${shareOf(usd)} 2`}
            strokeDashoffset={-shareOf(startOf(place))}
          />
        ))}
        {budgetUsd !== null && fullUsd > budgetUsd && (
          <line
            className={styles.limit}
            x1={1}
            x2={27}
            y1={112}
            y2={112}
            transform={`rotate(${(180 * budgetUsd) / fullUsd} 112 112)`}
          />
        )}
      </svg>
      <p className={styles.figure} data-over={(spentUsd ?? 0) > (budgetUsd ?? Infinity)}>
        <strong>{formatUsd(spentUsd)}</strong> {spentUsd === null ? "cost" : scope}
        {isOfTurn && " this turn"}
        {budgetUsd === null && spentUsd !== null && ", no budget"}
      </p>
    </div>
  );
}

function Bar({
  label,
  used,
  limit,
  format,
}: {
  label: string;
  used: number | null;
  limit: number | false;
  format: (value: number) => string;
}) {
  return (
    <>
      <span className={styles.barLabel}>{label}</span>
      <span className={styles.bar}>
        {limit && <span style={{ width: `${Math.min(100, (100 * (used ?? 0)) / limit)}%` }} />}
      </span>
      <span className={styles.barValue}>
        {used === null ? "unknown" : format(used)} / {limit ? format(limit) : "∞"}
      </span>
    </>
  );
}

/** `usedMs` is the time of the last event. A model that hangs produces no event, so a timer keeps the bar moving. */
function TimeBar({
  usedMs,
  limitMs,
  isTicking,
}: {
  usedMs: number | null;
  limitMs: number | false;
  isTicking: boolean;
}) {
  const [tickedMs, setTickedMs] = useState(0);
  useEffect(() => {
    if (!isTicking || usedMs === null) return undefined;
    const startMs = performance.now() - usedMs;
    const timer = setInterval(() => setTickedMs(performance.now() - startMs), 1000);
    return () => {
      clearInterval(timer);
      setTickedMs(0);
    };
  }, [usedMs, isTicking]);
  return (
    <Bar
      label="Time"
      used={usedMs === null ? null : Math.max(usedMs, tickedMs)}
      limit={limitMs}
      format={asClock}
    />
  );
}

function asClock(ms: number): string {
  const seconds = Math.round(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}
