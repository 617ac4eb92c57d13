/** What the two commands that serve the app share. */
import { once } from "node:events";
import type { Server } from "node:http";
import { fileURLToPath } from "node:url";
import { Option } from "commander";
import { InputError } from "../run/input-error.ts";
import { messageOf } from "../run/words.ts";

export const APP_FOLDER = fileURLToPath(new URL("../../app", import.meta.url));

/** A browser keeps stored runs by origin, so the default port must never move by itself. */
const DEFAULT_PORT = "4517";

export interface Address {
  port: string;
  host: string;
}

export function portOption(): Option {
  return new Option("--port <N>", "the port to serve the app on; 0 takes any free one").default(DEFAULT_PORT);
}

export function hostOption(): Option {
  return new Option("--host <H>", "the address to listen on").default("127.0.0.1");
}

export async function listen(server: Server, { port, host }: Address): Promise<void> {
  if (!/^\d+$/.test(port) || Number(port) > 65_535)
    throw new InputError(`--port must be a whole number from 0 to 65535, not "${port}".`);
  await once(server.listen(Number(port), host), "listening").catch((error: unknown) => {
    throw new InputError(
      `Cannot listen on ${host}:${port}. Choose another --port or --host. ${messageOf(error)}`,
    );
  });
}
