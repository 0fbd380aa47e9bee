import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import { eventNumber } from '#protocol/events';
import { Packet } from '#gateway/sockets/packets';
import { closed, rawSocket } from './kit/raw-socket.js';
import { startService, type TestService } from './kit/service.js';
import { createTable, deal, dealUntilTurn, finish, PlainClient } from './kit/socket.js';
import { until } from './kit/until.js';

let service: TestService;
beforeAll(async () => {
  service = await startService();
});
afterEach(() => PlainClient.closeAll());
afterAll(() => service.stop());

const seat = (table: string, count: number) =>
  Promise.all(Array.from({ length: count }, () => PlainClient.seated(service.url, table)));

function expectEveryEvent({ received }: PlainClient) {
  const [[first, snapshot], ...rest] = received as [[string, any], ...[string, any][]];
  expect(first).toBe('snapshot');
  let last = eventNumber(snapshot.version);
  for (const [, { version, events }] of rest)
    expect(eventNumber(version)).toBe((last += Number(events.length)));
}

describe('a stock client', () => {
  test.each([
    ['default options', {}],
    ['WebSocket alone', { transports: ['websocket'] }],
    ['long polling alone', { transports: ['polling'] }],
  ])('plays and watches with %s, and gets every event once and in order', async (_, options) => {
    const table = await createTable(service);
    const spectator = new PlainClient(service.url, undefined, options);
    await spectator.send('watch', { table });
    const players = await Promise.all([1, 2].map(() => PlainClient.seated(service.url, table, options)));
    for (let count = 0; count < 5; count++) await finish(players, await deal(players));
    await until(() => spectator.version === players[0]!.version);

    for (const client of [spectator, ...players]) expectEveryEvent(client);
    const late = new PlainClient(service.url, undefined, options);
    await late.send('watch', { table });
    expect(spectator.view).toEqual(late.view);
  });

  test('in a crowd gets every event once and in order, and can step out of it to play', async () => {
    const table = await createTable(service);
    const crowd = await Promise.all(Array.from({ length: 40 }, () => PlainClient.signedIn(service.url)));
    await Promise.all(crowd.map((client) => client.send('watch', { table })));
    const first = await PlainClient.seated(service.url, table);
    await finish([first], await deal([first]));

    const second = crowd[0]!;
    const { seat } = await second.send('sit', { id: 'a', table, buyIn: 100_000 });
    expect(second.seat).toMatchObject({ seat });
    await finish([first, second], await deal([first, second]));
    await second.send('leave', { id: 'b', table });
    expect(second.seat).toBeUndefined();

    await until(() => [first, ...crowd].every(({ version }) => version === second.version));
    for (const client of crowd) {
      expectEveryEvent(client);
      expect(client.view).toEqual(first.view);
    }
  });

  test('is kept for as long as it answers pings, and a silent connection is not', async () => {
    const client = new PlainClient(service.url, undefined, { reconnection: false });
    const silent = (await rawSocket(service.url)).resume();
    const startedMs = performance.now();
    await closed(silent);
    expect(performance.now() - startedMs).toBeGreaterThan(9_000);
    // Past the 20 s that the client waits for a ping.
    await sleep(22_000 - (performance.now() - startedMs));
    expect(client.socket.connected).toBe(true);
  });

  test.each([
    [125, '817d'],
    [126, '817e007e'],
    [65_535, '817effff'],
    [65_536, '817f0000000000010000'],
  ])('gets a payload of %i bytes under the frame header %s', (length, header) => {
    const json = `"é${'x'.repeat(length - Buffer.byteLength('42["lobby","é"]'))}"`;
    const payload = Buffer.from(`42["lobby",${json}]`);
    expect(
      Packet.ofJson('lobby', json).frame.equals(Buffer.concat([Buffer.from(header, 'hex'), payload])),
    ).toBe(true);
  });

  test('that gives no callback is answered with a reply event', async () => {
    const client = new PlainClient(service.url);
    client.socket.emit('watch', { table: 'nowhere' });
    expect(await until(() => client.received[0])).toMatchObject([
      'reply',
      { command: 'watch', reply: { ok: false, code: 'table.not-found' } },
    ]);
  });

  test.each(['nonsense', `${'0'.repeat(20)}.${'a'.repeat(43)}`, '', 7, { a: 1 }])(
    'with the token %j is refused at the handshake',
    async (token) => {
      const { socket } = new PlainClient(service.url, undefined, { auth: { token } });
      const error: any = await new Promise((resolve) => socket.on('connect_error', resolve));
      expect([error.data, socket.connected]).toEqual([{ code: 'auth.invalid' }, false]);
    },
  );

  test("with one letter of a real guest's token changed is refused too", async () => {
    const { token } = (await PlainClient.signedIn(service.url)).guest!;
    const wrong = token.slice(0, 30) + (token[30] === 'a' ? 'b' : 'a') + token.slice(31);
    const { socket } = new PlainClient(service.url, undefined, { auth: { token: wrong } });
    expect(await new Promise((resolve) => socket.on('connect_error', resolve))).toMatchObject({
      data: { code: 'auth.invalid' },
    });
  });
});

