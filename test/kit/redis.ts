import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { obtainProgram } from '../../src/serve/programs.js';
import { redisIsReady } from '../../src/serve/redis-probe.js';
import { DURABLE_REDIS_ARGUMENTS, REDIS } from '../../src/serve/redis-program.js';
import { freePort, removeDirectory, scratchDirectory, startChild } from './child.js';

export interface RedisOptions {
  readonly port?: number;
  /** Further arguments for redis-server. They override the defaults. */
  readonly args?: readonly string[];
  /** A configuration file, which Redis can rewrite, so that a change of role outlasts a restart. */
  readonly config?: string;
}

export interface TestRedis {
  readonly url: string;
  readonly port: number;
  readonly directory: string;
  readonly pid: number;
  /** Sends one command on a connection of its own. */
  call(command: string, ...args: (string | number)[]): Promise<any>;
  /** Ends it and deletes its data. */
  stop(): Promise<void>;
  /** SIGKILL; the data stays for `restart`. */
  kill(): Promise<void>;
  /** Starts it again with the same port and data, first stopping it if it still runs. */
  restart(): Promise<void>;
}

/** A real, throwaway Redis on loopback, as durable as the one that `cutcard serve` starts. */
export async function startRedis(options: RedisOptions = {}): Promise<TestRedis> {
  const program = await obtainProgram(REDIS);
  const directory = scratchDirectory('redis');
  const port = options.port ?? (await freePort());
  const file = options.config === undefined ? [] : [join(directory, 'redis.conf')];
  for (const path of file) writeFileSync(path, options.config!);
  const launch = () =>
    startChild(
      program.path,
      [
        ...file,
        '--bind',
        '127.0.0.1',
        '--port',
        String(port),
        ...DURABLE_REDIS_ARGUMENTS,
        ...(options.args ?? []),
      ],
      { cwd: directory, env: { ...process.env, ...program.env }, orphanSignal: 'KILL' },
      () => redisIsReady({ host: '127.0.0.1', port }),
    );

  let server = await launch();
  return {
    url: `redis://127.0.0.1:${port}`,
    port,
    directory,
    get pid() {
      return server.child.pid!;
    },
    async call(command, ...args) {
      const redis = new Redis(port, '127.0.0.1', {
        protocol: 2,
        retryStrategy: null,
        enableReadyCheck: false,
        disableClientInfo: true,
      });
      redis.on('error', () => undefined);
      return redis.call(command, ...args).finally(() => redis.disconnect());
    },
    async stop() {
      await server.end('SIGKILL');
      removeDirectory(directory);
    },
    async kill() {
      await server.end('SIGKILL');
    },
    async restart() {
      await server.end('SIGTERM');
      server = await launch();
    },
  };
}
