import { EventEmitter } from 'node:events';
import { afterEach, expect, jest, test } from '@jest/globals';
import fc from 'fast-check';
import type { TableEvent } from '#protocol/events';
import type { TableView } from '#protocol/table-view';
import { Delivery, WRITES_PER_TURN } from '../sockets/delivery.js';
import { Packet } from '../sockets/packets.js';
import { Peer } from '../sockets/peer.js';
import { Audience } from './audience.js';

const PEERS = WRITES_PER_TURN + 40;

afterEach(() => void jest.restoreAllMocks());

/** A polling peer, and the numbers of the news that it has been sent. */
function reader(player: string) {
  const heard: number[] = [];
  const write = (text: string) => heard.push(JSON.parse(text.slice(1))[1]);
  const conn: any = Object.assign(new EventEmitter(), { write, writeBuffer: [], transport: {} });
  const peer = new Peer(conn, undefined as never, undefined as never);
  peer.admit(Object.assign(new EventEmitter(), { conn }) as never, { player, name: player });
  return { player, peer, heard, from: 1, isWatching: true };
}

/** Callbacks wait here, so that anything can happen between two turns. */
function heldBack(name: 'setTimeout' | 'setImmediate') {
  const waiting: (() => void)[] = [];
  const hold = (run: (...args: unknown[]) => void, ...args: unknown[]) => {
    waiting.push(() => run(...args));
    return { unref: () => ({}) };
  };
  jest.spyOn(globalThis, name).mockImplementation(hold as never);
  return waiting;
}

test('everyone gets all the news in order, and a player gets it before the answer to a command', () => {
  const [timers, turns] = [heldBack('setTimeout'), heldBack('setImmediate')];
  // The first are reached in a wave's first turn, and the last in its second.
  const who = fc.constantFrom(0, 1, 2, PEERS - 2, PEERS - 1);
  const kinds = ['news', 'news', 'seat', 'snapshot', 'watch', 'unwatch', 'flock', 'timer', 'timer', 'turn'];
  const steps = fc.array(fc.tuple(fc.constantFrom(...kinds), who), { minLength: 20, maxLength: 40 });
  const property = fc.property(steps, (list) => {
    const audience = new Audience(new Delivery({ deliveryDelayMs: 50 } as never));
    const readers = Array.from({ length: PEERS }, (_, index) => reader(`player-${index}`));
    for (const { peer } of readers) audience.add(peer);
    const seated = new Set<string>();
    const view = () => ({ seats: [...seated].map((player) => ({ player })) }) as unknown as TableView;
    let count = 0;
    const next = () => Packet.ofJson('events', String(++count));
    const since = (from: number) => Array.from({ length: count - from + 1 }, (_, index) => from + index);
    const watch = (one: (typeof readers)[number], isWatching: boolean) => {
      audience[isWatching ? 'add' : 'delete'](one.peer);
      one.peer.flush();
      Object.assign(one, { from: count + 1, isWatching }).heard.length = 0;
    };

    for (const [kind, index] of list) {
      const one = readers[index]!;
      const answer = () => {
        one.peer.flush();
        if (one.isWatching) expect(one.heard).toEqual(since(one.from));
      };
      if (kind === 'timer') timers.shift()?.();
      if (kind === 'turn') turns.shift()?.();
      if (kind === 'news') {
        audience.announce(next(), view(), [{ type: index % 2 ? 'dealt' : 'bet' } as TableEvent]);
        if (seated.has(one.player)) answer();
      }
      if (kind === 'seat' || kind === 'snapshot') {
        const type = seated.delete(one.player) ? 'left' : (seated.add(one.player), 'sat');
        if (kind === 'seat') audience.announce(next(), view(), [{ type } as TableEvent]);
        else audience.announceSnapshot(next(), view());
        answer();
      }
      if (kind === 'watch' || kind === 'unwatch') watch(one, kind === 'watch');
      if (kind === 'flock') for (const other of readers.slice(-40)) watch(other, true);
    }
    while (timers.length + turns.length > 0) (turns.shift() ?? timers.shift())?.();
    expect(readers.map(({ heard }) => heard.join())).toEqual(
      readers.map(({ from, isWatching }) => (isWatching ? since(from).join() : '')),
    );
    const spectators = readers.filter(({ player, isWatching }) => isWatching && !seated.has(player));
    expect(audience.countSpectators(view())).toBe(spectators.length);
  });
  fc.assert(property, { seed: 8, numRuns: 200 });
});
