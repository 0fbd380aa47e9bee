import { decodePacket } from 'engine.io-parser';
import type { Socket } from 'socket.io';
import { Decoder, PacketType, type Packet as Decoded } from 'socket.io-parser';
import type { Identity } from '#store/players';
import type { Allowance } from '../limits/allowance.js';
import { Line, type Engine } from './line.js';
import { isHandshake, Packet, PING, plainEvent } from './packets.js';
import type { Message, Parcel } from './parcel.js';

const MAIN_NAMESPACE = '/';

export interface PeerHost {
  command(peer: Peer, name: unknown, payload: unknown, ackId: number | undefined): void;
  /** The peer's heartbeat is now the host's to keep up. */
  takenOver(peer: Peer): void;
  ended(peer: Peer): void;
}

/** One connection: what it is owed, and what it asks. It is good for one successful handshake. */
export class Peer extends Line {
  private owed: Parcel | undefined;
  private isOwedPing = false;
  /** Undefined for a spectator who has not signed in. */
  identity: Identity | undefined;
  /** How many turns of the heartbeat have begun since it last sent anything. */
  silentTurns = 0;
  /** The tables that it is watching. */
  readonly tables = new Set<string>();
  /** Made for the first packet that is not a plain event. */
  private decoder: Decoder | undefined;

  constructor(
    engine: Engine,
    readonly allowance: Allowance,
    private readonly host: PeerHost,
  ) {
    super(engine);
  }

  admit(socket: Socket, identity: Identity | undefined): void {
    this.identity = identity;
    this.open(socket);
  }

  /** Packets go out in the order queued, at the next `flush`. Returns whether this is the first. */
  queue(packet: Message): boolean {
    const { owed } = this;
    this.owed = owed?.with(packet) ?? packet.alone;
    return !owed;
  }

  /** The ping goes out at the next `flush`. */
  ping(): void {
    this.isOwedPing = true;
  }

  /** `more` follows what is queued. */
  flush(more?: Parcel): void {
    let owed = this.owed && more ? this.owed.withAll(more) : (this.owed ?? more);
    if (this.isOwedPing) owed = owed?.with(PING) ?? PING.alone;
    this.owed = undefined;
    this.isOwedPing = false;
    if (owed && this.isConnected) this.send(owed);
  }

  protected onTraffic(isHandshake: boolean): void {
    if (!this.allowance.hear(isHandshake)) this.drop();
  }

  protected onEvent(data: readonly unknown[], ackId: number | undefined): void {
    if (this.isConnected) this.host.command(this, data[0], data[1] ?? undefined, ackId);
  }

  protected onTakenOver(): void {
    this.host.takenOver(this);
  }

  protected onMessage(message: string | Buffer): void {
    this.silentTurns = 0;
    const event = typeof message === 'string' ? plainEvent(message) : undefined;
    if (event) {
      this.onEvent(event.data, event.id);
      return;
    }
    const packet = decodePacket(message, 'nodebuffer');
    this.onTraffic(isHandshake(packet.data));
    if (packet.type === 'message') this.decode(packet.data);
    else if (packet.type !== 'pong' && packet.type !== 'noop') this.close();
  }

  protected onEnd(): void {
    this.host.ended(this);
  }

  private decode(data: unknown): void {
    this.decoder ??= new Decoder().on('decoded', this.onDecoded.bind(this));
    try {
      this.decoder.add(data);
    } catch {
      this.close();
    }
  }

  private onDecoded({ type, nsp, data, id }: Decoded): void {
    if (nsp === MAIN_NAMESPACE && type === PacketType.EVENT) {
      this.onEvent(data as unknown[], id);
    } else if (nsp !== MAIN_NAMESPACE && type === PacketType.CONNECT) {
      this.queue(Packet.unknownNamespace(nsp));
      this.flush();
    } else {
      this.close();
    }
  }
}
