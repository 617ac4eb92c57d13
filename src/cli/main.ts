#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { InputError } from "../run/input-error.ts";
import { messageOf } from "../run/words.ts";
import { EXIT, printError } from "./output.ts";

const COMMANDS = new Map([
  ["run", async () => (await import("./run.ts")).addRun],
  ["replay", async () => (await import("./replay.ts")).addReplay],
  ["loops", async () => (await import("./loops.ts")).addLoops],
  ["tune", async () => (await import("./tune.ts")).addTune],
  ["watch", async () => (await import("./watch/watch.ts")).addWatch],
  ["convert", async () => (await import("./convert.ts")).addConvert],
]);

/** With no command, the app is served. */
const DEFAULT = async () => (await import("./serve.ts")).addServe;

const program = new Command("loopscope")
  .description("See why an agent loop runs away, and find the limits that stop it.")
  .enablePositionalOptions()
  .exitOverride();

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // A reader such as `head` closes the pipe once it has enough.
  if (error.code === "EPIPE") return;
  printError(`The output could not be written. ${error.message}`);
  process.exit(EXIT.unreadable);
});

// Loading code takes most of a short command's time, so only the named command is loaded. Help and errors need them
// all.
const named = COMMANDS.get(process.argv[2] ?? "");
for (const load of named ? [named] : [DEFAULT, ...COMMANDS.values()]) (await load())(program);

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
