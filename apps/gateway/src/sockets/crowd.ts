import { flushInTurns, WRITES_PER_TURN } from './delivery.js';
import type { Packet } from './packets.js';
import type { Parcel } from './parcel.js';
import type { Peer } from './peer.js';

/**
 * Many peers who are all owed the same news. It is held once for all of them, so a commit costs the same however
 * many they are, and each is touched only to be written to. A peer's own packets may overtake it.
 */
export class Crowd {
  /** One who is deleted misses what is held. To add one, or to keep one from missing any, `handOver` first. */
  readonly peers = new Set<Peer>();
  private held: Parcel | undefined;
  private timer: NodeJS.Timeout | undefined;
  /** The news that is going out, and the peers that it has yet to reach. */
  private wave: { readonly news: Parcel; readonly rest: SetIterator<Peer> } | undefined;

  constructor(private readonly delayMs: number) {}

  /** Sends within the delivery delay. */
  tell(packet: Packet): void {
    if (this.peers.size === 0) return;
    this.held = this.held?.with(packet) ?? packet.alone;
    this.timer ??= setTimeout(this.startWave, this.delayMs).unref();
  }

  /** Puts all that is held into each peer's own queue, and has it sent soon. */
  handOver(): void {
    if (!this.wave && !this.held) return;
    if (this.wave) queue(this.wave.news, this.wave.rest);
    if (this.held) queue(this.held, this.peers);
    this.wave = this.held = undefined;
    setImmediate(flushInTurns, [...this.peers]);
  }

  private readonly startWave = (): void => {
    // The new wave takes along what the last one has yet to send.
    if (this.wave) queue(this.wave.news, this.wave.rest);
    this.wave = this.held && { news: this.held, rest: this.peers.values() };
    this.held = this.timer = undefined;
    this.writeSome();
  };

  private readonly writeSome = (): void => {
    if (!this.wave) return;
    const { news, rest } = this.wave;
    let written = 0;
    // Leaving this loop does not close the iterator of a set.
    for (const peer of rest) {
      peer.flush(news);
      if (++written < WRITES_PER_TURN) continue;
      setImmediate(this.writeSome);
      return;
    }
    this.wave = undefined;
  };
}

function queue({ messages }: Parcel, peers: Iterable<Peer>): void {
  for (const peer of peers) for (const message of messages) peer.queue(message);
}
