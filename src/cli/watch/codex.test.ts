import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { scratchFolder } from "../../watch/testing/folders.ts";
import { codexIn } from "./codex.ts";

function codexWith(settings, command) {
  const CODEX_HOME = scratchFolder();
  writeFileSync(join(CODEX_HOME, "config.toml"), settings);
  const codex = codexIn(command.split(" "), { CODEX_HOME });
  return codex && [codex.upstream, codex.pointedAt("P").join(" ")];
}

it.each([
  ["", "codex exec Hi", [undefined, 'codex -c openai_base_url="P" exec Hi']],
  ["", "npx -y @openai/codex@latest", [undefined, 'npx -y @openai/codex@latest -c openai_base_url="P"']],
  [
    'openai_base_url = "http://own/v1"',
    "/bin/codex exec -c a=1",
    ["http://own/v1", '/bin/codex exec -c openai_base_url="P" -c a=1'],
  ],
  [
    'model_provider = "x"\n[model_providers.x]\nbase_url = "http://x"',
    "codex",
    ["http://x", 'codex -c model_providers.x.base_url="P"'],
  ],
  ["", "python codex", undefined],
  ["", "codex --oss", undefined],
  ["", "codex -c model_provider=ollama", undefined],
])("points Codex at the proxy, and keeps its destination: %s %s", (settings, command, expected) => {
  expect(codexWith(settings, command)).toEqual(expected);
});
