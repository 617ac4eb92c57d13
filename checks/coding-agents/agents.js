/** How each agent is started and set up, and what it calls its tools. */
const script = (code) => ({
  tool: "exec",
  namespace: "functions",
  isScript: true,
  args: `text(await tools.${code});`,
});
const collaborate = (tool, args) => ({ tool, namespace: "collaboration", args });

export const AGENTS = {
  claude: {
    command: (task) => ["claude", "-p", task],
    environment: { ANTHROPIC_API_KEY: "sk-ant-none", CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
    files: {
      ".claude/settings.json": JSON.stringify({ permissions: { allow: ["Bash", "Read", "Edit", "Agent"] } }),
    },
    shell: (command) => ({ tool: "Bash", args: { command } }),
    read: (file_path) => ({ tool: "Read", args: { file_path } }),
    edit: (file_path, old_string, new_string) => ({
      tool: "Edit",
      args: { file_path, old_string, new_string },
    }),
    delegate: (prompt) => [
      {
        tool: "Agent",
        args: { description: "Helper", prompt, subagent_type: "general-purpose", run_in_background: false },
      },
    ],
  },
  codex: {
    command: (task) => ["codex", "exec", "--skip-git-repo-check", "--sandbox", "danger-full-access", task],
    environment: { CODEX_API_KEY: "sk-none" },
    files: {
      ".codex/config.toml": "[features]\napps = false\nplugins = false\napi_key_model_discovery = false\n",
    },
    shell: (cmd) => script(`exec_command(${JSON.stringify({ cmd })})`),
    read: (file) => AGENTS.codex.shell(`cat ${file}`),
    edit: (file, from, to) =>
      script(
        `apply_patch(${JSON.stringify(`*** Begin Patch\n*** Update File: ${file}\n@@\n-${from}\n+${to}\n*** End Patch\n`)})`,
      ),
    delegate: (message) => [
      collaborate("spawn_agent", { task_name: "helper", message, fork_turns: "none" }),
      collaborate("wait_agent", { timeout_ms: 60_000 }),
    ],
  },
  opencode: {
    command: (task) => ["opencode", "run", task],
    environment: {
      ANTHROPIC_API_KEY: "sk-ant-none",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      npm_config_offline: "true",
    },
    files: {
      ".config/opencode/opencode.json": JSON.stringify({
        model: "anthropic/claude-sonnet-4-5",
        permission: { doom_loop: "allow" },
      }),
    },
    shell: (command) => ({ tool: "bash", args: { command } }),
    read: (filePath) => ({ tool: "read", args: { filePath } }),
    edit: (filePath, oldString, newString) => ({ tool: "edit", args: { filePath, oldString, newString } }),
    delegate: (prompt) => [
      { tool: "task", args: { description: "Helper", prompt, subagent_type: "general" } },
    ],
  },
};
