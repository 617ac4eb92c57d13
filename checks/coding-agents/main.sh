#!/bin/sh
# Runs real Claude Code, Codex and opencode through `loopscope watch --enforce`, against a scripted model.
# They get a network with only loopback, an empty environment and a fresh home. It needs Linux and `ip`.
#
#   npm install --prefix /tmp/agents @anthropic-ai/claude-code @openai/codex opencode-ai
#   AGENTS=/tmp/agents/node_modules/.bin npm run check:coding-agents [-- AGENT...]
exec unshare --map-root-user --net sh -c 'ip link set lo up && exec "$@"' sh \
  env -i PATH="${AGENTS:?Name the folder of the agents commands.}:$PATH" node "$(dirname "$0")/main.js" "$@"
