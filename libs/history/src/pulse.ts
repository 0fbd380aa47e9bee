import { randomHex } from '#store/random';
import type { Sql } from './schema.js';

// A gateway keeps changing one value in a database that others can reach, so that a restore can tell that it is in use.

export const PULSE_PAUSE_MS = 2_000;

export async function pulse(sql: Sql): Promise<void> {
  await sql
    .updateTable('cutcard')
    .set({ pulse: randomHex(8) })
    .execute();
}

/** Null if no gateway has ever set it. */
export async function readPulse(sql: Sql): Promise<string | null> {
  return (await sql.selectFrom('cutcard').select('pulse').executeTakeFirstOrThrow()).pulse;
}
