import { obtainProgram } from '../../src/serve/programs.js';
import { redisIsReady } from '../../src/serve/redis-probe.js';
import { DURABLE_REDIS_ARGUMENTS, REDIS } from '../../src/serve/redis-program.js';
import { freePort, removeDirectory, scratchDirectory, startChild } from './child.js';

export interface RedisOptions {
  readonly port?: number;
  /** Further arguments for redis-server. They override the defaults. */
  readonly args?: readonly string[];
}

export interface TestRedis {
  readonly url: string;
  readonly port: number;
  readonly directory: string;
  readonly pid: number;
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
  const launch = () =>
    startChild(
      program.path,
      ['--bind', '127.0.0.1', '--port', String(port), ...DURABLE_REDIS_ARGUMENTS, ...(options.args ?? [])],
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
