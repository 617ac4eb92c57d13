import { toolOf } from "../../../agent/tools/own-tool.ts";
import type { Scenario, World } from "../scenario.ts";
import { createCollection } from "../worlds/collection.ts";
import { compileCheck } from "./own-check.ts";
import type { OwnScenario } from "./own-scenario.ts";
import { problemsOf } from "./problems.ts";

/** A scenario with a fault can still be chosen and shown. It says why it cannot run. */
export function compileScenario(own: OwnScenario): Scenario {
  const [problem] = problemsOf(own).values();
  return {
    id: own.id,
    title: own.title,
    story: "",
    request: own.request,
    done: own.done.trim() || "you can answer what was asked",
    problem: problem && `"${own.title}" cannot run until it is fixed in the editor. ${problem}`,
    createWorld: () => worldOf(problem ? { ...own, tools: [], check: { type: "none", value: "" } } : own),
  };
}

function worldOf({ instructions, followUps, documents, tools, check }: OwnScenario): World {
  const pages = documents.map((document, place) => ({ id: `docs/${place + 1}`, ...document }));
  const collection = pages.length > 0 ? createCollection(pages) : undefined;
  return {
    agents: [{ name: "agent", instructions, tools: [...(collection?.tools ?? []), ...tools.map(toolOf)] }],
    followUps,
    check: compileCheck(check),
    snapshot: collection?.snapshot,
  };
}
