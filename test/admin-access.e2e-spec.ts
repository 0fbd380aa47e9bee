import { existsSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { signInAsGuest } from '#client/index';
import { ROLES } from '#protocol/admin';
import { HOUSE } from '#store/layout';
import { Link } from '#store/link';
import { createRedisClient } from '#store/redis-client';
import { Trail } from '#store/trail';
import { TestAdmin } from './kit/admin.js';
import { runCli } from './kit/cli.js';
import { startRedis } from './kit/redis.js';
import { startService, type TestService } from './kit/service.js';

let service: TestService;
let admin: TestAdmin;

beforeAll(async () => {
  service = await startService();
  admin = new TestAdmin(service);
});
afterAll(() => service.stop());

const withRole = async (name: string, role: string) =>
  new TestAdmin(service, (await admin.post('tokens', { name, role })).token);
const trail = async (): Promise<any[]> => (await admin.get('trail?limit=200')).items;

describe('tokens', () => {
  it('are stored as hashes, kept out of the trail and the log, and stop working once revoked', async () => {
    const { stdout } = await admin.cli('tokens', 'create', 'desk', '--role', 'cashier');
    const desk = new TestAdmin(service, stdout.trim());
    expect(await desk.get('me')).toMatchObject({ name: 'desk', role: 'cashier' });
    expect(
      (await admin.send('POST', `/admin/tokens/${desk.token}/revoke`, { token: desk.token })).status,
    ).toBe(404);

    const redis = createRedisClient(service.redisUrl);
    await redis.connect();
    const kept = JSON.stringify([
      await redis.hgetall(HOUSE.adminTokens),
      await trail(),
      await admin.get('tokens'),
    ]);
    redis.disconnect();
    for (const { token } of [desk, admin]) expect(kept + service.output()).not.toContain(token.slice(-64));
    expect(statSync(join(service.dataDir, 'admin-token')).mode & 0o777).toBe(0o600);

    await admin.post('tokens/desk/revoke');
    expect(await desk.cli('keys', 'list')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('revoked'),
    });
    expect((await admin.send('POST', '/admin/tokens', { name: 'desk', role: 'owner' })).body.code).toBe(
      'token.exists',
    );
    expect((await trail()).slice(0, 3)).toMatchObject([
      { actor: 'first', action: 'tokens.create', outcome: 'token.exists' },
      {
        actor: '(unknown)',
        action: 'keys.list',
        outcome: 'auth.invalid',
        details: { token: 'desk', address: '127.0.0.1' },
      },
      { actor: 'first', action: 'tokens.revoke', target: 'desk', outcome: 'ok', unixMs: expect.any(Number) },
    ]);
  });

  it('keep one owner', async () => {
    expect(await admin.send('POST', '/admin/tokens/first/revoke')).toMatchObject({
      status: 409,
      body: { code: 'token.last-owner' },
    });
  });

  it('are shut to an address that guesses at them, while other tokens work on', async () => {
    const target = await withRole('guessed', 'read-only');
    const guesser = new TestAdmin(service, target.token.slice(0, -64) + '0'.repeat(64));
    const statuses = [];
    for (let guess = 0; guess < 11; guess++) statuses.push((await guesser.send('GET', '/admin/me')).status);
    expect(statuses).toEqual([...Array(10).fill(401), 429]);
    const shut = await target.send('GET', '/admin/me');
    expect([shut.status, Number(shut.headers.get('retry-after')) > 0]).toEqual([429, true]);
    expect((await admin.get('me')).name).toBe('first');
  });
});

it.each([
  ['POST', 'keys/rotate', undefined, 'type must be one of vrf, signing, master'],
  ['POST', 'keys/rotate', [], 'must be a JSON object'],
  ['POST', 'keys/rotate', { type: 'sealing' }, 'type must be'],
  ['PATCH', 'keys/schedule', { master: 5 }, 'master'],
  ['POST', 'tokens', { name: '(schedule)', role: 'owner' }, 'name must be'],
  ['GET', 'tables?limit=201', undefined, 'limit must be a whole number from 1 to 200'],
  ['GET', 'trail?after=x', undefined, 'after must be'],
  ['GET', 'reports/daily?from=01/02/2027', undefined, 'YYYY-MM-DD'],
])('%s %s refuses %j and names the cause', async (method, path, body, cause) => {
  expect(await admin.send(method, `/admin/${path}`, body)).toMatchObject({
    status: 400,
    body: { ok: false, code: 'input.invalid', message: expect.stringContaining(cause) },
  });
});

