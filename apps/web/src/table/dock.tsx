import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { BetRequest, Table } from '#client/table';
import type { Seat } from '#protocol/table-view';
import { gameView } from '../games/catalog.js';
import type { SceneProps } from '../games/game-view.js';
import { chips, toneOf } from '../parts/chips.js';
import type { Room } from '../room/room.js';
import { topUp } from '../room/seating.js';
import { BetForm } from './bet-form.js';
import { Clock, useTimeLeft } from './clock.js';
import { OutOfChips } from './out-of-chips.js';
import type { Stage } from './stage.js';

interface DockProps extends SceneProps {
  readonly room: Room;
  readonly run: (action: () => Promise<unknown>) => void;
  readonly onBet: (request: BetRequest) => void;
}

const IDLE_WARNING_MS = 30_000;

function outcomeWords({ staked, payout }: NonNullable<Stage['outcome']>): string {
  if (payout === staked) return 'You break even';
  return payout > staked ? `You win ${chips(payout - staked)}` : `You lose ${chips(staked - payout)}`;
}

function situation({ view, seat, ownBet, turn }: Table, stage: Stage): string {
  const { round, status, config } = view;
  if (stage.state === 'ending') return 'Finishing the round…';
  if (stage.outcome) return outcomeWords(stage.outcome);
  if (!round) return 'This table is closed';
  if (round.phase === 'revealing') return 'Bets are locked. Collecting the seeds…';
  if (round.phase === 'dealing')
    return config.entropy === 'beacon' ? 'Bets are locked. Waiting for the public beacon…' : 'Dealing…';
  if (turn) return 'Your move';
  if (ownBet)
    return round.phase === 'betting' ? 'Waiting for the other bets' : 'Waiting for the other players';
  if (status === 'paused') return 'This table is paused';
  if (!seat) return 'You are watching';
  return round.phase === 'betting' ? 'Place your bet' : 'A round is under way. You can bet on the next';
}

function IdleWarning({ table, seat }: { table: Table; seat: Seat }): VNode | null {
  const leftMs = useTimeLeft(table, seat.idleDeadline ?? Infinity);
  if (leftMs > IDLE_WARNING_MS || table.view.status !== 'open') return null;
  return <p class="warn small">Bet within {Math.ceil(leftMs / 1000)} s to keep your seat.</p>;
}

function Controls(props: DockProps): VNode | null {
  const { room, table, stage, turn, isBusy, run, onBet, onSit } = props;
  const { seat, ownBet, view } = table;
  const { config } = view;
  const { Moves } = gameView(config.game);
  if (ownBet) return turn ? <Moves {...props} turn={turn} /> : null;
  if (stage.state === 'ending' && stage.bets.some(({ player }) => player === seat?.player)) return null;
  if (room.failure) return <p class="bad">Betting is stopped, because a round failed its check.</p>;
  if (view.status === 'closed')
    return (
      <a class="button" href="#/">
        Find another table
      </a>
    );
  if (view.status === 'paused')
    return <p class="muted">Bets are taken again when the operator reopens the table.</p>;
  const { account } = room;
  const isShort = (seat?.stack ?? 0) < config.minBet;
  const hasNoMore =
    account &&
    account.balance + (seat?.stack ?? 0) < config.minBet &&
    account.tables.every((id) => seat && id === table.id);
  if (isShort && hasNoMore) return <OutOfChips room={room} />;
  if (!seat) {
    return (
      <button class="primary large" disabled={isBusy} onClick={() => onSit?.()}>
        {view.seats.length < config.seats ? 'Take a seat' : 'Play at a table like this'}
      </button>
    );
  }
  if (isShort) {
    return (
      <button class="primary large" disabled={isBusy} onClick={() => run(() => topUp(room, table))}>
        Bring more chips from your wallet
      </button>
    );
  }
  return (
    <>
      <BetForm tableId={table.id} config={config} stack={seat.stack} isBusy={isBusy} onBet={onBet} />
      <IdleWarning table={table} seat={seat} />
    </>
  );
}

/** Says what is going on, and holds whatever the player can do about it. */
export function Dock(props: DockProps & { readonly children: VNode | undefined }): VNode {
  const { table, stage, turn, children } = props;
  const { round, config } = table.view;
  const element = useRef<HTMLElement>(null);
  // The focused button goes when its step is over. The keyboard then carries on from here.
  useEffect(() => {
    if (table.seat && document.activeElement === document.body)
      element.current?.focus({ preventScroll: true });
  });
  const lengths = {
    betting: config.clocks.betMs,
    revealing: config.clocks.revealMs,
    playing: config.clocks.moveMs,
  };
  const deadline = turn ? table.ownBet?.moveDeadline : round?.deadline;
  const own = stage.bets.find(({ player, withheld }) => player === table.seat?.player && !withheld);
  const { outcome } = stage;
  return (
    <section ref={element} class="dock panel" aria-label="Your controls" tabIndex={-1}>
      <div class="situation">
        {round && round.phase !== 'dealing' && typeof deadline === 'number' && (
          <Clock table={table} deadline={deadline} lengthMs={lengths[round.phase]} />
        )}
        <p role="status" aria-atomic="true">
          <b class={outcome ? `outcome ${toneOf(outcome.payout - outcome.staked)}` : ''}>
            {situation(table, stage)}
          </b>
          <span class="unseen">
            {stage.play !== undefined &&
              stage.state !== 'ending' &&
              `. ${gameView(config.game).narrate(stage.play, own?.seat)}`}
          </span>
        </p>
        <div aria-live="polite">{children}</div>
      </div>
      <div class="controls">
        <Controls {...props} />
      </div>
    </section>
  );
}
