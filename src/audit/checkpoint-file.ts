import { readCheckpoint } from '#audit/checkpoint';
import { MAX_OBJECT_CHARS } from '#audit/object-splitter';
import type { Note } from '#protocol/statements';
import { cannotRead, streamText } from '../input-stream.js';
import { jsonObjects } from '../json-objects.js';

/** Room for a hundred witnesses' signatures. */
const MAX_CHECKPOINT_CHARS = 100_000;

const CHECKPOINT_FIELD = /"checkpoint"\s*:\s*"[^"\\]*(?:\\.[^"\\]*)*"/;

/** Undoes what editors and shells do to a pasted note. Throws `UsageError`. */
export function asCheckpoint(source: string, text: unknown): Note {
  if (typeof text !== 'string')
    throw cannotRead(source, 'it does not start with {"checkpoint": …}, as a saved log does');
  const note = `${text
    .trim()
    .replace(/\r\n?/g, '\n')
    .replace(/(?<![ \t])[ \t]+\n/g, '\n')}\n`;
  try {
    readCheckpoint(note);
    return note;
  } catch (error) {
    throw cannotRead(source, `expected a signed checkpoint (${(error as Error).message})`);
  }
}

/**
 * Reads a checkpoint as the service serves it, or takes it from a saved log or a `--json` report. Those may be
 * of any length, so reading stops at the field.
 */
export async function readCheckpointFrom(source: string): Promise<Note> {
  let text = '';
  let isJson = false;
  for await (const piece of streamText(source)) {
    text += piece;
    isJson = /^\s*[[{]/.test(text);
    const [field] = CHECKPOINT_FIELD.exec(text) ?? [];
    if (field !== undefined) {
      for await (const { value } of jsonObjects(source, [`{${field}}`]))
        return asCheckpoint(source, value.checkpoint);
    }
    if (text.length > (isJson ? MAX_OBJECT_CHARS : MAX_CHECKPOINT_CHARS)) break;
  }
  return asCheckpoint(source, isJson ? undefined : text);
}
