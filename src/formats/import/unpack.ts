type Bytes = Uint8Array<ArrayBuffer>;

/**
 * Pipes through a decompressor, and loses nothing where the data is cut short. That error comes as the input closes,
 * and discards what has not been read yet. A piece is taken only once all is read, so an empty last one holds it back.
 */
export function unpackedBy(
  unpacker: TransformStream<Bytes, Bytes>,
  packed: ReadableStream<Bytes>,
): ReadableStream<Bytes> {
  const withEmptyEnd = new TransformStream<Bytes, Bytes>({
    flush: (pieces) => pieces.enqueue(new Uint8Array()),
  });
  return packed.pipeThrough(withEmptyEnd).pipeThrough(unpacker);
}
