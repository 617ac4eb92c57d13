import { X } from "lucide-react";
import { useState, type ComponentProps, type ReactNode } from "react";
import { Button } from "./Button.tsx";
import styles from "./Dialog.module.css";
import { Contained } from "./later.tsx";
import { Stack } from "./Layout.tsx";

export function Dialog({
  title,
  onClose,
  children,
}: {
  title: string;
  onClose: () => void;
  children: ReactNode;
}) {
  return (
    <dialog
      ref={showModal}
      className={styles.dialog}
      aria-label={title}
      // React also hands on the closing of a dialog that was opened from within this one.
      onClose={({ target, currentTarget }) => target === currentTarget && onClose()}
    >
      <form method="dialog" className={styles.header}>
        <h2>{title}</h2>
        <Button type="submit" look="quiet" aria-label="Close">
          <X size={16} />
        </Button>
      </form>
      <Stack>
        <Contained>{children}</Contained>
      </Stack>
    </dialog>
  );
}

function showModal(dialog: HTMLDialogElement | null): void {
  if (dialog && !dialog.open) dialog.showModal();
}

interface DialogButtonProps extends Omit<ComponentProps<typeof Button>, "content"> {
  dialogTitle: string;
  /** Rendered only while the dialog is open. */
  content: (close: () => void) => ReactNode;
}

export function DialogButton({ dialogTitle, content, ...props }: DialogButtonProps) {
  const [isOpen, setOpen] = useState(false);
  const close = () => setOpen(false);
  return (
    <>
      <Button aria-haspopup="dialog" {...props} onClick={() => setOpen(true)} />
      {isOpen && (
        <Dialog title={dialogTitle} onClose={close}>
          {content(close)}
        </Dialog>
      )}
    </>
  );
}
