import { afterAll, expect, test } from '@jest/globals';
import { startBeacon, type TestBeacon } from '../kit/beacon.js';
import { closeClients, playRound, seatGuest } from '../kit/players.js';
import { TestRoom } from './room.js';

let beacon: TestBeacon;
const room = new TestRoom(async () => (beacon = await startBeacon()).env);
afterAll(() => {
  closeClients();
  return beacon.stop();
});

test('a past round on a beacon chain that the page does not know cannot pass, and stops no betting', async () => {
  const id = await room.table({ game: 'mines', entropy: 'beacon' });
  const { client, table } = await seatGuest(room.service.url, id, { beaconChains: [beacon.chain] });
  await playRound(table);
  await room.admin.get('trail');
  const player = await room.visit();
  const { page } = player;
  await page.evaluate(`localStorage.setItem('cutcard:guest-token', ${JSON.stringify(client.token)})`);
  await page.reload();
  await page.getByRole('link', { name: 'History', exact: true }).click();
  await player.button('Check the record').click();
  expect(await page.locator('.finding').textContent()).toMatch(/^Failed.*is not a trusted one/);
  expect(await page.getByText('Betting is stopped').count()).toBe(0);
});
