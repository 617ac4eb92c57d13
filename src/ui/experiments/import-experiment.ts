import { InputError } from "../../run/input-error.ts";
import { queryClient } from "../queries.ts";
import { startImport, useImportJob } from "../runs/import/import-job.ts";

/** Stores a file's experiments and runs, and gives the id of the first. */
export async function importExperiment(file: File): Promise<string> {
  await startImport([{ name: file.name, file }], { collection: file.name, isTyped: false });
  const { status, failure } = useImportJob.getState().job ?? {};
  const [id] = status?.experiments ?? [];
  if (id === undefined)
    throw new InputError(
      failure ??
        status?.problems[0]?.message ??
        `${file.name} holds no experiment. Any runs in it are now under Runs.`,
    );
  useImportJob.setState({ job: null });
  await queryClient.invalidateQueries({ queryKey: ["experiments"] });
  return id;
}
