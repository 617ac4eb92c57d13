import { contextSnowball } from "../../scenarios/runaway/context-snowball.ts";
import { parallelBurst } from "../../scenarios/runaway/parallel-burst.ts";
import { formatTokens, formatUsd, plural } from "../../trace/words.ts";
import { defineLesson } from "../lesson.ts";

export const costCeiling = defineLesson({
  id: "cost-ceiling",
  title: "A budget that really is a ceiling",
  point: "Cost grows with context, so check before the call.",
  scene:
    "Every call sends the whole history again, so each costs more than the last. This agent reads ever larger parts of a log. Its budget is $1, and the loop adds up the cost after each call. A scheduler starts it 6 times a day.",
  trials: {
    one: { scenario: contextSnowball, label: "One run" },
    day: { scenario: contextSnowball, label: "The day's last run", timesInDay: 6 },
  },
  start: { policy: { cost: { maxUsd: 1, check: "after" }, forcedAnswer: true, daily: false } },
  question: "With a budget of $1, what does one run cost?",
  predictions: [
    { text: "At most $1.", holds: ({ one }) => one.dayUsd <= 1 },
    { text: "A few cents over $1.", holds: ({ one }) => one.dayUsd > 1 && one.dayUsd <= 1.25 },
    { text: "Far more than $1.", holds: ({ one }) => one.dayUsd > 1.25 },
  ],
  watched: ({ one, day }) =>
    `It cost ${formatUsd(one.costUsd)}, for ${formatTokens(one.inputTokens)} tokens read in ${plural(one.steps, "step")}. The budget was looked at only once the money was gone, and the last calls were the dearest. Six such runs cost ${formatUsd(day.dayUsd)} in one day.`,
  controls: { guards: ["cost", "daily"] },
  goals: [
    { text: "One run costs at most $1.", holds: ({ one }) => one.dayUsd <= 1 },
    { text: "That run still gets its 6 steps.", holds: ({ one }) => one.steps >= 6 },
    { text: "The whole day costs at most $2.", holds: ({ day }) => day.dayUsd <= 2 },
  ],
  hints: [
    "The loop knows the size of a prompt before it sends it. Look at when the cost budget is checked.",
    "Six runs that each keep to $1 can cost $6. Something must count across runs.",
  ],
  aftermath: {
    trials: { burst: { scenario: parallelBurst } },
    says: ({ burst }) =>
      `A ceiling has a price: runs stop with money left, because the next call might not fit, and the day's last runs get little or nothing. It also counts only money. This agent asks for hundreds of calls in each reply, and made ${plural(burst.toolCalls, "call")} in ${plural(burst.steps, "step")} for ${formatUsd(burst.costUsd)}. That needs a call limit.`,
  },
  answer: {
    setup: { policy: { cost: { maxUsd: 1, check: "before" }, daily: { maxUsd: 2 } } },
    why: "Before each call, reserve the most that it could cost: the prompt, and the longest reply that you allow. Take that from the run's budget and from the day's. Where no price is known, do the same in tokens.",
    code: `const tokensIn = countTokens(messages);
const mostUsd = priceOf(tokensIn, maxTokensOut);
if (spentUsd + mostUsd > maxUsd) return stop();
if (!today.reserve(mostUsd)) return stop();
const reply = await model(messages);
today.settle(mostUsd, costOf(reply.usage));`,
  },
});
