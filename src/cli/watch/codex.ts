/** Codex ignores OPENAI_BASE_URL, so it is pointed at the proxy by an option of its own. */
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { parse } from "smol-toml";
import { objectOf, stringOf } from "../../formats/import/fields.ts";
import { InputError } from "../../run/input-error.ts";
import type { JsonObject } from "../../run/json.ts";
import { messageOf } from "../../run/words.ts";

const CODEX = /(?:^|[/\\])codex(?:\.\w+|@[\w.-]+)?$/;
const LAUNCHER = /(?:^|[/\\])(?:npx|bunx|pnpx)(?:\.\w+)?$/;

const OPTIONS = {
  config: { type: "string", short: "c", multiple: true },
  profile: { type: "string", short: "p" },
  oss: { type: "boolean" },
} as const;

export interface Codex {
  /** The address in its own settings, which stays the destination of its calls. */
  upstream: string | undefined;
  /** The command, pointed at this address. */
  pointedAt(address: string): string[];
}

export function codexIn(command: string[], environment: NodeJS.ProcessEnv): Codex | undefined {
  const place = LAUNCHER.test(command[0] ?? "")
    ? command.findIndex((word, at) => at > 0 && !word.startsWith("-"))
    : 0;
  if (!CODEX.test(command[place] ?? "")) return undefined;
  const { values } = parseArgs({ args: command.slice(place + 1), options: OPTIONS, strict: false });
  // A command that chooses its own address or provider is left alone.
  if (values.oss || values.config?.some((text) => /^(?:openai_base_url|model_provider)/.test(String(text))))
    return undefined;
  const home = environment.CODEX_HOME || join(homedir(), ".codex");
  const profile = values.profile ? settingsIn(join(home, `${values.profile}.config.toml`)) : {};
  const settings = { ...settingsIn(join(home, "config.toml")), ...profile };
  const provider = stringOf(settings.model_provider) ?? "";
  const own = stringOf(objectOf(objectOf(settings.model_providers)[provider]).base_url);
  const key = own ? `model_providers.${provider}.base_url` : "openai_base_url";
  // Its subcommands drop the settings that come before them once they have any of their own.
  const firstSetting = command.findIndex((word) => /^(?:-c$|--config\b)/.test(word));
  const at = firstSetting > place ? firstSetting : place + 1;
  return {
    upstream: own ?? stringOf(settings.openai_base_url),
    pointedAt: (address) => command.toSpliced(at, 0, "-c", `${key}=${JSON.stringify(address)}`),
  };
}

function settingsIn(file: string): JsonObject {
  try {
    return existsSync(file) ? (parse(readFileSync(file, "utf8")) as JsonObject) : {};
  } catch (error) {
    throw new InputError(`Codex's settings in ${file} cannot be read. ${messageOf(error).split("\n")[0]}`);
  }
}
