import type { EventEmitter } from 'node:events';
import { writeSync } from 'node:fs';
import { ServerResponse, type IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import type { Socket } from 'socket.io';
import { plainText } from './frames.js';
import { isHandshake, socketText } from './packets.js';
import type { Parcel } from './parcel.js';

// This is the only file that reaches below the public API of Socket.IO, or of what it is built on. Socket.IO
// shakes hands with every client and serves those that poll. A WebSocket is then taken from it, so that all that
// a reader is owed goes out in one write of ready-made bytes, and a connection needs half the memory.
// peer.spec.ts and test/wire.e2e-spec.ts check it against stock clients on both transports.

const WEBSOCKET_OPEN = 1;
const RECEIVER_AWAITS_FRAME = 0;

/** A reader that is this far behind is dropped. It can come back and resume. */
const MAX_UNREAD_BYTES = 512 * 1024;
const MAX_UNREAD_PACKETS = 512;

/** The Engine.IO connection under a socket. */
export type Engine = Socket['conn'];

interface SocketInternals {
  onevent(packet: { id?: number; data?: unknown[] }): void;
}

interface EngineInternals {
  readonly writeBuffer: readonly unknown[];
  readonly transport: { readonly socket?: WebSocket };
}

interface WebSocket extends EventEmitter {
  readonly readyState: number;
  readonly _socket: Stream;
  readonly _receiver: {
    readonly _state: number;
    readonly _bufferedBytes: number;
    readonly _fragmented: number;
  };
  close(): void;
}

interface Stream extends Omit<Duplex, 'write' | '_destroy'> {
  write: (...args: unknown[]) => boolean;
  _destroy: (...args: unknown[]) => void;
  readonly encrypted?: boolean;
  /** Its descriptor is negative on Windows. */
  readonly _handle?: { readonly fd: number } | null;
}

/**
 * Carries one connection's bytes. It is a base class, and not a field, so that all that a write needs is in one
 * object: with a large crowd, each other object costs a miss in the cache.
 */
export abstract class Line {
  /** From a successful handshake until the connection begins to close. */
  isConnected = false;
  /** The stream's, for as long as the stream is open and has not been given anything to write. */
  private descriptor = -1;
  private isBetweenFrames = false;
  /** Exactly one of these two is set. */
  private engine: Engine | undefined;
  private webSocket: WebSocket | undefined;

  constructor(engine: Engine) {
    this.engine = engine;
    // It would keep its first request for as long as the connection.
    Object.assign(engine, { request: undefined });
    engine.on('packet', ({ data }: { data?: unknown }) => {
      this.onTraffic(isHandshake(data));
    });
    engine.once('close', () => {
      if (this.engine) this.end();
    });
    const hearControls = (): void => {
      const webSocket = internals(engine).transport.socket;
      if (webSocket) this.hearControls(webSocket);
    };
    hearControls();
    engine.once('upgrade', hearControls);
  }

  /** Cuts the connection at once. To a stock client that is a network fault, so it reconnects by itself. */
  drop(): void {
    this.isConnected = false;
    const webSocket = this.engine ? internals(this.engine).transport.socket : this.webSocket;
    webSocket?._socket.destroy();
    this.engine?.close(true);
  }

  /** A packet that Engine.IO handles, or a WebSocket control frame. */
  protected abstract onTraffic(isHandshake: boolean): void;
  /** An event that Socket.IO has read. */
  protected abstract onEvent(data: readonly unknown[], ackId: number | undefined): void;
  /** From now on, `onMessage` gets every packet, and the heartbeat is the subclass's to keep up. */
  protected abstract onTakenOver(): void;
  protected abstract onMessage(message: string | Buffer): void;
  protected abstract onEnd(): void;

  /** Starts to serve a socket whose handshake has just succeeded. */
  protected open(socket: Socket): void {
    this.isConnected = true;
    (socket as unknown as SocketInternals).onevent = ({ id, data = [] }): void => {
      this.onEvent(data, id);
    };
    socket.once('disconnect', () => {
      if (this.engine) this.close();
    });
    const takeOver = this.takeOver.bind(this);
    socket.conn.on('upgrade', takeOver).on('drain', takeOver);
    takeOver();
  }

  protected close(): void {
    this.isConnected = false;
    this.webSocket?.close();
    this.engine?.close(true);
  }

  protected send(parcel: Parcel): void {
    const { engine } = this;
    if (!engine) this.write(parcel.frames);
    else if (internals(engine).writeBuffer.length > MAX_UNREAD_PACKETS) this.drop();
    else for (const { text } of parcel.messages) engine.write(socketText(text));
  }

  /** Waits for a WebSocket, and for Engine.IO to hold no earlier packet that a write could overtake. */
  private takeOver(): void {
    if (this.engine?.readyState !== 'open' || !this.isConnected) return;
    const { writeBuffer, transport } = internals(this.engine);
    const webSocket = transport.socket;
    if (webSocket?.readyState !== WEBSOCKET_OPEN || writeBuffer.length > 0) return;
    this.engine = undefined;
    this.webSocket = webSocket;
    // Told that the connection has ended, Engine.IO and Socket.IO stop their timers and forget it. So only
    // Nest's `forceCloseConnections` closes it when the gateway stops.
    webSocket.emit('close');
    webSocket.removeAllListeners();
    this.hearControls(webSocket);
    this.takeOverReading(webSocket);
    this.takeOverWriting(webSocket._socket);
    this.onTakenOver();
  }

  private hearControls(webSocket: WebSocket): void {
    const heard = (): void => {
      this.onTraffic(false);
      // A ping is answered whether or not the answers are read.
      if (webSocket._socket.writableLength > MAX_UNREAD_BYTES) this.drop();
    };
    webSocket.on('ping', heard).on('pong', heard);
  }

  private takeOverReading(webSocket: WebSocket): void {
    const stream = webSocket._socket;
    stream.push = (bytes: Buffer | null): boolean => {
      const text = bytes && this.isBetweenFrames && this.isConnected ? plainText(bytes) : undefined;
      if (text !== undefined) {
        this.onMessage(text);
        return true;
      }
      const wantsMore = stock(stream).push.call(stream, bytes);
      this.isBetweenFrames = isBetweenFrames(webSocket);
      return wantsMore;
    };
    webSocket.on('message', (bytes: Buffer, isBinary: boolean) => {
      if (this.isConnected) this.onMessage(isBinary ? bytes : bytes.toString());
      else this.onTraffic(false);
    });
    webSocket.on('error', this.close.bind(this)).on('close', this.end.bind(this));
  }

  /** A direct write must neither overtake what the stream holds, nor reach the descriptor's next owner. */
  private takeOverWriting(stream: Stream): void {
    stream.write = (...args): boolean => {
      this.descriptor = -1;
      return stock(stream).write.apply(stream, args);
    };
    stream._destroy = (...args): void => {
      this.descriptor = -1;
      stock(stream)._destroy.apply(stream, args);
    };
  }

  /** Straight to the kernel while the stream holds nothing back: its bookkeeping costs half as much again. */
  private write(bytes: Buffer): void {
    if (this.descriptor < 0 && this.webSocket) this.descriptor = freeDescriptor(this.webSocket._socket);
    let written = 0;
    try {
      if (this.descriptor >= 0) written = writeSync(this.descriptor, bytes, 0, bytes.length);
    } catch {
      // The socket is full or broken. The stream waits for the one and reports the other.
    }
    if (written === bytes.length || !this.webSocket) return;
    const stream = this.webSocket._socket;
    if (stream.writableLength > MAX_UNREAD_BYTES) this.drop();
    else if (stream.writable) stream.write(bytes.subarray(written));
  }

  private end(): void {
    this.isConnected = false;
    this.onEnd();
  }
}

function internals(engine: Engine): EngineInternals {
  return engine as unknown as EngineInternals;
}

/** A stream's methods as they were before a line took it over. */
function stock(stream: Stream): Stream {
  return Object.getPrototypeOf(stream) as Stream;
}

/** Negative unless bytes may go past the stream. */
function freeDescriptor({ writable, writableLength, encrypted, _handle }: Stream): number {
  return writable && writableLength === 0 && !encrypted ? (_handle?.fd ?? -1) : -1;
}

/** Whether the WebSocket library has dealt with every byte so far, so that the next one starts a message. */
function isBetweenFrames({ readyState, _socket, _receiver }: WebSocket): boolean {
  return (
    readyState === WEBSOCKET_OPEN &&
    _socket.readableLength === 0 &&
    _receiver._state === RECEIVER_AWAITS_FRAME &&
    _receiver._bufferedBytes === 0 &&
    _receiver._fragmented === 0
  );
}

/** Engine.IO middleware. Its stand-in for the response to an upgrade would last as long as the connection. */
export function releaseUpgrade({ socket }: IncomingMessage, response: object, next: () => void): void {
  // That stand-in has just begun to wait for the connection's end, which no middleware here asks of it.
  const waiting = response instanceof ServerResponse ? undefined : socket.listeners('close').at(-1);
  if (waiting) socket.off('close', waiting as () => void);
  next();
}
