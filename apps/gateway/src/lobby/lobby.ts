import { Injectable } from '@nestjs/common';
import type { LobbyCommand } from '#protocol/commands';
import type { LobbyPage, LobbyTable } from '#protocol/events';
import { Coalesced } from '#store/coalesced';
import { Spectators } from '#store/spectators';
import { Store } from '#store/store';
import type { TableSummary } from '#store/summaries';
import { Audiences } from '../tables/audiences.js';
import { Returns } from './returns.js';

const DEFAULT_PAGE = 50;
const REPORT_PAUSE_MS = 1_000;

type Listing = readonly [id: string, place: string];

/** Tables that an admin made come before the copies that quick join opened, however many those are. */
const placeOf = ({ id, kind }: TableSummary): string => `${id === kind ? 0 : 1}${id}`;

function firstAfter(ordered: readonly Listing[], place: string): number {
  let [low, high] = [0, ordered.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((ordered[middle]?.[1] ?? '') > place) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The list of tables that are not closed. */
@Injectable()
export class Lobby {
  private readonly listed = new Map<string, string>();
  private ordered: Listing[] | undefined;
  private readonly rows = new WeakMap<TableSummary, LobbyTable>();
  private spectators = new Map<string, number>();
  private readonly reading: Coalesced;

  constructor(
    private readonly store: Store,
    private readonly returns: Returns,
    audiences: Audiences,
  ) {
    const spectators = new Spectators(store.link);
    store.every(REPORT_PAUSE_MS, () => spectators.report(audiences.spectatorCounts()));
    store.summaries.onChange((summary) => {
      if (this.listed.has(summary.id) === (summary.status !== 'closed')) return;
      if (!this.listed.delete(summary.id)) this.listed.set(summary.id, placeOf(summary));
      this.ordered = undefined;
    });
    this.reading = new Coalesced(async () => {
      [this.spectators] = await Promise.all([spectators.total(), store.summaries.refresh()]);
    });
  }

  refresh(): Promise<void> {
    return this.reading.run();
  }

  /** As of the last refresh. A table's row stays the same object until something in it changes. */
  page({ after, limit = DEFAULT_PAGE }: LobbyCommand): LobbyPage {
    const { byId } = this.store.summaries;
    this.ordered ??= [...this.listed].sort(([, a], [, b]) => (a < b ? -1 : 1));
    const last = after === undefined ? undefined : byId.get(after);
    const start = last ? firstAfter(this.ordered, placeOf(last)) : 0;
    const tables: LobbyTable[] = [];
    for (const [id] of this.ordered.slice(start, start + limit)) {
      const summary = byId.get(id);
      if (summary) tables.push(this.rowOf(summary));
    }
    return { tables, next: start + limit < this.ordered.length ? (tables.at(-1)?.id ?? null) : null };
  }

  private rowOf(summary: TableSummary): LobbyTable {
    let row = this.rows.get(summary);
    if (
      row?.spectators !== (this.spectators.get(summary.id) ?? 0) ||
      (row.returnToPlayer === null && this.returns.of(summary.config) !== null)
    ) {
      this.rows.set(summary, (row = this.describe(summary)));
    }
    return row;
  }

  private describe({ id, kind, status, config, seated, totals }: TableSummary): LobbyTable {
    return {
      id,
      kind,
      status,
      config,
      seated,
      spectators: this.spectators.get(id) ?? 0,
      returnToPlayer: this.returns.of(config),
      rounds: totals.rounds,
      withheldRate: totals.rounds === 0 ? 0 : totals.withheldRounds / totals.rounds,
    };
  }
}
