import { pause } from '#client/connection';
import type { Table } from '#client/table';
import type { Account } from '#protocol/commands';
import type { TableConfig } from '#protocol/table-view';
import { MAX_AMOUNT } from '#protocol/table-view';
import { chips } from '../parts/chips.js';
import type { Room } from './room.js';

const TRANSFER_POLL_MS = 150;

export function tablePath(id: string): string {
  return `#/table/${id}`;
}

/** Enough to make the largest bet and double it. */
export function usualBuyIn({ maxBet }: TableConfig): number {
  return Math.min(2 * maxBet, MAX_AMOUNT);
}

function buyIn(config: TableConfig, { balance, tables }: Account): number {
  if (balance >= config.minBet) return Math.min(balance, usualBuyIn(config));
  const advice = tables.length > 0 ? ' Leave another table to bring its chips back.' : '';
  throw new Error(
    `The smallest bet is ${chips(config.minBet)}, and your wallet holds ${chips(balance)}.${advice}`,
  );
}

/** Signs in if need be, and sits: in the given seat, or else in any, at a copy of the table if it is full. */
export async function takeSeat(room: Room, id: string, config: TableConfig, seat?: number): Promise<void> {
  const { client, account } = await room.signIn();
  let table = await room.showTable(id);
  if (table && !table.seat) {
    const amount = buyIn(config, account);
    if (table.view.seats.length < config.seats) await table.sit(amount, seat);
    else table = await client.quickJoin(id, amount);
  }
  room.tell(undefined);
  location.hash = tablePath(table?.id ?? id);
  await room.refreshAccount();
}

/** A seat takes chips only as a buy-in, so this stands up and sits down again. */
export async function topUp(room: Room, table: Table): Promise<void> {
  const seat = table.seat?.seat;
  const { client } = await room.signIn();
  await table.leave();
  while ((await client.account()).tables.includes(table.id) && !table.seat) await pause(TRANSFER_POLL_MS);
  await takeSeat(room, table.id, table.view.config, seat);
}
