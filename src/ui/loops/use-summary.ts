import { proxy } from "comlink";
import { useEffect, useState } from "react";
import type { LoopsSummary } from "../../analysis/loops/group.ts";
import { messageOf } from "../../run/words.ts";
import { refOf } from "../../storage/run-ref.ts";
import type { RunRow } from "../../storage/run-row.ts";
import { loopsWorker, restLoopsWorker } from "./loops-worker.ts";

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
    let isCurrent = true;
    const update = (news: Partial<Search>) => isCurrent && setSearch((now) => ({ ...now, ...news }));
    loopsWorker()
      .summarise(
        rows.map(refOf),
        proxy((share: number) => update({ share })),
      )
      .then((found) => found && update({ found, share: 1, problem: undefined }))
      .catch((error: unknown) => update({ problem: messageOf(error) }));
    return () => {
      isCurrent = false;
      restLoopsWorker();
    };
  }, [rows, isCancelled]);

  return { ...search, isCancelled, setCancelled };
}
