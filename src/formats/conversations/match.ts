/** Finds the conversation that a request continues. The proxy and the importers all match by these rules. */
import type { Marks } from "./marks.ts";

/** Where a conversation stands, in marks. */
export type Position = {
  /** The marks of the last reply, until a request follows it. */
  awaits: string[];
  /** The marks of the last request, and of the reply that it followed until it has a reply of its own. */
  request: string | null;
  follows: string[];
  /** The marks of its name and thread. */
  names: string[];
  agent: string;
  /** The calls of the last reply, or `null` where the last request has had none. */
  open: readonly unknown[] | null;
};

/** Where a conversation stands once it has this request. */
export function positionAfter({ request, follows, agent, name, thread, hints }: Marks) {
  const names = (hints.isAside ? [] : [name, thread]).filter((mark) => mark !== undefined);
  return { awaits: [], request, follows, names, agent, open: null } satisfies Position;
}

/** The same request again is a retry, unless it had a final answer: then it may be another sample. */
export function isRetryOf(position: Position, { request, hints }: Marks): boolean {
  return position.request === request && (position.open?.length !== 0 || hints.isRetry === true);
}

/** Gives the latest conversation that fits. With a `mark`, it need look only among those that have ever had that mark. */
export type Search<Conversation> = (
  fits: (position: Position) => boolean,
  mark?: string,
) => Conversation | undefined;

/** Joining two agents' conversations could stop a healthy one, while a split only forgets. So in doubt it finds nothing. */
export function findConversation<Conversation>(
  marks: Marks,
  search: Search<Conversation>,
): Conversation | undefined {
  const { follows, name, thread, hints } = marks;
  function by(some: (string | undefined)[], fits: (position: Position, mark: string) => boolean) {
    for (const mark of some) {
      const found = mark && search((position) => fits(position, mark), mark);
      if (found) return found;
    }
    return undefined;
  }
  if (hints.isAside) return undefined;
  const isAnothersOpening = hints.isFirstTry && follows.length === 0;

  return (
    // A retry of a call that failed.
    (isAnothersOpening
      ? undefined
      : search(({ request, open }) => request === marks.request && open === null)) ??
    by(follows, ({ awaits }, mark) => awaits.includes(mark)) ??
    // A retry of a call whose reply was lost. An opening follows nothing, since its twin may be another agent's.
    by(follows, (position) => isRetryOf(position, marks)) ??
    // The client had an error, and has added to its request.
    by(follows, (position, mark) => position.follows.includes(mark)) ??
    by([name], ({ names, agent }, mark) => names.includes(mark) && agent === marks.agent) ??
    // Another agent that speaks while a tool runs is that tool, or a summariser, and must not start a new turn.
    by([name], ({ names, open }, mark) => names.includes(mark) && !open?.length) ??
    by([marks.hasSummary ? thread : undefined], ({ names }, mark) => names.includes(mark))
  );
}

/** The conversations of a log that may still go on. Unlike live traffic, a log may lack replies and headers. */
export class OpenConversations<Conversation> {
  /** From the one that has been quiet for longest to the latest. */
  readonly #open = new Map<Conversation, { position: Position; marks: Marks }>();
  readonly #most: number;

  constructor(most: number) {
    this.#most = most;
  }

  /** `accepts` can turn down a match, and the next best is then tried. */
  find(
    marks: Marks,
    accepts: (conversation: Conversation) => boolean = () => true,
  ): Conversation | undefined {
    const latestFirst = [...this.#open].reverse();
    const first = (fits: (position: Position, last: Marks) => boolean) =>
      latestFirst.find(
        ([one, { position, marks: last }]) =>
          fits(position, last) && !marks.isOtherTask(last) && accepts(one),
      )?.[0];
    const startsWith = (earlier: Set<string>) => first((_, last) => earlier.has(last.starts[0] ?? ""));
    const afterSummary = (last: Marks) =>
      marks.hasNewSummary(last) && !marks.hints.isAside && last.session === marks.session;
    return (
      findConversation(marks, first) ??
      // The replies since the last request were not logged.
      startsWith(new Set(marks.starts.slice(1))) ??
      // A summary has replaced the history, and no header says whose.
      first((_, last) => afterSummary(last) && last.agent === marks.agent) ??
      first((_, last) => afterSummary(last) && marks.session === undefined)
    );
  }

  /** Whether one of them has got further than this, as in a log that is newest first. */
  hasPassed(
    { starts: [whole = ""], hints }: Marks,
    accepts: (conversation: Conversation) => boolean,
  ): boolean {
    return [...this.#open].some(
      ([one, { marks }]) =>
        marks.hints.session === hints.session && marks.starts.includes(whole) && accepts(one),
    );
  }

  /** Notes a request, and the reply to it. Past the most, it closes and gives the one that has been quiet for longest. */
  note(conversation: Conversation, marks: Marks, reply?: Partial<Position>): Conversation | undefined {
    this.#open.delete(conversation);
    this.#open.set(conversation, { marks, position: { ...positionAfter(marks), ...reply } });
    const [quietest] = this.#open.size > this.#most ? this.#open.keys() : [];
    if (quietest) this.#open.delete(quietest);
    return quietest;
  }

  closeAll(): Conversation[] {
    const all = [...this.#open.keys()];
    this.#open.clear();
    return all;
  }
}
