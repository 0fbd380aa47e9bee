import { findGame } from '#games/catalog';
import type { Game } from '#games/game';
import type { TableEvent } from '#protocol/events';
import type { Bet, FinishedRound, Round, Seat, TableTime, TableView } from '#protocol/table-view';

type EventOf<Type extends TableEvent['type']> = Extract<TableEvent, { type: Type }>;

export function gameNamed(name: string): Game {
  const game = findGame(name);
  if (!game) throw new Error(`There is no game called ${JSON.stringify(name)}`);
  return game;
}

export function roundOf(view: TableView): Round {
  if (!view.round) throw new Error(`Table ${view.id} has no round`);
  return view.round;
}

export function seatOf(view: TableView, player: string): Seat | undefined {
  return view.seats.find((seat) => seat.player === player);
}

/** A withheld bet no longer belongs to its seat, which someone else may have taken since. */
export function liveBetAt(round: Round | null, seat: number): Bet | undefined {
  return round?.bets.find((bet) => bet.seat === seat && !bet.withheld);
}

/** Counts timeouts too, and so numbers the seat's next turn. */
export function movesBy(round: Round | null, seat: number): number {
  return round?.moves.reduce((count, made) => count + Number(made.seat === seat), 0) ?? 0;
}

/** The one reducer of a table's public view, for gateways and clients alike. It never changes its input. */
export function applyEvent(view: TableView, event: TableEvent): TableView {
  switch (event.type) {
    case 'status': {
      const seats = view.seats.map((seat) => ({ ...seat, idleDeadline: event.idleDeadline }));
      return { ...view, status: event.status, seats };
    }
    case 'change-planned':
      return { ...view, nextConfig: event.config };
    case 'changed':
      return { ...view, config: event.config, nextConfig: null };
    case 'sat': {
      const { seat, player, name, stack, idleDeadline } = event;
      return { ...view, seats: inSeatOrder(view.seats, { seat, player, name, stack, idleDeadline }) };
    }
    case 'leaving':
      return { ...view, seats: changeAt(view.seats, event.seat, { leaving: event.reason }) };
    case 'left':
      return left(view, event.seat);
    case 'committed': {
      const { round: number, commitment, hash: commitmentHash } = event;
      return {
        ...view,
        round: { number, commitment, commitmentHash, phase: 'betting', deadline: null, bets: [], moves: [] },
      };
    }
    case 'bet':
      return betPlaced(view, event);
    case 'locked': {
      const phase = view.config.entropy === 'beacon' ? 'dealing' : 'revealing';
      return changeRound(view, { phase, lock: event.lock, deadline: event.deadline });
    }
    case 'revealed':
      return changeRound(view, { bets: changeAt(roundOf(view).bets, event.seat, { seed: event.seed }) });
    case 'withheld': {
      const round = roundOf(view);
      return {
        ...view,
        seats: credit(view.seats, event.seat, liveBetAt(round, event.seat)?.staked ?? 0),
        round: { ...round, bets: changeAt(round.bets, event.seat, { withheld: true, staked: 0 }) },
      };
    }
    case 'dealing':
      return changeRound(view, { phase: 'dealing', deadline: event.deadline });
    case 'cut-short':
      return changeRound(view, { cutShort: event.reason });
    case 'dealt':
      return dealt(view, event);
    case 'moved':
      return moved(view, event);
    case 'settled':
      return finished(view, event.result, event.payouts, event.idleDeadline);
    case 'cancelled':
      return finished(
        view,
        event.result,
        roundOf(view).bets.map((bet) => bet.staked),
      );
  }
}

function left(view: TableView, seat: number): TableView {
  const seats = view.seats.filter((taken) => taken.seat !== seat);
  if (view.round?.phase !== 'betting') return { ...view, seats };
  const bets = view.round.bets.filter((bet) => bet.seat !== seat);
  return {
    ...view,
    seats,
    round: { ...view.round, bets, deadline: bets.length ? view.round.deadline : null },
  };
}

