// Plays five-seat rounds as a gateway does, on the real table rules and Redis scripts, but with no sockets.
import { randomBytes } from 'node:crypto';
import { sha256Hex } from '../../dist/libs/dealer/src/primitives.node.js';
import { blackjack } from '../../dist/libs/games/src/blackjack/game.js';
import { analyse, suggestMove } from '../../dist/libs/games/src/odds.js';

const TABLES = 40;
const SEATS = 5;
const CHIPS = 1e9;

function accepted(reply) {
  if (!reply.ok) throw new Error(`${reply.code}: ${reply.message}`);
}

/** Opens copies of the `blackjack` table and fills them. Returns a function that plays so many more rounds. */
export async function seatPlayers(store) {
  const model = (await store.tables.read('blackjack')).state.view.config;
  const config = { ...model, clocks: { ...model.clocks, idleMs: 3_600_000 } };
  const { strategy } = analyse(config.game, config.rules);
  const tables = Array.from({ length: TABLES }, (_, number) => `bench-${number}`);
  for (const table of tables) {
    accepted(await store.tables.submit(table, { type: 'create', kind: table, config }));
    for (let seat = 0; seat < SEATS; seat++) {
      const { player, name } = await store.players.createGuest('Bot', CHIPS);
      accepted(
        await store.transfers.buyIn({ player, name, commandId: 'sit', asked: 'sit', table, amount: CHIPS }),
      );
    }
  }

  let commands = 0;
  async function playRound(table) {
    const view = () => store.tables.peek(table).state.view;
    const { seats, round: opened } = view();
    const send = async (type, seat, fields) => {
      const sent = { id: `c${commands++}`, table, round: opened.number, ...fields };
      accepted(await store.tables.submit(table, { type, player: seats[seat].player, sent }));
    };
    const seeds = seats.map(() => randomBytes(16).toString('hex'));
    const bet = { commitment: opened.commitmentHash, amount: config.minBet };
    await Promise.all(seeds.map((seed, seat) => send('bet', seat, { ...bet, seedHash: sha256Hex(seed) })));
    await Promise.all(seeds.map((seed, seat) => send('reveal', seat, { seed })));
    while (view().round.number === opened.number) {
      const { play } = view().round;
      const moveOf = (seat) =>
        suggestMove(config.game, strategy, play, seat, blackjack.legalMoves(play, seat));
      await Promise.all(blackjack.waitingFor(play).map((seat) => send('act', seat, { move: moveOf(seat) })));
    }
  }

  return (rounds) =>
    Promise.all(
      tables.map(async (table) => {
        await store.tables.read(table);
        while (rounds-- > 0) await playRound(table);
      }),
    );
}
