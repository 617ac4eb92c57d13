const FIRST_SLOTS = 256;

/**
 * The last call that showed each phrase. It is a hash table in one typed array, since a `Map` of millions of numbers
 * was the slowest part of reading a long run. A slot is a phrase and then its call, which is 0 while the slot is free.
 */
export class PhraseTable {
  size = 0;
  #slots = new Int32Array(2 * FIRST_SLOTS);

  /** Gives 0 for a phrase that it does not have. */
  get(phrase: number): number {
    return this.#slots[this.#placeOf(phrase) + 1] as number;
  }

  setAll(phrases: readonly number[], call: number): void {
    this.#makeRoom(this.size + phrases.length);
    for (const phrase of phrases) this.#set(phrase, call);
  }

  #set(phrase: number, call: number): void {
    const place = this.#placeOf(phrase);
    if (this.#slots[place + 1] === 0) this.size += 1;
    this.#slots[place] = phrase;
    this.#slots[place + 1] = call;
  }

  /** The phrase's slot, or else the free one that it would take. A phrase is a hash already. */
  #placeOf(phrase: number): number {
    const slots = this.#slots;
    const mask = slots.length - 1;
    let place = (phrase << 1) & mask;
    while (slots[place + 1] !== 0 && slots[place] !== phrase) place = (place + 2) & mask;
    return place;
  }

  /** Half of the slots stay free, so that a search soon ends. */
  #makeRoom(phrases: number): void {
    const old = this.#slots;
    if (4 * phrases <= old.length) return;
    this.#slots = new Int32Array(2 ** Math.ceil(Math.log2(4 * phrases)));
    this.size = 0;
    for (let place = 0; place < old.length; place += 2)
      if (old[place + 1] !== 0) this.#set(old[place] as number, old[place + 1] as number);
  }
}
