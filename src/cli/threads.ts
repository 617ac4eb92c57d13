/** Shares slow work on many runs between the cores. */
import { availableParallelism } from "node:os";
import { Tinypool } from "tinypool";

/** A function, and the module whose default export it is. What it takes and gives must be plain data. */
export interface Job<Input, Output> {
  work: (input: Input) => Output;
  moduleUrl: string;
}

const SETTINGS = {
  /** Beside this one. It reads the runs, and cannot keep more than four others busy. */
  threads: Math.min(4, availableParallelism() - 1),
  /** A thread has to load and warm up the code, which a short command would not earn back. */
  aloneMs: 1000,
};

/** Enough that a thread does not run dry while this one works on a long run. */
const INPUTS_PER_THREAD = 12;

/** Lends `command` a function that does the job on another thread where one has room, and else on this one. */
export async function withThreads<Input, Output, Result>(
  { work, moduleUrl }: Job<Input, Output>,
  command: (work: (input: Input) => Promise<Output>) => Promise<Result>,
  { threads, aloneMs } = SETTINGS,
): Promise<Result> {
  let pool: Tinypool | undefined;
  let [handedOut, workedMs] = [0, 0];

  function workHere(input: Input): Output {
    const startMs = performance.now();
    const output = work(input);
    workedMs += performance.now() - startMs;
    return output;
  }

  async function share(input: Input): Promise<Output> {
    if (workedMs < aloneMs || handedOut >= threads * INPUTS_PER_THREAD) return workHere(input);
    pool ??= new Tinypool({
      filename: moduleUrl,
      minThreads: threads,
      maxThreads: threads,
      concurrentTasksPerWorker: INPUTS_PER_THREAD,
    });
    handedOut += 1;
    return (await pool.run(input).finally(() => (handedOut -= 1))) as Output;
  }

  try {
    return await command(share);
  } finally {
    await pool?.destroy();
  }
}
