import { KeyChain } from '#protocol/key-chain';
import type { Note } from '#protocol/statements';
import type { Connection } from './connection.js';
import { FairnessError } from './errors.js';

/** Follows the service's chain of keys from a pinned one. */
export class TrustedKeys {
  readonly chain: KeyChain;
  statements: readonly Note[] = [];

  constructor(
    private readonly connection: Connection,
    pinnedSigningKey: string | undefined,
  ) {
    this.chain = new KeyChain(pinnedSigningKey);
  }

  /** Throws `FairnessError` if the history does not continue the known one. */
  async refresh(): Promise<void> {
    const from = this.statements.length;
    const added: Note[] = [];
    for (let isDone = false; !isDone;) {
      const { statements, length } = await this.connection.request('keys', { from: from + added.length });
      added.push(...statements);
      isDone = statements.length === 0 || from + added.length >= length;
    }
    try {
      this.chain.extend(added);
    } catch (error) {
      throw new FairnessError(`the service's keys cannot be trusted: ${(error as Error).message}`);
    }
    if (from + added.length > this.statements.length)
      this.statements = [...this.statements.slice(0, from), ...added];
  }
}
