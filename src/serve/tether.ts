import { spawn, type ChildProcessWithoutNullStreams, type SpawnOptions } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';

const KEPT_OUTPUT_CHARACTERS = 4_000_000;
const STOP_TIMEOUT_MS = 30_000;
const POLL_MS = 10;

/**
 * The shell leaves a watcher on a pipe from this process, and then becomes the program. However this process
 * ends, the kernel closes the pipe, and the watcher signals the program's process group.
 */
const WATCHER = `signal=$1; shift
(read -r _ <&3; kill -s "$signal" 0) >/dev/null 2>&1 &
exec "$@" 3<&-`;

export interface TetherOptions extends Pick<SpawnOptions, 'cwd' | 'env' | 'uid' | 'gid'> {
  /** What the program is sent when this process has gone. */
  readonly orphanSignal: 'TERM' | 'QUIT' | 'KILL';
  readonly keptOutputCharacters?: number;
}

/** A child that cannot outlive this process, and that the terminal's Ctrl-C does not reach. */
export class TetheredProcess {
  readonly child: ChildProcessWithoutNullStreams;
  /** Resolves once it has ended: with its exit status, or null after a signal. */
  readonly ended: Promise<number | null>;
  private printed = '';
  private running = true;

  constructor(path: string, args: readonly string[], options: TetherOptions) {
    const { orphanSignal, keptOutputCharacters = KEPT_OUTPUT_CHARACTERS, ...spawnOptions } = options;
    this.child = spawn('/bin/sh', ['-c', WATCHER, 'tether', orphanSignal, path, ...args], {
      ...spawnOptions,
      detached: true,
      stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    });
    const keep = (text: string): void => {
      this.printed += text;
      if (this.printed.length > 2 * keptOutputCharacters)
        this.printed = this.printed.slice(-keptOutputCharacters);
    };
    for (const stream of [this.child.stdout, this.child.stderr]) stream.setEncoding('utf8').on('data', keep);
    this.child.on('error', (error) => {
      keep(error.message);
    });
    this.child.on('exit', () => this.child.stdio[3]?.destroy());
    this.ended = new Promise((resolve) => {
      this.child.on('close', (status) => {
        this.running = false;
        resolve(status);
      });
    });
  }

  /** The latest of what it wrote to standard output and standard error. */
  output(): string {
    return this.printed;
  }

  /** Polls until `isReady` holds. Gives false if the program ends first. */
  async becomes(isReady: () => boolean | Promise<boolean>): Promise<boolean> {
    while (this.running) {
      if (await isReady()) return true;
      await sleep(POLL_MS);
    }
    return false;
  }

  /** Signals it and waits for its end, killing it if it takes too long. */
  async end(signal: NodeJS.Signals): Promise<number | null> {
    this.child.kill(signal);
    const timer = setTimeout(() => this.child.kill('SIGKILL'), STOP_TIMEOUT_MS);
    const status = await this.ended;
    clearTimeout(timer);
    return status;
  }
}
