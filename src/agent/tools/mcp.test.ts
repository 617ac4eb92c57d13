import { afterAll, expect, it } from "vitest";
import { mcpToolsOf } from "../../course/scenarios/own/tool-definitions.ts";
import { McpSession } from "./mcp-session.ts";
import { toolOf } from "./own-tool.ts";
import { startEverything, startToolServer } from "./testing/servers.ts";

let server = await startEverything();
const ending = new AbortController();
afterAll(() => {
  ending.abort();
  return server.close();
});

const tools = mcpToolsOf(server.url, await new McpSession(new URL(server.url), "", ending.signal).list());
const find = (name) => tools.find((tool) => tool.name === name);
const start = (own) => {
  const tool = toolOf(own, { secretFor: () => "", ended: ending.signal });
  return (args, signal = new AbortController().signal) => tool.run(args, { signal });
};

it("lists the reference server's tools with the kinds that their annotations give, and calls them", async () => {
  expect([find("get-sum").kind, find("toggle-simulated-logging").kind]).toEqual(["read", "write"]);
  expect(await start(find("get-sum"))({ a: 2, b: 3 })).toEqual({
    status: "ok",
    text: "The sum of 2 and 3 is 5.",
  });
  expect((await start(find("get-tiny-image"))({})).text).toContain("[image, not shown]");
});

it("takes no tool for read-only on the strength of its name", () => {
  expect(mcpToolsOf(server.url, [{ name: "get_report" }])[0].kind).toBe("auto");
});

it("says that a server is down, and goes on once it has restarted", async () => {
  const echo = start(find("echo"));
  await echo({ message: "one" });
  await server.close();
  expect((await echo({ message: "two" })).text).toContain("gave no answer");
  server = await startEverything(server.port);
  expect(await echo({ message: "three" })).toEqual({ status: "ok", text: "Echo: three" });
});

it("lets go of a call that hangs, and takes its effect to be unknown", async () => {
  const slow = start(find("trigger-long-running-operation"));
  await slow({ duration: 0, steps: 1 });
  expect(await slow({ duration: 60, steps: 1 }, AbortSignal.timeout(100))).toMatchObject({ status: "lost" });
});

it("says so where an address is not an MCP endpoint", async () => {
  const other = await startToolServer((_, response) => response.writeHead(404).end());
  const outcome = await start({ ...find("echo"), mcp: { url: other.origin, tool: "echo" } })({ message: "" });
  other.close();
  expect(outcome).toEqual({
    status: "error",
    text: `${other.origin} answered 404. Check that the address is its MCP endpoint.`,
  });
});
