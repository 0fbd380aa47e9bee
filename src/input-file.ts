import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { getSystemErrorMap } from 'node:util';
import { cannotRead } from './input-stream.js';

export const DEFAULT_MAX_FILE_BYTES = 1024 * 1024;

async function readBytes(path: string, maxBytes: number): Promise<Buffer> {
  try {
    // `end` is inclusive: one byte too many shows that the file is too large, even if it is an endless pipe.
    return await buffer(createReadStream(path, { end: maxBytes }));
  } catch (error) {
    const { errno, message } = error as NodeJS.ErrnoException;
    throw cannotRead(path, getSystemErrorMap().get(errno ?? 0)?.[1] ?? message);
  }
}

/** Reads a user's UTF-8 file, without its byte order mark. Throws `UsageError`. */
export async function readTextFile(path: string, maxBytes = DEFAULT_MAX_FILE_BYTES): Promise<string> {
  const bytes = await readBytes(path, maxBytes);
  if (bytes.length > maxBytes) throw cannotRead(path, `it is larger than the limit of ${maxBytes} bytes`);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw cannotRead(path, 'it is not UTF-8 text; save it as UTF-8');
  }
}

/** Reads a user's file that holds one JSON value. Throws `UsageError`. */
export async function readJsonFile(path: string, maxBytes = DEFAULT_MAX_FILE_BYTES): Promise<unknown> {
  const text = await readTextFile(path, maxBytes);
  if (text.trim() === '') throw cannotRead(path, 'it is empty');
  try {
    return JSON.parse(text);
  } catch (error) {
    // The parser quotes the file, which may hold line breaks and terminal escapes.
    const reason = (error as SyntaxError).message.replace(/[\p{Cc}\s]+/gu, ' ');
    throw cannotRead(path, `it is not valid JSON: ${reason}`);
  }
}
