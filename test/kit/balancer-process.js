// The balancer has a process to itself. Node accepts one connection in each turn of its event loop, so beside
// hundreds of busy clients it would fall behind their timeouts.
import { connect, createServer } from 'node:net';
import { createInterface } from 'node:readline';

const links = new Set();
let ports = JSON.parse(process.argv[2]);
let turn = 0;

function forward(client, [port, ...others]) {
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
}

createInterface(process.stdin).on('line', (line) => {
  const { use, cut, forMs } = JSON.parse(line);
  ports = use ?? ports;
  for (const { port, server, client } of links) {
    if (port !== cut) continue;
    server.unpipe(client).resume();
    setTimeout(() => client.destroy(), forMs);
  }
});

const listener = createServer({ noDelay: true }, (client) => {
  client.on('error', () => undefined);
  const first = turn++ % ports.length;
  forward(client, [...ports.slice(first), ...ports.slice(0, first)]);
});
listener.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }, () => console.log(listener.address().port));
