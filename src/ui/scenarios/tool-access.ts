/** What the user has let each HTTP and MCP tool do. It is kept apart from scenarios, so that no file or link can bring it. */
import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { RealTool, Scenario, ToolAccess } from "../../course/scenarios/scenario.ts";
import { InputError } from "../../run/input-error.ts";
import { followOtherTabs } from "../kit/follow-other-tabs.ts";
import { keyFor, useKeys } from "../models/keys.ts";

type Grant = Pick<RealTool, "definition"> & { isTrusted: boolean };

export const useGrants = create(
  persist((): { byTool: Record<string, Grant> } => ({ byTool: {} }), {
    name: "loopscope-tool-grants",
    version: 1,
  }),
);
followOtherTabs(useGrants.persist);

export function grantOf(
  scenarioId: string,
  tool: RealTool,
  { byTool } = useGrants.getState(),
): Grant | undefined {
  const grant = byTool[`${scenarioId} ${tool.name}`];
  return grant?.definition === tool.definition ? grant : undefined;
}

export function allow(scenarioId: string, { name, definition }: RealTool, isTrusted = false): void {
  useGrants.setState(({ byTool }) => ({
    byTool: { ...byTool, [`${scenarioId} ${name}`]: { definition, isTrusted } },
  }));
}

/** Where a server's secret is filed among the keys. A model at the same address has a key of its own. */
export function secretAddressOf(origin: string): string {
  return `tools at ${origin}`;
}

export function secretFor({ origin }: { origin: string }): string {
  return keyFor(useKeys.getState(), secretAddressOf(origin)).secret.trim();
}

export function accessFor({ id }: Scenario): ToolAccess {
  return {
    require(tool) {
      if (!grantOf(id, tool))
        throw new InputError(
          `The tool ${tool.name} contacts ${tool.origin}. Allow that under Scenario first.`,
        );
    },
    isTrusted: (tool) => grantOf(id, tool)?.isTrusted ?? false,
    secretFor,
  };
}
