import { cpSync, statSync } from 'node:fs';
import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { TestAdmin } from '../kit/admin.js';
import { scratchDirectory } from '../kit/child.js';
import { runCli } from '../kit/cli.js';
import { startLyingProxy, type LyingProxy } from '../kit/lying-proxy.js';
import { startService } from '../kit/service.js';
import { until } from '../kit/until.js';
import { playOnePick, TestRoom } from './room.js';
import { visit, type Visitor } from './visitor.js';

const DOWNLOAD_ALL = "Download this browser's receipts";

const room = new TestRoom();
let proxy: LyingProxy;
beforeAll(async () => {
  proxy = await startLyingProxy(room.service);
});
beforeEach(() => {
  proxy.lie = {};
});
afterAll(() => proxy.stop());

async function seated(): Promise<Visitor> {
  const player = await visit(room.browser, `${proxy.url}/#/table/${await room.table({ game: 'mines' })}`);
  await player.sit();
  return player;
}

const goTo = ({ page }: Visitor, name: string) => page.getByRole('link', { name, exact: true }).click();
const verify = async (path: string) => (await runCli(['verify', 'round', path, '--json'])).json;

test('both downloads of a round with two locks prove it to both verifiers', async () => {
  const player = await seated();
  let lock: string;
  proxy.lie = {
    event(event, resign) {
      if (event.type === 'locked') lock = event.lock;
      if (event.type !== 'revealed') return;
      Object.assign(event, { type: 'locked', lock: resign(lock, ({ bets }) => bets[0].amount++) });
    },
  };
  await player.betButton.click();
  await player.button('See the evidence').click();
  const one = await player.download('Download the receipt');
  await player.page.keyboard.press('Escape');
  await goTo(player, 'History');
  for (const path of [one, await player.download(DOWNLOAD_ALL)])
    expect((await verify(path)).problems).toMatchObject([{ code: 'two-locks' }]);

  await goTo(player, 'Verify');
  await player.sees("Keys to trust: this service's");
  await player.page.locator('input[type=file]').setInputFiles(one);
  expect(await player.page.locator('.finding').textContent()).toMatch(/^Failed.*has two different locks/);
});

test('a locked round that the house never ends is listed, and its lock can be checked', async () => {
  const player = await seated();
  let isSilent = false;
  proxy.lie = { command: (name) => (isSilent ||= name === 'reveal'), message: () => !isSilent };
  await player.betButton.click();
  await until(() => isSilent);
  await goTo(player, 'History');
  await player.sees('Not checked yet');
  await player.expectAccessible();
  const { problems } = await verify(await player.download('Download the receipt'));
  expect(problems).toMatchObject([{ code: 'unfinished', round: 1 }]);
});

test('"Check the record" compares the record with the row, and a failure stops betting', async () => {
  const player = await seated();
  const { page } = player;
  async function playAndList(one: Visitor): Promise<any> {
    await playOnePick(one);
    await one.verdict(1).waitFor();
    const token = await one.page.evaluate<string>(`localStorage.getItem('cutcard:guest-token')`);
    const headers = { authorization: `Bearer ${token}` };
    const list = async (): Promise<any> => (await fetch(`${proxy.url}/api/me/rounds`, { headers })).json();
    await until(async () => (await list()).rounds.length > 0);
    return (await list()).rounds[0];
  }
  const [row, strangers] = [await playAndList(player), await playAndList(await seated())];
  const listed = page.waitForResponse(/me\/rounds/);
  await goTo(player, 'History');
  await (await listed).finished();
  await player.expectAccessible();
  expect(await page.locator('tbody tr').count()).toBe(1);
  expect(await page.getByText('Not checked yet').count()).toBe(0);

  await page.evaluate(
    `for (const item of Object.keys(localStorage)) if (item.includes(':receipt:')) localStorage.removeItem(item)`,
  );
  for (const [shown, finding] of [
    [row, /^1 round verified/],
    [{ ...row, staked: 2000 }, /^Failed.*stake is listed as 20, but the record has 10/],
    [{ ...row, payout: 100 }, /^Failed.*payout is listed as 1,/],
    [{ ...row, withheld: true }, /^Failed.*whether your bet was returned/],
    [strangers, /^Failed.*no bet of yours/],
  ]) {
    proxy.lie = {
      http: (path) =>
        path.startsWith('/api/me/rounds') ? [200, { rounds: [shown], next: null }] : undefined,
    };
    await page.reload();
    await player.button('Check the record').click();
    expect(await page.locator('.finding').textContent()).toMatch(finding);
    await page.reload();
    await player.button('Check the record').waitFor();
    expect(await page.getByText('Betting is stopped').count()).toBe(shown === row ? 0 : 1);
    await page.evaluate(`localStorage.removeItem('cutcard:failure')`);
  }
});

test('a round that is played again after the house went back fails, and both receipts are kept', async () => {
  let service = await startService();
  const { url, port, dataDir } = service;
  const player = await visit(room.browser, `${url}/#/table/mines`);
  const { page } = player;
  async function restart(from: string, meanwhile?: () => void): Promise<void> {
    await page.goto('about:blank');
    await service.stop();
    meanwhile?.();
    service = await startService({ port, dataDir: from });
    // The first command after a restart cancels the round that was open.
    for (const command of ['pause', 'resume']) await new TestAdmin(service).post(`tables/mines/${command}`);
    await page.goto(`${url}/#/table/mines`);
  }
  try {
    await player.sit();
    const copy = scratchDirectory('copy');
    await restart(dataDir, () =>
      cpSync(dataDir, copy, { recursive: true, filter: (path) => !statSync(path).isSocket() }),
    );
    const first = 2;
    // More rounds than the client itself remembers.
    for (let round = first; round < first + 5; round++) {
      await playOnePick(player);
      await player.verdict(round).waitFor();
    }
    await restart(copy);

    let letJudge = (): void => undefined;
    const mayJudge = new Promise<void>((resolve) => (letJudge = resolve));
    await page.context().route(/judge\.worker/, (route) => mayJudge.then(() => route.continue()));
    await playOnePick(player);
    await player.sees(/^You (lose|win)/);
    expect(await player.verdict(first).count()).toBe(0);
    letJudge();
    await player.verdict(first, 'Failed').click();
    const conflict = [{ code: expect.stringMatching(/^two-/), round: first }];
    expect((await verify(await player.download('Download the receipt'))).problems).toMatchObject(conflict);
    await page.keyboard.press('Escape');
    await goTo(player, 'History');
    await player.button(`Round ${first} Failed`).waitFor();
    await player.button(`Round ${first} Verified`).waitFor();
    expect(await verify(await player.download(DOWNLOAD_ALL))).toMatchObject({
      rounds: 6,
      problems: conflict,
    });
  } finally {
    await service.stop();
  }
});
