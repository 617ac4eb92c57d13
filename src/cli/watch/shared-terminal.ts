import { spawnSync } from "node:child_process";
import { isatty } from "node:tty";
import { plural } from "../../run/words.ts";

const MOST_HELD = 100;

/** A terminal that the watched command writes to as well. Lines wait while that command draws its own screen. */
export class SharedTerminal {
  readonly #say: (line: string) => void;
  readonly #isTaken: () => boolean;
  #held: string[] = [];

  constructor(say: (line: string) => void, isTaken = isReadKeyByKey) {
    [this.#say, this.#isTaken] = [say, isTaken];
  }

  readonly say = (line: string): void => {
    this.#held.push(line);
    if (!this.#isTaken()) this.flush();
  };

  flush(): void {
    const dropped = this.#held.length - MOST_HELD;
    if (dropped > 0) this.#say(`${plural(dropped, "earlier line")} left out.`);
    for (const line of this.#held.slice(-MOST_HELD)) this.#say(line);
    this.#held = [];
  }
}

/** A full-screen program switches the terminal's own line editing off. Where that cannot be told, it may have. */
function isReadKeyByKey(): boolean {
  if (!isatty(0) || !isatty(2)) return false;
  const { stdout } = spawnSync("stty", ["-a"], { stdio: [0, "pipe", "ignore"], encoding: "utf8" });
  return !/\sicanon\b/.test(stdout ?? "");
}
