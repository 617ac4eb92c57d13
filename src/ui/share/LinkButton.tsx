import { Code, Link2 } from "lucide-react";
import { toRunLink } from "../../formats/link.ts";
import { CopyButton } from "../kit/CopyButton.tsx";
import type { ShownRun } from "../timeline/shown-run.ts";
import { addressOf, RELEASE } from "./release.ts";

/**
 * A link holds only settings, so it is offered only for a simulated run that they reproduce: not a resumed, forked or
 * cancelled one, nor one under a learner's own guard.
 */
export function LinkButton({ shown: { run, model, end } }: { shown: ShownRun }) {
  const { settings, parentRunId } = run;
  if (!settings || !model?.simulated || parentRunId !== null || settings.ownGuard !== undefined) return null;
  if (!end || end.reason === "cancelled") return null;
  const link = () => addressOf(`/shared/${toRunLink(run, settings, RELEASE)}`);
  return (
    <>
      <CopyButton title="Whoever opens it gets this very run" text={link}>
        <Link2 size={14} /> Copy link
      </CopyButton>
      <CopyButton
        title="An iframe that shows this run on your own page"
        text={() => iframeFor(`${link()}?embed=1`, run.title)}
      >
        <Code size={14} /> Copy embed code
      </CopyButton>
    </>
  );
}

function iframeFor(src: string, title: string): string {
  const attributes = { src, title: `Loopscope: ${title}`, width: "800", height: "560" };
  // In a document with no window, it loads nothing.
  return Object.assign(document.implementation.createHTMLDocument().createElement("iframe"), attributes)
    .outerHTML;
}
