import { setTimeout as sleep } from 'node:timers/promises';
import { Coalesced } from '#store/coalesced';
import {
  asOnlyRestorer,
  closeGates,
  isClosedFor,
  isOpen,
  openGates,
  readGates,
  type Gate,
} from '#store/gates';
import { HOUSE } from '#store/layout';
import type { Link } from '#store/link';
import type { MasterKeyFile } from '#store/master-keys';
import { Outbox } from '#store/outbox';
import { readSealedKeyring, versionOf } from '#store/sealed-keyring';
import { SetupError } from '#store/setup-error';
import { openDatabase } from '../database.js';
import { within } from '../deadline.js';
import { assertSameLog } from '../log-identity.js';
import { isUsedWithOtherRedis } from '../pulse.js';
import { lastArrivals, storedKeyring } from '../read-for-restore.js';
import type { Database, DatabasePlace, Sql } from '../schema.js';
import { sortableId } from '../stream-id.js';
import { readLogState } from '../tree.js';
import type { Mended } from './mend.js';

const COMMAND_WAIT_MS = 1_000;
const RETRY_PAUSE_MS = 250;

export interface AdmissionOptions {
  readonly place: DatabasePlace;
  readonly masterKeys: MasterKeyFile;
  readonly report: (error: unknown) => void;
  readonly restored: (mended: Mended) => void;
}

/**
 * Lets a gateway use a Redis process only once that is known to hold everything that it has ever sent to SQL,
 * and mends one that does not. Waits for both stores. Throws `SetupError` for what the operator must put right.
 */
export async function guardLink(link: Link, options: AdmissionOptions): Promise<void> {
  const ungated = link.behind(undefined);
  for (let isFirstTry = true; ; isFirstTry = false) {
    try {
      await admit(ungated, options, { isStarting: true });
      break;
    } catch (error) {
      const isRedisWrong = isFirstTry && (error as { code?: string }).code === 'service.unavailable';
      if (error instanceof SetupError || isRedisWrong) throw error;
      options.report(error);
      await sleep(RETRY_PAUSE_MS);
    }
  }
  const admitting = new Coalesced(() =>
    admit(ungated, options, { isStarting: false }).catch(async (error: unknown) => {
      options.report(error);
      await sleep(RETRY_PAUSE_MS);
      return false;
    }),
  );
  // What was decided before a restore must not be sent after it, so only a plain restart lets a call go on.
  link.gate = { admit: () => within(COMMAND_WAIT_MS, admitting.run()).catch(() => false) };
}

/** Whether the gates are open with nothing mended. */
async function admit(
  link: Link,
  options: AdmissionOptions,
  { isStarting }: { isStarting: boolean },
): Promise<boolean> {
  const shut = await shutGates(link);
  if (shut.length === 0) return true;
  // With no mark, Redis has never met a database, and so cannot be behind one.
  const hasMark = (await link.read((redis) => redis.exists(HOUSE.logMark))) === 1;
  const opening = openDatabase(options.place);
  const database = await opening.catch((error: unknown) => {
    if (error instanceof SetupError) throw error;
    if (!hasMark && !shut.some((gate) => isClosedFor('mending', gate))) return undefined;
    const message = 'Redis has restarted, and play waits until it can be compared with the history database';
    throw new Error(message, { cause: error });
  });
  try {
    if (database && hasMark && isStarting) await refuseCopy(shut, database.sql);
    const { gates, isBehind } = database
      ? await compare(link, database.sql)
      : { gates: shut, isBehind: false };
    if (database && isBehind) await mendAlone(link, database, options);
    else await openGates(link, gates);
    return !isBehind;
  } finally {
    await database?.sql.destroy();
  }
}

/** Mending a copy of a Redis that is still in play, or playing on it, would end live rounds and publish their seeds. */
async function refuseCopy(shut: readonly Gate[], sql: Sql): Promise<void> {
  const first = shut.find(({ shard }) => shard === 0);
  if (first && (await isUsedWithOtherRedis(sql, first.process))) {
    throw new SetupError(
      'gateways with another Redis are using this history database; stop them first, or give this copy a database of its own',
    );
  }
}

/** A cluster node that is down is judged when it is back. */
async function shutGates(link: Link): Promise<Gate[]> {
  const groups = await Promise.allSettled(link.shardGroups.map((shards) => readGates(link, shards)));
  const gates = groups.flatMap((group) => (group.status === 'fulfilled' ? group.value : []));
  if (gates.length === 0) throw (groups[0] as PromiseRejectedResult).reason;
  if (gates.some((gate) => isClosedFor('loading', gate))) {
    throw new SetupError(
      'cutcard restore is running, or was cut short; it must finish before the service starts',
    );
  }
  return gates.filter((gate) => !isOpen(gate));
}

/** Each store is read before the one that it must not be ahead of. */
async function compare(link: Link, sql: Sql): Promise<{ gates: Gate[]; isBehind: boolean }> {
  const mark = await new Outbox(link).readMark();
  const [state, arrivals, inHistory] = [
    await readLogState(sql),
    await lastArrivals(sql),
    await storedKeyring(sql),
  ];
  const [inRedis, gates] = [await readSealedKeyring(link), await shutGates(link)];
  if (inHistory && !inRedis) {
    throw new SetupError(
      'Redis is empty, but the history database is not: either it belongs to another service, or Redis has lost its data and needs cutcard restore',
    );
  }
  assertSameLog(state, { mark, firstKey: inRedis?.statements[0] });
  const hasOldKeys =
    inHistory !== undefined && inRedis !== undefined && versionOf(inHistory) > versionOf(inRedis);
  const lacksEntries = (gate: Gate): boolean => (arrivals.get(gate.shard) ?? '') > sortableId(gate.lastId);
  return {
    gates,
    isBehind: hasOldKeys || gates.some((gate) => lacksEntries(gate) || isClosedFor('mending', gate)),
  };
}

async function mendAlone(link: Link, database: Database, options: AdmissionOptions): Promise<void> {
  const isDone = await asOnlyRestorer(link, async () => {
    // Another gateway may have finished just before this one's turn came.
    if (!(await compare(link, database.sql)).isBehind) return true;
    const [{ beginMending }, { mend }] = await Promise.all([import('./mending.js'), import('./mend.js')]);
    const [house] = await readGates(link, [0]);
    const mending = await beginMending(await closeGates(link, 'mending'), database, options.masterKeys);
    options.restored(await mend(mending, parseInt(house?.lastId ?? '0', 10)));
    return true;
  });
  if (!isDone)
    throw new Error('Redis holds older data than the history database; another gateway is mending it');
}
