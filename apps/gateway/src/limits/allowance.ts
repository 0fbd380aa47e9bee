import { Bucket, type Rate } from './bucket.js';
import type { Visitor } from './visitors.js';

const MAX_IN_FLIGHT = 64;
const MAX_HANDSHAKES = 8;

/** A bot on this machine that waits for each answer stays below this. */
const LOCAL_RATE: Rate = { perSecond: 5_000, burst: 500 };

/** How long a flooder's address gets no new connection, each of which would bring a fresh burst. */
const SHUT_OUT_MS = 2_000;

/** What one connection may still send. */
export class Allowance {
  isCutOff = false;
  private readonly commands: Bucket;
  private readonly packets: Bucket;
  private inFlight = 0;
  private handshakes = 0;

  constructor(
    rate: Rate,
    private readonly visitor: Visitor | undefined,
    private readonly cut: () => void,
  ) {
    const allowed = visitor || rate.perSecond > LOCAL_RATE.perSecond ? rate : LOCAL_RATE;
    this.commands = new Bucket(allowed);
    this.packets = new Bucket({ perSecond: 2 * allowed.perSecond, burst: 2 * allowed.burst });
  }

  /** Counts a packet that Engine.IO handles, or a command that was refused. Too many are a flood. */
  hear(isHandshake: boolean): void {
    const nowMs = performance.now();
    if (isHandshake) this.handshakes++;
    if (this.isCutOff || (this.handshakes <= MAX_HANDSHAKES && this.packets.take(nowMs))) return;
    this.isCutOff = true;
    if (this.visitor) this.visitor.shutUntilMs = nowMs + SHUT_OUT_MS;
    this.cut();
  }

  /** Whether a command may be run. Either way, `end` must follow. */
  begin(nowMs: number): boolean {
    const mayRun =
      ++this.inFlight <= MAX_IN_FLIGHT &&
      this.commands.take(nowMs) &&
      (this.visitor?.commands.take(nowMs) ?? true);
    if (!mayRun) this.hear(false);
    return mayRun;
  }

  end(): void {
    this.inFlight--;
  }
}
