import { Injectable } from '@nestjs/common';
import { Settings } from '../settings.js';
import type { Packet } from './packets.js';
import type { Peer } from './peer.js';

/** How many writes are made before commands get a turn again. */
export const WRITES_PER_TURN = 256;

/** Decides when peers are written to. A write costs far more than what is in it, so few are made. */
@Injectable()
export class Delivery {
  readonly delayMs: number;
  private readonly urgent: Peer[] = [];
  private readonly waiting: Peer[] = [];

  constructor(settings: Settings) {
    this.delayMs = settings.deliveryDelayMs;
  }

  /** Sends in this turn of the event loop, but after any acknowledgement that can share the write. */
  soon(peer: Peer, packet: Packet): void {
    peer.queue(packet);
    if (this.urgent.push(peer) === 1) setImmediate(this.flushUrgent);
  }

  /** Sends within the delivery delay. */
  later(peer: Peer, packet: Packet): void {
    // Whatever queued an earlier packet has seen to its flush.
    if (peer.queue(packet) && this.waiting.push(peer) === 1)
      setTimeout(this.flushWaiting, this.delayMs).unref();
  }

  private readonly flushUrgent = (): void => {
    for (const peer of this.urgent.splice(0)) peer.flush();
  };

  private readonly flushWaiting = (): void => {
    flushInTurns(this.waiting.splice(0));
  };
}

export function flushInTurns(peers: readonly Peer[], from = 0): void {
  const to = from + WRITES_PER_TURN;
  for (const peer of peers.slice(from, to)) peer.flush();
  if (to < peers.length) setImmediate(flushInTurns, peers, to);
}
