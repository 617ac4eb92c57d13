import "fake-indexeddb/auto";
import { beforeEach, expect, it } from "vitest";
import { importRuns } from "../formats/import/import-runs.ts";
import {
  agent,
  chat,
  request,
  response,
  span,
  tool,
  under,
  user,
} from "../formats/import/spans/testing/spans.ts";
import { importFiles, lines } from "../formats/import/testing/files.ts";
import { db } from "./database.ts";
import { prepareImport } from "./imports.ts";
import { readEvents } from "./run-events.ts";
import { mergeAndStore } from "./span-imports.ts";
import { deleteRuns, purgeRuns } from "./trash.ts";

function traceOf({ id = "4bf92f3577b34da6a3ce929d0e0e4736", task = "Tide?" } = {}) {
  const prompt = [user(task)];
  const steps = [1, 2, 3].flatMap((n) => {
    const asked = [request(`c${n}`, "tides", { n })];
    const model = span(`m${n}`, [n * 10, n * 10 + 4], chat(prompt, asked), under("root"));
    prompt.push({ role: "assistant", parts: asked }, response(`c${n}`, `${n} m`));
    const ran = tool("tides", { id: `c${n}`, result: `${n} m` });
    return [model, span(`s${n}`, [n * 10 + 5, n * 10 + 9], ran, under("root"))];
  });
  return [...steps, span("root", [0, 50], agent("pilot"))].map((one) => ({ ...one, trace_id: id }));
}

async function store(records) {
  const source = { name: "spans.jsonl", stream: () => new Blob([lines(records)]).stream() };
  const batch = [];
  for await (const { run, spans } of importRuns([source]))
    batch.push({ ...prepareImport(run, "Week"), spans });
  return (await mergeAndStore(batch, "Week"))[0];
}

const whole = traceOf();
const parts = [whole.slice(0, 3), whole.slice(3, 5), whole.slice(5)];

beforeEach(() => Promise.all(db.tables.map((table) => table.clear())));

it.each(["012", "210", "021", "102"])(
  "makes one run of a trace whose parts come in the order %s",
  async (order) => {
    const outcomes = [];
    for (const place of order + order) outcomes.push(await store(parts[place]));
    expect(outcomes).toEqual(["added", "replaced", "replaced", "known", "known", "known"]);

    const rows = await db.runs.toArray();
    const { runs } = await importFiles({ "spans.jsonl": lines(whole) });
    expect(rows).toHaveLength(1);
    expect(await readEvents(rows[0].id)).toEqual(runs[0].events);
  },
);

it("keeps the run's address, name and label", async () => {
  await store(parts[2]);
  const [{ id }] = await db.runs.toArray();
  await db.runs.update(id, { title: "Oban", label: true });
  await store(parts[0]);
  expect(await db.runs.toArray()).toMatchObject([{ id, title: "Oban", label: true }]);
});

it("keeps apart traces that only share an id", async () => {
  await store(whole);
  expect(await store(traceOf({ task: "Wind?" }))).toBe("added");
  await store(traceOf({ id: "trace-1" }).slice(0, 2));
  expect(await store(traceOf({ id: "trace-1" }).slice(4))).toBe("added");
});

it("deletes the spans with their run", async () => {
  await store(parts[0]);
  const [{ id }] = await db.runs.toArray();
  const kept = db.spans;
  expect(await kept.get(id)).toBeDefined();
  await purgeRuns(await deleteRuns([id]));
  expect(await kept.get(id)).toBeUndefined();
});
