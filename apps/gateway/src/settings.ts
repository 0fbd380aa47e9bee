import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseChainInfo, QUICKNET, type BeaconChain } from '#dealer/beacon';
import type { DatabasePlace } from '#history/schema';
import { MAX_AMOUNT } from '#protocol/table-view';
import { SetupError } from '#store/setup-error';
import { Variables } from './variables.js';

const DRAND_RELAYS = ['https://api.drand.sh', 'https://api2.drand.sh', 'https://api3.drand.sh'];
const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'] as const;

export interface Place {
  readonly host: string;
  readonly port: number;
  readonly dataDir: string;
  readonly redisUrl: string;
}

/** What more than one module needs. A module reads the settings that are its own from `variables`. */
export class Settings implements Place {
  readonly host: string;
  readonly port: number;
  readonly dataDir: string;
  readonly redisUrl: string;
  readonly replicas: number | undefined;
  /** How long a stopping gateway goes on serving after its readiness has dropped. */
  readonly drainMs: number;
  readonly masterKeyFile: string;
  readonly maxBacklog: number;
  readonly guestChips: number;
  /** How long news that asks nothing of its reader may wait, so as to share a write with the next. */
  readonly deliveryDelayMs: number;
  readonly maxTablesPerKind: number;
  /** The first is the one that new beacon tables use. */
  readonly beaconChains: readonly BeaconChain[];
  readonly beaconRelays: readonly string[];
  readonly logLevel: (typeof LOG_LEVELS)[number];

  constructor(
    readonly variables: Variables,
    place: Place,
  ) {
    ({ host: this.host, port: this.port, dataDir: this.dataDir, redisUrl: this.redisUrl } = place);
    this.replicas = variables.integer('CUTCARD_REDIS_REPLICAS', 0, 9);
    const isOnlyGateway = variables.text('REDIS_URL') === undefined;
    this.drainMs = variables.integer('CUTCARD_DRAIN_MS', 0, 600_000) ?? (isOnlyGateway ? 0 : 2_000);
    this.masterKeyFile = variables.text('CUTCARD_MASTER_KEY_FILE') ?? join(place.dataDir, 'master-key');
    this.maxBacklog = variables.integer('CUTCARD_MAX_BACKLOG', 1, 1e9) ?? 100_000;
    this.guestChips = variables.integer('CUTCARD_GUEST_CHIPS', 1, MAX_AMOUNT) ?? 1_000_000;
    this.deliveryDelayMs = variables.integer('CUTCARD_DELIVERY_DELAY_MS', 0, 1_000) ?? 50;
    this.maxTablesPerKind = variables.integer('CUTCARD_MAX_TABLES_PER_KIND', 1, 100_000) ?? 2_000;
    const chainFile = variables.text('CUTCARD_BEACON_CHAIN_FILE');
    this.beaconChains = chainFile === undefined ? [QUICKNET] : [readChain(chainFile), QUICKNET];
    this.beaconRelays = variables.httpUrls('CUTCARD_BEACON_RELAYS') ?? DRAND_RELAYS;
    this.logLevel = variables.oneOf('CUTCARD_LOG_LEVEL', LOG_LEVELS) ?? 'info';
  }
}

/** Throws `SetupError`. */
export function readSettings(env: NodeJS.ProcessEnv, place: Place): Settings {
  return new Settings(new Variables(env), place);
}

/** Throws `SetupError`. */
export function databasePlace({ variables, dataDir }: Settings): DatabasePlace {
  const url = variables.text('DATABASE_URL');
  if (url === undefined) return { file: join(dataDir, 'history.db') };
  // The host is left out for a Unix socket.
  if (/^postgres(ql)?:\/\//.test(url) && URL.canParse(url.replace('@/', '@host/'))) return { url };
  throw new SetupError(
    'DATABASE_URL must be a PostgreSQL address, such as postgres://user:password@host/database, with any / ? # in the password percent-encoded',
  );
}

function readChain(path: string): BeaconChain {
  try {
    return parseChainInfo(JSON.parse(new TextDecoder().decode(readFileSync(path))));
  } catch (error) {
    throw new SetupError(`CUTCARD_BEACON_CHAIN_FILE: ${(error as Error).message}`);
  }
}
