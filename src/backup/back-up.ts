import { existsSync, statSync } from 'node:fs';
import { assertSameLog } from '#history/log-identity';
import { SQL_VERSION } from '#history/migrations';
import { storedKeyring } from '#history/read-for-restore';
import { dumpRows, readTips } from '#history/row-dump';
import { readLogState } from '#history/tree';
import { isClosedFor, readAllGates } from '#store/gates';
import { dumpKeys } from '#store/key-dump';
import type { Link } from '#store/link';
import { Outbox } from '#store/outbox';
import {
  assertKnownFormat,
  laterKeyring,
  masterIdOf,
  readSealedKeyring,
  type SealedKeyring,
} from '#store/sealed-keyring';
import { UsageError } from '../outcome.js';
import type { Place } from '../serve/place.js';
import { alreadyExists, writeArchive, type AddPart, type Summary } from './archive.js';
import { explained, localFiles, withStores, type Stores } from './stores.js';

export interface BackupOutcome {
  readonly ok: true;
  readonly file: string;
  readonly bytes: number;
  readonly createdAt: string;
  readonly masterKey: string;
  readonly logEntries: number;
}

/** Throws `UsageError`. */
export async function backUp(file: string, place: Place, env: NodeJS.ProcessEnv): Promise<BackupOutcome> {
  if (existsSync(file)) throw alreadyExists(file);
  const plan = { place, env, mayBeServing: true };
  const missing = localFiles(plan).find((path) => !existsSync(path));
  if (missing !== undefined) {
    throw new UsageError(
      `there is no ${missing}; give the --data-dir, REDIS_URL and DATABASE_URL that serve has`,
    );
  }
  const { createdAt, masterKey, tips } = await withStores(plan, (stores) =>
    writeArchive(file, (add) =>
      copy(stores, add).catch((error: unknown) => Promise.reject(explained(error))),
    ),
  );
  return {
    ok: true,
    file,
    bytes: statSync(file).size,
    createdAt,
    masterKey,
    logEntries: (tips.log?.at ?? -1) + 1,
  };
}

/** SQL comes last, so it has whatever left Redis in the meantime. */
async function copy({ link, database }: Stores, add: AddPart): Promise<Summary> {
  const createdAt = new Date().toISOString();
  const gates = await readAllGates(link);
  if (gates.some((gate) => isClosedFor('loading', gate))) {
    throw new UsageError('cutcard restore is running, or was cut short; it must finish before a backup');
  }
  await keyringOf(link);
  for await (const pieces of dumpKeys(link)) await add('keys', pieces);
  const [inRedis, mark] = [await keyringOf(link), await new Outbox(link).readMark()];
  if ((await readAllGates(link)).some(({ shard, process }) => process !== gates[shard]?.process)) {
    throw new UsageError('Redis restarted or failed over during the backup; try again');
  }
  return database.consistently(async (sql) => {
    assertSameLog(await readLogState(sql), { mark, firstKey: inRedis.statements[0] });
    for await (const page of dumpRows(sql)) await add('rows', page);
    const keyring = laterKeyring(inRedis, await storedKeyring(sql));
    return {
      createdAt,
      sqlVersion: SQL_VERSION,
      masterKey: masterIdOf(keyring),
      keyring,
      tips: await readTips(sql),
    };
  });
}

async function keyringOf(link: Link): Promise<SealedKeyring> {
  const keyring = await readSealedKeyring(link);
  if (!keyring) throw new UsageError('this Redis holds no Cutcard data');
  assertKnownFormat(keyring);
  return keyring;
}
