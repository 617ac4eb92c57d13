/** Numbers texts from 0, in order of first appearance. */
export class Numbering {
  readonly #numbers = new Map<string, number>();

  of(text: string): number {
    return this.#numbers.get(text) ?? this.#numbers.set(text, this.#numbers.size).size - 1;
  }
}
