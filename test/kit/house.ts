import { bytesToHex, hexToBytes, utf8ToBytes } from '@noble/hashes/utils.js';
import { proofOutput, vrf } from '#dealer/vrf';
import { findGame } from '#games/catalog';
import type { HouseSecret } from '#games/game';
import { sha256Hex } from '#primitives';
import { roundEntropy } from '#protocol/entropy';
import { KeyChain } from '#protocol/key-chain';
import { noteSigner, statementHash, type NoteSigner } from '#protocol/note';
import type { Note, RecordedMove, RoundRecord, Scheme } from '#protocol/statements';

export interface RoundPlan {
  readonly table?: string;
  readonly game?: 'blackjack' | 'mines';
  readonly scheme?: Scheme;
  readonly rules?: object;
  readonly seats?: number;
  readonly withheld?: readonly number[];
  /** Seats that never move. */
  readonly idle?: readonly number[];
  /** Makes it a beacon table. */
  readonly beacon?: { readonly chain: string; readonly round: number; readonly signature: string };
  /** Ends the round before its lock. */
  readonly cancel?: string;
  /** Each of these edits a statement before it is signed. What follows is played from the honest one. */
  readonly commitment?: (statement: any) => void;
  readonly lock?: (statement: any) => void;
  readonly result?: (statement: any) => void;
  /** Chooses among the legal moves. By default the choice is arbitrary but repeatable. */
  readonly choose?: (legal: string[], seat: number) => string;
}

/** A house for tests: it holds real keys, deals honestly, and signs any lie that it is told to. */
export class House {
  readonly keyStatements: Note[] = [];
  signer: NoteSigner;
  vrfSecret: Uint8Array;
  #drawn = 0;
  readonly #latest = new Map<string, { round: number; hash: string }>();

  /** The same name gives the same keys and rounds. */
  constructor(readonly name = 'house') {
    this.signer = noteSigner(hexToBytes(this.draw()));
    this.vrfSecret = hexToBytes(this.draw());
    this.announce('signing-key', this.signer.publicKey);
    this.announce('vrf-key', this.vrfKey);
  }

  get vrfKey(): string {
    return bytesToHex(vrf.publicKey(this.vrfSecret));
  }

  draw(): string {
    return sha256Hex(`${this.name} ${this.#drawn++}`);
  }

  sign(statement: object, lie?: (statement: any) => void): Note {
    const copy: unknown = JSON.parse(JSON.stringify(statement));
    lie?.(copy);
    return this.signer.sign(`${JSON.stringify(copy)}\n`);
  }

  announce(type: 'signing-key' | 'vrf-key' | 'revocation', publicKey: string): void {
    const last = this.keyStatements.at(-1);
    const link = { index: this.keyStatements.length, previous: last ? statementHash(last) : null };
    this.keyStatements.push(
      this.sign({ type, version: 1, ...link, at: '2027-01-01T00:00:00.000Z', publicKey }),
    );
  }

  rotateSigningKey(): void {
    const next = noteSigner(hexToBytes(this.draw()));
    this.announce('signing-key', next.publicKey);
    this.signer = next;
    this.announce('vrf-key', this.vrfKey);
  }

  rotateVrfKey(): void {
    this.vrfSecret = hexToBytes(this.draw());
    this.announce('vrf-key', this.vrfKey);
  }

  keyChain(): KeyChain {
    const keys = new KeyChain();
    keys.extend(this.keyStatements);
    return keys;
  }

  /** Plays the table's next round. */
  play(plan: RoundPlan = {}): RoundRecord {
    const { game: name = 'blackjack', table = name, scheme = 'seed-hash', seats = 2, beacon } = plan;
    const game = findGame(name)!;
    const rules = game.parseRules(plan.rules ?? {});
    const latest = this.#latest.get(table);
    const serverSeed = this.draw();
    const revealed = scheme === 'seed-hash' ? { serverSeed } : {};
    const commitment = {
      type: 'commitment',
      version: 1,
      table,
      round: (latest?.round ?? 0) + 1,
      game: name,
      rules,
      limits: { seats: Math.max(seats, plan.rules ? 1 : 7), minBet: 100, maxBet: 10_000 },
      scheme,
      entropy: beacon ? 'beacon' : 'players',
      chain: beacon?.chain,
      salt: this.draw().slice(0, 32),
      previous: latest?.hash ?? null,
      signingKey: this.signer.publicKey,
      ...(scheme === 'vrf' ? { vrfKey: this.vrfKey } : { serverSeedHash: sha256Hex(serverSeed) }),
    } as const;
    const commitmentNote = this.sign(commitment, plan.commitment);
    const header = { version: 1, commitment: statementHash(commitmentNote) } as const;
    const finish = (ending: object, lock?: Note): RoundRecord => {
      const result = this.sign(ending, plan.result);
      this.#latest.set(table, { round: commitment.round, hash: statementHash(result) });
      return { commitment: commitmentNote, ...(lock && { lock }), result };
    };
    if (plan.cancel) return finish({ type: 'cancellation', ...header, reason: plan.cancel, ...revealed });

    const secrets = Array.from({ length: seats }, () => this.draw().slice(0, 32));
    const locked = secrets.map((seed, seat) => ({
      seat,
      player: `player-${seat}`,
      amount: 100 * (seat + 1),
      options: name === 'mines' ? { mines: 3 } : {},
      seedHash: sha256Hex(seed),
    }));
    const lock = { type: 'lock', ...header, bets: locked, beaconRound: beacon?.round } as const;
    const lockNote = this.sign(lock, plan.lock);

    const seeds = beacon
      ? undefined
      : secrets.map((seed, seat) => (plan.withheld?.includes(seat) ? null : seed));
    const { bets, entropy } = roundEntropy(commitment, lock, seeds, beacon?.signature);
    const requests = scheme === 'vrf' && bets.length > 0 ? game.requests(entropy) : [];
    const proofs = requests.map((request) => vrf.prove(this.vrfSecret, utf8ToBytes(request)));
    const outputs = proofs.map((proof) => bytesToHex(proofOutput(proof)));
    const secret: HouseSecret = scheme === 'vrf' ? { scheme, outputs } : { scheme, serverSeed };

    const moves: RecordedMove[] = [];
    const view = game.open(rules, bets);
    let outcome: unknown = null;
    if (bets.length > 0) {
      const deal = game.deal(rules, bets, entropy, secret);
      game.start(view, deal);
      for (let waiting; (waiting = game.waitingFor(view)).length > 0;) {
        const seat = this.#any(waiting);
        const legal = game.legalMoves(view, seat);
        const move = plan.idle?.includes(seat)
          ? { seat, move: game.timeoutMove(view, seat), timeout: true as const }
          : { seat, move: plan.choose?.(legal, seat) ?? this.#any(legal) };
        game.play(view, deal, seat, move.move);
        moves.push(move);
      }
      outcome = game.outcome(view, deal);
    }
    const won = game.payouts(view);
    const result = {
      type: 'result',
      version: 1,
      lock: statementHash(lockNote),
      seeds,
      beaconSignature: beacon?.signature,
      ...(scheme === 'vrf' ? { proofs: proofs.map((proof) => bytesToHex(proof)) } : revealed),
      moves,
      outcome,
      payouts: locked.map(
        ({ seat, amount }) =>
          won.find((paid) => paid.seat === seat) ?? { seat, staked: amount, payout: amount },
      ),
    };
    return finish(result, lockNote);
  }

  #any<Item>(items: readonly Item[]): Item {
    return items[parseInt(this.draw().slice(0, 8), 16) % items.length]!;
  }
}
