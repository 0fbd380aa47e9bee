import { EventEmitter, once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo, Socket as TcpSocket } from 'node:net';
import { join } from 'node:path';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { afterEach, beforeEach, describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { Server } from 'socket.io';
import { io, type Socket as Client } from 'socket.io-client';
import { scratchDirectory } from '../../../../test/kit/child.js';
import { frame } from '../../../../test/kit/raw-socket.js';
import { until } from '../../../../test/kit/until.js';
import { Allowance } from '../limits/allowance.js';
import { releaseUpgrade } from './line.js';
import { Packet } from './packets.js';
import { Peer, type PeerHost } from './peer.js';

const LIMITS = { commandsPerConnection: { perSecond: 1e6, burst: 1e6 }, connectionsPerAddress: 1 };

let server: Server;
let url: string;
let commands: unknown[][];
const clients: Client[] = [];

beforeEach(async () => {
  const http = createServer().listen(0, '127.0.0.1');
  await once(http, 'listening');
  url = `http://127.0.0.1:${(http.address() as AddressInfo).port}`;
  server = new Server(http);
  commands = [];
});
afterEach(() => {
  for (const client of clients.splice(0)) client.close();
  return server.close();
});

const news = (length: number, padding = '') => Packet.of('keys', { length, padding } as { length: number });

/** A stock client and its peer, who have exchanged one command. */
async function connect(transports = ['websocket'], upgrade = true) {
  const host = Object.assign(new EventEmitter(), {
    command(_, name, payload, ackId) {
      commands.push([name, payload]);
      if (ackId !== undefined) send(Packet.ack(ackId, { ok: true }));
    },
    takenOver: () => void host.emit('takenOver'),
    ended: () => void host.emit('ended'),
  } satisfies PeerHost);
  let peer!: Peer;
  const send = (packet: Packet) => {
    peer.queue(packet);
    peer.flush();
  };
  server.engine.once(
    'connection',
    (engine) => (peer = new Peer(engine, new Allowance(LIMITS, undefined), host)),
  );
  server.once('connection', (socket) => peer.admit(socket, undefined));

  const client = io(url, { transports, upgrade, forceNew: true, reconnection: false });
  clients.push(client);
  const next = (name: string) => new Promise((resolve) => client.once(name, resolve));
  const received: number[] = [];
  client.on('keys', ({ length }) => received.push(length));
  await client.emitWithAck('me');
  commands = [];
  const streams = {
    get own(): TcpSocket {
      return Reflect.get(peer, 'webSocket')._socket;
    },
    get clients(): TcpSocket {
      return Reflect.get(client.io.engine.transport, 'ws')._socket;
    },
  };
  return { client, next, host, peer, send, received, streams };
}

test("an upgrade's stand-in response is let go, and the connection's end is still noticed", async () => {
  const heard: string[] = [];
  server.engine.use(releaseUpgrade);
  server.engine.use((_: unknown, response: EventEmitter, next: () => void) => {
    response.on('close', () => heard.push('close'));
    heard.push('upgrade');
    next();
  });
  const { host, streams } = await connect();
  streams.clients.destroy();
  await once(host, 'ended');
  expect(heard).toEqual(['upgrade']);
});

test('news and commands keep their order while a client moves from polling to a WebSocket', async () => {
  // The upgrade is held back until the traffic has begun.
  const gate = new EventEmitter();
  server.engine.use((request: IncomingMessage, _: unknown, next: () => void) =>
    request.headers.upgrade ? gate.once('open', next) : next(),
  );
  const { client, host, send, received } = await connect(['polling', 'websocket']);
  const sent: number[] = [];
  let takenOverAt = Infinity;
  host.on('takenOver', () => (takenOverAt = sent.length));
  while (sent.length < takenOverAt + 20) {
    send(news(sent.push(sent.length + 1)));
    client.emit('say', sent.length);
    if (sent.length > 20) gate.emit('open');
    await sleep(1);
  }
  await client.emitWithAck('me');
  expect(received).toEqual(sent);
  expect(commands).toEqual([...sent.map((count) => ['say', count]), ['me', undefined]]);
  expect(server.engine.clientsCount).toBe(0);
});

test('a connection that Engine.IO has begun to close is not taken over, since it may have lost packets', async () => {
  const gate = new EventEmitter();
  server.engine.use((request: IncomingMessage, _: unknown, next: () => void) =>
    request.headers.upgrade ? gate.once('open', next) : next(),
  );
  const { host, next, peer } = await connect(['polling', 'websocket']);
  const heard: string[] = [];
  host.on('takenOver', () => heard.push('takenOver'));
  const engine = Reflect.get(peer, 'engine');
  engine.prependOnceListener('upgrade', () => (engine.readyState = 'closing'));
  await until(() => gate.emit('open'));
  await Promise.race([once(host, 'takenOver'), next('disconnect')]);
  expect(heard).toEqual([]);
});

describe.each(['websocket', 'polling'])('a peer on %s', (transport) => {
  test.each([
    ['says goodbye', (client: Client) => client.close()],
    ['leaves the namespace and keeps the connection', (client: Client) => client.io.engine.write('1')],
    ['shakes hands again', (client: Client) => client.io.engine.write('0')],
    ...['2["me"', '21["me"]]', '2{}', '2[{}]', '9'].map(
      (text) =>
        [`sends the malformed packet ${text}`, (client: Client) => client.io.engine.write(text)] as const,
    ),
  ])('ends once when its client %s', async (_, act) => {
    const { client, next, host, peer } = await connect([transport], false);
    let ends = 0;
    host.on('ended', () => ends++);
    const ending = Promise.all([once(host, 'ended'), next('disconnect')]);
    act(client);
    await ending;
    peer.drop();
    await setImmediate();
    expect([ends, peer.isConnected, commands]).toEqual([1, false, []]);
  });

  test('refuses another namespace, and goes on serving the main one', async () => {
    const { client } = await connect([transport], false);
    const error = await new Promise((resolve) =>
      client.io.socket('/other').connect().on('connect_error', resolve),
    );
    expect(error).toMatchObject({ message: 'Invalid namespace' });
    expect(await client.emitWithAck('me')).toEqual({ ok: true });
  });

  test('is a network fault to its client when it is dropped', async () => {
    const { next, peer } = await connect([transport], false);
    peer.drop();
    expect(await next('disconnect')).toMatch(/^transport (close|error)$/);
  });

  test('takes commands in order, with and without a callback, and with binary parts', async () => {
    const { client } = await connect([transport], false);
    client.emit('first', { text: 'é' });
    expect(await client.emitWithAck('second', null)).toEqual({ ok: true });
    await client.emitWithAck('third', Buffer.from('bytes'));
    expect(commands).toEqual([
      ['first', { text: 'é' }],
      ['second', undefined],
      ['third', Buffer.from('bytes')],
    ]);
  });
});

describe('a peer on a WebSocket', () => {
  test('is forgotten by Socket.IO, whose heartbeat stops', async () => {
    server.engine.opts.pingInterval = 20;
    const { client } = await connect();
    const packets: string[] = [];
    client.io.engine.on('packet', ({ type }) => packets.push(type));
    await sleep(100);
    await client.emitWithAck('me');
    expect([server.engine.clientsCount, server.sockets.sockets.size, packets]).toEqual([0, 0, ['message']]);
  });

  test('reads an ordinary command without the WebSocket library', async () => {
    const { client, peer } = await connect();
    const seen: string[] = [];
    Reflect.get(peer, 'webSocket').on('message', (bytes: Buffer) => seen.push(String(bytes)));
    await client.emitWithAck('plain');
    await client.emitWithAck('é');
    expect(seen.filter((text) => text.startsWith('42'))).toEqual([expect.stringContaining('é')]);
  });

  test('takes the same commands however their bytes are cut up', async () => {
    const { streams } = await connect();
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
    ['sent after leaving the namespace', () => frame('41')],
  ])('takes no command from bytes that are %s', async (_, before) => {
    const { streams } = await connect();
    const inner = frame('42["smuggled"]');
    streams.own.push(before(inner));
    streams.own.push(inner);
    await setImmediate();
    expect(commands).toEqual([]);
  });

  test('sends a ping along with the next news, and hears the answer', async () => {
    const { client, peer, send } = await connect();
    const packets: string[] = [];
    client.io.engine.on('packet', ({ type }) => packets.push(type));
    peer.silentTurns = 1;
    peer.ping();
    send(news(1));
    await until(() => peer.silentTurns === 0);
    expect(packets).toEqual(['message', 'ping']);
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

  test('writes nothing to a file that gets its descriptor next', async () => {
    const gone = await connect();
    const descriptor = Reflect.get(gone.streams.own, '_handle').fd;
    const path = join(scratchDirectory('descriptors'), 'file');
    // In one turn, so that the peer has not yet heard of its end.
    gone.streams.own.destroy();
    const files = Array.from({ length: 8 }, () => openSync(path, 'a'));
    gone.send(news(1));
    files.forEach(closeSync);
    expect(files).toContain(descriptor);
    expect(readFileSync(path, 'utf8')).toBe('');
  });
});
