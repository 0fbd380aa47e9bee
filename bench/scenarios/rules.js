import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { play, playerAt, seatedTable } from '../contenders/game.js';
import { seatBots, tableIds } from '../harness/crowd.js';
import { Pace } from '../harness/pace.js';

/**
 * The floor under every contender: libs/table alone, signing and sealing included, with no socket and no Redis.
 * The calls are made back to back and timed by the clock, so it needs a quiet machine.
 */
export async function run(_stage, { tables = 500, warmUpMs, measureMs }) {
  const ids = tableIds(tables);
  const games = new Map(ids.map((id) => [id, { state: seatedTable(id), watchers: [] }]));
  let [spentMs, commands] = [0, 0];
  const join = (table, seat, onView) => {
    const [game, player] = [games.get(table), playerAt(table, seat)];
    game.watchers.push(onView);
    onView(game.state.view);
    const send = (type, message) => {
      const startMs = performance.now();
      game.state = play(game.state, type, player, message).state;
      spentMs += performance.now() - startMs;
      commands++;
      nextTurn().then(() => game.watchers.forEach((see) => see(game.state.view)));
    };
    return { send };
  };
  const pace = new Pace({ commandsPerSecond: Infinity });
  await seatBots({ join }, pace, ids);

  pace.start();
  await sleep(warmUpMs);
  [spentMs, commands] = [0, 0];
  await sleep(measureMs);
  pace.stop();
  return { rulesUsPerCommand: (1000 * spentMs) / commands };
}
