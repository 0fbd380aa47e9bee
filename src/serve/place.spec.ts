import { resolve } from 'node:path';
import { expect, test } from '@jest/globals';
import { readPlace } from './place.js';

test('the default is loopback, and blank variables count as unset', () => {
  const expected = { host: '127.0.0.1', port: 3000, dataDir: resolve('data') };
  expect(readPlace({}, {})).toEqual(expected);
  expect(readPlace({}, { PORT: '', CUTCARD_HOST: ' ', CUTCARD_DATA_DIR: '' })).toEqual(expected);
});

test('a flag wins over its variable', () => {
  const env = { PORT: '4000\r', CUTCARD_HOST: '[::1]', CUTCARD_DATA_DIR: '/srv/a' };
  expect(readPlace({}, env)).toEqual({ host: '::1', port: 4000, dataDir: '/srv/a' });
  const flags = { port: '0', host: 'localhost', dataDir: '/srv/b' };
  expect(readPlace(flags, env)).toEqual({ ...flags, port: 0 });
});

test.each(['', 'http', '-1', '1.5', '1e3', '0x50', '65536'])('the port %j is refused', (port) => {
  expect(() => readPlace({ port }, {})).toThrow('--port must be a whole number from 0 to 65535');
});

test('an empty host is refused, not taken as every interface', () => {
  expect(() => readPlace({ host: '' }, {})).toThrow('--host must be');
});
