import { useEffect, useState } from "react";
import type { LoopsSummary } from "../../analysis/loops/group.ts";
import { messageOf } from "../../run/words.ts";
import type { RunRow } from "../../storage/run-row.ts";
import { refOf } from "../../storage/runs.ts";
import { loopsWorker } from "./loops-worker.ts";

interface Search {
  share: number;
  found?: { summary: LoopsSummary; damaged: number };
  problem?: string;
}

/** The loops of these runs. When the runs change, the last answer stays until the next one comes. */
export function useSummary(rows: readonly RunRow[]) {
  const [search, setSearch] = useState<Search>({ share: 0 });
  const [isCancelled, setCancelled] = useState(false);

  useEffect(() => {
    if (isCancelled) return undefined;
    const asking = new AbortController();
    const { signal } = asking;
    const update = (news: Partial<Search>) => signal.aborted || setSearch((now) => ({ ...now, ...news }));
    loopsWorker
      .ask({ signal, onProgress: (share) => update({ share }) })
      .summarise(rows.map(refOf))
      .then((found) => update({ found, share: 1, problem: undefined }))
      .catch((error: unknown) => update({ problem: messageOf(error) }));
    return () => asking.abort();
  }, [rows, isCancelled]);

  return { ...search, isCancelled, setCancelled };
}
