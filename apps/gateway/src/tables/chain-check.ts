import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { TableConfig } from '#protocol/table-view';
import { SetupError } from '#store/setup-error';
import { Store } from '#store/store';
import { Settings } from '../settings.js';

/** What keeps this gateway from locking a round under that config, if anything does. */
export function missingChain(
  { beaconChains }: Settings,
  table: string,
  { chain }: TableConfig,
): string | undefined {
  if (chain === undefined || beaconChains.some(({ hash }) => hash === chain)) return undefined;
  return `table ${table} uses the beacon chain ${chain}, which is neither quicknet nor the one in CUTCARD_BEACON_CHAIN_FILE`;
}

/** Stops the start of a gateway that would take bets which it can never deal for. */
@Injectable()
export class ChainCheck implements OnModuleInit {
  constructor(
    private readonly store: Store,
    private readonly settings: Settings,
  ) {}

  async onModuleInit(): Promise<void> {
    await this.store.summaries.refresh();
    for (const { id, status, keys, config, nextConfig } of this.store.summaries.byId.values()) {
      // A closed table has keys until its last round ends.
      if (status === 'closed' && !keys) continue;
      const problem =
        missingChain(this.settings, id, config) ??
        (status !== 'closed' && nextConfig && missingChain(this.settings, id, nextConfig));
      if (problem) {
        throw new SetupError(
          `${problem}; start with that chain's file, close the table or change its chain, and let its round end`,
        );
      }
    }
  }
}
