import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { afterEach, expect, test } from '@jest/globals';
import { Redis } from 'ioredis';
import { keysFor, keysOfShard } from '#store/layout';
import { newMovement } from '#store/transfer';
import { TestAdmin } from './kit/admin.js';
import { openBackstage } from './kit/backstage.js';
import { scratchDirectory } from './kit/child.js';
import { runCli, startCli } from './kit/cli.js';
import { TestOperator } from './kit/operator.js';
import { startRedis } from './kit/redis.js';
import { Premises, stopAll, stopLater } from './kit/restoring.js';
import { deal, finish, PlainClient } from './kit/socket.js';
import { until } from './kit/until.js';

afterEach(stopAll);

const play = async (player: PlainClient) => finish([player], await deal([player]));
const refusal = (cause: string) => ({
  status: 2,
  json: { ok: false, error: expect.stringContaining(cause) },
});

function connect(url: string): Redis {
  const redis = new Redis(url);
  stopLater({ stop: () => redis.disconnect() });
  return redis;
}

test('a backup is private, names its master key, and is refused if it is not as written', async () => {
  const house = await new Premises().start();
  await house.service.stop();
  const file = join(scratchDirectory('backup'), 'house.backup');
  const { json } = await house.run('backup', file);
  const [bytes, masterKey] = [
    readFileSync(file),
    readFileSync(join(house.dataDir, 'master-key'), 'utf8').trim(),
  ];
  const text = gunzipSync(bytes).toString();
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(text).toContain(`"masterKey":"${json.masterKey}"`);
  expect(text).not.toContain(masterKey);
  expect(await house.run('backup', file)).toMatchObject(refusal('already exists'));
  expect(await house.run('backup', join(file, 'below'))).toMatchObject(refusal('cannot write'));

  const empty = new Premises();
  expect(await empty.run('backup', `${file}.2`)).toMatchObject(refusal('there is no'));
  const faults: [string, Buffer | string][] = [
    ['cut off', bytes.subarray(0, -20)],
    ['cut off', gzipSync(text.replace(/[^\n]*\n$/, ''))],
    ['cut off', ''],
    ['altered', gzipSync(text.replace('Classic Blackjack', 'Classic Blackjacc'))],
    ['damaged', Buffer.from(bytes).fill(0, 200, 210)],
    ['of format 2', gzipSync(text.replace('"format":1', '"format":2'))],
    ['not a Cutcard backup', gzipSync('{}\n')],
    ['not a Cutcard backup', text],
  ];
  for (const [cause, content] of faults) {
    writeFileSync(`${file}.bad`, content);
    expect(await empty.run('restore', `${file}.bad`)).toMatchObject(refusal(cause));
  }
  expect(readdirSync(empty.dataDir)).toEqual([]);
  expect(await empty.run('restore', file)).toMatchObject(refusal(`needs the master key ${json.masterKey}`));
  expect(existsSync(join(empty.dataDir, 'master-key'))).toBe(false);
});

test('live state is replaced only when stopped and forced, and then no round is lost or signed twice', async () => {
  const house = await new Premises().start();
  const file = await house.backUp();
  const player = await PlainClient.seated(house.service.url, 'mines');
  await play(player);
  const chips = 900_000 + player.seat!.stack;
  await deal([player]);
  const { commitment } = player.view.round!;
  expect(await house.run('restore', file, '--force')).toMatchObject(refusal('in use'));
  await house.service.kill();
  expect(await house.run('restore', file)).toMatchObject(refusal('--force'));
  expect(await house.restore(file, '--force')).toMatchObject({ history: 'kept', endedRounds: 3 });

  await house.start();
  expect((await house.admin.send('GET', '/api/tables/mines/rounds/2')).body.commitment).toBe(commitment);
  expect(await house.balance(player.guest!.player)).toBe(chips);
  await house.expectSound(1);
});

test('an earlier history is brought forward, and one that is foreign or has gone another way is left alone', async () => {
  const house = await new Premises().start();
  const early = await house.backUp();
  await play(await PlainClient.seated(house.service.url, 'mines'));
  await house.service.stop();
  const earlier = house.elsewhere();
  for (const name of readdirSync(house.dataDir).filter((it) => it.startsWith('history.db'))) {
    cpSync(join(house.dataDir, name), join(earlier.dataDir, name));
  }
  await play(await PlainClient.seated((await house.start()).service.url, 'mines'));
  await house.admin.get('trail');
  const late = await house.backUp();
  expect(await earlier.restore(late)).toMatchObject({ history: 'loaded' });

  const forked = house.elsewhere();
  await forked.restore(early);
  expect(await forked.run('restore', late, '--force')).toMatchObject(refusal('entries that the other lacks'));
  await (await forked.start()).expectSound(1);

  const stranger = await new Premises().start();
  await stranger.crash();
  expect(await stranger.run('restore', late, '--force')).toMatchObject(refusal('another service'));

  await house.service.stop();
  for (const end of ['', '-wal', '-shm']) rmSync(join(house.dataDir, `history.db${end}`), { force: true });
  expect((await house.restore(early, '--force')).warnings).toEqual([expect.stringContaining('is lost')]);
  await (await house.start()).expectSound(1);
});

