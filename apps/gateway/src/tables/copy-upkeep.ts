import { Injectable } from '@nestjs/common';
import { inBatches } from '#store/in-batches';
import { Store } from '#store/store';
import type { TableSummary } from '#store/summaries';
import { alignCopies } from '#store/table-copies';
import { LimitSettings } from '../limits/limit-settings.js';

const PAUSE_MS = 2_000;

/**
 * Looks after the copies that quick join opened: they follow their original, also if the gateway that changed
 * it died, and close once they stand empty. While no table changes, it looks at none.
 */
@Injectable()
export class CopyUpkeep {
  /** The longest empty come first. */
  private readonly empty = new Map<string, { readonly rounds: number; readonly sinceMs: number }>();
  private isAligned = false;

  constructor(
    private readonly store: Store,
    private readonly limits: LimitSettings,
  ) {
    store.summaries.onChange((summary) => {
      this.note(summary);
    });
    store.every(PAUSE_MS, async () => {
      await store.summaries.refresh();
      await Promise.all([this.align(), this.closeEmpty()]);
    });
  }

  private note({ id, kind, status, seated, totals: { rounds } }: TableSummary): void {
    const isEmpty = id !== kind && status === 'open' && seated === 0;
    this.isAligned = false;
    if (isEmpty && this.empty.get(id)?.rounds === rounds) return;
    this.empty.delete(id);
    if (isEmpty) this.empty.set(id, { rounds, sinceMs: performance.now() });
  }

  private async align(): Promise<void> {
    if (this.isAligned) return;
    // First, since a change that is read meanwhile must undo it.
    this.isAligned = true;
    if ((await alignCopies(this.store)) > 0) this.isAligned = false;
  }

  private async closeEmpty(): Promise<void> {
    const due: string[] = [];
    for (const [id, { sinceMs }] of this.empty) {
      if (performance.now() - sinceMs < this.limits.emptyTableMs) break;
      due.push(id);
    }
    await inBatches(due, (id) => this.store.tables.submit(id, { type: 'close-if-empty' }));
  }
}
