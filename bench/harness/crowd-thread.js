// One share of a large crowd at Cutcard. It takes a step for each message, and answers when that is done.
import { once } from 'node:events';
import { parentPort, workerData } from 'node:worker_threads';
import { clientsOf } from '../contenders/cutcard/clients.js';
import { sharingViews } from '../contenders/socket-line.js';
import { checkPlay, seatBots } from './crowd.js';
import { Pace } from './pace.js';

const { url, tokens, tables, commandsPerSecond } = workerData;
const [server, pace] = [clientsOf(url, tokens, sharingViews()), new Pace({ commandsPerSecond })];

async function report(result) {
  parentPort.postMessage(result);
  await once(parentPort, 'message');
}

await report();
const bots = await seatBots(server, pace, tables);
await report();
pace.start();
await report();
pace.latenciesMs = [];
await report();
pace.stop();
checkPlay(server, pace, bots);
await report(pace.latenciesMs);
