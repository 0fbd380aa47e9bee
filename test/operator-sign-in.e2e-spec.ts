import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, expect, it } from '@jest/globals';
import { exportSPKI, SignJWT, UnsecuredJWT } from 'jose';
import { signInAsGuest, type Guest } from '#client/index';
import { readOperatorSettings } from '#gateway/auth/operator-settings';
import { OperatorTokens } from '#gateway/auth/operator-tokens';
import { Variables } from '#gateway/variables';
import { TestAdmin } from './kit/admin.js';
import { AUDIENCE, ISSUER, operatorKey, TestOperator } from './kit/operator.js';
import { MINES_BET, pickOnce, Seats } from './kit/seats.js';
import { startService, type TestService } from './kit/service.js';

let operator: TestOperator;
let service: TestService;
let admin: TestAdmin;
let guest: Guest;
const seats = new Seats();

// The house takes guests first, as one does that an operator has tried out.
beforeAll(async () => {
  operator = await TestOperator.start();
  const trial = await startService();
  guest = await signInAsGuest(trial.url);
  await trial.stop();
  service = await startService({ dataDir: trial.dataDir, env: operator.env });
  admin = new TestAdmin(service);
});
afterEach(() => seats.close());
afterAll(async () => {
  operator.stop();
  await service.stop();
});

const signIn = async (token: string | Promise<string>) => seats.connect(service.url, { token: await token });
const inSeconds = (seconds: number) => Date.now() / 1000 + seconds;
const readerFor = (env: NodeJS.ProcessEnv) =>
  new OperatorTokens(readOperatorSettings(new Variables(env))!, () => undefined);

it('gives a subject one opaque id and an empty wallet, and shows no legal name', async () => {
  const first = await (await signIn(operator.token('user@example.com', { name: 'Legal Name' }))).account();
  expect(first).toMatchObject({
    player: expect.stringMatching(/^[0-9a-f]{20}$/),
    balance: 0,
    name: expect.stringMatching(/^Player /),
  });
  const again = await (await signIn(operator.token('user@example.com', { nickname: 'Ace' }))).account();
  expect(again).toEqual({ ...first, name: 'Ace' });
  await admin.post(`players/${first.player}/suspend`);
  await expect(signIn(operator.token('user@example.com'))).rejects.toMatchObject({ code: 'auth.suspended' });
});

const claims = () => ({ sub: 'a', iss: ISSUER, aud: AUDIENCE, exp: inSeconds(60) });
it.each<[string, string, () => Promise<string> | string]>([
  ['has just expired', 'auth.expired', () => operator.token('a', { exp: inSeconds(-1) })],
  ['expired long ago', 'auth.expired', () => operator.token('a', { exp: inSeconds(-999) })],
  ['never expires', 'auth.invalid', () => operator.token('a', { exp: undefined })],
  ['is not valid yet', 'auth.invalid', () => operator.token('a', { nbf: inSeconds(99) })],
  ['is unsigned', 'auth.invalid', () => new UnsecuredJWT(claims()).encode()],
  ['is for another audience', 'auth.invalid', () => operator.token('a', { aud: 'another' })],
  ['is from another issuer', 'auth.invalid', () => operator.token('a', { iss: 'another' })],
  ['has no subject', 'auth.invalid', () => operator.token('')],
  [
    'is signed with another key',
    'auth.invalid',
    async () => operator.token('a', {}, await operatorKey('first')),
  ],
  [
    'uses the public key as a shared secret',
    'auth.invalid',
    async () =>
      new SignJWT(claims())
        .setProtectedHeader({ alg: 'HS256', kid: 'first' })
        .sign(Buffer.from(await exportSPKI(operator.keys[0]!.publicKey))),
  ],
  ["is a guest's", 'auth.invalid', () => guest.token],
  ["is an admin's", 'auth.invalid', () => admin.token],
])('refuses a token that %s', async (_, code, token) => {
  await expect(signIn(token())).rejects.toMatchObject({ code });
});

it("follows the operator's key rotation at once, and fetches sparingly for unknown keys", async () => {
  const old = await operator.token('rotating');
  const { player } = await signIn(old);
  operator.keys = [await operatorKey('second', 'RS256')];
  expect((await signIn(operator.token('rotating'))).player).toBe(player);
  const { fetches } = operator;
  const outcomes = await Promise.allSettled(Array.from({ length: 10 }, () => signIn(old)));
  for (const outcome of outcomes) expect(outcome).toMatchObject({ reason: { code: 'auth.invalid' } });
  expect(operator.fetches - fetches).toBeLessThanOrEqual(3);
});

it('turns guests off, and keeps their chips from money', async () => {
  await expect(signInAsGuest(service.url)).rejects.toMatchObject({ code: 'auth.guests-off' });
  for (const path of ['deposits', 'withdrawals']) {
    const { body } = await admin.send('POST', `/admin/${path}`, {
      player: guest.player,
      amount: 1,
      idempotencyKey: path,
    });
    expect(body.code).toBe('player.guest');
  }
});

