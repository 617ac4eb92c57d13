import { expect, it } from "vitest";
import { environmentFor, upstreamsOf } from "./environment.ts";

const BASE = "http://127.0.0.1:4517";
const ADDRESSES = { openai: `${BASE}/openai/v1`, anthropic: `${BASE}/anthropic`, otlp: `${BASE}/v1/traces` };

it.each([
  [{}, {}, "https://api.openai.com/v1"],
  [{}, { OPENAI_BASE_URL: "" }, "https://api.openai.com/v1"],
  [{}, { OPENAI_API_BASE: "http://a.test/v1" }, "http://a.test/v1"],
  [{}, { OPENAI_BASE_URL: "http://a.test/v1", OPENAI_API_BASE: "http://a.test/v1/" }, "http://a.test/v1"],
  [{ openai: "http://b.test/v1" }, { OPENAI_BASE_URL: "http://a.test/v1" }, "http://b.test/v1"],
])("takes the upstream from %j, else from %j", (flags, variables, href) => {
  expect(upstreamsOf(flags, variables).openai.href).toBe(href);
});

it("does not choose between two variables that differ", () => {
  const variables = { ANTHROPIC_BASE_URL: "http://a.test", ANTHROPIC_API_URL: "http://b.test" };
  expect(() => upstreamsOf({}, variables)).toThrow(/differ. Say which to use with --anthropic-url/);
});

it("names the setting that is no address, without quoting it", () => {
  expect(() => upstreamsOf({}, { OPENAI_BASE_URL: "localhost:11434" })).toThrow(
    /^OPENAI_BASE_URL must be [^4]*$/,
  );
});

it("points the providers' clients, LangChain and OTLP at the addresses", () => {
  expect(environmentFor(ADDRESSES, { PATH: "/bin" })).toEqual({
    PATH: "/bin",
    OPENAI_BASE_URL: ADDRESSES.openai,
    OPENAI_API_BASE: ADDRESSES.openai,
    ANTHROPIC_BASE_URL: ADDRESSES.anthropic,
    ANTHROPIC_API_URL: ADDRESSES.anthropic,
    OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: ADDRESSES.otlp,
    OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: "http/protobuf",
    CLAUDE_CODE_GATEWAY_HINT_HEADERS: "1",
  });
});

it.each([
  { OTEL_EXPORTER_OTLP_ENDPOINT: "http://collector.test" },
  { OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: "http://collector.test/v1/traces" },
  { OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" },
])("leaves OTLP alone where the user has set %j", (own) => {
  const entries = Object.entries(environmentFor(ADDRESSES, own));
  expect(Object.fromEntries(entries.filter(([name]) => name.startsWith("OTEL")))).toEqual(own);
});

it("exempts its own address from the user's HTTP proxy", () => {
  const environment = environmentFor(ADDRESSES, { HTTP_PROXY: "http://proxy.test", NO_PROXY: "corp.test" });
  expect([environment.NO_PROXY, environment.no_proxy]).toEqual([
    "corp.test,127.0.0.1",
    "corp.test,127.0.0.1",
  ]);
});

it("takes Azure's address from its variable, and points the variable at the proxy", () => {
  const own = { AZURE_OPENAI_ENDPOINT: "https://shop.openai.azure.com/" };
  expect(upstreamsOf({}, own).azure.href).toBe(own.AZURE_OPENAI_ENDPOINT);
  expect(environmentFor({ ...ADDRESSES, azure: `${BASE}/azure` }, own)).toMatchObject({
    AZURE_OPENAI_ENDPOINT: `${BASE}/azure`,
    OPENAI_BASE_URL: ADDRESSES.openai,
  });
});

it.each([
  [{ AZURE_OPENAI_API_KEY: "key" }, {}],
  [{ OPENAI_API_KEY: "key" }, { azure: "https://shop.openai.azure.com" }],
])("sets no OPENAI_BASE_URL, at which Azure's client throws, for %j and %j", (own, flags) => {
  expect(environmentFor(ADDRESSES, own, flags)).not.toHaveProperty("OPENAI_BASE_URL");
});
