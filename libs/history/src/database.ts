import { migrate } from './migrations.js';
import type { Database, DatabasePlace } from './schema.js';

/** Connects, and brings the tables up to date. Throws `SetupError` if they are from a later version. */
export async function openDatabase(place: DatabasePlace): Promise<Database> {
  const database =
    'url' in place
      ? (await import('./postgres.js')).openPostgres(place.url)
      : (await import('./sqlite.js')).openSqlite(place.file);
  try {
    await migrate(database);
    return database;
  } catch (error) {
    await database.sql.destroy();
    throw error;
  }
}

/** A connection that every address of a host refused has only a code. */
export function describeFailure(error: unknown): string {
  const { message, code = 'no reason given' } = error as NodeJS.ErrnoException;
  return `the history database failed: ${message || code}`;
}
