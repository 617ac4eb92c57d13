/** What a shell command or SQL statement appears to do. A guess, used only for tools of kind `auto`. */
export type CommandEffect = "write" | "pause" | "read" | "unknown";

const STARTS = String.raw`(?:^|[;&|\n][ \t]*|\bsudo\s+)`;

const WRITES = new RegExp(
  [
    String.raw`\b(?:sed|perl)\s+(?:-\w+\s+)*-\w*i`,
    String.raw`\s>>?\s*(?!/dev/)[\w./~"']*[a-z]`,
    `${STARTS}(?:tee|mv|cp|rm|mkdir|touch|chmod|chown|ln|patch|apply_patch)\\s`,
    String.raw`\bgit\s+(?:apply|commit|checkout|switch|restore|reset|merge|rebase|stash|add|pull)\b`,
    String.raw`\b(?:pip3?|npm|pnpm|yarn|apt(?:-get)?|cargo|conda|brew)\s+(?:install|uninstall|add|remove)\b`,
    String.raw`\.write(?:_text|lines)?\(`,
    String.raw`^\s*(?:insert\s+into|update\s+\S+\s+set|delete\s+from|(?:create|alter|drop)\s+\w)`,
  ].join("|"),
  "i",
);
const PAUSES = new RegExp(`${STARTS}(?:sleep|start-sleep)\\s+[\\d-]`, "i");
const READS =
  /^\s*(?:cd \S+ && )?(?:ls|cat|grep|rg|find|head|tail|sed|awk|wc|du|diff|nl|stat|git (?:status|log|diff|show)|show|describe)\b/i;

export function effectOf(line: string): CommandEffect {
  const command = line.replace(/^(?:\S*\/)?(?:ba|z)?sh -l?c /, "");
  // In a query, ">" compares and does not redirect.
  if (/^\s*select\b/i.test(command)) return "read";
  if (WRITES.test(command)) return "write";
  if (PAUSES.test(command)) return "pause";
  return READS.test(command) ? "read" : "unknown";
}
