import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { entryLeafHash } from '#audit/log-entry';
import { MerkleAppender } from '#audit/merkle';
import { verifyConsistency, verifyInclusion } from '#audit/merkle-proof';
import { openDatabase } from '#history/database';
import { Mover } from '#history/mover';
import { askDirectly } from '#history/operations';
import { readEnding } from '#protocol/read-statement';
import type { Result, RoundRecord } from '#protocol/statements';
import { HOUSE, keysFor } from '#store/layout';
import { newPlace, openRig, type Rig } from './kit/history.js';
import { House } from './kit/house.js';
import { startPostgres, type TestPostgres } from './kit/postgres.js';
import { startRedis, type TestRedis } from './kit/redis.js';

let redis: TestRedis;
let postgres: TestPostgres;
let rig: Rig;

beforeAll(async () => {
  [redis, postgres] = await Promise.all([startRedis(), startPostgres()]);
}, 300_000);
afterAll(() => Promise.all([redis.stop(), postgres.stop()]));
afterEach(() => rig.close());

const ALL = { limit: 1_000 };
const movement = (id: string, kind = 'grant', amount = 500) => ({
  id,
  kind,
  player: 'player-0',
  amount,
  unixMs: 1,
});
const action = (id: string) => ({
  id,
  unixMs: 1,
  actor: 'root',
  action: 'pause',
  target: "x'\0é",
  outcome: 'ok',
});
const payoutsOf = ({ result }: RoundRecord) => (readEnding(result) as Result).payouts;
const sum = (amounts: number[]) => amounts.reduce((total, amount) => total + amount, 0);
const recordsInLog = async () => (await rig.entries()).filter((entry) => 'result' in entry);

function headOf(entries: any[]) {
  const tree = new MerkleAppender();
  for (const entry of entries) tree.append(entryLeafHash(entry));
  return { size: tree.size, root: tree.root() };
}

async function expectSoundTree() {
  expect(await rig.ask('logHead', '')).toMatchObject(headOf(await rig.entries()));
}

