import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import type { Lie } from './kit/lying-proxy.js';
import { BUY_IN, newStorage, playRound, smallBet, visit } from './kit/players.js';
import { MINES, ProxiedService } from './kit/proxied-service.js';
import { until } from './kit/until.js';

const stage = new ProxiedService();
beforeAll(() => stage.start());
afterAll(() => stage.stop());

const RUSHED = { status: 'degraded', reasons: [expect.stringMatching(/timed out before/)] };
const REFUSAL = { ok: false, code: 'move.illegal', message: '' };

type Scene = Awaited<ReturnType<typeof stage.seat>>;

/** Has the client come back to a snapshot that `edit` has been at. */
async function showSnapshot({ proxy, table }: Scene, edit: (view: any) => unknown) {
  const { view } = table;
  proxy.lie = {
    command: (_, message) => delete message.since,
    message: (name, message) => name !== 'snapshot' || [edit(message.view)],
  };
  proxy.cut();
  await table.until((shown) => shown !== view);
  proxy.lie = {};
}

const remove = ({ proxy, id, client }: Scene) =>
  proxy.store.tables.submit(id, { type: 'remove', player: client.player! });
const shortenClock = (scene: Scene) => showSnapshot(scene, ({ config }) => (config.clocks.moveMs = 200));

test.concurrent.each<[string, (scene: Scene) => Promise<unknown>]>([
  ['openly', () => Promise.resolve()],
  [
    'under a revocation that was never signed',
    (scene) => showSnapshot(scene, ({ round }) => (round.cutShort = 'key-revoked')),
  ],
  ['under a clock that was shortened after the bet', (scene) => shortenClock(scene).then(() => sleep(150))],
])('a timeout forced early %s is degraded', async (_, prepare) => {
  const scene = await stage.seat();
  const { verdict } = await scene.table.bet(smallBet(scene.table));
  await scene.table.until(() => scene.table.turn);
  await prepare(scene);
  await remove(scene);
  expect(await verdict).toMatchObject(RUSHED);
});

test.concurrent('a clock that was short only as the round began excuses no early timeout', async () => {
  const scene = await stage.seat();
  const { table } = scene;
  await shortenClock(scene);
  await playRound(table);
  await showSnapshot(scene, () => undefined);
  const { verdict } = await table.bet(smallBet(table));
  await table.until(() => table.turn);
  await sleep(150);
  await remove(scene);
  expect(await verdict).toMatchObject(RUSHED);
});

test.concurrent.each<[string, (scene: Scene) => Lie]>([
  ['the answer to the bet is held back', () => ({ reply: (name) => name !== 'bet' })],
  [
    'the connection is cut',
    ({ proxy }) => ({
      event({ type }) {
        if (type !== 'dealt') return;
        proxy.isDown = true;
        setTimeout(() => proxy.cut(), 50);
        setTimeout(() => (proxy.isDown = false), 2_500);
      },
    }),
  ],
])('a turn that runs out while %s is degraded', async (_, lie) => {
  const scene = await stage.seat({ ...MINES, clocks: { moveMs: 2_000 } });
  scene.proxy.lie = lie(scene);
  const verdict = new Promise((resolve) => scene.table.on('verdict', resolve));
  scene.table.bet(smallBet(scene.table)).catch(() => undefined);
  expect(await verdict).toMatchObject(RUSHED);
});

test.concurrent('a stake that is shown so large that no double could be paid for is failed', async () => {
  const scene = await stage.seat();
  const { proxy, table } = scene;
  const passed: string[] = [];
  proxy.lie = { event: ({ type }) => passed.push(type), message: () => !passed.includes('dealt') };
  const verdict = playRound(table);
  await until(() => passed.includes('dealt'));
  await showSnapshot(scene, ({ seats, round }) => {
    round.bets[0].staked = BUY_IN;
    seats[0].stack = 0;
  });
  expect((await verdict).reasons).toContainEqual(expect.stringContaining('your part.staked is 10000'));
});

test.concurrent.each([
  ['a snapshot, early in the turn', 'moved', false, true],
  ['a snapshot, early in a turn that was never shown', 'dealt', false, true],
  ['missed events, early in a turn that was never shown', 'dealt', true, true],
  ['a snapshot, at the very end of a turn that was never shown', 'dealt', false, false],
])('a timeout that comes in %s, is degraded', async (_, hiddenFrom, sendsEvents, isEarly) => {
  const { proxy, table, client, id } = await stage.seat({
    ...MINES,
    clocks: { moveMs: isEarly ? 30_000 : 1_000 },
  });
  const passed: string[] = [];
  proxy.lie = { event: ({ type }) => passed.push(type), message: () => !passed.includes(hiddenFrom) };
  const { verdict } = await table.bet(smallBet(table));
  await until(() => passed.includes('dealt'));
  if (isEarly) await proxy.store.tables.submit(id, { type: 'remove', player: client.player! });
  await until(() => passed.includes('settled'));
  proxy.lie = { command: (_, message) => sendsEvents || delete message.since };
  proxy.cut();
  expect(await verdict).toMatchObject(RUSHED);
});

test.concurrent('a hit that is refused after one that was taken is degraded', async () => {
  const { proxy, table } = await stage.seat({ rules: { insurance: false }, clocks: { moveMs: 2_500 } });
  proxy.lie = { command: (_, { turn }) => turn === 1 && REFUSAL };
  let verdict;
  do verdict = await table.play(smallBet(table), () => 'hit');
  while (!proxy.commands.some(({ message }) => message.turn === 1));
  expect(verdict).toMatchObject({ status: 'degraded', reasons: ['your move hit was sent but never taken'] });
});

test.concurrent('a move that is refused, so that the player makes another, is degraded', async () => {
  const { proxy, table } = await stage.seat();
  proxy.lie = { command: (_, { move }) => move === 'pick:0' && REFUSAL };
  const { verdict } = await table.bet(smallBet(table));
  await table.until(() => table.turn);
  await expect(table.act('pick:0')).rejects.toMatchObject({ code: 'move.illegal' });
  await table.act('pick:1');
  if (table.turn) await table.act('cashout');
  expect(await verdict).toMatchObject({
    status: 'degraded',
    reasons: ['your move pick:0 was sent but never taken'],
  });
});

test.concurrent('a lock that got the seed from one tab cannot be swapped in another', async () => {
  const storage = newStorage();
  const { proxy, id, table, client } = await stage.seat(
    { ...MINES, clocks: { revealMs: 30_000 } },
    { storage },
  );
  await (await visit(proxy.url, { token: client.token, storage })).watch(id);
  let hasSeed = false;
  let firstLock: string | undefined;
  proxy.lie = {
    command: (name) => (hasSeed ||= name === 'reveal'),
    async message(_, { events = [] }, resign, connection) {
      const locked = events.find(({ type }: any) => type === 'locked');
      if (connection === 0) return !locked || until(() => hasSeed);
      if (firstLock) return false;
      if (locked) {
        firstLock = locked.lock = resign(locked.lock, ({ bets }) =>
          bets.push({ ...bets[0], seat: 2, player: 'house' }),
        );
      }
      return true;
    },
  };
  const verdict = await playRound(table);
  expect(verdict).toMatchObject({
    status: 'failed',
    reasons: ['the round was shown with two different locks'],
  });
  expect([verdict.record.lock, verdict.rival?.lock]).toContain(firstLock);
});
