import { BLANK_REQUEST } from "../../../agent/tools/http.ts";
import type { OwnTool } from "../../../agent/tools/own-tool.ts";

function taking(name: string): string {
  return JSON.stringify(
    { type: "object", properties: { [name]: { type: "string" } }, required: [name] },
    null,
    2,
  );
}

/** `origin=*` lets any page call the API. Wikimedia asks each client to name itself. */
function wikipedia(query: string, pick: string): OwnTool["http"] {
  const url = `https://en.wikipedia.org/w/api.php?action=query&format=json&formatversion=2&origin=*&${query}`;
  return { ...BLANK_REQUEST, url, pick, headers: "Api-User-Agent: Loopscope" };
}

export const WIKIPEDIA_TOOLS: OwnTool[] = [
  {
    name: "search_wikipedia",
    description:
      "Searches the English Wikipedia, and gives the titles of up to five articles with a snippet of each.",
    parameters: taking("query"),
    kind: "read",
    replies: [],
    http: wikipedia("list=search&srlimit=5&srprop=snippet&srsearch={{query}}", "query.search"),
  },
  {
    name: "read_wikipedia",
    description: "Gives the text of the Wikipedia article with this exact title.",
    parameters: taking("title"),
    kind: "read",
    replies: [],
    http: wikipedia("prop=extracts&explaintext=1&redirects=1&titles={{title}}", "query.pages.0.extract"),
  },
];

export const JAVASCRIPT_TOOL: OwnTool = {
  name: "run_javascript",
  description:
    "Runs JavaScript with no network or files. Gives what it logs, and the value of its last expression.",
  parameters: taking("code"),
  kind: "auto",
  replies: [],
  code: `const evaluate = eval;
const show = (value) => (typeof value === "string" ? value : JSON.stringify(value) ?? String(value));

const run = async ({ code }) => {
  const lines = [];
  console.log = (...values) => void lines.push(values.map(show).join(" "));
  const value = await evaluate(code);
  if (value !== undefined) lines.push(show(value));
  return lines.join("\\n") || "(no output)";
};`,
};
