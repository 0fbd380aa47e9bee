import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import { startRedis } from '../../../test/kit/redis.js';
import { Commits } from './commits.js';
import { keysOfShard } from './layout.js';
import { Link } from './link.js';
import { createRedisClient } from './redis-client.js';
import { Call } from './script.js';

const keys = keysOfShard(0);
const firstCommit = (table: string) => ({
  table,
  keys,
  log: keys.log(table),
  version: '',
  keyVersion: 1,
  isSubscribed: false,
});

test('however many tables wait, each decides just before the call that carries its commit', async () => {
  const calls: string[][] = [];
  const run = async (_script: unknown, _shard: number, describe: (call: Call) => any) => {
    const tables = describe(new Call()).commits.map(({ table }: { table: string }) => table);
    calls.push(tables);
    await sleep(2);
    return tables.map(() => 'ok');
  };
  const commits = new Commits({ run, isCluster: false, isReplicated: false } as unknown as Link);
  const tables = Array.from({ length: 450 }, (_, index) => `table-${index}`);
  await Promise.all(
    tables.map(async (table) => {
      await commits.turn();
      const callsBefore = calls.length;
      await commits.send(firstCommit(table));
      expect(calls[callsBefore]).toContain(table);
    }),
  );
  expect(calls.map(({ length }) => length)).toEqual([200, 200, 50]);
});

test('a decision is late by the table clock as it stands, in which downtime does not count', async () => {
  const server = await startRedis();
  const redis = createRedisClient(server.url);
  try {
    await redis.connect();
    const commits = new Commits(new Link(redis, 0));
    const judge = async (table: string, savedAgoMs: number) => {
      await redis.hset(keys.meta, { real: Date.now() - savedAgoMs, clock: 10_000 });
      return commits.send({
        ...firstCommit(table),
        write: { now: 9_600, entry: '1-a\n', records: [], cashOuts: [] },
      });
    };
    expect([await judge('fresh', 0), await judge('held-up', 700), await judge('down', 5_000)]).toEqual([
      'ok',
      'late',
      'ok',
    ]);
  } finally {
    redis.disconnect();
    await server.stop();
  }
});
