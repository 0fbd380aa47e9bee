import { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { Kysely, PostgresDialect, sql as raw } from 'kysely';
import pg from 'pg';
import type { Database, Sql, Tables } from './schema.js';
import { inTransaction } from './transaction.js';

const CONNECT_TIMEOUT_MS = 3_000;
const SILENCE_LIMIT_MS = 30_000;
const CONNECTIONS = 4;

/** The advisory lock of whoever is writing. */
const WRITER_LOCK = raw.lit(0x63757463);
const LOCK_PAUSE_MS = 20;
const LOCK_WAIT_MS = 10_000;
/** A writer that leaves the server waiting this long is frozen or cut off. */
const STALL = raw.lit('1 second');

export function openPostgres(url: string): Database {
  const types = new pg.TypeOverrides();
  for (const type of [pg.types.builtins.INT8, pg.types.builtins.NUMERIC]) types.setTypeParser(type, Number);
  const pool = new pg.Pool({
    connectionString: url,
    application_name: 'cutcard',
    max: CONNECTIONS,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    types,
    // A query timeout would hand the connection on with its transaction still open.
    stream() {
      const socket = new Socket();
      return socket.setTimeout(SILENCE_LIMIT_MS, () =>
        socket.destroy(new Error('PostgreSQL does not answer')),
      );
    },
  });
  // A lost connection also fails the next query on it, and is reported there.
  const ignore = (): void => undefined;
  pool.on('error', ignore).on('connect', (client) => client.on('error', ignore));
  const sql = new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) });
  return {
    sql,
    exclusively: (work) => inTransaction(sql, beginAsOnlyWriter, work),
    consistently: (work) =>
      inTransaction(sql, (own) => raw`begin isolation level repeatable read read only`.execute(own), work),
  };
}

async function beginAsOnlyWriter(sql: Sql): Promise<void> {
  // Each statement must see what the writer before committed, whatever the server's default is.
  await raw`begin isolation level read committed`.execute(sql);
  const giveUpAtMs = performance.now() + LOCK_WAIT_MS;
  while (!(await tryLock(sql))) {
    if (performance.now() > giveUpAtMs) throw new Error('another gateway has been writing for too long');
    await endStalledWriter(sql);
    await sleep(LOCK_PAUSE_MS);
  }
}

/** Also overrides `synchronous_commit = off`, under which a crash could lose what Redis has let go of. */
async function tryLock(sql: Sql): Promise<boolean> {
  const { rows } = await raw<{ locked: boolean }>`
    select pg_try_advisory_xact_lock(${WRITER_LOCK}) as locked, pg_stat_clear_snapshot(),
      case when current_setting('synchronous_commit') = 'off'
        then set_config('synchronous_commit', 'on', true) end`.execute(sql);
  return rows[0]?.locked === true;
}

/** The server's own timeouts miss a client that froze in the middle of sending a statement. */
async function endStalledWriter(sql: Sql): Promise<void> {
  await raw`
    select pg_terminate_backend(pid) from pg_locks join pg_stat_activity using (pid)
    where locktype = 'advisory' and granted and classid = 0 and objid = ${WRITER_LOCK} and objsubid = 1
      and datname = current_database() and usename = current_user and wait_event_type = 'Client'
      and state_change < clock_timestamp() - ${STALL}::interval`.execute(sql);
}
