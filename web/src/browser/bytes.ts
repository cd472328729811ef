// Bytes as text, and smaller.

export type Bytes = Uint8Array<ArrayBuffer>;

export const toBytes = (content: string | Uint8Array): Bytes =>
  typeof content === "string" ? new TextEncoder().encode(content) : new Uint8Array(content);

export function toBase64(bytes: Uint8Array): string {
  // A call takes only so many arguments.
  const STRIDE = 8192;
  let binary = "";
  for (let at = 0; at < bytes.length; at += STRIDE) binary += String.fromCharCode(...bytes.subarray(at, at + STRIDE));
  return btoa(binary);
}

export function fromBase64(text: string): Bytes {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

const collect = async (stream: ReadableStream<Bytes>) => new Uint8Array(await new Response(stream).arrayBuffer());

export const gzip = (parts: BlobPart[]) => collect(new Blob(parts).stream().pipeThrough(new CompressionStream("gzip")));

/** Rejects if the bytes fail their checksum. Gives up as soon as it has more than `most`, and returns those. */
export async function gunzip(bytes: Bytes, most = Number.POSITIVE_INFINITY): Promise<Bytes> {
  // A decompressor unpacks all that it is handed at once, and that can grow a thousandfold.
  const stride = Math.min(bytes.length, Math.ceil(most / 1000));
  let [at, size] = [0, 0];
  const pieces = new ReadableStream<BufferSource>({
    pull(output) {
      if (at >= bytes.length) return output.close();
      output.enqueue(bytes.subarray(at, at + stride));
      at += stride;
    },
  });
  const bound = new TransformStream<Bytes, Bytes>({
    transform(chunk, output) {
      output.enqueue(chunk);
      size += chunk.length;
      if (size > most) output.terminate();
    },
  });
  return collect(pieces.pipeThrough(new DecompressionStream("gzip")).pipeThrough(bound));
}
