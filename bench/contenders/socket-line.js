import { once } from 'node:events';
import { io } from 'socket.io-client';
import { applyEvent } from '../../dist/libs/table/src/view.js';

/** A stock Socket.IO client that builds a table's view from a snapshot and the events after it. */
export class SocketLine {
  view;
  version;

  constructor(url, options, onView) {
    this.socket = io(url, { forceNew: true, transports: ['websocket'], reconnection: false, ...options });
    this.socket.on('snapshot', ({ view, version }) => {
      this.version = version;
      onView((this.view = view));
    });
    this.socket.on('events', ({ events, version }) => {
      this.version = version;
      onView((this.view = events.reduce(applyEvent, this.view)));
    });
  }

  async connected() {
    const ended = new Promise((_, reject) => this.socket.once('connect_error', reject));
    await Promise.race([once(this.socket, 'connect'), ended]);
    return this;
  }

  send(type, message, answered) {
    this.socket.emit(type, message, answered);
  }

  /** Throws if it is refused. */
  async ask(type, message) {
    const reply = await this.socket.emitWithAck(type, message);
    if (!reply.ok) throw new Error(`${type} was refused: ${JSON.stringify(reply)}`);
    return reply;
  }
}
