import * as z from "zod";
import type { McpSession } from "./mcp-session.ts";
import { parseAddress } from "./remote.ts";
import type { ToolRun, ToolSource } from "./source.ts";

const fields = {
  /** A server that speaks Streamable HTTP, and its own name for the tool. */
  mcp: z.object({ url: z.string(), tool: z.string() }).optional(),
};

/** The tools of one server share a session, which lasts the run. */
const sessions = new WeakMap<ToolRun, Map<string, McpSession>>();

export const MCP: ToolSource<typeof fields> = {
  fields,
  serves: ({ mcp }) => mcp !== undefined,
  originOf: ({ mcp }) => parseAddress(mcp?.url ?? "").origin,
  checks: ({ mcp }) => [["mcp.url", () => parseAddress(mcp?.url ?? "")]],
  start({ name, mcp }, run) {
    const url = parseAddress(mcp?.url ?? "");
    return async (args, { signal }) => {
      const { McpSession } = await import("./mcp-session.ts");
      const open = sessions.get(run) ?? new Map<string, McpSession>();
      const session =
        open.get(url.href) ?? new McpSession(url, run.secretFor({ name, origin: url.origin }), run.ended);
      sessions.set(run, open.set(url.href, session));
      return session.call(mcp?.tool || name, args, signal);
    };
  },
};
