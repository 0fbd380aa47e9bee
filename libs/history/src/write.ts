import { sql as raw } from 'kysely';
import type { Note } from '#protocol/statements';
import type { LogMark, OutboxEntry } from '#store/outbox';
import { versionOf, VERSIONS_SKIPPED } from '#store/sealed-keyring';
import { readArrival, readArrivals, type Arrival, type ArrivalOf } from './arrival.js';
import { Batch, roundName, type Conflict, type Known } from './batch.js';
import { assertSameLog } from './log-identity.js';
import type { Database, Sql, Tables } from './schema.js';
import { sortableId } from './stream-id.js';
import { readLogState, resumeTree } from './tree.js';

/** Both databases take 32,766 parameters in a statement, and no table has more than eight columns. */
const ROWS_PER_INSERT = 2_000;

export interface Delivery {
  readonly entries: readonly OutboxEntry[];
  /** The whole key history, read after the entries. It goes in first, so no record precedes its keys. */
  readonly keyStatements: readonly Note[];
  /** The sealed keyring that those statements were read with, if SQL may lack it. */
  readonly keyring?: string;
  /** The keyring's version before the entries were read. */
  readonly readAtVersion?: number;
  readonly mark: LogMark;
}

export interface Receipt {
  /** See `LogMark`. */
  readonly entries: number;
  /** Why each entry that was newly set aside was. */
  readonly conflicts: readonly string[];
}

/** Stores what SQL lacks of a delivery, in one transaction. Delivering the same again changes nothing. */
export async function storeDelivery(database: Database, delivery: Delivery): Promise<Receipt> {
  const { entries, keyStatements, mark } = delivery;
  const arrivals = readArrivals(entries);
  return database.exclusively(async (sql) => {
    const state = await readLogState(sql);
    assertSameLog(state, { mark, firstKey: keyStatements[0] });
    if (entries.length > 0) await refuseOutdated(sql, delivery.readAtVersion);
    const newKeys = keyStatements
      .slice(state.keyCount)
      .map((text) => readArrival({ kind: 'key', text, unixMs: Date.now() }));
    const all = [...newKeys, ...arrivals];
    const tree = await resumeTree(sql, state.size);
    const batch = new Batch(tree, await readKnown(sql, all));
    for (const arrival of all) batch.add(arrival);

    for (const table of Object.keys(batch.rows) as (keyof Batch['rows'])[]) {
      const rows = batch.rows[table];
      for (let at = 0; at < rows.length; at += ROWS_PER_INSERT) {
        await sql
          .insertInto(table)
          .values(rows.slice(at, at + ROWS_PER_INSERT))
          .execute();
      }
    }
    await noteArrivals(sql, entries);
    if (delivery.keyring !== undefined) await keepKeyring(sql, delivery.keyring);
    await addToDays(sql, [...batch.days.values()]);
    return {
      entries: state.entries + batch.rows.log.length + batch.rows.transfers.length,
      conflicts: await keepConflicts(sql, batch.conflicts),
    };
  });
}

async function readKnown(sql: Sql, arrivals: readonly Arrival[]): Promise<Known> {
  const only = <As extends Arrival['as']>(as: As): ArrivalOf<As>[] =>
    arrivals.filter((arrival): arrival is ArrivalOf<As> => arrival.as === as);
  const hashesIn = async (table: 'keys' | 'restores', isNeeded: boolean): Promise<string[]> => {
    const rows = isNeeded ? await sql.selectFrom(table).select('hash').orderBy('index').execute() : [];
    return rows.map(({ hash }) => hash);
  };
  const transfers = await readTexts(sql, 'transfers', only('transfer'));
  const trail = await readTexts(sql, 'trail', only('admin'));
  return {
    keys: await hashesIn('keys', only('key').length > 0),
    restores: new Set(await hashesIn('restores', only('restore').length > 0)),
    rounds: await readRoundHashes(sql, only('record')),
    transfers: transfers.texts,
    trail: trail.texts,
    numbers: { transfers: transfers.last, trail: trail.last },
  };
}

