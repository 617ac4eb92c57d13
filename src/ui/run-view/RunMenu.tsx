import { Download } from "lucide-react";
import { toLoopscopeJson } from "../../formats/export/loopscope.ts";
import { Button } from "../kit/Button.tsx";
import { Part } from "../kit/Card.tsx";
import { DialogButton } from "../kit/Dialog.tsx";
import { download } from "../kit/files.ts";
import { later } from "../kit/later.tsx";
import { Cluster } from "../kit/Layout.tsx";
import type { ShownRun } from "../timeline/shown-run.ts";

const LinkButton = later(async () => (await import("../share/LinkButton.tsx")).LinkButton);
const ExportButton = later(async () => (await import("../export/ExportButton.tsx")).ExportButton);
const RunActions = later(async () => (await import("./RunActions.tsx")).RunActions);

/** The Download button is not lazy-loaded, so it still works when both storage and the network fail. */
export function RunMenu({ shown }: { shown: ShownRun }) {
  const { run } = shown;
  const fileName = `loopscope-${run.settings?.scenario ?? "imported"}-${run.id}`;
  const content = (close: () => void) => (
    <>
      <Part title="Share">
        <Cluster>
          <LinkButton shown={shown} />
          <ExportButton runs={[run]} fileName={fileName} />
          <Button
            title="Download as Loopscope JSON"
            onClick={() => download(`${fileName}.json`, toLoopscopeJson({ runs: [run] }))}
          >
            <Download size={14} /> Download
          </Button>
        </Cluster>
      </Part>
      <RunActions run={run} onLeave={close} />
    </>
  );
  return (
    <DialogButton dialogTitle="This run" content={content}>
      Share and more…
    </DialogButton>
  );
}
