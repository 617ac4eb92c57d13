import { closeSync, mkdtempSync, openSync, readSync, rmSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { onExit } from "signal-exit";

/** Keeps values in a temporary file until the process ends, so that memory does not follow the size of the input. */
export function openSpool(): <Value>(value: Value) => () => Value {
  const folder = mkdtempSync(join(tmpdir(), "loopscope-"));
  const file = openSync(join(folder, "spool"), "w+");
  onExit(() => {
    closeSync(file);
    rmSync(folder, { recursive: true });
  });
  let size = 0;
  return <Value>(value: Value) => {
    const position = size;
    const length = writeSync(file, serialize(value), 0, null, position);
    size += length;
    return () => {
      const bytes = Buffer.allocUnsafe(length);
      readSync(file, bytes, { position });
      return deserialize(bytes) as Value;
    };
  };
}
