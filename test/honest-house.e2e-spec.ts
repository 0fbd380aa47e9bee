import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import fc from 'fast-check';
import type { Verdict } from '#client/evidence';
import type { Table } from '#client/table';
import { BUY_IN, newStorage, playRound, quickest, seatGuest, smallBet, visit } from './kit/players.js';
import { MINES, ProxiedService } from './kit/proxied-service.js';
import { until } from './kit/until.js';

const VERIFIED = { status: 'verified', reasons: [] };

const stage = new ProxiedService();
beforeAll(() => stage.start());
afterAll(() => stage.stop());

const nextVerdict = (table: Table) => new Promise<Verdict>((resolve) => table.on('verdict', resolve));

function verdictsOf(table: Table) {
  const verdicts: Verdict[] = [];
  table.on('verdict', (verdict) => verdicts.push(verdict));
  return verdicts;
}

test.concurrent.each(['mines', 'blackjack'])(
  '%s verifies through cuts, lost replies and snapshots',
  async (game) => {
    const { proxy, id, table, client } = await stage.seat({ game, clocks: { revealMs: 30_000 } });
    const other = await seatGuest(proxy.url, id);
    const watched = verdictsOf(await (await visit(proxy.url)).watch(id));
    const dice = fc.sample(fc.nat(99), { seed: 3, numRuns: 1_000 });
    const roll = (percent: number) => (dice.pop() ?? 100) < percent;
    const cut = () => {
      proxy.cut();
      return false;
    };
    proxy.lie = {
      command: (_, message) => roll(50) && delete message.since,
      reply: () => !roll(5) || cut(),
      message: () => !roll(3) || cut(),
    };
    let won = 0;
    for (let round = 0; round < 10; round++) {
      const verdicts = await Promise.all([playRound(table), playRound(other.table)]);
      expect(verdicts).toMatchObject([VERIFIED, VERIFIED]);
      won += verdicts[0].bet!.payout - verdicts[0].bet!.staked;
    }
    expect(new Set(watched.map(({ status }) => status))).toEqual(new Set(['verified']));
    await table.leave();
    expect((await client.account()).balance).toBe(1_000_000 + won);
  },
);

test.concurrent.each(['locked', 'dealt', 'settled'])(
  'a page reloaded before "%s" finishes its round',
  async (step) => {
    const storage = newStorage();
    const { proxy, id, table, client } = await stage.seat(
      { ...MINES, clocks: { revealMs: 30_000 } },
      { storage },
    );
    proxy.lie = { event: ({ type }) => type === step && client.close() };
    await expect(playRound(table)).rejects.toThrow(/closed/);
    proxy.lie = {};
    const reloaded = await (await visit(proxy.url, { token: client.token, storage })).watch(id);
    reloaded.on('change', () => reloaded.turn && void reloaded.act(quickest(reloaded.turn)));
    if (reloaded.turn) void reloaded.act(quickest(reloaded.turn));
    expect(await nextVerdict(reloaded)).toMatchObject({ ...VERIFIED, round: 1, bet: { withheld: false } });
  },
);

test.concurrent(
  'tabs that open during play agree with the one that plays, and storage stays small',
  async () => {
    const storage = newStorage();
    const { proxy, id, table, client } = await stage.seat(MINES, { storage });
    const openTab = async () =>
      verdictsOf(await (await visit(proxy.url, { token: client.token, storage })).watch(id));
    const tabs = [];
    proxy.lie = { message: (name) => name !== 'snapshot' || sleep(40) };
    for (let round = 0; round < 12; round++) {
      if (round % 3 === 0) tabs.push(openTab());
      expect(await playRound(table)).toMatchObject(VERIFIED);
    }
    const verdicts = (await Promise.all(tabs)).flat();
    expect(verdicts.length).toBeGreaterThan(0);
    expect(verdicts.filter(({ status }) => status === 'failed')).toEqual([]);
    // Seven pages for each of the last four rounds, their list, and the pinned key.
    expect(storage.items.size).toBeLessThanOrEqual(30);
  },
);

test.concurrent('a seat or a move whose reply was lost is in the view when its call returns', async () => {
  const { proxy, table } = await stage.seat();
  await table.leave();
  const loseOnce = (command: string) => {
    let hasCut = false;
    proxy.lie = {
      message: () => hasCut,
      // The repeat is answered before the client has caught up.
      hold: (name) => name === 'watch' && sleep(300),
      reply(name) {
        if (hasCut || name !== command) return true;
        hasCut = true;
        proxy.cut();
        return false;
      },
    };
  };
  loseOnce('sit');
  await table.sit(BUY_IN);
  const { verdict } = await table.bet(smallBet(table));
  await table.until(() => table.turn);
  loseOnce('act');
  await table.act('pick:0');
  if (table.turn) await table.act('cashout');
  expect(await verdict).toMatchObject(VERIFIED);
  expect(proxy.commands.filter(({ message }) => message.turn === 0)).toHaveLength(2);
});

