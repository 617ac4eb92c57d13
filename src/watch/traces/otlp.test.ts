import { gzipSync } from "node:zlib";
import { expect, it, onTestFinished, vi } from "vitest";
import { requestOf } from "../../formats/import/spans/testing/protobuf.ts";
import { agent } from "../../formats/import/spans/testing/spans.ts";
import { importFiles } from "../../formats/import/testing/files.ts";
import { FEED_ROUTES } from "../../formats/watch-feed.ts";
import { eventsOf } from "../../run/events.ts";
import { textIn } from "../testing/folders.ts";
import { exportOf, otlpSpan, searchStep } from "../testing/otlp.ts";
import { CHAT_PATH, chatBody, user } from "../testing/requests.ts";
import { startUpstream } from "../testing/upstream.js";
import { watching } from "../testing/whole-watch.ts";

const ROOT = otlpSpan("root", [0, 900], agent("pilot"));
const PROTOBUF = "application/x-protobuf";
const GZIP = { "content-encoding": "gzip" };

it.each([
  ["JSON", exportOf(searchStep(1)), "application/json", "{}"],
  ["protobuf", requestOf("a"), PROTOBUF, ""],
])("takes %s, gzipped or not, and answers in kind", async (_, body, type, text) => {
  const { post, runs } = await watching();
  expect(await post(gzipSync(body), { "content-type": type, ...GZIP })).toEqual({ status: 200, type, text });
  expect(await post(body, { "content-type": type })).toEqual({ status: 200, type, text });
  expect((await runs()).map(({ events }) => eventsOf(events, "model-replied").length)).toEqual([1]);
});

it("makes the run that an import would, from spans that come at once, in any order and across a restart", async () => {
  const spans = [ROOT, ...[1, 2, 3].flatMap((step) => searchStep(step))];
  const before = await watching();
  await Promise.all(spans.slice(3).map((span) => before.post(exportOf([span]))));
  await before.close();
  const after = await watching({ folder: before.folder });
  for (const span of spans.slice(0, 3).toReversed()) await after.post(exportOf([span]));

  const [imported] = (await importFiles({ whole: exportOf(spans) })).runs;
  expect(await after.runs()).toMatchObject([{ origin: "watch", status: "ended", events: imported.events }]);
});

it("grows an open run, and tells the feed's reader when the root span changes earlier events", async () => {
  const { post, changes, feed } = await watching();
  const [reply, result] = searchStep(1);
  await post(exportOf([reply]));
  const [id] = (await changes()).runIds;
  const first = await feed(FEED_ROUTES.run(id));
  expect([first.header.status, first.events.at(-1).type]).toEqual(["open", "tool-requested"]);

  await post(exportOf([result]));
  const second = await feed(FEED_ROUTES.run(id, first.cursor));
  expect(second).toMatchObject({ from: first.events.length, events: [{ text: "Nothing found." }] });

  await post(exportOf([ROOT]));
  const third = await feed(FEED_ROUTES.run(id, second.cursor));
  expect(third).toMatchObject({ from: 0, via: "otlp", header: { status: "ended" } });
});

it.each([
  ["text that is no JSON", "{", {}, 400],
  ["JSON that is no export", '{"spans":[]}', {}, 400],
  ["cut protobuf", requestOf("a").subarray(0, 20), { "content-type": PROTOBUF }, 400],
  ["cut gzip", gzipSync("{}").subarray(0, 12), GZIP, 400],
  ["another type", "{}", { "content-type": "text/plain" }, 415],
  ["another encoding", "{}", { "content-encoding": "br" }, 415],
  ["a large body", " ".repeat(200_000), {}, 413],
  ["a body that is large once unzipped", gzipSync(" ".repeat(200_000)), GZIP, 413],
])("refuses and reports %s, and stays up", async (_, body, headers, status) => {
  const { post, problems } = await watching({ limits: { requestBytes: 10_000 } });
  expect([(await post(body, headers)).status, (await post("{}")).status]).toEqual([status, 200]);
  expect(problems).toEqual([expect.stringContaining("An OTLP export was refused.")]);
});

