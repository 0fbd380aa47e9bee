import { fileURLToPath } from 'node:url';
import { Client } from '@colyseus/sdk';

const SERVER = fileURLToPath(new URL('server.js', import.meta.url));

export async function start(stage, _tables, { inMemory = false } = {}) {
  const env = inMemory ? {} : { REDIS_SOCKET: await stage.startRedis() };
  const client = new Client(await stage.startServer([SERVER], env));
  const created = new Map();
  const statements = new WeakMap();

  /** The schema holds each statement once, so a client keeps those of the round before. */
  const remember = (view) => {
    const kept = statements.get(view) ?? statements.set(view, []).get(view);
    const { number, commitment, lock } = view.round;
    if (lock) kept[number % 2] = { commitment, lock };
  };
  return {
    async join(table, seat, onView) {
      const joining =
        created.get(table)?.then(() => client.joinById(table, { seat })) ??
        created.set(table, client.create('table', { table, seat })).get(table);
      const room = await joining;
      room.reconnection.enabled = false;
      // Decoding for every spectator would keep the load from its pace.
      if (seat === undefined) room.serializer.patch = () => undefined;
      const send = (type, message, answered) =>
        room.send(type, message, (reply, error) => answered(reply ?? { ok: false, message: error.message }));
      room.onStateChange((view) => {
        if (seat === 0) remember(view);
        onView(view);
      });
      return { send };
    },
    recordOf: (view) => ({
      ...statements.get(view)[view.previous.number % 2],
      result: view.previous.record.result,
    }),
  };
}
