import { expect, test } from '@jest/globals';
import { see } from './sightings.js';

const notedByAnotherTab = () => ({
  commitment: 'commitment',
  lock: 'lock',
  plays: [{ moveCount: 0, play: { card: 'As' } }],
  faults: [],
  doubts: [],
});

test.each([
  ['betting', {}, []],
  ['the lock', { lock: 'lock' }, []],
  ['the same deal', { lock: 'lock', play: { card: 'As' } }, []],
  ['another deal', { lock: 'lock', play: { card: '2s' } }, ['the deal changed after it was shown']],
])(
  'a tab that is shown %s after another tab saw the deal finds only real contradictions',
  (_, shown, faults) => {
    const seen = notedByAnotherTab();
    see(seen, { commitment: 'commitment', ...shown }, 0);
    expect(seen.faults).toEqual(faults);
  },
);

test("a second commitment's lock is not kept as that of the first", () => {
  const seen = { ...notedByAnotherTab(), lock: undefined };
  see(seen, { commitment: 'second', lock: 'lock of the second' }, 0);
  expect(seen).toMatchObject({ commitment: 'commitment', lock: undefined, rival: { commitment: 'second' } });
});
