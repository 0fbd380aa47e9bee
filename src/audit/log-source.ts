import { setTimeout as sleep } from 'node:timers/promises';
import { readCheckpoint } from '#audit/checkpoint';
import { LOG_PAGE_ENTRIES } from '#audit/log-entry';
import type { Note } from '#protocol/statements';
import { cannotRead } from '../input-stream.js';
import { jsonObjects } from '../json-objects.js';
import { asCheckpoint, readCheckpointFrom } from './checkpoint-file.js';

/** A long audit should outlast a gateway's restart or a rate limit. */
const RETRY_PAUSES_MS = [250, 1_000, 3_000, 8_000];

export interface SourceEntry {
  readonly value: Record<string, unknown>;
  /** In a saved log. */
  readonly line?: number;
}

export interface LogSource {
  readonly checkpoint: Note;
  readonly entries: AsyncIterable<SourceEntry>;
  readonly isLive: boolean;
}

/** A service's address, or a saved log: a checkpoint, then an entry a line. Throws `UsageError`. */
export async function openLog(source: string): Promise<LogSource> {
  if (/^https?:\/\//i.test(source) && URL.canParse(source)) {
    const { origin, pathname } = new URL(source);
    if (!/\.(jsonl|ndjson|json)$/i.test(pathname)) {
      const base = `${origin}${pathname.replace(/\/(api\/log(\/.*)?)?$/, '')}/api/log`;
      const checkpoint = await readCheckpointFrom(`${base}/checkpoint`);
      return { checkpoint, entries: liveEntries(base, readCheckpoint(checkpoint).size), isLive: true };
    }
  }
  const entries = jsonObjects(source);
  const first = await entries.next();
  if (first.done) throw cannotRead(source, 'it is empty');
  if ('commitment' in first.value.value) {
    throw cannotRead(source, 'it holds records but no checkpoint; check those with `cutcard verify round`');
  }
  return { checkpoint: asCheckpoint(source, first.value.value.checkpoint), entries, isLive: false };
}

/** Ends early if the service runs out of entries, which the audit then reports. */
async function* liveEntries(base: string, size: number): AsyncGenerator<SourceEntry> {
  const fetchFrom = (start: number): Promise<SourceEntry[]> => {
    const limit = Math.min(LOG_PAGE_ENTRIES, size - start);
    const page =
      limit > 0 ? fetchPage(`${base}/entries?start=${start}&limit=${limit}`, limit) : Promise.resolve([]);
    // It is awaited only after the page before has been handed on.
    page.catch(() => undefined);
    return page;
  };
  let start = 0;
  let next = fetchFrom(start);
  for (let page; (page = await next).length > 0;) {
    next = fetchFrom((start += page.length));
    yield* page;
  }
}

async function fetchPage(url: string, limit: number): Promise<SourceEntry[]> {
  for (let attempt = 0; ; attempt++) {
    try {
      const page: SourceEntry[] = [];
      for await (const { value } of jsonObjects(url)) if (page.push({ value }) === limit) break;
      return page;
    } catch (error) {
      if (attempt === RETRY_PAUSES_MS.length) throw error;
      await sleep(RETRY_PAUSES_MS[attempt]);
    }
  }
}
