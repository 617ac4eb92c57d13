import { useEffect, useEffectEvent, useRef, type ComponentProps } from "react";
import { Button } from "./Button.tsx";

interface FileButtonProps extends ComponentProps<typeof Button> {
  multiple?: boolean;
  folder?: boolean;
  onFiles: (files: [File, ...File[]]) => void;
}

export function FileButton({ multiple, folder, onFiles, ...props }: FileButtonProps) {
  const input = useRef<HTMLInputElement>(null);
  const take = useEffectEvent((picker: HTMLInputElement) => {
    const [first, ...others] = picker.files ?? [];
    // Otherwise choosing the same file again, once it is mended, would do nothing.
    picker.value = "";
    if (first) onFiles([first, ...others]);
  });
  // The button can leave the page while the user is choosing, and React's `onChange` would then miss the file.
  useEffect(() => {
    const picker = input.current;
    picker?.addEventListener("change", () => take(picker));
  }, []);

  return (
    <>
      <Button {...props} onClick={() => input.current?.click()} />
      <input ref={input} type="file" hidden multiple={multiple} {...(folder && { webkitdirectory: "" })} />
    </>
  );
}