async function readRoundHashes(sql: Sql, records: ArrivalOf<'record'>[]): Promise<Map<string, string>> {
  if (records.length === 0) return new Map();
  const wanted = records.map(({ round: { commitment } }) => {
    return raw`(${commitment.table}, cast(${commitment.round} as bigint))`;
  });
  // A join with a list of values uses the primary key in both databases; `in` with pairs does not.
  const { rows } = await raw<Tables['rounds']>`select "table", round, hash
    from (values ${raw.join(wanted)}) as wanted cross join rounds
    where "table" = wanted.column1 and round = wanted.column2`.execute(sql);
  return new Map(rows.map((row) => [roundName(row), row.hash]));
}

async function readTexts(
  sql: Sql,
  table: 'transfers' | 'trail',
  arrivals: readonly { id: string }[],
): Promise<{ texts: Map<string, string>; last: number }> {
  if (arrivals.length === 0) return { texts: new Map(), last: 0 };
  const ids = arrivals.map(({ id }) => id);
  const rows = await sql.selectFrom(table).select(['id', 'text']).where('id', 'in', ids).execute();
  return { texts: new Map(rows.map(({ id, text }) => [id, text])), last: await lastNumber(sql, table) };
}

async function lastNumber(sql: Sql, table: 'transfers' | 'trail' | 'conflicts'): Promise<number> {
  const last = await sql
    .selectFrom(table)
    .select('number')
    .orderBy('number', 'desc')
    .limit(1)
    .executeTakeFirst();
  return last?.number ?? 0;
}

/** A gateway that stalled across a restore holds entries that the tables and wallets have gone on without. */
async function refuseOutdated(sql: Sql, readAtVersion = Infinity): Promise<void> {
  const stored = await sql.selectFrom('keyring').select('version').executeTakeFirst();
  if (stored && stored.version >= readAtVersion + VERSIONS_SKIPPED) {
    throw new Error('these entries were read before a restore, and are read again');
  }
}

async function noteArrivals(sql: Sql, entries: readonly OutboxEntry[]): Promise<void> {
  if (entries.length === 0) return;
  const lastIds = new Map(entries.map(({ shard, id }) => [shard, id]));
  await sql
    .insertInto('outboxes')
    .values([...lastIds].map(([shard, id]) => ({ shard, id: sortableId(id) })))
    .onConflict((clash) =>
      clash
        .column('shard')
        .doUpdateSet({ id: raw`excluded.id` })
        .where(raw<boolean>`excluded.id > outboxes.id`),
    )
    .execute();
}

/** Only the latest stays, so a secret that Redis has erased leaves SQL too. */
async function keepKeyring(sql: Sql, text: string): Promise<void> {
  const version = versionOf({ text });
  await sql.deleteFrom('keyring').where('version', '<', version).execute();
  if (await sql.selectFrom('keyring').select('version').executeTakeFirst()) return;
  await sql.insertInto('keyring').values({ version, text }).execute();
}

async function addToDays(sql: Sql, days: Tables['days'][]): Promise<void> {
  if (days.length === 0) return;
  await sql
    .insertInto('days')
    .values(days)
    .onConflict((clash) =>
      clash.columns(['day', 'table']).doUpdateSet({
        rounds: raw`days.rounds + excluded.rounds`,
        turnover: raw`days.turnover + excluded.turnover`,
        payout: raw`days.payout + excluded.payout`,
      }),
    )
    .execute();
}

async function keepConflicts(sql: Sql, conflicts: Map<string, Conflict>): Promise<string[]> {
  if (conflicts.size === 0) return [];
  const kept = await sql
    .selectFrom('conflicts')
    .select('hash')
    .where('hash', 'in', [...conflicts.keys()])
    .execute();
  for (const { hash } of kept) conflicts.delete(hash);
  const last = await lastNumber(sql, 'conflicts');
  const rows = [...conflicts.values()].map((conflict, place) => ({ ...conflict, number: last + place + 1 }));
  if (rows.length > 0) await sql.insertInto('conflicts').values(rows).execute();
  return rows.map(({ kind, reason }) => `a ${kind} entry was set aside: ${reason}`);
}
