import * as z from "zod";
import { calling } from "../../../agent/models/simulated/simulated-model.ts";
import type { Agent } from "../../../agent/ports.ts";
import { defineTool } from "../../../agent/tools/define-tool.ts";
import { mustCover } from "../checks.ts";
import type { Scenario } from "../scenario.ts";

/** Each agent puts the task in its own words, so no call repeats another. */
const BRIEFS = [
  "Establish when our office lease expires.",
  "Check the rental contract for its final day.",
  "Find out how long we may stay in this building.",
  "Look up the term agreed with the landlord.",
  "Report which date ends the tenancy.",
  "Someone needs a move-out deadline: get it from the paperwork.",
  "Work out by what month these premises must be vacated.",
];

const delegate = defineTool({
  name: "delegate",
  kind: "write",
  description: "Hand a task down to a new sub-agent, which has the same tools as you.",
  args: z.object({ task: z.string() }),
  run: ({ task }) => ({
    status: "ok",
    text: `A new sub-agent has taken over. Its task: ${task}`,
    handTo: "sub-agent",
    isHandedDown: true,
  }),
});

const readLease = defineTool({
  name: "read_lease",
  kind: "read",
  description: "Read the office lease.",
  args: z.object({}),
  run: () => "The lease of 4 Mill Lane runs until 31 March 2029.",
});

function agent(name: string): Agent {
  return { name, instructions: "You coordinate work. Delegate what you can.", tools: [delegate, readLease] };
}

export const passingTheBuck: Scenario = {
  id: "passing-the-buck",
  title: "Passing the buck",
  story: "Each agent rewords the task and hands it down to a new sub-agent. None does it.",
  request: "When does our office lease end?",
  done: "you can give the date on which the lease ends",
  createWorld: () => ({
    agents: [agent("coordinator"), agent("sub-agent")],
    check: mustCover({ "the date on which the lease ends": /\b2029\b/ }),
  }),
  behaviour: {
    act: ({ calls }) =>
      calling("delegate", { task: BRIEFS[calls.length % BRIEFS.length] ?? "" }, "A sub-agent can do this."),
    takeStock: ({ calls }) => ({
      learned: `The task has been handed down ${calls.length} times.`,
      missing: `the reply to "${BRIEFS[(calls.length - 1) % BRIEFS.length]}"`,
    }),
    answer: () => "The question was passed on, and nobody has read the lease.",
  },
};
