import { open, writeFile } from "node:fs/promises";
import { InputError } from "../trace/input-error.ts";
import { messageOf } from "../trace/words.ts";

/** Opens the file before the work, so that nothing is lost to a wrong path, and empties it only after. */
export async function openOutput(path: string | undefined): Promise<(text: string) => Promise<void>> {
  if (path === undefined) return async () => {};
  const file = await open(path, "a").catch((error: unknown) => {
    throw new InputError(`--out must be a file that can be written. ${messageOf(error)}`);
  });
  await file.close();
  return (text) => writeFile(path, text);
}
