import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from '@jest/globals';
import { MAX_OBJECT_CHARS } from '#audit/object-splitter';
import { noteText } from '#protocol/note';
import { runCli } from './kit/cli.js';
import { House } from './kit/house.js';

const folder = mkdtempSync(join(tmpdir(), 'cutcard-round-'));
afterAll(() => rmSync(folder, { recursive: true }));

function saved(name: string, value: unknown) {
  writeFileSync(join(folder, name), JSON.stringify(value));
  return join(folder, name);
}

const lines = (values: unknown[]) => values.map((value) => `${JSON.stringify(value)}\n`).join('');
const verify = (input: string | Uint8Array, ...flags: string[]) =>
  runCli(['verify', 'round', '-', ...flags], { input });

const house = new House();
const firstKey = house.signer.publicKey;
const records = [house.play(), house.play({ game: 'mines', scheme: 'vrf' })];
house.rotateSigningKey();
records.push(house.play({ cancel: 'table-changed' }));
const history = { statements: house.keyStatements };

test.each([
  ['JSON Lines', lines(records), 3],
  ['a byte order mark, CRLF and blank lines', `\ufeff${lines(records).replaceAll('\n', '\r\n\r\n')}`, 3],
  ['a pretty array', JSON.stringify(records, null, 2), 3],
  ['one pretty record', JSON.stringify(records[0], null, '\t'), 1],
  ['many repeats, out of order', lines(records.toReversed()).repeat(40), 3],
])('reads %s', async (_form, input, rounds) => {
  const { status, json } = await verify(input, '--json');
  expect([status, json]).toMatchObject([
    0,
    { ok: true, rounds, problems: [], keysCheckedAgainst: 'nothing' },
  ]);
});

test.each([
  ['holds no record', ' \n'],
  ['holds no record', '[]'],
  ['starts on line 3 is cut off', lines(records).slice(0, -20)],
  ['the array has no end', JSON.stringify(records).slice(0, -1)],
  ['line 4 has something else', `${lines(records)}oops`],
  ['is not a record', JSON.stringify(history)],
  ['not UTF-8', Uint8Array.of(0xff, 0xfe, 0x7b, 0)],
  ['is longer than', `{"commitment":"${'a'.repeat(MAX_OBJECT_CHARS)}`],
])('input is unreadable: %s', async (message, input) => {
  const { status, stderr } = await verify(input);
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test('shows its working, and says that the key was not checked', async () => {
  const { stdout } = await verify(lines([records[0]]));
  expect(stdout).toMatch(/its SHA-256 +[0-9a-f]{64} as committed/);
  expect(stdout).toMatch(/position 0 +block 0 byte +\d+ holds +\d+: +\w+ to seat 0/);
  expect(stdout).toContain(`Signing key ${firstKey}\nNo key was checked against anything`);
  expect((await verify(lines([records[1]]))).stdout).toMatch(
    /mine 2 +[0-9a-f]{16} is 0\.\d+, position \d+ of 23/,
  );
});

test('says "verified" only of rounds that a given key signed, and in which the house had no choice', async () => {
  const own = new House();
  const key = ['--key', own.signer.publicKey];
  const [whole, withheld] = [own.play(), own.play({ withheld: [1] })];
  const lastLine = async (record: unknown, ...flags: string[]) =>
    (await verify(lines([record]), ...flags)).stdout.trim().split('\n').at(-1);
  expect(await lastLine(whole)).toBe('OK: 1 round consistent, signer not checked.');
  expect(await lastLine(whole, ...key)).toBe('OK: 1 round verified.');
  expect(await lastLine(withheld, ...key)).toBe('OK: 1 round correct, but the house may have had a choice.');
});

test('names the line, the round and the cause of a lie', async () => {
  const lie = new House().play({ table: 'crooked', result: (result) => result.payouts[1].payout++ });
  const { status, stdout } = await verify(lines([...records, lie]));
  expect([status, stdout]).toEqual([
    1,
    expect.stringContaining('line 4, round 1 of table crooked: seat 1 was settled'),
  ]);
});

test('finds two locks for one round', async () => {
  const { status, json } = await verify(lines([...records, new House().play({ seats: 3 })]), '--json');
  expect([status, json.problems]).toMatchObject([1, [{ code: 'two-locks', line: 4 }]]);
});

describe('a receipt with no result', () => {
  const record = records[0]!;
  const { commitment, lock } = record;
  const otherLock = { commitment, lock: new House().play({ seats: 3 }).lock };
  const otherCommitment = { commitment: new House().play({ scheme: 'vrf' }).commitment };
  const impostor = new House('impostor');
  const rival = new House();
  const [rivalRecord, next] = [rival.play({ seats: 3 }), { commitment: rival.play().commitment }];
  test.each([
    ['proves a second lock', [{ commitment, lock }, otherLock], ['two-locks']],
    ['proves a second lock beside a record that comes later', [otherLock, record], ['two-locks']],
    ['proves a second commitment', [record, otherCommitment], ['two-commitments']],
    ['proves that the round before was rewritten', [next, record], ['broken-chain']],
    ['is not verified by the round before', [next, rivalRecord], ['unfinished']],
    ['adds nothing to its own record', [{ commitment }, record, { commitment, lock }], []],
    ['is not verified by itself', [{ commitment }, { commitment, lock }], ['unfinished']],
    [
      'proves nothing under another key',
      [record, { commitment: impostor.play().commitment }],
      ['unknown-key'],
    ],
    [
      'proves nothing with a forged lock',
      [record, { commitment, lock: impostor.signer.sign(noteText(otherLock.lock!)) }],
      ['receipt'],
    ],
  ])('%s', async (_, receipts, codes) => {
    const { status, json } = await verify(lines(receipts), '--json', '--key', firstKey);
    expect([status, json.problems]).toMatchObject([codes.length, codes.map((code) => ({ code }))]);
  });
});

test('a pinned key covers its successors only through the key history', async () => {
  const pinned = ['--json', '--key', firstKey.toUpperCase()];
  expect((await verify(lines(records), ...pinned)).json.problems).toMatchObject([
    { code: 'unknown-key', line: 3 },
  ]);
  expect((await verify(lines(records), ...pinned, '--keys', saved('keys.json', history))).status).toBe(0);
  const forged = saved('forged.json', { statements: new House('impostor').keyStatements });
  const { status, json } = await verify(lines(records), ...pinned, '--keys', forged);
  expect([status, json.problems]).toMatchObject([1, [{ code: 'key-history' }]]);
});

test('reads records and keys over HTTP', async () => {
  const pages: Record<string, unknown> = { '/round': records[0], '/api/keys': history };
  const server = createServer(({ url = '' }, response) => {
    response.writeHead(pages[url] ? 200 : 404).end(JSON.stringify(pages[url]));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  try {
    const { json } = await runCli(['verify', 'round', `${url}/round`, '--keys', `${url}/api/keys`, '--json']);
    expect(json).toMatchObject({ ok: true, rounds: 1, keysCheckedAgainst: 'history' });
    const { status, stderr } = await runCli(['verify', 'round', `${url}/missing`]);
    expect([status, stderr]).toEqual([2, expect.stringContaining('status 404')]);
  } finally {
    server.close();
  }
});
