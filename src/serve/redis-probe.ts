import { connect, type NetConnectOpts } from 'node:net';

const REPLY_TIMEOUT_MS = 5000;

/** Sends one inline command. Gives the reply, "" if none came, or undefined if nothing listens there. */
export function askRedis(address: NetConnectOpts, command: string): Promise<string | undefined> {
  return new Promise((resolve) => {
    let reply: string | undefined;
    const socket = connect(address, () => {
      reply = '';
      socket.write(`${command}\r\n`);
    });
    socket.setTimeout(REPLY_TIMEOUT_MS, () => socket.destroy());
    socket.on('data', (data) => {
      reply = data.toString().trim();
      socket.destroy();
    });
    socket.on('error', (error: NodeJS.ErrnoException) => {
      // A full backlog still means that a server is there.
      if (error.code === 'EAGAIN') reply = '';
    });
    socket.on('close', () => {
      resolve(reply);
    });
  });
}

/** Whether Redis listens and has finished loading its data. */
export async function redisIsReady(address: NetConnectOpts): Promise<boolean> {
  const reply = await askRedis(address, 'PING');
  return Boolean(reply) && !reply?.startsWith('-LOADING');
}
