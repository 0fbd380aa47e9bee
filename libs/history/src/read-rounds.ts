import type { SelectQueryBuilder } from 'kysely';
import type { RoundRecord } from '#protocol/statements';
import { readPage, type Page, type PageQuery } from './page.js';
import { playerRows } from './player-rows.js';
import type { Sql, Tables } from './schema.js';

type RoundRow = Omit<Tables['rounds'], 'hash'>;

/** `index` is its place in the log, and `unixMs` when it ended, by Redis's clock. */
export interface StoredRound extends RoundRow {
  readonly record: RoundRecord;
}

export interface PlayerRound extends Omit<RoundRow, 'seats'> {
  /** Its leaf hash in hex, which tells it from any other record with the same round number. */
  readonly hash: string;
  readonly seat: number;
  readonly withheld: boolean;
}

function selectRounds(
  sql: Sql,
  table: string,
): SelectQueryBuilder<Tables, 'rounds' | 'log', RoundRow & { text: string }> {
  return sql
    .selectFrom('rounds')
    .innerJoin('log', 'log.index', 'rounds.index')
    .select(['table', 'round', 'rounds.index', 'unixMs', 'seats', 'staked', 'payout', 'text'])
    .where('table', '=', table);
}

function withRecord({ text, ...row }: RoundRow & { text: string }): StoredRound {
  return { ...row, record: JSON.parse(text) as RoundRecord };
}

export async function round(sql: Sql, table: string, number: number): Promise<StoredRound | undefined> {
  const row = await selectRounds(sql, table).where('round', '=', number).executeTakeFirst();
  return row && withRecord(row);
}

export function tableRounds(sql: Sql, table: string, page: PageQuery): Promise<Page<StoredRound>> {
  return readPage<StoredRound>(
    page,
    (item) => item.round,
    async (before, count) => {
      const rows = await selectRounds(sql, table)
        .where('round', '<', before)
        .orderBy('round', 'desc')
        .limit(count)
        .execute();
      return rows.map(withRecord);
    },
  );
}

/** The highest round of every table, in order of table. It steps through the index, a table at a time. */
export async function lastRounds(sql: Sql): Promise<StoredRound[]> {
  const found: StoredRound[] = [];
  for (let table = ''; ;) {
    const next = await sql
      .selectFrom('rounds')
      .select('table')
      .where('table', '>', table)
      .orderBy('table')
      .limit(1)
      .executeTakeFirst();
    if (!next) return found;
    table = next.table;
    found.push(...(await tableRounds(sql, table, { limit: 1 })).items);
  }
}

export function playerRounds(sql: Sql, player: string, page: PageQuery): Promise<Page<PlayerRound>> {
  return readPage<PlayerRound>(
    page,
    (item) => item.index,
    async (before, count) => {
      const rows = await sql
        .selectFrom(playerRows<Tables['bets']>('bets', 'index', { player, before, count }).as('own'))
        .innerJoin('rounds', 'rounds.index', 'own.index')
        .select([
          'table',
          'round',
          'own.index',
          'hash',
          'unixMs',
          'seat',
          'own.staked',
          'own.payout',
          'withheld',
        ])
        .orderBy('own.index', 'desc')
        .execute();
      return rows.map((row) => ({ ...row, withheld: row.withheld === 1 }));
    },
  );
}
