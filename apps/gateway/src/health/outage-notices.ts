import { Injectable } from '@nestjs/common';
import { SHARDS, shardOf } from '#store/layout';
import { Store } from '#store/store';
import { Connections } from '../sockets/connections.js';
import { Delivery } from '../sockets/delivery.js';
import { Packet } from '../sockets/packets.js';

const NOTICE_PAUSE_MS = 1_000;

/** Tells those who are only waiting that their table is out of reach. They would otherwise just hear nothing. */
@Injectable()
export class OutageNotices {
  constructor(store: Store, connections: Connections, delivery: Delivery) {
    let before: number[] = [];
    store.every(NOTICE_PAUSE_MS, () => {
      const unreached = SHARDS.filter((shard) => !store.sweeper.reaches(shard));
      // Twice in a row, since a gateway that was itself held up has not yet had the chance to ask.
      const lost = unreached.filter((shard) => before.includes(shard));
      before = unreached;
      for (const peer of lost.length > 0 ? connections.peers : []) {
        const tables = [...peer.tables].filter((table) => lost.includes(shardOf(table)));
        if (tables.length > 0)
          delivery.later(peer, Packet.of('unavailable', { code: 'service.unavailable', tables }));
      }
      return undefined;
    });
  }
}
