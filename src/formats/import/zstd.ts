import { Decompress } from "fzstd";
import { unpackedBy } from "./unpack.ts";

type Bytes = Uint8Array<ArrayBuffer>;

/** Four bytes can stand for 128 KB, so a piece of this size unpacks to 64 MB at most. */
const PIECE_BYTES = 2048;

/** Node 20 and most browsers have no zstd in `DecompressionStream`. */
export function unzstd(packed: ReadableStream<Bytes>): ReadableStream<Bytes> {
  const split = new TransformStream<Bytes, Bytes>({
    transform(bytes, pieces) {
      for (let at = 0; at < bytes.length; at += PIECE_BYTES)
        pieces.enqueue(bytes.subarray(at, at + PIECE_BYTES));
    },
  });
  const decoder = new Decompress();
  const unpack = new TransformStream<Bytes, Bytes>({
    start(unpacked) {
      decoder.ondata = (bytes) => unpacked.enqueue(bytes as Bytes);
    },
    transform: (bytes) => decoder.push(bytes),
    flush: () => decoder.push(new Uint8Array(), true),
  });
  return unpackedBy(unpack, packed.pipeThrough(split));
}
