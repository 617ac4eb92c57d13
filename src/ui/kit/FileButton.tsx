import { useRef, type ComponentProps } from "react";
import { Button } from "./Button.tsx";

interface FileButtonProps extends ComponentProps<typeof Button> {
  multiple?: boolean;
  folder?: boolean;
  onFiles: (files: [File, ...File[]]) => void;
}

export function FileButton({ multiple, folder, onFiles, ...props }: FileButtonProps) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button {...props} onClick={() => input.current?.click()} />
      <input
        ref={input}
        type="file"
        hidden
        multiple={multiple}
        {...(folder && { webkitdirectory: "" })}
        onChange={({ target }) => {
          const [first, ...others] = target.files ?? [];
          // Otherwise choosing the same file again, once it is mended, would do nothing.
          target.value = "";
          if (first) onFiles([first, ...others]);
        }}
      />
    </>
  );
}
