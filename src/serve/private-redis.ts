import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { UsageError } from '../outcome.js';
import { makeDataDirectory } from './data-directory.js';
import { obtainProgram, type Program } from './programs.js';
import { askRedis, redisIsReady } from './redis-probe.js';
import { DURABLE_REDIS_ARGUMENTS, REDIS } from './redis-program.js';
import { shortSocketPath, type SocketPath } from './socket-path.js';
import { TetheredProcess } from './tether.js';

const SOCKET_NAME = 'redis.sock';
const LEFTOVER_TIMEOUT_MS = 15_000;
const LEFTOVER_POLL_MS = 20;
const FIRST_RESTART_DELAY_MS = 50;
const LONGEST_RESTART_DELAY_MS = 5000;
const KEPT_LOG_CHARACTERS = 4000;

/** The Redis that keeps its files and its socket in the data directory, whose lock the caller holds. */
export class PrivateRedis {
  private readonly directory: string;
  private readonly socket: SocketPath;
  private readonly stopping = new AbortController();
  private server?: TetheredProcess;

  constructor(dataDir: string) {
    this.directory = join(dataDir, 'redis');
    makeDataDirectory(this.directory);
    chmodSync(this.directory, 0o700);
    this.socket = shortSocketPath(this.directory, SOCKET_NAME);
  }

  get socketPath(): string {
    return this.socket.path;
  }

  /** Starts Redis, does `meanwhile` as it loads its data, and from then on restarts it whenever it dies. */
  async start<Result>(meanwhile: () => Promise<Result>): Promise<Result> {
    const program = await obtainProgram(REDIS);
    await this.endLeftover();
    const server = this.launch(program);
    const [isReady, result] = await Promise.all([this.becomesReady(server), meanwhile()]);
    if (!isReady) throw new UsageError(`Redis did not start in ${this.directory}: ${lastWords(server)}`);
    void this.keepAlive(program, server);
    return result;
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.server?.end('SIGTERM');
    this.socket.release();
  }

  /** A killed service's Redis may still be writing. It closes its socket only after its last write. */
  private async endLeftover(): Promise<void> {
    const deadlineMs = performance.now() + LEFTOVER_TIMEOUT_MS;
    while ((await askRedis({ path: this.socketPath }, 'SHUTDOWN')) !== undefined) {
      if (performance.now() > deadlineMs) {
        throw new UsageError(
          `an earlier Redis still runs in ${this.directory} and will not stop; end it first`,
        );
      }
      await sleep(LEFTOVER_POLL_MS);
    }
  }

  private launch(program: Program): TetheredProcess {
    // Relative to the working directory, so that no path meets the length limit or Redis's quoting rules.
    const listening = ['--port', '0', '--unixsocket', SOCKET_NAME, '--unixsocketperm', '600'];
    this.server = new TetheredProcess(program.path, [...listening, ...DURABLE_REDIS_ARGUMENTS], {
      cwd: this.directory,
      // None of the service's secrets, and no locale, since Redis refuses to start in one that is not installed.
      env: { LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH, PATH: process.env.PATH, ...program.env },
      orphanSignal: 'TERM',
      keptOutputCharacters: KEPT_LOG_CHARACTERS,
    });
    return this.server;
  }

  private becomesReady(server: TetheredProcess): Promise<boolean> {
    return server.becomes(() => redisIsReady({ path: this.socketPath }));
  }

  private async keepAlive(program: Program, first: TetheredProcess): Promise<void> {
    const isStopping = (): boolean => this.stopping.signal.aborted;
    let delayMs = FIRST_RESTART_DELAY_MS;
    for (let server = first; ; server = this.launch(program)) {
      const cameUp = await this.becomesReady(server);
      delayMs = cameUp ? FIRST_RESTART_DELAY_MS : Math.min(2 * delayMs, LONGEST_RESTART_DELAY_MS);
      await server.ended;
      if (isStopping()) return;
      console.error(`Redis ended (${server.child.signalCode ?? lastWords(server)}); starting it again`);
      await sleep(delayMs, undefined, { ref: false });
      if (isStopping()) return;
    }
  }
}

function lastWords(server: TetheredProcess): string {
  const lastLine = server.output().trim().split('\n').at(-1) ?? '';
  return lastLine.replace(/^\d+:\w .*? [#*] /, '');
}
