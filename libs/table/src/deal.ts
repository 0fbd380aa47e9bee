import { bytesToHex, hexToBytes } from '@noble/hashes/utils.js';
import { proofOutput } from '#dealer/vrf';
import type { HouseSecret } from '#games/game';
import { roundEntropy } from '#protocol/entropy';
import { noteText } from '#protocol/note';
import type { Commitment, Lock } from '#protocol/statements';
import type { Round } from '#protocol/table-view';
import type { Draft } from './draft.js';
import type { Custody, TableState } from './state.js';
import { gameNamed } from './view.js';

/** What the result publishes of the house's side. */
export type Disclosure = { readonly serverSeed: string } | { readonly proofs: readonly string[] };

/** The slow inputs to a deal, which a gateway gathers outside the state machine. */
export interface DealInputs {
  readonly beaconSignature?: string;
  readonly proofs?: readonly string[];
}

export interface DealNeeds {
  readonly commitmentHash: string;
  readonly beacon?: { readonly chain: string; readonly round: number };
  readonly vrf?: { readonly publicKey: string; requests(beaconSignature: string | undefined): string[] };
}

interface Opened {
  readonly secret: string | undefined;
  deal?: unknown;
}

/** Saves unsealing and hashing on every move. Each deal gets a custody of its own, so none is ever stale. */
const opened = new WeakMap<Custody, Opened>();

function sealLabel(table: string, round: number): string {
  return `${table}.${String(round)}`;
}

export function seedsOf(round: Round): (string | null)[] {
  return round.bets.map((bet) => bet.seed ?? null);
}

/** What a round in its `dealing` phase is waiting for. */
export function dealNeeds({ view, custody }: TableState): DealNeeds | undefined {
  const { round, config } = view;
  if (round?.phase !== 'dealing') return undefined;
  const { beaconRound } = lockOf(round);
  const publicKey = custody?.keys.vrf;
  const requests = (beaconSignature: string | undefined): string[] =>
    gameNamed(config.game).requests(entropyOf(round, beaconSignature).entropy);
  return {
    commitmentHash: round.commitmentHash,
    beacon: config.chain && beaconRound ? { chain: config.chain, round: beaconRound } : undefined,
    vrf: publicKey === undefined ? undefined : { publicKey, requests },
  };
}

/** Takes a round's keys into custody, with its secret sealed if it has one yet. */
export function keepSealed(draft: Draft, custody: Custody, round: number, secret: string | undefined): void {
  const label = sealLabel(draft.view.id, round);
  const sealed = secret && draft.context.keys.seal(custody.keys.sealing, label, secret);
  draft.keep(sealed ? { ...custody, sealed } : custody);
  opened.set(draft.custody, { secret });
}

function open(draft: Draft): Opened {
  const { custody, context } = draft;
  let known = opened.get(custody);
  if (!known) {
    const label = sealLabel(draft.view.id, draft.round.number);
    const secret = custody.sealed && context.keys.unseal(custody.keys.sealing, label, custody.sealed);
    opened.set(custody, (known = { secret }));
  }
  return known;
}

export function disclose(draft: Draft): Disclosure {
  const { secret } = open(draft);
  if (secret === undefined) return { proofs: [] };
  return draft.custody.keys.vrf === undefined ? { serverSeed: secret } : { proofs: secret.split(' ') };
}

/** Takes the inputs into custody and returns the round's hidden shoe or boards. */
export function takeDeal(draft: Draft, { beaconSignature, proofs }: DealInputs): unknown {
  const { custody, round } = draft;
  if (proofs) {
    keepSealed(draft, custody, round.number, proofs.join(' '));
  } else {
    const { secret } = open(draft);
    draft.keep({ ...custody });
    opened.set(draft.custody, { secret });
  }
  return currentDeal(draft, beaconSignature);
}

export function currentDeal(draft: Draft, beaconSignature = draft.round.beaconSignature): unknown {
  const known = open(draft);
  if (known.deal === undefined) {
    const { bets, entropy } = entropyOf(draft.round, beaconSignature);
    known.deal = draft.game.deal(draft.view.config.rules, bets, entropy, houseSecret(disclose(draft)));
  }
  return known.deal;
}

function houseSecret(disclosure: Disclosure): HouseSecret {
  if ('serverSeed' in disclosure) return { scheme: 'seed-hash', serverSeed: disclosure.serverSeed };
  return {
    scheme: 'vrf',
    outputs: disclosure.proofs.map((proof) => bytesToHex(proofOutput(hexToBytes(proof)))),
  };
}

/** The deal comes from the signed statements, exactly as a verifier will derive it. */
function entropyOf(round: Round, beaconSignature: string | undefined): ReturnType<typeof roundEntropy> {
  const commitment = JSON.parse(noteText(round.commitment)) as Commitment;
  const seeds = commitment.entropy === 'players' ? seedsOf(round) : undefined;
  return roundEntropy(commitment, lockOf(round), seeds, beaconSignature);
}

function lockOf(round: Round): Lock {
  if (round.lock === undefined) throw new Error(`Round ${String(round.number)} is not locked`);
  return JSON.parse(noteText(round.lock)) as Lock;
}
