import { once } from 'node:events';
import { io } from 'socket.io-client';
import { applyEvent } from '../../dist/libs/table/src/view.js';

const applyAll = (view, { events }) => events.reduce(applyEvent, view);

/** Like `applyAll`, but a table's clients work out each version once between them. */
export function sharingViews() {
  const latest = new Map();
  return (view, message) => {
    const { table, version } = message;
    if (latest.get(table)?.version !== version) latest.set(table, { version, view: applyAll(view, message) });
    return latest.get(table).view;
  };
}

/** A stock Socket.IO client that builds a table's view from a snapshot and the events after it. */
export class SocketLine {
  view;
  version;

  constructor(url, options, onView, nextView = applyAll) {
    this.socket = io(url, { forceNew: true, transports: ['websocket'], reconnection: false, ...options });
    this.socket.on('snapshot', ({ view, version }) => {
      this.version = version;
      onView((this.view = view));
    });
    this.socket.on('events', (message) => {
      this.version = message.version;
      onView((this.view = nextView(this.view, message)));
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
