import { Injectable } from '@nestjs/common';
import { expireGuests } from '#store/guest-expiry';
import { inBatches } from '#store/in-batches';
import { Store } from '#store/store';
import { LimitSettings } from './limit-settings.js';

const GUEST_PAUSE_MS = 5_000;
const TABLE_PAUSE_MS = 1_000;

/** Removes abandoned guests, and closes the copies that quick join opened once they stand empty. */
@Injectable()
export class Expiry {
  private empty = new Map<string, { readonly rounds: number; readonly sinceMs: number }>();

  constructor(
    private readonly store: Store,
    private readonly limits: LimitSettings,
  ) {
    store.every(GUEST_PAUSE_MS, () => expireGuests(store.link, Date.now() - limits.guestIdleMs));
    store.every(TABLE_PAUSE_MS, () => this.closeEmptyCopies());
  }

  private async closeEmptyCopies(): Promise<void> {
    const { summaries, tables } = this.store;
    await summaries.refresh();
    const nowMs = performance.now();
    const before = this.empty;
    const due: string[] = [];
    this.empty = new Map();
    for (const { id, kind, status, seated, totals } of summaries.byId.values()) {
      if (id === kind || status !== 'open' || seated > 0) continue;
      const known = before.get(id);
      const sinceMs = known?.rounds === totals.rounds ? known.sinceMs : nowMs;
      if (nowMs - sinceMs >= this.limits.emptyTableMs) due.push(id);
      else this.empty.set(id, { rounds: totals.rounds, sinceMs });
    }
    await inBatches(due, (id) => tables.submit(id, { type: 'close-if-empty' }));
  }
}
