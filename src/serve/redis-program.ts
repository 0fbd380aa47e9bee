import { existsSync } from 'node:fs';
import { symlink } from 'node:fs/promises';
import { join } from 'node:path';
import type { Recipe } from './programs.js';

const OLDEST_MAJOR_VERSION = 7;

export const REDIS: Recipe = {
  title: `Redis ${OLDEST_MAJOR_VERSION}.0 or later`,
  commands: ['redis-server', 'valkey-server'],
  versionFlag: '--version',
  accepts: (version) => Number(/ v=(\d+)\./.exec(version)?.[1]) >= OLDEST_MAJOR_VERSION,
  debianPackages: ['redis-tools'],
  locate: linkServer,
  packageNames: { apt: 'redis-server', dnf: 'valkey', pacman: 'valkey', apk: 'redis', brew: 'redis' },
};

/** An acknowledged write is on disk, and nothing is ever dropped to make room. */
export const DURABLE_REDIS_ARGUMENTS: readonly string[] = [
  ...['--appendonly', 'yes'],
  ...['--appendfsync', 'always'],
  ...['--maxmemory-policy', 'noeviction'],
  ...['--save', ''],
];

/** Debian ships one binary that is the server or a checker according to the name it is called by. */
async function linkServer(root: string): Promise<string> {
  const path = join(root, 'usr/bin/redis-server');
  // Another process may make the link first; a link that is truly missing fails the version check.
  if (!existsSync(path)) await symlink('redis-check-rdb', path).catch(() => undefined);
  return path;
}
