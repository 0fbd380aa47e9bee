import { join } from 'node:path';
import type { BeaconChain } from '#dealer/beacon';
import type { TableClocks, TableConfig } from '#protocol/table-view';
import { Store } from '#store/store';
import { checkConfig, DEFAULT_CLOCKS } from '#table/config';
import type { TestService } from './service.js';

export type TablePlan = Partial<Omit<TableConfig, 'clocks'>> & { readonly clocks?: Partial<TableClocks> };

/** The service's own store, keys and all. It fires no clocks: those stay with the gateways under test. */
export async function openBackstage(service: TestService, beaconChains: BeaconChain[] = []): Promise<Store> {
  const store = await Store.open({
    redisUrl: service.redisUrl,
    masterKeyFile: join(service.dataDir, 'master-key'),
    maxBacklog: 100_000,
    beaconChains,
    report: () => undefined,
  });
  await store.stopJobs();
  return store;
}

let tablesOpened = 0;

/** Opens a table, by default of classic seed-hash blackjack, and returns its id. */
export async function openTable(store: Store, plan: TablePlan = {}): Promise<string> {
  const id = `table${++tablesOpened}`;
  const config = checkConfig({
    name: id,
    game: 'blackjack',
    rules: {},
    scheme: 'seed-hash',
    entropy: plan.chain === undefined ? 'players' : 'beacon',
    seats: 3,
    minBet: 100,
    maxBet: 10_000,
    ...plan,
    clocks: { ...DEFAULT_CLOCKS, ...plan.clocks },
  });
  const reply = await store.tables.submit(id, { type: 'create', kind: id, config });
  if (!reply.ok) throw new Error(reply.message);
  return id;
}
