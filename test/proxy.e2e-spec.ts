import { readFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { io } from 'socket.io-client';
import { runCli } from './kit/cli.js';
import { startNginx, type TestNginx } from './kit/nginx.js';
import { closeClients, playRound, seatGuest } from './kit/players.js';
import { startPostgres, type TestPostgres } from './kit/postgres.js';
import { ask } from './kit/raw-socket.js';
import { startRedis, type TestRedis } from './kit/redis.js';
import { scratchDirectory } from './kit/child.js';
import { startService, type TestService } from './kit/service.js';

let redis: TestRedis, postgres: TestPostgres, gateways: TestService[], nginx: TestNginx;
let admin: { authorization: string };

const shipped = (listen: string) =>
  readFileSync(new URL('../deploy/nginx.conf', import.meta.url), 'utf8')
    .replace(/gateway-(\d):3000/g, (_, number) => `127.0.0.1:${gateways[number - 1]!.port}`)
    .replace('listen 8080', `listen ${listen}`);

beforeAll(async () => {
  [redis, postgres] = await Promise.all([startRedis(), startPostgres()]);
  const dataDir = scratchDirectory('keys');
  const env = { REDIS_URL: redis.url, DATABASE_URL: postgres.url, CUTCARD_TRUSTED_PROXIES: '127.0.0.1' };
  gateways = await Promise.all([1, 2].map(() => startService({ dataDir, env })));
  nginx = await startNginx(shipped);
  admin = { authorization: `Bearer ${readFileSync(join(dataDir, 'admin-token'), 'utf8').trim()}` };
}, 180_000);
afterAll(async () => {
  closeClients();
  await Promise.all([nginx.stop(), ...gateways.map((gateway) => gateway.kill())]);
  await Promise.all([redis.stop(), postgres.stop()]);
});

test('7 bots and 20 spectators play through it at full speed, under the limits of one address', async () => {
  const counts = ['--players', '7', '--spectators', '20', '--rounds', '15'];
  const { json } = await runCli(['bots', '--url', nginx.url, ...counts, '--json']);
  expect(json).toMatchObject({ ok: true, rounds: 15, verified: 15 });
});

test.each([{}, { upgrade: false }])(
  'a stock client with the options %j keeps its session',
  async (options) => {
    const socket = io(nginx.url, { ...options, forceNew: true, extraHeaders: { origin: nginx.url } });
    const drops: string[] = [];
    socket
      .on('disconnect', (reason) => drops.push(reason))
      .on('connect_error', ({ message }) => drops.push(message));
    if (!('upgrade' in options)) await new Promise((resolve) => socket.io.engine.once('upgrade', resolve));
    for (let count = 0; count < 10; count++) {
      expect(await socket.emitWithAck('watch', { table: 'mines' })).toMatchObject({ ok: true });
    }
    expect(drops).toEqual([]);
    socket.close();
  },
);

test('it serves the page, and keeps /admin and /metrics in, however they are spelt', async () => {
  expect((await ask(nginx.url, '/')).status).toBe(200);
  const status = async (path: string) => (await ask(nginx.url, path, admin)).status;
  const paths = ['/admin/me', '/ADMIN/me', '//admin/me', '/api/../admin/me', '/%61dmin/me'];
  expect(await Promise.all(paths.map(status))).toEqual(paths.map(() => 403));
  expect(await status('/admin/tables/..%2F..%2Fhealth%2Flive')).toBe(200);
  expect(await Promise.all(['/metrics', '/Metrics/'].map(status))).toEqual([404, 404]);
  for (const { url } of gateways) expect((await ask(url, '/metrics', admin)).status).toBe(200);
});

test("an allowed address reaches /admin, and the trail has its address, not the proxy's or a forged one", async () => {
  const open = await startNginx((listen) =>
    shipped(listen).replace('# allow 192.0.2.20', 'allow 127.0.0.0/8'),
  );
  const headers = { 'x-forwarded-for': '192.0.2.66' };
  const localAddress = process.platform === 'linux' ? '127.0.0.2' : '127.0.0.1';
  await new Promise((resolve) => get(`${open.url}/admin/me`, { headers, localAddress }, resolve));
  const trail = async () => JSON.stringify((await ask(open.url, '/admin/trail', admin)).json);
  while (!(await trail()).includes('auth.required')) await new Promise((resolve) => setTimeout(resolve, 100));
  expect(await trail()).toContain(`"address":"${localAddress}"`);
  await open.stop();
});

test('play goes on when a gateway is killed', async () => {
  const seats = [await seatGuest(nginx.url, 'mines'), await seatGuest(nginx.url, 'mines')];
  const round = () => Promise.all(seats.map(({ table }) => playRound(table)));
  await round();
  await gateways[0]!.kill();
  expect(await round()).toMatchObject([{ status: 'verified' }, { status: 'verified' }]);
});
