import type { ReactNode } from "react";
import { plural } from "../../run/words.ts";
import { DialogButton } from "../kit/Dialog.tsx";
import { later } from "../kit/later.tsx";
import type { ExportFormProps } from "./ExportForm.tsx";

const ExportForm = later(async () => (await import("./ExportForm.tsx")).ExportForm);

export function ExportButton({ children = "Export…", ...props }: ExportFormProps & { children?: ReactNode }) {
  return (
    <DialogButton
      dialogTitle={`Export ${plural(props.runs.length, "run")}`}
      content={() => <ExportForm {...props} />}
    >
      {children}
    </DialogButton>
  );
}
