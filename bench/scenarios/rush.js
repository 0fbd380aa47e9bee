import { randomHex } from '../../dist/libs/store/src/random.js';
import { startContender } from '../contenders/catalog.js';
import { BUY_IN } from '../contenders/game.js';
import { inTurns, tableIds } from '../harness/crowd.js';
import { timeMs } from '../harness/timing.js';
import { meter } from '../harness/usage.js';

const JOINING_AT_ONCE = 200;

/** A crowd quick-joins one table, which opens copies. Then the gateway is killed, and all come back at once. */
export async function run(stage, { players }) {
  const [table] = tableIds(1);
  const server = await startContender('cutcard', stage, [table], { guests: players });
  const lines = await inTurns(Array(players).fill(), () => server.connect(server.tokens.pop()));

  const usedJoining = meter(stage);
  const join = (line) => line.ask('quickJoin', { id: randomHex(8), table, buyIn: BUY_IN });
  await inTurns(lines, join, JOINING_AT_ONCE);
  const joining = usedJoining();

  await stage.server.end('SIGKILL');
  await server.serve(new URL(server.url).port);
  const usedReturning = meter(stage);
  const comeBack = async (line) => {
    line.socket.connect();
    await line.connected();
    await line.ask('watch', { table: line.view.id, since: line.version });
  };
  const reconnectAllMs = await timeMs(() => Promise.all(lines.map(comeBack)));
  const returning = usedReturning();
  return {
    quickJoinAllMs: joining.wallMs,
    quickJoinCpuUs: (1000 * (joining.serverMs + joining.redisMs)) / players,
    reconnectAllMs,
    reconnectCpuUs: (1000 * (returning.serverMs + returning.redisMs)) / players,
  };
}
