import { setTimeout as sleep } from 'node:timers/promises';
import { randomHex } from '#store/random';
import type { Sql } from './schema.js';

// A gateway keeps changing one value in a database that others can reach, so that they can tell that it is in use,
// and with which Redis.

export const PULSE_PAUSE_MS = 2_000;
/** After this long with no pulse, no gateway is running. */
const SILENCE_MS = 4_500;
const POLL_MS = 100;

export const NO_REDIS = 'none';
export const STOPPED = 'stopped';

/** `process` is that of the Redis with the first shard, or one of the two words above. */
export async function pulse(sql: Sql, process: string): Promise<void> {
  await sql
    .updateTable('cutcard')
    .set({ pulse: `${process} ${randomHex(8)}` })
    .execute();
}

/** Null if no gateway has ever set it. */
export async function readPulse(sql: Sql): Promise<string | null> {
  return (await sql.selectFrom('cutcard').select('pulse').executeTakeFirstOrThrow()).pulse;
}

/** Reads again and again, for as long as a running gateway can stay silent. */
export async function* listenTo<Heard>(read: () => Promise<Heard>): AsyncGenerator<Heard> {
  for (let waitedMs = 0; waitedMs < SILENCE_MS; waitedMs += POLL_MS) {
    await sleep(POLL_MS);
    yield await read();
  }
}

const processOf = (text: string | null): string => text?.split(' ')[0] ?? STOPPED;

/**
 * Whether gateways are playing on another Redis, and none on this process. Only that tells a copy of a Redis from
 * one that has restarted or taken over. It listens unless the last gateway stopped in good order or used this one.
 */
export async function isUsedWithOtherRedis(sql: Sql, process: string): Promise<boolean> {
  const before = await readPulse(sql);
  if ([STOPPED, process].includes(processOf(before))) return false;
  let hasHeardOther = false;
  for await (const heard of listenTo(() => readPulse(sql))) {
    if (processOf(heard) === process) return false;
    hasHeardOther ||= heard !== before && ![NO_REDIS, STOPPED].includes(processOf(heard));
  }
  return hasHeardOther;
}
