import { expect, test } from '@jest/globals';
import { PRESETS } from '#games/blackjack/rules';
import { TestRoom } from './room.js';

const room = new TestRoom();

test('the console marks a table whose rules favour the player', async () => {
  const generous = await room.table({ rules: { ...PRESETS['crypto-games'], blackjackPays: '3:2' } });
  const usual = await room.table();
  const admin = await room.visit('/admin/tables');
  await admin.page.getByLabel('Admin token').fill(room.admin.token);
  await admin.button('Sign in').click();
  const row = (id: string) => admin.page.getByRole('row', { name: new RegExp(`${id} ·`) }).innerText();
  expect(await row(generous)).toMatch(/100\.38%\s+Warning: the house has no edge/);
  expect(await row(usual)).toMatch(/\b9\d\.\d\d%/);
  expect(await row(usual)).not.toContain('Warning');
  await admin.expectAccessible();
});
