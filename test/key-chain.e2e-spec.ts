import { expect, test } from '@jest/globals';
import { KeyChain, keyId } from '#protocol/key-chain';
import { StatementError } from '#protocol/read-statement';
import { House } from './kit/house.js';

function rotatedHouse() {
  const house = new House();
  const first = { signing: house.signer.publicKey, vrf: house.vrfKey };
  house.rotateSigningKey();
  house.rotateVrfKey();
  house.announce('revocation', first.vrf);
  return { house, first, notes: house.keyStatements };
}

test('a history gives the current keys and remembers the earlier ones', () => {
  const { house, first } = rotatedHouse();
  const keys = house.keyChain();
  expect([keys.signingKey, keys.vrfKey, keys.length]).toEqual([house.signer.publicKey, house.vrfKey, 6]);
  expect([keys.isSigningKey(first.signing), keys.isVrfKey(first.signing)]).toEqual([true, false]);
  expect([keys.isRevoked(first.vrf), keys.isRevoked(first.signing)]).toEqual([true, false]);
  expect(keys.keys.map(({ type }) => type)).toEqual(['signing', 'vrf', 'signing', 'vrf']);
  expect(keys.keys[1]!.id).toBe(keyId('vrf', first.vrf));
  expect(keyId('vrf-key', first.vrf)).toMatch(/^vrf-[0-9a-f]{12}$/);
});

test('runs may overlap or follow, but not leave a gap', () => {
  const { notes } = rotatedHouse();
  const keys = new KeyChain();
  keys.extend(notes.slice(0, 2));
  expect(() => keys.extend(notes.slice(3))).toThrow('key statement 2 is missing');
  keys.extend(notes.slice(1, 4));
  keys.extend(notes.slice(4));
  keys.extend(notes);
  expect(keys.length).toBe(6);
});

test('a fork is refused, where it starts or later', () => {
  const keys = new KeyChain();
  keys.extend(rotatedHouse().notes.slice(0, 3));
  const fork = new House();
  fork.rotateVrfKey();
  fork.rotateVrfKey();
  expect(() => keys.extend(fork.keyStatements)).toThrow('fork');
  expect(() => keys.extend(fork.keyStatements.slice(3))).toThrow('fork');
});

test.each<[string, (house: House) => void]>([
  ['still current', (house) => house.announce('revocation', house.vrfKey)],
  ['unknown', (house) => house.announce('revocation', new House('stranger').vrfKey)],
  ['announced before', (house) => house.announce('vrf-key', new House().vrfKey)],
  [
    'not signed by the signing key of its time',
    (house) => {
      house.signer = new House().signer;
      house.rotateVrfKey();
    },
  ],
])('a statement about a key that is %s leaves the chain unchanged', (message, lie) => {
  const { house, notes } = rotatedHouse();
  const keys = new KeyChain();
  keys.extend(notes.slice(0, 2));
  const before = keys.keys;
  lie(house);
  expect(() => keys.extend(notes)).toThrow(message);
  expect([keys.length, keys.keys, keys.vrfKey]).toEqual([2, before, before[1]!.publicKey]);
});

test('any signing key of the history can pin it', () => {
  const { house, first, notes } = rotatedHouse();
  for (const pin of [first.signing, house.signer.publicKey.toUpperCase()]) {
    const keys = new KeyChain(pin);
    keys.extend(notes);
    expect(keys.keys).toEqual(house.keyChain().keys);
  }
});

test('announcing the pinned key does not pass the pin, even with its real statements attached', () => {
  const { house, notes } = rotatedHouse();
  const impostor = new House('impostor');
  impostor.announce('signing-key', house.signer.publicKey);
  const keys = new KeyChain(house.signer.publicKey);
  expect(() => keys.extend(impostor.keyStatements)).toThrow('has signed nothing');
  expect(() => keys.extend([...impostor.keyStatements, ...notes.slice(3)])).toThrow(StatementError);
  impostor.rotateVrfKey();
  expect(() => keys.extend(impostor.keyStatements)).toThrow('not signed');
  expect([keys.length, keys.isSigningKey(impostor.signer.publicKey)]).toEqual([0, false]);
});
