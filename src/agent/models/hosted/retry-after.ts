/** Gemini sends no header. Its delay is in the body, as `"retryDelay": "17s"`, which a gateway may quote. */
export function retryAfterMs(body: string, headers?: Record<string, string>): number | undefined {
  const value = headers?.["retry-after"] ?? /retryDelay\\*":\s*\\*"([\d.]+)s/.exec(body)?.[1];
  if (!value) return undefined;
  const ms = /^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return ms > 0 ? Math.ceil(ms) : undefined;
}
