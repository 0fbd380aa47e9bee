import { expect, test } from '@jest/globals';
import { KeyChain } from '#protocol/key-chain';
import { noteSigner, noteText, signStatement } from '#protocol/note';
import { readCheckpoint, signCheckpoint, verifyCheckpoint } from './checkpoint.js';

const signer = noteSigner(new Uint8Array(32).fill(1));
const checkpoint = { origin: 'cutcard/log', size: 12, root: new Uint8Array(32) };
const root = `${'A'.repeat(43)}=`;

test('a checkpoint is an origin, a size and a base64 root, signed by an announced key', () => {
  const { publicKey } = signer;
  const keys = new KeyChain();
  const at = '2027-01-01T00:00:00Z';
  keys.extend([
    signStatement(signer, { type: 'signing-key', version: 1, index: 0, previous: null, at, publicKey }),
  ]);
  const note = signCheckpoint(signer, checkpoint);
  expect(noteText(note)).toBe(`cutcard/log\n12\n${root}\n`);
  expect(verifyCheckpoint(note, keys)).toEqual({ ...checkpoint, signingKey: publicKey });
  const forged = signCheckpoint(noteSigner(new Uint8Array(32)), checkpoint);
  expect(() => verifyCheckpoint(forged, keys)).toThrow('not signed');
});

test('extension lines are allowed', () => {
  expect(readCheckpoint(signer.sign(`cutcard/log\n12\n${root}\nmore\n`))).toEqual(checkpoint);
});

test.each([
  `\n12\n${root}\n`,
  `log\n012\n${root}\n`,
  `log\n-1\n${root}\n`,
  `log\n9007199254740993\n${root}\n`,
  `log\n12\nAAAA\n`,
  `log\n12\n${root}\n\nmore\n`,
])('%j is not a checkpoint', (text) => {
  expect(() => readCheckpoint(signer.sign(text))).toThrow('not a checkpoint');
});

test('an origin cannot smuggle in lines', () => {
  expect(() => signCheckpoint(signer, { ...checkpoint, origin: `log\n1\n${root}` })).toThrow(RangeError);
});
