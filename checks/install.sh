#!/bin/sh
# Installs Loopscope in empty folders, from a tarball and from a git URL, and uses it as a user would.
# Run it with `npm run check:install`. It needs the package registry, and the git URL gives the last commit.
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
server=
trap '[ -z "$server" ] || kill "$server"; rm -rf "$work"' EXIT

range_of() {
  node -p 'const { dependencies, devDependencies } = require(process.argv[1]);
    `${process.argv[2]}@${{ ...dependencies, ...devDependencies }[process.argv[2]]}`' "$root/package.json" "$1"
}

check_app() {
  node_modules/.bin/loopscope --port 0 >served.txt &
  server=$!
  for _ in $(seq 50); do grep -q http served.txt && break || sleep 0.2; done
  node --input-type=module -e '
    import assert from "node:assert";
    const url = new URL(process.argv[1]);
    assert.equal(url.hostname, "127.0.0.1");
    const page = await (await fetch(url)).text();
    const script = await fetch(new URL(/src="(.+?\.js)"/.exec(page)[1], url));
    assert(page.includes("Loopscope") && script.ok);
  ' "$(grep -o 'http.*' served.txt)"
  kill "$server"
  server=
  echo "ok  serves the app"
}

check_replay() {
  node_modules/.bin/loopscope run stuck-repeat --policy unguarded --out run.json >/dev/null
  node_modules/.bin/loopscope replay run.json --json >replay.json
  node -e 'require("node:assert").equal(require("./replay.json").runs[0].stop.guard, "duplicate")'
  echo "ok  replays the file that it wrote"
}

check_library() {
  cp "$root"/examples/*.mjs .
  node --input-type=module -e '
    import { policyAsCode } from "./node_modules/loopscope/dist/node/formats/code/targets.js";
    import { parsePolicy } from "./node_modules/loopscope/dist/node/engine/policy-file.js";
    const { policy } = parsePolicy({ tools: { search: { maxCalls: 8 }, deploy: { approval: true } } });
    console.log(policyAsCode("ai-sdk", policy).code);
  ' >limits.mts
  node_modules/.bin/tsc --noEmit --strict --allowJs --module nodenext --target es2023 --types node \
    --skipLibCheck false own-loop.mjs ai-sdk.mjs limits.mts
  echo "ok  the examples and the AI SDK's code type-check"
  for example in own-loop.mjs ai-sdk.mjs; do
    node "$example" >output.txt
    grep -q '^no_progress' output.txt
  done
  [ ! -e node_modules/react ]
  echo "ok  the examples run, without React"
}

check() {
  echo "From $1"
  mkdir "$work/$2"
  cd "$work/$2"
  echo '{ "private": true }' >package.json
  # The AI SDK's own declarations need those of JSON Schema.
  npm install --no-audit --no-fund --loglevel error "$3" @types/json-schema \
    "$(range_of ai)" "$(range_of zod)" "$(range_of typescript)" "$(range_of @types/node)" >/dev/null
  check_app
  check_replay
  check_library
}

cd "$root"
npm pack --loglevel error --pack-destination "$work" >/dev/null
check "a tarball" tarball "$work"/loopscope-*.tgz
check "a git URL" git "git+file://$root#$(git -C "$root" rev-parse HEAD)"
