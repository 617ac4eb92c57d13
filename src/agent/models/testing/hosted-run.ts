import { onTestFinished } from "vitest";
import { findScenario } from "../../../course/scenarios/catalogue.ts";
import { taskOf } from "../../../course/scenarios/task.ts";
import { choosePreset } from "../../../engine/presets.ts";
import { virtualClock } from "../../clock.ts";
import { runLoop } from "../../loop.ts";
import { DEFAULT_SWITCHES } from "../../prompt.ts";
import { hostedModel } from "../hosted/hosted-model.ts";
import { startModelServer } from "./model-server.ts";

/** A model server that lasts as long as the test. */
export async function serveScript(script) {
  const server = await startModelServer(script);
  onTestFinished(() => server.close());
  return server;
}

/** The events of a scenario, run through a provider's real SDK. */
export async function hostedRun({ baseUrl }, settings, { scenario = "stuck-repeat", policy = {} } = {}) {
  const defaults = { apiKey: "sk-test-0123456789", model: "test", protocol: "native" };
  return runLoop({
    task: taskOf({ scenario: findScenario(scenario) }),
    model: await hostedModel({ ...defaults, baseUrl, ...settings }),
    policy: { ...choosePreset("balanced").policy, ...policy },
    switches: DEFAULT_SWITCHES,
    clock: virtualClock(),
    signal: new AbortController().signal,
  });
}
