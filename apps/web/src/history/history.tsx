import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { counted } from '#audit/counted';
import { downloadReceipts } from '../fairness/download-receipts.js';
import { VerdictBadge, VerdictDialog } from '../fairness/verdict.js';
import { call } from '../parts/api.js';
import { chips, signedChips, toneOf } from '../parts/chips.js';
import { Grid } from '../parts/grid.js';
import { useLoaded, useTitle } from '../parts/hooks.js';
import { Icon } from '../parts/icon.js';
import { messageOf, moment } from '../parts/words.js';
import { holderOf, receiptsByHolder } from '../room/receipts.js';
import type { ScreenProps } from '../shell/app.js';
import { mergeRounds, type PastRound } from './past-rounds.js';
import { RecordDialog } from './record-dialog.js';
import { Unjudged } from './unjudged.js';

const PAGE_SIZE = 50;

interface RoundsPage {
  readonly rounds: readonly PastRound[];
  readonly next: number | null;
}

export function History({ room }: ScreenProps): VNode {
  useTitle('History');
  const { client } = room;
  const lists = useMemo(receiptsByHolder, [client, room.verdicts]);
  // A dispute may end the sign-in or the connection. The rounds are then those of whoever played last.
  const holder = holderOf(client) ?? lists[0]?.[0];
  const receipts =
    lists.find(([{ house, player }]) => house === holder?.house && player === holder.player) ?? [];
  const others = lists.filter((list) => list !== receipts);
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
          onClick={() => downloadReceipts('cutcard-receipts', receipts.toReversed())}
        >
          <Icon name="download" /> Download this browser's receipts
        </button>
      </div>
      {error !== undefined && <p class="warn">Only this browser's receipts are listed. {messageOf(error)}</p>}
      {client?.player === undefined && receipts.length > 0 && (
        <p class="warn">You are not signed in, so only this browser's receipts are listed.</p>
      )}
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
      <Unjudged />
      {others.length > 0 && <h2>From other sign-ins in this browser</h2>}
      {others.map((list, index) => (
        <div class="row apart" key={index}>
          <p class="muted">Last played {moment(list[0].atUnixMs)}</p>
          <button onClick={() => downloadReceipts('cutcard-earlier-receipts', list.toReversed())}>
            <Icon name="download" /> Download {counted(list.length, 'receipt')}
          </button>
        </div>
      ))}
      {opened?.receipt && <VerdictDialog verdict={opened.receipt} onClose={close} />}
      {opened && !opened.receipt && client && (
        <RecordDialog
          client={client}
          past={opened}
          onFailure={(failure) => room.stopBetting(failure)}
          onClose={close}
        />
      )}
    </div>
  );
}
