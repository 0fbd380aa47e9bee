// NestJS gateways, the Socket.IO Redis adapter, a lock, GET and SET. Decorators are applied by hand,
// because this file is not compiled.
import 'reflect-metadata';
import { setTimeout as sleep } from 'node:timers/promises';
import { Module, UsePipes, ValidationPipe } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { IoAdapter } from '@nestjs/platform-socket.io';
import { ConnectedSocket, MessageBody, SubscribeMessage, WebSocketGateway } from '@nestjs/websockets';
import { createAdapter } from '@socket.io/redis-adapter';
import { Redis } from 'ioredis';
import * as messages from '../../../dist/apps/gateway/src/sockets/messages.js';
import { randomHex } from '../../../dist/libs/store/src/random.js';
import { DELIVERY_DELAY_MS } from '../../harness/stage.js';
import { play, seatedTable } from '../game.js';

const LOCK_MS = 5_000;
const LOCK_RETRY_MS = 5;

const redis = new Redis({ path: process.env.REDIS_SOCKET, enableAutoPipelining: true });
redis.defineCommand('unlock', {
  numberOfKeys: 1,
  lua: "if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end",
});

/** A table's commands queue in this process first, so that they never spin on a lock that it holds itself. */
const queues = new Map();

/** `change` returns the state to save. GET shares a round trip with the lock, and SET with the unlock. */
function changeTable(table, change) {
  const result = (queues.get(table) ?? Promise.resolve()).then(async () => {
    const [lock, token] = [`lock:${table}`, randomHex(8)];
    for (; ; await sleep(LOCK_RETRY_MS)) {
      const [taken, text] = await Promise.all([
        redis.set(lock, token, 'PX', LOCK_MS, 'NX'),
        redis.get(table),
      ]);
      if (!taken) continue;
      const changed = change(text === null ? seatedTable(table) : JSON.parse(text));
      await Promise.all([redis.set(table, JSON.stringify(changed.state)), redis.unlock(lock, token)]);
      return changed;
    }
  });
  queues.set(table, result);
  return result;
}

class TableGateway {
  unsent = new Map();

  afterInit(server) {
    this.server = server;
  }

  async watch(socket, { table }) {
    const { state } = await changeTable(table, (stored) => ({ state: stored }));
    await socket.join(table);
    socket.emit('snapshot', { table, view: state.view });
    return { ok: true };
  }

  async command(type, socket, sent) {
    const { player } = socket.handshake.auth;
    const { reply, events } = await changeTable(sent.table, (state) => play(state, type, player, sent));
    this.broadcast(sent.table, events);
    // Nest would take a reply with an `event` field for a message to emit.
    return reply.ok ? { ok: true } : reply;
  }

  /** All that happens at a table within the delivery delay goes out as one message. */
  broadcast(table, events) {
    if (this.unsent.has(table)) return void this.unsent.get(table).push(...events);
    this.unsent.set(table, events);
    setTimeout(() => {
      this.unsent.delete(table);
      this.server.to(table).emit('events', { table, events });
    }, DELIVERY_DELAY_MS);
  }
}

const { prototype } = TableGateway;
const { WatchMessage, BetMessage, RevealMessage, ActMessage } = messages;
const ROUTES = { watch: WatchMessage, bet: BetMessage, reveal: RevealMessage, act: ActMessage };
for (const [name, Dto] of Object.entries(ROUTES)) {
  prototype[name] ??= function (socket, sent) {
    return this.command(name, socket, sent);
  };
  Reflect.defineMetadata('design:paramtypes', [Object, Dto], prototype, name);
  ConnectedSocket()(prototype, name, 0);
  MessageBody()(prototype, name, 1);
  SubscribeMessage(name)(prototype, name, Object.getOwnPropertyDescriptor(prototype, name));
}
UsePipes(new ValidationPipe())(TableGateway);
WebSocketGateway()(TableGateway);

class AppModule {}
Module({ providers: [TableGateway] })(AppModule);

class RedisIoAdapter extends IoAdapter {
  createIOServer(port, options) {
    return super.createIOServer(port, options).adapter(createAdapter(redis.duplicate(), redis.duplicate()));
  }
}

const app = await NestFactory.create(AppModule, { logger: ['error'] });
app.useWebSocketAdapter(new RedisIoAdapter(app));
await app.listen(0, '127.0.0.1');
console.log(JSON.stringify({ url: await app.getUrl() }));
