import type { Version } from '#protocol/events';
import type { TableTime } from '#protocol/table-view';
import type { Change } from '#table/state';

/** One commit in a table's log. */
export interface Entry {
  readonly version: Version;
  readonly now: TableTime;
  readonly change: Change;
  /** The public events as JSON. Encoded once, for Redis and for every socket. */
  readonly eventsJson: string;
}

export function createEntry(version: Version, now: TableTime, change: Change): Entry {
  return { version, now, change, eventsJson: JSON.stringify(change.events) };
}

/** Four lines, the version first, so that a script can read it without parsing JSON. */
export function encodeEntry({ version, now, change, eventsJson }: Entry): string {
  return `${version}\n${now}\n${eventsJson}\n${JSON.stringify({ custody: change.custody, answers: change.answers })}`;
}

export function decodeEntry(text: string): Entry {
  const [version = '', now, eventsJson = '', kept = ''] = text.split('\n');
  const change = JSON.parse(kept) as { -readonly [Field in keyof Change]: Change[Field] };
  change.events = JSON.parse(eventsJson) as Change['events'];
  return { version, now: Number(now), change, eventsJson };
}
