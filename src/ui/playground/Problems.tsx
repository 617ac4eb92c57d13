import { Link } from "wouter";
import { endOf } from "../../run/run.ts";
import { Problem } from "../kit/Text.tsx";
import { playgroundPath } from "../routing.ts";
import { useLive } from "./live.ts";

export function Problems({ runId, others }: { runId: string | null; others: (string | undefined)[] }) {
  const problem = useLive((live) => live.problem);
  const notice = useLive(({ notice: words, run }) => (runId === null || run?.id === runId ? words : null));
  const saveProblem = useLive((live) => live.saveProblem);
  const elsewhere = useLive(({ status, run }) =>
    status !== "idle" && run && !endOf(run.events) && run.id !== runId ? run.id : null,
  );
  return (
    <>
      {[...others, notice, problem].map((message) => message && <Problem key={message}>{message}</Problem>)}
      {saveProblem && (
        <Problem>This run is not being saved, so download it to keep it. {saveProblem}</Problem>
      )}
      {elsewhere && (
        <Problem>
          Another run is in progress, and the buttons above control it.{" "}
          <Link href={playgroundPath(elsewhere)}>Show it</Link>
        </Problem>
      )}
    </>
  );
}
