import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { returnWarning, type AdminTable, type Page } from '#protocol/admin';
import { signedChips, toneOf } from '../parts/chips.js';
import { Confirm } from '../parts/dialog.js';
import { Grid } from '../parts/grid.js';
import { percent } from '../parts/words.js';
import { tablePath } from '../room/seating.js';
import { limitsOf, schemeOf } from '../table/terms.js';
import { may, Paged, type Desk } from './desk.js';
import { TableForm } from './table-form.js';

const TONES = { open: 'good', paused: 'warn', closed: 'muted' };

function Actions({
  desk,
  table: { id, kind, status },
  onEdit,
}: {
  desk: Desk;
  table: AdminTable;
  onEdit: () => void;
}): VNode {
  const order = (verb: string, state: string) => () =>
    desk.order(`tables/${id}/${verb}`, {}, `Table ${id} is ${state}.`);
  // A copy that quick join opened follows its original.
  const isOriginal = id === kind;
  return (
    <div class="row">
      {isOriginal && <button onClick={onEdit}>Edit</button>}
      {isOriginal &&
        (status === 'open' ? (
          <button onClick={order('pause', 'paused')}>Pause</button>
        ) : (
          <button onClick={order('resume', 'open')}>Open</button>
        ))}
      {status !== 'closed' && (
        <Confirm label="Close table" question={`Close table ${id}?`} onConfirm={order('close', 'closed')}>
          The round under way is finished, and then every stack returns to its wallet.
        </Confirm>
      )}
    </div>
  );
}

function Return({ share, lead }: { share: number | null; lead?: string }): VNode {
  const warning = returnWarning(share);
  return (
    <>
      <p>
        {lead}
        {share === null ? '…' : percent(share)}
      </p>
      {warning && <p class="bad small">{warning}</p>}
    </>
  );
}

export function Tables({ desk }: { desk: Desk }): VNode {
  const [editing, setEditing] = useState<{ table?: AdminTable }>();
  const cells = (table: AdminTable): (VNode | string | false)[] => {
    const { id, config, nextConfig, status, seated, rounds, withheldRounds, house } = table;
    return [
      <>
        <a href={tablePath(id)}>{config.name}</a>
        <p class="muted small">
          {id} · {schemeOf(config)}
          {nextConfig && ' · change pending'}
        </p>
      </>,
      <span class={`tag ${TONES[status]}`}>{status}</span>,
      limitsOf(config),
      <div>
        <Return share={table.returnToPlayer} />
        {nextConfig && <Return share={table.nextReturnToPlayer} lead="Next: " />}
      </div>,
      `${seated} of ${config.seats}`,
      rounds.toLocaleString('en-US'),
      withheldRounds.toLocaleString('en-US'),
      <b class={toneOf(house)}>{signedChips(house)}</b>,
      may(desk, 'owner') && <Actions desk={desk} table={table} onEdit={() => setEditing({ table })} />,
    ];
  };
  return (
    <div class="panel stack">
      <div class="row apart">
        <h2>Tables</h2>
        {may(desk, 'owner') && (
          <button class="primary" onClick={() => setEditing({})}>
            New table
          </button>
        )}
      </div>
      <Paged<Page<AdminTable>> desk={desk} path="tables">
        {({ items }) => (
          <Grid
            label="Tables"
            heads={['Table', 'Status', 'Bets', 'Return', 'Seats', 'Rounds', 'Withheld', 'House', '']}
            rows={items.map(cells)}
            ids={items.map(({ id }) => id)}
            folds
          />
        )}
      </Paged>
      {editing && <TableForm desk={desk} table={editing.table} onClose={() => setEditing(undefined)} />}
    </div>
  );
}
