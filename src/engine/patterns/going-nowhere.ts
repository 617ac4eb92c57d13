/** The patterns of calls that bring nothing. `duplicate`, `cycle` and `stall` each count such calls in their own way. */
import type { Pattern } from "./pattern.ts";

const HANDOFF = /transfer|hand_?off|delegate|escalate/i;
const AT_TWO_LAPS = { title: "Set “Cycles” to 2 laps.", change: { cycle: { laps: 2 } } };
const AT_THREE_STRIKES = {
  title: "Refuse a call whose result is known: set “Duplicates” to 3 strikes.",
  change: { duplicate: { strikes: 3, naive: false } },
};

export const REPEAT: Pattern = {
  kind: "repeat",
  label: "Repeat",
  lesson: "duplicates",
  specificity: 2,
  isCatchAll: true,
  headline: (tools) => `The agent makes the same call to ${tools} again and again`,
  cause: "result",
  limits: [AT_THREE_STRIKES],
  remedies: ({ tool, signs, isOpenEnded }) => [
    !isOpenEnded &&
      (signs.includes("silent")
        ? {
            title: `Make ${tool} say what happened.`,
            changesTool: true,
            detail: "Its result says next to nothing, so the agent cannot tell whether the call worked.",
          }
        : signs.includes("miss") && {
            title: `Make ${tool} say what to try when it finds nothing.`,
            changesTool: true,
            detail:
              "The agent does not take the empty result as an answer. Say that it is final, and name what does exist.",
          }),
    {
      title: "Tell it that the result will not change.",
      detail: "It asked again with the result already in front of it.",
      line: `Do not repeat a call to ${tool} unless something has changed. Use the result that you have, try something else, or say what is in your way.`,
    },
  ],
};

export const CYCLE: Pattern = {
  kind: "cycle",
  label: "Cycle",
  lesson: "duplicates",
  specificity: 3,
  headline: (tools) => `The agent goes round the same calls to ${tools}`,
  cause: "round",
  limits: [AT_TWO_LAPS, AT_THREE_STRIKES],
  remedies: ({ results }) =>
    results.length > 0 && results.every(({ tool }) => HANDOFF.test(tool))
      ? [
          {
            title: "Give this kind of task one owner.",
            detail:
              "Each agent takes the task for another's. Say in their instructions which of them handles it.",
          },
          {
            title: "Forbid handing a task back.",
            detail: "The task came back to an agent that had passed it on.",
            line: "Never hand a task back to the agent that handed it to you. Do it, or tell the user that it cannot be done.",
          },
        ]
      : [
          {
            title: "Tell it to keep track of where it has been.",
            detail: "It went back to results that it already had.",
            line: "Note what each call showed. If a step leads back to something that you have seen, take another way, or stop and say what is missing.",
          },
        ],
};

export const REREAD: Pattern = {
  kind: "reread",
  label: "Reread after compaction",
  lesson: "duplicates",
  specificity: 5,
  headline: (tools) => `The agent reads the same things with ${tools} after each compaction`,
  cause: "calls",
  limits: [AT_TWO_LAPS, AT_THREE_STRIKES],
  remedies: () => [
    {
      title: "Keep what was learned in the summary, or return less at a time.",
      changesTool: true,
      detail: "What the agent reads is compacted away before it is used, so it reads it again.",
    },
    {
      title: "Tell it to take notes.",
      detail: "It read everything again before it acted on any of it.",
      line: "Read one thing at a time, and act on it or write down what you need from it before you read the next.",
    },
  ],
};

export const NOTHING_NEW: Pattern = {
  kind: "nothing-new",
  label: "Nothing new",
  lesson: "wandering",
  specificity: 1,
  isCatchAll: true,
  headline: (tools) => `The agent varies its calls to ${tools}, and learns nothing`,
  cause: "result",
  limits: [{ title: "Set “No new evidence” to 5 calls.", change: { stall: { max: 5 } } }, AT_THREE_STRIKES],
  remedies: ({ tool, signs, isOpenEnded }) => [
    !isOpenEnded &&
      signs.includes("miss") && {
        title: `Make ${tool} say when there is no more to find.`,
        changesTool: true,
        detail: "It gives the same empty answer to each request, and the agent takes none of them as final.",
      },
    signs.includes("echo")
      ? {
          title: "Tell it to act, and not to announce.",
          detail: "Its calls only printed what it meant to do.",
          line: "Do not call a tool only to print a message. Take the step itself, or say why you cannot.",
        }
      : {
          title: "Tell it when to change course.",
          detail: "It kept to one approach after that had stopped bringing anything.",
          line: "If three calls in a row tell you nothing new, change your approach, or answer with what you have.",
        },
  ],
};
