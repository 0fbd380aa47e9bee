import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import Database from 'libsql';
import { io, type Socket } from 'socket.io-client';
import { keysFor } from '#store/layout';
import type { Store } from '#store/store';
import { openBackstage, openTable } from './kit/backstage.js';
import { runCli } from './kit/cli.js';
import { BUY_IN, closeClients, playRound, seatGuest, visit } from './kit/players.js';
import { ask, closed, frame, rawSocket } from './kit/raw-socket.js';
import { startService, type TestService } from './kit/service.js';
import { until } from './kit/until.js';

let service: TestService, store: Store;
const sockets: Socket[] = [];

beforeAll(async () => {
  service = await startService({
    env: {
      CUTCARD_ORIGINS: 'https://Casino.example/, https://cards.example',
      CUTCARD_CONNECTIONS_PER_ADDRESS: '3',
      CUTCARD_GUESTS_PER_HOUR: '2',
      CUTCARD_REQUESTS_PER_SECOND: '4',
      CUTCARD_EMPTY_TABLE_SECONDS: '1',
    },
  });
  store = await openBackstage(service);
});
afterEach(() => {
  closeClients();
  for (const socket of sockets.splice(0)) socket.close();
});
afterAll(() => store.close().then(() => service.kill()));

const from = (address: string) => ({ 'x-forwarded-for': address });
const times = <Result>(count: number, job: (index: number) => Promise<Result>) =>
  Promise.all(Array.from({ length: count }, (_, index) => job(index)));

function stock(extraHeaders: Record<string, string>, transport = 'websocket'): Promise<Socket> {
  const socket = io(service.url, {
    forceNew: true,
    reconnection: false,
    transports: [transport],
    extraHeaders,
  });
  sockets.push(socket);
  return new Promise((resolve, reject) =>
    socket
      .on('connect', () => resolve(socket))
      .on('connect_error', reject)
      .on('disconnect', (reason) => reject(new Error(reason))),
  );
}

test('only its own pages and the listed ones may use it, over HTTP and both transports', async () => {
  const guest = (origin: string) => ask(service.url, '/api/guests', { origin }, 'POST');
  expect((await guest(service.url)).status).toBe(201);
  expect(await guest('https://evil.example')).toMatchObject({
    status: 403,
    json: { code: 'origin.forbidden' },
  });
  const origin = 'https://casino.example';
  const allowed = { 'access-control-allow-origin': origin };
  expect(await guest(origin)).toMatchObject({ status: 201, headers: allowed });
  for (const path of ['/api/guests', '/socket.io/?EIO=4&transport=polling']) {
    expect(await ask(service.url, path, { origin }, 'OPTIONS')).toMatchObject({
      status: 204,
      headers: allowed,
    });
  }
  expect((await ask(service.url, '/api/keys', { origin: 'null' })).status).toBe(200);
  for (const transport of ['websocket', 'polling']) {
    await stock({ origin }, transport);
    await stock({ origin: service.url }, transport);
    await expect(stock({ origin: 'https://evil.example' }, transport)).rejects.toThrow();
  }
});

test('a name that was pointed at loopback is refused, unless it is listed', async () => {
  const as = (host: string) => ({ host, origin: `http://${host}` });
  expect((await ask(service.url, '/', { host: 'evil.example' })).status).toBe(403);
  await expect(rawSocket(service.url, as('evil.example'))).rejects.toThrow('refused');
  for (const host of ['localhost:1', '[::1]:1', 'cards.example']) {
    expect((await ask(service.url, '/api/keys', as(host))).status).toBe(200);
  }
});

test('guests are counted by address, by /64, and under every spelling of the route', async () => {
  const guest = (address: string, path = '/api/guests') => ask(service.url, path, from(address), 'POST');
  expect((await guest('2001:db8::1')).status).toBe(201);
  expect((await guest('2001:db8::2', '/API/guests/?x')).status).toBe(201);
  expect(await guest('192.0.2.99, 2001:db8::3')).toMatchObject({
    status: 429,
    headers: { 'retry-after': expect.stringMatching(/^1[78]\d\d$/) },
    json: { code: 'limit.rate' },
  });
  expect((await guest('2001:db8:0:1::1')).status).toBe(201);
});

test('requests are limited by address, but not health checks, nor clients on this machine', async () => {
  const statuses = async (path: string, headers = {}) =>
    new Set((await times(60, () => ask(service.url, path, headers))).map(({ status }) => status));
  expect(await statuses('/api/keys', from('192.0.2.1'))).toEqual(new Set([200, 429]));
  expect(await statuses('/health/ready', from('192.0.2.1'))).toEqual(new Set([200]));
  expect(await statuses('/api/keys')).toEqual(new Set([200]));
  expect((await ask(service.url, '/api/keys', from('192.0.2.2'))).status).toBe(200);
  await times(10, () => visit(service.url, { guest: 'Local' }));
});

test('an address holds only so many connections, and gets each back when it closes', async () => {
  const [first] = await times(3, () => stock(from('192.0.2.3')));
  await expect(stock(from('192.0.2.3'))).rejects.toMatchObject({ data: { code: 'limit.exceeded' } });
  await stock(from('192.0.2.4'));
  first!.close();
  await until(() => stock(from('192.0.2.3')).catch(() => false));
});

test('commands past the rate, or past those in flight, are each refused and can be sent again', async () => {
  const socket = await stock(from('192.0.2.5'));
  const codes = async (count: number, name: string, message: object) =>
    new Set((await times(count, () => socket.emitWithAck(name, message))).map(({ code }) => code));
  process.kill(service.pid, 'SIGSTOP');
  const inFlight = codes(100, 'watch', { table: 'mines' });
  await sleep(50);
  process.kill(service.pid, 'SIGCONT');
  expect(await inFlight).toEqual(new Set([undefined, 'limit.rate']));
  await until(async () => (await codes(40, 'leaveLobby', {})).has('limit.rate'));
  await sleep(100);
  expect(await socket.emitWithAck('leaveLobby', {})).toEqual({ ok: true });
});

