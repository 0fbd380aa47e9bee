import type { EventEmitter } from 'node:events';
import { writeSync } from 'node:fs';
import type { Duplex } from 'node:stream';
import type { Socket } from 'socket.io';
import type { ServerMessages } from '#protocol/events';
import type { Identity } from '#store/players';

// This is the only file that reaches below Socket.IO's public API. It does so to encode a message once for
// all its readers, to send all that one reader is owed, an acknowledgement included, in one write, and to
// take commands without passing them through four layers of emitters.
// test/wire.e2e-spec.ts checks it against stock clients on both transports.

const ENGINE_MESSAGE = '4';
const SOCKET_CONNECT = '0';
const SOCKET_EVENT = '2';
const SOCKET_ACK = '3';
/** The type of an event and its acknowledgement id, if a list that starts with a name follows. */
const PLAIN_EVENT = /^2(\d{0,15})(?=\[")/;
const WEBSOCKET_OPEN = 1;
const FINAL_TEXT_FRAME = 0x81;
const ENGINE_PING_FRAME = Buffer.from([FINAL_TEXT_FRAME, 1, '2'.charCodeAt(0)]);

/** A reader that is this far behind is dropped. It can come back and resume. */
const MAX_UNREAD_BYTES = 512 * 1024;
const MAX_UNREAD_PACKETS = 512;

/** The Engine.IO connection under a socket. */
export type Line = Socket['conn'];

interface SocketInternals {
  onevent(packet: { id?: number; data?: unknown[] }): void;
}

interface Stream extends Duplex {
  readonly encrypted?: boolean;
  /** Its descriptor is negative on Windows. */
  readonly _handle?: { readonly fd: number } | null;
}

interface Transport {
  readonly socket?: EventEmitter & { readonly readyState: number; readonly _socket?: Stream };
  onPacket: (packet: { type: string; data?: unknown }) => void;
}

interface EngineInternals {
  readonly writeBuffer: readonly unknown[];
  readonly transport: Transport;
  sendPacket: (type: string, ...rest: unknown[]) => void;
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
  /** Mostly one packet is owed, which then needs no list. */
  private owed: Packet | Packet[] | undefined;
  /** Set once it is on a WebSocket, and Engine.IO holds no earlier packet that a write could overtake. */
  private stream: Stream | undefined;
  private descriptor = -1;

  constructor(
    readonly socket: Socket,
    /** Undefined for a spectator who has not signed in. */
    readonly identity: Identity | undefined,
    private readonly listener: CommandListener,
  ) {
    (socket as unknown as SocketInternals).onevent = ({ id, data = [] }): void => {
      this.receive(data, id);
    };
  }

  /** Packets go out in the order queued, at the next `flush`. Returns whether this is the first. */
  queue(packet: Packet): boolean {
    const { owed } = this;
    if (Array.isArray(owed)) owed.push(packet);
    else this.owed = owed ? [owed, packet] : packet;
    return !owed;
  }

  flush(): void {
    const { owed, socket } = this;
    this.owed = undefined;
    if (!owed || !socket.connected) return;
    const stream = this.stream ?? this.takeOverWebSocket();
    if (stream) {
      this.write(stream, Array.isArray(owed) ? Buffer.concat(owed.map(({ frame }) => frame)) : owed.frame);
    } else if (this.engine.writeBuffer.length > MAX_UNREAD_PACKETS) {
      this.drop();
    } else {
      for (const { text } of [owed].flat()) socket.conn.write(text);
    }
  }

  drop(): void {
    drop(this.socket.conn);
  }

  private get engine(): EngineInternals {
    return this.socket.conn as unknown as EngineInternals;
  }

  private receive(data: readonly unknown[], ackId: number | undefined): void {
    this.listener(this, data[0], data[1] ?? undefined, ackId);
  }

  private takeOverWebSocket(): Stream | undefined {
    const { engine } = this;
    const { writeBuffer, transport } = engine;
    const stream = transport.socket?.readyState === WEBSOCKET_OPEN ? transport.socket._socket : undefined;
    if (!stream || writeBuffer.length > 0) return undefined;
    this.descriptor = stream.encrypted ? -1 : (stream._handle?.fd ?? -1);
    const stock = Object.getPrototypeOf(transport) as Transport;
    transport.onPacket = (packet): void => {
      if (packet.type !== 'message' || !this.takeCommand(packet.data)) stock.onPacket.call(transport, packet);
    };
    engine.sendPacket = (type, ...rest): void => {
      if (type === 'ping') this.write(stream, ENGINE_PING_FRAME);
      else (Object.getPrototypeOf(engine) as EngineInternals).sendPacket.call(engine, type, ...rest);
    };
    return (this.stream = stream);
  }

  /** Reads a plain event of the main namespace. All else, and all that is malformed, is left to Socket.IO. */
  private takeCommand(text: unknown): boolean {
    const head = typeof text === 'string' && this.socket.connected ? PLAIN_EVENT.exec(text) : null;
    if (!head) return false;
    let data: unknown[];
    try {
      data = JSON.parse(head.input.slice(head[0].length)) as unknown[];
    } catch {
      return false;
    }
    this.receive(data, head[1] ? Number(head[1]) : undefined);
    return true;
  }

  /** Straight to the kernel while the stream holds nothing back: its bookkeeping costs half as much again. */
  private write(stream: Stream, bytes: Buffer): void {
    // A stream stops being writable before it gives up its descriptor, which another connection may then get.
    if (!stream.writable) return;
    const heldBytes = stream.writableLength;
    let written = 0;
    try {
      if (heldBytes === 0 && this.descriptor >= 0)
        written = writeSync(this.descriptor, bytes, 0, bytes.length);
    } catch {
      // The socket is full or broken. The stream waits for the one and reports the other.
    }
    if (heldBytes > MAX_UNREAD_BYTES) this.drop();
    else if (written < bytes.length) stream.write(bytes.subarray(written));
  }
}

/** Cuts a connection at once. To a stock client that is a network fault, so it reconnects by itself. */
export function drop(line: Line): void {
  (line as unknown as EngineInternals).transport.socket?._socket?.destroy();
  line.close(true);
}

/** Tells `hear` of the packets that Engine.IO handles, and of WebSocket control frames. */
export function meter(line: Line, hear: (isHandshake: boolean) => void): void {
  line.on('packet', ({ data }: { data?: unknown }) => {
    hear(typeof data === 'string' && data.startsWith(SOCKET_CONNECT));
  });
  const hearControls = (): void => {
    const { socket } = (line as unknown as EngineInternals).transport;
    const heard = (): void => {
      hear(false);
      // A ping is answered whether or not the answers are read.
      if ((socket?._socket?.writableLength ?? 0) > MAX_UNREAD_BYTES) drop(line);
    };
    socket?.on('ping', heard).on('pong', heard);
  };
  hearControls();
  line.once('upgrade', hearControls);
}