it('does not start a gateway that would bring guests back to these tables', async () => {
  const house = await startService({ env: operator.env });
  await house.stop();
  const starting = startService({ dataDir: house.dataDir });
  await expect(starting.then((started) => started.stop())).rejects.toThrow('has used operator sign-in');
});

it('makes shared blackjack tables beacon tables, unless told otherwise', async () => {
  const entropyOf = async (table: Promise<any>) => (await table).config.entropy;
  expect(
    await Promise.all(
      ['blackjack', 'blackjack-vrf', 'mines'].map((id) => entropyOf(admin.get(`tables/${id}`))),
    ),
  ).toEqual(['beacon', 'beacon', 'players']);
  expect(await entropyOf(admin.post('tables', { id: 'shared', game: 'blackjack' }))).toBe('beacon');
  expect(await entropyOf(admin.post('tables', { id: 'alone', game: 'blackjack', seats: 1 }))).toBe('players');
  expect(await entropyOf(admin.patch('tables/alone', { seats: 2 }))).toBe('beacon');
  await admin.patch('tables/shared', { entropy: 'players' });
  expect(await entropyOf(admin.patch('tables/shared', { seats: 3 }))).toBe('players');
});

it('lets a player whose token has expired finish, leave and be paid, but not bet or sit', async () => {
  await admin.post('deposits', { subject: 'expiring', amount: 1_000, idempotencyKey: 'expiring' });
  const exp = inSeconds(3);
  const { client, table } = await seats.sit(service.url, 'mines', {
    token: await operator.token('expiring', { exp }),
  });
  const { verdict } = await table.bet(MINES_BET);
  await table.until(() => table.turn);
  await sleep(exp * 1000 - Date.now() + 20);
  while (table.turn) await table.act(pickOnce(table.turn));
  const { status, bet } = await verdict;
  expect(status).toBe('verified');
  await expect(table.bet(MINES_BET)).rejects.toMatchObject({ code: 'auth.expired' });
  await table.leave();
  await expect(table.sit(100)).rejects.toMatchObject({ code: 'auth.expired' });
  expect((await client.account()).balance).toBe(900 + bet!.payout);
});

it('tells a JWKS that is down from a bad token, and tries every key for a token that names none', async () => {
  const other = await TestOperator.start();
  other.keys = [await operatorKey(undefined), await operatorKey(undefined)];
  const reader = readerFor(other.env);
  const token = await other.token('a', {}, other.keys[1]);
  other.isDown = true;
  await expect(reader.read(token)).rejects.toMatchObject({ code: 'service.unavailable' });
  other.isDown = false;
  expect((await reader.read(token)).subject).toBe('a');
  const expired = await other.token('a', { exp: inSeconds(-999) }, other.keys[1]);
  await expect(reader.read(expired)).rejects.toMatchObject({ code: 'auth.expired' });
  other.stop();
});

it.each(['ES256', 'RS256', 'EdDSA'])(
  'takes an %s public key from a file, as Windows saves it',
  async (alg) => {
    const key = await operatorKey(undefined, alg);
    const file = join(service.dataDir, 'operator.pem');
    writeFileSync(file, `\ufeff${(await exportSPKI(key.publicKey)).replaceAll('\n', '\r\n')}`);
    const reader = readerFor({
      ...operator.env,
      CUTCARD_JWT_JWKS_URL: '',
      CUTCARD_JWT_PUBLIC_KEY_FILE: file,
    });
    expect((await reader.read(await operator.token('a', {}, key))).subject).toBe('a');
    await expect(reader.read(await operator.token('a'))).rejects.toMatchObject({ code: 'auth.invalid' });
  },
);

it.each([
  [{ CUTCARD_JWT_AUDIENCE: '' }, 'needs CUTCARD_JWT_AUDIENCE'],
  [{ CUTCARD_JWT_ISSUER: '' }, 'needs CUTCARD_JWT_ISSUER'],
  [{ CUTCARD_JWT_JWKS_URL: '' }, 'exactly one of'],
  [{ CUTCARD_JWT_JWKS_URL: 'http://operator.example/jwks' }, 'must be an https address'],
  [
    { CUTCARD_JWT_JWKS_URL: 'https://user:secret@operator.example/jwks' },
    'cannot hold a user name or password',
  ],
  [{ CUTCARD_JWT_JWKS_URL: '', CUTCARD_JWT_PUBLIC_KEY_FILE: 'package.json' }, 'does not hold a public key'],
])('refuses the settings %j', (change, cause) => {
  expect(() => readOperatorSettings(new Variables({ ...operator.env, ...change }))).toThrow(cause);
});
