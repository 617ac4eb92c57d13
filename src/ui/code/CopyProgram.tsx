import type { PolicyChoice } from "../../engine/presets.ts";
import { programOf } from "../../formats/code/program.ts";
import type { Run } from "../../run/run.ts";
import { CopyButton } from "../kit/CopyButton.tsx";

/** `run` gives the replies that stand in for a model. */
export function CopyProgram({
  choice,
  run,
  ownGuard,
}: {
  choice: PolicyChoice;
  run: () => Run | Promise<Run>;
  ownGuard?: string;
}) {
  return (
    <CopyButton
      look="link"
      title="A program on the loopscope library, with this policy and a scripted model"
      text={async () => programOf(choice, await run(), ownGuard)}
    >
      Copy as a program
    </CopyButton>
  );
}
