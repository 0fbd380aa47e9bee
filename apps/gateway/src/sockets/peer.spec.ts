import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo, Socket as TcpSocket } from 'node:net';
import { afterEach, beforeEach, describe, expect, test } from '@jest/globals';
import { Server } from 'socket.io';
import { io } from 'socket.io-client';
import { Packet, Peer } from './peer.js';

let server: Server;
let url: string;
let commands: unknown[][];

beforeEach(async () => {
  const http = createServer().listen(0, '127.0.0.1');
  await once(http, 'listening');
  url = `http://127.0.0.1:${(http.address() as AddressInfo).port}`;
  server = new Server(http, { pingInterval: 50 });
  commands = [];
});
afterEach(() => server.close());

const news = (length: number, padding = '') => Packet.of('keys', { length, padding } as { length: number });

/** A stock client whose peer has written once, and so has taken over the WebSocket. */
async function connect() {
  const client = io(url, { transports: ['websocket'], forceNew: true, reconnection: false });
  const next = (name: string) => new Promise((resolve) => client.once(name, resolve));
  const [[socket]] = await Promise.all([once(server, 'connection'), next('connect')]);
  const peer = new Peer(socket, undefined, (_, name, payload, ackId) => {
    commands.push([name, payload]);
    if (ackId !== undefined) send(Packet.ack(ackId, { ok: true }));
  });
  const send = (packet: Packet) => {
    peer.queue(packet);
    peer.flush();
  };
  send(news(0));
  await next('keys');
  const received: number[] = [];
  client.on('keys', ({ length }) => received.push(length));
  const streams: { own: TcpSocket; clients: TcpSocket } = {
    own: socket.conn.transport.socket._socket,
    clients: Reflect.get(client.io.engine.transport, 'ws')._socket,
  };
  return { client, next, peer, send, received, streams };
}

describe('a peer on a WebSocket', () => {
  test('takes commands in order, with and without a callback, and with binary parts', async () => {
    const { client } = await connect();
    client.emit('first', { text: 'é' });
    expect(await client.emitWithAck('second', null)).toEqual({ ok: true });
    await client.emitWithAck('third', Buffer.from('bytes'));
    expect(commands).toEqual([
      ['first', { text: 'é' }],
      ['second', undefined],
      ['third', Buffer.from('bytes')],
    ]);
  });

  test.each(['2["me"', '21["me"]]', '2{}', '2[{}]'])('is closed by the malformed packet %s', async (text) => {
    const { client, next } = await connect();
    client.io.engine.write(text);
    await next('disconnect');
    expect(commands).toEqual([]);
  });

  test('keeps its packets whole and in order when the socket fills up', async () => {
    const { client, send, received, streams } = await connect();
    streams.clients.pause();
    const sent: number[] = [];
    while (streams.own.writableLength < 100_000) send(news(sent.push(sent.length + 1), 'x'.repeat(30_001)));
    streams.clients.resume();
    await client.emitWithAck('me');
    expect(received).toEqual(sent);
  });

  test('keeps up the heartbeat, and can still be disconnected politely', async () => {
    const { client, next, peer } = await connect();
    for (let beats = 0; beats < 3; beats++) await once(peer.socket.conn, 'heartbeat');
    peer.socket.disconnect();
    expect(await next('disconnect')).toBe('io server disconnect');
    client.close();
  });

  test('writes nothing to the connection that gets its descriptor next', async () => {
    const gone = await connect();
    gone.streams.own.destroy();
    await gone.next('disconnect');
    const { client, received } = await connect();
    gone.peer.socket.connected = true;
    gone.send(news(1));
    await client.emitWithAck('me');
    expect(received).toEqual([]);
  });
});
