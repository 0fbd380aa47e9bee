import type { TableConfig, TableStatus } from '#protocol/table-view';
import type { RoundKeys, TableState, Totals } from '#table/state';
import { Coalesced } from './coalesced.js';
import { keysOfShard } from './layout.js';
import type { Link } from './link.js';
import { loadScript } from './script.js';

const readSummaries = loadScript('read-summaries');

/** What can be known of a table without loading it. Written in the same call as the commit that changes it. */
export interface TableSummary {
  readonly id: string;
  readonly kind: string;
  readonly status: TableStatus;
  readonly config: TableConfig;
  readonly nextConfig: TableConfig | null;
  readonly seated: number;
  readonly totals: Totals;
  /** The keys that the current round needs. Null at a closed table. */
  readonly keys: RoundKeys | null;
}

export function summarise({ view, totals, custody }: TableState): TableSummary {
  const { id, kind, status, config, nextConfig, seats, round } = view;
  return {
    id,
    kind,
    status,
    config,
    nextConfig,
    seated: seats.length,
    totals,
    keys: round && (custody?.keys ?? null),
  };
}

export function summaryDiffers(before: TableState, after: TableState): boolean {
  return (
    before.view.round?.number !== after.view.round?.number ||
    before.view.seats.length !== after.view.seats.length ||
    before.view.status !== after.view.status ||
    before.view.config !== after.view.config ||
    before.view.nextConfig !== after.view.nextConfig
  );
}

/** Every table's summary, as of the last refresh. A refresh reads only what has changed. */
export class Summaries {
  /** Equal configs are one object, however many copies of a table there are. */
  readonly byId = new Map<string, TableSummary>();
  private readonly configs = new Map<string, TableConfig>();
  private readonly listeners: ((summary: TableSummary) => void)[] = [];
  private readonly lastChange = new Map<number, number>();
  private readonly reading = new Coalesced(async () => {
    await Promise.all(this.link.shardGroups.map((shards) => this.read(shards)));
  });

  constructor(private readonly link: Link) {}

  /** Afterwards `byId` holds every commit that was acknowledged before the call. */
  refresh(): Promise<void> {
    return this.reading.run();
  }

  onChange(listener: (summary: TableSummary) => void): void {
    this.listeners.push(listener);
  }

  private shared(config: TableConfig): TableConfig {
    const text = JSON.stringify(config);
    if (!this.configs.has(text)) this.configs.set(text, config);
    return this.configs.get(text) ?? config;
  }

  private async read(shards: readonly number[]): Promise<void> {
    const results = await this.link.run<[number, ...string[]][]>(readSummaries, shards[0] ?? 0, (call) => ({
      shards: shards.map(keysOfShard).map((keys) => ({
        meta: call.key(keys.meta),
        summaries: call.key(keys.summaries),
        changes: call.key(keys.summaryChanges),
        since: this.lastChange.get(keys.shard) ?? 0,
      })),
    }));
    for (const [index, [last, ...texts]] of results.entries()) {
      this.lastChange.set(shards[index] ?? 0, last);
      for (const text of texts) {
        const read = JSON.parse(text) as TableSummary;
        const nextConfig = read.nextConfig && this.shared(read.nextConfig);
        const summary = { ...read, config: this.shared(read.config), nextConfig };
        this.byId.set(summary.id, summary);
        for (const listener of this.listeners) listener(summary);
      }
    }
  }
}
