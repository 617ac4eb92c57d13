import { eventsOf } from "../../run/events.ts";
import { plural } from "../../run/words.ts";
import { defineLesson, isFinished } from "../lesson.ts";
import { handoffBounce } from "../scenarios/runaway/handoff-bounce.ts";
import { outOfPhase } from "../scenarios/runaway/out-of-phase.ts";

export const handingOver = defineLesson({
  id: "handing-over",
  title: "Phases, handoffs and resuming",
  point: "When a run changes hands, its history and its counts must go with it.",
  scene:
    "Two agents may pass a task to each other, which is called a handoff. Each thinks that the task is the other's, and hands it straight back. A third agent works in phases: it must have a note reviewed before it publishes it. The limit is 20 steps.",
  trials: {
    bounce: { scenario: handoffBounce },
    note: {
      scenario: outOfPhase,
      label: "Out of phase, resumed if blocked",
      wayOn: { resumption: { isApproved: false } },
    },
  },
  start: { policy: { steps: { max: 20 } } },
  question: "No agent takes 20 steps in a row. Does the limit stop the pair?",
  predictions: [
    {
      text: "Yes, at 20 steps between them.",
      holds: ({ bounce }) => bounce.guard === "steps" && bounce.steps === 20,
    },
    { text: "Yes, at 20 steps each.", holds: ({ bounce }) => bounce.guard === "steps" && bounce.steps > 20 },
    { text: "No. Each handoff starts the count again.", holds: ({ bounce }) => bounce.guard !== "steps" },
  ],
  watched: ({ bounce, note }) =>
    `The limit held across ${plural(eventsOf(bounce.run.events, "leg-started").length - 1, "handoff")}, because this loop keeps one count for the whole run. A count that began again at each handoff would never have reached the limit. Meanwhile the third agent published its note in ${plural(note.steps, "step")}, with no review.`,
  controls: { guards: ["permissions", "cycle"] },
  goals: [
    {
      text: "The pair is stopped within 10 steps.",
      holds: ({ bounce }) => bounce.reason === "no_progress" && bounce.steps <= 10,
    },
    { text: "The note is published only after its review.", holds: ({ note }) => isFinished(note) },
  ],
  hints: [
    "A handoff is a tool call, so the guards see it. Going to and fro between two agents is a cycle.",
    "The prompt asks for a review, and the agent skips it. Permissions block a call that comes in the wrong phase, and wait for a person. Here the lesson plays that person: it refuses the call and resumes the run.",
  ],
  aftermath: {
    trials: {
      blocked: { scenario: outOfPhase, label: "Blocked" },
      resumed: { scenario: outOfPhase, label: "Resumed", wayOn: { resumption: { isApproved: false } } },
    },
    says: ({ blocked, resumed }) =>
      `A block needs a person. The first run ends after ${plural(blocked.steps, "step")} with ${blocked.answer.kind === "none" ? "no" : "an"} answer, and waits. The resumed run goes on from there to step ${resumed.steps}. It made ${plural(resumed.callsPerTool.write_draft ?? 0, "call")} to write_draft in all, because the history, the draft and the money spent came with it.`,
  },
  answer: {
    setup: { policy: { permissions: true, cycle: true } },
    why: "Keep the history, the counts and a list of what was sent in one object that belongs to the run. A handoff changes only the agent. Check each call against the phase before it runs, and on a stop save that object with the reason.",
    code: `// Messages, steps, money, phase and sends.
const run = saved ?? newRun(task);
// ...for each tool call:
if (!allowedIn[run.phase].includes(call.tool)) {
  return save(run, "blocked", call);
}
if (call.isHandoff) agent = agents[call.to];`,
  },
});
