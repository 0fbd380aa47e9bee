import { addByRound, type ByRound } from './by-round.js';
import type { PlacedProblem } from './problem.js';
import { findBreak, findReceiptConflict, type ReceiptLink, type RoundSelection } from './table-chain.js';

interface Held extends ReceiptLink {
  readonly line: number;
}

/** Keeps memory level. A player has one or two for each round that failed. */
const MAX_HELD = 1_000;

/** Receipts with no result, held until the records that they may contradict have been read. */
export class UnfinishedReceipts {
  readonly #held: Held[] = [];

  constructor(private readonly records: RoundSelection) {}

  get isFull(): boolean {
    return this.#held.length >= MAX_HELD;
  }

  add(receipt: ReceiptLink, line: number): void {
    this.#held.push({ ...receipt, line });
  }

  /** Lets go of them all. `rounds` counts those of which there is no record. */
  settle(): { rounds: number; problems: PlacedProblem[] } {
    const byRound: ByRound<Held> = new Map();
    for (const receipt of this.#held.splice(0)) addByRound(byRound, receipt);
    let rounds = 0;
    const problems: PlacedProblem[] = [];
    for (const receipts of byRound.values()) {
      const [{ table, round, line }] = receipts;
      const record = this.records.find(table, round);
      // A record has been compared with the round before already.
      const before = record ? undefined : this.records.find(table, round - 1);
      const furthest = record ?? receipts.find(({ lockHash }) => lockHash !== undefined) ?? receipts[0];
      const conflicts = receipts.flatMap((receipt) => {
        const conflict = findReceiptConflict(furthest, receipt) ?? findBreak(before, receipt);
        return conflict ? [{ ...conflict, table, round, line: receipt.line }] : [];
      });
      problems.push(...conflicts);
      if (record) continue;
      rounds++;
      const message = `the receipt of round ${round} of table ${table} is signed, but has no result to check`;
      if (conflicts.length === 0) problems.push({ code: 'unfinished', message, table, round, line });
    }
    return { rounds, problems };
  }
}
