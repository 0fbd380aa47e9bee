import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { bytesToHex as hex, hexToBytes as bytes } from '@noble/hashes/utils.js';
import { beaconRandomness, parseChainInfo, QUICKNET, Shoe, verifyBeacon, vrf } from '#dealer/index';
import { loadFastestVrf } from '#dealer/vrf-fastest';
import { runCli } from '../kit/cli.js';

const folder = process.env.CUTCARD_VECTORS;
if (!folder) throw new Error('CUTCARD_VECTORS must name the folder of test vectors');
const read = (name: string) => JSON.parse(readFileSync(join(folder, `${name}.json`), 'utf8'));
const verify = async (kind: string, flags: object) =>
  (await runCli(['verify', kind, '--json', ...Object.entries(flags).map(([k, v]) => `--${k}=${v}`)])).json;

test('shoes and payouts match the derivations', async () => {
  const { shoes, minesPayouts } = read('derivations');
  for (const { serverSeed, clientSeed, decks, cards } of shoes) {
    const shoe = new Shoe(serverSeed, clientSeed, decks);
    expect(cards.map((_: number, at: number) => shoe.card(at))).toEqual(cards);
  }
  for (const { size, mines, afterPicks } of minesPayouts) {
    expect((await verify('mines', { size, mines, random: 'ab'.repeat(32) })).payouts).toEqual(afterPicks);
  }
});

test('both VRF back ends match the vectors', async () => {
  const { proveAndVerify, verifyOnly, otherDialectMustFail } = read('ecvrf-secp256k1');
  for (const backEnd of [vrf, await loadFastestVrf()]) {
    const output = (v: Record<'pk' | 'alpha' | 'pi', string>) =>
      backEnd.verify(bytes(v.pk), bytes(v.alpha), bytes(v.pi));
    for (const v of proveAndVerify.vectors) {
      expect(hex(backEnd.prove(bytes(v.sk.padStart(64, '0')), bytes(v.alpha)))).toBe(v.pi);
    }
    for (const v of [...proveAndVerify.vectors, ...verifyOnly.vectors])
      expect(output(v)).toEqual(bytes(v.beta));
    for (const v of [...verifyOnly.invalid, ...otherDialectMustFail.vectors])
      expect(output(v)).toBeUndefined();
  }
});

test('quicknet beacons verify for their own round only', () => {
  const { chainInfo, beacons } = read('drand-quicknet');
  expect(parseChainInfo(chainInfo)).toEqual(QUICKNET);
  expect(() => parseChainInfo({ ...chainInfo, period: 4 })).toThrow('other fields hash to');
  for (const { round, signature, randomness } of beacons) {
    expect(verifyBeacon(QUICKNET, round, signature)).toBe(true);
    expect(verifyBeacon(QUICKNET, Number(round) + 1, signature)).toBe(false);
    expect(beaconRandomness(signature)).toBe(randomness);
  }
});

test('the command line reproduces the published examples', async () => {
  const { blackjack, vrf: proven, mines } = read('published-examples');
  const hand = { 'server-seed': blackjack.serverSeed, 'client-seed': blackjack.clientSeed, cards: 6 };
  const commitment = ` ${blackjack.serverSeedSha256.toUpperCase()}\r\n`;
  expect(await verify('blackjack', { ...hand, commitment })).toMatchObject({
    ok: true,
    cards: blackjack.cards,
  });
  const proof = { 'public-key': proven.publicKey, proof: proven.proof, request: proven.request };
  expect(await verify('vrf', proof)).toMatchObject({ ok: true, random: proven.random });
  expect(await verify('vrf', { ...proof, request: 'other' })).toMatchObject({ ok: false, random: null });
  for (const { random, size, mines: tiles } of mines.boards) {
    expect((await verify('mines', { random, size, mines: tiles.length })).mines).toEqual(tiles);
  }
});
