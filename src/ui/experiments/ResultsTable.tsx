import type { MouseEvent } from "react";
import { wilsonInterval, type Share } from "../../analysis/experiments/intervals.ts";
import {
  differencesOf,
  shareInWords,
  verdictOf,
  type VariantResult,
} from "../../analysis/experiments/results.ts";
import { endingOf, type RunTrial } from "../../analysis/experiments/trial.ts";
import { formatPercent, formatUsd } from "../../run/words.ts";
import { Badge } from "../kit/Badge.tsx";
import { Table } from "../kit/Table.tsx";
import { runPath } from "../routing.ts";
import styles from "./Experiments.module.css";
import { Letter } from "./Letter.tsx";

interface ResultsTableProps {
  results: VariantResult[];
  chosen: number;
  onChoose: (place: number) => void;
  onOpen: (path: string) => void;
}

const MOST_DOTS = 50;
const ENDINGS = {
  looped: "looped",
  gotOut: "looped, then got out",
  passed: "passed",
  neither: "neither",
  failed: "the provider failed",
};

export function ResultsTable({ results, chosen, onChoose, onOpen }: ResultsTableProps) {
  const [baseline] = results;
  const hasCheck = results.some(({ passed }) => passed);
  const endings = new Set(results.flatMap(({ trials }) => trials.map(endingOf)));
  return (
    <section className={styles.results} aria-label="Results">
      <Table label="Results by variant">
        <thead>
          <tr>
            <th>Variant</th>
            <th>Looped, with 95% interval</th>
            {hasCheck && <th>Passed the check</th>}
            <th data-figure>Mean cost</th>
            <th>Each run</th>
            <th>Against A</th>
          </tr>
        </thead>
        <tbody>
          {results.map((result, place) => (
            <tr key={result.name} data-chosen={place === chosen}>
              <th scope="row">
                <button type="button" aria-pressed={place === chosen} onClick={() => onChoose(place)}>
                  <Letter place={place} /> {result.name}
                </button>
              </th>
              <td data-label="Looped">
                <ShareBar tone="repeat" share={result.looped} baseline={baseline?.looped} />
              </td>
              {hasCheck && (
                <td data-label="Passed">
                  <ShareBar tone="new" share={result.passed} baseline={baseline?.passed} />
                </td>
              )}
              <td data-figure data-label="Mean cost">
                <b>{result.looped.of > 0 && formatUsd(result.meanCostUsd)}</b>
              </td>
              <td>
                <Dots trials={result.trials} onOpen={onOpen} />
              </td>
              <td>
                {result.against && result.looped.of > 0 && (
                  <Badge tone={toneOf(result)}>{verdictOf(result)}</Badge>
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
      <p className={styles.legend}>
        {Object.entries(ENDINGS)
          .filter(([ending]) => endings.has(ending as keyof typeof ENDINGS))
          .map(([ending, words]) => (
            <span key={ending}>
              <i className={styles.dot} data-ending={ending} /> {words}
            </span>
          ))}
        <span>Choose a run to open it. The true share is likely to lie within its bar.</span>
      </p>
    </section>
  );
}

function toneOf(result: VariantResult) {
  const { better, worse } = differencesOf(result);
  if (worse.length > 0) return better.length > 0 ? "repeat" : "stop";
  return better.length > 0 ? "new" : "plain";
}

function ShareBar({ share, baseline, tone }: { share: Share | null; baseline?: Share | null; tone: string }) {
  if (!share || share.of === 0) return null;
  const [low, high] = wilsonInterval(share);
  const at = ({ count, of }: Share) => `${(100 * count) / of}%`;
  const interval = `95% interval: ${formatPercent(low)} to ${formatPercent(high)}`;
  return (
    <div className={styles.share} data-tone={tone} title={interval}>
      <svg role="img" aria-label={interval}>
        <line x1="0" x2="100%" y1="50%" y2="50%" data-part="track" />
        <line x1={`${100 * low}%`} x2={`${100 * high}%`} y1="50%" y2="50%" data-part="interval" />
        {baseline && baseline.of > 0 && (
          <line x1={at(baseline)} x2={at(baseline)} y1="0" y2="100%" data-part="baseline" />
        )}
        <circle cx={at(share)} cy="50%" r="4.5" />
      </svg>
      <b>{shareInWords(share)}</b>
    </div>
  );
}

function Dots({ trials, onOpen }: { trials: RunTrial[] } & Pick<ResultsTableProps, "onOpen">) {
  function open(event: MouseEvent, runId: string) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    onOpen(runPath(runId));
  }
  return (
    <div className={styles.dots}>
      {trials.slice(0, MOST_DOTS).map((trial, place) => {
        const notes = [
          ENDINGS[endingOf(trial)],
          trial.loop && trial.success && "passed",
          trial.neededUnknown && "needed a result that nobody knows",
        ];
        const name = `Run ${place + 1}: ${notes.filter(Boolean).join(", ")}`;
        return (
          <a
            key={trial.runId}
            className={styles.dot}
            data-ending={endingOf(trial)}
            href={`#${runPath(trial.runId)}`}
            aria-label={name}
            title={name}
            onClick={(event) => open(event, trial.runId)}
          >
            {trial.neededUnknown && "?"}
          </a>
        );
      })}
    </div>
  );
}
