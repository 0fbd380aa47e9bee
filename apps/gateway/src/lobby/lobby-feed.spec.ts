import { EventEmitter } from 'node:events';
import { expect, jest, test } from '@jest/globals';
import type { LobbyCommand } from '#protocol/commands';
import { Spectators } from '#store/spectators';
import type { Store } from '#store/store';
import type { Packet } from '../sockets/packets.js';
import { LobbyFeed } from './lobby-feed.js';
import { Lobby } from './lobby.js';

const idOf = (number: number) => `t${String(number).padStart(3, '0')}`;

/** 300 tables, and 100 readers of pages that overlap. */
async function crowdedLobby() {
  const world = { encoded: 0, returnToPlayer: null as number | null, spectators: new Map<string, number>() };
  jest.spyOn(Spectators.prototype, 'total').mockImplementation(() => Promise.resolve(world.spectators));
  const config = {
    toJSON() {
      world.encoded++;
      return {};
    },
  };
  const byId = new Map<string, object>();
  let listener: (summary: object) => void;
  let update: () => Promise<void>;
  let subscribe: (peer: object, asked: LobbyCommand) => Promise<unknown>;
  const store = {
    summaries: {
      byId,
      onChange: (added: typeof listener) => (listener = added),
      refresh: () => Promise.resolve(),
    },
    every: (_: number, job: typeof update) => (update = job),
  } as unknown as Store;
  const lobby = new Lobby(store, { of: () => world.returnToPlayer } as never, {} as never);
  const sent = new Map<LobbyCommand, string>();
  new LobbyFeed(
    lobby,
    { later: (peer: { asked: LobbyCommand }, { text }: Packet) => sent.set(peer.asked, text) } as never,
    store,
    {
      route: (name: string, _: unknown, handle: typeof subscribe) => name === 'lobby' && (subscribe = handle),
    } as never,
    new EventEmitter() as never,
  );
  const put = (number: number, changes = {}) => {
    const id = idOf(number);
    const summary = { id, kind: id, status: 'open', config, seated: 0, totals: { rounds: 0 }, ...changes };
    byId.set(id, summary);
    listener(summary);
  };
  for (let number = 0; number < 300; number++) put(number);
  for (let number = 0; number < 100; number++) {
    const asked = { after: idOf(number), limit: 200 };
    await subscribe!({ isConnected: true, asked }, asked);
  }
  const tick = async () => {
    sent.clear();
    world.encoded = 0;
    await update();
    const { encoded } = world;
    for (const [asked, text] of sent) expect(text).toBe(`42${JSON.stringify(['lobby', lobby.page(asked)])}`);
    return { encoded, sent: sent.size };
  };
  return { world, put, tick };
}

test('an update encodes a changed table once, and sends only the pages that changed', async () => {
  const { world, put, tick } = await crowdedLobby();
  expect(await tick()).toEqual({ encoded: 0, sent: 0 });
  world.returnToPlayer = 0.99;
  expect(await tick()).toEqual({ encoded: 299, sent: 100 });
  expect(await tick()).toEqual({ encoded: 0, sent: 0 });
  put(10, { seated: 1 });
  expect(await tick()).toEqual({ encoded: 1, sent: 10 });
  world.spectators = new Map([[idOf(150), 2]]);
  expect(await tick()).toEqual({ encoded: 1, sent: 100 });
  put(5, { status: 'closed' });
  expect(await tick()).toEqual({ encoded: 0, sent: 5 });
  // The last page only gains a `next`.
  put(300);
  expect(await tick()).toEqual({ encoded: 0, sent: 1 });
});
