import { lazy } from "react";
import type { Policy } from "../../guards/policy.ts";
import { DialogButton } from "../kit/Dialog.tsx";

const PolicyCode = lazy(() => import("./PolicyCode.tsx"));

export function CodeButton({ policy }: { policy: Policy }) {
  return (
    <DialogButton dialogTitle="This policy as code" content={() => <PolicyCode policy={policy} />}>
      As code…
    </DialogButton>
  );
}
