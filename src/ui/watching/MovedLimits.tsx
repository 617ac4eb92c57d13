import { toPolicyText } from "../../engine/policy-file.ts";
import type { PolicyChoice } from "../../engine/presets.ts";
import type { WatchStatus } from "../../formats/watch-feed.ts";
import { forShell } from "../../run/words.ts";
import { Button } from "../kit/Button.tsx";
import { DialogButton } from "../kit/Dialog.tsx";
import { download } from "../kit/files.ts";
import { Cluster } from "../kit/Layout.tsx";
import { Failure } from "../kit/Text.tsx";
import { offerUndo } from "../kit/undo.ts";
import { useAction } from "../kit/use-action.ts";
import { useTried } from "../runs/tried-policy.ts";
import { putInForce } from "./connection.ts";
import { Paste } from "./Paste.tsx";
import { isSamePolicy, showPolicy } from "./use-policy-in-force.ts";

const FILE = "policy.json";

/** Moving a limit on screen changes nothing for the agent, until it is put in force. */
export function MovedLimits({ status }: { status: WatchStatus }) {
  const choice = useTried((tried) => tried.choice);
  const { act, error, isPending } = useAction();
  const { policy: inForce, hasPolicyFile } = status;
  if (isSamePolicy(choice, inForce)) return null;

  async function put() {
    await putInForce(choice);
    offerUndo({ text: `${inForce.name} was changed.`, undo: () => putInForce(inForce) });
  }
  return (
    <>
      <Cluster>
        <strong>Your changes are not in force yet.</strong>
        {hasPolicyFile ? (
          <Button look="primary" disabled={isPending} onClick={() => act(put)}>
            Put in force
          </Button>
        ) : (
          <DialogButton
            dialogTitle="Put these limits in force"
            content={() => <Restart status={status} choice={choice} />}
          >
            Put in force…
          </DialogButton>
        )}
        <Button onClick={() => showPolicy(inForce)}>Discard changes</Button>
      </Cluster>
      <Failure error={error} />
    </>
  );
}

function Restart({
  status: { mode, budget, out, following, command },
  choice,
}: {
  status: WatchStatus;
  choice: PolicyChoice;
}) {
  const words = [
    "--out",
    out,
    ...(mode === "enforce" ? ["--enforce"] : []),
    ...(budget ? ["--budget", String(budget.maxUsd)] : []),
    ...following.flatMap((folder) => ["--follow", folder]),
    ...(command ? ["--", command] : []),
  ];
  return (
    <>
      <p>
        This watch runs on a preset, so there is no file to change. Save the limits, and start it again with
        them.
      </p>
      <Cluster>
        <Button look="primary" onClick={() => download(FILE, toPolicyText(choice))}>
          Download {FILE}
        </Button>
      </Cluster>
      <Paste title="Then run" lines={[`loopscope watch --policy ${FILE} ${words.map(forShell).join(" ")}`]}>
        Keep any other options and arguments that you gave. From then on, one click puts a change in force.
      </Paste>
    </>
  );
}
