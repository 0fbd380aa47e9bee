// One room for each table, with schema state and the default patch rate. Given a Redis, a room saves its
// state there before it answers a command or shows its effect.
import { Room, Server } from '@colyseus/core';
import { WebSocketTransport } from '@colyseus/ws-transport';
import { Redis } from 'ioredis';
import { DELIVERY_DELAY_MS } from '../../harness/stage.js';
import { play, playerAt, seatedTable } from '../game.js';
import { mirror, TableState } from './state.js';

/** Socket.IO's default. Its own, of 3 s, would cost it more than the others pay. */
const PING_MS = 25_000;

const path = process.env.REDIS_SOCKET;
const redis = path && new Redis({ path, enableAutoPipelining: true });

class TableRoom extends Room {
  state = new TableState();
  patchRate = DELIVERY_DELAY_MS;
  autoDispose = false;
  saving = Promise.resolve();

  onCreate({ table }) {
    this.roomId = table;
    this.table = seatedTable(table);
    this.show(this.table);
    for (const type of ['bet', 'reveal', 'act']) {
      this.onMessage(type, (client, sent) => this.command(type, client.userData, sent));
    }
  }

  onJoin(client, { seat }) {
    client.userData = playerAt(this.roomId, seat);
  }

  command(type, player, sent) {
    const { reply, state } = play(this.table, type, player, sent);
    this.table = state;
    if (redis) return this.save().then(() => reply);
    this.show(state);
    return reply;
  }

  /** Commands that arrive during one save share the next. */
  save() {
    return (this.nextSave ??= this.saving =
      this.saving.then(async () => {
        const { table } = this;
        this.nextSave = undefined;
        await redis.set(this.roomId, JSON.stringify(table));
        this.show(table);
      }));
  }

  show({ view }) {
    mirror(this.state, view, this.shown);
    this.shown = view;
  }
}

const transport = new WebSocketTransport({ pingInterval: PING_MS });
const server = new Server({ transport, greet: false });
server.define('table', TableRoom);
await server.listen(0, '127.0.0.1');
console.log(JSON.stringify({ url: `http://127.0.0.1:${transport.server.address().port}` }));
