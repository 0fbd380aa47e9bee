import { expect, test } from '@jest/globals';
import { noteSigner } from './note.js';
import { readEnding, readLock, readRestoreNotice, StatementError } from './read-statement.js';

const signer = noteSigner(new Uint8Array(32).fill(1));
const hash = 'ab'.repeat(32);
const bet = { seat: 0, player: 'p', amount: 100, options: {}, seedHash: hash };
const lock = { type: 'lock', version: 1, commitment: hash, bets: [bet] };
const json = JSON.stringify(lock);

test('a well-formed statement is read as it was written', () => {
  expect(readLock(signer.sign(`${json}\n`))).toEqual(lock);
  const notice = { type: 'restore', version: 1, at: '2027-01-01T00:00:00.000Z', signingKey: hash };
  expect(readRestoreNotice(signer.sign(`${JSON.stringify(notice)}\n`))).toEqual(notice);
});

test.each([
  ['"amount":100', '"amount":900,"amount":100', 'repeated key'],
  ['"amount":100', '"amount":900,"\\u0061mount":100', 'repeated key'],
  ['"amount":100', '"amount":100.00000000000000001', 'unusual form'],
  ['"amount":100', '"amount":100,"Amount":900', 'lock.bets[0] has the unknown field "Amount"'],
  ['"amount":100', '"amount":100,"__proto__":1', 'unknown field "__proto__"'],
  ['"amount":100', '"amount":1.5', 'lock.bets[0].amount must be an integer'],
  ['"amount":100,', '', 'lock.bets[0].amount is missing'],
  ['"player":"p"', '"player":"a|b"', 'lock.bets[0].player must be'],
  ['"version":1', '"version":2,"new":1', 'lock.version is 2, and this verifier reads only version 1'],
  ['"version":1', '"version":"1"', 'lock.version must be 1'],
  ['"commitment":"ab', '"commitment":"AB', 'lock.commitment must be 64 lower-case hex digits'],
  ['"options":{}', `"options":${'['.repeat(100_000)}${']'.repeat(100_000)}`, 'not valid JSON'],
  [json, 'null', 'lock must be an object'],
  [json, `${json}\n${json}`, 'not valid JSON'],
])('fault %# is refused by name', (from, to, message) => {
  const read = () => readLock(signer.sign(`${json.replace(from, to)}\n`));
  expect(read).toThrow(StatementError);
  expect(read).toThrow(message);
});

test('one type of statement cannot pass for another', () => {
  expect(() => readEnding(signer.sign(`${json}\n`))).toThrow(
    'must be "result" or "cancellation", not "lock"',
  );
});
