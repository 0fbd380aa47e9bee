import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import { noteText } from '#protocol/note';
import { TestAdmin } from './kit/admin.js';
import { runCli } from './kit/cli.js';
import { MINES_BET, pickOnce, Seats } from './kit/seats.js';
import { startService, type TestService } from './kit/service.js';
import { until } from './kit/until.js';

/** The full run is `ROTATION_BOTS=200 ROTATION_TURNS=20`. */
const BOTS = Number(process.env.ROTATION_BOTS ?? 18);
const TURNS = Number(process.env.ROTATION_TURNS ?? 3);

let service: TestService;
let admin: TestAdmin;
const seats = new Seats();

beforeAll(async () => {
  service = await startService();
  admin = new TestAdmin(service);
});
afterEach(() => seats.close());
afterAll(() => service.stop());

const keys = async (): Promise<any[]> => (await admin.get('keys?limit=200')).items;
const current = async (type: string) =>
  (await keys()).find((key) => key.type === type && key.status === 'current');
const statement = (note: string | undefined) => JSON.parse(noteText(note!));

describe('rotation', () => {
  it('fails no round and no verification while bots play, and earlier rounds still verify', async () => {
    const { publicKey: firstKey } = await current('signing');
    const tables = ['blackjack', 'blackjack-vrf', 'mines'];
    const shares = tables.map((_, index) => Math.floor((BOTS + index) / tables.length));
    const bots = (table: string, players: number, rounds: number, file: string) =>
      runCli([
        'bots',
        '--url',
        service.url,
        '--table',
        table,
        '--json',
        '--save',
        join(service.dataDir, file),
        ...['--players', String(players), '--rounds', String(rounds), '--think-ms', '10'],
      ]);
    expect((await bots('mines', 2, 2, 'early.jsonl')).json).toMatchObject({ ok: true, failed: 0 });

    const totals = async () => {
      const { items } = await admin.get('tables?limit=200');
      const sum = (field: string) =>
        items.reduce((total: number, table: any) => total + Number(table[field]), 0);
      return { seated: sum('seated'), rounds: sum('rounds') };
    };
    const playing = tables.map((table, index) =>
      bots(table, shares[index]!, 5 * TURNS + 50, `${table}.jsonl`),
    );
    await until(async () => (await totals()).seated > BOTS * 0.9, 60_000);
    const before = await totals();
    for (let turn = 0; turn < TURNS; turn++) {
      for (const type of ['vrf', 'signing', 'master']) await admin.post('keys/rotate', { type });
      expect(await admin.get('ledger/check')).toMatchObject({ ok: true, problems: [] });
    }
    const after = await totals();
    expect(after.seated).toBeGreaterThan(0);
    expect(after.rounds).toBeGreaterThan(before.rounds);

    const outcomes = (await Promise.all(playing)).map(({ json }) => json);
    for (const outcome of outcomes)
      expect(outcome).toMatchObject({ ok: true, failed: 0, degraded: 0, chipsMatch: true });
    const trust = ['--key', firstKey, '--json'];
    const early = join(service.dataDir, 'early.jsonl');
    const verified = await runCli(['verify', 'round', early, '--keys', `${service.url}/api/keys`, ...trust]);
    expect(verified.json).toMatchObject({ ok: true, problems: [] });
    const audit = await runCli(['audit', service.url, ...trust]);
    expect(audit.json).toMatchObject({ ok: true, problems: [] });
    expect(await keys()).toHaveLength(2 + 2 * TURNS);
    await until(async () => (await keys()).filter((key) => key.hasSecret).length === 2);
    expect(service.output()).not.toContain('"level":50');
  }, 600_000);

  it('lets a round with a bet finish on its key, and erases the secret only then', async () => {
    const { client, table } = await seats.sit(service.url, 'mines');
    const old = await current('vrf');
    const { verdict } = await table.bet(MINES_BET);
    await table.until(() => table.turn);
    const fresh = await admin.post('keys/rotate', { type: 'vrf' });
    await admin.post('keys/rotate', { type: 'master' });
    const oldNow = async () => (await keys()).find(({ id }) => id === old.id);
    expect(await oldNow()).toMatchObject({ status: 'retired', hasSecret: true });
    await until(() => client.keys.vrfKey === fresh.publicKey);

    while (table.turn) await table.act(pickOnce(table.turn));
    const { status, record } = await verdict;
    expect(status).toBe('verified');
    expect(statement(record.commitment).vrfKey).toBe(old.publicKey);
    expect(statement(table.view.round!.commitment).vrfKey).toBe(fresh.publicKey);
    await until(async () => !(await oldNow()).hasSecret);
    await table.leave();
  });

  it('pages through the keys without a gap or a repeat', async () => {
    const paged = [];
    for (let next = ''; ;) {
      const page = await admin.get(`keys?limit=2${next}`);
      paged.push(...page.items);
      if (page.next === null) break;
      next = `&after=${page.next}`;
    }
    expect(paged).toEqual(await keys());
  });
});

describe.each(['vrf', 'signing'])('revoking the %s key', (type) => {
  it('during betting returns the bets and records why', async () => {
    const { id } = await admin.post('tables', { id: `betting-${type}`, game: 'mines' });
    const { table } = await seats.sit(service.url, id);
    await seats.sit(service.url, id);
    const { verdict } = await table.bet(MINES_BET);
    expect(table.seat!.stack).toBe(900);

    const key = await current(type);
    expect(await admin.post(`keys/${key.id.toUpperCase()}/revoke`)).toMatchObject({
      status: 'revoked',
      hasSecret: false,
    });
    const { status, cancelled, record } = await verdict;
    expect({ status, cancelled }).toEqual({ status: 'verified', cancelled: 'key-revoked' });
    expect(statement(record.result)).toMatchObject({ type: 'cancellation', reason: 'key-revoked' });
    expect(table.seat!.stack).toBe(1_000);
    expect((await current(type)).id).not.toBe(key.id);
  });

  it('during play settles the round by timeouts, and it verifies', async () => {
    const { id } = await admin.post('tables', { id: `playing-${type}`, game: 'mines' });
    const { client, table } = await seats.sit(service.url, id);
    const { verdict } = await table.bet(MINES_BET);
    await table.until(() => table.turn);

    const key = await current(type);
    const revoked = await admin.post(`keys/${key.publicKey}/revoke`);
    const { status, record } = await verdict;
    expect(status).toBe('verified');
    expect(statement(record.result)).toMatchObject({ cutShort: 'key-revoked', moves: [{ timeout: true }] });
    const checked = await runCli(['verify', 'round', '-', '--keys', `${service.url}/api/keys`, '--json'], {
      input: JSON.stringify(record),
    });
    expect(checked.json).toMatchObject({ ok: true, rounds: 1 });
    expect(client.keys.isRevoked(key.publicKey)).toBe(true);
    expect((await admin.post(`keys/${key.id}/revoke`)).revokedAt).toBe(revoked.revokedAt);
    expect((await table.play(MINES_BET, pickOnce)).status).toBe('verified');
  });
});
