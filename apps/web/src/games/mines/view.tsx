import type { VNode } from 'preact';
import type { Turn } from '#client/standing';
import { payoutAfter, RETURN_PERCENT } from '#games/mines/payout';
import { CASH_OUT } from '#games/mines/round';
import type { MinesOptions, MinesRules } from '#games/mines/rules';
import type { MinesView } from '#games/mines/view';
import { chips } from '../../parts/chips.js';
import { useShortcuts } from '../../parts/hooks.js';
import type { BetOptionsProps, GameView, SceneProps } from '../game-view.js';
import { Board } from './board.js';
import { Field, progressOf } from './field.js';

function Art(): VNode {
  return (
    <div class="tilted">
      <Board size={16} picks={[1, 4, 6, 9, 11]} hit={10} label="" />
    </div>
  );
}

function BetOptions({ rules, options, onChange }: BetOptionsProps<MinesRules, MinesOptions>): VNode {
  return (
    <label class="field">
      Mines
      <select
        value={options.mines}
        onChange={(event) => onChange({ mines: Number(event.currentTarget.value) })}
      >
        {Array.from({ length: rules.size - 1 }, (_, index) => (
          <option key={index} value={index + 1}>
            {index + 1}
          </option>
        ))}
      </select>
    </label>
  );
}

function refuseBet(
  { size, maxPayout }: MinesRules,
  amount: number,
  { mines }: MinesOptions,
): string | undefined {
  if (!(mines < size)) return 'Choose how many mines to play with.';
  if (payoutAfter(amount, size, mines, 1) <= maxPayout) return undefined;
  return `One pick would pass the largest payout of ${chips(maxPayout)}. Bet less, or choose fewer mines.`;
}

function Moves({ stage, turn, isBusy, onMove }: SceneProps<MinesView> & { turn: Turn }): VNode {
  const mayCashOut = turn.moves.includes(CASH_OUT);
  const cashOut = (): void => onMove(CASH_OUT);
  useShortcuts({ c: mayCashOut ? cashOut : undefined });
  const seat = stage.play?.seats.find((playing) => playing.seat === turn.seat);
  if (!seat || !mayCashOut) return <p class="muted">Pick a tile. You can cash out after any safe one.</p>;
  return (
    <button class="primary large" aria-disabled={isBusy} aria-keyshortcuts="C" onClick={cashOut}>
      Cash out {chips(seat.payout)} <kbd aria-hidden="true">C</kbd>
    </button>
  );
}

export const minesView: GameView<MinesRules, MinesOptions, MinesView> = {
  title: 'Mines',
  Art,
  summary: ({ size }) => [`${size} tiles`, `1 to ${size - 1} mines`],
  explain: ({ size, maxPayout }) => [
    `Choose how many of your ${size} tiles hide a mine. Every player has a board of their own.`,
    `Each safe pick raises your payout, to ${RETURN_PERCENT}% of the fair odds. A mine loses the bet.`,
    `Cash out after any safe pick. The largest payout is ${chips(maxPayout)}.`,
    'If your time runs out, you cash out, or get your bet back if you made no pick.',
  ],
  betStep: 1,
  usualOptions: { mines: 3 },
  BetOptions,
  refuseBet,
  Scene: Field,
  Moves,
  lastSteps: () => [],
  narrate(play, own) {
    const seat = play.seats.find((playing) => playing.seat === own);
    if (!seat) return play.step === 'over' ? 'The round is over.' : 'A round is being played.';
    return (
      progressOf(seat) + (seat.nextPayout === null ? '' : ` The next pick pays ${chips(seat.nextPayout)}.`)
    );
  },
};
