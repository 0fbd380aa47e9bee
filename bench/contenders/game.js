// The game that every server runs: libs/table with real keys, so each signs, seals and hashes alike.
import { randomBytes } from 'node:crypto';
import { sha256Hex } from '../../dist/libs/dealer/src/primitives.node.js';
import { PRESETS } from '../../dist/libs/games/src/blackjack/rules.js';
import { noteSigner } from '../../dist/libs/protocol/src/note.js';
import { randomHex } from '../../dist/libs/store/src/random.js';
import { seal, unseal } from '../../dist/libs/store/src/sealing.js';
import { checkConfig } from '../../dist/libs/table/src/config.js';
import { decide } from '../../dist/libs/table/src/decide.js';
import { Draft } from '../../dist/libs/table/src/draft.js';
import { newTable } from '../../dist/libs/table/src/state.js';

export const SEATS = 5;
export const BUY_IN = 100_000;

/** Long enough that no bot runs out of time while thousands of others are still connecting. */
const CLOCK_MS = 600_000;

export function tableConfig(game = 'blackjack', scheme = 'seed-hash') {
  return checkConfig({
    name: 'Benchmark',
    game,
    rules: game === 'blackjack' ? PRESETS['crypto-games'] : {},
    scheme,
    entropy: 'players',
    seats: SEATS,
    minBet: 100,
    maxBet: 50_000,
    clocks: { betMs: CLOCK_MS, revealMs: CLOCK_MS, moveMs: CLOCK_MS, idleMs: CLOCK_MS },
  });
}

const [signer, sealingKey] = [noteSigner(randomBytes(32)), randomBytes(32)];
const keys = {
  current: { signing: signer.publicKey, sealing: randomHex(6) },
  isRevoked: () => false,
  signer: () => signer,
  seal: (_, label, secret) => seal(sealingKey, label, secret),
  unseal: (_, label, sealed) => unseal(sealingKey, label, sealed),
};

function draftOf(state) {
  const now = Date.now();
  return new Draft(state, { now, unixMs: now, process: 'peer', backlogFull: false, keys, randomHex });
}

export const playerAt = (table, seat) => sha256Hex(`${table} ${seat}`).slice(0, 20);

/** The peers have no wallets, so their tables start with every seat taken. */
export function seatedTable(id) {
  const draft = draftOf(newTable(id, id, tableConfig()));
  for (let seat = 0; seat < SEATS; seat++) {
    const buyIn = { player: playerAt(id, seat), name: 'Guest', amount: BUY_IN, seat };
    decide(draft, { type: 'buy-in', buyIn });
  }
  return draft.state;
}

export function play(state, type, player, sent) {
  const draft = draftOf(state);
  const reply = decide(draft, { type, player, sent });
  return { reply, state: draft.state, events: draft.events };
}
