/** Text that is markup already. Only `html` should make it of anything that a user wrote. */
export class Markup {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

/** `false`, `null` and `undefined` give nothing. */
export type Content = Markup | string | number | false | null | undefined | readonly Content[];

/** HTML or SVG in which every value is escaped, unless it is `Markup`. Attributes must be quoted. */
export function html(pieces: TemplateStringsArray, ...values: Content[]): Markup {
  // The formatter indents templates, which would be half of a long report.
  return new Markup(
    pieces.map((piece, place) => piece.replace(/\s*\n\s*/g, "\n") + spell(values[place])).join(""),
  );
}

function spell(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (typeof content === "string" || typeof content === "number") return escaped(String(content));
  return content ? content.map(spell).join("") : "";
}

/** XML allows none of these, and a direction override could make a line read as something else. */
const UNFIT = /(?![\n\t])[\p{Cc}\p{Surrogate}\p{Bidi_Control}\uFFFE\uFFFF]/gu;

function escaped(text: string): string {
  return text
    .replaceAll("\r\n", "\n")
    .replace(UNFIT, "\uFFFD")
    .replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}
