/** How this browser stands with `loopscope watch`. Loading this module starts following, where there is a token. */
import { stringify } from "safe-stable-stringify";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { toPolicyText } from "../../engine/policy-file.ts";
import type { PolicyChoice } from "../../engine/presets.ts";
import { TOKEN_PARAMETER, WATCH_SCREEN } from "../../formats/watch-feed.ts";
import { askToPersist } from "../../storage/database.ts";
import { explain } from "../kit/explain.ts";
import { followOtherTabs } from "../kit/follow-other-tabs.ts";
import { WorkerClient } from "../kit/worker-client.ts";
import { OPENING_HASH } from "../routing.ts";
import { feedAt } from "./feed.ts";
import type { Connection } from "./follow.ts";
import type { FollowApi } from "./follow.worker.ts";
import { keptToken, TOKEN_KEY } from "./token.ts";

/** The tab that follows writes it, and the others read it. */
export const useConnection = create(
  persist((): Connection => ({ state: "absent" }), {
    name: "loopscope-watch",
    version: 2,
    migrate: (): Connection => ({ state: "connecting" }),
  }),
);

export function stopRun(id: string): Promise<void> {
  return feedAt(location.href, keptToken() ?? "").stop(id);
}

export async function putInForce(choice: PolicyChoice): Promise<void> {
  await feedAt(location.href, keptToken() ?? "").putPolicy(toPolicyText(choice));
}

function report(change: Partial<Connection>): void {
  if (change.state === "absent") localStorage.removeItem(TOKEN_KEY);
  const before = useConnection.getState();
  if (stringify({ ...before, ...change }) !== stringify(before)) useConnection.setState(change);
}

const follower = new WorkerClient<FollowApi>(
  () => new Worker(new URL("./follow.worker.ts", import.meta.url), { type: "module" }),
);
let following = new AbortController();

function connect(): void {
  following.abort();
  const { signal } = (following = new AbortController());
  const token = keptToken();
  if (token === null) return void useConnection.setState({ state: "absent" });
  follower
    .ask({ signal, onProgress: report })
    .followInTurn(location.href, token)
    .catch((error: unknown) => signal.aborted || report({ state: "failed", problem: explain(error) }));
}

/** Moves the token of the printed link out of the address bar. In a link to another screen, `token` is someone else's. */
function takeToken(): void {
  const address = new URL(location.href);
  const token = address.searchParams.get(TOKEN_PARAMETER);
  if (token === null || !OPENING_HASH.startsWith(WATCH_SCREEN)) return;
  address.searchParams.delete(TOKEN_PARAMETER);
  history.replaceState(history.state, "", address);
  if (token === keptToken()) return;
  try {
    localStorage.setItem(TOKEN_KEY, token);
  } catch {
    // The page already says that it can store nothing.
    return;
  }
  useConnection.setState({ state: "connecting" }, true);
  void askToPersist();
}

takeToken();
connect();
followOtherTabs(useConnection.persist);
addEventListener("storage", ({ key }) => key === TOKEN_KEY && connect());
