import { useState } from "react";
import { Dialog } from "../kit/Dialog.tsx";
import { later } from "../kit/later.tsx";
import { useShortcuts } from "../kit/use-shortcuts.ts";

const ShortcutList = later(async () => (await import("./ShortcutList.tsx")).ShortcutList);

/** "?" shows the shortcuts over any screen. */
export function Shortcuts() {
  const [isOpen, setOpen] = useState(false);
  useShortcuts({ "?": () => setOpen(true) });
  return (
    isOpen && (
      <Dialog title="Keyboard shortcuts" onClose={() => setOpen(false)}>
        <ShortcutList />
      </Dialog>
    )
  );
}
