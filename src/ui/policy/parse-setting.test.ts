import { expect, it } from "vitest";
import { GUARD_KEYS, GUARD_OF } from "../../engine/policy.ts";
import { choosePreset } from "../../engine/presets.ts";
import { editSetting } from "./edit-policy.ts";
import { parseSetting } from "./parse-setting.ts";

it.each(GUARD_KEYS.filter((name) => GUARD_OF[name].main))("reads all that the row of %s shows", (name) => {
  const { key, stops, format } = GUARD_OF[name].main;
  expect(stops.map((stop) => parseSetting(name, key, format(stop)))).toEqual(stops);
});

it.each([
  ["cost", "maxUsd", "70%"],
  ["deadline", "maxSeconds", "2m"],
  ["steps", "max", "2 min"],
])("refuses another setting's unit in %s", (name, key, typed) => {
  expect(() => parseSetting(name, key, typed)).toThrow("Type a number");
});

it("names a wrong setting by its label", () => {
  expect(() => editSetting(choosePreset("balanced"), "cost", "maxUsd", 0)).toThrow(/^Cost budget must be/);
});
