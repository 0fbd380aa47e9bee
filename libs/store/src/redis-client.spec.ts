import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { createRedisClient, isRedisUrl } from './redis-client.js';

test("a Sentinel's address gives each password to its own server, with plus and at signs as they are", () => {
  const { options } = createRedisClient(
    'rediss+sentinel://user:a+b@c%2F@one,two:7/name?sentinelPassword=d+e@f/',
  );
  expect(options).toMatchObject({
    username: 'user',
    password: 'a+b@c/',
    sentinelPassword: 'd+e@f/',
    name: 'name',
    sentinels: [
      { host: 'one', port: 26379 },
      { host: 'two', port: 7 },
    ],
    tls: {},
    sentinelTLS: {},
  });
});

test('an address that passes the check never makes the client throw, which would print its password', () => {
  const scheme = fc.constantFrom('redis', 'redis+cluster', 'redis+sentinel');
  const password = fc.string({ unit: fc.constantFrom(...'a1F%/?#@:+&,[] \\'.split('')), maxLength: 5 });
  const property = fc.property(scheme, password, (start, secret) => {
    const url = `${start}://:${secret}@127.0.0.1:1/0`;
    fc.pre(isRedisUrl(url));
    expect(createRedisClient(url).status).toBe('wait');
  });
  fc.assert(property, { seed: 8, numRuns: 1_000 });
});
