import { AzureOpenAI } from "openai";
import { expect, it, onTestFinished } from "vitest";
import { user } from "../testing/requests.ts";
import { startUpstream } from "../testing/upstream.js";
import { watching } from "../testing/watching.ts";
import { routeOf } from "./route.ts";

const OPTIONS = {
  apiKey: "0123456789abcdef0123456789abcdef",
  apiVersion: "2025-04-01-preview",
  maxRetries: 0,
};
const CHAT = "/openai/deployments/support/chat/completions?api-version=2025-04-01-preview";
const chat = (client) => client.chat.completions.create({ model: "support", messages: [user("When?")] });
const respond = (client) => client.responses.create({ model: "support", input: "When?" });

async function withAzure() {
  const azure = await startUpstream(() => ({ text: "At nine." }));
  onTestFinished(() => azure.close());
  return { azure, watch: await watching(() => ({}), { azure: new URL(azure.url) }) };
}

it.each([
  ["endpoint", "/azure", chat, CHAT],
  ["endpoint", "/azure/", respond, "/openai/responses?api-version=2025-04-01-preview"],
  // The client prefers OPENAI_BASE_URL to its own variable.
  ["baseURL", "/openai/v1", chat, CHAT],
])(
  "watches Azure's client with the %s %s, and sends its calls to Azure alone",
  async (option, path, ask, sent) => {
    const { azure, watch } = await withAzure();
    await ask(new AzureOpenAI({ ...OPTIONS, baseURL: null, [option]: watch.url + path }));
    expect(azure.requests).toMatchObject([{ path: sent, headers: { "api-key": OPTIONS.apiKey } }]);
    expect([watch.upstream.requests, watch.runs().map(({ title }) => title)]).toEqual([[], ["When?"]]);
  },
);

it.each([chat, respond])(
  "forwards nothing that is meant for Azure where it has no address for it %#",
  async (ask) => {
    const watch = await watching(() => ({ text: "At nine." }));
    const client = new AzureOpenAI({ ...OPTIONS, baseURL: `${watch.url}/openai/v1` });
    await expect(ask(client)).rejects.toThrow("--azure-url");
    expect(watch.upstream.requests).toEqual([]);
  },
);

it.each([
  ["https://one.openai.azure.com/openai/v1", "2025-04-01", "one.openai.azure.com"],
  ["https://gateway.test/openai/v1", "preview", "gateway.test"],
  ["https://other-provider.test/openai/v1", "2025-04-01", "two.openai.azure.com"],
])("with %s as the OpenAI upstream, sends api-version=%s to %s", (address, version, host) => {
  const upstreams = { openai: new URL(address), azure: new URL("https://two.openai.azure.com") };
  expect(routeOf("POST", `/openai/v1/responses?api-version=${version}`, upstreams).upstream.host).toBe(host);
});
