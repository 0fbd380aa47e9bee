import { createReadStream } from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { UsageError } from './outcome.js';

const SILENCE_LIMIT_MS = 30_000;

export function cannotRead(source: string, reason: string): UsageError {
  return new UsageError(
    `cannot read ${source === '-' ? 'standard input' : JSON.stringify(source)}: ${reason}`,
  );
}

async function* download(url: string): AsyncGenerator<Uint8Array> {
  const abort = new AbortController();
  const silence = setTimeout(() => {
    abort.abort(new Error(`the server sent nothing for ${SILENCE_LIMIT_MS / 1000} s`));
  }, SILENCE_LIMIT_MS);
  try {
    const response = await fetch(url, { signal: abort.signal });
    if (!response.ok) throw new Error(`the server answered with status ${response.status}`);
    for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
      yield chunk;
      silence.refresh();
    }
  } finally {
    clearTimeout(silence);
    abort.abort();
  }
}

export function reasonFor(error: NodeJS.ErrnoException): string {
  if (error.code === 'ERR_ENCODING_INVALID_ENCODED_DATA') return 'it is not UTF-8 text; save it as UTF-8';
  if (error.cause instanceof Error) return reasonFor(error.cause);
  return getSystemErrorMap().get(error.errno ?? 0)?.[1] ?? (error.message || (error.code ?? 'it failed'));
}

/** The UTF-8 text of a file, an HTTP address or `-` for standard input, in pieces. Throws `UsageError`. */
export async function* streamText(source: string): AsyncGenerator<string> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  try {
    const isUrl = /^https?:\/\//i.test(source);
    const chunks = source === '-' ? process.stdin : isUrl ? download(source) : createReadStream(source);
    for await (const chunk of chunks as AsyncIterable<Uint8Array>)
      yield decoder.decode(chunk, { stream: true });
    yield decoder.decode();
  } catch (error) {
    throw cannotRead(source, reasonFor(error as NodeJS.ErrnoException));
  }
}
