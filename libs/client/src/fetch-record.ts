import type { RoundRecord } from '#protocol/statements';
import { pause } from './connection.js';
import type { Session } from './session.js';

const PAUSE_MS = 500;
const REQUEST_TIMEOUT_MS = 5_000;

/** A record reaches the history within seconds. Only the service's own "not found" counts against it. */
const MAX_DENIALS = 60;

/** The record of a round that ended while the client was away, or undefined if the service denies having it. */
export async function fetchRecord(
  session: Session,
  table: string,
  round: number,
): Promise<RoundRecord | undefined> {
  const { url, connection } = session;
  for (let denials = 0; denials < MAX_DENIALS; await pause(PAUSE_MS)) {
    if (connection.state === 'closed') throw connection.error;
    try {
      const signal = AbortSignal.timeout(REQUEST_TIMEOUT_MS);
      const response = await fetch(`${url}/api/tables/${table}/rounds/${round}`, { signal });
      const body: unknown = await response.json();
      if (response.ok) return body as RoundRecord;
      if (response.status === 404) denials++;
    } catch {
      // The network is down, which says nothing about the record.
    }
  }
  return undefined;
}
