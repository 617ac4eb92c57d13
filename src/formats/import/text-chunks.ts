import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { concatBytes } from "@noble/hashes/utils.js";
import { InputError } from "../../run/input-error.ts";
import type { Limits } from "./limits.ts";
import type { Expected } from "./trace-file.ts";
import { unpackedBy } from "./unpack.ts";

type Bytes = Uint8Array<ArrayBuffer>;

/** A file, in Node or in a browser. */
export interface Source {
  name: string;
  /** Absent for a file that was named outright. */
  inFolder?: { folder: string; expected: Expected };
  /** Called once, since a pipe cannot be read twice. */
  stream(): ReadableStream<Bytes>;
  /** Takes the place of `DecompressionStream`, where the platform has something faster. */
  gunzip?(packed: ReadableStream<Bytes>): ReadableStream<Bytes>;
}

interface Compression {
  name: string;
  /** How the file begins, with a character for each byte. */
  magic: RegExp;
  unpack(packed: ReadableStream<Bytes>, source: Source, limits: Limits): Promise<ReadableStream<Bytes>>;
}

/* oxlint-disable no-control-regex -- Compressed files are known by bytes that are not text. */
const COMPRESSIONS: Compression[] = [
  {
    name: "gzip",
    magic: /^\x1f\x8b/,
    unpack: async (packed, source) =>
      source.gunzip?.(packed) ??
      unpackedBy(new DecompressionStream("gzip") as unknown as TransformStream<Bytes, Bytes>, packed),
  },
  {
    name: "zstd",
    magic: /^\x28\xb5\x2f\xfd/,
    unpack: async (packed) => (await import("./zstd.ts")).unzstd(packed),
  },
  {
    name: "zip",
    // Only an Inspect log is opened, and it is known by the name of its first file.
    magic: /^PK\x03\x04[^]{26}(?:_journal\/|samples\/|(?:header|summaries|reductions)\.json)/,
    unpack: async (packed, _, limits) =>
      (await import("./inspect-archive.ts")).unzipInspectLog(packed, limits),
  },
];

const MAGIC_BYTES = 48;
/** Enough for a byte-order mark, and for the first attribute of OTLP protobuf. */
const HEAD_BYTES = 256;

/**
 * A file's text, a piece at a time. It is unzipped where it is gzip, zstd or an Inspect log, and decoded as its byte-order mark says.
 * OTLP protobuf is given as OTLP/JSON.
 */
export async function* textChunksOf(source: Source, limits: Limits): AsyncGenerator<string> {
  let decoder: Decoder | undefined;
  for await (const bytes of withWholeHead(unzipped(source, limits))) {
    decoder ??= decoderFor(bytes.subarray(0, HEAD_BYTES), limits);
    yield decoder.push(bytes);
  }
  if (decoder?.end) yield await decoder.end();
}

async function* unzipped(source: Source, limits: Limits): AsyncGenerator<Bytes> {
  const { fileBytes } = limits;
  const [ahead, whole] = source.stream().tee();
  const head = await headOf(ahead);
  const zipped = COMPRESSIONS.find(({ magic }) => magic.test(head));
  const reader = (zipped ? await zipped.unpack(whole, source, limits) : whole).getReader();

  let size = 0;
  try {
    for (;;) {
      const { value: bytes } = await reader.read().catch((error: unknown) => {
        if (!zipped || error instanceof InputError) throw error;
        throw new InputError(`The ${zipped.name} data is damaged or cut short.`);
      });
      if (!bytes) return;
      if (zipped && (size += bytes.length) > fileBytes)
        throw new InputError(`The file is over ${fileBytes / 1e9} GB unzipped. Split it.`);
      yield bytes;
    }
  } finally {
    await reader.cancel().catch(() => undefined);
  }
}

/** Joins the first pieces, so that the encoding can be told from the first one. */
async function* withWholeHead(pieces: AsyncIterable<Bytes>): AsyncGenerator<Bytes> {
  let head: Bytes | undefined = new Uint8Array();
  for await (const piece of pieces) {
    const bytes: Bytes = head?.length ? (concatBytes(head, piece) as Bytes) : piece;
    head = head && bytes.length < HEAD_BYTES ? bytes : undefined;
    if (!head) yield bytes;
  }
  if (head) yield head;
}

interface Decoder {
  push(bytes: Bytes): string;
  end?(): Promise<string>;
}

function decoderFor(head: Bytes, limits: Limits): Decoder {
  // The tag of protobuf's field 1 is also a line feed, but no JSON holds the tag of field 2.
  if (head[0] === 0x0a && head.includes(0x12)) return protobufDecoder(limits);
  const text = new TextDecoder(getBOMEncoding(head) ?? "utf-8");
  return { push: (bytes) => text.decode(bytes, { stream: true }) };
}

function protobufDecoder({ documentChars }: Limits): Decoder {
  const pieces: Bytes[] = [];
  let size = 0;
  return {
    push(bytes) {
      if ((size += bytes.length) > documentChars)
        throw new InputError(
          `The protobuf data is over ${documentChars / 1e6} MB. Record it in several files.`,
        );
      pieces.push(bytes);
      return "";
    },
    async end() {
      const { decodeOtlp } = await import("./spans/otlp-protobuf.ts");
      return JSON.stringify(decodeOtlp(new Uint8Array(await new Blob(pieces).arrayBuffer())));
    },
  };
}

/** A pipe may give its first bytes one at a time. */
async function headOf(stream: ReadableStream<Bytes>): Promise<string> {
  const reader = stream.getReader();
  const head: number[] = [];
  while (head.length < MAGIC_BYTES) {
    const { value } = await reader.read();
    if (!value) break;
    head.push(...value.subarray(0, MAGIC_BYTES));
  }
  // Cancelling one branch of a tee settles only once the other has ended.
  reader.cancel().catch(() => undefined);
  return String.fromCharCode(...head);
}
