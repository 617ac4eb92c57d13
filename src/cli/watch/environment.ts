/** The variables that point an agent at a provider: what they held before, and what the command gets. */
import type { WatchStatus } from "../../formats/watch-feed.ts";
import { InputError } from "../../run/input-error.ts";
import type { ProxySetup } from "../../watch/ports.ts";

/** The first variable is the one that the provider's own clients read. LangChain prefers the second. */
const PROVIDERS = {
  openai: { variables: ["OPENAI_BASE_URL", "OPENAI_API_BASE"], standard: "https://api.openai.com/v1" },
  anthropic: {
    variables: ["ANTHROPIC_BASE_URL", "ANTHROPIC_API_URL"],
    standard: "https://api.anthropic.com",
  },
};

const AZURE_VARIABLE = "AZURE_OPENAI_ENDPOINT";

type Provider = keyof typeof PROVIDERS;
type Environment = NodeJS.ProcessEnv;
/** The values of `--openai-url`, `--anthropic-url` and `--azure-url`. */
type Flags = Partial<Record<Provider | "azure", string>>;

export function upstreamsOf(flags: Flags, replaced: Environment): ProxySetup["upstreams"] {
  function namedFor(provider: keyof Flags, variables: string[]): URL | undefined {
    const [flag, given] = [`--${provider}-url`, flags[provider]];
    if (given !== undefined) return parseUpstream(flag, given);
    const [first, second] = variables.flatMap((name) =>
      replaced[name] ? [parseUpstream(name, replaced[name])] : [],
    );
    // To pick one could send a key to an address that it was not meant for.
    if (first && second && first.href.replace(/\/$/, "") !== second.href.replace(/\/$/, ""))
      throw new InputError(`${variables.join(" and ")} differ. Say which to use with ${flag}.`);
    return first;
  }
  const upstreamOf = (provider: Provider) =>
    namedFor(provider, PROVIDERS[provider].variables) ?? new URL(PROVIDERS[provider].standard);
  const azure = namedFor("azure", [AZURE_VARIABLE]);
  return { openai: upstreamOf("openai"), anthropic: upstreamOf("anthropic"), ...(azure && { azure }) };
}

/** The message leaves the text out, since it may hold a key. */
function parseUpstream(name: string, text: string): URL {
  if (/^\s*https?:\/\//i.test(text) && URL.canParse(text)) return new URL(text);
  throw new InputError(`${name} must be an address that starts with http:// or https://.`);
}

/** Azure's clients throw if they are given an endpoint while OpenAI's variables are set, so those are left unset. */
export function isOnlyForAzure(flags: Flags, own: Environment): boolean {
  if (flags.openai !== undefined || PROVIDERS.openai.variables.some((name) => own[name])) return false;
  return flags.azure !== undefined || (Boolean(own.AZURE_OPENAI_API_KEY) && !own.OPENAI_API_KEY);
}

export function environmentFor(
  addresses: WatchStatus["addresses"],
  own: Environment,
  flags: Flags = {},
): Environment {
  const environment = { ...own };
  const providers: Provider[] = isOnlyForAzure(flags, own) ? ["anthropic"] : ["openai", "anthropic"];
  for (const provider of providers)
    for (const name of PROVIDERS[provider].variables) environment[name] = addresses[provider];
  if (addresses.azure) environment[AZURE_VARIABLE] = addresses.azure;

  // Claude Code then marks its requests for titles and summaries.
  environment.CLAUDE_CODE_GATEWAY_HINT_HEADERS ??= "1";

  const protocol = own.OTEL_EXPORTER_OTLP_TRACES_PROTOCOL || own.OTEL_EXPORTER_OTLP_PROTOCOL;
  if (!own.OTEL_EXPORTER_OTLP_ENDPOINT && !own.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT && protocol !== "grpc") {
    environment.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT = addresses.otlp;
    // Python would otherwise choose gRPC.
    environment.OTEL_EXPORTER_OTLP_TRACES_PROTOCOL = protocol || "http/protobuf";
  }

  // A company's proxy would get the requests for this machine too, and could not send them back.
  if (Object.keys(own).some((name) => /^(?:http|all)_proxy$/i.test(name))) {
    const exempt = own.no_proxy || own.NO_PROXY;
    const host = new URL(addresses.openai).hostname.replace(/^\[|\]$/g, "");
    if (exempt !== "*") environment.NO_PROXY = environment.no_proxy = exempt ? `${exempt},${host}` : host;
  }
  return environment;
}
