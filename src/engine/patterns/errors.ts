import { nameCalls } from "../../run/words.ts";
import { defineGuard } from "../guard.ts";
import { hasResults, isEdit, isProgress, type ResultSeen } from "../observation.ts";
import { counted, range, whole } from "../setting.ts";
import { stronger } from "../verdict.ts";
import type { Pattern } from "./pattern.ts";
import { GRACE, patienceFor, type Description, type OpenStretch, type Stretch } from "./stretch.ts";

const SAME_ERROR: Pattern = {
  kind: "same-error",
  label: "Same error",
  lesson: "retry-or-stop",
  specificity: 7,
  headline: (tools) => `The agent keeps meeting the same error from ${tools}`,
  cause: "error",
  limits: [5, 3].map((max) => ({ title: `Set “Same error” to ${max}.`, change: { errors: { max } } })),
  remedies: ({ results, signs }) => [
    signs.includes("offloaded") && {
      title: "Have it read a large result in parts.",
      detail: "The file that holds the result is too large as well, so each read only makes another.",
      line: "If a result is too large and is saved to a file, do not read that file whole. Search it, or read a range of its lines.",
    },
    {
      title: "Tell it when to stop trying.",
      detail:
        new Set(results.map(({ signature }) => signature)).size > Math.max(2, results.length / 2)
          ? "It varied the call, and left the cause alone."
          : "It made the failed call again unchanged.",
      line: "If you meet the same error twice, do not try the same way again. Deal with what the error says, or stop and report it.",
    },
  ],
};

const FUTILE_EDITS: Pattern = {
  kind: "futile-edits",
  label: "Edits change nothing",
  lesson: "wandering",
  specificity: 8,
  headline: (tools) => `The agent keeps editing, and ${tools} reports the same error`,
  cause: "error",
  alsoWastes: isEdit,
  limits: [
    {
      title: "Switch on “Same error”, which also counts across edits.",
      change: { errors: { maxAfterChanges: 6 } },
    },
  ],
  remedies: ({ signs }) =>
    signs.includes("objection")
      ? [
          {
            title: "Limit the rounds of review, and then ask a person.",
            detail:
              "The reviewer gave the same findings after every rewrite, so more rounds will not satisfy it.",
          },
          {
            title: "Make it answer the findings.",
            detail: "Its rewrites changed other things.",
            line: "Before you rewrite, list the reviewer's findings, and change what each one names. If a finding comes back twice, stop and say why you cannot meet it.",
          },
        ]
      : [
          {
            title: "Make it find the cause before it edits again.",
            detail: "The error did not change by a word, so the edits missed its cause.",
            line: "If two edits in a row leave the same error, stop editing. Find the exact place and value that cause it, and only then change something.",
          },
        ],
};

export const errors = defineGuard({
  key: "errors",
  label: "Same error",
  explanation: "Stops when one error keeps coming, whatever the arguments.",
  lesson: "retry-or-stop",
  settings: {
    max: whole("Errors until it stops", 5, { min: 2 }),
    maxPassing: whole("Transient errors until it stops", 7, { min: 2 }),
    maxAfterChanges: whole("Errors until it stops, with changes in between", 6, { min: 2 }),
  },
  main: { key: "max", stops: range(2, 12), format: counted("time") },
  patterns: [SAME_ERROR, FUTILE_EDITS],
  canTest: hasResults,
  loosen: ({ max, maxPassing, maxAfterChanges }) => ({
    max: max + 1,
    maxPassing: maxPassing + 1,
    maxAfterChanges: maxAfterChanges + 2,
  }),
  isPerTurn: true,
  code: () => ({ afterCall: ['if (sameErrors >= #) return stop("no_progress");'] }),
  sees: ["result"],
  watch({ max, maxPassing, maxAfterChanges }, { open }) {
    const meetsAgain = watchCauses(max, maxPassing, open);
    const outlastsChanges = watchSymptoms(Math.max(max, maxAfterChanges), maxPassing, open);
    return (seen) => stronger(meetsAgain(seen), outlastsChanges(seen));
  },
});

/** A second try is ordinary, and a third is a loop. */
const LOOP_TRIES = 3;
/** It often takes two or three edits before an error changes. */
const LOOP_EDITS = 4;
/** An error that has not recurred within this many calls counts as solved. */
const SYMPTOM_WINDOW = 20;

/** A failure that is only guessed gets more tries, unless the very same read has come back, which is a fact. */
function limitFor(seen: ResultSeen, max: number, maxPassing: number): number {
  const limit = seen.failure === "declared" || seen.isExact ? max : max + GRACE;
  return Math.max(limit, seen.signs.includes("transient") ? maxPassing : 0) * patienceFor(seen);
}

function guessAbout(failures: readonly ResultSeen[]): string | undefined {
  const last = failures.at(-1);
  return last?.failure === "declared" || last?.isExact
    ? undefined
    : "They read like errors, but the tool did not mark them as such.";
}

