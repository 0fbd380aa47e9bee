import { sql as raw, type RawBuilder } from 'kysely';
import type { JournalEntry } from '#store/transfer';
import { readPage, type Page, type PageQuery } from './page.js';
import { playerRows } from './player-rows.js';
import type { Sql, Tables } from './schema.js';

export interface StoredTransfer extends JournalEntry {
  readonly number: number;
}

export interface TrailEntry {
  /** Rises in the order of arrival in SQL. */
  readonly number: number;
  readonly id: string;
  readonly unixMs: number;
  readonly actor: string;
  readonly action: string;
  readonly target?: string;
  readonly details?: unknown;
  readonly outcome: string;
}

/** Days are `YYYY-MM-DD` in UTC, and both ends count. */
export interface TotalsQuery {
  readonly from?: string;
  readonly to?: string;
  readonly table?: string;
}

/** Cancelled rounds and withheld seats are left out. */
export interface DailyTotal {
  readonly day: string;
  readonly table: string;
  readonly rounds: number;
  /** Everything staked, with doubles, splits and insurance. */
  readonly turnover: number;
  /** Turnover less payouts. */
  readonly houseResult: number;
}

export type StoredConflict = Tables['conflicts'];

const byNumber = ({ number }: { number: number }): number => number;

export function playerTransfers(sql: Sql, player: string, page: PageQuery): Promise<Page<StoredTransfer>> {
  return readPage<StoredTransfer>(page, byNumber, async (before, count) => {
    const rows = await sql
      .selectFrom(playerRows<Tables['transfers']>('transfers', 'number', { player, before, count }).as('own'))
      .select(['number', 'id', 'player', 'kind', 'table', 'amount', 'unixMs'])
      .orderBy('number', 'desc')
      .execute();
    return rows.map(({ table, ...row }) => (table === null ? row : { ...row, table }));
  });
}

export function trail(sql: Sql, page: PageQuery): Promise<Page<TrailEntry>> {
  return readPage<TrailEntry>(page, byNumber, async (before, count) => {
    const rows = await sql
      .selectFrom('trail')
      .selectAll()
      .where('number', '<', before)
      .orderBy('number', 'desc')
      .limit(count)
      .execute();
    return rows.map(({ number, text }) => ({ ...(JSON.parse(text) as TrailEntry), number }));
  });
}

export function conflicts(sql: Sql, page: PageQuery): Promise<Page<StoredConflict>> {
  return readPage<StoredConflict>(page, byNumber, (before, count) =>
    sql
      .selectFrom('conflicts')
      .selectAll()
      .where('number', '<', before)
      .orderBy('number', 'desc')
      .limit(count)
      .execute(),
  );
}

/** By day, then by table. */
export function dailyTotals(sql: Sql, { from, to, table }: TotalsQuery): Promise<DailyTotal[]> {
  let query = sql
    .selectFrom('days')
    .select(['day', 'table', 'rounds', 'turnover', raw<number>`turnover - payout`.as('houseResult')]);
  if (from !== undefined) query = query.where('day', '>=', from);
  if (to !== undefined) query = query.where('day', '<=', to);
  if (table !== undefined) query = query.where('table', '=', table);
  return query.orderBy('day').orderBy('table').execute();
}

export interface PlayerRange {
  readonly after: string;
  readonly upTo?: string;
}

export function isIn({ after, upTo }: PlayerRange): RawBuilder<boolean> {
  return upTo === undefined ? raw`player > ${after}` : raw`player > ${after} and player <= ${upTo}`;
}

/** What each player owns, in wallet and seats together, by the journal and the finished rounds. */
export async function netChips(sql: Sql, range: PlayerRange = { after: '' }): Promise<Map<string, number>> {
  const { rows } = await raw<{ player: string; chips: number }>`select player, sum(chips) as chips from (
      select player, payout - staked as chips from bets where ${isIn(range)}
      union all
      select player, case when kind in ('grant', 'deposit', 'write-off') then amount
        when kind in ('withdrawal', 'forfeit') then -amount else 0 end from transfers where ${isIn(range)}
    ) as changes group by player`.execute(sql);
  return new Map(rows.map(({ player, chips }) => [player, chips]));
}
