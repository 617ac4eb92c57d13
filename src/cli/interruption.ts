/** `npx` and `timeout` can deliver one signal twice, so only a later one ends the process at once. */
const REPEATED_SIGNAL_MS = 2000;

/** Aborts on Ctrl-C or SIGTERM, and leaves the process alive to keep the run. */
export function interruption(): AbortSignal {
  const abort = new AbortController();
  const interrupt = () => {
    abort.abort();
    setTimeout(() => process.off("SIGINT", interrupt).off("SIGTERM", interrupt), REPEATED_SIGNAL_MS).unref();
  };
  process.on("SIGINT", interrupt).on("SIGTERM", interrupt);
  return abort.signal;
}
