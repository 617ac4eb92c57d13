import { expect, it } from "vitest";
import { LEFT_OUT } from "./same-run.ts";
import { asTitle, taskOf, titleOf } from "./title.ts";

const said = (text, injected = false) => ({ type: "user-said", text, injected });

it.each([
  ["Why was I charged twice?\n\nMy order is 5512.", "Why was I charged twice?"],
  ["Hi!\r\nWhere is my parcel?", "Hi! Where is my parcel?"],
  ["Please solve this task:\n\nSort the invoices by their date.", "Sort the invoices by their date."],
  ["<!-- part\none -->\n<task>\n# Mend the broken date parser\n</task>", "Mend the broken date parser"],
  ["Why does <b> vanish from the page?", "Why does <b> vanish from the page?"],
  ["Do this:", "Do this:"],
  ["x".repeat(9000), `${"x".repeat(99)}…`],
])("finds the task in a message (%#)", (text, task) => {
  expect(taskOf([said(text)])).toBe(task);
});

it("passes over what a harness injected, and text that was left out", () => {
  expect(taskOf([said("Be brief.", true), said("Book a table"), said("For two")])).toBe("Book a table");
  expect(taskOf([said(LEFT_OUT)])).toBe("");
});

it("puts the task in the place of an id, however long, and of no other title", () => {
  const id = "9f".repeat(60);
  const row = { title: asTitle(id), source: { id }, task: "Book a table" };
  expect(titleOf(row)).toBe("Book a table");
  expect(titleOf({ ...row, title: "Mine" })).toBe("Mine");
  expect(titleOf({ ...row, task: "" })).toBe(row.title);
});