test.each([
  ['commands', frame('421["me"]'), 5_000],
  ['no-ops', frame('6'), 5_000],
  ['WebSocket pings', frame('', 9), 5_000],
  ['handshakes', frame('40/other,'), 20],
  ['one long message', frame(`42["me","${'x'.repeat(11_000)}"]`), 1],
])('a flood of %s is cut off, from this machine too', async (_, packet, count) => {
  const socket = await rawSocket(service.url);
  socket.resume().write(Buffer.concat(Array(count).fill(packet)));
  expect(await Promise.race([closed(socket).then(() => 'cut'), sleep(8_000, 'open', { ref: false })])).toBe(
    'cut',
  );
});

test('a flooder cannot come straight back', async () => {
  const socket = await rawSocket(service.url, from('192.0.2.6'));
  socket.resume().write(Buffer.concat(Array(1_000).fill(frame('6'))));
  await closed(socket);
  await expect(stock(from('192.0.2.6'))).rejects.toThrow();
  expect((await ask(service.url, '/api/keys', from('192.0.2.6'))).status).toBe(200);
  await sleep(2_000);
  await stock(from('192.0.2.6'));
});

test('a reader that falls behind is dropped, and resumes where it was', async () => {
  const id = await openTable(store, { game: 'mines' });
  const { table } = await seatGuest(service.url, id);
  await playRound(table);
  const since = table.feed.version;
  const slow = await rawSocket(service.url);
  const watches = Buffer.concat(Array(50).fill(frame(`421["watch",{"table":"${id}"}]`)));
  // Well under the rate of commands, so only what it leaves unread can be the cause.
  while (!slow.closed) await sleep(30, slow.write(watches));
  await playRound(table);

  const back = await stock({});
  const heard: string[] = [];
  back.onAny((name, { events = [] }) => heard.push(name, ...events.map(({ type }: any) => type)));
  expect(await back.emitWithAck('watch', { table: id, since })).toMatchObject({
    version: table.feed.version,
  });
  expect(heard).toEqual(expect.arrayContaining(['bet', 'settled']));
  expect(heard).not.toContain('snapshot');
});

test('asking for unknown tables leaves no key and no subscription', async () => {
  const socket = await stock({});
  for (let batch = 0; batch < 40; batch++) {
    const replies = await times(10, (index) =>
      socket.emitWithAck('watch', { table: `ghost${batch}-${index}` }),
    );
    expect(new Set(replies.map(({ code }) => code))).toEqual(new Set(['table.not-found']));
  }
  expect(await store.link.redis.keys('*ghost*')).toEqual([]);
  await until(async () => (await store.link.redis.pubsub('CHANNELS', '*ghost*')).length === 0);
  expect(await socket.emitWithAck('watch', { table: 'mines' })).toMatchObject({ ok: true });
});

test('an abandoned guest expires and forfeits, but not one who is seated or has come back', async () => {
  const [gone, back] = await times(2, () => visit(service.url, { guest: 'Guest' }));
  const seated = (await seatGuest(service.url, 'mines')).client;
  const seenAt = (player: string, unixMs: number) =>
    store.link.redis.zadd(keysFor(player).guests, unixMs, player);
  await seenAt(back!.player!, Date.now() - 29 * 86_400_000);
  await visit(service.url, { token: back!.token });
  const renewed = await store.link.redis.zscore(keysFor(back!.player!).guests, back!.player!);
  expect(Date.now() - Number(renewed)).toBeLessThan(60_000);

  await seenAt(seated.player!, 1);
  await seenAt(gone!.player!, 1);
  await until(async () => !(await store.players.account(gone!.player!)));
  await expect(visit(service.url, { token: gone!.token })).rejects.toMatchObject({ code: 'auth.invalid' });
  expect(await store.link.redis.keys(`*${gone!.player}*`)).toEqual([]);
  expect((await seated.account()).balance).toBe(1_000_000 - BUY_IN);

  const token = readFileSync(`${service.dataDir}/admin-token`, 'utf8').trim();
  const check = await runCli(['admin', '--url', service.url, 'ledger', 'check', '--json'], {
    env: { CUTCARD_ADMIN_TOKEN: token },
  });
  expect(check.json).toMatchObject({ ok: true });
  const history = new Database(`${service.dataDir}/history.db`);
  const forfeits = history.prepare("select player, amount from transfers where kind = 'forfeit'");
  await until(() => forfeits.all().length > 0);
  expect(forfeits.all()).toEqual([{ player: gone!.player, amount: 1_000_000 }]);
  history.close();
});

test('an empty copy closes and is opened again, while a copy in use and the original stay', async () => {
  const kind = await openTable(store, { game: 'mines', seats: 1 });
  const join = async () => (await visit(service.url, { guest: 'Guest' })).quickJoin(kind, BUY_IN);
  const [original, second, third] = [await join(), await join(), await join()];
  await playRound(second);
  await Promise.all([original.leave(), second.leave()]);
  await second.until(({ status }) => status === 'closed');
  await store.tables.submit(third.id, { type: 'close-if-empty' });
  expect((await store.tables.read(third.id)).state.view.status).toBe('open');

  expect((await join()).id).toBe(kind);
  const reopened = await join();
  expect(reopened.id).toBe(second.id);
  expect(await playRound(reopened)).toMatchObject({ status: 'verified', round: 3 });
});
