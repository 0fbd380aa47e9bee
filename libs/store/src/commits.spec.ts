import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import { Commits } from './commits.js';
import { keysOfShard } from './layout.js';
import type { Link } from './link.js';
import { Call } from './script.js';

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
      await commits.send({ table, keys: keysOfShard(0), version: '', keyVersion: 1, isSubscribed: false });
      expect(calls[callsBefore]).toContain(table);
    }),
  );
  expect(calls.map(({ length }) => length)).toEqual([200, 200, 50]);
});
