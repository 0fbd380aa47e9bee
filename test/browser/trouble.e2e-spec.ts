import { afterAll, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { pinItem } from '#client/client';
import { runCli } from '../kit/cli.js';
import { startLyingProxy, WRONG_PAYOUT, type LyingProxy } from '../kit/lying-proxy.js';
import { startService } from '../kit/service.js';
import { until } from '../kit/until.js';
import { betUntilTurn, playOnePick, TestRoom } from './room.js';
import { visit, type Visitor } from './visitor.js';

const room = new TestRoom(() => ({ CUTCARD_GUEST_CHIPS: '30000' }));

describe('behind a proxy', () => {
  let proxy: LyingProxy;
  beforeAll(async () => {
    proxy = await startLyingProxy(room.service);
  });
  beforeEach(() => {
    proxy.lie = {};
    proxy.commands.length = 0;
  });
  afterAll(() => proxy.stop());

  async function seated(settings = {}): Promise<Visitor> {
    const player = await visit(room.browser, `${proxy.url}/#/table/${await room.table(settings)}`);
    await player.sit();
    return player;
  }

  test('a reload between bet and reveal still reveals the seed', async () => {
    const player = await seated({ game: 'mines' });
    const unavailable = { ok: false, code: 'service.unavailable', message: '' };
    proxy.lie = { command: (name) => (name === 'reveal' ? unavailable : undefined) };
    await player.page.getByRole('combobox').selectOption('24');
    await player.betButton.click();
    await until(() => proxy.commands.some(({ name }) => name === 'reveal'));
    await player.page.reload();
    await player.sees('Collecting the seeds');
    proxy.lie = {};
    await player.sees('Your move');
    await player.button('Row 1, column 1: covered').click();
    await player.verdict(1).waitFor();
    expect(await player.dock.getByRole('status').textContent()).toMatch(/^You (lose 10|win 235)\./);
  });

  test('a reload, a lost network and a second tab all come back to the same hand', async () => {
    const player = await seated();
    const round = await betUntilTurn(player);
    const hand = await player.cardsIn('.spot.own');
    expect(hand).toHaveLength(2);
    await player.page.reload();
    await player.sees('Your move');
    expect(await player.cardsIn('.spot.own')).toEqual(hand);

    proxy.isDown = true;
    proxy.cut();
    await player.sees('Reconnecting…');
    proxy.isDown = false;
    await player.sees(/^Connected$/);

    const tab = await player.secondTab();
    await tab.sees('Your move');
    expect(await tab.cardsIn('.spot.own')).toEqual(hand);
    await tab.button('Stand').click();
    await Promise.all([player.verdict(round).waitFor(), tab.verdict(round).waitFor()]);
    expect(await tab.page.locator('.felt').textContent()).toBe(
      await player.page.locator('.felt').textContent(),
    );
  });

  test('a cheating server turns the verdict red, and betting stays stopped after a reload', async () => {
    const player = await seated({ game: 'mines' });
    proxy.lie = WRONG_PAYOUT;
    await playOnePick(player);
    await player.verdict(1, 'Failed').waitFor();
    const alarm = player.page.getByRole('region', { name: 'Failed round' });
    expect(await alarm.evaluate((element) => getComputedStyle(element).backgroundColor)).toBe(
      'rgb(165, 34, 26)',
    );
    expect(await player.betButton.count()).toBe(0);
    await player.expectAccessible();

    await player.page.reload();
    await player.sees('Betting is stopped, because');
    await player.button('See the evidence').click();
    await player.sees('The moves and payouts, as recorded');
    await player.page.keyboard.press('Escape');
    await player.button('Allow betting').click();
    await player.page.getByRole('dialog').getByRole('button', { name: 'Allow betting' }).click();
    await player.betButton.waitFor();
  });

  test('a forged commitment gets no bet', async () => {
    proxy.lie = {
      message(name, message) {
        if (name === 'snapshot') message.view.round.commitmentHash = '0'.repeat(64);
      },
    };
    const player = await seated();
    await player.betButton.click();
    await player.sees('does not have the hash given for it');
    expect(proxy.commands.map(({ name }) => name)).not.toContain('bet');
  });
});

describe('a visit that goes wrong', () => {
  test('a service that was set up afresh is explained, trusted only on request, and costs no receipt', async () => {
    let service = await startService();
    const playMines = async (player: Visitor) => {
      await player.sit();
      await playOnePick(player);
      await player.verdict(1).waitFor();
    };
    try {
      const player = await visit(room.browser, `${service.url}/#/table/mines`);
      const pinned = () => player.page.evaluate((item) => localStorage.getItem(item), pinItem(service.url));
      await playMines(player);
      const old = await pinned();
      const expectOldReceipt = async (button: string) => {
        await player.page.getByRole('link', { name: 'History' }).click();
        const { json } = await runCli([
          'verify',
          'round',
          await player.download(button),
          '--key',
          old!,
          '--json',
        ]);
        expect(json).toMatchObject({ ok: true, rounds: 1 });
        await player.expectAccessible();
        await player.page.goBack();
      };
      await service.stop();
      service = await startService({ port: service.port });
      await player.sees('Your sign-in no longer works');
      await expectOldReceipt("Download this browser's receipts");
      await player.button('Continue signed out').click();
      await player.sees('This is not the house that you played with');
      await player.expectAccessible();
      await player.button('Forget the old key').click();
      expect(await pinned()).toBe(old);
      await player.page.getByRole('dialog').getByRole('button', { name: 'Forget the old key' }).click();
      await playMines(player);
      expect(await pinned()).not.toBe(old);
      await expectOldReceipt('Download 1 receipt');
    } finally {
      await service.stop();
    }
  });

  test('an idle player is told why the seat went, and gets the chips back', async () => {
    const player = await room.visit(`/table/${await room.table({ clocks: { idleMs: 1500 } })}`);
    await player.button('Take a seat').click();
    await player.sees('You had not bet for a while');
    expect(await until(async () => (await player.page.locator('.wallet b').textContent()) === '300')).toBe(
      true,
    );
  });

  test('a table that is paused and then closed says so', async () => {
    const id = await room.table();
    const player = await room.visit(`/table/${id}`);
    await player.sit();
    await room.admin.post(`tables/${id}/pause`);
    await player.sees('This table is paused');
    expect(await player.betButton.count()).toBe(0);
    await room.admin.post(`tables/${id}/close`);
    await player.sees('The table has closed.');
    await player.page.getByRole('link', { name: 'Find another table' }).waitFor();
  });

  test('a guest tops up from the wallet, and starts again once that is empty too', async () => {
    const id = await room.table({ minBet: 10_000, maxBet: 10_000 });
    // A surrender loses for certain. Only a natural blackjack leaves no chance to, and then a new guest tries.
    async function loseItAll(player: Visitor): Promise<boolean> {
      await player.sit();
      const topUp = player.button('Bring more chips from your wallet');
      while (!(await player.button('Start again').isVisible())) {
        if (await topUp.isVisible()) topUps += await topUp.click().then(() => 1);
        await player.betButton.click();
        if (!(await player.hasTurn(++round))) return false;
        await player.button('Surrender').click();
        await player.verdict(round).waitFor();
      }
      return true;
    }
    let [round, topUps] = [0, 0];
    let player = await room.visit(`/table/${id}`);
    while (!(await loseItAll(player))) {
      await player.button('Leave').click();
      player = await room.visit(`/table/${id}`);
    }
    expect(topUps).toBeGreaterThan(0);
    await player.button('Start again').click();
    await player.page.getByRole('dialog').getByRole('button', { name: 'Start again' }).click();
    await player.sit();
    expect(await player.page.locator('.nameplate.own b').textContent()).toBe('200');
  });
});
