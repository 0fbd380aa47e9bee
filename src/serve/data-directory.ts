import { accessSync, closeSync, constants, mkdirSync, openSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'libsql';
import { UsageError } from '../outcome.js';

/** Long enough for the kernel to finish taking down a service that was killed a moment ago. */
const LOCK_WAIT_MS = 500;

export class DirectoryInUseError extends UsageError {}

export function makeDataDirectory(path: string): void {
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    accessSync(path, constants.R_OK | constants.W_OK | constants.X_OK);
  } catch (error) {
    throw unusable(path, error);
  }
}

/**
 * Keeps other services out until the returned function is called or this process ends, however it ends.
 * Node has no call for a kernel file lock, so an open SQLite transaction holds one.
 */
export function lockDataDirectory(path: string): () => void {
  const file = join(path, 'serve.lock');
  try {
    closeSync(openSync(file, 'a', 0o600));
    const lock = new Database(file);
    lock.exec(`PRAGMA busy_timeout = ${LOCK_WAIT_MS}; PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE`);
    return () => {
      lock.exec('ROLLBACK');
      lock.close();
    };
  } catch (error) {
    if ((error as { code?: string }).code !== 'SQLITE_BUSY') throw unusable(path, error);
    throw new DirectoryInUseError(
      `the data directory ${path} is in use by another cutcard serve; stop it, or choose another with --data-dir`,
    );
  }
}

function unusable(path: string, error: unknown): UsageError {
  const { code, message } = error as NodeJS.ErrnoException;
  const cause = code === 'EEXIST' ? 'it is not a directory' : message;
  return new UsageError(`cannot use ${path} as the data directory (${cause})`);
}
