import { eventNumber, type Version } from '#protocol/events';
import { withChange, type TableState } from '#table/state';
import { decodeEntry, type Entry } from './entry.js';
import { keysFor, type ShardKeys } from './layout.js';
import type { Link } from './link.js';
import { loadScript } from './script.js';

const readTable = loadScript('read-table');

const SNAPSHOT_EVERY_ENTRIES = 48;
const RECENT_VERSIONS = 16;

export interface CopyListener {
  /** A commit is durable, and `copy.state` now includes it. */
  appended(copy: TableCopy, entry: Entry): void;
  /** The copy jumped to a state that does not follow from the entries given so far. */
  replaced(copy: TableCopy): void;
}

/** This gateway's copy of one table. It holds only what Redis has made durable, and may be behind. */
export class TableCopy {
  readonly keys: ShardKeys;
  /** The key of the table's log, and the name of its channel. */
  readonly log: string;
  /** Undefined while there is no such table. */
  state: TableState | undefined;
  version: Version = '';
  /** The Redis process that the table was last read from. */
  process = '';
  isStale = true;
  private recent: Version[] = [];
  private entriesSinceSnapshot = 0;

  constructor(
    readonly id: string,
    private readonly link: Link,
    private readonly listener: CopyListener,
  ) {
    this.keys = keysFor(id);
    this.log = this.keys.log(id);
  }

  get needsSnapshot(): boolean {
    return !this.state || this.entriesSinceSnapshot >= SNAPSHOT_EVERY_ENTRIES;
  }

  /**
   * Reads the entries after one of the copy's recent versions. They may end before or after the copy's own, and
   * there are none for a version that is too old or from another history.
   */
  async readAfter(version: Version): Promise<Entry[]> {
    if (version === this.version || !this.recent.includes(version)) return [];
    const [, snapshot, ...texts] = await this.read(version);
    return snapshot === '' ? texts.map(decodeEntry) : [];
  }

  append(entry: Entry, state: TableState, tookSnapshot = false): void {
    this.state = state;
    this.version = entry.version;
    this.entriesSinceSnapshot = tookSnapshot ? 0 : this.entriesSinceSnapshot + 1;
    if (this.recent.push(entry.version) > RECENT_VERSIONS) this.recent.shift();
    this.listener.appended(this, entry);
  }

  /** Takes a message from the table's channel: a commit after the version that it followed, or just a version. */
  hear(message: string): void {
    const split = message.indexOf('\n');
    const text = message.slice(split + 1);
    if (!this.state) this.isStale = true;
    else if (split < 0) this.isStale ||= !this.recent.includes(message);
    else if (message.slice(0, split) === this.version) this.follow(this.state, text);
    else if (!this.recent.includes(text.slice(0, text.indexOf('\n')))) this.isStale = true;
  }

  async catchUp(): Promise<void> {
    const [process, snapshot, ...texts] = await this.read(this.version);
    this.process = process;
    this.isStale = false;
    if (snapshot !== '') this.replace(snapshot, texts.map(decodeEntry));
    else for (const text of texts) if (this.state) this.follow(this.state, text);
  }

  /** See read-table.lua. */
  private read(version: Version): Promise<[process: string, snapshot: string | null, ...entries: string[]]> {
    return this.link.run(readTable, this.keys.shard, (call) => ({
      log: call.key(this.log),
      snapshot: call.key(this.keys.snapshot(this.id)),
      version,
    }));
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
    this.recent = entries.slice(-RECENT_VERSIONS).map(({ version }) => version);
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
