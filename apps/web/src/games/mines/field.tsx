import './mines.css';
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { counted } from '#audit/counted';
import type { MinesRules } from '#games/mines/rules';
import type { MinesSeat, MinesView } from '#games/mines/view';
import type { Seat } from '#protocol/table-view';
import { chips, toneOf } from '../../parts/chips.js';
import { percent } from '../../parts/words.js';
import { Nameplate } from '../../table/nameplate.js';
import type { SceneProps } from '../game-view.js';
import { Board, OwnBoard } from './board.js';

export function progressOf({ status, picks, payout, mines }: MinesSeat): string {
  if (status === 'lost') return `Hit a mine after ${counted(picks.length, 'safe pick')}.`;
  if (status === 'cashed-out')
    return `Cashed out ${chips(payout)} after ${counted(picks.length, 'safe pick')}.`;
  return `${counted(mines, 'mine')}, ${counted(picks.length, 'safe pick')}, worth ${chips(payout)}.`;
}

function Meter({ size, seat }: { size: number; seat: MinesSeat | undefined }): VNode {
  const next = seat?.nextPayout ?? null;
  const times = (payout: number): string =>
    `${(Math.floor((100 * payout) / (seat?.bet ?? 1)) / 100).toFixed(2)}×`;
  const left = size - (seat?.picks.length ?? 0);
  const readings = [
    [
      seat && seat.status !== 'playing' ? 'Paid' : 'Payout now',
      seat && chips(seat.payout),
      seat && times(seat.payout),
    ],
    ['Next pick pays', next === null ? undefined : chips(next), next !== null && times(next)],
    [
      'Safe chance',
      seat && next !== null ? percent((left - seat.mines) / left) : undefined,
      seat && counted(seat.mines, 'mine'),
    ],
  ] as const;
  return (
    <dl class="meter">
      {readings.map(([label, value, remark]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>
            <b>{value ?? '–'}</b> <span>{remark}</span>
          </dd>
        </div>
      ))}
    </dl>
  );
}

function Neighbour({
  table,
  stage,
  seat,
  size,
}: SceneProps<MinesView> & { seat: Seat; size: number }): VNode {
  const hasBet = stage.bets.some(({ player }) => player === seat.player);
  const playing = hasBet ? stage.play?.seats.find((other) => other.seat === seat.seat) : undefined;
  return (
    <div class="neighbour">
      <Board
        size={size}
        picks={playing?.picks}
        hit={playing?.hit}
        mines={playing?.board}
        label={`${seat.name}: ${playing ? progressOf(playing) : 'not playing'}`}
      />
      <span
        class={`small ${playing && playing.status !== 'playing' ? toneOf(playing.payout - playing.bet) : ''}`}
      >
        {playing &&
          (playing.status === 'lost'
            ? 'Hit a mine'
            : `${playing.status === 'playing' ? 'At' : 'Paid'} ${chips(playing.payout)}`)}
      </span>
      <Nameplate table={table} seat={seat} />
    </div>
  );
}

export function Field(props: SceneProps<MinesView>): VNode {
  const { table, stage, turn, onMove } = props;
  const { size } = stage.play?.rules ?? (table.view.config.rules as MinesRules);
  const own = stage.seats.find(({ player }) => player === table.seat?.player);
  const hasBet = stage.bets.some(({ player }) => player === own?.player);
  const playing = hasBet ? stage.play?.seats.find(({ seat }) => seat === own?.seat) : undefined;
  const others = stage.seats.filter((seat) => seat !== own);
  const element = useRef<HTMLElement>(null);
  const hasTurn = turn !== undefined;
  useEffect(() => {
    const isTyping = document.activeElement?.matches('input');
    if (hasTurn && !isTyping)
      element.current?.querySelector<HTMLElement>('.tile[tabindex="0"]')?.focus({ preventScroll: true });
  }, [hasTurn]);
  return (
    <section ref={element} class={`felt mines ${own ? 'seated' : ''}`} aria-label="The table">
      {own && (
        <>
          <div class="own-readings">
            <Meter size={size} seat={playing} />
            <Nameplate table={table} seat={own} />
          </div>
          <OwnBoard
            size={size}
            picks={playing?.picks}
            hit={playing?.hit}
            mines={playing?.board}
            onPick={turn && ((tile) => onMove(`pick:${tile}`))}
          />
        </>
      )}
      <div class="neighbours">
        {others.map((seat) => (
          <Neighbour key={seat.player} {...props} seat={seat} size={size} />
        ))}
        {others.length === 0 && (
          <p class="small">
            {own ? "Share the link, and your friends' boards appear here." : 'Nobody is playing yet.'}
          </p>
        )}
      </div>
    </section>
  );
}
