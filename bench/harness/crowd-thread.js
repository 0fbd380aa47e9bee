// One share of a large crowd at Cutcard. It takes the step that a message names, and answers when that is done.
import { parentPort, workerData } from 'node:worker_threads';
import { clientsOf } from '../contenders/cutcard/clients.js';
import { sharingViews } from '../contenders/socket-line.js';
import { checkPlay, seatBots } from './crowd.js';
import { Pace } from './pace.js';

const { url, tokens, tables, commandsPerSecond } = workerData;
const [server, pace] = [clientsOf(url, tokens, sharingViews()), new Pace({ commandsPerSecond })];

let bots;

const STEPS = {
  async seat() {
    bots = await seatBots(server, pace, tables);
  },
  play: () => pace.start(),
  startTiming() {
    pace.latenciesMs = [];
  },
  stop() {
    pace.stop();
    checkPlay(server, pace, bots);
    return pace.latenciesMs;
  },
};

parentPort.on('message', async (step) => parentPort.postMessage(await STEPS[step]()));
parentPort.postMessage('ready');
