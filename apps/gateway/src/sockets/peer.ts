import type { EventEmitter } from 'node:events';
import { writeSync } from 'node:fs';
import { ServerResponse, type IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import type { Socket } from 'socket.io';
import type { ServerMessages } from '#protocol/events';
import type { Identity } from '#store/players';
import { plainText } from './frames.js';
import { Message, type Parcel } from './parcel.js';

// This is the only file that reaches below Socket.IO's public API. It does so to encode a message once for
// all its readers, to send all that one reader is owed, an acknowledgement included, in one write, and to
// take commands without passing them through two streams and four layers of emitters.
// peer.spec.ts and test/wire.e2e-spec.ts check it against stock clients on both transports.

const ENGINE_PING = new Message('2');
const ENGINE_MESSAGE = '4';
const SOCKET_CONNECT = '0';
const SOCKET_EVENT = '2';
const SOCKET_ACK = '3';
/** The type of an event and its acknowledgement id, if a list that starts with a name follows. */
const PLAIN_EVENT = /^2(\d{0,15})(?=\[")/;
const WEBSOCKET_OPEN = 1;
const RECEIVER_AWAITS_FRAME = 0;

/** A reader that is this far behind is dropped. It can come back and resume. */
const MAX_UNREAD_BYTES = 512 * 1024;
const MAX_UNREAD_PACKETS = 512;

/** The Engine.IO connection under a socket. */
export type Line = Socket['conn'];

interface SocketInternals {
  onevent(packet: { id?: number; data?: unknown[] }): void;
}

interface Stream extends Omit<Duplex, 'write' | '_destroy'> {
  write: (...args: unknown[]) => boolean;
  _destroy: (...args: unknown[]) => void;
  readonly encrypted?: boolean;
  /** Its descriptor is negative on Windows. */
  readonly _handle?: { readonly fd: number } | null;
}

interface WebSocket extends EventEmitter {
  readonly readyState: number;
  readonly _socket?: Stream;
  readonly _receiver: {
    readonly _state: number;
    readonly _bufferedBytes: number;
    readonly _fragmented: number;
  };
}

interface Transport {
  readonly socket?: WebSocket;
  onData(text: string): void;
  onPacket: (packet: { type: string; data?: unknown }) => void;
}

interface EngineInternals {
  readonly writeBuffer: readonly unknown[];
  readonly transport: Transport;
  sendPacket: (type: string, ...rest: unknown[]) => void;
}

/** One Socket.IO packet of the main namespace. */
export class Packet extends Message {
  private constructor(text: string) {
    super(ENGINE_MESSAGE + text);
  }

  static of<Name extends keyof ServerMessages>(name: Name, message: ServerMessages[Name]): Packet {
    return Packet.ofJson(name, JSON.stringify(message));
  }

  static ofJson(name: keyof ServerMessages, json: string): Packet {
    return new Packet(`${SOCKET_EVENT}["${name}",${json}]`);
  }

  static ack(id: number, reply: object): Packet {
    return new Packet(`${SOCKET_ACK}${id}[${JSON.stringify(reply)}]`);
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
  /** Kept here, like all that a write needs: with a large crowd, each other object costs a miss in the cache. */
  isConnected = true;
  private owed: Parcel | undefined;
  private isOwedPing = false;
  /** Set once it is on a WebSocket, and Engine.IO holds no earlier packet that a write could overtake. */
  private stream: Stream | undefined;
  /** The stream's, for as long as the stream is open and has not been given anything to write. */
  private descriptor = -1;
  private isBetweenFrames = false;

  constructor(
    private readonly socket: Socket,
    /** Undefined for a spectator who has not signed in. */
    readonly identity: Identity | undefined,
    private readonly listener: CommandListener,
    /** Asks for a `flush` in good time. Until then, the heartbeat's ping waits for a write to share. */
    private readonly pingIsDue: (peer: Peer) => void,
  ) {
    (socket as unknown as SocketInternals).onevent = ({ id, data = [] }): void => {
      this.receive(data, id);
    };
    // Neither its handshake, which holds the token, nor its own room is of any further use.
    Object.assign(socket, { handshake: undefined });
    void socket.leave(socket.id);
  }

  /** Packets go out in the order queued, at the next `flush`. Returns whether this is the first. */
  queue(packet: Packet): boolean {
    const { owed } = this;
    this.owed = owed?.with(packet) ?? packet.alone;
    return !owed;
  }

  flush(): void {
    let owed = this.isConnected ? this.owed : undefined;
    if (this.isOwedPing) owed = owed?.with(ENGINE_PING) ?? ENGINE_PING.alone;
    this.owed = undefined;
    this.isOwedPing = false;
    if (!owed) return;
    const stream = this.stream ?? this.takeOverWebSocket();
    if (stream) {
      this.write(stream, owed.frames);
    } else if (this.engine.writeBuffer.length > MAX_UNREAD_PACKETS) {
      this.drop();
    } else {
      for (const { text } of owed.messages) this.socket.conn.write(text.slice(ENGINE_MESSAGE.length));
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
    const { writeBuffer, transport } = this.engine;
    const { socket: webSocket } = transport;
    const stream = webSocket?.readyState === WEBSOCKET_OPEN ? webSocket._socket : undefined;
    if (!webSocket || !stream || writeBuffer.length > 0) return undefined;
    this.takeOverReading(transport, webSocket, stream);
    this.takeOverWriting(this.engine, stream);
    return (this.stream = stream);
  }

  private takeOverReading(transport: Transport, webSocket: WebSocket, stream: Stream): void {
    stream.push = (bytes: Buffer | null): boolean => {
      const text = bytes && this.isBetweenFrames ? plainText(bytes) : undefined;
      if (text !== undefined) {
        transport.onData(text);
        return true;
      }
      const wantsMore = stock(stream).push.call(stream, bytes);
      this.isBetweenFrames = isBetweenFrames(webSocket);
      return wantsMore;
    };
    transport.onPacket = (packet): void => {
      if (packet.type !== 'message' || !this.takeCommand(packet.data))
        stock(transport).onPacket.call(transport, packet);
    };
  }

  private takeOverWriting(engine: EngineInternals, stream: Stream): void {
    // A direct write must neither overtake what the stream holds, nor reach the descriptor's next owner.
    // A client that shakes hands again gives the stream another peer, and each of them must be told.
    const { write, _destroy } = stream;
    stream.write = (...args): boolean => {
      this.descriptor = -1;
      return write.apply(stream, args);
    };
    stream._destroy = (...args): void => {
      this.descriptor = -1;
      _destroy.apply(stream, args);
    };
    engine.sendPacket = (type, ...rest): void => {
      if (type === 'ping') {
        this.isOwedPing = true;
        this.pingIsDue(this);
      } else {
        stock(engine).sendPacket.call(engine, type, ...rest);
      }
    };
  }

  /** Reads a plain event of the main namespace. All else, and all that is malformed, is left to Socket.IO. */
  private takeCommand(text: unknown): boolean {
    const head = typeof text === 'string' && this.isConnected ? PLAIN_EVENT.exec(text) : null;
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
    if (this.descriptor < 0) this.descriptor = freeDescriptor(stream);
    let written = 0;
    try {
      if (this.descriptor >= 0) written = writeSync(this.descriptor, bytes, 0, bytes.length);
    } catch {
      // The socket is full or broken. The stream waits for the one and reports the other.
    }
    if (written === bytes.length || !stream.writable) return;
    if (stream.writableLength > MAX_UNREAD_BYTES) this.drop();
    else stream.write(bytes.subarray(written));
  }
}

/** An object's methods as they were before a peer took it over. */
function stock<Taken extends object>(taken: Taken): Taken {
  return Object.getPrototypeOf(taken) as Taken;
}

/** Negative unless bytes may go past the stream. */
function freeDescriptor({ writable, writableLength, encrypted, _handle }: Stream): number {
  return writable && writableLength === 0 && !encrypted ? (_handle?.fd ?? -1) : -1;
}

/** Whether the WebSocket library has dealt with every byte so far, so that the next one starts a message. */
function isBetweenFrames({ readyState, _socket, _receiver }: WebSocket): boolean {
  return (
    readyState === WEBSOCKET_OPEN &&
    _socket?.readableLength === 0 &&
    _receiver._state === RECEIVER_AWAITS_FRAME &&
    _receiver._bufferedBytes === 0 &&
    _receiver._fragmented === 0
  );
}

/** Engine.IO would keep a connection's first request for as long as the connection. */
export function releaseRequest(line: Line): void {
  Object.assign(line, { request: undefined });
}

/** Engine.IO middleware. Its stand-in for the response to an upgrade, request and all, would last as long too. */
export function releaseUpgrade({ socket }: IncomingMessage, response: object, next: () => void): void {
  // That stand-in has just begun to wait for the connection's end, which no middleware here asks of it.
  const waiting = response instanceof ServerResponse ? undefined : socket.listeners('close').at(-1);
  if (waiting) socket.off('close', waiting as () => void);
  next();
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
  if (line.transport.name === 'websocket') hearControls();
  else line.once('upgrade', hearControls);
}
