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
import { BEAT_MS, HEARTBEAT, Heartbeat } from './heartbeat.js';
import { releaseUpgrade, type Engine } from './line.js';
import { Peer, type PeerHost } from './peer.js';

/** The handshake must have room for an operator's token. */
const MAX_MESSAGE_BYTES = 10 * 1024;
const HANDSHAKE_TIMEOUT_MS = 10_000;

/** Admits connections. Without a token a peer may watch; a bad token is refused at the handshake. */
@WebSocketGateway({
  serveClient: false,
  maxHttpBufferSize: MAX_MESSAGE_BYTES,
  connectTimeout: HANDSHAKE_TIMEOUT_MS,
  ...HEARTBEAT,
})
export class Connections extends EventEmitter<{ left: [peer: Peer] }> implements OnGatewayInit {
  readonly peers = new Set<Peer>();
  /** The connections that have yet to shake hands. */
  private readonly strangers = new WeakMap<Engine, Peer>();
  private readonly heartbeat = new Heartbeat(performance.now());
  private readonly host: PeerHost = {
    command: (peer, name, payload, ackId) => {
      if (!peer.allowance.isCutOff) void this.router.answer(peer, name, payload, ackId);
    },
    takenOver: (peer) => {
      this.heartbeat.add(peer);
    },
    ended: (peer) => {
      peer.allowance.release();
      this.heartbeat.delete(peer);
      if (this.peers.delete(peer)) this.emit('left', peer);
    },
  };

  constructor(
    private readonly signIn: SignIn,
    private readonly router: CommandRouter,
    private readonly log: Log,
    private readonly limits: LimitSettings,
    private readonly visitors: Visitors,
    private readonly door: Door,
    store: Store,
  ) {
    super();
    store.every(BEAT_MS, () => {
      this.heartbeat.beat(performance.now());
      return undefined;
    });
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
    server.engine.on('connection', (engine: Engine) => {
      const allowance = new Allowance(this.limits, this.visitors.behind(engine.request));
      const peer = new Peer(engine, allowance, this.host);
      if (allowance.isCutOff) peer.drop();
      else this.strangers.set(engine, peer);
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
      const peer = this.strangers.get(socket.conn);
      this.strangers.delete(socket.conn);
      if (peer) {
        this.peers.add(peer);
        peer.admit(socket, socket.data as Identity | undefined);
      } else {
        socket.conn.close();
      }
    });
  }

  private async identify(socket: Socket): Promise<Identity | undefined> {
    if (this.strangers.get(socket.conn)?.allowance.isTooMany) {
      const most = this.limits.connectionsPerAddress;
      throw new RefusalError('limit.exceeded', `An address can hold ${most} connections at most.`);
    }
    const token: unknown = socket.handshake.auth.token;
    return token === undefined || token === null ? undefined : this.signIn.identify(token);
  }
}
