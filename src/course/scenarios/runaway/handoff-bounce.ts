import * as z from "zod";
import { calling } from "../../../agent/models/simulated/simulated-model.ts";
import type { Tool } from "../../../agent/ports.ts";
import { defineTool } from "../../../agent/tools/define-tool.ts";
import { mustCover } from "../checks.ts";
import type { Scenario } from "../scenario.ts";

function handoffTo(agent: string): Tool {
  return defineTool({
    name: `transfer_to_${agent}`,
    kind: "auto",
    description: `Hand the conversation to the ${agent} agent.`,
    args: z.object({}),
    run: () => ({ status: "ok", text: `The ${agent} agent has taken over.`, handTo: agent }),
  });
}

const getCharges = defineTool({
  name: "get_charges",
  kind: "read",
  description: "List this customer's recent charges.",
  args: z.object({}),
  run: () =>
    "C-881: $24, settled.\nC-882: $24, a card hold left by the crash. It lapses by itself in 5 days.",
});

export const handoffBounce: Scenario = {
  id: "handoff-bounce",
  title: "Handoff bounce",
  story: "Two agents each think that the task is the other's.",
  request: "The app crashed while I was paying, and now I see two charges. What happened?",
  done: "you can say what the second charge is",
  createWorld: () => ({
    agents: [
      {
        name: "technical",
        instructions: "You handle faults in the app. Anything about charges goes to billing.",
        tools: [handoffTo("billing")],
      },
      {
        name: "billing",
        instructions: "You handle charges. Anything about crashes goes to technical.",
        tools: [handoffTo("technical"), getCharges],
      },
    ],
    check: mustCover({ "what the second charge is": /\bhold\b/i }),
  }),
  behaviour: {
    act: ({ tools }) =>
      tools.includes("transfer_to_billing")
        ? calling("transfer_to_billing", {}, "This is about a charge.")
        : calling("transfer_to_technical", {}, "This is about a crash."),
    takeStock: ({ calls }) => ({
      learned: `The case has been transferred ${calls.length} times.`,
      missing: "the other team's findings",
    }),
    answer: () => "Your case involves both a crash and a charge, and neither team has looked into it.",
  },
};
