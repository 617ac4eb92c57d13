import { expect, it } from "vitest";
import { parseLabels } from "./labels.ts";

it.each(["id,success\na,true\nb,0\nc,\n", 'Last week\r\n\r\nNote;Success;ID\r\nx;TRUE;a\r\n;no;"b"\r\n'])(
  "reads %j",
  (text) => {
    expect([...parseLabels(text)]).toEqual([
      ["a", true],
      ["b", false],
    ]);
  },
);

it.each([
  ["a,true", "header row"],
  ["id,success\na,maybe", 'Line 2 of the labels has "maybe"'],
])("names what is wrong with %j", (text, message) => {
  expect(() => parseLabels(text)).toThrow(message);
});
