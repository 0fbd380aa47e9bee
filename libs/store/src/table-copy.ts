import { eventNumber, type Version } from '#protocol/events';
import { withChange, type TableState } from '#table/state';
import { decodeEntry, type Entry } from './entry.js';
import { keysFor, type ShardKeys } from './layout.js';
import type { Link } from './link.js';
import { loadScript } from './script.js';

const readTable = loadScript('read-table');

const SNAPSHOT_EVERY_ENTRIES = 48;
const RECENT_ENTRIES = 16;

export interface CopyListener {
  /** A commit is durable, and `copy.state` now includes it. */
  appended(copy: TableCopy, entry: Entry): void;
  /** The copy jumped to a state that does not follow from the entries given so far. */
  replaced(copy: TableCopy): void;
}

/** The part of an entry that a returning client needs. */
export type PublicEntry = Omit<Entry, 'change'>;

/** This gateway's copy of one table. It holds only what Redis has made durable, and may be behind. */
export class TableCopy {
  readonly keys: ShardKeys;
  /** Undefined while there is no such table. */
  state: TableState | undefined;
  version: Version = '';
  /** The Redis process that the table was last read from. */
  process = '';
  isStale = true;
  private recent: PublicEntry[] = [];
  private entriesSinceSnapshot = 0;

  constructor(
    readonly id: string,
    private readonly link: Link,
    private readonly listener: CopyListener,
  ) {
    this.keys = keysFor(id);
  }

  get needsSnapshot(): boolean {
    return !this.state || this.entriesSinceSnapshot >= SNAPSHOT_EVERY_ENTRIES;
  }

  /** The entries after a version, or undefined if it is too old or from another history. */
  entriesAfter(version: Version): PublicEntry[] | undefined {
    const index = this.recent.findLastIndex((entry) => entry.version === version);
    return index < 0 ? undefined : this.recent.slice(index + 1);
  }

  append(entry: Entry, state: TableState, tookSnapshot = false): void {
    const { version, now, eventsJson } = entry;
    this.state = state;
    this.version = version;
    this.entriesSinceSnapshot = tookSnapshot ? 0 : this.entriesSinceSnapshot + 1;
    if (this.recent.push({ version, now, eventsJson }) > RECENT_ENTRIES) this.recent.shift();
    this.listener.appended(this, entry);
  }

  /** Takes a message from the table's channel: a commit after the version that it followed, or just a version. */
  hear(message: string): void {
    const split = message.indexOf('\n');
    const text = message.slice(split + 1);
    if (!this.state) this.isStale = true;
    else if (split < 0) this.isStale ||= !this.entriesAfter(message);
    else if (message.slice(0, split) === this.version) this.follow(this.state, text);
    else if (!this.entriesAfter(text.slice(0, text.indexOf('\n')))) this.isStale = true;
  }

  async catchUp(): Promise<void> {
    const [process, snapshot, ...texts] = await this.link.run<[string, string | null, ...string[]]>(
      readTable,
      this.keys.shard,
      (call) => ({
        log: call.key(this.keys.log(this.id)),
        snapshot: call.key(this.keys.snapshot(this.id)),
        version: this.version,
      }),
    );
    this.process = process;
    this.isStale = false;
    if (snapshot !== '') this.replace(snapshot, texts.map(decodeEntry));
    else for (const text of texts) if (this.state) this.follow(this.state, text);
  }

  private follow(state: TableState, text: string): void {
    const entry = decodeEntry(text);
    this.append(entry, withChange(state, entry.change));
  }

  private replace(snapshot: string | null, entries: readonly Entry[]): void {
    const { state, later } = replayLog(snapshot, entries);
    this.state = state;
    this.version = entries.at(-1)?.version ?? '';
    this.entriesSinceSnapshot = later.length;
    this.recent = entries
      .slice(-RECENT_ENTRIES)
      .map(({ version, now, eventsJson }) => ({ version, now, eventsJson }));
    this.listener.replaced(this);
  }
}

/** The state that a stored snapshot and log amount to, and the entries that came after the snapshot. */
export function replayLog(
  snapshot: string | null,
  entries: readonly Entry[],
): { state: TableState | undefined; later: Entry[] } {
  const base = snapshot === null ? undefined : (JSON.parse(snapshot) as TableState);
  const later = entries.filter(({ version }) => eventNumber(version) > (base?.eventCount ?? 0));
  return { state: base && later.reduce((state, entry) => withChange(state, entry.change), base), later };
}
