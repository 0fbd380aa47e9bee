import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { BEAT_MS, HEARTBEAT, Heartbeat } from './heartbeat.js';
import type { Peer } from './peer.js';

const { pingInterval, pingTimeout } = HEARTBEAT;

/** One peer, whose client answers each ping that long after it was sent. Returns when things happened. */
function run(beatsMs: number[], answerMs: number) {
  const heartbeat = new Heartbeat(0);
  const pingsMs: number[] = [];
  let [nowMs, isOwed, answered] = [0, false, 0];
  let droppedMs: number | undefined;
  const peer = {
    silentTurns: 0,
    ping: () => (isOwed = true),
    flush() {
      if (isOwed) pingsMs.push(nowMs);
      isOwed = false;
    },
    drop() {
      droppedMs = nowMs;
      heartbeat.delete(peer);
    },
  } as unknown as Peer;
  heartbeat.add(peer);
  for (nowMs of beatsMs) {
    // A timer runs before the sockets are read.
    heartbeat.beat(nowMs);
    for (; (pingsMs[answered] ?? Infinity) + answerMs <= nowMs; answered++) peer.silentTurns = 0;
  }
  return { pingsMs, droppedMs };
}

const steady = (count: number) => Array.from({ length: count }, (_, index) => (index + 1) * BEAT_MS);

test('a peer is pinged at once, and then at every interval', () => {
  expect(run(steady(35), 100)).toEqual({ pingsMs: [1_000, 11_000, 21_000, 31_000], droppedMs: undefined });
});

test('a peer that never answers is dropped within the time that its client would wait', () => {
  expect(run(steady(35), Infinity).droppedMs).toBe(pingInterval + pingTimeout);
});

test('a peer that never answers is dropped also by a gateway that keeps stalling', () => {
  const everyOther = steady(60).filter((_, index) => index % 2 === 1);
  expect(run(everyOther, Infinity).droppedMs).toBe(50_000);
});

test('however the gateway stalls, a peer that answers is kept, and its pings are no later than the stalls make them', () => {
  const gaps = fc.array(fc.oneof({ arbitrary: fc.constant(1), weight: 6 }, fc.integer({ min: 2, max: 25 })), {
    minLength: 60,
  });
  const property = fc.property(gaps, fc.integer({ min: 0, max: 7_000 }), (beats, answerMs) => {
    let atMs = 0;
    const beatsMs = beats.map((gap) => (atMs += gap * BEAT_MS));
    const { pingsMs, droppedMs } = run(beatsMs, answerMs);
    expect(droppedMs).toBeUndefined();
    for (const [index, pingMs] of pingsMs.entries()) {
      const dueMs = (pingsMs[index - 1] ?? 0) + pingInterval;
      expect(beatsMs.filter((beatMs) => beatMs >= dueMs && beatMs < pingMs).length).toBeLessThanOrEqual(1);
    }
  });
  fc.assert(property, { seed: 8, numRuns: 500 });
});
