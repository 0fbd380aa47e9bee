import { fileURLToPath } from 'node:url';
import { playerAt } from '../game.js';
import { SocketLine } from '../socket-line.js';

const SERVER = fileURLToPath(new URL('server.js', import.meta.url));

export async function start(stage) {
  const url = await stage.startServer([SERVER], { REDIS_SOCKET: await stage.startRedis() });
  return {
    async join(table, seat, onView) {
      const line = await new SocketLine(url, { auth: { player: playerAt(table, seat) } }, onView).connected();
      await line.ask('watch', { table });
      return line;
    },
  };
}