function betPlaced(view: TableView, event: EventOf<'bet'>): TableView {
  const round = roundOf(view);
  const { seat, player, amount, options, seedHash, deadline } = event;
  const bet: Bet = { seat, player, amount, options, seedHash, staked: amount, moveDeadline: null };
  return {
    ...view,
    seats: credit(view.seats, seat, -amount),
    round: { ...round, deadline, bets: inSeatOrder(round.bets, bet) },
  };
}

function dealt(view: TableView, event: EventOf<'dealt'>): TableView {
  const game = gameNamed(view.config.game);
  const round = roundOf(view);
  const play = game.open(
    view.config.rules,
    round.bets.filter((bet) => !bet.withheld).map(({ seat, amount, options }) => ({ seat, amount, options })),
  );
  for (const step of event.play) game.apply(play, step);
  const bets = startClocks(round.bets, game.waitingFor(play), event.moveDeadline);
  const beacon = event.beaconSignature === undefined ? {} : { beaconSignature: event.beaconSignature };
  return changeRound(view, { phase: 'playing', deadline: null, play, bets, ...beacon });
}

function moved(view: TableView, event: EventOf<'moved'>): TableView {
  const game = gameNamed(view.config.game);
  const round = roundOf(view);
  const { seat, move, timeout, cost } = event;
  const play = game.clone(round.play, event.play);
  for (const step of event.play) game.apply(play, step);
  const staked = (liveBetAt(round, seat)?.staked ?? 0) + cost;
  const bets = changeAt(round.bets, seat, { staked, moveDeadline: null });
  return {
    ...view,
    seats: cost === 0 ? view.seats : credit(view.seats, seat, -cost),
    round: {
      ...round,
      play,
      bets: startClocks(bets, game.waitingFor(play), event.moveDeadline),
      moves: round.moves.concat(timeout ? { seat, move, timeout } : { seat, move }),
    },
  };
}

/** A seat that was already being waited for keeps its clock: other seats' moves buy it no time. */
function startClocks(bets: readonly Bet[], waiting: readonly number[], deadline: TableTime): Bet[] {
  return bets.map((bet) => {
    const moveDeadline = waiting.includes(bet.seat) ? (bet.moveDeadline ?? deadline) : null;
    return moveDeadline === bet.moveDeadline ? bet : { ...bet, moveDeadline };
  });
}

function finished(
  view: TableView,
  result: string,
  payouts: readonly number[],
  idleDeadline?: TableTime,
): TableView {
  const round = roundOf(view);
  const { number, commitment, lock, bets, play } = round;
  const seats = view.seats.map((seat) => {
    const bet = liveBetAt(round, seat.seat);
    if (!bet) return seat.idleDeadline === undefined ? { ...seat, idleDeadline } : seat;
    const stack = seat.stack + (payouts[bets.indexOf(bet)] ?? 0);
    return { ...seat, stack, idleDeadline: idleDeadline ?? seat.idleDeadline };
  });
  const previous: FinishedRound = {
    number,
    game: view.config.game,
    record: lock === undefined ? { commitment, result } : { commitment, lock, result },
    bets,
    payouts,
    ...(play === undefined ? {} : { play }),
  };
  return { ...view, seats, round: null, previous };
}

function changeRound(view: TableView, change: Partial<Round>): TableView {
  return { ...view, round: { ...roundOf(view), ...change } };
}

function changeAt<Item extends { seat: number }>(
  items: readonly Item[],
  seat: number,
  change: NoInfer<Partial<Item>>,
): Item[] {
  return items.map((item) => (item.seat === seat ? { ...item, ...change } : item));
}

function credit(seats: readonly Seat[], seat: number, amount: number): Seat[] {
  return seats.map((taken) => (taken.seat === seat ? { ...taken, stack: taken.stack + amount } : taken));
}

function inSeatOrder<Item extends { seat: number }>(items: readonly Item[], added: Item): Item[] {
  return items.toSpliced(items.findLastIndex(({ seat }) => seat <= added.seat) + 1, 0, added);
}
