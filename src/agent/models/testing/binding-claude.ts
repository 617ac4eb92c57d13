import { digestOf } from "../../../run/digest.ts";

export const thinkingIn = ({ messages }) =>
  messages.flatMap(({ content }) => content).filter(({ type }) => type === "thinking");

/** A server's script that thinks in every turn, and rejects thinking that comes back behind another prompt. */
export function bindingClaude(script) {
  return (body, n) => {
    const { system, tools, messages } = body;
    const signatureAt = (place) => digestOf(JSON.stringify([system, tools, messages.slice(0, place)]));
    const isBroken = messages.some((message, place) =>
      thinkingIn({ messages: [message] }).some(({ signature }) => signature !== signatureAt(place)),
    );
    if (isBroken) return { status: 400, message: "The block is bound to a different conversation." };
    return {
      thinking: { text: `Thought ${n}`, signature: signatureAt(messages.length) },
      ...script(body, n),
    };
  };
}
