/** Past these, an import is refused. Sizes are of the unzipped text. */
export const LIMITS = { documentChars: 256e6, fileBytes: 2e9, callsInRun: 100_000, nesting: 200 };

export type Limits = typeof LIMITS;
