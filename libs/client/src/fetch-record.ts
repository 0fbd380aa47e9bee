import type { RoundRecord } from '#protocol/statements';
import { pause } from './connection.js';
import { download } from './download.js';
import { ConnectionError } from './errors.js';
import type { Session } from './session.js';

const LIMITS = { timeoutMs: 5_000, maxBytes: 1_000_000 };
const PAUSE_MS = 500;

/** Only the service's own "not found" counts against it. */
const MAX_DENIALS = 12;

/** Ten minutes of other answers, while connected. */
const MAX_EXCUSES = 1_200;

/**
 * The record of a round that ended while the client was away, or undefined if the service denies having it.
 * Throws `ConnectionError` if it will say neither.
 */
export async function fetchRecord(
  { url, connection }: Session,
  table: string,
  round: number,
): Promise<RoundRecord | undefined> {
  for (let denials = 0, excuses = 0; excuses < MAX_EXCUSES;) {
    if (connection.state === 'closed') throw connection.error;
    if (connection.state === 'connected') excuses++;
    try {
      const { ok, status, text } = await download(`${url}/api/tables/${table}/rounds/${round}`, LIMITS);
      const body = JSON.parse(text) as RoundRecord | null;
      if (ok) return body ?? undefined;
      if (status === 404 && ++denials === MAX_DENIALS) return undefined;
    } catch {
      // The network or a proxy is down, which says nothing about the record.
    }
    await pause(PAUSE_MS);
  }
  throw new ConnectionError(`the service does not answer for the record of round ${round} at ${table}`);
}
