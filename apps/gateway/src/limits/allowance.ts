import { Bucket, type Rate } from './bucket.js';
import type { LimitSettings } from './limit-settings.js';
import type { Visitor } from './visitors.js';

const MAX_IN_FLIGHT = 64;
const MAX_HANDSHAKES = 8;

/** A bot on this machine that waits for each answer stays below this. */
const LOCAL_RATE: Rate = { perSecond: 5_000, burst: 500 };

/** How long a flooder's address gets no new connection, each of which would bring a fresh burst. */
const SHUT_OUT_MS = 2_000;

/** What one connection may still send. */
export class Allowance {
  isCutOff: boolean;
  /** One more than its address may hold. */
  readonly isTooMany: boolean;
  private readonly commands: Bucket;
  private readonly packets: Bucket;
  private inFlight = 0;
  private handshakes = 0;

  constructor(
    {
      commandsPerConnection: rate,
      connectionsPerAddress,
    }: Pick<LimitSettings, 'commandsPerConnection' | 'connectionsPerAddress'>,
    private readonly visitor: Visitor | undefined,
  ) {
    this.isCutOff = (visitor?.shutUntilMs ?? 0) > performance.now();
    this.isTooMany = (visitor?.connections ?? -1) >= connectionsPerAddress;
    if (visitor && !this.isTooMany) visitor.connections++;
    const allowed = visitor || rate.perSecond > LOCAL_RATE.perSecond ? rate : LOCAL_RATE;
    this.commands = new Bucket(allowed);
    this.packets = new Bucket({ perSecond: 2 * allowed.perSecond, burst: 2 * allowed.burst });
  }

  /** Counts a packet that is no command, or a command that was refused. False once they are a flood. */
  hear(isHandshake: boolean): boolean {
    if (this.isCutOff) return false;
    const nowMs = performance.now();
    if (isHandshake) this.handshakes++;
    if (this.handshakes <= MAX_HANDSHAKES && this.packets.take(nowMs)) return true;
    this.isCutOff = true;
    if (this.visitor) this.visitor.shutUntilMs = nowMs + SHUT_OUT_MS;
    return false;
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

  /** The connection has ended. */
  release(): void {
    if (this.visitor && !this.isTooMany) this.visitor.connections--;
  }
}
