/** JSON as people read it: commands, code and output keep their own line breaks and quotation marks. */
import { isObject, parseJson, type Json } from "../../../run/json.ts";

export function readableArgs(args: Json): string {
  return args === null ? "(arguments not recorded)" : readable(args) || "(no arguments)";
}

/** Each value under its name. One that is nested is named by its path, such as `edits[0].new_text`. */
function readable(value: Json): string {
  const fields = fieldsOf(value, "").map(({ name, text }) => {
    if (name === "") return text;
    return text.includes("\n") ? `${name}:\n${text}` : `${name}: ${text}`;
  });
  return fields.join(fields.some((field) => field.includes("\n")) ? "\n\n" : "\n");
}

/** A result is left as it is, unless it is JSON with line breaks or quotations escaped in it. */
export function readableResult(text: string): string {
  const value = /^\s*["[{]/.test(text) && hasEscapes(text) ? parseJson(text) : undefined;
  return value === undefined ? text : readable(value);
}

function fieldsOf(value: Json, name: string): { name: string; text: string }[] {
  if (typeof value === "string")
    return [
      { name, text: value === "" || (/^ | $/.test(value) && !value.includes("\n")) ? `"${value}"` : value },
    ];
  const text = JSON.stringify(value);
  if (Array.isArray(value) && hasEscapes(text))
    return value.flatMap((item, place) => fieldsOf(item, `${name}[${place}]`));
  if (isObject(value) && (name === "" || hasEscapes(text)))
    return Object.entries(value).flatMap(([key, item]) =>
      fieldsOf(item, name ? `${name}.${key}` : key || '""'),
    );
  return [{ name, text }];
}

function hasEscapes(json: string): boolean {
  return /\\["nu]/.test(json);
}
