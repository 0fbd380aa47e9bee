import { Injectable } from '@nestjs/common';
import { Settings } from '../settings.js';
import type { Packet, Peer } from './peer.js';

/** How many writes are made before commands get a turn again. */
const WRITES_PER_TURN = 256;

/** Decides when peers are written to. A write costs far more than what is in it, so few are made. */
@Injectable()
export class Delivery {
  private urgent: Peer[] = [];
  private patient: Peer[] = [];

  constructor(private readonly settings: Settings) {}

  /** Sends in this turn of the event loop, but after any acknowledgement that can share the write. */
  soon(peer: Peer, packet: Packet): void {
    peer.queue(packet);
    if (this.urgent.push(peer) === 1) setImmediate(this.flushUrgent);
  }

  /** Sends within the delivery delay. */
  later(peer: Peer, packet: Packet): void {
    // Whatever queued an earlier packet has seen to its flush.
    if (peer.queue(packet) && this.patient.push(peer) === 1) {
      setTimeout(this.flushPatient, this.settings.deliveryDelayMs).unref();
    }
  }

  private readonly flushUrgent = (): void => {
    const peers = this.urgent;
    this.urgent = [];
    for (const peer of peers) peer.flush();
  };

  private readonly flushPatient = (): void => {
    const peers = this.patient;
    this.patient = [];
    flushInTurns(peers, 0);
  };
}

function flushInTurns(peers: readonly Peer[], from: number): void {
  const to = from + WRITES_PER_TURN;
  for (const peer of peers.slice(from, to)) peer.flush();
  if (to < peers.length) setImmediate(flushInTurns, peers, to);
}
