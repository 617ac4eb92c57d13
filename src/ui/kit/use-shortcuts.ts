import { useEffect, useEffectEvent } from "react";

/**
 * Binds actions to keys, such as `?` or `Mod+Enter`. Keys typed in a dialog are ignored, and so are those that a
 * focused field needs.
 */
export function useShortcuts(actions: Record<string, () => unknown>): void {
  const take = useEffectEvent((event: KeyboardEvent) => {
    const { key, altKey, ctrlKey, metaKey, defaultPrevented } = event;
    const [target] = event.composedPath();
    const name = ctrlKey || metaKey ? `Mod+${key}` : key;
    const action = Object.hasOwn(actions, name) && actions[name];
    if (!action || altKey || defaultPrevented || !(target instanceof Element) || target.closest("dialog"))
      return;
    const isForField =
      target.matches("input:not([type=checkbox], [type=radio]), select, textarea, [contenteditable]") &&
      !/^(Mod\+|Page)/.test(name);
    if (isForField) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => take(event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);
}
