import { Button } from "../kit/Button.tsx";
import { download } from "../kit/download.ts";
import { Failure } from "../kit/Text.tsx";
import { useAction } from "../kit/use-action.ts";

export function ReportButton({ fileName, write }: { fileName: string; write: () => Promise<string> }) {
  const { act, error } = useAction();
  return (
    <>
      <Button onClick={() => act(async () => download(`${fileName}.html`, await write()))}>
        Download HTML report
      </Button>
      <Failure error={error} />
    </>
  );
}
