import type { EventOf, RunEvent } from "./events.ts";
import type { ToolCall } from "./values.ts";

export interface PairedModelCall {
  type: "model";
  /** The position of its request in the run. */
  index: number;
  request: EventOf<"model-requested">;
  /** Absent while the call is in flight, and where it was never sent. */
  outcome?: EventOf<"model-replied" | "model-failed">;
  /** The calls of its reply that the guards have seen, in that order. */
  calls: PairedCall[];
  /** The calls that its reply lists, and that the guards have not seen. */
  unseen: ToolCall[];
}

export interface PairedCall {
  type: "call";
  /** The position of its request in the run. */
  index: number;
  request: EventOf<"tool-requested">;
  /** The model call that asked for it. An imported call may have none. */
  step?: PairedModelCall;
  /** The call as that reply lists it, if it does. */
  listed?: ToolCall;
  recoveries: EventOf<"tool-retried" | "tool-reconciled">[];
  result?: EventOf<"tool-returned">;
  /** It ran only because the guards were observing. */
  wouldBeRefused: boolean;
}

export type Paired = PairedModelCall | PairedCall;

/** Pairs each model request with its outcome, and each tool call with its reply and its result, event by event. */
export class Pairing {
  readonly modelCalls: PairedModelCall[] = [];
  readonly calls: PairedCall[] = [];
  readonly #byNumber = new Map<number, PairedCall>();
  /** By lane, since the calls of sub-agents may overlap. */
  readonly #latest = new Map<string | undefined, PairedModelCall>();
  /** The call that the last event belongs to. */
  #owner: Paired | undefined;
  #index = -1;

  static of(events: readonly RunEvent[]): Pairing {
    const pairing = new Pairing();
    for (const event of events) pairing.add(event);
    return pairing;
  }

  /** Gives the call that the event belongs to. A verdict belongs with the event that it judges. */
  add(event: RunEvent): Paired | undefined {
    this.#index += 1;
    this.#owner = this.#pair(event);
    return this.#owner;
  }

  #pair(event: RunEvent): Paired | undefined {
    switch (event.type) {
      case "model-requested": {
        const modelCall: PairedModelCall = {
          type: "model",
          index: this.#index,
          request: event,
          calls: [],
          unseen: [],
        };
        this.modelCalls.push(modelCall);
        this.#latest.set(event.lane, modelCall);
        return modelCall;
      }
      case "model-replied":
      case "model-failed":
        return this.#addOutcome(event);
      case "tool-requested":
        return this.#addCall(event);
      case "tool-retried":
      case "tool-reconciled":
      case "tool-returned": {
        const call = this.#byNumber.get(event.call);
        if (event.type !== "tool-returned") call?.recoveries.push(event);
        else if (call) call.result = event;
        return call;
      }
      case "guard-fired": {
        const { action, isObserved } = event.verdict;
        if (isObserved && this.#owner?.type === "call" && !this.#owner.result)
          this.#owner.wouldBeRefused ||= action === "refuse" || action === "stop";
        return this.#owner;
      }
      default:
        return undefined;
    }
  }

  #addOutcome(outcome: EventOf<"model-replied" | "model-failed">): PairedModelCall | undefined {
    const modelCall = this.#latest.get(outcome.lane);
    if (!modelCall || modelCall.outcome) return undefined;
    modelCall.outcome = outcome;
    if (outcome.type === "model-replied") modelCall.unseen = [...outcome.calls];
    return modelCall;
  }

  #addCall(request: EventOf<"tool-requested">): PairedCall {
    const last = this.#latest.get(request.lane);
    const asker = last?.outcome?.type === "model-replied" ? last : undefined;
    const listed = request.joinsReply ? undefined : takeMatch(asker?.unseen ?? [], request);
    const step = listed || request.joinsReply ? asker : undefined;
    const index = this.#index;
    const call: PairedCall = {
      type: "call",
      index,
      request,
      step,
      listed,
      recoveries: [],
      wouldBeRefused: false,
    };
    step?.calls.push(call);
    this.calls.push(call);
    this.#byNumber.set(request.call, call);
    return call;
  }
}

/** Ids may be empty or repeated, so this takes the first call with the same id and tool, or else with the same tool. */
function takeMatch(unseen: ToolCall[], { id, tool }: ToolCall): ToolCall | undefined {
  const byId = unseen.findIndex((one) => one.id === id && one.tool === tool);
  const place = byId >= 0 ? byId : unseen.findIndex((one) => one.tool === tool);
  return place >= 0 ? unseen.splice(place, 1)[0] : undefined;
}

/** The number of calls that a reply asked for. */
export function callsIn({ calls, unseen }: PairedModelCall): number {
  return calls.length + unseen.length;
}
