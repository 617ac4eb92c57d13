/** Commander's parser for an option that may be repeated. */
export function collect(one: string, all: string[] = []): string[] {
  return [...all, one];
}
