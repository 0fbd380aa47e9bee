import { IsObject, IsOptional, Matches } from 'class-validator';
import {
  MAX_LOBBY_PAGE,
  type ActCommand,
  type BetCommand,
  type KeysCommand,
  type LeaveCommand,
  type LobbyCommand,
  type QuickJoinCommand,
  type RevealCommand,
  type SitCommand,
  type WatchCommand,
} from '#protocol/commands';
import { SEED_PATTERN } from '#protocol/statements';
import { MAX_AMOUNT, MAX_SEATS } from '#protocol/table-view';
import { IsHash, IsId, IsWhole } from '../fields.js';

// eslint-disable-next-line @typescript-eslint/no-extraneous-class -- having no fields is what it says
export class EmptyMessage {}

export class TableMessage {
  @IsId()
  table!: string;
}

export class WatchMessage extends TableMessage implements WatchCommand {
  @IsOptional()
  @Matches(/^\d{1,16}-[0-9a-f]{1,32}$/, { message: '$property must be a version that the service sent' })
  since?: string;
}

export class RepeatableMessage extends TableMessage implements LeaveCommand {
  @IsId()
  id!: string;
}

export class QuickJoinMessage extends RepeatableMessage implements QuickJoinCommand {
  @IsWhole(1, MAX_AMOUNT)
  buyIn!: number;
}

export class SitMessage extends QuickJoinMessage implements SitCommand {
  @IsOptional()
  @IsWhole(0, MAX_SEATS - 1)
  seat?: number;
}

class RoundMessage extends RepeatableMessage {
  @IsWhole(1)
  round!: number;
}

export class BetMessage extends RoundMessage implements BetCommand {
  @IsHash()
  commitment!: string;

  @IsWhole(1, MAX_AMOUNT)
  amount!: number;

  @IsHash()
  seedHash!: string;

  @IsOptional()
  @IsObject()
  options?: object;
}

export class RevealMessage extends RoundMessage implements RevealCommand {
  @Matches(SEED_PATTERN, { message: '$property must be 1 to 128 letters, digits, - or _' })
  seed!: string;
}

export class ActMessage extends RoundMessage implements ActCommand {
  @Matches(/^[a-z0-9:-]{1,32}$/, { message: '$property must be a move, such as hit or pick:12' })
  move!: string;

  @IsOptional()
  @IsWhole(0)
  turn?: number;
}

export class LobbyMessage implements LobbyCommand {
  @IsOptional()
  @IsId()
  after?: string;

  @IsOptional()
  @IsWhole(1, MAX_LOBBY_PAGE)
  limit?: number;
}

export class KeysMessage implements KeysCommand {
  @IsOptional()
  @IsWhole(0)
  from?: number;
}
