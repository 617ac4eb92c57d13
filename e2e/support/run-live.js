import { program } from "commander";
import { fail, requireBuild, runLive } from "./live.js";

requireBuild();
const built = (path) => import(`../../dist/node/${path}.js`);
const { hostedSettingsOf, modelOptions } = await built("cli/model-options");
const { PROVIDERS } = await built("agent/models/hosted/providers");

program.name("npm run test:live --").argument("[BASE_URL]", "the same as --base-url");
for (const option of modelOptions()) program.addOption(option.default(undefined));
const options = { baseUrl: program.parse().args[0], ...program.opts() };
if (!options.provider && !options.baseUrl)
  fail(`Name a provider or a server to test.\n\n${program.helpInformation()}`, 2);

const isHosted = PROVIDERS[options.provider]?.seller !== undefined;
const defaults = isHosted ? { protocol: "native" } : { protocol: "json", model: "default" };
const settings = await answeringModel({ ...defaults, ...options }).catch((error) =>
  fail(`The test cannot run. ${error.message}`),
);

runLive(["real-model.spec", ...(isHosted ? [] : ["webllm-protocol.spec"])], {
  LIVE_PROVIDER: settings.provider,
  LIVE_BASE_URL: settings.baseUrl,
  LIVE_MODEL: settings.model,
  LIVE_PROTOCOL: settings.protocol,
  LOOPSCOPE_API_KEY: settings.apiKey,
});

/** Takes one step first, so that a wrong key, name or address is told in a sentence and not as a failed test. */
async function answeringModel(given) {
  const { parsePolicy } = await built("engine/policy-file");
  const { hostedModel } = await built("agent/models/hosted/hosted-model");
  const { findScenario } = await built("course/scenarios/catalogue");
  const { runScenario } = await built("course/scenarios/run-scenario");
  const { terminalRecord } = await built("run/terminal-record");

  const hosted = hostedSettingsOf(given);
  const run = await runScenario({
    scenario: findScenario("stuck-repeat"),
    seed: 1,
    model: await hostedModel(hosted),
    ...parsePolicy({ steps: { max: 1 }, forcedAnswer: false }),
  });
  const { steps, reason, evidence } = terminalRecord(run);
  if (steps === 0 || reason === "failed") throw new Error(evidence.sentence);
  return hosted;
}
