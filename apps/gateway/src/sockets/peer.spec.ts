import { EventEmitter, once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo, Socket as TcpSocket } from 'node:net';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { afterEach, beforeEach, describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { Server } from 'socket.io';
import { io } from 'socket.io-client';
import { scratchDirectory } from '../../../../test/kit/child.js';
import { frame } from '../../../../test/kit/raw-socket.js';
import { Packet, Peer, releaseUpgrade, type CommandListener } from './peer.js';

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

/** A stock client whose peer has written once and answered once, and so has taken over the WebSocket. */
async function connect(pingIsDue = (peer: Peer) => peer.flush()) {
  const client = io(url, { transports: ['websocket'], forceNew: true, reconnection: false });
  const next = (name: string) => new Promise((resolve) => client.once(name, resolve));
  const [[socket]] = await Promise.all([once(server, 'connection'), next('connect')]);
  const listener: CommandListener = (_, name, payload, ackId) => {
    commands.push([name, payload]);
    if (ackId !== undefined) send(Packet.ack(ackId, { ok: true }));
  };
  const peer = new Peer(socket, undefined, listener, pingIsDue);
  const send = (packet: Packet) => {
    peer.queue(packet);
    peer.flush();
  };
  send(news(0));
  await client.emitWithAck('me');
  commands = [];
  const received: number[] = [];
  client.on('keys', ({ length }) => received.push(length));
  const streams: { own: TcpSocket; clients: TcpSocket } = {
    own: socket.conn.transport.socket._socket,
    clients: Reflect.get(client.io.engine.transport, 'ws')._socket,
  };
  return { client, next, socket, peer, send, received, streams };
}

test("an upgrade's stand-in response is let go, and the connection's end is still noticed", async () => {
  const heard: string[] = [];
  server.engine.use(releaseUpgrade);
  server.engine.use((_: unknown, response: EventEmitter, next: () => void) => {
    response.on('close', () => heard.push('close'));
    heard.push('upgrade');
    next();
  });
  const { socket, streams } = await connect();
  streams.clients.destroy();
  await once(socket, 'disconnect');
  expect(heard).toEqual(['upgrade']);
});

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

  test('reads an ordinary command without the WebSocket library', async () => {
    const { client, socket } = await connect();
    const seen: string[] = [];
    socket.conn.transport.socket.on('message', (bytes: Buffer) => seen.push(String(bytes)));
    await client.emitWithAck('plain');
    await client.emitWithAck('é');
    expect(seen.filter((text) => text.startsWith('42'))).toEqual([expect.stringContaining('é')]);
  });

  test('takes the same commands however their bytes are cut up', async () => {
    const { streams } = await connect(() => undefined);
    const pieces = fc.array(fc.tuple(fc.string({ unit: 'grapheme', maxLength: 200 }), fc.boolean()), {
      maxLength: 5,
    });
    const property = fc.property(pieces, fc.array(fc.integer({ min: 1, max: 60 })), (sent, cuts) => {
      const frames = sent.flatMap(([text, isFragmented]) => {
        const packet = `42${JSON.stringify(['say', text])}`;
        if (!isFragmented) return [frame(packet)];
        return [frame(packet.slice(0, 3), 1, false), frame(packet.slice(3), 0)];
      });
      commands = [];
      for (let rest of frames) {
        for (let cut; rest.length > 0; rest = rest.subarray(cut)) {
          cut = cuts.pop() ?? rest.length;
          streams.own.push(Buffer.from(rest.subarray(0, cut)));
        }
      }
      expect(commands).toEqual(sent.map(([text]) => ['say', text]));
    });
    fc.assert(property, { seed: 8, numRuns: 200 });
  });

  test.each([
    ['the rest of a frame', (inner: Buffer) => frame(inner, 2).subarray(0, -inner.length)],
    ['part of a message', () => frame('42["start', 1, false)],
    ['sent after the goodbye', () => frame('', 8)],
  ])('takes no command from bytes that are %s', async (_, before) => {
    const { client, streams } = await connect(() => undefined);
    const inner = frame('42["smuggled"]');
    streams.own.push(before(inner));
    streams.own.push(inner);
    await setImmediate();
    client.close();
    expect(commands).toEqual([]);
  });

  test('sends a ping along with the next news', async () => {
    const due = new EventEmitter();
    const { socket, send, received } = await connect(() => due.emit('ping'));
    await once(due, 'ping');
    send(news(1));
    await once(socket.conn, 'heartbeat');
    expect(received).toEqual([1]);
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
    const { client, next, socket } = await connect();
    for (let beats = 0; beats < 3; beats++) await once(socket.conn, 'heartbeat');
    socket.disconnect();
    expect(await next('disconnect')).toBe('io server disconnect');
    client.close();
  });

  test('writes nothing to the connection that gets its descriptor next', async () => {
    const gone = await connect();
    gone.streams.own.destroy();
    await gone.next('disconnect');
    const { client, received } = await connect();
    gone.send(news(1));
    await client.emitWithAck('me');
    expect(received).toEqual([]);
  });

  test('writes nothing to a file that gets it, also if the connection has had a second peer', async () => {
    const gone = await connect();
    const descriptor = Reflect.get(gone.streams.own, '_handle').fd;
    const successor = new Peer(
      gone.socket,
      undefined,
      () => undefined,
      () => undefined,
    );
    successor.queue(news(0));
    successor.flush();
    gone.streams.own.destroy();
    await gone.next('disconnect');
    const path = join(scratchDirectory('descriptors'), 'file');
    const files = Array.from({ length: 8 }, () => openSync(path, 'a'));
    gone.send(news(1));
    files.forEach(closeSync);
    expect(files).toContain(descriptor);
    expect(readFileSync(path, 'utf8')).toBe('');
  });
});