/** One cause of failure, met again and again with nothing changed. */
function watchCauses(max: number, maxPassing: number, open: OpenStretch) {
  /** Arguments are ignored: a stuck agent varies them while the cause stays the same. */
  const byCause = new Map<number, { failures: Stretch<ResultSeen>; tools: Set<string> }>();
  /** Each call has its own count too: `cat` between two failing `npm test` runs is progress, but fixes nothing. */
  const byCall = new Map<number, Stretch<ResultSeen>>();
  const extend = (failures: Stretch<ResultSeen> | false | undefined, seen: ResultSeen) =>
    failures ? failures.add(seen) : open(describeCause).addFair(seen);

  return (seen: ResultSeen) => {
    const { tool, cause, gain, signature, signs } = seen;
    for (const [earlier, { failures, tools }] of isProgress(seen) ? byCause : []) {
      if (gain !== "change" && !tools.has(tool)) continue;
      failures.isLoopIfLast = false;
      byCause.delete(earlier);
    }
    if (cause === null || gain === "wait") return undefined;

    const own = extend(seen.isStuck && byCall.get(signature), seen);
    byCall.set(signature, own);
    if (gain === "familiar") return undefined;
    const { failures, tools = new Set<string>() } = byCause.get(cause) ?? {};
    const any = extend(failures, seen);
    byCause.set(cause, { failures: any, tools: tools.add(tool) });

    const longer = own.tries > any.tries ? own : any;
    const loopTries = LOOP_TRIES * patienceFor(seen);
    // Retrying a transient error is right if it then passes. On a page, a click that times out has often worked.
    if (!signs.includes("transient")) longer.isLoop ||= longer.hasCloseTries(loopTries);
    else if (!signs.includes("page")) any.isLoopIfLast = any.hasCloseTries(loopTries);
    return longer.judge(limitFor(seen, max, maxPassing));
  };
}

function describeCause({ items, calls }: Stretch<ResultSeen>): Description {
  const [tool, another] = new Set(items.map((failure) => failure.tool));
  return {
    pattern: SAME_ERROR,
    sentence: `${nameCalls(calls)} met the same error${another === undefined ? ` from ${tool}` : ""}.`,
    advice:
      "Trying again will not mend it. Read the error and deal with its cause, or answer with what you have and name the error.",
    guess: guessAbout(items),
  };
}

interface Report extends ResultSeen {
  /** It comes from a test or a build, and something was edited since the last report. */
  checksAnEdit: boolean;
}

/**
 * Catches an identical error that survives every change, as in edit, test, edit, test. Each edit looks like progress
 * to the other guards.
 */
function watchSymptoms(limit: number, maxPassing: number, open: OpenStretch) {
  const bySymptom = new Map<number, Stretch<Report>>();
  /** The error that each check last reported. A check is one command of a shell, or else a whole tool. */
  const reported = new Map<number | string, number>();
  const timeOuts: number[] = [];
  let editedAt = 0;

  return (seen: ResultSeen) => {
    const { call, tool, kind, symptom, signs } = seen;
    // One new command may write a file and then run it.
    if (isEdit(seen) || (seen.effect === "write" && kind === "auto" && !seen.isStuck)) editedAt = call;
    // A wait that times out is no sign of trouble while another look shows the job moving.
    if (seen.gain === "change" && seen.effect !== "write")
      for (const timeOut of timeOuts.splice(0)) bySymptom.delete(timeOut);
    const check = kind === "auto" ? seen.signature : tool;
    const before = reported.get(check);
    // A check that has something new to say shows that the changes have an effect.
    if (before !== undefined && before !== symptom && isProgress(seen)) bySymptom.delete(before);
    if (symptom === null || seen.gain === "wait") return undefined;
    reported.set(check, symptom);
    if (signs.includes("transient")) timeOuts.push(symptom);

    let reports = bySymptom.get(symptom);
    if (reports && call - reports.lastCall <= SYMPTOM_WINDOW) {
      const isCheck = kind !== "write" && kind !== "send" && !signs.includes("rejected");
      reports.add({ checksAnEdit: isCheck && editedAt > reports.lastCall, ...seen });
    } else {
      bySymptom.set(symptom, (reports = open(describeSymptom).addFair({ checksAnEdit: false, ...seen })));
    }
    // A terse result such as "2 failed" may mean different failures each time, so it takes more of them.
    const isTerse = signs.includes("terse");
    reports.isLoop ||= editsIn(reports.items.slice(-SYMPTOM_WINDOW)) >= LOOP_EDITS * (isTerse ? 2 : 1);
    return reports.judge(Math.max(limitFor(seen, limit, maxPassing), isTerse ? limit + 2 * GRACE : 0));
  };
}

function editsIn(reports: readonly Report[]): number {
  return reports.filter(({ checksAnEdit }) => checksAnEdit).length;
}

function describeSymptom({ items, calls }: Stretch<Report>): Description {
  return {
    pattern: editsIn(items) >= items.length / 2 ? FUTILE_EDITS : SAME_ERROR,
    sentence: `${nameCalls(calls)} got the very same error from ${items.at(-1)?.tool} ${calls.length} times, whatever was changed in between.`,
    advice:
      "Your changes do not touch its cause. Find that out before you change more, or answer with what you have and name the error.",
    guess: guessAbout(items),
  };
}
