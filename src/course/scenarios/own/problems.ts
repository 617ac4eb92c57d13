import { parseParameters } from "../../../agent/tools/json-schema.ts";
import { sourceOf } from "../../../agent/tools/own-tool.ts";
import { messageOf } from "../../../run/words.ts";
import { compileCheck } from "./own-check.ts";
import type { OwnScenario } from "./own-scenario.ts";

/** What keeps a scenario from running, by the path of the field, such as `tools.0.replies.1.when`. */
export function problemsOf({
  title,
  request,
  followUps,
  documents,
  check,
  tools,
}: OwnScenario): Map<string, string> {
  const problems = new Map<string, string>();
  const need = (path: string, holds: boolean, message: string) =>
    holds || problems.has(path) || problems.set(path, message);
  function attempt(path: string, parse: () => unknown) {
    try {
      parse();
    } catch (error) {
      problems.set(path, messageOf(error));
    }
  }

  need("title", title.trim() !== "", "The scenario needs a title.");
  need("request", request.trim() !== "", "The task is empty. Write what the user asks for.");
  followUps.forEach((text, place) =>
    need(`followUps.${place}`, text.trim() !== "", "This turn is empty. Fill it in, or remove it."),
  );
  documents.forEach(({ text }, place) =>
    need(`documents.${place}.text`, text.trim() !== "", "This document is empty. Fill it in, or remove it."),
  );

  const taken = new Set(["final_answer", ...(documents.length > 0 ? ["search", "read_page"] : [])]);
  tools.forEach((tool, place) => {
    const { name, parameters } = tool;
    const at = `tools.${place}`;
    need(
      `${at}.name`,
      /^[a-z_][\w-]{0,63}$/i.test(name),
      "A tool's name must start with a letter, and have up to 64 letters, digits, _ and -.",
    );
    need(`${at}.name`, !taken.has(name), `The name ${name} is taken by another tool.`);
    taken.add(name);
    attempt(`${at}.parameters`, () => parseParameters(parameters));
    if (problems.has(`${at}.parameters`)) return;
    for (const [path, parse] of sourceOf(tool).checks(tool)) attempt(`${at}.${path}`, parse);
  });
  attempt("check.value", () => compileCheck(check));
  return problems;
}
