/** Path and query both live in the hash, so that no part of a link is sent to the web server. */
import { useSyncExternalStore } from "react";

const subscribers = new Set<() => void>();

/** One listener tells all. With one each, React would draw the old screen under the new query in between. */
function tellAll(): void {
  for (const subscriber of subscribers) subscriber();
}

function subscribe(onChange: () => void): () => void {
  addEventListener("hashchange", tellAll);
  subscribers.add(onChange);
  return () => subscribers.delete(onChange);
}

export function navigate(
  to: string,
  { replace = false, state }: { replace?: boolean; state?: unknown } = {},
): void {
  history[replace ? "replaceState" : "pushState"](state, "", `#${to}`);
  dispatchEvent(new HashChangeEvent("hashchange"));
}

export function useHashPath(): [string, typeof navigate] {
  return [
    useSyncExternalStore(subscribe, () => location.hash.replace(/^#\/?|\?.*/g, "").replace(/^/, "/")),
    navigate,
  ];
}

export function useHashSearch(): string {
  return useSyncExternalStore(subscribe, () => location.hash.replace(/^[^?]*\??/, ""));
}

export function runPath(id: string): string {
  return `/playground?${new URLSearchParams({ run: id })}`;
}

export function comparePath(ids: readonly string[]): string {
  return `/compare?${new URLSearchParams(ids.map((id) => ["run", id]))}`;
}
