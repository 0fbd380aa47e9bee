import { closeSync, existsSync, openSync } from 'node:fs';
import { Kysely, sql as raw, SqliteDialect, type SqliteStatement } from 'kysely';
import Libsql from 'libsql';
import type { Database, Tables } from './schema.js';
import { inTransaction } from './transaction.js';

const BUSY_TIMEOUT_MS = 2_000;

export function openSqlite(file: string): Database {
  // Only for a new file: closing any descriptor of a database drops the whole process's locks on it.
  if (!existsSync(file)) closeSync(openSync(file, 'a', 0o600));
  const connection = new Libsql(file);
  try {
    connection.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
    connection.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON');
  } catch (error) {
    connection.close();
    throw new Error(`${file}: ${(error as Error).message}`, { cause: error });
  }

  function prepare(text: string): SqliteStatement {
    const statement = connection.prepare(text);
    return {
      reader: statement.reader,
      all: (parameters) => statement.all(parameters),
      run: (parameters) => statement.run(parameters),
      iterate: (parameters) => statement.iterate(parameters),
    };
  }

  const database = { prepare, close: () => void connection.close() };
  const sql = new Kysely<Tables>({ dialect: new SqliteDialect({ database }) });
  return {
    sql,
    exclusively: (work) => inTransaction(sql, (own) => raw`begin immediate`.execute(own), work),
    consistently: (work) => inTransaction(sql, (own) => raw`begin`.execute(own), work),
  };
}
