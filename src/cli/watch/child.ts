import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { isatty } from "node:tty";
import { messageOf } from "../../run/words.ts";
import { printError } from "../output.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;
/** A terminal sends these to the command itself. Many agents take a second Ctrl-C as an order to quit at once. */
const FROM_KEYS = new Set<NodeJS.Signals>(["SIGINT", "SIGQUIT"]);

/** Runs a command on this process's own input and output, and gives its exit status as a shell would. */
export async function runChild([program = "", ...args]: string[], env: NodeJS.ProcessEnv): Promise<number> {
  const isAtTerminal = [0, 1, 2].some((descriptor) => isatty(descriptor));
  let stopListening = () => {};
  try {
    const child = spawn(program, args, { env, stdio: "inherit" });
    stopListening = onSignals((signal) => {
      if (!isAtTerminal || !FROM_KEYS.has(signal)) child.kill(signal);
    });
    const [status, signal] = (await once(child, "exit")) as [number, null] | [null, NodeJS.Signals];
    return signal === null ? status : 128 + constants.signals[signal];
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === "ENOENT";
    printError(
      isMissing ? `There is no command "${program}".` : `Cannot run "${program}". ${messageOf(error)}`,
    );
    return isMissing ? 127 : 126;
  } finally {
    stopListening();
  }
}

/** Resolves on the first signal to end. A second one ends the process at once. */
export function interrupted(): Promise<void> {
  return new Promise((resolve) => {
    const stopListening = onSignals(() => {
      stopListening();
      resolve();
    });
  });
}

function onSignals(listener: (signal: NodeJS.Signals) => void): () => void {
  for (const signal of SIGNALS) process.on(signal, listener);
  return () => SIGNALS.forEach((signal) => process.off(signal, listener));
}
