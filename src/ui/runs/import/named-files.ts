import { expectedAt, isHousekeeping, isUnsearched } from "../../../formats/import/trace-file.ts";
import type { NamedFile } from "./import.worker.ts";

/**
 * A browser lists every file under a chosen folder. A skipped subfolder, such as node_modules, is collapsed to one
 * entry.
 */
export function namedFiles(files: File[]): NamedFile[] {
  const unsearched = new Set<string>();
  return files.flatMap((file): NamedFile[] => {
    const name = (file.webkitRelativePath || (file as { path?: string }).path || file.name).replace(
      /^\.?\//,
      "",
    );
    const [folder = "", ...inside] = name.split("/");
    if (inside.length === 0) return [{ name, file }];
    if (inside.some(isHousekeeping)) return [];

    const depth = inside.slice(0, -1).findIndex(isUnsearched) + 1;
    if (depth === 0) return [{ name, file, inFolder: { folder, expected: expectedAt(inside.join("/")) } }];
    const entry = [folder, ...inside.slice(0, depth), ""].join("/");
    if (unsearched.has(entry)) return [];
    unsearched.add(entry);
    return [{ name: entry, file: new Blob(), inFolder: { folder, expected: "other" } }];
  });
}
