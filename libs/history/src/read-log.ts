import { planConsistencyProof, planInclusionProof } from '#audit/merkle-proof';
import type { Note } from '#protocol/statements';
import type { Sql } from './schema.js';
import { readHashes, readLogState, resumeTree, type LogState } from './tree.js';

export { readLogState as logState };

export interface LogHead extends LogState {
  readonly root: Uint8Array;
  /** Whether these entries announce the signing key that was asked about, and do not revoke it. */
  readonly maySign: boolean;
}

export async function logHead(sql: Sql, signingKey: string): Promise<LogHead> {
  const state = await readLogState(sql);
  const mentions = await sql
    .selectFrom('keys')
    .select('type')
    .where('publicKey', '=', signingKey)
    .where('index', '<', state.size)
    .execute();
  const maySign = mentions.length > 0 && mentions.every(({ type }) => type === 'signing-key');
  return { ...state, root: (await resumeTree(sql, state.size)).root(), maySign };
}

/** JSON Lines, as bytes, so that the gateway's thread has nothing to encode. */
export async function logPage(sql: Sql, start: number, limit: number): Promise<Uint8Array> {
  const rows = await sql
    .selectFrom('log')
    .select('text')
    .where('index', '>=', start)
    .orderBy('index')
    .limit(limit)
    .execute();
  return new TextEncoder().encode(rows.map(({ text }) => `${text}\n`).join(''));
}

/** Nothing if the log has not reached `size`. */
export async function inclusionProof(
  sql: Sql,
  index: number,
  size: number,
): Promise<Uint8Array[] | undefined> {
  if (size > (await readLogState(sql)).size) return undefined;
  return readHashes(sql, planInclusionProof(index, size));
}

/** Nothing if the log has not reached `to`. */
export async function consistencyProof(
  sql: Sql,
  from: number,
  to: number,
): Promise<Uint8Array[] | undefined> {
  if (to > (await readLogState(sql)).size) return undefined;
  return readHashes(sql, planConsistencyProof(from, to));
}

/** The key history as the log has it. */
export async function keyStatements(sql: Sql): Promise<Note[]> {
  const rows = await sql
    .selectFrom('keys')
    .innerJoin('log', 'log.index', 'keys.index')
    .select('text')
    .orderBy('number')
    .execute();
  return rows.map(({ text }) => (JSON.parse(text) as { key: Note }).key);
}
