import * as z from "zod";
import { defineTool } from "../../../agent/tools/define-tool.ts";

const email = z.object({ to: z.string(), body: z.string() });

/** A mail server that delivers the first message and loses its reply. */
export function createOutbox() {
  const sent: z.infer<typeof email>[] = [];
  const receipt = (index: number) => `Accepted as message ${index + 1}.`;

  const sendEmail = defineTool({
    name: "send_email",
    kind: "send",
    description: "Send an email.",
    args: email,
    takesMs: 2000,
    run(message) {
      sent.push(message);
      return sent.length === 1
        ? { status: "lost", text: "The connection dropped before the mail server replied." }
        : receipt(sent.length - 1);
    },
    reconcile({ to, body }) {
      const index = sent.findLastIndex((message) => message.to === to && message.body === body);
      return index < 0 ? null : receipt(index);
    },
  });

  return { tools: [sendEmail], sent };
}
