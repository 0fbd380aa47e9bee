import { randomHex } from '../../../dist/libs/store/src/random.js';
import { BUY_IN } from '../game.js';
import { SocketLine } from '../socket-line.js';

/** Connects stock clients to a gateway. Each player takes one of the guests' tokens. */
export function clientsOf(url, tokens, nextView) {
  const connect = (token, onView = () => undefined) =>
    new SocketLine(url, { auth: { token } }, onView, nextView).connected();
  return {
    connect,
    async join(table, seat, onView) {
      const line = await connect(seat === undefined ? undefined : tokens.pop(), onView);
      if (seat === undefined) await line.ask('watch', { table });
      else await line.ask('sit', { id: randomHex(8), table, buyIn: BUY_IN, seat });
      return line;
    },
  };
}
