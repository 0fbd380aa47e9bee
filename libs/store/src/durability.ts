import type { Redis } from 'ioredis';
import { SetupError } from './setup-error.js';

const REQUIRED = {
  appendonly: 'yes',
  appendfsync: 'always',
  'no-appendfsync-on-rewrite': 'no',
  'maxmemory-policy': 'noeviction',
};
const MIN_MAJOR_VERSION = 7;

/** Throws `SetupError` for a Redis that could evict or forget an acknowledged write. */
export async function checkDurability(server: Redis, isCluster: boolean): Promise<void> {
  const [info, settings] = await Promise.all([
    server.info('server'),
    server.call('CONFIG', 'GET', ...Object.keys(REQUIRED)).catch((error: unknown) => error as Error),
  ]);
  const version = /^redis_version:(\S+)/m.exec(info)?.[1] ?? 'unknown';
  if (!(parseInt(version, 10) >= MIN_MAJOR_VERSION)) {
    throw new SetupError(`Redis ${version} is too old: Cutcard needs ${MIN_MAJOR_VERSION}.0 or later`);
  }
  const mode = /^(?:redis|server)_mode:(cluster|sentinel)/m.exec(info)?.[1];
  if (mode !== undefined && !isCluster) {
    throw new SetupError(`this Redis runs in ${mode} mode: start REDIS_URL with redis+${mode}://`);
  }
  if (settings instanceof Error) {
    if (settings.name !== 'ReplyError') throw settings;
    throw new SetupError(`cannot check Redis's settings; allow CONFIG GET (${settings.message})`);
  }
  const pairs = settings as string[];
  for (const [setting, wanted] of Object.entries(REQUIRED)) {
    const value = pairs.includes(setting) ? pairs[pairs.indexOf(setting) + 1] : undefined;
    if (value !== wanted) {
      throw new SetupError(`Redis could lose chips: set ${setting} to ${wanted} (it is ${value ?? 'unset'})`);
    }
  }
}
