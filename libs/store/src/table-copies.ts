import { inBatches } from './in-batches.js';
import type { Store } from './store.js';
import type { TableSummary } from './summaries.js';
import type { Request } from './table-queue.js';

/**
 * Gives the copies that quick join opened the config and the status of their original, as of the summaries' last
 * refresh. A closed copy stays closed until quick join needs it. Safe to repeat, on any gateway.
 * Returns how many changes it asked for.
 */
export async function alignCopies({ summaries, tables }: Store): Promise<number> {
  const work: { table: string; request: Request }[] = [];
  for (const copy of summaries.byId.values()) {
    const original = summaries.byId.get(copy.kind);
    if (!original || original === copy || copy.status === 'closed') continue;
    for (const request of differences(copy, original)) work.push({ table: copy.id, request });
  }
  await inBatches(work, ({ table, request }) => tables.submit(table, request));
  return work.length;
}

function differences(copy: TableSummary, original: TableSummary): Request[] {
  const config = original.nextConfig ?? original.config;
  const requests: Request[] = [];
  if ((copy.nextConfig ?? copy.config) !== config) requests.push({ type: 'change', config });
  if (copy.status !== original.status) requests.push({ type: 'set-status', status: original.status });
  return requests;
}
