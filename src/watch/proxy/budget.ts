import { EventEmitter, once } from "node:events";
import { formatUsd } from "../../run/words.ts";

/** The name of `--budget` where a run says which guard ended it. */
export const BUDGET = "budget";

/** Money that is set aside for one call. `settle` replaces it with what the call cost. */
export interface Held<Size> {
  size: Size;
  settle(usd: number): void;
}

/** What a call would take, given some room. It `isCramped` where more room would be worth waiting for. */
type Sizing<Size> = (roomUsd: number) => { size: Size; usd: number; isCramped: boolean } | undefined;

/** One ceiling over every call that a `watch` forwards. Each call's cost is set aside before it goes out. */
export class Budget extends EventEmitter<{ settled: []; passed: [problem: string] }> {
  readonly maxUsd: number;
  spentUsd = 0;
  /** The conversations that it has stopped. A stop by the budget of an earlier `watch` no longer holds. */
  readonly stopped = new Set<string>();
  readonly #held = new Set<{ usd: number }>();

  constructor(maxUsd: number) {
    super();
    this.maxUsd = maxUsd;
    this.setMaxListeners(0);
  }

  get sentence(): string {
    return `This watch has used ${formatUsd(this.spentUsd)} of its --budget of ${formatUsd(this.maxUsd)}`;
  }

  /** Calls in flight seldom use all that they hold, so a call waits for them. It gives nothing once nothing fits. */
  async hold<Size>(sizing: Sizing<Size>, signal: AbortSignal): Promise<Held<Size> | undefined> {
    while (!signal.aborted) {
      const heldUsd = [...this.#held].reduce((sum, { usd }) => sum + usd, 0);
      const sized = sizing(this.maxUsd - this.spentUsd - heldUsd);
      if (sized && (!sized.isCramped || this.#held.size === 0)) return this.#take(sized);
      if (!sized && !sizing(this.maxUsd - this.spentUsd)) break;
      await once(this, "settled", { signal }).catch(() => undefined);
    }
    return undefined;
  }

  #take<Size>({ size, usd }: { size: Size; usd: number }): Held<Size> {
    const held = { usd };
    this.#held.add(held);
    const settle = (actualUsd: number) => {
      if (!this.#held.delete(held)) return;
      this.spentUsd += actualUsd;
      const excessUsd = this.spentUsd - this.maxUsd;
      if (excessUsd > 0 && actualUsd > 0)
        this.emit(
          "passed",
          `${this.sentence}. That is ${formatUsd(excessUsd)} too much, since a call's input was larger than its estimate.`,
        );
      this.emit("settled");
    };
    return { size, settle };
  }
}
