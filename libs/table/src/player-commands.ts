import { GameInputError } from '#games/game';
import { sha256Hex } from '#primitives';
import type { Accepted, ActCommand, BetCommand, RevealCommand, Seated } from '#protocol/commands';
import { refuse, type Refusal, type Reply } from '#protocol/errors';
import type { Bet, LeaveReason, TableView } from '#protocol/table-view';
import type { Draft } from './draft.js';
import { move, standUp } from './steps.js';
import { gameNamed, liveBetAt, movesBy, seatOf } from './view.js';

export interface BuyIn {
  readonly player: string;
  readonly name: string;
  readonly amount: number;
  readonly seat?: number;
}

/** The seat that a buy-in would get. */
export function findSeat(view: TableView, { player, amount, seat }: Omit<BuyIn, 'name'>): Reply<Seated> {
  const { config, seats } = view;
  if (view.status === 'closed') return refuse('table.closed');
  if (seatOf(view, player)) return refuse('seat.already-seated');
  if (amount < config.minBet) {
    return refuse(
      'chips.buy-in-too-small',
      `The buy-in must be at least ${String(config.minBet)} hundredths.`,
    );
  }
  const free = [...Array(config.seats).keys()].filter(
    (index) => !seats.some((taken) => taken.seat === index),
  );
  const [lowest] = free;
  if (lowest === undefined) return refuse('table.full');
  if (seat !== undefined && !free.includes(seat)) return refuse('seat.taken');
  return { ok: true, table: view.id, seat: seat ?? lowest };
}

export function sit(draft: Draft, buyIn: BuyIn): Reply<Seated> {
  const found = findSeat(draft.view, buyIn);
  if (found.ok) {
    const { player, name, amount: stack } = buyIn;
    const { round, config } = draft.view;
    const idleDeadline = round?.phase === 'betting' ? draft.context.now + config.clocks.idleMs : undefined;
    draft.emit({ type: 'sat', seat: found.seat, player, name, stack, idleDeadline });
  }
  return found;
}

export function bet(draft: Draft, player: string, command: BetCommand): Reply<Accepted> {
  const { view, context } = draft;
  const { round, config } = view;
  const { amount, seedHash } = command;
  if (!round) return refuse('table.closed');
  if (round.number !== command.round) return refuse('round.not-current');
  if (round.commitmentHash !== command.commitment) return refuse('bet.wrong-commitment');
  const seat = seatOf(view, player);
  if (!seat) return refuse('seat.not-seated');
  if (liveBetAt(round, seat.seat)) return refuse('bet.already-placed');
  if (round.phase !== 'betting') return refuse('round.wrong-phase', 'Bets are locked for this round.');
  if (round.bets.length === 0 && view.status === 'paused') return refuse('table.paused');
  if (round.bets.length === 0 && context.backlogFull) return refuse('service.backlog');
  if (amount < config.minBet || amount > config.maxBet) {
    const range = `${String(config.minBet)} to ${String(config.maxBet)}`;
    return refuse('bet.invalid', `amount must be from ${range} hundredths`);
  }
  let options: unknown;
  try {
    options = draft.game.parseBet(config.rules, amount, command.options ?? {});
  } catch (error) {
    if (error instanceof GameInputError) return refuse('bet.invalid', error.message);
    throw error;
  }
  if (amount > seat.stack) return refuse('chips.insufficient');
  const deadline = round.deadline ?? context.now + config.clocks.betMs;
  const event = draft.emit({ type: 'bet', seat: seat.seat, player, amount, options, seedHash, deadline });
  return { ok: true, event };
}

export function reveal(draft: Draft, player: string, { round, seed }: RevealCommand): Reply<Accepted> {
  const placed = betIn(draft.view, round, player);
  if ('ok' in placed) return placed;
  if (sha256Hex(seed) !== placed.seedHash) return refuse('reveal.wrong-seed');
  // A second tab of the same player reveals the same seed under another id.
  if (placed.seed !== undefined) return { ok: true };
  if (draft.round.phase !== 'revealing') return refuse('round.wrong-phase', 'The round is not taking seeds.');
  return { ok: true, event: draft.emit({ type: 'revealed', seat: placed.seat, seed }) };
}

export function act(draft: Draft, player: string, command: ActCommand): Reply<Accepted> {
  const { view, game } = draft;
  const paid = alreadyPaid(view, player, command);
  if (paid !== undefined) return { ok: true, payout: paid };
  const placed = betIn(view, command.round, player);
  if ('ok' in placed) return placed;
  const { phase, play } = draft.round;
  if (phase !== 'playing') return refuse('round.wrong-phase', 'The round has not been dealt.');
  if (command.turn !== undefined && command.turn !== movesBy(draft.round, placed.seat))
    return refuse('move.illegal', 'That move was meant for another turn.');
  if (!game.legalMoves(play, placed.seat).includes(command.move)) return refuse('move.illegal');
  if (game.cost(play, placed.seat, command.move) > (seatOf(view, player)?.stack ?? 0)) {
    return refuse('chips.insufficient');
  }
  const event = move(draft, placed.seat, command.move);
  const payout = game.alreadyPaid(draft.round.play, placed.seat, command.move);
  return payout === undefined ? { ok: true, event } : { ok: true, event, payout };
}

/** A locked bet cannot be taken back, so its seat stays until the round is settled and its moves time out. */
export function leave(draft: Draft, player: string, reason: LeaveReason): Reply<Accepted> {
  const { round } = draft.view;
  const seat = seatOf(draft.view, player);
  if (!seat) return refuse('seat.not-seated');
  if (seat.leaving) return { ok: true };
  const isLocked = round?.phase !== 'betting' && liveBetAt(round, seat.seat) !== undefined;
  const event = isLocked
    ? draft.emit({ type: 'leaving', seat: seat.seat, reason })
    : standUp(draft, seat, reason);
  return { ok: true, event };
}

function betIn({ round }: TableView, number: number, player: string): Bet | Refusal {
  if (round?.number !== number) return refuse('round.not-current');
  return round.bets.find((placed) => placed.player === player && !placed.withheld) ?? refuse('round.no-bet');
}

/** The automatic cash-out may have ended the round, so the one before counts too. */
function alreadyPaid(view: TableView, player: string, command: ActCommand): number | undefined {
  const isPrevious = view.previous?.number === command.round;
  const round = isPrevious ? view.previous : view.round;
  if (round?.number !== command.round || round.play === undefined) return undefined;
  const placed = round.bets.find((other) => other.player === player && !other.withheld);
  const game = gameNamed('game' in round ? round.game : view.config.game);
  return placed && game.alreadyPaid(round.play, placed.seat, command.move);
}
