import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { InputError } from "../../trace/input-error.ts";
import type { Limits } from "./limits.ts";

type Bytes = Uint8Array<ArrayBuffer>;

/** A file, in Node or in a browser. */
export interface Source {
  name: string;
  stream(): ReadableStream<Bytes>;
}

const GZIP_MAGIC = [0x1f, 0x8b];

/** A file's text, a piece at a time. It is unzipped where it is gzip, and decoded as its byte-order mark says. */
export async function* textChunksOf(source: Source, { fileBytes }: Limits): AsyncGenerator<string> {
  const head = await firstChunkOf(source.stream());
  const isZipped = GZIP_MAGIC.every((byte, place) => head?.[place] === byte);
  const unzip = new DecompressionStream("gzip") as unknown as TransformStream<Bytes, Bytes>;
  const reader = (isZipped ? source.stream().pipeThrough(unzip) : source.stream()).getReader();

  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let size = 0;
  try {
    for (;;) {
      const { value: bytes } = await reader.read().catch((error: unknown) => {
        throw isZipped ? new InputError("The gzip data is damaged or cut short.") : error;
      });
      if (!bytes) return;
      if ((size += bytes.length) > fileBytes)
        throw new InputError(`The file is over ${fileBytes / 1e9} GB unzipped. Split it.`);
      decoder ??= new TextDecoder(getBOMEncoding(bytes) ?? "utf-8");
      yield decoder.decode(bytes, { stream: true });
    }
  } finally {
    await reader.cancel().catch(() => undefined);
  }
}

async function firstChunkOf(stream: ReadableStream<Bytes>): Promise<Bytes | undefined> {
  const reader = stream.getReader();
  const { value } = await reader.read();
  await reader.cancel();
  return value;
}
