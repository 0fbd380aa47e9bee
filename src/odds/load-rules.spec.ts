import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { PRESETS } from '#games/blackjack/rules';
import { loadRules } from './load-rules.js';

const folder = mkdtempSync(join(tmpdir(), 'cutcard-rules-'));
afterAll(() => rmSync(folder, { recursive: true }));

function load(content: string | Buffer) {
  writeFileSync(join(folder, 'rules.json'), content);
  return loadRules(join(folder, 'rules.json'));
}

test('a rules file may have a byte order mark and CRLF, and takes missing fields from classic', async () => {
  expect(await load('\uFEFF{\r\n"decks": 2\r\n}\r\n')).toEqual({ ...PRESETS.classic, decks: 2 });
});

test.each([
  ['a misspelt field', '{"hitsoft17": true}', /hitsoft17 is not a field/],
  ['an impossible value', '{"maxHands": 5}', /maxHands must be/],
  ['broken JSON', '{"decks": 2,}', /not valid JSON/],
  ['nothing', '', /is empty/],
  ['too much', ' '.repeat(70_000), /larger than the limit/],
  ['UTF-16', Buffer.from('\uFEFF{}', 'utf16le'), /not UTF-8/],
])('a rules file that holds %s is refused with the cause', async (_name, content, message) => {
  await expect(load(content)).rejects.toThrow(message);
});

test('an unknown name is refused with the names of the presets', async () => {
  await expect(loadRules('clasic')).rejects.toThrow(/crypto-games, classic/);
});
