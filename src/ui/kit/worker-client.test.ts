import { expect, it } from "vitest";
import { WorkerClient } from "./worker-client.ts";
import { serve } from "./worker-server.ts";

/** A client whose workers are message channels in this process. */
function clientOf(lingerMs) {
  const workers = [];
  const counted = { ticks: 0, hasStopped: false };
  const client = new WorkerClient(() => {
    const { port1, port2 } = new MessageChannel();
    serve(
      ({ pause, report }) => ({
        double: (number) => 2 * number,
        fail: () => Promise.reject(new Error("No such run.")),
        async countForEver() {
          try {
            for (report("begun"); ; counted.ticks += 1) await pause();
          } finally {
            counted.hasStopped = true;
          }
        },
        hang: () => new Promise(() => {}),
      }),
      port2,
    );
    const worker = Object.assign(port1, {
      isEnded: false,
      terminate: () => ((worker.isEnded = true), port1.close()),
    });
    workers.push(worker);
    return worker;
  }, lingerMs);
  return { client, workers, counted };
}

it("gives an answer or the worker's error, and then ends the worker", async () => {
  const { client, workers } = clientOf();
  expect(await client.ask().double(4)).toBe(8);
  await expect(client.ask().fail()).rejects.toThrow("No such run.");
  expect(workers.map(({ isEnded }) => isEnded)).toEqual([true, true]);
});

it("cancels one question, and keeps a lingering worker for the next", async () => {
  const { client, workers, counted } = clientOf(Infinity);
  const asking = new AbortController();
  const question = client.ask({
    signal: asking.signal,
    onProgress: () => asking.abort(new Error("Enough.")),
  });
  await expect(question.countForEver()).rejects.toThrow("Enough.");
  await expect.poll(() => counted.hasStopped).toBe(true);
  expect(await client.ask().double(1)).toBe(2);
  expect(workers).toMatchObject([{ isEnded: false }]);
  client.end();
});

it("fails every open question where the worker cannot be loaded, and tries another worker next time", async () => {
  const { client, workers } = clientOf();
  const questions = [client.ask().hang(), client.ask().hang()];
  workers[0].dispatchEvent(new Event("error"));
  for (const question of questions) await expect(question).rejects.toThrow("could not be loaded");
  expect(await client.ask().double(2)).toBe(4);
});

it("keeps the worker while a screen holds it", async () => {
  const { client, workers } = clientOf();
  const release = client.hold();
  await client.ask().double(1);
  expect(workers).toMatchObject([{ isEnded: false }]);
  release();
  expect(workers).toMatchObject([{ isEnded: true }]);
});
