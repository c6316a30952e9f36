/** Told how much of a download has come. */
export type OnBytes = (loaded: number, total: number) => void;

/** One of the site's gzipped files, and its size. */
export interface Download {
  url: string;
  bytes: number;
}

/** The file's contents, as they come. */
export async function fetchGzipped({ url, bytes }: Download, onBytes: OnBytes) {
  const response = await fetch(url).catch(() => undefined);
  if (!response?.ok || !response.body) throw new Error(`Could not load ${url}. Check the connection, and run again.`);
  let loaded = 0;
  const count = new TransformStream<Uint8Array<ArrayBuffer>, BufferSource>({
    transform(chunk, output) {
      loaded += chunk.length;
      onBytes(loaded, bytes);
      output.enqueue(chunk);
    },
  });
  return response.body.pipeThrough(count).pipeThrough(new DecompressionStream("gzip"));
}
