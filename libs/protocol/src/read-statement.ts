import { openNote, StatementError } from './note.js';
import {
  anything,
  assertShape,
  fields,
  integer,
  isObject,
  listOf,
  matching,
  oneOf,
  orNull,
  quote,
  type Shape,
} from './shape.js';
import {
  HASH_PATTERN,
  ID_PATTERN,
  SEED_PATTERN,
  STATEMENT_VERSION,
  type Cancellation,
  type Commitment,
  type KeyStatement,
  type Lock,
  type Note,
  type RestoreNotice,
  type Result,
  type Statement,
} from './statements.js';

export { StatementError };

const id = matching(ID_PATTERN, '1 to 64 of A-Z a-z 0-9 _ -');
const hash = matching(HASH_PATTERN, '64 lower-case hex digits');
const vrfKey = matching(/^0[23][0-9a-f]{64}$/, 'a compressed point in 66 lower-case hex digits');
const time = matching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,9})?Z$/, 'an ISO 8601 time in UTC');
const seat = integer(0);
const header = { type: anything, version: anything };
const keyLink = { ...header, index: integer(0), previous: orNull(hash), at: time };

const SHAPES: Record<Statement['type'], Shape> = {
  commitment: fields(
    {
      ...header,
      table: id,
      round: integer(1),
      game: id,
      rules: anything,
      limits: fields({ seats: integer(1), minBet: integer(1), maxBet: integer(1) }),
      scheme: oneOf('seed-hash', 'vrf'),
      entropy: oneOf('players', 'beacon'),
      salt: id,
      previous: orNull(hash),
      signingKey: hash,
    },
    { chain: hash, serverSeedHash: hash, vrfKey },
  ),
  lock: fields(
    {
      ...header,
      commitment: hash,
      bets: listOf(fields({ seat, player: id, amount: integer(1), options: anything, seedHash: hash })),
    },
    { beaconRound: integer(1) },
  ),
  result: fields(
    {
      ...header,
      lock: hash,
      moves: listOf(
        fields(
          { seat, move: matching(/^[!-~]{1,64}$/, '1 to 64 ASCII characters') },
          { timeout: oneOf(true) },
        ),
      ),
      outcome: anything,
      payouts: listOf(fields({ seat, staked: integer(0), payout: integer(0) })),
    },
    {
      seeds: listOf(orNull(matching(SEED_PATTERN, '1 to 128 of A-Z a-z 0-9 _ -'))),
      beaconSignature: matching(/^(?:[0-9a-f]{96}){1,2}$/, '96 or 192 lower-case hex digits'),
      serverSeed: hash,
      proofs: listOf(matching(/^[0-9a-f]{162}$/, '162 lower-case hex digits')),
      cutShort: oneOf('key-revoked', 'restored'),
    },
  ),
  cancellation: fields(
    {
      ...header,
      commitment: hash,
      reason: oneOf(
        'key-rotated',
        'key-revoked',
        'table-changed',
        'table-closed',
        'store-restarted',
        'restored',
      ),
    },
    { serverSeed: hash },
  ),
  'signing-key': fields({ ...keyLink, publicKey: hash }),
  'vrf-key': fields({ ...keyLink, publicKey: vrfKey }),
  revocation: fields({ ...keyLink, publicKey: matching(/^(?:0[23])?[0-9a-f]{64}$/, 'a hex public key') }),
  restore: fields({ ...header, at: time, signingKey: hash }),
};

/**
 * Only the one spelling that `JSON.stringify` gives is accepted. That rules out repeated keys, rounded
 * numbers and all else that two parsers could read differently.
 */
function parseUnambiguously(label: string, text: string): unknown {
  let value: unknown;
  let compact: string;
  try {
    value = JSON.parse(text);
    compact = JSON.stringify(value);
  } catch {
    throw new StatementError(`${label} is not valid JSON`);
  }
  if (`${compact}\n` !== text) {
    throw new StatementError(
      `${label} is not one line of compact JSON: it has a repeated key, a space, or a number or string in an unusual form`,
    );
  }
  return value;
}

function read(note: Note, label: string, types: readonly Statement['type'][]): unknown {
  const value = parseUnambiguously(label, openNote(note).text);
  if (!isObject(value)) throw new StatementError(`${label} must be an object`);
  if (typeof value.version === 'number' && value.version > STATEMENT_VERSION) {
    throw new StatementError(
      `${label}.version is ${value.version}, and this verifier reads only version ${STATEMENT_VERSION}: upgrade it`,
    );
  }
  if (value.version !== STATEMENT_VERSION) {
    throw new StatementError(`${label}.version must be ${STATEMENT_VERSION}`);
  }
  const type = types.find((candidate) => candidate === value.type);
  if (!type) {
    throw new StatementError(
      `${label}.type must be ${types.map(quote).join(' or ')}, not ${quote(value.type)}`,
    );
  }
  assertShape(type, SHAPES[type], value);
  return value;
}

/** For the fields that one kind of table must have and the other kind must not. */
export function assertPresentOnlyIf(needed: boolean, value: unknown, path: string, kind: string): void {
  if (needed === (value !== undefined)) return;
  throw new StatementError(
    `${path} ${needed ? 'is missing: it is needed' : 'belongs only'} on a ${kind} table`,
  );
}

// These check a note's form and throw `StatementError`. They do not check its signature.

export function readCommitment(note: Note): Commitment {
  const commitment = read(note, 'commitment', ['commitment']) as Commitment;
  const { scheme, entropy, serverSeedHash } = commitment;
  assertPresentOnlyIf(scheme === 'seed-hash', serverSeedHash, 'commitment.serverSeedHash', 'seed-hash');
  assertPresentOnlyIf(scheme === 'vrf', commitment.vrfKey, 'commitment.vrfKey', 'vrf');
  assertPresentOnlyIf(entropy === 'beacon', commitment.chain, 'commitment.chain', 'beacon');
  if ((commitment.round === 1) !== (commitment.previous === null)) {
    throw new StatementError('commitment.previous must be null in round 1, and a hash in every other');
  }
  return commitment;
}

export function readLock(note: Note): Lock {
  const lock = read(note, 'lock', ['lock']) as Lock;
  if (lock.bets.length === 0) throw new StatementError('lock.bets must hold at least one bet');
  const players = new Set<string>();
  let lastSeat = -1;
  for (const bet of lock.bets) {
    if (bet.seat <= lastSeat)
      throw new StatementError('lock.bets must be in ascending seat order, one to a seat');
    if (players.has(bet.player)) throw new StatementError(`lock.bets names the player ${bet.player} twice`);
    players.add(bet.player);
    lastSeat = bet.seat;
  }
  return lock;
}

export function readEnding(note: Note): Result | Cancellation {
  return read(note, 'result', ['result', 'cancellation']) as Result | Cancellation;
}

export function readKeyStatement(note: Note): KeyStatement {
  return read(note, 'key statement', ['signing-key', 'vrf-key', 'revocation']) as KeyStatement;
}

export function readRestoreNotice(note: Note): RestoreNotice {
  return read(note, 'restore notice', ['restore']) as RestoreNotice;
}
