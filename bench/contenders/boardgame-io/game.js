import { createRequire } from 'node:module';
import { ActivePlayers, INVALID_MOVE } from 'boardgame.io/dist/cjs/core.js';
import { play, seatedTable } from '../game.js';

// Immer's ES module build cannot read the drafts of the CommonJS build, which boardgame.io uses.
const { original } = createRequire(import.meta.url)('immer');

export const game = {
  name: 'table',
  setup: (_, { table }) => seatedTable(table),
  turn: { activePlayers: ActivePlayers.ALL },
  disableUndo: true,
  playerView: ({ G }) => ({ view: G.view }),
  moves: {
    command: {
      client: false,
      ignoreStaleStateID: true,
      move({ G, playerID }, type, sent) {
        // The rules change nothing in place, so they need not pay for reading through Immer's proxies.
        const before = original(G);
        const { reply, state } = play(before, type, before.view.seats[playerID].player, sent);
        return reply.ok ? state : INVALID_MOVE;
      },
    },
  },
};
