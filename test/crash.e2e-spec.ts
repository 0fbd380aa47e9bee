import { afterEach, expect, test } from '@jest/globals';
import { connect } from '#client/client';
import { PRESETS } from '#games/blackjack/rules';
import { noteText } from '#protocol/note';
import { DEFAULT_CLOCKS } from '#table/config';
import { startService } from './kit/service.js';
import { createTable } from './kit/socket.js';

const cleanUps: (() => unknown)[] = [];
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

test.each(['seed-hash', 'vrf'] as const)(
  'after SIGKILL in mid-hand under %s the hand goes on with the same cards, and the downtime costs no time',
  async (scheme) => {
    const first = await startService();
    const clocks = { ...DEFAULT_CLOCKS, moveMs: 60_000 };
    const id = await createTable(first, { scheme, rules: PRESETS['crypto-games'], clocks });
    const client = await connect(first.url, { guest: 'Player' });
    cleanUps.push(() => client.close());
    const table = await client.quickJoin(id, 10_000);
    let placed;
    do {
      placed = await table.bet({ amount: 100 });
      await table.until(() => table.turn ?? !table.ownBet);
    } while (!table.turn);
    const shown: any = table.turn.play;

    const killedAtMs = performance.now();
    const clockAtKill = table.now;
    await first.kill();
    await new Promise((resolve) => setTimeout(resolve, 2_000));
    const downMs = performance.now() - killedAtMs;
    const second = await startService({ dataDir: first.dataDir, port: first.port });
    cleanUps.push(() => second.stop());
    const upAtMs = performance.now();

    const newcomer = await connect(second.url, { token: client.token });
    const fresh = await newcomer.watch(id);
    const [clockNow, sinceUpMs] = [fresh.now, performance.now() - upAtMs];
    expect(fresh.turn!.play).toEqual(shown);
    newcomer.close();
    expect(clockNow - clockAtKill).toBeLessThan(upAtMs - killedAtMs + sinceUpMs - downMs / 2);

    await table.act('stand');
    const verdict = await placed.verdict;
    expect(verdict).toMatchObject({ status: 'verified', round: placed.round });
    const { outcome, moves } = JSON.parse(noteText(verdict.record.result!));
    expect(outcome.seats[0].hands).toEqual([shown.seats[0].hands[0].cards]);
    expect([outcome.dealer[0], moves]).toEqual([shown.dealer.cards[0], [{ seat: 0, move: 'stand' }]]);
  },
);
