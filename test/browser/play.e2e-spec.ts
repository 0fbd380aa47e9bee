import { readFileSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import { runCli } from '../kit/cli.js';
import { until } from '../kit/until.js';
import { betUntilTurn, TestRoom } from './room.js';
import type { Visitor } from './visitor.js';

const room = new TestRoom();

describe('blackjack', () => {
  test('two players and a spectator see the same round with a split, and each verifies it', async () => {
    const id = await room.table();
    const visitors = await Promise.all([0, 1, 2].map(() => room.visit(`/table/${id}`)));
    const [first, second, spectator] = visitors as [Visitor, Visitor, Visitor];
    await first.sit();
    await second.sit();

    // The deal cannot be rigged, so they play until one holds a pair: about one round in four.
    let round = 0;
    let splitter: Visitor | undefined;
    while (!splitter) {
      round++;
      await Promise.all([first, second].map((player) => player.betButton.click()));
      for (const player of [first, second]) {
        if (!splitter && (await player.hasTurn(round)) && (await player.button('Split').isVisible())) {
          splitter = player;
          await player.button('Split').click();
          await spectator.page.locator('.hand + .hand').waitFor();
          await player.expectAccessible();
        }
        while (await player.hasTurn(round)) await player.page.keyboard.press('s');
      }
      await Promise.all([first, second].map((player) => player.verdict(round).waitFor()));
    }

    await spectator.verdict(round).waitFor();
    const felts = await Promise.all(
      visitors.map(({ page }) => page.locator('.dealer, .spot:not(.free)').allTextContents()),
    );
    expect(felts[1]).toEqual(felts[0]);
    expect(felts[2]).toEqual(felts[0]);
    expect(await splitter.page.locator('.spot.own .result').count()).toBe(2);
    expect(await splitter.dock.getByRole('status').textContent()).toMatch(
      /^You .*Hand 1 has .*Hand 2 has .*Dealer has/,
    );
    await spectator.expectAccessible();

    const shown = [...(await splitter.cardsIn('.dealer')), ...(await splitter.cardsIn('.spots'))];
    await splitter.verdict(round).click();
    await splitter.sees('The bytes are the cards');
    expect((await splitter.cardsIn('.draws')).sort()).toEqual(shown.sort());
    await splitter.expectAccessible();
  });

  test('a lone visitor plays at once, with their own seed text and a hint, and takes the receipt away', async () => {
    const player = await room.visit('', { reducedMotion: 'no-preference' });
    const { page } = player;
    await page
      .getByRole('article', { name: 'Blackjack', exact: true })
      .getByRole('button', { name: 'Play' })
      .click();
    await page.getByLabel('Mix in your own words').fill('lucky-seven');
    await page.getByLabel('Amount').fill('2.55');
    await player.sees('Bets here go in steps of 0.10.');
    await page.getByLabel('Amount').fill('2,5');
    const round = await betUntilTurn(player);
    await page.getByLabel('Strategy hint').check();
    await page.locator('button.hinted').waitFor();
    await page.getByRole('link', { name: 'Tables' }).click();
    await page.getByRole('link', { name: 'It is your move at Blackjack' }).click();
    await player.button('Surrender').click();
    await player.verdict(round).waitFor();
    expect(await player.dock.getByRole('status').textContent()).toMatch(/^You lose 1\.25\./);

    await page.getByRole('link', { name: 'History' }).click();
    await page.emulateMedia({ reducedMotion: 'reduce' });
    await player.sees(`blackjack #${round}`);
    await player.expectAccessible();
    const path = await player.download("Download this browser's receipts");
    expect(readFileSync(path, 'utf8')).toContain('-lucky-seven');
    expect((await runCli(['verify', 'round', path, '--json'])).json).toMatchObject({
      ok: true,
      rounds: round,
    });

    // As on another device: the service's list is all there is.
    await until(async () => (await fetch(`${room.service.url}/api/tables/blackjack/rounds/${round}`)).ok);
    await page.evaluate(
      `for (const item of Object.keys(localStorage)) if (item.includes(':receipt:')) localStorage.removeItem(item)`,
    );
    await page.reload();
    await player.button('Check the record').first().click();
    await player.sees('1 round verified');
  });
});

describe('Mines', () => {
  /** Picks the first tile by keyboard alone. Gives whether it was safe. */
  async function pickOne(player: Visitor, round: number): Promise<boolean> {
    await player.betButton.focus();
    await player.page.keyboard.press('Enter');
    await player.page.locator('.board.live .tile:focus').waitFor();
    await player.page.keyboard.press('Enter');
    await player
      .button(/^Cash out/)
      .or(player.verdict(round))
      .waitFor();
    return player.button(/^Cash out/).isVisible();
  }

  test('is won by cashing out, and lost on a mine', async () => {
    const player = await room.visit(`/table/${await room.table({ game: 'mines' })}`);
    await player.sit();
    let round = 1;
    await player.page.getByRole('combobox').selectOption('1');
    while (!(await pickOne(player, round))) round++;
    expect(await player.page.locator('.meter b').allTextContents()).toEqual(['10.20', '10.65', '95.83%']);
    await player.expectAccessible();
    await player.page.keyboard.press('c');
    await player.verdict(round).waitFor();
    await player.sees('You win 0.20');

    await player.page.getByRole('combobox').selectOption('24');
    await player.page.keyboard.press('Tab');
    do await pickOne(player, ++round);
    while (await player.dock.getByText('You win').isVisible());
    await player.sees('You lose 10');
    expect(await player.button(/mine/).count()).toBe(24);
    await player.verdict(round).click();
    await player.sees('The mines are placed: You');
    await player.expectAccessible();
  });
});

describe('the lobby', () => {
  test('shows a display name full of HTML as text, everywhere', async () => {
    const name = `<img src=x onerror=alert(1)><b>"&amp;'`;
    const id = await room.table({ name: '<i>Salon</i>' });
    const player = await room.visit();
    await player.page.getByLabel('Your name at the table').fill(name);
    await player.expectAccessible();
    await player.page
      .getByRole('article', { name: '<i>Salon</i>' })
      .getByRole('button', { name: 'Play' })
      .click();
    const other = await room.visit(`/table/${id}`);
    expect(await other.page.locator('.nameplate bdi').textContent()).toBe(name);
    expect(await player.page.locator('.wallet bdi').textContent()).toBe(name);
    expect(await other.page.locator('main img, main bdi *, h1 *').count()).toBe(0);
  });

  test('explains a link to a table that does not exist', async () => {
    const visitor = await room.visit('/table/nowhere');
    await visitor.sees('There is no such table.');
    await visitor.page.getByRole('link', { name: 'See all tables' }).click();
    expect(await visitor.page.getByRole('article', { name: 'Mines', exact: true }).textContent()).toContain(
      '1 to 500',
    );
  });
});

describe('the page as it is served', () => {
  test('a table loads in under 150 kB, with the worker that judges its first round', async () => {
    const player = await room.visit(`/table/${await room.table()}`);
    const files = new Set<string>();
    player.page.context().on('request', (request) => request.method() === 'GET' && files.add(request.url()));
    await player.page.reload();
    await player.sit();
    await player.betButton.click();
    while (await player.hasTurn(1)) await player.page.keyboard.press('s');
    expect([...files].join()).toContain('judge.worker');
    let bytes = 0;
    for (const file of files) {
      const { headers } = await fetch(file, { method: 'HEAD', headers: { 'accept-encoding': 'gzip' } });
      expect(headers.get('content-encoding')).toBe('gzip');
      bytes += Number(headers.get('content-length'));
    }
    expect(bytes).toBeGreaterThan(50_000);
    expect(bytes).toBeLessThan(150_000);
  });

  test('has a strict policy, and assets that can be cached for good', async () => {
    const { url } = room.service;
    const page = await fetch(url);
    const policy = page.headers.get('content-security-policy');
    expect(policy).toMatch(/default-src 'none'.*frame-ancestors 'none'.*script-src 'self';/);
    expect(policy).not.toMatch(/unsafe|https?:|\*/);
    expect(page.headers.get('cache-control')).toBe('no-cache');
    const again = await fetch(url, {
      cache: 'force-cache',
      headers: { 'if-none-match': page.headers.get('etag')! },
    });
    expect(again.status).toBe(304);
    const script = await fetch(`${url}/${/assets\/[\w-]+\.js/.exec(await page.text())![0]}`);
    expect(script.headers.get('cache-control')).toContain('immutable');
    expect((await fetch(`${url}/assets/missing.js`)).status).toBe(404);
  });
});
