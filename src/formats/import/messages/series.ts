import type { Json, JsonObject } from "../../../run/json.ts";
import { objectOf, objectsOf } from "../fields.ts";
import type { Format } from "../format.ts";
import type { Trace } from "../trace.ts";

interface Series {
  name: string;
  /** The keys under which an object may hold the list. A dot leads into an inner object. */
  keys: string[];
  isItem: (item: JsonObject) => boolean;
  /** `holder` is the object that held the list, and is empty where there was none. */
  read: (items: Json[], holder: JsonObject, file: string) => Trace[];
}

/** A format whose runs are series of items: saved as a list, as an object that holds one, or an item a line. */
export function seriesFormat({ name, keys, isItem, read }: Series): Format {
  const paths = keys.map((key) => key.split("."));

  function listIn(record: Json): Json[] | undefined {
    const candidates = [
      record,
      ...paths.map((path) => path.reduce((at, key) => objectOf(at)[key] ?? null, record)),
    ];
    return candidates.find((list): list is Json[] => objectsOf(list).some(isItem));
  }

  return {
    name,
    recognises: (record) => isItem(objectOf(record)) || listIn(record) !== undefined,
    hasSnapshots: true,
    createReader() {
      const lines: Json[] = [];
      let source = "";
      return {
        read(record, file) {
          const list = listIn(record);
          if (list) return read(list, objectOf(record), file);
          lines.push(record);
          source = file;
          return [];
        },
        finish: () => (lines.length > 0 ? read(lines, {}, source) : []),
      };
    },
  };
}
