import { flushInTurns } from './delivery.js';
import type { Peer } from './peer.js';

/** A waiting client gives up on a frozen gateway after their sum, which must be well within a move's clock. */
export const HEARTBEAT = { pingInterval: 10_000, pingTimeout: 10_000 };

/** Also how long a ping waits for a write to share. */
export const BEAT_MS = 1_000;
const GROUPS = HEARTBEAT.pingInterval / BEAT_MS;
/** This many newcomers join one group, and then the next: answers that come close together cost less to read. */
const PEERS_IN_A_ROW = 1_000;
/** After a stall, a peer's silence may be the gateway's own doing. */
const PATIENT_TURNS = 4;

/** Pings a group of peers at each beat, and drops those that have sent nothing since the group's last turn. */
export class Heartbeat {
  private readonly groups = Array.from({ length: GROUPS }, () => new Set<Peer>());
  private added = 0;
  private pinged: Peer[] = [];
  private lastBeat: number;
  private patientUntilBeat = 0;

  constructor(nowMs: number) {
    this.lastBeat = Math.round(nowMs / BEAT_MS);
  }

  add(peer: Peer): void {
    this.groups[Math.floor(this.added++ / PEERS_IN_A_ROW) % GROUPS]?.add(peer);
    // Its client may have been waiting for most of an interval already.
    this.ping(peer);
  }

  delete(peer: Peer): void {
    for (const group of this.groups) group.delete(peer);
  }

  beat(nowMs: number): void {
    flushInTurns(this.pinged);
    this.pinged = [];
    const beat = Math.round(nowMs / BEAT_MS);
    if (beat > this.lastBeat + 1) this.patientUntilBeat = beat + GROUPS;
    const allowedTurns = beat < this.patientUntilBeat ? PATIENT_TURNS : 1;
    for (let turn = Math.max(this.lastBeat, beat - GROUPS) + 1; turn <= beat; turn++) {
      for (const peer of this.groups[turn % GROUPS] ?? []) {
        if (peer.silentTurns++ < allowedTurns) this.ping(peer);
        else peer.drop();
      }
    }
    this.lastBeat = beat;
  }

  private ping(peer: Peer): void {
    peer.ping();
    this.pinged.push(peer);
  }
}
