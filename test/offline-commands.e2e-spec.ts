import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { describe, expect, test } from '@jest/globals';
import { drawMines } from '#dealer/board';
import { cardName } from '#dealer/card';
import { Shoe } from '#dealer/shoe';
import { proofOutput, vrf, vrfSecretKey } from '#dealer/vrf';
import { sha256Hex } from '#primitives';
import { scratchDirectory } from './kit/child.js';
import { runCli } from './kit/cli.js';

const secretKey = vrfSecretKey(new Uint8Array(48).fill(7));
const proofBytes = vrf.prove(secretKey, utf8ToBytes('a request'));
const [publicKey, proof, random] = [vrf.publicKey(secretKey), proofBytes, proofOutput(proofBytes)].map(
  bytesToHex,
) as [string, string, string];
const pasted = (hex: string) => ` ${hex.toUpperCase()}\r\n`;
const verify = (...args: string[]) => runCli(['verify', ...args, '--json']);

describe('cutcard verify', () => {
  test('blackjack appends the nonce, takes a pasted commitment, and fails on another', async () => {
    const flags = [
      'blackjack',
      '--server-seed',
      'server',
      '--client-seed',
      'client',
      '--nonce',
      '7',
      '--decks',
      '6',
      '--cards',
      '3',
    ];
    const cards = [0, 1, 2].map((position) => cardName(new Shoe('server', 'client7', 6).card(position)));
    expect(await verify(...flags, '--commitment', pasted(sha256Hex('server')))).toMatchObject({
      status: 0,
      json: { ok: true, cards },
    });
    expect(await verify(...flags, '--commitment', sha256Hex('other'))).toMatchObject({
      status: 1,
      json: { ok: false },
    });
  });

  test('vrf takes pasted hex, and fails on another request or another output', async () => {
    const flags = ['vrf', '--public-key', pasted(publicKey), '--proof', pasted(proof)];
    expect(await verify(...flags, '--request', 'a request', '--random', pasted(random))).toMatchObject({
      status: 0,
      json: { random },
    });
    expect(await verify(...flags, '--request', 'another')).toMatchObject({ status: 1, json: { ok: false } });
    expect(await verify(...flags, '--request', 'a request', '--random', sha256Hex(''))).toMatchObject({
      status: 1,
    });
  });

  test('mines draws the board from a proof or a pasted output, and points out the lost cent', async () => {
    const expected = { status: 0, json: { ok: true, mines: drawMines(random, 25, 1) } };
    expect(await verify('mines', '--mines', '1', '--random', pasted(random))).toMatchObject(expected);
    expect(
      await verify(
        'mines',
        '--mines',
        '1',
        '--public-key',
        publicKey,
        '--proof',
        proof,
        '--request',
        'a request',
      ),
    ).toMatchObject(expected);
    expect((await runCli(['verify', 'mines', '--mines', '1', '--random', random])).stdout).toMatch(
      /1\.75.*1\.74, 0\.01 less/,
    );
  });

  test.each([
    ['--decks', ['blackjack', '--server-seed', 'a', '--client-seed', 'b', '--decks', '9']],
    ['--client-seed', ['blackjack', '--server-seed', 'a']],
    ['--proof', ['vrf', '--public-key', publicKey, '--proof', 'xyz', '--request', 'a']],
    ['--mines', ['mines', '--mines', '25', '--random', random]],
  ])('names %s when that is wrong', async (flag, args) => {
    expect(await verify(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(flag) });
  });
});

describe('cutcard odds', () => {
  test('simulates the real shoe to within three standard errors of its analysis', async () => {
    const { json } = await runCli([
      'odds',
      '--rules',
      'classic',
      '--simulate',
      '200000',
      '--seed',
      'test',
      '--json',
    ]);
    expect(json.houseEdgePercent).toBeCloseTo(0.33, 2);
    expect(Math.abs(json.simulated.houseEdgePercent - json.houseEdgePercent)).toBeLessThan(
      3 * json.simulated.standardErrorPercent,
    );
  });

  test.each([
    ['hitSoft71', '{"hitSoft71": true}'],
    ['decks', '\uFEFF{\r\n"decks": 9\r\n}'],
  ])('refuses a rules file with a wrong %s by that name', async (field, text) => {
    const file = join(scratchDirectory('rules'), 'rules.json');
    writeFileSync(file, text);
    expect(await runCli(['odds', '--rules', file])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(field),
    });
  });
});

describe('--json', () => {
  test.each([
    ['odds --rules classic --simulate abc', /^option '--simulate <rounds>' argument 'abc' is invalid/],
    ['odds', /^required option '--rules/],
    ['odds --rules classic --simulat 5', /^unknown option '--simulat'/],
    ['odd', /^unknown command 'odd'/],
    ['admin keys rotate', /^missing required argument 'type'/],
    ['admin keys', /^a command is missing/],
  ])('prints the usage error of "%s"', async (command, error) => {
    const { status, json } = await runCli([...command.split(' '), '--json']);
    expect([status, json]).toEqual([2, { ok: false, error: expect.stringMatching(error) }]);
  });

  test('takes --help for no error', async () => {
    const { status, stdout } = await runCli(['odds', '--json', '--help']);
    expect([status, stdout.includes('"ok"')]).toEqual([0, false]);
  });
});
