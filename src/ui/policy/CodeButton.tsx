import type { Policy } from "../../guards/policy.ts";
import { DialogButton } from "../kit/Dialog.tsx";
import { later } from "../kit/later.tsx";

const PolicyCode = later(async () => (await import("./PolicyCode.tsx")).PolicyCode);

export function CodeButton({ policy }: { policy: Policy }) {
  return (
    <DialogButton dialogTitle="This policy as code" content={() => <PolicyCode policy={policy} />}>
      As code…
    </DialogButton>
  );
}
