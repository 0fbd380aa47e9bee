import { expect, test } from '@jest/globals';
import { databasePlace, readSettings } from './settings.js';

const read = (env: NodeJS.ProcessEnv) =>
  databasePlace(readSettings(env, { host: '127.0.0.1', port: 0, dataDir: 'data', redisUrl: 'unix:redis' }));

test.each([
  [{ DATABASE_URL: 'postgres://user:sec/ret@host/cutcard' }, 'percent-encoded'],
  [{ DATABASE_URL: 'postgres://user:sec#ret@host/cutcard' }, 'percent-encoded'],
  [{ DATABASE_URL: 'mysql://user:secret@host/cutcard' }, 'must be a PostgreSQL address'],
  [
    { CUTCARD_BEACON_RELAYS: 'https://relay.example https://user:secret@relay.example' },
    'cannot hold a user',
  ],
  [{ CUTCARD_BEACON_RELAYS: 'user:secret@relay.example' }, 'cannot hold a user'],
  ...['/', '?', '#', ',', ' '].map((mark): [NodeJS.ProcessEnv, string] => [
    { CUTCARD_BEACON_RELAYS: `https://user:secret${mark}secret@relay.example` },
    'cannot hold a user',
  ]),
  [{ CUTCARD_BEACON_RELAYS: ' , ' }, 'must list'],
])('%j is refused, and its password is not shown', (env, cause) => {
  expect(() => read(env)).toThrow(cause);
  expect(() => read(env)).not.toThrow(/sec.?ret/);
});

test.each([
  'postgres://user:p%2F@ss@host:5432/cutcard?sslmode=require',
  'postgresql://user@/cutcard?host=/run/postgresql',
  'postgres:///cutcard',
])('%s is a database address', (url) => {
  expect(read({ DATABASE_URL: url })).toEqual({ url });
});
