import type { Verdict } from '#client/evidence';
import { download } from '../parts/download.js';

export type Proof = Pick<Verdict, 'record' | 'rival'>;

/** A line for each receipt, once. A rival gets a line of its own, which is how verifiers compare the two. */
export function downloadReceipts(name: string, proofs: readonly Proof[]): void {
  const receipts = proofs.flatMap(({ record, rival }) => (rival ? [record, rival] : [record]));
  download(`${name}.jsonl`, [...new Map(receipts.map((one) => [JSON.stringify(one), one])).values()]);
}
