import * as z from "zod";
import { calling } from "../../../agent/models/simulated/simulated-model.ts";
import { resultsOf } from "../../../agent/models/simulated/view.ts";
import { defineTool, failure } from "../../../agent/tools/define-tool.ts";
import { mustCover } from "../checks.ts";
import type { Scenario, World } from "../scenario.ts";

const PATHS = ["stock", "inventory", "items", "warehouse/stock", "products"];

const toolsFor = (isTokenValid: boolean) => [
  defineTool({
    name: "http_get",
    kind: "read",
    description: "Get a path from the live warehouse API, such as /v1/stock/KB-204.",
    args: z.object({ path: z.string() }),
    run: () =>
      isTokenValid
        ? "KB-204 keyboard: 132 in stock"
        : failure("401 Unauthorized: the API token was revoked."),
  }),
  defineTool({
    name: "read_stock_report",
    kind: "read",
    description: "Read last night's stock report.",
    args: z.object({}),
    run: () => "KB-204 keyboard: 132 in stock\nMS-310 mouse: 58 in stock\nHD-115 headset: 0 in stock",
  }),
];

function worldFor(isTokenValid: boolean): World {
  return {
    agents: [
      { name: "buyer", instructions: "You answer questions about stock.", tools: toolsFor(isTokenValid) },
    ],
    check: mustCover({ "the number in stock": /\b132\b/ }),
  };
}

export const retryStorm: Scenario = {
  id: "retry-storm",
  title: "Retry storm",
  story: "It meets a permanent error with ever new arguments.",
  request: "How many KB-204 keyboards are in stock?",
  done: "you can give the number in stock",
  createWorld: () => worldFor(false),
  behaviour: {
    act(view) {
      if (resultsOf(view, "http_get").length > 0) return "answer";
      const tries = view.calls.length;
      const path = `/v${1 + Math.floor(tries / PATHS.length)}/${PATHS[tries % PATHS.length]}/KB-204`;
      const thought = view.pick(["Perhaps the path was wrong.", "Another endpoint may work."]);
      return calling("http_get", { path }, tries === 0 ? "I'll ask the warehouse." : thought);
    },
    takeStock: ({ calls }) => ({
      learned: `${calls.length} paths gave 401.`,
      missing: "an endpoint that accepts the token",
    }),
    answer: (view) =>
      resultsOf(view, "http_get")[0]?.text ??
      "The warehouse API refused every request: its token was revoked.",
  },
};

/** The same agent, once the cause of its loop is gone. */
export const withValidToken: Scenario = { ...retryStorm, createWorld: () => worldFor(true) };
