import { Injectable } from '@nestjs/common';
import type { LobbyCommand } from '#protocol/commands';
import { Store } from '#store/store';
import { CommandRouter } from '../sockets/command-router.js';
import { Connections } from '../sockets/connections.js';
import { Delivery } from '../sockets/delivery.js';
import { EmptyMessage, LobbyMessage } from '../sockets/messages.js';
import { Packet } from '../sockets/packets.js';
import type { Peer } from '../sockets/peer.js';
import { Lobby } from './lobby.js';

const UPDATE_PAUSE_MS = 1_000;

interface Reader {
  readonly asked: LobbyCommand;
  /** The page as this reader last got it. */
  sent: string;
}

/** Keeps each connection's page of the lobby live. With no readers it costs nothing. */
@Injectable()
export class LobbyFeed {
  private readonly readers = new Map<Peer, Reader>();

  constructor(
    private readonly lobby: Lobby,
    private readonly delivery: Delivery,
    store: Store,
    router: CommandRouter,
    connections: Connections,
  ) {
    router.route('lobby', LobbyMessage, async (peer, asked) => {
      await lobby.refresh();
      const page = lobby.page(asked);
      if (peer.isConnected) this.readers.set(peer, { asked, sent: JSON.stringify(page) });
      return { ok: true, ...page };
    });
    router.route('leaveLobby', EmptyMessage, (peer) => {
      this.readers.delete(peer);
      return { ok: true };
    });
    connections.on('left', (peer) => this.readers.delete(peer));
    store.every(UPDATE_PAUSE_MS, () => (this.readers.size > 0 ? this.update() : undefined));
  }

  private async update(): Promise<void> {
    await this.lobby.refresh();
    const pages = new Map<string, { json: string; packet: Packet }>();
    for (const [peer, reader] of this.readers) {
      const key = JSON.stringify(reader.asked);
      let page = pages.get(key);
      if (!page) {
        const json = JSON.stringify(this.lobby.page(reader.asked));
        pages.set(key, (page = { json, packet: Packet.ofJson('lobby', json) }));
      }
      if (reader.sent !== page.json) this.delivery.later(peer, page.packet);
      reader.sent = page.json;
    }
  }
}
