import * as z from "zod";
import { InputError } from "../../run/input-error.ts";
import { asText, isObject, parseJson, type Json, type JsonObject } from "../../run/json.ts";
import { failure } from "./define-tool.ts";
import { parseParameters } from "./json-schema.ts";
import { fromServer, parseAddress, PATIENCE_MS, whySilent } from "./remote.ts";
import { MOST_CHARS } from "./result-size.ts";
import type { ToolSource } from "./source.ts";

/** In the address and the body, `{{name}}` stands for an argument. There and in headers, `{{secret}}` stands for the secret. */
const template = z.object({
  method: z.enum(["GET", "POST", "PUT", "PATCH", "DELETE"]),
  url: z.string(),
  /** One on each line, as `Name: value`. */
  headers: z.string(),
  /** JSON. */
  body: z.string(),
  /** The part of a JSON reply to give the model, such as `query.search`. Empty for all of it. */
  pick: z.string(),
});
export type HttpTemplate = z.infer<typeof template>;

export const HTTP_METHODS = template.shape.method.options;
export const BLANK_REQUEST: HttpTemplate = { method: "GET", url: "", headers: "", body: "", pick: "" };

const SLOT = /\{\{\s*([^{}]*?)\s*\}\}/g;
const fields = { http: template.optional() };

export const HTTP: ToolSource<typeof fields> = {
  fields,
  serves: ({ http }) => http !== undefined,
  originOf: ({ http = BLANK_REQUEST }) => originOf(http.url),
  checks({ http = BLANK_REQUEST, parameters }) {
    const { properties } = parseParameters(parameters);
    const names = isObject(properties) ? Object.keys(properties) : [];
    return [
      ["http.url", () => [originOf(http.url), requireSlots(http.url, names)]],
      ["http.headers", () => [requireSlots(http.headers, []), headersOf(http.headers, "")]],
      ["http.body", () => [requireSlots(http.body, names), requireJson(http)]],
    ];
  },
  start({ name, http = BLANK_REQUEST }, { secretFor }) {
    const origin = originOf(http.url);
    return async (args, { signal }) => {
      const secret = secretFor({ name, origin });
      const values = { ...args, secret };
      const url = urlOf(http.url, values);
      if (!url) return failure(`An argument of ${name} cannot be "." or "..".`);
      const body = bodyOf(http, values);
      const headers = headersOf(http.headers, secret);
      if (body && !headers.has("content-type")) headers.set("content-type", "application/json");
      try {
        const patience = AbortSignal.any([signal, AbortSignal.timeout(PATIENCE_MS)]);
        // A redirect would lead to an address that the user has not agreed to.
        const response = await fetch(url, {
          method: http.method,
          headers,
          body,
          signal: patience,
          redirect: "error",
          credentials: "omit",
        });
        const text = await readUpToMost(response);
        if (response.ok) return fromServer("ok", picked(text, http.pick), secret);
        const isTurnedAway = response.status === 429 || response.status === 503;
        return fromServer(isTurnedAway ? "passing" : "error", `HTTP ${response.status}: ${text}`, secret);
      } catch (error) {
        return fromServer("lost", whySilent(origin, error), secret);
      }
    };
  },
};

/** No slot may stand before the path, so that a model's arguments cannot change the server. */
function originOf(url: string): string {
  const [opening = ""] = url.split("{{");
  if (opening !== url && !/^\s*https?:\/\/[^/\\?#]+[/?]/i.test(opening))
    throw new InputError(
      "Write the server's name out, with a / after it. An argument may stand only after that.",
    );
  return parseAddress(opening).origin;
}

function requireSlots(text: string, names: string[]): void {
  const unknown = [...text.matchAll(SLOT)].find(
    ([, name = ""]) => name !== "secret" && !names.includes(name),
  );
  if (unknown)
    throw new InputError(
      `${unknown[0]} stands for nothing. Here you can use ${[...names, "secret"].map((name) => `{{${name}}}`).join(", ")}.`,
    );
  if (text.replace(SLOT, "").includes("{{")) throw new InputError("A {{ has no }} after it.");
}

function requireJson(http: HttpTemplate): void {
  const body = bodyOf(http, {});
  if (body && parseJson(body) === undefined)
    throw new InputError('The body must be JSON, such as { "id": {{id}} }.');
}

function valueOf(values: JsonObject, name: string): Json {
  return Object.hasOwn(values, name) ? (values[name] ?? null) : null;
}

/** Gives nothing where an argument would climb out of the path, which no encoding prevents. */
function urlOf(text: string, values: JsonObject): string | undefined {
  const url = text
    .trim()
    .replace(SLOT, (_, name: string) => encodeURIComponent(asText(valueOf(values, name) ?? "")));
  return /\/\.\.?(?:\/|$)/.test(url.split("?")[0] ?? "") ? undefined : url;
}

/** A slot inside a string becomes text there, and any other becomes the argument's JSON. */
function bodyOf({ method, body }: HttpTemplate, values: JsonObject): string | undefined {
  if (method === "GET" || body.trim() === "") return undefined;
  const inString = (text: string) =>
    text.replace(SLOT, (_, name: string) => JSON.stringify(asText(valueOf(values, name) ?? "")).slice(1, -1));
  return body.replace(new RegExp(`"(?:[^"\\\\]|\\\\.)*"|${SLOT.source}`, "g"), (found, name?: string) =>
    name === undefined ? inString(found) : JSON.stringify(valueOf(values, name)),
  );
}

function headersOf(text: string, secret: string): Headers {
  const headers = new Headers();
  for (const line of text.split("\n").filter((one) => one.trim())) {
    const [, name, value = ""] = /^\s*([\w-]+)\s*:([\t\x20-\xff]*)$/.exec(line.trimEnd()) ?? [];
    if (!name) throw new InputError("Write each header on a line of its own, as Name: value.");
    headers.append(
      name,
      value.replace(SLOT, () => secret),
    );
  }
  return headers;
}

async function readUpToMost({ body }: Response): Promise<string> {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  for (let next; text.length <= MOST_CHARS && (next = await reader?.read())?.value !== undefined;)
    text += next?.value;
  await reader?.cancel();
  return text;
}

/** A reply that lacks the part is given whole, since it usually says why. */
function picked(text: string, path: string): string {
  if (path.trim() === "" || text.length > MOST_CHARS) return text;
  const step = (value: Json | undefined, key: string) =>
    Array.isArray(value) ? value[Number(key)] : isObject(value) ? value[key] : undefined;
  const part = path.trim().split(".").reduce(step, parseJson(text));
  return part === undefined ? text : asText(part);
}
