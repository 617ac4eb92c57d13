import { expect, it } from "vitest";
import { SharedTerminal } from "./shared-terminal.ts";

it("says nothing while a full-screen program has the terminal, and all of it afterwards", () => {
  const [said, taken] = [[], [false, true, true]];
  const terminal = new SharedTerminal(
    (line) => said.push(line),
    () => taken.shift(),
  );
  for (const line of ["one", "two", "three"]) terminal.say(line);
  expect(said).toEqual(["one"]);
  terminal.flush();
  expect(said).toEqual(["one", "two", "three"]);
});
