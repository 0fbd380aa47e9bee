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
  /** What is held has had its delay, and waits only for the wave to end. */
  private isDue = false;
  /** The news that is going out, and the peers that it has yet to reach. */
  private wave: { readonly news: Parcel; readonly rest: SetIterator<Peer> } | undefined;

  constructor(private readonly delayMs: number) {}

  /** Sends within the delivery delay. */
  tell(packet: Packet): void {
    if (this.peers.size === 0) return;
    this.held = this.held?.with(packet) ?? packet.alone;
    this.timer ??= setTimeout(this.endDelay, this.delayMs).unref();
  }

  /** Puts all that is held into each peer's own queue, and has it sent soon. */
  handOver(): void {
    if (!this.wave && !this.held) return;
    if (this.wave) queue(this.wave.news, this.wave.rest);
    if (this.held) queue(this.held, this.peers);
    this.wave = this.held = undefined;
    this.isDue = false;
    setImmediate(flushInTurns, [...this.peers]);
  }

  private readonly endDelay = (): void => {
    this.timer = undefined;
    this.isDue = true;
    // A wave is never cut short, or a busy table's news would not reach the end of the crowd.
    if (!this.wave) this.startWave();
  };

  private startWave(): void {
    this.wave = this.held && { news: this.held, rest: this.peers.values() };
    this.held = undefined;
    this.isDue = false;
    this.writeSome();
  }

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
    if (this.isDue) this.startWave();
  };
}

function queue({ messages }: Parcel, peers: Iterable<Peer>): void {
  for (const peer of peers) for (const message of messages) peer.queue(message);
}
