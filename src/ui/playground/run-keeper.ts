import type { RunEvent } from "../../run/events.ts";
import { endOf, type Run, type RunHeader } from "../../run/run.ts";
import { askToPersist } from "../../storage/database.ts";
import { RunWriter } from "../../storage/run-writer.ts";
import { explain } from "../kit/explain.ts";

/** Events can come far faster than a screen is drawn. */
const REDRAW_MS = 80;

export type News = { run: Run } | { saveProblem: string | null } | { streamed: string };
type Publish = (news: News) => void;

/** Takes a live run's events to the screen and to storage. A failure to save never stops the run. */
export class RunKeeper {
  readonly #publish: Publish;
  readonly #events: RunEvent[] = [];
  #started: { header: RunHeader; writer: RunWriter } | undefined;
  #redraw: ReturnType<typeof setTimeout> | undefined;

  constructor(publish: Publish) {
    this.#publish = publish;
  }

  start(header: RunHeader): void {
    this.#started = { header, writer: new RunWriter(header) };
    void askToPersist();
    this.#show();
  }

  add(event: RunEvent): void {
    this.#events.push(event);
    if (event.type === "model-requested") this.#publish({ streamed: "" });
    this.#redraw ??= setTimeout(() => void this.#catchUp(), REDRAW_MS);
  }

  async markPaused(isPaused: boolean): Promise<void> {
    await this.#started?.writer.markPaused(isPaused).catch(() => undefined);
  }

  async save(): Promise<void> {
    const saveProblem = await this.#started?.writer.save(this.#events).then(() => null, explain);
    this.#publish({ saveProblem: saveProblem ?? null });
  }

  /** The end is saved before it is shown, so a reload cannot lose an outcome that was on screen. */
  async finish(): Promise<void> {
    clearTimeout(this.#redraw);
    await this.save();
    this.#started?.writer.close();
    this.#show();
  }

  /** A step with retries can take minutes, so events are saved as they come and not only between steps. */
  async #catchUp(): Promise<void> {
    this.#redraw = undefined;
    this.#show();
    await this.save();
  }

  #show(): void {
    const status = endOf(this.#events) ? "ended" : "open";
    if (this.#started) this.#publish({ run: { ...this.#started.header, status, events: this.#events } });
  }
}
