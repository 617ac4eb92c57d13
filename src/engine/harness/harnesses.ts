/**
 * The words that agent harnesses add of their own, in one table. `read.ts` turns them into facts for imports, live
 * calls and stored runs alike, and no other file knows them.
 *
 * A result can be megabytes long, so a pattern is anchored or opens with fixed words, and never nests open repeats.
 */

export interface Harness {
  /** What it writes before a tool's output. A group named `code` is the exit code. */
  header?: RegExp;
  /** What it writes after. */
  footer?: RegExp;
  /** The name of a tag that it adds after an output, with any length of text in it. */
  aside?: RegExp;
  /** The name of a tag that it puts round a whole output. */
  envelope?: RegExp;
  /** What it stamps afresh on each output that has its header. */
  stamp?: RegExp;
  /** What it leaves in a saved history in place of a result that it has dropped. */
  blanked?: RegExp;
  /** How its notice opens where it has put an output that is too large into a file. */
  offloaded?: RegExp;
  /** How an output opens while its command is still at work. */
  unfinished?: RegExp;
  /** A call to one of its tools inside a script that the model wrote. The first group is the tool. */
  scriptCall?: RegExp;
  /** What it writes in place of no output. */
  empty?: RegExp;
  /** Its header says that the command has not finished. */
  running?: RegExp;
  /** Its header says that the command failed, and gives no exit code. */
  failed?: RegExp;
  /** How its own errors open, which it often sends with no error flag. */
  error?: RegExp;
  /** Its error for a call to a tool that it does not have. */
  unknownTool?: RegExp;
  /** How its own messages in the user's role open. */
  notice?: RegExp;
  /** What it writes before a tool's result that it sends in the user's role. */
  result?: RegExp;
  /** Matches the gap between such a result and a person's next message, where it joins the two. */
  nextTurn?: RegExp;
  /** The opening of the summary that it writes in place of a long history. */
  summary?: RegExp;
  /** How it numbers the elements of a page, afresh in each snapshot. The first group is the number. */
  handle?: RegExp;
}

/** A line that gives an exit code and nothing else, such as "(exit_code=1)" or "[Command exited with status 2]". */
const EXIT_LINE = String.raw`[^\w\n]{0,3}(?:\w+ ){0,4}?(?:exit(?:ed)?|return)[ _]?(?:with )?(?:code|status)[ :=]{1,3}(?<code>-?\d+)[^\w\n]{0,3}`;

