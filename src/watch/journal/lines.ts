/** Files of lines that are only added to. A line counts once its line feed is written. */
import { appendFileSync, closeSync, fstatSync, ftruncateSync, openSync, readSync } from "node:fs";
import { PRIVATE } from "./out-folder.ts";

const LINE_FEED = 0x0a;

export interface JournalLine {
  text: string;
  /** In bytes from the start of the file. */
  offset: number;
}

/** First removes a line that a kill or a full disk tore, which would otherwise spoil this one too. */
export function appendLine(file: string, line: string): void {
  const descriptor = openSync(file, "a+", PRIVATE.mode);
  try {
    const { size } = fstatSync(descriptor);
    if (size > 0 && readRange(descriptor, size - 1, size)[0] !== LINE_FEED)
      ftruncateSync(descriptor, readRange(descriptor, 0, size).lastIndexOf(LINE_FEED) + 1);
    appendFileSync(descriptor, line);
  } finally {
    closeSync(descriptor);
  }
}

/** The whole lines from `start` on that hold `wanted`. A file that cannot be opened has none. */
export function* readLines(file: string, { start = 0, wanted = "" } = {}): Generator<JournalLine> {
  const bytes = readFrom(file, start);
  for (let at = bytes.indexOf(wanted); at >= 0; at = bytes.indexOf(wanted, at)) {
    const [from, end] = [at && bytes.lastIndexOf(LINE_FEED, at - 1) + 1, bytes.indexOf(LINE_FEED, at)];
    if (end < 0) return;
    yield { text: bytes.toString("utf8", from, end), offset: start + from };
    at = end + 1;
  }
}

function readFrom(file: string, start: number): Buffer {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, "r");
    return readRange(descriptor, start, fstatSync(descriptor).size);
  } catch {
    return Buffer.alloc(0);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

function readRange(descriptor: number, start: number, end: number): Buffer {
  const bytes = Buffer.allocUnsafe(Math.max(0, end - start));
  return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, start));
}
