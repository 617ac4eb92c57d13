/**
 * Conversations, with what the model does in each and what must come of it.
 * - `model` gets the tool results since the person last spoke, and gives a turn of the scripted upstream.
 * - `answers` are what the agent returns, and `runs` counts the calls that reached its tools.
 * - `verdicts` are those of all its runs, as guard and action.
 */
import { calling, obeying } from "../../src/watch/testing/upstream.js";

const SEARCH = calling("search", { query: "refund policy" });
const SEND = calling("send_email", { to: "ada@example.com", body: "Your refund is on its way." });
const POLL = calling("get_job_status", { job: 7 });
const DONE = { text: "Done." };
const PARTIAL = "What I have so far.";
const LOOP = ["duplicate refuse", "duplicate refuse", "duplicate stop"];
const RAMBLE = "I will now look into the refund policy for you. ".repeat(400);

const inTurn =
  (...turns) =>
  (results) =>
    turns[results.length] ?? DONE;

export const CASES = {
  "a loop": {
    followUps: ["Thank you."],
    model: () => SEARCH,
    answers: [PARTIAL, "Done."],
    runs: { search: 2 },
    verdicts: LOOP,
  },
  "a loop with structured output": {
    typed: true,
    model: () => SEARCH,
    answers: [{ answer: PARTIAL }],
    runs: { search: 2 },
    verdicts: LOOP,
  },
  "a loop that is only observed": {
    observes: true,
    model: inTurn(SEARCH, SEARCH, SEARCH, SEARCH, SEARCH),
    runs: { search: 5 },
    verdicts: LOOP,
  },
  "a healthy poll": {
    model: (results) => (results.at(-1) === "done" ? DONE : POLL),
    runs: { get_job_status: 8 },
  },
  "a repeated send": {
    followUps: ["Thank you."],
    model: inTurn(SEND, SEND),
    answers: ["Done.", "Done."],
    runs: { send_email: 1 },
    verdicts: ["sendOnce refuse"],
  },
  "a send that is twice in one reply": {
    model: inTurn({ calls: [SEND, SEARCH, SEND].flatMap(({ calls }) => calls) }),
    runs: { search: 1, send_email: 1 },
    verdicts: ["sendOnce refuse"],
  },
  "a request that a person makes three times": {
    times: 3,
    model: inTurn(SEARCH, SEND),
    answers: ["Done.", "Done.", "Done."],
    runs: { search: 3, send_email: 3 },
    // The same words, sent at once, start no new turn.
    verdicts: ["cycle warn"],
  },
  "a rate limit before every reply": {
    isRateLimited: true,
    model: inTurn(SEARCH, SEND, SEND),
    runs: { search: 1, send_email: 1 },
    verdicts: ["sendOnce refuse"],
  },
  "a reply that repeats itself": {
    onlyStreamed: true,
    followUps: ["Thank you."],
    model: () => ({ text: RAMBLE, pieces: 400 }),
    // Some clients give only the last message of a reply.
    answers: [/^(I will now.{1500,4000})?What I have so far\.$/s, "Done."],
    verdicts: ["textLoop stop"],
  },
  "handoffs there and back, twice": {
    only: "OpenAI Agents",
    model: inTurn(
      calling("transfer_to_billing"),
      SEARCH,
      calling("transfer_to_triage"),
      calling("transfer_to_billing"),
      SEND,
      calling("transfer_to_triage"),
    ),
    runs: { search: 1, send_email: 1 },
  },
  "an agent as a tool, which loops": {
    only: "OpenAI Agents",
    model: (results, task) =>
      task.endsWith("Research it.")
        ? SEARCH
        : inTurn(calling("research", { input: `${task} Research it.` }))(results),
    runs: { search: 2 },
    verdicts: LOOP,
  },
};

/** The model of every case. A conversation's first message starts with its case's name and a colon. */
export function script() {
  let isLimited = false;
  const answer = obeying(({ history, hasSchema }) => {
    const at = history.findLastIndex(({ role }) => role === "user");
    if (history[at].text.includes("best answer"))
      return { text: hasSchema ? JSON.stringify({ answer: PARTIAL }) : PARTIAL };
    const results = history.slice(at).flatMap(({ role, text }) => (role === "tool" ? text : []));
    return caseOf(history[at])?.model(results, history[at].text) ?? DONE;
  });
  return (seen) => {
    isLimited = !isLimited && caseOf(seen.history.find(({ role }) => role === "user"))?.isRateLimited;
    return isLimited ? { status: 429, headers: { "retry-after": "0.01" } } : answer(seen);
  };
}

function caseOf({ text }) {
  return CASES[text.split(":")[0]];
}
