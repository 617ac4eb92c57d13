export async function textOfFile(file: Blob): Promise<string> {
  const { decodeText } = await import("../../formats/text.ts");
  return decodeText(new Uint8Array(await file.arrayBuffer()));
}
