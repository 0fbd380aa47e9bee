import type { VNode } from 'preact';
import type { Table } from '#client/table';
import type { Seat } from '#protocol/table-view';
import { liveBetAt } from '#table/view';
import { chips } from '../parts/chips.js';
import { Clock } from './clock.js';

export function Nameplate({ table, seat }: { table: Table; seat: Seat }): VNode {
  const { round, config } = table.view;
  const bet = liveBetAt(round, seat.seat);
  const deadline = bet?.moveDeadline ?? null;
  const isOwn = seat.player === table.seat?.player;
  return (
    <div class={`nameplate ${isOwn ? 'own' : ''}`}>
      <bdi title={seat.name}>{seat.name}</bdi>
      <b>{seat.leaving ? 'leaving' : chips(seat.stack)}</b>
      {deadline !== null && !isOwn && (
        <Clock table={table} deadline={deadline} lengthMs={config.clocks.moveMs} />
      )}
      {bet && round?.phase === 'betting' && <span class="ready">Bet in</span>}
    </div>
  );
}
