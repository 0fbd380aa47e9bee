import { expect, test } from '@jest/globals';
import { sha256Hex } from '#primitives';
import { checkShoe, type ShoeValues } from './published-shoe.js';

const check = (values: Partial<ShoeValues>) =>
  checkShoe({ serverSeed: 'House', clientSeed: 'player', decks: '4', cards: '6', ...values }, String);
const { cards } = check({});

test.each(['"House"', '“House”,', "' House '", 'Ho\u200buse', '\u2060House\u200e', '\u200b"House"\n'])(
  'a server seed pasted as %j is the seed within',
  (serverSeed) => {
    expect(check({ serverSeed, commitment: sha256Hex('House') })).toMatchObject({
      ok: true,
      cards,
      notes: [],
    });
    expect(check({ serverSeed })).toMatchObject({ cards, notes: [expect.stringContaining('left out')] });
    expect(check({ serverSeed, commitment: sha256Hex('other') }).ok).toBe(false);
  },
);

test.each([
  ['Ho\nuse', 'House'],
  ['"0xAB CD"', 'abcd'],
  [' "House" ', '"House"'],
])('the commitment settles that %j means %j', (serverSeed, meant) => {
  expect(check({ serverSeed, commitment: sha256Hex(meant) })).toMatchObject({ ok: true, serverSeed: meant });
});

test.each([
  ['', 'is blank'],
  ['"player"', 'were kept'],
  ['play\u200ber', 'were kept'],
])('a client seed of %j is used as it is, with a note', (clientSeed, note) => {
  expect(check({ clientSeed, nonce: '7' })).toMatchObject({
    clientSeed: `${clientSeed}7`,
    notes: [expect.stringContaining(note)],
  });
});

const hex = sha256Hex('House');
const [head, tail] = [hex.slice(0, 40), hex.slice(40)];

test.each([`${head}\n${tail}`, `${head} ${tail}`, `0x${hex}`, `"0x${head}\r\n  ${tail}",`])(
  'a server seed pasted as %j is its 64 hex digits, unless the commitment says otherwise',
  (serverSeed) => {
    expect(check({ serverSeed })).toMatchObject({
      cards: check({ serverSeed: hex }).cards,
      notes: [expect.stringContaining('left out')],
    });
    expect(check({ serverSeed, commitment: sha256Hex(hex) })).toMatchObject({ ok: true, notes: [] });
    expect(check({ serverSeed, commitment: sha256Hex(serverSeed) })).toMatchObject({ ok: true, serverSeed });
  },
);

test.each(['serverSeed', 'clientSeed'])('a line break in a %s of any text is kept, with a note', (field) => {
  expect(check({ [field]: 'so\nme' })).toMatchObject({
    [field]: 'so\nme',
    notes: [expect.stringContaining('line break')],
  });
  expect(check({ [field]: 'so me' })).toMatchObject({ [field]: 'so me', notes: [] });
});

test.each(['"17"', '“17”,', '1\u200b7', '\ufeff17\n', '"1\r\n7"'])('a nonce pasted as %j is 17', (text) => {
  expect(check({ nonce: text })).toEqual(check({ nonce: '17' }));
});
