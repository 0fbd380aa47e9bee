// boardgame.io with a Redis storage adapter behind its makers' cache, so that a move reads nothing.
import { StorageCache } from '@boardgame.io/storage-cache';
import { Async } from 'boardgame.io/dist/cjs/internal.js';
import { Server, SocketIO } from 'boardgame.io/dist/cjs/server.js';
import { Redis } from 'ioredis';
import { DELIVERY_DELAY_MS } from '../../harness/stage.js';
import { game } from './game.js';

const CACHED_MATCHES = 10_000;

class RedisStorage extends Async {
  redis = new Redis({ path: process.env.REDIS_SOCKET, enableAutoPipelining: true });

  async connect() {}

  async createMatch(id, { initialState, metadata }) {
    await this.redis.set(`initialState:${id}`, JSON.stringify(initialState));
    await Promise.all([this.setState(id, initialState), this.setMetadata(id, metadata)]);
  }

  async setState(id, state, log = []) {
    await Promise.all([
      this.redis.set(`state:${id}`, JSON.stringify(state)),
      ...log.map((entry) => this.redis.rpush(`log:${id}`, JSON.stringify(entry))),
    ]);
  }

  async setMetadata(id, metadata) {
    await this.redis.set(`metadata:${id}`, JSON.stringify(metadata));
  }

  async fetch(id, wanted) {
    const read = async (part) =>
      part === 'log'
        ? (await this.redis.lrange(`log:${id}`, 0, -1)).map((text) => JSON.parse(text))
        : (JSON.parse(await this.redis.get(`${part}:${id}`)) ?? undefined);
    const parts = Object.keys(wanted).filter((part) => wanted[part]);
    return Object.fromEntries(await Promise.all(parts.map(async (part) => [part, await read(part)])));
  }
}

/** Gives it the others' delivery delay: of a match's states within that time, only the last is sent. */
class DelayingPubSub {
  listeners = new Map();
  unsent = new Map();

  publish(channel, payload) {
    if (payload.type !== 'update') return void this.listeners.get(channel)?.(payload);
    if (!this.unsent.has(channel)) setTimeout(() => this.deliver(channel), DELIVERY_DELAY_MS);
    this.unsent.set(channel, payload);
  }

  deliver(channel) {
    this.listeners.get(channel)?.(this.unsent.get(channel));
    this.unsent.delete(channel);
  }

  subscribe(channel, listener) {
    this.listeners.set(channel, listener);
  }

  unsubscribeAll(channel) {
    this.listeners.delete(channel);
  }
}

const server = Server({
  games: [game],
  db: new StorageCache(new RedisStorage(), { cacheSize: CACHED_MATCHES }),
  transport: new SocketIO({ pubSub: new DelayingPubSub() }),
  origins: [],
});
// It passes its port straight to `listen`, which is the only way to keep it on loopback.
const { appServer } = await server.run({ port: { port: 0, host: '127.0.0.1' } });
console.log(JSON.stringify({ url: `http://127.0.0.1:${appServer.address().port}` }));