describe.each(['SQLite', 'PostgreSQL'])('on %s', (kind) => {
  const anotherPlace = () => newPlace(kind === 'SQLite' ? undefined : postgres.url);
  beforeEach(async () => {
    rig = await openRig(redis.url, await anotherPlace());
  });

  test('everything moves once, however often it is delivered, and the books add up', async () => {
    const records = [
      await rig.play(),
      await rig.play({ withheld: [1] }),
      await rig.play({ cancel: 'table-changed' }),
    ];
    const mines = await rig.play({ game: 'mines' });
    const notice = rig.house.sign({
      type: 'restore',
      version: 1,
      at: '2027-01-01T00:00:00Z',
      signingKey: rig.house.signer.publicKey,
    });
    for (let delivery = 0; delivery < 3; delivery++) {
      await rig.put('blackjack', 'record', records[0]!);
      await rig.put('p', 'transfer', movement('a'));
      await rig.put('p', 'transfer', { ...movement('b', 'buy-in', 300), table: 'mines' });
      await rig.put('p', 'transfer', movement('c', 'withdrawal', 70));
      await rig.put('', 'admin', action('d'));
      await rig.put('', 'restore', notice);
      if (delivery > 0) await rig.drain();
    }

    expect([await rig.backlog(), rig.reported]).toEqual([0, []]);
    expect(await rig.entries()).toHaveLength(7);
    await expectSoundTree();
    expect((await rig.ask('lastRounds')).map(({ record }) => record)).toEqual([records[2], mines]);
    expect((await rig.ask('trail', ALL)).items).toEqual([{ ...action('d'), number: 1 }]);
    expect((await rig.ask('playerTransfers', 'player-0', ALL)).items.map(({ id }) => id)).toEqual([
      'c',
      'b',
      'a',
    ]);

    const played = [...payoutsOf(records[0]!), payoutsOf(records[1]!)[0]!];
    const day = new Date((await rig.ask('round', 'blackjack', 1))!.unixMs).toISOString().slice(0, 10);
    const turnover = sum(played.map(({ staked }) => staked));
    const houseResult = turnover - sum(played.map(({ payout }) => payout));
    expect(await rig.ask('dailyTotals', { table: 'blackjack', from: day, to: day })).toEqual([
      { day, table: 'blackjack', rounds: 2, turnover, houseResult },
    ]);
    expect(await rig.ask('dailyTotals', { to: '2001-01-01' })).toEqual([]);
    const own = [records[0]!, records[1]!, mines].map((record) => payoutsOf(record)[0]!);
    expect((await rig.ask('netChips')).get('player-0')).toBe(
      430 + sum(own.map((it) => it.payout - it.staked)),
    );
    expect((await rig.ask('playerRounds', 'player-1', ALL)).items.filter((it) => it.withheld)).toMatchObject([
      { table: 'blackjack', round: 2, seat: 1, staked: 200, payout: 200 },
    ]);
  });

  test('a key is in the log before its first record, even from behind a long backlog', async () => {
    await rig.drain();
    await Promise.all(
      Array.from({ length: 600 }, (_, id) =>
        rig.redis.xadd(HOUSE.outbox, '*', 'admin', JSON.stringify(action(`${id}`))),
      ),
    );
    const { name } = await rig.keyring.change((draft) => draft.rotate('signing'));
    rig.house.signer = rig.keyring.keys.signer(name);
    expect((await rig.ask('logHead', name)).maySign).toBe(false);
    expect(keysFor('mines').outbox).not.toBe(HOUSE.outbox);
    const record = await rig.play({ game: 'mines' });
    expect(await rig.mover.move()).toBe(true);
    expect(await rig.entries()).toEqual([...rig.keyring.keys.statements.map((key) => ({ key })), record]);
    expect((await rig.ask('logHead', name)).maySign).toBe(true);
    await rig.drain();
    expect([(await rig.entries()).length, await rig.backlog(), rig.reported]).toEqual([5, 0, []]);
  });

  test('what differs from SQL, or cannot be read, is set aside and reported once, and the rest moves on', async () => {
    const first = await rig.play();
    await rig.put('p', 'transfer', movement('a'));
    await rig.drain();
    const fork = new House('restored');
    const odd = [
      ['record', JSON.stringify(fork.play())],
      ['transfer', JSON.stringify(movement('a', 'grant', 9))],
      ['key', fork.keyStatements[1]!],
      ['record', '{"comm'],
      ['novel', 'x'],
    ] as const;
    const later = [];
    for (let delivery = 0; delivery < 2; delivery++) {
      for (const [field, text] of odd) await rig.put('blackjack', field, text);
      later.push(await rig.play());
      await rig.drain();
    }
    expect(await recordsInLog()).toEqual([first, ...later]);
    expect((await rig.ask('conflicts', ALL)).items.reverse().map((it) => [it.kind, it.text])).toEqual(odd);
    expect(rig.reported).toHaveLength(odd.length);
    expect(rig.reported[0]).toContain('another record of round 1 of table blackjack');
    expect(await rig.backlog()).toBe(0);
  });

  test('pages neither skip nor repeat, and every proof verifies', async () => {
    for (let round = 1; round <= 35; round++) {
      await rig.play({ seats: 1 });
      if (round % 6 === 5) await rig.drain();
    }
    const entries = await rig.entries();
    const index = fc.nat(entries.length - 1);
    const property = fc.asyncProperty(index, index, async (one, other) => {
      const [low, size] = [Math.min(one, other), Math.max(one, other) + 1];
      const head = headOf(entries.slice(0, size));
      expect(
        verifyInclusion(
          entryLeafHash(entries[low]),
          low,
          head,
          (await rig.ask('inclusionProof', low, size))!,
        ),
      ).toBe(true);
      expect(
        verifyConsistency(
          headOf(entries.slice(0, low)),
          head,
          (await rig.ask('consistencyProof', low, size))!,
        ),
      ).toBe(true);
      const seen = [];
      for (let before: number | undefined | null; before !== null;) {
        const page = await rig.ask('tableRounds', 'blackjack', { before, limit: size });
        seen.push(...page.items.map(({ record }) => record));
        before = page.next;
      }
      expect(seen.reverse()).toEqual(entries.slice(2));
    });
    await fc.assert(property, { seed: 5, numRuns: 30 });
    expect(await rig.ask('inclusionProof', 0, entries.length + 1)).toBeUndefined();
  });

  test('a kill after each step of a move loses and doubles nothing', async () => {
    const records = [];
    const steps = [];
    for (let step = 1; steps.at(-1) !== 'clear'; step++) {
      records.push(await rig.play());
      await rig.put('p', 'transfer', movement(`t${step}`));
      await rig.put('', 'admin', action(`a${step}`));
      await rig.put('', 'novel', `n${step}`);
      await rig.keyring.change((draft) => draft.rotate('vrf'));
      const killed = rig.startHaltingMover(step, 'SIGKILL');
      expect(await killed.ended).toBeNull();
      steps.push(/halted after (\w+)/.exec(killed.output())![1]);
      await rig.drain();

      expect(await recordsInLog()).toEqual(records);
      expect(await rig.ask('keyStatements')).toEqual(rig.keyring.keys.statements);
      const lists = [
        rig.ask('playerRounds', 'player-0', ALL),
        rig.ask('playerTransfers', 'player-0', ALL),
        rig.ask('trail', ALL),
        rig.ask('conflicts', ALL),
      ];
      for (const list of lists) expect((await list).items).toHaveLength(step);
      expect(sum((await rig.ask('dailyTotals', {})).map(({ rounds }) => rounds))).toBe(step);
      expect(await rig.backlog()).toBe(0);
      await expectSoundTree();
    }
    expect(steps.join(' ')).toBe(
      'read begin log keys rounds bets transfers trail outboxes keyring days conflicts commit mark clear',
    );
  }, 180_000);

  test('a mover that wakes after a freeze changes nothing', async () => {
    // Only PostgreSQL is shared by gateways, so only there can another be frozen inside a transaction.
    for (const step of kind === 'SQLite' ? ['read', 'commit'] : ['read', 'bets', 'commit']) {
      await rig.play();
      const frozen = rig.startHaltingMover(step, 'SIGSTOP');
      await frozen.becomes(() => frozen.output().includes('halted'));
      await rig.play();
      await rig.drain();
      const entries = await rig.entries();
      await rig.play();
      await frozen.end('SIGCONT');
      expect(frozen.output()).toMatch(step === 'bets' ? /failed/ : /finished/);
      expect([await rig.entries(), await rig.backlog()]).toEqual([entries, 1]);
    }
    await expectSoundTree();
  });

  test('a second database, an emptied Redis, lost entries and a newer version are each refused', async () => {
    await rig.play();
    await rig.drain();
    await rig.play();
    const other = await openDatabase(await anotherPlace());
    const stranger = new Mover(rig.outbox, rig.keyring, askDirectly(other), () => undefined);
    await expect(stranger.move()).rejects.toThrow('need the same DATABASE_URL');
    await other.sql.destroy();

    await rig.database.sql.deleteFrom('log').where('index', '=', 2).execute();
    await expect(rig.drain()).rejects.toThrow('had 3 and have 2');
    expect(await rig.redis.xlen(keysFor('blackjack').outbox)).toBe(1);

    await rig.close();
    rig = await openRig(redis.url, rig.place);
    await expect(rig.drain()).rejects.toThrow('belongs to another service');

    await rig.database.sql.updateTable('cutcard').set({ version: 99 }).execute();
    await expect(rig.drain()).rejects.toThrow('is of version 99');
    await expect(openDatabase(rig.place)).rejects.toThrow('is of version 99');
  });
});

test('movers that race on a new PostgreSQL database write one history', async () => {
  const place = await newPlace(postgres.url);
  const opening = Promise.all([1, 2, 3].map(() => openDatabase(place)));
  rig = await openRig(redis.url, place);
  const databases = await opening;
  let isPlaying = true;
  const racing = databases.map(async (database) => {
    const mover = new Mover(rig.outbox, rig.keyring, askDirectly(database), (message) =>
      rig.reported.push(message),
    );
    while (isPlaying) await mover.move();
    await database.sql.destroy();
  });
  const records = [];
  for (let round = 0; round < 150; round++)
    records.push(await rig.play({ table: `t${round % 5}`, seats: 1 }));
  isPlaying = false;
  await Promise.all(racing);
  await rig.drain();
  const logged = await recordsInLog();
  for (const table of ['t0', 't1', 't2', 't3', 't4']) {
    const isOfTable = ({ commitment }: RoundRecord) => commitment.includes(`"table":"${table}"`);
    expect(logged.filter(isOfTable)).toEqual(records.filter(isOfTable));
  }
  expect(rig.reported).toEqual([]);
  await expectSoundTree();
});
