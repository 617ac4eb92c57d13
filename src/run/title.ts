/** What a run is called on screen. An import stores its file's id as the title, which says little to a reader. */
import type { RunEvent } from "./events.ts";
import type { Run, RunHeader } from "./run.ts";
import { LEFT_OUT } from "./same-run.ts";
import { clip } from "./words.ts";

const TASK_CHARS = 100;
/** A task is looked for in this much of a message, so that a pasted log costs no more than a question. */
const OPENING_CHARS = 4000;
/** A line shorter than this, such as "Hi!", is joined with the next. */
const SHORT_LINE_CHARS = 24;
/** A comment, a tag on a line of its own, or the marks of a Markdown heading. */
const MARKUP = /<!--[^]*?(?:-->|$(?![^]))|^[ \t]*<\/?[\w-]+>[ \t]*$|^#+ /gm;
/** Words that only announce the task, such as "Please solve this task:". */
const ANNOUNCEMENT = /^(?:\S+ ){0,5}\S+:$/;

/** The opening of what the user asked for, or "" where this event is no such request. */
export function taskIn(event: RunEvent): string {
  if (event.type !== "user-said" || event.injected || event.text === LEFT_OUT) return "";
  const lines = withoutContext(event.text)
    .slice(0, OPENING_CHARS)
    .replace(MARKUP, "")
    .split("\n")
    .flatMap((line) => line.replace(/\s+/g, " ").trim() || []);
  const start = lines.findIndex((line) => !ANNOUNCEMENT.test(line));
  const task = lines
    .slice(Math.max(0, start))
    .reduce((words, line) => (words.length < SHORT_LINE_CHARS ? `${words} ${line}`.trim() : words), "");
  return clip(task.replace(/^"([^"]*)"$/, "$1"), TASK_CHARS);
}

/** A coding agent opens its first message with its own context, in tags or as a file of instructions. */
const CONTEXT =
  /^\s*(?:# AGENTS\.md instructions.*\s*)?<(system-reminder|\w+_(?:context|instructions)|INSTRUCTIONS)>/;

function withoutContext(message: string): string {
  let rest = message;
  for (let tag; (tag = CONTEXT.exec(rest)?.[1]);) {
    const end = rest.indexOf(`</${tag}>`);
    rest = end < 0 ? "" : rest.slice(end + `</${tag}>`.length);
  }
  return rest;
}

export function taskOf(events: readonly RunEvent[]): string {
  return events.reduce((task, event) => task || taskIn(event), "");
}

/** The title that an import gives a run, made of its id or its first request. */
export function asTitle(text: string): string {
  return clip(text, 80).replace(/\s+/g, " ");
}

type Titled = Pick<RunHeader, "title" | "source">;

export function isTitledById({ title, source }: Titled): boolean {
  return source !== undefined && title === asTitle(source.id);
}

/** Shows the task if the title is only the run's id. Any other title is kept. */
export function titleOf(row: Titled & { task?: string }): string {
  return row.task && isTitledById(row) ? row.task : row.title;
}

export function titleOfRun(run: Run): string {
  return titleOf({ ...run, task: taskOf(run.events) });
}
