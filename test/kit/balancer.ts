import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { startChild } from './child.js';

const PROGRAM = fileURLToPath(new URL('balancer-process.js', import.meta.url));

export interface TestBalancer {
  readonly url: string;
  readonly port: number;
  /** Sends new connections to other ports. */
  use(ports: readonly number[]): void;
  /** Throws away all that one server sends for a while, and then cuts its connections. */
  cutReplies(port: number, forMs: number): Promise<void>;
  stop(): Promise<void>;
}

/** A TCP balancer on loopback. It takes the ports in turn, and passes over one that refuses. */
export async function startBalancer(ports: readonly number[]): Promise<TestBalancer> {
  const args = [PROGRAM, JSON.stringify(ports)];
  const balancer = await startChild(process.execPath, args, { orphanSignal: 'KILL' }, (output) =>
    /^\d+\n/.test(output),
  );
  const port = parseInt(balancer.output(), 10);
  const order = (what: object) => balancer.child.stdin.write(`${JSON.stringify(what)}\n`);
  return {
    url: `http://127.0.0.1:${port}`,
    port,
    use: (use) => void order({ use }),
    async cutReplies(cut, forMs) {
      order({ cut, forMs });
      await sleep(forMs);
    },
    async stop() {
      await balancer.end('SIGKILL');
    },
  };
}
