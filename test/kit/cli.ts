import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { TetheredProcess } from '../../src/serve/tether.js';

export const CLI_PATH = fileURLToPath(new URL('../../dist/src/main.js', import.meta.url));

export interface CliOptions {
  readonly env?: NodeJS.ProcessEnv;
  readonly input?: string | Uint8Array;
  readonly cwd?: string;
}

export interface CliResult {
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
  /** Standard output as one JSON value, or undefined if it is not that. */
  readonly json: any;
}

/** The developer's own settings are left out, so that no test can reach a real Redis or database. */
export function cliEnvironment(env: NodeJS.ProcessEnv = {}): NodeJS.ProcessEnv {
  const setting = /^(REDIS_URL|DATABASE_URL|PORT|CUTCARD_(?!CACHE_DIR).*)$/;
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !setting.test(name))),
    ...env,
  };
}

/** Starts the built `cutcard` command, for tests that read it while it runs. */
export function startCli(args: readonly string[], { env, input, cwd }: CliOptions = {}): TetheredProcess {
  const started = new TetheredProcess(process.execPath, [CLI_PATH, ...args], {
    cwd,
    env: cliEnvironment(env),
    orphanSignal: 'KILL',
  });
  // A command may rightly refuse its input before reading all of it.
  started.child.stdin.on('error', () => undefined).end(input);
  return started;
}

/** Runs the built `cutcard` command to its end. */
export async function runCli(args: readonly string[], options: CliOptions = {}): Promise<CliResult> {
  const { child, ended } = startCli(args, options);
  const [status, stdout, stderr] = await Promise.all([ended, text(child.stdout), text(child.stderr)]);
  return { status, stdout, stderr, json: parseOrUndefined(stdout) };
}

function parseOrUndefined(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
