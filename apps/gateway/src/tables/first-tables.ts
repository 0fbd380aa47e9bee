import { Injectable, type OnModuleInit } from '@nestjs/common';
import { PRESETS } from '#games/blackjack/rules';
import type { TableConfig } from '#protocol/table-view';
import { HOUSE } from '#store/layout';
import { SetupError } from '#store/setup-error';
import { Store } from '#store/store';
import type { Request } from '#store/table-queue';
import { checkConfig } from '#table/config';
import { SignIn } from '../auth/sign-in.js';
import { Log } from '../log.js';
import { Settings } from '../settings.js';
import { beaconOf, USUAL_TABLE, withUsualEntropy, type Beacon } from './usual-table.js';

const FIRST_TABLES: Record<string, TableConfig> = {
  blackjack: {
    ...USUAL_TABLE,
    name: 'Blackjack',
    game: 'blackjack',
    rules: PRESETS['crypto-games'],
    scheme: 'seed-hash',
  },
  'blackjack-vrf': { ...USUAL_TABLE, name: 'Classic Blackjack', game: 'blackjack', rules: PRESETS.classic },
  mines: { ...USUAL_TABLE, name: 'Mines', game: 'mines', rules: {} },
};

/** Gives a new service its tables. A table is never deleted, so one that an admin closed stays closed. */
@Injectable()
export class FirstTables implements OnModuleInit {
  private readonly beacon: Beacon;

  constructor(
    private readonly store: Store,
    private readonly log: Log,
    settings: Settings,
    signIn: SignIn,
  ) {
    this.beacon = beaconOf(settings, signIn);
  }

  async onModuleInit(): Promise<void> {
    for (const [id, config] of Object.entries(FIRST_TABLES)) {
      await this.submit(id, {
        type: 'create',
        kind: id,
        config: checkConfig(withUsualEntropy(config, this.beacon)),
      });
    }
    if (this.beacon.isUsual) await this.leaveGuestDefaults();
  }

  /** Tables from the time of guests move to the beacon once. After that, an admin's choice stands. */
  private async leaveGuestDefaults(): Promise<void> {
    const { link, summaries } = this.store;
    await link.read((redis) => redis.setnx(HOUSE.operatorSince, new Date().toISOString()));
    if (await link.read((redis) => redis.exists(HOUSE.guestDefaultsLeft))) return;
    await summaries.refresh();
    for (const { id, kind, config: now, nextConfig } of summaries.byId.values()) {
      const planned = nextConfig ?? now;
      const config = withUsualEntropy(planned, this.beacon);
      if (id !== kind || config === planned) continue;
      await this.submit(id, { type: 'change', config: checkConfig(config) });
      this.log.write.info({ table: id }, 'operator sign-in is on, so the table now uses the beacon');
    }
    await link.read((redis) => redis.set(HOUSE.guestDefaultsLeft, 1));
  }

  private async submit(id: string, request: Request): Promise<void> {
    const reply = await this.store.tables.submit(id, request);
    if (!reply.ok && reply.code !== 'table.exists')
      throw new SetupError(`cannot open table ${id}: ${reply.message}`);
  }
}
