import { clip } from "../../../run/words.ts";
import { html, Markup, type Content } from "./markup.ts";

type Attributes = Record<string, string | number | undefined>;

/** The name and the attributes' names are written as they are, so neither may come from a user. */
export function element(name: string, attributes: Attributes, content?: Content): Markup {
  const spelled = Object.entries(attributes).map(([key, value]) =>
    value === undefined ? "" : ` ${key}="${html`${value}`.text}"`,
  );
  return new Markup(`<${name}${spelled.join("")}>${html`${content}`.text}</${name}>`);
}

/** With no fonts to measure, this errs on the wide side. East Asian characters and emoji are about square. */
export function widthOf(text: string, fontSize: number): number {
  const wide = text.match(/[\u{2E80}-\u{10FFFF}]/gu)?.length ?? 0;
  return (text.length * 0.6 + wide * 0.45) * fontSize;
}

export function fitted(text: string, fontSize: number, width: number): string {
  const shortened = (chars: number) => clip(text, chars).replace(/\p{Surrogate}/gu, "");
  let chars = Math.min(text.length, Math.floor(width / (0.6 * fontSize)));
  while (chars > 1 && widthOf(shortened(chars), fontSize) > width) chars -= 1;
  return shortened(chars);
}
