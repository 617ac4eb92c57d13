const SLICE_MS = 30;

/** For long work on the page's thread. Await what this gives often, and now and then it lets the page draw. */
export function breathing(): () => Promise<undefined> {
  let sinceMs = performance.now();
  return async () => {
    if (performance.now() - sinceMs < SLICE_MS) return;
    await new Promise((resolve) => setTimeout(resolve));
    sinceMs = performance.now();
  };
}
