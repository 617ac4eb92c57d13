import { Keyboard } from "lucide-react";
import { useState } from "react";
import { Button } from "./kit/Button.tsx";
import { later } from "./kit/later.tsx";
import { useShortcuts } from "./kit/use-shortcuts.ts";

const ShortcutList = later(async () => (await import("./ShortcutList.tsx")).ShortcutList);

export function Shortcuts() {
  const [isOpen, setOpen] = useState(false);
  useShortcuts({ "?": () => setOpen(true) });
  return (
    <>
      <Button
        look="quiet"
        aria-label="Keyboard shortcuts"
        title="Keyboard shortcuts (?)"
        onClick={() => setOpen(true)}
      >
        <Keyboard size={16} />
      </Button>
      {isOpen && <ShortcutList onClose={() => setOpen(false)} />}
    </>
  );
}
