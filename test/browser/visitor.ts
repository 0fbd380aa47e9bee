import { expect } from '@jest/globals';
import axe from 'axe-core';
import type { Browser, BrowserContext, BrowserContextOptions, Locator, Page } from 'playwright-core';

const PHONE = { width: 360, height: 740 };
const DESKTOP = { width: 1280, height: 800 };
const PATIENCE_MS = 30_000;

const contexts: BrowserContext[] = [];
const complaints: string[] = [];

/** A new browser profile at this address. Motion is reduced unless asked for, which makes rounds quick. */
export async function visit(
  browser: Browser,
  address: string,
  options: BrowserContextOptions = {},
): Promise<Visitor> {
  const context = await browser.newContext({ viewport: DESKTOP, reducedMotion: 'reduce', ...options });
  contexts.push(context);
  context.setDefaultTimeout(PATIENCE_MS);
  context.on('weberror', (failure) => complaints.push(String(failure.error().stack)));
  context.on('console', (message) => {
    if (message.text().includes('Content Security Policy')) complaints.push(message.text());
  });
  context.on('request', (request) => {
    const url = request.url();
    if (url.startsWith('http') && new URL(url).origin !== new URL(address).origin)
      complaints.push(`asked for ${url}`);
  });
  const page = await context.newPage();
  await page.goto(address);
  return new Visitor(page);
}

/** For `afterEach`. No page may have thrown, broken its policy or asked another host for anything. */
export async function endVisits(): Promise<void> {
  await Promise.all(contexts.splice(0).map((context) => context.close()));
  expect(complaints.splice(0)).toEqual([]);
}

export class Visitor {
  constructor(readonly page: Page) {}

  button(name: string | RegExp): Locator {
    return this.page.getByRole('button', { name, exact: true });
  }

  get betButton(): Locator {
    return this.button(/^(Bet|Repeat bet)$/);
  }

  get dock(): Locator {
    return this.page.getByRole('region', { name: 'Your controls' });
  }

  verdict(round: number, status = 'Verified'): Locator {
    return this.dock.getByRole('button', { name: `Round ${round} ${status}` });
  }

  async sees(text: string | RegExp): Promise<void> {
    await this.page.getByText(text).first().waitFor();
  }

  async sit(): Promise<void> {
    await this.button('Take a seat').click();
    await this.betButton.waitFor();
  }

  /** Whether there is a move to make. If not, the round is over or waits for others. */
  async hasTurn(round: number): Promise<boolean> {
    const over = this.verdict(round).or(this.dock.getByText('Waiting for the other players'));
    await this.dock.getByText('Your move').or(over).first().waitFor();
    return this.dock.getByText('Your move').isVisible();
  }

  /** The names of the cards in a part of the felt. */
  cardsIn(selector: string): Promise<(string | null)[]> {
    return this.page
      .locator(`${selector} .card`)
      .evaluateAll((cards) => cards.map((card) => card.getAttribute('aria-label')));
  }

  /** Clicks the button, and gives the path of the file that it saves. */
  async download(name: string | RegExp): Promise<string> {
    const [saved] = await Promise.all([this.page.waitForEvent('download'), this.button(name).click()]);
    return saved.path();
  }

  async secondTab(): Promise<Visitor> {
    const page = await this.page.context().newPage();
    await page.goto(this.page.url());
    return new Visitor(page);
  }

  /** At both sizes: axe finds nothing serious, and nothing is wider than the screen. */
  async expectAccessible(): Promise<void> {
    await this.page.evaluate(`window.axe ?? (() => { ${axe.source} })(); 0`);
    for (const size of [PHONE, DESKTOP]) {
      await this.page.setViewportSize(size);
      const violations = await this.page.evaluate<axe.Result[]>(
        `axe.run({ resultTypes: ['violations'], preload: false }).then(({ violations }) => violations)`,
      );
      const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
      expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
      expect(await this.page.evaluate('document.documentElement.scrollWidth')).toBe(size.width);
    }
  }
}
