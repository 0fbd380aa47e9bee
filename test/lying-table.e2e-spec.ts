import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { ConnectionError, FairnessError } from '#client/errors';
import { RefusalError } from '#protocol/errors';
import { openTable } from './kit/backstage.js';
import { House } from './kit/house.js';
import type { Lie } from './kit/lying-proxy.js';
import { newStorage, playRound, quickest, seatGuest, smallBet, visit } from './kit/players.js';
import { MINES, ProxiedService } from './kit/proxied-service.js';

const stage = new ProxiedService();
beforeAll(() => stage.start());
afterAll(() => stage.stop());

/** Plays up to the first turn, then has the client come back to a snapshot that `edit` has been at. */
async function returnTo(
  edit: (view: any) => unknown,
  whileAway?: (scene: any) => Promise<unknown>,
  lie?: Lie,
) {
  const scene = await stage.seat({ ...MINES, clocks: { moveMs: 4_000 } });
  const { proxy, table } = scene;
  const { verdict } = await table.bet(smallBet(table));
  await table.until(() => table.turn);
  // More than half of the time for the move, so that its timeout is the player's own doing.
  if (whileAway) await sleep(2_600);
  proxy.isDown = true;
  proxy.cut();
  await whileAway?.(scene);
  proxy.lie = {
    ...lie,
    command: (_, message) => delete message.since,
    message: (name, { view }) => name !== 'snapshot' || [edit(view)],
  };
  proxy.isDown = false;
  const { status, reasons } = await verdict;
  return `${status}: ${reasons.join('; ')}`;
}

async function roundsEnd(count: number, { id }: { id: string }) {
  const { table } = await seatGuest(stage.service.url, id);
  await table.until(({ previous }) => previous);
  for (let round = 1; round < count; round++) await playRound(table);
}

test.concurrent('a snapshot cannot take chips, a lock or a round away', async () => {
  const shave = (view: any) => view.seats[0].stack--;
  const denial: Lie = { http: () => [404, {}] };
  const twoRounds = async (scene: any) => {
    await scene.proxy.store.tables.submit(scene.id, {
      type: 'change',
      config: { ...scene.table.view.config, clocks: { ...scene.table.view.config.clocks, betMs: 200 } },
    });
    await roundsEnd(2, scene);
  };
  expect(
    await Promise.all([
      returnTo(() => undefined, twoRounds),
      returnTo(shave),
      returnTo(shave, (scene) => roundsEnd(1, scene)),
      returnTo(shave, twoRounds),
      returnTo(({ round }) => Object.assign(round, { lock: undefined, play: undefined, phase: 'betting' })),
      returnTo(({ round }) => (round.play.seats[0].mines = 2)),
      returnTo(({ seats, round }) => (seats[0].seat = round.bets[0].seat = 1)),
      returnTo((view) => (view.round = null)),
      returnTo(() => undefined, twoRounds, denial),
    ]),
  ).toEqual([
    'verified: ',
    'failed: your chips at the table went from 10000 to 9999 with no result',
    expect.stringMatching(/^degraded: your chips at the table are 9999, but the results make them 10000/),
    expect.stringMatching(/^degraded: your chips at the table are 9999, but the results make them 10000/),
    expect.stringMatching(/^failed: the lock was taken back/),
    'failed: the deal changed after it was shown',
    'failed: your seat, stake or turn changed with no move',
    expect.stringMatching(/^failed: the round vanished/),
    'failed: the round ended, but the service has no record of it',
  ]);
});

test.concurrent('chips that go missing between a result and the next commitment are noticed', async () => {
  const { proxy, table } = await stage.seat();
  proxy.lie = {
    command: (_, message) => delete message.since,
    message(name, message) {
      if (name === 'snapshot') return message.view.seats[0].stack--;
      if (message.events.at(-1).type !== 'committed') return true;
      message.events.pop();
      message.version = `${parseInt(message.version) - 1}-0`;
      return true;
    },
  };
  expect(await playRound(table)).toMatchObject({ status: 'verified' });
  proxy.cut();
  await table.until(({ round }) => round);
  proxy.lie = {};
  expect(await playRound(table)).toMatchObject({
    status: 'degraded',
    reasons: [expect.stringMatching(/^your chips at the table went from/)],
  });
});

test.concurrent('keys that break the pin, fork or never end are refused', async () => {
  const { proxy, client } = await stage.seat();
  const storage = newStorage();
  await visit(proxy.url, { storage });
  const keysAre = (statements: unknown, length: number): Lie => ({
    command: (name) => (name === 'keys' ? { ok: true, statements, length } : undefined),
  });
  const { keyStatements } = new House();
  proxy.lie = keysAre(keyStatements, 2);
  await expect(visit(proxy.url, { storage })).rejects.toThrow(/pinned key .* has signed nothing/);
  await expect(visit(proxy.url, { signingKey: client.keys.signingKey })).rejects.toThrow(FairnessError);
  for (const lie of [keysAre([], 0), keysAre(keyStatements, 1e5), keysAre(null, 1)]) {
    proxy.lie = lie;
    await expect(visit(proxy.url)).rejects.toThrow(FairnessError);
  }
  const forger = new House();
  forger.rotateVrfKey();
  proxy.lie = keysAre(forger.keyStatements.slice(2), 3);
  proxy.cut();
  await new Promise((resolve) => client.on('state', (state) => state === 'closed' && resolve(state)));
  expect(client.error?.message).toMatch(/a fork/);
});

test('nonsense in any message ends in a verdict or in an error of the library, never in a crash', async () => {
  const { proxy } = await stage.seat();
  const junk = fc.oneof(
    fc.constantFrom(null, undefined, -1, 1e300, '', [], {}, [null]),
    fc.jsonValue({ maxDepth: 1 }),
  );
  const plans = fc.sample(fc.tuple(fc.nat(5), fc.array(fc.nat(), { minLength: 1, maxLength: 6 }), junk), {
    seed: 5,
    numRuns: 60,
  });
  const counts = new Map<string, number>();
  const ids = await Promise.all(plans.map((_, index) => openTable(proxy.store, index % 2 ? MINES : {})));
  proxy.lie = {
    message(_, message) {
      const { table } = message;
      const [at, path, value] = plans[ids.indexOf(table)] ?? [];
      counts.set(table, (counts.get(table) ?? -1) + 1);
      if (counts.get(table) !== at) return;
      let [holder, key] = [message, message.view ? 'view' : 'events'];
      for (const step of path!) {
        const keys = typeof holder[key] === 'object' ? Object.keys(holder[key] ?? {}) : [];
        if (keys.length > 0) [holder, key] = [holder[key], keys[step % keys.length]!];
      }
      holder[key] = value;
    },
  };
  const play = async (id: string) => {
    const client = await visit(proxy.url, { guest: 'Guest' });
    // A house can always stall a game, for instance by never showing the seat.
    const stalled = setTimeout(() => client.close(), 6_000);
    try {
      const table = await client.watch(id);
      await table.sit(10_000);
      return (await table.play(smallBet(table), quickest)).status;
    } catch (error) {
      if ([FairnessError, RefusalError, ConnectionError].some((kind) => error instanceof kind))
        return 'refused';
      throw error;
    } finally {
      clearTimeout(stalled);
    }
  };
  expect(await Promise.all(ids.map(play))).toEqual(expect.arrayContaining(['failed', 'refused']));
});
