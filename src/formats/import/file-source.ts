/** A file on disk as a source, for Node alone. */
import { createReadStream } from "node:fs";
import { pipeline } from "node:stream";
import { ReadableStream } from "node:stream/web";
import { createGunzip } from "node:zlib";
import type { Source } from "./text-chunks.ts";

export const STANDARD_INPUT = "/dev/stdin";

/**
 * Node reads and unzips the next piece on another thread while this one is judged. Its usual pieces of 16 to 64 kB
 * are too small for that to help.
 */
const PIECE_BYTES = 2 ** 20;

export function fileSource(name: string): Source {
  return {
    name,
    // Standard input cannot always be opened by its name: not on Windows, and not where it is a socket.
    stream: () =>
      webStreamOf(
        name === STANDARD_INPUT ? process.stdin : createReadStream(name, { highWaterMark: PIECE_BYTES }),
      ),
    gunzip: (packed) => webStreamOf(gunzipped(packed)),
  };
}

async function* gunzipped(packed: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  // An error reaches whoever reads the stream, so the callback has nothing to do.
  const pieces = pipeline(packed, createGunzip({ chunkSize: PIECE_BYTES }), () => undefined);
  try {
    yield* pieces;
  } catch (error) {
    // An error overtakes what was unzipped before it, which may hold whole runs.
    for (let piece; (piece = pieces.read() as Uint8Array | null);) yield piece;
    throw error;
  }
}

function webStreamOf(bytes: AsyncIterable<Uint8Array>) {
  return ReadableStream.from(bytes) as ReturnType<Source["stream"]>;
}
