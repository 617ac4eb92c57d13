/** A quick command shows nothing. */
const QUIET_MS = 500;
const REDRAW_MS = 100;
const ERASE_LINE = "\r\u001B[K";

type Screen = Pick<NodeJS.WriteStream, "isTTY" | "columns" | "write">;

/** One line that says how far a long command has come. It shows only on a terminal. */
export class Progress {
  readonly #screen: Screen;
  readonly #nowMs: () => number;
  #dueMs = QUIET_MS;
  #isShown = false;

  constructor(screen: Screen, nowMs: () => number) {
    this.#screen = screen;
    this.#nowMs = nowMs;
  }

  /** Whether `show` would draw now. */
  get isDue(): boolean {
    return this.#screen.isTTY && this.#nowMs() >= this.#dueMs;
  }

  show(text: string): void {
    if (!this.isDue) return;
    this.#dueMs = this.#nowMs() + REDRAW_MS;
    this.#isShown = true;
    // A line that wraps could not be erased.
    this.#screen.write(ERASE_LINE + text.slice(0, (this.#screen.columns || Infinity) - 1));
  }

  /** Erases the line. Call it before printing anything else. The next `show` then draws at once. */
  clear(): void {
    if (!this.#isShown) return;
    this.#screen.write(ERASE_LINE);
    [this.#isShown, this.#dueMs] = [false, 0];
  }

  /** Shows nothing from now on. */
  end(): void {
    this.clear();
    this.#dueMs = Infinity;
  }
}

export const progress = new Progress(process.stderr, () => performance.now());
