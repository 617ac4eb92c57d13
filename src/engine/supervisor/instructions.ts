/** The messages that the supervisor sends to a model, apart from the guards' verdicts. */

export const REFLECT = [
  "Pause and take stock. Use no tool, and reply in two lines.",
  'Line 1: "LEARNED:" and what you have learned so far.',
  'Line 2: "DONE" if you can answer now, or else "MISSING:" and the one specific thing that you still need.',
].join("\n");

/**
 * Follows a reflection. If the transcript ended on the model's own message, the model would try to continue it and
 * return nothing.
 */
export const GO_ON = "Go on with the task.";

export const ANSWER_NOW = "Give your answer now. Use no tool.";

export function forcedAnswerText(why: string): string {
  return `The run has been stopped. ${why} Use no tool. Give the best answer that you can from what you have, and say what is unverified.`;
}
