import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { startContender } from '../contenders/catalog.js';
import { SEATS } from '../contenders/game.js';
import { tableIds } from '../harness/crowd.js';
import { quantile } from '../harness/statistics.js';
import { meter, residentKb } from '../harness/usage.js';

const SECONDS_BETWEEN_COMMANDS = 5;

/** In one heap, 10,000 clients would stall for a third of a second at each collection, and time only that. */
const TABLES_PER_THREAD = 500;

async function startCrowds({ url, tokens }, tables) {
  const crowds = [];
  while (tables.length > 0) {
    const share = tables.splice(0, TABLES_PER_THREAD);
    const players = share.length * SEATS;
    const commandsPerSecond = players / SECONDS_BETWEEN_COMMANDS;
    const workerData = { url, tokens: tokens.splice(0, players), tables: share, commandsPerSecond };
    const crowd = new Worker(new URL('../harness/crowd-thread.js', import.meta.url), { workerData });
    await once(crowd, 'message');
    crowds.push(crowd);
  }
  return crowds;
}

/** One gateway full of players at human pace: how long a command waits, and what a player weighs. */
export async function run(stage, { players, warmUpMs, measureMs }) {
  const tables = tableIds(players / SEATS);
  const server = await startContender('cutcard', stage, tables);
  const emptyKb = residentKb(stage.server).now;
  const crowds = await startCrowds(server, tables);
  const step = (name) =>
    Promise.all(
      crowds.map(async (crowd) => {
        crowd.postMessage(name);
        return (await once(crowd, 'message'))[0];
      }),
    );

  await step('seat');
  await step('play');
  await sleep(warmUpMs);
  await step('startTiming');
  const used = meter(stage);
  await sleep(measureMs);
  const { wallMs, serverMs, redisMs, historyMs } = used();
  const latenciesMs = (await step('stop')).flat();
  return {
    ackP99Ms: quantile(latenciesMs, 0.99),
    ackP50Ms: quantile(latenciesMs, 0.5),
    ackP999Ms: quantile(latenciesMs, 0.999),
    percentOver50Ms: (100 * latenciesMs.filter((ms) => ms > 50).length) / latenciesMs.length,
    commandsPerSecond: (1000 * latenciesMs.length) / wallMs,
    kbPerConnection: (residentKb(stage.server).peak - emptyKb) / players,
    serverPercentOfCore: (100 * (serverMs + historyMs)) / wallMs,
    redisPercentOfCore: (100 * redisMs) / wallMs,
  };
}
