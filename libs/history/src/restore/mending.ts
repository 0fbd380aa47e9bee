import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { loadFastestVrf } from '#dealer/vrf-fastest';
import { readAllGates } from '#store/gates';
import { KeyWriter } from '#store/key-writer';
import { Keyring } from '#store/keyring';
import { HOUSE, SHARDS, keysOfShard } from '#store/layout';
import type { Link } from '#store/link';
import type { MasterKeyFile } from '#store/master-keys';
import { Outbox } from '#store/outbox';
import { randomHex } from '#store/random';
import {
  contentOf,
  laterKeyring,
  readSealedKeyring,
  versionOf,
  VERSIONS_SKIPPED,
} from '#store/sealed-keyring';
import { SetupError } from '#store/setup-error';
import type { Prove } from '#table/restore';
import { Mover } from '../mover.js';
import { askDirectly } from '../operations.js';
import { lastArrivals, storedKeyring } from '../read-for-restore.js';
import type { Database, Sql } from '../schema.js';
import { sortableId } from '../stream-id.js';

/** The actor of what a restore adds to the trail. */
export const RESTORER = '(restore)';

/** What the steps of a restore share. */
export interface Mending {
  /** The only link that the closed gates let through. */
  readonly link: Link;
  readonly writer: KeyWriter;
  readonly sql: Sql;
  readonly keyring: Keyring;
  readonly prove: Prove;
  /** What the operator should know. */
  readonly warnings: string[];
  /** Writes what is waiting, then moves every outbox to SQL. */
  readonly drain: () => Promise<void>;
}

/** Takes up the latest keyring, and moves to SQL all that only Redis has. */
export async function beginMending(
  link: Link,
  database: Database,
  masterKeys: MasterKeyFile,
): Promise<Mending> {
  const { sql } = database;
  const writer = new KeyWriter(link);
  await adoptKeyring(link, writer, sql);
  const keyring = new Keyring(link, masterKeys);
  await keyring.refresh();
  const warnings: string[] = [];
  const mover = new Mover(new Outbox(link), keyring, askDirectly(database), (conflict) =>
    warnings.push(conflict),
  );
  const drain = async (): Promise<void> => {
    await writer.flush();
    while (await mover.move());
  };
  await drain();

  // Otherwise an outbox would look behind at every start, until its next entry.
  const arrivals = await lastArrivals(sql);
  for (const { shard, lastId } of await readAllGates(link)) {
    const arrived = arrivals.get(shard) ?? '';
    if (arrived > sortableId(lastId))
      writer.add('XADD', keysOfShard(shard).outbox, 'MAXLEN', 0, arrived, '', '');
  }
  await writer.flush();

  const vrf = await loadFastestVrf();
  const prove: Prove = (publicKey, requests) =>
    requests.map((request) => bytesToHex(vrf.prove(keyring.keys.secret(publicKey), utf8ToBytes(request))));
  return { link, writer, sql, keyring, prove, warnings, drain };
}

async function adoptKeyring(link: Link, writer: KeyWriter, sql: Sql): Promise<void> {
  const inRedis = await readSealedKeyring(link);
  if (!inRedis) throw new SetupError('Redis holds no keyring');
  const later = laterKeyring(inRedis, await storedKeyring(sql));
  const version = Math.max(versionOf(later), versionOf(inRedis)) + VERSIONS_SKIPPED;
  writer.add('SET', HOUSE.keyring, `${version}-${randomHex(6)}\n${contentOf(later)}`);
  writer.add('DEL', HOUSE.keyStatements);
  for (const note of later.statements) writer.add('RPUSH', HOUSE.keyStatements, note);
  for (const shard of SHARDS) writer.add('HSET', keysOfShard(shard).meta, 'fence', version);
  await writer.flush();
}