describe('commands', () => {
  test('seven bets at the same instant are all accepted', async () => {
    const players = await seat(await createTable(service), 7);
    const replies = await Promise.all(players.map((player) => player.send('bet', player.betMessage())));
    expect(replies.map(({ ok }) => ok)).toEqual(Array(7).fill(true));
    await until(() => players[0]!.view.round!.lock);
    expect(players[0]!.view.round!.bets.map((bet) => bet.seat)).toEqual([0, 1, 2, 3, 4, 5, 6]);
  });

  test('a repeated sit, bet, move or leave acts once and gets the first answer', async () => {
    const table = await createTable(service);
    const player = await PlainClient.signedIn(service.url);
    const thrice = async (name: string, message: object) => {
      const [first, second] = await Promise.all([player.send(name, message), player.send(name, message)]);
      expect([first.ok, second, await player.send(name, message)]).toEqual([true, first, first]);
    };
    await thrice('sit', { id: 'a', table, buyIn: 50_000 });
    expect((await player.send('me')).balance).toBe(950_000);
    expect((await player.send('sit', { id: 'a', table, buyIn: 60_000 })).code).toBe('command.conflict');

    const round = await dealUntilTurn([player]);
    await thrice('act', player.message({ move: 'hit' }));
    await finish([player], round);
    expect(player.view.previous!.record.result.match(/"hit"/g)).toHaveLength(1);

    const other = await PlainClient.seated(service.url, table);
    const { stack } = player.seat!;
    await thrice('bet', player.betMessage());
    expect(player.seat!.stack).toBe(stack - 100);
    await thrice('leave', { id: 'b', table });
    expect(await player.send('me')).toMatchObject({ balance: 950_000 + stack, tables: [] });
    await until(() => other.view.seats.length === 1);
  });

  test('a move buffered while offline is refused in the next round', async () => {
    const table = await createTable(service);
    const first = await PlainClient.seated(service.url, table);
    const round = await dealUntilTurn([first]);
    first.socket.disconnect();
    const buffered = first.act('hit');

    const second = new PlainClient(service.url, first.guest);
    await second.send('watch', { table });
    await finish([second], round);
    await dealUntilTurn([second]);
    const { version } = second;
    first.socket.connect();
    expect(await buffered).toMatchObject({ ok: false, code: 'round.not-current' });
    expect((await second.send('watch', { table })).version).toBe(version);
  });

  test('a spectator cannot play, and an unknown command is answered', async () => {
    const client = new PlainClient(service.url);
    expect((await client.send('sit', { id: 'a', table: 'blackjack', buyIn: 1_000 })).code).toBe(
      'auth.required',
    );
    expect((await client.send('me')).code).toBe('auth.required');
    expect((await client.send('constructor', {})).code).toBe('input.unknown-command');
  });

  test('a hash in upper case is the same hash', async () => {
    const player = await PlainClient.seated(service.url, await createTable(service));
    const message: any = player.betMessage();
    const shouted = {
      ...message,
      seedHash: message.seedHash.toUpperCase(),
      commitment: message.commitment.toUpperCase(),
    };
    expect((await player.send('bet', shouted)).ok).toBe(true);
    expect((await player.send('reveal', player.message({ seed: player.seed }))).ok).toBe(true);
  });

  const inRound = { id: 'a', table: 'blackjack', round: 1 };
  const valid = {
    watch: { table: 'blackjack', since: '1-ab' },
    unwatch: { table: 'blackjack' },
    sit: { id: 'a', table: 'blackjack', buyIn: 1_000, seat: 0 },
    quickJoin: { id: 'a', table: 'blackjack', buyIn: 1_000 },
    bet: { ...inRound, commitment: 'a'.repeat(64), amount: 100, seedHash: 'a'.repeat(64), options: {} },
    reveal: { ...inRound, seed: 'a' },
    act: { ...inRound, move: 'hit' },
    leave: { id: 'a', table: 'blackjack' },
    me: {},
    lobby: { after: 'a', limit: 1 },
    leaveLobby: {},
    keys: { from: 0 },
  };

  test.each(Object.entries(valid))(
    '%s refuses malformed input with a code that names the field',
    async (name, message) => {
      const client = await PlainClient.signedIn(service.url);
      for (const payload of [
        'text',
        7,
        [],
        true,
        { ...message, extra: 1 },
        JSON.parse('{"__proto__":{"a":1}}'),
      ]) {
        expect(await client.send(name, payload)).toMatchObject({ ok: false, code: 'input.invalid' });
      }
      for (const field of Object.keys(message)) {
        for (const value of [-1, 1.5, 1e300, 'a b', 'a\n', '', 'x'.repeat(200), [1], true]) {
          const reply = await client.send(name, { ...message, [field]: value });
          expect(reply).toMatchObject({
            ok: false,
            code: 'input.invalid',
            message: expect.stringContaining(field),
          });
        }
      }
      expect(await client.send('me')).toMatchObject({ balance: 1_000_000, tables: [] });
    },
  );
});

describe('coming back', () => {
  test("more clients than Node's default of 511 can wait for a busy gateway", async () => {
    const port = Number(new URL(service.url).port);
    process.kill(service.pid, 'SIGSTOP');
    const sockets = Array.from({ length: 700 }, () => connect(port, '127.0.0.1'));
    try {
      await until(() => sockets.every(({ connecting }) => !connecting));
      expect(sockets.filter(({ readyState }) => readyState === 'open')).toHaveLength(700);
    } finally {
      process.kill(service.pid, 'SIGCONT');
      for (const socket of sockets) socket.destroy();
    }
  });

  test('a client that names its last version gets the rest, and otherwise a snapshot', async () => {
    const table = await createTable(service);
    const away = new PlainClient(service.url);
    await away.send('watch', { table });
    await away.send('unwatch', { table });
    const player = await PlainClient.seated(service.url, table);
    await finish([player], await deal([player]));

    away.received.length = 0;
    await away.send('watch', { table, since: away.version });
    expect(new Set(away.received.map(([name]) => name))).toEqual(new Set(['events']));
    expect(away.view).toEqual(player.view);

    away.received.length = 0;
    await away.send('watch', { table, since: away.version });
    expect(away.received).toEqual([]);

    await away.send('watch', { table, since: `${eventNumber(away.version)}-000000000000` });
    expect(away.received.map(([name]) => name)).toEqual(['snapshot']);
  });
});
