import { KeyChain } from '#protocol/key-chain';
import { readKeyStatement } from '#protocol/read-statement';
import type { Note } from '#protocol/statements';
import type { Connection } from './connection.js';
import { Emitter } from './emitter.js';
import { FairnessError } from './errors.js';

/** A rotation every hour for ten years stays below this. */
const MAX_STATEMENTS = 200_000;

/** Follows the service's chain of keys from a pinned one. */
export class TrustedKeys extends Emitter<{ grown: KeyChain }> {
  readonly chain: KeyChain;
  statements: readonly Note[] = [];
  private reading: Promise<unknown> = Promise.resolve();
  private queued: Promise<void> | undefined;

  constructor(
    private readonly connection: Connection,
    pinnedSigningKey: string | undefined,
  ) {
    super();
    this.chain = new KeyChain(pinnedSigningKey);
  }

  /** Closes the connection and throws `FairnessError` if the history does not continue the known one. */
  refresh(): Promise<void> {
    const read = (): Promise<void> => {
      this.queued = undefined;
      return this.read();
    };
    if (!this.queued) this.reading = this.queued = this.reading.then(read, read);
    return this.queued;
  }

  private async read(): Promise<void> {
    const added: Note[] = [];
    for (let isDone = false; !isDone;) {
      const from = this.statements.length + added.length;
      const { statements, length } = await this.connection.request('keys', { from });
      this.check(() => {
        if (!(length >= 1 && length <= MAX_STATEMENTS)) throw new Error('it has none, or too many');
        for (const [offset, note] of statements.entries()) {
          if (readKeyStatement(note).index !== from + offset) throw new Error('they are out of order');
          added.push(note);
        }
        if (from + statements.length === 0) throw new Error('it gives none');
      });
      isDone = statements.length === 0 || from + statements.length >= length;
    }
    if (added.length === 0) return;
    this.check(() => {
      this.chain.extend(added);
    });
    this.statements = [...this.statements, ...added];
    this.emit('grown', this.chain);
  }

  private check(step: () => void): void {
    try {
      step();
    } catch (cause) {
      const error = new FairnessError(`the service's keys cannot be trusted: ${(cause as Error).message}`);
      this.connection.close(error);
      throw error;
    }
  }
}
