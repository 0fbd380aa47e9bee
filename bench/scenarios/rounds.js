import { setTimeout as sleep } from 'node:timers/promises';
import { startContender } from '../contenders/catalog.js';
import { SEATS } from '../contenders/game.js';
import { checkPlay, seatBots, tableIds } from '../harness/crowd.js';
import { Pace } from '../harness/pace.js';
import { quantile } from '../harness/statistics.js';
import { meter } from '../harness/usage.js';

const TABLES = 500;
const COMMANDS_PER_SECOND = 2_000;

/** Full tables at a steady pace: what a round costs, and how long a command waits. */
export async function run(stage, { contender = 'cutcard', game, scheme, warmUpMs, measureMs }) {
  const ids = tableIds(TABLES);
  const server = await startContender(contender, stage, ids, { game, scheme });
  const pace = new Pace({ commandsPerSecond: COMMANDS_PER_SECOND });
  const seatingStartMs = performance.now();
  const bots = await seatBots(server, pace, ids, game);
  const seatingMs = performance.now() - seatingStartMs;

  pace.start();
  await sleep(warmUpMs);
  // A server that cannot keep the pace needs longer to warm up all of its code.
  while (pace.seatRounds < bots.length / 2 && pace.refusals.length === 0) await sleep(100);
  const [appliedBefore, used] = [pace.applied, meter(stage)];
  pace.latenciesMs = [];
  await sleep(measureMs);
  const { wallMs, serverMs, redisMs, historyMs } = used();
  const commands = pace.applied - appliedBefore;
  pace.stop();
  checkPlay(server, pace, bots);

  // Counting commands takes in the rounds that are under way when the clock starts and stops.
  const commandsPerRound = (SEATS * pace.seatRoundCommands) / pace.seatRounds;
  const rounds = commands / commandsPerRound;
  return {
    roundsPerCpuSecond: (1000 * rounds) / (serverMs + redisMs),
    commandsPerSecond: (1000 * commands) / wallMs,
    commandsPerRound,
    serverUsPerCommand: (1000 * serverMs) / commands,
    redisUsPerCommand: (1000 * redisMs) / commands,
    historyUsPerCommand: (1000 * historyMs) / commands,
    ackP50Ms: quantile(pace.latenciesMs, 0.5),
    ackP99Ms: quantile(pace.latenciesMs, 0.99),
    joinsPerSecond: (1000 * bots.length) / seatingMs,
  };
}
