import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Server, type Socket } from 'socket.io';
import { io } from 'socket.io-client';
import { noteText, signStatement } from '#protocol/note';
import type { Note } from '#protocol/statements';
import type { Store } from '#store/store';
import { openBackstage } from './backstage.js';
import type { TestService } from './service.js';

/** Edits a statement and signs it with the service's real signing key. */
export type Resign = (note: Note, edit: (statement: any) => void) => Note;

/** Each hook edits in place what passes through. The service behind stays honest. */
export interface Lie {
  /** Every table event. Later ones wait for a promise that it returns. */
  event?(event: any, resign: Resign): unknown;
  /** Every message to a client, after `event`. Returning false swallows it. Connections count from 0. */
  message?(name: string, message: any, resign: Resign, connection: number): unknown;
  /** Returning an object answers the client with it, and keeps the command from the service. */
  command?(name: string, message: any): unknown;
  /** The command goes on to the service after a promise that it returns. Later ones overtake it. */
  hold?(name: string): unknown;
  /** Returning false swallows the reply. */
  reply?(name: string, reply: any, resign: Resign): unknown;
  /** Returning a status and a body answers an HTTP request with them. */
  http?(path: string): [number, unknown] | undefined;
}

export interface LyingProxy {
  readonly url: string;
  /** Set it at any time. `{}` is honest. */
  lie: Lie;
  /** While true, new sockets are cut off at once. */
  isDown: boolean;
  /** Every command that clients have sent. */
  readonly commands: { name: string; message: any }[];
  /** The service's store, for opening tables and changing keys. */
  readonly store: Store;
  readonly resign: Resign;
  /** Cuts every socket, as a network fault would. */
  cut(): void;
  stop(): Promise<void>;
}

/** Signs a result that pays every seat wrongly, a hundredth short if it won anything, and credits that. */
export const WRONG_PAYOUT: Lie = {
  event(event, resign) {
    if (event.type !== 'settled') return;
    event.payouts = event.payouts.map((payout: number) => Math.abs(payout - 1));
    event.result = resign(event.result, ({ payouts }) => {
      for (const paid of payouts) paid.payout = Math.abs(paid.payout - 1);
    });
  },
};

/** A house that holds the real keys and signs its lies: a proxy for a real service, its page included. */
export async function startLyingProxy(service: TestService, lie: Lie = {}): Promise<LyingProxy> {
  const store = await openBackstage(service);
  const resign: Resign = (note, edit) => {
    const statement = JSON.parse(noteText(note));
    edit(statement);
    const { keys } = store.keyring;
    return signStatement(keys.signer(keys.current.signing), statement);
  };

  const http = createServer((request, response) => {
    const { url = '/', method, headers } = request;
    const [status, body] = proxy.lie.http?.(url) ?? [];
    if (status) return void response.writeHead(status).end(JSON.stringify(body));
    const sent = forward(service.url + url, { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
    );
    request.pipe(sent.on('error', () => response.destroy()));
  });
  const sockets = new Server(http, { serveClient: false });
  sockets.use((socket, next) => {
    if (proxy.isDown) socket.conn.close();
    else relay(socket, next);
  });

  let connections = 0;
  function relay(socket: Socket, admit: (error?: Error) => void): void {
    const connection = connections++;
    const options = { forceNew: true, reconnection: false, transports: ['websocket'] };
    const upstream = io(service.url, { ...options, auth: socket.handshake.auth });
    let turn: Promise<unknown> = Promise.resolve();
    upstream.on('connect', admit).on('connect_error', admit);
    upstream.on('disconnect', () => socket.conn.close());
    socket.conn.on('close', () => upstream.close());
    upstream.onAny((name: string, message: any) => {
      turn = turn.then(async () => {
        for (const event of name === 'events' ? message.events : []) await proxy.lie.event?.(event, resign);
        if ((await proxy.lie.message?.(name, message, resign, connection)) !== false)
          socket.emit(name, message);
      });
    });
    socket.onAny((name: string, message: unknown, answer: (reply: unknown) => void) => {
      proxy.commands.push({ name, message: structuredClone(message) });
      const own = proxy.lie.command?.(name, message);
      if (typeof own === 'object') {
        answer(own);
        return;
      }
      const passOn = () =>
        upstream.emit(name, message, (reply: unknown) => {
          turn = turn.then(
            async () => (await proxy.lie.reply?.(name, reply, resign)) === false || answer(reply),
          );
        });
      void Promise.resolve(proxy.lie.hold?.(name)).then(passOn);
    });
  }

  await once(http.listen(0, '127.0.0.1'), 'listening');
  const proxy: LyingProxy = {
    url: `http://127.0.0.1:${(http.address() as AddressInfo).port}`,
    lie,
    isDown: false,
    commands: [],
    store,
    resign,
    cut() {
      for (const socket of sockets.of('/').sockets.values()) socket.conn.close();
    },
    async stop() {
      const closed = sockets.close();
      http.closeAllConnections();
      await Promise.all([closed, store.close()]);
    },
  };
  return proxy;
}
