import { afterAll, afterEach, beforeAll, jest } from '@jest/globals';
import type { Browser, BrowserContextOptions } from 'playwright-core';
import { TestAdmin } from '../kit/admin.js';
import { startChromium } from '../kit/chromium.js';
import { startService, type TestService } from '../kit/service.js';
import { endVisits, visit, type Visitor } from './visitor.js';

// A ceiling for a loaded machine. Each step of a test has a shorter one of its own.
jest.setTimeout(240_000);

/** Long enough that a loaded machine never plays a move for a test. */
const CLOCKS = { betMs: 120_000, revealMs: 120_000, moveMs: 120_000, idleMs: 600_000 };

/** A service and a browser for the tests of one file. */
export class TestRoom {
  service!: TestService;
  admin!: TestAdmin;
  browser!: Browser;
  private tables = 0;

  constructor(env: () => NodeJS.ProcessEnv | Promise<NodeJS.ProcessEnv> = () => ({})) {
    beforeAll(async () => {
      [this.service, this.browser] = await Promise.all([startService({ env: await env() }), startChromium()]);
      this.admin = new TestAdmin(this.service);
    });
    afterEach(endVisits);
    afterAll(() => Promise.all([this.browser.close(), this.service.stop()]));
  }

  /** Opens a table, by default of blackjack with no insurance to decide on, and gives its id. */
  async table({ clocks, ...settings }: Record<string, any> = {}): Promise<string> {
    const id = `t${++this.tables}`;
    const game = settings.game ? {} : { game: 'blackjack', rules: 'crypto-games' };
    await this.admin.post('tables', { id, ...game, ...settings, clocks: { ...CLOCKS, ...clocks } });
    return id;
  }

  visit(fragment = '', options?: BrowserContextOptions): Promise<Visitor> {
    return visit(this.browser, `${this.service.url}/#${fragment}`, options);
  }
}

/** Bets until a hand needs a move, which a natural blackjack does not. Gives that round's number. */
export async function betUntilTurn(player: Visitor, firstRound = 1): Promise<number> {
  for (let round = firstRound; ; round++) {
    await player.betButton.click();
    if (await player.hasTurn(round)) return round;
  }
}

/** A whole round of Mines: with one safe tile, the first pick ends it either way. */
export async function playOnePick(player: Visitor): Promise<void> {
  await player.page.getByRole('combobox').selectOption('24');
  await player.betButton.click();
  await player.page.locator('.board.live .tile').first().click();
}