test.concurrent("a cash-out that comes after another tab's is never failed", async () => {
  const storage = newStorage();
  const { proxy, id, table, client } = await stage.seat(MINES, { storage });
  const other = await (await visit(proxy.url, { token: client.token, storage })).watch(id);
  let verdict, late;
  // Until two picks are safe.
  for (let isOver = false; !isOver; isOver = other.view.previous!.payouts[0]! > 0) {
    ({ verdict } = await table.bet(smallBet(table)));
    await Promise.all([table, other].map((tab) => tab.until(() => tab.turn)));
    await table.act('pick:0');
    await other.until(({ round }) => round?.moves.length !== 0 || !other.ownBet);
    if (!table.turn) continue;
    proxy.lie = { hold: () => table.until(() => !table.ownBet) };
    const held = proxy.commands.length;
    late = table.act('cashout').catch(() => undefined);
    await until(() => proxy.commands.length > held);
    proxy.lie = {};
    await other.act('pick:1');
    if (other.turn) await other.act('cashout');
    await verdict;
  }
  expect([await late, await verdict]).toMatchObject([{ ok: true }, { status: 'degraded' }]);
});

test.concurrent('a tab that catches up accepts the timeout of a turn that another tab showed', async () => {
  const storage = newStorage();
  const { proxy, id, table, client } = await stage.seat({ ...MINES, clocks: { moveMs: 3_000 } }, { storage });
  const late = nextVerdict(await (await visit(proxy.url, { token: client.token, storage })).watch(id));
  const first = nextVerdict(table);
  proxy.lie = { message: (_name, _message, _resign, connection) => connection === 0 || first };
  await table.bet(smallBet(table));
  expect([await first, await late]).toMatchObject([VERIFIED, VERIFIED]);
});

test.concurrent('a token function that fails while the client reconnects is asked again', async () => {
  const { proxy, id, client } = await stage.seat();
  let asked = 0;
  const token = () => (++asked % 3 === 1 ? client.token! : Promise.reject(new Error('offline')));
  const table = await (await visit(proxy.url, { token })).watch(id);
  client.close();
  proxy.cut();
  await sleep(500);
  expect(asked).toBeLessThanOrEqual(2);
  expect([await playRound(table), asked]).toMatchObject([VERIFIED, 4]);
  await expect(visit(proxy.url, { token })).rejects.toThrow('offline');
});

test.concurrent('a storage that is full costs no round', async () => {
  const setItem = () => {
    throw new Error('QuotaExceededError');
  };
  const { table } = await stage.seat(MINES, { storage: { ...newStorage(), setItem } });
  expect(await playRound(table)).toMatchObject(VERIFIED);
});

test.concurrent('leaving with a locked bet, and running out of time, are verified', async () => {
  const { table } = await stage.seat({ ...MINES, clocks: { moveMs: 2_000 } });
  expect(await (await table.bet(smallBet(table))).verdict).toMatchObject(VERIFIED);
  const { verdict } = await table.bet(smallBet(table));
  await table.until(() => table.turn);
  await table.leave();
  expect(await verdict).toMatchObject({ ...VERIFIED, bet: { payout: 100 } });
});

test.concurrent('a bet may leave with its seat, and be made again from another', async () => {
  const { proxy, id, table } = await stage.seat();
  const other = await seatGuest(proxy.url, id);
  const abandoned = playRound(table).catch((error: unknown) => error);
  await table.until(() => table.ownBet);
  await table.leave();
  expect(await abandoned).toMatchObject({ code: 'seat.not-seated' });
  await table.sit(BUY_IN / 2, 2);
  expect(await Promise.all([table, other.table].map(playRound))).toMatchObject([VERIFIED, VERIFIED]);
});

test.concurrent('a bet from another device is degraded there, never failed', async () => {
  const { proxy, id, table, client } = await stage.seat();
  const elsewhere = nextVerdict(await (await visit(proxy.url, { token: client.token })).watch(id));
  expect(await playRound(table)).toMatchObject(VERIFIED);
  expect(await elsewhere).toMatchObject({
    status: 'degraded',
    reasons: [expect.stringMatching(/another device/)],
  });
});

test('rotated keys cancel an empty round, leave a locked one alone, and move the pin', async () => {
  const storage = newStorage();
  const { proxy, id, table, client } = await stage.seat({ ...MINES, scheme: 'vrf' }, { storage });
  const rotate = async () => {
    await proxy.store.keyring.change((draft) => [draft.rotate('vrf'), draft.rotate('signing')]);
    await proxy.store.tables.submit(id, { type: 'tick' });
  };
  const cancelled = nextVerdict(table);
  await rotate();
  expect(await cancelled).toMatchObject({ ...VERIFIED, cancelled: 'key-rotated' });
  const choose = async (turn: any) => rotate().then(() => quickest(turn));
  expect(await table.play(smallBet(table), choose)).toMatchObject(VERIFIED);
  expect(await playRound(table)).toMatchObject(VERIFIED);
  expect(client.keys.signingKey).toBe(proxy.store.keyring.keys.current.signing);
  expect([...storage.items.values()]).toContain(client.keys.signingKey);
});
