import { useQuery } from "@tanstack/react-query";
import type { ComponentType, ReactNode } from "react";
import { ErrorBoundary } from "react-error-boundary";
import { messageOf } from "../../run/words.ts";
import { Button } from "./Button.tsx";
import { Problem } from "./Text.tsx";

let declared = 0;

/**
 * A component whose code is fetched when it is first shown, or sooner by `useQueries` on its `code`. If that fails,
 * the rest of the page goes on working. React's own `lazy` would hold it back for 300 ms, however soon the code came.
 */
export function later<Props extends object>(load: () => Promise<ComponentType<Props>>) {
  const code = { queryKey: ["code", (declared += 1)], queryFn: load, staleTime: Infinity, gcTime: Infinity };
  function Later(props: Props) {
    const { data: Loaded, error } = useQuery(code);
    return Loaded ? <Loaded {...props} /> : error && <Broken error={error} />;
  }
  return Object.assign(Later, { code });
}

/** What breaks in here is reported in its place, until `resetKey` changes. */
export function Contained({ resetKey, children }: { resetKey?: string; children: ReactNode }) {
  return (
    <ErrorBoundary FallbackComponent={Broken} resetKeys={[resetKey]}>
      {children}
    </ErrorBoundary>
  );
}

/** Offline and with no service worker, a reload would replace the app with the browser's error page. */
async function canReload(): Promise<boolean> {
  if (isSecureContext && navigator.serviceWorker?.controller) return true;
  return (await fetch(location.href, { method: "HEAD", cache: "no-store" })).ok;
}

function Broken({ error }: { error: unknown }) {
  const { data, isSuccess, isFetched } = useQuery({
    queryKey: ["can-reload"],
    queryFn: canReload,
    refetchInterval: 5000,
    gcTime: 0,
  });
  return (
    <Problem>
      This part could not be shown. What is stored is safe.{" "}
      {isSuccess && data ? (
        <>
          Loopscope may have been updated. <Button onClick={() => location.reload()}>Reload</Button>
        </>
      ) : (
        isFetched && "The server is out of reach, so keep this page open to go on with the rest."
      )}{" "}
      <small>{messageOf(error)}</small>
    </Problem>
  );
}
