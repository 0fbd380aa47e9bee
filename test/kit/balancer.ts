import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

export interface TestBalancer {
  readonly url: string;
  readonly port: number;
  /** Throws away all that one server sends for a while, and then cuts its connections. */
  cutReplies(port: number, forMs: number): Promise<void>;
  stop(): Promise<void>;
}

/** A TCP balancer on loopback. It takes the ports in turn, and passes over one that refuses. */
export async function startBalancer(ports: () => readonly number[]): Promise<TestBalancer> {
  const links = new Set<{ port: number; client: Socket; server: Socket }>();
  let turn = 0;

  const forward = (client: Socket, [port, ...others]: readonly number[]): void => {
    if (port === undefined || client.destroyed) return void client.destroy();
    const server = connect({ port, host: '127.0.0.1', noDelay: true });
    const tryNext = () => forward(client, others);
    server.once('error', tryNext).once('connect', () => {
      const link = { port, client, server };
      const end = () => {
        links.delete(link);
        client.destroySoon();
        server.destroy();
      };
      links.add(link);
      server.off('error', tryNext).on('error', end).on('close', end);
      client.on('close', end).pipe(server).pipe(client);
      if (client.destroyed) end();
    });
  };
  const listener = createServer({ noDelay: true }, (client) => {
    client.on('error', () => undefined);
    const all = ports();
    const first = turn++ % all.length;
    forward(client, [...all.slice(first), ...all.slice(0, first)]);
  });
  await once(listener.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }), 'listening');
  const { port } = listener.address() as AddressInfo;

  return {
    url: `http://127.0.0.1:${port}`,
    port,
    async cutReplies(from, forMs) {
      const cut = [...links].filter((link) => link.port === from);
      for (const { server, client } of cut) server.unpipe(client).resume();
      await sleep(forMs);
      for (const { client } of cut) client.destroy();
    },
    async stop() {
      for (const { client } of links) client.destroy();
      await once(listener.close(), 'close');
    },
  };
}
