#!/usr/bin/env node
import { createRequire } from "node:module";
import { Command, CommanderError } from "commander";
import { InputError } from "../run/input-error.ts";
import { messageOf } from "../run/words.ts";
import { EXIT, printError } from "./output.ts";
import { serveByDefault } from "./serve.ts";

const COMMANDS = [
  { name: "run", does: "run a scenario under a policy", load: () => import("./run.ts") },
  {
    name: "experiment",
    does: "test whether a change to a prompt, a tool or a policy ends a loop",
    load: () => import("./experiment.ts"),
  },
  { name: "replay", does: "judge recorded runs under a policy", load: () => import("./replay.ts") },
  {
    name: "loops",
    does: "find the loops in recorded runs, by cause, and say what to change",
    load: () => import("./loops.ts"),
  },
  {
    name: "tune",
    does: "recommend a policy from recorded runs, starting from --policy",
    load: () => import("./tune.ts"),
  },
  {
    name: "watch",
    does: "watch a real agent as it runs, and stop its loops",
    load: () => import("./watch/watch.ts"),
  },
  {
    name: "convert",
    does: "write recorded runs in another format, with the guards' verdicts",
    load: () => import("./convert.ts"),
  },
];

const { version } = createRequire(import.meta.url)("loopscope/package.json") as { version: string };

const program = new Command("loopscope")
  .version(version)
  .description("See why an agent loop runs away, and find the limits that stop it.")
  .configureHelp({ subcommandTerm: (command) => command.name() })
  .addHelpText(
    "after",
    "\nWith no command, it serves the app. For a command's options: loopscope COMMAND --help",
  )
  .enablePositionalOptions()
  .exitOverride();

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // A reader such as `head` closes the pipe once it has enough.
  if (error.code === "EPIPE") return;
  printError(`The output could not be written. ${error.message}`);
  process.exit(EXIT.unreadable);
});

// Loading code takes most of a short command's time, so only the command that is named is loaded.
for (const { name, does, load } of COMMANDS) {
  const command = program.command(name).description(does);
  if (process.argv.includes(name)) (await load()).define(command);
}
serveByDefault(program);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.ok : EXIT.wrongCall;
  } else {
    printError(messageOf(error));
    process.exitCode = error instanceof InputError ? EXIT.wrongCall : EXIT.unreadable;
  }
}
