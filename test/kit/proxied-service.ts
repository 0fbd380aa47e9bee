import type { ClientOptions } from '#client/client';
import { openTable, type TablePlan } from './backstage.js';
import { startBeacon, type TestBeacon } from './beacon.js';
import { startLyingProxy, type LyingProxy } from './lying-proxy.js';
import { closeClients, seatGuest } from './players.js';
import { startService, type TestService } from './service.js';

/** Unlike blackjack, it has a move in every round. */
export const MINES = { game: 'mines' };

/** One service for many tests at once, each with a table and a proxy of its own. */
export class ProxiedService {
  beacon!: TestBeacon;
  service!: TestService;
  private readonly proxies: LyingProxy[] = [];

  async start(): Promise<void> {
    this.beacon = await startBeacon();
    this.service = await startService({ env: this.beacon.env });
  }

  /** A guest at a new table, behind a proxy that is honest so far. */
  async seat(plan: TablePlan = MINES, options: ClientOptions = {}) {
    const proxy = await startLyingProxy(this.service);
    this.proxies.push(proxy);
    const id = await openTable(proxy.store, { ...plan, clocks: { revealMs: 2_500, ...plan.clocks } });
    return {
      proxy,
      id,
      ...(await seatGuest(proxy.url, id, { beaconChains: [this.beacon.chain], ...options })),
    };
  }

  async stop(): Promise<void> {
    closeClients();
    await Promise.all(this.proxies.map((proxy) => proxy.stop()));
    await Promise.all([this.service.kill(), this.beacon.stop()]);
  }
}