test('a history that has lost only a payment is refused by the service, and a forced restore says so and keeps the bans', async () => {
  const house = await new Premises(stopLater(await TestOperator.start()).env).start();
  const { player } = await house.admin.post('deposits', {
    subject: 'one',
    amount: 500,
    idempotencyKey: 'in',
  });
  const { token } = await house.admin.post('tokens', { name: 'cashier', role: 'cashier' });
  await house.admin.get('trail');
  const file = await house.backUp();
  await house.service.stop();
  const earlier = scratchDirectory('history');
  const copyHistory = (from: string, to: string) => {
    for (const name of ['history.db', 'history.db-wal', 'history.db-shm']) {
      rmSync(join(to, name), { force: true });
      if (existsSync(join(from, name))) cpSync(join(from, name), join(to, name));
    }
  };
  copyHistory(house.dataDir, earlier);
  await house.start();
  await house.admin.post('withdrawals', { subject: 'one', amount: 500, idempotencyKey: 'out' });
  await house.admin.post(`players/${player}/suspend`);
  await house.admin.post('tokens/cashier/revoke');
  await house.admin.get('trail');
  await house.service.stop();
  copyHistory(earlier, house.dataDir);

  await expect(house.start()).rejects.toThrow('has lost entries');
  expect((await house.restore(file, '--force')).warnings).toEqual([expect.stringContaining('is lost')]);
  await house.start();
  expect(await house.admin.get(`players/${player}`)).toMatchObject({ suspended: true });
  expect((await new TestAdmin(house.service, token).send('GET', '/admin/me')).status).toBe(401);
});

test('a backup taken during play restores, also after a restore that was killed halfway', async () => {
  const [redis, spare] = [stopLater(await startRedis()), stopLater(await startRedis())];
  const house = await new Premises({ REDIS_URL: redis.url }).start();
  const store = await openBackstage(house.service);
  const guests = await Promise.all(
    Array.from({ length: 3_000 }, () => store.players.createGuest('Guest', 7)),
  );
  await store.close();
  const bots = runCli(['bots', '--url', house.service.url, '--players', '12', '--rounds', '10']);
  await until(async () => (await house.admin.get('tables/blackjack')).rounds > 0);
  const file = await house.backUp();
  const beside = house.elsewhere();
  expect(await beside.run('restore', file, '--force')).toMatchObject(refusal('stop every gateway'));
  expect((await bots).status).toBe(0);

  const next = house.elsewhere({ REDIS_URL: spare.url });
  const watcher = connect(spare.url);
  const killed = startCli(['restore', file, '--data-dir', next.dataDir], { env: next.env });
  await until(async () => (await watcher.dbsize()) > 100);
  await killed.end('SIGKILL');
  expect(await watcher.get(keysOfShard(0).gate)).toMatch(/^loading/);
  await expect(next.start()).rejects.toThrow('was cut short');
  expect(await next.restore(file)).toMatchObject({ history: 'kept', wallets: 3_012, warnings: [] });
  await next.start();
  for (const { player } of guests.slice(0, 20)) expect(await next.balance(player)).toBe(7);
  const tables = (await next.admin.get('tables')).items;
  const players = (
    await Promise.all(Array.from({ length: 16 }, (_, shard) => watcher.hgetall(keysOfShard(shard).accounts)))
  ).flatMap((accounts) => Object.entries(accounts).filter(([name]) => name.startsWith('wallet:')));
  const total: number[] = [
    ...players.map(([, chips]) => Number(chips)),
    ...tables.map((table: any) => table.house),
  ];
  expect(total.reduce((sum, chips) => sum + chips)).toBe(3_000 * 7 + 12 * 1_000_000);
  await next.expectSound(1);
});

test('a withdrawal whose winnings never reached the history is written off once, and named', async () => {
  const redis = stopLater(await startRedis());
  const house = await new Premises({ REDIS_URL: redis.url }).start();
  const { player } = (await PlainClient.signedIn(house.service.url)).guest!;
  await house.crash();
  const withdrawal = { kind: 'withdrawal', ...newMovement(player, 1_000_250) };
  await connect(redis.url).xadd(keysFor(player).outbox, '*', 'transfer', JSON.stringify(withdrawal));
  const file = await house.backUp();
  expect((await house.restore(file, '--force')).warnings).toEqual([
    expect.stringContaining('spent 250 hundredths'),
  ]);
  expect((await house.restore(file, '--force')).warnings).toEqual([]);
  await house.start();
  expect(await house.balance(player)).toBe(0);
  await house.expectSound(2);
});
