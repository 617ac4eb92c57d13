import { clip } from "../../../trace/words.ts";
import { html, Markup, type Content } from "./markup.ts";

type Attributes = Record<string, string | number | undefined>;
type Point = readonly [x: number, y: number];

/** The name and the attributes' names are written as they are, so neither may come from a user. */
export function element(name: string, attributes: Attributes, content?: Content): Markup {
  const spelled = Object.entries(attributes).map(([key, value]) =>
    value === undefined ? "" : ` ${key}="${html`${value}`.text}"`,
  );
  return new Markup(`<${name}${spelled.join("")}>${html`${content}`.text}</${name}>`);
}

export function label(text: string, x: number, y: number, more: Attributes = {}): Markup {
  return element("text", { x, y, ...more }, text);
}

export function line([x1, y1]: Point, [x2, y2]: Point, more: Attributes): Markup {
  return element("line", { x1, y1, x2, y2, ...more });
}

/** `d` is an outline of radius 1. */
export function shape(
  d: string,
  [x, y]: Point,
  radius: number,
  look: { fill: string; stroke?: string },
): Markup {
  const strokeWidth = look.stroke && Math.min(0.5, 2 / radius).toFixed(2);
  return element("path", {
    d,
    transform: `translate(${x} ${y}) scale(${radius})`,
    ...look,
    "stroke-width": strokeWidth,
  });
}

export function arc(d: string, stroke: string, how: "same" | "reworded"): Markup {
  return element("path", {
    d,
    fill: "none",
    stroke,
    "stroke-dasharray": how === "reworded" ? "5 4" : undefined,
  });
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
