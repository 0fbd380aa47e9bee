import { sha256 } from '#primitives';

/** The format of everything under the `cutcard:` prefix. A newer one is refused. */
export const STORE_FORMAT = 1;

/** Fixed for ever: a table's or a player's shard is part of its keys' names. */
export const SHARD_COUNT = 16;
export const SHARDS = [...Array(SHARD_COUNT).keys()];

export const KEY_PREFIX = 'cutcard:';

export function shardOf(id: string): number {
  return (sha256(Buffer.from(id))[0] ?? 0) % SHARD_COUNT;
}

/** The shard in a key's hash tag. */
export function shardOfKey(key: string): number {
  return parseInt(key.slice(key.indexOf('{') + 1), 10);
}

/** The keys under one hash tag. One script can touch any of them, on Redis Cluster too. */
export class ShardKeys {
  /** Hash: the table clock, the key fence, counters, and for each other shard its `floor:`. */
  readonly meta: string;
  /** Hash of balances that sums to zero: `wallet:`, `table:`, `to:` and `from:` a shard, and `outside`. */
  readonly accounts: string;
  /** Sorted set: table by next deadline. */
  readonly deadlines: string;
  /** Sorted set: unfinished transfers from this shard, by their number. */
  readonly pending: string;
  /** Stream: what is waiting to move to SQL. */
  readonly outbox: string;
  /** Hash: table to its summary. */
  readonly summaries: string;
  /** Sorted set: table by the number of its summary's last change. */
  readonly summaryChanges: string;
  /** Sorted set: guest by the time last seen. */
  readonly guests: string;
  /** Sorted set: every player, by id. */
  readonly players: string;
  /** Hash: an operator's id for a player to the service's own. */
  readonly subjects: string;
  /** Set: suspended players who may still have a seat. */
  readonly evictions: string;
  /** Hash: an idempotency key's hash to what it asked. In the key's shard. */
  readonly paymentClaims: string;
  /** Hash: an idempotency key's hash to its result. In the player's shard. */
  readonly payments: string;
  /** Counter: written before each wait for replicas. It tells of this Redis and not of the data, so it has another prefix. */
  readonly barrier: string;
  /** Who may run scripts here: see gate.lua. It too tells of this Redis. */
  readonly gate: string;
  readonly prefix: string;

  constructor(readonly shard: number) {
    this.prefix = `${KEY_PREFIX}{${shard}}:`;
    this.barrier = `cutcard-barrier:{${shard}}`;
    this.gate = `cutcard-gate:{${shard}}`;
    this.meta = `${this.prefix}meta`;
    this.accounts = `${this.prefix}accounts`;
    this.deadlines = `${this.prefix}deadlines`;
    this.pending = `${this.prefix}pending`;
    this.outbox = `${this.prefix}outbox`;
    this.summaries = `${this.prefix}summaries`;
    this.summaryChanges = `${this.prefix}summary-changes`;
    this.guests = `${this.prefix}guests`;
    this.players = `${this.prefix}players`;
    this.subjects = `${this.prefix}subjects`;
    this.evictions = `${this.prefix}evictions`;
    this.paymentClaims = `${this.prefix}payment-claims`;
    this.payments = `${this.prefix}payments`;
  }

  /** List: a table's latest commits. Also the name of the table's channel. */
  log(table: string): string {
    return `${this.prefix}log:${table}`;
  }

  snapshot(table: string): string {
    return `${this.prefix}snapshot:${table}`;
  }

  /** Sorted set: what this shard decided about another's transfers, by their number. */
  decisions(source: number): string {
    return `${this.prefix}decisions:${source}`;
  }

  /** Hash: name, token hash or subject, suspension. */
  player(player: string): string {
    return `${this.prefix}player:${player}`;
  }

  /** Hash: table to the number of the player's buy-ins there that have not come back. */
  seats(player: string): string {
    return `${this.prefix}seats:${player}`;
  }

  /** Hash: the buy-in that a command started, and its answer. */
  buyIn(player: string, commandId: string): string {
    return `${this.prefix}buy-in:${player}:${commandId}`;
  }
}

const shardKeys = SHARDS.map((shard) => new ShardKeys(shard));

export function keysOfShard(shard: number): ShardKeys {
  const keys = shardKeys[shard];
  if (!keys) throw new RangeError(`There is no shard ${shard}`);
  return keys;
}

export function keysFor(id: string): ShardKeys {
  return keysOfShard(shardOf(id));
}

/** What belongs to the whole house lives in the first shard, and shares its outbox. */
const house = keysOfShard(0);

export const HOUSE = {
  prefix: house.prefix,
  meta: house.meta,
  outbox: house.outbox,
  keyring: `${house.prefix}keyring`,
  /** List: the signed key statements. */
  keyStatements: `${house.prefix}key-statements`,
  /** Hash: the origin of the log in SQL, and how many entries it and the journal have reached. */
  logMark: `${house.prefix}log-mark`,
  /** Hash: gateway to what it last said of itself. */
  gateways: `${house.prefix}gateways`,
  /** Hash: gateway to the master keys that it can read. */
  masterReaders: `${house.prefix}master-readers`,
  /** Hash: an admin token's selector to its name, role and hash. */
  adminTokens: `${house.prefix}admin-tokens`,
  /** Sorted set: admin actions that have begun and not ended, by their time. */
  openActions: `${house.prefix}open-actions`,
  /** When a gateway first started with operator sign-in. */
  operatorSince: `${house.prefix}operator-since`,
  /** Set once the tables from the time of guests have moved to the beacon. */
  guestDefaultsLeft: `${house.prefix}guest-defaults-left`,
  /** Lease: who is restoring. Outside the prefix, since a restore empties that. */
  restorer: 'cutcard-restorer:{0}',
  /** What a forced restore keeps of the live state. Outside the prefix too. */
  carried: 'cutcard-carried:{0}',
} as const;
