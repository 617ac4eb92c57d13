/** What an error's own words say must be done about it. */
import { outputOf } from "../harness/read.ts";

interface Diagnosis {
  words: Pick<RegExp, "test">;
  title: string;
  detail: string;
  /** The call was turned away before it did its work. */
  isRejection?: boolean;
  changesTool?: boolean;
}

const status = (code: number) => String.raw`^\W*${code}\b|\b(?:http|status|code|error)\W{1,3}${code}\b`;
const anyOf = (...patterns: string[]) => new RegExp(patterns.join("|"), "i");

export const CUT_OFF = {
  title: "Raise the cap on output, or have it write in parts.",
  detail:
    "The reply reaches its limit on output tokens in the middle of the call, so the arguments are never whole.",
};

/** The first that matches holds. */
const DIAGNOSES: Diagnosis[] = [
  {
    words:
      /^\W*(?:error\W*)?(?:an? (?:\w+ )?error (?:occurred(?: while running the tool)?|with no message)|something went wrong|(?:unknown |internal )?error|(?:request |operation )?failed)\W*(?:please try again\W*)?$/i,
    title: "Put the reason in the error.",
    changesTool: true,
    detail:
      "It says only that the call failed, so the agent cannot tell what to change, or whether another try can help.",
  },
  {
    words: anyOf(
      String.raw`\b(?:arguments?|input|json|call)\b.*(?:unterminated string|unexpected end|eof while|cut off|truncated)`,
      String.raw`(?:unterminated string|unexpected end).{0,20}\bjson\b|\bmax_(?:output_)?tokens\b|\boutput (?:token )?limit`,
    ),
    ...CUT_OFF,
    isRejection: true,
  },
  {
    words: { test: (error) => outputOf(error).isUnknownTool },
    title: "Give the agent the tool, or stop mentioning it.",
    detail:
      "It calls a tool that it does not have. An error that lists the tools that do exist also ends the guessing.",
    isRejection: true,
  },
  {
    words: anyOf(status(429), "rate.?limit", "too many requests"),
    title: "Back off inside the tool.",
    changesTool: true,
    detail:
      "This is a rate limit. Code can wait and retry for free, while each retry by the model costs a whole step.",
    isRejection: true,
  },
  {
    words: anyOf(
      status(402),
      "quota.{0,20}(?:exceeded|exhausted|reached)",
      "exceeded.{0,20}quota",
      "payment required",
    ),
    title: "Raise the quota.",
    detail: "The error says that an allowance is used up, so another try cannot succeed.",
    isRejection: true,
  },
  {
    words: anyOf(status(403), "forbidden", "(?:permission|access) denied", "not permitted", "EACCES", "权限"),
    title: "Give the tool its permission.",
    detail:
      "A permission error is not transient, so no retry or limit will get the task done. If it is intended, say so in the error.",
    isRejection: true,
  },
  {
    words: anyOf(
      status(401),
      "unauthenticated|unauthori[sz]ed|authentication failed",
      "(?:token|api.?key|credentials?) (?:has |have |is |was )?(?:expired|revoked)",
      "(?:invalid|expired) (?:api.?key|credentials|access token)",
    ),
    title: "Renew the tool's credentials.",
    detail:
      "The error says that the credentials were rejected, and the agent cannot fix that by calling again.",
    isRejection: true,
  },
  {
    words: anyOf("command not found", "no module named", "cannot find module", "is not installed"),
    title: "Install what is missing before the agent starts.",
    detail: "The error names a program or module that the agent's environment lacks.",
  },
  {
    words: anyOf(
      String.raw`\b(?:old_str\w*|to replace|search block)\b.{0,60}\b(?:not found|did not|does not)`,
      String.raw`not find.{0,40}\bto replace`,
      "patch (?:does not apply|failed)",
    ),
    title: "Show the nearest match when an edit does not apply.",
    changesTool: true,
    detail: "The agent's copy of the text differs from the file, and it did not work out where.",
    isRejection: true,
  },
  {
    words: anyOf(
      String.raw`\b(?:correct|expected|invalid|wrong) format|(?:not|failed to) parse (?:the |your )?(?:action|reply|response|tool)`,
      String.raw`\bempty action|^format error|\bone action\b|pars(?:e|ing) errors?:?$`,
    ),
    title: "Use the provider's tool calling, or say what could not be parsed.",
    changesTool: true,
    detail:
      "The reply could not be read as a call, and the agent did not work out from the error what to change.",
    isRejection: true,
  },
  {
    // Python's own "TypeError: missing 1 required positional argument" is about the agent's code, and not its call.
    words:
      /^(?!TypeError).*(?:(?:missing|unexpected|unknown|invalid) (?:required )?(?:argument|parameter|field)s?\b|\bfield required)/i,
    title: "Show a valid call in the tool's description and in this error.",
    changesTool: true,
    detail: "The error rejects the arguments, and the agent did not work out from it what to send.",
    isRejection: true,
  },
  {
    words: /\b(?:command|execution) timed out|^Exit code 124$/i,
    title: "Give long commands more time, or a way to run in the background.",
    detail: "The command is cut off before it ends, and each try starts it again.",
  },
  {
    words: /\b(?:click|hover|fill)\b.{0,20}\btimeout \d+ ?ms exceeded/i,
    title: "Give browser actions more time, and say whether they took effect.",
    detail: "The action timed out, and the agent cannot tell a slow page from a dead control.",
  },
  {
    words: anyOf(
      "(?:service|temporarily) unavailable",
      "bad gateway",
      "gateway time",
      "overloaded",
      "connection re(?:fused|set)",
      "ECONNRE",
    ),
    title: "Check the service, and retry inside the tool.",
    detail:
      "The error says that the service could not be reached. Code can wait for it without paying for a step each time.",
  },
];

/** Gives nothing for an error that it does not know. */
export function diagnose(error: string): Diagnosis | undefined {
  return DIAGNOSES.find(({ words }) => words.test(error));
}
