export interface Download {
  readonly ok: boolean;
  readonly status: number;
  readonly text: string;
}

/** A request to a server that is not trusted to end its answer. Throws past either limit. */
export async function download(
  url: string,
  { timeoutMs, maxBytes }: { timeoutMs: number; maxBytes: number },
  init?: RequestInit,
): Promise<Download> {
  const signal = AbortSignal.timeout(timeoutMs);
  const { ok, status, body } = await fetch(url, { ...init, signal });
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let bytes = 0;
  const write = (chunk: Uint8Array<ArrayBuffer>): void => {
    if ((bytes += chunk.length) > maxBytes) throw new Error(`its answer is longer than ${maxBytes} bytes`);
    chunks.push(chunk);
  };
  // Node's fetch can miss the signal while a body is being read, so the pipe is given it too.
  await body?.pipeTo(new WritableStream({ write }), { signal });
  return { ok, status, text: await new Blob(chunks).text() };
}
