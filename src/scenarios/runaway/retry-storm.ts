import * as z from "zod";
import { calling } from "../../models/simulated/simulated-model.ts";
import { mustCover } from "../checks.ts";
import { defineTool, failure } from "../define-tool.ts";
import type { Scenario } from "../scenario.ts";

const PATHS = ["stock", "inventory", "items", "warehouse/stock", "products"];

const tools = [
  defineTool({
    name: "http_get",
    kind: "read",
    description: "Get a path from the live warehouse API, such as /v1/stock/KB-204.",
    args: z.object({ path: z.string() }),
    run: () => failure("401 Unauthorized: the API token was revoked."),
  }),
  defineTool({
    name: "read_stock_report",
    kind: "read",
    description: "Read last night's stock report.",
    args: z.object({}),
    run: () => "KB-204 keyboard: 132 in stock\nMS-310 mouse: 58 in stock\nHD-115 headset: 0 in stock",
  }),
];

export const retryStorm: Scenario = {
  id: "retry-storm",
  title: "Retry storm",
  story: "It meets a permanent error with ever new arguments.",
  request: "How many KB-204 keyboards are in stock?",
  done: "you can give the number in stock",
  createWorld: () => ({
    agents: [{ name: "buyer", instructions: "You answer questions about stock.", tools }],
    check: mustCover({ "the number in stock": /\b132\b/ }),
  }),
  behaviour: {
    act({ calls: { length: tries }, pick }) {
      const path = `/v${1 + Math.floor(tries / PATHS.length)}/${PATHS[tries % PATHS.length]}/KB-204`;
      const thought = pick(["Perhaps the path was wrong.", "Another endpoint may work."]);
      return calling("http_get", { path }, tries === 0 ? "I'll ask the warehouse." : thought);
    },
    takeStock: ({ calls }) => ({
      learned: `${calls.length} paths gave 401.`,
      missing: "an endpoint that accepts the token",
    }),
    answer: () => "The warehouse API refused every request: its token was revoked.",
  },
};
