import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { TetheredProcess, type TetherOptions } from '../../src/serve/tether.js';

/** Starts a server and waits until it is ready. One that a test forgets neither blocks the run nor outlives it. */
export async function startChild(
  path: string,
  args: readonly string[],
  options: TetherOptions,
  isReady: (output: string) => boolean | Promise<boolean>,
): Promise<TetheredProcess> {
  const started = new TetheredProcess(path, args, options);
  if (!(await started.becomes(() => isReady(started.output())))) {
    throw new Error(`${path} ended with status ${await started.ended}:\n${started.output()}`);
  }
  started.child.unref();
  for (const pipe of started.child.stdio) (pipe as Socket).unref();
  return started;
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** A new directory. It lies in the run's own, which is removed when the run ends. */
export function scratchDirectory(name: string): string {
  return mkdtempSync(join(process.env.CUTCARD_TEST_SCRATCH ?? tmpdir(), `${name}-`));
}

export function removeDirectory(path: string): void {
  rmSync(path, { recursive: true, force: true, maxRetries: 3 });
}
