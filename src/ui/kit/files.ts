export function download(fileName: string, content: string | Blob): void {
  const url = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href: url, download: fileName }).click();
  URL.revokeObjectURL(url);
}

export async function textOfFile(file: Blob): Promise<string> {
  const { decodeText } = await import("../../formats/text.ts");
  return decodeText(new Uint8Array(await file.arrayBuffer()));
}
