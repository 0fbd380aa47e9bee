import { ObjectSplitter, type FoundObject } from '#audit/object-splitter';
import { cannotRead, streamText } from './input-stream.js';
import { UsageError } from './outcome.js';

/** The source could be read, but at some point stops being JSON objects. */
export class BrokenJsonError extends UsageError {
  constructor(
    source: string,
    readonly reason: string,
  ) {
    super(cannotRead(source, reason).message);
  }
}

/** Streams one JSON object, JSON Lines or an array of objects, in any layout. Throws `UsageError`. */
export async function* jsonObjects(
  source: string,
  pieces: AsyncIterable<string> | Iterable<string> = streamText(source),
): AsyncGenerator<FoundObject> {
  const splitter = new ObjectSplitter((reason) => new BrokenJsonError(source, reason));
  for await (const text of pieces) yield* splitter.read(text);
  splitter.finish();
}

/** For a source that holds exactly one object. Throws `UsageError`. */
export async function jsonObject(source: string): Promise<Record<string, unknown>> {
  let found: Record<string, unknown> | undefined;
  for await (const { value } of jsonObjects(source)) {
    if (found) throw cannotRead(source, 'it holds more than one JSON object');
    found = value;
  }
  if (!found) throw cannotRead(source, 'it is empty');
  return found;
}
