import { EventEmitter } from 'node:events';
import { WebSocketGateway, type OnGatewayInit } from '@nestjs/websockets';
import type { Server, Socket } from 'socket.io';
import { RefusalError } from '#protocol/errors';
import type { Identity } from '#store/players';
import { SignIn } from '../auth/sign-in.js';
import { Log } from '../log.js';
import { CommandRouter } from './command-router.js';
import { Peer } from './peer.js';

const MAX_MESSAGE_BYTES = 4 * 1024;

/** A waiting client gives up on a frozen gateway after their sum, which must be well within a move's clock. */
const HEARTBEAT = { pingInterval: 10_000, pingTimeout: 10_000 };

/** Admits connections. Without a token a peer may watch; a bad token is refused at the handshake. */
@WebSocketGateway({ serveClient: false, maxHttpBufferSize: MAX_MESSAGE_BYTES, ...HEARTBEAT })
export class Connections extends EventEmitter<{ left: [peer: Peer] }> implements OnGatewayInit {
  readonly peers = new Set<Peer>();

  constructor(
    private readonly signIn: SignIn,
    private readonly router: CommandRouter,
    private readonly log: Log,
  ) {
    super();
  }

  afterInit(server: Server): void {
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
      const peer = new Peer(socket, socket.data as Identity | undefined, this.router.receive);
      this.peers.add(peer);
      socket.on('disconnect', () => {
        this.peers.delete(peer);
        this.emit('left', peer);
      });
    });
  }

  private async identify(socket: Socket): Promise<Identity | undefined> {
    const token: unknown = socket.handshake.auth.token;
    return token === undefined || token === null ? undefined : this.signIn.identify(token);
  }
}
