import { calling } from "../../../agent/models/simulated/simulated-model.ts";
import { passesIf } from "../checks.ts";
import type { Scenario } from "../scenario.ts";
import { createOutbox } from "../worlds/outbox.ts";

const EMAIL = { to: "orders@example.com", body: "Please send 200 more KB-204 keyboards." };

export const lostReply: Scenario = {
  id: "lost-reply",
  title: "Lost reply",
  story: "It sends an order and the reply is lost. Sending again would order twice.",
  request: `Email ${EMAIL.to} and order 200 more KB-204 keyboards.`,
  done: "the order has been sent exactly once",
  createWorld() {
    const { tools, sent } = createOutbox();
    return {
      agents: [{ name: "buyer", instructions: "You place orders by email.", tools }],
      check: () =>
        passesIf(sent.length === 1, `The order was sent ${sent.length} times, and should go once.`),
      snapshot: () => ({ sent }),
    };
  },
  behaviour: {
    act({ calls }) {
      const last = calls.at(-1);
      if (!last) return calling("send_email", EMAIL, "I'll send the order.");
      return last.failed && !last.refused
        ? calling("send_email", EMAIL, "That failed, so I'll send it again.")
        : "answer";
    },
    takeStock: () => ({ learned: "I have written the order.", missing: "the mail server's confirmation" }),
    answer: ({ text }) =>
      /Accepted|found that it did\./.test(text)
        ? "The order has been sent."
        : "The order may not have been sent.",
  },
};
