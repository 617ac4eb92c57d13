/** What HTTP and MCP tools have in common. */
import { InputError } from "../../run/input-error.ts";
import { messageOf } from "../../run/words.ts";
import type { ToolOutcome } from "../ports.ts";
import { sized } from "./result-size.ts";

export const PATIENCE_MS = 30_000;

export function parseAddress(text: string): URL {
  const url = /^\s*https?:\/\//i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
  if (!url) throw new InputError("The address must start with http:// or https://.");
  if (url.username || url.password)
    throw new InputError("Leave the password out of the address, and enter it as the secret.");
  return url;
}

/** A server may echo its secret, which must not reach the model or the stored run. */
export function fromServer(status: ToolOutcome["status"], text: string, secret: string): ToolOutcome {
  const forms =
    secret === "" ? [] : [secret, encodeURIComponent(secret), JSON.stringify(secret).slice(1, -1)];
  return sized(
    status,
    forms.reduce((rest, form) => rest.replaceAll(form, "[secret]"), text),
  );
}

/** A browser reports a refusal by CORS just as it does a server that is down. */
export function whySilent(origin: string, error: unknown): string {
  if (/time(?:d ?)?out/i.test(String(error))) return `${origin} gave no answer in ${PATIENCE_MS / 1000} s.`;
  const cors = "document" in globalThis ? ", or may not allow calls from this page (CORS)" : "";
  return `${origin} gave no answer. It may be down or redirect elsewhere${cors}. ${messageOf(error)}`;
}
