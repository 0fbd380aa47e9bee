import { Controller, Get, Header } from '@nestjs/common';
import { MAX_KEYS_PAGE } from '#protocol/commands';
import type { Note } from '#protocol/statements';
import { Store } from '#store/store';
import { CommandRouter } from '../sockets/command-router.js';
import { Connections } from '../sockets/connections.js';
import { Delivery } from '../sockets/delivery.js';
import { KeysMessage } from '../sockets/messages.js';
import { Packet } from '../sockets/packets.js';

/** Publishes the key history, and tells every connection when it grows. */
@Controller('api/keys')
export class KeysController {
  constructor(
    private readonly store: Store,
    router: CommandRouter,
    connections: Connections,
    delivery: Delivery,
  ) {
    router.route('keys', KeysMessage, async (_, { from = 0 }) => {
      const { statements } = await this.history();
      return {
        ok: true,
        statements: statements.slice(from, from + MAX_KEYS_PAGE),
        length: statements.length,
      };
    });
    let announced = store.keyring.keys.statements.length;
    store.keyring.on('changed', () => {
      const { length } = store.keyring.keys.statements;
      if (length === announced) return;
      announced = length;
      const packet = Packet.of('keys', { length });
      for (const peer of connections.peers) delivery.later(peer, packet);
    });
  }

  @Get()
  @Header('Access-Control-Allow-Origin', '*')
  async history(): Promise<{ statements: readonly Note[] }> {
    await this.store.keyring.refresh();
    return { statements: this.store.keyring.keys.statements };
  }
}
