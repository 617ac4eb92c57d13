import { describe, expect, test } from "vitest";
import { HARNESSES } from "./harnesses.ts";
import {
  callsInScript,
  isBlanked,
  outputOf,
  resultIn,
  speakerOf,
  splitAtTurns,
  withoutHandles,
} from "./read.ts";

const RETRY = "\nNow let's retry: take care not to repeat previous errors! Try another way.";

/** For each entry: text that it must match, and ordinary text that it must leave alone. */
const SAMPLES = {
  "Any harness": {
    header: ["(exit_code=1)\nhello", "Exit code 1 means that grep found nothing"],
    footer: ["hello\n[Command exited with status 2]", "hello\nThe job had exit code 2 last night"],
    blanked: ["[Old tool result content cleared]", "Cleared 3 results"],
    offloaded: ["Output too large (80 KB). It was saved to /tmp/a.txt", "The result was saved to /tmp/a.png"],
    empty: ["(no output)", "The file has no output section"],
    handle: ['button "Pay" (ref: s2e14)', "Paid, ref: 5521"],
    unknownTool: ["Unknown tool: weather", "The tool is in the shed"],
    notice: ["<system-reminder>Be brief.</system-reminder>", "<system-reminder>x</system-reminder> Fix it."],
  },
  "Claude Code": {
    unfinished: ["Command running in background with ID: b1", "Command finished"],
    aside: [`hello\n<system-reminder>${"Mind this. ".repeat(200)}</system-reminder>`, "<p>hello</p>"],
    error: ["<tool_use_error>No such file</tool_use_error>", "log.ts:4: <tool_use_error>"],
    notice: ["<command-name>/cost</command-name>", "<command>ls</command> fails"],
    summary: ["This session is being continued from a previous conversation.", "This session is long."],
  },
  Codex: {
    header: [
      "Chunk ID: a1\nWall time: 0.2 seconds\nProcess exited with code 1\nWarning: truncated output\nOutput:\nhello",
      "Output:\nhello",
    ],
    running: [
      "Wall time: 1 seconds\nProcess running with session ID 4\nOutput:\n",
      "Process running with session ID 4",
    ],
    notice: ["<environment_context>zsh</environment_context>", "Read the AGENTS.md instructions"],
    summary: ["Another language model started to solve this problem and", "Another language model is faster"],
  },
  "Codex code mode": {
    stamp: [
      'Script completed\nWall time 1 seconds\nOutput:\n{"chunk_id":"a1","output":""}',
      '{"chunk_id":"a1","text":""}',
    ],
    unfinished: ['{"session_id":4,"output":""}', '{"session_id":4,"user":"ada"}'],
    scriptCall: ["text(await tools.exec_command({}))", "text(ALL_TOOLS.join())"],
    header: ["Script completed\nWall time 0.2 seconds\nOutput:\nhello", "Script completed\nhello"],
    running: ["Script running with cell ID 4\nWall time 9.0 seconds\nOutput:\n", "Script running late"],
    failed: [
      "Script failed\nWall time 0.2 seconds\nOutput:\nhello",
      "Script completed\nWall time 0.2 seconds\nOutput:\nScript failed",
    ],
  },
  "Gemini CLI": {
    envelope: ["<untrusted_context>\nhello\n</untrusted_context>", "<context>hello</context>"],
    unfinished: ["Command moved to background (PID: 4).", "The file was moved to backgrounds/"],
    notice: ["<session_context>\nToday is Monday.\n</session_context>", "System: what is a loop?"],
    header: ["Command: a\nb\nDirectory: (root)\nOutput: hello\nProcess Group PGID: 7", "Output: 12 volts"],
    footer: [
      "Output: hello\nError: (none)\nExit Code: 1\nSignal: (none)\nProcess Group PGID: 7",
      "hello\nSignal: weak",
    ],
    summary: ["<state_snapshot>Goal</state_snapshot>", "What is a <state_snapshot>?"],
  },
  Inspect: {
    notice: ["The searcher agent has completed its work.", "The agent has completed its work. Why?"],
  },
  opencode: {
    error: ["The edit tool was called with invalid arguments: no path", "The edit tool was called twice"],
    notice: ["Continue if you have next steps, or stop.", "Continue the story of the fox"],
  },
  "Cline and Roo Code": {
    header: [
      "Command executed in terminal within working directory '/a'. Exit code: 1\nOutput:\nhello",
      "Command executed.",
    ],
    aside: ["hello\n<environment_details>Time: noon</environment_details>", "<details>hello</details>"],
    error: ["The tool execution failed with the following error:\nNo file", "The tool execution took 2 s"],
    notice: ["[ERROR] You did not use a tool in your reply", "[ERROR] disk full. What does this mean?"],
    result: ["[read_file for 'a.ts'] Result:\nhello", "[urgent] Results are wrong"],
  },
  OpenHands: {
    footer: [
      "hello\n[The command completed with exit code 1.]\n[Current working directory: /a]",
      "hello\n[Current price: 3]",
    ],
    error: ["[Your proposed edit has introduced new syntax error(s).]", "[Your proposed edit is saved]"],
    notice: [
      "Please continue on whatever approach you think is suitable.",
      "Please continue on the second page",
    ],
    result: ["EXECUTION RESULT of [execute_bash]:\nhello", "EXECUTION RESULT of the plan: poor"],
  },
  "SWE-agent": {
    blanked: ["Old environment output: (40 lines omitted)", "40 lines omitted from the summary"],
    empty: [
      "Your command ran successfully and did not produce any output.",
      "Your command ran successfully twice.",
    ],
    error: ["Your proposed edit has introduced new syntax error(s).", "Your proposed edit is saved"],
  },
  "mini-swe-agent": {
    header: ["<returncode>1</returncode>\n<output>\nhello", "See <returncode>1</returncode>"],
    footer: ["<returncode>0</returncode><output>hello</output>", "<output>1</output> is a form element"],
  },
  Aider: {
    notice: ["# 2 SEARCH/REPLACE blocks failed to match!", "# Fix any errors in my essay"],
    summary: ["I spoke to you previously about a number of things.", "I spoke to you previously about tax."],
  },
  Terminus: {
    header: ["New Terminal Output:\nhello", "New Terminal Output: 40 ships a day"],
    error: ["Previous response had parsing errors:\nNo JSON", "Previous response had 3 rows"],
    notice: [
      "Current terminal state:\n$\nAre you sure you want to mark the task as complete?",
      "Current terminal state:\nfrozen. Why?",
    ],
    summary: ["Here are the answers the other agent provided.", "Here are the answers to your questions."],
  },
  "OpenAI Agents": {
    error: ["An error occurred while running the tool. Error: x", "An error occurred in 2% of jobs"],
  },
  LangChain: {
    error: ["Error: KeyError('a')\n Please fix your mistakes.", "Teacher's note: Please fix your mistakes."],
    summary: ["Here is a summary of the conversation to date:\nTides", "Here is a summary of the book:"],
  },
  "Pydantic AI": {
    error: ["No such city\n\nFix the errors and try again.", "Fix the errors and try again. That is step 4."],
    notice: [
      "Validation feedback:\nToo long\n\nFix the errors and try again.",
      "Validation feedback: users like it",
    ],
  },
  smolagents: {
    error: [`Error:\nNo file${RETRY}`, `${RETRY}\nis line 4 of the source`],
    result: [`Call id: c1\nError:\nNo file${RETRY}`, "Error:\nNo file. Can you help?"],
    nextTurn: ["Observation:\n4\nNew task:\nAdd 2.", "My list says\nNew task:\nwash up"],
  },
  Strands: { error: ["Error: Validation failed for input parameters: id", "Validation failed for 2 rows"] },
  "Google ADK": {
    error: [
      '{"error":"Invoking `find()` failed as the following mandatory input parameters are',
      "Invoking `find()` is slow",
    ],
  },
  "AI SDK": { error: ["Invalid input for tool find: no id", "Invalid input is common"] },
  "browser-use": {
    error: ["Element index 4 not available - page may have changed.", "Element index 4 clicked"],
  },
  "Playwright MCP": {
    error: ["### Result\nTimeoutError: click", "### Result\nErrors: none"],
    handle: ['- button "Pay" [ref=e4]', "See [ref 4]"],
  },
  "Chrome DevTools MCP": { handle: ['uid=1_4 button "Pay"', "uid=1000 gid=1000"] },
  BrowserGym: { handle: ["[14] button 'Pay'", "As shown in [14] and after"] },
};

