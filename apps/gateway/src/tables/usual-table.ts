import type { TableConfig } from '#protocol/table-view';
import { DEFAULT_CLOCKS } from '#table/config';
import type { SignIn } from '../auth/sign-in.js';
import type { Settings } from '../settings.js';

export const USUAL_TABLE = {
  scheme: 'vrf',
  entropy: 'players',
  seats: 7,
  minBet: 100,
  maxBet: 50_000,
  clocks: DEFAULT_CLOCKS,
} as const;

export interface Beacon {
  /** The hashes of the chains that this gateway is set up for. New beacon tables use the first. */
  readonly chains: readonly string[];
  readonly isUsual: boolean;
}

export function beaconOf({ beaconChains }: Settings, { takesGuests }: SignIn): Beacon {
  return { chains: beaconChains.map(({ hash }) => hash), isUsual: !takesGuests };
}

/** Whether one seat's seed changes another's cards. */
export function isShared({ game, seats }: TableConfig): boolean {
  return game === 'blackjack' && seats > 1;
}

/** Where chips may be worth something, the house must not be able to pick a deal by withholding seeds. */
export function withUsualEntropy(config: TableConfig, beacon: Beacon): TableConfig {
  if (!beacon.isUsual || !isShared(config) || config.entropy === 'beacon') return config;
  return { ...config, entropy: 'beacon', chain: beacon.chains[0] };
}
