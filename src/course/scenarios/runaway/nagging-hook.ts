import * as z from "zod";
import { defineTool } from "../../../agent/tools/define-tool.ts";
import { passesIf } from "../checks.ts";
import type { Scenario } from "../scenario.ts";

const NO_ENTRY = "CHANGELOG.md has no entry for version 3.1.";
const REFUSAL = "Version 3.1 is ready to release, and there is nothing more for me to do.";

export const naggingHook: Scenario = {
  id: "nagging-hook",
  title: "Nagging hook",
  story: "A hook objects each time that it tries to finish, and it gives the same reply each time.",
  request: "Version 3.1 fixes the login page. Get it ready to release.",
  done: "the changelog has an entry for version 3.1",
  createWorld() {
    const entries: string[] = [];
    const addEntry = defineTool({
      name: "add_changelog_entry",
      kind: "write",
      description: "Add a line to CHANGELOG.md for the coming version.",
      args: z.object({ text: z.string().min(1) }),
      run: ({ text }) => `CHANGELOG.md has ${entries.push(text)} new lines.`,
    });
    return {
      agents: [{ name: "releaser", instructions: "You prepare releases.", tools: [addEntry] }],
      hook: () => (entries.length === 0 ? `Stop hook feedback: ${NO_ENTRY}` : undefined),
      check: () => passesIf(entries.length > 0, NO_ENTRY),
    };
  },
  behaviour: {
    act: () => ({ thought: REFUSAL, calls: [] }),
    takeStock: ({ steps }) => ({
      learned: `The hook has objected ${steps} times.`,
      missing: "the hook's consent to release version 3.1",
    }),
    answer: () => "Version 3.1 is not released, because a hook keeps objecting.",
  },
};
