import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { checkRecord } from '#audit/check-record';
import { noteText } from '#protocol/note';
import { openBackstage } from './kit/backstage.js';
import { startService, type TestService } from './kit/service.js';
import { createTable, deal, finish, PlainClient } from './kit/socket.js';
import { until } from './kit/until.js';

let service: TestService;
beforeAll(async () => {
  service = await startService({ env: { CUTCARD_LOG_LEVEL: 'debug' } });
});
afterEach(() => PlainClient.closeAll());
afterAll(() => service.stop());

/** Redis's append-only files hold every value that was ever written, not only those that are still there. */
function everythingWrittenToRedis(): string {
  const files = readdirSync(service.dataDir, { recursive: true, encoding: 'utf8' }).filter((name) =>
    name.endsWith('.aof'),
  );
  expect(files).not.toEqual([]);
  return files.map((name) => readFileSync(join(service.dataDir, name), 'latin1')).join('');
}

const spellings = (hex: string) =>
  [Buffer.from(hex, 'hex'), Buffer.from(hex)].flatMap((bytes) =>
    (['hex', 'base64', 'base64url', 'latin1'] as const).map((encoding) =>
      bytes.toString(encoding).slice(0, 24),
    ),
  );

test.each([
  ['blackjack', 'seed-hash'],
  ['blackjack', 'vrf'],
  ['mines', 'seed-hash'],
  ['mines', 'vrf'],
] as const)(
  'nothing hidden in %s under %s is in a frame, in Redis or in the log before its time',
  async (game, scheme) => {
    const table = await createTable(service, { game, scheme });
    const players = await Promise.all([1, 2].map(() => PlainClient.seated(service.url, table)));
    const spectator = new PlainClient(service.url);
    await spectator.send('watch', { table });
    const frames: string[] = [];
    for (const { socket } of [...players, spectator])
      socket.io.engine.on('packet', ({ data }) => frames.push(String(data)));
    const keeper = await openBackstage(service);
    const { keys } = keeper.keyring;
    await keeper.close();
    const keySecrets = [keys.master.bytes, ...keys.held.map(({ name }) => keys.secret(name))];

    for (let checked = 0; checked < 3;) {
      frames.length = 0;
      const redisStart = everythingWrittenToRedis().length;
      const round = await deal(players, game === 'mines' ? { options: { mines: 5 } } : {});
      // The second seat holds the round open while the first plays.
      const holder = players[1]!;
      if (holder.legalMoves.length > 0) {
        const [move] = players[0]!.legalMoves.filter((legal) => legal === 'hit' || legal === 'pick:0');
        if (move) await players[0]!.act(move);
        const { version } = await new PlainClient(service.url).send('watch', { table });
        await spectator.send('watch', { table });
        await until(() => holder.version === version);
      }
      const isOpen = holder.view.round!.number === round && holder.legalMoves.length > 0;
      const redis = everythingWrittenToRedis();
      const exposed = [...frames, redis, service.output()].join('\n');
      const ofThisRound = [...frames.filter((frame) => frame.includes('"events"')), redis.slice(redisStart)];
      const snapshot = JSON.stringify(spectator.view.round);
      await finish(players, round);
      await until(() => spectator.view.round!.number > round);
      if (!isOpen) continue;
      checked++;

      const { record } = holder.view.previous!;
      const result = JSON.parse(noteText(record.result));
      const { secret } = checkRecord(record).round!.dealtFrom!;
      const secrets = 'serverSeed' in secret ? [secret.serverSeed] : [...result.proofs, ...secret.outputs];
      for (const hex of [...secrets, ...keySecrets.map((bytes) => Buffer.from(bytes).toString('hex'))]) {
        expect(spellings(hex).filter((spelling) => exposed.includes(spelling))).toEqual([]);
      }
      // The same search finds them once they are published, so it can find them.
      expect(frames.join() + everythingWrittenToRedis()).toContain(secrets[0]);

      for (const text of [...ofThisRound, snapshot])
        expect(text).not.toMatch(/hole-card|dealer-card|"type":"board"/);
      if (game === 'blackjack') {
        const { dealer, seats } = result.outcome;
        const mayShow = [dealer[0], ...seats.flatMap(({ hands }: any) => hands.flat())];
        for (const text of [...ofThisRound.slice(0, -1), snapshot]) {
          for (const [, card] of text.matchAll(/"((?:[2-9AJQK]|10)[shdc])"/g))
            expect(mayShow).toContain(card);
        }
        expect(JSON.parse(snapshot).play.dealer.cards).toEqual([dealer[0]]);
      } else {
        expect(JSON.parse(snapshot).play.seats.map(({ board }: any) => board)).toEqual([null, null]);
        for (const { mines } of result.outcome.boards) expect(exposed).not.toContain(JSON.stringify(mines));
      }
    }
  },
);
