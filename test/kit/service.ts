import { scratchDirectory, startChild } from './child.js';
import { CLI_PATH, cliEnvironment } from './cli.js';

export interface ServiceOptions {
  readonly dataDir?: string;
  readonly port?: number;
  readonly env?: NodeJS.ProcessEnv;
}

export interface TestService {
  readonly url: string;
  readonly port: number;
  /** It outlasts `stop` and `kill`, so that another service can carry on from it. */
  readonly dataDir: string;
  /** REDIS_URL, or `unix:<socket path>` for the private Redis. */
  readonly redisUrl: string;
  readonly pid: number;
  /** SIGTERM; gives the exit status. */
  stop(): Promise<number | null>;
  /** SIGKILL. */
  kill(): Promise<void>;
  /** Standard output and standard error so far. */
  output(): string;
}

const READY_LINE = /^(\{"ok":true,"url":.*)\n/m;

/** Runs the built `cutcard serve` as a child, on a free port and a new data directory unless told otherwise. */
export async function startService(options: ServiceOptions = {}): Promise<TestService> {
  const { dataDir = scratchDirectory('data'), port = 0, env } = options;
  const service = await startChild(
    process.execPath,
    [CLI_PATH, 'serve', '--json', '--port', String(port), '--data-dir', dataDir],
    { env: cliEnvironment(env), orphanSignal: 'KILL' },
    (output) => READY_LINE.test(output),
  );
  const ready = JSON.parse(READY_LINE.exec(service.output())![1]!) as { url: string; redisSocket?: string };
  return {
    url: ready.url,
    port: Number(new URL(ready.url).port),
    dataDir,
    redisUrl: env?.REDIS_URL ?? `unix:${ready.redisSocket}`,
    pid: service.child.pid!,
    stop: () => service.end('SIGTERM'),
    async kill() {
      await service.end('SIGKILL');
    },
    output: () => service.output(),
  };
}
