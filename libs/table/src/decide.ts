import type {
  Accepted,
  ActCommand,
  BetCommand,
  LeaveCommand,
  RevealCommand,
  Seated,
} from '#protocol/commands';
import { refuse, type Reply } from '#protocol/errors';
import type { TableConfig, TableStatus } from '#protocol/table-view';
import { advance, fireClocks } from './advance.js';
import { BET, findAnswer, LEAVE } from './answers.js';
import type { DealInputs } from './deal.js';
import type { Draft } from './draft.js';
import { act, bet, leave, reveal, sit, type BuyIn } from './player-commands.js';
import { deal } from './steps.js';

export type PlayerCommand =
  | { readonly type: 'bet'; readonly player: string; readonly sent: BetCommand }
  | { readonly type: 'reveal'; readonly player: string; readonly sent: RevealCommand }
  | { readonly type: 'act'; readonly player: string; readonly sent: ActCommand }
  | { readonly type: 'leave'; readonly player: string; readonly sent: LeaveCommand };

/** What the service itself asks of a table. None of these can cancel a locked round. */
export type HouseCommand =
  | { readonly type: 'buy-in'; readonly buyIn: BuyIn }
  | { readonly type: 'tick' }
  | { readonly type: 'deal'; readonly commitmentHash: string; readonly inputs: DealInputs }
  /** With `replaces`, only if that is still the config that the next round would have. */
  | { readonly type: 'change'; readonly config: TableConfig; readonly replaces?: TableConfig }
  | { readonly type: 'set-status'; readonly status: TableStatus }
  | { readonly type: 'close-if-empty' }
  | { readonly type: 'remove'; readonly player: string };

export type TableCommand = PlayerCommand | HouseCommand;
export type TableReply = Reply<Accepted & Partial<Seated>>;

const DONE = { ok: true } as const;

/**
 * Adds a command, and all that follows from it, to a draft. A refused command adds nothing of its own.
 * The reply holds only once the store has taken the draft, or confirmed the state that it began from.
 */
export function decide(draft: Draft, command: TableCommand): TableReply {
  // A revoked key or a restarted store must take effect before the command is looked at.
  advance(draft);
  const reply = 'sent' in command ? decideOnce(draft, command) : decideForHouse(draft, command);
  advance(draft);
  return reply;
}

function decideOnce(draft: Draft, command: PlayerCommand): Reply<Accepted> {
  const { player } = command;
  const { id } = command.sent;
  const asked = describe(command);
  const first = findAnswer(draft.state.answers, player, id);
  if (first) return first.asked === asked ? { ok: true, ...first.accepted } : refuse('command.conflict');

  const reply = decideForPlayer(draft, command);
  if (reply.ok && reply.event !== undefined) {
    const { event, payout } = reply;
    const accepted = payout === undefined ? { event } : { event, payout };
    draft.remember({ player, id, asked, round: draft.round.number, accepted });
  }
  return reply;
}

function describe({ type, sent }: PlayerCommand): string {
  switch (type) {
    case 'bet':
      return BET + JSON.stringify([sent.round, sent.amount, sent.seedHash, sent.options]);
    case 'reveal':
      return `${String(sent.round)} reveal ${sent.seed}`;
    case 'act':
      return `${String(sent.round)} act ${sent.move}`;
    case 'leave':
      return LEAVE;
  }
}

function decideForPlayer(draft: Draft, { type, player, sent }: PlayerCommand): Reply<Accepted> {
  switch (type) {
    case 'bet':
      return bet(draft, player, sent);
    case 'reveal':
      return reveal(draft, player, sent);
    case 'act':
      return act(draft, player, sent);
    case 'leave':
      return leave(draft, player, 'asked');
  }
}

function decideForHouse(draft: Draft, command: HouseCommand): TableReply {
  const { view, context } = draft;
  switch (command.type) {
    case 'buy-in':
      return sit(draft, command.buyIn);
    case 'remove':
      return leave(draft, command.player, 'removed');
    case 'tick':
      fireClocks(draft);
      return DONE;
    case 'deal':
      if (view.round?.phase === 'dealing' && view.round.commitmentHash === command.commitmentHash) {
        deal(draft, command.inputs);
      }
      return DONE;
    case 'change':
      if (
        command.replaces &&
        JSON.stringify(command.replaces) !== JSON.stringify(view.nextConfig ?? view.config)
      ) {
        return refuse('command.conflict', 'The table has been changed in the meantime.');
      }
      draft.emit({ type: 'change-planned', config: command.config });
      return DONE;
    case 'close-if-empty':
      return view.seats.length > 0 ? DONE : decideForHouse(draft, { type: 'set-status', status: 'closed' });
    case 'set-status':
      if (view.status !== command.status) {
        const idleDeadline = context.now + view.config.clocks.idleMs;
        draft.emit({ type: 'status', status: command.status, idleDeadline });
      }
      return DONE;
  }
}
