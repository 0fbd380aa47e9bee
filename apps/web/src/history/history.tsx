import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Client } from '#client/client';
import { ReceiptButton, VerdictBadge, VerdictDialog } from '../fairness/verdict.js';
import { call } from '../parts/api.js';
import { chips, signedChips, toneOf } from '../parts/chips.js';
import { Dialog } from '../parts/dialog.js';
import { download } from '../parts/download.js';
import { Grid } from '../parts/grid.js';
import { useLoaded, useTitle } from '../parts/hooks.js';
import { Icon } from '../parts/icon.js';
import { messageOf, moment } from '../parts/words.js';
import { receiptsOf } from '../room/receipts.js';
import type { ScreenProps } from '../shell/app.js';
import { checker } from '../verifier/checker.js';
import { RecordsFindings } from '../verifier/reports.js';
import { serviceKeys } from '../verifier/service-keys.js';
import { mergeRounds, type PastRound } from './past-rounds.js';

const PAGE_SIZE = 50;

interface RoundsPage {
  readonly rounds: readonly PastRound[];
  readonly next: number | null;
}

/** A round that this browser did not see: only its record can be checked. */
function RecordDialog({
  client,
  past: { table, round },
  onClose,
}: {
  client: Client;
  past: PastRound;
  onClose: () => void;
}): VNode {
  const { value, error } = useLoaded(async () => {
    const [record, { key, keys }] = await Promise.all([
      call<object>('GET', `/api/tables/${table}/rounds/${round}`),
      serviceKeys(client),
    ]);
    const report = await checker('records', new Blob([JSON.stringify(record)]), key, keys);
    const signed = report.shown?.commitment;
    if (signed && (signed.table !== table || signed.round !== round))
      throw new Error('the service sent the record of another round');
    return { record, report };
  }, [table, round]);
  return (
    <Dialog title={`Round ${round} at ${table}`} isWide onClose={onClose}>
      <p class="muted">This browser has no receipt of the round, so this is the service's own record.</p>
      {value && <ReceiptButton table={table} round={round} record={value.record} />}
      {value ? (
        <RecordsFindings {...value.report} />
      ) : (
        <p role="status">{error ? messageOf(error) : 'Checking…'}</p>
      )}
    </Dialog>
  );
}

export function History({ room }: ScreenProps): VNode {
  useTitle('History');
  const { client } = room;
  const player = client?.player;
  const receipts = useMemo(() => (player === undefined ? [] : receiptsOf(player)), [player, room.verdicts]);
  const [earlier, setEarlier] = useState<RoundsPage>({ rounds: [], next: null });
  const [opened, setOpened] = useState<PastRound>();
  const { value: page, error } = useLoaded(() => {
    const before = earlier.next === null ? '' : `&before=${earlier.next}`;
    return client?.token === undefined
      ? undefined
      : call<RoundsPage>('GET', `/api/me/rounds?limit=${PAGE_SIZE}${before}`, client.token);
  }, [client, earlier]);
  const listed = [...earlier.rounds, ...(page?.rounds ?? [])];
  const rounds = mergeRounds(listed, receipts, (page ?? earlier).next !== null);
  const close = (): void => setOpened(undefined);

  const cells = (past: PastRound): (VNode | string)[] => [
    <>
      <b>
        {past.table} #{past.round}
      </b>{' '}
      {past.withheld && <span class="tag">bet returned</span>}
    </>,
    moment(past.unixMs),
    chips(past.staked),
    <b class={toneOf(past.payout - past.staked)}>{signedChips(past.payout - past.staked)}</b>,
    past.receipt ? (
      <VerdictBadge verdict={past.receipt} onOpen={() => setOpened(past)} />
    ) : (
      <button onClick={() => setOpened(past)}>Check the record</button>
    ),
  ];
  return (
    <div class="narrow stack">
      <div class="row apart">
        <h1>Your rounds</h1>
        <button
          disabled={receipts.length === 0}
          onClick={() => download('cutcard-receipts.jsonl', receipts.map(({ record }) => record).reverse())}
        >
          <Icon name="download" /> Download this browser's receipts
        </button>
      </div>
      {error !== undefined && <p class="warn">Only this browser's receipts are listed. {messageOf(error)}</p>}
      {rounds.length > 0 ? (
        <div class="panel">
          <Grid
            label="Your rounds"
            heads={['Round', 'When', 'Staked', 'Result', '']}
            rows={rounds.map(cells)}
            folds
          />
        </div>
      ) : (
        <div class="panel empty stack">
          <p class="muted">Each round that you play will be listed here, with its signed receipt.</p>
          <a class="button primary" href="#/">
            Find a table
          </a>
        </div>
      )}
      {page && page.next !== null && (
        <button onClick={() => setEarlier({ rounds: listed, next: page.next })}>Show earlier rounds</button>
      )}
      {opened?.receipt && <VerdictDialog verdict={opened.receipt} onClose={close} />}
      {opened && !opened.receipt && client && <RecordDialog client={client} past={opened} onClose={close} />}
    </div>
  );
}
