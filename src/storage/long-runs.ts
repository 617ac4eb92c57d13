/** A long run's recording is stored as it is imported or first shown, so that opening it need not observe it again. */
import type { Recording } from "../analysis/recording.ts";
import type { Policy } from "../engine/policy.ts";
import { kindsOf } from "../engine/tool-rules.ts";
import { cachedRecordings, type KeptRecording } from "./observation-cache.ts";
import { packRecording, unpackRecording } from "./packed-recording.ts";
import { stampOf, type RunRow } from "./run-row.ts";

/** A run with fewer calls than this is observed in about the time that reading its recording takes. */
const FEWEST_CALLS = 1000;

export function isLong({ totals }: RunRow): boolean {
  return totals.modelCalls + totals.toolCalls >= FEWEST_CALLS;
}

const kindsIn = (policy: Policy) => JSON.stringify(kindsOf(policy));

/** The recording must be of all the row's events, under the policy's tool kinds. */
export async function keepRecording(row: RunRow, policy: Policy, recording: Recording): Promise<void> {
  const kept = { stamp: stampOf(row), kinds: kindsIn(policy), recording: packRecording(recording) };
  await cachedRecordings.write([[row.id, kept]]);
}

export async function readKept(id: string): Promise<KeptRecording | undefined> {
  return (await cachedRecordings.read([id]))[0];
}

/** Gives nothing where the run or the tool kinds have changed since. */
export function recordingIn(
  kept: KeptRecording | undefined,
  row: RunRow,
  policy: Policy,
): Recording | undefined {
  const holds = kept?.stamp === stampOf(row) && kept.kinds === kindsIn(policy);
  return holds ? unpackRecording(kept.recording) : undefined;
}
