const SHEET_NUMBERS = 2 ** 16;

/** Cuts many short lists of numbers from a few large arrays, since an array for each is slow to make and to store. */
export class Sheets {
  #sheet = new Float64Array();
  #used = 0;

  /** Room to write the next list in. Say how much of it was needed with `take`. */
  roomFor(most: number): Float64Array {
    if (this.#used + most > this.#sheet.length)
      [this.#sheet, this.#used] = [new Float64Array(Math.max(most, SHEET_NUMBERS)), 0];
    return this.#sheet.subarray(this.#used);
  }

  take(count: number): Float64Array {
    return this.#sheet.subarray(this.#used, (this.#used += count));
  }
}
