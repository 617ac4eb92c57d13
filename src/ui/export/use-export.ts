import { useMutation } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { download } from "../kit/files.ts";
import { WorkerClient } from "../kit/worker-client.ts";
import type { ExportApi, ExportJob } from "./export.worker.ts";

const exporter = new WorkerClient<ExportApi>(
  () => new Worker(new URL("./export.worker.ts", import.meta.url), { type: "module" }),
);

/** Writes a file in a worker, and hands it to the browser as `name`. Leaving cancels it. */
export function useExport(name: string) {
  const [share, setShare] = useState(0);
  const [abort, setAbort] = useState<AbortController>();
  useEffect(() => () => abort?.abort(), [abort]);

  const { mutate, isPending, error, data } = useMutation({
    async mutationFn(job: ExportJob) {
      const controller = new AbortController();
      setAbort(controller);
      const written = await exporter.ask({ signal: controller.signal, onProgress: setShare }).write(job);
      download(`${name}.${written.extension}`, written.file);
      return written.damaged;
    },
  });
  return {
    start: mutate,
    progress: isPending ? { share, onCancel: () => abort?.abort() } : undefined,
    error: abort?.signal.aborted ? null : error,
    damaged: data ?? 0,
  };
}
