export const MAX_OBJECT_CHARS = 4_000_000;

export interface FoundObject {
  readonly value: Record<string, unknown>;
  /** Where it starts, from 1. */
  readonly line: number;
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
export class ObjectSplitter {
  #place: Place = 'outside';
  #pending = '';
  #depth = 0;
  #inString = false;
  #escaped = false;
  #line = 1;
  #startLine = 1;

  constructor(private readonly errorFor: (reason: string) => Error) {}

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
    if (this.#place !== 'outside') throw this.errorFor('it is cut off: the array has no end');
  }

  #between(character: string): void {
    if (character.trim() === '') return;
    const next = NEXT_PLACE[this.#place][character];
    if (!next) {
      const expected = 'expected JSON objects, one after another or in an array';
      throw this.errorFor(`line ${this.#line} has something else; ${expected}`);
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
    throw this.errorFor(`the object that starts on line ${this.#startLine} ${problem}`);
  }
}
