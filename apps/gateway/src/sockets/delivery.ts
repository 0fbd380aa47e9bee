import { Injectable } from '@nestjs/common';
import { Settings } from '../settings.js';
import type { Packet, Peer } from './peer.js';

/** How many writes are made before commands get a turn again. */
const WRITES_PER_TURN = 512;

/** Well within the time that either side waits for the heartbeat. */
const PING_DELAY_MS = 1_000;

/** Decides when peers are written to. A write costs far more than what is in it, so few are made. */
@Injectable()
export class Delivery {
  private urgent: Peer[] = [];
  private readonly flushLater: (peer: Peer) => void;
  /** Sees to it that a ping goes out, if no news has taken it along by then. */
  readonly flushForPing = flusherAfter(PING_DELAY_MS);

  constructor(settings: Settings) {
    this.flushLater = flusherAfter(settings.deliveryDelayMs);
  }

  /** Sends in this turn of the event loop, but after any acknowledgement that can share the write. */
  soon(peer: Peer, packet: Packet): void {
    peer.queue(packet);
    if (this.urgent.push(peer) === 1) setImmediate(this.flushUrgent);
  }

  /** Sends within the delivery delay. */
  later(peer: Peer, packet: Packet): void {
    // Whatever queued an earlier packet has seen to its flush.
    if (peer.queue(packet)) this.flushLater(peer);
  }

  private readonly flushUrgent = (): void => {
    const peers = this.urgent;
    this.urgent = [];
    for (const peer of peers) peer.flush();
  };
}

/** The peers that it is given are flushed together, that long after the first. */
function flusherAfter(delayMs: number): (peer: Peer) => void {
  let waiting: Peer[] = [];
  const flush = (): void => {
    const peers = waiting;
    waiting = [];
    flushInTurns(peers, 0);
  };
  return (peer) => {
    if (waiting.push(peer) === 1) setTimeout(flush, delayMs).unref();
  };
}

function flushInTurns(peers: readonly Peer[], from: number): void {
  const to = from + WRITES_PER_TURN;
  for (const peer of peers.slice(from, to)) peer.flush();
  if (to < peers.length) setImmediate(flushInTurns, peers, to);
}
