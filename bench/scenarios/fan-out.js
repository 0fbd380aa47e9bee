import { setTimeout as sleep } from 'node:timers/promises';
import { startContender } from '../contenders/catalog.js';
import { checkPlay, inTurns, seatBots, tableIds } from '../harness/crowd.js';
import { Pace } from '../harness/pace.js';
import { meter } from '../harness/usage.js';

/** Twice the delivery delay apart, so that no server can put two commands' news in one write. */
const COMMANDS_PER_SECOND = 10;

/** One table with a crowd. A delivery is one message of news that reaches one spectator. */
export async function run(stage, { contender = 'cutcard', spectators = 2_000, warmUpMs, measureMs }) {
  const ids = tableIds(1);
  const server = await startContender(contender, stage, ids);
  const pace = new Pace({ commandsPerSecond: COMMANDS_PER_SECOND, promptReveals: false });
  const bots = await seatBots(server, pace, ids);
  let deliveries = 0;
  await inTurns(Array(spectators).fill(), () => server.join(ids[0], undefined, () => deliveries++));

  pace.start();
  await sleep(warmUpMs);
  const [deliveredBefore, used] = [deliveries, meter(stage)];
  await sleep(measureMs);
  const { wallMs, serverMs, redisMs } = used();
  const delivered = deliveries - deliveredBefore;
  pace.stop();
  checkPlay(server, pace, bots);
  return {
    deliveriesPerCpuSecond: (1000 * delivered) / (serverMs + redisMs),
    deliveriesPerSecond: (1000 * delivered) / wallMs,
    serverUsPerDelivery: (1000 * serverMs) / delivered,
    redisUsPerDelivery: (1000 * redisMs) / delivered,
  };
}
