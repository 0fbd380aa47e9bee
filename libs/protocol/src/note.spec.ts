import { expect, test } from '@jest/globals';
import { sha256Hex } from '#primitives';
import {
  isSignedBy,
  MAX_NOTE_CHARS,
  noteSigner,
  parseSigningKey,
  parseVerifierKey,
  statementHash,
  verifierKey,
} from './note.js';

const signer = noteSigner(new Uint8Array(32).fill(1));
const witness = noteSigner(new Uint8Array(32).fill(2));
const note = signer.sign('one\n\ntwo\n');
const lastLine = (signed: string) => signed.slice(signed.lastIndexOf('— '));

test('a note is signed by its signer alone, and its hash leaves the signatures out', () => {
  expect(isSignedBy(note, signer.publicKey)).toBe(true);
  expect(isSignedBy(note, witness.publicKey)).toBe(false);
  expect(statementHash(note)).toBe(sha256Hex('one\n\ntwo\n'));
});

test("other keys' signatures are ignored", () => {
  const cosigned = `${note}${lastLine(witness.sign('one\n\ntwo\n'))}— someone.example AAAAAAAA\n`;
  expect([signer, witness].map(({ publicKey }) => isSignedBy(cosigned, publicKey))).toEqual([true, true]);
});

test.each([
  ['no final newline', note.slice(0, -1)],
  ['CRLF', note.replaceAll('\n', '\r\n')],
  ['text after the signature', `${note}more\n`],
  ['a second signature by the same key', note + lastLine(signer.sign('other\n'))],
  ['another key name', note.replace('cutcard', 'cutcart')],
  ['a control character', signer.sign('\u001b\n')],
  ['half a surrogate pair', signer.sign('\ufffd\n').replace('\ufffd', '\ud800')],
  ['too much text', signer.sign(`${'a'.repeat(MAX_NOTE_CHARS)}\n`)],
])('a note with %s is not signed', (_fault, faulty) => {
  expect(isSignedBy(faulty, signer.publicKey)).toBe(false);
});

test('a malformed key has signed nothing', () => {
  expect(['', 'zz', 'ab'].map((key) => isSignedBy(note, key))).toEqual([false, false, false]);
});

test('a signing key is read however it was pasted', () => {
  const key = signer.publicKey;
  for (const pasted of [key.toUpperCase(), ` 0x${key}\r\n`, `${verifierKey(key)}\n`]) {
    expect(parseSigningKey(pasted)).toBe(key);
  }
  expect(() => parseSigningKey(key.slice(1))).toThrow('64 hex digits');
  expect(() => parseVerifierKey(verifierKey(key).replace('cutcard', 'other'))).toThrow('verifier key');
});
