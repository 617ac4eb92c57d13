/** Path and query both live in the hash, so that no part of a link is sent to the web server. */
import { create } from "zustand";

/** Where the page was opened, before any move within the app. */
export const OPENING_HASH = location.hash;

/** The page shows one run, in a frame on someone else's site. */
export const IS_EMBEDDED = asksForEmbed();
addEventListener("hashchange", () => asksForEmbed() !== IS_EMBEDDED && location.reload());

function asksForEmbed(): boolean {
  return hasFlag("embed") || new URLSearchParams(location.search).get("embed") === "1";
}

/**
 * One copy for all readers. The address itself changes before its event comes, and a screen that read it in between
 * would be drawn under the next screen's query.
 */
const useHash = create<string>(() => location.hash);
addEventListener("hashchange", () => useHash.setState(location.hash));

export function navigate(
  to: string,
  { replace = false, state }: { replace?: boolean; state?: unknown } = {},
): void {
  // An embed has only its run, so any other screen gets a tab of its own.
  if (IS_EMBEDDED && !location.hash.startsWith(`#${to.split("?")[0]}`))
    return void open(`${location.pathname}#${to}`, "_blank", "noopener");
  history[replace ? "replaceState" : "pushState"](state, "", `#${to}`);
  useHash.setState(location.hash);
}

export function useHashPath(): [string, typeof navigate] {
  return [useHash((hash) => hash.replace(/^#\/?|\?.*/g, "").replace(/^/, "/")), navigate];
}

export function useHashSearch(): string {
  return useHash((hash) => hash.replace(/^[^?]*\??/, ""));
}

/** Whether the address has `name=1`. */
export function hasFlag(name: string): boolean {
  return new URLSearchParams(location.hash.replace(/^[^?]*/, "")).get(name) === "1";
}

/** Changes one parameter of this screen. The limits on screen, which the history holds, come along. */
export function setParam(name: string, value: string | undefined, { replace = false } = {}): void {
  const [path, search] = location.hash.slice(1).split("?");
  const params = new URLSearchParams(search);
  if (value) params.set(name, value);
  else params.delete(name);
  navigate(params.size > 0 ? `${path}?${params}` : `${path}`, { replace, state: history.state });
}

/** A stored run opens under Runs. */
export function runPath(id: string): string {
  return `/runs/view?${new URLSearchParams({ run: id })}`;
}

/** A run that was made in the Playground, with its settings. */
export function playgroundPath(id: string): string {
  return `/playground?${new URLSearchParams({ run: id })}`;
}

/** A run, opened at one of its loops, which is named by its first call or by `loopIdOf`. */
export function loopPath(id: string, loop: number | string): string {
  return `${runPath(id)}&loop=${loop}`;
}

/** A screen for one collection, or for all runs. */
export function collectionPath(
  screen: "runs" | "loops" | "tune" | "watch",
  collection: string | null,
): string {
  return collection === null ? `/${screen}` : `/${screen}?${new URLSearchParams({ collection })}`;
}

export function watchPath(id: string): string {
  return `/watch?${new URLSearchParams({ run: id })}`;
}

export function comparePath(ids: readonly string[]): string {
  return `/compare?${new URLSearchParams(ids.map((id) => ["run", id]))}`;
}

export function experimentPath(id: string): string {
  return `/experiments?${new URLSearchParams({ experiment: id })}`;
}

/** A new experiment that starts in a stored run, after this call. */
export function startInRunPath(runId: string, call: number): string {
  return `/experiments?${new URLSearchParams({ run: runId, call: String(call) })}`;
}
