import { Button } from "../kit/Button.tsx";
import { download } from "../kit/files.ts";
import { Failure } from "../kit/Text.tsx";
import { useAction } from "../kit/use-action.ts";

interface ReportButtonProps {
  fileName: string;
  write: () => Promise<string>;
  disabled?: boolean;
}

export function ReportButton({ fileName, write, disabled }: ReportButtonProps) {
  const { act, error } = useAction();
  return (
    <>
      <Button
        disabled={disabled}
        onClick={() => act(async () => download(`${fileName}.html`, await write()))}
      >
        Download HTML report
      </Button>
      <Failure error={error} />
    </>
  );
}
