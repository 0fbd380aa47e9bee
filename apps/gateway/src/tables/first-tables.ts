import { Injectable, type OnModuleInit } from '@nestjs/common';
import { PRESETS } from '#games/blackjack/rules';
import type { TableConfig } from '#protocol/table-view';
import { SetupError } from '#store/setup-error';
import { Store } from '#store/store';
import { checkConfig, DEFAULT_CLOCKS } from '#table/config';

const USUAL = { entropy: 'players', seats: 7, minBet: 100, maxBet: 50_000, clocks: DEFAULT_CLOCKS } as const;

const FIRST_TABLES: Record<string, TableConfig> = {
  blackjack: {
    ...USUAL,
    name: 'Blackjack',
    game: 'blackjack',
    rules: PRESETS['crypto-games'],
    scheme: 'seed-hash',
  },
  'blackjack-vrf': {
    ...USUAL,
    name: 'Classic Blackjack',
    game: 'blackjack',
    rules: PRESETS.classic,
    scheme: 'vrf',
  },
  mines: { ...USUAL, name: 'Mines', game: 'mines', rules: {}, scheme: 'vrf' },
};

/** Gives a new service its tables. A table is never deleted, so one that an admin closed stays closed. */
@Injectable()
export class FirstTables implements OnModuleInit {
  constructor(private readonly store: Store) {}

  async onModuleInit(): Promise<void> {
    for (const [id, config] of Object.entries(FIRST_TABLES)) {
      const reply = await this.store.tables.submit(id, {
        type: 'create',
        kind: id,
        config: checkConfig(config),
      });
      if (!reply.ok && reply.code !== 'table.exists')
        throw new SetupError(`cannot open table ${id}: ${reply.message}`);
    }
  }
}
