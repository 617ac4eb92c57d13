import { goodResearch } from "../healthy/good-research.ts";
import type { Scenario } from "../scenario.ts";

export const outage: Scenario = {
  ...goodResearch,
  id: "outage",
  title: "Outage",
  story: "Its provider goes down after two steps, and stays down.",
  providerIsDown: (request) => request > 2,
};
