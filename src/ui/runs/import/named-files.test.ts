import { expect, it } from "vitest";
import { namedFiles } from "./named-files.ts";

it("applies the folder rule inside folders only, and makes node_modules one entry", () => {
  const paths = [
    "./a.txt",
    "/w/a.ndjson",
    "/w/a.log",
    "/w/._a.json",
    "/w/node_modules/x/a.json",
    "/w/node_modules/b.js",
  ];
  const named = namedFiles(paths.map((path) => Object.assign(new File([], "a"), { path })));
  expect(named.map(({ name, inFolder }) => [name, inFolder?.expected])).toEqual([
    ["a.txt", undefined],
    ["w/a.ndjson", "trace"],
    ["w/a.log", "maybe"],
    ["w/._a.json", "other"],
    ["w/node_modules/", "other"],
  ]);
});
