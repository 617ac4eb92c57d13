import { isObject, type Json, type JsonObject } from "../../../run/json.ts";
import { idOf, objectOf, objectsOf, stringOf } from "../fields.ts";
import type { Format, FormatReader } from "../format.ts";
import { scoresOf } from "../scores.ts";
import type { Trace } from "../trace.ts";
import { readEvents } from "./inspect-events.ts";
import { InspectSample } from "./inspect-sample.ts";
import { conversationOf } from "./shapes.ts";

/** The numbers that Inspect gives to correct, partly correct, incorrect and no answer, and to words. */
const GRADES = new Map(Object.entries({ c: 1, p: 0.5, i: 0, n: 0, yes: 1, no: 0, true: 1, false: 0 }));

/** A `.json` log holds its samples. A `.eval` log is read as a header and then one sample after another. */
export const INSPECT: Format = {
  name: "Inspect",
  recognises: (record) => isLog(objectOf(record)) || isSample(objectOf(record)),
  createReader,
};

function isLog(record: JsonObject): boolean {
  const spec = objectOf(record.eval);
  return "task" in spec && "model" in spec;
}

function isSample(record: JsonObject): boolean {
  return "id" in record && "epoch" in record && "target" in record && Array.isArray(record.messages);
}

function createReader(): FormatReader {
  let task = "sample";
  return {
    read(record, file) {
      const fields = objectOf(record);
      task = stringOf(objectOf(fields.eval).task) ?? task;
      return (isLog(fields) ? objectsOf(fields.samples) : [fields]).map((one) => readSample(one, task, file));
    },
    finish: () => [],
  };
}

function readSample(fields: JsonObject, task: string, file: string): Trace {
  const id = `${task}-${idOf(fields.id) ?? "unknown"}-epoch-${idOf(fields.epoch) ?? 1}`;
  const sample = new InspectSample(fields);
  const read = readEvents(sample);
  const hasEvents = read.moves.some(({ type }) => type === "agent");
  const scores = scoresIn(objectOf(fields.scores));
  return {
    ...(hasEvents ? { id, file, ...read } : conversationOf(sample.messages, "chat").toTrace(id, file)),
    ...(!hasEvents && { totals: sample.totals }),
    success: labelOf(scores.map(([, value]) => value)),
    scores: scoresOf(scores.map(([name, value]) => [name, numberOf(value)])),
  };
}

/** A scorer gives one value, or several by name. */
function scoresIn(scores: JsonObject): [name: string, value: Json][] {
  return Object.entries(scores).flatMap(([scorer, score]): [string, Json][] => {
    const { value = null } = objectOf(score);
    if (!isObject(value)) return [[scorer, value]];
    return Object.entries(value).map(([name, inner]) => [`${scorer}.${name}`, inner]);
  });
}

function numberOf(value: Json): Json {
  return typeof value === "string" ? (GRADES.get(value.toLowerCase()) ?? Number(value.trim() || NaN)) : value;
}

/** A number does not say what passes, so only "correct" or "incorrect" from every scorer is a label. */
function labelOf(values: Json[]): boolean | null {
  const [grade, ...others] = new Set(values);
  return others.length === 0 && (grade === "C" || grade === "I") ? grade === "C" : null;
}
