import { join } from 'node:path';
import { afterEach, expect, test } from '@jest/globals';
import { openDatabase } from '#history/database';
import { startBeacon } from './kit/beacon.js';
import { Premises, stopAll, stopLater } from './kit/restoring.js';
import { PlainClient } from './kit/socket.js';
import { until } from './kit/until.js';

const GUEST_CHIPS = 1_000_000;

afterEach(stopAll);

test.each(['the backup', 'only the live state'])(
  'a round that waits for its beacon in %s keeps its stake, and ends by timeouts once the beacon comes',
  async (place) => {
    const beacon = stopLater(await startBeacon(['down']));
    const house = await new Premises(beacon.env).start();
    const early = place === 'the backup' ? undefined : await house.backUp();
    await house.admin.post('tables', { id: 'waiting', game: 'blackjack', entropy: 'beacon' });
    const player = await PlainClient.seated(house.service.url, 'waiting');
    await player.send('bet', player.betMessage());
    const file = early ?? (await house.backUp());
    await house.crash();

    const next = early ? house : house.elsewhere();
    const rename = async (from: string, to: string) => {
      const { sql } = await openDatabase({ file: join(house.dataDir, 'history.db') });
      await sql.schema.alterTable(from).renameTo(to).execute();
      await sql.destroy();
    };
    if (early) {
      // The first try fails after Redis has been loaded.
      await rename('bets', 'away');
      expect((await next.run('restore', file, '--force')).status).toBe(2);
      await expect(next.start()).rejects.toThrow('was cut short');
      await rename('away', 'bets');
    }
    await next.restore(file);
    await next.start();
    expect(await next.balance(player.guest!.player)).toBe(GUEST_CHIPS - 100);
    await next.expectSound(1);
    beacon.moods[0] = 'honest';
    await until(async () => (await next.admin.get(`players/${player.guest!.player}`)).tables.length === 0);
    const { result } = await next.record('waiting', 1);
    expect(result.cutShort).toBe('restored');
    expect(await next.balance(player.guest!.player)).toBe(
      GUEST_CHIPS - 100 + Number(result.payouts[0].payout),
    );
    expect(await next.admin.get('ledger/check')).toMatchObject({ ok: true });
  },
);
