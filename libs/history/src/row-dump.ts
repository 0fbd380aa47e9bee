import { sql as raw } from 'kysely';
import { sha256Hex } from '#primitives';
import { SetupError } from '#store/setup-error';
import type { Database, Sql, Tables } from './schema.js';

const ROWS_PER_PAGE = 1_000;

const PRIMARY_KEYS: { readonly [Name in keyof Tables]: readonly (keyof Tables[Name] & string)[] } = {
  cutcard: ['origin'],
  keyring: ['version'],
  outboxes: ['shard'],
  log: ['index'],
  keys: ['number'],
  restores: ['hash'],
  rounds: ['table', 'round'],
  bets: ['player', 'index'],
  transfers: ['number'],
  trail: ['number'],
  days: ['day', 'table'],
  conflicts: ['number'],
};
const TABLE_NAMES = Object.keys(PRIMARY_KEYS) as (keyof Tables)[];

/** The tables that only ever grow at their end, with the column that counts. All others follow from them. */
const SEQUENCES = { log: 'index', transfers: 'number', trail: 'number' } as const;
type Sequence = keyof typeof SEQUENCES;
const SEQUENCE_NAMES = Object.keys(SEQUENCES) as Sequence[];

type Value = string | number | null;

export interface RowPage {
  readonly table: keyof Tables;
  readonly columns: readonly string[];
  readonly rows: readonly (readonly Value[])[];
}

/** The last row of each sequence. Rows hold random ids, so two histories that share one share all before it. */
export type Tips = Partial<Record<Sequence, { readonly at: number; readonly hash: string }>>;

export async function readTips(sql: Sql, upTo?: Tips): Promise<Tips> {
  const tips: Tips = {};
  for (const table of SEQUENCE_NAMES) {
    const at = raw.id(SEQUENCES[table]);
    const limit = upTo ? (upTo[table]?.at ?? -1) : Number.MAX_SAFE_INTEGER;
    const { rows } = await raw<{ at: number; text: string }>`select ${at} as at, text from ${raw.id(table)}
      where ${at} <= ${limit} order by ${at} desc limit 1`.execute(sql);
    for (const row of rows) tips[table] = { at: row.at, hash: sha256Hex(row.text) };
  }
  return tips;
}

/** Whether the database holds the whole history that ended at these tips. */
export async function holds(sql: Sql, tips: Tips): Promise<boolean> {
  const found = await readTips(sql, tips);
  return SEQUENCE_NAMES.every((table) => found[table]?.hash === tips[table]?.hash);
}

/** Every row. The caller's transaction makes them of one moment. */
export async function* dumpRows(sql: Sql): AsyncGenerator<RowPage> {
  for (const table of TABLE_NAMES) {
    const names: readonly string[] = PRIMARY_KEYS[table];
    const key = raw.join(names.map((name) => raw.id(name)));
    for (let after = raw``; ;) {
      const { rows } = await raw<Record<string, Value>>`select * from ${raw.id(table)} ${after}
        order by ${key} limit ${ROWS_PER_PAGE}`.execute(sql);
      const last = rows.at(-1);
      if (!last) break;
      yield { table, columns: Object.keys(last), rows: rows.map((row) => Object.values(row)) };
      after = raw`where (${key}) > (${raw.join(names.map((name) => last[name]))})`;
    }
  }
}

/** Replaces every row, in one transaction. Throws `SetupError` and changes nothing if that would lose any. */
export function loadRows(database: Database, pages: AsyncIterable<RowPage>): Promise<void> {
  return database.exclusively(async (sql) => {
    const before = await readTips(sql);
    for (const table of TABLE_NAMES) await sql.deleteFrom(table).execute();
    for await (const { table, columns, rows } of pages) {
      const values = rows.map((row) => Object.fromEntries(columns.map((name, place) => [name, row[place]])));
      await sql.insertInto(table).values(values).execute();
    }
    // It was that of a gateway on the database that was backed up.
    await sql.updateTable('cutcard').set({ pulse: null }).execute();
    if (!(await holds(sql, before))) {
      throw new SetupError(
        'the history database and the backup each hold entries that the other lacks; restore a backup of this history, or restore into an empty database',
      );
    }
  });
}
