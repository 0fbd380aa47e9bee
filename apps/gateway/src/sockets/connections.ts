import { EventEmitter } from 'node:events';
import { WebSocketGateway, type OnGatewayInit } from '@nestjs/websockets';
import type { Server, Socket } from 'socket.io';
import { RefusalError } from '#protocol/errors';
import { renewGuest } from '#store/guest-expiry';
import { inBatches } from '#store/in-batches';
import { RENEW_GUEST_MS, type Identity } from '#store/players';
import { Store } from '#store/store';
import { SignIn } from '../auth/sign-in.js';
import { Allowance } from '../limits/allowance.js';
import { Door } from '../limits/door.js';
import { LimitSettings } from '../limits/limit-settings.js';
import { Visitors } from '../limits/visitors.js';
import { Log } from '../log.js';
import { CommandRouter } from './command-router.js';
import { Delivery } from './delivery.js';
import { drop, meter, Peer, releaseRequest, releaseUpgrade, type Line } from './peer.js';

/** The handshake must have room for an operator's token. */
const MAX_MESSAGE_BYTES = 10 * 1024;
const HANDSHAKE_TIMEOUT_MS = 10_000;

/** A waiting client gives up on a frozen gateway after their sum, which must be well within a move's clock. */
const HEARTBEAT = { pingInterval: 10_000, pingTimeout: 10_000 };

/** Admits connections. Without a token a peer may watch; a bad token is refused at the handshake. */
@WebSocketGateway({
  serveClient: false,
  maxHttpBufferSize: MAX_MESSAGE_BYTES,
  connectTimeout: HANDSHAKE_TIMEOUT_MS,
  ...HEARTBEAT,
})
export class Connections extends EventEmitter<{ left: [peer: Peer] }> implements OnGatewayInit {
  readonly peers = new Set<Peer>();
  /** Has no entry for a connection that is one too many for its address. */
  private readonly allowances = new WeakMap<Line, Allowance>();

  constructor(
    private readonly signIn: SignIn,
    private readonly router: CommandRouter,
    private readonly delivery: Delivery,
    private readonly log: Log,
    private readonly limits: LimitSettings,
    private readonly visitors: Visitors,
    private readonly door: Door,
    store: Store,
  ) {
    super();
    // A guest who stays connected never signs in again.
    store.every(RENEW_GUEST_MS, () => {
      const players = signIn.takesGuests
        ? [...this.peers].flatMap(({ identity }) => identity?.player ?? [])
        : [];
      return inBatches(players, (player) => renewGuest(store.link, player));
    });
  }

  afterInit(server: Server): void {
    server.engine.use(releaseUpgrade);
    server.engine.use(this.door.admit);
    server.engine.on('connection', (line: Line) => {
      this.count(line);
      releaseRequest(line);
    });
    server.use((socket, next) => {
      this.identify(socket).then(
        (identity) => {
          socket.data = identity;
          next();
        },
        (error: unknown) => {
          if (!(error instanceof RefusalError)) this.log.report(error);
          const { code, message } =
            error instanceof RefusalError ? error : new RefusalError('service.internal');
          next(Object.assign(new Error(message), { data: { code } }));
        },
      );
    });
    server.on('connection', (socket) => {
      const allowance = this.allowances.get(socket.conn);
      if (!allowance) return;
      const listener = this.router.listenerFor(allowance);
      const peer = new Peer(
        socket,
        socket.data as Identity | undefined,
        listener,
        this.delivery.flushForPing,
      );
      this.peers.add(peer);
      socket.on('disconnect', () => {
        peer.isConnected = false;
        this.peers.delete(peer);
        this.emit('left', peer);
      });
    });
  }

  private count(line: Line): void {
    const visitor = this.visitors.behind(line.request);
    if (visitor && visitor.shutUntilMs > performance.now()) {
      drop(line);
      return;
    }
    const allowance = new Allowance(this.limits.commandsPerConnection, visitor, () => {
      drop(line);
    });
    meter(line, (isHandshake) => {
      allowance.hear(isHandshake);
    });
    if (visitor) {
      if (visitor.connections >= this.limits.connectionsPerAddress) return;
      visitor.connections++;
      line.once('close', () => visitor.connections--);
    }
    this.allowances.set(line, allowance);
  }

  private async identify(socket: Socket): Promise<Identity | undefined> {
    if (!this.allowances.has(socket.conn)) {
      const most = this.limits.connectionsPerAddress;
      throw new RefusalError('limit.exceeded', `An address can hold ${most} connections at most.`);
    }
    const token: unknown = socket.handshake.auth.token;
    return token === undefined || token === null ? undefined : this.signIn.identify(token);
  }
}
