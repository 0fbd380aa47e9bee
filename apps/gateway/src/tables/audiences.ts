import { Injectable } from '@nestjs/common';
import { MAX_TABLES_PER_CONNECTION } from '#protocol/commands';
import { RefusalError } from '#protocol/errors';
import type { TableEvent, Version } from '#protocol/events';
import type { TableTime, TableView } from '#protocol/table-view';
import type { Entry } from '#store/entry';
import { Store } from '#store/store';
import type { TableCopy } from '#store/table-copy';
import { liveBetAt, seatOf } from '#table/view';
import { Connections } from '../sockets/connections.js';
import { Delivery } from '../sockets/delivery.js';
import { Packet, type Peer } from '../sockets/peer.js';

/** After these a seated player may have something to do, so they are not held back. */
const CALLS_TO_ACT = new Set<TableEvent['type']>(['committed', 'locked', 'dealt']);

interface Audience {
  /** Those who have the table's current version. */
  readonly peers: Set<Peer>;
  /** Those, and the ones still waiting for it, each with how many of its requests have not failed. */
  readonly holders: Map<Peer, number>;
  readonly following: Promise<void>;
}

/** Who is watching which table on this gateway, and getting each commit's events to them. */
@Injectable()
export class Audiences {
  private readonly byTable = new Map<string, Audience>();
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
      const peers = this.byTable.get(copy.id)?.peers;
      if (!peers?.size || !copy.state) return;
      this.uncounted.add(copy.id);
      const packet = this.snapshotOf(copy, copy.state.view);
      for (const peer of peers) delivery.soon(peer, packet);
    });
    connections.on('left', (peer) => {
      for (const table of peer.tables) this.remove(peer, table);
    });
  }

  /** Queues what the peer lacks, and from then on every event. Throws `RefusalError`. */
  async add(peer: Peer, table: string, since?: Version): Promise<{ version: Version; now: TableTime }> {
    if (!peer.isConnected) throw new RefusalError('service.unavailable');
    this.checkRoom(peer, table);
    let audience = this.byTable.get(table);
    if (!audience) {
      audience = { peers: new Set(), holders: new Map(), following: this.store.tables.follow(table) };
      this.byTable.set(table, audience);
    }
    audience.holders.set(peer, (audience.holders.get(peer) ?? 0) + 1);
    peer.tables.add(table);
    try {
      await audience.following;
      const copy = await this.store.tables.read(table);
      const later = since === undefined ? [] : await copy.readAfter(since);
      // The peer is brought to exactly the copy's version, since it hears of the rest as the copy does.
      const missed = later.slice(0, later.findIndex(({ version }) => version === copy.version) + 1);
      if (missed.length === 0 && since !== copy.version) peer.queue(this.snapshotOf(copy, copy.state.view));
      for (const entry of missed) peer.queue(eventsOf(table, entry));
      if (audience.holders.has(peer)) audience.peers.add(peer);
      this.uncounted.add(table);
      return { version: copy.version, now: this.store.sweeper.now(copy.keys.shard) };
    } catch (error) {
      // A client that reconnects may ask twice, and the other request may yet succeed.
      const requests = audience.holders.get(peer);
      if (requests === 1) this.remove(peer, table);
      else if (requests) audience.holders.set(peer, requests - 1);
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
    const audience = this.byTable.get(table);
    peer.tables.delete(table);
    if (audience?.peers.delete(peer)) this.uncounted.add(table);
    audience?.holders.delete(peer);
    if (audience?.holders.size !== 0) return;
    this.byTable.delete(table);
    this.store.tables.unfollow(table);
  }

  /** For each table that has any: the connections that watch it without a seat. */
  spectatorCounts(): Record<string, number> {
    for (const table of this.uncounted) {
      const view = this.store.tables.peek(table)?.state?.view;
      const { length } = [...(this.byTable.get(table)?.peers ?? [])].filter(
        ({ identity }) => !(view && identity && seatOf(view, identity.player)),
      );
      if (length > 0) this.spectators.set(table, length);
      else this.spectators.delete(table);
    }
    this.uncounted.clear();
    return Object.fromEntries(this.spectators);
  }

  private announce(copy: TableCopy, entry: Entry): void {
    const peers = this.byTable.get(copy.id)?.peers;
    if (!peers?.size || !copy.state) return;
    if (entry.change.events.some(({ type }) => type === 'sat' || type === 'left'))
      this.uncounted.add(copy.id);
    const packet = eventsOf(copy.id, entry);
    const called = playersCalled(copy.state.view, entry.change.events);
    for (const peer of peers) {
      const isCalled = called.length > 0 && peer.identity && called.includes(peer.identity.player);
      if (isCalled) this.delivery.soon(peer, packet);
      else this.delivery.later(peer, packet);
    }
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

/** The players whom these events ask for a bet, a seed or a move. */
function playersCalled(view: TableView, events: readonly TableEvent[]): string[] {
  if (events.some(({ type }) => CALLS_TO_ACT.has(type))) return view.seats.map(({ player }) => player);
  const last = events.at(-1);
  if (last?.type !== 'moved') return [];
  return view.seats
    .filter(({ seat }) => liveBetAt(view.round, seat)?.moveDeadline === last.moveDeadline)
    .map(({ player }) => player);
}
