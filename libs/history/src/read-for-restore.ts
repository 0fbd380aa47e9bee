import { sql as raw } from 'kysely';
import type { SealedKeyring } from '#store/sealed-keyring';
import type { JournalEntry } from '#store/transfer';
import type { Totals } from '#table/state';
import { isIn, type PlayerRange, type TrailEntry } from './read-books.js';
import { keyStatements } from './read-log.js';
import type { Sql } from './schema.js';

const JOURNAL_ROWS_PER_RANGE = 5_000;
const TRAIL_ROWS_PER_PAGE = 5_000;

/** For each shard, the id of the last outbox entry that has arrived. */
export async function lastArrivals(sql: Sql): Promise<Map<number, string>> {
  const rows = await sql.selectFrom('outboxes').selectAll().execute();
  return new Map(rows.map(({ shard, id }) => [shard, id]));
}

export async function storedKeyring(sql: Sql): Promise<SealedKeyring | undefined> {
  const row = await sql.selectFrom('keyring').select('text').executeTakeFirst();
  return row && { text: row.text, statements: await keyStatements(sql) };
}

export async function tableTotals(sql: Sql): Promise<Map<string, Totals>> {
  // The days leave out a round in which every seat was withheld.
  const { rows } = await raw<Totals & { table: string }>`
    select "table", sum(played) as rounds, sum(withheld) as "withheldRounds", sum(house) as house from (
      select "table", rounds as played, 0 as withheld, turnover - payout as house from days
      union all
      select "table", case when seats = 0 then 1 else 0 end, 1, 0 from rounds
        where "index" in (select "index" from bets where withheld = 1)
    ) as parts group by "table"`.execute(sql);
  return new Map(rows.map(({ table, ...totals }) => [table, totals]));
}

/** Splits the players into runs that each have a bounded share of the journal. */
export async function* playerRanges(sql: Sql): AsyncGenerator<PlayerRange> {
  for (let after: string | undefined = ''; after !== undefined;) {
    const last: { player: string } | undefined = await sql
      .selectFrom('transfers')
      .select('player')
      .where('player', '>', after)
      .orderBy('player')
      .limit(1)
      .offset(JOURNAL_ROWS_PER_RANGE)
      .executeTakeFirst();
    yield { after, upTo: last?.player };
    after = last?.player;
  }
}

/** Grants, deposits and withdrawals, with their private fields, oldest first. */
export async function payments(sql: Sql, range: PlayerRange): Promise<JournalEntry[]> {
  const rows = await sql
    .selectFrom('transfers')
    .select('text')
    .where(isIn(range))
    .where('kind', 'in', ['grant', 'deposit', 'withdrawal'])
    .orderBy('player')
    .orderBy('number')
    .execute();
  return rows.map(({ text }) => JSON.parse(text) as JournalEntry);
}

/** What admins did, or may have done, to tables, tokens and players. Oldest first. */
export async function* adminChanges(sql: Sql): AsyncGenerator<TrailEntry> {
  for (let after = 0; ;) {
    const rows = await sql
      .selectFrom('trail')
      .select(['number', 'text'])
      .where('number', '>', after)
      .where((row) =>
        row.or(['tables', 'tokens', 'players'].map((area) => row('text', 'like', `%"action":"${area}.%`))),
      )
      .orderBy('number')
      .limit(TRAIL_ROWS_PER_PAGE)
      .execute();
    for (const { number, text } of rows) {
      const entry = JSON.parse(text) as TrailEntry;
      if (entry.outcome === 'ok' || entry.outcome === 'interrupted') yield { ...entry, number };
      after = number;
    }
    if (rows.length < TRAIL_ROWS_PER_PAGE) return;
  }
}
