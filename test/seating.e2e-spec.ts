import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { DEFAULT_CLOCKS } from '#table/config';
import { startService, type TestService } from './kit/service.js';
import { createTable, dealUntilTurn, PlainClient } from './kit/socket.js';
import { until } from './kit/until.js';

let service: TestService;
beforeAll(async () => {
  service = await startService();
});
afterEach(() => PlainClient.closeAll());
afterAll(() => service.stop());

const guests = (count: number) =>
  Promise.all(Array.from({ length: count }, () => PlainClient.signedIn(service.url)));

test('a crowd that quick-joins at once fills each table before the next of its kind opens', async () => {
  const table = await createTable(service, { seats: 3 });
  const crowd = await guests(8);
  const join = (client: PlainClient) => client.send('quickJoin', { id: 'a', table, buyIn: 1_000 });
  const replies = await Promise.all(crowd.map(join));
  const seatedAt = (id: string) => replies.filter((reply) => reply.table === id).length;
  expect([table, `${table}-2`, `${table}-3`].map(seatedAt)).toEqual([3, 3, 2]);
  expect(await Promise.all(crowd.map(join))).toEqual(replies);
  for (const client of crowd) expect((await client.send('me')).balance).toBe(999_000);
});

test.each([3, 1])('quick join passes over a seat that is being left: %i seats', async (seats) => {
  const table = await createTable(service, { seats });
  const player = await PlainClient.signedIn(service.url);
  const join = (id: string) => player.send('quickJoin', { id, table, buyIn: 1_000 });
  await join('a');
  await player.send('bet', player.betMessage());
  await player.send('leave', { id: 'leave', table });
  expect(player.seat!.leaving).toBe('asked');
  const second = await join('b');
  expect(second).toEqual({ ok: true, table: `${table}-2`, seat: 0 });
  expect([await join('b'), await join('c')]).toEqual([second, second]);
  expect((await player.send('me')).balance).toBe(998_000);
});

test('a repeated quick join gets its first answer while that seat is being left', async () => {
  const table = await createTable(service, { seats: 1 });
  const player = await PlainClient.signedIn(service.url);
  const join = () => player.send('quickJoin', { id: 'a', table, buyIn: 1_000_000 });
  const first = await join();
  await player.send('bet', player.betMessage());
  await player.send('leave', { id: 'leave', table });
  expect(await join()).toEqual(first);
});

test('many quick joins at once by one player take one seat and open no table', async () => {
  const table = await createTable(service, { seats: 1 });
  const options = { transports: ['websocket'] };
  const player = await PlainClient.signedIn(service.url, options);
  const tabs = [player, new PlainClient(service.url, player.guest, options)];
  await Promise.all(tabs.map((tab) => tab.send('me')));
  const join = (id: number) => tabs[id % 2]!.send('quickJoin', { id: `q${id}`, table, buyIn: 1_000 });
  const replies = await Promise.all(Array.from({ length: 64 }, (_, index) => join(index % 60)));
  expect(replies).toEqual(Array(64).fill({ ok: true, table, seat: 0 }));
  expect(await player.send('me')).toMatchObject({ balance: 999_000, tables: [table] });
  expect((await player.send('watch', { table: `${table}-2` })).code).toBe('table.not-found');
});

test('of two who ask for one seat, one sits and the other loses no chip', async () => {
  const table = await createTable(service);
  const rivals = await guests(2);
  const replies = await Promise.all(
    rivals.map((client) => client.send('sit', { id: 'a', table, buyIn: 1_000, seat: 4 })),
  );
  expect(replies.map(({ seat, code }) => seat ?? code).sort()).toEqual([4, 'seat.taken']);
  const loser = rivals[replies.findIndex(({ ok }) => !ok)]!;
  expect(await loser.send('me')).toMatchObject({ balance: 1_000_000, tables: [] });
});

test('a refused sit that is repeated late does not take the seat once it is free', async () => {
  const table = await createTable(service);
  const [holder, latecomer] = await guests(2);
  const sit = { id: 'a', table, buyIn: 1_000, seat: 4 };
  await holder!.send('sit', sit);
  expect((await latecomer!.send('sit', sit)).code).toBe('seat.taken');
  await holder!.send('leave', { id: 'b', table });
  expect((await latecomer!.send('sit', sit)).code).toBe('seat.taken');
  expect((await latecomer!.send('sit', { ...sit, id: 'b' })).seat).toBe(4);
});

