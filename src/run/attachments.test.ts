import { expect, it } from "vitest";
import { importFiles, lines } from "../formats/import/testing/files.ts";
import { resultText } from "../library/input.ts";
import { withoutAttachments } from "./attachments.ts";
import { eventsOf } from "./events.ts";

const FILE = "iVBORw0KGgo".repeat(500_000);

it.each([
  { type: "image", source: { type: "base64", media_type: "image/png", data: FILE } },
  { type: "document", source: { type: "base64", media_type: "application/pdf", data: FILE } },
  { type: "image", mimeType: "image/png", data: FILE },
  { type: "image_url", image_url: { url: `data:image/png;base64,${FILE}` } },
])("keeps only a mark of the file in an imported result %#", async (part) => {
  const messages = [
    { role: "user", content: "Look." },
    { role: "assistant", content: [{ type: "tool_use", id: "a", name: "screenshot", input: {} }] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: "a", content: [part] }] },
  ];
  const { runs } = await importFiles({ "a.jsonl": lines([{ messages }]) }, { pieceBytes: 1e6 });
  expect(eventsOf(runs[0].events, "tool-returned")[0].text.length).toBeLessThan(200);
});

it("leaves a long text alone, whatever its field is called", () => {
  const text = JSON.stringify({ data: "Plain words. ".repeat(100), sequence: "ACGT".repeat(100) });
  expect(withoutAttachments(text)).toBe(text);
});

it.each([
  ["on its own", FILE],
  ["in a list", { images: [FILE] }],
  ["of an unknown type", { base64Image: `A${FILE}` }],
  ["wrapped in lines", { data: FILE.replace(/.{76}/g, "$&\n") }],
  ["as bytes", { image: Buffer.from(FILE, "base64") }],
])("keeps only a mark of a file that a tool gives the library %s", (_, result) => {
  expect(resultText(result).length).toBeLessThan(200);
});
