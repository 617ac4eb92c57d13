/** Something that the user gave is wrong. The message names it and says what is allowed. */
export class InputError extends Error {
  override name = "InputError";
}
