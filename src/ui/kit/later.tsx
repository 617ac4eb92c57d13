import { useQuery } from "@tanstack/react-query";
import type { ComponentType, ReactNode } from "react";
import { ErrorBoundary } from "react-error-boundary";
import { messageOf } from "../../trace/words.ts";
import { Button } from "./Button.tsx";
import { Problem } from "./Text.tsx";

let declared = 0;

/**
 * A component whose code is fetched when it is first shown. If that fails, the rest of the page goes on working.
 * React's own `lazy` would hold it back for 300 ms, however soon the code came.
 */
export function later<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> {
  const queryKey = ["code", (declared += 1)];
  return function Later(props) {
    const { data: Loaded, error } = useQuery({
      queryKey,
      queryFn: load,
      staleTime: Infinity,
      gcTime: Infinity,
    });
    return Loaded ? <Loaded {...props} /> : error && <Broken error={error} />;
  };
}

/** What breaks in here is reported in its place, until `resetKey` changes. */
export function Contained({ resetKey, children }: { resetKey?: string; children: ReactNode }) {
  return (
    <ErrorBoundary FallbackComponent={Broken} resetKeys={[resetKey]}>
      {children}
    </ErrorBoundary>
  );
}

function Broken({ error }: { error: unknown }) {
  return (
    <Problem>
      This part could not be shown. Loopscope may have been updated, or the network may be down. What is
      stored is safe. <Button onClick={() => location.reload()}>Reload</Button>{" "}
      <small>{messageOf(error)}</small>
    </Problem>
  );
}
