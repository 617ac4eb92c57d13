import { splitAtTurns } from "../../../engine/harness/read.ts";
import type { Move } from "../move.ts";

/**
 * Some harnesses join a message to the one before it where both are in the user's role, as smolagents does with an
 * error or a new task. The longer message would pass for a new one from the user, and the shorter for a lost one.
 */
export class JoinedMessages {
  readonly #piecesByText = new Map<string, string[]>();
  /** The message that the last prompt ended with. */
  #last: string | undefined;

  /** Call it with each prompt's moves in turn. */
  split(moves: Move[]): Move[] {
    const [last, end] = [this.#last, moves.at(-1)];
    this.#last = end?.type === "user" ? end.text : undefined;
    if (last !== undefined && this.#last?.startsWith(`${last}\n`))
      this.#piecesByText.set(this.#last, [
        ...this.#piecesOf(last),
        ...splitAtTurns(this.#last.slice(last.length).trimStart()),
      ]);
    return moves.flatMap((move): Move[] =>
      move.type === "user" ? this.#piecesOf(move.text).map((text) => ({ ...move, text })) : [move],
    );
  }

  #piecesOf(text: string): string[] {
    return this.#piecesByText.get(text) ?? splitAtTurns(text);
  }
}
