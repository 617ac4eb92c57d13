import { useQuery } from "@tanstack/react-query";
import type { Progress } from "../timeline/Outcome.tsx";
import { useLive } from "./live.ts";

/** Where an unfinished run stands, whichever tab is making it. */
export function useProgress(runId: string | null): Progress {
  const here = useLive(({ run, status }) => (run?.id === runId && status !== "idle" ? status : undefined));
  const { data: isPaused } = useQuery({
    queryKey: ["run", runId, "paused"],
    queryFn: async () =>
      (await (await import("../../storage/database.ts")).db.runs.get(runId ?? ""))?.isPaused ?? false,
    enabled: runId !== null && !here,
  });
  return here ?? (isPaused ? "paused-elsewhere" : "running");
}
