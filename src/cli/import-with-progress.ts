import { importRuns, type Imported } from "../formats/import/import-runs.ts";
import { plural } from "../run/words.ts";
import { progress } from "./progress.ts";

/** `importRuns`, with a line such as "Reading file 2 of 5: 31.4 MB and 412 runs so far". */
export async function* importWithProgress(
  ...[sources, ...rest]: Parameters<typeof importRuns>
): AsyncGenerator<Imported> {
  let [file, bytes, runs] = [0, 0, 0];
  function show(): void {
    if (!progress.isDue) return;
    const read = `${(bytes / 1e6).toFixed(1)} MB and ${plural(runs, "run")}`;
    progress.show(`Reading file ${file} of ${sources.length}: ${read} so far`);
  }

  // Bytes are counted too, since a file of spans gives no run until its end.
  const counted = sources.map((source, place) => ({
    ...source,
    stream() {
      file = place + 1;
      const counter = new TransformStream<Uint8Array<ArrayBuffer>, Uint8Array<ArrayBuffer>>({
        transform(chunk, output) {
          bytes += chunk.length;
          show();
          output.enqueue(chunk);
        },
      });
      return source.stream().pipeThrough(counter);
    },
  }));

  try {
    for await (const found of importRuns(counted, ...rest)) {
      if ("run" in found) runs += 1;
      show();
      yield found;
    }
  } finally {
    progress.clear();
  }
}
