import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import { checkRecord } from '#audit/check-record';
import { gameNamed } from '#table/view';
import { freePort, scratchDirectory } from './kit/child.js';
import { runCli, startCli } from './kit/cli.js';
import { startService, type TestService } from './kit/service.js';
import { createTable, deal, finish, PlainClient } from './kit/socket.js';
import { until } from './kit/until.js';

const publishedVrf = createRequire(import.meta.url)('@roamin/ecvrf');

let service: TestService;
beforeAll(async () => {
  service = await startService();
});
afterEach(() => PlainClient.closeAll());
afterAll(() => service.stop());

describe('cutcard bots', () => {
  test.each(['blackjack', 'blackjack-vrf', 'mines', 'mines under seed-hash'])(
    '7 players and 20 spectators play 100 verified rounds of %s, and the chips add up',
    async (name) => {
      const table = name.includes(' ') ? await createTable(service, { game: 'mines' }) : name;
      const file = join(scratchDirectory('bots'), 'records.jsonl');
      const counts = ['--players', '7', '--spectators', '20', '--rounds', '100'];
      const played = await runCli([
        'bots',
        '--url',
        service.url,
        ...counts,
        '--table',
        table,
        '--save',
        file,
        '--json',
      ]);
      expect(played.json).toMatchObject({
        rounds: 100,
        verified: 100,
        degraded: 0,
        failed: 0,
        chipsMatch: true,
      });
      expect(played.status).toBe(0);
      const checked = await runCli(['verify', 'round', file, '--keys', `${service.url}/api/keys`, '--json']);
      expect(checked.json).toMatchObject({ ok: true, rounds: 100, problems: [] });

      for (const line of readFileSync(file, 'utf8').trim().split('\n').slice(0, 5)) {
        const { commitment, ending, dealtFrom, lock } = checkRecord(JSON.parse(line)).round!;
        expect(lock!.bets).toHaveLength(7);
        if (!('outputs' in dealtFrom!.secret) || ending.type !== 'result') continue;
        const outputs = gameNamed(commitment.game)
          .requests(dealtFrom!.entropy)
          .map((request, index) =>
            publishedVrf.verify(
              commitment.vrfKey,
              ending.proofs![index],
              Buffer.from(request).toString('hex'),
            ),
          );
        expect(outputs).toEqual(dealtFrom!.secret.outputs);
      }
    },
    180_000,
  );

  test('names what is wrong with its flags, its table or its service', async () => {
    const bots = (...flags: string[]) =>
      runCli(['bots', '--players', '1', '--rounds', '1', '--url', service.url, ...flags]);
    const fails = (cause: string) => ({ status: 2, stderr: expect.stringContaining(cause) });
    expect(await bots('--players', 'two')).toMatchObject(fails('--players'));
    expect(await bots('--table', 'nowhere')).toMatchObject(fails('no such table'));
    expect(await bots('--url', `http://127.0.0.1:${await freePort()}`)).toMatchObject(
      fails('cannot connect'),
    );
    expect(await bots('--save', '/')).toMatchObject(fails('cannot write'));
  });
});

test('cutcard watch prints one event a line and a verdict on each round', async () => {
  const table = await createTable(service);
  const watcher = startCli(['watch', '--url', service.url, '--table', table, '--json']);
  let output = '';
  watcher.child.stdout.on('data', (chunk: Buffer) => (output += chunk.toString()));
  await until(() => output.includes('\n'));
  const player = await PlainClient.seated(service.url, table);
  await finish([player], await deal([player]));
  await until(() => output.includes('"verdict"'));
  watcher.child.kill('SIGINT');
  expect(await watcher.ended).toBe(0);
  const events = output
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(events.slice(0, 6).map(({ type }) => type)).toEqual([
    'snapshot',
    'sat',
    'bet',
    'locked',
    'revealed',
    'dealt',
  ]);
  expect(events.at(-1)).toEqual({ type: 'verdict', round: 1, status: 'verified', reasons: [] });
});

describe('Mines', () => {
  test('cashing out after an automatic cash-out pays once and returns the result', async () => {
    const table = await createTable(service, {
      game: 'mines',
      rules: { size: 9, maxPayout: 120 },
      maxBet: 100,
    });
    const player = await PlainClient.seated(service.url, table);
    for (;;) {
      const round = await deal([player]);
      await player.act('pick:0');
      const { stack } = player.seat!;
      const reply = await player.send('act', player.message({ round, move: 'cashout' }));
      expect(player.seat!.stack).toBe(stack);
      if (player.view.previous!.payouts[0] === 0) continue;
      expect(reply).toEqual({ ok: true, payout: 110 });
      expect((await player.send('act', player.message({ round, move: 'cashout' }))).payout).toBe(110);
      await player.send('leave', { id: 'leave', table });
      expect((await player.send('me')).balance).toBe(1_000_000 - 100 * round + 110);
      return;
    }
  });

  test('a repeated or out-of-range pick, or a cash-out before any, is refused and changes nothing', async () => {
    const table = await createTable(service, { game: 'mines' });
    const player = await PlainClient.seated(service.url, table);
    do {
      await deal([player]);
      expect((await player.act('cashout')).code).toBe('move.illegal');
      await player.act('pick:7');
    } while (player.legalMoves.length === 0);
    const { version } = player;
    for (const move of ['pick:7', 'pick:25', 'pick:-1', 'pick:07', 'pick:', 'hit']) {
      expect((await player.act(move)).code).toBe('move.illegal');
    }
    expect((await player.send('watch', { table })).version).toBe(version);
  });
});
