import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { obtainProgram } from '../../dist/src/serve/programs.js';
import { redisIsReady } from '../../dist/src/serve/redis-probe.js';
import { DURABLE_REDIS_ARGUMENTS, REDIS } from '../../dist/src/serve/redis-program.js';
import { TetheredProcess } from '../../dist/src/serve/tether.js';

/** How long news may wait to share a write: Cutcard's default, and Colyseus's default patch rate. */
export const DELIVERY_DELAY_MS = 50;

export const CLI = fileURLToPath(new URL('../../dist/src/main.js', import.meta.url));

const NAME_THREADS = new URL('name-threads.js', import.meta.url).href;
const URL_LINE = /"url":"([^"]+)"/;

/** The directory and the processes of one measurement. None of them outlives it. */
export class Stage {
  directory = mkdtempSync(join(tmpdir(), 'cutcard-bench-'));
  /** @type {TetheredProcess[]} */
  processes = [];
  /** No setting of the caller's reaches a server. */
  env = { PATH: process.env.PATH, HOME: process.env.HOME, NODE_ENV: 'production' };

  /** A Redis on a Unix socket, as durable as the one that `cutcard serve` starts. Returns the socket's path. */
  async startRedis() {
    const program = await obtainProgram(REDIS);
    const path = join(this.directory, 'redis.sock');
    const options = { cwd: this.directory, env: { ...this.env, ...program.env } };
    const args = ['--port', '0', '--unixsocket', path, ...DURABLE_REDIS_ARGUMENTS];
    this.redis = await this.#start(program.path, args, options, () => redisIsReady({ path }));
    return path;
  }

  /** Runs a Node program that prints `{"url": …}` when it is ready. Returns that URL. */
  async startServer(args, env = {}) {
    const flags = ['--import', NAME_THREADS, ...(process.env.BENCH_SERVER_FLAGS?.split(' ') ?? [])];
    const options = { env: { ...this.env, ...env } };
    const isReady = (output) => URL_LINE.test(output);
    this.server = await this.#start(process.execPath, [...flags, ...args], options, isReady);
    return URL_LINE.exec(this.server.output())[1];
  }

  async close() {
    for (const started of this.processes.toReversed()) await started.end('SIGKILL');
    rmSync(this.directory, { recursive: true, force: true, maxRetries: 3 });
  }

  async #start(path, args, options, isReady) {
    const started = new TetheredProcess(path, args, { ...options, orphanSignal: 'KILL' });
    this.processes.push(started);
    if (await started.becomes(() => isReady(started.output()))) return started;
    throw new Error(`${path} did not start:\n${started.output()}`);
  }
}
