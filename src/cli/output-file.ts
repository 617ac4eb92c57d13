import { rmSync } from "node:fs";
import { access, chmod, constants, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { onExit } from "signal-exit";
import { importRuns } from "../formats/import/import-runs.ts";
import type { Source } from "../formats/import/text-chunks.ts";
import { InputError } from "../run/input-error.ts";
import { messageOf } from "../run/words.ts";

type Text = string | AsyncIterable<string>;
type Write = (text: Text) => Promise<void>;

/** Checks `--out` before the work, so that no work is lost to a wrong path. Nothing is touched until the write. */
export async function openOutput(
  path: string | undefined,
  inputs: readonly (string | Source)[],
): Promise<Write> {
  if (path === undefined) return async () => {};
  const existing = await statOf(path);
  if (existing?.isDirectory()) throw new InputError(`--out must be a file, and ${path} is a folder.`);
  // A pipe or a device, such as /dev/stdout, cannot be replaced and has nothing to lose.
  if (existing && !existing.isFile()) return (text) => writeFile(path, text);

  for (const input of existing ? inputs : []) {
    // Files are compared and not their paths, since a link gives one file two names.
    const name = typeof input === "string" ? input : input.name;
    const read = await statOf(name);
    const isSame = read && read.dev === existing?.dev && read.ino === existing.ino;
    if (isSame && (typeof input === "string" || !(await isPassedOver(input))))
      throw new InputError(`--out would overwrite ${name}, which is being read. Choose another file.`);
  }

  const target = existing ? await realpath(path) : path;
  try {
    await access(dirname(target), constants.W_OK);
    if (existing) await access(target, constants.W_OK);
  } catch (error) {
    throw new InputError(`--out must be a file that can be written. ${messageOf(error)}`);
  }
  return (text) => replaceFile(target, text, existing && Number(existing.mode));
}

/** `tune traces --out traces/policy.json` can be run again, since the policy in the folder is not read as a trace. */
async function isPassedOver(source: Source): Promise<boolean> {
  for await (const found of importRuns([source])) return "passedOver" in found;
  return false;
}

function statOf(path: string) {
  return stat(path, { bigint: true }).catch(() => undefined);
}

/** Writes beside the file and then renames, so that an error or Ctrl-C leaves the old file whole. */
async function replaceFile(path: string, text: Text, mode: number | undefined): Promise<void> {
  const draft = join(dirname(path), `.${basename(path)}.${process.pid}.tmp`);
  const stopWatching = onExit(() => rmSync(draft, { force: true }));
  try {
    await writeFile(draft, text, { mode, flush: true });
    if (mode !== undefined) await chmod(draft, mode);
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
    stopWatching();
  }
}
