import { Injectable } from '@nestjs/common';
import type { Seated } from '#protocol/commands';
import { refuse, RefusalError, type Reply } from '#protocol/errors';
import type { Identity } from '#store/players';
import { Store } from '#store/store';
import { CommandRouter } from '../sockets/command-router.js';
import {
  ActMessage,
  BetMessage,
  EmptyMessage,
  QuickJoinMessage,
  RepeatableMessage,
  RevealMessage,
  SitMessage,
  TableMessage,
  WatchMessage,
} from '../sockets/messages.js';
import type { Peer } from '../sockets/peer.js';
import { Audiences } from './audiences.js';
import { Seating } from './seating.js';

/** The socket commands of a table. They know no rules. */
@Injectable()
export class TableRoutes {
  constructor(
    router: CommandRouter,
    { tables, transfers, players }: Store,
    audiences: Audiences,
    seating: Seating,
  ) {
    const watchSeat = async (peer: Peer, reply: Reply<Seated>): Promise<Reply<Seated>> => {
      if (reply.ok && !peer.tables.has(reply.table)) await audiences.add(peer, reply.table);
      return reply;
    };

    router.route('watch', WatchMessage, async (peer, { table, since }) => ({
      ok: true,
      ...(await audiences.add(peer, table, since)),
    }));
    router.route('unwatch', TableMessage, (peer, { table }) => {
      audiences.remove(peer, table);
      return { ok: true };
    });
    router.route('sit', SitMessage, async (peer, sent) => {
      audiences.checkRoom(peer, sent.table);
      return watchSeat(peer, await seating.sit(mayStake(peer), sent));
    });
    router.route('quickJoin', QuickJoinMessage, async (peer, sent) => {
      audiences.checkRoom(peer);
      return watchSeat(peer, await seating.quickJoin(mayStake(peer), sent));
    });
    router.route('bet', BetMessage, (peer, sent) => {
      sent.commitment = sent.commitment.toLowerCase();
      sent.seedHash = sent.seedHash.toLowerCase();
      return tables.submit(sent.table, { type: 'bet', player: mayStake(peer).player, sent });
    });
    router.route('reveal', RevealMessage, (peer, sent) =>
      tables.submit(sent.table, { type: 'reveal', player: signedIn(peer).player, sent }),
    );
    router.route('act', ActMessage, (peer, sent) =>
      tables.submit(sent.table, { type: 'act', player: signedIn(peer).player, sent }),
    );
    router.route('leave', RepeatableMessage, async (peer, sent) => {
      const { player } = signedIn(peer);
      const reply = await tables.submit(sent.table, { type: 'leave', player, sent });
      await transfers.settled(player);
      return reply;
    });
    router.route('me', EmptyMessage, async (peer) => {
      const { player } = signedIn(peer);
      await transfers.settled(player);
      const account = await players.account(player);
      return account ? { ok: true, ...account } : refuse('auth.invalid');
    });
  }
}

function signedIn({ identity }: Peer): Identity {
  if (!identity) throw new RefusalError('auth.required');
  return identity;
}

/** An expired token stops new stakes only. It never keeps a player from a round under way or from their chips. */
function mayStake(peer: Peer): Identity {
  const identity = signedIn(peer);
  if (identity.expiresAtMs !== undefined && identity.expiresAtMs <= Date.now())
    throw new RefusalError('auth.expired');
  return identity;
}
