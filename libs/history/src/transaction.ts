import { sql as raw } from 'kysely';
import type { Sql } from './schema.js';

/** Kysely's own transactions cannot choose how they begin. */
export function inTransaction<Result>(
  pool: Sql,
  begin: (sql: Sql) => Promise<unknown>,
  work: (sql: Sql) => Promise<Result>,
): Promise<Result> {
  return pool.connection().execute(async (sql) => {
    try {
      await begin(sql);
      const result = await work(sql);
      await raw`commit`.execute(sql);
      return result;
    } catch (error) {
      // This fails only where the transaction is gone already, and the first error says why.
      await raw`rollback`.execute(sql).catch(() => undefined);
      throw error;
    }
  });
}