it("answers a protobuf export's error in protobuf", async () => {
  const { post } = await watching();
  const { type, text } = await post("x", { "content-type": PROTOBUF, "content-encoding": "br" });
  const message = "Its Content-Encoding must be gzip, or left out.";
  expect([type, text]).toEqual([PROTOBUF, String.fromCodePoint(0x12, message.length) + message]);
});

it("keeps nothing of a trace that holds no agent", async () => {
  const { post, runs, folder } = await watching();
  await post(exportOf([otlpSpan("query", [1, 2], {}, "request")]));
  await post(exportOf([otlpSpan("request", [0, 3], {})]));
  expect([await runs(), textIn(folder).includes("query")]).toEqual([[], false]);
});

it("ends the quietest run past the limit of open runs, and opens it again when more comes", async () => {
  const { post, runs, problems } = await watching({ limits: { openRuns: 2 } });
  const ended = async () =>
    (await runs()).flatMap((run) => (run.status === "ended" ? run.source.id.at(-1) : []));
  for (const trace of [1, 2, 3]) await post(exportOf(searchStep(1), trace));
  expect(await ended()).toEqual(["1"]);
  await post(exportOf(searchStep(2), 1));
  expect([await ended(), problems]).toEqual([["2"], [expect.stringContaining("Over 2 runs")]]);
});

it("ends a run that falls quiet, and gives its last call an unknown result", async () => {
  const { post, runs } = await watching({ limits: { quietMs: 20 } });
  await post(exportOf(searchStep(1).slice(0, 1)));
  await expect.poll(async () => (await runs())[0].status).toBe("ended");
  expect((await runs())[0].events.at(-1)).toMatchObject({ type: "tool-returned", text: null });
});

it("leaves out spans past a trace's limit, and keeps other traces", async () => {
  const { post, runs, problems } = await watching({ limits: { spansInTrace: 3 } });
  await post(exportOf(searchStep(1)));
  expect(JSON.parse((await post(exportOf(searchStep(2)))).text)).toEqual({
    partialSuccess: { rejectedSpans: "2", errorMessage: expect.stringContaining("over 3 spans") },
  });
  await post(exportOf(searchStep(1), 2));
  expect([(await runs()).length, problems]).toEqual([2, [expect.stringContaining("over 3 spans")]]);
});

it("stores neither the exporter's key nor one from the environment that a span quotes", async () => {
  vi.stubEnv("OPENAI_API_KEY", "sk-planted-in-the-environment");
  onTestFinished(() => void vi.unstubAllEnvs());
  const { post, folder } = await watching();
  await post(exportOf(searchStep(1, "KEY=sk-planted-in-the-environment")), { authorization: "sk-planted" });
  expect(textIn(folder)).toContain("KEY=[secret ");
  expect(textIn(folder)).not.toContain("sk-planted");
});

it("counts an agent once where its spans tell of calls that went through the proxy", async () => {
  const id = "call_Zx81kQp04mWv7Ty1";
  const upstream = await startUpstream(() => ({ calls: [{ tool: "search", id }] }));
  onTestFinished(() => upstream.close());
  const watch = await watching({
    upstreams: { openai: new URL(`${upstream.url}/v1`), anthropic: new URL(upstream.url) },
  });
  const body = JSON.stringify(chatBody([user("When is high tide?")]));
  await watch.send(CHAT_PATH, { method: "POST", body, headers: { "content-type": "application/json" } });

  await watch.post(exportOf(searchStep(1, "Nothing.", id)));
  expect(await watch.runs()).toHaveLength(1);
  // A trace that knows more than the proxy does is kept, whole.
  await watch.post(exportOf(searchStep(2)));
  const counts = (await watch.runs()).map(({ events }) => eventsOf(events, "tool-requested").length);
  expect(counts.toSorted((a, b) => a - b)).toEqual([1, 2]);
});
