/** The traces that a format's reader makes of these records. */
export function readRecords(format, records, file = "test.json") {
  const reader = format.createReader();
  return [
    ...records
      .filter((record) => format.recognises(record) || format.claims?.(record))
      .flatMap((record) => reader.read(record, file)),
    ...reader.finish(),
  ];
}
