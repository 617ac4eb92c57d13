/** The official SDK is large, so this module is loaded when an MCP tool is first used. */
import {
  Client,
  ProtocolError,
  SdkHttpError,
  StreamableHTTPClientTransport,
  type CallToolResult,
} from "@modelcontextprotocol/client";
import type { Json, JsonObject } from "../../run/json.ts";
import type { ToolOutcome } from "../ports.ts";
import { fromServer, PATIENCE_MS, whySilent } from "./remote.ts";

export class McpSession {
  readonly #url: URL;
  readonly #secret: string;
  #connection: Promise<{ client: Client; transport: StreamableHTTPClientTransport }> | undefined;

  constructor(url: URL, secret: string, ended: AbortSignal) {
    [this.#url, this.#secret] = [url, secret];
    ended.addEventListener("abort", () => void this.#close());
  }

  /** The definitions of its tools, in MCP's form. */
  async list(): Promise<Json> {
    try {
      const { tools } = await (await this.#connect()).listTools(undefined, { timeout: PATIENCE_MS });
      return tools as Json;
    } catch (error) {
      throw new Error(this.#explain(error).text, { cause: error });
    }
  }

  async call(name: string, args: JsonObject, signal: AbortSignal): Promise<ToolOutcome> {
    const hadSession = this.#connection !== undefined;
    let client: Client | undefined;
    try {
      client = await this.#connect();
      const result = await client.callTool({ name, arguments: args }, { signal, timeout: PATIENCE_MS });
      return fromServer(result.isError ? "error" : "ok", textOf(result), this.#secret);
    } catch (error) {
      // A server that has restarted turns the old session away, without running the call.
      const isForgotten = hadSession && error instanceof SdkHttpError && [400, 404].includes(error.status);
      if (isForgotten || !client) void this.#close();
      if (isForgotten) return this.call(name, args, signal);
      return client ? this.#explain(error) : { ...this.#explain(error), status: "error" };
    }
  }

  #explain(error: unknown): ToolOutcome {
    const { origin } = this.#url;
    if (error instanceof ProtocolError) return fromServer("error", error.message, this.#secret);
    if (!(error instanceof SdkHttpError)) return fromServer("lost", whySilent(origin, error), this.#secret);
    const advice = [401, 403].includes(error.status)
      ? "Check its secret."
      : "Check that the address is its MCP endpoint.";
    return {
      status: error.status >= 500 ? "lost" : "error",
      text: `${origin} answered ${error.status}. ${advice}`,
    };
  }

  async #connect(): Promise<Client> {
    this.#connection ??= (async () => {
      const headers: Record<string, string> = this.#secret ? { authorization: `Bearer ${this.#secret}` } : {};
      const transport = new StreamableHTTPClientTransport(this.#url, {
        requestInit: { headers },
        // A redirect would lead to an address that the user has not agreed to.
        fetch: (url, init) => fetch(url, { ...init, redirect: "error", credentials: "omit" }),
      });
      const client = new Client({ name: "Loopscope", version: "1" });
      await client.connect(transport, { timeout: PATIENCE_MS });
      return { client, transport };
    })();
    return (await this.#connection).client;
  }

  async #close(): Promise<void> {
    const closing = this.#connection;
    this.#connection = undefined;
    const { client, transport } = (await closing?.catch(() => undefined)) ?? {};
    // A server that hangs must not keep a command from ending.
    const giveUp = setTimeout(() => void client?.close(), 1000);
    await transport?.terminateSession().catch(() => undefined);
    clearTimeout(giveUp);
    await client?.close();
  }
}

function textOf({ content, structuredContent }: CallToolResult): string {
  const parts = content.map((part) => {
    if (part.type === "text") return part.text;
    if (part.type === "resource") return "text" in part.resource ? part.resource.text : part.resource.uri;
    return part.type === "resource_link" ? part.uri : `[${part.type}, not shown]`;
  });
  return parts.join("\n") || JSON.stringify(structuredContent ?? "");
}