const isUnwrapped = (text) => outputOf(text).text !== text.trim();
const IS_READ_AS = {
  header: isUnwrapped,
  footer: isUnwrapped,
  aside: isUnwrapped,
  envelope: isUnwrapped,
  stamp: (text) => !outputOf(text).text.includes("chunk_id"),
  blanked: isBlanked,
  offloaded: (text) => outputOf(text).isOffloaded,
  unfinished: (text) => outputOf(text).isRunning,
  scriptCall: (text) => callsInScript(text).length > 0,
  empty: (text) => outputOf(text).text === "",
  running: (text) => outputOf(text).isRunning,
  failed: (text) => outputOf(text).hasFailed,
  error: (text) => outputOf(text).isError,
  unknownTool: (text) => outputOf(text).isUnknownTool,
  notice: (text) => speakerOf(text) === "harness",
  summary: (text) => speakerOf(text) === "summary",
  result: (text) => resultIn(text) !== undefined,
  nextTurn: (text) => splitAtTurns(text).length > 1,
  handle: (text) => withoutHandles(text) !== text,
};

describe.each(Object.entries(HARNESSES))("%s", (name, harness) => {
  test.each(Object.keys(harness))("reads its %s, and leaves ordinary text alone", (column) => {
    const [own, ordinary] = SAMPLES[name][column];
    expect([IS_READ_AS[column](own), IS_READ_AS[column](ordinary)]).toEqual([true, false]);
  });
});

test.each(
  Object.values(SAMPLES).flatMap(({ header, footer, aside }) => (header ?? footer ?? aside)?.[0] ?? []),
)("leaves only the output of %j", (text) => expect(outputOf(text).text).toBe("hello"));

test.each([
  [SAMPLES.Codex.header[0], 1],
  [SAMPLES["Gemini CLI"].footer[0], 1],
  [SAMPLES["Cline and Roo Code"].header[0], 1],
  [SAMPLES.OpenHands.footer[0], 1],
  ["hello\n[Current working directory: /a]\n[Command finished with exit code 2]", 2],
  ["<returncode>0</returncode><output>Exit code: 1</output>", 0],
  [`${SAMPLES.Codex.running[0]}Exit code: 1`, null],
])("takes the harness's exit code from %j", (text, exitCode) => {
  expect(outputOf(text).exitCode).toBe(exitCode);
});
