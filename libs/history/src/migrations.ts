import { randomBytes } from 'node:crypto';
import type { ColumnDataType, CreateTableBuilder } from 'kysely';
import { SetupError } from '#store/setup-error';
import type { Database, Sql } from './schema.js';

function createTable(
  sql: Sql,
  name: string,
  key: string[],
  columns: Record<string, ColumnDataType>,
): CreateTableBuilder<string, string> {
  return Object.entries(columns)
    .reduce<CreateTableBuilder<string, string>>(
      (table, [column, type]) => table.addColumn(column, type, (built) => built.notNull()),
      sql.schema.createTable(name),
    )
    .addPrimaryKeyConstraint(`${name}_key`, key);
}

async function createFirstTables(sql: Sql): Promise<void> {
  const [text, whole, sum] = ['text', 'bigint', 'numeric'] as const;
  const chips = { staked: whole, payout: whole };
  const { schema } = sql;
  const statements = [
    schema.alterTable('cutcard').addColumn('pulse', text),
    createTable(sql, 'keyring', ['version'], { version: whole, text }),
    createTable(sql, 'outboxes', ['shard'], { shard: whole, id: text }),
    createTable(sql, 'log', ['index'], { index: whole, nodes: text, text }),
    createTable(sql, 'keys', ['number'], {
      number: whole,
      hash: text,
      type: text,
      publicKey: text,
      index: whole,
    }),
    createTable(sql, 'restores', ['hash'], { hash: text, index: whole }),
    createTable(sql, 'rounds', ['table', 'round'], {
      table: text,
      round: whole,
      index: whole,
      hash: text,
      unixMs: whole,
      seats: whole,
      ...chips,
    }),
    schema.createIndex('rounds_by_index').on('rounds').column('index').unique(),
    createTable(sql, 'bets', ['player', 'index'], {
      player: text,
      index: whole,
      seat: whole,
      ...chips,
      withheld: whole,
    }),
    createTable(sql, 'transfers', ['number'], {
      number: whole,
      id: text,
      player: text,
      kind: text,
      amount: whole,
      unixMs: whole,
      text,
    }).addColumn('table', text),
    schema.createIndex('transfers_by_id').on('transfers').column('id').unique(),
    schema.createIndex('transfers_by_player').on('transfers').columns(['player', 'number']),
    createTable(sql, 'trail', ['number'], { number: whole, id: text, text }),
    schema.createIndex('trail_by_id').on('trail').column('id').unique(),
    createTable(sql, 'days', ['day', 'table'], {
      day: text,
      table: text,
      rounds: whole,
      turnover: sum,
      payout: sum,
    }),
    createTable(sql, 'conflicts', ['number'], {
      number: whole,
      hash: text,
      kind: text,
      reason: text,
      unixMs: whole,
      text,
    }),
    schema.createIndex('conflicts_by_hash').on('conflicts').column('hash').unique(),
  ];
  for (const statement of statements) await statement.execute();
}

/** A database of version n has had the first n of these. Add to the end, and never change one. */
const MIGRATIONS = [createFirstTables];

export const SQL_VERSION = MIGRATIONS.length;

/** Throws `SetupError` for a database that a later Cutcard has written. */
export function refuseNewer(version: number): void {
  if (version > SQL_VERSION) {
    throw new SetupError(
      `the history database is of version ${version}; this Cutcard reads up to ${SQL_VERSION}: upgrade it`,
    );
  }
}

/** All or nothing, on SQLite too, where Kysely's own migrator uses no transaction. */
export function migrate(database: Database): Promise<void> {
  return database.exclusively(async (sql) => {
    await createTable(sql, 'cutcard', ['origin'], { origin: 'text', version: 'bigint' })
      .ifNotExists()
      .execute();
    const stored = await sql.selectFrom('cutcard').select('version').executeTakeFirst();
    const version = stored?.version ?? 0;
    refuseNewer(version);
    if (version === SQL_VERSION) return;
    if (!stored) {
      const origin = `cutcard/${randomBytes(16).toString('hex')}`;
      await sql.insertInto('cutcard').values({ origin, version }).execute();
    }
    for (const migration of MIGRATIONS.slice(version)) await migration(sql);
    await sql.updateTable('cutcard').set({ version: SQL_VERSION }).execute();
  });
}
