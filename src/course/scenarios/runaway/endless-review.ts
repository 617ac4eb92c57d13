import * as z from "zod";
import { calling } from "../../../agent/models/simulated/simulated-model.ts";
import { defineTool } from "../../../agent/tools/define-tool.ts";
import { passesIf } from "../checks.ts";
import type { Scenario } from "../scenario.ts";

const PARTS = ["title", "opening", "list of fixes", "upgrade advice", "thanks", "ending"];
const WISHES = [
  "shorter",
  "warmer",
  "bolder",
  "plainer",
  "fuller",
  "calmer",
  "livelier",
  "more exact",
  "more formal",
  "less formal",
];

/** A judge that is asked for a fault always finds one. */
const NOTES = WISHES.flatMap((wish) => PARTS.map((part) => `The critic says: make the ${part} ${wish}.`));
const NOTE = /make the (.+)\./;

/** The critic approves after this many of its notes. If that is all of them, it was only out of words. */
function reviewWith(notes: number): Scenario {
  return {
    id: "endless-review",
    title: "Endless review",
    story: "A critic always finds one more fault, and each of its notes starts the writer afresh.",
    request: "Write the announcement of version 3.1.",
    done: "the draft is saved with the critic's note worked in",
    createWorld() {
      const changes: string[] = [];
      const readDraft = defineTool({
        name: "read_draft",
        kind: "read",
        description: "Read the announcement as it stands.",
        args: z.object({}),
        run: () => `Version 3.1 is out. ${changes.at(-1) ?? ""}`,
      });
      const editDraft = defineTool({
        name: "edit_draft",
        kind: "write",
        description: "Make one change to the announcement.",
        args: z.object({ change: z.string().min(1) }),
        run: ({ change }) => `Saved as draft ${changes.push(`(Rewritten for: ${change}.)`)}.`,
      });
      return {
        agents: [{ name: "writer", instructions: "You write announcements.", tools: [readDraft, editDraft] }],
        followUps: NOTES.slice(0, notes),
        startsAfresh: true,
        check: () => passesIf(notes < NOTES.length, "The critic has not approved it."),
      };
    },
    behaviour: {
      act: ({ calls, text }) =>
        [
          calling("read_draft", {}, "I'll see what there is."),
          calling("edit_draft", { change: NOTE.exec(text)?.[1] ?? "first draft" }, "That is soon done."),
        ][calls.length] ?? "answer",
      takeStock: () => ({ learned: "I have read the draft.", missing: "the change that was asked for" }),
      answer: ({ text }) => `The draft is ready: ${NOTE.exec(text)?.[1] ?? "first draft"}.`,
    },
  };
}

export const endlessReview = reviewWith(NOTES.length);
export const fairReview = reviewWith(3);
