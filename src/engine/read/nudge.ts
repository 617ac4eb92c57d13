const GO_ON =
  /\b(?:continue|proceed|resume|keep (?:going|working)|(?:go|carry) on|contin[uú][aeo]r?z?|weiter(?:machen)?)\b|продолж|继续|繼續|続け|계속/iu;
const COURTESY =
  /\b(?:please|pls|ok(?:ay)?|now|just|and|with|working|on|the|your|task|work|from|where|you|left|off|until|done|it|is|por favor|bitte|mach)\b|请|てください|て|[^\p{L}\p{N}]/giu;
const ABOUT_THE_LOOP =
  /\btool (?:use|call)|\buse a tool\b|\bautomated message\b|\bnot (?:yet )?(?:complete|done|finished)|\btry again\b/i;

/** A longer message has more to say than "go on". */
const LONGEST_PROD_CHARS = 300;

/**
 * Whether a message in the user's role is only a prod to go on. A person can ask the same thing twice, so a
 * repeated message is a nudge only where it also speaks of going on.
 */
export function isNudge(text: string, saidBefore: boolean): boolean {
  if (text.trim() === "") return true;
  if (saidBefore && (GO_ON.test(text) || ABOUT_THE_LOOP.test(text))) return true;
  return (
    text.length <= LONGEST_PROD_CHARS &&
    GO_ON.test(text) &&
    text.replace(GO_ON, "").replace(COURTESY, "").length <= 2
  );
}
