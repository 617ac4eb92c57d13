import { APICallError } from "ai";
import * as z from "zod";
import { isObject, parseJson } from "../../../run/json.ts";
import { endpointFetch, type Endpoint } from "./endpoint.ts";
import { diagnose } from "./faults.ts";
import { LIST_REQUESTS } from "./list-requests.ts";
import { PROVIDERS, type Provider } from "./providers.ts";
import { endpointOf, type Connection } from "./settings.ts";

const TIMEOUT_MS = 15_000;

const names = z.union([
  // Ollama lists `null` until a model has been pulled.
  z
    .object({ data: z.array(z.object({ id: z.string() })).nullable() })
    .transform(({ data }) => data?.map(({ id }) => id) ?? []),
  z
    .object({
      models: z.array(
        z.object({ name: z.string(), supportedGenerationMethods: z.array(z.string()).optional() }),
      ),
    })
    .transform(({ models }) =>
      models
        .filter((model) => model.supportedGenerationMethods?.includes("generateContent") ?? true)
        .map(({ name }) => name.replace(/^models\//, "")),
    ),
]);

/** The models that a provider offers. Asking costs nothing, so it also serves to test the address and the key. */
export async function listModels(connection: Connection): Promise<string[]> {
  const endpoint = endpointOf(connection);
  const { api, keyCheckPath } = PROVIDERS[connection.provider];
  if (keyCheckPath) await get(endpoint, api, keyCheckPath);
  const { data } = names.safeParse(await get(endpoint, api, LIST_REQUESTS[api].path));
  if (!data)
    throw new Error(
      `${endpoint.baseUrl} answered, but not with a list of models. Check the base URL, which often ends in /v1.`,
    );
  return data.toSorted();
}

async function get(endpoint: Endpoint, api: Provider["api"], path: string): Promise<unknown> {
  const headers = LIST_REQUESTS[api].headers(endpoint.apiKey);
  const url = endpoint.baseUrl + path;
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  try {
    const response = await endpointFetch(url, { headers, signal });
    const responseBody = await response.text();
    const body = parseJson(responseBody);
    if (response.ok) return body;
    const said = isObject(body) && isObject(body.error) ? body.error.message : undefined;
    const message = typeof said === "string" ? said : response.statusText;
    throw new APICallError({
      message,
      url,
      requestBodyValues: null,
      statusCode: response.status,
      responseBody,
    });
  } catch (error) {
    if (signal.aborted) throw new Error(`${endpoint.baseUrl} gave no answer in ${TIMEOUT_MS / 1000} s.`);
    throw new Error((await diagnose(error, { endpoint, api, hasAnswered: false })).message);
  }
}
