import type { KeyChain } from '#protocol/key-chain';
import { StatementError } from '#protocol/note';
import type { PlacedProblem } from './problem.js';
import { readReceipt, type SignedReceipt } from './read-receipt.js';
import { findConflict, type RoundLink, type TableChains } from './table-chain.js';

interface Receipt extends SignedReceipt {
  readonly line: number;
}

/** A player's receipts, held as hashes until the log reaches their rounds. */
export class Receipts {
  given = 0;
  matched = 0;
  /** Commitments of rounds that may not have begun. */
  open = 0;
  readonly #waiting = new Map<string, Receipt[]>();

  add(value: Record<string, unknown>, line: number): PlacedProblem | undefined {
    this.given++;
    try {
      const receipt = { ...readReceipt(value), line };
      const name = `${receipt.table} ${receipt.round}`;
      const others = this.#waiting.get(name);
      if (others) others.push(receipt);
      else this.#waiting.set(name, [receipt]);
      return undefined;
    } catch (error) {
      if (!(error instanceof StatementError)) throw error;
      return { code: 'receipt', message: `the receipt on line ${line} proves nothing: ${error.message}` };
    }
  }

  /** Compares a record of the log with the receipts for its round. */
  match(record: RoundLink, keys: KeyChain): PlacedProblem[] {
    const name = `${record.table} ${record.round}`;
    const receipts = this.#waiting.get(name) ?? [];
    this.#waiting.delete(name);
    return receipts.flatMap((receipt) => {
      const conflict = findConflict(record, receipt);
      if (!conflict) {
        this.matched++;
        return [];
      }
      const message = `${conflict.message}: see the receipt on line ${receipt.line}`;
      return [fromElsewhere(receipt, keys) ?? { code: conflict.code, message }];
    });
  }

  /** Judges the receipts whose rounds never came. */
  *finish(chains: TableChains, keys: KeyChain): Generator<PlacedProblem> {
    for (const receipt of [...this.#waiting.values()].flat()) {
      const { table, round, line, lockHash, hash } = receipt;
      const foreign = fromElsewhere(receipt, keys);
      const ahead = round - chains.lastRound(table);
      if (foreign) yield { ...foreign, table, round };
      else if (ahead === 1 && lockHash === undefined && hash === undefined) this.open++;
      else {
        const state =
          hash !== undefined ? 'ended' : lockHash !== undefined ? 'was locked' : 'was committed to';
        const doubt =
          ahead > 0 ? '; unless it is still being played or is newer than this log, it was dropped' : '';
        const message = `the receipt on line ${line} shows that the round ${state}, but the log lacks it${doubt}`;
        yield { code: 'vanished-round', message, table, round };
      }
    }
  }
}

function fromElsewhere({ signingKey, line }: Receipt, keys: KeyChain): PlacedProblem | undefined {
  if (keys.isSigningKey(signingKey)) return undefined;
  const message = `the receipt on line ${line} is signed by ${signingKey}, which this log has not announced`;
  return { code: 'unknown-key', message };
}
