import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { scratchDirectory } from '../../test/kit/child.js';
import { obtainProgram } from './programs.js';
import { REDIS } from './redis-program.js';

function pathWith(versions: Record<string, string>) {
  const PATH = scratchDirectory('bin');
  for (const [name, version] of Object.entries(versions)) {
    writeFileSync(join(PATH, name), `#!/bin/sh\necho "${version}"`, { mode: 0o755 });
  }
  return PATH;
}

test('a Redis that is too old is passed over for Valkey', async () => {
  const PATH = pathWith({
    'redis-server': 'Redis server v=6.2.14',
    'valkey-server': 'Valkey server v=10.0.1',
  });
  expect((await obtainProgram(REDIS, { PATH })).path).toBe(join(PATH, 'valkey-server'));
});

test('when no copy can be had, one line says how to install it', async () => {
  const PATH = pathWith({ file: '' });
  const obtained = obtainProgram(REDIS, { PATH, CUTCARD_CACHE_DIR: join(PATH, 'file') });
  await expect(obtained).rejects.toThrow(/^Redis 7\.0 or later was not found.*Install it.*$/);
});
