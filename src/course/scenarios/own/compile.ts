import type { Tool } from "../../../agent/ports.ts";
import { toolOf } from "../../../agent/tools/own-tool.ts";
import { SCENARIOS } from "../catalogue.ts";
import type { Scenario, ToolAccess, World } from "../scenario.ts";
import { createCollection } from "../worlds/collection.ts";
import { compileCheck } from "./own-check.ts";
import type { OwnScenario } from "./own-scenario.ts";
import { problemsOf } from "./problems.ts";
import { realToolOf } from "./real-tool.ts";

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
    realTools: problem ? [] : own.tools.flatMap((tool) => realToolOf(tool) ?? []),
    createWorld: (access) =>
      worldOf(problem ? { ...own, tools: [], check: { type: "none", value: "" } } : own, access),
  };
}

function worldOf(
  { instructions, followUps, documents, tools, check }: OwnScenario,
  access: ToolAccess | undefined,
): World {
  const pages = documents.map((document, place) => ({ id: `docs/${place + 1}`, ...document }));
  const collection = pages.length > 0 ? createCollection(pages) : undefined;
  // A copy of a built-in scenario keeps its tools, with the state that they share and the agents that they hand over to.
  const copied = SCENARIOS.find(({ id }) => tools.some(({ builtIn }) => builtIn === id))?.createWorld();
  const [{ name, tools: builtIns }, ...others] = copied?.agents ?? [{ name: "agent", tools: [] }];
  const ending = new AbortController();
  const run = { secretFor: access?.secretFor ?? (() => ""), ended: ending.signal };
  const own = tools.map((tool): Tool => {
    const builtIn =
      tool.builtIn === undefined ? undefined : builtIns.find(({ spec }) => spec.name === tool.name);
    return builtIn
      ? { ...builtIn, spec: { ...builtIn.spec, description: tool.description, kind: tool.kind } }
      : toolOf(tool, run);
  });
  return {
    agents: [{ name, instructions, tools: [...(collection?.tools ?? []), ...own] }, ...others],
    followUps,
    check: compileCheck(check),
    phase: copied?.phase,
    snapshot: collection?.snapshot ?? copied?.snapshot,
    close: () => ending.abort(),
  };
}
