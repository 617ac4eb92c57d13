import type { PolicyChoice } from "../../engine/presets.ts";
import { DialogButton } from "../kit/Dialog.tsx";
import { later } from "../kit/later.tsx";

const PolicyCode = later(async () => (await import("./PolicyCode.tsx")).PolicyCode);

export function CodeButton({ choice, disabled }: { choice: PolicyChoice; disabled?: boolean }) {
  return (
    <DialogButton
      disabled={disabled}
      dialogTitle="This policy as code"
      content={() => <PolicyCode choice={choice} />}
    >
      As code…
    </DialogButton>
  );
}
