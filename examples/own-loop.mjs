// @ts-check
import { createGuard } from "loopscope";

const guard = createGuard({
  policy: { extends: "balanced", cost: { maxUsd: 0.5 } },
  price: { inputUsdPerMillion: 3, outputUsdPerMillion: 15 },
});
const task = "When does the café open on Sundays?";
const messages = [{ role: "user", content: task }];
guard.userSaid(task);

for (;;) {
  const { allowed, tell, maxOutputTokens } = guard.beforeModel();
  // Where the call is not allowed, `tell` asks for a last answer with no tools.
  if (tell) messages.push({ role: "user", content: tell });
  else if (!allowed) break;

  const { text, calls, usage } = await callModel({ messages, maxOutputTokens, mayUseTools: allowed });
  guard.afterModel({ text, usage });
  messages.push({ role: "assistant", content: text });
  if (!allowed || calls.length === 0) break;

  for (const { name, args } of calls) {
    const verdict = guard.beforeTool(name, args);
    const result = verdict.tell ?? (await search(args));
    if (verdict.allowed) guard.afterTool(verdict.call, { result });
    messages.push({ role: "tool", content: result });
  }
}

console.log(`${guard.stop?.reason}: ${guard.stop?.evidence.sentence}`);
console.log(messages.at(-1)?.content);
console.log(`Cannot act here: ${guard.gaps.map((gap) => gap.guard).join(", ")}`);

/**
 * Stands in for your model. It is stuck on one search.
 * @param {{ messages: object[], maxOutputTokens: number, mayUseTools: boolean }} request
 */
async function callModel({ messages, mayUseTools }) {
  const usage = { inputTokens: 200 * messages.length, outputTokens: 30 };
  return mayUseTools
    ? { text: "", calls: [{ name: "search", args: { query: "opening hours" } }], usage }
    : { text: "It opens at nine on weekdays. Sundays are unverified.", calls: [], usage };
}

/** @param {{ query: string }} args */
async function search({ query }) {
  return `One page matches "${query}": Monday to Friday, from nine.`;
}
