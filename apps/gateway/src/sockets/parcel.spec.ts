import { expect, test } from '@jest/globals';
import { Message } from './parcel.js';

const [a, b, c] = [new Message('a'), new Message('b'), new Message('c')];

test('readers who are owed the same messages share their bytes', () => {
  const [one, other] = [a.alone.with(b).with(c), a.alone.with(b).with(c)];
  expect(one.frames.toString('hex')).toBe('810161810162810163');
  expect(other.frames).toBe(one.frames);
});

test("what is added for one reader never reaches another's parcel", () => {
  const parcels = [a.alone.with(b), a.alone.with(c), a.alone.with(b).with(c), a.alone];
  const texts = parcels.map(({ messages }) => messages.map(({ text }) => text).join(''));
  expect(texts).toEqual(['ab', 'ac', 'abc', 'a']);
});
