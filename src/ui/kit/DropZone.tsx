import { fromEvent } from "file-selector";
import { useState, type DragEvent, type ReactNode } from "react";
import styles from "./DropZone.module.css";

interface DropZoneProps {
  label: string;
  /** A dropped folder gives all the files in it. */
  onFiles: (files: File[]) => void;
  /** Buttons that do the same without dragging. */
  children: ReactNode;
}

export function DropZone({ label, onFiles, children }: DropZoneProps) {
  const [isOver, setOver] = useState(false);

  function hover(event: DragEvent) {
    event.preventDefault();
    setOver(true);
  }

  async function drop(event: DragEvent) {
    event.preventDefault();
    setOver(false);
    onFiles((await fromEvent(event.nativeEvent)).filter((item) => item instanceof File));
  }

  return (
    <div
      className={styles.zone}
      data-over={isOver}
      onDragOver={hover}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => void drop(event)}
    >
      <span>{label}</span>
      {children}
    </div>
  );
}
