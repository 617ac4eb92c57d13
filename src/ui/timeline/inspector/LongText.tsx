import { useState } from "react";
import { clip, plural } from "../../../run/words.ts";
import { Button } from "../../kit/Button.tsx";
import { Verbatim } from "../../kit/Text.tsx";

const PREVIEW_CHARS = 3000;

/** Results can run to megabytes, which are laid out only on request. */
export function LongText({ text }: { text: string }) {
  const [opened, setOpened] = useState<string>();
  const isWhole = opened === text || text.length <= PREVIEW_CHARS;
  return (
    <>
      <Verbatim>{isWhole ? text || "(empty)" : clip(text, PREVIEW_CHARS)}</Verbatim>
      {!isWhole && (
        <Button look="link" onClick={() => setOpened(text)}>
          Show all {plural(text.length, "character")}
        </Button>
      )}
    </>
  );
}
