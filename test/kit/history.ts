import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import pg from 'pg';
import { openDatabase } from '#history/database';
import { Mover } from '#history/mover';
import { askDirectly } from '#history/operations';
import type { DatabasePlace } from '#history/schema';
import { Keyring } from '#store/keyring';
import { keysFor, keysOfShard, SHARDS } from '#store/layout';
import { Link } from '#store/link';
import { MasterKeyFile } from '#store/master-keys';
import { Outbox } from '#store/outbox';
import { createRedisClient } from '#store/redis-client';
import { TetheredProcess } from '../../src/serve/tether.js';
import { scratchDirectory } from './child.js';
import { House, type RoundPlan } from './house.js';

const HALTING_MOVER = fileURLToPath(new URL('halting-mover.js', import.meta.url));

/** An empty database: on the given PostgreSQL, or else in a SQLite file. */
export async function newPlace(postgresUrl?: string): Promise<DatabasePlace> {
  if (postgresUrl === undefined) return { file: join(scratchDirectory('sql'), 'history.db') };
  const name = `d${randomUUID().replaceAll('-', '')}`;
  const client = new pg.Client(postgresUrl);
  await client.connect();
  await client.query(`create database ${name}`).finally(() => client.end());
  return { url: postgresUrl.replace(/\w+$/, name) };
}

/** An emptied Redis with a new keyring, a house that signs with it, and a mover to `place`. */
export async function openRig(redisUrl: string, place: DatabasePlace) {
  const redis = createRedisClient(redisUrl);
  await redis.connect();
  await redis.flushall();
  const link = new Link(redis, 0);
  const masterKeyFile = join(scratchDirectory('keys'), 'master-key');
  const keyring = new Keyring(link, new MasterKeyFile(masterKeyFile));
  await keyring.open();
  const house = new House();
  house.signer = keyring.keys.signer(keyring.keys.current.signing);
  const database = await openDatabase(place);
  const ask = askDirectly(database);
  const outbox = new Outbox(link);
  const reported: string[] = [];
  const mover = new Mover(outbox, keyring, ask, (message) => reported.push(message));
  const put = (owner: string, kind: string, content: string | object) =>
    redis.xadd(
      keysFor(owner).outbox,
      '*',
      kind,
      typeof content === 'string' ? content : JSON.stringify(content),
    );

  return {
    ...{ redis, link, keyring, house, place, database, ask, outbox, mover, reported, put },
    async play(plan: RoundPlan = {}) {
      const record = house.play(plan);
      await put(plan.table ?? plan.game ?? 'blackjack', 'record', record);
      return record;
    },
    async drain() {
      while (await mover.move());
    },
    async backlog() {
      const lengths = await Promise.all(SHARDS.map((shard) => redis.xlen(keysOfShard(shard).outbox)));
      return lengths.reduce((sum, length) => sum + length);
    },
    async entries(): Promise<any[]> {
      const lines = Buffer.from(await ask('logPage', 0, 100_000))
        .toString()
        .split('\n');
      return lines.slice(0, -1).map((line) => JSON.parse(line));
    },
    /** Another gateway's mover, which signals itself after the step of that number or name. */
    startHaltingMover(haltAt: number | string, signal: NodeJS.Signals) {
      const plan = JSON.stringify({ redisUrl, masterKeyFile, place, haltAt, signal });
      return new TetheredProcess(process.execPath, [HALTING_MOVER, plan], { orphanSignal: 'KILL' });
    },
    async close() {
      redis.disconnect();
      await database.sql.destroy();
    },
  };
}

export type Rig = Awaited<ReturnType<typeof openRig>>;
