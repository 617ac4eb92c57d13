import { redactorOf, secretsIn } from "../run/secrets.ts";
import { progress } from "./progress.ts";

export const EXIT = { ok: 0, unreadable: 1, wrongCall: 2, checkFailed: 3 };

/** For all that a command prints or writes. */
export const redact = redactorOf(secretsIn(process.env));

/** Text from models and files must not steer the terminal, so control characters are shown and not sent. */
function inert(text: string): string {
  return text.replace(
    /(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function print(...lines: string[]): void {
  progress.clear();
  // `console.log` would hide a failed write.
  process.stdout.write(`${inert(redact(lines.join("\n")))}\n`);
}

/** Waits for each piece to be taken, so that a slow reader does not fill memory, and stops once the reader has gone. */
export async function printPieces(pieces: AsyncIterable<string>): Promise<void> {
  // Text that scrolls past shows progress by itself, and the line would be mixed into it.
  if (process.stdout.isTTY) progress.end();
  for await (const piece of pieces) {
    const error = await new Promise((resolve) => process.stdout.write(inert(piece), resolve));
    if (error) return;
  }
}

export function printJson(value: unknown): void {
  print(JSON.stringify(redact(value), null, 2));
}

/** Prints to standard error, for words that are no part of the result. */
export function printAside(line: string): void {
  progress.clear();
  console.error(inert(redact(line)));
}

export function printError(message: string): void {
  printAside(`loopscope: ${message}`);
}
