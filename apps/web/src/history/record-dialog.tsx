import type { VNode } from 'preact';
import type { Client } from '#client/client';
import type { Verdict } from '#client/evidence';
import { QUICKNET } from '#dealer/beacon';
import type { RoundRecord } from '#protocol/statements';
import { Finding } from '../fairness/finding.js';
import { ReceiptButton } from '../fairness/verdict.js';
import { call } from '../parts/api.js';
import { Dialog } from '../parts/dialog.js';
import { useLoaded } from '../parts/hooks.js';
import { messageOf } from '../parts/words.js';
import { findFork } from '../room/fork.js';
import { houseOf, receiptsOfRound } from '../room/receipts.js';
import { checker } from '../verifier/checker.js';
import { RoundWorking } from '../verifier/round-working.js';
import { serviceKeys } from '../verifier/service-keys.js';
import { summarize, type Summary } from '../verifier/summary.js';
import { checkRow } from './check-row.js';
import type { PastRound } from './past-rounds.js';

interface RecordProps {
  readonly client: Client;
  readonly past: PastRound;
  readonly onFailure: (failure: Verdict) => void;
  readonly onClose: () => void;
}

async function checkPast({ client, past, onFailure }: RecordProps): Promise<VNode> {
  const { table, round } = past;
  const [record, { key, keys }] = await Promise.all([
    call<RoundRecord>('GET', `/api/tables/${table}/rounds/${round}`),
    serviceKeys(client),
  ]);
  const { outcome, shown, explanation } = await checker(
    'records',
    new Blob([JSON.stringify(record)]),
    key,
    keys,
  );
  const summary = summarize(outcome);
  const fork = findFork(record, receiptsOfRound(houseOf(client), table, round));
  const differences = [
    ...(fork ? [fork.reason] : []),
    ...(shown ? checkRow(past, shown, client.player) : []),
  ];
  const finding: Summary =
    differences.length === 0
      ? summary
      : {
          status: 'failed',
          title: 'Failed: the record does not match your history',
          reasons: [...differences, ...summary.reasons],
        };
  const { status, reasons } = finding;
  // A round played elsewhere may use a beacon chain that the page cannot check, which is no lie.
  const isOtherChain = (shown?.commitment.chain ?? QUICKNET.hash) !== QUICKNET.hash;
  const isLie =
    differences.length > 0 || outcome.problems.some(({ code }) => code !== 'beacon' || !isOtherChain);
  if (isLie) onFailure({ status, reasons, table, round, record, rival: fork?.rival });
  return (
    <>
      <ReceiptButton table={table} round={round} record={record} rival={fork?.rival} />
      <Finding {...finding} />
      {shown && <RoundWorking round={shown} explanation={explanation} />}
    </>
  );
}

/** A round that this browser did not see: only its record can be checked. */
export function RecordDialog(props: RecordProps): VNode {
  const { past, onClose } = props;
  const { value, error } = useLoaded(() => checkPast(props), [past]);
  return (
    <Dialog title={`Round ${past.round} at ${past.table}`} isWide onClose={onClose}>
      <p class="muted">This browser did not see the round, so this is the service's own record.</p>
      {value ?? <p role="status">{error ? messageOf(error) : 'Checking…'}</p>}
    </Dialog>
  );
}
