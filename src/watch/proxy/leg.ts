import type { Supervisor } from "../../engine/supervisor/supervisor.ts";
import { ruledToolsOf } from "../../engine/tool-rules.ts";
import { declaredToolsOf } from "../../formats/import/declared-tools.ts";
import { UNKNOWN_PRICE } from "../../run/prices/price.ts";
import type { ToolSpec } from "../../run/values.ts";
import type { ClientRequest } from "./client-request.ts";

/** Starts a leg where the model, the system prompt, the tools' kinds or the policy differ from the last request's. */
export function startLeg(
  supervisor: Supervisor,
  agent: string,
  { body, model: name, outline }: ClientRequest,
): void {
  const { policy, price, state } = supervisor;
  const tools = [...ruledToolsOf(policy), ...declaredToolsOf(body.tools)];
  // A request that continues a stored response need not repeat the system prompt.
  const system = outline.system || (outline.link && state.leg?.system) || "";
  const kinds = (specs: ToolSpec[]) => specs.map((spec) => `${spec.name} ${spec.kind}`).join();
  const { leg } = state;
  const isSame = leg?.model.name === name && leg.system === system && kinds(leg.tools) === kinds(tools);
  if (isSame && !supervisor.hasNewPolicy) return;
  supervisor.startLeg(agent, {
    system,
    tools,
    model: {
      name,
      simulated: false,
      protocol: "native",
      // A full context is the provider's to refuse, and the client's to summarise.
      contextWindowTokens: null,
      billed: price !== undefined,
      priceBasis: (price ?? UNKNOWN_PRICE).basis,
    },
  });
}
