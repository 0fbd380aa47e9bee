import type { VNode } from 'preact';
import { lockedWithoutVerdict } from '#client/notebook';
import { ReceiptButton } from '../fairness/verdict.js';

/** A house that never ends a round gives the page nothing to judge, but it has signed the lock. */
export function Unjudged(): VNode | null {
  const rounds = lockedWithoutVerdict(localStorage, Object.keys(localStorage));
  if (rounds.length === 0) return null;
  return (
    <>
      <h2>Not checked yet</h2>
      <p class="muted">
        Bets were locked, and this browser has not seen the end. Open the table to check it.
      </p>
      {rounds.map(({ table, round, record }) => (
        <div class="row apart" key={record.lock}>
          <a href={`#/table/${table}`}>
            {table} #{round}
          </a>
          <ReceiptButton table={table} round={round} record={record} />
        </div>
      ))}
    </>
  );
}
