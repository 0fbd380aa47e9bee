/** Each module is loaded only by the process that measures it. */
export const CONTENDERS = {
  cutcard: { title: 'Cutcard', module: 'cutcard' },
  colyseusMemory: { title: 'Colyseus, storing nothing', module: 'colyseus', options: { inMemory: true } },
  colyseusDurable: { title: 'Colyseus with Redis', module: 'colyseus' },
  usualRecipe: { title: 'NestJS, Redis adapter, lock', module: 'usual-recipe' },
  boardgameIo: { title: 'boardgame.io with Redis', module: 'boardgame-io' },
};

/**
 * Starts a server with these tables. What it returns has `join(table, seat, onView)`, which connects a
 * player, or without a seat a spectator, and resolves to `{ send(type, message, answered) }`.
 */
export async function startContender(name, stage, tables, options) {
  const { module, options: own } = CONTENDERS[name];
  const { start } = await import(`./${module}/start.js`);
  return start(stage, tables, { ...own, ...options });
}
