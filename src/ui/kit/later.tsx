import { lazy, Suspense, type ComponentType, type ReactNode } from "react";
import { ErrorBoundary, type FallbackProps } from "react-error-boundary";
import { messageOf } from "../../trace/words.ts";
import { Button } from "./Button.tsx";
import { Problem } from "./Text.tsx";

/** A component whose code is fetched when it is first shown. If that fails, the rest of the page goes on working. */
export function later<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> {
  const Loaded = lazy(async () => ({ default: await load() }));
  return function Later(props) {
    return (
      <Contained>
        <Loaded {...props} />
      </Contained>
    );
  };
}

/** What breaks in here is reported in its place, until `resetKey` changes. */
export function Contained({ resetKey, children }: { resetKey?: string; children: ReactNode }) {
  return (
    <ErrorBoundary FallbackComponent={Broken} resetKeys={[resetKey]}>
      <Suspense>{children}</Suspense>
    </ErrorBoundary>
  );
}

function Broken({ error }: FallbackProps) {
  return (
    <Problem>
      This part could not be shown. Loopscope may have been updated, or the network may be down. What is
      stored is safe. <Button onClick={() => location.reload()}>Reload</Button>{" "}
      <small>{messageOf(error)}</small>
    </Problem>
  );
}
