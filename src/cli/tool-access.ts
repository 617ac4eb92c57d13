import { Option } from "commander";
import type { Scenario, ToolAccess } from "../course/scenarios/scenario.ts";
import { InputError } from "../run/input-error.ts";
import { collect } from "./repeated-option.ts";

export function allowToolOption(): Option {
  return new Option(
    "--allow-tool <NAME>",
    "let this HTTP or MCP tool of a scenario file be called; may be repeated",
  ).argParser(collect);
}

/** Naming a tool lets it contact its server, and run without approval. Its secret has a variable of its own. */
export function accessFor(
  { realTools = [] }: Scenario,
  allowed: string[] = [],
  env = process.env,
): ToolAccess {
  const unknown = allowed.find((name) => !realTools.some((tool) => tool.name === name));
  if (unknown)
    throw new InputError(
      `--allow-tool must name one of the scenario's HTTP and MCP tools: ${realTools.map(({ name }) => name).join(", ") || "it has none"}.`,
    );
  return {
    require({ name, origin }) {
      if (!allowed.includes(name))
        throw new InputError(`The tool ${name} contacts ${origin}. To let it, add --allow-tool ${name}.`);
    },
    isTrusted: ({ name }) => allowed.includes(name),
    secretFor: ({ name }) => env[`LOOPSCOPE_SECRET_${name.toUpperCase().replaceAll("-", "_")}`]?.trim() ?? "",
  };
}
