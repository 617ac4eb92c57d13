/** What a client says about a request, beside its messages. */
export interface Hints {
  /** The user's name for the run. */
  name?: string;
  /** A coding agent's session, and the thread in it: its main agent's, or a sub-agent's. */
  session?: string;
  thread?: string;
  /** It is no step of the task, as a request for a title or a summary is not. */
  isAside?: boolean;
  /** The client says that it has sent this before, or that it has not. Not every client does. */
  isRetry?: boolean;
  isFirstTry?: boolean;
}

/** Claude Code's, Codex's and opencode's. A sub-agent of opencode has a session of its own, and names its parent's. */
const SESSION_HEADERS = [
  "x-claude-code-session-id",
  "session-id",
  "session_id",
  "x-parent-session-id",
  "x-session-affinity",
];
const THREAD_HEADERS = ["x-claude-code-agent-id", "thread-id", "x-session-affinity"];

/** `headerOf` takes a name in small letters. */
export function hintsIn(headerOf: (name: string) => string | undefined): Hints {
  const header = (...names: string[]) => names.map(headerOf).find(Boolean);
  return {
    name: header("x-loopscope-run"),
    session: header(...SESSION_HEADERS),
    thread: header(...THREAD_HEADERS),
    isAside: /^(compaction|auxiliary)$/.test(header("x-claude-code-request-class") ?? ""),
    isRetry: Number(header("x-stainless-retry-count")) > 0,
    isFirstTry: header("x-stainless-retry-count") === "0",
  };
}

/** The main agent's thread has no id, or that of the session. */
export function isMainAgent({ session, thread = session, isAside }: Hints): boolean {
  return !isAside && thread === session;
}
