import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { io } from 'socket.io-client';
import { checkRecord } from '#audit/check-record';
import type { Table } from '#client/table';
import { KeyChain } from '#protocol/key-chain';
import { StatementError } from '#protocol/note';
import { inBatches } from '#store/in-batches';
import type { Store } from '#store/store';
import { openBackstage, openTable } from './kit/backstage.js';
import { House } from './kit/house.js';
import { closeClients, playRound, quickest, seatGuest, smallBet } from './kit/players.js';
import { ask, closed, frame, rawSocket } from './kit/raw-socket.js';
import { startService, type TestService } from './kit/service.js';

const CASES = Number(process.env.CUTCARD_FUZZ_CASES ?? 2_000);
const TIMEOUT_MS = 60_000 + 20 * CASES;
const HOUR_MS = 3_600_000;
/** What changes by itself, and the admin trail, which rightly records refusals. */
const RESTLESS_KEY = /:(meta|gateways|master-readers|outbox|open-actions|log-mark)$/;

const sample = <Value>(arbitrary: fc.Arbitrary<Value>, share: number) =>
  fc.sample(arbitrary, { seed: 7, numRuns: CASES * share });

/** No field of any message or request takes one of these. */
const junk = fc.oneof(
  fc.constantFrom<unknown>(
    -1,
    0.5,
    1e300,
    '',
    'x'.repeat(300),
    [],
    JSON.parse(`${'['.repeat(400)}${']'.repeat(400)}`),
  ),
  fc
    .tuple(fc.string({ unit: 'binary' }), fc.constantFrom('\0', '\ud800', '\r\n'))
    .map(([text, bad]) => `a${text}${bad}z`),
  fc.array(fc.jsonValue({ maxDepth: 2 }), { maxLength: 3 }),
  fc
    .constantFrom('{"toString":1}', '{"__proto__":{"a":1}}', '{"constructor":{"name":1}}')
    .map((text) => [JSON.parse(text)]),
);

/** The object with one field spoilt, or with one too many. */
const spoilt = (sound: object) =>
  fc
    .tuple(fc.constantFrom(...Object.keys(sound), ...Object.keys(sound), 'extra'), junk)
    .map(([field, value]) => ({ ...sound, [field]: value }));

let service: TestService, store: Store, table: Table, token: string, before: object;

async function state() {
  const { redis } = store.link;
  const keys = (await redis.keys('*')).filter((key) => !RESTLESS_KEY.test(key));
  const read = async (key: string) =>
    (await redis.type(key)) === 'hash'
      ? redis.hgetall(key)
      : (await redis.dumpBuffer(key)).toString('base64');
  return Object.fromEntries(await Promise.all(keys.map(async (key) => [key, await read(key)])));
}

beforeAll(async () => {
  service = await startService();
  store = await openBackstage(service);
  const id = await openTable(store, { game: 'mines', clocks: { moveMs: HOUR_MS, idleMs: HOUR_MS } });
  const seated = await seatGuest(service.url, id);
  ({ table } = seated);
  token = seated.client.token!;
  await playRound(table);
  await table.bet(smallBet(table));
  await table.until(() => table.turn);
  before = await state();
});
afterAll(async () => {
  closeClients();
  await store.close();
  await service.kill();
});

async function expectNoHarm() {
  expect(await state()).toEqual(before);
  expect(service.output()).not.toMatch(/"level":50/);
}

test(
  'malformed commands are each refused',
  async () => {
    const common = { id: 'id', table: table.id };
    const [inRound, hash] = [{ ...common, round: 2 }, 'a'.repeat(64)];
    const sound = {
      watch: { table: table.id, since: '1-a' },
      unwatch: { table: table.id },
      sit: { id: 'id', table: 'mines', buyIn: 100, seat: 1 },
      quickJoin: { id: 'id', table: 'mines', buyIn: 100 },
      bet: { ...inRound, commitment: hash, amount: 100, seedHash: hash, options: {} },
      reveal: { ...inRound, seed: 'seed' },
      act: { ...inRound, move: quickest(table.turn!) },
      leave: common,
      lobby: { after: 'a', limit: 1 },
      keys: { from: 0 },
      me: {},
      leaveLobby: {},
    };
    const commands = fc.oneof(
      ...Object.entries(sound).map(([name, message]) => fc.tuple(fc.constant(name), spoilt(message))),
      fc.tuple(fc.constantFrom(...Object.keys(sound), '__proto__', 'constructor', ''), junk),
    );
    const socket = io(service.url, { auth: { token }, transports: ['websocket'], reconnection: false });
    const cases = sample(commands, 0.5);
    for (let from = 0; from < cases.length; from += 40) {
      const batch = cases.slice(from, from + 40).map(async ([name, message]) => {
        const { code } = await socket.emitWithAck(name, message);
        if (!/^input\./.test(code)) throw new Error(`${name} ${JSON.stringify(message)} got ${code}`);
      });
      await Promise.all([...batch, sleep(20)]);
    }
    socket.close();
    await expectNoHarm();
  },
  TIMEOUT_MS,
);

