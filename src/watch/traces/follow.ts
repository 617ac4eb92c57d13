import type { Stats } from "node:fs";
import { relative, sep } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { watch } from "chokidar";
import { expectedAt, isUnsearched, WATCH_STATE_FOLDER } from "../../formats/import/trace-file.ts";
import { messageOf } from "../../run/words.ts";
import { LogReader, type LogSetup } from "./log-reader.ts";
import { Sessions } from "./sessions.ts";

/** A folder of logs may go back years. A log is read at the start only if it changed within this time. */
const RECENT_MS = 3_600_000;
/** Lines come in bursts. The watcher also drops a change that comes within 50 ms of another. */
const SETTLE_MS = 150;
/** A log is read whole each time, so a slow read is followed by a rest, which leaves most of the time to the proxy. */
const REST_PER_READ = 4;

export interface Follower {
  /** Reads what has not been read yet, and stops. */
  close(): Promise<void>;
}

/** Keeps the runs of the logs in these folders up to date. `out` is left alone, since it may be inside one. */
export async function follow(folders: string[], out: string, setup: LogSetup): Promise<Follower> {
  const reader = new LogReader(setup);
  const sessions = new Sessions();
  const changed = new Set<string>();
  const closing = new AbortController();
  let reading: Promise<void> | undefined;
  let isReady = false;
  let hasFailed = false;

  async function readChanged(): Promise<void> {
    for (let restMs = 0; changed.size > 0;) {
      await sleep(Math.max(SETTLE_MS, restMs), null, { signal: closing.signal }).catch(() => undefined);
      const [startMs, files] = [performance.now(), [...changed]];
      changed.clear();
      for (const session of await sessions.of(files)) await reader.read(session);
      restMs = REST_PER_READ * (performance.now() - startMs);
    }
    reading = undefined;
  }

  function onChange(file: string, found?: Stats): void {
    sessions.note(file);
    if (!isReady && found && found.mtimeMs < Date.now() - RECENT_MS) return;
    changed.add(file);
    // Until every file has been found, a session may lack some of its logs.
    if (isReady) reading ??= readChanged();
  }

  const watcher = watch(folders, { ignored: (path, found) => isIgnored(path, found, folders, out) })
    .on("add", onChange)
    .on("change", onChange)
    .on("error", (error) => {
      // Once the system has no more watches to give, every further file fails.
      if (!hasFailed) setup.report(`Some logs cannot be followed. ${messageOf(error)}`);
      hasFailed = true;
    });
  await new Promise<void>((resolve) => watcher.once("ready", resolve));
  isReady = true;
  if (changed.size > 0) reading = readChanged();

  return {
    async close() {
      // A command's last lines are written just before it ends.
      await sleep(SETTLE_MS);
      await watcher.close();
      closing.abort();
      await reading;
    },
  };
}

function isIgnored(path: string, found: Stats | undefined, folders: string[], out: string): boolean {
  const namesIn = (folder: string) => relative(folder, path).split(sep);
  const names = folders.map(namesIn).find(([first]) => first !== "..") ?? [];
  if (namesIn(out)[0] !== "..") return true;
  if (names.some((name) => isUnsearched(name) || name === WATCH_STATE_FOLDER)) return true;
  if (!found || found.isDirectory() || found.isSymbolicLink()) return false;
  return !found.isFile() || expectedAt(names.join("/")) === "other";
}