export const HARNESSES: Record<string, Harness> = {
  "Any harness": {
    header: new RegExp(`^${EXIT_LINE}(?:\\n|$)`, "i"),
    footer: new RegExp(`(?:^|\\n)${EXIT_LINE}$`, "i"),
    empty: /^[([<](?:\w+ ){0,3}(?:no (?:output|content)|empty)[)\]>]$/i,
    blanked:
      /^[([<](?=.{0,60}\b(?:outputs?|results?|contents?|observations?|responses?)\b)(?=.{0,80}\b(?:removed|cleared|pruned|elided|omitted|evicted|dropped|compacted)\b).{0,120}[)\]>]$/i,
    offloaded:
      /^(?=[^]*\b(?:result|output|response)\b)(?=[^]*\b(?:stored|saved|written|offloaded|persisted)\b)(?=[^]*\b(?:too (?:large|long|big)|truncated|exceed\w*|characters|tokens|preview)\b)/i,
    unknownTool:
      /\b(?:no (?:such )?tool (?:named|available|called)|unknown tool|(?:unavailable|invalid) tool|not a valid tool)\b|\btool\b[^.\n]{1,60}\b(?:not found|does not exist)/i,
    notice: /^<(?:system|hook)[\w-]*[ >]|^\[(?:system|auto(?:mated)?(?:[ -]\w+)?)\]/i,
    // Only after the name of a control on the same line. Elsewhere "ref: 7" may be an order's number.
    handle:
      /[[(]?(?:\b(?:ref|uid|bid)[=:] ?"?|@(?=e\d))(\w{0,8}\d\w{0,8})\b"?[\])]?(?<=\b(?:button|link|textbox|checkbox|combobox|input|heading)\b.{0,200})/gi,
  },
  "Claude Code": {
    aside: /^system-reminder$/,
    error: /^<tool_use_error>/,
    unfinished: /^Command running in background with ID/,
    notice:
      /^(?:<(?:command-|local-command-|bash-(?:input|stdout|stderr)|task-notification|ide_)|\[Request interrupted by user|Stop hook feedback:)/,
    summary: /^This session is being continued from a previous conversation/,
  },
  Codex: {
    header:
      /^(?=(?:Command: .*\n)?(?:Chunk ID|Wall time|Exit code|Process)\b)(?:(?:Command|Chunk ID|Wall time): .*\n){0,3}(?:(?:Exit code:|Process exited with code) (?<code>-?\d+)\n|Process running with session ID \d+\n)?(?:(?:Wall time|Original token count|Total output lines|Warning): .*\n){0,3}Output:\n?/,
    running: /^Process running with session ID/m,
    notice:
      /^(?:<(?:environment_context|user_instructions|user_shell_command|turn_aborted|skill|subagent_notification)>|# AGENTS\.md instructions)/,
    summary: /^Another language model started to solve this problem/,
  },
  "Codex code mode": {
    header: /^Script (?:completed|failed|terminated|running with cell ID \S+)\nWall time:? .*\nOutput:\n?/,
    running: /^Script running/,
    failed: /^Script failed/,
    stamp: /"(?:chunk_id|wall_time_seconds|original_token_count)": ?"?[\w.+-]+"?,\s*/g,
    unfinished: /^\{\s*"session_id": ?\d+,\s*"output"/,
    scriptCall: /\btools\.(\w+)\(/g,
  },
  "Gemini CLI": {
    header:
      /^(?=Command: |Output: |Stdout: )(?=[^]*\nProcess Group PGID: \S{1,12}$)(?:Command: [^]*?\nDirectory: .{0,500}\n)?(?:Output|Stdout): /,
    footer:
      /(?:\nStderr: \(empty\))?(?:\nError: \(none\))?(?:\nExit Code: (?:(?<code>-?\d+)|\(none\)))?(?:\n(?:Signal|Background PIDs): .*){0,2}\nProcess Group PGID: \S+$/,
    envelope: /^untrusted_context$/,
    unfinished: /^Command moved to background/,
    notice: /^(?:<session_context>|System: Potential loop detected)/,
    summary: /^<state_snapshot>/,
  },
  opencode: {
    error: /^The \S+ tool was called with invalid arguments: /,
    notice: /^Continue if you have next steps/,
  },
  "Cline and Roo Code": {
    header:
      /^Command executed in terminal within working directory '.{0,500}'\. Exit code: (?<code>-?\d+)(?:\nOutput:\n?|$)/,
    aside: /^environment_details$/,
    error: /^The tool execution failed with the following error:/,
    notice: /^(?:\[ERROR\] You did not use a tool|<environment_details>)/,
    result: /^\[\w+(?: for [^]{1,500}?)?\] Result:\s/,
  },
  OpenHands: {
    footer:
      /(?=\[(?:The command completed|Current working directory:|Command finished) )(?=[^]*exit code (?<code>-?\d+)|)(?:\[The command completed with exit code [^\n\]]*\]\s*)?(?:\[(?:Current working directory|Python interpreter): [^\n\]]*\]\n?){0,2}(?:\[Command finished with exit code -?\d+\])?$/,
    error: /^\[Your proposed edit has introduced new syntax error/,
    notice: /^Please continue (?:working )?on (?:the task on )?whatever approach you think is suitable/,
    result: /^EXECUTION RESULT of \[\w+\]:\n/,
  },
  "SWE-agent": {
    blanked: /^Old environment output: \(\d+ lines omitted\)$/,
    empty: /^Your command ran successfully and did not produce any output\.$/,
    error: /^Your proposed edit has introduced new syntax error/,
  },
  "mini-swe-agent": {
    header: /^<returncode>(?<code>-?\d+)<\/returncode>\s*(?:<output>)?/,
    footer: /<\/output>$/,
  },
  Aider: {
    notice: /^# (?:\d+ SEARCH\/REPLACE blocks? failed to match!|Fix any errors below, if possible\.)/,
    summary: /^I spoke to you previously about a number of things\./,
  },
  Terminus: {
    header: /^New Terminal Output:(?:\n|$)/,
    error: /^Previous response had parsing errors:/,
    notice:
      /^(?:New Terminal Output:|Previous response had parsing errors:|Current terminal state:\n[^]*\nAre you sure you want to mark the task as complete\?)/,
    summary: /^Here are the answers the other agent provided\./,
  },
  Inspect: { notice: /^The \S+ agent has completed its work\.$/ },
  "OpenAI Agents": { error: /^An error occurred while (?:running the tool|parsing tool arguments)/ },
  LangChain: {
    error: /^Error(?:: | invoking tool )[^]*Please fix (?:your mistakes|the error and try again)\.$/,
    summary: /^Here is a summary of the conversation to date:/,
  },
  "Pydantic AI": {
    error: /\n\nFix the errors and try again\.$/,
    notice: /^Validation feedback:\n[^]*\n\nFix the errors and try again\.$/,
  },
  smolagents: {
    error: /\nNow let's retry: take care not to repeat previous errors!.{0,100}$/,
    result: /^(?:Call id: .*\n)?(?:Observation:(?:\n|$)|(?=Error:\n[^]*\nNow let's retry: take care))/,
    nextTurn: /\n(?=New task:\n)/,
  },
  Strands: { error: /^Error: Validation failed for input parameters: / },
  "Google ADK": {
    error: /^(?:\{"error": ?")?Invoking `\w+\(\)` failed as the following mandatory input parameters/,
  },
  "AI SDK": {
    error: /^(?:AI_\w+Error: )?(?:Model tried to call unavailable tool '|Invalid input for tool \S+: )/,
  },
  "browser-use": { error: /^Element index \d+ not available - page may have changed/ },
  "Playwright MCP": { error: /^### (?:Result|Error)\n\w*Error: /, handle: / ?\[ref=(\w+)\]/g },
  "Chrome DevTools MCP": { handle: /\buid=(\d+_\d+) /g },
  BrowserGym: { handle: /\[(?<=(?:^|[\n\t*])\[)([a-z]?\d+)\] ?(?=[a-z<])/gi },
};

/** Agents whose users cannot change the system prompt or the built-in tools, and the file that takes their instructions. */
export const CODING_AGENTS = [
  { name: /\bClaude Code\b/, instructionsFile: "CLAUDE.md" },
  { name: /\bCodex\b|\bopencode\b/i, instructionsFile: "AGENTS.md" },
  { name: /\bGemini CLI\b/, instructionsFile: "GEMINI.md" },
];
