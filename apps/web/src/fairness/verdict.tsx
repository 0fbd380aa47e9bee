import './fairness.css';
import type { VNode } from 'preact';
import type { Verdict } from '#client/evidence';
import { Dialog } from '../parts/dialog.js';
import { useLoaded } from '../parts/hooks.js';
import { Icon } from '../parts/icon.js';
import { downloadReceipts, type Proof } from './download-receipts.js';
import { Finding } from './finding.js';

export const STATUS_WORDS: Record<Verdict['status'], string> = {
  verified: 'Verified',
  degraded: 'Degraded',
  failed: 'Failed',
};

const MEANINGS: Record<Verdict['status'], string> = {
  verified: 'Your browser worked this round out again from the seeds, and got what you were shown.',
  degraded: 'The round is correct, but the house may have had a choice among outcomes.',
  failed: 'This round is not what the house committed to, or not what you were shown.',
};

export function VerdictBadge({
  verdict,
  onOpen,
}: {
  verdict: Verdict;
  onOpen: (verdict: Verdict) => void;
}): VNode {
  return (
    <button
      class={`badge ${verdict.status}`}
      title="See how this round was checked"
      onClick={() => onOpen(verdict)}
    >
      <Icon name={verdict.status} />
      <span class="unseen">Round {verdict.round}</span> {STATUS_WORDS[verdict.status]}
    </button>
  );
}

export function ReceiptButton({ table, round, ...proof }: Proof & { table: string; round: number }): VNode {
  return (
    <div class="row">
      <button onClick={() => downloadReceipts(`cutcard-${table}-${round}`, [proof])}>
        <Icon name="download" /> Download the receipt
      </button>
    </div>
  );
}

export function VerdictDialog({ verdict, onClose }: { verdict: Verdict; onClose: () => void }): VNode {
  const { status, reasons, table, round, record, rival } = verdict;
  const { value: steps, error } = useLoaded(() => import('../verifier/verdict-working.js'), []);
  return (
    <Dialog title={`Round ${round} at ${table}`} isWide onClose={onClose}>
      <Finding status={status} title={STATUS_WORDS[status]} text={MEANINGS[status]} reasons={reasons} />
      <ReceiptButton table={table} round={round} record={record} rival={rival} />
      {steps && <steps.VerdictWorking verdict={verdict} />}
      {error !== undefined && <p class="muted">The steps could not be loaded.</p>}
    </Dialog>
  );
}
