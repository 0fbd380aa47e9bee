import { afterAll, describe, expect, test } from '@jest/globals';
import { TestOperator } from '../kit/operator.js';
import { until } from '../kit/until.js';
import { playOnePick, TestRoom } from './room.js';
import type { Visitor } from './visitor.js';

let operator: TestOperator;
const room = new TestRoom(async () => (operator = await TestOperator.start()).env);
afterAll(() => operator.stop());

async function signedIn(subject: string, table: string, name = 'Player'): Promise<Visitor> {
  await room.admin.post('deposits', { subject, amount: 50_000, idempotencyKey: subject });
  return room.visit(`/table/${table}?token=${await operator.token(subject, { nickname: name })}`);
}

async function openConsole(part: string, token = room.admin.token): Promise<Visitor> {
  const admin = await room.visit(`/admin/${part}`);
  await admin.page.getByLabel('Admin token').fill(` ${token} `);
  await admin.button('Sign in').click();
  return admin;
}

const confirm = ({ page }: Visitor, name: string) =>
  page.getByRole('dialog').getByRole('button', { name }).click();
const goTo = ({ page }: Visitor, name: string) =>
  page.getByRole('navigation', { name: 'Console' }).getByRole('link', { name }).click();

describe("an operator's players", () => {
  test('a visitor without a token is sent to the operator', async () => {
    const visitor = await room.visit('/table/mines');
    await visitor.button('Take a seat').click();
    await visitor.sees("sign in on the operator's site");
    expect(await visitor.page.locator('.nameplate').count()).toBe(0);
  });

  test('the token leaves the address, and a late beacon is waited for', async () => {
    const id = await room.table({ entropy: 'beacon' });
    const player = await signedIn('beacon-player', id);
    await player.sit();
    expect(player.page.url()).toBe(`${room.service.url}/#/table/${id}`);
    await player.betButton.click();
    await player.sees('Waiting for the public beacon');
    await player.page.reload();
    await player.sees('Your seed is sealed in your bet');
  });
});

describe('the console', () => {
  test('rotates keys under a player, whose next round still verifies, and shows it in the trail', async () => {
    const player = await signedIn('first', await room.table({ game: 'mines' }));
    await player.sit();
    const admin = await openConsole('keys');
    for (const [kind, type] of [
      ['Signing key', 'signing'],
      ['VRF key', 'vrf'],
    ]) {
      await admin.page.getByRole('region', { name: kind }).getByRole('button', { name: 'Rotate' }).click();
      await confirm(admin, 'Rotate');
      await admin.page.getByRole('row', { name: new RegExp(`${kind} retired`) }).waitFor();
      expect((await room.admin.get('keys')).items[0]).toMatchObject({ type, status: 'current' });
    }
    await admin.page
      .getByRole('row', { name: /VRF key retired/ })
      .getByRole('button', { name: 'Revoke' })
      .click();
    await confirm(admin, 'Revoke');
    await admin.page.getByRole('row', { name: /VRF key revoked/ }).waitFor();
    await admin.expectAccessible();

    await playOnePick(player);
    await player.dock.getByRole('button', { name: /Verified/ }).waitFor();

    await until(async () => (await room.admin.get('reports/daily')).items.length);
    await goTo(admin, 'Trail');
    await admin.sees('keys.revoke');
    await admin.expectAccessible();
    await goTo(admin, 'Overview');
    expect(await admin.page.getByRole('region', { name: 'Turnover' }).locator('b').textContent()).toBe('10');
    await admin.button('Check that they balance').click();
    await admin.sees('The books balance');
    await admin.expectAccessible();
  });

  test('opens and pauses a table, and suspends a player', async () => {
    const admin = await openConsole('tables');
    await admin.button('New table').click();
    await admin.page.getByLabel('Id, for its link').fill('salon');
    await admin.page.getByLabel('Smallest bet').fill('lots');
    await admin.button('Save').click();
    await admin.sees('The smallest bet must be an amount');
    await admin.expectAccessible();
    await admin.page.getByLabel('Smallest bet').fill('2.50');
    await admin.button('Save').click();
    await admin.page.getByRole('row', { name: /salon/ }).getByRole('button', { name: 'Pause' }).click();
    await admin.sees('Table salon is paused.');
    expect(await room.admin.get('tables/salon')).toMatchObject({ status: 'paused', config: { minBet: 250 } });
    await admin.expectAccessible();

    const player = await signedIn('second', 'mines', '<b>Bold</b>');
    await player.sit();
    await goTo(admin, 'Players');
    await admin.page.getByLabel('Player id').fill('second');
    await admin.button('Find').click();
    await until(async () => (await admin.button('Suspend').count()) === 1);
    await admin.sees('<b>Bold</b>');
    await admin.expectAccessible();
    await admin.button('Suspend').click();
    await confirm(admin, 'Suspend');
    await player.sees(/suspended|taken you off the table/);
  });

  test('refuses a wrong token, and offers a read-only one no changes', async () => {
    const stranger = await openConsole('keys', 'wrong');
    await stranger.sees('The admin token is wrong or revoked.');
    await stranger.expectAccessible();
    const { token } = await room.admin.post('tokens', { name: 'reader', role: 'read-only' });
    const reader = await openConsole('keys', token);
    await reader.page.getByRole('region', { name: 'VRF key' }).waitFor();
    expect(await reader.button(/Rotate|Revoke/).count()).toBe(0);
  });
});
