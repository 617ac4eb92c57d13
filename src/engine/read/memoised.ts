const MOST_NAMES = 1000;

/** Caches a function of a tool's or an argument's name, since calls use the same few names again and again. */
export function memoisedByName<Value extends object>(read: (name: string) => Value): (name: string) => Value {
  const known = new Map<string, Value>();
  return (name) => {
    const kept = known.get(name);
    if (kept) return kept;
    // Models make names up, and a server must not keep them all.
    if (known.size > MOST_NAMES) known.clear();
    const value = read(name);
    known.set(name, value);
    return value;
  };
}
