import { signStatement } from '#protocol/note';
import { STATEMENT_VERSION } from '#protocol/statements';
import { openGates, readAllGates } from '#store/gates';
import { HOUSE, SHARDS, keysOfShard } from '#store/layout';
import { Trail } from '#store/trail';
import { replayTrail } from './mend-access.js';
import { rebuildBooks } from './mend-books.js';
import { adoptRecords, endOpenRounds } from './mend-tables.js';
import { RESTORER, type Mending } from './mending.js';

/** More than a shard's counters can rise in a millisecond. */
const COUNTS_PER_MS = 100;

export interface Mended {
  readonly tables: number;
  /** Open rounds that were cancelled, or ended by timeouts. */
  readonly endedRounds: number;
  readonly wallets: number;
  readonly warnings: readonly string[];
}

/**
 * Makes Redis follow from SQL, then opens the gates. It is right for any state of Redis, old, current or half
 * mended, so after a crash it simply runs again. `sinceMs` is the time that Redis's data is from.
 */
export async function mend(mending: Mending, sinceMs: number): Promise<Mended> {
  const { link, writer, keyring, warnings } = mending;
  const epoch = await nextEpoch(mending);
  const ended = await endOpenRounds(mending);
  const tables = await adoptRecords(mending, ended, epoch);
  const wallets = await rebuildBooks(mending, tables, epoch);
  await replayTrail(mending, sinceMs);

  const signingKey = keyring.keys.current.signing;
  const notice = {
    type: 'restore',
    version: STATEMENT_VERSION,
    at: new Date().toISOString(),
    signingKey,
  } as const;
  writer.add('XADD', HOUSE.outbox, '*', 'restore', signStatement(keyring.keys.signer(signingKey), notice));
  const mended = { tables: tables.length, endedRounds: ended.endedRounds, wallets, warnings };
  await new Trail(link, Infinity).record({ actor: RESTORER, action: 'restore', details: mended }, 'ok');
  await mending.drain();
  await openGates(link, await readAllGates(link));
  return mended;
}

/** A number beyond any that the lost state's counters can have reached. */
async function nextEpoch({ link }: Mending): Promise<number> {
  const counts = await link.read((redis) =>
    Promise.all(SHARDS.map((shard) => redis.hmget(keysOfShard(shard).meta, 'transfers', 'summaries'))),
  );
  return Math.max(Date.now() * COUNTS_PER_MS, ...counts.flat().map(Number)) + 1;
}
