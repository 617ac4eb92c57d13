import { once } from "node:events";
import { createServer } from "node:http";
import { afterEach, expect, it, onTestFinished, vi } from "vitest";
import { CHAT_PATH, chatBody, user } from "../testing/requests.ts";
import { watching } from "../testing/whole-watch.ts";
import { companyProxyFor } from "./company-proxy.ts";

function setProxies(variables) {
  for (const name of Object.keys(process.env)) if (/proxy$/i.test(name)) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
}
afterEach(() => vi.unstubAllEnvs());

it("asks the proxy in HTTPS_PROXY for a tunnel to the upstream", async () => {
  const tunnels = [];
  const company = createServer().on("connect", ({ url }, socket) => {
    tunnels.push(url);
    socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  await once(company.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => company.close());
  setProxies({ HTTPS_PROXY: `http://127.0.0.1:${company.address().port}` });

  const upstream = new URL("https://upstream.invalid/v1");
  const watch = await watching({ upstreams: { openai: upstream, anthropic: upstream } });
  const body = JSON.stringify(chatBody([user("When?")]));
  const { status } = await watch.send(CHAT_PATH, {
    method: "POST",
    body,
    headers: { "content-type": "application/json" },
  });
  expect([tunnels, status]).toEqual([["upstream.invalid:443"], 403]);
});

it.each([
  ["https://api.example.com", "http://proxy.test"],
  ["https://llm.corp.test", undefined],
  ["http://localhost:11434", undefined],
])("sends %s by way of %s", (address, proxy) => {
  setProxies({ HTTPS_PROXY: "http://proxy.test", HTTP_PROXY: "http://proxy.test", NO_PROXY: ".corp.test" });
  expect(companyProxyFor(new URL(address))).toBe(proxy);
});

it("never goes round a proxy that it cannot use", () => {
  setProxies({ ALL_PROXY: "socks5://proxy.test" });
  expect(() => companyProxyFor(new URL("https://api.example.com"))).toThrow("socks5");
});
