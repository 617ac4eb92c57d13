import { useMutation } from "@tanstack/react-query";
import type { ComponentProps } from "react";
import { Button } from "./Button.tsx";
import { Field, TextArea } from "./Controls.tsx";
import { Dialog } from "./Dialog.tsx";
import { Failure } from "./Text.tsx";

interface CopyButtonProps extends ComponentProps<typeof Button> {
  text: () => string | Promise<string>;
}

/** Plain HTTP has no clipboard, so there the text is shown, to be copied by hand. */
export function CopyButton({ text, children, ...props }: CopyButtonProps) {
  const { mutate, data, error, reset } = useMutation({
    async mutationFn() {
      const made = await text();
      const isCopied = await navigator.clipboard?.writeText(made).then(
        () => true,
        () => false,
      );
      return { made, isCopied };
    },
  });
  return (
    <>
      <Button {...props} onClick={() => mutate()} onBlur={() => data?.isCopied && reset()}>
        {children}
        <span aria-live="polite">{data?.isCopied && "✓ Copied"}</span>
      </Button>
      <Failure error={error} />
      {data && !data.isCopied && (
        <Dialog title="Copy this by hand" onClose={reset}>
          <Field label="This browser does not let the page use the clipboard.">
            <TextArea
              readOnly
              value={data.made}
              onChange={() => {}}
              onFocus={({ target }) => target.select()}
            />
          </Field>
        </Dialog>
      )}
    </>
  );
}
