import type { BeaconChain } from '#dealer/beacon';
import type { Connection } from './connection.js';
import type { Judge } from './evidence.js';
import type { ClientStorage } from './storage.js';
import type { TrustedKeys } from './trusted-keys.js';

/** What all the tables of one client share. */
export interface Session {
  readonly url: string;
  readonly connection: Connection;
  readonly keys: TrustedKeys;
  readonly player: string | undefined;
  readonly storage: ClientStorage | undefined;
  readonly judge: Judge;
  readonly judgesOwnRoundsOnly: boolean;
  readonly beaconChains: readonly BeaconChain[];
  /** Set by the first failed round. No more bets are made after it. */
  failure?: string;
}
