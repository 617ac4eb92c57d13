import { expect, it } from "vitest";
import { eventsOf } from "../../../run/events.ts";
import { inTurn } from "../../testing/scripted.ts";
import { hostedRun, serveScript } from "../testing/hosted-run.ts";
import { calling } from "../testing/model-server.ts";

async function echoed(apiKey) {
  const search = calling("search", { query: `install ${apiKey}`, [apiKey]: 1234567 });
  const server = await serveScript(inTurn(search, { text: `Run ${apiKey} serve.` }));
  const events = await hostedRun(server, { provider: "ollama", apiKey });
  return [eventsOf(events, "tool-requested")[0].args, eventsOf(events, "model-replied")[1].text];
}

it.each(["ollama", "lm-studio", "EMPTY", "not-needed", "sk-no-key-required", "llama.cpp"])(
  "leaves the placeholder %s in answers and arguments",
  async (key) => {
    expect(await echoed(key)).toEqual([{ query: `install ${key}`, [key]: 1234567 }, `Run ${key} serve.`]);
  },
);

it.each(["sk-or-v1-0a1b2c", "ollama-7f3a", "swordfish", 'pa"ss\\word', "123456"])(
  "takes the key %s out of them",
  async (key) => {
    expect(await echoed(key)).toEqual([
      { query: "install [your key]", "[your key]": 1234567 },
      "Run [your key] serve.",
    ]);
  },
);
