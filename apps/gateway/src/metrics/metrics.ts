import { Injectable } from '@nestjs/common';
import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import { currentKey } from '#store/keyring-draft';
import { Store } from '#store/store';
import type { TableSummary } from '#store/summaries';
import { CommandRouter } from '../sockets/command-router.js';
import { Connections } from '../sockets/connections.js';

const MOVE_BUCKETS_SECONDS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5];

/** The sealing key is replaced exactly when the master key is. */
const AGED_KEYS = { vrf: 'vrf', signing: 'signing', master: 'sealing' } as const;

type Reading = readonly [labels: Record<string, string>, value: number];

/** Counters cover this gateway's own work. Everything else is worked out when it is asked for. */
@Injectable()
export class Metrics {
  private readonly registry = new Registry();

  constructor(
    private readonly store: Store,
    router: CommandRouter,
    connections: Connections,
  ) {
    this.countPlay(router);
    this.gauge('cutcard_connections', 'Open connections to this gateway', [], () => [
      [{}, connections.peers.size],
    ]);
    this.gauge('cutcard_history_backlog', 'Entries waiting to move to SQL', [], () => [
      [{}, store.sweeper.backlog],
    ]);
    this.gaugeByTable('cutcard_seated_players', 'Players in a seat', ({ seated }) => seated);
    this.gaugeByTable(
      'cutcard_house_result_hundredths',
      'Stakes taken less payouts made',
      ({ totals }) => totals.house,
    );
    this.gauge('cutcard_key_age_seconds', 'The age of each current key', ['type'], () =>
      Object.entries(AGED_KEYS).map(([type, held]) => {
        const { createdAt } = currentKey(store.keyring.keys.held, held);
        return [{ type }, (Date.now() - Date.parse(createdAt)) / 1000];
      }),
    );
    this.gauge('process_resident_memory_bytes', 'Resident memory', [], () => [
      [{}, process.memoryUsage.rss()],
    ]);
    const cpu = this.counter('process_cpu_seconds_total', 'User and system CPU time', [], () => {
      const { user, system } = process.cpuUsage();
      cpu.reset();
      cpu.inc((user + system) / 1e6);
    });
  }

  async text(): Promise<string> {
    await this.store.summaries.refresh();
    return this.registry.metrics();
  }

  private countPlay(router: CommandRouter): void {
    const { tables } = this.store;
    const settled = this.counter('cutcard_rounds_total', 'Rounds settled', ['game']);
    const cancelled = this.counter('cutcard_cancelled_rounds_total', 'Rounds cancelled before the lock', [
      'reason',
    ]);
    const withheld = this.counter('cutcard_withheld_seats_total', 'Seats that did not reveal in time');
    const conflicts = this.counter('cutcard_version_conflicts_total', 'Commits that were decided again');
    const refusals = this.counter('cutcard_refusals_total', 'Socket commands refused', ['code']);
    const moves = new Histogram({
      name: 'cutcard_move_seconds',
      help: 'From receiving a move to acknowledging it, stored',
      buckets: MOVE_BUCKETS_SECONDS,
      registers: [this.registry],
    });
    tables.on('conflict', () => conflicts.inc());
    tables.on('committed', (_, { change }, before) => {
      for (const event of change.events) {
        if (event.type === 'settled') settled.inc({ game: before?.view.config.game });
        else if (event.type === 'cancelled') cancelled.inc({ reason: event.reason });
        else if (event.type === 'withheld') withheld.inc();
      }
    });
    router.on('answered', (command, reply, elapsedMs) => {
      if (!reply.ok) refusals.inc({ code: reply.code });
      else if (command === 'act') moves.observe(elapsedMs / 1000);
    });
  }

  private counter(name: string, help: string, labelNames: string[] = [], collect?: () => void): Counter {
    return new Counter({ name, help, labelNames, collect, registers: [this.registry] });
  }

  /** Readings with the same labels add up. */
  private gauge(name: string, help: string, labelNames: string[], read: () => Reading[]): void {
    new Gauge({
      name,
      help,
      labelNames,
      registers: [this.registry],
      collect(): void {
        this.reset();
        for (const [labels, value] of read()) this.inc(labels, value);
      },
    });
  }

  /** Copies count under their original, which keeps the number of series small. */
  private gaugeByTable(name: string, help: string, read: (table: TableSummary) => number): void {
    this.gauge(name, `${help}, on all gateways`, ['table'], () =>
      [...this.store.summaries.byId.values()].map((summary) => [{ table: summary.kind }, read(summary)]),
    );
  }
}
