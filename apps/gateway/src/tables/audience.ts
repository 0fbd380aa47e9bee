import type { TableEvent } from '#protocol/events';
import type { TableView } from '#protocol/table-view';
import { liveBetAt, seatOf } from '#table/view';
import { Crowd } from '../sockets/crowd.js';
import type { Delivery } from '../sockets/delivery.js';
import type { Packet } from '../sockets/packets.js';
import type { Peer } from '../sockets/peer.js';

/** After these a seated player may have something to do, so they are not held back. */
const CALLS_TO_ACT = new Set<TableEvent['type']>(['committed', 'locked', 'dealt']);

/** Up to this many are told one by one, which lets the news of several tables share a write. */
const MAX_NEAR_SPECTATORS = 32;

/** The peers who have one table's current version, and the order in which its news reaches them. */
export class Audience {
  /** Everyone with a seat is here, so that the answer to a move never overtakes its events. */
  private readonly near = new Set<Peer>();
  private crowd: Crowd | undefined;

  constructor(private readonly delivery: Delivery) {}

  get isEmpty(): boolean {
    return this.near.size === 0 && !this.crowd?.peers.size;
  }

  /** The peer has been sent all the news so far, and gets what follows. */
  add(peer: Peer): void {
    this.crowd?.peers.delete(peer);
    this.near.add(peer);
  }

  delete(peer: Peer): void {
    this.crowd?.peers.delete(peer);
    this.near.delete(peer);
  }

  countSpectators(view: TableView | undefined): number {
    const { length } = [...this.near].filter((peer) => !view || !isSeated(peer, view));
    return length + (this.crowd?.peers.size ?? 0);
  }

  /** `view` is the table after the events. */
  announce(packet: Packet, view: TableView, events: readonly TableEvent[]): void {
    if (events.some(({ type }) => type === 'sat')) this.bringSeatedNear(view);
    const called = playersCalled(view, events);
    for (const peer of this.near) {
      const isCalled = called.length > 0 && peer.identity && called.includes(peer.identity.player);
      if (isCalled) this.delivery.soon(peer, packet);
      else this.delivery.later(peer, packet);
    }
    this.crowd?.tell(packet);
    // Only now, since one of them may be waiting for the answer to a leave.
    if (this.near.size > MAX_NEAR_SPECTATORS) this.crowdSpectators(view);
  }

  announceSnapshot(packet: Packet, view: TableView): void {
    this.bringSeatedNear(view);
    for (const peer of this.near) this.delivery.soon(peer, packet);
    this.crowd?.tell(packet);
  }

  private bringSeatedNear(view: TableView): void {
    const seated = [...(this.crowd?.peers ?? [])].filter((peer) => isSeated(peer, view));
    if (seated.length > 0) this.crowd?.handOver();
    for (const peer of seated) this.add(peer);
  }

  private crowdSpectators(view: TableView): void {
    const spectators = [...this.near].filter((peer) => !isSeated(peer, view));
    if (spectators.length <= MAX_NEAR_SPECTATORS) return;
    const crowd = (this.crowd ??= new Crowd(this.delivery.delayMs));
    crowd.handOver();
    for (const peer of spectators) {
      this.near.delete(peer);
      crowd.peers.add(peer);
    }
  }
}

function isSeated({ identity }: Peer, view: TableView): boolean {
  return identity !== undefined && seatOf(view, identity.player) !== undefined;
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
