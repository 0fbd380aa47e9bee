import { setImmediate as turn } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import { Crowd } from './crowd.js';
import { WRITES_PER_TURN } from './delivery.js';
import { Packet } from './packets.js';
import type { Parcel } from './parcel.js';
import type { Peer } from './peer.js';

const SIZE = 4 * WRITES_PER_TURN;

test('news that falls due during a wave waits for its end, so that nobody is written to twice before the last', async () => {
  const crowd = new Crowd(1);
  const heard = Array.from({ length: SIZE }, (): string[] => []);
  const writes: number[] = [];
  for (const [place, texts] of heard.entries()) {
    const flush = ({ messages }: Parcel) => {
      writes.push(place);
      texts.push(...messages.map(({ text }) => text));
    };
    crowd.peers.add({ flush, queue: () => true } as unknown as Peer);
  }
  const packets = Array.from({ length: 20 }, (_, commit) => Packet.ack(commit, {}));
  for (let turns = 0; turns < 40; turns++) {
    if (packets[turns]) crowd.tell(packets[turns]!);
    // Every turn of the event loop outlasts the delay.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3);
    await turn();
  }
  expect(writes.every((place, index) => place === index % SIZE)).toBe(true);
  expect(new Set(heard.map(String))).toEqual(new Set([String(packets.map(({ text }) => text))]));
});
