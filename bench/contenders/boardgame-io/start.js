import { fileURLToPath } from 'node:url';
import { Client, LobbyClient } from 'boardgame.io/dist/cjs/client.js';
import { SocketIO } from 'boardgame.io/dist/cjs/multiplayer.js';
import { inTurns } from '../../harness/crowd.js';
import { SEATS } from '../game.js';
import { game } from './game.js';

const SERVER = fileURLToPath(new URL('server.js', import.meta.url));

export async function start(stage, tables) {
  const server = await stage.startServer([SERVER], { REDIS_SOCKET: await stage.startRedis() });
  const lobby = new LobbyClient({ server });
  const matches = new Map();
  await inTurns(tables, async (table) => {
    const { matchID } = await lobby.createMatch(game.name, { numPlayers: SEATS, setupData: { table } });
    matches.set(table, matchID);
  });
  const multiplayer = SocketIO({ server, socketOpts: { forceNew: true, transports: ['websocket'] } });
  return {
    join(table, seat, onView) {
      const client = Client({
        game,
        multiplayer,
        matchID: matches.get(table),
        playerID: `${seat}`,
        debug: false,
      });
      // It has no acknowledgements: a move is answered by the next state.
      const line = { send: (type, message) => client.moves.command(type, message) };
      return new Promise((resolve) => {
        client.subscribe((state) => {
          if (!state) return;
          onView(state.G.view);
          resolve(line);
        });
        client.start();
      });
    },
  };
}
