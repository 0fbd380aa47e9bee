import { Injectable } from '@nestjs/common';
import { MAX_TABLES_PER_CONNECTION } from '#protocol/commands';
import { RefusalError } from '#protocol/errors';
import type { Version } from '#protocol/events';
import type { TableTime, TableView } from '#protocol/table-view';
import type { Entry } from '#store/entry';
import { Store } from '#store/store';
import type { TableCopy } from '#store/table-copy';
import { Connections } from '../sockets/connections.js';
import { Delivery } from '../sockets/delivery.js';
import { Packet } from '../sockets/packets.js';
import type { Peer } from '../sockets/peer.js';
import { Audience } from './audience.js';

interface Watched {
  readonly audience: Audience;
  /** Its peers, and the ones still waiting to join it, each with how many of its requests have not failed. */
  readonly holders: Map<Peer, number>;
  readonly following: Promise<void>;
}

/** Who is watching which table on this gateway, and getting each commit's events to them. */
@Injectable()
export class Audiences {
  private readonly byTable = new Map<string, Watched>();
  private readonly spectators = new Map<string, number>();
  /** The tables whose seats or audience have changed since their spectators were counted. */
  private readonly uncounted = new Set<string>();

  constructor(
    private readonly store: Store,
    private readonly delivery: Delivery,
    connections: Connections,
  ) {
    store.tables.on('appended', (copy, entry) => {
      this.announce(copy, entry);
    });
    store.tables.on('replaced', (copy) => {
      const audience = this.byTable.get(copy.id)?.audience;
      if (!audience || audience.isEmpty || !copy.state) return;
      this.uncounted.add(copy.id);
      audience.announceSnapshot(this.snapshotOf(copy, copy.state.view), copy.state.view);
    });
    connections.on('left', (peer) => {
      for (const table of peer.tables) this.remove(peer, table);
    });
  }

  /** Queues what the peer lacks, and from then on every event. Throws `RefusalError`. */
  async add(peer: Peer, table: string, since?: Version): Promise<{ version: Version; now: TableTime }> {
    if (!peer.isConnected) throw new RefusalError('service.unavailable');
    this.checkRoom(peer, table);
    let watched = this.byTable.get(table);
    if (!watched) {
      const following = this.store.tables.follow(table);
      watched = { audience: new Audience(this.delivery), holders: new Map(), following };
      this.byTable.set(table, watched);
    }
    const { audience, holders, following } = watched;
    holders.set(peer, (holders.get(peer) ?? 0) + 1);
    peer.tables.add(table);
    try {
      await following;
      const copy = await this.store.tables.read(table);
      const later = since === undefined ? [] : await copy.readAfter(since);
      // The peer is brought to exactly the copy's version, since it hears of the rest as the copy does.
      const missed = later.slice(0, later.findIndex(({ version }) => version === copy.version) + 1);
      if (missed.length === 0 && since !== copy.version) peer.queue(this.snapshotOf(copy, copy.state.view));
      for (const entry of missed) peer.queue(eventsOf(table, entry));
      if (holders.has(peer)) audience.add(peer);
      this.uncounted.add(table);
      return { version: copy.version, now: this.store.sweeper.now(copy.keys.shard) };
    } catch (error) {
      // A client that reconnects may ask twice, and the other request may yet succeed.
      const requests = holders.get(peer);
      if (requests === 1) this.remove(peer, table);
      else if (requests) holders.set(peer, requests - 1);
      throw error;
    }
  }

  checkRoom(peer: Peer, table?: string): void {
    if (peer.tables.size < MAX_TABLES_PER_CONNECTION || (table !== undefined && peer.tables.has(table)))
      return;
    throw new RefusalError(
      'limit.exceeded',
      `A connection can follow ${MAX_TABLES_PER_CONNECTION} tables at most.`,
    );
  }

  remove(peer: Peer, table: string): void {
    const watched = this.byTable.get(table);
    peer.tables.delete(table);
    if (!watched?.holders.delete(peer)) return;
    watched.audience.delete(peer);
    this.uncounted.add(table);
    if (watched.holders.size > 0) return;
    this.byTable.delete(table);
    this.store.tables.unfollow(table);
  }

  /** For each table that has any: the connections that watch it without a seat. */
  spectatorCounts(): Record<string, number> {
    for (const table of this.uncounted) {
      const view = this.store.tables.peek(table)?.state?.view;
      const count = this.byTable.get(table)?.audience.countSpectators(view);
      if (count) this.spectators.set(table, count);
      else this.spectators.delete(table);
    }
    this.uncounted.clear();
    return Object.fromEntries(this.spectators);
  }

  private announce(copy: TableCopy, entry: Entry): void {
    const audience = this.byTable.get(copy.id)?.audience;
    if (!audience || audience.isEmpty || !copy.state) return;
    const { events } = entry.change;
    if (events.some(({ type }) => type === 'sat' || type === 'left')) this.uncounted.add(copy.id);
    audience.announce(eventsOf(copy.id, entry), copy.state.view, events);
  }

  private snapshotOf({ id: table, version, keys }: TableCopy, view: TableView): Packet {
    return Packet.of('snapshot', { table, version, now: this.store.sweeper.now(keys.shard), view });
  }
}

function eventsOf(table: string, { version, now, eventsJson }: Entry): Packet {
  return Packet.ofJson(
    'events',
    `{"table":"${table}","version":"${version}","now":${now},"events":${eventsJson}}`,
  );
}
