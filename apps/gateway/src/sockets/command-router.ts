import { EventEmitter, once } from 'node:events';
import { Injectable } from '@nestjs/common';
import type { CommandName, Commands } from '#protocol/commands';
import { refuse, RefusalError, type Reply } from '#protocol/errors';
import { Log } from '../log.js';
import { messageReader } from '../validate.js';
import { Packet } from './packets.js';
import type { Peer } from './peer.js';

const MAX_ECHOED_NAME_CHARS = 40;

type Answering<Fields> = Reply<Fields> | Promise<Reply<Fields>>;
type Route = (peer: Peer, payload: unknown) => Answering<object>;

interface RouterNews {
  answered: [command: string, reply: Reply, elapsedMs: number];
  idle: [];
}

/** Validates each socket message, hands it to its handler, and always answers. */
@Injectable()
export class CommandRouter extends EventEmitter<RouterNews> {
  private readonly routes = new Map<unknown, Route>();
  private inFlight = 0;
  private isDraining = false;

  constructor(private readonly log: Log) {
    super();
  }

  /** A handler refuses by returning a refusal or by throwing `RefusalError`. */
  route<Name extends CommandName, Message extends Commands[Name]['send']>(
    name: Name,
    Dto: new () => Message,
    handle: (peer: Peer, message: Message) => Answering<Commands[Name]['reply']>,
  ): void {
    const read = messageReader(Dto);
    this.routes.set(name, (peer, payload) => handle(peer, read(payload)));
  }

  /** Turns new commands away, and waits for the answers to those already taken. */
  async drain(): Promise<void> {
    this.isDraining = true;
    if (this.inFlight > 0) await once(this, 'idle');
  }

  async answer(peer: Peer, name: unknown, payload: unknown, ackId: number | undefined): Promise<void> {
    const { allowance } = peer;
    const startedMs = performance.now();
    const route = this.routes.get(name);
    let reply: Reply;
    this.inFlight++;
    try {
      if (!allowance.begin(startedMs)) reply = refuse('limit.rate');
      else if (this.isDraining) reply = refuse('service.unavailable', 'The gateway is shutting down.');
      else reply = route ? await route(peer, payload) : refuse('input.unknown-command');
    } catch (error) {
      if (!(error instanceof RefusalError)) this.log.report(error);
      reply = error instanceof RefusalError ? refuse(error.code, error.message) : refuse('service.internal');
    }
    allowance.end();
    if (allowance.isCutOff) peer.drop();
    const command = String(name).slice(0, MAX_ECHOED_NAME_CHARS);
    peer.queue(ackId === undefined ? Packet.of('reply', { command, reply }) : Packet.ack(ackId, reply));
    peer.flush();
    if (route) this.emit('answered', command, reply, performance.now() - startedMs);
    if (--this.inFlight === 0) this.emit('idle');
  }
}
