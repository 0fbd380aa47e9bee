import { writeSync } from 'node:fs';
import type { Duplex } from 'node:stream';
import type { Socket } from 'socket.io';
import type { ServerMessages } from '#protocol/events';
import type { Identity } from '#store/players';

// This is the only file that reaches below Socket.IO's public API. It does so to encode a message once for
// all its readers, and to send all that one reader is owed, an acknowledgement included, in one write.
// test/wire.e2e-spec.ts checks it against stock clients on both transports.

const ENGINE_MESSAGE = '4';
const SOCKET_EVENT = '2';
const SOCKET_ACK = '3';
const WEBSOCKET_OPEN = 1;
const FINAL_TEXT_FRAME = 0x81;

/** A reader that is this far behind is dropped. It can come back and resume. */
const MAX_UNREAD_BYTES = 512 * 1024;
const MAX_UNREAD_PACKETS = 512;

interface SocketInternals {
  onevent(packet: { id?: number; data?: unknown[] }): void;
}

interface Stream extends Duplex {
  readonly encrypted?: boolean;
  /** Null once it is closed. Its descriptor is negative on Windows. */
  readonly _handle?: { readonly fd: number } | null;
}

interface EngineInternals {
  readonly writeBuffer: readonly unknown[];
  readonly transport: { readonly socket?: { readonly readyState: number; readonly _socket?: Stream } };
}

/** One Socket.IO packet of the main namespace. */
export class Packet {
  private cachedFrame: Buffer | undefined;

  private constructor(readonly text: string) {}

  static of<Name extends keyof ServerMessages>(name: Name, message: ServerMessages[Name]): Packet {
    return Packet.ofJson(name, JSON.stringify(message));
  }

  static ofJson(name: keyof ServerMessages, json: string): Packet {
    return new Packet(`${SOCKET_EVENT}["${name}",${json}]`);
  }

  static ack(id: number, reply: object): Packet {
    return new Packet(`${SOCKET_ACK}${id}[${JSON.stringify(reply)}]`);
  }

  /** The packet as a WebSocket frame (RFC 6455, section 5.2). */
  get frame(): Buffer {
    if (this.cachedFrame) return this.cachedFrame;
    const length = ENGINE_MESSAGE.length + Buffer.byteLength(this.text);
    const headLength = length < 126 ? 2 : length < 65_536 ? 4 : 10;
    const frame = Buffer.allocUnsafe(headLength + length);
    frame[0] = FINAL_TEXT_FRAME;
    frame[1] = headLength === 2 ? length : headLength === 4 ? 126 : 127;
    if (headLength === 4) frame.writeUInt16BE(length, 2);
    if (headLength === 10) frame.writeBigUInt64BE(BigInt(length), 2);
    frame[headLength] = ENGINE_MESSAGE.charCodeAt(0);
    frame.write(this.text, headLength + 1);
    return (this.cachedFrame = frame);
  }
}

export type CommandListener = (
  peer: Peer,
  name: unknown,
  payload: unknown,
  ackId: number | undefined,
) => void;

/** One connection. */
export class Peer {
  /** The tables that it is watching. */
  readonly tables = new Set<string>();
  private owed: Packet[] = [];

  constructor(
    readonly socket: Socket,
    /** Undefined for a spectator who has not signed in. */
    readonly identity: Identity | undefined,
    listener: CommandListener,
  ) {
    (socket as unknown as SocketInternals).onevent = ({ id, data = [] }): void => {
      listener(this, data[0], data[1] ?? undefined, id);
    };
  }

  /** Packets go out in the order queued, at the next `flush`. */
  queue(packet: Packet): void {
    this.owed.push(packet);
  }

  flush(): void {
    const { owed, socket } = this;
    const [first] = owed;
    if (!first) return;
    this.owed = [];
    if (!socket.connected) return;

    const { writeBuffer, transport } = socket.conn as unknown as EngineInternals;
    const stream = transport.socket?.readyState === WEBSOCKET_OPEN ? transport.socket._socket : undefined;
    if ((stream?.writableLength ?? 0) > MAX_UNREAD_BYTES || writeBuffer.length > MAX_UNREAD_PACKETS) {
      this.drop();
    } else if (stream && writeBuffer.length === 0) {
      write(stream, owed.length === 1 ? first.frame : Buffer.concat(owed.map(({ frame }) => frame)));
    } else {
      // Long polling, or Engine.IO still holds earlier packets, which these must not overtake.
      for (const { text } of owed) socket.conn.write(text);
    }
  }

  /** Cuts the connection at once. To a stock client that is a network fault, so it reconnects by itself. */
  drop(): void {
    (this.socket.conn as unknown as EngineInternals).transport.socket?._socket?.destroy();
    this.socket.conn.close(true);
  }
}

/** Straight to the kernel while the stream holds nothing back: its bookkeeping costs half as much again. */
function write(stream: Stream, bytes: Buffer): void {
  const isClear = stream.writableLength === 0 && !stream.writableEnded && !stream.encrypted;
  const descriptor = isClear ? (stream._handle?.fd ?? -1) : -1;
  let written = 0;
  try {
    if (descriptor >= 0) written = writeSync(descriptor, bytes, 0, bytes.length);
  } catch {
    // The socket is full or broken. The stream waits for the one and reports the other.
  }
  if (written < bytes.length) stream.write(bytes.subarray(written));
}
