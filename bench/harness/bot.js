import { sha256Hex } from '../../dist/libs/dealer/src/primitives.node.js';
import { randomHex } from '../../dist/libs/store/src/random.js';

const BET = 100;
const MINES_PICKS = 3;

/** The move of a seat, or nothing if it has none to make. */
const STRATEGIES = {
  blackjack({ hands, activeHand, offered }) {
    if (offered) return 'decline';
    const hand = hands[activeHand ?? -1];
    return hand && (hand.total < 17 ? 'hit' : 'stand');
  },
  mines({ status, picks }) {
    if (status !== 'playing') return undefined;
    return picks.length < MINES_PICKS ? `pick:${picks.length}` : 'cashout';
  },
};

/** One seated player. It is the same for every server, and acts only on what its own connection has shown it. */
export class Bot {
  /** Set by whoever connects it: `{ send(type, message, answered) }`. */
  line;
  view;
  #round = 0;
  /** How many of its commands in this round it has seen take effect. */
  #seen = 0;
  /** The command that is waiting for its turn or its effect. */
  #next;
  #seed = '';

  constructor(pace, table, seat, game) {
    Object.assign(this, { pace, table, seat, game });
  }

  see(view) {
    const { round } = (this.view = view);
    if (!round) return;
    if (round.number !== this.#round) this.#beginRound(round.number);
    if (this.#next) {
      if (this.#commandsIn(round) === this.#seen) return;
      this.#noteEffect();
    }
    this.#next = this.#choose(round);
    if (this.#next) this.pace.offer(this, this.#next.type);
  }

  send(answered) {
    const { type, ...fields } = this.#next;
    this.line.send(type, { id: randomHex(8), table: this.table, round: this.#round, ...fields }, answered);
  }

  #beginRound(number) {
    if (this.#next) this.#noteEffect();
    if (this.#seen > 0) {
      this.pace.seatRounds++;
      this.pace.seatRoundCommands += this.#seen;
    }
    this.#round = number;
    this.#seen = 0;
  }

  #noteEffect() {
    this.#next = undefined;
    this.#seen++;
    this.pace.applied++;
  }

  #commandsIn({ bets, moves }) {
    const bet = bets.find(({ seat }) => seat === this.seat);
    if (!bet) return 0;
    return bet.seed ? 2 + moves.filter(({ seat }) => seat === this.seat).length : 1;
  }

  #choose({ phase, commitmentHash, play }) {
    if (phase === 'betting' && this.#seen === 0) {
      this.#seed = randomHex(16);
      const bet = { type: 'bet', commitment: commitmentHash, amount: BET, seedHash: sha256Hex(this.#seed) };
      return this.game === 'mines' ? { ...bet, options: { mines: 3 } } : bet;
    }
    if (phase === 'revealing' && this.#seen === 1) return { type: 'reveal', seed: this.#seed };
    if (phase !== 'playing') return undefined;
    const move = STRATEGIES[this.game](play.seats.find(({ seat }) => seat === this.seat));
    return move && { type: 'act', move };
  }
}