it('refuses a change that is not sent as JSON, and takes one with no body', async () => {
  const headers = { authorization: `Bearer ${admin.token}` };
  const send = (body?: string) =>
    fetch(`${service.url}/admin/tables/mines`, { method: 'PATCH', headers, body });
  expect([(await send('{"seats":2}')).status, (await send()).status]).toEqual([400, 200]);
});

it('tells the command line what is wrong with its token or address', async () => {
  expect(await runCli(['admin', '--url', service.url, 'keys', 'list'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('CUTCARD_ADMIN_TOKEN'),
  });
  const env = { CUTCARD_ADMIN_TOKEN: `\ufeff${admin.token}\r\n` };
  expect(
    (await runCli(['admin', 'ledger', 'check', '--json', '--url', `${service.url}/`], { env })).json.ok,
  ).toBe(true);
  expect((await runCli(['admin', '--url', 'localhost', 'keys', 'list'], { env })).stderr).toContain(
    '--url must start with',
  );
});

it("closes every admin route in the OpenAPI document to no token, a player's token and too low a role", async () => {
  const { paths } = (await (await fetch(`${service.url}/api/openapi.json`)).json()) as {
    paths: Record<string, object>;
  };
  const routes = Object.entries(paths)
    .filter(([path]) => /^\/(admin|metrics)/.test(path))
    .flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({
        method: method.toUpperCase(),
        path: path.replace('{id}', 'nothing'),
        lowest: ROLES.indexOf(operation['x-role']),
        action: operation.operationId,
      })),
    );
  expect(routes.length).toBeGreaterThanOrEqual(27);
  const player = new TestAdmin(service, (await signInAsGuest(service.url)).token);
  const holders = await Promise.all(ROLES.map((role) => withRole(`walk-${role}`, role)));

  for (const [index, { method, path, lowest }] of routes.entries()) {
    expect([path, lowest >= (method === 'GET' ? 0 : 1)]).toEqual([path, true]);
    expect([path, (await fetch(service.url + path, { method })).status]).toEqual([path, 401]);
    // From the eleventh failure on, the rate limit answers.
    expect([path, (await player.send(method, path)).status]).toEqual([path, index < 10 ? 401 : 429]);
    for (const [rank, holder] of holders.entries()) {
      const { status } = await holder.send(method, path);
      expect([path, rank, rank < lowest ? [403] : [200, 400, 404]]).toEqual([
        path,
        rank,
        expect.arrayContaining([status]),
      ]);
    }
  }
  const actionsOf = (rank: number) =>
    routes.filter(({ lowest }) => lowest === rank).map(({ action }) => action);
  expect(actionsOf(1).sort()).toEqual([
    'money.deposit',
    'money.withdraw',
    'players.reinstate',
    'players.suspend',
  ]);
  const refused = (await trail()).filter(
    ({ actor, outcome }) => actor === 'walk-cashier' && outcome === 'auth.forbidden',
  );
  expect(refused.map(({ action }) => action).reverse()).toEqual(actionsOf(2));
});

describe('the trail', () => {
  it('takes only so many refusals of strangers, counts the rest, and files an action whose gateway died', async () => {
    const server = await startRedis();
    const redis = createRedisClient(server.url);
    await redis.connect();
    const filed = async () =>
      (await redis.xrange(HOUSE.outbox, '-', '+')).map(([, fields]) => JSON.parse(fields[1]!));
    const bounded = new Trail(new Link(redis, 0), 50);
    const action = { actor: '(unknown)', action: 'keys.list' };
    await Promise.all(Array.from({ length: 500 }, () => bounded.recordStranger(action, 'auth.required')));
    expect(await filed()).toHaveLength(5);

    await redis.del(HOUSE.outbox);
    await bounded.begin({ actor: 'desk', action: 'money.deposit' });
    const [open] = await redis.zrange(HOUSE.openActions, '0', '-1');
    await redis.zadd(HOUSE.openActions, 0, open!);
    await bounded.tend();
    expect(await filed()).toMatchObject([
      { actor: 'desk', outcome: 'interrupted' },
      { details: { count: 495 } },
    ]);
    redis.disconnect();
    await server.stop();
  });
});

it('makes no second token for a missing file, and a new owner token for an empty one', async () => {
  const { dataDir } = service;
  const path = join(dataDir, 'admin-token');
  await service.stop();
  rmSync(path);
  service = await startService({ dataDir });
  expect(existsSync(path)).toBe(false);
  await service.stop();
  writeFileSync(path, '');
  service = await startService({ dataDir });
  expect(await new TestAdmin(service).get('me')).toMatchObject({
    role: 'owner',
    name: expect.stringMatching(/^recovery-/),
  });
});
