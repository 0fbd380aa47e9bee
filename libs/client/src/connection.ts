import { io, type Socket } from 'socket.io-client';
import type { CommandName, Commands } from '#protocol/commands';
import { isRetryable, RefusalError, type ErrorCode, type Reply } from '#protocol/errors';
import type { ServerMessages } from '#protocol/events';
import { isObject } from '#protocol/shape';
import { Emitter } from './emitter.js';
import { ConnectionError, FairnessError } from './errors.js';

const CONNECT_TIMEOUT_MS = 5_000;
const REPLY_TIMEOUT_MS = 6_000;
const FIRST_PAUSE_MS = 100;
const MAX_PAUSE_MS = 1_000;
/** How often a command is still sent once its round is over, in case only its answer was lost. */
const MAX_LATE_TRIES = 3;

export type ConnectionState = 'connected' | 'reconnecting' | 'closed';

/** A function is asked again for every connection, and so can renew a token that expires. */
export type TokenSource = string | (() => string | Promise<string>);

export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** A socket that comes back by itself, and sends each command until it has an answer. */
export class Connection extends Emitter<{ state: ConnectionState }> {
  state: ConnectionState = 'reconnecting';
  /** Why the connection ended for good. */
  error: Error = new ConnectionError('The client has been closed.');
  private readonly socket: Socket;
  private hasConnected = false;

  constructor(
    url: string,
    private readonly token: TokenSource | undefined,
  ) {
    super();
    this.socket = io(url, {
      forceNew: true,
      transports: ['websocket'],
      timeout: CONNECT_TIMEOUT_MS,
      reconnectionDelay: FIRST_PAUSE_MS,
      reconnectionDelayMax: MAX_PAUSE_MS,
      auth: (send) => {
        const { engine } = this.socket.io;
        Promise.resolve(token)
          .then((source) => (typeof source === 'function' ? source() : source))
          .then(
            (current) => {
              send({ token: current });
            },
            (error: unknown) => {
              // The fault that cut the connection may have cut off the token's source too.
              if (this.hasConnected) setTimeout(() => engine.close(), MAX_PAUSE_MS);
              else this.close(error as Error);
            },
          );
      },
    });
    // If only this gateway is cut off, the table's clocks are still running.
    this.socket.on('unavailable', () => this.socket.io.engine.close());
    this.socket.on('connect', () => {
      this.hasConnected = true;
      this.enter('connected');
    });
    this.socket.on('disconnect', () => {
      this.enter('reconnecting');
      this.retryIfGivenUp();
    });
    this.socket.on('connect_error', ({ message, data }: Error & { data?: { code: ErrorCode } }) => {
      // The connections that a network fault left behind count against an address until they time out.
      const mayPass =
        data && (isRetryable(data.code) || (this.hasConnected && data.code === 'limit.exceeded'));
      if (data && !mayPass) this.close(new RefusalError(data.code, message));
      else if (!data && !this.hasConnected)
        this.close(new ConnectionError(`cannot connect to ${url}: ${message}`));
      else this.retryIfGivenUp();
    });
  }

  /** Throws `RefusalError`, or the reason why the connection ended. */
  async request<Name extends CommandName>(
    name: Name,
    message: Commands[Name]['send'],
    isRoundOver?: () => boolean,
  ): Promise<Commands[Name]['reply']> {
    let hasRenewed = false;
    let lateTries = 0;
    for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(2 * pauseMs, MAX_PAUSE_MS)) {
      if (this.state !== 'connected') await this.connected();
      if (isRoundOver?.() && ++lateTries > MAX_LATE_TRIES) throw new RefusalError('round.not-current');
      const reply = await this.send<Commands[Name]['reply']>(name, message);
      if (reply?.ok) return reply;
      if (reply?.code === 'auth.expired' && typeof this.token === 'function' && !hasRenewed) {
        hasRenewed = true;
        this.socket.io.engine.close();
      } else if (reply && !isRetryable(reply.code)) {
        throw new RefusalError(reply.code, reply.message);
      }
      if (reply) await pause(pauseMs);
    }
  }

  close(error?: Error): void {
    if (error && this.state !== 'closed') this.error = error;
    this.enter('closed');
    this.socket.close();
  }

  /** A listener throws only if the message is malformed, and that ends the connection. */
  take<Name extends keyof ServerMessages>(
    name: Name,
    listener: (message: ServerMessages[Name]) => void,
  ): void {
    this.socket.on(name as string, (message: ServerMessages[Name]) => {
      try {
        if (this.state !== 'closed') listener(message);
      } catch (error) {
        this.close(
          new FairnessError(`the service sent an impossible ${name} message: ${(error as Error).message}`),
        );
      }
    });
  }

  /** Undefined if the reply was lost. */
  private async send<Fields>(name: string, message: object): Promise<Reply<Fields> | undefined> {
    const { id } = this.socket;
    try {
      const reply: unknown = await this.socket.timeout(REPLY_TIMEOUT_MS).emitWithAck(name, message);
      if (isObject(reply) && (reply.ok === true || typeof reply.code === 'string'))
        return reply as Reply<Fields>;
      this.close(new FairnessError(`the service's answer to ${name} is not a reply`));
      return undefined;
    } catch {
      // A gateway that has frozen keeps its connections open. Another may answer.
      if (this.socket.connected && this.socket.id === id) this.socket.io.engine.close();
      return undefined;
    }
  }

  private async connected(): Promise<void> {
    while (this.state === 'reconnecting') {
      await new Promise<void>((resolve) => {
        const stop = this.on('state', () => {
          stop();
          resolve();
        });
      });
    }
    if (this.state === 'closed') throw this.error;
  }

  /** Socket.IO does not try again after the server has turned it away. */
  private retryIfGivenUp(): void {
    if (this.socket.active || this.state === 'closed') return;
    setTimeout(() => {
      if (this.state !== 'closed') this.socket.connect();
    }, MAX_PAUSE_MS / 2);
  }

  private enter(state: ConnectionState): void {
    if (this.state === 'closed' || this.state === state) return;
    this.state = state;
    this.emit('state', state);
  }
}
