import { useEffect, useEffectEvent } from "react";
import { create } from "zustand";

export const usePresenting = create(() => ({ isPresenting: false }));

/** Calls `onKey` for keys that the focused control has no use for itself. It gives whether it had one. */
export function usePresenterKeys(onKey: (key: string) => boolean): void {
  const { isPresenting } = usePresenting();
  const take = useEffectEvent((event: KeyboardEvent) => {
    const isForControl =
      event.target instanceof Element && event.target.matches("input:not([role=switch]), select, textarea");
    const isPlain = !event.altKey && !event.ctrlKey && !event.metaKey && !event.defaultPrevented;
    if (isPlain && (!isForControl || event.key.startsWith("Page")) && onKey(event.key))
      event.preventDefault();
  });
  useEffect(() => {
    if (!isPresenting) return undefined;
    const listener = (event: KeyboardEvent) => take(event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, [isPresenting]);
}
