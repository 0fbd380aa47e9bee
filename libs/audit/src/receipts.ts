import type { KeyChain } from '#protocol/key-chain';
import { StatementError } from '#protocol/note';
import { addByRound, roundKey, type ByRound } from './by-round.js';
import type { PlacedProblem, Problem } from './problem.js';
import { readReceipt, type SignedReceipt } from './read-receipt.js';
import { findBreak, findConflict, type RoundLink, type TableChains } from './table-chain.js';

interface Receipt extends SignedReceipt {
  readonly line: number;
}

/** A player's receipts, held as hashes until the log reaches their rounds. */
export class Receipts {
  given = 0;
  matched = 0;
  /** Commitments of rounds that may not have begun. */
  open = 0;
  readonly #waiting: ByRound<Receipt> = new Map();

  add(value: Record<string, unknown>, line: number): PlacedProblem | undefined {
    this.given++;
    try {
      addByRound(this.#waiting, { ...readReceipt(value), line });
      return undefined;
    } catch (error) {
      if (!(error instanceof StatementError)) throw error;
      return { code: 'receipt', message: `the receipt on line ${line} proves nothing: ${error.message}` };
    }
  }

  /** Compares a record of the log with the receipts for its round. */
  match(record: RoundLink, keys: KeyChain): PlacedProblem[] {
    const name = roundKey(record);
    const receipts = this.#waiting.get(name) ?? [];
    this.#waiting.delete(name);
    return receipts.flatMap((receipt) => {
      const conflict = findConflict(record, receipt);
      if (!conflict) {
        this.matched++;
        return [];
      }
      return [fromElsewhere(receipt, keys) ?? citing(receipt, conflict)];
    });
  }

  /** Judges the receipts whose rounds never came. */
  *finish(chains: TableChains, keys: KeyChain): Generator<PlacedProblem> {
    for (const receipt of [...this.#waiting.values()].flat()) {
      const { table, round, line, lockHash, hash } = receipt;
      const foreign = fromElsewhere(receipt, keys);
      const ahead = round - chains.lastRound(table);
      const broken = ahead === 1 ? findBreak(chains.last(table), receipt) : undefined;
      if (foreign) yield { ...foreign, table, round };
      else if (broken) yield { ...citing(receipt, broken), table, round };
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

function citing({ line }: Receipt, { code, message }: Problem): Problem {
  return { code, message: `${message}: see the receipt on line ${line}` };
}

function fromElsewhere({ signingKey, line }: Receipt, keys: KeyChain): PlacedProblem | undefined {
  if (keys.isSigningKey(signingKey)) return undefined;
  const message = `the receipt on line ${line} is signed by ${signingKey}, which this log has not announced`;
  return { code: 'unknown-key', message };
}
