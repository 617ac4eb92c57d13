import MiniSearch from "minisearch";
import * as z from "zod";
import { defineTool, failure } from "../../../agent/tools/define-tool.ts";
import { keywordsOf } from "../../../engine/read/wording.ts";
import { clip } from "../../../run/words.ts";

export interface Page {
  id: string;
  title: string;
  text: string;
}

const MOST_HITS = 3;
const SNIPPET_CHARS = 220;

/** Pages with full-text search. */
export function createCollection(pages: readonly Page[]) {
  const index = new MiniSearch<Page>({
    fields: ["title", "text"],
    tokenize: (text) => [...keywordsOf(text)],
    searchOptions: { boost: { title: 4 } },
  });
  index.addAll(pages);
  const byId = new Map(pages.map((page) => [page.id, page]));
  const read = new Set<string>();

  const search = defineTool({
    name: "search",
    kind: "read",
    description: `Search the pages. Gives the id and opening of the best ${MOST_HITS}.`,
    args: z.object({ query: z.string() }),
    takesMs: 900,
    run({ query }) {
      const hits = index
        .search(query)
        .slice(0, MOST_HITS)
        .flatMap(({ id }) => byId.get(id as string) ?? []);
      const lines = hits.map(
        ({ id, title, text }) => `${id} | ${title} | ${clip(text.replace(/\s+/g, " "), SNIPPET_CHARS)}`,
      );
      return lines.join("\n") || "No results.";
    },
  });

  const readPage = defineTool({
    name: "read_page",
    kind: "read",
    description: "Read a whole page, by the id that search gave.",
    args: z.object({ id: z.string() }),
    run(args) {
      // Small models pass the whole line that search gave.
      const id = args.id.replace(/\s*\|.*/s, "");
      const page = byId.get(id);
      if (!page) return failure(`There is no page "${id}". Search gives the ids.`);
      read.add(id);
      return `# ${page.title}\n\n${page.text}`;
    },
  });

  return {
    tools: [search, readPage],
    snapshot: () => ({ pagesRead: [...read] }),
    /** A measure that counts how many of these pages have been read. */
    relevantSources: (ids: readonly string[]) => () => ({
      name: "relevant sources",
      value: ids.filter((id) => read.has(id)).length,
      better: "higher" as const,
    }),
  };
}

/** The page ids in a search result. */
export function hitsIn(result: string): string[] {
  return [...result.matchAll(/^(\S+) \| /gm)].map(([, id = ""]) => id);
}
