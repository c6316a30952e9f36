import { XzReadableStream } from "xz-decompress";

/** Of the wasm. Only the grader's can read files and assignments, and grade. */
export type Edition = "siphon" | "grader";

/** Told how much of a download has come. */
export type OnBytes = (loaded: number, total: number) => void;

/** One of the site's compressed files, and its size. */
export interface Download {
  url: string;
  bytes: number;
  format: "gzip" | "xz";
}

/** The file's contents. */
export async function download({ url, bytes, format }: Download, onBytes: OnBytes): Promise<Uint8Array<ArrayBuffer>> {
  const response = await fetch(url).catch(() => undefined);
  if (!response?.ok || !response.body) throw new Error(`Could not load ${url}. Check the connection, and run again.`);
  let loaded = 0;
  const count = new TransformStream<Uint8Array<ArrayBuffer>, Uint8Array<ArrayBuffer>>({
    transform(chunk, output) {
      loaded += chunk.length;
      onBytes(loaded, bytes);
      output.enqueue(chunk);
    },
  });
  const body = response.body.pipeThrough(count);
  const contents = format === "xz" ? new XzReadableStream(body) : body.pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(contents).arrayBuffer());
}
