import { io, type Socket } from 'socket.io-client';
import type { CommandName, Commands } from '#protocol/commands';
import { isRetryable, RefusalError, type ErrorCode, type Reply } from '#protocol/errors';
import type { ServerMessages } from '#protocol/events';
import { Emitter } from './emitter.js';
import { ConnectionError } from './errors.js';

const CONNECT_TIMEOUT_MS = 5_000;
const REPLY_TIMEOUT_MS = 6_000;
const FIRST_PAUSE_MS = 100;
const MAX_PAUSE_MS = 1_000;

export type ConnectionState = 'connected' | 'reconnecting' | 'closed';

/** A function is asked again for every connection, and so can renew a token that expires. */
export type TokenSource = string | (() => string | Promise<string>);

export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** A socket that comes back by itself, and sends each command until it has an answer. */
export class Connection extends Emitter<ServerMessages & { state: ConnectionState }> {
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
        Promise.resolve(token)
          .then((source) => (typeof source === 'function' ? source() : source))
          .then(
            (current) => {
              send({ token: current });
            },
            (error: unknown) => {
              this.close(error as Error);
            },
          );
      },
    });
    for (const name of ['events', 'snapshot', 'lobby', 'keys'] as const) {
      this.socket.on(name, (message: ServerMessages[typeof name]) => {
        this.emit(name, message);
      });
    }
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
      if (data && !isRetryable(data.code)) this.close(new RefusalError(data.code, message));
      else if (!data && !this.hasConnected)
        this.close(new ConnectionError(`cannot connect to ${url}: ${message}`));
      else this.retryIfGivenUp();
    });
  }

  /** Throws `RefusalError`, or the reason why the connection ended. */
  async request<Name extends CommandName>(
    name: Name,
    message: Commands[Name]['send'],
  ): Promise<Commands[Name]['reply']> {
    let hasRenewed = false;
    for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(2 * pauseMs, MAX_PAUSE_MS)) {
      if (this.state !== 'connected') await this.connected();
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

  /** Undefined if the reply was lost. */
  private async send<Fields>(name: string, message: object): Promise<Reply<Fields> | undefined> {
    const { id } = this.socket;
    try {
      return (await this.socket.timeout(REPLY_TIMEOUT_MS).emitWithAck(name, message)) as Reply<Fields>;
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