test(
  'malformed frames and packets end the connection at worst',
  async () => {
    const start = fc.constantFrom(
      '',
      '0',
      '2',
      '3',
      '4',
      '40',
      '41',
      '42',
      '421',
      '43',
      '44',
      '451-',
      '42/x,',
      '5',
      'b',
    );
    const rest = fc.oneof(
      fc.string(),
      fc.json({ maxDepth: 2 }),
      junk.map((value) => JSON.stringify([value, value])),
    );
    const bytes = fc.oneof(
      { weight: 4, arbitrary: fc.tuple(start, rest).map((parts) => frame(parts.join(''))) },
      fc.tuple(fc.uint8Array(), fc.nat(15)).map(([payload, opcode]) => frame(Buffer.from(payload), opcode)),
      fc.uint8Array({ minLength: 2 }).map((raw) => Buffer.from(raw)),
    );
    await inBatches(sample(bytes, 0.05), async (sent) => {
      const socket = await rawSocket(service.url, {}, token);
      await closed(socket.resume().end(sent));
    });
    await expectNoHarm();
  },
  TIMEOUT_MS,
);

test(
  'malformed requests to every route get no 500, and none that would change anything succeeds',
  async () => {
    const owner = readFileSync(join(service.dataDir, 'admin-token'), 'utf8').trim();
    // A connection kept alive would time out unnoticed while the cases are being made.
    const { paths, components } = (await ask(service.url, '/api/openapi.json', { connection: 'close' })).json;
    const inUrl = fc.oneof(
      junk.map((value) =>
        [...Buffer.from(JSON.stringify(value).replace(/^"|"$/g, '').slice(0, 300))]
          .map((byte) => `%${byte.toString(16).padStart(2, '0')}`)
          .join(''),
      ),
      fc.constantFrom(
        '%',
        '%00',
        'a%00b',
        '%ff',
        '%ed%a0%80',
        '9'.repeat(30),
        '9007199254740991',
        '-1',
        '__proto__',
        "'--",
        '2027-13-45',
      ),
    );
    const plausible = ([name, { type, minimum = 1, enum: choices }]: [string, any]) => [
      name,
      choices?.[0] ?? { integer: minimum, number: minimum, object: {} }[type as string] ?? 'a',
    ];
    const bodies = ({ $ref }: any) => {
      const { properties = {} } = components.schemas[$ref.split('/').at(-1)];
      return fc.oneof(
        {
          weight: 4,
          arbitrary: spoilt(Object.fromEntries(Object.entries(properties).map(plausible))).map((body) =>
            JSON.stringify(body),
          ),
        },
        junk.map((value) => JSON.stringify(value)),
        fc.string().map((text) => `{"${text}`),
        fc.constant(`{"name":"${'x'.repeat(20_000)}"}`),
      );
    };
    const routes = Object.entries<any>(paths).flatMap(([path, methods]) =>
      Object.entries<any>(methods).map(([method, { parameters = [], requestBody }]) => {
        const names = parameters.filter((one: any) => one.in === 'query').map(({ name }: any) => name);
        const field = fc.tuple(
          fc.constantFrom('extra', 'limit[a]', ...names, ...names),
          fc.oneof(inUrl, fc.constant('1')),
        );
        const known = requestBody !== undefined || method === 'get';
        return fc.record({
          method: fc.constant(method.toUpperCase()),
          path: fc
            .tuple(inUrl, fc.boolean(), fc.array(field, { maxLength: 3 }))
            .map(([value, isKnown, query]) => {
              const filled = path.replace(/{(\w+)}/g, (_, name) =>
                known && isKnown && name !== 'round' ? table.id : value || '%20',
              );
              return `${filled}?${query.map((pair) => pair.join('=')).join('&')}`;
            }),
          body: requestBody ? bodies(requestBody.content['application/json'].schema) : fc.constant(undefined),
        });
      }),
    );
    const wrong = new Set<string>();
    await inBatches(sample(fc.oneof(...routes), 0.25), async ({ method, path, body }) => {
      const authorization = `Bearer ${path.startsWith('/api') ? token : owner}`;
      const { status } = await ask(
        service.url,
        path,
        { authorization, 'content-type': 'application/json' },
        method,
        body,
      );
      if (status >= 500 || (method !== 'GET' && status < 400))
        wrong.add(`${status} ${method} ${path.slice(0, 120)} ${body?.slice(0, 120)}`);
    });
    expect([...wrong].slice(0, 20)).toEqual([]);
    await expectNoHarm();
  },
  TIMEOUT_MS,
);

test('damaged notes and records never pass, and change no key chain', () => {
  const house = new House();
  const records = [house.play(), house.play({ game: 'mines' }), house.play({ cancel: 'key-rotated' })];
  const keys = new KeyChain();
  const damage = fc.tuple(
    fc.nat(),
    fc.nat(20),
    fc.string({ unit: 'binary', maxLength: 3 }),
    fc.option(junk, { freq: 2 }),
  );
  for (const [index, [at, length, text, whole]] of sample(damage, 0.2).entries()) {
    const damaged = (note: string): any =>
      whole ?? `${note.slice(0, at % note.length)}~${text}${note.slice((at % note.length) + length)}`;
    const record: any = records[index % 3];
    const name = Object.keys(record)[at % Object.keys(record).length]!;
    if (index % 4 > 0) expect(checkRecord({ ...record, [name]: damaged(record[name]) }).ok).toBe(false);
    else
      expect(() => keys.extend([house.keyStatements[0]!, damaged(house.keyStatements[1]!)])).toThrow(
        StatementError,
      );
  }
  expect(keys.length).toBe(0);
});
