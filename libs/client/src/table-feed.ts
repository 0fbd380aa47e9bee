import { RefusalError } from '#protocol/errors';
import { eventNumber, type EventsMessage, type SnapshotMessage, type Version } from '#protocol/events';
import type { TableTime, TableView } from '#protocol/table-view';
import { applyEvent } from '#table/view';
import type { Connection } from './connection.js';
import { assertPossible } from './sightings.js';
import type { Cause } from './witness.js';

/** Keeps a table's view in step with the service, across gaps and reconnections. Malformed news throws. */
export class TableFeed {
  view: TableView;
  version: Version;
  /** Set while the view may lack what happened before a reply. It never rejects. */
  resuming: Promise<void> | undefined;
  private clockOffsetMs = 0;

  constructor(
    private readonly connection: Connection,
    first: SnapshotMessage,
    private readonly changed: (cause: Cause) => void,
  ) {
    assertPossible(first.table, first.view);
    ({ view: this.view, version: this.version } = first);
    this.setClock(first.now);
  }

  /** The table's clock, to compare with the deadlines in the view. */
  get now(): TableTime {
    return performance.now() + this.clockOffsetMs;
  }

  takeSnapshot({ view, version, now }: SnapshotMessage): void {
    assertPossible(this.view.id, view);
    this.view = view;
    this.version = version;
    this.setClock(now);
    this.changed({});
  }

  takeEvents({ version, now, events }: EventsMessage): void {
    const known = eventNumber(this.version);
    const last = eventNumber(version);
    if (last <= known) return;
    if (last - events.length !== known) {
      if (!this.resuming) this.resume();
      return;
    }
    this.version = version;
    this.setClock(now);
    for (const event of events) {
      const view = applyEvent(this.view, event);
      assertPossible(this.view.id, view);
      this.view = view;
      this.changed({ event });
    }
  }

  /** Asks for all that has happened since the known version. */
  resume(): void {
    const resuming = this.connection
      .request('watch', { table: this.view.id, since: this.version })
      .then(({ now }) => {
        this.setClock(now);
      })
      .catch((error: unknown) => {
        if (error instanceof RefusalError) this.connection.close(error);
      })
      .finally(() => {
        if (this.resuming === resuming) this.resuming = undefined;
      });
    this.resuming = resuming;
  }

  private setClock(now: TableTime): void {
    this.clockOffsetMs = now - performance.now();
  }
}
