import { formatUsd, plural } from "../../run/words.ts";
import { defineLesson, spentOn } from "../lesson.ts";
import { contextSnowball } from "../scenarios/runaway/context-snowball.ts";
import { parallelBurst } from "../scenarios/runaway/parallel-burst.ts";

export const costCeiling = defineLesson({
  id: "cost-ceiling",
  title: "A budget that really is a ceiling",
  point: "Each call costs more than the last, so check the budget before it.",
  scene:
    "Every model call sends the whole conversation again, so each costs more than the last. This agent reads ever larger parts of a log. After each call, the loop checks a budget of $1. Once that is spent, it makes one more call for a forced answer, as in lesson 2. A scheduler starts the agent 6 times a day.",
  trials: {
    one: { scenario: contextSnowball, label: "One run" },
    day: { scenario: contextSnowball, label: "The day's last run", timesInDay: 6 },
  },
  start: { policy: { cost: { maxUsd: 1, check: "after" }, forcedAnswer: true, daily: false } },
  question: "With a budget of $1, what does one run cost?",
  predictions: [
    { text: "At most $1.", holds: ({ one }) => one.dayUsd <= 1 },
    { text: "Between $1 and $2.", holds: ({ one }) => one.dayUsd > 1 && one.dayUsd <= 2 },
    { text: "More than $2.", holds: ({ one }) => one.dayUsd > 2 },
  ],
  watched: ({ one, day }) =>
    `It cost ${formatUsd(one.costUsd)}, and went over its budget twice. Its ${plural(one.steps, "step")} cost ${formatUsd(spentOn("step", one).usd)}, because the budget was checked only after the last one was paid for. Then the forced answer sent the whole conversation again, for ${formatUsd(spentOn("forced-answer", one).usd)} more. The day's runs cost ${formatUsd(day.dayUsd)} in all.`,
  controls: { guards: ["cost", "daily"], settings: ["check"] },
  goals: [
    { text: "One run costs at most $1.", holds: ({ one }) => one.dayUsd <= 1 },
    { text: "That run still gets its 6 steps.", holds: ({ one }) => one.steps >= 6 },
    { text: "The whole day costs at most $2.", holds: ({ day }) => day.dayUsd <= 2 },
  ],
  hints: [
    "The loop knows the size of a prompt before it sends it. Look at when the cost budget is checked.",
    "Six runs that each keep to $1 can cost $6. The daily budget counts across runs.",
  ],
  aftermath: {
    trials: { burst: { scenario: parallelBurst } },
    says: ({ burst }) =>
      `When you check before the call, a run stops with money left, because the next call might not fit. The day's last runs get little or nothing. A budget also counts only money. This agent asks for many tool calls in each reply, and made ${plural(burst.toolCalls, "call")} in ${plural(burst.steps, "step")} for ${formatUsd(burst.costUsd)}. To hold those back, you need a call limit.`,
  },
  answer: {
    setup: { policy: { cost: { maxUsd: 1, check: "before" }, daily: { maxUsd: 2 } } },
    why: "Before each call, set aside the most that it could cost: the prompt, and the longest reply that you allow. Take that from the run's budget and from the day's. Keep a little back for the forced answer, and shorten the conversation until that call fits too. Where no price is known, count tokens instead.",
    code: `const tokensIn = countTokens(messages);
const mostUsd = priceOf(tokensIn, maxTokensOut);
if (spentUsd + mostUsd > maxUsd) return stop();
if (!today.reserve(mostUsd)) return stop();
const reply = await model(messages);
today.settle(mostUsd, costOf(reply.usage));`,
  },
});
