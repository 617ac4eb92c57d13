import { useMutation } from "@tanstack/react-query";
import { proxy, wrap } from "comlink";
import { useEffect, useState } from "react";
import { download } from "../kit/download.ts";
import { inWorker } from "../kit/in-worker.ts";
import type { ExportJob, WriteExport } from "./export.worker.ts";

/** Writes a file in a worker, and hands it to the browser as `name`. Leaving cancels it. */
export function useExport(name: string) {
  const [share, setShare] = useState(0);
  const [abort, setAbort] = useState<AbortController>();
  useEffect(() => () => abort?.abort(), [abort]);

  const { mutate, isPending, error, data } = useMutation({
    async mutationFn(job: ExportJob) {
      const controller = new AbortController();
      setAbort(controller);
      const worker = new Worker(new URL("./export.worker.ts", import.meta.url), { type: "module" });
      const written = await inWorker(worker, controller.signal, () =>
        wrap<WriteExport>(worker)(job, proxy(setShare)),
      );
      if (written) download(`${name}.${written.extension}`, written.file);
      return written?.damaged ?? 0;
    },
  });
  return {
    start: mutate,
    progress: isPending ? { share, onCancel: () => abort?.abort() } : undefined,
    error,
    damaged: data ?? 0,
  };
}
