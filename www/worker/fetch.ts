/** Told how much of a download has come. */
export type OnBytes = (loaded: number, total: number) => void;

/** The body of one of the site's files, which is `total` bytes long. */
export async function fetchCounting(url: string, total: number, onBytes: OnBytes) {
  const response = await fetch(url).catch(() => undefined);
  if (!response?.ok || !response.body) throw new Error(`Could not load ${url}. Check the connection, and run again.`);
  let loaded = 0;
  const count = new TransformStream<Uint8Array<ArrayBuffer>, BufferSource>({
    transform(chunk, output) {
      loaded += chunk.length;
      onBytes(loaded, total);
      output.enqueue(chunk);
    },
  });
  return response.body.pipeThrough(count);
}
