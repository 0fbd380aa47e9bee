import { Injectable } from '@nestjs/common';
import type { LobbyCommand } from '#protocol/commands';
import type { LobbyPage, LobbyTable } from '#protocol/events';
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
  sent: LobbyPage;
}

function isSame(a: LobbyPage, b: LobbyPage): boolean {
  return (
    a.next === b.next &&
    a.tables.length === b.tables.length &&
    a.tables.every((row, index) => row === b.tables[index])
  );
}

/** Keeps each connection's page of the lobby live. With no readers it costs nothing. */
@Injectable()
export class LobbyFeed {
  private readonly readers = new Map<Peer, Reader>();
  private readonly encoded = new WeakMap<LobbyTable, string>();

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
      if (peer.isConnected) this.readers.set(peer, { asked, sent: page });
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
    const pages = new Map<string, { page: LobbyPage; packet?: Packet }>();
    for (const [peer, reader] of this.readers) {
      const key = JSON.stringify(reader.asked);
      const shared = pages.get(key) ?? { page: this.lobby.page(reader.asked) };
      pages.set(key, shared);
      if (isSame(reader.sent, shared.page)) continue;
      this.delivery.later(peer, (shared.packet ??= this.encode(shared.page)));
      reader.sent = shared.page;
    }
  }

  /** Readers choose their pages, so a row is encoded once however many of those hold it. */
  private encode({ tables, next }: LobbyPage): Packet {
    const rows = tables.map((row) => {
      let json = this.encoded.get(row);
      if (json === undefined) this.encoded.set(row, (json = JSON.stringify(row)));
      return json;
    });
    return Packet.ofJson('lobby', `{"tables":[${rows.join(',')}],"next":${JSON.stringify(next)}}`);
  }
}
