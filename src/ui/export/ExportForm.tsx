import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { changesOf } from "../../engine/policy-file.ts";
import { EXPORT_FORMATS, type ExportFormatName } from "../../formats/export/formats.ts";
import { loopMapSvg } from "../../formats/export/loop-map-svg.ts";
import { toMarkdown } from "../../formats/export/markdown.ts";
import { plural } from "../../run/words.ts";
import { Button } from "../kit/Button.tsx";
import { Part } from "../kit/Card.tsx";
import { Switch } from "../kit/Controls.tsx";
import { CopyButton } from "../kit/CopyButton.tsx";
import { download } from "../kit/files.ts";
import { Cluster } from "../kit/Layout.tsx";
import { Progress } from "../kit/Progress.tsx";
import { Question } from "../kit/Question.tsx";
import { Failure, Hint, Problem } from "../kit/Text.tsx";
import { useAction } from "../kit/use-action.ts";
import { policyName } from "../policy/guard-controls.ts";
import { policyOnScreen } from "../policy/policy-on-screen.ts";
import { ownPricesQuery, spendingNow } from "../settings/spending.ts";
import type { ExportJob } from "./export.worker.ts";
import { useExport } from "./use-export.ts";

const FORMATS = Object.entries(EXPORT_FORMATS).map(([name, { label }]): [ExportFormatName, string] => [
  name as ExportFormatName,
  label,
]);

export type ExportFormProps = Pick<ExportJob, "runs" | "isBackup" | "experiment"> & { fileName: string };

export function ExportForm({ runs, isBackup, experiment, fileName }: ExportFormProps) {
  const choice = policyOnScreen();
  const [format, setFormat] = useState<ExportFormatName>("loopscope");
  const [withoutContent, setWithoutContent] = useState(false);
  const {
    start,
    progress,
    error: exportError,
    damaged,
  } = useExport(withoutContent ? "loopscope-without-content" : fileName);
  const { act, error } = useAction();
  const options = { policy: choice.policy, withoutContent, experiment };
  const shown = runs.find((run) => typeof run !== "string");
  const problem = exportError ?? error;

  const { data: ownPrices } = useQuery({ ...ownPricesQuery, enabled: isBackup === true });
  return (
    <>
      <Question text="Format" answers={FORMATS} value={format} onChange={setFormat} />
      <Hint>
        {EXPORT_FORMATS[format].description}{" "}
        {format !== "loopscope" &&
          !shown?.settings &&
          `Imported runs are judged by the policy on screen: ${policyName({ preset: choice.preset, changes: changesOf(choice) })}.`}
      </Hint>
      {isBackup && (
        <Hint>
          {format === "loopscope"
            ? `It holds your runs, labels${withoutContent ? " and saved policies" : ", collections, saved policies, scenarios, experiments, prices and daily budget"}.`
            : "It holds runs only, with no saved policies or scenarios."}{" "}
          Your API keys, servers, lesson progress and today's spending stay in this browser.
        </Hint>
      )}
      <Switch value={withoutContent} onChange={setWithoutContent}>
        Leave out prompts, arguments and results
      </Switch>
      {withoutContent && (
        <Hint>
          The sequence of calls, the verdicts and the cost stay. So do the names of tools and models, and a
          trace's own id.
          {isBackup && " Your scenarios, experiments and collections are left out too."}
        </Hint>
      )}
      {progress ? (
        <Progress label={`Writing ${plural(runs.length, "run")}…`} {...progress} />
      ) : (
        <Cluster>
          <Button
            look="primary"
            onClick={() => start({ format, runs, isBackup, spending: spendingNow(ownPrices), ...options })}
          >
            Download {EXPORT_FORMATS[format].label}
          </Button>
        </Cluster>
      )}
      {damaged > 0 && <Problem>The file leaves out {plural(damaged, "damaged run")}.</Problem>}
      {shown && (
        <Part title="For slides and bug reports">
          <Cluster>
            <Button
              onClick={() =>
                act(async () =>
                  download("loop-map.png", await pngOf(loopMapSvg(shown, choice.policy, options))),
                )
              }
            >
              Loop map as PNG
            </Button>
            <Button
              onClick={() => act(() => download("loop-map.svg", loopMapSvg(shown, choice.policy, options)))}
            >
              Loop map as SVG
            </Button>
            <CopyButton text={() => toMarkdown(shown, options)}>Copy as Markdown</CopyButton>
          </Cluster>
        </Part>
      )}
      <Failure error={problem} />
    </>
  );
}

async function pngOf(svg: string): Promise<Blob> {
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const canvas = new OffscreenCanvas(image.width, image.height);
  canvas.getContext("2d")?.drawImage(image, 0, 0);
  return canvas.convertToBlob();
}
