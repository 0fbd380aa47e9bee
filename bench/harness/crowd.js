import { checkRecord } from '../../dist/libs/audit/src/check-record.js';
import { SEATS } from '../contenders/game.js';
import { Bot } from './bot.js';

const AT_ONCE = 50;
const CHECKED_TABLES = 20;

export const tableIds = (count) => Array.from({ length: count }, (_, index) => `table-${index}`);

/** Maps the items through an asynchronous job, a few at a time. */
export async function inTurns(items, job, atOnce = AT_ONCE) {
  const results = [];
  const entries = items.entries();
  const work = async () => {
    for (const [index, item] of entries) results[index] = await job(item, index);
  };
  await Promise.all(Array.from({ length: atOnce }, work));
  return results;
}

/** Fills every table with bots, each on a connection of its own. */
export function seatBots(server, pace, tables, game = 'blackjack') {
  const bots = tables.flatMap((table) =>
    Array.from({ length: SEATS }, (_, seat) => new Bot(pace, table, seat, game)),
  );
  return inTurns(bots, async (bot) => {
    bot.line = await server.join(bot.table, bot.seat, (view) => bot.see(view));
    return bot;
  });
}

/** Throws unless nothing was refused, and the latest records of some tables verify. */
export function checkPlay(server, pace, bots) {
  if (pace.refusals.length > 0) {
    throw new Error(`${pace.refusals.length} commands were refused: ${JSON.stringify(pace.refusals[0])}`);
  }
  const finished = bots.filter(({ seat, view }) => seat === 0 && view.previous?.number);
  if (finished.length === 0) throw new Error('No round was finished');
  for (const { view } of finished.slice(0, CHECKED_TABLES)) {
    const { ok, problems } = checkRecord(server.recordOf?.(view) ?? view.previous.record);
    if (!ok) throw new Error(`A record does not verify: ${JSON.stringify(problems)}`);
  }
}
