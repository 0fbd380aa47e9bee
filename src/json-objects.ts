import { cannotRead, streamText } from './input-stream.js';
import { UsageError } from './outcome.js';

export const MAX_OBJECT_CHARS = 4_000_000;

export interface FoundObject {
  readonly value: Record<string, unknown>;
  /** Where it starts, from 1. */
  readonly line: number;
}

/** The source could be read, but at some point stops being JSON objects. */
export class BrokenJsonError extends UsageError {
  constructor(
    source: string,
    readonly reason: string,
  ) {
    super(cannotRead(source, reason).message);
  }
}

/** Where the reader is between objects, and what each character that may come next makes of that. */
type Place = 'outside' | 'array-start' | 'after-item' | 'after-comma';
const NEXT_PLACE: Record<Place, Record<string, Place | undefined>> = {
  outside: { '{': 'outside', '[': 'array-start' },
  'array-start': { '{': 'after-item', ']': 'outside' },
  'after-item': { ',': 'after-comma', ']': 'outside' },
  'after-comma': { '{': 'after-item' },
};

/** Finds where each object ends, so that only one is in memory at a time. `JSON.parse` does the rest. */
class ObjectSplitter {
  #place: Place = 'outside';
  #pending = '';
  #depth = 0;
  #inString = false;
  #escaped = false;
  #line = 1;
  #startLine = 1;

  constructor(private readonly source: string) {}

  *read(text: string): Generator<FoundObject> {
    let start = 0;
    for (let at = 0; at < text.length; at++) {
      const character = text.charAt(at);
      if (character === '\n') this.#line++;
      if (this.#depth === 0) {
        this.#between(character);
        start = at;
      } else if (this.#closesObject(character)) {
        this.#hold(text.slice(start, at + 1));
        yield this.#parse();
      }
    }
    if (this.#depth > 0) this.#hold(text.slice(start));
  }

  finish(): void {
    if (this.#depth > 0) this.#refuse('is cut off');
    if (this.#place !== 'outside')
      throw new BrokenJsonError(this.source, 'it is cut off: the array has no end');
  }

  #between(character: string): void {
    if (character.trim() === '') return;
    const next = NEXT_PLACE[this.#place][character];
    if (!next) {
      const expected = 'expected JSON objects, one after another or in an array';
      throw new BrokenJsonError(this.source, `line ${this.#line} has something else; ${expected}`);
    }
    this.#place = next;
    if (character !== '{') return;
    this.#depth = 1;
    this.#startLine = this.#line;
  }

  #closesObject(character: string): boolean {
    if (this.#escaped) this.#escaped = false;
    else if (character === '"') this.#inString = !this.#inString;
    else if (this.#inString) this.#escaped = character === '\\';
    else if (character === '{') this.#depth++;
    else if (character === '}') this.#depth--;
    if (this.#inString && character === '\n') this.#refuse('has a line break inside a string');
    return this.#depth === 0;
  }

  #hold(text: string): void {
    this.#pending += text;
    if (this.#pending.length > MAX_OBJECT_CHARS)
      this.#refuse(`is longer than ${MAX_OBJECT_CHARS} characters`);
  }

  #parse(): FoundObject {
    const text = this.#pending;
    this.#pending = '';
    try {
      return { value: JSON.parse(text) as Record<string, unknown>, line: this.#startLine };
    } catch {
      return this.#refuse('is not valid JSON');
    }
  }

  #refuse(problem: string): never {
    throw new BrokenJsonError(this.source, `the object that starts on line ${this.#startLine} ${problem}`);
  }
}

/** Streams one JSON object, JSON Lines or an array of objects, in any layout. Throws `UsageError`. */
export async function* jsonObjects(
  source: string,
  pieces: AsyncIterable<string> | Iterable<string> = streamText(source),
): AsyncGenerator<FoundObject> {
  const splitter = new ObjectSplitter(source);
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
