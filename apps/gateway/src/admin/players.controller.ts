import { Param, Query } from '@nestjs/common';
import type { AdminPlayer, Page } from '#protocol/admin';
import { RefusalError } from '#protocol/errors';
import { ID_PATTERN } from '#protocol/statements';
import { SUBJECT_PATTERN, type Players } from '#store/players';
import { Store } from '#store/store';
import { setSuspended } from '#store/suspensions';
import { AdminController } from './admin-controller.js';
import { TextField } from './field.js';
import { PageQuery } from './paging.js';
import { PLAYER, pageSchema } from './replies.js';
import { AdminRoute } from './route.js';

export function SubjectField(): PropertyDecorator {
  const expected = "the `sub` of the player's token: 1 to 255 characters, with no space at either end";
  return TextField(SUBJECT_PATTERN, expected, { optional: true });
}

export async function existingPlayer(players: Players, pasted: string): Promise<AdminPlayer> {
  const id = pasted.trim().toLowerCase();
  const player = ID_PATTERN.test(id) ? await players.find(id) : undefined;
  if (!player) throw new RefusalError('player.not-found');
  return player;
}

class PlayersQuery extends PageQuery {
  @SubjectField()
  subject?: string;
}

@AdminController('admin/players')
export class PlayersController {
  constructor(private readonly store: Store) {}

  @AdminRoute('GET', '', {
    action: 'players.list',
    role: 'read-only',
    summary: "List the players, or find one by the operator's own id",
    returns: pageSchema(PLAYER),
  })
  async list(@Query() { subject, after, limit }: PlayersQuery): Promise<Page<AdminPlayer>> {
    if (subject === undefined) return this.store.players.list(after, limit);
    const player = await this.store.players.withSubject(subject);
    return { items: player ? [player] : [], next: null };
  }

  @AdminRoute('GET', ':id', {
    action: 'players.show',
    role: 'read-only',
    summary: 'Show a player',
    returns: PLAYER,
  })
  show(@Param('id') id: string): Promise<AdminPlayer> {
    return existingPlayer(this.store.players, id);
  }

  @AdminRoute('POST', ':id/suspend', {
    action: 'players.suspend',
    role: 'cashier',
    summary:
      'Suspend a player. A locked bet is played out by timeouts, and every stack returns to the wallet',
    returns: PLAYER,
  })
  suspend(@Param('id') id: string): Promise<AdminPlayer> {
    return this.change(id, true);
  }

  @AdminRoute('POST', ':id/reinstate', {
    action: 'players.reinstate',
    role: 'cashier',
    summary: 'End a suspension',
    returns: PLAYER,
  })
  reinstate(@Param('id') id: string): Promise<AdminPlayer> {
    return this.change(id, false);
  }

  private async change(id: string, suspended: boolean): Promise<AdminPlayer> {
    const { player } = await this.show(id);
    await setSuspended(this.store, player, suspended);
    return this.show(player);
  }
}
