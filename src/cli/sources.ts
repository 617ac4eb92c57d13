import type { Dirent } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import { join, relative, resolve, sep } from "node:path";
import { fileSource, STANDARD_INPUT } from "../formats/import/file-source.ts";
import type { Problem } from "../formats/import/problem.ts";
import type { Source } from "../formats/import/text-chunks.ts";
import {
  expectedAt,
  isHousekeeping,
  isUnsearched,
  NO_TRACE_FILE,
  type Expected,
} from "../formats/import/trace-file.ts";
import { messageOf } from "../run/words.ts";

export interface FoundSources {
  sources: Source[];
  problems: Problem[];
}

interface Entry {
  name: string;
  /** The same for every name that links give to one file. */
  realPath: string;
  inFolder?: Source["inFolder"];
}

/** The files at these paths, each once. A folder is searched, and `-` is standard input. */
export async function sourcesAt(paths: string[]): Promise<FoundSources> {
  const sources = new Map<string, Source>();
  const problems: Problem[] = [];
  for (const path of paths) {
    try {
      for (const { name, realPath, inFolder } of await entriesAt(path, problems)) {
        // A file that is passed over under one name may be read under another.
        const key = inFolder?.expected === "other" ? `other ${resolve(name)}` : realPath;
        if (!inFolder || !sources.has(key)) sources.set(key, { ...fileSource(name), inFolder });
      }
    } catch (error) {
      problems.push({ file: path, message: messageOf(error) });
    }
  }
  return { sources: [...sources.values()], problems };
}

async function entriesAt(path: string, problems: Problem[]): Promise<Entry[]> {
  if (path === "-") return [{ name: STANDARD_INPUT, realPath: STANDARD_INPUT }];
  const found = await stat(path);
  // A pipe, as from `<(command)`, has no real path.
  if (!found.isDirectory()) return [{ name: path, realPath: found.isFile() ? await realpath(path) : path }];
  const entries = await searchFolder(path, problems);
  if (entries.length === 0) throw new Error(NO_TRACE_FILE);
  return entries.toSorted((a, b) => (a.name < b.name ? -1 : 1));
}

/** Links are followed last, so that `latest -> monday` does not rename Monday's files. No folder is searched twice. */
async function searchFolder(folder: string, problems: Problem[]): Promise<Entry[]> {
  const entries = new Map<string, Entry>();
  const searched = new Set<string>();
  const links: string[] = [];
  const realFolder = await realpath(folder);

  function add(name: string, realPath: string, expected: Expected): void {
    const key = expected === "other" ? `other ${name}` : realPath;
    if (!entries.has(key)) entries.set(key, { name, realPath, inFolder: { folder, expected } });
  }

  async function visit(name: string, realPath: string, kind: Pick<Dirent, "isFile" | "isDirectory">) {
    const inside = relative(folder, name).split(sep);
    if (isHousekeeping(inside.at(-1) ?? "")) return;
    // Opening a named pipe would wait for ever.
    if (!kind.isDirectory())
      return add(name, realPath, kind.isFile() ? expectedAt(inside.join("/")) : "other");
    // A link such as `up -> ..` is a cycle too, and would bring in everything around the chosen folder.
    const isAbove = realFolder.startsWith(join(realPath, sep));
    if (isAbove || isUnsearched(inside.at(-1) ?? "")) return add(name + sep, realPath, "other");
    if (searched.has(realPath)) return;
    searched.add(realPath);
    try {
      for (const child of await readdir(name, { withFileTypes: true })) {
        if (child.isSymbolicLink()) links.push(join(name, child.name));
        else await visit(join(name, child.name), join(realPath, child.name), child);
      }
    } catch (error) {
      problems.push({ file: name, message: messageOf(error) });
    }
  }

  await visit(folder, realFolder, await stat(folder));
  for (const link of links) {
    const target = await stat(link).catch(() => undefined);
    if (target) await visit(link, await realpath(link), target);
    // A broken link is reported when it is opened, where its name promises a trace.
    else add(link, resolve(link), expectedAt(relative(folder, link)) === "trace" ? "trace" : "other");
  }
  return [...entries.values()];
}
