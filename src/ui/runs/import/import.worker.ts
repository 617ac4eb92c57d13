import type { Restored } from "../../../formats/export/loopscope.ts";
import { importRuns } from "../../../formats/import/import-runs.ts";
import { LIMITS } from "../../../formats/import/limits.ts";
import type { Source } from "../../../formats/import/text-chunks.ts";
import { restoreSaved } from "../../../storage/backup.ts";
import { serve, type Job } from "../../kit/worker-server.ts";
import { ImportBatch } from "./import-batch.ts";
import { emptyStatus, type ImportStatus } from "./import-status.ts";

export interface NamedFile extends Pick<Source, "inFolder"> {
  /** Its path inside the folder that was chosen. */
  name: string;
  file: Blob;
}

export interface Filing {
  collection: string;
  /** The user typed the name, so it holds even for a run whose file names its own collection. */
  isTyped: boolean;
}

/**
 * Runs are saved in batches, so a cancelled or interrupted import keeps what it has read. Each save makes the page
 * reload its list of runs, so the interval doubles each time, from `least` up to `most`.
 */
const BATCH_MS = { least: 300, most: 3000 };
const STATUS_MS = 300;

async function importFiles(
  files: NamedFile[],
  { collection, isTyped }: Filing,
  onStatus: (status: ImportStatus) => void,
): Promise<ImportStatus> {
  const status = emptyStatus();
  const backups: Restored[] = [];
  const totalBytes = files.reduce((sum, { file }) => sum + file.size, 0);
  let doneBytes = 0;
  const sources = files.map(({ name, file, inFolder }) => {
    const startBytes = doneBytes;
    doneBytes += file.size;
    return {
      name,
      inFolder,
      stream: () => counted(file, (bytes) => (status.share = (startBytes + bytes) / totalBytes)),
    };
  });

  const batch = new ImportBatch(collection, status);
  let savedAtMs = performance.now();
  let batchMs = BATCH_MS.least;
  let saving = Promise.resolve();
  /** The browser writes one batch while this thread reads the next. A failure is thrown at the next save. */
  async function save() {
    await saving;
    saving = batch.save();
    saving.catch(() => undefined);
    savedAtMs = performance.now();
    batchMs = Math.min(2 * batchMs, BATCH_MS.most);
  }

  const ticker = setInterval(() => onStatus(status), STATUS_MS);
  try {
    for await (const found of importRuns(sources, LIMITS, (saved) => backups.push(saved))) {
      if ("problem" in found) status.problems.push(found.problem);
      else if ("passedOver" in found) status.passedOver.push(found.passedOver);
      else batch.add(isTyped ? { ...found.run, collection } : found.run, found.file, found.spans);
      if (performance.now() - savedAtMs > batchMs) await save();
    }
    await save();
    await saving;
    for (const saved of backups) {
      await restoreSaved(saved);
      status.restored += saved.policies.length + saved.scenarios.length;
      status.experiments.push(...(saved.experiments ?? []).map(({ id }) => id));
      status.spending = saved.spending ?? status.spending;
    }
  } finally {
    clearInterval(ticker);
  }
  return status;
}

/** Small pieces keep the progress bar accurate, and limit the size of a decompressed one. */
const PIECE_BYTES = 2 ** 18;
/** Each read is a round trip to the browser, so it fetches many pieces. */
const READ_BYTES = 16 * PIECE_BYTES;

function counted(file: Blob, onRead: (bytes: number) => void): ReadableStream<Uint8Array<ArrayBuffer>> {
  let bytes = new Uint8Array();
  let read = 0;
  return new ReadableStream({
    async pull(controller) {
      if (read >= file.size) return controller.close();
      const at = read % READ_BYTES;
      if (at === 0) bytes = new Uint8Array(await file.slice(read, read + READ_BYTES).arrayBuffer());
      controller.enqueue(bytes.subarray(at, at + PIECE_BYTES));
      onRead(Math.min((read += PIECE_BYTES), file.size));
    },
  });
}

const apiFor = ({ report }: Job) => ({
  importFiles: (files: NamedFile[], filing: Filing) => importFiles(files, filing, report),
});

export type ImportApi = ReturnType<typeof apiFor>;

serve(apiFor);
