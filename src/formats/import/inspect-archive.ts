/** Inspect's `.eval` log is a zip archive with a JSON file for its header and one for each sample. */
import { BlobReader, ZipReader, type FileEntry } from "@zip.js/zip.js/lib/zip-core-custom.js";
import { InputError } from "../../run/input-error.ts";
import type { Limits } from "./limits.ts";
import { ZIP_ADVICE } from "./not-a-trace.ts";
import { unzstd } from "./zstd.ts";

type Bytes = Uint8Array<ArrayBuffer>;
type Unpack = (packed: ReadableStream<Bytes>) => ReadableStream<Bytes>;

/** A log has only the second until its evaluation ends. */
const HEADERS = ["header.json", "_journal/start.json"];
const SAMPLE = /^samples\/.*_epoch_\d+\.json$/;
const CHUNKED_SAMPLE = /^samples\/.*_epoch_\d+\/sample\.json$/;

/** By zip's number for the method of compression. */
const METHODS: Record<number, Unpack> = {
  0: (stored) => stored,
  8: (packed) =>
    packed.pipeThrough(new DecompressionStream("deflate-raw") as unknown as TransformStream<Bytes, Bytes>),
  93: unzstd,
};

/** Gives the header and then each sample, as JSON documents one after another. */
export function unzipInspectLog(archive: ReadableStream<Bytes>, limits: Limits): ReadableStream<Bytes> {
  const pieces = piecesOf(archive, limits);
  return new ReadableStream<Bytes>({
    async pull(stream) {
      const { value } = await pieces.next();
      if (value) stream.enqueue(value);
      else stream.close();
    },
  });
}

async function* piecesOf(archive: ReadableStream<Bytes>, limits: Limits): AsyncGenerator<Bytes, undefined> {
  const files = await filesIn(await blobOf(archive, limits));
  const header = HEADERS.map((name) => files.get(name)).find(Boolean);
  if (!header) throw new InputError(ZIP_ADVICE);
  if ([...files.keys()].some((name) => CHUNKED_SAMPLE.test(name)))
    throw new InputError("This Inspect log keeps its samples in chunks, which Loopscope does not read.");

  for (const file of [header, ...[...files.values()].filter(({ filename }) => SAMPLE.test(filename))]) {
    const unpack = METHODS[file.compressionMethod];
    if (!unpack) throw new InputError(`${file.filename} is compressed with neither deflate nor zstd.`);
    const packed = await file.arrayBuffer({ passThrough: true, useWebWorkers: false });
    yield* chunksOf(unpack(new Blob([packed]).stream() as ReadableStream<Bytes>));
    yield new TextEncoder().encode("\n");
  }
}

/** A sample that was run again is added under the same name, and the last one counts. */
async function filesIn(archive: Blob): Promise<Map<string, FileEntry>> {
  const entries = await new ZipReader(new BlobReader(archive)).getEntries();
  return new Map(entries.flatMap((entry) => (entry.directory ? [] : [[entry.filename, entry]])));
}

/** A zip archive lists its files at its end, so it is held whole. */
async function blobOf(archive: ReadableStream<Bytes>, { fileBytes }: Limits): Promise<Blob> {
  const pieces: Bytes[] = [];
  let size = 0;
  for await (const piece of chunksOf(archive)) {
    if ((size += piece.length) > fileBytes)
      throw new InputError(`The file is over ${fileBytes / 1e9} GB. Split it.`);
    pieces.push(piece);
  }
  return new Blob(pieces);
}

/** Safari cannot iterate over a stream. */
async function* chunksOf(stream: ReadableStream<Bytes>): AsyncGenerator<Bytes> {
  const reader = stream.getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
}
