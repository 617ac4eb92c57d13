import { randomBytes } from "node:crypto";
import {
  accessSync,
  appendFileSync,
  constants,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { WATCH_STATE_FOLDER } from "../../formats/import/trace-file.ts";
import { messageOf } from "../../run/words.ts";

const TOKEN = /^[\da-f]{32}$/;

const IGNORE_HEADING = "# Written by loopscope watch";
const OWN_FILE = /^(\.loopscope|(r[\w-]{11}|(otlp|follow)-\w+)\.jsonl)$/;
const OWN_PATTERNS = [`/${WATCH_STATE_FOLDER}/`, "/r???????????.jsonl", "/otlp-*.jsonl", "/follow-*.jsonl"];

/** The folder that `--out` names. It holds a journal for each run, and a folder of what only `watch` reads. */
export class OutFolder {
  readonly path: string;
  readonly #report: (problem: string) => void;
  #hasFailed = false;

  /** Throws where the folder cannot be made or written to. */
  constructor(path: string, report: (problem: string) => void) {
    mkdirSync(path, { recursive: true });
    accessSync(path, constants.W_OK);
    this.path = realpathSync(path);
    this.#report = report;
  }

  stateFile(...names: string[]): string {
    return join(this.path, WATCH_STATE_FOLDER, ...names);
  }

  /** Saved in the folder, so that an open page and an agent's addresses still work after a restart. */
  token(): string {
    const file = this.stateFile("token");
    const kept = existsSync(file) ? readFileSync(file, "utf8") : "";
    if (TOKEN.test(kept)) return kept;
    const token = randomBytes(16).toString("hex");
    this.write(file, () => writeFileSync(file, token, PRIVATE));
    return token;
  }

  /** Says whether `writeTo` succeeded. Only the first failure is reported, since a full disk fails every write. */
  write(file: string, writeTo: (file: string) => void): boolean {
    try {
      // The user may empty the folder at any time.
      if (!existsSync(file)) {
        mkdirSync(dirname(file), { recursive: true });
        this.#hideFromGit();
      }
      writeTo(file);
      return true;
    } catch (error) {
      if (!this.#hasFailed)
        this.#report(
          `Runs cannot be written to ${this.path}. Agents go on, and writing resumes when it can. ${messageOf(error)}`,
        );
      this.#hasFailed = true;
      return false;
    }
  }

  /** Runs hold prompts, which `git add .` must not take. In a folder that also has the user's files, those stay in view. */
  #hideFromGit(): void {
    const file = join(this.path, ".gitignore");
    const lines = existsSync(file) ? readFileSync(file, "utf8") : undefined;
    if (lines?.includes(IGNORE_HEADING)) return;
    const isOwn = lines === undefined && readdirSync(this.path).every((name) => OWN_FILE.test(name));
    const added = [IGNORE_HEADING, ...(isOwn ? ["*"] : OWN_PATTERNS), ""];
    appendFileSync(file, (lines ? "\n" : "") + added.join("\n"));
  }
}

/** Runs hold prompts and results, which the token keeps from other users of the machine. The files must too. */
export const PRIVATE = { mode: 0o600 };