test('buy-ins at several tables at once never overdraw the wallet', async () => {
  const client = await PlainClient.signedIn(service.url);
  const tables = ['blackjack', 'blackjack-vrf', 'mines'];
  const replies = await Promise.all(
    tables.map((table) => client.send('sit', { id: table, table, buyIn: 600_000 })),
  );
  expect(replies.map(({ code }) => code).sort()).toEqual([
    'chips.insufficient',
    'chips.insufficient',
    undefined,
  ]);
  expect((await client.send('me')).balance).toBe(400_000);
});

test.each([
  [{ table: 'nowhere', buyIn: 1_000 }, 'table.not-found'],
  [{ table: 'blackjack', buyIn: 50 }, 'chips.buy-in-too-small'],
  [{ table: 'blackjack', buyIn: 1_000_001 }, 'chips.insufficient'],
])('sit and quick join refuse %j as %s', async (fields, code) => {
  const client = await PlainClient.signedIn(service.url);
  for (const name of ['sit', 'quickJoin'])
    expect((await client.send(name, { id: name, ...fields })).code).toBe(code);
  expect(await client.send('me')).toMatchObject({ balance: 1_000_000, tables: [] });
});

test('a table that nobody is connected to times the hand out, frees the seat and returns the chips', async () => {
  const table = await createTable(service, {
    game: 'mines',
    clocks: { ...DEFAULT_CLOCKS, moveMs: 1_500, idleMs: 3_000 },
  });
  const player = await PlainClient.seated(service.url, table);
  await dealUntilTurn([player]);
  player.socket.close();
  const returned = new PlainClient(service.url, player.guest);
  await until(async () => {
    await new Promise((resolve) => setTimeout(resolve, 100));
    return (await returned.send('me')).tables.length === 0;
  });
  expect((await returned.send('me')).balance).toBe(1_000_000);
  await returned.send('watch', { table });
  expect(returned.view.previous!.record.result).toContain('"timeout":true');
});

test('the lobby is live, with seats, spectators and the return to player', async () => {
  const table = await createTable(service);
  const reader = new PlainClient(service.url);
  const listed = (page: any) => page?.tables.find(({ id }: any) => id === table);
  expect(listed(await reader.send('lobby', {}))).toMatchObject({ seated: 0, spectators: 0, status: 'open' });
  await PlainClient.seated(service.url, table);
  await new PlainClient(service.url).send('watch', { table });
  const entry = await until(() => {
    const latest = listed(reader.received.at(-1)?.[1]);
    return latest?.seated === 1 && latest.spectators === 1 && latest.returnToPlayer !== null && latest;
  });
  expect(entry.returnToPlayer).toBeCloseTo(0.9967, 4);
});

test('the lobby comes in pages that list every table once, over HTTP too', async () => {
  const whole = await new PlainClient(service.url).send('lobby', {});
  const paged = [];
  for (let after: string | null = ''; after !== null;) {
    const page: any = await (
      await fetch(`${service.url}/api/tables?limit=2${after && `&after=${after}`}`)
    ).json();
    paged.push(...page.tables.map(({ id }: any) => id));
    after = page.next;
  }
  expect(paged).toEqual(whole.tables.map(({ id }: any) => id));
  expect(paged).toEqual(expect.arrayContaining(['blackjack', 'blackjack-vrf', 'mines']));
  expect((await fetch(`${service.url}/api/tables?limit=201`)).status).toBe(400);
});

test.each([
  ['{"name":" <b>Ünï 🂡</b> "}', 201, { name: '<b>Ünï 🂡</b>' }],
  ['{}', 201, { name: 'Guest' }],
  ['{"name":"a\\nb"}', 400, { code: 'input.invalid' }],
  ['{"name":"  "}', 400, { code: 'input.invalid' }],
  [`{"name":"${'x'.repeat(41)}"}`, 400, { code: 'input.invalid' }],
  ['{"name":', 400, { code: 'input.invalid' }],
])('signing in as a guest with %s gives %i', async (body, status, expected) => {
  const headers = { 'content-type': 'application/json' };
  const response = await fetch(`${service.url}/api/guests`, { method: 'POST', headers, body });
  expect([response.status, await response.json()]).toMatchObject([status, expected]);
});
